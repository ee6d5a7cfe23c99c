//! `cargo xtask fuzz`: campaigns of generated programs, and of damaged input.

mod csmith;
mod explain;
mod expressions;
mod functions;
mod judge;
mod limits;
mod operations;
mod readers;
mod statements;
mod stress;
mod sweep;
mod tangle;
mod writer;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use self::judge::{Failure, Judge, Oracle, Specimen};
use crate::corpus::check_names;
use crate::toolchain::{BackEnd, Flavor};
use crate::{outside, process};

#[derive(clap::Args)]
pub struct Arguments {
    /// functions, csmith, sweep or stress, which generate programs; text or bitcode, which fuzz a reader; or limits
    #[arg(default_value = "functions")]
    campaigns: Vec<String>,
    /// How many functions or programs to generate
    #[arg(long)]
    count: Option<u64>,
    /// The seed of the first
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most failures to reduce
    #[arg(long, default_value_t = 3)]
    reduce: usize,
    /// How long to fuzz each reader
    #[arg(long, default_value_t = 300)]
    seconds: u32,
    #[command(flatten)]
    flavor: Flavor,
    /// The command to test; by default, a fresh release build
    #[arg(long)]
    tool: Option<String>,
    /// For llvm-reduce: succeed if the tool fails a module in this way
    #[arg(long, hide = true, num_args = 2, value_names = ["FAULT", "MODULE"], allow_hyphen_values = true)]
    fails_with: Vec<String>,
}

/// A generator of programs.
struct Campaign {
    name: &'static str,
    packages: &'static [&'static str],
    /// The seeds in one module, and in a run that states no count.
    batch: u64,
    count: fn() -> u64,
    /// Makes the modules of a sample, for each flavor, in an empty folder. All of them should print the same.
    write: fn(&Sample, &[Flavor], &Path) -> Result<Vec<Specimen>>,
    /// The parts that a sample has, and may leave out.
    parts: fn(&Sample) -> Result<Vec<u64>>,
    oracle: Oracle,
}

const CAMPAIGNS: [Campaign; 4] = [functions::CAMPAIGN, csmith::CAMPAIGN, sweep::CAMPAIGN, stress::CAMPAIGN];

#[derive(Clone)]
struct Sample {
    seeds: Range<u64>,
    omitted: BTreeSet<u64>,
}

impl Sample {
    /// One of `choices`, the same for every part of a batch.
    fn turn<T: Copy>(&self, batch: u64, choices: &[T]) -> T {
        choices[(self.seeds.start / batch) as usize % choices.len()]
    }
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let others = ["text", "bitcode", "limits"];
    check_names(&arguments.campaigns, CAMPAIGNS.iter().map(|campaign| campaign.name).chain(others))?;
    let targets = arguments.flavor.target.split(',');
    let flavors: Vec<_> = targets.map(|target| Flavor { target: target.into(), ..arguments.flavor.clone() }).collect();
    let tool = || BackEnd::chosen(arguments.tool.as_deref());
    for name in &arguments.campaigns {
        match (CAMPAIGNS.iter().find(|campaign| campaign.name == name), &arguments.fails_with[..]) {
            (Some(_), [fault, module]) => {
                let specimen = Specimen { module: PathBuf::from(module), flavor: flavors[0].clone(), settings: &[] };
                explain::check_failure(&specimen, &tool()?, fault)?
            }
            (Some(campaign), _) => run(campaign, arguments, &flavors, &tool()?)?,
            (None, _) if name == "limits" => limits::check(&flavors, &tool()?)?,
            (None, _) => readers::fuzz(name, arguments.seconds)?,
        }
    }
    Ok(())
}

fn run(campaign: &Campaign, arguments: &Arguments, flavors: &[Flavor], tool: &BackEnd) -> Result<()> {
    flavors.iter().try_for_each(Flavor::install)?;
    outside::install(campaign.packages)?;
    let (first, count) = (arguments.seed, arguments.count.unwrap_or_else(campaign.count));
    let batches = first / campaign.batch..(first + count).div_ceil(campaign.batch);
    let seeds_of = |batch| first.max(batch * campaign.batch)..(first + count).min((batch + 1) * campaign.batch);
    let start = process::processor_seconds()?;

    let outcomes = batches.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(|batch| {
        let (sample, folder) = (Sample { seeds: seeds_of(batch), omitted: BTreeSet::new() }, tempfile::tempdir()?);
        let specimens =
            (campaign.write)(&sample, flavors, folder.path()).context(format!("seeds {:?}", sample.seeds))?;
        let mut judge = Judge::new(campaign.oracle);
        for specimen in specimens {
            let tools = specimen.tools(tool);
            if let Some((tool, fault)) =
                tools.into_iter().find_map(|tool| judge.fault(&specimen, &tool).map(|fault| (tool, fault)))
            {
                println!("seeds {:?}, {specimen}, {tool}: {}", sample.seeds, fault.message);
                return Ok((0, Some(Failure { sample, specimen, tool, fault })));
            }
        }
        Ok((judge.compared(sample.seeds.count()), None))
    });
    let (compared, failures): (Vec<usize>, Vec<_>) = outcomes.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let (compared, failures): (usize, Vec<_>) = (compared.iter().sum(), failures.into_iter().flatten().collect());
    let (name, seconds) = (campaign.name, process::processor_seconds()? - start);
    println!(
        "{name}: {compared} of {count} passed, {} batches failed; {seconds:.0} s of processor time",
        failures.len()
    );

    let mut kinds = BTreeSet::new();
    let distinct =
        failures.iter().filter(|failure| failure.fault.is_wrong_answer() || kinds.insert(failure.fault.kind()));
    distinct.take(arguments.reduce).try_for_each(|failure| explain::explain(campaign, failure.clone()))?;
    ensure!(failures.is_empty(), "the campaign found faults");
    ensure!(compared > 0, "nothing was compared");
    Ok(())
}
