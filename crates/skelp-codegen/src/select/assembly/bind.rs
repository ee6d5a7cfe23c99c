//! Brings the inputs to their places before a statement, and the outputs from theirs after it.

use skelp_ir::{self as ir, Type, Value};

use super::syntax::Purpose;
use super::{Choice, Entry, Statement};
use crate::machine::{Address, Class, Instruction, Memory, Operand, Piece, RegisterSet, Role, Virtual, Width};
use crate::select::calls::address_register;
use crate::select::{Operands, Rules, Selection};

impl Statement<'_> {
    /// Makes the operands, and emits what must come before the statement.
    pub(super) fn bind<'a, R: Rules<'a>>(&mut self, rules: &mut R) {
        self.fill_register_stack(rules);
        let mut written_early = self.clobbered.without(R::STACK_POINTER);
        self.clobbered = written_early;
        for entry in self.entries.iter_mut().filter(|entry| entry.constraint.tied_to.is_none()) {
            let operand = self.operands.len() as u8;
            match entry.choice {
                Choice::Immediate | Choice::Flag(_) | Choice::RegisterStack(_) => {}
                Choice::Memory => {
                    let memory = entry.memory(rules);
                    self.operands.extend(memory.address.has_base.then_some(memory.base));
                    self.operands.extend((memory.address.scale != 0).then_some(memory.index));
                    entry.piece = Piece::Memory { address: memory.address, first_operand: operand, modifier: 0 };
                }
                _ => {
                    entry.bind_register(rules, &mut self.operands);
                    entry.piece = Piece::Register { operand, width: Width::holding(entry.ty.bits()), modifier: 0 };
                    if entry.constraint.is_early {
                        written_early |= entry.choice.named_registers();
                    }
                }
            }
        }
        // No input may sit in a register that the statement writes before it has read them all.
        let fixed_uses = self.operands.iter().filter(|operand| operand.role == Role::FixedUse);
        let inputs = fixed_uses.fold(RegisterSet::EMPTY, |inputs, operand| inputs.with(operand.register));
        rules.machine.frame.assembly_inputs |= inputs;
        let unused = written_early - inputs;
        self.operands.extend(unused.iter().map(|register| Operand::fixed_use(Virtual::NONE, register)));
    }

    /// The inputs on the register stack, from the top down.
    fn stacked_inputs(&self) -> Vec<usize> {
        let is_stacked = |entry: &Entry| {
            entry.constraint.purpose == Purpose::Input && matches!(entry.choice, Choice::RegisterStack(_))
        };
        let mut inputs: Vec<_> = (0..self.entries.len()).filter(|&number| is_stacked(&self.entries[number])).collect();
        inputs.sort_by_key(|&number| {
            (self.entries[number].choice == Choice::RegisterStack(None), self.entries[number].choice)
        });
        inputs
    }

    fn fill_register_stack<'a>(&mut self, rules: &mut impl Rules<'a>) {
        for (depth, number) in self.stacked_inputs().into_iter().enumerate().rev() {
            let input = &mut self.entries[number];
            rules.push_result(input.values[0]);
            input.choice = Choice::RegisterStack(Some(depth as u8));
            if let Some(output) = input.constraint.tied_to {
                (self.popped, self.entries[output].choice) = (self.popped | 1 << depth.min(31), input.choice);
            }
        }
    }

    /// Emits what must follow the statement.
    pub(super) fn collect_outputs<'a, R: Rules<'a>>(&self, rules: &mut R) {
        let mut outputs: Vec<_> =
            self.entries.iter().filter(|entry| entry.constraint.purpose == Purpose::Output).collect();
        // That puts the flags first, and the register stack in order.
        outputs.sort_by_key(|entry| entry.choice);
        for entry in outputs {
            let value = entry.values[0];
            match entry.choice {
                Choice::Memory => {}
                _ if entry.constraint.is_indirect => {
                    let memory = rules.assembly_memory(value);
                    let is_general = rules.machine.virtuals[entry.output].class == Class::General;
                    rules.store_register(
                        entry.output,
                        if is_general { entry.ty } else { Type::I8.vector(entry.ty.bytes()) },
                        memory,
                    );
                }
                Choice::Flag(condition) => {
                    let into = rules.result(value);
                    rules.read_flag(into, condition);
                }
                Choice::RegisterStack(_) => {
                    let into = rules.result(value);
                    rules.pop_result(into, entry.ty);
                }
                _ if entry.ty.is_vector() && entry.values.len() == 2 => {
                    let (slot, word) = (words_slot(rules), rules.function.pointer);
                    rules.store_register(entry.output, entry.ty, Memory::at(slot));
                    for (&value, displacement) in entry.values.iter().zip([0, word.bytes() as i32]) {
                        let (load, into) =
                            (rules.slot_load(word, Address { displacement, ..slot }), rules.result(value));
                        rules.emit(load, &[Operand::defined(into)]);
                    }
                }
                _ => {
                    let into = rules.result(value);
                    if entry.output == Virtual::NONE {
                        let address = rules.slot_address(Memory::based(R::STACK_POINTER, 0).address);
                        rules.emit(address, &[Operand::defined(into), R::STACK_POINTER.into()]);
                    } else if entry.ty == Type::I1 {
                        let mut output = entry.output;
                        if rules.machine.virtuals[output].class != Class::General {
                            output = rules.temporary(Type::I32);
                            rules.cross_banks(output, entry.output, Type::I32);
                        }
                        rules.mask_boolean(into, output);
                    } else if into != entry.output {
                        rules.cross_banks(into, entry.output, entry.ty);
                    }
                }
            }
        }
        for _ in (0..self.stacked_inputs().len()).filter(|&depth| self.popped >> depth.min(31) & 1 == 0) {
            let dropped = rules.temporary(Type::F64);
            rules.pop_result(dropped, Type::F64);
        }
    }
}

impl Entry<'_> {
    fn memory<'a>(&self, rules: &mut impl Rules<'a>) -> Memory {
        if self.constraint.is_indirect {
            return rules.assembly_memory(self.values[0]);
        }
        let size = u64::from(self.ty.bytes().next_power_of_two());
        let slot = rules.scratch_slot(size, ir::Alignment::at_least(size));
        rules.store_argument(self.values[0], Memory::at(slot));
        Memory::based(address_register(rules, slot), 0)
    }

    /// Adds the operands of an entry in a register, the one that the template names first.
    fn bind_register<'a, R: Rules<'a>>(&mut self, rules: &mut R, operands: &mut Vec<Operand>) {
        let is_output = self.constraint.purpose == Purpose::Output;
        let inputs = if is_output { self.partner.unwrap_or_default() } else { self.values };
        let (fixed, class) = match self.choice {
            Choice::Fixed(register) if register == R::STACK_POINTER => return operands.push(register.into()),
            Choice::Fixed(register) => (vec![register], rules.context.target.registers().class_of(register)),
            Choice::Pair(low, high) => (vec![low, high], Class::General),
            Choice::Class(_) if rules.has_pairs => (vec![], rules.class_of(self.ty)),
            Choice::Class(class) => (vec![], class),
            _ => (vec![], Class::General),
        };
        if is_output {
            let is_plain = !self.constraint.is_indirect
                && rules.class_of(rules.type_of(self.values[0])) == class
                && self.ty != Type::I1;
            self.output = if is_plain {
                rules.result(self.values[0])
            } else {
                rules.machine.new_virtual(class, Width::holding(self.ty.bits()))
            };
            operands.push(match fixed.first() {
                Some(&register) => Operand::fixed_definition(self.output, register),
                None if !inputs.is_empty() => Operand::new(Role::TiedDefinition, self.output),
                None if self.constraint.is_early => Operand::new(Role::EarlyDefinition, self.output),
                None => Operand::defined(self.output),
            });
            if let ([_, high], Some(&register)) = (self.values, fixed.get(1)) {
                operands.push(Operand::fixed_definition(rules.result(*high), register));
            }
        }
        let is_joined = inputs.len() == 2 && class == Class::Vector;
        for (position, &input) in inputs.iter().enumerate().take(if is_joined { 1 } else { 2 }) {
            let value = match !is_output && self.constraint.is_indirect {
                true => self.load(rules),
                false if is_joined => join_words(rules, inputs),
                false => rules.register(input),
            };
            let value = if rules.machine.virtuals[value].class == class {
                value
            } else {
                let bits = rules.machine.virtuals[value].width.bits();
                let ty = if rules.has_pairs {
                    Type::integer(if class == Class::PAIR { 64 } else { 32 })
                } else if class == Class::General {
                    Type::integer(bits)
                } else if bits == 32 {
                    Type::F32
                } else {
                    Type::F64
                };
                let moved = rules.temporary(ty);
                rules.cross_banks(moved, value, ty);
                moved
            };
            operands.push(match fixed.get(position) {
                Some(&register) if self.constraint.is_early => Operand::fixed_use(disguised(rules, value), register),
                Some(&register) => Operand::fixed_use(value, register),
                None => Operand::new(if is_output { Role::TiedUse } else { Role::Use }, value),
            });
        }
    }

    fn load<'a>(&self, rules: &mut impl Rules<'a>) -> Virtual {
        let (address, into) = (rules.register(self.values[0]), rules.temporary(self.ty));
        let load = rules.slot_load(self.ty, Memory::based(address, 0).address);
        rules.emit(load, &[Operand::defined(into), Operand::used(address)]);
        into
    }
}

/// Memory through which an integer of two words enters or leaves a vector register.
fn words_slot(selection: &mut Selection) -> Address {
    let size = 2 * u64::from(selection.function.pointer.bytes());
    selection.scratch_slot(size, ir::Alignment::at_least(size))
}

fn join_words<'a>(rules: &mut impl Rules<'a>, words: &[Value]) -> Virtual {
    let (slot, word) = (words_slot(rules), rules.function.pointer);
    for (&value, offset) in words.iter().zip([0, word.bytes() as i32]) {
        rules.store_argument(value, Memory::at(slot).plus(offset));
    }
    let (load, into) = (rules.slot_load(word.vector(2), slot), rules.temporary(word.vector(2)));
    rules.emit(load, &[Operand::defined(into)]);
    into
}

/// `value` under a new name. Allocation would otherwise let an equal input share its register.
fn disguised(selection: &mut Selection, value: Virtual) -> Virtual {
    let data = selection.machine.virtuals[value];
    let copy = selection.machine.new_virtual(data.class, data.width);
    selection
        .emit(Instruction::nothing(), &[Operand::new(Role::TiedDefinition, copy), Operand::new(Role::TiedUse, value)]);
    copy
}
