//! Finds which locals may be alive together, from their lifetime markers.
//!
//! A local is alive wherever a path from one of its starts arrives without passing one of its ends. If two are ever
//! alive together, then one was alive when the other started. So only the starts matter: they are numbered through the
//! function, and a local's *interval* spans the numbers of those at which it may be alive.
//!
//! ```text
//! start a     0    a: 0..2
//! start b     1    b: 1..3
//! end a
//! start c     2    c: 2..3, so it may share with a
//! ```
//!
//! A local gets no interval, and so shares with nothing, if it has no start or is accessed where it is not alive.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use crate::machine::{Block, Function, SlotId};

/// The edges that the floods of all locals may follow, per edge of the function, and those that each may follow anyway.
const SHARED_BUDGET: usize = 32;
const OWN_BUDGET: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    Start,
    End,
    Access,
}

#[derive(Clone, Copy)]
struct Event {
    slot: SlotId,
    sequence: u32,
    block: Block,
    kind: EventKind,
    starts_before: u32,
}

#[derive(Clone, Copy)]
struct BlockState {
    /// The numbers of its starts.
    starts: Span,
    /// The last local found to have an end here, and the last found to be alive on entry.
    ends: SlotId,
    alive: SlotId,
}

#[derive(Default)]
pub struct Lifetimes {
    events: Vec<Event>,
    blocks: IndexVec<Block, BlockState>,
    starts: u32,
    pending: Vec<Block>,
}

impl Lifetimes {
    pub fn clear(&mut self) {
        self.events.clear();
        self.blocks.clear();
        self.starts = 0;
    }

    /// Events are noted in order, block after block.
    pub fn note(&mut self, slot: SlotId, block: Block, kind: EventKind) {
        self.events.push(Event { slot, sequence: self.events.len() as u32, block, kind, starts_before: self.starts });
        self.starts += u32::from(kind == EventKind::Start);
    }

    pub fn end_block(&mut self) {
        let start = self.blocks.last().map_or(0, |previous| previous.starts.end);
        self.blocks.push(BlockState {
            starts: Span { start, end: self.starts },
            ends: SlotId::NONE,
            alive: SlotId::NONE,
        });
    }

    pub fn find_intervals(&mut self, function: &Function, intervals: &mut Vec<(Span, SlotId)>) {
        if self.starts < 2 {
            return;
        }
        let mut events = std::mem::take(&mut self.events);
        events.sort_unstable_by_key(|event| u64::from(event.slot.raw()) << 32 | u64::from(event.sequence));
        let mut budget = SHARED_BUDGET * function.edges.len();
        for own in events.chunk_by(|left, right| left.slot == right.slot) {
            budget += OWN_BUDGET;
            intervals.extend(self.interval(function, own, &mut budget).map(|interval| (interval, own[0].slot)));
        }
        self.events = events;
    }

    /// `events` are all those of one local.
    fn interval(&mut self, function: &Function, events: &[Event], budget: &mut usize) -> Option<Span> {
        let slot = events[0].slot;
        let first = events.iter().find(|event| event.kind == EventKind::Start)?.starts_before;
        let mut interval = Span { start: first, end: first + 1 };
        let mut cover = |starts: Span| {
            if !starts.is_empty() {
                interval = Span { start: interval.start.min(starts.start), end: interval.end.max(starts.end) };
            }
        };
        let by_block = || events.chunk_by(|left, right| left.block == right.block);

        self.pending.clear();
        for events in by_block() {
            let block = events[0].block;
            if events.iter().any(|event| event.kind == EventKind::End) {
                self.blocks[block].ends = slot;
            }
            if events
                .iter()
                .rfind(|event| event.kind != EventKind::Access)
                .is_some_and(|last| last.kind == EventKind::Start)
            {
                self.pending.push(block);
            }
        }
        while let Some(block) = self.pending.pop() {
            *budget = budget.checked_sub(function.edges_of(block).len())?;
            for edge in function.edges_of(block) {
                let state = &mut self.blocks[edge.target];
                if std::mem::replace(&mut state.alive, slot) != slot && state.ends != slot {
                    cover(state.starts);
                    self.pending.push(edge.target);
                }
            }
        }

        for events in by_block() {
            let state = self.blocks[events[0].block];
            let mut alive_since = (state.alive == slot).then_some(state.starts.start);
            for event in events {
                match (event.kind, alive_since) {
                    (EventKind::Start, None) => alive_since = Some(event.starts_before),
                    (EventKind::End, Some(start)) => {
                        cover(Span { start, end: event.starts_before });
                        alive_since = None;
                    }
                    (EventKind::Access, None) => return None,
                    _ => {}
                }
            }
            if let Some(start) = alive_since {
                cover(Span { start, end: state.starts.end });
            }
        }
        Some(interval)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::{BlockData, Edge};

    #[test]
    fn locals_that_are_alive_together_on_some_path_have_overlapping_intervals() {
        const LOCALS: usize = 5;
        let (mut lifetimes, mut separated) = (Lifetimes::default(), 0);
        for seed in 0..2000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut function, mut events, count) = (Function::default(), Vec::new(), random.usize(1..8));
            lifetimes.clear();
            for _ in 0..count {
                let targets = (0..random.usize(..3)).map(|_| Edge::to(Block::new(random.usize(..count)), 1.0));
                let edges = Span::append(&mut function.edges, targets);
                let block = function.blocks.push(BlockData { edges, ..BlockData::default() });
                let kinds = [EventKind::Start, EventKind::Start, EventKind::End, EventKind::End, EventKind::Access];
                let own: Vec<_> =
                    (0..random.usize(..6)).map(|_| (random.usize(..LOCALS), kinds[random.usize(..5)])).collect();
                own.iter().for_each(|&(local, kind)| lifetimes.note(SlotId::new(local), block, kind));
                lifetimes.end_block();
                events.push(own);
            }
            let mut found = Vec::new();
            lifetimes.find_intervals(&function, &mut found);
            let may_share = |left: usize, right: usize| {
                let interval = |local| found.iter().find(|entry| entry.1 == local).map(|entry| entry.0);
                interval(left)
                    .zip(interval(right))
                    .is_some_and(|(left, right)| left.end <= right.start || right.end <= left.start)
            };
            separated += usize::from(may_share(0, 1));

            for _ in 0..20 {
                let (mut block, mut alive) = (Function::ENTRY, [false; LOCALS]);
                for _ in 0..20 {
                    for &(local, kind) in &events[block.index()] {
                        alive[local] = kind == EventKind::Start || kind == EventKind::Access && alive[local];
                        assert!(
                            (0..LOCALS).all(|other| !(alive[local] && alive[other] && may_share(local, other))),
                            "seed {seed}"
                        );
                    }
                    let Some(edge) = random.choice(function.edges_of(block)) else { break };
                    block = edge.target;
                }
            }
        }
        assert!(separated > 50);
    }
}
