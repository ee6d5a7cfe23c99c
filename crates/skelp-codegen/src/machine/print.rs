//! A readable dump of a function in machine IR. A register in angle brackets is one that the instruction insists on.
//!
//! ```text
//! b0: frequency 1
//!     %0<rdi> = nothing
//!     %1 = add.32 %0, #1
//!     ret %1<rax>
//! ```

use std::fmt::{self, Display, Formatter, from_fn};

use skelp_ir::{Alignment, GlobalId, Span};

use super::*;
use crate::Context;
use crate::control_flow::LoopId;

pub fn print<'a>(context: &'a Context, function: &'a Function) -> impl Display + 'a {
    Printer { context, function }
}

/// One instruction of `function`.
pub fn print_instruction<'a>(
    context: &'a Context,
    function: &'a Function,
    instruction: &'a Instruction,
) -> impl Display {
    from_fn(move |out| Printer { context, function }.instruction(out, instruction))
}

struct Printer<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
}

impl Display for Printer<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        writeln!(out, "function {} {{", self.global(function.global))?;
        for (id, slot) in function.frame.slots.iter_enumerated() {
            write!(out, "    {id}: {:?}, {} bytes, align {}", slot.kind, slot.size, slot.alignment.bytes())?;
            if slot.base != Register::NONE {
                write!(out, ", at {}{:+}", self.name(slot.base), slot.offset)?;
            }
            writeln!(out)?;
        }
        for (id, data) in function.virtuals.iter_enumerated() {
            if let Some(recipe) = function.recipes.get(data.recipe).filter(|_| data.floating) {
                writeln!(out, "    {id} is {}", from_fn(|out| self.instruction(out, &recipe.instruction)))?;
            }
        }
        for (title, span) in [("prologue", function.frame.prologue), ("epilogue", function.frame.epilogue)] {
            if !span.is_empty() {
                writeln!(out, "{title}:")?;
                self.instructions(out, span)?;
            }
        }
        function.blocks_in_use().try_for_each(|block| self.block(out, block))?;
        writeln!(out, "}}")
    }
}

impl Printer<'_> {
    fn block(&self, out: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let function = self.function;
        let data = &function.blocks[block];
        write!(out, "{block}{}: frequency {}", parenthesized(function.parameters_of(block).iter()), data.frequency)?;
        if data.innermost != LoopId::NONE {
            write!(out, ", {}", data.innermost)?;
        }
        if data.alignment != Alignment::BYTE {
            write!(out, ", align {}", data.alignment.bytes())?;
        }
        data.flags.iter_names().try_for_each(|(name, _)| write!(out, ", {}", name.to_lowercase()))?;
        writeln!(out)?;
        self.instructions(out, data.instructions)?;
        for edge in function.edges_of(block) {
            let arguments = function.arguments_of(edge).iter().map(|&argument| {
                from_fn(move |out| match argument {
                    Argument::Value(value) => write!(out, "{value}"),
                    Argument::Register(register) => out.write_str(self.name(register)),
                    Argument::Undefined => out.write_str("undefined"),
                })
            });
            writeln!(out, "        -> {}{}, frequency {}", edge.target, parenthesized(arguments), edge.frequency)?;
        }
        Ok(())
    }

    fn instructions(&self, out: &mut Formatter<'_>, span: Span) -> fmt::Result {
        for instruction in span.of(&self.function.instructions) {
            writeln!(out, "    {}", from_fn(|out| self.instruction(out, instruction)))?;
        }
        Ok(())
    }

    fn instruction(&self, out: &mut Formatter<'_>, instruction: &Instruction) -> fmt::Result {
        let operands = self.function.operands_of(instruction);
        let (operands, in_address) =
            operands.split_at(operands.len().saturating_sub(instruction.address.register_count()));
        let with_role = |defines| {
            let chosen = operands.iter().filter(move |operand| operand.role.is_definition() == defines);
            chosen.map(|&operand| self.operand(operand).to_string())
        };
        let definitions: Vec<_> = with_role(true).collect();
        if !definitions.is_empty() {
            write!(out, "{} = ", definitions.join(", "))?;
        }
        out.write_str(self.opcode_name(instruction))?;
        if instruction.condition != 0 {
            write!(out, "?{}", instruction.condition)?;
        }
        write!(out, ".{}", instruction.width.bits())?;

        let mut sources: Vec<_> = with_role(false).collect();
        if instruction.address != Address::default() {
            sources.push(self.address(&instruction.address, in_address));
        }
        if instruction.opcode == Opcode::UNWIND {
            sources.push(format!("{:?}", self.function.frame.unwind[instruction.immediate as usize]));
        } else if instruction.immediate != 0 {
            sources.push(format!("#{}", instruction.immediate));
        }
        if !sources.is_empty() {
            write!(out, " {}", sources.join(", "))?;
        }
        if instruction.clobbers != 0 {
            write!(out, ", clobbers {:#x}", self.function.clobbers_of(instruction).0)?;
        }
        if instruction.traits.contains(Traits::FLAGS_USED) {
            out.write_str(", sets flags")?;
        }
        Ok(())
    }

    fn opcode_name(&self, instruction: &Instruction) -> &'static str {
        match instruction.opcode {
            Opcode::COPY => "copy",
            Opcode::SPILL => "spill",
            Opcode::RELOAD => "reload",
            Opcode::NOTHING => "nothing",
            Opcode::LIFETIME_START => "lifetime_start",
            Opcode::LIFETIME_END => "lifetime_end",
            Opcode::UNWIND => "unwind",
            Opcode::SAFEPOINT => "safepoint",
            Opcode::JUMP => "jump",
            Opcode::LOOP_START => "loop_start",
            Opcode::LOOP_END => "loop_end",
            Opcode::UNREACHABLE => "unreachable",
            _ => self.context.target.rewriting().opcode_name(instruction),
        }
    }

    fn operand(&self, Operand { value, role, register }: Operand) -> impl Display {
        from_fn(move |out| {
            if role == Role::EarlyDefinition {
                out.write_str("early ")?;
            }
            match (value, register) {
                (Virtual::NONE, _) => out.write_str(self.name(register)),
                (_, Register::NONE) => write!(out, "{value}"),
                _ if role.is_fixed() => {
                    write!(out, "{value}<{}>", self.name(register))
                }
                _ => write!(out, "{value}:{}", self.name(register)),
            }
        })
    }

    fn address(&self, address: &Address, registers: &[Operand]) -> String {
        let mut terms = match address.anchor {
            Anchor::None => vec![],
            Anchor::Global => vec![self.global(GlobalId::from_raw(address.id))],
            anchor => vec![format!("{anchor:?}{}", address.id).to_lowercase()],
        };
        terms.extend(registers.iter().map(|&operand| self.operand(operand).to_string()));
        if let Some(index) = terms.last_mut().filter(|_| address.scale != 0) {
            *index += &format!("*{}", address.scale);
        }
        if address.displacement != 0 {
            terms.push(address.displacement.to_string());
        }
        format!("[{}]", terms.join(" + "))
    }

    fn global(&self, global: GlobalId) -> String {
        match self.context.module.globals.get(global) {
            Some(data) => format!("@{}", self.context.module.string(data.name).escape_ascii()),
            None => format!("@{global}"),
        }
    }

    fn name(&self, register: Register) -> &'static str {
        if register == Register::NONE { "none" } else { self.context.target.registers().register_name(register) }
    }
}

/// The items in parentheses, or nothing if there are none.
fn parenthesized(items: impl Iterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.map(|item| item.to_string()).collect();
    if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) }
}
