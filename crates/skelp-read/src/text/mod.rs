//! The reader of textual IR.
//!
//! Text may use anything before it defines it, and its bodies do not state their lengths. So the top level is read in
//! two steps: `outline` skims the file, and notes where each name is defined; then `globals` parses the types and the
//! headers. Bodies, initialisers and metadata are parsed when they are asked for. No step relies on line breaks.
//!
//! Globals are numbered, constants shared and operands resolved as in bitcode, so that both forms of a module give the
//! same IR, row for row.

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod debug;
mod globals;
mod instructions;
mod keywords;
mod metadata;
mod names;
mod numbers;
mod outline;
mod skim;
mod types;

use index_vec::IndexVec;
use skelp_ir::{CallFlags, GlobalId, Result};

pub use self::body::Scratch;
use self::cursor::Cursor;
use self::names::Names;
use self::outline::{Entity, Outline};
use crate::program::{Constant, ConstantId, Program, Scope, SourceType};
use crate::{ReadOptions, limits};

/// About how many bytes of text say what one byte of bitcode does.
pub const BYTES_PER_BITCODE_BYTE: usize = 8;

/// What parsing a body or an initialiser needs, beside the program.
pub struct Index<'a> {
    text: &'a [u8],
    entities: IndexVec<GlobalId, Entity>,
    /// Gives a position in `entities`.
    globals: Names<'a>,
    /// Gives a position in `types`, which holds `None` until the definition has been parsed.
    type_names: Names<'a>,
    types: Vec<Option<SourceType>>,
    /// Gives a position in `groups`, which holds where each group of attributes starts, and what it says of a call.
    group_names: Names<'a>,
    groups: Vec<(usize, CallFlags)>,
    /// Gives the place in the text of each numbered metadata node, after any `distinct`.
    nodes: Names<'a>,
}

pub fn read(input: &[u8], options: ReadOptions) -> Result<(Program, Index<'_>)> {
    let is_wide = input.starts_with(b"\xff\xfe") || input.starts_with(b"\xfe\xff");
    refuse!(is_wide, "text in UTF-16 or UTF-32; save the file as UTF-8");
    let (mut index, outline) = Outline::read(input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input))?;
    Ok((globals::read(&mut index, &outline, options)?, index))
}

impl Index<'_> {
    /// Adds the initialiser of a defined variable to `scope`.
    pub fn read_initializer(&self, program: &Program, variable: GlobalId, scope: &mut Scope<'_>) -> Result<ConstantId> {
        let symbol = &program.symbols[variable];
        let mut parser = self.parser(symbol.extent.start, scope);
        parser.blocks = Blocks::In(program);
        parser.initializer(symbol.ty, symbol.extent.end)
    }

    fn parser<H>(&self, position: usize, host: H) -> Parser<'_, H> {
        Parser {
            text: Cursor::new(self.text, position),
            index: self,
            host,
            blocks: Blocks::Unknown,
            depth: 0,
            splat_lanes: 0,
            missing_types: Vec::new(),
        }
    }
}

/// The grammar of types, constants, attributes and metadata; with a body as its host, that of instructions too.
struct Parser<'a, H> {
    text: Cursor<'a>,
    index: &'a Index<'a>,
    host: H,
    blocks: Blocks<'a>,
    /// How many types and constants enclose the one being parsed.
    depth: u32,
    /// The lanes so far of the splats that had to be written out.
    splat_lanes: u64,
    /// The named types that were needed before their definitions had been parsed.
    missing_types: Vec<u32>,
}

/// Where `blockaddress` finds its block.
#[derive(Clone, Copy)]
enum Blocks<'a> {
    /// The top level is still being read.
    Unknown,
    /// The body is being parsed only to list its blocks.
    Unneeded,
    In(&'a Program),
}

/// Keeps the types and constants that a parser finds.
trait Host<'s> {
    fn scope(&mut self) -> &mut Scope<'s>;

    /// `is_poison` tells apart the two spellings of `Constant::Undefined`.
    fn add_constant(&mut self, ty: SourceType, constant: Constant, _is_poison: bool) -> ConstantId {
        self.scope().add_constant(ty, constant)
    }
}

impl<'s> Host<'s> for &mut Scope<'s> {
    fn scope(&mut self) -> &mut Scope<'s> {
        self
    }
}

impl<H> Parser<'_, H> {
    /// Bounds the recursion of the grammar.
    #[inline(never)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.text.position();
        let result = if self.depth < limits::NESTING {
            self.depth += 1;
            let result = parse(self);
            self.depth -= 1;
            result
        } else {
            Err(skelp_ir::Error::unsupported(format_args!("types or constants nested more than {} deep", self.depth)))
        };
        result.map_err(|error| self.text.locate(error, start))
    }

    /// Parses items between commas, up to and including `close`.
    #[inline]
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if !self.text.eat(close) {
            loop {
                item(self)?;
                if !self.text.eat(b',') {
                    return self.text.expect(close);
                }
            }
        }
        Ok(())
    }
}
