//! Branch relaxation: gives each branch the shortest form that reaches its target.
//!
//! A branch's size depends on distances, which depend on the sizes of other branches and of padding. So the code is first
//! written with a one-byte *gap* for each. Every branch starts in its shortest form and grows until all of them reach;
//! then one copy of the code opens the gaps and fills them.
//!
//! A chain of branches can be built in which each round pushes just one more out of reach. After a few rounds, therefore,
//! the rest are sized as if every gap were at its largest, which cannot be wrong.

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{Alignment, Error, Result};
use skelp_object::{Fragment, Position};

use super::BranchForm;
use crate::machine::{Block, Function, Instruction};
use crate::{Context, Mechanism};

const EXACT_ROUNDS: usize = 8;

#[derive(Clone, Copy)]
struct Gap {
    /// In the code as first written.
    offset: u32,
    size: u32,
    /// `BYTE` for a branch.
    alignment: Alignment,
}

#[derive(Clone, Copy)]
struct Branch {
    start: Place,
    target: Block,
    /// Where the target begins, once every block is written.
    end: Place,
    /// The form that it has now, and the longer ones.
    forms: &'static [BranchForm],
    instruction: Instruction,
}

/// A place in the code as first written.
#[derive(Clone, Copy, Default)]
struct Place {
    offset: u32,
    gaps_before: u32,
}

impl Place {
    #[inline]
    fn shifted(self, shifts: &[i64]) -> i64 {
        i64::from(self.offset) + shifts[self.gaps_before as usize]
    }
}

impl Branch {
    #[inline]
    fn distance(&self, shifts: &[i64]) -> i64 {
        self.end.shifted(shifts) - self.start.shifted(shifts)
    }
}

#[derive(Default)]
pub struct Relaxation {
    gaps: Vec<Gap>,
    branches: Vec<Branch>,
    blocks: IndexVec<Block, Place>,
    /// For each number of gaps, how far they move the code that follows them.
    shifts: Vec<i64>,
    code: Vec<u8>,
}

impl Relaxation {
    pub fn reset(&mut self, blocks: usize) {
        self.gaps.clear();
        self.branches.clear();
        self.blocks.clear();
        self.blocks.resize(blocks, Place::default());
    }

    #[inline]
    pub fn begin_block(&mut self, code: &[u8], block: Block) {
        self.blocks[block] = self.end_of(code);
    }

    #[inline]
    fn end_of(&self, code: &[u8]) -> Place {
        Place { offset: code.len() as u32, gaps_before: self.gaps.len() as u32 }
    }

    pub fn add_padding(&mut self, code: &mut Vec<u8>, alignment: Alignment) {
        self.gaps.push(Gap { offset: code.len() as u32, size: 0, alignment });
        code.push(0);
    }

    #[inline]
    pub fn add_branch(
        &mut self,
        code: &mut Vec<u8>,
        branch: &Instruction,
        forms: &'static [BranchForm],
        target: Block,
    ) {
        let start = self.end_of(code);
        self.branches.push(Branch { start, target, end: start, forms, instruction: *branch });
        self.gaps.push(Gap { offset: code.len() as u32, size: forms[0].size.into(), alignment: Alignment::BYTE });
        code.push(0);
    }

    /// Fills the gaps, and moves every position in `fragment` to match. Those of blocks come as block numbers.
    pub fn run(&mut self, context: &Context, function: &Function, fragment: &mut Fragment) -> Result<()> {
        self.choose_forms(context);
        let size = fragment.code.len() as i64 + self.shifts[self.gaps.len()];
        if i32::try_from(size).is_err() {
            return Err(too_large());
        }
        if !self.gaps.is_empty() {
            self.fill(context, function, &mut fragment.code, size as usize)?;
            self.shift(fragment.relocations.iter_mut().map(|relocation| &mut relocation.offset));
            self.shift(fragment.unwind.iter_mut().map(|(position, _)| position));
            self.shift(fragment.stack_map.records.iter_mut().map(|record| &mut record.position));
            self.shift(fragment.throwing_calls.iter_mut().flat_map(|call| [&mut call.start, &mut call.end]));
        }
        let resolve = |block: &mut Position| *block = self.blocks[*block as usize].shifted(&self.shifts) as Position;
        fragment.table_entries.iter_mut().for_each(resolve);
        fragment.labels.iter_mut().for_each(|(_, block)| resolve(block));
        let landings = fragment.throwing_calls.iter_mut().filter_map(|call| call.landing.as_mut());
        landings.for_each(|(block, _)| resolve(block));
        Ok(())
    }

    fn choose_forms(&mut self, context: &Context) {
        for branch in &mut self.branches {
            branch.end = self.blocks[branch.target];
        }
        if !context.allows(Mechanism::ShortBranches) {
            for branch in &mut self.branches {
                branch.forms = &branch.forms[branch.forms.len() - 1..];
                self.gaps[branch.start.gaps_before as usize].size = branch.forms[0].size.into();
            }
        }
        for _ in 0..EXACT_ROUNDS {
            self.measure();
            if !self.grow() {
                return;
            }
        }
        self.measure_largest();
        self.grow();
        self.measure();
    }

    fn measure(&mut self) {
        let mut shift = 0;
        self.shifts.clear();
        self.shifts.push(0);
        self.shifts.extend(self.gaps.iter_mut().map(|gap| {
            if gap.alignment != Alignment::BYTE {
                let start = (i64::from(gap.offset) + shift) as u64;
                gap.size = (gap.alignment.round_up(start) - start) as u32;
            }
            shift += i64::from(gap.size) - 1;
            shift
        }));
    }

    fn measure_largest(&mut self) {
        let mut longest = self.branches.iter().filter_map(|branch| branch.forms.last());
        for (index, gap) in self.gaps.iter().enumerate() {
            let size = match gap.alignment {
                Alignment::BYTE => longest.next().map_or(0, |form| form.size.into()),
                alignment => alignment.bytes() as i64 - 1,
            };
            self.shifts[index + 1] = self.shifts[index] + size - 1;
        }
    }

    /// Lengthens the branches that do not reach, and says whether there were any.
    fn grow(&mut self) -> bool {
        let mut grew = false;
        for branch in &mut self.branches {
            while let [form, longer @ ..] = branch.forms
                && !longer.is_empty()
                && !form.reaches(branch.distance(&self.shifts))
            {
                branch.forms = longer;
                self.gaps[branch.start.gaps_before as usize].size = longer[0].size.into();
                grew = true;
            }
        }
        grew
    }

    fn fill(&mut self, context: &Context, function: &Function, code: &mut Vec<u8>, size: usize) -> Result<()> {
        let target = context.target.emitting();
        let mut filled = std::mem::take(&mut self.code);
        // Every byte is about to be written, so the old ones may stay.
        filled.resize(size, 0);
        let (mut from, mut to) = (0, 0);
        let mut branches = self.branches.iter();
        for gap in &self.gaps {
            let before = &code[from..gap.offset as usize];
            let (copy, room) = filled[to..][..before.len() + gap.size as usize].split_at_mut(before.len());
            copy.copy_from_slice(before);
            if gap.alignment != Alignment::BYTE {
                target.encode_padding(room);
            } else if let Some(branch) = branches.next() {
                let distance = branch.distance(&self.shifts);
                if !branch.forms[0].reaches(distance) {
                    return Err(too_large());
                }
                target.encode_branch(function, &branch.instruction, distance as i32, room);
                if branch.forms.len() > 1 {
                    context.applied(Mechanism::ShortBranches);
                }
            }
            (from, to) = (gap.offset as usize + 1, to + before.len() + gap.size as usize);
        }
        filled[to..].copy_from_slice(&code[from..]);
        self.code = std::mem::replace(code, filled);
        Ok(())
    }

    /// Moves `positions`, which are in order, to where the filled gaps put them.
    pub fn shift<'a>(&self, positions: impl Iterator<Item = &'a mut Position>) {
        let mut passed = 0;
        for position in positions {
            while self.gaps.get(passed).is_some_and(|gap| gap.offset < *position) {
                passed += 1;
            }
            *position = (i64::from(*position) + self.shifts[passed]) as Position;
        }
    }
}

fn too_large() -> Error {
    Error::unsupported("a function too large for its branches to span")
}
