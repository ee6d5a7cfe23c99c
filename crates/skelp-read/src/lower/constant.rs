//! Gives a constant its rows when a body first uses it.

use skelp_ir::{Flags, GlobalId, GlobalKind, Instruction, Op, Place, Result, Span, Value};
use smallvec::SmallVec;

use super::{Builder, Operand, expect};
use crate::limits;
use crate::program::{Constant, ConstantId, Operator, SourceType};

impl Builder<'_> {
    #[inline]
    pub fn constant(&mut self, id: ConstantId) -> Result<Operand> {
        match self.state.constants.get(id as usize) {
            Some(&(stamp, operand)) if stamp == self.stamp => Ok(operand),
            _ => self.first_use(id),
        }
    }

    /// As `constant`, for a caller that remembers the result itself.
    #[inline(always)]
    pub(super) fn fresh_constant(&mut self, id: ConstantId) -> Result<Operand> {
        let (ty, constant) = self.scope.constant(id)?;
        let is_small = ty.ir.is_small_integer();
        let value = match constant {
            Constant::Number(bits) if is_small => self.out.constant(ty.ir, bits as u64),
            Constant::Zero if is_small => self.out.constant(ty.ir, 0),
            Constant::Global(global) if is_small && self.is_ordinary(global) => {
                self.out.add(Instruction::new(Op::Global, ty.ir, []).with_index(global.raw()))
            }
            _ => return self.first_use(id),
        };
        Ok(Operand { ty, value })
    }

    #[inline(always)]
    fn is_ordinary(&self, global: GlobalId) -> bool {
        let global = self.program.module.globals.get(global);
        global.is_some_and(|global| global.thread_local.is_none() && !matches!(global.kind, GlobalKind::Reserved))
    }

    #[inline(never)]
    fn first_use(&mut self, id: ConstantId) -> Result<Operand> {
        let start = self.out.order.len();
        let operand = self.nested_constant(id, 0)?;
        if self.out.order.len() > start {
            self.state.prelude.extend(self.out.order.drain(start..));
        }
        Ok(operand)
    }

    fn nested_constant(&mut self, id: ConstantId, depth: u32) -> Result<Operand> {
        let (ty, constant) = self.scope.constant(id)?;
        // A constant that has a slot is remembered there, however it is first reached. A parameter has no type here.
        if id < self.constant_slots && ty != SourceType::VOID {
            return self
                .defined(id)
                .map_or_else(|| self.make_constant(ty, constant, depth).map(|made| self.keep_constant(id, made)), Ok);
        }
        if self.state.constants.len() <= id as usize {
            self.state.constants.resize(self.scope.constant_count() as usize, (0, Operand::VOID));
        }
        if self.state.constants[id as usize].0 != self.stamp {
            self.state.constants[id as usize] = (self.stamp, self.make_constant(ty, constant, depth)?);
        }
        Ok(self.state.constants[id as usize].1)
    }

    fn make_constant(&mut self, ty: SourceType, constant: Constant, depth: u32) -> Result<Operand> {
        refuse!(depth > limits::NESTING, "constants nested more than {} deep", limits::NESTING);
        let is_small = ty.is_leaf() && !ty.ir.is_vector() && ty.ir.bits() <= 64;
        let value = match constant {
            Constant::Number(bits) if is_small => self.out.constant(ty.ir, bits as u64),
            Constant::Zero if is_small => self.out.constant(ty.ir, 0),
            Constant::Undefined => return self.build(ty, |this, _, ty, _| this.out.undefined(ty)),
            Constant::Global(global) if ty.is_pointer() => self.global(global)?,
            Constant::Label(function, block) if ty.is_pointer() => {
                self.program.check_place(Place::Label(function, block))?;
                let label = Instruction::new(Op::Label, ty.ir, []);
                self.out.add(label.with_index(function.raw()).with_immediate(block.into()))
            }
            Constant::Expression(operator, operands) => expect(self.expression(operator, operands, ty, depth)?, ty)?,
            Constant::Address(source, operands) => {
                let operands = self.constant_operands(operands, depth)?;
                let Some((&base, indices)) = operands.split_first() else { malformed!("expected an address") };
                let mut address = self.begin_address(source, base)?;
                indices.iter().try_for_each(|&index| self.index(&mut address, index))?;
                expect(self.end_address(address), ty)?
            }
            Constant::Refused(_) => return Err(constant.refusal()),
            _ if ty.ir.is_vector() => self.vector_constant(ty, constant, depth)?,
            _ if ty.is_leaf() => {
                self.spend((ty.ir.bits() / 64).into())?;
                let mut words = self.scope.words(ty.ir, constant).ok_or_else(|| constant.refusal())?;
                match is_small {
                    true => self.out.constant(ty.ir, words.next().unwrap_or(0)),
                    false => self.out.wide_constant(ty.ir, words),
                }
            }
            _ => self.aggregate_constant(ty, constant, depth)?,
        };
        Ok(Operand { ty, value })
    }

    /// The address of `global` in this thread.
    pub(super) fn global(&mut self, global: GlobalId) -> Result<Value> {
        self.program.check_place(Place::Global(global))?;
        let row = |op| Instruction::new(op, self.out.pointer, []).with_index(global.raw());
        Ok(match self.program.module.globals[global].thread_local {
            Some(_) => self.out.append(row(Op::ThreadLocal)),
            None => self.out.add(row(Op::Global)),
        })
    }

    fn constant_operands(&mut self, operands: Span, depth: u32) -> Result<SmallVec<[Operand; 4]>> {
        self.spend(operands.len() as u64)?;
        (0..operands.len()).map(|at| self.nested_constant(self.scope.operands(operands)[at], depth + 1)).collect()
    }

    fn expression(&mut self, operator: Operator, ids: Span, ty: SourceType, depth: u32) -> Result<Operand> {
        let flags = Flags::empty();
        match (operator, &*self.constant_operands(ids, depth)?) {
            (Operator::Cast(cast), &[operand]) => self.cast(cast, operand, ty, flags),
            (Operator::Binary(binary), &[left, right]) => self.binary(binary, left, right, flags),
            (Operator::Compare(predicate), &[left, right]) => self.compare(predicate, left, right, flags),
            (Operator::Negate, &[operand]) => self.negate(operand, flags),
            (Operator::Select, &[condition, if_true, if_false]) => self.select(condition, if_true, if_false, flags),
            (Operator::ExtractElement, &[vector, index]) => self.extract_element(vector, index),
            (Operator::InsertElement, &[vector, element, index]) => self.insert_element(vector, element, index),
            (Operator::Shuffle, &[left, right, _]) => self.shuffle(left, right, self.scope.operands(ids)[2]),
            _ => malformed!("a constant expression has the wrong number of operands"),
        }
    }

    /// The lanes that are plain numbers make one constant, and the others are inserted into it.
    fn vector_constant(&mut self, ty: SourceType, constant: Constant, depth: u32) -> Result<Value> {
        let (lanes, lane_words) = (u64::from(ty.ir.lanes()), ty.ir.lane_bits().div_ceil(64));
        self.spend(lanes * u64::from(lane_words))?;
        let start = self.out.words.len();
        let mut computed = Vec::new();
        for index in 0..lanes {
            let (lane, element) = self.scope.element(ty, constant, index)?;
            if let Some(words) = self.scope.words(lane.ir, element) {
                self.out.words.extend(words);
            } else {
                self.out.words.extend((0..lane_words).map(|_| 0));
                computed.push((index, element));
            }
        }
        let words = Span::new(start, self.out.words.len());
        let mut vector = self.out.add(Instruction::new(Op::Words, ty.ir, []).with_span(words));
        for (index, element) in computed {
            let element = self.make_constant(ty.lane(), element, depth + 1)?.value;
            let index = self.out.constant(self.out.pointer, index);
            vector = self.out.append(Instruction::new(Op::InsertLane, ty.ir, [vector, element, index]));
        }
        Ok(vector)
    }

    fn aggregate_constant(&mut self, ty: SourceType, constant: Constant, depth: u32) -> Result<Value> {
        self.charge(ty)?;
        let mut leaves = SmallVec::<[Value; 8]>::new();
        for index in 0..self.scope.aggregate(ty)?.length() {
            let (member, element) = self.scope.element(ty, constant, index)?;
            let member = self.make_constant(member, element, depth + 1)?;
            leaves.extend((0..self.leaf_count(member.ty)).map(|leaf| self.leaf(member, leaf)));
        }
        Ok(Value::from_raw(Span::append(&mut self.state.leaves, leaves).start))
    }
}
