//! Coverage-guided fuzzing of a reader and all that follows it, with libFuzzer and the target in `xtask/fuzzer`.

use std::collections::BTreeMap;
use std::env::consts::ARCH as HOST;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::explain::defined_functions;
use super::statements;
use crate::process::Run;
use crate::toolchain::{LLVM, llvm};
use crate::{cache, outside};

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table --cfg=fuzzing";

const MOST_BYTES: usize = 12_000;
const CAPS: [&str; 3] = ["-timeout=10", "-rss_limit_mb=2048", "-malloc_limit_mb=1024"];

/// `reader` is `text` or `bitcode`. The corpus grows from one run to the next, and so do the failures, until they pass.
pub fn fuzz(reader: &str, seconds: u32) -> Result<()> {
    outside::install(&[format!("clang-{LLVM}"), format!("llvm-{LLVM}"), format!("libclang-rt-{LLVM}-dev")])?;
    let fuzzer = build()?;
    let corpus = cache::keep(cache::path(format!("fuzz/{reader}")), &[], |corpus| plant(corpus, reader))?;
    let failures = corpus.with_extension("failures");
    fs::create_dir_all(&failures)?;

    if seconds > 0 {
        let mut run = command!(&fuzzer, &corpus, format!("-artifact_prefix={}/", failures.display()));
        run.args(CAPS).args(["-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1", "-len_control=0"]);
        run.args([format!("-max_total_time={seconds}"), format!("-max_len={MOST_BYTES}")]);
        let log = run.arg(format!("-fork={}", rayon::current_num_threads())).finish()?.errors;
        let Some(progress) = log.lines().rfind(|line| line.starts_with('#')) else { anyhow::bail!("libFuzzer: {log}") };
        println!("{reader}: {progress}");
    }

    // The smallest input of each kind is kept.
    let mut inputs = cache::matching(&failures, &["*"])?;
    inputs.sort_by_key(|input| input.metadata().map_or(0, |metadata| metadata.len()));
    let mut kinds = BTreeMap::new();
    for input in inputs {
        match replay(&fuzzer, &input)? {
            Some((kind, report)) if !kinds.contains_key(&kind) => _ = kinds.insert(kind, (input, report)),
            _ => fs::remove_file(input)?,
        }
    }
    kinds.values().for_each(|(input, report)| println!("  {}\n    {report}", input.display()));
    ensure!(kinds.is_empty(), "{} kinds of input fail", kinds.len());
    Ok(())
}

fn build() -> Result<PathBuf> {
    // Naming the target keeps the flags from build scripts.
    let (triple, folder) = (format!("{HOST}-unknown-linux-gnu"), cache::own("../target"));
    let mut cargo = command!("cargo", "rustc", "--package=skelp-fuzzer", "--profile=fuzzing", "--crate-type=staticlib");
    cargo.args(["--target", &triple, "--target-dir"]).arg(&folder).current_dir(cache::own(""));
    cargo.env("RUSTFLAGS", COVERAGE).run()?;
    let library = folder.join(triple).join("fuzzing/libskelp_fuzzer.a");
    cache::keep(library.with_file_name("fuzzer"), &[&library], |fuzzer| {
        let mut link = command!(format!("clang++-{LLVM}"), "-fsanitize=fuzzer", "-fno-sanitize-link-runtime");
        link.arg(&library).arg("-o").arg(fuzzer).run().map(drop)
    })
}

/// What makes two failures alike, and a report, if `input` fails.
fn replay(fuzzer: &Path, input: &Path) -> Result<Option<(String, String)>> {
    let outcome = Command::new(fuzzer).args(CAPS).arg(input).env("SKELP_SHOW_FLAGS", "").finish()?;
    let lines = || outcome.errors.lines();
    let flags = lines().find(|line| line.starts_with("flags: ")).unwrap_or_default();
    let panic: Vec<_> = lines().skip_while(|line| !line.contains("panicked at")).take(2).collect();
    let (kind, report) = match panic[..] {
        _ if outcome.status.success() => return Ok(None),
        [place, message] => {
            let place = place.split_once("panicked at ").map_or(place, |(_, place)| place);
            (format!("{place}{}", super::judge::without_names(message)), format!("{place} {message}"))
        }
        // Nothing tells these apart.
        _ => (cache::stem(input), lines().find(|line| line.contains("ERROR")).unwrap_or("it crashes").into()),
    };
    Ok(Some((kind, format!("{report}\n    {flags}"))))
}

/// Fills a new corpus with the project's test modules and some generated ones: each function alone, and small modules
/// whole.
fn plant(corpus: &Path, reader: &str) -> Result<()> {
    fs::create_dir(corpus)?;
    let scratch = tempfile::tempdir()?;
    let generated = scratch.path().join("generated.ll");
    fs::write(&generated, statements::module(0..40, &Default::default()).0)?;
    let patterns = ["tests/**/*.ll", "crates/*/tests/**/*.ll", "xtask/linking/**/*.ll", "examples/*.ll"];
    let mut modules = cache::matching(&cache::own(".."), &patterns)?;
    modules.push(generated);

    let mut seeds = Vec::new();
    let convert = |mut tool: Command, module: &Path| {
        let outcome = tool.args((reader == "text").then_some("-S")).arg(module).args(["-o", "-"]).run();
        outcome.ok().map(|outcome| outcome.output)
    };
    seeds.par_extend(modules.par_iter().flat_map_iter(|module| {
        let parts = defined_functions(module).unwrap_or_default().into_iter().filter_map(|name| {
            let mut extract = llvm("llvm-extract");
            extract.args(["--keep-const-init", "--func", &name]);
            convert(extract, module)
        });
        parts.chain(if reader == "text" { fs::read(module).ok() } else { convert(llvm("opt"), module) })
    }));
    if reader == "bitcode" {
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
