//! One worker's entries, line programs and lists, before they have their places.

use rustc_hash::FxHashMap;
use skelp_ir::debug::NodeId;
use skelp_ir::{Error, GlobalId, Result, Span};

use super::Offset;
use crate::Shard;

/// Offsets have 32 bits. Nodes that share their lists can ask for far more than their own size, so a build for fuzzing
/// has a lower limit, with which only a fault can use up its time or its memory.
const MOST_BYTES: usize = if cfg!(fuzzing) { 1 << 18 } else { i32::MAX as usize };

#[inline]
pub(super) fn check_size(bytes: usize) -> Result<()> {
    if bytes > MOST_BYTES { Err(Error::unsupported("2 GiB or more of debug information")) } else { Ok(()) }
}

/// Names an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// That of a node of the module, which any worker may have written.
    Shared(NodeId),
    /// A position in `Store::entries`.
    Own(u32),
}

/// What a field depends on.
#[derive(Clone, Copy, Debug)]
pub(super) enum To {
    /// Two bytes, for a position in `Store::shapes`.
    Abbreviation {
        shape: u32,
        has_children: bool,
    },
    Entry(Key),
    /// As `Entry`, unless a function embodies that.
    Embodiment(Key),
    /// An offset into the entry that holds the field.
    Within(u32),
    /// No field: the entry is wanted in the output along with this one.
    Needs(Key),
    Text(Key),
    /// The number of a file, in two bytes, or as a variable-length integer of three; `None` is the unit's.
    File(Key),
    LineFile(Option<Key>),
    /// An offset into the line program, the location lists or the range lists of the function or unit.
    Lines,
    Locations(u32),
    Ranges(u32),
    /// An address in the function.
    Code(Offset),
    Global(GlobalId),
    ThreadOffset(GlobalId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    /// From the start of the chunk.
    pub offset: u32,
    pub to: To,
}

/// Part of a stream.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chunk {
    pub bytes: Span,
    pub links: Span,
}

#[derive(Debug, Default)]
pub(super) struct Stream {
    pub bytes: Vec<u8>,
    pub links: Vec<Link>,
    /// Where the open chunk starts in each.
    start: (usize, usize),
}

impl Stream {
    /// The length so far of the open chunk.
    #[inline]
    pub fn offset(&self) -> u32 {
        (self.bytes.len() - self.start.0) as u32
    }

    /// Adds a field of `size` bytes.
    #[inline]
    pub fn link(&mut self, to: To, size: usize) {
        self.links.push(Link { offset: self.offset(), to });
        self.bytes.extend_from_slice(&[0; 8][..size]);
    }

    /// Ends a chunk, and opens the next.
    #[inline]
    pub fn cut(&mut self) -> Chunk {
        let (bytes, links) = std::mem::replace(&mut self.start, (self.bytes.len(), self.links.len()));
        Chunk { bytes: Span::new(bytes, self.start.0), links: Span::new(links, self.start.1) }
    }

    /// Appends `other`, and returns what moves its chunks to match.
    fn absorb(&mut self, other: Self, moved: &dyn Fn(To) -> To) -> impl Fn(Chunk) -> Chunk + use<> {
        let (bytes, links) = (self.bytes.len() as u32, self.links.len() as u32);
        self.bytes.extend_from_slice(&other.bytes);
        self.links.extend(other.links.iter().map(|&Link { offset, to }| Link { offset, to: moved(to) }));
        self.cut();
        let shift = |span: Span, by| Span { start: span.start + by, end: span.end + by };
        move |chunk| Chunk { bytes: shift(chunk.bytes, bytes), links: shift(chunk.links, links) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum EntryKind {
    /// A node that DWARF has no form for.
    #[default]
    Nothing,
    /// Its bytes are the string.
    Text,
    /// Its bytes are the directory and the name, each ended by a zero, and then any MD5 sum.
    File,
    /// A scope whose children go to its parent.
    Transparent,
    /// The rest are a debugging information entry and the first of its children.
    Plain,
    /// Part of a function as the source has it, which never goes in that function's code.
    Abstract,
    /// Each unit that needs it gets a copy.
    Namespace,
    /// It belongs in this unit.
    Pinned(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub kind: EntryKind,
    pub parent: Option<Key>,
    /// In `Store::information`.
    pub chunk: Chunk,
}

/// The code of one function.
#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    pub global: GlobalId,
    pub entry: u32,
    pub unit: u32,
    /// The distance from its symbol to its code, or `None` if that is text.
    pub start: Option<u32>,
    pub end: Offset,
    /// In the streams of the same names.
    pub lines: Chunk,
    pub locations: Chunk,
    pub ranges: Chunk,
}

/// Part of a function's entry that stands for a node, in the place of the node's own entry, which has no addresses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Embodiment {
    pub key: Key,
    pub function: GlobalId,
    pub entry: u32,
    pub offset: u32,
}

/// The tag, and then each attribute with its form in the low half.
pub(super) type Shape = Vec<u32>;

#[derive(Debug, Default)]
pub(crate) struct Store {
    pub(super) entries: Vec<Entry>,
    /// The entries of the module's nodes.
    pub(super) shared: Vec<(NodeId, u32)>,
    pub(super) functions: Vec<Function>,
    pub(super) embodiments: Vec<Embodiment>,
    pub(super) shapes: FxHashMap<Shape, u32>,
    pub(super) information: Stream,
    pub(super) lines: Stream,
    pub(super) locations: Stream,
    pub(super) ranges: Stream,
    /// The error in the first of the module's nodes that has one. It is no function's, as any may come upon it.
    pub(super) failure: Option<(NodeId, Error)>,
    pub(super) failure_count: u32,
    pub(super) scratch: super::scribe::Scratch,

    // For text.
    /// The file of each row of the last function.
    pub(super) row_files: Vec<Option<Key>>,
    /// Where in the shard's bytes the number of a file is missing.
    pub(super) file_fields: Vec<(usize, Option<Key>)>,
    /// The directives that must come before all code.
    pub head: Vec<u8>,
}

impl Store {
    #[inline]
    pub(super) fn shape_number(&mut self, shape: &[u32]) -> u32 {
        if let Some(&known) = self.shapes.get(shape) {
            return known;
        }
        let number = self.shapes.len() as u32;
        self.shapes.insert(shape.to_vec(), number);
        number
    }

    pub(super) fn fail(&mut self, node: NodeId, error: Error) {
        self.failure_count += 1;
        if self.failure.as_ref().is_none_or(|&(first, _)| node < first) {
            self.failure = Some((node, error));
        }
    }

    /// Takes the stores of `shards`, and makes them one. Only their `file_fields` stay behind.
    pub(super) fn join(shards: &mut [Shard]) -> Result<Self> {
        let streams = shards.iter().map(|shard| &shard.debug).flat_map(|store| {
            [&store.information, &store.lines, &store.locations, &store.ranges].map(|stream| stream.bytes.len())
        });
        check_size(streams.sum())?;
        let mut all: Option<Self> = None;
        for shard in shards {
            let mut store = std::mem::take(&mut shard.debug);
            shard.debug.file_fields = std::mem::take(&mut store.file_fields);
            match &mut all {
                Some(all) => all.absorb(store, &mut shard.debug.file_fields),
                None => all = Some(store),
            }
        }
        Ok(all.unwrap_or_default())
    }

    fn absorb(&mut self, other: Self, file_fields: &mut [(usize, Option<Key>)]) {
        let first = self.entries.len() as u32;
        let mut shapes = vec![0; other.shapes.len()];
        other.shapes.iter().for_each(|(shape, &number)| shapes[number as usize] = self.shape_number(shape));
        let key = |key| if let Key::Own(entry) = key { Key::Own(first + entry) } else { key };
        let moved = |to| match to {
            To::Abbreviation { shape, has_children } => {
                To::Abbreviation { shape: shapes[shape as usize], has_children }
            }
            To::Entry(old) => To::Entry(key(old)),
            To::Embodiment(old) => To::Embodiment(key(old)),
            To::Needs(old) => To::Needs(key(old)),
            To::Text(old) => To::Text(key(old)),
            To::File(old) => To::File(key(old)),
            To::LineFile(old) => To::LineFile(old.map(key)),
            _ => to,
        };
        let information = self.information.absorb(other.information, &moved);
        let lines = self.lines.absorb(other.lines, &moved);
        let locations = self.locations.absorb(other.locations, &moved);
        let ranges = self.ranges.absorb(other.ranges, &moved);
        self.entries.extend(other.entries.iter().map(|entry| Entry {
            parent: entry.parent.map(key),
            chunk: information(entry.chunk),
            ..*entry
        }));
        self.shared.extend(other.shared.iter().map(|&(node, entry)| (node, first + entry)));
        self.functions.extend(other.functions.iter().map(|function| Function {
            entry: first + function.entry,
            lines: lines(function.lines),
            locations: locations(function.locations),
            ranges: ranges(function.ranges),
            ..*function
        }));
        let embodiments = other.embodiments.iter();
        self.embodiments.extend(embodiments.map(|old| Embodiment {
            key: key(old.key),
            entry: first + old.entry,
            ..*old
        }));
        file_fields.iter_mut().for_each(|field| field.1 = field.1.map(key));
        if let Some((node, error)) = other.failure {
            self.fail(node, error);
        }
    }
}
