//! Tests of the flags.

/// The first sixteen have their hardware numbers. Each is next to its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Overflow,
    NoOverflow,
    Below,
    AboveOrEqual,
    Equal,
    NotEqual,
    BelowOrEqual,
    Above,
    Sign,
    NoSign,
    Parity,
    NoParity,
    Less,
    GreaterOrEqual,
    LessOrEqual,
    Greater,
    /// Floating-point equality, which takes two tests. For `Branch` and `CmovVector`.
    EqualAndNoParity,
    /// Its opposite, which `Cmov` takes too.
    NotEqualOrParity,
}

use Condition::*;

impl Condition {
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        Overflow, NoOverflow, Below, AboveOrEqual, Equal, NotEqual, BelowOrEqual, Above, Sign, NoSign, Parity, NoParity,
        Less, GreaterOrEqual, LessOrEqual, Greater, EqualAndNoParity, NotEqualOrParity,
    ];

    /// The condition stored in `Instruction::condition`.
    #[inline]
    pub fn from_number(number: u8) -> Self {
        Self::ALL[usize::from(number)]
    }

    #[inline]
    pub fn inverted(self) -> Self {
        Self::from_number(self as u8 ^ 1)
    }

    /// The same test after a comparison whose operands are exchanged.
    #[inline]
    pub fn swapped(self) -> Self {
        match self {
            Below => Above,
            Above => Below,
            BelowOrEqual => AboveOrEqual,
            AboveOrEqual => BelowOrEqual,
            Less => Greater,
            Greater => Less,
            LessOrEqual => GreaterOrEqual,
            GreaterOrEqual => LessOrEqual,
            symmetric => symmetric,
        }
    }

    #[inline]
    pub fn is_composite(self) -> bool {
        matches!(self, EqualAndNoParity | NotEqualOrParity)
    }

    /// What follows `j`, `set` or `cmov`.
    pub fn suffix(self) -> &'static str {
        ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g", "e_np", "ne_p"]
            [self as usize]
    }
}
