//! Debug information, for both formats.
//!
//! While a body is read, the reader only takes [`Notes`] of positions and records, by the numbers of their nodes.
//! [`resolve`] then decodes those nodes, and turns the notes into the function's scopes, points and variables.

mod resolve;

use skelp_ir::debug::{Kind, Node, NodeId, Nodes, Operand, RecordKind, constant};
use skelp_ir::{Block, Function, GlobalId, Location, Span};

pub use self::resolve::Resolver;
use crate::program::{Constant, ConstantId, Program, Scope, SymbolKind};
use crate::{Format, Scratch, Source};

/// The source position of an instruction or a record.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Position {
    #[default]
    Unknown,
    /// A `DILocation`.
    Node(NodeId),
    Stated {
        line: u32,
        column: u32,
        scope: NodeId,
        inlined_at: NodeId,
    },
}

/// A debug record, or a call of `llvm.dbg.*`.
#[derive(Clone, Copy)]
pub struct Statement {
    pub kind: RecordKind,
    pub variable: NodeId,
    pub expression: NodeId,
    /// In `Notes::references`.
    pub operands: Span,
    /// Of an assignment: where it stores, and the expression for that.
    pub destination: Option<(Span, NodeId)>,
    /// `Unknown` for a call, which has its position as any instruction does.
    pub position: Position,
}

impl Statement {
    /// One that has no operands yet.
    pub fn new(form: Form, variable: NodeId, position: Position) -> Self {
        let kind = match form {
            Form::Value | Form::Assign => RecordKind::Value,
            Form::Declare => RecordKind::Address,
            Form::Label => RecordKind::Label,
        };
        Self { kind, variable, expression: NodeId::NULL, operands: Span::EMPTY, destination: None, position }
    }
}

#[derive(Default)]
pub struct Notes {
    pub subprogram: NodeId,
    pub references: Vec<crate::lower::Reference>,
    /// What `references` stand for, once the body is read.
    pub operands: Vec<Operand>,
    points: Vec<(Block, Position)>,
    statements: Vec<(Location, Statement)>,
    /// Of the last instruction that had one.
    last_position: Position,
    // The instruction being read.
    position: Position,
    first_row: usize,
    first_statement: usize,
}

impl Notes {
    pub fn clear(&mut self) {
        self.references.clear();
        self.operands.clear();
        self.statements.clear();
        self.points.clear();
        self.points.push((Block::NONE, Position::Unknown));
        (self.subprogram, self.last_position, self.position, self.first_row, self.first_statement) = Default::default();
    }

    /// Ends the instruction before, whose position is known only now, and gives its rows their point.
    #[inline]
    pub fn begin_instruction(&mut self, function: &mut Function) {
        let position = std::mem::take(&mut self.position);
        for (_, statement) in &mut self.statements[self.first_statement..] {
            if statement.position == Position::Unknown {
                statement.position = position;
            }
        }
        self.first_statement = self.statements.len();
        let last = self.points.len() - 1;
        let (block, last_position) = self.points[last];
        if let Some(rows @ [_, ..]) = function.order.get(self.first_row..) {
            let is_closed = self.statements.last().is_some_and(|(after, _)| after.0 as usize == last);
            let opens_block = self.points[..last].last().is_none_or(|before| before.0 != block);
            if is_closed || position != last_position || opens_block {
                self.points.push((block, position));
            }
            let point = Location(self.points.len() as u32 - 1);
            rows.iter().for_each(|&row| function.values[row].location = point);
        }
        self.first_row = function.order.len();
        if block != function.blocks.next_idx() {
            self.points.push((function.blocks.next_idx(), Position::Unknown));
        }
    }

    /// Gives the instruction being read its position.
    #[inline]
    pub fn locate(&mut self, position: Position) {
        (self.position, self.last_position) = (position, position);
    }

    #[inline]
    pub fn locate_as_before(&mut self) {
        self.position = self.last_position;
    }

    /// Adds a statement that comes before the instruction being read.
    #[inline]
    pub fn add(&mut self, statement: Statement) {
        self.statements.push((Location(self.points.len() as u32 - 1), statement));
    }
}

/// What follows `#dbg_` or `llvm.dbg.` in a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Value,
    Declare,
    Assign,
    Label,
}

impl Form {
    pub fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"value" | b"declare_value" => Self::Value,
            b"declare" | b"addr" => Self::Declare,
            b"assign" => Self::Assign,
            b"label" => Self::Label,
            _ => return None,
        })
    }
}

impl Program {
    /// Notes the `!dbg` of a global. That of a function with a body is noted when the body is read.
    pub fn attach_debug_node(&mut self, global: GlobalId, node: NodeId) {
        match self.symbols[global].kind {
            SymbolKind::Variable => self.module.debug.attachments.push((global, node)),
            _ if !self.module.globals[global].is_defined() => self.module.debug.declarations.push((global, node)),
            _ => {}
        }
    }
}

/// The node for a constant in metadata.
pub fn constant_node(scope: &Scope<'_>, id: ConstantId) -> Node {
    match scope.constant(id) {
        Ok((_, Constant::Global(global))) => Node::new(Kind::Address, &[global.raw().into()]),
        Ok((ty, constant))
            if ty.is_leaf()
                && !ty.ir.is_vector()
                && constant != Constant::Undefined
                && let Some(words) = scope.words(ty.ir, constant) =>
        {
            let value = words.zip([0, 64]).fold(0, |value, (word, shift)| value | u128::from(word) << shift);
            constant::new(ty.ir.bits(), value)
        }
        _ => Node::new(Kind::Other, &[]),
    }
}

impl Source<'_> {
    /// Calls `visit` with the module's metadata, and that of the body last read with `scratch`.
    pub fn with_nodes<T>(&self, scratch: &mut Scratch, visit: impl FnOnce(&mut dyn Nodes) -> T) -> T {
        let mut scope = self.program.inner_scope(&mut scratch.pool);
        match &self.format {
            Format::Bitcode(index) => visit(&mut index.nodes(&scope, &mut scratch.bitcode)),
            Format::Text(index) => visit(&mut index.nodes(&self.program, &mut scope)),
        }
    }

    /// Completes the debug information of the body just read.
    pub(crate) fn resolve_notes(&self, scratch: &mut Scratch, out: &mut Function) -> skelp_ir::Result<()> {
        let (notes, mut resolver) = (std::mem::take(&mut scratch.builder.notes), std::mem::take(&mut scratch.resolver));
        let result = self.with_nodes(scratch, |nodes| resolver.run(nodes, &notes, out));
        (scratch.builder.notes, scratch.resolver) = (notes, resolver);
        result
    }
}
