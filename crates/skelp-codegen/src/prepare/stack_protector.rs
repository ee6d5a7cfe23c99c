//! The stack protector: a secret is stored above the function's buffers on entry, and compared on every way out.

use skelp_ir::{
    Access, Alignment, Block, Build, CallFlags, CallSite, Condition, Edge, Flags, Function, FunctionFlags, Instruction,
    LocalContents, Op, StackProtector, Type, Value,
};

use super::edit::Edit;
use super::locals::{self, Usage};
use crate::{Context, Counter};

/// The weight of passing the check, beside 1 for failing it.
const INTACT: u32 = 1 << 20;

#[inline]
pub fn protect_stack(context: &Context, function: &mut Function) {
    let level = context.attributes.stack_protector;
    if level != StackProtector::None
        && !context.attributes.flags.contains(FunctionFlags::NAKED)
        && is_exposed(function, level)
    {
        protect(function);
        context.count(Counter::Protected, 1);
    }
}

fn is_exposed(function: &Function, level: StackProtector) -> bool {
    let least_exposed = if level == StackProtector::Strong { LocalContents::Array } else { LocalContents::LargeBuffer };
    let mut instructions = function.blocks.indices().flat_map(|block| function.instructions(block));
    level == StackProtector::Required
        || function.locals.iter().any(|local| local.contents <= least_exposed)
        || instructions.any(|&value| matches!(function[value].op, Op::Allocate(_)))
        || level == StackProtector::Strong && takes_an_address(function)
}

fn takes_an_address(function: &Function) -> bool {
    let mut taken = false;
    if !function.locals.is_empty() {
        locals::survey(function, |_, usage| {
            taken = matches!(usage, Usage::Escape | Usage::Source(_) | Usage::Destination(_));
            !taken
        });
    }
    taken
}

fn protect(function: &mut Function) {
    let pointer = function.pointer;
    let access = Access::aligned(Alignment::at_least(pointer.bytes().into()));
    let slot = function.local(pointer.bytes().into(), access.alignment, LocalContents::Guard);
    // Each check reads both copies afresh, so that neither waits in a register or spill slot that an overflow reaches.
    let read_secret = Instruction::new(Op::StackGuard, pointer, []).with_flags(Flags::PINNED);
    let read_slot = Instruction::new(Op::Load, pointer, [slot]).with_access(access).with_flags(Flags::PINNED);

    let body = function.reopen_at(Block::ENTRY, 0);
    let secret = function.append(read_secret);
    let store = function.store(secret, slot, access);
    function[store].flags |= Flags::PINNED;
    function.order.extend_from_within(body.range());
    function.end_block(Block::ENTRY);

    let blocks = function.blocks.indices();
    let failure = failure_block(function);
    for block in blocks {
        let Some(position) = way_out(function, block) else { continue };
        let rest = function.split(block, position);
        let (secret, saved) = (function.append(read_secret), function.append(read_slot));
        let intact = function.compare(Condition::Equal, secret, saved);
        let edges = [Edge { weight: INTACT, ..Edge::to(rest) }, Edge { weight: 1, ..Edge::to(failure) }];
        function.terminate(block, Instruction::new(Op::Branch, Type::VOID, [intact]), edges);
    }
}

fn failure_block(function: &mut Function) -> Block {
    let block = function.new_block();
    function.begin_block(block);
    let callee = function.external("__stack_chk_fail");
    let call = Instruction::listed(Op::Call, Type::VOID, function.list(&[callee]));
    function.append(call.with_index(function.calls.len() as u32));
    function.calls.push(CallSite { flags: CallFlags::NO_RETURN | CallFlags::NO_UNWIND, ..CallSite::default() });
    function.terminate(block, Instruction::new(Op::Unreachable, Type::VOID, []), []);
    block
}

/// The position in `block` of the return, tail call or throw that leaves the frame, if there is one.
fn way_out(function: &Function, block: Block) -> Option<usize> {
    let instructions = function.instructions(block);
    let call_flags = |value: Value| match function[value].op {
        Op::Call | Op::Invoke => function.call_site(value).flags,
        _ => CallFlags::empty(),
    };
    let (&terminator, body) = instructions.split_last()?;
    if function[terminator].op == Op::Return {
        let last_effect =
            body.iter().rposition(|&value| function[value].has_effect() && function[value].op != Op::LifetimeEnd);
        let tail_call = last_effect.filter(|&position| call_flags(body[position]).contains(CallFlags::TAIL));
        return tail_call.or(Some(body.len()));
    }
    let throws =
        |&value: &Value| call_flags(value) & (CallFlags::NO_RETURN | CallFlags::NO_UNWIND) == CallFlags::NO_RETURN;
    instructions.iter().position(throws)
}
