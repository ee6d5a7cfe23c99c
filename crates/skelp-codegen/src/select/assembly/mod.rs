//! Inline assembly: choosing a place for each operand, and turning the template into pieces that the printer fills in
//! after allocation. The text itself is never interpreted.
//!
//! The statement becomes one machine instruction. `asm goto` does too: its labels lead to stubs just after the text,
//! which only note in a register which label was taken.

mod syntax;

use skelp_ir::{self as ir, Error, Op, PassingFlags, Result, Type, Value};

use self::syntax::{Constraint, Purpose, Token, is_blank, parse_constraints, parse_template};
use super::selection::class_of;
use super::{Operands, Rules, Selection};
use crate::machine::{
    Address, Class, FrameNeeds, Instruction, Memory, Opcode, Operand, Piece, Register, RegisterSet, Role, Template,
    Traits, Virtual, Width,
};

/// What one constraint code allows, in the order that they are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    Immediate,
    /// An output that is one of the target's conditions on the flags.
    Flag(u8),
    /// This far down the register stack, or anywhere on it.
    RegisterStack(Option<u8>),
    Fixed(Register),
    /// A value of two words, or one in the first register.
    Pair(Register, Register),
    Class(Class),
    /// One of a few registers.
    Among(&'static [Register]),
    Memory,
}

/// A target's constraint codes, and the few instructions round a statement.
pub trait AssemblyRules {
    const LINE_COMMENT: &'static str;
    const STACK_POINTER: Register;

    /// What `code` allows, if it is not one of those that every target has.
    fn choice(code: &str) -> Option<Choice>;

    /// A register or a flag output by its name in lower case. `None` for names such as `memory`, which mean nothing to
    /// allocation.
    fn named(name: &str) -> Option<Choice>;

    /// The instruction that stands for template number `template`.
    fn assembly_instruction(&self, template: usize) -> Instruction;

    /// The text before and after a register in an instruction that sets it to `number` and leaves the flags alone.
    fn text_to_set(number: u32, intel_syntax: bool) -> (String, String);

    fn text_to_jump(label: &str) -> String;

    /// For `Choice::RegisterStack`.
    fn stack_register_name(_depth: usize, _intel_syntax: bool) -> String {
        String::new()
    }

    /// Moves the bits of `source` to a register of type `ty`, which is of the other class.
    fn cross_banks(&mut self, into: Virtual, source: Virtual, ty: Type);

    /// Sets the integer `into` to 0 or 1, and leaves the flags alone.
    fn read_flag(&mut self, into: Virtual, condition: u8);

    /// As `pop_result`, for a float of any type.
    fn pop_float(&mut self, _: Virtual, _: Type) {}

    /// Memory at `address` that the printer can name without knowing the frame.
    fn assembly_memory(&mut self, address: Value) -> Memory;
}

/// What `code` allows for an operand of type `ty`. For a clobber `ty` is void.
fn choices_of<R: AssemblyRules>(code: &str, ty: Type) -> Vec<Choice> {
    match code {
        "r" | "p" => vec![Choice::Class(Class::General)],
        "m" | "o" => vec![Choice::Memory],
        "i" | "n" | "s" => vec![Choice::Immediate],
        "g" | "X" if ty.is_integer() => vec![Choice::Immediate, Choice::Class(Class::General), Choice::Memory],
        "g" | "X" => vec![Choice::Class(class_of(ty)), Choice::Memory],
        _ => Vec::from_iter(match code.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(name) => R::named(&name.to_ascii_lowercase()),
            None => R::choice(code),
        }),
    }
}

/// An operand, as the template numbers them.
struct Entry<'t> {
    constraint: &'t Constraint<'t>,
    /// The results of a direct output, or else the arguments: two if the value was split.
    values: &'t [Value],
    ty: Type,
    choice: Choice,
    /// The input that shares this output's place.
    partner: Option<&'t [Value]>,
    piece: Piece,
    /// Where a register output appears.
    output: Virtual,
}

struct Statement<'t> {
    entries: Vec<Entry<'t>>,
    operands: Vec<Operand>,
    clobbered: RegisterSet,
    /// Bit `n` is set if the statement pops the input `n` deep in the register stack.
    popped: u32,
}

/// Operands are counted in a byte, and each constraint takes at most three.
const CONSTRAINT_LIMIT: usize = 80;

pub(super) fn select_assembly<'a, R: Rules<'a>>(rules: &mut R, call: Value, assembly: &ir::Assembly) -> Result<()> {
    let text = String::from_utf8_lossy(&assembly.constraints);
    let constraints = parse_constraints(&text)?;
    let function = rules.function;
    let mut results = function.call_site(call).results.of(&function.lists);
    let label_taken = assembly.labels.and_then(|_| results.split_off_last().copied());
    let mut statement = Statement::new(rules, call, &constraints, results)?;
    statement.bind(rules);

    let number = rules.machine.templates.len();
    let prefix = format!(".Lskelp.asm.{}.{number}", function.global.raw());
    let mut pieces =
        statement.pieces::<R>(assembly, &prefix, u64::from(function.global.raw()) << 20 | number as u64)?;
    if let (Some(taken), Some(labels)) = (label_taken, assembly.labels) {
        let register = Piece::Register { operand: statement.operands.len() as u8, width: Width::Bits32, modifier: 0 };
        statement.operands.push(Operand::defined(rules.result(taken)));
        for label in 0..=labels {
            let (before, after) = R::text_to_set(label, assembly.intel_syntax);
            let leave =
                if label < labels { R::text_to_jump(&format!("{prefix}.end")) } else { format!("{prefix}.end:") };
            let [before, after] = [format!("\n{prefix}.{label}:\t{before}"), format!("{after}\n\t{leave}")];
            pieces.extend([Piece::Text(before.into()), register.clone(), Piece::Text(after.into())]);
        }
    }

    let reads_flags = statement.entries.iter().any(|entry| matches!(entry.choice, Choice::Flag(_)));
    let mut instruction = if label_taken.is_none() && !reads_flags && is_blank(&assembly.template, R::LINE_COMMENT) {
        Instruction::new(Opcode::NOTHING, Width::default())
    } else {
        rules.machine.frame.needs |= FrameNeeds::INLINE_ASSEMBLY;
        rules.machine.templates.push(Template { pieces, intel_syntax: assembly.intel_syntax });
        rules.assembly_instruction(number)
    };
    if assembly.aligns_stack && instruction.opcode != Opcode::NOTHING {
        rules.machine.frame.needs |= FrameNeeds::CALLS;
    }
    instruction.traits |= Traits::EFFECT | Traits::UNIQUE;
    instruction.traits.set(Traits::FLAGS_USED, reads_flags);
    instruction.traits.set(Traits::MAY_THROW, assembly.may_unwind || rules.is_at_terminator());
    instruction.clobbers = rules.clobbers(statement.clobbered);
    rules.emit(instruction, &statement.operands);
    if rules.is_at_terminator() && statement.operands.iter().any(|operand| operand.role.is_definition()) {
        return Err(Error::unsupported("inline assembly that has outputs and may unwind"));
    }
    statement.collect_outputs(rules);
    Ok(())
}

impl<'t> Statement<'t> {
    /// Pairs each constraint with its values, and chooses where they go.
    fn new<'a: 't, R: Rules<'a>>(
        rules: &R,
        call: Value,
        constraints: &'t [Constraint],
        mut results: &'t [Value],
    ) -> Result<Self> {
        let function = rules.function;
        let (mut arguments, mut passing) =
            (function.operands(call), function.call_site(call).passing.of(&function.passing));
        let mismatch = || Error::malformed("inline assembly whose constraints do not match its type");
        let mut statement =
            Self { entries: Vec::new(), operands: Vec::new(), clobbered: RegisterSet::EMPTY, popped: 0 };
        if constraints.len()
            > CONSTRAINT_LIMIT + constraints.iter().filter(|one| one.purpose == Purpose::Clobber).count().min(40)
        {
            return Err(Error::unsupported(format_args!("inline assembly with more than {CONSTRAINT_LIMIT} operands")));
        }

        for (position, constraint) in constraints.iter().enumerate() {
            let choices = |ty| constraint.codes.iter().flat_map(move |code| choices_of::<R>(code, ty));
            let (values, ty) = match constraint.purpose {
                Purpose::Clobber => {
                    choices(Type::VOID).for_each(|choice| statement.clobber(choice));
                    continue;
                }
                Purpose::Label => (&[][..], Type::VOID),
                Purpose::Output if !constraint.is_indirect => {
                    let later_parts = results.iter().skip(1).take_while(|&&part| function[part].index() != 0).count();
                    let values = results.split_off(..1 + later_parts).ok_or_else(mismatch)?;
                    (values, function.type_of(values[0]))
                }
                _ => {
                    let first = *passing.first().ok_or_else(mismatch)?;
                    let count = if first.flags.contains(PassingFlags::SPLIT) { first.size as usize } else { 1 };
                    let values = arguments.split_off(..count).ok_or_else(mismatch)?;
                    passing = &passing[count..];
                    (
                        values,
                        if constraint.is_indirect {
                            Type::integer(8 * first.size.clamp(1, 64))
                        } else {
                            function.type_of(values[0])
                        },
                    )
                }
            };
            let is_tied = constraints.iter().any(|other| other.tied_to == Some(position));
            let choice = match constraint.tied_to {
                Some(output) => {
                    let output =
                        statement.entries.get_mut(output).filter(|output| output.constraint.purpose == Purpose::Output);
                    let output = output.ok_or_else(mismatch)?;
                    output.partner = Some(values);
                    Some(output.choice)
                }
                None if constraint.purpose == Purpose::Label => Some(Choice::Immediate),
                None if constraint.is_indirect && !is_tied && choices(ty).any(|choice| choice == Choice::Memory) => {
                    Some(Choice::Memory)
                }
                None => {
                    let is_constant =
                        constraint.purpose == Purpose::Input && immediate_piece(function, values[0]).is_some();
                    choices(ty).filter(|&choice| choice != Choice::Immediate || is_constant).min()
                }
            };
            let fits = |choice: &Choice| match choice {
                Choice::Pair(..) => values.len() <= 2,
                _ if is_vector_register(rules, *choice) && ty == function.pointer => values.len() <= 2,
                Choice::Class(_) | Choice::Among(_) if !is_vector_register(rules, *choice) => {
                    values.len() == 1 && ty.bits() <= function.pointer.bits()
                }
                Choice::Flag(_) => constraint.purpose == Purpose::Output && !constraint.is_indirect && ty.is_integer(),
                Choice::RegisterStack(_) => ty.is_float(),
                Choice::Memory => constraint.is_indirect || constraint.purpose == Purpose::Input && values.len() == 1,
                _ => values.len() <= 1,
            };
            let choice = choice.filter(fits).ok_or_else(|| {
                Error::unsupported(format_args!(
                    "the assembly constraint {:?} for this operand of type {ty}",
                    constraint.codes.concat()
                ))
            })?;
            let ty = if values.len() == 2 && is_vector_register(rules, choice) { ty.vector(2) } else { ty };
            let (partner, piece, output) = (None, Piece::Text(Vec::new()), Virtual::NONE);
            statement.entries.push(Entry { constraint, values, ty, choice, partner, piece, output });
        }
        if !results.is_empty() {
            return Err(mismatch());
        }
        statement.narrow_choices()?;
        Ok(statement)
    }

    fn clobber(&mut self, choice: Choice) {
        match choice {
            Choice::Fixed(register) => self.clobbered = self.clobbered.with(register),
            Choice::RegisterStack(Some(depth)) => self.popped |= 1 << depth,
            _ => {}
        }
    }

    /// The allocator knows whole classes only, so a choice among a few registers is made here.
    fn narrow_choices(&mut self) -> Result<()> {
        let mut taken = self.entries.iter().fold(self.clobbered, |taken, entry| match entry.choice {
            Choice::Fixed(register) => taken.with(register),
            Choice::Pair(low, high) => taken.with(low).with(high),
            _ => taken,
        });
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

    /// Makes the operands, and emits what must come before the statement.
    fn bind<'a, R: Rules<'a>>(&mut self, rules: &mut R) {
        self.fill_register_stack(rules);
        let mut written_early = self.clobbered.without(R::STACK_POINTER);
        self.clobbered = written_early;
        for entry in self.entries.iter_mut().filter(|entry| entry.constraint.tied_to.is_none()) {
            let operand = self.operands.len() as u8;
            match entry.choice {
                Choice::Immediate => {
                    if let Some(piece) = entry.values.first().and_then(|&value| immediate_piece(rules.function, value))
                    {
                        entry.piece = piece;
                    }
                }
                Choice::Flag(_) | Choice::RegisterStack(_) => {}
                Choice::Memory => {
                    let memory = entry.memory(rules);
                    self.operands.extend(memory.address.has_base.then_some(memory.base));
                    self.operands.extend((memory.address.scale != 0).then_some(memory.index));
                    entry.piece = Piece::Memory { address: memory.address, first_operand: operand, modifier: 0 };
                }
                _ => {
                    entry.bind_register(rules, &mut self.operands);
                    entry.piece = Piece::Register { operand, width: Width::holding(entry.ty.bits()), modifier: 0 };
                    if let (Choice::Fixed(register), true) = (entry.choice, entry.constraint.is_early) {
                        written_early = written_early.with(register);
                    }
                }
            }
        }
        // No input may sit in a register that the statement writes before it has read them all.
        let fixed_uses = self.operands.iter().filter(|operand| operand.role == Role::FixedUse);
        let unused = fixed_uses.fold(written_early, |unused, operand| unused.without(operand.register));
        self.operands.extend(unused.iter().map(|register| Operand::fixed_use(Virtual::NONE, register)));
    }

    /// The inputs on the register stack, from the top down.
    fn stacked_inputs(&self) -> Vec<usize> {
        let is_stacked = |entry: &Entry| {
            entry.constraint.purpose == Purpose::Input && matches!(entry.choice, Choice::RegisterStack(_))
        };
        let mut inputs: Vec<_> = (0..self.entries.len()).filter(|&number| is_stacked(&self.entries[number])).collect();
        inputs.sort_by_key(|&number| {
            (self.entries[number].choice == Choice::RegisterStack(None), self.entries[number].choice)
        });
        inputs
    }

    fn fill_register_stack<'a>(&mut self, rules: &mut impl Rules<'a>) {
        for (depth, number) in self.stacked_inputs().into_iter().enumerate().rev() {
            let input = &mut self.entries[number];
            rules.push_result(input.values[0]);
            input.choice = Choice::RegisterStack(Some(depth as u8));
            if let Some(output) = input.constraint.tied_to {
                (self.popped, self.entries[output].choice) = (self.popped | 1 << depth.min(31), input.choice);
            }
        }
    }

    fn pieces<R: AssemblyRules>(&self, assembly: &ir::Assembly, label_prefix: &str, unique: u64) -> Result<Vec<Piece>> {
        let text = |text: String| Ok(Piece::Text(text.into()));
        let tokens = parse_template(&assembly.template, assembly.intel_syntax.into())?;
        let pieces = tokens.into_iter().map(|token| match token {
            Token::Text(bytes) => Ok(Piece::Text(bytes.into())),
            Token::Special(b"uid") => text(unique.to_string()),
            Token::Special(b"comment") => text(R::LINE_COMMENT.into()),
            Token::Special(b"private") => text(".L".into()),
            Token::Special(name) => {
                Err(Error::malformed(format_args!("${{:{}}} in an assembly template", name.escape_ascii())))
            }
            Token::Operand(number, letter) => {
                let entry = self.entries.get(number);
                let entry = entry.ok_or_else(|| {
                    Error::malformed(format_args!("an assembly template names a missing operand ${number}"))
                })?;
                if entry.constraint.purpose == Purpose::Label {
                    let label = self.entries[..=number]
                        .iter()
                        .filter(|entry| entry.constraint.purpose == Purpose::Label)
                        .count();
                    return text(format!("{label_prefix}.{label}"));
                }
                if let Choice::RegisterStack(depth) = entry.choice {
                    return text(R::stack_register_name(depth.unwrap_or(0).into(), assembly.intel_syntax));
                }
                let mut piece = entry.constraint.tied_to.map_or(entry, |output| &self.entries[output]).piece.clone();
                if let Piece::Register { width, .. } = &mut piece {
                    *width = Width::holding(entry.ty.bits());
                }
                if let Piece::Register { modifier, .. }
                | Piece::Memory { modifier, .. }
                | Piece::Immediate { modifier, .. } = &mut piece
                {
                    *modifier = letter;
                }
                Ok(piece)
            }
        });
        pieces.collect()
    }

    /// Emits what must follow the statement.
    fn collect_outputs<'a, R: Rules<'a>>(&self, rules: &mut R) {
        let mut outputs: Vec<_> =
            self.entries.iter().filter(|entry| entry.constraint.purpose == Purpose::Output).collect();
        // That puts the flags first, and the register stack in order.
        outputs.sort_by_key(|entry| entry.choice);
        for entry in outputs {
            let value = entry.values[0];
            match entry.choice {
                Choice::Memory => {}
                _ if entry.constraint.is_indirect => {
                    let memory = rules.assembly_memory(value);
                    let is_general = rules.machine.virtuals[entry.output].class == Class::General;
                    rules.store_register(
                        entry.output,
                        if is_general { entry.ty } else { Type::I8.vector(entry.ty.bytes()) },
                        memory,
                    );
                }
                Choice::Flag(condition) => {
                    let into = rules.result(value);
                    rules.read_flag(into, condition);
                }
                Choice::RegisterStack(_) => {
                    let into = rules.result(value);
                    rules.pop_float(into, entry.ty);
                }
                _ if entry.ty.is_vector() && entry.values.len() == 2 => {
                    let (slot, word) = (words_slot(rules), rules.function.pointer);
                    rules.store_register(entry.output, entry.ty, Memory::at(slot));
                    for (&value, displacement) in entry.values.iter().zip([0, word.bytes() as i32]) {
                        let (load, into) =
                            (rules.slot_load(word, Address { displacement, ..slot }), rules.result(value));
                        rules.emit(load, &[Operand::defined(into)]);
                    }
                }
                _ => {
                    let into = rules.result(value);
                    if entry.output == Virtual::NONE {
                        let address = rules.slot_address(Memory::based(R::STACK_POINTER, 0).address);
                        rules.emit(address, &[Operand::defined(into), R::STACK_POINTER.into()]);
                    } else if entry.ty == Type::I1 {
                        rules.mask_boolean(into, entry.output);
                    } else if into != entry.output {
                        rules.cross_banks(into, entry.output, entry.ty);
                    }
                }
            }
        }
        for _ in (0..self.stacked_inputs().len()).filter(|&depth| self.popped >> depth.min(31) & 1 == 0) {
            let dropped = rules.temporary(Type::F64);
            rules.pop_float(dropped, Type::F64);
        }
    }
}

impl Entry<'_> {
    fn memory<'a>(&self, rules: &mut impl Rules<'a>) -> Memory {
        if self.constraint.is_indirect {
            return rules.assembly_memory(self.values[0]);
        }
        let size = u64::from(self.ty.bytes().next_power_of_two());
        let slot = rules.scratch_slot(size, ir::Alignment::at_least(size));
        rules.store_argument(self.values[0], Memory::at(slot));
        Memory::based(super::calls::address_register(rules, slot), 0)
    }

    /// Adds the operands of an entry in a register, the one that the template names first.
    fn bind_register<'a, R: Rules<'a>>(&mut self, rules: &mut R, operands: &mut Vec<Operand>) {
        let is_output = self.constraint.purpose == Purpose::Output;
        let inputs = if is_output { self.partner.unwrap_or_default() } else { self.values };
        let (fixed, class) = match self.choice {
            Choice::Fixed(register) if register == R::STACK_POINTER => return operands.push(register.into()),
            Choice::Fixed(register) => (vec![register], rules.context.target.registers().class_of(register)),
            Choice::Pair(low, high) => (vec![low, high], Class::General),
            Choice::Class(class) => (vec![], class),
            _ => (vec![], Class::General),
        };
        if is_output {
            let is_plain =
                !self.constraint.is_indirect && class_of(rules.type_of(self.values[0])) == class && self.ty != Type::I1;
            self.output = if is_plain {
                rules.result(self.values[0])
            } else {
                rules.machine.new_virtual(class, Width::holding(self.ty.bits()))
            };
            operands.push(match fixed.first() {
                Some(&register) => Operand::fixed_definition(self.output, register),
                None if !inputs.is_empty() => Operand::new(Role::TiedDefinition, self.output),
                None if self.constraint.is_early => Operand::new(Role::EarlyDefinition, self.output),
                None => Operand::defined(self.output),
            });
            if let ([_, high], Some(&register)) = (self.values, fixed.get(1)) {
                operands.push(Operand::fixed_definition(rules.result(*high), register));
            }
        }
        let is_joined = inputs.len() == 2 && class == Class::Vector;
        for (position, &input) in inputs.iter().enumerate().take(if is_joined { 1 } else { 2 }) {
            let value = match !is_output && self.constraint.is_indirect {
                true => self.load(rules),
                false if is_joined => join_words(rules, inputs),
                false => rules.register(input),
            };
            let value = if rules.machine.virtuals[value].class == class {
                value
            } else {
                let bits = rules.machine.virtuals[value].width.bits();
                let ty = if class == Class::General {
                    Type::integer(bits)
                } else if bits == 32 {
                    Type::F32
                } else {
                    Type::F64
                };
                let moved = rules.temporary(ty);
                rules.cross_banks(moved, value, ty);
                moved
            };
            operands.push(match fixed.get(position) {
                Some(&register) => Operand::fixed_use(value, register),
                None => Operand::new(if is_output { Role::TiedUse } else { Role::Use }, value),
            });
        }
    }

    fn load<'a>(&self, rules: &mut impl Rules<'a>) -> Virtual {
        let (address, into) = (rules.register(self.values[0]), rules.temporary(self.ty));
        let load = rules.slot_load(self.ty, Memory::based(address, 0).address);
        rules.emit(load, &[Operand::defined(into), Operand::used(address)]);
        into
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

/// Memory through which an integer of two words enters or leaves a vector register.
fn words_slot(selection: &mut Selection) -> Address {
    let size = 2 * u64::from(selection.function.pointer.bytes());
    selection.scratch_slot(size, ir::Alignment::at_least(size))
}

fn join_words<'a>(rules: &mut impl Rules<'a>, words: &[Value]) -> Virtual {
    let (slot, word) = (words_slot(rules), rules.function.pointer);
    for (&value, offset) in words.iter().zip([0, word.bytes() as i32]) {
        rules.store_argument(value, Memory::at(slot).plus(offset));
    }
    let (load, into) = (rules.slot_load(word.vector(2), slot), rules.temporary(word.vector(2)));
    rules.emit(load, &[Operand::defined(into)]);
    into
}

fn immediate_piece(function: &ir::Function, value: Value) -> Option<Piece> {
    let instruction = &function[value];
    let (number, symbol) = match instruction.op {
        Op::Constant if instruction.ty == Type::I1 => (instruction.immediate() as i64, Address::default()),
        Op::Constant => (instruction.ty.signed(instruction.immediate()), Address::default()),
        Op::Undefined => (0, Address::default()),
        Op::Global => (instruction.immediate() as i64, Address::of_global(ir::GlobalId::from_raw(instruction.index()))),
        _ => return None,
    };
    Some(Piece::Immediate { number, symbol, modifier: 0 })
}
