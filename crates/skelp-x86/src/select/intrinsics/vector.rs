//! Intrinsics that compute in registers, or move vectors to and from memory.

use skelp_codegen::machine::{Memory, Operand, Traits, Virtual, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Access, Error, FloatCondition, Type, Value};
use smallvec::SmallVec;

use super::Call;
use crate::registers::{RAX, RCX, RDI, RDX, xmm};
use crate::select::X86Rules;
use crate::select::float::float_test;
use crate::table::{Condition, Field, Properties, Row, Source};

impl X86Rules<'_> {
    /// `value` as the operand of `row` in `field`.
    fn in_field(&mut self, row: Row, width: Width, field: Field, value: Value) -> Source {
        let description = row.description();
        let folds = field == Field::Memory
            && !description.properties.intersects(Properties::REGISTER_ONLY | Properties::NO_FOLDING);
        let access = description.access.at(width);
        match self.type_of(value) {
            ty if !ty.is_vector() && folds && ty.bits() == access.bits() => self.register_or_memory(value),
            ty if !ty.is_vector() => self.register(value).into(),
            _ if folds && access < Width::Bits128 => self.vectors(width).low_operand(value, access.bytes()),
            ty if folds && ty.bits() >= access.bits() => self.vectors(width).operand(value),
            _ => self.vectors(width).vector(value).into(),
        }
    }

    pub(super) fn plain(&mut self, call: Call, row: Row, operands: &[Value]) {
        let (into, mut operands) = (self.result(call.results[0]), SmallVec::<[Value; 4]>::from_slice(operands));
        if let [left, right] = &mut operands[..] {
            (*left, *right) = self.vectors(call.width).ordered(row, *left, *right);
        }
        let (mut draft, fields) = (self.draft(row, call.width).to(into), &row.description().shape.fields()[1..]);
        for (&field, &operand) in fields.iter().zip(&operands) {
            draft = draft.from(self.in_field(row, call.width, field, operand));
        }
        self.put(operands.get(fields.len()).map_or(draft, |&constant| draft.from(self.byte_of(constant))));
    }

    pub(super) fn shift_lanes(&mut self, call: Call, by_constant: Row, by_register: Row) {
        let (into, count) = (self.result(call.results[0]), call.operands[1]);
        let vector = self.vectors(call.width).vector(call.operands[0]);
        match self.function.as_constant(count) {
            Some(count) => self.binary(by_constant, call.width, into, vector, count.min(255) as i32),
            None => {
                let count = self.vectors(Width::Bits128).shift_count(count);
                self.binary(by_register, call.width, into, vector, count);
            }
        }
    }

    pub(super) fn in_low_lane(&mut self, call: Call, row: Row, merge: Row) {
        let (into, operands) = (self.result(call.results[0]), call.operands);
        let mode = operands.get(2).map(|&mode| Source::from(self.byte_of(mode)));
        let mut vectors = self.vectors(call.width);
        let [rest, source] = [operands[0], operands[operands.len().min(2) - 1]].map(|value| vectors.vector(value));
        let low = vectors.make(row, &std::iter::once(source.into()).chain(mode).collect::<SmallVec<[_; 2]>>());
        self.binary(merge, call.width, into, rest, low);
    }

    pub(super) fn compare_low_lanes(&mut self, call: Call, row: Row, condition: FloatCondition) {
        let ((left, right), test) = float_test((call.operands[0], call.operands[1]), condition, true);
        self.test_lanes(call, row, left, right, test);
    }

    pub(super) fn test_lanes(&mut self, call: Call, row: Row, left: Value, right: Value, condition: Condition) {
        let (into, left) = (self.result(call.results[0]), self.in_field(row, call.width, Field::Register, left));
        let right = self.in_field(row, call.width, Field::Memory, right);
        self.set_flags(row, call.width, left, right);
        self.widen_flag(into, condition);
    }

    pub(super) fn compare_strings(&mut self, call: Call, row: Row, flag: Option<Condition>) {
        let (into, operands) = (self.result(call.results[0]), call.operands);
        let mut fixed = SmallVec::<[Operand; 3]>::new();
        if let [_, left_length, _, right_length, _] = *operands {
            fixed.extend(
                [(left_length, RAX), (right_length, RDX)]
                    .map(|(length, to)| Operand::fixed_use(self.source(length), to)),
            );
        }
        let register = if matches!(row, Row::Pcmpistrm | Row::Pcmpestrm) { xmm(0) } else { RCX };
        fixed.push(Operand::fixed_definition(if flag.is_some() { Virtual::NONE } else { into }, register));
        let [left, right] = [0, operands.len() / 2].map(|position| self.vectors(call.width).vector(operands[position]));
        let mode = self.byte_of(operands[operands.len() - 1]);
        self.put_with(self.draft(row, call.width).from(left).from(right).from(mode), &fixed);
        if let Some(condition) = flag {
            self.mark(Traits::FLAGS_USED);
            self.widen_flag(into, condition);
        }
    }

    pub(super) fn bit_field(&mut self, call: Call, row: Row) {
        let (into, (values, bounds)) = (self.result(call.results[0]), call.operands.split_at(call.operands.len() - 2));
        let mut bytes = [0; 16];
        (bytes[0], bytes[1]) = (self.byte_of(bounds[0]) as u8, self.byte_of(bounds[1]) as u8);
        let mut source = self.bytes_register(&bytes, Type::I8.vector(16));
        let mut vectors = self.vectors(call.width);
        if let Some(&inserted) = values.get(1) {
            let inserted = vectors.vector(inserted);
            source = vectors.apply(Row::Punpcklqdq, inserted, source);
        }
        let value = vectors.vector(values[0]);
        self.binary(row, call.width, into, value, source);
    }

    /// A load or store whose operands are the address and then the row's registers.
    pub(super) fn access_lanes(&mut self, call: Call, row: Row) {
        let data = call.results.first().unwrap_or(&call.operands[call.operands.len() - 1]);
        let memory = self.memory(call.operands[0], self.type_of(*data), Access::default());
        let mut draft = match call.results.first() {
            Some(&result) => self.draft(row, call.width).to(self.result(result)),
            None => self.draft(row, call.width).to(memory),
        };
        for &vector in &call.operands[1..] {
            draft = draft.from(self.vectors(call.width).vector(vector));
        }
        self.put(if call.results.is_empty() { draft } else { draft.from(memory) });
    }

    pub(super) fn store_bytes(&mut self, call: Call) {
        let [data, mask] = [0, 1].map(|position| self.vectors(call.width).vector(call.operands[position]));
        let address = Operand::fixed_use(self.source(call.operands[2]), RDI);
        self.put_with(self.draft(Row::Maskmovdqu, call.width).from(data).from(mask), &[address]);
    }

    pub(super) fn gather_lanes(&mut self, call: Call, row: Row) {
        let scale = self.byte_of(call.operands[4]) as u8;
        if !matches!(scale, 1 | 2 | 4 | 8) {
            return self.refuse(Error::malformed("the scale of a gather is not 1, 2, 4 or 8"));
        }
        let (into, base) = (self.result(call.results[0]), self.register(call.operands[1]));
        let mut vectors = self.vectors(call.width);
        let [others, indices, mask] = [0, 2, 3].map(|position| vectors.vector(call.operands[position]));
        vectors.gather(row, into, others, mask, Memory::based(base, 0).with_index(indices, scale));
    }
}
