//! Formulas: how to compute a variable from what the machine holds.
//!
//! A record names values of the IR, which selection may have folded into their users or dropped. Their rows are still
//! there, so such a value is described by its operation on its operands, and so on, down to values that have registers:
//!
//! ```text
//! v2 = offset v1, 8;  v3 = load v2;  #dbg_value(v2, "p")       p is: v1, plus 8
//! ```

use gimli::constants::*;
use skelp_ir::debug::{Operand, Operation, extension};
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Condition, Op, Sign, Span, Type, Value, index_type};
use skelp_object::dwarf::{ExpressionWriter, FrameAddress};

use super::Compiled;
use super::locations::Task;
use super::routes::Holder;
use crate::Context;
use crate::machine::{self, SlotId, Virtual};
use crate::whereabouts::{Arrival, Name, Place, Whereabouts};

/// Limits on a formula: the operations of the IR between a record and a register, and its terms.
const DEEPEST: u32 = 5;
const LONGEST: usize = 64;

index_type! {
    pub struct FormulaId = "formula{}"
}

/// A step of a computation on a stack.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Term {
    /// A value that is followed through the code, and its size in bytes.
    Held(Name, u32),
    Frame(FrameAddress),
    Operation(Operation),
}

#[derive(Clone, Copy)]
struct Formula {
    terms: Span,
    /// Whether it gives the variable's address rather than its value.
    is_address: bool,
}

#[derive(Default)]
pub struct Formulas {
    all: IndexVec<FormulaId, Formula>,
    terms: Vec<Term>,
}

pub struct Compiler<'a> {
    formulas: &'a mut Formulas,
    compiled: Compiled<'a>,
    machine: &'a machine::Function,
    pub whereabouts: &'a mut Whereabouts,
    /// Where the terms of the formula being made start.
    start: usize,
}

fn address_of(context: &Context, function: &machine::Function, slot: SlotId) -> FrameAddress {
    let slot = &function.frame.slots[slot];
    match function.frame.incoming {
        // Unlike a register, the call frame address is right in the prologue and the epilogue too.
        Some((base, incoming)) if base == slot.base => (None, i64::from(slot.offset) - i64::from(incoming)),
        _ => (Some(context.target.registers().dwarf_number(slot.base)), slot.offset.into()),
    }
}

impl Formulas {
    pub fn clear(&mut self) {
        self.all.clear();
        self.terms.clear();
    }

    pub fn compiler<'a>(
        &'a mut self,
        compiled: Compiled<'a>,
        machine: &'a machine::Function,
        whereabouts: &'a mut Whereabouts,
    ) -> Compiler<'a> {
        Compiler { formulas: self, compiled, machine, whereabouts, start: 0 }
    }

    /// Either may be `NONE`.
    #[inline]
    pub fn are_equal(&self, one: FormulaId, other: FormulaId) -> bool {
        let contents =
            |id| self.all.get(id).map(|formula: &Formula| (formula.is_address, formula.terms.of(&self.terms)));
        one == other || contents(one) == contents(other)
    }

    /// The values that must be somewhere for `id` to be computed.
    #[inline]
    pub fn needs(&self, id: FormulaId) -> impl Iterator<Item = Name> {
        let terms = self.all[id].terms.of(&self.terms).iter();
        terms.filter_map(|term| if let Term::Held(name, _) = *term { Some(name) } else { None })
    }

    /// Writes the location of a variable that has the formula `id`, given the holder of each value that this needs.
    #[must_use]
    pub fn write(&self, id: FormulaId, task: Task, holders: &[Holder], out: &mut ExpressionWriter) -> Option<()> {
        let Formula { terms, is_address } = self.all[id];
        match (terms.of(&self.terms), holders) {
            _ if is_address => self.write_terms(terms, task, holders, out)?,
            ([Term::Held(..)], &[Holder::Place(Place::Register(register))]) => {
                out.in_register(task.context.target.registers().dwarf_number(register));
            }
            ([Term::Held(..)], &[Holder::Place(Place::Slot(slot))]) => {
                out.based(address_of(task.context, task.machine, slot));
            }
            _ => self.write_terms(terms, task, holders, out).map(|()| out.plain(DW_OP_stack_value))?,
        }
        Some(())
    }

    /// As `write`, for an expression that leaves the value itself on the stack.
    #[must_use]
    pub fn write_value(&self, id: FormulaId, task: Task, holders: &[Holder], out: &mut ExpressionWriter) -> Option<()> {
        self.write_terms(self.all[id].terms, task, holders, out)?;
        if self.all[id].is_address {
            out.plain(DW_OP_deref);
        }
        Some(())
    }

    fn write_terms(&self, terms: Span, task: Task, mut holders: &[Holder], out: &mut ExpressionWriter) -> Option<()> {
        let number = |register| task.context.target.registers().dwarf_number(register);
        let mut terms = terms.of(&self.terms);
        while let Some(&term) = terms.split_off_first() {
            let (base, mut offset) = match term {
                Term::Operation(operation) => {
                    out.operation(operation)?;
                    continue;
                }
                Term::Frame(address) => address,
                Term::Held(_, bytes) => match *holders.split_off_first()? {
                    Holder::Place(Place::Register(register)) => (Some(number(register)), 0),
                    Holder::Place(Place::Slot(slot)) => {
                        out.based(address_of(task.context, task.machine, slot));
                        out.load(bytes.into());
                        continue;
                    }
                    Holder::Caller(register) => {
                        out.entry_value(number(register), task.context.module.debug.version());
                        continue;
                    }
                },
            };
            if let [Term::Operation(next), rest @ ..] = terms
                && next.is(DW_OP_plus_uconst)
            {
                (offset, terms) = (offset.wrapping_add(next.arguments[0] as i64), rest);
            }
            out.based((base, offset));
        }
        Some(())
    }
}

impl Compiler<'_> {
    /// The formula for a record, or `NONE` if there can be none.
    pub fn compile(&mut self, operands: &[Operand], mut operations: &[Operation], mut is_address: bool) -> FormulaId {
        self.start = self.formulas.terms.len();
        if operations.len() > LONGEST {
            return FormulaId::NONE;
        }
        // Bits are extracted from what an address points to, and are then a value.
        let extraction = operations.iter().position(|operation| operation.extracted_bytes().is_some());
        let load = extraction.filter(|_| is_address);
        match operations {
            [rest @ .., last] if last.is(DW_OP_stack_value) => (operations, is_address) = (rest, false),
            _ if extraction.is_some() => is_address = false,
            _ if is_address => {}
            [rest @ .., last] if last.is(DW_OP_deref) => (operations, is_address) = (rest, true),
            _ => is_address = operations.iter().any(|operation| operation.code != extension::OPERAND),
        }
        if self.add_expression(operands, operations, load).is_none() {
            self.formulas.terms.truncate(self.start);
            return FormulaId::NONE;
        }
        let terms = &mut self.formulas.terms;
        // A parameter on the stack is better described by its address, through which a debugger can change it.
        if !is_address && matches!(terms[self.start..], [Term::Frame(_), Term::Operation(last)] if last.is(DW_OP_deref))
        {
            terms.pop();
            is_address = true;
        }
        self.formulas.all.push(Formula { terms: Span::new(self.start, terms.len()), is_address })
    }

    /// `load` is the position of an extraction whose bytes must first be read from memory.
    fn add_expression(&mut self, operands: &[Operand], operations: &[Operation], load: Option<usize>) -> Option<()> {
        if operations.iter().all(|operation| operation.code != extension::OPERAND) {
            self.add_operand(*operands.first()?, operations.is_empty())?;
        }
        for (position, &operation) in operations.iter().enumerate() {
            if load == Some(position) {
                self.add(Term::Operation(Operation::with(DW_OP_deref_size, operation.extracted_bytes()?)))?;
            }
            match operation.code {
                extension::OPERAND => {
                    self.add_operand(*operands.get(operation.arguments[0] as usize)?, operations.len() == 1)?
                }
                _ => self.add(Term::Operation(operation))?,
            }
        }
        Some(())
    }

    fn add(&mut self, term: Term) -> Option<()> {
        (self.formulas.terms.len() - self.start < LONGEST).then(|| self.formulas.terms.push(term))
    }

    fn plain(&mut self, code: DwOp) -> Option<()> {
        self.add(Term::Operation(Operation::new(code)))
    }

    /// Pushes `number`, if DWARF's stack is wide enough.
    fn number(&mut self, number: u64) -> Option<()> {
        let fits = number <= self.compiled.function.pointer.mask();
        fits.then(|| self.add(Term::Operation(Operation::with(DW_OP_constu, number))))?
    }

    /// Makes the bits above the low `bits` of the result so far what `sign` says.
    fn extend(&mut self, bits: u32, sign: Sign) -> Option<()> {
        let is_whole = bits >= self.compiled.function.pointer.bits();
        if is_whole { Some(()) } else { self.add(Term::Operation(Operation::extend(bits, sign == Sign::Signed))) }
    }

    /// Pushes an operand of a record, with zeros above it unless it stands alone.
    fn add_operand(&mut self, operand: Operand, is_alone: bool) -> Option<()> {
        let value = match operand {
            Operand::Value(value) => value,
            Operand::Number(number) => return self.number(number),
            Operand::Unknown => return None,
        };
        if is_alone { self.add_value(value, 0, true) } else { self.add_extended(value, Sign::Unsigned, 0) }
    }

    fn add_extended(&mut self, value: Value, sign: Sign, depth: u32) -> Option<()> {
        self.add_value(value, depth, false)?;
        self.extend(self.compiled.function.type_of(value).bits(), sign)
    }

    /// Pushes `value`, with any bits above it. Only one that `is_alone` may be too wide for DWARF's stack.
    fn add_value(&mut self, value: Value, depth: u32, is_alone: bool) -> Option<()> {
        let Compiled { context, function, selector, coloring, .. } = self.compiled;
        // A vector of `i1` is held with a whole lane for each bit.
        let is_mask = function.type_of(value).is_vector() && function.type_of(value).lane() == Type::I1;
        let value = function.debug.current(value);
        let (instruction, register) = (&function[value], selector.register_of(value));
        let (bits, bytes) = (instruction.ty.bits(), instruction.ty.bytes());
        let is_word = instruction.ty.is_integer() && bits <= function.pointer.bits();
        if let Some(number) = function.as_constant(value) {
            return self.number(number);
        } else if !(is_word || is_alone) || is_mask {
            return None;
        }
        let arrivals = &self.machine.notes.arrivals;
        let arrival = (instruction.op == Op::Parameter).then(|| arrivals.binary_search_by_key(&value, |it| it.0).ok());
        match arrival.flatten().map(|index| arrivals[index].1) {
            Some(Arrival::Register(from)) => {
                let name = self.whereabouts.follow_parameter(from, register, bits);
                self.add(Term::Held(name, bytes))
            }
            Some(Arrival::Copy(offset)) => self.add(Term::Frame((None, offset.into()))),
            Some(Arrival::Stack(offset)) => {
                self.add(Term::Frame((None, offset.into())))?;
                self.plain(DW_OP_deref)
            }
            None if instruction.op == Op::Local => {
                let slot = Some(SlotId::from_raw(instruction.index())).filter(|&slot| coloring.has_space(slot))?;
                self.add(Term::Frame(address_of(context, self.machine, slot)))
            }
            None if register != Virtual::NONE && !selector.is_narrowed(value) => self.add_held(value, bits),
            None if depth == DEEPEST => None,
            None if matches!(instruction.op, Op::Bitcast | Op::Freeze) => {
                self.add_value(instruction.operand(0), depth + 1, is_alone)
            }
            None if is_word => self.add_operation(value, depth + 1),
            None => None,
        }
    }

    /// Pushes the low `bits` of `value` from wherever its register has gone.
    fn add_held(&mut self, value: Value, bits: u32) -> Option<()> {
        let name = self.whereabouts.follow(self.compiled.selector.register_of(value), bits);
        self.add(Term::Held(name, bits.div_ceil(8)))?;
        let Some(&bias) = self.compiled.function.debug.biases.get(&value) else { return Some(()) };
        self.add_value(bias, DEEPEST, false)?;
        self.plain(DW_OP_plus)
    }

    /// Pushes an integer that has no register, by its operation.
    fn add_operation(&mut self, value: Value, depth: u32) -> Option<()> {
        let function = self.compiled.function;
        let instruction = &function[value];
        let (code, sign) = match instruction.op {
            Op::Truncate => {
                let (wide, bits) = (function.debug.current(instruction.operand(0)), instruction.ty.bits());
                if bits <= 32 && self.compiled.selector.is_narrowed(wide) {
                    self.add_held(wide, 32)?;
                } else {
                    self.add_value(wide, depth, false)?;
                }
                return if bits.is_multiple_of(8) { Some(()) } else { self.extend(bits, Sign::Unsigned) };
            }
            Op::Extend(sign) => return self.add_extended(instruction.operand(0), sign, depth),
            Op::Offset => return self.add_sum(instruction.operand(0), instruction.immediate(), depth),
            Op::Add if let Some(number) = function.as_signed_constant(instruction.operand(1)) => {
                return self.add_sum(instruction.operand(0), number as u64, depth);
            }
            Op::Index => {
                self.add_value(instruction.operand(0), depth, false)?;
                self.add_value(instruction.operand(1), depth, false)?;
                self.number(instruction.index().into())?;
                self.plain(DW_OP_mul)?;
                return self.plain(DW_OP_plus);
            }
            Op::Add => (DW_OP_plus, None),
            Op::Subtract => (DW_OP_minus, None),
            Op::Multiply => (DW_OP_mul, None),
            Op::And => (DW_OP_and, None),
            Op::Or => (DW_OP_or, None),
            Op::Xor => (DW_OP_xor, None),
            Op::ShiftLeft => (DW_OP_shl, Some(Sign::Unsigned)),
            Op::ShiftRight(sign) => (if sign == Sign::Signed { DW_OP_shra } else { DW_OP_shr }, Some(sign)),
            Op::Divide(Sign::Signed) => (DW_OP_div, Some(Sign::Signed)),
            // The test of a counter that has a bias has been changed to suit that.
            Op::Compare(_) if function.debug.biases.contains_key(&instruction.operand(0)) => return None,
            Op::Compare(condition) => {
                let is_narrow = function.type_of(instruction.operand(0)).bits() < function.pointer.bits();
                (comparison(condition, is_narrow)?, Some(condition.sign()))
            }
            _ => return None,
        };
        for operand in [instruction.operand(0), instruction.operand(1)] {
            match sign {
                Some(sign) => self.add_extended(operand, sign, depth)?,
                None => self.add_value(operand, depth, false)?,
            }
        }
        self.plain(code)
    }

    fn add_sum(&mut self, value: Value, number: u64, depth: u32) -> Option<()> {
        self.add_value(value, depth, false)?;
        self.add(Term::Operation(Operation::with(DW_OP_plus_uconst, number)))
    }
}

/// DWARF's comparisons are signed, which does for unsigned numbers only if they are narrower than its stack.
fn comparison(condition: Condition, is_narrow: bool) -> Option<DwOp> {
    use Condition::*;
    let code = match condition {
        Equal => DW_OP_eq,
        NotEqual => DW_OP_ne,
        Greater | Above => DW_OP_gt,
        GreaterOrEqual | AboveOrEqual => DW_OP_ge,
        Less | Below => DW_OP_lt,
        LessOrEqual | BelowOrEqual => DW_OP_le,
    };
    (is_narrow || condition.is_equality() || condition.sign() == Sign::Signed).then_some(code)
}
