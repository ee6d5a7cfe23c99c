//! Writes each safepoint's record, and the room that the run-time system may patch.

use skelp_ir::{Error, MapEntry, Record, RecordKind, Result, Span};
use skelp_object::stack_map::{self, Location};
use skelp_object::{Position, UnwindStep};

use super::Walk;
use crate::machine::{Address, Berth, Instruction, Opcode};

impl Walk<'_> {
    /// Comes before each call of a function with safepoints. Returns whether this is only a mark, and is dealt with.
    #[inline(never)]
    pub(super) fn approach(&mut self, call: &Instruction) -> Result<bool> {
        // A return address must not lie in code that is overwritten.
        self.end_shadow();
        if call.opcode != Opcode::SAFEPOINT {
            return Ok(false);
        }
        let number = call.immediate as usize;
        let safepoint = self.output.function.safepoints.list[number];
        if safepoint.is_call {
            self.statepoint = Some(number);
            return Ok(true);
        }
        self.trace.note(&self.output.fragment.code, call);
        self.record(number, call)?;
        let bytes = usize::from(safepoint.patch_bytes).next_multiple_of(self.shortest_instruction());
        // In text, the size of the instructions that follow is not known.
        if self.output.fragment.is_text {
            self.pad(bytes);
        } else {
            self.shadow_end = self.output.fragment.code.len() + bytes;
        }
        Ok(true)
    }

    /// Writes the call of the statepoint `number`, or the room for one.
    #[inline(never)]
    pub(super) fn statepoint(&mut self, number: usize, call: &Instruction) -> Result<()> {
        match usize::from(self.output.function.safepoints.list[number].patch_bytes) {
            0 => self.write_one(call)?,
            bytes if bytes.is_multiple_of(self.shortest_instruction()) => {
                self.trace.note(&self.output.fragment.code, call);
                self.pad(bytes);
            }
            bytes => return Err(Error::malformed(format_args!("no instructions fill a patch of {bytes} bytes"))),
        }
        self.record(number, call)
    }

    /// Fills what the code since the last stack map has left of its shadow.
    #[inline]
    pub(super) fn end_shadow(&mut self) {
        if self.shadow_end != 0 {
            let left = std::mem::take(&mut self.shadow_end).saturating_sub(self.output.fragment.code.len());
            self.pad(left);
        }
    }

    fn shortest_instruction(&self) -> usize {
        self.target.function_alignment(true).bytes() as usize
    }

    fn pad(&mut self, bytes: usize) {
        let mut padding = vec![0; bytes];
        self.target.encode_padding(&mut padding);
        self.output.fragment.write_code(self.output.context.module, &padding);
    }

    /// Adds the record of the safepoint `number`, which is at the end of the code so far.
    fn record(&mut self, number: usize, instruction: &Instruction) -> Result<()> {
        let (all, position): (_, Position) = (self.safepoints, self.output.here());
        let (safepoint, first) = (&all.list[number], self.output.fragment.stack_map.locations.len());
        for &entry in safepoint.entries.of(&all.entries) {
            let location = match entry {
                MapEntry::Constant(number) => Location::Constant(number),
                MapEntry::Record(record) => self.location(record as usize, instruction)?,
            };
            self.output.fragment.stack_map.locations.push(location);
        }
        let depth = self.output.function.frame.depth.zip(self.stack_pointer());
        let map = &mut self.output.fragment.stack_map;
        map.frame_size = depth.map(|(depth, (_, pushed))| u64::from(depth) - pushed as u64);
        let locations = Span::new(first, map.locations.len());
        map.records.push(stack_map::Record { id: safepoint.id, position, locations });
        Ok(())
    }

    fn location(&self, record: usize, instruction: &Instruction) -> Result<Location> {
        let (function, Record { kind, size }) = (self.output.function, self.safepoints.records[record]);
        let in_register = |register| {
            Ok(Location::Register { register: self.output.context.target.registers().dwarf_number(register), size })
        };
        let (base, offset) = match function.safepoints.recorded[record].berth {
            Berth::Register(register) => return in_register(register),
            Berth::Operand(position) => {
                return in_register(function.operands_of(instruction)[position as usize].register);
            }
            Berth::Slot(slot) => self.in_frame(Address::of_slot(slot), instruction),
            Berth::Local(address) => self.in_frame(address, instruction),
            Berth::None => return Err(Error::internal("a value of a stack map has no place")),
        };
        Ok(match kind {
            RecordKind::Address => Location::Direct { base, offset },
            _ => Location::Indirect { base, offset, size },
        })
    }

    /// A statepoint counts from the stack pointer if it can, since that is all that some stack walkers recover.
    fn in_frame(&self, address: Address, instruction: &Instruction) -> (u16, i32) {
        let frame = &self.output.function.frame;
        let slot = &frame.slots.raw[address.id as usize];
        let offset = slot.offset + address.displacement;
        match (frame.depth, frame.incoming, self.stack_pointer()) {
            (Some(depth), Some((base, top)), Some((pointer, _)))
                if base == slot.base && instruction.opcode != Opcode::SAFEPOINT =>
            {
                (pointer, offset - top + depth as i32)
            }
            _ => (self.output.context.target.registers().dwarf_number(slot.base), offset),
        }
    }

    /// Its DWARF number, and the bytes that a call pushes.
    fn stack_pointer(&self) -> Option<(u16, i64)> {
        let UnwindStep::Frame { register, offset } = self.target.entry_frame() else { return None };
        Some((register, offset))
    }
}
