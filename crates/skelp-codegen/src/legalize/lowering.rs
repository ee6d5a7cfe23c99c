//! Rewrites blocks, and sends each illegal instruction to its rule.

use std::fmt::Display;

use skelp_ir::index_vec::IndexVec;
use skelp_ir::{
    Block, Build, Error, Function, Instruction, Kind, Op, Ordering, Replacements, Result, Span, Type, Value,
};
use smallvec::SmallVec;

use super::LegalTypes;
use super::memory_comparison::inline_comparison;
use super::parts::Form;
use super::rules::Rules;
use super::vector::SortedLoads;

pub type List = SmallVec<[Value; 8]>;

/// The most rows that legalising one function may add, and the most parts that its values may be cut into.
const GROWTH_LIMIT: usize = if cfg!(fuzzing) { 1 << 13 } else { 1 << 24 };

fn too_many_parts() -> Error {
    Error::unsupported(format_args!("integers or vectors that expand to over {GROWTH_LIMIT} values"))
}

/// Parameters, arguments and results are cut up with no instruction to count them, so they are counted beforehand.
pub fn check_parts(types: &LegalTypes, function: &Function) -> Result<()> {
    let listed = function.lists.iter().filter_map(|&value| function.values.get(value)).map(|row| row.ty);
    let illegal = listed.chain(function.signature.results.iter().copied()).filter(|&ty| !types.contains(ty));
    let parts = illegal.map(|ty| u64::from(ty.lanes() * ty.lane_bits().div_ceil(types.word.bits())));
    if parts.sum::<u64>() > GROWTH_LIMIT as u64 { Err(too_many_parts()) } else { Ok(()) }
}

/// Each table is empty until it is needed, and grows as far as its last entry.
#[derive(Default)]
pub struct Tables {
    /// How each value of an illegal type is held.
    pub forms: IndexVec<Value, Form>,
    pub parts: Vec<Value>,
    pub sorted_loads: SortedLoads,
    /// What stands for each lowered value of a legal type.
    replacements: Replacements,
    /// Whether anything names each row.
    used: IndexVec<Value, bool>,
}

/// The state of legalising one function.
pub struct Lowering<'a> {
    pub rules: &'a Rules<'a>,
    pub types: LegalTypes,
    pub function: &'a mut Function,
    pub tables: &'a mut Tables,
    /// The block being written.
    pub block: Block,
    /// The edges of the block being rewritten, which go to the last of the blocks that it becomes.
    pub exits: Span,
    /// The last instruction that the block had.
    pub terminator: Value,
    /// The parameter that says where the results go, or `NONE` if they go in registers.
    pub result_address: Value,
    /// Whether a call in this block was given that address.
    pub has_stored_results: bool,
    /// The row being lowered, and the one before it in its block or `NONE`.
    pub current: Value,
    pub previous: Value,
    /// The local that `scratch` lends, or `NONE`.
    pub scratch: Value,
    row_limit: usize,
    /// The first failure. Rules carry on past one with undefined values, so that they need not return a `Result`.
    error: Option<Error>,
}

impl<'a> Lowering<'a> {
    pub fn new(rules: &'a Rules<'a>, function: &'a mut Function, tables: &'a mut Tables) -> Self {
        tables.forms.clear();
        tables.parts.clear();
        tables.replacements.clear();
        tables.used.clear();
        Self {
            rules,
            types: rules.types,
            row_limit: function.values.len() + GROWTH_LIMIT,
            function,
            tables,
            block: Block::ENTRY,
            exits: Span::EMPTY,
            terminator: Value::NONE,
            result_address: Value::NONE,
            has_stored_results: false,
            current: Value::NONE,
            previous: Value::NONE,
            scratch: Value::NONE,
            error: None,
        }
    }

    /// Lowers the instructions of `block` that are affected. `is_split` says that a value of an illegal type enters the
    /// function or leaves the block there.
    #[inline]
    pub fn rewrite(&mut self, block: Block, is_split: bool, is_affected: impl Fn(&Function, Value) -> bool) {
        let instructions = self.function.instructions(block);
        if !is_split && !instructions.iter().any(|&value| is_affected(self.function, value)) || self.error.is_some() {
            return;
        }
        (self.block, self.exits, self.previous) = (block, self.function.blocks[block].edges, Value::NONE);
        self.terminator = self.function.terminator(block);
        let old = self.function.begin_block(block);
        if is_split && block == Block::ENTRY {
            self.receive_parameters();
        }
        for position in old.range() {
            let value = self.function.order[position];
            if is_split && position + 1 == old.end as usize {
                self.function.location = self.function[value].location;
                self.split_edge_arguments();
            }
            if is_affected(self.function, value) && self.error.is_none() {
                self.lower_row(value);
            } else {
                self.function.order.push(value);
            }
            self.previous = value;
        }
        self.function.end_block(self.block);
        self.function.blocks[self.block].edges = self.exits;
    }

    /// Splits the parameters of the blocks from number `first` on, and puts in the replacements.
    pub fn finish(mut self, first: usize) -> Result<()> {
        if let Some(error) = self.error {
            return Err(error);
        }
        for block in self.function.blocks.indices().skip(first) {
            self.split_block_parameters(block);
        }
        self.function.debug.note_replacements(self.function.values.len(), |value| match self.tables.forms.get(value) {
            Some(&Form::Promoted { container, .. }) => container,
            _ => value,
        });
        self.tables.replacements.apply(self.function);
        Ok(())
    }

    fn lower_row(&mut self, value: Value) {
        self.current = value;
        self.function.location = self.function[value].location;
        let written = self.function[value];
        if let Some(result) = self.test_for_power_of_two(written) {
            return self.define(value, result);
        }
        for operand in self.function.operands_mut(value) {
            *operand = self.tables.replacements.resolve(*operand);
        }
        let row = self.function[value];
        match row.op {
            Op::Call | Op::Invoke => match inline_comparison(self.rules, self.function, &row) {
                Some(comparison) => self.compare_memory(comparison),
                None => self.lower_call(row),
            },
            Op::Load if let Some(&fields) = self.tables.sorted_loads.get(&value) => {
                let sorted = self.load_sorted(row, fields);
                self.define(value, sorted);
            }
            Op::Return => self.lower_return(row),
            Op::Store if self.store_interleaved(&row).is_some() => {}
            _ => {
                let result = self.vector_idiom(&written).unwrap_or_else(|| self.emit(row));
                self.define(value, result);
                if row.ty.is_vector() {
                    // A later row may end an idiom that this one is part of.
                    self.function[value] = written;
                }
            }
        }
    }

    /// What stands for `value`, which an instruction named before this pass.
    #[inline]
    pub fn resolve(&mut self, value: Value) -> Value {
        self.tables.replacements.resolve(value)
    }

    /// Makes `result` stand for `value`, which has the same type.
    pub fn define(&mut self, value: Value, result: Value) {
        let ty = self.type_of(value);
        if !self.types.contains(ty) {
            let form = self.form(result);
            self.set_form(value, form);
        } else if ty != Type::VOID {
            // In an unreachable block a value may come down to itself.
            let result = self.resolve(result);
            let result = if result == value { self.function.undefined(ty) } else { result };
            self.tables.replacements.insert(self.function, value, result);
        }
    }

    /// Adds `instruction` only if it is legal as it stands.
    pub fn attempt(&mut self, instruction: Instruction) -> Option<Value> {
        self.has(instruction).then(|| self.function.append(instruction))
    }

    /// Whether the selector takes `instruction`.
    pub fn has(&self, instruction: Instruction) -> bool {
        self.rules.is_legal(self.function, &instruction)
    }

    /// Whether the selector takes `op` on `count` unknown operands of `ty`, or of some register with its lanes.
    pub fn has_on(&mut self, op: Op, ty: Type, count: usize) -> bool {
        let ty = if self.is_in_registers(ty) { self.narrowest_register(ty) } else { ty };
        let operands: List = (0..count).map(|_| self.function.add(Instruction::new(Op::Parameter, ty, []))).collect();
        let result = if matches!(op, Op::Compare(_) | Op::FloatCompare(_)) { ty.as_integer() } else { ty };
        self.has(Instruction::from_slice(op, result, &operands))
    }

    fn lower(&mut self, instruction: Instruction) -> Value {
        use Op::*;
        let ty = instruction.ty;
        let source = instruction.operands(&self.function.lists).first().map_or(ty, |&first| self.type_of(first));
        match instruction.op {
            Load | Store if instruction.access().ordering != Ordering::None => self.lower_atomic_access(instruction),
            Load => self.lower_load(instruction),
            Store => self.lower_store(instruction),
            Atomic(op) => self.lower_atomic(instruction, op),
            CompareExchange(ordering) => self.lower_compare_exchange(instruction, ordering),
            MemoryCopy(alignment) | MemoryMove(alignment) | MemorySet(alignment) => {
                self.lower_transfer(instruction, alignment)
            }
            VariadicCopy => self.lower_variadic_copy(instruction),
            VariadicArgument => self.lower_variadic_argument(instruction),
            Bitcast => self.lower_bitcast(instruction.operand(0), ty),
            Freeze => self.lower_freeze(instruction),
            Select if source == Type::I1 => self.lower_select(instruction),
            _ if ty.is_vector() || source.is_vector() => self.lower_vector(instruction),
            Reduce(_) => self.lower_vector(instruction),
            _ if ty.kind() != Kind::Integer && !ty.is_float() => self.refuse_operation(&instruction),
            _ if ty.is_float() || source.is_float() => self.lower_float(instruction),
            _ => self.lower_integer(instruction),
        }
    }

    /// Whether anything may use the row being lowered.
    pub fn is_current_used(&mut self) -> bool {
        let used = &mut self.tables.used;
        if used.is_empty() {
            used.resize(self.function.values.len(), false);
            let direct = self.function.values.iter().filter(|row| row.list().is_none());
            for &operand in direct.flat_map(|row| row.operands(&[])).chain(&self.function.lists) {
                if let Some(is_used) = used.get_mut(operand) {
                    *is_used = true;
                }
            }
        }
        used[self.current]
    }

    #[cold]
    pub fn refuse(&mut self, what: impl Display, ty: Type) -> Value {
        self.error.get_or_insert_with(|| Error::unsupported(what));
        self.function.undefined(ty)
    }

    #[cold]
    pub fn refuse_operation(&mut self, instruction: &Instruction) -> Value {
        let first = instruction.operands(&self.function.lists).first();
        let source = first.map_or(instruction.ty, |&first| self.type_of(first));
        self.refuse(format_args!("the operation {:?} on {source}", instruction.op), instruction.ty)
    }
}

impl Build for Lowering<'_> {
    #[inline]
    fn function(&mut self) -> &mut Function {
        self.function
    }

    /// Adds legal instructions that do the work of `instruction`, and returns its value if it has one.
    fn emit(&mut self, instruction: Instruction) -> Value {
        if let Some(value) = self.fold(&instruction) {
            return value;
        }
        if self.rules.is_legal(self.function, &instruction) && !self.rules.avoids_division(self.function, &instruction)
        {
            return self.function.append(instruction);
        }
        if self.function.values.len() > self.row_limit || self.tables.parts.len() > GROWTH_LIMIT {
            self.error.get_or_insert_with(too_many_parts);
            return self.function.undefined(instruction.ty);
        }
        self.lower(instruction)
    }
}
