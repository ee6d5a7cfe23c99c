//! Compiling a module into this process, on x86-64 Linux with glibc.
//!
//! ```
//! # if !skelp::jit::IS_SUPPORTED { return Ok(()) }
//! let source = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";
//! // SAFETY: the module has no constructors or destructors, and `twice` has this type.
//! unsafe {
//!     let module = skelp::jit::load(source.as_bytes(), &Default::default(), &Default::default())?;
//!     let twice: extern "C" fn(i32) -> i32 = std::mem::transmute(module.address("twice").unwrap());
//!     assert_eq!(twice(21), 42);
//! }
//! # Ok::<(), skelp::Error>(())
//! ```
//!
//! The module becomes an ordinary position-independent object, which is then linked in memory. So the JIT has no code
//! path of its own before the object, and a debugger can be shown the same bytes.

#![expect(unsafe_code, reason = "a JIT maps memory, and runs what it has written there")]

mod announce;
mod host;
mod image;
mod link;
mod memory;
mod thread_locals;
mod x86_64;

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{self, NonNull};
use std::{fmt, mem};

use skelp_ir::{GlobalFlags, ThreadLocalModel};

use self::announce::{DebuggerEntry, Frames};
pub use self::host::{Host, Resolver};
use self::link::Linked;
use crate::{Error, ErrorKind, Format, Options, Output, Report, Result, driver};

/// Whether [`load`] can work on the system that this was built for.
pub const IS_SUPPORTED: bool = cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"));

/// The arguments that glibc gives `main` and constructors, and the function to call with them.
type Gate = unsafe extern "C" fn(c_int, *const *const c_char, *const *const c_char, u64) -> c_int;

unsafe extern "C" {
    static mut environ: *const *const c_char;
    fn __cxa_atexit(function: *const c_void, argument: *const c_void, owner: *const c_void) -> c_int;
    fn __cxa_finalize(owner: *const c_void);
}

/// Compiles one module of LLVM bitcode or text, links it to the `host`, and runs its constructors. The options'
/// `format` and `position_independent` are ignored.
///
/// # Safety
///
/// It runs the constructors of the module and of the host's libraries, and dropping the result runs the module's
/// destructors. Those must be sound to run.
pub unsafe fn load(input: &[u8], options: &Options, host: &Host) -> Result<Module> {
    if !IS_SUPPORTED {
        return Err(Error::unsupported("a JIT on this system; it needs x86-64 Linux with glibc"));
    }
    let options = Options { format: Format::Object, position_independent: true, ..options.clone() };
    let object = Output(driver::compile(input, &options, &mut Report::default(), bind_as_library)?).to_vec();
    // SAFETY: the caller vouches for the libraries and the module.
    let linked = unsafe { link::link(&object, host)? };
    if host.perf {
        announce::tell_perf(&linked.functions)?;
    }
    let arguments = host.arguments.to_vec();
    let module = Module {
        // SAFETY: the table ends with a zero, and is unmapped only after this field is dropped.
        _frames: linked.frames.iter().map(|&table| unsafe { Frames::register(table) }).collect(),
        _debugger: host.debugger.then(|| DebuggerEntry::register(linked.image.describe(object))),
        pointers: arguments.iter().map(|argument| argument.as_ptr()).chain([ptr::null()]).collect(),
        arguments,
        linked,
    };
    // SAFETY: as above. The C library runs the destructors when the module is dropped or the process exits.
    unsafe {
        for &destructor in &module.linked.destructors {
            __cxa_atexit(destructor as _, ptr::null(), module.linked.handle as _);
        }
        for &constructor in &module.linked.constructors {
            module.enter(constructor);
        }
    }
    Ok(module)
}

/// Whatever the front end assumed, the module's definitions are near its code and all else may be anywhere.
fn bind_as_library(module: &mut skelp_ir::Module) {
    module.flags.executable = false;
    for global in &mut module.globals {
        global.flags.set(GlobalFlags::DSO_LOCAL, global.is_defined() && global.thread_local.is_none());
        global.thread_local = global.thread_local.map(|_| ThreadLocalModel::GeneralDynamic);
    }
}

fn link_error(message: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Link, message)
}

/// A module in memory, ready to run on any thread.
///
/// Dropping it runs its destructors and what it gave to `atexit`, and frees its memory. None of its code may be running
/// then or run later; that includes the destructors of its C++ `thread_local` objects, on threads that are still alive.
pub struct Module {
    _frames: Vec<Frames>,
    _debugger: Option<DebuggerEntry>,
    arguments: Vec<CString>,
    pointers: Vec<*const c_char>,
    linked: Linked,
}

// SAFETY: the pointers lead to memory that the module owns, and that nothing changes through a shared reference.
unsafe impl Send for Module {}
unsafe impl Sync for Module {}

impl Module {
    /// The address of a function or variable that the module defines, unless it is internal, private or thread-local.
    pub fn address(&self, name: impl AsRef<[u8]>) -> Option<NonNull<c_void>> {
        NonNull::new(*self.linked.exports.get(name.as_ref())? as *mut c_void)
    }

    /// Calls the function `name` as C's `main` is called, with [`Host::arguments`] and the environment.
    ///
    /// # Safety
    ///
    /// It must be a function of `main`'s type, and sound to run.
    pub unsafe fn run(&self, name: &str) -> Result<c_int> {
        let entry = self.address(name).ok_or_else(|| link_error(format_args!("the module has no @{name}")))?;
        // SAFETY: the caller vouches for it.
        Ok(unsafe { self.enter(entry.as_ptr() as u64) })
    }

    unsafe fn enter(&self, address: u64) -> c_int {
        // SAFETY: the caller vouches for the function, and the arguments live as long as the module.
        unsafe {
            let gate = mem::transmute::<*const c_void, Gate>(self.linked.gate as _);
            gate(self.arguments.len() as c_int, self.pointers.as_ptr(), environ, address)
        }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        if self.linked.has_exit_handlers {
            // SAFETY: the caller of `load` vouched for the handlers, and the module is still mapped.
            unsafe { __cxa_finalize(self.linked.handle as _) }
        }
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Module at {:#x}", self.linked.handle)
    }
}
