//! Numbers in registers.

use skelp_codegen::machine::{Memory, Recipe, Virtual, Width};
use skelp_codegen::select::CallRules;
use skelp_ir::{Op, Type, Value};

use super::memory::load_row;
use super::{X86Rules, width_of, working_width};
use crate::Features;
use crate::table::{Row, Source};

impl X86Rules<'_> {
    #[inline]
    pub(super) fn constant_recipe(&mut self, constant: Value) -> Option<Recipe> {
        let instruction = self.definition(constant);
        let ty = instruction.ty;
        match instruction.op {
            Op::Constant if ty.is_integer() => {
                Some(self.integer_recipe(instruction.immediate() as i64, working_width(ty)))
            }
            Op::Undefined if ty.is_integer() => Some(self.integer_recipe(0, Width::Bits32)),
            Op::Undefined => self.bytes_recipe(&[0; 64][..width_of(ty).bytes() as usize], ty),
            Op::Constant | Op::Words => self.bytes_recipe(&self.bytes_of(constant), ty),
            Op::Local | Op::Offset => {
                Some(Recipe { instruction: self.slot_address(self.frame_address(constant)?), is_load: false })
            }
            _ => self.symbol_recipe(constant),
        }
    }

    #[inline]
    pub(super) fn integer_recipe(&self, constant: i64, width: Width) -> Recipe {
        let width = if u32::try_from(constant).is_ok() { Width::Bits32 } else { width };
        Recipe { instruction: self.draft(Row::Mov, width).to(Virtual::NONE).wide(constant).instruction, is_load: false }
    }

    pub(super) fn integer_register(&mut self, constant: i64, width: Width) -> Virtual {
        let recipe = self.integer_recipe(constant, width);
        self.cook(recipe, Type::integer(width.bits()), true)
    }

    /// As `integer_register`, for a use that copies it.
    pub(super) fn integer_source(&mut self, constant: i64, width: Width) -> Virtual {
        let recipe = self.integer_recipe(constant, width);
        self.floating(recipe, Type::integer(width.bits()))
    }

    /// How to make a vector register of type `ty` that holds `bytes`, if one instruction can.
    fn bytes_recipe(&mut self, bytes: &[u8], ty: Type) -> Option<Recipe> {
        let width = width_of(ty).max(Width::Bits128);
        let idiom = match bytes[0] {
            0 => Some(Row::ZeroVector),
            0xff if width == Width::Bits128 || width == Width::Bits256 && self.has(Features::AVX2) => {
                Some(Row::OnesVector)
            }
            _ => None,
        };
        if let Some(row) = idiom.filter(|_| bytes.iter().all(|&byte| byte == bytes[0])) {
            return Some(Recipe { instruction: self.draft(row, width).to(Virtual::NONE).instruction, is_load: false });
        }
        if self.is_large_model() {
            return None;
        }
        let ((row, width), memory) = (load_row(ty), self.pooled_memory(bytes));
        Some(Recipe { instruction: self.draft(row, width).to(Virtual::NONE).from(memory).instruction, is_load: true })
    }

    fn pooled_memory(&mut self, bytes: &[u8]) -> Memory {
        // The narrowest load of a vector register reads four bytes.
        let address = if let [low, high] = *bytes { self.pooled(&[low, high, 0, 0]) } else { self.pooled(bytes) };
        self.data_memory(address)
    }

    /// A vector register of type `ty` that holds `bytes`.
    pub(super) fn bytes_register(&mut self, bytes: &[u8], ty: Type) -> Virtual {
        if let Some(recipe) = self.bytes_recipe(bytes, ty) {
            return self.cook(recipe, ty, true);
        }
        let ((row, width), memory, into) = (load_row(ty), self.pooled_memory(bytes), self.temporary(ty));
        self.unary(row, width, into, memory);
        into
    }

    /// As `bytes_register`, for an operand that may be aligned memory.
    pub(super) fn bytes_operand(&mut self, bytes: &[u8], ty: Type) -> Source {
        if self.hoists() || bytes.iter().all(|&byte| byte == 0) {
            return self.bytes_register(bytes, ty).into();
        }
        self.pooled_memory(bytes).into()
    }
}
