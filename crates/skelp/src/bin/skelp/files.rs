//! The command's input and output. `None` stands for the standard stream.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::iter;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use rustix::fs::{CWD, RenameFlags, renameat_with};
use skelp::Output;

/// The most symbolic links in a row that Linux follows.
const LINK_LIMIT: usize = 40;

pub fn read(path: Option<&Path>) -> io::Result<Vec<u8>> {
    let mut file = match path {
        Some(path) => File::open(path)?,
        None => File::from(io::stdin().as_fd().try_clone_to_owned()?),
    };
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::heap::prepare(file.metadata()?.len());
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// A file is written whole or not at all: under another name, which replaces `path` once it is complete.
pub fn write(path: Option<&Path>, output: &Output) -> io::Result<()> {
    let Some(path) = path else {
        // `Stdout` would search the bytes for line ends.
        return output.write_to(&mut File::from(io::stdout().as_fd().try_clone_to_owned()?));
    };
    let existing = fs::metadata(path).ok();
    let names_open_file =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    if names_open_file || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return output.write_to(&mut File::options().append(true).open(path)?);
    }
    // A symbolic link is written through, not replaced.
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let path = iter::successors(Some(path.into()), follow).take(LINK_LIMIT).last().unwrap_or_default();
    let permissions = existing.map_or(Permissions::from_mode(0o666), |metadata| metadata.permissions());
    let folder = path.parent().unwrap_or(&path);
    let mut partial = (tempfile::Builder::new().prefix(".skelp-").permissions(permissions).tempfile_in(folder))
        .map_err(|error| io::Error::from(error.kind()))?;
    output.write_to(partial.as_file_mut())?;
    // Renaming a file over another makes ext4 wait for the disk, for longer than a small module takes to compile. An
    // exchange does not, and dropping `partial` then removes the old contents.
    #[cfg(target_os = "linux")]
    if renameat_with(CWD, partial.path(), CWD, &path, RenameFlags::EXCHANGE).is_ok() {
        return Ok(());
    }
    partial.persist(path).map(drop).map_err(|failure| failure.error)
}
