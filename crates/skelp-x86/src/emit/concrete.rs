//! One real instruction, with each register in its field and its address resolved.

use skelp_codegen::machine::{Address, Anchor, Function, Instruction, Operand, Register, Role, Width};
use skelp_ir::{Error, Result};

use crate::registers::{RAX, RSP, is_vector};
use crate::table::{Code, Description, Field, Form, Immediate, Properties, Reach, Row, Shape};

/// A memory operand or a symbolic immediate. It is never anchored on a slot.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub address: Address,
    pub base: Register,
    pub index: Register,
}

impl Place {
    /// `address`, which has no registers.
    #[inline]
    pub fn at(address: Address) -> Self {
        Self { address, base: RAX, index: RAX }
    }

    /// Whether, as memory, it is counted from `rip`.
    #[inline]
    pub fn is_relative(&self) -> bool {
        let reach = Reach::of(&self.address);
        if self.address.anchor == Anchor::None { reach == Reach::NextInstruction } else { reach.is_relative() }
    }

    /// `address`, whose registers are the last of `operands`.
    #[inline(always)]
    pub fn resolve(function: &Function, mut address: Address, operands: &[Operand]) -> Result<Self> {
        let from_end = |count: usize| operands.get(operands.len().wrapping_sub(count)).map(|operand| operand.register);
        let (mut base, mut index) = (RAX, RAX);
        if address.has_base {
            base = from_end(address.register_count()).unwrap_or(Register::NONE);
        }
        if let Some(slot) = address.slot() {
            let slot = &function.frame.slots[slot];
            let Some(displacement) = address.displacement.checked_add(slot.offset) else {
                return Err(Error::unsupported("an offset of 2 GiB or more into the stack frame"));
            };
            address = Address { displacement, anchor: Anchor::None, has_base: true, ..address };
            base = slot.base;
        }
        if address.scale != 0 {
            index = from_end(1).unwrap_or(Register::NONE);
            // Without a base, the displacement always takes four bytes.
            if !address.has_base && address.scale <= 2 && !is_vector(index) {
                (base, address.has_base, address.scale) = (index, true, address.scale - 1);
            } else if index == RSP && address.scale == 1 {
                (base, index) = (index, base);
            }
            if !matches!(address.scale, 0 | 1 | 2 | 4 | 8) || index == RSP && address.scale != 0 || index.0 >= 32 {
                return Err(Error::internal("an address has an index that cannot be encoded"));
            }
        }
        if base.0 >= 16 {
            return Err(Error::internal("an address has a base that is not a general register"));
        }
        Ok(Self { address, base, index })
    }
}

/// A field that the instruction does not have holds `rax`, which encodes as nothing.
#[derive(Clone, Copy, Debug)]
pub struct Concrete {
    pub row: Row,
    pub width: Width,
    pub form: Form,
    pub condition: u8,
    pub register: Register,
    pub vex: Register,
    /// The register in `Field::Memory`.
    pub source: Register,
    pub extra: Register,
    pub immediate: i64,
    pub place: Place,
}

impl Concrete {
    /// With no operands yet.
    #[inline(always)]
    pub fn new(row: Row, width: Width, form: Form) -> Self {
        let place = Place::at(Address::default());
        Self { row, width, form, condition: 0, register: RAX, vex: RAX, source: RAX, extra: RAX, immediate: 0, place }
    }

    /// `register = register op source`, or `register = op source`.
    #[inline(always)]
    pub fn with_registers(self, register: Register, source: Register) -> Self {
        Self { register, source, ..self }
    }

    /// `register = register op register`.
    #[inline(always)]
    pub fn on(self, register: Register) -> Self {
        Self { register, vex: register, source: register, ..self }
    }

    #[inline(always)]
    pub fn of(function: &Function, row: Row, form: Form, instruction: &Instruction) -> Result<Self> {
        let description = row.description();
        let operands = function.operands_of(instruction);
        let positions = description.positions(form);
        let register = |field: Field| match positions[field as usize] {
            Description::ABSENT => RAX,
            position => operands.get(usize::from(position)).map_or(Register::NONE, |operand| operand.register),
        };
        let concrete = Self {
            row,
            width: description.effective_width(instruction.width),
            form,
            condition: instruction.condition,
            register: register(Field::Register),
            vex: register(Field::Vex),
            source: register(Field::Memory),
            extra: register(Field::Extra),
            immediate: instruction.immediate.into(),
            place: if form.contains(Form::MEMORY) {
                Place::resolve(function, instruction.address, operands)?
            } else {
                Place::at(if form.contains(Form::SYMBOL) { instruction.address } else { Address::default() })
            },
        };
        if concrete.register.0 | concrete.vex.0 | concrete.source.0 | concrete.extra.0 >= 32 {
            return Err(concrete.fault("an operand with no register"));
        }
        if concrete.width < description.narrowest || concrete.width > description.widest {
            return Err(concrete.fault("a width that it does not have"));
        }
        Ok(concrete)
    }

    #[inline(always)]
    pub fn has(&self, form: Form) -> bool {
        self.form.intersects(form)
    }

    /// The encoding of its form.
    #[inline(always)]
    pub fn code(&self) -> Result<Code> {
        self.row.description().code_for(self.form).ok_or_else(|| self.fault("a form that it does not have"))
    }

    /// The size that its immediate may take, and the value as the processor will extend it.
    #[inline(always)]
    pub fn sized_immediate(&self) -> Result<(Width, i64)> {
        let description = self.row.description();
        let size = match description.immediate {
            _ if self.is_wide() => return Ok((Width::Bits64, self.immediate)),
            Immediate::None => return Err(self.fault("an immediate")),
            Immediate::Byte => Width::Bits8,
            Immediate::Word => Width::Bits16,
            _ if description.properties.contains(Properties::SIZED) => self.width.min(Width::Bits32),
            _ => Width::Bits32,
        };
        let bits = size.bits();
        if !(-1 << (bits - 1)..1 << bits).contains(&self.immediate) || self.has(Form::SYMBOL) && bits < 32 {
            return Err(self.fault("an immediate out of range"));
        }
        Ok((size, self.immediate << (64 - bits) >> (64 - bits)))
    }

    /// How it reaches its symbol, which must be a way that its form has.
    #[inline(always)]
    pub fn reach(&self) -> Result<Reach> {
        let reach = Reach::of(&self.place.address);
        let is_possible = if self.is_direct() {
            matches!(reach, Reach::Relative | Reach::Plt | Reach::Absolute32)
        } else if reach.is_wide() {
            self.row == Row::Mov && self.width == Width::Bits64 && !self.has(Form::MEMORY)
        } else {
            !reach.is_relative() || self.has(Form::MEMORY) && self.place.address.register_count() == 0
        };
        if is_possible { Ok(reach) } else { Err(self.fault("a symbol that it cannot reach")) }
    }

    /// Whether it is a `movabs`.
    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        self.has(Form::WIDE) || self.has(Form::SYMBOL) && Reach::of(&self.place.address).is_wide()
    }

    /// Whether it is a call or jump to a symbol.
    #[inline(always)]
    pub fn is_direct(&self) -> bool {
        self.has(Form::SYMBOL) && matches!(self.row, Row::Call | Row::TailJump)
    }

    #[inline(always)]
    pub fn is_evex(&self) -> bool {
        let properties = self.row.description().properties;
        properties.contains(Properties::EVEX_ONLY)
            || self.width == Width::Bits512 && properties.contains(Properties::PACKED)
    }

    fn verify(&self, operands: &[Operand]) -> Result<()> {
        let description = self.row.description();
        let has = |property| description.properties.contains(property);
        if has(if self.has(Form::MEMORY) { Properties::REGISTER_ONLY } else { Properties::MEMORY_ONLY }) {
            return Err(self.fault("a register for memory, or memory for a register"));
        }
        if description.immediate != Immediate::None
            && description.immediate_code.is_none()
            && !self.has(Form::IMMEDIATE)
        {
            return Err(self.fault("no immediate"));
        }
        if self.has(Form::SYMBOL) && self.place.address.referent().is_none() {
            return Err(self.fault("no symbol"));
        }
        if operands.windows(2).any(|pair| pair[1].role == Role::TiedUse && pair[0].register != pair[1].register) {
            return Err(self.fault("tied operands in different registers"));
        }
        for &field in description.fields(self.form) {
            let is_absent = field == Field::Tied || field == Field::Memory && self.has(Form::MEMORY);
            if !is_absent && is_vector(self.in_field(field)) != description.is_vector(field) {
                return Err(self.fault("a register of the wrong class"));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn in_field(&self, field: Field) -> Register {
        match field {
            Field::Register | Field::Tied => self.register,
            Field::Vex => self.vex,
            Field::Memory => self.source,
            Field::Extra => self.extra,
        }
    }

    /// The fields that are written out, destination first.
    pub fn written_fields(&self) -> &'static [Field] {
        let description = self.row.description();
        match description.shape {
            Shape::Idiom | Shape::Convert => Shape::Binary.fields(),
            Shape::Exchange => Shape::Probe.fields(),
            Shape::Gather => Shape::Swapped.fields(),
            _ => description.fields(self.form),
        }
    }

    #[inline(always)]
    pub fn fault(&self, what: &str) -> Error {
        fault(self.row, self.width, what)
    }
}

/// The checks that are too slow to make every time.
#[cold]
pub fn verify(function: &Function, instruction: &Instruction) -> Result<()> {
    let Some(row) = Row::of(instruction) else { return Ok(()) };
    Concrete::of(function, row, Form::of(instruction), instruction)?.verify(function.operands_of(instruction))
}

#[cold]
fn fault(row: Row, width: Width, what: &str) -> Error {
    Error::internal(format_args!("{row:?} of {} bits has {what}", width.bits()))
}
