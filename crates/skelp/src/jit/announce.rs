//! Telling the unwinder, gdb and perf of code that is in no file.

use std::ffi::c_void;
use std::fs::File;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::{Mutex, PoisonError};
use std::{hint, process, ptr};

use super::link_error;
use crate::Result;

unsafe extern "C" {
    fn __register_frame(table: *const c_void);
    fn __deregister_frame(table: *const c_void);
}

/// A table of unwind entries that libgcc knows.
pub(super) struct Frames(u64);

impl Frames {
    /// # Safety
    ///
    /// `table` ends with an entry of length zero, and outlives the result.
    pub unsafe fn register(table: u64) -> Self {
        // SAFETY: as the caller says.
        unsafe { __register_frame(table as _) };
        Self(table)
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        // SAFETY: it was registered, and is still mapped.
        unsafe { __deregister_frame(self.0 as _) }
    }
}

/// gdb reads these two structures from outside, as the chapter "JIT Compilation Interface" of its manual says.
#[repr(C)]
struct Descriptor {
    version: u32,
    action: u32,
    changed: *mut Node,
    first: *mut Node,
}

#[repr(C)]
struct Node {
    next: *mut Node,
    previous: *mut Node,
    object: *const u8,
    size: u64,
}

const REGISTER: u32 = 1;
const UNREGISTER: u32 = 2;

#[unsafe(export_name = "__jit_debug_descriptor")]
#[used]
static mut DESCRIPTOR: Descriptor =
    Descriptor { version: 1, action: 0, changed: ptr::null_mut(), first: ptr::null_mut() };

/// Guards the descriptor and its list.
static LIST: Mutex<()> = Mutex::new(());

/// gdb keeps a breakpoint here.
#[unsafe(export_name = "__jit_debug_register_code")]
#[inline(never)]
extern "C" fn stop_for_debugger() {
    hint::black_box(&raw mut DESCRIPTOR);
}

/// An object file in gdb's list.
pub(super) struct DebuggerEntry {
    node: *mut Node,
    _object: Vec<u8>,
}

impl DebuggerEntry {
    pub fn register(object: Vec<u8>) -> Self {
        let _guard = LIST.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the lock is held, and every node in the list is alive.
        unsafe {
            let (next, previous) = (DESCRIPTOR.first, ptr::null_mut());
            let node =
                Box::into_raw(Box::new(Node { next, previous, object: object.as_ptr(), size: object.len() as u64 }));
            if !next.is_null() {
                (*next).previous = node;
            }
            (DESCRIPTOR.first, DESCRIPTOR.changed, DESCRIPTOR.action) = (node, node, REGISTER);
            stop_for_debugger();
            Self { node, _object: object }
        }
    }
}

impl Drop for DebuggerEntry {
    fn drop(&mut self) {
        let _guard = LIST.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: as in `register`. The node is freed once it has left the list.
        unsafe {
            let Node { next, previous, .. } = *self.node;
            *if previous.is_null() { &raw mut DESCRIPTOR.first } else { &raw mut (*previous).next } = next;
            if !next.is_null() {
                (*next).previous = previous;
            }
            (DESCRIPTOR.changed, DESCRIPTOR.action) = (self.node, UNREGISTER);
            stop_for_debugger();
            drop(Box::from_raw(self.node));
        }
    }
}

/// Appends a line for each function's address, size and name.
pub(super) fn tell_perf(functions: &[(u64, u64, String)]) -> Result<()> {
    let lines: String =
        functions.iter().map(|(address, size, name)| format!("{address:x} {size:x} {name}\n")).collect();
    let path = format!("/tmp/perf-{}.map", process::id());
    // The folder is shared with other users, one of whom may have left a link there.
    let file = File::options().append(true).create(true).mode(0o600).custom_flags(libc::O_NOFOLLOW).open(&path);
    file.and_then(|mut file| file.write_all(lines.as_bytes()))
        .map_err(|error| link_error(format_args!("cannot write {path}: {error}")))
}
