//! The stretches of code that each scope, each point and each block of the input has become.

use skelp_ir::debug::{Body, ScopeId};
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Location, Span};

/// The code from `offset` to the next run comes from one point.
#[derive(Clone, Copy)]
pub struct Run {
    pub offset: u32,
    pub location: Location,
}

/// Runs in a row that come from one block of the input, or from `NONE`.
#[derive(Clone, Copy)]
pub struct Passage {
    pub offset: u32,
    pub block: Block,
    pub first_run: u32,
}

#[derive(Clone, Copy)]
struct Extent {
    parent: ScopeId,
    depth: u32,
    /// The first block of the input that has code in it.
    first_block: Block,
    /// In `ranges`.
    ranges: Span,
}

#[derive(Default)]
pub struct Extents {
    /// Both end with one that marks the end of the code.
    pub runs: Vec<Run>,
    pub passages: Vec<Passage>,
    /// For each point, its block and the first offset of its code.
    points: Vec<(Block, u32)>,
    scopes: IndexVec<ScopeId, Extent>,
    ranges: Vec<Span>,
    /// The scopes round the code so far, the outermost first, with where their present ranges start.
    open: Vec<(ScopeId, u32)>,
    closed: Vec<(ScopeId, Span)>,
}

impl Extents {
    pub fn begin(&mut self, body: &Body) {
        self.runs.clear();
        self.passages.clear();
        self.closed.clear();
        self.points.clear();
        self.points.extend(body.points.iter().map(|point| (point.block, u32::MAX)));
        self.scopes.clear();
        for scope in &body.scopes {
            let depth = self.scopes.get(scope.parent).map_or(0, |parent| parent.depth + 1);
            self.scopes.push(Extent { parent: scope.parent, depth, first_block: Block::NONE, ranges: Span::EMPTY });
        }
        self.open.push((ScopeId::FUNCTION, 0));
    }

    /// Notes that the code from `offset` on comes from `location`, and is in `scope`.
    #[inline]
    pub fn extend(&mut self, offset: u32, location: Location, scope: ScopeId) {
        let (block, first) = &mut self.points[location.0 as usize];
        if self.runs.last().is_none_or(|run| run.location != location) {
            let offset = if self.runs.is_empty() { 0 } else { offset };
            *first = offset.min(*first);
            if self.passages.last().is_none_or(|passage| passage.block != *block) {
                self.passages.push(Passage { offset, block: *block, first_run: self.runs.len() as u32 });
            }
            self.runs.push(Run { offset, location });
        }
        let first_block = &mut self.scopes[scope].first_block;
        *first_block = (*block).min(*first_block);
        if self.open.last().is_some_and(|innermost| innermost.0 != scope) {
            self.enter(scope, offset);
        }
    }

    fn enter(&mut self, scope: ScopeId, offset: u32) {
        let depth = |scope: ScopeId| self.scopes[scope].depth as usize;
        let mut shared = scope;
        while self.open.get(depth(shared)).is_none_or(|open| open.0 != shared) {
            shared = self.scopes[shared].parent;
        }
        let kept = depth(shared) + 1;
        self.closed.extend(self.open.drain(kept..).map(|(scope, start)| (scope, Span { start, end: offset })));
        let inner = std::iter::successors(Some(scope), |&scope| Some(self.scopes[scope].parent));
        self.open.extend(inner.take(depth(scope) + 1 - kept).map(|scope| (scope, offset)));
        self.open[kept..].reverse();
    }

    pub fn end(&mut self, end: u32) {
        self.passages.push(Passage { offset: end, block: Block::NONE, first_run: self.runs.len() as u32 });
        self.runs.push(Run { offset: end, location: Location::default() });
        self.closed.extend(self.open.drain(..).map(|(scope, start)| (scope, Span { start, end })));

        // A counting sort, which keeps each scope's ranges in order.
        self.closed.iter().for_each(|&(scope, _)| self.scopes[scope].ranges.end += 1);
        let mut total = 0;
        for scope in &mut self.scopes {
            let start = total;
            total += scope.ranges.end;
            scope.ranges = Span { start, end: start };
        }
        self.ranges.resize(total as usize, Span::EMPTY);
        for &(scope, range) in &self.closed {
            self.ranges[self.scopes[scope].ranges.end as usize] = range;
            self.scopes[scope].ranges.end += 1;
        }
        for id in self.scopes.indices().skip(1).rev() {
            let Extent { parent, first_block, .. } = self.scopes[id];
            self.scopes[parent].first_block = self.scopes[parent].first_block.min(first_block);
        }
    }

    /// The code of `scope` and of those within it, in order.
    #[inline]
    pub fn of(&self, scope: ScopeId) -> &[Span] {
        self.scopes[scope].ranges.of(&self.ranges)
    }

    #[inline]
    pub fn first_block_of(&self, scope: ScopeId) -> Block {
        self.scopes[scope].first_block
    }

    #[inline]
    pub fn block_of(&self, location: Location) -> Block {
        self.points[location.0 as usize].0
    }

    /// Where the first code is that follows `location` in its block.
    pub fn offset_after(&self, location: Location) -> Option<u32> {
        let later =
            self.points[location.0 as usize + 1..].iter().take_while(|point| point.0 == self.block_of(location));
        later.map(|point| point.1).find(|&offset| offset != u32::MAX)
    }

    /// The numbers of the passages that have any of `range`.
    #[inline]
    pub fn passages_in(&self, range: Span) -> impl Iterator<Item = usize> {
        let first = self.passages.partition_point(|passage| passage.offset <= range.start).saturating_sub(1);
        (first..self.passages.len() - 1).take_while(move |&number| self.passages[number].offset < range.end)
    }
}
