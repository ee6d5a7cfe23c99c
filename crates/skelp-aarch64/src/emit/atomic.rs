//! Atomic operations without LSE.
//!
//! A loop of exclusive accesses is one instruction until now, since a spill inside it could make it fail for ever.

use skelp_codegen::machine::Width::{Bits32, Bits64};
use skelp_codegen::machine::{Instruction, Operand, Register, Width};
use skelp_ir::{Error, Result};

use super::Writer;
use crate::registers::{ZR, x};
use crate::table::{ACQUIRE, Concrete, Condition, Details, RELEASE, Row};

/// The row that loads and the row that stores. Each is followed in the table by its ordered form.
fn exclusive_rows(instruction: &Instruction, load: Row, store: Row) -> [Instruction; 2] {
    [(load, ACQUIRE), (store, RELEASE)]
        .map(|(row, flag)| row.plus(usize::from(instruction.condition & flag != 0)).at(instruction.width))
}

fn branch_if(condition: Condition) -> Instruction {
    Row::BranchIf.at(Bits64).when(condition)
}

impl Writer<'_, '_> {
    pub(super) fn expand_atomic(&mut self, pseudo: &Concrete, operands: &[Operand]) -> Result<()> {
        let instruction = &pseudo.instruction;
        let operation = Row::ALL[instruction.immediate as usize];
        let five = operands.first_chunk::<5>().map(|operands| operands.map(|operand| operand.register));
        match (pseudo.row, five) {
            (Row::AtomicLoop, Some(registers)) => self.update_in_loop(instruction, operation, registers),
            (Row::ExchangeLoop, Some(registers)) => self.exchange_in_loop(instruction, registers),
            (Row::ExchangePairLoop, _) => self.exchange_pair_in_loop(instruction),
            (Row::AtomicCall, _) => {
                let order = ["relax", "acq", "rel", "acq_rel"][usize::from(instruction.condition & 3)];
                let (name, bytes) = (operation.description().mnemonic, instruction.width.bytes());
                self.call_helper(format!("__aarch64_{name}{bytes}_{order}"))
            }
            (row, _) => Err(Error::internal(format_args!("cannot expand {row:?} on {operands:?}"))),
        }
    }

    fn update_in_loop(&mut self, update: &Instruction, operation: Row, registers: [Register; 5]) -> Result<()> {
        let [old, mut new, status, operand, address] = registers;
        let ([load, store], width) = (exclusive_rows(update, Row::Ldxr, Row::Stxr), update.width.max(Bits32));
        self.put(load, &[old, address])?;
        match operation {
            Row::Swp => new = operand,
            _ => self.put(operation.at(width), &[new, old, operand])?,
        }
        self.put(store, &[status, new, address])?;
        self.skip(Row::Cbnz.at(Bits32), &[status], if operation == Row::Swp { -2 } else { -3 })
    }

    fn exchange_in_loop(&mut self, exchange: &Instruction, registers: [Register; 5]) -> Result<()> {
        let [old, status, expected, new, address] = registers;
        let ([load, store], width) = (exclusive_rows(exchange, Row::Ldxr, Row::Stxr), exchange.width);
        self.put(load, &[old, address])?;
        self.put(Row::SubsExtended.at(width.max(Bits32)).extended(width, false, 0), &[ZR, old, expected])?;
        self.skip(branch_if(Condition::NotEqual), &[], 3)?;
        self.put(store, &[status, new, address])?;
        self.skip(Row::Cbnz.at(Bits32), &[status], -4)
    }

    /// A pair is known to have been read at one instant only once a store succeeds, so a mismatch stores it back.
    fn exchange_pair_in_loop(&mut self, exchange: &Instruction) -> Result<()> {
        let [expected, new, old] = [0, 2, 6].map(|low| [x(low), x(low + 1)]);
        let (address, status) = (x(4), x(5));
        let [load, store] = exclusive_rows(&Instruction { width: Width::Bits64, ..*exchange }, Row::Ldxp, Row::Stxp);
        self.put(load, &[old[0], old[1], address])?;
        self.put(Row::Subs.at(Bits64), &[ZR, old[0], expected[0]])?;
        self.put(Row::Ccmp.at(Bits64).when(Condition::Equal), &[old[1], expected[1]])?;
        self.skip(branch_if(Condition::NotEqual), &[], 3)?;
        self.put(store, &[status, new[0], new[1], address])?;
        self.skip(Row::B.at(Bits64), &[], 2)?;
        self.put(store, &[status, old[0], old[1], address])?;
        self.skip(Row::Cbnz.at(Bits32), &[status], -7)?;
        (0..2).try_for_each(|half| self.put(Row::Orr.at(Bits64), &[expected[half], ZR, old[half]]))
    }
}
