//! Shuffles of 16 bytes in terms of simpler ones.
//!
//! Each way leaves shuffles that have fewer inputs, fewer zeros or larger lanes, so the search ends. It cannot fail: two
//! inputs can always be shuffled apart and united, and small lanes can always be shuffled as larger ones and packed.

use super::mask::{ANY, Mask, ZERO, agree, distinct, is_taken, selector};
use super::plan::{Id, Planner, ZEROS};
use super::single::{INTERLEAVINGS, arranged, arrangements, interleaving_row};
use crate::table::Row;

/// The words that each 32-bit lane is to hold.
type Pairs = [[u8; 2]; 4];

impl Planner {
    pub fn shuffle(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        if let Some(side) = (0..2).find(|&side| !mask.reads(1 - side)) {
            return self.permute(&mask.only(side, ANY), inputs[side]);
        }
        if mask.has_zeros() {
            let cleared =
                |this: &mut Self| this.shuffle(&mask.without_zeros(), inputs).map(|id| this.cleared(mask, id));
            return self.cheapest(inputs, &[&cleared, &|this| this.unite(mask, inputs)]);
        }
        if let Some(done) = self.single(mask, inputs) {
            return Some(done);
        }
        self.cheapest(
            inputs,
            &[
                &|this| this.permute_and_blend(mask, inputs),
                &|this| this.permute_and_interleave(mask, inputs),
                &|this| this.combine_and_permute(mask, inputs),
                &|this| this.pair_up(mask, inputs),
                &|this| this.unite_shifts(mask, inputs),
                &|this| this.through_larger_lanes(mask, inputs),
                &|this| this.unite(mask, inputs),
            ],
        )
    }

    /// A shuffle of one input.
    fn permute(&mut self, mask: &Mask, input: Id) -> Option<Id> {
        let inputs = [input; 2];
        if !mask.reads(0) {
            return Some(if mask.has_zeros() { ZEROS } else { input });
        }
        if let Some(done) = self.single(mask, inputs) {
            return Some(done);
        }
        if self.has(Row::Pshufb) && !mask.is_in_place() {
            let control = self.constant(mask.0);
            return Some(self.binary(Row::Pshufb, [input, control], None));
        }
        if mask.has_zeros() {
            let cleared = |this: &mut Self| this.permute(&mask.without_zeros(), input).map(|id| this.cleared(mask, id));
            return self.cheapest(inputs, &[&cleared, &|this| this.permute_and_interleave(mask, inputs)]);
        }
        self.cheapest(
            inputs,
            &[
                &|this| this.permute_words(&mask.lanes(2)?, input),
                &|this| this.combine_and_permute(mask, inputs),
                &|this| this.unite_shifts(mask, inputs),
                &|this| this.swap_bytes_of_words(mask, input),
                &|this| this.through_larger_lanes(mask, inputs),
            ],
        )
    }

    fn permute_each(&mut self, mask: &Mask, inputs: [Id; 2], filler: u8) -> Option<[Id; 2]> {
        Some([self.permute(&mask.only(0, filler), inputs[0])?, self.permute(&mask.only(1, filler), inputs[1])?])
    }

    fn unite(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let parts = self.permute_each(mask, inputs, ZERO)?;
        Some(self.united(parts))
    }

    fn permute_and_blend(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let arrived = mask.arrived();
        self.blend(&arrived, inputs)?;
        let parts = self.permute_each(mask, inputs, ANY)?;
        self.blend(&arrived, parts)
    }

    /// For lanes that come from two inputs in turn, or from one input and zeros.
    fn permute_and_interleave(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let mut best = None;
        let smallest = mask.grain();
        for (size, high, pattern) in INTERLEAVINGS.iter().filter(|(size, ..)| *size >= smallest) {
            let mut operands = [Mask([ANY; 16]); 2];
            for (&wanted, &from) in mask.0.iter().zip(&pattern.0) {
                operands[usize::from(from / 16)].0[usize::from(from % 16)] = wanted;
            }
            let is_simpler = match mask.reads(1) {
                true => operands.iter().all(|operand| !operand.reads(0) || !operand.reads(1)),
                false => operands.iter().any(|operand| !operand.reads(0) && operand.has_zeros()),
            };
            let row = interleaving_row(*size, *high, self.floats);
            if is_simpler && self.has(row) && !self.is_settled(best) {
                let operands = self
                    .shuffle(&operands[0], inputs)
                    .and_then(|first| Some([first, self.shuffle(&operands[1], inputs)?]));
                let done = operands.map(|operands| self.binary(row, operands, None));
                best = self.better(best, done);
            }
        }
        best
    }

    /// One instruction brings all that is wanted into one register, or makes the lanes of one input larger.
    fn combine_and_permute(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let (mut best, grain, is_one_input) = (None, mask.grain(), !mask.reads(1));
        let interleaved = INTERLEAVINGS
            .iter()
            .filter(|&&(size, ..)| size >= grain)
            .flat_map(|(_, _, pattern)| arrangements(mask).iter().map(|&arrangement| arranged(pattern, arrangement)));
        let others =
            if is_one_input { [None; 4] } else { [overlaid(mask), rotated(mask, 0), rotated(mask, 1), paired(mask)] };
        for held in interleaved.chain(others.into_iter().flatten()) {
            let rest = if is_one_input { doubled(mask, &held, grain) } else { mask.after(&held) };
            if let Some(rest) = rest
                && let Some(combined) = self.single(&held, inputs)
            {
                let done = self.permute(&rest, combined);
                best = self.better(best, done);
                if self.is_settled(best) {
                    break;
                }
            }
        }
        best
    }

    /// For 32-bit lanes: one `shufps` for each half that reads both inputs, and one to join the halves.
    fn pair_up(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let mut lanes = mask.lanes(4)?;
        let halves = [0, 2].map(|start| {
            let (one, other) = (lanes[start], lanes[start + 1]);
            let input = |lane: u8| inputs[usize::from(lane / 4 % 2)];
            if one == ANY || other == ANY || one / 4 == other / 4 {
                return input(one.min(other));
            }
            (lanes[start], lanes[start + 1]) = (0, 2);
            self.binary(Row::Shufps, [input(one), input(other)], Some(selector(&[one, one, other, other])))
        });
        Some(self.binary(Row::Shufps, halves, Some(selector(&lanes))))
    }

    /// Extends the lanes to twice their size, shuffles those for each half of the result, and packs the halves. The
    /// extended lanes of an input fill two registers: the even and the odd ones, or the low and the high ones.
    fn through_larger_lanes(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let size = Some(mask.grain()).filter(|&size| size < 4)?;
        let (lanes, count) = (mask.lanes(size)?, 8 / size as u8);
        let attempt = |this: &mut Self, by_parity: bool| {
            let register = |lane: u8| if by_parity { lane / (2 * count) * 2 + lane % 2 } else { lane / count };
            let position = |lane: u8| if by_parity { lane / 2 % count } else { lane % count };
            let (mut extended, mut halves) = ([None; 4], [None; 2]);
            for (half, lanes) in halves.iter_mut().zip(lanes.chunks(count.into())) {
                let used: [u8; 2] = distinct(lanes.iter().copied().filter(|&lane| lane != ANY).map(register))?;
                if used[0] == ANY {
                    continue;
                }
                let sources = used.map(|number| {
                    let number = usize::from(if number == ANY { used[0] } else { number });
                    *extended[number]
                        .get_or_insert_with(|| this.extend(inputs[number / 2], size, by_parity, number % 2 == 1))
                });
                let larger = Mask::of_lanes(2 * size, |lane| match lanes[lane] {
                    ANY => ANY,
                    lane => position(lane) + if register(lane) == used[0] { 0 } else { count },
                });
                *half = Some(this.shuffle(&larger, sources)?);
            }
            let halves = [halves[0].or(halves[1])?, halves[1].or(halves[0])?];
            Some(this.binary(if size == 1 { Row::Packuswb } else { Row::Packssdw }, halves, None))
        };
        let by_parity = attempt(self, true);
        let by_halves = if self.is_settled(by_parity) { None } else { attempt(self, false) };
        self.better(by_parity, by_halves)
    }

    /// Half the lanes of `input`, extended in the way that packing undoes.
    fn extend(&mut self, input: Id, size: usize, by_parity: bool, is_second: bool) -> Id {
        let interleaving = interleaving_row(size, is_second, false);
        let raised = match (size, by_parity, is_second) {
            (1, true, false) => return self.cleared(&Mask([0, ZERO]), input),
            (1, true, true) => return self.unary(Row::PsrlwImmediate, input, Some(8)),
            (1, false, _) => return self.binary(interleaving, [input, ZEROS], None),
            (_, true, false) => self.unary(Row::PslldImmediate, input, Some(16)),
            (_, true, true) => input,
            (_, false, _) => self.binary(interleaving, [input; 2], None),
        };
        self.unary(Row::PsradImmediate, raised, Some(16))
    }

    fn swap_bytes_of_words(&mut self, mask: &Mask, input: Id) -> Option<Id> {
        let words = Some(Mask::from_fn(|byte| mask.0[byte ^ 1])).filter(|words| words.grain() > mask.grain())?;
        let moved = self.permute(&words, input)?;
        let parts = [Row::PsllwImmediate, Row::PsrlwImmediate].map(|row| self.unary(row, moved, Some(8)));
        Some(self.united(parts))
    }

    /// For rotations: the bytes that move down, and those that move up.
    fn unite_shifts(&mut self, mask: &Mask, inputs: [Id; 2]) -> Option<Id> {
        let shifted = |this: &mut Self, down: bool| {
            let moves = |byte: usize, from: u8| !is_taken(from) || (usize::from(from % 16) > byte) == down;
            let part = Mask::from_fn(|byte| if moves(byte, mask.0[byte]) { mask.0[byte] } else { ZERO });
            let side = (0..2).find(|&side| !part.reads(1 - side))?;
            this.single(&part.only(side, ANY), [inputs[side]; 2])
        };
        let parts = [shifted(self, true)?, shifted(self, false)?];
        Some(self.united(parts))
    }

    /// Words move only within a half or in pairs. So pair them within their halves, move the pairs, and sort them out.
    fn permute_words(&mut self, words: &[u8; 16], input: Id) -> Option<Id> {
        let wanted = |half: usize| words[4 * half..][..4].iter().copied().filter(|&word| word != ANY);
        let for_each_half = |pairs: &dyn Fn(usize) -> Option<[[u8; 2]; 2]>| {
            let ([first, second], [third, fourth]) = (pairs(0)?, pairs(1)?);
            Some([first, second, third, fourth])
        };
        let as_they_end = Some(std::array::from_fn(|pair| [words[2 * pair], words[2 * pair + 1]]));
        let as_they_start = for_each_half(&|half| {
            let pairs: [u8; 2] = distinct(wanted(half).map(|word| word / 2))?;
            Some(pairs.map(|pair| if pair == ANY { [ANY; 2] } else { [2 * pair, 2 * pair + 1] }))
        });
        let by_source_half = for_each_half(&|half| {
            let [low, high] = [0, 1].map(|side| distinct(wanted(half).filter(|word| word / 4 == side)));
            match (low?, high?) {
                ([a, b, c, d], [ANY, ..]) | ([ANY, ..], [a, b, c, d]) | ([a, b, ANY, _], [c, d, ANY, _]) => {
                    Some([[a, b], [c, d]])
                }
                _ => None,
            }
        });
        let mut best = self.words_within_halves(words, input);
        for pairs in [as_they_end, as_they_start, by_source_half].into_iter().flatten() {
            let done = self.by_pairs(words, pairs, input);
            best = self.better(best, done);
        }
        best
    }

    fn by_pairs(&mut self, words: &[u8; 16], pairs: Pairs, input: Id) -> Option<Id> {
        let (mut paired, mut moves): (Pairs, _) = ([[ANY; 2]; 4], [ANY; 4]);
        for (&[one, other], slot) in pairs.iter().zip(&mut moves).filter(|(pair, _)| **pair != [ANY; 2]) {
            let home = one.min(other) / 2;
            *slot = [home, home ^ 1].into_iter().find(|&slot| {
                let held = &mut paired[usize::from(slot)];
                agree(held[0], one).zip(agree(held[1], other)).map(|both| *held = both.into()).is_some()
            })?;
        }
        let mut sorted = [ANY; 8];
        for (own, &word) in words[..8].iter().enumerate().filter(|&(_, &word)| is_taken(word)) {
            let mut places = std::iter::once(own).chain(own / 4 * 4..own / 4 * 4 + 4);
            sorted[own] = places.find(|&place| pairs.as_flattened()[place] == word)? as u8;
        }
        let paired = self.words_within_halves(paired.as_flattened(), input)?;
        let moved = self.permute(&Mask::of_lanes(4, |lane| moves[lane]), paired)?;
        self.words_within_halves(&sorted, moved)
    }
}

/// Every wanted byte where it is now, if no two are at one position.
fn overlaid(mask: &Mask) -> Option<Mask> {
    let mut held = Mask([ANY; 16]);
    for (_, from) in mask.taken() {
        held.0[from % 16] = agree(held.0[from % 16], from as u8)?;
    }
    Some(held)
}

/// One input from its first wanted byte on, and then the other.
fn rotated(mask: &Mask, side: usize) -> Option<Mask> {
    let start = mask.taken().map(|(_, from)| from).filter(|from| from / 16 == side).min()?;
    (start % 16 != 0).then(|| Mask::from_fn(|byte| ((start + byte) % 32) as u8))
}

/// Two 32-bit lanes of each input, if that is all that is wanted.
fn paired(mask: &Mask) -> Option<Mask> {
    let of = |side| distinct::<2>(mask.taken().filter(|(_, from)| from / 16 == side).map(|(_, from)| from as u8 / 4));
    let lanes = [of(0)?, of(1)?];
    Some(Mask::of_lanes(4, |lane| lanes[lane / 2][lane % 2]))
}

/// What is left to do to `held` in lanes of twice `grain`, if it has every such lane that is wanted.
fn doubled(mask: &Mask, held: &Mask, grain: usize) -> Option<Mask> {
    let mut lanes = [ANY; 8];
    for (lane, wanted) in lanes.iter_mut().zip(mask.0.chunks(2 * grain)) {
        let fits = |held: &[u8]| wanted.iter().zip(held).all(|(&wanted, &held)| wanted == ANY || wanted == held);
        if wanted.iter().any(|&from| from != ANY) {
            *lane = held.0.chunks(2 * grain).position(fits)? as u8;
        }
    }
    Some(Mask::of_lanes(2 * grain, |lane| lanes[lane]))
}
