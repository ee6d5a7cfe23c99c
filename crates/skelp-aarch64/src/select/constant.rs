//! Numbers in registers.

use skelp_codegen::machine::{Instruction, Recipe, Virtual, Width};
use skelp_codegen::select::CallRules;
use skelp_ir::{Op, Type, Value};

use super::{AArch64Rules, width_of, working_width};
use crate::Features;
use crate::table::{Details, Row, immediate};

#[inline]
pub(super) fn recipe(instruction: Instruction) -> Recipe {
    Recipe { instruction, is_load: false }
}

#[inline]
fn integer_recipe(constant: i64, width: Width) -> Recipe {
    let constant = if width == Width::Bits64 { constant } else { (constant as u32).into() };
    recipe(Row::Constant.at(if constant >> 32 == 0 { Width::Bits32 } else { width }).with_wide(constant))
}

impl AArch64Rules<'_> {
    #[inline]
    pub(super) fn constant_recipe(&mut self, constant: Value) -> Option<Recipe> {
        let instruction = self.definition(constant);
        let ty = instruction.ty;
        match instruction.op {
            Op::Constant if ty.is_integer() => Some(integer_recipe(instruction.immediate() as i64, working_width(ty))),
            Op::Undefined if ty.is_integer() => Some(integer_recipe(0, Width::Bits32)),
            Op::Undefined => Some(self.bytes_recipe(&[0; 16][..ty.bytes() as usize], ty)),
            Op::Constant | Op::Words => Some(self.bytes_recipe(&self.bytes_of(constant), ty)),
            Op::Local | Op::Offset => Some(recipe(self.slot_address(self.frame_address(constant)?))),
            _ => self.symbol_recipe(constant),
        }
    }

    pub(super) fn integer_register(&mut self, constant: i64, width: Width) -> Virtual {
        self.cook(integer_recipe(constant, width), Type::integer(width.bits()), true)
    }

    /// How to make a vector register of type `ty` that holds `bytes`.
    fn bytes_recipe(&mut self, bytes: &[u8], ty: Type) -> Recipe {
        // The narrowest register that is saved or copied has four bytes.
        let repeated: [u8; 16] = std::array::from_fn(|position| bytes[position % bytes.len()]);
        let whole = u128::from_le_bytes(repeated);
        let pattern = Some(whole as u64).filter(|&low| low == (whole >> 64) as u64);
        let scalar = pattern
            .filter(|_| matches!(ty, Type::F32 | Type::F64))
            .and_then(|bits| immediate::float(bits & ty.mask(), width_of(ty)));
        let instruction = match scalar {
            Some(encoded) => Some(Row::FmovImmediate.at(width_of(ty)).with(encoded.into())),
            None => pattern.filter(|_| self.has(Features::NEON)).and_then(vector_immediate),
        };
        recipe(instruction.unwrap_or_else(|| {
            let size = bytes.len().max(4);
            Row::LdrVector.at(Width::holding(8 * size as u32)).with_address(self.pooled(&repeated[..size]))
        }))
    }

    /// A vector register of type `ty` that holds `bytes`.
    pub(super) fn bytes_register(&mut self, bytes: &[u8], ty: Type) -> Virtual {
        let recipe = self.bytes_recipe(bytes, ty);
        self.cook(recipe, ty, true)
    }
}

/// One instruction that fills a vector with `pattern`, if there is one.
fn vector_immediate(pattern: u64) -> Option<Instruction> {
    let bytes = pattern.to_le_bytes();
    if bytes.iter().all(|byte| matches!(byte, 0 | 0xff)) {
        let mask = bytes.iter().rev().fold(0, |mask, &byte| mask << 1 | i32::from(byte & 1));
        return Some(Row::MoviMask.at(Width::Bits128).with(mask));
    }
    let lanes = [Width::Bits8, Width::Bits16, Width::Bits32, Width::Bits64].into_iter();
    lanes.filter(|lane| pattern.rotate_right(lane.bits()) == pattern).find_map(|lane| {
        let (mask, whole) = (u64::MAX >> (64 - lane.bits()), Width::Bits128);
        let shifted =
            [(Row::Movi, pattern & mask), (Row::Mvni, !pattern & mask)].into_iter().find_map(|(row, bits)| {
                let shift = bits.trailing_zeros() & 0x38;
                (row.allows(lane, whole) && bits >> shift < 256)
                    .then(|| row.on(lane, whole).with_pair((bits >> shift) as u32, shift))
            });
        let float = || {
            immediate::float(pattern & mask, lane).map(|encoded| Row::FmovVector.on(lane, whole).with(encoded.into()))
        };
        shifted.or_else(|| (lane >= Width::Bits32).then(float).flatten())
    })
}
