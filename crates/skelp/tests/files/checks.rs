//! Carrying out a test's directives with the command, `cc` and the program that they make.

use std::collections::HashSet;
use std::env::consts::ARCH as HOST;
use std::error::Error;
use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::directives::Test;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// The ways in which a program that runs is compiled.
const VARIANTS: [&[&str]; 8] = [
    &["-O0", "-filetype=obj"],
    &["-O1", "-filetype=obj"],
    &["-O2", "-filetype=obj"],
    &["-O0", "-filetype=obj", "--few-registers"],
    &["-O1", "-filetype=obj", "--few-registers"],
    &["-O2", "-filetype=obj", "--few-registers"],
    &["-O0", "-filetype=asm"],
    &["-O2", "-filetype=asm"],
];

/// Ends a compiler or a program that loops for ever, and leaves no core file.
const LIMITS: &str = "ulimit -t 60; ulimit -c 0; exec \"$@\"";

pub struct Session<'a> {
    test: &'a Test,
    can_run: bool,
    folder: TempDir,
}

impl<'a> Session<'a> {
    pub fn new(test: &'a Test, can_run: bool) -> Result<Self> {
        Ok(Self { test, can_run, folder: TempDir::new()? })
    }

    pub fn check(&self) -> Result {
        if let Some(message) = &self.test.refusal {
            return self.check_refusal(message);
        }
        if self.test.runs {
            self.check_runs()?;
        }
        if self.test.looks_at_assembly() {
            self.check_assembly()?;
        }
        Ok(())
    }

    /// In place of `check`, on a target that the file was not written for: skelp must compile it or say why not.
    pub fn check_compiles(&self) -> Result {
        for variant in VARIANTS {
            let outcome = self.skelp(&[], variant).output()?;
            let said = String::from_utf8_lossy(&outcome.stderr);
            let has_reason = said.contains("unsupported: ") || self.test.refusal.is_some();
            if !(outcome.status.success() || outcome.status.code() == Some(1) && has_reason) {
                return Err(format!("{} with {}: {said}", outcome.status, variant.join(" ")).into());
            }
        }
        Ok(())
    }

    fn check_refusal(&self, message: &str) -> Result {
        for level in ["-O0", "-O2"] {
            let outcome = self.skelp(&["-filetype=obj", level], &[]).output()?;
            let said = String::from_utf8_lossy(&outcome.stderr);
            if outcome.status.code() != Some(1) || !said.contains(message) || !outcome.stdout.is_empty() {
                return Err(
                    format!("{level} should refuse with `{message}`, and gave {}: {said}", outcome.status).into()
                );
            }
        }
        Ok(())
    }

    fn check_runs(&self) -> Result {
        let mut inputs = Vec::new();
        let companion = self.test.path.with_extension("c");
        if self.can_run && companion.exists() {
            succeed(self.cc().args(["-O1", "-fPIC", "-fexceptions", "-c", "-o", "companion.o"]).arg(companion))?;
            inputs.push("companion.o");
        }
        // Linking is most of the cost, and variants often agree.
        let mut seen = HashSet::new();
        let switches: Vec<_> = self.test.shows.iter().map(|mechanism| format!("--disable={mechanism}")).collect();
        let variants = VARIANTS.iter().map(|variant| variant.to_vec());
        for variant in variants.chain(switches.iter().map(|switch| vec!["-filetype=obj", switch])) {
            let code = succeed(&mut self.skelp(&[], &variant))?.stdout;
            if self.can_run && seen.insert(code.clone()) {
                let name = if variant.contains(&"-filetype=asm") { "test.s" } else { "test.o" };
                fs::write(self.folder.path().join(name), code)?;
                self.link_and_run(name, &inputs).map_err(|error| format!("with {}: {error}", variant.join(" ")))?;
            }
        }
        Ok(())
    }

    fn link_and_run(&self, name: &str, inputs: &[&str]) -> Result {
        let is_static = self.test.flags.iter().any(|flag| flag.ends_with("-relocation-model=static"));
        let mut link = self.cc();
        link.args([name, "-o", "program", if is_static { "-no-pie" } else { "-pie" }]).args(inputs);
        succeed(link.args(&self.test.link).args(["-Wa,--fatal-warnings", "-Wl,--as-needed", "-lm"]))?;
        let mut program = self.limited();
        if let architecture = &self.test.architecture
            && architecture != HOST
        {
            program.args([format!("qemu-{architecture}"), "-L".into(), format!("/usr/{architecture}-linux-gnu")]);
        }
        let printed = succeed(program.arg("./program"))?.stdout;
        compare("the output", &self.test.prints, &String::from_utf8_lossy(&printed))
    }

    fn check_assembly(&self) -> Result {
        let outcome = succeed(&mut self.skelp(&[], &["-stats"]))?;
        let (assembly, statistics) = (String::from_utf8_lossy(&outcome.stdout), String::from_utf8(outcome.stderr)?);
        let fail = |problem: String| Err(format!("{problem}\n{statistics}\n{assembly}").into());

        let code = without_boilerplate(&assembly);
        let spaced = |text: &str| text.split([' ', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let words = spaced(&code);
        if let Some(text) = self.test.has.iter().find(|text| !words.contains(&spaced(text))) {
            return fail(format!("`{text}` is missing"));
        }
        if let Some(text) = self.test.lacks.iter().find(|text| words.contains(&spaced(text))) {
            return fail(format!("`{text}` is there"));
        }
        for (counter, expected) in &self.test.counts {
            if count(&statistics, counter)? != *expected {
                return fail(format!("{counter} should count {expected}"));
            }
        }
        for mechanism in &self.test.shows {
            if count(&statistics, mechanism)? == 0 {
                return fail(format!("{mechanism} never applied"));
            }
            let switch = format!("--disable={mechanism}");
            let without = succeed(&mut self.skelp(&[], &["-stats", &switch]))?;
            if count(&String::from_utf8(without.stderr)?, mechanism)? > 0 || without.stdout == outcome.stdout {
                return fail(format!("{switch} did not turn it off, or changed nothing"));
            }
        }
        if self.test.is_pinned {
            let pinned = self.test.path.with_extension("s");
            if std::env::var_os("SKELP_BLESS").is_some() {
                fs::write(&pinned, &code)?;
            }
            compare("the assembly (SKELP_BLESS=1 accepts it)", &fs::read_to_string(pinned).unwrap_or_default(), &code)?;
        }
        Ok(())
    }

    /// The command, with the test's own flags between `defaults` and `overrides`.
    fn skelp(&self, defaults: &[&str], overrides: &[&str]) -> Command {
        let mut command = self.limited();
        command.args([env!("CARGO_BIN_EXE_skelp"), "-verify-machineinstrs", "-o", "-"]);
        command.arg(if self.test.is_hosted() { "-relocation-model=pic" } else { "-relocation-model=static" });
        command.arg(format!("-march={}", self.test.architecture));
        command.args(defaults).args(&self.test.flags).args(overrides).arg(&self.test.path);
        command
    }

    fn cc(&self) -> Command {
        let mut command = Command::new(match self.test.architecture.as_str() {
            HOST => "cc".to_owned(),
            other => format!("{other}-linux-gnu-gcc"),
        });
        command.current_dir(&self.folder);
        command
    }

    fn limited(&self) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", LIMITS, "sh"]).current_dir(&self.folder);
        command
    }
}

fn succeed(command: &mut Command) -> Result<Output> {
    let outcome = command.output()?;
    if !outcome.status.success() {
        let words: Vec<_> = command.get_args().map(|word| word.to_string_lossy()).collect();
        let words = words.strip_prefix(&["-c", LIMITS, "sh"].map(Into::into)).unwrap_or(&words).join(" ");
        let [said, printed] = [&outcome.stderr, &outcome.stdout].map(|bytes| String::from_utf8_lossy(bytes));
        return Err(format!("{} from {words}\n{said}{printed}", outcome.status).into());
    }
    Ok(outcome)
}

fn compare(what: &str, expected: &str, found: &str) -> Result {
    if expected == found {
        return Ok(());
    }
    Err(format!("{what} differs:\n{}", similar::TextDiff::from_lines(expected, found).unified_diff()).into())
}

/// The figure for `name` in the text of `-stats`, which leaves out zeros.
fn count(statistics: &str, name: &str) -> Result<u64> {
    if skelp::Counter::from_name(name).is_none() && skelp::Mechanism::from_name(name).is_none() {
        return Err(format!("there is no counter called {name}").into());
    }
    let mut rows = statistics.lines().filter_map(|line| line.trim_start().split_once(' '));
    Ok(rows.find(|(_, rest)| rest.split(' ').next() == Some(name)).map_or(Ok(0), |(count, _)| count.parse())?)
}

/// Leaves out what is the same in every listing, or depends on the file's name or skelp's version.
fn without_boilerplate(assembly: &str) -> String {
    let starts = ["\t.file\t\"", "\t.ident\t", "\t.section\t\".note.GNU-stack"];
    let is_boilerplate = |line: &str| line.is_empty() || starts.iter().any(|start| line.starts_with(start));
    assembly.lines().filter(|line| !is_boilerplate(line)).flat_map(|line| [line, "\n"]).collect()
}
