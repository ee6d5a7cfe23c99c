//! The wrapper round rustc.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use super::convert::Converter;
use super::{link, take_values};
use crate::{hand_over, run};

/// rustc's own choices, which its bitcode does not record.
const RUSTC_DEFAULTS: &str = "-filetype=obj -function-sections -data-sections -trap-unreachable -no-trap-after-noreturn -generate-arange-section";

/// rustc's arguments.
struct Line(Vec<OsString>);

impl Line {
    /// As rustc does, reads `@FILE` as a word on each line.
    fn parse(words: &[OsString]) -> Result<Self> {
        let mut all = Vec::new();
        for word in words {
            match word.as_bytes().strip_prefix(b"@") {
                Some(path) => all.extend(fs::read_to_string(OsStr::from_bytes(path))?.lines().map(OsString::from)),
                None => all.push(word.clone()),
            }
        }
        Ok(Self(all))
    }

    fn values(&self, flag: &str) -> Vec<OsString> {
        take_values(&mut self.0.clone(), flag)
    }

    /// Whether `item` is in one of the comma-separated values of `flag`.
    fn lists(&self, flag: &str, item: &str) -> bool {
        self.values(flag).iter().any(|list| list.to_string_lossy().split(',').any(|own| own == item))
    }

    /// The last value of `-C name`, which is empty if it stands alone.
    fn option(&self, name: &str) -> Option<String> {
        let mut words = self.0.iter().filter_map(|word| word.to_str());
        let mut found = None;
        while let Some(word) = words.next() {
            let option = match word {
                "-C" | "--codegen" => words.next(),
                "-O" => Some("opt-level=3"),
                _ => word.strip_prefix("-C").or(word.strip_prefix("--codegen=")),
            };
            let (key, value) = option.map_or(("", ""), |option| option.split_once('=').unwrap_or((option, "")));
            if key.replace('_', "-") == name {
                found = Some(value.to_owned());
            }
        }
        found
    }

    fn is_on(&self, name: &str) -> Option<bool> {
        self.option(name).map(|value| !matches!(&*value, "n" | "no" | "off" | "false"))
    }
}

pub fn wrap(program: &OsStr, words: &[OsString]) -> Result<()> {
    let mut rustc = Command::new(program);
    let line = Line::parse(words)?;
    let (Some(name), Some(folder), true) =
        (line.values("--crate-name").pop(), line.values("--out-dir").pop(), line.lists("--emit", "link"))
    else {
        // A question, a check or a build script's probe.
        return hand_over(rustc.args(words));
    };
    let stem = format!("{}{}", name.display(), line.option("extra-filename").unwrap_or_default());
    let folder = PathBuf::from(folder);
    let level = line.option("opt-level").unwrap_or("0".into());
    let flags = back_end_flags(&line, &level)?;
    let cache = line.option("incremental").map(|folder| Path::new(&folder).join(format!("skelp-{stem}")));
    let converter = Converter::new(flags.clone(), cache.clone())?;
    // A library that cargo may want for LTO must keep its bitcode.
    let is_final = line.is_on("embed-bitcode") == Some(false);
    let is_rlib = is_final && (line.lists("--crate-type", "lib") || line.lists("--crate-type", "rlib"));

    // Thin LTO is done only by a linker's LLVM once `linker-plugin-lto` is on, so the whole-program kind stands in.
    rustc.args(words.iter().map(|word| match word.to_str() {
        Some("lto=thin") => "lto=fat".as_ref(),
        Some("-Clto=thin") => "-Clto=fat".as_ref(),
        _ => word.as_os_str(),
    }));
    rustc
        .args(["-Clinker-plugin-lto", "-C"])
        .arg([OsStr::new("linker"), env::current_exe()?.as_os_str()].join("=".as_ref() as &OsStr));
    if level != "0" {
        // rustc would leave half of the optimiser's work for the linker.
        rustc.args(["-Cno-prepopulate-passes", &format!("-Cpasses=default<O{level}>")]);
    } else if is_rlib && cache.is_none() && matches!(&line.values("--crate-type")[..], [one] if one == "lib") {
        // rustc does no LTO on a library. Asking for the fat kind only spares it writing a summary for the thin kind.
        rustc.args(["-Clto=fat", "-Cembed-bitcode=yes"]);
    }
    // Several units would repeat each other's types and inline functions, and lose inlining between them. skelp needs
    // none to use every core.
    rustc.args(cache.is_none().then_some("-Ccodegen-units=1"));
    rustc.env(link::LINKER, line.option("linker").unwrap_or("cc".into())).env(link::FLAGS, flags);
    run(rustc.env(link::CACHE, cache.unwrap_or_default()))?;

    for (extension, _) in
        [("rlib", is_rlib), ("a", line.lists("--crate-type", "staticlib"))].iter().filter(|kind| kind.1)
    {
        let archive = folder.join(format!("lib{stem}.{extension}"));
        converter.archive(&archive, &archive)?;
    }
    converter.prune()?;
    if line.lists("--emit", "dep-info") {
        depend_on(&folder.join(format!("{stem}.d")), converter.program())?;
    }
    Ok(())
}

fn back_end_flags(line: &Line, level: &str) -> Result<String> {
    for (name, harmless) in [("llvm-args", ""), ("split-debuginfo", "off"), ("dwarf-compression", "none")] {
        if let Some(value) = line.option(name).filter(|value| value != harmless) {
            bail!("unsupported flag -C {name}={value}");
        }
    }
    let level = if matches!(level, "s" | "z") { "2" } else { level };
    let model = line.option("relocation-model").filter(|model| model != "pie").unwrap_or("pic".into());
    Ok(format!("{RUSTC_DEFAULTS} -O{level} -relocation-model={model}"))
}

/// Adds `program` to the first rule in a file of dependencies, so that cargo builds the crate again when it changes.
fn depend_on(rules: &Path, program: &Path) -> Result<()> {
    let text = fs::read_to_string(rules).with_context(|| format!("cannot read {}", rules.display()))?;
    let addition = format!(": {} ", program.display().to_string().replace(' ', "\\ "));
    Ok(fs::write(rules, text.replacen(": ", &addition, 1))?)
}
