//! The location of one variable: its formulas, cut where the values in them move, and its parts put together.

use skelp_ir::debug::{Body, Part, RecordKind, Role, ScopeId, VariableId};
use skelp_ir::{self as ir, Span};
use skelp_object::dwarf::{Description, ExpressionWriter, Location, Place};
use smallvec::SmallVec;

use super::assignments::{Assignment, Assignments, Interval};
use super::extents::Extents;
use super::formula::{FormulaId, Formulas};
use super::routes::{Leg, Routes};
use crate::{Context, machine};

/// The parts of a variable beyond this many are left out.
const MOST_PARTS: usize = 64;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub context: &'a Context<'a>,
    pub body: &'a Body,
    pub machine: &'a machine::Function,
    pub extents: &'a Extents,
    pub formulas: &'a Formulas,
    pub routes: &'a Routes,
}

impl Task<'_> {
    pub fn writer<'w>(&self, out: &'w mut Vec<u8>) -> ExpressionWriter<'w> {
        ExpressionWriter { out, width: self.context.module.pointer.bits().into() }
    }
}

/// Its memory is for the variable in hand.
#[derive(Default)]
pub struct Locator {
    /// Each with its formula, if that is its address throughout.
    parts: Vec<(Part, Option<FormulaId>)>,
    assigned: Vec<(ir::Location, FormulaId)>,
    intervals: Vec<Interval>,
    /// For each part, its span of `located`, whose expressions are in `bytes`.
    lists: Vec<(Part, Span)>,
    located: Vec<Location>,
    bytes: Vec<u8>,
    bounds: Vec<u32>,
}

impl Locator {
    pub fn locate(
        &mut self,
        task: Task,
        assignments: &mut Assignments,
        id: VariableId,
        out: &mut Description,
    ) -> Place {
        let variable = task.body.variables[id];
        match *assignments.of(id) {
            [] => return Place::Unknown,
            [first, ..] if variable.role == Role::Label => {
                return task.extents.offset_after(first.after).map_or(Place::Unknown, Place::Label);
            }
            // All there is to a variable that has not been optimised.
            [Assignment { kind: RecordKind::Address, part: Part::WHOLE, formula, .. }]
                if formula != FormulaId::NONE && task.formulas.needs(formula).next().is_none() =>
            {
                let start = out.expressions.len();
                let written = task.formulas.write(formula, task, &[], &mut task.writer(&mut out.expressions));
                return written.map_or(Place::Unknown, |()| Place::Fixed(Span::new(start, out.expressions.len())));
            }
            _ => {}
        }
        self.choose_parts(assignments.of(id));
        self.lists.clear();
        self.located.clear();
        self.bytes.clear();
        for index in 0..self.parts.len() {
            let start = self.located.len();
            self.locate_part(task, assignments, (id, variable.scope), self.parts[index]);
            if self.located.len() > start {
                self.lists.push((self.parts[index].0, Span::new(start, self.located.len())));
            }
        }
        let first = out.locations.len();
        let ranges = task.extents.of(variable.scope);
        self.join_parts(task, ranges, out);
        match out.locations[first..] {
            [] => Place::Unknown,
            [only] if only.range == Span { start: ranges[0].start, end: ranges[ranges.len() - 1].end } => {
                out.locations.pop();
                Place::Fixed(only.expression)
            }
            _ => Place::Listed(Span::new(first, out.locations.len())),
        }
    }

    /// A part that has an address is there throughout, whatever else is said of it. The largest are taken first.
    fn choose_parts(&mut self, assignments: &[Assignment]) {
        self.parts.clear();
        let known = assignments.iter().filter(|it| it.formula != FormulaId::NONE && !it.part.is_empty());
        let mut addressed: SmallVec<[_; 4]> = known.clone().filter(|it| it.kind == RecordKind::Address).collect();
        addressed.sort_by_key(|it| std::cmp::Reverse(it.part.end - it.part.start));
        for it in addressed.into_iter().chain(known.filter(|it| it.kind == RecordKind::Value)) {
            let is_taken =
                |&(part, address): &(Part, Option<_>)| part == it.part || address.is_some() && part.overlaps(it.part);
            if self.parts.len() < MOST_PARTS && !self.parts.iter().any(is_taken) {
                self.parts.push((it.part, (it.kind == RecordKind::Address).then_some(it.formula)));
            }
        }
        self.parts.sort_unstable();
    }

    fn locate_part(
        &mut self,
        task: Task,
        assignments: &mut Assignments,
        (id, scope): (VariableId, ScopeId),
        (part, address): (Part, Option<FormulaId>),
    ) {
        self.intervals.clear();
        if let Some(formula) = address {
            self.intervals.push((Span { start: 0, end: u32::MAX }, formula));
        } else {
            // An assignment to other bits that overlap these makes them unknown.
            let overlapping =
                assignments.of(id).iter().filter(|it| it.kind == RecordKind::Value && it.part.overlaps(part));
            self.assigned.clear();
            self.assigned
                .extend(overlapping.map(|it| (it.after, if it.part == part { it.formula } else { FormulaId::NONE })));
            assignments.find_intervals((task.extents, task.formulas), scope, &self.assigned, &mut self.intervals);
        }
        for index in 0..self.intervals.len() {
            if let (range, formula) = self.intervals[index]
                && formula != FormulaId::NONE
            {
                self.follow(task, task.extents.of(scope), range, formula);
            }
        }
    }

    /// Adds a location for each stretch of `range` in the scope in which all that `formula` needs stays put.
    fn follow(&mut self, task: Task, scope: &[Span], range: Span, formula: FormulaId) {
        let mut routes: SmallVec<[&[Leg]; 4]> = task.formulas.needs(formula).map(|name| task.routes.of(name)).collect();
        let mut start = range.start;
        while let Some(within) = scope.get(scope.partition_point(|within| within.end <= start))
            && within.start.max(start) < range.end
        {
            start = start.max(within.start);
            let (mut ready, mut end, mut holders) = (start, range.end, SmallVec::<[_; 4]>::new());
            for route in &mut routes {
                *route = &route[route.partition_point(|leg| leg.range.end <= start)..];
                let Some(leg) = route.first() else { return };
                (ready, end) = (ready.max(leg.range.start), end.min(leg.range.end));
                holders.push(leg.holder);
            }
            if ready > start {
                start = ready;
                continue;
            }
            let (first, last) = (self.bytes.len(), scope[scope.partition_point(|within| within.start < end) - 1]);
            if task.formulas.write(formula, task, &holders, &mut task.writer(&mut self.bytes)).is_none() {
                return;
            }
            let expression = Span::new(first, self.bytes.len());
            self.located.push(Location { range: Span { start, end: end.min(last.end) }, expression });
            start = end;
        }
    }

    /// Makes one list of those of the parts.
    fn join_parts(&mut self, task: Task, scope: &[Span], out: &mut Description) {
        self.bounds.clear();
        self.bounds.extend(self.located.iter().flat_map(|location| [location.range.start, location.range.end]));
        if self.lists.len() > 1 {
            self.bounds.sort_unstable();
        }
        self.bounds.dedup();
        let first = out.locations.len();
        for &[start, end] in self.bounds.array_windows() {
            let (from, mut reached) = (out.expressions.len(), 0);
            for (part, list) in &mut self.lists {
                while list.of(&self.located).first().is_some_and(|location| location.range.end <= start) {
                    list.start += 1;
                }
                if let Some(location) = list.of(&self.located).first().filter(|location| location.range.start <= start)
                    && part.start >= reached
                {
                    let piece = out.expressions.len();
                    out.expressions.extend_from_slice(location.expression.of(&self.bytes));
                    task.writer(&mut out.expressions).piece(piece, reached, *part);
                    reached = part.end;
                }
            }
            let expression = Span::new(from, out.expressions.len());
            match out.locations[first..].last_mut() {
                _ if expression.is_empty() => {}
                Some(last)
                    if last.expression.of(&out.expressions) == expression.of(&out.expressions)
                        && is_outside(scope, Span { start: last.range.end, end: start }) =>
                {
                    last.range.end = end;
                    out.expressions.truncate(from);
                }
                _ => out.locations.push(Location { range: Span { start, end }, expression }),
            }
        }
    }
}

/// Whether none of `range` is in `scope`.
fn is_outside(scope: &[Span], range: Span) -> bool {
    let next = || scope.get(scope.partition_point(|within| within.end <= range.start));
    range.is_empty() || next().is_none_or(|within| within.start >= range.end)
}
