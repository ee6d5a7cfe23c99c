//! A C and C++ compiler driver: clang, with skelp for its back end.
//!
//! Each source goes through `clang -emit-llvm` and then skelp. All else is clang's: preprocessing, assembly sources,
//! precompiled headers and linking. Asking clang for its own plan (`-###`) would spare reading the flags here, but
//! starting clang once more costs as much as skelp saves on a small file.

mod flags;
mod line;

use std::env;
use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};

use self::line::{Goal, Input, Item, Line};
use crate::{Exit, back_end, conclude, find_on_path, hand_over, response, run, setting};

/// The versions of clang whose bitcode skelp reads.
const CLANG_VERSIONS: std::ops::RangeInclusive<u32> = 14..=22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
}

struct Driver {
    name: &'static str,
    language: Language,
    clang: PathBuf,
}

/// The whole of the command. A link to it whose name ends with `++` is a C++ driver, as with clang.
pub fn main(language: Language) -> ExitCode {
    let mut words = env::args_os();
    let called_as_cxx = words.next().is_some_and(|name| name.as_bytes().ends_with(b"++"));
    let language = if called_as_cxx { Language::Cxx } else { language };
    let name = if language == Language::C { "skelp-cc" } else { "skelp-cxx" };
    conclude(name, find_clang().and_then(|clang| Driver { name, language, clang }.run(words.collect())))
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
        command.args((self.language == Language::Cxx).then_some("--driver-mode=g++"));
        command
    }

    fn run(&self, words: Vec<OsString>) -> Result<()> {
        let line = Line::parse(response::expand(words.clone())?);
        if words.iter().any(|word| word == "--version") {
            // A compiler cache can then tell when either half has changed.
            run(self.clang().args(words))?;
            return hand_over(Command::new(back_end::find()?).arg("--version"));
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
        // The bitcode goes to a file with no name, so that no interruption can leave it where an object belongs.
        let mut clang = self.clang();
        let _file = response::pass(&mut clang, &line.words_for(input)?)?;
        // Recording the order of each value's uses takes time, and only LLVM has a use for it.
        clang.args(["-c", "-emit-llvm", "-Xclang", "-no-emit-llvm-uselists", "-o", "-"]);
        let mut bitcode = tempfile::tempfile()?;
        run(clang.stdout(bitcode.try_clone()?))?;

        let Err(refusal) = back_end::compile(&back_end::find()?, flags, &bitcode, output)? else {
            return Ok(());
        };
        self.fall_back(refusal.context(input.path.display().to_string()))?;
        if input.path != Path::new("-") {
            return self.leave_to_clang(line, input, Some(output));
        }
        // Standard input cannot be read twice, but its bitcode serves as well.
        let mut copy = tempfile::NamedTempFile::new()?;
        bitcode.rewind()?;
        io::copy(&mut bitcode, &mut copy)?;
        self.leave_to_clang(line, &Input { path: copy.path().into(), language: "ir".into() }, Some(output))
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
