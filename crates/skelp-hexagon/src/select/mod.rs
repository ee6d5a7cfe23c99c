//! Instruction selection for Hexagon: one rule per operation, in files by family.
//!
//! A value of up to 32 bits, `float` included, is in one register, and a value of 64 bits in a pair. An instruction on
//! words can read either half of a pair directly: see [`Source`]. A predicate lives only from a comparison to the
//! branch or choice that it was made for, and [`predicates`] then gives each a register.

mod arithmetic;
mod assembly;
mod bitwise;
mod call;
mod choose;
mod compare;
mod float;
mod memory;
mod multiply;
mod pairs;
mod predicates;
mod steps;
mod system;

pub(crate) use compare::float_test;
use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Address, Anchor, Instruction, Memory, Operand, Recipe, Register, Role, Virtual, Width};
use skelp_codegen::select::{AddressParts, Operands, Rules, Selecting, Selection, select_function};
use skelp_codegen::wraps_selection;
use skelp_ir::{self as ir, Error, GlobalId, Op, Result, Sign, Type, Value};

use crate::registers::OLD_RESULT;
use crate::table::{Details, Field, Row};
use crate::{Hexagon, emit};

impl Selecting for Hexagon {
    fn select(&self, selection: Selection) -> Result<()> {
        if selection.context.options.position_independent {
            return Err(Error::unsupported("position-independent code on Hexagon"));
        }
        if !selection.function.pads.is_empty() {
            return Err(Error::unsupported("exceptions on Hexagon"));
        }
        let mut rules = HexagonRules { selection, predicates: 0 };
        select_function(&mut rules)?;
        if !rules.machine.templates.is_empty() {
            return Err(Error::unsupported("inline assembly on Hexagon"));
        }
        if rules.context.optimizes() {
            steps::delay(&mut rules.selection);
            predicates::assign(&mut rules.selection);
        }
        Ok(())
    }
}

struct HexagonRules<'a> {
    selection: Selection<'a>,
    /// How many predicates have been written and not yet read.
    predicates: u8,
}

/// What an instruction reads.
#[derive(Clone, Copy)]
enum Source {
    Whole(Virtual),
    /// The lower (0) or upper (1) half of a pair.
    Half(Virtual, usize),
    Physical(Register),
}

use Source::{Half, Physical, Whole};

wraps_selection!(HexagonRules);

impl<'a> Rules<'a> for HexagonRules<'a> {
    fn instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        match instruction.op {
            Op::Store => return self.store(instruction),
            Op::Call => return self.refuse_intrinsic(value),
            _ if instruction.ty == Type::VOID => return self.system_instruction(value),
            _ => {}
        }
        let into = self.result(value);
        match instruction.op {
            Op::Load => self.load(into, instruction, Sign::Unsigned),
            Op::Add | Op::Offset | Op::Index => self.add(into, instruction),
            Op::Subtract => self.subtract(into, instruction),
            Op::Multiply | Op::MultiplyHigh(_) => self.multiply(into, instruction),
            Op::Minimum(_) | Op::Maximum(_) => self.extremum(into, instruction),
            Op::Absolute | Op::AddSaturating(_) | Op::SubtractSaturating(_) => self.bounded(into, instruction),
            Op::And | Op::Or | Op::Xor => self.logic(into, value),
            Op::ShiftLeft | Op::ShiftRight(_) => self.shift(into, instruction),
            Op::FunnelShiftLeft | Op::FunnelShiftRight => self.funnel_shift(into, instruction),
            Op::CountOnes | Op::CountLeadingZeros | Op::CountTrailingZeros | Op::SwapBytes | Op::ReverseBits => {
                self.rearrange_or_count(into, instruction);
            }
            Op::Compare(_) | Op::FloatCompare(_) => self.set_if_compares(into, value),
            Op::Select => self.choose(into, value),
            Op::Truncate | Op::Freeze => self.truncate(into, instruction),
            Op::Extend(sign) => self.extension(into, instruction, sign),
            Op::FloatAdd | Op::FloatSubtract | Op::FloatMultiply | Op::FloatNegate | Op::Math(_) => {
                self.float_arithmetic(into, instruction);
            }
            Op::FloatConvert | Op::FloatToInteger(_) | Op::IntegerToFloat(_) => self.convert(into, instruction),
            _ => self.system_instruction(value),
        }
    }

    fn branch(&mut self, condition: Value) {
        let test = self.test(condition);
        let guard = self.read(test);
        self.put(Row::JumpIf.plain().marked(test.marks()), &[], &[guard]);
    }

    /// The entries are distances from the table itself.
    fn jump_through_table(&mut self, number: Value, table: u32) {
        let (table, number, distance) =
            (Address::anchored(Anchor::Table, table), self.register(number), self.new_word());
        self.access(Row::Load.plain(), &[distance], &[], Memory::at(table).with_index(number, 4));
        let target = self.compute(Row::AddImmediate.plain().with_address(table), &[Whole(distance)]);
        self.put(Row::JumpRegister.plain(), &[], &[target]);
    }

    fn jump_to_label(&mut self, address: Value) {
        let target = self.word(address);
        self.put(Row::JumpRegister.plain(), &[], &[target]);
    }

    fn trap(&mut self) {
        self.put(Row::Fault.numbered(emit::FAULTING_ADDRESS), &[], &[]);
    }

    #[inline]
    fn recipe(&mut self, constant: Value) -> Option<Recipe> {
        let instruction = self.definition(constant);
        let number = if instruction.op == Op::Undefined { 0 } else { instruction.immediate() as i64 };
        let at = |anchor| Address { displacement: number as i32, ..Address::anchored(anchor, instruction.index()) };
        Some(match instruction.op {
            Op::Constant | Op::Undefined if instruction.ty.bits() == 64 => self.pair_recipe(number),
            Op::Constant | Op::Undefined => recipe(Row::Set.numbered(number as i32)),
            Op::Global if self.is_thread_local(instruction.index()) => return None,
            Op::Global => recipe(Row::Set.plain().with_address(at(Anchor::Global))),
            Op::Label => recipe(Row::Set.plain().with_address(at(Anchor::Label))),
            Op::External => recipe(Row::Set.plain().with_address(Address { displacement: 0, ..at(Anchor::External) })),
            _ => recipe(Row::AddImmediate.plain().with_address(self.frame_address(constant)?)),
        })
    }

    fn materialize(&mut self, _: Value) -> Virtual {
        self.refuse_thread_local();
        self.new_word()
    }

    fn extend(&mut self, value: Value, sign: Sign, _: Width, into: Virtual) {
        self.extend_to_word(into, value, sign);
    }

    #[inline]
    fn leaves_zeros(instruction: &ir::Instruction, has_zeros: impl Fn(Value) -> bool) -> bool {
        use Op::*;
        let of = |position| has_zeros(instruction.operand(position));
        match instruction.op {
            Load | Extend(Sign::Unsigned) | Compare(_) | FloatCompare(_) | ShiftRight(Sign::Unsigned) => true,
            Minimum(Sign::Unsigned) | Maximum(Sign::Unsigned) => true,
            And => of(0) || of(1),
            Or | Xor => of(0) && of(1),
            Select => of(1) && of(2),
            _ => false,
        }
    }

    #[inline]
    fn accepts_address(&self, parts: &AddressParts, _: Type) -> bool {
        self.is_address_mode(parts)
    }
}

impl<'a> HexagonRules<'a> {
    /// Emits `instruction` with these results, which may be tied, and sources.
    #[inline]
    fn put(&mut self, mut instruction: Instruction, results: &[Operand], sources: &[Source]) {
        let operands = &mut self.selection.machine.operands;
        instruction.first_operand = operands.len() as u32;
        instruction.operand_count = (results.len() + sources.len()) as u8;
        operands.extend_from_slice(results);
        for (position, &source) in (results.len()..).zip(sources) {
            operands.push(match source {
                Whole(register) => register.into(),
                Half(pair, half) => {
                    instruction = instruction.with_half(position, half);
                    pair.into()
                }
                Physical(register) => register.into(),
            });
        }
        self.push(instruction);
    }

    #[inline]
    fn define(&mut self, into: Virtual, instruction: Instruction, sources: &[Source]) {
        self.put(instruction, &[Operand::defined(into)], sources);
    }

    /// For an instruction whose result starts as `old`.
    #[inline]
    fn update(&mut self, into: Virtual, old: Virtual, instruction: Instruction, sources: &[Source]) {
        self.put(instruction, &[Operand::new(Role::TiedDefinition, into), Operand::new(Role::TiedUse, old)], sources);
        // As a plain use, `old` would have to outlive the start of the result, and so be copied.
        let first = self.machine.operands.len() - sources.len();
        for (operand, source) in self.machine.operands[first..].iter_mut().zip(sources) {
            if matches!(*source, Whole(register) if register == old) {
                *operand = OLD_RESULT.into();
            }
        }
    }

    /// As `define`, into a new word.
    #[inline]
    fn compute(&mut self, instruction: Instruction, sources: &[Source]) -> Source {
        let into = self.new_word();
        self.define(into, instruction, sources);
        Whole(into)
    }

    fn compute_pair(&mut self, instruction: Instruction, sources: &[Source]) -> Virtual {
        let into = self.temporary(Type::I64);
        self.define(into, instruction, sources);
        into
    }

    #[inline]
    fn new_word(&mut self) -> Virtual {
        self.temporary(Type::I32)
    }

    /// The register or pair of `value`, whichever it has.
    #[inline]
    fn operand(&mut self, value: Value) -> Source {
        if self.type_of(value).bits() == 64 { Whole(self.register(value)) } else { self.word(value) }
    }

    /// As `operand`, extended if it is narrow.
    #[inline]
    fn widened(&mut self, value: Value, sign: Sign) -> Source {
        match self.type_of(value).bits() {
            32.. => self.operand(value),
            _ if let Some(number) = self.constant(value, sign) => self.number_register(number),
            _ => Whole(self.extended(value, sign, Width::Bits32)),
        }
    }

    /// Defines `into` by `row` on the operands of `instruction`.
    fn apply(&mut self, into: Virtual, row: Row, (left, right): (Value, Value)) {
        let sources = [self.operand(left), self.operand(right)];
        self.define(into, row.plain(), &sources);
    }

    fn number_register(&mut self, number: i32) -> Source {
        Whole(self.cook(recipe(Row::Set.numbered(number)), Type::I32, true))
    }

    /// The bits of a constant of up to 32 bits.
    #[inline]
    fn constant(&self, value: Value, sign: Sign) -> Option<i32> {
        let (bits, ty) = (self.function.as_constant(value)?, self.type_of(value));
        (ty.bits() <= 32).then(|| if sign == Sign::Signed { ty.signed(bits) as i32 } else { bits as i32 })
    }

    /// Whether `number` should go in `field` of `row`. In a loop, a register is better than an extender.
    #[inline]
    fn takes(&self, row: Row, field: Field, number: i32) -> bool {
        row.holds(field, number, Width::Bits8) || row.description().immediate(field).is_extendable && !self.hoists()
    }

    /// The definition of `value`, if the current instruction should do its work.
    #[inline]
    fn absorbable(&self, value: Value) -> Option<&'a ir::Instruction> {
        let may_fold = self.context.optimizes() && self.context.allows(Mechanism::OperandFolding);
        self.exclusive(value).filter(|_| may_fold)
    }

    #[inline]
    fn absorbed(&self) {
        self.context.applied(Mechanism::OperandFolding);
    }

    /// Whether the current instruction can overwrite the register of `value` without a copy before it.
    #[inline]
    fn is_spent(&self, value: Value) -> bool {
        !self.is_outside_this_loop(value)
            && !self.is_rematerializable(value)
            && (self.has_one_use(value) || !self.is_wanted(value))
    }

    /// Whether the current instruction should start from the register of `value`: any copy can be made early.
    #[inline]
    fn can_accumulate_in(&self, value: Value) -> bool {
        let is_early = || !self.is_in_this_block(value) || self.definition(value).op == Op::Parameter;
        self.is_spent(value) || is_early() && !self.is_rematerializable(value)
    }

    /// As `absorbable`, for an operation that needs only the bits of the result's type: it looks through a truncation.
    #[inline]
    fn foldable(&self, value: Value) -> Option<&'a ir::Instruction> {
        let inner = self.absorbable(value)?;
        let is_cut = inner.op == Op::Truncate && inner.ty != Type::I1 && self.type_of(inner.operand(0)) != Type::I64;
        if is_cut { self.absorbable(inner.operand(0)) } else { Some(inner) }
    }

    fn is_thread_local(&self, global: u32) -> bool {
        self.context.module.globals[GlobalId::from_raw(global)].thread_local.is_some()
    }
}

#[inline]
fn recipe(instruction: Instruction) -> Recipe {
    Recipe { instruction, is_load: false }
}

/// Chooses between the rows for a word and for a pair.
#[inline]
fn by_size(ty: Type, word: Row, pair: Row) -> Row {
    if ty.bits() == 64 { pair } else { word }
}

/// The row for `sign`, where the unsigned one follows the signed one in the table.
#[inline]
fn by_sign(sign: Sign, signed: Row) -> Row {
    signed.plus(usize::from(sign == Sign::Unsigned))
}
