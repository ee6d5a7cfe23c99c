//! The `skelp` command, which takes llc's flags.

mod command;

use std::process::{ExitCode, Termination};

fn main() -> ExitCode {
    command::execute(std::env::args_os().skip(1), None).map_or_else(Termination::report, |()| ExitCode::SUCCESS)
}
