//! The passes that rewrite the IR before legalisation.

mod constant_branches;
mod edit;
mod evaluate;
mod indirect_jumps;
mod locals;
mod stack_protector;
mod switches;

use skelp_ir::{Function, Result};

use self::constant_branches::fold_constant_branches;
use self::indirect_jumps::IndirectJumps;
use self::stack_protector::protect_stack;
use self::switches::Switches;
use crate::Context;
use crate::observer::Observer;
use crate::pipeline::Pass;

#[derive(Default)]
pub struct Preparation {
    indirect_jumps: IndirectJumps,
    switches: Switches,
}

impl Preparation {
    pub fn run(&mut self, context: &Context, observer: &mut Observer, function: &mut Function) -> Result<()> {
        let mut step = |pass, body: &mut dyn FnMut(&mut Function)| {
            observer.run(context, pass, function, |function| {
                body(function);
                Ok(())
            })
        };
        step(Pass::ConstantBranches, &mut |function| fold_constant_branches(context, function))?;
        step(Pass::IndirectJumps, &mut |function| self.indirect_jumps.run(function))?;
        step(Pass::Switches, &mut |function| self.switches.run(context, function))?;
        step(Pass::StackProtector, &mut |function| protect_stack(context, function))
    }
}
