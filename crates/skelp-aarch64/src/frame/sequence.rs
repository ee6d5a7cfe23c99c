//! Writes the prologue and the epilogue, with an unwind step after each instruction that moves the frame.

use skelp_codegen::Context;
use skelp_codegen::frame::Script;
use skelp_codegen::machine::Width::Bits64;
use skelp_codegen::machine::{Function, Instruction, Operand, Register, Role};
use skelp_object::UnwindStep;
use smallvec::SmallVec;

use super::{Save, Shape, first_step, probe_interval};
use crate::registers::*;
use crate::table::{Details, Mode, Row, from_base, immediate};

/// More probes than this are made by a loop.
const MOST_UNROLLED_PROBES: u32 = 4;
/// The ABI lets a caller leave this much above the stack pointer untouched.
const MOST_UNPROBED: u32 = 1024;

/// The immediates of `hint` for `paciasp`, `autiasp` and `autia1716`.
const SIGN: i32 = 25;
const AUTHENTICATE: i32 = 29;
const AUTHENTICATE_X17: i32 = 12;

pub(super) struct Sequence<'a> {
    context: &'a Context<'a>,
    shape: &'a Shape,
    script: Script<'a>,
}

impl<'a> Sequence<'a> {
    pub fn new(context: &'a Context, function: &'a mut Function, shape: &'a Shape) -> Self {
        Self { context, shape, script: Script::new(function, 0) }
    }

    pub fn write(mut self) {
        self.prologue();
        self.script.end_prologue();
        self.epilogue();
        self.script.end_epilogue();
    }

    /// Whether the first save lowers the stack pointer itself.
    fn pushes(&self) -> bool {
        (1..=first_step(&self.shape.saves)).contains(&self.shape.pushed)
    }

    fn prologue(&mut self) {
        let shape = self.shape;
        if shape.signs {
            self.hint(SIGN);
            self.script.note(UnwindStep::ToggleSignature);
        }
        self.lower((shape.room + if self.pushes() { 0 } else { shape.pushed }).into());
        for (position, &save) in shape.saves.iter().enumerate() {
            if position == 0 && self.pushes() {
                self.access(Row::Str, save, Mode::PreIndex, -(shape.pushed as i32));
                self.script.moved(shape.pushed.into());
            } else {
                self.access(Row::Str, save, Mode::Plain, save.offset as i32);
            }
        }
        if shape.anchors.has_frame_pointer {
            self.set(FP, SP, 0);
            self.script.anchored(dwarf_number(FP));
        }
        for save in &shape.saves {
            for (register, place) in save.registers().zip(0..) {
                let offset = i64::from(save.offset + place * save.width.bytes()) - self.script.depth;
                self.script.note(UnwindStep::Saved { register: dwarf_number(register), offset });
            }
        }
        self.allocate();
        if let Some(base) = shape.anchors.base {
            self.set(base, SP, 0);
        }
    }

    fn epilogue(&mut self) {
        let shape = self.shape;
        if shape.anchors.is_adrift() {
            self.set(SP, FP, 0);
        } else {
            self.lower(-i64::from(shape.allocated));
        }
        self.script.depth = (shape.room + shape.pushed).into();
        for (position, &save) in shape.saves.iter().enumerate().rev() {
            if position == 0 && self.pushes() {
                self.access(Row::Ldr, save, Mode::PostIndex, shape.pushed as i32);
                self.script.depth = shape.room.into();
            } else {
                self.access(Row::Ldr, save, Mode::Plain, save.offset as i32);
            }
        }
        if !shape.saves.is_empty() {
            self.script.note(UnwindStep::Frame { register: dwarf_number(SP), offset: self.script.depth });
            self.script.follows_stack_pointer = true;
        }
        self.lower(i64::from(shape.room) - self.script.depth);
        // A signal handler may overwrite what is now below the stack pointer.
        for register in shape.saves.iter().flat_map(|save| save.registers()) {
            self.script.note(UnwindStep::Restored(dwarf_number(register)));
        }
        if shape.signs {
            self.authenticate();
            self.script.note(UnwindStep::ToggleSignature);
        }
    }

    /// The signature depends on the stack pointer at entry. Where that lies above the arguments of a tail call, going
    /// back to it would leave them to a signal handler, so its value is put in `x16`. That may hold the call's target,
    /// which waits in a register that `tailcc` does not use.
    fn authenticate(&mut self) {
        if self.shape.room == 0 {
            return self.hint(AUTHENTICATE);
        }
        let reserved = self.context.target.registers().reserved(self.context, self.script.function);
        let (target, signed) = ((range(9..15) - reserved).first().unwrap_or(x(9)), x(17));
        self.set(target, IP0, 0);
        self.set(signed, LR, 0);
        self.set(IP0, SP, self.shape.room as i32);
        self.hint(AUTHENTICATE_X17);
        self.set(IP0, target, 0);
        self.set(LR, signed, 0);
    }

    fn hint(&mut self, number: i32) {
        self.add(Row::Hint.at(Bits64).with(number), &[], &[]);
    }

    /// Makes room for the locals and the outgoing arguments.
    fn allocate(&mut self) {
        let (bytes, interval) = (self.shape.allocated, probe_interval(self.context));
        if let Some(alignment) = self.shape.anchors.realignment {
            self.set(IP0, SP, -(bytes as i32));
            let align = Row::AndImmediate.at(Bits64).with_wide(-(alignment.bytes() as i64));
            self.add(align, &[if interval.is_some() { IP0 } else { SP }], &[IP0]);
            if let Some(interval) = interval {
                self.probe_down_to_scratch(interval);
            }
            return;
        }
        let Some(interval) = interval else { return self.lower(bytes.into()) };
        if bytes / interval > MOST_UNROLLED_PROBES {
            self.set(IP0, SP, -(bytes as i32));
            self.script.depth += i64::from(bytes);
            return self.probe_down_to_scratch(interval);
        }
        for step in std::iter::repeat_n(interval, (bytes / interval) as usize).chain([bytes % interval]) {
            self.lower(step.into());
            if step == interval || step > MOST_UNPROBED || step != 0 && self.shape.anchors.is_dynamic {
                self.add(Row::Str.at(Bits64).with_zero(0).with_address(from_base(0)), &[], &[SP]);
            }
        }
    }

    fn probe_down_to_scratch(&mut self, interval: u32) {
        self.script.note_if_followed(UnwindStep::Frame { register: dwarf_number(IP0), offset: self.script.depth });
        self.add(Row::ProbeLoop.at(Bits64).with(interval as i32), &[], &[IP0]);
        self.script.note_if_followed(UnwindStep::FrameRegister(dwarf_number(SP)));
    }

    /// A negative number of `bytes` raises the stack pointer.
    fn lower(&mut self, bytes: i64) {
        let row = if bytes < 0 { Row::AddImmediate } else { Row::SubImmediate };
        for step in immediate::arithmetic_steps(bytes.unsigned_abs()) {
            self.add(row.at(Bits64).with(step), &[SP], &[SP]);
            self.script.moved(i64::from(step) * bytes.signum());
        }
    }

    fn set(&mut self, to: Register, from: Register, displacement: i32) {
        self.add(Row::Address.at(Bits64).with_address(from_base(displacement)), &[to], &[from]);
    }

    /// `general` is the row for one general register.
    fn access(&mut self, general: Row, save: Save, mode: Mode, displacement: i32) {
        let single = general.for_class(is_vector(save.first));
        let row = if save.second.is_some() { single.paired() } else { single };
        let address = mode.apply(from_base(displacement));
        let registers: SmallVec<[_; 3]> = save.registers().chain([SP]).collect();
        let (written, read) = registers.split_at(if general == Row::Ldr { registers.len() - 1 } else { 0 });
        self.add(row.at(save.width).with_address(address), written, read);
    }

    fn add(&mut self, instruction: Instruction, written: &[Register], read: &[Register]) {
        let written = written.iter().map(|&register| Operand::physical(Role::Definition, register));
        let operands: SmallVec<[Operand; 3]> = written.chain(read.iter().map(|&register| register.into())).collect();
        let instruction = self.script.function.with_operands(instruction, &operands);
        self.script.function.instructions.push(instruction);
    }
}
