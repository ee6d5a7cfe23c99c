//! A module's pages. All start writable, and are sealed from the front, so none is ever writable and executable at once.

use std::ffi::c_int;
use std::{io, ptr, slice};

use super::link_error;
use crate::{Error, Result};

/// Every page of a module this small is written, and asking for them at once spares a fault for each.
#[cfg(target_os = "linux")]
const FILLED_AT_ONCE: u64 = 16 << 10;

#[derive(Clone, Copy)]
pub(super) enum Access {
    Execute,
    Read,
}

pub(super) struct Mapping {
    start: u64,
    end: u64,
    /// The first address that is still writable.
    sealed: u64,
}

impl Mapping {
    /// `size` bytes of zeros.
    pub fn new(size: u64) -> Result<Self> {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        #[cfg(target_os = "linux")]
        let kind = if size <= FILLED_AT_ONCE { kind | libc::MAP_POPULATE } else { kind };
        // SAFETY: a new mapping at an address of the kernel's choice disturbs nothing.
        match unsafe { libc::mmap(ptr::null_mut(), size as usize, access, kind, -1, 0) } {
            libc::MAP_FAILED => Err(failure("map")),
            start => Ok(Self { start: start as u64, end: start as u64 + size, sealed: start as u64 }),
        }
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    /// The bytes from `address`, which is not yet sealed, to the end.
    pub fn at(&mut self, address: u64) -> &mut [u8] {
        assert!((self.sealed..=self.end).contains(&address));
        // SAFETY: the range is mapped and writable, and is borrowed with `self`.
        unsafe { slice::from_raw_parts_mut(address as *mut u8, (self.end - address) as usize) }
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        self.at(address)[..bytes.len()].copy_from_slice(bytes);
    }

    /// Ends the writing of what lies before `end`, which starts a page.
    pub fn seal(&mut self, end: u64, access: Access) -> Result<()> {
        assert!((self.sealed..=self.end).contains(&end));
        let access: c_int = match access {
            Access::Execute => libc::PROT_READ | libc::PROT_EXEC,
            Access::Read => libc::PROT_READ,
        };
        let start = std::mem::replace(&mut self.sealed, end);
        // SAFETY: the pages are this mapping's own, and `at` no longer gives them out.
        match unsafe { libc::mprotect(start as _, (end - start) as usize, access) } {
            0 => Ok(()),
            _ => Err(failure("protect")),
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the pages are this mapping's own.
        unsafe { libc::munmap(self.start as _, (self.end - self.start) as usize) };
    }
}

fn failure(action: &str) -> Error {
    link_error(format_args!("cannot {action} the module's memory: {}", io::Error::last_os_error()))
}
