//! Instruction selection for x86-64: one rule per operation, in files by family.
//!
//! Narrow arithmetic is done in 32 bits, which never merges with a register's old contents. A rule that sets the flags
//! and then reads them asks for all its registers first, since making one may write the flags.

mod arithmetic;
mod assembly;
mod atomic;
mod bitwise;
mod call;
mod cast;
mod compare;
mod constant;
mod extended;
mod flags;
mod float;
mod in_place;
mod intrinsics;
mod memory;
mod multiply;
mod shift;
mod symbol;
mod system;
pub(crate) mod vector;

use skelp_codegen::machine::{Address, Operand, Recipe, Traits, Virtual, Width};
use skelp_codegen::select::{
    AddressParts, Operands, Rules, Selecting, Selection, select_function, width_of, working_width,
};
use skelp_codegen::wraps_selection;
use skelp_ir::{Callee, Instruction, Op, Result, Sign, Type, Value};

use crate::table::{Draft, Row, Source};
use crate::{Features, X86};

impl Selecting for X86 {
    fn select(&self, selection: Selection) -> Result<()> {
        let mut rules = X86Rules {
            selection,
            features: self.features,
            extended_slot: None,
            return_address: None,
            is_testing_again: false,
        };
        select_function(&mut rules)?;
        rules.account_for_moved_return_address();
        flags::reuse_flags(&rules.selection.context, rules.selection.machine);
        Ok(())
    }
}

struct X86Rules<'a> {
    selection: Selection<'a>,
    features: Features,
    /// The memory through which values move to and from the x87.
    extended_slot: Option<Address>,
    /// Loaded on entry, if a tail call must move it.
    return_address: Option<Virtual>,
    /// Set while a comparison is done in place of a test of its result, so that a chain of them does not recurse.
    is_testing_again: bool,
}

wraps_selection!(X86Rules);

impl<'a> Rules<'a> for X86Rules<'a> {
    fn instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Load => self.load(value),
            Op::Store => self.store(instruction),
            Op::Call | Op::Invoke => match self.function.call_site(value).callee {
                Callee::Intrinsic(name) => self.intrinsic(value, name),
                _ => self.compare_exchange_pair(value),
            },
            Op::Freeze => self.freeze(value),
            Op::Select if !self.type_of(instruction.operand(0)).is_vector() => self.choose(value),
            _ if self.involves_vectors(value) => self.vector_instruction(value),
            _ => self.scalar_instruction(value),
        }
    }

    fn branch(&mut self, condition: Value) {
        let condition = self.condition(condition);
        self.put(self.draft(Row::Branch, Width::Bits64).when(condition));
    }

    fn jump_through_table(&mut self, number: Value, table: u32) {
        self.table_jump(number, table);
    }

    fn jump_to_label(&mut self, address: Value) {
        let target = self.register_or_memory(address);
        self.put(self.draft(Row::JumpIndirect, Width::Bits64).from(target));
    }

    fn trap(&mut self) {
        self.put(self.draft(Row::Ud2, Width::Bits64));
    }

    #[inline]
    fn recipe(&mut self, constant: Value) -> Option<Recipe> {
        self.constant_recipe(constant)
    }

    fn materialize(&mut self, constant: Value) -> Virtual {
        self.distant_address(constant)
    }

    fn extend(&mut self, value: Value, sign: Sign, width: Width, into: Virtual) {
        self.extend_into(into, value, sign, width);
    }

    #[inline]
    fn leaves_zeros(instruction: &Instruction, has_zeros: impl Fn(Value) -> bool) -> bool {
        let of = |position| has_zeros(instruction.operand(position));
        // Every write to a 32-bit register clears the upper half.
        let is_long = instruction.ty == Type::I32;
        match instruction.op {
            Op::Load | Op::Extend(Sign::Unsigned) | Op::Divide(Sign::Unsigned) | Op::Remainder(Sign::Unsigned) => true,
            Op::CountOnes | Op::CountLeadingZeros | Op::CountTrailingZeros => is_long,
            Op::And => is_long || of(0) || of(1),
            Op::Or | Op::Xor => is_long || of(0) && of(1),
            Op::ShiftRight(Sign::Unsigned) => is_long || of(0),
            Op::Select => is_long || of(1) && of(2),
            Op::Add | Op::Subtract | Op::Multiply | Op::MultiplyHigh(_) | Op::Divide(_) | Op::Remainder(_) => is_long,
            Op::ShiftLeft | Op::ShiftRight(_) | Op::Minimum(_) | Op::Maximum(_) | Op::Absolute => is_long,
            Op::Extend(_) | Op::SwapBytes | Op::FloatToInteger(_) | Op::SignBits => is_long,
            Op::ExtractLane => instruction.ty != Type::I8,
            Op::FunnelShiftLeft | Op::FunnelShiftRight => is_long && instruction.operand(0) == instruction.operand(1),
            _ => false,
        }
    }

    #[inline]
    fn accepts_address(&self, parts: &AddressParts, _: Type) -> bool {
        self.is_address_mode(parts)
    }
}

impl X86Rules<'_> {
    fn scalar_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Add | Op::Offset | Op::Index => self.add(value),
            Op::Subtract => self.subtract(value),
            Op::Multiply => self.multiply(value),
            Op::MultiplyHigh(sign) => self.multiply_high(value, sign),
            Op::Divide(sign) | Op::Remainder(sign) => self.divide(value, sign),
            Op::Minimum(sign) | Op::Maximum(sign) => self.extremum(value, sign),
            Op::Absolute => self.absolute(value),
            Op::And => self.and(value),
            Op::Or => self.or(value),
            Op::Xor => self.xor(value),
            Op::ShiftLeft | Op::ShiftRight(_) => self.shift(value),
            Op::FunnelShiftLeft | Op::FunnelShiftRight => self.funnel_shift(value),
            Op::CountOnes => self.count_ones(value),
            Op::CountLeadingZeros => self.count_leading_zeros(value),
            Op::CountTrailingZeros => self.count_trailing_zeros(value),
            Op::SwapBytes => self.swap_bytes(value),
            Op::Compare(_) | Op::FloatCompare(_) | Op::Overflows(_) => self.set(value),
            Op::Truncate => self.truncate_to_boolean(value),
            Op::Extend(sign) => self.extension(value, sign),
            Op::Bitcast => self.move_between_banks(value),
            Op::Atomic(op) => self.atomic(value, op),
            Op::CompareExchange(_) => self.compare_exchange(value),
            Op::Fence(ordering) => self.fence(ordering),
            Op::FloatAdd | Op::FloatSubtract | Op::FloatMultiply | Op::FloatDivide | Op::FloatNegate | Op::Math(_) => {
                self.float_instruction(value);
            }
            Op::FloatConvert | Op::FloatToInteger(_) | Op::IntegerToFloat(_) => self.float_instruction(value),
            _ => self.system_instruction(value),
        }
    }

    #[inline]
    fn involves_vectors(&self, value: Value) -> bool {
        let instruction = self.definition(value);
        instruction.ty.is_vector()
            || matches!(instruction.op, Op::ExtractLane | Op::SignBits | Op::Reduce(_) | Op::Masked(_))
    }

    #[inline(always)]
    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    #[inline(always)]
    fn draft(&self, row: Row, width: Width) -> Draft {
        Draft::new(row, width, self.features)
    }

    #[inline(always)]
    fn put(&mut self, draft: Draft) {
        self.put_with(draft, &[]);
    }

    #[inline(always)]
    fn put_with(&mut self, draft: Draft, extra: &[Operand]) {
        let instruction = draft.finish_with(self.selection.machine, extra);
        self.push(instruction);
    }

    /// `into = row(left, right)`.
    fn binary(&mut self, row: Row, width: Width, into: Virtual, left: Virtual, right: impl Into<Source>) {
        self.put_binary(row, width, into, left, right.into());
    }

    fn put_binary(&mut self, row: Row, width: Width, into: Virtual, left: Virtual, right: Source) {
        self.put(self.draft(row, width).to(into).from(left).from(right));
    }

    /// `into = row(source)`.
    fn unary(&mut self, row: Row, width: Width, into: Virtual, source: impl Into<Source>) {
        self.put_unary(row, width, into, source.into());
    }

    fn put_unary(&mut self, row: Row, width: Width, into: Virtual, source: Source) {
        self.put(self.draft(row, width).to(into).from(source));
    }

    /// As `binary`, into a new general register.
    fn compute(&mut self, row: Row, width: Width, left: Virtual, right: impl Into<Source>) -> Virtual {
        let into = self.general(width);
        self.binary(row, width, into, left, right);
        into
    }

    /// As `unary`, into a new general register.
    fn compute_unary(&mut self, row: Row, width: Width, source: impl Into<Source>) -> Virtual {
        let into = self.general(width);
        self.unary(row, width, into, source);
        into
    }

    #[inline]
    fn general(&mut self, width: Width) -> Virtual {
        self.temporary(Type::integer(width.bits()))
    }

    /// Adds `traits` to the instruction just emitted.
    #[inline]
    fn mark(&mut self, traits: Traits) {
        self.last().traits |= traits;
    }

    /// `value` as an immediate of its own width, which the processor sign-extends.
    #[inline]
    fn immediate(&self, value: Value) -> Option<i32> {
        let (bits, ty) = (self.function.as_constant(value)?, self.type_of(value));
        if ty == Type::I1 { Some(bits as i32) } else { ty.signed(bits).try_into().ok() }
    }

    /// The last source of an instruction that reads exactly the bytes of `value`.
    #[inline]
    fn register_or_memory(&mut self, value: Value) -> Source {
        match self.folded_load(value) {
            Some(memory) => memory.into(),
            None => self.register(value).into(),
        }
    }

    /// As `register_or_memory`, for an instruction that takes immediates too.
    #[inline]
    fn exact_operand(&mut self, value: Value) -> Source {
        match self.immediate(value) {
            Some(immediate) => immediate.into(),
            None => self.register_or_memory(value),
        }
    }

    /// As `exact_operand`, for an instruction of at least 32 bits.
    #[inline]
    fn operand(&mut self, value: Value) -> Source {
        if self.type_of(value).bits() >= 32 { self.exact_operand(value) } else { self.register_or_immediate(value) }
    }

    #[inline]
    fn register_or_immediate(&mut self, value: Value) -> Source {
        match self.immediate(value) {
            Some(immediate) => immediate.into(),
            None => self.register(value).into(),
        }
    }

    /// The operands of a commutative operation, with whatever can be folded on the right, and else with one that may
    /// be overwritten on the left.
    #[inline]
    fn commuted_to_fold(&self, (left, right): (Value, Value)) -> (Value, Value) {
        let folds = |value| self.definition(value).op == Op::Constant || self.enclosing_load(value).is_some();
        let swap = self.definition(left).op == Op::Constant
            || !folds(right) && (folds(left) || !self.dies_here(left) && self.dies_here(right));
        if swap { (right, left) } else { (left, right) }
    }
}
