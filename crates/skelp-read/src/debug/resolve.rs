//! Turns the notes of a body into its scopes, points, variables and records.
//!
//! A scope of the source has one copy in the function for each place that it was inlined at, so scopes and variables
//! are known by a pair: their own node, and the `DILocation` of the call.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use skelp_ir::debug::{
    Body, Kind, NodeId, Nodes, Operand, Part, Point, Record, RecordKind, Role, Scope, ScopeId, Source, Variable,
    VariableId, block, block_file, cyclic_scope, emission, label, local, location, read_expression, subprogram, unit,
};
use skelp_ir::{Function, Location, Op, Result, Span};

use super::{Notes, Position, Statement};

/// A node, and where it was inlined.
type Instance = (NodeId, NodeId);

/// What a scope's node says of the positions in it.
#[derive(Clone, Copy)]
struct Setting {
    /// `NONE` while the scopes round it are being resolved.
    scope: ScopeId,
    file: NodeId,
    discriminator: u32,
}

impl Setting {
    fn at(self, line: u32, column: u32) -> Source {
        Source { file: self.file, line, column, discriminator: self.discriminator }
    }
}

#[derive(Clone, Copy)]
enum Nesting {
    /// The node only changes the file or the discriminator.
    Within,
    Block,
    Call {
        line: u32,
        column: u32,
    },
}

#[derive(Default)]
pub struct Resolver {
    settings: FxHashMap<Instance, Setting>,
    /// The scopes that wait for those round them, the innermost first.
    waiting: Vec<(Instance, Setting, Nesting)>,
    variables: FxHashMap<Instance, VariableId>,
    expressions: FxHashMap<NodeId, (Span, Part)>,
}

/// Emptying a table takes as long as it has ever been.
fn empty<K: Eq + std::hash::Hash, V>(table: &mut FxHashMap<K, V>, expected: usize) {
    table.clear();
    table.shrink_to(4 * expected + 64);
}

impl Resolver {
    pub fn run(&mut self, nodes: &mut dyn Nodes, notes: &Notes, function: &mut Function) -> Result<()> {
        if notes.subprogram.is_null() {
            return Ok(());
        }
        let node = nodes.expect(notes.subprogram, Kind::Subprogram)?;
        if nodes.expect(node.get(subprogram::UNIT), Kind::Unit)?.get(unit::EMISSION) == emission::NONE {
            return Ok(());
        }
        empty(&mut self.settings, notes.points.len());
        empty(&mut self.variables, notes.statements.len());
        empty(&mut self.expressions, notes.statements.len());
        let body = &mut function.debug;
        let scope = body.scopes.push(Scope { node: notes.subprogram, parent: ScopeId::NONE, call: None });
        let setting = Setting { scope, file: node.get(subprogram::FILE), discriminator: 0 };
        self.settings.insert((notes.subprogram, NodeId::NULL), setting);
        let line = Some(node.get(subprogram::SCOPE_LINE)).filter(|&line| line != 0);
        body.start = setting.at(line.unwrap_or(node.get(subprogram::LINE)), 0);

        self.add_points(nodes, notes, body)?;
        for retained in nodes.tuple(node.get(subprogram::RETAINED))?.items() {
            if nodes.node(retained)?.kind == Kind::LocalVariable {
                self.variable(nodes, body, (retained, NodeId::NULL))?;
            }
        }
        body.operands.extend_from_slice(&notes.operands);
        notes.statements.iter().try_for_each(|&(after, statement)| self.add_record(nodes, function, after, statement))
    }

    fn add_points(&mut self, nodes: &mut dyn Nodes, notes: &Notes, body: &mut Body) -> Result<()> {
        let mut last = None;
        for (number, &(block, position)) in (0..).zip(&notes.points) {
            if block == body.block_starts.next_idx() {
                body.block_starts.push(Location(number));
            }
            let mut point = Point { block, ..Point::default() };
            if let Position::Stated { line, column, scope, inlined_at } = stated(nodes, position)? {
                let setting = match last {
                    Some((instance, setting)) if instance == (scope, inlined_at) => setting,
                    _ => self.setting(nodes, body, (scope, inlined_at))?,
                };
                last = Some(((scope, inlined_at), setting));
                (point.scope, point.source) = (setting.scope, setting.at(line, column));
            }
            body.points.push(point);
        }
        Ok(())
    }

    /// Climbs to a scope that is known, and adds those below it on the way back.
    fn setting(&mut self, nodes: &mut dyn Nodes, body: &mut Body, mut instance: Instance) -> Result<Setting> {
        self.waiting.clear();
        let mut outer = loop {
            let vacant = match self.settings.entry(instance) {
                Entry::Occupied(known) => break *known.get(),
                Entry::Vacant(vacant) => vacant,
            };
            let (node, inlined_at) = (nodes.node(instance.0)?, instance.1);
            let (file, discriminator, nesting, outer) = match node.kind {
                Kind::LexicalBlock => (node.get(block::FILE), 0, Nesting::Block, (node.get(block::SCOPE), inlined_at)),
                Kind::LexicalBlockFile => {
                    let outer = (node.get(block_file::SCOPE), inlined_at);
                    (node.get(block_file::FILE), node.get(block_file::DISCRIMINATOR), Nesting::Within, outer)
                }
                Kind::Subprogram => {
                    require!(!inlined_at.is_null(), "debug information in the body belongs to another function");
                    let call = nodes.expect(inlined_at, Kind::Location)?;
                    let nesting = Nesting::Call { line: call.get(location::LINE), column: call.get(location::COLUMN) };
                    let outer = (call.get(location::SCOPE), call.get(location::INLINED_AT));
                    (node.get(subprogram::FILE), 0, nesting, outer)
                }
                _ => return Err(node.kind.unexpected("a scope in a function")),
            };
            let setting = *vacant.insert(Setting { scope: ScopeId::NONE, file, discriminator });
            self.waiting.push((instance, setting, nesting));
            instance = outer;
        };
        if outer.scope == ScopeId::NONE {
            return Err(cyclic_scope());
        }
        while let Some((instance, mut setting, nesting)) = self.waiting.pop() {
            let mut add = |call| body.scopes.push(Scope { node: instance.0, parent: outer.scope, call });
            setting.scope = match nesting {
                Nesting::Within => outer.scope,
                Nesting::Block => add(None),
                Nesting::Call { line, column } => add(Some(outer.at(line, column))),
            };
            self.settings.insert(instance, setting);
            outer = setting;
        }
        Ok(outer)
    }

    fn variable(&mut self, nodes: &mut dyn Nodes, body: &mut Body, instance: Instance) -> Result<VariableId> {
        if let Some(&known) = self.variables.get(&instance) {
            return Ok(known);
        }
        let node = nodes.node(instance.0)?;
        let scope = match node.kind {
            Kind::LocalVariable => node.get(local::SCOPE),
            Kind::Label => node.get(label::SCOPE),
            _ => return Err(node.kind.unexpected("a variable or a label")),
        };
        let scope = self.setting(nodes, body, (scope, instance.1))?.scope;
        let variable = body.variables.push(Variable { node: instance.0, scope, role: Role::of(&node) });
        self.variables.insert(instance, variable);
        Ok(variable)
    }

    fn add_record(
        &mut self,
        nodes: &mut dyn Nodes,
        function: &mut Function,
        after: Location,
        statement: Statement,
    ) -> Result<()> {
        let Position::Stated { inlined_at, .. } = stated(nodes, statement.position)? else {
            malformed!("a debug record has no location")
        };
        let body = &mut function.debug;
        let variable = self.variable(nodes, body, (statement.variable, inlined_at))?;
        let (operations, part) = self.expression(nodes, body, statement.expression)?;
        let mut record =
            Record { kind: statement.kind, after, variable, part, operands: statement.operands, operations };
        // An assignment to a local that optimisation has kept says where the variable lives.
        if let Some((address, expression)) = statement.destination
            && let [Operand::Value(value)] = *address.of(&body.operands)
            && function.values[value].op == Op::Local
        {
            (record.kind, record.operands) = (RecordKind::Address, address);
            record.operations = self.expression(nodes, body, expression)?.0;
        }
        body.records.push(record);
        Ok(())
    }

    fn expression(&mut self, nodes: &mut dyn Nodes, body: &mut Body, id: NodeId) -> Result<(Span, Part)> {
        Ok(match self.expressions.entry(id) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(vacant) => {
                let start = body.operations.len();
                let part = read_expression(nodes, id, &mut body.operations)?;
                *vacant.insert((Span::new(start, body.operations.len()), part))
            }
        })
    }
}

/// `position`, with its node decoded if it is one.
#[inline]
fn stated(nodes: &mut dyn Nodes, position: Position) -> Result<Position> {
    let Position::Node(id) = position else { return Ok(position) };
    let node = nodes.expect(id, Kind::Location)?;
    Ok(Position::Stated {
        line: node.get(location::LINE),
        column: node.get(location::COLUMN),
        scope: node.get(location::SCOPE),
        inlined_at: node.get(location::INLINED_AT),
    })
}
