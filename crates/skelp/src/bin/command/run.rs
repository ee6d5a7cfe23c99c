//! `skelp run`, which runs a module's `main` in this process.

#![expect(unsafe_code, reason = "running the user's program is what the user asked for")]

use std::convert::Infallible;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::{fs, iter, process};

use skelp::Options;
use skelp::jit::{self, Host};

use super::flags::Request;
use super::{Failure, files};

pub fn run(request: &Request) -> Result<Infallible, Failure> {
    let name = request.input_name();
    // `files::read` would tune the allocator, which the program is about to share.
    let input = request.input.as_ref().map_or_else(|| files::read(None), fs::read);
    let input = input.map_err(|error| format!("cannot read {name}: {error}"))?;

    let program = request.input.as_deref().map_or("-".as_ref(), |path| path.as_os_str());
    let words = iter::once(program).chain(request.run.arguments.iter().map(AsRef::as_ref));
    let arguments: Vec<_> = words.filter_map(|word| CString::new(word.as_bytes()).ok()).collect();
    let (libraries, perf) = (&request.run.libraries, request.run.perf);
    let host = Host { libraries, arguments: &arguments, debugger: true, perf, resolver: None };
    let cpu = if request.options.cpu.is_empty() { "native" } else { &request.options.cpu };
    let options = Options { cpu: cpu.into(), ..request.options.clone() };

    // Rust's run-time library has changed how these are handled, and the program expects a fresh process.
    for signal in [libc::SIGPIPE, libc::SIGSEGV, libc::SIGBUS] {
        // SAFETY: the default action needs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // SAFETY: the process has nothing left to do but run the program.
    let outcome = unsafe {
        jit::load(&input, &options, &host).and_then(|module| {
            // As after a C program's `main`, other threads may go on using the module until `exit` is done.
            process::exit(module.run(request.run.entry.as_deref().unwrap_or("main"))?)
        })
    };
    outcome.map_err(|error| Failure::of(&name, &error))
}
