//! The registers: `x0` to `x30` have their own numbers, `sp` is 31, and `v0` to `v31` are 32 to 63.
//!
//! The zero register is never an operand. An instruction notes which of its fields name it; see `table::Details`.

use std::ops::Range;
use std::sync::LazyLock;

use skelp_codegen::machine::{Register, RegisterSet};

pub const fn x(number: u8) -> Register {
    Register(number)
}

pub const fn v(number: u8) -> Register {
    Register(32 + number)
}

/// Where a function finds the address for a result in memory.
pub const RESULT_ADDRESS: Register = x(8);
/// Linker stubs may overwrite it, so no convention passes anything in it or preserves it.
pub const IP0: Register = x(16);
pub const FP: Register = x(29);
pub const LR: Register = x(30);
pub const SP: Register = x(31);
/// In a `Concrete` instruction, where the field decides what number 31 means.
pub const ZR: Register = SP;

pub const fn range(numbers: Range<u8>) -> RegisterSet {
    RegisterSet(u64::MAX >> (64 - (numbers.end - numbers.start)) << numbers.start)
}

/// All but the stack pointer.
pub const GENERAL: RegisterSet = range(0..31);
pub const VECTOR: RegisterSet = range(32..64);
/// A call preserves only their low 64 bits.
pub const HALF_PRESERVED: RegisterSet = range(40..48);

/// The registers of the ranges, in order.
pub const fn order<const N: usize>(mut ranges: &[Range<u8>]) -> [Register; N] {
    let (mut order, mut count) = ([Register::NONE; N], 0);
    while let [range, rest @ ..] = ranges {
        let mut number = range.start;
        while number < range.end {
            order[count] = Register(number);
            (count, number) = (count + 1, number + 1);
        }
        ranges = rest;
    }
    order
}

/// Temporaries come first, which leaves the argument registers to the values that are wanted there.
pub const GENERAL_ORDER: [Register; 31] = order(&[8..16, 0..8, 18..19, 17..18, 16..17, 19..31]);
pub const VECTOR_ORDER: [Register; 32] = order(&[32..40, 48..64, 40..48]);

#[inline]
pub const fn is_vector(register: Register) -> bool {
    register.0 >= 32
}

pub fn dwarf_number(register: Register) -> u16 {
    u16::from(register.0) + if is_vector(register) { 32 } else { 0 }
}

/// The name of the whole register.
pub fn name(register: Register) -> &'static str {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let bank = |letter, count| (0..count).map(move |number| format!("{letter}{number}"));
        bank('x', 31).chain(["sp".into()]).chain(bank('v', 32)).collect()
    });
    NAMES.get(register.index()).map_or("?", String::as_str)
}
