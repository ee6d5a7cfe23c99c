//! Says which registers and slots hold a value at each place in the final code.
//!
//! The answer is read from the code itself, so it is the same for every allocator and survives whatever moves or copies
//! blocks afterwards. Operands still name their values, and moves, spills and reloads carry those names along:
//!
//! ```text
//! rax = %1 add ...       %1 is in rax
//! spill rax, slot0       %1 is in rax and slot0
//! call                   %1 is in slot0, whether or not it is still needed
//! ```
//!
//! Where paths meet, a place keeps a name only if it has it on all of them. Parameters have no instruction to name
//! them, so selection and allocation leave [`Notes`] of where they put those.

mod contents;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Location, Span, Value, index_type};

use self::contents::{Contents, REGISTERS};
use crate::emit::Trace;
use crate::machine::{
    Argument, Block, BlockFlags, Exit, Function, Opcode, Register, Role, SlotId, SlotKind, Traits, Virtual,
};
use crate::select::{self, Placement};

/// The most blocks times slots that are tracked. A value is lost from sight in the slots beyond.
const LARGEST_TABLE: usize = 1 << 22;

index_type! {
    /// A value that is being followed.
    pub struct Name = "name{}"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Register),
    Slot(SlotId),
}

/// `place` holds the value whenever execution stands at one of these offsets in the code. A register that a call
/// overwrites is given up one byte before the call ends, which is where a debugger or an unwinder looks during it.
#[derive(Clone, Copy, Debug)]
pub struct Stay {
    pub name: Name,
    pub range: Span,
    pub place: Place,
}

/// How one of the function's own parameters comes to it. Offsets count from the first stack argument.
#[derive(Clone, Copy, Debug)]
pub enum Arrival {
    Register(Register),
    Stack(u32),
    /// It is the address of a copy there.
    Copy(u32),
}

/// What the passes know, and the code does not show.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Whether they are wanted.
    pub are_kept: bool,
    pub arrivals: Vec<(Value, Arrival)>,
    /// The registers that calls are passed, with the values in them.
    pub arguments: Vec<(Virtual, Value)>,
    /// Where parameters are on entry to their blocks.
    pub parameters: Vec<(Block, Virtual, Place)>,
    /// Each block that ends with a copy of another, that other, and the location at which the copy starts.
    pub copies: Vec<(Block, Block, Location)>,
    /// The `first_operand` of each instruction that defines a value straight into a slot, in order.
    pub stored: Vec<(u32, Virtual)>,
}

impl Notes {
    #[inline]
    pub fn reset(&mut self, are_kept: bool) {
        self.are_kept = are_kept;
        self.arrivals.clear();
        self.arguments.clear();
        self.parameters.clear();
        self.copies.clear();
        self.stored.clear();
    }

    /// Notes where the calling convention puts `parameter`.
    pub fn arrives(&mut self, parameter: Value, placement: &Placement, is_copy: bool) {
        let arrival = match placement.place {
            _ if placement.by_reference && !is_copy => return,
            select::Place::Register(register) => Arrival::Register(register),
            select::Place::Stack(offset) if is_copy && !placement.by_reference => Arrival::Copy(offset),
            select::Place::Stack(offset) => Arrival::Stack(offset),
            select::Place::RegisterStack => return,
        };
        self.arrivals.push((parameter, arrival));
    }
}

#[derive(Default)]
pub struct Whereabouts {
    /// For each virtual register, the first that is known to equal it.
    originals: IndexVec<Virtual, Virtual>,
    /// By original.
    names: IndexVec<Virtual, Name>,
    /// How many of its bits a move must keep.
    bits: IndexVec<Name, u32>,
    arriving: Vec<(Register, Name)>,
    /// Places are numbered: the registers, and then these slots.
    slots: Vec<SlotId>,
    slot_numbers: IndexVec<SlotId, u32>,
    /// For each position in the layout, and one more for all indirect jumps: what each place holds on entry.
    entries: Vec<Name>,
    is_reached: Vec<bool>,
    is_pending: Vec<bool>,
    pending: BinaryHeap<Reverse<(Block, usize)>>,
    positions: IndexVec<Block, usize>,
    contents: Contents,
    /// By name and start.
    stays: Vec<Stay>,
    spans: IndexVec<Name, Span>,
}

impl Whereabouts {
    /// Starts on `function`, which has been selected and not yet allocated.
    pub fn begin(&mut self, function: &mut Function) {
        self.bits.clear();
        self.arriving.clear();
        self.originals.clear();
        self.originals.extend(function.virtuals.indices());
        let mut ways_in = std::mem::take(&mut self.positions);
        ways_in.clear();
        ways_in.resize(function.blocks.len(), 0);
        function.edges.iter().for_each(|edge| ways_in[edge.target] += 1);
        let mut parameters = std::mem::take(&mut function.notes.parameters);
        let mut equate = |copy: Virtual, source: Virtual| {
            if function.virtuals.get(source).is_some_and(|data| !data.floating) && copy != Virtual::NONE {
                self.originals[copy] = self.originals[source];
            }
        };
        for block in function.blocks.indices() {
            for instruction in function.instructions_of(block).iter().filter(|it| it.opcode == Opcode::COPY) {
                if let [copy, source] = function.operands_of(instruction)
                    && source.role == Role::Use
                {
                    equate(copy.value, source.value);
                }
            }
            // The moves for a block's only edge may be inside the block.
            for edge in function.edges_of(block).iter().filter(|edge| ways_in[edge.target] == 1) {
                for (&argument, &parameter) in
                    function.arguments_of(edge).iter().zip(function.parameters_of(edge.target))
                {
                    match argument {
                        Argument::Value(value) => equate(parameter, value),
                        Argument::Register(from) => parameters.push((edge.target, parameter, Place::Register(from))),
                        Argument::Undefined => {}
                    }
                }
            }
        }
        (self.positions, function.notes.parameters) = (ways_in, parameters);
        self.names.clear();
        self.names.resize(function.virtuals.len(), Name::NONE);
    }

    /// Asks for the low `bits` of `value` to be followed; or of a value that has no register, if it is `NONE`.
    pub fn follow(&mut self, value: Virtual, bits: u32) -> Name {
        let Some(&original) = self.originals.get(value) else { return self.bits.push(bits) };
        let name = &mut self.names[original];
        if *name == Name::NONE {
            *name = self.bits.push(0);
        }
        self.bits[*name] = self.bits[*name].max(bits);
        *name
    }

    /// As `follow`, for the parameter that is in `register` when the function is entered.
    pub fn follow_parameter(&mut self, register: Register, value: Virtual, bits: u32) -> Name {
        self.arriving.iter().find(|arrival| arrival.0 == register).map(|arrival| arrival.1).unwrap_or_else(|| {
            let name = self.follow(value, bits);
            self.arriving.push((register, name));
            name
        })
    }

    /// Finds the stays of all that is to be followed.
    pub fn find(&mut self, function: &mut Function, trace: &Trace) {
        if self.bits.is_empty() {
            return;
        }
        function.notes.parameters.sort_by_key(|&(block, ..)| block);
        function.notes.copies.sort_by_key(|&(block, ..)| block);
        self.number_slots(function, trace);
        let mut contents = std::mem::take(&mut self.contents);
        self.settle_entries(function, trace, &mut contents);

        contents.start_recording(self.width(), std::mem::take(&mut self.stays));
        for position in 0..function.layout.len() {
            self.run_block(function, trace, position, &mut contents);
        }
        self.stays = contents.end_recording(self, trace.end());
        self.contents = contents;
        self.stays.sort_unstable_by_key(|stay| u64::from(stay.name.raw()) << 32 | u64::from(stay.range.start));
        self.spans.clear();
        self.spans.resize(self.bits.len(), Span::EMPTY);
        Span::runs(&self.stays, |stay| stay.name).for_each(|(name, span)| self.spans[name] = span);
    }

    pub fn names(&self) -> impl Iterator<Item = Name> + use<> {
        self.bits.indices()
    }

    /// Every stay of `name`, in the order of their starts. They overlap where it is in several places.
    pub fn stays_of(&self, name: Name) -> &[Stay] {
        self.spans[name].of(&self.stays)
    }

    #[inline]
    fn name_of(&self, value: Virtual) -> Name {
        self.originals.get(value).map_or(Name::NONE, |&original| self.names[original])
    }

    /// The first virtual register that is known to equal `value`.
    #[inline]
    pub fn original(&self, value: Virtual) -> Virtual {
        self.originals.get(value).copied().unwrap_or(value)
    }

    /// The register that holds `name` when the function is entered.
    #[inline]
    pub fn arrival_of(&self, name: Name) -> Option<Register> {
        self.arriving.iter().find(|arrival| arrival.1 == name).map(|arrival| arrival.0)
    }

    fn width(&self) -> usize {
        REGISTERS + self.slots.len()
    }

    /// Only the slots that the code is seen to write are tracked.
    fn number_slots(&mut self, function: &Function, trace: &Trace) {
        self.slots.clear();
        self.slot_numbers.clear();
        self.slot_numbers.resize(function.frame.slots.len(), u32::MAX);
        for instruction in trace.steps.iter().map(|step| &step.instruction) {
            if let Some(slot) = instruction.address.slot()
                && (instruction.opcode == Opcode::SPILL || instruction.traits.contains(Traits::EFFECT))
                && function.frame.slots[slot].kind == SlotKind::Spill
                && self.slot_numbers[slot] == u32::MAX
                && self.slots.len() * function.layout.len() < LARGEST_TABLE
            {
                self.slot_numbers[slot] = self.width() as u32;
                self.slots.push(slot);
            }
        }
    }

    fn settle_entries(&mut self, function: &Function, trace: &Trace, contents: &mut Contents) {
        let (width, hub) = (self.width(), function.layout.len());
        self.positions.clear();
        self.positions.resize(function.blocks.len(), usize::MAX);
        function.layout.iter().enumerate().for_each(|(position, &block)| self.positions[block] = position);
        self.entries.clear();
        self.entries.resize(width * (hub + 1), Name::NONE);
        for flags in [&mut self.is_reached, &mut self.is_pending] {
            flags.clear();
            flags.resize(hub + 1, false);
        }
        contents.reset(width);
        self.arriving.iter().for_each(|&(register, name)| contents.names[register.index()] = name);
        self.reach(Function::ENTRY, 0, &contents.names);
        while let Some(Reverse((block, position))) = self.pending.pop() {
            self.is_pending[position] = false;
            if position == hub {
                contents.names.copy_from_slice(&self.entries[width * hub..]);
                let jumps = function.layout.iter().filter(|&&block| function.blocks[block].exit == Exit::Indirect);
                jumps.for_each(|&block| self.leave(function, block, &contents.names));
                continue;
            }
            self.run_block(function, trace, position, contents);
            match function.blocks[block].exit {
                // The copies of such a jump do not say where they lead.
                Exit::Indirect => self.reach(Block::NONE, hub, &contents.names),
                _ => self.leave(function, block, &contents.names),
            }
        }
    }

    fn leave(&mut self, function: &Function, block: Block, names: &[Name]) {
        function.edges_of(block).iter().for_each(|edge| self.reach(edge.target, self.positions[edge.target], names));
    }

    /// Notes that one path comes to `block` with these names in the places.
    #[inline]
    fn reach(&mut self, block: Block, position: usize, names: &[Name]) {
        let Some(is_reached) = self.is_reached.get_mut(position) else { return };
        let entry = &mut self.entries[position * names.len()..][..names.len()];
        let mut has_changed = !std::mem::replace(is_reached, true);
        if has_changed {
            entry.copy_from_slice(names);
        } else {
            for (held, &name) in entry.iter_mut().zip(names) {
                let agreed = if *held == name { name } else { Name::NONE };
                has_changed |= agreed != *held;
                *held = agreed;
            }
        }
        if has_changed && !std::mem::replace(&mut self.is_pending[position], true) {
            self.pending.push(Reverse((block, position)));
        }
    }

    fn run_block(&self, function: &Function, trace: &Trace, position: usize, contents: &mut Contents) {
        // Text may have a label before the first instruction.
        let offset = if position == 0 { 0 } else { trace.blocks[position].of(&trace.steps)[0].offset };
        let block = function.layout[position];
        contents.enter(self, &self.entries[position * self.width()..][..self.width()], offset);
        self.name_parameters(function, block, offset, contents);
        let copies = &function.notes.copies;
        let mut copy = copies.get(copies.partition_point(|copy| copy.0 < block)).filter(|copy| copy.0 == block);
        for (step, end) in trace.steps_of(position) {
            if let Some(&(_, original, _)) = copy.take_if(|copy| copy.2 == step.instruction.location) {
                self.name_parameters(function, original, step.offset, contents);
            }
            contents.run(self, function, step, end);
        }
    }

    fn name_parameters(&self, function: &Function, block: Block, offset: u32, contents: &mut Contents) {
        // Before a prologue, the moves that would have filled these places may have been put off.
        if !function.blocks[block].flags.contains(BlockFlags::FRAMELESS) {
            let parameters = &function.notes.parameters;
            let parameters = &parameters[parameters.partition_point(|parameter| parameter.0 < block)..];
            for &(_, value, place) in parameters.iter().take_while(|parameter| parameter.0 == block) {
                contents.learn(self, function, (place, value), offset);
            }
        }
    }
}
