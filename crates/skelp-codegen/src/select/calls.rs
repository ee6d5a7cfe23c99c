//! Calls, parameters and returns: moving values to and from the places that the target's convention names.

use skelp_ir::{
    Alignment, Block, CallFlags, CallSite, Callee, Convention, Error, GlobalFlags, GlobalId, LocalContents, Op,
    Passing, PassingFlags, Sign, Type, Value,
};
use smallvec::SmallVec;

use super::assembly::select_assembly;
use super::tail_calls::tail_shift;
use super::{ArgumentLayout, Operands, Place, ResultPlaces, Rules, Selection, Unnamed, safepoints, variadic};
use crate::machine::{
    Address, Anchor, Argument, Exit, FrameNeeds, Instruction, Memory, Opcode, Operand, Recipe, Register, RegisterSet,
    SlotId, SlotKind, Traits, Virtual, Width,
};

pub type OperandList = SmallVec<[Operand; 12]>;

/// A target's calling conventions, and the few instructions that following them takes.
pub trait CallRules<'a> {
    /// With `result_address`, a hidden argument says where the results go.
    fn lay_out_arguments(
        &self,
        convention: Convention,
        variadic: bool,
        result_address: bool,
        arguments: impl Iterator<Item = (Type, Passing)>,
    ) -> ArgumentLayout;

    /// `None` if they do not fit in registers.
    fn lay_out_results(&self, convention: Convention, types: impl Iterator<Item = Type>) -> Option<ResultPlaces>;

    /// The registers that a function of this convention leaves as they were, unless they hold its results.
    fn preserved(&self, convention: Convention) -> RegisterSet;

    /// Where a landing pad finds the exception pointer (0) or the selector (1).
    fn exception_register(&self, which: u8) -> Register;

    /// Where a function returns the address that it was given for its results, if it must.
    fn returned_address_register(&self) -> Option<Register>;

    /// The instruction, without its definition, that computes the address of a slot.
    fn slot_address(&self, address: Address) -> Instruction;

    /// The instruction, without its definition, that loads an argument from a slot.
    fn slot_load(&self, ty: Type, address: Address) -> Instruction;

    /// Loads from `memory`, which has no index.
    fn load_register(&mut self, into: Virtual, ty: Type, memory: Memory);

    /// Stores the whole of a register, which may be more than its type's own bytes, up to a power of two.
    fn store_register(&mut self, register: Virtual, ty: Type, memory: Memory);

    /// As `store_register`, for any value.
    fn store_argument(&mut self, value: Value, memory: Memory);

    /// Both places have `alignment`.
    fn copy_bytes(&mut self, to: Address, from: Memory, size: u32, alignment: Alignment);

    /// Defines `into` as the lowest bit of `from`.
    fn mask_boolean(&mut self, into: Virtual, from: Virtual);

    /// The bits of a floating-point value in a general register, for `Placement::mirror`.
    fn mirror(&mut self, _: Value) -> Virtual {
        Virtual::NONE
    }

    /// For `Place::RegisterStack`. The first result is on top.
    fn push_result(&mut self, _: Value) {}
    fn pop_result(&mut self, _: Virtual) {}

    /// Emits the call or tail jump itself.
    fn transfer(&mut self, transfer: Transfer);

    fn emit_return(&mut self, operands: &[Operand]);

    /// The argument registers that this variadic function's named parameters leave.
    fn unnamed_registers(&self) -> Vec<Unnamed>;

    /// Emits anything more that the function must do once it has its register arguments.
    fn entered(&mut self) {}
}

/// A call whose arguments are ready.
pub struct Transfer<'t> {
    pub site: &'t CallSite,
    pub callee: Value,
    pub layout: &'t ArgumentLayout,
    /// The fixed uses and definitions.
    pub operands: OperandList,
    pub traits: Traits,
    /// The registers that keep their values.
    pub preserved: RegisterSet,
    /// For a tail call, how many bytes above this function's stack arguments the callee's begin.
    pub tail_shift: Option<i32>,
}

/// A call with its places worked out.
pub(super) struct Plan<'a> {
    pub call: Value,
    pub site: &'a CallSite,
    pub callee: Value,
    pub arguments: &'a [Value],
    pub results: &'a [Value],
    pub layout: ArgumentLayout,
    pub result_places: Option<ResultPlaces>,
}

impl<'a> Plan<'a> {
    #[inline]
    pub fn new(rules: &impl Rules<'a>, call: Value) -> Self {
        let function = rules.function;
        let (site, operands) = (function.call_site(call), function.operands(call));
        let (arguments, callee) = (&operands[..operands.len() - 1], operands[operands.len() - 1]);
        let results = site.results.of(&function.lists);
        let result_places =
            rules.lay_out_results(site.convention, results.iter().map(|&result| function.type_of(result)));
        let types = arguments.iter().map(|&argument| function.type_of(argument));
        let described = types.zip(site.passing.of(&function.passing).iter().copied());
        let variadic = site.flags.contains(CallFlags::VARIADIC);
        let layout = rules.lay_out_arguments(site.convention, variadic, result_places.is_none(), described);
        Self { call, site, callee, arguments, results, layout, result_places }
    }
}

/// The most that the stack arguments of any call need the stack pointer to be aligned to.
pub(super) fn argument_alignment<'a>(rules: &mut impl Rules<'a>) -> Alignment {
    if let Some(known) = rules.argument_alignment {
        return known;
    }
    let function = rules.function;
    let instructions = rules.flow.order.iter().flat_map(|&block| function.instructions(block));
    let calls = instructions.filter(|&&value| {
        matches!(function[value].op, Op::Call | Op::Invoke) && function.call_site(value).callee == Callee::Operand
    });
    let most = calls.map(|&call| Plan::new(rules, call).layout.stack_alignment).max().unwrap_or_default();
    *rules.argument_alignment.insert(most)
}

pub(super) fn lay_out_parameters<'a>(rules: &mut impl Rules<'a>) {
    let (function, signature) = (rules.function, &rules.function.signature);
    let result_places = rules.lay_out_results(signature.convention, signature.results.iter().copied());
    let types = function.parameters(Block::ENTRY).iter().map(|&parameter| function.type_of(parameter));
    let described = types.zip(signature.passing.of(&function.passing).iter().copied());
    rules.parameters =
        rules.lay_out_arguments(signature.convention, signature.variadic, result_places.is_none(), described);
    if result_places.is_none() {
        rules.result_address = rules.temporary(function.pointer);
    }
    rules.machine.frame.callee_saved = rules.preserved(signature.convention) - result_registers(&result_places);
    rules.result_places = result_places;
}

pub(super) fn result_registers(places: &Option<ResultPlaces>) -> RegisterSet {
    places.iter().flatten().fold(RegisterSet::EMPTY, |set, place| match *place {
        Place::Register(register) => set.with(register),
        _ => set,
    })
}

pub(super) fn call<'a>(rules: &mut impl Rules<'a>, call: Value) {
    let function = rules.function;
    match function.call_site(call).callee {
        Callee::Operand => rules.helpers.forget(),
        Callee::Assembly(index) => {
            let selected = select_assembly(rules, call, &function.assemblies[index as usize]);
            return selected.unwrap_or_else(|error| rules.refuse(error));
        }
        Callee::StackMap => return safepoints::stack_map(rules, call),
        _ => return rules.instruction(call),
    }
    let plan = Plan::new(rules, call);
    if plan.site.flags.contains(CallFlags::MUST_TAIL) {
        return rules.refuse(Error::unsupported("a musttail call that cannot be made a jump"));
    }
    let frame = &mut rules.machine.frame;
    frame.needs |= FrameNeeds::CALLS;
    if plan.site.flags.contains(CallFlags::RETURNS_TWICE) {
        frame.needs |= FrameNeeds::RETURNS_TWICE;
    }
    frame.outgoing_bytes = frame.outgoing_bytes.max(plan.layout.stack_bytes);
    frame.outgoing_alignment = frame.outgoing_alignment.max(plan.layout.stack_alignment);

    let mut operands = pass_arguments(rules, &plan, None);
    let returns_here = rules.definition(call).op == Op::Call;
    let received = if returns_here { result_operands(rules, &plan) } else { SmallVec::new() };
    operands.extend_from_slice(&received);
    let is_safepoint = plan.site.flags.contains(CallFlags::SAFEPOINT);
    if is_safepoint {
        safepoints::fill_berths(rules, call, &mut operands);
    }
    let mut traits = Traits::empty();
    traits.set(Traits::MAY_THROW, !plan.site.flags.contains(CallFlags::NO_UNWIND) || !returns_here);
    traits.set(Traits::UNIQUE, plan.site.flags.intersects(CallFlags::NO_MERGE | CallFlags::RETURNS_TWICE));
    let mut preserved = rules.preserved(plan.site.convention) - result_registers(&plan.result_places);
    if !returns_here {
        // Whatever the callee promises, the unwinder restores only these.
        preserved = preserved & rules.preserved(Convention::C);
    }
    let Plan { site, callee, ref layout, .. } = plan;
    rules.transfer(Transfer { site, callee, layout, operands, traits, preserved, tail_shift: None });
    if is_safepoint {
        rules.mark_statepoint(call);
    }
    if returns_here {
        finish_results(rules, &plan, &received);
    }
}

/// Stores the stack arguments, and returns the operands for the rest. A tail call stores over this function's own.
fn pass_arguments<'a>(rules: &mut impl Rules<'a>, plan: &Plan, tail_shift: Option<i32>) -> OperandList {
    let passing = plan.site.passing.of(&rules.function.passing);
    let described = || plan.arguments.iter().zip(passing).zip(&plan.layout.placements).enumerate();
    let mut operands = OperandList::new();
    let mut staged = SmallVec::<[(Address, Address, &Passing); 2]>::new();
    let mut area = None;
    let mut stack = |rules: &mut Selection, offset: u32| {
        let kind = tail_shift.map_or(SlotKind::Outgoing, SlotKind::Incoming);
        let area = *area.get_or_insert_with(|| rules.area(kind));
        Address { displacement: offset as i32, ..Address::of_slot(area) }
    };

    // A tail call's by-value arguments may lie in the area that it overwrites, so they all move out of it first.
    for (position, ((&argument, passing), placement)) in described() {
        if let (true, Place::Stack(offset)) = (passing.flags.contains(PassingFlags::BY_VALUE), placement.place)
            && !placement.by_reference
            && !(tail_shift == Some(0) && rules.stays_in_place(plan, position))
        {
            let (from, to) = (Memory::based(rules.register(argument), 0), stack(rules, offset));
            let first = tail_shift.map_or(to, |_| rules.scratch_slot(passing.size.into(), passing.alignment));
            rules.copy_bytes(first, from, passing.size, passing.alignment);
            staged.extend(tail_shift.map(|_| (to, first, passing)));
        }
    }
    for (to, from, passing) in staged {
        rules.copy_bytes(to, Memory::at(from), passing.size, passing.alignment);
    }

    for (position, ((&argument, passing), placement)) in described() {
        let ty = rules.type_of(argument);
        let extension = passing.extension().filter(|_| ty.is_integer() && ty.bits() < 32);
        let reference = placement.by_reference.then(|| copy_for_reference(rules, argument, passing));
        match placement.place {
            Place::Register(_) if rules.definition(argument).op == Op::Undefined && reference.is_none() => {}
            Place::Register(register) => {
                let value = match (reference, extension) {
                    (Some(copy), _) => address_register(rules, copy),
                    (None, Some(sign)) => rules.extended_source(argument, sign, Width::Bits32),
                    (None, None) => rules.source(argument),
                };
                operands.push(Operand::fixed_use(value, register));
                if rules.machine.notes.are_kept && reference.is_none() {
                    rules.machine.notes.arguments.push((value, argument));
                }
                if placement.mirror != Register::NONE {
                    operands.push(Operand::fixed_use(rules.mirror(argument), placement.mirror));
                }
            }
            Place::Stack(_) if tail_shift == Some(0) && rules.stays_in_place(plan, position) => {}
            Place::Stack(offset) => {
                let memory = Memory::at(stack(rules, offset));
                if let Some(copy) = reference {
                    let (address, pointer) = (address_register(rules, copy), rules.function.pointer);
                    rules.store_register(address, pointer, memory);
                } else if let Some(sign) = extension {
                    let extended = rules.extended(argument, sign, Width::Bits32);
                    rules.store_register(extended, Type::I32, memory);
                } else if !passing.flags.contains(PassingFlags::BY_VALUE) {
                    rules.store_argument(argument, memory);
                }
            }
            Place::RegisterStack => rules.refuse_instruction(plan.call),
        }
    }

    if let Some(register) = plan.layout.result_address {
        let address = match tail_shift {
            Some(_) => rules.result_address,
            None => {
                let slot = rules.result_slot(plan.call, plan.results);
                address_register(rules, Address::of_slot(slot))
            }
        };
        operands.push(Operand::fixed_use(address, register));
    }
    operands
}

/// Copies `size` bytes between regions that do not overlap, by accesses of `widest` and then of narrower integers.
pub fn copy_in_pieces<'a>(rules: &mut impl Rules<'a>, to: Address, from: Memory, size: u32, widest: Type) {
    let mut done = 0;
    while done < size {
        let ty = if size - done >= widest.bytes() { widest } else { Type::integer(8 << (size - done).ilog2()) };
        let part = rules.temporary(ty);
        rules.load_register(part, ty, from.plus(done as i32));
        rules.store_register(part, ty, Memory::at(to).plus(done as i32));
        done += ty.bytes();
    }
}

fn copy_for_reference<'a>(rules: &mut impl Rules<'a>, argument: Value, passing: &Passing) -> Address {
    if passing.flags.contains(PassingFlags::BY_VALUE) {
        let (from, copy) = (rules.register(argument), rules.scratch_slot(passing.size.into(), passing.alignment));
        rules.copy_bytes(copy, Memory::based(from, 0), passing.size, passing.alignment);
        return copy;
    }
    let size = u64::from(rules.type_of(argument).bytes().next_power_of_two());
    let copy = rules.scratch_slot(size, Alignment::at_least(size));
    rules.store_argument(argument, Memory::at(copy));
    copy
}

pub(super) fn address_register<'a>(rules: &mut impl Rules<'a>, address: Address) -> Virtual {
    let (recipe, pointer) =
        (Recipe { instruction: rules.slot_address(address), is_load: false }, rules.function.pointer);
    rules.cook(recipe, pointer, false)
}

/// A fixed definition for each wanted result that comes in a register.
#[inline]
fn result_operands<'a>(rules: &mut impl Rules<'a>, plan: &Plan) -> SmallVec<[Operand; 4]> {
    let mut operands = SmallVec::new();
    for (&result, place) in plan.results.iter().zip(plan.result_places.iter().flatten()) {
        if let (Place::Register(register), true) = (*place, rules.is_wanted(result)) {
            operands.push(Operand::fixed_definition(rules.arrival(result, plan.site.result_extension), register));
        }
    }
    operands
}

/// Whatever remains to be done for the results once `received` are defined.
#[inline]
fn finish_results<'a>(rules: &mut impl Rules<'a>, plan: &Plan, received: &[Operand]) {
    let Some(places) = &plan.result_places else {
        let slot = rules.result_slot(plan.call, plan.results);
        let function = rules.function;
        for (&result, displacement) in
            plan.results.iter().zip(result_offsets(plan.results.iter().map(|&result| function.type_of(result))))
        {
            if rules.is_wanted(result) {
                let load = rules.slot_load(rules.type_of(result), Address { displacement, ..Address::of_slot(slot) });
                let into = rules.result(result);
                rules.emit(load, &[Operand::defined(into)]);
            }
        }
        return;
    };
    let mut received = received.iter();
    for (&result, place) in plan.results.iter().zip(places) {
        if *place == Place::RegisterStack {
            let into = rules.result(result);
            rules.pop_result(into);
        } else if rules.is_wanted(result)
            && let Some(arrived) = received.next()
        {
            settle(rules, result, arrived.value);
        }
    }
}

/// Makes `value` of what arrived in the register that `Selection::arrival` gave for it.
#[inline]
fn settle<'a>(rules: &mut impl Rules<'a>, value: Value, arrived: Virtual) {
    let into = rules.result(value);
    if into != arrived {
        rules.mask_boolean(into, arrived);
    }
}

/// Where results lie in memory: each at the next multiple of its size. One more offset follows, which is the end.
fn result_offsets(types: impl Iterator<Item = Type>) -> impl Iterator<Item = i32> {
    types.chain([Type::I8]).scan(0u32, |end, ty| {
        let size = ty.bytes().next_power_of_two();
        let offset = end.next_multiple_of(size);
        *end = offset + size;
        Some(offset as i32)
    })
}

/// The results of an invoke that come in registers are the parameters of the block that it returns to.
pub(super) fn receive_invoke_results<'a>(rules: &mut impl Rules<'a>, invoke: Value) {
    if rules.function.call_site(invoke).callee != Callee::Operand {
        return rules.refuse(Error::unsupported("an invoke of inline assembly or of an intrinsic that has results"));
    }
    let plan = Plan::new(rules, invoke);
    let received = result_operands(rules, &plan);
    rules.machine.parameters.extend(received.iter().map(|operand| operand.value));
    let arguments = received.iter().map(|operand| Argument::Register(operand.register));
    let block = rules.block;
    rules.notes[block].arrivals = skelp_ir::Span::append(&mut rules.machine.arguments, arguments);
    finish_results(rules, &plan, &received);
}

pub(super) fn receive_parameters<'a>(rules: &mut impl Rules<'a>) {
    let function = rules.function;
    let described = || function.parameters(Block::ENTRY).iter().zip(function.signature.passing.of(&function.passing));
    let layout = std::mem::take(&mut rules.parameters.placements);
    let mut operands = OperandList::new();
    let mut arrivals = SmallVec::<[Virtual; 8]>::new();
    for ((&parameter, passing), placement) in described().zip(&layout) {
        if rules.machine.notes.are_kept {
            rules.machine.notes.arrives(parameter, placement, passing.flags.contains(PassingFlags::BY_VALUE));
        }
        let is_pointer = placement.by_reference && !passing.flags.contains(PassingFlags::BY_VALUE);
        let arrival = match rules.is_wanted(parameter) {
            false => Virtual::NONE,
            true if is_pointer => rules.temporary(function.pointer),
            true => rules.arrival(parameter, passing.extension()),
        };
        if let (Place::Register(register), true) = (placement.place, arrival != Virtual::NONE) {
            operands.push(Operand::fixed_definition(arrival, register));
        }
        arrivals.push(arrival);
    }
    operands.extend(
        rules.parameters.result_address.map(|register| Operand::fixed_definition(rules.result_address, register)),
    );
    let saves = variadic::saves(rules);
    operands.extend_from_slice(&rules.unnamed);
    if !operands.is_empty() {
        rules.emit(Instruction::new(Opcode::NOTHING, Width::default()), &operands);
    }
    rules.entered();
    saves.into_iter().for_each(|(value, ty, memory)| rules.store_register(value, ty, memory));

    for (((&parameter, passing), placement), arrival) in described().zip(&layout).zip(arrivals) {
        if arrival == Virtual::NONE {
            continue;
        }
        let (ty, by_value) = (rules.type_of(parameter), passing.flags.contains(PassingFlags::BY_VALUE));
        if let Place::Stack(offset) = placement.place {
            let held = if placement.by_reference { function.pointer } else { ty };
            receive_from_stack(rules, arrival, offset, (!by_value || placement.by_reference).then_some(held));
        }
        if placement.by_reference && !by_value {
            let into = rules.result(parameter);
            rules.load_register(into, ty, Memory::based(arrival, 0));
        } else {
            settle(rules, parameter, arrival);
        }
    }
}

/// Defines `into` as the stack argument at `offset` if its type is given, and else as its address.
fn receive_from_stack<'a>(rules: &mut impl Rules<'a>, into: Virtual, offset: u32, ty: Option<Type>) {
    let address = Address::of_slot(rules.area(SlotKind::Incoming(offset as i32)));
    let instruction = ty.map_or_else(|| rules.slot_address(address), |ty| rules.slot_load(ty, address));
    if rules.keeps_incoming_arguments || ty.is_none() {
        // A narrow load extends, so its memory cannot stand for the register.
        let is_load = ty.is_some_and(|ty| ty.bits() == rules.machine.virtuals[into].width.bits() && ty.bits() <= 64);
        rules.machine.virtuals[into].recipe = rules.machine.recipes.push(Recipe { instruction, is_load });
    }
    rules.emit(instruction, &[Operand::defined(into)]);
}

/// Selects the `Return` instruction `value`, together with the call before it if that can be a jump.
pub(super) fn leave<'a>(rules: &mut impl Rules<'a>, value: Value) -> Exit {
    let function = rules.function;
    if let Some(cursor) = rules.call_in_tail_position(value) {
        let plan = Plan::new(rules, function.order[cursor]);
        if let Some(shift) = tail_shift(rules, &plan, function.operands(value)) {
            rules.begin_group(cursor);
            if !rules.keeps_incoming_arguments {
                rules.stop_folding_loads();
            }
            let frame = &mut rules.machine.frame;
            frame.extra_incoming_bytes = frame.extra_incoming_bytes.max((-shift).max(0) as u32);
            let operands = pass_arguments(rules, &plan, Some(shift));
            let (traits, preserved) = (Traits::empty(), RegisterSet::EMPTY);
            let Plan { site, callee, ref layout, .. } = plan;
            rules.transfer(Transfer { site, callee, layout, operands, traits, preserved, tail_shift: Some(shift) });
            return Exit::TailCall;
        }
    }

    let results = function.operands(value);
    let mut operands = OperandList::new();
    let places = rules.result_places.take();
    for (&result, &place) in results.iter().zip(places.as_deref().unwrap_or_default()).rev() {
        let ty = rules.type_of(result);
        let extension = function
            .signature
            .result_extension
            .filter(|&sign| (ty, sign) != (Type::I1, Sign::Unsigned) && ty.is_integer());
        match (place, extension) {
            (Place::Register(_), _) if rules.definition(result).op == Op::Undefined => {}
            (Place::Register(register), Some(sign)) => {
                operands.push(Operand::fixed_use(rules.extended_source(result, sign, Width::Bits32), register));
            }
            (Place::Register(register), None) => operands.push(Operand::fixed_use(rules.source(result), register)),
            _ => rules.push_result(result),
        }
    }
    if places.is_none() {
        for (&result, offset) in
            results.iter().zip(result_offsets(results.iter().map(|&result| function.type_of(result))))
        {
            rules.store_argument(result, Memory::based(rules.result_address, offset));
        }
    }
    if let Some(register) = rules.returned_address_register() {
        match rules.structure_result() {
            _ if places.is_none() => operands.push(Operand::fixed_use(rules.result_address, register)),
            Some(parameter) if results.is_empty() => {
                operands.push(Operand::fixed_use(rules.source(parameter), register))
            }
            _ => {}
        }
    }
    rules.result_places = places;
    rules.emit_return(&operands);
    Exit::Return
}

impl Selection<'_> {
    /// The `sret` parameter, which is the first or the second.
    pub(super) fn structure_result(&self) -> Option<Value> {
        let function = self.function;
        let described = function.parameters(Block::ENTRY).iter().zip(function.signature.passing.of(&function.passing));
        described
            .take(2)
            .find(|(_, passing)| passing.flags.contains(PassingFlags::STRUCT_RETURN))
            .map(|(&parameter, _)| parameter)
    }

    /// The register that a parameter or result arrives in: its own, unless it is an `i1` with unknown bits above it.
    #[inline]
    fn arrival(&mut self, value: Value, extension: Option<Sign>) -> Virtual {
        let is_raw = self.type_of(value) == Type::I1 && extension != Some(Sign::Unsigned);
        if is_raw { self.temporary(Type::I8) } else { self.result(value) }
    }

    fn result_slot(&mut self, call: Value, results: &[Value]) -> SlotId {
        let function = self.function;
        *self.result_slots.entry(call).or_insert_with(|| {
            let size = result_offsets(results.iter().map(|&result| function.type_of(result))).last().unwrap_or(0);
            self.machine.frame.add_slot(SlotKind::Local(LocalContents::Plain), size as u64, Alignment::at_least(16))
        })
    }

    /// The symbol that `callee` is the very address of, and whether a call of it should avoid the linker's stub.
    #[inline]
    pub fn named_callee(&self, callee: Value) -> Option<(Address, bool)> {
        let (instruction, module) = (self.definition(callee), self.context.module);
        match instruction.op {
            Op::Global if instruction.immediate() == 0 => {
                let id = GlobalId::from_raw(instruction.index());
                let binds_now = module.globals[id].flags.contains(GlobalFlags::BIND_NOW) && !self.context.is_near(id);
                module.globals[id].thread_local.is_none().then(|| (Address::of_global(id), binds_now))
            }
            Op::External => {
                Some((Address::anchored(Anchor::External, instruction.index()), module.flags.helpers_through_table))
            }
            _ => None,
        }
    }

    /// A slot that names a place in the frame and takes no space of its own.
    pub fn area(&mut self, kind: SlotKind) -> SlotId {
        self.machine.frame.add_slot(kind, 0, Alignment::BYTE)
    }

    /// The address of a function of the run-time library that the IR does not name.
    pub fn helper(&mut self, name: &'static str) -> Address {
        let helpers = &mut self.machine.helpers;
        let position = helpers.iter().position(|&known| known == name).unwrap_or_else(|| {
            helpers.push(name);
            helpers.len() - 1
        });
        Address::anchored(Anchor::External, (self.function.externals.len() + position) as u32)
    }

    pub fn scratch_slot(&mut self, size: u64, alignment: Alignment) -> Address {
        Address::of_slot(self.machine.frame.add_slot(SlotKind::Local(LocalContents::Plain), size, alignment))
    }
}
