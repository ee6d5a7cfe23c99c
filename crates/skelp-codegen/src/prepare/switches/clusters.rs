//! Groups the cases of a switch into ranges, bit tests and jump tables.
//!
//! Cases are handled by *key*: the value, with its sign bit flipped if signed order packs the cases more tightly.

use skelp_ir::{Case, FunctionFlags, Sign, Span, Type};

use crate::{Context, Mechanism};

/// A table needs this many ranges, and cases for this percentage of its entries.
const LEAST_TABLE_RANGES: usize = 4;
const LEAST_DENSITY: i128 = 10;
const LEAST_DENSITY_FOR_SIZE: i128 = 40;

/// How many comparisons bit tests must replace, if they have one, two or three destinations.
const LEAST_COMPARISONS: [usize; 3] = [3, 5, 6];

/// Consecutive keys that take one edge.
#[derive(Clone, Copy)]
pub struct Range {
    pub low: u64,
    pub high: u64,
    pub edge: u32,
    pub weight: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Compare,
    BitTests,
    Table,
}

/// Ranges that one test handles.
#[derive(Clone, Copy)]
pub struct Cluster {
    pub method: Method,
    /// In `Clusters::ranges`.
    pub ranges: Span,
    pub low: u64,
    pub high: u64,
    pub weight: f32,
}

#[derive(Default)]
pub struct Clusters {
    /// Both in order of key.
    pub ranges: Vec<Range>,
    pub clusters: Vec<Cluster>,
    /// See `furthest_dense`.
    surpluses: Vec<i128>,
}

/// The order in which `cases` span fewer values.
pub fn tighter_order(cases: &[Case], ty: Type) -> Sign {
    let span = |sign| {
        let keys = cases.iter().map(|case| case.value ^ bias(sign, ty));
        keys.clone().max().unwrap_or(0) - keys.min().unwrap_or(0)
    };
    if span(Sign::Signed) < span(Sign::Unsigned) { Sign::Signed } else { Sign::Unsigned }
}

/// What turns a value into its key, and back, by exclusive or.
pub fn bias(sign: Sign, ty: Type) -> u64 {
    if sign == Sign::Signed { 1 << (ty.bits() - 1) } else { 0 }
}

impl Clusters {
    /// Sorts the ranges, joins those that touch, and groups them from the lowest up, as many at a time as it can.
    pub fn group(&mut self, context: &Context, word_bits: u32) {
        self.ranges.sort_unstable_by_key(|range| range.low);
        self.ranges.dedup_by(|next, range| {
            let touches = next.edge == range.edge && next.low - range.high == 1;
            if touches {
                (range.high, range.weight) = (next.high, range.weight + next.weight);
            }
            touches
        });

        let density = if context.favors_size() { LEAST_DENSITY_FOR_SIZE } else { LEAST_DENSITY };
        let allows_tables = self.ranges.len() >= LEAST_TABLE_RANGES
            && context.allows(Mechanism::JumpTables)
            && !context.attributes.flags.contains(FunctionFlags::NO_JUMP_TABLES);
        self.surpluses.clear();
        if allows_tables {
            self.measure_surpluses(density);
        }

        self.clusters.clear();
        let (mut start, mut cases_before) = (0, 0);
        while start < self.ranges.len() {
            let table = self.furthest_dense(start, cases_before, density).saturating_sub(start);
            let bit_tests =
                if context.allows(Mechanism::BitTests) { self.bit_test_length(start, word_bits) } else { 0 };
            let (method, length) = match (table, bit_tests) {
                (LEAST_TABLE_RANGES.., _) if table > bit_tests => (Method::Table, table),
                (_, 1..) => (Method::BitTests, bit_tests),
                _ => (Method::Compare, 1),
            };
            let members = &self.ranges[start..start + length];
            self.clusters.push(Cluster {
                method,
                ranges: Span::new(start, start + length),
                low: members[0].low,
                high: members[length - 1].high,
                weight: members.iter().map(|range| range.weight).sum(),
            });
            cases_before += members.iter().map(Range::count).sum::<i128>();
            start += length;
        }
    }

    fn measure_surpluses(&mut self, density: i128) {
        let mut cases = 0;
        self.surpluses.extend(self.ranges.iter().map(|range| {
            cases += range.count();
            100 * cases - density * (i128::from(range.high) + 1)
        }));
        for position in (1..self.surpluses.len()).rev() {
            self.surpluses[position - 1] = self.surpluses[position - 1].max(self.surpluses[position]);
        }
    }

    /// The end of the longest run of ranges from `start` that is dense enough for a table.
    ///
    /// Let the surplus at a key be 100 times the cases below it, less `density` times the key. A run is dense if the
    /// surplus is no lower at its end than at its start. `surpluses` holds the greatest at or after the end of each
    /// range, which only falls, and so can be searched.
    fn furthest_dense(&self, start: usize, cases_before: i128, density: i128) -> usize {
        let at_start = 100 * cases_before - density * i128::from(self.ranges[start].low);
        self.surpluses.partition_point(|&surplus| surplus >= at_start)
    }

    /// How many ranges from `start` on are worth handling by bit tests.
    fn bit_test_length(&self, start: usize, word_bits: u32) -> usize {
        let low = self.ranges[start].low;
        let mut edges = [0; LEAST_COMPARISONS.len()];
        let (mut edge_count, mut comparisons, mut length) = (0, 0, 0);
        let in_reach = self.ranges[start..].iter().take_while(|range| range.high - low < u64::from(word_bits));
        for (position, range) in in_reach.enumerate() {
            if !edges[..edge_count].contains(&range.edge) {
                let Some(free) = edges.get_mut(edge_count) else { break };
                *free = range.edge;
                edge_count += 1;
            }
            comparisons += if range.low == range.high { 1 } else { 2 };
            if comparisons >= LEAST_COMPARISONS[edge_count - 1] && position >= 2 {
                length = position + 1;
            }
        }
        length
    }
}

impl Range {
    fn count(&self) -> i128 {
        i128::from(self.high - self.low) + 1
    }
}
