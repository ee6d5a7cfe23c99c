//! The measures of the compiler's own speed.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::shapes::SHAPES;
use super::table::Table;
use super::{Bench, Modules, median_by};
use crate::corpus::check_names;
use crate::process::{Outcome, Run, keep_to_cores};
use crate::toolchain::BackEnd;

/// Two commands take turns this often, so that both meet the same load on the machine.
const PAIRS: usize = 3;

const STARTUP_REPEATS: usize = 101;

const SMALL_MODULE: &str = "define i32 @distance(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  br i1 %less, label %up, label %down
up:
  %above = sub i32 %b, %a
  ret i32 %above
down:
  %below = sub i32 %a, %b
  ret i32 %below
}
";

/// The rows of `-time-passes` that only one thread works on.
const SERIAL_STAGES: [&str; 4] = ["module", "assemble", "join", "write"];

impl Bench<'_> {
    fn keep_to_cores(&self) -> Result<()> {
        keep_to_cores(self.arguments.cores.unwrap_or(1))
    }

    /// The pair of compilations whose ratio is the median.
    pub fn compare(&self, tools: [&BackEnd; 2], input: &Path) -> Result<[Outcome; 2]> {
        let pairs = (0..PAIRS).map(|_| Ok([self.typical(tools[0], input)?, self.typical(tools[1], input)?]));
        Ok(median_by(pairs.collect::<Result<_>>()?, |[one, other]| one.seconds / other.seconds))
    }

    pub fn compile_time(&self, modules: &Modules) -> Result<()> {
        self.keep_to_cores()?;
        let times = [("IR instructions", 0), ("base ms", 0), ("tool ms", 1), ("times faster", 1), ("µs each", 2)];
        let mut table = Table::new("program", &[&times[..], &[("base MiB", 0), ("tool MiB", 1)]].concat());
        for (name, input) in modules {
            table.row(name, || {
                let [base, tool] = self.compare([&self.base, &self.tool], input)?;
                let statistics = self.tool.with(["-stats"]).command(self.flavor, input, &self.output("timed")).run()?;
                let counted = figures(&statistics.errors).find(|(_, words)| words.first() == Some(&"instructions"));
                let instructions = counted.map_or(f64::NAN, |(count, _)| count);
                Ok([
                    instructions,
                    1e3 * base.seconds,
                    1e3 * tool.seconds,
                    base.seconds / tool.seconds,
                    1e6 * tool.seconds / instructions,
                    base.peak_mebibytes,
                    tool.peak_mebibytes,
                ])
            });
        }
        table.with_means().finish()
    }

    pub fn cores(&self, modules: &Modules) -> Result<()> {
        let cores = self.arguments.cores.unwrap_or(std::thread::available_parallelism()?.get());
        keep_to_cores(cores)?;
        let [alone, together] = [1, cores].map(|threads| self.tool.with([format!("--threads={threads}")]));
        let heading = format!("{cores} cores ms");
        let columns = [("1 core ms", 1), (&*heading, 1), ("times faster", 2), ("serial %", 1), ("limit on 16", 1)];
        let mut table = Table::new("program", &columns);
        for (name, input) in modules {
            table.row(name, || {
                let [one, many] = self.compare([&alone, &together], input)?;
                let times = self.pass_times(input)?;
                let serial = times.iter().filter(|(stage, _)| SERIAL_STAGES.contains(&stage.as_str()));
                let share = serial.map(|(_, time)| time).sum::<f64>() / times.iter().map(|(_, time)| time).sum::<f64>();
                let by_amdahl = 1.0 / (share + (1.0 - share) / 16.0);
                Ok([1e3 * one.seconds, 1e3 * many.seconds, one.seconds / many.seconds, 100.0 * share, by_amdahl])
            });
        }
        table.with_means().finish()
    }

    pub fn startup(&self) -> Result<()> {
        self.keep_to_cores()?;
        let input = self.scratch.path().join("small.ll");
        fs::write(&input, SMALL_MODULE)?;
        let empty = BackEnd::new("true")?;
        let mut table = Table::new("command", &[("ms", 2), ("over empty", 2)]);
        for tool in [&self.base, &self.tool] {
            table.row(&tool.to_string(), || {
                let time =
                    |tool: &BackEnd| Ok(1e3 * tool.command(self.flavor, &input, &self.output("small")).run()?.seconds);
                let pairs = (0..STARTUP_REPEATS).map(|_| time(tool).and_then(|own| Ok([own, own - time(&empty)?])));
                Ok(median_by(pairs.collect::<Result<_>>()?, |[_, extra]| *extra))
            });
        }
        table.finish()
    }

    /// The milliseconds of each pass, on one thread.
    fn pass_times(&self, input: &Path) -> Result<Vec<(String, f64)>> {
        let report = self.typical(&self.tool.with(["--threads=1", "-time-passes"]), input)?.errors;
        let rows = figures(&report).filter_map(|(time, words)| Some((words.last()?.to_string(), time)));
        Ok(rows.filter(|(pass, _)| pass != "total").collect())
    }

    pub fn passes(&self, modules: &Modules) -> Result<()> {
        self.keep_to_cores()?;
        let times = modules.iter().map(|(_, input)| self.pass_times(input)).collect::<Result<Vec<_>>>()?;
        let total: f64 = times.iter().flatten().map(|(_, time)| time).sum();
        let mut table = Table::new("pass", &[("ms", 1), ("%", 1)]);
        for (index, (pass, _)) in times.first().context("no program was chosen")?.iter().enumerate() {
            let time: f64 = times.iter().map(|passes| passes[index].1).sum();
            table.row(pass, || Ok([time, 100.0 * time / total]));
        }
        table.row("total", || Ok([total, 100.0]));
        table.finish()
    }

    pub fn scale(&self) -> Result<()> {
        let names = &self.arguments.names;
        check_names(names, SHAPES.iter().map(|shape| shape.name))?;
        self.keep_to_cores()?;
        let mut table = Table::new("shape", &[("n ms", 1), ("10n ms", 1), ("growth", 1), ("10n MiB", 0)]);
        for shape in SHAPES.iter().filter(|shape| names.is_empty() || names.iter().any(|name| name == shape.name)) {
            table.row(shape.name, || {
                let measure = |size| {
                    let input = self.flavor.input(&shape.module(size, self.scratch.path())?)?;
                    let outcome = self.typical(&self.tool, &input)?;
                    self.flavor.launcher(&self.flavor.link(&self.output("timed"))?).run().map(|_| outcome)
                };
                let (small, large) = (measure(shape.size)?, measure(10 * shape.size)?);
                Ok([1e3 * small.seconds, 1e3 * large.seconds, large.seconds / small.seconds, large.peak_mebibytes])
            });
        }
        table.finish()
    }
}

/// The lines of a report that start with a number: that, and the words after it.
fn figures(report: &str) -> impl Iterator<Item = (f64, Vec<&str>)> {
    report.lines().filter_map(|line| {
        let mut words = line.split_whitespace();
        Some((words.next()?.parse().ok()?, words.collect()))
    })
}
