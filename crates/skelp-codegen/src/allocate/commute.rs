//! Chooses which operand of a commutative instruction is the tied one, which the instruction overwrites.
//!
//! It should be one that dies there. If both do, it should be the one that comes from where the result is going:
//!
//! ```text
//! loop(sum):
//!     item = load ...
//!     next = item + sum      Tied to `sum`, all three can stay in one register.
//!     jump loop(next)
//! ```

use skelp_ir::index_vec::IndexVec;

use super::intervals::{Findings, Tie};
use super::position::{AFTER, BEFORE, Position, READ, Segment, WRITE, at, covers, step_at};
use super::ranges::{END, Partner, RangeId, Ranges};
use crate::machine::Function;
use crate::{Context, Mechanism};

/// Where a value would like to be: a register's number, or 64 more than the number of a parameter, which stands for
/// all the parameters that pass values to one another.
type Family = u32;

const FIRST_PARAMETER: Family = 64;

#[derive(Clone, Copy)]
struct Kinship {
    /// Where the value, or the one that it overwrote, arrived.
    origin: Family,
    /// Where the value, or one that overwrites it, is copied to.
    goal: Family,
}

#[derive(Default)]
pub struct Commuter {
    kinships: IndexVec<RangeId, Kinship>,
}

impl Commuter {
    pub fn run(&mut self, context: &Context, function: &mut Function, findings: &Findings, ranges: &mut Ranges) {
        if findings.ties.iter().all(|tie| tie.commutable == END) {
            return;
        }
        self.find_kinships(function, findings, ranges);
        for tie in &findings.ties {
            let (result, mut tied) = (operand(function, tie, 0), operand(function, tie, 1));
            let mut tied_dies = !is_live(ranges, tied, at(tie.instruction, READ));
            if tie.commutable != END && self.prefers_other(function, ranges, tie, tied_dies) {
                context.applied(Mechanism::Commuting);
                (tied, tied_dies) = (exchange(function, ranges, tie), true);
                context.target.rewriting().exchange_sources(&mut function.instructions[tie.instruction as usize]);
            }
            if tied_dies {
                self.kinships[result].origin = self.kinships[tied].origin;
            }
        }
    }

    fn find_kinships(&mut self, function: &Function, findings: &Findings, ranges: &Ranges) {
        self.kinships.clear();
        self.kinships.resize(ranges.all.len(), Kinship { origin: END, goal: END });
        for hint in &ranges.hints {
            if let Partner::Register(register) = hint.partner {
                let kinship = &mut self.kinships[hint.owner];
                let side = if step_at(hint.position) == AFTER { &mut kinship.origin } else { &mut kinship.goal };
                *side = register.0.into();
            }
        }
        // Backwards, so that a parameter's own goal is known before it is handed to its arguments.
        for copy in findings.affinities.iter().rev() {
            let parameter = &mut self.kinships[copy.destination.0];
            if parameter.origin == END {
                let is_passed_on = parameter.goal != END && parameter.goal >= FIRST_PARAMETER;
                parameter.origin =
                    if is_passed_on { parameter.goal } else { FIRST_PARAMETER + copy.destination.0.raw() };
            }
            let family = parameter.origin;
            let argument = &mut self.kinships[copy.source.0];
            // A backward edge runs more often than the exit from its loop.
            if argument.goal == END || argument.goal < FIRST_PARAMETER || copy.destination.1 < copy.source.1 {
                argument.goal = family;
            }
        }
        for tie in findings.ties.iter().rev() {
            let goal = self.kinships[operand(function, tie, 0)].goal;
            for position in 1..if tie.commutable == END { 2 } else { 3 } {
                let kinship = &mut self.kinships[operand(function, tie, position)];
                if kinship.goal == END {
                    kinship.goal = goal;
                }
            }
        }
    }

    fn prefers_other(&self, function: &Function, ranges: &Ranges, tie: &Tie, tied_dies: bool) -> bool {
        let [result, tied, other] = [0, 1, 2].map(|position| operand(function, tie, position));
        let instruction = &function.instructions[tie.instruction as usize];
        let uses = function.operands_of(instruction).iter().filter(|operand| RangeId::from(operand.value) == other);
        if is_live(ranges, other, at(tie.instruction, WRITE)) || uses.count() > 1 {
            return false;
        }
        let goal = self.kinships[result].goal;
        !tied_dies || goal != END && self.kinships[other].origin == goal && self.kinships[tied].origin != goal
    }
}

#[inline]
fn operand(function: &Function, tie: &Tie, position: usize) -> RangeId {
    function.operands[tie.operand as usize + position].value.into()
}

#[inline]
fn is_live(ranges: &Ranges, id: RangeId, position: Position) -> bool {
    covers(ranges.segments_of(id), position)
}

/// Exchanges the two uses, and returns the one that is now tied.
fn exchange(function: &mut Function, ranges: &mut Ranges, tie: &Tie) -> RangeId {
    let (tied, other) = (operand(function, tie, 1), operand(function, tie, 2));
    function.operands[tie.operand as usize + 1].value = other.value();
    function.operands[tie.operand as usize + 2].value = tied.value();
    let (copied, read) = (at(tie.instruction, BEFORE), at(tie.instruction, READ));
    ranges.mentions[tie.commutable as usize].position = read;
    ranges.mentions[tie.commutable as usize + 1].position = copied;
    move_end(ranges, tied, copied + 1, read + 1);
    move_end(ranges, other, read + 1, copied + 1);
    other
}

/// If a segment of the range ends at `old`, makes it end at `new`.
fn move_end(ranges: &mut Ranges, id: RangeId, old: Position, new: Position) {
    let range = &mut ranges.all[id];
    let segments: &mut [Segment] = range.segments.of_mut(&mut ranges.segments);
    if let Ok(index) = segments.binary_search_by_key(&old, |segment| segment.end) {
        segments[index].end = new;
    }
    if range.hull.end == old {
        range.hull.end = new;
    }
}
