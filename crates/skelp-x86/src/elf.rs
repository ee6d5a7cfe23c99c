//! x86-64's part of the ELF and DWARF specifications, from its System V ABI.

use skelp_object::{Architecture, UnwindStep};

/// The relocation types `R_X86_64_8`, `16`, `32` and `64`, and those with `PC` before the size.
const ABSOLUTE: [u32; 4] = [14, 12, 10, 1];
const RELATIVE: [u32; 4] = [15, 13, 2, 24];
const PC32: u32 = RELATIVE[2];
const PLT32: u32 = 4;
const SIGNED_32: u32 = 11;
const FROM_GLOBAL_OFFSET_TABLE: u32 = 25;

/// DWARF register numbers.
const STACK_POINTER: u16 = 7;
const RETURN_ADDRESS: u16 = 16;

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
        ABSOLUTE.contains(&kind)
            || RELATIVE.contains(&kind)
            || matches!(kind, PLT32 | SIGNED_32 | FROM_GLOBAL_OFFSET_TABLE)
    },
    apply: |kind, field, distance| match (kind, field.first_chunk_mut(), i32::try_from(distance)) {
        (PC32 | PLT32, Some(field), Ok(distance)) => {
            *field = distance.to_le_bytes();
            true
        }
        _ => false,
    },
    large_section_flag: 0x1000_0000,
    protection_property: 0xc000_0002,
    unwind_section_type: 0x7000_0001,
    return_address: RETURN_ADDRESS as u8,
    // `R_X86_64_DTPOFF64`.
    thread_offset: Some((17, "@DTPOFF")),
    entry_steps: &[
        UnwindStep::Frame { register: STACK_POINTER, offset: 8 },
        UnwindStep::Saved { register: RETURN_ADDRESS, offset: -8 },
    ],
};
