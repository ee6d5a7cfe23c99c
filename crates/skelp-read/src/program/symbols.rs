//! Globals, comdats and module flags: from what the input states to what [`skelp_ir::Module`] holds.

use std::ops::Range;

use skelp_ir::{
    Alignment, CodeModel, Comdat, ComdatId, Error, FunctionFlags, Global, GlobalFlags, GlobalId, GlobalKind, Linkage,
    Name, Place, Result, Structor, Visibility,
};
use smallvec::smallvec;

use super::attributes::text;
use super::layout::alignment_of_bytes;
use super::{Constant, ConstantId, Form, Pool, Program, Shape, SourceType};
use crate::limits;
use crate::lower::Intrinsic;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolKind {
    #[default]
    Variable,
    Function,
    Alias,
    IndirectFunction,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum StatedLinkage {
    #[default]
    External,
    AvailableExternally,
    Appending,
    ExternalWeak,
    Weak,
    Common,
    Internal,
    Private,
}

/// What the readers need to know of a global, beyond what the back end does.
#[derive(Clone, Default)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// The type of its contents.
    pub ty: SourceType,
    /// A position in the program's lists.
    pub attributes: u32,
    pub convention: u32,
    pub intrinsic: Option<Box<Intrinsic>>,
    /// The initialiser, the aliasee or the resolver.
    pub contents: Option<ConstantId>,
    pub prefix: Option<ConstantId>,
    pub prologue: Option<ConstantId>,
    pub personality: Option<ConstantId>,
    /// The bytes of the input that hold its body, or an initialiser that is not in `contents`.
    pub extent: Range<usize>,
}

/// A global as the input states it.
#[derive(Default)]
pub struct Declaration<'a> {
    pub name: &'a [u8],
    pub linkage: StatedLinkage,
    pub has_definition: bool,
    pub collector: Option<Box<[u8]>>,
    pub alignment: Option<Alignment>,
    /// Its visibility, flags, thread-local model, section and comdat.
    pub global: Global,
    pub symbol: Symbol,
}

pub enum FlagValue<'a> {
    Number(u64),
    Text(&'a [u8]),
    Other,
}

const SIGNATURE_MAGIC: i32 = 0xc105_cafe_u32 as i32;
const OLD_SIGNATURE_MAGIC: i32 = 0x3276_06eb;

impl Program {
    pub fn reserve(&mut self, globals: usize, name_bytes: usize) {
        self.symbols.reserve(globals);
        self.module.globals.reserve(globals);
        self.pool.constants.reserve(2 * globals);
        self.module.strings.reserve(name_bytes);
    }

    /// Applies `!associated`.
    pub fn associate(&mut self, global: GlobalId, other: ConstantId) -> Result<()> {
        let scope = self.scope();
        let other = scope.global_or_null(scope.constant(other)?)?;
        self.module.globals[global].associated = self.checked(other)?;
        Ok(())
    }

    /// Whether some constant is the first word of every `!func_sanitize`.
    pub fn may_have_function_signatures(&self) -> bool {
        let is_magic = |&(ty, constant)| match (ty, constant) {
            (SourceType::I32, Constant::Number(word)) => matches!(word as i32, SIGNATURE_MAGIC | OLD_SIGNATURE_MAGIC),
            _ => false,
        };
        self.pool.constants[self.symbols.len()..].iter().any(is_magic)
    }

    /// Applies `!func_sanitize`: the two words go just before the function, where checked calls look for them.
    pub fn set_function_signature(&mut self, function: GlobalId, words: [ConstantId; 2]) -> Result<()> {
        let is_current =
            matches!(self.scope().constant(words[0])?.1, Constant::Number(magic) if magic as i32 == SIGNATURE_MAGIC);
        refuse!(!is_current, "!func_sanitize as it was before LLVM 17");
        refuse!(self.symbols[function].prefix.is_some(), "a function with both prefix data and !func_sanitize");
        let mut scope = self.scope();
        let ty = scope.intern(Shape { form: Form::Array { length: 2 }, parts: smallvec![SourceType::I32] })?;
        let words = Constant::Aggregate(scope.add_operands(words));
        self.signatures.insert(function, (ty, words));
        if let GlobalKind::Function(attributes) = &mut self.module.globals[function].kind {
            attributes.flags |= FunctionFlags::PREFIX_DATA;
        }
        Ok(())
    }

    /// Pays for a copy of a string, which the input may state once and use many times.
    #[inline]
    fn copy<'a>(&mut self, string: &'a [u8]) -> Result<&'a [u8]> {
        refuse!(string.len() > self.text_budget, "names that expand to so many bytes");
        self.text_budget -= string.len();
        Ok(string)
    }

    #[inline]
    fn add_name(&mut self, name: &[u8]) -> Result<Name> {
        let name = self.copy(name.strip_prefix(b"\x01").unwrap_or(name))?;
        Ok(self.module.intern(name))
    }

    pub fn add_producer(&mut self, name: &[u8]) -> Result<()> {
        self.add_name(name).map(|name| self.module.producers.push(name))
    }

    /// Asks lld to link a library, as `#pragma comment(lib)` does. That is rare enough to leave to the assembler.
    pub fn add_library(&mut self, name: &[u8]) -> Result<()> {
        let bytes: String = self.copy(name)?.iter().map(|byte| format!("{byte},")).collect();
        let section = format!("\n.pushsection .deplibs,\"MS\",%0x6fff4c04,1\n.byte {bytes}0\n.popsection\n");
        self.module.assembly.extend_from_slice(section.as_bytes());
        Ok(())
    }

    pub fn add_comdat(&mut self, name: &[u8], selection: &[u8]) -> Result<ComdatId> {
        let deduplicate = selection == b"any";
        refuse!(!deduplicate && selection != b"nodeduplicate", "the comdat selection kind {}", text(selection));
        let name = self.add_name(name)?;
        Ok(self.module.comdats.push(Comdat { name, deduplicate }))
    }

    #[inline(always)]
    pub fn declare(&mut self, declaration: Declaration<'_>) -> Result<GlobalId> {
        let name = declaration.name;
        self.add_global(declaration).map_err(|error| error.in_symbol(name))
    }

    #[inline(always)]
    fn add_global(&mut self, declaration: Declaration<'_>) -> Result<GlobalId> {
        let Declaration { name, linkage, has_definition, collector, alignment, mut global, mut symbol } = declaration;
        require!(memchr::memchr(0, name).is_none(), "a name cannot contain a zero byte");
        global.name = self.add_name(name)?;
        global.linkage = match linkage {
            StatedLinkage::External | StatedLinkage::AvailableExternally | StatedLinkage::Appending => {
                Linkage::External
            }
            StatedLinkage::Weak | StatedLinkage::ExternalWeak => Linkage::Weak,
            StatedLinkage::Common => Linkage::Common,
            StatedLinkage::Internal => Linkage::Internal,
            StatedLinkage::Private => Linkage::Private,
        };
        require!(has_definition || !global.linkage.is_local(), "a declaration cannot have local linkage");
        require!(
            linkage != StatedLinkage::Common || symbol.kind == SymbolKind::Variable,
            "only a variable can be common"
        );
        let hidden = global.visibility != Visibility::Default && linkage != StatedLinkage::ExternalWeak;
        if global.linkage.is_local() || hidden {
            global.flags |= GlobalFlags::DSO_LOCAL;
        }
        let is_reserved = name.starts_with(b"llvm.") && symbol.kind == SymbolKind::Function
            || matches!(name, b"llvm.used" | b"llvm.compiler.used" | b"llvm.global_ctors" | b"llvm.global_dtors")
            || self.module.string(global.section) == b"llvm.metadata";
        let is_defined = has_definition && linkage != StatedLinkage::AvailableExternally && !is_reserved;
        global.flags.set(GlobalFlags::DEFINED, is_defined);
        global.comdat = global.comdat.filter(|_| is_defined);

        let Some(list) = self.lists.get(symbol.attributes as usize) else { malformed!("its attributes do not exist") };
        let set = &self.sets[list.set as usize];
        if is_defined {
            if let Some(strategy) = collector {
                self.collectors.add(self.module.globals.next_idx(), &strategy)?;
            }
            refuse!(linkage == StatedLinkage::Appending, "appending linkage");
            if let Some(attribute) = &set.refused {
                return Err(Error::unsupported(format_args!("the attribute {attribute}")));
            }
        }
        global.flags.set(GlobalFlags::BIND_NOW, set.bind_now);
        global.alignment = alignment.or(set.alignment).unwrap_or_default();
        global.kind = match symbol.kind {
            SymbolKind::Function if is_reserved => {
                require!(!has_definition, "an intrinsic cannot be defined");
                symbol.intrinsic = Some(Box::new(Intrinsic::named(name)));
                GlobalKind::Reserved
            }
            SymbolKind::Function => {
                self.pool.function_type(symbol.ty)?;
                GlobalKind::Function(set.function.clone())
            }
            SymbolKind::Variable if !is_reserved => {
                let measure = self.scope().measure(symbol.ty);
                let measure = if is_defined { measure? } else { measure.unwrap_or_default() };
                global.alignment = alignment.unwrap_or(match measure.alignments {
                    alignments if !is_defined => alignments.required,
                    alignments if measure.size > 16 => alignments.preferred.max(Alignment::at_least(16)),
                    alignments => alignments.preferred,
                });
                if alignment.is_none() && is_defined && matches!(global.linkage, Linkage::Weak | Linkage::Common) {
                    global.flags |= GlobalFlags::UNSURE_ALIGNMENT;
                }
                GlobalKind::Variable { size: measure.size }
            }
            // Aliases and ifuncs get their kinds in `link`.
            _ => GlobalKind::Reserved,
        };
        self.symbols.push(symbol);
        Ok(self.module.globals.push(global))
    }

    pub fn set_flag(&mut self, name: &[u8], value: FlagValue<'_>) -> Result<()> {
        use FlagValue::{Number, Text};
        let flags = &mut self.module.flags;
        match (name, value) {
            (b"Code Model", Number(model)) => {
                let models =
                    [CodeModel::Small, CodeModel::Small, CodeModel::Kernel, CodeModel::Medium, CodeModel::Large];
                require!(model < 5, "the code model {model} does not exist");
                flags.code_model = Some(models[model as usize]);
            }
            (b"Dwarf Version", Number(version)) => self.module.debug.dwarf_version = version,
            (b"Debug Info Version", Number(version)) => self.module.debug.metadata_version = version,
            (b"Large Data Threshold", Number(bytes)) => flags.large_data_threshold = Some(bytes),
            (b"stack-protector-guard-offset", _) => return Err(Error::unsupported("a stack guard at another offset")),
            (_, Number(0) | Text(b"")) | (b"stack-protector-guard", Text(b"tls")) => {}
            (b"PIE Level", _) => flags.executable = true,
            (b"RtLibUseGOT", _) => flags.helpers_through_table = true,
            (b"cf-protection-branch" | b"branch-target-enforcement", _) => flags.protect_branches = true,
            (b"cf-protection-return" | b"sign-return-address", _) => flags.protect_returns = true,
            (b"override-stack-alignment", Number(bytes)) => {
                refuse!(bytes > limits::STACK_ALIGNMENT, "a stack alignment of {bytes} bytes");
                flags.stack_alignment = Some(alignment_of_bytes(bytes)?);
            }
            _ => {
                let refused = [
                    "stack-protector-guard",
                    "kcfi",
                    "sign-return-address-with-bkey",
                    "ptrauth-",
                    "guarded-control-stack",
                ];
                let is_refused = refused.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
                refuse!(is_refused, "the module flag \"{}\"", text(name));
            }
        }
        Ok(())
    }

    /// Resolves what globals say of each other, once all of them and their constants are known.
    pub fn link(&mut self) -> Result<()> {
        let refers = |symbol: &Symbol, global: &Global| match global.kind {
            GlobalKind::Function(_) => symbol.personality.or(symbol.prefix).or(symbol.prologue).is_some(),
            GlobalKind::Variable { .. } => false,
            _ => true,
        };
        let ids = self.symbols.indices().filter(|&id| refers(&self.symbols[id], &self.module.globals[id]));
        let ids: Vec<_> = ids.collect();
        for step in [Self::link_alias, Self::link_others] {
            for &id in &ids {
                step(self, id).map_err(|error| error.in_symbol(self.module.name_of(id)))?;
            }
        }
        Ok(())
    }

    /// Where an alias or a resolver leads, through any other aliases.
    fn follow(&mut self, mut target: GlobalId) -> Result<(GlobalId, i64)> {
        let mut offset = 0i64;
        for _ in 0..limits::NESTING {
            let contents = self.symbols[target].contents.unwrap_or(ConstantId::MAX);
            let scope = self.scope();
            let sum = scope.evaluate(scope.constant(contents)?)?;
            let (Some(Place::Global(next)), None) = (sum.target, sum.base) else {
                return Err(Error::unsupported("an alias or ifunc of something other than a global"));
            };
            (target, offset) = (next, offset.wrapping_add(sum.addend));
            if self.symbols[target].kind != SymbolKind::Alias {
                require!(self.module.globals[target].is_defined(), "it refers to a global that is only declared");
                return Ok((target, offset));
            }
        }
        malformed!("aliases form a cycle, or a chain of more than {}", limits::NESTING)
    }

    fn link_alias(&mut self, id: GlobalId) -> Result<()> {
        let Symbol { kind, ty, .. } = self.symbols[id];
        if kind < SymbolKind::Alias {
            return Ok(());
        }
        let (target, offset) = self.follow(id)?;
        self.module.globals[id].kind = match (kind, self.symbols[target].kind) {
            (SymbolKind::Alias, SymbolKind::IndirectFunction)
            | (SymbolKind::IndirectFunction, SymbolKind::Function) => {
                let (resolver, inner) = if kind == SymbolKind::Alias { self.follow(target)? } else { (target, 0) };
                require!(offset == 0 && inner == 0, "a resolver must be the start of a function");
                GlobalKind::IndirectFunction { resolver }
            }
            (SymbolKind::Alias, _) => {
                let size = self.scope().measure(ty).ok().map(|measure| measure.size);
                GlobalKind::Alias { target, offset, size }
            }
            _ => malformed!("a resolver must be a function"),
        };
        Ok(())
    }

    fn link_others(&mut self, id: GlobalId) -> Result<()> {
        let Symbol { contents, prefix, prologue, personality, .. } = self.symbols[id];
        let personality = match personality {
            Some(constant) => {
                let scope = self.scope();
                scope.global_or_null(scope.constant(constant)?)?
            }
            None => None,
        };
        let personality = self.checked(personality)?;
        match (&mut self.module.globals[id].kind, contents) {
            (GlobalKind::Function(attributes), _) => {
                attributes.personality = personality;
                attributes.flags.set(FunctionFlags::PREFIX_DATA, prefix.is_some());
                attributes.flags.set(FunctionFlags::PROLOGUE_DATA, prologue.is_some());
            }
            (GlobalKind::Reserved, Some(contents)) => match self.module.name_of(id) {
                b"llvm.global_ctors" => self.module.constructors = self.structors(contents)?,
                b"llvm.global_dtors" => self.module.destructors = self.structors(contents)?,
                b"llvm.used" => {
                    for entry in self.entries(contents)? {
                        if let Some(global) = self.scope().global_or_null(entry)? {
                            self.module.globals[global].flags |= GlobalFlags::RETAINED;
                        }
                    }
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn entries(&mut self, array: ConstantId) -> Result<Vec<(SourceType, Constant)>> {
        let scope = self.scope();
        match scope.constant(array)?.1 {
            Constant::Aggregate(entries) => scope.operands(entries).iter().map(|&id| scope.constant(id)).collect(),
            _ => Ok(Vec::new()),
        }
    }

    fn structors(&mut self, array: ConstantId) -> Result<Vec<Structor>> {
        let entries = self.entries(array)?;
        let mut inner = Pool::default();
        let scope = self.inner_scope(&mut inner);
        let mut structors = Vec::new();
        for (ty, entry) in entries {
            let global = |index| self.checked(scope.global_or_null(scope.element(ty, entry, index)?)?);
            require!(scope.aggregate(ty)?.length() == 3, "expected a priority, a function and a key");
            let Some(priority) = scope.integer(scope.element(ty, entry, 0)?) else { malformed!("expected a priority") };
            let Some(function) = global(1)? else { break };
            structors.push(Structor { priority: priority.min(65535) as u32, function, key: global(2)? });
        }
        Ok(structors)
    }

    /// Passes on a global, if it has an address.
    pub fn checked(&self, global: Option<GlobalId>) -> Result<Option<GlobalId>> {
        global.map_or(Ok(()), |global| self.check_place(Place::Global(global))).map(|()| global)
    }

    #[inline]
    pub fn check_place(&self, place: Place) -> Result<()> {
        let (Place::Global(id) | Place::Label(id, _)) = place;
        let Some(global) = self.module.globals.get(id) else { malformed!("expected a global") };
        let name = || text(self.module.name_of(id));
        require!(!matches!(global.kind, GlobalKind::Reserved), "@{} has no address", name());
        let has_labels = global.is_defined() && matches!(global.kind, GlobalKind::Function(_));
        require!(has_labels || matches!(place, Place::Global(_)), "@{} has no blocks", name());
        Ok(())
    }
}
