//! Reads LLVM IR, as bitcode or as text, into skelp's IR.
//!
//! [`read`] looks only at the top level of a module. Bodies and initialisers stay in the input until a worker asks the
//! [`Source`] for one, so any number of threads can decode them at once.
//!
//! The `bitcode` and `text` modules know only their formats. What they find at the top level goes into a `program`,
//! and the instructions of a body go to the builder in `lower`, which checks types and writes the function.

/// Returns an error for input that is not valid.
macro_rules! malformed {
    ($($message:tt)*) => {
        return Err(skelp_ir::Error::malformed(format_args!($($message)*)))
    };
}

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            malformed!($($message)*);
        }
    };
}

/// Returns an error for valid input that skelp does not handle, if the condition holds.
macro_rules! refuse {
    ($condition:expr, $($what:tt)*) => {
        if $condition {
            return Err(skelp_ir::Error::unsupported(format_args!($($what)*)));
        }
    };
}

mod bitcode;
mod debug;
pub mod limits;
mod lower;
mod program;
mod text;

use skelp_ir::{Data, Error, Function, GlobalId, Linkage, Module, Result};

use crate::lower::Builder;
use crate::program::collectors::Added;
use crate::program::data::DataWriter;
pub use crate::program::layout::usual_layout;
use crate::program::{Pool, Program, SymbolKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Keep what only optimisation uses: lifetime markers, branch weights and `!unpredictable`.
    pub optimize: bool,
    /// For a module that states no data layout, in the place of the one that is usual for its triple.
    pub default_layout: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataKind {
    Initializer,
    Prefix,
    Prologue,
}

/// A module whose bodies and initialisers are decoded on demand.
pub struct Source<'a> {
    program: Program,
    format: Format<'a>,
}

enum Format<'a> {
    Bitcode(Box<bitcode::Index<'a>>),
    Text(Box<text::Index<'a>>),
}

/// The buffers of one worker, to be reused from one body to the next, and from one module to the next.
#[derive(Default)]
pub struct Scratch {
    pool: Pool,
    builder: lower::State,
    bitcode: bitcode::Scratch,
    text: text::Scratch,
    resolver: debug::Resolver,
}

/// Reads the top level of a module in either format.
pub fn read(input: &[u8], options: ReadOptions) -> Result<Source<'_>> {
    refuse!(input.len() > limits::INPUT_BYTES, "a module of more than {} bytes", limits::INPUT_BYTES);
    let mut source = if bitcode::has_magic(input) {
        let (program, index) = bitcode::read(input, options)?;
        Source { program, format: Format::Bitcode(Box::new(index)) }
    } else {
        let (program, index) = text::read(input, options)?;
        Source { program, format: Format::Text(Box::new(index)) }
    };
    source.program.add_shadow_stack()?;
    Ok(source)
}

impl Source<'_> {
    pub fn module(&self) -> &Module {
        &self.program.module
    }

    /// For settling the properties of symbols before any body is read.
    pub fn module_mut(&mut self) -> &mut Module {
        &mut self.program.module
    }

    /// The bytes that the body takes in bitcode, or an estimate of that for text.
    pub fn body_size(&self, function: GlobalId) -> usize {
        let bytes = self.program.symbols[function].extent.len();
        match self.format {
            Format::Bitcode(_) => bytes,
            Format::Text(_) => bytes / text::BYTES_PER_BITCODE_BYTE,
        }
    }

    /// Replaces the contents of `out` by the body of a defined function.
    pub fn read_body(&self, function: GlobalId, scratch: &mut Scratch, out: &mut Function) -> Result<()> {
        self.decode_body(function, scratch, out).map_err(|error| self.blame(error, function))
    }

    fn decode_body(&self, function: GlobalId, scratch: &mut Scratch, out: &mut Function) -> Result<()> {
        let symbol = &self.program.symbols[function];
        require!(symbol.kind == SymbolKind::Function && !symbol.extent.is_empty(), "it has no body");
        let builder = Builder::new(&self.program, function, &mut scratch.pool, &mut scratch.builder, out)?;
        match &self.format {
            Format::Bitcode(index) => index.read_body(symbol, builder, &mut scratch.bitcode)?,
            Format::Text(index) => index.read_body(builder, &mut scratch.text)?,
        }
        if self.module().debug.is_present() { self.resolve_notes(scratch, out) } else { Ok(()) }
    }

    /// Replaces the contents of `out` by a defined variable's initialiser, or by data that a function has.
    pub fn read_data(&self, global: GlobalId, which: DataKind, scratch: &mut Scratch, out: &mut Data) -> Result<()> {
        let pointer_size = self.module().pointer.bytes() as u8;
        match self.program.collectors.added(global) {
            None => return self.decode_data(global, which, scratch, out).map_err(|error| self.blame(error, global)),
            Some(Added::Chain) => *out = Data { size: pointer_size.into(), ..Data::default() },
            Some(Added::MapOf(function)) => {
                self.read_body(function, scratch, &mut Function::default())?;
                scratch.builder.write_frame_map(pointer_size, out);
            }
        }
        Ok(())
    }

    fn decode_data(&self, global: GlobalId, which: DataKind, scratch: &mut Scratch, out: &mut Data) -> Result<()> {
        let symbol = &self.program.symbols[global];
        let mut scope = self.program.inner_scope(&mut scratch.pool);
        let constant = match (which, &self.format) {
            (DataKind::Prefix, _) if let Some(&signature) = self.program.signatures.get(&global) => {
                return DataWriter::new(&self.program, &scope, out).write(signature);
            }
            (DataKind::Prefix, _) => symbol.prefix,
            (DataKind::Prologue, _) => symbol.prologue,
            _ if symbol.kind != SymbolKind::Variable => None,
            (_, Format::Text(index)) if !symbol.extent.is_empty() => {
                Some(index.read_initializer(&self.program, global, &mut scope)?)
            }
            _ => symbol.contents,
        };
        let Some(constant) = constant else { malformed!("it has no such data") };
        let constant = scope.constant(constant)?;
        if which == DataKind::Initializer && constant.0 != symbol.ty {
            return Err(constant.0.unexpected(symbol.ty));
        }
        DataWriter::new(&self.program, &scope, out).write(constant)?;
        let most = limits::ENTRY_BYTES;
        refuse!(which != DataKind::Initializer && out.size > most, "prefix or prologue data of more than {most} bytes");
        let is_common = self.module().globals[global].linkage == Linkage::Common;
        require!(!is_common || out.is_zero(), "a common variable can hold only zeros");
        Ok(())
    }

    #[cold]
    fn blame(&self, error: Error, global: GlobalId) -> Error {
        match &self.format {
            Format::Bitcode(index) => index.explain(error).in_symbol(self.module().name_of(global)),
            Format::Text(index) => index.blame(error, global),
        }
    }
}
