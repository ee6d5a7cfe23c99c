//! Lowers each `Switch` to branches and jump tables.
//!
//! The cases are grouped into [`clusters`], and a search [`tree`] leads to them. Its tests leave by *exits*, which are
//! the switch's own edges, with those that are alike made one.

mod clusters;
mod tree;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Build, Edge, Flags, Function, Op, Sign, Span, Type, Value};

use self::clusters::{Clusters, Range, bias, tighter_order};
use self::tree::{Node, Tree, Way};
use super::edit::{Edit, is_same};
use crate::Context;

/// How many different lists of arguments for one target an exit is compared with.
const MOST_COMPARED: usize = 8;

#[derive(Default)]
pub struct Switches {
    clusters: Clusters,
    /// By position among the edges of the switch.
    exits: Vec<Exit>,
    /// For each block, the last leading exit that goes there, which may be that of an earlier switch.
    exit_to: IndexVec<Block, u32>,
    /// The new edges that leave the switch, and by which exit.
    departures: Vec<(usize, u32)>,
    nodes: Vec<Node>,
    table_ways: Vec<(Way, f32)>,
}

#[derive(Clone, Copy)]
struct Exit {
    edge: Edge,
    /// The switch's own edge, which `edge` may reach through a new block.
    original: Edge,
    /// The first exit with the same target and arguments.
    leader: u32,
    /// The leader before it that has the same target.
    previous: Option<u32>,
    departures: u32,
    /// Its position among the edges of the table being built, if it is there.
    in_table: Option<u32>,
}

/// The exit for the keys that no case has.
const DEFAULT: u32 = 0;

impl Switches {
    #[inline]
    pub fn run(&mut self, context: &Context, function: &mut Function) {
        for block in function.blocks.indices() {
            if function.exit_of(block) == Op::Switch {
                self.lower(context, function, block);
            }
        }
    }

    fn lower(&mut self, context: &Context, function: &mut Function, block: Block) {
        let terminator = function.terminator(block);
        let (operand, cases) = (function[terminator].operand(0), function[terminator].span());
        let narrow = function.type_of(operand);
        let has_profile = function.edges_of(block).iter().any(|edge| edge.weight != 0);
        self.list_exits(function, block);

        // An odd width is extended here once, rather than by the legaliser at every test.
        let ty =
            if matches!(narrow.bits(), 8 | 16) { narrow } else { Type::integer(narrow.bits().next_multiple_of(32)) };
        let sign = tighter_order(cases.of(&function.cases), narrow);
        let key = |bits: u64| {
            (if sign == Sign::Signed { narrow.signed(bits) as u64 & ty.mask() } else { bits }) ^ bias(sign, ty)
        };
        let (low, high) = match sign {
            Sign::Unsigned => (0, upper_bound(function, operand)),
            Sign::Signed => (key(bias(sign, narrow)), key(narrow.mask() >> 1)),
        };
        let mut default_weight = if has_profile { self.exits[0].edge.weight as f32 } else { 1.0 };
        self.clusters.ranges.clear();
        for case in cases.of(&function.cases) {
            let (key, edge) = (key(case.value), self.exits[case.edge as usize].leader);
            if edge != DEFAULT && key <= high {
                let weight = if has_profile { case.weight as f32 } else { 1.0 };
                self.clusters.ranges.push(Range { low: key, high: key, edge, weight });
            } else if !has_profile {
                default_weight += 1.0;
            }
        }

        let default = function.instructions(self.exits[0].edge.target);
        let is_exhaustive = matches!(*default, [only] if function[only].op == Op::Unreachable)
            && self.clusters.ranges.len() == cases.len();
        let flags = function[terminator].flags | if has_profile { Flags::empty() } else { Flags::ESTIMATED };
        function.reopen(block);
        let operand = function.resize(operand, sign, ty);
        let mut tree = Tree { switches: self, context, function, operand, sign, flags, is_exhaustive };
        let default_weight = if is_exhaustive { 0.0 } else { default_weight };
        tree.write(Node { block, clusters: Span::EMPTY, low, high, default_weight });
        self.pass_arguments(function);
    }

    /// Fills in `exits`, so that those which are not led by another have distinct targets.
    fn list_exits(&mut self, function: &mut Function, block: Block) {
        self.exits.clear();
        self.exit_to.resize(function.blocks.len(), 0);
        for (position, index) in function.blocks[block].edges.range().enumerate() {
            let edge = function.edges[index];
            let leads_there =
                |&exit: &u32| self.exits.get(exit as usize).is_some_and(|exit| exit.original.target == edge.target);
            let previous = Some(self.exit_to[edge.target]).filter(leads_there);
            let is_alike = |&exit: &u32| {
                let mut pairs =
                    function.arguments(&self.exits[exit as usize].original).iter().zip(function.arguments(&edge));
                pairs.all(|(&left, &right)| is_same(function, left, right))
            };
            let leaders = std::iter::successors(previous, |&exit| self.exits[exit as usize].previous);
            let mut exit =
                Exit { edge, original: edge, leader: position as u32, previous, departures: 0, in_table: None };
            if let Some(leader) = leaders.take(MOST_COMPARED).find(is_alike) {
                exit.leader = leader;
            } else {
                self.exit_to[edge.target] = exit.leader;
                if previous.is_some() {
                    exit.edge = Edge::to(function.stub(edge));
                }
            }
            self.exits.push(exit);
        }
    }

    /// Completes the edges that leave the switch. Those that would pass the same arguments share a block that does.
    fn pass_arguments(&mut self, function: &mut Function) {
        for exit in self.exits.iter_mut().filter(|exit| exit.departures > 1 && !exit.edge.arguments.is_empty()) {
            exit.edge = Edge::to(function.stub(exit.edge));
        }
        for (index, exit) in self.departures.drain(..) {
            function.edges[index] = Edge { weight: function.edges[index].weight, ..self.exits[exit as usize].edge };
        }
    }
}

/// A number that the unsigned `value` cannot exceed.
fn upper_bound(function: &Function, value: Value) -> u64 {
    let instruction = &function[value];
    let constant = || function.as_constant(instruction.operand(1));
    let bound = match instruction.op {
        Op::Extend(Sign::Unsigned) => Some(function.type_of(instruction.operand(0)).mask()),
        Op::And => constant(),
        Op::ShiftRight(Sign::Unsigned) => {
            constant().and_then(|amount| instruction.ty.mask().checked_shr(amount.min(64) as u32))
        }
        _ => None,
    };
    bound.unwrap_or(instruction.ty.mask())
}
