//! The calling conventions: System V, Windows, and LLVM's variations on them.

use skelp_codegen::machine::{Register, RegisterSet};
use skelp_codegen::select::{ArgumentLayout, Place, Placement, ResultPlaces};
use skelp_ir::{Alignment, Convention, Passing, PassingFlags, Type};

use crate::registers::*;

pub const SYSTEM_V_GENERAL: &[Register] = &[RDI, RSI, RDX, RCX, R8, R9];
pub const SYSTEM_V_VECTOR: &[Register] = &[xmm(0), xmm(1), xmm(2), xmm(3), xmm(4), xmm(5), xmm(6), xmm(7)];
pub const WINDOWS_GENERAL: &[Register] = &[RCX, RDX, R8, R9];

const SYSTEM_V_PRESERVED: RegisterSet = RegisterSet::of(&[RBX, RBP, R12, R13, R14, R15]);
const SLOT: Alignment = Alignment::at_least(8);

/// The general and the vector registers that carry arguments.
fn argument_registers(convention: Convention) -> (&'static [Register], &'static [Register]) {
    match convention {
        Convention::Ghc => (&[R13, RBP, R12, RBX, R14, RSI, RDI, R8, R9, R15], &SYSTEM_V_VECTOR[1..7]),
        Convention::PreserveNone => (&[R12, R13, R14, R15, RDI, RSI, RDX, RCX, R8, R9, R11, RAX], SYSTEM_V_VECTOR),
        Convention::Win64 => (WINDOWS_GENERAL, &SYSTEM_V_VECTOR[..4]),
        _ => (SYSTEM_V_GENERAL, SYSTEM_V_VECTOR),
    }
}

pub fn preserved(convention: Convention) -> RegisterSet {
    match convention {
        Convention::C | Convention::Fast | Convention::Tail => SYSTEM_V_PRESERVED,
        Convention::Cold => (GENERAL | VECTOR).without(RAX),
        Convention::PreserveMost => GENERAL.without(R11),
        Convention::PreserveAll => (GENERAL | VECTOR).without(R11),
        Convention::PreserveNone => RegisterSet::of(&[RBP]),
        Convention::Ghc => RegisterSet::EMPTY,
        Convention::Win64 => SYSTEM_V_PRESERVED.with(RSI).with(RDI) | (VECTOR - RegisterSet::of(&SYSTEM_V_VECTOR[..6])),
    }
}

#[inline]
pub fn lay_out_arguments(
    convention: Convention,
    variadic: bool,
    arguments: impl Iterator<Item = (Type, Passing)>,
) -> ArgumentLayout {
    let (general, vector) = argument_registers(convention);
    let mut layout = ArgumentLayout::default();
    if convention == Convention::Win64 {
        arguments.for_each(|(ty, passing)| place_for_windows(&mut layout, ty, passing, variadic));
        // The callee may store its register arguments in the first four slots.
        layout.stack_bytes = 8 * (layout.placements.len() as u32).max(4);
        return layout;
    }

    let mut pair_on_stack = false;
    for (ty, passing) in arguments {
        let has = |flags| passing.flags.contains(flags);
        let (mut size, mut alignment) = (8, SLOT);
        // An `i128` is aligned on the stack, and not divided between that and a register, unless it is a member.
        let is_pair = has(PassingFlags::SPLIT) && !has(PassingFlags::MEMBER) && passing.size == 128;
        let register = if has(PassingFlags::BY_VALUE) {
            (size, alignment) = (passing.size.max(1), passing.alignment.max(SLOT));
            None
        } else if convention == Convention::PreserveNone && ty.is_integer() {
            // An integer of up to 16 bits keeps to System V's registers.
            let choices = if ty.bits() <= 16 { SYSTEM_V_GENERAL } else { general };
            alignment = if is_pair { passing.alignment } else { SLOT };
            layout.take_free(choices.iter().copied()).inspect(|_| layout.general_registers += 1)
        } else if has(PassingFlags::NEST) && convention != Convention::Ghc {
            Some(R10)
        } else if ty.is_integer() {
            pair_on_stack &= has(PassingFlags::CONTINUES);
            if is_pair && usize::from(layout.general_registers) + 2 > general.len() {
                (pair_on_stack, alignment) = (true, passing.alignment);
            }
            if pair_on_stack { None } else { take(general, &mut layout.general_registers) }
        } else {
            size = ty.bytes().next_power_of_two().max(8);
            alignment = Alignment::at_least(size.into());
            let in_memory = ty == Type::F80 || variadic && size > 16 && has(PassingFlags::VARIADIC);
            if in_memory { None } else { take(vector, &mut layout.vector_registers) }
        };
        let place = register.map_or_else(|| layout.take_stack(SLOT.round_up(size.into()), alignment), Place::Register);
        layout.placements.push(place.into());
    }
    if convention == Convention::Tail && !variadic {
        // With the return address this is a multiple of 16, so any tail call keeps the stack aligned.
        layout.stack_bytes = (layout.stack_bytes + 8).next_multiple_of(16) - 8;
        layout.callee_pops = true;
    }
    layout
}

#[inline]
fn take(registers: &[Register], taken: &mut u8) -> Option<Register> {
    registers.get(usize::from(*taken)).copied().inspect(|_| *taken += 1)
}

/// Each argument has one eight-byte position, and the first four positions are registers.
fn place_for_windows(layout: &mut ArgumentLayout, ty: Type, passing: Passing, variadic: bool) {
    let position = layout.placements.len();
    let by_reference = passing.flags.contains(PassingFlags::BY_VALUE) || ty.bytes() > 8;
    let mut placement = Placement { by_reference, ..Place::Stack(8 * position as u32).into() };
    if let Some(&general) = WINDOWS_GENERAL.get(position) {
        layout.general_registers += 1;
        placement.place = Place::Register(general);
        if !ty.is_integer() && !by_reference {
            placement.place = Place::Register(xmm(position as u8));
            placement.mirror = if variadic { general } else { Register::NONE };
        }
    }
    layout.placements.push(placement);
}

/// Beyond the two vector registers of the ABI, these are llc's places, which C reaches by returning three doubles in a
/// vector.
#[inline]
pub fn lay_out_results(
    convention: Convention,
    has_x87: bool,
    types: impl Iterator<Item = Type>,
) -> Option<ResultPlaces> {
    let (mut general, mut vector, mut stacked) = (0, 0, 0);
    let float_registers = if matches!(convention, Convention::Fast | Convention::Tail) { 3 } else { 2 };
    let mut places = ResultPlaces::new();
    for ty in types {
        let mut in_vector = |count: usize| take(&SYSTEM_V_VECTOR[..count], &mut vector).map(Place::Register);
        let mut on_x87 = || {
            stacked += 1;
            (has_x87 && stacked <= 2).then_some(Place::RegisterStack)
        };
        places.push(match ty {
            _ if ty.is_integer() => Place::Register(take(&[RAX, RDX, RCX], &mut general)?),
            Type::F32 | Type::F64 => in_vector(float_registers).or_else(on_x87)?,
            Type::F16 | Type::BF16 => in_vector(3)?,
            Type::F80 => on_x87()?,
            Type::F128 => in_vector(2)?,
            _ => in_vector(4)?,
        });
    }
    Some(places)
}
