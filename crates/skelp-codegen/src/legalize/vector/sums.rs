//! Finds the vectors of which only the sum of the lanes matters, as in a loop that the vectoriser has made of a sum:
//!
//! ```text
//! loop(total):  products = multiply a, b;  next = add total, products;  jump loop(next) or exit
//! exit:         reduce.add next
//! ```
//!
//! Any vector with the same sum will do for `products`, so an instruction that adds up neighbouring lanes may make it.

use skelp_ir::index_vec::{IndexVec, index_vec};
use skelp_ir::{Flags, Function, Op, Reduction, Value};

/// Sets `Flags::SUMMED` on each such extension, product and absolute value, and reports it.
pub fn flag_summands(function: &mut Function, mut report: impl FnMut(Value)) {
    // A value's lanes matter if some use reads them, or hands them on to a value whose lanes matter.
    let (mut read, mut handed_on) = (Vec::new(), Vec::new());
    let is_vector = |&&value: &&Value| function.type_of(value).is_vector();
    for block in function.blocks.indices() {
        for &value in function.instructions(block) {
            let operands = function.operands(value).iter().filter(is_vector);
            match function[value].op {
                Op::Reduce(Reduction::Add) => {}
                Op::Add | Op::Subtract => handed_on.extend(operands.map(|&operand| (value, operand))),
                _ => read.extend(operands),
            }
        }
        for edge in function.edges_of(block) {
            let pairs = function.parameters(edge.target).iter().zip(function.arguments(edge));
            handed_on.extend(pairs.filter(|(parameter, _)| is_vector(parameter)).map(|(&to, &from)| (to, from)));
        }
    }
    handed_on.sort_unstable();
    let mut matters: IndexVec<Value, bool> = index_vec![false; function.values.len()];
    while let Some(value) = read.pop() {
        if !std::mem::replace(&mut matters[value], true) {
            let sources = handed_on[handed_on.partition_point(|&(to, _)| to < value)..].iter();
            read.extend(sources.take_while(|&&(to, _)| to == value).map(|&(_, from)| from));
        }
    }
    for (value, row) in function.values.iter_mut_enumerated() {
        if row.ty.is_vector() && matches!(row.op, Op::Extend(_) | Op::Multiply | Op::Absolute) && !matters[value] {
            row.flags |= Flags::SUMMED;
            report(value);
        }
    }
}
