//! The last sweep: writes each operand's register, and adds the moves before and after instructions and on edges.
//!
//! ```text
//! %3 = tied %1 shl %2@rcx        rcx <- slot0; rax <- rbx        all at once, with any moves that splitting put here
//!                                rax = shl rax, rcx
//!                                slot1 <- rax
//! ```

use skelp_ir::Span;

use super::connect::{Transfer, Transfers};
use super::divide::width_in_memory;
use super::graph::{Graph, JUMP_COST};
use super::insert::{Inserter, Vacancies};
use super::intervals::{COPY_COST, is_self_operation};
use super::moves::{Move, Resolver, registers_of};
use super::occupancy::Matrix;
use super::places::{Place, Places};
use super::position::{AFTER, BEFORE, Position, READ, Segment, WRITE, at, instruction_at};
use super::ranges::{RangeId, Ranges};
use crate::Mechanism;
use crate::machine::{Argument, Block, Exit, Function, Instruction, Opcode, Operand, Register, Role, Traits, Virtual};
use crate::target::Home;

pub struct Rewriter<'a> {
    inserter: Inserter<'a>,
    resolver: &'a mut Resolver,
    graph: &'a Graph,
    ranges: &'a Ranges,
    places: &'a Places,
    taken: &'a Matrix,
    /// Those still to come.
    in_blocks: &'a [Transfer],
    on_edges: &'a [Transfer],
    busy_edges: &'a [bool],
}

/// What an instruction needs besides its registers.
#[derive(Default)]
struct Needs {
    /// An operand that stays in memory, and where.
    fold: Option<(usize, Place)>,
    /// The copy to the first tied definition, which the instruction may absorb.
    tie: Option<Move>,
    has_moves_after: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        inserter: Inserter<'a>,
        resolver: &'a mut Resolver,
        graph: &'a Graph,
        (ranges, places, taken): (&'a Ranges, &'a Places, &'a Matrix),
        transfers: &'a Transfers,
    ) -> Self {
        let Transfers { in_blocks, on_edges, busy_edges } = transfers;
        Self { inserter, resolver, graph, ranges, places, taken, in_blocks, on_edges, busy_edges }
    }

    pub fn run(mut self) {
        for block in self.inserter.function.blocks.indices() {
            self.block(block);
        }
        self.inserter.finish();
    }

    fn block(&mut self, block: Block) {
        let (data, start) = (self.inserter.function.blocks[block], self.inserter.length());
        if let [only] = self.graph.predecessors(block)
            && self.inserter.function.blocks[only.block].exit != Exit::Jump
        {
            self.inserter.location = self.inserter.function.instructions[data.instructions.start as usize].location;
            self.edge(only.block, only.edge);
        }
        let mut next = data.instructions.start;
        while next < data.instructions.end {
            let limit = self.in_blocks.first().map_or(u32::MAX, |transfer| instruction_at(transfer.key));
            let plain =
                Span { start: next, end: self.fill_in(Span { start: next, end: limit.min(data.instructions.end) }) };
            self.inserter.keep(plain);
            if plain.end < data.instructions.end {
                self.instruction(plain.end);
            }
            next = plain.end + 1;
        }

        self.inserter.location = self.inserter.function.instructions[data.instructions.end as usize - 1].location;
        let hoisted = match data.exit {
            Exit::Jump => Some(data.edges.start).filter(|&edge| self.add_edge_moves(block, edge)),
            Exit::Branch => self.hoistable_edge(block, data.edges.start),
            _ => None,
        };
        if let Some(edge) = hoisted {
            let terminator = self.inserter.output.instructions.pop();
            self.resolve_edge(block, edge);
            self.inserter.output.instructions.extend(terminator);
        }
        self.inserter.output.blocks.push(Span::new(start, self.inserter.length()));
        for edge in (data.edges.start..data.edges.end).filter(|&edge| Some(edge) != hoisted) {
            if self.may_need_detour(block, edge) {
                let start = self.inserter.length();
                self.edge(block, edge);
                self.inserter.end_detour(block, edge, start);
            }
        }
    }

    /// Sets the registers of these instructions for as long as they need nothing else, and returns where it stopped.
    #[inline]
    fn fill_in(&mut self, instructions: Span) -> u32 {
        let Function { instructions: all, operands, .. } = &mut *self.inserter.function;
        let mut is_plain = |instruction: &Instruction| {
            let mut previous = Register::NONE;
            instruction.opcode != Opcode::NOTHING
                && instruction.operands().of_mut(operands).iter_mut().all(|operand| {
                    let Some(range) = self.ranges.all.get(RangeId::from(operand.value)) else { return true };
                    let wanted = match operand.role {
                        Role::FixedUse | Role::FixedDefinition => operand.register,
                        Role::TiedUse => previous,
                        _ => {
                            (operand.register, previous) = (range.register, range.register);
                            return range.register != Register::NONE;
                        }
                    };
                    operand.register = wanted;
                    // A value with a recipe need not be live where it is copied.
                    range.register == wanted && !range.has_recipe
                })
        };
        instructions.start + instructions.of(all).iter().take_while(|instruction| is_plain(instruction)).count() as u32
    }

    #[inline]
    fn may_need_detour(&self, source: Block, edge: u32) -> bool {
        let (is_busy, edge) = (self.is_busy(edge), &self.inserter.function.edges[edge as usize]);
        (is_busy || !edge.arguments.is_empty()) && self.graph.is_critical(self.inserter.function, source, edge.target)
    }

    /// The edge of a branch, if any, whose moves should come before the branch. They are then in the resolver.
    ///
    /// That saves a block and its jump, but the moves run on the other edge too, where they must do no harm.
    #[inline]
    fn hoistable_edge(&mut self, block: Block, first: u32) -> Option<u32> {
        let frequencies = [first, first + 1].map(|edge| self.inserter.function.edges[edge as usize].frequency);
        for side in [0, 1] {
            let (edge, other) = (first + side as u32, frequencies[1 - side]);
            if !self.may_need_detour(block, edge) || !self.add_edge_moves(block, edge) {
                continue;
            }
            let (moves, extent) = (&self.resolver.moves, Segment::of_block(self.inserter.function, block));
            let written = registers_of(moves).1;
            if written.len() == moves.len()
                && COPY_COST * other * (moves.len() as f32) < JUMP_COST * frequencies[side]
                && self.transfers_on(2 * edge + 1).next().is_none()
                && self.taken.free_over(Segment::new(extent.last_move(), extent.end), written) == written
                && self.inserter.context.apply(Mechanism::EdgeHoisting)
            {
                return Some(edge);
            }
            self.resolver.moves.clear();
        }
        None
    }

    #[inline]
    fn place(&self, value: Virtual, position: Position) -> Place {
        self.places.of(self.ranges, value, position)
    }

    #[inline]
    fn copy_of(&self, value: Virtual, from: Place, to: Place) -> Move {
        let data = &self.inserter.function.virtuals[value];
        Move { from, to, class: data.class, width: data.width }
    }

    #[inline(never)]
    fn instruction(&mut self, index: u32) {
        let instruction = self.inserter.function.instructions[index as usize];
        self.inserter.location = instruction.location;
        self.add_transfers(at(index, READ));
        let mut needs = Needs::default();
        for position in 0..usize::from(instruction.operand_count) {
            self.operand(index, &instruction, position, &mut needs);
        }
        let untied = needs.tie.and_then(|tie| self.untie(&instruction, tie, needs.fold.is_none()));
        self.resolve([at(index, BEFORE), at(index, READ)]);
        match needs.fold {
            Some((position, place)) => self.fold(&instruction, position, place),
            None if instruction.opcode == Opcode::NOTHING && self.is_idle(&instruction) => {}
            None => self.inserter.output.instructions.push(untied.unwrap_or(instruction)),
        }
        self.add_transfers(at(index, AFTER));
        if needs.has_moves_after {
            self.add_moves_after(index, &instruction);
        }
        self.resolve([at(index, WRITE), at(index, AFTER)]);
    }

    fn is_idle(&self, instruction: &Instruction) -> bool {
        instruction.operand_count == 0 && instruction.clobbers == 0 && instruction.traits == Traits::empty()
    }

    /// Sets the register of an operand, and adds the move that it needs before the instruction.
    #[inline]
    fn operand(&mut self, index: u32, instruction: &Instruction, position: usize, needs: &mut Needs) {
        let slot = instruction.first_operand as usize + position;
        let Operand { value, role, register } = self.inserter.function.operands[slot];
        let step = match role {
            _ if value == Virtual::NONE => return,
            Role::TiedUse => return self.tied_use(index, slot, needs),
            Role::Use
                if position == 2 && is_self_operation(instruction, self.inserter.function.operands_of(instruction)) =>
            {
                self.inserter.function.operands[slot].register = self.inserter.function.operands[slot - 1].register;
                return;
            }
            Role::FixedUse => {
                let from = self.place(value, at(index, BEFORE));
                return self.resolver.add(self.copy_of(value, from, Place::Register(register)));
            }
            Role::FixedDefinition => return needs.has_moves_after = true,
            Role::Use => READ,
            _ => WRITE,
        };
        match self.place(value, at(index, step)) {
            Place::Register(register) => self.inserter.function.operands[slot].register = register,
            memory => needs.fold = Some((position, memory)),
        }
    }

    #[inline]
    fn tied_use(&mut self, index: u32, slot: usize, needs: &mut Needs) {
        let operands = &mut self.inserter.function.operands;
        let (value, register) = (operands[slot].value, operands[slot - 1].register);
        operands[slot].register = register;
        let from = self.place(value, at(index, BEFORE));
        // Without a register, the instruction works on memory.
        if register != Register::NONE && from != Place::Register(register) {
            let earlier = needs.tie.replace(self.copy_of(value, from, Place::Register(register)));
            self.resolver.moves.extend(earlier);
        }
    }

    /// Finds an instruction that does the copy `tie` as well, or else adds the copy to the moves.
    fn untie(&mut self, instruction: &Instruction, tie: Move, is_possible: bool) -> Option<Instruction> {
        let Inserter { context, function, .. } = &mut self.inserter;
        if let Place::Register(source) = tie.from
            && is_possible
            && !registers_of(&self.resolver.moves).1.contains(source)
            && context.allows(Mechanism::Untying)
            && let Some(untied) = context.target.rewriting().untie(function, instruction, source)
        {
            context.applied(Mechanism::Untying);
            return Some(untied);
        }
        self.resolver.add(tie);
        None
    }

    #[inline(never)]
    fn fold(&mut self, instruction: &Instruction, position: usize, place: Place) {
        let function = &*self.inserter.function;
        let home = match place {
            Place::Slot(slot) => self.inserter.home(slot),
            Place::Recipe(value) if !function.operands_of(instruction)[position].role.is_definition() => {
                let Some(width) = width_in_memory(function, self.ranges, value.into()) else { return };
                Home { address: self.inserter.recipe(value).address, width }
            }
            // A definition that is made where it is wanted instead.
            _ => return,
        };
        self.inserter.push_folded(instruction, position, home);
    }

    /// Takes fixed definitions to where their values live.
    fn add_moves_after(&mut self, index: u32, instruction: &Instruction) {
        for &Operand { value, role, register } in self.inserter.function.operands_of(instruction) {
            if role == Role::FixedDefinition && value != Virtual::NONE {
                self.resolver.add(self.copy_of(value, Place::Register(register), self.place(value, at(index, AFTER))));
            }
        }
    }

    #[inline]
    fn add_transfers(&mut self, position: Position) {
        while let [first, rest @ ..] = self.in_blocks
            && first.key <= position
        {
            self.resolver.add(first.copy);
            self.in_blocks = rest;
        }
    }

    /// Emits the moves, which happen between two positions.
    #[inline]
    fn resolve(&mut self, between: [Position; 2]) {
        if !self.resolver.moves.is_empty() {
            self.inserter.vacancies = Vacancies::Between(self.taken, between);
            self.resolver.resolve(&mut self.inserter);
        }
    }

    /// Emits the code for an edge.
    #[inline]
    fn edge(&mut self, source: Block, index: u32) {
        if self.add_edge_moves(source, index) {
            self.resolve_edge(source, index);
        }
    }

    #[inline]
    fn is_busy(&self, edge: u32) -> bool {
        self.busy_edges.get(edge as usize) == Some(&true)
    }

    fn transfers_on(&self, key: u32) -> impl Iterator<Item = Move> + use<'a> {
        let transfers = &self.on_edges[self.on_edges.partition_point(|transfer| transfer.key < key)..];
        transfers.iter().take_while(move |transfer| transfer.key == key).map(|transfer| transfer.copy)
    }

    fn resolve_edge(&mut self, source: Block, index: u32) {
        let between = self.ends_of(source, index);
        self.resolve(between);
        if self.is_busy(index) {
            self.transfers_on(2 * index + 1).for_each(|store| self.resolver.add(store));
            self.resolve(between);
        }
    }

    #[inline]
    fn ends_of(&self, source: Block, index: u32) -> [Position; 2] {
        let function = &*self.inserter.function;
        [
            Segment::of_block(function, source).end - 1,
            Segment::of_block(function, function.edges[index as usize].target).start,
        ]
    }

    /// Adds an edge's moves, but for the stores that follow them, and returns whether it has any code.
    #[inline]
    fn add_edge_moves(&mut self, source: Block, index: u32) -> bool {
        let is_busy = self.is_busy(index);
        if !self.inserter.function.edges[index as usize].arguments.is_empty() {
            self.add_arguments(source, index);
        }
        if is_busy {
            self.transfers_on(2 * index).for_each(|copy| self.resolver.add(copy));
        }
        is_busy || !self.resolver.moves.is_empty()
    }

    fn add_arguments(&mut self, source: Block, index: u32) {
        let (function, between) = (&*self.inserter.function, self.ends_of(source, index));
        let edge = &function.edges[index as usize];
        for (&argument, &parameter) in function.arguments_of(edge).iter().zip(function.parameters_of(edge.target)) {
            let copy = match argument {
                Argument::Value(value) if self.ranges.web_of(value) != self.ranges.web_of(parameter) => {
                    let copy = self.copy_of(value, self.place(value, between[0]), self.place(parameter, between[1]));
                    Move { width: copy.width.min(function.virtuals[parameter].width), ..copy }
                }
                Argument::Register(from) => {
                    self.copy_of(parameter, Place::Register(from), self.place(parameter, between[1]))
                }
                _ => continue,
            };
            self.resolver.add(copy);
        }
    }
}
