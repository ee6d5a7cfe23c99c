//! The intrinsics that take more than a table row. Their types have been checked against their signatures.

use skelp_ir::Sign::{Signed, Unsigned};
use skelp_ir::{
    Access, Alignment, Build, Condition, Error, Flags, Instruction, LocalContents, Op, PrefetchHint, Reduction, Result,
    Sign, Type, UNDEFINED_LANE, Value,
};
use smallvec::{SmallVec, smallvec};

use super::Builder;
use super::intrinsic_table::Saturates;
use crate::program::Predicate;
use crate::program::attributes::text;

pub type Leaves = SmallVec<[Value; 2]>;
pub type Rewrite = fn(&mut Builder<'_>, &Invocation<'_>) -> Result<Leaves>;

pub struct Invocation<'a> {
    pub arguments: &'a [Value],
    /// Of the result's first leaf.
    pub ty: Type,
    pub flags: Flags,
    pub metadata: &'a [u8],
}

impl Invocation<'_> {
    pub fn immediate(&self, builder: &Builder<'_>, position: usize) -> Result<u64> {
        let constant = builder.out.as_constant(self.arguments[position]);
        constant.ok_or_else(|| {
            Error::malformed(format_args!("argument {} of this intrinsic must be a constant", position + 1))
        })
    }

    /// `op` on the first `count` arguments.
    fn emit(&self, builder: &mut Builder<'_>, op: Op, count: usize, flags: Flags) -> Result<Leaves> {
        let row = Instruction::from_slice(op, self.ty, &self.arguments[..count]);
        Ok(smallvec![builder.out.append(row.with_flags(self.flags | flags))])
    }

    /// `op` on the first argument, with `flag` if the second is true.
    fn emit_flagged(&self, builder: &mut Builder<'_>, op: Op, flag: Flags) -> Result<Leaves> {
        let flags = if self.immediate(builder, 1)? != 0 { flag } else { Flags::empty() };
        self.emit(builder, op, 1, flags)
    }
}

pub fn object_size(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let wants_least = call.immediate(builder, 1)? != 0;
    Ok(smallvec![builder.out.splat_constant(call.ty, if wants_least { 0 } else { -1 })])
}

pub fn absolute(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    call.emit_flagged(builder, Op::Absolute, Flags::NO_SIGNED_WRAP)
}

pub fn leading_zeros(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    call.emit_flagged(builder, Op::CountLeadingZeros, Flags::NON_ZERO)
}

pub fn trailing_zeros(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    call.emit_flagged(builder, Op::CountTrailingZeros, Flags::NON_ZERO)
}

pub fn swap_bytes(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    require!(call.ty.lane_bits().is_multiple_of(16), "llvm.bswap needs an even number of bytes");
    call.emit(builder, Op::SwapBytes, 1, Flags::empty())
}

/// The product of the left operand with one bit of the right has no carries, so those are joined by exclusive or.
pub fn carryless_multiply(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    refuse!(call.ty.lane_bits() > 256, "llvm.clmul of {}", call.ty);
    builder.spend(u64::from(call.ty.lane_bits()) * u64::from(4 + call.ty.lanes()))?;
    let out = &mut *builder.out;
    let [mut product, mut bit] = [0, 1].map(|number| out.splat_constant(call.ty, number));
    for _ in 0..call.ty.lane_bits() {
        let chosen = out.binary(Op::And, call.arguments[1], bit);
        let part = out.binary(Op::Multiply, call.arguments[0], chosen);
        product = out.binary(Op::Xor, product, part);
        bit = out.binary(Op::Add, bit, bit);
    }
    Ok(smallvec![product])
}

/// Works at twice the width, where nothing overflows.
pub fn fixed_point(
    builder: &mut Builder<'_>,
    call: &Invocation<'_>,
    op: Op,
    sign: Sign,
    saturates: Saturates,
) -> Result<Leaves> {
    let (bits, scale) = (call.ty.lane_bits(), call.immediate(builder, 2)?);
    refuse!(bits > 64, "fixed-point arithmetic on {}", call.ty);
    require!(scale <= bits.into(), "a fixed-point scale cannot exceed the width");
    builder.spend(16 * u64::from(call.ty.lanes()))?;
    let out = &mut *builder.out;
    let wide = call.ty.with_lane(Type::integer(2 * bits));
    let [left, right] = [0, 1].map(|position| out.resize(call.arguments[position], sign, wide));
    let mut result = if op == Op::Multiply {
        let product = out.binary(op, left, right);
        out.binary_with(Op::ShiftRight(sign), product, scale as i64)
    } else {
        let scaled = out.binary_with(Op::ShiftLeft, left, scale as i64);
        let quotient = out.binary(op, scaled, right);
        if sign == Signed {
            // Either direction of rounding is allowed; LLVM's users are used to rounding down.
            let (remainder, signs) = (out.binary(Op::Remainder(sign), scaled, right), out.binary(Op::Xor, left, right));
            let inexact = out.compare_with(Condition::NotEqual, remainder, 0);
            let negative = out.compare_with(Condition::Less, signs, 0);
            let rounded_up = out.binary(Op::And, inexact, negative);
            let excess = out.resize(rounded_up, Unsigned, wide);
            out.binary(Op::Subtract, quotient, excess)
        } else {
            quotient
        }
    };
    if saturates == Saturates::Yes {
        let greatest = call.ty.mask() >> u32::from(sign == Signed);
        let narrow = out.splat_constant(call.ty, greatest as i64);
        let limit = out.resize(narrow, Unsigned, wide);
        result = out.binary(Op::Minimum(sign), result, limit);
        if sign == Signed {
            result = out.binary_with(Op::Maximum(sign), result, !greatest as i64);
        }
    }
    Ok(smallvec![out.resize(result, sign, call.ty)])
}

fn compare(builder: &mut Builder<'_>, call: &Invocation<'_>, flags: Flags) -> Result<Leaves> {
    let Some(condition) = Predicate::of_floats(call.metadata) else {
        malformed!("expected a floating-point predicate")
    };
    call.emit(builder, Op::FloatCompare(condition), 2, flags)
}

pub fn quiet_compare(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    compare(builder, call, Flags::empty())
}

pub fn signalling_compare(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    compare(builder, call, Flags::SIGNALLING)
}

pub fn convert(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    require!(builder.out.type_of(call.arguments[0]).bits() != call.ty.bits(), "expected floats of two widths");
    call.emit(builder, Op::FloatConvert, 1, Flags::empty())
}

pub fn to_half(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let from = builder.out.type_of(call.arguments[0]);
    require!(from.is_float() && from.bits() > 16, "expected a float wider than half");
    let half = builder.out.unary(Op::FloatConvert, Type::F16, call.arguments[0]);
    Ok(smallvec![builder.out.bitcast(half, Type::I16)])
}

pub fn from_half(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    require!(call.ty.is_float() && call.ty.bits() > 16, "expected a float wider than half");
    let half = builder.out.bitcast(call.arguments[0], Type::F16);
    Ok(smallvec![builder.out.unary(Op::FloatConvert, call.ty, half)])
}

/// Lane `n` of the result is lane `source(n)` of the operands laid end to end.
fn shuffle(builder: &mut Builder<'_>, ty: Type, operands: [Value; 2], source: impl Fn(u64) -> u64) -> Result<Value> {
    let (start, lanes) = (builder.out.words.len(), 2 * u64::from(builder.out.type_of(operands[0]).lanes()));
    builder.out.words.extend((0..ty.lanes().into()).map(source));
    let exist = builder.out.words[start..].iter().all(|&lane| lane < lanes || lane == UNDEFINED_LANE);
    require!(exist, "the intrinsic names a lane that does not exist");
    Ok(builder.out.append(Instruction::new(Op::Shuffle, ty, operands).with_index(start as u32)))
}

fn lanes_of(builder: &Builder<'_>, value: Value) -> u64 {
    builder.out.type_of(value).lanes().into()
}

pub fn insert_vector(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let (whole, part, start) = (call.arguments[0], call.arguments[1], call.immediate(builder, 2)?);
    let (lanes, inserted) = (lanes_of(builder, whole), start..start.saturating_add(lanes_of(builder, part)));
    require!(inserted.end <= lanes, "the inserted vector does not fit");
    let place = |lane| if inserted.contains(&lane) { lane - start } else { UNDEFINED_LANE };
    let placed = shuffle(builder, call.ty, [part; 2], place)?;
    let choose = |lane| if inserted.contains(&lane) { lanes + lane } else { lane };
    Ok(smallvec![shuffle(builder, call.ty, [whole, placed], choose)?])
}

pub fn extract_vector(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let start = call.immediate(builder, 1)?.min(u32::MAX.into());
    Ok(smallvec![shuffle(builder, call.ty, [call.arguments[0]; 2], |lane| start + lane)?])
}

/// Adds each stretch of the second operand to the first.
pub fn partial_sum(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let (mut sum, terms, lanes) = (call.arguments[0], call.arguments[1], call.ty.lanes());
    let add = if call.ty.lane().is_integer() { Op::Add } else { Op::FloatAdd };
    for start in (0..lanes_of(builder, terms)).step_by(lanes as usize) {
        let stretch = shuffle(builder, call.ty, [terms; 2], |lane| start + lane)?;
        sum = builder.out.binary(add, sum, stretch);
    }
    Ok(smallvec![sum])
}

pub fn reverse(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let last = u64::from(call.ty.lanes() - 1);
    Ok(smallvec![shuffle(builder, call.ty, [call.arguments[0]; 2], |lane| last - lane)?])
}

fn splice_at(builder: &mut Builder<'_>, call: &Invocation<'_>, start: i64) -> Result<Leaves> {
    require!(start >= 0, "the splice starts before the first lane");
    Ok(smallvec![shuffle(builder, call.ty, [call.arguments[0], call.arguments[1]], |lane| start as u64 + lane)?])
}

pub fn splice(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let start = Type::I32.signed(call.immediate(builder, 2)?);
    splice_at(builder, call, if start < 0 { i64::from(call.ty.lanes()) + start } else { start })
}

pub fn splice_right(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let start = i64::from(call.ty.lanes()) - call.immediate(builder, 2)? as i64;
    splice_at(builder, call, start)
}

pub fn interleave(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let (operands, lanes) = ([call.arguments[0], call.arguments[1]], lanes_of(builder, call.arguments[0]));
    Ok(smallvec![shuffle(builder, call.ty, operands, |lane| lane / 2 + lane % 2 * lanes)?])
}

pub fn deinterleave(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    (0..2).map(|first| shuffle(builder, call.ty, [call.arguments[0]; 2], |lane| first + 2 * lane)).collect()
}

/// The vector 0, 1, 2..., with the shape of `shape` and lanes of type `lane`.
fn lane_numbers(builder: &mut Builder<'_>, shape: Type, lane: Type) -> Result<Value> {
    refuse!(lane.bits() > 64, "lane numbers of {lane}");
    Ok(builder
        .out
        .wide_constant(shape.with_lane(lane), (0..shape.lanes().into()).map(|number: u64| number & lane.mask())))
}

pub fn steps(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    Ok(smallvec![lane_numbers(builder, call.ty, call.ty.lane())?])
}

pub fn active_lanes(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let lane = builder.out.type_of(call.arguments[0]);
    let agree = call.ty.lane() == Type::I1 && builder.out.type_of(call.arguments[1]) == lane;
    require!(agree && u64::from(call.ty.lanes() - 1) <= lane.mask(), "expected two counts of one type, and a mask");
    let numbers = lane_numbers(builder, call.ty, lane)?;
    let out = &mut *builder.out;
    let [base, count] = [0, 1].map(|position| out.unary(Op::Splat, call.ty.with_lane(lane), call.arguments[position]));
    let positions = out.binary(Op::AddSaturating(Unsigned), base, numbers);
    Ok(smallvec![out.compare(Condition::Below, positions, count)])
}

/// Reduces the numbers of the lanes that `mask` has set, with `otherwise` for the rest.
fn reduce_lane_numbers(builder: &mut Builder<'_>, mask: Value, otherwise: u64, reduction: Reduction) -> Result<Value> {
    let shape = builder.out.type_of(mask);
    let lane = if shape.lanes() < 256 { Type::I8 } else { Type::I16 };
    let numbers = lane_numbers(builder, shape, lane)?;
    let otherwise = builder.out.splat_constant(shape.with_lane(lane), otherwise as i64);
    let chosen = builder.out.select(mask, numbers, otherwise);
    Ok(builder.out.unary(Op::Reduce(reduction), lane, chosen))
}

pub fn first_set_lane(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let mask = builder.out.compare_with(Condition::NotEqual, call.arguments[0], 0);
    let first = reduce_lane_numbers(builder, mask, lanes_of(builder, mask), Reduction::UnsignedMinimum)?;
    Ok(smallvec![builder.out.resize(first, Unsigned, call.ty)])
}

pub fn last_active(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let last = reduce_lane_numbers(builder, call.arguments[1], 0, Reduction::UnsignedMaximum)?;
    let out = &mut *builder.out;
    let last = out.resize(last, Unsigned, out.pointer);
    let element = out.append(Instruction::new(Op::ExtractLane, call.ty, [call.arguments[0], last]));
    let any = out.unary(Op::Reduce(Reduction::Or), Type::I1, call.arguments[1]);
    Ok(smallvec![out.select(any, element, call.arguments[2])])
}

pub fn prefetch(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let [writes, locality, is_data] = [1, 2, 3].map(|position| call.immediate(builder, position));
    let hint = PrefetchHint::new(locality? as u8, writes? & 1 != 0, is_data? & 1 == 0);
    call.emit(builder, Op::Prefetch(hint), 1, Flags::empty())
}

pub fn load_relative(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let (out, table) = (&mut *builder.out, call.arguments[0]);
    let past_table = |out: &mut skelp_ir::Function, offset| {
        let offset = out.resize(offset, Signed, out.pointer);
        out.append(Instruction::new(Op::Index, out.pointer, [table, offset]).with_index(1))
    };
    let entry = past_table(out, call.arguments[1]);
    let offset = out.load(Type::I32, entry, Access::aligned(Alignment::at_least(4)));
    Ok(smallvec![past_table(out, offset)])
}

/// Makes the linker bring in the symbol, by storing its address where nothing reads it.
pub fn refer_to_symbol(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let name = str::from_utf8(call.metadata).ok().filter(|name| !name.is_empty() && !name.contains('\0'));
    let Some(name) = name else { malformed!("llvm.reloc.none needs the name of a symbol") };
    let out = &mut *builder.out;
    let (address, slot) = (out.external(name.to_owned()), out.local(8, Alignment::at_least(8), LocalContents::Plain));
    let store = out.store(address, slot, Access::aligned(Alignment::at_least(8)));
    out[store].flags |= Flags::PINNED;
    Ok(Leaves::new())
}

pub fn read_register(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    match call.metadata {
        b"rsp" | b"sp" => call.emit(builder, Op::StackSave, 0, Flags::empty()),
        b"rbp" => call.emit(builder, Op::FrameAddress, 0, Flags::empty()),
        name => Err(Error::unsupported(format_args!("llvm.read_register of \"{}\"", text(name)))),
    }
}

pub fn write_register(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    refuse!(!matches!(call.metadata, b"rsp" | b"sp"), "llvm.write_register of \"{}\"", text(call.metadata));
    call.emit(builder, Op::StackRestore, 1, Flags::empty())
}

pub fn call_frame_address(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let offset = builder.resize(call.arguments[0], Signed, call.ty);
    let address = builder.out.append(Instruction::new(Op::CallFrameAddress, call.ty, []));
    Ok(smallvec![builder.out.binary(Op::Add, address, offset)])
}

pub fn store_guard(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    call.emit(builder, Op::Store, 2, Flags::PINNED)
}

/// No strategy has a barrier, so the object is not needed.
pub fn read_field(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    Ok(smallvec![builder.out.load(call.ty, call.arguments[1], Access::default())])
}

pub fn write_field(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    Ok(smallvec![builder.out.store(call.arguments[0], call.arguments[2], Access::default())])
}

pub fn start_variadic(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    require!(builder.out.signature.variadic, "llvm.va_start in a function that is not variadic");
    call.emit(builder, Op::VariadicStart, 1, Flags::empty())
}

pub fn type_selector(builder: &mut Builder<'_>, call: &Invocation<'_>) -> Result<Leaves> {
    let ty = builder.out[call.arguments[0]];
    require!(matches!(ty.op, Op::Global | Op::Constant) && ty.immediate() == 0, "llvm.eh.typeid.for needs a global");
    call.emit(builder, Op::TypeSelector, 1, Flags::empty())
}
