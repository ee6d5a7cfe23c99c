//! Instruction selection for AArch64: one rule per operation, in files by family.
//!
//! Narrow arithmetic is done in 32 bits. Asking for a register may make a thread-local address, which writes the flags,
//! so a rule that reads them asks for all its registers first.

mod arithmetic;
mod assembly;
mod atomic;
mod bitwise;
mod call;
mod choose;
mod combine;
mod compare;
mod constant;
mod field;
mod float;
mod intrinsic;
mod lists;
mod memory;
mod multiply;
mod second;
mod symbol;
mod system;
mod vector;

pub(crate) use compare::flag_test_of_floats;
pub(crate) use float::math_rows;
use skelp_codegen::machine::{
    Address, Anchor, Class, Instruction, Memory, Operand, Recipe, Role, Traits, Virtual, Width,
};
use skelp_codegen::select::{
    AddressParts, Operands, Rules, Selecting, Selection, select_function, width_of, working_width,
};
use skelp_codegen::wraps_selection;
use skelp_ir::{self as ir, Callee, CodeModel, Error, Op, Result, Sign, Type, Value};
pub(crate) use vector::supports_vector;

use crate::table::{Details, Row};
use crate::{AArch64, Features};

/// Stands for the zero register among the registers of an instruction.
const ZERO: Virtual = Virtual::NONE;

impl Selecting for AArch64 {
    fn select(&self, selection: Selection) -> Result<()> {
        let options = selection.context.options;
        if options.code_model == CodeModel::Large && options.position_independent {
            return Err(Error::unsupported("position-independent code under the large code model"));
        }
        let mut rules = AArch64Rules { selection, features: self.features, lists: 0 };
        select_function(&mut rules)?;
        combine::combine(&mut rules.selection);
        Ok(())
    }
}

struct AArch64Rules<'a> {
    selection: Selection<'a>,
    features: Features,
    /// How many lists of registers have been placed.
    lists: u8,
}

wraps_selection!(AArch64Rules);

impl<'a> Rules<'a> for AArch64Rules<'a> {
    fn instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Load => self.load(value),
            Op::Store => self.store(instruction),
            Op::Call | Op::Invoke => match self.function.call_site(value).callee {
                Callee::Intrinsic(name) => self.intrinsic(value, name),
                Callee::Interleaved => self.interleaved(value),
                _ => self.compare_exchange_pair(value),
            },
            Op::Bitcast => self.move_between_banks(value),
            Op::Freeze => self.freeze(value),
            Op::Select if !self.type_of(instruction.operand(0)).is_vector() => self.choose(value),
            Op::ExtractLane | Op::SignBits | Op::Reduce(_) => self.vector_instruction(value),
            _ if instruction.ty.is_vector() => self.vector_instruction(value),
            _ => self.scalar_instruction(value),
        }
    }

    fn branch(&mut self, condition: Value) {
        self.branch_on(condition);
    }

    /// The entries are 32-bit distances from the table itself.
    fn jump_through_table(&mut self, number: Value, table: u32) {
        let table = self.local_address(Address::anchored(Anchor::Table, table));
        let (entry, distance) = (self.indexed(table, number, 4), self.general(Width::Bits64));
        self.access(Row::LdrsToLong.at(Width::Bits32), &[distance], entry);
        let target = self.compute(Row::Add.at(Width::Bits64), &[table, distance]);
        self.put(Row::Br.at(Width::Bits64), &[target]);
    }

    fn jump_to_label(&mut self, address: Value) {
        let target = self.register(address);
        self.put(Row::Br.at(Width::Bits64), &[target]);
    }

    fn trap(&mut self) {
        self.put(Row::Brk.at(Width::Bits64).with(1), &[]);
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
    fn leaves_zeros(instruction: &ir::Instruction, has_zeros: impl Fn(Value) -> bool) -> bool {
        use Op::*;
        let of = |position| has_zeros(instruction.operand(position));
        // Every write to a 32-bit register clears the upper half.
        let is_word = instruction.ty == Type::I32;
        match instruction.op {
            Load | Extend(Sign::Unsigned) | Compare(_) | FloatCompare(_) | Overflows(_) | ExtractLane => true,
            ShiftRight(Sign::Unsigned) | Divide(Sign::Unsigned) | Remainder(Sign::Unsigned) => true,
            Minimum(Sign::Unsigned) | Maximum(Sign::Unsigned) => true,
            And => is_word || of(0) || of(1),
            Or | Xor => is_word || of(0) && of(1),
            Select => is_word || of(1) && of(2),
            Add | Subtract | Multiply | MultiplyHigh(_) | Divide(_) | Remainder(_) | Absolute => is_word,
            ShiftLeft | ShiftRight(_) | FunnelShiftLeft | FunnelShiftRight | Minimum(_) | Maximum(_) => is_word,
            CountOnes | CountLeadingZeros | CountTrailingZeros | SwapBytes | ReverseBits => is_word,
            Extend(_) | FloatToInteger(_) | Bitcast | SignBits | Reduce(_) => is_word,
            _ => false,
        }
    }

    #[inline]
    fn accepts_address(&self, parts: &AddressParts, ty: Type) -> bool {
        self.is_address_mode(parts, width_of(ty))
    }
}

impl<'a> AArch64Rules<'a> {
    fn scalar_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Add => self.add(value),
            Op::Offset | Op::Index => self.add_to_address(value),
            Op::Subtract => self.subtract(value),
            Op::Multiply => self.multiply(value),
            Op::MultiplyHigh(sign) => self.multiply_high(value, sign),
            Op::Divide(sign) | Op::Remainder(sign) => self.divide(value, sign),
            Op::Minimum(sign) | Op::Maximum(sign) => self.extremum(value, sign),
            Op::Absolute => self.absolute(value),
            Op::And | Op::Or | Op::Xor => self.logic(value),
            Op::ShiftLeft | Op::ShiftRight(_) => self.shift(value),
            Op::FunnelShiftLeft | Op::FunnelShiftRight => self.funnel_shift(value),
            Op::CountOnes | Op::CountLeadingZeros | Op::CountTrailingZeros | Op::SwapBytes | Op::ReverseBits => {
                self.rearrange_or_count(value);
            }
            Op::Compare(_) | Op::FloatCompare(_) | Op::Overflows(_) => self.set(value),
            Op::Truncate => self.truncate_to_boolean(value),
            Op::Extend(sign) => self.extension(value, sign),
            Op::Atomic(op) => self.atomic(value, op),
            Op::CompareExchange(ordering) => self.compare_exchange(value, ordering),
            Op::Fence(ordering) => self.fence(ordering),
            Op::FloatAdd | Op::FloatSubtract | Op::FloatMultiply | Op::FloatDivide | Op::FloatNegate | Op::Math(_) => {
                self.float_arithmetic(value);
            }
            Op::FloatConvert | Op::FloatToInteger(_) | Op::FloatToIntegerSaturating(_) | Op::IntegerToFloat(_) => {
                self.convert(value);
            }
            _ => self.system_instruction(value),
        }
    }

    #[inline(always)]
    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Emits `instruction` on `registers`: its results, the old value of a tied one, and then its sources.
    #[inline]
    fn put(&mut self, instruction: Instruction, registers: &[Virtual]) {
        let instruction = self.with_registers(instruction, registers);
        self.push_counted(instruction);
    }

    /// As `put`, with memory.
    #[inline]
    fn access(&mut self, instruction: Instruction, registers: &[Virtual], memory: Memory) {
        let instruction = self.with_registers(instruction.with_address(memory.address), registers);
        if memory.address.has_base {
            self.machine.operands.push(memory.base);
        }
        if memory.address.scale != 0 {
            self.machine.operands.push(memory.index);
        }
        self.push_counted(instruction);
    }

    #[inline]
    fn with_registers(&mut self, mut instruction: Instruction, mut registers: &[Virtual]) -> Instruction {
        let operands = &mut self.selection.machine.operands;
        instruction.first_operand = operands.len() as u32;
        let (results, is_tied) = Row::of(&instruction)
            .map(|row| &row.description().shape)
            .map_or((0, false), |shape| (shape.results, shape.is_tied));
        if is_tied && let [result, old, rest @ ..] = registers {
            operands.extend([Operand::new(Role::TiedDefinition, *result), Operand::new(Role::TiedUse, *old)]);
            registers = rest;
        }
        for (&register, field) in registers.iter().zip(u8::from(is_tied)..) {
            match register == ZERO {
                true => instruction = instruction.with_zero(field.into()),
                false => {
                    operands.push(Operand::new(if field < results { Role::Definition } else { Role::Use }, register))
                }
            }
        }
        instruction
    }

    #[inline]
    fn push_counted(&mut self, mut instruction: Instruction) {
        instruction.operand_count = (self.machine.operands.len() as u32 - instruction.first_operand) as u8;
        self.push(instruction);
    }

    /// Emits an instruction whose flags the next reads.
    #[inline]
    fn put_test(&mut self, instruction: Instruction, registers: &[Virtual]) {
        self.put(Instruction { traits: instruction.traits | Traits::FLAGS_USED, ..instruction }, registers);
    }

    /// As `put`, into a new general register of the instruction's width.
    fn compute(&mut self, instruction: Instruction, sources: &[Virtual]) -> Virtual {
        let into = self.general(instruction.width);
        self.define(into, instruction, sources)
    }

    /// As `put`, into a new vector register.
    fn compute_vector(&mut self, instruction: Instruction, sources: &[Virtual]) -> Virtual {
        let into = self.machine.new_virtual(Class::Vector, Width::Bits128);
        self.define(into, instruction, sources)
    }

    fn define(&mut self, into: Virtual, instruction: Instruction, sources: &[Virtual]) -> Virtual {
        let mut registers = [into; 5];
        registers[1..=sources.len()].copy_from_slice(sources);
        self.put(instruction, &registers[..=sources.len()]);
        into
    }

    #[inline]
    fn general(&mut self, width: Width) -> Virtual {
        self.machine.new_virtual(Class::General, width)
    }

    /// Copies `from`, and whatever zeros its instruction left above it.
    fn copy_with_zeros(&mut self, into: Virtual, from: Virtual) {
        let virtuals = &mut self.machine.virtuals;
        virtuals[from].width = virtuals[from].width.max(virtuals[into].width);
        self.copy(into, from);
    }

    /// As `register`, for a field in which number 31 is the zero register.
    #[inline]
    fn register_or_zero(&mut self, value: Value) -> Virtual {
        if self.function.as_constant(value) == Some(0) { ZERO } else { self.register(value) }
    }

    /// The definition of `value`, if the current instruction should do its work.
    #[inline]
    fn absorbable(&self, value: Value) -> Option<&'a ir::Instruction> {
        self.exclusive(value).filter(|_| self.context.optimizes() || self.is_in_this_block(value))
    }

    /// As `absorbable`, for work that costs nothing however many users repeat it.
    #[inline]
    fn repeatable(&self, value: Value) -> Option<&'a ir::Instruction> {
        let is_near = self.context.optimizes() && !self.is_wanted(value) && self.is_in_this_block(value);
        if is_near { Some(self.definition(value)) } else { self.absorbable(value) }
    }
}

/// Chooses between the rows for the two signs.
#[inline]
fn by_sign(sign: Sign, signed: Row, unsigned: Row) -> Row {
    if sign == Sign::Signed { signed } else { unsigned }
}
