//! Notes on each load and store which object its address is derived from, for a target that reorders them.
//!
//! An address keeps the origin of its base through offsets, choices and block parameters. It runs before loops are
//! changed, since their sums no longer say which term is the base.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Flags, Function, Op, Origin, Value};

use super::edit::refill;
use crate::control_flow::ControlFlow;

/// Each sweep carries origins round one more level of loops. If they have not settled by then, none is noted.
const MOST_SWEEPS: usize = 8;

#[derive(Default)]
pub struct Origins {
    /// `None` for a value that no path has yet been seen to give.
    values: IndexVec<Value, Option<Origin>>,
}

fn meet(one: Option<Origin>, other: Option<Origin>) -> Option<Origin> {
    if one.zip(other).is_some_and(|(one, other)| one != other) { Some(Origin::UNKNOWN) } else { one.or(other) }
}

impl Origins {
    pub fn run(&mut self, function: &mut Function, flow: &ControlFlow) {
        refill(&mut self.values, function.values.len(), None);
        let mut unaliased = Origin::unaliased();
        for &parameter in function.parameters(Block::ENTRY) {
            let is_unaliased = function[parameter].flags.contains(Flags::UNALIASED);
            self.values[parameter] = if is_unaliased { unaliased.next() } else { None }.or(Some(Origin::OUTSIDE));
        }
        if (0..MOST_SWEEPS).all(|_| self.sweep(function, flow)) {
            return;
        }
        for &block in &flow.order {
            for position in function.blocks[block].instructions.range() {
                let value = function.order[position];
                if matches!(function[value].op, Op::Load | Op::Store) {
                    let origin = self.of(function, function[value].address()).unwrap_or(Origin::UNKNOWN);
                    function[value].set_origin(origin);
                }
            }
        }
    }

    #[inline]
    fn of(&self, function: &Function, value: Value) -> Option<Origin> {
        match function[value].op {
            Op::Global => Some(Origin::OUTSIDE),
            Op::Local => Some(Origin::LOCALS),
            Op::Parameter | Op::Offset | Op::Index | Op::Select => self.values[value],
            _ => Some(Origin::UNKNOWN),
        }
    }

    /// Says whether it changed what an earlier block had gone by.
    fn sweep(&mut self, function: &Function, flow: &ControlFlow) -> bool {
        let mut is_stale = false;
        for &block in &flow.order {
            for &value in function.instructions(block) {
                let of = |position| self.of(function, function[value].operand(position));
                self.values[value] = match function[value].op {
                    Op::Offset | Op::Index => of(0),
                    Op::Select => meet(of(1), of(2)),
                    _ => continue,
                };
            }
            for edge in function.edges_of(block) {
                let goes_back = flow.blocks[edge.target].position <= flow.blocks[block].position;
                for (&parameter, &argument) in function.parameters(edge.target).iter().zip(function.arguments(edge)) {
                    let origin = meet(self.values[parameter], self.of(function, argument));
                    is_stale |= std::mem::replace(&mut self.values[parameter], origin) != origin && goes_back;
                }
            }
        }
        is_stale
    }
}
