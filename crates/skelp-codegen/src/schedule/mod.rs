//! Scheduling, for a target that runs several instructions at once as a *packet*.
//!
//! It works on the finished layout, with every register and offset known. Blocks are first improved as wholes, by
//! [`loops`] and [`convert`]. The code is then cut into regions of bounded size, and each goes through these steps:
//!
//! | Step | What it does |
//! |---|---|
//! | [`rename`] | Moves short-lived results to idle registers |
//! | [`graph`] | Finds the dependences on registers, [`memory`] and exits |
//! | [`list`] | Offers the nodes to one packet after another, the most urgent first |
//! | [`packet`] | Takes those that the target's [`resources`] have room for, in the form that they need |
//! | [`check`] | With the verifier on, shows that the packets do what the sequence did |
//!
//! Coming after allocation, it sees the spills and copies and cannot cause any. The price is the false dependences of
//! reused registers, which renaming undoes. A full packet has no room for a branch to grow, so each branch gets its
//! form here, from an upper bound on its distance, and emission checks that it reaches.
//!
//! An unwind step follows the packet of the instruction that makes it true, and a call never shares that packet. A
//! packet has the line of its first instruction, and variables move when it ends.

mod check;
mod convert;
mod effects;
mod graph;
mod list;
mod liveness;
mod loops;
mod memory;
mod packet;
mod region;
mod rename;
mod resources;

use std::fmt::Write;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Result, Span};

pub use self::check::{Check, require};
use self::effects::Effects;
use self::graph::Graph;
use self::liveness::Liveness;
use self::loops::HardwareLoops;
pub use self::loops::mark_counted;
use self::packet::Packetizer;
use self::region::Regions;
pub use self::resources::{Demand, Guard, Member, Members, Nature, Packing, Resources, Room, Sum};
use crate::machine::{Block, Exit, Function, Instruction, Virtual, print_instruction};
use crate::{Context, Counter, Mechanism};

/// A function's code as packets. It is empty for a function that was not scheduled.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// For each block of the layout, its packets. A block has none if they all went to the one before it.
    pub blocks: Vec<Span>,
    pub packets: Vec<Packet>,
    pub members: Vec<Member>,
    pub steps: Vec<Instruction>,
}

#[derive(Clone, Copy, Debug)]
pub struct Packet {
    pub members: Span,
    /// The unwind steps that hold after it.
    pub steps: Span,
    pub has_epilogue: bool,
}

impl Schedule {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.packets.clear();
        self.members.clear();
        self.steps.clear();
    }

    fn end_block(&mut self) {
        self.blocks.push(Span::new(self.blocks.last().map_or(0, |last| last.end as usize), self.packets.len()));
    }

    /// Appends the text that `-print-after` shows.
    pub fn dump(&self, context: &Context, function: &Function, out: &mut String) {
        for (&block, packets) in function.layout.iter().zip(&self.blocks) {
            _ = writeln!(out, "{block}: frequency {}", function.blocks[block].frequency);
            for packet in packets.of(&self.packets) {
                for (member, opening) in packet
                    .members
                    .of(&self.members)
                    .iter()
                    .zip(["    {"].into_iter().chain(std::iter::repeat("\n     ")))
                {
                    let target =
                        if member.target == Block::NONE { String::new() } else { format!(" -> {}", member.target) };
                    _ = write!(out, "{opening} {}{target}", print_instruction(context, function, &member.instruction));
                }
                _ = writeln!(out, " }}");
            }
        }
    }
}

/// What every step is given.
#[derive(Clone, Copy)]
struct Task<'a> {
    context: &'a Context<'a>,
    packing: &'a dyn Packing,
    resources: &'static Resources,
}

impl Task<'_> {
    #[inline]
    fn effects(self, function: &Function, instruction: &Instruction) -> Effects {
        Effects::of(self.packing, function, instruction)
    }

    /// `instruction` under `guard`. A result is then not sure to get the value that its operand names, so debug
    /// information must not go by that.
    fn guarded(self, function: &mut Function, instruction: &Instruction, guard: Guard) -> Instruction {
        let guarded = self.packing.guarded(function, instruction, guard);
        let operands = guarded.operands().of_mut(&mut function.operands).iter_mut();
        operands.filter(|operand| operand.role.is_definition()).for_each(|operand| operand.value = Virtual::NONE);
        guarded
    }
}

#[derive(Default)]
pub struct Scheduler {
    liveness: Liveness,
    loops: HardwareLoops,
    /// How many edges lead to each block. One that is entered in another way counts as having several.
    entries: IndexVec<Block, u32>,
    regions: Regions,
    graph: Graph,
}

impl Scheduler {
    pub fn run(&mut self, context: &Context, packing: &dyn Packing, function: &mut Function) -> Result<()> {
        let task = Task { context, packing, resources: packing.resources() };
        self.count_entries(function);
        self.liveness.find(task, function);
        self.loops.run(task, function, &mut self.liveness);
        convert::convert(task, function, &self.liveness, &mut self.entries);
        self.regions.list(task, function, &self.liveness, &self.entries);

        // What was noted of a block's entry is no longer true if its code has moved above that.
        function.notes.parameters.retain(|&(block, ..)| self.entries[block] > 1);
        let mut schedule = std::mem::take(&mut function.schedule);
        (0..self.regions.regions.len()).try_for_each(|region| self.schedule(task, function, region, &mut schedule))?;
        context.count(Counter::PacketsMade, schedule.packets.len());
        function.schedule = schedule;
        Ok(())
    }

    fn count_entries(&mut self, function: &Function) {
        self.entries.clear();
        self.entries.resize(function.blocks.len(), 0);
        self.entries[Function::ENTRY] = 2;
        for &block in &function.layout {
            let weight = if matches!(function.blocks[block].exit, Exit::Jump | Exit::Branch) { 1 } else { 2 };
            function.edges_of(block).iter().for_each(|edge| self.entries[edge.target] += weight);
        }
    }

    fn schedule(&mut self, task: Task, function: &mut Function, region: usize, schedule: &mut Schedule) -> Result<()> {
        let region = &self.regions.regions[region];
        let nodes = region.nodes.of_mut(&mut self.regions.nodes);
        let sequence = task.context.options.verify.then(|| nodes.to_vec());
        if nodes.len() > 2 && task.context.allows(Mechanism::Renaming) {
            rename::rename(task, function, region, nodes, self.liveness.always);
        }
        self.graph.build(task, function, nodes);

        let (nodes, first, mut members) =
            (region.nodes.of(&self.regions.nodes), schedule.packets.len(), Members::new());
        let mut packetizer = Packetizer::new(task, function, &self.regions, region, &self.graph);
        list::schedule(&self.graph, &mut packetizer, |packetizer| {
            packetizer.close(&mut members);
            let (first_step, mut has_epilogue, mut ended_blocks) = (schedule.steps.len(), false, 0);
            for node in members.iter().map(|member| &nodes[usize::from(member.origin)]) {
                schedule.steps.extend_from_slice(node.steps.of(&self.regions.steps));
                has_epilogue |= node.is_in_epilogue;
                ended_blocks += usize::from(node.ends_block);
            }
            task.packing.seal(packetizer.function, &mut members);
            let (members, steps) = (
                Span::append(&mut schedule.members, members.iter().copied()),
                Span::new(first_step, schedule.steps.len()),
            );
            schedule.packets.push(Packet { members, steps, has_epilogue });
            (0..ended_blocks).for_each(|_| schedule.end_block());
        });
        if region.ends_block {
            schedule.end_block();
        }

        let Some(sequence) = sequence else { return Ok(()) };
        let packets: Vec<_> =
            schedule.packets[first..].iter().map(|packet| packet.members.of(&schedule.members)).collect();
        check::check(task, function, region, &sequence, &packets)
    }
}
