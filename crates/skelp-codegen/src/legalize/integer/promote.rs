//! Changes of width, and operations done in a wider type.

use skelp_ir::{Build, Condition, Flags, Instruction, Op, Sign, Type, Value};

use crate::legalize::lowering::{List, Lowering};
use crate::legalize::parts::{Form, Shape};

impl Lowering<'_> {
    /// The type that holds the scalar integer `ty`: a legal one, or whole words.
    fn container_type(&self, ty: Type) -> Type {
        if let Shape::Promoted(container) = self.shape(ty) { container } else { ty }
    }

    /// The container of a scalar integer, with the bits above the integer filled in.
    pub fn extended_container(&mut self, value: Value, sign: Sign) -> Value {
        let (ty, container) = (self.type_of(value), self.container(value));
        if container == value || matches!(self.form(value), Form::Promoted { extension, .. } if extension == Some(sign))
        {
            return container;
        }
        let (wide, mut parts) = (self.type_of(container), self.parts(container));
        let (spare, last) = (wide.bits() - ty.bits(), parts.len() - 1);
        let top = self.type_of(parts[last]);
        let own = Type::integer(top.bits() - spare);
        parts[last] = if self.types.contains(own) {
            let narrow = self.unary(Op::Truncate, own, parts[last]);
            self.unary(Op::Extend(sign), top, narrow)
        } else if sign == Sign::Unsigned {
            self.binary_with(Op::And, parts[last], own.mask() as i64)
        } else {
            let raised = self.shift_left(parts[last], spare);
            self.shift_right(Sign::Signed, raised, spare)
        };
        self.joined(wide, &parts)
    }

    /// `value` in the low bits of `ty`, with anything above them.
    pub fn widened(&mut self, value: Value, ty: Type) -> Value {
        let container = if ty.is_vector() { value } else { self.container(value) };
        self.resize(container, Sign::Unsigned, ty)
    }

    pub(super) fn lower_truncate(&mut self, value: Value, ty: Type) -> Value {
        let (container, target) = (self.container(value), self.container_type(ty));
        let (part, count) = self.layout(target);
        let mut parts: List = (0..count).map(|index| self.part(container, index)).collect();
        parts[0] = self.resize(parts[0], Sign::Unsigned, part);
        let container = self.joined(target, &parts);
        self.promoted(ty, container, None)
    }

    pub(super) fn lower_extend(&mut self, value: Value, sign: Sign, ty: Type) -> Value {
        let (container, target) = (self.extended_container(value, sign), self.container_type(ty));
        let ((part, count), mut parts) = (self.layout(target), self.parts(container));
        parts[0] = self.resize(parts[0], sign, part);
        if parts.len() < count as usize {
            let fill =
                if sign == Sign::Signed { self.sign_fill(parts[parts.len() - 1]) } else { self.constant(part, 0) };
            parts.resize(count as usize, fill);
        }
        let container = self.joined(target, &parts);
        self.promoted(ty, container, Some(sign))
    }

    /// Does `instruction` on operands extended to `wide`, if it is of a kind that can be done so.
    pub fn in_wider(&mut self, instruction: Instruction, wide: Type) -> Option<Value> {
        use Op::*;
        let (op, ty, mut operands) = (instruction.op, instruction.ty, self.operands(&instruction));
        let source = self.type_of(operands[0]);
        let (bits, spare) = (source.lane_bits(), wide.lane_bits() - source.lane_bits());
        // How the first operand is extended, if that matters.
        let extension = match op {
            Add | Subtract | Multiply | And | Or | Xor | ShiftLeft | CountTrailingZeros | SwapBytes | ReverseBits => {
                None
            }
            ShiftRight(sign) | Divide(sign) | Remainder(sign) | Minimum(sign) | Maximum(sign) => Some(sign),
            ThreeWayCompare(sign) => Some(sign),
            Compare(condition) => Some(condition.sign()),
            Overflows(checked) => Some(checked.sign()),
            Absolute => Some(Sign::Signed),
            CountOnes | CountLeadingZeros => Some(Sign::Unsigned),
            _ => return None,
        };
        for (position, operand) in operands.iter_mut().enumerate() {
            let is_amount = position == 1 && matches!(op, ShiftLeft | ShiftRight(_));
            *operand = match if is_amount { Some(Sign::Unsigned) } else { extension } {
                Some(sign) => self.resize(*operand, sign, wide),
                None => self.widened(*operand, wide),
            };
        }
        let keeps = if matches!(op, Divide(_) | CountLeadingZeros) { Flags::EXACT } else { Flags::empty() };
        let instruction = instruction.with_flags(instruction.flags & keeps);
        let result = match op {
            Compare(_) | ThreeWayCompare(_) => return Some(self.reissue(instruction, ty, &operands)),
            Overflows(checked) => {
                let exact = self.binary(checked.op(), operands[0], operands[1]);
                let escapes =
                    (checked.op() == Multiply && spare < bits).then(|| self.reissue(instruction, ty, &operands));
                let wrapped = self.resize(exact, checked.sign(), source);
                let wrapped = self.resize(wrapped, checked.sign(), wide);
                let differs = self.compare(Condition::NotEqual, exact, wrapped);
                return Some(escapes.map_or(differs, |escapes| self.binary(Or, differs, escapes)));
            }
            CountTrailingZeros => {
                let stop = self.single_bit(wide, bits);
                let stopped = self.binary(Or, operands[0], stop);
                self.emit(Instruction::new(op, wide, [stopped]).with_flags(Flags::NON_ZERO))
            }
            _ => self.reissue(instruction, wide, &operands),
        };
        let (result, known) = match op {
            CountLeadingZeros => (self.binary_with(Subtract, result, i64::from(spare)), Some(Sign::Unsigned)),
            SwapBytes | ReverseBits => (self.shift_right(Sign::Unsigned, result, spare), Some(Sign::Unsigned)),
            ShiftRight(_) | Remainder(_) | Minimum(_) | Maximum(_) | Divide(Sign::Unsigned) => (result, extension),
            _ => (result, None),
        };
        Some(match self.shape(ty) {
            Shape::Promoted(container) if ty.is_integer() && container == wide => self.promoted(ty, result, known),
            _ => self.unary(Truncate, ty, result),
        })
    }
}
