//! What may share a packet. A packet has up to four words, extenders included, and each instruction takes one slot:
//!
//! | Slots | Instructions | Further rules |
//! |---|---|---|
//! | Any | Simple arithmetic | |
//! | 2, 3 | Other arithmetic, direct jumps and calls | Only direct jumps come in twos, and the first taken wins |
//! | 2 | Jumps and calls through a register | |
//! | 3 | The start of a loop | Not with a call or the end of a loop |
//! | 0, 1 | Loads and stores | The access in slot 1 happens first |
//! | 0 | Updates of memory, and stores and jumps on a new value | Not with a store |
//!
//! The end of a hardware loop is only a mark in the parse bits of a packet that has no jump.

mod check;
mod forms;
mod seat;

pub use seat::Seat;
use skelp_codegen::machine::{Anchor, Function, Instruction, Opcode, Register};
use skelp_codegen::schedule::{Check, Demand, Guard, Member, Members, Nature, Packing, Resources, Sum};

use crate::Hexagon;
use crate::registers::{LC0, SP, is_word, p};
use crate::table::{Details, Field, Kind, Marks, Row};

static RESOURCES: Resources = Resources {
    words: 4,
    word_bytes: 4,
    predicates: &[p(0), p(1), p(2), p(3)],
    stack_pointer: SP,
    loop_counter: Some(LC0),
    most_constant_trips: 1023,
};

/// The groups of `Demand`.
const STORE: u8 = 1;
const JUMP: u8 = 2;
const LOOP: u8 = 4;
/// The architecture allows two jumps that compare, but qemu 7 crashes on them if two more predicates are written.
const COMPOUND: u8 = 8;

/// The groups that `row` is in, and those that it shuns.
#[inline]
fn groups(row: Row) -> (u8, u8) {
    let description = row.description();
    match (row, description.kind) {
        (Row::Call | Row::CallRegister, _) => (JUMP, JUMP | LOOP),
        (Row::DeallocateFrame, _) => (0, STORE),
        (Row::Loop0 | Row::Loop0Immediate, _) => (LOOP, LOOP),
        (_, Kind::Store) => (STORE, 0),
        (_, Kind::Memop | Kind::NewValue) if description.stores => (STORE, STORE),
        (Row::DeallocateReturn, _) | (_, Kind::NewValue) => (JUMP, JUMP | LOOP | STORE),
        (_, Kind::Jump) if description.has(Field::Result) => (JUMP | COMPOUND, COMPOUND),
        (_, Kind::Jump) => (JUMP, 0),
        (_, Kind::JumpRegister) => (JUMP, JUMP),
        _ => (0, 0),
    }
}

impl Packing for Hexagon {
    fn resources(&self) -> &'static Resources {
        &RESOURCES
    }

    fn demand(&self, function: &Function, instruction: &Instruction) -> Option<Demand> {
        if instruction.opcode == Opcode::LOOP_END {
            return Some(Demand { shuns: JUMP | LOOP, nature: Nature::empty(), named: 1, ..Demand::NONE });
        }
        let concrete = self.concrete(function, instruction)?;
        let (description, marks) = (concrete.row.description(), concrete.marks);
        let register = |field| concrete.register(field);
        let (is_guarded, accesses) = (description.has(Field::Guard), description.loads | description.stores);
        let result = register(if description.has(Field::Result) || accesses { Field::Result } else { Field::Tied });
        let feeds = is_word(result) && !is_guarded;

        let mut nature = Nature::empty();
        nature.set(Nature::LOADS, description.loads);
        nature.set(Nature::STORES, description.stores);
        nature.set(Nature::ALONE, description.kind == Kind::System);
        nature.set(Nature::ACCESSES_FIRST, description.has(Field::Size) && description.slots & 2 != 0);
        nature.set(Nature::GUARDABLE, description.predicated.is_some());
        nature.set(Nature::FEEDS_STORE, feeds);
        nature.set(Nature::FEEDS_BRANCH, feeds && !description.is_float);
        nature.set(Nature::NEW_GUARD, marks.contains(Marks::NEW));
        let (groups, shuns) = groups(concrete.row);
        Some(Demand {
            slots: description.slots,
            words: concrete.word_count(),
            groups,
            shuns,
            nature,
            // The old value of a guarded result is the result's own register.
            named: if is_guarded { instruction.operand_count } else { description.named_operands() as u8 },
            bytes: if description.has(Field::Size) { instruction.width.bytes() as u8 } else { 0 },
            base: register(if description.has(Field::Base) { Field::Base } else { Field::Tied }),
            guard: is_guarded
                .then(|| Guard { predicate: register(Field::Guard), sense: !marks.contains(Marks::NEGATED) }),
            new_value: concrete.new_value().unwrap_or(Register::NONE),
        })
    }

    fn guarded(&self, function: &mut Function, instruction: &Instruction, guard: Guard) -> Instruction {
        forms::guarded(function, instruction, guard)
    }

    fn with_new_guard(&self, instruction: &Instruction) -> Instruction {
        instruction.marked(Marks::NEW)
    }

    fn with_new_value(&self, function: &Function, store: &Instruction, register: Register) -> Option<Instruction> {
        forms::with_new_value(function, store, register)
    }

    fn fused(&self, function: &mut Function, pair: [&Instruction; 2], new: Option<Register>) -> Option<Instruction> {
        forms::fused(function, pair, new)
    }

    fn aimed(&self, branch: &Instruction, distance: u32, is_likely: bool) -> Instruction {
        let Some(description) = Row::of(branch).map(Row::description) else { return *branch };
        let mut marks = Marks::empty();
        marks.set(Marks::TAKEN, is_likely && description.has(Field::Taken));
        marks.set(Marks::FAR, distance >= 2 << description.immediate(Field::Number).bits);
        branch.marked(marks)
    }

    fn as_sum(&self, function: &Function, instruction: &Instruction) -> Option<Sum> {
        let (row, operands) = (Row::of(instruction)?, function.operands_of(instruction));
        (matches!(row, Row::Set | Row::AddImmediate | Row::Transfer) && instruction.address.anchor == Anchor::None)
            .then(|| Sum {
                result: operands[0].register,
                source: operands.get(1).map(|source| source.register),
                addend: instruction.address.displacement,
            })
    }

    fn bypassing(&self, function: &mut Function, instruction: &Instruction, sum: Sum) -> Option<Instruction> {
        forms::bypassing(function, instruction, sum)
    }

    fn seal(&self, function: &Function, packet: &mut Members) {
        seat::seal(self, function, packet);
    }

    fn check(&self, function: &Function, packet: &[Member]) -> Check {
        check::check(self, function, packet)
    }
}
