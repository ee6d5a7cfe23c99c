//! Finding and running the `skelp` command.

use std::env;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow};

use crate::{cannot_run, find_on_path, setting};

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

/// Compiles `input` into `output`, which is written whole or not at all. The inner error is skelp's own complaint.
pub fn compile(skelp: &Path, flags: &[&str], mut input: &File, output: &Path) -> Result<Result<()>> {
    // In a file, unlike a pipe, skelp can see the input's size, and never takes half a module for the whole.
    input.rewind()?;
    let mut command = Command::new(skelp);
    command.args(flags).arg("-o").arg(output).stdin(input.try_clone()?).stdout(Stdio::inherit());
    let outcome = command.output().with_context(|| cannot_run(&command))?;
    let said = String::from_utf8_lossy(&outcome.stderr);
    let complaint = said.trim().trim_start_matches("skelp: error: ").trim_start_matches("<stdin>: ");
    Ok(match outcome.status {
        status if status.success() => Ok(()),
        status if complaint.is_empty() => Err(anyhow!("skelp ended with {status}")),
        _ => Err(anyhow!("{complaint}")),
    })
}
