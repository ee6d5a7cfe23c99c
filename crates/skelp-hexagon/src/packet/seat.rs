//! Puts a packet's instructions in the order of their slots, from the highest, and tells each where it sits.

use skelp_codegen::machine::{Block, Function, Instruction, Opcode};
use skelp_codegen::schedule::{Member, Members};
use smallvec::SmallVec;

use crate::Hexagon;
use crate::table::{Concrete, Details, Marks, Row};

/// All that an instruction needs to know of its packet to be emitted. The default is to be alone in it.
///
/// It travels in the instruction: in the bits of `form` above the choice, and in two marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seat {
    /// Whether it was scheduled, so that its size is settled.
    pub is_fixed: bool,
    /// The words before it.
    pub offset: u8,
    pub has_more: bool,
    /// For a new value: how many instructions before this one its producer is.
    pub producer: u8,
    pub ends_loop: bool,
    /// Whether the packet's load must see its store.
    pub is_ordered: bool,
}

impl Seat {
    #[inline]
    pub fn of(instruction: &Instruction) -> Self {
        let (form, marks) = (instruction.form, instruction.marks());
        Self {
            is_fixed: form >> 7 != 0,
            offset: form >> 2 & 3,
            has_more: form >> 4 & 1 != 0,
            producer: form >> 5 & 3,
            ends_loop: marks.contains(Marks::ENDS_LOOP),
            is_ordered: marks.contains(Marks::ORDERED),
        }
    }

    fn give(self, instruction: &mut Instruction) {
        let mut marks = Marks::empty();
        marks.set(Marks::ENDS_LOOP, self.ends_loop);
        marks.set(Marks::ORDERED, self.is_ordered);
        instruction.form |=
            u8::from(self.is_fixed) << 7 | self.producer << 5 | u8::from(self.has_more) << 4 | self.offset << 2;
        *instruction = instruction.marked(marks);
    }

    /// The parse bits of the instruction's word number `index`, of `count`.
    #[inline]
    pub fn parse_bits(self, index: usize, count: usize) -> u32 {
        match index + 1 == count && !self.has_more {
            true => 0b11 << 14,
            false if self.ends_loop && self.offset == 0 && index == 0 => 0b10 << 14,
            false => 0b01 << 14,
        }
    }
}

/// The slots of loads and stores.
const MEMORY: u8 = 0b0011;

pub fn seal(target: &Hexagon, function: &Function, packet: &mut Members) {
    let end =
        packet.iter().position(|member| member.instruction.opcode == Opcode::LOOP_END).map(|end| packet.remove(end));
    let concrete = |member: &Member| target.concrete(function, &member.instruction);
    if end.is_some() {
        // The mark goes in a word that is not the last.
        let length: u8 = packet.iter().filter_map(concrete).map(|concrete| concrete.word_count()).sum();
        packet.extend((length..2).map(|_| Member::padding(Row::Nop.plain())));
    }
    let mut seated: SmallVec<[_; 4]> =
        packet.iter().filter_map(|member| Some((0, *member, concrete(member)?))).collect();
    if seated.is_empty() {
        return;
    }

    // The choosiest go first, and of two alike the earlier gets the higher slot. A lone access belongs in slot 0.
    let slots = |concrete: &Concrete| concrete.row.description().slots;
    let is_alone = seated.iter().filter(|(.., concrete)| slots(concrete) & !MEMORY == 0).count() == 1;
    seated.sort_by_key(|(.., concrete)| slots(concrete).count_ones());
    let mut free: u8 = 0b1111;
    for (slot, _, concrete) in &mut seated {
        let wanted = if is_alone && slots(concrete) == MEMORY { 1 } else { slots(concrete) };
        *slot = (wanted & free).checked_ilog2().unwrap_or(0);
        free &= !(1 << *slot);
    }
    seated.sort_unstable_by_key(|&(slot, ..)| std::cmp::Reverse(slot));

    let is_ordered = match &seated[..] {
        [.., (_, _, first), (_, _, second)] => first.row.description().stores && second.row.description().loads,
        _ => false,
    };
    let mut seat = Seat { is_fixed: true, ends_loop: end.is_some(), is_ordered, ..Seat::default() };
    packet.clear();
    for (index, &(_, mut member, ref concrete)) in seated.iter().enumerate() {
        let produces = |(.., other): &(_, _, Concrete)| concrete.new_value().is_some_and(|new| other.produces(new));
        seat.producer = seated[..index].iter().rposition(produces).map_or(0, |producer| (index - producer) as u8);
        seat.has_more = index + 1 < seated.len();
        seat.give(&mut member.instruction);
        seat.offset += concrete.word_count();
        packet.push(member);
    }
    packet.extend(end.map(|mut end| {
        end.target = Block::NONE;
        end
    }));
}
