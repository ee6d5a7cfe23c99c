//! Arrays of small structures, as the vectoriser reaches them: one long access, and a shuffle for each field.
//!
//! ```text
//! pixels = load <48 x i8> p
//! red    = shuffle pixels, <0, 3, 6, ...>       becomes      red, green, blue = call interleaved p
//! blue   = shuffle pixels, <2, 5, 8, ...>
//! ```
//!
//! Such a load is made to give its fields one after the other, and each shuffle to take a run of lanes, which is free.
//! Structures of two fields are left alone, since one permutation sorts those.

use rustc_hash::FxHashMap;
use skelp_ir::{CallFlags, Callee, Flags, Function, Instruction, Op, Span, Type, UNDEFINED_LANE, Value};
use smallvec::SmallVec;

use super::shuffle::Pick;
use crate::Mechanism;
use crate::legalize::lowering::{List, Lowering};
use crate::legalize::rules::Rules;

/// The loads that are to be sorted, each with its number of fields.
pub type SortedLoads = FxHashMap<Value, u32>;

/// Where `lanes` would start, if they go up by `step`.
fn start_of(lanes: impl Iterator<Item = u64>, step: u32) -> Option<u64> {
    let defined = lanes.zip(0u64..).filter(|&(lane, _)| lane != UNDEFINED_LANE);
    let mut starts = defined.map(|(lane, position)| lane.checked_sub(position * u64::from(step)));
    let first = starts.next().unwrap_or(Some(0));
    first.filter(|_| starts.all(|start| start == first))
}

/// Whether `access` of `whole` can be done as `fields` vectors that each fill registers.
fn suits(rules: &Rules, access: &Instruction, whole: Type, fields: u32) -> bool {
    let (bits, types) = (whole.bits() / fields.max(1), rules.types);
    matches!(fields, 3 | 4)
        && whole.lanes().is_multiple_of(fields)
        && (2 * fields..=MOST_LANES).contains(&whole.lanes())
        && types.is_lane(whole.lane())
        && (bits == types.narrowest_vector || bits.is_multiple_of(types.widest_vector))
        && !access.flags.contains(Flags::PINNED)
}

/// More than the vectoriser puts in one access.
const MOST_LANES: u32 = 256;

pub fn interleaves(rules: &Rules) -> bool {
    rules.target.interleaves() && rules.context.optimizes() && rules.context.allows(Mechanism::InterleavedAccesses)
}

/// If `shuffle` takes one field of a load: how many fields there are, and which it takes.
fn field_taken(rules: &Rules, function: &Function, shuffle: &Instruction) -> Option<(u32, u64)> {
    let load = (shuffle.op == Op::Shuffle).then(|| &function[shuffle.operand(0)])?;
    let fields = load.ty.lanes() / shuffle.ty.lanes();
    let fits = load.op == Op::Load
        && load.ty.lanes() == fields * shuffle.ty.lanes()
        && suits(rules, load, load.ty, fields)
        && function[shuffle.operand(1)].op == Op::Undefined;
    let field = fits.then(|| start_of(shuffle.shuffle_mask(&function.words).iter().copied(), fields))??;
    (field < fields.into()).then_some((fields, field))
}

/// Finds the loads whose every use takes one field, and has those uses expect the fields in turn.
pub fn sort_loads(rules: &Rules, function: &mut Function, loads: &mut SortedLoads) {
    let instructions = |function: &Function| -> Vec<Value> {
        function.blocks.indices().flat_map(|block| function.instructions(block)).copied().collect()
    };
    let (mut shuffles, mut other_uses) = (Vec::new(), Vec::new());
    for value in instructions(function) {
        match field_taken(rules, function, &function[value]) {
            Some((fields, field)) => {
                let load = function[value].operand(0);
                other_uses.extend(loads.insert(load, fields).filter(|&known| known != fields).map(|_| load));
                shuffles.push((value, load, field));
            }
            None => other_uses.extend(function.operands(value)),
        }
    }
    other_uses.extend(function.edges.iter().flat_map(|edge| function.arguments(edge)));
    other_uses.iter().for_each(|used| _ = loads.remove(used));
    for (shuffle, _, field) in shuffles.into_iter().filter(|(_, load, _)| loads.contains_key(load)) {
        let lanes = u64::from(function[shuffle].ty.lanes());
        let run = Span::append(&mut function.words, field * lanes..(field + 1) * lanes);
        function[shuffle] = function[shuffle].with_index(run.start);
    }
}

impl Lowering<'_> {
    /// The result of one of the `SortedLoads`.
    pub fn load_sorted(&mut self, load: Instruction, fields: u32) -> Value {
        let (register, addresses) = self.groups(load.operand(0), load.ty, fields);
        let types = SmallVec::<[Type; 4]>::from_elem(register, fields as usize);
        let groups: Vec<List> = addresses
            .iter()
            .map(|&address| self.call(Callee::Interleaved, CallFlags::empty(), &[address], &types))
            .collect();
        let in_turn = (0..fields as usize).flat_map(|field| groups.iter().map(move |group| group[field]));
        self.assemble(load.ty, in_turn.collect())
    }

    /// Does `store` if its value is a shuffle that takes a lane from each of a few runs in turn.
    pub fn store_interleaved(&mut self, store: &Instruction) -> Option<()> {
        let shuffle =
            Some(self.function[store.operand(0)]).filter(|row| row.op == Op::Shuffle && interleaves(self.rules))?;
        let (ty, mask) = (shuffle.ty, shuffle.shuffle_mask(&self.function.words));
        let starts = |fields: u32| -> Option<SmallVec<[u64; 4]>> {
            (0..fields as usize)
                .map(|field| start_of(mask.iter().copied().skip(field).step_by(fields as usize), 1))
                .collect()
        };
        let starts = [3, 4].into_iter().filter(|&fields| suits(self.rules, store, ty, fields)).find_map(starts)?;
        let sources = [0, 1].map(|side| self.resolve(shuffle.operand(side)));
        let count = self.type_of(sources[0]).lanes();
        let (register, addresses) = self.groups(store.operand(1), ty, starts.len() as u32);
        for (address, first) in addresses.into_iter().zip((0..).step_by(register.lanes() as usize)) {
            let field = |&start: &u64| {
                let pick = |lane: u32| Some((*sources.get((lane / count) as usize)?, lane % count));
                let picks: SmallVec<[Pick; 16]> =
                    (start as u32 + first..).take(register.lanes() as usize).map(pick).collect();
                self.gather(register, &picks)
            };
            let operands: List = starts.iter().map(field).chain([address]).collect();
            self.call(Callee::Interleaved, CallFlags::empty(), &operands, &[]);
        }
        Some(())
    }

    /// The register for one field of `whole`, and the address of each group of structures that fills such registers.
    fn groups(&mut self, address: Value, whole: Type, fields: u32) -> (Type, List) {
        self.rules.context.applied(Mechanism::InterleavedAccesses);
        let register = self.register_for(whole.lane().vector(whole.lanes() / fields));
        let offsets = (0..whole.bytes()).step_by((fields * register.bytes()) as usize);
        (register, offsets.map(|offset| self.function.offset(address, offset.into())).collect())
    }
}
