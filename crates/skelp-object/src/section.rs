//! Which section each thing goes in, and what that section's name and header are.

use object::elf::{self, SectionFlags, SectionType};
use skelp_ir::{Alignment, ComdatId, Data, Error, FunctionFlags, GlobalFlags, GlobalId, GlobalKind, Result};

use crate::dwarf::DebugSection;
use crate::{Writer, text};

/// The priority of a constructor or destructor that states none.
const DEFAULT_PRIORITY: u32 = 65535;

/// Sections that tools read from the file, and that the program does not load.
const UNLOADED: [&str; 7] =
    [".comment", "__llvm_covmap", "__llvm_covfun", "__llvm_covdata", "__llvm_covnames", ".llvmbc", ".llvmcmd"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Contents {
    Code,
    ColdCode,
    HotCode,
    ReadOnly,
    /// Read-only once the dynamic linker has filled in its addresses.
    Relocated,
    Data,
    Zero,
    ThreadData,
    ThreadZero,
    /// The linker merges equal strings of characters `width` bytes wide.
    Strings {
        width: u8,
        alignment: Alignment,
    },
    /// The linker merges equal constants of this size.
    Constants(u8),
    Exceptions,
    Unwind,
    StackMaps,
    /// With their priority.
    Constructors(u32),
    Destructors(u32),
    Debug(DebugSection),
    Comment,
    Property,
    /// Empty: its flags say whether the stack is executable.
    Stack,
}

impl Contents {
    /// Whether it takes no space in the file.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Zero | Self::ThreadZero)
    }
}

/// What else may be in a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    /// Anything with the same contents.
    Shared,
    /// Anything with the same contents that may lie beyond the reach of 32-bit offsets.
    Large,
    /// What the attributes of this global, which is in it, allow.
    Of(GlobalId),
    /// Nothing: it serves this function, and the linker drops the two together.
    Beside(GlobalId),
    Grouped(ComdatId),
    /// Only the slot that holds this global's address, which all objects share.
    Slot(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Section {
    pub contents: Contents,
    pub scope: Scope,
}

impl Section {
    pub const fn shared(contents: Contents) -> Self {
        Self { contents, scope: Scope::Shared }
    }
}

/// Sections that the linker keeps or drops together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    Comdat(ComdatId),
    Slot(GlobalId),
}

/// A section in the terms of ELF.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Description {
    pub kind: SectionType,
    pub flags: SectionFlags,
    pub entry_size: u8,
    pub group: Option<Group>,
    /// The section lives only as long as this global's.
    pub linked: Option<GlobalId>,
    /// The one global that it is for, if it must stay apart from other sections of its name.
    pub owner: Option<GlobalId>,
    /// The length of the owner's name, if the section's name ends with it, and else 0.
    pub suffix: usize,
}

impl Writer<'_> {
    pub(crate) fn function_section(&self, function: GlobalId) -> Section {
        let contents = match &self.module.globals[function].kind {
            GlobalKind::Function(attributes) if attributes.flags.contains(FunctionFlags::HOT) => Contents::HotCode,
            GlobalKind::Function(attributes) if attributes.flags.contains(FunctionFlags::COLD) => Contents::ColdCode,
            _ => Contents::Code,
        };
        Section { contents, scope: self.scope(function, self.settings.function_sections) }
    }

    /// The section for a function's jump tables or exception table.
    pub(crate) fn section_beside(&self, function: GlobalId, contents: Contents) -> Section {
        let apart = self.settings.function_sections || self.module.globals[function].comdat.is_some();
        Section { contents, scope: if apart { Scope::Beside(function) } else { Scope::Shared } }
    }

    pub(crate) fn variable_section(&self, variable: GlobalId, data: &Data) -> Result<Section> {
        let global = &self.module.globals[variable];
        let named = self.module.string(global.section);
        let contents = if let Some(contents) = contents_by_name(named) {
            if contents.is_zero() && !data.is_zero() {
                let name = named.escape_ascii();
                return Err(Error::malformed(format_args!("the section {name} can hold only zeros")));
            }
            contents
        } else if global.thread_local.is_some() {
            if named.is_empty() && data.is_zero() { Contents::ThreadZero } else { Contents::ThreadData }
        } else if !global.flags.contains(GlobalFlags::CONSTANT) {
            if named.is_empty() && data.is_zero() { Contents::Zero } else { Contents::Data }
        } else if self.settings.position_independent && data.references.iter().any(|field| field.base.is_none()) {
            Contents::Relocated
        } else if global.flags.contains(GlobalFlags::UNNAMED_ADDRESS)
            && global.linkage.is_local()
            && let scope @ (Scope::Shared | Scope::Large) = self.scope(variable, false)
            && let Some(contents) = mergeable(data, global.alignment)
        {
            return Ok(Section { contents, scope });
        } else {
            Contents::ReadOnly
        };
        Ok(Section { contents, scope: self.scope(variable, self.settings.data_sections) })
    }

    fn scope(&self, id: GlobalId, apart: bool) -> Scope {
        let global = &self.module.globals[id];
        if apart || !global.section.is_empty() || global.comdat.is_some() || self.has_own_lifetime(id) {
            Scope::Of(id)
        } else if self.is_large(id) {
            Scope::Large
        } else {
            Scope::Shared
        }
    }

    fn has_own_lifetime(&self, global: GlobalId) -> bool {
        let global = &self.module.globals[global];
        global.associated.is_some() || global.flags.contains(GlobalFlags::RETAINED)
    }

    fn is_large(&self, global: GlobalId) -> bool {
        let global = &self.module.globals[global];
        global.flags.contains(GlobalFlags::LARGE)
            && matches!(global.kind, GlobalKind::Variable { .. })
            && global.thread_local.is_none()
    }

    /// Appends the section's name to `name`, and gives the rest of its header.
    pub(crate) fn describe(&self, section: Section, name: &mut Vec<u8>) -> Description {
        let module = self.module;
        let mut description = self.describe_contents(section.contents);
        let large = match section.scope {
            Scope::Of(global) => self.is_large(global),
            scope => scope == Scope::Large,
        };
        if large {
            description.flags |= SectionFlags(self.architecture.large_section_flag);
        }
        let mut named: &[u8] = &[];
        match section.scope {
            Scope::Shared | Scope::Large => {}
            Scope::Grouped(comdat) => description.group = Some(Group::Comdat(comdat)),
            Scope::Slot(global) => description.group = Some(Group::Slot(global)),
            Scope::Beside(function) => {
                description.group = module.globals[function].comdat.map(Group::Comdat);
                description.owner = Some(function);
            }
            Scope::Of(id) => {
                let global = &module.globals[id];
                named = module.string(global.section);
                adjust_for_name(&mut description, named);
                description.group = global.comdat.map(Group::Comdat);
                description.owner = (named.is_empty() || self.has_own_lifetime(id)).then_some(id);
                description.linked = global.associated;
                if global.flags.contains(GlobalFlags::EXCLUDED) {
                    description.flags = elf::SHF_EXCLUDE;
                }
                if global.flags.contains(GlobalFlags::RETAINED) {
                    description.flags |= elf::SHF_GNU_RETAIN;
                }
                if global.associated.is_some() {
                    description.flags |= elf::SHF_LINK_ORDER;
                }
            }
        }
        if description.group.is_some() {
            description.flags |= elf::SHF_GROUP;
        }

        if !named.is_empty() {
            name.extend_from_slice(named);
            return description;
        }
        write_standard_name(name, section.contents, large);
        if let Scope::Slot(global) = section.scope {
            name.push(b'.');
            text::Name::Slot(global).write_raw(name, module);
        } else if let Some(owner) = description.owner.filter(|_| !self.settings.plain_section_names) {
            name.push(b'.');
            let start = name.len();
            text::Name::Global(owner).write_raw(name, module);
            description.suffix = name.len() - start;
        }
        description
    }

    fn describe_contents(&self, contents: Contents) -> Description {
        use elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_TLS, SHF_WRITE, SHT_NOBITS, SHT_PROGBITS};
        let writable = SHF_ALLOC | SHF_WRITE;
        let (kind, flags, entry_size) = match contents {
            Contents::Code | Contents::ColdCode | Contents::HotCode => (SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 0),
            Contents::ReadOnly | Contents::Exceptions => (SHT_PROGBITS, SHF_ALLOC, 0),
            // The dynamic linker fills in the addresses of the functions.
            Contents::StackMaps if self.settings.position_independent => (SHT_PROGBITS, writable, 0),
            Contents::StackMaps => (SHT_PROGBITS, SHF_ALLOC, 0),
            Contents::Relocated | Contents::Data => (SHT_PROGBITS, writable, 0),
            Contents::Zero => (SHT_NOBITS, writable, 0),
            Contents::ThreadData => (SHT_PROGBITS, writable | SHF_TLS, 0),
            Contents::ThreadZero => (SHT_NOBITS, writable | SHF_TLS, 0),
            Contents::Strings { width, .. } => (SHT_PROGBITS, SHF_ALLOC | SHF_MERGE | SHF_STRINGS, width),
            Contents::Constants(size) => (SHT_PROGBITS, SHF_ALLOC | SHF_MERGE, size),
            Contents::Unwind => (SectionType(self.architecture.unwind_section_type), SHF_ALLOC, 0),
            Contents::Constructors(_) => (elf::SHT_INIT_ARRAY, writable, 0),
            Contents::Destructors(_) => (elf::SHT_FINI_ARRAY, writable, 0),
            Contents::Comment | Contents::Debug(DebugSection::Strings) => (SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1),
            Contents::Property => (elf::SHT_NOTE, SHF_ALLOC, 0),
            Contents::Stack | Contents::Debug(_) => (SHT_PROGBITS, SectionFlags(0), 0),
        };
        Description { kind, flags, entry_size, group: None, linked: None, owner: None, suffix: 0 }
    }
}

fn write_standard_name(name: &mut Vec<u8>, contents: Contents, large: bool) {
    name.extend_from_slice(if large { b".l" } else { b"." });
    name.extend_from_slice(match contents {
        Contents::Code => b"text",
        Contents::ColdCode => b"text.unlikely",
        Contents::HotCode => b"text.hot",
        Contents::ReadOnly => b"rodata",
        Contents::Relocated => b"data.rel.ro",
        Contents::Data => b"data",
        Contents::Zero => b"bss",
        Contents::ThreadData => b"tdata",
        Contents::ThreadZero => b"tbss",
        Contents::Strings { .. } => b"rodata.str",
        Contents::Constants(_) => b"rodata.cst",
        Contents::Exceptions => b"gcc_except_table",
        Contents::Unwind => b"eh_frame",
        Contents::StackMaps => b"llvm_stackmaps",
        Contents::Constructors(_) => b"init_array",
        Contents::Destructors(_) => b"fini_array",
        Contents::Debug(section) => section.name().as_bytes(),
        Contents::Comment => b"comment",
        Contents::Property => b"note.gnu.property",
        Contents::Stack => b"note.GNU-stack",
    });
    match contents {
        Contents::Strings { width, alignment } => {
            text::number(name, width);
            name.push(b'.');
            text::number(name, alignment.bytes());
        }
        Contents::Constants(size) => text::number(name, size),
        Contents::Constructors(priority) | Contents::Destructors(priority) if priority < DEFAULT_PRIORITY => {
            name.push(b'.');
            text::number(name, priority);
        }
        _ => {}
    }
}

/// Whether `name` is `family`, or `family` followed by a dot and more.
fn is_in_family(name: &[u8], family: &str) -> bool {
    matches!(name.strip_prefix(family.as_bytes()), Some([] | [b'.', ..]))
}

/// What a section must hold, if the ELF conventions reserve its name.
fn contents_by_name(name: &[u8]) -> Option<Contents> {
    const FAMILIES: [(&str, Contents); 8] = [
        (".bss", Contents::Zero),
        (".sbss", Contents::Zero),
        (".lbss", Contents::Zero),
        (".tdata", Contents::ThreadData),
        (".tbss", Contents::ThreadZero),
        (".init_array", Contents::Constructors(DEFAULT_PRIORITY)),
        (".fini_array", Contents::Destructors(DEFAULT_PRIORITY)),
        (".preinit_array", Contents::Data),
    ];
    FAMILIES.iter().find(|(family, _)| is_in_family(name, family)).map(|&(_, contents)| contents)
}

fn adjust_for_name(description: &mut Description, name: &[u8]) {
    if name.starts_with(b".note") {
        description.kind = elf::SHT_NOTE;
    } else if is_in_family(name, ".preinit_array") {
        description.kind = elf::SHT_PREINIT_ARRAY;
    } else if UNLOADED.iter().any(|unloaded| unloaded.as_bytes() == name) {
        description.flags = SectionFlags(0);
    }
}

/// The kind of section in which the linker could merge `data` with its equals.
fn mergeable(data: &Data, alignment: Alignment) -> Option<Contents> {
    if !data.references.is_empty() {
        return None;
    }
    if let Some(width) = data.character_size {
        // The linker cuts the section after each zero character, so the first must also be the last.
        let length = match width {
            1 => memchr::memchr(0, &data.bytes),
            _ => data.bytes.chunks(width.into()).position(|character| character.iter().all(|&byte| byte == 0)),
        };
        let length = length.unwrap_or(data.bytes.len().div_ceil(width.into())) as u64;
        if (length + 1) * u64::from(width) == data.size && alignment.bytes() >= width.into() {
            return Some(Contents::Strings { width, alignment });
        }
    }
    (matches!(data.size, 4 | 8 | 16 | 32) && alignment.bytes() <= data.size)
        .then_some(Contents::Constants(data.size as u8))
}

impl Section {
    /// The alignment in this section of something that asks for `wanted`.
    pub fn alignment(self, wanted: Alignment) -> Alignment {
        match self.contents {
            Contents::Constants(size) => Alignment::at_least(size.into()),
            _ => wanted,
        }
    }
}
