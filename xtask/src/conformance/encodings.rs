//! Has other assemblers check the words of every row of an instruction table.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Setting, Test};
use crate::cache;
use crate::process::Run;
use crate::toolchain::llvm;

const AARCH64: &str = ".arch armv8.6-a+crypto+sha3+fp16\n";
/// Hexagon's assembler would put two instructions in one word where it can.
const HEXAGON: [&str; 4] = ["-triple=hexagon", "-mcpu=hexagonv67", "-mno-pairing", "-filetype=obj"];

pub fn tests(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let target = &setting.flavor.target[..];
    if !matches!(target, "aarch64" | "hexagon") {
        return Ok(Vec::new());
    }
    let mut cargo =
        command!("cargo", "run", "--quiet", format!("--package=skelp-{target}"), format!("--example={target}-rows"));
    let listing = cargo.current_dir(cache::own("..")).run()?.text();
    ensure!(!listing.is_empty(), "no rows were listed");
    if target == "hexagon" {
        return Ok(vec![Test::new("llvm-mc", move |folder| {
            compare(llvm("llvm-mc").args(HEXAGON), "", &listing, folder)
        })]);
    }
    let again = listing.clone();
    Ok(vec![
        Test::new("llvm-mc", move |folder| {
            compare(llvm("llvm-mc").args(["-triple=aarch64", "-filetype=obj"]), AARCH64, &listing, folder)
        }),
        Test::new("as", move |folder| compare(&mut setting.flavor.gnu("as"), AARCH64, &again, folder)),
    ])
}

/// Each line of `listing` ends with a comment that has the words that it should become.
fn compare(assembler: &mut Command, preamble: &str, listing: &str, folder: &Path) -> Result<()> {
    let [source, object, code] = ["rows.s", "rows.o", "rows.bin"].map(|name| folder.join(name));
    fs::write(&source, [preamble, listing].concat())?;
    assembler.arg(&source).arg("-o").arg(&object).run()?;
    llvm("llvm-objcopy").args(["--output-target=binary", "--only-section=.text"]).arg(&object).arg(&code).run()?;
    let code = fs::read(code)?;
    let mut words = code.as_chunks().0.iter().map(|&word| format!("{:08x}", u32::from_le_bytes(word)));
    let mut wrong = Vec::new();
    for line in listing.lines() {
        let expected: Vec<_> = line.rsplit("//").take(1).flat_map(str::split_whitespace).collect();
        let found: Vec<_> = words.by_ref().take(expected.len()).collect();
        if found != expected {
            wrong.push(format!("{line} is {}", found.join(" ")));
        }
    }
    ensure!(wrong.is_empty(), "{} lines differ:\n{}", wrong.len(), wrong[..wrong.len().min(20)].join("\n"));
    ensure!(words.next().is_none(), "more words than the lines account for");
    Ok(())
}
