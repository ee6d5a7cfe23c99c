//! One compiled function, before it has a place in the output.

use std::borrow::Cow;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Alignment, GlobalId, LandingPad, PadId, Span};

/// A place in a function's code: a byte offset in machine code, and the number of a local label in assembly text.
pub type Position = u32;

/// What code generation hands to the writer. A worker reuses one fragment for all of its functions.
#[derive(Clone, Debug, Default)]
pub struct Fragment {
    pub global: GlobalId,
    pub alignment: Alignment,
    /// Machine code; or lines of assembly with their labels and `.cfi` steps, without the symbol's own directives.
    pub code: Vec<u8>,
    /// Whether `code` is text.
    pub is_text: bool,
    /// Empty for text.
    pub relocations: Vec<Relocation>,
    /// The symbols and labels that text names; [`Fragment::write_referent`] fills it.
    pub mentions: Vec<Referent>,
    pub externals: Vec<Cow<'static, str>>,
    pub constants: Vec<Constant>,
    pub constant_bytes: Vec<u8>,
    /// Spans of `table_entries`. Each entry is written as 32 bits: its target's address minus the table's.
    pub tables: Vec<Span>,
    pub table_entries: Vec<Position>,
    /// The labels whose address may be taken, by their number in the IR.
    pub labels: Vec<(u32, Position)>,
    /// Whether the function gets an entry in `.eh_frame`.
    pub has_unwind_entry: bool,
    /// In order of position. Empty for text.
    pub unwind: Vec<(Position, UnwindStep)>,
    /// In order of position, every call that may throw. Empty unless the function has a landing pad.
    pub throwing_calls: Vec<ThrowingCall>,
    pub pads: IndexVec<PadId, LandingPad>,
    /// The type information whose selectors are 1, 2 and so on. It holds every type that `pads` names.
    pub selectors: Vec<Option<GlobalId>>,
    pub stack_map: crate::stack_map::StackMap,
    pub debug: crate::dwarf::Description,
}

impl Fragment {
    /// Empties the fragment and keeps its memory.
    pub fn reset(&mut self, global: GlobalId) {
        self.global = global;
        self.alignment = Alignment::default();
        self.is_text = false;
        self.has_unwind_entry = false;
        self.code.clear();
        self.relocations.clear();
        self.mentions.clear();
        self.externals.clear();
        self.constants.clear();
        self.constant_bytes.clear();
        self.tables.clear();
        self.table_entries.clear();
        self.labels.clear();
        self.unwind.clear();
        self.throwing_calls.clear();
        self.pads.clear();
        self.selectors.clear();
        self.stack_map.records.clear();
        self.stack_map.locations.clear();
        self.debug.clear();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u32,
    /// The target's ELF relocation type.
    pub kind: u32,
    pub referent: Referent,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    Global(GlobalId),
    /// Indices into the fragment's lists.
    External(u32),
    Constant(u32),
    Table(u32),
    /// A place in this function.
    Code(Position),
    /// A label of any function, as in [`skelp_ir::Place::Label`].
    Label(GlobalId, u32),
}

/// Read-only bytes that the code loads. Their number is a power of two, and is also their alignment.
#[derive(Clone, Copy, Debug)]
pub struct Constant {
    /// In `constant_bytes`.
    pub bytes: Span,
}

/// A change to the rule for finding the caller's frame. Registers have their DWARF numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnwindStep {
    /// The call frame address is `register` plus `offset`.
    Frame {
        register: u16,
        offset: i64,
    },
    FrameRegister(u16),
    FrameOffset(i64),
    /// The caller's value of `register` is at the call frame address plus `offset`.
    Saved {
        register: u16,
        offset: i64,
    },
    Restored(u16),
    RememberState,
    RestoreState,
    /// AArch64's: the return address is now signed, or no longer is.
    ToggleSignature,
}

#[derive(Clone, Copy, Debug)]
pub struct ThrowingCall {
    pub start: Position,
    pub end: Position,
    /// Where the exception lands, if in this function.
    pub landing: Option<(Position, PadId)>,
}
