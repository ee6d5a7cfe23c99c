//! Calls, parameters and returns: moving values to and from the places that the target's convention names.
//!
//! The target says where each value goes, and gives a few loads and stores. A call is then its stores to the stack, and
//! one instruction whose fixed operands are the rest, so that allocation does the shuffling of registers:
//!
//! ```text
//! v3 = call f(v1, v2)      becomes      %3<rax> = call %1<rdi>, %2<rsi>, [f], clobbers ...
//! ```

mod arguments;
mod callee;
mod results;

use skelp_ir::{
    Alignment, CallFlags, CallSite, Callee, Convention, Error, GlobalFlags, GlobalId, Op, Passing, Type, Value,
};
use smallvec::SmallVec;

pub(super) use self::arguments::address_register;
pub use self::arguments::copy_in_pieces;
use self::arguments::pass_arguments;
pub(super) use self::callee::{lay_out_parameters, leave, receive_parameters};
use self::results::{finish_results, place_results, result_operands};
pub(super) use self::results::{receive_invoke_results, result_registers};
use super::assembly::select_assembly;
use super::{ArgumentLayout, ResultPlaces, Rules, Selection, Unnamed, safepoints};
use crate::machine::{
    Address, Anchor, FrameNeeds, Instruction, Memory, Operand, Register, RegisterSet, Traits, Virtual,
};

pub type OperandList = SmallVec<[Operand; 12]>;

/// A target's calling conventions, and the few instructions that following them takes.
pub trait CallRules<'a> {
    /// Whether the caller reads only the low byte of a result that is a `zeroext i1`.
    const RETURNS_BOOLEAN_IN_BYTE: bool = false;

    fn lay_out_arguments(
        &self,
        convention: Convention,
        variadic: bool,
        arguments: impl Iterator<Item = (Type, Passing)>,
    ) -> ArgumentLayout;

    /// `None` if they do not fit in registers, which legalisation has ruled out.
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
    fn pop_result(&mut self, _: Virtual, _: Type) {}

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
    pub result_places: ResultPlaces,
}

impl<'a> Plan<'a> {
    #[inline]
    pub fn new(rules: &impl Rules<'a>, call: Value) -> Self {
        let function = rules.function;
        let (site, operands) = (function.call_site(call), function.operands(call));
        let (arguments, callee) = (&operands[..operands.len() - 1], operands[operands.len() - 1]);
        let results = site.results.of(&function.lists);
        let result_places =
            place_results(rules, site.convention, results.iter().map(|&result| function.type_of(result)));
        let types = arguments.iter().map(|&argument| function.type_of(argument));
        let described = types.zip(site.passing.of(&function.passing).iter().copied());
        let variadic = site.flags.contains(CallFlags::VARIADIC);
        let layout = rules.lay_out_arguments(site.convention, variadic, described);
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

impl Selection<'_> {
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
}
