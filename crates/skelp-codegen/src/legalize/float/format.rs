//! The layout of floating-point numbers.

use skelp_ir::{Kind, Type};

#[derive(Clone, Copy)]
pub struct Format {
    /// The bits of the significand, with the leading one.
    pub precision: u32,
    /// The position of the exponent.
    pub exponent_shift: u32,
    pub bias: u32,
    pub sign: u128,
}

impl Format {
    pub fn of(ty: Type) -> Self {
        let (precision, exponent_shift) = match ty.kind() {
            Kind::Half => (11, 10),
            Kind::BFloat => (8, 7),
            Kind::Float => (24, 23),
            Kind::Extended => (64, 64),
            Kind::Quad => (113, 112),
            _ => (53, 52),
        };
        let bits = ty.lane_bits();
        Self { precision, exponent_shift, bias: (1 << (bits - exponent_shift - 2)) - 1, sign: 1 << (bits - 1) }
    }

    /// The significand's leading one if it is stored, as in `x86_fp80`, and else zero.
    pub fn stored_one(self) -> u128 {
        u128::from(self.precision == self.exponent_shift) << (self.precision - 1)
    }

    /// The bits of `2^exponent`, which is infinity if it is too large.
    pub fn power_of_two(self, exponent: i64) -> u128 {
        let bias = i64::from(self.bias);
        ((exponent.min(bias + 1) + bias) as u128) << self.exponent_shift | self.stored_one()
    }

    pub fn infinity(self) -> u128 {
        self.power_of_two(i64::from(self.bias) + 1)
    }

    /// The bit that is set in a quiet NaN.
    pub fn quiet(self) -> u128 {
        1 << (self.precision - 2)
    }
}
