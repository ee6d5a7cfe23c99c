//! The bitcode reader. This file reads the top level of a module, and notes where each body is.

mod attachments;
mod bits;
mod codes;
mod debug;
mod function;
mod metadata;
mod module_metadata;
mod names;
mod record;
mod stream;
mod tables;

use skelp_ir::{ComdatId, Error, Global, GlobalFlags, Name, Result, Span, ThreadLocalModel, Visibility};

use self::codes::{block, module, pick, unknown};
pub use self::function::Scratch;
use self::metadata::Metadata;
use self::record::{Fields, Record, bytes_of};
use self::stream::{Block, BlockInfo, Cursor, Entry};
use self::tables::{Types, id};
use crate::ReadOptions;
use crate::program::attributes::text;
use crate::program::layout::Layout;
use crate::program::{Constant, ConstantId, Declaration, Program, StatedLinkage, SymbolKind};

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

pub fn has_magic(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

/// What decoding a body needs, beside the program.
#[derive(Default)]
pub struct Index<'a> {
    /// The file from the module's block on, which the extents of bodies are positions in.
    bytes: &'a [u8],
    producer: String,
    block_info: BlockInfo,
    types: Types,
    metadata: Metadata<'a>,
    metadata_kinds: Option<Block<'a>>,
    bundle_tags: Option<Block<'a>>,
    /// For each global with a body, the width of that block's entry numbers.
    widths: Vec<u8>,
}

/// In `widths`, for a body that is still to come.
const AWAITED: u8 = 1;

pub fn read(input: &[u8], options: ReadOptions) -> Result<(Program, Index<'_>)> {
    let mut index = Index::default();
    match read_file(input, options, &mut index) {
        Ok(program) => Ok((program, index)),
        Err(error) => Err(index.explain(error)),
    }
}

impl Index<'_> {
    /// Adds both versions to an error in a file from an LLVM that skelp was not written for.
    pub fn explain(&self, error: Error) -> Error {
        let (oldest, newest) = (codes::OLDEST_VERSION, codes::NEWEST_VERSION);
        let version = self.producer.strip_prefix("LLVM").and_then(|rest| rest.split('.').next()?.parse().ok());
        if version.is_none_or(|version| (oldest..=newest).contains(&version)) {
            return error;
        }
        let (message, producer) = (error.message(), &self.producer);
        let message = format!("{message} (the file is from {producer}; skelp reads LLVM {oldest} to {newest})");
        let explained = Error::new(skelp_ir::ErrorKind::Unsupported, message);
        if let Some(symbol) = error.symbol() { explained.in_symbol(symbol.as_bytes()) } else { explained }
    }
}

fn unwrap(input: &[u8]) -> Option<&[u8]> {
    if !input.starts_with(WRAPPER_MAGIC) {
        return Some(input);
    }
    let word = |at: usize| Some(u32::from_le_bytes(*input.get(at..)?.first_chunk()?) as usize);
    input.get(word(8)?..)?.get(..word(12)?)
}

fn read_file<'a>(input: &'a [u8], options: ReadOptions, index: &mut Index<'a>) -> Result<Program> {
    let Some(bytes) = unwrap(input).and_then(|bytes| bytes.strip_prefix(MAGIC)) else {
        malformed!("the wrapper does not hold bitcode");
    };
    let mut file = Cursor::plain(Block { kind: u32::MAX, width: 2, bytes, length: bytes.len() });
    let (mut record, mut module, mut strings) = (Record::new(), None, None);
    while strings.is_none() {
        let Entry::Block(block) = file.next(&mut record)? else { malformed!("the bitcode has no string table") };
        let mut cursor = Cursor::plain(block);
        match block.kind {
            block::IDENTIFICATION if cursor.next_record(&mut record)?.is_some() => {
                index.producer = text(&bytes_of(&record)).into_owned();
                cursor.next_record(&mut record)?;
                if let [epoch @ (1..)] = record[..] {
                    return Err(unknown("epoch", epoch));
                }
            }
            block::MODULE if module.is_some() => return Err(Error::unsupported("a bitcode file with several modules")),
            block::MODULE => module = Some(block),
            block::STRINGS => strings = cursor.next_record(&mut record)?.map(|_| cursor.blob),
            _ => {}
        }
    }
    let (Some(module), Some(strings)) = (module, strings) else { malformed!("the bitcode has no module") };
    index.bytes = module.bytes;
    let mut cursor = Cursor::plain(module);
    let mut preamble = Preamble::default();
    let first = preamble.read(&mut cursor, &mut record, &mut index.block_info)?;
    let mut program = Program::new(options, Layout::parse(&preamble.layout, &preamble.triple, options)?, input.len());
    program.reserve(module.length / BYTES_PER_GLOBAL, strings.len());
    program.module.triple = text(&preamble.triple).into_owned();
    let sections = vec![Name::EMPTY];
    ModuleReader { index, program, strings, sections, collectors: Vec::new(), last_body: 0, record }
        .read(&preamble, first, cursor)
}

/// Few modules have more globals than this suggests, and room that is not used costs nothing.
const BYTES_PER_GLOBAL: usize = 256;

/// The entries before the first global. They wait for the data layout, which is among the last of them.
#[derive(Default)]
struct Preamble<'a> {
    triple: Vec<u8>,
    layout: Vec<u8>,
    records: Vec<(u64, Span)>,
    fields: Vec<u64>,
    blocks: Vec<Block<'a>>,
}

impl<'a> Preamble<'a> {
    /// Returns the first entry that is not part of it.
    fn read(&mut self, cursor: &mut Cursor<'a, '_>, record: &mut Record, info: &mut BlockInfo) -> Result<Entry<'a>> {
        loop {
            match cursor.next(record)? {
                Entry::Block(block) => match block.kind {
                    block::INFO => info.read(block, record)?,
                    block::TYPES | block::ATTRIBUTE_GROUPS | block::ATTRIBUTE_LISTS => self.blocks.push(block),
                    _ => return Ok(Entry::Block(block)),
                },
                Entry::Record(module::TRIPLE) => self.triple = bytes_of(record),
                Entry::Record(module::DATA_LAYOUT) => self.layout = bytes_of(record),
                entry @ (Entry::End
                | Entry::Record(module::VARIABLE | module::FUNCTION | module::ALIAS | module::IFUNC)) => {
                    return Ok(entry);
                }
                Entry::Record(code) => {
                    self.records.push((code, Span::append(&mut self.fields, record.iter().copied())))
                }
            }
        }
    }
}

struct ModuleReader<'a, 'i> {
    index: &'i mut Index<'a>,
    program: Program,
    strings: &'a [u8],
    /// The first stands for no section.
    sections: Vec<Name>,
    collectors: Vec<Box<[u8]>>,
    /// No global before this one is waiting for its body.
    last_body: usize,
    record: Record,
}

impl<'a> ModuleReader<'a, '_> {
    fn read(mut self, preamble: &Preamble<'a>, mut entry: Entry<'a>, mut cursor: Cursor<'a, '_>) -> Result<Program> {
        let Index { block_info, types, .. } = self.index;
        let enter =
            |kind| preamble.blocks.iter().find(|block| block.kind == kind).map(|&block| block_info.enter(block));
        if let Some(cursor) = enter(block::TYPES) {
            *types = Types::read(cursor, &mut self.program.scope())?;
        }
        if let (Some(groups), Some(lists)) = (enter(block::ATTRIBUTE_GROUPS), enter(block::ATTRIBUTE_LISTS)) {
            tables::read_attributes(groups, lists, types, &mut self.program)?;
        }
        for &(code, fields) in &preamble.records {
            self.read_record(code, Fields(fields.of(&preamble.fields)))?;
        }
        let mut record = std::mem::take(&mut self.record);
        loop {
            match entry {
                Entry::Record(code) => self.read_record(code, Fields(&record))?,
                Entry::Block(block) => self.read_block(block)?,
                Entry::End => break,
            }
            entry = cursor.next(&mut record)?;
        }
        require!(self.next_to_define().is_none(), "a function's body is missing");
        self.program.first_slot = self.program.scope().constant_count();
        self.program.link()?;
        self.index.read_module_metadata(&mut self.program)?;
        Ok(self.program)
    }

    fn read_block(&mut self, block: Block<'a>) -> Result<()> {
        match block.kind {
            block::FUNCTION => {
                let Some(function) = self.next_to_define() else { malformed!("a body belongs to no function") };
                require!(block.length > 0, "a function's body is empty");
                let start = self.index.bytes.len() - block.bytes.len();
                self.program.symbols[function].extent = start..start + block.length;
                self.index.widths[function] = block.width as u8;
            }
            block::CONSTANTS => {
                let cursor = self.index.block_info.enter(block);
                tables::read_constants(cursor, &self.index.types, &mut self.program.scope(), &mut self.record)?;
            }
            block::INFO => self.index.block_info.read(block, &mut self.record)?,
            block::METADATA if self.index.metadata.end() == 0 => self.index.metadata = Metadata::index(block, 0)?,
            block::METADATA_KINDS => self.index.metadata_kinds = Some(block),
            block::BUNDLE_TAGS => self.index.bundle_tags = Some(block),
            _ => {}
        }
        Ok(())
    }

    /// Bodies come in the order of their functions.
    fn next_to_define(&mut self) -> Option<usize> {
        self.last_body += self.index.widths[self.last_body..].iter().position(|&width| width == AWAITED)?;
        Some(self.last_body)
    }

    fn read_record(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let module = &mut self.program.module;
        match code {
            module::VERSION if fields.0 == [2] => {}
            module::VERSION => return Err(unknown("module version", fields.take()?)),
            module::TRIPLE | module::DATA_LAYOUT => malformed!("the target is named after the globals"),
            module::ASSEMBLY => module.assembly = bytes_of(fields.0),
            module::SOURCE_NAME => module.source_name = module.intern(&bytes_of(fields.0)),
            module::SECTION => self.sections.push(module.intern(&bytes_of(fields.0))),
            module::COMDAT => {
                let name = self.name(&mut fields)?;
                let kinds = ["", "any", "exactmatch", "largest", "nodeduplicate", "samesize"];
                self.program.add_comdat(name, pick(&kinds, fields.take()?, "comdat kind")?.as_bytes())?;
            }
            module::VARIABLE | module::FUNCTION | module::ALIAS | module::IFUNC => {
                let mut declaration = Declaration { name: self.name(&mut fields)?, ..Declaration::default() };
                declaration.symbol.ty = self.index.types.get(fields.take()?)?;
                let address_space = match code {
                    module::VARIABLE => self.read_variable(fields, &mut declaration)?,
                    module::FUNCTION => self.read_function(fields, &mut declaration)?,
                    _ => read_alias(code, fields, &mut declaration)?,
                };
                let follows_globals = self.program.scope().constant_count() as usize == self.index.widths.len();
                require!(follows_globals, "a global follows constants");
                self.index.widths.push(if code == module::FUNCTION && declaration.has_definition {
                    AWAITED
                } else {
                    0
                });
                let global = self.program.declare(declaration)?;
                let mut scope = self.program.scope();
                scope.add_constant(scope.pointer(address_space)?, Constant::Global(global));
            }
            module::COLLECTOR => self.collectors.push(bytes_of(fields.0).into()),
            module::LIBRARY | module::SYMBOL_TABLE_OFFSET | module::HASH => {}
            _ => return Err(unknown("module record", code)),
        }
        Ok(())
    }

    fn name(&self, fields: &mut Fields<'_>) -> Result<&'a [u8]> {
        let [start, length] = fields.take_array()?;
        let name = self.strings.get(start as usize..).and_then(|rest| rest.get(..length as usize));
        name.ok_or_else(|| Error::malformed("a name lies outside the string table"))
    }

    fn place(&self, global: &mut Global, section: u64, comdat: u64) -> Result<()> {
        let comdats = self.program.module.comdats.len() as u64;
        require!(section < self.sections.len() as u64 && comdat <= comdats, "a section or comdat does not exist");
        global.section = self.sections[section as usize];
        global.comdat = optional(comdat).map(ComdatId::from_raw);
        Ok(())
    }

    /// Returns the address space, as do the next two.
    #[inline(always)]
    fn read_variable(&self, mut fields: Fields<'_>, declaration: &mut Declaration<'_>) -> Result<u64> {
        let [flags, initializer, linkage, alignment, section] = fields.take_array()?;
        let [visibility, model, unnamed, _, _, comdat, attributes, local, _, partition, _, code_model] =
            fields.rest_or_zeros();
        refuse!(partition != 0, "a partition");
        refuse!(flags & 2 == 0, "a variable without an explicit type");
        set_symbol(declaration, [linkage, visibility, model, unnamed, local])?;
        self.place(&mut declaration.global, section, comdat)?;
        declaration.global.flags.set(GlobalFlags::CONSTANT, flags & 1 != 0);
        declaration.global.flags.set(GlobalFlags::SMALL, code_model == 2);
        declaration.global.flags.set(GlobalFlags::LARGE, code_model == 5);
        declaration.alignment = codes::alignment(alignment)?;
        declaration.has_definition = initializer != 0;
        declaration.symbol.contents = optional(initializer);
        declaration.symbol.attributes = id(attributes);
        Ok(flags >> 2)
    }

    #[inline(always)]
    fn read_function(&self, mut fields: Fields<'_>, declaration: &mut Declaration<'_>) -> Result<u64> {
        let [convention, is_declaration, linkage, attributes, alignment, section, visibility] = fields.take_array()?;
        let [collector, unnamed, prologue, _, comdat, prefix, personality, local, address_space, _, partition] =
            fields.rest_or_zeros();
        refuse!(partition != 0, "a partition");
        set_symbol(declaration, [linkage, visibility, 0, unnamed, local])?;
        self.place(&mut declaration.global, section, comdat)?;
        declaration.alignment = codes::alignment(alignment)?;
        declaration.has_definition = is_declaration == 0;
        if let Some(position) = collector.checked_sub(1) {
            let Some(name) = self.collectors.get(position as usize) else { malformed!("a collector does not exist") };
            declaration.collector = Some(name.clone());
        }
        let symbol = &mut declaration.symbol;
        (symbol.kind, symbol.convention, symbol.attributes) = (SymbolKind::Function, id(convention), id(attributes));
        [symbol.prefix, symbol.prologue, symbol.personality] = [prefix, prologue, personality].map(optional);
        Ok(address_space)
    }
}

fn read_alias(code: u64, mut fields: Fields<'_>, declaration: &mut Declaration<'_>) -> Result<u64> {
    let [address_space, target, linkage, visibility] = fields.take_array()?;
    let [first, model, unnamed, local] = fields.rest_or_zeros();
    let (kind, properties) = match code {
        module::ALIAS => (SymbolKind::Alias, [linkage, visibility, model, unnamed, local]),
        _ => (SymbolKind::IndirectFunction, [linkage, visibility, 0, 0, first]),
    };
    set_symbol(declaration, properties)?;
    declaration.has_definition = true;
    (declaration.symbol.kind, declaration.symbol.contents) = (kind, Some(id(target)));
    Ok(address_space)
}

#[inline(always)]
fn set_symbol(declaration: &mut Declaration<'_>, [linkage, visibility, model, unnamed, local]: [u64; 5]) -> Result<()> {
    use ThreadLocalModel::*;
    declaration.linkage = match linkage {
        0 => StatedLinkage::External,
        2 => StatedLinkage::Appending,
        3 => StatedLinkage::Internal,
        7 => StatedLinkage::ExternalWeak,
        8 => StatedLinkage::Common,
        9 => StatedLinkage::Private,
        12 => StatedLinkage::AvailableExternally,
        16..=19 => StatedLinkage::Weak,
        _ => return Err(unknown("linkage", linkage)),
    };
    let global = &mut declaration.global;
    let visibilities = [Visibility::Default, Visibility::Hidden, Visibility::Protected];
    global.visibility = pick(&visibilities, visibility, "visibility")?;
    let models = [None, Some(GeneralDynamic), Some(LocalDynamic), Some(InitialExec), Some(LocalExec)];
    global.thread_local = pick(&models, model, "thread-local model")?;
    global.flags.set(GlobalFlags::UNNAMED_ADDRESS, unnamed == 1);
    global.flags.set(GlobalFlags::DSO_LOCAL, local == 1);
    Ok(())
}

/// A number that is stored plus one, with zero for none.
fn optional(field: u64) -> Option<ConstantId> {
    field.checked_sub(1).map(id)
}
