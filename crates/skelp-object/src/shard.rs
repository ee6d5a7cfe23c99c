//! One worker's output: pieces of sections that have no address yet.

use std::borrow::Cow;
use std::ops::Range;

use skelp_ir::{Alignment, GlobalId, Place, Span};

use crate::exceptions::ExceptionTable;
use crate::layout::SectionId;
use crate::section::Section;
use crate::symbol::SymbolId;

/// A label whose address may be taken: its function and its number.
pub(crate) type Label = (GlobalId, u32);

#[derive(Debug, Default)]
pub struct Shard {
    pub(crate) bytes: Vec<u8>,
    /// The pieces of one global are next to each other.
    pub(crate) pieces: Vec<Piece>,
    pub(crate) fixups: Vec<Fixup>,
    pub(crate) differences: Vec<Difference>,
    /// The distinct names of the run-time helpers used.
    pub(crate) externals: Vec<Cow<'static, str>>,
    /// Each label defined, with its offset from its function's symbol, which is 0 in text.
    pub(crate) labels: Vec<(Label, u32)>,
    pub(crate) label_uses: Vec<Label>,
    /// The globals that the unwinder reaches through a slot that holds their address.
    pub(crate) slots: Vec<GlobalId>,
    /// The personality of each unwind entry, with runs of equals left out.
    pub(crate) personalities: Vec<Option<GlobalId>>,
    /// The globals that text names.
    pub(crate) mentions: Vec<GlobalId>,
    /// Whether its text cannot be assembled apart, as when that gives a symbol a second name.
    pub(crate) needs_whole_module: bool,
    pub(crate) stack_maps: Vec<crate::stack_map::Described>,
    pub(crate) exceptions: ExceptionTable,
    pub(crate) debug: crate::dwarf::Store,
}

/// What a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Its owner, whose symbol is `entry` bytes in.
    Global {
        entry: u32,
    },
    /// The slot that holds this global's address.
    Slot(GlobalId),
    /// What the unwind entries with this personality have in common.
    CommonEntry(Option<GlobalId>),
    /// A constant of a function. Equal ones are placed once.
    Constant,
    StackMaps,
    Anonymous,
    /// Lines of assembly, which name their own sections.
    Text,
}

/// Bytes that stay together in one section.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// The function or variable that it comes from, or `NONE`.
    pub owner: GlobalId,
    pub role: Role,
    pub section: Section,
    pub alignment: Alignment,
    /// In the shard's bytes. Zeros follow them, up to `size`.
    pub bytes: Range<usize>,
    pub size: u64,
    pub fixups: Span,
    /// Set by layout.
    pub placed: Placed,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placed {
    pub section: SectionId,
    pub offset: u64,
    /// The symbol of a `Role::Constant`.
    pub symbol: SymbolId,
    /// The piece after it in the section.
    pub next: Option<PieceId>,
}

impl Piece {
    pub fn new(owner: GlobalId, role: Role, section: Section, alignment: Alignment) -> Self {
        let alignment = section.alignment(alignment);
        Self { owner, role, section, alignment, bytes: 0..0, size: 0, fixups: Span::EMPTY, placed: Placed::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PieceId {
    pub shard: u32,
    pub index: u32,
}

impl PieceId {
    pub fn of(self, shards: &[Shard]) -> &Piece {
        &shards[self.shard as usize].pieces[self.index as usize]
    }

    pub fn of_mut(self, shards: &mut [Shard]) -> &mut Piece {
        &mut shards[self.shard as usize].pieces[self.index as usize]
    }

    pub fn bytes(self, shards: &[Shard]) -> &[u8] {
        &shards[self.shard as usize].bytes[self.of(shards).bytes.clone()]
    }
}

/// A field whose value depends on an address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixup {
    /// From the start of the piece.
    pub offset: u32,
    /// The ELF relocation type.
    pub kind: u32,
    pub target: Target,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Global(GlobalId),
    /// This module's definition of a global, even if the dynamic linker prefers another.
    Definition(GlobalId),
    Slot(GlobalId),
    /// Indices into the shard's `externals`, `pieces`, `label_uses` and `differences`.
    External(u32),
    Piece(u32),
    Label(u32),
    Difference(u32),
    /// The distance back to the common unwind entry for this personality, or for `NONE`.
    CommonEntry(GlobalId),
    /// The two that remain after layout: a relocation for the linker, and a field that is filled in.
    Symbol(SymbolId),
    Done,
}

/// A field of `size` bytes that holds one address minus another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difference {
    pub target: Target,
    pub base: Target,
    pub size: u8,
}

impl Shard {
    /// Starts `piece`: the bytes and fixups that are added from now on are its own, until `close`.
    pub(crate) fn open(&mut self, mut piece: Piece) {
        piece.bytes.start = self.bytes.len();
        piece.fixups.start = self.fixups.len() as u32;
        self.pieces.push(piece);
    }

    pub(crate) fn close(&mut self) {
        if let Some(piece) = self.pieces.last_mut() {
            piece.bytes.end = self.bytes.len();
            piece.size = piece.size.max(piece.bytes.len() as u64);
            piece.fixups.end = self.fixups.len() as u32;
        }
    }

    /// The length so far of the open piece.
    pub(crate) fn offset(&self) -> u32 {
        (self.bytes.len() - self.pieces.last().map_or(0, |piece| piece.bytes.start)) as u32
    }

    /// Appends a 4-byte field that depends on `target`.
    pub(crate) fn push_field(&mut self, kind: u32, target: Target, addend: i64) {
        self.fixups.push(Fixup { offset: self.offset(), kind, target, addend });
        self.bytes.extend_from_slice(&[0; 4]);
    }

    pub(crate) fn target_of(&mut self, place: Place) -> Target {
        match place {
            Place::Global(global) => Target::Global(global),
            Place::Label(function, label) => {
                self.label_uses.push((function, label));
                Target::Label(self.label_uses.len() as u32 - 1)
            }
        }
    }
}

/// Every piece: those of the `global_count` globals in the module's order, and then those with no owner.
pub(crate) fn in_module_order(shards: &[Shard], global_count: usize) -> Vec<PieceId> {
    let rank = |piece: &Piece| piece.owner.index().min(global_count);
    let mut starts = vec![0_u32; global_count + 2];
    shards.iter().flat_map(|shard| &shard.pieces).for_each(|piece| starts[rank(piece) + 1] += 1);
    for index in 1..starts.len() {
        starts[index] += starts[index - 1];
    }
    let mut order = vec![PieceId { shard: 0, index: 0 }; starts[global_count + 1] as usize];
    for (shard, contents) in (0..).zip(shards) {
        for (index, piece) in (0..).zip(&contents.pieces) {
            let position = &mut starts[rank(piece)];
            order[*position as usize] = PieceId { shard, index };
            *position += 1;
        }
    }
    order
}

/// The distinct items of one list of every shard, in order.
pub(crate) fn gather<'a, T: Ord, I: IntoIterator<Item = T>>(
    shards: &'a [Shard],
    list: impl FnMut(&'a Shard) -> I,
) -> Vec<T> {
    let mut items: Vec<T> = shards.iter().flat_map(list).collect();
    items.sort_unstable();
    items.dedup();
    items
}
