//! C programs, built against the header and the shared library.

use std::env;
use std::process::Command;

fn output_of(source: &str) -> String {
    // Cargo leaves the library beside this test.
    let libraries = env::current_exe().unwrap().with_file_name("");
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let mut cc = Command::new("cc");
    cc.args(["-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", "-Iinclude", source, "-lskelp_c", "-L"]).arg(&libraries);
    assert!(cc.arg("-o").arg(&program).status().unwrap().success());
    let outcome = Command::new(program).env("LD_LIBRARY_PATH", libraries).output().unwrap();
    assert!(outcome.status.success(), "{}", String::from_utf8_lossy(&outcome.stderr));
    String::from_utf8(outcome.stdout).unwrap()
}

#[test]
fn compiles_and_reports_errors() {
    assert_eq!(output_of("tests/compile.c"), "");
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
fn runs_the_example() {
    assert_eq!(output_of("examples/jit.c"), "squaring 12\n144\n");
}
