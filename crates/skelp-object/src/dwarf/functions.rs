//! The entries of functions: their declarations, the abstract forms that inlined copies refer to, and their code.

use gimli::constants::*;
use skelp_ir::debug::{Kind, Node, NodeId, Role, flag, property, signature, subprogram};
use skelp_ir::{Error, Result, Span};

use super::lists::Code;
use super::scribe::{Parent, Scribe, Written};
use super::store::{Embodiment, EntryKind, Function, To};
use super::variables::tag_for;
use super::{Description, Place, Scope, Variable};
use crate::Fragment;

/// The function being written.
struct Subject<'a> {
    description: &'a Description,
    code: Code,
    /// The nodes that parts of its entry stand for, with their offsets.
    embodied: Vec<(NodeId, u32)>,
}

struct Signature {
    convention: u32,
    /// A tuple of the types of the result and of the parameters.
    types: Node,
}

impl Signature {
    fn result(&self) -> NodeId {
        self.types.items().next().unwrap_or_default()
    }
}

impl Scribe<'_> {
    /// A declaration, or the abstract form of a definition.
    pub(super) fn subprogram(&mut self, node: &Node) -> Result<Written> {
        let unit = node.get(subprogram::UNIT);
        let signature = self.signature_of(node)?;
        self.begin(DW_TAG_subprogram);
        let scope = self.subprogram_attributes(node, &signature)?;
        if unit.is_null() {
            self.flag(DW_AT_declaration, true);
        } else {
            self.number(DW_AT_inline, DW_INL_inlined.0);
        }
        let parent = self.end();
        self.template_parameters(node.get(subprogram::PARAMETERS))?;
        if unit.is_null() {
            self.parameter_types(&signature.types)?;
        } else {
            self.nodes.tuple(node.get(subprogram::RETAINED))?.items().for_each(|id| self.need(id));
        }
        self.close(parent);
        Ok((self.dwarf.unit_number(unit).map_or(EntryKind::Plain, EntryKind::Pinned), scope))
    }

    #[inline]
    fn signature_of(&mut self, subprogram: &Node) -> Result<Signature> {
        let (convention, types) = match subprogram.get(subprogram::TYPE) {
            NodeId::NULL => (0, NodeId::NULL),
            id => {
                let node = self.nodes.expect(id, Kind::SubroutineType)?;
                (node.get(signature::CONVENTION), node.get(signature::TYPES))
            }
        };
        Ok(Signature { convention, types: self.nodes.tuple(types)? })
    }

    /// Returns the scope that the entry goes in.
    fn subprogram_attributes(&mut self, node: &Node, signature: &Signature) -> Result<NodeId> {
        use subprogram::*;
        let result = signature.result();
        if !node.get(DECLARATION).is_null() {
            return self.differences(node, result).map(|()| NodeId::NULL);
        }
        let (flags, properties) = (node.get(FLAGS), node.get(PROPERTIES));
        self.text(DW_AT_linkage_name, node.get(LINKAGE_NAME))?;
        self.name(node.get(NAME))?;
        self.declared_at(node.get(FILE), node.get(LINE));
        self.reference(DW_AT_type, result);
        self.nonzero(DW_AT_calling_convention, signature.convention);
        if let virtuality @ 1.. = properties & (property::VIRTUAL | property::PURE_VIRTUAL) {
            self.number(DW_AT_virtuality, virtuality);
            if let index @ ..0xffff_ffff = node.get(TABLE_INDEX) {
                let mut bytes = vec![DW_OP_constu.0];
                crate::leb128::unsigned(&mut bytes, index);
                self.expression_bytes(DW_AT_vtable_elem_location, &bytes);
            }
            self.reference(DW_AT_containing_type, node.get(TABLE_HOLDER));
        }
        self.flag(DW_AT_external, properties & property::LOCAL == 0);
        self.flag(DW_AT_main_subprogram, properties & property::MAIN != 0);
        self.flag(DW_AT_deleted, properties & property::DELETED != 0);
        self.flag(DW_AT_prototyped, flags & flag::PROTOTYPED != 0);
        self.flag(DW_AT_artificial, flags & flag::ARTIFICIAL != 0);
        self.flag(DW_AT_explicit, flags & flag::EXPLICIT != 0);
        self.flag(DW_AT_noreturn, flags & flag::NO_RETURN != 0);
        self.reference_qualifiers(flags);
        self.access(flags);
        Ok(node.get(SCOPE))
    }

    /// Refers to the declaration of `node`, and adds what that does not say.
    fn differences(&mut self, node: &Node, result: NodeId) -> Result<()> {
        use subprogram::*;
        let declared = self.nodes.expect(node.get(DECLARATION), Kind::Subprogram)?;
        self.reference(DW_AT_specification, node.get(DECLARATION));
        if declared.get(LINKAGE_NAME).is_null() {
            self.text(DW_AT_linkage_name, node.get(LINKAGE_NAME))?;
        }
        if (declared.get(FILE), declared.get(LINE)) != (node.get(FILE), node.get(LINE)) {
            self.declared_at(node.get(FILE), node.get(LINE));
        }
        // It may have been declared `auto`.
        if declared.get(TYPE) != node.get(TYPE) && self.signature_of(&declared)?.result() != result {
            self.reference(DW_AT_type, result);
        }
        Ok(())
    }

    /// Writes all that describes the code of `fragment`, which starts `start` bytes after its symbol.
    pub(super) fn function(&mut self, fragment: &Fragment, start: u32) -> Result<()> {
        let description = &fragment.debug;
        let id = description.scopes[0].node;
        let node = self.nodes.node(id)?;
        let Some(unit) = self.dwarf.unit_number(node.get(subprogram::UNIT)) else {
            return Err(Error::malformed("its DICompileUnit is not listed in llvm.dbg.cu"));
        };
        self.check_size()?;
        let signature = self.signature_of(&node)?;
        let code = Code { is_text: fragment.is_text, end: fragment.code.len() as u32 };
        let mut subject = Subject { description, code, embodied: Vec::new() };
        // If other functions may have inlined it, they and it share the abstract form, and what is declared in that.
        let has_origin = self.is_shared(id) && node.get(subprogram::IS_OPTIMIZED);

        self.begin(DW_TAG_subprogram);
        self.extent(code, &[Span { start: 0, end: code.end }]);
        self.expression_bytes(DW_AT_frame_base, &[DW_OP_call_frame_cfa.0]);
        self.flag(self.call_names().all_tail_calls, !description.calls.is_empty());
        let mut scope = NodeId::NULL;
        if has_origin {
            self.reference(DW_AT_abstract_origin, id);
        } else {
            scope = self.subprogram_attributes(&node, &signature)?;
            subject.embodied.push((id, 0));
        }
        let parent = self.end();
        if !has_origin {
            self.template_parameters(node.get(subprogram::PARAMETERS))?;
            for id in self.nodes.tuple(node.get(subprogram::RETAINED))?.items() {
                if !matches!(self.nodes.node(id)?.kind, Kind::LocalVariable | Kind::Label) {
                    self.need(id);
                }
            }
        }
        self.variables(&mut subject, &description.scopes[0], has_origin)?;
        if let [_, .., 0] = signature.types.fields[..] {
            self.begin(DW_TAG_unspecified_parameters);
            self.end();
        }
        self.inner_scopes(&mut subject, has_origin)?;
        description.calls.iter().for_each(|call| self.call(call, description));
        self.close(parent);
        let entry = self.add_entry((EntryKind::Pinned(unit), scope));

        self.line_program(code, &description.rows);
        self.write_own()?;
        let global = fragment.global;
        for (node, offset) in subject.embodied {
            let embodiment = self.requested(node).map(|key| Embodiment { key, function: global, entry, offset });
            self.store.embodiments.extend(embodiment);
        }
        let store = &mut *self.store;
        let [lines, locations, ranges] = [&mut store.lines, &mut store.locations, &mut store.ranges].map(|it| it.cut());
        let start = (!code.is_text).then_some(start);
        store.functions.push(Function { global, entry, unit, start, end: code.end, lines, locations, ranges });
        Ok(())
    }

    fn inner_scopes(&mut self, subject: &mut Subject, has_origin: bool) -> Result<()> {
        let description = subject.description;
        // The scopes round the present one, and whether what is in each refers to abstract forms.
        let mut open: Vec<(Parent, bool)> = Vec::new();
        for scope in &description.scopes[1..] {
            open.drain(scope.depth as usize - 1..).rev().for_each(|(parent, _)| self.close(parent));
            let has_origin = scope.call.is_some() || open.last().map_or(has_origin, |outer| outer.1);
            self.begin(if scope.call.is_some() { DW_TAG_inlined_subroutine } else { DW_TAG_lexical_block });
            if has_origin {
                self.reference(DW_AT_abstract_origin, scope.node);
            }
            self.extent(subject.code, scope.ranges.of(&description.ranges));
            if let Some(call) = scope.call {
                self.file_number(DW_AT_call_file, call.file);
                self.number(DW_AT_call_line, call.line);
                self.nonzero(DW_AT_call_column, call.column);
                self.nonzero(DW_AT_GNU_discriminator, call.discriminator);
            }
            open.push((self.end(), has_origin));
            self.variables(subject, scope, has_origin)?;
        }
        open.into_iter().rev().for_each(|(parent, _)| self.close(parent));
        Ok(())
    }

    fn variables(&mut self, subject: &mut Subject, scope: &Scope, has_origin: bool) -> Result<()> {
        let description = subject.description;
        let variables = scope.variables.of(&description.variables);
        // A debugger takes what is left out from the abstract form, and lists it last. That must not reorder parameters,
        // nor change the type of a function that can be called.
        let keeps_order = |variable: &Variable| {
            matches!(variable.role, Role::Parameter(_)) && (scope.call.is_none() || variable.place != Place::Unknown)
        };
        let ordered = variables.iter().rposition(keeps_order).map_or(0, |last| last + 1);
        for (position, &Variable { node: id, role, place }) in variables.iter().enumerate() {
            if has_origin && place == Place::Unknown && role != Role::Hidden && position >= ordered {
                self.need(id);
                continue;
            }
            let offset = self.store.information.offset();
            self.begin(tag_for(role));
            match place {
                Place::Unknown => {}
                Place::Fixed(bytes) => _ = self.expression_bytes(DW_AT_location, bytes.of(&description.expressions)),
                Place::Listed(list) => {
                    self.location_list(subject.code, list.of(&description.locations), &description.expressions);
                }
                Place::Label(offset) => self.linked(DW_AT_low_pc, DW_FORM_addr, To::Code(offset)),
            }
            if has_origin {
                self.reference(DW_AT_abstract_origin, id);
            } else {
                let node = self.nodes.node(id)?;
                self.local_attributes(&node)?;
            }
            self.end();
            if role == Role::Hidden {
                subject.embodied.push((id, offset));
            }
        }
        Ok(())
    }
}
