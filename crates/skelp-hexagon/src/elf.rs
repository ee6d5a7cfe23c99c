//! Hexagon's part of the ELF and DWARF specifications.

use skelp_object::{Architecture, UnwindStep};

use crate::registers::{LR, SP};

pub const B22_PCREL: u32 = 1;
const WORD: u32 = 6;
const HALF: u32 = 7;
const BYTE: u32 = 8;
/// For the extender of a distance, and of an address.
pub const B32_PCREL_X: u32 = 16;
pub const WORD_6_X: u32 = 17;
const WORD_PCREL: u32 = 31;

/// The relocation for the six bits that an extender leaves to a field of `bits`.
pub fn extended_field(bits: u8, is_relative: bool) -> Option<u32> {
    match (is_relative, bits) {
        (true, 22) => Some(18),
        (true, 15) => Some(19),
        (true, 9) => Some(21),
        (true, 7) => Some(22),
        (false, 16) => Some(23),
        (false, 6..=12) => Some(36 - u32::from(bits)),
        _ => None,
    }
}

pub const ENTRY_FRAME: UnwindStep = UnwindStep::Frame { register: SP.0 as u16, offset: 0 };

pub static ARCHITECTURE: Architecture = Architecture {
    machine: 164,
    flags: 0x67,
    pointer_size: 4,
    code_padding: 0,
    code_marker: None,
    absolute: [BYTE, HALF, WORD, 0],
    relative: [0, 0, WORD_PCREL, 0],
    relative_to_stub: WORD_PCREL,
    is_plain: |_| true,
    apply,
    large_section_flag: 0,
    protection_property: None,
    // `SHT_PROGBITS`.
    unwind_section_type: 1,
    return_address: LR.0,
    thread_offset: None,
    entry_steps: &[ENTRY_FRAME],
};

fn apply(kind: u32, field: &mut [u8], distance: i64) -> bool {
    let (Some(field), Ok(distance)) = (field.first_chunk_mut(), i32::try_from(distance)) else { return false };
    *field = match kind {
        WORD_PCREL => distance.to_le_bytes(),
        B22_PCREL if distance % 4 == 0 && (-(1 << 23)..1 << 23).contains(&distance) => {
            const FIELD: u32 = 0x01ff_3ffe;
            (u32::from_le_bytes(*field) & !FIELD | crate::table::deposit((distance >> 2) as u32, FIELD)).to_le_bytes()
        }
        _ => return false,
    };
    true
}
