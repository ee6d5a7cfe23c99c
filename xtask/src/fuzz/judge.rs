//! Whether a back end compiles a generated module rightly.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Sample;
use crate::process::Run;
use crate::toolchain::{BackEnd, Flavor, emulator_plugin};
use crate::{cache, hexagon};

const SECONDS: u32 = 120;

pub const ALL_SETTINGS: &[&str] = &["-O2", "-O2 --few-registers", "-O1", "-O0", "-O2 -mcpu=native"];

/// What a driver prints for a program that runs too long. Later runs have an argument that marks those with `-`.
const ENDLESS: &str = "endless";

/// What knows the right answers. A driver is a file in `xtask/fuzz`, which runs each function in the module's table and
/// prints a line for it.
#[derive(Clone, Copy)]
pub enum Oracle {
    /// The lines must be those of llc's code.
    Llc { driver: &'static str },
    /// Each line must be `right`.
    Driver { driver: &'static str },
    /// The module need only compile.
    Checkers,
}

/// A module, and the ways to compile it.
#[derive(Clone)]
pub struct Specimen {
    pub module: PathBuf,
    pub flavor: Flavor,
    pub settings: &'static [&'static str],
}

impl Specimen {
    /// For a module that is yet to be written in `folder`.
    pub fn new(folder: &Path, name: &str, flavor: &Flavor, settings: &'static [&'static str]) -> Self {
        Self { module: folder.join(format!("{}-{name}", flavor.target)), flavor: flavor.clone(), settings }
    }

    /// The same text for each flavor, to be compiled in every way.
    pub fn portable(folder: &Path, flavors: &[Flavor], text: &str) -> Result<Vec<Self>> {
        let specimens = flavors.iter().map(|flavor| Self::new(folder, "module.ll", flavor, ALL_SETTINGS));
        specimens.map(|specimen| Ok(std::fs::write(&specimen.module, text).map(|()| specimen)?)).collect()
    }

    pub fn tools(&self, tool: &BackEnd) -> Vec<BackEnd> {
        let settings = self.settings.iter().filter(|setting| self.flavor.is_native() || !setting.contains("native"));
        settings.map(|setting| tool.with(setting.split(' ')).with(["-verify-machineinstrs"])).collect()
    }

    pub fn compile(&self, tool: &BackEnd, module: &Path) -> Result<PathBuf> {
        let code = self.flavor.output(module);
        tool.command(&self.flavor, module, &code).limited(SECONDS).run()?;
        Ok(code)
    }
}

impl fmt::Display for Specimen {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&cache::stem(&self.module))
    }
}

#[derive(Clone)]
pub struct Fault {
    pub message: String,
    is_in_compiler: bool,
}

impl Fault {
    pub fn is_wrong_answer(&self) -> bool {
        !self.is_in_compiler
    }

    /// What stays the same while a module is reduced: the place of a panic, or a message without names and numbers.
    pub fn kind(&self) -> String {
        if self.is_wrong_answer() {
            return "a wrong answer".into();
        }
        if let Some((_, place)) = self.message.split_once("panicked at ") {
            return place.lines().next().unwrap_or_default().into();
        }
        without_names(&self.message)
    }
}

/// The plain words at the end of a message.
pub fn without_names(message: &str) -> String {
    let last = message.rsplit(": ").next().unwrap_or_default();
    last.split(' ').filter(|word| word.chars().all(char::is_alphabetic)).collect::<Vec<_>>().join(" ")
}

#[derive(Clone)]
pub struct Failure {
    pub sample: Sample,
    pub specimen: Specimen,
    pub tool: BackEnd,
    pub fault: Fault,
}

/// For the specimens of one sample. llc is asked once, and again only about a difference.
pub struct Judge {
    oracle: Oracle,
    expected: Option<Vec<String>>,
    /// From llc's levels, at the last difference.
    opinions: Vec<Vec<String>>,
}

impl Judge {
    pub fn new(oracle: Oracle) -> Self {
        Self { oracle, expected: None, opinions: Vec::new() }
    }

    /// How many of the sample's `seeds` had an answer to compare with.
    pub fn compared(&self, seeds: usize) -> usize {
        match self.oracle {
            Oracle::Llc { .. } => self.expected.iter().flatten().filter(|line| *line != ENDLESS).count(),
            _ => seeds,
        }
    }

    /// If llc's levels differ, or its code crashes, the program is probably undefined.
    pub fn references_agree(&self) -> bool {
        matches!(&self.opinions[..], [quick, careful] if quick == careful && !quick.concat().contains("signal"))
    }

    pub fn fault(&mut self, specimen: &Specimen, tool: &BackEnd) -> Option<Fault> {
        match specimen.compile(tool, &specimen.module) {
            Ok(code) => self.fault_in(specimen, &[code]),
            Err(error) => Some(Fault { message: format!("{error:#}"), is_in_compiler: true }),
        }
    }

    /// `code` is the specimen's module, compiled in one or more parts.
    pub fn fault_in(&mut self, specimen: &Specimen, code: &[PathBuf]) -> Option<Fault> {
        let message = match self.oracle {
            Oracle::Checkers => None,
            Oracle::Driver { driver } => match self.answers(specimen, code, driver) {
                Ok(answers) if answers.is_empty() => Some("no answers".into()),
                Ok(answers) => answers.into_iter().find(|answer| answer != "right"),
                Err(error) => Some(format!("{error:#}")),
            },
            Oracle::Llc { driver } => self.difference(specimen, code, driver),
        };
        message.map(|message| Fault { message, is_in_compiler: false })
    }

    /// llc has faults too, and so has the optimiser, so an answer from any of its levels will do.
    fn difference(&mut self, specimen: &Specimen, code: &[PathBuf], driver: &str) -> Option<String> {
        let reference = |this: &Self, level| {
            let object = specimen.module.with_extension("llc.o");
            BackEnd::llc().with([level]).command(&specimen.flavor, &specimen.module, &object).limited(SECONDS).run()?;
            this.answers(specimen, &[object], driver)
        };
        if self.expected.is_none() {
            self.expected = Some(reference(self, "-O0").or_else(|_| reference(self, "-O1")).ok()?);
        }
        let (expected, answers) = (self.expected.as_ref()?, self.answers(specimen, code, driver));
        if answers.as_ref().is_ok_and(|answers| answers == expected) {
            return None;
        }
        self.opinions = ["-O0", "-O2"].iter().filter_map(|level| reference(self, level).ok()).collect();
        let answers = match answers {
            Ok(answers) => answers,
            Err(error) => return Some(format!("{error:#}")),
        };
        let is_shared =
            |line| self.opinions.iter().chain([expected]).any(|opinion| opinion.get(line) == answers.get(line));
        let wrong = (0..expected.len().max(answers.len())).find(|&line| !is_shared(line))?;
        Some(format!("answer {wrong} is {:?}, not {:?}", answers.get(wrong), expected.get(wrong)))
    }

    fn answers(&self, specimen: &Specimen, code: &[PathBuf], driver: &str) -> Result<Vec<String>> {
        let (flavor, source) = (&specimen.flavor, cache::own("fuzz").join(driver));
        let driver = cache::keep(cache::path(format!("fuzz/{}-{driver}.o", flavor.target)), &[&source], |object| {
            if flavor.is_hexagon() {
                return hexagon::compile(&source, &[], object);
            }
            flavor.gnu("g++").args(["-O2", "-c"]).arg(&source).arg("-o").arg(object).run().map(drop)
        })?;
        let program = specimen.module.with_extension("exe");
        let (parts, mut launcher) = (code.iter().chain([&driver]), flavor.launcher(&program));
        if flavor.is_hexagon() {
            hexagon::link(&Vec::from_iter(parts.map(PathBuf::as_path)), &program)?;
            launcher.env("QEMU_PLUGIN", emulator_plugin("alignment")?);
        } else {
            flavor.gnu("g++").args(parts).arg("-o").arg(&program).run()?;
        }
        if let Some(expected) = &self.expected {
            launcher.arg(String::from_iter(expected.iter().map(|line| if line == ENDLESS { '-' } else { '+' })));
        }
        let printed = launcher.limited(SECONDS).current_dir(program.with_file_name("")).finish()?.success()?.text();
        Ok(printed.lines().map(String::from).collect())
    }
}
