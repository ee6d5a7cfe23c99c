//! Turns reads and writes of variables into values and block parameters.
//!
//! Within a block, a read gives what was last written. A read that comes before any write gives a placeholder, and
//! these are settled afterwards, one variable at a time. Where a write's dominance ends, the variable may need a
//! parameter, which counts as a further write. A placeholder is then the nearest write above it in the dominator tree.
//! Parameters are made only when that search meets them, so none is dead.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Block, Function, Replacements, Span, Type, Value};

use crate::control_flow::ControlFlow;
use crate::prepare::edit::{Edit, extend_list, refill};

/// The steps allowed for a function, and for each of its instructions. Only very deep nests of loops need more.
const BASE_BUDGET: usize = 100_000;
const BUDGET_PER_INSTRUCTION: usize = 64;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Variable {
    ty: Type,
    /// Its value so far in `block`.
    block: Block,
    value: Value,
    /// The heads of its lists in `Variables::records`.
    reads: u32,
    writes: u32,
}

/// A placeholder, or the last value that a block writes.
#[derive(Clone, Copy)]
struct Record {
    block: Block,
    value: Value,
    next: u32,
}

/// What is known of a block for one variable.
#[derive(Clone, Copy)]
struct Mark {
    variable: u32,
    /// Whether different writes may meet here.
    is_join: bool,
    /// The values at its start and end, or `NONE`.
    first: Value,
    last: Value,
}

impl Mark {
    fn blank(variable: u32) -> Self {
        Self { variable, is_join: false, first: Value::NONE, last: Value::NONE }
    }
}

/// A new parameter, with an argument for each predecessor.
struct Join {
    block: Block,
    parameter: Value,
    arguments: Span,
}

#[derive(Default)]
pub struct Variables {
    variables: Vec<Variable>,
    records: Vec<Record>,
    /// The head of each block's dominance frontier, in `frontier_links`.
    frontiers: IndexVec<Block, u32>,
    frontier_links: Vec<(Block, u32)>,
    marks: IndexVec<Block, Mark>,
    pending: Vec<Block>,
    joins: Vec<Join>,
    arguments: Vec<Value>,
    steps: usize,
}

impl Variables {
    pub fn reset(&mut self, types: impl Iterator<Item = Type>) {
        self.records.clear();
        self.variables.clear();
        let blank = |ty| Variable { ty, block: Block::NONE, value: Value::NONE, reads: NONE, writes: NONE };
        self.variables.extend(types.map(blank));
    }

    /// All the reads and writes of one block must come together.
    #[inline]
    pub fn read(&mut self, function: &mut Function, block: Block, number: usize) -> Value {
        let variable = &mut self.variables[number];
        if variable.block != block {
            (variable.block, variable.value) = (block, function.undefined(variable.ty));
            let next = std::mem::replace(&mut variable.reads, self.records.len() as u32);
            self.records.push(Record { block, value: variable.value, next });
        }
        variable.value
    }

    #[inline]
    pub fn write(&mut self, block: Block, number: usize, value: Value) {
        let variable = &mut self.variables[number];
        (variable.block, variable.value) = (block, value);
        match self.records.get_mut(variable.writes as usize) {
            Some(latest) if latest.block == block => latest.value = value,
            _ => {
                let next = std::mem::replace(&mut variable.writes, self.records.len() as u32);
                self.records.push(Record { block, value, next });
            }
        }
    }

    /// Finds a replacement for each placeholder, and adds the parameters. Returns false, with the blocks and edges
    /// unchanged, if that would take too long.
    pub fn settle(&mut self, function: &mut Function, flow: &ControlFlow, replacements: &mut Replacements) -> bool {
        let budget = BASE_BUDGET + BUDGET_PER_INSTRUCTION * function.order.len();
        self.steps = 0;
        self.joins.clear();
        self.arguments.clear();
        refill(&mut self.marks, function.blocks.len(), Mark::blank(NONE));
        self.find_frontiers(flow, budget);
        for number in 0..self.variables.len() {
            if self.steps > budget {
                return false;
            }
            if self.variables[number].reads != NONE {
                self.settle_variable(function, flow, number as u32, replacements);
            }
        }
        self.add_parameters(function, flow);
        true
    }

    fn find_frontiers(&mut self, flow: &ControlFlow, budget: usize) {
        refill(&mut self.frontiers, flow.blocks.len(), NONE);
        self.frontier_links.clear();
        for &join in &flow.order {
            for predecessor in flow.predecessors_of(join) {
                let mut block = predecessor.block;
                while block != flow.blocks[join].dominator
                    && self.frontier_links.get(self.frontiers[block] as usize).is_none_or(|link| link.0 != join)
                {
                    let next = std::mem::replace(&mut self.frontiers[block], self.frontier_links.len() as u32);
                    self.frontier_links.push((join, next));
                    block = flow.blocks[block].dominator;
                }
            }
            self.steps = self.frontier_links.len();
            if self.steps > budget {
                return;
            }
        }
    }

    fn settle_variable(
        &mut self,
        function: &mut Function,
        flow: &ControlFlow,
        number: u32,
        replacements: &mut Replacements,
    ) {
        let variable = self.variables[number as usize];
        // The common case of a function's parameter that is never changed needs no search.
        let only_write = self.records.get(variable.writes as usize).filter(|write| write.next == NONE);
        let fixed = only_write.filter(|write| write.block == Block::ENTRY).map(|write| write.value);
        if fixed.is_none() {
            self.mark_joins(number);
        }
        let mut unfinished = self.joins.len();
        let mut link = variable.reads;
        while let Some(&Record { block, value: placeholder, next }) = self.records.get(link as usize) {
            if block != Block::ENTRY {
                let value = fixed.unwrap_or_else(|| self.value_at_start(function, flow, number, block));
                replacements.insert(function, placeholder, value);
            }
            link = next;
        }
        while let Some(&Join { block, .. }) = self.joins.get(unfinished) {
            let start = self.arguments.len();
            for predecessor in flow.predecessors_of(block) {
                let argument = match self.mark(number, predecessor.block).last {
                    Value::NONE => self.value_at_start(function, flow, number, predecessor.block),
                    written => written,
                };
                self.arguments.push(argument);
            }
            self.joins[unfinished].arguments = Span::new(start, self.arguments.len());
            unfinished += 1;
        }
    }

    #[inline]
    fn mark(&mut self, variable: u32, block: Block) -> &mut Mark {
        self.steps += 1;
        let mark = &mut self.marks[block];
        if mark.variable != variable {
            *mark = Mark::blank(variable);
        }
        mark
    }

    /// Marks the variable's writes, and their iterated dominance frontier.
    fn mark_joins(&mut self, variable: u32) {
        let mut link = self.variables[variable as usize].writes;
        while let Some(&Record { block, value, next }) = self.records.get(link as usize) {
            self.mark(variable, block).last = value;
            self.pending.push(block);
            link = next;
        }
        while let Some(block) = self.pending.pop() {
            let mut link = self.frontiers[block];
            while let Some(&(join, next)) = self.frontier_links.get(link as usize) {
                let mark = self.mark(variable, join);
                if !std::mem::replace(&mut mark.is_join, true) && mark.last == Value::NONE {
                    self.pending.push(join);
                }
                link = next;
            }
        }
    }

    fn value_at_start(&mut self, function: &mut Function, flow: &ControlFlow, variable: u32, start: Block) -> Value {
        let ty = self.variables[variable as usize].ty;
        let mut block = start;
        let value = loop {
            let mark = *self.mark(variable, block);
            if block != start && mark.last != Value::NONE {
                break mark.last;
            } else if mark.first != Value::NONE {
                break mark.first;
            }
            self.pending.push(block);
            if mark.is_join {
                let parameter = function.new_parameter(ty);
                function.debug.note_join(variable as usize, parameter, block);
                self.joins.push(Join { block, parameter, arguments: Span::EMPTY });
                break parameter;
            } else if block == Block::ENTRY {
                break function.undefined(ty);
            }
            block = flow.blocks[block].dominator;
        };
        for block in self.pending.drain(..) {
            self.marks[block].first = value;
        }
        value
    }

    fn add_parameters(&mut self, function: &mut Function, flow: &ControlFlow) {
        self.joins.sort_unstable_by_key(|join| (join.block, join.parameter));
        for joins in self.joins.chunk_by(|left, right| left.block == right.block) {
            let block = joins[0].block;
            let parameters = joins.iter().map(|join| join.parameter);
            extend_list(&mut function.lists, &mut function.blocks[block].parameters, parameters);
            for (position, predecessor) in flow.predecessors_of(block).iter().enumerate() {
                let arguments = joins.iter().map(|join| join.arguments.of(&self.arguments)[position]);
                extend_list(&mut function.lists, &mut function.edges[predecessor.edge as usize].arguments, arguments);
            }
        }
    }
}
