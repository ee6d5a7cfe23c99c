//! Passes over text without parsing it.

use memchr::{memchr, memchr3, memrchr3};
use skelp_ir::{Error, Result};

use super::cursor::{Cursor, end_of_comment, find, is_in_name};

impl Cursor<'_> {
    /// Passes the bracket here, and all up to the one that closes it.
    #[inline]
    pub fn skip_group(&mut self) -> Result<()> {
        self.skip_shallow_group(usize::MAX)
    }

    /// As `skip_group`, for a node. Those within it are passed again as each is read, so their depth is limited.
    pub fn skip_shallow_group(&mut self, deepest: usize) -> Result<()> {
        let (bytes, open) = (self.bytes(), self.peek());
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            b'<' => b'>',
            _ => return Err(self.expected("a bracket")),
        };
        // `position` is never inside a comment or a string.
        let (mut position, mut mark, mut depth) = (self.position() + 1, 0, 1usize);
        while depth > 0 {
            let Some(found) = self.next_in_group(position, [open, close], &mut mark) else {
                return Err(self.error_at(self.position(), format_args!("this `{}` is never closed", char::from(open))));
            };
            position = found + 1;
            match bytes[found] {
                b'"' => position = self.end_of_string(found)?,
                b'/' if self.byte_at(position) != b'*' => {}
                b';' | b'/' => {
                    position = end_of_comment(bytes, found)
                        .ok_or_else(|| self.error_at(found, "this comment is never closed"))?;
                }
                byte if byte == open && depth == deepest => {
                    let error = Error::unsupported(format_args!("metadata nested more than {deepest} deep"));
                    return Err(self.locate(error, found));
                }
                byte if byte == open => depth += 1,
                _ => depth -= 1,
            }
        }
        self.move_to(position);
        Ok(())
    }

    /// The next bracket, quote or slash, or the start of a comment that hides it.
    ///
    /// Line comments are too common to stop at in a long stretch. So this searches for a bracket or quote, which it
    /// remembers in `mark`, and only then looks back along the line.
    #[inline]
    fn next_in_group(&self, position: usize, [open, close]: [u8; 2], mark: &mut usize) -> Option<usize> {
        const NEAR: usize = 48;
        let bytes = self.bytes();
        let matters = |byte| (byte == open) | (byte == close) | (byte == b'"') | (byte == b';') | (byte == b'/');
        if let Some(distance @ ..NEAR) = self.window::<NEAR>(position).map(|near| find(near, 0, matters)) {
            return Some(position + distance);
        }
        if *mark < position {
            *mark = position + memchr3(open, close, b'"', &bytes[position..])?;
        }
        let found = memchr(b'/', &bytes[position..*mark]).map_or(*mark, |distance| position + distance);
        let before = memrchr3(b';', b'\n', b'\r', &bytes[position..found]).map(|distance| position + distance);
        Some(before.filter(|&before| bytes[before] == b';').unwrap_or(found))
    }

    /// Passes a word, a name, a string, a sign, or a whole group in brackets.
    pub fn skip_token(&mut self) -> Result<()> {
        let start = self.position();
        let end = match (self.peek(), self.peek_second()) {
            (b'(' | b'[' | b'{' | b'<', _) => return self.skip_group(),
            (b'"', _) => self.end_of_string(start)?,
            (b'%' | b'@' | b'$' | b'!', b'"') => self.end_of_string(start + 1)?,
            (b',' | b'=' | b'*' | b':' | b'+' | b'\\', _) => start + 1,
            (first, _) if is_in_name(first) || b"%@!#^".contains(&first) => start + 1 + self.peek_name(start + 1).len(),
            _ => return Err(self.expected("LLVM IR")),
        };
        self.move_to(end);
        Ok(())
    }
}
