//! Which constants fit in an instruction, and how.

use skelp_codegen::machine::Width;

/// Whether `add` or `sub` takes it: twelve bits, perhaps shifted by twelve.
#[inline]
pub fn is_arithmetic(value: u64) -> bool {
    value < 1 << 12 || value & !0x00ff_f000 == 0
}

/// Immediates for `add` or `sub` whose sum is `total`, the greatest first.
#[inline]
pub fn arithmetic_steps(mut total: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let step = if total < 1 << 12 { total } else { total.min(0x00ff_f000) & !0xfff };
        total -= step;
        (step != 0).then_some(step as i32)
    })
}

/// The fields `N:immr:imms` of a logical immediate: a rotated run of ones, repeated with a period that is a power of two.
#[inline]
pub fn logical(value: u64, width: Width) -> Option<u32> {
    let value = if width == Width::Bits64 { value } else { value << 32 | value & 0xffff_ffff };
    if value == 0 || value == u64::MAX {
        return None;
    }
    // Bring the start of a whole run to bit 0. Its period then ends with the zeros at the top.
    let rotation = (value & (value + 1)).trailing_zeros() % 64;
    let aligned = value.rotate_right(rotation);
    let (ones, period) = (aligned.trailing_ones(), aligned.trailing_ones() + aligned.leading_zeros());
    let (right, length) = (rotation.wrapping_neg() & (period - 1), ((2 * period).wrapping_neg() | (ones - 1)) & 0x3f);
    (value.rotate_right(period % 64) == value).then_some((period / 64) << 12 | right << 6 | length)
}

/// The eight bits that stand for the float `bits` of this width: a sign, three of exponent and four of fraction.
pub fn float(bits: u64, width: Width) -> Option<u8> {
    let fraction = match width {
        Width::Bits16 => 10,
        Width::Bits32 => 23,
        _ => 52,
    };
    let exponent_bits = width.bits() - 1 - fraction;
    let exponent = (bits >> fraction & ((1 << exponent_bits) - 1)) as i64 - ((1 << (exponent_bits - 1)) - 1);
    let fits = bits.trailing_zeros() >= fraction - 4 && (-3..=4).contains(&exponent);
    let sign = bits >> (width.bits() - 1) & 1;
    fits.then_some((sign << 7 | (((exponent - 1) & 7) as u64) << 4 | bits >> (fraction - 4) & 15) as u8)
}

/// The inverse of [`float`].
pub fn float_value(encoded: u8) -> f64 {
    let exponent = i32::from((encoded << 1) as i8 >> 5) + 1;
    let magnitude = f64::from(16 + (encoded & 15)) / 16.0 * 2f64.powi(exponent);
    if encoded & 0x80 == 0 { magnitude } else { -magnitude }
}

/// Whether a load or store of `size` can add `offset` to its base.
#[inline]
pub fn is_offset(offset: i32, size: Width) -> bool {
    is_scaled_offset(offset, size) || is_unscaled_offset(offset)
}

#[inline]
pub fn is_scaled_offset(offset: i32, size: Width) -> bool {
    offset as u32 & !(0xfff << size as u32) == 0
}

#[inline]
pub fn is_unscaled_offset(offset: i32) -> bool {
    (-256..256).contains(&offset)
}

/// Likewise for a pair of accesses.
#[inline]
pub fn is_pair_offset(offset: i32, size: Width) -> bool {
    offset.trailing_zeros() >= size as u32 && (-64..64).contains(&(offset >> size as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_logical_immediate_has_its_own_encoding() {
        let mut encodings = std::collections::HashSet::new();
        for period in [2, 4, 8, 16, 32, 64] {
            for (ones, rotation) in (1..period).flat_map(|ones| (0..period).map(move |rotation| (ones, rotation))) {
                let value = (0..64).step_by(period).fold(0, |value, at| value | (u64::MAX >> (64 - ones)) << at);
                let encoding = logical(value.rotate_right(rotation as u32), Width::Bits64).unwrap();
                assert_eq!(encoding as usize >> 6 & 63, rotation);
                encodings.insert(encoding);
            }
        }
        assert_eq!(encodings.len(), 5334);
        assert_eq!([0, 5, 0x1_0000_0003, u64::MAX].map(|value| logical(value, Width::Bits64)), [None; 4]);
    }

    #[test]
    fn float_immediates_come_back() {
        for encoded in 0..=255 {
            let value = float_value(encoded);
            assert_eq!(float(value.to_bits(), Width::Bits64), Some(encoded));
            assert_eq!(float((value as f32).to_bits().into(), Width::Bits32), Some(encoded));
        }
        assert_eq!(float_value(0x70), 1.0);
        assert_eq!([0.0, 0.1, 32.0].map(|value: f64| float(value.to_bits(), Width::Bits64)), [None; 3]);
    }
}
