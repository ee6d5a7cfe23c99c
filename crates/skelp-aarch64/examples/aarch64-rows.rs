//! Prints every row of the table in every size, with many operands, and after each line the word that skelp makes of
//! it. `cargo xtask conformance encodings` has other assemblers check those words.

use std::io::Write;

use skelp_aarch64::table::{Concrete, Detail, Details, Mode, Row, View};
use skelp_codegen::machine::{Address, Register, Width};

/// How many instructions are tried for each row and size, and how many of those that exist are printed.
const ATTEMPTS: usize = 4000;
const SAMPLES: usize = 24;

const WIDTHS: [Width; 5] = [Width::Bits8, Width::Bits16, Width::Bits32, Width::Bits64, Width::Bits128];

fn main() -> std::io::Result<()> {
    let (mut random, mut out) = (fastrand::Rng::with_seed(1), Vec::new());
    for &row in Row::ALL.iter().filter(|row| row.description().shape.detail != Detail::Pseudo) {
        let sizes = WIDTHS[..4].iter().flat_map(|&lane| WIDTHS.map(|width| (lane, width)));
        for (lane, width) in sizes.filter(|&(lane, width)| row.allows(lane, width)) {
            let attempts = std::iter::repeat_with(|| sample(&mut random, row, lane, width)).take(ATTEMPTS);
            let start = out.len();
            for (concrete, word) in attempts.filter_map(|concrete| Some((concrete, concrete.encode()?))).take(SAMPLES) {
                concrete.print(&mut out, b"");
                out.pop();
                writeln!(out, " // {word:08x}")?;
            }
            assert!(out.len() > start, "{row:?} has no instruction of {width:?} and {lane:?}");
        }
    }
    std::io::stdout().write_all(&out)
}

/// An instruction whose details may well be out of range.
fn sample(random: &mut fastrand::Rng, row: Row, lane: Width, width: Width) -> Concrete {
    let shape = &row.description().shape;
    let mut number = |bits: u32| {
        let length = random.u32(0..=bits);
        random.i32(..) & ((1 << length) - 1)
    };
    let (first, second, large, distance) = (number(8), number(7), number(20), number(28));
    let mut instruction = row.on(lane, width).with(match random.u8(0..4) {
        0 => second,
        1 => first << 8 | second,
        2 => first << 12,
        _ => large,
    });
    instruction.condition = random.u8(0..14);
    let sign = if random.bool() { 1 } else { -1 };
    match shape.detail {
        Detail::Logical => {
            let run = (u64::MAX >> random.u32(1..64)).rotate_left(random.u32(0..64));
            let period = 2 << random.u32(0..6);
            let pattern = (0..64).step_by(period).fold(0, |all, at| all | (run & u64::MAX >> (64 - period)) << at);
            instruction.set_wide_immediate(pattern as i64);
        }
        Detail::Jump | Detail::Branch | Detail::BranchIf | Detail::BitBranch => {
            instruction.address.displacement = sign * distance;
        }
        _ if shape.reaches_memory() => {
            let modes =
                [Mode::Plain, Mode::Plain, Mode::UnsignedIndex, Mode::SignedIndex, Mode::PreIndex, Mode::PostIndex];
            let scale = [0, 0, 1, width.bytes() as u8][random.usize(0..4)];
            let displacement = [0, sign * first, sign * large][random.usize(0..3)];
            instruction.address =
                modes[random.usize(0..6)].apply(Address { displacement, scale, ..Address::default() });
        }
        _ => {}
    }

    // Registers that are the same make some accesses unpredictable, which assemblers reject.
    let mut numbers: Vec<_> = (0..32).map(Register).collect();
    random.shuffle(&mut numbers);
    let mut registers = [0, 1, 2, 3].map(|field| numbers[field]);
    if !shape.reaches_memory() && random.u8(0..3) == 0 {
        registers[random.usize(0..4)] = if random.bool() { Register(31) } else { registers[1] };
    }
    for (&(_, view), register) in shape.fields.iter().zip(&mut registers) {
        // GNU as takes no list that wraps round.
        if let View::List(count) | View::Table(count) | View::ElementList(count) = view {
            register.0 = register.0.min(32 - count);
        }
    }
    Concrete { row, instruction, registers, base: numbers[4], index: numbers[5] }
}
