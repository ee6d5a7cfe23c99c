//! Addresses, stack space, loads, stores and atomic operations.

use skelp_ir::{
    Access, Alignment, AtomicOp, Block, Build, Condition, Flags, Instruction, LocalContents, Op, Ordering, Result,
    Sign, Type, Value,
};
use smallvec::smallvec;

use super::{Builder, Operand, expect, expect_pointer, expect_that};
use crate::limits;
use crate::program::data::Step;
use crate::program::{Form, Shape, SourceType};

/// What an instruction states about its access to memory.
#[derive(Clone, Copy, Default)]
pub struct MemoryOrder {
    pub alignment: Option<Alignment>,
    pub ordering: Ordering,
    pub volatile: bool,
}

impl MemoryOrder {
    #[inline]
    fn flags(self) -> Flags {
        if self.volatile { Flags::PINNED } else { Flags::empty() }
    }
}

/// A `getelementptr` whose indices are being read.
pub struct Address {
    source: SourceType,
    inside: Option<SourceType>,
    base: Operand,
    /// The sum of the constant parts so far.
    offset: i64,
}

impl Builder<'_> {
    #[inline(always)]
    pub fn begin_address(&mut self, source: SourceType, base: Operand) -> Result<Address> {
        expect_that(base, SourceType::has_pointers, "a pointer")?;
        Ok(Address { source, inside: None, base, offset: 0 })
    }

    #[inline(always)]
    pub fn index(&mut self, address: &mut Address, index: Operand) -> Result<()> {
        expect_that(index, SourceType::has_integers, "an integer")?;
        let number = if index.ty.ir.is_vector() {
            let number;
            (address.base, number) = self.vector_index(address.base, index)?;
            number
        } else {
            let row = &self.out[index.value];
            (row.op == Op::Constant).then(|| index.ty.ir.signed(row.immediate()))
        };
        let (inside, step) = self.scope.step(address.source, address.inside, number)?;
        address.inside = Some(inside);
        match (step, number) {
            (Step::Offset(offset), _) => address.offset = address.offset.wrapping_add(offset as i64),
            (Step::Stride(stride), Some(number)) => {
                address.offset = address.offset.wrapping_add(number.wrapping_mul(stride as i64));
            }
            (Step::Stride(0), None) => {}
            (Step::Stride(stride), None) => address.base.value = self.add_scaled(address.base, index, stride)?,
        }
        Ok(())
    }

    /// The base as a vector, and the number that every lane of `index` holds, if there is one.
    #[cold]
    fn vector_index(&mut self, mut base: Operand, index: Operand) -> Result<(Operand, Option<i64>)> {
        let ty = base.ty.lane().shaped_as(index.ty.ir);
        if !base.ty.ir.is_vector() {
            base = Operand { ty, value: self.out.unary(Op::Splat, ty.ir, base.value) };
        }
        expect(base, ty)?;
        self.spend(ty.ir.lanes().into())?;
        if self.out[index.value].op != Op::Words || index.ty.ir.lane_bits() > 64 {
            return Ok((base, None));
        }
        let words = self.out.words_of(index.value);
        Ok((base, words.iter().all(|&word| word == words[0]).then(|| index.ty.ir.signed(words[0]))))
    }

    #[inline(never)]
    fn add_scaled(&mut self, base: Operand, index: Operand, stride: u64) -> Result<Value> {
        let (ty, pointer) = (base.ty.ir, self.out.pointer);
        let mut scaled = self.out.resize(index.value, Sign::Signed, index.ty.ir.with_lane(pointer));
        if let (false, Ok(stride)) = (ty.is_vector(), u32::try_from(stride)) {
            return Ok(self.out.append(Instruction::new(Op::Index, ty, [base.value, scaled]).with_index(stride)));
        }
        self.spend(2 * u64::from(ty.lanes()))?;
        if stride != 1 {
            scaled = self.out.binary_with(Op::Multiply, scaled, stride as i64);
        }
        if self.out.type_of(scaled) != ty {
            scaled = self.out.unary(Op::Splat, ty, scaled);
        }
        Ok(self.out.binary(Op::Add, base.value, scaled))
    }

    #[inline(always)]
    pub fn end_address(&mut self, Address { base, offset, .. }: Address) -> Operand {
        let offset = if self.out.pointer == Type::I32 { (offset as i32).into() } else { offset };
        Operand { ty: base.ty, value: self.offset(base.value, offset) }
    }

    /// As `Function::offset`, but a constant address stays a constant, and a vector of addresses will do.
    #[inline(always)]
    fn offset(&mut self, base: Value, offset: i64) -> Value {
        if offset == 0 {
            return base;
        }
        let row = &self.out[base];
        if matches!(row.op, Op::Global | Op::Constant) || row.ty.is_vector() {
            return self.unusual_offset(base, offset);
        }
        self.out.offset(base, offset)
    }

    #[inline(never)]
    fn unusual_offset(&mut self, base: Value, offset: i64) -> Value {
        let row = self.out[base];
        if row.ty.is_vector() {
            let offset = self.out.constant(self.out.pointer, offset as u64);
            let offset = self.out.unary(Op::Splat, row.ty, offset);
            return self.out.binary(Op::Add, base, offset);
        }
        let sum = row.immediate().wrapping_add(offset as u64);
        match row.op {
            Op::Constant => self.out.constant(row.ty, sum),
            _ if i32::try_from(sum as i64).is_ok() => self.out.add(row.with_immediate(sum)),
            _ => self.out.offset(base, offset),
        }
    }

    /// `count` is `None` for one element.
    #[inline(always)]
    pub fn allocate(
        &mut self,
        element: SourceType,
        count: Option<Operand>,
        alignment: Option<Alignment>,
        address_space: u64,
    ) -> Result<Operand> {
        refuse!(address_space != 0, "an alloca in the address space {address_space}");
        let ty = self.scope.pointer(0)?;
        let measure = self.scope.measure(element)?;
        let alignment = alignment.unwrap_or(measure.alignments.preferred);
        let count = count.map(|count| expect_that(count, SourceType::is_integer, "an integer")).transpose()?;
        let fixed = count.map_or(Some(1), |count| self.out.as_constant(count));
        let size = fixed.and_then(|count| count.checked_mul(measure.size)).filter(|&size| size <= limits::TYPE_BYTES);
        let bytes = match (size, count) {
            // Programs take `alloca(0)` for the top of the stack, as it is under GCC.
            (Some(size), _) if self.block() == Block::ENTRY && fixed != Some(0) => {
                let contents = match if fixed == Some(1) { measure.buffer } else { fixed.max(measure.buffer) } {
                    Some(length) if length >= self.least_buffer() => LocalContents::LargeBuffer,
                    Some(_) => LocalContents::Array,
                    None => LocalContents::Plain,
                };
                return Ok(Operand { ty, value: self.out.local(size, alignment, contents) });
            }
            (None, Some(count)) => {
                let count = self.resize(count, Sign::Unsigned, ty.ir);
                if measure.size == 1 { count } else { self.out.binary_with(Op::Multiply, count, measure.size as i64) }
            }
            _ => self.out.constant(ty.ir, size.unwrap_or(measure.size)),
        };
        self.emit(ty, Instruction::new(Op::Allocate(alignment), ty.ir, [bytes]))
    }

    fn least_buffer(&self) -> u64 {
        let program = self.program;
        let list = &program.lists[program.symbols[self.out.global].attributes as usize];
        program.sets[list.set as usize].buffer_size.unwrap_or(8)
    }

    #[inline(always)]
    fn access(&self, ty: SourceType, pointer: Operand, order: MemoryOrder) -> Result<Access> {
        expect_pointer(pointer)?;
        let is_atomic = order.ordering != Ordering::None;
        if is_atomic && !(ty.is_leaf() && ty.ir.bits() >= 8 && ty.ir.bits().is_power_of_two()) {
            return Err(ty.unexpected("an atomic value whose size in bytes is a power of two"));
        }
        let alignment = match order.alignment {
            Some(alignment) => alignment,
            None if is_atomic => Alignment::at_least(ty.ir.bytes().into()),
            None => self.usual_alignment(ty)?,
        };
        Ok(Access { alignment, ordering: order.ordering, address_space: pointer.ty.address_space() })
    }

    #[cold]
    fn usual_alignment(&self, ty: SourceType) -> Result<Alignment> {
        Ok(self.scope.measure(ty)?.alignments.required)
    }

    #[inline(always)]
    pub fn load(&mut self, ty: SourceType, pointer: Operand, order: MemoryOrder) -> Result<Operand> {
        require!(!matches!(order.ordering, Ordering::Release | Ordering::AcquireRelease), "a load cannot release");
        let (access, flags) = (self.access(ty, pointer, order)?, order.flags());
        let load = Instruction::new(Op::Load, ty.ir, [pointer.value]).with_flags(flags).with_access(access);
        if ty.is_leaf() {
            return self.emit(ty, load);
        }
        Ok(Operand { ty, value: self.load_aggregate(ty, pointer.value, access, flags)? })
    }

    #[cold]
    fn load_aggregate(&mut self, ty: SourceType, pointer: Value, access: Access, flags: Flags) -> Result<Value> {
        let loaded = self.build_aggregate(ty, &mut |this, _, ty, offset| {
            let load = Instruction::new(Op::Load, ty, [this.offset(pointer, offset as i64)]);
            this.out.append(load.with_flags(flags).with_access(at_offset(access, offset)))
        });
        Ok(loaded?.value)
    }

    #[inline(always)]
    pub fn store(&mut self, stored: Operand, pointer: Operand, order: MemoryOrder) -> Result<Operand> {
        require!(!matches!(order.ordering, Ordering::Acquire | Ordering::AcquireRelease), "a store cannot acquire");
        let (access, flags) = (self.access(stored.ty, pointer, order)?, order.flags());
        let store = Instruction::new(Op::Store, Type::VOID, [stored.value, pointer.value]);
        if stored.ty.is_leaf() {
            return self.emit(SourceType::VOID, store.with_flags(flags).with_access(access));
        }
        self.store_aggregate(stored.ty, [stored.value, pointer.value], access, flags).map(|()| Operand::VOID)
    }

    #[cold]
    fn store_aggregate(
        &mut self,
        ty: SourceType,
        [value, pointer]: [Value; 2],
        access: Access,
        flags: Flags,
    ) -> Result<()> {
        let stores = self.build_aggregate(ty, &mut |this, index, _, offset| {
            let operands = [this.leaf(Operand { ty, value }, index), this.offset(pointer, offset as i64)];
            let store = Instruction::new(Op::Store, Type::VOID, operands);
            this.out.append(store.with_flags(flags).with_access(at_offset(access, offset)))
        });
        stores.map(drop)
    }

    pub fn atomic(&mut self, op: AtomicOp, pointer: Operand, operand: Operand, order: MemoryOrder) -> Result<Operand> {
        use AtomicOp::*;
        require!(order.ordering != Ordering::None, "expected an atomic ordering");
        let access = self.access(operand.ty, pointer, order)?;
        let value = match op {
            Exchange => operand.value,
            FloatAdd | FloatSubtract | FloatMaxNum | FloatMinNum | FloatMaximum | FloatMinimum => {
                expect_that(operand, SourceType::has_floats, "a floating-point value")?
            }
            _ => expect_that(operand, SourceType::is_integer, "an integer")?,
        };
        let atomic = Instruction::new(Op::Atomic(op), operand.ty.ir, [pointer.value, value]);
        self.emit(operand.ty, atomic.with_access(access))
    }

    /// The operands are the pointer, the expected value and the new one; `failure` is the ordering if they differ.
    pub fn compare_exchange(
        &mut self,
        operands: [Operand; 3],
        order: MemoryOrder,
        failure: Ordering,
    ) -> Result<Operand> {
        use Ordering::*;
        let [pointer, expected, new] = operands;
        require!(order.ordering != None && failure != None, "expected an atomic ordering");
        expect_that(expected, |ty| ty.ir.is_integer(), "an integer or a pointer")?;
        let access = self.access(expected.ty, pointer, order)?;
        refuse!(access.address_space != 0, "cmpxchg in the address space {}", access.address_space);
        refuse!(access.alignment.bytes() < expected.ty.ir.bytes().into(), "a cmpxchg that is not aligned to its size");
        let ordering = match (order.ordering, failure) {
            (_, SequentiallyConsistent) | (Relaxed, Acquire) => failure,
            (Release, Acquire) => AcquireRelease,
            (success, _) => success,
        };
        let operands = [pointer.value, expected.value, expect(new, expected.ty)?];
        let exchange = Instruction::new(Op::CompareExchange(ordering), expected.ty.ir, operands);
        let old = self.out.append(exchange.with_flags(Flags::PINNED));
        let leaves = [old, self.out.compare(Condition::Equal, old, expected.value)];
        let pair = Shape { form: Form::Structure { packed: false }, parts: smallvec![expected.ty, SourceType::I1] };
        let pair = self.scope.intern(pair)?;
        self.build(pair, |_, index, _, _| leaves[index])
    }

    pub fn fence(&mut self, ordering: Ordering, single_thread: bool) -> Result<Operand> {
        require!(!matches!(ordering, Ordering::None | Ordering::Relaxed), "a fence must acquire or release");
        let ordering = if single_thread { Ordering::None } else { ordering };
        self.emit(SourceType::VOID, Instruction::new(Op::Fence(ordering), Type::VOID, []))
    }

    pub fn variadic_argument(&mut self, list: Operand, ty: SourceType) -> Result<Operand> {
        refuse!(!ty.is_leaf(), "va_arg of {ty}");
        self.emit(ty, Instruction::new(Op::VariadicArgument, ty.ir, [expect_pointer(list)?]))
    }
}

fn at_offset(access: Access, offset: u64) -> Access {
    Access { alignment: access.alignment.at_offset(offset), ..access }
}
