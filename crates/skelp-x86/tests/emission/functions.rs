//! Whole functions: branches, padding, tables, exceptions and unwinding rules.

use fastrand::Rng;
use iced_x86::{Decoder, DecoderOptions, Mnemonic};
use skelp_codegen::machine::Width::Bits64;
use skelp_codegen::machine::{Block, BlockData, BlockFlags, Edge, Exit, Instruction, Opcode};
use skelp_ir::{Alignment, PadId, Span};
use skelp_object::UnwindStep;
use skelp_x86::Features;
use skelp_x86::registers::*;
use skelp_x86::table::{Condition, Row};

use crate::{Bench, assemble, one_line};

impl Bench {
    /// Adds a block, last in the layout. The label of each edge is its target's number.
    fn block(
        &mut self,
        body: &[Instruction],
        terminator: Instruction,
        exit: Exit,
        targets: &[usize],
    ) -> &mut BlockData {
        let function = &mut self.function;
        let edge =
            |&target| Edge { target: Block::new(target), arguments: Span::EMPTY, frequency: 1.0, label: target as u32 };
        let block = function.blocks.push(BlockData {
            instructions: Span::append(&mut function.instructions, body.iter().copied().chain([terminator])),
            edges: Span::append(&mut function.edges, targets.iter().map(edge)),
            exit,
            ..BlockData::default()
        });
        function.layout.push(block);
        &mut function.blocks[block]
    }

    fn branch(&mut self, filler: usize, condition: Condition, targets: [usize; 2]) -> &mut BlockData {
        let branch = Instruction { condition: condition as u8, ..plain(Row::Branch) };
        self.block(&vec![plain(Row::Nop); filler], branch, Exit::Branch, &targets)
    }

    fn ret(&mut self) -> &mut BlockData {
        self.block(&[], plain(Row::Ret), Exit::Return, &[])
    }
}

fn plain(row: Row) -> Instruction {
    row.instruction(Bits64)
}

#[test]
fn branches_are_as_short_as_the_assembler_makes_them() {
    let mut random = Rng::with_seed(2);
    let (mut text, mut code) = (Vec::new(), Vec::new());
    for function in 0..200 {
        let mut bench = Bench::new(Features::empty());
        let count = random.usize(1..30);
        for _ in 0..count {
            let targets = [random.usize(..=count), random.usize(..=count)];
            bench.branch(random.usize(..40), Condition::ALL[random.usize(..16)], targets);
        }
        bench.ret();
        code.extend(bench.emit(false).code);
        text.extend(
            String::from_utf8(bench.emit(true).code).unwrap().replace(".LBB0", &format!(".LBB{function}")).bytes(),
        );
    }
    assert_eq!(assemble("branches", &text).0, code);
}

/// Where the branches of `code` lead, in order.
fn branch_targets(code: &[u8]) -> Vec<(Mnemonic, u64)> {
    let decoded = Decoder::new(64, code, DecoderOptions::NONE).into_iter();
    let branches = decoded.filter(|decoded| decoded.is_jcc_short_or_near() || decoded.is_jmp_short_or_near());
    branches.map(|branch| (branch.mnemonic(), branch.near_branch_target())).collect()
}

#[test]
fn composite_branches_reach_at_every_distance() {
    for filler in 110..140 {
        for condition in [Condition::EqualAndNoParity, Condition::NotEqualOrParity] {
            let mut bench = Bench::new(Features::empty());
            bench.branch(0, condition, [2, 1]);
            bench.branch(filler, condition, [0, 2]);
            bench.ret();
            let code = bench.emit(false).code;
            let (second, end) =
                (code.windows(4).position(|bytes| bytes == [0x90; 4]).unwrap() as u64, code.len() as u64 - 1);
            let expected = match condition {
                Condition::NotEqualOrParity => {
                    [(Mnemonic::Jne, end), (Mnemonic::Jp, end), (Mnemonic::Jne, 0), (Mnemonic::Jp, 0)]
                }
                _ => [(Mnemonic::Jne, second), (Mnemonic::Jnp, end), (Mnemonic::Jne, end), (Mnemonic::Jnp, 0)],
            };
            assert_eq!(branch_targets(&code), expected);
        }
    }
}

#[test]
fn a_chain_of_growing_branches_and_padding_comes_out_right() {
    // Each branch spans the next, and only just reaches while that is short.
    const COUNT: usize = 100;
    let mut bench = Bench::new(Features::empty());
    for block in 0..COUNT {
        bench.branch(0, Condition::Equal, [2 * block + 3, 2 * block + 1]);
        bench.block(&[plain(Row::Nop); 124], Instruction::new(Opcode::JUMP, Bits64), Exit::Jump, &[2 * block + 2]);
    }
    bench.block(&[plain(Row::Nop); 9], plain(Row::Ret), Exit::Return, &[]);
    bench.ret().alignment = Alignment::at_least(64);
    let jump = bench.x86.draft(Row::JumpIndirect, Bits64).from(RAX).finish(&mut bench.function);
    bench.block(&[], jump, Exit::Indirect, &(0..2 * COUNT + 2).collect::<Vec<_>>());
    let fragment = bench.emit(false);
    let start = |block: usize| u64::from(fragment.labels[block].1);
    let expected: Vec<_> = (0..COUNT).map(|block| (Mnemonic::Je, start(2 * block + 3))).collect();
    assert_eq!(branch_targets(&fragment.code), expected);
    assert_eq!((start(2 * COUNT + 1) % 64, fragment.alignment.bytes()), (0, 64));
}

#[test]
fn tables_and_landing_pads_have_their_final_offsets() {
    let mut bench = Bench::new(Features::empty());
    bench.module.flags.protect_branches = true;
    let [call, jump] =
        [Row::Call, Row::JumpIndirect].map(|row| bench.x86.draft(row, Bits64).from(RAX).finish(&mut bench.function));
    bench.branch(0, Condition::Equal, [1, 2]);
    bench.block(&[], call, Exit::Invoke(PadId::new(0)), &[2, 3]);
    bench.block(&[], jump, Exit::Table(0), &[1, 2]);
    bench.block(&[call], Instruction::new(Opcode::UNREACHABLE, Bits64), Exit::Unreachable, &[]);
    bench.function.tables.push(Span::append(&mut bench.function.table_entries, [1, 0, 1]));
    assert_eq!(
        one_line(&bench.emit(true)),
        ".LBB0_0:; endbr64; jne .LBB0_2; .LBB0_1:; .LBB0_4:; call *%rax; .LBB0_5:; .LBB0_2:; notrack jmp *%rax; \
         .LBB0_3:; endbr64; call *%rax; ud2"
    );
    let fragment = bench.emit(false);
    assert_eq!(fragment.table_entries, [8, 6, 8]);
    let calls: Vec<_> = fragment.throwing_calls.iter().map(|call| (call.start, call.end, call.landing)).collect();
    assert_eq!(calls, [(6, 8, Some((11, PadId::new(0))))]);
}

#[test]
fn each_block_has_the_unwinding_rules_of_its_own_path() {
    let mut bench = Bench::new(Features::empty());
    let push = bench.x86.draft(Row::Push, Bits64).from(RBX).finish(&mut bench.function);
    let pop = bench.x86.draft(Row::Pop, Bits64).to(RBX).finish(&mut bench.function);
    let mark = |immediate| Instruction { immediate, ..Instruction::new(Opcode::UNWIND, Bits64) };
    let function = &mut bench.function;
    function.frame.unwind =
        vec![UnwindStep::FrameOffset(16), UnwindStep::Saved { register: 3, offset: -16 }, UnwindStep::FrameOffset(8)];
    function.frame.prologue = Span::append(&mut function.instructions, [push, mark(0), mark(1)]);
    function.frame.epilogue = Span::append(&mut function.instructions, [pop, mark(2)]);
    bench.branch(0, Condition::Equal, [2, 3]).flags = BlockFlags::FRAMELESS;
    bench.ret();
    bench.branch(0, Condition::Equal, [1, 4]).flags = BlockFlags::PROLOGUE;
    bench.ret().flags = BlockFlags::FRAMELESS;
    bench.ret();
    let expected = [
        "je .LBB0_2; jmp .LBB0_3",
        "def_cfa_offset 16; offset 3, -16; remember_state; popq %rbx; def_cfa_offset 8; ret",
        "def_cfa 7, 8; restore 3; pushq %rbx; def_cfa_offset 16; offset 3, -16; je .LBB0_1; jmp .LBB0_4",
        "def_cfa 7, 8; restore 3; ret",
        "restore_state; popq %rbx; def_cfa_offset 8; ret",
    ];
    let expected: Vec<_> = expected.iter().enumerate().map(|(block, text)| format!(".LBB0_{block}:; {text}")).collect();
    assert_eq!(one_line(&bench.emit(true)).replace(".cfi_", ""), expected.join("; "));
}
