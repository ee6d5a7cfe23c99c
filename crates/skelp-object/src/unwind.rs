//! The records of `.eh_frame`, which tell an unwinder how to find each function's caller.
//!
//! A function has a frame description entry (FDE), which points back to a common information entry (CIE). There is one
//! CIE for each personality, and one for functions with none.

use skelp_ir::{Alignment, GlobalId};

use crate::encode::Body;
use crate::section::{Contents, Section};
use crate::shard::{Piece, Role, Shard, Target};
use crate::{Fragment, UnwindStep, Writer, leb128};

/// The pointer encoding for a signed 32-bit distance from the field itself.
pub(crate) const RELATIVE: u8 = 0x1b;
/// As `RELATIVE`, to a slot that holds the address.
pub(crate) const THROUGH_SLOT: u8 = 0x9b;

/// DWARF's call frame instructions. The first three hold an operand in their low six bits.
mod operation {
    pub const ADVANCE: u8 = 0x40;
    pub const OFFSET: u8 = 0x80;
    pub const RESTORE: u8 = 0xc0;
    pub const NOTHING: u8 = 0x00;
    pub const ADVANCE_1: u8 = 0x02;
    pub const ADVANCE_2: u8 = 0x03;
    pub const ADVANCE_4: u8 = 0x04;
    pub const RESTORE_EXTENDED: u8 = 0x06;
    pub const REMEMBER_STATE: u8 = 0x0a;
    pub const RESTORE_STATE: u8 = 0x0b;
    pub const FRAME: u8 = 0x0c;
    pub const FRAME_REGISTER: u8 = 0x0d;
    pub const FRAME_OFFSET: u8 = 0x0e;
    pub const OFFSET_SIGNED: u8 = 0x11;
    pub const FRAME_SIGNED: u8 = 0x12;
    pub const FRAME_OFFSET_SIGNED: u8 = 0x13;
    pub const TOGGLE_SIGNATURE: u8 = 0x2d;
}

impl Writer<'_> {
    pub(crate) fn encode_common_entry(&self, shard: &mut Shard, personality: Option<GlobalId>) {
        self.encode_record(shard, GlobalId::NONE, Role::CommonEntry(personality), |shard| {
            let (identifier, version, code_unit) = ([0; 4], 1, 1);
            shard.bytes.extend_from_slice(&identifier);
            shard.bytes.push(version);
            shard.bytes.extend_from_slice(if personality.is_some() { b"zPLR\0" } else { b"zR\0" });
            shard.bytes.push(code_unit);
            leb128::signed(&mut shard.bytes, self.data_unit());
            shard.bytes.push(self.architecture.return_address);
            // The length of what the letters announce, and then a field for each of `P`, `L` and `R`.
            if let Some(personality) = personality {
                shard.bytes.extend_from_slice(&[7, THROUGH_SLOT]);
                shard.push_field(self.architecture.relative[2], Target::Slot(personality), 0);
                shard.bytes.extend_from_slice(&[RELATIVE, RELATIVE]);
            } else {
                shard.bytes.extend_from_slice(&[1, RELATIVE]);
            }
            self.architecture.entry_steps.iter().for_each(|&step| self.encode_step(&mut shard.bytes, step));
        });
    }

    /// `exception_table` is the function's personality and the piece that it reads.
    pub(crate) fn encode_unwind_entry(
        &self,
        shard: &mut Shard,
        fragment: &Fragment,
        body: Body,
        exception_table: Option<(GlobalId, u32)>,
    ) {
        let personality = exception_table.map(|(personality, _)| personality);
        if shard.personalities.last() != Some(&personality) {
            shard.personalities.push(personality);
        }
        let relative = self.architecture.relative[2];
        self.encode_record(shard, fragment.global, Role::Anonymous, |shard| {
            shard.push_field(0, Target::CommonEntry(personality.unwrap_or(GlobalId::NONE)), 0);
            shard.push_field(relative, Target::Piece(body.piece), body.entry.into());
            shard.bytes.extend_from_slice(&(body.prologue + fragment.code.len() as u32).to_le_bytes());
            shard.bytes.push(if exception_table.is_some() { 4 } else { 0 });
            if let Some((_, table)) = exception_table {
                shard.push_field(relative, Target::Piece(table), 0);
            }
            let mut reached = 0;
            for &(position, step) in &fragment.unwind {
                encode_advance(&mut shard.bytes, body.prologue + position - reached);
                reached = body.prologue + position;
                self.encode_step(&mut shard.bytes, step);
            }
        });
    }

    /// Writes a length, then `contents`, then padding: a gap of zeros between records would end the section.
    fn encode_record(&self, shard: &mut Shard, owner: GlobalId, role: Role, contents: impl FnOnce(&mut Shard)) {
        let alignment = Alignment::at_least(self.architecture.pointer_size.into());
        shard.open(Piece::new(owner, role, Section::shared(Contents::Unwind), alignment));
        let start = shard.bytes.len();
        shard.bytes.extend_from_slice(&[0; 4]);
        contents(shard);
        let size = alignment.round_up(shard.offset().into()) as u32;
        shard.bytes.resize(start + size as usize, operation::NOTHING);
        shard.bytes[start..start + 4].copy_from_slice(&(size - 4).to_le_bytes());
        shard.close();
    }

    /// What the offsets of saved registers are multiples of.
    fn data_unit(&self) -> i64 {
        -i64::from(self.architecture.pointer_size)
    }

    fn encode_step(&self, out: &mut Vec<u8>, step: UnwindStep) {
        let mut encode = |operation, register: Option<u16>, unsigned: Option<i64>, signed: Option<i64>| {
            out.push(operation);
            register.into_iter().for_each(|register| leb128::unsigned(out, register.into()));
            unsigned.into_iter().for_each(|offset| leb128::unsigned(out, offset as u64));
            signed.into_iter().for_each(|offset| leb128::signed(out, offset));
        };
        let units = |offset| Some(offset / self.data_unit());
        match step {
            UnwindStep::Frame { register, offset: offset @ 0.. } => {
                encode(operation::FRAME, Some(register), Some(offset), None);
            }
            UnwindStep::Frame { register, offset } => {
                encode(operation::FRAME_SIGNED, Some(register), None, units(offset))
            }
            UnwindStep::FrameRegister(register) => encode(operation::FRAME_REGISTER, Some(register), None, None),
            UnwindStep::FrameOffset(offset @ 0..) => encode(operation::FRAME_OFFSET, None, Some(offset), None),
            UnwindStep::FrameOffset(offset) => encode(operation::FRAME_OFFSET_SIGNED, None, None, units(offset)),
            UnwindStep::Saved { register: register @ ..64, offset: offset @ ..=0 } => {
                encode(operation::OFFSET | register as u8, None, units(offset), None);
            }
            UnwindStep::Saved { register, offset } => {
                encode(operation::OFFSET_SIGNED, Some(register), None, units(offset))
            }
            UnwindStep::Restored(register @ ..64) => encode(operation::RESTORE | register as u8, None, None, None),
            UnwindStep::Restored(register) => encode(operation::RESTORE_EXTENDED, Some(register), None, None),
            UnwindStep::RememberState => encode(operation::REMEMBER_STATE, None, None, None),
            UnwindStep::ToggleSignature => encode(operation::TOGGLE_SIGNATURE, None, None, None),
            UnwindStep::RestoreState => encode(operation::RESTORE_STATE, None, None, None),
        }
    }
}

fn encode_advance(out: &mut Vec<u8>, distance: u32) {
    let [first, second, third, fourth] = distance.to_le_bytes();
    match distance {
        0 => {}
        1..0x40 => out.push(operation::ADVANCE | first),
        0x40..0x100 => out.extend_from_slice(&[operation::ADVANCE_1, first]),
        0x100..0x10000 => out.extend_from_slice(&[operation::ADVANCE_2, first, second]),
        _ => out.extend_from_slice(&[operation::ADVANCE_4, first, second, third, fourth]),
    }
}
