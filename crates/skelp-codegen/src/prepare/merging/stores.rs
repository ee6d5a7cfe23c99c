//! Joins stores of constants, or of the bytes of one number in either order, to neighbouring places.
//!
//! ```text
//! store i8 (x >> 8), p;  store i8 x, p+1    =>    store i16 (swap-bytes x), p
//! ```

use skelp_ir::{Block, Build, Flags, Function, Instruction, Op, Sign, Type, Value};

use super::{Base, locate, target_of};
use crate::prepare::splices::Splices;
use crate::{Context, Mechanism};

const LONGEST_RUN: usize = 32;
/// Zeros of this many bytes or more are left to legalisation, which may use vectors.
const SHORTEST_FILL: u64 = 16;
const LONGEST_FILL: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Constant(u64),
    /// The bits of a value from this one up.
    Part(Value, u64),
    Other,
}

#[derive(Clone, Copy)]
struct Store {
    /// In `Function::order`.
    position: usize,
    offset: i64,
    bytes: u64,
    content: Content,
}

/// Stores from one base that do not overlap, with no other access between them. They may be done in any order.
#[derive(Default)]
pub struct StoreRun {
    base: Base,
    stores: Vec<Store>,
}

impl StoreRun {
    /// Takes the store at `position`, which is before the others.
    #[inline]
    pub fn add(
        &mut self,
        context: &Context,
        function: &mut Function,
        splices: &mut Splices,
        block: Block,
        position: usize,
    ) {
        let (value, address) = function[function.order[position]].pair();
        let ((base, offset), bytes) = (locate(function, address), function.type_of(value).bytes().into());
        let overlaps = |other: &Store| {
            (offset.wrapping_sub(other.offset) as u64) < other.bytes
                || (other.offset.wrapping_sub(offset) as u64) < bytes
        };
        if base != self.base || self.stores.len() == LONGEST_RUN || self.stores.iter().any(overlaps) {
            self.finish(context, function, splices, block);
            self.base = base;
        }
        self.stores.push(Store { position, offset, bytes, content: content_of(function, value) });
    }

    #[inline]
    pub fn finish(&mut self, context: &Context, function: &mut Function, splices: &mut Splices, block: Block) {
        if self.stores.len() > 1 {
            self.merge(context, function, splices, block);
        }
        self.stores.clear();
    }

    fn merge(&mut self, context: &Context, function: &mut Function, splices: &mut Splices, block: Block) {
        self.stores.retain(|store| store.content != Content::Other);
        self.stores.sort_unstable_by_key(|store| store.offset);
        let mut rest = &self.stores[..];
        while rest.len() > 1 {
            let alignment = target_of(function, function.order[rest[0].position]).1.alignment;
            let widest = context.target.legality().types().widest_access(function.pointer.bytes(), alignment);
            let (group, others) = rest.split_at(longest_group(widest, rest));
            rest = others;
            if group.len() > 1 && context.apply(Mechanism::StoreMerging) {
                let last = group.iter().fold(0, |last, store| last.max(store.position));
                splices.insert(function, block, last, |function| write_group(function, group));
                group.iter().for_each(|store| splices.remove(block, store.position));
            }
        }
    }
}

#[inline]
fn content_of(function: &Function, value: Value) -> Content {
    let instruction = &function[value];
    match instruction.op {
        _ if !instruction.ty.bits().is_multiple_of(8) => Content::Other,
        Op::Constant => Content::Constant(instruction.immediate()),
        Op::Truncate if function.type_of(instruction.operand(0)).is_small_integer() => {
            let wide = &function[instruction.operand(0)];
            let shift = matches!(wide.op, Op::ShiftRight(_)).then(|| function.as_constant(wide.operand(1))).flatten();
            match shift.filter(|&shift| shift.saturating_add(instruction.ty.bits().into()) <= wide.ty.bits().into()) {
                Some(shift) => Content::Part(wide.operand(0), shift),
                None => Content::Part(instruction.operand(0), 0),
            }
        }
        _ => Content::Other,
    }
}

/// How many of `stores`, which are in order of place, can be done with the first as one of up to `widest` bytes.
fn longest_group(widest: u32, stores: &[Store]) -> usize {
    let (mut longest, mut bytes, mut is_zero) = (1, stores[0].bytes, true);
    let descends = is_swapped(stores);
    for (index, pair) in stores.windows(2).enumerate() {
        let (low, high) = (pair[0], pair[1]);
        let follows = match (low.content, high.content) {
            (Content::Constant(first), Content::Constant(second)) => {
                is_zero &= first == 0 && second == 0;
                true
            }
            (Content::Part(first, from), Content::Part(second, to)) if first == second => {
                is_zero = false;
                if descends { low.bytes == 1 && high.bytes == 1 && from == to + 8 } else { from + 8 * low.bytes == to }
            }
            _ => false,
        };
        bytes += high.bytes;
        let most = if is_zero { LONGEST_FILL } else { widest.into() };
        if !follows || low.offset.wrapping_add_unsigned(low.bytes) != high.offset || bytes > most {
            break;
        }
        if bytes.is_power_of_two() || bytes >= SHORTEST_FILL {
            longest = index + 2;
        }
    }
    longest
}

fn is_swapped(stores: &[Store]) -> bool {
    matches!((stores[0].content, stores[1].content), (Content::Part(_, from), Content::Part(_, to)) if from > to)
}

fn write_group(function: &mut Function, group: &[Store]) {
    let (address, access) = target_of(function, function.order[group[0].position]);
    let bytes = group.iter().map(|store| store.bytes).sum::<u64>();
    if bytes >= SHORTEST_FILL {
        let operands = [address, function.constant(Type::I8, 0), function.constant(function.pointer, bytes)];
        function
            .append(Instruction::new(Op::MemorySet(access.alignment), Type::VOID, operands).with_flags(Flags::INLINE));
        return;
    }
    let (ty, is_swapped) = (Type::integer(8 * bytes as u32), is_swapped(group));
    let whole = if let Content::Part(mut whole, shift) = group[if is_swapped { group.len() - 1 } else { 0 }].content {
        if shift != 0 {
            whole = function.binary_with(Op::ShiftRight(Sign::Unsigned), whole, shift as i64);
        }
        whole = function.resize(whole, Sign::Unsigned, ty);
        if is_swapped { function.unary(Op::SwapBytes, ty, whole) } else { whole }
    } else {
        let bits = group.iter().map(|store| match store.content {
            Content::Constant(bits) => bits << (8 * (store.offset - group[0].offset)),
            _ => 0,
        });
        function.constant(ty, bits.sum())
    };
    function.store(whole, address, access);
}
