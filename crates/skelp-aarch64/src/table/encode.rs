//! From an instruction with known registers to its word. Every field is checked against its range.

use skelp_codegen::machine::{Anchor, Instruction, Register, Width};

use super::{ACQUIRE, Detail, Details, Mode, RELEASE, Row, Sizing, View, immediate};
use crate::elf;

/// One real instruction.
#[derive(Clone, Copy, Debug)]
pub struct Concrete {
    pub row: Row,
    /// Its width and details. The address has no slot.
    pub instruction: Instruction,
    /// One for each field of the row's shape.
    pub registers: [Register; 4],
    pub base: Register,
    pub index: Register,
}

#[inline]
fn number(register: Register) -> u32 {
    u32::from(register.0 & 31)
}

/// `value`, if it is below `limit`.
#[inline]
fn below(value: u32, limit: u32) -> Option<u32> {
    (value < limit).then_some(value)
}

/// The low `bits` of `value / unit`, if that is exact and fits them as a signed number.
#[inline]
fn signed(value: i32, unit: u32, bits: u32) -> Option<u32> {
    let scaled = value >> unit.trailing_zeros();
    let fits = value as u32 & (unit - 1) == 0 && (-1 << (bits - 1)..1 << (bits - 1)).contains(&scaled);
    fits.then_some(scaled as u32 & ((1 << bits) - 1))
}

/// The two bits that name a floating-point type.
#[inline]
fn float_type(width: Width) -> u32 {
    (width as u32).wrapping_sub(2) & 3
}

impl Concrete {
    /// The immediate as `Details::with_pair` packs it.
    #[inline]
    pub(super) fn pair(&self) -> (u32, u32) {
        (self.instruction.immediate as u32 >> 8, self.instruction.immediate as u32 & 0xff)
    }

    #[inline]
    pub fn has_symbol(&self) -> bool {
        self.instruction.address.anchor != Anchor::None
    }

    /// `None` if the row has no such form. The bits of a symbol are left to the relocation.
    #[inline]
    pub fn encode(&self) -> Option<u32> {
        let description = self.row.description();
        let shape = &description.shape;
        if !shape.sizes.contains(self.instruction.lane(), self.instruction.width) {
            return None;
        }
        let registers = shape.fields.iter().zip(self.registers).map(|(&(at, _), register)| number(register) << at);
        let word = registers.fold(description.bits, |word, bits| word | bits);
        Some((word ^ self.size_bits(shape.sizing)) | self.detail_bits(shape.detail)?)
    }

    /// The bits that differ from the row's.
    #[inline]
    fn size_bits(&self, sizing: Sizing) -> u32 {
        let (lane, width) = (self.instruction.lane(), self.instruction.width);
        let (long, whole) = (u32::from(width == Width::Bits64), u32::from(width == Width::Bits128) << 30);
        match sizing {
            Sizing::Fixed => 0,
            Sizing::General => long << 31,
            Sizing::BitField => long << 31 | long << 22,
            Sizing::Reverse => long << 31 | long << 10,
            Sizing::Float => float_type(width) << 22,
            Sizing::Conversion => long << 31 | float_type(lane) << 22,
            Sizing::FloatToFloat => float_type(lane) << 22 | float_type(width) << 15,
            Sizing::Access | Sizing::SignedAccess => (width as u32) << 30,
            Sizing::VectorAccess => (width as u32 & 3) << 30 | (width as u32 >> 2) << 23,
            Sizing::VectorPair => (width as u32 - 2) << 30,
            Sizing::Whole => whole,
            Sizing::Lanes => whole | (lane as u32) << 22,
            Sizing::FloatLanes(for_half) if lane == Width::Bits16 => whole | for_half,
            Sizing::FloatLanes(_) => whole | (lane as u32 & 1) << 22,
            Sizing::NarrowFloatLanes => whole | (lane as u32 - 1) << 22,
            Sizing::Structures => whole | (lane as u32) << 10,
            Sizing::FromLane => long << 30,
            Sizing::Checksum => long << 31 | (width as u32) << 10,
        }
    }

    #[inline]
    fn detail_bits(&self, detail: Detail) -> Option<u32> {
        let Instruction { width, address, .. } = self.instruction;
        let (value, condition) = (self.instruction.immediate as u32, u32::from(self.instruction.condition));
        let (first, second) = self.pair();
        let distance = |bits| if self.has_symbol() { Some(0) } else { signed(address.displacement, 4, bits) };
        Some(match detail {
            Detail::None | Detail::Text(_) => 0,
            Detail::Number(at, bits) => below(value, 1 << bits)? << at,
            Detail::Shift => below(first, 3)? << 22 | below(second, width.bits())? << 10,
            Detail::ShiftOrRotation => below(first, 4)? << 22 | below(second, width.bits())? << 10,
            Detail::Extension => below(first, 8)? << 13 | below(second, 5)? << 10,
            Detail::Arithmetic if self.has_symbol() => u32::from(Mode::of(&address) == Mode::ThreadHigh) << 22,
            Detail::Arithmetic if value < 1 << 12 => value << 10,
            Detail::Arithmetic => immediate::is_arithmetic(value.into()).then_some(1 << 22 | value >> 2)?,
            Detail::Logical => immediate::logical(self.instruction.wide_immediate() as u64, width)? << 10,
            Detail::Halfword => below(value, width.bits() << 12)? << 5,
            Detail::BitField => below(first, width.bits())? << 16 | below(second, width.bits())? << 10,
            Detail::BitNumber => below(value, width.bits())? << 10,
            Detail::Condition => below(condition, 14)? << 12,
            Detail::Flags => below(condition, 14)? << 12 | below(value, 16)?,
            Detail::NumberAndFlags => below(first, 32)? << 16 | below(condition, 14)? << 12 | below(second, 16)?,
            Detail::FloatImmediate => below(value, 256)? << 13,
            Detail::Memory => self.memory_bits()?,
            Detail::Prefetch if matches!(Mode::of(&address), Mode::PreIndex | Mode::PostIndex) => return None,
            Detail::Prefetch => self.memory_bits()? | below(value, 24)?,
            Detail::Pair => self.pair_bits()?,
            Detail::Base => self.base_bits()?,
            Detail::Ordered(acquire, release) => {
                let bit = |flag: u8, at: u8| u32::from(self.instruction.condition & flag != 0) << at;
                self.base_bits()? | bit(ACQUIRE, acquire) | bit(RELEASE, release)
            }
            Detail::Page => 0,
            Detail::Jump => distance(26)?,
            Detail::Branch => distance(19)? << 5,
            Detail::BranchIf => distance(19)? << 5 | below(condition, 14)?,
            Detail::BitBranch => (below(value, width.bits())? >> 5) << 31 | (value & 31) << 19 | distance(14)? << 5,
            Detail::ReadSystem | Detail::WriteSystem => below(value, 1 << 15)? << 5,
            Detail::Pseudo => return None,
            _ => self.lane_bits(detail)?,
        })
    }

    #[inline]
    fn base_bits(&self) -> Option<u32> {
        let address = &self.instruction.address;
        (address.displacement == 0 && address.scale == 0 && address.modifier == 0).then_some(number(self.base) << 5)
    }

    #[inline]
    fn memory_bits(&self) -> Option<u32> {
        const SCALED: u32 = 1 << 24;
        let Instruction { width, address, .. } = self.instruction;
        let (offset, mode) = (address.displacement, Mode::of(&address));
        let bits = if self.has_symbol() {
            SCALED
        } else if address.scale != 0 {
            let option = [3, 2, 6].get(mode as usize).filter(|_| offset == 0)?;
            let is_scaled = u32::from(address.scale != 1);
            let fits = address.scale == 1 || u32::from(address.scale) == width.bytes();
            fits.then_some(0x0020_0800 | number(self.index) << 16 | option << 13 | is_scaled << 12)?
        } else if mode == Mode::Plain && immediate::is_scaled_offset(offset, width) {
            SCALED | (offset as u32 >> width as u32) << 10
        } else {
            signed(offset, 1, 9)? << 12 | self.indexing([0, 3, 1])? << 10
        };
        Some(bits | number(self.base) << 5)
    }

    fn pair_bits(&self) -> Option<u32> {
        let Instruction { width, address, .. } = self.instruction;
        let offset = signed(address.displacement, width.bytes(), 7).filter(|_| address.scale == 0)?;
        Some(self.indexing([2, 3, 1])? << 23 | offset << 15 | number(self.base) << 5)
    }

    /// Chooses among the bits for a plain offset, pre-indexing and post-indexing.
    #[inline]
    fn indexing(&self, [plain, before, after]: [u32; 3]) -> Option<u32> {
        match Mode::of(&self.instruction.address) {
            Mode::Plain => Some(plain),
            Mode::PreIndex => Some(before),
            Mode::PostIndex => Some(after),
            _ => None,
        }
    }

    fn lane_bits(&self, detail: Detail) -> Option<u32> {
        let (lane, value, (first, second)) = (self.instruction.lane(), self.instruction.immediate as u32, self.pair());
        // Where a lane starts, in bytes.
        let start = |number| Some(below(number, 16 >> lane as u32)? << lane as u32);
        let split = |byte: u32| Some((below(byte, 256)? >> 5) << 16 | (byte & 31) << 5);
        Some(match detail {
            Detail::LaneShiftLeft => (lane.bits() + below(value, lane.bits())?) << 16,
            Detail::LaneShiftRight => (2 * lane.bits() - 1 - below(value.wrapping_sub(1), lane.bits())?) << 16,
            Detail::LaneNumber => {
                let has_element = self.row.description().shape.fields.iter().any(|field| field.1 == View::Element);
                (start(value).filter(|_| has_element || value == 0)? << 1 | lane.bytes()) << 16
            }
            Detail::LaneNumbers => (start(first)? << 1 | lane.bytes()) << 16 | start(second)? << 11,
            Detail::Multiplier => (start(value)? >> 3) << 11 | (start(value)? >> 2 & 1) << 21,
            Detail::LaneAccess => {
                let (start, kind) = (start(value)? | u32::from(lane == Width::Bits64), (lane as u32).min(2));
                self.base_bits()? | (start >> 3) << 30 | kind << 14 | (start & 7) << 10
            }
            Detail::ByteNumber => below(value, self.instruction.width.bytes())? << 11,
            Detail::LaneImmediate => {
                let bytes = below(second / 8, lane.bytes()).filter(|_| second % 8 == 0)?;
                split(first)? | ([0b1110, 0b1000, 0][lane as usize] | bytes << 1) << 12
            }
            Detail::ByteMask => split(value)?,
            Detail::LaneFloatImmediate => split(value)? | u32::from(lane == Width::Bits64) << 29,
            _ => return None,
        })
    }

    /// The relocation type for the instruction's symbol, and the operator that asks for it in text.
    pub fn relocation(&self) -> Option<(u32, &'static str)> {
        let width = self.instruction.width;
        Some(match (self.row.description().shape.detail, Mode::of(&self.instruction.address)) {
            (Detail::Jump, Mode::Plain) => (if self.row == Row::Bl { elf::CALL26 } else { elf::JUMP26 }, ""),
            (Detail::Page, Mode::Plain) => (elf::ADR_PREL_PG_HI21, ""),
            (Detail::Page, Mode::Got) => (elf::ADR_GOT_PAGE, ":got:"),
            (Detail::Page, Mode::ThreadGot) => (elf::TLSIE_ADR_GOTTPREL_PAGE21, ":gottprel:"),
            (Detail::Page, Mode::Descriptor) => (elf::TLSDESC_ADR_PAGE21, ":tlsdesc:"),
            (Detail::Arithmetic, Mode::Plain) => (elf::ADD_ABS_LO12_NC, ":lo12:"),
            (Detail::Arithmetic, Mode::Descriptor) => (elf::TLSDESC_ADD_LO12, ":tlsdesc_lo12:"),
            (Detail::Arithmetic, Mode::ThreadHigh) => (elf::TLSLE_ADD_TPREL_HI12, ":tprel_hi12:"),
            (Detail::Arithmetic, Mode::ThreadLow) => (elf::TLSLE_ADD_TPREL_LO12_NC, ":tprel_lo12_nc:"),
            (Detail::Memory | Detail::Prefetch, Mode::Plain) => (*elf::LDST_ABS_LO12_NC.get(width as usize)?, ":lo12:"),
            (Detail::Memory, Mode::Got) => (elf::LD64_GOT_LO12_NC, ":got_lo12:"),
            (Detail::Memory, Mode::ThreadGot) => (elf::TLSIE_LD64_GOTTPREL_LO12_NC, ":gottprel_lo12:"),
            (Detail::Memory, Mode::Descriptor) => (elf::TLSDESC_LD64_LO12, ":tlsdesc_lo12:"),
            (Detail::Halfword, Mode::Far) => {
                let part = self.instruction.immediate as usize >> 16 & 3;
                (elf::MOVW_UABS[part], [":abs_g0_nc:", ":abs_g1_nc:", ":abs_g2_nc:", ":abs_g3:"][part])
            }
            _ => return None,
        })
    }
}
