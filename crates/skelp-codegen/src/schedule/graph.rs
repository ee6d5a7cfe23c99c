//! The dependences among the nodes of a region, as a set of earlier nodes for each kind.
//!
//! Since a packet reads before it writes, most dependences let two nodes share one. An exit is where control comes in:
//! it depends on whatever its target needs, and holds back a later node only if that would do harm there.

use super::memory::Access;
use super::region::{Node, Nodes, Part, each, last};
use super::{Nature, Task};
use crate::Mechanism;
use crate::machine::{Block, Function, RegisterSet, Traits};

/// What a node's distance from the end counts for each packet, and for a value that may be forwarded within one.
const PACKET: u32 = 2;
const FORWARDED: u32 = 1;

/// More than any distance, so that what an earlier exit needs goes before what a later one does.
const EXIT: u32 = 1 << 10;

#[derive(Clone, Copy, Default)]
pub struct Dependences {
    /// Must be in an earlier packet.
    pub before: Nodes,
    /// Must not be in a later packet.
    pub no_later: Nodes,
    /// Those of `no_later` that write what it reads, that write its guard, and whose accesses conflict with its own.
    pub values: Nodes,
    pub guard: Nodes,
    pub accesses: Nodes,
    /// An exit that it may precede or share a packet with only under the opposite guard.
    pub crossable: Option<u8>,
    /// Its rank: the greater, the sooner it is wanted.
    pub urgency: u32,
}

/// The nodes that have touched a register since it was last sure to be written, with the one that did so.
#[derive(Clone, Copy, Default)]
struct History {
    writers: Nodes,
    readers: Nodes,
    version: u8,
}

pub struct Graph {
    pub nodes: Vec<Dependences>,
    /// The nodes that leave the region, those that store, and those that only add a constant or copy.
    pub exits: Nodes,
    pub stores: Nodes,
    pub sums: Nodes,
    registers: [History; 64],
    touched: RegisterSet,
    accesses: Vec<(usize, Access)>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            exits: 0,
            stores: 0,
            sums: 0,
            registers: [History::default(); 64],
            touched: RegisterSet::EMPTY,
            accesses: Vec::new(),
        }
    }
}

impl Graph {
    pub fn build(&mut self, task: Task, function: &Function, nodes: &[Node]) {
        self.nodes.clear();
        self.accesses.clear();
        std::mem::take(&mut self.touched)
            .iter()
            .for_each(|register| self.registers[register.index()] = History::default());
        (self.exits, self.stores, self.sums) = (0, 0, 0);
        let bypasses = task.context.allows(Mechanism::Bypassing);
        let (mut actors, mut unwound): (Nodes, Nodes) = (0, 0);
        for (number, node) in nodes.iter().enumerate() {
            let own: Nodes = 1 << number;
            let mut found = self.on_registers(nodes, node);
            if let Some(access) = Access::of(task, function, node, |base| self.registers[base.index()].version) {
                let is_careful = !task.context.allows(Mechanism::Disambiguation);
                for (earlier, other) in &self.accesses {
                    found.accesses |= Nodes::from(is_careful || access.conflicts(other)) << earlier;
                }
                self.accesses.push((number, access));
            }
            match node.part {
                Part::End => found.no_later |= own - 1,
                Part::Exit => found.no_later |= actors | self.writers(node.live_at_target & self.touched),
                _ => {}
            }
            // An unwinder looks inside the packet of a call, where the steps that follow that packet do not hold.
            if node.instruction.traits.contains(Traits::CALL) {
                found.before |= unwound;
            }
            // A second jump runs only if the first is not taken.
            if node.target == Block::NONE || !node.leaves() {
                self.on_exits(task, nodes, node, &mut found);
            }
            found.no_later |= found.values | found.guard | found.accesses;
            self.nodes.push(found);
            self.note(node, own);
            self.exits |= if node.leaves() { own } else { 0 };
            self.stores |= if node.effects.is(Nature::STORES) { own } else { 0 };
            self.sums |= if bypasses && task.packing.as_sum(function, &node.instruction).is_some() { own } else { 0 };
            unwound |= if node.steps.is_empty() { 0 } else { own };
            actors |= if node.effects.acts || node.part != Part::Body { own } else { 0 };
        }
        self.rank(nodes);
    }

    #[inline]
    fn writers(&self, registers: RegisterSet) -> Nodes {
        registers.iter().fold(0, |nodes, register| nodes | self.registers[register.index()].writers)
    }

    fn on_registers(&self, nodes: &[Node], node: &Node) -> Dependences {
        let effects = &node.effects;
        let (values, guard) = (self.writers(effects.reads), self.writers(effects.guard_register()));
        let mut found = Dependences { values, guard, before: self.writers(effects.writes), ..Dependences::default() };
        found.no_later = effects.writes.iter().fold(0, |all, register| all | self.registers[register.index()].readers);

        // Of two writes under opposite guards, only one happens.
        if let (Some(own), Some(rival)) = (effects.demand.guard, last(found.before))
            && nodes[rival].effects.demand.guard == Some(own.opposite())
            && nodes[rival].effects.writes == effects.writes
            && self.nodes[rival].guard == guard
        {
            found.before ^= 1 << rival;
            found.no_later |= 1 << rival;
        }
        found
    }

    /// Holds `node` back behind the exits at whose targets it would do harm, the last of them perhaps by a guard.
    fn on_exits(&self, task: Task, nodes: &[Node], node: &Node, found: &mut Dependences) {
        let (exits, mut harmed) = (self.exits, self.exits);
        if exits != 0 && node.is_speculable() && task.context.allows(Mechanism::Speculation) {
            let is_safe = |&exit: &usize| (nodes[exit].live_at_target & node.effects.writes).is_empty();
            each(exits).filter(is_safe).for_each(|exit| harmed ^= 1 << exit);
        }
        if let Some(exit) = last(harmed).filter(|_| node.is_guardable() && task.context.allows(Mechanism::Guarding)) {
            harmed ^= 1 << exit;
            found.crossable = Some(exit as u8);
        }
        found.before |= harmed;
    }

    fn note(&mut self, node: &Node, own: Nodes) {
        let effects = &node.effects;
        self.touched |= effects.inputs() | effects.writes;
        for register in effects.writes.iter() {
            let history = &mut self.registers[register.index()];
            history.writers = own | if effects.demand.guard.is_some() { history.writers } else { 0 };
            (history.readers, history.version) = (0, history.version + 1);
        }
        (effects.inputs() - effects.writes).iter().for_each(|register| self.registers[register.index()].readers |= own);
    }

    /// No node is more urgent than one that it depends on.
    fn rank(&mut self, nodes: &[Node]) {
        let mut highest = 0;
        for (number, node) in nodes.iter().enumerate().rev() {
            if node.part == Part::Exit {
                self.nodes[number].urgency = self.nodes[number].urgency.max(highest + EXIT);
            }
            let found = self.nodes[number];
            highest = highest.max(found.urgency);
            let value = if node.effects.is(Nature::STORES) { FORWARDED } else { PACKET };
            let waits = if node.part == Part::End { found.values } else { found.no_later | found.before };
            for earlier in each(waits) {
                let has = |set: Nodes| u32::from(set >> earlier & 1 != 0);
                let distance = (has(found.before) * PACKET).max(has(found.values) * value);
                self.nodes[earlier].urgency = self.nodes[earlier].urgency.max(found.urgency + distance);
            }
        }
    }
}
