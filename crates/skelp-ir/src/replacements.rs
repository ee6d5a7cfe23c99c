//! Values that stand for others until their uses are rewritten.

use index_vec::IndexVec;

use crate::{Function, Value};

#[derive(Default)]
pub struct Replacements {
    /// `NONE`, or past the end, for a value that stays.
    table: IndexVec<Value, Value>,
}

impl Replacements {
    #[inline]
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// `new` may itself be replaced, earlier or later.
    #[inline]
    pub fn insert(&mut self, function: &Function, old: Value, new: Value) {
        let new = self.resolve(new);
        // In dead or malformed code a value may come to stand for itself.
        if new == old {
            return;
        }
        if old >= self.table.len_idx() {
            self.table.resize(function.values.len(), Value::NONE);
        }
        self.table[old] = new;
    }

    /// What stands for `value` now, which may be itself.
    #[inline]
    pub fn resolve(&mut self, mut value: Value) -> Value {
        let mut previous = Value::NONE;
        while let Some(&next) = self.table.get(value).filter(|&&next| next != Value::NONE) {
            // Shortens the chain for later searches.
            if let Some(link) = self.table.get_mut(previous) {
                *link = next;
            }
            (previous, value) = (value, next);
        }
        value
    }

    /// Rewrites every use, and forgets the replacements.
    #[inline]
    pub fn apply(&mut self, function: &mut Function) {
        if !self.table.is_empty() {
            function.substitute(|value| self.resolve(value));
            self.clear();
        }
    }
}
