//! What both readers learn from the top level of a module. It is read-only once the module has been read.

pub mod attributes;
pub mod collectors;
mod constants;
pub mod data;
pub mod layout;
mod symbols;
pub mod types;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use skelp_ir::{Assembly, GlobalId, Module};

pub use attributes::{AttributeList, AttributeSet, Payload, ValueAttributes};
pub use constants::{Binary, Cast, Constant, ConstantId, Operator, Predicate};
use layout::Layout;
pub use symbols::{Declaration, FlagValue, StatedLinkage, Symbol, SymbolKind};
use types::Composite;
pub use types::{Form, Shape, SourceType};

use crate::{ReadOptions, limits};

pub struct Program {
    pub options: ReadOptions,
    pub module: Module,
    pub layout: Layout,
    pub pool: Pool,
    pub symbols: IndexVec<GlobalId, Symbol>,
    /// The first of each of these two is empty.
    pub sets: Vec<AttributeSet>,
    pub lists: Vec<AttributeList>,
    /// The slot of a function's first parameter. The slots before it stand for the constants of the same numbers.
    pub first_slot: u32,
    /// The prefix data that `!func_sanitize` asks for. It has no number, as bitcode has given all of those out.
    pub signatures: FxHashMap<GlobalId, (SourceType, Constant)>,
    pub collectors: collectors::Collectors,
    processors: FxHashMap<(String, String), u32>,
    /// How many more bytes the names may come to.
    text_budget: usize,
    /// Stands outside `pool` while that is being filled.
    empty: Pool,
}

/// Types and constants.
#[derive(Default)]
pub struct Pool {
    composites: Vec<Composite>,
    shapes: FxHashMap<Shape, SourceType>,
    constants: Vec<(SourceType, Constant)>,
    operands: Vec<ConstantId>,
    bytes: Vec<u8>,
    assemblies: Vec<Assembly>,
}

/// A pool that is shared between threads, and one that continues its numbering with what one body adds.
pub struct Scope<'a> {
    layout: &'a Layout,
    outer: &'a Pool,
    inner: &'a mut Pool,
}

impl Program {
    pub fn new(options: ReadOptions, layout: Layout, input_bytes: usize) -> Self {
        let text_budget = limits::EXPANSION + limits::EXPANSION_PER_BYTE * input_bytes as u64;
        Self {
            options,
            module: Module { pointer: layout.pointer, processors: vec![Default::default()], ..Module::default() },
            layout,
            pool: Pool::default(),
            symbols: IndexVec::new(),
            sets: vec![AttributeSet::default()],
            lists: vec![AttributeList::default()],
            first_slot: 0,
            signatures: FxHashMap::default(),
            collectors: Default::default(),
            processors: [(Default::default(), 0)].into_iter().collect(),
            text_budget: text_budget.min(i32::MAX as u64) as usize,
            empty: Pool::default(),
        }
    }

    /// The scope that adds to the module's own pool.
    pub fn scope(&mut self) -> Scope<'_> {
        Scope { layout: &self.layout, outer: &self.empty, inner: &mut self.pool }
    }

    /// The scope of one body or initialiser, which empties `inner` and adds to it.
    pub fn inner_scope<'a>(&'a self, inner: &'a mut Pool) -> Scope<'a> {
        if !inner.composites.is_empty() {
            inner.composites.clear();
            inner.shapes.clear();
            inner.shapes.shrink_to(64);
        }
        inner.constants.clear();
        inner.operands.clear();
        inner.bytes.clear();
        inner.assemblies.clear();
        Scope { layout: &self.layout, outer: &self.pool, inner }
    }

    pub fn add_set(&mut self, mut set: AttributeSet) -> u32 {
        let processors = &mut self.module.processors;
        let key = (set.processor.cpu.clone(), set.processor.features.clone());
        set.function.processor = *self.processors.entry(key).or_insert_with(|| {
            processors.push(set.processor.clone());
            processors.len() as u32 - 1
        });
        set.function.probe_interval = set.probes.then_some(set.probe_interval.unwrap_or(4096));
        self.sets.push(set);
        self.sets.len() as u32 - 1
    }

    pub fn add_list(&mut self, mut list: AttributeList) -> u32 {
        let set = &self.sets[list.set as usize];
        (list.call, list.forbids_calls) = (set.call, set.forbidden.is_some());
        self.lists.push(list);
        self.lists.len() as u32 - 1
    }
}
