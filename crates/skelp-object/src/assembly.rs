//! Functions and variables as text for GNU as. Each is one piece, which selects its own sections.

use object::elf;
use skelp_ir::{Alignment, Data, GlobalFlags, GlobalId, Place, Result};

use crate::architecture::field_index;
use crate::listing::renames_symbols;
use crate::section::{Contents, Group, Scope, Section};
use crate::shard::{Piece, Role, Shard};
use crate::symbol::Attributes;
use crate::text::{Lines, Local, Name};
use crate::unwind::{RELATIVE, THROUGH_SLOT};
use crate::{EntryData, Fragment, Referent, Writer};

/// The directives for fields of 1, 2, 4 and 8 bytes.
const FIELDS: [&str; 4] = ["byte", "short", "long", "quad"];

impl Writer<'_> {
    pub(crate) fn print_function(
        &self,
        shard: &mut Shard,
        fragment: &Fragment,
        data: &EntryData,
        personality: Option<GlobalId>,
    ) -> Result<()> {
        let function = fragment.global;
        let local = |kind, index| Name::Local(kind, function, index);
        let section = self.function_section(function);
        shard.open(Piece::new(function, Role::Text, section, Alignment::BYTE));
        shard.mentions.push(function);
        for &referent in &fragment.mentions {
            match referent {
                Referent::Global(global) => shard.mentions.push(global),
                Referent::Label(function, label) => shard.label_uses.push((function, label)),
                _ => {}
            }
        }
        [&data.prefix, &data.prologue].into_iter().for_each(|data| note_references(shard, data));
        shard.labels.extend(fragment.labels.iter().map(|&(label, _)| ((function, label), 0)));
        shard.needs_whole_module |= !self.settings.assembly && renames_symbols(&fragment.code);

        let out = &mut Lines::new(&mut shard.bytes, self.module);
        self.print_section(out, section, fragment.alignment.max(self.module.globals[function].alignment));
        print_attributes(out, Name::Global(function), Attributes::of_global(self.module, function));
        self.print_contents(out, &data.prefix)?;
        self.print_labels(out, function);
        if personality.is_some() || !fragment.stack_map.records.is_empty() {
            out.label(Name::start_of(function));
        }
        if fragment.has_unwind_entry {
            out.text("\t.cfi_startproc\n");
            if let Some(personality) = personality {
                out.directive("cfi_personality").number(THROUGH_SLOT).text(", ").name(Name::Slot(personality)).end();
                out.directive("cfi_lsda").number(RELATIVE).text(", ").name(local(Local::Exceptions, 0)).end();
            }
        }
        self.print_contents(out, &data.prologue)?;
        shard.debug.print_code(out, fragment);
        if fragment.has_unwind_entry {
            out.text("\t.cfi_endproc\n");
        }
        out.directive("size").name(Name::Global(function)).text(", .-").name(Name::Global(function)).end();
        for &(label, position) in &fragment.labels {
            out.directive("set").name(local(Local::Label, label)).text(", ").name(local(Local::Code, position)).end();
        }

        for (index, constant) in (0..).zip(&fragment.constants) {
            let section = Section::shared(Contents::Constants(constant.bytes.len() as u8));
            self.print_section(out, section, section.alignment(Alignment::BYTE));
            out.label(local(Local::Constant, index));
            print_numbers(out, constant.bytes.of(&fragment.constant_bytes));
        }
        for (index, entries) in (0..).zip(&fragment.tables) {
            let table = local(Local::Table, index);
            self.print_section(out, self.section_beside(function, Contents::ReadOnly), Alignment::at_least(4));
            out.label(table);
            for &position in entries.of(&fragment.table_entries) {
                out.directive("long").name(local(Local::Code, position)).text("-").name(table).end();
            }
        }
        if personality.is_some() {
            self.print_section(out, self.section_beside(function, Contents::Exceptions), Alignment::BYTE);
            shard.exceptions.print(out, fragment);
        }
        out.end();
        shard.close();
        Ok(())
    }

    pub(crate) fn print_data(&self, shard: &mut Shard, piece: Piece, data: &Data) -> Result<()> {
        let Piece { owner, role, section, alignment, .. } = piece;
        shard.open(Piece { role: Role::Text, ..piece });
        note_references(shard, data);
        let out = &mut Lines::new(&mut shard.bytes, self.module);
        self.print_section(out, section, alignment);
        let symbol = match role {
            Role::Global { .. } => Some((Name::Global(owner), Attributes::of_global(self.module, owner))),
            Role::Slot(global) => Some((Name::Slot(global), Attributes::of_slot(self.module, global))),
            _ => None,
        };
        if let Some((name, attributes)) = symbol {
            print_attributes(out, name, attributes);
            out.directive("size").name(name).text(", ").number(data.size).end();
            if owner == GlobalId::NONE {
                out.label(name);
            } else {
                self.print_labels(out, owner);
                shard.mentions.push(owner);
            }
        }
        self.print_contents(out, data)?;
        out.end();
        shard.close();
        Ok(())
    }

    fn print_labels(&self, out: &mut Lines, global: GlobalId) {
        out.label(Name::Global(global));
        if self.module.globals[global].flags.contains(GlobalFlags::LOCAL_ALIAS) {
            out.label(Name::Reference(global));
        }
    }

    pub(crate) fn print_section(&self, out: &mut Lines, section: Section, alignment: Alignment) {
        if section == Section::shared(Contents::Code) {
            out.text("\t.text\n");
        } else {
            self.print_section_directive(out, section);
        }
        if alignment > Alignment::BYTE {
            out.directive("p2align").number(alignment.0).end();
        }
    }

    fn print_section_directive(&self, out: &mut Lines, section: Section) {
        let description = out.directive("section").quoted(|name| self.describe(section, name));
        out.text(",\"");
        let letters = [
            (elf::SHF_ALLOC, "a"),
            (elf::SHF_EXCLUDE, "e"),
            (elf::SHF_WRITE, "w"),
            (elf::SHF_EXECINSTR, "x"),
            (elf::SHF_MERGE, "M"),
            (elf::SHF_STRINGS, "S"),
            (elf::SHF_TLS, "T"),
            (elf::SHF_LINK_ORDER, "o"),
            (elf::SHF_GROUP, "G"),
            (elf::SHF_GNU_RETAIN, "R"),
            (elf::SectionFlags(self.architecture.large_section_flag), "l"),
        ];
        for (_, letter) in letters.into_iter().filter(|&(flag, _)| description.flags.intersects(flag)) {
            out.text(letter);
        }
        out.text("\",@").text(match description.kind {
            elf::SHT_NOBITS => "nobits",
            elf::SHT_NOTE => "note",
            elf::SHT_INIT_ARRAY => "init_array",
            elf::SHT_FINI_ARRAY => "fini_array",
            elf::SHT_PREINIT_ARRAY => "preinit_array",
            _ => "progbits",
        });
        if description.flags.contains(elf::SHF_MERGE) {
            out.text(",").number(description.entry_size);
        }
        match description.linked {
            Some(linked) if self.module.globals[linked].is_defined() => _ = out.text(",").name(Name::Global(linked)),
            Some(_) => _ = out.text(",0"),
            None => {}
        }
        match description.group {
            Some(Group::Slot(global)) => _ = out.text(",").name(Name::Slot(global)).text(",comdat"),
            Some(Group::Comdat(comdat)) => {
                let comdat = &self.module.comdats[comdat];
                out.text(",").quoted(|name| name.extend_from_slice(self.module.string(comdat.name)));
                out.text(if comdat.deduplicate { ",comdat" } else { "" });
            }
            None => {}
        }
        // The assembler refuses two sets of flags for one section, and constants may share a name with variables.
        let is_named_constant = matches!(section, Section { contents: Contents::ReadOnly, scope: Scope::Of(_) });
        match description.owner {
            Some(owner) if description.suffix == 0 => _ = out.text(",unique,").number(owner.raw() + 1),
            None if is_named_constant => _ = out.text(",unique,0"),
            _ => {}
        }
        out.end();
    }

    fn print_contents(&self, out: &mut Lines, data: &Data) -> Result<()> {
        let print_plain = |out: &mut Lines, start: u64, end: u64| {
            let [from, to] = [start, end].map(|offset| offset.min(data.bytes.len() as u64) as usize);
            let mut bytes = &data.bytes[from..to];
            if bytes.iter().all(|&byte| byte == 0) {
                bytes = &[];
            } else if data.character_size == Some(1) {
                bytes.chunks(64).for_each(|line| out.directive("ascii").string(line).end());
            } else {
                print_numbers(out, bytes);
            }
            let zeros = end - start - bytes.len() as u64;
            if zeros > 0 {
                out.directive("zero").number(zeros).end();
            }
        };
        let mut reached = 0;
        for reference in &data.references {
            print_plain(out, reached, reference.offset);
            reached = reference.offset + u64::from(reference.size);
            out.directive(FIELDS[field_index(reference.size)?]).name(reference.target.into());
            match reference.base {
                // GNU as measures the distance to a stub from the field, and takes no other base.
                Some(base) if self.may_need_stub(reference.target, reference.size) => {
                    out.text("@PLT+(.-").name(base.into()).text(")");
                }
                Some(base) => _ = out.text("-").name(base.into()),
                None => {}
            }
            out.addend(reference.addend).end();
        }
        print_plain(out, reached, data.size);
        Ok(())
    }
}

fn note_references(shard: &mut Shard, data: &Data) {
    for place in data.references.iter().flat_map(|reference| [Some(reference.target), reference.base]).flatten() {
        match place {
            Place::Global(global) => shard.mentions.push(global),
            Place::Label(function, label) => shard.label_uses.push((function, label)),
        }
    }
}

fn print_numbers(out: &mut Lines, bytes: &[u8]) {
    let (words, rest) = bytes.as_chunks();
    for line in words.chunks(4) {
        out.directive("quad").list(line.iter().map(|&word| i64::from_le_bytes(word))).end();
    }
    out.bytes(rest);
}

pub(crate) fn print_attributes(out: &mut Lines, name: Name, attributes: Attributes) {
    match attributes.binding {
        elf::STB_GLOBAL => out.directive("globl").name(name).end(),
        elf::STB_WEAK => out.directive("weak").name(name).end(),
        _ => {}
    }
    match attributes.visibility {
        elf::STV_HIDDEN => out.directive("hidden").name(name).end(),
        elf::STV_PROTECTED => out.directive("protected").name(name).end(),
        _ => {}
    }
    let kind = match attributes.kind {
        elf::STT_FUNC => ",@function",
        elf::STT_OBJECT => ",@object",
        elf::STT_TLS => ",@tls_object",
        elf::STT_GNU_IFUNC => ",@gnu_indirect_function",
        _ => return,
    };
    out.directive("type").name(name).text(kind).end();
}
