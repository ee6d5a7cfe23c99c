//! A record of where each instruction went in the code, for those who describe the code afterwards.

use skelp_ir::{Location, Span};

use crate::machine::Instruction;

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Into the fragment's code, even if that is text.
    pub offset: u32,
    pub is_in_epilogue: bool,
    /// Whether it runs together with the step before it. Execution never stands at its offset.
    pub joins_packet: bool,
    pub instruction: Instruction,
}

#[derive(Default)]
pub struct Trace {
    pub is_on: bool,
    /// Each block ends with a step that has no code, so every other step ends where the next begins.
    pub steps: Vec<Step>,
    /// For each block of the layout, its steps.
    pub blocks: Vec<Span>,
    pub(super) is_in_epilogue: bool,
    /// Of the block's terminator once that is reached, for the code that emission adds to it.
    pub(super) exit: Location,
}

impl Trace {
    #[inline]
    pub(super) fn reset(&mut self, is_on: bool) {
        self.is_on = is_on;
        self.steps.clear();
        self.blocks.clear();
    }

    #[inline]
    pub(super) fn note(&mut self, code: &[u8], instruction: &Instruction) {
        if self.is_on {
            let location = if self.exit == Location::default() { instruction.location } else { self.exit };
            let instruction = Instruction { location, ..*instruction };
            self.push(code.len(), false, instruction);
        }
    }

    /// Notes the instructions of the packet at `code`. All but the first count as lying in its last byte.
    pub(super) fn note_packet<'a>(
        &mut self,
        code: std::ops::Range<usize>,
        instructions: impl Iterator<Item = &'a Instruction>,
    ) {
        for (index, &instruction) in instructions.enumerate() {
            self.push(if index == 0 { code.start } else { code.end - 1 }, index != 0, instruction);
        }
    }

    #[inline]
    fn push(&mut self, offset: usize, joins_packet: bool, instruction: Instruction) {
        self.steps.push(Step { offset: offset as u32, is_in_epilogue: self.is_in_epilogue, joins_packet, instruction });
    }

    #[inline]
    pub(super) fn end_block(&mut self, code: &[u8]) {
        if self.is_on {
            self.note(code, &Instruction::nothing());
            self.blocks.push(Span::new(self.blocks.last().map_or(0, |last| last.end as usize), self.steps.len()));
        }
        (self.is_in_epilogue, self.exit) = Default::default();
    }

    /// Each step of the block at `position` in the layout, with the offset at which it ends.
    #[inline]
    pub fn steps_of(&self, position: usize) -> impl Iterator<Item = (&Step, u32)> + Clone {
        self.blocks[position].of(&self.steps).windows(2).map(|pair| (&pair[0], pair[1].offset))
    }

    /// The length of the code.
    pub fn end(&self) -> u32 {
        self.steps.last().map_or(0, |step| step.offset)
    }
}
