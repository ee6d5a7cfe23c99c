// The backtrace that Rust's own library prints has files and lines, through inlined functions too.
// levels: 0 2

#[inline(always)]
fn inlined(depth: usize) -> String {
    std::backtrace::Backtrace::force_capture().to_string() + &depth.to_string() // @inlined
}

#[inline(never)]
fn called(depth: usize) -> usize {
    println!("{}", inlined(depth)); // @called
    depth + 1
}

fn main() {
    std::hint::black_box(called(std::env::args().count())); // @main
}

// (gdb) run
// backtrace::inlined
// backtrace.rs:@inlined:
// backtrace::called
// backtrace.rs:@called:
// backtrace::main
// backtrace.rs:@main:
