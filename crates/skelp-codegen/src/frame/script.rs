//! A prologue and an epilogue while a target writes them, and what the unwinder has been told so far.

use skelp_ir::Span;
use skelp_object::UnwindStep;

use crate::machine::{Function, Instruction, Opcode, Width};

pub struct Script<'a> {
    /// The instructions go at the end of its array.
    pub function: &'a mut Function,
    /// The distance from the call frame address down to the stack pointer.
    pub depth: i64,
    /// Whether the unwinder counts from the stack pointer, and so must hear of each move.
    pub follows_stack_pointer: bool,
    start: usize,
}

impl<'a> Script<'a> {
    /// `depth` is what a call leaves on the stack.
    #[inline]
    pub fn new(function: &'a mut Function, depth: i64) -> Self {
        Self { start: function.instructions.len(), function, depth, follows_stack_pointer: true }
    }

    #[inline]
    pub fn end_prologue(&mut self) {
        self.function.frame.prologue = Span::new(self.start, self.function.instructions.len());
        self.start = self.function.instructions.len();
    }

    #[inline]
    pub fn end_epilogue(self) {
        self.function.frame.epilogue = Span::new(self.start, self.function.instructions.len());
    }

    /// `step` holds after the last instruction.
    #[inline]
    pub fn note(&mut self, step: UnwindStep) {
        let steps = &mut self.function.frame.unwind;
        let note = Instruction { immediate: steps.len() as i32, ..Instruction::new(Opcode::UNWIND, Width::Bits64) };
        self.function.instructions.push(note);
        steps.push(step);
    }

    /// As `note`, for a step that matters only while the unwinder follows the stack pointer.
    #[inline]
    pub fn note_if_followed(&mut self, step: UnwindStep) {
        if self.follows_stack_pointer {
            self.note(step);
        }
    }

    /// The last instruction lowered the stack pointer by `down` bytes.
    #[inline]
    pub fn moved(&mut self, down: i64) {
        self.depth += down;
        self.note_if_followed(UnwindStep::FrameOffset(self.depth));
    }

    /// The last instruction copied the stack pointer to the frame pointer, whose DWARF number is `register`.
    #[inline]
    pub fn anchored(&mut self, register: u16) {
        self.note(UnwindStep::FrameRegister(register));
        self.follows_stack_pointer = false;
    }
}
