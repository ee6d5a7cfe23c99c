//! Reads the block of one function.
//!
//! Values are numbered: the module's globals and constants, then the function's parameters, its own constants, and
//! its instructions that have results. An instruction names an operand by how far back its number lies, and adds the
//! type only if it lies ahead.

use skelp_ir::{CallFlags, Error, Flags, Ordering, Result};

use super::Index;
use super::attachments::{Attachments, Mark};
use super::codes::{self, block, instruction as code, unknown};
use super::debug::{BodyNodes, NoteTaker};
use super::metadata::BodyMetadata;
use super::record::{CommonRecord, Fields, Record, bytes_of, signed};
use super::stream::{Block, Cursor, Entry};
use super::tables::{self, Types, id};
use crate::lower::{Argument, Builder, Call, Exit, Label, MemoryOrder, Operand, Reference};
use crate::program::{Constant, ConstantId, SourceType, Symbol};

#[derive(Default)]
pub struct Scratch {
    record: Record,
    lists: Lists,
}

impl Scratch {
    pub(super) fn body_nodes(&mut self) -> &mut BodyNodes {
        &mut self.lists.nodes
    }
}

#[derive(Default)]
struct Lists {
    cases: Vec<(ConstantId, Label)>,
    attachments: Attachments,
    nodes: BodyNodes,
    /// The records of the next call's operand bundles, each after its length.
    bundles: Vec<u64>,
}

/// The number of a value is its slot in the builder.
struct BodyReader<'r, 'a> {
    index: &'r Index<'a>,
    types: Types<&'r [SourceType]>,
    builder: Builder<'r>,
    lists: &'r mut Lists,
    /// The number of the next value.
    next: u32,
    blocks: u32,
    instructions: u32,
    metadata: BodyMetadata<'r, 'a>,
    names: Option<Block<'a>>,
}

impl<'a> Index<'a> {
    pub(super) fn body(&self, function: skelp_ir::GlobalId, symbol: &Symbol) -> Block<'a> {
        let width = self.widths[function.index()].into();
        Block { kind: block::FUNCTION, width, bytes: &self.bytes[symbol.extent.start..], length: symbol.extent.len() }
    }

    pub fn read_body<'r>(&'r self, symbol: &Symbol, builder: Builder<'r>, scratch: &'r mut Scratch) -> Result<()> {
        let cursor = self.block_info.enter(self.body(builder.function(), symbol));
        scratch.lists.attachments.clear();
        scratch.lists.bundles.clear();
        let mut reader = BodyReader {
            index: self,
            types: self.types.borrowed(),
            next: builder.slot_count(),
            builder,
            lists: &mut scratch.lists,
            blocks: 0,
            instructions: 0,
            metadata: BodyMetadata::new(&self.metadata),
            names: None,
        };
        let parameters = reader.next - reader.builder.program.first_slot;
        if reader.builder.has_debug_information() {
            reader.lists.nodes.clear();
            reader.read::<true>(cursor, &mut scratch.record)?;
        } else {
            reader.read::<false>(cursor, &mut scratch.record)?;
        }
        let BodyReader { builder, blocks, names, .. } = reader;
        let is_whole = blocks > 0 && builder.block().raw() == blocks && builder.is_between_blocks();
        require!(is_whole, "the body does not have the blocks that it declares");
        builder.finish(
            skelp_ir::Block::from_raw,
            |error, _| error,
            |builder, used| self.undominated(builder, names, parameters, used),
        )
    }
}

impl<'r, 'a> BodyReader<'r, 'a> {
    #[inline(never)]
    fn read<const TAKES_NOTES: bool>(&mut self, mut cursor: Cursor<'a, '_>, record: &mut Record) -> Result<()> {
        let mut common = CommonRecord::new();
        loop {
            let (code, fields) = match cursor.next_common(&mut common) {
                Some(found) => found,
                None => match cursor.next(record)? {
                    Entry::Record(code) => (code, &record[..]),
                    Entry::Block(block) => {
                        if TAKES_NOTES {
                            self.note_taker().take_block(block, record)?;
                        }
                        self.read_block(block, record)?;
                        continue;
                    }
                    Entry::End => return Ok(()),
                },
            };
            if !(TAKES_NOTES && self.note_taker().take(code, Fields(fields))?) {
                self.read_record(code, Fields(fields))?;
            }
        }
    }

    fn note_taker(&mut self) -> NoteTaker<'_, 'r> {
        NoteTaker { index: self.index, body: &mut self.lists.nodes, builder: &mut self.builder, next: self.next }
    }

    #[inline(never)]
    fn read_block(&mut self, block: Block<'a>, record: &mut Record) -> Result<()> {
        let cursor = || self.index.block_info.enter(block);
        match block.kind {
            block::CONSTANTS => {
                require!(self.instructions == 0, "constants follow instructions");
                let scope = &mut self.builder.scope;
                for _ in scope.constant_count()..self.next {
                    scope.add_constant(SourceType::VOID, Constant::Refused("a parameter in a constant"));
                }
                tables::read_constants(cursor(), &self.index.types, scope, record)?;
                self.next = self.builder.give_constants_slots();
            }
            block::NAMES => self.names = Some(block),
            block::METADATA => self.metadata.block = Some(block),
            block::ATTACHMENTS if self.lists.attachments.has_marks() => {
                self.lists.attachments.read(cursor(), record, &mut self.metadata, &mut self.builder)?
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn read_record(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let fields = &mut fields;
        match code {
            code::LOAD => {
                let (pointer, ty) = (self.typed(fields)?, self.ty(fields)?);
                let result = self.builder.load(ty, pointer, memory_order(fields, false)?)?;
                self.define(result)?;
            }
            code::STORE => {
                let (pointer, stored) = (self.typed(fields)?, self.typed(fields)?);
                self.builder.store(stored, pointer, memory_order(fields, false)?)?;
            }
            code::ADDRESS => {
                let [_, source] = fields.take_array()?;
                let base = self.typed(fields)?;
                let mut address = self.builder.begin_address(self.types.get(source)?, base)?;
                while !fields.is_empty() {
                    let index = self.typed(fields)?;
                    self.builder.index(&mut address, index)?;
                }
                let result = self.builder.end_address(address);
                self.define(result)?;
            }
            code::BINARY => {
                let (left, right) = self.pair(fields)?;
                let (operator, bits) = (codes::binary(fields.take()?)?, fields.take_or_zero());
                let flags = if left.ty.has_integers() { integer_flags(bits) } else { float_flags(bits) };
                let result = self.builder.binary(operator, left, right, flags)?;
                self.define(result)?;
            }
            code::CAST => {
                let (operand, to, cast) = (self.typed(fields)?, self.ty(fields)?, codes::cast(fields.take()?)?);
                let result = self.builder.cast(cast, operand, to, integer_flags(fields.take_or_zero()))?;
                self.define(result)?;
            }
            code::COMPARE => {
                let ((left, right), predicate) = (self.pair(fields)?, codes::predicate(fields.take()?)?);
                let result = self.builder.compare(predicate, left, right, float_flags(fields.take_or_zero()))?;
                self.define(result)?;
            }
            code::BRANCH => {
                let first = self.label(fields.take()?)?;
                if fields.is_empty() {
                    self.builder.jump(first)?;
                } else {
                    let (second, condition) = (self.label(fields.take()?)?, self.value(fields, SourceType::I1)?);
                    self.builder.branch(condition, first, second)?;
                    self.mark(true);
                }
            }
            code::PHI => self.phi(*fields)?,
            code::CALL => {
                let [attributes, bits] = fields.take_array()?;
                let float_bits = if bits & HAS_FLOAT_FLAGS != 0 { fields.take()? } else { 0 };
                let result = self.call(*fields, [attributes, bits, float_bits], &Exit::Next)?;
                self.define_any(result)?;
            }
            code::ALLOCA => self.allocate(*fields)?,
            code::LOCATION | code::SAME_LOCATION | code::FIRST_DEBUG_RECORD..=code::LAST_DEBUG_RECORD => return Ok(()),
            code::LABEL_USERS => return Ok(()),
            code::DECLARE_BLOCKS => {
                require!(self.blocks == 0, "the blocks are declared twice");
                self.blocks = id(fields.take()?).min(self.builder.most_items());
                return Ok(());
            }
            code::BUNDLE => {
                self.lists.bundles.push(fields.0.len() as u64);
                self.lists.bundles.extend_from_slice(fields.0);
                return Ok(());
            }
            _ => {
                let result = self.other_instruction(code, *fields)?;
                self.define_any(result)?;
            }
        }
        self.instructions += 1;
        Ok(())
    }

    #[inline(always)]
    fn define(&mut self, result: Operand) -> Result<()> {
        self.next += 1;
        self.builder.define(self.next - 1, result)
    }

    #[inline(always)]
    fn define_any(&mut self, result: Operand) -> Result<()> {
        if result.ty == SourceType::VOID { Ok(()) } else { self.define(result) }
    }

    /// Leaves nothing more to define.
    fn define_after_block(&mut self, result: Operand) -> Result<Operand> {
        if result.ty != SourceType::VOID {
            self.builder.define_after_block(self.next, result)?;
            self.next += 1;
        }
        Ok(Operand::VOID)
    }

    #[inline(never)]
    fn other_instruction(&mut self, code: u64, mut fields: Fields<'_>) -> Result<Operand> {
        let fields = &mut fields;
        match code {
            code::ATOMIC_LOAD => {
                let (pointer, ty) = (self.typed(fields)?, self.ty(fields)?);
                self.builder.load(ty, pointer, memory_order(fields, true)?)
            }
            code::ATOMIC_STORE => {
                let (pointer, stored) = (self.typed(fields)?, self.typed(fields)?);
                self.builder.store(stored, pointer, memory_order(fields, true)?)
            }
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
                let result = self.call(*fields, [attributes, convention << 1 & CONVENTION_BITS, 0], &exit)?;
                self.mark(true);
                self.define_after_block(result)
            }
            code::CALL_BRANCH => {
                let [attributes, convention, default, count] = fields.take_array()?;
                let (default, labels) = (self.label(default)?, &self.labels(fields.take_slice(count)?)?);
                let result = self.call(*fields, [attributes, convention, 0], &Exit::Labels { default, labels })?;
                self.define_after_block(result)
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
    fn ty(&self, fields: &mut Fields<'_>) -> Result<SourceType> {
        self.types.get(fields.take()?)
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

    /// An operand whose type is known.
    #[inline(always)]
    fn value(&mut self, fields: &mut Fields<'_>, ty: SourceType) -> Result<Operand> {
        self.builder.resolve(Reference::Slot(self.number(fields.take()?)), ty)
    }

    /// An operand whose type is not.
    #[inline(always)]
    fn typed(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let number = self.number(fields.take()?);
        if let Some(operand) = self.builder.near(number) {
            return Ok(operand);
        }
        if number < self.next {
            self.builder.fill_from_earlier(number)?;
        } else {
            self.builder.fill(number, self.ty(fields)?)?;
        }
        Ok(self.builder.slot(number))
    }

    #[inline(always)]
    fn pair(&mut self, fields: &mut Fields<'_>) -> Result<(Operand, Operand)> {
        let first = self.typed(fields)?;
        Ok((first, self.value(fields, first.ty)?))
    }

    #[inline(never)]
    fn phi(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let ty = self.ty(&mut fields)?;
        for &[value, from] in fields.0.as_chunks().0 {
            self.builder.phi_entry(Reference::Slot(self.number(signed(value) as u64)), self.label(from)?);
        }
        let result = self.builder.phi(ty)?;
        self.define(result)
    }

    #[inline(never)]
    fn allocate(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let [element, count_type, count, flags] = fields.take_array()?;
        refuse!(flags & 1 << 5 != 0, "inalloca");
        refuse!(flags & 1 << 7 != 0, "swifterror");
        let count = Reference::Slot(id(count));
        let count = match self.builder.as_constant(count).map(|id| self.builder.scope.constant(id)) {
            Some(Ok((_, Constant::Number(1)))) => None,
            _ => Some(self.builder.resolve(count, self.types.get(count_type)?)?),
        };
        let alignment = codes::alignment(flags & 31 | flags >> 8 << 5)?;
        let result = self.builder.allocate(self.types.get(element)?, count, alignment, fields.take_or_zero())?;
        self.define(result)
    }

    fn switch(&mut self, fields: &mut Fields<'_>) -> Result<Operand> {
        let ty = self.ty(fields)?;
        let (operand, default) = (self.value(fields, ty)?, self.label(fields.take()?)?);
        self.lists.cases.clear();
        for case in fields.0.chunks_exact(2) {
            self.lists.cases.push((id(case[0]), self.label(case[1])?));
        }
        self.builder.switch(operand, default, &self.lists.cases)?;
        self.mark(true);
        Ok(Operand::VOID)
    }

    /// Reads the type, the callee and the arguments.
    #[inline(never)]
    fn call(&mut self, mut fields: Fields<'_>, head: [u64; 3], exit: &Exit<'_>) -> Result<Operand> {
        let ([attributes, bits, float_bits], fields, program) = (head, &mut fields, self.builder.program);
        let (ty, callee) = (self.ty(fields)?, self.number(fields.take()?));
        if callee >= self.next {
            fields.take()?;
        }
        let (ty, callee) = (program.pool.function_type(ty)?, Reference::Slot(callee));
        if !self.lists.bundles.is_empty() {
            self.bundles(callee)?;
        }
        if self.builder.ignores(callee) && ty.result == SourceType::VOID && matches!(exit, Exit::Next) {
            return Ok(Operand::VOID);
        }
        let Some(attributes) = program.lists.get(attributes as usize) else {
            malformed!("a call's attributes do not exist")
        };
        let mut metadata = None;
        for (&ty, &field) in ty.parameters.iter().zip(fields.take_slice(ty.parameters.len() as u64)?) {
            let mut reference = Reference::Slot(self.number(field));
            if ty == SourceType::METADATA {
                reference = Reference::Metadata;
                if metadata.is_none() && self.builder.wants_metadata(callee) {
                    metadata = Some(self.metadata_text(field)?);
                }
            }
            self.builder.argument(Argument { reference, ty });
        }
        if ty.variadic {
            self.variable_arguments(*fields)?;
        }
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
            exit: *exit,
            metadata: metadata.unwrap_or_default(),
        })
    }

    #[inline(never)]
    fn bundles(&mut self, callee: Reference) -> Result<()> {
        let mut records = std::mem::take(&mut self.lists.bundles);
        let mut rest = Fields(&records);
        while let Some(length) = rest.0.split_off_first() {
            let mut fields = Fields(rest.take_slice(*length)?);
            let tag = fields.take()?;
            let bundle = self.builder.bundle(callee, || bundle_tag(self.index.bundle_tags, tag).unwrap_or_default())?;
            while let Some(bundle) = bundle.filter(|_| !fields.0.is_empty()) {
                let operand = self.typed(&mut fields)?;
                self.builder.bundle_operand(bundle, operand);
            }
        }
        records.clear();
        self.lists.bundles = records;
        Ok(())
    }

    #[inline(never)]
    fn variable_arguments(&mut self, mut fields: Fields<'_>) -> Result<()> {
        while let Some(&field) = fields.0.first() {
            let argument = Argument { reference: Reference::Slot(self.number(field)), ty: self.typed(&mut fields)?.ty };
            self.builder.argument(argument);
        }
        Ok(())
    }

    #[cold]
    fn metadata_text(&mut self, field: u64) -> Result<&'a [u8]> {
        let number = self.number(field).into();
        self.metadata.visible(number)?.text(number, &mut Record::new())
    }

    /// Notes the instruction just read, which may have ended a block.
    #[inline(always)]
    fn mark(&mut self, is_terminator: bool) {
        if self.builder.program.options.optimize
            && let Some(instruction) = self.builder.last_instruction()
        {
            let ended = if is_terminator { self.builder.block() - 1 } else { skelp_ir::Block::NONE };
            self.lists.attachments.mark(Mark { position: self.instructions, instruction, ended });
        }
    }
}

const TAIL: u64 = 1;
const CONVENTION_BITS: u64 = 0x3ff << 1;
const MUST_TAIL: u64 = 1 << 14;
pub(super) const HAS_FLOAT_FLAGS: u64 = 1 << 17;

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

/// Every meaning that the bits have for some operation; the builder keeps those that apply.
#[inline(always)]
fn integer_flags(bits: u64) -> Flags {
    let first = Flags::NO_UNSIGNED_WRAP | Flags::EXACT | Flags::DISJOINT | Flags::NON_NEGATIVE;
    flag(bits, 0, first) | flag(bits, 1, Flags::NO_SIGNED_WRAP)
}

#[inline(always)]
fn float_flags(bits: u64) -> Flags {
    flag(bits, 1, Flags::NO_NANS)
        | flag(bits, 3, Flags::NO_SIGNED_ZEROS)
        | flag(bits, 5, Flags::CONTRACT)
        | flag(bits, 7, Flags::REASSOCIATE)
}
