//! The registers. General ones have their hardware numbers, and `xmm0` to `xmm15` are 16 to 31.

use skelp_codegen::machine::{Register, RegisterSet, Width};

pub const RAX: Register = Register(0);
pub const RCX: Register = Register(1);
pub const RDX: Register = Register(2);
pub const RBX: Register = Register(3);
pub const RSP: Register = Register(4);
pub const RBP: Register = Register(5);
pub const RSI: Register = Register(6);
pub const RDI: Register = Register(7);
pub const R8: Register = Register(8);
pub const R9: Register = Register(9);
pub const R10: Register = Register(10);
pub const R11: Register = Register(11);
pub const R12: Register = Register(12);
pub const R13: Register = Register(13);
pub const R14: Register = Register(14);
pub const R15: Register = Register(15);

pub const fn xmm(number: u8) -> Register {
    Register(16 + number)
}

/// All but the stack pointer.
pub const GENERAL: RegisterSet = RegisterSet(0xffff).without(RSP);
pub const VECTOR: RegisterSet = RegisterSet(0xffff_0000);
/// Where a handler receives its exception.
pub const EXCEPTION: RegisterSet = RegisterSet::of(&[RAX, RDX]);

/// The caller-saved and then the callee-saved, in each group those that need no prefix or extra byte first.
pub const GENERAL_ORDER: [Register; 15] = [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, RBP, R14, R15, R12, R13];

pub const VECTOR_ORDER: [Register; 16] = {
    let mut order = [xmm(0); 16];
    let mut number = 0;
    while number < 16 {
        order[number as usize] = xmm(number);
        number += 1;
    }
    order
};

#[inline]
pub const fn is_vector(register: Register) -> bool {
    register.0 >= 16
}

pub fn dwarf_number(register: Register) -> u16 {
    const FIRST_EIGHT: [u16; 8] = [0, 2, 1, 3, 7, 6, 4, 5];
    FIRST_EIGHT.get(register.index()).copied().unwrap_or(u16::from(register.0) + u16::from(VECTOR.contains(register)))
}

macro_rules! names {
    ($([$($legacy:literal),*])* ; $($high:literal)* ; $($vector:literal)*) => {[
        $([$($legacy),*],)*
        $([concat!("r", $high, "b"), concat!("r", $high, "w"), concat!("r", $high, "d"), concat!("r", $high)],)*
        $([concat!("xmm", $vector), concat!("ymm", $vector), concat!("zmm", $vector), ""],)*
    ]};
}

static NAMES: [[&str; 4]; 32] = names! {
    ["al", "ax", "eax", "rax"]
    ["cl", "cx", "ecx", "rcx"]
    ["dl", "dx", "edx", "rdx"]
    ["bl", "bx", "ebx", "rbx"]
    ["spl", "sp", "esp", "rsp"]
    ["bpl", "bp", "ebp", "rbp"]
    ["sil", "si", "esi", "rsi"]
    ["dil", "di", "edi", "rdi"];
    8 9 10 11 12 13 14 15;
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
};

/// The second bytes of the first four registers, which only inline assembly uses.
pub const HIGH_BYTES: [&str; 4] = ["ah", "ch", "dh", "bh"];

/// The name of the least view of `register` that holds `width`, or of its widest.
#[inline]
pub fn name(register: Register, width: Width) -> &'static str {
    let view = if is_vector(register) {
        (width as usize).saturating_sub(Width::Bits128 as usize)
    } else {
        width.min(Width::Bits64) as usize
    };
    NAMES.get(register.index()).map_or("?", |names| names[view])
}
