//! Thread-local variables, for code that the system's loader does not know.
//!
//! The code finds each such variable by passing two words to `__tls_get_addr`, which is linked to [`address`]. For the
//! module's own, they lead to its template and an offset, and a thread gets its copy of the template on first use.

use std::alloc::{self, Layout};
use std::ffi::{CString, c_void};
use std::ops::Range;
use std::ptr;
use std::sync::{Arc, OnceLock, Weak};

use super::link_error;
use crate::Result;

/// Leads to the thread's `Vec<Block>`. Unlike a Rust thread-local, a key's value outlasts C++'s thread-local
/// destructors, and on the main thread the exit handlers.
static KEY: OnceLock<Option<libc::pthread_key_t>> = OnceLock::new();

enum Source {
    /// The first values of a module's variables.
    Template { start: u64, layout: Layout },
    /// One variable of a shared library.
    Library { handle: u64, name: CString },
}

/// One thread's copy of a template.
struct Block {
    /// It also keeps another module's template from getting the same address.
    source: Weak<Source>,
    memory: *mut u8,
    layout: Layout,
}

pub(super) struct ThreadLocals {
    template: Range<u64>,
    alignment: u64,
    own: Option<Arc<Source>>,
    foreign: Vec<Arc<Source>>,
}

impl ThreadLocals {
    pub fn new(template: Range<u64>, alignment: u64) -> Self {
        Self { template, alignment, own: None, foreign: Vec::new() }
    }

    /// The words for the variable whose first value is at `address` in the template.
    pub fn own(&mut self, address: u64) -> Result<[u64; 2]> {
        KEY.get_or_init(create_key).ok_or_else(|| link_error("the process has no thread-specific key left"))?;
        let Range { start, end } = self.template;
        let layout =
            Layout::from_size_align((end - start).max(1) as usize, self.alignment as usize).map_err(link_error)?;
        let source = self.own.get_or_insert_with(|| Arc::new(Source::Template { start, layout }));
        Ok([Arc::as_ptr(source) as u64, address.wrapping_sub(start)])
    }

    pub fn foreign(&mut self, handle: *mut c_void, name: CString) -> [u64; 2] {
        let source = self.foreign.push_mut(Arc::new(Source::Library { handle: handle as u64, name }));
        [Arc::as_ptr(source) as u64, 0]
    }
}

impl Drop for ThreadLocals {
    /// Another thread frees its copy when it ends, or when it next needs a new one.
    fn drop(&mut self) {
        if self.own.take().is_some() {
            with_blocks(sweep);
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `address` allocated it so.
        unsafe { alloc::dealloc(self.memory, self.layout) }
    }
}

/// This thread's address of a variable.
///
/// # Safety
///
/// The words come from a [`ThreadLocals`] that is alive, as is its template.
pub(super) unsafe extern "C" fn address(&[source, offset]: &[u64; 2]) -> *mut u8 {
    let source = source as *const Source;
    // SAFETY: `source` came from an `Arc` that is alive, the template has the layout's size, and libraries stay open.
    unsafe {
        match *source {
            Source::Library { handle, ref name } => libc::dlsym(handle as _, name.as_ptr()).cast(),
            Source::Template { start, layout } => with_blocks(|blocks| {
                if let Some(block) = blocks.iter().find(|block| block.source.as_ptr() == source) {
                    return block.memory;
                }
                sweep(blocks);
                let memory = alloc::alloc(layout);
                if memory.is_null() {
                    alloc::handle_alloc_error(layout);
                }
                ptr::copy_nonoverlapping(start as *const u8, memory, layout.size());
                Arc::increment_strong_count(source);
                blocks.push(Block { source: Arc::downgrade(&Arc::from_raw(source)), memory, layout });
                memory
            })
            .wrapping_add(offset as usize),
        }
    }
}

fn sweep(blocks: &mut Vec<Block>) {
    blocks.retain(|block| block.source.strong_count() > 0);
}

fn with_blocks<T>(work: impl FnOnce(&mut Vec<Block>) -> T) -> T {
    let key = KEY.get().copied().flatten().expect("a template is made only once there is a key");
    // SAFETY: the key's value is null or this thread's own list, which no other call is using.
    unsafe {
        let mut blocks = libc::pthread_getspecific(key).cast::<Vec<Block>>();
        if blocks.is_null() {
            blocks = Box::into_raw(Box::default());
            libc::pthread_setspecific(key, blocks.cast());
        }
        work(&mut *blocks)
    }
}

fn create_key() -> Option<libc::pthread_key_t> {
    let mut key = 0;
    // SAFETY: the key's values are what `release` expects.
    (unsafe { libc::pthread_key_create(&mut key, Some(release)) } == 0).then_some(key)
}

/// Frees an ending thread's list. The destructors of the program's own keys may still use its variables, so the list
/// is put back once, and freed in the C library's next round.
unsafe extern "C" fn release(blocks: *mut c_void) {
    thread_local!(static IS_ENDING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    // SAFETY: the value is this thread's list, which `with_blocks` boxed.
    unsafe {
        match KEY.get().copied().flatten() {
            Some(key) if !IS_ENDING.replace(true) => _ = libc::pthread_setspecific(key, blocks),
            _ => drop(Box::from_raw(blocks.cast::<Vec<Block>>())),
        }
    }
}
