//! A C and C++ compiler driver: clang, with skelp for its back end.
//!
//! Each source goes through `clang -emit-llvm` and then skelp. All else is clang's: preprocessing, assembly sources,
//! precompiled headers and linking. Asking clang for its own plan (`-###`) would spare reading the flags here, but
//! starting clang once more costs as much as skelp saves on a small file.

mod flags;
mod line;

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, bail};

use self::line::{Goal, Input, Item, Line};
use crate::{Exit, cannot_run, check, complaint, conclude, find_on_path, hand_over, response, run, setting};

/// The versions of clang whose bitcode skelp reads.
const CLANG_VERSIONS: std::ops::RangeInclusive<u32> = 14..=22;

/// Has glibc give clang its heap in huge pages, as skelp has its own. Page faults are 4% of a small file's time.
/// A long compilation gets none, since a virtual machine's host may take back those that lie free meanwhile.
const HUGE_HEAP: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864";

/// The `skelp` command, in this process: it takes its arguments and its input, and may give a complaint.
pub type BackEnd = fn(Vec<OsString>, Vec<u8>) -> Result<(), String>;

struct Driver {
    name: &'static str,
    is_for_cxx: bool,
    clang: PathBuf,
    back_end: BackEnd,
}

/// The whole of `skelp-cc`. Under a name that ends with `++` it is a C++ driver, as clang is.
pub fn main(back_end: BackEnd) -> ExitCode {
    let mut words = env::args_os();
    let is_for_cxx = words.next().is_some_and(|name| name.as_bytes().ends_with(b"++"));
    let name = if is_for_cxx { "skelp-cxx" } else { "skelp-cc" };
    conclude(name, find_clang().and_then(|clang| Driver { name, is_for_cxx, clang, back_end }.run(words.collect())))
}

/// The whole of `skelp-cxx`, which runs the `skelp-cc` beside it under such a name.
pub fn main_for_cxx() -> ExitCode {
    let driver = env::current_exe().map(|own| own.with_file_name("skelp-cc"));
    let become_driver = |driver| hand_over(Command::new(driver).arg0("skelp-c++").args(env::args_os().skip(1)));
    conclude("skelp-cxx", driver.context("cannot find skelp-cc").and_then(become_driver))
}

fn find_clang() -> Result<PathBuf> {
    let numbered = CLANG_VERSIONS.rev().map(|version| format!("clang-{version}"));
    let mut names = ["clang".to_owned()].into_iter().chain(numbered);
    let found = setting("SKELP_CLANG").map(PathBuf::from).or_else(|| names.find_map(|name| find_on_path(&name)));
    found.context("cannot find clang; put it on the PATH, or name it in SKELP_CLANG")
}

impl Driver {
    fn clang(&self) -> Command {
        let mut command = Command::new(&self.clang);
        command.args(self.is_for_cxx.then_some("--driver-mode=g++"));
        command
    }

    fn run(&self, words: Vec<OsString>) -> Result<()> {
        let line = Line::parse(response::expand(words.clone())?);
        if words.iter().any(|word| word == "--version") {
            // A compiler cache can then tell when either half has changed.
            run(self.clang().args(words))?;
            return self.skelp(vec!["--version".into()], Vec::new());
        }
        if line.goal == Goal::NoCode || !line.inputs().any(Input::is_source) {
            return hand_over(self.clang().args(words));
        }
        let flags = match line.back_end_flags() {
            Ok(flags) => flags,
            Err(refusal) => return self.fall_back(refusal).and_then(|()| hand_over(self.clang().args(words))),
        };
        if line.goal == Goal::Program {
            return self.link(&line, &flags);
        }
        if line.output.is_some() && line.inputs().count() > 1 {
            bail!("cannot specify -o when generating multiple output files");
        }
        self.for_each(line.inputs(), |input| match input.is_source() {
            true => self.compile(&line, &flags, input, &line.output_of(input)),
            false => self.leave_to_clang(&line, input, line.output.as_deref()),
        })
    }

    /// Like clang, goes on to the other inputs after one fails.
    fn for_each<T>(&self, inputs: impl Iterator<Item = T>, work: impl FnMut(T) -> Result<()>) -> Result<()> {
        let statuses = inputs.map(work).map(|outcome| conclude(self.name, outcome));
        if statuses.filter(|&status| status != ExitCode::SUCCESS).count() == 0 { Ok(()) } else { Err(Exit(1).into()) }
    }

    fn link(&self, line: &Line, flags: &[&str]) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (mut words, mut language) = (vec!["-Qunused-arguments".into()], None);
        self.for_each(line.items.iter().enumerate(), |(number, item)| {
            match item {
                Item::Flag(flag, value) => words.extend([flag].into_iter().chain(value).cloned()),
                Item::Input(input) if input.is_source() || input.is_preprocessed_assembly() => {
                    // The linker's messages name the object.
                    let stem = input.path.file_stem().unwrap_or_default().display();
                    let object = Input::object(folder.path().join(format!("{stem}-{number}.o")));
                    match input.is_source() {
                        true => self.compile(line, flags, input, &object.path)?,
                        false => self.leave_to_clang(line, input, Some(&object.path))?,
                    }
                    object.write(&mut words, &mut language);
                }
                Item::Input(input) => input.write(&mut words, &mut language),
            }
            Ok(())
        })?;
        words.extend(line.output.iter().flat_map(|output| ["-o".into(), output.into()]));
        self.run_clang(&words)
    }

    fn compile(&self, line: &Line, flags: &[&str], input: &Input, output: &Path) -> Result<()> {
        // The bitcode goes to no file, so that no interruption can leave it where an object belongs.
        let mut clang = self.clang();
        let _file = response::pass(&mut clang, &line.words_for(input)?)?;
        // Recording the order of each value's uses takes time, and only LLVM has a use for it.
        clang.args(["-c", "-emit-llvm", "-Xclang", "-no-emit-llvm-uselists", "-o", "-"]);
        if input.is_small_c_file() {
            clang.env("GLIBC_TUNABLES", env::var_os("GLIBC_TUNABLES").unwrap_or(HUGE_HEAP.into()));
        }
        let made =
            clang.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output().with_context(|| cannot_run(&clang))?;
        check(made.status, &clang)?;

        // Standard input cannot be read twice, but its bitcode serves as well.
        let spare = (input.path == Path::new("-")).then(|| made.stdout.clone());
        let words = flags.iter().map(OsString::from).chain(["-o".into(), output.into()]);
        let Err(refusal) = self.skelp(words.collect(), made.stdout) else { return Ok(()) };
        self.fall_back(refusal.context(input.path.display().to_string()))?;
        let Some(bitcode) = spare else { return self.leave_to_clang(line, input, Some(output)) };
        let mut copy = tempfile::NamedTempFile::new()?;
        copy.write_all(&bitcode)?;
        self.leave_to_clang(line, &Input { path: copy.path().into(), language: "ir".into() }, Some(output))
    }

    fn skelp(&self, words: Vec<OsString>, bitcode: Vec<u8>) -> Result<()> {
        (self.back_end)(words, bitcode).map_err(|said| complaint(&said))
    }

    fn leave_to_clang(&self, line: &Line, input: &Input, output: Option<&Path>) -> Result<()> {
        let mut words = line.words_for(input)?;
        words.push(if line.goal == Goal::Assembly { "-S" } else { "-c" }.into());
        words.extend(output.iter().flat_map(|output| ["-o".into(), output.into()]));
        self.run_clang(&words)
    }

    fn run_clang(&self, words: &[OsString]) -> Result<()> {
        let mut clang = self.clang();
        let _file = response::pass(&mut clang, words)?;
        run(&mut clang)
    }

    /// Succeeds only if the user has asked for clang's back end in such a case.
    fn fall_back(&self, refusal: anyhow::Error) -> Result<()> {
        if setting("SKELP_FALLBACK").is_none_or(|value| value == "0") {
            return Err(refusal);
        }
        _ = writeln!(io::stderr(), "{}: using clang's back end: {refusal:#}", self.name);
        Ok(())
    }
}
