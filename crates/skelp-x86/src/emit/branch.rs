//! Branches within a function. A condition of `None` is a plain jump.
//!
//! A composite condition takes two branches: `jne target; jp target`, or `jne past; jnp target; past:`.

use skelp_codegen::emit::{BranchForm, Output};
use skelp_codegen::machine::{Instruction, Opcode};
use skelp_object::{Position, Referent};

use crate::table::Condition::{self, *};

pub const SHORT_BRANCH: u8 = 0x70;

#[inline]
pub fn condition_of(branch: &Instruction) -> Option<Condition> {
    (branch.opcode != Opcode::JUMP).then(|| Condition::from_number(branch.condition))
}

/// The forms of a branch whose displacements of one byte are counted from `first_end` and from `short`, its size.
const fn short_and_long(first_end: i32, short: u8, long: u8) -> [BranchForm; 2] {
    [
        BranchForm { size: short, least: short as i32 + i8::MIN as i32, most: first_end + i8::MAX as i32 },
        BranchForm { size: long, least: i32::MIN + long as i32, most: i32::MAX },
    ]
}

pub fn forms(condition: Option<Condition>) -> &'static [BranchForm] {
    match condition {
        None => &const { short_and_long(2, 2, 5) },
        Some(NotEqualOrParity) => &const { short_and_long(2, 4, 12) },
        Some(EqualAndNoParity) => &const { short_and_long(4, 4, 8) },
        Some(_) => &const { short_and_long(2, 2, 6) },
    }
}

pub fn encode(condition: Option<Condition>, distance: i32, code: &mut [u8]) {
    let size = code.len() as i32;
    match condition {
        Some(NotEqualOrParity) => {
            let (first, second) = code.split_at_mut(code.len() / 2);
            encode(Some(NotEqual), distance, first);
            encode(Some(Parity), distance - size / 2, second);
        }
        Some(EqualAndNoParity) => {
            let (first, second) = code.split_at_mut(2);
            encode(Some(NotEqual), size, first);
            encode(Some(NoParity), distance - 2, second);
        }
        _ => {
            let [a, b, c, d] = (distance - size).to_le_bytes();
            match (condition, size) {
                (None, 2) => code.copy_from_slice(&[0xeb, a]),
                (None, _) => code.copy_from_slice(&[0xe9, a, b, c, d]),
                (Some(condition), 2) => code.copy_from_slice(&[SHORT_BRANCH + condition as u8, a]),
                (Some(condition), _) => code.copy_from_slice(&[0x0f, 0x80 + condition as u8, a, b, c, d]),
            }
        }
    }
}

pub fn print(output: &mut Output, condition: Option<Condition>, label: Position) {
    match condition {
        Some(NotEqualOrParity) => {
            print(output, Some(NotEqual), label);
            print(output, Some(Parity), label);
        }
        Some(EqualAndNoParity) => {
            let past = output.new_label();
            print(output, Some(NotEqual), past);
            print(output, Some(NoParity), label);
            output.fragment.write_label(past);
        }
        _ => {
            let code = &mut output.fragment.code;
            code.extend_from_slice(b"\tj");
            code.extend_from_slice(condition.map_or("mp", Condition::suffix).as_bytes());
            code.push(b'\t');
            output.fragment.write_referent(output.context.module, Referent::Code(label));
            output.fragment.code.push(b'\n');
        }
    }
}
