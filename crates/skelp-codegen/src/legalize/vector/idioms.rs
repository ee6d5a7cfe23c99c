//! Operations that LLVM's IR can only spell by way of wider lanes, found before those lanes are split over registers.
//!
//! ```text
//! trunc((zext a + zext b + 1) >> 1)              Average
//! trunc(ext a * ext b >> bits)                   MultiplyHigh
//! trunc(min(max(a, least), most))                Pack, saturating
//! trunc(abs(ext a - ext b))                      max(a, b) - min(a, b)
//! the even plus the odd of sext a * sext b       SumProducts
//! sext a * sext b, only summed                   SumProducts
//! abs(zext a - zext b) or zext a, only summed    SumDistances
//! ```
//!
//! The wide instructions have been lowered already, and are dropped later if nothing else uses them.

use skelp_ir::{Build, Flags, Function, Instruction, Narrowing, Op, Sign, Type, UNDEFINED_LANE, Value};

use crate::Mechanism;
use crate::legalize::lowering::Lowering;

impl Lowering<'_> {
    /// The value of `row`, whose operands are as they were written, if it ends an idiom that the target has.
    #[inline]
    pub fn vector_idiom(&mut self, row: &Instruction) -> Option<Value> {
        if self.is_in_registers(row.ty) && self.rules.finds_idioms() { self.find_idiom(row) } else { None }
    }

    fn find_idiom(&mut self, row: &Instruction) -> Option<Value> {
        let ty = row.ty;
        let result = match row.op {
            Op::Truncate if self.is_in_registers(self.type_of(row.operand(0))) => {
                let rules = [Self::average, Self::high_product, Self::clamped, Self::distance];
                rules.into_iter().find_map(|rule| rule(self, row.operand(0), ty))
            }
            Op::Add => {
                let factors = paired_products(self.function, row)?.map(|factor| self.resolve(factor));
                self.sum_groups(Op::SumProducts, ty, factors)
            }
            Op::Multiply if row.flags.contains(Flags::SUMMED) => self.summed_products(row),
            Op::Extend(_) | Op::Absolute if row.flags.contains(Flags::SUMMED) => self.summed_distances(row),
            _ => None,
        };
        result.inspect(|_| self.rules.context.applied(Mechanism::VectorIdioms))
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
                (own == sign || row.flags.contains(Flags::NON_NEGATIVE)).then(|| self.resolve(row.operand(0)))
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
        let mut vector = self.resolve(value);
        while self.type_of(vector).lane_bits() > 2 * ty.lane_bits() {
            vector = self.pack(vector, Narrowing::SaturateSigned)?;
        }
        self.pack(vector, last)
    }

    /// The operands of the difference that `absolute` is the magnitude of, with lanes of `lane`.
    fn subtracted(&mut self, absolute: &Instruction, sign: Sign, lane: Type) -> Option<[Value; 2]> {
        let difference = (absolute.op == Op::Absolute).then(|| absolute.operand(0))?;
        self.both_unextended(self.operands_if(difference, Op::Subtract)?, sign, lane)
    }

    fn distance(&mut self, wide: Value, ty: Type) -> Option<Value> {
        let absolute = self.function[wide];
        [Sign::Unsigned, Sign::Signed].into_iter().find_map(|sign| {
            let operands = self.subtracted(&absolute, sign, ty.lane())?;
            let [greater, less] = [Op::Maximum(sign), Op::Minimum(sign)].map(|op| self.operate(op, operands));
            Some(self.binary(Op::Subtract, greater, less))
        })
    }

    fn summed_distances(&mut self, row: &Instruction) -> Option<Value> {
        let (ty, inner) = (row.ty, row.operand(0));
        let operands = match row.op {
            // A result of one register is as cheap to make by extending.
            Op::Extend(Sign::Unsigned) if self.type_of(inner).lane() == Type::I8 && !self.types.contains(ty) => {
                [self.resolve(inner), self.constant(ty.with_lane(Type::I8), 0)]
            }
            Op::Extend(_) => self.subtracted(&self.function[inner].clone(), Sign::Unsigned, Type::I8)?,
            _ => self.subtracted(row, Sign::Unsigned, Type::I8)?,
        };
        let bytes = ty.lanes().next_multiple_of(self.types.narrowest_vector / 8);
        if !self.is_in_registers(Type::I8.vector(bytes)) {
            return None;
        }
        let operands = operands.map(|operand| self.with_zeros(operand, bytes));
        let sums = self.sum_groups(Op::SumDistances, Type::I64.vector(bytes / 8), operands)?;
        // The sums are small, and those of the added zeros come last.
        let sums = self.view(sums, ty.lane().vector(ty.lanes().min(8 * bytes / ty.lane_bits())));
        Some(self.with_zeros(sums, ty.lanes()))
    }

    fn summed_products(&mut self, row: &Instruction) -> Option<Value> {
        let ty = Some(row.ty).filter(|ty| ty.lane() == Type::I32 && ty.lanes().is_multiple_of(8))?;
        let factors = self.both_unextended(row.pair(), Sign::Signed, Type::I16).or_else(|| {
            let bytes = self.both_unextended(row.pair(), Sign::Signed, Type::I8)?;
            Some(bytes.map(|bytes| self.resize(bytes, Sign::Signed, ty.with_lane(Type::I16))))
        })?;
        let sums = self.sum_groups(Op::SumProducts, Type::I32.vector(ty.lanes() / 2), factors)?;
        Some(self.with_zeros(sums, ty.lanes()))
    }

    /// The sum of the bytes of each lane of `vector`, if the target has an instruction for that.
    pub fn sum_bytes_of_lanes(&mut self, vector: Value) -> Option<Value> {
        let ty = Some(self.type_of(vector)).filter(|ty| ty.lane() == Type::I64)?;
        let bytes = Some(Type::I8.vector(ty.bytes())).filter(|&bytes| self.is_in_registers(bytes))?;
        let operands = [self.view(vector, bytes), self.constant(bytes, 0)];
        self.sum_groups(Op::SumDistances, ty, operands)
    }

    /// `op`, which gives each lane of `ty` from a group of the lanes of `operands`.
    fn sum_groups(&mut self, op: Op, ty: Type, operands: [Value; 2]) -> Option<Value> {
        let narrow = Some(self.type_of(operands[0])).filter(|&narrow| self.is_in_registers(narrow))?;
        self.by_registers(ty, |this, register, index| {
            let lanes = register.bits() / narrow.lane_bits();
            Some(Instruction::new(op, register, operands.map(|operand| this.chunk(operand, lanes, index))))
        })
    }
}

/// The vectors of `i16` whose neighbouring products `add` sums, if it does.
pub fn paired_products(function: &Function, add: &Instruction) -> Option<[Value; 2]> {
    let operand_of = |value: Value, op| (function[value].op == op).then(|| function[value].operand(0));
    // The vector that `value` is every other lane of, from lane `first` on.
    let alternate = |value, first| {
        let whole =
            operand_of(value, Op::Shuffle).filter(|&whole| function.type_of(whole).lanes() == 2 * add.ty.lanes())?;
        let mut lanes = function.shuffle_mask(value).iter().zip((first..).step_by(2));
        lanes.all(|(&lane, expected)| lane == expected || lane == UNDEFINED_LANE).then_some(whole)
    };
    let narrow_factors = |product: Value| {
        operand_of(product, Op::Multiply)?;
        let narrow = |wide| {
            operand_of(wide, Op::Extend(Sign::Signed)).filter(|&narrow| function.type_of(narrow).lane() == Type::I16)
        };
        Some([narrow(function[product].operand(0))?, narrow(function[product].operand(1))?])
    };
    let term = |value, first| match alternate(value, first) {
        Some(product) => narrow_factors(product),
        None => {
            narrow_factors(value).and_then(|[left, right]| Some([alternate(left, first)?, alternate(right, first)?]))
        }
    };
    let (left, right) = Some(add.pair()).filter(|_| add.ty.lane() == Type::I32)?;
    [(left, right), (right, left)].into_iter().find_map(|(even, odd)| {
        let (even, odd) = (term(even, 0)?, term(odd, 1)?);
        (even == odd || even == [odd[1], odd[0]]).then_some(even)
    })
}
