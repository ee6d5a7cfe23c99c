//! The C interface, the JIT and the packages.

use anyhow::Result;

use super::Place;
use crate::outside;
use crate::toolchain::LLVM;

const PYTHON_CHECKERS: &str = "mypy==1.18.2 ruff==0.14.0";
const SCRIPT_CHECKERS: &str = "typescript@5.9.3 oxlint@1.14.0";

/// The committed header is what cbindgen makes.
pub fn header(place: &Place) -> Result<()> {
    outside::install(&["cbindgen-web"])?;
    let action = if place.arguments.bless { "--output include/skelp.h" } else { "| diff - include/skelp.h >&2" };
    place
        .run(&format!("cd \"$ROOT/crates/skelp-c\" && cbindgen --quiet --config cbindgen.toml src/lib.rs {action}"))?;
    Ok(())
}

/// What is not in Rust passes its own language's linter and type checker.
pub fn lint(place: &Place) -> Result<()> {
    let (python, script) = ("\"$ROOT/crates/skelp-c/examples/jit.py\"", "\"$ROOT/crates/skelp/src/explore/page.js\"");
    place.run(&format!("python3 -m pip install --quiet --target python {PYTHON_CHECKERS}"))?;
    place.run(&format!("python/bin/ruff check --line-length=120 --extend-select=E,I,B {python} >&2"))?;
    place.run(&format!("PYTHONPATH=python python3 -m mypy --strict {python} >&2"))?;
    place.run(&format!("npm install --silent --prefix . {SCRIPT_CHECKERS}"))?;
    place.run(&format!("cp {script} page.mjs && npx oxlint --deny-warnings page.mjs >&2"))?;
    place.run("npx tsc --noEmit --checkJs --strict --target es2024 page.mjs >&2").map(drop)
}

pub fn python(place: &Place) -> Result<()> {
    place.expect("python3 \"$ROOT/crates/skelp-c/examples/jit.py\" \"$BUILT/libskelp_c.so\"", &["squaring 12\n144\n"])
}

/// A C++ program runs under `skelp run` as it does alone, and gdb can stop in it.
pub fn debugger(place: &Place) -> Result<()> {
    outside::install(&["gdb"])?;
    place.run("$SKELP_CLANG -O1 -emit-llvm -c \"$ROOT/xtask/tools/running.cpp\"")?;
    place.expect(
        "skelp run running.bc",
        &["first\nthread 1\nthread ends\ncaught thrower\nmain 2\nthread ends\nlast\n"],
    )?;
    place.expect("skelp run running.bc uncaught 2>&1; test $? = 134", &["terminate called", "what():  thrower"])?;
    let gdb = "gdb -batch -ex 'set breakpoint pending on' -ex 'break thrower' -ex run -ex backtrace";
    place.expect(&format!("{gdb} --args skelp run running.bc"), &["Breakpoint 1, ", " in relay", " in main"])
}

pub fn latency(place: &Place) -> Result<()> {
    outside::install(&[format!("llvm-{LLVM}-dev")])?;
    place.run("$SKELP_CLANG -O2 -fno-vectorize -fno-unroll-loops -emit-llvm -c \"$ROOT/xtask/tools/hundred.c\"")?;
    print!(
        "{}",
        place.run(&format!("echo $(llvm-dis-{LLVM} <hundred.bc | grep -c '^  [%a-z]') IR instructions"))?.text()
    );
    let libraries = format!("-L\"$BUILT\" -lskelp_c $(llvm-config-{LLVM} --cflags --ldflags --libs)");
    place.run(&format!("cc -O2 \"$ROOT/xtask/tools/latency.c\" -I\"$ROOT/crates/skelp-c/include\" {libraries}"))?;
    print!("{}", place.run("LD_LIBRARY_PATH=\"$BUILT\" ./a.out <hundred.bc")?.text());
    Ok(())
}

/// Each way to install gives commands that work away from the checkout.
pub fn install(place: &Place) -> Result<()> {
    place.run("git clone --quiet \"$ROOT\" clone")?;
    place.run("cd clone && cargo package --workspace --no-verify")?;
    place.run("mkdir crates && for crate in clone/target/package/*.crate; do tar -xf $crate -C crates; done")?;
    // The packages ask the registry for each other, and are not in it yet.
    let patch = "echo \"patch.crates-io.${crate%-*}.path = '$PWD/$crate'\"";
    place.run(&format!("cd crates && for crate in *; do {patch}; done >../patches.toml"))?;

    place.write("hello.c", "#include <stdio.h>\nint main(void) { puts(\"from C\"); }\n")?;
    place.run("cargo new --quiet --vcs=none hello")?;
    for (way, source) in [
        ("path", "--path clone/crates/skelp"),
        ("git", "--git \"file://$PWD/clone\" skelp"),
        ("package", "--config patches.toml --path crates/skelp-[0-9]*"),
    ] {
        place.run(&format!("cargo install --debug --target-dir target --root {way} {source}"))?;
        let uses = "skelp-cc hello.c && ./a.out && skelp-cxx -xc++ hello.c && skelp-cc -emit-llvm -c hello.c && \
                    skelp run hello.bc && skelp --explore=- --function=main hello.bc && cd hello && cargo skelp run";
        let words = ["from C\nfrom C\n<!DOCTYPE html>", "Hello, world!"];
        place.expect(&format!("PATH=\"$PWD/{way}/bin:${{PATH#*:}}\" && {uses}"), &words)?;
    }
    Ok(())
}
