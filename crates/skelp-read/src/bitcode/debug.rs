//! Debug information in bitcode: nodes, and the records that give a body's instructions positions and variables values.
//!
//! What only one function uses is in that function's own block, which has no index. Since nearly all of it will be
//! needed, it is decoded in one pass into a [`BodyNodes`]. The module's nodes are decoded each time they are asked for.

use skelp_ir::debug::{FieldType, Kind, Node, NodeId, Nodes, basic, location, missing_node, string, ty};
use skelp_ir::{Result, Span};

use super::Index;
use super::codes::{attachment, block, instruction as code, metadata};
use super::function::HAS_FLOAT_FLAGS;
use super::metadata::Metadata;
use super::record::{Fields, Record, signed};
use super::stream::{Block, Cursor};
use super::tables::id;
use crate::debug::{Form, Position, Statement, constant_node};
use crate::lower::{Builder, Reference};
use crate::program::Scope;

/// A record with more operands has no location. LLVM makes none with more than 16.
const MOST_OPERANDS: usize = 64;
const RECENT_SIZES: usize = 32;

/// The metadata of one function's block.
#[derive(Default)]
pub struct BodyNodes {
    characters: Vec<u8>,
    /// In `characters`.
    strings: Vec<Span>,
    /// The code of each, and its part of `fields`.
    nodes: Vec<(u64, Span)>,
    fields: Vec<u64>,
    record: Record,
}

impl BodyNodes {
    pub fn clear(&mut self) {
        self.characters.clear();
        self.strings.clear();
        self.nodes.clear();
        self.fields.clear();
    }

    pub fn read(&mut self, block: Block<'_>) -> Result<()> {
        let mut cursor = Cursor::plain(block);
        while let Some(code) = cursor.next_record(&mut self.record)? {
            if code == metadata::STRINGS {
                let mut strings = Metadata::default();
                strings.index_strings(Fields(&self.record), cursor.blob)?;
                let spans = (0..).map_while(|index| strings.string(index));
                self.strings.extend(spans.map(|text| Span::append(&mut self.characters, text.iter().copied())));
            } else {
                self.nodes.push((code, Span::append(&mut self.fields, self.record.iter().copied())));
            }
        }
        Ok(())
    }
}

/// Metadata as it is stored.
enum Stored<'a> {
    Text(&'a [u8]),
    Record(u64, &'a [u64]),
}

impl Index<'_> {
    /// `number` counts from zero, as debug records do. Nodes refer to each other by one more, which is a `NodeId`.
    #[inline]
    fn stored<'s>(&'s self, body: &'s mut BodyNodes, number: u64) -> Result<Stored<'s>> {
        let found = match number.checked_sub(self.metadata.end()).map(|own| own as usize) {
            None => match self.metadata.string(number as usize) {
                Some(text) => Some(Stored::Text(text)),
                None => self.metadata.record(number, &mut body.record)?.map(|code| Stored::Record(code, &body.record)),
            },
            Some(own) => match own.checked_sub(body.strings.len()) {
                None => Some(Stored::Text(body.strings[own].of(&body.characters))),
                Some(node) => body.nodes.get(node).map(|&(code, fields)| Stored::Record(code, fields.of(&body.fields))),
            },
        };
        found.ok_or_else(missing_node)
    }

    pub fn nodes<'s>(&'s self, scope: &'s Scope<'s>, scratch: &'s mut super::Scratch) -> impl Nodes {
        Decoder { index: self, scope, body: scratch.body_nodes(), sizes: [(0, 0); RECENT_SIZES] }
    }
}

struct Decoder<'s> {
    index: &'s Index<'s>,
    scope: &'s Scope<'s>,
    body: &'s mut BodyNodes,
    /// Some nodes that are sizes or offsets, with their values. A few of those serve most types.
    sizes: [(u64, u64); RECENT_SIZES],
}

fn number_of(id: NodeId) -> u64 {
    u64::from(id.0).wrapping_sub(1)
}

pub fn node_of(number: u64) -> NodeId {
    NodeId::from_bits(number.saturating_add(1))
}

impl Decoder<'_> {
    /// From LLVM 21 on, a bit of the first field says that sizes and offsets are nodes, since they may vary. Those that
    /// do become zero.
    fn settle_sizes(&mut self, node: &mut Node, bit: u64, positions: &[usize]) -> Result<()> {
        if node.fields.first().is_some_and(|flags| flags & bit != 0) {
            for &position in positions {
                if let Some(field @ 1..) = node.fields.get_mut(position) {
                    *field = self.size(*field)?;
                }
            }
        }
        Ok(())
    }

    fn size(&mut self, node: u64) -> Result<u64> {
        let recent = &mut self.sizes[node as usize % RECENT_SIZES];
        if recent.0 != node {
            let constant = match self.index.stored(self.body, node - 1)? {
                Stored::Record(metadata::VALUE, &[_, value]) => self.scope.constant(id(value)).ok(),
                _ => None,
            };
            *recent = (node, constant.and_then(|size| self.scope.integer(size)).unwrap_or(0));
        }
        Ok(recent.1)
    }
}

impl Nodes for Decoder<'_> {
    fn node(&mut self, node: NodeId) -> Result<Node> {
        let mut node = match self.index.stored(self.body, number_of(node))? {
            Stored::Text(_) => return Ok(Node::new(Kind::Text, &[])),
            Stored::Record(metadata::VALUE, &[_, value]) => return Ok(constant_node(self.scope, id(value))),
            Stored::Record(metadata::NODE | metadata::DISTINCT_NODE, items) => Node::new(Kind::Tuple, items),
            Stored::Record(code, fields) => Node::new(Kind::of_code(code), fields),
        };
        match node.kind {
            Kind::Location => {
                // Its scope alone cannot be null, and so is not stored plus one.
                if let Some(scope) = node.fields.get_mut(location::SCOPE.position) {
                    *scope = scope.saturating_add(1);
                }
            }
            Kind::BasicType | Kind::FixedPointType => self.settle_sizes(&mut node, 2, &[basic::SIZE.position])?,
            Kind::StringType => self.settle_sizes(&mut node, 2, &[string::SIZE.position])?,
            Kind::DerivedType => self.settle_sizes(&mut node, 2, &[ty::SIZE.position, ty::OFFSET.position])?,
            Kind::CompositeType => self.settle_sizes(&mut node, 4, &[ty::SIZE.position])?,
            Kind::Enumerator => {
                let mut fields = Fields(&node.fields);
                let [flags, bits, name] = fields.take_array()?;
                let [low, high] = std::array::from_fn(|_| signed(fields.take_or_zero()) as u64);
                node = Node::new(Kind::Enumerator, &[flags, bits, low, high, name]);
            }
            _ => {}
        }
        Ok(node)
    }

    fn text(&mut self, id: NodeId) -> Result<&[u8]> {
        if id.is_null() {
            return Ok(b"");
        }
        match self.index.stored(self.body, number_of(id))? {
            Stored::Text(text) => Ok(text),
            Stored::Record(code, _) => Err(Kind::of_code(code).unexpected("a string")),
        }
    }

    fn shared_end(&self) -> u32 {
        node_of(self.index.metadata.end()).0
    }

    fn end(&self) -> u32 {
        self.shared_end().saturating_add((self.body.strings.len() + self.body.nodes.len()) as u32)
    }
}

/// Takes the notes of one body.
pub struct NoteTaker<'r, 'b> {
    pub index: &'r Index<'r>,
    pub body: &'r mut BodyNodes,
    pub builder: &'r mut Builder<'b>,
    /// The number of the next value.
    pub next: u32,
}

impl NoteTaker<'_, '_> {
    /// Sees each block within the body.
    pub fn take_block(&mut self, block: Block<'_>, record: &mut Record) -> Result<()> {
        if block.kind == block::METADATA {
            return self.body.read(block);
        }
        // The function's own attachments come first, and have no position before their pairs.
        if block.kind == block::ATTACHMENTS
            && self.index.block_info.enter(block).next_record(record)?.is_some()
            && let (pairs, []) = record.as_chunks()
            && let Some(&[_, node]) = pairs.iter().find(|[kind, _]| *kind == attachment::DEBUG)
        {
            self.builder.notes().subprogram = node_of(node);
        }
        Ok(())
    }

    /// Sees each record of the body first, and returns whether it is only about debugging. Such records follow the
    /// instruction that they describe or come before.
    #[inline]
    pub fn take(&mut self, code: u64, mut fields: Fields<'_>) -> Result<bool> {
        match code {
            code::LOCATION => {
                let [line, column, scope, inlined_at] = fields.take_array()?;
                let [scope, inlined_at] = [scope, inlined_at].map(NodeId::from_bits);
                self.builder.notes().locate(Position::Stated {
                    line: line as u32,
                    column: column as u32,
                    scope,
                    inlined_at,
                });
            }
            code::SAME_LOCATION => self.builder.notes().locate_as_before(),
            code::FIRST_DEBUG_RECORD..=code::LAST_DEBUG_RECORD => self.record(code, fields)?,
            _ => {
                self.builder.begin_noted_instruction();
                if code == code::CALL {
                    self.call(fields)?;
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn record(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let form = match code {
            code::DEBUG_DECLARE => Form::Declare,
            code::DEBUG_ASSIGN => Form::Assign,
            code::DEBUG_LABEL => Form::Label,
            _ => Form::Value,
        };
        let [location, variable] = fields.take_array()?;
        let mut statement = Statement::new(form, node_of(variable), Position::Node(node_of(location)));
        if form != Form::Label {
            let [expression, value] = fields.take_array()?;
            statement.expression = node_of(expression);
            statement.operands = if code == code::DEBUG_SIMPLE_VALUE {
                let reference = Reference::Slot(self.next.wrapping_sub(value as u32));
                Span::append(&mut self.builder.notes().references, [reference])
            } else {
                self.operands(value)?
            };
        }
        if form == Form::Assign {
            let [_, expression, address] = fields.take_array()?;
            statement.destination = Some((self.operands(address)?, node_of(expression)));
        }
        self.builder.notes().add(statement);
        Ok(())
    }

    /// Before LLVM 19, records were calls.
    fn call(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let next = self.next;
        let number = |field: u64| next.wrapping_sub(field as u32);
        let [_attributes, bits, _type, callee] = fields.take_array()?;
        // Such flags come before the type, and only with a floating-point result.
        if bits & HAS_FLOAT_FLAGS != 0 {
            return Ok(());
        }
        let Some(form) = self.builder.debug_intrinsic(Reference::Slot(number(callee))) else { return Ok(()) };
        let mut argument = || fields.take().map(|field| u64::from(number(field)));
        let value = if form == Form::Label { None } else { Some(argument()?) };
        let mut statement = Statement::new(form, node_of(argument()?), Position::Unknown);
        if let Some(value) = value {
            (statement.operands, statement.expression) = (self.operands(value)?, node_of(argument()?));
        }
        if form == Form::Assign {
            argument()?;
            statement.destination = Some((self.operands(argument()?)?, node_of(argument()?)));
        }
        self.builder.notes().add(statement);
        Ok(())
    }

    /// Notes the values in the metadata `number`: one, or a list, or none.
    fn operands(&mut self, number: u64) -> Result<Span> {
        let list = match self.index.stored(self.body, number)? {
            Stored::Record(metadata::ARGUMENT_LIST, list) if list.len() > MOST_OPERANDS => return Ok(Span::EMPTY),
            Stored::Record(metadata::ARGUMENT_LIST, list) => smallvec::SmallVec::<[u64; 4]>::from_slice(list),
            _ => smallvec::smallvec![number],
        };
        let references = &mut self.builder.notes().references;
        let start = references.len();
        for number in list {
            references.push(match self.index.stored(self.body, number)? {
                Stored::Record(metadata::VALUE, &[_, value]) => Reference::Slot(id(value)),
                _ => Reference::Metadata,
            });
        }
        Ok(Span::new(start, references.len()))
    }
}
