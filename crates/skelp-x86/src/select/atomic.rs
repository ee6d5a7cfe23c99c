//! Atomic operations. Every locked instruction is a full barrier, so they need not look at the ordering.

use skelp_codegen::machine::{Memory, Operand, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Access, AtomicOp, Ordering, Type, Value};

use super::{X86Rules, width_of, working_width};
use crate::registers::{RAX, RBX, RCX, RDX, RSP};
use crate::table::Row;

impl X86Rules<'_> {
    pub(super) fn atomic(&mut self, value: Value, op: AtomicOp) {
        let instruction = self.definition(value);
        let ((address, operand), width) = (instruction.pair(), width_of(instruction.ty));
        let memory = self.memory(address, instruction.ty, instruction.access());
        let in_place = match op {
            AtomicOp::Add => Row::Add,
            AtomicOp::Subtract => Row::Sub,
            AtomicOp::And => Row::And,
            AtomicOp::Or => Row::Or,
            AtomicOp::Xor => Row::Xor,
            _ => Row::Xchg,
        };
        if in_place != Row::Xchg && !self.is_wanted(value) {
            let operand = self.register_or_immediate(operand);
            return self.put(self.draft(in_place, width).to(memory).from(operand).locked());
        }
        let (old, mut operand) = (self.result(value), self.source(operand));
        if op == AtomicOp::Subtract {
            operand = self.compute_unary(Row::Neg, working_width(instruction.ty), operand);
        }
        match op {
            AtomicOp::Exchange => self.binary(Row::Xchg, width, old, operand, memory),
            AtomicOp::Add | AtomicOp::Subtract => {
                self.put(self.draft(Row::Xadd, width).to(old).from(operand).from(memory).locked())
            }
            _ => self.refuse_instruction(value),
        }
    }

    pub(super) fn compare_exchange(&mut self, value: Value) {
        let instruction = self.definition(value);
        let memory = self.memory(instruction.operand(0), instruction.ty, Access::default());
        let (old, expected, new) =
            (self.result(value), self.source(instruction.operand(1)), self.register(instruction.operand(2)));
        let exchange = self.draft(Row::Cmpxchg, width_of(instruction.ty)).to(memory).from(new).locked();
        self.put_with(exchange, &[Operand::fixed_use(expected, RAX), Operand::fixed_definition(old, RAX)]);
    }

    pub(super) fn compare_exchange_pair(&mut self, call: Value) {
        let function = self.function;
        let (operands, results) = (function.operands(call), function.call_site(call).results.of(&function.lists));
        let memory = Memory::based(self.register(operands[0]), 0);
        let mut fixed = Vec::new();
        for (&operand, register) in operands[1..].iter().zip([RAX, RDX, RBX, RCX]) {
            fixed.push(Operand::fixed_use(self.source(operand), register));
        }
        for (position, register) in [RAX, RDX].into_iter().enumerate() {
            let old = results.get(position).map_or(Virtual::NONE, |&result| self.result(result));
            fixed.push(Operand::fixed_definition(old, register));
        }
        self.put_with(self.draft(Row::Cmpxchg16b, width_of(Type::I64)).to(memory).locked(), &fixed);
    }

    pub(super) fn fence(&mut self, ordering: Ordering) {
        if ordering == Ordering::SequentiallyConsistent {
            // A locked instruction that changes nothing is faster than `mfence`.
            self.put(self.draft(Row::Or, Width::Bits32).to(Memory::based(RSP, 0)).from(0).locked());
        } else {
            self.compiler_barrier();
        }
    }
}
