//! What code generation says of a function for a debugger.

use skelp_ir::debug::{NodeId, Role, Source};
use skelp_ir::{GlobalId, Span};

/// An offset into a fragment's code, even if that is text. There it is the start of a line; or the line break before
/// one, which stands for the last byte of the instruction that it ends.
pub type Offset = u32;

#[derive(Clone, Debug, Default)]
pub struct Description {
    /// In order.
    pub rows: Vec<Row>,
    /// Each before those within it; the first is the function. Empty if it has no debug information.
    pub scopes: Vec<Scope>,
    /// Spans of offsets.
    pub ranges: Vec<Span>,
    pub variables: Vec<Variable>,
    pub locations: Vec<Location>,
    /// Every tail call, and the other calls that have an argument which can be described.
    pub calls: Vec<Call>,
    pub arguments: Vec<Argument>,
    /// DWARF expressions, in which the frame base is the call frame address.
    pub expressions: Vec<u8>,
}

impl Description {
    #[inline]
    pub fn clear(&mut self) {
        if !self.scopes.is_empty() {
            self.rows.clear();
            self.scopes.clear();
            self.ranges.clear();
            self.variables.clear();
            self.locations.clear();
            self.calls.clear();
            self.arguments.clear();
            self.expressions.clear();
        }
    }
}

/// The code from `offset` to the next row comes from `source`.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub offset: Offset,
    pub source: Source,
    /// Whether it is a good place for a breakpoint on its line.
    pub is_statement: bool,
    pub ends_prologue: bool,
    pub begins_epilogue: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub node: NodeId,
    /// How many scopes are round it.
    pub depth: u32,
    /// Where it was called, if it is an inlined function.
    pub call: Option<Source>,
    pub ranges: Span,
    /// The parameters come first, in order.
    pub variables: Span,
}

/// A variable or a label.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub node: NodeId,
    pub role: Role,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Unknown,
    /// One of `expressions` holds throughout the scope.
    Fixed(Span),
    /// In `locations`, in order.
    Listed(Span),
    Label(Offset),
}

#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub range: Span,
    pub expression: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub end: Offset,
    /// `None` for a tail call.
    pub callee: Option<GlobalId>,
    pub arguments: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Its DWARF number.
    pub register: u16,
    /// An expression that gives it while the callee runs.
    pub value: Span,
}
