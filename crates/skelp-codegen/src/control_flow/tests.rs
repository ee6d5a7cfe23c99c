use skelp_ir::{BlockData, Edge, Instruction, Op, Type};

use super::*;

/// A function of empty blocks with these successors.
fn function_of(successors: &[Vec<usize>]) -> Function {
    let mut function = Function::default();
    let unknown = function.values.push(Instruction::new(Op::Undefined, Type::I1, []));
    for targets in successors {
        let op = [Op::Return, Op::Jump, Op::Branch, Op::IndirectJump][targets.len().min(3)];
        let terminator = function.values.push(Instruction::new(op, Type::VOID, [unknown]));
        let instructions = Span::append(&mut function.order, [terminator]);
        let edges = Span::append(&mut function.edges, targets.iter().map(|&target| Edge::to(Block::new(target))));
        function.blocks.push(BlockData { instructions, edges, ..BlockData::default() });
    }
    function
}

fn analyzed(successors: &[Vec<usize>]) -> ControlFlow {
    let mut flow = ControlFlow::default();
    ControlFlowAnalysis::default().analyze(&function_of(successors), &mut flow, false);
    flow
}

fn reachable(successors: &[Vec<usize>], from: usize, avoiding: Option<usize>) -> Vec<bool> {
    let (mut seen, mut pending) = (vec![false; successors.len()], vec![from]);
    while let Some(node) = pending.pop() {
        if Some(node) != avoiding && !std::mem::replace(&mut seen[node], true) {
            pending.extend(&successors[node]);
        }
    }
    seen
}

#[test]
fn random_graphs_agree_with_the_definitions() {
    let (mut analysis, mut flow) = (ControlFlowAnalysis::default(), ControlFlow::default());
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(2..14);
        let graph: Vec<Vec<_>> =
            (0..count).map(|_| (0..random.usize(..4)).map(|_| random.usize(1..count)).collect()).collect();
        let function = function_of(&graph);
        let live = reachable(&graph, 0, None);
        let nodes = || (0..count).filter(|&node| live[node]);
        let dominates = |above: usize, below: usize| above != below && !reachable(&graph, 0, Some(above))[below];

        analysis.find_order(&function, &mut flow);
        assert_eq!(flow.order.len(), nodes().count());
        for (above, below) in nodes().flat_map(|above| nodes().map(move |below| (above, below))) {
            assert!(!dominates(above, below) || flow.blocks[above].position < flow.blocks[below].position);
        }

        analysis.analyze(&function, &mut flow, false);
        assert_eq!(flow.order.len(), nodes().count());
        for node in nodes() {
            let facts = flow.blocks[node];
            assert_eq!(flow.order[facts.position as usize], node);
            assert!(facts.frequency > 0.0 && facts.frequency.is_finite());
            let nearest =
                nodes().filter(|&above| dominates(above, node)).max_by_key(|&above| flow.blocks[above].position);
            assert_eq!(facts.dominator, nearest.map_or(Block::NONE, Block::new), "seed {seed}");
            assert!(nearest.is_none_or(|above| flow.blocks[above].position < facts.position));
            let on_cycle = graph[node].iter().any(|&next| reachable(&graph, next, None)[node]);
            assert_eq!(facts.innermost != LoopId::NONE, on_cycle, "seed {seed}");
            for target in graph[node].iter().map(|&target| flow.blocks[target]) {
                if target.position <= facts.position {
                    let closed = flow.loops[target.innermost];
                    assert!(closed.blocks.start == target.position && closed.contains(facts.position), "seed {seed}");
                }
            }
        }
    }
}

#[test]
fn a_loop_multiplies_frequencies_and_gives_back_what_entered() {
    let flow = analyzed(&[vec![1], vec![2, 3], vec![4], vec![4], vec![1, 5], vec![]]);
    let frequencies: Vec<_> = flow.blocks.iter().map(|facts| facts.frequency.round()).collect();
    assert_eq!(frequencies, [1.0, 32.0, 16.0, 16.0, 32.0, 1.0]);
}

#[test]
fn a_deep_nest_has_finite_frequencies() {
    let depth = 5000;
    let headers = (0..=depth).map(|header| vec![header + 1]);
    let latches = (0..depth).map(|latch| vec![depth - latch, depth + latch + 2]);
    let flow = analyzed(&headers.chain(latches).chain([vec![]]).collect::<Vec<_>>());
    assert_eq!(flow.loops.len(), depth);
    assert!(flow.blocks.iter().all(|facts| facts.frequency.is_finite()));
    assert!((flow.blocks.last().unwrap().frequency - 1.0).abs() < 0.01);
}
