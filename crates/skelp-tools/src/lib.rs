//! The commands that put skelp behind a front end: [`cc`] for clang, and [`cargo`] for cargo and rustc.
//!
//! Both have the front end write bitcode, and give it to the `skelp` command.

pub mod cargo;
pub mod cc;
mod response;

use std::env;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context, Result};

/// A program that failed, and has said why itself.
#[derive(Debug)]
struct Exit(u8);

impl std::fmt::Display for Exit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "exit status {}", self.0)
    }
}

impl std::error::Error for Exit {}

/// Says what went wrong in the command `name`, and gives its exit status.
fn conclude(name: &str, outcome: Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    error.downcast_ref().map(|&Exit(status)| status.into()).unwrap_or_else(|| {
        _ = writeln!(io::stderr(), "{name}: error: {error:#}");
        ExitCode::FAILURE
    })
}

fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

fn run(command: &mut Command) -> Result<()> {
    check(command.status().with_context(|| cannot_run(command))?, command)
}

fn check(status: ExitStatus, command: &Command) -> Result<()> {
    anyhow::ensure!(status.signal().is_none(), "{} ended with {status}", command.get_program().display());
    if status.success() { Ok(()) } else { Err(Exit(status.code().unwrap_or(1) as u8).into()) }
}

/// What the `skelp` command said of its standard input, without those names.
fn complaint(said: &str) -> anyhow::Error {
    anyhow::anyhow!("{}", said.trim().trim_start_matches("skelp: error: ").trim_start_matches("<stdin>: "))
}

/// Turns this process into `command`.
fn hand_over(command: &mut Command) -> Result<()> {
    Err(command.exec()).with_context(|| cannot_run(command))
}

/// An environment variable, unless it is missing or empty.
fn setting(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn find_on_path(name: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(is_program)
}
