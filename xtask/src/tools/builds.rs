//! Clean builds, timed beside plain clang and cargo.
//!
//! The gains are a few per cent, and a machine's speed drifts by as much. So the ways to build take turns at each step,
//! such as one file, and a build's time is the sum of its steps' medians.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::{Place, root};
use crate::bench::median_by;
use crate::bench::table::Table;
use crate::process::Run;
use crate::toolchain::LLVM;
use crate::{cache, outside};

/// The ways take turns this often, or until the first has taken this long at a step.
const MOST_TURNS: usize = 5;
const ENOUGH_SECONDS: f64 = 20.0;

/// For a C compiler: stop before the back end, with no output and with bitcode.
const NO_OUTPUT: &str = "-Xclang -emit-llvm-only";
const BITCODE: &str = "-emit-llvm -Xclang -no-emit-llvm-uselists -o /dev/null";

/// Two ways to do one step.
type Step = [Command; 2];

#[derive(Clone, Copy, Default)]
struct Time {
    processor: f64,
    wall: f64,
}

pub fn compare(place: &Place) -> Result<()> {
    outside::install(&["nlohmann-json3-dev"])?;
    let [sqlite, lua] = [outside::crate_sources("libsqlite3-sys=0.41.0")?, outside::crate_sources("lua-src=551.1.1")?];
    let programs = [
        ("SQLite", vec![sqlite.join("sqlite3/sqlite3.c")]),
        ("Lua", cache::matching(&lua, &["lua-5.4.9/*.c"])?),
        ("C++", vec![root("xtask/tools/json_regex.cpp")]),
    ];
    let (clang, ours) = (format!("clang-{LLVM}"), place.built.join("skelp-cc").display().to_string());
    let steps = |files: &[PathBuf], ways: [(&str, String); 2]| -> Vec<Step> {
        let step = |file| {
            ways.each_ref().map(|(compiler, flags)| {
                let mut command = place.program(compiler);
                command.args(flags.split(' ')).arg("-c").arg(file);
                command
            })
        };
        files.iter().map(step).collect()
    };
    let is_chosen = |name: &str| name.contains(&place.arguments.only);

    let headings =
        [("CPU s, LLVM", 2), ("CPU s, skelp", 2), ("Saved, %", 1), ("Wall s, LLVM", 2), ("Wall s, skelp", 2)];
    let figures = |steps| -> Result<_> {
        let [plain, ours] = time(steps)?;
        Ok([plain.processor, ours.processor, 100.0 * (1.0 - ours.processor / plain.processor), plain.wall, ours.wall])
    };
    let mut table = Table::new("Build", &headings);
    for (name, files) in &programs {
        for flags in ["-O0 -g", "-O2"].into_iter().filter(|flags| is_chosen(&format!("{name}, {flags}"))) {
            let steps = steps(files, [(&clang, flags.into()), (&ours, flags.into())]);
            table.row(&format!("{name}, {flags}"), || figures(steps));
        }
    }
    place.run("cp -r \"$ROOT/xtask/tools/rust/.\" . && cargo fetch --locked")?;
    for profile in ["dev", "release"].into_iter().filter(|profile| is_chosen(&format!("Rust, {profile}"))) {
        let build = |way| place.command(&format!("rm -rf target && cargo {way} build --frozen --profile={profile}"));
        table.row(&format!("Rust, {profile}"), || figures(vec![["", "skelp"].map(build)]));
    }
    table.finish()?;

    let unoptimized: Vec<_> = programs.iter().filter(|(name, _)| is_chosen(&format!("{name}, -O0 -g"))).collect();
    if unoptimized.is_empty() {
        return Ok(());
    }
    println!();
    let mut table = Table::new("Front end alone", &[("CPU s", 2), ("With bitcode", 2)]);
    for (name, files) in unoptimized {
        let steps = steps(files, [NO_OUTPUT, BITCODE].map(|output| (&*clang, format!("-O0 -g {output}"))));
        table.row(&format!("{name}, -O0 -g"), || Ok(time(steps)?.map(|time| time.processor)));
    }
    table.finish()
}

fn time(steps: Vec<Step>) -> Result<[Time; 2]> {
    let mut totals = [Time::default(); 2];
    for mut step in steps {
        let mut times = <[Vec<Time>; 2]>::default();
        while times[0].len() < MOST_TURNS && times[0].iter().map(|time| time.wall).sum::<f64>() < ENOUGH_SECONDS {
            for (command, times) in step.iter_mut().zip(&mut times) {
                let outcome = command.run()?;
                times.push(Time { processor: outcome.processor_seconds, wall: outcome.seconds });
            }
        }
        for (total, times) in totals.iter_mut().zip(times) {
            let median = median_by(times, |time| time.processor);
            *total = Time { processor: total.processor + median.processor, wall: total.wall + median.wall };
        }
    }
    Ok(totals)
}
