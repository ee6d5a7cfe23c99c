//! Attributes, calling conventions, and the flags of operations.

use std::borrow::Cow;

use skelp_ir::{Alignment, CallFlags, Error, Flags, Result};

use super::cursor::Cursor;
use super::keywords::{self, Argument};
use super::{Host, Index, Parser};
use crate::program::attributes::{CONVENTIONS, call_flag, call_string_flag, text};
use crate::program::layout::alignment_of_bytes;
use crate::program::{AttributeSet, Binary, Cast, Payload, Scope, ValueAttributes};

/// An attribute of a function, a variable or a call as a whole.
enum Attribute<'a> {
    Keyword(&'a [u8], Payload),
    String(Cow<'a, [u8]>, Cow<'a, [u8]>),
    /// A position in `Index::groups`. As in LLVM, a group that is not defined is empty.
    Group(Option<u32>),
}

impl Index<'_> {
    /// Checks each group, and notes what it says of a call.
    pub(super) fn define_groups(&mut self, scope: &mut Scope<'_>) -> Result<()> {
        for number in 0..self.groups.len() {
            let mut parser = self.parser(self.groups[number].0, &mut *scope);
            parser.text.expect(b'{')?;
            let flags = parser.call_attributes()?;
            if parser.text.peek() != b'}' {
                return Err(parser.text.expected("an attribute"));
            }
            self.groups[number].1 = flags;
        }
        Ok(())
    }
}

impl<'a, 's, H: Host<'s>> Parser<'a, H> {
    #[inline]
    fn keyword_attribute(&mut self) -> Result<Option<(&'a [u8], Payload)>> {
        let word = self.text.peek_word();
        let Some(argument) = keywords::attribute(word) else { return Ok(None) };
        self.text.pass(word);
        let payload = match argument {
            Argument::Number => Payload::Number(self.text.attribute_number()?),
            Argument::Type if self.text.eat(b'(') => {
                let ty = self.ty()?;
                self.text.expect(b')')?;
                Payload::Type(ty)
            }
            Argument::Ignored if self.text.peek() == b'(' => self.text.skip_group().map(|()| Payload::None)?,
            _ => Payload::None,
        };
        Ok(Some((word, payload)))
    }

    /// The attributes of a parameter, an argument or a result.
    #[inline]
    pub(super) fn value_attributes(&mut self) -> Result<ValueAttributes> {
        let mut attributes = ValueAttributes::default();
        loop {
            match self.text.peek() {
                b'n' if self.text.eat_word(b"noundef") || self.text.eat_word(b"nonnull") => {}
                b'v' => return Ok(attributes),
                b'a'..=b'z' => match self.keyword_attribute()? {
                    Some((keyword, payload)) => attributes.add(keyword, payload)?,
                    None => return Ok(attributes),
                },
                b'"' => _ = self.string_attribute()?,
                _ => return Ok(attributes),
            }
        }
    }

    fn string_attribute(&mut self) -> Result<Attribute<'a>> {
        let key = self.text.string()?;
        Ok(Attribute::String(key, if self.text.eat(b'=') { self.text.string()? } else { Cow::default() }))
    }

    #[inline]
    fn attribute(&mut self) -> Result<Option<Attribute<'a>>> {
        Ok(match self.text.peek() {
            b'#' if self.text.peek_second().is_ascii_digit() => {
                Some(Attribute::Group(self.index.group_names.get(&self.text.name()?)))
            }
            b'"' => Some(self.string_attribute()?),
            b'a'..=b'z' => self.keyword_attribute()?.map(|(keyword, payload)| Attribute::Keyword(keyword, payload)),
            _ => None,
        })
    }

    /// Passes a run of attributes, and returns what they say of a call.
    pub(super) fn call_attributes(&mut self) -> Result<CallFlags> {
        let mut flags = CallFlags::empty();
        while let Some(attribute) = self.attribute()? {
            match attribute {
                Attribute::Keyword(keyword, _) => flags |= call_flag(keyword),
                Attribute::String(key, _) => flags |= call_string_flag(&key),
                Attribute::Group(Some(group)) => flags |= self.index.groups[group as usize].1,
                _ => {}
            }
        }
        Ok(flags)
    }

    /// Adds a run of attributes to `set`.
    pub(super) fn attribute_set(&mut self, set: &mut AttributeSet, is_group: bool) -> Result<()> {
        loop {
            let start = self.text.position();
            let added = match self.attribute()? {
                None => return Ok(()),
                Some(Attribute::Keyword(keyword, payload)) => set.add(keyword, payload),
                Some(Attribute::String(key, value)) => set.add_string(&key, &value),
                Some(Attribute::Group(_)) if is_group => Err(Error::malformed("a group cannot include another")),
                Some(Attribute::Group(None)) => Ok(()),
                Some(Attribute::Group(Some(group))) => {
                    let after = self.text;
                    self.text.move_to(self.index.groups[group as usize].0 + 1);
                    self.attribute_set(set, true).map(|()| self.text = after)
                }
            };
            added.map_err(|error| self.text.locate(error, start))?;
        }
    }
}

impl Cursor<'_> {
    /// `8`, `(8)` or `=8`.
    fn attribute_number(&mut self) -> Result<u64> {
        let is_enclosed = !self.eat(b'=') && self.eat(b'(');
        let number = self.number()?;
        if is_enclosed { self.expect(b')').map(|()| number) } else { Ok(number) }
    }

    #[inline(always)]
    pub fn alignment(&mut self) -> Result<Alignment> {
        self.expect_word(b"align")?;
        alignment_of_bytes(self.number()?)
    }

    /// The number of the calling convention here, or else that of C's.
    #[inline]
    pub fn convention(&mut self) -> Result<u32> {
        if matches!(self.peek(), b'v' | b'n' | b'i' | b'p') && matches!(self.peek_second(), b'o' | b't' | b'0'..=b'9') {
            return Ok(0);
        }
        let word = self.peek_word();
        if let [b'c', b'c'] | [b'c', b'c', b'0'..=b'9', ..] = word {
            self.pass(b"cc");
            return Ok(self.number()?.try_into().unwrap_or(u32::MAX));
        }
        if let Some(&(_, number, _)) = CONVENTIONS.iter().find(|row| row.0.as_bytes() == word) {
            self.pass(word);
            return Ok(number);
        }
        let is_foreign = word.ends_with(b"cc")
            || ["aarch64_", "amdgpu_", "ptx_", "riscv_", "spir_"]
                .iter()
                .any(|prefix| word.starts_with(prefix.as_bytes()));
        refuse!(is_foreign, "the calling convention {}", text(word));
        Ok(0)
    }

    #[inline]
    pub fn float_flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while matches!(self.peek(), b'f' | b'n' | b'a' | b'c' | b'r')
            && let Some(flag) = self.eat_keyword(float_flag)
        {
            flags |= flag;
        }
        flags
    }

    #[inline]
    fn wrap_flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            if self.eat_word(b"nsw") {
                flags |= Flags::NO_SIGNED_WRAP;
            } else if self.eat_word(b"nuw") {
                flags |= Flags::NO_UNSIGNED_WRAP;
            } else {
                return flags;
            }
        }
    }

    #[inline]
    pub fn binary_flags(&mut self, operator: Binary, is_float: bool) -> Flags {
        use Binary::*;
        match operator {
            _ if is_float => self.float_flags(),
            Add | Subtract | Multiply | ShiftLeft => self.wrap_flags(),
            Or if self.eat_word(b"disjoint") => Flags::DISJOINT,
            UnsignedDivide | SignedDivide | LogicalShiftRight | ArithmeticShiftRight if self.eat_word(b"exact") => {
                Flags::EXACT
            }
            _ => Flags::empty(),
        }
    }

    #[inline]
    pub fn cast_flags(&mut self, cast: Cast) -> Flags {
        match cast {
            Cast::Truncate => self.wrap_flags(),
            Cast::ZeroExtend | Cast::UnsignedToFloat if self.eat_word(b"nneg") => Flags::NON_NEGATIVE,
            Cast::FloatTruncate | Cast::FloatExtend => self.float_flags(),
            _ => Flags::empty(),
        }
    }

    #[inline]
    pub fn skip_address_flags(&mut self) {
        while self.eat_word(b"inbounds") || self.eat_word(b"nuw") || self.eat_word(b"nusw") {}
    }
}

fn float_flag(word: &[u8]) -> Option<Flags> {
    Some(match word {
        b"fast" => Flags::NO_NANS | Flags::NO_SIGNED_ZEROS | Flags::CONTRACT | Flags::REASSOCIATE,
        b"nnan" => Flags::NO_NANS,
        b"nsz" => Flags::NO_SIGNED_ZEROS,
        b"contract" => Flags::CONTRACT,
        b"reassoc" => Flags::REASSOCIATE,
        b"ninf" | b"arcp" | b"afn" => Flags::empty(),
        _ => return None,
    })
}
