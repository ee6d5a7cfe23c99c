//! Writes the tests of one switch, as a search tree over its clusters that is balanced by weight.
//!
//! The keys that can reach each node of the tree are known, which often makes a cluster's own range check needless:
//!
//! ```text
//! switch x: 0..9 -> a, 10 -> b, 11 -> c, 12 -> d, 13 -> e, 500 -> f, 900 -> g, 1000 -> h
//!
//! if x < 500:  if x <= 13: table[x], else default
//! else:        x == 500? x == 900? x == 1000?  else default
//! ```

use skelp_ir::{Block, Build, Case, Condition, Edge, Flags, Function, Instruction, Op, Sign, Span, Type, Value};
use smallvec::SmallVec;

use super::clusters::{Cluster, Clusters, Method, Range, bias};
use super::{DEFAULT, Switches};
use crate::{Context, Mechanism};

/// Up to this many clusters are tested one after another.
const LONGEST_CHAIN: usize = 3;
/// A case with this share of a profile's weight is tested before all the others.
const PEELED_SHARE: f32 = 0.66;
/// How many entries a table may grow by, to save the subtraction of its lowest key or the check of its highest.
const PADDING_BELOW: u64 = 16;
const PADDING_ABOVE: u64 = 96;
/// What the weights of a new terminator's edges add up to.
const TOTAL_WEIGHT: f32 = 1_048_576.0;

/// Where a test leads.
#[derive(Clone, Copy)]
pub enum Way {
    Block(Block),
    Exit(u32),
}

/// A part of the search that is yet to be written.
#[derive(Clone, Copy)]
pub struct Node {
    pub block: Block,
    pub clusters: Span,
    /// The least and greatest keys that can arrive.
    pub low: u64,
    pub high: u64,
    pub default_weight: f32,
}

/// The keys of a bit test that take one exit.
#[derive(Clone, Copy)]
struct KeySet {
    exit: u32,
    bits: u64,
    weight: f32,
}

/// The lowering of one switch.
pub struct Tree<'a> {
    pub switches: &'a mut Switches,
    pub context: &'a Context<'a>,
    pub function: &'a mut Function,
    pub operand: Value,
    pub sign: Sign,
    /// Of each new terminator.
    pub flags: Flags,
    /// Whether the operand is sure to match a case.
    pub is_exhaustive: bool,
}

impl Tree<'_> {
    /// Writes the whole search, from `root`, whose block is being written.
    pub fn write(&mut self, mut root: Node) {
        self.peel(&mut root);
        self.switches.clusters.group(self.context, self.function.pointer.bits());
        let mut node = Node { clusters: Span::new(0, self.switches.clusters.clusters.len()), ..root };
        loop {
            if node.clusters.len() <= LONGEST_CHAIN {
                self.chain(node)
            } else {
                self.bisect(node)
            }
            let Some(next) = self.switches.nodes.pop() else { break };
            node = next;
            self.function.begin_block(node.block);
        }
    }

    fn peel(&mut self, node: &mut Node) {
        let ranges = &mut self.switches.clusters.ranges;
        if self.flags.contains(Flags::ESTIMATED) || self.context.favors_size() || ranges.len() <= LONGEST_CHAIN {
            return;
        }
        let total = node.default_weight + ranges.iter().map(|range| range.weight).sum::<f32>();
        let hot = ranges.iter().position(|range| range.weight > total * PEELED_SHARE);
        if let Some(hot) = hot.filter(|_| self.context.apply(Mechanism::CasePeeling)) {
            let Range { low, edge, weight, .. } = ranges.swap_remove(hot);
            let (matches, rest) = (self.compare(Condition::Equal, low), self.function.new_block());
            self.branch(node.block, matches, [(Way::Exit(edge), weight), (Way::Block(rest), total - weight)]);
            self.function.begin_block(rest);
            node.block = rest;
        }
    }

    /// Splits the clusters where that best balances their weight.
    fn bisect(&mut self, node: Node) {
        let clusters = node.clusters.of(&self.switches.clusters.clusters);
        // Neither side gets less than an eighth of the clusters, which bounds the depth.
        let least = clusters.len().div_ceil(8);
        let weigh = |clusters: &[Cluster]| clusters.iter().map(|cluster| cluster.weight).sum::<f32>();
        let (mut below, mut above) = (least, clusters.len() - least);
        let mut weights = [weigh(&clusters[..below]), weigh(&clusters[above..])];
        while below < above {
            if (weights[0], below) <= (weights[1], clusters.len() - above) {
                weights[0] += clusters[below].weight;
                below += 1;
            } else {
                above -= 1;
                weights[1] += clusters[above].weight;
            }
        }

        let (pivot, middle) = (clusters[below].low, node.clusters.start + below as u32);
        let half = Node { default_weight: node.default_weight / 2.0, ..node };
        let upper = self.way_to(Node { clusters: Span { start: middle, ..node.clusters }, low: pivot, ..half });
        let lower = self.way_to(Node { clusters: Span { end: middle, ..node.clusters }, high: pivot - 1, ..half });
        let is_lower = self.compare(self.ordered(Condition::Below, Condition::Less), pivot);
        let [lower_weight, upper_weight] = weights.map(|weight| weight + half.default_weight);
        self.branch(node.block, is_lower, [(lower, lower_weight), (upper, upper_weight)]);
    }

    /// Tests the heaviest cluster, and leaves the others for the next node.
    fn chain(&mut self, node: Node) {
        let clusters = node.clusters.of_mut(&mut self.switches.clusters.clusters);
        clusters.sort_by(|left, right| right.weight.total_cmp(&left.weight));
        let Some((&cluster, others)) = clusters.split_first() else {
            return self.exit(node.block, DEFAULT);
        };
        let rest_weight = node.default_weight + others.iter().map(|other| other.weight).sum::<f32>();
        let is_last = others.is_empty();
        let (low, high) = self.extent(&node, &cluster, is_last);
        let is_certain = is_last && self.is_exhaustive || low <= node.low && node.high <= high;
        let edge = self.switches.clusters.ranges[cluster.ranges.start as usize].edge;

        let mut block = node.block;
        let mut position = None;
        if cluster.method != Method::Compare {
            position = Some(self.distance_from(low));
        }
        if !is_certain {
            let within = match position {
                Some(position) => self.function.compare_with(Condition::BelowOrEqual, position, (high - low) as i64),
                None => self.is_within(&node, low, high),
            };
            let hit = if position.is_some() { Way::Block(self.function.new_block()) } else { Way::Exit(edge) };
            let miss = self.way_to(Node {
                clusters: Span { start: node.clusters.start + 1, ..node.clusters },
                low: if low <= node.low { high + 1 } else { node.low },
                high: if high >= node.high { low - 1 } else { node.high },
                ..node
            });
            self.branch(block, within, [(hit, cluster.weight), (miss, rest_weight)]);
            let Way::Block(inside) = hit else { return };
            self.function.begin_block(inside);
            block = inside;
        }
        let inside = Node { block, low, high, default_weight: node.default_weight / 2.0, ..node };
        match position {
            None => self.exit(block, edge),
            Some(position) if cluster.method == Method::Table => self.table(&inside, &cluster, position),
            Some(position) => self.bit_tests(&inside, &cluster, position),
        }
    }

    /// The keys that the test of `cluster` handles. The last of a chain may take on some of the default's.
    fn extent(&self, node: &Node, cluster: &Cluster, is_last: bool) -> (u64, u64) {
        let Cluster { mut low, mut high, method, .. } = *cluster;
        let zero = bias(self.sign, self.function.type_of(self.operand));
        if !is_last || method == Method::Compare {
            return (low, high);
        }
        let fits = |low: u64, high: u64, growth: u64, limit: u64| match method {
            Method::BitTests => high - low < u64::from(self.function.pointer.bits()),
            _ => growth <= limit && !self.context.favors_size(),
        };
        if zero <= low && fits(zero, high, low - zero, PADDING_BELOW) {
            low = zero;
        }
        if low <= node.low && !self.is_exhaustive && fits(low, node.high, node.high - high, PADDING_ABOVE) {
            high = node.high;
        }
        (low, high)
    }

    /// Jumps through a table of the keys from `node.low` to `node.high`.
    fn table(&mut self, node: &Node, cluster: &Cluster, position: Value) {
        self.context.applied(Mechanism::JumpTables);
        let mut ways = std::mem::take(&mut self.switches.table_ways);
        ways.clear();
        let Switches { clusters, exits, .. } = &mut *self.switches;
        let ranges = cluster.ranges.of(&clusters.ranges);
        let mut edge_for = |exit: u32, weight: f32| {
            let edge = *exits[exit as usize].in_table.get_or_insert_with(|| {
                ways.push((Way::Exit(exit), 0.0));
                ways.len() as u32 - 1
            });
            ways[edge as usize].1 += weight;
            edge
        };
        let cases = &mut self.function.cases;
        let start = cases.len();
        let mut fill_to = |last: u64, edge: u32| {
            let first = (cases.len() - start) as u64;
            cases.extend((first..=last - node.low).map(|value| Case { value, edge, weight: 0 }));
        };
        let has_holes = covered(ranges) <= node.high - node.low;
        let hole = if has_holes && !self.is_exhaustive { edge_for(DEFAULT, node.default_weight) } else { 0 };
        for range in ranges {
            if range.low > node.low {
                fill_to(range.low - 1, hole);
            }
            fill_to(range.high, edge_for(range.edge, range.weight));
        }
        fill_to(node.high, hole);
        exits[DEFAULT as usize].in_table = None;
        ranges.iter().for_each(|range| exits[range.edge as usize].in_table = None);

        let cases = Span::new(start, cases.len());
        let position = self.function.resize(position, Sign::Unsigned, self.function.pointer);
        self.terminate(node.block, Instruction::new(Op::JumpTable, Type::VOID, [position]).with_span(cases), &ways);
        self.switches.table_ways = ways;
    }

    /// For each destination, tests bit `position` of the set of keys from `node.low` on that lead there.
    fn bit_tests(&mut self, node: &Node, cluster: &Cluster, position: Value) {
        self.context.applied(Mechanism::BitTests);
        let ranges = cluster.ranges.of(&self.switches.clusters.ranges);
        let mut sets = SmallVec::<[KeySet; 3]>::new();
        for range in ranges {
            let bits = u64::MAX >> (63 - (range.high - range.low)) << (range.low - node.low);
            match sets.iter_mut().find(|set| set.exit == range.edge) {
                Some(set) => (set.bits, set.weight) = (set.bits | bits, set.weight + range.weight),
                None => sets.push(KeySet { exit: range.edge, bits, weight: range.weight }),
            }
        }
        sets.sort_by(|left, right| right.weight.total_cmp(&left.weight));
        let is_full = self.is_exhaustive || covered(ranges) > node.high - node.low;
        let last = if is_full { sets.pop() } else { None };
        let (otherwise, last_weight) = last.map_or((DEFAULT, node.default_weight), |set| (set.exit, set.weight));
        if sets.is_empty() {
            return self.exit(node.block, otherwise);
        }

        let ty = if node.high - node.low < 32 { Type::I32 } else { Type::I64 };
        let position = self.function.resize(position, Sign::Unsigned, ty);
        let mut block = node.block;
        for (index, &KeySet { exit, bits, weight }) in sets.iter().enumerate() {
            let function = &mut *self.function;
            let is_member = if bits.is_power_of_two() {
                function.compare_with(Condition::Equal, position, bits.ilog2().into())
            } else {
                let set = function.constant(ty, bits);
                let shifted = function.binary(Op::ShiftRight(Sign::Unsigned), set, position);
                let bit = function.binary_with(Op::And, shifted, 1);
                function.compare_with(Condition::NotEqual, bit, 0)
            };
            let later = &sets[index + 1..];
            let miss = if later.is_empty() { Way::Exit(otherwise) } else { Way::Block(function.new_block()) };
            let miss_weight = last_weight + later.iter().map(|set| set.weight).sum::<f32>();
            self.branch(block, is_member, [(Way::Exit(exit), weight), (miss, miss_weight)]);
            if let Way::Block(next) = miss {
                self.function.begin_block(next);
                block = next;
            }
        }
    }

    /// The way to the clusters of `node`, which is given a block and queued unless it needs no test.
    fn way_to(&mut self, node: Node) -> Way {
        let Clusters { clusters, ranges, .. } = &self.switches.clusters;
        match node.clusters.of(clusters) {
            [] => Way::Exit(DEFAULT),
            [only @ Cluster { method: Method::Compare, low, high, .. }]
                if self.is_exhaustive || (*low, *high) == (node.low, node.high) =>
            {
                Way::Exit(ranges[only.ranges.start as usize].edge)
            }
            _ => {
                let block = self.function.new_block();
                self.switches.nodes.push(Node { block, ..node });
                Way::Block(block)
            }
        }
    }

    fn is_within(&mut self, node: &Node, low: u64, high: u64) -> Value {
        if low == high {
            self.compare(Condition::Equal, low)
        } else if low <= node.low {
            self.compare(self.ordered(Condition::BelowOrEqual, Condition::LessOrEqual), high)
        } else if high >= node.high {
            self.compare(self.ordered(Condition::AboveOrEqual, Condition::GreaterOrEqual), low)
        } else {
            let distance = self.distance_from(low);
            self.function.compare_with(Condition::BelowOrEqual, distance, (high - low) as i64)
        }
    }

    fn ordered(&self, unsigned: Condition, signed: Condition) -> Condition {
        if self.sign == Sign::Signed { signed } else { unsigned }
    }

    fn value_of(&self, key: u64) -> i64 {
        (key ^ bias(self.sign, self.function.type_of(self.operand))) as i64
    }

    fn compare(&mut self, condition: Condition, key: u64) -> Value {
        self.function.compare_with(condition, self.operand, self.value_of(key))
    }

    fn distance_from(&mut self, key: u64) -> Value {
        match self.value_of(key) {
            0 => self.operand,
            low => self.function.binary_with(Op::Add, self.operand, low.wrapping_neg()),
        }
    }

    fn exit(&mut self, block: Block, exit: u32) {
        self.terminate(block, Instruction::new(Op::Jump, Type::VOID, []), &[(Way::Exit(exit), 1.0)]);
    }

    fn branch(&mut self, block: Block, condition: Value, ways: [(Way, f32); 2]) {
        self.terminate(block, Instruction::new(Op::Branch, Type::VOID, [condition]), &ways);
    }

    fn terminate(&mut self, block: Block, terminator: Instruction, ways: &[(Way, f32)]) {
        let total = ways.iter().map(|&(_, weight)| weight).sum::<f32>();
        let first = self.function.edges.len();
        let edges = ways.iter().enumerate().map(|(position, &(way, weight))| {
            let target = match way {
                Way::Block(block) => block,
                Way::Exit(exit) => {
                    self.switches.exits[exit as usize].departures += 1;
                    self.switches.departures.push((first + position, exit));
                    Block::NONE
                }
            };
            Edge { weight: ((weight / total * TOTAL_WEIGHT) as u32).max(1), ..Edge::to(target) }
        });
        self.function.terminate(block, terminator.with_flags(self.flags), edges);
    }
}

/// How many keys `ranges` hold.
fn covered(ranges: &[Range]) -> u64 {
    ranges.iter().map(|range| range.high - range.low + 1).sum()
}
