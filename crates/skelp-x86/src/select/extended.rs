//! `x86_fp80` on the x87.
//!
//! The x87's registers form a stack, which the allocator does not know. So a value rests in the low ten bytes of an SSE
//! register, and visits the x87 through memory for the length of one expression: `a * b + c` loads three values, and
//! stores only the sum.

use skelp_codegen::machine::{Memory, Traits, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Alignment, Math, Op, Type, Value};

use super::memory::{load_row, store_row};
use super::{X86Rules, width_of};
use crate::Features;
use crate::table::Row;

/// How deep an expression may nest. Each level can hold one of the eight registers.
const EXPRESSION_DEPTH: u32 = 4;
/// The bits of the control word that choose rounding towards zero.
const TRUNCATING: i32 = 0xc00;

impl X86Rules<'_> {
    /// An operation whose operand or result is an `x86_fp80`.
    pub(super) fn extended_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let (into, ty) = (self.result(value), instruction.ty);
        if ty == Type::F80 {
            self.evaluate(value, 0);
        } else {
            self.push_extended(instruction.operand(0), 0);
        }
        self.pop_extended(into, ty);
    }

    /// Takes the top of the stack as a float of any width, or as a signed integer.
    pub(super) fn pop_extended(&mut self, into: Virtual, ty: Type) {
        let slot = self.extended_slot();
        match ty {
            Type::F80 => {
                self.x87_memory(Row::Fstp80, slot);
                return self.load_extended(into, slot);
            }
            Type::F32 => self.x87_memory(Row::Fstp32, slot),
            Type::F64 => self.x87_memory(Row::Fstp64, slot),
            _ => self.truncate_extended(ty, slot),
        }
        let (row, width) = load_row(ty);
        self.unary(row, width, into, slot);
    }

    fn truncate_extended(&mut self, ty: Type, slot: Memory) {
        let (truncating, rounding) =
            if ty == Type::I64 { (Row::Fisttp64, Row::Fistp64) } else { (Row::Fisttp32, Row::Fistp32) };
        if self.has(Features::SSE3) {
            return self.x87_memory(truncating, slot);
        }
        let (old, new) = (slot.plus(8), slot.plus(12));
        self.x87_memory(Row::Fnstcw, old);
        let control = self.compute_unary(Row::Movzx16, Width::Bits32, old);
        let control = self.compute(Row::Or, Width::Bits32, control, TRUNCATING);
        self.put_store(Row::Mov, Width::Bits16, new, control.into());
        self.x87_memory(Row::Fldcw, new);
        self.x87_memory(rounding, slot);
        self.x87_memory(Row::Fldcw, old);
    }

    pub(super) fn compare_extended(&mut self, left: Value, right: Value, signals: bool) {
        self.push_extended(right, 0);
        self.push_extended(left, 1);
        self.x87(if signals { Row::Fcomip } else { Row::Fucomip });
        self.mark(Traits::FLAGS_USED);
        self.x87(Row::Fpop);
    }

    /// Puts a float of any width, or a signed integer, on the stack.
    pub(super) fn push_extended(&mut self, value: Value, depth: u32) {
        if depth < EXPRESSION_DEPTH && self.is_inner_operation(value) {
            return self.evaluate(value, depth + 1);
        }
        let ty = self.type_of(value);
        let memory = match self.definition(value).op {
            Op::Constant | Op::Words => {
                let bytes = self.bytes_of(value);
                let address = self.pooled(&bytes);
                self.data_memory(address)
            }
            _ => self.folded_load(value).unwrap_or_else(|| {
                let (register, slot) = (self.register(value), self.extended_slot());
                self.put_store(store_row(ty), width_of(ty), slot, register.into());
                slot
            }),
        };
        let row = match ty {
            Type::I32 => Row::Fild32,
            Type::I64 => Row::Fild64,
            Type::F32 => Row::Fld32,
            Type::F64 => Row::Fld64,
            _ => Row::Fld80,
        };
        self.x87_memory(row, memory);
    }

    /// Whether `value` can be computed on the stack as part of the current instruction. Nothing may come between that
    /// could change the rounding mode.
    fn is_inner_operation(&self, value: Value) -> bool {
        self.exclusive(value).is_some_and(|inner| {
            let converts = matches!(inner.op, Op::FloatConvert | Op::IntegerToFloat(_));
            inner.ty == Type::F80 && (converts || arithmetic_row(inner.op).is_some()) && self.is_in_this_epoch(value)
        })
    }

    /// Leaves the result of the operation `value` on the stack.
    fn evaluate(&mut self, value: Value, depth: u32) {
        let function = self.function;
        for &operand in function.operands(value) {
            self.push_extended(operand, depth);
        }
        if let Some(row) = arithmetic_row(function[value].op) {
            self.x87(row);
        }
    }

    pub(super) fn load_extended(&mut self, into: Virtual, memory: Memory) {
        let significand = self.temporary(Type::F80);
        self.unary(Row::Movq, Width::Bits128, significand, memory);
        self.put(self.draft(Row::Pinsrw, Width::Bits128).to(into).from(significand).from(memory.plus(8)).from(4));
    }

    pub(super) fn store_extended(&mut self, value: Value, memory: Memory) {
        if self.is_inner_operation(value) {
            self.evaluate(value, 1);
            return self.x87_memory(Row::Fstp80, memory);
        }
        let (register, exponent) = (self.register(value), self.general(Width::Bits32));
        self.put_store(Row::Movq, Width::Bits128, memory, register.into());
        self.binary(Row::Pextrw, Width::Bits128, exponent, register, 4);
        self.put_store(Row::Mov, Width::Bits16, memory.plus(8), exponent.into());
    }

    fn extended_slot(&mut self) -> Memory {
        let slot = self.extended_slot.unwrap_or_else(|| self.scratch_slot(16, Alignment::at_least(16)));
        self.extended_slot = Some(slot);
        Memory::at(slot)
    }

    fn x87(&mut self, row: Row) {
        self.put(self.draft(row, Width::Bits64));
    }

    pub(super) fn x87_memory(&mut self, row: Row, memory: Memory) {
        self.put(self.draft(row, Width::Bits64).from(memory));
    }
}

fn arithmetic_row(op: Op) -> Option<Row> {
    Some(match op {
        Op::FloatAdd => Row::Faddp,
        Op::FloatSubtract => Row::Fsubp,
        Op::FloatMultiply => Row::Fmulp,
        Op::FloatDivide => Row::Fdivp,
        Op::FloatNegate => Row::Fchs,
        Op::Math(Math::Absolute) => Row::Fabs,
        Op::Math(Math::SquareRoot) => Row::Fsqrt,
        _ => return None,
    })
}
