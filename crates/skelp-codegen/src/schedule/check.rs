//! The packet checker: shows that a region's packets compute what its instructions did one by one.
//!
//! It knows nothing of the dependence graph or of renaming. A value is named by the nodes that may have written it. The
//! sequence and the packets are each run on such names, and every read and every way out must see the same in both.
//! The target checks each packet against the rules of its slots.

use skelp_ir::{Error, Result};

use super::effects::units;
use super::memory::Access;
use super::region::{Node, Nodes, Part, Region};
use super::{Member, Nature, Task};
use crate::machine::{Block, Function, Register, RegisterSet, print_instruction};

/// The nodes that may have written a value, and the register that it was in on entry if none need have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Value(Nodes, Option<Register>);

#[derive(Clone, Copy)]
struct Write {
    node: usize,
    registers: RegisterSet,
    /// Whether the old value may survive it.
    is_partial: bool,
    /// The exit on whose path it does not happen.
    crosses: Option<u8>,
}

/// What a register holds after `writes`, on the way out through `exit` or else on the way through.
fn value(writes: &[Write], register: Register, exit: Option<u8>) -> Value {
    let mut nodes = 0;
    for write in writes.iter().rev().filter(|write| write.registers.contains(register)) {
        if exit.is_none() || write.crosses != exit {
            nodes |= 1 << write.node;
            if !write.is_partial {
                return Value(nodes, None);
            }
        }
    }
    Value(nodes, Some(register))
}

/// An error is the rule that is broken.
pub type Check = std::result::Result<(), &'static str>;

pub fn require(holds: bool, broken: &'static str) -> Check {
    if holds { Ok(()) } else { Err(broken) }
}

struct Checker<'a> {
    task: Task<'a>,
    function: &'a Function,
    region: &'a Region,
    nodes: &'a [Node],
    /// The write of each node in turn.
    sequence: Vec<Write>,
    /// The number of each node's packet, and its final form.
    places: Vec<Option<(usize, Member)>>,
}

/// `nodes` are as they were before renaming.
pub fn check(task: Task, function: &Function, region: &Region, nodes: &[Node], packets: &[&[Member]]) -> Result<()> {
    let fault = |member: &Member, rule| {
        let instruction = print_instruction(task.context, function, &member.instruction);
        Error::internal(format_args!("bad packet after {}: `{instruction}`: {rule}", region.block))
    };
    let mut checker = Checker { task, function, region, nodes, sequence: Vec::new(), places: vec![None; nodes.len()] };
    for (node, data) in nodes.iter().enumerate() {
        let is_partial =
            data.effects.demand.guard.is_some() && !(checker.live_before(node) & data.effects.writes).is_empty();
        checker.sequence.push(Write { node, registers: data.effects.writes, is_partial, crosses: None });
    }
    for (time, packet) in packets.iter().enumerate() {
        for member in packet.iter().filter(|member| member.origin != Member::PADDING) {
            for node in member.partner.into_iter().chain([member.origin]) {
                require(checker.places[usize::from(node)].replace((time, *member)).is_none(), "it appears twice")
                    .map_err(|rule| fault(member, rule))?;
            }
        }
    }
    if let Some(lost) = checker.places.iter().position(Option::is_none) {
        return Err(fault(&Member::padding(nodes[lost].instruction), "it is in no packet"));
    }

    let mut writes = Vec::new();
    for (time, packet) in packets.iter().enumerate() {
        task.packing.check(function, packet).map_err(|rule| fault(&packet[0], rule))?;
        let mut members: Vec<_> = packet.iter().filter(|member| member.origin != Member::PADDING).collect();
        members.sort_by_key(|member| member.partner.unwrap_or(member.origin));
        let start = writes.len();
        writes.extend(members.iter().map(|member| {
            let node = usize::from(member.partner.unwrap_or(member.origin));
            let registers = task.effects(function, &member.instruction).writes;
            Write { registers, crosses: member.crosses, ..checker.sequence[node] }
        }));
        for member in members {
            let checked = checker.reads(member, &writes, start).and_then(|()| checker.order(member, time));
            checked.and_then(|()| checker.way_out(member, &writes)).map_err(|rule| fault(member, rule))?;
        }
    }
    let Some(end) = nodes.last() else { return Ok(()) };
    let is_same = checker.agrees(end.live_after - end.effects.clobbers, nodes.len(), &writes, None);
    require(is_same, "the region leaves other values behind")
        .map_err(|rule| fault(&Member::padding(end.instruction), rule))
}

impl Checker<'_> {
    fn live_before(&self, node: usize) -> RegisterSet {
        node.checked_sub(1).map_or(self.region.live_in, |earlier| self.nodes[earlier].live_after)
    }

    /// Whether `registers` hold after `writes` what they did before `node` in the sequence.
    fn agrees(&self, registers: RegisterSet, node: usize, writes: &[Write], exit: Option<u8>) -> bool {
        registers.iter().all(|register| {
            self.expected(register, node).is_none_or(|expected| expected == value(writes, register, exit))
        })
    }

    /// What `register` holds before `node` in the sequence, unless that is undefined.
    fn expected(&self, register: Register, node: usize) -> Option<Value> {
        let value = value(&self.sequence[..node], register, None);
        let since = if value.1.is_some() { 0 } else { value.0.trailing_zeros() as usize + 1 };
        (since..=node).all(|later| self.live_before(later).contains(register)).then_some(value)
    }

    /// The writes of the member's own packet are those from `start` on.
    fn reads(&self, member: &Member, writes: &[Write], start: usize) -> Check {
        let effects = self.task.effects(self.function, &member.instruction);
        let seen = |register, is_new: bool| value(if is_new { writes } else { &writes[..start] }, register, None);
        let source = usize::from(member.partner.unwrap_or(member.origin));
        let node = &self.nodes[source];
        let bypassed = member.bypasses.map(usize::from);
        let sum = bypassed.and_then(|sum| self.task.packing.as_sum(self.function, &self.nodes[sum].instruction));
        let expected = node.effects.reads.iter().filter_map(|register| {
            match (self.expected(register, source)?, bypassed.zip(sum)) {
                (Value(writers, None), Some((number, sum))) if writers == 1 << number => {
                    self.expected(sum.source?, number)
                }
                (value, _) => Some(value),
            }
        });
        let offset = node.instruction.address.displacement.wrapping_add(sum.map_or(0, |sum| sum.addend));
        require(
            member.partner.is_some() || member.instruction.address.displacement == offset,
            "it has another offset",
        )?;
        let found: Vec<_> =
            effects.reads.iter().map(|register| seen(register, register == effects.demand.new_value)).collect();
        require(expected.into_iter().all(|value| found.contains(&value)), "it reads another value")?;
        require(self.agrees(node.effects.passes, source, writes, None), "it passes another value")?;

        let guarded = member.crosses.map_or(source, usize::from);
        let wanted = self.nodes[guarded].effects.demand.guard.filter(|_| member.partner.is_none());
        let wanted = wanted.map(|guard| {
            (value(&self.sequence[..guarded], guard.predicate, None), guard.sense != member.crosses.is_some())
        });
        let actual =
            effects.demand.guard.map(|guard| (seen(guard.predicate, effects.is(Nature::NEW_GUARD)), guard.sense));
        require(wanted == actual, "it has another guard")?;
        if member.partner.is_some() {
            let branch = usize::from(member.origin);
            let predicate = self.nodes[branch].effects.demand.guard.map_or(Register::NONE, |guard| guard.predicate);
            let tested = units(predicate).iter().map(|register| value(&self.sequence[..branch], register, None));
            require(tested.eq([Value(1 << source, None)]), "it is fused with another comparison")?;
        }
        Ok(())
    }

    /// Checks the member, which is in packet `time`, against each node before it that has not run by then.
    fn order(&self, member: &Member, time: usize) -> Check {
        let own = usize::from(member.origin);
        let access = |node: usize| {
            let version =
                |base| self.sequence[..node].iter().filter(|write| write.registers.contains(base)).count() as u8;
            Access::of(self.task, self.function, &self.nodes[node], version)
        };
        let (node, own_access) = (&self.nodes[own], access(own));
        for (number, earlier) in self.nodes[..own].iter().enumerate() {
            let Some((other_time, other)) = self.places[number].filter(|&(other_time, _)| other_time >= time) else {
                continue;
            };
            let is_together = other_time == time;
            let effects = self.task.effects(self.function, &other.instruction);
            let goes_first =
                effects.is(Nature::ACCESSES_FIRST) && !(effects.is(Nature::STORES) && node.effects.is(Nature::LOADS));
            let conflicts = own_access.zip(access(number)).is_some_and(|(one, other)| one.conflicts(&other));
            require(!conflicts || is_together && goes_first, "it overtakes an access that it may conflict with")?;
            if node.leaves() {
                let must_run = earlier.effects.acts || earlier.part != Part::Body;
                require(is_together || !must_run, "it leaves before an effect")?;
                require(!earlier.leaves() || node.target != Block::NONE, "it runs after a jump is taken")?;
            } else if earlier.leaves() {
                require(
                    node.is_speculable() || member.crosses == Some(number as u8),
                    "it acts on the path of an exit",
                )?;
            }
        }
        Ok(())
    }

    fn way_out(&self, member: &Member, writes: &[Write]) -> Check {
        let own = usize::from(member.origin);
        let node = &self.nodes[own];
        let needed = node.live_at_target - node.effects.outputs();
        require(self.agrees(needed, own, writes, Some(member.origin)), "its target gets other values")
    }
}
