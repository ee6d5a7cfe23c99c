//! The other forms of an instruction that the allocator may ask for, as its row allows.

use skelp_codegen::machine::{Address, Function, Instruction, Operand, Register, Role, Traits, Width};
use skelp_codegen::target::{Home, Rewriting};

use crate::table::{Field, Form, Memory, Properties, Row, Shape};
use crate::{Features, X86};

/// The row of `instruction`, and how many operands from `position` on memory would stand for, if it can.
fn folding(function: &Function, instruction: &Instruction, position: usize) -> Option<(Row, usize)> {
    let (row, form) = (Row::of(instruction)?, Form::of(instruction));
    let description = row.description();
    if form.intersects(Form::MEMORY | Form::SYMBOL | Form::WIDE)
        || description.properties.intersects(Properties::PSEUDO | Properties::REGISTER_ONLY | Properties::NO_FOLDING)
    {
        return None;
    }
    let field = *description.fields(form).get(position)?;
    let has_store = position == 0 && description.store_code.is_some();
    let count = match function.operands_of(instruction)[position].role {
        Role::TiedDefinition if position == 0 && (has_store || field == Field::Vex) => 2,
        Role::Use | Role::Definition if field == Field::Memory || has_store => 1,
        // Taking it out leaves the second source in its place.
        Role::Use
            if position == 1 && description.shape == Shape::Binary && instruction.traits.contains(Traits::COMMUTES) =>
        {
            1
        }
        _ => return None,
    };
    Some((row, count))
}

impl Rewriting for X86 {
    fn memory_form(&self, function: &Function, instruction: &Instruction, position: usize) -> Option<Width> {
        let description = folding(function, instruction, position)?.0.description();
        Some(description.access.at(description.effective_width(instruction.width)))
    }

    fn fold(&self, function: &mut Function, instruction: &Instruction, position: usize, home: Home) -> Instruction {
        let Some((row, count)) = folding(function, instruction, position) else { return *instruction };
        let mut folded = Instruction { address: home.address, ..*instruction };
        folded.form |= if position == 0 { Form::MEMORY | Form::MEMORY_FIRST } else { Form::MEMORY }.bits();
        folded.traits -= Traits::COMMUTES;
        if function.operands_of(instruction)[position].role.is_definition() {
            folded.traits |= Traits::EFFECT;
        }
        if row == Row::Movaps {
            // A home is aligned to at most 16 bytes.
            folded.opcode = Row::Movups.opcode();
        }
        let old = instruction.operands().range();
        let removed = old.start + position..old.start + position + count;
        let first = function.operands.len();
        function.operands.extend_from_within(old.start..removed.start);
        function.operands.extend_from_within(removed.end..old.end);
        Instruction { first_operand: first as u32, operand_count: (function.operands.len() - first) as u8, ..folded }
    }

    fn untie(&self, function: &mut Function, instruction: &Instruction, source: Register) -> Option<Instruction> {
        let (row, form, width) = (Row::of(instruction)?, Form::of(instruction), instruction.width);
        if instruction.traits.contains(Traits::FLAGS_USED) || !Form::IMMEDIATE.contains(form) || width < Width::Bits32 {
            return None;
        }
        let &[result, tied, ref others @ ..] = function.operands_of(instruction) else { return None };
        let result = Operand { role: Role::Definition, ..result };
        let source = Operand { role: Role::Use, register: source, ..tied };
        let address = |memory: Memory| self.draft(Row::Lea, width).to(result).from(memory);
        let draft = match (row, others, instruction.immediate) {
            (Row::Add, &[other], _) => address(
                Memory::based(source, 0).with_index(if other.register == result.register { source } else { other }, 1),
            ),
            (Row::Add, [], immediate) => address(Memory::based(source, immediate)),
            (Row::Sub, [], immediate) => address(Memory::based(source, immediate.checked_neg()?)),
            (Row::Inc, [], _) => address(Memory::based(source, 1)),
            (Row::Dec, [], _) => address(Memory::based(source, -1)),
            (Row::Shl, [], count @ 1..=3) => address(Memory::at(Address::default()).with_index(source, 1 << count)),
            (Row::And, [], 0xff) => self.draft(Row::Movzx8, Width::Bits32).to(result).from(source),
            (Row::And, [], 0xffff) => self.draft(Row::Movzx16, Width::Bits32).to(result).from(source),
            (Row::Rol | Row::Ror, [], count) if self.features.contains(Features::BMI2) => {
                let right = if row == Row::Ror { count } else { count.wrapping_neg() } & (width.bits() as i32 - 1);
                self.draft(Row::Rorx, width).to(result).from(source).from(right)
            }
            _ => return None,
        };
        Some(Instruction { location: instruction.location, ..draft.finish(function) })
    }

    fn exchange_sources(&self, instruction: &mut Instruction) {
        if Row::of(instruction) == Some(Row::Cmov) {
            instruction.condition ^= 1;
        }
    }

    fn invert_branch(&self, branch: &mut Instruction) {
        branch.condition ^= 1;
    }

    fn opcode_name(&self, instruction: &Instruction) -> &'static str {
        Row::of(instruction).map_or("?", |row| row.description().mnemonic)
    }
}
