//! Shuffles.
//!
//! x86 has no general shuffle before SSSE3, and none of two registers at all, but it has dozens of special ones. So a
//! shuffle is described byte by byte, whatever its lanes, and planned in layers: `single` knows what one instruction can
//! do, `compose` reduces any other shuffle to simpler ones in several ways and keeps the cheapest, and `wide` reduces
//! 256 bits to those. With SSE2 alone,
//!
//! ```text
//! <8 x i16> 0 2 4 6 8 10 12 14   through larger lanes: pslld and psrad on each input, then packssdw
//! <4 x i32> 5 0 4 1              combined and permuted: punpckldq, then pshufd
//! ```

mod compose;
mod mask;
mod plan;
mod single;
mod wide;

use skelp_codegen::machine::{Virtual, Width};
use skelp_ir::{Error, Op, UNDEFINED_LANE, Value};
use smallvec::{SmallVec, smallvec};

use super::Vectors;
use crate::table::{Properties, Source};
pub(super) use mask::{ANY, Mask, ZERO};
use plan::{INPUTS, Id, Node, Planner};
pub(super) use single::interleaving_row;

/// What a node of the chosen plan has become.
#[derive(Clone, Copy)]
enum Made {
    Nothing,
    /// An input whose register has not been asked for, since it may be read from memory instead.
    Value(Value),
    Register(Virtual),
}

impl Vectors<'_, '_> {
    pub(super) fn shuffle(&mut self, value: Value) -> Virtual {
        let instruction = self.definition(value);
        let (ty, lanes) = (instruction.ty, self.function.shuffle_mask(value));
        let (inputs, count) = (<[Value; 2]>::from(instruction.pair()), ty.lanes() as usize);
        let from = |lane: usize| {
            let Some(&lane) = lanes.get(lane).filter(|&&lane| lane != UNDEFINED_LANE) else { return ANY };
            let (input, within) = (inputs[lane as usize / count], lane as usize % count);
            match self.definition(input).op {
                Op::Words if self.function.words_of(input)[within] == 0 => ZERO,
                _ if input == inputs[0] => within as u8,
                _ => lane as u8,
            }
        };
        let (mut planner, size) = (self.planner(ty.lane().is_float()), ty.lane().bytes() as usize);
        let root = if self.width == Width::Bits128 {
            let mask = Mask::of_lanes(size, from);
            if let Some(register) = self.scalar_among_zeros(&mask, inputs[0]) {
                return register;
            }
            planner.shuffle(&mask, INPUTS)
        } else {
            planner.shuffle_wide(&Mask::of_lanes(size, from), INPUTS)
        };
        self.carry_out(&planner, root, inputs.map(Made::Value))
    }

    /// Moving a scalar to a vector register may clear the other lanes anyway.
    fn scalar_among_zeros(&mut self, mask: &Mask, input: Value) -> Option<Virtual> {
        let scalar = self.sole_lane(self.uncast(input)).filter(|_| mask.has_zeros())?;
        let bytes = self.type_of(scalar).bytes() as usize;
        mask.accepts(&Mask::from_fn(|byte| if byte < bytes { byte as u8 } else { ZERO }))
            .then(|| self.among_zeros(scalar))?
    }

    /// The shuffle `mask` of each 16 bytes of `inputs`.
    pub(super) fn shuffled(&mut self, mask: Mask, inputs: [Virtual; 2], floats: bool) -> Virtual {
        let mut planner = self.planner(floats);
        let root = planner.shuffle(&mask, INPUTS);
        self.carry_out(&planner, root, inputs.map(Made::Register))
    }

    /// As `shuffled`, of one value.
    pub(super) fn shuffled_value(&mut self, mask: Mask, input: Value) -> Virtual {
        let mut planner = self.planner(false);
        let root = planner.shuffle(&mask, INPUTS);
        self.carry_out(&planner, root, [Made::Value(input); 2])
    }

    /// As `shuffled`, from the numbers of four 32-bit lanes.
    pub(super) fn pick(&mut self, lanes: [u8; 4], inputs: [Virtual; 2]) -> Virtual {
        self.shuffled(Mask::of_lanes(4, |lane| lanes[lane]), inputs, false)
    }

    fn planner(&self, floats: bool) -> Planner {
        Planner::new(self.features, self.width, floats)
    }

    fn carry_out(&mut self, planner: &Planner, root: Option<Id>, inputs: [Made; 2]) -> Virtual {
        let Some(root) = root else {
            self.refuse(Error::internal("a shuffle has no plan"));
            return self.fresh();
        };
        let mut uses: SmallVec<[u8; 32]> = smallvec![0; planner.nodes.len()];
        uses[usize::from(root)] = 1;
        for (id, &(node, _)) in planner.nodes.iter().enumerate().rev() {
            if let (Node::Step { first, last, .. }, 1..) = (node, uses[id]) {
                first.into_iter().chain([last]).for_each(|source| uses[usize::from(source)] += 1);
            }
        }
        let mut made: SmallVec<[Made; 32]> = smallvec![Made::Nothing; planner.nodes.len()];
        made[..2].copy_from_slice(&inputs);
        for (id, &(node, _)) in planner.nodes.iter().enumerate().filter(|&(id, _)| uses[id] != 0) {
            let Node::Step { row, first, last, immediate } = node else { continue };
            let mut sources = SmallVec::<[Source; 3]>::new();
            sources.extend(first.map(|first| self.node_register(planner, &mut made, first).into()));
            let folds = !row.description().properties.intersects(Properties::REGISTER_ONLY | Properties::NO_FOLDING);
            sources.push(match (made[usize::from(last)], &planner.nodes[usize::from(last)].0) {
                (Made::Value(input), _) if folds && uses[usize::from(last)] == 1 => self.operand(input),
                (Made::Nothing, Node::Constant(bytes)) if folds => self.constant_operand(bytes),
                _ => self.node_register(planner, &mut made, last).into(),
            });
            sources.extend(immediate.map(|immediate| i32::from(immediate).into()));
            made[id] = Made::Register(self.make(row, &sources));
        }
        self.node_register(planner, &mut made, root)
    }

    fn node_register(&mut self, planner: &Planner, made: &mut [Made], id: Id) -> Virtual {
        let register = match (made[usize::from(id)], &planner.nodes[usize::from(id)].0) {
            (Made::Register(register), _) => register,
            (Made::Value(input), _) => self.vector(input),
            (Made::Nothing, Node::Constant(bytes)) => self.constant_register(bytes),
            (Made::Nothing, _) => unreachable!("steps are made in order"),
        };
        made[usize::from(id)] = Made::Register(register);
        register
    }
}
