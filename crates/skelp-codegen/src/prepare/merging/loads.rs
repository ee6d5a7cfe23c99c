//! Recognises a number that is put together from neighbouring bytes, in either order.
//!
//! ```text
//! extend (load i8 p) << 8 | extend (load i8 p+1)    =>    extend (swap-bytes (load i16 p))
//! ```

use skelp_ir::{Block, Build, Function, Op, Sign, Type, Value};
use smallvec::SmallVec;

use super::{Base, locate, target_of};
use crate::prepare::census::Census;
use crate::prepare::edit::Edit;
use crate::prepare::splices::Splices;
use crate::{Context, Mechanism};

const MOST_PIECES: usize = 8;
/// How many instructions before the root its loads may be.
const WINDOW: usize = 64;

#[derive(Clone, Copy)]
struct Piece {
    load: Value,
    base: Base,
    offset: i64,
    bytes: i64,
    /// In bits.
    shift: u64,
}

/// Replaces the `Or` at `position`, if it is the root of such a number.
#[inline]
pub fn merge(
    context: &Context,
    function: &mut Function,
    census: &mut Census,
    splices: &mut Splices,
    block: Block,
    position: usize,
) {
    let root = function.order[position];
    let ty = function.type_of(root);
    if !ty.is_small_integer() || ty.bits() < 16 || census.is_unused(root) {
        return;
    }
    let mut branches = SmallVec::<[Value; MOST_PIECES]>::from_slice(&[root]);
    let mut pieces = SmallVec::<[Piece; MOST_PIECES]>::new();
    let mut next = 0;
    while let Some(&branch) = branches.get(next) {
        next += 1;
        for &operand in function.operands(branch) {
            if function[operand].op == Op::Or && census.has_one_use(operand) && branches.len() + 1 < MOST_PIECES {
                branches.push(operand);
            } else if let Some(piece) = piece_of(function, census, operand) {
                pieces.push(piece);
            } else {
                return;
            }
        }
    }

    pieces.sort_unstable_by_key(|piece| piece.offset);
    let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
    let all = |holds: fn(&Piece, &Piece) -> bool| pieces.windows(2).all(|pair| holds(&pair[0], &pair[1]));
    let is_swapped = all(|low, high| low.bytes == 1 && high.bytes == 1 && low.shift == high.shift + 8);
    let bits = 8 * pieces.iter().map(|piece| piece.bytes as u32).sum::<u32>();
    let shift = first.shift.min(last.shift);
    let before = &function.order[function.blocks[block].instructions.start as usize..position];
    let unchanged = before.iter().rev().take(WINDOW).take_while(|&&value| !function[value].has_effect());
    if !(all(|low, high| low.base == high.base && low.offset.wrapping_add(low.bytes) == high.offset)
        && (is_swapped || all(|low, high| low.shift + 8 * low.bytes as u64 == high.shift))
        && bits.is_power_of_two()
        && u64::from(bits) + shift <= ty.bits().into()
        && unchanged.filter(|&&value| pieces.iter().any(|piece| piece.load == value)).count() == pieces.len()
        && context.target.legality().types().allows_access(bits / 8, target_of(function, first.load).1.alignment)
        && context.apply(Mechanism::LoadMerging))
    {
        return;
    }

    let whole = splices.insert(function, block, position, |function| {
        let (address, access) = target_of(function, first.load);
        let mut whole = function.load(Type::integer(bits), address, access);
        if is_swapped {
            whole = function.unary(Op::SwapBytes, Type::integer(bits), whole);
        }
        whole = function.resize(whole, Sign::Unsigned, ty);
        if shift != 0 {
            whole = function.binary_with(Op::ShiftLeft, whole, shift as i64);
        }
        // The root takes the place of the last of these, and so keeps its users.
        function.order.pop();
        whole
    });
    function.replace(root, function[whole]);
    branches[1..].iter().for_each(|&branch| census.forget(branch));
}

/// Takes apart `extend (load) << shift`.
#[inline]
fn piece_of(function: &Function, census: &Census, mut value: Value) -> Option<Piece> {
    let mut shift = 0;
    if function[value].op == Op::ShiftLeft && census.has_one_use(value) {
        shift = function.as_constant(function[value].operand(1)).filter(|&shift| shift < 64)?;
        value = function[value].operand(0);
    }
    let load = (function[value].op == Op::Extend(Sign::Unsigned)).then(|| function[value].operand(0))?;
    let row = &function[load];
    let is_piece = row.op == Op::Load && row.is_plain_access() && row.ty.bits().is_multiple_of(8);
    (is_piece && census.has_one_use(value) && census.has_one_use(load)).then(|| {
        let (base, offset) = locate(function, row.operand(0));
        Piece { load, base, offset, bytes: row.ty.bytes().into(), shift }
    })
}
