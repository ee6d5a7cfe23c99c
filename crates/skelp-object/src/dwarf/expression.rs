//! The bytes of DWARF expressions.

use gimli::constants::*;
use skelp_ir::debug::{Operation, Part, extension};

use crate::leb128;

/// An offset from the register of this number, or from the frame base.
pub type FrameAddress = (Option<u16>, i64);

pub(super) fn is_signed_encoding(encoding: u64) -> bool {
    [DW_ATE_signed, DW_ATE_signed_char, DW_ATE_signed_fixed].iter().any(|signed| encoding == signed.0.into())
}

/// Appends operations. Registers have their DWARF numbers.
pub struct ExpressionWriter<'a> {
    pub out: &'a mut Vec<u8>,
    /// The bits of a value on DWARF's stack.
    pub width: u64,
}

impl ExpressionWriter<'_> {
    #[inline]
    pub fn plain(&mut self, code: DwOp) {
        self.out.push(code.0);
    }

    #[inline]
    fn unsigned(&mut self, code: DwOp, argument: u64) {
        self.plain(code);
        leb128::unsigned(self.out, argument);
    }

    /// One of the 32 operations from `first` on if `number` is small enough, and else `general`.
    #[inline]
    fn numbered(&mut self, first: DwOp, general: DwOp, number: u64) {
        if number < 32 { self.out.push(first.0 + number as u8) } else { self.unsigned(general, number) }
    }

    /// Says that the variable is in `register`.
    #[inline]
    pub fn in_register(&mut self, register: u16) {
        self.numbered(DW_OP_reg0, DW_OP_regx, register.into());
    }

    #[inline]
    pub fn based(&mut self, (register, offset): FrameAddress) {
        match register {
            Some(register) => self.numbered(DW_OP_breg0, DW_OP_bregx, register.into()),
            None => self.plain(DW_OP_fbreg),
        }
        leb128::signed(self.out, offset);
    }

    /// Pushes what `register` held when the function was entered.
    pub fn entry_value(&mut self, register: u16, version: u8) {
        self.out.extend([if version >= 5 { DW_OP_entry_value.0 } else { DW_OP_GNU_entry_value.0 }, 0]);
        let start = self.out.len();
        self.in_register(register);
        self.out[start - 1] = (self.out.len() - start) as u8;
    }

    pub fn number(&mut self, number: u64) {
        if (number as i64) < 0 {
            self.plain(DW_OP_consts);
            leb128::signed(self.out, number as i64);
        } else {
            self.numbered(DW_OP_lit0, DW_OP_constu, number);
        }
    }

    /// Replaces an address by the `bytes` there.
    pub fn load(&mut self, bytes: u64) {
        if 8 * bytes < self.width {
            self.out.extend([DW_OP_deref_size.0, bytes as u8])
        } else {
            self.plain(DW_OP_deref)
        }
    }

    /// Makes the expression since `start` a piece for `part`, given that the pieces before it end at the bit `reached`.
    /// Returns how many bytes were put before it for the bits between.
    pub fn piece(&mut self, start: usize, reached: u32, part: Part) -> usize {
        let end = self.out.len();
        if part.start > reached {
            self.end_piece(part.start - reached);
        }
        let gap = self.out.len() - end;
        self.out[start..].rotate_right(gap);
        if part != Part::WHOLE {
            self.end_piece(part.end - part.start);
        }
        gap
    }

    fn end_piece(&mut self, bits: u32) {
        if bits.is_multiple_of(8) {
            self.unsigned(DW_OP_piece, (bits / 8).into());
        } else {
            self.unsigned(DW_OP_bit_piece, bits.into());
            self.out.push(0);
        }
    }

    /// Returns `None` for an operation that has no meaning in the final code.
    #[must_use]
    pub fn operation(&mut self, operation: Operation) -> Option<()> {
        const ON_THE_STACK: [[DwOp; 2]; 7] = [
            [DW_OP_deref; 2],
            [DW_OP_dup, DW_OP_over],
            [DW_OP_swap, DW_OP_xor],
            [DW_OP_eq, DW_OP_ne],
            [DW_OP_lit0, DW_OP_lit31],
            [DW_OP_push_object_address; 2],
            [DW_OP_stack_value; 2],
        ];
        let [first, second] = operation.arguments;
        match operation.code {
            extension::CONVERT if second == DW_ATE_float.0.into() => return None,
            extension::CONVERT => self.extract(0, first, is_signed_encoding(second))?,
            extension::EXTRACT_SIGNED => self.extract(first, second, true)?,
            extension::EXTRACT_UNSIGNED => self.extract(first, second, false)?,
            _ if operation.is(DW_OP_constu) || operation.is(DW_OP_consts) => self.number(first),
            _ if operation.is(DW_OP_plus_uconst) => self.unsigned(DW_OP_plus_uconst, first),
            _ if operation.is(DW_OP_deref_size) => self.load(first.min(self.width)),
            code => {
                let code = u8::try_from(code).ok()?;
                ON_THE_STACK.iter().find(|[first, last]| (first.0..=last.0).contains(&code))?;
                self.out.push(code);
            }
        }
        Some(())
    }

    /// Keeps `size` bits from `offset` on, and extends them. Shifts do what typed operations would, in both versions.
    fn extract(&mut self, offset: u64, size: u64, is_signed: bool) -> Option<()> {
        let above = self.width.checked_sub(offset.checked_add(size)?).filter(|_| size > 0)?;
        for (amount, shift) in [(above, DW_OP_shl), (above + offset, if is_signed { DW_OP_shra } else { DW_OP_shr })] {
            if amount > 0 {
                self.number(amount);
                self.plain(shift);
            }
        }
        Some(())
    }
}
