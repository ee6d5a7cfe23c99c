//! The rows that differ from another in one respect. They are found by their order in the table.

use skelp_ir::Sign;

use super::Row;

impl Row {
    /// The row `count` further down, in a run of rows that the table says are in order.
    #[inline]
    pub(crate) fn plus(self, count: usize) -> Self {
        Self::ALL[self as usize + count]
    }

    /// Of arithmetic or logic: the one whose last operand is an immediate.
    #[inline]
    pub(crate) fn with_immediate(self) -> Self {
        self.plus(4)
    }

    /// Of arithmetic: the one that extends its last operand.
    #[inline]
    pub(crate) fn extending(self) -> Self {
        self.plus(8)
    }

    /// Of logic: the one that inverts its last operand.
    #[inline]
    pub(crate) fn inverting(self) -> Self {
        self.plus(8)
    }

    /// Of arithmetic: the subtraction for an addition, and the other way round.
    #[inline]
    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The one that also sets the flags, if there is one.
    #[inline]
    pub(crate) fn setting_flags(self) -> Option<Self> {
        use Row::*;
        match self {
            Add | Sub | AddImmediate | SubImmediate | AddExtended | SubExtended => Some(self.plus(2)),
            And | AndImmediate | Bic => Some(self.plus(3)),
            _ => None,
        }
    }

    /// Of `Ldr` or `Str`: the one for a register of either class.
    #[inline]
    pub(crate) fn for_class(self, is_vector: bool) -> Self {
        self.plus(is_vector.into())
    }

    /// Of a load or store: the one for two registers.
    #[inline]
    pub(crate) fn paired(self) -> Self {
        self.plus(4)
    }

    /// Of a signed conversion or an operation on lanes of two widths: the one for `sign`.
    #[inline]
    pub(crate) fn for_sign(self, sign: Sign) -> Self {
        self.plus((sign == Sign::Unsigned).into())
    }
}

#[cfg(test)]
mod tests {
    use super::Row::*;
    use super::*;

    #[test]
    fn the_table_keeps_the_order_that_relatives_rely_on() {
        let (arithmetic, logic) = ([Add, Sub, Adds, Subs], [And, Orr, Eor, Ands]);
        assert_eq!(arithmetic.map(Row::with_immediate), [AddImmediate, SubImmediate, AddsImmediate, SubsImmediate]);
        assert_eq!(arithmetic.map(Row::extending), [AddExtended, SubExtended, AddsExtended, SubsExtended]);
        assert_eq!(arithmetic.map(Row::opposite), [Sub, Add, Subs, Adds]);
        assert_eq!(logic.map(Row::with_immediate), [AndImmediate, OrrImmediate, EorImmediate, AndsImmediate]);
        assert_eq!(logic.map(Row::inverting), [Bic, Orn, Eon, Bics]);
        assert_eq!([Ldr, Str].map(|row| row.for_class(true)), [LdrVector, StrVector]);
        assert_eq!([Ldr, LdrVector, Str, StrVector].map(Row::paired), [Ldp, LdpVector, Stp, StpVector]);
        let name = |row: Row| row.description().mnemonic;
        for (plain, setting) in Row::ALL.iter().filter_map(|&row| Some((row, row.setting_flags()?))) {
            assert_eq!(format!("{}s", name(plain)), name(setting));
            assert_eq!(plain.description().shape.detail, setting.description().shape.detail);
        }
        let signed = [Fcvtms, Fcvtps, Fcvtas, Fcvtzs, Saddl, Ssubl, Saddw, Ssubw, Smull, Smlal, Smlsl];
        let unsigned = [Fcvtmu, Fcvtpu, Fcvtau, Fcvtzu, Uaddl, Usubl, Uaddw, Usubw, Umull, Umlal, Umlsl];
        assert_eq!(signed.map(|row| row.for_sign(Sign::Unsigned)), unsigned);
    }
}
