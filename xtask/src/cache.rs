//! Where things are, and keeping what is slow to make.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A path in the `xtask` folder.
pub fn own(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path below `SKELP_CACHE`, which is `target/xtask` by default.
pub fn path(name: impl AsRef<Path>) -> PathBuf {
    std::env::var_os("SKELP_CACHE").map_or_else(|| own("../target/xtask"), PathBuf::from).join(name)
}

/// Returns `path`, after making it if it is missing or older than one of `sources`. `make` gets a path in a folder of
/// its own, and what it leaves there is moved into place only if it succeeds.
pub fn keep(path: PathBuf, sources: &[&Path], make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let age = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    if age(&path).is_none_or(|made| sources.iter().any(|source| age(source) > Some(made))) {
        let (folder, name) = path.parent().zip(path.file_name()).context("not a file's path")?;
        fs::create_dir_all(folder)?;
        let scratch = tempfile::tempdir_in(folder)?;
        let partial = scratch.path().join(name);
        make(&partial)?;
        fs::rename(partial, &path)?;
    }
    Ok(path)
}

/// Forgets `path` if it was made by another `recipe`: whatever it depends on, whose age says too little.
pub fn follow(path: &Path, recipe: impl Hash) -> Result<()> {
    let record = path.with_added_extension("recipe");
    let digest = BuildHasherDefault::<DefaultHasher>::new().hash_one(recipe).to_string();
    match fs::read_to_string(&record) {
        Ok(recorded) if recorded == digest => return Ok(()),
        Ok(_) if path.exists() => fs::remove_file(path)?,
        _ => fs::create_dir_all(path.with_file_name(""))?,
    }
    Ok(fs::write(record, digest)?)
}

/// The paths below `folder` that match `patterns`, in order.
pub fn matching(folder: &Path, patterns: &[impl AsRef<str>]) -> Result<Vec<PathBuf>> {
    let folder = glob::Pattern::escape(&folder.to_string_lossy());
    let mut paths = Vec::new();
    for pattern in patterns {
        for path in glob::glob(&format!("{folder}/{}", pattern.as_ref()))? {
            paths.push(path?);
        }
    }
    Ok(paths)
}

/// A path's last part, without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
