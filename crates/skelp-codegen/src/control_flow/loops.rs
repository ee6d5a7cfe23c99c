//! Finds the loops, and reorders the blocks so that each loop is a run.
//!
//! A header is the target of an edge from below it in the search tree. Its loop is what reaches that edge without
//! leaving the header's subtree. Headers are taken innermost first, and a finished loop is collapsed into its header,
//! so each edge is walked once. An edge into the side of a loop is treated, further out, as an edge to its header.

use skelp_ir::{Block, Span};

use super::search::{NONE, Search};
use super::{ControlFlow, Loop, LoopId};

/// How often, on average, an edge may be handed outwards as a side entry. Past that, outer loops may miss some blocks.
const SIDE_ENTRY_BUDGET: usize = 8;

#[derive(Clone, Copy)]
struct Entry {
    /// Leads to the header of the outermost loop found so far that holds this visit.
    leader: u32,
    /// The header of the nearest loop round this visit, other than its own.
    header: u32,
    /// The blocks of the loop that this visit heads; zero if it heads none.
    size: u32,
    /// In `Loops::side_entries`.
    side_entries: Span,
    /// The next free position in the loop that it heads.
    next: u32,
    id: LoopId,
}

#[derive(Default)]
pub struct Loops {
    /// By visit.
    entries: Vec<Entry>,
    /// Visits outside a loop that have an edge into its side.
    side_entries: Vec<u32>,
    pending: Vec<u32>,
}

impl Loops {
    pub fn run(&mut self, search: &Search, flow: &mut ControlFlow) {
        let visits = 0..search.visits.len() as u32;
        self.side_entries.clear();
        self.entries.clear();
        let alone =
            |leader| Entry { leader, header: NONE, size: 0, side_entries: Span::EMPTY, next: 0, id: LoopId::NONE };
        self.entries.extend(visits.clone().map(alone));
        let mut found = false;
        for visit in visits.rev() {
            self.pending.extend(search.sources(visit).filter(|&source| search.encloses(visit, source)));
            if !self.pending.is_empty() {
                self.collapse(search, visit);
                found = true;
            }
        }
        if found {
            self.reorder(search, flow);
        }
    }

    fn leader(&mut self, mut visit: u32) -> u32 {
        loop {
            let next = self.entries[visit as usize].leader;
            if next == visit {
                return visit;
            }
            let skip = self.entries[next as usize].leader;
            self.entries[visit as usize].leader = skip;
            visit = skip;
        }
    }

    /// Gathers the loop of `header`, walking backwards from the sources of its back edges, which are pending.
    fn collapse(&mut self, search: &Search, header: u32) {
        let first_side_entry = self.side_entries.len();
        let mut size = 1;
        while let Some(source) = self.pending.pop() {
            if !search.encloses(header, source) {
                if self.side_entries.len() < SIDE_ENTRY_BUDGET * search.links.len() {
                    self.side_entries.push(source);
                }
                continue;
            }
            let member = self.leader(source);
            if member != header {
                let entry = &mut self.entries[member as usize];
                (entry.leader, entry.header) = (header, header);
                size += entry.size.max(1);
                self.pending.extend_from_slice(entry.side_entries.of(&self.side_entries));
                self.pending.extend(search.sources(member));
            }
        }
        let entry = &mut self.entries[header as usize];
        (entry.size, entry.side_entries) = (size, Span::new(first_side_entry, self.side_entries.len()));
    }

    /// Keeps the reverse post-order within each loop, and puts a whole loop where its header was.
    fn reorder(&mut self, search: &Search, flow: &mut ControlFlow) {
        let mut outermost_next = 0;
        for &visit in search.postorder.iter().rev() {
            let Entry { header, size, .. } = self.entries[visit as usize];
            let (next, mut innermost) = match self.entries.get_mut(header as usize) {
                Some(header) => (&mut header.next, header.id),
                None => (&mut outermost_next, LoopId::NONE),
            };
            let position = *next;
            *next += size.max(1);
            if size != 0 {
                let depth = flow.loops.get(innermost).map_or(1, |parent| parent.depth + 1);
                let blocks = Span { start: position, end: position + size };
                innermost = flow.loops.push(Loop { blocks, parent: innermost, depth });
                let entry = &mut self.entries[visit as usize];
                (entry.next, entry.id) = (position + 1, innermost);
            }
            let block = Block::from_raw(search.visits[visit as usize].node);
            flow.order[position as usize] = block;
            (flow.blocks[block].position, flow.blocks[block].innermost) = (position, innermost);
        }
    }
}
