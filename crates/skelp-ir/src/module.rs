//! The symbols of a module and their properties. Bodies and initialisers are read on demand and are not kept here.

use index_vec::IndexVec;

use crate::{Alignment, Span, Type, index_type};

index_type! {
    /// A function, variable, alias or ifunc.
    pub struct GlobalId = "g{}"
}

index_type! {
    pub struct ComdatId = "comdat{}"
}

/// A string in [`Module::strings`].
pub type Name = Span;

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub strings: Vec<u8>,
    pub source_name: Name,
    /// Empty if the module names none.
    pub triple: String,
    pub pointer: Type,
    /// Module-level assembly.
    pub assembly: Vec<u8>,
    pub globals: IndexVec<GlobalId, Global>,
    pub comdats: IndexVec<ComdatId, Comdat>,
    /// Each distinct pair of `target-cpu` and `target-features`; the first is always the empty pair.
    pub processors: Vec<Processor>,
    pub constructors: Vec<Structor>,
    pub destructors: Vec<Structor>,
    /// The producers' `llvm.ident` strings.
    pub producers: Vec<Name>,
    pub flags: ModuleFlags,
    pub debug: crate::debug::Roots,
}

impl Module {
    #[inline]
    pub fn string(&self, name: Name) -> &[u8] {
        name.of(&self.strings)
    }

    /// The symbol's name, without the byte 1 that LLVM puts first to forbid mangling. Empty if it has none.
    #[inline]
    pub fn name_of(&self, global: GlobalId) -> &[u8] {
        self.string(self.globals[global].name)
    }

    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> Name {
        self.strings.extend_from_slice(text);
        Span::new(self.strings.len() - text.len(), self.strings.len())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Processor {
    pub cpu: String,
    pub features: String,
}

/// The module flags that bear on code generation.
#[derive(Clone, Debug, Default)]
pub struct ModuleFlags {
    /// `PIE Level` is set.
    pub executable: bool,
    pub code_model: Option<CodeModel>,
    pub large_data_threshold: Option<u64>,
    /// `RtLibUseGOT`.
    pub helpers_through_table: bool,
    /// `cf-protection-branch` or `branch-target-enforcement`, and `cf-protection-return` or `sign-return-address`.
    pub protect_branches: bool,
    pub protect_returns: bool,
    /// `override-stack-alignment`.
    pub stack_alignment: Option<Alignment>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CodeModel {
    #[default]
    Small,
    Kernel,
    Medium,
    Large,
}

#[derive(Clone, Debug)]
pub struct Comdat {
    pub name: Name,
    /// False for `nodeduplicate`.
    pub deduplicate: bool,
}

/// An entry of `llvm.global_ctors` or `llvm.global_dtors`.
#[derive(Clone, Copy, Debug)]
pub struct Structor {
    pub priority: u32,
    pub function: GlobalId,
    /// The entry is dropped along with this global.
    pub key: Option<GlobalId>,
}

#[derive(Clone, Debug, Default)]
pub struct Global {
    pub name: Name,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub flags: GlobalFlags,
    /// As the module states it, or else the type's preferred alignment; a byte for a function that states none.
    pub alignment: Alignment,
    /// The model that the module names; the back end may choose a faster one.
    pub thread_local: Option<ThreadLocalModel>,
    /// Empty unless the module names one.
    pub section: Name,
    pub comdat: Option<ComdatId>,
    /// `!associated`: the section is kept only while this global's is.
    pub associated: Option<GlobalId>,
}

impl Global {
    /// Whether this object file provides it. An `available_externally` global is only declared.
    #[inline]
    pub fn is_defined(&self) -> bool {
        self.flags.contains(GlobalFlags::DEFINED)
    }
}

#[derive(Clone, Debug, Default)]
pub enum GlobalKind {
    Function(FunctionAttributes),
    Variable {
        size: u64,
    },
    /// Another name for a place in a defined function or variable, with chains of aliases already followed.
    Alias {
        target: GlobalId,
        offset: i64,
        /// The size of the alias's own type; `None` if that is a function type.
        size: Option<u64>,
    },
    IndirectFunction {
        resolver: GlobalId,
    },
    /// An intrinsic, or a global such as `llvm.used` that only informs the compiler. It has no symbol.
    #[default]
    Reserved,
}

/// `linkonce` and `weak`, with or without `_odr`, are all `Weak`, as is `extern_weak` on a declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    Weak,
    Common,
    Internal,
    Private,
}

impl Linkage {
    #[inline]
    pub fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

/// From the most general to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ThreadLocalModel {
    GeneralDynamic,
    LocalDynamic,
    InitialExec,
    LocalExec,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct GlobalFlags: u16 {
        const DEFINED = 1 << 0;
        const CONSTANT = 1 << 1;
        /// Stated, or implied by local linkage or by visibility.
        const DSO_LOCAL = 1 << 2;
        /// `unnamed_addr`: it may share its address with an equal constant.
        const UNNAMED_ADDRESS = 1 << 3;
        /// In `llvm.used`: the linker must keep it.
        const RETAINED = 1 << 4;
        /// `nonlazybind`.
        const BIND_NOW = 1 << 5;
        /// `code_model "large"` and `code_model "small"`.
        const LARGE = 1 << 6;
        const SMALL = 1 << 7;
        /// `!exclude`: the linker drops its section.
        const EXCLUDED = 1 << 8;
        /// It states no alignment, and the linker may choose another definition that has less than this one.
        const UNSURE_ALIGNMENT = 1 << 9;
        /// A shared library exports it, yet its own code must reach this definition: through a second, local name.
        const LOCAL_ALIAS = 1 << 15;
    }
}

#[derive(Clone, Debug, Default)]
pub struct FunctionAttributes {
    pub flags: FunctionFlags,
    pub frame_pointer: FramePointer,
    pub stack_protector: StackProtector,
    /// An index into [`Module::processors`].
    pub processor: u32,
    pub personality: Option<GlobalId>,
    /// The distance between inline stack probes, if they are asked for.
    pub probe_interval: Option<u32>,
    /// `alignstack`.
    pub stack_alignment: Option<Alignment>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FunctionFlags: u32 {
        const NO_UNWIND = 1 << 0;
        const UNWIND_TABLE = 1 << 1;
        const NO_RETURN = 1 << 2;
        const COLD = 1 << 3;
        const HOT = 1 << 4;
        const OPTIMIZE_NONE = 1 << 5;
        const OPTIMIZE_SIZE = 1 << 6;
        const MINIMIZE_SIZE = 1 << 7;
        const NAKED = 1 << 8;
        const NO_RED_ZONE = 1 << 9;
        const NO_JUMP_TABLES = 1 << 10;
        const NO_TAIL_CALLS = 1 << 11;
        /// `stackrealign`: the caller may not have aligned the stack.
        const REALIGN_STACK = 1 << 12;
        const NO_IMPLICIT_FLOAT = 1 << 13;
        const NO_CONTROL_FLOW_CHECK = 1 << 14;
        const STRICT_FLOAT = 1 << 15;
        /// It has data before its entry, or as its first bytes.
        const PREFIX_DATA = 1 << 16;
        const PROLOGUE_DATA = 1 << 17;
        /// `branch-target-enforcement`.
        const PROTECT_BRANCHES = 1 << 24;
        /// `sign-return-address`: if it saves the return address, and even if not.
        const SIGN_RETURNS = 1 << 25;
        const SIGN_LEAF_RETURNS = 1 << 26;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FramePointer {
    #[default]
    None,
    /// The register is not allocated, though it need not point at the frame.
    Reserved,
    NonLeaf,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StackProtector {
    #[default]
    None,
    Basic,
    Strong,
    Required,
}

/// The bytes of an initialiser, or of a function's prefix or prologue data.
#[derive(Clone, Debug, Default)]
pub struct Data {
    pub size: u64,
    /// At most `size` bytes; the rest are zero, as are those that a reference covers.
    pub bytes: Vec<u8>,
    /// In order of offset.
    pub references: Vec<DataReference>,
    /// The size of an element, if the whole is an array of 1, 2 or 4-byte integers: it may be a string.
    pub character_size: Option<u8>,
}

impl Data {
    pub fn is_zero(&self) -> bool {
        self.references.is_empty() && self.bytes.iter().all(|&byte| byte == 0)
    }
}

/// A field of `size` bytes that holds `target - base + addend`.
#[derive(Clone, Copy, Debug)]
pub struct DataReference {
    pub offset: u64,
    pub size: u8,
    pub target: Place,
    pub base: Option<Place>,
    pub addend: i64,
}

/// Something with an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Global(GlobalId),
    /// A label of a function. One that no indirect jump can reach has the address of the function.
    Label(GlobalId, u32),
}
