//! Intrinsics for the carry flag and for the state of the processor.

use skelp_codegen::Mechanism;
use skelp_codegen::machine::{Instruction, Opcode, Operand, Register, RegisterSet, Traits, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Access, Type, Value};
use smallvec::SmallVec;

use super::Call;
use crate::registers::{RAX, RCX, RDX, VECTOR};
use crate::select::X86Rules;
use crate::table::{Condition, Immediate, Row};

/// How many instructions may stand between two links of a chain of carries.
const CHAIN_DISTANCE: usize = 16;

type Fixed = SmallVec<[Operand; 4]>;

impl X86Rules<'_> {
    pub(super) fn carry(&mut self, call: Call, without: Row, with: Row) {
        let (carry_in, carry_out) = (call.operands[0], call.results[0]);
        let is_wanted = self.is_wanted(carry_out);
        let is_chained = is_wanted && self.leave_carry_in_flags(carry_out);
        let (into, left, right) =
            (self.result(call.results[1]), self.source(call.operands[1]), self.operand(call.operands[2]));
        let has_carry = self.function.as_constant(carry_in) != Some(0);
        if has_carry {
            // Negation sets the carry flag unless its operand is zero.
            let carry_in = self.source(carry_in);
            self.compute_unary(Row::Neg, Width::Bits8, carry_in);
            self.mark(Traits::FLAGS_USED);
        }
        self.binary(if has_carry { with } else { without }, call.width, into, left, right);
        if is_wanted {
            self.mark(Traits::FLAGS_USED);
        }
        if is_wanted && !is_chained {
            let carry_out = self.result(carry_out);
            self.set_if(carry_out, Condition::Below);
        }
    }

    /// If the next instruction to write the flags is the only use of `carry`, and just puts it back in them, drops that.
    fn leave_carry_in_flags(&mut self, carry: Value) -> bool {
        let register = self.result(carry);
        // What has been selected so far is the rest of the function, from its end.
        let later = &self.machine.instructions;
        let may_leave_block = |instruction: &Instruction| {
            matches!(instruction.opcode, Opcode::JUMP | Opcode::UNREACHABLE)
                || matches!(Row::of(instruction), Some(Row::Branch | Row::JumpIndirect | Row::TailJump | Row::Ret))
        };
        let next = (0..later.len()).rev().take(CHAIN_DISTANCE).find(|&position| {
            later[position].traits.contains(Traits::WRITES_FLAGS) || may_leave_block(&later[position])
        });
        let Some(position @ 1..) = next else { return false };
        let restores = Row::of(&later[position]) == Some(Row::Neg)
            && later[position].width == Width::Bits8
            && self.machine.operands_of(&later[position])[1].value == register
            && matches!(Row::of(&later[position - 1]), Some(Row::Adc | Row::Sbb));
        let applies = restores && self.has_one_use(carry) && self.context.apply(Mechanism::FlagReuse);
        if applies {
            self.machine.instructions[position] = Instruction::nothing();
        }
        applies
    }

    pub(super) fn read_state(&mut self, call: Call, row: Row) {
        let into = self.result(call.results[0]);
        self.put(self.draft(row, call.width).to(into));
        if let Some(&is_good) = call.results.get(1) {
            self.mark(Traits::FLAGS_USED);
            let is_good = self.result(is_good);
            self.widen_flag(is_good, Condition::Below);
        }
    }

    pub(super) fn write_state(&mut self, call: Call, row: Row) {
        let (draft, value) = (self.draft(row, call.width), call.operands[0]);
        let draft = match row.description().immediate {
            Immediate::None => draft.from(self.register(value)),
            _ if row == Row::Int && self.byte_of(value) == 3 => self.draft(Row::Int3, call.width),
            _ => draft.from(self.byte_of(value)),
        };
        self.put(draft);
    }

    /// The last operands of `call`, in `registers`.
    fn fixed_uses(&mut self, call: Call, registers: &[Register]) -> Fixed {
        let values = &call.operands[call.operands.len() - registers.len()..];
        values
            .iter()
            .zip(registers)
            .map(|(&value, &register)| Operand::fixed_use(self.source(value), register))
            .collect()
    }

    pub(super) fn effect(&mut self, call: Call, row: Row, registers: &[Register]) {
        let mut draft = self.draft(row, call.width);
        if call.operands.len() > registers.len() {
            draft = draft.from(self.memory(call.operands[0], Type::I8, Access::default()));
        }
        let restores = [Row::Fxrstor, Row::Fxrstor64, Row::Xrstor, Row::Xrstor64, Row::Xrstors, Row::Xrstors64];
        if matches!(row, Row::Vzeroall | Row::Vzeroupper) || restores.contains(&row) {
            draft.instruction.clobbers = self.clobbers(VECTOR);
        }
        let fixed = self.fixed_uses(call, registers);
        self.put_with(draft, &fixed);
    }

    pub(super) fn read_counter(&mut self, call: Call, row: Row, registers: &[Register]) {
        let (into, mut fixed) = (self.result(call.results[0]), self.fixed_uses(call, registers));
        fixed.extend(call.results.get(1).map(|&processor| Operand::fixed_definition(self.result(processor), RCX)));
        self.join_counter(row, into, &fixed);
    }

    /// Runs `row` with its `other` operands, and defines `into` as the 64 bits that it leaves in `edx:eax`.
    pub(in crate::select) fn join_counter(&mut self, row: Row, into: Virtual, other: &[Operand]) {
        let (low, high) = (self.general(Width::Bits64), self.general(Width::Bits64));
        let mut fixed = Fixed::from_slice(other);
        fixed.extend([Operand::fixed_definition(low, RAX), Operand::fixed_definition(high, RDX)]);
        self.put_with(self.draft(row, Width::Bits64), &fixed);
        let high = self.compute(Row::Shl, Width::Bits64, high, 32);
        self.binary(Row::Or, Width::Bits64, into, low, high);
    }

    /// The call's one operand or result, in `rax`.
    fn in_accumulator(&mut self, call: Call) -> Operand {
        match call.results.first() {
            Some(&result) => Operand::fixed_definition(self.result(result), RAX),
            None => Operand::fixed_use(self.source(call.operands[0]), RAX),
        }
    }

    pub(super) fn protection_keys(&mut self, call: Call, row: Row) {
        let [first, second] =
            [RCX, RDX].map(|register| Operand::fixed_use(self.integer_source(0, Width::Bits32), register));
        let keys = self.in_accumulator(call);
        self.put_with(self.draft(row, call.width), &[first, second, keys]);
    }

    pub(super) fn in_transaction(&mut self, call: Call) {
        let into = self.result(call.results[0]);
        self.put(self.draft(Row::Xtest, call.width).with_traits(Traits::FLAGS_USED));
        self.widen_flag(into, Condition::NotEqual);
    }

    pub(super) fn whole_sequence(&mut self, call: Call, text: &str) {
        let operand = self.in_accumulator(call);
        self.put_text(text, RegisterSet::EMPTY, &[operand]);
    }
}
