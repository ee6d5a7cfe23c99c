//! The calling convention. Arguments take `r0` to `r5` in order, and 64 bits an aligned pair, which may skip a register.
//! So may a value in several parts, which starts at an even one. The rest go on the stack, as do all variable arguments
//! and structures passed by value.

use skelp_codegen::machine::Register;
use skelp_codegen::select::{ArgumentLayout, Place, ResultPlaces};
use skelp_ir::{Alignment, Passing, PassingFlags, Type};

use crate::registers::r;

const ARGUMENT_REGISTERS: u8 = 6;
const RESULT_REGISTERS: u8 = 2;
/// A structure takes at least this many bytes of the stack, and is not padded to a word.
const LEAST_BY_VALUE: u32 = 8;
const WORD: Alignment = Alignment::at_least(4);

/// The next register or pair for `ty`, if there is one among the first `count`.
#[inline]
fn take_register(taken: &mut u8, count: u8, ty: Type) -> Option<Register> {
    let words = if ty.bits() > 32 { 2 } else { 1 };
    let first = taken.next_multiple_of(words);
    *taken = (first + words).min(count);
    (first < count).then(|| if words == 2 { Register::pair(r(first)) } else { r(first) })
}

#[inline]
pub fn lay_out_arguments(arguments: impl Iterator<Item = (Type, Passing)>) -> ArgumentLayout {
    let mut layout = ArgumentLayout::default();
    for (ty, passing) in arguments {
        if passing.flags.contains(PassingFlags::SPLIT) {
            layout.general_registers = layout.general_registers.next_multiple_of(2);
        }
        let place = if passing.flags.contains(PassingFlags::BY_VALUE | PassingFlags::VARIADIC) {
            // This is where the `va_arg` that clang expands looks for it.
            layout.take_stack(WORD.round_up(passing.size.into()), passing.alignment.max(WORD))
        } else if passing.flags.contains(PassingFlags::BY_VALUE) {
            layout.take_stack(passing.size.max(LEAST_BY_VALUE).into(), passing.alignment)
        } else if !passing.flags.contains(PassingFlags::VARIADIC)
            && let Some(register) = take_register(&mut layout.general_registers, ARGUMENT_REGISTERS, ty)
        {
            Place::Register(register)
        } else {
            let size = WORD.round_up(ty.bytes().into());
            layout.take_stack(size, Alignment::at_least(size))
        };
        layout.placements.push(place.into());
    }
    layout
}

#[inline]
pub fn lay_out_results(types: impl Iterator<Item = Type>) -> Option<ResultPlaces> {
    let mut taken = 0;
    types.map(|ty| take_register(&mut taken, RESULT_REGISTERS, ty).map(Place::Register)).collect()
}
