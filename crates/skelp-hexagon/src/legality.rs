//! The types and operations that the selector takes.

use skelp_codegen::legalize::{LegalTypes, Legality, VariadicPlace};
use skelp_ir::{AtomicOp, Convention, Function, Instruction, Math, Op, Sign, Type};

use crate::Hexagon;
use crate::select::float_test;

impl Legality for Hexagon {
    fn types(&self) -> LegalTypes {
        LegalTypes {
            word: Type::I64,
            floats: true,
            long_double: Type::F64,
            needs_alignment: true,
            ..LegalTypes::default()
        }
    }

    fn supports(&self, function: &Function, instruction: &Instruction) -> bool {
        use Op::*;
        let (ty, operands) = (instruction.ty, instruction.operands(&function.lists));
        let source = operands.first().map_or(ty, |&operand| function.type_of(operand));
        let long = |ty| matches!(ty, Type::I32 | Type::I64);
        let float = |ty| matches!(ty, Type::F32 | Type::F64);
        match instruction.op {
            Minimum(_) | Maximum(_) | Absolute | SubtractSaturating(Sign::Unsigned) => ty != Type::I1,
            CountOnes | CountLeadingZeros | CountTrailingZeros | ReverseBits => long(ty),
            SwapBytes => long(ty) || ty == Type::I16,
            FunnelShiftLeft | FunnelShiftRight => {
                ty == Type::I32
                    || ty == Type::I64 && operands[0] == operands[1] && function.as_constant(operands[2]).is_some()
            }
            MultiplyHigh(_) | AddSaturating(Sign::Signed) | SubtractSaturating(Sign::Signed) => ty == Type::I32,
            FloatAdd | FloatSubtract | FloatMultiply | FloatNegate => float(ty),
            FloatCompare(condition) => float(source) && float_test(condition).is_some(),
            Math(self::Math::Absolute | self::Math::MinNum | self::Math::MaxNum) => float(ty),
            Math(self::Math::FusedMultiplyAdd) => ty == Type::F32,
            FloatConvert => float(source) && float(ty) && source != ty,
            FloatToInteger(_) => float(source) && long(ty),
            IntegerToFloat(_) => long(source) && float(ty),
            Bitcast => true,
            _ => false,
        }
    }

    fn updates_in_place(&self, _: AtomicOp) -> bool {
        false
    }

    fn prefers_pointer(&self, _: Type, _: i64, _: i64) -> bool {
        true
    }

    fn links_accesses(&self) -> bool {
        true
    }

    fn helper_name(&self, name: String) -> String {
        let is_renamed = matches!(
            name.trim_start_matches(['_', 'u']),
            "divsi3" | "modsi3" | "divdi3" | "moddi3" | "divsf3" | "divdf3"
        );
        if is_renamed { format!("__hexagon{}", &name[1..]) } else { name }
    }

    fn returns_in_registers(&self, _: Convention, types: &[Type]) -> bool {
        crate::convention::lay_out_results(types.iter().copied()).is_some()
    }

    fn variadic_list_size(&self, _: Convention) -> u64 {
        4
    }

    fn variadic_argument(&self, _: Convention, ty: Type) -> VariadicPlace {
        let size = u64::from(ty.bytes()).next_multiple_of(4);
        VariadicPlace { saved: None, stack_offset: 0, alignment: size.next_power_of_two().min(8), size }
    }
}
