//! Once a body is whole: lists the entries of each safepoint, and writes the rows that go before and after its call.
//!
//! A statepoint's entries are those that LLVM gives it: its convention, its flags and the number of its `deopt` operands;
//! those operands; a base and a derived pointer for each root; and the locals of its `gc-live` bundle.

use rustc_hash::FxHashMap;
use skelp_ir::{
    Access, Alignment, Block, Build, Edge, Error, Instruction, LocalContents, MapEntry, Op, Record, RecordKind, Result,
    Safepoint, Sign, Span, Type, Value,
};

use super::safepoint::{Point, Relocation, Token};
use super::{Builder, Operand};
use crate::program::SourceType;

/// What LLVM reports for an undefined value.
const UNDEFINED: i64 = 0xfefe_fefe;

/// The address space of the pointers that the collector manages.
const MANAGED: u16 = 1;

/// The ways on from a statepoint.
const NORMAL: usize = 0;
const UNWINDING: usize = 1;

/// A relocation, with the number of its safepoint and the way that leads to it.
type Sorted = (usize, usize, Relocation);

#[derive(Clone, Copy)]
struct Known {
    entry: MapEntry,
    /// The operand of its `Op::Record`.
    recorded: Value,
    is_paired: bool,
    /// By way, its first relocation, or `NONE`.
    relocated: [Value; 2],
}

#[derive(Default)]
struct Work {
    /// By safepoint. The type tells a pointer from the integer that it was cast to.
    known: FxHashMap<(usize, SourceType, Value), Known>,
    number: usize,
    /// By way, the rows that follow the call.
    after: [Vec<Value>; 2],
}

impl Builder<'_> {
    /// `ways_in` counts the edges into each block of the input.
    #[cold]
    pub(super) fn finish_safepoints(&mut self, ways_in: &[u32]) -> Result<()> {
        for (token, stand_in) in std::mem::take(&mut self.state.safepoints.early_results) {
            let result = self.result_of(token, stand_in.ty)?;
            for leaf in 0..self.leaf_count(result.ty) {
                self.state.replacements.push((self.leaf(stand_in, leaf), self.leaf(result, leaf)));
            }
        }
        let points = std::mem::take(&mut self.state.safepoints.points);
        let relocations = self.sort_relocations(&points, ways_in)?;
        let (mut relocations, mut work) = (&relocations[..], Work::default());
        for points in points.chunk_by(|one, next| one.block == next.block) {
            let (block, mut points) = (points[0].block, points.iter().peekable());
            for position in self.out.begin_block(block).range() {
                let value = self.out.order[position];
                let Some(point) = points.next_if(|point| point.call == value) else {
                    self.out.order.push(value);
                    continue;
                };
                let own;
                (own, relocations) = relocations.split_at(relocations.partition_point(|found| found.0 == work.number));
                self.describe(point, own, &mut work)?;
                self.out.order.push(value);
                if self.out[value].op == Op::Call {
                    self.out.order.append(&mut work.after[NORMAL]);
                }
                work.number += 1;
            }
            self.out.end_block(block);
            self.continue_after_invoke(block, &mut work.after);
        }
        Ok(())
    }

    fn sort_relocations(&self, points: &[Point], ways_in: &[u32]) -> Result<Vec<Sorted>> {
        let invokes = points.iter().enumerate().filter(|(_, point)| self.out[point.call].op == Op::Invoke);
        let pads = invokes.map(|(number, point)| (self.out.edges_of(point.block)[UNWINDING].target, number));
        let pads: FxHashMap<_, _> = pads.filter(|(pad, _)| ways_in[pad.index()] == 1).collect();
        let mut sorted = Vec::new();
        for &relocation in &self.state.safepoints.relocations {
            sorted.push(match self.token_in(relocation.token)? {
                Token::Point(number) => (number, NORMAL, relocation),
                Token::Pad(pad) if let Some(&number) = pads.get(&pad) => (number, UNWINDING, relocation),
                Token::Pad(_) => malformed!("a landingpad with a gc.relocate must belong to just one statepoint"),
            });
        }
        sorted.sort_by_key(|&(number, ..)| number);
        Ok(sorted)
    }

    /// Adds the safepoint, and appends the rows that go before its call.
    fn describe(&mut self, point: &Point, relocations: &[Sorted], work: &mut Work) -> Result<()> {
        self.out.location = self.out[point.call].location;
        let (first_entry, first_record) = (self.out.safepoints.entries.len(), self.out.safepoints.records.len());
        let operand = |this: &Self, position: usize| this.state.safepoints.operands[position];
        if let Some([convention, flags]) = point.header {
            let header = [convention, flags, point.described.len() as u32];
            self.out.safepoints.entries.extend(header.map(|number| MapEntry::Constant(number.into())));
        }
        for position in point.described.range() {
            let known = *self.know(operand(self, position), work)?;
            self.out.safepoints.entries.push(known.entry);
        }
        for &(_, way, Relocation { result, base, derived, .. }) in relocations {
            require!(base.max(derived) < point.live.len() as u64, "a gc.relocate names an operand that gc-live lacks");
            let [base, derived] =
                [base, derived].map(|index| operand(self, point.live.start as usize + index as usize));
            let fits = |root: Operand| root.ty.has_pointers() && root.ty.ir == result.ty.ir;
            require!(fits(base) && fits(derived), "a gc.relocate must have the type of the pointers that it names");
            self.pair(base, derived, work)?;
            self.relocate(derived, result.value, way, work)?;
        }
        // The run-time system reads these after the collector has run, whether or not the code does.
        for position in point.described.range().filter(|_| point.header.is_some()) {
            let described = operand(self, position);
            if described.ty.has_pointers() && described.ty.address_space() == MANAGED {
                self.pair(described, described, work)?;
            }
        }
        for position in point.live.range() {
            let live = operand(self, position);
            if live.ty.is_leaf() && self.out[live.value].op == Op::Local {
                let known = *self.know(live, work)?;
                self.out.safepoints.entries.push(known.entry);
            }
        }

        let site = self.out[point.call].index();
        let all = &mut self.out.safepoints;
        let (entries, records) =
            (Span::new(first_entry, all.entries.len()), Span::new(first_record, all.records.len()));
        refuse!(entries.len() > usize::from(u16::MAX), "a stack map of more than 65535 locations");
        all.list.push(Safepoint { id: point.id, site, patch_bytes: point.patch_bytes, entries, records });
        Ok(())
    }

    /// A pointer is the derived one of only one pair, so that no collector moves it twice.
    fn pair(&mut self, base: Operand, derived: Operand, work: &mut Work) -> Result<()> {
        if std::mem::replace(&mut self.know(derived, work)?.is_paired, true) {
            return Ok(());
        }
        for root in [base, derived] {
            let (entry, all) = (self.know(root, work)?.entry, &mut self.out.safepoints);
            all.entries.push(entry);
            if let MapEntry::Record(number) = entry
                && let kind @ RecordKind::Value = &mut all.records[number as usize].kind
            {
                *kind = RecordKind::Root;
            }
        }
        Ok(())
    }

    /// Makes `row` the value that `root` has after the call.
    fn relocate(&mut self, root: Operand, row: Value, way: usize, work: &mut Work) -> Result<()> {
        let (ty, known) = (root.ty.ir, self.know(root, work)?);
        let same_as = |value| Instruction::new(Op::Freeze, ty, [value]);
        let mut instruction = match known.entry {
            _ if known.relocated[way] != Value::NONE => same_as(known.relocated[way]),
            MapEntry::Constant(_) => same_as(root.value),
            MapEntry::Record(number) => match self.out.safepoints.records[number as usize].kind {
                RecordKind::Address => same_as(root.value),
                RecordKind::Contents => Instruction::new(Op::Load, ty, [known.recorded]).with_access(word_access()),
                _ => Instruction::new(Op::Relocated, ty, []).with_index(number),
            },
        };
        known.relocated[way] = row;
        instruction.location = self.out[row].location;
        self.out[row] = instruction;
        work.after[way].push(row);
        Ok(())
    }

    /// What the safepoint in hand says of `operand`, which is recorded if it has not been.
    fn know<'w>(&mut self, operand: Operand, work: &'w mut Work) -> Result<&'w mut Known> {
        use std::collections::hash_map::Entry;
        refuse!(!operand.ty.is_leaf(), "{} in a stack map", operand.ty);
        Ok(match work.known.entry((work.number, operand.ty, operand.value)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let (entry, recorded) = self.record(operand.value)?;
                place.insert(Known { entry, recorded, is_paired: false, relocated: [Value::NONE; 2] })
            }
        })
    }

    fn record(&mut self, mut value: Value) -> Result<(MapEntry, Value)> {
        let (row, out) = (self.out[value], &mut *self.out);
        let (ty, is_word) = (row.ty, !row.ty.is_vector() && row.ty.bits() <= 64);
        let mut size = ty.bytes();
        let kind = match row.op {
            Op::Constant if ty.is_integer() && ty != Type::I1 => {
                return Ok((MapEntry::Constant(ty.signed(row.immediate())), value));
            }
            Op::Constant => return Ok((MapEntry::Constant(row.immediate() as i64), value)),
            Op::Undefined if is_word => return Ok((MapEntry::Constant(UNDEFINED), value)),
            Op::Local => RecordKind::Address,
            _ if ty == Type::F32 || ty == Type::F64 => RecordKind::Value,
            _ if is_word => {
                size = size.next_power_of_two();
                value = out.bitcast(value, ty.as_integer());
                value = out.resize(value, Sign::Unsigned, Type::integer(8 * size));
                RecordKind::Value
            }
            _ => {
                let local = out.local(size.next_power_of_two().into(), word_access().alignment, LocalContents::Plain);
                out.store(value, local, word_access());
                value = local;
                RecordKind::Contents
            }
        };
        let size = size.try_into().map_err(|_| Error::unsupported("a value of 64 KiB or more in a stack map"))?;
        let number = out.safepoints.records.len() as u32;
        out.safepoints.records.push(Record { kind, size });
        out.append(Instruction::new(Op::Record, Type::VOID, [value]).with_index(number));
        Ok((MapEntry::Record(number), value))
    }

    /// Puts the rows that follow an invoke, if `block` ends in one that has any, at the start of each way on.
    fn continue_after_invoke(&mut self, block: Block, after: &mut [Vec<Value>; 2]) {
        let (first, out) = (self.out.blocks[block].edges.start as usize, &mut *self.out);
        if !after[NORMAL].is_empty() {
            let (edge, between) = (out.edges[first + NORMAL], out.new_block());
            out.begin_block(between);
            out.order.append(&mut after[NORMAL]);
            out.terminate(between, Instruction::new(Op::Jump, Type::VOID, []), [Edge { weight: 0, ..edge }]);
            out.edges[first + NORMAL] = Edge { weight: edge.weight, ..Edge::to(between) };
        }
        if !after[UNWINDING].is_empty() {
            let pad = out.edges[first + UNWINDING].target;
            let old = out.begin_block(pad);
            out.order.append(&mut after[UNWINDING]);
            out.order.extend_from_within(old.range());
            out.end_block(pad);
        }
    }
}

fn word_access() -> Access {
    Access::aligned(Alignment::at_least(8))
}
