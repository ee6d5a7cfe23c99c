//! x86-64's part of the ELF and DWARF specifications, from its System V ABI.

use skelp_object::{Architecture, UnwindStep};

use self::relocation::*;

/// The ELF relocation types, `R_X86_64_` and these.
pub(crate) mod relocation {
    pub const ABSOLUTE_64: u32 = 1;
    pub const PC32: u32 = 2;
    pub const PLT32: u32 = 4;
    pub const GOTPCREL: u32 = 9;
    pub const ABSOLUTE_32: u32 = 10;
    pub const ABSOLUTE_32S: u32 = 11;
    pub const ABSOLUTE_16: u32 = 12;
    pub const PC16: u32 = 13;
    pub const ABSOLUTE_8: u32 = 14;
    pub const PC8: u32 = 15;
    pub const DTPOFF64: u32 = 17;
    pub const TLSGD: u32 = 19;
    pub const TLSLD: u32 = 20;
    pub const DTPOFF32: u32 = 21;
    pub const GOTTPOFF: u32 = 22;
    pub const TPOFF32: u32 = 23;
    pub const PC64: u32 = 24;
    pub const GOTOFF64: u32 = 25;
    pub const GOTPC32: u32 = 26;
    pub const GOT64: u32 = 27;
    pub const GOTPC64: u32 = 29;
    pub const GOTPCRELX: u32 = 41;
    pub const REX_GOTPCRELX: u32 = 42;
}

const ABSOLUTE: [u32; 4] = [ABSOLUTE_8, ABSOLUTE_16, ABSOLUTE_32, ABSOLUTE_64];
const RELATIVE: [u32; 4] = [PC8, PC16, PC32, PC64];

/// DWARF register numbers.
const STACK_POINTER: u16 = 7;
pub(crate) const RETURN_ADDRESS: u16 = 16;

/// On entry, the call frame address is just above the return address.
pub(crate) const ENTRY_FRAME: UnwindStep = UnwindStep::Frame { register: STACK_POINTER, offset: 8 };

pub static ARCHITECTURE: Architecture = Architecture {
    machine: 62,
    flags: 0,
    pointer_size: 8,
    // `int3`.
    code_padding: 0xcc,
    code_marker: None,
    absolute: ABSOLUTE,
    relative: RELATIVE,
    relative_to_stub: PLT32,
    is_plain: |kind| {
        ABSOLUTE.contains(&kind) || RELATIVE.contains(&kind) || matches!(kind, PLT32 | ABSOLUTE_32S | GOTOFF64)
    },
    apply: |kind, field, distance| match (kind, field.first_chunk_mut(), i32::try_from(distance)) {
        (PC32 | PLT32, Some(field), Ok(distance)) => {
            *field = distance.to_le_bytes();
            true
        }
        _ => false,
    },
    large_section_flag: 0x1000_0000,
    protection_property: Some(0xc000_0002),
    unwind_section_type: 0x7000_0001,
    return_address: RETURN_ADDRESS as u8,
    thread_offset: Some((DTPOFF64, "@DTPOFF")),
    entry_steps: &[ENTRY_FRAME, UnwindStep::Saved { register: RETURN_ADDRESS, offset: -8 }],
};
