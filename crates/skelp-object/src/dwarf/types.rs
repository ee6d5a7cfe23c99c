//! The entries of types. Each function here returns the scope of what it wrote.
//!
//! What is only a part of a type, such as a field, is a child in the type's own chunk. What others may refer to, such
//! as a method or a nested type, is an entry of its own, which the serial step puts inside the type.

use gimli::constants::*;
use skelp_ir::Result;
use skelp_ir::debug::{
    Kind, Node, NodeId, Operation, basic, constant, enumerator, flag, read_expression, signature, string, subrange,
    template_type, template_value, ty,
};

use super::expression::is_signed_encoding;
use super::scribe::Scribe;
use super::store::To;

/// How many typedefs and qualifiers are looked through for the sign of a constant.
const LONGEST_CHAIN: usize = 64;

fn tag_of(node: &Node) -> DwTag {
    DwTag(node.get(ty::TAG) as u16)
}

fn has(node: &Node, flag: u32) -> bool {
    node.get(ty::FLAGS) & flag != 0
}

fn is_static_member(node: &Node) -> bool {
    has(node, flag::STATIC_MEMBER) || tag_of(node) == DW_TAG_variable
}

impl Scribe<'_> {
    pub(super) fn basic_type(&mut self, node: &Node) -> Result<NodeId> {
        let is_unspecified = node.get(basic::TAG) == DW_TAG_unspecified_type.0.into();
        self.begin(if is_unspecified { DW_TAG_unspecified_type } else { DW_TAG_base_type });
        self.name(node.get(basic::NAME))?;
        if !is_unspecified {
            self.number(DW_AT_encoding, node.get(basic::ENCODING));
            self.number(DW_AT_byte_size, node.get(basic::SIZE).div_ceil(8));
        }
        match node.get(basic::FLAGS) & (flag::BIG_ENDIAN | flag::LITTLE_ENDIAN) {
            flag::BIG_ENDIAN => self.number(DW_AT_endianity, DW_END_big.0),
            flag::LITTLE_ENDIAN => self.number(DW_AT_endianity, DW_END_little.0),
            _ => {}
        }
        self.end();
        Ok(NodeId::NULL)
    }

    pub(super) fn unknown_type(&mut self) -> NodeId {
        self.begin(DW_TAG_unspecified_type);
        self.end();
        NodeId::NULL
    }

    pub(super) fn string_type(&mut self, node: &Node) -> Result<NodeId> {
        self.begin(DW_TAG_string_type);
        self.name(node.get(string::NAME))?;
        match [string::LENGTH, string::LENGTH_AT].map(|field| node.get(field)).into_iter().find(|id| !id.is_null()) {
            Some(length) => self.dynamic(DW_AT_string_length, length)?,
            None => self.number(DW_AT_byte_size, node.get(string::SIZE) / 8),
        }
        self.dynamic(DW_AT_data_location, node.get(string::DATA))?;
        self.end();
        Ok(NodeId::NULL)
    }

    pub(super) fn derived_type(&mut self, node: &Node) -> Result<NodeId> {
        let tag = tag_of(node);
        if matches!(tag, DW_TAG_member | DW_TAG_inheritance | DW_TAG_variable) {
            return self.member(node).map(|()| node.get(ty::SCOPE));
        }
        self.begin(tag);
        self.reference(if tag == DW_TAG_friend { DW_AT_friend } else { DW_AT_type }, node.get(ty::BASE));
        self.name(node.get(ty::NAME))?;
        match tag {
            DW_TAG_pointer_type | DW_TAG_reference_type | DW_TAG_rvalue_reference_type => {}
            DW_TAG_ptr_to_member_type => self.reference(DW_AT_containing_type, node.get(ty::EXTRA)),
            _ => {
                self.nonzero(DW_AT_byte_size, node.get(ty::SIZE) / 8);
                self.nonzero(DW_AT_alignment, node.get(ty::ALIGNMENT) / 8);
            }
        }
        self.access(node.get(ty::FLAGS));
        self.declared_at(node.get(ty::FILE), node.get(ty::LINE));
        let parent = self.end();
        if tag == DW_TAG_template_alias {
            self.template_parameters(node.get(ty::EXTRA))?;
            self.close(parent);
        }
        Ok(node.get(ty::SCOPE))
    }

    fn member(&mut self, node: &Node) -> Result<()> {
        let offset = node.get(ty::OFFSET);
        self.begin(tag_of(node));
        self.name(node.get(ty::NAME))?;
        self.reference(DW_AT_type, node.get(ty::BASE));
        self.declared_at(node.get(ty::FILE), node.get(ty::LINE));
        if is_static_member(node) {
            self.flag(DW_AT_external, true);
            self.flag(DW_AT_declaration, true);
            self.typed_constant(DW_AT_const_value, node.get(ty::EXTRA), node.get(ty::BASE))?;
        } else if has(node, flag::VIRTUAL) {
            // The table that the object points to holds the distance to a virtual base, `offset` bytes back.
            let operations = [DW_OP_dup, DW_OP_deref, DW_OP_constu, DW_OP_minus, DW_OP_deref, DW_OP_plus];
            self.expression(DW_AT_data_member_location, |out| {
                operations.into_iter().try_for_each(|code| out.operation(Operation::with(code, offset)))
            });
            self.number(DW_AT_virtuality, DW_VIRTUALITY_virtual.0);
        } else if has(node, flag::BIT_FIELD) {
            self.number(DW_AT_bit_size, node.get(ty::SIZE));
            self.number(DW_AT_data_bit_offset, offset);
        } else {
            self.nonzero(DW_AT_alignment, node.get(ty::ALIGNMENT) / 8);
            self.number(DW_AT_data_member_location, offset / 8);
        }
        self.access(node.get(ty::FLAGS));
        self.flag(DW_AT_artificial, has(node, flag::ARTIFICIAL));
        self.end();
        Ok(())
    }

    pub(super) fn composite_type(&mut self, node: &Node) -> Result<NodeId> {
        let tag = tag_of(node);
        if tag == DW_TAG_variant_part {
            return self.variant_part(node).map(|()| node.get(ty::SCOPE));
        }
        self.begin(tag);
        self.name(node.get(ty::NAME))?;
        self.reference(DW_AT_type, node.get(ty::BASE));
        self.reference(DW_AT_containing_type, node.get(ty::TABLE_HOLDER));
        if tag == DW_TAG_array_type {
            self.array_attributes(node)?;
        } else if has(node, flag::DECLARATION) {
            self.flag(DW_AT_declaration, true);
            self.nonzero(DW_AT_byte_size, if tag == DW_TAG_enumeration_type { node.get(ty::SIZE) / 8 } else { 0 });
        } else {
            self.number(DW_AT_byte_size, node.get(ty::SIZE) / 8);
            self.nonzero(DW_AT_alignment, node.get(ty::ALIGNMENT) / 8);
            self.declared_at(node.get(ty::FILE), node.get(ty::LINE));
        }
        if has(node, flag::BY_VALUE | flag::BY_REFERENCE) {
            let passing = if has(node, flag::BY_VALUE) { DW_CC_pass_by_value } else { DW_CC_pass_by_reference };
            self.number(DW_AT_calling_convention, passing.0);
        }
        self.flag(DW_AT_enum_class, has(node, flag::ENUM_CLASS));
        self.flag(DW_AT_export_symbols, has(node, flag::EXPORTS));
        self.access(node.get(ty::FLAGS));
        let parent = self.end();
        self.template_parameters(node.get(ty::PARAMETERS))?;
        for id in self.nodes.tuple(node.get(ty::ELEMENTS))?.items().filter(|id| !id.is_null()) {
            self.element(id)?;
        }
        self.close(parent);
        Ok(node.get(ty::SCOPE))
    }

    fn array_attributes(&mut self, node: &Node) -> Result<()> {
        if has(node, flag::VECTOR) {
            self.flag(DW_AT_GNU_vector, true);
            self.nonzero(DW_AT_byte_size, node.get(ty::SIZE) / 8);
        }
        self.dynamic(DW_AT_data_location, node.get(ty::DATA))?;
        self.dynamic(DW_AT_associated, node.get(ty::ASSOCIATED))?;
        self.dynamic(DW_AT_allocated, node.get(ty::ALLOCATED))?;
        self.dynamic(DW_AT_rank, node.get(ty::RANK))
    }

    fn element(&mut self, id: NodeId) -> Result<()> {
        let node = self.nodes.node(id)?;
        match (node.kind, tag_of(&node)) {
            (Kind::DerivedType, DW_TAG_member | DW_TAG_inheritance | DW_TAG_friend) if !is_static_member(&node) => {
                self.derived_type(&node)?;
            }
            (Kind::CompositeType, DW_TAG_variant_part) => self.variant_part(&node)?,
            (Kind::Enumerator, _) => {
                self.begin(DW_TAG_enumerator);
                self.name(node.get(enumerator::NAME))?;
                self.constant(DW_AT_const_value, &node, !node.get(enumerator::IS_UNSIGNED));
                self.end();
            }
            (Kind::Subrange | Kind::GenericSubrange, _) => {
                self.begin(if node.kind == Kind::Subrange { DW_TAG_subrange_type } else { DW_TAG_generic_subrange });
                self.dynamic(DW_AT_lower_bound, node.get(subrange::LOWER))?;
                self.dynamic(DW_AT_count, node.get(subrange::COUNT))?;
                self.dynamic(DW_AT_upper_bound, node.get(subrange::UPPER))?;
                self.dynamic(DW_AT_byte_stride, node.get(subrange::STRIDE))?;
                self.end();
            }
            (Kind::Other, _) => {}
            _ => self.need(id),
        }
        Ok(())
    }

    /// The choices of a Rust enumeration: each element is the one member of a variant.
    fn variant_part(&mut self, node: &Node) -> Result<()> {
        self.check_size()?;
        let discriminator = node.get(ty::DISCRIMINATOR);
        self.begin(DW_TAG_variant_part);
        let mut discriminator_type = NodeId::NULL;
        let parent = if discriminator.is_null() {
            self.end()
        } else {
            // It is the first child, which follows this field.
            self.linked(DW_AT_discr, DW_FORM_ref4, To::Within(self.store.information.offset() + 4));
            let (parent, member) = (self.end(), self.nodes.expect(discriminator, Kind::DerivedType)?);
            discriminator_type = member.get(ty::BASE);
            self.member(&member)?;
            parent
        };
        for id in self.nodes.tuple(node.get(ty::ELEMENTS))?.items() {
            let member = self.nodes.node(id)?;
            if member.kind == Kind::DerivedType {
                self.begin(DW_TAG_variant);
                self.typed_constant(DW_AT_discr_value, member.get(ty::EXTRA), discriminator_type)?;
                let variant = self.end();
                self.member(&member)?;
                self.close(variant);
            }
        }
        self.close(parent);
        Ok(())
    }

    pub(super) fn subroutine_type(&mut self, node: &Node) -> Result<NodeId> {
        let types = self.nodes.tuple(node.get(signature::TYPES))?;
        self.begin(DW_TAG_subroutine_type);
        self.reference(DW_AT_type, types.items().next().unwrap_or_default());
        // That is how C's `f()` is written.
        self.flag(DW_AT_prototyped, !matches!(types.fields[..], [_, 0]));
        self.nonzero(DW_AT_calling_convention, node.get(signature::CONVENTION));
        self.reference_qualifiers(node.get(signature::FLAGS));
        let parent = self.end();
        self.parameter_types(&types)?;
        self.close(parent);
        Ok(NodeId::NULL)
    }

    pub(super) fn reference_qualifiers(&mut self, flags: u32) {
        self.flag(DW_AT_reference, flags & flag::LVALUE != 0);
        self.flag(DW_AT_rvalue_reference, flags & flag::RVALUE != 0);
    }

    /// The first of `types` is the result's, and a null among the rest stands for any number more.
    pub(super) fn parameter_types(&mut self, types: &Node) -> Result<()> {
        for (position, id) in types.items().skip(1).enumerate() {
            self.begin(if id.is_null() { DW_TAG_unspecified_parameters } else { DW_TAG_formal_parameter });
            self.reference(DW_AT_type, id);
            // Only `this` and the table of a virtual base are passed unseen.
            if position < 2 && !id.is_null() {
                let is_artificial = self.is_artificial(id)?;
                self.flag(DW_AT_artificial, is_artificial);
            }
            self.end();
        }
        Ok(())
    }

    pub(super) fn template_parameters(&mut self, list: NodeId) -> Result<()> {
        if list.is_null() {
            return Ok(());
        }
        for id in self.nodes.tuple(list)?.items() {
            let node = self.nodes.node(id)?;
            if node.kind == Kind::TemplateValue && tag_of(&node) == DW_TAG_GNU_template_parameter_pack {
                self.check_size()?;
                self.begin(DW_TAG_GNU_template_parameter_pack);
                self.name(node.get(template_value::NAME))?;
                let pack = self.end();
                for id in self.nodes.tuple(node.get(template_value::VALUE))?.items() {
                    let node = self.nodes.node(id)?;
                    self.template_parameter(&node)?;
                }
                self.close(pack);
            } else {
                self.template_parameter(&node)?;
            }
        }
        Ok(())
    }

    fn template_parameter(&mut self, node: &Node) -> Result<()> {
        match node.kind {
            Kind::TemplateType => {
                self.begin(DW_TAG_template_type_parameter);
                self.reference(DW_AT_type, node.get(template_type::TYPE));
                self.name(node.get(template_type::NAME))?;
                self.flag(DW_AT_default_value, node.get(template_type::IS_DEFAULT));
            }
            Kind::TemplateValue => {
                let (ty, value) = (node.get(template_value::TYPE), node.get(template_value::VALUE));
                let is_template = tag_of(node) == DW_TAG_GNU_template_template_param;
                self.begin(if is_template { tag_of(node) } else { DW_TAG_template_value_parameter });
                self.reference(DW_AT_type, ty);
                self.name(node.get(template_value::NAME))?;
                self.flag(DW_AT_default_value, node.get(template_value::IS_DEFAULT));
                if is_template {
                    self.text(DW_AT_GNU_template_name, value)?;
                } else {
                    self.typed_constant(DW_AT_const_value, value, ty)?;
                }
            }
            _ => return Err(node.kind.unexpected("a template parameter")),
        }
        self.end();
        Ok(())
    }

    /// Adds `id` if it is a constant, which is of the type `ty`.
    fn typed_constant(&mut self, attribute: DwAt, id: NodeId, ty: NodeId) -> Result<()> {
        if !id.is_null() {
            let node = self.nodes.node(id)?;
            if node.kind == Kind::Constant {
                let is_signed = self.is_signed(ty)?;
                self.constant(attribute, &node, is_signed);
            } else if node.kind == Kind::Address && attribute == DW_AT_const_value {
                self.address_as_value(&node);
            }
        }
        Ok(())
    }

    pub(super) fn is_signed(&mut self, mut id: NodeId) -> Result<bool> {
        for _ in 0..LONGEST_CHAIN {
            if id.is_null() {
                break;
            }
            let node = self.nodes.node(id)?;
            id = match (node.kind, tag_of(&node)) {
                (Kind::BasicType | Kind::FixedPointType, _) => {
                    return Ok(is_signed_encoding(node.get(basic::ENCODING).into()));
                }
                (Kind::CompositeType, DW_TAG_enumeration_type) if node.get(ty::BASE).is_null() => return Ok(true),
                (Kind::CompositeType, DW_TAG_enumeration_type)
                | (
                    Kind::DerivedType,
                    DW_TAG_typedef
                    | DW_TAG_const_type
                    | DW_TAG_volatile_type
                    | DW_TAG_atomic_type
                    | DW_TAG_template_alias,
                ) => node.get(ty::BASE),
                _ => break,
            };
        }
        Ok(false)
    }

    /// Adds a property that is a constant, or is found at run time in a variable or by an expression.
    fn dynamic(&mut self, attribute: DwAt, id: NodeId) -> Result<()> {
        if id.is_null() {
            return Ok(());
        }
        let node = self.nodes.node(id)?;
        match node.kind {
            Kind::Constant if attribute != DW_AT_count => self.constant(attribute, &node, true),
            // An array of unknown length has the count -1.
            Kind::Constant if (constant::value(&node, true) as i128) < 0 => {}
            Kind::Constant => self.constant(attribute, &node, false),
            Kind::LocalVariable | Kind::GlobalVariable => {
                let key = self.request(id);
                self.linked(attribute, DW_FORM_ref4, To::Embodiment(key));
            }
            _ => {
                let mut operations = Vec::new();
                read_expression(self.nodes, id, &mut operations)?;
                self.expression(attribute, |out| operations.iter().try_for_each(|&operation| out.operation(operation)));
            }
        }
        Ok(())
    }
}
