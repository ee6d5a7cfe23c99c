//! The project's measures. They need Debian, and install the packages that they use.

/// A `Command` from a program and arguments of mixed types.
macro_rules! command {
    ($program:expr $(, $argument:expr)* $(,)?) => {{
        let mut command = std::process::Command::new($program);
        command.stdin(std::process::Stdio::null())$(.arg($argument))*;
        command
    }};
}

mod bench;
mod cache;
mod conformance;
mod corpus;
mod fuzz;
mod hexagon;
mod outside;
mod process;
mod toolchain;
mod tools;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile, link and run test programs, and check what they do
    Conformance(conformance::Arguments),
    /// Try skelp on generated programs and damaged input, and reduce what it fails
    Fuzz(fuzz::Arguments),
    /// Measure skelp beside llc on real programs
    Bench(bench::Arguments),
    /// Check and measure the drivers, the JIT, the explorer and the packages
    Tools(tools::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Conformance(arguments) => conformance::main(&arguments),
        Task::Fuzz(arguments) => fuzz::main(&arguments),
        Task::Bench(arguments) => bench::main(&arguments),
        Task::Tools(arguments) => tools::main(&arguments),
    };
    outcome.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
