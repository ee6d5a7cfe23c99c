//! The operations that move lanes about, and the runs of operations that targets have special instructions for.

use std::fmt::Write;

use crate::arithmetic::combine;
use crate::case::{Case, Lane, Value};

/// The names that `Case::rearrange` takes for lanes of this kind.
pub fn names(lane: Lane) -> Vec<&'static str> {
    let mut names = vec!["select", "shuffle", "insert", "build", "extract", "bitcast", "reduce"];
    if lane.bits() < 8 || !lane.bits().is_power_of_two() {
        return names;
    }
    names.extend(["extremum", "change", "masked.load", "masked.store", "masked.gather"]);
    if let Lane::Integer(8..=32) = lane {
        names.extend(["average", "high", "distances", "products", "pairs"]);
    }
    if let Lane::Integer(16..) = lane {
        names.push("clamp");
    }
    names
}

impl Case {
    pub fn rearrange(&mut self, name: &str, value: &Value) -> Value {
        match name {
            "select" => {
                let (truths, other) = (self.truths(value), self.operand(value));
                if self.random.bool() {
                    self.select(&truths, value, &other)
                } else {
                    self.select(&truths, &other, value)
                }
            }
            "extremum" => {
                let other = self.operand(value);
                let test = self.choose(if value.lane.is_float() {
                    &["olt", "ogt", "ule", "uge", "ole"]
                } else {
                    &["slt", "ugt", "ne"]
                });
                let truths = self.compare(test, value, &other);
                if self.random.bool() {
                    self.select(&truths, value, &other)
                } else {
                    self.select(&truths, &other, value)
                }
            }
            "change" => {
                let name = self.choose(if value.lane.is_float() { &["fadd"; 4] } else { &["add", "sub", "or", "xor"] });
                let (truths, mut sides) = (self.truths(value), [value.clone(), self.operand(value)]);
                self.random.shuffle(&mut sides);
                sides = [self.binary(name, &sides[0], &sides[1]), value.clone()];
                self.random.shuffle(&mut sides);
                self.select(&truths, &sides[0], &sides[1])
            }
            "pairs" => self.paired_products(value),
            "shuffle" => self.shuffle_at_random(value),
            "insert" => (0..self.random.usize(1..4)).fold(value.clone(), |vector, _| {
                let position = self.position(value);
                self.insert(&vector, &position)
            }),
            "build" => self.build(value),
            "extract" => {
                let position = self.position(value);
                let lane = |round: usize, _| value.rounds[round][position.rounds[round][0]? as usize];
                self.define(format!("extractelement {value}, {position}"), (value.lane, None), lane)
            }
            "bitcast" => self.bitcast_at_random(value),
            "reduce" => self.reduce_at_random(value),
            "masked.load" | "masked.gather" => self.masked_load(name, value),
            "masked.store" => self.masked_store(value),
            "clamp" => self.clamp(value),
            _ => self.in_wider_lanes(name, value),
        }
    }

    fn truths(&mut self, like: &Value) -> Value {
        self.operand_from(like, Lane::TRUTH, &|random| random.u64(..2))
    }

    pub fn select(&mut self, truths: &Value, then: &Value, otherwise: &Value) -> Value {
        self.define(format!("select {truths}, {then}, {otherwise}"), (then.lane, then.count), |round, own| {
            [otherwise, then][truths.rounds[round][own]? as usize].rounds[round][own]
        })
    }

    pub fn shuffle(&mut self, left: &Value, right: &Value, mask: &[Option<usize>]) -> Value {
        let spell = |lane: &Option<usize>| lane.map_or("i32 poison".into(), |lane| format!("i32 {lane}"));
        let spelled = mask.iter().map(spell).collect::<Vec<_>>().join(", ");
        let instruction = format!("shufflevector {left}, {right}, <{} x i32> <{spelled}>", mask.len());
        self.define(instruction, (left.lane, Some(mask.len())), |round, own| {
            [left, right][mask[own]? / left.lanes()].rounds[round][mask[own]? % left.lanes()]
        })
    }

    /// Masks with some order in them reach the special instructions, which wholly random ones seldom do.
    fn shuffle_at_random(&mut self, value: &Value) -> Value {
        let lanes = value.lanes();
        let count = self.choose(&[lanes, lanes, lanes, lanes, lanes.div_ceil(2), (2 * lanes).min(64), 3]);
        let other = if self.random.u8(..4) == 0 { self.uniform(value, 0) } else { self.operand(value) };
        let (range, group, start) =
            (self.choose(&[lanes, 2 * lanes]), self.choose(&[1, 1, 2, 4]), self.random.usize(..lanes));
        let (kind, period, gaps) = (self.random.u8(..9), self.choose(&[2, 4, 8, 16]), self.choose(&[0, 0, 2, 6]));
        let drawn: Vec<_> = (0..count).map(|_| self.random.usize(..1 << 20)).collect();
        let source = |own: usize| match kind {
            0 => own + start,
            1 => own * period.min(4) + start % 2,
            2 => own / 2 + own % 2 * lanes / group + start / 4 * 4,
            3 => own + drawn[own] % 2 * lanes / group,
            4 => own ^ start,
            5 => own / period + start / 2 * 2,
            6 => own / period * period + drawn[own % period] % period + drawn[own % period] / 64 % 2 * lanes / group,
            _ => drawn[own],
        };
        let lane = |own| (self.random.u8(..10) >= gaps).then(|| (source(own / group) * group + own % group) % range);
        let mask: Vec<_> = (0..count).map(lane).collect();
        if self.random.u8(..4) == 0 { self.shuffle(&other, value, &mask) } else { self.shuffle(value, &other, &mask) }
    }

    fn index(&self, number: usize) -> Value {
        Value {
            name: number.to_string(),
            lane: Lane::Integer(32),
            count: None,
            rounds: std::array::from_fn(|_| vec![Some(number as u64)]),
        }
    }

    /// The number of a lane, which is usually a constant.
    fn position(&mut self, vector: &Value) -> Value {
        let (lanes, number) = (vector.lanes() as u64, self.random.usize(..vector.lanes()));
        if self.random.u8(..5) == 0 {
            self.load(Lane::Integer(32), None, &|random| random.u64(..lanes))
        } else {
            self.index(number)
        }
    }

    fn insert(&mut self, vector: &Value, position: &Value) -> Value {
        let scalar = self.operand(&Value { count: None, ..vector.clone() });
        self.define(
            format!("insertelement {vector}, {scalar}, {position}"),
            (vector.lane, vector.count),
            |round, own| {
                if position.rounds[round][0]? == own as u64 {
                    scalar.rounds[round][0]
                } else {
                    vector.rounds[round][own]
                }
            },
        )
    }

    /// Inserts most lanes into nothing, or into zeros.
    fn build(&mut self, like: &Value) -> Value {
        let poison =
            Value { name: "poison".into(), rounds: std::array::from_fn(|_| vec![None; like.lanes()]), ..like.clone() };
        let (start, gaps) = (if self.random.bool() { poison } else { self.uniform(like, 0) }, self.choose(&[0, 3, 8]));
        (0..like.lanes()).fold(start, |vector, lane| {
            if self.random.u8(..10) < gaps { vector } else { self.insert(&vector, &self.index(lane)) }
        })
    }

    pub fn bitcast_at_random(&mut self, value: &Value) -> Value {
        let total = value.lanes() * value.lane.bits() as usize;
        let lanes = [1, 8, 16, 32, 64].map(Lane::Integer).into_iter().chain([32, 64].map(Lane::Float));
        let fits = |lane: &Lane| total.is_multiple_of(lane.bits() as usize) && total / lane.bits() as usize <= 64;
        let lanes: Vec<_> = lanes.filter(fits).collect();
        if lanes.is_empty() {
            return value.clone();
        }
        let lane = self.choose(&lanes);
        self.bitcast(value, lane, Some(total / lane.bits() as usize).filter(|&count| count > 1))
    }

    /// The bits of a NaN are left open, in both directions.
    pub fn bitcast(&mut self, value: &Value, lane: Lane, count: Option<usize>) -> Value {
        let (from, to) = (value.lane.bits() as usize, lane.bits() as usize);
        let ty = Value { count, ..value.clone() }.type_with(lane);
        self.define(format!("bitcast {value} to {ty}"), (lane, count), |round, own| {
            let bit = |bit: usize| {
                Some(value.rounds[round][bit / from].filter(|&bits| !value.lane.is_nan(bits))? >> (bit % from) & 1)
            };
            (0..to)
                .try_fold(0, |bits, place| Some(bits | bit(own * to + place)? << place))
                .filter(|&bits| !lane.is_nan(bits))
        })
    }

    fn reduce_at_random(&mut self, value: &Value) -> Value {
        let integers = ["add", "add", "mul", "and", "or", "xor", ".smin", ".smax", ".umin", ".umax"];
        let name =
            self.choose(if value.lane.is_float() { &["fadd", "fmul", ".minnum", ".maximum"] } else { &integers });
        self.reduce(name, value)
    }

    fn reduce(&mut self, name: &str, value: &Value) -> Value {
        let (lane, start) =
            (value.lane, name.starts_with('f').then(|| self.operand(&Value { count: None, ..value.clone() })));
        let spelled = match name {
            ".minnum" => "fmin",
            ".maximum" => "fmaximum",
            _ => name.trim_start_matches('.'),
        };
        let arguments: Vec<_> = start.iter().chain([value]).map(ToString::to_string).collect();
        let call =
            self.call(&lane.to_string(), &format!("vector.reduce.{spelled}.{}", value.suffix_with(lane)), &arguments);
        self.define(call, (lane, None), |round, _| {
            let lanes = start.iter().chain([value]).flat_map(|part| part.rounds[round].iter().copied());
            lanes.reduce(|total, next| combine(name, lane, total?, next?))?
        })
    }

    fn masked_load(&mut self, name: &str, others: &Value) -> Value {
        let (lane, count, truths) = (others.lane, others.lanes(), self.truths(others));
        let (base, _, memory) = self.place(lane, count, &|random| lane.draw(random));
        let in_order = self.constant(others, Lane::Integer(32), (0..count as u64).collect());
        let (indices, address, pointers) = if name == "masked.load" {
            (in_order, format!("ptr {base}"), "p0".into())
        } else {
            let indices = self.operand_from(others, Lane::Integer(32), &|random| random.u64(..count as u64));
            let addresses = self.write(format!("getelementptr {lane}, ptr {base}, {indices}"));
            (indices, format!("<{count} x ptr> {addresses}"), format!("v{count}p0"))
        };
        let arguments = [address, "i32 1".into(), truths.to_string(), others.to_string()];
        let call = self.call(&others.ty(), &format!("{name}.{}.{pointers}", others.suffix_with(lane)), &arguments);
        self.define(call, (lane, others.count), |round, own| match truths.rounds[round][own]? {
            0 => others.rounds[round][own],
            _ => memory[round][indices.rounds[round][own]? as usize],
        })
    }

    fn masked_store(&mut self, value: &Value) -> Value {
        let (truths, mut stored) = (self.truths(value), value.clone());
        for (lane, truth) in stored.rounds.iter_mut().flatten().zip(truths.rounds.iter().flatten()) {
            *lane = if *truth == Some(0) { Some(Self::untouched(value.lane)) } else { *lane };
        }
        let arguments = [value.to_string(), format!("ptr {}", self.expect(stored)), "i32 1".into(), truths.to_string()];
        let call = self.call("void", &format!("masked.store.{}.p0", value.suffix_with(value.lane)), &arguments);
        writeln!(self.body, "  {call}").unwrap();
        value.clone()
    }

    /// Clamps to the range of narrower lanes, or to one that only looks like it, and truncates.
    fn clamp(&mut self, value: &Value) -> Value {
        let bits = self.choose(&[8, value.lane.bits() / 2]);
        let range = Lane::Integer(bits).mask() as i64;
        let (least, most) =
            self.choose(&[(0, range), (!(range / 2), range / 2), (0, range / 2), (!(range / 2), range)]);
        let mut steps = [(".smax", least), (self.choose(&[".smin", ".smin", ".umin"]), most)];
        self.random.shuffle(&mut steps);
        let clamped = steps
            .into_iter()
            .fold(value.clone(), |value, (name, bound)| self.binary(name, &value, &self.uniform(&value, bound)));
        self.convert("narrow", &clamped, bits)
    }

    /// The sum of `terms` and of other lanes, which are sometimes wanted apart too.
    fn sum(&mut self, terms: &Value) -> Value {
        let (name, others) = (self.choose(&["add", "add", "sub", "xor"]), self.operand(terms));
        let total = self.binary(name, &others, terms);
        if self.random.u8(..4) == 0 {
            self.store(&total);
        }
        self.reduce("add", &total)
    }

    /// The sums of neighbouring products, with the even and odd lanes parted before or after multiplying.
    fn paired_products(&mut self, value: &Value) -> Value {
        let (other, wide, is_early) = (self.operand(value), 2 * value.lane.bits(), self.random.bool());
        let half = |this: &mut Self, vector: &Value, first: usize| {
            let mask: Vec<_> = (0..value.lanes().div_ceil(2)).map(|lane| Some(2 * lane + first)).collect();
            this.shuffle(vector, vector, &mask)
        };
        let product = |this: &mut Self, factors: [Value; 2]| {
            let [left, right] = factors.map(|factor| this.convert("sext", &factor, wide));
            this.binary("mul", &left, &right)
        };
        let [even, odd] = [0, self.choose(&[1, 1, 1, 0])].map(|first| {
            let factors =
                [value, &other].map(|factor| if is_early { half(self, factor, first) } else { factor.clone() });
            let products = product(self, factors);
            if is_early { products } else { half(self, &products, first) }
        });
        self.binary("add", &even, &odd)
    }

    fn in_wider_lanes(&mut self, name: &str, value: &Value) -> Value {
        let (bits, other) = (value.lane.bits(), self.operand(value));
        let (wide, extension) = (self.choose(&[2 * bits, (4 * bits).min(64)]), self.choose(&["zext", "zext", "sext"]));
        let extensions = [extension, self.choose(&[extension, extension, extension, "sext"])];
        let [left, right] = [0, 1].map(|side| self.convert(extensions[side], [value, &other][side], wide));
        let (combined, amount) = match name {
            "average" => {
                let sum = self.binary("add", &left, &self.uniform(&left, 1));
                (self.binary("add", &sum, &right), 1)
            }
            "high" => (self.binary("mul", &left, &right), bits),
            "products" => {
                let products = self.binary("mul", &left, &right);
                return if self.random.bool() { products } else { self.sum(&products) };
            }
            _ => {
                let difference = self.binary("sub", &left, &right);
                let distances = if self.random.bool() { left } else { self.unary("abs", &difference) };
                return if self.random.u8(..3) == 0 {
                    self.convert("narrow", &distances, bits)
                } else {
                    self.sum(&distances)
                };
            }
        };
        let shift = self.choose(&["lshr", "ashr"]);
        let shifted = self.binary(shift, &combined, &self.uniform(&combined, amount.into()));
        self.convert("narrow", &shifted, bits)
    }
}
