//! Builds the allocated code: turns moves into instructions, and gives edges blocks of their own.

use skelp_ir::{Location, Span};

use super::bank::Bank;
use super::moves::{Move, Mover, Spare};
use super::occupancy::Matrix;
use super::places::{Place, add_spill_slot};
use super::position::{Position, Segment};
use crate::machine::{
    Address, Block, BlockData, Class, Edge, Exit, Function, Instruction, Opcode, Operand, Register, RegisterSet, Role,
    SlotId, Virtual, Width,
};
use crate::target::Home;
use crate::{Context, Counter, Mechanism};

/// An operand for which memory stands, and the index of its instruction in the allocated code.
pub type Fold = (u32, Operand);

/// Code that has to run on an edge, and can go at neither end.
#[derive(Clone, Copy)]
struct Detour {
    source: Block,
    edge: u32,
    instructions: Span,
}

#[derive(Default)]
pub struct Output {
    pub instructions: Vec<Instruction>,
    /// By block: its new instructions.
    pub blocks: Vec<Span>,
    pub folds: Vec<Fold>,
    detours: Vec<Detour>,
    /// For the rare occasions when moves run out of registers: the slots made, and by class the widest value.
    spares: Vec<(Spare, Width, SlotId)>,
    widest: [Option<Width>; 2],
}

impl Output {
    pub fn reset(&mut self) {
        self.instructions.clear();
        self.blocks.clear();
        self.folds.clear();
        self.detours.clear();
        self.spares.clear();
        self.widest = [None; 2];
    }
}

/// The registers that hold nothing before or after the moves in hand, besides those that the moves mention.
#[derive(Clone, Copy)]
pub enum Vacancies<'a> {
    Among(RegisterSet),
    /// Those that are not taken at either position.
    Between(&'a Matrix, [Position; 2]),
}

pub struct Inserter<'a> {
    pub context: &'a Context<'a>,
    pub function: &'a mut Function,
    pub bank: &'a Bank,
    pub output: &'a mut Output,
    /// The registers that the code writes.
    pub written: RegisterSet,
    pub vacancies: Vacancies<'a>,
    pub location: Location,
}

impl<'a> Inserter<'a> {
    pub fn new(context: &'a Context<'a>, function: &'a mut Function, bank: &'a Bank, output: &'a mut Output) -> Self {
        Self {
            context,
            function,
            bank,
            output,
            written: RegisterSet::EMPTY,
            vacancies: Vacancies::Among(RegisterSet::EMPTY),
            location: Location::default(),
        }
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.output.instructions.len()
    }

    /// Adds these of the function's instructions as they are.
    #[inline]
    pub fn keep(&mut self, instructions: Span) {
        self.output.instructions.extend_from_slice(instructions.of(&self.function.instructions));
    }

    pub fn home(&self, slot: SlotId) -> Home {
        Home { address: Address::of_slot(slot), width: Width::holding(8 * self.function.frame.slots[slot].size as u32) }
    }

    pub fn recipe(&self, value: Virtual) -> Instruction {
        self.function.recipes[self.function.virtuals[value].recipe].instruction
    }

    /// Adds `instruction` with `home` for its operand `position`.
    pub fn push_folded(&mut self, instruction: &Instruction, position: usize, home: Home) {
        let (index, operands) = (self.length() as u32, &self.function.operands_of(instruction)[position..]);
        let count = if operands[0].role == Role::TiedDefinition { 2 } else { 1 };
        self.output.folds.extend(operands[..count].iter().map(|&operand| (index, operand)));
        self.output.instructions.push(self.context.target.rewriting().fold(self.function, instruction, position, home));
    }

    /// Makes the instructions from `start` on, if there are any, a block on `edge`.
    pub fn end_detour(&mut self, source: Block, edge: u32, start: usize) {
        if start != self.length() {
            self.output.instructions.push(Instruction { location: self.location, ..Instruction::jump() });
            self.output.detours.push(Detour { source, edge, instructions: Span::new(start, self.length()) });
        }
    }

    /// Gives the function its new code, in which there are no parameters or arguments.
    pub fn finish(self) {
        let Self { function, output, .. } = self;
        std::mem::swap(&mut function.instructions, &mut output.instructions);
        function.frame.written = self.written & self.bank.all();
        for (block, &instructions) in function.blocks.iter_mut().zip(&output.blocks) {
            (block.instructions, block.parameters) = (instructions, Span::EMPTY);
        }
        if !function.arguments.is_empty() {
            function.edges.iter_mut().for_each(|edge| edge.arguments = Span::EMPTY);
        }
        for &Detour { source, edge, instructions } in &output.detours {
            let Edge { target, frequency, .. } = function.edges[edge as usize];
            let mut innermost = function.blocks[source].innermost;
            while let Some(nest) = function.loops.get(innermost).filter(|nest| !nest.contains(target.raw())) {
                innermost = nest.parent;
            }
            let edges = Span::append(&mut function.edges, [Edge::to(target, frequency)]);
            let block =
                BlockData { instructions, edges, exit: Exit::Jump, frequency, innermost, ..BlockData::default() };
            function.edges[edge as usize].target = function.blocks.push(block);
        }
    }

    #[inline]
    fn push(&mut self, instruction: Instruction, operands: &[Operand]) {
        let instruction = self.function.with_operands(Instruction { location: self.location, ..instruction }, operands);
        self.output.instructions.push(instruction);
    }

    fn access(&mut self, opcode: Opcode, slot: SlotId, operand: Operand) {
        let Home { address, width } = self.home(slot);
        self.push(Instruction { address, ..Instruction::new(opcode, width) }, &[operand]);
    }
}

impl Mover for Inserter<'_> {
    #[inline]
    fn emit(&mut self, copy: Move) {
        let (defined, used) = (|to| Operand::physical(Role::Definition, to), |from| Operand::physical(Role::Use, from));
        match (copy.from, copy.to) {
            (Place::Register(from), Place::Register(to)) => {
                self.context.count(Counter::Moves, 1);
                self.push(Instruction::new(Opcode::COPY, copy.width), &[defined(to), used(from)]);
            }
            (Place::Register(from), Place::Slot(slot)) => {
                self.context.count(Counter::Spills, 1);
                self.access(Opcode::SPILL, slot, used(from));
            }
            (Place::Slot(slot), Place::Register(to)) => {
                self.context.count(Counter::Reloads, 1);
                self.access(Opcode::RELOAD, slot, defined(to));
            }
            (Place::Recipe(value), Place::Register(to)) => {
                if !self.function.virtuals[value].floating {
                    self.context.applied(Mechanism::Rematerialization);
                }
                self.push(self.recipe(value), &[Operand { value, ..defined(to) }]);
            }
            _ => debug_assert!(false, "the resolver emitted {copy:?}"),
        }
    }

    /// A constant can often be stored as it is.
    fn emit_directly(&mut self, copy: Move) -> bool {
        let (Place::Recipe(value), Place::Slot(slot)) = (copy.from, copy.to) else { return false };
        let home = self.home(slot);
        let recipe = Instruction { location: self.location, ..self.recipe(value) };
        let recipe = self.function.with_operands(recipe, &[Operand::defined(value)]);
        let is_possible = recipe.opcode.0 >= Opcode::FIRST_OF_TARGET
            && self.context.target.rewriting().memory_form(self.function, &recipe, 0) == Some(home.width)
            && self.context.apply(Mechanism::SpillFolding);
        if is_possible {
            self.push_folded(&recipe, 0, home);
        }
        is_possible
    }

    fn free_register(&mut self, class: Class, busy: RegisterSet) -> Option<Register> {
        let usable = self.bank.offered(class) - (self.bank.callee_saved - self.written) - self.bank.overlapping(busy);
        let free = match self.vacancies {
            Vacancies::Among(free) => usable - self.bank.overlapping(self.bank.all() - free),
            Vacancies::Between(taken, positions) => positions
                .into_iter()
                .fold(usable, |free, position| taken.free_over(Segment::new(position, position + 1), free)),
        };
        let register = self.bank.in_order(class, free).next()?;
        self.written = self.written.with(register);
        Some(register)
    }

    #[inline]
    fn has_pairs(&self) -> bool {
        self.bank.has_pairs
    }

    fn victim(&mut self, class: Class) -> (Register, Width) {
        let widths = self.function.virtuals.iter().filter(|data| data.class == class).map(|data| data.width);
        let widest = *self.output.widest[class as usize].get_or_insert_with(|| widths.fold(Width::Bits32, Width::max));
        let register = self.bank.in_order(class, self.bank.allocatable(class)).next().unwrap_or(Register::NONE);
        self.written = self.written.with(register);
        (register, widest)
    }

    fn spare_slot(&mut self, purpose: Spare, width: Width) -> SlotId {
        if let Some(&(.., slot)) = self.output.spares.iter().find(|spare| (spare.0, spare.1) == (purpose, width)) {
            return slot;
        }
        let slot = add_spill_slot(&mut self.function.frame, width);
        self.output.spares.push((purpose, width, slot));
        slot
    }
}
