//! The registers that one function may use.

use super::ranges::Range;
use crate::Context;
use crate::machine::{Class, Function, Register, RegisterSet, Width};

/// What `Options::few_registers` leaves of each class.
const FEW_CALLER_SAVED: usize = 3;
const FEW_CALLEE_SAVED: usize = 1;

#[derive(Default)]
pub struct Bank {
    /// By class, the most desirable first. They include reserved registers.
    orders: [&'static [Register]; 2],
    /// By class: all of its order, and those that are not reserved.
    members: [RegisterSet; 2],
    allocatable: [RegisterSet; 2],
    /// The allocatable registers, or a few of them.
    offered: RegisterSet,
    /// Those that some call keeps only 64 bits of.
    pub half_preserved: RegisterSet,
    pub callee_saved: RegisterSet,
    pub has_pairs: bool,
}

impl Bank {
    pub fn reset(&mut self, context: &Context, function: &Function) {
        let registers = context.target.registers();
        let reserved = registers.reserved(context, function);
        self.callee_saved = function.frame.callee_saved;
        for class in Class::ALL {
            let order = registers.allocation_order(class);
            if !std::ptr::eq(order, self.orders[class as usize]) {
                (self.orders[class as usize], self.members[class as usize]) = (order, RegisterSet::of(order));
            }
            self.allocatable[class as usize] = self.members[class as usize] - reserved;
        }
        self.half_preserved = registers.half_preserved(function);
        self.has_pairs = registers.has_pairs();
        self.offered = self.all();
        if context.options.few_registers {
            let few = Class::ALL.into_iter().flat_map(|class| {
                let caller_saved = self.in_order(class, self.all() - self.callee_saved).take(FEW_CALLER_SAVED);
                caller_saved.chain(self.in_order(class, self.all() & self.callee_saved).take(FEW_CALLEE_SAVED))
            });
            self.offered = few.fold(RegisterSet::EMPTY, RegisterSet::with);
        }
    }

    #[inline]
    pub fn all(&self) -> RegisterSet {
        self.allocatable[0] | self.allocatable[1]
    }

    /// `registers`, and any others that share bits with them.
    #[inline]
    pub fn overlapping(&self, registers: RegisterSet) -> RegisterSet {
        if self.has_pairs { registers.overlapping() } else { registers }
    }

    #[inline]
    pub fn allocatable(&self, class: Class) -> RegisterSet {
        self.allocatable[class as usize]
    }

    /// The registers that values may have. An instruction that needs more than these at once gets any allocatable one.
    #[inline]
    pub fn offered(&self, class: Class) -> RegisterSet {
        self.allocatable(class) & self.offered
    }

    /// Those of them that can hold a value of the range for any length of time.
    #[inline]
    pub fn offered_to(&self, range: &Range) -> RegisterSet {
        self.offered(range.class) - if range.width > Width::Bits64 { self.half_preserved } else { RegisterSet::EMPTY }
    }

    /// The members of `set` that are of `class`, the most desirable first.
    #[inline]
    pub fn in_order(&self, class: Class, set: RegisterSet) -> impl Iterator<Item = Register> + use<> {
        self.orders[class as usize].iter().copied().filter(move |&register| set.contains(register))
    }
}
