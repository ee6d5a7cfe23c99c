//! Backing the heap with huge pages.
//!
//! A compilation is over in milliseconds, and touches most of its memory only a few times. The faults that bring that
//! memory in 4 KiB at a time take a sixth of the run at `-O0`. So the command grows glibc's heap once, at the start,
//! and asks Linux to fill it 2 MiB at a time. Memory that is never touched costs nothing.
//!
//! The host of a virtual machine may take back huge pages that lie free for a second or two. Getting one again costs
//! seven times as much as the faults that it spares, so they are not worth asking for after a long wait.

use super::Origin;

const HUGE_PAGE: usize = 2 << 20;

/// A smaller module is compiled in less memory than repays clearing one huge page.
const LEAST_INPUT: u64 = 16 << 10;

/// A front end that hands over a larger module has kept us waiting for it.
const MOST_HANDED_OVER: u64 = 1 << 20;

/// Room to spare for nearly any module. Past it, the heap grows as usual.
const ROOM_PER_INPUT_BYTE: u64 = 256;
const LEAST_ROOM: u64 = 16 << 20;
const MOST_ROOM: u64 = 1 << 30;

/// glibc's default for the most blocks that are mapped one by one.
const MAPPED_BLOCKS: i32 = 65536;

/// Call it before any thread starts. Every step is only advice, so failures are ignored.
#[expect(unsafe_code, reason = "the C library has no safe interface to its allocator")]
pub fn prepare(input_size: u64, origin: Origin) {
    if input_size < LEAST_INPUT {
        return;
    }
    // SAFETY: `mallopt` takes any integers, and changes only where later blocks come from.
    let set = |option, value| unsafe { libc::mallopt(option, value) };
    // All threads use the one heap, and it never shrinks.
    set(libc::M_ARENA_MAX, 1);
    set(libc::M_TRIM_THRESHOLD, i32::MAX);
    if origin == Origin::FrontEnd && input_size > MOST_HANDED_OVER {
        return;
    }

    let mut room = Vec::<u8>::new();
    set(libc::M_MMAP_MAX, 0);
    let outcome =
        room.try_reserve_exact(input_size.saturating_mul(ROOM_PER_INPUT_BYTE).clamp(LEAST_ROOM, MOST_ROOM) as usize);
    set(libc::M_MMAP_MAX, MAPPED_BLOCKS);
    if outcome.is_ok() {
        let gap = room.as_ptr().align_offset(HUGE_PAGE);
        let aligned = &mut room.spare_capacity_mut()[gap..];
        // SAFETY: the range is this vector's own, and the advice does not change its contents.
        unsafe { libc::madvise(aligned.as_mut_ptr().cast(), aligned.len(), libc::MADV_HUGEPAGE) };
        // The rest goes back to the allocator, whose next block then starts at a huge page.
        room.shrink_to(gap);
        std::mem::forget(room);
    }
}
