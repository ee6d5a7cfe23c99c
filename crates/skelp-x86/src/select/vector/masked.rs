//! Loads, stores and gathers that touch only the lanes of a mask.

use skelp_codegen::machine::{Address, Memory, Operand, Role, Virtual};
use skelp_ir::{Access, MaskedAccess, Op, Value};

use super::Vectors;
use crate::select::width_of;
use crate::table::Row;

impl Vectors<'_, '_> {
    pub(super) fn masked(&mut self, value: Value, access: MaskedAccess) {
        let instruction = self.definition(value);
        let [data, address, mask] =
            if access.writes() { [0, 1, 2] } else { [2, 0, 1] }.map(|at| instruction.operand(at));
        let (ty, mask) = (self.type_of(data), self.vector(mask));
        let is_long = ty.lane_bits() == 64;
        if access == MaskedAccess::Gather {
            let (into, others, addresses) = (self.result(value), self.vector(data), self.vector(address));
            let memory = Memory::at(Address::default()).with_index(addresses, 1);
            return self.gather(if is_long { Row::Pgatherqq } else { Row::Pgatherqd }, into, others, mask, memory);
        }
        let memory = self.memory(address, ty, Access::default());
        if access.writes() {
            let (row, data) = (if is_long { Row::MaskmovpdStore } else { Row::MaskmovpsStore }, self.vector(data));
            let store = self.draft(row, self.width).to(memory).from(mask).from(data);
            return self.put(store);
        }
        let (into, row) = (self.result(value), if is_long { Row::Maskmovpd } else { Row::Maskmovps });
        if self.definition(data).op == Op::Undefined || self.is_all_zeros(data) {
            return self.make_into(into, row, &[mask.into(), memory.into()]);
        }
        let (loaded, others) = (self.apply(row, mask, memory), self.vector(data));
        self.make_into(into, Row::Blendvps.scalar(width_of(ty.lane())), &[others.into(), loaded.into(), mask.into()]);
    }

    /// The instruction clears its mask as it goes, and faults unless its three vector registers differ.
    pub(in crate::select) fn gather(
        &mut self,
        row: Row,
        into: Virtual,
        others: Virtual,
        mask: Virtual,
        memory: Memory,
    ) {
        let spent = self.fresh();
        self.machine.virtuals[spent].width = self.machine.virtuals[into].width;
        let spent = Operand::new(Role::TiedDefinition, spent);
        let gather = self.draft(row, self.width).to(into).from(others).to(spent).from(mask).from(memory);
        self.put(gather);
    }
}
