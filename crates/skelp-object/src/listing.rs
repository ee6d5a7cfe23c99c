//! The serial step of assembly text: for the whole module, or for the part of it that holds inline assembly.

use std::io::{self, BufWriter, Write};

use object::elf;
use rustc_hash::FxHashSet;
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Error, GlobalFlags, GlobalId, Module, Result};

use crate::Writer;
use crate::assembly::print_attributes;
use crate::elf::BUFFER_SIZE;
use crate::shard::{PieceId, Role, Shard, gather, in_module_order};
use crate::symbol::{Alias, Attributes, common_block};
use crate::text::{Lines, Local, Name};

/// A finished file of assembly text.
#[derive(Debug)]
pub struct Listing {
    head: Vec<u8>,
    shards: Vec<Shard>,
    order: Vec<PieceId>,
    tail: Vec<u8>,
}

impl Listing {
    fn parts(&self) -> impl Iterator<Item = &[u8]> {
        let pieces = self.order.iter().map(|id| id.bytes(&self.shards));
        [self.head.as_slice()].into_iter().chain(pieces).chain([self.tail.as_slice()])
    }

    /// In bytes.
    pub fn size(&self) -> u64 {
        self.parts().map(|part| part.len() as u64).sum()
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_SIZE, out);
        self.parts().try_for_each(|part| out.write_all(part))?;
        out.flush()
    }
}

impl Writer<'_> {
    /// Joins `shards`, which hold only text.
    pub fn listing(&self, mut shards: Vec<Shard>) -> Result<Listing> {
        let module = self.module;
        shards.push(self.trailer(&shards)?);
        let mentioned = self.mentioned(&shards)?;
        let mut head = Vec::new();
        let out = &mut Lines::new(&mut head, module);
        if !module.source_name.is_empty() {
            out.directive("file").string(module.string(module.source_name)).end();
        }
        self.tools().into_iter().for_each(|name| out.directive("ident").string(name).end());
        shards.iter().for_each(|shard| _ = out.text(&shard.debug.head));
        out.text(&module.assembly).end();

        let mut tail = Vec::new();
        let out = &mut Lines::new(&mut tail, module);
        for (id, global) in module.globals.iter_enumerated() {
            let (name, attributes) = (Name::Global(id), Attributes::of_global(module, id));
            if let Some(alias) = Alias::of(module, id) {
                self.check_spelling(id)?;
                print_attributes(out, name, attributes);
                let second = global.flags.contains(GlobalFlags::LOCAL_ALIAS).then_some(Name::Reference(id));
                for name in [name].into_iter().chain(second) {
                    out.directive("set")
                        .name(name)
                        .text(", ")
                        .name(Name::Global(alias.target))
                        .addend(alias.offset)
                        .end();
                }
                if let Some(size) = alias.size {
                    out.directive("size").name(name).text(", ").number(size).end();
                }
            } else if let Some((size, alignment)) = common_block(module, id) {
                self.check_spelling(id)?;
                print_attributes(out, name, attributes);
                out.directive("comm").name(name).text(",").list([size, alignment]).end();
            } else if mentioned[id] && !global.is_defined() {
                // An undefined name is global anyway, and module-level assembly may define it as local.
                let binding = if attributes.binding == elf::STB_WEAK { elf::STB_WEAK } else { elf::STB_LOCAL };
                print_attributes(out, name, Attributes { binding, ..attributes });
            }
        }
        let defined = gather(&shards, |shard| shard.labels.iter().map(|&(label, _)| label));
        for label @ (function, number) in gather(&shards, |shard| shard.label_uses.iter().copied()) {
            if defined.binary_search(&label).is_err() {
                let name = Name::Local(Local::Label, function, number);
                out.directive("set").name(name).text(", ").name(Name::Global(function)).end();
            }
        }
        Ok(Listing { head, order: in_module_order(&shards, module.globals.len()), shards, tail })
    }

    /// The text that the assembler must turn into an object for [`Self::object`] to merge, if there is any.
    pub fn inline_assembly(&self, shards: &[Shard]) -> Result<Option<Vec<u8>>> {
        if self.module.assembly.trim_ascii().is_empty() && shards.iter().all(|shard| shard.mentions.is_empty()) {
            return Ok(None);
        }
        self.mentioned(shards)?;
        let mut text = [&self.module.assembly[..], b"\n"].concat();
        for id in in_module_order(shards, self.module.globals.len()) {
            if id.of(shards).role == Role::Text {
                text.extend_from_slice(id.bytes(shards));
            }
        }
        Ok(Some(text))
    }

    /// Which globals the text of `shards` names, once it is sure that it can.
    fn mentioned(&self, shards: &[Shard]) -> Result<IndexVec<GlobalId, bool>> {
        let mut mentioned = IndexVec::from_vec(vec![false; self.module.globals.len()]);
        for &global in shards.iter().flat_map(|shard| shard.mentions.iter().chain(&shard.slots)) {
            mentioned[global] = true;
        }
        if self.module.strings.iter().fold(false, |found, byte| found | UNSPELLABLE.contains(byte)) {
            mentioned
                .indices()
                .filter(|&global| mentioned[global])
                .try_for_each(|global| self.check_spelling(global))?;
        }
        Ok(mentioned)
    }

    fn check_spelling(&self, global: GlobalId) -> Result<()> {
        if self.names_hold(global, UNSPELLABLE) {
            let what = "a quote, backslash, line break or zero byte in a name in assembly text";
            return Err(Error::unsupported(what).in_symbol(self.module.name_of(global)));
        }
        Ok(())
    }

    /// Whether any of `bytes` is in the name of `global`, of its section or of its comdat.
    pub(crate) fn names_hold(&self, global: GlobalId, bytes: &[u8]) -> bool {
        let global = &self.module.globals[global];
        let comdat = global.comdat.map(|comdat| self.module.comdats[comdat].name);
        let mut names = [global.name, global.section].into_iter().chain(comdat);
        names.any(|name| self.module.string(name).iter().any(|byte| bytes.contains(byte)))
    }
}

/// GNU as has no way to write these in every place where a name may stand.
const UNSPELLABLE: &[u8] = b"\"\\\n\r\0";

impl Shard {
    /// Whether its inline assembly may need the assembler to see the whole module.
    pub fn needs_whole_module(&self) -> bool {
        self.needs_whole_module
    }
}

impl Listing {
    /// Whether the module-level assembly may need the assembler to see the whole module.
    ///
    /// Assembly that is assembled apart can call and load the module's symbols, but cannot change their binding, rename
    /// them or measure them. So this holds if it so much as names one.
    pub fn is_needed_for(module: &Module) -> bool {
        if module.assembly.is_empty() {
            return false;
        }
        let mentioned: FxHashSet<&[u8]> = words(&module.assembly).collect();
        let mut name = Vec::new();
        renames_symbols(&module.assembly)
            || module.globals.indices().any(|global| {
                name.clear();
                Name::Global(global).write_raw(&mut name, module);
                words(&name).all(|word| mentioned.contains(word))
            })
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric() && !b"_.".contains(byte)).filter(|word| !word.is_empty())
}

/// Whether `text` has a directive that makes one name stand for another, which no relocation can express.
pub(crate) fn renames_symbols(text: &[u8]) -> bool {
    words(text).any(|word| matches!(word, b".symver" | b".set" | b".equ" | b".equiv" | b".eqv" | b".weakref"))
}
