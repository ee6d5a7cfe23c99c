//! Replaces a range by smaller ones, and serves the uses that none of them covers from memory.
//!
//! No instruction changes. The new ranges share out the old one's segments, uses and hints, and the moves between them
//! are found at the end by [`super::connect`].

use skelp_ir::Span;

use super::Job;
use super::intervals::{COPY_COST, is_removable, is_self_operation};
use super::position::{AFTER, BEFORE, READ, Segment, WRITE, clipped, covers, instruction_at, step_at};
use super::ranges::{Affinity, END, Range, RangeId, Ranges, Stage, Use};
use crate::Mechanism;
use crate::machine::{Function, Instruction, Opcode, Operand, Role, Width};

/// Where one of the new ranges takes over. A part that is followed by another ends at an odd position or with a block.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub extent: Segment,
    /// Counts the new ranges from zero.
    pub child: u32,
}

#[derive(Default)]
pub struct Divider {
    /// In order of position. The splitters fill this in.
    pub parts: Vec<Part>,
    segments: Vec<(u32, Segment)>,
    uses: Vec<(u32, Use)>,
    /// By instruction: whether memory already stands for one of its operands. Empty until one does.
    folded: Vec<bool>,
}

/// Whether `operand` is what `served`, a use of `web` in the same instruction, stands for.
fn is_operand_of(ranges: &Ranges, web: RangeId, served: &Use, operand: &Operand) -> bool {
    let has_role = match operand.role {
        Role::Use => !served.is_definition,
        Role::Definition | Role::EarlyDefinition | Role::TiedDefinition => served.is_definition,
        Role::FixedUse | Role::TiedUse | Role::FixedDefinition => false,
    };
    has_role && ranges.all.get(RangeId::from(operand.value)).is_some_and(|range| range.web == web)
}

/// Lists the uses of a web that has not been split, from its mentions.
pub fn list_uses(job: &Job, ranges: &mut Ranges, web: RangeId) {
    let start = ranges.uses.len();
    let mut next = std::mem::replace(&mut ranges.all[web].mentions, END);
    if next == END {
        return;
    }
    let virtuals = job.function.virtuals.len();
    while let Some(&mention) = ranges.mentions.get(next as usize) {
        let (position, is_definition) = (mention.position, (next as usize) < virtuals);
        next = mention.previous;
        let (length, is_copy) = match (step_at(position), is_definition) {
            // Parameters and arguments are represented by hints.
            (BEFORE, true) | (AFTER, false) => continue,
            (BEFORE, false) => (1, true),
            (READ, true) => (2, false),
            // It can be stored no earlier than with the next instruction's copies.
            (AFTER, true) => (2, true),
            _ => (1, false),
        };
        let cost = job.graph.frequency_at(job.function, position) * if is_copy { COPY_COST } else { 1.0 };
        let cost = if is_definition && ranges.all[web].has_recipe { 0.0 } else { cost };
        ranges.uses.push(Use { extent: Segment::new(position, position + length), cost, is_definition, is_copy });
    }
    ranges.uses[start..].sort_unstable_by_key(|served| served.extent.start);
    ranges.all[web].uses = Span::new(start, ranges.uses.len());
}

impl Divider {
    pub fn reset(&mut self) {
        self.folded.clear();
    }

    /// Appends a fresh range for each child named in `parts`, and after those the temporaries that are needed.
    pub fn divide(&mut self, job: &Job, ranges: &mut Ranges, parent: RangeId) {
        let first = ranges.all.next_idx();
        let range = ranges.all[parent];
        ranges.all[parent].stage = Stage::Divided;
        ranges.has_divided = true;
        let child = Range {
            web: range.web,
            class: range.class,
            width: range.width,
            has_recipe: range.has_recipe,
            depth: range.depth + 1,
            ..Range::UNDEFINED
        };
        let children = self.parts.iter().map(|part| part.child + 1).max().unwrap_or(0);
        ranges.all.resize(first.index() + children as usize, child);
        self.share_segments(job, ranges, parent, first);
        self.share_hints(job, ranges, parent, first);
        self.share_uses(job, ranges, parent, first);
    }

    fn share_segments(&mut self, job: &Job, ranges: &mut Ranges, parent: RangeId, first: RangeId) {
        self.segments.clear();
        for part in &self.parts {
            self.segments.extend(clipped(ranges.segments_of(parent), part.extent).map(|segment| (part.child, segment)));
        }
        self.segments.sort_by_key(|&(child, _)| child);
        for group in self.segments.chunk_by(|one, other| one.0 == other.0) {
            let runs = group.chunk_by(|one, other| one.1.end == other.1.start);
            let span = Span::append(&mut ranges.segments, runs.map(|run| run[0].1.hull(run[run.len() - 1].1)));
            let child = first + group[0].0 as usize;
            ranges.set_segments(child, span);
            let range = &mut ranges.all[child];
            range.stage = Stage::Fresh;
            range.is_global = job.graph.block_at(range.hull.start) != job.graph.block_at(range.hull.end - 1);
        }
    }

    fn share_hints(&self, job: &Job, ranges: &mut Ranges, parent: RangeId, first: RangeId) {
        let mut next = ranges.all[parent].hints;
        while let Some(&hint) = ranges.hints.get(next as usize) {
            let part = self.parts.get(self.parts.partition_point(|part| part.extent.end <= hint.position));
            if let Some(part) = part.filter(|part| part.extent.start <= hint.position) {
                ranges.give_hint(next as usize, first + part.child as usize);
            }
            next = hint.next;
        }
        for [before, after] in self.parts.array_windows() {
            let (position, segments) = (after.extent.start, ranges.segments_of(parent));
            if before.extent.end == position
                && before.child != after.child
                && position % 2 == 1
                && covers(segments, position - 1)
                && covers(segments, position)
            {
                let (source, destination) = (first + before.child as usize, first + after.child as usize);
                let (index, frequency) = (ranges.hints.len(), job.graph.frequency_at(job.function, position));
                ranges.add_hints(Affinity {
                    source: (source, position - 1),
                    destination: (destination, position),
                    frequency: COPY_COST * frequency,
                    is_operand: false,
                });
                ranges.give_hint(index, source);
                ranges.give_hint(index + 1, destination);
            }
        }
    }

    fn share_uses(&mut self, job: &Job, ranges: &mut Ranges, parent: RangeId, first: RangeId) {
        self.uses.clear();
        let (mut part, mut last_in_memory) = (0, END);
        for index in ranges.all[parent].uses.range() {
            let served = ranges.uses[index];
            let position = served.extent.start;
            while self.parts.get(part).is_some_and(|part| part.extent.end <= position) {
                part += 1;
            }
            match self.parts.get(part).filter(|part| part.extent.start <= position) {
                Some(part) => self.uses.push((part.child, served)),
                None if position == last_in_memory => {}
                None => {
                    if !served.is_copy {
                        self.serve_from_memory(job, ranges, parent, index, last_in_memory == position.wrapping_sub(1));
                    }
                    last_in_memory = position;
                }
            }
        }
        self.uses.sort_by_key(|&(child, _)| child);
        for group in self.uses.chunk_by(|one, other| one.0 == other.0) {
            let range = &mut ranges.all[first + group[0].0 as usize];
            range.uses = Span::append(&mut ranges.uses, group.iter().map(|&(_, served)| served));
            range.cost += group.iter().map(|(_, served)| served.cost).sum::<f32>();
        }
    }

    /// Lets the instruction of use `index` work on memory, or else adds a temporary for it.
    fn serve_from_memory(
        &mut self,
        job: &Job,
        ranges: &mut Ranges,
        parent: RangeId,
        index: usize,
        is_copied_from_memory: bool,
    ) {
        let (served, Range { web, class, width, has_recipe, .. }) = (ranges.uses[index], ranges.all[parent]);
        let number = instruction_at(served.extent.start) as usize;
        let instruction = &job.function.instructions[number];
        if served.is_definition && has_recipe && is_removable(instruction) {
            return;
        }
        self.folded.resize(job.function.instructions.len(), false);
        if !self.folded[number]
            && can_fold(job, ranges, web, &served, is_copied_from_memory)
            && job.context.apply(Mechanism::SpillFolding)
        {
            self.folded[number] = true;
            return;
        }
        let (hull, uses) = (served.extent, Span::new(index, index + 1));
        ranges.all.push(Range { hull, uses, web, class, width, stage: Stage::Temporary, ..Range::UNDEFINED });
    }
}

/// How much of a web can be read where it is not in a register, if it is anywhere then.
pub fn width_in_memory(function: &Function, ranges: &Ranges, web: RangeId) -> Option<Width> {
    let range = &ranges.all[web];
    if !range.has_recipe {
        return Some(range.width);
    }
    let recipe = &function.recipes[function.virtuals[web.value()].recipe];
    recipe.is_load.then(|| recipe.instruction.width.min(range.width))
}

/// What `instruction` would read or write with memory for the operand at `position`, if it can do that.
fn memory_form(job: &Job, instruction: &Instruction, position: usize) -> Option<Width> {
    let is_shared = instruction.opcode.0 < Opcode::FIRST_OF_TARGET;
    if is_shared { None } else { job.context.target.rewriting().memory_form(job.function, instruction, position) }
}

fn can_fold(job: &Job, ranges: &Ranges, web: RangeId, served: &Use, is_copied_from_memory: bool) -> bool {
    let instruction = &job.function.instructions[instruction_at(served.extent.start) as usize];
    let operands = job.function.operands_of(instruction);
    let mut positions = (0..operands.len()).filter(|&position| is_operand_of(ranges, web, served, &operands[position]));
    let (Some(position), None) = (positions.next(), positions.next()) else { return false };
    let Some(available) = width_in_memory(job.function, ranges, web) else { return false };
    let is_possible = match operands[position].role {
        Role::Use => return memory_form(job, instruction, position).is_some_and(|width| width <= available),
        Role::TiedDefinition => {
            is_copied_from_memory
                && ranges.web_of(operands[position + 1].value) == web
                && !is_self_operation(instruction, operands)
        }
        _ => step_at(served.extent.start) == WRITE,
    };
    is_possible && !ranges.all[web].has_recipe && memory_form(job, instruction, position) == Some(available)
}
