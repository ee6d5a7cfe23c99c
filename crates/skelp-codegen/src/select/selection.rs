//! The state of selection, and the registers, instructions and slots that rules add through it.

use rustc_hash::FxHashMap;
use skelp_ir::index_vec::IndexVec;
use skelp_ir::{self as ir, Alignment, Error, LocalContents, Result, Type, Value};

use super::bits::Bits;
use super::constants::Hoisted;
use super::convention::{ArgumentLayout, ResultPlaces};
use super::facts::{BlockNotes, Facts};
use super::lifetimes::Lifetimes;
use super::safepoints::Berths;
use super::sharing::Helpers;
use crate::Context;
use crate::control_flow::ControlFlow;
use crate::machine::{
    self, Address, Anchor, Class, Instruction, Opcode, Operand, RegisterSet, SlotId, SlotKind, Traits, Virtual, Width,
};

/// The pass, which holds its scratch memory.
#[derive(Default)]
pub struct Selector {
    facts: IndexVec<Value, Facts>,
    bits: IndexVec<Value, Bits>,
    notes: Vec<BlockNotes>,
    hoisted: Vec<Hoisted>,
    lifetimes: Lifetimes,
}

impl Selector {
    /// The register of `value` in the function selected last, or `NONE` if it needed none.
    #[inline]
    pub fn register_of(&self, value: Value) -> Virtual {
        self.facts[value].register
    }

    /// Whether that register has only the low 32 bits of `value`, since no use reads more.
    #[inline]
    pub fn is_narrowed(&self, value: Value) -> bool {
        self.bits.get(value).is_some_and(|bits| bits.marks.contains(super::bits::Marks::NARROWED))
    }

    /// Lists the IR's name for each block and virtual register that has one, after a run.
    #[cold]
    pub fn write_origins(&self, flow: &ControlFlow, out: &mut String) {
        for (position, block) in flow.order.iter().enumerate() {
            *out += &format!("b{position} stands for {block}\n");
        }
        for (value, facts) in self.facts.iter_enumerated().filter(|(_, facts)| facts.register != Virtual::NONE) {
            *out += &format!("{} stands for {value}\n", facts.register);
        }
    }

    pub fn run(
        &mut self,
        context: &Context,
        function: &ir::Function,
        flow: &ControlFlow,
        machine: &mut machine::Function,
    ) -> Result<()> {
        machine.reset(function.global);
        machine.has_pairs = context.target.registers().has_pairs();
        machine.notes.reset(function.debug.has_records());
        self.hoisted.clear();
        self.lifetimes.reset();
        context.target.selecting().select(Selection {
            context: *context,
            function,
            flow,
            has_pairs: machine.has_pairs,
            machine,
            facts: &mut self.facts,
            bits: &mut self.bits,
            notes: &mut self.notes,
            hoisted: &mut self.hoisted,
            lifetimes: &mut self.lifetimes,
            local_bytes: None,
            argument_alignment: None,
            helpers: Helpers::default(),
            berths: None,
            taken_over: Value::NONE,
            selector_numbers: FxHashMap::default(),
            parameters: ArgumentLayout::default(),
            result_places: ResultPlaces::new(),
            saved_arguments: None,
            unnamed: Vec::new(),
            returns_twice: None,
            keeps_incoming_arguments: true,
            block: 0,
            cursor: 0,
            epoch: 0,
            group: 0,
            location: ir::Location::default(),
            error: None,
        })
    }
}

pub struct Selection<'a> {
    pub context: Context<'a>,
    pub function: &'a ir::Function,
    pub flow: &'a ControlFlow,
    pub machine: &'a mut machine::Function,
    /// Where this function's parameters arrive.
    pub parameters: ArgumentLayout,
    pub lifetimes: &'a mut Lifetimes,
    /// Where the entry must store the argument registers for `va_start`.
    pub saved_arguments: Option<Address>,

    pub(super) facts: &'a mut IndexVec<Value, Facts>,
    /// Empty when not optimising.
    pub(super) bits: &'a mut IndexVec<Value, Bits>,
    /// By position in the block order.
    pub(super) notes: &'a mut Vec<BlockNotes>,
    pub(super) hoisted: &'a mut Vec<Hoisted>,
    /// Whether floats are in general registers, and 64 bits in two of those.
    pub(super) has_pairs: bool,
    /// The size of all the locals, once that has been asked.
    pub(super) local_bytes: Option<u64>,
    /// Likewise, the greatest alignment of the stack arguments of calls.
    pub(super) argument_alignment: Option<Alignment>,
    pub(super) helpers: Helpers,
    /// `None` if there are no safepoints.
    pub(super) berths: Option<Box<Berths>>,
    /// An instruction with an effect that a later one has done, or `NONE`.
    pub(super) taken_over: Value,
    /// The inverse of the machine function's `selectors`.
    pub(super) selector_numbers: FxHashMap<Option<ir::GlobalId>, u32>,
    pub(super) result_places: ResultPlaces,
    /// Whether the function calls one that returns twice, once that has been asked.
    pub(super) returns_twice: Option<bool>,
    /// The definitions on entry of the argument registers that no parameter names.
    pub(super) unnamed: Vec<Operand>,
    /// False if a tail call may overwrite this function's stack arguments.
    pub(super) keeps_incoming_arguments: bool,

    // The IR instruction being selected: its block's position, its index in `Function::order`, its memory epoch, and
    // where its machine instructions start.
    pub(super) block: usize,
    pub(super) cursor: usize,
    pub(super) epoch: u32,
    pub(super) group: usize,
    pub(super) location: ir::Location,
    pub(super) error: Option<Error>,
}

impl<'a> Selection<'a> {
    #[inline]
    pub fn definition(&self, value: Value) -> &'a ir::Instruction {
        &self.function[value]
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value)
    }

    /// The register that the rule for `value` must define.
    #[inline]
    pub fn result(&mut self, value: Value) -> Virtual {
        let known = self.facts[value].register;
        if known != Virtual::NONE { known } else { self.first_result(value) }
    }

    #[inline(never)]
    pub(super) fn first_result(&mut self, value: Value) -> Virtual {
        let register = self.temporary(self.type_of(value));
        self.facts[value].register = register;
        register
    }

    #[inline(always)]
    pub fn temporary(&mut self, ty: Type) -> Virtual {
        if !ty.is_integer() | self.has_pairs {
            return self.other_temporary(ty);
        }
        self.machine.new_virtual(Class::General, working_width(ty))
    }

    fn other_temporary(&mut self, ty: Type) -> Virtual {
        let width = Width::holding(ty.bits());
        if width > Width::Bits128 {
            self.machine.frame.needs |= machine::FrameNeeds::WIDE_VECTORS;
        }
        self.machine.new_virtual(self.class_of(ty), width)
    }

    #[inline]
    pub fn class_of(&self, ty: Type) -> Class {
        let is_general = if self.has_pairs { ty.bits() <= 32 } else { ty.is_integer() };
        if is_general { Class::General } else { Class::Vector }
    }

    /// The size of a general register, which is that of a pointer.
    #[inline]
    pub fn register_bits(&self) -> u32 {
        self.function.pointer.bits()
    }

    #[inline]
    pub fn emit(&mut self, instruction: Instruction, operands: &[Operand]) {
        let instruction = self.machine.with_operands(instruction, operands);
        self.push(instruction);
    }

    /// Emits an instruction whose operands are in place already.
    #[inline]
    pub fn push(&mut self, mut instruction: Instruction) {
        instruction.location = self.location;
        self.machine.instructions.push(instruction);
    }

    /// The instruction that the current rule emitted last.
    #[inline]
    pub fn last(&mut self) -> &mut Instruction {
        let last = self.machine.instructions.len() - 1;
        &mut self.machine.instructions[last]
    }

    pub fn copy(&mut self, into: Virtual, from: Virtual) {
        let copy = Instruction::new(Opcode::COPY, self.machine.virtuals[into].width);
        self.emit(copy, &[Operand::defined(into), Operand::used(from)]);
    }

    /// Emits no code, and keeps accesses on their own sides.
    pub fn compiler_barrier(&mut self) {
        self.emit(Instruction { traits: Traits::EFFECT, ..Instruction::nothing() }, &[]);
    }

    /// The number by which an instruction names `registers` as its clobbers.
    pub fn clobbers(&mut self, registers: RegisterSet) -> u8 {
        let sets = &mut self.machine.clobbers;
        let index = sets.iter().position(|&set| set == registers).unwrap_or_else(|| {
            sets.push(registers);
            sets.len() - 1
        });
        u8::try_from(index).unwrap_or_else(|_| {
            self.refuse(Error::unsupported("more than 255 different clobber lists in one function"));
            0
        })
    }

    /// A slot that names a place in the frame and takes no space of its own.
    pub fn area(&mut self, kind: SlotKind) -> SlotId {
        self.machine.frame.add_slot(kind, 0, Alignment::BYTE)
    }

    /// The address of a function of the run-time library that the IR does not name.
    pub fn helper(&mut self, name: &'static str) -> Address {
        let helpers = &mut self.machine.helpers;
        let position = helpers.iter().position(|&known| known == name).unwrap_or_else(|| {
            helpers.push(name);
            helpers.len() - 1
        });
        Address::anchored(Anchor::External, (self.function.externals.len() + position) as u32)
    }

    pub fn scratch_slot(&mut self, size: u64, alignment: Alignment) -> Address {
        Address::of_slot(self.machine.frame.add_slot(SlotKind::Local(LocalContents::Plain), size, alignment))
    }

    /// Makes selection fail. The rule need not emit anything.
    #[cold]
    pub fn refuse(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// Refuses an instruction that legalisation should have removed, or that the target lacks.
    #[cold]
    pub fn refuse_instruction(&mut self, value: Value) {
        let instruction = self.definition(value);
        let first = self.function.operands(value).first().map_or(instruction.ty, |&operand| self.type_of(operand));
        self.refuse(Error::unsupported(format_args!(
            "the operation {:?} from {first} to {}",
            instruction.op, instruction.ty
        )));
    }
}

/// The width of a type in memory.
#[inline]
pub fn width_of(ty: Type) -> Width {
    Width::holding(ty.bits())
}

/// The width at which arithmetic on an integer type is done.
#[inline]
pub fn working_width(ty: Type) -> Width {
    if ty == Type::I64 { Width::Bits64 } else { Width::Bits32 }
}
