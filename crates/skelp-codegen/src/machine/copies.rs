//! Which registers are copies of others, at a point in allocated code that is read forwards through one block.

use super::{Register, RegisterSet};

pub struct Copies {
    /// Meaningful for the registers that are `known`.
    sources: [Register; 64],
    known: RegisterSet,
}

impl Default for Copies {
    fn default() -> Self {
        Self { sources: [Register::NONE; 64], known: RegisterSet::EMPTY }
    }
}

impl Copies {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.known = RegisterSet::EMPTY;
    }

    /// The register that has held the value of `register` for longest.
    #[inline]
    pub fn original(&self, register: Register) -> Register {
        if self.known.contains(register) { self.sources[register.index()] } else { register }
    }

    #[inline]
    pub fn overwrite(&mut self, written: RegisterSet) {
        let stale = self.known.iter().filter(|copy| written.contains(self.sources[copy.index()]));
        self.known = self.known - stale.fold(written, RegisterSet::with);
    }

    /// Follows `overwrite` of `to`.
    #[inline]
    pub fn note(&mut self, to: Register, from: Register) {
        (self.sources[to.index()], self.known) = (from, self.known.with(to));
    }
}
