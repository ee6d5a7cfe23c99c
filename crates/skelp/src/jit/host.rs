//! What a module sees of the process round it.

use std::cell::OnceCell;
use std::ffi::{CStr, CString, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr::NonNull;

use super::link_error;
use crate::Result;

/// Code calls into these without its author naming them, so they are loaded when nothing else has a symbol.
const RUNTIME_LIBRARIES: [&CStr; 4] = [c"libm.so.6", c"libgcc_s.so.1", c"libatomic.so.1", c"libstdc++.so.6"];

/// Gives the address for a name that a module declares, or `None` to let the search go on.
pub type Resolver<'a> = &'a dyn Fn(&CStr) -> Option<NonNull<c_void>>;

/// Where a module finds what it only declares, and who is told of it. The search goes through `resolver`, the process's
/// dynamic symbols, `libraries`, and last the system's libm, libgcc_s, libatomic and libstdc++.
#[derive(Clone, Copy, Default)]
pub struct Host<'a> {
    pub resolver: Option<Resolver<'a>>,
    /// Shared libraries, which stay loaded for the life of the process.
    pub libraries: &'a [PathBuf],
    /// The `argv` of constructors and of [`super::Module::run`].
    pub arguments: &'a [CString],
    /// Whether to show the module to gdb, which keeps its object file in memory.
    pub debugger: bool,
    /// Whether to list the module's functions in `/tmp/perf-PID.map`, where perf looks for them.
    pub perf: bool,
}

pub(super) struct Search<'a> {
    resolver: Option<Resolver<'a>>,
    libraries: Vec<*mut c_void>,
    runtime: [OnceCell<Option<*mut c_void>>; RUNTIME_LIBRARIES.len()],
}

impl<'a> Search<'a> {
    /// # Safety
    ///
    /// It runs the constructors of the host's libraries.
    pub unsafe fn new(host: &Host<'a>) -> Result<Self> {
        let load = |path: &PathBuf| {
            let name = CString::new(path.as_os_str().as_bytes()).map_err(link_error)?;
            // SAFETY: the caller vouches for the library, and a failure leaves a message.
            unsafe { open(&name).ok_or_else(|| link_error(CStr::from_ptr(libc::dlerror()).to_string_lossy())) }
        };
        let libraries = host.libraries.iter().map(load).collect::<Result<_>>()?;
        Ok(Self { resolver: host.resolver, libraries, runtime: Default::default() })
    }

    pub fn find(&self, name: &CStr) -> Option<u64> {
        match self.resolver.and_then(|resolver| resolver(name)) {
            Some(address) => Some(address.as_ptr() as u64),
            None => self.find_in_libraries(name).map(|(_, address)| address),
        }
    }

    /// The handle that leads to `name`, and its address.
    pub fn find_in_libraries(&self, name: &CStr) -> Option<(*mut c_void, u64)> {
        // SAFETY: the system's own libraries are sound to load.
        let runtime = (self.runtime.iter().zip(RUNTIME_LIBRARIES))
            .filter_map(|(handle, library)| *handle.get_or_init(|| unsafe { open(library) }));
        [libc::RTLD_DEFAULT].into_iter().chain(self.libraries.iter().copied()).chain(runtime).find_map(|handle| {
            // SAFETY: no library is ever closed.
            let address = unsafe { libc::dlsym(handle, name.as_ptr()) };
            (!address.is_null()).then_some((handle, address as u64))
        })
    }
}

unsafe fn open(name: &CStr) -> Option<*mut c_void> {
    // SAFETY: the caller vouches for the library.
    NonNull::new(unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_NOW) }).map(NonNull::as_ptr)
}
