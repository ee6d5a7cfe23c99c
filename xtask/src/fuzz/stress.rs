//! llvm-stress's functions. They are full of undefined behaviour, so they need only compile and pass the checkers.

use std::path::Path;

use anyhow::Result;

use super::judge::{Oracle, Specimen};
use super::{Campaign, Sample};
use crate::process::Run;
use crate::toolchain::{Flavor, llvm};

pub(super) const CAMPAIGN: Campaign = Campaign {
    name: "stress",
    packages: &[],
    batch: 20,
    count: || 1000,
    write,
    parts: |_| Ok(Vec::new()),
    oracle: Oracle::Checkers,
};

fn write(sample: &Sample, flavors: &[Flavor], folder: &Path) -> Result<Vec<Specimen>> {
    let mut text = String::new();
    for seed in sample.seeds.clone() {
        let function = llvm("llvm-stress").args(["-size=300", "-seed", &seed.to_string()]).run()?.text();
        text.extend(function.split_inclusive('\n').skip_while(|line| !line.starts_with("define")));
    }
    Specimen::portable(folder, flavors, &text)
}
