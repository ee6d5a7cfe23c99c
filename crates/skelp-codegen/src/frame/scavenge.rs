//! Scavenging: finds a scratch register, after allocation, for each access that cannot reach its address.
//!
//! Only the finished frame tells which slots lie beyond an instruction's offset. The target then gives a *detour*: an
//! instruction that computes a nearer base. It stays in its register for the accesses that follow:
//!
//! ```text
//! str x0, [sp, #40000]          add x16, sp, #36864
//! str x1, [sp, #40008]          str x0, [x16, #3136]
//!                               str x1, [x16, #3144]
//! ```
//!
//! The register is one that the function never names, or else one that is about to be overwritten. Failing both, one is
//! saved in an *emergency slot*, which lies next to the outgoing arguments and so is always in reach.

use skelp_ir::{Alignment, Error, Result, Span};

use crate::machine::{
    Address, Anchor, Class, Function, Instruction, Opcode, Operand, Register, RegisterSet, Role, SlotKind, Width,
};
use crate::{Context, Counter, Mechanism};

/// How many instructions are searched for one that overwrites a register.
const LOOK_AHEAD: usize = 32;

/// The part of a target whose offsets are short.
pub trait Reaching {
    /// What `access`, whose address is a slot or a pooled constant, needs if it cannot reach that by itself.
    fn detour(&self, context: &Context, function: &Function, access: &Instruction) -> Option<Detour>;
}

#[derive(Clone, Copy)]
pub struct Detour {
    /// Computes the base. It has no operands yet.
    pub base: Instruction,
    /// The register that it reads, or `NONE`.
    pub from: Register,
    /// The access's new address.
    pub address: Address,
}

#[derive(Default)]
pub struct Scavenger {
    is_needed: bool,
    /// The general registers that may be overwritten without being saved.
    candidates: RegisterSet,
    /// One of them that the function never names.
    spare: Option<Register>,
    emergency: Address,
}

fn may_need_detour(instruction: &Instruction) -> bool {
    matches!(instruction.address.anchor, Anchor::Slot | Anchor::Constant)
}

fn registers_of<'o>(operands: impl IntoIterator<Item = &'o Operand>) -> RegisterSet {
    let registers = operands.into_iter().map(|operand| operand.register);
    registers.filter(|&register| register != Register::NONE).fold(RegisterSet::EMPTY, RegisterSet::with)
}

impl Scavenger {
    /// Before the frame is laid out: adds the emergency slot, unless a register is spare.
    pub fn prepare(&mut self, context: &Context, function: &mut Function) {
        let frame = &function.frame;
        self.is_needed =
            context.target.framing().reaching().is_some() && !(frame.slots.is_empty() && function.constants.is_empty());
        if !self.is_needed {
            return;
        }
        let registers = context.target.registers();
        let general = RegisterSet::of(registers.allocation_order(Class::General));
        self.candidates = general - registers.reserved(context, function) - frame.callee_saved;
        self.spare = (self.candidates - registers_of(&function.operands)).first();
        if self.spare.is_none() {
            let frame = &mut function.frame;
            let slot = frame.add_slot(SlotKind::Outgoing, 0, Alignment::BYTE);
            let offset = frame.outgoing_bytes.next_multiple_of(8);
            self.emergency = Address { displacement: offset as i32, ..Address::of_slot(slot) };
            frame.outgoing_bytes = offset + 8;
        }
    }

    pub fn run(&mut self, context: &Context, function: &mut Function) -> Result<()> {
        let Some(target) = context.target.framing().reaching().filter(|_| self.is_needed) else {
            return Ok(());
        };
        for block in function.blocks.indices() {
            let old = function.blocks[block].instructions;
            let is_far = |access| may_need_detour(access) && target.detour(context, function, access).is_some();
            if old.of(&function.instructions).iter().any(is_far) {
                function.blocks[block].instructions = self.rewrite(context, target, function, old)?;
            }
        }
        Ok(())
    }

    fn rewrite(&self, context: &Context, target: &dyn Reaching, function: &mut Function, old: Span) -> Result<Span> {
        let start = function.instructions.len();
        let mut held: Option<(Register, Detour)> = None;
        for position in old.range() {
            let mut instruction = function.instructions[position];
            let mut borrowed = None;
            if let Some(detour) =
                may_need_detour(&instruction).then(|| target.detour(context, function, &instruction)).flatten()
            {
                let add = |function: &mut Function, added: Instruction, operands: &[Operand]| {
                    let added =
                        function.with_operands(Instruction { location: instruction.location, ..added }, operands);
                    function.instructions.push(added);
                };
                let scratch = match held.filter(|(_, known)| (known.base, known.from) == (detour.base, detour.from)) {
                    Some((scratch, _)) if context.apply(Mechanism::OffsetReuse) => scratch,
                    _ => {
                        context.count(Counter::Scavenged, 1);
                        let rest = &function.instructions[position..old.end as usize];
                        let scratch = match self.spare.or_else(|| self.dead_before(function, rest)) {
                            Some(scratch) => scratch,
                            None => {
                                let (victim, spill) = self.borrow(context, target, function, &instruction)?;
                                add(function, spill, &[victim.into()]);
                                *borrowed.insert(victim)
                            }
                        };
                        let operands = [Operand::physical(Role::Definition, scratch), detour.from.into()];
                        add(function, detour.base, &operands[..1 + usize::from(detour.from != Register::NONE)]);
                        scratch
                    }
                };
                held = borrowed.is_none().then_some((scratch, detour));
                let first_operand = function.operands.len() as u32;
                function.operands.extend_from_within(instruction.operands().range());
                function.operands.push(scratch.into());
                let operand_count = instruction.operand_count + 1;
                instruction = Instruction { address: detour.address, first_operand, operand_count, ..instruction };
            }
            function.instructions.push(instruction);
            if let Some(victim) = borrowed {
                let reload = Instruction { address: self.emergency, ..Instruction::new(Opcode::RELOAD, Width::Bits64) };
                let reload = function.with_operands(reload, &[Operand::physical(Role::Definition, victim)]);
                function.instructions.push(reload);
            }
            held = held.filter(|&(scratch, Detour { from, .. })| {
                let written = function.written_by(&instruction);
                !written.contains(scratch) && (from == Register::NONE || !written.contains(from))
            });
        }
        Ok(Span::new(start, function.instructions.len()))
    }

    /// A candidate that `instructions` overwrite before they read it: the last such, which can hold a base the longest.
    fn dead_before(&self, function: &Function, instructions: &[Instruction]) -> Option<Register> {
        let (mut unseen, mut dead) = (self.candidates, None);
        for instruction in instructions.iter().take(LOOK_AHEAD) {
            let uses = function.operands_of(instruction).iter().filter(|operand| !operand.role.is_definition());
            unseen = unseen - registers_of(uses);
            let written = function.written_by(instruction) & unseen;
            (unseen, dead) = (unseen - written, written.first().or(dead));
        }
        dead
    }

    /// A register that `access` does not name, and the instruction that saves it.
    fn borrow(
        &self,
        context: &Context,
        target: &dyn Reaching,
        function: &Function,
        access: &Instruction,
    ) -> Result<(Register, Instruction)> {
        context.count(Counter::EmergencySpills, 1);
        let spill = Instruction { address: self.emergency, ..Instruction::new(Opcode::SPILL, Width::Bits64) };
        let victim = (self.candidates - registers_of(function.operands_of(access))).first();
        victim
            .filter(|_| target.detour(context, function, &spill).is_none())
            .map(|victim| (victim, spill))
            .ok_or_else(|| Error::unsupported("a function with both huge stack arguments and no free register"))
    }
}
