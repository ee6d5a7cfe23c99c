//! Which formula each variable has at each point of the input.
//!
//! Within a block that is the last assignment before the point. At the start of a block it is the formula that all
//! paths into the block agree on, which is found for one variable at a time, in the blocks near its scope.

use gimli::constants::DW_OP_deref;
use skelp_ir::debug::{Operand, Part, Record, RecordKind, ScopeId, VariableId};
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Location, Op, Span};

use super::Compiled;
use super::extents::Extents;
use super::formula::{Compiler, FormulaId, Formulas};

/// The steps allowed for a function, and for each of its points. Variables beyond that get no locations.
const BASE_BUDGET: usize = 100_000;
const BUDGET_PER_POINT: usize = 1_000;
/// How many blocks outside a scope are searched, beyond as many as are in it.
const SURROUNDINGS: usize = 64;

#[derive(Clone, Copy)]
pub struct Assignment {
    pub variable: VariableId,
    pub kind: RecordKind,
    pub after: Location,
    pub part: Part,
    /// `NONE` if the value is lost.
    pub formula: FormulaId,
}

/// A formula, and the code in which it holds. That may span code outside the variable's scope.
pub type Interval = (Span, FormulaId);

/// What is known of a block for the part of a variable in hand.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The round in which it was last in the region, and last had assignments.
    in_region: u32,
    assigns: u32,
    /// A span of the assignments.
    own: Span,
    /// `None` until a path reaches it.
    first: Option<FormulaId>,
}

#[derive(Default)]
pub struct Assignments {
    /// By variable, and then in the order of the input.
    all: Vec<Assignment>,
    spans: IndexVec<VariableId, Span>,
    /// The input's edges, forwards and backwards, and where each block's start in each.
    edges: [Vec<Block>; 2],
    starts: [Vec<u32>; 2],
    marks: IndexVec<Block, Mark>,
    round: u32,
    region: Vec<Block>,
    pending: Vec<Block>,
    budget: usize,
    /// The fields of promoted locals are their own variables: the stores to each, in order.
    stores: Vec<(u32, u32)>,
}

const SUCCESSORS: usize = 0;
const PREDECESSORS: usize = 1;

impl Assignments {
    pub fn note_control_flow(&mut self, function: &Function) {
        let edges =
            function.blocks.indices().flat_map(|from| function.edges_of(from).iter().map(move |to| [from, to.target]));
        for (direction, (starts, others)) in self.starts.iter_mut().zip(&mut self.edges).enumerate() {
            starts.clear();
            starts.resize(function.blocks.len() + 2, 0);
            edges.clone().for_each(|ends| starts[ends[direction].index() + 2] += 1);
            (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
            others.resize(starts[starts.len() - 1] as usize, Block::NONE);
            for ends in edges.clone() {
                let next = &mut starts[ends[direction].index() + 1];
                others[*next as usize] = ends[1 - direction];
                *next += 1;
            }
        }
        self.marks.clear();
        self.marks.resize(function.blocks.len(), Mark::default());
        self.round = 0;
    }

    #[inline]
    fn neighbours(&self, direction: usize, block: Block) -> std::ops::Range<usize> {
        self.starts[direction][block.index()] as usize..self.starts[direction][block.index() + 1] as usize
    }

    /// Gives each record of a variable that has code its formula.
    pub fn gather(&mut self, compiled: Compiled, extents: &Extents, compiler: &mut Compiler) {
        let body = &compiled.function.debug;
        self.budget = BASE_BUDGET + BUDGET_PER_POINT * body.points.len();
        self.all.clear();
        self.stores.clear();
        self.stores.extend(body.stores.iter().zip(0..).map(|(store, number)| (store.field, number)));
        self.stores.sort_unstable();
        for record in body.records.iter().filter(|record| !extents.of(body.variables[record.variable].scope).is_empty())
        {
            let Record { kind, after, variable, part, .. } = *record;
            let (operands, operations) = (record.operands.of(&body.operands), record.operations.of(&body.operations));
            if kind != RecordKind::Address || !self.add_promoted(compiled.function, record, compiler) {
                let formula = compiler.compile(operands, operations, kind == RecordKind::Address);
                self.all.push(Assignment { variable, kind, after, part, formula });
            }
        }
        self.all.sort_by_key(|assignment| u64::from(assignment.variable.raw()) << 32 | u64::from(assignment.after.0));
        self.spans.clear();
        self.spans.resize(body.variables.len(), Span::EMPTY);
        Span::runs(&self.all, |assignment| assignment.variable).for_each(|(id, span)| self.spans[id] = span);
    }

    /// If `record` gives the address of a local that was promoted, adds an assignment for each store to that.
    fn add_promoted(&mut self, function: &Function, record: &Record, compiler: &mut Compiler) -> bool {
        let body = &function.debug;
        let &[Operand::Value(address)] = record.operands.of(&body.operands) else { return false };
        let local = function[address].index();
        let first = body.fields.partition_point(|field| field.local < local);
        let fields = (first..).zip(&body.fields[first..]).take_while(|(_, field)| field.local == local);
        if function[address].op != Op::Local || fields.clone().next().is_none() {
            return false;
        }
        for (number, field) in fields {
            let (start, end) = (8 * field.bytes.start, 8 * field.bytes.end);
            let within = |bits: u32| record.part.start.saturating_add(bits).min(record.part.end);
            let (part, operations, is_address) = match record.operations.of(&body.operations) {
                [] if field.is_whole_local => (record.part, &[][..], false),
                [] => (Part { start: within(start), end: within(end) }, &[][..], false),
                // The local holds the variable's address.
                [first, rest @ ..] if first.is(DW_OP_deref) && field.is_whole_local => (record.part, rest, true),
                _ => continue,
            };
            let stores = &self.stores[self.stores.partition_point(|store| (store.0 as usize) < number)..];
            let stores = &stores[..stores.partition_point(|store| store.0 as usize == number)];
            // With only some of its stores, a variable would seem to keep an old value.
            let Some(budget) = self.budget.checked_sub(stores.len()) else { continue };
            self.budget = budget;
            for &(_, store) in stores {
                let store = body.stores[store as usize];
                let formula = compiler.compile(&[Operand::Value(store.value)], operations, is_address);
                self.all.push(Assignment {
                    variable: record.variable,
                    kind: RecordKind::Value,
                    after: store.after,
                    part,
                    formula,
                });
            }
        }
        true
    }

    #[inline]
    pub fn of(&self, variable: VariableId) -> &[Assignment] {
        self.spans[variable].of(&self.all)
    }

    /// Finds the intervals for one part of a variable in `scope`, given all that is assigned to it.
    pub fn find_intervals(
        &mut self,
        (extents, formulas): (&Extents, &Formulas),
        scope: ScopeId,
        assigned: &[(Location, FormulaId)],
        out: &mut Vec<Interval>,
    ) {
        let (ranges, (first_location, first)) = (extents.of(scope), assigned[0]);
        // A variable that gets its only value as its scope starts, as most do, needs no search.
        if extents.block_of(first_location) <= extents.first_block_of(scope)
            && assigned.iter().all(|&(_, formula)| formulas.are_equal(first, formula))
        {
            return out.push((Span { start: ranges[0].start, end: ranges[ranges.len() - 1].end }, first));
        }
        if self.budget == 0 {
            return;
        }
        self.round += 1;
        self.mark_assignments(extents, assigned);
        self.mark_region(extents, ranges);
        self.propagate(formulas, assigned);

        let mut extend = |start: u32, end: u32, formula| match out.last_mut() {
            _ if start >= end => {}
            Some((range, last)) if formulas.are_equal(*last, formula) => range.end = end,
            _ => out.push((Span { start, end }, formula)),
        };
        for &range in ranges {
            for number in extents.passages_in(range) {
                let (passage, next) = (extents.passages[number], extents.passages[number + 1]);
                let mark = self.marks.get(passage.block).copied().unwrap_or_default();
                let first = mark.first.unwrap_or_default();
                if mark.assigns != self.round {
                    extend(passage.offset.max(range.start), next.offset.min(range.end), first);
                    continue;
                }
                let (own, runs) =
                    (mark.own.of(assigned), &extents.runs[passage.first_run as usize..=next.first_run as usize]);
                let runs = &runs[runs.partition_point(|run| run.offset <= range.start).saturating_sub(1)..];
                for pair in runs.windows(2).take_while(|pair| pair[0].offset < range.end) {
                    let before = own[..own.partition_point(|(after, _)| after.0 < pair[0].location.0)].last();
                    extend(
                        pair[0].offset.max(range.start),
                        pair[1].offset.min(range.end),
                        before.map_or(first, |it| it.1),
                    );
                    self.budget = self.budget.saturating_sub(1);
                }
            }
        }
    }

    fn mark_assignments(&mut self, extents: &Extents, assigned: &[(Location, FormulaId)]) {
        for (block, own) in Span::runs(assigned, |&(after, _)| extents.block_of(after)) {
            if let Some(mark) = self.marks.get_mut(block) {
                (mark.assigns, mark.own) = (self.round, own);
            }
        }
    }

    fn include(&mut self, block: Block) {
        if let Some(mark) = self.marks.get_mut(block).filter(|mark| mark.in_region != self.round) {
            (mark.in_region, mark.first) = (self.round, None);
            self.region.push(block);
        }
    }

    /// Lists the blocks that have code in `ranges`, and some of those that lead to them with no assignment.
    fn mark_region(&mut self, extents: &Extents, ranges: &[Span]) {
        self.region.clear();
        let mut steps = 0;
        for number in ranges.iter().flat_map(|&range| extents.passages_in(range)) {
            self.include(extents.passages[number].block);
            steps += 1;
        }
        let (most, mut next) = (2 * self.region.len() + SURROUNDINGS, 0);
        while let Some(&block) = self.region.get(next) {
            for edge in self.neighbours(PREDECESSORS, block) {
                let predecessor = self.edges[PREDECESSORS][edge];
                if self.marks[predecessor].assigns != self.round && self.region.len() < most {
                    self.include(predecessor);
                }
            }
            steps += self.neighbours(PREDECESSORS, block).len() + self.neighbours(SUCCESSORS, block).len();
            next += 1;
        }
        self.budget = self.budget.saturating_sub(steps);
    }

    /// Finds what each block of the region starts with.
    fn propagate(&mut self, formulas: &Formulas, assigned: &[(Location, FormulaId)]) {
        for index in 0..self.region.len() {
            let block = self.region[index];
            if block == Block::ENTRY {
                self.reach(formulas, block, FormulaId::NONE);
            }
            for edge in self.neighbours(PREDECESSORS, block) {
                let mark = self.marks[self.edges[PREDECESSORS][edge]];
                if mark.assigns == self.round {
                    self.reach(formulas, block, assigned[mark.own.end as usize - 1].1);
                } else if mark.in_region != self.round {
                    self.reach(formulas, block, FormulaId::NONE);
                }
            }
        }
        while let Some(block) = self.pending.pop() {
            let formula = self.marks[block].first.unwrap_or_default();
            for edge in self.neighbours(SUCCESSORS, block) {
                let successor = self.edges[SUCCESSORS][edge];
                if self.marks[successor].in_region == self.round {
                    self.reach(formulas, successor, formula);
                }
            }
        }
    }

    /// Notes that on one path into `block` the variable has `formula`.
    #[inline]
    fn reach(&mut self, formulas: &Formulas, block: Block, formula: FormulaId) {
        let mark = &mut self.marks[block];
        mark.first = Some(match mark.first {
            None => formula,
            Some(known) if known == FormulaId::NONE || formulas.are_equal(known, formula) => return,
            Some(_) => FormulaId::NONE,
        });
        if mark.assigns != self.round {
            self.pending.push(block);
        }
    }
}
