//! Processor features, by the names that LLVM gives them.

use skelp_codegen::machine::{Register, RegisterSet};
use skelp_codegen::target::feature_changes;
use skelp_ir::{Error, Result};

bitflags::bitflags! {
    /// The features that change the code. The others only allow instructions that skelp never chooses.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u16 {
        const FLOAT = 1 << 0;
        const NEON = 1 << 1;
        /// Arithmetic on `half`.
        const FP16 = 1 << 2;
        /// Atomic operations in one instruction.
        const LSE = 1 << 3;
        /// Without LSE, atomic operations call helpers that look for it at run time.
        const OUTLINE_ATOMICS = 1 << 4;
        const CRC = 1 << 5;
        const AES = 1 << 6;
        const SHA2 = 1 << 7;
        const SHA3 = 1 << 8;
        const RDM = 1 << 9;
        const DOTPROD = 1 << 10;
        /// Arithmetic on complex numbers.
        const COMPLXNUM = 1 << 11;
        /// Rounding to a float that an integer can hold.
        const FPTOINT = 1 << 12;
        /// Products of matrices of bytes.
        const I8MM = 1 << 13;
    }
}

const BASE: Features = Features::FLOAT.union(Features::NEON);
const V8_1: Features = BASE.union(Features::CRC).union(Features::LSE).union(Features::RDM);
const V8_3: Features = V8_1.union(Features::COMPLXNUM);
const V8_4: Features = V8_3.union(Features::DOTPROD);
const V8_5: Features = V8_4.union(Features::FPTOINT);

/// Each feature's name, and the features that it needs.
const NAMES: &[(&str, Features, Features)] = &[
    ("fp-armv8", Features::FLOAT, Features::empty()),
    ("neon", Features::NEON, Features::FLOAT),
    ("fullfp16", Features::FP16, Features::FLOAT),
    ("lse", Features::LSE, Features::empty()),
    ("outline-atomics", Features::OUTLINE_ATOMICS, Features::empty()),
    ("crc", Features::CRC, Features::empty()),
    ("aes", Features::AES, BASE),
    ("sha2", Features::SHA2, BASE),
    ("crypto", Features::AES.union(Features::SHA2), BASE),
    ("sha3", Features::SHA3, BASE.union(Features::SHA2)),
    ("rdm", Features::RDM, BASE),
    ("dotprod", Features::DOTPROD, BASE),
    ("complxnum", Features::COMPLXNUM, BASE),
    ("fptoint", Features::FPTOINT, Features::FLOAT),
    ("i8mm", Features::I8MM, BASE),
];

/// How the names start of the features that ask for code that skelp does not make.
const REFUSED: &[&str] =
    &["strict-align", "harden-sls", "call-saved-", "tagged-globals", "tpidr", "fix-cortex-a53", "reserve-lr"];

/// Also gives the registers that are reserved.
pub fn parse(cpu: &str, list: &str) -> Result<(Features, RegisterSet)> {
    let (mut features, mut withheld) = (of_processor(cpu), RegisterSet::EMPTY);
    for (is_on, name) in feature_changes(list) {
        if let Some(&(_, feature, needed)) = NAMES.iter().find(|entry| entry.0 == name) {
            let dependents = NAMES.iter().filter(|entry| entry.2.intersects(feature)).map(|entry| entry.1);
            features = if is_on { features | feature | needed } else { features - feature - dependents.collect() };
        } else if let Some(number @ 1..=28) = name.strip_prefix("reserve-x").and_then(|number| number.parse().ok()) {
            withheld = if is_on { withheld.with(Register(number)) } else { withheld.without(Register(number)) };
        } else if is_on && REFUSED.iter().any(|prefix| name.starts_with(prefix)) {
            return Err(Error::unsupported(format_args!("the target feature {name}")));
        } else if is_on {
            // A version does not bring back the vector unit once that is switched off.
            let kept = if features.contains(BASE) { Features::all() } else { Features::CRC | Features::LSE };
            features |= of_version(name) & kept;
        }
    }
    Ok((features, withheld))
}

/// What a version such as `v8.2a` requires.
fn of_version(name: &str) -> Features {
    match name.strip_suffix('a').unwrap_or_default() {
        "v8.1" | "v8.2" => V8_1,
        "v8.3" => V8_3,
        "v8.4" => V8_4,
        "v8.5" | "v9" => V8_5,
        version if version.starts_with("v8.") || version.starts_with("v9.") => V8_5 | Features::I8MM,
        _ => Features::empty(),
    }
}

/// What every processor of that name has. Front ends list the features too, so an unknown name loses nothing.
fn of_processor(cpu: &str) -> Features {
    match cpu {
        "cortex-a34" | "cortex-a35" | "cortex-a53" | "cortex-a57" | "cortex-a72" | "cortex-a73" => BASE | Features::CRC,
        _ if ["cortex-a", "cortex-x", "neoverse-", "apple-m"].iter().any(|family| cpu.starts_with(family)) => {
            V8_1 | Features::DOTPROD | Features::FP16
        }
        _ => BASE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_follow_what_they_need() {
        assert_eq!(parse("", "+v8.1a,+aes").unwrap().0, V8_1 | Features::AES);
        assert_eq!(parse("neoverse-n1", "-fp-armv8,+v8.4a").unwrap().0, Features::CRC | Features::LSE);
        assert_eq!(parse("", "+reserve-x18").unwrap().1, RegisterSet::of(&[Register(18)]));
        assert!(parse("", "+strict-align").unwrap_err().message().contains("strict-align"));
    }
}
