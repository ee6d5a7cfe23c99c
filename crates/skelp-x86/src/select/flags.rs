//! Removes comparisons whose answer is in the flags already: a repeat of the last one, or a test against zero of what
//! the last arithmetic instruction computed.

use skelp_codegen::machine::{Function, Instruction, Traits};
use skelp_codegen::{Context, Mechanism};

use crate::table::{Condition, Form, Row};

pub(super) fn reuse_flags(context: &Context, function: &mut Function) {
    if !context.optimizes() || !context.allows(Mechanism::FlagReuse) {
        return;
    }
    for block in function.blocks.indices() {
        let instructions = function.blocks[block].instructions.range();
        let mut writer: Option<usize> = None;
        for position in instructions.clone() {
            let instruction = &function.instructions[position];
            if !instruction.traits.contains(Traits::WRITES_FLAGS) {
                continue;
            }
            let later = &function.instructions[position + 1..instructions.end];
            match writer {
                Some(writer) if answers(function, &function.instructions[writer], instruction, later) => {
                    function.instructions[writer].traits |= Traits::FLAGS_USED;
                    function.instructions[position] = Instruction::nothing();
                    context.applied(Mechanism::FlagReuse);
                }
                _ => writer = Some(position),
            }
        }
    }
}

/// Whether the flags of `writer` will do for those that the instructions `later` read from `comparison`.
fn answers(function: &Function, writer: &Instruction, comparison: &Instruction, later: &[Instruction]) -> bool {
    let (Some(written), Some(compared)) = (Row::of(writer), Row::of(comparison)) else { return false };
    if !matches!(compared, Row::Cmp | Row::Test | Row::Ucomiss | Row::Ucomisd)
        || Form::of(comparison).contains(Form::MEMORY)
        || writer.width != comparison.width
    {
        return false;
    }
    let (results, operands) = (function.operands_of(writer), function.operands_of(comparison));
    let same_form = writer.form == comparison.form && writer.immediate == comparison.immediate;
    if written == compared {
        return same_form && results == operands;
    }
    if (written, compared) == (Row::Sub, Row::Cmp) {
        return same_form && results[1..].iter().map(|used| used.value).eq(operands.iter().map(|used| used.value));
    }
    let tests_result = compared == Row::Test
        && operands.len() == 2
        && results.first().is_some_and(|result| {
            result.role.is_definition() && operands.iter().all(|used| used.value == result.value)
        });
    let by_value_alone = || {
        let end =
            later.iter().position(|next| next.traits.contains(Traits::WRITES_FLAGS)).map_or(later.len(), |end| end + 1);
        later[..end].iter().filter(|next| next.traits.contains(Traits::READS_FLAGS)).all(|reader| {
            use Condition::*;
            matches!(Condition::from_number(reader.condition), Equal | NotEqual | Sign | NoSign)
        })
    };
    match written {
        // These clear the carry and overflow flags, just as `test` does.
        Row::And | Row::Or | Row::Xor | Row::Andn => tests_result,
        Row::Add | Row::Sub | Row::Inc | Row::Dec | Row::Neg | Row::Blsr | Row::Blsi => {
            tests_result && by_value_alone()
        }
        Row::Shl | Row::Shr | Row::Sar => {
            tests_result && Form::of(writer).contains(Form::IMMEDIATE) && writer.immediate != 0 && by_value_alone()
        }
        _ => false,
    }
}
