//! The packetiser: decides whether a node can join the open packet, and in what form.
//!
//! A node that needs something from that same packet may still join it, in a form that asks for the new value:
//!
//! ```text
//! p0 = cmp.eq(r1,#0); if (p0.new) jump .L1; if (!p0.new) r2 = memw(r1+#0)      guards
//! r2 = add(r2,#1); memw(r3+#0) = r2.new                                        a store
//! r2 = memw(r1+#0); if (cmp.eq(r2.new,#0)) jump .L1                            a comparison and its branch
//! ```
//!
//! Or it does without: after `r1 = add(r0,#4)`, a load from `r1` can be one from `r0+#4` in the same packet.

use smallvec::SmallVec;

use super::graph::Graph;
use super::region::{GROWTH_PER_EXIT, Node, Nodes, Part, Region, Regions, each, last};
use super::{Demand, Member, Members, Nature, Room, Task};
use crate::machine::{Block, Function, Instruction, Register};
use crate::{Context, Mechanism};

pub struct Packetizer<'a> {
    task: Task<'a>,
    pub function: &'a mut Function,
    regions: &'a Regions,
    region: &'a Region,
    nodes: &'a [Node],
    graph: &'a Graph,
    /// The nodes of earlier packets, and of the open one.
    done: Nodes,
    current: Nodes,
    members: SmallVec<[(Member, Demand); 8]>,
    room: Room,
    /// The words that guards may still add.
    growth: u32,
}

impl<'a> Packetizer<'a> {
    pub fn new(
        task: Task<'a>,
        function: &'a mut Function,
        regions: &'a Regions,
        region: &'a Region,
        graph: &'a Graph,
    ) -> Self {
        let (nodes, room) = (region.nodes.of(&regions.nodes), Room::new(task.resources));
        let growth = GROWTH_PER_EXIT * nodes.iter().filter(|node| node.part == Part::Exit).count() as u32;
        Self {
            task,
            function,
            regions,
            region,
            nodes,
            graph,
            done: 0,
            current: 0,
            members: SmallVec::new(),
            room,
            growth,
        }
    }

    pub fn context(&self) -> &'a Context<'a> {
        self.task.context
    }

    #[inline]
    pub fn placed(&self) -> Nodes {
        self.done | self.current
    }

    /// Whether the open packet has a node that comes after one that is still waiting.
    pub fn has_overtaken(&self) -> bool {
        last(self.current).is_some_and(|latest| self.placed().trailing_ones() as usize <= latest)
    }

    /// Empties the open packet into `members`, in the order of the program.
    pub fn close(&mut self, members: &mut Members) {
        members.clear();
        members.extend(self.members.drain(..).map(|(member, _)| member));
        members.sort_unstable_by_key(|member| member.origin);
        (self.done, self.current, self.room) = (self.placed(), 0, Room::new(self.task.resources));
    }

    /// Adds a node to the open packet if it can, and says whether it did.
    #[inline]
    pub fn offer(&mut self, number: usize) -> bool {
        let found = &self.graph.nodes[number];
        let missing = found.no_later & !self.placed();
        if found.before & !self.done != 0 {
            return false;
        }
        if missing != 0 {
            return missing == found.guard && self.nodes[number].leaves() && self.add_with_comparison(number).is_some();
        }
        (!self.room.is_full() || self.nodes[number].leaves()) && self.add(number).is_some()
    }

    fn demand(&self, instruction: &Instruction) -> Demand {
        self.task.packing.demand(self.function, instruction).unwrap_or(Demand::NONE)
    }

    fn member(&self, number: usize) -> Option<&(Member, Demand)> {
        self.members.iter().find(|(member, _)| usize::from(member.origin) == number)
    }

    fn add(&mut self, number: usize) -> Option<()> {
        let (node, found, packing) = (&self.nodes[number], &self.graph.nodes[number], self.task.packing);
        let (context, mut producers) = (self.context(), found.values & self.current);
        let needs_store = |earlier: &Demand| earlier.nature.contains(Nature::STORES) && node.effects.is(Nature::LOADS);
        let goes_first = |earlier| {
            self.member(earlier)
                .is_some_and(|(_, demand)| demand.nature.contains(Nature::ACCESSES_FIRST) && !needs_store(demand))
        };
        require(producers == 0 || producers & self.graph.sums != 0 || node.effects.is(Nature::STORES))?;
        require(each(found.accesses & self.current).all(goes_first))?;
        require(self.current == 0 || context.allows(Mechanism::Packets))?;

        let mut member = Member::new(node.instruction, node.target, number);
        if let Some((sum, instruction)) = each(producers & self.graph.sums).find_map(|sum| self.bypass(node, sum)) {
            (member.instruction, member.bypasses, producers) = (instruction, Some(sum), producers ^ 1 << sum);
        }
        member.crosses = found.crossable.filter(|exit| self.done >> exit & 1 == 0);
        let mut guard_writers = found.guard;
        if let Some(exit) = member.crosses.map(usize::from) {
            guard_writers = self.graph.nodes[exit].guard;
            member.instruction = self.guard(&member.instruction, &node.effects.demand, exit)?;
        }
        let has_new_guard = guard_writers & self.current != 0;
        if has_new_guard {
            require(context.allows(Mechanism::NewGuards))?;
            member.instruction = packing.with_new_guard(&member.instruction);
        }
        if producers != 0 {
            let register = self.new_value(producers, Nature::FEEDS_STORE, node)?;
            member.instruction = packing.with_new_value(self.function, &member.instruction, register)?;
        }
        if node.target != Block::NONE {
            if has_new_guard && self.add_as_compound(number).is_some() {
                return Some(());
            }
            member.instruction = self.aimed(&member.instruction, node);
        }
        let old = node.effects.demand;
        let demand = if member.instruction == node.instruction { old } else { self.demand(&member.instruction) };
        let grown = if member.crosses.is_some() { demand.words.saturating_sub(old.words) } else { 0 };
        (self.room, self.growth) = (self.room.after(&demand)?, self.growth.checked_sub(grown.into())?);

        let applied = [
            (self.current != 0, Mechanism::Packets),
            (member.bypasses.is_some(), Mechanism::Bypassing),
            (member.crosses.is_some(), Mechanism::Guarding),
            (has_new_guard, Mechanism::NewGuards),
            (producers != 0, Mechanism::NewValues),
            (member.crosses.is_none() && !node.leaves() && self.precedes_exit(number), Mechanism::Speculation),
            (node.effects.is(Nature::LOADS) && self.passes_store(number), Mechanism::Disambiguation),
        ];
        applied.into_iter().filter(|&(holds, _)| holds).for_each(|(_, mechanism)| _ = context.apply(mechanism));
        self.members.push((member, demand));
        self.current |= 1 << number;
        Some(())
    }

    /// `reader` in a form that does not wait for the node `sum`, which is in the open packet.
    fn bypass(&mut self, reader: &Node, sum: usize) -> Option<(u8, Instruction)> {
        let (member, _) = self.member(sum).filter(|(member, _)| member.bypasses.is_none())?;
        let parts = self.task.packing.as_sum(self.function, &member.instruction)?;
        // The source must not look like a new value that the reader also takes.
        require(parts.source == Some(parts.result) || !reader.effects.reads.contains(parts.source?))?;
        Some((sum as u8, self.task.packing.bypassing(self.function, &reader.instruction, parts)?))
    }

    /// `instruction` under the guard that holds if `exit`, which is not in an earlier packet, is not taken.
    fn guard(&mut self, instruction: &Instruction, demand: &Demand, exit: usize) -> Option<Instruction> {
        require(self.graph.nodes[exit].guard & !self.placed() == 0 && self.room.after(demand).is_some())?;
        // A branch on a new value sets no predicate.
        require(self.member(exit).is_none_or(|(_, branch)| branch.new_value == Register::NONE))?;
        let guard = self.nodes[exit].effects.demand.guard?.opposite();
        Some(self.task.guarded(self.function, instruction, guard))
    }

    fn precedes_exit(&self, number: usize) -> bool {
        self.graph.exits & !self.done & ((1 << number) - 1) != 0
    }

    fn passes_store(&self, number: usize) -> bool {
        self.graph.stores & !self.placed() & ((1 << number) - 1) != 0
    }

    /// The register that `reader` could take from `producers`, which are in the open packet.
    fn new_value(&self, producers: Nodes, feeds: Nature, reader: &Node) -> Option<Register> {
        require(producers.is_power_of_two() && self.context().allows(Mechanism::NewValues))?;
        let number = last(producers)?;
        let (producer, demand) = self.member(number)?;
        let register = self.function.operands_of(&producer.instruction).first()?.register;
        let shared = self.nodes[number].effects.writes & reader.effects.reads;
        (demand.nature.contains(feeds) && shared.len() == 1 && shared.contains(register)).then_some(register)
    }

    /// Lets a branch absorb its comparison, which is in the open packet.
    fn add_as_compound(&mut self, number: usize) -> Option<()> {
        require(self.nodes[number].leaves() && self.context().allows(Mechanism::Compounds))?;
        let partner = last(self.graph.nodes[number].guard)?;
        let position = self.members.iter().position(|(member, _)| usize::from(member.origin) == partner)?;
        let (member, demand) = self.fuse(number, self.members[position].0, None)?;
        let others = self.members.iter().enumerate().filter(|&(other, _)| other != position);
        let room = others.map(|(_, (_, demand))| demand).try_fold(Room::new(self.task.resources), Room::after)?;
        self.room = room.after(&demand).filter(|_| demand.words == 1)?;
        self.members[position] = (member, demand);
        self.current |= 1 << number;
        [Mechanism::Compounds, Mechanism::Packets].into_iter().for_each(|mechanism| self.context().applied(mechanism));
        Some(())
    }

    /// Adds a branch together with its comparison, which waits only for a value from the open packet.
    fn add_with_comparison(&mut self, number: usize) -> Option<()> {
        let (branch, guard) = (&self.nodes[number], self.graph.nodes[number].guard);
        let partner = last(guard).filter(|_| guard.is_power_of_two() && self.context().allows(Mechanism::Packets))?;
        let (comparison, found) = (&self.nodes[partner], &self.graph.nodes[partner]);
        require(found.no_later & !self.placed() == 0 && found.before & !self.done == 0)?;
        let predicate = comparison.effects.writes;
        let is_read = |node: &Node| !(node.effects.inputs() & predicate).is_empty();
        require(((branch.live_after | branch.live_at_target) & predicate).is_empty())?;
        require(
            !self.nodes[partner + 1..number]
                .iter()
                .any(|node| is_read(node) || !(node.live_at_target & predicate).is_empty()),
        )?;
        let register = self.new_value(found.values & self.current, Nature::FEEDS_BRANCH, comparison)?;
        let (member, demand) =
            self.fuse(number, Member::new(comparison.instruction, Block::NONE, partner), Some(register))?;
        self.room = self.room.after(&demand)?;
        self.members.push((member, demand));
        self.current |= 1 << number | guard;
        self.context().applied(Mechanism::NewValues);
        Some(())
    }

    fn fuse(&mut self, number: usize, comparison: Member, new: Option<Register>) -> Option<(Member, Demand)> {
        let branch = &self.nodes[number];
        let fused = self.task.packing.fused(self.function, [&comparison.instruction, &branch.instruction], new)?;
        let member = Member::new(self.aimed(&fused, branch), branch.target, number);
        let demand = self.demand(&member.instruction);
        Some((Member { partner: Some(comparison.origin), bypasses: comparison.bypasses, ..member }, demand))
    }

    /// `instruction` in a form that reaches the target of `node` from anywhere in the region.
    fn aimed(&self, instruction: &Instruction, node: &Node) -> Instruction {
        let (own, target) = (self.region.bytes, self.regions.starts[node.target]);
        self.task.packing.aimed(instruction, own.end.max(target) - own.start.min(target), node.is_likely)
    }
}

#[inline]
fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}
