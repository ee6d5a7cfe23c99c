//! Machine code.
//!
//! An instruction is: prefixes; REX and an escape, or else VEX or EVEX; the opcode; ModRM, SIB and a displacement; an
//! immediate. It is written into a window at the end of the code. Optional bytes are always stored and then kept or not,
//! which spares the processor branches that it could not predict.

use skelp_codegen::emit::Output;
use skelp_codegen::machine::{Anchor, Instruction, Register, Width};
use skelp_ir::Result;
use skelp_object::{Position, Relocation};

use super::Writer;
use super::branch::SHORT_BRANCH;
use super::concrete::{Concrete, Place};
use crate::registers::RAX;
use crate::table::{Code, Condition, Form, Immediate, Properties, Reach, Row, Segment, Shape};

/// Room for the longest instruction and for a store that overshoots it.
const WINDOW: usize = 24;

struct Window<'a> {
    bytes: &'a mut [u8; WINDOW],
    /// Less than 16. Masking it shows the compiler that no store needs a bounds check.
    length: usize,
}

impl Window<'_> {
    /// Appends the first `count` of `bytes`.
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N], count: usize) {
        if let Some(room) = self.bytes[self.length & 15..].first_chunk_mut() {
            *room = bytes;
        }
        self.length += count;
    }

    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        self.put([byte], 1);
    }

    #[inline(always)]
    fn byte_if(&mut self, condition: bool, byte: u8) {
        self.put([byte], condition.into());
    }
}

/// The choices that the operands' values make among a row's encodings.
#[derive(Clone, Copy)]
struct Encoding {
    code: Code,
    register: Register,
    source: Register,
    has_operand_byte: bool,
    immediate: i64,
    immediate_size: usize,
}

impl Encoding {
    #[inline(always)]
    fn choose(instruction: &Concrete) -> Result<Self> {
        let description = instruction.row.description();
        let has = |property| description.properties.contains(property);
        let &Concrete { register, source, width, .. } = instruction;
        let has_operand_byte = description.shape != Shape::Bare;
        let mut this =
            Self { code: instruction.code()?, register, source, has_operand_byte, immediate: 0, immediate_size: 0 };
        if instruction.has(Form::IMMEDIATE) {
            this.choose_immediate(instruction)?;
        } else if !instruction.has(Form::MEMORY)
            && let Some(store_code) = description.store_code
            && (has(Properties::SIZED)
                || instruction.has(Form::VEX) && source.0 & !register.0 & 8 != 0 && width < Width::Bits512)
        {
            // Between registers either direction will do. This is the assembler's choice, and may shorten a VEX prefix.
            (this.code, this.register, this.source) = (store_code, source, register);
        }
        if has(Properties::BYTES) && width == Width::Bits8 {
            this.code.opcode &= !1;
        }
        if has(Properties::CONDITIONAL) {
            this.code.opcode += instruction.condition;
        }
        if has(Properties::SHORT_REGISTER) && !instruction.has(Form::MEMORY) {
            this.choose_short_register(instruction);
        }
        Ok(this)
    }

    #[inline(always)]
    fn choose_immediate(&mut self, instruction: &Concrete) -> Result<()> {
        if instruction.is_direct() {
            self.code.opcode = if instruction.row == Row::Call { 0xe8 } else { 0xe9 };
            (self.has_operand_byte, self.immediate_size) = (false, 4);
            return Ok(());
        }
        let description = instruction.row.description();
        let (size, immediate) = instruction.sized_immediate()?;
        (self.immediate, self.immediate_size) = (immediate, size.bytes() as usize);
        let is_byte = i8::try_from(immediate).is_ok() && !instruction.has(Form::SYMBOL);
        let is_accumulator = instruction.source == RAX && !instruction.has(Form::MEMORY);
        if description.immediate == Immediate::FullOrByte && is_byte && size != Width::Bits8 {
            (self.code.opcode, self.immediate_size) = (self.code.opcode | 2, 1);
        } else if is_accumulator && description.properties.contains(Properties::ACCUMULATOR) {
            self.code.opcode = if instruction.row == Row::Test { 0xa9 } else { self.code.digit << 3 | 5 };
            self.has_operand_byte = false;
        } else if description.shape == Shape::Shift && immediate == 1 {
            (self.code.opcode, self.immediate_size) = (0xd1, 0);
        }
        Ok(())
    }

    /// The forms that add a register to the opcode.
    #[inline(always)]
    fn choose_short_register(&mut self, instruction: &Concrete) {
        let has_immediate = instruction.has(Form::IMMEDIATE);
        let opcode = match instruction.row {
            Row::Mov if has_immediate && instruction.width == Width::Bits8 => 0xb0,
            Row::Mov if has_immediate && (instruction.width < Width::Bits64 || self.immediate_size == 8) => 0xb8,
            Row::Push if !has_immediate => 0x50,
            Row::Pop => 0x58,
            Row::Push | Row::Bswap => self.code.opcode,
            _ => return,
        };
        (self.code.opcode, self.has_operand_byte) = (opcode + (self.source.0 & 7), false);
    }
}

pub struct Encoder;

impl Writer for Encoder {
    // The copies are slow to compile.
    const IS_SPECIALIZED: bool = !cfg!(debug_assertions);

    #[inline(always)]
    fn instruction(output: &mut Output, instruction: &Concrete) -> Result<()> {
        let encoding = Encoding::choose(instruction)?;
        let code = &mut output.fragment.code;
        let start = code.len();
        code.extend_from_slice(&[0; WINDOW]);
        let Some(bytes) = code.last_chunk_mut() else { unreachable!("the window was just added") };
        let mut window = Window { bytes, length: 0 };

        if instruction.has(Form::VEX) {
            vector_prefixes(&mut window, instruction, &encoding);
        } else {
            legacy_prefixes(&mut window, instruction, &encoding);
        }
        window.byte(encoding.code.opcode);
        let register = (encoding.register.0 & 7 | encoding.code.digit) << 3;
        if instruction.has(Form::MEMORY) {
            memory_operand(&mut window, instruction, register);
        } else if instruction.row.description().shape == Shape::Bare {
            window.byte_if(encoding.code.digit != 0, encoding.code.digit);
        } else {
            window.byte_if(encoding.has_operand_byte, 0xc0 | register | encoding.source.0 & 7);
        }
        let operands_end = window.length;
        window.put(encoding.immediate.to_le_bytes(), encoding.immediate_size);
        if instruction.has(Form::VEX) && instruction.row.description().shape == Shape::Blend {
            window.byte(instruction.extra.0 << 4);
        }
        let length = window.length;
        code.truncate(start + length);

        if instruction.place.address.anchor != Anchor::None && instruction.has(Form::MEMORY | Form::SYMBOL) {
            let field = if instruction.has(Form::MEMORY) { operands_end - 4 } else { operands_end };
            relocate(output, instruction, start, start + field)?;
        }
        Ok(())
    }

    fn prefixes(output: &mut Output, bytes: &[u8]) {
        output.fragment.code.extend_from_slice(bytes);
    }

    fn begin_skip(output: &mut Output, condition: Condition) -> Position {
        output.fragment.code.extend_from_slice(&[SHORT_BRANCH + condition as u8, 0]);
        output.here()
    }

    fn end_skip(output: &mut Output, skip: Position) {
        output.fragment.code[skip as usize - 1] = (output.here() - skip) as u8;
    }

    fn branch_back(output: &mut Output, condition: Condition, target: Position) {
        let distance = target.wrapping_sub(output.here() + 2) as u8;
        output.fragment.code.extend_from_slice(&[SHORT_BRANCH + condition as u8, distance]);
    }

    /// A function with any code in a template is printed, so this one is empty.
    fn template(_: &mut Output, _: &Instruction) -> Result<()> {
        Ok(())
    }
}

/// The R, X and B bits, which extend the register numbers.
#[inline(always)]
fn extension_bits(instruction: &Concrete, encoding: &Encoding) -> u8 {
    let Place { base, index, address } = instruction.place;
    let index = if address.scale == 0 { RAX } else { index };
    (encoding.register.0 & 8) >> 1 | (index.0 & 8) >> 2 | ((encoding.source.0 | base.0) & 8) >> 3
}

#[inline(always)]
fn w_bit(instruction: &Concrete, code: Code) -> u8 {
    let is_sized = instruction.row.description().properties.contains(Properties::SIZED);
    u8::from(code.w | (is_sized & (instruction.width == Width::Bits64)))
}

#[inline(always)]
fn segment_prefix(window: &mut Window, instruction: &Concrete) {
    match Segment::of(&instruction.place.address) {
        Some(Segment::Fs) if instruction.has(Form::MEMORY) => window.byte(0x64),
        Some(Segment::Gs) if instruction.has(Form::MEMORY) => window.byte(0x65),
        _ => {}
    }
}

#[inline(always)]
fn legacy_prefixes(window: &mut Window, instruction: &Concrete, encoding: &Encoding) {
    let (description, width, code) = (instruction.row.description(), instruction.width, encoding.code);
    let is_word = width == Width::Bits16 && description.properties.contains(Properties::SIZED);
    if is_word || instruction.has(Form::LOCK | Form::NO_TRACK) || Segment::of(&instruction.place.address).is_some() {
        segment_prefix(window, instruction);
        window.byte_if(instruction.has(Form::NO_TRACK), 0x3e);
        window.byte_if(is_word, 0x66);
        window.byte_if(instruction.has(Form::LOCK), 0xf0);
    }
    window.byte_if(code.prefix != 0, [0, 0x66, 0xf3, 0xf2][usize::from(code.prefix & 3)]);

    // Without REX, bytes 4 to 7 are `ah` to `bh`.
    let is_high = |register: Register| register.0 & !3 == 4;
    let names_byte = if description.properties.contains(Properties::BYTE_SOURCE) {
        is_high(encoding.source)
    } else {
        let is_byte = width == Width::Bits8 && description.properties.contains(Properties::BYTES);
        is_byte && (is_high(encoding.register) || is_high(encoding.source))
    };
    let rex = w_bit(instruction, code) << 3 | extension_bits(instruction, encoding);
    window.byte_if((rex != 0) | names_byte, 0x40 | rex);
    window.put([0x0f, if code.map == 2 { 0x38 } else { 0x3a }], code.map.min(2).into());
}

#[inline(always)]
fn vector_prefixes(window: &mut Window, instruction: &Concrete, encoding: &Encoding) {
    let (properties, code) = (instruction.row.description().properties, encoding.code);
    segment_prefix(window, instruction);
    let (extensions, w) = (extension_bits(instruction, encoding), w_bit(instruction, code));
    let length =
        if properties.contains(Properties::PACKED) { instruction.width as u8 - Width::Bits128 as u8 } else { 0 };
    let operand = (!instruction.vex.0 & 15) << 3 | code.prefix;
    if instruction.is_evex() {
        let w = u8::from(properties.contains(Properties::EVEX_W1));
        window.put([0x62, !extensions << 5 | 0x10 | code.map, w << 7 | operand | 4, length << 5 | 8], 4);
    } else if code.map == 1 && w == 0 && extensions & 3 == 0 {
        window.put([0xc5, !extensions >> 2 << 7 | operand | length << 2], 2);
    } else {
        window.put([0xc4, !extensions << 5 | code.map, w << 7 | operand | length << 2], 3);
    }
}

/// ModRM, whose middle field is `register`, with SIB and the displacement.
#[inline(always)]
fn memory_operand(window: &mut Window, instruction: &Concrete, register: u8) {
    const SIB: u8 = 4;
    const NO_INDEX: u8 = 4;
    const NO_BASE: u8 = 5;
    let Place { address, base, index } = instruction.place;
    let has_symbol = address.anchor != Anchor::None;
    let displacement = if has_symbol { 0 } else { address.displacement };
    let scaled_index = if address.scale == 0 {
        NO_INDEX << 3
    } else {
        (address.scale.trailing_zeros() as u8) << 6 | (index.0 & 7) << 3
    };
    if !address.has_base {
        if instruction.place.is_relative() {
            window.byte(register | NO_BASE);
        } else {
            window.put([register | SIB, scaled_index | NO_BASE], 2);
        }
        return window.put(displacement.to_le_bytes(), 4);
    }
    // EVEX counts a short displacement in units of the access.
    let is_evex = instruction.has(Form::VEX) && instruction.is_evex();
    let unit = if is_evex { instruction.row.description().access.at(instruction.width) as u32 } else { 0 };
    let short = (displacement >> unit) as i8;
    let base = base.0 & 7;
    let is_long = has_symbol | (i32::from(short) << unit != displacement);
    let is_present = is_long | (displacement != 0) | (base == NO_BASE);
    let mode = u8::from(is_present) + u8::from(is_long);
    let has_sib = (address.scale != 0) | (base == SIB);
    window
        .put([mode << 6 | register | if has_sib { SIB } else { base }, scaled_index | base], 1 + usize::from(has_sib));
    window.put(if is_long { displacement } else { short.into() }.to_le_bytes(), usize::from(mode * mode));
}

/// Records the symbol of the instruction just written from `start`, which goes in the field at `offset`.
#[inline(always)]
fn relocate(output: &mut Output, instruction: &Concrete, start: usize, offset: usize) -> Result<()> {
    use crate::elf::relocation::*;
    let address = &instruction.place.address;
    let Some((referent, displacement)) = address.referent() else { return Ok(()) };
    let reach = instruction.reach()?;
    let kind = match reach {
        _ if instruction.is_direct() => PLT32,
        Reach::Relative | Reach::NextInstruction => PC32,
        Reach::Plt => PLT32,
        Reach::Absolute32 if instruction.has(Form::SYMBOL) && instruction.width == Width::Bits32 => ABSOLUTE_32,
        Reach::Absolute32 => ABSOLUTE_32S,
        Reach::Absolute64 => ABSOLUTE_64,
        // The linker may turn these into direct references.
        Reach::Got => match (instruction.row, instruction.width, displacement) {
            (Row::Mov, Width::Bits64, 0) if !instruction.has(Form::MEMORY_FIRST) => REX_GOTPCRELX,
            (Row::Call | Row::TailJump, _, 0) if !instruction.has(Form::NO_TRACK) => GOTPCRELX,
            _ => GOTPCREL,
        },
        Reach::GotThreadOffset => GOTTPOFF,
        Reach::ThreadOffset => TPOFF32,
        Reach::ModuleOffset => DTPOFF32,
        Reach::GotOffset64 => GOTOFF64,
        Reach::GotEntry64 => GOT64,
        Reach::GeneralDynamic => TLSGD,
        Reach::LocalDynamic => TLSLD,
        Reach::GotStart => GOTPC32,
        Reach::GotStart64 => GOTPC64,
    };
    // The linker counts from the field; the processor counts from the end of the instruction.
    let origin = match reach {
        Reach::GotStart64 => start,
        _ if reach.is_relative() || kind == PLT32 => output.fragment.code.len(),
        _ => offset,
    };
    let addend = i64::from(displacement) + offset as i64 - origin as i64;
    output.fragment.relocations.push(Relocation { offset: offset as u32, kind, referent, addend });
    Ok(())
}
