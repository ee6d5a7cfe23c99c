//! The list scheduler: fills one packet after another with the most urgent nodes that can go there.

use smallvec::SmallVec;

use super::graph::Graph;
use super::packet::Packetizer;
use super::region::{MOST_NODES, Nodes};
use crate::Mechanism;

/// Once this many nodes in a row have not fitted, the packet is closed. It bounds the work for each packet.
const PATIENCE: usize = 48;

/// Places every node of `graph`, and calls `close` when each packet is complete.
pub fn schedule(graph: &Graph, packetizer: &mut Packetizer, mut close: impl FnMut(&mut Packetizer)) {
    let reorders = packetizer.context().allows(Mechanism::Scheduling);
    let mut waiting: SmallVec<[u8; MOST_NODES]> = (0..graph.nodes.len()).map(|number| number as u8).collect();
    if reorders {
        waiting.sort_by_key(|&number| std::cmp::Reverse(graph.nodes[usize::from(number)].urgency));
    }
    // A node comes after all that it depends on, so one walk finds all that fit, and the first always does.
    while !waiting.is_empty() {
        let mut misses = 0;
        for &number in &waiting {
            let number = usize::from(number);
            misses = if packetizer.offer(number) { 0 } else { misses + 1 };
            if misses > if reorders { PATIENCE } else { 0 } {
                break;
            }
        }
        let placed: Nodes = packetizer.placed();
        if packetizer.has_overtaken() {
            packetizer.context().applied(Mechanism::Scheduling);
        }
        waiting.retain(|number| placed >> *number & 1 == 0);
        close(packetizer);
    }
}
