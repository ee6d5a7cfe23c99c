//! Far branches in text, for an assembler that does not lengthen them itself.
//!
//! The sizes of instructions are not known here, least of all those of inline assembly, so each counts as the most that
//! it can be. A conditional branch that may then not reach becomes its opposite, over a plain jump.

use std::ops::Range;

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use super::{BranchForm, Emitting};
use crate::machine::{Block, BlockFlags, Function, Instruction, Opcode};

/// Room in each block for what emission adds: jumps and markers.
const ADDED_BYTES: u64 = 32;

#[derive(Default)]
pub struct Spans {
    /// Where each block would lie if everything were at its largest. Empty if the assembler sizes the branches.
    blocks: IndexVec<Block, Range<u64>>,
}

impl Spans {
    pub fn measure(&mut self, target: &dyn Emitting, function: &Function) {
        self.blocks.clear();
        if target.assembler_relaxes() {
            return;
        }
        self.blocks.resize(function.blocks.len(), 0..0);
        let size = |instructions: Span| {
            let instructions = instructions.of(&function.instructions).iter();
            let patched = |mark: &Instruction| match mark.opcode {
                Opcode::SAFEPOINT => function.safepoints.list[mark.immediate as usize].patch_bytes.into(),
                _ => 0,
            };
            instructions.map(|instruction| target.most_bytes(function, instruction) + patched(instruction)).sum::<u64>()
        };
        let (prologue, epilogue, mut end) = (size(function.frame.prologue), size(function.frame.epilogue), 0);
        for &block in &function.layout {
            let (data, start) = (&function.blocks[block], end);
            end += data.alignment.bytes() + size(data.instructions) + ADDED_BYTES;
            end += if data.flags.contains(BlockFlags::PROLOGUE) { prologue } else { 0 };
            end += if data.exit.leaves_function() { epilogue } else { 0 };
            self.blocks[block] = start..end;
        }
    }

    /// Whether a branch that ends `from` may need more than the first of its `forms` to reach `to`.
    pub fn is_far(&self, forms: &[BranchForm], from: Block, to: Block) -> bool {
        let (Some(from), Some(to), [short, _, ..]) = (self.blocks.get(from), self.blocks.get(to), forms) else {
            return false;
        };
        let distance = from.end.max(to.end) - from.start.min(to.start);
        !short.reaches(distance as i64)
    }
}
