//! Puts the arguments of a call in their registers and on the stack.

use skelp_ir::{Alignment, Op, Passing, PassingFlags, Type, Value};
use smallvec::SmallVec;

use super::{OperandList, Plan};
use crate::machine::{Address, Memory, Operand, Recipe, Register, SlotKind, Virtual, Width};
use crate::select::{Operands, Place, Rules, Selection};

/// Stores the stack arguments, and returns the operands for the rest. A tail call stores over this function's own.
pub(super) fn pass_arguments<'a>(rules: &mut impl Rules<'a>, plan: &Plan, tail_shift: Option<i32>) -> OperandList {
    let passing = plan.site.passing.of(&rules.function.passing);
    let described = || plan.arguments.iter().zip(passing).zip(&plan.layout.placements).enumerate();
    let mut operands = OperandList::new();
    let mut staged = SmallVec::<[(Address, Address, &Passing); 2]>::new();
    let mut area = None;
    let mut stack = |rules: &mut Selection, offset: u32| {
        let kind = tail_shift.map_or(SlotKind::Outgoing, SlotKind::Incoming);
        let area = *area.get_or_insert_with(|| rules.area(kind));
        Address { displacement: offset as i32, ..Address::of_slot(area) }
    };

    // A tail call's by-value arguments may lie in the area that it overwrites, so they all move out of it first.
    for (position, ((&argument, passing), placement)) in described() {
        if let (true, Place::Stack(offset)) = (passing.flags.contains(PassingFlags::BY_VALUE), placement.place)
            && !placement.by_reference
            && !(tail_shift == Some(0) && rules.stays_in_place(plan, position))
        {
            let (from, to) = (Memory::based(rules.register(argument), 0), stack(rules, offset));
            let first = tail_shift.map_or(to, |_| rules.scratch_slot(passing.size.into(), passing.alignment));
            rules.copy_bytes(first, from, passing.size, passing.alignment);
            staged.extend(tail_shift.map(|_| (to, first, passing)));
        }
    }
    for (to, from, passing) in staged {
        rules.copy_bytes(to, Memory::at(from), passing.size, passing.alignment);
    }

    for (position, ((&argument, passing), placement)) in described() {
        let ty = rules.type_of(argument);
        let extension = passing.extension().filter(|_| ty.is_integer() && ty.bits() < 32);
        let reference = placement.by_reference.then(|| copy_for_reference(rules, argument, passing));
        match placement.place {
            Place::Register(_) if rules.definition(argument).op == Op::Undefined && reference.is_none() => {}
            Place::Register(register) => {
                let value = match (reference, extension) {
                    (Some(copy), _) => address_register(rules, copy),
                    (None, Some(sign)) => rules.extended_source(argument, sign, Width::Bits32),
                    (None, None) => rules.source(argument),
                };
                operands.push(Operand::fixed_use(value, register));
                if rules.machine.notes.are_kept && reference.is_none() {
                    rules.machine.notes.arguments.push((value, argument));
                }
                if placement.mirror != Register::NONE {
                    operands.push(Operand::fixed_use(rules.mirror(argument), placement.mirror));
                }
            }
            Place::Stack(_) if tail_shift == Some(0) && rules.stays_in_place(plan, position) => {}
            Place::Stack(offset) => {
                let memory = Memory::at(stack(rules, offset));
                if let Some(copy) = reference {
                    let (address, pointer) = (address_register(rules, copy), rules.function.pointer);
                    rules.store_register(address, pointer, memory);
                } else if let Some(sign) = extension {
                    let extended = rules.extended(argument, sign, Width::Bits32);
                    rules.store_register(extended, Type::I32, memory);
                } else if !passing.flags.contains(PassingFlags::BY_VALUE) {
                    rules.store_argument(argument, memory);
                }
            }
            Place::RegisterStack => rules.refuse_instruction(plan.call),
        }
    }
    operands
}

/// Copies `size` bytes between regions that do not overlap, by accesses of `widest` and then of narrower integers.
pub fn copy_in_pieces<'a>(rules: &mut impl Rules<'a>, to: Address, from: Memory, size: u32, widest: Type) {
    let mut done = 0;
    while done < size {
        let ty = if size - done >= widest.bytes() { widest } else { Type::integer(8 << (size - done).ilog2()) };
        let part = rules.temporary(ty);
        rules.load_register(part, ty, from.plus(done as i32));
        rules.store_register(part, ty, Memory::at(to).plus(done as i32));
        done += ty.bytes();
    }
}

fn copy_for_reference<'a>(rules: &mut impl Rules<'a>, argument: Value, passing: &Passing) -> Address {
    if passing.flags.contains(PassingFlags::BY_VALUE) {
        let (from, copy) = (rules.register(argument), rules.scratch_slot(passing.size.into(), passing.alignment));
        rules.copy_bytes(copy, Memory::based(from, 0), passing.size, passing.alignment);
        return copy;
    }
    let size = u64::from(rules.type_of(argument).bytes().next_power_of_two());
    let copy = rules.scratch_slot(size, Alignment::at_least(size));
    rules.store_argument(argument, Memory::at(copy));
    copy
}

pub(in crate::select) fn address_register<'a>(rules: &mut impl Rules<'a>, address: Address) -> Virtual {
    let (recipe, pointer) =
        (Recipe { instruction: rules.slot_address(address), is_load: false }, rules.function.pointer);
    rules.cook(recipe, pointer, false)
}
