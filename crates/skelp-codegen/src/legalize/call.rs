//! Calls, parameters and returns, and calls of run-time helpers.

use std::borrow::Cow;

use skelp_ir::{
    Alignment, Block, Build, CallFlags, CallSite, Callee, Instruction, Op, Passing, PassingFlags, Sign, Span, Type,
    Value,
};
use smallvec::{SmallVec, smallvec};

use super::lowering::{List, Lowering};
use super::parts::Shape;
use super::results::RESULT_ADDRESS;

/// Values that came in as legal parts, each with the pieces to put it together from.
type Arrivals = Vec<(Value, List)>;

impl Lowering<'_> {
    /// The pieces in which a value crosses a call, as llc passes it: whole, in wider lanes, or lane by lane.
    pub fn pieces(&self, ty: Type) -> (Type, u32) {
        let lanes = ty.lanes();
        let shape = self.shape(ty);
        if !ty.is_vector() || shape == Shape::Legal {
            return (ty, 1);
        }
        if lanes == 1 && matches!(ty.lane(), Type::F16 | Type::BF16) && self.types.widest_vector != 0 {
            // Where short vectors are padded, it takes the place of a vector on the stack.
            return (if self.types.widens_short_arguments { ty.lane() } else { ty.lane().vector(2) }, 1);
        }
        let sent = self.with_wider_lanes(ty).unwrap_or(ty);
        let padded_bits = ty.bits().next_power_of_two();
        let pads_to_register = (self.types.narrowest_vector..=self.types.widest_vector).contains(&padded_bits)
            || !ty.lane().is_integer() && padded_bits < self.types.narrowest_vector;
        let is_whole =
            shape != Shape::Lanes && !self.wants_wider_lanes(ty) && (lanes.is_power_of_two() || pads_to_register);
        if self.is_passed_as_integer(sent) {
            (Type::integer(sent.bits()), 1)
        } else if sent != ty || is_whole {
            (sent, 1)
        } else if ty.lane() == Type::I64 && self.types.contains(Type::I64.vector(1)) {
            // Each lane is a vector of its own, and goes where a `double` would.
            (Type::F64, lanes)
        } else {
            (ty.lane(), lanes)
        }
    }

    /// Whether the lanes of the vector `ty` are integers that cannot cross a call in a register as they are.
    fn wants_wider_lanes(&self, ty: Type) -> bool {
        let is_odd = !matches!(ty.lane_bits(), 8 | 16 | 32 | 64..);
        let is_short = self.types.widens_short_arguments && ty.bits() <= self.types.narrowest_vector / 2;
        ty.lane().is_integer() && (is_odd || is_short)
    }

    /// The vector that crosses a call in place of `ty`, if its lanes are widened to fill a register.
    fn with_wider_lanes(&self, ty: Type) -> Option<Type> {
        let (lanes, has_pairs) = (ty.lanes(), self.rules.context.target.registers().has_pairs());
        let widened = |bits: u32| {
            let width = (bits / lanes.next_power_of_two()).max(ty.lane_bits().next_power_of_two());
            ty.with_lane(Type::integer(width.clamp(8, 64)))
        };
        if !self.wants_wider_lanes(ty) || lanes == 1 && !self.types.is_lane(ty.lane()) {
            return None;
        }
        if has_pairs && ty.lane() == Type::I1 {
            // A predicate has up to eight lanes, and crosses a call as a pair.
            return Some(widened(64)).filter(|&wide| self.is_passed_as_integer(wide));
        }
        if ty.lane() == Type::I1 && lanes > self.types.longest_mask_argument {
            return None;
        }
        let (least, most) = if has_pairs { (32, 64) } else { (self.types.narrowest_vector, self.types.widest_vector) };
        Some(widened(least)).filter(|wide| lanes.is_power_of_two() && wide.bits() <= most)
    }

    /// Whether `ty` is a vector of integers that pads to a register or a pair, or halves to pairs, on a target that has
    /// no other registers.
    fn is_passed_as_integer(&self, ty: Type) -> bool {
        let fits = || match ty.lanes().next_power_of_two() * ty.lane_bits() {
            ..32 => false,
            32..=64 => true,
            _ => ty.lanes().is_power_of_two(),
        };
        ty.is_vector()
            && matches!(ty.lane(), Type::I8 | Type::I16 | Type::I32)
            && fits()
            && self.rules.context.target.registers().has_pairs()
    }

    /// Whether `ty` crosses a call as one integer.
    fn is_packed(&self, ty: Type) -> bool {
        ty.is_vector() && self.is_passed_as_integer(self.with_wider_lanes(ty).unwrap_or(ty))
    }

    /// Appends the legal values in which `value` is passed or returned.
    fn send(&mut self, value: Value, extension: Option<Sign>, leaves: &mut List) {
        let ty = self.type_of(value);
        let pieces = match (self.pieces(ty).0, extension) {
            (piece, _) if piece.lanes() > ty.lanes() => {
                let lane = self.lanes_of(value)[0];
                smallvec![self.vector_from(piece, &[lane; 2])]
            }
            (piece, _) if piece.is_vector() => smallvec![self.resize(value, Sign::Signed, piece)],
            (piece, _) if self.is_packed(ty) => {
                let wide = self.resize(value, Sign::Signed, self.with_wider_lanes(ty).unwrap_or(ty));
                smallvec![self.bitcast(wide, piece)]
            }
            (piece, _) if ty.is_vector() => {
                let pieces = self.bitcast(value, ty.with_lane(piece));
                self.lanes_of(pieces)
            }
            (_, Some(sign)) if ty.is_integer() => smallvec![self.extended_container(value, sign)],
            _ => smallvec![value],
        };
        for piece in pieces {
            self.flatten(piece, leaves);
        }
    }

    /// Appends the rows of `op` in which `value` arrives.
    fn expect(&mut self, value: Value, op: Op, leaves: &mut List, arrivals: &mut Arrivals) {
        let ty = self.type_of(value);
        if self.types.contains(ty) {
            return leaves.push(value);
        }
        let (piece, count) = self.pieces(ty);
        let pieces: List = (0..count).map(|_| self.fresh(piece, op)).collect();
        for &piece in &pieces {
            self.flatten(piece, leaves);
        }
        if piece == ty { self.define(value, pieces[0]) } else { arrivals.push((value, pieces)) }
    }

    fn put_together(&mut self, arrivals: Arrivals) {
        for (value, pieces) in arrivals {
            let ty = self.type_of(value);
            let whole = if self.type_of(pieces[0]).lanes() > ty.lanes() {
                let lanes = self.lanes_of(pieces[0]);
                self.vector_from(ty, &lanes[..1])
            } else if self.type_of(pieces[0]).is_vector() {
                self.unary(Op::Truncate, ty, pieces[0])
            } else if self.is_packed(ty) {
                let wide = self.bitcast(pieces[0], self.with_wider_lanes(ty).unwrap_or(ty));
                self.resize(wide, Sign::Signed, ty)
            } else {
                let pieces = self.vector_from(ty.with_lane(self.type_of(pieces[0])), &pieces);
                self.bitcast(pieces, ty)
            };
            self.define(value, whole);
        }
    }

    /// Appends how each of the `count` parts of a value of `ty` is passed.
    fn describe(&mut self, whole: Passing, ty: Type, count: usize) {
        if count == 1 && self.types.contains(ty) {
            return self.function.passing.push(whole);
        }
        let largest = if ty.is_vector() { self.types.widest_vector.max(128) / 8 } else { 16 };
        let alignment = Alignment::at_least(u64::from(ty.bytes().min(largest)));
        if count == 1 {
            let flags = whole.flags | PassingFlags::RETYPED;
            return self.function.passing.push(Passing { flags, alignment: alignment.max(whole.alignment), ..whole });
        }
        let part = |flag| Passing { flags: whole.flags | flag, alignment, size: 0 };
        let size = if ty.is_vector() { 0 } else { ty.bits() };
        self.function.passing.push(Passing { size, ..part(PassingFlags::SPLIT) });
        self.function.passing.extend(std::iter::repeat_n(part(PassingFlags::CONTINUES), count - 1));
    }

    pub fn receive_parameters(&mut self) {
        let (mut leaves, mut arrivals) = (List::new(), Arrivals::new());
        let (old, start) = (self.function.signature.passing, self.function.passing.len());
        if self.result_address != Value::NONE {
            leaves.push(self.result_address);
            self.function.passing.push(RESULT_ADDRESS);
        }
        for (parameter, position) in
            List::from_slice(self.function.parameters(Block::ENTRY)).into_iter().zip(old.range())
        {
            let before = leaves.len();
            self.expect(parameter, Op::Parameter, &mut leaves, &mut arrivals);
            self.describe(self.function.passing[position], self.type_of(parameter), leaves.len() - before);
        }
        self.function.signature.passing = Span::new(start, self.function.passing.len());
        self.function.blocks[Block::ENTRY].parameters = self.function.list(&leaves);
        self.put_together(arrivals);
    }

    pub fn lower_return(&mut self, instruction: Instruction) {
        let mut leaves = List::new();
        if self.result_address != Value::NONE {
            self.store_results(&instruction);
        } else {
            for value in self.operands(&instruction) {
                self.send(value, self.function.signature.result_extension, &mut leaves);
            }
        }
        let list = self.function.list(&leaves);
        self.function.append(Instruction::listed(Op::Return, Type::VOID, list));
    }

    /// Adds `call` with its arguments and results split, and updates its site.
    pub fn lower_call(&mut self, call: Instruction) {
        let mut site = self.function.calls[call.index() as usize];
        let memory = self.memory_for_results(&mut site);
        let mut leaves = List::from_iter(memory);
        // Sending an argument may itself add a call, so its description waits.
        let mut descriptions = SmallVec::<[_; 8]>::new();
        for (position, operand) in self.operands(&call).into_iter().enumerate() {
            let (passing, before) = (site.passing.of(&self.function.passing).get(position).copied(), leaves.len());
            self.send(operand, passing.and_then(Passing::extension), &mut leaves);
            descriptions.extend(passing.map(|passing| (passing, self.type_of(operand), leaves.len() - before)));
        }
        let start = self.function.passing.len();
        self.function.passing.extend(memory.map(|_| RESULT_ADDRESS));
        descriptions.into_iter().for_each(|(passing, ty, count)| self.describe(passing, ty, count));
        let passing = Span::new(start, self.function.passing.len());

        let (mut results, mut arrivals) = (List::new(), Arrivals::new());
        let in_registers = if memory.is_none() { site.results } else { Span::EMPTY };
        for result in List::from_slice(in_registers.of(&self.function.lists)) {
            let first = results.len();
            self.expect(result, Op::Result, &mut results, &mut arrivals);
            for (&part, number) in results[first..].iter().zip(0..) {
                self.function[part] = self.function[part].with_index(number);
            }
        }
        let (operands, results) = (self.function.list(&leaves), self.function.list(&results));
        self.function.calls[call.index() as usize] = CallSite { passing, results, ..site };
        self.function
            .append(Instruction::listed(call.op, call.ty, operands).with_flags(call.flags).with_index(call.index()));
        let has_more = memory.is_some() || !arrivals.is_empty();
        let finish = |this: &mut Self| match memory {
            Some(address) => this.load_results(&site, address),
            None => this.put_together(arrivals),
        };
        if call.op == Op::Invoke && has_more { self.continue_on_normal_edge(finish) } else { finish(self) }
    }

    /// Adds a call that cannot unwind. `operands` end with the callee, if it is one of them.
    pub fn call(&mut self, callee: Callee, flags: CallFlags, operands: &[Value], results: &[Type]) -> List {
        let count = operands.len() - usize::from(callee == Callee::Operand);
        let passing = Span::append(&mut self.function.passing, std::iter::repeat_n(Passing::default(), count));
        let values: List = results.iter().map(|&ty| self.function.add(Instruction::new(Op::Result, ty, []))).collect();
        let (list, returned) = (self.function.list(operands), self.function.list(&values));
        let flags = flags | CallFlags::NO_UNWIND | CallFlags::NO_BUILTIN;
        self.function.calls.push(CallSite { callee, flags, passing, results: returned, ..CallSite::default() });
        let call = Instruction::listed(Op::Call, Type::VOID, list).with_index(self.function.calls.len() as u32 - 1);
        if operands.iter().chain(&values).all(|&value| self.types.contains(self.type_of(value))) {
            self.function.append(call);
        } else {
            self.lower_call(call);
        }
        values
    }

    /// Calls a function of the run-time library, which may reach the caller's locals unless `flags` has `TAIL`.
    pub fn call_library(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        flags: CallFlags,
        arguments: &[Value],
        ty: Type,
    ) -> Value {
        let mut operands = List::from_slice(arguments);
        operands.push(self.function.external(name));
        let results = if ty == Type::VOID { &[] } else { std::slice::from_ref(&ty) };
        self.call(Callee::Operand, flags, &operands, results).first().copied().unwrap_or(Value::NONE)
    }

    /// The widest integer that the run-time library has functions for.
    pub fn library_bits(&self) -> u32 {
        2 * self.function.pointer.bits()
    }

    /// Calls a function of the run-time library that takes no address.
    pub fn compute(&mut self, name: String, arguments: &[Value], ty: Type) -> Value {
        self.call_library(self.rules.target.helper_name(name), CallFlags::TAIL, arguments, ty)
    }
}

/// The letters by which the run-time library's names tell `ty`, as in `__fixdfti`.
pub fn mode(ty: Type) -> &'static str {
    match ty {
        Type::F16 => "hf",
        Type::F32 => "sf",
        Type::F64 => "df",
        Type::F80 => "xf",
        Type::F128 => "tf",
        Type::I32 => "si",
        Type::I64 => "di",
        _ => "ti",
    }
}
