//! The metadata that changes what a module's object file holds: flags, producers, and attachments to globals.

use skelp_ir::{Error, GlobalFlags, GlobalId, Result};

use super::Index;
use super::codes::{attachment, block};
use super::debug::node_of;
use super::metadata::{BodyMetadata, Item, Visible};
use super::record::{Record, bytes_of};
use super::stream::{Cursor, Entry};
use crate::program::{FlagValue, Program, SymbolKind};

impl Index<'_> {
    pub(super) fn read_module_metadata(&self, program: &mut Program) -> Result<()> {
        let (metadata, record) = (Visible { module: &self.metadata, function: None }, &mut Record::new());
        read_named(metadata, program, record)?;
        self.read_attachments(metadata, program, record)?;
        if program.may_have_function_signatures() {
            for function in program.symbols.indices() {
                if program.symbols[function].kind == SymbolKind::Function
                    && program.module.globals[function].is_defined()
                {
                    self.read_signature(function, program, record)?;
                }
            }
        }
        Ok(())
    }

    fn read_attachments(&self, metadata: Visible<'_, '_>, program: &mut Program, record: &mut Record) -> Result<()> {
        let attachments = &self.metadata.attachments;
        let has_late_kinds = attachments.iter().any(|&[_, kind, _]| kind > attachment::ASSOCIATED);
        let exclude = if has_late_kinds { self.kind_named(b"exclude", record)? } else { None };
        for &[global, kind, node] in attachments {
            require!(global < program.symbols.len() as u64, "metadata is attached to a global that does not exist");
            let global = GlobalId::new(global as usize);
            if Some(kind) == exclude {
                program.module.globals[global].flags |= GlobalFlags::EXCLUDED;
            } else if kind == attachment::ABSOLUTE_SYMBOL {
                return Err(Error::unsupported("!absolute_symbol").in_symbol(program.module.name_of(global)));
            } else if kind == attachment::DEBUG {
                program.attach_debug_node(global, node_of(node));
            } else if kind == attachment::ASSOCIATED
                && let [Item::Constant(other)] = metadata.tuple(node, record)?[..]
            {
                program.associate(global, other)?;
            }
        }
        Ok(())
    }

    /// The number of a kind that not all versions of LLVM have.
    fn kind_named(&self, name: &[u8], record: &mut Record) -> Result<Option<u64>> {
        let Some(mut cursor) = self.metadata_kinds.map(Cursor::plain) else { return Ok(None) };
        while cursor.next_record(record)?.is_some() {
            if let Some((&kind, _)) = record.split_first().filter(|(_, stated)| bytes_of(stated) == name) {
                return Ok(Some(kind));
            }
        }
        Ok(None)
    }

    /// Looks for `!func_sanitize`, which is at the far end of the function's body.
    fn read_signature(&self, function: GlobalId, program: &mut Program, record: &mut Record) -> Result<()> {
        let mut cursor = self.block_info.enter(self.body(function, &program.symbols[function]));
        let mut metadata = BodyMetadata::new(&self.metadata);
        let attachments = loop {
            match cursor.next(record)? {
                Entry::Block(block) if block.kind == block::METADATA => metadata.block = Some(block),
                Entry::Block(block) if block.kind == block::ATTACHMENTS => break block,
                Entry::End => return Ok(()),
                _ => {}
            }
        };
        self.block_info.enter(attachments).next_record(record)?;
        if let (pairs, []) = record.as_chunks()
            && let Some(&[_, node]) = pairs.iter().find(|[kind, _]| *kind == attachment::FUNCTION_SIGNATURE)
            && let [Item::Constant(magic), Item::Constant(hash)] = metadata.visible(node)?.tuple(node, record)?[..]
        {
            program.set_function_signature(function, [magic, hash])?;
        }
        Ok(())
    }
}

fn read_named(metadata: Visible<'_, '_>, program: &mut Program, record: &mut Record) -> Result<()> {
    for (name, nodes) in &metadata.module.named {
        for &node in nodes {
            if name == b"llvm.ident" {
                program.add_producer(metadata.text(node, record)?)?;
            } else if name == b"llvm.dependent-libraries" {
                program.add_library(metadata.text(node, record)?)?;
            } else if name == b"llvm.dbg.cu" {
                program.module.debug.units.push(node_of(node));
            } else if name == b"llvm.module.flags"
                && let [_, Item::Text(flag), value] = &metadata.tuple(node, record)?[..]
            {
                let scope = program.scope();
                let value = match *value {
                    Item::Text(text) => FlagValue::Text(text),
                    Item::Constant(id) => {
                        scope.integer(scope.constant(id)?).map_or(FlagValue::Other, FlagValue::Number)
                    }
                    _ => FlagValue::Other,
                };
                program.set_flag(flag, value)?;
            }
        }
    }
    Ok(())
}
