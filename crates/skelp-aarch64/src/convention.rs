//! The calling conventions: AAPCS64, and LLVM's variations on it.

use skelp_codegen::machine::{Register, RegisterSet};
use skelp_codegen::select::{ArgumentLayout, Place, ResultPlaces};
use skelp_ir::{Alignment, Convention, Passing, PassingFlags, Type};
use smallvec::SmallVec;

use crate::registers::*;

/// The registers of each class that carry arguments and results.
pub const ARGUMENT_REGISTERS: u8 = 8;

const SLOT: Alignment = Alignment::at_least(8);
const STACK: Alignment = Alignment::at_least(16);
const STATIC_CHAIN: Register = x(15);

/// It holds `x30`: a function gives that back as it found it, although the call itself overwrites it.
pub fn preserved(convention: Convention) -> RegisterSet {
    let usual = range(19..31) | HALF_PRESERVED;
    match convention {
        Convention::PreserveMost => usual | range(9..16),
        Convention::PreserveAll => usual | range(9..16) | range(40..64),
        Convention::PreserveNone => range(29..31),
        Convention::Ghc => range(30..31),
        _ => usual,
    }
}

/// Register number `taken` of those that AAPCS64 takes in turn for values of `ty`.
#[inline]
fn argument_register(ty: Type, taken: u8) -> Option<Register> {
    (taken < ARGUMENT_REGISTERS).then(|| if ty.is_integer() { x(taken) } else { v(taken) })
}

#[inline]
pub fn lay_out_arguments(
    convention: Convention,
    variadic: bool,
    arguments: impl Iterator<Item = (Type, Passing)>,
) -> ArgumentLayout {
    let mut layout = ArgumentLayout::default();
    let convention = if variadic && convention == Convention::PreserveNone { Convention::C } else { convention };
    let is_standard = !matches!(convention, Convention::PreserveNone | Convention::Ghc);
    let mut arguments = arguments.peekable();
    while let Some(first) = arguments.next() {
        let passing = first.1;
        let has = |flags| passing.flags.contains(flags);
        let place = if has(PassingFlags::BY_VALUE) {
            layout.take_stack(passing.size.max(1).into(), passing.alignment.max(SLOT))
        } else if has(PassingFlags::STRUCT_RETURN) && is_standard {
            Place::Register(RESULT_ADDRESS)
        } else if has(PassingFlags::NEST) && is_standard {
            Place::Register(STATIC_CHAIN)
        } else {
            let mut parts = SmallVec::<[_; 4]>::new();
            parts.push(first);
            let continues = |&(ty, next): &(Type, Passing)| {
                ty == first.0 && next.flags.intersects(PassingFlags::CONTINUES | PassingFlags::LATER_ELEMENT)
            };
            parts.extend(std::iter::from_fn(|| arguments.next_if(continues)));
            place_parts(&mut layout, convention, &parts);
            continue;
        };
        layout.placements.push(place.into());
    }
    layout.stack_bytes = layout.stack_bytes.next_multiple_of(8);
    if convention == Convention::Tail && !variadic {
        layout.stack_bytes = layout.stack_bytes.next_multiple_of(16);
        layout.callee_pops = true;
    }
    layout
}

/// Places a scalar, or the parts of one argument, which have one type.
#[inline]
fn place_parts(layout: &mut ArgumentLayout, convention: Convention, parts: &[(Type, Passing)]) {
    let (ty, passing) = parts[0];
    let has_own_registers = convention == Convention::Ghc || convention == Convention::PreserveNone && ty.is_integer();
    let natural = Alignment::at_least(ty.bytes().into());
    if has_own_registers {
        *taken_of(layout, ty) = ARGUMENT_REGISTERS;
    } else if passing.flags.contains(PassingFlags::FIRST_ELEMENT) && (ty == Type::I64 || !ty.is_integer()) {
        // A short vector fills its register on the stack too, but is aligned as it was.
        let is_retyped = passing.flags.contains(PassingFlags::RETYPED);
        let slot = if is_retyped && ty == Type::F32 { Type::F64 } else { ty };
        let alignment = if is_retyped { passing.alignment } else { passing.alignment.max(natural) };
        return place_block(layout, slot, parts.len(), alignment);
    } else if ty == Type::I64 && passing.flags.contains(PassingFlags::SPLIT) {
        layout.general_registers = layout.general_registers.next_multiple_of(2);
    }
    for (_, part) in parts {
        if has_own_registers && let Some(register) = take_own_register(layout, convention, ty, part.flags) {
            layout.placements.push(Place::Register(register).into());
            continue;
        }
        // Only an integer in words keeps the alignment of the whole.
        let is_mere_part =
            part.flags.contains(PassingFlags::CONTINUES) || part.flags.contains(PassingFlags::SPLIT) && ty != Type::I64;
        place_block(layout, ty, 1, if is_mere_part { natural } else { part.alignment.max(natural) });
    }
}

#[inline]
fn taken_of(layout: &mut ArgumentLayout, ty: Type) -> &mut u8 {
    if ty.is_integer() { &mut layout.general_registers } else { &mut layout.vector_registers }
}

/// For any value under `ghccc`, or an integer under `preserve_nonecc`.
#[cold]
fn take_own_register(
    layout: &mut ArgumentLayout,
    convention: Convention,
    ty: Type,
    flags: PassingFlags,
) -> Option<Register> {
    let derived = PassingFlags::MEMBER | PassingFlags::SPLIT | PassingFlags::CONTINUES | PassingFlags::RETYPED;
    match (convention, ty.bits()) {
        (Convention::Ghc, _) if ty.is_integer() => layout.take_free((19..29).map(x)),
        // GHC's run-time system keeps values of each size in registers of their own.
        (Convention::Ghc, ..=32) => layout.take_free((8..12).map(v)),
        (Convention::Ghc, 64) => layout.take_free((12..16).map(v)),
        (Convention::Ghc, _) => layout.take_free((4..6).map(v)),
        // An argument that is itself `i1`, `i8` or `i16` keeps to AAPCS64's registers.
        (_, ..=16) if !flags.intersects(derived) => layout.take_free((0..ARGUMENT_REGISTERS).map(x)),
        _ => layout.take_free((20..29).chain(0..8).chain(10..15).chain([9, 15]).map(x)),
    }
}

/// Places `length` values of `ty`: all in registers, or all on the stack.
#[inline]
fn place_block(layout: &mut ArgumentLayout, ty: Type, length: usize, alignment: Alignment) {
    let size = ty.bytes().next_power_of_two();
    let alignment = alignment.clamp(SLOT, STACK);
    let taken = taken_of(layout, ty);
    let (first, count) = (*taken, length.min(32) as u8);
    if argument_register(ty, first + count - 1).is_some() {
        *taken += count;
        let registers = (first..first + count).filter_map(|number| argument_register(ty, number));
        return registers.for_each(|register| layout.placements.push(Place::Register(register).into()));
    }
    *taken = ARGUMENT_REGISTERS;
    for position in 0..length {
        let place = layout.take_stack(size.into(), if position == 0 { alignment } else { Alignment::BYTE });
        layout.placements.push(place.into());
    }
}

#[inline]
pub fn lay_out_results(types: impl Iterator<Item = Type>) -> Option<ResultPlaces> {
    let mut taken = [0; 2];
    let mut places = ResultPlaces::new();
    for ty in types {
        let taken = &mut taken[usize::from(ty.is_integer())];
        places.push(Place::Register(argument_register(ty, *taken)?));
        *taken += 1;
    }
    Some(places)
}
