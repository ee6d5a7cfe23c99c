//! `cargo xtask fuzz`: generated functions, compiled by skelp and by llc, must leave the same memory behind.

mod expressions;
mod statements;
mod writer;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::cache;
use crate::process::Run;
use crate::toolchain::{BackEnd, Flavor, llvm};

const FUNCTIONS_PER_MODULE: u64 = 100;
const SECONDS: u32 = 120;

/// What `opt` does to a module first: nothing, so that skelp promotes the locals; only that; or enough to give the IR
/// the shapes and flags that optimisers leave.
const PREPARATIONS: [&str; 3] = [
    "verify",
    "mem2reg",
    "function(mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm,indvars),\
     correlated-propagation,instcombine<no-verify-fixpoint>)",
];
const SETTINGS: [&str; 5] = ["-O2", "-O2 --few-registers", "-O1", "-O0", "-O2 -mcpu=native"];

#[derive(clap::Args)]
pub struct Arguments {
    /// How many functions to generate
    #[arg(long, default_value_t = 3000)]
    functions: u64,
    /// The seed of the first
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most failures to reduce
    #[arg(long, default_value_t = 3)]
    reduce: usize,
    #[command(flatten)]
    flavor: Flavor,
    /// The command to test; by default, a fresh release build
    #[arg(long)]
    tool: Option<String>,
}

/// Some functions, and one way to compile them.
#[derive(Clone)]
struct Trial {
    seeds: Range<u64>,
    omitted: BTreeSet<u64>,
    preparation: &'static str,
    tool: BackEnd,
}

struct Campaign<'a> {
    flavor: &'a Flavor,
    driver: PathBuf,
    /// The modules that llc fails.
    left_out: AtomicUsize,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let (flavor, tool) = (&arguments.flavor, BackEnd::chosen(arguments.tool.as_deref())?);
    flavor.install()?;
    let source = cache::own("fuzz/driver.cpp");
    let driver = cache::keep(cache::path(format!("fuzz/driver-{}.o", flavor.target)), &[&source], |object| {
        flavor.gnu("g++").args(["-O2", "-c"]).arg(&source).arg("-o").arg(object).run().map(drop)
    })?;
    let campaign = Campaign { flavor, driver, left_out: AtomicUsize::new(0) };
    let settings = SETTINGS.iter().filter(|setting| flavor.is_native() || !setting.contains("native"));
    let tools: Vec<_> = settings.map(|setting| tool.with(setting.split(' ')).with(["-verify-machineinstrs"])).collect();

    let end = arguments.seed + arguments.functions;
    let starts: Vec<_> = (arguments.seed..end).step_by(FUNCTIONS_PER_MODULE as usize).collect();
    let modules = starts.par_iter().with_max_len(1).map(|&start| {
        let preparation = PREPARATIONS[(start / FUNCTIONS_PER_MODULE) as usize % PREPARATIONS.len()];
        let seeds = start..end.min(start + FUNCTIONS_PER_MODULE);
        let trial = Trial { seeds, omitted: BTreeSet::new(), preparation, tool: tool.clone() };
        Ok(campaign.first_failure(&trial, &tools)?.map(|(tool, fault)| (Trial { tool, ..trial }, fault)))
    });
    let failures: Vec<_> = modules.filter_map(Result::transpose).collect::<Result<_>>()?;
    let left_out = campaign.left_out.load(Relaxed);
    for (number, (trial, fault)) in failures.iter().enumerate() {
        println!("seeds {:?}, {}: {fault}", trial.seeds, trial.tool);
        if number < arguments.reduce {
            campaign.explain(trial.clone())?;
        }
    }
    println!("{} of {} modules failed; {left_out} left out, as llc fails them", failures.len(), starts.len());
    ensure!(failures.is_empty(), "skelp and llc differ");
    ensure!(left_out < starts.len(), "nothing was compared");
    Ok(())
}

impl Campaign<'_> {
    fn write(&self, trial: &Trial, module: &Path) -> Result<()> {
        std::fs::write(module, statements::module(trial.seeds.clone(), &trial.omitted).0)?;
        let mut opt = llvm("opt");
        opt.args(["-S", &format!("-mtriple={}", self.flavor.triple()), &format!("-passes={}", trial.preparation)]);
        opt.arg(module).arg("-o").arg(module).run().map(drop)
    }

    /// A line for each function.
    fn answers(&self, tool: &BackEnd, module: &Path) -> Result<String> {
        let (code, program) = (self.flavor.output(module), module.with_extension("exe"));
        tool.command(self.flavor, module, &code).limited(SECONDS).run()?;
        self.flavor.gnu("g++").arg(&code).arg(&self.driver).arg("-o").arg(&program).run()?;
        Ok(self.flavor.execute(&program, SECONDS)?.success()?.text())
    }

    /// The first of `tools` that fails, and how. llc has faults too, so an answer from either of its levels will do.
    fn first_failure(&self, trial: &Trial, tools: &[BackEnd]) -> Result<Option<(BackEnd, String)>> {
        let folder = tempfile::tempdir()?;
        let module = folder.path().join("functions.ll");
        self.write(trial, &module)?;
        let reference = |level| self.answers(&BackEnd::llc().with([level]), &module);
        let Ok(quick) = reference("-O0").or_else(|_| reference("-O1")) else {
            self.left_out.fetch_add(1, Relaxed);
            return Ok(None);
        };
        let mut careful = None;
        for tool in tools {
            let fault = match self.answers(tool, &module) {
                Ok(answers) if answers == quick => continue,
                Ok(answers) => {
                    let careful = careful.get_or_insert_with(|| reference("-O2").unwrap_or(quick.clone()));
                    let lines = answers.lines().zip(quick.lines().zip(careful.lines()));
                    let mut functions = trial.seeds.clone().zip(lines);
                    let wrong = functions.find(|(_, (answer, (quick, careful)))| answer != quick && answer != careful);
                    let Some((seed, _)) = wrong else { continue };
                    format!("a wrong answer from @f{seed}")
                }
                Err(error) => format!("{error:#}"),
            };
            return Ok(Some((tool.clone(), fault)));
        }
        Ok(None)
    }

    fn fails(&self, trial: &Trial) -> Result<bool> {
        Ok(self.first_failure(trial, std::slice::from_ref(&trial.tool))?.is_some())
    }

    /// Narrows a failure down to one function, the statements that matter and a mechanism, and keeps the module.
    fn explain(&self, mut trial: Trial) -> Result<()> {
        while trial.seeds.end - trial.seeds.start > 1 {
            let Range { start, end } = trial.seeds;
            trial.seeds = start..start.midpoint(end);
            if !self.fails(&trial)? {
                trial.seeds = start.midpoint(end)..end;
            }
        }
        let present = |trial: &Trial| statements::module(trial.seeds.clone(), &trial.omitted).1;
        for statement in present(&trial) {
            if present(&trial).contains(&statement) && trial.omitted.insert(statement) && !self.fails(&trial)? {
                trial.omitted.remove(&statement);
            }
        }

        let mut mechanisms = trial.tool.mechanisms()?;
        let fails_without = |some: &[String]| {
            self.fails(&Trial { tool: trial.tool.with([format!("--disable={}", some.join(","))]), ..trial.clone() })
        };
        if fails_without(&mechanisms)? {
            mechanisms.clear();
        }
        while mechanisms.len() > 1 {
            let later = mechanisms.split_off(mechanisms.len() / 2);
            if fails_without(&mechanisms)? {
                mechanisms = later;
            }
        }
        let module = cache::path(format!("fuzz/{}-{}.ll", self.flavor.target, trial.seeds.start));
        self.write(&trial, &module)?;
        println!("  reduced to {}; mechanism: {}", module.display(), mechanisms.first().map_or("none", String::as_str));
        Ok(())
    }
}
