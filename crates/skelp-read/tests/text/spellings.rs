//! Text as people type and save it means what the clean text does.

use crate::{CURRENT, assert_same, describe};

#[test]
fn line_ends_and_byte_order_mark() {
    assert_same(CURRENT, CURRENT.replace('\n', "\r\n"));
    assert_same(CURRENT, CURRENT.replace('\n', "\r"));
    assert_same(CURRENT, format!("\u{feff}{}", CURRENT.trim_end()));
}

/// Puts `blank` in the place of each space and line break outside strings, and drops the comments.
fn respaced(blank: &str) -> String {
    let (mut text, mut in_string, mut in_comment) = (String::new(), false, false);
    for character in CURRENT.chars() {
        in_comment = character != '\n' && (in_comment || character == ';' && !in_string);
        in_string ^= character == '"' && !in_comment;
        match character {
            _ if in_comment => {}
            ' ' | '\n' if !in_string => text += blank,
            '(' | ')' | '[' | ']' | '{' | '}' | ',' | '=' if !in_string => {
                text += &format!("{blank}{character}{blank}")
            }
            _ => text.push(character),
        }
    }
    text
}

#[test]
fn blanks_and_comments_anywhere() {
    let long = format!(" ;{:60}}} \" /* ) @llvm\n{:60}", "", "");
    for blank in [" ", "\n", "\t  ", ";}\"({\n", "/* } \" ; \n ) */", &long] {
        assert_same(CURRENT, respaced(blank));
    }
}

#[test]
fn no_blanks_that_are_not_needed() {
    assert_same(
        "define{i32}@f(i32%a){b:%c=add i32-1,%a br label%d d:ret{i32}{i32 1}}@g=global[1 x i8]c\"a\"",
        "define { i32 } @f(i32 %a) {\nb:\n  %c = add i32 -1, %a\n  br label %d\nd:\n  ret { i32 } { i32 1 }\n}\n@g = global [1 x i8] c\"a\"\n",
    );
}

#[test]
fn names_numbers_and_neither() {
    let named = "define i32 @f(i32 %a) { entry: %b = add i32 %a, %a  br label %next  next: ret i32 %b }";
    for other in [
        "define i32 @f(i32) { add i32 %0, %0  br label %3  ret i32 %2 }",
        "define i32 @f(i32 %7) { 20: %4000000000 = add i32 %7, %7  br label %4000000001  ret i32 %4000000000 }",
        r#"define i32 @"\66"(i32 %"1") { %1 = add i32 %"1", %"\31"  br label %ret  "ret": ret i32 %1 }"#,
        "define i32 @f(i32 %a.$-_) { 0x: %add = add i32 %a.$-_, %a.$-_  br label %-1  -1: ret i32 %add }",
    ] {
        assert_same(named, other);
    }
}

#[test]
fn labels_that_look_like_keywords() {
    let with = |label| format!("define void @f() {{ br label %a  a: ret void  {label}: br label %{label} }}");
    for label in ["addrspace", "addrspace-x", "cold", "define", "uselistorder", "ret.1"] {
        assert_same(with("b"), with(label));
    }
}

#[test]
fn intrinsics_need_no_declaration() {
    let body =
        "define i8 @f(i8 %a) { call void @llvm.x86.sse2.pause()  %b = call i8 @\"llvm.ctpop.i8\"(i8 %a)  ret i8 %b }";
    assert_same(body, format!("{body} declare void @llvm.x86.sse2.pause() declare i8 @llvm.ctpop.i8(i8)"));
}

#[test]
fn attributes_in_groups_or_in_place() {
    assert_same(
        "define void @f() #0 #7 #9 cold { call void @f() #0  ret void } attributes #0 = { nounwind } attributes #7 = { \"frame-pointer\"=\"all\" }",
        "define void @f() cold nounwind \"frame-pointer\"=\"all\" { call void @f() nounwind  ret void }",
    );
    let two =
        describe("define void @f() hot ; \"\n cold { ret void } define void @g() hot ; \"\n { ret void }").unwrap();
    assert_eq!(two.matches("COLD").count(), 1);
}

#[test]
fn summaries_and_use_lists_are_ignored() {
    let extras = "^0 = module: (path: \"a.o\", hash: (0, 0, 0, 0, 0))\n^1 = gv: (name: \"f\") ; guid = 1\n^2 = flags: 8\n\
                  uselistorder ptr @table, { 1, 0 }\nuselistorder_bb @jump, %3, { 1, 0 }\n";
    assert_same(CURRENT, format!("{CURRENT}{extras}"));
}

#[test]
fn an_empty_file_is_a_module() {
    assert_same("", " ; nothing");
}
