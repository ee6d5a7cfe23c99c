//! Functions of shapes on which back ends tend to take more than linear time.
//!
//! Each generator writes the body of `i64 @f(i64 %x)`, whose length is linear in `n`, and works out what it returns.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::Run;
use crate::toolchain::llvm;

pub struct Shape {
    pub name: &'static str,
    /// The `n` that gives about 10,000 instructions.
    pub size: usize,
    generate: fn(&mut Text, usize) -> u64,
}

pub const SHAPES: [Shape; 10] = [
    Shape { name: "huge-block", size: 2500, generate: huge_block },
    Shape { name: "many-calls", size: 5000, generate: many_calls },
    Shape { name: "huge-switch", size: 3300, generate: huge_switch },
    Shape { name: "live-values", size: 2700, generate: live_values },
    Shape { name: "many-invokes", size: 1700, generate: many_invokes },
    Shape { name: "many-phis", size: 2500, generate: many_phis },
    Shape { name: "deep-loops", size: 1250, generate: deep_loops },
    Shape { name: "many-allocas", size: 1400, generate: many_allocas },
    Shape { name: "constant-table", size: 10000, generate: constant_table },
    Shape { name: "computed-goto", size: 2000, generate: computed_goto },
];

/// The argument of `@f`.
const X: u64 = 0x1234_5678_9abc_def1;

#[derive(Default)]
struct Text {
    top: String,
    attributes: &'static str,
    body: String,
}

/// Appends each format string to a `String` as a line.
macro_rules! lines {
    ($text:expr, $($line:literal),+ $(,)?) => {{ $($text += &format!($line); $text.push('\n');)+ }};
}

impl Shape {
    /// Bitcode in `folder` whose `main` returns 0 only if `@f` is right.
    pub fn module(&self, size: usize, folder: &Path) -> Result<PathBuf> {
        let mut text = Text::default();
        let answer = (self.generate)(&mut text, size) as i64;
        let Text { mut top, attributes, body } = text;
        lines!(
            top,
            "@x = global i64 {X}",
            "define i64 @mix(i64 %a, i64 %b) noinline {{ %m = mul i64 %a, 33  %r = xor i64 %m, %b  ret i64 %r }}",
            "define i64 @f(i64 %x) noinline {attributes} {{\nentry:\n{body}}}",
            "define i32 @main() {{",
            "%x = load volatile i64, ptr @x",
            "%result = call i64 @f(i64 %x)",
            "%wrong = icmp ne i64 %result, {answer}",
            "%status = zext i1 %wrong to i32",
            "ret i32 %status }}",
        );
        let [source, module] =
            ["source", "bc"].map(|extension| folder.join(format!("{}-{size}.{extension}", self.name)));
        fs::write(&source, top)?;
        // LLVM's verifier is itself slow on some of these.
        llvm("llvm-as").arg("-disable-verify").arg(source).arg("-o").arg(&module).run().map(|_| module)
    }
}

fn mix(a: u64, b: u64) -> u64 {
    a.wrapping_mul(33) ^ b
}

/// A well-scattered 30-bit constant, different for each index.
fn key(index: usize) -> u64 {
    (index as u64 * 0x2545_f491 + 0x1b87_3593) & 0x3fff_ffff
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// One block of loads, multiplications, additions and stores on one array.
fn huge_block(text: &mut Text, n: usize) -> u64 {
    let (length, mut value) = (3 * n, X);
    let mut memory = vec![0; length];
    lines!(text.top, "@memory = global [{length} x i64] zeroinitializer");
    lines!(text.body, "%v0 = add i64 %x, 0");
    for i in 0..n {
        let (next, from, to, factor) = (i + 1, 3 * (key(i) as usize % n), 3 * i, key(i) | 1);
        lines!(
            text.body,
            "%l{i} = load i64, ptr getelementptr (i64, ptr @memory, i64 {from})",
            "%m{i} = mul i64 %v{i}, {factor}",
            "%v{next} = add i64 %m{i}, %l{i}",
            "store i64 %v{next}, ptr getelementptr (i64, ptr @memory, i64 {to})",
        );
        value = value.wrapping_mul(factor).wrapping_add(memory[from]);
        memory[to] = value;
    }
    lines!(text.body, "ret i64 %v{n}");
    value
}

/// One block of calls, with one long-lived value that changes its place among the arguments each time.
fn many_calls(text: &mut Text, n: usize) -> u64 {
    let mut value = X;
    lines!(text.body, "%v0 = add i64 %x, 0");
    for i in 0..n {
        let (next, key) = (i + 1, key(i));
        lines!(text.body, "%a{i} = add i64 %v{i}, {key}");
        if i % 2 == 1 {
            lines!(text.body, "%v{next} = call i64 @mix(i64 %x, i64 %a{i})");
            value = mix(X, value.wrapping_add(key));
        } else {
            lines!(text.body, "%v{next} = call i64 @mix(i64 %a{i}, i64 %x)");
            value = mix(value.wrapping_add(key), X);
        }
    }
    lines!(text.body, "ret i64 %v{n}");
    value
}

/// A loop round one switch whose cases are half dense and half sparse, and meet in one phi.
fn huge_switch(text: &mut Text, n: usize) -> u64 {
    let case = |i: usize| if i < n / 2 { i as u64 } else { (1 << 30) + key(i) };
    let (length, keys) = (n + 1, list((0..n).map(|i| format!("i32 {}", case(i)))));
    let cases: String = (0..n).map(|i| format!("i32 {}, label %c{i} ", case(i))).collect();
    let results = list((0..n).map(|i| format!("[%r{i}, %c{i}]")));
    lines!(text.top, "@keys = global [{length} x i32] [{keys}, i32 -1]");
    lines!(
        text.body,
        "br label %head\nhead:",
        "%i = phi i64 [0, %entry], [%next, %join]",
        "%v = phi i64 [%x, %entry], [%r, %join]",
        "%p = getelementptr i32, ptr @keys, i64 %i",
        "%k = load volatile i32, ptr %p",
        "switch i32 %k, label %join [{cases}]",
    );
    let mut value = X;
    for i in 0..n {
        let factor = key(i) | 1;
        lines!(text.body, "c{i}:", "%m{i} = mul i64 %v, {factor}", "%r{i} = xor i64 %m{i}, {i}", "br label %join");
        value = value.wrapping_mul(factor) ^ i as u64;
    }
    lines!(
        text.body,
        "join:\n%r = phi i64 [%v, %head], {results}",
        "%next = add i64 %i, 1",
        "%more = icmp ule i64 %next, {n}",
        "br i1 %more, label %head, label %done",
        "done:\nret i64 %r",
    );
    value
}

/// Values that are all live across a long chain of conditional calls.
fn live_values(text: &mut Text, n: usize) -> u64 {
    let (steps, inputs, mut value) = (n / 8, list((0..n).map(|i| format!("i64 {}", key(i)))), X);
    lines!(text.top, "@inputs = global [{n} x i64] [{inputs}]");
    for i in 0..n {
        lines!(text.body, "%l{i} = load volatile i64, ptr getelementptr (i64, ptr @inputs, i64 {i})");
    }
    lines!(text.body, "%v0 = add i64 %x, 0", "br label %b0\nb0:");
    for i in 0..steps {
        let (next, bit, used) = (i + 1, 1 << (i % 31), 8 * i);
        lines!(
            text.body,
            "%t{i} = and i64 %v{i}, {bit}",
            "%c{i} = icmp eq i64 %t{i}, 0",
            "br i1 %c{i}, label %k{i}, label %b{next}",
            "k{i}:\n%r{i} = call i64 @mix(i64 %v{i}, i64 %l{used})",
            "br label %b{next}",
            "b{next}:\n%v{next} = phi i64 [%v{i}, %b{i}], [%r{i}, %k{i}]",
        );
        if value & bit == 0 {
            value = mix(value, key(used));
        }
    }
    lines!(text.body, "%s{n} = call i64 @mix(i64 %v{steps}, i64 1)");
    for (i, next) in (0..n).zip(1..n + 1).rev() {
        lines!(text.body, "%m{i} = mul i64 %s{next}, 33", "%s{i} = xor i64 %m{i}, %l{i}");
    }
    lines!(text.body, "ret i64 %s0");
    (0..n).rev().map(key).fold(mix(value, 1), mix)
}

/// Invokes whose pads fall into one chain of clean-ups, each of which uses an earlier result.
fn many_invokes(text: &mut Text, n: usize) -> u64 {
    text.attributes = "personality ptr @__gcc_personality_v0";
    lines!(text.top, "declare i32 @__gcc_personality_v0(...)");
    lines!(text.body, "%v0 = add i64 %x, 0");
    for i in 0..n {
        let (next, key) = (i + 1, key(i));
        lines!(text.body, "%v{next} = invoke i64 @mix(i64 %v{i}, i64 {key}) to label %n{i} unwind label %p{i}\nn{i}:");
    }
    lines!(text.body, "ret i64 %v{n}");
    for i in (0..n).rev() {
        let above = if i + 1 < n { format!(", [%e{0}, %u{0}]", i + 1) } else { String::new() };
        let exit = if i > 0 { format!("br label %u{}", i - 1) } else { "resume {ptr, i32} %e0".into() };
        lines!(
            text.body,
            "p{i}:\n%caught{i} = landingpad {{ptr, i32}} cleanup",
            "br label %u{i}",
            "u{i}:\n%e{i} = phi {{ptr, i32}} [%caught{i}, %p{i}]{above}",
            "%d{i} = call i64 @mix(i64 %v{i}, i64 0)",
            "{exit}",
        );
    }
    (0..n).map(key).fold(X, mix)
}

/// One loop whose phis rotate by one place on each trip.
fn many_phis(text: &mut Text, n: usize) -> u64 {
    for (i, key) in (0..n).map(key).enumerate() {
        lines!(text.body, "%a{i} = xor i64 %x, {key}");
    }
    lines!(text.body, "%trips = and i64 %x, 31", "br label %loop\nloop:", "%i = phi i64 [0, %entry], [%next, %loop]");
    for (i, neighbor) in (0..n).map(|i| (i, (i + 1) % n)) {
        lines!(text.body, "%p{i} = phi i64 [%a{i}, %entry], [%p{neighbor}, %loop]");
    }
    lines!(
        text.body,
        "%next = add i64 %i, 1",
        "%more = icmp ult i64 %i, %trips",
        "br i1 %more, label %loop, label %done",
        "done:\n%s0 = add i64 %x, 0",
    );
    for (i, next) in (0..n).zip(1..) {
        lines!(text.body, "%m{i} = mul i64 %s{i}, 33", "%s{next} = add i64 %m{i}, %p{i}");
    }
    lines!(text.body, "ret i64 %s{n}");
    (0..n).fold(X, |sum, i| sum.wrapping_mul(33).wrapping_add(X ^ key((i + X as usize % 32) % n)))
}

/// A nest of counted loops. The outermost makes three trips, and the others one.
fn deep_loops(text: &mut Text, n: usize) -> u64 {
    lines!(text.body, "%one = and i64 %x, 1", "%three = add i64 %one, 2", "br label %h0");
    for i in 0..n {
        let (outer, start) =
            if i > 0 { (format!("h{}", i - 1), format!("w{}", i - 1)) } else { ("entry".into(), "x".into()) };
        let inner = if i + 1 < n { format!("h{}", i + 1) } else { format!("t{i}") };
        lines!(
            text.body,
            "h{i}:\n%i{i} = phi i64 [0, %{outer}], [%j{i}, %t{i}]",
            "%v{i} = phi i64 [%{start}, %{outer}], [%r{i}, %t{i}]",
            "%w{i} = xor i64 %v{i}, %i{i}",
            "br label %{inner}",
        );
    }
    for i in (0..n).rev() {
        let (inner, factor) = (if i + 1 < n { format!("r{}", i + 1) } else { format!("w{i}") }, key(i) | 1);
        let (trips, exit) = if i > 0 { ("one", format!("t{}", i - 1)) } else { ("three", "done".into()) };
        lines!(
            text.body,
            "t{i}:\n%r{i} = mul i64 %{inner}, {factor}",
            "%j{i} = add i64 %i{i}, 1",
            "%c{i} = icmp ult i64 %j{i}, %{trips}",
            "br i1 %c{i}, label %h{i}, label %{exit}",
        );
    }
    lines!(text.body, "done:\nret i64 %r0");
    (0..3).fold(X, |value, trip| (0..n).map(|i| key(i) | 1).fold(value ^ trip, u64::wrapping_mul))
}

/// Locals that escape and have lifetime markers, with a block each. Up to nine are live at a time.
fn many_allocas(text: &mut Text, n: usize) -> u64 {
    lines!(
        text.top,
        "define i64 @both(ptr %p, ptr %q) noinline {{",
        "%a = load i64, ptr %p  %b = load i64, ptr %q  %r = call i64 @mix(i64 %a, i64 %b)  ret i64 %r }}",
    );
    for (i, length) in (0..n).zip((1..8).cycle()) {
        lines!(text.body, "%a{i} = alloca [{length} x i64], align 8");
    }
    lines!(text.body, "%v0 = add i64 %x, 0");
    let mut values = vec![X];
    for i in 0..n {
        let (next, old) = (i + 1, i.saturating_sub(8));
        lines!(
            text.body,
            "call void @llvm.lifetime.start.p0(ptr %a{i})",
            "store i64 %v{i}, ptr %a{i}",
            "%v{next} = call i64 @both(ptr %a{i}, ptr %a{old})",
        );
        if i >= 8 {
            lines!(text.body, "call void @llvm.lifetime.end.p0(ptr %a{old})");
        }
        lines!(text.body, "%z{i} = icmp eq i64 %v{next}, 0", "br i1 %z{i}, label %zero, label %b{i}\nb{i}:");
        values.push(mix(values[i], values[old]));
    }
    lines!(text.body, "ret i64 %v{n}", "zero:\nret i64 0");
    values[n]
}

/// A constant array of padded records, each of which points at a string of its own.
fn constant_table(text: &mut Text, n: usize) -> u64 {
    let mut value = X;
    for (i, key) in (0..n).map(key).enumerate() {
        lines!(text.top, "@s{i} = private unnamed_addr constant [9 x i8] c\"{key:08x}\\00\"");
        let characters = format!("{key:08x}").bytes().rev().fold(0, |word, byte| word << 8 | u64::from(byte));
        value = [i as u64 % 128, characters, key].into_iter().fold(value, mix);
    }
    let rows = list((0..n).map(|i| format!("%row {{i8 {}, ptr @s{i}, i32 {}}}", i % 128, key(i))));
    lines!(text.top, "%row = type {{i8, ptr, i32}}", "@table = constant [{n} x %row] [{rows}]");
    lines!(
        text.body,
        "br label %loop\nloop:",
        "%i = phi i64 [0, %entry], [%next, %loop]",
        "%v = phi i64 [%x, %entry], [%r, %loop]",
        "%tag_at = getelementptr %row, ptr @table, i64 %i",
        "%string_at = getelementptr %row, ptr %tag_at, i64 0, i32 1",
        "%key_at = getelementptr %row, ptr %tag_at, i64 0, i32 2",
        "%tag = load volatile i8, ptr %tag_at",
        "%string = load volatile ptr, ptr %string_at",
        "%key = load volatile i32, ptr %key_at",
        "%characters = load i64, ptr %string, align 1",
        "%wide_tag = zext i8 %tag to i64",
        "%wide_key = zext i32 %key to i64",
        "%a = call i64 @mix(i64 %v, i64 %wide_tag)",
        "%b = call i64 @mix(i64 %a, i64 %characters)",
        "%r = call i64 @mix(i64 %b, i64 %wide_key)",
        "%next = add i64 %i, 1",
        "%more = icmp ult i64 %next, {n}",
        "br i1 %more, label %loop, label %done",
        "done:\nret i64 %r",
    );
    value
}

/// An interpreter whose handlers share one `indirectbr`, as clang writes a computed `goto`.
fn computed_goto(text: &mut Text, n: usize) -> u64 {
    let mut order: Vec<_> = (0..n).collect();
    order.sort_by_key(|&i| key(i));
    let (length, code) = (n + 1, list(order.iter().map(|i| format!("ptr blockaddress(@f, %h{i})"))));
    lines!(text.top, "@code = global [{length} x ptr] [{code}, ptr blockaddress(@f, %done)]");
    lines!(text.body, "%first = load volatile ptr, ptr @code", "br label %go\ngo:");
    for (name, ty, first) in [("to", "ptr", "%first"), ("pc", "ptr", "@code"), ("a", "i64", "%x"), ("b", "i64", "1")] {
        let others = list((0..n).map(|i| format!("[%{name}{i}, %h{i}]")));
        lines!(text.body, "%{name} = phi {ty} [{first}, %entry], {others}");
    }
    let handlers = list((0..n).map(|i| format!("label %h{i}")));
    lines!(text.body, "indirectbr ptr %to, [{handlers}, label %done]");
    for (i, key) in (0..n).map(key).enumerate() {
        lines!(
            text.body,
            "h{i}:\n%a{i} = xor i64 %b, {key}",
            "%b{i} = add i64 %a, %a{i}",
            "%pc{i} = getelementptr ptr, ptr %pc, i64 1",
            "%to{i} = load ptr, ptr %pc{i}",
            "br label %go",
        );
    }
    lines!(text.body, "done:\n%r = sub i64 %a, %b", "ret i64 %r");
    let (a, b) = order.into_iter().map(key).fold((X, 1), |(a, b), key| (b ^ key, a.wrapping_add(b ^ key)));
    a.wrapping_sub(b)
}
