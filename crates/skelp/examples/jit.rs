//! Compiles a function that calls back into this program, and runs it: `cargo run --example jit`.

#![expect(unsafe_code, reason = "calling compiled code")]

use std::ffi::{CStr, c_void};
use std::mem;
use std::ptr::NonNull;

use skelp::Options;
use skelp::jit::{self, Host};

const SOURCE: &str = "
declare void @report(i64)

define i64 @square(i64 %x) {
  call void @report(i64 %x)
  %y = mul i64 %x, %x
  ret i64 %y
}";

extern "C" fn report(number: i64) {
    println!("squaring {number}");
}

fn main() -> skelp::Result<()> {
    let resolver = |name: &CStr| NonNull::new(report as *mut c_void).filter(|_| name == c"report");
    let host = Host { resolver: Some(&resolver), ..Host::default() };
    // SAFETY: the module has no constructors or destructors.
    let module = unsafe { jit::load(SOURCE.as_bytes(), &Options::default(), &host)? };
    // SAFETY: this is the function's type, and the module outlives the call.
    let square: extern "C" fn(i64) -> i64 = unsafe { mem::transmute(module.address("square").unwrap()) };
    println!("{}", square(12));
    Ok(())
}
