//! Frame base registers, for a target whose offsets are short.
//!
//! An access to a far local needs its address worked out, which scavenging does on the spot. In a loop it is better to
//! do that once, before the loop, in a register that the accesses round it share. The frame is not laid out yet, so
//! "far" is a guess: large locals go beyond the small ones, and may go beyond each other.

use super::Rules;
use crate::Mechanism;
use crate::machine::{Address, Memory, Recipe};

/// A smaller local is taken to be near.
const LARGE: u64 = 256;
/// The distance between the bases of one local, which every access can span.
const STRIDE: i32 = 1 << 12;

/// `place` by way of a base register, if it may be `reach` or more into the frame and the access is in a loop.
#[inline]
pub fn through_frame_base<'a>(rules: &mut impl Rules<'a>, place: Address, reach: u32) -> Option<Memory> {
    let (function, size) = (rules.function, rules.function.locals.get(place.id as usize)?.size);
    if size < LARGE || !rules.hoists() {
        return None;
    }
    let total = *rules
        .local_bytes
        .get_or_insert_with(|| function.locals.iter().fold(0, |total, local| local.size.saturating_add(total)));
    let offset = (total - size).saturating_add_signed(place.displacement.into());
    if offset < reach.into() || !rules.context.apply(Mechanism::FrameBases) {
        return None;
    }
    let base = Address { displacement: place.displacement & -STRIDE, ..place };
    let recipe = Recipe { instruction: rules.slot_address(base), is_load: false };
    Some(Memory::based(rules.cook(recipe, function.pointer, true), place.displacement - base.displacement))
}
