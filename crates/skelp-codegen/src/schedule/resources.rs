//! What a target says of its packets, and the count of what a packet has left.

use smallvec::SmallVec;

use super::Check;
use crate::machine::{Block, Function, Instruction, Register};

/// The part of a target whose instructions run in packets. Every member of a packet reads its registers before any
/// writes them, unless it is in a form that asks for the new value. A volatile or atomic access must have
/// `Traits::UNIQUE`. That orders it only with its like, so one that acquires or releases also needs a barrier beside it.
pub trait Packing {
    fn resources(&self) -> &'static Resources;

    /// `None` if `instruction` has no code.
    fn demand(&self, function: &Function, instruction: &Instruction) -> Option<Demand>;

    /// `instruction`, which is `Nature::GUARDABLE`, in a form that has no effect unless `guard` holds.
    fn guarded(&self, function: &mut Function, instruction: &Instruction, guard: Guard) -> Instruction;

    /// A guarded instruction in the form that takes its predicate from its own packet.
    fn with_new_guard(&self, instruction: &Instruction) -> Instruction;

    /// A store in the form that takes the value in `register` from its own packet, if it has one.
    fn with_new_value(&self, function: &Function, store: &Instruction, register: Register) -> Option<Instruction>;

    /// One instruction for a comparison and the branch that it guards. Given the `new` register, it takes that from
    /// its own packet and leaves the predicate alone. Otherwise it still sets the predicate. The pair may also be the
    /// last instruction of an epilogue, and the return.
    fn fused(&self, function: &mut Function, pair: [&Instruction; 2], new: Option<Register>) -> Option<Instruction>;

    /// An instruction that names a block, in a form that reaches `distance` bytes either way.
    fn aimed(&self, branch: &Instruction, distance: u32, is_likely: bool) -> Instruction;

    /// What `instruction` computes, if it is no more than this.
    fn as_sum(&self, function: &Function, instruction: &Instruction) -> Option<Sum>;

    /// `instruction` in a form that is no longer, and reads the source of `sum` in place of its result.
    fn bypassing(&self, function: &mut Function, instruction: &Instruction, sum: Sum) -> Option<Instruction>;

    /// Turns members in the order of the program into the words of a packet: ordered, padded, and marked for emission.
    fn seal(&self, function: &Function, packet: &mut Members);

    /// The rule of the architecture that a sealed packet breaks, if any. It must not go by `Demand`.
    fn check(&self, function: &Function, packet: &[Member]) -> Check;
}

#[derive(Debug)]
pub struct Resources {
    /// The most in a packet, and the bytes in each.
    pub words: u8,
    pub word_bytes: u32,
    /// The first is the best for a fused branch.
    pub predicates: &'static [Register],
    pub stack_pointer: Register,
    /// What `Opcode::LOOP_START` sets and `Opcode::LOOP_END` counts down, if the target has hardware loops.
    pub loop_counter: Option<Register>,
    /// The greatest count that `Opcode::LOOP_START` takes as an immediate.
    pub most_constant_trips: i32,
}

/// What an instruction needs of a packet, and what it does.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// A bit for each of up to six slots that it may take. With none, it takes no slot.
    pub slots: u8,
    pub words: u8,
    /// Bits of the target's choosing: the groups that it is in, and those that it shares no packet with.
    pub groups: u8,
    pub shuns: u8,
    pub nature: Nature,
    /// How many of its operands the encoding names. Only those can be given another register.
    pub named: u8,
    /// How much it accesses, or zero if that is not known; and the register, if any, that its address counts from.
    pub bytes: u8,
    pub base: Register,
    pub guard: Option<Guard>,
    /// A register that it takes from its own packet, other than a guard.
    pub new_value: Register,
}

impl Demand {
    /// Of what has no code.
    pub const NONE: Self = Self {
        slots: 0,
        words: 0,
        groups: 0,
        shuns: 0,
        nature: Nature::ALONE,
        named: 0,
        bytes: 0,
        base: Register::NONE,
        guard: None,
        new_value: Register::NONE,
    };
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Nature: u8 {
        const LOADS = 1 << 0;
        const STORES = 1 << 1;
        /// It has a packet to itself, and nothing moves past it.
        const ALONE = 1 << 2;
        /// Its access happens before that of a later instruction in its packet. Even so, no load shares a packet with a
        /// store that it may read: after a guard has failed, qemu 7 gives Hexagon's load the old bytes.
        const ACCESSES_FIRST = 1 << 3;
        const GUARDABLE = 1 << 4;
        /// A store, or a fused branch, in its packet can take its first operand as a new value.
        const FEEDS_STORE = 1 << 5;
        const FEEDS_BRANCH = 1 << 6;
        /// It takes its guard from its own packet.
        const NEW_GUARD = 1 << 7;
    }
}

/// The condition that `predicate` equals `sense`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard {
    pub predicate: Register,
    pub sense: bool,
}

impl Guard {
    #[inline]
    pub fn opposite(self) -> Self {
        Self { sense: !self.sense, ..self }
    }
}

/// `result = source + addend`. A constant has no source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sum {
    pub result: Register,
    pub source: Option<Register>,
    pub addend: i32,
}

/// An instruction in a packet.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub instruction: Instruction,
    /// The block that it names, or `NONE`.
    pub target: Block,
    /// Its place in the order of its region, or `PADDING`.
    pub origin: u8,
    /// The comparison that it is fused with, the exit that gave it a guard, and the sum whose source it reads.
    pub(crate) partner: Option<u8>,
    pub(crate) crosses: Option<u8>,
    pub(crate) bypasses: Option<u8>,
}

pub type Members = SmallVec<[Member; 8]>;

impl Member {
    pub const PADDING: u8 = u8::MAX;

    pub(crate) fn new(instruction: Instruction, target: Block, origin: usize) -> Self {
        Self { instruction, target, origin: origin as u8, partner: None, crosses: None, bypasses: None }
    }

    pub fn padding(instruction: Instruction) -> Self {
        Self::new(instruction, Block::NONE, Self::PADDING.into())
    }
}

/// What the instructions in a packet have taken.
///
/// An instruction is not given a slot, since a later one may need just that. Instead, bit `n` of `fillings` says that
/// the instructions so far can fill exactly the slots in the set `n`. These are the states of the automaton that other
/// compilers tabulate, and a step is a few shifts.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    fillings: u64,
    words: u8,
    groups: u8,
    shuns: u8,
}

/// For each slot, the fillings that leave it free.
const WITHOUT_SLOT: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

impl Room {
    pub fn new(resources: &Resources) -> Self {
        Self { fillings: 1, words: resources.words, groups: 0, shuns: 0 }
    }

    /// What is left once `demand` is met, if it can be.
    #[inline]
    pub fn after(self, demand: &Demand) -> Option<Self> {
        let words = self.words.checked_sub(demand.words)?;
        let mut fillings = if demand.slots == 0 { self.fillings } else { 0 };
        for (slot, free) in WITHOUT_SLOT.iter().enumerate().filter(|(slot, _)| demand.slots >> slot & 1 != 0) {
            fillings |= (self.fillings & free) << (1 << slot);
        }
        let fits = fillings != 0 && (self.groups & demand.shuns) | (self.shuns & demand.groups) == 0;
        fits.then_some(Self { fillings, words, groups: self.groups | demand.groups, shuns: self.shuns | demand.shuns })
    }

    #[inline]
    pub fn is_full(self) -> bool {
        self.words == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIX_WIDE: Resources = Resources {
        words: 6,
        word_bytes: 4,
        predicates: &[],
        stack_pointer: Register(0),
        loop_counter: None,
        most_constant_trips: 0,
    };

    fn fits(slots: &[u8]) -> bool {
        let demand = |&slots| Demand { slots, words: 1, ..Demand::NONE };
        slots.iter().map(demand).try_fold(Room::new(&SIX_WIDE), |room, demand| room.after(&demand)).is_some()
    }

    /// By Hall's theorem, instructions fit if every group of them has as many slots as members.
    #[test]
    fn instructions_fit_exactly_when_a_matching_exists() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let slots: Vec<_> = (0..random.usize(1..=6)).map(|_| (random.u8(..64) & random.u8(..64)).max(1)).collect();
            let has_matching = (0_u32..1 << slots.len()).all(|group| {
                let members = slots.iter().enumerate().filter(|(index, _)| group >> index & 1 != 0);
                members.fold(0, |all, (_, slots)| all | slots).count_ones() >= group.count_ones()
            });
            assert_eq!(fits(&slots), has_matching, "{slots:?}");
        }
    }
}
