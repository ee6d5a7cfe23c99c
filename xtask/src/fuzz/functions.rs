//! The project's own generated functions, which must leave the same memory behind as under llc.

use std::path::Path;

use anyhow::Result;

use super::judge::{ALL_SETTINGS, Oracle, Specimen};
use super::{Campaign, Sample, statements};
use crate::process::Run;
use crate::toolchain::{Flavor, llvm};

const BATCH: u64 = 100;

pub(super) const CAMPAIGN: Campaign = Campaign {
    name: "functions",
    packages: &[],
    batch: BATCH,
    count: || 3000,
    write,
    parts: |sample| Ok(statements::module(sample.seeds.clone(), &sample.omitted).1),
    oracle: Oracle::Llc { driver: "functions.cpp" },
};

/// What `opt` does to a module first: nothing, so that skelp promotes the locals; only that; or enough to give the IR
/// the shapes and flags that optimisers leave.
const PREPARATIONS: [&str; 3] = [
    "verify",
    "mem2reg",
    "mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm,indvars),\
     correlated-propagation,instcombine<no-verify-fixpoint>",
];

fn write(sample: &Sample, flavors: &[Flavor], folder: &Path) -> Result<Vec<Specimen>> {
    let text = folder.join("generated.ll");
    let (mut module, _) = statements::module(sample.seeds.clone(), &sample.omitted);
    let mut lowering = "";
    // Hexagon has no exceptions, and all the targets of a run must give the same answers.
    if flavors.iter().any(Flavor::is_hexagon) {
        module = module.replace("invoke i64 @mix_or_throw(", "invoke i64 @mix(");
        lowering = "lower-invoke,unreachableblockelim,";
    }
    std::fs::write(&text, module)?;
    let specimens = flavors.iter().map(|flavor| {
        let specimen = Specimen::new(folder, "functions.ll", flavor, ALL_SETTINGS);
        let prepare = |passes: &str| {
            let mut opt = llvm("opt");
            opt.args([
                "-S",
                &format!("-mtriple={}", flavor.triple()),
                &format!("-passes=function({lowering}{passes})"),
            ]);
            opt.arg(&text).arg("-o").arg(&specimen.module).run()
        };
        prepare(sample.turn(BATCH, &PREPARATIONS))?;
        // InstCombine turns a funnel shift by a vector with a zero lane into a shift by the whole width, which is poison.
        if std::fs::read_to_string(&specimen.module)?.lines().any(shifts_by_width) {
            prepare("mem2reg")?;
        }
        Ok(specimen)
    });
    specimens.collect()
}

/// Whether `line` is like `%a = lshr <2 x i16> %b, <i16 1, i16 16>`.
fn shifts_by_width(line: &str) -> bool {
    let is_shift = line.contains(" = lshr ") || line.contains(" = shl ");
    let amounts = line.rsplit_once(", <").filter(|_| is_shift).map_or("", |(_, amounts)| amounts);
    let mut lanes = amounts.trim_end_matches('>').split(", ").filter_map(|lane| lane.split_once(' '));
    lanes.any(|(ty, amount)| ty.strip_prefix('i') == Some(amount))
}
