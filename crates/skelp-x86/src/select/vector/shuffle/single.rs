//! Shuffles of 16 bytes that take one instruction and no constant from memory.

use skelp_codegen::machine::Width;

use super::mask::{ANY, Mask, ZERO, choices, is_taken, selector};
use super::plan::{Id, Planner, ZEROS};
use crate::table::Row;

/// What an instruction's two operands are: the number of the first byte of an input, or `ZERO`.
type Arrangement = [u8; 2];

/// The operands that are worth trying for `mask`.
pub fn arrangements(mask: &Mask) -> &'static [Arrangement] {
    match (mask.reads(1), mask.has_zeros()) {
        (true, _) => &[[0, 16], [16, 0]],
        (false, true) => &[[0, ZERO], [ZERO, 0]],
        (false, false) => &[[0, 0]],
    }
}

/// What an instruction that does `pattern` to its operands gives when they are these.
#[inline]
pub fn arranged(pattern: &Mask, [first, second]: Arrangement) -> Mask {
    pattern.map(|from| (if from < 16 { first + from } else { second + from - 16 }).min(ZERO))
}

fn operands(arrangement: Arrangement, inputs: [Id; 2]) -> [Id; 2] {
    arrangement.map(|start| inputs.get(usize::from(start / 16)).copied().unwrap_or(ZEROS))
}

/// Each way to interleave two registers: the size of the lanes, whether it takes the upper halves, and what it does.
pub static INTERLEAVINGS: [(usize, bool, Mask); 8] = {
    let mut all = [(0, false, Mask([0; 16])); 8];
    let mut index = 0;
    while index < 8 * 16 {
        let (way, byte) = (index / 16, index % 16);
        let (size, high) = (8 >> (way / 2), way % 2);
        (all[way].0, all[way].1) = (size, high == 1);
        all[way].2.0[byte] = (byte / size % 2 * 16 + high * 8 + byte / size / 2 * size + byte % size) as u8;
        index += 1;
    }
    all
};

pub fn interleaving_row(size: usize, high: bool, floats: bool) -> Row {
    let rows = match size {
        1 => [Row::Punpcklbw, Row::Punpckhbw],
        2 => [Row::Punpcklwd, Row::Punpckhwd],
        4 if floats => [Row::Unpcklps, Row::Unpckhps],
        4 => [Row::Punpckldq, Row::Punpckhdq],
        _ if floats => [Row::Unpcklpd, Row::Unpckhpd],
        _ => [Row::Punpcklqdq, Row::Punpckhqdq],
    };
    rows[usize::from(high)]
}

impl Planner {
    /// `mask` reads the first input, and has no zeros if it reads the second.
    pub fn single(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let direct = if mask.reads(1) { self.blend(mask, inputs) } else { self.rearrange(mask, inputs[0]) };
        direct
            .or_else(|| self.interleave(mask, inputs))
            .or_else(|| self.rotate(mask, inputs))
            .or_else(|| self.two_from_each(mask, inputs))
            .or_else(|| self.insert(mask, inputs))
    }

    fn rearrange(&mut self, mask: &Mask, input: Id) -> Option<Id> {
        let is_narrow = self.width == Width::Bits128;
        if mask.has_zeros() {
            let keeps_low_half = is_narrow && mask.accepts(&Mask::of_lanes(8, |lane| [0, ZERO][lane]));
            return if keeps_low_half { Some(self.unary(Row::Movq, input, None)) } else { self.shift(mask, input) };
        }
        if mask.is_in_place() {
            return Some(input);
        }
        if let Some(lanes) = mask.lanes(4) {
            // Without VEX only `pshufd` leaves its source alone, which is worth more than keeping to one domain.
            let row =
                if self.floats && self.has(Row::PermilpsImmediate) { Row::PermilpsImmediate } else { Row::Pshufd };
            return Some(self.unary(row, input, Some(selector(&lanes))));
        }
        for (size, row) in [(2, Row::Pbroadcastw), (1, Row::Pbroadcastb)] {
            if is_narrow && self.has(row) && mask.accepts(&Mask::of_lanes(size, |_| 0)) {
                return Some(self.unary(row, input, None));
            }
        }
        let moves_in = |half| mask.taken().all(|(byte, from)| byte == from || byte / 8 == half && from / 8 == half);
        match mask.lanes(2) {
            Some(words) if moves_in(0) || moves_in(1) => self.words_within_halves(&words, input),
            _ => self.shift(mask, input),
        }
    }

    /// One instruction for each half in which words move, if none leaves its half.
    pub fn words_within_halves(&mut self, words: &[u8], mut input: Id) -> Option<Id> {
        for (half, row) in [(0, Row::Pshuflw), (1, Row::Pshufhw)] {
            let words = &words[4 * usize::from(half)..][..4];
            if words.iter().any(|&word| word != ANY && word / 4 != half) {
                return None;
            }
            if selector(words) != selector(&[ANY; 4]) {
                input = self.unary(row, input, Some(selector(words)));
            }
        }
        Some(input)
    }

    fn shift(&mut self, mask: &Mask, input: Id) -> Option<Id> {
        let (byte, from) = mask.taken().next()?;
        let shifts = [
            (8, 8, [Row::PsllqImmediate, Row::PsrlqImmediate]),
            (4, 8, [Row::PslldImmediate, Row::PsrldImmediate]),
            (2, 8, [Row::PsllwImmediate, Row::PsrlwImmediate]),
            (16, 1, [Row::Pslldq, Row::Psrldq]),
        ];
        if byte == from || !self.has(Row::Psrldq) {
            return None;
        }
        let (_, unit, rows) = shifts.into_iter().find(|&(size, ..)| {
            let source = |own: usize| (own + from).wrapping_sub(byte);
            mask.accepts(&Mask::from_fn(|own| if source(own) ^ own < size { source(own) as u8 } else { ZERO }))
        })?;
        Some(self.unary(rows[usize::from(from > byte)], input, Some(unit * byte.abs_diff(from) as u8)))
    }

    pub fn blend(&mut self, mask: &Mask, [first, second]: [Id; 2]) -> Option<Id> {
        if !mask.is_in_place() {
            return None;
        }
        let Some(lanes) = mask.lanes(4) else {
            let words = mask.lanes(2).filter(|_| self.has(Row::Pblendw))?;
            return Some(self.binary(Row::Pblendw, [first, second], Some(choices(&words, 8))));
        };
        if self.has(Row::Blendps) {
            let row = if !self.floats && self.has(Row::Pblendd) { Row::Pblendd } else { Row::Blendps };
            let repeats = if self.width == Width::Bits128 { 1 } else { 0x11 };
            return Some(self.binary(row, [first, second], Some(choices(&lanes, 4) * repeats)));
        }
        [(4, Row::MovssMerge), (8, Row::MovsdMerge)].into_iter().find_map(|(size, row)| {
            let pattern = Mask::from_fn(|byte| byte as u8 + if byte < size { 16 } else { 0 });
            self.fixed(mask, [first, second], &pattern, row, None)
        })
    }

    /// `row`, which does `pattern`, if some arrangement of its operands gives `mask`.
    fn fixed(&mut self, mask: &Mask, inputs: [Id; 2], pattern: &Mask, row: Row, immediate: Option<u8>) -> Option<Id> {
        let &found = arrangements(mask).iter().find(|&&arrangement| mask.accepts(&arranged(pattern, arrangement)))?;
        self.has(row).then(|| self.binary(row, operands(found, inputs), immediate))
    }

    fn interleave(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        // Only those that move the first byte rightly are looked at closely.
        let (byte, from) = mask.taken().next()?;
        let mut likely = INTERLEAVINGS.iter().filter(|(.., pattern)| usize::from(pattern.0[byte]) % 16 == from % 16);
        likely.find_map(|(size, high, pattern)| {
            self.fixed(mask, inputs, pattern, interleaving_row(*size, *high, self.floats), None)
        })
    }

    fn rotate(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let (byte, from) = mask.taken().next().filter(|_| self.has(Row::Palignr))?;
        let distance = ((from + 16 - byte) % 16) as u8;
        // Its second operand supplies the low bytes.
        let pattern = Mask::from_fn(|own| (own as u8 + distance) ^ 16);
        self.fixed(mask, inputs, &pattern, Row::Palignr, Some(distance))
    }

    fn two_from_each(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let immediate = selector(&mask.lanes(4)?);
        let pattern = Mask::of_lanes(4, |lane| (immediate >> (2 * lane) & 3) + lane as u8 / 2 * 4);
        self.fixed(mask, inputs, &pattern, Row::Shufps, Some(immediate))
    }

    /// One lane of either input goes anywhere in the other, and any lanes are cleared.
    fn insert(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let lanes = mask.lanes(4).filter(|_| self.width == Width::Bits128 && self.has(Row::Insertps))?;
        let zeros: u8 = (0..4).map(|lane| u8::from(lanes[lane] == ZERO) << lane).sum();
        (0..2).find_map(|side| {
            let mut strays = (0..4).zip(lanes).filter(|&(lane, from)| is_taken(from) && from != 4 * side + lane);
            let (lane, from) = strays.next().filter(|_| strays.next().is_none())?;
            let operands = [side, from / 4].map(|side| inputs[usize::from(side)]);
            Some(self.binary(Row::Insertps, operands, Some((from % 4) << 6 | lane << 4 | zeros)))
        })
    }
}
