//! Garbage-collector roots: from bitcode and from LLVM's own rewriting, and beside llc's stack maps.

#[path = "../../../crates/skelp/examples/lisp/front_end.rs"]
mod front_end;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{SHORT, Setting, Test};
use crate::cache;
use crate::process::Run;
use crate::toolchain::{BackEnd, llvm};

const IN_REGISTERS: [&str; 2] = ["-max-registers-for-gc-values=16", "-fixup-allow-gcptr-in-csr"];

/// What `opt` does to the Lisp program, whose front end writes the statepoints only if this has no pass for that.
const PIPELINES: [&str; 4] = [
    "verify",
    "default<O2>",
    "function(mem2reg),rewrite-statepoints-for-gc",
    "default<O2>,rewrite-statepoints-for-gc,function(instcombine,simplifycfg)",
];

/// A module, the C file that it needs, and what the two print.
#[derive(Clone)]
struct Program {
    text: String,
    passes: &'static str,
    runtime: PathBuf,
    expected: String,
}

pub fn tests(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let example = cache::own("../crates/skelp/examples/lisp");
    let (source, mut programs) = (fs::read_to_string(example.join("tour.lisp"))?, BTreeMap::new());
    for passes in PIPELINES {
        let text = front_end::translate(&source, !passes.contains("statepoints")).map_err(anyhow::Error::msg)?;
        let (runtime, expected) = (example.join("runtime.c"), lines_after("; => ", &source));
        programs.insert(format!("lisp after {passes}"), Program { text, passes, runtime, expected });
    }
    for runtime in cache::matching(&cache::own("../tests/roots"), &["*.c"])? {
        let text = fs::read_to_string(runtime.with_extension("ll"))?;
        let expected = lines_after("; PRINTS: ", &text);
        programs.insert(cache::stem(&runtime), Program { text, passes: PIPELINES[0], runtime, expected });
    }

    let entries = programs["entries"].clone();
    let mut tests = vec![Test::new("entries beside llc's", move |folder| compare(setting, &entries, folder))];
    for (name, program) in programs {
        let mut tools = vec![setting.tool.clone()];
        if program.text.contains("@allocate") {
            tools.push(setting.tool.with(IN_REGISTERS));
        }
        // That the run-time system reads llc's maps too shows that it reads LLVM's format.
        if name.starts_with("lisp") {
            tools.extend([BackEnd::llc(), BackEnd::llc().with(IN_REGISTERS)]);
        }
        for tool in tools {
            let program = program.clone();
            tests.push(Test::new(format!("{name}, {tool}"), move |folder| run(setting, &tool, &program, folder)));
        }
    }
    Ok(tests)
}

fn lines_after(mark: &str, text: &str) -> String {
    text.lines().filter_map(|line| line.split_once(mark)).flat_map(|(_, rest)| [rest, "\n"]).collect()
}

fn compile(setting: &Setting, tool: &BackEnd, program: &Program, folder: &Path) -> Result<PathBuf> {
    let (text, module) = (folder.join("source.ll"), folder.join("test.bc"));
    let (code, object) = (setting.flavor.output(&module), folder.join("whole.o"));
    fs::write(&text, &program.text)?;
    let mut opt = llvm("opt");
    opt.args([format!("-mtriple={}", setting.flavor.triple()), format!("-passes={}", program.passes)]);
    opt.arg(text).arg("-o").arg(&module).run()?;
    setting.compile(tool, &module, &code)?;
    setting.flavor.gnu("gcc").args(["-r", "-nostdlib"]).arg(code).arg("-o").arg(&object).run()?;
    Ok(object)
}

fn run(setting: &Setting, tool: &BackEnd, program: &Program, folder: &Path) -> Result<()> {
    let (object, executable) = (compile(setting, tool, program, folder)?, folder.join("test.exe"));
    let mut link = setting.flavor.gnu("gcc");
    link.args(["-O1", "-fexceptions"]).arg(object).arg(&program.runtime).arg("-o").arg(&executable);
    link.args(lines_after("; LINK: ", &program.text).split_whitespace()).run()?;
    let printed = setting.execute(&executable, SHORT)?.text();
    ensure!(printed == program.expected, "it prints:\n{printed}");
    Ok(())
}

fn compare(setting: &Setting, program: &Program, folder: &Path) -> Result<()> {
    let ours = records_in(&compile(setting, &setting.tool, program, folder)?)?;
    let theirs = records_in(&compile(setting, &BackEnd::llc(), program, folder)?)?;
    ensure!(!theirs.is_empty() && ours == theirs, "the records are {ours:?}, and llc's are {theirs:?}");
    Ok(())
}

/// By ID, each record's locations in no order, without what depends on registers and on the frame.
fn records_in(object: &Path) -> Result<BTreeMap<String, Vec<String>>> {
    let listing = llvm("llvm-readobj").arg("--stackmap").arg(object).run()?.text();
    let records = listing.split("Record ID: ").skip(1).map(|record| {
        let locations = record.lines().filter_map(|line| line.trim().strip_prefix('#')?.split_once(": "));
        let described = locations.map(|(_, location)| match location.split(' ').collect::<Vec<_>>()[..] {
            ["Constant", number, ..] | ["ConstantIndex", _, number, ..] => number,
            ["Direct", ..] => "an address",
            _ => "a value",
        });
        let mut described: Vec<_> = described.map(String::from).collect();
        described.sort();
        (record.split(',').next().unwrap_or_default().to_owned(), described)
    });
    Ok(records.collect())
}
