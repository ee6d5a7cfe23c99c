//! When a call before a return may, or must, be a jump.

use skelp_ir::{Block, CallFlags, Callee, Convention, FunctionFlags, Op, PassingFlags, Value};

use super::calls::{Plan, result_registers};
use super::{Place, ResultPlaces, Rules, Selection};
use crate::Mechanism;

/// `Transfer::tail_shift`, if jumping to the callee has the effect of calling it and then returning `returned`.
pub(super) fn tail_shift<'a>(rules: &mut impl Rules<'a>, plan: &Plan, returned: &[Value]) -> Option<i32> {
    let (function, site) = (rules.function, plan.site);
    let (signature, own) = (&function.signature, &rules.parameters);
    let both_pop = own.callee_pops && plan.layout.callee_pops;
    let guaranteed = site.flags.contains(CallFlags::MUST_TAIL) || both_pop;

    let is_undefined = |value: &Value| function[*value].op == Op::Undefined;
    let passes_results_on = returned.len() == plan.results.len()
        && returned.iter().zip(plan.results).all(|(returned, result)| returned == result || is_undefined(returned))
        && plan.result_places == rules.result_places
        && signature.result_extension.is_none_or(|sign| site.result_extension == Some(sign));
    let stays_in_registers = |places: &ResultPlaces| !places.contains(&Place::RegisterStack);
    let drops_results = returned.iter().all(is_undefined)
        && stays_in_registers(&plan.result_places)
        && stays_in_registers(&rules.result_places);
    let structure_argument = site
        .passing
        .of(&function.passing)
        .iter()
        .position(|passing| passing.flags.contains(PassingFlags::STRUCT_RETURN));
    let returns_its_address = rules
        .structure_result()
        .is_none_or(|own| structure_argument.is_some_and(|position| plan.arguments[position] == own));
    let callee_preserves = rules.preserved(site.convention) - result_registers(&plan.result_places);
    let saved = rules.machine.frame.callee_saved;
    // The epilogue would restore a saved register over the argument in it. A variadic call may need any scratch one.
    let is_restored = |place| matches!(place, Place::Register(register) if saved.contains(register));
    let saves_scratch = matches!(signature.convention, Convention::PreserveMost | Convention::PreserveAll);
    let arguments_survive = plan.layout.placements.iter().all(|it| !it.by_reference && !is_restored(it.place))
        && !(saves_scratch && site.flags.contains(CallFlags::VARIADIC));
    if !((passes_results_on || drops_results)
        && (returns_its_address || guaranteed)
        && (saved - callee_preserves).is_empty()
        && arguments_survive
        && own.callee_pops == plan.layout.callee_pops)
    {
        return None;
    }

    let shift = if both_pop { own.stack_bytes as i32 - plan.layout.stack_bytes as i32 } else { 0 };
    let on_stack = |position: &usize| matches!(plan.layout.placements[*position].place, Place::Stack(_));
    let stack_is_ready =
        shift == 0 && (0..plan.arguments.len()).filter(on_stack).all(|position| rules.stays_in_place(plan, position));
    let fits = both_pop || plan.layout.stack_bytes <= own.stack_bytes;
    if guaranteed && fits {
        rules.keeps_incoming_arguments &= stack_is_ready;
        return Some(shift);
    }
    // A function that realigns on request may have been entered with a stack that is not fit for the callee.
    let attributes = rules.context.attributes;
    let allowed = rules.context.optimizes()
        && !attributes.flags.intersects(FunctionFlags::NO_TAIL_CALLS | FunctionFlags::REALIGN_STACK)
        && attributes.stack_alignment.is_none();
    (allowed && fits && stack_is_ready && !rules.calls_returns_twice() && rules.context.apply(Mechanism::SiblingCalls))
        .then_some(0)
}

impl Selection<'_> {
    /// The place in `Function::order` of a call marked `tail` that nothing with an effect follows before `leave`.
    pub(super) fn call_in_tail_position(&self, leave: Value) -> Option<usize> {
        let function = self.function;
        let start = function.blocks[self.flow.order[self.block]].instructions.start as usize;
        debug_assert_eq!(function.order[self.cursor], leave);
        let matters = |value: &Value| function[*value].has_effect() && function[*value].op != Op::LifetimeEnd;
        let cursor = start + function.order[start..self.cursor].iter().rposition(matters)?;
        let call = function.order[cursor];
        let site = (function[call].op == Op::Call).then(|| function.call_site(call))?;
        (site.flags.contains(CallFlags::TAIL) && site.callee == Callee::Operand).then_some(cursor)
    }

    /// A tail call that stores over by-value parameters must find what was loaded from them in registers already.
    pub(super) fn stop_folding_loads(&mut self) {
        self.epoch = u32::MAX;
    }

    fn calls_returns_twice(&mut self) -> bool {
        let calls = &self.function.calls;
        *self
            .returns_twice
            .get_or_insert_with(|| calls.iter().any(|site| site.flags.contains(CallFlags::RETURNS_TWICE)))
    }

    /// Whether a call's argument is this function's parameter at the same position and place.
    pub(super) fn stays_in_place(&self, plan: &Plan, position: usize) -> bool {
        let function = self.function;
        function.parameters(Block::ENTRY).get(position) == Some(&plan.arguments[position])
            && self.parameters.placements[position].place == plan.layout.placements[position].place
            && function.signature.passing.of(&function.passing)[position]
                == plan.site.passing.of(&function.passing)[position]
    }
}
