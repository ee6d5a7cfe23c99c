//! Prints every row of the table with many operands, one packet to a line, and after each the words that skelp makes
//! of it. `cargo xtask conformance encodings` has another assembler check those words.

use std::io::Write;

use skelp_codegen::machine::{Register, Width};
use skelp_hexagon::registers::{p, r};
use skelp_hexagon::table::{Concrete, Field, Immediate, Kind, Marks, Row};

/// How many instructions are tried for each row, and how many of those that exist are printed.
const ATTEMPTS: usize = 4000;
const SAMPLES: usize = 48;

/// The parse bits of a word that has more of its packet after it, and of the last.
const MORE: u32 = 0x4000;
const LAST: u32 = 0xc000;

fn main() -> std::io::Result<()> {
    let (mut random, mut out, mut line) = (fastrand::Rng::with_seed(1), Vec::new(), 0);
    for &row in Row::ALL {
        let attempts = std::iter::repeat_with(|| sample(&mut random, row)).take(ATTEMPTS).flatten();
        let start = out.len();
        for concrete in attempts.filter(|concrete| concrete.encode().is_some()).take(SAMPLES) {
            line += 1;
            write!(out, ".L{line}: {{ ")?;
            let (packet, mut words): (Vec<_>, Vec<_>) = (producers(&concrete).chain([concrete]).collect(), Vec::new());
            for member in packet {
                let is_jump = member.row.description().immediates[0].is_relative;
                let label = if is_jump { format!(".L{line}+({})", member.immediates[0]) } else { String::new() };
                member.print(&mut out, label.as_bytes());
                out.extend_from_slice(b"; ");
                words.extend(member.encode().iter().flat_map(|words| words.extender.into_iter().chain([words.word])));
            }
            write!(out, "}} //")?;
            for (position, word) in words.iter().enumerate() {
                write!(out, " {:08x}", word | if position + 1 == words.len() { LAST } else { MORE })?;
            }
            writeln!(out)?;
        }
        assert!(out.len() > start, "{row:?} has no instruction");
    }
    std::io::stdout().write_all(&out)
}

/// The instructions that must share a packet with `consumer`. They take the highest slots, and so come first.
fn producers(consumer: &Concrete) -> impl Iterator<Item = Concrete> {
    let description = consumer.row.description();
    let producer = |row, field: Field| {
        let mut registers = [r(28); Field::REGISTERS];
        registers[Field::Result as usize] = consumer.registers[field as usize];
        Concrete { row, registers, marks: Marks::empty(), is_far: false, ..*consumer }
    };
    let is_new = description.has(Field::New) && consumer.marks.contains(Marks::NEW);
    let guard = is_new.then(|| producer(Row::TestBit, Field::Guard));
    description.new_value.map(|field| producer(Row::Multiply, field)).into_iter().chain(guard)
}

/// An instruction whose details may well be out of range.
fn sample(random: &mut fastrand::Rng, row: Row) -> Option<Concrete> {
    let description = row.description();
    let has_pairs = description.syntax.contains('V');
    let width = [Width::Bits8, Width::Bits16, Width::Bits32, Width::Bits64][random.usize(..3 + usize::from(has_pairs))];

    // No two registers overlap, since a packet may not write one twice.
    let mut evens: Vec<_> = (0..14).map(|pair| 2 * pair).collect();
    random.shuffle(&mut evens);
    let registers = std::array::from_fn(|field| {
        let letter = &"dxpstubk"[field..=field];
        let has = |bank: &str| description.syntax.contains(&[bank, letter].concat());
        match evens[field] {
            _ if has("P") || has("Q") => p(random.u8(0..4)),
            even if has(&["R", letter].concat()) || has("V") && width == Width::Bits64 => Register::pair(r(even)),
            even => r(even + random.u8(0..2)),
        }
    });
    let mut number = |immediate: Immediate| {
        let is_long = immediate.is_extendable && !immediate.is_relative && random.u8(0..4) == 0;
        let length = if is_long { 32 } else { random.u8(1..=immediate.bits.max(1)) - u8::from(immediate.is_relative) };
        let unused = 32 - u32::from(length.max(1));
        let value = if immediate.is_signed { random.i32(..) >> unused } else { (random.u32(..) >> unused) as i32 };
        value << immediate.shift.unwrap_or(width as u8)
    };
    let immediates = description.immediates.map(&mut number);
    let is_far = description.immediates[0].is_relative && description.kind == Kind::Jump && random.u8(0..4) == 0;
    let (marks, choice) = (Marks::from_bits_truncate(random.u8(..)), random.u8(0..4));
    let lacks_shift = match choice {
        0 => description.syntax.contains("[,"),
        3 => description.syntax.contains("asl]"),
        _ => false,
    };
    let (scale, producer) =
        (1 << random.u8(0..4), 1 + u8::from(description.has(Field::New) && marks.contains(Marks::NEW)));
    let concrete = Concrete { row, width, marks, choice, scale, registers, immediates, symbol: None, is_far, producer };
    (!lacks_shift).then_some(concrete)
}
