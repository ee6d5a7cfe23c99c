//! Debug information in text. A node, string or constant is known by where it stands, and is parsed when asked for.

use std::borrow::Cow;
use std::sync::LazyLock;

use gimli::constants::{DwAte, DwCc, DwLang, DwOp, DwTag, DwVirtuality};
use rustc_hash::FxHashMap;
use skelp_ir::debug::{
    Kind, NamedField, Node, NodeId, Nodes, checksum, constant, emission, enumerator, extension, flag, global,
    missing_node, property,
};
use skelp_ir::{Result, Span};

use super::body::BodyParser;
use super::cursor::Cursor;
use super::{Blocks, Index, Parser};
use crate::debug::{Form, Position, Statement, constant_node};
use crate::lower::Reference;
use crate::program::attributes::text;
use crate::program::{Program, Scope};

/// The numbers that words stand for.
static WORDS: LazyLock<FxHashMap<Cow<'static, [u8]>, u64>> = LazyLock::new(|| {
    let mut words = FxHashMap::default();
    let mut add =
        |name: Option<&'static str>, number: u64| words.extend(name.map(|name| (name.as_bytes().into(), number)));
    for byte in 0..=u8::MAX {
        let names = [DwOp(byte).static_string(), DwAte(byte).static_string(), DwCc(byte).static_string()];
        names.into_iter().chain([DwVirtuality(byte).static_string()]).for_each(|name| add(name, byte.into()));
    }
    for number in (0..0x100).chain(0x4100..0x4110).chain([0x8001]) {
        add(DwTag(number).static_string(), number.into());
        add(DwLang(number).static_string(), number.into());
    }
    let flags = [flag::ALL, property::ALL, emission::ALL, checksum::ALL, &[("false", 0), ("true", 1)]];
    flags.into_iter().flatten().for_each(|&(name, number)| add(Some(name), number.into()));
    let extensions = extension::NAMES.map(|name| format!("DW_OP_LLVM_{name}").into_bytes().into());
    words.extend(extensions.into_iter().zip(extension::ALL));
    words
});

/// The words that start so, and that skelp does not know, say nothing that it would write.
const OPTIONAL_WORDS: [&str; 4] = ["DIFlag", "DISPFlag", "DW_CC_", "DW_LANG_"];

fn node_at(position: usize) -> NodeId {
    NodeId(position as u32 + 1)
}

impl<'a> Index<'a> {
    /// The node that stands, or whose number stands, at `position`.
    pub(super) fn node_id(&self, position: usize) -> Result<NodeId> {
        self.parser(position, ()).node_id()
    }

    pub fn nodes<'s>(&'s self, program: &'s Program, scope: &'s mut Scope<'a>) -> impl Nodes {
        let mut parser = self.parser(0, scope);
        parser.blocks = Blocks::In(program);
        Decoder { parser, string: Cow::default() }
    }
}

impl Cursor<'_> {
    /// Passes all up to the next comma or closing bracket.
    fn skip_operand(&mut self) -> Result<()> {
        while !matches!(self.peek(), b',' | b')' | b'}') {
            if !self.eat(b'|') {
                self.skip_token()?;
            }
        }
        Ok(())
    }

    /// Numbers and words, joined by `|`.
    fn debug_number(&mut self) -> Result<u128> {
        let mut value = 0;
        loop {
            let is_negative = self.eat(b'-');
            let word = self.peek_word();
            let number = match WORDS.get(word) {
                Some(&number) => number.into(),
                None if OPTIONAL_WORDS.iter().any(|start| word.starts_with(start.as_bytes())) => 0,
                None => text(word).parse::<u128>().map_err(|_| self.expected("a number or a DWARF constant"))?,
            };
            self.pass(word);
            value |= if is_negative { number.wrapping_neg() } else { number };
            if !self.eat(b'|') {
                return Ok(value);
            }
        }
    }
}

impl<H> Parser<'_, H> {
    /// Passes an operand of a node, and returns what it refers to.
    fn node_id(&mut self) -> Result<NodeId> {
        self.text.eat_word(b"distinct");
        let start = self.text.position();
        if self.text.peek() == b'!' && self.text.peek_second().is_ascii_digit() {
            let definition = self.index.nodes.get(&self.text.name()?);
            let definition = definition.ok_or_else(|| self.text.name_error(start, "is not defined"))?;
            return Ok(node_at(definition as usize));
        }
        if self.text.eat_word(b"null") {
            return Ok(NodeId::NULL);
        }
        match (self.text.peek(), self.text.peek_second()) {
            (b'!', b'"') | (b'"', _) => self.text.skip_token()?,
            (b'!', _) => self.text.skip_node()?,
            _ => self.text.skip_operand()?,
        }
        Ok(node_at(start))
    }

    /// `stated` has a bit for each field of its kind that `node` has been given.
    fn field(&mut self, node: &mut Node, stated: &mut u32) -> Result<()> {
        let (start, name) = (self.text.position(), self.text.peek_word());
        self.text.pass(name);
        self.text.expect(b':')?;
        let fields = node.kind.fields();
        let Some(number) = fields.iter().position(|field| field.name.as_bytes() == name) else {
            return self.text.skip_operand();
        };
        if *stated >> number & 1 != 0 {
            return Err(self.text.error_at(start, format_args!("the field `{}` is given twice", text(name))));
        }
        *stated |= 1 << number;
        let NamedField { position, shift, is_reference, .. } = fields[number];
        let value = match is_reference {
            true => self.node_id()?.0.into(),
            // A size that varies.
            false if self.text.peek() == b'!' => self.node_id().map(|_| 0)?,
            false => self.text.debug_number()?,
        };
        match node.kind {
            Kind::Enumerator if position == enumerator::VALUE.position => {
                node.fields[1..4].copy_from_slice(&constant::new(128, value).fields[1..]);
            }
            // Flags share a position, and only a global variable has a field that does not start as zero.
            kind if is_reference || kind == Kind::GlobalVariable => node.fields[position] = value as u64,
            _ => node.fields[position] |= (value as u64) << shift,
        }
        Ok(())
    }

    /// The node after a `!`.
    fn written_node(&mut self) -> Result<Node> {
        let name = self.text.peek_word();
        self.text.pass(name);
        let mut node = Node::new(if name.is_empty() { Kind::Tuple } else { Kind::named(name) }, &[]);
        match node.kind {
            Kind::Other => {}
            Kind::Tuple => {
                self.text.expect(b'{')?;
                self.list(b'}', |this| this.node_id().map(|item| node.fields.push(item.0.into())))?;
            }
            Kind::Expression => {
                node.fields.push(0);
                self.text.expect(b'(')?;
                self.list(b')', |this| this.text.debug_number().map(|number| node.fields.push(number as u64)))?;
            }
            kind => {
                node.fields.resize(node.fields.inline_size(), 0);
                node.fields[global::IS_DEFINITION.position] = (kind == Kind::GlobalVariable).into();
                self.text.expect(b'(')?;
                let mut stated = 0;
                self.list(b')', |this| this.field(&mut node, &mut stated))?;
            }
        }
        Ok(node)
    }
}

struct Decoder<'a, 's> {
    parser: Parser<'a, &'a mut Scope<'s>>,
    string: Cow<'a, [u8]>,
}

impl Decoder<'_, '_> {
    /// Goes to `id`, and past any `!`. Returns whether there was one.
    fn go_to(&mut self, id: NodeId) -> Result<bool> {
        self.parser.text.move_to(id.0.checked_sub(1).ok_or_else(missing_node)? as usize);
        Ok(self.parser.text.eat(b'!'))
    }
}

impl Nodes for Decoder<'_, '_> {
    fn node(&mut self, id: NodeId) -> Result<Node> {
        let is_node = self.go_to(id)?;
        let parser = &mut self.parser;
        match parser.text.peek() {
            b'"' => Ok(Node::new(Kind::Text, &[])),
            _ if is_node => parser.written_node(),
            b'-' | b'0'..=b'9' => Ok(constant::new(64, parser.text.debug_number()?)),
            _ => {
                let ty = parser.ty()?;
                let constant = parser.constant(ty)?;
                Ok(constant_node(parser.host, constant))
            }
        }
    }

    fn text(&mut self, id: NodeId) -> Result<&[u8]> {
        if id.is_null() {
            return Ok(b"");
        }
        self.go_to(id)?;
        self.string = self.parser.text.string()?;
        Ok(&self.string)
    }

    fn shared_end(&self) -> u32 {
        node_at(self.parser.index.text.len() - 1).0
    }

    fn end(&self) -> u32 {
        self.shared_end()
    }
}

impl BodyParser<'_> {
    /// Looks for `!dbg` between the parameters and the body, which is at `body`.
    pub(super) fn find_subprogram(&mut self, body: usize) -> Result<()> {
        while self.text.position() < body {
            if self.text.peek() != b'!' {
                self.text.skip_token()?;
            } else if let (b"dbg", node) = self.text.attachment()? {
                self.host.builder.notes().subprogram = self.index.node_id(node)?;
            }
        }
        Ok(())
    }

    /// Gives the instruction just read the position of the `DILocation` at `node`.
    pub(super) fn locate_instruction(&mut self, node: usize) -> Result<()> {
        self.index.node_id(node).map(|id| self.host.builder.notes().locate(Position::Node(id)))
    }

    /// `#dbg_value(...)` and its like.
    pub(super) fn debug_record(&mut self) -> Result<()> {
        let name = self.text.peek_name(self.text.position() + 1);
        let form =
            name.strip_prefix(b"dbg_").and_then(Form::named).ok_or_else(|| self.text.expected("a debug record"))?;
        self.text.skip_token()?;
        let mut statement = self.debug_statement(form)?;
        self.text.expect(b',')?;
        statement.position = Position::Node(self.node_id()?);
        self.host.builder.notes().add(statement);
        self.text.expect(b')')
    }

    /// Looks ahead at the arguments of a call, if it is of `llvm.dbg.value` or its like.
    pub(super) fn debug_call(&mut self, callee: Reference) -> Result<()> {
        if let Some(form) = self.host.builder.debug_intrinsic(callee) {
            let before = self.text;
            let statement = self.debug_statement(form)?;
            self.host.builder.notes().add(statement);
            self.text = before;
        }
        Ok(())
    }

    /// The opening bracket, and the operands that records and calls have in common.
    fn debug_statement(&mut self, form: Form) -> Result<Statement> {
        let begin = |this: &mut Self, sign| this.text.expect(sign).map(|()| _ = this.text.eat_word(b"metadata"));
        let node = |this: &mut Self, sign| begin(this, sign).and_then(|()| this.node_id());
        if form == Form::Label {
            return Ok(Statement::new(form, node(self, b'(')?, Position::Unknown));
        }
        begin(self, b'(')?;
        let operands = self.debug_operands()?;
        let mut statement = Statement { operands, ..Statement::new(form, node(self, b',')?, Position::Unknown) };
        statement.expression = node(self, b',')?;
        if form == Form::Assign {
            node(self, b',')?;
            begin(self, b',')?;
            statement.destination = Some((self.debug_operands()?, node(self, b',')?));
        }
        Ok(statement)
    }

    /// A value, a `!DIArgList` of them, or some other node for none.
    fn debug_operands(&mut self) -> Result<Span> {
        let start = self.host.builder.notes().references.len();
        let operand = |this: &mut Self| {
            let ty = this.ty()?;
            this.reference(ty).map(|reference| this.host.builder.notes().references.push(reference))
        };
        if self.text.peek() != b'!' {
            operand(self)?;
        } else if self.text.peek_name(self.text.position() + 1) == b"DIArgList" {
            self.text.skip_token()?;
            self.text.expect(b'(')?;
            self.list(b')', operand)?;
        } else {
            self.node_id()?;
        }
        Ok(Span::new(start, self.host.builder.notes().references.len()))
    }
}
