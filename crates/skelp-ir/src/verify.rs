//! Checks that a function is well formed, before or after legalisation.
//!
//! Unreachable blocks are not looked at: passes leave them behind in any state. The checker finds dominators for
//! itself, so that it shares no fault with the passes that it checks.

use index_vec::{IndexVec, index_vec};

use crate::{
    Block, Callee, Error, Function, Kind, Math, Op, PadId, Reduction, Result, Span, Type, UNDEFINED_LANE, Value,
};

/// Checks structure, types, edge arguments and dominance, and describes the first fault.
pub fn verify(function: &Function) -> Result<()> {
    let invalid = |fault| Error::internal(format_args!("invalid IR: {fault}"));
    let order = reverse_postorder(function).map_err(invalid)?;
    let mut verifier = Verifier {
        function,
        dominators: Dominators::new(function, &order),
        definitions: index_vec![None; function.values.len()],
        owned_lists: vec![false; function.lists.len()],
        owned_edges: vec![false; function.edges.len()],
    };
    for check in [Verifier::define, Verifier::check_block] {
        for &block in &order {
            check(&mut verifier, block).map_err(|fault| invalid(format!("{block}: {fault}")))?;
        }
    }
    Ok(())
}

type Verdict<T = ()> = Result<T, String>;

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

struct Verifier<'a> {
    function: &'a Function,
    dominators: Dominators,
    /// The block of each value, and the first position in it that may use the value.
    definitions: IndexVec<Value, Option<(Block, usize)>>,
    owned_lists: Vec<bool>,
    owned_edges: Vec<bool>,
}

impl Verifier<'_> {
    /// Records the values that `block` defines, and the spans that it owns.
    fn define(&mut self, block: Block) -> Verdict {
        let function = self.function;
        claim(&mut self.owned_lists, function.blocks[block].parameters)?;
        claim(&mut self.owned_edges, function.blocks[block].edges)?;
        for edge in function.edges_of(block) {
            claim(&mut self.owned_lists, edge.arguments)?;
        }
        for &parameter in function.parameters(block) {
            require!(self.place(parameter, block, 0)? == Op::Parameter, "{parameter} is not a Parameter");
        }
        let instructions = function.instructions(block);
        for (position, &value) in instructions.iter().enumerate() {
            let op = self.place(value, block, position + 1)?;
            require!(!op.is_floating(), "{value} is a {op:?}, which cannot stand in a block");
            require!(op.is_terminator() == (position + 1 == instructions.len()), "only a terminator ends a block");
            claim(&mut self.owned_lists, function[value].list().unwrap_or_default())?;
            if matches!(op, Op::Call | Op::Invoke) {
                require!((function[value].index() as usize) < function.calls.len(), "{value} has no call site");
                let results = function.call_site(value).results;
                claim(&mut self.owned_lists, results)?;
                let (home, position) = match function.edges_of(block) {
                    [normal, _] if op == Op::Invoke => (normal.target, 0),
                    _ => (block, position + 1),
                };
                for &result in results.of(&function.lists) {
                    require!(self.place(result, home, position)? == Op::Result, "{result} is not a Result");
                }
            }
        }
        Ok(())
    }

    fn place(&mut self, value: Value, block: Block, position: usize) -> Verdict<Op> {
        require!(value < self.function.values.len_idx(), "{value} does not exist");
        require!(self.definitions[value].replace((block, position)).is_none(), "{value} is defined twice");
        Ok(self.function[value].op)
    }

    fn check_block(&mut self, block: Block) -> Verdict {
        let function = self.function;
        if block == Block::ENTRY {
            let count = function.parameters(block).len();
            require!(function.signature.passing.len() == count, "the signature does not describe {count} parameters");
        }
        for (position, &value) in function.instructions(block).iter().enumerate() {
            let named = |fault| format!("{value} = {:?}: {fault}", function[value].op);
            for &operand in function.operands(value) {
                self.check_use(operand, block, position).map_err(named)?;
            }
            let types: Vec<Type> = function.operands(value).iter().map(|&operand| function.type_of(operand)).collect();
            if !is_well_typed(function, value, &types) {
                return Err(named(format!("cannot take {types:?} to {}", function.type_of(value))));
            }
        }
        self.check_exit(block)?;
        (0..function.edges_of(block).len()).try_for_each(|position| self.check_edge(block, position))
    }

    fn check_use(&self, value: Value, block: Block, position: usize) -> Verdict {
        let function = self.function;
        require!(value < function.values.len_idx(), "{value} does not exist");
        require!(function.type_of(value) != Type::VOID, "{value} has no value");
        if function[value].op.is_constant() {
            require!(is_well_typed(function, value, &[]), "the {:?} {value} is malformed", function[value].op);
            return Ok(());
        }
        let Some((home, first)) = self.definitions[value] else {
            return Err(format!("the {:?} {value} is not defined in any reachable block", function[value].op));
        };
        let available = if home == block { first <= position } else { self.dominators.dominates(home, block) };
        require!(available, "the definition of {value} in {home} does not dominate its use");
        Ok(())
    }

    /// Checks that the terminator of `block` agrees with its edges.
    fn check_exit(&self, block: Block) -> Verdict {
        let function = self.function;
        let (terminator, edges) = (function.terminator(block), function.edges_of(block));
        let op = function[terminator].op;
        let fits = match op {
            Op::Jump => edges.len() == 1,
            Op::Branch | Op::Invoke => edges.len() == 2,
            Op::Switch | Op::JumpTable => !edges.is_empty(),
            Op::Return | Op::Unreachable => edges.is_empty(),
            _ => true,
        };
        require!(fits, "{op:?} cannot have {} edges", edges.len());
        if matches!(op, Op::Switch | Op::JumpTable | Op::IndirectJump) {
            let Some(cases) = function.cases.get(function[terminator].span().range()) else {
                return Err("the cases do not exist".into());
            };
            require!(cases.iter().all(|case| (case.edge as usize) < edges.len()), "a case has no edge");
            let mut values: Vec<u64> = cases.iter().map(|case| case.value).collect();
            values.sort_unstable();
            require!(op == Op::JumpTable || values.is_sorted_by(|low, high| low < high), "two cases are equal");
            let mask = function.type_of(function[terminator].operand(0)).mask();
            require!(values.last().is_none_or(|&value| value <= mask), "a case is wider than the condition");
        }
        if op == Op::Invoke && !function.call_site(terminator).results.is_empty() {
            let normal = edges[0].target;
            let is_private = self.dominators.predecessors[normal].len() == 1 && function.parameters(normal).is_empty();
            require!(is_private, "{normal} takes an Invoke's results, but has parameters or other ways in");
        }
        Ok(())
    }

    fn check_edge(&self, block: Block, position: usize) -> Verdict {
        let function = self.function;
        let edge = &function.edges_of(block)[position];
        let target = edge.target;
        require!(target != Block::ENTRY, "an edge leads to the entry block");
        let unwinds = position == 1 && function[function.terminator(block)].op == Op::Invoke;
        let pad = function.blocks[target].pad;
        require!(!unwinds || pad != PadId::NONE && pad < function.pads.len_idx(), "{target} is not a landing pad");
        let (arguments, parameters) = (function.arguments(edge), function.parameters(target));
        require!(arguments.len() == parameters.len(), "{target} takes {} arguments", parameters.len());
        for (&argument, &parameter) in arguments.iter().zip(parameters) {
            if !(unwinds && function.values.get(argument).is_some_and(|row| matches!(row.op, Op::Exception(_)))) {
                self.check_use(argument, block, function.instructions(block).len() - 1)?;
            }
            let (given, wanted) = (function.type_of(argument), function.type_of(parameter));
            require!(given == wanted, "{argument}: {given} is passed for {parameter}: {wanted} of {target}");
        }
        Ok(())
    }
}

/// Marks `span` of a pool as having an owner.
fn claim(owned: &mut [bool], span: Span) -> Verdict {
    let Some(items) = owned.get_mut(span.range()) else { return Err(format!("{span:?} is outside its pool")) };
    require!(!items.contains(&true), "{span:?} has two owners");
    items.fill(true);
    Ok(())
}

/// Whether `value`, whose operands have `types`, obeys the rule of its operation.
fn is_well_typed(function: &Function, value: Value, types: &[Type]) -> bool {
    use Op::*;
    let instruction = &function[value];
    let (ty, pointer, index) = (instruction.ty, function.pointer, instruction.index() as usize);
    let integers = |ty: Type| ty.kind() == Kind::Integer;
    let floats = |ty: Type| ty.lane().is_float();
    let same = |count: usize| types.len() == count && types.iter().all(|&operand| operand == ty);
    let lanewise = |other: Type| other.is_vector() == ty.is_vector() && other.lanes() == ty.lanes();
    // Legalisation gives a vector of truth values the lane width of the values compared or chosen.
    let is_mask = |mask: Type, of: Type| mask == of.with_lane(Type::I1) || of.is_vector() && mask == of.as_integer();
    let stores = ty == Type::VOID;
    match (instruction.op, types) {
        (Constant, _) => !ty.is_vector() && ty.bits() <= 64 && instruction.immediate() & !ty.mask() == 0,
        (Words, _) => {
            let count = ty.lanes() as usize * ty.lane_bits().div_ceil(64) as usize;
            function.words.get(instruction.span().range()).is_some_and(|words| words.len() == count)
        }
        (Global | Label, _) => ty == pointer,
        (External, _) => ty == pointer && index < function.externals.len(),
        (Local, _) => ty == pointer && index < function.locals.len(),
        (LifetimeStart | LifetimeEnd, _) => index < function.locals.len(),

        (Add | Subtract | Multiply | MultiplyHigh(_) | Divide(_) | Remainder(_) | And | Or | Xor, _)
        | (ShiftLeft | ShiftRight(_) | Minimum(_) | Maximum(_), _)
        | (AddSaturating(_) | SubtractSaturating(_) | ShiftLeftSaturating(_), _) => integers(ty) && same(2),
        (FunnelShiftLeft | FunnelShiftRight, _) => integers(ty) && same(3),
        (Absolute | CountOnes | CountLeadingZeros | CountTrailingZeros | SwapBytes | ReverseBits, _) => {
            integers(ty) && same(1)
        }
        (Overflows(_) | Compare(_), _) => matches!(*types, [a, b] if a == b && integers(a) && is_mask(ty, a)),
        (ThreeWayCompare(_), _) => matches!(*types, [a, b] if a == b && integers(a) && integers(ty) && lanewise(a)),
        (Offset, _) => ty.lane() == pointer && same(1),
        (Index, _) => ty.lane() == pointer && same(2),

        (FloatAdd | FloatSubtract | FloatMultiply | FloatDivide, _) => floats(ty) && same(2),
        (FloatNegate, _) => floats(ty) && same(1),
        (FloatCompare(_), _) => matches!(*types, [a, b] if a == b && floats(a) && is_mask(ty, a)),
        (FloatClass, _) => matches!(*types, [a] if floats(a) && is_mask(ty, a)),
        (Math(math), _) => match math {
            self::Math::RoundToInteger | self::Math::RintToInteger | self::Math::FrexpExponent => {
                matches!(*types, [a] if floats(a) && integers(ty) && lanewise(a))
            }
            self::Math::PowI | self::Math::Ldexp => matches!(*types, [a, b] if a == ty && floats(a) && integers(b)),
            _ => floats(ty) && !types.is_empty() && same(types.len()),
        },

        (Truncate, _) => matches!(*types, [a] if integers(a) && integers(ty) && lanewise(a) && a.bits() > ty.bits()),
        (Extend(_), _) => matches!(*types, [a] if integers(a) && integers(ty) && lanewise(a) && a.bits() < ty.bits()),
        (FloatConvert, _) => matches!(*types, [a] if floats(a) && floats(ty) && lanewise(a)),
        (FloatToInteger(_) | FloatToIntegerSaturating(_), _) => {
            matches!(*types, [a] if floats(a) && integers(ty) && lanewise(a))
        }
        (IntegerToFloat(_), _) => matches!(*types, [a] if integers(a) && floats(ty) && lanewise(a)),
        (Bitcast, _) => matches!(*types, [a] if a.bits() == ty.bits()),
        (Freeze, _) => same(1),
        (Select, _) => matches!(*types, [mask, a, b] if a == ty && b == ty && (mask == Type::I1 || is_mask(mask, ty))),

        (Splat, _) => ty.is_vector() && *types == [ty.lane()],
        (ExtractLane, _) => matches!(*types, [a, lane] if a.is_vector() && a.lane() == ty && lane.is_integer()),
        (InsertLane, _) => matches!(*types, [a, b, lane] if a == ty && b == ty.lane() && lane.is_integer()),
        (Shuffle, _) => {
            let &[a, b] = types else { return false };
            let mask = function.words.get(index..index + ty.lanes() as usize);
            let exists = |&lane: &u64| lane == UNDEFINED_LANE || lane < 2 * u64::from(a.lanes());
            a == b && a.lane() == ty.lane() && mask.is_some_and(|mask| mask.iter().all(exists))
        }
        (Reduce(Reduction::FloatAdd | Reduction::FloatMultiply), _) => {
            matches!(*types, [start, a] if start == ty && a.is_vector() && a.lane() == ty)
        }
        (Reduce(_), _) => matches!(*types, [a] if a.is_vector() && a.lane() == ty),
        (Masked(access), _) if access.writes() => matches!(*types, [_, a, _] if stores && a.lane() == pointer),
        (Masked(_), _) => matches!(*types, [a, _, other] if a.lane() == pointer && other == ty),

        (ExtendLanes(_), _) => {
            matches!(*types, [a] if a.lane_bits() < ty.lane_bits() && index as u32 + ty.lanes() <= a.lanes())
        }
        (Pack(_), _) => matches!(*types, [a, b] if a == b && a.bits() == ty.bits() && 2 * a.lanes() == ty.lanes()),
        (Average, _) => integers(ty) && same(2),
        (SumProducts | SumDistances, _) => matches!(*types, [a, b] if a == b && a.bits() == ty.bits()),
        (Concatenate, _) => matches!(*types, [a, b] if a == b && a.lane() == ty.lane() && 2 * a.lanes() == ty.lanes()),
        (Half, _) => matches!(*types, [a] if a.lane() == ty.lane() && a.lanes() == 2 * ty.lanes() && index < 2),

        (Load | VariadicArgument, _) => !stores && *types == [pointer],
        (Store, _) => matches!(*types, [_, address] if stores && address == pointer),
        (Atomic(_), _) => *types == [pointer, ty],
        (CompareExchange(_), _) => *types == [pointer, ty, ty],
        (MemoryCopy(_) | MemoryMove(_), _) => *types == [pointer; 3],
        (MemorySet(_), _) => *types == [pointer, Type::I8, pointer],
        (Prefetch(_) | StackRestore | VariadicStart | TypeSelector | JumpTable | IndirectJump, _) => {
            *types == [pointer]
        }
        (VariadicCopy, _) => *types == [pointer; 2],
        (Allocate(_), _) => ty == pointer && same(1),
        (StackSave | FrameAddress | ReturnAddress | AddressOfReturnAddress | CallFrameAddress, _)
        | (StackGuard | ThreadPointer | ThreadLocal, _) => ty == pointer && same(0),

        (Call | Invoke, _) => {
            let site = function.call_site(value);
            match site.callee {
                Callee::Operand => types.len() == site.passing.len() + 1 && types.last() == Some(&pointer),
                Callee::Assembly(index) => (index as usize) < function.assemblies.len(),
                Callee::Intrinsic(_) => true,
                Callee::Interleaved => types.last() == Some(&pointer) && (types.len() == 1) != site.results.is_empty(),
                Callee::StackMap => types.is_empty(),
                Callee::CompareExchangePair => types.len() == 5 && site.results.len() == 2,
            }
        }
        (Record, _) => matches!(*types, [a] if !a.is_vector()) && index < function.safepoints.records.len(),
        (Relocated, _) => ty == pointer && same(0) && index < function.safepoints.records.len(),
        (Fence(_) | Jump | Unreachable, _) => types.is_empty(),
        (Branch, _) => *types == [Type::I1],
        (Switch, _) => matches!(*types, [a] if a.is_integer() && a.bits() <= 64),
        (Return, _) => *types == *function.signature.results,
        // The operands of the rest are for the target to judge.
        _ => true,
    }
}

/// The reachable blocks, each of which is checked to have instructions and edges that exist.
fn reverse_postorder(function: &Function) -> Verdict<Vec<Block>> {
    require!(!function.blocks.is_empty(), "there is no entry block");
    let mut seen: IndexVec<Block, bool> = index_vec![false; function.blocks.len()];
    seen[Block::ENTRY] = true;
    let (mut order, mut stack) = (Vec::new(), vec![(Block::ENTRY, 0)]);
    while let Some((block, next)) = stack.pop() {
        let data = &function.blocks[block];
        let instructions = function.order.get(data.instructions.range());
        require!(instructions.is_some_and(|list| !list.is_empty()), "{block} has no instructions");
        let Some(edges) = function.edges.get(data.edges.range()) else { return Err(format!("{block} lacks edges")) };
        let Some(edge) = edges.get(next) else {
            order.push(block);
            continue;
        };
        require!(edge.target < function.blocks.len_idx(), "{block} leads to {}, which does not exist", edge.target);
        stack.push((block, next + 1));
        if !std::mem::replace(&mut seen[edge.target], true) {
            stack.push((edge.target, 0));
        }
    }
    order.reverse();
    Ok(order)
}

struct Dominators {
    /// One entry for each edge from a reachable block.
    predecessors: IndexVec<Block, Vec<Block>>,
    /// The preorder numbers of each block's subtree in the dominator tree.
    subtrees: IndexVec<Block, Span>,
}

impl Dominators {
    fn new(function: &Function, order: &[Block]) -> Self {
        let count = function.blocks.len();
        let mut predecessors: IndexVec<Block, Vec<Block>> = index_vec![Vec::new(); count];
        let mut positions: IndexVec<Block, usize> = index_vec![0; count];
        for (position, &block) in order.iter().enumerate() {
            positions[block] = position;
            for edge in function.edges_of(block) {
                predecessors[edge.target].push(block);
            }
        }

        // Each position's parent is the nearest common ancestor of its predecessors, iterated until nothing changes.
        let mut parents = vec![usize::MAX; order.len()];
        parents[0] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (position, &block) in order.iter().enumerate().skip(1) {
                let sources = predecessors[block].iter().rev().map(|&source| positions[source]);
                let ancestor = sources.filter(|&source| parents[source] != usize::MAX).reduce(|mut low, mut high| {
                    while low != high {
                        (low, high) = (low.min(high), parents[low.max(high)]);
                    }
                    low
                });
                let ancestor = ancestor.unwrap_or(0);
                changed |= std::mem::replace(&mut parents[position], ancestor) != ancestor;
            }
        }

        let mut sizes = vec![1; order.len()];
        for position in (1..order.len()).rev() {
            sizes[parents[position]] += sizes[position];
        }
        let mut subtrees: IndexVec<Block, Span> = index_vec![Span::new(0, 1); count];
        for position in 1..order.len() {
            let start = subtrees[order[parents[position]]].end;
            subtrees[order[parents[position]]].end += sizes[position];
            subtrees[order[position]] = Span { start, end: start + 1 };
        }
        Self { predecessors, subtrees }
    }

    fn dominates(&self, above: Block, below: Block) -> bool {
        self.subtrees[above].range().contains(&(self.subtrees[below].start as usize))
    }
}
