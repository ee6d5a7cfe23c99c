//! Emission: walks the laid-out blocks and has the target encode or print them.
//!
//! The walk is the same for machine code and for text. It splices in the prologue and epilogues, turns each block's exit
//! into the fewest jumps, and notes the places that unwinding and tables refer to. In text, a place is a label, and the
//! assembler sizes the branches. In machine code, branches and padding are left as gaps for [`relax`] to fill.

mod output;
mod packets;
mod relax;
mod safepoints;
mod spans;
mod trace;
mod unwind;

pub use output::*;
use relax::Relaxation;
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{self as ir, FunctionFlags, PadId, Result};
use skelp_object::{Fragment, Position, ThrowingCall, text};
use spans::Spans;
pub use trace::*;
use unwind::Unwinding;

use crate::machine::{Block, BlockFlags, Exit, FrameNeeds, Function, Instruction, Opcode, Traits};
use crate::{Context, Counter};

#[derive(Default)]
pub struct Emitter {
    pub trace: Trace,
    relaxation: Relaxation,
    spans: Spans,
    /// Which blocks are reached from outside the code, by an exception or through a label's address.
    entered: IndexVec<Block, bool>,
}

impl Emitter {
    /// Fills `fragment`, which is empty, from `function`. `source` has the externals and landing pads.
    pub fn run(
        &mut self,
        context: &Context,
        function: &Function,
        source: &ir::Function,
        fragment: &mut Fragment,
    ) -> Result<()> {
        let target = context.target.emitting();
        describe(context, function, source, fragment);
        self.relaxation.reset(function.blocks.len());
        self.trace.reset(source.debug.is_present());
        if fragment.is_text {
            self.spans.measure(target, function);
        }
        let protects =
            context.module.flags.protect_branches || context.attributes.flags.contains(FunctionFlags::PROTECT_BRANCHES);
        let marks_cases = protects && target.unchecked_jump(Instruction::jump()).is_none();
        let catches = self.find_entries(function, fragment, marks_cases);
        let mut walk = Walk {
            target,
            unwinding: Unwinding::new(function, fragment, target.entry_frame()),
            output: Output::new(context, function, fragment),
            relaxation: &mut self.relaxation,
            trace: &mut self.trace,
            spans: &self.spans,
            catches,
            protects,
            marks_returns: protects && function.frame.needs.contains(FrameNeeds::RETURNS_TWICE),
            has_code: false,
            safepoints: &source.safepoints,
            statepoint: None,
            shadow_end: 0,
        };
        for position in 0..function.layout.len() {
            let is_entered = self.entered.get(function.layout[position]) == Some(&true);
            walk.block(position, is_entered)?;
            walk.trace.end_block(&walk.output.fragment.code);
        }
        if !fragment.is_text {
            self.relaxation.run(context, function, fragment)?;
            self.relaxation.shift(self.trace.steps.iter_mut().map(|step| &mut step.offset));
            context.count(Counter::CodeBytes, fragment.code.len());
        }
        Ok(())
    }

    /// Lists the labels and table entries, as block numbers, and says whether any exception lands here.
    fn find_entries(&mut self, function: &Function, fragment: &mut Fragment, marks_cases: bool) -> bool {
        self.entered.clear();
        let mut enter = |block| {
            self.entered.resize(function.blocks.len(), false);
            self.entered[block] = true;
        };
        let mut catches = false;
        fragment.table_entries.resize(function.table_entries.len(), Function::ENTRY.raw());
        for &block in &function.layout {
            match function.blocks[block].exit {
                Exit::Invoke(_) => {
                    catches = true;
                    enter(function.edges_of(block)[1].target);
                }
                Exit::Indirect => {
                    for edge in function.edges_of(block) {
                        enter(edge.target);
                        fragment.labels.push((edge.label, edge.target.raw()));
                    }
                }
                Exit::Table(table) => {
                    let (span, edges) = (function.tables[table as usize], function.edges_of(block));
                    edges.iter().filter(|_| marks_cases).for_each(|edge| enter(edge.target));
                    for index in span.range() {
                        fragment.table_entries[index] = edges[function.table_entries[index] as usize].target.raw();
                    }
                }
                _ => {}
            }
        }
        // Copies of one indirect jump name the same labels.
        fragment.labels.sort_unstable();
        fragment.labels.dedup_by_key(|&mut (label, _)| label);
        catches
    }
}

/// Fills in all of the fragment that does not depend on the code.
fn describe(context: &Context, function: &Function, source: &ir::Function, fragment: &mut Fragment) {
    let attributes = context.attributes;
    let preferred = context.target.emitting().function_alignment(context.favors_size());
    fragment.alignment = context.module.globals[function.global].alignment.max(preferred);
    fragment.is_text =
        context.options.assembly || function.templates.iter().any(|template| !template.pieces.is_empty());
    fragment.has_unwind_entry = attributes.flags.contains(FunctionFlags::UNWIND_TABLE)
        || !attributes.flags.contains(FunctionFlags::NO_UNWIND)
        || attributes.personality.is_some()
        || source.debug.is_present();
    fragment.externals.extend_from_slice(&source.externals);
    fragment.externals.extend(function.helpers.iter().map(|&name| name.into()));
    if !function.constants.is_empty() {
        fragment.constants.extend_from_slice(&function.constants);
        fragment.constant_bytes.extend_from_slice(&function.constant_bytes);
    }
    fragment.tables.extend(&function.tables);
    if !source.pads.is_empty() {
        fragment.pads.clone_from(&source.pads);
        fragment.selectors.extend_from_slice(&function.selectors);
    }
}

struct Walk<'a> {
    target: &'a dyn Emitting,
    output: Output<'a>,
    relaxation: &'a mut Relaxation,
    trace: &'a mut Trace,
    spans: &'a Spans,
    unwinding: Unwinding,
    /// Whether the function has a landing pad, and so must list its throwing calls.
    catches: bool,
    /// Whether indirect branches may land only on markers.
    protects: bool,
    /// Whether a call may return by such a branch, as `setjmp` does.
    marks_returns: bool,
    /// Whether the code so far is known not to be empty.
    has_code: bool,
    safepoints: &'a ir::Safepoints,
    /// The one that the next call is.
    statepoint: Option<usize>,
    /// Where the bytes end that may be patched after the last stack map, or zero.
    shadow_end: usize,
}

impl Walk<'_> {
    fn block(&mut self, position: usize, is_entered: bool) -> Result<()> {
        let function = self.output.function;
        let block = function.layout[position];
        let data = &function.blocks[block];
        if is_entered && !self.has_code {
            // In an exception table, a landing pad at offset zero means that there is none.
            self.marker(Marker::Nothing)?;
        }
        self.begin(block);
        self.unwinding.begin_block(&mut self.output, position);
        if self.protects {
            let is_exempt = self.output.context.attributes.flags.contains(FunctionFlags::NO_CONTROL_FLOW_CHECK);
            if position == 0 && !is_exempt {
                self.marker(Marker::CallTarget)?;
            } else if is_entered {
                self.marker(Marker::JumpTarget)?;
            }
        }
        if !function.schedule.blocks.is_empty() {
            return self.packets(position);
        }
        if data.flags.contains(BlockFlags::PROLOGUE) {
            self.write_all(function.frame.prologue.of(&function.instructions))?;
        }
        let instructions = function.instructions_of(block);
        let Some(&terminator) = instructions.last() else {
            return Err(ir::Error::internal(format_args!("{block} has no terminator")));
        };
        self.write_leading(instructions, instructions.len() - 1)?;
        self.end_shadow();
        self.trace.exit = terminator.location;
        self.exit(position, terminator)
    }

    fn begin(&mut self, block: Block) {
        let fragment = &mut *self.output.fragment;
        let alignment = self.output.function.blocks[block].alignment;
        if alignment.bytes() > 1 {
            fragment.alignment = fragment.alignment.max(alignment);
            if fragment.is_text {
                fragment.code.extend_from_slice(b"\t.p2align\t");
                text::number(&mut fragment.code, alignment.0);
                fragment.code.push(b'\n');
            } else {
                self.relaxation.add_padding(&mut fragment.code, alignment);
            }
        }
        if fragment.is_text {
            fragment.write_label(block.raw());
        } else {
            self.relaxation.begin_block(&fragment.code, block);
        }
    }

    fn exit(&mut self, position: usize, mut terminator: Instruction) -> Result<()> {
        let function = self.output.function;
        let block = function.layout[position];
        let next = function.layout.get(position + 1).copied().unwrap_or(Block::NONE);
        let edges = function.edges_of(block);
        match function.blocks[block].exit {
            Exit::Jump => return self.jump(edges[0].target, next),
            Exit::Branch if edges[0].target == edges[1].target => return self.jump(edges[0].target, next),
            Exit::Branch => {
                let (mut taken, mut other) = (&edges[0], &edges[1]);
                if taken.target == next || other.target != next && other.frequency > taken.frequency {
                    self.output.context.target.rewriting().invert_branch(&mut terminator);
                    (taken, other) = (other, taken);
                }
                if self.output.fragment.is_text
                    && self.spans.is_far(self.target.branch_forms(&terminator), block, taken.target)
                {
                    self.print_far_branch(terminator, taken.target)?;
                } else {
                    self.branch(&terminator, taken.target)?;
                }
                self.jump(other.target, next)?;
            }
            Exit::Invoke(pad) => {
                self.call(&terminator, Some((edges[1].target.raw(), pad)))?;
                self.jump(edges[0].target, next)?;
            }
            Exit::Table(_) if self.protects => {
                self.write_one(&self.target.unchecked_jump(terminator).unwrap_or(terminator))?
            }
            Exit::Table(_) | Exit::Indirect => self.write_one(&terminator)?,
            Exit::Return | Exit::TailCall => {
                if function.blocks[block].flags.ends_with_frame() && !function.frame.epilogue.is_empty() {
                    self.unwinding.begin_epilogue(&mut self.output, position);
                    self.trace.is_in_epilogue = true;
                    self.write_all(function.frame.epilogue.of(&function.instructions))?;
                }
                self.write_one(&terminator)?;
            }
            Exit::Unreachable => {
                self.write_all(&[terminator])?;
                return self.close(position, &terminator);
            }
        }
        self.has_code = true;
        Ok(())
    }

    /// Ends a block that has no way out. A trap keeps every return address and label inside the function, and an empty
    /// function apart from the next.
    fn close(&mut self, position: usize, terminator: &Instruction) -> Result<()> {
        let is_open = terminator.opcode == Opcode::UNREACHABLE || terminator.traits.contains(Traits::CALL);
        let is_last = position + 1 == self.output.function.layout.len();
        let is_naked = self.output.context.attributes.flags.contains(FunctionFlags::NAKED);
        if is_open && is_last && !is_naked { self.marker(Marker::Trap) } else { Ok(()) }
    }

    #[inline(always)]
    fn jump(&mut self, target: Block, next: Block) -> Result<()> {
        if target == next { Ok(()) } else { self.branch(&Instruction::jump(), target) }
    }

    #[inline(always)]
    fn branch(&mut self, branch: &Instruction, target: Block) -> Result<()> {
        self.has_code = true;
        self.trace.note(&self.output.fragment.code, branch);
        if self.output.fragment.is_text {
            return self.target.print_branch(&mut self.output, branch, target.raw());
        }
        self.relaxation.add_branch(&mut self.output.fragment.code, branch, self.target.branch_forms(branch), target);
        Ok(())
    }

    #[cold]
    fn print_far_branch(&mut self, mut branch: Instruction, target: Block) -> Result<()> {
        let past = self.output.new_label();
        self.output.context.target.rewriting().invert_branch(&mut branch);
        self.trace.note(&self.output.fragment.code, &branch);
        self.target.print_branch(&mut self.output, &branch, past)?;
        self.branch(&Instruction::jump(), target)?;
        self.output.fragment.write_label(past);
        Ok(())
    }

    /// Writes the first `count` of `instructions`, in runs between those that need attention here.
    fn write_leading(&mut self, mut instructions: &[Instruction], mut count: usize) -> Result<()> {
        let mut noted = Traits::empty();
        noted.set(Traits::MAY_THROW, self.catches);
        noted.set(Traits::CALL, self.marks_returns || !self.safepoints.list.is_empty());
        let is_noted = |next: &Instruction| next.opcode == Opcode::UNWIND || next.traits.intersects(noted);
        loop {
            let run = instructions[..count].iter().position(is_noted).unwrap_or(count);
            if self.trace.is_on {
                self.write_traced(instructions, run)?;
            } else if run > 0 {
                self.target.write(&mut self.output, instructions, run)?;
            }
            if run == count {
                return Ok(());
            }
            let instruction = &instructions[run];
            if instruction.opcode == Opcode::UNWIND {
                self.output.unwind(self.output.function.frame.unwind[instruction.immediate as usize]);
            } else {
                self.call(instruction, None)?;
            }
            (instructions, count) = (&instructions[run + 1..], count - run - 1);
        }
    }

    /// Writes the same code as the target would for the first `count` of `instructions`, and notes where each is.
    fn write_traced(&mut self, instructions: &[Instruction], count: usize) -> Result<()> {
        let mut index = 0;
        while let [first, rest @ ..] = &instructions[index..count] {
            let second = rest.first().filter(|second| self.target.fuses(&mut self.output, first, second));
            let length = 1 + usize::from(second.is_some());
            self.trace.note(&self.output.fragment.code, first);
            self.target.write(&mut self.output, &instructions[index..], length)?;
            second.into_iter().for_each(|second| self.trace.note(&self.output.fragment.code, second));
            index += length;
        }
        Ok(())
    }

    fn write_all(&mut self, instructions: &[Instruction]) -> Result<()> {
        self.write_leading(instructions, instructions.len())
    }

    #[inline]
    fn write_one(&mut self, instruction: &Instruction) -> Result<()> {
        self.trace.note(&self.output.fragment.code, instruction);
        self.target.write(&mut self.output, std::slice::from_ref(instruction), 1)
    }

    fn marker(&mut self, marker: Marker) -> Result<()> {
        self.has_code = true;
        self.write_one(&self.target.marker(marker))
    }

    fn call(&mut self, call: &Instruction, landing: Option<(Position, PadId)>) -> Result<()> {
        if !self.safepoints.list.is_empty() && self.approach(call)? {
            return Ok(());
        }
        let is_listed = landing.is_some() || self.catches && call.traits.contains(Traits::MAY_THROW);
        let start = is_listed.then(|| self.output.here());
        match self.statepoint.take() {
            Some(number) => self.statepoint(number, call)?,
            None => self.write_one(call)?,
        }
        if let Some(start) = start {
            let end = self.output.here();
            self.output.fragment.throwing_calls.push(ThrowingCall { start, end, landing });
        }
        if self.marks_returns { self.marker(Marker::JumpTarget) } else { Ok(()) }
    }
}
