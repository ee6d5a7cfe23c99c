//! The relocations and stubs of x86-64, from its System V ABI.

use object::elf::{self, RelocationType};

use super::link::{Base, Formula, Term};

pub(super) const MACHINE: elf::Machine = elf::EM_X86_64;
pub(super) const PAGE: u64 = 4096;
pub(super) const STUB_SIZE: u64 = 16;

/// Calls its fourth argument: `push rax; call rcx; pop rcx; ret`.
pub(super) const GATE: &[u8] = &[0x50, 0xff, 0xd1, 0x59, 0xc3];

pub(super) fn formula(kind: RelocationType) -> Option<Formula> {
    let (term, base, size) = match kind {
        elf::R_X86_64_64 => (Term::Symbol, Base::Zero, 8),
        elf::R_X86_64_PC32 | elf::R_X86_64_GOTPC32 => (Term::Symbol, Base::Field, 4),
        elf::R_X86_64_PC64 | elf::R_X86_64_GOTPC64 => (Term::Symbol, Base::Field, 8),
        elf::R_X86_64_GOTOFF64 => (Term::Symbol, Base::Table, 8),
        elf::R_X86_64_PLT32 => (Term::Callee, Base::Field, 4),
        elf::R_X86_64_GOTPCREL | elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX => (Term::Slot, Base::Field, 4),
        elf::R_X86_64_GOT64 => (Term::Slot, Base::Table, 8),
        elf::R_X86_64_TLSGD => (Term::ThreadSlot, Base::Field, 4),
        _ => return None,
    };
    Some(Formula { term, base, size })
}

/// The code at `address` that jumps through `slot`. If `extra` is given, it first sets the argument of that number to
/// that address and, for `atexit`, clears the one before.
pub(super) fn stub(address: u64, slot: u64, extra: Option<(usize, u64)>) -> Vec<u8> {
    const CLEAR_ESI: [u8; 2] = [0x31, 0xf6];
    const LOAD_ADDRESS: [u8; 2] = [0x48, 0x8d];
    const JUMP_THROUGH: [u8; 2] = [0xff, 0x25];
    /// rdi, rsi, rdx and rcx.
    const ARGUMENTS: [u8; 4] = [7, 6, 2, 1];
    const FROM_NEXT_INSTRUCTION: u8 = 5;

    let mut code = Vec::with_capacity(STUB_SIZE as usize);
    let end_with_distance = |code: &mut Vec<u8>, target: u64| {
        code.extend((target.wrapping_sub(address + code.len() as u64 + 4) as u32).to_le_bytes());
    };
    if let Some((argument, value)) = extra {
        code.extend(CLEAR_ESI.iter().filter(|_| argument == 2));
        code.extend(LOAD_ADDRESS.into_iter().chain([ARGUMENTS[argument] << 3 | FROM_NEXT_INSTRUCTION]));
        end_with_distance(&mut code, value);
    }
    code.extend(JUMP_THROUGH);
    end_with_distance(&mut code, slot);
    code
}
