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
    "function(mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm,indvars),\
     correlated-propagation,instcombine<no-verify-fixpoint>)",
];

fn write(sample: &Sample, flavors: &[Flavor], folder: &Path) -> Result<Vec<Specimen>> {
    let text = folder.join("generated.ll");
    let (mut module, _) = statements::module(sample.seeds.clone(), &sample.omitted);
    let mut passes = String::from(sample.turn(BATCH, &PREPARATIONS));
    // Hexagon has no exceptions, and all the targets of a run must give the same answers.
    if flavors.iter().any(Flavor::is_hexagon) {
        module = module.replace("invoke i64 @mix_or_throw(", "invoke i64 @mix(");
        passes = format!("function(lower-invoke,unreachableblockelim),function({passes})");
    }
    std::fs::write(&text, module)?;
    let specimens = flavors.iter().map(|flavor| {
        let specimen = Specimen::new(folder, "functions.ll", flavor, ALL_SETTINGS);
        let mut opt = llvm("opt");
        opt.args(["-S", &format!("-mtriple={}", flavor.triple()), "-passes", &passes]);
        opt.arg(&text).arg("-o").arg(&specimen.module).run().map(|_| specimen)
    });
    specimens.collect()
}
