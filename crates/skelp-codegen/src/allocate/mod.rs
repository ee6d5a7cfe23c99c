//! Register allocation.
//!
//! The function stays in SSA form, and no instruction is added, until every value has its places: splitting only cuts
//! lists of segments and uses. One sweep then writes in the registers and adds the copies, spills and reloads.
//!
//! | Step | What it does |
//! |---|---|
//! | [`intervals`], [`liveness`] | Find the [`position`]s where each value is live, as [`ranges`] |
//! | [`commute`], [`coalesce`] | Unite phis and tied operands into *webs*. A copy that remains becomes a hint |
//! | [`assign`] | Gives each range a register that is free in the [`occupancy`] |
//! | [`contest`] | Where none is, takes one from lighter ranges, or has the range split |
//! | [`region_split`], [`local_split`], [`divide`] | Cut a range that found none into regions, runs and single uses |
//! | [`improve`] | Revisits spilled ranges and broken hints once everything has a place |
//! | [`places`], [`connect`] | Give divided webs their slots, and find the moves between their pieces |
//! | [`rewrite`] | Writes the code. An edge's moves go at one of its ends, or else in a block of their own |
//!
//! `-O0` has the [`quick`] scan in place of all those. Every level shares [`moves`], [`insert`] and [`check`].
//!
//! A fixed or tied use is only a copy into place, so its value can come from any register, a slot or a *recipe*: one
//! instruction that makes a constant, an address or a stack argument from nothing. Users of a copy use its source, so
//! equal values do not interfere.

mod assign;
mod bank;
mod check;
mod coalesce;
mod commute;
mod connect;
mod contest;
mod divide;
mod graph;
mod improve;
mod insert;
mod intervals;
mod liveness;
mod local_split;
mod min_cut;
mod moves;
mod notes;
mod occupancy;
mod places;
mod position;
mod quick;
mod ranges;
mod region_costs;
mod region_split;
mod rewrite;
#[cfg(test)]
mod tests;

use skelp_ir::Result;

use self::assign::Assigner;
use self::bank::Bank;
use self::coalesce::Coalescer;
use self::connect::{Connector, Transfers};
use self::graph::Graph;
use self::insert::{Inserter, Output};
use self::intervals::{Findings, Scan};
use self::liveness::Liveness;
use self::moves::Resolver;
use self::occupancy::Occupancy;
use self::places::Places;
use self::position::{BEFORE, at};
use self::quick::QuickAllocator;
use self::ranges::Ranges;
use self::rewrite::Rewriter;
use crate::machine::Function;
use crate::observer::Observer;
use crate::pipeline::Pass;
use crate::{Context, Level};

/// What the steps that only decide may read.
#[derive(Clone, Copy)]
struct Job<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    graph: &'a Graph,
    bank: &'a Bank,
}

#[derive(Default)]
pub struct Allocator {
    // What one step hands to the next.
    bank: Bank,
    graph: Graph,
    findings: Findings,
    ranges: Ranges,
    occupancy: Occupancy,
    places: Places,
    transfers: Transfers,
    output: Output,

    // The steps' own memory.
    liveness: Liveness,
    coalescer: Coalescer,
    assigner: Assigner,
    connector: Connector,
    resolver: Resolver,
    quick: QuickAllocator,
}

impl Allocator {
    pub fn run(&mut self, context: &Context, observer: &mut Observer, function: &mut Function) -> Result<()> {
        let original = context.options.verify.then(|| function.clone());
        self.bank.reset(context, function);
        self.output.reset();
        if context.optimizes() {
            self.allocate(context, observer, function)?;
        } else {
            observer.run(context, Pass::Rewrite, function, |function| {
                self.quick.run(Inserter::new(context, function, &self.bank, &mut self.output), &mut self.resolver)
            })?;
        }
        if function.notes.are_kept {
            notes::note_folds(function, &self.output.folds);
        }
        original.map_or(Ok(()), |original| check::check(context, &original, function, &self.output.folds))
    }

    fn allocate(&mut self, context: &Context, observer: &mut Observer, function: &mut Function) -> Result<()> {
        let Self { bank, graph, findings, ranges, occupancy, places, transfers, output, .. } = self;

        observer.run(context, Pass::Intervals, ranges, |ranges| {
            graph.build(function);
            ranges.reset(function.virtuals.len());
            occupancy.reset(bank, at(function.instructions.len() as u32, BEFORE));
            Scan { context, function, ranges, occupancy, findings }.run()?;
            self.liveness.run(context, function, graph, &findings.globals, ranges)
        })?;

        observer.step(context, Pass::Coalesce, ranges, |ranges| {
            self.coalescer.run(context, function, graph, findings, ranges);
        })?;

        observer.run(context, Pass::Assign, ranges, |ranges| {
            let assignment = self.assigner.start(Job { context, function, graph, bank }, ranges, occupancy);
            if context.level == Level::Full { assignment.by_priority() } else { assignment.linear_scan() }
        })?;

        observer.step(context, Pass::Rewrite, function, |function| {
            ranges.spread_registers();
            places.settle(context, function, ranges);
            if function.notes.are_kept {
                notes::note_parameters(function, graph, ranges, places);
            }
            self.connector.run(Job { context, function, graph, bank }, ranges, places, transfers);
            let inserter = Inserter { written: occupancy.written, ..Inserter::new(context, function, bank, output) };
            Rewriter::new(inserter, &mut self.resolver, graph, (ranges, places, &occupancy.taken), transfers).run();
        })
    }
}
