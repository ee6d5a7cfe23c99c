//! Finds the loops, and reorders the blocks so that each loop is a run.
//!
//! A header is the target of an edge from below it in the search tree. Its loop is what reaches that edge without
//! leaving the header's subtree. Headers are taken innermost first, and a finished loop is collapsed into its header,
//! so each edge is walked once. An edge into the side of a loop is treated, further out, as an edge to its header.

use skelp_ir::Span;
use skelp_ir::graph::{NONE, Search};
use skelp_ir::index_vec::IndexVec;

use super::{Loop, LoopId};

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
    /// Fills `loops`, and calls `place` with each node, its position and its innermost loop.
    pub fn run(
        &mut self,
        search: &Search,
        loops: &mut IndexVec<LoopId, Loop>,
        mut place: impl FnMut(u32, u32, LoopId),
    ) {
        let visits = 0..search.visits.len() as u32;
        self.side_entries.clear();
        self.entries.clear();
        let alone =
            |leader| Entry { leader, header: NONE, size: 0, side_entries: Span::EMPTY, next: 0, id: LoopId::NONE };
        self.entries.extend(visits.clone().map(alone));
        for visit in visits.rev().filter(|&visit| search.visits[visit as usize].is_header) {
            self.pending.extend(search.sources(visit).filter(|&source| search.encloses(visit, source)));
            self.collapse(search, visit);
        }

        // The reverse post-order is kept within each loop, and a whole loop goes where its header was.
        loops.clear();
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
                let depth = loops.get(innermost).map_or(1, |parent| parent.depth + 1);
                let blocks = Span { start: position, end: position + size };
                innermost = loops.push(Loop { blocks, parent: innermost, depth });
                let entry = &mut self.entries[visit as usize];
                (entry.next, entry.id) = (position + 1, innermost);
            }
            place(search.visits[visit as usize].node, position, innermost);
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
}
