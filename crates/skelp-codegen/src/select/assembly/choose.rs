//! Pairs each constraint with its values, and chooses among the places that it allows.

use skelp_ir::{self as ir, Error, Op, Passing, PassingFlags, Result, Type, Value};

use super::syntax::{Constraint, Purpose};
use super::{AssemblyRules, Choice, Entry, Statement};
use crate::machine::{Address, Class, Piece, Register, RegisterSet, Virtual};
use crate::select::{Rules, Selection};

/// Operands are counted in a byte, and each constraint takes at most three.
const CONSTRAINT_LIMIT: usize = 80;

/// The values of a call that no constraint has taken yet.
struct Unclaimed<'t> {
    function: &'t ir::Function,
    results: &'t [Value],
    arguments: &'t [Value],
    passing: &'t [Passing],
}

impl<'t> Unclaimed<'t> {
    /// The values that `constraint` is for, and the type of its operand.
    fn claim(&mut self, constraint: &Constraint) -> Option<(&'t [Value], Type)> {
        let function = self.function;
        if constraint.purpose == Purpose::Label {
            return Some((&[], Type::VOID));
        }
        if constraint.purpose == Purpose::Output && !constraint.is_indirect {
            let later_parts = self.results.iter().skip(1).take_while(|&&part| function[part].index() != 0).count();
            let values = self.results.split_off(..1 + later_parts)?;
            return Some((values, function.type_of(values[0])));
        }
        let first = *self.passing.first()?;
        let count =
            1 + self.passing[1..].iter().take_while(|part| part.flags.contains(PassingFlags::CONTINUES)).count();
        let values = self.arguments.split_off(..count)?;
        self.passing = &self.passing[count..];
        if constraint.is_indirect && (count != 1 || function.type_of(values[0]) != function.pointer) {
            return None;
        }
        let pointee = Type::integer(8 * first.size.clamp(1, 64));
        Some((values, if constraint.is_indirect { pointee } else { function.type_of(values[0]) }))
    }
}

impl<'t> Statement<'t> {
    pub(super) fn new<'a: 't, R: Rules<'a>>(
        rules: &R,
        call: Value,
        constraints: &'t [Constraint],
        results: &'t [Value],
    ) -> Result<Self> {
        let clobbers = constraints.iter().filter(|one| one.purpose == Purpose::Clobber).count();
        if constraints.len() - clobbers > CONSTRAINT_LIMIT {
            return Err(Error::unsupported(format_args!("inline assembly with more than {CONSTRAINT_LIMIT} operands")));
        }
        let function = rules.function;
        let passing = function.call_site(call).passing.of(&function.passing);
        let mut unclaimed = Unclaimed { function, results, arguments: function.operands(call), passing };
        let mismatch = || Error::malformed("inline assembly whose constraints do not match its type");
        let mut statement =
            Self { entries: Vec::new(), operands: Vec::new(), clobbered: RegisterSet::EMPTY, popped: 0 };

        for (position, constraint) in constraints.iter().enumerate() {
            if constraint.purpose == Purpose::Clobber {
                choices_for::<R>(constraint, Type::VOID).for_each(|choice| statement.clobber(choice));
                continue;
            }
            let (values, ty) = unclaimed.claim(constraint).ok_or_else(mismatch)?;
            let immediate = values.first().and_then(|&value| immediate_for(rules, constraint, value));
            let is_tied = constraints.iter().any(|other| other.tied_to == Some(position));
            let choices = || choices_for::<R>(constraint, ty);
            let choice = match constraint.tied_to {
                Some(output) => {
                    let output =
                        statement.entries.get_mut(output).filter(|output| output.constraint.purpose == Purpose::Output);
                    let output = output.ok_or_else(mismatch)?;
                    output.partner.replace(values).is_none().then_some(output.choice)
                }
                None if constraint.purpose == Purpose::Label => Some(Choice::Immediate),
                None if constraint.is_indirect && !is_tied && choices().any(|choice| choice == Choice::Memory) => {
                    Some(Choice::Memory)
                }
                None if immediate.is_some() => Some(Choice::Immediate),
                None => choices().filter(|choice| !choice.is_constant()).min(),
            };
            let choice = choice.filter(|&choice| holds(rules, choice, constraint, values, ty)).ok_or_else(|| {
                Error::unsupported(format_args!(
                    "the assembly constraint {:?} for this operand of type {ty}",
                    constraint.codes.concat()
                ))
            })?;
            let ty = if values.len() == 2 && is_vector_register(rules, choice) { ty.vector(2) } else { ty };
            let piece = immediate.unwrap_or(Piece::Text(Vec::new()));
            statement.entries.push(Entry {
                constraint,
                values,
                ty,
                choice,
                partner: None,
                piece,
                output: Virtual::NONE,
            });
        }
        if !unclaimed.results.is_empty() {
            return Err(mismatch());
        }
        statement.check_named_registers(R::STACK_POINTER)?;
        statement.narrow_choices()?;
        Ok(statement)
    }

    fn clobber(&mut self, choice: Choice) {
        match choice {
            Choice::Fixed(register) | Choice::Within(register) => self.clobbered = self.clobbered.with(register),
            Choice::RegisterStack(Some(depth)) => self.popped |= 1 << depth,
            _ => {}
        }
    }

    /// Two inputs, or two outputs, cannot share a register.
    fn check_named_registers(&self, stack_pointer: Register) -> Result<()> {
        for (position, entry) in self.entries.iter().enumerate() {
            let registers = entry.choice.named_registers().without(stack_pointer);
            let clashes = |other: &Entry| {
                other.constraint.purpose == entry.constraint.purpose
                    && other.choice.named_registers().iter().any(|register| registers.contains(register))
                    && (other.values != entry.values || other.constraint.purpose == Purpose::Output)
            };
            if self.entries[..position].iter().any(clashes) {
                return Err(Error::malformed("inline assembly that puts two operands in one register"));
            }
        }
        Ok(())
    }

    /// The allocator knows whole classes only, so a choice among a few registers is made here.
    fn narrow_choices(&mut self) -> Result<()> {
        let mut taken = self.entries.iter().fold(self.clobbered, |taken, entry| taken | entry.choice.named_registers());
        for entry in self.entries.iter_mut().filter(|entry| entry.constraint.tied_to.is_none()) {
            if let Choice::Among(registers) = entry.choice {
                let register = registers.iter().copied().find(|&register| !taken.contains(register));
                let register = register
                    .ok_or_else(|| Error::unsupported("inline assembly that needs more registers than there are"))?;
                (entry.choice, taken) = (Choice::Fixed(register), taken.with(register));
            }
        }
        Ok(())
    }
}

/// What `code` allows for an operand of type `ty`. For a clobber `ty` is void.
fn choices_of<R: AssemblyRules>(code: &str, ty: Type) -> Vec<Choice> {
    match code {
        "r" | "p" => vec![Choice::Class(Class::General)],
        "m" | "o" => vec![Choice::Memory],
        "i" | "s" => vec![Choice::Immediate],
        "n" => vec![Choice::Number],
        "g" | "X" if ty.is_integer() => vec![Choice::Immediate, Choice::Class(Class::General), Choice::Memory],
        "g" | "X" => vec![Choice::Class(Class::Vector), Choice::Memory],
        _ => Vec::from_iter(match code.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(name) => R::named(&name.to_ascii_lowercase()),
            None => R::choice(code),
        }),
    }
}

fn choices_for<R: AssemblyRules>(constraint: &Constraint, ty: Type) -> impl Iterator<Item = Choice> {
    constraint.codes.iter().flat_map(move |code| choices_of::<R>(code, ty))
}

/// `value` as an immediate, if it is a constant that one of the codes of `constraint` takes.
fn immediate_for<'a, R: Rules<'a>>(rules: &R, constraint: &Constraint, value: Value) -> Option<Piece> {
    let constant = Some(rules.definition(value)).filter(|_| constraint.purpose == Purpose::Input)?;
    let ty = constant.ty;
    let allows = |code, choice| choices_of::<R>(code, ty).contains(&choice);
    let readings = match constant.op {
        Op::Global => {
            // Few instructions can hold an address that is not fixed until the program is loaded.
            let prefers_another = rules.context.options.position_independent
                && !constraint.codes.contains(&"X")
                && choices_for::<R>(constraint, ty).any(|choice| !choice.is_constant());
            let is_taken = !prefers_another && constraint.codes.iter().any(|code| allows(code, Choice::Immediate));
            let symbol = Address::of_global(ir::GlobalId::from_raw(constant.index()));
            return is_taken.then_some(Piece::Immediate { number: constant.immediate() as i64, symbol, modifier: 0 });
        }
        Op::Undefined => [0; 2],
        Op::Constant if ty == Type::I1 => [constant.immediate() as i64; 2],
        // The IR does not say whether it is signed.
        Op::Constant => [ty.signed(constant.immediate()), constant.immediate() as i64],
        _ => return None,
    };
    let takes =
        |code, number| allows(code, Choice::Immediate) || allows(code, Choice::Number) && R::is_in_range(code, number);
    let number = readings.into_iter().find(|&number| constraint.codes.iter().any(|code| takes(code, number)))?;
    Some(Piece::Immediate { number, symbol: Address::default(), modifier: 0 })
}

/// Whether the place `choice` can hold `values`, which make up an operand of type `ty`.
fn holds<'a, R: Rules<'a>>(selection: &R, choice: Choice, constraint: &Constraint, values: &[Value], ty: Type) -> bool {
    let (is_vector, word) = (is_vector_register(selection, choice), selection.function.pointer);
    // One load or store moves an indirect operand, and only a store can name a vector register.
    let is_moved = || match constraint.purpose {
        Purpose::Output if is_vector => {
            selection.context.target.legality().types().contains(Type::I8.vector(ty.bytes()))
        }
        _ => ty.bits().is_power_of_two() && ty.bits() <= word.bits() << u32::from(selection.has_pairs),
    };
    match choice {
        Choice::Within(_) => false,
        Choice::Fixed(register) if register == R::STACK_POINTER => {
            !constraint.is_indirect && values.len() == 1 && ty.is_integer() && ty.bits() >= 32
        }
        _ if constraint.is_indirect && choice > Choice::Number && choice != Choice::Memory && !is_moved() => false,
        Choice::Pair(..) => values.len() <= 2 && (ty.is_integer() || values.len() == 1) && ty.bits() <= word.bits(),
        _ if is_vector && ty == word => values.len() <= 2,
        Choice::Class(_) if selection.has_pairs => values.len() == 1 && ty.bits() <= 2 * word.bits(),
        Choice::Class(_) | Choice::Among(_) if !is_vector => values.len() == 1 && ty.bits() <= word.bits(),
        Choice::Fixed(_) if !is_vector => values.len() <= 1 && ty.bits() <= word.bits(),
        Choice::Flag(_) => {
            constraint.purpose == Purpose::Output && !constraint.is_indirect && ty.is_integer() && values.len() == 1
        }
        Choice::RegisterStack(_) => ty.is_float() && values.len() == 1,
        Choice::Memory => constraint.is_indirect || constraint.purpose == Purpose::Input && values.len() == 1,
        _ => values.len() <= 1,
    }
}

fn is_vector_register(selection: &Selection, choice: Choice) -> bool {
    match choice {
        Choice::Fixed(register) | Choice::Among(&[register, ..]) => {
            selection.context.target.registers().class_of(register) == Class::Vector
        }
        _ => choice == Choice::Class(Class::Vector),
    }
}
