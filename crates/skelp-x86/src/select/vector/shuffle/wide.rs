//! Shuffles of 32 bytes. Few instructions cross between the halves, so the halves are put in place first.
//!
//! Without AVX2, the lanes are at least four bytes.

use super::mask::{ANY, Mask, ZERO, choices, distinct, is_taken, selector};
use super::plan::{Id, Planner, ZEROS};
use crate::table::Row;

type Wide = Mask<32>;

impl Planner {
    pub fn shuffle_wide(&mut self, mask: &Wide, inputs: [Id; 2]) -> Option<Id> {
        if !mask.reads(0) && mask.reads(1) {
            return self.shuffle_wide(&mask.only(1, ANY), [inputs[1]; 2]);
        }
        if mask.taken().all(|(byte, from)| byte / 16 == from / 16 % 2) {
            return self.within_halves(mask, inputs);
        }
        if let Some(done) = self.move_halves(mask, inputs).or_else(|| self.permute_across(mask, inputs[0])) {
            return Some(done);
        }
        self.cheapest(
            inputs,
            &[&|this| this.quarters_last(mask, inputs), &|this| this.halves_first(mask, inputs), &|this| {
                this.permute_and_merge(mask, inputs)
            }],
        )
    }

    fn move_halves(&mut self, mask: &Wide, inputs: [Id; 2]) -> Option<Id> {
        let [low, high, ..] = mask.lanes(16)?;
        let input = |half: u8| inputs[usize::from(half / 2 % 2)];
        if matches!((low, high), (0 | 2 | ANY, 0 | 2)) {
            let row = if self.floats { Row::Insertf128 } else { Row::Inserti128 };
            return Some(self.binary(row, [input(if low == ANY { high } else { low }), input(high)], Some(1)));
        }
        let [low, high] = [low, high].map(|half| if is_taken(half) { half } else { 8 });
        let operands = if mask.reads(1) { inputs } else { [inputs[0]; 2] };
        Some(self.binary(if self.floats { Row::Perm2f128 } else { Row::Perm2i128 }, operands, Some(high << 4 | low)))
    }

    fn permute_across(&mut self, mask: &Wide, input: Id) -> Option<Id> {
        if mask.reads(1) || !self.has(Row::Permq) {
            return None;
        }
        let moved = mask.without_zeros();
        let broadcasts = [(8, Row::Pbroadcastq), (4, Row::Pbroadcastd), (2, Row::Pbroadcastw), (1, Row::Pbroadcastb)];
        let broadcast = broadcasts.into_iter().find(|&(size, _)| moved.accepts(&Mask::of_lanes(size, |_| 0)));
        let done = if let Some((_, row)) = broadcast {
            self.unary(row, input, None)
        } else if let Some(lanes) = moved.lanes(8) {
            self.unary(if self.floats { Row::Permpd } else { Row::Permq }, input, Some(selector(&lanes)))
        } else {
            let control = self.lane_numbers(&moved.lanes(4)?);
            self.binary(if self.floats { Row::Permps } else { Row::Permd }, [control, input], None)
        };
        Some(self.cleared(mask, done))
    }

    fn lane_numbers(&mut self, lanes: &[u8; 32]) -> Id {
        self.constant::<32>(std::array::from_fn(|byte| if byte % 4 == 0 { lanes[byte / 4] % 8 } else { 0 }))
    }

    /// Makes each quarter of the result in the half that its bytes come from, and then moves the quarters.
    fn quarters_last(&mut self, mask: &Wide, inputs: [Id; 2]) -> Option<Id> {
        let (mut made, mut places, mut taken) = (Mask([ANY; 32]), [ANY; 4], [0; 2]);
        for (wanted, place) in mask.0.chunks(8).zip(&mut places).filter(|(wanted, _)| **wanted != [ANY; 8]) {
            let [half] = distinct(wanted.iter().filter(|&&from| is_taken(from)).map(|from| from / 16 % 2))?;
            let count = taken.get_mut(usize::from(half)).filter(|count| **count < 2 && self.has(Row::Permq))?;
            (*place, *count) = (2 * half + *count, *count + 1);
            made.0[8 * usize::from(*place)..][..8].copy_from_slice(wanted);
        }
        let made = self.within_halves(&made, inputs)?;
        self.permute_across(&Mask::of_lanes(8, |quarter| places[quarter]), made)
    }

    /// Makes two registers whose halves are the two that each half of the result reads.
    fn halves_first(&mut self, mask: &Wide, inputs: [Id; 2]) -> Option<Id> {
        let (mut sources, mut rest) = ([[ANY; 2]; 2], *mask);
        for (half, sources) in sources.iter_mut().enumerate() {
            let own = || mask.taken().filter(|&(byte, _)| byte / 16 == half);
            *sources = distinct(own().map(|(_, from)| from as u8 / 16))?;
            // A half that is in its place already stays in its own input.
            if sources[0] == half as u8 + 2 || sources[1] == half as u8 {
                sources.swap(0, 1);
            }
            for (byte, from) in own() {
                rest.0[byte] = (from % 16 + 16 * half) as u8 + if sources[0] == from as u8 / 16 { 0 } else { 32 };
            }
        }
        let [first, second] = [0, 1].map(|side| Mask::of_lanes(16, |half| sources[half][side]));
        let placed = [self.shuffle_wide(&first, inputs)?, self.shuffle_wide(&second, inputs)?];
        self.shuffle_wide(&rest, placed)
    }

    fn permute_and_merge(&mut self, mask: &Wide, inputs: [Id; 2]) -> Option<Id> {
        if !mask.reads(1) {
            return None;
        }
        let blend = mask.arrived().lanes(4).filter(|_| !mask.has_zeros());
        let [first, second] = [0, 1].map(|side| mask.only(side, if blend.is_some() { ANY } else { ZERO }));
        let parts = [self.shuffle_wide(&first, [inputs[0]; 2])?, self.shuffle_wide(&second, [inputs[1]; 2])?];
        Some(match blend {
            Some(lanes) => self.blend_wide(&lanes, parts),
            None => self.united(parts),
        })
    }

    fn blend_wide(&mut self, lanes: &[u8; 32], inputs: [Id; 2]) -> Id {
        self.binary(if self.floats { Row::Blendps } else { Row::Pblendd }, inputs, Some(choices(lanes, 8)))
    }

    fn within_halves(&mut self, mask: &Wide, inputs: [Id; 2]) -> Option<Id> {
        let [low, high] = [0, 16].map(|start| {
            Mask::from_fn(|byte| match mask.0[start + byte] {
                from if is_taken(from) => from % 16 + from / 32 * 16,
                other => other,
            })
        });
        // Merging must not make the lanes smaller than the processor can move.
        if let Some(both) = low.merged(&high).filter(|both| self.has(Row::Pshufb) || both.grain() == 4) {
            return self.shuffle(&both, inputs);
        }
        if mask.reads(1) {
            return self.pick_doubles(mask, inputs).or_else(|| self.permute_and_merge(mask, inputs));
        }
        let input = inputs[0];
        Some(match mask.lanes(4) {
            Some(lanes) if mask.is_in_place() => self.blend_wide(&lanes, [input, ZEROS]),
            Some(lanes) if !mask.has_zeros() || !self.has(Row::Pshufb) => {
                let moved = self.pick_doubles(&mask.without_zeros(), [input; 2]).unwrap_or_else(|| {
                    let control = self.lane_numbers(&lanes);
                    self.binary(Row::Permilps, [input, control], None)
                });
                self.cleared(mask, moved)
            }
            _ => {
                let control = self.constant(mask.0);
                self.binary(Row::Pshufb, [input, control], None)
            }
        })
    }

    /// `shufpd`: the even 64-bit lanes from one input and the odd ones from one, each chosen within its half.
    fn pick_doubles(&mut self, mask: &Wide, inputs: [Id; 2]) -> Option<Id> {
        let lanes = mask.lanes(8).filter(|_| !mask.has_zeros())?;
        let input = |parity: usize| {
            let wanted = [lanes[parity], lanes[parity + 2]].into_iter().filter(|&lane| lane != ANY);
            distinct(wanted.map(|lane| lane / 4)).map(|[side]| inputs[usize::from(side == 1)])
        };
        let immediate = (0..4).map(|lane| (lanes[lane] & 1) << lane).sum();
        Some(self.binary(Row::Shufpd, [input(0)?, input(1)?], Some(immediate)))
    }
}
