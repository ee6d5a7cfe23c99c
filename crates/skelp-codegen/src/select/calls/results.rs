//! Takes the results of a call from their registers.

use skelp_ir::{Callee, Convention, Error, Sign, Type, Value};
use smallvec::SmallVec;

use super::Plan;
use crate::machine::{Argument, Operand, RegisterSet, Virtual};
use crate::select::{Place, ResultPlaces, Rules, Selection};

#[inline]
pub(super) fn place_results<'a>(
    rules: &impl Rules<'a>,
    convention: Convention,
    types: impl Iterator<Item = Type>,
) -> ResultPlaces {
    rules.lay_out_results(convention, types).expect("legalisation leaves only results that fit in registers")
}

pub(in crate::select) fn result_registers(places: &[Place]) -> RegisterSet {
    places.iter().fold(RegisterSet::EMPTY, |set, place| match *place {
        Place::Register(register) => set.with(register),
        _ => set,
    })
}

/// A fixed definition for each wanted result that comes in a register.
#[inline]
pub(super) fn result_operands<'a>(rules: &mut impl Rules<'a>, plan: &Plan) -> SmallVec<[Operand; 4]> {
    let mut operands = SmallVec::new();
    for (&result, place) in plan.results.iter().zip(&plan.result_places) {
        if let (Place::Register(register), true) = (*place, rules.is_wanted(result)) {
            operands.push(Operand::fixed_definition(rules.arrival(result, plan.site.result_extension), register));
        }
    }
    operands
}

/// Whatever remains to be done for the results once `received` are defined.
#[inline]
pub(super) fn finish_results<'a>(rules: &mut impl Rules<'a>, plan: &Plan, received: &[Operand]) {
    let mut received = received.iter();
    for (&result, place) in plan.results.iter().zip(&plan.result_places) {
        if *place == Place::RegisterStack {
            let (into, ty) = (rules.result(result), rules.type_of(result));
            rules.pop_result(into, ty);
        } else if rules.is_wanted(result)
            && let Some(arrived) = received.next()
        {
            settle(rules, result, arrived.value);
        }
    }
}

/// Makes `value` of what arrived in the register that `Selection::arrival` gave for it.
#[inline]
pub(super) fn settle<'a>(rules: &mut impl Rules<'a>, value: Value, arrived: Virtual) {
    let into = rules.result(value);
    if into != arrived {
        rules.mask_boolean(into, arrived);
    }
}

/// The results of an invoke that come in registers are the parameters of the block that it returns to.
pub(in crate::select) fn receive_invoke_results<'a>(rules: &mut impl Rules<'a>, invoke: Value) {
    if rules.function.call_site(invoke).callee != Callee::Operand {
        return rules.refuse(Error::unsupported("an invoke of inline assembly or of an intrinsic that has results"));
    }
    let plan = Plan::new(rules, invoke);
    let received = result_operands(rules, &plan);
    rules.machine.parameters.extend(received.iter().map(|operand| operand.value));
    let arguments = received.iter().map(|operand| Argument::Register(operand.register));
    let block = rules.block;
    rules.notes[block].arrivals = skelp_ir::Span::append(&mut rules.machine.arguments, arguments);
    finish_results(rules, &plan, &received);
}

impl Selection<'_> {
    /// The register that a parameter or result arrives in: its own, unless it is an `i1` with unknown bits above it.
    #[inline]
    pub(super) fn arrival(&mut self, value: Value, extension: Option<Sign>) -> Virtual {
        let is_raw = self.type_of(value) == Type::I1 && extension != Some(Sign::Unsigned);
        if is_raw { self.temporary(Type::I8) } else { self.result(value) }
    }
}
