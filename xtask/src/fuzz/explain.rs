//! Narrows a failure down to one seed, one function, one mechanism and a few instructions.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::judge::{Failure, Fault, Judge, Oracle, Specimen};
use super::{Campaign, Sample};
use crate::cache;
use crate::process::Run;
use crate::toolchain::{BackEnd, llvm};

/// For each of the two ways to reduce.
const REDUCTION_SECONDS: u64 = 240;

/// Prints what it finds, and keeps the module.
pub fn explain(campaign: &Campaign, Failure { mut sample, specimen, tool, fault }: Failure) -> Result<()> {
    let remake = |sample: &Sample, folder: &Path| {
        let specimens = (campaign.write)(sample, std::slice::from_ref(&specimen.flavor), folder)?;
        specimens.into_iter().find(|made| made.to_string() == specimen.to_string()).context("the module is gone")
    };
    let fault_of = |specimen: &Specimen, tool: &BackEnd| {
        Judge::new(campaign.oracle).fault(specimen, tool).filter(|found| found.kind() == fault.kind())
    };
    let folder = tempfile::tempdir()?;

    'halving: while let Range { start, end } = sample.seeds
        && end - start > 1
    {
        for seeds in [start..start.midpoint(end), start.midpoint(end)..end] {
            let half = Sample { seeds, ..sample.clone() };
            if fault_of(&remake(&half, folder.path())?, &tool).is_some() {
                sample = half;
                continue 'halving;
            }
        }
        break;
    }
    omit_parts(campaign, &mut sample, |sample| {
        // Without some of its parts, a program may not compile, or may be undefined.
        let (specimen, mut judge) = (remake(sample, folder.path()), Judge::new(campaign.oracle));
        let found = specimen.ok().and_then(|specimen| judge.fault(&specimen, &tool));
        found
            .is_some_and(|found| found.kind() == fault.kind() && (!found.is_wrong_answer() || judge.references_agree()))
    })?;

    let folder = cache::path(format!("fuzz/{}-{}", campaign.name, sample.seeds.start));
    fs::create_dir_all(&folder)?;
    let specimen = remake(&sample, &folder)?;
    let Some(fault) = fault_of(&specimen, &tool) else {
        println!("seeds {:?} do not fail every time: {}", sample.seeds, specimen.module.display());
        return Ok(());
    };
    println!("seeds {:?}, {tool}: {}\n  module: {}", sample.seeds, fault.message, specimen.module.display());

    let is_cured =
        |some: &[String]| Ok(fault_of(&specimen, &tool.with([format!("--disable={}", some.join(","))])).is_none());
    println!("  mechanism: {}", culprit(tool.mechanisms()?, is_cured)?.as_deref().unwrap_or("none"));
    if fault.is_wrong_answer() {
        println!("  function: {}", miscompiled(campaign, &specimen, &tool)?.as_deref().unwrap_or("no single one"));
    } else {
        // llvm-reduce would make a program undefined, which matters only if it is to run.
        reduce(campaign, &specimen, &tool, &fault)?;
    }
    Ok(())
}

/// Leaves out runs of parts, from long ones down to single ones, as long as the sample still `fails`.
fn omit_parts(campaign: &Campaign, sample: &mut Sample, fails: impl Fn(&Sample) -> bool) -> Result<()> {
    let (start, mut length) = (Instant::now(), usize::MAX);
    while length > 1 {
        let parts = (campaign.parts)(sample)?;
        length = length.min(parts.len()).div_ceil(2).max(1);
        for run in parts.chunks(length).take_while(|_| start.elapsed().as_secs() < REDUCTION_SECONDS) {
            let mut smaller = sample.clone();
            smaller.omitted.extend(run);
            if fails(&smaller) {
                *sample = smaller;
            }
        }
    }
    Ok(())
}

/// The one of `suspects` without which `holds` does not hold of a run of them.
fn culprit(mut suspects: Vec<String>, mut holds: impl FnMut(&[String]) -> Result<bool>) -> Result<Option<String>> {
    if !holds(&suspects)? {
        return Ok(None);
    }
    while suspects.len() > 1 {
        let later = suspects.split_off(suspects.len() / 2);
        if !holds(&suspects)? {
            suspects = later;
        }
    }
    Ok(if holds(&suspects)? { suspects.pop() } else { None })
}

/// The function that goes wrong when `tool` compiles it and llc the rest.
fn miscompiled(campaign: &Campaign, specimen: &Specimen, tool: &BackEnd) -> Result<Option<String>> {
    let mut judge = Judge::new(campaign.oracle);
    let text = llvm("opt").arg("-S").arg(&specimen.module).run()?.text();
    culprit(defined_functions(&text), |some| {
        let parts = [("ours.bc", None, tool), ("theirs.bc", Some("--delete"), &BackEnd::llc().with(["-O0"]))];
        let code = parts.iter().map(|&(name, flag, tool)| {
            let part = specimen.module.with_file_name(name);
            let functions = some.iter().map(|name| format!("--func={name}"));
            llvm("llvm-extract").args(flag).args(functions).arg(&specimen.module).arg("-o").arg(&part).run()?;
            specimen.compile(tool, &part)
        });
        Ok(code.collect::<Result<Vec<_>>>().is_ok_and(|code| judge.fault_in(specimen, &code).is_some()))
    })
}

pub fn defined_functions(text: &str) -> Vec<String> {
    let names =
        text.lines().filter_map(|line| Some(line.strip_prefix("define ")?.split_once('@')?.1.split_once('(')?.0));
    names.map(String::from).collect()
}

/// llvm-reduce runs this program again to try each candidate, and keeps the best so far in its output.
fn reduce(campaign: &Campaign, specimen: &Specimen, tool: &BackEnd, fault: &Fault) -> Result<()> {
    let [text, reduced] = ["whole.ll", "reduced.ll"].map(|name| specimen.module.with_file_name(name));
    llvm("opt").arg("-S").arg(&specimen.module).arg("-o").arg(&text).run()?;
    fs::copy(&text, &reduced)?;
    let (target, tool) = (format!("--target={}", specimen.flavor.target), format!("--tool={}", tool.words.join(" ")));
    let (kind, asm) = (fault.kind(), specimen.flavor.asm.then_some("--asm"));
    let test = ["fuzz", campaign.name, &target, &tool].into_iter().chain(asm).chain(["--fails-with", &kind]);
    let mut reducer = command!(
        "timeout",
        REDUCTION_SECONDS.to_string(),
        llvm("llvm-reduce").get_program(),
        "--test",
        std::env::current_exe()?
    );
    reducer.args(test.map(|word| format!("--test-arg={word}")));
    reducer.arg(&text).arg("-o").arg(&reduced).finish()?;
    println!("  reduced to {} lines: {}", fs::read_to_string(&reduced)?.lines().count(), reduced.display());
    Ok(())
}

/// Succeeds if `tool` fails `candidate` with this `kind` of fault.
pub fn check_failure(candidate: &Specimen, tool: &BackEnd, kind: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let specimen = Specimen { module: folder.path().join("candidate.ll"), ..candidate.clone() };
    fs::copy(&candidate.module, &specimen.module)?;
    let fault = Judge::new(Oracle::Checkers).fault(&specimen, tool);
    ensure!(fault.is_some_and(|fault| fault.kind() == kind), "it does not fail so");
    Ok(())
}
