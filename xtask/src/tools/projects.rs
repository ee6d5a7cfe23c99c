//! Real projects, built by their own build systems and checked by their own test suites.

use std::fs;

use anyhow::{Result, ensure};

use super::Place;
use crate::outside;
use crate::process::Run;

/// Debian's source packages, and how each is built and tested.
const PROJECTS: &[(&str, &str)] = &[
    ("zlib", "./configure && make -j$JOBS test"),
    ("jansson", "autoreconf -i && ./configure && make -j$JOBS check"),
    (
        "cjson",
        "cmake -B build -DENABLE_CJSON_UTILS=on -DCMAKE_POLICY_VERSION_MINIMUM=3.5 && make -j$JOBS -C build check",
    ),
    ("tinyxml2", "cmake -B build && make -j$JOBS -C build && ctest --test-dir build --no-tests=error"),
    ("re2", "make -j$JOBS REBUILD_TABLES=1 static-test"),
];

/// Crates, and the arguments of `cargo test`.
const CRATES: &[(&str, &str)] = &[
    ("crc32fast=1.5.6", "--lib"),
    ("memchr=2.8.4", "--lib"),
    ("hashbrown=0.17.2", "--lib --tests"),
    ("serde_json=1.0.158", "--lib --tests"),
    ("regex=1.13.2", "--lib --tests"),
    ("rayon=1.12.0", "--lib"),
    ("tokio=1.55.1", "--lib --features=full,test-util"),
];

pub fn from_debian(place: &Place) -> Result<()> {
    outside::install(&["automake", "libtool", "cmake", "make", "dpkg-dev", "unicode-data", "python3-six"])?;
    // Lists of its own, as the system's may leave out sources.
    place.run("mkdir -p lists/partial && . /etc/os-release && echo deb-src http://deb.debian.org/debian $VERSION_CODENAME main >s.list")?;
    let apt = "apt-get -o Dir::Etc::sourcelist=$PWD/s.list -o Dir::Etc::sourceparts=- -o Dir::State::lists=$PWD/lists -o Dir::Cache=$PWD";
    place.run(&format!("{apt} update"))?;
    let mut runs = Vec::new();
    for (name, steps) in PROJECTS {
        place.run(&format!("{apt} source --download-only {name}"))?;
        for level in ["-O2", "-O0"] {
            let unpack = format!("dpkg-source --extract {name}_*.dsc {name}{level}");
            let setting = format!("CC=skelp-cc CXX=skelp-cxx CFLAGS='{level} -g' CXXFLAGS='{level} -g' JOBS=$(nproc)");
            runs.push((
                format!("{name}{level}"),
                format!("{unpack} && cd {name}{level} && export {setting} && {steps}"),
            ));
        }
    }
    run_all(place, runs)
}

pub fn crates(place: &Place) -> Result<()> {
    let mut runs = Vec::new();
    for (pin, arguments) in CRATES {
        command!("cp", "-r", outside::crate_sources(pin)?, place.folder.join(pin.replace('=', "-"))).run()?;
        // It may name versions that have been withdrawn.
        place.run(&format!("rm -f {}/Cargo.lock", pin.replace('=', "-")))?;
        // regex is published without this module of its tests.
        place.run("test ! -d regex-1* || sed -i '/^mod fuzz;/d' regex-1*/tests/lib.rs")?;
        for profile in ["test", "release"] {
            let test = format!("cargo skelp test --target-dir=../target --profile={profile} {arguments}");
            runs.push((format!("{pin}-{profile}"), format!("cd {} && {test}", pin.replace('=', "-"))));
        }
    }
    run_all(place, runs)
}

/// Each command leaves what it prints in `NAME.log`.
fn run_all(place: &Place, mut runs: Vec<(String, String)>) -> Result<()> {
    runs.retain(|(name, _)| name.contains(&place.arguments.only));
    ensure!(!runs.is_empty(), "nothing has that name");
    let mut failures = 0;
    for (name, line) in runs {
        let passed = place.command(&format!("({line}) >{name}.log 2>&1")).finish()?.status.success();
        println!("  {name}: {}", if passed { "passed" } else { "FAILED" });
        if !passed {
            let log = fs::read(place.folder.join(format!("{name}.log")))?;
            println!("{}", String::from_utf8_lossy(&log[log.len().saturating_sub(1500)..]));
            failures += 1;
        }
    }
    ensure!(failures == 0, "{failures} suites failed");
    Ok(())
}
