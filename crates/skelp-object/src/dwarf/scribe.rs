//! Writes entries: the attributes of each form, and the list of nodes that are still to be written.

use std::sync::atomic::Ordering::Relaxed;

use gimli::constants::*;
use skelp_ir::Result;
use skelp_ir::debug::{Kind, Node, NodeId, Nodes, Operation, constant, flag, ty};

use super::store::{Entry, EntryKind, Key, Shape, Store, To, check_size};
use super::{Dwarf, ExpressionWriter};
use crate::leb128;

/// A string of fewer bytes stands in its entry, which spares a relocation and takes hardly more room.
const SHORT_STRING: usize = 8;

/// A worker stops looking for the first faulty node after this many, as each error in text costs a count of lines.
const MOST_FAILURES: u32 = 100;

/// The bits of a shared node's mark. A type that has been looked at has one of the last two.
const CLAIMED: u8 = 1;
const ARTIFICIAL: u8 = 2;
const NATURAL: u8 = 4;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// For each of the function's own nodes, one more than the position of its entry, or zero.
    own: Vec<u32>,
    /// The nodes that are still to be written: the function's, with their entries, and the module's.
    own_queue: Vec<(NodeId, u32)>,
    shared_queue: Vec<NodeId>,
    shape: Shape,
    pub operations: Vec<Operation>,
    pub expression: Vec<u8>,
}

pub(super) struct Scribe<'a> {
    pub dwarf: &'a Dwarf<'a>,
    pub nodes: &'a mut dyn Nodes,
    pub store: &'a mut Store,
    shared_end: u32,
    /// The link of the abbreviation of the entry being written.
    head: usize,
}

/// An entry whose attributes are complete, and whose children may follow.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    link: usize,
    end: u32,
}

/// What writing a node finds out about its entry: what it is, and the node of its parent.
pub(super) type Written = (EntryKind, NodeId);

impl<'a> Scribe<'a> {
    pub fn new(dwarf: &'a Dwarf<'a>, nodes: &'a mut dyn Nodes, store: &'a mut Store) -> Self {
        let shared_end = nodes.shared_end();
        store.scratch.own_queue.clear();
        store.scratch.own.clear();
        store.scratch.own.resize((nodes.end() - shared_end) as usize, 0);
        Self { dwarf, nodes, store, shared_end, head: 0 }
    }

    /// The key of the entry for `node`, which will be written.
    #[inline]
    pub fn request(&mut self, node: NodeId) -> Key {
        let Store { scratch, entries, .. } = self.store;
        if let Some(mark) = self.dwarf.marks.get(node.0 as usize) {
            if mark.load(Relaxed) & CLAIMED == 0 && mark.fetch_or(CLAIMED, Relaxed) & CLAIMED == 0 {
                scratch.shared_queue.push(node);
            }
            return Key::Shared(node);
        }
        let mut missing = 0;
        let known = scratch.own.get_mut((node.0 - self.shared_end) as usize).unwrap_or(&mut missing);
        if *known == 0 {
            scratch.own_queue.push((node, entries.len() as u32));
            entries.push(Entry::default());
            *known = entries.len() as u32;
        }
        Key::Own(*known - 1)
    }

    /// The key of the entry for `node`, if anything may have asked for that.
    pub fn requested(&self, node: NodeId) -> Option<Key> {
        let Some(own) = node.0.checked_sub(self.shared_end) else { return Some(Key::Shared(node)) };
        self.store.scratch.own.get(own as usize)?.checked_sub(1).map(Key::Own)
    }

    pub fn is_shared(&self, node: NodeId) -> bool {
        node.0 < self.shared_end
    }

    /// Whether the type `id` is that of a hidden parameter. Every method asks, so the answer is kept.
    pub fn is_artificial(&mut self, id: NodeId) -> Result<bool> {
        let mark = self.dwarf.marks.get(id.0 as usize);
        if let Some(known @ 1..) = mark.map(|mark| mark.load(Relaxed) & (ARTIFICIAL | NATURAL)) {
            return Ok(known == ARTIFICIAL);
        }
        let node = self.nodes.node(id)?;
        let is_artificial = node.kind == Kind::DerivedType && node.get(ty::FLAGS) & flag::ARTIFICIAL != 0;
        if let Some(mark) = mark {
            mark.fetch_or(if is_artificial { ARTIFICIAL } else { NATURAL }, Relaxed);
        }
        Ok(is_artificial)
    }

    /// To be called wherever output can outgrow the nodes that ask for it, so that the limit also bounds memory.
    #[inline]
    pub fn check_size(&self) -> Result<()> {
        check_size(self.store.information.bytes.len())
    }

    /// Writes the function's own nodes that have been requested.
    pub fn write_own(&mut self) -> Result<()> {
        while let Some((node, entry)) = self.store.scratch.own_queue.pop() {
            let written = self.write(node)?;
            self.store.entries[entry as usize] = self.cut(written);
        }
        Ok(())
    }

    /// Writes all that has been requested.
    pub fn finish(&mut self) -> Result<()> {
        self.write_own()?;
        // The module's nodes cannot refer to a function's, so those are no longer known.
        self.store.scratch.own.clear();
        while let Some(node) = self.store.scratch.shared_queue.pop()
            && self.store.failure_count < MOST_FAILURES
        {
            let written = self.write(node).unwrap_or_else(|error| {
                self.store.fail(node, error);
                (EntryKind::Nothing, NodeId::NULL)
            });
            let entry = self.add_entry(written);
            self.store.shared.push((node, entry));
        }
        Ok(())
    }

    /// Makes an entry of what was written last.
    pub fn add_entry(&mut self, written: Written) -> u32 {
        let entry = self.cut(written);
        self.store.entries.push(entry);
        self.store.entries.len() as u32 - 1
    }

    #[inline]
    fn cut(&mut self, (kind, parent): Written) -> Entry {
        Entry { kind, parent: (!parent.is_null()).then(|| self.request(parent)), chunk: self.store.information.cut() }
    }

    fn write(&mut self, id: NodeId) -> Result<Written> {
        self.check_size()?;
        let node = self.nodes.node(id)?;
        let scope = match node.kind {
            Kind::Text => {
                let text = until_zero(self.nodes.text(id)?);
                self.store.information.bytes.extend_from_slice(text);
                return Ok((EntryKind::Text, NodeId::NULL));
            }
            Kind::File => return self.file(&node),
            Kind::Subprogram => return self.subprogram(&node),
            Kind::Namespace | Kind::Module => return self.namespace(&node),
            Kind::GlobalVariable => self.global_variable(id, &node)?,
            Kind::LocalVariable | Kind::Label | Kind::LexicalBlock | Kind::LexicalBlockFile => {
                return self.abstract_local(&node);
            }
            Kind::Import => self.import(&node)?,
            Kind::CommonBlock => self.common_block(&node)?,
            Kind::BasicType | Kind::FixedPointType => self.basic_type(&node)?,
            Kind::DerivedType => self.derived_type(&node)?,
            Kind::CompositeType => self.composite_type(&node)?,
            Kind::SubroutineType => self.subroutine_type(&node)?,
            Kind::StringType => self.string_type(&node)?,
            Kind::Other => self.unknown_type(),
            _ => return Ok((EntryKind::Nothing, NodeId::NULL)),
        };
        Ok((EntryKind::Plain, scope))
    }

    /// Starts a debugging information entry.
    #[inline]
    pub fn begin(&mut self, tag: DwTag) {
        let Store { scratch, information, .. } = self.store;
        scratch.shape.clear();
        scratch.shape.push(tag.0.into());
        self.head = information.links.len();
        information.link(To::Lines, 2);
    }

    /// Ends its attributes.
    #[inline]
    pub fn end(&mut self) -> Parent {
        let shape = std::mem::take(&mut self.store.scratch.shape);
        let to = To::Abbreviation { shape: self.store.shape_number(&shape), has_children: false };
        self.store.scratch.shape = shape;
        self.store.information.links[self.head].to = to;
        Parent { link: self.head, end: self.store.information.offset() }
    }

    /// Ends the children of `parent`. Those of the first in a chunk are left open, as more may join them.
    #[inline]
    pub fn close(&mut self, parent: Parent) {
        let stream = &mut self.store.information;
        let is_empty = stream.offset() == parent.end;
        let link = &mut stream.links[parent.link];
        if let To::Abbreviation { has_children, .. } = &mut link.to
            && !is_empty
        {
            *has_children = true;
            stream.bytes.extend((link.offset != 0).then_some(0));
        }
    }

    /// Adds an attribute, whose value the caller appends to the result.
    #[inline]
    pub fn attribute(&mut self, attribute: DwAt, form: DwForm) -> &mut Vec<u8> {
        self.store.scratch.shape.push(u32::from(attribute.0) << 16 | u32::from(form.0));
        &mut self.store.information.bytes
    }

    #[inline]
    pub fn linked(&mut self, attribute: DwAt, form: DwForm, to: To) {
        self.attribute(attribute, form);
        let size = match form {
            DW_FORM_data2 => 2,
            DW_FORM_addr => self.dwarf.address_size(),
            _ => 4,
        };
        self.store.information.link(to, size);
    }

    #[inline]
    pub fn flag(&mut self, attribute: DwAt, is_set: bool) {
        if is_set {
            self.attribute(attribute, DW_FORM_flag_present);
        }
    }

    #[inline]
    pub fn number(&mut self, attribute: DwAt, number: impl Into<u64>) {
        leb128::unsigned(self.attribute(attribute, DW_FORM_udata), number.into());
    }

    /// As `number`, but left out if it is zero; as are the attributes below if their nodes are null.
    #[inline]
    pub fn nonzero(&mut self, attribute: DwAt, number: impl Into<u64>) {
        if let number @ 1.. = number.into() {
            self.number(attribute, number);
        }
    }

    #[inline]
    pub fn text(&mut self, attribute: DwAt, id: NodeId) -> Result<()> {
        match self.nodes.text(id)? {
            [] => {}
            text if text.len() < SHORT_STRING => {
                self.store.information.bytes.extend_from_slice(until_zero(text));
                self.attribute(attribute, DW_FORM_string).push(0);
            }
            _ => {
                let key = self.request(id);
                self.linked(attribute, DW_FORM_strp, To::Text(key));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn name(&mut self, id: NodeId) -> Result<()> {
        self.text(DW_AT_name, id)
    }

    #[inline]
    pub fn reference(&mut self, attribute: DwAt, id: NodeId) {
        if !id.is_null() {
            let key = self.request(id);
            self.linked(attribute, DW_FORM_ref4, To::Entry(key));
        }
    }

    /// Has the entry for `id` written wherever its scope says.
    pub fn need(&mut self, id: NodeId) {
        if !id.is_null() {
            let key = self.request(id);
            self.store.information.link(To::Needs(key), 0);
        }
    }

    #[inline]
    pub fn file_number(&mut self, attribute: DwAt, id: NodeId) {
        if !id.is_null() {
            let key = self.request(id);
            self.linked(attribute, DW_FORM_data2, To::File(key));
        }
    }

    #[inline]
    pub fn declared_at(&mut self, file: NodeId, line: u32) {
        if line != 0 {
            self.file_number(DW_AT_decl_file, file);
            self.number(DW_AT_decl_line, line);
        }
    }

    pub fn access(&mut self, flags: u32) {
        let access = match flags & flag::PUBLIC {
            flag::PRIVATE => DW_ACCESS_private,
            flag::PROTECTED => DW_ACCESS_protected,
            flag::PUBLIC => DW_ACCESS_public,
            _ => return,
        };
        self.number(DW_AT_accessibility, access.0);
    }

    /// The value of a constant or an enumerator.
    pub fn constant(&mut self, attribute: DwAt, node: &Node, is_signed: bool) {
        let value = constant::value(node, is_signed);
        match (i64::try_from(value as i128), u64::try_from(value)) {
            (Ok(value), _) if is_signed => leb128::signed(self.attribute(attribute, DW_FORM_sdata), value),
            (_, Ok(value)) => self.number(attribute, value),
            _ => self.attribute(attribute, DW_FORM_block1).extend([16].into_iter().chain(value.to_le_bytes())),
        }
    }

    /// Adds an expression, and returns its offset in the entry.
    #[inline]
    pub fn expression_bytes(&mut self, attribute: DwAt, bytes: &[u8]) -> u32 {
        let out = self.attribute(attribute, DW_FORM_exprloc);
        leb128::unsigned(out, bytes.len() as u64);
        out.extend_from_slice(bytes);
        self.store.information.offset() - bytes.len() as u32
    }

    /// Adds the expression that `write` makes, unless that fails or makes nothing. Returns its offset in the entry.
    pub fn expression(
        &mut self,
        attribute: DwAt,
        write: impl FnOnce(&mut ExpressionWriter) -> Option<()>,
    ) -> Option<u32> {
        let mut bytes = std::mem::take(&mut self.store.scratch.expression);
        bytes.clear();
        let written = write(&mut ExpressionWriter { out: &mut bytes, width: 8 * self.dwarf.address_size() as u64 });
        let offset = written.filter(|()| !bytes.is_empty()).map(|()| self.expression_bytes(attribute, &bytes));
        self.store.scratch.expression = bytes;
        offset
    }
}

/// DWARF's strings end at the first zero.
#[inline]
pub(super) fn until_zero(text: &[u8]) -> &[u8] {
    &text[..memchr::memchr(0, text).unwrap_or(text.len())]
}
