//! The types and operations that the selector takes.

use skelp_codegen::legalize::{LegalTypes, Legality, SavedRegisters, VariadicPlace};
use skelp_ir::{AtomicOp, Convention, Function, Instruction, Math, Op, Type};

use crate::select::{flag_test_of_floats, math_rows, supports_vector};
use crate::{AArch64, Features};

impl Legality for AArch64 {
    fn types(&self) -> LegalTypes {
        let (floats, neon) = (self.offers(Features::FLOAT), self.offers(Features::NEON));
        LegalTypes {
            word: Type::I64,
            floats,
            extended: false,
            quad: floats,
            narrowest_vector: if neon { 64 } else { 0 },
            widest_vector: if neon { 128 } else { 0 },
            widens_short_arguments: true,
            longest_mask_argument: 16,
            long_double: Type::F128,
            exchanges_pairs: true,
            needs_alignment: false,
        }
    }

    fn supports(&self, function: &Function, instruction: &Instruction) -> bool {
        let ty = instruction.ty;
        let source = instruction.operands(&function.lists).first().map_or(ty, |&operand| function.type_of(operand));
        if ty.is_vector() || source.is_vector() {
            supports_vector(instruction, source)
        } else {
            self.supports_scalar(instruction, source)
        }
    }

    fn updates_in_place(&self, _: AtomicOp) -> bool {
        false
    }

    fn prefers_pointer(&self, ty: Type, scale: i64, offset: i64) -> bool {
        offset != 0 || scale != 1 && scale != i64::from(ty.bytes())
    }

    fn interleaves(&self) -> bool {
        self.offers(Features::NEON)
    }

    fn returns_in_registers(&self, _: Convention, types: &[Type]) -> bool {
        crate::convention::lay_out_results(types.iter().copied()).is_some()
    }

    fn variadic_list_size(&self, _: Convention) -> u64 {
        32
    }

    fn variadic_argument(&self, _: Convention, ty: Type) -> VariadicPlace {
        let size = u64::from(ty.bytes()).next_multiple_of(8);
        let saved = if ty.is_integer() || !self.offers(Features::FLOAT) {
            SavedRegisters { base_offset: 8, counter_offset: 24, step: size as i64, limit: 0 }
        } else {
            SavedRegisters { base_offset: 16, counter_offset: 28, step: 16, limit: 0 }
        };
        VariadicPlace { saved: (size <= 16).then_some(saved), stack_offset: 0, alignment: size.min(16), size }
    }
}

impl AArch64 {
    fn offers(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// `source` is the type of the first operand.
    fn supports_scalar(&self, instruction: &Instruction, source: Type) -> bool {
        use Op::*;
        let ty = instruction.ty;
        let integer = |ty| matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64);
        let long = |ty| matches!(ty, Type::I32 | Type::I64);
        let float = |ty| matches!(ty, Type::F32 | Type::F64) || ty == Type::F16 && self.offers(Features::FP16);
        match instruction.op {
            Divide(_) | Remainder(_) | Minimum(_) | Maximum(_) | Absolute => integer(ty),
            Overflows(_) => long(source),
            CountLeadingZeros | CountTrailingZeros | ReverseBits | MultiplyHigh(_) => long(ty),
            FunnelShiftLeft | FunnelShiftRight => long(ty),
            CountOnes => long(ty) && self.offers(Features::NEON),
            SwapBytes => long(ty) || ty == Type::I16,
            FloatAdd | FloatSubtract | FloatMultiply | FloatDivide | FloatNegate => float(ty),
            FloatCompare(condition) => float(source) && flag_test_of_floats(condition).is_some(),
            Math(self::Math::CopySign) => float(ty) && self.offers(Features::NEON),
            Math(self::Math::RoundToInteger | self::Math::RintToInteger) => float(source) && long(ty),
            Math(math) => float(ty) && math_rows(math).is_some(),
            FloatConvert => [source, ty].iter().all(|&ty| matches!(ty, Type::F16 | Type::F32 | Type::F64)),
            FloatToInteger(_) | FloatToIntegerSaturating(_) => float(source) && long(ty),
            IntegerToFloat(_) => long(source) && float(ty),
            Bitcast => source.is_integer() != ty.is_integer(),
            Atomic(op) => integer(ty) && self.supports_atomic(op),
            CompareExchange(_) => integer(ty),
            _ => false,
        }
    }

    fn supports_atomic(&self, op: AtomicOp) -> bool {
        use AtomicOp::*;
        match op {
            Exchange | Add | Subtract | And | Or | Xor => true,
            SignedMaximum | SignedMinimum | UnsignedMaximum | UnsignedMinimum => self.offers(Features::LSE),
            _ => false,
        }
    }
}
