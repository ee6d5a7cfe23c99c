//! Debug information, as gdb and `llvm-dwarfdump` see it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{LONG, SHORT, Setting, Test, words_after};
use crate::process::Run;
use crate::toolchain::{BackEnd, Flavor, llvm};
use crate::{cache, outside};

/// The share of llc's figures that skelp's must reach.
const LEAST_SHARE: f64 = 0.9;
/// Printed before the output of each command.
const SEPARATOR: &str = "<next>";

/// Each file in `xtask/debugger` ends with a session: comments that start with `(gdb)` are commands, and those after one
/// are pieces of its output, in order. `@name` stands for the number of the line that ends with `// @name`. It is run at
/// each of the `levels: ...` in its first comment, with both versions of DWARF, and from text to assembly.
pub fn debugger(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let is_native = setting.flavor.is_native();
    outside::install(&[if is_native { "gdb" } else { "gdb-multiarch" }])?;
    let mut tests = Vec::new();
    for source in cache::matching(&cache::own("debugger"), &["*"])? {
        let name = cache::stem(&source);
        if name.ends_with("_x86") && setting.flavor.target != "x86_64" || is_rust(&source) && !is_native {
            continue;
        }
        let levels = words_after("levels:", &source)?;
        ensure!(!levels.is_empty(), "{} names no levels", source.display());
        for level in levels {
            let plain = level == "plain";
            let level =
                if plain { 2 } else { level.parse().with_context(|| format!("{name} has the level {level}"))? };
            for (version, is_text) in [(4, false), (5, false), (4, true), (5, true)] {
                let flavor =
                    Flavor { level, plain, debug: true, text: is_text, asm: is_text, ..setting.flavor.clone() };
                let name = format!("{name} {flavor} DWARF {version}{}", if is_text { " text" } else { "" });
                let source = source.clone();
                tests.push(Test::new(name, move |folder| debug(&setting.tool, &flavor, version, &source, folder)));
            }
        }
    }
    Ok(tests)
}

fn is_rust(source: &Path) -> bool {
    source.extension().is_some_and(|extension| extension == "rs")
}

fn debug(tool: &BackEnd, flavor: &Flavor, version: u8, source: &Path, folder: &Path) -> Result<()> {
    let (module, code) = (folder.join("test.bc"), flavor.output(&folder.join("test")));
    let mut libraries = Vec::new();
    if is_rust(source) {
        let mut rustc = command!("rustc", source, "-g", "--edition=2024", "--emit=llvm-bc", "-o", &module);
        rustc.args([format!("-Copt-level={}", flavor.level), format!("-Cdwarf-version={version}")]);
        rustc.args(["-Ccodegen-units=1", "-Cprefer-dynamic"]).run()?;
        let folder = PathBuf::from(command!("rustc", "--print=target-libdir").run()?.text().trim());
        libraries.extend(cache::matching(&folder, &["libstd-*.so", "libcompiler_builtins-*.rlib"])?);
        libraries.push(format!("-Wl,-rpath,{}", folder.display()).into());
    } else {
        flavor.front_end(source, &[format!("-gdwarf-{version}")], &module)?;
    }
    tool.command(flavor, &flavor.input(&module)?, &code).limited(LONG).run()?;
    let (object, program) = (folder.join("whole.o"), folder.join("test.exe"));
    flavor.gnu("gcc").args(["-r", "-nostdlib"]).arg(&code).arg("-o").arg(&object).run()?;
    ensure!(faults_in(&object)?.is_empty(), "llvm-dwarfdump finds {:?}", faults_in(&object)?);
    flavor.gnu("g++").arg(&object).args(libraries).arg("-o").arg(&program).run()?;

    let session = session_in(&fs::read_to_string(source)?);
    ensure!(session.iter().any(|(_, pieces)| !pieces.is_empty()), "the session expects nothing");
    let output = converse(flavor, &program, session.iter().map(|(command, _)| command.as_str()))?;
    let mut answers = output.split(SEPARATOR).skip(1);
    for (command, pieces) in &session {
        let answer = answers.next().with_context(|| format!("gdb ended before `{command}`:\n{output}"))?;
        let mut rest = answer;
        for piece in pieces {
            rest = rest.split_once(piece).with_context(|| format!("`{command}` lacks `{piece}`:{answer}"))?.1;
        }
    }
    Ok(())
}

/// Each command, with what it must print.
fn session_in(source: &str) -> Vec<(String, Vec<String>)> {
    let marks = (1..).zip(source.lines()).filter_map(|(number, line)| {
        let (code, name) = line.split_once(" // @")?;
        (!code.is_empty()).then(|| (format!("@{name}"), number.to_string()))
    });
    let comments = source.lines().filter_map(|line| line.strip_prefix("// "));
    let mut session: Vec<(String, Vec<String>)> = Vec::new();
    for comment in comments {
        let line = marks.clone().fold(comment.to_owned(), |line, (mark, number)| line.replace(&mark, &number));
        match (line.strip_prefix("(gdb) "), session.last_mut()) {
            (Some(command), _) => session.push((command.into(), Vec::new())),
            (None, Some((_, pieces))) => pieces.push(line),
            (None, None) => {}
        }
    }
    session
}

/// All that gdb prints for `commands`. A program for another processor waits for it in qemu, on a socket beside it.
fn converse<'a>(flavor: &Flavor, program: &Path, commands: impl Iterator<Item = &'a str>) -> Result<String> {
    let mut gdb = command!(if flavor.is_native() { "gdb" } else { "gdb-multiarch" }, "-nx", "-batch", program);
    gdb.args(["-iex", "set debuginfod enabled off", "-iex", "set auto-load off", "-ex", "set width 0"]);
    let mut emulator = None;
    if !flavor.is_native() {
        let socket = program.with_extension("socket");
        emulator = Some(flavor.launcher(program).env("QEMU_GDB", &socket).spawn()?);
        (0..1000)
            .take_while(|_| !socket.exists())
            .for_each(|_| std::thread::sleep(std::time::Duration::from_millis(20)));
        gdb.arg("-ex").arg(format!("set sysroot /usr/{}-linux-gnu", flavor.target));
        gdb.arg("-ex").arg(format!("target remote {}", socket.display()));
    }
    for command in commands {
        let command = if command == "run" && emulator.is_some() { "continue" } else { command };
        gdb.arg("-ex").arg(format!("echo {SEPARATOR}\\n")).args(["-ex", command]);
    }
    let outcome = gdb.limited(SHORT).finish();
    if let Some(mut emulator) = emulator {
        emulator.kill()?;
        emulator.wait()?;
    }
    outcome.map(|outcome| outcome.text() + &outcome.errors)
}

/// For each program of the corpus: the code is that made without debug information, the object is the same for any
/// number of threads, `llvm-dwarfdump` finds no kind of error that llc's lacks, and variables are covered nearly as well.
pub fn dwarf(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let flavor = Flavor { debug: true, asm: false, ..setting.flavor.clone() };
    let programs = setting.corpus.select(&[], &flavor)?;
    let tests = programs.into_iter().map(|(name, program)| {
        let flavor = flavor.clone();
        Test::new(name, move |folder| {
            let (module, stripped) = (program.module(name, &flavor)?, folder.join("stripped.bc"));
            llvm("opt").arg("-strip-debug").arg(&module).arg("-o").arg(&stripped).run()?;
            let compile = |tool: &BackEnd, module: &Path, name: &str| {
                let object = folder.join(name);
                tool.command(&flavor, &flavor.input(module)?, &object).limited(LONG).run().map(|_| object)
            };
            let ours = compile(&setting.tool.with(["--threads=1"]), &module, "tool.o")?;
            let shared = compile(&setting.tool.with(["--threads=5"]), &module, "shared.o")?;
            ensure!(fs::read(&ours)? == fs::read(shared)?, "the object depends on the number of threads");
            let plain = compile(&setting.tool, &stripped, "plain.o")?;
            ensure!(code_of(&ours)? == code_of(&plain)?, "debug information changes the code");

            let findings = cache::keep(module.with_extension("llc-dwarf.json"), &[&module], |findings| {
                let object = compile(&BackEnd::llc(), &module, "llc.o")?;
                Ok(fs::write(findings, serde_json::to_vec(&(faults_in(&object)?, coverage(&object)?))?)?)
            })?;
            let (known, theirs): (Vec<String>, [f64; 2]) = serde_json::from_slice(&fs::read(findings)?)?;
            if let Some(fault) = faults_in(&ours)?.into_iter().find(|fault| !known.contains(fault)) {
                bail!("llvm-dwarfdump finds: {fault}");
            }
            let ours = coverage(&ours)?;
            let [located, covered] = [0, 1].map(|index| ours[index] / theirs[index]);
            println!(
                "  {name}: {} variables located (llc: {}), {:.1}% of scopes covered (llc: {:.1}%)",
                ours[0],
                theirs[0],
                100.0 * ours[1],
                100.0 * theirs[1]
            );
            ensure!(located.min(covered) >= LEAST_SHARE, "too little is located");
            Ok(())
        })
    });
    Ok(tests.collect())
}

fn code_of(object: &Path) -> Result<String> {
    let listing = llvm("llvm-objdump").arg("--disassemble").arg(object).run()?.text();
    Ok(listing.split_once("Disassembly").context("no code")?.1.into())
}

/// The kinds of error that the verifier finds.
fn faults_in(object: &Path) -> Result<Vec<String>> {
    let summary = object.with_extension("json");
    let mut verify = llvm("llvm-dwarfdump");
    verify.args(["--verify", "--error-display=quiet"]).arg(format!("--verify-json={}", summary.display()));
    verify.arg(object).finish()?;
    let summary: serde_json::Value = serde_json::from_slice(&fs::read(summary)?)?;
    Ok(summary["error-categories"].as_object().context("no summary")?.keys().cloned().collect())
}

/// The number of variables that have a location, and the share of their scopes' bytes that locations cover.
fn coverage(object: &Path) -> Result<[f64; 2]> {
    let figures: serde_json::Value =
        serde_json::from_slice(&llvm("llvm-dwarfdump").arg("--statistics").arg(object).run()?.output)?;
    let figure = |name: &str| figures[name].as_f64().with_context(|| format!("no figure for {name}"));
    let covered = figure("sum_all_variables(#bytes in parent scope covered by DW_AT_location)")?;
    Ok([figure("#source variables with location")?, covered / figure("sum_all_variables(#bytes in parent scope)")?])
}
