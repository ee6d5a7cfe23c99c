//! Metadata. A node is known by its place in the text, and is parsed only when something asks what it holds.

use std::borrow::Cow;

use skelp_ir::Result;

use super::cursor::Cursor;
use super::{Host, Parser};
use crate::program::ConstantId;

/// An operand of a tuple, an attachment, or an argument of a call.
pub enum Item<'a> {
    Text(Cow<'a, [u8]>),
    Constant(ConstantId),
    /// Where `!7`, `!{` or `!DILocation(` stands.
    Node(usize),
    Other,
}

impl<'a> Cursor<'a> {
    /// `!name`, which has escapes rather than quotes. Those are left as they are, since no name that matters has any.
    #[inline(always)]
    pub fn metadata_name(&mut self) -> Result<&'a [u8]> {
        let start = self.position() + 1;
        if self.peek() != b'!' {
            return Err(self.expected("`!`"));
        }
        let name = match self.window(start) {
            Some(bytes @ [b'd', b'b', b'g', b' ', _]) => &bytes[..3],
            Some(bytes @ b"tbaa ") => &bytes[..4],
            _ => self.peek_escaped_name(start)?,
        };
        self.move_to(start + name.len());
        Ok(name)
    }

    fn peek_escaped_name(&self, start: usize) -> Result<&'a [u8]> {
        let mut end = start + self.peek_name(start).len();
        while self.byte_at(end) == b'\\' {
            end += 1 + self.peek_name(end + 1).len();
        }
        if end > start { Ok(&self.bytes()[start..end]) } else { Err(self.expected("the name of metadata")) }
    }

    /// Passes a node that is written out.
    pub fn skip_node(&mut self) -> Result<()> {
        self.expect(b'!')?;
        self.pass(self.peek_word());
        match self.peek() {
            b'{' | b'(' => self.skip_shallow_group(crate::limits::NESTING as usize),
            _ => Err(self.expected("a metadata node")),
        }
    }

    /// Passes a node, or the number of one, and returns where it stands.
    #[inline(always)]
    pub fn node(&mut self) -> Result<usize> {
        let start = self.position();
        match (self.peek(), self.peek_digits(start + 1).1) {
            (b'!', end) if end > start + 1 => self.move_to(end),
            _ => self.skip_node()?,
        }
        Ok(start)
    }

    /// `!kind !7`.
    #[inline(always)]
    pub fn attachment(&mut self) -> Result<(&'a [u8], usize)> {
        Ok((self.metadata_name()?, self.node()?))
    }
}

impl<'a, 's, H: Host<'s>> Parser<'a, H> {
    pub(super) fn metadata(&mut self) -> Result<Item<'a>> {
        if self.text.peek() == b'!' {
            let mut string = self.text;
            string.advance();
            if string.peek() != b'"' {
                return self.text.node().map(Item::Node);
            }
            self.text = string;
            return self.text.string().map(Item::Text);
        }
        if self.text.eat_word(b"null") {
            return Ok(Item::Other);
        }
        let ty = self.ty()?;
        if self.text.peek() == b'%' {
            self.text.name().map(|_| Item::Other)
        } else {
            self.constant(ty).map(Item::Constant)
        }
    }

    /// The text of the node that stands, or whose number stands, at `node`.
    pub(super) fn definition_of(&self, node: usize) -> Result<Cursor<'a>> {
        let mut text = Cursor::new(self.index.text, node);
        if text.peek_second().is_ascii_digit() {
            let Some(definition) = self.index.nodes.get(&text.name()?) else {
                return Err(text.name_error(node, "is not defined"));
            };
            text.move_to(definition as usize);
        }
        Ok(text)
    }

    /// Gives `visit` the first operands of a tuple, up to `most`. Other nodes have none.
    pub(super) fn visit_tuple(
        &mut self,
        node: usize,
        most: usize,
        mut visit: impl FnMut(&mut Self, Item<'a>),
    ) -> Result<()> {
        let (after, definition) = (self.text, self.definition_of(node)?);
        self.text = definition;
        self.text.advance();
        if self.text.eat(b'{') && !self.text.eat(b'}') {
            for _ in 0..most {
                let item = self.metadata()?;
                visit(self, item);
                if !self.text.eat(b',') {
                    self.text.expect(b'}')?;
                    break;
                }
            }
        }
        self.text = after;
        Ok(())
    }

    pub(super) fn tuple(&mut self, node: usize, most: usize) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        self.visit_tuple(node, most, |_, item| items.push(item)).map(|()| items)
    }

    /// A string, or the string that a tuple starts with.
    pub(super) fn text_of(&mut self, item: Item<'a>) -> Result<Cow<'a, [u8]>> {
        let item = if let Item::Node(node) = item { self.tuple(node, 1)?.pop() } else { Some(item) };
        Ok(if let Some(Item::Text(text)) = item { text } else { Cow::default() })
    }

    pub(super) fn integer_of(&mut self, item: &Item<'_>) -> Option<u64> {
        let (&Item::Constant(id), scope) = (item, self.host.scope()) else { return None };
        scope.integer(scope.constant(id).ok()?)
    }
}
