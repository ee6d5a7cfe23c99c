//! The bits of numbers and strings.

use skelp_ir::{Data, GlobalId, Result};
use skelp_read::{DataKind, ReadOptions, Scratch};

fn bits(constant: &str) -> Result<u128> {
    let (text, mut data) = (format!("@g = global {constant}"), Data::default());
    let source = skelp_read::read(text.as_bytes(), ReadOptions::default())?;
    source.read_data(GlobalId::new(0), DataKind::Initializer, &mut Scratch::default(), &mut data)?;
    Ok(data.bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)))
}

#[test]
fn values() {
    for (constant, wanted) in [
        ("i8 -1", 0xff),
        ("i8 257", 1),
        ("i16 u0x8000", 0x8000),
        ("i32 s0x8000", 0xffff_8000),
        ("i16 s0x0001", 0xffff),
        ("i64 18446744073709551615", u64::MAX.into()),
        ("i64 -9223372036854775808", 1 << 63),
        ("i128 9223372036854775808", 1 << 63),
        ("i128 -9223372036854775809", (-(1i128 << 63) - 1) as u128),
        ("i128 -18446744073709551616", u128::MAX << 64),
        ("i128 -0", 0),
        ("i65 -1", (1 << 65) - 1),
        ("double 0.1", 0.1f64.to_bits().into()),
        ("double +1.e+2", 100f64.to_bits().into()),
        ("double 0x1", 1),
        ("float -0.0", 1 << 31),
        ("float 0x36A0000000000000", 1),
        ("float 0x47EFFFFFE0000000", f32::MAX.to_bits().into()),
        ("float 0xFFF0000000000000", 0xff80_0000),
        ("float 0x7FF4000000000000", 0x7fa0_0000),
        ("half 65504.0", 0x7bff),
        ("half 0x3E70000000000000", 1),
        ("bfloat -2.0", 0xc000),
        ("x86_fp80 0xK3FFF8000000000000001", 0x3fff_8000_0000_0000_0001),
        ("fp128 0xL00000000000000013FFF000000000000", 0x3fff << 112 | 1),
        (r#"[6 x i8] c"\41\\\q;\0a""#, 0x0a_3b_71_5c_5c_41),
        ("[3 x i16] [i16 -2, i16 poison, i16 3]", 0x0003_0000_fffe),
        ("<4 x i1> <i1 1, i1 false, i1 true, i1 -1>", 0b1101),
        ("<2 x float> splat (float 1.0)", 0x3f80_0000_3f80_0000),
    ] {
        assert_eq!(bits(constant).unwrap(), wanted, "{constant}");
    }
}

#[test]
fn integers_of_each_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for shift in 0..128 {
        let number = random.i128(..) >> shift;
        assert_eq!(bits(&format!("i128 {number}")).unwrap(), number as u128);
        assert_eq!(bits(&format!("i64 {number}, align 8")).unwrap(), (number as u64).into());
    }
}

#[test]
fn floats_narrow_as_rust_does() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..1000 {
        let single = f32::from_bits(random.u32(..) >> random.u32(..12));
        if !single.is_nan() {
            let double = f64::from(single).to_bits();
            assert_eq!(bits(&format!("float 0x{double:X}")).unwrap(), single.to_bits().into());
            assert!(bits(&format!("float 0x{:X}", double + 1)).is_err());
        }
    }
}

#[test]
fn literals_that_do_not_fit_their_types() {
    for constant in [
        "float 0.1",
        "float 1.0e39",
        "half 65536.0",
        "float 1",
        "float 0xH3C00",
        "double 0x10000000000000000",
        "i32 1.0",
        "i32 0x10",
        "i32 -",
        "i32 null",
        "i32 true",
        "ptr 0",
        "[2 x i8] c\"a\"",
        "[1 x i8] [i8 1, i8 2]",
        "[2 x i8] [i8 1]",
        "[1 x i8] [i16 1]",
        "{ i8 } <{ i8 1 }>",
        "i32 1 2",
    ] {
        assert!(bits(constant).is_err(), "{constant}");
    }
}
