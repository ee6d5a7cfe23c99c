//! How rows are written. The compiler reads them, so a mistake in one fails the build.
//!
//! | In the syntax | In the bits | Meaning |
//! |---|---|---|
//! | `Rs`, `Rss`, `Vs` | `s` | A register, a pair, or whichever the size needs. The letter names the [`Field`] |
//! | `Ps`, `Qs`, `Gs` | `s` | A predicate; `p0` or `p1`; one of `r0` to `r7` and `r16` to `r23` |
//! | `Ns.new` | `s` | A register that the packet writes, encoded as the distance back to its producer |
//! | `#s8`, `#u8`, `#r8` | `i` | A signed or unsigned number or a distance, of eight bits: the instruction's address |
//! | `#S8`, `#U8` | `j` | The instruction's immediate |
//! | `##s8`, `#u8:2`, `#u8$` | | One that an extender can lengthen; one in units of four; one in units of the size |
//! | `#h` | `h` | The logarithm of the index's scale |
//! | `mem$`, `mem%` | `z`, `w` | An access of the instruction's width; a load that may be unsigned |
//! | `!`, `.new` after `Pp`, `:t` | `!`, `n`, `+` | Present as the [`super::Marks`] say |
//! | `[asr,lsr]` | `c` | The [`super::Shift`], modulo the number of choices |
//! | `~Pt` | | A predicate that is always negated |
//! | | `-` | The parse bits, which belong to the packet |

use skelp_codegen::machine::Width;

use super::{Description, Kind, Row};

/// The registers, in the order of the operands, and then the other fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Result,
    /// Both read and written.
    Tied,
    Guard,
    First,
    Other,
    Third,
    Base,
    Index,
    Number,
    Second,
    Scale,
    Size,
    Choice,
    Negated,
    New,
    Taken,
    Unsigned,
}

impl Field {
    pub const ALL: [Self; 17] = {
        use Field::*;
        [
            Result, Tied, Guard, First, Other, Third, Base, Index, Number, Second, Scale, Size, Choice, Negated, New,
            Taken, Unsigned,
        ]
    };
    pub const REGISTERS: usize = Self::Number as usize;

    const fn of(letter: u8) -> Option<Self> {
        let (letters, mut position) = (b"dxpstubkijhzc!n+w", 0);
        while position < letters.len() {
            if letters[position] == letter {
                return Some(Self::ALL[position]);
            }
            position += 1;
        }
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Immediate {
    /// Zero if the row has no such immediate.
    pub bits: u8,
    pub is_signed: bool,
    /// Whether it counts from the start of the packet.
    pub is_relative: bool,
    pub is_extendable: bool,
    /// The logarithm of its unit, or `None` if that is the size of the access.
    pub shift: Option<u8>,
}

impl Immediate {
    const NONE: Self = Self { bits: 0, is_signed: false, is_relative: false, is_extendable: false, shift: Some(0) };

    /// What the field holds for `value`, if that fits.
    #[inline]
    pub fn scaled(&self, value: i32, width: Width) -> Option<u32> {
        let scaled = value >> self.shift.unwrap_or(width as u8);
        let biased = if self.is_signed { scaled.wrapping_add(1 << self.bits >> 1) } else { scaled };
        let fits = (biased as u32) >> self.bits == 0 && scaled << self.shift.unwrap_or(width as u8) == value;
        fits.then_some(scaled as u32)
    }
}

/// A piece of a row's syntax.
#[derive(Clone, Copy)]
pub(super) enum Token {
    Text(u8),
    /// With the capital letter of its bank.
    Register(Field, u8),
    Immediate(Field, Immediate),
    /// `Field::Size`, or one of the fields after `Field::Scale`.
    Variation(Field),
}

/// The token that starts at `start`, and where it ends.
pub(super) const fn token(syntax: &[u8], start: usize) -> (Token, usize) {
    let (before, rest) = syntax.split_at(start);
    let (token, length) = match *rest {
        [bank @ (b'R' | b'V' | b'P' | b'Q' | b'G' | b'N'), letter, ref rest @ ..] => {
            let is_doubled = matches!(*rest, [next, ..] if next == letter);
            (Token::Register(Field::of(letter).expect("a register's letter"), bank), 2 + is_doubled as usize)
        }
        [b'#', b'#', letter, ref rest @ ..] => immediate(letter, rest, 3),
        [b'#', letter @ (b's' | b'u' | b'r' | b'S' | b'U'), ref rest @ ..] => immediate(letter, rest, 2),
        [b'#', b'h', ..] => (Token::Variation(Field::Scale), 2),
        [b'$' | b'%', ..] => (Token::Variation(Field::Size), 1),
        [b'!', ..] => (Token::Variation(Field::Negated), 1),
        [b'.', b'n', b'e', b'w', ..] if matches!(before, [.., b'P', b'p']) => (Token::Variation(Field::New), 4),
        [b':', b't', ..] => (Token::Variation(Field::Taken), 2),
        [b'[', ..] => {
            let mut length = 1;
            while rest[length - 1] != b']' {
                length += 1;
            }
            (Token::Variation(Field::Choice), length)
        }
        [b'~', b'P', ..] => (Token::Text(b'!'), 1),
        _ => (Token::Text(rest[0]), 1),
    };
    (token, start + length)
}

/// `rest` follows the `letter`, with which the token so far is `length` long.
const fn immediate(letter: u8, mut rest: &[u8], mut length: usize) -> (Token, usize) {
    let (is_extendable, mut bits) = (length == 3, 0);
    while let [digit @ b'0'..=b'9', more @ ..] = rest {
        (bits, rest, length) = (10 * bits + (*digit - b'0'), more, length + 1);
    }
    let (shift, length) = match *rest {
        [b'$', ..] => (None, length + 1),
        [b':', digit @ b'0'..=b'9', ..] => (Some(digit - b'0'), length + 2),
        _ => (Some(0), length),
    };
    let (is_signed, is_relative) = (!matches!(letter, b'u' | b'U'), letter == b'r');
    let field = if letter.is_ascii_lowercase() { Field::Number } else { Field::Second };
    (Token::Immediate(field, Immediate { bits, is_signed, is_relative, is_extendable, shift }), length)
}

const fn describe(kind: Kind, slots: &[u8], syntax: &'static str, pattern: &str) -> Description {
    let mut row = Description {
        kind,
        slots: 0,
        loads: matches!(kind, Kind::Load | Kind::Memop | Kind::System),
        stores: matches!(kind, Kind::Store | Kind::Memop | Kind::System),
        is_float: false,
        syntax,
        bits: 0,
        masks: [0; Field::ALL.len()],
        fields: 0,
        immediates: [Immediate::NONE; 2],
        new_value: None,
        is_always_extended: false,
        predicated: None,
        forwarded: None,
    };
    assert!(pattern.len() == 32);
    let mut position = 0;
    while position < 32 {
        let (letter, bit) = (pattern.as_bytes()[position], 1 << (31 - position));
        match Field::of(letter) {
            Some(field) => {
                row.masks[field as usize] |= bit;
                row.fields |= 1 << field as u32;
            }
            None if letter == b'1' => row.bits |= bit,
            None => assert!(letter == b'0' || letter == b'-'),
        }
        position += 1;
    }
    position = 0;
    while position < syntax.len() {
        let found;
        (found, position) = token(syntax.as_bytes(), position);
        match found {
            Token::Register(field, b'N') => row.new_value = Some(field),
            Token::Immediate(field, immediate) => row.immediates[field as usize - Field::REGISTERS] = immediate,
            Token::Register(field, _) | Token::Variation(field) => assert!(row.has(field)),
            Token::Text(_) => {}
        }
    }
    // Without an extender, an address with no base counts from the global pointer or is not allowed.
    row.is_always_extended = row.has(Field::Size) && !row.has(Field::Base) && !row.has(Field::Tied);
    row.in_slots(slots)
}

macro_rules! classes {
    ($($name:ident: $kind:ident $slots:tt $(, $flag:ident)?;)*) => {$(
        pub(super) const fn $name(syntax: &'static str, pattern: &str) -> Description {
            Description { syntax, $($flag: true,)? ..describe(Kind::$kind, &$slots, syntax, pattern) }
        }
    )*};
}

classes! {
    alu: Alu32 [0, 1, 2, 3];
    xtype: Xtype [2, 3];
    float: Xtype [2, 3], is_float;
    load: Load [0, 1];
    store: Store [0, 1];
    update: Memop [0];
    new_store: NewValue [0], stores;
    new_jump: NewValue [0];
    jump: Jump [2, 3];
    jump_register: JumpRegister [2];
    logic: Control [2, 3];
    control: Control [3];
    system: System [0];
}

impl Description {
    pub(super) const fn in_slots(mut self, mut slots: &[u8]) -> Self {
        self.slots = 0;
        while let [first, rest @ ..] = slots {
            (self.slots, slots) = (self.slots | 1 << *first, rest);
        }
        self
    }

    pub(super) const fn predicated(self, row: Row) -> Self {
        Self { predicated: Some(row), ..self }
    }

    pub(super) const fn forwarded(self, row: Row) -> Self {
        Self { forwarded: Some(row), ..self }
    }

    pub(super) const fn extended(self) -> Self {
        Self { is_always_extended: true, ..self }
    }
}
