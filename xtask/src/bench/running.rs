//! The measures of the generated code.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use rayon::prelude::*;

use super::table::{Column, Table};
use super::{Bench, Modules, count_instructions, geometric_mean};
use crate::corpus::check_names;
use crate::hexagon;
use crate::process::{Run, keep_to_cores};
use crate::toolchain::{BackEnd, emulator_plugin};

/// Two programs take turns this often, each going first half of the time, or until they have run this long.
const PAIRS: usize = 10;
const ENOUGH_SECONDS: f64 = 30.0;

/// A profile lists the functions that execute at least one part in this many.
const PROFILED_SHARE: u64 = 100;

/// What one way of compiling a program gives.
struct Trial {
    object: Vec<u8>,
    printed: Vec<u8>,
    executed: f64,
    compiling: f64,
}

impl Bench<'_> {
    fn object(&self, tool: &BackEnd, input: &Path, name: &str) -> Result<PathBuf> {
        let object = self.scratch.path().join(name).with_extension("o");
        tool.command(self.flavor, input, &object).run().map(|_| object)
    }

    pub fn program(&self, tool: &BackEnd, input: &Path, name: &str) -> Result<PathBuf> {
        ensure!(self.flavor.is_native(), "time under an emulator says nothing of the code");
        self.flavor.link(&self.object(tool, input, name)?)
    }

    /// The seconds of each program in the median pair of runs, by ratio. That is the geometric mean of the middle two.
    pub fn race(&self, programs: [&Path; 2]) -> Result<[f64; 2]> {
        let mut pairs: Vec<[f64; 2]> = Vec::new();
        while pairs.len() % 2 == 1 || pairs.len() < PAIRS && pairs.iter().flatten().sum::<f64>() < ENOUGH_SECONDS {
            let first = pairs.len() % 2;
            let mut pair = [command!(programs[first]).run()?, command!(programs[1 - first]).run()?];
            ensure!(pair[0].output == pair[1].output, "wrong output");
            pair.rotate_left(first);
            pairs.push(pair.map(|run| run.seconds));
        }
        pairs.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
        let middle = pairs.len() / 2;
        Ok([0, 1].map(|program| geometric_mean(&[pairs[middle - 1][program], pairs[middle][program]])))
    }

    pub fn run_time(&self, modules: &Modules) -> Result<()> {
        keep_to_cores(1)?;
        self.ratios(modules, ("ms", 0), |input| {
            let programs = [self.program(&self.base, input, "base")?, self.program(&self.tool, input, "tool")?];
            Ok(self.race([&programs[0], &programs[1]])?.map(|seconds| 1e3 * seconds))
        })
    }

    pub fn count(&self, modules: &Modules) -> Result<()> {
        self.ratios(modules, ("millions", 1), |input| {
            let count = |tool, name| self.count_executed(&self.flavor.link(&self.object(tool, input, name)?)?);
            let (base, tool) = rayon::join(|| count(&self.base, "base"), || count(&self.tool, "tool"));
            let ((base, expected), (tool, printed)) = (base?, tool?);
            ensure!(printed == expected, "wrong output");
            Ok([base / 1e6, tool / 1e6])
        })
    }

    /// The instructions that `program` executes, by Valgrind or by the emulator, and what it prints.
    fn count_executed(&self, program: &Path) -> Result<(f64, Vec<u8>)> {
        if self.flavor.is_native() {
            return count_instructions(&command!(program));
        }
        let (blocks, printed) = self.emulate(program)?;
        Ok((blocks.values().sum::<u64>() as f64, printed))
    }

    /// The instructions that `program` executes in the block at each address, and what it prints.
    fn emulate(&self, program: &Path) -> Result<(BTreeMap<u64, u64>, Vec<u8>)> {
        let outcome = self.flavor.launcher(program).env("QEMU_PLUGIN", emulator_plugin("count")?).run()?;
        let mut blocks = BTreeMap::new();
        for line in outcome.errors.lines().filter_map(|line| line.strip_prefix("executed: ")) {
            let numbers = line.split(' ').map(str::parse).collect::<Result<Vec<u64>, _>>()?;
            let [address, length, runs] = numbers.try_into().ok().context("the emulator gave a broken count")?;
            *blocks.entry(address).or_default() += length * runs;
        }
        ensure!(!blocks.is_empty(), "the emulator gave no counts");
        Ok((blocks, outcome.output))
    }

    pub fn profile(&self, modules: &Modules) -> Result<()> {
        // Elsewhere the loader moves a program.
        ensure!(self.flavor.is_hexagon(), "only Hexagon's programs can be profiled");
        let mut table = Table::new("function", &[("base thousands", 0), ("tool thousands", 0), ("ratio", 3)]);
        for (_, input) in modules {
            let mut functions = BTreeMap::<String, [u64; 2]>::new();
            for (column, tool) in [&self.base, &self.tool].into_iter().enumerate() {
                let program = self.flavor.link(&self.object(tool, input, "profiled")?)?;
                let ((blocks, _), bytes) = (self.emulate(&program)?, fs::read(&program)?);
                for symbol in object::File::parse(&*bytes)?.symbols() {
                    let within = blocks.range(symbol.address()..symbol.address() + symbol.size());
                    functions.entry(symbol.name()?.into()).or_default()[column] +=
                        within.map(|(_, count)| count).sum::<u64>();
                }
            }
            let total: u64 = functions.values().map(|[base, _]| base).sum();
            let mut busiest: Vec<_> =
                functions.into_iter().filter(|(_, [base, tool])| *base.max(tool) > total / PROFILED_SHARE).collect();
            busiest.sort_by_key(|&(_, [base, _])| Reverse(base));
            for (name, counts) in busiest {
                let [base, tool] = counts.map(|count| count as f64 / 1e3);
                table.row(&name, || Ok([base, tool, tool / base]));
            }
        }
        table.finish()
    }

    pub fn packets(&self, modules: &Modules) -> Result<()> {
        ensure!(self.flavor.is_hexagon(), "only Hexagon has packets");
        self.ratios(modules, ("packets", 0), |input| {
            let count = |tool| packets_in_functions(&fs::read(self.object(tool, input, "sized")?)?);
            Ok([count(&self.base)?, count(&self.tool)?])
        })
    }

    pub fn size(&self, modules: &Modules) -> Result<()> {
        self.ratios(modules, ("KiB", 0), |input| {
            let size = |tool| code_size(&fs::read(self.object(tool, input, "sized")?)?);
            Ok([size(&self.base)? / 1024.0, size(&self.tool)? / 1024.0])
        })
    }

    /// Prints the base's figure and the tool's for each program, and their ratio.
    fn ratios(
        &self,
        modules: &Modules,
        (unit, places): Column,
        measure: impl Fn(&Path) -> Result<[f64; 2]>,
    ) -> Result<()> {
        let (base, tool) = (format!("base {unit}"), format!("tool {unit}"));
        let mut table = Table::new("program", &[(&base, places), (&tool, places), ("ratio", 3)]);
        for (name, input) in modules {
            table.row(name, || measure(input).map(|[base, tool]| [base, tool, tool / base]));
        }
        table.with_means().finish()
    }

    /// Everything is counted in instructions, since most of the differences are below a clock's noise.
    pub fn mechanisms(&self, modules: &Modules) -> Result<()> {
        let known = self.tool.mechanisms()?;
        let all: Vec<_> = known.iter().map(String::as_str).collect();
        let wanted = &self.arguments.mechanisms;
        check_names(wanted, all.iter().copied())?;

        let usual = modules.par_iter().map(|(name, input)| self.trial(&self.tool, input, name, None));
        let usual = usual.collect::<Result<Vec<_>>>()?;
        let columns = [("executed %", 2), ("at most %", 2), ("code size %", 2), ("compiling %", 2)];
        let mut table = Table::new("without", &columns);
        for mechanism in all.into_iter().filter(|name| wanted.is_empty() || wanted.iter().any(|own| own == name)) {
            let tool = self.tool.with([format!("--disable={mechanism}")]);
            table.row(mechanism, || {
                let ratios = modules.par_iter().zip(&usual).map(|((name, input), usual)| {
                    let without = self.trial(&tool, input, name, Some(usual))?;
                    ensure!(without.printed == usual.printed, "{name} has the wrong output");
                    let size = code_size(&without.object)? / code_size(&usual.object)?;
                    Ok([without.executed / usual.executed, size, without.compiling / usual.compiling])
                });
                let ratios = ratios.collect::<Result<Vec<_>>>()?;
                let mean = |column: usize| geometric_mean(&ratios.iter().map(|row| row[column]).collect::<Vec<_>>());
                let most = ratios.iter().map(|row| row[0]).fold(0.0, f64::max);
                Ok([mean(0), most, mean(1), mean(2)].map(|ratio| 100.0 * (ratio - 1.0)))
            });
        }
        table.finish()
    }

    /// Compiles and runs a program, unless its code is that of `usual`.
    fn trial(&self, tool: &BackEnd, input: &Path, name: &str, usual: Option<&Trial>) -> Result<Trial> {
        let path = self.scratch.path().join(name).with_extension("o");
        let (compiling, _) = count_instructions(&tool.with(["--threads=1"]).command(self.flavor, input, &path))?;
        let object = fs::read(&path)?;
        let (executed, printed) = match usual {
            Some(usual) if usual.object == object => (usual.executed, usual.printed.clone()),
            _ => self.count_executed(&self.flavor.link(&path)?)?,
        };
        Ok(Trial { object, printed, executed, compiling })
    }
}

/// The bytes in an object's executable sections.
fn code_size(object: &[u8]) -> Result<f64> {
    let file = object::File::parse(object)?;
    Ok(file.sections().filter(|section| section.kind() == SectionKind::Text).map(|section| section.size() as f64).sum())
}

/// The padding between functions does not count.
fn packets_in_functions(object: &[u8]) -> Result<f64> {
    let file = object::File::parse(object)?;
    let mut packets = 0;
    for function in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text) {
        let Some(section) = function.section_index() else { continue };
        let code = file.section_by_index(section)?.data_range(function.address(), function.size())?;
        packets += hexagon::count_packets(code.context("a function is outside its section")?);
    }
    Ok(packets as f64)
}
