//! The backward scan, which writes in the registers and notes the moves.

use skelp_ir::Result;
use skelp_ir::index_vec::IndexVec;

use super::{Demand, QuickAllocator};
use crate::allocate::assign::too_many_operands;
use crate::allocate::bank::Bank;
use crate::allocate::connect::Transfer;
use crate::allocate::intervals::is_removable;
use crate::allocate::moves::Move;
use crate::allocate::places::{Place, add_spill_slot};
use crate::allocate::position::{AFTER, BEFORE, Position, READ, at};
use crate::machine::{
    Argument, Block, Class, Exit, Function, Instruction, Opcode, Operand, RecipeId, Register, RegisterSet, Role,
    SlotId, Virtual,
};

struct Scan<'a> {
    function: &'a mut Function,
    bank: &'a Bank,
    demands: &'a mut IndexVec<Virtual, Demand>,
    transfers: &'a mut Vec<Transfer>,
    block: Block,
    /// The position after the instruction in hand.
    after: Position,
    /// By register; meaningful for those that are `held`.
    holders: [Virtual; 64],
    held: RegisterSet,
    /// By class: the registers to try first.
    cheap: [RegisterSet; 2],
    written: RegisterSet,
    has_run_out: bool,
}

/// Returns the registers that the code writes.
#[inline]
pub fn scan(function: &mut Function, bank: &Bank, findings: &mut QuickAllocator) -> Result<RegisterSet> {
    let QuickAllocator { demands, transfers } = findings;
    let mut scan = Scan {
        function,
        bank,
        demands,
        transfers,
        block: Block::NONE,
        after: 0,
        holders: [Virtual::NONE; 64],
        held: RegisterSet::EMPTY,
        cheap: Class::ALL.map(|class| bank.offered(class) - bank.callee_saved),
        written: RegisterSet::EMPTY,
        has_run_out: false,
    };
    scan.run();
    if scan.has_run_out { Err(too_many_operands()) } else { Ok(scan.written) }
}

/// A set of roles.
const fn roles(role: Role) -> u8 {
    1 << role as u8
}

impl Scan<'_> {
    fn run(&mut self) {
        self.find_arrivals();
        for block in self.function.blocks.indices().rev() {
            let data = self.function.blocks[block];
            self.block = block;
            if !self.function.arguments.is_empty() {
                data.edges.range().for_each(|edge| self.arguments(edge, data.exit == Exit::Jump));
            }
            for index in (data.instructions.start..data.instructions.end).rev() {
                self.instruction(index);
            }
            let start = at(data.instructions.start, BEFORE);
            self.after = start;
            for index in data.parameters.range() {
                let parameter = self.function.parameters[index];
                let Demand { hint, is_stored, .. } = self.demands[parameter];
                if !is_stored {
                    let wanted = self.release(parameter);
                    self.copy_out(parameter, hint, wanted);
                }
            }
            for register in std::mem::take(&mut self.held).iter() {
                self.reload(register, start);
            }
        }
    }

    /// Notes the values that arrive in a certain register: the function's parameters, and results of invokes.
    fn find_arrivals(&mut self) {
        let function = &*self.function;
        for operand in function.instructions.first().map_or(&[][..], |first| function.operands_of(first)) {
            if operand.role == Role::FixedDefinition && operand.value != Virtual::NONE {
                self.demands[operand.value].hint = operand.register;
            }
        }
        for edge in function.edges.iter().filter(|edge| !edge.arguments.is_empty()) {
            for (&argument, &parameter) in function.arguments_of(edge).iter().zip(function.parameters_of(edge.target)) {
                let demand = &mut self.demands[parameter];
                match argument {
                    Argument::Register(register) if [Register::NONE, register].contains(&demand.hint) => {
                        demand.hint = register
                    }
                    _ => demand.is_stored = true,
                }
            }
        }
    }

    /// Only a plain jump leaves its registers alone, so the arguments of other edges come from memory.
    fn arguments(&mut self, edge: usize, is_jump: bool) {
        for index in self.function.edges[edge].arguments.range() {
            let Argument::Value(value) = self.function.arguments[index] else { continue };
            let (data, mut register) = (self.function.virtuals[value], self.demands[value].register);
            let free = self.free(data.class, RegisterSet::EMPTY);
            if register == Register::NONE && is_jump && free.len() > 1 && !data.floating {
                register = free.first().unwrap_or(register);
                self.hold(register, value);
            }
            if register == Register::NONE {
                self.memory_of(value);
            } else {
                self.function.arguments[index] = Argument::Register(register);
            }
        }
    }

    #[inline]
    fn instruction(&mut self, index: u32) {
        let instruction = &self.function.instructions[index as usize];
        let operands = instruction.operands().range();
        self.after = at(index, AFTER);
        let (first_use, uses) = match &self.function.operands[operands.clone()] {
            [Operand { role: Role::Definition, register: Register::NONE, .. }, uses @ ..] => (operands.start + 1, uses),
            [Operand { role: Role::TiedDefinition, register: Register::NONE, .. }, _, uses @ ..] => {
                (operands.start + 2, uses)
            }
            uses => (operands.start, uses),
        };
        let is_plain = |operand: &Operand| (operand.role, operand.register) == (Role::Use, Register::NONE);
        if !uses.iter().all(is_plain) || instruction.clobbers != 0 || instruction.opcode == Opcode::COPY {
            return self.special(index);
        }
        // The usual instruction has at most one definition, which comes first.
        let mut locked = RegisterSet::EMPTY;
        if first_use > operands.start {
            let value = self.function.operands[operands.start].value;
            let wanted = self.release(value);
            if wanted == Register::NONE && self.drop_recipe(index, value) {
                return;
            }
            let register = self.define(operands.start, wanted, RegisterSet::EMPTY);
            if first_use > operands.start + 1 {
                locked = locked.with(register);
            }
        }
        for operand in first_use..operands.end {
            locked = locked.with(self.read(operand, locked));
        }
        if first_use > operands.start + 1 {
            self.copy_in(operands.start + 1, self.function.operands[operands.start].register);
        }
    }

    /// Any instruction at all.
    #[inline(never)]
    fn special(&mut self, index: u32) {
        let instruction = self.function.instructions[index as usize];
        let (operands, clobbers) = (instruction.operands().range(), self.function.clobbers_of(&instruction));
        // The registers that are taken while uses are read, and while definitions are written.
        let (mut reading, mut writing, mut wanted) = (RegisterSet::EMPTY, clobbers, RegisterSet::EMPTY);
        let mut present = 0;
        for operand in operands.clone() {
            let Operand { value, role, register } = self.function.operands[operand];
            present |= roles(role);
            if register == Register::NONE {
                if role.is_definition() {
                    let register = self.release(value);
                    self.function.operands[operand].register = register;
                    wanted = if register == Register::NONE { wanted } else { wanted.with(register) };
                }
                continue;
            }
            if !matches!(role, Role::Definition | Role::FixedDefinition) {
                reading = reading.with(register);
            }
            if role.is_definition() {
                writing = writing.with(register);
            }
            if role == Role::FixedDefinition && value != Virtual::NONE {
                let wanted = self.release(value);
                self.copy_out(value, register, wanted);
            }
        }
        self.written |= reading | writing;
        let taken = self.bank.overlapping(reading | writing);
        for register in (self.held & taken).iter() {
            self.displace(register, taken | wanted, operands.len());
        }

        if present & (roles(Role::Definition) | roles(Role::EarlyDefinition) | roles(Role::TiedDefinition)) != 0 {
            for operand in operands.clone() {
                let Operand { value, role, register } = self.function.operands[operand];
                if value != Virtual::NONE && role.is_definition() && role != Role::FixedDefinition {
                    let is_usable = register != Register::NONE && !taken.contains(register);
                    let others = if is_usable { wanted.without(register) } else { wanted };
                    let register = self.define(operand, register, taken | others);
                    wanted = wanted.with(register);
                    reading = if role == Role::Definition { reading } else { reading.with(register) };
                }
            }
        }
        if let (Opcode::COPY, &[copy, source]) = (instruction.opcode, self.function.operands_of(&instruction))
            && copy.value != Virtual::NONE
            && source.value != Virtual::NONE
        {
            self.copy_in(operands.start + 1, copy.register);
            return self.remove(index);
        }
        if present & roles(Role::Use) != 0 {
            for operand in operands.clone() {
                if let Operand { role: Role::Use, register: Register::NONE, .. } = self.function.operands[operand] {
                    reading = reading.with(self.read(operand, reading));
                }
            }
        }
        for operand in operands {
            match self.function.operands[operand] {
                Operand { value: Virtual::NONE, .. } => {}
                Operand { role: Role::FixedUse, register, .. } => self.copy_in(operand, register),
                Operand { role: Role::TiedUse, .. } => {
                    self.copy_in(operand, self.function.operands[operand - 1].register)
                }
                _ => {}
            }
        }
    }

    /// Notes that the scan has reached the definition of `value`, and returns the register that is to have it.
    #[inline]
    fn release(&mut self, value: Virtual) -> Register {
        let demand = &mut self.demands[value];
        let register = std::mem::replace(&mut demand.register, Register::NONE);
        if register != Register::NONE {
            self.held = self.held.without(register);
        }
        register
    }

    /// Removes the definition of a value that is made wherever it is wanted, and returns whether it did.
    fn drop_recipe(&mut self, index: u32, value: Virtual) -> bool {
        let is_needless = self.function.virtuals[value].recipe != RecipeId::NONE
            && is_removable(&self.function.instructions[index as usize]);
        if is_needless {
            self.remove(index);
        }
        is_needless
    }

    fn remove(&mut self, index: u32) {
        let instruction = &mut self.function.instructions[index as usize];
        *instruction =
            Instruction { location: instruction.location, ..Instruction::new(Opcode::NOTHING, instruction.width) };
    }

    /// Gives a definition the register that is `wanted`, unless that is `NONE` or `locked`.
    #[inline]
    fn define(&mut self, operand: usize, wanted: Register, locked: RegisterSet) -> Register {
        let value = self.function.operands[operand].value;
        let is_usable = wanted != Register::NONE && !locked.contains(wanted);
        let register = if is_usable { wanted } else { self.choose(value, locked) };
        self.function.operands[operand].register = register;
        self.copy_out(value, register, wanted);
        register
    }

    #[inline]
    fn copy_out(&mut self, value: Virtual, register: Register, wanted: Register) {
        if wanted != register && wanted != Register::NONE {
            self.transfer(self.after, value, Place::Register(register), Place::Register(wanted));
        }
        let slot = self.demands[value].slot;
        if slot != SlotId::NONE {
            self.transfer(self.after, value, Place::Register(register), Place::Slot(slot));
        }
    }

    #[inline]
    fn read(&mut self, operand: usize, locked: RegisterSet) -> Register {
        let value = self.function.operands[operand].value;
        let mut register = self.demands[value].register;
        if register == Register::NONE {
            register = self.choose(value, locked);
            self.hold(register, value);
        }
        self.function.operands[operand].register = register;
        register
    }

    /// Has the value of `operand` in `register`, which holds nothing else, when the instruction starts.
    #[inline]
    fn copy_in(&mut self, operand: usize, register: Register) {
        let operand = &mut self.function.operands[operand];
        operand.register = register;
        let value = operand.value;
        let from = match self.demands[value].register {
            Register::NONE if self.function.virtuals[value].floating => Place::Recipe(value),
            Register::NONE => return self.hold(register, value),
            from => Place::Register(from),
        };
        self.transfer(self.after - AFTER + READ, value, from, Place::Register(register));
    }

    #[inline]
    fn hold(&mut self, register: Register, value: Virtual) {
        let demand = &mut self.demands[value];
        demand.register = register;
        self.holders[register.index() % 64] = value;
        self.held = self.held.with(register);
        self.written = self.written.with(register);
    }

    #[inline(always)]
    fn free(&self, class: Class, locked: RegisterSet) -> RegisterSet {
        self.cheap[class as usize] - self.bank.overlapping(self.held | locked)
    }

    /// A register for `value` that holds nothing and is not `locked`.
    #[inline]
    fn choose(&mut self, value: Virtual, locked: RegisterSet) -> Register {
        let (class, hint) = (self.function.virtuals[value].class, self.demands[value].hint);
        let free = self.free(class, locked);
        let register = match free.first() {
            Some(_) if hint != Register::NONE && free.contains(hint) => hint,
            Some(first) => first,
            None => self.choose_under_pressure(class, locked),
        };
        self.written = self.written.with(register);
        register
    }

    #[cold]
    fn choose_under_pressure(&mut self, class: Class, locked: RegisterSet) -> Register {
        let locked = self.bank.overlapping(locked) | self.bank.half_preserved;
        let (offered, all) = (self.bank.offered(class) - locked, self.bank.allocatable(class) - locked);
        // Registers are handed out from the lowest, so the highest has been held longest.
        let register = (offered - self.bank.overlapping(self.held)).first().or(offered.iter().last()).or(all.first());
        self.has_run_out |= register.is_none();
        let register = register.unwrap_or(Register(0));
        for evicted in (self.held & self.bank.overlapping(RegisterSet::of(&[register]))).iter() {
            self.held = self.held.without(evicted);
            self.reload(evicted, self.after);
        }
        register
    }

    /// Keeps the holder of `register` elsewhere until the instruction is over: in a register, if that leaves enough for
    /// its `operands` that it will not have to move again.
    fn displace(&mut self, register: Register, locked: RegisterSet, operands: usize) {
        let value = self.holders[register.index()];
        let free = self.free(self.function.virtuals[value].class, locked);
        self.held = self.held.without(register);
        let Some(refuge) = free.first().filter(|_| free.len() > operands) else {
            return self.reload(register, self.after);
        };
        self.hold(refuge, value);
        self.transfer(self.after, value, Place::Register(refuge), Place::Register(register));
    }

    /// Brings the last holder of `register` from memory at `position`.
    fn reload(&mut self, register: Register, position: Position) {
        let value = self.holders[register.index()];
        self.demands[value].register = Register::NONE;
        let memory = self.memory_of(value);
        self.transfer(position, value, memory, Place::Register(register));
    }

    fn memory_of(&mut self, value: Virtual) -> Place {
        let (data, demand) = (self.function.virtuals[value], &mut self.demands[value]);
        if data.recipe != RecipeId::NONE {
            return Place::Recipe(value);
        }
        if demand.slot == SlotId::NONE {
            demand.slot = add_spill_slot(&mut self.function.frame, data.width);
        }
        Place::Slot(demand.slot)
    }

    fn transfer(&mut self, key: Position, value: Virtual, from: Place, to: Place) {
        let data = &self.function.virtuals[value];
        self.transfers.push(Transfer { key, copy: Move { from, to, class: data.class, width: data.width } });
    }
}
