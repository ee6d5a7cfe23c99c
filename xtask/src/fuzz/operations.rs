//! The scalar operations of the sweep: how each is written, and what LLVM's reference says that it gives.
//!
//! Every value is its bits, as an unsigned number. An answer is worked out exactly, and only then cut to its width.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use super::writer::{TRUTH, Type, Value, Writer, uniform};

const WIDTHS: [u32; 20] = [1, 2, 7, 8, 9, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 100, 127, 128, 129, 256];
const FLOATS: [Type; 2] = [Type { bits: 32, is_float: true, lanes: 1 }, Type { bits: 64, is_float: true, lanes: 1 }];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    Binary,
    Comparison,
    Cast,
    /// An intrinsic of so many operands.
    Call(usize),
    /// One with a flag after its operand.
    Flagged,
    /// One that is overloaded on its result too.
    Converting(usize),
    /// One that gives an overflow flag as well. Where that is set, the answer has the result's bits inverted.
    Checked,
}

const ON_INTEGERS: [(Syntax, &str); 8] = [
    (Syntax::Binary, "add sub mul udiv sdiv urem srem and or xor shl lshr ashr"),
    (Syntax::Comparison, "eq ne ult ule ugt uge slt sle sgt sge"),
    (Syntax::Call(1), "ctpop bitreverse bswap"),
    (Syntax::Call(2), "umin umax smin smax uadd.sat sadd.sat usub.sat ssub.sat ushl.sat sshl.sat"),
    (Syntax::Call(3), "fshl fshr"),
    (Syntax::Flagged, "abs ctlz cttz"),
    (Syntax::Converting(2), "ucmp scmp"),
    (Syntax::Checked, "uadd sadd usub ssub umul smul"),
];

const ON_FLOATS: [(Syntax, &str); 4] = [
    (Syntax::Binary, "fadd fsub fmul fdiv frem"),
    (Syntax::Comparison, "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"),
    (Syntax::Call(1), "fabs sqrt floor ceil trunc round roundeven rint"),
    (Syntax::Call(2), "copysign minnum maxnum minimum maximum"),
];

#[derive(Clone, Copy)]
pub struct Operation {
    pub name: &'static str,
    syntax: Syntax,
    pub operand: Type,
    pub result: Type,
}

pub fn all() -> Vec<Operation> {
    let (integers, mut all) = (WIDTHS.map(Type::integer), Vec::new());
    let mut add = |syntax, names: &'static str, operand, result| {
        all.extend(names.split(' ').map(|name| Operation { name, syntax, operand, result }));
    };
    for ty in integers.into_iter().chain(FLOATS) {
        for &(syntax, names) in if ty.is_float { &ON_FLOATS[..] } else { &ON_INTEGERS } {
            match syntax {
                Syntax::Comparison => add(syntax, names, ty, TRUTH),
                Syntax::Converting(_) => add(syntax, names, ty, Type::integer(8)),
                _ => add(syntax, names, ty, ty),
            }
        }
    }
    for ty in integers {
        for wider in integers.into_iter().filter(|wider| wider.bits > ty.bits) {
            add(Syntax::Cast, "zext sext", ty, wider);
            add(Syntax::Cast, "trunc", wider, ty);
        }
        for float in FLOATS {
            add(Syntax::Cast, "uitofp sitofp", ty, float);
            add(Syntax::Cast, "fptoui fptosi", float, ty);
            add(Syntax::Converting(1), "fptoui.sat fptosi.sat", float, ty);
        }
    }
    add(Syntax::Cast, "fpext", FLOATS[0], FLOATS[1]);
    add(Syntax::Cast, "fptrunc", FLOATS[1], FLOATS[0]);
    all.retain(|operation| operation.name != "bswap" || operation.operand.bits.is_multiple_of(16));
    all
}

pub fn power(exponent: u32) -> BigInt {
    BigInt::one() << exponent
}

pub fn wrap(number: &BigInt, bits: u32) -> BigInt {
    number & (power(bits) - 1)
}

pub fn to_float(bits: &BigInt, ty: Type) -> f64 {
    let bits = bits.to_u64().unwrap_or_default();
    if ty.bits == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

pub fn from_float(number: f64, ty: Type) -> BigInt {
    if ty.bits == 32 { (number as f32).to_bits().into() } else { number.to_bits().into() }
}

impl Operation {
    pub fn arity(&self) -> usize {
        match self.syntax {
            Syntax::Binary | Syntax::Comparison | Syntax::Checked => 2,
            Syntax::Cast | Syntax::Flagged => 1,
            Syntax::Call(count) | Syntax::Converting(count) => count,
        }
    }

    /// Returns the result's bits, all of which are set for a NaN.
    pub fn write(&self, out: &mut Writer, operands: &[&Value]) -> Value {
        let (name, ty) = (self.name, self.result);
        let result = match self.syntax {
            Syntax::Binary => out.binary(name, operands[0], operands[1]),
            Syntax::Comparison => out.compare(name, operands[0], operands[1]),
            Syntax::Cast => out.cast(name, operands[0], ty),
            Syntax::Call(_) => out.apply(ty, name, operands),
            Syntax::Flagged => out.apply(ty, name, &[operands[0], &uniform(TRUTH, 0)]),
            Syntax::Converting(_) => out.apply(ty, &format!("{name}.{}", ty.suffix()), operands),
            Syntax::Checked => {
                let call = out.intrinsic(format_args!("{{ {ty}, i1 }}"), &format!("{name}.with.overflow"), operands);
                let pair = out.named(call);
                let [result, flag] = [(ty, 0), (TRUTH, 1)]
                    .map(|(part, index)| out.define(part, format_args!("extractvalue {{ {ty}, i1 }} {pair}, {index}")));
                let mask = out.cast("sext", &flag, ty);
                out.binary("xor", &result, &mask)
            }
        };
        if !ty.is_float {
            return result;
        }
        let (is_nan, bits) =
            (out.compare("uno", &result, &result), out.cast("bitcast", &result, ty.with_bits(ty.bits)));
        out.select(&is_nan, &uniform(bits.ty, -1), &bits)
    }

    /// `None` where the result is undefined, poison or left open.
    pub fn answer(&self, operands: &[&BigInt]) -> Option<BigInt> {
        let exact = if self.operand.is_float { self.on_floats(operands) } else { self.on_integers(operands) };
        Some(wrap(&exact?, self.result.bits))
    }

    /// The least and the greatest integer of the result's type.
    fn range(&self, is_signed: bool) -> (BigInt, BigInt) {
        let half = power(self.result.bits - 1);
        if is_signed { (-&half, half - 1) } else { (BigInt::zero(), 2 * half - 1) }
    }

    fn on_integers(&self, operands: &[&BigInt]) -> Option<BigInt> {
        let (name, bits) = (self.name, self.operand.bits);
        let is_signed = name.starts_with('s') && !matches!(name, "sub" | "shl") || matches!(name, "ashr" | "abs");
        let read = |number: &BigInt| {
            if is_signed && number.bit((bits - 1).into()) { number - power(bits) } else { number.clone() }
        };
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let (a, b) = (read(first), read(last));
        let count = || last.to_u32().filter(|&count| count < bits);
        let exact = match name {
            "add" | "uadd" | "sadd" | "uadd.sat" | "sadd.sat" => a + b,
            "sub" | "usub" | "ssub" | "usub.sat" | "ssub.sat" => a - b,
            "mul" | "umul" | "smul" => a * b,
            "udiv" | "sdiv" | "urem" | "srem" if b.is_zero() || &a / &b > self.range(is_signed).1 => return None,
            "udiv" | "sdiv" => a / b,
            "urem" | "srem" => a % b,
            "and" => a & b,
            "or" => a | b,
            "xor" => a ^ b,
            "shl" | "ushl.sat" | "sshl.sat" => a << count()?,
            "lshr" | "ashr" => a >> count()?,
            "fshl" => (a << bits | operands[1]) << (b % bits).to_u32()? >> bits,
            "fshr" => (a << bits | operands[1]) >> (b % bits).to_u32()?,
            "eq" => (a == b).into(),
            "ne" => (a != b).into(),
            "ult" | "slt" => (a < b).into(),
            "ule" | "sle" => (a <= b).into(),
            "ugt" | "sgt" => (a > b).into(),
            "uge" | "sge" => (a >= b).into(),
            "ucmp" | "scmp" => (a - b).signum(),
            "umin" | "smin" => a.min(b),
            "umax" | "smax" => a.max(b),
            "abs" => a.abs(),
            "ctpop" => a.magnitude().count_ones().into(),
            "ctlz" => (u64::from(bits) - a.bits()).into(),
            "cttz" => a.trailing_zeros().unwrap_or(bits.into()).into(),
            "bitreverse" => (0..bits).fold(BigInt::zero(), |sum, bit| 2 * sum + u8::from(a.bit(bit.into()))),
            "bswap" => (0..bits / 8).fold(BigInt::zero(), |sum, byte| 256 * sum + wrap(&(&a >> (8 * byte)), 8)),
            "uitofp" | "sitofp" if self.result.bits == 32 => a.to_f32()?.to_bits().into(),
            "uitofp" | "sitofp" => a.to_f64()?.to_bits().into(),
            _ => a,
        };
        if self.syntax != Syntax::Checked && !name.ends_with(".sat") {
            return Some(exact);
        }
        let (least, greatest) = self.range(is_signed);
        let clamped = exact.clone().clamp(least, greatest);
        Some(if self.syntax == Syntax::Checked && clamped != exact { !exact } else { clamped })
    }

    /// A `double` has enough bits that rounding twice gives a `float`'s result too.
    fn on_floats(&self, operands: &[&BigInt]) -> Option<BigInt> {
        let [a, b] = [operands[0], operands[operands.len() - 1]].map(|bits| to_float(bits, self.operand));
        let (name, is_unordered) = (self.name, a.is_nan() || b.is_nan());
        if self.syntax == Syntax::Comparison {
            let tests = [
                ("eq", a == b),
                ("gt", a > b),
                ("ge", a >= b),
                ("lt", a < b),
                ("le", a <= b),
                ("ne", a != b),
                ("rd", true),
            ];
            let holds = if is_unordered { name.starts_with('u') } else { tests.contains(&(&name[1..], true)) };
            return Some(holds.into());
        }
        if !self.result.is_float {
            let (least, greatest) = self.range(name.starts_with("fptosi"));
            let whole = BigInt::from_f64(if a.is_nan() { 0.0 } else { a.clamp(f64::MIN, f64::MAX).trunc() })?;
            let clamped = whole.clone().clamp(least, greatest);
            return (name.ends_with(".sat") || a.is_finite() && clamped == whole).then_some(clamped);
        }
        let result = match name {
            "fadd" => a + b,
            "fsub" => a - b,
            "fmul" => a * b,
            "fdiv" => a / b,
            "frem" => a % b,
            "fabs" => a.abs(),
            "sqrt" => a.sqrt(),
            "floor" => a.floor(),
            "ceil" => a.ceil(),
            "trunc" => a.trunc(),
            "round" => a.round(),
            "roundeven" | "rint" => a.round_ties_even(),
            "copysign" => a.copysign(b),
            "minnum" | "maxnum" if a == 0.0 && b == 0.0 => return None,
            "minnum" => a.min(b),
            "maxnum" => a.max(b),
            "minimum" | "maximum" if is_unordered => f64::NAN,
            "minimum" => std::cmp::min_by(a, b, f64::total_cmp),
            "maximum" => std::cmp::max_by(a, b, f64::total_cmp),
            _ => a,
        };
        Some(if result.is_nan() { -BigInt::one() } else { from_float(result, self.result) })
    }
}
