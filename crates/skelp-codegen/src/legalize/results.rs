//! Results that do not fit in the convention's registers, and so come back in memory.
//!
//! The caller passes the address of a local as a first, `sret`, argument. Code from other compilers may be on either
//! side of the call, so the results lie there as their LLVM type does in memory, however registers would have cut them:
//!
//! ```text
//! v2, v3, v4 = call f(v1)      becomes      call f(sret local, v1)
//!                                           v2, v3, v4 = load local, load local + 16, load local + 32
//! ```
//!
//! A call whose results the function returns as they are is given the function's own address instead, which lets it be
//! a tail call.

use skelp_ir::{
    Alignment, CallFlags, CallSite, Callee, Function, Instruction, LocalContents, Op, Passing, PassingFlags,
    ResultLayout, Type, Value,
};
use smallvec::SmallVec;

use super::build::Place;
use super::lowering::{List, Lowering};
use super::rules::Rules;

type Types = SmallVec<[Type; 4]>;

pub const RESULT_ADDRESS: Passing = Passing { flags: PassingFlags::STRUCT_RETURN, alignment: Alignment::BYTE, size: 0 };

impl Rules<'_> {
    /// Whether the function's results are too many for the registers. The answer holds if their types are legal.
    #[inline]
    pub fn returns_too_many(&self, function: &Function) -> bool {
        let signature = &function.signature;
        signature.results.len() > 1 && !self.target.returns_in_registers(signature.convention, &signature.results)
    }

    /// The same for a call.
    #[inline]
    pub fn receives_too_many(&self, function: &Function, site: &CallSite) -> bool {
        let types = || site.results.of(&function.lists).iter().map(|&result| function.type_of(result));
        site.results.len() > 1
            && site.callee == Callee::Operand
            && !self.target.returns_in_registers(site.convention, &Types::from_iter(types()))
    }
}

impl Lowering<'_> {
    /// Cuts the function's results into legal types, or gives it a `result_address` for them.
    pub fn lower_result_types(&mut self) {
        let whole = std::mem::take(&mut self.function.signature.results);
        let parts = self.parts_of_results(&whole);
        if self.rules.target.returns_in_registers(self.function.signature.convention, &parts) {
            self.function.signature.results = parts.into_vec();
        } else {
            self.result_address = self.fresh(self.function.pointer, Op::Parameter);
        }
    }

    fn parts_of_results(&self, types: &[Type]) -> Types {
        let mut parts = Types::new();
        for &ty in types {
            let (piece, count) = self.pieces(ty);
            (0..count).for_each(|_| self.list_legal_types(piece, &mut parts));
        }
        parts
    }

    /// The memory for the results of `site`, unless they come in registers.
    pub fn memory_for_results(&mut self, site: &mut CallSite) -> Option<Value> {
        let results = List::from_slice(site.results.of(&self.function.lists));
        let types: Types = results.iter().map(|&result| self.type_of(result)).collect();
        let parts = self.parts_of_results(&types);
        if site.callee != Callee::Operand || self.rules.target.returns_in_registers(site.convention, &parts) {
            return None;
        }
        if self.result_address != Value::NONE && self.is_returned(&results, site.result_layout) {
            self.has_stored_results = true;
            return Some(self.result_address);
        }
        site.flags.remove(CallFlags::TAIL);
        let last = types[types.len() - 1];
        let end =
            self.place_of_result(Value::NONE, site.result_layout, types.len() - 1).offset + i64::from(last.bytes());
        // The callee may assume the alignment of the stack.
        let stack = Alignment::at_least(2 * u64::from(self.function.pointer.bytes()));
        let alignment = site.result_layout.alignment.max(stack);
        site.result_layout.alignment = alignment;
        Some(self.function.local(alignment.round_up(end as u64), alignment, LocalContents::Plain))
    }

    /// Whether the block ends by returning `results`, laid out in the same way.
    fn is_returned(&self, results: &[Value], layout: ResultLayout) -> bool {
        let (function, own) = (&*self.function, self.function.signature.result_layout);
        let is_passed_on = |(&returned, &result): (&Value, &Value)| {
            returned == result
                || function[returned].op == Op::Undefined && function.type_of(returned) == function.type_of(result)
        };
        function[self.terminator].op == Op::Return
            && function.operands(self.terminator).len() == results.len()
            && function.operands(self.terminator).iter().zip(results).all(is_passed_on)
            && own.alignment == layout.alignment
            && own.offsets.of(&function.words) == layout.offsets.of(&function.words)
    }

    fn place_of_result(&self, address: Value, layout: ResultLayout, position: usize) -> Place {
        let offset = layout.offsets.of(&self.function.words).get(position).copied().unwrap_or(0);
        Place { offset: offset as i64, ..Place::new(address, layout.alignment.at_offset(offset)) }
    }

    /// Defines the results of `site`, which the call has left at `address`.
    pub fn load_results(&mut self, site: &CallSite, address: Value) {
        for (position, result) in List::from_slice(site.results.of(&self.function.lists)).into_iter().enumerate() {
            let ty = self.type_of(result);
            // Nothing may follow such a call, and only the return names its results.
            let loaded = if site.flags.contains(CallFlags::MUST_TAIL) {
                self.function.undefined(ty)
            } else {
                self.load(ty, self.place_of_result(address, site.result_layout, position))
            };
            self.define(result, loaded);
        }
    }

    /// Stores what `leave` returns at `result_address`, unless a call has done so.
    pub fn store_results(&mut self, leave: &Instruction) {
        if std::mem::take(&mut self.has_stored_results) {
            return;
        }
        let layout = self.function.signature.result_layout;
        for (position, result) in self.operands(leave).into_iter().enumerate() {
            self.store(result, self.place_of_result(self.result_address, layout, position));
        }
    }
}
