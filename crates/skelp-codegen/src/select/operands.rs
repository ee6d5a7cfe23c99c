//! The ways in which a rule asks for a value. Casts that change no bits are looked through, and so cost nothing.

use skelp_ir::{Flags, Op, Sign, Type, Value};

use super::bits::Marks;
use super::{Rules, Selection};
use crate::Mechanism;
use crate::machine::{Class, Opcode, Virtual, Width};

/// How many casts in a row one use looks through. The rest become copies.
const CAST_DEPTH: usize = 4;

pub trait Operands<'a>: Rules<'a> {
    /// A register that holds `value`. This may emit instructions, which may write the flags.
    #[inline]
    fn register(&mut self, value: Value) -> Virtual {
        let known = self.facts[value].register;
        if known != Virtual::NONE { known } else { first_register(self, value, false) }
    }

    /// As `register`, for a use that copies the value first: a tied or fixed one, or an edge argument.
    #[inline]
    fn source(&mut self, value: Value) -> Virtual {
        let known = self.facts[value].register;
        if known != Virtual::NONE { known } else { first_register(self, value, true) }
    }

    /// A register that holds the integer `value`, extended to `width` if it is narrower.
    fn extended(&mut self, value: Value, sign: Sign, width: Width) -> Virtual {
        extend(self, value, sign, width, false)
    }

    /// As `extended`, for a use that copies the value first.
    fn extended_source(&mut self, value: Value, sign: Sign, width: Width) -> Virtual {
        extend(self, value, sign, width, true)
    }

    /// Defines the result of `value` as that of `same`, a cast that no use looked through or an operation that has
    /// turned out to change nothing.
    fn forward(&mut self, value: Value, same: Value) {
        let into = self.result(value);
        let from = match self.owes_zeros(value) || self.definition(value).op == Op::Extend(Sign::Unsigned) {
            true => self.extended(same, Sign::Unsigned, self.machine.virtuals[into].width),
            false => self.register(same),
        };
        self.copy(into, from);
    }
}

impl<'a, R: Rules<'a>> Operands<'a> for R {}

/// For a value that has no register yet.
#[inline(always)]
fn first_register<'a>(rules: &mut (impl Rules<'a> + ?Sized), value: Value, copied: bool) -> Virtual {
    match rules.definition(value).op {
        Op::Load | Op::Parameter | Op::Result => rules.first_result(value),
        _ => find_register(rules, value, copied),
    }
}

fn find_register<'a>(rules: &mut (impl Rules<'a> + ?Sized), mut value: Value, copied: bool) -> Virtual {
    for _ in 0..CAST_DEPTH {
        let instruction = rules.definition(value);
        match instruction.op {
            Op::Truncate | Op::Freeze | Op::Bitcast if rules.is_free_cast(value) => value = instruction.operand(0),
            Op::Extend(sign)
                if rules.extends_for_free(instruction.operand(0), sign)
                    && rules.class_of(instruction.ty) == Class::General =>
            {
                let width = Width::holding(instruction.ty.bits().max(32));
                return extend(rules, instruction.operand(0), Sign::Unsigned, width, copied);
            }
            _ => break,
        }
    }
    if rules.is_rematerializable(value) {
        return constant_register(rules, value, copied);
    }
    rules.result(value)
}

fn constant_register<'a>(rules: &mut (impl Rules<'a> + ?Sized), constant: Value, copied: bool) -> Virtual {
    let ty = rules.type_of(constant);
    match rules.recipe(constant) {
        Some(recipe) if copied => rules.floating(recipe, ty),
        Some(recipe) => rules.cook(recipe, ty, recipe.instruction.address.slot().is_none()),
        None => rules.materialize(constant),
    }
}

fn extend<'a>(
    rules: &mut (impl Rules<'a> + ?Sized),
    mut value: Value,
    sign: Sign,
    width: Width,
    copied: bool,
) -> Virtual {
    let mut sign = sign;
    for depth in 0.. {
        let instruction = rules.definition(value);
        if instruction.ty.bits() >= width.bits() {
            return find_register(rules, value, copied);
        }
        if !rules.extends_for_free(value, sign) {
            break;
        }
        sign = Sign::Unsigned;
        let passes_on = match instruction.op {
            Op::Truncate => true,
            Op::Extend(sign) => rules.extends_for_free(instruction.operand(0), sign),
            _ => false,
        };
        if passes_on && depth < CAST_DEPTH {
            value = instruction.operand(0);
            continue;
        }
        let register = if instruction.op == Op::Constant {
            constant_register(rules, value, copied)
        } else {
            rules.context.applied(Mechanism::BitWidths);
            rules.bits[value].marks |= Marks::OWES_ZEROS;
            rules.result(value)
        };
        let held = &mut rules.machine.virtuals[register].width;
        *held = width.max(*held);
        return register;
    }
    let into = rules.temporary(Type::integer(width.bits()));
    let is_pure = rules.enclosing_load(value).is_none() && rules.type_of(value) != Type::I1;
    rules.extend(value, sign, width, into);
    if is_pure && rules.last().opcode != Opcode::COPY { rules.shared(into) } else { into }
}

impl Selection<'_> {
    #[inline]
    pub fn extends_for_free(&self, value: Value, sign: Sign) -> bool {
        self.has_free_zeros(value) && (sign == Sign::Unsigned || self.is_non_negative(value))
    }

    /// Whether `value` is a truncation, freeze or bit cast whose operand's register will do for it.
    #[inline]
    pub fn is_free_cast(&self, value: Value) -> bool {
        let instruction = self.definition(value);
        let (ty, operand) = (instruction.ty, instruction.operand(0));
        match instruction.op {
            Op::Truncate if self.has_pairs && self.type_of(operand) == Type::I64 => false,
            Op::Truncate if ty == Type::I1 => {
                instruction.flags.contains(Flags::NO_UNSIGNED_WRAP) || self.significant_bits(operand) <= 1
            }
            Op::Truncate => ty.is_integer(),
            Op::Freeze if ty == Type::I1 => matches!(self.definition(operand).op, Op::Compare(_) | Op::FloatCompare(_)),
            // Each use of a constant makes it afresh, which must not be done with an undefined one.
            Op::Freeze => self.definition(operand).op != Op::Undefined,
            Op::Bitcast => self.class_of(ty) == self.class_of(self.type_of(operand)),
            _ => false,
        }
    }

    /// What to store in place of `value`: the operand of a bit cast that nothing else needs.
    #[inline]
    pub fn stored_bits(&self, value: Value) -> Value {
        let cast = self.definition(value);
        let is_idle = cast.op == Op::Bitcast && !self.is_wanted(value) && !self.is_rematerializable(cast.operand(0));
        if is_idle { cast.operand(0) } else { value }
    }

    /// A value whose low `bits` are those of `value`, with any masks and casts that leave them alone peeled off.
    pub fn low_bits(&self, mut value: Value, bits: u32) -> Value {
        let wanted = Type::integer(bits).mask();
        for _ in 0..CAST_DEPTH {
            let instruction = self.definition(value);
            let leaves_them = match instruction.op {
                Op::Truncate => instruction.ty != Type::I1,
                Op::Extend(_) => self.type_of(instruction.operand(0)).bits() >= bits,
                Op::And => {
                    self.function.as_constant(instruction.operand(1)).is_some_and(|mask| mask & wanted == wanted)
                }
                _ => false,
            };
            // Looking through a value that is computed anyway would only keep its operand alive for longer.
            if !leaves_them || self.is_wanted(value) || !self.context.apply(Mechanism::BitWidths) {
                break;
            }
            value = instruction.operand(0);
        }
        value
    }
}
