//! A function in machine IR.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Alignment, Error, GlobalId, PadId, Span, graph_of_blocks, index_type};
use skelp_object::Constant;

use super::{Class, Frame, Instruction, Operand, RecipeId, Register, RegisterSet, Virtual, VirtualData, Width};
use crate::control_flow::{Loop, LoopId};

index_type! {
    /// Until allocation adds edge blocks, a block's number is its position in `ControlFlow::order`.
    pub struct Block = "b{}"
}

/// How a block ends. Its last instruction, and only that, is the terminator, which defines no virtual register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    /// One edge.
    Jump,
    /// Two edges: the first if the terminator's condition holds.
    Branch,
    /// Through `Function::tables[n]`.
    Table(u32),
    /// To the address of a label. Each edge has its label's number, and the label goes wherever the edge now leads. A copy
    /// that layout makes of such a block has no edges.
    Indirect,
    /// A call, with a normal edge and an unwind edge. Exceptions land wherever the unwind edge now leads.
    Invoke(PadId),
    Return,
    TailCall,
    #[default]
    Unreachable,
}

impl Exit {
    /// Whether the epilogue comes before it, in a block that has the frame.
    #[inline]
    pub fn leaves_function(self) -> bool {
        matches!(self, Self::Return | Self::TailCall)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct BlockFlags: u8 {
        /// The prologue comes first in it.
        const PROLOGUE = 1 << 0;
        /// It runs before the prologue, or on a path that has none.
        const FRAMELESS = 1 << 1;
        /// It reads flags that its only predecessor set. Only layout sets this.
        const INHERITS_FLAGS = 1 << 2;
        /// It ends a loop by counting down to zero, from a number that is not zero.
        const COUNTED = 1 << 7;
    }
}

impl BlockFlags {
    #[inline]
    pub fn starts_with_frame(self) -> bool {
        !self.intersects(Self::PROLOGUE | Self::FRAMELESS)
    }

    #[inline]
    pub fn ends_with_frame(self) -> bool {
        !self.contains(Self::FRAMELESS)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BlockData {
    /// In `instructions`.
    pub instructions: Span,
    /// In `parameters`.
    pub parameters: Span,
    /// In `edges`.
    pub edges: Span,
    pub exit: Exit,
    /// Runs per call of the function.
    pub frequency: f32,
    pub innermost: LoopId,
    /// The immediate dominator; `NONE` for the entry, for edge blocks, and when not optimising.
    pub dominator: Block,
    pub alignment: Alignment,
    pub flags: BlockFlags,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub target: Block,
    /// In `arguments`, one per parameter of the target.
    pub arguments: Span,
    /// Runs per call of the function.
    pub frequency: f32,
    /// On an edge of `Exit::Indirect`.
    pub label: u32,
}

impl Edge {
    /// An edge with no arguments.
    #[inline]
    pub fn to(target: Block, frequency: f32) -> Self {
        Self { target, arguments: Span::EMPTY, frequency, label: 0 }
    }
}

/// What an edge passes to a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Value(Virtual),
    /// What the terminator, which clobbers this register, left there: a result or an exception.
    Register(Register),
    Undefined,
}

/// An instruction that makes a value from nothing. It has no operands; the definition is added where it is used.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// It leaves the flags alone.
    pub instruction: Instruction,
    /// Whether it only loads `width` from its address, which never changes, so a user may read that in its place.
    pub is_load: bool,
}

/// An inline assembly statement, in the form that the target prints.
#[derive(Clone, Debug, Default)]
pub struct Template {
    pub pieces: Vec<Piece>,
    pub intel_syntax: bool,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(Vec<u8>),
    /// The register of this operand of the instruction, with the template's modifier letter or 0.
    Register {
        operand: u8,
        width: Width,
        modifier: u8,
    },
    /// Memory, whose registers are the instruction's operands from `first_operand` on.
    Memory {
        address: super::Address,
        first_operand: u8,
        modifier: u8,
    },
    /// A number, or a symbol and an offset if `symbol` has an anchor.
    Immediate {
        number: i64,
        symbol: super::Address,
        modifier: u8,
    },
}

impl Piece {
    /// The error for a modifier letter that does not suit its operand.
    pub fn misapplied(modifier: u8, operand: &str) -> Error {
        Error::malformed(format_args!(
            "inline assembly applies the modifier '{}' to {operand}",
            modifier.escape_ascii()
        ))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub global: GlobalId,
    /// As [`crate::target::Registers::has_pairs`].
    pub has_pairs: bool,
    pub blocks: IndexVec<Block, BlockData>,
    pub loops: IndexVec<LoopId, Loop>,
    /// Selection leaves the blocks' spans in order and with no gaps.
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Operand>,
    pub edges: Vec<Edge>,
    pub parameters: Vec<Virtual>,
    pub arguments: Vec<Argument>,
    pub virtuals: IndexVec<Virtual, VirtualData>,
    pub recipes: IndexVec<RecipeId, Recipe>,
    pub clobbers: Vec<RegisterSet>,
    pub frame: Frame,
    pub constants: Vec<Constant>,
    pub constant_bytes: Vec<u8>,
    /// Spans of `table_entries`, each of which is a position among the edges of the block that exits by the table.
    pub tables: Vec<Span>,
    pub table_entries: Vec<u32>,
    pub templates: Vec<Template>,
    /// The externals that selection added after those of the IR.
    pub helpers: Vec<&'static str>,
    /// The type information whose selectors are 1, 2 and so on.
    pub selectors: Vec<Option<GlobalId>>,
    pub safepoints: super::Safepoints,
    /// Set by layout: the blocks to emit, the entry first.
    pub layout: Vec<Block>,
    /// Set by scheduling, on a target with packets. Emission then goes by this.
    pub schedule: crate::schedule::Schedule,
    pub notes: crate::whereabouts::Notes,
}

impl Function {
    pub const ENTRY: Block = Block::from_raw_unchecked(0);

    /// Empties the function and keeps its memory.
    pub fn reset(&mut self, global: GlobalId) {
        self.global = global;
        self.blocks.clear();
        self.loops.clear();
        self.instructions.clear();
        self.operands.clear();
        self.edges.clear();
        self.parameters.clear();
        self.arguments.clear();
        self.virtuals.clear();
        self.recipes.clear();
        self.clobbers.clear();
        self.clobbers.push(RegisterSet::EMPTY);
        self.frame.reset();
        self.constants.clear();
        self.constant_bytes.clear();
        self.tables.clear();
        self.table_entries.clear();
        self.templates.clear();
        self.helpers.clear();
        self.selectors.clear();
        self.safepoints.clear();
        self.layout.clear();
        self.schedule.clear();
    }

    #[inline]
    pub fn new_virtual(&mut self, class: Class, width: Width) -> Virtual {
        let width = width.max(Width::Bits32);
        self.virtuals.push(VirtualData { class, width, recipe: RecipeId::NONE, floating: false })
    }

    /// Gives `instruction` these operands. It is not yet in any block.
    #[inline]
    pub fn with_operands(&mut self, mut instruction: Instruction, operands: &[Operand]) -> Instruction {
        instruction.first_operand = self.operands.len() as u32;
        instruction.operand_count = operands.len() as u8;
        self.operands.extend_from_slice(operands);
        instruction
    }

    #[inline]
    pub fn operands_of(&self, instruction: &Instruction) -> &[Operand] {
        instruction.operands().of(&self.operands)
    }

    #[inline]
    pub fn clobbers_of(&self, instruction: &Instruction) -> RegisterSet {
        self.clobbers[usize::from(instruction.clobbers)]
    }

    /// After allocation: the registers that `instruction` defines or clobbers.
    #[inline]
    pub fn written_by(&self, instruction: &Instruction) -> RegisterSet {
        let is_written = |operand: &&Operand| operand.role.is_definition() && operand.register != Register::NONE;
        let definitions = self.operands_of(instruction).iter().filter(is_written);
        definitions.fold(self.clobbers_of(instruction), |written, operand| written.with(operand.register))
    }

    #[inline]
    pub fn instructions_of(&self, block: Block) -> &[Instruction] {
        self.blocks[block].instructions.of(&self.instructions)
    }

    #[inline]
    pub fn edges_of(&self, block: Block) -> &[Edge] {
        self.blocks[block].edges.of(&self.edges)
    }

    #[inline]
    pub fn parameters_of(&self, block: Block) -> &[Virtual] {
        self.blocks[block].parameters.of(&self.parameters)
    }

    #[inline]
    pub fn arguments_of(&self, edge: &Edge) -> &[Argument] {
        edge.arguments.of(&self.arguments)
    }

    /// The layout once there is one, and before that every block.
    pub fn blocks_in_use(&self) -> impl Iterator<Item = Block> {
        let all = self.blocks.indices().filter(|_| self.layout.is_empty());
        self.layout.iter().copied().chain(all)
    }

    /// Removes from each block the instructions that `keep` rejects.
    pub fn retain_instructions(&mut self, keep: impl Fn(&Instruction) -> bool) {
        for block in &mut self.blocks {
            let instructions = block.instructions.of_mut(&mut self.instructions);
            let Some(mut kept) = instructions.iter().position(|instruction| !keep(instruction)) else { continue };
            for position in kept + 1..instructions.len() {
                instructions[kept] = instructions[position];
                kept += usize::from(keep(&instructions[kept]));
            }
            block.instructions.end = block.instructions.start + kept as u32;
        }
    }

    /// After allocation: whether two instructions do the same thing to the same registers.
    #[inline]
    pub fn are_alike(&self, left: &Instruction, right: &Instruction) -> bool {
        let registers = |instruction| self.operands_of(instruction).iter().map(|operand| operand.register);
        *left == Instruction { first_operand: left.first_operand, location: left.location, ..*right }
            && registers(left).eq(registers(right))
    }
}

graph_of_blocks!(Function);
