//! Folding memory into instructions, and untying them.

use skelp_codegen::machine::Width::*;
use skelp_codegen::machine::{Address, Traits};
use skelp_codegen::target::{Home, Rewriting};
use skelp_x86::Features;
use skelp_x86::registers::*;
use skelp_x86::table::Row;

use crate::{Bench, OTHER};

#[test]
fn memory_stands_for_the_operands_that_the_row_allows() {
    let mut bench = Bench::new(Features::all());
    let x86 = bench.x86.clone();
    let binary = |row, width| x86.draft(row, width).to(RAX).from(RAX).from(RCX);
    let float = |row| x86.draft(row, Bits64).to(xmm(0)).from(xmm(1)).from(xmm(2));
    let cases = [
        (binary(Row::Sub, Bits32), 0, Some((Bits32, "subl %ecx, M"))),
        (binary(Row::Sub, Bits32), 1, None),
        (binary(Row::Sub, Bits32), 2, Some((Bits32, "subl M, %eax"))),
        (binary(Row::Imul, Bits32), 0, None),
        (binary(Row::Bts, Bits32), 0, None),
        (binary(Row::Shl, Bits64), 0, Some((Bits64, "shlq %cl, M"))),
        (binary(Row::Shl, Bits64), 2, None),
        (x86.draft(Row::Add, Bits64).to(RAX).from(RAX).from(3), 0, Some((Bits64, "addq $3, M"))),
        (x86.draft(Row::Cmp, Bits8).from(RAX).from(RCX), 0, Some((Bits8, "cmpb %cl, M"))),
        (x86.draft(Row::Mov, Bits64).to(RAX).from(-3), 0, Some((Bits64, "movq $-3, M"))),
        (x86.draft(Row::Mov, Bits64).to(RAX).wide(1 << 40), 0, None),
        (x86.draft(Row::Movzx16, Bits32).to(RAX).from(RCX), 1, Some((Bits16, "movzwl M, %eax"))),
        (x86.draft(Row::Movaps, Bits256).to(xmm(0)).from(xmm(1)), 0, Some((Bits256, "vmovups %ymm1, M"))),
        (float(Row::Addsd), 1, Some((Bits64, "vaddsd M, %xmm2, %xmm0"))),
        (float(Row::Subsd), 1, None),
        (float(Row::Andps), 2, Some((Bits128, "vandps M, %xmm1, %xmm0"))),
    ];
    for (draft, position, expected) in cases {
        let instruction = draft.finish(&mut bench.function);
        let width = x86.memory_form(&bench.function, &instruction, position);
        assert_eq!(width, expected.map(|(width, _)| width), "{}", bench.text(&[instruction]));
        if let Some((width, text)) = expected {
            let home = Home { address: Address::of_global(OTHER), width };
            let folded = x86.fold(&mut bench.function, &instruction, position, home);
            assert_eq!(bench.text(&[folded]).replace("other(%rip)", "M"), text);
        }
    }
}

#[test]
fn a_copy_and_a_tied_instruction_become_one() {
    let mut bench = Bench::new(Features::all());
    let x86 = bench.x86.clone();
    let tied = |row| x86.draft(row, Bits32).to(RAX).from(RAX);
    let cases = [
        (tied(Row::Add).from(RCX), Some("leal (%rsi,%rcx,1), %eax")),
        (tied(Row::Add).from(RCX).with_traits(Traits::FLAGS_USED), None),
        (tied(Row::Sub).from(5), Some("leal -5(%rsi), %eax")),
        (tied(Row::Sub).from(i32::MIN), None),
        (tied(Row::Sub).from(RCX), None),
        (tied(Row::Shl).from(1), Some("leal (%rsi,%rsi,1), %eax")),
        (tied(Row::Shl).from(RCX), None),
        (tied(Row::And).from(0xff), Some("movzbl %sil, %eax")),
        (tied(Row::Rol).from(5), Some("rorxl $27, %esi, %eax")),
    ];
    for (draft, expected) in cases {
        let instruction = draft.finish(&mut bench.function);
        let untied = x86.untie(&mut bench.function, &instruction, RSI);
        assert_eq!(untied.map(|untied| bench.text(&[untied])).as_deref(), expected);
    }
}
