//! The standard library's maps, heap, queue, strings and sorts.

use std::cmp::Reverse;
use std::collections::hash_map::DefaultHasher;
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::hash::BuildHasherDefault;

fn main() {
    let mut state = 0x9e37_79b9_7f4a_7c15u64;
    let mut random = move |limit: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % limit
    };

    let mut counts = HashMap::<String, u32, BuildHasherDefault<DefaultHasher>>::default();
    for _ in 0..1_500_000 {
        *counts.entry(format!("word{}", random(20_000))).or_default() += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().map(|(word, count)| (Reverse(count), word)).collect();
    ranked.sort();

    let (mut tree, mut found) = (BTreeMap::new(), 0u64);
    for round in 0..600_000u64 {
        tree.insert(random(50_000), round);
        tree.remove(&random(50_000));
        found += tree.range(random(50_000)..).take(3).map(|(_, value)| value).sum::<u64>();
    }

    let (mut heap, mut window) = (BinaryHeap::new(), VecDeque::new());
    for _ in 0..1_500_000 {
        heap.push(random(1 << 30) as u32);
        if heap.len() > 1000 {
            window.extend(heap.pop());
        }
        if window.len() > 100 {
            found += u64::from(window.pop_front().unwrap_or(0));
        }
    }

    let mut numbers: Vec<_> = (0..3_000_000).map(|_| random(1 << 20) as u32).collect();
    numbers.sort_unstable();
    numbers.dedup();
    println!("{:?} {found} {} {}", ranked[0], tree.len(), numbers.len());
}
