//! The registers. `r0` to `r31` have their own numbers, and the pair that starts at an even one has 32 more, as
//! [`Register::pair`] lays down. The odd numbers from 33 on are the predicates and a few others.

use std::ops::Range;
use std::sync::LazyLock;

use skelp_codegen::machine::{Register, RegisterSet};

pub const fn r(number: u8) -> Register {
    Register(number)
}

pub const fn p(number: u8) -> Register {
    Register(33 + 2 * number)
}

/// A temporary that carries no argument, and that linker stubs may overwrite.
pub const SCRATCH: Register = r(28);
pub const SP: Register = r(29);
pub const FP: Register = r(30);
pub const LR: Register = r(31);
/// The count of the inner hardware loop. It stands for the start address too, which is only ever set with it.
pub const LC0: Register = Register(41);
/// Until the frame is finished, a source that is the old value of a tied result.
pub const OLD_RESULT: Register = Register(43);

/// These registers, and the pairs that hold any of them.
pub const fn range(numbers: Range<u8>) -> RegisterSet {
    RegisterSet(u64::MAX >> (64 - (numbers.end - numbers.start)) << numbers.start).overlapping()
}

pub const PREDICATES: RegisterSet = RegisterSet::of(&[p(0), p(1), p(2), p(3)]);
pub const CALLEE_SAVED: RegisterSet = range(16..28);
/// What a call overwrites.
pub const CLOBBERED: RegisterSet = RegisterSet(range(0..16).0 | PREDICATES.0 | RegisterSet::of(&[SCRATCH, LR, LC0]).0);

/// Words start with the registers that the short encodings reach. Pairs start from the other end, so that the two
/// classes break up each other's registers as late as possible.
pub const WORD_ORDER: [Register; 29] = {
    let numbers =
        [0, 1, 2, 3, 4, 5, 6, 7, 28, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27];
    let (mut order, mut position) = ([Register::NONE; 29], 0);
    while position < order.len() {
        order[position] = r(numbers[position]);
        position += 1;
    }
    order
};

pub const PAIR_ORDER: [Register; 14] = {
    let (mut order, mut position) = ([Register::NONE; 14], 0);
    while position < 14 {
        order[position as usize] = Register::pair(r(if position < 8 { 14 - 2 * position } else { 2 * position }));
        position += 1;
    }
    order
};

/// Whether `register` is one of `r0` to `r31`.
#[inline]
pub const fn is_word(register: Register) -> bool {
    register.0 < 32
}

#[inline]
pub const fn is_predicate(register: Register) -> bool {
    PREDICATES.contains(register)
}

/// What an encoding calls a register, a predicate, or the lower half of a pair.
#[inline]
pub const fn number(register: Register) -> u8 {
    if is_predicate(register) { (register.0 - p(0).0) / 2 } else { register.0 % 32 }
}

pub fn name(register: Register) -> &'static str {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let others = ["p0", "p1", "p2", "p3", "lc0", "old"];
        let name = |register: Register| match number(register) {
            low if register.is_pair() => format!("r{}:{low}", low + 1),
            _ if is_word(register) => format!("r{}", register.0),
            _ => others.get(register.index() / 2 - 16).unwrap_or(&"?").to_string(),
        };
        (0..64).map(Register).map(name).collect()
    });
    NAMES.get(register.index()).map_or("?", String::as_str)
}
