//! Checks and measures of what stands round the back end: the drivers, the JIT, the explorer and the packages.

mod bootstrap;
mod builds;
mod drivers;
mod explorer;
mod library;
mod projects;

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::corpus::check_names;
use crate::process::{Outcome, Run};
use crate::toolchain::LLVM;
use crate::{cache, outside};

#[derive(clap::Args)]
pub struct Arguments {
    /// header, lint, python, gdb, cc, caches and explorer, which are the default; or the slow install, projects,
    /// crates, bootstrap, latency and builds
    tasks: Vec<String>,
    /// The folder with skelp's commands and libskelp_c.so; by default, a fresh release build
    #[arg(long)]
    built: Option<PathBuf>,
    /// Only the projects, crates or builds whose names have this text
    #[arg(long, default_value = "")]
    only: String,
    /// Rewrite the header and the explorer's screenshot
    #[arg(long)]
    bless: bool,
    /// Keep the folder of a task that fails
    #[arg(long)]
    keep: bool,
}

/// An empty folder to work in, with skelp's commands on the `PATH`.
struct Place<'a> {
    folder: &'a Path,
    built: &'a Path,
    arguments: &'a Arguments,
}

type Task = fn(&Place) -> Result<()>;

const QUICK: &[(&str, Task)] = &[
    ("header", library::header),
    ("lint", library::lint),
    ("python", library::python),
    ("gdb", library::debugger),
    ("cc", drivers::like_clang),
    ("caches", drivers::caches),
    ("explorer", explorer::check),
];

const SLOW: &[(&str, Task)] = &[
    ("install", library::install),
    ("projects", projects::from_debian),
    ("crates", projects::crates),
    ("bootstrap", bootstrap::check),
    ("latency", library::latency),
    ("builds", builds::compare),
];

pub fn main(arguments: &Arguments) -> Result<()> {
    let all = || QUICK.iter().chain(SLOW);
    check_names(&arguments.tasks, all().map(|&(name, _)| name))?;
    outside::install(&[format!("clang-{LLVM}")])?;
    if arguments.built.is_none() {
        command!("cargo", "build", "--release", "--workspace", "--exclude=xtask").current_dir(root("")).run()?;
    }
    let built = path::absolute(arguments.built.clone().unwrap_or_else(|| root("target/release")))?;

    let mut failures = 0;
    let chosen = all().filter(|(name, _)| arguments.tasks.iter().any(|task| task == name));
    for (name, task) in chosen.chain(QUICK.iter().filter(|_| arguments.tasks.is_empty())) {
        let mut folder = tempfile::Builder::new().prefix("skelp-test-").tempdir()?;
        match task(&Place { folder: folder.path(), built: &built, arguments }) {
            Ok(()) => println!("{name}: passed"),
            Err(error) => {
                println!("{name}, in {}: {error:#}", folder.path().display());
                folder.disable_cleanup(arguments.keep);
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} tasks failed");
    Ok(())
}

/// A path in the repository.
fn root(path: &str) -> PathBuf {
    cache::own("..").join(path)
}

impl Place<'_> {
    /// It can use `$ROOT` for the repository, `$BUILT`, and `$SKELP_CLANG` for plain clang.
    fn program(&self, name: &str) -> Command {
        let mut program = Command::new(name);
        let path = format!("{}:{}", self.built.display(), env::var("PATH").unwrap_or_default());
        program.current_dir(self.folder).env("PATH", path).env("ROOT", root("")).env("BUILT", self.built);
        program.env("SKELP_CLANG", format!("clang-{LLVM}"));
        program
    }

    fn command(&self, line: &str) -> Command {
        let mut shell = self.program("sh");
        shell.args(["-c", line]);
        shell
    }

    fn run(&self, line: &str) -> Result<Outcome> {
        self.command(line).run().with_context(|| line.to_owned())
    }

    /// Checks that `line` succeeds, and prints each of `words`.
    fn expect(&self, line: &str, words: &[&str]) -> Result<()> {
        let text = self.run(line)?.text();
        let missing = words.iter().find(|word| !text.contains(*word));
        missing.map_or(Ok(()), |word| anyhow::bail!("{line} does not print `{word}`, but:\n{text}"))
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, text)?)
    }
}
