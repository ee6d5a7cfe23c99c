//! Types. A typed pointer is read as `ptr`, so what it points to need not be known yet.

use skelp_ir::{Error, Result, Type};
use smallvec::{SmallVec, smallvec};

use super::{Host, Index, Parser};
use crate::program::{Form, Scope, Shape, SourceType};

/// Stands for a type that depends on one of `Parser::missing_types`.
const PENDING: SourceType = SourceType::EXTENSION;

impl Index<'_> {
    /// Parses the named types, given where the name and the body of each is. One that needs others is tried again
    /// after them, so none is parsed more than twice.
    pub(super) fn define_types(&mut self, definitions: &[(usize, usize)], scope: &mut Scope<'_>) -> Result<()> {
        self.types = vec![None; definitions.len()];
        let mut was_tried = vec![false; definitions.len()];
        // LLVM prints a type before those in it, so the last are the best to start with.
        let mut work: Vec<u32> = (0..definitions.len() as u32).collect();
        while let Some(number) = work.pop() {
            if self.types[number as usize].is_some() {
                continue;
            }
            let (name, body) = definitions[number as usize];
            let mut parser = self.parser(body, &mut *scope);
            let ty = if parser.text.eat_word(b"opaque") { SourceType::OPAQUE } else { parser.ty()? };
            if parser.missing_types.is_empty() {
                parser.text.expect_end_of_definition()?;
                self.types[number as usize] = Some(ty);
            } else if std::mem::replace(&mut was_tried[number as usize], true) {
                return Err(parser.text.name_error(name, "contains itself"));
            } else {
                work.push(number);
                work.extend(parser.missing_types);
            }
        }
        Ok(())
    }
}

impl<'s, H: Host<'s>> Parser<'_, H> {
    #[inline(always)]
    pub(super) fn ty(&mut self) -> Result<SourceType> {
        match self.common_type() {
            Some(ty) => Ok(ty),
            None => self.nested(Self::any_type),
        }
    }

    /// Takes the commonest types at one look, where the two bytes after them show that no suffix follows.
    #[inline(never)]
    fn common_type(&mut self) -> Option<SourceType> {
        let (ty, length, after) = match *self.text.window(self.text.position())? {
            [b'p', b't', b'r', next, second] => (self.host.scope().pointer(0).ok()?, 3, [next, second]),
            [b'i', b'3', b'2', next, second] => (SourceType::I32, 3, [next, second]),
            [b'i', b'6', b'4', next, second] => (SourceType::plain(Type::I64), 3, [next, second]),
            [b'i', b'1', b'6', next, second] => (SourceType::plain(Type::I16), 3, [next, second]),
            [b'i', b'8', next, second, _] => (SourceType::I8, 2, [next, second]),
            [b'i', b'1', next, second, _] => (SourceType::I1, 2, [next, second]),
            [b'v', b'o', b'i', b'd', b' '] => {
                (SourceType::VOID, 4, [b' ', self.text.byte_at(self.text.position() + 5)])
            }
            _ => return None,
        };
        match after {
            [b' ', next @ (b'%' | b'-' | b'0'..=b'9' | b'@' | b'[' | b'b'..=b'z')] => {
                self.text.stand_at(length + 1, next)
            }
            [b' ', b'a'] if self.text.byte_at(self.text.position() + length + 2) != b'd' => {
                self.text.stand_at(length + 1, b'a')
            }
            [next @ (b',' | b')'), _] => self.text.stand_at(length, next),
            _ => return None,
        }
        Some(ty)
    }

    #[inline(always)]
    fn is_at_type_suffix(&self) -> bool {
        matches!(self.text.peek(), b'*' | b'(') || self.text.is_at(b"addrspace")
    }

    fn any_type(&mut self) -> Result<SourceType> {
        let missing = self.missing_types.len();
        let mut ty = self.base_type()?;
        while self.is_at_type_suffix() {
            if self.text.eat(b'(') {
                ty = self.function_type(ty)?;
            } else {
                let space = self.address_space()?;
                self.text.expect(b'*')?;
                self.missing_types.truncate(missing);
                ty = self.host.scope().pointer(space)?;
            }
        }
        Ok(ty)
    }

    fn base_type(&mut self) -> Result<SourceType> {
        match self.text.peek() {
            b'%' => self.named_type(),
            b'{' => self.structure_type(false),
            b'[' => {
                self.text.advance();
                let (length, element) = self.counted_type(b']')?;
                self.composite(Form::Array { length }, smallvec![element])
            }
            b'<' => {
                self.text.advance();
                if self.text.peek() == b'{' {
                    let ty = self.structure_type(true)?;
                    return self.text.expect(b'>').map(|()| ty);
                }
                let is_scalable = self.text.eat_word(b"vscale") && self.text.eat_word(b"x");
                let (lanes, lane) = self.counted_type(b'>')?;
                if is_scalable { Ok(SourceType::SCALABLE) } else { lane.vector(lanes) }
            }
            _ if self.text.eat_word(b"ptr") => {
                let space = self.address_space()?;
                self.host.scope().pointer(space)
            }
            _ if self.text.eat_word(b"target") => self.text.skip_group().map(|()| SourceType::EXTENSION),
            b'i' if self.text.peek_second().is_ascii_digit() => {
                self.text.advance();
                SourceType::integer(self.text.number()?)
            }
            _ => self.text.keyword("a type", simple_type),
        }
    }

    fn named_type(&mut self) -> Result<SourceType> {
        let start = self.text.position();
        let Some(number) = self.index.type_names.get(&self.text.name()?) else {
            return Err(self.text.name_error(start, "is not a type"));
        };
        Ok(self.index.types[number as usize].unwrap_or_else(|| {
            self.missing_types.push(number);
            PENDING
        }))
    }

    /// `4 x i32`, and the closing bracket.
    fn counted_type(&mut self, close: u8) -> Result<(u64, SourceType)> {
        let count = self.text.number()?;
        self.text.expect_word(b"x")?;
        let element = self.ty()?;
        self.text.expect(close).map(|()| (count, element))
    }

    fn structure_type(&mut self, packed: bool) -> Result<SourceType> {
        let mut parts = SmallVec::new();
        self.text.advance();
        self.list(b'}', |this| this.ty().map(|part| parts.push(part)))?;
        self.composite(Form::Structure { packed }, parts)
    }

    fn function_type(&mut self, result: SourceType) -> Result<SourceType> {
        let (mut parts, mut variadic) = (smallvec![result], false);
        self.list(b')', |this| {
            variadic = this.eat_ellipsis()?;
            if !variadic {
                parts.push(this.ty()?);
            }
            Ok(())
        })?;
        self.composite(Form::Function { variadic }, parts)
    }

    fn composite(&mut self, form: Form, parts: SmallVec<[SourceType; 6]>) -> Result<SourceType> {
        if self.missing_types.is_empty() { self.host.scope().intern(Shape { form, parts }) } else { Ok(PENDING) }
    }

    /// Passes the `...` that may end a list of parameters.
    #[inline]
    pub(super) fn eat_ellipsis(&mut self) -> Result<bool> {
        let is_there = self.text.eat_word(b"...");
        if is_there && self.text.peek() != b')' { Err(self.text.expected("`)`")) } else { Ok(is_there) }
    }

    /// `addrspace(1)`, or nothing for zero.
    pub(super) fn address_space(&mut self) -> Result<u64> {
        if !self.text.eat_word(b"addrspace") {
            return Ok(0);
        }
        self.text.expect(b'(')?;
        let space = match self.text.peek() {
            // The spaces of allocas, globals and code, which are zero on every target of skelp's.
            b'"' => match *self.text.string()? {
                [b'A' | b'G' | b'P'] => 0,
                _ => return Err(Error::unsupported("a named address space")),
            },
            _ => self.text.number()?,
        };
        self.text.expect(b')').map(|()| space)
    }
}

fn simple_type(word: &[u8]) -> Option<SourceType> {
    Some(match word {
        b"void" => SourceType::VOID,
        b"half" => SourceType::plain(Type::F16),
        b"bfloat" => SourceType::plain(Type::BF16),
        b"float" => SourceType::plain(Type::F32),
        b"double" => SourceType::plain(Type::F64),
        b"x86_fp80" => SourceType::plain(Type::F80),
        b"fp128" => SourceType::plain(Type::F128),
        b"ppc_fp128" => SourceType::DOUBLE_DOUBLE,
        b"label" => SourceType::LABEL,
        b"metadata" => SourceType::METADATA,
        b"token" => SourceType::TOKEN,
        b"x86_mmx" => SourceType::MMX,
        b"x86_amx" => SourceType::TILE,
        _ => return None,
    })
}
