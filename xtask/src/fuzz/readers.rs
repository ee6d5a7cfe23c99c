//! Coverage-guided fuzzing of a reader and all that follows it, with libFuzzer and the target in `xtask/fuzzer`.

use std::env::consts::ARCH as HOST;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::explain::defined_functions;
use super::statements;
use crate::process::{self, Run};
use crate::toolchain::{LLVM, llvm};
use crate::{cache, outside};

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table --cfg=fuzzing";

const MOST_BYTES: usize = 5000;
/// A longer test module also gives a seed for each of its functions.
const WHOLE_BYTES: usize = 2500;
const MOST_CONVERTED: usize = 5000;
/// With so many edges, counting hits and weighing rare features would take longer than compiling.
const SEARCH: [&str; 7] = [
    "-entropic=0",
    "-use_counters=0",
    "-print_funcs=0",
    "-len_control=0",
    "-mutate_depth=3",
    "-reload=30",
    "-print_final_stats=1",
];
const CAPS: [&str; 3] = ["-timeout=20", "-rss_limit_mb=2048", "-malloc_limit_mb=1024"];

/// `reader` is `text` or `bitcode`. The corpus grows from one run to the next, and so do the failures, until they pass.
pub fn fuzz(reader: &str, seconds: u32) -> Result<()> {
    outside::install(&[format!("clang-{LLVM}"), format!("llvm-{LLVM}"), format!("libclang-rt-{LLVM}-dev")])?;
    let fuzzer = build()?;
    let corpus = cache::keep(cache::path(format!("fuzz/{reader}")), &[], |corpus| plant(corpus, reader))?;
    let failures = corpus.with_extension("failures");
    fs::create_dir_all(&failures)?;
    still_failing(&fuzzer, &failures)?;

    // One fuzzer for each core that this process may use.
    let (deadline, start) = (Instant::now() + Duration::from_secs(seconds.into()), process::processor_seconds()?);
    let tallies = rayon::broadcast(|_| run(&fuzzer, &corpus, &failures, deadline));
    let (cores, time) = (tallies.len(), process::processor_seconds()? - start);
    let tallies = tallies.into_iter().collect::<Result<Vec<_>>>()?;
    let (runs, edges) = tallies.iter().fold((0, 0), |all, tally| (all.0 + tally.0, all.1.max(tally.1)));
    println!("{reader}: {runs} inputs tried, {edges} edges covered; {time:.0} s of processor time; cores: {cores}");

    let reports = still_failing(&fuzzer, &failures)?;
    reports.iter().for_each(|report| println!("{report}"));
    ensure!(reports.is_empty(), "{} kinds of input fail", reports.len());
    ensure!(seconds == 0 || edges > 0, "libFuzzer did not run");
    Ok(())
}

/// Starts libFuzzer again after each crash. Returns how many inputs it tried, and how many edges they cover.
fn run(fuzzer: &Path, corpus: &Path, failures: &Path, deadline: Instant) -> Result<(u64, u64)> {
    let (mut runs, mut edges) = (0, 0);
    while let seconds @ 1.. = deadline.saturating_duration_since(Instant::now()).as_secs() {
        let mut command = command!(fuzzer, corpus, format!("-artifact_prefix={}/", failures.display()));
        command.args(CAPS).args(SEARCH).args([format!("-max_total_time={seconds}"), format!("-max_len={MOST_BYTES}")]);
        let log = command.env("SKELP_FAILURES", failures).finish()?.errors;
        let last = |label| log.rsplit_once(label).and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        runs += last("number_of_executed_units:").unwrap_or(0);
        // There is no coverage if the corpus itself crashes.
        let Some(covered) = last(" cov:") else { break };
        edges = covered;
    }
    Ok((runs, edges))
}

/// Reports on the inputs that fail, and deletes the rest.
fn still_failing(fuzzer: &Path, failures: &Path) -> Result<Vec<String>> {
    let mut reports = Vec::new();
    for input in cache::matching(failures, &["*"])? {
        let outcome = Command::new(fuzzer).args(CAPS).arg(&input).finish()?;
        if outcome.status.success() {
            fs::remove_file(input)?;
            continue;
        }
        let [fault, flags] = ["ERROR", "flags: "].map(|word| outcome.errors.lines().find(|line| line.contains(word)));
        let (fault, flags) = (fault.unwrap_or("it crashes"), flags.unwrap_or_default());
        reports.push(format!("  {}\n    {fault}\n    {flags}", input.display()));
    }
    Ok(reports)
}

fn build() -> Result<PathBuf> {
    // Naming the target keeps the flags from build scripts.
    let (triple, folder) = (format!("{HOST}-unknown-linux-gnu"), cache::own("../target"));
    let mut cargo = command!("cargo", "rustc", "--package=skelp-fuzzer", "--profile=fuzzing", "--crate-type=staticlib");
    cargo.args(["--target", &triple, "--target-dir"]).arg(&folder).current_dir(cache::own(""));
    cargo.env("RUSTFLAGS", COVERAGE).run()?;
    let library = folder.join(triple).join("fuzzing/libskelp_fuzzer.a");
    cache::keep(library.with_file_name("fuzzer"), &[&library], |fuzzer| {
        let mut link = command!(format!("clang++-{LLVM}"), "-fsanitize=fuzzer");
        link.arg(&library).arg("-o").arg(fuzzer).run().map(drop)
    })
}

/// Fills a new corpus with the project's test modules and some generated ones. Bitcode also gets what fuzzing the text
/// reader has found, as its own mutator can seldom change a type.
fn plant(corpus: &Path, reader: &str) -> Result<()> {
    fs::create_dir(corpus)?;
    let scratch = tempfile::tempdir()?;
    let patterns = ["tests/**/*.ll", "crates/*/tests/**/*.ll", "xtask/linking/**/*.ll", "examples/*.ll"];
    let mut modules = cache::matching(&cache::own(".."), &patterns)?;
    let functions = (0..100).map(|seed| statements::module(seed..seed + 1, &Default::default()).0);
    for (number, text) in functions.filter(|text| text.len() <= MOST_BYTES).enumerate() {
        modules.push(scratch.path().join(number.to_string()));
        fs::write(&modules[modules.len() - 1], text)?;
    }

    let mut seeds = Vec::new();
    // LLVM refuses some of the tests, and takes very long over others.
    let convert = |mut tool: Command, module: &Path| {
        let outcome = tool.args((reader == "text").then_some("-S")).arg(module).args(["-o", "-"]).limited(2).run();
        outcome.ok().map(|outcome| outcome.output)
    };
    seeds.par_extend(modules.par_iter().flat_map_iter(|module| {
        let text = fs::read_to_string(module).unwrap_or_default();
        let names = if text.len() > WHOLE_BYTES && !module.starts_with(&scratch) {
            defined_functions(&text)
        } else {
            Vec::new()
        };
        let parts = names.into_iter().filter_map(|name| {
            let mut extract = llvm("llvm-extract");
            extract.args(["--keep-const-init", "--func", &name]);
            convert(extract, module)
        });
        parts.chain(if reader == "text" { fs::read(module).ok() } else { convert(llvm("llvm-as"), module) })
    }));
    if reader == "bitcode" {
        let found = cache::matching(&cache::path("fuzz/text"), &["[0-9a-f]*"])?;
        seeds.par_extend(found.par_iter().take(MOST_CONVERTED).filter_map(|module| convert(llvm("llvm-as"), module)));
        seeds.extend(cache::matching(&cache::own(".."), &["crates/*/tests/**/*.bc"])?.iter().flat_map(fs::read));
    }
    for (number, mut seed) in seeds.into_iter().enumerate() {
        if reader == "text" {
            let is_needed = |line: &&[u8]| !line.starts_with(b";") && !line.starts_with(b"source_filename");
            seed = seed.split_inclusive(|&byte| byte == b'\n').filter(is_needed).flatten().copied().collect();
        }
        if seed.len() <= MOST_BYTES {
            fs::write(corpus.join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
