//! Leaves each label reachable from only one indirect jump, so that the label can stand for that one edge.
//!
//! Jumps that share labels all go through one new dispatch block. That makes paths which the program never takes, such
//! as from one jump to a label that only another could reach, and along them a definition may no longer dominate its
//! uses. So every value that crosses blocks is first moved to a local. Promotion, when it runs, brings them back.

use rustc_hash::FxHashMap;
use skelp_ir::index_vec::{IndexVec, index_vec};
use skelp_ir::{Access, Alignment, Block, Case, Edge, Function, Instruction, LocalContents, Op, Span, Type, Value};

use super::edit::Edit;
use crate::control_flow::Search;

#[derive(Default)]
pub struct IndirectJumps {
    search: Search,
}

impl IndirectJumps {
    #[inline]
    pub fn run(&mut self, function: &mut Function) {
        let jumps_indirectly = |function: &Function, block| function.exit_of(block) == Op::IndirectJump;
        if function.cases.len() < 2
            || function.blocks.indices().filter(|&block| jumps_indirectly(function, block)).count() < 2
        {
            return;
        }
        self.search.run(function, Block::ENTRY.raw());
        let order: Vec<Block> = self.search.reverse_postorder().map(Block::from_raw).collect();
        let sources: Vec<Block> = order.iter().copied().filter(|&block| jumps_indirectly(function, block)).collect();
        let mut routes = list_routes(function, &sources);
        routes.sort_by_key(|route| route.label);
        if routes.windows(2).any(|pair| pair[0].label == pair[1].label) {
            demote(function, &order);
            merge(function, &sources, &routes);
        }
    }
}

/// One label of one jump.
struct Route {
    label: u64,
    /// A position among the blocks that jump.
    source: usize,
    /// An index into `Function::edges`.
    edge: usize,
}

fn list_routes(function: &Function, sources: &[Block]) -> Vec<Route> {
    let routes = sources.iter().enumerate().flat_map(|(source, &block)| {
        let first = function.blocks[block].edges.start;
        let cases = function.cases_of(function.terminator(block)).iter();
        cases.map(move |case| Route { label: case.value, source, edge: (first + case.edge) as usize })
    });
    routes.collect()
}

/// Makes `sources` jump to one dispatch block. `routes` are in order of label.
fn merge(function: &mut Function, sources: &[Block], routes: &[Route]) {
    let mut parameters = vec![function.new_parameter(function.pointer)];
    let mut arguments: Vec<Vec<Value>> =
        sources.iter().map(|&block| function.operands(function.terminator(block)).to_vec()).collect();
    // The targets' parameters share one of the dispatch block's wherever every source passes them the same.
    let mut shared: FxHashMap<Vec<(usize, Value)>, Value> = FxHashMap::default();
    let (mut edges, mut cases) = (Vec::new(), Vec::new());
    for routes in routes.chunk_by(|left, right| left.label == right.label) {
        let target = function.edges[routes[0].edge].target;
        let mut passed = Vec::new();
        for position in 0..function.parameters(target).len() {
            let argument = |route: &Route| (route.source, function.arguments(&function.edges[route.edge])[position]);
            let column: Vec<_> = routes.iter().map(argument).collect();
            passed.push(*shared.entry(column).or_insert_with_key(|column| {
                let ty = function.type_of(column[0].1);
                let undefined = function.undefined(ty);
                arguments.iter_mut().for_each(|list| list.push(undefined));
                column.iter().for_each(|&(source, value)| arguments[source][parameters.len()] = value);
                parameters.push(function.new_parameter(ty));
                parameters[parameters.len() - 1]
            }));
        }
        cases.push(Case { value: routes[0].label, edge: edges.len() as u32, weight: 0 });
        edges.push(Edge { arguments: function.list(&passed), ..Edge::to(target) });
    }

    let dispatch = function.new_block();
    function.blocks[dispatch].parameters = function.list(&parameters);
    function.begin_block(dispatch);
    let cases = Span::append(&mut function.cases, cases);
    function.terminate(
        dispatch,
        Instruction::new(Op::IndirectJump, Type::VOID, [parameters[0]]).with_span(cases),
        edges,
    );
    for (&block, arguments) in sources.iter().zip(&arguments) {
        let edge = Edge { arguments: function.list(arguments), ..Edge::to(dispatch) };
        function.reopen(block);
        function.jump(block, edge);
    }
}

/// Passes through a local every value that is used outside its block, other than those of the entry block.
fn demote(function: &mut Function, order: &[Block]) {
    let mut defined: IndexVec<Block, Vec<Value>> = index_vec![Vec::new(); function.blocks.len()];
    let mut homes: IndexVec<Value, Block> = index_vec![Block::ENTRY; function.values.len()];
    for &block in order {
        defined[block].extend(function.parameters(block));
        for &value in function.instructions(block) {
            match function[value].op {
                Op::Call => defined[block].extend(function.call_site(value).results.of(&function.lists)),
                Op::Invoke => {
                    let results = function.call_site(value).results.of(&function.lists);
                    defined[function.edges_of(block)[0].target].extend(results);
                }
                _ => defined[block].push(value),
            }
        }
        defined[block].iter().for_each(|&value| homes[value] = block);
    }

    let mut slots: IndexVec<Value, Value> = index_vec![Value::NONE; function.values.len()];
    let mut reloads: FxHashMap<(Block, Value), Value> = FxHashMap::default();
    let access = |ty: Type| Access::aligned(Alignment::at_least(ty.bytes().min(16).into()));
    // Backwards, so that every use of a value has been seen when its own block is written.
    for &block in order.iter().rev() {
        let old = function.reopen_at(block, 0);
        let mut reload = |function: &mut Function, value: Value| {
            if homes[value] == block || homes[value] == Block::ENTRY {
                return value;
            }
            let ty = function.type_of(value);
            if slots[value] == Value::NONE {
                slots[value] = function.local(ty.bytes().into(), access(ty).alignment, LocalContents::Plain);
            }
            *reloads.entry((block, value)).or_insert_with(|| function.load(ty, slots[value], access(ty)))
        };
        for position in old.range() {
            let value = function.order[position];
            for operand in 0..function.operands(value).len() {
                function.operands_mut(value)[operand] = reload(function, function.operands(value)[operand]);
            }
        }
        for edge in function.blocks[block].edges.range() {
            for argument in function.edges[edge].arguments.range() {
                function.lists[argument] = reload(function, function.lists[argument]);
            }
        }
        function.order.extend_from_within(old.start as usize..old.end as usize - 1);
        for &value in defined[block].iter().filter(|&&value| slots[value] != Value::NONE) {
            function.store(value, slots[value], access(function.type_of(value)));
        }
        function.order.push(function.order[old.end as usize - 1]);
        function.end_block(block);
    }
}
