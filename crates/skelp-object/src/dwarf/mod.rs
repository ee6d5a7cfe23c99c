//! DWARF 4 and 5.
//!
//! `.debug_info` is a tree that all functions share, yet workers must not depend on each other. So it is made of
//! *entries*: the bytes for one node of the metadata, with the key of its parent, and a link for each field that
//! depends on the rest of the module.
//!
//! ```text
//! function f   parent: namespace n   links: abbreviation, string, file, code, type T, ...
//! type T       parent: namespace n   links: abbreviation, string, type U, ...
//! ```
//!
//! A worker writes its function's entry, and then every entry that this leads to and that no worker has claimed yet. An
//! entry is the same whoever writes it. The serial step follows the links from the functions in the module's order, so
//! the tree that it builds does not depend on that either. It then copies the entries out and fills in their links.

#![expect(non_upper_case_globals, reason = "DWARF's constants keep their own names, in patterns too")]

mod abbreviations;
mod calls;
mod description;
mod expression;
mod files;
mod functions;
mod join;
mod lines;
mod lists;
mod output;
mod scribe;
mod store;
mod tree;
mod types;
mod variables;

use std::sync::atomic::AtomicU8;

pub use description::*;
pub use expression::{ExpressionWriter, FrameAddress};
pub(crate) use output::DebugSection;
use rustc_hash::FxHashMap;
use skelp_ir::debug::{Kind, NodeId, Nodes, emission, global_expression, unit};
use skelp_ir::{GlobalId, Result};
pub(crate) use store::Store;

use self::scribe::Scribe;
use crate::{EntryData, Fragment, Shard, Writer};

/// What the workers share while they write a module's debug information.
pub struct Dwarf<'a> {
    writer: Writer<'a>,
    version: u8,
    /// The units that ask for debug information, in order, and the position of each.
    units: Vec<NodeId>,
    unit_numbers: FxHashMap<NodeId, u32>,
    /// In the order of their variables.
    homes: Vec<Home>,
    /// The subprograms of functions that are defined elsewhere, in order.
    declarations: Vec<(GlobalId, NodeId)>,
    /// For each of the module's nodes, whether a worker has undertaken to write it, and what has been learnt of it.
    marks: Vec<AtomicU8>,
}

/// Where a global variable is, or a part of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Home {
    variable: NodeId,
    /// The node that ties the variable to its expression.
    pairing: NodeId,
    /// `NONE` if the expression gives the value.
    global: GlobalId,
    expression: NodeId,
}

impl<'a> Dwarf<'a> {
    pub fn new(writer: Writer<'a>, nodes: &mut dyn Nodes) -> Result<Self> {
        let roots = &writer.module.debug;
        let defined = |&(global, _): &(GlobalId, NodeId)| writer.module.globals[global].is_defined();
        let mut declarations = roots.declarations.clone();
        declarations.sort_unstable();
        let mut pairings: Vec<_> = roots.attachments.iter().copied().filter(defined).collect();
        let (mut units, mut unit_numbers) = (Vec::new(), FxHashMap::default());
        for &id in &roots.units {
            let node = nodes.expect(id, Kind::Unit)?;
            if node.get(unit::EMISSION) != emission::NONE && !unit_numbers.contains_key(&id) {
                unit_numbers.insert(id, units.len() as u32);
                units.push(id);
                pairings.extend(nodes.tuple(node.get(unit::GLOBALS))?.items().map(|item| (GlobalId::NONE, item)));
            }
        }
        let mut homes = Vec::with_capacity(pairings.len());
        for (global, pairing) in pairings {
            let node = nodes.expect(pairing, Kind::GlobalExpression)?;
            let (variable, expression) =
                (node.get(global_expression::VARIABLE), node.get(global_expression::EXPRESSION));
            homes.push(Home { variable, pairing, global, expression });
        }
        homes.sort_unstable();
        homes.dedup_by_key(|home| home.pairing);
        let marks = (0..nodes.shared_end()).map(|_| AtomicU8::new(0)).collect();
        Ok(Self { writer, version: roots.version(), units, unit_numbers, homes, declarations, marks })
    }

    /// Describes `fragment`, before the writer is given it. `nodes` has the metadata of its body.
    pub fn add_function(
        &self,
        shard: &mut Shard,
        fragment: &Fragment,
        data: &EntryData,
        nodes: &mut dyn Nodes,
    ) -> Result<()> {
        if fragment.debug.scopes.is_empty() {
            return Ok(());
        }
        let mut scribe = Scribe::new(self, nodes, &mut shard.debug);
        scribe.function(fragment, data.prologue.size as u32)?;
        scribe.finish()
    }

    /// Adds one more shard, with the sections made from what `shards` hold.
    pub fn finish(&self, shards: &mut Vec<Shard>, nodes: &mut dyn Nodes) -> Result<()> {
        let mut store = Store::join(shards)?;
        store.functions.sort_unstable_by_key(|function| function.global);
        let mut has_code = vec![false; self.units.len()];
        store.functions.iter().for_each(|function| has_code[function.unit as usize] = true);
        let mut scribe = Scribe::new(self, nodes, &mut store);
        let units =
            (0..).zip(has_code).map(|(unit, has_code)| scribe.unit(unit, has_code)).collect::<Result<Vec<_>>>()?;
        scribe.finish()?;
        if let Some((_, error)) = store.failure.take() {
            return Err(error);
        }
        let tree = tree::Tree::grow(&store, self.marks.len(), &units)?;
        let sections = join::join(self, &store, tree, shards)?;
        shards.push(sections);
        Ok(())
    }

    fn unit_number(&self, unit: NodeId) -> Option<u32> {
        self.unit_numbers.get(&unit).copied()
    }

    fn homes_of(&self, variable: NodeId) -> &[Home] {
        let rest = &self.homes[self.homes.partition_point(|home| home.variable < variable)..];
        &rest[..rest.partition_point(|home| home.variable == variable)]
    }

    fn address_size(&self) -> usize {
        self.writer.architecture.pointer_size.into()
    }
}
