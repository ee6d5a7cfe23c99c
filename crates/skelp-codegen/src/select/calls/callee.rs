//! The function's own side of its convention: its parameters and its returns.

use skelp_ir::{Block, Op, PassingFlags, Sign, Type, Value};
use smallvec::SmallVec;

use super::arguments::pass_arguments;
use super::results::{place_results, result_registers, settle};
use super::{OperandList, Plan, Transfer};
use crate::machine::{
    Address, Exit, Instruction, Memory, Operand, Recipe, RegisterSet, SlotKind, Traits, Virtual, Width,
};
use crate::select::tail_calls::tail_shift;
use crate::select::{Operands, Place, Rules, Selection, variadic};

pub(in crate::select) fn lay_out_parameters<'a>(rules: &mut impl Rules<'a>) {
    let (function, signature) = (rules.function, &rules.function.signature);
    let result_places = place_results(rules, signature.convention, signature.results.iter().copied());
    let types = function.parameters(Block::ENTRY).iter().map(|&parameter| function.type_of(parameter));
    let described = types.zip(signature.passing.of(&function.passing).iter().copied());
    rules.parameters = rules.lay_out_arguments(signature.convention, signature.variadic, described);
    rules.machine.frame.callee_saved = rules.preserved(signature.convention) - result_registers(&result_places);
    rules.result_places = result_places;
}

pub(in crate::select) fn receive_parameters<'a>(rules: &mut impl Rules<'a>) {
    let function = rules.function;
    let described = || function.parameters(Block::ENTRY).iter().zip(function.signature.passing.of(&function.passing));
    let layout = std::mem::take(&mut rules.parameters.placements);
    let mut operands = OperandList::new();
    let mut arrivals = SmallVec::<[Virtual; 8]>::new();
    for ((&parameter, passing), placement) in described().zip(&layout) {
        if rules.machine.notes.are_kept {
            rules.machine.notes.arrives(parameter, placement, passing.flags.contains(PassingFlags::BY_VALUE));
        }
        let is_pointer = placement.by_reference && !passing.flags.contains(PassingFlags::BY_VALUE);
        let arrival = match rules.is_wanted(parameter) {
            false => Virtual::NONE,
            true if is_pointer => rules.temporary(function.pointer),
            true => rules.arrival(parameter, passing.extension()),
        };
        if let (Place::Register(register), true) = (placement.place, arrival != Virtual::NONE) {
            operands.push(Operand::fixed_definition(arrival, register));
        }
        arrivals.push(arrival);
    }
    let saves = variadic::saves(rules);
    operands.extend_from_slice(&rules.unnamed);
    if !operands.is_empty() {
        rules.emit(Instruction::nothing(), &operands);
    }
    rules.entered();
    saves.into_iter().for_each(|(value, ty, memory)| rules.store_register(value, ty, memory));

    for (((&parameter, passing), placement), arrival) in described().zip(&layout).zip(arrivals) {
        if arrival == Virtual::NONE {
            continue;
        }
        let (ty, by_value) = (rules.type_of(parameter), passing.flags.contains(PassingFlags::BY_VALUE));
        if let Place::Stack(offset) = placement.place {
            let held = if placement.by_reference { function.pointer } else { ty };
            receive_from_stack(rules, arrival, offset, (!by_value || placement.by_reference).then_some(held));
        }
        if placement.by_reference && !by_value {
            let into = rules.result(parameter);
            rules.load_register(into, ty, Memory::based(arrival, 0));
        } else {
            settle(rules, parameter, arrival);
        }
    }
}

/// Defines `into` as the stack argument at `offset` if its type is given, and else as its address.
fn receive_from_stack<'a>(rules: &mut impl Rules<'a>, into: Virtual, offset: u32, ty: Option<Type>) {
    let address = Address::of_slot(rules.area(SlotKind::Incoming(offset as i32)));
    let instruction = ty.map_or_else(|| rules.slot_address(address), |ty| rules.slot_load(ty, address));
    if rules.keeps_incoming_arguments || ty.is_none() {
        // A narrow load extends, so its memory cannot stand for the register.
        let is_load = ty.is_some_and(|ty| ty.bits() == rules.machine.virtuals[into].width.bits() && ty.bits() <= 64);
        rules.machine.virtuals[into].recipe = rules.machine.recipes.push(Recipe { instruction, is_load });
    }
    rules.emit(instruction, &[Operand::defined(into)]);
}

/// Selects the `Return` instruction `value`, together with the call before it if that can be a jump.
pub(in crate::select) fn leave<'a, R: Rules<'a>>(rules: &mut R, value: Value) -> Exit {
    let function = rules.function;
    if let Some(cursor) = rules.call_in_tail_position(value) {
        let plan = Plan::new(rules, function.order[cursor]);
        if let Some(shift) = tail_shift(rules, &plan, function.operands(value)) {
            rules.begin_group(cursor);
            if !rules.keeps_incoming_arguments {
                rules.stop_folding_loads();
            }
            let frame = &mut rules.machine.frame;
            frame.extra_incoming_bytes = frame.extra_incoming_bytes.max((-shift).max(0) as u32);
            let operands = pass_arguments(rules, &plan, Some(shift));
            let (traits, preserved) = (Traits::empty(), RegisterSet::EMPTY);
            let Plan { site, callee, ref layout, .. } = plan;
            rules.transfer(Transfer { site, callee, layout, operands, traits, preserved, tail_shift: Some(shift) });
            return Exit::TailCall;
        }
    }

    let results = function.operands(value);
    let mut operands = OperandList::new();
    let places = std::mem::take(&mut rules.result_places);
    for (&result, &place) in results.iter().zip(&places).rev() {
        let ty = rules.type_of(result);
        let is_ready = |sign| R::RETURNS_BOOLEAN_IN_BYTE && (ty, sign) == (Type::I1, Sign::Unsigned);
        let extension = function.signature.result_extension.filter(|&sign| ty.is_integer() && !is_ready(sign));
        match (place, extension) {
            (Place::Register(_), _) if rules.definition(result).op == Op::Undefined => {}
            (Place::Register(register), Some(sign)) => {
                operands.push(Operand::fixed_use(rules.extended_source(result, sign, Width::Bits32), register));
            }
            (Place::Register(register), None) => operands.push(Operand::fixed_use(rules.source(result), register)),
            _ => rules.push_result(result),
        }
    }
    // A convention that preserves that register returns no address.
    if let Some(register) = rules.returned_address_register()
        && !rules.machine.frame.callee_saved.contains(register)
        && let Some(parameter) = rules.structure_result()
    {
        operands.push(Operand::fixed_use(rules.source(parameter), register));
    }
    rules.result_places = places;
    rules.emit_return(&operands);
    Exit::Return
}

impl Selection<'_> {
    /// The `sret` parameter, which is the first or the second.
    pub(in crate::select) fn structure_result(&self) -> Option<Value> {
        let function = self.function;
        let described = function.parameters(Block::ENTRY).iter().zip(function.signature.passing.of(&function.passing));
        described
            .take(2)
            .find(|(_, passing)| passing.flags.contains(PassingFlags::STRUCT_RETURN))
            .map(|(&parameter, _)| parameter)
    }
}
