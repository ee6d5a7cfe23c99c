//! Tells legal instructions from the rest.

use skelp_ir::{Error, Flags, Function, FunctionFlags, Instruction, Op, Ordering, Result, Type, UNDEFINED_LANE};

use super::memory_comparison::inline_comparison;
use super::{LegalTypes, Legality, vector};
use crate::{Context, Mechanism};

pub struct Rules<'a> {
    pub context: &'a Context<'a>,
    pub target: &'a dyn Legality,
    pub types: LegalTypes,
    /// The common legal types, each at its `slot`.
    common: [Type; SLOTS],
    /// The sets of `Demand`s that pass without a closer look, on `i1` and on the other common types.
    lenient: [u8; 2],
}

const SLOTS: usize = 32;

/// Different for each common type.
#[inline]
fn slot(ty: Type) -> usize {
    (ty.lane_bits() as usize / 8 + 3 * ty.kind() as usize) % SLOTS
}

/// What an operation needs, beyond legal types, to be legal on scalars.
#[derive(Clone, Copy)]
enum Demand {
    Nothing = 1,
    /// A result wider than `i1`.
    Bytes = 2,
    /// Not to be a call that is better done in line.
    Opaque = 4,
    Alignment = 8,
    CloserLook = 0,
}

#[inline]
fn demand(op: Op) -> Demand {
    use Op::*;
    match op {
        Constant | Words | Undefined | Global | External | Label | Local | Parameter | Result | Exception(_) => {
            Demand::Nothing
        }
        And | Or | Xor | Offset | Index | Truncate | Extend(_) | Freeze | Select => Demand::Nothing,
        Load | Store => Demand::Alignment,
        Fence(_) | Prefetch(_) | Allocate(_) | StackSave | StackRestore | LifetimeStart | LifetimeEnd => {
            Demand::Nothing
        }
        FrameAddress | ReturnAddress | AddressOfReturnAddress | CallFrameAddress | StackGuard => Demand::Nothing,
        ThreadPointer | ThreadLocal | VariadicStart | TypeSelector | System(_) => Demand::Nothing,
        Jump | Branch | JumpTable | IndirectJump | Invoke | Return | Unreachable => Demand::Nothing,
        Record | Relocated => Demand::Nothing,
        Add | Subtract | Multiply | ShiftLeft | ShiftRight(_) => Demand::Bytes,
        Call => Demand::Opaque,
        _ => Demand::CloserLook,
    }
}

impl<'a> Rules<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let target = context.target.legality();
        let types = target.types();
        let mut common = [Type::VOID; SLOTS];
        for ty in [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64] {
            common[slot(ty)] = if types.contains(ty) { ty } else { Type::VOID };
        }
        let unless = |is_strict, demand: Demand| if is_strict { 0 } else { demand as u8 };
        let always = Demand::Nothing as u8 | unless(types.needs_alignment, Demand::Alignment);
        let lenient = [always, always | Demand::Bytes as u8 | unless(context.optimizes(), Demand::Opaque)];
        Self { context, target, types, common, lenient }
    }

    /// A test without branches that passes most rows, and none that needs work unless an operand's type is illegal.
    #[inline]
    pub fn is_ordinary(&self, row: &Instruction) -> bool {
        (self.common[slot(row.ty)] == row.ty)
            & (demand(row.op) as u8 & self.lenient[usize::from(row.ty != Type::I1)] != 0)
            & !row.flags.contains(Flags::PINNED)
    }

    /// Whether `row` is illegal, or legal but better replaced. Illegal types of operands may go unnoticed.
    #[inline]
    pub fn should_lower(&self, function: &Function, row: &Instruction) -> bool {
        match row.op {
            Op::Compare(_) if row.ty == Type::I1 => match &function[row.operand(0)] {
                count if count.op == Op::CountOnes => !self.is_legal(function, count),
                left => left.ty == Type::I1 && !self.is_legal(function, row),
            },
            Op::Call => inline_comparison(self, function, row).is_some(),
            Op::Add if row.ty.is_vector() && vector::paired_products(function, row).is_some() => true,
            _ => !self.is_legal(function, row) || self.avoids_division(function, row),
        }
    }

    /// Whether `row` divides by a constant, and should multiply instead.
    pub fn avoids_division(&self, function: &Function, row: &Instruction) -> bool {
        matches!(row.op, Op::Divide(_) | Op::Remainder(_))
            && function.as_constant(row.operand(1)).is_some_and(|divisor| divisor != 0)
            && self.multiplies_to_divide()
    }

    pub fn multiplies_to_divide(&self) -> bool {
        self.context.optimizes()
            && !self.context.attributes.flags.contains(FunctionFlags::MINIMIZE_SIZE)
            && self.context.allows(Mechanism::ConstantDivision)
    }

    pub fn finds_idioms(&self) -> bool {
        self.context.optimizes() && self.context.allows(Mechanism::VectorIdioms)
    }

    /// Whether the selector takes `row`. The results of a call are not looked at.
    pub fn is_legal(&self, function: &Function, row: &Instruction) -> bool {
        use Op::*;
        let operands = row.operands(&function.lists);
        if !self.types.contains(row.ty) || !operands.iter().all(|&value| self.types.contains(function.type_of(value))) {
            return false;
        }
        let (ty, source) = (row.ty, operands.first().map_or(row.ty, |&first| function.type_of(first)));
        let is_aligned_integer =
            |ty: Type| ty.is_integer() && ty != Type::I1 && row.access().alignment.bytes() >= u64::from(ty.bytes());
        let has_lane = |lane| function.as_constant(lane).is_some_and(|lane| lane < u64::from(source.lanes()));
        let supported = || self.target.supports(function, row);
        match row.op {
            Load | Store => {
                let ty = if row.op == Op::Load { ty } else { source };
                let is_plain = row.access().ordering == Ordering::None;
                is_plain && self.types.allows_access(ty.bytes(), row.access().alignment) || is_aligned_integer(ty)
            }
            Atomic(_) => is_aligned_integer(ty) && supported(),
            MemoryCopy(_) | MemoryMove(_) | MemorySet(_) | VariadicCopy | VariadicArgument => false,
            Call | Invoke | Return | Freeze => true,
            Select => source == Type::I1 || supported(),
            Bitcast => source != ty && (source.is_vector() && ty.is_vector() || supported()),
            ExtractLane => has_lane(operands[1]) && supported(),
            InsertLane => has_lane(operands[2]) && supported(),
            Shuffle => source == ty && is_canonical_shuffle(function, row) && supported(),
            op if op.is_floating() => true,
            Offset | Index | Truncate | Extend(_) | FloatConvert if ty.is_vector() => false,
            IntegerToFloat(_) | FloatToInteger(_) | FloatToIntegerSaturating(_) | Math(_) | ThreeWayCompare(_)
                if ty.is_vector() =>
            {
                operands.iter().all(|&value| function.type_of(value).as_integer() == ty.as_integer()) && supported()
            }
            _ if ty.is_vector() || source.is_vector() => supported(),
            Compare(condition) => condition.is_equality() || source != Type::I1,
            op => match demand(op) {
                Demand::Nothing => true,
                Demand::Bytes => ty != Type::I1,
                _ => supported(),
            },
        }
    }

    /// Checks that nothing illegal is left.
    pub fn check(&self, function: &Function) -> Result<()> {
        for block in function.blocks.indices() {
            let arguments = function.edges_of(block).iter().flat_map(|edge| function.arguments(edge));
            let calls = function.instructions(block).iter();
            let calls = calls.filter(|&&value| matches!(function[value].op, Op::Call | Op::Invoke));
            let results = calls.flat_map(|&call| function.call_site(call).results.of(&function.lists));
            let rows = function.parameters(block).iter().chain(function.instructions(block));
            for &value in rows.chain(arguments).chain(results) {
                let row = &function[value];
                let updates = matches!(row.op, Op::Atomic(op) if self.target.updates_in_place(op));
                if !(self.is_legal(function, row) || updates && self.types.contains(row.ty)) {
                    let (op, ty) = (row.op, row.ty);
                    return Err(Error::internal(format_args!("{block}: {value} = {op:?} of {ty} is not legal")));
                }
            }
        }
        Ok(())
    }
}

/// Whether the shuffle reads its first operand, and reads its second unless that is `Undefined`.
fn is_canonical_shuffle(function: &Function, row: &Instruction) -> bool {
    let (lanes, mask) = (row.ty.lanes(), row.shuffle_mask(&function.words));
    let reads = |second| mask.iter().any(|&lane| lane != UNDEFINED_LANE && (lane >= u64::from(lanes)) == second);
    reads(false) && (reads(true) || function[row.operand(1)].op == Op::Undefined)
}
