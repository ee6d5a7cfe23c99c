//! Frees a region from the false dependences that come of reusing registers.
//!
//! Allocation uses as few registers as it can, so a result often goes where another was needed until just before. One
//! walk estimates the packet that each node could be in. If its register would not be free by then, and the result
//! dies within the region, the result moves to the idle register that has been free for longest:
//!
//! ```text
//! r2 = memw(r0+#0);  r1 += mpyi(r2,r3)                 r2 = memw(r0+#0);  r1 += mpyi(r2,r3)
//! r2 = memw(r0+#4);  r1 += mpyi(r2,r4)       =>        r5 = memw(r0+#4);  r1 += mpyi(r5,r4)
//! ```

use smallvec::SmallVec;

use super::effects::units;
use super::region::{Node, Part, Region};
use super::{Nature, Task};
use crate::Mechanism;
use crate::machine::{Class, Function, Register, RegisterSet, Role};

/// Times are estimated numbers of packets, as if each could hold any number of instructions.
struct Renaming<'a> {
    task: Task<'a>,
    /// By register: when it can be read, and when it can be written again.
    ready: [u8; 64],
    free: [u8; 64],
    /// When each exit is taken, and what is live there.
    exits: SmallVec<[(u8, RegisterSet); 16]>,
}

pub fn rename(task: Task, function: &mut Function, region: &Region, nodes: &mut [Node], reserved: RegisterSet) {
    let frame = &function.frame;
    let saved = if region.is_framed(function) { frame.saved.unpaired() } else { RegisterSet::EMPTY };
    let forbidden = (frame.callee_saved.unpaired() - saved) | reserved;
    let mut renaming = Renaming { task, ready: [0; 64], free: [0; 64], exits: SmallVec::new() };
    for number in 0..nodes.len() {
        let effects = nodes[number].effects;
        let guard = latest(&renaming.ready, effects.guard_register()).saturating_sub(1);
        let mut time = latest(&renaming.ready, effects.reads).max(guard);
        if !nodes[number].is_speculable() || nodes[number].leaves() {
            time = time.max(renaming.exits.last().map_or(0, |exit| exit.0));
        }
        if renaming.free_at(effects.writes, time) > time && nodes[number].part == Part::Body {
            renaming.improve(function, &mut nodes[number..], time, forbidden);
        }

        let node = &nodes[number];
        time = renaming.free_at(node.effects.writes, time);
        for register in node.effects.inputs().iter() {
            renaming.free[register.index()] = renaming.free[register.index()].max(time);
        }
        for register in node.effects.writes.iter() {
            (renaming.ready[register.index()], renaming.free[register.index()]) = (time + 1, time + 1);
        }
        if node.part == Part::Exit {
            renaming.exits.push((time, node.live_at_target));
        }
    }
}

#[inline]
fn latest(times: &[u8; 64], registers: RegisterSet) -> u8 {
    registers.iter().fold(0, |latest, register| latest.max(times[register.index()]))
}

impl Renaming<'_> {
    /// When `registers` can be written, from `earliest` on.
    #[inline]
    fn free_at(&self, registers: RegisterSet, earliest: u8) -> u8 {
        let time = latest(&self.free, registers).max(earliest);
        let mut later_exits = self.exits.iter().rev().take_while(|exit| exit.0 >= time);
        later_exits.find(|exit| !(exit.1 & registers).is_empty()).map_or(time, |exit| exit.0 + 1)
    }

    /// Gives the result of the first of `nodes`, which could be computed at `time`, a register that is free sooner.
    fn improve(&self, function: &mut Function, nodes: &mut [Node], time: u8, forbidden: RegisterSet) -> Option<()> {
        let (registers, predicates) = (self.task.context.target.registers(), self.task.resources.predicates);
        let result = *function.operands_of(&nodes[0].instruction).first()?;
        let (old, demand) = (result.register, &nodes[0].effects.demand);
        if result.role != Role::Definition && result.role != Role::FixedDefinition
            || demand.guard.is_some()
            || demand.named == 0
        {
            return None;
        }
        let (length, busy) = extent(function, nodes, old)?;
        let candidates = match predicates.contains(&old) {
            true => predicates,
            false => registers.allocation_order(if old.is_pair() { Class::PAIR } else { Class::General }),
        };
        let mut best = (self.free_at(units(old), time), old);
        for &candidate in candidates.iter().filter(|&&candidate| (units(candidate) & (busy | forbidden)).is_empty()) {
            let free = self.free_at(units(candidate), time);
            if free < best.0 {
                best = (free, candidate);
            }
            if free == time {
                break;
            }
        }
        if best.1 != old && (units(old) & forbidden).is_empty() && self.task.context.apply(Mechanism::Renaming) {
            replace(self.task, function, &mut nodes[..length], old, best.1);
        }
        Some(())
    }
}

/// How many of `nodes` the first one's result in `register` spans, and the registers that cannot hold it for so long.
/// `None` if it must stay where it is.
fn extent(function: &Function, nodes: &[Node], register: Register) -> Option<(usize, RegisterSet)> {
    let own = units(register);
    let mut busy = nodes[0].effects.outputs();
    for (number, pair) in nodes.windows(2).enumerate() {
        let (live, node) = (pair[0].live_after, &pair[1]);
        busy |= live;
        if (live & own).is_empty() {
            return Some((number + 1, busy));
        }
        if !((node.live_at_target | node.effects.passes) & own).is_empty() || node.effects.is(Nature::ALONE) {
            return None;
        }
        let mut is_last = false;
        for (position, operand) in function.operands_of(&node.instruction).iter().enumerate() {
            if (units(operand.register) & own).is_empty() {
                continue;
            }
            if starts_anew(node, operand.role) && (own - units(operand.register)).is_empty() {
                is_last = true;
            } else if operand.register != register || position >= usize::from(node.effects.demand.named) {
                return None;
            }
        }
        // A register that the last reader writes may be the one that it reads, unless it updates that in place.
        let updates =
            function.operands_of(&node.instruction).iter().any(|operand| operand.role == Role::TiedDefinition);
        if is_last || (node.live_after & own).is_empty() {
            return Some((number + 2, if updates { busy | node.effects.writes } else { busy }));
        }
        busy |= node.effects.outputs();
    }
    None
}

/// Whether an operand in this `role` gives its register a value that owes nothing to the one before.
#[inline]
fn starts_anew(node: &Node, role: Role) -> bool {
    role.is_definition() && role != Role::TiedDefinition && node.effects.demand.guard.is_none()
}

/// Puts `new` for `old` as the result of the first of `nodes`, and wherever the others use that.
fn replace(task: Task, function: &mut Function, nodes: &mut [Node], old: Register, new: Register) {
    let end = nodes.len() - 1;
    for (number, node) in nodes.iter_mut().enumerate() {
        if number < end {
            node.live_after = (node.live_after - units(old)) | units(new);
        }
        if ((node.effects.inputs() | node.effects.writes) & units(old)).is_empty() {
            continue;
        }
        // Copies of a block share their operands.
        let start = function.operands.len();
        function.operands.extend_from_within(node.instruction.operands().range());
        node.instruction.first_operand = start as u32;
        for (position, operand) in function.operands[start..].iter_mut().enumerate() {
            let belongs = if number == 0 { position == 0 } else { !starts_anew(node, operand.role) };
            if operand.register == old && belongs {
                operand.register = new;
            }
        }
        node.effects = task.effects(function, &node.instruction);
    }
}
