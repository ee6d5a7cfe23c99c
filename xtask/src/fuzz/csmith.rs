//! Csmith's programs, which must print the same checksums as under llc.
//!
//! The tools round skelp cost more than it does, so a batch of programs is one source file. Each target then takes one
//! run of clang, for the unoptimised module, and one of opt.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use super::judge::{Oracle, Specimen};
use super::{Campaign, Sample};
use crate::process::Run;
use crate::toolchain::{Flavor, llvm};

const BATCH: u64 = 25;

pub(super) const CAMPAIGN: Campaign = Campaign {
    name: "csmith",
    packages: &["csmith", "libcsmith-dev"],
    batch: BATCH,
    count: || 200,
    write,
    parts: |sample| Ok(programs(sample, tempfile::tempdir()?.path())?.1),
    oracle: Oracle::Llc { driver: "csmith.cpp" },
};

/// Inlined, the checksum would be most of the optimised code.
const PRELUDE: &str = "#include <stdint.h>
static void transparent_crc(uint64_t, char *, int) __attribute__((noinline));
static void crc32_gentab(void) __attribute__((noinline));
";

/// Seeds take turns at these. Csmith's own limit is 10.
const MOST_FUNCTIONS: [&str; 5] = ["2", "3", "4", "5", "10"];
const PIPELINES: [&str; 4] = ["default<O2>", "default<O3>", "default<O1>", "default<Os>"];
const OPTIMIZED: &[&str] = &["-O2", "-O2 --few-registers", "-O1", "-O0"];
const PLAIN: &[&str] = &["-O0", "-O2"];

/// How the lines start that the rest of a program cannot do without.
const NEEDED: [&str; 11] =
    ["int", "uint", "const", "volatile", "struct", "union", "signed", "unsigned", "return", "platform_", "crc32_"];

/// The sample's programs as one text, and the numbers of the lines that it may still leave out.
fn programs(sample: &Sample, folder: &Path) -> Result<(String, Vec<u64>)> {
    let mut whole = String::new();
    for seed in sample.seeds.clone() {
        let most = MOST_FUNCTIONS[seed as usize % MOST_FUNCTIONS.len()];
        let mut csmith = command!("csmith", "--no-argc", "--concise", "--max-funcs", most, "--seed", seed.to_string());
        append_renamed(&mut whole, &csmith.current_dir(folder).run()?.text(), seed)?;
    }
    let (mut text, mut parts) = (String::from(PRELUDE), Vec::new());
    for (number, line) in (0..).zip(whole.lines()) {
        let stand_in = stand_in(line);
        let is_omitted = sample.omitted.contains(&number);
        parts.extend((stand_in.is_some() && !is_omitted).then_some(number));
        writeln!(text, "{}", stand_in.filter(|_| is_omitted).unwrap_or(line))?;
    }
    Ok((text, parts))
}

/// What takes the place of a statement that is left out. Csmith indents each, on a line of its own.
fn stand_in(line: &str) -> Option<&'static str> {
    match line.strip_prefix("    ")?.trim_start() {
        line if NEEDED.iter().any(|start| line.starts_with(start)) => None,
        line if line.ends_with(';') => Some(";"),
        line if line.starts_with("if ") => Some("if (0)"),
        line => line.starts_with("for ").then_some("while (0)"),
    }
}

fn write(sample: &Sample, flavors: &[Flavor], folder: &Path) -> Result<Vec<Specimen>> {
    let (text, _) = programs(sample, folder)?;
    let table: String = sample.seeds.clone().map(|seed| format!("p{seed}_main, ")).collect();
    let source = folder.join("programs.c");
    std::fs::write(&source, format!("{text}int (*const programs[])(void) = {{{table}0}};\n"))?;

    let mut specimens = Vec::new();
    for flavor in flavors {
        let optimized = Specimen::new(folder, "optimized.bc", flavor, OPTIMIZED);
        let plain = Specimen::new(folder, "plain.bc", flavor, PLAIN);
        // A program that never ends must not become undefined.
        let flags = ["-I/usr/include/csmith", "-fno-finite-loops", "-Xclang", "-disable-llvm-passes"].map(String::from);
        flavor.front_end(&source, &flags, &plain.module)?;
        let mut opt = llvm("opt");
        opt.args(["-passes", sample.turn(BATCH, &PIPELINES)])
            .arg(&plain.module)
            .arg("-o")
            .arg(&optimized.module)
            .run()?;
        specimens.extend([optimized, plain]);
    }
    Ok(specimens)
}

/// Puts the seed before each name that `program` defines at the top level.
fn append_renamed(text: &mut String, program: &str, seed: u64) -> std::fmt::Result {
    let is_in_name = |letter: u8| letter.is_ascii_alphanumeric() || letter == b'_';
    let mut starts: Vec<usize> = Vec::new();
    for (before, name) in [("", "g_"), ("", "func_"), ("", "main "), ("struct ", "S"), ("union ", "U")] {
        let pattern = format!("{before}{name}");
        let found = program.match_indices(&pattern).filter(|&(at, _)| !is_in_name(program.as_bytes()[at - 1]));
        starts.extend(found.map(|(at, _)| at + before.len()));
    }
    starts.sort_unstable();
    let mut copied = 0;
    for start in starts {
        write!(text, "{}p{seed}_", &program[std::mem::replace(&mut copied, start)..start])?;
    }
    text.write_str(&program[copied..])
}
