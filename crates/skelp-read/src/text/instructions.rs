//! The grammar of each instruction but the calls.

use skelp_ir::{Error, Flags, Ordering, Result};
use smallvec::SmallVec;

use super::body::BodyParser;
use super::calls::CallKind;
use super::{Host, keywords};
use crate::lower::{Label, MemoryOrder, Operand, Reference};
use crate::program::{Binary, Cast, Constant, Predicate, SourceType};

impl BodyParser<'_> {
    /// `word` is the keyword at the cursor.
    #[inline(always)]
    pub(super) fn instruction(&mut self, word: &[u8]) -> Result<Operand> {
        let start = self.text.position();
        self.text.pass(word);
        match word {
            b"load" => self.load(),
            b"store" => self.store(),
            b"getelementptr" => self.address(),
            b"br" => self.branch(),
            b"phi" => self.phi(start),
            b"call" => self.call(CallKind::Plain),
            b"tail" => self.marked_call(CallKind::Tail),
            b"alloca" => self.allocate(),
            b"icmp" => {
                self.text.eat_word(b"samesign");
                let predicate = self.text.keyword("a predicate", keywords::integer_predicate)?;
                self.compare(predicate, Flags::empty())
            }
            _ => match (keywords::binary(word), keywords::cast(word)) {
                (Some((operator, is_float)), _) => self.binary(operator, is_float),
                (_, Some(cast)) => self.cast(cast),
                _ => self.other_instruction(word, start),
            },
        }
    }

    #[inline(never)]
    fn other_instruction(&mut self, word: &[u8], start: usize) -> Result<Operand> {
        match word {
            b"ret" => {
                let ty = self.ty()?;
                let result = if ty == SourceType::VOID { Operand::VOID } else { self.value(ty)? };
                self.host.builder.leave(result)
            }
            b"select" => self.select(),
            b"switch" => self.switch(),
            b"unreachable" => self.host.builder.unreachable(),
            b"invoke" => self.call(CallKind::Invoke),
            b"callbr" => self.call(CallKind::Branch),
            b"musttail" => self.marked_call(CallKind::MustTail),
            b"notail" => self.marked_call(CallKind::Plain),
            b"landingpad" => self.landing_pad(),
            b"resume" => self.operand().and_then(|exception| self.host.builder.resume(exception)),
            b"freeze" => self.operand().and_then(|operand| self.host.builder.freeze(operand)),
            b"fcmp" => {
                let (flags, predicate) =
                    (self.text.float_flags(), self.text.keyword("a predicate", keywords::float_predicate)?);
                self.compare(predicate, flags)
            }
            b"fneg" => {
                let (flags, operand) = (self.text.float_flags(), self.operand()?);
                self.host.builder.negate(operand, flags)
            }
            b"extractvalue" => {
                let (aggregate, path) = (self.operand()?, self.path()?);
                self.host.builder.extract_value(aggregate, &path)
            }
            b"insertvalue" => {
                let (aggregate, member, path) = (self.operand()?, self.next_operand()?, self.path()?);
                self.host.builder.insert_value(aggregate, member, &path)
            }
            b"extractelement" => {
                let (vector, index) = (self.operand()?, self.next_operand()?);
                self.host.builder.extract_element(vector, index)
            }
            b"insertelement" => {
                let (vector, element, index) = (self.operand()?, self.next_operand()?, self.next_operand()?);
                self.host.builder.insert_element(vector, element, index)
            }
            b"shufflevector" => {
                let (left, right) = (self.operand()?, self.next_operand()?);
                self.text.expect(b',')?;
                self.typed_constant().and_then(|mask| self.host.builder.shuffle(left, right, mask))
            }
            b"va_arg" => {
                let list = self.operand()?;
                self.text.expect(b',')?;
                self.ty().and_then(|ty| self.host.builder.variadic_argument(list, ty))
            }
            b"indirectbr" => {
                let address = self.operand()?;
                self.text.expect(b',')?;
                self.labels().and_then(|labels| self.host.builder.indirect_jump(address, &labels))
            }
            b"atomicrmw" => self.atomic(),
            b"cmpxchg" => self.compare_exchange(),
            b"fence" => {
                let (single_thread, ordering) = self.scope_and_ordering()?;
                self.host.builder.fence(ordering, single_thread)
            }
            b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
                Err(Error::unsupported("exception handling with funclets"))
            }
            _ => {
                self.text.move_to(start);
                Err(self.text.expected("an instruction"))
            }
        }
    }

    #[inline]
    fn next_operand(&mut self) -> Result<Operand> {
        self.text.expect(b',')?;
        self.operand()
    }

    /// `i32 %a, %b`.
    #[inline]
    fn pair(&mut self) -> Result<(Operand, Operand)> {
        let left = self.operand()?;
        self.text.expect(b',')?;
        Ok((left, self.value(left.ty)?))
    }

    fn path(&mut self) -> Result<SmallVec<[u64; 4]>> {
        let mut path = SmallVec::new();
        while self.text.eat_comma() {
            path.push(self.text.number()?);
        }
        Ok(path)
    }

    pub(super) fn labels(&mut self) -> Result<Vec<Label>> {
        let mut labels = Vec::new();
        self.text.expect(b'[')?;
        self.list(b']', |this| this.label().map(|label| labels.push(label))).map(|()| labels)
    }

    fn binary(&mut self, operator: Binary, is_float: bool) -> Result<Operand> {
        let (flags, (left, right)) = (self.text.binary_flags(operator, is_float), self.pair()?);
        if left.ty.has_floats() != is_float {
            return Err(left.ty.unexpected(if is_float { "floating-point values" } else { "integers" }));
        }
        self.host.builder.binary(operator, left, right, flags)
    }

    fn compare(&mut self, predicate: Predicate, flags: Flags) -> Result<Operand> {
        let (left, right) = self.pair()?;
        self.host.builder.compare(predicate, left, right, flags)
    }

    fn cast(&mut self, cast: Cast) -> Result<Operand> {
        let (flags, operand) = (self.text.cast_flags(cast), self.operand()?);
        self.text.expect_word(b"to")?;
        let to = self.ty()?;
        self.host.builder.cast(cast, operand, to, flags)
    }

    fn select(&mut self) -> Result<Operand> {
        let (flags, condition) = (self.text.float_flags(), self.mention()?);
        let (if_true, if_false, condition) = (self.next_operand()?, self.next_operand()?, self.resolve(condition)?);
        self.host.is_choice = true;
        self.host.builder.select(condition, if_true, if_false, flags)
    }

    fn phi(&mut self, start: usize) -> Result<Operand> {
        self.host.scratch.phis.push(start as u32);
        self.text.float_flags();
        let ty = self.ty()?;
        while self.text.eat(b'[') {
            let value = self.reference(ty)?;
            self.text.expect(b',')?;
            let from = self.block_name()?;
            self.text.expect(b']')?;
            self.host.builder.phi_entry(value, from);
            if !self.text.eat_comma() {
                break;
            }
        }
        self.host.builder.phi(ty)
    }

    fn branch(&mut self) -> Result<Operand> {
        if self.text.eat_word(b"label") {
            return self.block_name().and_then(|label| self.host.builder.jump(label));
        }
        let condition = self.operand()?;
        self.text.expect(b',')?;
        let if_true = self.label()?;
        self.text.expect(b',')?;
        let if_false = self.label()?;
        self.host.is_choice = true;
        self.host.builder.branch(condition, if_true, if_false)
    }

    fn switch(&mut self) -> Result<Operand> {
        let operand = self.operand()?;
        self.text.expect(b',')?;
        let default = self.label()?;
        self.text.expect(b'[')?;
        self.host.scratch.cases.clear();
        while !self.text.eat(b']') {
            let value = self.typed_constant()?;
            self.text.expect(b',')?;
            let label = self.label()?;
            self.host.scratch.cases.push((value, label));
        }
        self.host.is_choice = true;
        self.host.builder.switch(operand, default, &self.host.scratch.cases)
    }

    fn landing_pad(&mut self) -> Result<Operand> {
        let (ty, cleanup, mut clauses) = (self.ty()?, self.text.eat_word(b"cleanup"), Vec::new());
        while self.text.eat_word(b"catch") || self.text.eat_word(b"filter") {
            clauses.push(self.typed_constant()?);
        }
        self.host.builder.landing_pad(ty, cleanup, &clauses)
    }

    fn address(&mut self) -> Result<Operand> {
        self.text.skip_address_flags();
        let (source, base) = (self.ty()?, self.next_operand()?);
        let mut address = self.host.builder.begin_address(source, base)?;
        while self.text.eat_comma() {
            let index = self.operand()?;
            self.host.builder.index(&mut address, index)?;
        }
        Ok(self.host.builder.end_address(address))
    }

    fn allocate(&mut self) -> Result<Operand> {
        refuse!(self.text.is_at(b"inalloca"), "inalloca");
        refuse!(self.text.is_at(b"swifterror"), "swifterror");
        let (element, mut count, mut alignment, mut address_space) = (self.ty()?, None, None, 0);
        while self.text.eat_comma() {
            if self.text.is_at(b"align") {
                alignment = Some(self.text.alignment()?);
            } else if self.text.is_at(b"addrspace") {
                address_space = self.address_space()?;
            } else {
                let mention = self.mention()?;
                count = match mention.reference {
                    Reference::Constant(id) if self.host.scope().constant(id)?.1 == Constant::Number(1) => None,
                    _ => Some(self.resolve(mention)?),
                };
            }
        }
        self.host.builder.allocate(element, count, alignment, address_space)
    }

    /// Tells whether the scope is a single thread.
    fn scope_and_ordering(&mut self) -> Result<(bool, Ordering)> {
        let mut single_thread = false;
        if self.text.eat_word(b"syncscope") {
            self.text.expect(b'(')?;
            single_thread = *self.text.string()? == *b"singlethread";
            self.text.expect(b')')?;
        }
        Ok((single_thread, self.text.keyword("an atomic ordering", keywords::ordering)?))
    }

    /// What follows the operands of an access to memory.
    #[inline(always)]
    fn memory_order(&mut self, is_atomic: bool, volatile: bool) -> Result<MemoryOrder> {
        let ordering = if is_atomic { self.scope_and_ordering()?.1 } else { Ordering::None };
        let alignment = if self.text.eat_comma() { Some(self.text.alignment()?) } else { None };
        Ok(MemoryOrder { alignment, ordering, volatile })
    }

    fn load(&mut self) -> Result<Operand> {
        let (is_atomic, volatile) = (self.text.eat_word(b"atomic"), self.text.eat_word(b"volatile"));
        let (ty, pointer, order) = (self.ty()?, self.next_operand()?, self.memory_order(is_atomic, volatile)?);
        self.host.builder.load(ty, pointer, order)
    }

    fn store(&mut self) -> Result<Operand> {
        let (is_atomic, volatile) = (self.text.eat_word(b"atomic"), self.text.eat_word(b"volatile"));
        let (stored, pointer, order) = (self.mention()?, self.next_operand()?, self.memory_order(is_atomic, volatile)?);
        let stored = self.resolve(stored)?;
        self.host.builder.store(stored, pointer, order)
    }

    fn atomic(&mut self) -> Result<Operand> {
        let (volatile, op) =
            (self.text.eat_word(b"volatile"), self.text.keyword("an atomic operation", keywords::atomic)?);
        let (pointer, operand, order) = (self.operand()?, self.next_operand()?, self.memory_order(true, volatile)?);
        self.host.builder.atomic(op, pointer, operand, order)
    }

    fn compare_exchange(&mut self) -> Result<Operand> {
        self.text.eat_word(b"weak");
        let (volatile, operands) =
            (self.text.eat_word(b"volatile"), [self.operand()?, self.next_operand()?, self.next_operand()?]);
        let (success, failure) = (self.scope_and_ordering()?.1, self.memory_order(true, volatile)?);
        self.host.builder.compare_exchange(operands, MemoryOrder { ordering: success, ..failure }, failure.ordering)
    }
}
