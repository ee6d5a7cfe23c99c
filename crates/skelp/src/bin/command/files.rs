//! The command's input and output. `None` stands for the standard stream.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::iter;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
#[cfg(target_os = "linux")]
use std::os::{fd::AsRawFd, unix::fs::OpenOptionsExt};
use std::path::{Path, PathBuf};

#[cfg(target_os = "linux")]
use rustix::fs::{AtFlags, CWD, RenameFlags, linkat, renameat_with};
use skelp::Output;
use tempfile::TempPath;

use super::{Origin, heap};

/// Of the name that an output has for the moment before it replaces another.
const PREFIX: &str = ".skelp-";

/// The most symbolic links in a row that Linux follows.
const LINK_LIMIT: usize = 40;

pub fn read(path: Option<&Path>) -> io::Result<Vec<u8>> {
    let (mut file, origin) = match path {
        Some(path) => (File::open(path)?, Origin::File),
        None => (File::from(io::stdin().as_fd().try_clone_to_owned()?), Origin::FrontEnd),
    };
    heap::prepare(file.metadata()?.len(), origin);
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// A file is written whole or not at all: it gets its name once it is complete.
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
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));

    #[cfg(target_os = "linux")]
    if let Some(mut file) = unnamed_file(folder, &permissions) {
        output.write_to(&mut file)?;
        let link = |name: &Path| {
            Ok(linkat(CWD, format!("/proc/self/fd/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
        };
        if link(&path).is_ok() {
            return Ok(());
        }
        let _held = SignalsHeld::new();
        if let Ok(complete) = tempfile::Builder::new().prefix(PREFIX).make_in(folder, link) {
            return replace(&path, complete.into_temp_path());
        }
    }

    // Not every file system has unnamed files.
    let _held = SignalsHeld::new();
    let mut partial = (tempfile::Builder::new().prefix(PREFIX).permissions(permissions).tempfile_in(folder))
        .map_err(|error| io::Error::from(error.kind()))?;
    output.write_to(partial.as_file_mut())?;
    replace(&path, partial.into_temp_path())
}

/// A file that vanishes with this process, however that ends, unless it has been given a name.
#[cfg(target_os = "linux")]
fn unnamed_file(folder: &Path, permissions: &Permissions) -> Option<File> {
    File::options().write(true).custom_flags(libc::O_TMPFILE).mode(permissions.mode()).open(folder).ok()
}

fn replace(path: &Path, complete: TempPath) -> io::Result<()> {
    // Renaming a file over another makes ext4 wait for the disk, for longer than a small module takes to compile. An
    // exchange does not, and dropping `complete` then removes the old contents.
    #[cfg(target_os = "linux")]
    if renameat_with(CWD, &*complete, CWD, path, RenameFlags::EXCHANGE).is_ok() {
        return Ok(());
    }
    complete.persist(path).map_err(|failure| failure.error)
}

/// While this lives, a signal waits, so that none can end the process while a temporary name exists.
struct SignalsHeld(libc::sigset_t);

#[expect(unsafe_code, reason = "the standard library has no interface to signal masks")]
impl SignalsHeld {
    fn new() -> Self {
        // SAFETY: zeros are a valid set, and each call only reads or fills the sets that it is given.
        unsafe {
            let [mut all, mut before] = std::mem::zeroed();
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
            Self(before)
        }
    }
}

#[expect(unsafe_code, reason = "the standard library has no interface to signal masks")]
impl Drop for SignalsHeld {
    fn drop(&mut self) {
        // SAFETY: the set is valid, and the old one is not asked for.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.0, std::ptr::null_mut()) };
    }
}
