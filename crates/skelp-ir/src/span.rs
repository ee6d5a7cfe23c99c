//! Lists kept in a shared pool.

use std::ops::Range;

/// A run of items in a pool that its owner names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const EMPTY: Self = Self { start: 0, end: 0 };

    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Appends `items` to `pool` and returns where they went.
    #[inline]
    pub fn append<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len();
        pool.extend(items);
        Self::new(start, pool.len())
    }

    /// Each run of `items` that have one key, with that key.
    #[inline]
    pub fn runs<T, K: PartialEq>(items: &[T], key: impl Fn(&T) -> K + Copy) -> impl Iterator<Item = (K, Self)> {
        let mut end = 0;
        items.chunk_by(move |one, next| key(one) == key(next)).map(move |run| {
            end += run.len();
            (key(&run[0]), Self::new(end - run.len(), end))
        })
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn of<T>(self, pool: &[T]) -> &[T] {
        &pool[self.range()]
    }

    #[inline]
    pub fn of_mut<T>(self, pool: &mut [T]) -> &mut [T] {
        &mut pool[self.range()]
    }
}
