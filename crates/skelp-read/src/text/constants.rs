//! Constants, with the expressions that older LLVMs had.

use skelp_ir::{Assembly, Error, GlobalId, Result};
use smallvec::SmallVec;

use super::numbers::number;
use super::{Blocks, Host, Parser, keywords};
use crate::limits;
use crate::program::{Cast, Constant, ConstantId, Form, Operator, SourceType};

type Operands = SmallVec<[ConstantId; 8]>;

impl<'s, H: Host<'s>> Parser<'_, H> {
    /// A constant that must end at `end`.
    pub(super) fn initializer(&mut self, ty: SourceType, end: usize) -> Result<ConstantId> {
        let constant = self.constant(ty)?;
        if self.text.position() == end { Ok(constant) } else { Err(self.text.expected("`,` or the next definition")) }
    }

    pub(super) fn typed_constant(&mut self) -> Result<ConstantId> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline(never)]
    pub(super) fn constant(&mut self, ty: SourceType) -> Result<ConstantId> {
        match self.short_integer(ty) {
            Some(value) => Ok(self.host.add_constant(ty, number(value), false)),
            None => self.long_constant(ty),
        }
    }

    fn long_constant(&mut self, ty: SourceType) -> Result<ConstantId> {
        let is_poison = self.text.is_at(b"poison");
        let constant = self.nested(|this| this.bare_constant(ty))?;
        Ok(self.keep(ty, constant, is_poison))
    }

    fn keep(&mut self, ty: SourceType, constant: Constant, is_poison: bool) -> ConstantId {
        if let Constant::Global(global) = constant {
            global.raw()
        } else {
            self.host.add_constant(ty, constant, is_poison)
        }
    }

    #[inline]
    pub(super) fn global(&mut self) -> Result<GlobalId> {
        let start = self.text.position();
        if self.text.peek() != b'@' {
            return Err(self.text.expected("a global"));
        }
        let global = self.index.globals.get(&self.text.name()?);
        global.map(GlobalId::from_raw).ok_or_else(|| self.text.name_error(start, "is not defined or declared"))
    }

    /// A constant that has no position in the scope yet.
    fn bare_constant(&mut self, ty: SourceType) -> Result<Constant> {
        let (found, constant) = match self.text.peek() {
            b'@' => {
                let global = self.global()?;
                self.host.scope().constant(global.raw())?
            }
            b'0'..=b'9' | b'-' | b'+' => (ty, self.literal(ty)?),
            b'u' | b's' if self.text.peek_second() == b'0' => (ty, self.literal(ty)?),
            b'[' | b'{' | b'<' => (ty, self.aggregate(ty)?),
            _ => self.keyword_constant(ty)?,
        };
        if found == ty { Ok(constant) } else { Err(found.unexpected(ty)) }
    }

    /// Returns the type that the constant shows, or else `ty`.
    pub(super) fn keyword_constant(&mut self, ty: SourceType) -> Result<(SourceType, Constant)> {
        let (before, word) = (self.text, self.text.peek_word());
        self.text.pass(word);
        let constant = match word {
            b"null" if !ty.is_pointer() && !ty.is_refused() => {
                return Err(ty.unexpected("a pointer type before `null`"));
            }
            b"null" | b"zeroinitializer" => Constant::Zero,
            b"none" => return Ok((SourceType::TOKEN, Constant::Zero)),
            b"undef" | b"poison" => Constant::Undefined,
            b"true" => return Ok((SourceType::I1, Constant::Number(-1))),
            b"false" => return Ok((SourceType::I1, Constant::Zero)),
            b"c" => self.characters(ty)?,
            b"splat" => self.splat(ty)?,
            b"asm" => self.assembly()?,
            b"blockaddress" => self.block_address()?,
            b"dso_local_equivalent" | b"no_cfi" => {
                let global = self.global()?;
                self.host.scope().expression(Operator::Cast(Cast::Bits), &[global.raw()])
            }
            b"ptrauth" => self.text.skip_group().map(|()| Constant::Refused("a ptrauth constant"))?,
            b"extractvalue" | b"insertvalue" => {
                self.text.skip_group().map(|()| Constant::Refused("a constant expression on an aggregate"))?
            }
            b"getelementptr" => return self.constant_address(ty),
            _ => match self.operator(word)? {
                Some(operator) => return self.expression(operator, ty),
                None => return Err(before.expected("a value")),
            },
        };
        Ok((ty, constant))
    }

    fn operator(&mut self, word: &[u8]) -> Result<Option<Operator>> {
        Ok(Some(match word {
            b"icmp" => Operator::Compare(self.text.keyword("a predicate", keywords::integer_predicate)?),
            b"fcmp" => Operator::Compare(self.text.keyword("a predicate", keywords::float_predicate)?),
            b"fneg" => Operator::Negate,
            b"select" => Operator::Select,
            b"extractelement" => Operator::ExtractElement,
            b"insertelement" => Operator::InsertElement,
            b"shufflevector" => Operator::Shuffle,
            _ => {
                let Some((operator, is_float)) = keywords::binary(word) else {
                    return Ok(keywords::cast(word).map(Operator::Cast));
                };
                self.text.binary_flags(operator, is_float);
                Operator::Binary(operator)
            }
        }))
    }

    fn expression(&mut self, operator: Operator, mut ty: SourceType) -> Result<(SourceType, Constant)> {
        let mut operands = Operands::new();
        self.text.expect(b'(')?;
        self.list(b')', |this| {
            operands.push(this.typed_constant()?);
            if let Operator::Cast(_) = operator {
                this.text.expect_word(b"to")?;
                ty = this.ty()?;
            }
            Ok(())
        })?;
        Ok((ty, self.host.scope().expression(operator, &operands)))
    }

    fn constant_address(&mut self, ty: SourceType) -> Result<(SourceType, Constant)> {
        self.text.skip_address_flags();
        if self.text.eat_word(b"inrange") {
            self.text.skip_group()?;
        }
        self.text.expect(b'(')?;
        let (source, mut operands) = (self.ty()?, Operands::new());
        while self.text.eat(b',') {
            self.text.eat_word(b"inrange");
            operands.push(self.typed_constant()?);
        }
        self.text.expect(b')')?;
        let scope = self.host.scope();
        let Some(&base) = operands.first() else { malformed!("getelementptr needs a pointer") };
        let ty = if ty.ir.is_vector() { ty } else { scope.constant(base)?.0 };
        Ok((ty, Constant::Address(source, scope.add_operands(operands))))
    }

    fn characters(&mut self, ty: SourceType) -> Result<Constant> {
        let (bytes, scope) = (self.text.string()?, self.host.scope());
        let shape = &scope.aggregate(ty)?.shape;
        let fits = shape.form == Form::Array { length: bytes.len() as u64 } && shape.parts[0] == SourceType::I8;
        require!(fits, "the type of this string is [{} x i8]", bytes.len());
        Ok(self.elements(&bytes))
    }

    fn elements(&mut self, bytes: &[u8]) -> Constant {
        match bytes.iter().all(|&byte| byte == 0) {
            true => Constant::Zero,
            false => Constant::Elements(self.host.scope().add_bytes(bytes.iter().copied())),
        }
    }

    fn splat(&mut self, ty: SourceType) -> Result<Constant> {
        if !ty.ir.is_vector() {
            return Err(ty.unexpected("a vector type before `splat`"));
        }
        self.text.expect(b'(')?;
        self.expect_type(ty.lane())?;
        let lane = self.constant(ty.lane())?;
        self.text.expect(b')')?;
        let scope = self.host.scope();
        Ok(match scope.constant(lane)?.1 {
            plain @ (Constant::Zero | Constant::Undefined | Constant::Number(_) | Constant::Wide { .. }) => plain,
            _ => {
                self.splat_lanes += u64::from(ty.ir.lanes());
                refuse!(self.splat_lanes > limits::EXPANSION, "splats of addresses with so many lanes");
                Constant::Aggregate(scope.add_operands(std::iter::repeat_n(lane, ty.ir.lanes() as usize)))
            }
        })
    }

    #[inline]
    fn expect_type(&mut self, wanted: SourceType) -> Result<()> {
        let (start, ty) = (self.text.position(), self.ty()?);
        if ty == wanted { Ok(()) } else { Err(self.text.locate(ty.unexpected(wanted), start)) }
    }

    /// Passes the opening brackets that a constant of `ty` must have, and returns the closing ones and its length.
    fn open_aggregate(&mut self, ty: SourceType) -> Result<(&'static [u8], u64)> {
        let (open, close, length): (&[u8], &[u8], _) = if ty.ir.is_vector() {
            (b"<", b">", ty.ir.lanes().into())
        } else {
            let composite = self.host.scope().aggregate(ty)?;
            match composite.shape.form {
                Form::Array { length } => (b"[", b"]", length),
                Form::Structure { packed: true } => (b"<{", b"}>", composite.length()),
                _ => (b"{", b"}", composite.length()),
            }
        };
        open.iter().try_for_each(|&bracket| self.text.expect(bracket))?;
        Ok((close, length))
    }

    /// An array or vector of plain numbers goes straight to bytes, as it may be a large table.
    fn aggregate(&mut self, ty: SourceType) -> Result<Constant> {
        let (close, length) = self.open_aggregate(ty)?;
        let (mut bytes, mut operands, mut count) = (Vec::new(), Operands::new(), 0);
        let (mut is_plain, mut member) = (close[0] != b'}', SourceType::VOID);
        self.list(close[0], |this| {
            require!(count < length, "expected {length} members, found more");
            if count == 0 || close[0] == b'}' {
                member = this.host.scope().element(ty, Constant::Zero, count)?.0;
                is_plain &=
                    !member.has_pointers() && !member.ir.is_vector() && matches!(member.ir.bits(), 8 | 16 | 32 | 64);
            }
            count += 1;
            this.expect_type(member)?;
            if !is_plain {
                return this.constant(member).map(|constant| operands.push(constant));
            }
            let (is_poison, size) = (this.text.is_at(b"poison"), member.ir.bytes() as usize);
            let constant = match this.short_integer(member) {
                Some(value) => Constant::Number(value),
                None => this.nested(|this| this.bare_constant(member))?,
            };
            match constant {
                Constant::Zero => bytes.resize(bytes.len() + size, 0),
                Constant::Number(value) => {
                    bytes.extend_from_slice(&value.to_le_bytes());
                    bytes.truncate(count as usize * size);
                }
                _ => {
                    is_plain = false;
                    operands.extend(
                        bytes.chunks(size).map(|bytes| this.keep(member, number_of_bytes(bytes, member), false)),
                    );
                    operands.push(this.keep(member, constant, is_poison));
                }
            }
            Ok(())
        })?;
        close[1..].iter().try_for_each(|&bracket| self.text.expect(bracket))?;
        require!(count == length, "expected {length} members, found {count}");
        if is_plain {
            return Ok(self.elements(&bytes));
        }
        let scope = self.host.scope();
        let is_zero = operands.iter().all(|&operand| matches!(scope.constant(operand), Ok((_, Constant::Zero))));
        Ok(if is_zero { Constant::Zero } else { Constant::Aggregate(scope.add_operands(operands)) })
    }

    fn assembly(&mut self) -> Result<Constant> {
        let text = &mut self.text;
        let (has_effect, aligns_stack) = (text.eat_word(b"sideeffect"), text.eat_word(b"alignstack"));
        let (intel_syntax, may_unwind) = (text.eat_word(b"inteldialect"), text.eat_word(b"unwind"));
        let template = text.string()?.into_owned();
        text.expect(b',')?;
        let constraints = text.string()?.into_owned();
        let assembly =
            Assembly { template, constraints, intel_syntax, has_effect, aligns_stack, may_unwind, labels: None };
        Ok(self.host.scope().add_assembly(assembly))
    }

    fn block_address(&mut self) -> Result<Constant> {
        self.text.expect(b'(')?;
        let function = self.global()?;
        self.text.expect(b',')?;
        let start = self.text.position();
        let name = self.text.local_name()?.into_owned();
        self.text.expect(b')')?;
        let block = match self.blocks {
            Blocks::Unknown => return Err(Error::unsupported("blockaddress outside bodies and initialisers")),
            Blocks::Unneeded => Some(0),
            Blocks::In(program) => self.index.blocks_of(program, function)?.get(&name).copied(),
        };
        Ok(Constant::Label(
            function,
            block.ok_or_else(|| self.text.name_error(start, "is not a block of that function"))?,
        ))
    }
}

fn number_of_bytes(bytes: &[u8], ty: SourceType) -> Constant {
    let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    number(if ty.is_integer() { ty.ir.signed(bits) } else { bits as i64 })
}
