//! Minimum cuts, which decide where a value is in a register and where it is stored.
//!
//! Each node is to be put *inside* or left outside. A node's pull is what putting it inside gains, and may be negative.
//! An arc's capacity is what it costs if its tail is inside and its head is not. The best choice is a minimum cut.
//!
//! Pull flows along arcs, as far as they allow, so that positive and negative cancel. A first sweep passes each node's
//! pull on to nodes with lower numbers, which solves a tree outright. Each later round builds a breadth-first forest
//! from the nodes that still have positive pull, adds up what the branches can absorb, and sends that down them all at
//! once. What the forest still reaches when nothing more can flow is inside. Any choice is correct and the first
//! rounds settle nearly everything, so after those each node simply follows the ones before it.

use super::ranges::END;

/// An interpreter's loop takes dozens of rounds to settle, and is worth them.
const ROUNDS: usize = 3;
const ROUNDS_PER_DOUBLING: usize = 3;

/// The `parent_arc` of a node that is not in the forest.
const UNREACHED: u32 = END - 1;

pub type NodeId = u32;

#[derive(Clone, Copy)]
struct Node {
    pull: f32,
    /// What the node and the branch beyond it can absorb in this round.
    wanted: f32,
    first_arc: u32,
    /// The arc by which the forest reached it; `END` for a root.
    parent_arc: u32,
}

/// Arcs come in pairs, one each way, which differ in the lowest bit of their index.
#[derive(Clone, Copy)]
struct Arc {
    capacity: f32,
    head: NodeId,
    next: u32,
}

#[derive(Clone, Default)]
pub struct Network {
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    forest: Vec<NodeId>,
}

impl Network {
    const NODE: Node = Node { pull: 0.0, wanted: 0.0, first_arc: END, parent_arc: UNREACHED };

    pub fn reset(&mut self, nodes: usize) {
        self.nodes.clear();
        self.nodes.resize(nodes, Self::NODE);
        self.arcs.clear();
        self.forest.clear();
    }

    #[inline]
    pub fn add_node(&mut self) -> NodeId {
        self.nodes.push(Self::NODE);
        self.nodes.len() as NodeId - 1
    }

    #[inline]
    pub fn pull(&mut self, node: NodeId, gain: f32) {
        self.nodes[node as usize].pull += gain;
    }

    /// Keeps `node` outside.
    #[inline]
    pub fn forbid(&mut self, node: NodeId) {
        self.nodes[node as usize].pull = f32::NEG_INFINITY;
    }

    /// Charges `forward` if only `tail` is inside, and `backward` if only `head` is.
    #[inline]
    pub fn link(&mut self, tail: NodeId, head: NodeId, forward: f32, backward: f32) {
        if tail != head {
            for (tail, head, capacity) in [(tail, head, forward), (head, tail, backward)] {
                let next = std::mem::replace(&mut self.nodes[tail as usize].first_arc, self.arcs.len() as u32);
                self.arcs.push(Arc { capacity, head, next });
            }
        }
    }

    /// Chooses the nodes that are inside, as few as will do.
    /// `stake` is about the most that could be gained.
    pub fn solve(&mut self, stake: f32) {
        self.solve_in(ROUNDS + ROUNDS_PER_DOUBLING * (stake as u16).max(1).ilog2() as usize);
    }

    /// Returns what the nodes inside gain.
    fn solve_in(&mut self, rounds: usize) -> f32 {
        self.sweep();
        for _ in 0..rounds {
            if !self.grow_forest() {
                return self.forest.iter().map(|&node| self.nodes[node as usize].pull).sum();
            }
            self.flow();
        }
        self.decide()
    }

    /// Puts each node on the side that is best given those before it.
    fn decide(&mut self) -> f32 {
        let mut total = 0.0;
        for id in 0..self.nodes.len() {
            let Node { pull: mut inside, first_arc: mut next, .. } = self.nodes[id];
            let mut outside = 0.0;
            while let Some(&arc) = self.arcs.get(next as usize) {
                if (arc.head as usize) < id {
                    match self.is_inside(arc.head) {
                        true => outside -= self.arcs[next as usize ^ 1].capacity,
                        false => inside -= arc.capacity,
                    }
                }
                next = arc.next;
            }
            self.nodes[id].parent_arc = if inside > outside { END } else { UNREACHED };
            total += if inside > outside { inside } else { outside };
        }
        total
    }

    #[inline]
    pub fn is_inside(&self, node: NodeId) -> bool {
        self.nodes[node as usize].parent_arc != UNREACHED
    }

    /// The nodes that are linked to `node`.
    pub fn neighbors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let first = self.arcs.get(self.nodes[node as usize].first_arc as usize);
        std::iter::successors(first, |arc| self.arcs.get(arc.next as usize)).map(|arc| arc.head)
    }

    fn sweep(&mut self) {
        for id in (1..self.nodes.len()).rev() {
            let Node { mut pull, first_arc: mut next, .. } = self.nodes[id];
            while pull != 0.0
                && let Some(&arc) = self.arcs.get(next as usize)
            {
                if (arc.head as usize) < id {
                    let reverse = &mut self.arcs[next as usize ^ 1].capacity;
                    let amount = if pull > 0.0 { least(pull, arc.capacity) } else { -least(-pull, *reverse) };
                    *reverse += amount;
                    self.arcs[next as usize].capacity -= amount;
                    self.nodes[arc.head as usize].pull += amount;
                    pull -= amount;
                }
                next = arc.next;
            }
            self.nodes[id].pull = pull;
        }
    }

    /// Returns whether it reached any negative pull.
    fn grow_forest(&mut self) -> bool {
        self.forest.clear();
        for (node, id) in self.nodes.iter_mut().zip(0..) {
            (node.parent_arc, node.wanted) = (UNREACHED, 0.0);
            if node.pull > 0.0 {
                node.parent_arc = END;
                self.forest.push(id);
            }
        }
        let (mut visited, mut can_flow) = (0, false);
        while let Some(&id) = self.forest.get(visited) {
            visited += 1;
            let node = self.nodes[id as usize];
            can_flow |= node.pull < 0.0;
            let mut next = if node.pull == f32::NEG_INFINITY { END } else { node.first_arc };
            while let Some(arc) = self.arcs.get(next as usize) {
                let head = &mut self.nodes[arc.head as usize];
                if arc.capacity > 0.0 && head.parent_arc == UNREACHED {
                    head.parent_arc = next;
                    self.forest.push(arc.head);
                }
                next = arc.next;
            }
        }
        can_flow
    }

    fn flow(&mut self) {
        for &id in self.forest.iter().rev() {
            let node = &mut self.nodes[id as usize];
            let Some(arc) = self.arcs.get(node.parent_arc as usize) else { break };
            node.wanted = least(node.wanted - node.pull, arc.capacity);
            let (wanted, parent) = (node.wanted, self.arcs[node.parent_arc as usize ^ 1].head);
            self.nodes[parent as usize].wanted += wanted;
        }
        for &id in &self.forest {
            let Node { wanted, parent_arc, .. } = self.nodes[id as usize];
            if parent_arc != END && wanted > 0.0 {
                let parent = &mut self.nodes[self.arcs[parent_arc as usize ^ 1].head as usize];
                if parent.pull > 0.0 {
                    let amount = least(wanted, parent.pull);
                    parent.pull -= amount;
                    self.nodes[id as usize].pull += amount;
                    self.arcs[parent_arc as usize].capacity -= amount;
                    self.arcs[parent_arc as usize ^ 1].capacity += amount;
                }
            }
        }
    }
}

/// Unlike `f32::min`, one instruction.
#[inline]
fn least(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_best_of_all_choices() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let count = random.u32(1..9);
            let pulls: Vec<i32> = (0..count).map(|_| random.i32(-9..10)).collect();
            let links: Vec<_> = (0..random.u32(..12))
                .map(|_| (random.u32(..count), random.u32(..count), random.i32(0..6), random.i32(0..6)))
                .collect();
            let gain = |inside: u32| {
                let has = |node: u32| i32::from(inside >> node & 1 != 0);
                let pulled: i32 = (0..count).map(|node| has(node) * pulls[node as usize]).sum();
                let paid = links.iter().map(|&(tail, head, forward, backward)| {
                    has(tail) * (1 - has(head)) * forward + has(head) * (1 - has(tail)) * backward
                });
                pulled - paid.sum::<i32>()
            };
            let mut network = Network::default();
            network.reset(count as usize);
            (0..count).for_each(|node| network.pull(node, pulls[node as usize] as f32));
            for &(tail, head, forward, backward) in &links {
                network.link(tail, head, forward as f32, backward as f32);
            }
            let best = (0..1 << count).map(gain).max();
            let mut hasty = network.clone();
            let promised = hasty.solve_in(0) as i32;
            assert_eq!(
                gain((0..count).map(|node| u32::from(hasty.is_inside(node)) << node).sum()),
                promised,
                "seed {seed}"
            );
            assert_eq!(Some(network.solve_in(usize::MAX) as i32), best, "seed {seed}");
            let inside = (0..count).map(|node| u32::from(network.is_inside(node)) << node).sum();
            assert_eq!(Some(gain(inside)), best, "seed {seed}");
        }
    }
}
