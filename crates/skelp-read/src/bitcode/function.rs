//! Reads the block of one function.
//!
//! Values are numbered: the module's globals and constants, then the function's parameters, its own constants, and
//! its instructions that have results. An instruction names an operand by how far back its number lies, and adds the
//! type only if it lies ahead.

use skelp_ir::{CallFlags, Error, Flags, Ordering, Result, Value};

use super::Index;
use super::codes::{self, attachment, block, instruction as code, unknown};
use super::metadata::{Item, Metadata, Visible};
use super::stream::{Block, Cursor, Entry, Fields, Record, bytes_of, signed};
use super::tables::{self, id};
use crate::lower::{Argument, Builder, Call, Exit, Label, MemoryOrder, Operand, Reference};
use crate::program::{Binary, Cast, Constant, ConstantId, Symbol, Ty};

#[derive(Default)]
pub struct Scratch {
    record: Record,
    lists: Lists,
}

#[derive(Default)]
struct Lists {
    cases: Vec<(ConstantId, Label)>,
    marks: Vec<Mark>,
}

/// An instruction that metadata may say something useful about.
struct Mark {
    /// Counting all the body's instructions.
    position: u64,
    instruction: Value,
    ended: Option<skelp_ir::Block>,
}

struct BodyReader<'r, 'a> {
    index: &'r Index<'a>,
    builder: Builder<'r>,
    lists: &'r mut Lists,
    /// The numbers of the first parameter, the first constant of its own and the first instruction.
    first_parameter: u32,
    first_constant: u32,
    first_instruction: u32,
    /// The number of the next value.
    next: u32,
    /// More than the body could have of values or of blocks.
    most: u32,
    blocks: u32,
    instructions: u64,
    /// The tag of an operand bundle of the next call.
    bundle: Option<u64>,
    metadata_block: Option<Block<'a>>,
    metadata: Option<Box<Metadata<'a>>>,
}

impl<'a> Index<'a> {
    pub fn read_body<'r>(&'r self, symbol: &Symbol, builder: Builder<'r>, scratch: &'r mut Scratch) -> Result<()> {
        let width = self.widths[builder.function().index()].into();
        let block = Block { kind: block::FUNCTION, width, bytes: &self.bytes[symbol.extent.clone()] };
        let first_parameter = builder.scope.constant_count();
        let next = first_parameter + builder.scope.function_type(symbol.ty)?.parameters.len() as u32;
        scratch.lists.marks.clear();
        let reader = BodyReader {
            index: self,
            builder,
            lists: &mut scratch.lists,
            first_parameter,
            first_constant: next,
            first_instruction: next,
            next,
            most: id(block.bytes.len() as u64 * 2),
            blocks: 0,
            instructions: 0,
            bundle: None,
            metadata_block: None,
            metadata: None,
        };
        reader.read(self.block_info.enter(block), &mut scratch.record)
    }
}

impl<'a> BodyReader<'_, 'a> {
    fn read(mut self, mut cursor: Cursor<'a, '_>, record: &mut Record) -> Result<()> {
        loop {
            match cursor.next(record)? {
                Entry::Record(code) => self.read_record(code, Fields(record))?,
                Entry::Block(block) => self.read_block(block, record)?,
                Entry::End => break,
            }
        }
        let is_whole = self.blocks > 0 && self.builder.block().raw() == self.blocks && self.builder.is_between_blocks();
        require!(is_whole, "the body does not have the blocks that it declares");
        self.builder.finish(skelp_ir::Block::from_raw)
    }

    fn read_block(&mut self, block: Block<'a>, record: &mut Record) -> Result<()> {
        match block.kind {
            block::CONSTANTS => {
                require!(self.next == self.first_instruction, "constants follow instructions");
                let scope = &mut self.builder.scope;
                for _ in scope.constant_count()..self.next {
                    scope.add_constant(Ty::VOID, Constant::Refused("a parameter in a constant"));
                }
                tables::read_constants(self.index.block_info.enter(block), &self.index.types, scope, record)?;
                self.next = scope.constant_count();
                self.first_instruction = self.next;
            }
            block::METADATA => self.metadata_block = Some(block),
            block::ATTACHMENTS if !self.lists.marks.is_empty() => self.read_attachments(block, record)?,
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn read_record(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let fields = &mut fields;
        let result = match code {
            code::LOAD | code::ATOMIC_LOAD => {
                let (pointer, ty) = (self.typed(fields)?, self.ty(fields)?);
                self.builder.load(ty, pointer, memory_order(fields, code == code::ATOMIC_LOAD)?)?
            }
            code::STORE | code::ATOMIC_STORE => {
                let (pointer, stored) = (self.typed(fields)?, self.typed(fields)?);
                self.builder.store(stored, pointer, memory_order(fields, code == code::ATOMIC_STORE)?)?
            }
            code::ADDRESS => {
                let [_, source] = fields.take_array()?;
                let base = self.typed(fields)?;
                let mut address = self.builder.begin_address(self.index.types.get(source)?, base)?;
                while !fields.is_empty() {
                    let index = self.typed(fields)?;
                    self.builder.index(&mut address, index)?;
                }
                self.builder.end_address(address)
            }
            code::BINARY => {
                let (left, right) = self.pair(fields)?;
                let operator = codes::binary(fields.take()?)?;
                let flags = match (fields.take_or_zero(), operator) {
                    (bits, _) if left.ty.has_floats() => float_flags(bits),
                    (bits, Binary::Add | Binary::Subtract | Binary::Multiply | Binary::ShiftLeft) => wrap_flags(bits),
                    (bits, _) => flag(bits, 0, Flags::EXACT),
                };
                self.builder.binary(operator, left, right, flags)?
            }
            code::CAST => {
                let (operand, to, cast) = (self.typed(fields)?, self.ty(fields)?, codes::cast(fields.take()?)?);
                let bits = fields.take_or_zero();
                let flags = if cast == Cast::Truncate { wrap_flags(bits) } else { flag(bits, 0, Flags::NON_NEGATIVE) };
                self.builder.cast(cast, operand, to, flags)?
            }
            code::COMPARE => {
                let (left, right) = self.pair(fields)?;
                self.builder.compare(
                    codes::predicate(fields.take()?)?,
                    left,
                    right,
                    float_flags(fields.take_or_zero()),
                )?
            }
            code::BRANCH => {
                let first = self.label(fields.take()?)?;
                if fields.is_empty() {
                    self.builder.jump(first)?
                } else {
                    let (second, condition) = (self.label(fields.take()?)?, self.value(fields, Ty::I1)?);
                    self.builder.branch(condition, first, second)?;
                    self.mark(true)
                }
            }
            code::PHI => self.phi(fields)?,
            code::CALL => self.call(fields)?,
            code::ALLOCA => self.allocate(fields)?,
            code::LOCATION | code::SAME_LOCATION | code::FIRST_DEBUG_RECORD..=code::LAST_DEBUG_RECORD => return Ok(()),
            code::LABEL_USERS => return Ok(()),
            code::DECLARE_BLOCKS => {
                require!(self.blocks == 0, "the blocks are declared twice");
                self.blocks = id(fields.take()?).min(self.most);
                return Ok(());
            }
            code::BUNDLE => {
                self.bundle = Some(fields.take()?);
                return Ok(());
            }
            _ => self.other_instruction(code, fields)?,
        };
        self.instructions += 1;
        if result.ty != Ty::VOID {
            self.builder.define(self.slot(self.next), result)?;
            self.next += 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn other_instruction(&mut self, code: u64, fields: &mut Fields<'_>) -> Result<Operand> {
        match code {
            code::RETURN => {
                let result = if fields.is_empty() { Operand::VOID } else { self.typed(fields)? };
                self.builder.leave(result)
            }
            code::SELECT => {
                let ((if_true, if_false), condition) = (self.pair(fields)?, self.typed(fields)?);
                let result = self.builder.select(condition, if_true, if_false, float_flags(fields.take_or_zero()))?;
                self.mark(false);
                Ok(result)
            }
            code::EXTRACT_VALUE => {
                let aggregate = self.typed(fields)?;
                self.builder.extract_value(aggregate, fields.0)
            }
            code::INSERT_VALUE => {
                let (aggregate, member) = (self.typed(fields)?, self.typed(fields)?);
                self.builder.insert_value(aggregate, member, fields.0)
            }
            code::EXTRACT_ELEMENT => {
                let (vector, index) = (self.typed(fields)?, self.typed(fields)?);
                self.builder.extract_element(vector, index)
            }
            code::INSERT_ELEMENT => {
                let vector = self.typed(fields)?;
                let (element, index) = (self.value(fields, vector.ty.lane())?, self.typed(fields)?);
                self.builder.insert_element(vector, element, index)
            }
            code::SHUFFLE => {
                let (left, right) = self.pair(fields)?;
                self.builder.shuffle(left, right, self.number(fields.take()?))
            }
            code::UNARY => match (self.typed(fields)?, fields.take()?) {
                (operand, 0) => self.builder.negate(operand, float_flags(fields.take_or_zero())),
                (_, operator) => Err(unknown("unary operator", operator)),
            },
            code::FREEZE => self.typed(fields).and_then(|operand| self.builder.freeze(operand)),
            code::VA_ARG => {
                let list_type = self.ty(fields)?;
                let (list, ty) = (self.value(fields, list_type)?, self.ty(fields)?);
                self.builder.variadic_argument(list, ty)
            }
            code::ATOMIC => {
                let (pointer, operand) = (self.typed(fields)?, self.typed(fields)?);
                let [op, volatile, ordering, _, alignment] = fields.take_array()?;
                let order = memory_order(&mut Fields(&[alignment, volatile, ordering]), true)?;
                self.builder.atomic(codes::atomic(op)?, pointer, operand, order)
            }
            code::COMPARE_EXCHANGE => {
                let (pointer, (expected, new)) = (self.typed(fields)?, self.pair(fields)?);
                let [volatile, ordering, _, failure, _, alignment] = fields.take_array()?;
                let order = memory_order(&mut Fields(&[alignment, volatile, ordering]), true)?;
                self.builder.compare_exchange([pointer, expected, new], order, codes::ordering(failure)?)
            }
            code::FENCE => self.builder.fence(codes::ordering(fields.take()?)?, fields.take()? == 0),
            code::SWITCH => self.switch(fields),
            code::INDIRECT_BRANCH => {
                let ty = self.ty(fields)?;
                let (address, labels) = (self.value(fields, ty)?, self.labels(fields.0)?);
                self.builder.indirect_jump(address, &labels)
            }
            code::UNREACHABLE => self.builder.unreachable(),
            code::INVOKE => {
                let [attributes, convention, normal, unwind] = fields.take_array()?;
                let exit = Exit::Invoke { normal: self.label(normal)?, unwind: self.label(unwind)? };
                let result = self.finish_call(fields, [attributes, convention << 1 & CONVENTION_BITS, 0], exit)?;
                self.mark(true);
                Ok(result)
            }
            code::CALL_BRANCH => {
                let [attributes, convention, default, count] = fields.take_array()?;
                let (default, labels) = (self.label(default)?, &self.labels(fields.take_slice(count)?)?);
                self.finish_call(fields, [attributes, convention, 0], Exit::Labels { default, labels })
            }
            code::LANDING_PAD => {
                let (ty, [cleanup, _]) = (self.ty(fields)?, fields.take_array()?);
                let clauses: Vec<_> = fields.0.chunks_exact(2).map(|clause| self.number(clause[1])).collect();
                self.builder.landing_pad(ty, cleanup != 0, &clauses)
            }
            code::RESUME => self.typed(fields).and_then(|exception| self.builder.resume(exception)),
            code::FIRST_FUNCLET..=code::LAST_FUNCLET => Err(Error::unsupported("exception handling with funclets")),
            _ => Err(unknown("instruction record", code)),
        }
    }

    #[inline(always)]
    fn ty(&self, fields: &mut Fields<'_>) -> Result<Ty> {
        self.index.types.get(fields.take()?)
    }

    #[inline(always)]
    fn label(&self, field: u64) -> Result<Label> {
        require!(field < self.blocks.into(), "a block that does not exist is used");
        Ok(field as Label)
    }

    fn labels(&self, fields: &[u64]) -> Result<Vec<Label>> {
        fields.iter().map(|&field| self.label(field)).collect()
    }

    #[inline(always)]
    fn number(&self, distance: u64) -> u32 {
        self.next.wrapping_sub(distance as u32)
    }

    /// The slot of the instruction with this number.
    #[inline(always)]
    fn slot(&self, number: u32) -> u32 {
        number - self.first_instruction + (self.first_constant - self.first_parameter)
    }

    #[inline(always)]
    fn reference(&self, number: u32) -> Result<Reference> {
        Ok(if number >= self.first_instruction {
            require!(number - self.first_instruction < self.most, "a value that does not exist is used");
            Reference::Slot(self.slot(number))
        } else if (self.first_parameter..self.first_constant).contains(&number) {
            Reference::Slot(number - self.first_parameter)
        } else {
            Reference::Constant(number)
        })
    }

    /// An operand whose type is known.
    #[inline(always)]
    fn value(&mut self, fields: &mut Fields<'_>, ty: Ty) -> Result<Operand> {
        let reference = self.reference(self.number(fields.take()?))?;
        self.builder.resolve(reference, ty)
    }

    /// An operand whose type is not.
    #[inline(always)]
    fn typed(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let number = self.number(fields.take()?);
        if (self.first_instruction..self.next).contains(&number) {
            return Ok(self.builder.slot(self.slot(number)));
        }
        self.unusual_operand(number, fields)
    }

    fn unusual_operand(&mut self, number: u32, fields: &mut Fields<'_>) -> Result<Operand> {
        match self.reference(number)? {
            Reference::Constant(id) => self.builder.constant(id),
            Reference::Slot(slot) if number < self.next => Ok(self.builder.slot(slot)),
            ahead => self.builder.resolve(ahead, self.ty(fields)?),
        }
    }

    #[inline(always)]
    fn pair(&mut self, fields: &mut Fields<'_>) -> Result<(Operand, Operand)> {
        let first = self.typed(fields)?;
        Ok((first, self.value(fields, first.ty)?))
    }

    /// As `typed`, without making rows for a constant.
    #[inline]
    fn argument(&self, fields: &mut Fields<'_>) -> Result<Argument> {
        let number = self.number(fields.take()?);
        let reference = self.reference(number)?;
        let ty = if number < self.next { self.builder.type_of(reference)? } else { self.ty(fields)? };
        Ok(Argument { reference, ty })
    }

    fn phi(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let ty = self.ty(fields)?;
        for entry in fields.0.chunks_exact(2) {
            self.builder.phi_entry(self.reference(self.number(signed(entry[0]) as u64))?, self.label(entry[1])?);
        }
        self.builder.phi(ty)
    }

    fn allocate(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let [element, count_type, count, flags] = fields.take_array()?;
        refuse!(flags & 1 << 5 != 0, "inalloca");
        refuse!(flags & 1 << 7 != 0, "swifterror");
        let count = match self.reference(id(count))? {
            Reference::Constant(id) if matches!(self.builder.scope.constant(id)?.1, Constant::Number(1)) => None,
            count => Some(self.builder.resolve(count, self.index.types.get(count_type)?)?),
        };
        let alignment = codes::alignment(flags & 31 | flags >> 8 << 5)?;
        self.builder.allocate(self.index.types.get(element)?, count, alignment, fields.take_or_zero())
    }

    fn switch(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let ty = self.ty(fields)?;
        let (operand, default) = (self.value(fields, ty)?, self.label(fields.take()?)?);
        self.lists.cases.clear();
        for case in fields.0.chunks_exact(2) {
            self.lists.cases.push((id(case[0]), self.label(case[1])?));
        }
        self.builder.switch(operand, default, &self.lists.cases)?;
        Ok(self.mark(true))
    }

    fn call(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let [attributes, bits] = fields.take_array()?;
        let float_bits = if bits & HAS_FLOAT_FLAGS != 0 { fields.take()? } else { 0 };
        self.finish_call(fields, [attributes, bits, float_bits], Exit::Next)
    }

    /// Reads the type, the callee and the arguments.
    fn finish_call(
        &mut self,
        fields: &mut Fields<'_>,
        [attributes, bits, float_bits]: [u64; 3],
        exit: Exit<'_>,
    ) -> Result<Operand> {
        let program = self.builder.program;
        let Some(attributes) = program.lists.get(attributes as usize) else {
            malformed!("a call's attributes do not exist")
        };
        let ty = program.pool.function_type(self.ty(fields)?)?;
        let callee = self.argument(fields)?.reference;
        let mut first_metadata = None;
        for &ty in ty.parameters {
            let number = self.number(fields.take()?);
            let reference = if ty == Ty::METADATA {
                first_metadata.get_or_insert(number);
                Reference::Metadata
            } else {
                self.reference(number)?
            };
            self.builder.argument(Argument { reference, ty });
        }
        while ty.variadic && !fields.is_empty() {
            self.builder.argument(self.argument(fields)?);
        }
        if let Some(tag) = self.bundle.take() {
            self.builder.check_bundle(callee, || bundle_tag(self.index.bundle_tags, tag).unwrap_or_default())?;
        }
        let metadata = match first_metadata {
            Some(number) if self.builder.wants_metadata(callee) => {
                self.metadata()?.text(number.into(), &mut Record::new())?
            }
            _ => b"",
        };
        let mut flags = CallFlags::empty();
        flags.set(CallFlags::TAIL, bits & (TAIL | MUST_TAIL) != 0);
        flags.set(CallFlags::MUST_TAIL, bits & MUST_TAIL != 0);
        self.builder.call(&Call {
            callee,
            result: ty.result,
            fixed: ty.variadic.then_some(ty.parameters.len()),
            convention: (bits & CONVENTION_BITS) as u32 >> 1,
            flags,
            float_flags: float_flags(float_bits),
            attributes,
            exit,
            metadata,
        })
    }

    /// Notes the instruction just read, which may have ended a block.
    #[inline]
    fn mark(&mut self, is_terminator: bool) -> Operand {
        if self.builder.program.options.optimize
            && let Some(instruction) = self.builder.last_instruction()
        {
            let ended = is_terminator.then(|| self.builder.block() - 1);
            self.lists.marks.push(Mark { position: self.instructions, instruction, ended });
        }
        Operand::VOID
    }

    /// Indexes the function's own metadata when it is first needed.
    fn metadata(&mut self) -> Result<Visible<'_, 'a>> {
        if let Some(block) = self.metadata_block.take() {
            self.metadata = Some(Box::new(Metadata::index(block, self.index.metadata.end())?));
        }
        Ok(Visible { module: &self.index.metadata, function: self.metadata.as_deref() })
    }

    fn read_attachments(&mut self, block: Block<'a>, record: &mut Record) -> Result<()> {
        let (mut cursor, mut node_record) = (self.index.block_info.enter(block), Record::new());
        while cursor.next_record(record)?.is_some() {
            // Those of the function itself have no position, and so an even length.
            let Some((position, pairs)) = record.split_first().filter(|_| record.len() % 2 == 1) else { continue };
            for pair in
                pairs.chunks_exact(2).filter(|pair| matches!(pair[0], attachment::PROFILE | attachment::UNPREDICTABLE))
            {
                let Ok(found) = self.lists.marks.binary_search_by_key(position, |mark| mark.position) else { continue };
                match (pair[0], &self.lists.marks[found]) {
                    (attachment::UNPREDICTABLE, mark) => self.builder.set_unpredictable(mark.instruction),
                    (_, &Mark { ended: Some(block), .. }) => self.read_weights(block, pair[1], &mut node_record)?,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn read_weights(&mut self, block: skelp_ir::Block, node: u64, record: &mut Record) -> Result<()> {
        if let [Item::Text(b"branch_weights"), items @ ..] = &self.metadata()?.tuple(node, record)?[..] {
            let scope = &self.builder.scope;
            record.clear();
            record.extend(items.iter().filter_map(|item| match *item {
                Item::Constant(id) => scope.integer(scope.constant(id).ok()?),
                _ => None,
            }));
            self.builder.set_weights(block, record);
        }
        Ok(())
    }
}

const TAIL: u64 = 1;
const CONVENTION_BITS: u64 = 0x3ff << 1;
const MUST_TAIL: u64 = 1 << 14;
const HAS_FLOAT_FLAGS: u64 = 1 << 17;

fn bundle_tag(tags: Option<Block<'_>>, number: u64) -> Option<Vec<u8>> {
    let (mut cursor, mut record) = (Cursor::plain(tags?), Record::new());
    for _ in 0..=number {
        cursor.next_record(&mut record).ok()??;
    }
    Some(bytes_of(&record))
}

#[inline(always)]
fn memory_order(fields: &mut Fields<'_>, is_atomic: bool) -> Result<MemoryOrder> {
    let [alignment, volatile] = fields.take_array()?;
    let ordering = if is_atomic { codes::ordering(fields.take()?)? } else { Ordering::None };
    Ok(MemoryOrder { alignment: codes::alignment(alignment)?, ordering, volatile: volatile != 0 })
}

#[inline(always)]
fn flag(bits: u64, position: u32, flag: Flags) -> Flags {
    if bits >> position & 1 != 0 { flag } else { Flags::empty() }
}

#[inline(always)]
fn wrap_flags(bits: u64) -> Flags {
    flag(bits, 0, Flags::NO_UNSIGNED_WRAP) | flag(bits, 1, Flags::NO_SIGNED_WRAP)
}

#[inline(always)]
fn float_flags(bits: u64) -> Flags {
    flag(bits, 1, Flags::NO_NANS)
        | flag(bits, 3, Flags::NO_SIGNED_ZEROS)
        | flag(bits, 5, Flags::CONTRACT)
        | flag(bits, 7, Flags::REASSOCIATE)
}
