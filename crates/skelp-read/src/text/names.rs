//! Tables from names to numbers.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashMap;

use crate::program::attributes::text;

/// What follows a sign. `%1` and `%"1"` are different names; `%a` and `%"a"` are the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl Name<'_> {
    /// Empty for a number, which is no part of the module.
    pub fn spelling(&self) -> &[u8] {
        if let Self::Text(spelling) = self { spelling } else { b"" }
    }

    pub fn into_owned(self) -> Name<'static> {
        match self {
            Self::Number(number) => Name::Number(number),
            Self::Text(spelling) => Name::Text(Cow::Owned(spelling.into_owned())),
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Text(spelling) => text(spelling).escape_debug().fmt(out),
        }
    }
}

/// The entry of a name that has none yet.
pub const VACANT: u32 = u32::MAX;

pub struct Names<'a> {
    /// For the numbers below `dense_limit`.
    dense: Vec<u32>,
    dense_limit: usize,
    others: FxHashMap<Name<'a>, u32>,
    /// How many `others` there are likely to be, if there is any.
    likely: usize,
}

impl<'a> Names<'a> {
    /// For the names in so many bytes of text.
    pub fn new(bytes: usize) -> Self {
        Self::reusing(Vec::new(), bytes)
    }

    pub fn reusing(mut buffer: Vec<u32>, bytes: usize) -> Self {
        buffer.clear();
        Self { dense: buffer, dense_limit: bytes / 4, others: FxHashMap::default(), likely: 0 }
    }

    pub fn into_buffer(self) -> Vec<u32> {
        self.dense
    }

    /// Room for so many names is made when the first comes that is not a number.
    pub fn expect(&mut self, count: usize) {
        self.likely = count;
    }

    #[inline]
    pub fn get(&self, name: &Name<'_>) -> Option<u32> {
        let entry = match *name {
            Name::Number(number) if (number as usize) < self.dense_limit => self.dense.get(number as usize),
            _ => self.others.get(name),
        };
        entry.copied().filter(|&entry| entry != VACANT)
    }

    #[inline(always)]
    pub fn entry(&mut self, name: Name<'a>) -> &mut u32 {
        match name {
            Name::Number(number) if (number as usize) < self.dense.len() => &mut self.dense[number as usize],
            _ => self.distant_entry(name),
        }
    }

    fn distant_entry(&mut self, name: Name<'a>) -> &mut u32 {
        match name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                self.dense.resize((number as usize + 64).min(self.dense_limit), VACANT);
                &mut self.dense[number as usize]
            }
            _ => {
                self.others.reserve(std::mem::take(&mut self.likely));
                self.others.entry(name).or_insert(VACANT)
            }
        }
    }

    /// Returns whether the name is new.
    #[inline]
    pub fn insert(&mut self, name: Name<'a>, value: usize) -> bool {
        std::mem::replace(self.entry(name), value as u32) == VACANT
    }

    pub fn iter(&self) -> impl Iterator<Item = (Name<'a>, u32)> {
        let dense = (0..).map(Name::Number).zip(self.dense.iter().copied());
        dense.chain(self.others.iter().map(|(name, &entry)| (name.clone(), entry))).filter(|pair| pair.1 != VACANT)
    }
}
