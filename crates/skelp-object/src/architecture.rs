//! What the writer needs to know of a processor.

use skelp_ir::{Error, Result};

use crate::UnwindStep;

/// A little-endian processor's part of the ELF and DWARF specifications.
#[derive(Debug)]
pub struct Architecture {
    pub machine: u16,
    /// The file header's flags, which may name a version of the processor.
    pub flags: u32,
    /// In bytes. It also decides between ELF32 and ELF64.
    pub pointer_size: u8,
    /// The byte between functions.
    pub code_padding: u8,
    /// The local symbol that tells linkers and disassemblers that a section starts with code, if the ABI has one.
    pub code_marker: Option<&'static [u8]>,
    /// The relocation types for fields of 1, 2, 4 and 8 bytes that hold an address, or 0 where there is none.
    pub absolute: [u32; 4],
    /// The same, for fields that hold an address minus their own.
    pub relative: [u32; 4],
    /// As `relative` for 4 bytes, where the linker may put a stub's address for a function's.
    pub relative_to_stub: u32,
    /// Whether a relocation type depends only on its symbol's address, if the symbol is local.
    pub is_plain: fn(kind: u32) -> bool,
    /// Applies a relative relocation whose value is `distance` to the start of `field`. It returns false, and leaves
    /// the work to the linker, for any other type or if the value does not fit.
    pub apply: fn(kind: u32, field: &mut [u8], distance: i64) -> bool,
    /// The section flag for data that may lie beyond the reach of 32-bit offsets, or 0.
    pub large_section_flag: u64,
    /// The type of the GNU property that records control-flow protection, if the processor has any.
    pub protection_property: Option<u32>,
    /// The section type of `.eh_frame`.
    pub unwind_section_type: u32,
    /// The DWARF number of the return address.
    pub return_address: u8,
    /// For the offset of a thread-local variable in debug information: the relocation type, and what follows the name
    /// in text.
    pub thread_offset: Option<(u32, &'static str)>,
    /// The rules that hold at a function's first instruction.
    pub entry_steps: &'static [UnwindStep],
}

impl Architecture {
    /// The greatest size of a section, and of the file.
    pub(crate) fn size_limit(&self) -> u64 {
        if self.pointer_size == 8 { i64::MAX as u64 } else { u32::MAX.into() }
    }
}

/// Refuses a field of `size` bytes that the linker must fill in, if the target has no relocation `kind` for it.
pub(crate) fn check_kind(kind: u32, size: u8) -> Result<()> {
    if kind == 0 { Err(unsupported_field(size)) } else { Ok(()) }
}

fn unsupported_field(size: u8) -> Error {
    Error::unsupported(format_args!("an address in a field of {size} bytes"))
}

/// The position of a field of `size` bytes in lists like [`Architecture::absolute`].
pub(crate) fn field_index(size: u8) -> Result<usize> {
    match size {
        1 | 2 | 4 | 8 => Ok(size.ilog2() as usize),
        _ => Err(unsupported_field(size)),
    }
}
