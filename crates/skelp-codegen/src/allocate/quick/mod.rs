//! Allocation for `-O0`: one backward scan, with no liveness and no intervals.
//!
//! Going backwards, the first sight of a value is its last use, which gives it a register, and its definition frees
//! that again. A value that has to give up its register is reloaded at that point, and its definition then stores it.
//! Nothing stays in a register from one block to the next.
//!
//! ```text
//! %1 = load ...          (4) %1 has a slot, so it is stored
//! %2 = call %0@rdi       (3) the call clobbers rcx, so %1 is reloaded after it
//! %3 = tied %2 add %1    (2) %2 gets the register of %3, and %1 a free one, rcx
//! ret %3@rax             (1) %3 gets rax
//! ```
//!
//! The scan notes the moves that it needs, and a forward sweep splices them in.

mod scan;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Result, Span};

use super::connect::Transfer;
use super::insert::{Inserter, Vacancies};
use super::moves::{Move, Resolver};
use super::places::Place;
use super::position::{BEFORE, STEPS, at};
use crate::machine::{Argument, Block, Exit, Register, RegisterSet, SlotId, Virtual};

/// Where the code after the scan's position expects a value.
#[derive(Clone, Copy)]
struct Demand {
    register: Register,
    /// The register that it arrives in, if it is a parameter of the function, or of a block and always comes in that.
    hint: Register,
    /// Whether it is a block's parameter that edges put in its slot.
    is_stored: bool,
    slot: SlotId,
}

const NO_DEMAND: Demand =
    Demand { register: Register::NONE, hint: Register::NONE, is_stored: false, slot: SlotId::NONE };

#[derive(Default)]
pub struct QuickAllocator {
    demands: IndexVec<Virtual, Demand>,
    /// The last first. A key is the position that the move leads to.
    transfers: Vec<Transfer>,
}

impl QuickAllocator {
    pub fn run(&mut self, mut inserter: Inserter, resolver: &mut Resolver) -> Result<()> {
        self.demands.clear();
        self.demands.resize(inserter.function.virtuals.len(), NO_DEMAND);
        self.transfers.clear();
        inserter.written = scan::scan(inserter.function, inserter.bank, self)?;
        self.splice(&mut inserter, resolver);
        inserter.finish();
        Ok(())
    }

    /// Copies the code, with the moves in their places.
    fn splice(&mut self, inserter: &mut Inserter, resolver: &mut Resolver) {
        for block in inserter.function.blocks.indices() {
            let (data, start) = (inserter.function.blocks[block], inserter.length());
            let mut next = data.instructions.start;
            while let Some(&Transfer { key, .. }) = self.transfers.last()
                && key < at(data.instructions.end, BEFORE)
            {
                inserter.keep(Span { start: next, end: (key + 1) / STEPS });
                next = (key + 1) / STEPS;
                while let Some(transfer) = self.transfers.pop_if(|transfer| transfer.key == key) {
                    resolver.add(transfer.copy);
                }
                inserter.location = inserter.function.instructions[(key / STEPS) as usize].location;
                resolver.resolve(inserter);
            }
            inserter.keep(Span { start: next, end: data.instructions.end });
            if data.exit == Exit::Jump && !inserter.function.edges[data.edges.start as usize].arguments.is_empty() {
                let jump = inserter.output.instructions.pop();
                self.pass_arguments(inserter, resolver, block, data.edges.start);
                inserter.output.instructions.extend(jump);
            }
            inserter.output.blocks.push(Span::new(start, inserter.length()));
            if data.exit != Exit::Jump && !inserter.function.arguments.is_empty() {
                for edge in data.edges.start..data.edges.end {
                    let start = inserter.length();
                    self.pass_arguments(inserter, resolver, block, edge);
                    inserter.end_detour(block, edge, start);
                }
            }
        }
    }

    fn pass_arguments(&self, inserter: &mut Inserter, resolver: &mut Resolver, source: Block, edge: u32) {
        let function = &*inserter.function;
        let (edge, mut free) = (&function.edges[edge as usize], inserter.bank.all());
        for (&argument, &parameter) in function.arguments_of(edge).iter().zip(function.parameters_of(edge.target)) {
            let (Demand { slot, is_stored, .. }, data) = (self.demands[parameter], &function.virtuals[parameter]);
            let from = match argument {
                Argument::Register(register) if !is_stored => {
                    free = free.without(register);
                    continue;
                }
                _ if slot == SlotId::NONE => continue,
                Argument::Undefined => continue,
                Argument::Register(register) => Place::Register(register),
                Argument::Value(value) if self.demands[value].slot == SlotId::NONE => Place::Recipe(value),
                Argument::Value(value) => Place::Slot(self.demands[value].slot),
            };
            resolver.add(Move { from, to: Place::Slot(slot), class: data.class, width: data.width });
        }
        if resolver.moves.is_empty() {
            return;
        }
        inserter.location = function.instructions[function.blocks[source].instructions.end as usize - 1].location;
        inserter.vacancies = Vacancies::Among(free);
        resolver.resolve(inserter);
        inserter.vacancies = Vacancies::Among(RegisterSet::EMPTY);
    }
}
