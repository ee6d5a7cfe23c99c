//! `corpus.toml`, and each of its programs as one module.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;

use crate::process::Run;
use crate::toolchain::{Flavor, llvm};
use crate::{cache, outside};

#[derive(Deserialize)]
pub struct Corpus {
    pub programs: BTreeMap<String, Program>,
    pub suites: BTreeMap<String, GccSuite>,
}

#[derive(Clone, Default, Deserialize, Hash)]
#[serde(default, deny_unknown_fields)]
pub struct Program {
    /// A C or C++ file with `main`.
    driver: PathBuf,
    #[serde(rename = "crate")]
    library: Option<String>,
    packages: Vec<String>,
    include: Vec<String>,
    sources: Vec<String>,
    flags: Vec<String>,
    /// If it can do with Hexagon's runtime, the further flags for that.
    freestanding: Option<Vec<String>>,
    /// The only architecture that it is for.
    target: Option<String>,
    /// For a Rust program, the package that has a binary of its name.
    cargo: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GccSuite {
    pub patterns: Vec<String>,
    /// Only files with this text count.
    pub containing: String,
    /// The only architecture that it is for.
    pub target: Option<String>,
    /// Whether each test is compiled with the `-m` flags of its `dg-options`.
    pub machine_flags: bool,
}

impl Corpus {
    pub fn read() -> Result<Self> {
        Ok(toml::from_str(&fs::read_to_string(cache::own("corpus.toml"))?)?)
    }

    /// The programs that can be built for the target: those in `names`, or all if it is empty.
    pub fn select(&self, names: &[String], flavor: &Flavor) -> Result<Vec<(&String, &Program)>> {
        check_names(names, self.programs.keys().map(String::as_str))?;
        let wanted = self.programs.iter().filter(|(name, _)| names.is_empty() || names.contains(name));
        Ok(wanted.filter(|(_, program)| program.suits(flavor)).collect())
    }

    /// Each selected program's name and its input for a back end.
    pub fn modules(&self, names: &[String], flavor: &Flavor) -> Result<Vec<(String, PathBuf)>> {
        let programs = self.select(names, flavor)?.into_par_iter();
        programs.map(|(name, program)| Ok((name.clone(), flavor.input(&program.module(name, flavor)?)?))).collect()
    }
}

pub fn check_names<'a>(names: &[String], known: impl Iterator<Item = &'a str>) -> Result<()> {
    let known: Vec<_> = known.collect();
    for name in names {
        ensure!(known.contains(&name.as_str()), "{name} is not one of {}", known.join(", "));
    }
    Ok(())
}

impl Program {
    fn suits(&self, flavor: &Flavor) -> bool {
        (self.cargo.is_none() || flavor.is_native())
            && (self.freestanding.is_some() || !flavor.is_hexagon())
            && self.target.as_ref().is_none_or(|target| *target == flavor.target)
    }

    pub fn module(&self, name: &str, flavor: &Flavor) -> Result<PathBuf> {
        let driver = match &self.cargo {
            Some(package) => cache::own(package).join(format!("src/bin/{name}.rs")),
            None => cache::own(&self.driver),
        };
        let make = |module: &Path| match &self.cargo {
            Some(package) => build_rust(&cache::own(package), name, flavor, module),
            None => self.build_c(&driver, flavor, module),
        };
        let shared = self.cargo.as_ref().map_or("programs/workload.h".into(), |package| package.join("Cargo.lock"));
        let path = cache::path(format!("{flavor}/programs/{name}.bc"));
        cache::follow(&path, (self, fs::read(cache::own(shared))?))?;
        cache::keep(path, &[&driver], make).with_context(|| format!("cannot build {name}"))
    }

    fn build_c(&self, driver: &Path, flavor: &Flavor, module: &Path) -> Result<()> {
        outside::install(&self.packages)?;
        let root = self.library.as_deref().map(outside::crate_sources).transpose()?.unwrap_or_default();
        let mut flags = self.flags.clone();
        flags.extend(self.freestanding.iter().flatten().filter(|_| flavor.is_hexagon()).cloned());
        flags.extend(self.include.iter().map(|folder| format!("-I{}", root.join(folder).display())));
        let mut link = command!(format!("llvm-link-{}", flavor.clang), "-o", module);
        for (index, source) in [driver.into()].iter().chain(&cache::matching(&root, &self.sources)?).enumerate() {
            let part = module.with_file_name(format!("{index}.bc"));
            flavor.front_end(source, &flags, &part)?;
            link.arg(part);
        }
        link.run().map(drop)
    }
}

/// Link-time optimisation makes one module of the program and the standard library.
fn build_rust(package: &Path, name: &str, flavor: &Flavor, module: &Path) -> Result<()> {
    let folder = module.with_file_name("target");
    let mut cargo = command!("cargo", "rustc", "--locked", "--release", "--bin", name, "--target-dir", &folder);
    let level = if flavor.level == 0 || flavor.plain { 0 } else { 3 };
    for setting in [&format!("opt-level={level}"), "lto='fat'", "codegen-units=1", &format!("debug={}", flavor.debug)] {
        cargo.arg(format!("--config=profile.release.{setting}"));
    }
    cargo.args(["--", "--emit=llvm-bc"]).current_dir(package).run()?;
    let built = cache::matching(&folder, &[format!("release/deps/{name}-*.bc")])?.pop().context("no bitcode")?;
    if flavor.debug {
        return Ok(fs::rename(built, module)?);
    }
    // The standard library always comes with debug information.
    llvm("opt").arg("-strip-debug").arg(built).arg("-o").arg(module).run().map(drop)
}
