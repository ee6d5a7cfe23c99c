//! The addresses of symbols under each relocation model and code model, thread-local ones included.

use skelp_codegen::machine::{Address, Anchor, FrameNeeds, Memory, Operand, Recipe, Role, Virtual, Width};
use skelp_codegen::select::CallRules;
use skelp_ir::{CodeModel, Convention, GlobalFlags, GlobalId, GlobalKind, Op, ThreadLocalModel, Type, Value};

use super::X86Rules;
use crate::registers::{GENERAL, RAX, VECTOR};
use crate::table::{Reach, Row, Segment, Source};

/// The small code models leave this much room at the end of their 2 GiB for offsets from symbols.
const SYMBOL_OFFSETS: i64 = 1 << 24;
/// Under the medium model, larger variables may be anywhere.
const LARGE_DATA_THRESHOLD: u64 = 1 << 16;

/// What decides how a symbol is reached.
#[derive(Clone, Copy)]
struct Symbol {
    address: Address,
    /// It is in this executable or library, so its address need not come from the global offset table.
    is_local: bool,
    /// It may be more than 2 GiB from the code.
    is_far: bool,
}

impl X86Rules<'_> {
    #[inline]
    pub(super) fn is_large_model(&self) -> bool {
        self.context.options.code_model == CodeModel::Large
    }

    #[inline]
    fn is_thread_local(&self, global: GlobalId) -> bool {
        self.context.module.globals[global].thread_local.is_some()
    }

    #[inline]
    fn global_symbol(&self, global: GlobalId) -> Symbol {
        let is_local = self.context.is_near(global);
        let is_far = self.is_large_model() || self.is_large_data(global);
        Symbol { address: Address::of_global(global), is_local, is_far }
    }

    #[inline]
    fn is_large_data(&self, global: GlobalId) -> bool {
        let module = self.context.module;
        let mut global = &module.globals[global];
        if self.context.options.code_model != CodeModel::Medium {
            return global.flags.contains(GlobalFlags::LARGE);
        }
        if let GlobalKind::Alias { target, .. } = global.kind {
            global = &module.globals[target];
        }
        let GlobalKind::Variable { size } = global.kind else { return false };
        let is_large = size == 0 || size > module.flags.large_data_threshold.unwrap_or(LARGE_DATA_THRESHOLD);
        global.flags.contains(GlobalFlags::LARGE) || is_large && !global.flags.contains(GlobalFlags::SMALL)
    }

    /// The symbol of a `Global`, `External` or `Label`, and the offset from it.
    #[inline]
    fn symbol_of(&self, constant: Value) -> (Symbol, i64) {
        let instruction = self.definition(constant);
        let (index, is_far) = (instruction.index(), self.is_large_model());
        match instruction.op {
            Op::Global => (self.global_symbol(GlobalId::from_raw(index)), instruction.immediate() as i64),
            Op::Label => {
                let address =
                    Address { displacement: instruction.immediate() as i32, ..Address::anchored(Anchor::Label, index) };
                (Symbol { address, is_local: true, is_far }, 0)
            }
            _ => {
                let is_local = !self.context.options.position_independent;
                (Symbol { address: Address::anchored(Anchor::External, index), is_local, is_far }, 0)
            }
        }
    }

    fn fits_beside_symbol(&self, offset: i64) -> bool {
        // The kernel lives at the very top of memory, where a negative offset could leave the signed range.
        let least = if self.context.options.code_model == CodeModel::Kernel { 0 } else { -SYMBOL_OFFSETS };
        (least..SYMBOL_OFFSETS).contains(&offset)
    }

    /// How `global` can be the displacement of an address, if it can.
    #[inline]
    pub(super) fn displacement_reach(&self, global: GlobalId, offset: i64, with_registers: bool) -> Option<Reach> {
        let symbol = self.global_symbol(global);
        if !symbol.is_local || symbol.is_far || self.is_thread_local(global) || !self.fits_beside_symbol(offset) {
            return None;
        }
        if with_registers {
            (!self.context.options.position_independent).then_some(Reach::Absolute32)
        } else {
            Some(Reach::Relative)
        }
    }

    pub(super) fn symbol_recipe(&self, constant: Value) -> Option<Recipe> {
        let (symbol, offset) = self.symbol_of(constant);
        self.address_recipe(symbol, offset)
    }

    fn address_recipe(&self, symbol: Symbol, offset: i64) -> Option<Recipe> {
        let options = self.context.options;
        let is_thread_local =
            symbol.address.anchor == Anchor::Global && self.is_thread_local(GlobalId::from_raw(symbol.address.id));
        if is_thread_local || !self.fits_beside_symbol(offset) {
            return None;
        }
        let address = Address { displacement: symbol.address.displacement + offset as i32, ..symbol.address };
        let (row, width, source) = match symbol {
            Symbol { is_local: false, .. } if offset != 0 || self.is_large_model() => return None,
            Symbol { is_local: false, .. } => (Row::Mov, Width::Bits64, Memory::at(Reach::Got.apply(address)).into()),
            Symbol { is_far: true, .. } if options.position_independent => return None,
            Symbol { is_far: true, .. } => (Row::Mov, Width::Bits64, Source::Symbol(Reach::Absolute64.apply(address))),
            _ if options.position_independent || offset < 0 => (Row::Lea, Width::Bits64, Memory::at(address).into()),
            _ => {
                let width = if options.code_model == CodeModel::Kernel { Width::Bits64 } else { Width::Bits32 };
                (Row::Mov, width, Source::Symbol(Reach::Absolute32.apply(address)))
            }
        };
        Some(Recipe {
            instruction: self.draft(row, width).to(Virtual::NONE).from(source).instruction,
            is_load: !symbol.is_local,
        })
    }

    /// A constant that has no recipe.
    pub(super) fn distant_address(&mut self, constant: Value) -> Virtual {
        let instruction = self.definition(constant);
        if matches!(instruction.op, Op::Constant | Op::Words) {
            return self.bytes_register(&self.bytes_of(constant), instruction.ty);
        }
        let (symbol, offset) = self.symbol_of(constant);
        let base = match instruction.op {
            Op::Global => self.global_register(GlobalId::from_raw(instruction.index())),
            _ => self.symbol_register(symbol),
        };
        if offset == 0 {
            return base;
        }
        let into = self.general(Width::Bits64);
        self.add_constant(Width::Bits64, into, base, offset);
        into
    }

    pub(super) fn global_register(&mut self, global: GlobalId) -> Virtual {
        if !self.is_thread_local(global) {
            return self.symbol_register(self.global_symbol(global));
        }
        let into = self.general(Width::Bits64);
        self.thread_local_address(into, global);
        into
    }

    /// The address of a constant or table of this function's own.
    pub(super) fn data_register(&mut self, address: Address) -> Virtual {
        self.symbol_register(Symbol { address, is_local: true, is_far: self.is_large_model() })
    }

    fn symbol_register(&mut self, symbol: Symbol) -> Virtual {
        if let Some(recipe) = self.address_recipe(symbol, 0) {
            return self.cook(recipe, Type::I64, true);
        }
        let table = self.general(Width::Bits64);
        if self.is_large_model() {
            let scratch = self.general(Width::Bits64);
            let [table, scratch] = [table, scratch].map(|register| Operand::new(Role::EarlyDefinition, register));
            self.put(self.draft(Row::FarGotAddress, Width::Bits64).to(table).to(scratch));
        } else {
            self.put(self.draft(Row::GotAddress, Width::Bits64).to(table));
        }
        let (reach, row) = if symbol.is_local { (Reach::GotOffset64, Row::Lea) } else { (Reach::GotEntry64, Row::Mov) };
        let distance = self.compute_unary(Row::Mov, Width::Bits64, Source::Symbol(reach.apply(symbol.address)));
        self.compute_unary(row, Width::Bits64, Memory::based(table, 0).with_index(distance, 1))
    }

    /// The operand of a call of `callee` that needs no register, if there is one.
    #[inline]
    pub(super) fn direct_callee(&self, callee: Value) -> Option<Source> {
        let (_, binds_now) = self.named_callee(callee)?;
        match self.symbol_of(callee).0 {
            Symbol { is_far: true, .. } => None,
            Symbol { is_local: false, address, .. } if binds_now => Some(Memory::at(Reach::Got.apply(address)).into()),
            Symbol { address, .. } => Some(Source::Symbol(Reach::Plt.apply(address))),
        }
    }

    pub(super) fn thread_pointer(&mut self, into: Virtual) {
        self.unary(Row::Mov, Width::Bits64, into, Memory::at(Segment::Fs.apply(Address::default())));
    }

    pub(super) fn thread_local_address(&mut self, into: Virtual, global: GlobalId) {
        let (address, model) = (Address::of_global(global), self.context.thread_local_model(global));
        let base = if model == ThreadLocalModel::GeneralDynamic { into } else { self.general(Width::Bits64) };
        match model {
            ThreadLocalModel::GeneralDynamic => return self.ask_loader(Row::GeneralDynamic, base, address),
            ThreadLocalModel::LocalDynamic => self.ask_loader(Row::LocalDynamic, base, address),
            _ => self.thread_pointer(base),
        }
        let reach = match model {
            ThreadLocalModel::InitialExec => {
                return self.binary(
                    Row::Add,
                    Width::Bits64,
                    into,
                    base,
                    Memory::at(Reach::GotThreadOffset.apply(address)),
                );
            }
            ThreadLocalModel::LocalExec => Reach::ThreadOffset,
            _ => Reach::ModuleOffset,
        };
        self.unary(Row::Lea, Width::Bits64, into, Memory::at(reach.apply(address)).with_base(base));
    }

    fn ask_loader(&mut self, row: Row, into: Virtual, variable: Address) {
        self.machine.frame.needs |= FrameNeeds::CALLS;
        let mut call = self.draft(row, Width::Bits64).from(Source::Symbol(variable));
        let clobbered = (GENERAL | VECTOR) - self.preserved(Convention::C);
        call.instruction.clobbers = self.clobbers(clobbered);
        self.put_with(call, &[Operand::fixed_definition(into, RAX)]);
    }
}
