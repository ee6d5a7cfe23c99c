use std::collections::HashMap;

use super::*;
use crate::machine::Virtual;

const REGISTERS: u8 = 5;
const SLOTS: u32 = 5;

/// Runs the moves as they are emitted. A place that has not been written holds its own name.
struct Machine {
    contents: HashMap<Place, Place>,
    free: RegisterSet,
}

impl Machine {
    fn read(&self, place: Place) -> Place {
        self.contents.get(&place).copied().unwrap_or(place)
    }
}

impl Mover for Machine {
    fn emit(&mut self, copy: Move) {
        assert!(copy.has_register());
        self.contents.insert(copy.to, self.read(copy.from));
    }

    fn emit_directly(&mut self, _: Move) -> bool {
        false
    }

    fn free_register(&mut self, _: Class, busy: RegisterSet) -> Option<Register> {
        (self.free - busy).first()
    }

    fn victim(&mut self, _: Class) -> (Register, Width) {
        (Register(0), Width::Bits64)
    }

    fn spare_slot(&mut self, purpose: Spare, _: Width) -> SlotId {
        SlotId::from_raw(SLOTS + u32::from(purpose == Spare::Cycle))
    }
}

#[test]
fn moves_happen_as_if_at_once_and_disturb_nothing_else() {
    let registers = (0..REGISTERS).map(|number| Place::Register(Register(number)));
    let places: Vec<Place> = registers.chain((0..SLOTS).map(|slot| Place::Slot(SlotId::from_raw(slot)))).collect();
    let mut resolver = Resolver::default();
    for seed in 0..20_000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sources = places.clone();
        random.shuffle(&mut sources);
        for (source, &place) in sources.iter_mut().zip(&places) {
            match random.u32(..10 + seed as u32 % 3 * 20) {
                0..3 => *source = place,
                3..5 => *source = places[random.usize(..places.len())],
                5 => *source = Place::Recipe(Virtual::from_raw(random.u32(..3))),
                _ => {}
            }
        }
        for (&from, &to) in sources.iter().zip(&places) {
            resolver.add(Move { from, to, class: Class::General, width: Width::Bits64 });
        }
        let mut machine = Machine { contents: HashMap::new(), free: RegisterSet(random.u64(..4) << REGISTERS) };
        resolver.resolve(&mut machine);
        let results: Vec<Place> = places.iter().map(|&place| machine.read(place)).collect();
        assert_eq!(results, sources, "seed {seed}");
    }
}

/// As `Machine`, with a word in each half of a pair and two in a slot.
struct PairedMachine {
    contents: HashMap<(Place, usize), (Place, usize)>,
    free: RegisterSet,
}

fn words(place: Place, class: Class) -> Vec<(Place, usize)> {
    match place {
        Place::Register(pair) if pair.is_pair() => pair.halves().map(|half| (Place::Register(half), 0)).into(),
        _ => (0..=usize::from(class == Class::PAIR)).map(|half| (place, half)).collect(),
    }
}

impl PairedMachine {
    fn read(&self, place: Place, class: Class) -> Vec<(Place, usize)> {
        words(place, class).into_iter().map(|word| self.contents.get(&word).copied().unwrap_or(word)).collect()
    }
}

impl Mover for PairedMachine {
    fn emit(&mut self, copy: Move) {
        assert!(copy.has_register());
        self.contents.extend(words(copy.to, copy.class).into_iter().zip(self.read(copy.from, copy.class)));
    }

    fn emit_directly(&mut self, _: Move) -> bool {
        false
    }

    fn free_register(&mut self, class: Class, busy: RegisterSet) -> Option<Register> {
        (self.free - busy.overlapping()).iter().find(|register| register.is_pair() == (class == Class::PAIR))
    }

    fn has_pairs(&self) -> bool {
        true
    }

    fn victim(&mut self, class: Class) -> (Register, Width) {
        if class == Class::PAIR { (Register::pair(Register(0)), Width::Bits64) } else { (Register(0), Width::Bits32) }
    }

    fn spare_slot(&mut self, purpose: Spare, _: Width) -> SlotId {
        SlotId::from_raw(match purpose {
            Spare::Overlapped(register) => SLOTS + 2 + u32::from(register.0),
            _ => SLOTS + u32::from(purpose == Spare::Cycle),
        })
    }
}

/// Places that do not overlap: each of three pairs whole or as its halves, and slots of both sizes.
fn paired_places(random: &mut fastrand::Rng) -> Vec<(Place, Class)> {
    let mut places = Vec::new();
    for pair in [0, 2, 4].map(|low| Register::pair(Register(low))) {
        match random.bool() {
            true => places.push((Place::Register(pair), Class::PAIR)),
            false => places.extend(pair.halves().map(|half| (Place::Register(half), Class::General))),
        }
    }
    places.extend((0..4).map(|slot| (Place::Slot(SlotId::from_raw(slot)), Class::ALL[slot as usize % 2])));
    places
}

#[test]
fn pairs_and_their_halves_move_as_if_at_once() {
    let mut resolver = Resolver::default();
    for seed in 0..5000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (before, after) = (paired_places(&mut random), paired_places(&mut random));
        let mut moves = Vec::new();
        for (to, class) in after {
            let sources: Vec<_> = before.iter().filter(|source| source.1 == class).collect();
            let width = if class == Class::PAIR { Width::Bits64 } else { Width::Bits32 };
            moves.push(Move { from: sources[random.usize(..sources.len())].0, to, class, width });
        }
        moves.iter().for_each(|&copy| resolver.add(copy));
        let mut machine =
            PairedMachine { contents: HashMap::new(), free: RegisterSet(random.u64(..2) * 0xc0).overlapping() };
        resolver.resolve(&mut machine);
        for Move { from, to, class, .. } in moves {
            assert_eq!(machine.read(to, class), words(from, class), "seed {seed}");
        }
    }
}
