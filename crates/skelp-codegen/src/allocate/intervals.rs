//! One forward scan that finds each virtual register's definition and uses, the copies between values, and the
//! registers that instructions take for themselves.
//!
//! That completes the interval of a value that stays in its block. The others are left to [`super::liveness`].

use skelp_ir::{Error, Result};

use super::occupancy::Occupancy;
use super::position::{AFTER, BEFORE, Position, READ, STEPS, Segment, WRITE, at};
use super::ranges::{Affinity, END, Mention, Partner, Range, RangeId, Ranges, Stage};
use crate::machine::{
    Argument, Block, Function, Instruction, Opcode, Operand, RecipeId, Register, Role, Traits, Virtual,
};
use crate::{Context, Mechanism};

/// What serving an operand from memory costs if it would otherwise be a copy, as a share of a load.
pub const COPY_COST: f32 = 0.5;

#[cold]
pub fn undominated_use() -> Error {
    Error::internal("a value is used where its definition does not dominate")
}

/// Whether a copy of `value` is better served by its recipe than by keeping it live.
#[inline]
fn is_remade(function: &Function, ranges: &Ranges, value: Virtual) -> bool {
    let data = &function.virtuals[value];
    data.recipe != RecipeId::NONE
        && (data.floating || ranges.all[RangeId::from(value)].has_recipe && !function.recipes[data.recipe].is_load)
}

/// Whether `instruction`, which defines a value with a recipe, can go if that value is not wanted there.
#[inline]
pub fn is_removable(instruction: &Instruction) -> bool {
    instruction.operand_count == 1 && !instruction.traits.intersects(Traits::EFFECT | Traits::FLAGS_USED)
}

/// Whether `instruction` is like `x * x`, whose second use can read the register of the tied definition.
#[inline]
pub fn is_self_operation(instruction: &Instruction, operands: &[Operand]) -> bool {
    matches!(operands, [_, tied, other] if tied.role == Role::TiedUse && other.role == Role::Use && tied.value == other.value)
        && !instruction.traits.contains(Traits::EFFECT)
}

/// A tied operand.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    /// Of the definition, in `Function::operands`. The use follows it.
    pub operand: u32,
    pub instruction: u32,
    pub frequency: f32,
    /// If the tied use may be exchanged with the use after it: the first of their two mentions. Otherwise `END`.
    pub commutable: u32,
}

/// What the scan finds besides the ranges.
#[derive(Default)]
pub struct Findings {
    /// The values that are used outside their blocks.
    pub globals: Vec<RangeId>,
    pub ties: Vec<Tie>,
    /// From arguments to parameters.
    pub affinities: Vec<Affinity>,
}

pub struct Scan<'a> {
    pub context: &'a Context<'a>,
    pub function: &'a mut Function,
    pub ranges: &'a mut Ranges,
    pub occupancy: &'a mut Occupancy,
    pub findings: &'a mut Findings,
}

/// The block being scanned.
#[derive(Clone, Copy)]
struct Here {
    start: Position,
    frequency: f32,
}

impl Scan<'_> {
    pub fn run(mut self) -> Result<()> {
        self.findings.globals.clear();
        self.findings.ties.clear();
        self.findings.affinities.clear();
        for block in self.function.blocks.indices() {
            let data = self.function.blocks[block];
            let here = Here { start: at(data.instructions.start, BEFORE), frequency: data.frequency };
            for index in data.parameters.range() {
                self.define(self.function.parameters[index], Segment::new(here.start, here.start), 0.0);
            }
            for index in data.instructions.start..data.instructions.end {
                self.instruction(here, index)?;
            }
            self.edges(here, block)?;
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, here: Here, index: u32) -> Result<()> {
        let instruction = &self.function.instructions[index as usize];
        let operands = instruction.operands();
        if instruction.clobbers != 0 {
            self.occupancy.clobber(self.function.clobbers_of(instruction), at(index, WRITE));
        } else if instruction.opcode == Opcode::COPY && self.bypass_copy(index)? {
            return Ok(());
        }
        let (read, write, after) = (at(index, READ), at(index, WRITE), at(index, AFTER));
        let mut next = operands.start;
        while next < operands.end {
            let Operand { value, role, register } = self.function.operands[next as usize];
            match role {
                _ if value == Virtual::NONE => self.reserve(role, register, index),
                Role::Use => self.read(here, next, read, here.frequency)?,
                Role::Definition => self.define(value, Segment::new(write, after), here.frequency),
                Role::EarlyDefinition | Role::TiedDefinition => {
                    self.define(value, Segment::new(read, after), here.frequency);
                }
                Role::TiedUse => next += self.tie(here, index, next)?,
                Role::FixedUse => {
                    self.write_fixed(register, read);
                    if !is_remade(self.function, self.ranges, value) {
                        self.read(here, next, at(index, BEFORE), COPY_COST * here.frequency)?;
                        let end = (self.function.operands[next as usize].value.into(), at(index, BEFORE));
                        self.ranges.add_hint(end, here.frequency, Partner::Register(register), true);
                    }
                }
                Role::FixedDefinition => {
                    self.write_fixed(register, write);
                    self.define(value, Segment::new(after, after), COPY_COST * here.frequency);
                    self.ranges.add_hint((value.into(), after), here.frequency, Partner::Register(register), true);
                }
            }
            next += 1;
        }
        Ok(())
    }

    #[inline]
    fn write_fixed(&mut self, register: Register, position: Position) {
        self.occupancy.fix(register, position);
        self.occupancy.written = self.occupancy.written.with(register);
    }

    /// An operand with no value.
    fn reserve(&mut self, role: Role, register: Register, index: u32) {
        if !matches!(role, Role::Definition | Role::FixedDefinition) {
            self.occupancy.fix(register, at(index, READ));
        }
        if role.is_definition() {
            self.write_fixed(register, at(index, WRITE));
        }
    }

    #[inline(always)]
    fn define(&mut self, value: Virtual, hull: Segment, cost: f32) {
        let (id, data) = (RangeId::from(value), self.function.virtuals[value]);
        let has_recipe = data.recipe != RecipeId::NONE && self.context.allows(Mechanism::Rematerialization);
        let range = &mut self.ranges.all[id];
        // A value that occupies no position, or that its recipe can make, needs a place only once it is used.
        range.stage = if hull.is_empty() || has_recipe { Stage::Absent } else { Stage::Fresh };
        (range.hull, range.web, range.mentions) = (hull, id, id.raw());
        (range.class, range.width, range.has_recipe) = (data.class, data.width, has_recipe);
        range.cost = if has_recipe { 0.0 } else { cost };
        self.ranges.mentions[id.index()] = Mention { position: hull.start, previous: END };
        self.ranges.order.push(id);
        if has_recipe && !is_removable(&self.function.instructions[(hull.start / STEPS) as usize]) {
            self.ranges.all[id].stage = Stage::Fresh;
        }
    }

    /// Extends the interval of `value` to `position`, and returns the value that it stands for.
    #[inline(always)]
    fn mention(&mut self, here: Here, mut value: Virtual, position: Position, cost: f32) -> Result<Virtual> {
        let mut range = &mut self.ranges.all[RangeId::from(value)];
        if range.hull.start > position - position % STEPS {
            value = self.original_of(value, position)?;
            range = &mut self.ranges.all[RangeId::from(value)];
        }
        if range.hull.start < here.start && !std::mem::replace(&mut range.is_global, true) {
            self.findings.globals.push(value.into());
        }
        range.hull.end = range.hull.end.max(position + 1);
        range.cost += cost;
        range.stage = Stage::Fresh;
        let previous = std::mem::replace(&mut range.mentions, self.ranges.mentions.len() as u32);
        self.ranges.mentions.push(Mention { position, previous });
        Ok(value)
    }

    /// A value that has no definition before `position` must be a copy of one that has.
    #[cold]
    fn original_of(&self, value: Virtual, position: Position) -> Result<Virtual> {
        let id = self.ranges.web_of(value);
        let original = self.ranges.all.get(id).filter(|range| range.hull.start <= position - position % STEPS);
        original.map(|_| id.value()).ok_or_else(undominated_use)
    }

    #[inline(always)]
    fn read(&mut self, here: Here, operand: u32, position: Position, cost: f32) -> Result<()> {
        let value = self.function.operands[operand as usize].value;
        self.function.operands[operand as usize].value = self.mention(here, value, position, cost)?;
        Ok(())
    }

    /// Deals with a tied use, and returns how many operands after it it has dealt with as well.
    fn tie(&mut self, here: Here, index: u32, operand: u32) -> Result<u32> {
        let instruction = self.function.instructions[index as usize];
        let value = self.function.operands[operand as usize].value;
        let mention = self.ranges.mentions.len() as u32;
        let is_remade = is_remade(self.function, self.ranges, value);
        if !is_remade {
            self.read(here, operand, at(index, BEFORE), COPY_COST * here.frequency)?;
        }
        let mut commutable = END;
        let mut is_self = false;
        if let [_, _, other, ..] = instruction.operands().of_mut(&mut self.function.operands)
            && operand == instruction.first_operand + 1
            && other.role == Role::Use
            && let Some(&Range { web, .. }) = self.ranges.all.get(RangeId::from(other.value))
        {
            if web != RangeId::NONE {
                other.value = web.value();
            }
            is_self = is_self_operation(&instruction, self.function.operands_of(&instruction));
            if instruction.traits.contains(Traits::COMMUTES) && !is_self {
                commutable = mention;
            }
        }
        if !is_remade {
            let frequency = here.frequency;
            self.findings.ties.push(Tie { operand: operand - 1, instruction: index, frequency, commutable });
        }
        Ok(u32::from(is_self))
    }

    /// In SSA form a copy always equals its source, so its users can use that instead. Returns whether they will.
    fn bypass_copy(&mut self, index: u32) -> Result<bool> {
        let instruction = self.function.instructions[index as usize];
        let &[copy, source] = self.function.operands_of(&instruction) else { return Ok(false) };
        if (copy.role, source.role) != (Role::Definition, Role::Use)
            || [copy.value, source.value].contains(&Virtual::NONE)
        {
            return Ok(false);
        }
        let web = self.ranges.web_of(source.value);
        if web == RangeId::NONE {
            return Err(undominated_use());
        }
        self.ranges.all[RangeId::from(copy.value)].web = web;
        let width = self.function.virtuals[copy.value].width.max(self.ranges.all[web].width);
        (self.ranges.all[web].width, self.function.virtuals[web.value()].width) = (width, width);
        self.function.instructions[index as usize] = Instruction::new(Opcode::NOTHING, instruction.width);
        Ok(true)
    }

    #[inline]
    fn edges(&mut self, here: Here, block: Block) -> Result<()> {
        let last = Segment::of_block(self.function, block).end - 1;
        for edge in self.function.blocks[block].edges.range() {
            let edge = self.function.edges[edge];
            if edge.arguments.is_empty() {
                continue;
            }
            let entry = Segment::of_block(self.function, edge.target).start;
            for (argument, parameter) in
                edge.arguments.range().zip(self.function.blocks[edge.target].parameters.range())
            {
                let destination = (self.function.parameters[parameter].into(), entry);
                let partner = match self.function.arguments[argument] {
                    Argument::Undefined => continue,
                    Argument::Register(register) => Partner::Register(register),
                    Argument::Value(value) if is_remade(self.function, self.ranges, value) => Partner::Recipe,
                    Argument::Value(value) => {
                        let value = self.mention(here, value, last, 0.0)?;
                        self.function.arguments[argument] = Argument::Value(value);
                        let (source, frequency) = ((value.into(), last), edge.frequency);
                        self.findings.affinities.push(Affinity { source, destination, frequency, is_operand: false });
                        continue;
                    }
                };
                self.ranges.add_hint(destination, edge.frequency, partner, false);
            }
        }
        Ok(())
    }
}
