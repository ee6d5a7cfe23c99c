//! Immediate dominators, by the semi-NCA method of Georgiadis.
//!
//! A visit's semidominator is the earliest visit with a path to it that passes only through later visits. Its immediate
//! dominator is the nearest dominator of its parent that is no later than that.

use std::ops::Range;

use super::search::Search;

#[derive(Clone, Copy)]
struct Entry {
    /// An ancestor in the search tree, ever higher as paths are compressed.
    ancestor: u32,
    /// The least semidominator from here up to, but not at, `ancestor`.
    least: u32,
    semidominator: u32,
    dominator: u32,
}

#[derive(Default)]
pub struct Dominators {
    /// By visit.
    entries: Vec<Entry>,
    path: Vec<u32>,
}

impl Dominators {
    pub fn run(&mut self, search: &Search) {
        self.entries.clear();
        self.entries.extend(search.visits.iter().map(|visit| {
            let parent = visit.parent;
            Entry { ancestor: parent, least: parent, semidominator: parent, dominator: parent }
        }));
        for visit in (1..self.entries.len() as u32).rev() {
            let mut least = self.entries[visit as usize].semidominator;
            for source in search.sources(visit) {
                least = least.min(if source <= visit { source } else { self.least_above(source, visit) });
            }
            let entry = &mut self.entries[visit as usize];
            (entry.semidominator, entry.least) = (least, least);
        }
        for visit in 1..self.entries.len() {
            let Entry { semidominator, mut dominator, .. } = self.entries[visit];
            while dominator > semidominator {
                dominator = self.entries[dominator as usize].dominator;
            }
            self.entries[visit].dominator = dominator;
        }
    }

    /// The least semidominator of `start` and of its ancestors that are later than `limit`.
    fn least_above(&mut self, start: u32, limit: u32) -> u32 {
        let mut top = start;
        while self.entries[top as usize].ancestor > limit {
            self.path.push(top);
            top = self.entries[top as usize].ancestor;
        }
        let Entry { ancestor, mut least, .. } = self.entries[top as usize];
        while let Some(visit) = self.path.pop() {
            let entry = &mut self.entries[visit as usize];
            least = least.min(entry.least);
            (entry.ancestor, entry.least) = (ancestor, least);
        }
        least
    }

    /// For each node, a range that starts with its own number in the dominator tree, and holds those of the nodes that
    /// it dominates. A node that was not reached has the root's number, and an empty range.
    pub fn subtrees(&self, search: &Search) -> Vec<Range<u32>> {
        let mut sizes = vec![1; search.visit_of.len()];
        self.pairs(search).rev().for_each(|(node, dominator)| sizes[dominator as usize] += sizes[node as usize]);
        let mut subtrees = vec![0..0; sizes.len()];
        subtrees[search.visits[0].node as usize].end = 1;
        for (node, dominator) in self.pairs(search) {
            let start = subtrees[dominator as usize].end;
            subtrees[dominator as usize].end += sizes[node as usize];
            subtrees[node as usize] = start..start + 1;
        }
        subtrees
    }

    /// Each node reached but the root, with its immediate dominator, which comes earlier in the list.
    pub fn pairs(&self, search: &Search) -> impl DoubleEndedIterator<Item = (u32, u32)> {
        let visits = search.visits.iter().zip(&self.entries).skip(1);
        visits.map(|(visit, entry)| (visit.node, search.visits[entry.dominator as usize].node))
    }
}
