//! Assembly text in AT&T syntax.

use skelp_codegen::emit::Output;
use skelp_codegen::machine::{Address, Anchor, Instruction, Register, Width};
use skelp_ir::Result;
use skelp_object::{Position, text};

use super::concrete::{Concrete, Place};
use super::{Writer, branch, template};
use crate::registers;
use crate::table::{Condition, Field, Form, Immediate, Properties, Reach, Row, Segment, Shape};

pub struct Printer;

#[inline(always)]
pub fn put(output: &mut Output, text: &str) {
    output.fragment.code.extend_from_slice(text.as_bytes());
}

impl Writer for Printer {
    const IS_SPECIALIZED: bool = false;

    fn instruction(output: &mut Output, instruction: &Concrete) -> Result<()> {
        let description = instruction.row.description();
        instruction.code()?;
        if instruction.place.address.anchor != Anchor::None && instruction.has(Form::MEMORY | Form::SYMBOL) {
            instruction.reach()?;
        }
        mnemonic(output, instruction);
        if instruction.is_direct() {
            put(output, "\t");
            symbol(output, &instruction.place.address);
            put(output, "\n");
            return Ok(());
        }
        let mut separator = "\t";
        if instruction.has(Form::IMMEDIATE) {
            let (_, immediate) = instruction.sized_immediate()?;
            put(output, "\t$");
            if instruction.has(Form::SYMBOL) {
                symbol(output, &instruction.place.address);
            } else {
                let is_unsigned = matches!(description.immediate, Immediate::Byte | Immediate::Word);
                let mask = if description.immediate == Immediate::Byte { 0xff } else { 0xffff };
                text::number(&mut output.fragment.code, if is_unsigned { immediate & mask } else { immediate });
            }
            separator = ", ";
        }
        for &field in instruction.written_fields().iter().rev() {
            if field != Field::Tied && (field != Field::Vex || instruction.has(Form::VEX)) {
                put(output, std::mem::replace(&mut separator, ", "));
                operand(output, instruction, field);
            }
        }
        put(output, "\n");
        Ok(())
    }

    fn prefixes(output: &mut Output, bytes: &[u8]) {
        for &byte in bytes {
            put(output, "\t.byte\t");
            text::number(&mut output.fragment.code, byte);
            put(output, "\n");
        }
    }

    fn begin_skip(output: &mut Output, condition: Condition) -> Position {
        let label = output.new_label();
        branch::print(output, Some(condition), label);
        label
    }

    fn end_skip(output: &mut Output, skip: Position) {
        output.fragment.write_label(skip);
    }

    fn branch_back(output: &mut Output, condition: Condition, target: Position) {
        branch::print(output, Some(condition), target);
    }

    fn template(output: &mut Output, instruction: &Instruction) -> Result<()> {
        template::print(output, instruction)
    }
}

/// The letter that gives an integer instruction's width.
pub fn suffix(width: Width) -> u8 {
    b"bwlqxyz"[width as usize]
}

fn mnemonic(output: &mut Output, instruction: &Concrete) {
    let description = instruction.row.description();
    let has = |property| description.properties.contains(property);
    put(output, "\t");
    if instruction.has(Form::LOCK) {
        put(output, "lock ");
    }
    if instruction.has(Form::NO_TRACK) {
        put(output, "notrack ");
    }
    if instruction.has(Form::VEX) && has(Properties::VEX) {
        put(output, "v");
    }
    put(output, if instruction.is_wide() { "movabs" } else { description.mnemonic });
    if has(Properties::CONDITIONAL) {
        put(output, Condition::from_number(instruction.condition).suffix());
    }
    let needs_length = has(Properties::NARROWS) && instruction.form.contains(Form::VEX | Form::MEMORY);
    if has(Properties::SIZED) && !has(Properties::NO_SUFFIX) || needs_length && !instruction.is_evex() {
        output.fragment.code.push(suffix(instruction.width));
    } else if has(Properties::EVEX_SUFFIX) && instruction.is_evex() {
        put(output, if has(Properties::EVEX_W1) { "q" } else { "d" });
    }
}

#[inline]
fn operand(output: &mut Output, instruction: &Concrete, field: Field) {
    let description = instruction.row.description();
    if matches!(instruction.row, Row::Call | Row::TailJump | Row::JumpIndirect) {
        put(output, "*");
    }
    let size = if field == Field::Memory { description.source_size } else { description.register_size };
    let width = size.at(instruction.width);
    match field {
        Field::Memory if instruction.has(Form::MEMORY) => {
            memory(output, &instruction.place, if description.shape == Shape::Gather { width } else { Width::Bits64 });
        }
        Field::Extra if description.shape != Shape::Blend => put(output, "%cl"),
        _ => register(output, instruction.in_field(field), width),
    }
}

#[inline]
fn register(output: &mut Output, register: Register, width: Width) {
    put(output, "%");
    put(output, registers::name(register, width));
}

/// Prints the symbol and offset of `address`, or its displacement alone if it has no symbol.
pub fn symbol(output: &mut Output, address: &Address) {
    let Some((referent, offset)) = address.referent() else {
        return text::number(&mut output.fragment.code, address.displacement);
    };
    output.fragment.write_referent(output.context.module, referent);
    put(output, Reach::of(address).suffix());
    if offset != 0 {
        put(output, if offset > 0 { "+" } else { "" });
        text::number(&mut output.fragment.code, offset);
    }
}

pub fn memory(output: &mut Output, place: &Place, index_width: Width) {
    let address = &place.address;
    match Segment::of(address) {
        Some(Segment::Fs) => put(output, "%fs:"),
        Some(Segment::Gs) => put(output, "%gs:"),
        None => {}
    }
    if address.anchor != Anchor::None || address.displacement != 0 || !address.has_base {
        symbol(output, address);
    }
    if place.is_relative() {
        put(output, "(%rip)");
    } else if address.register_count() > 0 {
        put(output, "(");
        if address.has_base {
            register(output, place.base, Width::Bits64);
        }
        if address.scale != 0 {
            put(output, ",");
            register(output, place.index, index_width);
            output.fragment.code.extend_from_slice(&[b',', b'0' + address.scale]);
        }
        put(output, ")");
    }
}
