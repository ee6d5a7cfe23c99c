//! Joins instructions that selection made for different operations, while they are still in SSA form.
//!
//! ```text
//! ldr a, [p]; ldr b, [p, #8]      ->   ldp a, b, [p]
//! ldr a, [p]; add q, p, #8        ->   ldr a, [q = p], #8        if that is the last use of p
//! sub d, a, b; cmp a, b           ->   subs d, a, b
//! ```
//!
//! Each looks back a short way in its block. An instruction that is taken out becomes `Opcode::NOTHING`.

use std::ops::Range;

use skelp_codegen::machine::{
    Address, Anchor, Block, Function, Instruction, Operand, RecipeId, Role, SlotKind, Traits, Virtual, Width,
};
use skelp_codegen::select::{Lifetimes, Selection};
use skelp_codegen::{Context, Mechanism};

use crate::table::{Condition, Detail, Details, Mode, Row, immediate};

/// How many instructions are searched for a partner.
const WINDOW: usize = 16;

pub(super) fn combine(selection: &mut Selection) {
    if !selection.context.optimizes() {
        return;
    }
    let mut combiner = Combiner {
        context: &selection.context,
        function: selection.machine,
        lifetimes: selection.lifetimes,
        block: 0..0,
    };
    for block in combiner.function.blocks.indices() {
        combiner.block = combiner.function.blocks[block].instructions.range();
        let mut has_sums = false;
        for position in combiner.block.clone() {
            match Row::of(&combiner.function.instructions[position]) {
                Some(Row::Ldr | Row::LdrVector | Row::Str | Row::StrVector) => _ = combiner.pair(position),
                Some(
                    Row::Subs
                    | Row::SubsImmediate
                    | Row::SubsExtended
                    | Row::AddsImmediate
                    | Row::AndsImmediate
                    | Row::Fcmp
                    | Row::FcmpZero,
                ) => {
                    _ = combiner.reuse_flags(position);
                }
                Some(Row::AddImmediate | Row::SubImmediate) => has_sums = true,
                _ => {}
            }
        }
        // Pairs come first, since an access that updates its base has no neighbour.
        for position in combiner.block.clone().filter(|_| has_sums) {
            if matches!(Row::of(&combiner.function.instructions[position]), Some(Row::AddImmediate | Row::SubImmediate))
            {
                _ = combiner.index(position, block);
            }
        }
    }
}

struct Combiner<'a> {
    context: &'a Context<'a>,
    function: &'a mut Function,
    lifetimes: &'a mut Lifetimes,
    block: Range<usize>,
}

/// A load or store at a constant offset from a register or a slot.
#[derive(Clone, Copy)]
struct Access {
    /// `NONE` for a slot.
    base: Virtual,
    address: Address,
    bytes: i32,
}

impl Access {
    fn shares_base(&self, other: &Self) -> bool {
        (self.base, self.address.anchor, self.address.id) == (other.base, other.address.anchor, other.address.id)
    }
}

impl Combiner<'_> {
    fn before(&self, position: usize) -> impl Iterator<Item = usize> + use<> {
        (self.block.start.max(position.saturating_sub(WINDOW))..position).rev()
    }

    fn remove(&mut self, position: usize) {
        self.function.instructions[position] = Instruction::nothing();
    }

    #[inline]
    fn access_at(&self, position: usize) -> Option<Access> {
        let instruction = &self.function.instructions[position];
        let count = match Row::of(instruction)?.description().shape.detail {
            Detail::Memory => 1,
            Detail::Pair => 2,
            _ => return None,
        };
        let address = instruction.address;
        let base = match address.anchor {
            _ if address.scale != 0 || address.modifier != 0 || instruction.is_volatile() => return None,
            Anchor::Slot => Virtual::NONE,
            Anchor::None => {
                Some(self.function.operands_of(instruction).last()?.value).filter(|&base| base != Virtual::NONE)?
            }
            _ => return None,
        };
        Some(Access { base, address, bytes: count * instruction.width.bytes() as i32 })
    }

    /// Whether `access`, which writes if `is_store`, may move past the instruction at `position`.
    fn may_pass(&self, access: &Access, is_store: bool, position: usize) -> bool {
        let other = &self.function.instructions[position];
        let touches = Row::of(other).is_some_and(|row| row.description().shape.reaches_memory());
        if !(other.traits.contains(Traits::EFFECT) || is_store && touches) {
            return true;
        }
        let is_local = |access: &Access| {
            access.address.slot().is_some_and(|slot| matches!(self.function.frame.slots[slot].kind, SlotKind::Local(_)))
        };
        self.access_at(position).is_some_and(|other| match access.shares_base(&other) {
            true => !(1 - other.bytes..access.bytes)
                .contains(&other.address.displacement.wrapping_sub(access.address.displacement)),
            false => is_local(access) && is_local(&other),
        })
    }

    /// A load moves up to its partner, and a store down.
    fn pair(&mut self, later: usize) -> Option<()> {
        let (instruction, access) = (self.function.instructions[later], self.access_at(later)?);
        let (width, is_store) = (instruction.width, instruction.traits.contains(Traits::EFFECT));
        let offset = access.address.displacement;
        let (earlier, partner) = self.before(later).filter(|_| width >= Width::Bits32).find_map(|earlier| {
            let other = &self.function.instructions[earlier];
            let partner =
                ((other.opcode, other.width) == (instruction.opcode, width)).then(|| self.access_at(earlier))??;
            (partner.shares_base(&access) && partner.address.displacement.abs_diff(offset) == width.bytes())
                .then_some((earlier, partner))
        })?;
        let [low, high] = if partner.address.displacement < offset { [earlier, later] } else { [later, earlier] }
            .map(|position| self.function.instructions[position]);
        let moved = if is_store { &partner } else { &access };
        if !immediate::is_pair_offset(low.address.displacement, width)
            || !(earlier + 1..later).all(|between| self.may_pass(moved, is_store, between))
        {
            return None;
        }
        let mut pair = Row::of(&low)?.paired().at(width).with_address(low.address);
        let mut operands = smallvec::SmallVec::<[Operand; 3]>::new();
        for (field, half) in [low, high].iter().enumerate() {
            match half.is_zero(0) {
                true => pair = pair.with_zero(field),
                false => operands.push(self.function.operands_of(half)[0]),
            }
        }
        // The allocator may drop the load of a value that it can make again.
        if !is_store && operands.iter().any(|loaded| self.function.virtuals[loaded.value].recipe != RecipeId::NONE) {
            return None;
        }
        self.context.apply(Mechanism::AccessPairs).then_some(())?;
        operands.extend(access.address.has_base.then(|| Operand::used(access.base)));
        let (kept, dropped) = if is_store { (later, earlier) } else { (earlier, later) };
        pair.location = self.function.instructions[kept].location;
        self.function.instructions[kept] = self.function.with_operands(pair, &operands);
        self.remove(dropped);
        Some(())
    }

    fn mentions(&self, position: usize, value: Virtual) -> bool {
        self.function.operands_of(&self.function.instructions[position]).iter().any(|operand| operand.value == value)
    }

    /// Has an access do the addition at `sum`, if the old base is then no longer needed.
    fn index(&mut self, sum: usize, block: Block) -> Option<()> {
        let addition = self.function.instructions[sum];
        let &[new, old] = self.function.operands_of(&addition) else { return None };
        let step = if Row::of(&addition) == Some(Row::SubImmediate) { -addition.immediate } else { addition.immediate };
        let is_near = |position: usize| {
            self.access_at(position).is_some_and(|access| [old.value, new.value].contains(&access.base))
        };
        if addition.width != Width::Bits64
            || addition.address.anchor != Anchor::None
            || !(-1024..1024).contains(&step)
            || !self.before(sum).chain(sum + 1..self.block.end.min(sum + WINDOW)).any(is_near)
        {
            return None;
        }
        let last = self
            .lifetimes
            .final_use(self.function, old.value, block)
            .filter(|&last| last < self.block.end.min(sum + WINDOW))?;
        let after = || (sum + 1..self.block.end.min(sum + WINDOW)).find(|&position| self.mentions(position, new.value));
        let mode_of = |position: usize, base: Virtual| {
            let access = self.access_at(position).filter(|access| access.base == base)?;
            let instruction = &self.function.instructions[position];
            let data = &self.function.operands_of(instruction).split_last()?.1;
            let fits = match access.bytes == instruction.width.bytes() as i32 {
                true => immediate::is_unscaled_offset(step),
                false => immediate::is_pair_offset(step, instruction.width),
            };
            (fits && data.iter().all(|operand| operand.value != old.value && operand.value != new.value))
                .then_some(())?;
            match access.address.displacement + if base == new.value { step } else { 0 } {
                0 => Some((position, Mode::PostIndex)),
                offset => (offset == step).then_some((position, Mode::PreIndex)),
            }
        };
        let (position, mode) = if last > sum {
            mode_of(last, old.value).filter(|_| after().is_none_or(|first| first > last))?
        } else {
            let previous = self.before(sum).find(|&position| self.mentions(position, old.value));
            previous.and_then(|position| mode_of(position, old.value)).or_else(|| mode_of(after()?, new.value))?
        };
        self.context.apply(Mechanism::IndexedAccesses).then_some(())?;
        let access = self.function.instructions[position];
        let mut operands = smallvec::SmallVec::<[Operand; 4]>::from_slice(self.function.operands_of(&access));
        operands.pop();
        operands.extend([Operand::new(Role::TiedDefinition, new.value), Operand::new(Role::TiedUse, old.value)]);
        let access = access.with_address(mode.apply(Address { displacement: step, ..access.address }));
        self.function.instructions[position] = self.function.with_operands(access, &operands);
        self.remove(sum);
        Some(())
    }

    /// Takes out a comparison that the last one repeats, or that an earlier instruction can do on the side.
    fn reuse_flags(&mut self, position: usize) -> Option<()> {
        let (function, test) = (&*self.function, self.function.instructions[position]);
        let compared = function.operands_of(&test);
        if compared.iter().any(|operand| operand.role.is_definition()) || test.is_volatile() {
            return None;
        }
        let mut found = None;
        for earlier in self.before(position) {
            let other = &function.instructions[earlier];
            let setting = Row::of(other).and_then(|row| {
                if other.traits.contains(Traits::WRITES_FLAGS) { Some(row) } else { row.setting_flags() }
            });
            if let Some(row) = setting.filter(|_| {
                other.width == test.width && (test.address.anchor, other.address.anchor) == (Anchor::None, Anchor::None)
            }) {
                let operands = function.operands_of(other);
                let (results, sources) =
                    operands.split_at(operands.iter().take_while(|operand| operand.role.is_definition()).count());
                let is_same = row.opcode() == test.opcode
                    && other.wide_immediate() == test.wide_immediate()
                    && other.form | 1 == test.form | 1
                    && sources == compared;
                let tests_result = || {
                    (Row::of(&test), test.immediate) == (Some(Row::SubsImmediate), 0)
                        && (Row::Add as u16..=Row::Bics as u16).contains(&(row as u16))
                        && results.first().is_some_and(|result| result.value == compared[0].value)
                        && self.reads_value_alone(position)
                };
                if is_same || tests_result() {
                    found = Some((earlier, row));
                    break;
                }
            }
            if other.traits.contains(Traits::WRITES_FLAGS) {
                break;
            }
        }
        let (earlier, row) = found?;
        // A new writer of the flags must not come before a reader of the old ones.
        let is_new = !function.instructions[earlier].traits.contains(Traits::WRITES_FLAGS);
        let is_read = |between: usize| function.instructions[between].traits.contains(Traits::READS_FLAGS);
        (!(is_new && (earlier..position).any(is_read)) && self.context.apply(Mechanism::FlagReuse)).then_some(())?;
        let setter = &mut self.function.instructions[earlier];
        (setter.opcode, setter.traits) = (row.opcode(), setter.traits | Traits::WRITES_FLAGS | Traits::FLAGS_USED);
        self.remove(position);
        Some(())
    }

    /// Whether the readers of the flags set at `position` look only for zero or at the sign.
    fn reads_value_alone(&self, position: usize) -> bool {
        use Condition::*;
        for next in &self.function.instructions[position + 1..self.block.end] {
            let is_simple = matches!(Condition::from_number(next.condition), Equal | NotEqual | Negative | NotNegative);
            if next.traits.contains(Traits::READS_FLAGS)
                && (!is_simple || matches!(Row::of(next), Some(Row::Adc | Row::Sbc)))
            {
                return false;
            }
            if next.traits.contains(Traits::WRITES_FLAGS) {
                break;
            }
        }
        true
    }
}
