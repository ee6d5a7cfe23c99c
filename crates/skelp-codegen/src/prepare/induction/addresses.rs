//! Strength reduction of the addresses in a loop.
//!
//! Each address is written as a sum of *terms* and a constant. If just one term has a counter in it, the others are added
//! up before the loop. The counter's term is left to the address mode if that can scale it, and else gets a counter of its
//! own:
//!
//! ```text
//! loop(i):  load a + (i * n + k) * 8    =>    loop(i, p = a + k * 8):  load p;  p += n * 8
//! ```
//!
//! A loop's addresses are changed together or not at all, since they share the work that is to be saved.

use skelp_ir::{Block, Flags, Function, Instruction, Op, Value};
use smallvec::SmallVec;

use super::{Cycle, fold, stepped};
use crate::Mechanism;
use crate::prepare::edit::Edit;

/// How many operations deep an address is taken apart, and into how many terms.
const DEEPEST: u32 = 7;
const MOST_TERMS: usize = 4;
/// Each base takes a register.
const MOST_BASES: usize = 6;

/// In instructions per trip.
const LEAST_GAIN: f32 = 0.9;

/// `value * multiplier * coefficient`. The multiplier is invariant, or `NONE`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    value: Value,
    multiplier: Value,
    coefficient: i64,
}

impl Term {
    fn fits_address_mode(self) -> bool {
        self.multiplier == Value::NONE && matches!(self.coefficient, 1 | 2 | 4 | 8)
    }

    /// The term, with `value` in place of its own.
    fn write(self, function: &mut Function, mut value: Value) -> Value {
        if self.multiplier != Value::NONE {
            value = fold(function, Op::Multiply, value, self.multiplier);
        }
        let coefficient = function.constant(function.pointer, self.coefficient as u64);
        fold(function, Op::Multiply, value, coefficient)
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
struct Sum {
    /// The one that has a counter.
    moving: Option<Term>,
    fixed: SmallVec<[Term; MOST_TERMS]>,
    /// Whether the target would rather step a pointer than index.
    wants_pointer: bool,
}

/// A load or store whose address is `sums[sum]` plus `constant`.
struct Access {
    value: Value,
    block: Block,
    position: usize,
    sum: usize,
    constant: i64,
}

#[derive(Default)]
pub struct Addresses {
    sums: Vec<Sum>,
    accesses: Vec<Access>,
    /// The values that would lose a use, once for each.
    released: Vec<Value>,
}

impl Addresses {
    /// Says whether it changed anything.
    pub(super) fn reduce(&mut self, cycle: &mut Cycle) -> bool {
        self.collect(cycle);
        if self.accesses.is_empty() {
            return false;
        }
        let mut steps = SmallVec::<[Term; MOST_BASES]>::new();
        for (moving, sum) in self.sums.iter().filter_map(|sum| Some((sum.moving?, sum))) {
            if (sum.wants_pointer || !moving.fits_address_mode()) && !steps.contains(&moving) {
                steps.push(moving);
            }
        }
        let saved = self.release(cycle);
        // A counter that is left with only its test to serve saves that a comparison.
        let is_idle = |step: &Term| {
            cycle.counters.iter().any(|&counter| counter.parameter == step.value && cycle.uses_of(counter) <= 1)
        };
        let gain = saved / cycle.flow.blocks[cycle.back.block].frequency - steps.len() as f32;
        if gain + f32::from(steps.iter().any(is_idle)) < LEAST_GAIN {
            self.released.iter().for_each(|&value| cycle.uses[value].count += 1);
            return false;
        }
        cycle.context.applied(Mechanism::StrengthReduction);
        self.rewrite(cycle, &steps);
        true
    }

    /// Lists the accesses whose address takes more work than an address mode does.
    fn collect(&mut self, cycle: &Cycle) {
        self.sums.clear();
        self.accesses.clear();
        let function = &*cycle.function;
        for &block in cycle.blocks {
            for position in function.blocks[block].instructions.range() {
                let value = function.order[position];
                if !matches!(function[value].op, Op::Load | Op::Store) {
                    continue;
                }
                let mut parts = Parts { cycle, sum: Sum::default(), constant: 0 };
                let whole = Term { value: function[value].address(), multiplier: Value::NONE, coefficient: 1 };
                let Some(moving) = parts.add(whole, DEEPEST).and(parts.sum.moving) else { continue };
                let Parts { mut sum, constant, .. } = parts;
                let is_plain = |term: &Term| term.multiplier == Value::NONE && term.coefficient == 1;
                let ty =
                    function.type_of(if function[value].op == Op::Load { value } else { function[value].operand(0) });
                sum.wants_pointer = cycle.context.target.legality().prefers_pointer(ty, moving.coefficient, constant);
                let is_free = match *sum.fixed {
                    [] => true,
                    _ if sum.wants_pointer => false,
                    [only] => {
                        is_plain(&only) && moving.fits_address_mode() || is_plain(&moving) && only.fits_address_mode()
                    }
                    _ => false,
                };
                if is_free {
                    continue;
                }
                sum.fixed.sort_unstable();
                let known = self.sums.iter().position(|known| *known == sum);
                if known.is_some() || self.sums.len() < MOST_BASES {
                    self.accesses.push(Access {
                        value,
                        block,
                        position,
                        sum: known.unwrap_or(self.sums.len()),
                        constant,
                    });
                    self.sums.extend(known.is_none().then_some(sum));
                }
            }
        }
    }

    /// Takes away the accesses' uses of their addresses, and returns how many instructions would then no longer run.
    fn release(&mut self, cycle: &mut Cycle) -> f32 {
        self.released.clear();
        self.released.extend(self.accesses.iter().map(|access| cycle.function[access.value].address()));
        let (mut saved, mut next, indexes) = (0.0, 0, !self.sums.iter().any(|sum| sum.wants_pointer));
        while let Some(&value) = self.released.get(next) {
            next += 1;
            cycle.uses[value].count -= 1;
            let instruction = &cycle.function[value];
            let Some(home) = cycle.home(value).filter(|_| cycle.uses[value].count == 0) else { continue };
            let is_absorbed = match instruction.op {
                Op::Index => {
                    indexes
                        && matches!(instruction.index(), 1 | 2 | 4 | 8)
                        && cycle.function[instruction.operand(0)].op != Op::Index
                }
                Op::Add | Op::Or => cycle.function[instruction.operand(1)].op == Op::Constant,
                op => matches!(op, Op::Offset | Op::Parameter),
            };
            saved += if is_absorbed { 0.0 } else { cycle.flow.blocks[home].frequency };
            self.released
                .extend(cycle.function.operands(value).iter().filter(|&&operand| !cycle.is_invariant(operand)));
        }
        saved
    }

    fn rewrite(&mut self, cycle: &mut Cycle, steps: &[Term]) {
        // For each sum: its base, which may be none, and what is added to that with which scale.
        let mut forms = SmallVec::<[(Value, Value, u32); MOST_BASES]>::new();
        let mut shared = SmallVec::<[Value; MOST_BASES]>::from_elem(Value::NONE, steps.len());
        for sum in &self.sums {
            let Some(moving) = sum.moving else { continue };
            let base = cycle.append(cycle.entry.block, |function| {
                sum.fixed.iter().fold(function.constant(function.pointer, 0), |total, term| {
                    let term = term.write(function, term.value);
                    fold(function, Op::Add, total, term)
                })
            });
            forms.push(match steps.iter().position(|&step| step == moving) {
                _ if sum.wants_pointer => (Value::NONE, add_counter(cycle, moving, base), 1),
                None => {
                    cycle.uses[moving.value].count += 1;
                    (base, moving.value, moving.coefficient as u32)
                }
                Some(_) if self.sums.iter().filter(|other| other.moving == sum.moving).count() == 1 => {
                    (Value::NONE, add_counter(cycle, moving, base), 1)
                }
                Some(step) => {
                    if shared[step] == Value::NONE {
                        let zero = cycle.function.constant(cycle.function.pointer, 0);
                        shared[step] = add_counter(cycle, moving, zero);
                    }
                    (base, shared[step], 1)
                }
            });
        }
        for access in &self.accesses {
            let (base, mut address, scale) = forms[access.sum];
            address = cycle.splices.insert(cycle.function, access.block, access.position, |function| {
                if base != Value::NONE {
                    address = function
                        .append(Instruction::new(Op::Index, function.pointer, [base, address]).with_index(scale));
                }
                function.offset(address, access.constant)
            });
            cycle.function[access.value].set_address(address);
        }
        // What is no longer needed goes, so that the steps can be moved past where it stood.
        for &block in cycle.blocks {
            for position in cycle.function.blocks[block].instructions.range() {
                let value = cycle.function.order[position];
                if cycle.uses[value].count == 0 && !cycle.function[value].has_effect() {
                    cycle.function.replace(value, Instruction::new(Op::Undefined, cycle.function.pointer, []));
                    cycle.splices.remove(block, position);
                }
            }
        }
    }
}

/// A new parameter of the header that always equals `base` plus `term`.
fn add_counter(cycle: &mut Cycle, term: Term, base: Value) -> Value {
    let Some(&counter) = cycle.counters.iter().find(|counter| counter.parameter == term.value) else { return base };
    let first = cycle.function.lists[cycle.argument(cycle.entry, counter)];
    let (start, step) = cycle.append(cycle.entry.block, |function| {
        let (start, zero) = (term.write(function, first), function.constant(function.pointer, 0));
        let step = stepped(function, counter.next, zero);
        (fold(function, Op::Add, base, start), term.write(function, step))
    });
    cycle.new_counter(start, step).0
}

/// An address that is being taken apart.
struct Parts<'a> {
    cycle: &'a Cycle<'a>,
    sum: Sum,
    constant: i64,
}

impl Parts<'_> {
    /// Fails if `term` is not a sum of invariants and multiples of one counter.
    fn add(&mut self, term: Term, depth: u32) -> Option<()> {
        let (cycle, depth) = (self.cycle, depth.checked_sub(1)?);
        let function = &*cycle.function;
        let instruction = &function[term.value];
        let times = |position, factor: i64| Term {
            value: instruction.operand(position),
            coefficient: term.coefficient.wrapping_mul(factor),
            ..term
        };
        let constant = || function.as_signed_constant(instruction.operand(1));
        match instruction.op {
            Op::Constant => self.add_constant(term, instruction.ty.signed(instruction.immediate())),
            _ if cycle.is_invariant(term.value) => self.add_fixed(term),
            Op::Parameter if cycle.counters.iter().any(|counter| counter.parameter == term.value) => {
                self.sum.moving.replace(term).is_none().then_some(())
            }
            Op::Offset => self.add(times(0, 1), depth).and(self.add_constant(term, instruction.immediate() as i64)),
            Op::Or if !instruction.flags.contains(Flags::DISJOINT) => None,
            Op::Index | Op::Add | Op::Or | Op::Subtract => {
                let factor = match instruction.op {
                    Op::Index => instruction.index().into(),
                    Op::Subtract => -1,
                    _ => 1,
                };
                self.add(times(1, factor), depth)?;
                self.add(times(0, 1), depth)
            }
            Op::ShiftLeft => self.add(times(0, 1i64.checked_shl(constant()?.try_into().ok()?)?), depth),
            Op::Multiply if let Some(factor) = constant() => self.add(times(0, factor), depth),
            Op::Multiply if term.multiplier == Value::NONE => {
                let fixed = (0..2).find(|&position| cycle.is_invariant(instruction.operand(position)))?;
                self.add(Term { multiplier: instruction.operand(fixed), ..times(1 - fixed, 1) }, depth)
            }
            _ => None,
        }
    }

    /// Adds `term`, with `constant` in place of its value.
    fn add_constant(&mut self, term: Term, constant: i64) -> Option<()> {
        let product = term.coefficient.wrapping_mul(constant);
        if term.multiplier != Value::NONE {
            return self.add_fixed(Term { value: term.multiplier, multiplier: Value::NONE, coefficient: product });
        }
        self.constant = self.constant.wrapping_add(product);
        Some(())
    }

    fn add_fixed(&mut self, term: Term) -> Option<()> {
        (self.sum.fixed.len() < MOST_TERMS).then(|| self.sum.fixed.push(term))
    }
}
