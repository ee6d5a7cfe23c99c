//! The debug information of one function's code.
//!
//! The input is cut into *points*: a new one starts with each block, at each change of source position, and after each
//! debug record. An instruction's [`Location`] is the number of its point. Passes copy locations as they rewrite and
//! move instructions, so the final code can be traced to the input, and no pass has to keep the records up to date:
//!
//! ```text
//! point 4   v7 = add v5, 1        line 10
//!           #dbg_value(v7, "i")   holds after point 4
//! point 5   call f(v7)            line 10
//! ```

use std::collections::BTreeMap;

use index_vec::IndexVec;

use super::{Kind, Node, NodeId, Operation, Part, flag, local};
use crate::{Block, Location, Span, Value, index_type};

index_type! {
    pub struct ScopeId = "scope{}"
}

impl ScopeId {
    pub const FUNCTION: Self = Self::from_raw_unchecked(0);
}

index_type! {
    pub struct VariableId = "variable{}"
}

/// A place in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub file: NodeId,
    pub line: u32,
    pub column: u32,
    pub discriminator: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// As the input numbers them.
    pub block: Block,
    /// `NONE` for instructions that have no source position.
    pub scope: ScopeId,
    pub source: Source,
}

/// The function, or one copy of a block or of an inlined function in it.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub node: NodeId,
    /// It has a lower number.
    pub parent: ScopeId,
    /// Where it was called, if it is an inlined function.
    pub call: Option<Source>,
}

/// One copy of a local variable or of a label.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub node: NodeId,
    pub scope: ScopeId,
    pub role: Role,
}

/// In the order in which a scope lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// With its position.
    Parameter(u32),
    /// Made by the compiler, such as the length of an array.
    Hidden,
    Local,
    Label,
}

impl Role {
    /// Of a `DILocalVariable` or a `DILabel`.
    pub fn of(node: &Node) -> Self {
        match node.get(local::ARGUMENT) {
            _ if node.kind == Kind::Label => Self::Label,
            0 if node.get(local::FLAGS) & flag::ARTIFICIAL != 0 => Self::Hidden,
            0 => Self::Local,
            position => Self::Parameter(position),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// The variable has this value from here on.
    Value,
    /// The variable is at this address throughout.
    Address,
    /// The label is here.
    Label,
}

#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub kind: RecordKind,
    /// The point that it follows, which is in its block.
    pub after: Location,
    pub variable: VariableId,
    pub part: Part,
    /// In `operands` and `operations`.
    pub operands: Span,
    pub operations: Span,
}

/// A constant has no row, since that might change the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Value(Value),
    Number(u64),
    Unknown,
}

/// Bytes of a local that promotion has turned into values.
#[derive(Clone, Copy, Debug)]
pub struct PromotedField {
    pub local: u32,
    pub bytes: Span,
    pub is_whole_local: bool,
}

/// A store that promotion removed, or a parameter that it added.
#[derive(Clone, Copy, Debug)]
pub struct PromotedStore {
    /// In `fields`.
    pub field: u32,
    pub value: Value,
    pub after: Location,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Empty if the function has no debug information.
    pub scopes: IndexVec<ScopeId, Scope>,
    /// Where the function's body opens.
    pub start: Source,
    /// The first stands for no point.
    pub points: Vec<Point>,
    /// For each block of the input, a point before all its instructions and records.
    pub block_starts: IndexVec<Block, Location>,
    pub variables: IndexVec<VariableId, Variable>,
    /// In the order of the input.
    pub records: Vec<Record>,
    pub operands: Vec<Operand>,
    pub operations: Vec<Operation>,

    // What passes add.
    /// The value that has taken the place of each, or `NONE`.
    replacements: IndexVec<Value, Value>,
    /// For a counter that a pass has made to count from elsewhere, what must be added to give its old value.
    pub biases: BTreeMap<Value, Value>,
    /// In the order of their locals.
    pub fields: Vec<PromotedField>,
    pub stores: Vec<PromotedStore>,
}

impl Body {
    #[inline]
    pub fn is_present(&self) -> bool {
        !self.scopes.is_empty()
    }

    /// Whether any variable needs to know what passes do with values.
    #[inline]
    pub fn has_records(&self) -> bool {
        !self.records.is_empty()
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.is_present() {
            self.scopes.clear();
            self.points.clear();
            self.block_starts.clear();
            self.variables.clear();
            self.records.clear();
            self.operands.clear();
            self.operations.clear();
            self.replacements.clear();
            self.biases.clear();
            self.fields.clear();
            self.stores.clear();
        }
    }

    /// Notes that each of the first `count` values gives way to `replacement` of it.
    #[inline]
    pub fn note_replacements(&mut self, count: usize, mut replacement: impl FnMut(Value) -> Value) {
        if self.has_records() {
            self.replacements.resize(count, Value::NONE);
            for (old, noted) in self.replacements.iter_mut_enumerated() {
                let new = replacement(old);
                if new != old && *noted == Value::NONE {
                    *noted = new;
                }
            }
        }
    }

    /// Notes that each of `values` is now less than it was by `bias`.
    pub fn note_bias(&mut self, values: [Value; 2], bias: Value) {
        if self.has_records() {
            self.biases.extend(values.map(|value| (value, bias)));
        }
    }

    /// Notes the next of the fields that promotion has made, which is these `bytes` of a local of `size`.
    #[inline]
    pub fn note_field(&mut self, local: usize, bytes: std::ops::Range<u64>, size: u64) {
        if self.has_records() {
            let (is_whole_local, bytes) = (bytes == (0..size), Span::new(bytes.start as usize, bytes.end as usize));
            self.fields.push(PromotedField { local: local as u32, bytes, is_whole_local });
        }
    }

    #[inline]
    pub fn note_store(&mut self, field: usize, value: Value, after: Location) {
        if self.has_records() {
            self.stores.push(PromotedStore { field: field as u32, value, after });
        }
    }

    /// Notes that `field` is a new parameter of `block`.
    #[inline]
    pub fn note_join(&mut self, field: usize, parameter: Value, block: Block) {
        if let Some(&start) = self.block_starts.get(block) {
            self.note_store(field, parameter, start);
        }
    }

    /// What stands for `value` now.
    #[inline]
    pub fn current(&self, value: Value) -> Value {
        /// Each pass adds at most one link to a chain.
        const PASSES: usize = 32;
        let next = |&value: &Value| self.replacements.get(value).copied().filter(|&new| new != Value::NONE);
        std::iter::successors(Some(value), next).take(PASSES).last().unwrap_or(value)
    }
}
