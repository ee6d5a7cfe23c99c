//! Instructions that compute a value from values: arithmetic, casts, and work on vectors and aggregates.

use skelp_ir::Sign::{Signed, Unsigned};
use skelp_ir::{Build, Error, Flags, Instruction, Math, Op, Result, Sign, Span, Type, UNDEFINED_LANE, Value};

use super::{Builder, Operand, expect, expect_that};
use crate::program::{Binary, Cast, Constant, ConstantId, Predicate, SourceType};

pub(super) const FLOAT_FLAGS: Flags =
    Flags::NO_NANS.union(Flags::NO_SIGNED_ZEROS).union(Flags::REASSOCIATE).union(Flags::CONTRACT);

impl Builder<'_> {
    /// Here and below, `flags` that do not apply to the operation are dropped.
    #[inline(always)]
    pub fn binary(&mut self, operator: Binary, left: Operand, right: Operand, flags: Flags) -> Result<Operand> {
        let ty = left.ty;
        let operands = [left.value, expect(right, ty)?];
        let (op, allowed) = match operator {
            _ if ty.has_integers() => operator.on_integers(),
            _ if !ty.has_floats() => return Err(ty.unexpected("numbers")),
            Binary::Add => (Op::FloatAdd, FLOAT_FLAGS),
            Binary::Subtract => (Op::FloatSubtract, FLOAT_FLAGS),
            Binary::Multiply => (Op::FloatMultiply, FLOAT_FLAGS),
            Binary::SignedDivide => (Op::FloatDivide, FLOAT_FLAGS),
            Binary::SignedRemainder => (Op::Math(Math::Remainder), FLOAT_FLAGS),
            _ => return Err(ty.unexpected("integers")),
        };
        self.emit(ty, Instruction::new(op, ty.ir, operands).with_flags(flags & allowed))
    }

    pub fn negate(&mut self, operand: Operand, flags: Flags) -> Result<Operand> {
        let value = expect_that(operand, SourceType::has_floats, "a floating-point value")?;
        self.emit(operand.ty, Instruction::new(Op::FloatNegate, operand.ty.ir, [value]).with_flags(flags & FLOAT_FLAGS))
    }

    #[inline(always)]
    pub fn compare(&mut self, predicate: Predicate, left: Operand, right: Operand, flags: Flags) -> Result<Operand> {
        let operands = [left.value, expect(right, left.ty)?];
        let (op, flags) = match predicate {
            Predicate::Integer(condition) => {
                expect_that(left, |ty| ty.is_leaf() && !ty.has_floats(), "integers or pointers")?;
                (Op::Compare(condition), Flags::empty())
            }
            Predicate::Float(condition) => {
                expect_that(left, SourceType::has_floats, "floating-point values")?;
                (Op::FloatCompare(condition), flags & (Flags::NO_NANS | Flags::NO_SIGNED_ZEROS))
            }
        };
        let ty = SourceType::I1.shaped_as(left.ty.ir);
        self.emit(ty, Instruction::new(op, ty.ir, operands).with_flags(flags))
    }

    #[inline(always)]
    pub fn cast(&mut self, cast: Cast, operand: Operand, to: SourceType, flags: Flags) -> Result<Operand> {
        let from = operand.ty;
        let growth = to.ir.lane_bits().cmp(&from.ir.lane_bits());
        let integers = from.has_integers() && to.has_integers();
        let floats = from.has_floats() && to.has_floats();
        let from_floats = from.has_floats() && to.has_integers();
        let to_floats = from.has_integers() && to.has_floats();
        let pointers = from.has_pointers() && to.has_pointers();
        let none = Flags::empty();
        let (is_valid, op, allowed) = match cast {
            Cast::Truncate => (integers && growth.is_lt(), Some(Op::Truncate), Flags::NO_WRAP),
            Cast::ZeroExtend => (integers && growth.is_gt(), Some(Op::Extend(Unsigned)), Flags::NON_NEGATIVE),
            Cast::SignExtend => (integers && growth.is_gt(), Some(Op::Extend(Signed)), none),
            Cast::FloatToUnsigned => (from_floats, Some(Op::FloatToInteger(Unsigned)), none),
            Cast::FloatToSigned => (from_floats, Some(Op::FloatToInteger(Signed)), none),
            Cast::UnsignedToFloat => (to_floats, Some(Op::IntegerToFloat(Unsigned)), Flags::NON_NEGATIVE),
            Cast::SignedToFloat => (to_floats, Some(Op::IntegerToFloat(Signed)), none),
            Cast::FloatTruncate => (floats && growth.is_lt(), Some(Op::FloatConvert), none),
            Cast::FloatExtend => (floats && growth.is_gt(), Some(Op::FloatConvert), none),
            Cast::PointerToInteger => (from.has_pointers() && to.has_integers(), None, none),
            Cast::IntegerToPointer => (from.has_integers() && to.has_pointers(), None, none),
            Cast::AddressSpace => (pointers, None, none),
            Cast::Bits => {
                let kinds_agree = pointers || !(from.has_pointers() || to.has_pointers());
                if kinds_agree && to.is_leaf() && from.ir.bits() == to.ir.bits() {
                    return Ok(Operand { ty: to, value: self.out.bitcast(operand.value, to.ir) });
                }
                (false, None, none)
            }
        };
        if !is_valid || !same_shape(from.ir, to.ir) {
            return Err(invalid_cast(from, to));
        }
        match op {
            Some(op) => self.emit(to, Instruction::new(op, to.ir, [operand.value]).with_flags(flags & allowed)),
            None => Ok(Operand { ty: to, value: self.resize(operand.value, Unsigned, to.ir) }),
        }
    }

    /// As `Function::resize`, but a constant stays a constant.
    #[inline]
    pub(super) fn resize(&mut self, value: Value, sign: Sign, to: Type) -> Value {
        let from = self.out.type_of(value);
        match self.out.as_constant(value) {
            Some(bits) if from != to && to.bits() <= 64 => {
                self.out.constant(to, if sign == Signed { from.signed(bits) as u64 } else { bits })
            }
            _ => self.out.resize(value, sign, to),
        }
    }

    pub fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand, flags: Flags) -> Result<Operand> {
        expect(if_false, if_true.ty)?;
        if condition.ty != SourceType::I1 {
            expect(condition, SourceType::I1.shaped_as(if_true.ty.ir))?;
        }
        let flags = flags & (Flags::NO_NANS | Flags::NO_SIGNED_ZEROS);
        self.build(if_true.ty, |this, index, ty, _| {
            let operands = [condition.value, this.leaf(if_true, index), this.leaf(if_false, index)];
            this.out.append(Instruction::new(Op::Select, ty, operands).with_flags(flags))
        })
    }

    pub fn freeze(&mut self, operand: Operand) -> Result<Operand> {
        self.build(operand.ty, |this, index, ty, _| this.out.unary(Op::Freeze, ty, this.leaf(operand, index)))
    }

    pub fn extract_element(&mut self, vector: Operand, index: Operand) -> Result<Operand> {
        let operands = [expect_vector(vector)?, self.lane_number(index)?];
        self.emit(vector.ty.lane(), Instruction::new(Op::ExtractLane, vector.ty.ir.lane(), operands))
    }

    pub fn insert_element(&mut self, vector: Operand, element: Operand, index: Operand) -> Result<Operand> {
        let operands = [expect_vector(vector)?, expect(element, vector.ty.lane())?, self.lane_number(index)?];
        self.emit(vector.ty, Instruction::new(Op::InsertLane, vector.ty.ir, operands))
    }

    fn lane_number(&mut self, index: Operand) -> Result<Value> {
        let index = expect_that(index, SourceType::is_integer, "an integer")?;
        Ok(self.resize(index, Unsigned, self.out.pointer))
    }

    pub fn shuffle(&mut self, left: Operand, right: Operand, mask: ConstantId) -> Result<Operand> {
        let (operands, (mask_type, mask)) =
            ([expect_vector(left)?, expect(right, left.ty)?], self.scope.constant(mask)?);
        if !mask_type.ir.is_vector() || mask_type.lane() != SourceType::I32 {
            return Err(mask_type.unexpected("a vector of i32"));
        }
        self.spend(mask_type.ir.lanes().into())?;
        let start = self.out.words.len() as u32;
        for index in 0..mask_type.ir.lanes() {
            let element = self.scope.element(mask_type, mask, index.into())?;
            self.out.words.push(match (element.1, self.scope.integer(element)) {
                (Constant::Undefined, _) => UNDEFINED_LANE,
                (_, Some(lane)) if lane < 2 * u64::from(left.ty.ir.lanes()) => lane,
                _ => malformed!("a shuffle mask names a lane that does not exist"),
            });
        }
        let ty = left.ty.lane().shaped_as(mask_type.ir);
        let is_splat = self.out.words[start as usize..].iter().all(|&lane| lane == 0 || lane == UNDEFINED_LANE);
        if is_splat && ty == left.ty && self.fill_undefined_lanes(operands[0]) {
            return Ok(left);
        }
        self.emit(ty, Instruction::new(Op::Shuffle, ty.ir, operands).with_index(start))
    }

    /// If only the first lane of `vector` is defined, makes it a `Splat`, as LLVM spells one in two instructions.
    fn fill_undefined_lanes(&mut self, vector: Value) -> bool {
        let row = self.out[vector];
        if row.op == Op::InsertLane
            && self.out[row.operand(0)].op == Op::Undefined
            && self.out.as_constant(row.operand(2)) == Some(0)
        {
            self.out[vector] = Instruction::new(Op::Splat, row.ty, [row.operand(1)]);
            self.out[vector].location = row.location;
        }
        self.out[vector].op == Op::Splat
    }

    /// The type and first leaf of the member that `path` leads to.
    #[inline(always)]
    fn member(&self, mut ty: SourceType, path: &[u64]) -> Result<(SourceType, usize)> {
        require!(!path.is_empty(), "expected an index");
        let mut first = 0;
        for &index in path {
            let member = self.scope.aggregate(ty)?.member(index)?;
            (ty, first) = (member.ty, first + member.first_leaf as usize);
        }
        Ok((ty, first))
    }

    #[inline(always)]
    pub fn extract_value(&mut self, aggregate: Operand, path: &[u64]) -> Result<Operand> {
        let (ty, first) = self.member(aggregate.ty, path)?;
        Ok(Operand { ty, value: if ty.is_leaf() { self.leaf(aggregate, first) } else { aggregate.value + first } })
    }

    pub fn insert_value(&mut self, aggregate: Operand, member: Operand, path: &[u64]) -> Result<Operand> {
        let (ty, first) = self.member(aggregate.ty, path)?;
        expect(member, ty)?;
        self.charge(aggregate.ty)?;
        let copy = self.state.leaves.len();
        let old = Span::new(aggregate.value.index(), aggregate.value.index() + self.leaf_count(aggregate.ty));
        self.state.leaves.extend_from_within(old.range());
        for index in 0..self.leaf_count(ty) {
            self.state.leaves[copy + first + index] = self.leaf(member, index);
        }
        Ok(Operand { ty: aggregate.ty, value: Value::new(copy) })
    }
}

#[cold]
fn invalid_cast(from: SourceType, to: SourceType) -> Error {
    if to.is_refused() {
        to.unexpected(from)
    } else {
        Error::malformed(format_args!("this cast cannot turn {from} into {to}"))
    }
}

#[inline]
pub(super) fn same_shape(left: Type, right: Type) -> bool {
    left.is_vector() == right.is_vector() && left.lanes() == right.lanes()
}

fn expect_vector(operand: Operand) -> Result<Value> {
    expect_that(operand, |ty| ty.ir.is_vector(), "a vector")
}
