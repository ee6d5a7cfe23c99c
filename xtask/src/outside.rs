//! What comes from outside the project: Debian's packages, crates, GCC's tests and Csmith's programs.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::cache;
use crate::process::Run;

const GCC_ARCHIVE: &str = "/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz";

pub fn install(packages: &[impl AsRef<str>]) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock();
    let is_missing = |package: &&str| {
        let status = command!("dpkg-query", "--show", "--showformat=${db:Status-Status}", package).finish();
        !status.is_ok_and(|status| status.output.starts_with(b"installed"))
    };
    let missing: Vec<_> = packages.iter().map(AsRef::as_ref).filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("installing {}", missing.join(" "));
    // A source that cannot be reached matters only if the installation then fails.
    command!("apt-get", "update").finish()?;
    let mut install = command!("apt-get", "install", "--yes", "--no-install-recommends", "-oDPkg::Lock::Timeout=600");
    install.args(&missing).env("DEBIAN_FRONTEND", "noninteractive").run().map(drop).with_context(|| {
        format!("cannot install the Debian packages {}; install them as root, and try again", missing.join(" "))
    })
}

/// The folder of a crate's sources, given as `name=version`.
pub fn crate_sources(pin: &str) -> Result<PathBuf> {
    let (name, version) = pin.split_once('=').context("a crate needs a version")?;
    let folder = tempfile::tempdir()?;
    let manifest = folder.path().join("Cargo.toml");
    let package = "[package]\nname = 'sources'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]";
    fs::write(&manifest, format!("{package}\n[dependencies]\n{name} = '={version}'\n"))?;
    let metadata = command!("cargo", "metadata", "--format-version=1", "--manifest-path", manifest).run()?;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.output)?;
    let package = metadata["packages"].as_array().into_iter().flatten().find(|package| package["name"] == name);
    let manifest = package.and_then(|package| package["manifest_path"].as_str()).context("cargo did not fetch it")?;
    Ok(PathBuf::from(manifest).with_file_name(""))
}

pub fn gcc_tests() -> Result<PathBuf> {
    cache::keep(cache::path("gcc-tests"), &[], |folder| {
        install(&["gcc-12-source", "xz-utils"])?;
        fs::create_dir(folder)?;
        let mut tar = command!("tar", "-xJf", GCC_ARCHIVE, "-C", folder, "--strip-components=3", "--wildcards");
        tar.args(["*/gcc/testsuite/g[c+][c+].*", "*/gcc/testsuite/c-c++-common"]).run().map(drop)
    })
}

pub fn csmith_program(seed: u32) -> Result<PathBuf> {
    cache::keep(cache::path(format!("csmith/{seed}.c")), &[], |path| {
        let program = command!("csmith", "--seed", seed.to_string()).current_dir(path.with_file_name("")).run()?;
        Ok(fs::write(path, program.output)?)
    })
}
