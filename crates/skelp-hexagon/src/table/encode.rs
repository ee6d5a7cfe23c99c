//! From an instruction to its word, and its extender if it needs one.

use skelp_codegen::machine::{Function, Instruction, Register, Width};
use skelp_object::Referent;

use super::{Details, Field, Marks, Row};
use crate::{elf, registers};

/// An instruction with everything that its encoding depends on.
#[derive(Clone, Copy, Debug)]
pub struct Concrete {
    pub row: Row,
    pub width: Width,
    pub marks: Marks,
    pub choice: u8,
    pub scale: u8,
    /// By field.
    pub registers: [Register; Field::REGISTERS],
    /// `Field::Number`, which is added to the symbol if there is one, and `Field::Second`. For a jump within the
    /// function, the first is the distance from the start of the packet.
    pub immediates: [i32; 2],
    pub symbol: Option<Referent>,
    /// Whether it gets an extender although it might do without.
    pub is_far: bool,
    /// For a new value: how many instructions before this one its producer is, not counting extenders.
    pub producer: u8,
}

/// The encoding, with zeros for the parse bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    pub extender: Option<u32>,
    pub word: u32,
}

/// The bits of an extender that hold the top 26 bits of its immediate.
const EXTENSION: u32 = 0x0fff_3fff;

/// Spreads the low bits of `value` over the bits of `mask`.
#[inline]
pub fn deposit(mut value: u32, mut mask: u32) -> u32 {
    let mut bits = 0;
    while mask != 0 {
        let run = mask & !mask.wrapping_add(mask & mask.wrapping_neg());
        bits |= value << run.trailing_zeros() & run;
        (value, mask) = (value >> (run >> run.trailing_zeros()).trailing_ones(), mask ^ run);
    }
    bits
}

impl Concrete {
    /// An instruction of a finished function, or `None` if it has no code.
    #[inline]
    pub fn of(function: &Function, instruction: &Instruction) -> Option<Self> {
        let (row, address) = (Row::of(instruction)?, instruction.address);
        let (mut registers, mut operands) = ([Register::NONE; Field::REGISTERS], function.operands_of(instruction));
        let mut fields = row.description().fields % (1 << Field::REGISTERS);
        while let (1.., [operand, ..]) = (fields, operands) {
            let field = fields.trailing_zeros() as usize;
            registers[field] = operand.register;
            operands = operands.get(1 + usize::from(field == Field::Tied as usize)..).unwrap_or_default();
            fields &= fields - 1;
        }
        let (symbol, number) = match (address.slot(), address.referent()) {
            (Some(slot), _) => (None, function.frame.slots[slot].offset.wrapping_add(address.displacement)),
            (_, Some((symbol, offset))) => (Some(symbol), offset),
            _ => (None, address.displacement),
        };
        Some(Self {
            row,
            width: instruction.width,
            marks: instruction.marks(),
            choice: instruction.form & 3,
            scale: address.scale,
            registers,
            immediates: [number, instruction.immediate],
            symbol,
            is_far: false,
            producer: 1,
        })
    }

    /// `Register::NONE` if the row has no such `field`.
    #[inline]
    pub fn register(&self, field: Field) -> Register {
        self.registers[field as usize]
    }

    /// Whether `register` is one of its results, and not just a half of one.
    #[inline]
    pub fn produces(&self, register: Register) -> bool {
        self.register(Field::Result) == register || self.register(Field::Tied) == register
    }

    /// The register that it takes from another instruction of its packet.
    #[inline]
    pub fn new_value(&self) -> Option<Register> {
        self.row.description().new_value.map(|field| self.register(field))
    }

    #[inline]
    pub fn word_count(&self) -> u8 {
        1 + u8::from(self.extended().is_some())
    }

    /// Which of the immediates goes in an extender, if any. The linker sees to a call that is too far.
    #[inline]
    pub fn extended(&self) -> Option<usize> {
        let description = self.row.description();
        let which = description.immediates.iter().position(|immediate| immediate.is_extendable)?;
        let immediate = &description.immediates[which];
        let is_needed = match self.symbol {
            Some(_) if which == 0 => !immediate.is_relative,
            _ => immediate.scaled(self.immediates[which], self.width).is_none(),
        };
        (is_needed || self.is_far || description.is_always_extended).then_some(which)
    }

    /// `None` if something does not fit. The fields that a symbol's relocations fill are zero.
    #[inline]
    pub fn encode(&self) -> Option<Words> {
        let (description, extended) = (self.row.description(), self.extended());
        let immediates = [if self.symbol.is_some() { 0 } else { self.immediates[0] }, self.immediates[1]];
        let (mut word, mut fields) = (description.bits, description.fields);
        while fields != 0 {
            let field = Field::ALL[fields.trailing_zeros() as usize];
            let mask = description.masks[field as usize];
            let value = match field {
                Field::Number | Field::Second => match field as usize - Field::REGISTERS {
                    which if extended == Some(which) => immediates[which] as u32 & 63,
                    which => description.immediates[which].scaled(immediates[which], self.width)?,
                },
                Field::Scale => self.scale.checked_ilog2().filter(|&shift| shift < 4)?,
                Field::Size => self.width as u32,
                Field::Choice => self.choice.into(),
                Field::Negated => self.marks.contains(Marks::NEGATED).into(),
                Field::New => self.marks.contains(Marks::NEW).into(),
                Field::Taken => self.marks.contains(Marks::TAKEN).into(),
                Field::Unsigned => (self.marks.contains(Marks::UNSIGNED) && self.width < Width::Bits32).into(),
                _ if description.new_value == Some(field) => self.producer.into(),
                _ => register_field(self.register(field), mask)?,
            };
            word |= deposit(value, mask);
            fields &= fields - 1;
        }
        Some(Words { extender: extended.map(|which| deposit(immediates[which] as u32 >> 6, EXTENSION)), word })
    }

    /// The kinds of relocation that the symbol needs in the extender, if there is one, and in the word. A relative
    /// one counts from the start of the packet, so its addend also gets the word's offset in that.
    pub fn relocations(&self) -> Option<(Option<u32>, u32)> {
        let immediate = self.row.description().immediate(Field::Number);
        if self.extended() != Some(0) {
            return (immediate.is_relative && immediate.bits == 22).then_some((None, elf::B22_PCREL));
        }
        let extender = if immediate.is_relative { elf::B32_PCREL_X } else { elf::WORD_6_X };
        Some((Some(extender), elf::extended_field(immediate.bits, immediate.is_relative)?))
    }
}

/// What a field with the bits of `mask` holds for `register`.
#[inline]
fn register_field(register: Register, mask: u32) -> Option<u32> {
    let number = u32::from(registers::number(Some(register).filter(|&register| register != Register::NONE)?));
    match (mask.count_ones(), register.is_pair()) {
        (4, true) => Some(number / 2),
        // A pair that is copied is named once for each half.
        (8, true) => Some(number / 2 * 0x11),
        (4, false) => (number & 8 == 0).then_some(number & 7 | number >> 1 & 8),
        (bits, _) => (number >> bits == 0).then_some(number),
    }
}
