//! Gives each entry that is needed its seat in the tree of a unit.
//!
//! The links are followed depth first, from the units and then from the functions, in the module's order. An entry goes
//! where its parent is. One with no parent but namespaces goes in the unit that first needs it, in that unit's copy of
//! the namespaces.

use rustc_hash::FxHashMap;
use skelp_ir::debug::{cyclic_scope, missing_node};
use skelp_ir::{Error, Result, Span};

use super::store::{Entry, EntryKind, Key, Store, To};

pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub entry: u32,
    pub unit: u32,
    pub first_child: u32,
    last_child: u32,
    /// The next child of its parent.
    pub next: u32,
}

pub(super) struct Tree<'a> {
    store: &'a Store,
    /// The first are the roots of the units.
    pub seats: Vec<Seat>,
    /// The file of each unit.
    pub files: Vec<Key>,
    /// For each of the module's nodes, one more than its entry, or zero.
    shared: Vec<u32>,
    /// For each entry, its first seat or `NONE`.
    pub homes: Vec<u32>,
    /// The further seats of namespaces, by entry and unit.
    copies: FxHashMap<(u32, u32), u32>,
    /// For an entry, the entry and the offset of what embodies it.
    embodiments: FxHashMap<u32, (u32, u32)>,
    /// The links still to be followed, with the unit of their entry.
    pending: Vec<(Span, u32)>,
    /// The entries that wait for their parents to be seated, the innermost first.
    waiting: Vec<u32>,
}

impl<'a> Tree<'a> {
    /// `units` has the entry and the file of each. The functions of `store` are in order.
    pub fn grow(store: &'a Store, shared_nodes: usize, units: &[(u32, Key)]) -> Result<Self> {
        let mut tree = Self {
            store,
            seats: Vec::with_capacity(store.entries.len()),
            files: units.iter().map(|&(_, file)| file).collect(),
            shared: vec![0; shared_nodes],
            homes: vec![NONE; store.entries.len()],
            copies: FxHashMap::default(),
            embodiments: FxHashMap::default(),
            pending: Vec::new(),
            waiting: Vec::new(),
        };
        store.shared.iter().for_each(|&(node, entry)| tree.shared[node.0 as usize] = entry + 1);
        let mut embodiments = store.embodiments.clone();
        embodiments.sort_by_key(|embodiment| embodiment.function);
        for embodiment in embodiments {
            if let Ok(entry) = tree.entry(embodiment.key) {
                tree.embodiments.entry(entry).or_insert((embodiment.entry, embodiment.offset));
            }
        }
        for (unit, &(entry, _)) in (0..).zip(units) {
            tree.add_seat(entry, unit);
        }
        tree.pending.reverse();
        tree.follow_links()?;
        for function in &store.functions {
            tree.seat(function.entry, function.unit)?;
            tree.follow_links()?;
        }
        Ok(tree)
    }

    #[inline]
    pub fn entry(&self, key: Key) -> Result<u32> {
        match key {
            Key::Own(entry) => Ok(entry),
            Key::Shared(node) => self.shared[node.0 as usize].checked_sub(1).ok_or_else(missing_node),
        }
    }

    /// The entry that a link in `holder` leads to, and the offset in it.
    #[inline]
    pub fn target(&self, to: To, holder: u32) -> Option<Result<(u32, u32)>> {
        Some(match to {
            To::Entry(key) => self.entry(key).map(|entry| (entry, 0)),
            To::Embodiment(key) => self.entry(key).map(|entry| self.embodied(entry)),
            To::Within(offset) => Ok((holder, offset)),
            _ => return None,
        })
    }

    fn embodied(&self, entry: u32) -> (u32, u32) {
        self.embodiments.get(&entry).copied().unwrap_or((entry, 0))
    }

    fn follow_links(&mut self) -> Result<()> {
        let store = self.store;
        'entries: while let Some((links, unit)) = self.pending.pop() {
            for (next, link) in (links.start + 1..).zip(links.of(&store.information.links)) {
                let entry = match link.to {
                    To::Entry(key) | To::Needs(key) => self.entry(key)?,
                    To::Embodiment(key) => self.embodied(self.entry(key)?).0,
                    _ => continue,
                };
                if self.homes[entry as usize] != NONE {
                    continue;
                }
                if is_seatable(&store.entries[entry as usize]) {
                    self.pending.push((Span { start: next, ..links }, unit));
                    self.seat(entry, unit)?;
                    continue 'entries;
                } else if !matches!(link.to, To::Needs(_)) {
                    return Err(Error::malformed(
                        "debug information has other metadata in the place of a type or scope",
                    ));
                }
            }
        }
        Ok(())
    }

    /// Seats `entry`, which `unit` needs, and any scopes round it that have no seat yet.
    fn seat(&mut self, mut entry: u32, mut unit: u32) -> Result<()> {
        let entries = &self.store.entries;
        let (mut is_pinned, mut is_abstract, mut steps) = (false, true, 0);
        let mut parent = loop {
            let Entry { kind, parent, .. } = entries[entry as usize];
            let home = self.homes[entry as usize];
            let is_elsewhere = |home: u32| self.seats[home as usize].unit != unit;
            match kind {
                EntryKind::Nothing | EntryKind::Text | EntryKind::File => break unit,
                EntryKind::Transparent => {}
                // A block is no entry of its own in a function's code, so what it declares goes in the function.
                EntryKind::Abstract if !is_abstract => {}
                EntryKind::Namespace if home != NONE && is_elsewhere(home) => match self.copies.get(&(entry, unit)) {
                    Some(&copy) => break copy,
                    None => self.waiting.push(entry),
                },
                _ if home != NONE => break if is_pinned && is_elsewhere(home) { unit } else { home },
                EntryKind::Pinned(own) if is_pinned && own != unit => break unit,
                EntryKind::Pinned(own) => {
                    (is_pinned, unit) = (true, own);
                    self.waiting.push(entry);
                }
                _ => self.waiting.push(entry),
            }
            let Some(parent) = parent else { break unit };
            entry = self.entry(parent)?;
            is_abstract &= matches!(kind, EntryKind::Abstract | EntryKind::Transparent);
            // What a function declares goes in its code, if that does not refer to an abstract form.
            if matches!(entries[entry as usize].kind, EntryKind::Pinned(_)) && !is_abstract {
                entry = self.embodied(entry).0;
            }
            steps += 1;
            if steps > entries.len() {
                return Err(cyclic_scope());
            }
        };
        while let Some(entry) = self.waiting.pop() {
            let seat = self.add_seat(entry, self.seats[parent as usize].unit);
            match std::mem::replace(&mut self.seats[parent as usize].last_child, seat) {
                NONE => self.seats[parent as usize].first_child = seat,
                last => self.seats[last as usize].next = seat,
            }
            parent = seat;
        }
        Ok(())
    }

    fn add_seat(&mut self, entry: u32, unit: u32) -> u32 {
        let seat = self.seats.len() as u32;
        self.seats.push(Seat { entry, unit, first_child: NONE, last_child: NONE, next: NONE });
        if self.homes[entry as usize] == NONE {
            self.homes[entry as usize] = seat;
            self.pending.push((self.store.entries[entry as usize].chunk.links, unit));
        } else {
            self.copies.insert((entry, unit), seat);
        }
        seat
    }
}

fn is_seatable(entry: &Entry) -> bool {
    !matches!(entry.kind, EntryKind::Nothing | EntryKind::Text | EntryKind::File | EntryKind::Transparent)
}
