//! The passes, in order.

use skelp_ir::{self as ir, Result};
use skelp_object::Fragment;

use crate::allocate::Allocator;
use crate::control_flow::{ControlFlow, ControlFlowAnalysis};
use crate::debug::{Compiled, Describer};
use crate::emit::Emitter;
use crate::frame::{FrameLayout, SlotColoring};
use crate::layout::Layout;
use crate::legalize::Legalizer;
use crate::observer::Observer;
use crate::prepare::Preparation;
use crate::schedule::{self, Scheduler};
use crate::select::Selector;
use crate::statistics::catalogue;
use crate::{Context, Counter, machine};

catalogue! {
    /// A step of the pipeline, as `-time-passes` and `-print-after` name it.
    Pass {
        Read "read" "decode the function's body",

        PadStacks "pad-stacks" "restore the stack pointer where a tailcc function may unwind to",
        ShadowStack "shadow-stack" "link the roots of `llvm.gcroot` into the shadow stack",
        IndirectJumps "indirect-jumps" "leave each label reachable from one jump",
        Promote "promote" "turn locals into values",
        Simplify "simplify" "fold and reuse what promotion uncovered",
        ConstantBranches "constant-branches" "turn branches on constants into jumps",
        Census "census" "count the uses of values and blocks",
        MergeAccesses "merge-accesses" "join loads and stores of neighbouring bytes",
        Edges "edges" "skip and join blocks",
        Choices "choices" "turn selects with a costly arm into branches",
        Conditions "conditions" "split branches on several conditions",
        Switches "switches" "lower switches to branches and tables",
        StackProtector "stack-protector" "add the stack protector's checks",
        LargeLocals "large-locals" "allocate on entry the locals that a frame cannot hold",

        Legalize "legalize" "reduce types and operations to those of the target",

        ControlFlow "control-flow" "order the blocks, and find loops and frequencies",
        Sink "sink" "move computations to the colder blocks that use them",
        Origins "origins" "find the object that each access reaches, on a target with packets",
        Induction "induction" "tidy the counters and addresses of innermost loops",

        Select "select" "choose machine instructions",

        Intervals "intervals" "find where each value is live",
        Coalesce "coalesce" "merge values that can share a location",
        Assign "assign" "give each value registers or a stack slot",
        Rewrite "rewrite" "put in the registers, copies, spills and reloads",

        ColorSlots "color-slots" "share stack slots",
        Frame "frame" "lay out the frame, and add the prologue and epilogues",

        Layout "layout" "place the blocks",
        Schedule "schedule" "put the instructions in packets, on a target that has them",

        Emit "emit" "encode or print the instructions",
        Describe "describe" "find the lines, scopes and variables of the code",
    }
}

/// One worker's memory, which it reuses for every function: the function in each form, and each pass's scratch.
#[derive(Default)]
pub struct Pipeline {
    pub observer: Observer,
    function: ir::Function,
    machine: machine::Function,
    fragment: Fragment,

    preparation: Preparation,
    legalizer: Legalizer,
    analysis: ControlFlowAnalysis,
    flow: ControlFlow,
    selector: Selector,
    allocator: Allocator,
    coloring: SlotColoring,
    frame: FrameLayout,
    layout: Layout,
    scheduler: Scheduler,
    emitter: Emitter,
    describer: Describer,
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
        self.describer.note_input(function);

        // Preparation sees the types that the front end wrote.
        self.preparation.run(context, observer, function)?;

        // From legalisation on, every type and operation is one that the target has.
        observer.run(context, Pass::Legalize, function, |function| self.legalizer.run(context, function))?;

        // The blocks and edges of the IR are now final.
        observer.step(context, Pass::ControlFlow, function, |function| {
            self.analysis.run(context, function, &mut self.flow)
        })?;
        self.preparation.refine(context, observer, function, &self.flow)?;

        observer
            .run(context, Pass::Select, machine, |machine| self.selector.run(context, function, &self.flow, machine))?;
        for &latch in self.preparation.counted_latches() {
            schedule::mark_counted(machine, machine::Block::from_raw(self.flow.blocks[latch].position));
        }
        self.describer.note_selection(machine);
        observer.annotate(Pass::Select, |out| self.selector.write_origins(&self.flow, out));

        // From allocation on, values are in physical registers and slots.
        let first_edge_block = machine.blocks.next_idx();
        self.allocator.run(context, observer, machine)?;

        // The frame's size is known only once the spills are.
        observer.step(context, Pass::ColorSlots, machine, |machine| self.coloring.run(context, machine))?;
        observer.run(context, Pass::Frame, machine, |machine| self.frame.run(context, machine, &self.coloring))?;

        // Layout comes last, so that it sees the blocks that allocation and the frame added.
        observer.step(context, Pass::Layout, machine, |machine| self.layout.run(context, machine, first_edge_block))?;

        if let Some(packing) = context.target.emitting().packing().filter(|_| context.optimizes()) {
            observer.run(context, Pass::Schedule, machine, |machine| self.scheduler.run(context, packing, machine))?;
        }

        fragment.reset(function.global);
        observer
            .run(context, Pass::Emit, fragment, |fragment| self.emitter.run(context, machine, function, fragment))?;
        if function.debug.is_present() {
            let (selector, coloring, trace) = (&self.selector, &self.coloring, &self.emitter.trace);
            let compiled = Compiled { context, function, selector, coloring, trace };
            observer.step(context, Pass::Describe, fragment, |fragment| {
                self.describer.run(compiled, machine, &mut fragment.debug)
            })?;
        }

        Ok(fragment)
    }
}
