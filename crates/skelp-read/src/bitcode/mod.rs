//! The bitcode reader. This file reads the top level of a module, and notes where each body is.

mod attachments;
mod bits;
mod codes;
mod function;
mod metadata;
mod record;
mod stream;
mod tables;

use skelp_ir::{ComdatId, Error, Global, GlobalFlags, GlobalId, Name, Result, ThreadLocalModel, Visibility};

use self::codes::{attachment, block, module, pick, unknown};
pub use self::function::Scratch;
use self::metadata::{Item, Metadata, Visible};
use self::record::{Fields, Record, bytes_of};
use self::stream::{Block, BlockInfo, Cursor, Entry};
use self::tables::{Types, id};
use crate::ReadOptions;
use crate::program::attributes::text;
use crate::program::layout::Layout;
use crate::program::{Constant, ConstantId, Declaration, FlagValue, Program, StatedLinkage, SymbolKind};

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";

pub fn has_magic(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

/// What decoding a body needs, beside the program.
#[derive(Default)]
pub struct Index<'a> {
    /// The module's block, which the extents of bodies are positions in.
    bytes: &'a [u8],
    producer: String,
    block_info: BlockInfo,
    types: Types,
    metadata: Metadata<'a>,
    bundle_tags: Option<Block<'a>>,
    /// For each global with a body, the width of that block's entry numbers.
    widths: Vec<u8>,
}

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
    let mut file = Cursor::plain(Block { kind: u32::MAX, width: 2, bytes });
    let (mut record, mut module, mut strings) = (Record::default(), None, None);
    while strings.is_none() {
        let Entry::Block(block) = file.next(&mut record)? else { malformed!("the bitcode has no string table") };
        let mut cursor = Cursor::plain(block);
        match block.kind {
            block::IDENTIFICATION if cursor.next_record(&mut record)?.is_some() => {
                index.producer = text(&bytes_of(&record)).into_owned();
            }
            block::MODULE if module.is_some() => return Err(Error::unsupported("a bitcode file with several modules")),
            block::MODULE => module = Some(block),
            block::STRINGS => strings = cursor.next_record(&mut record)?.map(|_| cursor.blob),
            _ => {}
        }
    }
    let (Some(module), Some(strings)) = (module, strings) else { malformed!("the bitcode has no module") };
    index.bytes = module.bytes;
    let outline = Outline::read(module, index)?;
    let program = Program::new(options, Layout::parse(&outline.layout)?);
    ModuleReader { index, program, strings, sections: vec![Name::EMPTY], record }.read(&outline)
}

/// The entries of the module's block, sorted so that they can be read in the order in which they need each other.
#[derive(Default)]
struct Outline<'a> {
    layout: Vec<u8>,
    records: Vec<(u64, skelp_ir::Span)>,
    fields: Vec<u64>,
    blocks: Vec<Block<'a>>,
    /// With the position at which each ends.
    bodies: Vec<(Block<'a>, usize)>,
}

impl<'a> Outline<'a> {
    fn read(module: Block<'a>, index: &mut Index<'a>) -> Result<Self> {
        let (mut outline, mut cursor, mut record) = (Self::default(), Cursor::plain(module), Record::default());
        loop {
            match cursor.next(&mut record)? {
                Entry::End => return Ok(outline),
                Entry::Block(block) => match block.kind {
                    block::INFO => index.block_info.read(block, &mut record)?,
                    block::FUNCTION => outline.bodies.push((block, cursor.bits.position / 8)),
                    _ => outline.blocks.push(block),
                },
                Entry::Record(module::DATA_LAYOUT) => outline.layout = bytes_of(&record),
                Entry::Record(code) => {
                    outline.records.push((code, skelp_ir::Span::append(&mut outline.fields, record.iter().copied())));
                }
            }
        }
    }

    fn block(&self, kind: u32) -> Option<Block<'a>> {
        self.blocks.iter().copied().find(|block| block.kind == kind)
    }
}

struct ModuleReader<'a, 'i> {
    index: &'i mut Index<'a>,
    program: Program,
    strings: &'a [u8],
    /// The first stands for no section.
    sections: Vec<Name>,
    record: Record,
}

impl<'a> ModuleReader<'a, '_> {
    fn read(mut self, outline: &Outline<'a>) -> Result<Program> {
        let Index { block_info, types, .. } = self.index;
        let enter = |kind| outline.block(kind).map(|block| block_info.enter(block));
        if let Some(cursor) = enter(block::TYPES) {
            *types = Types::read(cursor, &mut self.program.scope())?;
        }
        if let (Some(groups), Some(lists)) = (enter(block::ATTRIBUTE_GROUPS), enter(block::ATTRIBUTE_LISTS)) {
            tables::read_attributes(groups, lists, types, &mut self.program)?;
        }
        self.program.reserve(outline.records.len(), self.strings.len());
        let mut bodies = outline.bodies.iter();
        for &(code, fields) in &outline.records {
            self.read_record(code, Fields(fields.of(&outline.fields)), &mut bodies)?;
        }
        for &block in outline.blocks.iter().filter(|block| block.kind == block::CONSTANTS) {
            let cursor = self.index.block_info.enter(block);
            tables::read_constants(cursor, &self.index.types, &mut self.program.scope(), &mut self.record)?;
        }
        self.program.first_slot = self.program.scope().constant_count();
        self.program.link()?;
        self.index.bundle_tags = outline.block(block::BUNDLE_TAGS);
        if let Some(block) = outline.block(block::METADATA) {
            self.index.metadata = Metadata::index(block, 0)?;
            self.read_named_metadata()?;
            self.read_attachments(outline.block(block::METADATA_KINDS))?;
        }
        Ok(self.program)
    }

    fn read_record(
        &mut self,
        code: u64,
        mut fields: Fields<'_>,
        bodies: &mut std::slice::Iter<'_, (Block<'a>, usize)>,
    ) -> Result<()> {
        let module = &mut self.program.module;
        match code {
            module::VERSION if fields.0 == [2] => {}
            module::VERSION => return Err(unknown("module version", fields.take()?)),
            module::TRIPLE => module.triple = text(&bytes_of(fields.0)).into_owned(),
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
                if code == module::FUNCTION && declaration.has_definition {
                    let Some(&(body, end)) = bodies.next() else { malformed!("a function's body is missing") };
                    declaration.symbol.extent = end - body.bytes.len()..end;
                    self.index.widths.resize(self.program.symbols.len(), 0);
                    self.index.widths.push(body.width as u8);
                }
                let global = self.program.declare(declaration)?;
                let mut scope = self.program.scope();
                scope.add_constant(scope.pointer(address_space)?, Constant::Global(global));
            }
            module::LIBRARY | module::COLLECTOR | module::SYMBOL_TABLE_OFFSET | module::HASH => {}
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
    fn read_variable(&self, mut fields: Fields<'_>, declaration: &mut Declaration<'_>) -> Result<u64> {
        let [flags, initializer, linkage, alignment, section] = fields.take_array()?;
        let [visibility, model, unnamed, _, _, comdat, attributes, local, _, _, _, code_model] =
            std::array::from_fn(|_| fields.take_or_zero());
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

    fn read_function(&self, mut fields: Fields<'_>, declaration: &mut Declaration<'_>) -> Result<u64> {
        let [convention, is_declaration, linkage, attributes, alignment, section, visibility] = fields.take_array()?;
        let [collector, unnamed, prologue, _, comdat, prefix, personality, local, address_space] =
            std::array::from_fn(|_| fields.take_or_zero());
        set_symbol(declaration, [linkage, visibility, 0, unnamed, local])?;
        self.place(&mut declaration.global, section, comdat)?;
        declaration.alignment = codes::alignment(alignment)?;
        declaration.has_definition = is_declaration == 0;
        declaration.has_collector = collector != 0;
        let symbol = &mut declaration.symbol;
        (symbol.kind, symbol.convention, symbol.attributes) = (SymbolKind::Function, id(convention), id(attributes));
        [symbol.prefix, symbol.prologue, symbol.personality] = [prefix, prologue, personality].map(optional);
        Ok(address_space)
    }

    fn read_named_metadata(&mut self) -> Result<()> {
        let metadata = Visible { module: &self.index.metadata, function: None };
        let (program, record) = (&mut self.program, &mut self.record);
        for (name, nodes) in &metadata.module.named {
            for &node in nodes {
                if name == b"llvm.ident" {
                    let producer = program.module.intern(metadata.text(node, record)?);
                    program.module.producers.push(producer);
                } else if name == b"llvm.module.flags"
                    && let [_, Item::Text(flag), value] = &metadata.tuple(node, record)?[..]
                {
                    let scope = program.scope();
                    let value = match *value {
                        Item::Text(text) => FlagValue::Text(text),
                        Item::Constant(id) => {
                            scope.integer(scope.constant(id)?).map_or(FlagValue::Other, FlagValue::Number)
                        }
                        _ => FlagValue::Other,
                    };
                    program.set_flag(flag, value)?;
                }
            }
        }
        Ok(())
    }

    fn read_attachments(&mut self, kinds: Option<Block<'a>>) -> Result<()> {
        let metadata = Visible { module: &self.index.metadata, function: None };
        let (program, record) = (&mut self.program, &mut self.record);
        let mut exclude = None;
        if let Some(kinds) =
            kinds.filter(|_| metadata.module.attachments.iter().any(|[_, kind, _]| *kind > attachment::ASSOCIATED))
        {
            let mut cursor = Cursor::plain(kinds);
            while cursor.next_record(record)?.is_some() {
                exclude =
                    exclude.or(record.split_first().filter(|kind| bytes_of(kind.1) == b"exclude").map(|kind| *kind.0));
            }
        }
        for &[global, kind, node] in &metadata.module.attachments {
            require!(global < program.symbols.len() as u64, "metadata is attached to a global that does not exist");
            let global = GlobalId::new(global as usize);
            if Some(kind) == exclude {
                program.module.globals[global].flags |= GlobalFlags::EXCLUDED;
            } else if kind == attachment::ASSOCIATED
                && let [Item::Constant(other)] = metadata.tuple(node, record)?[..]
            {
                program.associate(global, other)?;
            }
        }
        Ok(())
    }
}

fn read_alias(code: u64, mut fields: Fields<'_>, declaration: &mut Declaration<'_>) -> Result<u64> {
    let [address_space, target, linkage, visibility] = fields.take_array()?;
    let [first, model, unnamed, local] = std::array::from_fn(|_| fields.take_or_zero());
    let (kind, properties) = match code {
        module::ALIAS => (SymbolKind::Alias, [linkage, visibility, model, unnamed, local]),
        _ => (SymbolKind::IndirectFunction, [linkage, visibility, 0, 0, first]),
    };
    set_symbol(declaration, properties)?;
    declaration.has_definition = true;
    (declaration.symbol.kind, declaration.symbol.contents) = (kind, Some(id(target)));
    Ok(address_space)
}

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
