//! Checks the rules of the machine IR.

use std::fmt::Display;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Error, Result};

use super::*;
use crate::Context;
use crate::control_flow::{Dominators, Search};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// In SSA form, over virtual registers.
    Selected,
    /// Over physical registers.
    Allocated,
}

pub fn verify(context: &Context, function: &Function, stage: Stage) -> Result<()> {
    let verifier = Verifier { context, function, stage };
    let mut is_used = IndexVec::from_vec(vec![false; function.blocks.len()]);
    function.blocks_in_use().for_each(|block| is_used[block] = true);
    for block in function.blocks_in_use() {
        verifier.block(block, &is_used).map_err(|rule| fault(block, rule))?;
        let mut flags_are_set = function.blocks[block].flags.contains(BlockFlags::INHERITS_FLAGS);
        for instruction in function.instructions_of(block) {
            let checked = verifier.instruction(instruction).and_then(|()| check_flags(instruction, &mut flags_are_set));
            checked.map_err(|rule| verifier.fault_at(block, instruction, rule))?;
        }
    }
    if stage == Stage::Selected { verifier.single_assignment() } else { Ok(()) }
}

/// The rule that was broken, if any.
type Check = std::result::Result<(), &'static str>;

fn require(holds: bool, broken: &'static str) -> Check {
    if holds { Ok(()) } else { Err(broken) }
}

fn fault(block: Block, rule: impl Display) -> Error {
    Error::internal(format_args!("bad machine code in {block}: {rule}"))
}

fn check_flags(instruction: &Instruction, are_set: &mut bool) -> Check {
    let traits = instruction.traits;
    require(*are_set || !traits.contains(Traits::READS_FLAGS), "the flags that it reads were not set for it")?;
    if traits.contains(Traits::WRITES_FLAGS) {
        *are_set = traits.contains(Traits::FLAGS_USED);
    }
    Ok(())
}

struct Verifier<'a> {
    context: &'a Context<'a>,
    function: &'a Function,
    stage: Stage,
}

impl Verifier<'_> {
    fn fault_at(&self, block: Block, instruction: &Instruction, rule: impl Display) -> Error {
        fault(block, format_args!("`{}`: {rule}", print_instruction(self.context, self.function, instruction)))
    }

    fn block(&self, block: Block, is_used: &IndexVec<Block, bool>) -> Check {
        let function = self.function;
        let (data, edges) = (&function.blocks[block], function.edges_of(block));
        let (terminator, body) = function.instructions_of(block).split_last().ok_or("it is empty")?;
        let is_terminator =
            |instruction: &Instruction| matches!(instruction.opcode, Opcode::JUMP | Opcode::UNREACHABLE);
        require(!body.iter().any(is_terminator), "a terminator is not last")?;
        require(
            (data.exit == Exit::Jump) == (terminator.opcode == Opcode::JUMP),
            "its terminator does not suit its exit",
        )?;
        let edges_suit = match data.exit {
            Exit::Jump => edges.len() == 1,
            Exit::Branch | Exit::Invoke(_) => edges.len() == 2,
            Exit::Table(table) => function.tables.get(table as usize).is_some_and(|entries| {
                entries.of(&function.table_entries).iter().all(|&entry| (entry as usize) < edges.len())
            }),
            Exit::Indirect => true,
            Exit::Return | Exit::TailCall | Exit::Unreachable => edges.is_empty(),
        };
        require(edges_suit, "its edges do not suit its exit")?;
        require(data.frequency.is_finite() && data.frequency >= 0.0, "its frequency is out of range")?;

        let operands = function.operands_of(terminator);
        if self.stage == Stage::Selected {
            let defines = |operand: &Operand| operand.role.is_definition() && operand.value != Virtual::NONE;
            require(!operands.iter().any(defines), "its terminator defines a value")?;
        } else if data.exit.leaves_function() {
            let is_restored = |operand: &Operand| {
                operand.register != Register::NONE && function.frame.saved.contains(operand.register)
            };
            require(!operands.iter().any(is_restored), "the epilogue overwrites an operand of its terminator")?;
        }
        for edge in edges {
            require(is_used.get(edge.target) == Some(&true), "an edge leads to a block that is not in use")?;
            let agrees = data.flags.ends_with_frame() == function.blocks[edge.target].flags.starts_with_frame();
            require(agrees, "it disagrees with a successor on whether the frame is set up")?;
            self.arguments(edge)?;
        }
        Ok(())
    }

    fn arguments(&self, edge: &Edge) -> Check {
        let (arguments, parameters) = (self.function.arguments_of(edge), self.function.parameters_of(edge.target));
        require(arguments.len() == parameters.len(), "an edge has the wrong number of arguments")?;
        require(self.stage == Stage::Selected || arguments.is_empty(), "an edge still has arguments")?;
        for (&argument, &parameter) in arguments.iter().zip(parameters) {
            let class = match argument {
                Argument::Value(value) => self.data(value)?.class,
                Argument::Register(register) => self.context.target.registers().class_of(register),
                Argument::Undefined => continue,
            };
            require(class == self.data(parameter)?.class, "an argument and its parameter differ in class")?;
        }
        Ok(())
    }

    fn data(&self, value: Virtual) -> std::result::Result<&VirtualData, &'static str> {
        self.function.virtuals.get(value).ok_or("a value does not exist")
    }

    fn class_of(&self, operand: &Operand) -> std::result::Result<Class, &'static str> {
        match operand.register {
            Register::NONE => Ok(self.data(operand.value)?.class),
            register => Ok(self.context.target.registers().class_of(register)),
        }
    }

    fn instruction(&self, instruction: &Instruction) -> Check {
        let (function, address) = (self.function, &instruction.address);
        let operands = function.operands_of(instruction);
        let first_in_address =
            operands.len().checked_sub(address.register_count()).ok_or("its address lacks a register")?;
        for operand in &operands[first_in_address..] {
            require(!operand.role.is_definition(), "it defines a register of its address")?;
        }
        if let Some(slot) = address.slot() {
            let base = function.frame.slots.get(slot).ok_or("its slot does not exist")?.base;
            require(!address.has_base || operands[first_in_address].register == base, "its slot has another base")?;
        }
        match (instruction.opcode, operands) {
            (Opcode::COPY, [to, from]) if to.role.is_definition() && !from.role.is_definition() => {
                require(self.class_of(to)? == self.class_of(from)?, "it copies between classes")?;
            }
            (Opcode::SPILL, [from]) if !from.role.is_definition() && address.slot().is_some() => {}
            (Opcode::RELOAD, [to]) if to.role.is_definition() && address.slot().is_some() => {}
            // The frame or scavenging has given it a base.
            (Opcode::SPILL | Opcode::RELOAD, [_, _]) if address.has_base => {}
            (Opcode::COPY | Opcode::SPILL | Opcode::RELOAD, _) => return Err("its operands do not suit its opcode"),
            _ => {}
        }
        for (position, operand) in operands.iter().enumerate() {
            self.operand(instruction, operand)?;
            let next = operands.get(position + 1).filter(|next| next.role == Role::TiedUse);
            let has_tie = next.is_some() == (operand.role == Role::TiedDefinition);
            require(has_tie && operands[0].role != Role::TiedUse, "a tied operand lacks its partner")?;
            if let Some(next) = next {
                require(self.class_of(operand)? == self.class_of(next)?, "tied operands differ in class")?;
                require(self.stage == Stage::Selected || operand.register == next.register, "tied operands differ")?;
            }
        }
        Ok(())
    }

    fn operand(&self, instruction: &Instruction, operand: &Operand) -> Check {
        let has_register = operand.register != Register::NONE;
        if operand.value == Virtual::NONE {
            return require(has_register, "an operand has neither a value nor a register");
        }
        let data = self.data(operand.value)?;
        require(self.class_of(operand)? == data.class, "a register is of the wrong class")?;
        if self.stage == Stage::Allocated {
            return require(has_register || instruction.opcode == Opcode::NOTHING, "an operand has no register");
        }
        let is_fixed = operand.role.is_fixed();
        require(has_register == is_fixed, "only a fixed operand may name a register, and it must")?;
        let is_copied = matches!(operand.role, Role::FixedUse | Role::TiedUse);
        require(!data.floating || is_copied && data.recipe != RecipeId::NONE, "a floating value is needed in place")
    }

    /// Each value has one definition, which dominates its uses.
    fn single_assignment(&self) -> Result<()> {
        let function = self.function;
        let (mut search, mut dominators) = (Search::default(), Dominators::default());
        search.run(function, Function::ENTRY.raw());
        dominators.run(&search);
        let subtrees = dominators.subtrees(&search);

        let mut homes = IndexVec::<Virtual, _>::from_vec(vec![Block::NONE; function.virtuals.len()]);
        let define = |homes: &mut IndexVec<Virtual, Block>, value: Virtual, block: Block| {
            let is_first = homes.get_mut(value).is_some_and(|home| std::mem::replace(home, block) == Block::NONE);
            if is_first { Ok(()) } else { Err(fault(block, format_args!("{value} is defined twice"))) }
        };
        for block in search.reverse_postorder().map(Block::from_raw) {
            let is_defined = |homes: &IndexVec<Virtual, Block>, value: Virtual| {
                let dominates = |home: Block| subtrees[home.index()].contains(&subtrees[block.index()].start);
                function.virtuals[value].floating || homes[value] != Block::NONE && dominates(homes[value])
            };
            function.parameters_of(block).iter().try_for_each(|&value| define(&mut homes, value, block))?;
            for instruction in function.instructions_of(block) {
                let values = |defined| {
                    let operands = function.operands_of(instruction).iter();
                    let chosen = operands.filter(move |operand| operand.role.is_definition() == defined);
                    chosen.map(|operand| operand.value).filter(|&value| value != Virtual::NONE)
                };
                if let Some(value) = values(false).find(|&value| !is_defined(&homes, value)) {
                    return Err(self.fault_at(
                        block,
                        instruction,
                        format_args!("{value} is not defined on every path"),
                    ));
                }
                values(true).try_for_each(|value| define(&mut homes, value, block))?;
            }
            for &argument in function.edges_of(block).iter().flat_map(|edge| function.arguments_of(edge)) {
                if let Argument::Value(value) = argument
                    && !is_defined(&homes, value)
                {
                    return Err(fault(block, format_args!("the argument {value} is not defined on every path")));
                }
            }
        }
        Ok(())
    }
}
