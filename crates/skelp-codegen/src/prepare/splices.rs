//! Changes to the middle of blocks, which are collected and then made in one sweep.

use skelp_ir::{Block, Function, Span};

struct Splice {
    block: Block,
    /// Both are in `Function::order`.
    old: Span,
    new: Span,
}

#[derive(Default)]
pub struct Splices {
    list: Vec<Splice>,
}

impl Splices {
    /// Puts what `write` appends before the instruction of `block` at `position` in `Function::order`, and after
    /// whatever was put there earlier.
    #[inline]
    pub fn insert<T>(
        &mut self,
        function: &mut Function,
        block: Block,
        position: usize,
        write: impl FnOnce(&mut Function) -> T,
    ) -> T {
        let start = function.order.len();
        function.location = function[function.order[position]].location;
        let result = write(function);
        self.list.push(Splice {
            block,
            old: Span::new(position, position),
            new: Span::new(start, function.order.len()),
        });
        result
    }

    pub fn remove(&mut self, block: Block, position: usize) {
        self.list.push(Splice { block, old: Span::new(position, position + 1), new: Span::EMPTY });
    }

    pub fn apply(&mut self, function: &mut Function) {
        self.list.sort_unstable_by_key(|splice| (splice.old.start, splice.old.end, splice.new.start));
        for splices in self.list.chunk_by(|left, right| left.block == right.block) {
            let mut rest = function.begin_block(splices[0].block);
            for splice in splices {
                function.order.extend_from_within(Span { end: splice.old.start, ..rest }.range());
                function.order.extend_from_within(splice.new.range());
                rest.start = splice.old.end;
            }
            function.order.extend_from_within(rest.range());
            function.end_block(splices[0].block);
        }
        self.list.clear();
    }
}
