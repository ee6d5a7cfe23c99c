//! The wrapper round the linker.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use super::convert::{Converter, is_bitcode};
use crate::{response, run, setting};

/// The variables in which rustc's wrapper leaves the real linker, skelp's flags, and the cache if there is one.
pub const LINKER: &str = "SKELP_REAL_LINKER";
pub const FLAGS: &str = "SKELP_LINK_FLAGS";
pub const CACHE: &str = "SKELP_LINK_CACHE";

pub fn wrap(words: Vec<OsString>) -> Result<()> {
    let converter = Converter::new(env::var(FLAGS)?, setting(CACHE).map(PathBuf::from))?;
    let mut words = response::expand(words)?;
    words.retain(|word| !word.as_bytes().starts_with(b"-Wl,-plugin-opt="));

    let copies = tempfile::tempdir()?;
    let (mut modules, mut places) = (Vec::new(), Vec::new());
    let mut follows_output_flag = false;
    for (number, word) in words.iter_mut().enumerate() {
        let is_output = std::mem::replace(&mut follows_output_flag, word == "-o");
        let path = Path::new(&word);
        match path.extension().filter(|_| !is_output && path.is_file()).map(OsStrExt::as_bytes) {
            Some(b"o") => {
                let bytes = fs::read(path)?;
                if is_bitcode(&bytes) {
                    modules.push(bytes);
                    places.push(word);
                }
            }
            Some(b"rlib" | b"a") => {
                let copy = copies.path().join(format!("{number}-{}", path.file_name().unwrap_or_default().display()));
                if converter.archive(path, &copy)? {
                    *word = copy.into();
                }
            }
            _ => {}
        }
    }
    for (place, object) in places.into_iter().zip(converter.objects(&modules)?) {
        *place = object.into();
    }

    let mut linker = Command::new(env::var_os(LINKER).unwrap_or_default());
    let _file = response::pass(&mut linker, &words)?;
    run(&mut linker)
}
