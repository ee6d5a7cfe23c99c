//! Vectors of any shape.
//!
//! An operation is done on the widest registers for which the target has it. Failing that, it is rewritten in other
//! vector operations, and failing that it is done lane by lane, which is always right. With 128-bit registers:
//!
//! ```text
//! <3 x i32>    one register, with a lane of padding      <6 x double>   three registers
//! <8 x i1>     a mask with the lanes of its producer     <2 x i24>      two scalars
//! ```

mod compare;
mod idioms;
mod interleave;
mod lanes;
mod mask;
mod memory;
mod reduce;
mod registers;
mod resize;
mod shift;
mod shuffle;
mod sums;

use skelp_ir::{Build, Instruction, Op, Type, Value};

use super::build::with_operands;
use super::lowering::{List, Lowering};
use super::parts::Shape;
use crate::Counter;
pub use idioms::paired_products;
pub use interleave::{SortedLoads, interleaves, sort_loads};
pub use sums::flag_summands;

impl Lowering<'_> {
    /// Any operation to or from a vector, but a plain load, store or bitcast.
    pub fn lower_vector(&mut self, instruction: Instruction) -> Value {
        let (ty, first) = (instruction.ty, instruction.operand(0));
        match instruction.op {
            Op::Splat => self.lower_splat(first, ty),
            Op::ExtractLane => self.lower_extract(first, instruction.operand(1)),
            Op::InsertLane => self.lower_insert(first, instruction.operand(1), instruction.operand(2)),
            Op::Shuffle => self.lower_shuffle(instruction),
            Op::Reduce(reduction) => self.lower_reduce(instruction, reduction),
            Op::Masked(access) => self.lower_masked(instruction, access),
            Op::Offset => self.binary_with(Op::Add, first, instruction.immediate() as i64),
            Op::Index => {
                let distance = self.binary_with(Op::Multiply, instruction.operand(1), i64::from(instruction.index()));
                self.binary(Op::Add, first, distance)
            }
            _ => self.lanewise_in_registers(instruction).unwrap_or_else(|| self.scalarize(instruction)),
        }
    }

    fn lanewise_in_registers(&mut self, instruction: Instruction) -> Option<Value> {
        let (ty, operands) = (instruction.ty, self.operands(&instruction));
        let source = self.type_of(operands[0]);
        if [ty, source].iter().any(|&ty| self.shape(ty) == Shape::Lanes) {
            return None;
        }
        match instruction.op {
            Op::Extend(sign) => return Some(self.extend_vector(operands[0], sign, ty)),
            Op::Truncate => return Some(self.truncate_vector(instruction)),
            Op::Select if !self.is_in_registers(ty) => {
                let [left, right] = self.matched_containers([operands[1], operands[2]]);
                let container = self.select(operands[0], left, right);
                return Some(self.promoted(ty, container, None));
            }
            Op::Select | Op::IntegerToFloat(_) => {}
            _ if source.lane() == Type::I1 => return self.operate_on_masks(instruction),
            _ => {}
        }
        if let Some(result) = self.on_registers(instruction).or_else(|| self.convert_low(instruction)) {
            return Some(result);
        }
        match instruction.op {
            Op::Select => Some(self.blend(operands[0], operands[1], operands[2])),
            Op::Compare(condition) => self.rephrase_comparison(condition, operands[0], operands[1]),
            Op::FloatCompare(_) if instruction.has_effect() => None,
            Op::FloatCompare(condition) => self
                .expand_float(instruction)
                .or_else(|| self.in_single_precision(instruction))
                .or_else(|| self.rephrase_float_comparison(condition, operands[0], operands[1])),
            Op::Divide(_) | Op::Remainder(_) => self.divide_by_constant(instruction),
            Op::ShiftLeft | Op::ShiftRight(_) => self.expand_shift(instruction),
            Op::SwapBytes => self.swap_bytes_by_shuffle(operands[0]).or_else(|| self.expand_integer(instruction)),
            _ if ty.lane().is_float() || source.lane().is_float() => {
                self.expand_float(instruction).or_else(|| self.in_single_precision(instruction))
            }
            _ => self.expand_integer(instruction),
        }
    }

    /// Arithmetic and comparisons on `half` or `bfloat`, for which `float` rounds twice without harm.
    fn in_single_precision(&mut self, instruction: Instruction) -> Option<Value> {
        use Op::*;
        let (ty, mut operands) = (instruction.ty, self.operands(&instruction));
        let source = self.type_of(operands[0]);
        let is_exact =
            matches!(instruction.op, FloatAdd | FloatSubtract | FloatMultiply | FloatDivide | FloatCompare(_))
                || instruction.op == Math(skelp_ir::Math::SquareRoot);
        if !is_exact || source.lane_bits() != 16 || instruction.has_effect() {
            return None;
        }
        let single = source.with_lane(Type::F32);
        operands.iter_mut().for_each(|operand| *operand = self.unary(FloatConvert, single, *operand));
        let result = self.reissue(instruction, if ty == source { single } else { ty }, &operands);
        Some(if ty == source { self.unary(FloatConvert, ty, result) } else { result })
    }

    /// Does `instruction` register by register, if the target has it for registers of some width.
    fn on_registers(&mut self, instruction: Instruction) -> Option<Value> {
        let (op, mut operands) = (instruction.op, self.operands(&instruction));
        let subject = self.type_of(operands[operands.len() - 1]);
        let gives_mask = matches!(op, Op::Compare(_) | Op::FloatCompare(_));
        let ty = if gives_mask { subject.as_integer() } else { instruction.ty };
        let is_alike = |ty: Type| self.is_in_registers(ty) && ty.as_integer() == subject.as_integer();
        if !is_alike(ty)
            || !operands[usize::from(op == Op::Select)..].iter().all(|&value| is_alike(self.type_of(value)))
        {
            return None;
        }
        if op == Op::Select {
            operands[0] = self.mask_of(operands[0], ty.lane().as_integer());
        }
        let may_trap = instruction.has_effect() || matches!(op, Op::Divide(_) | Op::Remainder(_));
        let result = self.by_registers(ty, |this, register, index| {
            let lanes = register.lanes();
            let chunks: List = operands.iter().map(|&value| this.chunk(value, lanes, index)).collect();
            (!may_trap || ty.lanes().is_multiple_of(lanes)).then(|| with_operands(instruction, register, &chunks))
        })?;
        Some(self.promoted(instruction.ty, result, None))
    }

    fn scalarize(&mut self, instruction: Instruction) -> Value {
        self.rules.context.count(Counter::Scalarized, 1);
        let ty = instruction.ty;
        let columns: Vec<List> = self.operands(&instruction).into_iter().map(|value| self.lanes_of(value)).collect();
        let lanes: List = (0..ty.lanes() as usize)
            .map(|lane| {
                // A scalar operand, such as the exponent of `PowI`, serves every lane.
                let operands: List = columns.iter().map(|column| column[lane.min(column.len() - 1)]).collect();
                self.reissue(instruction, ty.lane(), &operands)
            })
            .collect();
        self.vector_from(ty, &lanes)
    }

    fn blend(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.type_of(if_true);
        let mask = self.mask_of(condition, ty.lane().as_integer());
        let [first, second] = [(if_true, mask), (if_false, self.not(mask))].map(|(value, mask)| {
            let bits = self.bits_of(value);
            if self.uniform(bits) == Some(0) { None } else { Some(self.binary(Op::And, mask, bits)) }
        });
        let bits = match (first, second) {
            (Some(first), Some(second)) => self.binary(Op::Or, first, second),
            _ => first.or(second).unwrap_or(if_true),
        };
        self.bitcast(bits, ty)
    }
}
