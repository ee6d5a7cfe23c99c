//! The limits of `docs/input.md`, tried under caps on memory and time. At a limit, a module compiles; far past it, the
//! module is refused, and quickly.

use std::fs;

use anyhow::{Result, ensure};

use crate::process::Run;
use crate::toolchain::{BackEnd, Flavor};

/// The caps on processor time and on address space, within a limit and past it.
const WITHIN: (u32, u64) = (60, 8 << 30);
const PAST: (u32, u64) = (10, 8 << 30);

struct Limit {
    name: &'static str,
    /// Sizes for `module`.
    within: u64,
    past: u64,
    module: fn(u64) -> String,
}

const LIMITS: &[Limit] = &[
    Limit {
        name: "nested types",
        within: 199,
        past: 1_000_000,
        module: |depth| copy(&format!("{}i8{}", "{".repeat(depth as usize), "}".repeat(depth as usize)), ""),
    },
    Limit {
        name: "nested constants",
        within: 199,
        past: 1_000_000,
        module: |depth| {
            let [open, close] = ["getelementptr (i8, ptr ", ", i32 1)"].map(|text| text.repeat(depth as usize));
            format!("@g = global ptr {open}@g{close}")
        },
    },
    Limit {
        name: "chains of aliases",
        within: 199,
        past: 1_000_000,
        module: |length| {
            (0..length).map(|link| format!("@a{} = alias i8, ptr @a{link}\n", link + 1)).collect::<String>()
                + "@a0 = global i8 1"
        },
    },
    Limit {
        name: "the size of a type",
        within: 1 << 28,
        past: 1 << 62,
        module: |bytes| format!("@g = global [{bytes} x i8] zeroinitializer"),
    },
    Limit {
        name: "the size of an initialiser",
        within: (1 << 31) - 1,
        past: 1 << 40,
        module: |bytes| format!("@g = global {{ [{bytes} x i8], i8 }} {{ [{bytes} x i8] zeroinitializer, i8 1 }}"),
    },
    Limit {
        name: "prefix data",
        within: 1 << 16,
        past: 1 << 31,
        module: |bytes| format!("define void @f() prefix [{bytes} x i8] zeroinitializer {{\nret void\n}}"),
    },
    Limit { name: "lanes", within: 65_535, past: 1 << 30, module: |lanes| copy(&format!("<{lanes} x i8>"), "add") },
    Limit {
        name: "the bits of a lane",
        within: 4095,
        past: 1 << 20,
        module: |bits| copy(&format!("<4 x i{bits}>"), "add"),
    },
    Limit {
        name: "the bits of an integer",
        within: 1 << 23,
        past: 1 << 24,
        module: |bits| copy(&format!("i{bits}"), "xor"),
    },
    Limit { name: "wide products", within: 1 << 15, past: 1 << 24, module: |bits| copy(&format!("i{bits}"), "mul") },
    Limit { name: "wide shifts", within: 1 << 15, past: 1 << 24, module: |bits| copy(&format!("i{bits}"), "shl") },
    Limit { name: "wide quotients", within: 1 << 15, past: 1 << 24, module: |bits| copy(&format!("i{bits}"), "sdiv") },
    Limit {
        name: "wide vectors",
        within: 64,
        past: 65_535,
        module: |lanes| copy(&format!("<{lanes} x i4095>"), "mul"),
    },
    Limit {
        name: "the parts of parameters",
        within: 1,
        past: 100_000,
        module: |count| format!("define void @f([{count} x <4095 x i8>] %a) {{\nret void\n}}"),
    },
    Limit {
        name: "the members of a value",
        within: (1 << 18) - 1,
        past: 1 << 40,
        module: |members| copy(&format!("[{members} x i8]"), ""),
    },
    Limit {
        name: "expanded values",
        within: 1000,
        past: 100_000,
        module: |count| {
            let steps = (0..count).map(|step| format!("%v{} = insertvalue [2000 x i8] %v{step}, i8 %x, 0\n", step + 1));
            let steps: String = steps.collect();
            format!(
                "define void @f(ptr %p, i8 %x) {{\n%v0 = load [2000 x i8], ptr %p\n{steps}store [2000 x i8] %v{count}, ptr %p\nret void\n}}"
            )
        },
    },
    Limit {
        name: "the digits of a number",
        within: 20_000,
        past: 10_000_000,
        module: |digits| format!("@g = global i70000 {}", "9".repeat(digits as usize)),
    },
    Limit {
        name: "arguments passed by value",
        within: 1 << 28,
        past: 1 << 40,
        module: |bytes| format!("define void @f(ptr %p) {{\ncall void %p(ptr byval([{bytes} x i8]) %p)\nret void\n}}"),
    },
];

/// A function that loads a value and stores it elsewhere, after any `operation` with a second.
fn copy(ty: &str, operation: &str) -> String {
    let result = match operation {
        "" => format!("%c = load {ty}, ptr %p"),
        _ => format!("%a = load {ty}, ptr %p\n%b = load {ty}, ptr %q\n%c = {operation} {ty} %a, %b"),
    };
    format!("define void @f(ptr %p, ptr %q) {{\n{result}\nstore {ty} %c, ptr %q\nret void\n}}")
}

pub fn check(flavors: &[Flavor], tool: &BackEnd) -> Result<()> {
    let (folder, mut failures) = (tempfile::tempdir()?, 0);
    let module = folder.path().join("limit.ll");
    for limit in LIMITS {
        for (size, (seconds, bytes), status) in [(limit.within, WITHIN, 0), (limit.past, PAST, 1)] {
            fs::write(&module, (limit.module)(size))?;
            for (flavor, level) in flavors.iter().flat_map(|flavor| [(flavor, "-O0"), (flavor, "-O2")]) {
                let compile = tool.with([level]).command(flavor, &module, "/dev/null".as_ref());
                let mut capped = command!("prlimit", format!("--as={bytes}"), compile.get_program());
                let outcome = capped.args(compile.get_args()).limited(seconds).finish()?;
                let is_right = outcome.status.code() == Some(status);
                let (time, memory) = (outcome.processor_seconds, outcome.peak_mebibytes);
                let verdict = if is_right { ["compiled", "refused"][status as usize] } else { "FAILED" };
                println!(
                    "{}, {size}, {} {level}: {verdict} in {time:.1} s and {memory:.0} MiB",
                    limit.name, flavor.target
                );
                if !is_right {
                    println!("  {}: {}", outcome.status, String::from_iter(outcome.errors.trim().chars().take(300)));
                    failures += 1;
                }
            }
        }
    }
    ensure!(failures == 0, "{failures} modules failed");
    Ok(())
}
