//! Live ranges: where values are live, where they are used and which registers they would like.
//!
//! Range `n` starts as the interval of virtual register `n`. Coalescing unites intervals into a *web*, whose range is
//! that of one member. Splitting adds ranges for parts of a web. Wherever a web is live and none of its ranges has a
//! register, it is in memory, so spilling needs no range of its own.

use std::fmt::Write;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Span, index_type};

use super::position::{Position, STEPS, Segment};
use crate::Context;
use crate::machine::{Class, Register, Virtual, Width};
use crate::observer::Subject;

index_type! {
    pub struct RangeId = "range{}"
}

impl From<Virtual> for RangeId {
    #[inline]
    fn from(value: Virtual) -> Self {
        Self::from_raw(value.raw())
    }
}

impl RangeId {
    /// Of an interval or a web.
    #[inline]
    pub fn value(self) -> Virtual {
        Virtual::from_raw(self.raw())
    }
}

/// Ends a linked list.
pub const END: u32 = u32::MAX;

/// How far a range has come. It only advances, which is why assignment ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It needs no place: it is dead, is part of another web, or is made afresh for each use.
    Absent,
    /// It may take a free register or evict lighter ranges.
    Fresh,
    /// It found no register, and is split once the fresh ranges have theirs.
    Deferred,
    /// What region splitting left over. It is split block by block if it finds no register.
    Remainder,
    /// The register that one instruction needs for a value in memory. It cannot be spilled.
    Temporary,
    /// It has been replaced by smaller ranges and memory.
    Divided,
}

#[derive(Clone, Copy, Debug)]
pub struct Range {
    /// From its first position to its last.
    pub hull: Segment,
    /// In `Ranges::segments`; empty if the range is all of its hull.
    pub segments: Span,
    /// In `Ranges::uses`. A web's are listed when it is first split.
    pub uses: Span,
    /// The head of a list in `Ranges::mentions`, the latest first.
    pub mentions: u32,
    /// The head of a list in `Ranges::hints`.
    pub hints: u32,
    /// What keeping it in memory would cost, in instructions run per call of the function.
    pub cost: f32,
    /// Cost over the square root of length, which settles who evicts whom. It is set when needed.
    pub weight: f32,
    pub web: RangeId,
    pub register: Register,
    pub stage: Stage,
    pub class: Class,
    pub width: Width,
    /// Whether its recipe stands in for a spill slot.
    pub has_recipe: bool,
    /// Whether it is live in more than one block.
    pub is_global: bool,
    /// How many splits made it.
    pub depth: u8,
}

impl Range {
    /// A virtual register whose definition has not been seen.
    pub const UNDEFINED: Self = Self {
        hull: Segment { start: Position::MAX, end: 0 },
        segments: Span::EMPTY,
        uses: Span::EMPTY,
        mentions: END,
        hints: END,
        cost: 0.0,
        weight: 0.0,
        web: RangeId::NONE,
        register: Register::NONE,
        stage: Stage::Absent,
        class: Class::General,
        width: Width::Bits32,
        has_recipe: false,
        is_global: false,
        depth: 0,
    };
}

/// A place where an operand, parameter or argument names a value. Mention `n` is the definition of virtual `n`.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub position: Position,
    pub previous: u32,
}

/// An operand, as the splitters see it.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    /// What a range must cover to serve it.
    pub extent: Segment,
    /// What serving it from memory would cost.
    pub cost: f32,
    pub is_definition: bool,
    /// Whether the value is only copied, to or from a fixed or tied register, which memory can serve as well.
    pub is_copy: bool,
}

/// The other end of a copy.
#[derive(Clone, Copy, Debug)]
pub enum Partner {
    Register(Register),
    /// The hint that stands for that end.
    Hint(u32),
    Recipe,
}

/// One end of a copy, which vanishes if both ends get the same register.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    pub owner: RangeId,
    pub position: Position,
    pub frequency: f32,
    pub partner: Partner,
    /// Whether an operand stands for the copy, which is then among the owner's uses too.
    pub is_operand: bool,
    pub next: u32,
}

/// A copy between two virtual registers: a tied operand, or an argument and its parameter.
#[derive(Clone, Copy, Debug)]
pub struct Affinity {
    pub source: (RangeId, Position),
    pub destination: (RangeId, Position),
    pub frequency: f32,
    pub is_operand: bool,
}

#[derive(Default)]
pub struct Ranges {
    pub all: IndexVec<RangeId, Range>,
    /// The intervals in the order of their definitions.
    pub order: Vec<RangeId>,
    pub segments: Vec<Segment>,
    pub mentions: Vec<Mention>,
    pub uses: Vec<Use>,
    pub hints: Vec<Hint>,
    /// The ranges that have joined another.
    pub absorbed: Vec<RangeId>,
    pub has_divided: bool,
}

impl Ranges {
    pub fn reset(&mut self, virtuals: usize) {
        self.all.clear();
        self.all.resize(virtuals, Range::UNDEFINED);
        self.order.clear();
        self.segments.clear();
        // The definitions' entries are written before they are read.
        self.mentions.resize(virtuals, Mention { position: 0, previous: END });
        self.uses.clear();
        self.hints.clear();
        self.absorbed.clear();
        self.has_divided = false;
    }

    /// Gives the members of each web its register, so that they need not look it up.
    pub fn spread_registers(&mut self) {
        for &id in &self.absorbed {
            self.all[id].register = self.all[self.all[id].web].register;
        }
    }

    #[inline]
    pub fn web_of(&self, value: Virtual) -> RangeId {
        self.all[RangeId::from(value)].web
    }

    #[inline]
    pub fn segments_of(&self, id: RangeId) -> &[Segment] {
        let range = &self.all[id];
        if range.segments.is_empty() { std::slice::from_ref(&range.hull) } else { range.segments.of(&self.segments) }
    }

    #[inline]
    pub fn uses_of(&self, id: RangeId) -> &[Use] {
        self.all[id].uses.of(&self.uses)
    }

    /// Makes the range consist of `span`, a run of `segments` that is not empty.
    #[inline]
    pub fn set_segments(&mut self, id: RangeId, span: Span) {
        let (range, segments) = (&mut self.all[id], span.of(&self.segments));
        range.hull = segments[0].hull(segments[segments.len() - 1]);
        range.segments = if segments.len() > 1 { span } else { Span::EMPTY };
    }

    /// The number of instructions over which the range is live.
    #[inline]
    pub fn length_of(&self, id: RangeId) -> u32 {
        self.segments_of(id).iter().map(|segment| segment.length()).sum::<u32>() / STEPS
    }

    #[inline]
    pub fn hints_of(&self, id: RangeId) -> impl Iterator<Item = &Hint> {
        let first = self.hints.get(self.all[id].hints as usize);
        std::iter::successors(first, |hint| self.hints.get(hint.next as usize))
    }

    /// The register at the other end of a copy, or `NONE` if there is none yet.
    #[inline]
    pub fn register_of(&self, partner: Partner) -> Register {
        match partner {
            Partner::Register(register) => register,
            Partner::Hint(hint) => self.all[self.hints[hint as usize].owner].register,
            Partner::Recipe => Register::NONE,
        }
    }

    /// Adds a hint, which its owner does not see until it is given.
    #[inline]
    pub fn add_hint(&mut self, end: (RangeId, Position), frequency: f32, partner: Partner, is_operand: bool) {
        self.hints.push(Hint { owner: end.0, position: end.1, frequency, partner, is_operand, next: END });
    }

    /// Adds a hint for each end of a copy.
    #[inline]
    pub fn add_hints(&mut self, copy: Affinity) {
        let first = self.hints.len() as u32;
        self.add_hint(copy.source, copy.frequency, Partner::Hint(first + 1), copy.is_operand);
        self.add_hint(copy.destination, copy.frequency, Partner::Hint(first), copy.is_operand);
    }

    #[inline]
    pub fn give_hint(&mut self, index: usize, owner: RangeId) {
        let (hint, range) = (&mut self.hints[index], &mut self.all[owner]);
        hint.owner = owner;
        hint.next = std::mem::replace(&mut range.hints, index as u32);
        if !hint.is_operand {
            range.cost += hint.frequency;
        }
    }
}

impl Subject for Ranges {
    fn dump(&self, context: &Context, out: &mut String) {
        for (id, range) in self.all.iter_enumerated().filter(|(_, range)| range.stage != Stage::Absent) {
            _ = write!(out, "{id} of {}: {:?}, cost {}", range.web.value(), range.stage, range.cost);
            if range.has_recipe {
                out.push_str(", remade");
            }
            if range.register != Register::NONE {
                _ = write!(out, ", in {}", context.target.registers().register_name(range.register));
            }
            self.segments_of(id).iter().for_each(|segment| _ = write!(out, " {}..{}", segment.start, segment.end));
            out.push('\n');
        }
        for &id in &self.absorbed {
            _ = writeln!(out, "{} joins {}", id.value(), self.all[id].web.value());
        }
    }
}
