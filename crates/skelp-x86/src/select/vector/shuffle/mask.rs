//! What a shuffle asks for, byte by byte, so that one description serves every lane size.

/// A byte whose value does not matter.
pub const ANY: u8 = 0xff;
/// A byte that must be zero; `pshufb` reads it so too.
pub const ZERO: u8 = 0x80;

/// For each of `N` bytes, its place in two inputs laid end to end, or `ANY` or `ZERO`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask<const N: usize = 16>(pub [u8; N]);

#[inline]
pub fn is_taken(from: u8) -> bool {
    from < ZERO
}

impl<const N: usize> Mask<N> {
    #[inline(always)]
    pub fn from_fn(from: impl Fn(usize) -> u8) -> Self {
        let mut bytes = [0; N];
        bytes.iter_mut().enumerate().for_each(|(byte, own)| *own = from(byte));
        Self(bytes)
    }

    /// From the number of each lane of `size` bytes.
    #[inline(always)]
    pub fn of_lanes(size: usize, from: impl Fn(usize) -> u8) -> Self {
        let (mut bytes, shift) = ([0; N], size.trailing_zeros());
        for (lane, bytes) in bytes.chunks_exact_mut(size).enumerate() {
            bytes.fill(from(lane));
        }
        Self::from_fn(|byte| {
            if is_taken(bytes[byte]) { bytes[byte] << shift | (byte & (size - 1)) as u8 } else { bytes[byte] }
        })
    }

    /// The number of each lane of `size` bytes, and then `ANY`, if such lanes move whole.
    #[inline(always)]
    pub fn lanes(&self, size: usize) -> Option<[u8; N]> {
        let (mut lanes, numbers) =
            ([ANY; N], self.map(|from| if is_taken(from) { from >> size.trailing_zeros() } else { from }));
        for (lane, numbers) in lanes.iter_mut().zip(numbers.0.chunks_exact(size)) {
            *lane = numbers.iter().fold(ANY, |least, &number| least.min(number));
        }
        self.accepts(&Self::of_lanes(size, |lane| lanes[lane])).then_some(lanes)
    }

    /// The size of the largest lanes, up to four bytes, that move whole.
    pub fn grain(&self) -> usize {
        if self.lanes(2).is_none() {
            1
        } else if self.lanes(4).is_none() {
            2
        } else {
            4
        }
    }

    #[inline(always)]
    pub fn map(&self, change: impl Fn(u8) -> u8) -> Self {
        Self::from_fn(|byte| change(self.0[byte]))
    }

    /// With no early exit, this takes a few vector instructions.
    #[inline(always)]
    fn all(&self, holds: impl Fn(usize, u8) -> bool) -> bool {
        Self::from_fn(|byte| if holds(byte, self.0[byte]) { 0xff } else { 0 }).0 == [0xff; N]
    }

    /// The position and the source of each byte that comes from an input.
    pub fn taken(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.into_iter().enumerate().filter(|&(_, from)| is_taken(from)).map(|(byte, from)| (byte, from.into()))
    }

    #[inline]
    pub fn reads(&self, side: usize) -> bool {
        !self.all(|_, from| from / N as u8 != side as u8)
    }

    #[inline]
    pub fn has_zeros(&self) -> bool {
        !self.all(|_, from| from != ZERO)
    }

    /// Whether no byte changes its position.
    pub fn is_in_place(&self) -> bool {
        self.all(|byte, from| !is_taken(from) | (from % N as u8 == byte as u8))
    }

    /// Whether a register that holds `held` will do.
    #[inline]
    pub fn accepts(&self, held: &Self) -> bool {
        self.all(|byte, wanted| (wanted == ANY) | (wanted == held.0[byte]))
    }

    /// What comes from one input, as a mask of that input alone, with `filler` for what comes from the other.
    pub fn only(&self, side: usize, filler: u8) -> Self {
        self.map(|from| match usize::from(from) / N {
            _ if !is_taken(from) => from,
            own if own == side => from % N as u8,
            _ => filler,
        })
    }

    pub fn without_zeros(&self) -> Self {
        self.map(|from| if from == ZERO { ANY } else { from })
    }

    /// The same bytes, once they have reached their positions in their own inputs.
    pub fn arrived(&self) -> Self {
        Self::from_fn(|byte| match self.0[byte] {
            from if is_taken(from) => from / N as u8 * N as u8 + byte as u8,
            other => other,
        })
    }

    /// What is left to do to a register that holds `held`, if it has every byte that is wanted.
    pub fn after(&self, held: &Self) -> Option<Self> {
        let (mut rest, mut places) = (*self, [ANY; 64]);
        held.taken().for_each(|(byte, from)| places[from] = byte as u8);
        for (byte, from) in self.taken() {
            rest.0[byte] = Some(places[from]).filter(|&place| place != ANY)?;
        }
        Some(rest)
    }

    /// The one mask that does the work of both, if there is one.
    pub fn merged(mut self, other: &Self) -> Option<Self> {
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own = agree(*own, other)?;
        }
        Some(self)
    }
}

/// The source that satisfies both demands on a lane.
pub fn agree(one: u8, other: u8) -> Option<u8> {
    (one == other || one == ANY || other == ANY).then_some(one.min(other))
}

/// The immediate that chooses each of four lanes by two bits. A lane that does not matter stays where it is.
pub fn selector(lanes: &[u8]) -> u8 {
    (0..4).map(|lane| (if is_taken(lanes[lane]) { lanes[lane] & 3 } else { lane as u8 }) << (2 * lane)).sum()
}

/// The immediate with a bit set for each of `count` lanes that is not from the first input.
pub fn choices(lanes: &[u8], count: usize) -> u8 {
    (0..count).map(|lane| u8::from(lanes[lane] != ANY && usize::from(lanes[lane]) >= count) << lane).sum()
}

/// The different values among `items`, in order and followed by `ANY`, if there are at most `N`.
pub fn distinct<const N: usize>(items: impl IntoIterator<Item = u8>) -> Option<[u8; N]> {
    let mut found = [ANY; N];
    for item in items {
        *found.iter_mut().find(|known| **known == item || **known == ANY)? = item;
    }
    Some(found)
}
