//! A fast optimising compiler back end: LLVM IR in, as bitcode or text, and an ELF object or assembly text out.
//!
//! ```
//! let source = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";
//! let options = skelp::Options { position_independent: true, ..skelp::Options::default() };
//! let object = skelp::compile(source.as_bytes(), &options)?.to_vec();
//! assert!(object.starts_with(b"\x7fELF"));
//! # Ok::<(), skelp::Error>(())
//! ```
//!
//! [`jit`] runs a module in this process instead.
//!
//! Compiling keeps no global state and prints nothing. It starts threads only for a large module, and a process (the
//! system assembler) only for inline assembly.

mod assembler;
mod driver;
mod explore;
#[cfg(feature = "jit")]
pub mod jit;
mod options;
mod platform;
mod report;
mod symbols;
mod workers;
mod workspace;

use std::io::{self, Write};

pub use explore::explore;
pub use options::{Format, Options};
pub use platform::architectures;
pub use report::{Dump, Report, Stage};
pub use skelp_codegen::pipeline::Pass;
pub use skelp_codegen::statistics::Mechanisms;
pub use skelp_codegen::{Counter, Level, Mechanism};
pub use skelp_ir::{CodeModel, Error, ErrorKind, FramePointer, Result, TextPosition};
pub use workspace::Workspace;

/// Compiles one module of LLVM bitcode or text. The same input and options give the same bytes, or the same error.
pub fn compile(input: &[u8], options: &Options) -> Result<Output> {
    compile_with_report(input, options, &mut Report::default())
}

/// As [`compile`], and adds its counts, times and dumps to `report`, even if it fails.
pub fn compile_with_report(input: &[u8], options: &Options, report: &mut Report) -> Result<Output> {
    driver::compile(input, options, report, |_| {}).map(Output)
}

/// A compiled module, ready to be written.
#[derive(Debug)]
pub struct Output(driver::Product);

impl Output {
    /// In bytes.
    pub fn size(&self) -> u64 {
        match &self.0 {
            driver::Product::Object(object) => object.size(),
            driver::Product::Listing(listing) => listing.size(),
            driver::Product::Bytes(bytes) => bytes.len() as u64,
        }
    }

    /// Writes in large blocks, so `out` needs no buffer of its own.
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.0 {
            driver::Product::Object(object) => object.write_to(out),
            driver::Product::Listing(listing) => listing.write_to(out),
            driver::Product::Bytes(bytes) => out.write_all(bytes).and_then(|()| out.flush()),
        }
    }

    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.size() as usize);
        self.write_to(&mut bytes).expect("writing to memory cannot fail");
        bytes
    }
}
