//! Debian has no C library for Hexagon, so its programs are built with the headers and the runtime in `xtask/hexagon`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::cache;
use crate::process::Run;
use crate::toolchain::llvm;

pub const TARGET: &str = "hexagon";

/// What a back end is asked for. Debian's qemu knows no later processor.
pub const BACK_END_FLAGS: [(&str, &str); 3] =
    [("-relocation-model=", "static"), ("-mcpu=", "hexagonv67"), ("-hexagon-small-data-threshold=", "0")];

pub fn add_front_end_flags(clang: &mut Command) {
    clang.args(["-mv67", "-fno-pic", "-G0", "-nostdlibinc", "-isystem"]).arg(cache::own("hexagon/include"));
    // GCC's `alloca` gives the greatest alignment of any type, and its tests count on that. Here clang's gives half.
    clang.arg("-D__builtin_alloca(size)=__builtin_alloca_with_align(size, 128)");
}

pub fn assembler() -> Command {
    let mut assembler = llvm("llvm-mc");
    assembler.args(["-triple=hexagon", "-mcpu=hexagonv67", "-filetype=obj"]);
    assembler
}

fn assemble(text: &Path, object: &Path) -> Result<()> {
    assembler().arg(text).arg("-o").arg(object).run().map(drop)
}

/// Compiles C or C++ with clang alone.
pub fn compile(source: &Path, flags: &[&str], object: &Path) -> Result<()> {
    let mut clang = llvm("clang");
    add_front_end_flags(clang.args(["--target=hexagon", "-O2", "-fno-exceptions", "-c"]));
    clang.args(flags).arg(source).arg("-o").arg(object).run().map(drop)
}

/// The object for one of the runtime's files.
fn runtime(name: &str) -> Result<PathBuf> {
    let source = cache::own("hexagon").join(name);
    cache::keep(cache::path(format!("hexagon-runtime/{name}.o")), &[&source], |object| {
        if name.ends_with(".s") { assemble(&source, object) } else { compile(&source, &["-ffreestanding"], object) }
    })
}

/// Links objects and assembly text with the runtime.
pub fn link(parts: &[&Path], program: &Path) -> Result<()> {
    let mut linker = llvm("ld.lld");
    for &part in parts {
        let object = part.with_extension("o");
        if part != object {
            assemble(part, &object)?;
        }
        linker.arg(object);
    }
    for name in ["start.s", "library.c", "arithmetic.c"] {
        linker.arg(runtime(name)?);
    }
    // A test may define a function of the library for itself.
    linker.args(["-static", "--threads=1", "--allow-multiple-definition", "-o"]).arg(program).run().map(drop)
}

/// The packets in `code`. Bits 15 and 14 of a word are equal if it ends one.
pub fn count_packets(code: &[u8]) -> usize {
    code.as_chunks::<4>().0.iter().filter(|word| matches!(word[1] >> 6, 0b00 | 0b11)).count()
}
