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
}

impl Planner {
    pub fn new(features: Features, width: Width, floats: bool) -> Self {
        let floats = floats || width == Width::Bits256 && !features.contains(Features::AVX2);
        let nodes = smallvec![(Node::Input, 0), (Node::Input, 0), (Node::Constant([0; 32]), 1)];
        Self { features, width, floats, nodes }
    }

    pub fn has(&self, row: Row) -> bool {
        row.description().is_available(self.features, self.width)
    }

    pub fn cost(&self, id: Id) -> u16 {
        self.nodes[usize::from(id)].1
    }

    /// The cheapest of `ways`, each tried only while the best so far costs more than `enough`.
    pub fn cheapest(&mut self, enough: u16, ways: &[Way]) -> Option<Id> {
        let mut best = None;
        for way in ways {
            let found = way(self);
            best = self.better(best, found);
            if best.is_some_and(|best| self.cost(best) <= enough) {
                break;
            }
        }
        best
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
