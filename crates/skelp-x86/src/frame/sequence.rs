//! Writes the prologue and the epilogue, with an unwind step after each instruction that moves the frame.

use skelp_codegen::Context;
use skelp_codegen::frame::{Script, live_on_exit};
use skelp_codegen::machine::Width::Bits64;
use skelp_codegen::machine::{FrameNeeds, Function, Register, RegisterSet};
use skelp_object::UnwindStep;

use super::{Shape, probe_interval};
use crate::X86;
use crate::elf::RETURN_ADDRESS;
use crate::registers::*;
use crate::table::{Draft, Memory, Row};

/// More probes than this are made by a loop.
const MOST_UNROLLED_PROBES: u32 = 4;

pub(super) struct Sequence<'a> {
    x86: &'a X86,
    context: &'a Context<'a>,
    shape: &'a Shape,
    script: Script<'a>,
}

impl<'a> Sequence<'a> {
    pub fn new(x86: &'a X86, context: &'a Context, function: &'a mut Function, shape: &'a Shape) -> Self {
        Self { x86, context, shape, script: Script::new(function, 8) }
    }

    pub fn write(mut self) {
        self.prologue();
        self.script.end_prologue();
        self.epilogue();
        self.script.end_epilogue();
    }

    fn prologue(&mut self) {
        let shape = self.shape;
        if shape.shift != 0 {
            self.lower(shape.shift - 8);
            self.add(self.draft(Row::Push).from(Memory::based(RSP, shape.shift as i32 - 8)));
            self.script.moved(8);
            self.script.note(UnwindStep::Saved { register: RETURN_ADDRESS, offset: -self.script.depth });
        }
        if shape.anchors.has_frame_pointer {
            self.push(RBP);
            self.add(self.draft(Row::Mov).to(RBP).from(RSP));
            self.script.anchored(dwarf_number(RBP));
        }
        shape.pushed.iter().for_each(|register| self.push(register));
        self.allocate();
        if let Some(base) = shape.anchors.base {
            self.add(self.draft(Row::Mov).to(base).from(RSP));
        }
        for (register, depth, home) in vector_homes(shape) {
            self.add(self.x86.draft(Row::Movups, shape.vector_width).to(home).from(register));
            self.script.note(UnwindStep::Saved { register: dwarf_number(register), offset: -i64::from(depth) });
        }
    }

    fn epilogue(&mut self) {
        let shape = self.shape;
        for (register, _, home) in vector_homes(shape) {
            self.add(self.x86.draft(Row::Movups, shape.vector_width).to(register).from(home));
        }
        let needs = self.script.function.frame.needs;
        let has_drifted = shape.anchors.realignment.is_some() || needs.contains(FrameNeeds::DYNAMIC);
        let leaves =
            shape.anchors.has_frame_pointer && shape.pushed.is_empty() && (has_drifted || shape.allocated != 0);
        if has_drifted && !leaves {
            let (base, offset) = shape.place(shape.pushed_depth());
            self.add(self.draft(Row::Lea).to(RSP).from(Memory::based(base, offset)));
        } else if !leaves {
            self.raise(shape.allocated);
        }
        // These were pushed first. They are restored only for a handler, since they may now hold results.
        let skips = needs.contains(FrameNeeds::SAVE_EXCEPTION);
        let popped = if skips { shape.pushed - EXCEPTION } else { shape.pushed };
        for register in (0..16).rev().map(Register).filter(|&register| popped.contains(register)) {
            self.pop(register);
        }
        if shape.anchors.has_frame_pointer {
            self.add(if leaves || skips { self.draft(Row::Leave) } else { self.draft(Row::Pop).to(RBP) });
            self.script.note(UnwindStep::Frame { register: dwarf_number(RSP), offset: i64::from(shape.shift) + 8 });
        }
    }

    /// Makes room for the vector registers, the locals and the outgoing arguments.
    fn allocate(&mut self) {
        let Shape { allocated, anchors, .. } = *self.shape;
        // Realignment lowers the stack pointer by up to this much more, and those pages must be probed too.
        let slack = anchors.realignment.map_or(0, |alignment| alignment.bytes() as u32);
        let interval = probe_interval(self.context);
        match interval.filter(|&interval| allocated + slack >= interval) {
            Some(interval) => {
                self.probe((allocated + slack) / interval, interval);
                self.lower((allocated + slack) % interval);
                self.raise(slack);
            }
            None => self.lower(allocated),
        }
        if slack != 0 {
            self.add(self.draft(Row::And).to(RSP).from(RSP).from((slack as i32).wrapping_neg()));
        }
        // A dynamic allocation goes a whole interval down before its first probe.
        if interval.is_some()
            && allocated + slack != 0
            && self.script.function.frame.needs.contains(FrameNeeds::DYNAMIC)
        {
            self.add(self.draft(Row::Mov).to(Memory::based(RSP, 0)).from(0));
        }
    }

    /// Lowers the stack pointer by `count` intervals, touching each, so that it cannot jump over a guard page.
    fn probe(&mut self, count: u32, interval: u32) {
        if count <= MOST_UNROLLED_PROBES {
            for _ in 0..count {
                self.lower(interval);
                self.add(self.draft(Row::Mov).to(Memory::based(RSP, 0)).from(0));
            }
            return;
        }
        // The conventions that do not preserve `rbx` may pass an argument in `r11`, but never a static chain in `r10`.
        let limit = match self.script.function.frame.callee_saved {
            saved if saved.contains(R11) => RAX,
            saved if saved.contains(RBX) => R11,
            _ => R10,
        };
        let bytes = count * interval;
        self.add(self.draft(Row::Lea).to(limit).from(Memory::based(RSP, -(bytes as i32))));
        self.script.depth += i64::from(bytes);
        self.script.note_if_followed(UnwindStep::Frame { register: dwarf_number(limit), offset: self.script.depth });
        self.add(self.draft(Row::ProbeLoop).from(limit).from(interval as i32));
        self.script.note_if_followed(UnwindStep::FrameRegister(dwarf_number(RSP)));
    }

    fn lower(&mut self, bytes: u32) {
        match bytes {
            0 => return,
            8 => self.add(self.draft(Row::Push).from(RAX)),
            // This one has a short form only as its negative.
            128 => self.add(self.draft(Row::Add).to(RSP).from(RSP).from(-128)),
            _ => self.add(self.draft(Row::Sub).to(RSP).from(RSP).from(bytes as i32)),
        }
        self.script.moved(bytes.into());
    }

    fn raise(&mut self, bytes: u32) {
        let spare = |function: &Function| {
            (RegisterSet::of(&[RCX, RSI, R11]) - function.frame.callee_saved - live_on_exit(function)).first()
        };
        match bytes {
            0 => return,
            8 if let Some(spare) = spare(self.script.function) => return self.pop(spare),
            128 => self.add(self.draft(Row::Sub).to(RSP).from(RSP).from(-128)),
            _ => self.add(self.draft(Row::Add).to(RSP).from(RSP).from(bytes as i32)),
        }
        self.script.moved(-i64::from(bytes));
    }

    fn push(&mut self, register: Register) {
        self.add(self.draft(Row::Push).from(register));
        self.script.moved(8);
        self.script.note(UnwindStep::Saved { register: dwarf_number(register), offset: -self.script.depth });
    }

    fn pop(&mut self, register: Register) {
        self.add(self.draft(Row::Pop).to(register));
        self.script.moved(-8);
    }

    #[inline(always)]
    fn draft(&self, row: Row) -> Draft {
        self.x86.draft(row, Bits64)
    }

    #[inline(always)]
    fn add(&mut self, draft: Draft) {
        let instruction = draft.finish(self.script.function);
        self.script.function.instructions.push(instruction);
    }
}

/// Each saved vector register, with its distance below the call frame address and the memory that it goes to.
fn vector_homes(shape: &Shape) -> impl Iterator<Item = (Register, u32, Memory)> {
    shape.vectors.iter().zip(1..).map(|(register, count)| {
        let depth = shape.pushed_depth() + count * shape.vector_width.bytes();
        let (base, offset) = shape.place(depth);
        (register, depth, Memory::based(base, offset))
    })
}
