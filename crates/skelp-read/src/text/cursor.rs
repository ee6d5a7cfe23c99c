//! The tokens of the text. There is no token stream: the parser looks at one byte, and asks for what it expects there.

use std::borrow::Cow;
use std::fmt::Display;

use skelp_ir::{Error, Result, TextPosition};

use super::names::Name;
use crate::program::attributes::text;

/// A place in the text. It always stands at a token, or at the end: each step also passes the blanks that follow.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The byte at `position`; zero at the end.
    next: u8,
}

const BLANK: u8 = 1;
const KEYWORD: u8 = 2;
/// Would make a keyword before it into a longer one, or into a label.
const CONTINUES: u8 = 4;

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\n' | b'\r' | b'\x0b' | b'\x0c' | b';' | b'/' => BLANK,
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => KEYWORD | CONTINUES,
            b':' | b'.' | b'$' | b'-' => CONTINUES,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(class: u8, byte: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

#[inline(always)]
pub fn is_in_name(byte: u8) -> bool {
    (byte | 0x20).is_ascii_lowercase()
        | byte.is_ascii_digit()
        | matches!(byte, b'-' | b'.')
        | (byte == b'$')
        | (byte == b'_')
}

/// The first position from `position` on whose byte is `wanted`, or the end. `wanted` must be free of branches, so that
/// sixteen bytes are tested at once.
#[inline(always)]
pub fn find(bytes: &[u8], mut position: usize, wanted: impl Fn(u8) -> bool) -> usize {
    while let Some(chunk) = bytes.get(position..).and_then(<[u8]>::first_chunk::<16>) {
        let mut marks = [0; 16];
        for (mark, &byte) in marks.iter_mut().zip(chunk) {
            *mark = if wanted(byte) { u8::MAX } else { 0 };
        }
        let marks = u128::from_le_bytes(marks);
        if marks != 0 {
            return position + marks.trailing_zeros() as usize / 8;
        }
        position += 16;
    }
    (position..bytes.len()).find(|&at| wanted(bytes[at])).unwrap_or(bytes.len())
}

/// The end of the comment that starts at `position`, if one does and it has an end.
#[inline]
pub fn end_of_comment(bytes: &[u8], position: usize) -> Option<usize> {
    match &bytes[position..] {
        [b';', ..] => Some(find(bytes, position, |byte| (byte == b'\n') | (byte == b'\r'))),
        [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map(|length| position + length + 4),
        _ => None,
    }
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        let mut cursor = Self { bytes, position, next: 0 };
        cursor.move_to(position);
        cursor
    }

    #[inline(always)]
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.position
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.next
    }

    #[inline(always)]
    pub fn byte_at(&self, position: usize) -> u8 {
        self.bytes.get(position).copied().unwrap_or(0)
    }

    /// The bytes from `start` on, unless the end is near.
    #[inline(always)]
    pub fn window<const N: usize>(&self, start: usize) -> Option<&'a [u8; N]> {
        self.bytes.get(start..start.wrapping_add(N))?.try_into().ok()
    }

    #[inline(always)]
    pub fn peek_second(&self) -> u8 {
        self.byte_at(self.position + 1)
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.bytes.len()
    }

    /// Goes to the first token from `position` on.
    #[inline(always)]
    pub fn move_to(&mut self, mut position: usize) {
        let mut next = self.byte_at(position);
        if next == b' ' {
            position += 1;
            next = self.byte_at(position);
        }
        (self.position, self.next) = (position, next);
        if is(BLANK, next) {
            self.skip_blanks();
        }
    }

    /// Goes `distance` bytes on, to a token that is known to start with `next`.
    #[inline(always)]
    pub fn stand_at(&mut self, distance: usize, next: u8) {
        (self.position, self.next) = (self.position + distance, next);
    }

    #[inline(never)]
    fn skip_blanks(&mut self) {
        // What lies between two instructions, as LLVM prints them.
        if let Some([b'\n', b' ', b' ', next]) = self.window(self.position)
            && !is(BLANK, *next)
        {
            (self.position, self.next) = (self.position + 3, *next);
        } else {
            self.skip_any_blanks();
        }
    }

    #[inline(never)]
    fn skip_any_blanks(&mut self) {
        let mut position = self.position;
        loop {
            position = match self.byte_at(position) {
                b' ' if self.window(position) == Some(&[b' '; 8]) => position + 8,
                b';' | b'/' => match end_of_comment(self.bytes, position) {
                    Some(end) => end,
                    None => break,
                },
                byte if is(BLANK, byte) => position + 1,
                _ => break,
            };
        }
        (self.position, self.next) = (position, self.byte_at(position));
    }

    /// Passes a token of one byte.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.move_to(self.position + 1);
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.next == byte;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_token(&[byte])) }
    }

    /// Passes a comma, and tells whether more than metadata follows it.
    #[inline(always)]
    pub fn eat_comma(&mut self) -> bool {
        self.eat(b',') && self.next != b'!'
    }

    #[inline(always)]
    pub fn is_at<const N: usize>(&self, word: &[u8; N]) -> bool {
        self.next == word[0]
            && self.window(self.position) == Some(word)
            && !is(CONTINUES, self.byte_at(self.position + N))
    }

    #[inline(always)]
    pub fn eat_word<const N: usize>(&mut self, word: &[u8; N]) -> bool {
        let is_there = self.is_at(word);
        if is_there {
            self.move_to(self.position + N);
        }
        is_there
    }

    #[inline(always)]
    pub fn expect_word<const N: usize>(&mut self, word: &[u8; N]) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_token(word)) }
    }

    /// The letters, digits and underscores here, if any.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        let rest = &self.bytes[self.position..];
        &rest[..rest.iter().position(|&byte| !is(KEYWORD, byte)).unwrap_or(rest.len())]
    }

    /// Passes what a `peek_` method gave.
    #[inline(always)]
    pub fn pass(&mut self, token: &[u8]) {
        self.move_to(self.position + token.len());
    }

    /// Passes the keyword here, if `meaning` knows it.
    #[inline]
    pub fn eat_keyword<T>(&mut self, meaning: impl FnOnce(&'a [u8]) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        meaning(word).inspect(|_| self.pass(word))
    }

    #[inline]
    pub fn keyword<T>(&mut self, what: &str, meaning: impl FnOnce(&'a [u8]) -> Option<T>) -> Result<T> {
        self.eat_keyword(meaning).ok_or_else(|| self.expected(what))
    }

    /// The bytes from `start` on that a name without quotes may have.
    #[inline]
    pub fn peek_name(&self, start: usize) -> &'a [u8] {
        &self.bytes[start..find(self.bytes, start, |byte| !is_in_name(byte))]
    }

    /// The value of the digits from `start` on, and their end. The value is right if there are at most 19.
    #[inline(always)]
    pub fn peek_digits(&self, start: usize) -> (u64, usize) {
        const ONES: u64 = u64::MAX / 255;
        let Some(&bytes) = self.window(start) else { return self.peek_many_digits(start) };
        // Up to seven digits take no branch: each step joins neighbours, into numbers of 2, 4 and 8 digits.
        let digits = u64::from_le_bytes(bytes) ^ (ONES * u64::from(b'0'));
        let others = (digits.wrapping_add(ONES * (128 - 10)) | digits) & (ONES * 128);
        if others == 0 {
            return self.peek_many_digits(start);
        }
        let count = others.trailing_zeros() / 8;
        let pairs = (digits << 8 << (56 - 8 * count)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32, start + count as usize)
    }

    #[inline(never)]
    fn peek_many_digits(&self, start: usize) -> (u64, usize) {
        let (mut value, mut end) = (0u64, start);
        while let digit @ 0..=9 = self.byte_at(end).wrapping_sub(b'0') {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
            end += 1;
        }
        (value, end)
    }

    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        let (mut value, end) = self.peek_digits(self.position);
        if !(1..=19).contains(&(end - self.position)) {
            value = self.long_number(end)?;
        }
        self.move_to(end);
        Ok(value)
    }

    #[cold]
    fn long_number(&self, end: usize) -> Result<u64> {
        text(&self.bytes[self.position..end]).parse().map_err(|_| self.expected("a number below 2^64"))
    }

    /// The name after the sign here, such as `%` or `@`.
    #[inline(always)]
    pub fn name(&mut self) -> Result<Name<'a>> {
        let (number, end) = self.peek_digits(self.position + 1);
        if (2..=10).contains(&(end - self.position)) {
            self.move_to(end);
            return Ok(Name::Number(number as u32));
        }
        self.long_name(self.position + 1)
    }

    /// The name, number or quoted name at `start`.
    pub fn long_name(&mut self, start: usize) -> Result<Name<'a>> {
        if self.byte_at(start) == b'"' {
            self.move_to(start);
            return self.string().map(Name::Text);
        }
        let spelling = self.peek_name(start);
        let name = if spelling.iter().all(u8::is_ascii_digit) {
            Name::Number(text(spelling).parse().map_err(|_| self.expected("a name, or a number below 2^32"))?)
        } else {
            Name::Text(Cow::Borrowed(spelling))
        };
        self.move_to(start + spelling.len());
        Ok(name)
    }

    /// The position after the string whose first quote is at `start`.
    #[inline]
    pub fn end_of_string(&self, start: usize) -> Result<usize> {
        match find(self.bytes, start + 1, |byte| byte == b'"') {
            end if end < self.bytes.len() => Ok(end + 1),
            _ => Err(self.error_at(start, "this string is never closed")),
        }
    }

    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.next != b'"' {
            return Err(self.expected("a string"));
        }
        let end = self.end_of_string(self.position)?;
        let spelling = &self.bytes[self.position + 1..end - 1];
        self.move_to(end);
        Ok(if spelling.contains(&b'\\') { Cow::Owned(unescape(spelling)) } else { Cow::Borrowed(spelling) })
    }

    #[cold]
    fn expected_token(&self, token: &[u8]) -> Error {
        self.expected(format_args!("`{}`", text(token)))
    }

    #[cold]
    pub fn expected(&self, what: impl Display) -> Error {
        let rest = &self.bytes[self.position.min(self.bytes.len())..];
        let found = match rest {
            [] => "the end of the input".into(),
            [b'/', b'*', ..] => "a comment that is never closed".into(),
            [b'"', ..] => "a string".into(),
            [first, ..] if is_in_name(*first) || b"%@!#^".contains(first) => {
                format!("`{}`", text(&rest[..1 + self.peek_name(self.position + 1).len().min(60)]))
            }
            [first, ..] if first.is_ascii_graphic() => format!("`{}`", char::from(*first)),
            [first, ..] => match rest.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
                Some(character) => format!("the character U+{:04X}", u32::from(character)),
                None => format!("the byte 0x{first:02X}"),
            },
        };
        self.error_at(self.position, format_args!("expected {what}, found {found}"))
    }

    #[cold]
    pub fn error_at(&self, position: usize, message: impl Display) -> Error {
        self.locate(Error::malformed(message), position)
    }

    /// An error about the name, with its sign, that stands at `position`.
    #[cold]
    pub fn name_error(&self, position: usize, complaint: &str) -> Error {
        let mut after = Self::new(self.bytes, position);
        let name = after.name().map_or_else(|_| String::new(), |name| name.to_string());
        self.error_at(position, format_args!("{}{name} {complaint}", char::from(self.byte_at(position))))
    }

    /// Gives `error` the line and column of `position`, unless it has a place already.
    #[cold]
    pub fn locate(&self, error: Error, position: usize) -> Error {
        if error.position().is_some() {
            return error;
        }
        let before = &self.bytes[..position.min(self.bytes.len())];
        let breaks = memchr::memchr2_iter(b'\n', b'\r', before).filter(|&at| !self.bytes[at..].starts_with(b"\r\n"));
        let (line, start) = breaks.fold((1, 0), |(line, _), at| (line + 1, at + 1));
        error.at(TextPosition { line, column: text(&before[start..]).chars().count() + 1 })
    }
}

/// A backslash and two hexadecimal digits are a byte, and two backslashes are one. Any other backslash is itself.
fn unescape(mut spelling: &[u8]) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(spelling.len());
    loop {
        let (byte, length) = match *spelling {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((b'\\', 1), |(high, low)| ((high << 4 | low) as u8, 3))
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        spelling = &spelling[length..];
    }
}
