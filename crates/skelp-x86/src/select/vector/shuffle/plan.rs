//! The instructions that are being weighed for one shuffle.

use skelp_codegen::machine::Width;
use smallvec::{SmallVec, smallvec};

use super::mask::{Mask, ZERO};
use crate::Features;
use crate::table::Row;

/// A position in `Planner::nodes`.
pub type Id = u16;

pub const INPUTS: [Id; 2] = [0, 1];
pub const ZEROS: Id = 2;

/// Costs are in halves of an instruction, so that a constant can break a tie.
pub const STEP: u16 = 2;

/// Searches nested deeper than this take the first way that works.
const THOROUGH_DEPTH: u8 = 1;

/// A way of doing a shuffle, which may not apply.
type Way<'a> = &'a dyn Fn(&mut Planner) -> Option<Id>;

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Input,
    Constant([u8; 32]),
    Step { row: Row, first: Option<Id>, last: Id, immediate: Option<u8> },
}

/// Each way of doing a shuffle adds its nodes here. Only those that lead to the cheapest result are emitted.
pub struct Planner {
    pub features: Features,
    /// At 256 bits, a mask of 16 bytes stands for both halves.
    pub width: Width,
    /// Whether to prefer the instructions for floating-point lanes.
    pub floats: bool,
    /// Each with the cost of making it.
    pub nodes: SmallVec<[(Node, u16); 12]>,
    /// The most that the shuffle being planned may add to the cost of its inputs, and still be of use.
    allowance: u16,
    /// How many searches enclose this one.
    depth: u8,
}

impl Planner {
    pub fn new(features: Features, width: Width, floats: bool) -> Self {
        let floats = floats || width == Width::Bits256 && !features.contains(Features::AVX2);
        let nodes = smallvec![(Node::Input, 0), (Node::Input, 0), (Node::Constant([0; 32]), 1)];
        Self { features, width, floats, nodes, allowance: u16::MAX, depth: 0 }
    }

    pub fn has(&self, row: Row) -> bool {
        row.description().is_available(self.features, self.width)
    }

    pub fn cost(&self, id: Id) -> u16 {
        self.nodes[usize::from(id)].1
    }

    /// The cheapest of `ways`, each of which is an instruction on top of at least one other.
    pub fn cheapest(&mut self, inputs: [Id; 2], ways: &[Way]) -> Option<Id> {
        let (outer, mut best) = (self.allowance, None);
        let spent = self.cost(inputs[0]) + if inputs[0] == inputs[1] { 0 } else { self.cost(inputs[1]) };
        self.depth += 1;
        for way in ways {
            let allowance = best.map_or(outer, |best| outer.min(self.cost(best).saturating_sub(spent + 1)));
            if allowance < 2 * STEP || self.is_settled(best) {
                break;
            }
            self.allowance = allowance - STEP;
            let found = way(self);
            best = self.better(best, found);
        }
        (self.allowance, self.depth) = (outer, self.depth - 1);
        best
    }

    /// Whether to look no further than `best`.
    pub fn is_settled(&self, best: Option<Id>) -> bool {
        best.is_some() && self.depth > THOROUGH_DEPTH
    }

    pub fn better(&self, one: Option<Id>, other: Option<Id>) -> Option<Id> {
        one.into_iter().chain(other).min_by_key(|&id| self.cost(id))
    }

    fn add(&mut self, node: Node, cost: u16) -> Id {
        self.nodes.push((node, cost));
        (self.nodes.len() - 1) as Id
    }

    pub fn unary(&mut self, row: Row, last: Id, immediate: Option<u8>) -> Id {
        self.add(Node::Step { row, first: None, last, immediate }, STEP + self.cost(last))
    }

    pub fn binary(&mut self, row: Row, [first, last]: [Id; 2], immediate: Option<u8>) -> Id {
        let cost = STEP + self.cost(first) + if first == last { 0 } else { self.cost(last) };
        self.add(Node::Step { row, first: Some(first), last, immediate }, cost)
    }

    pub fn constant<const N: usize>(&mut self, bytes: [u8; N]) -> Id {
        self.add(Node::Constant(std::array::from_fn(|byte| bytes[byte % N])), 1)
    }

    /// `input`, with zeros where `mask` has them.
    pub fn cleared<const N: usize>(&mut self, mask: &Mask<N>, input: Id) -> Id {
        if !mask.has_zeros() {
            return input;
        }
        let kept = self.constant(mask.0.map(|from| if from == ZERO { 0 } else { 0xff }));
        self.binary(if self.floats { Row::Andps } else { Row::Pand }, [input, kept], None)
    }

    pub fn united(&mut self, parts: [Id; 2]) -> Id {
        self.binary(if self.floats { Row::Orps } else { Row::Por }, parts, None)
    }
}
