//! Joins narrow accesses to neighbouring bytes into wide ones. Memory is taken to be little-endian.

mod loads;
mod stores;

use skelp_ir::{Access, Flags, Function, Op, Value};

use self::stores::StoreRun;
use super::census::Census;
use super::splices::Splices;
use crate::Context;

/// The longest chain of offsets that is followed back to a base.
const LONGEST_CHAIN: usize = 4;

#[derive(Default)]
pub struct Merging {
    run: StoreRun,
}

impl Merging {
    pub fn run(&mut self, context: &Context, function: &mut Function, census: &mut Census, splices: &mut Splices) {
        for index in 0..census.order.len() {
            let block = census.order[index];
            if !census.blocks[block].may_merge() {
                continue;
            }
            // Backwards, so that the root of a tree of `Or`s comes before its branches.
            for position in function.blocks[block].instructions.range().rev() {
                let instruction = &function[function.order[position]];
                match instruction.op {
                    Op::Store if instruction.is_plain_access() => {
                        self.run.add(context, function, splices, block, position)
                    }
                    Op::Or => loads::merge(context, function, census, splices, block, position),
                    Op::Load | Op::Masked(_) => self.run.finish(context, function, splices, block),
                    _ if instruction.has_effect() => self.run.finish(context, function, splices, block),
                    _ => {}
                }
            }
            self.run.finish(context, function, splices, block);
        }
        splices.apply(function);
    }
}

/// What an address is counted from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Base {
    #[default]
    Nothing,
    Value(Value),
    Global(u32),
    Local(u32),
    /// A value plus a multiple of another.
    Indexed(Value, Value, u32),
}

/// An address as a base and a distance from it.
#[inline]
fn locate(function: &Function, mut address: Value) -> (Base, i64) {
    let mut offset = 0i64;
    for _ in 0..LONGEST_CHAIN {
        let instruction = &function[address];
        match instruction.op {
            Op::Offset => offset = offset.wrapping_add(instruction.immediate() as i64),
            Op::Global => {
                return (Base::Global(instruction.index()), offset.wrapping_add(instruction.immediate() as i64));
            }
            Op::Local => return (Base::Local(instruction.index()), offset),
            Op::Index => {
                let ((base, index), scale) = (instruction.pair(), instruction.index());
                let sum = &function[index];
                let adds = sum.op == Op::Add || sum.op == Op::Or && sum.flags.contains(Flags::DISJOINT);
                return match adds.then(|| function.as_signed_constant(sum.operand(1))).flatten() {
                    Some(more) => (
                        Base::Indexed(base, sum.operand(0), scale),
                        offset.wrapping_add(more.wrapping_mul(scale.into())),
                    ),
                    None => (Base::Indexed(base, index, scale), offset),
                };
            }
            _ => break,
        }
        address = instruction.operand(0);
    }
    (Base::Value(address), offset)
}

/// The address and the access of the load or store `value`.
fn target_of(function: &Function, value: Value) -> (Value, Access) {
    let instruction = &function[value];
    (instruction.address(), instruction.access())
}
