//! Depth-first search, on which the order, the dominators and the loops all rest.

use super::Graph;
use crate::Span;

/// Stands for no visit and for no link.
pub const NONE: u32 = u32::MAX;

/// A node that the search reached. Visits are numbered in the order of their start, so those below one are a run.
#[derive(Clone, Copy)]
pub struct Visit {
    pub node: u32,
    pub parent: u32,
    /// One past the last visit below this one.
    pub end: u32,
    /// The head of the list of edges that lead here, in `Search::links`.
    pub incoming: u32,
    /// Its edges that are yet to be tried, from the last.
    untried: Span,
    /// Whether its two edges are tried in the other order.
    is_flipped: bool,
    /// Whether an edge leads here from below.
    pub is_header: bool,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub source: u32,
    pub next: u32,
}

#[derive(Default)]
pub struct Search {
    pub visits: Vec<Visit>,
    pub links: Vec<Link>,
    /// Visits, in the order of their end.
    pub postorder: Vec<u32>,
    pub(super) visit_of: Vec<u32>,
}

impl Search {
    /// Of two successors the higher is tried first, and of more the last, which keeps the reverse post-order close to
    /// the source's.
    pub fn run(&mut self, graph: &impl Graph, root: u32) {
        self.visits.clear();
        self.links.clear();
        self.postorder.clear();
        self.visit_of.clear();
        self.visit_of.resize(graph.node_count(), NONE);
        let mut current = self.open(graph, root, NONE, NONE);
        while let Some(visit) = self.visits.get_mut(current as usize) {
            let Span { start, end } = visit.untried;
            if start == end {
                let finished = std::mem::replace(&mut current, visit.parent);
                self.visits[finished as usize].end = self.visits.len() as u32;
                self.postorder.push(finished);
                continue;
            }
            visit.untried.end -= 1;
            let node = graph.target_of(start + ((end - 1 - start) ^ u32::from(visit.is_flipped)));
            let link = self.links.len() as u32;
            if let Some(known) = self.visits.get_mut(self.visit_of[node as usize] as usize) {
                known.is_header |= known.end == NONE;
                self.links.push(Link { source: current, next: std::mem::replace(&mut known.incoming, link) });
            } else {
                self.links.push(Link { source: current, next: NONE });
                current = self.open(graph, node, current, link);
            }
        }
    }

    #[inline(always)]
    fn open(&mut self, graph: &impl Graph, node: u32, parent: u32, incoming: u32) -> u32 {
        let (visit, untried) = (self.visits.len() as u32, graph.edges_from(node));
        let is_flipped = untried.len() == 2 && graph.target_of(untried.start) > graph.target_of(untried.start + 1);
        self.visit_of[node as usize] = visit;
        self.visits.push(Visit { node, parent, end: NONE, incoming, untried, is_flipped, is_header: false });
        visit
    }

    #[inline]
    pub fn reaches(&self, node: u32) -> bool {
        self.visit_of[node as usize] != NONE
    }

    pub fn reached_count(&self) -> usize {
        self.visits.len()
    }

    /// The nodes reached.
    pub fn reverse_postorder(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.postorder.iter().rev().map(|&visit| self.visits[visit as usize].node)
    }

    /// The visits that have an edge to `visit`.
    #[inline]
    pub fn sources(&self, visit: u32) -> impl Iterator<Item = u32> {
        let first = self.links.get(self.visits[visit as usize].incoming as usize);
        std::iter::successors(first, |link| self.links.get(link.next as usize)).map(|link| link.source)
    }

    /// Whether `visit` is `ancestor` or lies below it.
    #[inline]
    pub fn encloses(&self, ancestor: u32, visit: u32) -> bool {
        (ancestor..self.visits[ancestor as usize].end).contains(&visit)
    }
}
