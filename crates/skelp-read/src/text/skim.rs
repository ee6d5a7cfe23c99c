//! Passes over text without parsing it.

use skelp_ir::Result;

use super::cursor::{Cursor, end_of_comment, find, is_in_name};

impl Cursor<'_> {
    /// Passes the bracket here, and all up to the one that closes it.
    pub fn skip_group(&mut self) -> Result<()> {
        self.skim_group(|_| {})
    }

    /// As `skip_group`, telling `on_global` the position of each `@`.
    #[inline]
    pub fn skim_group(&mut self, mut on_global: impl FnMut(usize)) -> Result<()> {
        let (bytes, open) = (self.bytes(), self.peek());
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            b'<' => b'>',
            _ => return Err(self.expected("a bracket")),
        };
        let matters =
            |byte| (byte == open) | (byte == close) | (byte == b'"') | (byte == b';') | (byte == b'/') | (byte == b'@');
        let (mut position, mut depth) = (self.position() + 1, 1usize);
        while depth > 0 {
            let found = find(bytes, position, matters);
            position = found + 1;
            match bytes.get(found) {
                None => {
                    return Err(
                        self.error_at(self.position(), format_args!("this `{}` is never closed", char::from(open)))
                    );
                }
                Some(b'"') => position = self.end_of_string(found)?,
                Some(b'@') => on_global(found),
                Some(b'/') if self.byte_at(position) != b'*' => {}
                Some(b';' | b'/') => {
                    position = end_of_comment(bytes, found)
                        .ok_or_else(|| self.error_at(found, "this comment is never closed"))?;
                }
                Some(&byte) if byte == open => depth += 1,
                Some(_) => depth -= 1,
            }
        }
        self.move_to(position);
        Ok(())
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
