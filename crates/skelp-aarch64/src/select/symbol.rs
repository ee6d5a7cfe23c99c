//! The addresses of symbols under each relocation model and code model, thread-local ones included.

use skelp_codegen::machine::{Address, Anchor, FrameNeeds, Memory, Operand, Recipe, RegisterSet, Virtual, Width};
use skelp_ir::{CodeModel, GlobalFlags, GlobalId, GlobalKind, Linkage, Op, ThreadLocalModel, Type, Value};

use super::AArch64Rules;
use super::constant::recipe;
use crate::registers::{LR, x};
use crate::table::{Details, Mode, Row, TPIDR_EL0, immediate};

/// The furthest from its symbol that an address is left to the linker, which must keep it within 4 GiB of the code.
const SYMBOL_OFFSETS: i64 = 1 << 20;

impl AArch64Rules<'_> {
    /// How the address of a symbol in this executable or library is made.
    fn local_mode(&self) -> Mode {
        if self.context.options.code_model == CodeModel::Large { Mode::Far } else { Mode::Plain }
    }

    /// `None` for a thread-local one.
    #[inline]
    pub(super) fn global_mode(&self, global: GlobalId) -> Option<Mode> {
        let properties = &self.context.module.globals[global];
        // No page relative to the code is null.
        let may_be_null = !properties.is_defined() && properties.linkage == Linkage::Weak;
        let mode = if self.context.is_near(global) && !may_be_null { Mode::Plain } else { Mode::Got };
        properties.thread_local.is_none().then(|| if self.local_mode() == Mode::Far { Mode::Far } else { mode })
    }

    pub(super) fn symbol_recipe(&self, constant: Value) -> Option<Recipe> {
        let instruction = self.definition(constant);
        let (index, offset) = (instruction.index(), instruction.immediate() as i64);
        let (anchor, mode) = match instruction.op {
            Op::Global => (Anchor::Global, self.global_mode(GlobalId::from_raw(index))?),
            Op::External if self.local_mode() == Mode::Plain => (Anchor::External, Mode::Got),
            Op::External => (Anchor::External, Mode::Far),
            _ => (Anchor::Label, self.local_mode()),
        };
        let fits =
            anchor != Anchor::Global || offset == 0 || mode != Mode::Got && (0..SYMBOL_OFFSETS).contains(&offset);
        let displacement = if anchor == Anchor::External { 0 } else { offset as i32 };
        fits.then(|| address_recipe(mode.apply(Address { displacement, ..Address::anchored(anchor, index) })))
    }

    /// A constant that has no recipe: a thread-local address, or an offset from a symbol that the linker cannot add.
    pub(super) fn distant_address(&mut self, constant: Value) -> Virtual {
        let instruction = self.definition(constant);
        let (base, offset) =
            (self.global_register(GlobalId::from_raw(instruction.index())), instruction.immediate() as i64);
        if offset == 0 {
            return base;
        }
        let into = self.general(Width::Bits64);
        self.add_constant(Width::Bits64, into, base, offset);
        into
    }

    pub(super) fn global_register(&mut self, global: GlobalId) -> Virtual {
        if let Some(mode) = self.global_mode(global) {
            return self.cook(address_recipe(mode.apply(Address::of_global(global))), Type::I64, true);
        }
        let into = self.general(Width::Bits64);
        self.thread_local_address(into, global);
        into
    }

    /// The address of a table of this function's own.
    pub(super) fn local_address(&mut self, address: Address) -> Virtual {
        let recipe = address_recipe(self.local_mode().apply(address));
        self.cook(recipe, Type::I64, true)
    }

    /// The operand for an access of `size` at `offset` from `global`, if its low bits can go in the access itself.
    pub(super) fn paged(&mut self, global: GlobalId, offset: i32, size: Width) -> Option<Memory> {
        let properties = &self.context.module.globals[global];
        let alignment = properties.alignment.bytes();
        let is_aligned = matches!(properties.kind, GlobalKind::Variable { .. })
            && !properties.flags.contains(GlobalFlags::UNSURE_ALIGNMENT)
            && alignment >= size.bytes().into()
            && offset.trailing_zeros() >= size as u32;
        if self.global_mode(global) != Some(Mode::Plain) || !is_aligned || !(0..SYMBOL_OFFSETS).contains(&offset.into())
        {
            return None;
        }
        // In a loop, one register that holds the whole address serves every field.
        if offset != 0 && self.hoists() && immediate::is_offset(offset, size) {
            return None;
        }
        // An aligned stretch lies in one page, so its accesses can share that.
        let at = |displacement| Address { displacement, ..Address::of_global(global) };
        let page = Row::Adrp.at(Width::Bits64).with_address(at(offset & -(alignment.min(1 << 12) as i32)));
        Some(Memory::at(at(offset)).with_base(self.cook(recipe(page), Type::I64, true)))
    }

    pub(super) fn thread_local_address(&mut self, into: Virtual, global: GlobalId) {
        let (variable, long) = (Address::of_global(global), |row: Row| row.at(Width::Bits64));
        let thread = self.cook(recipe(long(Row::Mrs).with(TPIDR_EL0)), Type::I64, true);
        let offset = match self.context.thread_local_model(global) {
            ThreadLocalModel::LocalExec => {
                let high =
                    self.compute(long(Row::AddImmediate).with_address(Mode::ThreadHigh.apply(variable)), &[thread]);
                return self.put(long(Row::AddImmediate).with_address(Mode::ThreadLow.apply(variable)), &[into, high]);
            }
            ThreadLocalModel::InitialExec => {
                self.cook(address_recipe(Mode::ThreadGot.apply(variable)), Type::I64, true)
            }
            _ => {
                self.machine.frame.needs |= FrameNeeds::CALLS;
                let (mut call, offset) = (long(Row::ThreadOffset).with_address(variable), self.general(Width::Bits64));
                call.clobbers = self.clobbers(RegisterSet::of(&[x(0), x(1), LR]));
                self.emit(call, &[Operand::fixed_definition(offset, x(0))]);
                offset
            }
        };
        self.put(long(Row::Add), &[into, thread, offset]);
    }
}

fn address_recipe(symbol: Address) -> Recipe {
    recipe(Row::Address.at(Width::Bits64).with_address(symbol))
}
