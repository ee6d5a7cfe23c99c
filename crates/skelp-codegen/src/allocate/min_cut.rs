//! Minimum cuts, which decide where a value is in a register and where it is stored.
//!
//! Each node is to be put *inside* or left outside. A node's pull is what putting it inside gains, and may be negative.
//! An arc's capacity is what it costs if its tail is inside and its head is not. The best choice is a minimum cut.
//!
//! Positive pull flows along arcs to cancel negative pull. Each round builds a breadth-first forest from the nodes that
//! still have some, adds up what the branches can absorb, and sends that down them all at once. What the forest still
//! reaches when nothing more can flow is inside. The rounds are limited, since any choice is correct and the first few
//! settle nearly everything.

use super::ranges::END;

const ROUNDS: usize = 16;

/// Costs are fixed-point, so that an arc is either full or not.
const UNIT: f32 = 65536.0;
const MOST: f32 = (1u64 << 38) as f32;
const FORBIDDEN: i64 = i64::MIN / 4;

pub type NodeId = u32;

#[derive(Clone, Copy)]
struct Node {
    pull: i64,
    /// What the node and the branch beyond it can absorb in this round.
    wanted: i64,
    first_arc: u32,
    /// The arc by which the forest reached it; `END` for a root.
    parent_arc: u32,
    is_reached: bool,
}

/// Arcs come in pairs, one each way, which differ in the lowest bit of their index.
#[derive(Clone, Copy)]
struct Arc {
    capacity: i64,
    head: NodeId,
    next: u32,
}

#[derive(Default)]
pub struct Network {
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    forest: Vec<NodeId>,
}

#[inline]
fn fixed_point(cost: f32) -> i64 {
    (cost * UNIT).clamp(-MOST, MOST) as i64
}

impl Network {
    const NODE: Node = Node { pull: 0, wanted: 0, first_arc: END, parent_arc: END, is_reached: false };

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
        self.nodes[node as usize].pull += fixed_point(gain);
    }

    /// Keeps `node` outside.
    #[inline]
    pub fn forbid(&mut self, node: NodeId) {
        self.nodes[node as usize].pull = FORBIDDEN;
    }

    /// Charges `forward` if only `tail` is inside, and `backward` if only `head` is.
    #[inline]
    pub fn link(&mut self, tail: NodeId, head: NodeId, forward: f32, backward: f32) {
        if tail != head {
            for (tail, head, capacity) in [(tail, head, forward), (head, tail, backward)] {
                let next = std::mem::replace(&mut self.nodes[tail as usize].first_arc, self.arcs.len() as u32);
                self.arcs.push(Arc { capacity: fixed_point(capacity), head, next });
            }
        }
    }

    /// Chooses the nodes that are inside, as few as will do, and returns what they gain.
    pub fn solve(&mut self) -> f32 {
        for round in 1.. {
            if !self.grow_forest() || round == ROUNDS {
                break;
            }
            self.flow();
        }
        self.forest.iter().map(|&node| self.nodes[node as usize].pull.max(0)).sum::<i64>() as f32 / UNIT
    }

    #[inline]
    pub fn is_inside(&self, node: NodeId) -> bool {
        let node = &self.nodes[node as usize];
        node.is_reached && node.pull >= 0
    }

    /// The nodes that are linked to `node`.
    pub fn neighbors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let first = self.arcs.get(self.nodes[node as usize].first_arc as usize);
        std::iter::successors(first, |arc| self.arcs.get(arc.next as usize)).map(|arc| arc.head)
    }

    /// Returns whether it reached any negative pull.
    fn grow_forest(&mut self) -> bool {
        self.forest.clear();
        for (node, id) in self.nodes.iter_mut().zip(0..) {
            (node.is_reached, node.parent_arc, node.wanted) = (node.pull > 0, END, 0);
            if node.is_reached {
                self.forest.push(id);
            }
        }
        let (mut visited, mut can_flow) = (0, false);
        while let Some(&id) = self.forest.get(visited) {
            visited += 1;
            let node = self.nodes[id as usize];
            can_flow |= node.pull < 0;
            let mut next = if node.pull < FORBIDDEN / 2 { END } else { node.first_arc };
            while let Some(arc) = self.arcs.get(next as usize) {
                let head = &mut self.nodes[arc.head as usize];
                if arc.capacity > 0 && !head.is_reached {
                    (head.is_reached, head.parent_arc) = (true, next);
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
            node.wanted = (node.wanted - node.pull).min(arc.capacity);
            let (wanted, parent) = (node.wanted, self.arcs[node.parent_arc as usize ^ 1].head);
            self.nodes[parent as usize].wanted += wanted;
        }
        for &id in &self.forest {
            let Node { wanted, parent_arc, .. } = self.nodes[id as usize];
            if parent_arc != END && wanted > 0 {
                let parent = &mut self.nodes[self.arcs[parent_arc as usize ^ 1].head as usize];
                let amount = wanted.min(parent.pull.max(0));
                parent.pull -= amount;
                self.nodes[id as usize].pull += amount;
                self.arcs[parent_arc as usize].capacity -= amount;
                self.arcs[parent_arc as usize ^ 1].capacity += amount;
            }
        }
    }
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
            assert_eq!(Some(network.solve() as i32), best, "seed {seed}");
            let inside = (0..count).map(|node| u32::from(network.is_inside(node)) << node).sum();
            assert_eq!(Some(gain(inside)), best, "seed {seed}");
        }
    }
}
