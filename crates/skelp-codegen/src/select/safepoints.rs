//! Gives each value that a safepoint reports a *berth*, where the run-time system finds it and may change it.
//!
//! A berth is a slot that only safepoints use, or a callee-saved register. The allocator sees the old value end there and
//! a new one begin, so it needs to know nothing of collectors, and no copy that it keeps of the old can pass for the new:
//!
//! ```text
//! spill %1, slot0                    %3@rbx = call f, %1@rbx
//! call f
//! %3 = reload slot0
//! ```
//!
//! In the IR too, the old pointer and its `Relocated` are unrelated values, and no load or store passes a call, so a
//! pass that shares, sinks or folds an address cannot make one stand for the other.
//!
//! A value that the safepoint before left in a slot is neither reloaded nor stored for the sake of the next.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use skelp_ir::{Alignment, CallFlags, Callee, Error, Op, RecordKind, Value};
use smallvec::SmallVec;

use super::calls::{Plan, result_registers};
use super::{OperandList, Operands, Place, Rules, Selection};
use crate::machine::{
    Address, Berth, Class, FrameNeeds, Instruction, Opcode, Operand, Recorded, RegisterSet, Safepoint, SlotId,
    SlotKind, Traits, Virtual, Width,
};
use crate::{Counter, Mechanism};

/// The most values that a stack map leaves in registers. Every one of them needs its own at once.
const MOST_OPERANDS: usize = 8;

/// The safepoint that ran last, as far as all paths to a place agree.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Latest {
    Unreached,
    Only(usize),
    Unknown,
}

#[derive(Default)]
pub(super) struct Berths {
    /// By record: the value recorded, and its `Op::Relocated`. Either may be `NONE`.
    rows: Vec<(Value, Value)>,
    /// The record of each value that a safepoint only reads from a slot.
    unchanged: FxHashMap<(usize, Value), usize>,
    /// They have consecutive numbers. Each has the last safepoint that took it.
    first_slot: usize,
    slots: Vec<usize>,
    /// Those that roots may have.
    registers: RegisterSet,
}

/// Before the walk: chooses the berths, each safepoint's after those of the one that runs before it.
#[inline(never)]
pub(super) fn choose_berths<'a>(rules: &mut impl Rules<'a>) {
    let (function, flow) = (rules.function, rules.flow);
    let mut berths = Berths::new(rules);
    for (&block, mut latest) in flow.order.iter().zip(rules.latest_on_entry()) {
        for &value in function.instructions(block) {
            let row = &function[value];
            match row.op {
                Op::Record => berths.rows[row.index() as usize].0 = row.operand(0),
                Op::Relocated => berths.rows[row.index() as usize].1 = value,
                _ => {}
            }
            if let Some(number) = rules.safepoint_of(value) {
                berths.keep(rules, number, latest);
                let free = berths.free_registers(rules, value);
                berths.assign(rules, number, free);
            }
            latest = rules.latest_after(value, latest);
        }
    }
    rules.berths = Some(Box::new(berths));
}

impl Berths {
    fn new(selection: &mut Selection) -> Self {
        let (function, machine) = (selection.function, &mut *selection.machine);
        let all = &function.safepoints;
        machine.safepoints.list.extend(all.list.iter().map(|safepoint| Safepoint {
            recorded: safepoint.records,
            is_call: function.calls[safepoint.site as usize].callee != Callee::StackMap,
            patch_bytes: safepoint.patch_bytes,
        }));
        let recorded = |kind| Recorded { moves: kind == RecordKind::Root, ..Recorded::default() };
        machine.safepoints.recorded.extend(all.records.iter().map(|record| recorded(record.kind)));
        let registers = selection.context.target.registers();
        Self {
            rows: vec![(Value::NONE, Value::NONE); all.records.len()],
            first_slot: machine.frame.slots.len(),
            registers: registers.for_roots() - registers.reserved(&selection.context, machine),
            ..Self::default()
        }
    }

    /// Leaves values in the slots where the `latest` safepoint had them.
    fn keep(&mut self, selection: &mut Selection, number: usize, latest: Latest) {
        let Latest::Only(latest) = latest else { return };
        let (function, all) = (selection.function, &mut selection.machine.safepoints);
        for record in all.list[number].recorded.range() {
            let value = self.rows[record].0;
            let Some(row) = function.values.get(value) else { continue };
            let relocated = (row.op == Op::Relocated).then(|| row.index() as usize);
            let relocated = relocated.filter(|earlier| all.list[latest].recorded.range().contains(earlier));
            if let Some(earlier) = relocated.or_else(|| self.unchanged.get(&(latest, value)).copied())
                && let Recorded { berth: berth @ Berth::Slot(slot), after, .. } = all.recorded[earlier]
                && matches!(function.safepoints.records[record].kind, RecordKind::Root | RecordKind::Value)
                && self.slots[slot.index() - self.first_slot] != number
                && selection.context.apply(Mechanism::RootKeeping)
            {
                self.slots[slot.index() - self.first_slot] = number;
                (all.recorded[record].berth, all.recorded[record].before) = (berth, after);
            }
        }
    }

    /// The registers that roots may have during `call`. An invoke cannot define a register on both its edges.
    fn free_registers<'a>(&self, rules: &impl Rules<'a>, call: Value) -> RegisterSet {
        let is_plain =
            rules.definition(call).op == Op::Call && rules.function.call_site(call).callee == Callee::Operand;
        if rules.context.options.root_registers == 0 || !is_plain {
            return RegisterSet::EMPTY;
        }
        let plan = Plan::new(rules, call);
        let preserved = rules.preserved(plan.site.convention) - result_registers(&plan.result_places);
        plan.layout.placements.iter().fold(self.registers & preserved, |free, placement| match placement.place {
            Place::Register(register) => free.without(register),
            _ => free,
        })
    }

    fn assign(&mut self, selection: &mut Selection, number: usize, free: RegisterSet) {
        let Safepoint { recorded, is_call, .. } = selection.machine.safepoints.list[number];
        self.assign_registers(selection, number, free);
        let (mut operands, mut slot) = (0, 0);
        for record in recorded.range() {
            let value = self.rows[record].0;
            let berth = match (selection.machine.safepoints.recorded[record].berth, selection.kind_of(record)) {
                (_, RecordKind::Address | RecordKind::Contents) => selection.local_berth(value),
                (Berth::None, _) if !is_call && operands < MOST_OPERANDS => {
                    operands += 1;
                    Berth::Operand(operands as u8 - 1)
                }
                (Berth::None, _) => {
                    slot += self.slots[slot..].iter().take_while(|&&taker| taker == number).count();
                    if slot == self.slots.len() {
                        self.slots.push(number);
                        selection.machine.frame.add_slot(SlotKind::Spill, 8, Alignment::at_least(8));
                    }
                    self.slots[slot] = number;
                    Berth::Slot(SlotId::new(self.first_slot + slot))
                }
                (berth, _) => berth,
            };
            let after = selection.machine.new_virtual(Class::General, Width::Bits64);
            let recorded = &mut selection.machine.safepoints.recorded[record];
            (recorded.berth, recorded.after) = (berth, after);
            if !recorded.moves && matches!(berth, Berth::Slot(_)) {
                self.unchanged.insert((number, value), record);
            }
            selection.context.count(Counter::Roots, recorded.moves.into());
        }
        selection.context.count(Counter::Safepoints, 1);
    }

    /// A root that comes from a register has the first claim to it.
    fn assign_registers(&self, selection: &mut Selection, number: usize, mut free: RegisterSet) {
        let (function, all) = (selection.function, &mut selection.machine.safepoints);
        let mut allowance = selection.context.options.root_registers;
        for takes_any in [false, true] {
            for record in all.list[number].recorded.range() {
                let row = function.values.get(self.rows[record].0).filter(|row| row.op == Op::Relocated);
                let register = match row.map(|row| all.recorded[row.index() as usize].berth) {
                    _ if takes_any => free.first(),
                    Some(Berth::Register(register)) => free.contains(register).then_some(register),
                    _ => None,
                };
                if let (Some(register), Recorded { berth: berth @ Berth::None, moves: true, .. }, 1..) =
                    (register, &mut all.recorded[record], allowance)
                {
                    (*berth, free, allowance) = (Berth::Register(register), free.without(register), allowance - 1);
                    selection.context.count(Counter::RegisterRoots, 1);
                }
            }
        }
    }
}

/// Stores what the safepoint at `call` wants in slots, and adds the operands for what it wants in registers.
#[inline(never)]
pub(super) fn fill_berths<'a>(rules: &mut impl Rules<'a>, call: Value, operands: &mut OperandList) {
    let Some((number, berths)) = rules.safepoint_of(call).zip(rules.berths.take()) else { return };
    let mut definitions = SmallVec::<[Operand; 8]>::new();
    for record in rules.machine.safepoints.list[number].recorded.range() {
        let (Recorded { berth, mut before, .. }, (value, relocated)) =
            (rules.machine.safepoints.recorded[record], berths.rows[record]);
        match berth {
            Berth::Slot(slot) if before == Virtual::NONE => {
                before = rules.register(value);
                rules.emit(access(Opcode::SPILL, slot, Traits::EFFECT), &[Operand::used(before)]);
            }
            Berth::Register(register) => {
                before = rules.source(value);
                operands.push(Operand::fixed_use(before, register));
                let after = rules.facts.get(relocated).map_or(Virtual::NONE, |facts| facts.register);
                definitions.push(Operand::fixed_definition(after, register));
            }
            Berth::Operand(_) => operands.push(Operand::used(rules.register(value))),
            _ => {}
        }
        rules.machine.safepoints.recorded[record].before = before;
    }
    operands.extend(definitions);
    rules.berths = Some(berths);
}

pub(super) fn stack_map<'a>(rules: &mut impl Rules<'a>, call: Value) {
    // What is patched in may call, and may take over the frame.
    rules.machine.frame.needs |= FrameNeeds::CALLS | FrameNeeds::FRAME_POINTER;
    let mut operands = OperandList::new();
    fill_berths(rules, call, &mut operands);
    rules.mark_safepoint(call, &operands);
}

fn access(opcode: Opcode, slot: SlotId, traits: Traits) -> Instruction {
    Instruction { address: Address::of_slot(slot), traits, ..Instruction::new(opcode, Width::Bits64) }
}

impl Selection<'_> {
    /// Puts the mark of a statepoint before its call, which is the last instruction.
    #[inline(never)]
    pub(super) fn mark_statepoint(&mut self, call: Value) {
        let transfer = self.machine.instructions.pop();
        self.mark_safepoint(call, &[]);
        self.machine.instructions.extend(transfer);
    }

    fn mark_safepoint(&mut self, call: Value, operands: &[Operand]) {
        let immediate = self.function.safepoints.number_of(self.definition(call).index()) as i32;
        let traits = Traits::EFFECT | Traits::CALL | Traits::UNIQUE;
        self.emit(Instruction { immediate, traits, ..Instruction::new(Opcode::SAFEPOINT, Width::default()) }, operands);
    }

    /// Selects an `Op::Relocated`. The call itself defines one that is in a register.
    #[inline(never)]
    pub(super) fn relocated(&mut self, value: Value) {
        let recorded = self.machine.safepoints.recorded[self.definition(value).index() as usize];
        match recorded.berth {
            Berth::Slot(slot) => {
                let into = self.result(value);
                self.emit(access(Opcode::RELOAD, slot, Traits::empty()), &[Operand::defined(into)]);
                self.machine.safepoints.reloaded.push((into, recorded.after));
            }
            Berth::Register(_) => {}
            _ => self.refuse_instruction(value),
        }
    }

    fn kind_of(&self, record: usize) -> RecordKind {
        self.function.safepoints.records[record].kind
    }

    /// The shadow stack makes some locals fields of another.
    fn local_berth(&mut self, address: Value) -> Berth {
        let mut row = self.definition(address);
        let mut displacement = Some(0);
        if row.op == Op::Offset {
            (displacement, row) = (super::address::near(row.immediate() as i64), self.definition(row.operand(0)));
        }
        let Some(displacement) = displacement.filter(|_| row.op == Op::Local) else {
            self.refuse(Error::unsupported("a stack map that names a local in a frame of more than 1 GiB"));
            return Berth::None;
        };
        Berth::Local(Address { displacement, ..Address::of_slot(SlotId::from_raw(row.index())) })
    }

    fn flags_of(&self, value: Value) -> CallFlags {
        let is_call = matches!(self.definition(value).op, Op::Call | Op::Invoke);
        if is_call { self.function.call_site(value).flags } else { CallFlags::empty() }
    }

    fn safepoint_of(&self, value: Value) -> Option<usize> {
        let number = || self.function.safepoints.number_of(self.definition(value).index());
        self.flags_of(value).contains(CallFlags::SAFEPOINT).then(number)
    }

    /// By its second return, a call has been overtaken by other safepoints.
    fn latest_after(&self, value: Value, before: Latest) -> Latest {
        match self.safepoint_of(value) {
            _ if self.flags_of(value).contains(CallFlags::RETURNS_TWICE) => Latest::Unknown,
            number => number.map_or(before, Latest::Only),
        }
    }

    /// By position in the order. An entry changes twice at most.
    fn latest_on_entry(&self) -> Vec<Latest> {
        let (function, flow) = (self.function, self.flow);
        let mut entries = vec![Latest::Unreached; flow.order.len()];
        entries[0] = Latest::Unknown;
        let mut pending = BTreeSet::from([0]);
        while let Some(position) = pending.pop_first() {
            let block = flow.order[position];
            let instructions = function.instructions(block).iter();
            let latest = instructions.fold(entries[position], |latest, &value| self.latest_after(value, latest));
            for edge in function.edges_of(block) {
                let target = flow.blocks[edge.target].position as usize;
                let agreed =
                    if [Latest::Unreached, latest].contains(&entries[target]) { latest } else { Latest::Unknown };
                if std::mem::replace(&mut entries[target], agreed) != agreed {
                    pending.insert(target);
                }
            }
        }
        entries
    }
}
