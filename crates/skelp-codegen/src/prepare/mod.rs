//! The passes that rewrite the IR: most before legalisation, and those that keep the blocks and edges after it.

mod census;
mod choices;
mod conditions;
mod constant_branches;
mod edges;
mod edit;
mod evaluate;
mod indirect_jumps;
mod induction;
mod large_locals;
mod locals;
mod merging;
mod origins;
mod pad_stacks;
mod promotion;
mod shadow_stack;
mod simplification;
mod sinking;
mod splices;
mod stack_protector;
mod switches;
mod uses;

use skelp_ir::{Function, Result};

use self::census::Census;
use self::choices::selects_to_branches;
use self::conditions::split_conditions;
use self::constant_branches::fold_constant_branches;
use self::edges::Edges;
use self::indirect_jumps::IndirectJumps;
use self::induction::Induction;
use self::large_locals::allocate_large_locals;
use self::merging::Merging;
use self::origins::Origins;
use self::pad_stacks::restore_stacks_at_pads;
use self::promotion::Promotion;
use self::shadow_stack::keep_shadow_stack;
use self::simplification::Simplification;
use self::sinking::Sinking;
use self::splices::Splices;
use self::stack_protector::protect_stack;
use self::switches::Switches;
use crate::Context;
use crate::control_flow::ControlFlow;
use crate::observer::Observer;
use crate::pipeline::Pass;

#[derive(Default)]
pub struct Preparation {
    flow: ControlFlow,
    census: Census,
    indirect_jumps: IndirectJumps,
    promotion: Promotion,
    simplification: Simplification,
    edges: Edges,
    switches: Switches,
    merging: Merging,
    sinking: Sinking,
    origins: Origins,
    induction: Induction,
    splices: Splices,
}

impl Preparation {
    pub fn run(&mut self, context: &Context, observer: &mut Observer, function: &mut Function) -> Result<()> {
        let Self { flow, census, splices, .. } = self;
        macro_rules! pass {
            ($pass:ident, |$function:ident| $body:expr) => {
                observer.run(context, Pass::$pass, function, |$function| Ok($body))?
            };
        }

        // So far, only unwind edges lead to a landing pad.
        pass!(PadStacks, |function| restore_stacks_at_pads(function));

        // Until then, a root looks like a local that nothing else can reach.
        pass!(ShadowStack, |function| keep_shadow_stack(context, function));

        // This may move values to locals, so promotion follows it.
        pass!(IndirectJumps, |function| self.indirect_jumps.run(function));

        // Locals left to promote are the sign of a function that has met no optimiser.
        if context.optimizes() && pass!(Promote, |function| self.promotion.run(context, function, flow)) {
            pass!(Simplify, |function| self.simplification.run(context, function, flow));
        }

        pass!(ConstantBranches, |function| fold_constant_branches(context, function));
        if context.optimizes() {
            pass!(Census, |function| census.take(function));
            pass!(MergeAccesses, |function| self.merging.run(context, function, census, splices));
            pass!(Edges, |function| self.edges.run(context, function, census));
            pass!(Choices, |function| selects_to_branches(context, function, census));
            pass!(Conditions, |function| split_conditions(context, function, census));
        }

        // Cases whose edges now lead to one block can share a test.
        pass!(Switches, |function| self.switches.run(context, function));

        // It must see every return and tail call, and only the locals that remain.
        pass!(StackProtector, |function| protect_stack(context, function));
        pass!(LargeLocals, |function| allocate_large_locals(function)?);
        Ok(())
    }

    /// The last block of each loop that `refine` has made count down for the hardware.
    pub fn counted_latches(&self) -> &[skelp_ir::Block] {
        &self.induction.counted
    }

    /// Moves and rewrites instructions in the light of loops and frequencies. Legal IR stays legal, and `flow` true.
    pub fn refine(
        &mut self,
        context: &Context,
        observer: &mut Observer,
        function: &mut Function,
        flow: &ControlFlow,
    ) -> Result<()> {
        let Self { sinking, origins, induction, splices, .. } = self;
        induction.counted.clear();
        if !context.optimizes() {
            return Ok(());
        }
        observer.step(context, Pass::Sink, function, |function| sinking.run(context, function, flow, splices))?;
        if context.target.emitting().packing().is_some() {
            observer.step(context, Pass::Origins, function, |function| origins.run(function, flow))?;
        }
        observer.step(context, Pass::Induction, function, |function| {
            induction.run(context, function, flow, &mut sinking.uses, splices)
        })
    }
}
