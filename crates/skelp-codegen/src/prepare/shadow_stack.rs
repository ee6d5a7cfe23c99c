//! The shadow stack: a function's roots become fields of one local, which is in a global list while the function runs.
//!
//! ```text
//! chain -> { next, map, root, root, ... } -> the caller's ...
//! ```
//!
//! The local is linked on entry, and unlinked before each return and when an exception leaves the function.

use skelp_ir::{
    Access, Alignment, Block, Build, CallFlags, CallSite, Callee, Clause, Condition, Edge, Flags, Function,
    FunctionFlags, GlobalId, Instruction, LandingPad, LocalContents, Op, ShadowStack, Span, Type, Value,
};

use super::edit::Edit;
use crate::{Context, Counter};

#[inline]
pub fn keep_shadow_stack(context: &Context, function: &mut Function) {
    if let Some(stack) = function.safepoints.shadow_stack.take() {
        context.count(Counter::Roots, stack.roots.len());
        keep(context, function, &stack);
    }
}

/// The function's entry in the list.
struct Link {
    chain: GlobalId,
    is_thread_local: bool,
    frame: Value,
    access: Access,
}

#[cold]
fn keep(context: &Context, function: &mut Function, stack: &ShadowStack) {
    let word = u64::from(function.pointer.bytes());
    let access = Access::aligned(Alignment::at_least(word));
    let frame = function.local(0, access.alignment, LocalContents::Plain);
    let is_thread_local = context.module.globals[stack.chain].thread_local.is_some();
    let link = Link { chain: stack.chain, is_thread_local, frame, access };

    let body = function.reopen_at(Block::ENTRY, 0);
    let (number, mut size) = (function[frame].index() as usize, 2 * word);
    for &root in &stack.roots {
        let own = function[root].index() as usize;
        let local = function.locals[own];
        // The collector takes the roots for an array, whatever alignment an `alloca` asks beyond its size.
        let offset = local.alignment.min(Alignment::at_least(local.size)).round_up(size);
        size = offset.saturating_add(local.size).min(i64::MAX as u64);
        let whole = &mut function.locals[number];
        (whole.size, whole.alignment) = (size, whole.alignment.max(local.alignment));
        whole.contents = whole.contents.min(local.contents);
        function.locals[own].size = 0;
        function.replace(root, Instruction::new(Op::Offset, function.pointer, [frame]).with_immediate(offset));
        function.order.push(root);
    }
    link.enter(function, stack.map, size - 2 * word);
    function.order.extend_from_within(body.range());
    function.end_block(Block::ENTRY);

    let may_unwind = !context.attributes.flags.contains(FunctionFlags::NO_UNWIND);
    if may_unwind {
        land_uncaught(function);
    }
    let mut cleanup = None;
    for mut block in function.blocks.indices() {
        while may_unwind && let Some(position) = first_throwing_call(function, block) {
            let pad = *cleanup.get_or_insert_with(|| link.cleanup(function));
            block = invoke(function, block, position, pad);
        }
        if function.exit_of(block) == Op::Return {
            let instructions = function.instructions(block);
            let must_jump =
                |&value: &Value| flags_of(function, value).is_some_and(|flags| flags.contains(CallFlags::MUST_TAIL));
            let rest =
                function.reopen_at(block, instructions.iter().position(must_jump).unwrap_or(instructions.len() - 1));
            link.leave(function);
            function.order.extend_from_within(rest.range());
            function.end_block(block);
        }
    }
}

/// An exception that no clause of a pad catches must land too, so that the frame is unlinked. The pad's own code does not
/// expect it, so it is known by its selector of zero, and resumed.
fn land_uncaught(function: &mut Function) {
    let takes_all = |clause: &Clause| match clause {
        Clause::Catch(ty) => ty.is_none(),
        Clause::Filter(allowed) => allowed.is_empty(),
    };
    for block in function.blocks.indices() {
        let pad = function.blocks[block].pad;
        if function.pads.get(pad).is_none_or(|pad| pad.cleanup || pad.clauses.iter().any(takes_all)) {
            continue;
        }
        let &[.., exception, selector] = function.parameters(block) else { continue };
        function.pads[pad].cleanup = true;
        let (caught, uncaught) = (function.split(block, 0), function.new_block());
        let is_caught = function.compare_with(Condition::NotEqual, selector, 0);
        function.terminate(
            block,
            Instruction::new(Op::Branch, Type::VOID, [is_caught]),
            [caught, uncaught].map(Edge::to),
        );
        function.begin_block(uncaught);
        function.resume(exception);
        function.terminate(uncaught, Instruction::new(Op::Unreachable, Type::VOID, []), []);
    }
}

impl Link {
    fn chain(&self, function: &mut Function) -> Value {
        let row = |op| Instruction::new(op, function.pointer, []).with_index(self.chain.raw());
        if self.is_thread_local { function.append(row(Op::ThreadLocal)) } else { function.add(row(Op::Global)) }
    }

    fn enter(&self, function: &mut Function, map: GlobalId, root_bytes: u64) {
        let (pointer, word) = (function.pointer, i64::from(function.pointer.bytes()));
        let roots = function.offset(self.frame, 2 * word);
        let fill = [roots, function.constant(Type::I8, 0), function.constant(pointer, root_bytes)];
        function
            .append(Instruction::new(Op::MemorySet(self.access.alignment), Type::VOID, fill).with_flags(Flags::INLINE));
        let map = function.add(Instruction::new(Op::Global, pointer, []).with_index(map.raw()));
        let field = function.offset(self.frame, word);
        function.store(map, field, self.access);
        let chain = self.chain(function);
        let next = function.load(pointer, chain, self.access);
        function.store(next, self.frame, self.access);
        function.store(self.frame, chain, self.access);
    }

    fn leave(&self, function: &mut Function) {
        let (chain, next) = (self.chain(function), function.load(function.pointer, self.frame, self.access));
        function.store(next, chain, self.access);
    }

    /// A landing pad that unlinks the frame and lets the exception go on.
    fn cleanup(&self, function: &mut Function) -> Block {
        let block = function.new_block();
        let parameters = [function.pointer, Type::I32].map(|ty| function.new_parameter(ty));
        function.blocks[block].parameters = function.list(&parameters);
        function.blocks[block].pad = function.pads.push(LandingPad { cleanup: true, clauses: Vec::new() });
        function.begin_block(block);
        self.leave(function);
        function.resume(parameters[0]);
        function.terminate(block, Instruction::new(Op::Unreachable, Type::VOID, []), []);
        block
    }
}

fn flags_of(function: &Function, value: Value) -> Option<CallFlags> {
    let site = (function[value].op == Op::Call).then(|| function.call_site(value));
    site.filter(|site: &&CallSite| site.callee == Callee::Operand).map(|site| site.flags)
}

fn first_throwing_call(function: &Function, block: Block) -> Option<usize> {
    let throws = |flags: CallFlags| !flags.intersects(CallFlags::NO_UNWIND | CallFlags::MUST_TAIL);
    function.instructions(block).iter().position(|&value| flags_of(function, value).is_some_and(throws))
}

/// Ends `block` with the call at `position`, as an invoke. Returns the block that has the rest.
fn invoke(function: &mut Function, block: Block, position: usize, pad: Block) -> Block {
    let call = function.instructions(block)[position];
    let rest = function.split(block, position + 1);
    function.end_block(block);
    function[call].op = Op::Invoke;
    let exception = function.exception();
    let unwind = Edge { arguments: function.list(&exception), ..Edge::to(pad) };
    function.blocks[block].edges = Span::append(&mut function.edges, [Edge::to(rest), unwind]);
    rest
}
