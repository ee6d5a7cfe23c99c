//! What the linker is told of each symbol.

use object::elf::{self, SymbolBind, SymbolType, SymbolVisibility};
use skelp_ir::{GlobalId, GlobalKind, Linkage, Module, Visibility, index_type};

use crate::layout::SectionId;

index_type! {
    /// The module's globals come first, under their own numbers.
    pub(crate) struct SymbolId = "symbol{}"
}

impl SymbolId {
    pub fn of(global: GlobalId) -> Self {
        Self::from_raw_unchecked(global.raw())
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attributes {
    pub binding: SymbolBind,
    pub kind: SymbolType,
    pub visibility: SymbolVisibility,
}

impl Attributes {
    pub const LOCAL: Self = Self { binding: elf::STB_LOCAL, kind: elf::STT_NOTYPE, visibility: elf::STV_DEFAULT };
    pub const EXTERNAL: Self = Self { binding: elf::STB_GLOBAL, ..Self::LOCAL };

    pub fn of_global(module: &Module, id: GlobalId) -> Self {
        let global = &module.globals[id];
        let binding = match global.linkage {
            Linkage::External | Linkage::Common => elf::STB_GLOBAL,
            Linkage::Weak => elf::STB_WEAK,
            Linkage::Internal | Linkage::Private => elf::STB_LOCAL,
        };
        let visibility = match global.visibility {
            Visibility::Default => elf::STV_DEFAULT,
            Visibility::Hidden => elf::STV_HIDDEN,
            Visibility::Protected => elf::STV_PROTECTED,
        };
        let object = match global.kind {
            GlobalKind::Alias { target, .. } => &module.globals[target],
            _ => global,
        };
        let kind = match object.kind {
            _ if object.thread_local.is_some() => elf::STT_TLS,
            _ if !object.is_defined() => elf::STT_NOTYPE,
            GlobalKind::Function(_) => elf::STT_FUNC,
            GlobalKind::IndirectFunction { .. } => elf::STT_GNU_IFUNC,
            _ if matches!(global.kind, GlobalKind::Alias { size: None, .. }) => elf::STT_FUNC,
            _ => elf::STT_OBJECT,
        };
        Self { binding, kind, visibility }
    }

    /// Of the slot that holds `global`'s address.
    pub fn of_slot(module: &Module, global: GlobalId) -> Self {
        match module.globals[global].linkage.is_local() {
            true => Self::LOCAL,
            false => Self { binding: elf::STB_WEAK, kind: elf::STT_OBJECT, visibility: elf::STV_HIDDEN },
        }
    }
}

/// A symbol that stands for a place in another.
#[derive(Clone, Copy)]
pub(crate) struct Alias {
    pub target: GlobalId,
    pub offset: i64,
    /// `None` if it is that of the target.
    pub size: Option<u64>,
}

impl Alias {
    /// An ifunc is one too: its symbol has the address of its resolver.
    pub fn of(module: &Module, global: GlobalId) -> Option<Self> {
        match module.globals[global].kind {
            GlobalKind::Alias { target, offset, size } => {
                let is_variable = matches!(module.globals[target].kind, GlobalKind::Variable { .. });
                Some(Self { target, offset, size: size.filter(|_| is_variable) })
            }
            GlobalKind::IndirectFunction { resolver } => Some(Self { target: resolver, offset: 0, size: None }),
            _ => None,
        }
    }
}

/// The size and alignment of `global`, if it is a common symbol.
pub(crate) fn common_block(module: &Module, global: GlobalId) -> Option<(u64, u64)> {
    let global = &module.globals[global];
    match global.kind {
        GlobalKind::Variable { size } if global.linkage == Linkage::Common => {
            Some((size.max(1), global.alignment.bytes()))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Undefined,
    Section(SectionId),
    /// The value is its alignment.
    Common,
    Absolute,
    /// In the header of the group whose signature it is.
    Group(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol {
    /// An offset into the string table. A global's is 0 until it is needed.
    pub name: u32,
    pub attributes: Attributes,
    pub home: Home,
    pub value: u64,
    pub size: u64,
    /// Whether it is in the symbol table. Until it is, relocations use its section's symbol where they can.
    pub listed: bool,
    /// Whether it is listed only if a relocation needs it.
    pub temporary: bool,
}

impl Symbol {
    /// A symbol that is not yet defined, and is listed only if a relocation needs it.
    pub fn new(name: u32, attributes: Attributes) -> Self {
        Self { name, attributes, home: Home::Undefined, value: 0, size: 0, listed: false, temporary: true }
    }

    pub fn define(&mut self, home: Home, value: u64, size: u64) {
        (self.home, self.value, self.size) = (home, value, size);
        self.listed |= !self.temporary;
    }
}
