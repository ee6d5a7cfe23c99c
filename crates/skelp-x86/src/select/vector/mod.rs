//! Vector operations and the target's own intrinsics.

use skelp_codegen::machine::Memory;
use skelp_codegen::select::{CallRules, Operands};
use skelp_ir::{Alignment, Error, GlobalId, Op, Value};

use super::X86Rules;
use super::memory::load_row;

impl X86Rules<'_> {
    pub(super) fn vector_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let lane = self.function.operands(value).last().and_then(|&lane| self.function.as_constant(lane));
        let (Op::ExtractLane | Op::InsertLane, Some(lane)) = (instruction.op, lane) else {
            return self.refuse_instruction(value);
        };
        let (into, vector) = (self.result(value), instruction.operand(0));
        let (ty, source) = (self.type_of(vector), self.register(vector));
        let whole = Memory::at(self.scratch_slot(ty.bytes().into(), Alignment::at_least(16)));
        let part = whole.plus((lane % u64::from(ty.lanes())) as i32 * ty.lane().bytes() as i32);
        self.store_register(source, ty, whole);
        if instruction.op == Op::InsertLane {
            self.store_value(instruction.operand(1), part);
        }
        let (row, width) = load_row(instruction.ty);
        self.unary(row, width, into, if instruction.op == Op::InsertLane { whole } else { part });
    }

    pub(super) fn intrinsic(&mut self, _: Value, name: GlobalId) {
        let name = String::from_utf8_lossy(self.context.module.name_of(name));
        self.refuse(Error::unsupported(format_args!("the intrinsic {name}")));
    }
}
