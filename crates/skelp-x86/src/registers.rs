//! The registers. General ones have their hardware numbers, and `xmm0` to `xmm15` are 16 to 31.

use skelp_codegen::machine::{Register, RegisterSet};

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
