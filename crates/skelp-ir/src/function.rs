//! One function's body, in flat arrays.
//!
//! Rows of `values` are in no particular order and are never removed. A block is a span of `order`, so a pass edits a
//! block by writing a new span at the end, and leaves the other blocks alone. Spans of `lists` and `edges` are never
//! shared between two owners, so they may be changed in place.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use index_vec::IndexVec;

use crate::{
    Alignment, Assembly, CallSite, GlobalId, Instruction, LandingPad, Location, Op, Passing, Signature, Span, Type,
    Value, index_type,
};

index_type! {
    pub struct Block = "b{}"
}

impl Block {
    /// No edge leads to it.
    pub const ENTRY: Self = Self::from_raw_unchecked(0);
}

index_type! {
    pub struct PadId = "pad{}"
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BlockData {
    /// In `lists`.
    pub parameters: Span,
    /// In `order`; the last is the terminator.
    pub instructions: Span,
    /// In `edges`.
    pub edges: Span,
    /// Set on the targets of unwind edges, and else `PadId::NONE`.
    pub pad: PadId,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub target: Block,
    /// In `lists`, one per parameter of the target.
    pub arguments: Span,
    /// How often it is taken beside the block's other edges; zero on all of them if that is not known.
    pub weight: u32,
}

impl Edge {
    #[inline]
    pub fn to(target: Block) -> Self {
        Self { target, arguments: Span::EMPTY, weight: 0 }
    }
}

/// One way out of a multi-way terminator. Cases that lead to one block share an edge.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// Zero-extended.
    pub value: u64,
    /// A position among the block's edges.
    pub edge: u32,
    /// This case's part of its edge's weight.
    pub weight: u32,
}

/// A fixed-size `alloca` of the entry block.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub size: u64,
    pub alignment: Alignment,
    pub contents: LocalContents,
}

/// What the stack protector needs to know of a local, from the most exposed to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LocalContents {
    /// The protector's own copy of its secret.
    Guard,
    /// Is or holds an array of bytes at least as long as `stack-protector-buffer-size`.
    LargeBuffer,
    /// Is or holds some other array.
    Array,
    Plain,
}

/// A lane of a shuffle mask whose value does not matter.
pub const UNDEFINED_LANE: u64 = u64::MAX;

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The symbol that this is the body of.
    pub global: GlobalId,
    pub signature: Signature,
    /// The integer type of addresses.
    pub pointer: Type,
    pub values: IndexVec<Value, Instruction>,
    pub blocks: IndexVec<Block, BlockData>,
    pub order: Vec<Value>,
    pub lists: Vec<Value>,
    pub edges: Vec<Edge>,
    pub cases: Vec<Case>,
    pub words: Vec<u64>,
    pub locals: Vec<Local>,
    pub calls: Vec<CallSite>,
    pub passing: Vec<Passing>,
    pub pads: IndexVec<PadId, LandingPad>,
    pub assemblies: Vec<Assembly>,
    /// The names of run-time helpers, which the module need not declare.
    pub externals: Vec<Cow<'static, str>>,
    pub safepoints: crate::Safepoints,
    /// Given to each instruction that is added.
    pub location: Location,
    pub debug: crate::debug::Body,
}

impl Function {
    /// Empties the function and keeps its memory.
    pub fn reset(&mut self, global: GlobalId, pointer: Type) {
        self.global = global;
        self.pointer = pointer;
        self.location = Location::default();
        self.signature.results.clear();
        self.values.clear();
        self.blocks.clear();
        self.order.clear();
        self.lists.clear();
        self.edges.clear();
        self.cases.clear();
        self.words.clear();
        self.locals.clear();
        self.calls.clear();
        self.passing.clear();
        self.pads.clear();
        self.assemblies.clear();
        self.externals.clear();
        self.safepoints.clear();
        self.debug.clear();
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].ty
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        self.values[value].operands(&self.lists)
    }

    #[inline]
    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        self.values[value].operands_mut(&mut self.lists)
    }

    #[inline]
    pub fn parameters(&self, block: Block) -> &[Value] {
        self.blocks[block].parameters.of(&self.lists)
    }

    #[inline]
    pub fn instructions(&self, block: Block) -> &[Value] {
        self.blocks[block].instructions.of(&self.order)
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> Value {
        self.order[self.blocks[block].instructions.end as usize - 1]
    }

    #[inline]
    pub fn edges_of(&self, block: Block) -> &[Edge] {
        self.blocks[block].edges.of(&self.edges)
    }

    #[inline]
    pub fn arguments(&self, edge: &Edge) -> &[Value] {
        edge.arguments.of(&self.lists)
    }

    /// The cases of a `Switch`, `JumpTable` or `IndirectJump`.
    #[inline]
    pub fn cases_of(&self, terminator: Value) -> &[Case] {
        self.values[terminator].span().of(&self.cases)
    }

    /// The bits of a `Words` constant.
    #[inline]
    pub fn words_of(&self, constant: Value) -> &[u64] {
        self.values[constant].span().of(&self.words)
    }

    /// For each lane of a `Shuffle`, which lane of its two operands laid end to end it takes, or `UNDEFINED_LANE`.
    #[inline]
    pub fn shuffle_mask(&self, shuffle: Value) -> &[u64] {
        self.values[shuffle].shuffle_mask(&self.words)
    }

    #[inline]
    pub fn call_site(&self, call: Value) -> &CallSite {
        &self.calls[self.values[call].index() as usize]
    }

    /// The bits of `value`, zero-extended, if it is a scalar constant of up to 64 bits.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u64> {
        let instruction = &self.values[value];
        (instruction.op == Op::Constant).then(|| instruction.immediate())
    }

    /// As `as_constant`, sign-extended.
    #[inline]
    pub fn as_signed_constant(&self, value: Value) -> Option<i64> {
        self.as_constant(value).map(|bits| self.type_of(value).signed(bits))
    }

    /// The number in every lane of `value`, if it is a constant and the number fits 64 bits.
    pub fn uniform_lane(&self, value: Value) -> Option<u64> {
        let row = &self.values[value];
        match row.op {
            Op::Constant => Some(row.immediate()),
            Op::Splat => self.as_constant(row.operand(0)),
            Op::Words => {
                let words = self.words_of(value);
                let mut lanes = words.chunks(row.ty.lane_bits().div_ceil(64) as usize);
                lanes.all(|lane| lane[0] == words[0] && lane[1..].iter().all(|&word| word == 0)).then(|| words[0])
            }
            _ => None,
        }
    }

    /// Replaces each operand and edge argument in every block by `replacement` of it.
    pub fn substitute(&mut self, mut replacement: impl FnMut(Value) -> Value) {
        self.debug.note_replacements(self.values.len(), &mut replacement);
        for block in &self.blocks {
            for &value in block.instructions.of(&self.order) {
                for operand in self.values[value].operands_mut(&mut self.lists) {
                    *operand = replacement(*operand);
                }
            }
            for edge in block.edges.of(&self.edges) {
                for argument in edge.arguments.of_mut(&mut self.lists) {
                    *argument = replacement(*argument);
                }
            }
        }
    }
}

impl Index<Value> for Function {
    type Output = Instruction;

    #[inline]
    fn index(&self, value: Value) -> &Instruction {
        &self.values[value]
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Instruction {
        &mut self.values[value]
    }
}
