//! Integer and floating-point literals.

use skelp_ir::{Result, Type};

use super::{Host, Parser};
use crate::limits;
use crate::program::attributes::text;
use crate::program::{Constant, SourceType};

#[inline]
pub fn number(value: i64) -> Constant {
    if value == 0 { Constant::Zero } else { Constant::Number(value) }
}

impl<'s, H: Host<'s>> Parser<'_, H> {
    /// An integer of up to 18 digits and 64 bits, which nearly all are.
    #[inline(always)]
    pub(super) fn short_integer(&mut self, ty: SourceType) -> Option<i64> {
        let is_negative = self.text.peek() == b'-';
        let start = self.text.position() + usize::from(is_negative);
        let (magnitude, end) = self.text.peek_digits(start);
        let is_short = (1..=18).contains(&(end - start)) && !matches!(self.text.byte_at(end), b'.' | b'x');
        (is_short && ty.is_integer() && ty.ir.bits() <= 64).then(|| {
            self.text.move_to(end);
            ty.ir.signed(if is_negative { magnitude.wrapping_neg() } else { magnitude })
        })
    }

    pub(super) fn literal(&mut self, ty: SourceType) -> Result<Constant> {
        let rest = &self.text.bytes()[self.text.position()..];
        let length = rest.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte));
        let spelling = &rest[..length.unwrap_or(rest.len())];
        refuse!(spelling.len() > limits::DIGITS, "a number of more than {} digits", limits::DIGITS);
        let constant = if ty.is_integer() {
            let Some((words, negative)) = integer(spelling) else { return Err(self.text.expected("an integer")) };
            match words[..] {
                _ if ty.ir.bits() <= 64 => number(ty.ir.signed(words[0])),
                [word] if ((word as i64) < 0) == negative => number(word as i64),
                _ => self.host.scope().wide(words, negative),
            }
        } else if ty.has_floats() && !ty.ir.is_vector() {
            match float(spelling, ty.ir) {
                Some(0) => Constant::Zero,
                Some(bits) if ty.ir.bits() <= 64 => Constant::Number(bits as i64),
                Some(bits) => self.host.scope().wide([bits as u64, (bits >> 64) as u64], false),
                None if ty.ir == Type::F80 => return Err(self.text.expected("`0xK` and 20 hexadecimal digits")),
                None if ty.ir == Type::F128 => return Err(self.text.expected("`0xL` and 32 hexadecimal digits")),
                None if integer(spelling).is_some() => return Err(self.text.expected("a number with a decimal point")),
                None => malformed!("`{}` is not exactly a value of {ty}", text(spelling)),
            }
        } else {
            return Err(ty.unexpected("the type of a number"));
        };
        self.text.pass(spelling);
        Ok(constant)
    }
}

/// The words of an integer, the lowest first, and whether ones follow them.
fn integer(spelling: &[u8]) -> Option<(Vec<u64>, bool)> {
    let (digits, radix) = match spelling {
        [b'u' | b's', b'0', b'x', digits @ ..] => (digits, 16u32),
        [b'-', digits @ ..] | digits => (digits, 10),
    };
    digits.first()?;
    let mut words = vec![0u64];
    for chunk in digits.chunks(15) {
        let mut carry = chunk
            .iter()
            .try_fold(0, |sum, &digit| Some(sum * u64::from(radix) + u64::from(char::from(digit).to_digit(radix)?)))?;
        for word in &mut words {
            (*word, carry) = word.carrying_mul(u64::from(radix).pow(chunk.len() as u32), carry);
        }
        words.extend((carry != 0).then_some(carry));
    }
    let top = words.last_mut().filter(|top| **top != 0);
    match (spelling[0], top) {
        // The highest bit that is set is the sign.
        (b's', Some(top)) => *top |= u64::MAX << top.ilog2(),
        (b'-', Some(_)) => {
            let mut borrow = false;
            for word in &mut words {
                (*word, borrow) = 0u64.borrowing_sub(*word, borrow);
            }
        }
        _ => return Some((words, false)),
    }
    Some((words, true))
}

/// The bits of a float. Decimals and plain hexadecimal are doubles, which a narrower type must hold exactly.
fn float(spelling: &[u8], ty: Type) -> Option<u128> {
    let hexadecimal = |digits: &[u8], lengths: std::ops::RangeInclusive<usize>| {
        let is_valid = lengths.contains(&digits.len()) && digits[0] != b'+';
        u128::from_str_radix(str::from_utf8(digits).ok().filter(|_| is_valid)?, 16).ok()
    };
    let double = match (spelling, ty) {
        ([b'0', b'x', b'H', digits @ ..], Type::F16) | ([b'0', b'x', b'R', digits @ ..], Type::BF16) => {
            return hexadecimal(digits, 1..=4);
        }
        ([b'0', b'x', b'K', digits @ ..], Type::F80) => return hexadecimal(digits, 20..=20),
        // The low half is written first.
        ([b'0', b'x', b'L', digits @ ..], Type::F128) => {
            return hexadecimal(digits, 32..=32).map(|bits| bits.rotate_left(64));
        }
        ([b'0', b'x', digits @ ..], _) => hexadecimal(digits, 1..=32)?.try_into().ok()?,
        _ if spelling.contains(&b'.') => str::from_utf8(spelling).ok()?.parse::<f64>().ok()?.to_bits(),
        _ => return None,
    };
    let bits = match ty {
        Type::F64 => double,
        Type::F32 => narrow(double, 8, 23)?,
        Type::F16 => narrow(double, 5, 10)?,
        Type::BF16 => narrow(double, 8, 7)?,
        _ => return None,
    };
    Some(bits.into())
}

/// A double in a format with so many bits of exponent and of fraction, if nothing is lost. A NaN keeps its payload.
fn narrow(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let (sign, exponent, fraction) = (double >> 63, (double >> 52 & 0x7ff) as i64, double & ((1 << 52) - 1));
    let (highest, dropped) = ((1 << exponent_bits) - 1, i64::from(52 - fraction_bits));
    let (exponent, significand, dropped) = match (exponent, exponent - 1023 + highest / 2) {
        (0, _) if fraction == 0 => (0, 0, 0),
        (0x7ff, _) => (highest, fraction, dropped),
        (_, biased) if biased >= highest => return None,
        (_, biased @ 1..) => (biased, fraction, dropped),
        (_, biased) => (0, fraction | 1 << 52, dropped + 1 - biased),
    };
    let is_exact = i64::from(significand.trailing_zeros()) >= dropped;
    is_exact.then(|| (sign << exponent_bits | exponent as u64) << fraction_bits | significand >> dropped)
}
