//! Where a variable is said to be, in cases in which the obvious place has the wrong value.

use skelp::{Level, Options};

use super::{dump, object};

/// The locations in a function `@f` with this heading and body, in which `VARIABLE` and `HERE` stand for those nodes.
fn locations(level: Level, heading: &str, body: &str) -> String {
    let body = body.replace("VARIABLE", "!4").replace("HERE", "!5");
    let module = format!(
        r#"target triple = "x86_64-unknown-linux-gnu"
        declare void @g()
        define {heading} !dbg !3 {{ {body} }}
        !llvm.dbg.cu = !{{!1}}
        !llvm.module.flags = !{{!0}}
        !0 = !{{i32 2, !"Debug Info Version", i32 3}}
        !1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
        !2 = !DIFile(filename: "f.c", directory: "/")
        !3 = distinct !DISubprogram(name: "f", file: !2, unit: !1)
        !4 = !DILocalVariable(name: "v", scope: !3)
        !5 = !DILocation(line: 1, scope: !3)"#
    );
    let dump = dump(&object(module.as_bytes(), &Options { level, ..Options::default() }));
    dump.split_once("DW_TAG_variable").unwrap().1.to_owned()
}

#[test]
fn a_bit_field_is_extracted_from_memory_and_from_a_value() {
    let shifts = "DW_OP_constu: 52; DW_OP_shl; DW_OP_constu: 57; DW_OP_shr; DW_OP_stack_value";
    for (record, load) in [("declare", "DW_OP_deref_size: 2; "), ("value", "")] {
        let body = format!(
            "#dbg_{record}(ptr %p, VARIABLE, !DIExpression(DW_OP_LLVM_extract_bits_zext, 5, 7), HERE)
            ret void, !dbg HERE"
        );
        let found = locations(Level::Full, "void @f(ptr %p)", &body);
        assert!(found.contains(&format!("(rdi): 0; {load}{shifts}")), "{found}");
    }
}

#[test]
fn a_value_of_which_only_half_is_computed_is_not_in_its_register() {
    let body = "%wide = xor i64 %a, %b, !dbg HERE
        #dbg_value(i64 %wide, VARIABLE, !DIExpression(), HERE)
        %low = trunc i64 %wide to i32, !dbg HERE
        ret i32 %low, !dbg HERE";
    let found = locations(Level::Full, "i32 @f(i64 %a, i64 %b)", body);
    assert!(found.contains("DW_OP_xor; DW_OP_stack_value") && !found.contains("(DW_OP_reg0 (rax))"), "{found}");
}

#[test]
fn a_mask_does_not_stand_for_a_vector_of_bits() {
    let body = "%less = icmp slt <4 x i32> %a, %b, !dbg HERE
        #dbg_value(<4 x i1> %less, VARIABLE, !DIExpression(), HERE)
        %least = select <4 x i1> %less, <4 x i32> %c, <4 x i32> %b, !dbg HERE
        ret <4 x i32> %least, !dbg HERE";
    let found = locations(Level::Full, "<4 x i32> @f(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c)", body);
    assert!(!found.contains("DW_AT_location"), "{found}");
}

#[test]
fn an_odd_integer_is_extended_from_its_own_width() {
    let body = "%loaded = load i32, ptr %p, !dbg HERE
        %odd = trunc i32 %loaded to i24, !dbg HERE
        %sum = mul i24 %odd, %odd, !dbg HERE
        #dbg_value(i24 %sum, VARIABLE, !DIExpression(DW_OP_lit3, DW_OP_shr, DW_OP_stack_value), HERE)
        store i24 %sum, ptr %p, !dbg HERE
        ret void, !dbg HERE";
    let found = locations(Level::Full, "void @f(ptr %p)", body);
    assert!(found.contains("DW_OP_constu: 40; DW_OP_shl; DW_OP_constu: 40; DW_OP_shr; DW_OP_lit3"), "{found}");
}

#[test]
fn the_test_of_a_counter_that_counts_from_elsewhere_is_not_computed_from_it() {
    let body = "entry: br label %loop, !dbg HERE
        loop: %count = phi i64 [0, %entry], [%next, %loop]
        call void @g(), !dbg HERE
        %next = add i64 %count, 1, !dbg HERE
        %is_done = icmp eq i64 %next, 100, !dbg HERE
        #dbg_value(i1 %is_done, VARIABLE, !DIExpression(), HERE)
        br i1 %is_done, label %done, label %loop, !dbg HERE
        done: call void @g(), !dbg HERE
        ret void, !dbg HERE";
    let found = locations(Level::Full, "void @f()", body);
    assert!(!found.contains("DW_OP_lit0; DW_OP_eq"), "{found}");
}
