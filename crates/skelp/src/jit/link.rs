//! Linking one object into this process.
//!
//! The host's symbols may be further away than an instruction can reach. So each symbol has a slot in a table beside
//! the code, and each that is not the module's own has a stub that jumps through it:
//!
//! ```text
//! call puts   -->   stub: jump [slot + 8]        slot: the address of puts, where the stub leads
//! ```
//!
//! The two words differ where the stub itself serves as the symbol's address, as for an ifunc.

use std::ffi::{CString, c_void};
use std::mem;

use object::elf::{self, Rela64, Sym64};
use object::read::elf::{Rela, SectionHeader, Sym, SymbolTable};
use object::{LittleEndian, SymbolIndex};
use rustc_hash::FxHashMap;

use super::host::{Host, Search};
use super::image::{self, Header, Image, Section, Segment, unreadable, within_limit};
use super::link_error;
use super::memory::Access;
use super::thread_locals::{self, ThreadLocals};
use super::x86_64::{self as machine, STUB_SIZE};
use crate::{Error, Result};

const WORD: u64 = 8;
const SLOT_SIZE: u64 = 2 * WORD;

/// What glibc links statically into each library, to tie the handler to that library: the function, the one that it
/// calls, and the number of the argument that is the library's handle.
const OWNED_HANDLERS: [(&[u8], &std::ffi::CStr, usize); 3] = [
    (b"atexit", c"__cxa_atexit", 2),
    (b"at_quick_exit", c"__cxa_at_quick_exit", 1),
    (b"pthread_atfork", c"__register_atfork", 3),
];

/// A field of `size` bytes gets `term + addend - base`.
pub(super) struct Formula {
    pub term: Term,
    pub base: Base,
    pub size: usize,
}

pub(super) enum Term {
    Symbol,
    /// The symbol's stub if it has one, or else the symbol.
    Callee,
    Slot,
    /// A slot that holds the argument of [`thread_locals::address`].
    ThreadSlot,
}

pub(super) enum Base {
    Zero,
    Field,
    Table,
}

/// A module whose memory is ready, and whose constructors have not run.
pub(super) struct Linked {
    pub exports: FxHashMap<Box<[u8]>, u64>,
    /// The address, size and name of each function, if perf is to be told.
    pub functions: Vec<(u64, u64, String)>,
    /// The tables of unwind entries.
    pub frames: Vec<u64>,
    pub constructors: Vec<u64>,
    /// They run from last to first.
    pub destructors: Vec<u64>,
    /// `__dso_handle`, by which the C library knows the module's exit handlers.
    pub handle: u64,
    /// Calls a function from a frame with no unwind entry, so that an exception that the module does not catch finds
    /// the end of the stack, as in a process of its own.
    pub gate: u64,
    pub has_exit_handlers: bool,
    thread_locals: ThreadLocals,
    pub image: Image,
}

#[derive(Clone, Copy)]
enum Binding {
    Missing,
    Address { address: u64, callee: u64 },
    ThreadLocal,
}

struct Linker<'a> {
    symbols: SymbolTable<'a, Header>,
    sections: Vec<Section<'a>>,
    search: Search<'a>,
    table: u64,
    next_stub: u64,
    next_common: u64,
    /// The slot and resolver of each ifunc.
    indirect: Vec<(u64, u64)>,
    lists_functions: bool,
    linked: Linked,
}

/// # Safety
///
/// It runs the constructors of the host's libraries, and the resolvers of the object's ifuncs.
pub(super) unsafe fn link(object: &[u8], host: &Host) -> Result<Linked> {
    let (_, headers) = image::parse(object)?;
    let symbols = headers.symbols(LittleEndian, object, elf::SHT_SYMTAB).map_err(unreadable)?;
    let (mut stubs, mut commons, mut alignment) = (0, 0_u64, 1);
    for symbol in symbols.iter() {
        stubs += u64::from(symbol.is_undefined(LittleEndian) || symbol.st_type() == elf::STT_GNU_IFUNC);
        if symbol.is_common(LittleEndian) {
            let own = symbol.st_value(LittleEndian).max(1);
            commons = within_limit(commons.next_multiple_of(own), symbol.st_size(LittleEndian))?;
            alignment = own.max(alignment);
        }
    }
    let reserved = [(1 + stubs) * STUB_SIZE, symbols.len() as u64 * SLOT_SIZE, 0, commons];
    let (mut image, sections) = Image::load(object, reserved, alignment)?;

    let [code, table, variables] =
        [Segment::Code, Segment::Constants, Segment::Variables].map(|segment| image.segment(segment).start);
    image.memory.write(code, machine::GATE);
    let linked = Linked {
        exports: FxHashMap::default(),
        functions: Vec::new(),
        frames: sections
            .iter()
            .filter(|section| section.is_unwind_table())
            .map(|table| table.addresses.start)
            .collect(),
        constructors: Vec::new(),
        destructors: Vec::new(),
        handle: table,
        gate: code,
        has_exit_handlers: false,
        thread_locals: ThreadLocals::new(image.segment(Segment::ThreadLocals), image.alignment),
        image,
    };
    let mut linker = Linker {
        symbols,
        sections,
        // SAFETY: the caller vouches for the libraries.
        search: unsafe { Search::new(host)? },
        table,
        next_stub: code + STUB_SIZE,
        next_common: variables,
        indirect: Vec::new(),
        lists_functions: host.perf,
        linked,
    };

    let bindings = symbols.enumerate().map(|(index, symbol)| linker.bind(index, symbol)).collect::<Result<Vec<_>>>()?;
    for header in headers.iter() {
        let Some((relocations, _)) = header.rela(LittleEndian, object).map_err(unreadable)? else { continue };
        let section = linker.linked.image.addresses[header.sh_info(LittleEndian) as usize];
        for relocation in relocations.iter().filter(|_| section != 0) {
            linker.relocate(section, relocation, &bindings)?;
        }
    }
    linker.list_structors();

    let memory = &mut linker.linked.image.memory;
    memory.seal(table, Access::Execute)?;
    for (slot, resolver) in linker.indirect {
        // SAFETY: the caller vouches for the resolvers.
        let chosen = unsafe { mem::transmute::<*const c_void, unsafe extern "C" fn() -> u64>(resolver as _)() };
        memory.write(slot + WORD, &chosen.to_le_bytes());
    }
    memory.seal(variables, Access::Read)?;
    Ok(linker.linked)
}

impl<'a> Linker<'a> {
    fn slot(&self, symbol: SymbolIndex) -> u64 {
        self.table + symbol.0 as u64 * SLOT_SIZE
    }

    fn name(&self, symbol: SymbolIndex) -> Result<&'a [u8]> {
        self.symbols
            .symbol(symbol)
            .and_then(|symbol| self.symbols.symbol_name(LittleEndian, symbol))
            .map_err(unreadable)
    }

    fn fill(&mut self, slot: u64, words: [u64; 2]) {
        self.linked.image.memory.write(slot, words.map(u64::to_le_bytes).as_flattened());
    }

    /// Binds a symbol to `address`. Calls go to `callee`, and its stub, if it has one, on to `destination`.
    fn place(&mut self, slot: u64, address: u64, callee: u64, destination: u64) -> Binding {
        self.fill(slot, [address, destination]);
        Binding::Address { address, callee }
    }

    fn add_stub(&mut self, slot: u64, extra: Option<(usize, u64)>) -> u64 {
        let stub = self.next_stub;
        self.next_stub += STUB_SIZE;
        self.linked.image.memory.write(stub, &machine::stub(stub, slot + WORD, extra));
        stub
    }

    fn bind(&mut self, index: SymbolIndex, symbol: &Sym64<LittleEndian>) -> Result<Binding> {
        let (slot, name) = (self.slot(index), self.symbols.symbol_name(LittleEndian, symbol).map_err(unreadable)?);
        let (value, size) = (symbol.st_value(LittleEndian), symbol.st_size(LittleEndian));
        let mut address = match self.symbols.symbol_section(LittleEndian, symbol, index).map_err(unreadable)? {
            Some(section) => match self.linked.image.addresses[section.0] {
                0 => return Ok(Binding::Missing),
                start => start.wrapping_add(value),
            },
            None if symbol.is_common(LittleEndian) => {
                let address = self.next_common.next_multiple_of(value.max(1));
                self.next_common = address + size;
                address
            }
            None if symbol.is_absolute(LittleEndian) || index.0 == 0 => value,
            None => return self.import(slot, name, symbol),
        };
        match symbol.st_type() {
            elf::STT_TLS => {
                let words = self.linked.thread_locals.own(address)?;
                self.fill(slot, words);
                return Ok(Binding::ThreadLocal);
            }
            elf::STT_GNU_IFUNC => {
                self.indirect.push((slot, address));
                address = self.add_stub(slot, None);
            }
            elf::STT_FUNC if self.lists_functions => {
                self.linked.functions.push((address, size, name.escape_ascii().to_string()));
            }
            _ => {}
        }
        if symbol.st_bind() != elf::STB_LOCAL {
            self.linked.exports.insert(name.into(), address);
        }
        Ok(self.place(slot, address, address, 0))
    }

    fn import(&mut self, slot: u64, name: &[u8], symbol: &Sym64<LittleEndian>) -> Result<Binding> {
        let terminated = CString::new(name).map_err(Error::internal)?;
        if symbol.st_type() == elf::STT_TLS {
            let Some((library, _)) = self.search.find_in_libraries(&terminated) else { return Ok(Binding::Missing) };
            let words = self.linked.thread_locals.foreign(library, terminated);
            self.fill(slot, words);
            return Ok(Binding::ThreadLocal);
        }
        if let Some(&(_, general, argument)) = OWNED_HANDLERS.iter().find(|&&(known, ..)| known == name)
            && let Some(destination) = self.search.find(general)
        {
            self.linked.has_exit_handlers = true;
            let stub = self.add_stub(slot, Some((argument, self.linked.handle)));
            return Ok(self.place(slot, stub, stub, destination));
        }
        let address = self.provided(name).or_else(|| self.search.find(&terminated));
        let Some(address) = address.or((symbol.st_bind() == elf::STB_WEAK).then_some(0)) else {
            return Ok(Binding::Missing);
        };
        let stub = self.add_stub(slot, None);
        Ok(self.place(slot, address, stub, address))
    }

    /// The symbols that a linker or loader defines.
    fn provided(&mut self, name: &[u8]) -> Option<u64> {
        let named = |prefix: &[u8]| {
            let wanted = name.strip_prefix(prefix)?;
            Some(self.sections.iter().filter(move |section| section.name == wanted))
        };
        match name {
            b"_GLOBAL_OFFSET_TABLE_" => Some(self.table),
            b"__tls_get_addr" => Some(thread_locals::address as *const c_void as u64),
            b"__dso_handle" => {
                self.linked.has_exit_handlers = true;
                Some(self.linked.handle)
            }
            _ => (named(b"__start_").and_then(|mut sections| Some(sections.next()?.addresses.start)))
                .or_else(|| Some(named(b"__stop_")?.next_back()?.addresses.end)),
        }
    }

    fn relocate(&mut self, section: u64, relocation: &Rela64<LittleEndian>, bindings: &[Binding]) -> Result<()> {
        let (kind, index) = (relocation.r_type(LittleEndian, false), relocation.r_sym(LittleEndian, false));
        let (symbol, field) = (SymbolIndex(index as usize), section + relocation.r_offset(LittleEndian));
        let name = || self.name(symbol).unwrap_or_default().escape_ascii();
        let unfit = || Error::unsupported(format_args!("a relocation of type {} for @{} in a JIT", kind.0, name()));
        if kind.0 == 0 {
            return Ok(());
        }
        let Formula { term, base, size } = machine::formula(kind).ok_or_else(unfit)?;
        let term = match (term, bindings[symbol.0]) {
            (_, Binding::Missing) => return Err(link_error(format_args!("undefined symbol @{}", name()))),
            (Term::Symbol, Binding::Address { address, .. }) => address,
            (Term::Callee, Binding::Address { callee, .. }) => callee,
            (Term::Slot, Binding::Address { .. }) | (Term::ThreadSlot, Binding::ThreadLocal) => self.slot(symbol),
            _ => return Err(unfit()),
        };
        let base = match base {
            Base::Zero => 0,
            Base::Field => field,
            Base::Table => self.table,
        };
        let value = term.wrapping_add_signed(relocation.r_addend(LittleEndian)).wrapping_sub(base) as i64;
        if size == 4 && i32::try_from(value).is_err() {
            return Err(link_error(format_args!("@{} is beyond the reach of a 32-bit offset", name())));
        }
        self.linked.image.memory.write(field, &value.to_le_bytes()[..size]);
        Ok(())
    }

    fn list_structors(&mut self) {
        let Linked { constructors, destructors, image, has_exit_handlers, .. } = &mut self.linked;
        for kind in [elf::SHT_PREINIT_ARRAY, elf::SHT_INIT_ARRAY, elf::SHT_FINI_ARRAY] {
            let list = if kind == elf::SHT_FINI_ARRAY { &mut *destructors } else { &mut *constructors };
            for section in self.sections.iter().filter(|section| section.header.sh_type(LittleEndian) == kind) {
                let size = section.addresses.end - section.addresses.start;
                let (entries, _) = image.memory.at(section.addresses.start)[..size as usize].as_chunks();
                list.extend(entries.iter().map(|&entry| u64::from_le_bytes(entry)));
            }
        }
        *has_exit_handlers |= !destructors.is_empty();
    }
}
