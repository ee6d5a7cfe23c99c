//! The operations that are one instruction, which both the legaliser's questions and the selector look up here.

use skelp_codegen::machine::Width;
use skelp_ir::{Condition, FloatCondition, Math, Narrowing, Op, Sign, Type};

use crate::Features;
use crate::table::Row;

/// The row for `lane_bits` among `rows`, which start at lanes of `narrowest` bits, if there is one at this width.
fn choose(features: Features, ty: Type, narrowest: u32, rows: &[Row]) -> Option<Row> {
    let row = *rows.get((ty.lane_bits() / narrowest).checked_ilog2()? as usize)?;
    row.description().is_available(features, Width::holding(ty.bits())).then_some(row)
}

/// The instruction for `op` with a result of `ty`. A shift is by a vector of amounts, and a `Pack` works on each 128
/// bits apart.
pub fn direct_row(features: Features, op: Op, ty: Type) -> Option<Row> {
    use Sign::*;
    let (narrowest, rows): (u32, &[Row]) = match op {
        Op::Add => (8, &[Row::Paddb, Row::Paddw, Row::Paddd, Row::Paddq]),
        Op::Subtract => (8, &[Row::Psubb, Row::Psubw, Row::Psubd, Row::Psubq]),
        Op::AddSaturating(Signed) => (8, &[Row::Paddsb, Row::Paddsw]),
        Op::AddSaturating(Unsigned) => (8, &[Row::Paddusb, Row::Paddusw]),
        Op::SubtractSaturating(Signed) => (8, &[Row::Psubsb, Row::Psubsw]),
        Op::SubtractSaturating(Unsigned) => (8, &[Row::Psubusb, Row::Psubusw]),
        Op::Multiply => (16, &[Row::Pmullw, Row::Pmulld]),
        Op::MultiplyHigh(Signed) => (16, &[Row::Pmulhw]),
        Op::MultiplyHigh(Unsigned) => (16, &[Row::Pmulhuw]),
        Op::Minimum(Signed) => (8, &[Row::Pminsb, Row::Pminsw, Row::Pminsd]),
        Op::Minimum(Unsigned) => (8, &[Row::Pminub, Row::Pminuw, Row::Pminud]),
        Op::Maximum(Signed) => (8, &[Row::Pmaxsb, Row::Pmaxsw, Row::Pmaxsd]),
        Op::Maximum(Unsigned) => (8, &[Row::Pmaxub, Row::Pmaxuw, Row::Pmaxud]),
        Op::Absolute => (8, &[Row::Pabsb, Row::Pabsw, Row::Pabsd]),
        Op::Average => (8, &[Row::Pavgb, Row::Pavgw]),
        Op::SumProducts => (32, &[Row::Pmaddwd]),
        Op::SumDistances => (64, &[Row::Psadbw]),
        Op::Compare(Condition::Equal) => (8, &[Row::Pcmpeqb, Row::Pcmpeqw, Row::Pcmpeqd, Row::Pcmpeqq]),
        Op::Compare(Condition::Greater) => (8, &[Row::Pcmpgtb, Row::Pcmpgtw, Row::Pcmpgtd, Row::Pcmpgtq]),
        Op::ShiftLeft => (32, &[Row::Psllvd, Row::Psllvq]),
        Op::ShiftRight(Unsigned) => (32, &[Row::Psrlvd, Row::Psrlvq]),
        Op::ShiftRight(Signed) => (32, &[Row::Psravd]),
        Op::Pack(Narrowing::SaturateSigned) => (8, &[Row::Packsswb, Row::Packssdw]),
        Op::Pack(Narrowing::SaturateUnsigned) => (8, &[Row::Packuswb, Row::Packusdw]),
        Op::Splat => (8, &[Row::Pbroadcastb, Row::Pbroadcastw, Row::Pbroadcastd, Row::Pbroadcastq]),
        Op::FloatAdd => (32, &[Row::Addps, Row::Addpd]),
        Op::FloatSubtract => (32, &[Row::Subps, Row::Subpd]),
        Op::FloatMultiply => (32, &[Row::Mulps, Row::Mulpd]),
        Op::FloatDivide => (32, &[Row::Divps, Row::Divpd]),
        Op::Math(Math::SquareRoot) => (32, &[Row::Sqrtps, Row::Sqrtpd]),
        Op::IntegerToFloat(Signed) => (32, &[Row::Cvtdq2ps]),
        Op::FloatToInteger(Signed) => (32, &[Row::Cvttps2dq]),
        _ => return None,
    };
    choose(features, ty, narrowest, rows)
}

/// The instruction that shifts every lane of `ty` by one amount, which is an immediate or else in a vector register.
pub fn uniform_shift_row(features: Features, op: Op, ty: Type, by_immediate: bool) -> Option<Row> {
    let rows: &[Row] = match (op, by_immediate) {
        (Op::ShiftLeft, true) => &[Row::PsllwImmediate, Row::PslldImmediate, Row::PsllqImmediate],
        (Op::ShiftLeft, false) => &[Row::Psllw, Row::Pslld, Row::Psllq],
        (Op::ShiftRight(Sign::Unsigned), true) => &[Row::PsrlwImmediate, Row::PsrldImmediate, Row::PsrlqImmediate],
        (Op::ShiftRight(Sign::Unsigned), false) => &[Row::Psrlw, Row::Psrld, Row::Psrlq],
        (_, true) => &[Row::PsrawImmediate, Row::PsradImmediate],
        (_, false) => &[Row::Psraw, Row::Psrad],
    };
    choose(features, ty, 16, rows)
}

/// The instruction that extends the first lanes of `source` to those of `ty`.
pub fn extension_row(features: Features, sign: Sign, source: Type, ty: Type) -> Option<Row> {
    let rows: &[Row] = match (sign, source.lane_bits()) {
        (Sign::Signed, 8) => &[Row::Pmovsxbw, Row::Pmovsxbd, Row::Pmovsxbq],
        (Sign::Signed, 16) => &[Row::Pmovsxwd, Row::Pmovsxwq],
        (Sign::Signed, _) => &[Row::Pmovsxdq],
        (Sign::Unsigned, 8) => &[Row::Pmovzxbw, Row::Pmovzxbd, Row::Pmovzxbq],
        (Sign::Unsigned, 16) => &[Row::Pmovzxwd, Row::Pmovzxwq],
        (Sign::Unsigned, _) => &[Row::Pmovzxdq],
    };
    choose(features, ty, 2 * source.lane_bits(), rows)
}

pub fn sign_bits_row(features: Features, source: Type) -> Option<Row> {
    choose(features, source, 8, &[Row::Pmovmskb])
        .or_else(|| choose(features, source, 32, &[Row::Movmskps, Row::Movmskpd]))
}

/// The immediate of `cmpps` for `condition`, and whether the operands must be exchanged.
pub fn float_predicate(features: Features, condition: FloatCondition) -> Option<(i32, bool)> {
    // The outcomes for which each predicate holds. Only the first eight are there without VEX.
    const HOLDS: [u8; 16] = [1, 4, 5, 8, 14, 11, 10, 7, 9, 12, 13, 0, 6, 3, 2, 15];
    let known = &HOLDS[..if features.contains(Features::AVX) { 16 } else { 8 }];
    let find =
        |condition: FloatCondition| known.iter().position(|&holds| holds == condition.bits()).map(|at| at as i32);
    find(condition).map(|predicate| (predicate, false)).or_else(|| Some((find(condition.swapped())?, true)))
}
