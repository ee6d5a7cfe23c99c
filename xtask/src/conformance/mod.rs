//! `cargo xtask conformance`: suites of programs that are compiled, linked, run and checked.

mod clients;
mod collector;
mod crossings;
mod debugging;
mod encodings;
mod intrinsics;
mod linking;
mod programs;
mod signatures;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::corpus::{Corpus, check_names};
use crate::process::{Outcome, Run};
use crate::toolchain::{BackEnd, Flavor};

/// The most processor time for a back end, or for a whole program; and for a small test.
const LONG: u32 = 300;
const SHORT: u32 = 20;

/// A slice of more tests than this must have one that counts.
const MOST_LEFT_OUT: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// The suites; all by default
    suites: Vec<String>,
    #[command(flatten)]
    flavor: Flavor,
    /// The command to test, with any flags; by default, a fresh release build
    #[arg(long)]
    tool: Option<String>,
    /// Turn on the IR verifier, the machine verifier and the allocation checker
    #[arg(long)]
    checkers: bool,
    /// Allocate from very few registers
    #[arg(long)]
    few_registers: bool,
    /// Take only every Nth test of each suite
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Take only the tests whose names hold this text
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// How many seeds the generated suites use
    #[arg(long, default_value_t = 150)]
    seeds: u32,
    /// The most failures to list for each suite
    #[arg(long, default_value_t = 15)]
    show: usize,
    /// Keep the folders of failed tests
    #[arg(long)]
    keep: bool,
}

/// What every test is given.
struct Setting {
    flavor: Flavor,
    tool: BackEnd,
    corpus: Corpus,
    seeds: u32,
}

/// Passes or fails, working in an empty folder of its own.
type Body<'a> = Box<dyn Fn(&Path) -> Result<()> + Sync + 'a>;

struct Test<'a> {
    name: String,
    body: Body<'a>,
}

impl<'a> Test<'a> {
    fn new(name: impl Into<String>, body: impl Fn(&Path) -> Result<()> + Sync + 'a) -> Self {
        Self { name: name.into(), body: Box::new(body) }
    }
}

/// The context of a test's error that says what kind it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Refused,
    Crashed,
    Wrong,
    /// It says nothing about the tool, and does not count.
    Unusable,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["refused", "crashed", "wrong", "left out"][*self as usize])
    }
}

impl Setting {
    /// Has `tool` compile the bitcode `module`.
    fn compile(&self, tool: &BackEnd, module: &Path, output: &Path) -> Result<()> {
        let outcome = tool.command(&self.flavor, &self.flavor.input(module)?, output).limited(LONG).finish()?;
        let fault = if outcome.status.code() == Some(1) { Fault::Refused } else { Fault::Crashed };
        outcome.success().map(drop).context(fault)
    }

    fn execute(&self, program: &Path, seconds: u32) -> Result<Outcome> {
        self.flavor.execute(program, seconds)?.success().context("the program")
    }
}

type Suite = for<'a> fn(&'a Setting) -> Result<Vec<Test<'a>>>;

/// The suites beside those of `corpus.toml`.
const SUITES: [(&str, Suite); 14] = [
    ("cases", programs::cases),
    ("csmith", programs::csmith),
    ("programs", programs::whole),
    ("shapes", programs::shapes),
    ("linking", linking::tests),
    ("signatures", signatures::tests),
    ("crossings", crossings::tests),
    ("encodings", encodings::tests),
    ("intrinsics", intrinsics::tests),
    ("instrumented", clients::instrumented),
    ("haskell", clients::haskell),
    ("collector", collector::tests),
    ("debugger", debugging::debugger),
    ("dwarf", debugging::dwarf),
];

pub fn main(arguments: &Arguments) -> Result<()> {
    let corpus = Corpus::read()?;
    let known: Vec<_> = corpus.suites.keys().cloned().chain(SUITES.map(|(name, _)| name.into())).collect();
    check_names(&arguments.suites, known.iter().map(String::as_str))?;
    arguments.flavor.install()?;
    let tool = BackEnd::chosen(arguments.tool.as_deref())?
        .with(arguments.checkers.then_some("-verify-machineinstrs"))
        .with(arguments.few_registers.then_some("--few-registers"));
    let setting = Setting { flavor: arguments.flavor.clone(), tool, corpus, seeds: arguments.seeds };

    let (mut passed, mut total) = (0, 0);
    for name in if arguments.suites.is_empty() { &known } else { &arguments.suites } {
        let tests = match SUITES.iter().find(|(known, _)| known == name) {
            Some((_, list)) => list(&setting)?,
            None => programs::from_gcc(&setting, name)?,
        };
        let is_named = !arguments.suites.is_empty();
        ensure!(!is_named || !tests.is_empty(), "{name} has no tests for {}", setting.flavor.target);
        let chosen = tests.iter().filter(|test| test.name.contains(&arguments.only)).step_by(arguments.every.get());
        let chosen: Vec<_> = chosen.collect();
        let counts = run_suite(name, &chosen, arguments);
        // A broken clang, llc or linker would otherwise pass for success.
        ensure!(counts.1 > 0 || chosen.len() <= MOST_LEFT_OUT, "every test of {name} was left out");
        (passed, total) = (passed + counts.0, total + counts.1);
    }
    println!("{} on {}: {passed} of {total} tests passed", setting.tool, setting.flavor);
    ensure!(total > 0, "no test ran");
    ensure!(passed == total, "{} tests failed", total - passed);
    Ok(())
}

/// Runs `tests` and reports on them. Returns how many passed, and how many count.
fn run_suite(suite: &str, tests: &[&Test], arguments: &Arguments) -> (usize, usize) {
    let attempt = |test: &Test| {
        let folder = tempfile::Builder::new().prefix("skelp-test-").tempdir()?;
        (test.body)(folder.path()).map_err(|error| match arguments.keep && kind(&error) != Fault::Unusable {
            true => error.context(folder.keep().display().to_string()),
            false => error,
        })
    };
    let errors: Vec<_> =
        tests.par_iter().with_max_len(1).filter_map(|test| Some((test, attempt(test).err()?))).collect();

    let mut counts = BTreeMap::<_, usize>::new();
    errors.iter().for_each(|(_, error)| *counts.entry(kind(error)).or_default() += 1);
    let (passed, total) = (tests.len() - errors.len(), tests.len() - counts.get(&Fault::Unusable).unwrap_or(&0));
    let kinds: String = counts.iter().map(|(fault, count)| format!(", {count} {fault}")).collect();
    println!("{suite}: {passed} of {total}{kinds}");
    for (test, error) in errors.iter().filter(|(_, error)| kind(error) != Fault::Unusable).take(arguments.show) {
        println!("  {}: {error:#}", test.name);
    }
    (passed, total)
}

fn kind(error: &anyhow::Error) -> Fault {
    error.downcast_ref().copied().unwrap_or(Fault::Wrong)
}

/// The words after `label` on the first line of `source` that has it.
fn words_after(label: &str, source: &Path) -> Result<Vec<String>> {
    let text = std::fs::read(source)?;
    let text = String::from_utf8_lossy(&text);
    let rest = text.lines().find_map(|line| line.split_once(label)).map_or("", |(_, rest)| rest);
    Ok(rest.split([' ', '\t', '"']).filter(|word| !word.is_empty()).map(String::from).collect())
}
