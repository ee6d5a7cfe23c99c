//! Reduces a function's types and operations to those that the target has. [`Legality`] states the contract.
//!
//! One scan of the value table finds what is illegal, and usually finds nothing. Each block that holds something
//! illegal is then written afresh, and each illegal instruction is replaced by simpler ones. A rule need only make
//! progress, since whatever it emits is legalised in turn before the next thing is emitted:
//!
//! ```text
//! umin <2 x i100>  ->  two of umin i100  ->  umin i128 of the zero-extended operands
//!                  ->  a comparison and a choice of i128  ->  comparisons and choices of i64
//! ```
//!
//! The depth of that recursion is bounded by the rules, not by the input. A value of an illegal type stays in the
//! table, in no block, as a name for its parts; `parts` says how each type is held.

mod atomic;
mod bitcast;
mod build;
mod call;
mod float;
mod fold;
mod integer;
mod legality;
mod lowering;
mod memory;
mod memory_comparison;
mod parts;
mod results;
mod rules;
mod transfer;
mod variadic;
mod vector;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Instruction, Op, Reduction, Result, Type, Value};

use crate::Context;
pub use legality::*;
use lowering::{Lowering, Tables};
use rules::Rules;

/// What the scan found of a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Legal,
    /// Its operation is to be lowered.
    Operation,
    /// Its type is illegal, so its users are to be lowered too.
    Type,
}

/// The legaliser's memory, which it reuses from one function to the next.
#[derive(Default)]
pub struct Legalizer {
    marks: IndexVec<Value, Mark>,
    reached: IndexVec<Block, bool>,
    worklist: Vec<Block>,
    tables: Tables,
}

impl Legalizer {
    pub fn run(&mut self, context: &Context, function: &mut Function) -> Result<()> {
        let rules = Rules::new(context);
        match self.scan(&rules, function) {
            Mark::Legal => {}
            Mark::Operation => self.lower_operations(&rules, function)?,
            Mark::Type => self.lower_types(&rules, function)?,
        }
        if context.options.verify { rules.check(function) } else { Ok(()) }
    }

    /// Marks the rows, unless all are legal, and returns the worst mark.
    fn scan(&mut self, rules: &Rules, function: &mut Function) -> Mark {
        self.marks.clear();
        let (mut sums_lanes, mut shuffles) = (false, false);
        let mut has_illegal_type = !function.signature.results.iter().all(|&ty| rules.types.contains(ty))
            || rules.returns_too_many(function)
            || function.calls.iter().any(|site| rules.receives_too_many(function, site));
        for (value, row) in function.values.iter_enumerated() {
            if !rules.is_ordinary(row) && rules.should_lower(function, row) {
                let is_illegal_type = !rules.types.contains(row.ty);
                self.marks.resize(function.values.len(), Mark::Legal);
                self.marks[value] = if is_illegal_type { Mark::Type } else { Mark::Operation };
                has_illegal_type |= is_illegal_type;
                sums_lanes |= row.op == Op::Reduce(Reduction::Add);
                shuffles |= row.op == Op::Shuffle;
            }
        }
        self.tables.sorted_loads.clear();
        if shuffles && vector::interleaves(rules) {
            vector::sort_loads(rules, function, &mut self.tables.sorted_loads);
        }
        if sums_lanes && rules.finds_idioms() {
            vector::flag_summands(function, |value| self.marks[value] = self.marks[value].max(Mark::Operation));
        }
        match (has_illegal_type, self.marks.is_empty()) {
            (true, _) => Mark::Type,
            (false, false) => Mark::Operation,
            (false, true) => Mark::Legal,
        }
    }

    /// With every type legal, the order of the blocks does not matter.
    fn lower_operations(&mut self, rules: &Rules, function: &mut Function) -> Result<()> {
        let blocks = function.blocks.indices();
        let mut lowering = Lowering::new(rules, function, &mut self.tables);
        for block in blocks.clone() {
            lowering.rewrite(block, false, |_, value| self.marks[value] != Mark::Legal);
        }
        lowering.finish(blocks.len())
    }

    /// Visits each block after its dominators, so that a value's parts are known at its uses, and empties the blocks
    /// that cannot be reached.
    fn lower_types(&mut self, rules: &Rules, function: &mut Function) -> Result<()> {
        lowering::check_parts(&rules.types, function)?;
        let Self { marks, reached, worklist, tables } = self;
        marks.resize(function.values.len(), Mark::Legal);
        reached.clear();
        reached.resize(function.blocks.len(), false);
        let any_split = |values: &[Value]| values.iter().any(|&value| marks[value] == Mark::Type);
        let mut lowering = Lowering::new(rules, function, tables);
        lowering.lower_result_types();
        let returns_in_memory = lowering.result_address != Value::NONE;
        let is_affected = |function: &Function, value: Value| {
            marks[value] != Mark::Legal
                || any_split(function.operands(value))
                || match function[value].op {
                    Op::Call | Op::Invoke => {
                        let site = function.call_site(value);
                        any_split(site.results.of(&function.lists)) || rules.receives_too_many(function, site)
                    }
                    op => op == Op::Return && returns_in_memory,
                }
        };

        worklist.push(Block::ENTRY);
        reached[Block::ENTRY] = true;
        while let Some(block) = worklist.pop() {
            let mut is_split =
                block == Block::ENTRY && (returns_in_memory || any_split(lowering.function.parameters(block)));
            for edge in lowering.function.edges_of(block) {
                is_split |= any_split(lowering.function.arguments(edge));
                if !std::mem::replace(&mut reached[edge.target], true) {
                    worklist.push(edge.target);
                }
            }
            lowering.rewrite(block, is_split, is_affected);
        }
        for (block, _) in reached.iter_enumerated().filter(|&(_, &reached)| !reached) {
            lowering.function.begin_block(block);
            lowering.function.terminate(block, Instruction::new(Op::Unreachable, Type::VOID, []), []);
        }
        lowering.finish(0)
    }
}
