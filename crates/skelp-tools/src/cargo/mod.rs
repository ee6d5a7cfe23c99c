//! `cargo skelp`: cargo, with skelp for rustc's back end.
//!
//! One program plays three parts, each started by the one before:
//!
//! ```text
//! cargo skelp build  ->  cargo build  ->  the wrapper  ->  rustc  ->  the linker's wrapper  ->  cc
//! ```
//!
//! The wrapper has rustc write bitcode where objects would go, and afterwards compiles what is in a library. The
//! linker's wrapper compiles whatever bitcode is left, which the linker would otherwise hand to its own LLVM.

mod back_end;
mod convert;
mod link;
mod rustc;

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{self, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, bail};

use crate::{cannot_run, check, conclude, hand_over, setting};

/// Set for cargo, and so for all that it starts.
const WRAPPING: &str = "SKELP_WRAPS_RUSTC";

const HELP: &str = "Runs a cargo command with skelp as rustc's back end, in the folder `skelp` of the target directory.

Usage: cargo skelp build|run|test|bench|rustc|clean [CARGO'S ARGUMENTS]";

/// The whole of the command.
pub fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().skip(1).collect();
    let names_rustc = |word: &OsStr| !matches!(word.as_bytes(), [b'-' | b'@', ..] | [.., b'.', b'o']);
    let outcome = match words.split_first() {
        Some((first, rest)) if first == "skelp" => run_cargo(rest),
        Some((first, rest)) if setting(WRAPPING).is_some() && names_rustc(first) => rustc::wrap(first, rest),
        _ if setting(link::LINKER).is_some() => link::wrap(words),
        _ => run_cargo(&words),
    };
    conclude("cargo skelp", outcome)
}

fn run_cargo(words: &[OsString]) -> Result<()> {
    match words.first().and_then(|word| word.to_str()) {
        None | Some("-h" | "--help") => {
            println!("{HELP}");
            return Ok(());
        }
        Some("-V" | "--version") => return hand_over(Command::new(back_end::find()?).arg("--version")),
        _ => {}
    }
    let cargo = || Command::new(setting("CARGO").unwrap_or("cargo".into()));
    let (own, passed_on) = words.split_at(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    let mut own = own.to_vec();

    // Cargo does not notice a change of wrapper, so what skelp builds is kept apart.
    let usual = match take_values(&mut own, "--target-dir").pop() {
        Some(folder) => PathBuf::from(folder),
        None => {
            let mut metadata = cargo();
            metadata.args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
            for flag in ["--manifest-path", "--config"] {
                take_values(&mut own.clone(), flag).iter().for_each(|value| _ = metadata.arg(flag).arg(value));
            }
            let outcome = metadata.output().with_context(|| cannot_run(&metadata))?;
            check(outcome.status, &metadata)?;
            let metadata: serde_json::Value = serde_json::from_slice(&outcome.stdout)?;
            let Some(folder) = metadata["target_directory"].as_str() else { bail!("cargo names no target directory") };
            folder.into()
        }
    };
    let folder = path::absolute(usual.join("skelp"))?;

    let mut command = cargo();
    command.args(own).args(passed_on).env("CARGO_TARGET_DIR", &folder).env("CARGO_BUILD_BUILD_DIR", &folder);
    hand_over(command.env("RUSTC_WRAPPER", env::current_exe()?).env(WRAPPING, "1").env("SKELP", back_end::find()?))
}

/// Removes each `FLAG VALUE` and `FLAG=VALUE` from `words`, and returns the values.
fn take_values(words: &mut Vec<OsString>, flag: &str) -> Vec<OsString> {
    let (mut values, mut rest) = (Vec::new(), std::mem::take(words).into_iter());
    while let Some(word) = rest.next() {
        match word.as_bytes().strip_prefix(flag.as_bytes()) {
            Some([]) => values.extend(rest.next()),
            Some([b'=', value @ ..]) => values.push(OsStr::from_bytes(value).into()),
            _ => words.push(word),
        }
    }
    values
}
