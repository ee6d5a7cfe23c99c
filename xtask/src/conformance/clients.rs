//! Tools that depend on more than what a program computes: sanitizers, profilers, and GHC.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{SHORT, Setting, Test, words_after};
use crate::process::Run;
use crate::toolchain::{BackEnd, llvm};
use crate::{cache, outside};

/// Each file in `xtask/instrumented` is built with the `flags: ...` of its comment, and must report what it does under
/// llc, which includes the words of its comment `reports: ...`.
pub fn instrumented(setting: &Setting) -> Result<Vec<Test<'_>>> {
    if !setting.flavor.is_native() {
        return Ok(Vec::new());
    }
    outside::install(&[format!("libclang-rt-{}-dev", setting.flavor.clang)])?;
    let test = |source: PathBuf| {
        Test::new(cache::stem(&source), move |folder| {
            let (flags, module) = (words_after("flags:", &source)?, folder.join("test.bc"));
            setting.flavor.front_end(&source, &flags, &module)?;
            let (ours, theirs) = (setting.flavor.output(&folder.join("tool")), folder.join("llc.o"));
            setting.compile(&setting.tool, &module, &ours)?;
            setting.compile(&BackEnd::llc(), &module, &theirs)?;
            let [found, expected] = [report(setting, &ours, &flags)?, report(setting, &theirs, &flags)?];
            ensure!(found == expected, "it reports\n{found}\nand under llc\n{expected}");
            let wanted = words_after("reports:", &source)?;
            ensure!(!wanted.is_empty(), "it names nothing to report");
            ensure!(wanted.iter().all(|word| found.contains(word)), "it reports only\n{found}");
            Ok(())
        })
    };
    Ok(cache::matching(&cache::own("instrumented"), &["*"])?.into_iter().map(test).collect())
}

/// What a program says and counts, without the addresses.
fn report(setting: &Setting, code: &Path, flags: &[String]) -> Result<String> {
    let [program, raw, counts] = ["exe", "profraw", "profdata"].map(|extension| code.with_extension(extension));
    let mut link = command!(format!("clang++-{}", setting.flavor.clang), "-fno-integrated-as", code, "-o", &program);
    link.args(flags).run()?;
    let outcome = command!(&program).limited(SHORT).env("LLVM_PROFILE_FILE", &raw).finish()?;
    let mut report = format!("{}\n{}", outcome.status, outcome.text());
    for line in outcome.errors.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            [frame, _, "in", function, ..] if frame.starts_with('#') => report += &format!("{frame} {function}\n"),
            ["SUMMARY:", sanitizer, kind, ..] => report += &format!("{sanitizer} {kind}\n"),
            [_, "runtime", "error:", ..] => report += &format!("{line}\n"),
            _ => {}
        }
    }
    if raw.exists() {
        llvm("llvm-profdata").arg("merge").arg(&raw).arg("-o").arg(&counts).run()?;
        report += &llvm("llvm-profdata")
            .args(["show", "--all-functions", "--counts", "--ic-targets"])
            .arg(&counts)
            .run()?
            .text();
    }
    if flags.iter().any(|flag| flag == "-fcoverage-mapping") {
        report += &llvm("llvm-cov").arg("show").arg(&program).arg("--instr-profile").arg(&counts).run()?.text();
    }
    Ok(report)
}

/// Each program in `xtask/haskell` must print what it does under GHC's own code generator.
pub fn haskell(setting: &Setting) -> Result<Vec<Test<'_>>> {
    if !setting.flavor.is_native() {
        return Ok(Vec::new());
    }
    outside::install(&["ghc", "llvm-14"])?;
    let test = |source: PathBuf| {
        Test::new(cache::stem(&source), move |folder| {
            let printed = |name: &str, flags: &[String]| {
                let (program, level) = (folder.join(name), format!("-O{}", setting.flavor.level.min(2)));
                let mut ghc = command!("ghc", level, "-threaded", &source, "-o", &program);
                ghc.arg("-outputdir").arg(program.with_extension("parts")).args(flags).run()?;
                setting.execute(&program, SHORT)
            };
            let (tool, own_flags) = setting.tool.words.split_first().context("an empty command")?;
            let mut flags = Vec::from(["-fllvm", "-pgmlo", "opt-14", "-pgmlc", tool].map(String::from));
            flags.extend(own_flags.iter().map(|flag| format!("-optlc{flag}")));
            ensure!(printed("tool", &flags)?.output == printed("native", &[])?.output, "wrong output");
            Ok(())
        })
    };
    Ok(cache::matching(&cache::own("haskell"), &["*.hs"])?.into_iter().map(test).collect())
}
