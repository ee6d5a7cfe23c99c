//! Relocations, pseudo rows and inline assembly.

use std::collections::BTreeSet;
use std::process::Command;

use skelp_codegen::machine::Width::*;
use skelp_codegen::machine::{Address, Instruction, Opcode, Operand, Piece, Template, Width};
use skelp_x86::Features;
use skelp_x86::registers::*;
use skelp_x86::table::{Condition, Memory, Reach, Row, Source};

use crate::{Bench, OTHER, assemble, run};

#[test]
fn symbols_and_sequences_match_the_assembler() {
    let mut bench = Bench::new(Features::all());
    let x86 = bench.x86.clone();
    let address = |reach: Reach, displacement| reach.apply(Address { displacement, ..Address::of_global(OTHER) });
    let memory = |reach, displacement| Memory::at(address(reach, displacement));
    let symbol = |reach, displacement| Source::Symbol(address(reach, displacement));
    let select = |condition| x86.draft(Row::CmovVector, Bits256).when(condition).to(xmm(1)).from(xmm(1)).from(xmm(9));
    let drafts = [
        x86.draft(Row::Lea, Bits64).to(R9).from(memory(Reach::Relative, -8)),
        x86.draft(Row::Cmp, Bits16).from(memory(Reach::Relative, 2)).from(1000),
        x86.draft(Row::Blendvps, Bits128).to(xmm(1)).from(xmm(2)).from(memory(Reach::Relative, 0)).from(xmm(3)),
        x86.draft(Row::Mov, Bits32).to(memory(Reach::Absolute32, 4).with_base(RAX).with_index(R8, 4)).from(1),
        x86.draft(Row::Mov, Bits32).to(RAX).from(symbol(Reach::Absolute32, 4)),
        x86.draft(Row::Mov, Bits64).to(RAX).from(symbol(Reach::Absolute32, 0)),
        x86.draft(Row::Cmp, Bits64).from(RAX).from(symbol(Reach::Absolute32, 0)),
        x86.draft(Row::Mov, Bits64).to(R11).from(symbol(Reach::Absolute64, 16)),
        x86.draft(Row::Mov, Bits64).to(RCX).from(symbol(Reach::GotOffset64, 0)),
        x86.draft(Row::Mov, Bits64).to(RCX).from(symbol(Reach::GotEntry64, 0)),
        x86.draft(Row::Mov, Bits64).to(RDX).from(memory(Reach::Got, 0)),
        x86.draft(Row::Push, Bits64).from(memory(Reach::Got, 0)),
        x86.draft(Row::Call, Bits64).from(memory(Reach::Got, 0)),
        x86.draft(Row::Call, Bits64).from(symbol(Reach::Plt, 0)),
        x86.draft(Row::TailJump, Bits64).from(symbol(Reach::Relative, 0)),
        x86.draft(Row::JumpIndirect, Bits64).from(R10).untracked(),
        x86.draft(Row::Add, Bits64).to(RAX).from(RAX).from(memory(Reach::GotThreadOffset, 0)),
        x86.draft(Row::Lea, Bits64).to(RAX).from(memory(Reach::ThreadOffset, 4).with_base(RCX)),
        x86.draft(Row::Lea, Bits64).to(RAX).from(memory(Reach::ModuleOffset, 4).with_base(RAX)),
        x86.draft(Row::GeneralDynamic, Bits64).from(symbol(Reach::Relative, 0)),
        x86.draft(Row::LocalDynamic, Bits64).from(symbol(Reach::Relative, 0)),
        x86.draft(Row::GotAddress, Bits64).to(RBX),
        x86.draft(Row::FarGotAddress, Bits64).to(RBX).to(R11),
        x86.draft(Row::Mov, Bits64).to(R8).wide(-1 << 40),
        x86.draft(Row::Mov, Bits64).to(R8).wide(0xffff_ffff),
        x86.draft(Row::Ud1, Bits32).from(Memory::based(RAX, 2)),
        x86.draft(Row::ProbeLoop, Bits64).from(R11).from(4096),
        x86.draft(Row::Cmov, Bits32).when(Condition::NotEqualOrParity).to(RAX).from(RAX).from(RSI),
        select(Condition::Less),
        select(Condition::EqualAndNoParity),
        select(Condition::NotEqualOrParity),
    ];
    let instructions = drafts.map(|draft| draft.finish(&mut bench.function));
    let encoded = bench.write(false, &instructions).unwrap();
    let (code, object) = assemble("symbols", &bench.write(true, &instructions).unwrap().code);
    assert_eq!(encoded.code, code);

    // Each line has the offset, the symbol's number with the type, and three words before the signed addend.
    let hexadecimal = |digits| i64::from_str_radix(digits, 16).ok();
    let listing = run(Command::new("readelf").arg("-rW").arg(object));
    let expected = listing.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [offset, kind, _, _, _, sign, addend] => Some((
            hexadecimal(offset)? as u32,
            hexadecimal(kind)? as u32,
            hexadecimal(addend)? * if sign == "-" { -1 } else { 1 },
        )),
        _ => None,
    });
    let found = encoded.relocations.iter().map(|relocation| (relocation.offset, relocation.kind, relocation.addend));
    assert_eq!(found.collect::<BTreeSet<_>>(), expected.collect());
}

#[test]
fn zero_is_made_by_xor_only_where_the_flags_are_dead() {
    let mut bench = Bench::new(Features::empty());
    let zero = bench.x86.draft(Row::Mov, Bits64).to(R8).from(0).finish(&mut bench.function);
    let set = bench.x86.draft(Row::Set, Bits8).when(Condition::Less).to(RSI).finish(&mut bench.function);
    assert_eq!(bench.text(&[zero, set, zero]), "movl $0, %r8d; setl %sil; xorl %r8d, %r8d");
}

#[test]
fn copies_and_spills_suit_the_class_and_width() {
    let mut bench = Bench::new(Features::all());
    let mut shared = |opcode, width, operands: &[Operand]| {
        let address = Address { displacement: 8, has_base: opcode != Opcode::COPY, ..Address::default() };
        bench.function.with_operands(Instruction { address, ..Instruction::new(opcode, width) }, operands)
    };
    let instructions = [
        shared(Opcode::COPY, Bits32, &[RAX.into(), R9.into()]),
        shared(Opcode::COPY, Bits64, &[xmm(0).into(), xmm(1).into()]),
        shared(Opcode::SPILL, Bits64, &[xmm(2).into(), RSP.into()]),
        shared(Opcode::RELOAD, Bits512, &[xmm(3).into(), RSP.into()]),
    ];
    assert_eq!(
        bench.text(&instructions),
        "movl %r9d, %eax; vmovaps %xmm1, %xmm0; vmovsd %xmm2, 8(%rsp); vmovups 8(%rsp), %zmm3"
    );
}

#[test]
fn templates_follow_their_modifiers_and_dialect() {
    let register = |operand, modifier| Piece::Register { operand, width: Width::Bits32, modifier };
    let address = Address { displacement: -4, has_base: true, scale: 2, ..Address::default() };
    let memory = |modifier| Piece::Memory { address, first_operand: 0, modifier };
    let immediate = |number, symbol, modifier| Piece::Immediate { number, symbol, modifier };
    let cases = [
        (register(0, 0), "%ebx", "ebx"),
        (register(0, b'h'), "%bh", "bh"),
        (register(1, b'b'), "%sil", "sil"),
        (register(1, b'a'), "(%rsi)", "[rsi]"),
        (register(2, b't'), "%ymm7", "ymm7"),
        (memory(0), "-4(%rbx,%rsi,2)", "[rbx + rsi*2 + -4]"),
        (memory(b'H'), "4(%rbx,%rsi,2)", "[rbx + rsi*2 + 4]"),
        (immediate(5, Address::default(), 0), "$5", "5"),
        (immediate(5, Address::default(), b'n'), "-5", "-5"),
        (immediate(8, Address::of_global(OTHER), 0), "$other+8", "offset other+8"),
        (immediate(0, Address::of_global(OTHER), b'P'), "other", "other"),
    ];
    let mut bench = Bench::new(Features::all());
    let operands = [RBX.into(), RSI.into(), xmm(7).into()];
    let statement = bench.function.with_operands(Row::InlineAssembly.instruction(Bits64), &operands);
    for (piece, att, intel) in cases {
        bench.function.templates = vec![Template { pieces: vec![piece], intel_syntax: false }];
        assert_eq!(bench.text(&[statement]), att);
        bench.function.templates[0].intel_syntax = true;
        assert_eq!(bench.text(&[statement]), format!(".intel_syntax noprefix; {intel}; .att_syntax"));
    }
    bench.function.templates[0].pieces = vec![register(1, b'h')];
    assert!(bench.write(true, &[statement]).unwrap_err().to_string().contains("modifier 'h' to esi"));
}
