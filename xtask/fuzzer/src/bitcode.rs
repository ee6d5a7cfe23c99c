//! Changes to bitcode. Its fields are runs of bits and its blocks state their lengths, so each change is to a few bits
//! and leaves the rest in place.

use std::ops::Range;

use fastrand::Rng;

pub fn mutate(input: &mut [u8], random: &mut Rng) {
    let block = any_block(input, random);
    let [to, from] = [(); 2].map(|()| random.usize(8 * block.start..8 * block.end));
    let (way, longest) =
        random.choice([(0, 1), (0, 1), (1, 4), (1, 8), (2, 6), (3, 12), (4, 8), (4, 64)]).unwrap_or_default();
    let length = random.usize(1..=longest).min(8 * block.end - to.max(from));
    let bit = |input: &[u8], at: usize| input[at / 8] >> (at % 8) & 1;
    for offset in 0..length {
        let old = bit(input, to + offset);
        let new = [1 - old, random.u8(..2), 0, 1, bit(input, from + offset)][way];
        input[(to + offset) / 8] ^= (old ^ new) << ((to + offset) % 8);
    }
}

/// A word that is small enough is nearly always the length of the block after it. Each block has the same chance, as
/// most of a small module's bytes are in a few tables that skelp skips.
fn any_block(input: &[u8], random: &mut Rng) -> Range<usize> {
    let words = input.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize);
    let blocks = (1..).zip(words).map(|(next, length)| 4 * next..4 * (next + length));
    let blocks: Vec<_> = blocks.filter(|block| !block.is_empty() && block.end <= input.len()).collect();
    random.choice(blocks).unwrap_or(4..input.len())
}
