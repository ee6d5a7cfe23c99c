//! What each call passes in registers.
//!
//! A parameter often outlives its register only in the caller, which keeps the same value in a saved register or can
//! compute it again. The callee then says "what this register held on entry", and the debugger finds that here.

use skelp_ir::debug::Operand;
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{GlobalId, GlobalKind, Location, Span, Value};
use skelp_object::dwarf::{Argument, Call, Description};

use super::Compiled;
use super::formula::{Compiler, FormulaId};
use super::locations::Task;
use crate::emit::Step;
use crate::machine::{Anchor, Exit, Function, Register, Role, Traits, Virtual};

#[derive(Default)]
pub struct Calls {
    /// For each register that is passed, or for the first that is known to equal it, the value in it.
    values: IndexVec<Virtual, Value>,
    /// Their arguments are in `arguments`.
    calls: Vec<Call>,
    arguments: Vec<(Register, FormulaId)>,
}

impl Calls {
    /// Lists the calls of known functions, and all tail calls, since those hide a frame from a debugger.
    pub fn gather(&mut self, compiled: Compiled, machine: &Function, compiler: &mut Compiler) {
        self.calls.clear();
        self.arguments.clear();
        if !compiled.describes_calls() {
            return;
        }
        self.values.clear();
        self.values.resize(machine.virtuals.len(), Value::NONE);
        for &(register, value) in &machine.notes.arguments {
            self.values[compiler.whereabouts.original(register)] = value;
        }
        for (position, &block) in machine.layout.iter().enumerate() {
            let steps = compiled.trace.steps_of(position);
            for (step, end) in steps.clone().filter(|(step, _)| step.instruction.traits.contains(Traits::CALL)) {
                self.add(compiled, machine, (step, end), compiler);
            }
            if machine.blocks[block].exit == Exit::TailCall {
                self.calls.extend(steps.last().map(|(_, end)| Call { end, callee: None, arguments: Span::EMPTY }));
            }
        }
    }

    fn add(&mut self, compiled: Compiled, machine: &Function, (step, end): (&Step, u32), compiler: &mut Compiler) {
        let (call, start) = (&step.instruction, self.arguments.len());
        let callee = GlobalId::from_raw(call.address.id);
        // A call that several blocks share has no location, and the operands of only one of them.
        if call.location == Location::default()
            || call.address.anchor != Anchor::Global
            || !matches!(compiled.context.module.globals[callee].kind, GlobalKind::Function(_))
        {
            return;
        }
        for operand in machine.operands_of(call).iter().filter(|operand| operand.role == Role::FixedUse) {
            if let Some(&value) = self.values.get(compiler.whereabouts.original(operand.value))
                && compiled.function.values.get(value).is_some_and(|row| row.ty.is_integer())
            {
                self.arguments.push((operand.register, compiler.compile(&[Operand::Value(value)], &[], false)));
            }
        }
        self.calls.push(Call { end, callee: Some(callee), arguments: Span::new(start, self.arguments.len()) });
    }

    /// Describes the arguments that can still be found while the callee runs.
    pub fn describe(&self, task: Task, out: &mut Description) {
        for call in &self.calls {
            let first = out.arguments.len();
            for &(register, formula) in call.arguments.of(&self.arguments).iter().filter(|it| it.1 != FormulaId::NONE) {
                let holders = task.formulas.needs(formula).map(|name| task.routes.at(name, call.end - 1));
                let Some(holders) = holders.collect::<Option<smallvec::SmallVec<[_; 4]>>>() else { continue };
                let start = out.expressions.len();
                if task.formulas.write_value(formula, task, &holders, &mut task.writer(&mut out.expressions)).is_some()
                {
                    let register = task.context.target.registers().dwarf_number(register);
                    out.arguments.push(Argument { register, value: Span::new(start, out.expressions.len()) });
                }
            }
            if out.arguments.len() > first || call.callee.is_none() {
                out.calls.push(Call { arguments: Span::new(first, out.arguments.len()), ..*call });
            }
        }
    }
}
