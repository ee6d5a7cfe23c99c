//! Finding and running the `skelp` command.

use std::env;
use std::fs;
use std::io::{Seek, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::{cannot_run, complaint, find_on_path, setting};

/// What `SKELP` names, or else the one beside this program, or else the one on the `PATH`.
pub fn find() -> Result<PathBuf> {
    let beside = || env::current_exe().ok().map(|own| own.with_file_name("skelp")).filter(|path| path.is_file());
    let found = match setting("SKELP") {
        Some(name) => name.to_str().filter(|name| !name.contains('/')).map_or(Some((&name).into()), find_on_path),
        None => beside().or_else(|| find_on_path("skelp")),
    };
    Ok(path::absolute(found.context("cannot find the skelp command; put it on the PATH, or name it in SKELP")?)?)
}

/// Text that changes whenever the program does.
pub fn identity(program: &Path) -> Result<String> {
    let file = fs::metadata(program).with_context(|| format!("cannot find {}", program.display()))?;
    Ok(format!("{} {:?}", file.len(), file.modified()?))
}

/// Compiles `module` into `output`, which is written whole or not at all.
pub fn compile(skelp: &Path, flags: &[&str], module: &[u8], output: &Path) -> Result<()> {
    // In a file, unlike a pipe, skelp can see the input's size, and never takes half a module for the whole.
    let mut input = tempfile::tempfile()?;
    input.write_all(module)?;
    input.rewind()?;
    let mut command = Command::new(skelp);
    command.args(flags).arg("-o").arg(output).stdin(input).stdout(Stdio::inherit());
    let outcome = command.output().with_context(|| cannot_run(&command))?;
    match outcome.status {
        status if status.success() => Ok(()),
        status if outcome.stderr.is_empty() => bail!("skelp ended with {status}"),
        _ => Err(complaint(&String::from_utf8_lossy(&outcome.stderr))),
    }
}
