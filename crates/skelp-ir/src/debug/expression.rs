//! The operations of a `DIExpression`: DWARF's, and a few of LLVM's own.

use gimli::constants::*;

use super::{Kind, NodeId, Nodes};
use crate::{Error, Result};

/// LLVM's operations.
pub mod extension {
    use std::ops::RangeInclusive;

    /// (offset, size): the expression is about these bits of the variable.
    pub const FRAGMENT: u64 = 0x1000;
    /// (bits, encoding).
    pub const CONVERT: u64 = 0x1001;
    pub const TAG_OFFSET: u64 = 0x1002;
    pub const ENTRY_VALUE: u64 = 0x1003;
    /// (number): pushes that operand of the record.
    pub const OPERAND: u64 = 0x1005;
    /// (offset, size).
    pub const EXTRACT_SIGNED: u64 = 0x1006;
    pub const EXTRACT_UNSIGNED: u64 = 0x1007;

    pub const ALL: RangeInclusive<u64> = FRAGMENT..=EXTRACT_UNSIGNED;
    /// What follows `DW_OP_LLVM_` in the name of each.
    pub const NAMES: [&str; 8] = [
        "fragment",
        "convert",
        "tag_offset",
        "entry_value",
        "implicit_pointer",
        "arg",
        "extract_bits_sext",
        "extract_bits_zext",
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    pub code: u64,
    pub arguments: [u64; 2],
}

impl Operation {
    #[inline]
    pub fn new(code: DwOp) -> Self {
        Self::with(code, 0)
    }

    #[inline]
    pub fn with(code: DwOp, argument: u64) -> Self {
        Self { code: code.0.into(), arguments: [argument, 0] }
    }

    /// Keeps the low `bits` of the value, and extends them.
    pub fn extend(bits: u32, is_signed: bool) -> Self {
        let code = if is_signed { extension::EXTRACT_SIGNED } else { extension::EXTRACT_UNSIGNED };
        Self { code, arguments: [0, bits.into()] }
    }

    #[inline]
    pub fn is(&self, code: DwOp) -> bool {
        self.code == code.0.into()
    }

    /// If it extracts bits, how many bytes it reads.
    #[inline]
    pub fn extracted_bytes(&self) -> Option<u64> {
        let is_extraction = matches!(self.code, extension::EXTRACT_SIGNED | extension::EXTRACT_UNSIGNED);
        is_extraction.then(|| self.arguments[0].saturating_add(self.arguments[1]).div_ceil(8))
    }
}

/// Some of the bits of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub start: u32,
    pub end: u32,
}

impl Part {
    pub const WHOLE: Self = Self { start: 0, end: u32::MAX };

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

fn argument_count(code: u64) -> usize {
    use extension::*;
    let is = |codes: &[DwOp]| codes.iter().any(|known| code == known.0.into());
    match code {
        FRAGMENT | CONVERT | EXTRACT_SIGNED | EXTRACT_UNSIGNED => 2,
        TAG_OFFSET | ENTRY_VALUE | OPERAND => 1,
        _ if is(&[DW_OP_bregx]) => 2,
        _ if (DW_OP_breg0.0.into()..=DW_OP_breg31.0.into()).contains(&code) => 1,
        _ => is(&[DW_OP_constu, DW_OP_consts, DW_OP_plus_uconst, DW_OP_deref_size, DW_OP_regx]).into(),
    }
}

/// Appends the operations of the expression `id` to `out`, but for its fragment, which is returned.
pub fn read_expression(nodes: &mut dyn Nodes, id: NodeId, out: &mut Vec<Operation>) -> Result<Part> {
    if id.is_null() {
        return Ok(Part::WHOLE);
    }
    let node = nodes.expect(id, Kind::Expression)?;
    let (mut rest, mut part) = (node.fields.get(1..).unwrap_or_default(), Part::WHOLE);
    while let Some(&code) = rest.split_off_first() {
        let Some(stated) = rest.split_off(..argument_count(code)) else {
            return Err(Error::malformed("an operation in a DIExpression lacks an argument"));
        };
        let mut arguments = [0; 2];
        arguments[..stated.len()].copy_from_slice(stated);
        if code == extension::FRAGMENT {
            let clamp = |bits: u64| bits.min(u64::from(u32::MAX) - 1) as u32;
            part = Part { start: clamp(arguments[0]), end: clamp(arguments[0].saturating_add(arguments[1])) };
        } else if code != extension::TAG_OFFSET {
            out.push(Operation { code, arguments });
        }
    }
    Ok(part)
}
