//! Turns constants into bytes and references to symbols.

use skelp_ir::{Data, DataReference, Error, Op, Place, Result, Span, Type, arithmetic};

use super::types::Form;
use super::{Binary, Cast, Constant, Operator, Program, Scope, SourceType};
use crate::limits;

/// `target - base + addend`: the most that a relocation can express.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub target: Option<Place>,
    pub base: Option<Place>,
    pub addend: i64,
}

impl Sum {
    fn number(addend: i64) -> Self {
        Self { addend, ..Self::default() }
    }

    fn as_number(self) -> Option<i64> {
        (self.target.is_none() && self.base.is_none()).then_some(self.addend)
    }

    fn negated(self) -> Self {
        Self { target: self.base, base: self.target, addend: self.addend.wrapping_neg() }
    }

    fn plus(mut self, mut other: Self) -> Option<Self> {
        if self.target == other.base {
            (self.target, other.base) = (None, None);
        }
        if self.base == other.target {
            (self.base, other.target) = (None, None);
        }
        let clash = self.target.and(other.target).or(self.base.and(other.base)).is_some();
        let addend = self.addend.wrapping_add(other.addend);
        (!clash).then_some(Self { target: self.target.or(other.target), base: self.base.or(other.base), addend })
    }
}

/// Arithmetic in `ty`. An address can only be added or subtracted.
fn fold(operator: Binary, ty: Type, left: Sum, right: Sum) -> Option<Sum> {
    match operator.on_integers().0 {
        Op::Add => left.plus(right),
        Op::Subtract => left.plus(right.negated()),
        op => {
            let [left, right] = [left.as_number()?, right.as_number()?].map(|number| number as u64 & ty.mask());
            arithmetic::binary(op, ty, left, right).map(|bits| Sum::number(bits as i64))
        }
    }
}

impl Scope<'_> {
    /// The value of a scalar of up to 64 bits, as the linker would compute it.
    pub fn evaluate(&self, constant: (SourceType, Constant)) -> Result<Sum> {
        self.sum(constant, &mut 0)
    }

    fn sum(&self, (ty, constant): (SourceType, Constant), operators: &mut u32) -> Result<Sum> {
        refuse!(!ty.is_leaf() || ty.ir.bits() > 64, "a constant expression of {ty} in an initialiser");
        let place = |place| Some(Sum { target: Some(place), ..Sum::default() });
        if matches!(constant, Constant::Expression(..) | Constant::Address(..)) {
            *operators += 1;
            let most = limits::EXPRESSION_OPERATORS;
            refuse!(*operators > most, "a constant expression of more than {most} operators");
        }
        let sum = match constant {
            _ if ty.ir.is_vector() => None,
            Constant::Global(global) => place(Place::Global(global)),
            Constant::Label(function, block) => place(Place::Label(function, block)),
            Constant::Address(source, operands) => Some(self.sum_address(source, operands, operators)?),
            Constant::Expression(operator, operands) => match (operator, self.operands(operands)) {
                (Operator::Cast(cast), &[operand]) => {
                    let operand = self.constant(operand)?;
                    let (from, sum) = (operand.0.ir, self.sum(operand, operators)?);
                    match cast {
                        Cast::SignExtend => sum.as_number().map(Sum::number),
                        Cast::Truncate | Cast::Bits | Cast::AddressSpace => Some(sum),
                        Cast::ZeroExtend | Cast::PointerToInteger | Cast::IntegerToPointer => match sum.as_number() {
                            Some(number) => Some(Sum::number(number & from.mask() as i64)),
                            None => (ty.ir.bits() <= from.bits()).then_some(sum),
                        },
                        _ => None,
                    }
                }
                (Operator::Binary(binary), &[left, right]) if ty.is_integer() => {
                    let left = self.sum(self.constant(left)?, operators)?;
                    fold(binary, ty.ir, left, self.sum(self.constant(right)?, operators)?)
                }
                _ => None,
            },
            _ => self.words(ty.ir, constant).and_then(|mut words| words.next()).map(|bits| Sum::number(bits as i64)),
        };
        let sum = sum.ok_or_else(|| constant.refusal())?;
        Ok(Sum { addend: ty.ir.signed(sum.addend as u64), ..sum })
    }

    fn sum_address(&self, source: SourceType, operands: Span, operators: &mut u32) -> Result<Sum> {
        let Some((&base, indices)) = self.operands(operands).split_first() else { malformed!("expected an address") };
        let mut sum = self.sum(self.constant(base)?, operators)?;
        let mut inside = None;
        for &index in indices {
            let index = self.sum(self.constant(index)?, operators)?.as_number();
            let index = index.ok_or_else(|| Error::unsupported("an address used as an index in an initialiser"))?;
            let (next, step) = self.step(source, inside, Some(index))?;
            sum.addend = sum.addend.wrapping_add(match step {
                Step::Offset(offset) => offset as i64,
                Step::Stride(stride) => index.wrapping_mul(stride as i64),
            });
            inside = Some(next);
        }
        Ok(sum)
    }

    /// One index of a `getelementptr` into `source`, which has reached `inside` unless this index is the first.
    #[inline(always)]
    pub fn step(
        &self,
        source: SourceType,
        inside: Option<SourceType>,
        index: Option<i64>,
    ) -> Result<(SourceType, Step)> {
        match inside {
            None if source == SourceType::I8 || index == Some(0) => Ok((source, Step::Stride(1))),
            None => Ok((source, Step::Stride(self.size_of(source)?))),
            Some(vector) if vector.ir.is_vector() => {
                let lane = vector.lane();
                refuse!(lane.ir.bits() % 8 != 0, "getelementptr into {}", { vector });
                Ok((lane, Step::Stride(lane.ir.bytes().into())))
            }
            Some(aggregate) => {
                let composite = self.aggregate(aggregate)?;
                if let Some(second) = composite.second_element() {
                    return Ok((second.ty, Step::Stride(second.offset)));
                }
                let Some(index) = index else { malformed!("an index into a structure must be constant") };
                let member = composite.member(index as u64)?;
                Ok((member.ty, Step::Offset(member.offset)))
            }
        }
    }
}

/// What one index adds to an address.
pub enum Step {
    Offset(u64),
    /// The index times this.
    Stride(u64),
}

pub struct DataWriter<'a> {
    program: &'a Program,
    scope: &'a Scope<'a>,
    out: &'a mut Data,
    /// How many members have been looked at. Constants may share their parts, so the input does not bound this.
    visits: u64,
}

impl<'a> DataWriter<'a> {
    pub fn new(program: &'a Program, scope: &'a Scope<'a>, out: &'a mut Data) -> Self {
        Self { program, scope, out, visits: 0 }
    }

    pub fn write(mut self, (ty, constant): (SourceType, Constant)) -> Result<()> {
        self.out.size = self.scope.measure(ty)?.size;
        self.out.bytes.clear();
        self.out.references.clear();
        self.out.character_size = self.scope.composite(ty).and_then(|composite| match composite.shape.form {
            Form::Array { .. } => {
                let element = composite.shape.parts[0];
                (element.is_integer() && matches!(element.ir.bits(), 8 | 16 | 32)).then_some(element.ir.bytes() as u8)
            }
            _ => None,
        });
        self.place(ty, constant, 0)
    }

    #[inline(always)]
    fn place(&mut self, ty: SourceType, constant: Constant, offset: u64) -> Result<()> {
        match constant {
            Constant::Zero | Constant::Undefined => Ok(()),
            _ if !ty.is_leaf() => self.place_aggregate(ty, constant, offset),
            _ if ty.ir.is_vector() => self.place_vector(ty, constant, offset),
            Constant::Number(bits) if ty.ir.bits() <= 64 => {
                let end = extend_to(self.out, offset, ty.ir.bytes() as usize)?;
                self.out.bytes.extend_from_slice(&(bits as u64 & ty.ir.mask()).to_le_bytes());
                self.out.bytes.truncate(end);
                Ok(())
            }
            Constant::Global(global) => {
                self.refer(ty, Sum { target: Some(Place::Global(global)), ..Sum::default() }, offset)
            }
            _ => self.place_scalar(ty, constant, offset),
        }
    }

    fn place_aggregate(&mut self, ty: SourceType, constant: Constant, offset: u64) -> Result<()> {
        let scope = self.scope;
        let (size, composite) = (scope.measure(ty)?.size, scope.aggregate(ty)?);
        match constant {
            _ if size == 0 => {}
            Constant::Elements(bytes) if bytes.len() as u64 == size => {
                extend_to(self.out, offset, bytes.len())?;
                self.out.bytes.extend_from_slice(scope.bytes(bytes));
            }
            Constant::Aggregate(operands) if operands.len() as u64 == composite.length() => {
                self.visit(composite.length())?;
                for (index, &operand) in (0..).zip(scope.operands(operands)) {
                    let (member, (ty, element)) = (composite.member(index)?, scope.constant(operand)?);
                    if ty != member.ty {
                        return Err(ty.unexpected(member.ty));
                    }
                    self.place(ty, element, offset + member.offset)?;
                }
            }
            _ => {
                for index in 0..composite.length() {
                    let (member, element) = scope.element(ty, constant, index)?;
                    self.place(member, element, offset + composite.member(index)?.offset)?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self, members: u64) -> Result<()> {
        let written = self.out.bytes.len() as u64 + 8 * self.out.references.len() as u64;
        let earned = limits::EXPANSION_PER_BYTE * written + self.scope.operand_count() as u64;
        refuse!(self.visits > limits::EXPANSION + earned, "an initialiser that expands to so many members");
        self.visits = self.visits.saturating_add(members);
        Ok(())
    }

    fn place_vector(&mut self, ty: SourceType, constant: Constant, offset: u64) -> Result<()> {
        let bits = u64::from(ty.ir.lane_bits());
        self.visit(ty.ir.lanes().into())?;
        for index in 0..ty.ir.lanes().into() {
            let (lane, element) = self.scope.element(ty, constant, index)?;
            if bits % 8 == 0 {
                self.place(lane, element, offset + index * bits / 8)?;
                continue;
            }
            let bytes = space(self.out, offset, ty.ir.bytes() as usize)?;
            let words = self.scope.words(lane.ir, element).ok_or_else(|| element.refusal())?;
            let lane_bits = words.flat_map(|word| (0..64).map(move |bit| (word >> bit & 1) as u8));
            for (at, bit) in (index * bits..(index + 1) * bits).zip(lane_bits) {
                bytes[at as usize / 8] |= bit << (at % 8);
            }
        }
        Ok(())
    }

    fn place_scalar(&mut self, ty: SourceType, constant: Constant, offset: u64) -> Result<()> {
        let size = ty.ir.bytes() as usize;
        if let Some(words) = self.scope.words(ty.ir, constant) {
            for (chunk, word) in space(self.out, offset, size)?.chunks_mut(8).zip(words) {
                chunk.copy_from_slice(&word.to_le_bytes()[..chunk.len()]);
            }
            return Ok(());
        }
        match self.scope.evaluate((ty, constant))? {
            Sum { target: None, base: None, addend } => self.place_scalar(ty, Constant::Number(addend), offset),
            sum => self.refer(ty, sum, offset),
        }
    }

    #[inline(always)]
    fn refer(&mut self, ty: SourceType, Sum { target, base, addend }: Sum, offset: u64) -> Result<()> {
        let Some(target) = target else { return Err(Error::unsupported("a negated address in an initialiser")) };
        refuse!(!matches!(ty.ir.bits(), 8 | 16 | 32 | 64), "an address stored as {}", { ty });
        self.program.check_place(target)?;
        base.map_or(Ok(()), |base| self.program.check_place(base))?;
        end_of(offset, ty.ir.bytes() as usize)?;
        self.out.references.push(DataReference { offset, size: ty.ir.bytes() as u8, target, base, addend });
        Ok(())
    }
}

/// Where a field of `length` bytes at `offset` ends, if that is within the limit.
#[inline(always)]
fn end_of(offset: u64, length: usize) -> Result<usize> {
    let end = offset + length as u64;
    refuse!(end > limits::INITIALIZER_BYTES, "an initialiser of more than {} bytes", limits::INITIALIZER_BYTES);
    Ok(end as usize)
}

/// Adds zeros up to `offset`, and returns where a field of `length` bytes there would end.
#[inline(always)]
fn extend_to(data: &mut Data, offset: u64, length: usize) -> Result<usize> {
    let end = end_of(offset, length)?;
    if (data.bytes.len() as u64) < offset {
        data.bytes.resize(offset as usize, 0);
    }
    Ok(end)
}

fn space(data: &mut Data, offset: u64, length: usize) -> Result<&mut [u8]> {
    let end = extend_to(data, offset, length)?;
    data.bytes.resize(end, 0);
    Ok(&mut data.bytes[offset as usize..])
}
