//! The backward walk, and the blocks and edges that it builds.
//!
//! The machine instructions for one IR instruction are a group. Each group is emitted forwards and then reversed, so
//! that reversing the whole array at the end puts everything in order.

use skelp_ir::{self as ir, CallFlags, Op, Result, Sign, Span, Type, Value};

use super::bits::Marks;
use super::{Operands, Rules, Selection, calls, safepoints};
use crate::machine::{
    self, Address, Argument, BlockData, Edge, Exit, FrameNeeds, Instruction, Opcode, SlotId, SlotKind, Virtual, Width,
};

pub fn select_function<'a, R: Rules<'a>>(rules: &mut R) -> Result<()> {
    rules.gather_facts();
    rules.gather_bits::<R>();
    rules.begin_function();
    calls::lay_out_parameters(rules);
    if !rules.function.safepoints.list.is_empty() {
        safepoints::choose_berths(rules);
    }
    for position in (0..rules.flow.order.len()).rev() {
        select_block(rules, position);
    }
    rules.end_function()
}

fn select_block<'a>(rules: &mut impl Rules<'a>, position: usize) {
    let (function, block) = (rules.function, rules.flow.order[position]);
    let instructions = function.blocks[block].instructions.range();
    let emitted_before = rules.machine.instructions.len();
    rules.block = position;

    rules.begin_group(instructions.end - 1);
    let edges = select_edges(rules, block);
    let exit = select_terminator(rules, block, edges);
    rules.end_group();
    // A tail call has taken the place of the return that follows it.
    let body = instructions.start..rules.cursor;
    rules.define_hoisted();
    rules.end_group();

    for cursor in body.rev() {
        let value = function.order[cursor];
        let (instruction, facts) = (&function[value], rules.facts[value]);
        if facts.register == Virtual::NONE && (!instruction.has_effect() || value == rules.taken_over) {
            continue;
        }
        (rules.cursor, rules.epoch, rules.location) = (cursor, facts.epoch, instruction.location);
        match instruction.op {
            Op::Call => calls::call(rules, value),
            Op::LifetimeStart => rules.mark_lifetime(Opcode::LIFETIME_START, instruction.index()),
            Op::LifetimeEnd => rules.mark_lifetime(Opcode::LIFETIME_END, instruction.index()),
            Op::Truncate | Op::Freeze | Op::Bitcast if rules.is_free_cast(value) => {
                rules.forward(value, instruction.operand(0));
            }
            Op::Record => {}
            Op::Relocated => rules.relocated(value),
            _ => rules.instruction(value),
        }
        rules.end_group();
    }

    let first_parameter = rules.machine.parameters.len();
    if position == 0 {
        calls::receive_parameters(rules);
    } else if rules.notes[position].invoke != Value::NONE {
        calls::receive_invoke_results(rules, rules.notes[position].invoke);
    } else {
        rules.declare_parameters(block);
    }
    rules.end_group();

    let facts = &rules.flow.blocks[block];
    let dominator =
        rules.flow.blocks.get(facts.dominator).map(|dominator| machine::Block::from_raw(dominator.position));
    rules.machine.blocks.raw[position] = BlockData {
        instructions: Span::new(emitted_before, rules.machine.instructions.len()),
        parameters: Span::new(first_parameter, rules.machine.parameters.len()),
        edges,
        exit,
        frequency: facts.frequency,
        innermost: facts.innermost,
        dominator: dominator.unwrap_or_default(),
        ..BlockData::default()
    };
}

fn select_edges<'a>(rules: &mut impl Rules<'a>, block: ir::Block) -> Span {
    let (function, flow) = (rules.function, rules.flow);
    let first_edge = rules.machine.edges.len();
    for index in function.blocks[block].edges.range() {
        let edge = &function.edges[index];
        let target = flow.blocks[edge.target].position;
        let first_argument = rules.machine.arguments.len();
        for (&parameter, &argument) in function.parameters(edge.target).iter().zip(function.arguments(edge)) {
            if rules.facts[parameter].uses != 0 {
                if target as usize <= rules.block {
                    rules.settle_loop_parameter(parameter);
                }
                let argument = select_argument(rules, parameter, argument);
                rules.machine.arguments.push(argument);
            }
        }
        let probability = flow.probabilities.get(index).copied().unwrap_or(1.0);
        let arguments = match &rules.notes[target as usize] {
            notes if notes.invoke != Value::NONE => notes.arrivals,
            _ => Span::new(first_argument, rules.machine.arguments.len()),
        };
        let frequency = flow.blocks[block].frequency * probability;
        rules.machine.edges.push(Edge { target: machine::Block::from_raw(target), arguments, frequency, label: 0 });
    }
    Span::new(first_edge, rules.machine.edges.len())
}

fn select_argument<'a>(rules: &mut impl Rules<'a>, parameter: Value, argument: Value) -> Argument {
    match rules.definition(argument).op {
        Op::Exception(which) => Argument::Register(rules.exception_register(which)),
        _ if rules.owes_zeros(parameter) => {
            let width = rules.machine.virtuals[rules.facts[parameter].register].width;
            Argument::Value(rules.extended_source(argument, Sign::Unsigned, width))
        }
        Op::Undefined if rules.type_of(parameter) != Type::I1 => Argument::Undefined,
        _ => Argument::Value(rules.source(argument)),
    }
}

fn select_terminator<'a>(rules: &mut impl Rules<'a>, block: ir::Block, edges: Span) -> Exit {
    let function = rules.function;
    let value = function.terminator(block);
    let instruction = &function[value];
    match instruction.op {
        Op::Jump => {
            rules.emit(Instruction::jump(), &[]);
            Exit::Jump
        }
        Op::Branch => {
            rules.branch(instruction.operand(0));
            Exit::Branch
        }
        Op::JumpTable => {
            let machine = &mut *rules.machine;
            let entries =
                Span::append(&mut machine.table_entries, function.cases_of(value).iter().map(|case| case.edge));
            let table = machine.tables.len() as u32;
            machine.tables.push(entries);
            rules.jump_through_table(instruction.operand(0), table);
            Exit::Table(table)
        }
        Op::IndirectJump => {
            for case in function.cases_of(value) {
                edges.of_mut(&mut rules.machine.edges)[case.edge as usize].label = case.value as u32;
            }
            rules.jump_to_label(instruction.operand(0));
            Exit::Indirect
        }
        Op::Invoke => {
            calls::call(rules, value);
            Exit::Invoke(function.blocks[function.edges_of(block)[1].target].pad)
        }
        Op::Return => calls::leave(rules, value),
        _ => {
            if instruction.op != Op::Unreachable {
                rules.refuse_instruction(value);
            }
            if rules.traps_unreachable(block) {
                rules.trap();
            }
            rules.emit(Instruction::new(Opcode::UNREACHABLE, Width::default()), &[]);
            Exit::Unreachable
        }
    }
}

impl Selection<'_> {
    fn begin_function(&mut self) {
        self.machine.blocks.resize(self.flow.order.len(), BlockData::default());
        self.machine.loops.clone_from(&self.flow.loops);
        self.number_handled_types();
        // A local and its slot have the same number.
        for local in &self.function.locals {
            self.machine.frame.add_slot(SlotKind::Local(local.contents), local.size, local.alignment);
        }
    }

    fn end_function(&mut self) -> Result<()> {
        self.machine.instructions.reverse();
        let total = self.machine.instructions.len() as u32;
        for block in &mut self.machine.blocks {
            block.instructions = Span { start: total - block.instructions.end, end: total - block.instructions.start };
        }
        self.error.take().map_or(Ok(()), Err)
    }

    #[inline]
    pub(super) fn begin_group(&mut self, cursor: usize) {
        let value = self.function.order[cursor];
        (self.cursor, self.epoch, self.location) = (cursor, self.facts[value].epoch, self.definition(value).location);
    }

    #[inline]
    fn end_group(&mut self) {
        let end = self.machine.instructions.len();
        if end - self.group > 1 {
            self.machine.instructions[self.group..].reverse();
            self.helpers.reverse(self.group, end);
        }
        self.group = end;
    }

    fn mark_lifetime(&mut self, opcode: Opcode, local: u32) {
        self.machine.frame.needs |= FrameNeeds::LIFETIMES;
        let address = Address::of_slot(SlotId::from_raw(local));
        self.emit(
            Instruction { address, traits: machine::Traits::EFFECT, ..Instruction::new(opcode, Width::default()) },
            &[],
        );
    }

    /// A backward edge is selected before most uses of the parameters that it feeds, so what they owe is fixed now.
    fn settle_loop_parameter(&mut self, parameter: Value) {
        let register = self.result(parameter);
        if !self.is_marked(parameter, Marks::FREE_ZEROS) {
            return;
        }
        if self.is_marked(parameter, Marks::EXTENDED | Marks::OWES_ZEROS) {
            self.bits[parameter].marks |= Marks::OWES_ZEROS;
            self.machine.virtuals[register].width = Width::holding(self.register_bits());
        } else {
            self.bits[parameter].marks -= Marks::FREE_ZEROS;
        }
    }

    /// Keeps the parameters that were asked for. The others count as unused, so that edges pass nothing to them.
    fn declare_parameters(&mut self, block: ir::Block) {
        for &parameter in self.function.parameters(block) {
            if self.is_wanted(parameter) {
                self.machine.parameters.push(self.facts[parameter].register);
            } else {
                self.facts[parameter].uses = 0;
            }
        }
    }

    fn traps_unreachable(&self, block: ir::Block) -> bool {
        let function = self.function;
        let previous = function.instructions(block).iter().rev().nth(1);
        let after_no_return = previous.is_some_and(|&previous| match function[previous].op {
            Op::Call => {
                self.context.options.no_trap_after_no_return
                    && function.call_site(previous).flags.contains(CallFlags::NO_RETURN)
            }
            op => op == Op::System(ir::System::Trap),
        });
        self.context.options.trap_unreachable && !after_no_return
    }
}
