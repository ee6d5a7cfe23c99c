//! skelp for C, and for any language that can call C. `include/skelp.h` is generated from this file.

#![expect(unsafe_code, reason = "C hands over raw pointers")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::{self, NonNull};
use std::slice;

use skelp::jit::{self, Host};
use skelp::{Error, ErrorKind, Format, Level, Options, Result, Workspace};

/// What to compile for. All zeros, or a null pointer in its place, gives an object for a fixed address at -O2.
#[repr(C)]
pub struct SkelpOptions {
    /// "0", "1", "2" or "3", as after -O. Any of the strings may be null.
    pub level: *const c_char,
    /// Replaces the module's target triple.
    pub triple: *const c_char,
    /// The processor for functions that name none, such as "x86-64-v3" or "native".
    pub cpu: *const c_char,
    /// Changes to each function's features, such as "+avx2,-bmi".
    pub features: *const c_char,
    /// Null, or memory to reuse.
    pub workspace: *const SkelpWorkspace,
    /// The most threads to use, or 0 for one for each core.
    pub threads: usize,
    /// Text for GNU as, in place of an ELF object.
    pub assembly: bool,
    pub position_independent: bool,
    pub function_sections: bool,
    pub data_sections: bool,
}

/// What a JIT module is linked to, beside the process's dynamic symbols. It may be all zeros, or a null pointer.
#[repr(C)]
pub struct SkelpHost {
    /// Gives the address for a name that the module declares, or null to let the search go on.
    pub resolve: Option<unsafe extern "C" fn(context: *mut c_void, name: *const c_char) -> *mut c_void>,
    pub context: *mut c_void,
    /// Whether to show the module to gdb.
    pub debugger: bool,
    /// Whether to list its functions in /tmp/perf-PID.map.
    pub perf: bool,
}

/// Bytes that the library owns until `skelp_buffer_free`.
#[repr(C)]
pub struct SkelpBuffer {
    pub bytes: *mut u8,
    pub size: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub enum SkelpErrorKind {
    /// The input is not valid LLVM IR.
    Malformed = 1,
    /// The input or the options ask for something that skelp does not do.
    Unsupported,
    /// The system assembler could not be run, or rejected inline assembly.
    Assembler,
    /// The JIT found no definition for a symbol, or could not put the module in memory.
    Link,
    /// A fault in skelp.
    Internal,
}

/// Why a call failed. The library owns it until `skelp_error_free`.
#[repr(C)]
pub struct SkelpError {
    pub kind: SkelpErrorKind,
    /// In UTF-8, with the line, column and function where they are known.
    pub message: *mut c_char,
}

/// A module in this process's memory.
pub struct SkelpModule(jit::Module);

/// Memory that is kept from one compilation for the next, which makes small ones faster. Threads can share it.
pub struct SkelpWorkspace(Workspace);

#[unsafe(no_mangle)]
pub extern "C" fn skelp_workspace_new() -> *mut SkelpWorkspace {
    Box::into_raw(Box::new(SkelpWorkspace(Workspace::default())))
}

/// # Safety
///
/// `workspace` is null or has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skelp_workspace_free(workspace: *mut SkelpWorkspace) {
    if !workspace.is_null() {
        // SAFETY: `skelp_workspace_new` boxed it.
        drop(unsafe { Box::from_raw(workspace) });
    }
}

/// Compiles one module of LLVM bitcode or text into `output`. Returns null, or an error and leaves `output` alone.
///
/// # Safety
///
/// `input` leads to `size` bytes, `options` is null or valid, and `output` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skelp_compile(
    input: *const u8,
    size: usize,
    options: *const SkelpOptions,
    output: *mut SkelpBuffer,
) -> *mut SkelpError {
    // SAFETY: the caller vouches for the pointers.
    attempt(|| unsafe {
        let bytes =
            Box::into_raw(skelp::compile(bytes_at(input, size), &options_at(options)?)?.to_vec().into_boxed_slice());
        output.write(SkelpBuffer { bytes: bytes.cast(), size: bytes.len() });
        Ok(())
    })
}

/// # Safety
///
/// `buffer` is all zeros, or came from `skelp_compile` and has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skelp_buffer_free(buffer: SkelpBuffer) {
    if !buffer.bytes.is_null() {
        // SAFETY: it was boxed with this size.
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(buffer.bytes, buffer.size)) });
    }
}

/// Compiles one module into this process, and runs its constructors. Returns null, or an error and leaves `module`
/// alone.
///
/// # Safety
///
/// `input` leads to `size` bytes, `options` and `host` are null or valid, and `module` can be written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skelp_jit_load(
    input: *const u8,
    size: usize,
    options: *const SkelpOptions,
    host: *const SkelpHost,
    module: *mut *mut SkelpModule,
) -> *mut SkelpError {
    // SAFETY: the caller vouches for the pointers, the callback and the module's code.
    attempt(|| unsafe {
        let host = host.as_ref();
        let resolver = |name: &CStr| NonNull::new(host?.resolve?(host?.context, name.as_ptr()));
        let (debugger, perf) = host.map_or((false, false), |host| (host.debugger, host.perf));
        let host = Host { resolver: Some(&resolver), debugger, perf, ..Host::default() };
        let loaded = jit::load(bytes_at(input, size), &options_at(options)?, &host)?;
        module.write(Box::into_raw(Box::new(SkelpModule(loaded))));
        Ok(())
    })
}

/// The address of a function or variable, or null if the module has none of that name or it is internal, private or
/// thread-local.
///
/// # Safety
///
/// `module` has not been freed, and `name` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skelp_jit_address(module: *const SkelpModule, name: *const c_char) -> *mut c_void {
    // SAFETY: the caller vouches for the pointers.
    unsafe { (*module).0.address(CStr::from_ptr(name).to_bytes()).map_or(ptr::null_mut(), NonNull::as_ptr) }
}

/// Runs the module's destructors, and frees its memory.
///
/// # Safety
///
/// `module` is null or has not been freed. None of its code is running, or runs later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skelp_jit_free(module: *mut SkelpModule) {
    if !module.is_null() {
        // SAFETY: `skelp_jit_load` boxed it.
        drop(unsafe { Box::from_raw(module) });
    }
}

/// # Safety
///
/// `error` is null or has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn skelp_error_free(error: *mut SkelpError) {
    if !error.is_null() {
        // SAFETY: `attempt` made both.
        drop(unsafe { CString::from_raw(Box::from_raw(error).message) });
    }
}

/// Runs `work`, and keeps a panic from crossing into C.
fn attempt(work: impl FnOnce() -> Result<()>) -> *mut SkelpError {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::internal("a panic")));
    let Err(error) = outcome else { return ptr::null_mut() };
    let kind = match error.kind() {
        ErrorKind::Malformed => SkelpErrorKind::Malformed,
        ErrorKind::Unsupported => SkelpErrorKind::Unsupported,
        ErrorKind::Assembler => SkelpErrorKind::Assembler,
        ErrorKind::Link => SkelpErrorKind::Link,
        _ => SkelpErrorKind::Internal,
    };
    let message = CString::new(error.to_string().replace('\0', "\\0")).unwrap_or_default().into_raw();
    Box::into_raw(Box::new(SkelpError { kind, message }))
}

unsafe fn bytes_at<'a>(start: *const u8, size: usize) -> &'a [u8] {
    // SAFETY: the caller vouches for the bytes, if there are any.
    if size == 0 { &[] } else { unsafe { slice::from_raw_parts(start, size) } }
}

unsafe fn options_at(options: *const SkelpOptions) -> Result<Options> {
    // SAFETY: the caller vouches for the structure, and what it points to.
    let Some(options) = (unsafe { options.as_ref() }) else { return Ok(Options::default()) };
    let text =
        |text: *const c_char| (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned());
    Ok(Options {
        level: match text(options.level).as_deref() {
            Some("0") => Level::None,
            Some("1") => Level::Less,
            Some("2" | "3") | None => Level::Full,
            Some(level) => return Err(Error::unsupported(format_args!("the level {level}"))),
        },
        triple: text(options.triple),
        cpu: text(options.cpu).unwrap_or_default(),
        features: text(options.features).unwrap_or_default(),
        workspace: unsafe { options.workspace.as_ref() }.map(|workspace| workspace.0.clone()),
        threads: NonZeroUsize::new(options.threads),
        format: if options.assembly { Format::Assembly } else { Format::Object },
        position_independent: options.position_independent,
        function_sections: options.function_sections,
        data_sections: options.data_sections,
        ..Options::default()
    })
}
