//! Operations that LLVM's IR can only spell by way of wider lanes, found before those lanes are split over registers.
//!
//! ```text
//! trunc((zext a + zext b + 1) >> 1)    Average               trunc(ext a * ext b >> bits)      MultiplyHigh
//! trunc(min(max(a, least), most))      Pack, saturating      reduce.add(sext a * sext b)       SumProducts
//! reduce.add(abs(zext a - zext b))     SumDistances          reduce.add(zext a)                the same, from zero
//! ```
//!
//! The wide instructions have been lowered already, and are dropped later if nothing else uses them.

use skelp_ir::{Flags, Instruction, Narrowing, Op, Reduction, Sign, Type, Value};

use crate::Mechanism;
use crate::legalize::lowering::Lowering;

impl Lowering<'_> {
    /// The value of `row`, whose operands are as they were written, if it ends an idiom that the target has.
    #[inline]
    pub fn vector_idiom(&mut self, row: &Instruction) -> Option<Value> {
        let may_be_one = row.op == Op::Truncate && row.ty.is_vector() || row.op == Op::Reduce(Reduction::Add);
        if may_be_one { self.find_idiom(row) } else { None }
    }

    fn find_idiom(&mut self, row: &Instruction) -> Option<Value> {
        let (context, ty, wide) = (self.rules.context, row.ty, row.operand(0));
        if !context.optimizes() || !context.allows(Mechanism::VectorIdioms) || !self.is_in_registers(self.type_of(wide))
        {
            return None;
        }
        let result = match row.op {
            Op::Truncate if !self.is_in_registers(ty) => None,
            Op::Truncate => {
                self.average(wide, ty).or_else(|| self.high_product(wide, ty)).or_else(|| self.clamped(wide, ty))
            }
            _ => self.sum_of_distances(wide).or_else(|| self.sum_of_products(wide)),
        };
        result.inspect(|_| context.applied(Mechanism::VectorIdioms))
    }

    fn operands_if(&self, value: Value, op: Op) -> Option<(Value, Value)> {
        (self.function[value].op == op).then(|| self.function[value].pair())
    }

    /// The first operand of `op` and the number in every lane of its second.
    fn with_constant(&self, value: Value, op: Op) -> Option<(Value, i64)> {
        let (left, right) = self.operands_if(value, op)?;
        Some((left, self.type_of(right).signed(self.uniform(right)?)))
    }

    /// What `value` shifts right by `amount`. The sign makes no difference to the bits that truncation keeps.
    fn shifted_by(&self, value: Value, amount: u32) -> Option<Value> {
        let mut shifts =
            [Sign::Unsigned, Sign::Signed].into_iter().map(|sign| self.with_constant(value, Op::ShiftRight(sign)));
        shifts.find_map(|shift| shift.filter(|&(_, by)| by == i64::from(amount))).map(|(shifted, _)| shifted)
    }

    /// The vector with lanes of `lane` that `wide` is an extension of.
    fn unextended(&mut self, wide: Value, sign: Sign, lane: Type) -> Option<Value> {
        let row = self.function[wide];
        match row.op {
            Op::Extend(own) if self.type_of(row.operand(0)).lane() == lane => {
                (own == sign || row.flags.contains(Flags::NON_NEGATIVE)).then(|| self.tables.resolve(row.operand(0)))
            }
            Op::Words => {
                let words = self.constant_words(wide);
                let fits = |&word: &u64| match sign {
                    Sign::Unsigned => word <= lane.mask(),
                    Sign::Signed => row.ty.signed(word) == lane.signed(word),
                };
                let narrow = words.iter().map(|word| word & lane.mask());
                words.iter().all(fits).then(|| self.function.wide_constant(row.ty.with_lane(lane), narrow))
            }
            _ => None,
        }
    }

    fn both_unextended(&mut self, (left, right): (Value, Value), sign: Sign, lane: Type) -> Option<[Value; 2]> {
        Some([self.unextended(left, sign, lane)?, self.unextended(right, sign, lane)?])
    }

    fn average(&mut self, wide: Value, ty: Type) -> Option<Value> {
        let (left, right) = self.operands_if(self.shifted_by(wide, 1)?, Op::Add)?;
        let pair = [(left, right), (right, left)].into_iter().find_map(|(sum, third)| {
            let (first, second) = self.operands_if(sum, Op::Add)?;
            let ways = [(third, (first, second)), (second, (first, third))];
            ways.into_iter().find(|&(one, _)| self.uniform(one) == Some(1)).map(|(_, pair)| pair)
        })?;
        let operands = self.both_unextended(pair, Sign::Unsigned, ty.lane())?;
        self.on_registers(Instruction::new(Op::Average, ty, operands))
    }

    fn high_product(&mut self, wide: Value, ty: Type) -> Option<Value> {
        let factors = self.operands_if(self.shifted_by(wide, ty.lane_bits())?, Op::Multiply)?;
        [Sign::Unsigned, Sign::Signed].into_iter().find_map(|sign| {
            let operands = self.both_unextended(factors, sign, ty.lane())?;
            self.on_registers(Instruction::new(Op::MultiplyHigh(sign), ty, operands))
        })
    }

    fn clamped(&mut self, wide: Value, ty: Type) -> Option<Value> {
        let (raise, lower) = (Op::Maximum(Sign::Signed), Op::Minimum(Sign::Signed));
        let raised_first = |lower| {
            let (raised, most) = self.with_constant(wide, lower)?;
            self.with_constant(raised, raise).map(|(value, least)| (value, least, most))
        };
        let lowered_first = || {
            let (lowered, least) = self.with_constant(wide, raise)?;
            self.with_constant(lowered, lower).map(|(value, most)| (value, least, most))
        };
        let unsigned = || raised_first(Op::Minimum(Sign::Unsigned)).filter(|&(_, least, _)| least == 0);
        let (value, least, most) = raised_first(lower).or_else(lowered_first).or_else(unsigned)?;
        let range = ty.mask() as i64;
        let last = match (least, most) {
            (0, _) if most == range => Narrowing::SaturateUnsigned,
            _ if most == range / 2 && least == !most => Narrowing::SaturateSigned,
            _ => return None,
        };
        let mut vector = self.tables.resolve(value);
        while self.type_of(vector).lane_bits() > 2 * ty.lane_bits() {
            vector = self.pack(vector, Narrowing::SaturateSigned)?;
        }
        self.pack(vector, last)
    }

    fn sum_of_distances(&mut self, wide: Value) -> Option<Value> {
        let (ty, mut distance) = (self.type_of(wide), self.function[wide]);
        if !ty.lanes().is_multiple_of(8) {
            return None;
        }
        let operands = if let Some(bytes) = self.unextended(wide, Sign::Unsigned, Type::I8) {
            [bytes, self.constant(ty.with_lane(Type::I8), 0)]
        } else {
            if let Op::Extend(_) = distance.op {
                distance = self.function[distance.operand(0)];
            }
            let difference = (distance.op == Op::Absolute).then(|| distance.operand(0))?;
            self.both_unextended(self.operands_if(difference, Op::Subtract)?, Sign::Unsigned, Type::I8)?
        };
        let total = self.sum_of_groups(Op::SumDistances, Type::I64, operands)?;
        Some(self.resize(total, Sign::Unsigned, ty.lane()))
    }

    fn sum_of_products(&mut self, wide: Value) -> Option<Value> {
        let ty = self.type_of(wide);
        let factors =
            self.operands_if(wide, Op::Multiply).filter(|_| ty.lane() == Type::I32 && ty.lanes().is_multiple_of(2))?;
        let operands = self.both_unextended(factors, Sign::Signed, Type::I16)?;
        self.sum_of_groups(Op::SumProducts, Type::I32, operands)
    }

    /// The sum of the lanes of `op`, which gives one `lane` for each group of the lanes of `operands`.
    fn sum_of_groups(&mut self, op: Op, lane: Type, operands: [Value; 2]) -> Option<Value> {
        let narrow = self.type_of(operands[0]);
        let (count, group) = (narrow.bits() / lane.bits(), lane.bits() / narrow.lane_bits());
        let sums = self.by_registers(lane.vector(count.max(2)), |this, register, index| {
            Some(Instruction::new(
                op,
                register,
                operands.map(|operand| this.chunk(operand, group * register.lanes(), index)),
            ))
        })?;
        Some(if count == 1 { self.lane(sums, 0) } else { self.unary(Op::Reduce(Reduction::Add), lane, sums) })
    }
}
