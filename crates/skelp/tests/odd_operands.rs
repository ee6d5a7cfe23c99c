//! Inline assembly refuses the operands that its registers cannot hold.

use skelp::{ErrorKind, Format, Options};

#[track_caller]
fn assert_refused(architecture: &str, cases: &[(&str, &str)]) {
    let architecture = Some(architecture.into());
    let options = Options { architecture, format: Format::Assembly, verify: true, ..Options::default() };
    for (call, reason) in cases {
        let module = format!("define void @f(ptr %p, i64 %n) {{\ncall {call}\nret void\n}}");
        let error = skelp::compile(module.as_bytes(), &options).map(drop).expect_err(call);
        assert!(error.kind() != ErrorKind::Internal && error.message().contains(reason), "{call}: {error}");
    }
}

#[test]
fn on_x86_64() {
    assert_refused(
        "x86_64",
        &[
            (r#"void asm "", "a,{ax}"(ptr %p, i64 %n)"#, "two operands in one register"),
            (r#"{ i64, i64 } asm "", "=A,=d"()"#, "two operands in one register"),
            (r#"i64 asm "", "=r,0,0"(ptr %p, i64 %n)"#, "for this operand"),
            (r#"{ i64, i64 } asm "", "=r,=0"()"#, "the assembly constraint \"=0\""),
            (r#"i96 asm "", "={@ccz}"()"#, "for this operand"),
            (r#"void asm "", "x"(<32 x i8> undef)"#, "for this operand"),
            (r#"half asm "", "={sp}"()"#, "for this operand"),
            (r#"<8 x float> asm "", "=A"()"#, "for this operand"),
            (r#"void asm "", "=*A"(ptr elementtype(i96) %p)"#, "for this operand"),
            (r#"void asm "", "=*m"(double elementtype(i8) 1.0)"#, "do not match its type"),
        ],
    );
}

#[test]
fn on_aarch64() {
    assert_refused("aarch64", &[(r#"void asm "", "=*w"(ptr elementtype([64 x i8]) %p)"#, "for this operand")]);
}
