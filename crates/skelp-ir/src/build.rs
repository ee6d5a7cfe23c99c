//! Adding to a function. Instructions go to the end of `order`, between `begin_block` and `end_block`.

use std::borrow::Cow;

use crate::{
    Access, Alignment, Block, BlockData, CallFlags, CallSite, Condition, Edge, Function, Instruction, Local,
    LocalContents, Op, Passing, Sign, Span, Type, Value,
};

impl Function {
    /// Adds a row without placing it in a block.
    #[inline(always)]
    pub fn add(&mut self, mut instruction: Instruction) -> Value {
        instruction.location = self.location;
        self.values.push(instruction)
    }

    /// Adds a row and places it in the block being written.
    #[inline(always)]
    pub fn append(&mut self, instruction: Instruction) -> Value {
        let value = self.add(instruction);
        self.order.push(value);
        value
    }

    #[inline]
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// Starts to write `block` afresh, and returns the span of `order` that it held.
    #[inline]
    pub fn begin_block(&mut self, block: Block) -> Span {
        let here = Span::new(self.order.len(), self.order.len());
        std::mem::replace(&mut self.blocks[block].instructions, here)
    }

    #[inline]
    pub fn end_block(&mut self, block: Block) {
        self.blocks[block].instructions.end = self.order.len() as u32;
    }

    /// Ends `block` with `terminator` and these edges.
    #[inline]
    pub fn terminate(&mut self, block: Block, terminator: Instruction, edges: impl IntoIterator<Item = Edge>) {
        self.append(terminator);
        self.end_block(block);
        self.blocks[block].edges = Span::append(&mut self.edges, edges);
    }

    #[inline]
    pub fn list(&mut self, values: &[Value]) -> Span {
        Span::append(&mut self.lists, values.iter().copied())
    }

    /// A scalar of up to 64 bits; the bits above its type are dropped.
    #[inline(always)]
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.add(Instruction::new(Op::Constant, ty, []).with_immediate(bits & ty.mask()))
    }

    /// A wide scalar or a vector, from the words that `Op::Words` describes.
    pub fn wide_constant(&mut self, ty: Type, words: impl IntoIterator<Item = u64>) -> Value {
        let words = Span::append(&mut self.words, words);
        self.add(Instruction::new(Op::Words, ty, []).with_span(words))
    }

    /// The constant of any type whose lanes each hold `number`, sign-extended or cut to fit.
    pub fn splat_constant(&mut self, ty: Type, number: i64) -> Value {
        if !ty.is_vector() && ty.bits() <= 64 {
            return self.constant(ty, number as u64);
        }
        let lane = (0..ty.lane_bits()).step_by(64).map(|start| {
            let word = if start == 0 { number } else { number >> 63 };
            word as u64 & Type::integer(ty.lane_bits() - start).mask()
        });
        self.wide_constant(ty, (0..ty.lanes()).flat_map(|_| lane.clone()))
    }

    #[inline]
    pub fn undefined(&mut self, ty: Type) -> Value {
        self.add(Instruction::new(Op::Undefined, ty, []))
    }

    /// The address of the run-time helper `name`.
    pub fn external(&mut self, name: impl Into<Cow<'static, str>>) -> Value {
        let name = name.into();
        let index = self.externals.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.externals.push(name);
            self.externals.len() - 1
        });
        self.add(Instruction::new(Op::External, self.pointer, []).with_index(index as u32))
    }

    /// The last two arguments of an unwind edge.
    pub fn exception(&mut self) -> [Value; 2] {
        [(0, self.pointer), (1, Type::I32)].map(|(part, ty)| self.add(Instruction::new(Op::Exception(part), ty, [])))
    }

    /// Appends the call that lets `exception` go on to the callers.
    pub fn resume(&mut self, exception: Value) {
        let operands = [exception, self.external("_Unwind_Resume")];
        let (operands, passing) = (self.list(&operands), Span::append(&mut self.passing, [Passing::default()]));
        self.calls.push(CallSite { flags: CallFlags::NO_RETURN, passing, ..CallSite::default() });
        self.append(Instruction::listed(Op::Call, Type::VOID, operands).with_index(self.calls.len() as u32 - 1));
    }

    /// The address of new fixed stack space.
    #[inline]
    pub fn local(&mut self, size: u64, alignment: Alignment, contents: LocalContents) -> Value {
        self.locals.push(Local { size, alignment, contents });
        self.add(Instruction::new(Op::Local, self.pointer, []).with_index(self.locals.len() as u32 - 1))
    }

    #[inline(always)]
    pub fn offset(&mut self, base: Value, bytes: i64) -> Value {
        if bytes == 0 {
            return base;
        }
        self.append(Instruction::new(Op::Offset, self.pointer, [base]).with_immediate(bytes as u64))
    }

    #[inline]
    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        self.append(Instruction::new(Op::Load, ty, [address]).with_access(access))
    }

    #[inline]
    pub fn store(&mut self, value: Value, address: Value, access: Access) -> Value {
        self.append(Instruction::new(Op::Store, Type::VOID, [value, address]).with_access(access))
    }
}

/// The common operations, for anything that adds instructions to a function: the function itself, or a pass that
/// rewrites each one on the way in.
pub trait Build {
    fn function(&mut self) -> &mut Function;

    /// Adds `instruction`, or others that do the same, and returns the result.
    fn emit(&mut self, instruction: Instruction) -> Value;

    #[inline]
    fn unary(&mut self, op: Op, ty: Type, value: Value) -> Value {
        self.emit(Instruction::new(op, ty, [value]))
    }

    /// An operation whose result has the type of `left`.
    #[inline]
    fn binary(&mut self, op: Op, left: Value, right: Value) -> Value {
        let ty = self.function().type_of(left);
        self.emit(Instruction::new(op, ty, [left, right]))
    }

    /// As `binary`, with a constant on the right.
    fn binary_with(&mut self, op: Op, left: Value, right: i64) -> Value {
        let right = constant_like(self.function(), left, right);
        self.binary(op, left, right)
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        let ty = self.function().type_of(left).with_lane(Type::I1);
        self.emit(Instruction::new(Op::Compare(condition), ty, [left, right]))
    }

    /// As `compare`, with a constant on the right.
    fn compare_with(&mut self, condition: Condition, left: Value, right: i64) -> Value {
        let right = constant_like(self.function(), left, right);
        self.compare(condition, left, right)
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.function().type_of(if_true);
        self.emit(Instruction::new(Op::Select, ty, [condition, if_true, if_false]))
    }

    /// Extends or truncates an integer to `ty`, if it is not of that type already.
    #[inline]
    fn resize(&mut self, value: Value, sign: Sign, ty: Type) -> Value {
        match self.function().type_of(value).lane_bits().cmp(&ty.lane_bits()) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Less => self.unary(Op::Extend(sign), ty, value),
            std::cmp::Ordering::Greater => self.unary(Op::Truncate, ty, value),
        }
    }

    fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.function().type_of(value) == ty { value } else { self.unary(Op::Bitcast, ty, value) }
    }
}

impl Build for Function {
    #[inline(always)]
    fn function(&mut self) -> &mut Function {
        self
    }

    #[inline(always)]
    fn emit(&mut self, instruction: Instruction) -> Value {
        self.append(instruction)
    }
}

fn constant_like(function: &mut Function, value: Value, number: i64) -> Value {
    function.splat_constant(function.type_of(value), number)
}
