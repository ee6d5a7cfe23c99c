//! Takes the largest locals out of a frame that 32-bit offsets could not span, and allocates them on entry instead.

use std::cmp::Reverse;

use skelp_ir::{Alignment, Block, Error, Function, Instruction, Op, Result, Value};

use super::edit::Edit;

/// The bytes of locals that a frame may keep.
const LARGEST_FRAME: u64 = 1 << 30;

#[inline]
pub fn allocate_large_locals(function: &mut Function) -> Result<()> {
    let total = function.locals.iter().fold(0u64, |total, local| total.saturating_add(local.size));
    if total >= function.pointer.mask() {
        return Err(Error::unsupported("a frame larger than the address space"));
    }
    if total > LARGEST_FRAME {
        allocate(function);
    }
    Ok(())
}

#[cold]
fn allocate(function: &mut Function) {
    let mut by_size: Vec<usize> = (0..function.locals.len()).collect();
    by_size.sort_by_key(|&local| Reverse(function.locals[local].size));
    let mut total: u128 = function.locals.iter().map(|local| u128::from(local.size)).sum();
    let mut addresses = vec![Value::NONE; function.locals.len()];
    let body = function.reopen_at(Block::ENTRY, 0);
    for number in by_size {
        if total <= LARGEST_FRAME.into() {
            break;
        }
        let local = &mut function.locals[number];
        let (size, alignment) =
            (std::mem::take(&mut local.size), std::mem::replace(&mut local.alignment, Alignment::BYTE));
        total -= u128::from(size);
        let size = function.constant(function.pointer, size);
        addresses[number] = function.append(Instruction::new(Op::Allocate(alignment), function.pointer, [size]));
    }
    function.order.extend_from_within(body.range());
    function.end_block(Block::ENTRY);

    let moved = |row: &Instruction| if row.op == Op::Local { addresses[row.index() as usize] } else { Value::NONE };
    let replacements: Vec<Value> = function.values.iter().map(moved).collect();
    function.substitute(|value| Some(replacements[value.index()]).filter(|&new| new != Value::NONE).unwrap_or(value));
}
