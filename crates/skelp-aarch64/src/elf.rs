//! AArch64's part of the ELF and DWARF specifications.

use skelp_object::{Architecture, UnwindStep};

pub(crate) const ABS64: u32 = 257;
pub(crate) const ABS32: u32 = 258;
pub(crate) const ABS16: u32 = 259;
pub(crate) const PREL64: u32 = 260;
pub(crate) const PREL32: u32 = 261;
pub(crate) const PREL16: u32 = 262;
/// For each 16 bits of an address, from the lowest.
pub(crate) const MOVW_UABS: [u32; 4] = [264, 266, 268, 269];
pub(crate) const ADR_PREL_PG_HI21: u32 = 275;
pub(crate) const ADD_ABS_LO12_NC: u32 = 277;
/// For accesses of 1 to 16 bytes.
pub(crate) const LDST_ABS_LO12_NC: [u32; 5] = [278, 284, 285, 286, 299];
pub(crate) const JUMP26: u32 = 282;
pub(crate) const CALL26: u32 = 283;
pub(crate) const ADR_GOT_PAGE: u32 = 311;
pub(crate) const LD64_GOT_LO12_NC: u32 = 312;
pub(crate) const PLT32: u32 = 314;
pub(crate) const TLSIE_ADR_GOTTPREL_PAGE21: u32 = 541;
pub(crate) const TLSIE_LD64_GOTTPREL_LO12_NC: u32 = 542;
pub(crate) const TLSLE_ADD_TPREL_HI12: u32 = 549;
pub(crate) const TLSLE_ADD_TPREL_LO12_NC: u32 = 551;
pub(crate) const TLSDESC_ADR_PAGE21: u32 = 562;
pub(crate) const TLSDESC_LD64_LO12: u32 = 563;
pub(crate) const TLSDESC_ADD_LO12: u32 = 564;
pub(crate) const TLSDESC_CALL: u32 = 569;

/// The DWARF numbers.
const RETURN_ADDRESS: u8 = 30;
const STACK_POINTER: u16 = 31;

pub(crate) const ENTRY_FRAME: UnwindStep = UnwindStep::Frame { register: STACK_POINTER, offset: 0 };

pub static ARCHITECTURE: Architecture = Architecture {
    machine: 183,
    flags: 0,
    pointer_size: 8,
    // Four of them are `udf`.
    code_padding: 0,
    code_marker: Some(b"$x"),
    absolute: [0, ABS16, ABS32, ABS64],
    relative: [0, PREL16, PREL32, PREL64],
    relative_to_stub: PLT32,
    is_plain: |kind| matches!(kind, ABS64..=299 | PLT32),
    apply,
    large_section_flag: 0,
    protection_property: Some(0xc000_0000),
    // `SHT_PROGBITS`.
    unwind_section_type: 1,
    return_address: RETURN_ADDRESS,
    // Linkers take no relocation for it outside code.
    thread_offset: None,
    entry_steps: &[ENTRY_FRAME],
};

fn apply(kind: u32, field: &mut [u8], distance: i64) -> bool {
    let (Some(field), Ok(distance)) = (field.first_chunk_mut(), i32::try_from(distance)) else { return false };
    *field = match kind {
        PREL32 | PLT32 => distance.to_le_bytes(),
        JUMP26 | CALL26 if distance % 4 == 0 && (-(1 << 27)..1 << 27).contains(&distance) => {
            (u32::from_le_bytes(*field) & 0xfc00_0000 | (distance >> 2) as u32 & 0x03ff_ffff).to_le_bytes()
        }
        _ => return false,
    };
    true
}
