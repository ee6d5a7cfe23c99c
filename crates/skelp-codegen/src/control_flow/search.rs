//! Depth-first search, on which the order, the dominators and the loops all rest.

/// Stands for no visit and for no link.
pub(super) const NONE: u32 = u32::MAX;

/// A directed graph whose nodes are numbered from zero.
pub trait Graph {
    fn node_count(&self) -> usize;

    fn push_successors(&self, node: u32, successors: &mut Vec<u32>);
}

/// A node that the search reached. Visits are numbered in the order of their start, so those below one are a run.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub node: u32,
    pub parent: u32,
    /// One past the last visit below this one.
    pub end: u32,
    /// The head of the list of edges that lead here, in `Search::links`.
    pub incoming: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub source: u32,
    pub next: u32,
}

#[derive(Default)]
pub struct Search {
    pub(super) visits: Vec<Visit>,
    pub(super) links: Vec<Link>,
    /// Visits, in the order of their end.
    pub(super) postorder: Vec<u32>,
    pub(super) visit_of: Vec<u32>,
    /// The successors that the open visits have yet to try, each visit's above a `NONE`.
    pending: Vec<u32>,
}

impl Search {
    /// Successors with higher numbers are tried first, which keeps the reverse post-order close to the numbering.
    pub fn run(&mut self, graph: &impl Graph, root: u32) {
        self.visits.clear();
        self.links.clear();
        self.postorder.clear();
        self.visit_of.clear();
        self.visit_of.resize(graph.node_count(), NONE);
        let mut current = self.open(graph, root, NONE);
        while let Some(node) = self.pending.pop() {
            if node == NONE {
                self.visits[current as usize].end = self.visits.len() as u32;
                self.postorder.push(current);
                current = self.visits[current as usize].parent;
                continue;
            }
            let source = current;
            if self.visit_of[node as usize] == NONE {
                current = self.open(graph, node, source);
            }
            let incoming = &mut self.visits[self.visit_of[node as usize] as usize].incoming;
            let next = std::mem::replace(incoming, self.links.len() as u32);
            self.links.push(Link { source, next });
        }
    }

    #[inline]
    fn open(&mut self, graph: &impl Graph, node: u32, parent: u32) -> u32 {
        let visit = self.visits.len() as u32;
        self.visit_of[node as usize] = visit;
        self.visits.push(Visit { node, parent, end: NONE, incoming: NONE });
        self.pending.push(NONE);
        let start = self.pending.len();
        graph.push_successors(node, &mut self.pending);
        match &mut self.pending[start..] {
            [] | [_] => {}
            [first, second] => (*first, *second) = ((*first).min(*second), (*first).max(*second)),
            many => many.sort_unstable(),
        }
        visit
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
    pub(super) fn sources(&self, visit: u32) -> impl Iterator<Item = u32> {
        let first = self.links.get(self.visits[visit as usize].incoming as usize);
        std::iter::successors(first, |link| self.links.get(link.next as usize)).map(|link| link.source)
    }

    /// Whether `visit` is `ancestor` or lies below it.
    #[inline]
    pub(super) fn encloses(&self, ancestor: u32, visit: u32) -> bool {
        (ancestor..self.visits[ancestor as usize].end).contains(&visit)
    }
}
