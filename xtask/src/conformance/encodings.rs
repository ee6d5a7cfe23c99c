//! Has two other assemblers check the word of every row of the AArch64 instruction table.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian, elf};

use super::{Setting, Test};
use crate::cache;
use crate::process::Run;
use crate::toolchain::llvm;

const ARCHITECTURE: &str = ".arch armv8.4-a+crypto+sha3+fp16\n";

pub fn tests(setting: &Setting) -> Result<Vec<Test<'_>>> {
    if setting.flavor.target != "aarch64" {
        return Ok(Vec::new());
    }
    let mut cargo = command!("cargo", "run", "--quiet", "--package=skelp-aarch64", "--example=rows");
    let listing = cargo.current_dir(cache::own("..")).run()?.text();
    let again = listing.clone();
    Ok(vec![
        Test::new("llvm-mc", move |folder| {
            compare(llvm("mc").args(["-triple=aarch64", "-filetype=obj"]), &listing, folder)
        }),
        Test::new("as", move |folder| compare(&mut setting.flavor.gnu("as"), &again, folder)),
    ])
}

/// Each line of `listing` ends with the word that it should become.
fn compare(assembler: &mut Command, listing: &str, folder: &Path) -> Result<()> {
    let (source, object) = (folder.join("rows.s"), folder.join("rows.o"));
    fs::write(&source, [ARCHITECTURE, listing].concat())?;
    assembler.arg(&source).arg("-o").arg(&object).run()?;
    let object = &fs::read(object)?[..];
    let sections = elf::FileHeader64::<LittleEndian>::parse(object)?.sections(LittleEndian, object)?;
    let code = sections.section_by_name(LittleEndian, b".text").context("no code")?.1.data(LittleEndian, object)?;
    let words = code.as_chunks().0.iter().map(|&word| format!("{:08x}", u32::from_le_bytes(word)));
    ensure!(words.len() == listing.lines().count(), "{} words for {} lines", words.len(), listing.lines().count());
    let wrong = listing.lines().zip(words).filter(|(line, word)| !line.ends_with(word));
    let wrong: Vec<_> = wrong.map(|(line, word)| format!("{line} is {word}")).collect();
    ensure!(wrong.is_empty(), "{} words differ:\n{}", wrong.len(), wrong[..wrong.len().min(20)].join("\n"));
    Ok(())
}
