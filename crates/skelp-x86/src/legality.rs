//! The types and operations that the selector takes.

use skelp_codegen::legalize::{LegalTypes, Legality, SavedRegisters, VariadicPlace};
use skelp_codegen::machine::Width;
use skelp_ir::{
    AtomicOp, Condition, Convention, Conversion, Flags, Function, Instruction, MaskedAccess, Math, Narrowing, Op,
    Reduction, Sign, Type,
};

use crate::select::vector::rows::{direct_row, extension_row, float_predicate, sign_bits_row, uniform_shift_row};
use crate::table::Row;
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
            widens_short_arguments: false,
            longest_mask_argument: if self.offers(Features::AVX512BW) { 64 } else { 32 },
            long_double: Type::F80,
            exchanges_pairs: self.offers(Features::CX16),
            needs_alignment: false,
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

    fn returns_in_registers(&self, convention: Convention, types: &[Type]) -> bool {
        crate::convention::lay_out_results(convention, self.offers(Features::X87), types.iter().copied()).is_some()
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
            FloatConvert if matches!((source, ty), (Type::F16, Type::F32) | (Type::F32, Type::F16)) => {
                self.offers(Features::F16C)
            }
            FloatConvert => float(source) && float(ty),
            FloatToInteger(Sign::Signed) => float(source) && long(ty),
            IntegerToFloat(Sign::Signed) => long(source) && float(ty),
            Bitcast => source.is_integer() != ty.is_integer(),
            Atomic(AtomicOp::Exchange | AtomicOp::Add | AtomicOp::Subtract) | CompareExchange(_) => integer(ty),
            _ => false,
        }
    }

    fn supports_vector(&self, function: &Function, instruction: &Instruction, source: Type) -> bool {
        use Op::*;
        let (op, ty, features) = (instruction.op, instruction.ty, self.features);
        let (bits, lane) = (ty.bits().max(source.bits()), if ty.is_vector() { ty } else { source }.lane_bits());
        let has = |row: Row| row.description().is_available(features, Width::holding(bits));
        let is_direct = || direct_row(features, op, ty).is_some();
        // Sequences stop at 256 bits, and there those for integers need AVX2.
        let (floats, integers) = (bits <= 256, has(Row::Pcmpeqb));
        let either = integers || floats && lane >= 32;
        match op {
            Bitcast => [[source, ty], [ty, source]].contains(&[Type::F128, Type::I64.vector(2)]),
            And | Or | Xor | Half | Concatenate | FloatNegate | Math(self::Math::Absolute) => true,
            ExtractLane | InsertLane => bits == 128,
            Splat => either || is_direct(),
            Select | Shuffle => either,
            Multiply | Compare(Condition::Equal | Condition::Greater | Condition::Above) => integers || is_direct(),
            MultiplyHigh(_) if lane == 32 => integers,
            Absolute if lane <= 16 => integers || is_direct(),
            Minimum(Sign::Unsigned) | Maximum(Sign::Unsigned) if lane == 16 => integers || is_direct(),
            ShiftLeft | ShiftRight(_) => {
                let is_constant = function.uniform_lane(instruction.operand(1)).is_some();
                let is_uniform = is_constant || function[instruction.operand(1)].op == Splat;
                is_uniform && uniform_shift_row(features, op, ty, is_constant).is_some()
                    || is_constant && lane == 64 && integers
                    || is_direct()
            }
            FunnelShiftLeft | FunnelShiftRight => {
                let unit = if has(Row::Pshufb) { 8 } else { 16 };
                let moves_whole_units =
                    function.uniform_lane(instruction.operand(2)).is_some_and(|amount| amount % unit == 0);
                integers && instruction.operand(0) == instruction.operand(1) && moves_whole_units
            }
            ExtendLanes(sign) => {
                let has_row = extension_row(features, sign, source, ty).is_some();
                let by_interleaving = lane == 2 * source.lane_bits() || !has_row && lane == 32 && sign == Sign::Signed;
                has_row && instruction.index() == 0 || bits == 128 && by_interleaving
            }
            Pack(narrowing) => integers && (narrowing == Narrowing::Wrap || is_direct()),
            ConvertLow(Conversion::HalfToFloat | Conversion::FloatToHalf) => has(Row::Cvtph2ps),
            ConvertLow(_) => true,
            SignBits => sign_bits_row(features, source).is_some(),
            Reduce(Reduction::Add) => source == Type::I8.vector(16),
            Reduce(Reduction::UnsignedMinimum) => source == Type::I16.vector(8) && has(Row::Phminposuw),
            Masked(MaskedAccess::Load | MaskedAccess::Store) => lane >= 32 && has(Row::Maskmovps),
            Masked(MaskedAccess::Gather) => lane >= 32 && has(Row::Pgatherqq),
            FloatCompare(condition) => {
                floats && !instruction.flags.contains(Flags::PINNED) && float_predicate(features, condition).is_some()
            }
            Math(self::Math::FusedMultiplyAdd) => has(Row::Fmadd213ps),
            Math(math) if rounds(math) => has(Row::Roundps),
            _ => ty.is_vector() && is_direct(),
        }
    }
}

fn rounds(math: Math) -> bool {
    matches!(math, Math::Floor | Math::Ceil | Math::Trunc | Math::Rint | Math::NearbyInt | Math::RoundEven)
}
