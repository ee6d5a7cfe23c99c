//! Describes the finished code of a function for a debugger: its lines, its scopes and where its variables are.
//!
//! Nothing here affects the code, and the passes do nothing for it but carry each instruction's location along. Two
//! questions are answered apart, and then put together for each instruction:
//!
//! - Which value does a variable have at the point of the input that the instruction came from? That depends only on
//!   the input's records and control flow, and is for [`assignments`].
//! - Where is that value while the instruction runs? That depends only on the final code, and is for
//!   [`crate::whereabouts`]. A value that was never computed is described by a [`formula`] of those that were.

mod assignments;
mod calls;
mod extents;
mod formula;
mod lines;
mod locations;
mod routes;

use skelp_ir::debug::{Body, ScopeId, VariableId};
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{self as ir, Span};
use skelp_object::dwarf::{Description, Scope, Variable};

use self::assignments::Assignments;
use self::calls::Calls;
use self::extents::Extents;
use self::formula::Formulas;
use self::locations::{Locator, Task};
use self::routes::Routes;
use crate::emit::Trace;
use crate::frame::SlotColoring;
use crate::machine::{Class, Exit};
use crate::select::Selector;
use crate::whereabouts::Whereabouts;
use crate::{Context, machine};

/// What the passes have made of a function.
#[derive(Clone, Copy)]
pub struct Compiled<'a> {
    pub context: &'a Context<'a>,
    pub function: &'a ir::Function,
    pub selector: &'a Selector,
    pub coloring: &'a SlotColoring,
    pub trace: &'a Trace,
}

impl Compiled<'_> {
    /// Without optimisation, parameters are kept in memory.
    fn describes_calls(&self) -> bool {
        self.context.optimizes() && self.function.debug.has_records()
    }
}

#[derive(Default)]
pub struct Describer {
    whereabouts: Whereabouts,
    extents: Extents,
    formulas: Formulas,
    assignments: Assignments,
    locator: Locator,
    calls: Calls,
    routes: Routes,
    /// The variables whose scopes have code, by scope and then in order.
    variables: Vec<VariableId>,
    nests: IndexVec<ScopeId, Nest>,
    pending: Vec<(ScopeId, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Nest {
    variables: Span,
    is_listed: bool,
    last_child: ScopeId,
    previous: ScopeId,
}

impl Describer {
    /// Sees the function before any pass does.
    #[inline]
    pub fn note_input(&mut self, function: &ir::Function) {
        if function.debug.has_records() {
            self.assignments.note_control_flow(function);
        }
    }

    /// Sees it between selection and allocation.
    #[inline]
    pub fn note_selection(&mut self, machine: &mut machine::Function) {
        if machine.notes.are_kept {
            self.whereabouts.begin(machine);
        }
    }

    pub fn run(&mut self, compiled: Compiled, machine: &mut machine::Function, out: &mut Description) {
        let body = &compiled.function.debug;
        self.extents.begin(body);
        lines::find_rows(body, compiled.trace, &mut self.extents, &mut out.rows);
        self.extents.end(compiled.trace.end());

        self.formulas.clear();
        machine.notes.arrivals.sort_unstable_by_key(|&(parameter, _)| parameter);
        let mut compiler = self.formulas.compiler(compiled, machine, &mut self.whereabouts);
        self.assignments.gather(compiled, &self.extents, &mut compiler);
        self.calls.gather(compiled, machine, &mut compiler);
        if body.has_records() {
            self.whereabouts.find(machine, compiled.trace);
            // After a tail call the function may be entered again, with no frame to say so.
            let is_entered_once = machine.layout.iter().all(|&block| machine.blocks[block].exit != Exit::TailCall);
            let asks_caller = compiled.describes_calls() && is_entered_once;
            let is_general = |register| compiled.context.target.registers().class_of(register) == Class::General;
            self.routes.find(&self.whereabouts, compiled.trace.end(), |register| asks_caller && is_general(register));
        }
        self.arrange(body);
        self.list(compiled, machine, out);
    }

    /// Sorts the variables, and decides which scopes are worth listing.
    fn arrange(&mut self, body: &Body) {
        let has_code = |scope| scope == ScopeId::FUNCTION || !self.extents.of(scope).is_empty();
        self.variables.clear();
        self.variables.extend(body.variables.indices().filter(|&id| has_code(body.variables[id].scope)));
        self.variables.sort_unstable_by_key(|&id| (body.variables[id].scope, body.variables[id].role, id));
        self.nests.clear();
        self.nests.resize(body.scopes.len(), Nest::default());
        for (scope, variables) in Span::runs(&self.variables, |&id| body.variables[id].scope) {
            self.nests[scope].variables = variables;
        }
        for (id, scope) in body.scopes.iter_enumerated().skip(1).rev().filter(|&(id, _)| has_code(id)) {
            let nest = &mut self.nests[id];
            nest.is_listed |= scope.call.is_some() || !nest.variables.is_empty();
            // Blocks nest as they do in the abstract form of their function, where they hold its variables.
            self.nests[scope.parent].is_listed |= nest.is_listed && scope.call.is_none();
        }
        for (id, scope) in body.scopes.iter_enumerated().skip(1).filter(|&(id, _)| has_code(id)) {
            self.nests[id].previous = std::mem::replace(&mut self.nests[scope.parent].last_child, id);
        }
        self.nests[ScopeId::FUNCTION].is_listed = true;
    }

    fn list(&mut self, compiled: Compiled, machine: &machine::Function, out: &mut Description) {
        let Self { extents, formulas, routes, .. } = self;
        let body = &compiled.function.debug;
        let task = Task { context: compiled.context, body, machine, extents, formulas, routes };
        self.calls.describe(task, out);
        self.pending.push((ScopeId::FUNCTION, 0));
        while let Some((id, depth)) = self.pending.pop() {
            let nest = self.nests[id];
            let mut child = nest.last_child;
            while child != ScopeId::NONE {
                self.pending.push((child, depth + u32::from(nest.is_listed)));
                child = self.nests[child].previous;
            }
            if !nest.is_listed {
                continue;
            }
            let first = out.variables.len();
            for &variable in nest.variables.of(&self.variables) {
                let place = self.locator.locate(task, &mut self.assignments, variable, out);
                let ir::debug::Variable { node, role, .. } = body.variables[variable];
                out.variables.push(Variable { node, role, place });
            }
            let ranges = Span::append(&mut out.ranges, task.extents.of(id).iter().copied());
            let (scope, variables) = (body.scopes[id], Span::new(first, out.variables.len()));
            out.scopes.push(Scope { node: scope.node, depth, call: scope.call, ranges, variables });
        }
    }
}
