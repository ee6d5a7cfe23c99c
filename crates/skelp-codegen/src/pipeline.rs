//! The passes, in order.

use skelp_ir::{self as ir, Result};
use skelp_object::Fragment;

use crate::emit::Emitter;
use crate::observer::Observer;
use crate::prepare::Preparation;
use crate::statistics::catalogue;
use crate::{Context, Counter, machine};

catalogue! {
    /// A step of the pipeline, as `-time-passes` and `-print-after` name it.
    Pass {
        Read "read" "decode the function's body",

        ConstantBranches "constant-branches" "turn branches on constants into jumps",
        IndirectJumps "indirect-jumps" "leave each label reachable from one jump",
        Switches "switches" "lower switches to branches and tables",
        StackProtector "stack-protector" "add the stack protector's checks",

        Legalize "legalize" "reduce types and operations to those of the target",

        ControlFlow "control-flow" "order the blocks, and find loops and frequencies",

        Select "select" "choose machine instructions",

        Intervals "intervals" "find where each value is live",
        Coalesce "coalesce" "merge values that can share a location",
        Assign "assign" "give each value registers or a stack slot",
        Rewrite "rewrite" "put in the registers, copies, spills and reloads",

        ColorSlots "color-slots" "share stack slots",
        Frame "frame" "lay out the frame, and add the prologue and epilogues",

        Layout "layout" "place the blocks",

        Emit "emit" "encode or print the instructions",
    }
}

/// One worker's memory, which it reuses for every function: the function in each form, and each pass's scratch.
#[derive(Default)]
pub struct Pipeline {
    pub observer: Observer,
    function: ir::Function,
    machine: machine::Function,
    fragment: Fragment,
    // The IR passes.
    preparation: Preparation,

    // Legalisation.

    // Selection.

    // Register allocation.

    // The frame and layout.

    // Emission.
    emitter: Emitter,
}

impl Pipeline {
    /// Compiles the function that `read` decodes.
    pub fn compile(
        &mut self,
        context: &Context,
        read: impl FnOnce(&mut ir::Function) -> Result<()>,
    ) -> Result<&Fragment> {
        let Self { observer, function, machine, fragment, .. } = self;

        observer.run(context, Pass::Read, function, read)?;
        context.count(Counter::Functions, 1);
        context.count(Counter::Instructions, function.order.len());

        // Preparation sees the types that the front end wrote.
        self.preparation.run(context, observer, function)?;

        // From legalisation on, every type and operation is one that the target has.

        // The blocks and edges of the IR are now final.

        // Selection.
        machine.reset(function.global);

        // Register allocation.

        // The frame's size is known only once the spills are.

        // Layout comes last, so that it sees the blocks that allocation and the frame added.

        // Emission.
        fragment.reset(function.global);
        observer.run(context, Pass::Emit, fragment, |fragment| self.emitter.run(context, machine, function, fragment))?;

        Ok(fragment)
    }
}
