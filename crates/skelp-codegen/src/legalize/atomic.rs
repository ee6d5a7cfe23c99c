//! Atomic operations, as loops round a compare-exchange or a linked load and store, or as calls of libatomic.
//!
//! All accesses to one object must agree on whether they take a lock, so the [`Means`] follows from the size and the
//! alignment alone. An operation that has no instruction is then a loop:
//!
//! ```text
//! old = load p
//! repeat:  seen = compare-exchange p, old, nand(old, x)
//!          if seen != old, repeat with old = seen
//! ```

use skelp_ir::{
    Access, Alignment, AtomicOp, Build, CallFlags, Callee, Condition, Flags, Instruction, Math, Op, Ordering, Sign,
    System, Type, Value,
};
use smallvec::smallvec;

use super::build::Place;
use super::lowering::{List, Lowering};

/// How an integer in memory is changed atomically.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Means {
    Instruction,
    /// `Callee::CompareExchangePair`.
    Pair,
    /// The library's functions for one size, which take values.
    SizedHelper,
    /// The library's functions for any size and alignment, which take addresses.
    GeneralHelper,
}

impl Lowering<'_> {
    fn means(&self, ty: Type, alignment: Alignment) -> Means {
        let (bytes, word) = (ty.bytes(), self.types.word.bytes());
        if !bytes.is_power_of_two() || 8 * bytes > self.library_bits() || alignment.bytes() < u64::from(bytes) {
            Means::GeneralHelper
        } else if bytes <= word {
            Means::Instruction
        } else if self.types.exchanges_pairs {
            Means::Pair
        } else {
            Means::SizedHelper
        }
    }

    /// The integer whose bytes are those of `ty`.
    fn atomic_type(ty: Type) -> Type {
        Type::integer(8 * ty.bytes())
    }

    fn atomic_bits(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let bits = self.bitcast(value, Type::integer(ty.bits()));
        self.resize(bits, Sign::Unsigned, Self::atomic_type(ty))
    }

    fn atomic_value(&mut self, bits: Value, ty: Type) -> Value {
        let bits = self.resize(bits, Sign::Unsigned, Type::integer(ty.bits()));
        self.bitcast(bits, ty)
    }

    /// An atomic `Load` or `Store`.
    pub fn lower_atomic_access(&mut self, instruction: Instruction) -> Value {
        let place = Place::of(&instruction);
        if instruction.op == Op::Load {
            let bits = self.load_atomically(Self::atomic_type(instruction.ty), place);
            return self.atomic_value(bits, instruction.ty);
        }
        let bits = self.atomic_bits(instruction.operand(0));
        let ty = self.type_of(bits);
        let order = self.memory_order(place.access.ordering);
        match self.means(ty, place.access.alignment) {
            Means::Instruction => self.store(bits, place),
            Means::Pair => self.update_in_loop(AtomicOp::Exchange, bits, place),
            Means::SizedHelper => self.call_sized("store", ty, &[place.base, bits, order], Type::VOID),
            Means::GeneralHelper => {
                let buffer = self.scratch(ty.bytes());
                self.store(bits, buffer);
                self.call_general("__atomic_store", ty, &[place.base, buffer.base, order])
            }
        }
    }

    fn load_atomically(&mut self, ty: Type, place: Place) -> Value {
        let order = self.memory_order(place.access.ordering);
        match self.means(ty, place.access.alignment) {
            Means::Instruction => self.load(ty, place),
            Means::Pair => {
                let zero = self.constant(ty, 0);
                self.exchange_if_equal(place, zero, zero)
            }
            Means::SizedHelper => self.call_sized("load", ty, &[place.base, order], ty),
            Means::GeneralHelper => {
                let buffer = self.scratch(ty.bytes());
                self.call_general("__atomic_load", ty, &[place.base, buffer.base, order]);
                self.load(ty, buffer)
            }
        }
    }

    pub fn lower_atomic(&mut self, instruction: Instruction, op: AtomicOp) -> Value {
        let (ty, place, value) = (instruction.ty, Place::of(&instruction), instruction.operand(1));
        let means = self.means(ty, place.access.alignment);
        if ty != Self::atomic_type(ty) {
            if op != AtomicOp::Exchange {
                return self.update_in_loop(op, value, place);
            }
            let bits = self.atomic_bits(value);
            let old = self.reissue(instruction, self.type_of(bits), &[place.base, bits]);
            return self.atomic_value(old, ty);
        }
        if means == Means::Instruction && self.rules.target.updates_in_place(op) && !self.is_current_used() {
            return self.function.append(instruction);
        }
        let name = match op {
            _ if means != Means::SizedHelper => None,
            AtomicOp::Exchange => Some("exchange"),
            AtomicOp::Add => Some("fetch_add"),
            AtomicOp::Subtract => Some("fetch_sub"),
            AtomicOp::And => Some("fetch_and"),
            AtomicOp::Nand => Some("fetch_nand"),
            AtomicOp::Or => Some("fetch_or"),
            AtomicOp::Xor => Some("fetch_xor"),
            _ => None,
        };
        let Some(name) = name else { return self.update_in_loop(op, value, place) };
        let order = self.memory_order(place.access.ordering);
        self.call_sized(name, ty, &[place.base, value, order], ty)
    }

    /// Applies `op` to memory and returns the old value.
    fn update_in_loop(&mut self, op: AtomicOp, value: Value, place: Place) -> Value {
        let ty = self.type_of(value);
        if self.rules.target.links_accesses() && self.means(ty, place.access.alignment) == Means::Instruction {
            return self.update_linked(place.base, ty, |this, old| this.updated(op, old, value));
        }
        // The first guess need not be read atomically: a wrong one only costs a turn of the loop.
        let plain = Place { access: Access { ordering: Ordering::None, ..place.access }, ..place };
        let guess = self.load(Self::atomic_type(ty), plain);
        let seen = self.repeat(&[guess], |this, guess| {
            let old = this.atomic_value(guess[0], ty);
            let new = this.updated(op, old, value);
            let new = this.atomic_bits(new);
            let seen = this.exchange_if_equal(place, guess[0], new);
            (this.compare(Condition::NotEqual, seen, guess[0]), smallvec![seen])
        });
        self.atomic_value(seen[0], ty)
    }

    /// Replaces the `ty` at `address` by what `update` makes of it, and returns the old value. One that is narrower
    /// than 32 bits is a field of the aligned word round it.
    fn update_linked(&mut self, address: Value, ty: Type, update: impl FnOnce(&mut Self, Value) -> Value) -> Value {
        let (own, unit) = (Self::atomic_type(ty), Type::integer(ty.bits().max(32)));
        let (mut aligned, mut position) = (address, self.constant(unit, 0));
        if own != unit {
            let within = self.binary_with(Op::And, address, 3);
            let within = self.resize(within, Sign::Unsigned, unit);
            (aligned, position) = (self.binary_with(Op::And, address, -4), self.shift_left(within, 3));
        }
        let mut found = Value::NONE;
        self.repeat(&[], |this, _| {
            let whole = this.unary(Op::System(System::LoadLinked), unit, aligned);
            let field = this.binary(Op::ShiftRight(Sign::Unsigned), whole, position);
            let field = this.resize(field, Sign::Unsigned, own);
            let old = this.atomic_value(field, ty);
            let new = update(this, old);
            let mut new = this.atomic_bits(new);
            if own != unit {
                let change = this.binary(Op::Xor, field, new);
                let change = this.resize(change, Sign::Unsigned, unit);
                let change = this.binary(Op::ShiftLeft, change, position);
                new = this.binary(Op::Xor, whole, change);
            }
            let is_stored = this.emit(Instruction::new(Op::System(System::StoreConditional), Type::I1, [aligned, new]));
            found = old;
            (this.not(is_stored), List::new())
        });
        found
    }

    fn updated(&mut self, op: AtomicOp, old: Value, value: Value) -> Value {
        let plain = match op {
            AtomicOp::Exchange => return value,
            AtomicOp::Add => Op::Add,
            AtomicOp::Subtract => Op::Subtract,
            AtomicOp::And => Op::And,
            AtomicOp::Or => Op::Or,
            AtomicOp::Xor => Op::Xor,
            AtomicOp::SignedMaximum => Op::Maximum(Sign::Signed),
            AtomicOp::SignedMinimum => Op::Minimum(Sign::Signed),
            AtomicOp::UnsignedMaximum => Op::Maximum(Sign::Unsigned),
            AtomicOp::UnsignedMinimum => Op::Minimum(Sign::Unsigned),
            AtomicOp::SubtractSaturating => Op::SubtractSaturating(Sign::Unsigned),
            AtomicOp::FloatAdd => Op::FloatAdd,
            AtomicOp::FloatSubtract => Op::FloatSubtract,
            AtomicOp::FloatMaxNum => Op::Math(Math::MaxNum),
            AtomicOp::FloatMinNum => Op::Math(Math::MinNum),
            AtomicOp::FloatMaximum => Op::Math(Math::Maximum),
            AtomicOp::FloatMinimum => Op::Math(Math::Minimum),
            AtomicOp::Nand => {
                let both = self.binary(Op::And, old, value);
                return self.not(both);
            }
            AtomicOp::IncrementWrapping => {
                let (zero, next) = (self.constant(self.type_of(old), 0), self.binary_with(Op::Add, old, 1));
                let wraps = self.compare(Condition::AboveOrEqual, old, value);
                return self.select(wraps, zero, next);
            }
            AtomicOp::DecrementWrapping => {
                // Zero wraps to the greatest number, so the minimum covers both reasons to start again.
                let next = self.binary_with(Op::Subtract, old, 1);
                return self.binary(Op::Minimum(Sign::Unsigned), next, value);
            }
            AtomicOp::SubtractIfNoBorrow => {
                let difference = self.binary(Op::Subtract, old, value);
                let borrows = self.compare(Condition::Below, old, value);
                return self.select(borrows, old, difference);
            }
        };
        self.binary(plain, old, value)
    }

    pub fn lower_compare_exchange(&mut self, instruction: Instruction, ordering: Ordering) -> Value {
        let ty = instruction.ty;
        if self.types.contains(ty) && self.rules.target.links_accesses() {
            return self.update_linked(instruction.operand(0), ty, |this, old| {
                let is_expected = this.compare(Condition::Equal, old, instruction.operand(1));
                this.select(is_expected, instruction.operand(2), old)
            });
        }
        if self.types.contains(ty) {
            return self.refuse_operation(&instruction);
        }
        let mut place = Place::new(instruction.operand(0), Alignment::at_least(u64::from(ty.bytes())));
        place.access.ordering = ordering;
        let [expected, new] = [1, 2].map(|position| self.atomic_bits(instruction.operand(position)));
        let old = self.exchange_if_equal(place, expected, new);
        self.atomic_value(old, ty)
    }

    /// Returns the old value.
    fn exchange_if_equal(&mut self, place: Place, expected: Value, new: Value) -> Value {
        let (ty, ordering, word) = (self.type_of(new), place.access.ordering, self.types.word);
        if place.access.address_space != 0 {
            return self.refuse("a compare-exchange loop outside the default address space", ty);
        }
        let means = self.means(ty, place.access.alignment);
        if means == Means::Instruction {
            let exchange = Instruction::new(Op::CompareExchange(ordering), ty, [place.base, expected, new]);
            return self.emit(exchange.with_flags(Flags::PINNED));
        }
        if means == Means::Pair {
            let old =
                self.call(Callee::CompareExchangePair, CallFlags::empty(), &[place.base, expected, new], &[word; 2]);
            return self.joined(ty, &old);
        }
        let success = self.memory_order(ordering);
        let failure = self.memory_order(match ordering {
            Ordering::Release => Ordering::Relaxed,
            Ordering::AcquireRelease => Ordering::Acquire,
            other => other,
        });
        let buffer = self.scratch(2 * ty.bytes());
        self.store(expected, buffer);
        if means == Means::SizedHelper {
            self.call_sized("compare_exchange", ty, &[place.base, buffer.base, new, success, failure], Type::VOID);
        } else {
            self.store(new, buffer.at(ty.bytes()));
            let new = self.function.offset(buffer.base, i64::from(ty.bytes()));
            self.call_general("__atomic_compare_exchange", ty, &[place.base, buffer.base, new, success, failure]);
        }
        self.load(ty, buffer)
    }

    fn call_sized(&mut self, operation: &str, ty: Type, arguments: &[Value], result: Type) -> Value {
        self.call_library(format!("__atomic_{operation}_{}", ty.bytes()), CallFlags::empty(), arguments, result)
    }

    fn call_general(&mut self, name: &'static str, ty: Type, arguments: &[Value]) -> Value {
        let size = self.constant(self.function.pointer, i64::from(ty.bytes()));
        self.call_library(name, CallFlags::empty(), &[&[size], arguments].concat(), Type::VOID)
    }

    /// C's `memory_order`.
    fn memory_order(&mut self, ordering: Ordering) -> Value {
        let number = match ordering {
            Ordering::None | Ordering::Relaxed => 0,
            Ordering::Acquire => 2,
            Ordering::Release => 3,
            Ordering::AcquireRelease => 4,
            Ordering::SequentiallyConsistent => 5,
        };
        self.constant(Type::I32, number)
    }
}
