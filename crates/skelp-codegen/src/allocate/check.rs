//! Proves an allocation right, by running the allocated code on the names of values.
//!
//! The state is a set of facts, each saying that a place holds a value. A definition makes a fact, a move copies facts,
//! an edge gives each parameter the facts of its argument, and a join keeps what all its edges agree on:
//!
//! ```text
//! %1 = load ...  (rax)       rax holds %1
//! spill slot0, rax           rax and slot0 hold %1
//! call                       slot0 holds %1
//! use %1         (rax)       wrong
//! ```
//!
//! The checker reads only the function before and after allocation, and none of the allocator's own records of
//! liveness or places. What can be seen in one instruction alone, such as ties and classes, is for the verifier.

mod safepoints;

use std::collections::BTreeSet;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Error, Result};

use super::insert::Fold;
use super::places::Place;
use crate::Context;
use crate::machine::{
    Argument, Block, Edge, Function, Instruction, Opcode, Operand, Recipe, Register, RegisterSet, Role, SlotKind,
    Traits, Virtual, Width, print_instruction,
};

/// `Place::Recipe` holds the values that equal what it makes, and `Place::Nowhere` those that are undefined, for which
/// any place will do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fact {
    value: Virtual,
    place: Place,
    /// How much a move must carry.
    width: Width,
    /// How much is left if a move has carried less, which may still do for a parameter.
    remnant: Option<Width>,
}

#[derive(Clone, Default)]
struct State(Vec<Fact>);

impl State {
    fn holds(&self, wanted: Fact) -> bool {
        let is_there = |fact: &Fact| fact.place == wanted.place && fact.remnant.is_none_or(|left| left >= wanted.width);
        self.0.iter().any(|fact| fact.value == wanted.value && (is_there(fact) || fact.place == Place::Nowhere))
    }

    fn overwrite(&mut self, place: Place) {
        self.0.retain(|fact| fact.place != place);
    }

    fn copy(&mut self, from: Place, to: Place, width: Width) {
        let carried = self.0.iter().filter(|fact| fact.place == from);
        let remnant = |fact: &Fact| fact.remnant.into_iter().chain((width < fact.width).then_some(width)).min();
        let copies: Vec<Fact> = carried.map(|fact| Fact { place: to, remnant: remnant(fact), ..*fact }).collect();
        self.overwrite(to);
        self.0.extend(copies);
    }

    /// What both states, which are sorted, agree on.
    fn meet(&self, other: &Self) -> Self {
        let mut common = Vec::new();
        for ours in self.0.chunk_by(|one, next| one.value == next.value) {
            let theirs = &other.0[other.0.partition_point(|fact| fact.value < ours[0].value)..];
            let theirs = &theirs[..theirs.partition_point(|fact| fact.value == ours[0].value)];
            let is_undefined = |facts: &[Fact]| facts.iter().any(|fact| fact.place == Place::Nowhere);
            if is_undefined(ours) || is_undefined(theirs) {
                common.extend_from_slice(if is_undefined(theirs) { ours } else { theirs });
            } else {
                common.extend(ours.iter().filter_map(|fact| {
                    let same = theirs.iter().find(|other| other.place == fact.place)?;
                    let remnant = fact.remnant.into_iter().chain(same.remnant).min();
                    Some(Fact { width: fact.width.max(same.width), remnant, ..*fact })
                }));
            }
        }
        Self(common)
    }
}

/// The rule that was broken, if any.
type Check = std::result::Result<(), String>;

struct Checker<'a> {
    context: &'a Context<'a>,
    original: &'a Function,
    function: &'a Function,
    folds: &'a [Fold],
    /// The value that each is a copy of, or itself.
    names: IndexVec<Virtual, Virtual>,
    /// How much of each has a meaning: a copy has no more than its source.
    widths: IndexVec<Virtual, Width>,
    reserved: RegisterSet,
    /// Those that some instruction wants a value in, which may be made there even if the register is reserved.
    demanded: RegisterSet,
}

pub fn check(context: &Context, original: &Function, function: &Function, folds: &[Fold]) -> Result<()> {
    let mut names: IndexVec<Virtual, Virtual> = original.virtuals.indices().collect();
    let mut widths: IndexVec<Virtual, Width> = function.virtuals.iter().map(|data| data.width).collect();
    original.safepoints.reloaded.iter().for_each(|&(value, relocated)| names[value] = relocated);
    for instruction in original.instructions.iter().filter(|instruction| instruction.opcode == Opcode::COPY) {
        if let [copy, source] = original.operands_of(instruction)
            && copy.value != Virtual::NONE
            && source.value != Virtual::NONE
        {
            names[copy.value] = names[source.value];
            widths[copy.value] = widths[copy.value].min(widths[source.value]);
        }
    }
    let reserved = context.target.registers().reserved(context, function);
    let demands = original.operands.iter().filter(|used| used.role == Role::FixedUse && used.value != Virtual::NONE);
    let demanded = demands.fold(RegisterSet::EMPTY, |set, used| set.with(used.register));
    let checker = Checker { context, original, function, folds, names, widths, reserved, demanded };

    // Facts are only ever lost, so a use that fails on the way to the fixed point fails there too.
    let mut entries = IndexVec::<Block, Option<State>>::from_vec(vec![None; function.blocks.len()]);
    entries[Function::ENTRY] = Some(State::default());
    let mut pending = BTreeSet::from([Function::ENTRY]);
    let mut sweep = Function::ENTRY;
    while let Some(block) = next_block(&pending, &mut sweep, original.blocks.next_idx()) {
        pending.remove(&block);
        let mut state = entries[block].clone().unwrap_or_default();
        let mut marked = None;
        for index in function.blocks[block].instructions.range() {
            let instruction = &function.instructions[index];
            let is_mark = instruction.opcode == Opcode::SAFEPOINT;
            if is_mark {
                marked = function.safepoints.list.get(instruction.immediate as usize).copied();
            }
            let outcome = match marked.take_if(|it| instruction.traits.contains(Traits::CALL) && it.is_call != is_mark)
            {
                Some(safepoint) => checker.safepoint(index, safepoint, &mut state),
                None => checker.instruction(index, &mut state),
            };
            outcome.map_err(|rule| {
                let instruction = print_instruction(context, function, instruction);
                Error::internal(format_args!("bad register allocation in {block}: `{instruction}`: {rule}"))
            })?;
        }
        if !checker.ends_as_before(block) {
            return Err(Error::internal(format_args!(
                "bad register allocation in {block}: code follows its terminator"
            )));
        }
        for edge in function.blocks[block].edges.range() {
            let (arriving, target) = (checker.follow(original.edges.get(edge), &state), function.edges[edge].target);
            let merged = entries[target].as_ref().map(|known| known.meet(&arriving)).unwrap_or(arriving);
            if entries[target].as_ref().is_none_or(|known| known.0 != merged.0) {
                entries[target] = Some(merged);
                pending.insert(target);
            }
        }
    }
    Ok(())
}

/// Blocks are taken in sweeps, since going back at once would run an inner loop again for each loop round it. An edge's
/// own block goes before its target, which saves a visit.
fn next_block(pending: &BTreeSet<Block>, sweep: &mut Block, first_edge_block: Block) -> Option<Block> {
    if let Some(&block) = pending.range(first_edge_block..).next_back() {
        return Some(block);
    }
    *sweep = *pending.range(*sweep + 1..).next().or(pending.first())?;
    Some(*sweep)
}

impl Checker<'_> {
    fn fact(&self, value: Virtual, place: Place) -> Fact {
        Fact { value: self.names[value], place, width: self.widths[value], remnant: None }
    }

    fn recipe_of(&self, value: Virtual) -> Option<&Recipe> {
        self.original.recipes.get(self.original.virtuals[self.names[value]].recipe)
    }

    /// The operands of the instruction at `index` for which memory stands.
    fn folded(&self, index: usize) -> impl Iterator<Item = &Operand> + Clone {
        let folds = &self.folds[self.folds.partition_point(|fold| (fold.0 as usize) < index)..];
        folds.iter().take_while(move |fold| fold.0 as usize == index).map(|fold| &fold.1)
    }

    /// A move after a branch or an invoke would seem to serve both its edges, and would run on one at most.
    fn ends_as_before(&self, block: Block) -> bool {
        let Some(before) = self.original.blocks.get(block) else { return true };
        let terminator = &self.original.instructions[before.instructions.end as usize - 1];
        let last = self.function.blocks[block].instructions.range().last();
        last.is_some_and(|last| {
            self.function.instructions[last].opcode == terminator.opcode
                || self.folded(last).any(|operand| !operand.role.is_definition())
        })
    }

    /// The sorted state at the end of an edge, which is `None` if allocation added it.
    fn follow(&self, edge: Option<&Edge>, state: &State) -> State {
        let mut facts = state.0.clone();
        if let Some(edge) = edge {
            let parameters = self.original.parameters_of(edge.target);
            facts.retain(|fact| !parameters.contains(&fact.value));
            for (&argument, &parameter) in self.original.arguments_of(edge).iter().zip(parameters) {
                match argument {
                    Argument::Undefined => facts.push(self.fact(parameter, Place::Nowhere)),
                    Argument::Register(register) => facts.push(self.fact(parameter, Place::Register(register))),
                    Argument::Value(value) => {
                        let made = self.recipe_of(value).map(|_| self.fact(value, Place::Recipe(self.names[value])));
                        let held = state.0.iter().copied().filter(|fact| fact.value == self.names[value]);
                        let width = self.function.virtuals[parameter].width.min(self.function.virtuals[value].width);
                        let passed = |fact: Fact| Fact {
                            value: parameter,
                            width: fact.width.min(width),
                            remnant: fact.remnant.filter(|&left| left < width),
                            ..fact
                        };
                        facts.extend(held.chain(made).map(passed));
                    }
                }
            }
        }
        // Most are in order already, which this sort gains from.
        facts.sort();
        facts.dedup_by_key(|fact| (fact.value, fact.place));
        State(facts)
    }

    fn instruction(&self, index: usize, state: &mut State) -> Check {
        let instruction = &self.function.instructions[index];
        let operands = self.function.operands_of(instruction);
        let slot = instruction.address.slot().filter(|&slot| self.function.frame.slots[slot].kind == SlotKind::Spill);
        let place = |operand: &Operand| match (operand.register, slot) {
            (Register::NONE, Some(slot)) => Place::Slot(slot),
            (Register::NONE, None) => Place::Nowhere,
            (register, _) => Place::Register(register),
        };
        let memory = || slot.map(Place::Slot).ok_or("its memory is not a spill slot");
        let all = operands.iter().chain(self.folded(index));
        self.constraints(instruction)?;
        self.remaking(instruction)?;

        match (instruction.opcode, operands) {
            (Opcode::COPY, [to, from]) if to.value == Virtual::NONE && from.value == Virtual::NONE => {
                state.copy(place(from), place(to), instruction.width);
            }
            (Opcode::SPILL, [from]) => state.copy(place(from), memory()?, instruction.width),
            (Opcode::RELOAD, [to]) => state.copy(memory()?, place(to), instruction.width),
            _ => {
                for used in
                    all.clone().filter(|operand| operand.value != Virtual::NONE && !operand.role.is_definition())
                {
                    let is_there = match place(used) {
                        Place::Nowhere => self.loads_recipe(instruction, used.value),
                        place => state.holds(self.fact(used.value, place)),
                    };
                    if !is_there {
                        return Err(format!("{} is not where it is read", used.value));
                    }
                }
                let clobbers = self.function.clobbers_of(instruction);
                let has_lost_half =
                    |pair: Register| pair.is_pair() && pair.halves().iter().any(|&it| clobbers.contains(it));
                let is_lost =
                    |register| clobbers.contains(register) || self.function.has_pairs && has_lost_half(register);
                state.0.retain(|fact| !matches!(fact.place, Place::Register(register) if is_lost(register)));
                for defined in all.filter(|operand| operand.role.is_definition()) {
                    let place = if defined.register == Register::NONE { memory()? } else { place(defined) };
                    self.define(defined.value, place, state);
                }
            }
        }
        if self.context.target.registers().has_pairs() && !self.is_borrowing(index) {
            for defined in operands.iter().filter(|operand| operand.role.is_definition()) {
                defined.register.overlaps().iter().for_each(|other| state.overwrite(Place::Register(other)));
            }
        }
        Ok(())
    }

    /// Whether the instruction writes a register that is saved, used for one move to memory, and restored. A value
    /// that overlaps the register comes through that whole.
    fn is_borrowing(&self, index: usize) -> bool {
        let register_of = |instruction| self.function.operands_of(instruction).first().map(|only| only.register);
        [1, 3].into_iter().any(|back| {
            let window = index.checked_sub(back).and_then(|start| self.function.instructions[start..].first_chunk());
            let Some(window @ [save, fill, store, restore]) = window else { return false };
            [save.opcode, store.opcode, restore.opcode] == [Opcode::SPILL, Opcode::SPILL, Opcode::RELOAD]
                && (save.address == restore.address && save.address != store.address)
                && self.function.operands_of(fill).len() == 1
                && window.iter().all(|instruction| register_of(instruction) == register_of(save))
        })
    }

    fn define(&self, value: Virtual, place: Place, state: &mut State) {
        state.overwrite(place);
        if value == Virtual::NONE {
            return;
        }
        if self.recipe_of(value).is_some() {
            state.copy(Place::Recipe(self.names[value]), place, Width::Bits512);
        } else if self.names[value] == value {
            // What an earlier trip round a loop left behind is another value.
            state.0.retain(|fact| fact.value != value);
        }
        state.0.push(self.fact(value, place));
    }

    fn loads_recipe(&self, instruction: &Instruction, value: Virtual) -> bool {
        self.recipe_of(value).is_some_and(|recipe| recipe.is_load && recipe.instruction.address == instruction.address)
    }

    /// An instruction that allocation added to make a value again must be that value's recipe.
    fn remaking(&self, instruction: &Instruction) -> Check {
        let essence = |it: &Instruction| (it.opcode, it.width, it.immediate, it.address);
        if let [made] = self.function.operands_of(instruction)
            && instruction.first_operand as usize >= self.original.operands.len()
            && made.role.is_definition()
            && made.value != Virtual::NONE
            && let Some(recipe) = self.recipe_of(made.value)
            && essence(&recipe.instruction) != essence(instruction)
        {
            return Err(format!("it is not the recipe of {}", made.value));
        }
        Ok(())
    }

    /// What the operands' roles demand of their registers.
    fn constraints(&self, instruction: &Instruction) -> Check {
        let operands = self.function.operands_of(instruction);
        let registers = self.context.target.registers();
        let is_allocatable = |register| registers.allocation_order(registers.class_of(register)).contains(&register);
        for (position, operand) in operands.iter().enumerate() {
            let before = self.original.operands.get(instruction.first_operand as usize + position);
            let wanted = before.map_or(Register::NONE, |before| before.register);
            let is_fixed = wanted != Register::NONE || operand.value == Virtual::NONE;
            let others = operands.iter().enumerate().filter(|&(other, _)| other != position);
            let overlaps = |other: Register| registers.has_pairs() && operand.register.overlaps().contains(other);
            let mut sharers =
                others.filter(|(_, other)| other.register == operand.register || overlaps(other.register));
            let broken = match operand.role {
                _ if operand.register == Register::NONE => "an operand has no register",
                _ if wanted != Register::NONE && wanted != operand.register => "a fixed operand has moved",
                _ if !is_fixed && before.is_some() && (self.reserved - self.demanded).contains(operand.register) => {
                    "it has a reserved register"
                }
                Role::EarlyDefinition if sharers.clone().next().is_some() => "an early definition shares its register",
                Role::Use | Role::FixedUse | Role::TiedUse => continue,
                _ if !is_fixed && sharers.any(|(_, other)| other.role.is_definition()) => {
                    "two definitions share a register"
                }
                _ if !self.reserved.contains(operand.register)
                    && !self.function.frame.written.contains(operand.register)
                    && is_allocatable(operand.register) =>
                {
                    "the frame does not know that its register is written"
                }
                _ => continue,
            };
            return Err(broken.into());
        }
        Ok(())
    }
}
