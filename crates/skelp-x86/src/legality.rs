//! The types and operations that the selector takes.

use skelp_codegen::legalize::{LegalTypes, Legality, SavedRegisters, VariadicPlace};
use skelp_ir::{AtomicOp, Convention, Function, Instruction, Math, Op, Sign, Type};

use crate::{Features, X86};

impl Legality for X86 {
    fn types(&self) -> LegalTypes {
        let sse = self.offers(Features::SSE2);
        let registers = [(Features::AVX512F, 512), (Features::AVX, 256), (Features::SSE2, 128)];
        let widest = registers.into_iter().find(|&(feature, _)| self.offers(feature | Features::SSE2));
        LegalTypes {
            word: Type::I64,
            floats: sse,
            extended: self.offers(Features::X87),
            quad: sse,
            narrowest_vector: if sse { 128 } else { 0 },
            widest_vector: widest.map_or(0, |(_, bits)| bits),
            long_double: Type::F80,
            exchanges_pairs: self.offers(Features::CX16),
        }
    }

    fn supports(&self, function: &Function, instruction: &Instruction) -> bool {
        let ty = instruction.ty;
        let source = instruction.operands(&function.lists).first().map_or(ty, |&operand| function.type_of(operand));
        if ty.is_vector() || source.is_vector() {
            self.supports_vector(function, instruction, source)
        } else {
            self.supports_scalar(instruction, source)
        }
    }

    fn updates_in_place(&self, op: AtomicOp) -> bool {
        matches!(op, AtomicOp::And | AtomicOp::Or | AtomicOp::Xor)
    }

    fn variadic_list_size(&self, convention: Convention) -> u64 {
        if convention == Convention::Win64 { 8 } else { 24 }
    }

    fn variadic_argument(&self, convention: Convention, ty: Type) -> VariadicPlace {
        let size = u64::from(ty.bytes()).next_multiple_of(8);
        if convention == Convention::Win64 {
            return VariadicPlace { saved: None, stack_offset: 0, alignment: 8, size };
        }
        let saved = if size > 16 || ty == Type::F80 {
            None
        } else if ty.is_integer() || !self.offers(Features::SSE2) {
            Some(SavedRegisters { base_offset: 16, counter_offset: 0, step: size as i64, limit: 6 * 8 })
        } else {
            Some(SavedRegisters { base_offset: 16, counter_offset: 4, step: 16, limit: 6 * 8 + 8 * 16 })
        };
        let alignment = if ty.is_vector() { size.next_power_of_two() } else { size.min(16) };
        VariadicPlace { saved, stack_offset: 8, alignment, size: size.next_multiple_of(alignment) }
    }
}

impl X86 {
    fn offers(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// `source` is the type of the first operand.
    fn supports_scalar(&self, instruction: &Instruction, source: Type) -> bool {
        use Op::*;
        let ty = instruction.ty;
        let integer = |ty| matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64);
        let long = |ty| matches!(ty, Type::I32 | Type::I64);
        let sse = |ty| matches!(ty, Type::F32 | Type::F64);
        let float = |ty| sse(ty) || ty == Type::F80;
        match instruction.op {
            Divide(_) | Remainder(_) | Minimum(_) | Maximum(_) | Absolute | Overflows(_) => integer(source),
            CountLeadingZeros | CountTrailingZeros => integer(ty),
            FunnelShiftLeft | FunnelShiftRight if instruction.operand(0) == instruction.operand(1) => integer(ty),
            FunnelShiftLeft | FunnelShiftRight | MultiplyHigh(_) => long(ty),
            CountOnes => long(ty) && self.offers(Features::POPCNT),
            SwapBytes => long(ty) || ty == Type::I16,
            FloatAdd | FloatSubtract | FloatMultiply | FloatDivide | FloatNegate | FloatCompare(_) => float(source),
            Math(math) => match math {
                self::Math::Absolute | self::Math::SquareRoot => float(ty),
                self::Math::CopySign => sse(ty),
                self::Math::RintToInteger => sse(source) && long(ty),
                self::Math::FusedMultiplyAdd => sse(ty) && self.offers(Features::FMA),
                _ => rounds(math) && sse(ty) && self.offers(Features::SSE41),
            },
            FloatConvert => float(source) && float(ty),
            FloatToInteger(Sign::Signed) => float(source) && long(ty),
            IntegerToFloat(Sign::Signed) => long(source) && float(ty),
            Bitcast => source.is_integer() != ty.is_integer(),
            Atomic(AtomicOp::Exchange | AtomicOp::Add | AtomicOp::Subtract) | CompareExchange(_) => integer(ty),
            _ => false,
        }
    }

    fn supports_vector(&self, _: &Function, instruction: &Instruction, source: Type) -> bool {
        match instruction.op {
            Op::ExtractLane | Op::InsertLane => source.bits() == 128,
            Op::Bitcast => {
                [[source, instruction.ty], [instruction.ty, source]].contains(&[Type::F128, Type::I64.vector(2)])
            }
            _ => false,
        }
    }
}

fn rounds(math: Math) -> bool {
    matches!(math, Math::Floor | Math::Ceil | Math::Trunc | Math::Rint | Math::NearbyInt | Math::RoundEven)
}
