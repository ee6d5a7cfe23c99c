//! The entries of units, namespaces, imports and variables.

use gimli::constants::*;
use skelp_ir::debug::{
    Kind, Node, NodeId, Operation, Part, Role, block, common_block, constant, file, flag, global, global_expression,
    import, label, local, module, namespace, read_expression, ty, unit,
};
use skelp_ir::{GlobalId, Result, Span};

use super::scribe::{Scribe, Written};
use super::store::{EntryKind, Key, Link, To};

/// One part of a global variable.
struct Piece {
    part: Part,
    global: GlobalId,
    operations: Span,
}

impl Scribe<'_> {
    /// Writes the root of a unit, and returns its entry and its file.
    pub(super) fn unit(&mut self, number: u32, has_code: bool) -> Result<(u32, Key)> {
        let node = self.nodes.node(self.dwarf.units[number as usize])?;
        let source = self.nodes.expect(node.get(unit::FILE), Kind::File)?;
        self.begin(DW_TAG_compile_unit);
        self.text(DW_AT_producer, node.get(unit::PRODUCER))?;
        if let Ok(language @ 1..) = u16::try_from(node.get(unit::LANGUAGE)) {
            self.attribute(DW_AT_language, DW_FORM_data2).extend(language.to_le_bytes());
        }
        self.name(source.get(file::NAME))?;
        self.linked(DW_AT_stmt_list, DW_FORM_sec_offset, To::Lines);
        self.text(DW_AT_comp_dir, source.get(file::DIRECTORY))?;
        if has_code {
            // Lists that state no base address then hold plain addresses.
            let zero = &[0; 8][..self.dwarf.address_size()];
            self.attribute(DW_AT_low_pc, DW_FORM_addr).extend(zero);
            self.linked(DW_AT_ranges, DW_FORM_sec_offset, To::Ranges(0));
        }
        self.end();
        for id in self.nodes.tuple(node.get(unit::GLOBALS))?.items() {
            let variable = self.nodes.node(id)?.get(global_expression::VARIABLE);
            self.need(variable);
        }
        for list in [unit::ENUMERATIONS, unit::RETAINED, unit::IMPORTS] {
            self.nodes.tuple(node.get(list))?.items().for_each(|id| self.need(id));
        }
        Ok((self.add_entry((EntryKind::Pinned(number), NodeId::NULL)), self.request(node.get(unit::FILE))))
    }

    pub(super) fn namespace(&mut self, node: &Node) -> Result<Written> {
        let (tag, name, scope) = match node.kind {
            Kind::Module => (DW_TAG_module, module::NAME, module::SCOPE),
            _ => (DW_TAG_namespace, namespace::NAME, namespace::SCOPE),
        };
        self.begin(tag);
        self.name(node.get(name))?;
        self.flag(DW_AT_export_symbols, node.kind == Kind::Namespace && node.get(namespace::IS_INLINE));
        self.end();
        Ok((EntryKind::Namespace, node.get(scope)))
    }

    pub(super) fn import(&mut self, node: &Node) -> Result<NodeId> {
        self.begin(DwTag(node.get(import::TAG) as u16));
        self.declared_at(node.get(import::FILE), node.get(import::LINE));
        self.reference(DW_AT_import, node.get(import::ENTITY));
        self.name(node.get(import::NAME))?;
        self.end();
        Ok(node.get(import::SCOPE))
    }

    pub(super) fn common_block(&mut self, node: &Node) -> Result<NodeId> {
        self.begin(DW_TAG_common_block);
        self.name(node.get(common_block::NAME))?;
        self.end();
        Ok(node.get(common_block::SCOPE))
    }

    /// A variable, label or block of a function as the source has it, which its inlined copies refer to.
    pub(super) fn abstract_local(&mut self, node: &Node) -> Result<Written> {
        match node.kind {
            Kind::LexicalBlock => self.begin(DW_TAG_lexical_block),
            Kind::LexicalBlockFile => return Ok((EntryKind::Transparent, node.get(block::SCOPE))),
            _ => {
                self.begin(tag_for(Role::of(node)));
                self.local_attributes(node)?;
            }
        }
        self.end();
        // All four kinds have their scope in one place.
        Ok((EntryKind::Abstract, node.get(local::SCOPE)))
    }

    pub(super) fn local_attributes(&mut self, node: &Node) -> Result<()> {
        if node.kind == Kind::Label {
            self.name(node.get(label::NAME))?;
            self.declared_at(node.get(label::FILE), node.get(label::LINE));
            return Ok(());
        }
        self.name(node.get(local::NAME))?;
        self.nonzero(DW_AT_alignment, node.get(local::ALIGNMENT) / 8);
        self.declared_at(node.get(local::FILE), node.get(local::LINE));
        self.reference(DW_AT_type, node.get(local::TYPE));
        self.flag(DW_AT_artificial, node.get(local::FLAGS) & flag::ARTIFICIAL != 0);
        Ok(())
    }

    pub(super) fn global_variable(&mut self, id: NodeId, node: &Node) -> Result<NodeId> {
        let (declaration, ty) = (node.get(global::DECLARATION), node.get(global::TYPE));
        self.begin(DW_TAG_variable);
        if declaration.is_null() {
            self.name(node.get(global::NAME))?;
            self.reference(DW_AT_type, ty);
            self.flag(DW_AT_external, !node.get(global::IS_LOCAL));
            self.declared_at(node.get(global::FILE), node.get(global::LINE));
        } else {
            self.reference(DW_AT_specification, declaration);
            // A definition may complete the type of an array.
            if self.nodes.expect(declaration, Kind::DerivedType)?.get(ty::BASE) != ty {
                self.reference(DW_AT_type, ty);
            }
        }
        self.flag(DW_AT_declaration, !node.get(global::IS_DEFINITION));
        self.nonzero(DW_AT_alignment, node.get(global::ALIGNMENT) / 8);
        self.global_location(id, ty)?;
        self.text(DW_AT_linkage_name, node.get(global::LINKAGE_NAME))?;
        let parent = self.end();
        self.template_parameters(node.get(global::PARAMETERS))?;
        self.close(parent);
        Ok(node.get(global::SCOPE))
    }

    fn global_location(&mut self, variable: NodeId, ty: NodeId) -> Result<()> {
        let dwarf = self.dwarf;
        let mut operations = std::mem::take(&mut self.store.scratch.operations);
        operations.clear();
        let mut pieces = smallvec::SmallVec::<[Piece; 2]>::new();
        for home in dwarf.homes_of(variable) {
            let start = operations.len();
            let part = read_expression(self.nodes, home.expression, &mut operations)?;
            if !part.is_empty() && (home.global != GlobalId::NONE || operations.len() > start) {
                pieces.push(Piece { part, global: home.global, operations: Span::new(start, operations.len()) });
            }
        }
        pieces.sort_by_key(|piece| (piece.part, piece.global));
        if let [Piece { part: Part::WHOLE, global: GlobalId::NONE, operations: span }] = pieces[..]
            && let [number, last] = span.of(&operations)
            && (number.is(DW_OP_constu) || number.is(DW_OP_consts))
            && last.is(DW_OP_stack_value)
        {
            let is_signed = self.is_signed(ty)?;
            self.constant(DW_AT_const_value, &constant::new(64, number.arguments[0].into()), is_signed);
        } else {
            self.location_in_pieces(&pieces, &operations);
        }
        self.store.scratch.operations = operations;
        Ok(())
    }

    fn location_in_pieces(&mut self, pieces: &[Piece], operations: &[Operation]) {
        let (dwarf, mut links) = (self.dwarf, smallvec::SmallVec::<[Link; 2]>::new());
        let zeros = &[0; 8][..dwarf.address_size()];
        let start = self.expression(DW_AT_location, |out| {
            let mut reached = 0;
            for piece in pieces {
                if piece.part.start < reached {
                    continue;
                }
                let start = out.out.len();
                let mut link = None;
                if let Some(global) = dwarf.writer.module.globals.get(piece.global) {
                    if global.thread_local.is_none() {
                        out.plain(DW_OP_addr);
                        out.out.extend(zeros);
                        link = Some(To::Global(piece.global));
                    } else {
                        dwarf.writer.architecture.thread_offset?;
                        out.plain(if zeros.len() == 8 { DW_OP_const8u } else { DW_OP_const4u });
                        out.out.extend(zeros);
                        out.plain(if dwarf.version >= 5 { DW_OP_form_tls_address } else { DW_OP_GNU_push_tls_address });
                        link = Some(To::ThreadOffset(piece.global));
                    }
                }
                piece.operations.of(operations).iter().try_for_each(|&operation| out.operation(operation))?;
                let gap = out.piece(start, reached, piece.part);
                links.extend(link.map(|to| Link { offset: (start + gap) as u32 + 1, to }));
                reached = piece.part.end;
            }
            Some(())
        });
        if let Some(start) = start {
            self.store.information.links.extend(links.iter().map(|link| Link { offset: start + link.offset, ..*link }));
        }
    }

    /// Says that a template parameter is the address that `node` is. To name one from elsewhere could fail the link.
    pub(super) fn address_as_value(&mut self, node: &Node) {
        let global = GlobalId::from_raw(node.fields[0] as u32);
        let properties = &self.dwarf.writer.module.globals[global];
        if properties.is_defined() && properties.thread_local.is_none() {
            let piece = Piece { part: Part::WHOLE, global, operations: Span::new(0, 1) };
            self.location_in_pieces(&[piece], &[Operation::new(DW_OP_stack_value)]);
        }
    }
}

pub(super) fn tag_for(role: Role) -> DwTag {
    match role {
        Role::Parameter(_) => DW_TAG_formal_parameter,
        Role::Hidden | Role::Local => DW_TAG_variable,
        Role::Label => DW_TAG_label,
    }
}
