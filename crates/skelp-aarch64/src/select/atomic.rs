//! Atomic operations: one instruction with LSE, else a call of a helper that looks for LSE, else a loop.

use skelp_codegen::machine::{Instruction, Memory, Operand, Role, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{AtomicOp, Ordering, Value};
use smallvec::SmallVec;

use super::{AArch64Rules, ZERO, width_of, working_width};
use crate::Features;
use crate::registers::{range, x};
use crate::table::{ACQUIRE, Details, RELEASE, Row, from_base};

/// The immediates of `dmb` for the inner shareable domain.
const ALL_ACCESSES: i32 = 11;
const EARLIER_LOADS: i32 = 9;

fn ordered(row: Row, width: Width, ordering: Ordering) -> Instruction {
    let condition = match ordering {
        Ordering::None | Ordering::Relaxed => 0,
        Ordering::Acquire => ACQUIRE,
        Ordering::Release => RELEASE,
        Ordering::AcquireRelease | Ordering::SequentiallyConsistent => ACQUIRE | RELEASE,
    };
    Instruction { condition, ..row.at(width) }
}

impl AArch64Rules<'_> {
    fn has_single_atomics(&self) -> bool {
        self.features.intersects(Features::LSE | Features::OUTLINE_ATOMICS)
    }

    pub(super) fn atomic(&mut self, value: Value, op: AtomicOp) {
        let instruction = self.definition(value);
        let (old, width, ordering) = (self.result(value), width_of(instruction.ty), instruction.access().ordering);
        let [address, mut operand] = [0, 1].map(|position| self.register(instruction.operand(position)));
        let (single, in_loop) = match op {
            AtomicOp::Exchange => (Row::Swp, Row::Swp),
            AtomicOp::Add => (Row::Ldadd, Row::Add),
            AtomicOp::Subtract => (Row::Ldadd, Row::Sub),
            AtomicOp::And => (Row::Ldclr, Row::And),
            AtomicOp::Or => (Row::Ldset, Row::Orr),
            AtomicOp::Xor => (Row::Ldeor, Row::Eor),
            AtomicOp::SignedMaximum => (Row::Ldsmax, Row::Nop),
            AtomicOp::SignedMinimum => (Row::Ldsmin, Row::Nop),
            AtomicOp::UnsignedMaximum => (Row::Ldumax, Row::Nop),
            AtomicOp::UnsignedMinimum => (Row::Ldumin, Row::Nop),
            _ => return self.refuse_instruction(value),
        };
        if !self.has_single_atomics() {
            let scratch = [old, self.general(width), self.general(Width::Bits32)];
            return self.exclusive_loop(
                ordered(Row::AtomicLoop, width, ordering).with(in_loop as i32),
                &scratch,
                &[operand, address],
            );
        }
        if let Row::Sub | Row::And = in_loop {
            let opposite = if in_loop == Row::Sub { Row::Sub } else { Row::Orn };
            operand = self.compute(opposite.at(working_width(instruction.ty)), &[ZERO, operand]);
        }
        if !self.has(Features::LSE) {
            return self.call_atomic_helper(ordered(single, width, ordering), &[operand, address], &[old]);
        }
        let update = ordered(single, width, ordering).with_address(from_base(0));
        self.emit(update, &[operand.into(), Operand::defined(old), address.into()]);
    }

    pub(super) fn compare_exchange(&mut self, value: Value, ordering: Ordering) {
        let instruction = self.definition(value);
        let (old, width) = (self.result(value), width_of(instruction.ty));
        let [address, expected, new] = [0, 1, 2].map(|position| self.register(instruction.operand(position)));
        let exchange = ordered(Row::Cas, width, ordering);
        if self.has(Features::LSE) {
            self.access(exchange, &[old, expected, new], Memory::based(address, 0));
        } else if self.has_single_atomics() {
            self.call_atomic_helper(exchange, &[expected, new, address], &[old]);
        } else {
            let scratch = [old, self.general(Width::Bits32)];
            self.exclusive_loop(ordered(Row::ExchangeLoop, width, ordering), &scratch, &[expected, new, address]);
        }
    }

    /// All three ways take the helper's registers, since `casp` needs consecutive ones.
    pub(super) fn compare_exchange_pair(&mut self, call: Value) {
        let function = self.function;
        let (operands, results) = (function.operands(call), function.call_site(call).results.of(&function.lists));
        let arguments: SmallVec<[_; 5]> =
            operands[1..].iter().chain(&operands[..1]).map(|&value| self.source(value)).collect();
        let old = [0, 1].map(|half| results.get(half).map_or(Virtual::NONE, |&result| self.result(result)));
        let exchange = |row, width| ordered(row, width, Ordering::SequentiallyConsistent);
        if self.has(Features::LSE) {
            let exchange = exchange(Row::Casp, Width::Bits64).with_address(from_base(0));
            self.with_fixed_registers(exchange, &arguments, &old);
        } else if self.has_single_atomics() {
            self.call_atomic_helper(exchange(Row::Cas, Width::Bits128), &arguments, &old);
        } else {
            let clobbers = self.clobbers(range(5..8));
            self.with_fixed_registers(
                Instruction { clobbers, ..exchange(Row::ExchangePairLoop, Width::Bits64) },
                &arguments,
                &old,
            );
        }
    }

    fn exclusive_loop(&mut self, instruction: Instruction, scratch: &[Virtual], sources: &[Virtual]) {
        let scratch = scratch.iter().map(|&register| Operand::new(Role::EarlyDefinition, register));
        let operands: SmallVec<[_; 5]> = scratch.chain(sources.iter().map(|&source| source.into())).collect();
        self.emit(instruction, &operands);
    }

    fn call_atomic_helper(&mut self, single: Instruction, arguments: &[Virtual], results: &[Virtual]) {
        let row = Row::of(&single).map_or(0, |row| row as i32);
        let call = Instruction {
            condition: single.condition,
            clobbers: self.clobbers_of_helper(),
            ..Row::AtomicCall.at(single.width)
        };
        self.with_fixed_registers(call.with(row), arguments, results);
    }

    /// Emits `instruction` with its arguments and its results in the registers from `x0` on.
    pub(super) fn with_fixed_registers(
        &mut self,
        instruction: Instruction,
        arguments: &[Virtual],
        results: &[Virtual],
    ) {
        let results = results.iter().zip(0..).map(|(&value, number)| Operand::fixed_definition(value, x(number)));
        let arguments = arguments.iter().zip(0..).map(|(&value, number)| Operand::fixed_use(value, x(number)));
        self.emit(instruction, &results.chain(arguments).collect::<SmallVec<[_; 8]>>());
    }

    pub(super) fn fence(&mut self, ordering: Ordering) {
        let barrier = match ordering {
            Ordering::None => return self.compiler_barrier(),
            Ordering::Acquire => Row::Dmb.at(Width::Bits64).with(EARLIER_LOADS),
            _ => Row::Dmb.at(Width::Bits64).with(ALL_ACCESSES),
        };
        self.emit(barrier, &[]);
    }
}
