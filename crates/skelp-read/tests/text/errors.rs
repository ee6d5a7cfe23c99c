//! Errors name their cause and place, and limits hold.

use skelp_ir::ErrorKind;
use skelp_read::limits;

use crate::describe;

#[track_caller]
fn assert_errors(wrap: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    let found: Vec<_> = cases
        .iter()
        .map(|case| describe(wrap(case.0)).map_or_else(|error| error.to_string(), |_| "no error".into()))
        .collect();
    let wrong: Vec<_> = cases.iter().zip(&found).filter(|(case, found)| case.1 != *found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn in_bodies() {
    assert_errors(
        |body| format!("define void @f(i32 %a) {{\r\n{body}\n}}"),
        &[
            ("%b = frob i32 %a", "2:6: in @f: expected an instruction, found `frob`"),
            ("%b = add i32 %a 1", "2:17: in @f: expected `,`, found `1`"),
            ("%b = add i64 %a, 1", "2:14: in @f: expected i64, found i32"),
            ("%b = add float 1.0, 1.0", "2:1: in @f: expected integers, found float"),
            ("%\"é\" = add i32 %c, 1  ret void", "2:16: in @f: %c is not defined"),
            ("br label %gone", "2:10: in @f: %gone is not defined"),
            ("br label %a", "2:10: in @f: one name or number stands for both a value and a block"),
            ("%a = add i32 1, 1", "2:1: in @f: %a is defined twice"),
            ("b: br label %b  b: ret void", "2:17: in @f: this label is defined twice"),
            ("%0 = add i32 1, 1", "2:1: in @f: expected the number 1 or a higher one, found 0"),
            ("%b = store i32 1, ptr null", "2:1: in @f: an instruction without a result cannot have a name"),
            ("add i32 1, 1  b: ret void", "2:15: in @f: the block before this label does not end with a terminator"),
            ("add i32 1, 1", "3:1: in @f: expected a terminator, such as `ret` or `br`, found `}`"),
            ("call void @g()", "2:11: in @f: @g is not defined or declared"),
            ("call void (i32) @f()", "2:1: in @f: expected 1 arguments, found 0"),
            ("call void @f(i32 1) [ \"deopt\"() ]", "2:1: in @f: unsupported: the operand bundle \"deopt\""),
            ("br i1 true, label %b, label %c, !prof !4", "2:39: in @f: !4 is not defined"),
            ("alloca %missing", "2:8: in @f: %missing is not a type"),
            ("ret\u{a0}void", "2:4: in @f: expected a type, found the character U+00A0"),
            ("ret void /* }", "2:10: in @f: this comment is never closed"),
            (
                "br label %b\nb: phi i32 [1, %b]\nbr label %b",
                "3:4: in @f: a phi in block 1 has no value for a predecessor",
            ),
            ("br label %b\nb: phi i64 [%a, %0]\nret void", "3:4: in @f: expected i64, found i32"),
            (
                "br label %b\nb: phi i32 [1, %0], [2, %b]\nret void",
                "3:4: in @f: a phi in block 1 has a value for a block that is no predecessor",
            ),
            ("br label %b\nb: phi i8 [1, %0], [2, %0]\nret void", "3:4: in @f: a phi has two values for one block"),
            ("call void @f(i32 nest 1)", "2:1: in @f: expected a parameter whose type suits its attributes, found i32"),
            ("call void @f(ptr nest @f, ptr nest @f)", "2:1: in @f: only one parameter can be sret, and only one nest"),
            ("musttail call void (...) @f()", "2:1: in @f: a variadic musttail call must match its caller"),
            ("call i8 @f(ptr sret(i8) @f)", "2:1: in @f: a function with an sret parameter cannot have a result"),
            (
                "call void @f(ptr byval([300000000 x i8]) @f, ptr byval([300000000 x i8]) @f)",
                "2:1: in @f: unsupported: arguments of more than 536870912 bytes",
            ),
            (
                "call half @llvm.experimental.constrained.fpext.f16.f16(half 1.0, metadata !\"\")",
                "2:1: in @f: expected floats of two widths",
            ),
            ("br label %b\nb: phi i8 [255, %0], [-1, %0]\nret void", "no error"),
        ],
    );
}

#[test]
fn definitions_dominate_their_uses() {
    // Each case fills in the first block, the two arms of a diamond, and their join.
    let diamond = |parts: &str| {
        let [top, left, right, join] = parts.split('|').collect::<Vec<_>>()[..] else { panic!("{parts}") };
        format!(
            "define void @f(i1 %c, ptr %p) {{\ntop: {top} br i1 %c, label %left, label %right\n\
             left: {left} br label %join\nright: {right} br label %join\njoin: {join} ret void\n\
             dead: %cycle = add i8 %cycle, 1 ret void }}"
        )
    };
    let fault =
        |place, block| format!("{place}: in @f: the definition of %x does not dominate its use in the block %{block}");
    assert_errors(
        diamond,
        &[
            ("%x = load i8, ptr %p|||store i8 %x, ptr %p", "no error"),
            ("|%x = load i8, ptr %p||phi i8 [%x, %left], [0, %right]", "no error"),
            ("|%x = load i8, ptr %p||phi i8 [0, %left], [%x, %right]", &fault("3:7", "right")),
            ("|%x = load i999, ptr %p||store i999 %x, ptr %p", &fault("3:7", "join")),
            ("|%x = load {i8, i8}, ptr %p|extractvalue {i8, i8} %x, 0|", &fault("3:7", "right")),
            ("|%x = getelementptr i8, ptr %p, i8 0||call void %x()", &fault("3:7", "join")),
            ("|freeze i8 %x|%x = add i8 1, 2|", &fault("3:17", "left")),
            ("%x = add i8 %x, 1|||", &fault("2:18", "top")),
            ("|||freeze i8 %x %x = add i8 1, 2", &fault("5:17", "join")),
            ("freeze i8 %cycle|||", &fault("2:16", "top").replace("%x", "%cycle")),
        ],
    );

    let invoke = |parts: &str| {
        let (normal, pad) = parts.split_once('|').unwrap();
        format!(
            "declare i8 @g()\ndefine void @f(i1 %c) personality ptr @g {{\ntop: br i1 %c, label %call, label %normal\n\
             call: %x = invoke i8 @g() to label %normal unwind label %pad\n\
             normal: {normal} ret void\npad: {pad} ret void }}"
        )
    };
    assert_errors(
        invoke,
        &[
            ("phi i8 [0, %top], [%x, %call]|landingpad {ptr, i32} cleanup", "no error"),
            ("freeze i8 %x|landingpad {ptr, i32} cleanup", &fault("4:7", "normal")),
            ("|landingpad {ptr, i32} cleanup freeze i8 %x", &fault("4:7", "pad")),
            ("|phi i8 [%x, %call] landingpad {ptr, i32} cleanup", &fault("4:7", "call")),
        ],
    );
}

#[test]
fn at_the_top_level() {
    assert_errors(
        str::to_owned,
        &[
            ("int main() {}", "1:1: expected a definition or declaration of LLVM IR, found `int`"),
            ("define void @f() {\n  ret void\n", "1:18: in @f: this `{` is never closed"),
            (
                "define void @f()",
                "1:17: in @f: expected the body of the function, in braces, found the end of the input",
            ),
            ("define void @f() { ret void } oops", "1:31: in @f: expected the next definition, found `oops`"),
            ("declare void @f() quick", "1:19: in @f: expected the next definition, found `quick`"),
            ("declare void @f()\n@f = global i8 0", "1:14: @f is defined twice"),
            ("@0 = global i8", "1:15: in @0: expected an initialiser, found the end of the input"),
            ("@g = global [1 x i8] c\"a", "1:23: in @g: this string is never closed"),
            ("@g = global float 0.1", "1:19: in @g: `0.1` is not exactly a value of float"),
            ("@g = global double 1", "1:20: in @g: expected a number with a decimal point, found `1`"),
            ("@g = global fp128 1.0", "1:19: in @g: expected `0xL` and 32 hexadecimal digits, found `1.0`"),
            ("@g = global i8 0, comdat", "1:1: in @g: the comdat $g is not defined"),
            ("@g = global ptr blockaddress(@g, %b)", "1:17: in @g: blockaddress needs a function with a body"),
            ("\n@a = alias i8, ptr @a", "2:1: in @a: aliases form a cycle, or a chain of more than 200"),
            ("%a = type { %b }\n%b = type [1 x %a]", "2:1: %b contains itself"),
            ("@g = common global i8 5", "1:1: in @g: a common variable can hold only zeros"),
            ("@g = external global i8, !absolute_symbol !{}", "1:1: in @g: unsupported: !absolute_symbol"),
            ("define common void @f() { ret void }", "1:1: in @f: only a variable can be common"),
            ("target datalayout = \"i64:17\"", "1:1: the data layout has a bad entry `i64:17`"),
            ("attributes #0 = { quick }", "1:19: expected an attribute, found `quick`"),
            ("define swiftcc void @f() { ret void }", "1:1: in @f: unsupported: the calling convention swiftcc"),
        ],
    );
}

#[test]
fn a_name_that_is_stated_once_cannot_fill_the_memory() {
    let module = format!("!0 = !{{!\"{}\"}}\n!llvm.ident = !{{{}!0}}", "a".repeat(10_000), "!0,".repeat(1000));
    assert!(describe(module).unwrap_err().message().contains("names that expand to so many bytes"));
}

#[test]
fn utf_16_is_named() {
    assert!(describe(b"\xff\xfe;\0").unwrap_err().message().contains("UTF-16"));
}

#[test]
fn limits_are_kept() {
    let arrays = |depth| format!("@g = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
    let casts = |depth| format!("@g = global ptr {}@g{}", "bitcast (ptr ".repeat(depth), " to ptr)".repeat(depth));
    for nest in [&arrays as &dyn Fn(usize) -> String, &casts] {
        describe(nest(limits::NESTING as usize - 1)).unwrap();
        assert_eq!(describe(nest(100_000)).unwrap_err().kind(), ErrorKind::Unsupported);
    }
    let digits = |count| format!("@g = global i70000 {}", "9".repeat(count));
    describe(digits(limits::DIGITS)).unwrap();
    assert_eq!(describe(digits(limits::DIGITS + 1)).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn chains_of_names_and_deep_metadata_need_no_recursion() {
    let chain: String = (1..30_000).map(|number| format!("%{number} = type %{}\n", number - 1)).collect();
    describe(format!("%0 = type i8\n{chain}@g = global %29999 1")).unwrap();
    let deep = format!("!0 = {}{}", "!{".repeat(100_000), "}".repeat(100_000));
    assert_eq!(describe(deep).unwrap_err().kind(), ErrorKind::Unsupported);
}
