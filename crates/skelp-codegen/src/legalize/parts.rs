//! How a value of an illegal type is held.
//!
//! The bits of a container above a promoted integer are undefined, like those of a register above a legal one. An
//! operation that reads them extends first, and the form remembers when they happen to be an extension already.

use skelp_ir::{Block, Build, Condition, Instruction, Op, Sign, Span, Type, Value};

use super::lowering::{List, Lowering};

/// Longer vectors are held lane by lane, so that every view of a vector's registers has a type.
const MAX_REGISTER_LANES: u32 = 4096;

/// One step from a type towards legal types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Legal,
    /// In one container, which may be illegal in turn: an odd integer in a wider one, floating-point numbers in their
    /// bits, or a vector of `i1` in a mask. A mask has the lane width of whatever made it, and this one by default.
    Promoted(Type),
    /// An integer in words, the least significant first.
    Words,
    /// A vector in registers of this type, the last of which may end in padding.
    Registers(Type),
    /// A vector in scalars, which may be illegal in turn.
    Lanes,
}

#[derive(Clone, Copy, Default)]
pub enum Form {
    #[default]
    Unknown,
    Promoted {
        container: Value,
        extension: Option<Sign>,
    },
    /// In `Tables::parts`.
    Parts(Span),
}

impl Lowering<'_> {
    pub fn shape(&self, ty: Type) -> Shape {
        let (lane, bits, word) = (ty.lane(), ty.bits(), self.types.word.bits());
        if self.types.contains(ty) {
            Shape::Legal
        } else if ty.is_float() {
            Shape::Promoted(ty.as_integer())
        } else if ty.is_integer() {
            match bits {
                _ if bits < word => Shape::Promoted(Type::integer(bits.next_power_of_two().max(8))),
                _ if bits.is_multiple_of(word) => Shape::Words,
                _ => Shape::Promoted(Type::integer(bits.next_multiple_of(word))),
            }
        } else if self.types.widest_vector == 0 || !(2..=MAX_REGISTER_LANES).contains(&ty.lanes()) {
            Shape::Lanes
        } else if lane == Type::I1 {
            let width = self.types.narrowest_vector / ty.lanes().next_power_of_two();
            Shape::Promoted(ty.with_lane(Type::integer(width.clamp(8, 64))))
        } else if matches!(lane, Type::F16 | Type::BF16) {
            Shape::Promoted(ty.as_integer())
        } else if self.types.is_lane(lane) {
            Shape::Registers(self.register_for(ty))
        } else {
            Shape::Lanes
        }
    }

    /// The type and number of the parts of `ty`, which is not promoted.
    pub fn layout(&self, ty: Type) -> (Type, u32) {
        match self.shape(ty) {
            Shape::Words => (self.types.word, ty.bits() / self.types.word.bits()),
            Shape::Registers(register) => (register, ty.lanes().div_ceil(register.lanes())),
            Shape::Lanes => (ty.lane(), ty.lanes()),
            Shape::Legal | Shape::Promoted(_) => (ty, 1),
        }
    }

    /// Whether `ty` is a vector of `i1` that is held in a mask.
    pub fn is_mask(&self, ty: Type) -> bool {
        ty.lane() == Type::I1 && matches!(self.shape(ty), Shape::Promoted(_))
    }

    /// The form of a value of an illegal type. Those of constants and block parameters are made on first use.
    pub fn form(&mut self, value: Value) -> Form {
        if let Some(&form) = self.tables.forms.get(value)
            && !matches!(form, Form::Unknown)
        {
            return form;
        }
        let Instruction { op, ty, .. } = self.function[value];
        let made = match op {
            Op::Constant | Op::Words => self.split_constant(value),
            Op::Parameter => self.fresh(ty, Op::Parameter),
            // An undefined mask must still be a mask.
            _ if self.is_mask(ty) => self.constant(ty, 0),
            _ => self.fresh(ty, Op::Undefined),
        };
        let form = self.form(made);
        self.set_form(value, form);
        form
    }

    pub fn set_form(&mut self, value: Value, form: Form) {
        let forms = &mut self.tables.forms;
        forms.resize(forms.len().max(value.index() + 1), Form::Unknown);
        forms[value] = form;
    }

    /// A name for a value of an illegal type.
    fn named(&mut self, ty: Type, form: Form) -> Value {
        let value = self.function.add(Instruction::new(Op::Result, ty, []));
        self.set_form(value, form);
        value
    }

    /// The value of `ty` that `container` holds, which is the container itself if that has the type.
    pub fn promoted(&mut self, ty: Type, container: Value, extension: Option<Sign>) -> Value {
        if self.type_of(container) == ty { container } else { self.named(ty, Form::Promoted { container, extension }) }
    }

    /// The container of a promoted value, and any other value itself.
    pub fn container(&mut self, value: Value) -> Value {
        match self.shape(self.type_of(value)) {
            Shape::Promoted(_) => self.part(value, 0),
            _ => value,
        }
    }

    /// The value of `ty` that has these parts. A legal value is its own only part.
    pub fn joined(&mut self, ty: Type, parts: &[Value]) -> Value {
        if self.types.contains(ty) {
            return parts[0];
        }
        let parts = Span::append(&mut self.tables.parts, parts.iter().copied());
        self.named(ty, Form::Parts(parts))
    }

    pub fn parts(&mut self, value: Value) -> List {
        (0..self.layout(self.type_of(value)).1).map(|index| self.part(value, index)).collect()
    }

    pub fn part(&mut self, value: Value, index: u32) -> Value {
        if self.types.contains(self.type_of(value)) {
            return value;
        }
        match self.form(value) {
            Form::Parts(parts) => parts.of(&self.tables.parts)[index as usize],
            Form::Promoted { container, .. } => container,
            Form::Unknown => value,
        }
    }

    /// A value of `ty` whose legal parts are new rows of `op`.
    pub fn fresh(&mut self, ty: Type, op: Op) -> Value {
        match self.shape(ty) {
            Shape::Legal => self.function.add(Instruction::new(op, ty, [])),
            Shape::Promoted(container) => {
                let container = self.fresh(container, op);
                self.promoted(ty, container, None)
            }
            _ => {
                let (part, count) = self.layout(ty);
                let parts: List = (0..count).map(|_| self.fresh(part, op)).collect();
                self.joined(ty, &parts)
            }
        }
    }

    /// Appends the types of the rows that `fresh` would make.
    pub fn list_legal_types(&self, ty: Type, types: &mut smallvec::SmallVec<[Type; 4]>) {
        match self.shape(ty) {
            Shape::Legal => types.push(ty),
            Shape::Promoted(container) => self.list_legal_types(container, types),
            _ => {
                let (part, count) = self.layout(ty);
                (0..count).for_each(|_| self.list_legal_types(part, types));
            }
        }
    }

    /// Appends the legal values that hold `value`.
    pub fn flatten(&mut self, value: Value, leaves: &mut List) {
        if self.types.contains(self.type_of(value)) {
            return leaves.push(value);
        }
        for part in self.parts(value) {
            self.flatten(part, leaves);
        }
    }

    /// The words of a `Constant` or `Words`.
    pub fn constant_words(&self, value: Value) -> smallvec::SmallVec<[u64; 16]> {
        match self.function.as_constant(value) {
            Some(bits) => smallvec::smallvec![bits],
            None => self.function.words_of(value).into(),
        }
    }

    /// The constant of `ty` with these words, laid out as for `Op::Words`.
    pub fn constant_from(&mut self, ty: Type, words: &[u64]) -> Value {
        if ty.is_vector() || ty.bits() > 64 {
            let count = (ty.lanes() * ty.lane_bits().div_ceil(64)) as usize;
            self.function.wide_constant(ty, words.iter().copied().chain(std::iter::repeat(0)).take(count))
        } else {
            self.function.constant(ty, words[0])
        }
    }

    fn split_constant(&mut self, value: Value) -> Value {
        let (ty, words) = (self.type_of(value), self.constant_words(value));
        let (part, count) = self.layout(ty);
        let parts: List = match self.shape(ty) {
            Shape::Promoted(container) if self.is_mask(ty) => {
                let container = self.mask_of(value, container.lane());
                return self.promoted(ty, container, None);
            }
            Shape::Promoted(container) => {
                let container = self.constant_from(container, &words);
                return self.promoted(ty, container, Some(Sign::Unsigned));
            }
            Shape::Words => {
                let starts = (0..ty.bits() as usize).step_by(part.bits() as usize);
                starts.map(|start| self.function.constant(part, words[start / 64] >> (start % 64))).collect()
            }
            // Padding repeats the last lane, so that a uniform constant stays uniform.
            Shape::Registers(register) => {
                let padded = |lanes: &[u64], lane: usize| lanes[lane.min(lanes.len() - 1)];
                let lanes = register.lanes() as usize;
                let constant = |own| self.function.wide_constant(register, (0..lanes).map(|lane| padded(own, lane)));
                words.chunks(lanes).map(constant).collect()
            }
            _ => words.chunks(words.len() / count as usize).map(|lane| self.constant_from(part, lane)).collect(),
        };
        self.joined(ty, &parts)
    }

    /// Appends the legal values that pass `argument` for `parameter`.
    fn pass(&mut self, argument: Value, parameter: Value, leaves: &mut List) {
        let ty = self.type_of(parameter);
        if !self.is_mask(ty) {
            return self.flatten(argument, leaves);
        }
        // The first edge to be lowered settles the width of a mask.
        if matches!(self.tables.forms.get(parameter), None | Some(Form::Unknown)) {
            let mask = self.container(argument);
            let container = self.fresh(self.type_of(mask), Op::Parameter);
            self.set_form(parameter, Form::Promoted { container, extension: None });
        }
        let container = self.container(parameter);
        let mask = self.mask_of(argument, self.type_of(container).lane());
        self.flatten(mask, leaves);
    }

    /// The legal arguments of an edge to `target`.
    pub fn edge_arguments(&mut self, target: Block, arguments: &[Value]) -> Span {
        let mut leaves = List::new();
        for (position, &argument) in arguments.iter().enumerate() {
            self.pass(argument, self.function.parameters(target)[position], &mut leaves);
        }
        self.function.list(&leaves)
    }

    pub fn split_edge_arguments(&mut self) {
        for index in self.exits.range() {
            let edge = self.function.edges[index];
            let arguments = List::from_slice(self.function.arguments(&edge));
            self.function.edges[index].arguments = self.edge_arguments(edge.target, &arguments);
        }
    }

    /// To be done last, since edges are lowered against the parameters as they were.
    pub fn split_block_parameters(&mut self, block: Block) {
        let parameters = self.function.parameters(block);
        if parameters.iter().all(|&parameter| self.types.contains(self.type_of(parameter))) {
            return;
        }
        let mut leaves = List::new();
        for parameter in List::from_slice(parameters) {
            self.flatten(parameter, &mut leaves);
        }
        self.function.blocks[block].parameters = self.function.list(&leaves);
    }

    /// A choice between whole values, on a scalar condition.
    pub fn lower_select(&mut self, select: Instruction) -> Value {
        let (ty, condition) = (select.ty, select.operand(0));
        let choose = |this: &mut Self, left, right| this.reissue(select, this.type_of(left), &[condition, left, right]);
        let (left, right) = (select.operand(1), select.operand(2));
        if let Shape::Promoted(_) = self.shape(ty) {
            let [left, right] = self.matched_containers([left, right]);
            let container = choose(self, left, right);
            return self.promoted(ty, container, None);
        }
        let pairs = self.parts(left).into_iter().zip(self.parts(right));
        let parts: List = pairs.map(|(left, right)| choose(self, left, right)).collect();
        self.joined(ty, &parts)
    }

    pub fn lower_freeze(&mut self, freeze: Instruction) -> Value {
        let parts = self.parts(freeze.operand(0));
        let parts: List = parts.iter().map(|&part| self.unary(Op::Freeze, self.type_of(part), part)).collect();
        match self.shape(freeze.ty) {
            // A lane that was poison may be neither all ones nor all zeros.
            _ if self.is_mask(freeze.ty) => self.compare_with(Condition::Less, parts[0], 0),
            Shape::Promoted(_) => self.promoted(freeze.ty, parts[0], None),
            _ => self.joined(freeze.ty, &parts),
        }
    }
}
