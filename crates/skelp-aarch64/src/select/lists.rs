//! The instructions on consecutive registers: loads and stores of structures, and look-ups in long tables.

use skelp_codegen::machine::{Memory, Operand, Role, Width};
use skelp_codegen::select::Operands;
use skelp_ir::{Type, Value};
use smallvec::SmallVec;

use super::intrinsic::{Call, is_valid};
use super::vector::{exists, sized};
use super::{AArch64Rules, width_of};
use crate::registers::v;
use crate::table::{Detail, Details, Row};

/// The row of an instruction on a list of registers, and their number.
pub(super) fn list_row(name: &str) -> Option<(Row, usize)> {
    let digit = name.rfind(|letter: char| letter.is_ascii_digit())?;
    let count = usize::from(name.as_bytes()[digit] - b'0');
    let (first, least) = match (&name[..digit], &name[digit + 1..]) {
        ("tbl", "") => (Row::Tbl1, 1),
        ("tbx", "") => (Row::Tbx1, 1),
        ("ld1x", "") => (Row::Ld1x2, 2),
        ("st1x", "") => (Row::St1x2, 2),
        ("ld", "") => (Row::Ld2, 2),
        ("st", "") => (Row::St2, 2),
        ("ld", "r") => (Row::Ld1r, 1),
        ("ld", "lane") => (Row::Ld1Lane, 1),
        ("st", "lane") => (Row::St1Lane, 1),
        _ => return None,
    };
    (least..=4).contains(&count).then(|| (first.plus(count - least), count))
}

impl AArch64Rules<'_> {
    /// The first register for a list. The allocator knows no groups, so lists take turns among `v16` to `v31`.
    fn place_list(&mut self) -> u8 {
        self.lists = self.lists.wrapping_add(1);
        16 + 4 * (self.lists % 4)
    }

    pub(super) fn interleaved(&mut self, value: Value) {
        let call = self.call_of(value);
        let (first, count) =
            if call.results.is_empty() { (Row::St2, call.arguments.len() - 1) } else { (Row::Ld2, call.results.len()) };
        if self.list_intrinsic(call, first.plus(count - 2), count).is_none() {
            self.refuse_instruction(value);
        }
    }

    pub(super) fn list_intrinsic(&mut self, call: Call, row: Row, count: usize) -> Option<()> {
        let (shape, mut arguments) = (&row.description().shape, call.arguments);
        if !shape.reaches_memory() {
            return self.table_intrinsic(call, row, count);
        }
        let address = arguments.split_off_last().filter(|&&address| self.type_of(address) == Type::I64)?;
        let lane = if shape.detail == Detail::LaneAccess {
            self.function.as_constant(*arguments.split_off_last()?)?
        } else {
            0
        };
        let (reads, writes) = (shape.is_tied || shape.results == 0, shape.results != 0);
        let ty = self.type_of(*call.results.first().or(arguments.first())?);
        let fits = arguments.len() == count * usize::from(reads) && call.results.len() == count * usize::from(writes);
        (fits && ty.is_vector() && call.results.iter().chain(arguments).all(|&value| self.type_of(value) == ty))
            .then_some(())?;
        let instruction = match (shape.detail, ty.lanes()) {
            (Detail::LaneAccess, _) => row.on(width_of(ty.lane()), Width::Bits128).with(lane.try_into().ok()?),
            (_, 2..) => sized(row, ty),
            // Vectors of one lane are not interleaved, so their bytes will do.
            _ if row.description().mnemonic.ends_with('r') => sized(row, ty),
            _ => if writes { Row::Ld1x2 } else { Row::St1x2 }.plus(count - 2).at(Width::Bits64),
        };
        is_valid(instruction).then_some(())?;
        let (first, mut operands) = (self.place_list(), SmallVec::<[Operand; 9]>::new());
        operands.extend(
            call.results
                .iter()
                .zip(first..)
                .map(|(&result, number)| Operand::fixed_definition(self.result(result), v(number))),
        );
        operands.extend(
            arguments
                .iter()
                .zip(first..)
                .map(|(&argument, number)| Operand::fixed_use(self.source(argument), v(number))),
        );
        let memory = Memory::based(self.register(*address), 0);
        operands.push(memory.base);
        self.emit(instruction.with_address(memory.address).volatile(), &operands);
        Some(())
    }

    /// `tbl` and `tbx`: (any old value, tables..., indices).
    fn table_intrinsic(&mut self, call: Call, row: Row, count: usize) -> Option<()> {
        let (&[result], (&indices, mut tables)) = (call.results, call.arguments.split_last()?) else { return None };
        let old = if row.description().shape.is_tied { Some(*tables.split_off_first()?) } else { None };
        let (instruction, are_vectors) =
            (sized(row, self.type_of(result)), call.arguments.iter().all(|&value| self.type_of(value).is_vector()));
        (tables.len() == count && are_vectors && self.type_of(result).is_vector() && exists(&instruction))
            .then_some(())?;
        let (into, mut operands) = (self.result(result), SmallVec::<[Operand; 8]>::new());
        match old {
            Some(old) => operands
                .extend([Operand::new(Role::TiedDefinition, into), Operand::new(Role::TiedUse, self.source(old))]),
            None => operands.push(Operand::defined(into)),
        }
        let first = self.place_list();
        for (&table, number) in tables.iter().zip(first..) {
            operands.push(if count == 1 {
                self.register(table).into()
            } else {
                Operand::fixed_use(self.source(table), v(number))
            });
            if number == first {
                operands.push(self.register(indices).into());
            }
        }
        self.emit(instruction, &operands);
        Some(())
    }
}
