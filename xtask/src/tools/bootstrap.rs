//! skelp compiled by itself must make the same bytes as the skelp that compiled it, and pass the tests.

use anyhow::{Result, ensure};
use clap::{Args, FromArgMatches};

use super::{Place, root};
use crate::cache;
use crate::corpus::Corpus;
use crate::process::Run;
use crate::toolchain::Flavor;

const CARGO: &str = "--release --locked --manifest-path=\"$ROOT/Cargo.toml\" --target-dir=target --workspace \
    --exclude=xtask --exclude=skelp-fuzzer";

pub fn check(place: &Place) -> Result<()> {
    place.run(&format!("cargo skelp build {CARGO}"))?;
    place.expect("readelf --string-dump=.comment target/skelp/release/skelp", &["skelp"])?;
    let commands = [place.built.join("skelp"), place.folder.join("target/skelp/release/skelp")];

    let mut modules = cache::matching(&root("tests"), &["**/*.ll"])?;
    let flavor = Flavor::from_arg_matches(&Flavor::augment_args(clap::Command::new("")).get_matches_from([""]))?;
    for (name, program) in Corpus::read()?.select(&[], &flavor)? {
        modules.push(program.module(name, &flavor)?);
    }
    for module in &modules {
        for flags in [["-O0", "-filetype=obj"], ["-O1", "-filetype=asm"], ["-O2", "-filetype=obj"]] {
            let [parent, child] =
                commands.each_ref().map(|skelp| command!(skelp, module, "-o", "-").args(flags).finish());
            let [parent, child] = [parent?, child?].map(|outcome| (outcome.status, outcome.output, outcome.errors));
            ensure!(parent == child, "the two differ on {} with {flags:?}", module.display());
        }
    }
    println!("  the same bytes from {} modules at each level", modules.len());
    place
        .run(&format!("cargo skelp test {CARGO} --tests >test.log 2>&1 || {{ tail -n 12 test.log >&2; false; }}"))
        .map(drop)
}
