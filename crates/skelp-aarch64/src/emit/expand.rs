//! Turns the shared opcodes and the pseudo rows into real instructions.

use skelp_codegen::machine::Width::{Bits32, Bits64, Bits128};
use skelp_codegen::machine::{Address, Anchor, Instruction, Opcode, Operand, Register, Role, Width};
use skelp_ir::{CodeModel, Error, Result};

use super::Writer;
use crate::elf;
use crate::registers::{IP0, SP, ZR, is_vector, x};
use crate::table::{Concrete, Condition, Detail, Details, Mode, Row, from_base, immediate};

/// The bytes of the longest expansion, but for a tail call that pops megabytes.
pub const LONGEST_SEQUENCE: u64 = 40;

impl Writer<'_, '_> {
    pub fn run(&mut self, mut instructions: &[Instruction]) -> Result<()> {
        while let [instruction, rest @ ..] = instructions {
            instructions = rest;
            let operands = self.output.function.operands_of(instruction);
            match (Row::of(instruction), instruction.opcode, operands) {
                (Some(row), ..) => {
                    let concrete = self.resolve(row, instruction, operands);
                    match row.description().shape.detail {
                        Detail::Pseudo => self.expand(&concrete, operands)?,
                        // What the callee popped comes back at once, before any reload counts on the stack pointer.
                        _ if matches!(row, Row::Bl | Row::Blr) && instruction.immediate != 0 => {
                            self.write(&concrete)?;
                            self.add_constant(SP, SP, (-instruction.immediate).into())?;
                        }
                        _ => self.write_access_safely(&concrete)?,
                    }
                }
                (_, Opcode::COPY, [to, from]) => self.copy(instruction.width, to.register, from.register)?,
                (_, Opcode::SPILL | Opcode::RELOAD, _) => {
                    let pair = rest.first().and_then(|next| self.slot_pair(instruction, next));
                    instructions = &rest[usize::from(pair.is_some())..];
                    self.write(&pair.unwrap_or_else(|| self.slot_access(instruction)))?;
                }
                (_, Opcode::NOTHING | Opcode::LIFETIME_START | Opcode::LIFETIME_END | Opcode::UNREACHABLE, _) => {}
                (_, opcode, _) => return Err(Error::internal(format_args!("cannot emit {opcode:?} on {operands:?}"))),
            }
        }
        Ok(())
    }

    /// One instruction for `first`, which is a spill or a reload, and `second`, if there is one.
    #[inline]
    pub fn slot_pair(&self, first: &Instruction, second: &Instruction) -> Option<Concrete> {
        (second.opcode == first.opcode).then(|| paired(&self.slot_access(first), &self.slot_access(second)))?
    }

    /// Puts each operand's register in its field, and a slot's place in the address.
    #[inline]
    fn resolve(&self, row: Row, instruction: &Instruction, operands: &[Operand]) -> Concrete {
        let mut concrete = Concrete { row, instruction: *instruction, registers: [ZR; 4], base: ZR, index: ZR };
        let mut named = operands.iter().filter(|operand| operand.role != Role::TiedUse);
        for field in (0..row.description().shape.fields.len()).filter(|&field| !instruction.is_zero(field)) {
            concrete.registers[field] = named.next().map_or(ZR, |operand| operand.register);
        }
        let address = &mut concrete.instruction.address;
        if let Some(slot) = address.slot() {
            let slot = &self.output.function.frame.slots[slot];
            let displacement = slot.offset.wrapping_add(address.displacement);
            (concrete.base, *address) = (slot.base, from_base(displacement));
        } else if let [.., base, index] = operands
            && address.scale != 0
        {
            (concrete.base, concrete.index) = (base.register, index.register);
        } else if let [.., base] = operands {
            concrete.base = base.register;
        }
        concrete
    }

    /// A store that updates its base must not also store it, which allocation may arrange for two equal values.
    #[inline]
    fn write_access_safely(&mut self, concrete: &Concrete) -> Result<()> {
        let Concrete { instruction, base, registers, .. } = *concrete;
        let mode = Mode::of(&instruction.address);
        if !matches!(mode, Mode::PreIndex | Mode::PostIndex) || base == SP || !registers[..2].contains(&base) {
            return self.write(concrete);
        }
        let step = instruction.address.displacement;
        let displacement = if mode == Mode::PreIndex { step } else { 0 };
        let instruction = instruction.with_address(from_base(displacement));
        self.write(&Concrete { instruction, ..*concrete })?;
        self.add_constant(base, base, step.into())
    }

    /// A spill or a reload.
    #[inline]
    fn slot_access(&self, instruction: &Instruction) -> Concrete {
        let operands = self.output.function.operands_of(instruction);
        let general = if instruction.opcode == Opcode::SPILL { Row::Str } else { Row::Ldr };
        let is_vector = operands.first().is_some_and(|operand| is_vector(operand.register));
        self.resolve(general.for_class(is_vector), instruction, operands)
    }

    #[inline]
    fn copy(&mut self, width: Width, to: Register, from: Register) -> Result<()> {
        match (is_vector(to), width) {
            _ if to == from => Ok(()),
            (false, _) => self.put(Row::Orr.at(width.clamp(Bits32, Bits64)), &[to, ZR, from]),
            (true, Bits128) => self.put(Row::OrrVector.at(Bits128), &[to, from, from]),
            (true, _) => self.put(Row::Fmov.at(Bits64), &[to, from]),
        }
    }

    fn expand(&mut self, pseudo: &Concrete, operands: &[Operand]) -> Result<()> {
        let Concrete { instruction, registers: [first, ..], .. } = *pseudo;
        let address = instruction.address;
        match pseudo.row {
            Row::Constant => self.constant(first, instruction.wide_immediate() as u64, instruction.width),
            Row::Address if address.anchor == Anchor::None => {
                self.add_constant(first, pseudo.base, address.displacement.into())
            }
            Row::Address => self.symbol_address(first, address),
            Row::StackGuard => {
                let mode =
                    if self.output.context.options.code_model == CodeModel::Large { Mode::Far } else { Mode::Got };
                let guard = mode.apply(self.output.external("__stack_chk_guard"));
                self.symbol_address(first, guard)?;
                self.put(Row::Ldr.at(Bits64), &[first, first])
            }
            Row::ThreadOffset => self.thread_offset(Mode::Descriptor.apply(address)),
            Row::Return | Row::TailCall => {
                let room = self.output.function.frame.extra_incoming_bytes;
                self.add_constant(SP, SP, i64::from(room) + i64::from(instruction.immediate))?;
                match (pseudo.row, address.anchor) {
                    (Row::Return, _) => self.put(Row::Ret.at(Bits64), &[]),
                    (_, Anchor::None) => self.put(Row::Br.at(Bits64), &[IP0]),
                    _ => self.put(Row::B.at(Bits64).with_address(address), &[]),
                }
            }
            Row::ProbeLoop => self.probe_loop(first, instruction.immediate),
            Row::CopyLoop => self.copy_loop(pseudo.registers),
            Row::ClearCache => self.call_helper("__clear_cache"),
            Row::InlineAssembly => self.template(&instruction, operands),
            _ => self.expand_atomic(pseudo, operands),
        }
    }

    pub(super) fn call_helper(&mut self, name: impl Into<std::borrow::Cow<'static, str>>) -> Result<()> {
        let helper = self.output.external(name);
        self.put(Row::Bl.at(Bits64).with_address(helper), &[])
    }

    /// Branches `words` instructions on.
    pub(super) fn skip(&mut self, mut branch: Instruction, tested: &[Register], words: i32) -> Result<()> {
        branch.address.displacement = 4 * words;
        self.put(branch, tested)
    }

    /// Sets the halfwords that differ from the best first instruction.
    fn constant(&mut self, to: Register, value: u64, width: Width) -> Result<()> {
        let width = if value >> 32 == 0 { Bits32 } else { width };
        let value = value & u64::MAX >> (64 - width.bits());
        let halfword = |of: u64, part: u32| (of >> (16 * part) & 0xffff) as i32;
        let differing = |start: u64| (0..width.bytes() / 2).filter(move |&part| halfword(start ^ value, part) != 0);
        let (row, mut start) =
            if differing(u64::MAX).count() < differing(0).count() { (Row::Movn, u64::MAX) } else { (Row::Movz, 0) };
        let count = differing(start).count();
        let is_mask = |&mask: &u64| immediate::logical(mask, width).is_some();
        let repeats = (0..4).map(|part| halfword(value, part) as u64 * 0x0001_0001_0001_0001);
        let near_masks = repeats.filter(|&mask| count > 2 && differing(mask).count() + 1 < count);
        if let Some(mask) = std::iter::once(value).filter(|_| count > 1).chain(near_masks).find(is_mask) {
            self.put(Row::OrrImmediate.at(width).with_wide(mask as i64), &[to, ZR])?;
            start = mask;
        } else {
            let part = differing(start).next().unwrap_or(0);
            self.put(row.at(width).with(halfword(start ^ value, part) | (part as i32) << 16), &[to])?;
            start ^= (start ^ value) & 0xffff << (16 * part);
        }
        differing(start)
            .try_for_each(|part| self.put(Row::Movk.at(width).with(halfword(value, part) | (part as i32) << 16), &[to]))
    }

    /// Either register may be the stack pointer.
    fn add_constant(&mut self, to: Register, mut from: Register, value: i64) -> Result<()> {
        if value == 0 && to != from {
            return self.put(Row::AddImmediate.at(Bits64), &[to, from]);
        }
        if value.unsigned_abs() >= 1 << 24 && to != from && to != SP {
            self.constant(to, value as u64, Bits64)?;
            return self.put(Row::AddExtended.at(Bits64).extended(Bits64, false, 0), &[to, from, to]);
        }
        let row = if value < 0 { Row::SubImmediate } else { Row::AddImmediate };
        for step in immediate::arithmetic_steps(value.unsigned_abs()) {
            self.put(row.at(Bits64).with(step), &[to, from])?;
            from = to;
        }
        Ok(())
    }

    fn symbol_address(&mut self, to: Register, symbol: Address) -> Result<()> {
        let of_symbol = |row: Row| row.at(Bits64).with_address(symbol);
        if Mode::of(&symbol) == Mode::Far {
            let row = |part| if part == 0 { Row::Movz } else { Row::Movk };
            return (0..4).try_for_each(|part| self.put(of_symbol(row(part)).with(part << 16), &[to]));
        }
        self.put(of_symbol(Row::Adrp), &[to])?;
        self.put(of_symbol(if Mode::of(&symbol) == Mode::Plain { Row::AddImmediate } else { Row::Ldr }), &[to, to])
    }

    /// The linker rewrites this sequence in place, so the ABI lays it down.
    fn thread_offset(&mut self, descriptor: Address) -> Result<()> {
        let of_descriptor = |row: Row| row.at(Bits64).with_address(descriptor);
        self.put(of_descriptor(Row::Adrp), &[x(0)])?;
        self.put(of_descriptor(Row::Ldr), &[x(1), x(0)])?;
        self.put(of_descriptor(Row::AddImmediate), &[x(0), x(0)])?;
        let (variable, _) = descriptor.referent().ok_or_else(|| Error::internal("a thread offset of no symbol"))?;
        if self.output.fragment.is_text {
            self.output.fragment.code.extend_from_slice(b"\t.tlsdesccall\t");
            self.print_symbol(variable, 0);
            self.output.fragment.code.push(b'\n');
        } else {
            self.relocate(elf::TLSDESC_CALL, variable, 0);
        }
        self.put(Row::Blr.at(Bits64), &[x(1)])
    }

    fn copy_loop(&mut self, [to, from, count, byte]: [Register; 4]) -> Result<()> {
        let next = Mode::PostIndex.apply(from_base(1));
        self.put(Row::Ldr.at(Width::Bits8).with_address(next), &[byte, from])?;
        self.put(Row::Str.at(Width::Bits8).with_address(next), &[byte, to])?;
        self.put(Row::SubImmediate.at(Bits64).with(1), &[count, count])?;
        self.skip(Row::Cbnz.at(Bits64), &[count], -3)
    }

    fn probe_loop(&mut self, limit: Register, interval: i32) -> Result<()> {
        self.put(Row::SubImmediate.at(Bits64).with(interval), &[SP, SP])?;
        self.put(Row::SubsExtended.at(Bits64).extended(Bits64, false, 0), &[ZR, SP, limit])?;
        self.skip(Row::BranchIf.at(Bits64).when(Condition::BelowOrEqual), &[], 3)?;
        self.put(Row::Str.at(Bits64), &[ZR, SP])?;
        self.skip(Row::B.at(Bits64), &[], -4)?;
        self.add_constant(SP, limit, 0)?;
        // The bytes there may be in use, if nothing was allocated.
        self.put(Row::Ldr.at(Bits64), &[ZR, SP])
    }
}

/// One instruction for two spills or reloads of neighbouring slots.
#[inline]
fn paired(first: &Concrete, second: &Concrete) -> Option<Concrete> {
    let (offset, width) = (|access: &Concrete| access.instruction.address.displacement, first.instruction.width);
    let (low, high) = if offset(first) < offset(second) { (first, second) } else { (second, first) };
    let are_neighbors = (first.row, first.base, width) == (second.row, second.base, second.instruction.width)
        && offset(high).wrapping_sub(offset(low)) == width.bytes() as i32
        && immediate::is_pair_offset(offset(low), width)
        && first.registers[0] != second.registers[0]
        && first.registers[0] != first.base;
    are_neighbors.then(|| Concrete {
        row: low.row.paired(),
        registers: [low.registers[0], high.registers[0], ZR, ZR],
        ..*low
    })
}
