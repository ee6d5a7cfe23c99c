//! `cargo xtask bench`: how quickly skelp compiles, and how good its code is. Each measure prints a Markdown table.

mod compiling;
mod plot;
mod running;
pub mod shapes;
pub mod table;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::corpus::Corpus;
use crate::outside;
use crate::process::{Outcome, Run};
use crate::toolchain::{BackEnd, Flavor, LLVM};

/// A compilation is repeated this often, or until it has taken this long.
const MOST_REPEATS: usize = 7;
const ENOUGH_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Measure {
    /// Compile time and peak memory: the whole process, on the wall clock
    Compile,
    /// What more cores gain, and the share of the work that is serial
    Cores,
    /// The time for a ten-line module
    Startup,
    /// The time that each pass takes
    Passes,
    /// How compile time grows when one function of an awkward shape grows tenfold
    Scale,
    /// Run time of the generated code
    Run,
    /// Instructions that the generated code executes, which is repeatable; on Hexagon, packets
    Count,
    /// The same under an emulator, for each of the busiest functions
    Profile,
    /// Packets in the generated code, on Hexagon
    Packets,
    /// Bytes of generated code
    Size,
    /// What each optimisation saves and costs, by turning it off
    Mechanisms,
    /// An SVG picture of compile time against run time
    Plot,
    /// Build the programs' modules, and print their paths
    Modules,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = "compile")]
    measure: Measure,
    /// The programs, or for `scale` the shapes; all by default
    names: Vec<String>,
    #[command(flatten)]
    flavor: Flavor,
    /// The command to measure, with any flags; by default, a fresh release build
    #[arg(long)]
    tool: Option<String>,
    /// The command to measure it against. It gets llc's flags, unless it spells out {in} and {out}
    #[arg(long, default_value_t = format!("llc-{LLVM}"))]
    base: String,
    /// More commands for the plot
    #[arg(long = "peer", value_name = "COMMAND")]
    peers: Vec<String>,
    /// The cores that a compiler may use: one by default, and for `cores` all
    #[arg(long)]
    cores: Option<usize>,
    /// The mechanisms to measure; all by default
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    mechanisms: Vec<String>,
    /// Where the plot goes
    #[arg(long, default_value = "docs/performance.svg")]
    output: PathBuf,
}

/// What every measure is given.
struct Bench<'a> {
    arguments: &'a Arguments,
    flavor: &'a Flavor,
    tool: BackEnd,
    base: BackEnd,
    scratch: TempDir,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let flavor = &arguments.flavor;
    flavor.install()?;
    let bench = || -> Result<_> {
        let (tool, base) = (BackEnd::chosen(arguments.tool.as_deref())?, BackEnd::new(&arguments.base)?);
        Ok(Bench { arguments, flavor, tool, base, scratch: TempDir::new()? })
    };
    let modules = || Corpus::read()?.modules(&arguments.names, flavor);
    match arguments.measure {
        Measure::Compile => bench()?.compile_time(&modules()?),
        Measure::Cores => bench()?.cores(&modules()?),
        Measure::Startup => bench()?.startup(),
        Measure::Passes => bench()?.passes(&modules()?),
        Measure::Scale => bench()?.scale(),
        Measure::Run => bench()?.run_time(&modules()?),
        Measure::Count => bench()?.count(&modules()?),
        Measure::Profile => bench()?.profile(&modules()?),
        Measure::Packets => bench()?.packets(&modules()?),
        Measure::Size => bench()?.size(&modules()?),
        Measure::Mechanisms => bench()?.mechanisms(&modules()?),
        Measure::Plot => bench()?.plot(&modules()?),
        Measure::Modules => {
            modules().map(|modules| modules.iter().for_each(|(_, path)| println!("{}", path.display())))
        }
    }
}

/// Each program's name and input.
type Modules = [(String, PathBuf)];

impl Bench<'_> {
    /// Where the output called `name` goes.
    fn output(&self, name: &str) -> PathBuf {
        self.flavor.output(&self.scratch.path().join(name))
    }

    /// The median of a few compilations. Their number is odd, so that it is not the slower of two.
    fn typical(&self, tool: &BackEnd, input: &Path) -> Result<Outcome> {
        let mut runs: Vec<Outcome> = Vec::new();
        let is_enough = |runs: &[Outcome]| runs.iter().map(|run| run.seconds).sum::<f64>() >= ENOUGH_SECONDS;
        while runs.len().is_multiple_of(2) || runs.len() < MOST_REPEATS && !is_enough(&runs) {
            runs.push(tool.command(self.flavor, input, &self.output("timed")).run()?);
        }
        Ok(median_by(runs, |run| run.seconds))
    }
}

pub fn median_by<T>(mut items: Vec<T>, key: impl Fn(&T) -> f64) -> T {
    items.sort_by(|one, other| key(one).total_cmp(&key(other)));
    items.swap_remove(items.len() / 2)
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Runs `command` under Valgrind, and returns the instructions that it executed with what it printed.
fn count_instructions(command: &Command) -> Result<(f64, Vec<u8>)> {
    outside::install(&["valgrind"])?;
    let counts = tempfile::NamedTempFile::new()?;
    let mut valgrind = command!("valgrind", "--tool=cachegrind", "--cache-sim=no");
    valgrind.arg(format!("--cachegrind-out-file={}", counts.path().display()));
    let output = valgrind.arg(command.get_program()).args(command.get_args()).run()?.output;
    let counts = std::fs::read_to_string(counts.path())?;
    Ok((counts.rsplit_once("summary:").context("Valgrind gave no total")?.1.trim().parse()?, output))
}
