//! What rules are written in. Each of these works on any type, and emits only legal instructions.

use skelp_ir::{
    Access, Alignment, Block, Build, Condition, Edge, Flags, FloatCondition, Instruction, LocalContents, Op, Sign,
    Span, Type, Value,
};

use super::lowering::{List, Lowering};

impl Lowering<'_> {
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    pub fn operands(&self, instruction: &Instruction) -> List {
        instruction.operands(&self.function.lists).into()
    }

    /// `number` in every lane, sign-extended or cut to fit.
    pub fn constant(&mut self, ty: Type, number: i64) -> Value {
        self.function.splat_constant(ty, number)
    }

    /// The low bits of `bits` in every lane; a wider lane is filled with zeros.
    pub fn pattern(&mut self, ty: Type, bits: u128) -> Value {
        if !ty.is_vector() && ty.bits() <= 64 {
            return self.function.constant(ty, bits as u64);
        }
        let lane = (0..ty.lane_bits())
            .step_by(64)
            .map(|start| bits.checked_shr(start).unwrap_or(0) as u64 & Type::integer(ty.lane_bits() - start).mask());
        self.function.wide_constant(ty, (0..ty.lanes()).flat_map(|_| lane.clone()))
    }

    /// Only bit number `bit` set, in every lane.
    pub fn single_bit(&mut self, ty: Type, bit: u32) -> Value {
        if bit < u128::BITS {
            return self.pattern(ty, 1 << bit);
        }
        let one = self.constant(ty, 1);
        self.binary_with(Op::ShiftLeft, one, i64::from(bit))
    }

    /// The least and the greatest integer of `ty`.
    pub fn extremes(&mut self, ty: Type, sign: Sign) -> (Value, Value) {
        let least = if sign == Sign::Signed { self.single_bit(ty, ty.lane_bits() - 1) } else { self.constant(ty, 0) };
        (least, self.not(least))
    }

    pub fn uniform(&self, value: Value) -> Option<u64> {
        self.function.uniform_lane(value)
    }

    /// `instruction`, with its flags and index, on other operands.
    pub fn reissue(&mut self, instruction: Instruction, ty: Type, operands: &[Value]) -> Value {
        self.emit(with_operands(instruction, ty, operands))
    }

    /// An operation whose result has the type of its first operand.
    pub fn operate<const N: usize>(&mut self, op: Op, operands: [Value; N]) -> Value {
        self.emit(Instruction::new(op, self.type_of(operands[0]), operands))
    }

    pub fn shift_left(&mut self, value: Value, amount: u32) -> Value {
        if amount == 0 { value } else { self.binary_with(Op::ShiftLeft, value, i64::from(amount)) }
    }

    pub fn shift_right(&mut self, sign: Sign, value: Value, amount: u32) -> Value {
        if amount == 0 { value } else { self.binary_with(Op::ShiftRight(sign), value, i64::from(amount)) }
    }

    /// All ones where `value` is negative, and else zero.
    pub fn sign_fill(&mut self, value: Value) -> Value {
        self.shift_right(Sign::Signed, value, self.type_of(value).lane_bits() - 1)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.binary_with(Op::Xor, value, -1)
    }

    /// `value`, negated where `fill` is all ones.
    pub fn negate_where(&mut self, fill: Value, value: Value) -> Value {
        let flipped = self.binary(Op::Xor, value, fill);
        self.binary(Op::Subtract, flipped, fill)
    }

    /// An operation whose result is a truth value for each lane.
    pub fn test(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.emit(Instruction::new(op, self.type_of(left).with_lane(Type::I1), [left, right]))
    }

    pub fn compare_floats(&mut self, condition: FloatCondition, left: Value, right: Value) -> Value {
        self.test(Op::FloatCompare(condition), left, right)
    }

    pub fn bits_of(&mut self, value: Value) -> Value {
        self.bitcast(value, self.type_of(value).as_integer())
    }

    pub fn load(&mut self, ty: Type, place: Place) -> Value {
        let address = self.function.offset(place.base, place.offset);
        self.emit(Instruction::new(Op::Load, ty, [address]).with_flags(place.flags).with_access(place.access))
    }

    pub fn store(&mut self, value: Value, place: Place) -> Value {
        let address = self.function.offset(place.base, place.offset);
        let store = Instruction::new(Op::Store, Type::VOID, [value, address]);
        self.emit(store.with_flags(place.flags).with_access(place.access))
    }

    /// Stack space for `bytes`. Every rule gets the same space, so it keeps nothing across the use of another rule
    /// than those for plain loads and stores.
    pub fn scratch(&mut self, bytes: u32) -> Place {
        let alignment = Alignment::at_least(u64::from(bytes.min(16)));
        if self.scratch == Value::NONE {
            self.scratch = self.function.local(0, alignment, LocalContents::Plain);
        }
        let index = self.function[self.scratch].index();
        let local = &mut self.function.locals[index as usize];
        local.size = local.size.max(alignment.round_up(u64::from(bytes)));
        local.alignment = local.alignment.max(alignment);
        Place::new(self.scratch, alignment)
    }

    /// The results of `body` if `condition` holds, and else `otherwise`.
    pub fn when(&mut self, condition: Value, otherwise: &[Value], body: impl FnOnce(&mut Self) -> List) -> List {
        if let Some(known) = self.function.as_constant(condition) {
            return if known != 0 { body(self) } else { otherwise.into() };
        }
        let (inside, (join, results)) = (self.function.new_block(), self.block_like(otherwise));
        let past = self.edge(join, otherwise);
        self.leave(Instruction::new(Op::Branch, Type::VOID, [condition]), [Edge::to(inside), past], inside);
        let values = body(self);
        self.jump(join, &values);
        results
    }

    /// Runs `body` on `initial`, and then on its own results for as long as it returns true beside them.
    pub fn repeat(&mut self, initial: &[Value], body: impl FnOnce(&mut Self, &[Value]) -> (Value, List)) -> List {
        let (header, state) = self.block_like(initial);
        self.jump(header, initial);
        let (again, next) = body(self, &state);
        let (back, exit) = (self.edge(header, &next), self.function.new_block());
        self.leave(Instruction::new(Op::Branch, Type::VOID, [again]), [back, Edge::to(exit)], exit);
        next
    }

    /// Runs `step` `count` times, which is not zero, each time on its last results.
    pub fn repeat_times(
        &mut self,
        count: u32,
        initial: &[Value],
        step: impl FnOnce(&mut Self, &[Value]) -> List,
    ) -> List {
        let mut state = List::from_slice(initial);
        state.push(self.constant(Type::I32, i64::from(count)));
        self.repeat(&state, |this, state| {
            let mut next = step(this, state);
            let left = this.binary_with(Op::Subtract, state[initial.len()], 1);
            next.push(left);
            (this.compare_with(Condition::NotEqual, left, 0), next)
        })
    }

    /// A new block with parameters of the types of `values`.
    fn block_like(&mut self, values: &[Value]) -> (Block, List) {
        let block = self.function.new_block();
        let parameter = |&value| self.function.add(Instruction::new(Op::Parameter, self.function.type_of(value), []));
        let parameters: List = values.iter().map(parameter).collect();
        self.function.blocks[block].parameters = self.function.list(&parameters);
        (block, parameters)
    }

    fn edge(&mut self, target: Block, arguments: &[Value]) -> Edge {
        Edge { arguments: self.edge_arguments(target, arguments), ..Edge::to(target) }
    }

    fn jump(&mut self, target: Block, arguments: &[Value]) {
        let edge = self.edge(target, arguments);
        self.leave(Instruction::new(Op::Jump, Type::VOID, []), [edge], target);
    }

    /// Ends the block being written, and starts to write `next`.
    fn leave<const N: usize>(&mut self, terminator: Instruction, edges: [Edge; N], next: Block) {
        self.function.terminate(self.block, terminator, edges);
        self.function.begin_block(next);
        self.block = next;
    }

    /// After an `Invoke`: continues in a new block on its normal edge.
    pub fn continue_on_normal_edge(&mut self, body: impl FnOnce(&mut Self)) {
        let between = self.function.new_block();
        let target = std::mem::replace(&mut self.function.edges[self.exits.start as usize].target, between);
        self.function.end_block(self.block);
        self.function.blocks[self.block].edges = self.exits;
        self.function.begin_block(between);
        self.block = between;
        body(self);
        self.function.append(Instruction::new(Op::Jump, Type::VOID, []));
        self.exits = Span::append(&mut self.function.edges, [Edge::to(target)]);
    }
}

/// `instruction`, which has no list, with its flags and index but another type and other operands.
pub fn with_operands(mut instruction: Instruction, ty: Type, operands: &[Value]) -> Instruction {
    instruction.ty = ty;
    instruction.operands_mut(&mut []).copy_from_slice(operands);
    instruction
}

/// Memory, and how to reach it.
#[derive(Clone, Copy)]
pub struct Place {
    pub base: Value,
    pub offset: i64,
    pub access: Access,
    pub flags: Flags,
}

impl Place {
    pub fn new(base: Value, alignment: Alignment) -> Self {
        Self { base, offset: 0, access: Access::aligned(alignment), flags: Flags::empty() }
    }

    /// What a load, store or atomic operation reaches.
    pub fn of(instruction: &Instruction) -> Self {
        Self { base: instruction.address(), offset: 0, access: instruction.access(), flags: instruction.flags }
    }

    pub fn at(self, bytes: u32) -> Self {
        let access = Access { alignment: self.access.alignment.at_offset(u64::from(bytes)), ..self.access };
        Self { offset: self.offset + i64::from(bytes), access, ..self }
    }
}
