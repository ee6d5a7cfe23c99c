//! Checks a sealed packet against the architecture's rules, going by its rows and the order of its words alone.

use skelp_codegen::machine::{Function, Opcode, Register, RegisterSet};
use skelp_codegen::schedule::{Check, Member, require};

use super::Seat;
use crate::Hexagon;
use crate::table::{Concrete, Field, Kind, Marks, Row};

fn written(word: &Concrete) -> RegisterSet {
    let results = [Field::Result, Field::Tied].map(|field| word.register(field)).into_iter();
    results.filter(|&result| result != Register::NONE).fold(RegisterSet::EMPTY, RegisterSet::with).unpaired()
}

fn jumps(word: &Concrete) -> bool {
    let description = word.row.description();
    matches!(description.kind, Kind::Jump | Kind::JumpRegister)
        || description.kind == Kind::NewValue && !description.stores
        || word.row == Row::DeallocateReturn
}

pub fn check(target: &Hexagon, function: &Function, packet: &[Member]) -> Check {
    let has_code = |member: &Member| Some((*member, target.concrete(function, &member.instruction)?));
    let (members, words): (Vec<_>, Vec<_>) = packet.iter().filter_map(has_code).unzip();
    let ends_loop = packet.iter().any(|member| member.instruction.opcode == Opcode::LOOP_END);
    let (mut offset, mut slots) = (0, 0b1111_u8);
    for (index, (member, word)) in members.iter().zip(&words).enumerate() {
        let (seat, description) = (Seat::of(&member.instruction), word.row.description());
        let is_seated =
            seat.offset == offset && seat.has_more == (index + 1 < words.len()) && seat.ends_loop == ends_loop;
        offset += 1 + u8::from(word.encode().ok_or("it cannot be encoded")?.extender.is_some());
        require(offset <= 4, "it has more than four words")?;
        require(is_seated, "its parse bits are wrong")?;
        slots = (1 << (slots & description.slots).checked_ilog2().ok_or("its slots are not in order")?) - 1;
        require(description.kind != Kind::System || words.len() == 1, "it must be alone")?;
        new_values(word, &words, index)?;
        for (earlier, other) in members.iter().zip(&words[..index]) {
            together([other, word], earlier.origin < member.origin, seat)?;
        }
    }
    let is_loop_start = |word: &Concrete| matches!(word.row, Row::Loop0 | Row::Loop0Immediate);
    let minds_loop_start = |word: &Concrete| {
        jumps(word) && word.row.description().kind != Kind::Jump && word.row != Row::JumpRegister
            || word.row == Row::Call
    };
    require(
        !words.iter().any(is_loop_start) || !ends_loop && !words.iter().any(minds_loop_start),
        "a loop cannot start in it",
    )?;
    require(!ends_loop || offset >= 2 && !words.iter().any(jumps), "it cannot end a loop")
}

fn new_values(word: &Concrete, words: &[Concrete], index: usize) -> Check {
    if word.marks.contains(Marks::NEW) {
        let sets_guard = |other: &Concrete| written(other).contains(word.register(Field::Guard));
        require(words.iter().any(sets_guard), "its new guard is not set in it")?;
    }
    let Some(new) = word.new_value() else { return Ok(()) };
    let producer = index.checked_sub(word.producer.into()).filter(|&producer| producer < index);
    let producer = &words[producer.ok_or("its new value has no producer")?];
    let description = producer.row.description();
    let is_address = (description.loads || description.stores) && producer.register(Field::Result) != new;
    let is_fit = producer.produces(new) && !is_address && !description.has(Field::Guard);
    require(is_fit, "its new value has the wrong producer")?;
    require(!description.is_float || !jumps(word), "it jumps on a new floating-point result")
}

/// `first` is in the higher slot, and `is_in_order` if the program had it first too.
fn together([first, second]: [&Concrete; 2], is_in_order: bool, seat: Seat) -> Check {
    let [one, other] = [first, second].map(|word| word.row.description());
    let are_exclusive = one.has(Field::Guard)
        && first.register(Field::Guard) == second.register(Field::Guard)
        && (first.marks ^ second.marks) & (Marks::NEGATED | Marks::NEW) == Marks::NEGATED;
    require((written(first) & written(second)).is_empty() || are_exclusive, "it writes a register twice")?;
    if one.stores {
        let is_ordered_load = other.kind == Kind::Load && other.has(Field::Size) && seat.is_ordered;
        require(is_in_order && (other.kind == Kind::Store || is_ordered_load), "it cannot have a store in slot 1")?;
    } else if one.loads && other.has(Field::Size) && other.slots != 1 {
        require(is_in_order, "its accesses are out of order")?;
    }
    let is_direct = |word: &Concrete| word.row.description().kind == Kind::Jump && word.row != Row::Call;
    let are_dual = is_direct(first) && is_direct(second) && first.row != Row::Jump && is_in_order;
    require(!jumps(first) || !jumps(second) || are_dual, "its jumps cannot be together")
}
