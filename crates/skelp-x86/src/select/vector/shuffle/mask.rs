//! What a shuffle asks for, byte by byte, so that one description serves every lane size.

/// A byte whose value does not matter.
pub const ANY: u8 = 0xff;
/// A byte that must be zero; `pshufb` reads it so too.
pub const ZERO: u8 = 0x80;

/// For each of `N` bytes, its place in two inputs laid end to end, or `ANY` or `ZERO`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask<const N: usize = 16>(pub [u8; N]);

pub fn is_taken(from: u8) -> bool {
    from < ZERO
}

impl<const N: usize> Mask<N> {
    pub fn from_fn(from: impl FnMut(usize) -> u8) -> Self {
        Self(std::array::from_fn(from))
    }

    /// From the number of each lane of `size` bytes.
    pub fn of_lanes(size: usize, from: impl Fn(usize) -> u8) -> Self {
        let shift = size.trailing_zeros();
        Self::from_fn(|byte| match from(byte >> shift) {
            lane if is_taken(lane) => (lane << shift) + (byte & (size - 1)) as u8,
            other => other,
        })
    }

    /// The number of each lane of `size` bytes, and then `ANY`, if such lanes move whole.
    pub fn lanes(&self, size: usize) -> Option<[u8; N]> {
        let (mut lanes, shift, within) = ([ANY; N], size.trailing_zeros(), size - 1);
        for (byte, &from) in self.0.iter().enumerate() {
            if is_taken(from) && (usize::from(from) ^ byte) & within != 0 {
                return None;
            }
            let lane = &mut lanes[byte >> shift];
            *lane = agree(*lane, if is_taken(from) { from >> shift } else { from })?;
        }
        Some(lanes)
    }

    /// The size of the largest lanes, up to four bytes, that move whole.
    pub fn grain(&self) -> usize {
        [4, 2].into_iter().find(|&size| self.lanes(size).is_some()).unwrap_or(1)
    }

    pub fn map(&self, change: impl Fn(u8) -> u8) -> Self {
        Self(self.0.map(change))
    }

    /// The position and the source of each byte that comes from an input.
    pub fn taken(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.into_iter().enumerate().filter(|&(_, from)| is_taken(from)).map(|(byte, from)| (byte, from.into()))
    }

    pub fn reads(&self, side: usize) -> bool {
        self.0.iter().any(|&from| usize::from(from) / N == side)
    }

    pub fn has_zeros(&self) -> bool {
        self.0.contains(&ZERO)
    }

    /// Whether no byte changes its position.
    pub fn is_in_place(&self) -> bool {
        self.taken().all(|(byte, from)| from % N == byte)
    }

    /// Whether a register that holds `held` will do.
    pub fn accepts(&self, held: &Self) -> bool {
        self.0.iter().zip(&held.0).fold(true, |all, (&wanted, &held)| all & (wanted == ANY || wanted == held))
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
        let mut rest = *self;
        for (byte, from) in self.taken() {
            rest.0[byte] = held.0.iter().position(|&other| usize::from(other) == from)? as u8;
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
