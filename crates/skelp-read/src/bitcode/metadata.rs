//! Metadata, indexed and then decoded on demand.
//!
//! Strings and nodes share one numbering, which each function's block continues from the module's. A large module
//! block carries an index of its nodes, so they need not even be scanned.

use skelp_ir::Result;
use smallvec::SmallVec;

use super::bits::Bits;
use super::codes::metadata as code;
use super::record::{Abbreviation, Fields, Record, bytes_of};
use super::stream::{Block, Cursor, record_at};
use super::tables::id;
use crate::program::ConstantId;

#[derive(Default)]
pub struct Metadata<'a> {
    block: Option<Block<'a>>,
    abbreviations: Vec<Abbreviation>,
    /// The number of its first string.
    first: u64,
    characters: &'a [u8],
    /// Where each string ends in `characters`.
    string_ends: Vec<u32>,
    /// The bit at which each node starts.
    nodes: Vec<usize>,
    pub named: Vec<(Vec<u8>, Vec<u64>)>,
    /// The global, the kind and the node of each attachment to a variable or a declaration.
    pub attachments: Vec<[u64; 3]>,
}

pub enum Item<'a> {
    Text(&'a [u8]),
    Constant(ConstantId),
    /// Its operands are in the record, each plus one, and zero for `null`.
    Tuple,
    Other,
}

impl<'a> Metadata<'a> {
    pub fn index(block: Block<'a>, first: u64) -> Result<Self> {
        let mut metadata = Self { block: Some(block), first, ..Self::default() };
        let (mut cursor, mut record) = (Cursor::plain(block), Record::new());
        let (mut name, mut indexed_from) = (Vec::new(), 0usize);
        loop {
            let position = cursor.bits.position;
            let Some(code) = cursor.next_record(&mut record)? else { break };
            match code {
                code::STRINGS => metadata.index_strings(Fields(&record), cursor.blob)?,
                code::INDEX_OFFSET => {
                    let [low, high] = Fields(&record).take_array()?;
                    indexed_from = cursor.bits.position;
                    cursor.bits.position = indexed_from.saturating_add((high << 32 | low) as usize);
                    require!(cursor.bits.position <= block.length * 8, "the index of the metadata is corrupt");
                }
                code::INDEX => metadata.nodes.extend(record.iter().map(|&step| {
                    indexed_from = indexed_from.saturating_add(step as usize);
                    indexed_from
                })),
                code::NAME => name = bytes_of(&record),
                code::NAMED_NODE => metadata.named.push((std::mem::take(&mut name), record.clone())),
                code::GLOBAL_ATTACHMENT => {
                    let mut fields = Fields(&record);
                    let global = fields.take()?;
                    metadata.attachments.extend(fields.0.chunks_exact(2).map(|pair| [global, pair[0], pair[1]]));
                }
                code::KIND => {}
                _ => metadata.nodes.push(position),
            }
        }
        metadata.abbreviations = cursor.own;
        Ok(metadata)
    }

    pub fn index_strings(&mut self, mut fields: Fields<'_>, blob: &'a [u8]) -> Result<()> {
        let [count, offset] = fields.take_array()?;
        require!(offset <= blob.len() as u64 && count <= offset * 2, "the strings of the metadata are corrupt");
        let (lengths, characters) = blob.split_at(offset as usize);
        let (mut lengths, mut end) = (Bits { bytes: lengths, position: 0 }, 0u64);
        self.characters = characters;
        self.string_ends.clear();
        self.string_ends.extend((0..count).map(|_| {
            end = end.saturating_add(lengths.variable(6));
            end as u32
        }));
        require!(end <= characters.len() as u64, "the strings of the metadata are corrupt");
        Ok(())
    }

    /// The number after its last.
    pub fn end(&self) -> u64 {
        self.first + (self.string_ends.len() + self.nodes.len()) as u64
    }

    /// The string at `index` among its own.
    #[inline]
    pub fn string(&self, index: usize) -> Option<&'a [u8]> {
        let end = *self.string_ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.string_ends[before]);
        Some(&self.characters[start as usize..end as usize])
    }

    /// Decodes the node `number`, and returns its code.
    #[inline]
    pub fn record(&self, number: u64, record: &mut Record) -> Result<Option<u64>> {
        let index = (number.wrapping_sub(self.first) as usize).wrapping_sub(self.string_ends.len());
        let (Some(block), Some(&position)) = (self.block, self.nodes.get(index)) else { return Ok(None) };
        record_at(block, &self.abbreviations, position, record).map(Some)
    }

    pub fn item(&self, number: u64, record: &mut Record) -> Result<Item<'a>> {
        if let Some(text) = self.string(number.wrapping_sub(self.first) as usize) {
            return Ok(Item::Text(text));
        }
        let Some(code) = self.record(number, record)? else { return Ok(Item::Other) };
        Ok(match (code, &record[..]) {
            (code::VALUE, &[_, value]) => Item::Constant(id(value)),
            (code::NODE | code::DISTINCT_NODE, _) => Item::Tuple,
            _ => Item::Other,
        })
    }
}

/// The metadata that one function, or the top level, can refer to.
#[derive(Clone, Copy)]
pub struct Visible<'m, 'a> {
    pub module: &'m Metadata<'a>,
    pub function: Option<&'m Metadata<'a>>,
}

impl<'a> Visible<'_, 'a> {
    pub fn item(self, number: u64, record: &mut Record) -> Result<Item<'a>> {
        self.function.filter(|function| number >= function.first).unwrap_or(self.module).item(number, record)
    }

    /// The operands of a tuple, or none if `number` is something else.
    pub fn tuple(self, number: u64, record: &mut Record) -> Result<Vec<Item<'a>>> {
        let Item::Tuple = self.item(number, record)? else { return Ok(Vec::new()) };
        SmallVec::<[u64; 8]>::from_slice(record)
            .iter()
            .map(|operand| self.item(operand.wrapping_sub(1), record))
            .collect()
    }

    /// A string, or the string that a tuple starts with.
    pub fn text(self, number: u64, record: &mut Record) -> Result<&'a [u8]> {
        let item = match (self.item(number, record)?, record.first()) {
            (Item::Tuple, Some(&first)) => self.item(first.wrapping_sub(1), record)?,
            (item, _) => item,
        };
        Ok(if let Item::Text(text) = item { text } else { b"" })
    }
}

/// The metadata of one body. Its own block is indexed only when something in it is asked for.
pub struct BodyMetadata<'m, 'a> {
    pub module: &'m Metadata<'a>,
    pub block: Option<Block<'a>>,
    own: Option<Box<Metadata<'a>>>,
}

impl<'m, 'a> BodyMetadata<'m, 'a> {
    pub fn new(module: &'m Metadata<'a>) -> Self {
        Self { module, block: None, own: None }
    }

    /// Enough to decode the node `number` and all that it refers to.
    pub fn visible(&mut self, number: u64) -> Result<Visible<'_, 'a>> {
        if let (None, Some(block)) = (&self.own, self.block.filter(|_| number >= self.module.end())) {
            self.own = Some(Box::new(Metadata::index(block, self.module.end())?));
        }
        Ok(Visible { module: self.module, function: self.own.as_deref() })
    }
}
