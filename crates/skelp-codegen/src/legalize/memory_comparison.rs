//! Short calls of `memcmp` and `bcmp`, as loads and comparisons.

use skelp_ir::{
    Alignment, Build, CallFlags, Callee, Condition, Function, GlobalId, Instruction, Op, Sign, Type, Value,
};

use super::build::Place;
use super::lowering::Lowering;
use super::memory::pieces;
use super::rules::Rules;
use super::transfer::widest_piece;
use crate::Mechanism;

/// A call of `memcmp` or `bcmp` that is short enough to do in line.
pub struct Comparison {
    areas: [Value; 2],
    bytes: u32,
    /// Whether the sign of the result matters.
    is_ordered: bool,
    result: Value,
}

#[inline]
pub fn inline_comparison(rules: &Rules, function: &Function, call: &Instruction) -> Option<Comparison> {
    let context = rules.context;
    let &[left, right, length, callee] = call.operands(&function.lists) else { return None };
    let (bytes, callee) = (function.as_constant(length)?, &function[callee]);
    if callee.op != Op::Global || callee.immediate() != 0 || call.op != Op::Call || !context.optimizes() {
        return None;
    }
    let global = GlobalId::from_raw(callee.index());
    let is_ordered = match context.module.name_of(global) {
        b"memcmp" => true,
        b"bcmp" => false,
        _ => return None,
    };
    let site = &function.calls[call.index() as usize];
    let &[result] = site.results.of(&function.lists) else { return None };
    let is_library = site.callee == Callee::Operand
        && !site.flags.intersects(CallFlags::NO_BUILTIN | CallFlags::MUST_TAIL)
        && !context.module.globals[global].linkage.is_local()
        && [left, right].iter().all(|&area| function.type_of(area) == function.pointer)
        && function.type_of(result) == Type::I32;
    let words = if context.favors_size() {
        1
    } else if is_ordered {
        2
    } else {
        4
    };
    let is_short = bytes <= if rules.types.needs_alignment { 1 } else { words * u64::from(rules.types.word.bytes()) };
    (is_library && is_short && context.allows(Mechanism::InlineMemory)).then_some(Comparison {
        areas: [left, right],
        bytes: bytes as u32,
        is_ordered,
        result,
    })
}

impl Lowering<'_> {
    pub fn compare_memory(&mut self, comparison: Comparison) {
        let Comparison { areas, bytes, is_ordered, result } = comparison;
        self.rules.context.applied(Mechanism::InlineMemory);
        let (ty, word) = (self.type_of(result), self.types.word);
        let read =
            |this: &mut Self, ty, offset| areas.map(|area| this.load(ty, Place::new(area, Alignment::BYTE).at(offset)));
        let mut answer = self.constant(ty, 0);
        if is_ordered {
            // Each piece, from the last, overrules those after it unless it is equal.
            for (position, (offset, size)) in pieces(bytes, word.bytes(), true).into_iter().rev().enumerate() {
                let [left, right] = read(self, Type::integer(8 * size), offset)
                    .map(|piece| if size == 1 { piece } else { self.operate(Op::SwapBytes, [piece]) });
                let order = self.emit(Instruction::new(Op::ThreeWayCompare(Sign::Unsigned), ty, [left, right]));
                let is_equal = self.compare(Condition::Equal, left, right);
                answer = if position == 0 { order } else { self.select(is_equal, answer, order) };
            }
        } else if bytes != 0 {
            let vector = Type::I8.vector(16);
            let sample = self.function.undefined(vector);
            let uses_vectors = bytes >= 16
                && widest_piece(self.rules) >= 16
                && self.has(Instruction::new(Op::SignBits, Type::I32, [sample]));
            let size = if uses_vectors { 16 } else { word.bytes().min(1 << bytes.ilog2()) };
            let mut all = None;
            for offset in (0..bytes).step_by(size as usize) {
                let piece = if uses_vectors { vector } else { Type::integer(8 * size) };
                let [left, right] = read(self, piece, offset.min(bytes - size));
                let (piece, merge) = match uses_vectors {
                    true => (self.compare(Condition::Equal, left, right), Op::And),
                    false if size == bytes => (self.compare(Condition::NotEqual, left, right), Op::Or),
                    false => (self.binary(Op::Xor, left, right), Op::Or),
                };
                all = Some(all.map_or(piece, |all| self.binary(merge, all, piece)));
            }
            let all = all.unwrap_or(answer);
            let differs = if uses_vectors {
                let equal = self.bitcast(all, Type::I16);
                self.compare_with(Condition::NotEqual, equal, -1)
            } else if size == bytes {
                all
            } else {
                self.compare_with(Condition::NotEqual, all, 0)
            };
            answer = self.resize(differs, Sign::Unsigned, ty);
        }
        self.define(result, answer);
    }
}
