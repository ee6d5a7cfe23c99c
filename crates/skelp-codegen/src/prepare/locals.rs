//! Finds how a function uses the addresses of its locals.

use skelp_ir::{Flags, Function, Instruction, Op, Type, Value};

/// The longest chain of offsets that is followed back to a local. A longer one counts as an escape.
const LONGEST_CHAIN: usize = 6;

/// A byte within a local.
#[derive(Clone, Copy)]
pub struct Place {
    pub local: usize,
    pub offset: u64,
}

impl Place {
    #[inline]
    pub fn of(function: &Function, mut address: Value) -> Option<Self> {
        let mut offset = 0u64;
        for _ in 0..LONGEST_CHAIN {
            let instruction = &function[address];
            match instruction.op {
                Op::Local => return Some(Self { local: instruction.index() as usize, offset }),
                Op::Offset => {
                    (address, offset) = (instruction.operand(0), offset.wrapping_add(instruction.immediate()))
                }
                _ => return None,
            }
        }
        None
    }
}

/// What is done with an address. Every access lies within the local.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Load(Type),
    Store(Type),
    /// This many bytes are copied out.
    Source(u64),
    /// This many bytes are copied in, or filled with a constant.
    Destination(u64),
    /// A volatile or atomic load or store.
    Pinned,
    /// Anything else: the address may go anywhere.
    Escape,
}

/// Tells `note` of every use of a local's address, and stops if it returns false.
#[inline]
pub fn survey(function: &Function, mut note: impl FnMut(Place, Usage) -> bool) {
    for block in function.blocks.indices() {
        for &value in function.instructions(block) {
            let instruction = &function[value];
            for (position, &operand) in instruction.operands(&function.lists).iter().enumerate() {
                if let Some(place) = Place::of(function, operand)
                    && !(instruction.op == Op::Offset && Place::of(function, value).is_some())
                    && !note(place, classify(function, instruction, position, place))
                {
                    return;
                }
            }
        }
        for &argument in function.edges_of(block).iter().flat_map(|edge| function.arguments(edge)) {
            if Place::of(function, argument).is_some_and(|place| !note(place, Usage::Escape)) {
                return;
            }
        }
    }
}

/// What `instruction` does with its operand `position`, which is the address of `place`.
#[inline]
fn classify(function: &Function, instruction: &Instruction, position: usize, place: Place) -> Usage {
    let pinned = instruction.flags.contains(Flags::PINNED);
    let scalar = |usage: fn(Type) -> Usage, ty: Type| {
        (if instruction.is_plain_access() { usage(ty) } else { Usage::Pinned }, u64::from(ty.bytes()))
    };
    let (usage, size) = match (instruction.op, position) {
        (Op::Load, _) => scalar(Usage::Load, instruction.ty),
        (Op::Store, 1) => scalar(Usage::Store, function.type_of(instruction.operand(0))),
        (Op::MemorySet(_), _) if function.as_constant(instruction.operand(1)).is_none() => return Usage::Escape,
        (Op::MemoryCopy(_) | Op::MemoryMove(_), 0 | 1) | (Op::MemorySet(_), 0) if !pinned => {
            let Some(size) = function.as_constant(instruction.operand(2)) else { return Usage::Escape };
            (if position == 0 { Usage::Destination(size) } else { Usage::Source(size) }, size)
        }
        _ => return Usage::Escape,
    };
    let fits = place.offset.checked_add(size).is_some_and(|end| end <= function.locals[place.local].size);
    if fits { usage } else { Usage::Escape }
}
