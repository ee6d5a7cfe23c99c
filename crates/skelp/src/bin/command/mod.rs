//! What the `skelp` command does. `skelp-cc` has a copy built in.

mod files;
mod flags;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod heap {
    pub fn prepare(_input_size: u64, _origin: super::Origin) {}
}
#[cfg(feature = "jit")]
mod run;

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::process::{ExitCode, Termination};
use std::time::{Duration, Instant};

use flags::{Action, Request};
use skelp::{Counter, ErrorKind, Mechanism, Pass, Report, Stage};

/// The exit status for a fault in skelp itself, as `sysexits.h` has it. Bad and unsupported input gives 1.
const INTERNAL_ERROR: u8 = 70;

/// A message for the user, and the exit status.
pub struct Failure(pub String, u8);

impl Termination for Failure {
    fn report(self) -> ExitCode {
        _ = writeln!(io::stderr(), "skelp: error: {}", self.0);
        ExitCode::from(self.1)
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(message, 1)
    }
}

impl Failure {
    fn of(input_name: &str, error: &skelp::Error) -> Self {
        let separator = if error.position().is_some() { ":" } else { ": " };
        let status = if error.kind() == ErrorKind::Internal { INTERNAL_ERROR } else { 1 };
        Self(format!("{input_name}{separator}{error}"), status)
    }
}

/// Where a module comes from. One that is given, or on standard input, counts as a front end's.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    File,
    FrontEnd,
}

/// Does what `words` ask. A module that is `given` takes the place of standard input.
pub fn execute(words: impl Iterator<Item = OsString>, given: Option<Vec<u8>>) -> Result<(), Failure> {
    let print =
        |text: String| io::stdout().write_all(text.as_bytes()).map_err(|error| Failure::from(error.to_string()));
    let request = flags::parse(words)?;
    match request.action {
        Action::Compile | Action::Check => compile(&request, given),
        #[cfg(feature = "jit")]
        Action::Run => run::run(&request).map(|never| match never {}),
        #[cfg(not(feature = "jit"))]
        Action::Run => Err("this build has no JIT".to_owned().into()),
        Action::Help => print(flags::help()),
        Action::Version => print(flags::VERSION.to_owned()),
    }
}

fn compile(request: &Request, given: Option<Vec<u8>>) -> Result<(), Failure> {
    let input_name = request.input_name();
    let is_only_job = given.is_none();
    let input = match given {
        Some(bytes) => {
            heap::prepare(bytes.len() as u64, Origin::FrontEnd);
            bytes
        }
        None => files::read(request.input.as_deref()).map_err(|error| format!("cannot read {input_name}: {error}"))?,
    };

    let mut report = Report::default();
    let outcome = match &request.explored {
        Some(function) => skelp::explore(&input, &request.options, function),
        None => skelp::compile_with_report(&input, &request.options, &mut report),
    };
    for dump in &report.dumps {
        _ = writeln!(io::stderr(), "*** @{} after {} ***\n{}", dump.function, dump.pass.name(), dump.text);
    }
    let output = outcome.map_err(|error| Failure::of(&input_name, &error))?;

    let start = Instant::now();
    if request.action == Action::Compile {
        let path = request.output_path();
        files::write(path.as_deref(), &output).map_err(|error| {
            format!("cannot write {}: {error}", path.as_ref().map_or("<stdout>".into(), |path| path.to_string_lossy()))
        })?;
    }
    if request.options.time_passes {
        _ = io::stderr().write_all(times(&report, start.elapsed()).as_bytes());
    }
    if request.statistics {
        _ = io::stderr().write_all(statistics(&report).as_bytes());
    }
    if is_only_job {
        // The process is about to end, which frees the memory sooner than dropping it would.
        std::mem::forget((input, output));
    }
    Ok(())
}

fn times(report: &Report, writing: Duration) -> String {
    let mut stages = Stage::ALL.iter().map(|&stage| (stage.name(), report.stage_time(stage)));
    let mut rows: Vec<_> = stages.next().into_iter().collect();
    rows.extend(Pass::ALL.iter().map(|&pass| (pass.name(), report.pass_time(pass))));
    rows.extend(stages.chain([("write", writing)]));
    let total: Duration = rows.iter().map(|&(_, time)| time).sum();
    let mut text = String::from("Time, summed over all threads:\n");
    for (name, time) in rows.into_iter().chain([("total", total)]) {
        _ = writeln!(
            text,
            "{:12.3} ms {:5.1}%  {name}",
            1e3 * time.as_secs_f64(),
            100.0 * time.div_duration_f64(total)
        );
    }
    text
}

fn statistics(report: &Report) -> String {
    let counters = Counter::ALL.iter().map(|&counter| (report.count(counter), counter.name(), counter.description()));
    let mechanisms =
        Mechanism::ALL.iter().map(|&which| (report.applications(which), which.name(), which.description()));
    let mut text = String::from("Statistics:\n");
    for (count, name, description) in counters.chain(mechanisms).filter(|&(count, ..)| count > 0) {
        _ = writeln!(text, "{count:12} {name:24} {description}");
    }
    text
}
