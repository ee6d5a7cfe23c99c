//! Keeps the unwinding rules right from one block to the next.
//!
//! The rules follow addresses, not control flow: a block inherits them from the one laid out before it. That may have
//! ended in an epilogue, or may run without a frame. So the rules of the complete frame are remembered before they are
//! first undone, and restored for the next block that needs them:
//!
//! ```text
//! push rbx; (rules)  ...  (remember) pop rbx; (rules) ret    (restore) a later block ...
//! ```

use skelp_object::{Fragment, UnwindStep};

use super::Output;
use crate::machine::{Function, Opcode};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    Entry,
    Frame,
    /// After an epilogue, which need not have said that it restored the registers.
    Dismantled,
}

pub struct Unwinding {
    is_needed: bool,
    entry_frame: UnwindStep,
    current: Rules,
    is_remembered: bool,
    /// One past the last position in the layout of a block that starts with the frame complete.
    framed_end: usize,
}

fn prologue_steps(function: &Function) -> impl Iterator<Item = UnwindStep> {
    let prologue = function.frame.prologue.of(&function.instructions);
    let marks = prologue.iter().filter(|instruction| instruction.opcode == Opcode::UNWIND);
    marks.map(|mark| function.frame.unwind[mark.immediate as usize])
}

impl Unwinding {
    pub fn new(function: &Function, fragment: &Fragment, entry_frame: UnwindStep) -> Self {
        let last_framed = function.layout.iter().rposition(|&block| function.blocks[block].flags.starts_with_frame());
        Self {
            is_needed: fragment.has_unwind_entry && !function.frame.unwind.is_empty(),
            entry_frame,
            current: Rules::Entry,
            is_remembered: false,
            framed_end: last_framed.map_or(0, |position| position + 1),
        }
    }

    #[inline]
    pub fn begin_block(&mut self, output: &mut Output, position: usize) {
        if !self.is_needed {
            return;
        }
        let function = output.function;
        let block = function.layout[position];
        if function.blocks[block].flags.starts_with_frame() {
            if self.current != Rules::Frame {
                self.enter_frame(output);
            }
        } else if self.current != Rules::Entry {
            self.remember(output, position);
            output.unwind(self.entry_frame);
            for step in prologue_steps(function) {
                match step {
                    UnwindStep::Saved { register, .. } => output.unwind(UnwindStep::Restored(register)),
                    UnwindStep::ToggleSignature if self.current == Rules::Frame => output.unwind(step),
                    _ => {}
                }
            }
        }
        self.current = if function.blocks[block].flags.ends_with_frame() { Rules::Frame } else { Rules::Entry };
    }

    pub fn begin_epilogue(&mut self, output: &mut Output, position: usize) {
        if self.is_needed {
            self.remember(output, position);
            self.current = Rules::Dismantled;
        }
    }

    fn remember(&mut self, output: &mut Output, position: usize) {
        if self.current == Rules::Frame && !self.is_remembered && position + 1 < self.framed_end {
            output.unwind(UnwindStep::RememberState);
            self.is_remembered = true;
        }
    }

    fn enter_frame(&mut self, output: &mut Output) {
        if std::mem::take(&mut self.is_remembered) {
            output.unwind(UnwindStep::RestoreState);
        } else {
            // The block lies before the prologue.
            prologue_steps(output.function).for_each(|step| output.unwind(step));
        }
    }
}
