//! The body of a function: its statements, and the names of its values and blocks.
//!
//! A name gets a slot or a label of the builder's when it is first seen, whether in a use or in its definition. A value
//! or block that has no name takes the next number.

use rustc_hash::FxHashMap;
use skelp_ir::{Block, Function, GlobalId, Result, Span};
use smallvec::SmallVec;

use super::cursor::{Cursor, is_in_name};
use super::metadata::Item;
use super::names::{Name, Names, VACANT};
use super::{Blocks, Host, Index, Parser};
use crate::lower::{Builder, Label, Operand, Reference, Use};
use crate::program::{Constant, ConstantId, Pool, Program, Scope, SourceType, SymbolKind};

/// Roughly, in the bodies that clang and rustc print.
const BYTES_PER_NAME: usize = 100;

/// The position of each block of a function, by its name.
pub type BlockNumbers = FxHashMap<Name<'static>, u32>;

#[derive(Default)]
pub struct Scratch {
    numbered: Vec<u32>,
    /// For each slot, where its name is first seen.
    slots: Vec<u32>,
    /// For each label, its block or `Block::NONE`, and where its name is first seen.
    labels: Vec<(Block, u32)>,
    /// The body's constants, so that each gets its rows once.
    numbers: FxHashMap<(SourceType, i64), ConstantId>,
    constants: FxHashMap<Contents, ConstantId>,
    /// Where each phi is.
    pub(super) phis: Vec<u32>,
    pub(super) cases: Vec<(ConstantId, Label)>,
    weights: Vec<u64>,
}

/// A constant, with its operands or bytes in place of their positions.
#[derive(PartialEq, Eq, Hash)]
struct Contents {
    ty: SourceType,
    constant: Constant,
    is_poison: bool,
    operands: SmallVec<[ConstantId; 4]>,
    bytes: SmallVec<[u8; 16]>,
}

pub struct Body<'a> {
    pub builder: Builder<'a>,
    pub scratch: &'a mut Scratch,
    /// Gives twice the slot of a value, or one more than twice the label of a block.
    locals: Names<'a>,
    next_number: u32,
    /// How many blocks have been started.
    blocks: u32,
    /// Whether the attachments of the instruction just read may say how it branches.
    pub is_choice: bool,
}

pub type BodyParser<'a> = Parser<'a, Body<'a>>;

impl<'a> Host<'a> for Body<'a> {
    #[inline(always)]
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.builder.scope
    }

    #[inline]
    fn add_constant(&mut self, ty: SourceType, constant: Constant, is_poison: bool) -> ConstantId {
        let number = match constant {
            Constant::Zero => 0,
            Constant::Number(number) => number,
            _ => return self.share(ty, constant, is_poison),
        };
        *self.scratch.numbers.entry((ty, number)).or_insert_with(|| self.builder.scope.add_constant(ty, constant))
    }
}

impl Body<'_> {
    fn share(&mut self, ty: SourceType, constant: Constant, is_poison: bool) -> ConstantId {
        let scope = &mut self.builder.scope;
        let mut contents = Contents { ty, constant, is_poison, operands: SmallVec::new(), bytes: SmallVec::new() };
        match &mut contents.constant {
            Constant::Aggregate(span) | Constant::Expression(_, span) | Constant::Address(_, span) => {
                contents.operands.extend_from_slice(scope.operands(std::mem::replace(span, Span::EMPTY)));
            }
            Constant::Elements(span) | Constant::Wide { bytes: span, .. } => {
                contents.bytes.extend_from_slice(scope.bytes(std::mem::replace(span, Span::EMPTY)));
            }
            _ => {}
        }
        *self.scratch.constants.entry(contents).or_insert_with(|| scope.add_constant(ty, constant))
    }
}

impl Index<'_> {
    pub fn read_body<'a>(&'a self, builder: Builder<'a>, scratch: &'a mut Scratch) -> Result<()> {
        let blocks = Blocks::In(builder.program);
        let Body { builder, scratch, locals, .. } = self.parse_body(builder, scratch, blocks)?;
        let locate = |error, position: u32| Cursor::new(self.text, 0).locate(error, position as usize);
        let undominated = |_: &Builder<'_>, Use { slot, block }| {
            let label = scratch.labels.iter().position(|label| label.0 == block).unwrap_or_default() as u32;
            let [value, block] = [slot << 1, label << 1 | 1].map(|wanted| {
                locals.iter().find(|&(_, entry)| entry == wanted).map(|(name, _)| name.to_string()).unwrap_or_default()
            });
            locate(Use::error(value, block), scratch.slots[slot as usize])
        };
        let at_phi = |error, phi: usize| locate(error, scratch.phis[phi]);
        builder.finish(|label| scratch.labels[label as usize].0, at_phi, undominated)?;
        scratch.numbered = locals.into_buffer();
        Ok(())
    }

    /// Blocks may be numbered implicitly, along with values, so it takes a parse of the body to tell which is which.
    pub(super) fn blocks_of(&self, program: &Program, function: GlobalId) -> Result<&BlockNumbers> {
        let symbol = &program.symbols[function];
        require!(
            symbol.kind == SymbolKind::Function && !symbol.extent.is_empty(),
            "blockaddress needs a function with a body"
        );
        let list = || {
            let (mut pool, mut state, mut out, mut scratch) =
                (Pool::default(), Default::default(), Function::default(), Scratch::default());
            let builder = Builder::new(program, function, &mut pool, &mut state, &mut out)?;
            let body = self.parse_body(builder, &mut scratch, Blocks::Unneeded)?;
            let labels = body.locals.iter().filter(|(_, entry)| entry & 1 != 0);
            Ok(labels
                .map(|(name, entry)| (name.into_owned(), body.scratch.labels[entry as usize >> 1].0.raw()))
                .collect())
        };
        let blocks = self.entities[function]
            .blocks
            .get_or_init(|| Box::new(list().map_err(|error| self.blame(error, function))));
        (**blocks).as_ref().map_err(Clone::clone)
    }

    fn parse_body<'a>(
        &'a self,
        builder: Builder<'a>,
        scratch: &'a mut Scratch,
        blocks: Blocks<'a>,
    ) -> Result<Body<'a>> {
        let function = builder.function();
        let extent = builder.program.symbols[function].extent.clone();
        scratch.slots.clear();
        scratch.labels.clear();
        scratch.phis.clear();
        // Emptying a table takes as long as it has ever been.
        scratch.numbers.clear();
        scratch.numbers.shrink_to(1024);
        scratch.constants.clear();
        scratch.constants.shrink_to(1024);
        let mut locals = Names::reusing(std::mem::take(&mut scratch.numbered), extent.len());
        locals.expect(extent.len() / BYTES_PER_NAME);
        let mut parser =
            self.parser(extent.start, Body { builder, scratch, locals, next_number: 0, blocks: 0, is_choice: false });
        parser.blocks = blocks;
        parser.parameters()?;
        let takes_notes = parser.host.builder.has_debug_information();
        if takes_notes {
            parser.find_subprogram(self.entities[function].tail)?;
        }
        parser.text.move_to(self.entities[function].tail + 1);
        while parser.text.peek() != b'}' {
            let start = parser.text.position();
            if takes_notes {
                parser.host.builder.begin_noted_instruction();
            }
            parser.statement().map_err(|error| parser.text.locate(error, start))?;
        }
        parser.check_end()?;
        parser.text.advance();
        if parser.text.position() == extent.end {
            Ok(parser.host)
        } else {
            Err(parser.text.expected("the next definition"))
        }
    }
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn local_name(&mut self) -> Result<Name<'a>> {
        if self.peek() == b'%' { self.name() } else { Err(self.expected("a name that starts with `%`")) }
    }
}

impl<'a> BodyParser<'a> {
    fn parameters(&mut self) -> Result<()> {
        self.text.advance();
        self.list(b')', |this| {
            if this.eat_ellipsis()? {
                return Ok(());
            }
            this.ty()?;
            this.value_attributes()?;
            let (start, slots) = (this.text.position(), this.host.scratch.slots.len());
            let name = if this.text.peek() == b'%' { Some(this.text.name()?) } else { None };
            let name = this.name_to_define(name).map_err(|error| this.text.locate(error, start))?;
            if this.slot(name, start)? as usize == slots {
                Ok(())
            } else {
                Err(this.text.name_error(start, "is defined twice"))
            }
        })
    }

    #[inline(always)]
    fn statement(&mut self) -> Result<()> {
        let start = self.text.position();
        let name = match self.text.peek() {
            b'%' => {
                let name = self.text.name()?;
                self.text.expect(b'=')?;
                Some(name)
            }
            b'#' if self.host.builder.has_debug_information() => return self.debug_record(),
            b'#' if self.text.peek_second() == b'd' => {
                self.text.skip_token()?;
                return self.text.skip_group();
            }
            _ => None,
        };
        let word = self.text.peek_word();
        if name.is_none() {
            let after = self.text.byte_at(start + word.len());
            if after == b':' || after == b'"' || is_in_name(after) {
                return self.block_label();
            } else if word == b"uselistorder" {
                return self.use_list_order();
            }
        }
        if self.is_between_blocks() {
            self.start_block(None, start)?;
        }
        let result = self.instruction(word)?;
        self.attachments()?;
        if result.ty == SourceType::VOID {
            require!(name.is_none(), "an instruction without a result cannot have a name");
            return Ok(());
        }
        let name = self.name_to_define(name)?;
        let slot = self.slot(name, start)?;
        if self.host.builder.is_defined(slot) {
            return Err(self.text.name_error(start, "is defined twice"));
        }
        if self.is_between_blocks() {
            return self.host.builder.define_after_block(slot, result);
        }
        self.host.builder.define(slot, result)
    }

    #[inline(always)]
    fn is_between_blocks(&self) -> bool {
        self.host.blocks == self.host.builder.block().raw()
    }

    fn block_label(&mut self) -> Result<()> {
        let (before, (number, end)) = (self.text, self.text.peek_digits(self.text.position()));
        let name = if (1..=9).contains(&(end - before.position())) && self.text.byte_at(end) == b':' {
            self.text.move_to(end);
            Name::Number(number as u32)
        } else {
            self.text.long_name(before.position())?
        };
        if !self.text.eat(b':') {
            return Err(before.expected("an instruction or a label"));
        }
        require!(self.is_between_blocks(), "the block before this label does not end with a terminator");
        self.start_block(Some(name), before.position())
    }

    fn start_block(&mut self, name: Option<Name<'a>>, start: usize) -> Result<()> {
        let name = self.name_to_define(name)?;
        let label = self.label_named(name, start)?;
        let block = &mut self.host.scratch.labels[label as usize].0;
        require!(*block == Block::NONE, "this label is defined twice");
        *block = self.host.builder.block();
        self.host.blocks += 1;
        Ok(())
    }

    fn use_list_order(&mut self) -> Result<()> {
        while !self.text.eat(b',') {
            self.text.skip_token()?;
        }
        self.text.skip_group()
    }

    /// Numbers must rise, and may leave gaps.
    #[inline(always)]
    fn name_to_define(&mut self, name: Option<Name<'a>>) -> Result<Name<'a>> {
        let next = self.host.next_number;
        let name = name.unwrap_or(Name::Number(next));
        if let Name::Number(number) = name {
            require!(number >= next && number < u32::MAX, "expected the number {next} or a higher one, found {number}");
            self.host.next_number = number + 1;
        }
        Ok(name)
    }

    #[inline(always)]
    fn slot(&mut self, name: Name<'a>, position: usize) -> Result<u32> {
        let (entry, slots) = (self.host.locals.entry(name), &mut self.host.scratch.slots);
        if *entry == VACANT {
            *entry = (slots.len() as u32) << 1;
            slots.push(position as u32);
        }
        if *entry & 1 == 0 { Ok(*entry >> 1) } else { Err(self.clash(position)) }
    }

    #[inline(always)]
    fn label_named(&mut self, name: Name<'a>, position: usize) -> Result<Label> {
        let (entry, labels) = (self.host.locals.entry(name), &mut self.host.scratch.labels);
        if *entry == VACANT {
            *entry = (labels.len() as u32) << 1 | 1;
            labels.push((Block::NONE, position as u32));
        }
        if *entry & 1 != 0 { Ok(*entry >> 1) } else { Err(self.clash(position)) }
    }

    #[cold]
    fn clash(&self, position: usize) -> skelp_ir::Error {
        self.text.error_at(position, "one name or number stands for both a value and a block")
    }

    /// The name of a block.
    pub(super) fn block_name(&mut self) -> Result<Label> {
        let (start, name) = (self.text.position(), self.text.local_name()?);
        self.label_named(name, start)
    }

    /// `label %name`.
    #[inline]
    pub(super) fn label(&mut self) -> Result<Label> {
        self.text.expect_word(b"label")?;
        self.block_name()
    }

    /// A value of type `ty`, which is neither given rows nor checked yet.
    #[inline(always)]
    pub(super) fn reference(&mut self, ty: SourceType) -> Result<Reference> {
        if self.text.peek() == b'%' {
            let (start, name) = (self.text.position(), self.text.name()?);
            return self.slot(name, start).map(Reference::Slot);
        }
        self.constant(ty).map(Reference::Constant)
    }

    fn check_end(&self) -> Result<()> {
        let Body { builder, scratch, blocks, .. } = &self.host;
        if *blocks == 0 || !self.is_between_blocks() {
            return Err(self.text.expected("a terminator, such as `ret` or `br`"));
        }
        let values =
            (0..).zip(&scratch.slots).filter(|&(slot, _)| !builder.is_defined(slot)).map(|(_, &position)| position);
        let labels = scratch.labels.iter().filter(|label| label.0 == Block::NONE).map(|label| label.1);
        values
            .chain(labels)
            .min()
            .map_or(Ok(()), |position| Err(self.text.name_error(position as usize, "is not defined")))
    }

    #[inline(always)]
    fn attachments(&mut self) -> Result<()> {
        let is_choice = std::mem::take(&mut self.host.is_choice) && self.host.builder.program.options.optimize;
        while self.text.peek() == b'!' || self.text.eat(b',') {
            let (kind, node) = self.text.attachment()?;
            if is_choice {
                self.describe_choice(kind, node)?;
            }
            if self.host.builder.has_debug_information() && kind == b"dbg" {
                self.locate_instruction(node)?;
            }
        }
        Ok(())
    }

    fn describe_choice(&mut self, kind: &[u8], node: usize) -> Result<()> {
        match (kind, self.host.builder.last_instruction()) {
            (b"unpredictable", Some(instruction)) => self.host.builder.set_unpredictable(instruction),
            (b"prof", _) if self.is_between_blocks() => {
                // The kind, perhaps an origin, the default and the cases; and one more to tell a tuple that is too long.
                let (most, mut are_weights) = (self.host.scratch.cases.len() + 5, None);
                self.host.scratch.weights.clear();
                self.visit_tuple(node, most, |this, item| {
                    are_weights.get_or_insert(matches!(&item, Item::Text(kind) if **kind == *b"branch_weights"));
                    let weight = this.integer_of(&item);
                    this.host.scratch.weights.extend(weight);
                })?;
                if are_weights == Some(true) {
                    self.host.builder.set_weights(self.host.builder.block() - 1, &self.host.scratch.weights);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// A value of type `ty`.
    pub(super) fn value(&mut self, ty: SourceType) -> Result<Operand> {
        let (position, reference) = (self.text.position(), self.reference(ty)?);
        self.resolve(Mention { reference, ty, position })
    }

    /// A type and a value.
    #[inline(always)]
    pub(super) fn operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// As `operand`, for one that bitcode has later than the text does.
    pub(super) fn mention(&mut self) -> Result<Mention> {
        let (ty, position) = (self.ty()?, self.text.position());
        Ok(Mention { reference: self.reference(ty)?, ty, position })
    }

    #[inline(always)]
    pub(super) fn resolve(&mut self, Mention { reference, ty, position }: Mention) -> Result<Operand> {
        self.host.builder.resolve(reference, ty).map_err(|error| self.text.locate(error, position))
    }
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub reference: Reference,
    ty: SourceType,
    position: usize,
}
