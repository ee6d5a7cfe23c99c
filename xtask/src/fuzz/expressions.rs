//! Random expressions and addresses. None is poison or undefined, and the bits of a NaN are never seen.

use super::writer::{TRUTH, Type, Value, WORD, Writer, uniform};

const INTEGER_TESTS: [&str; 12] = ["eq", "eq", "ne", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const FLOAT_TESTS: [&str; 14] =
    ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"];

impl Writer<'_> {
    /// Mostly numbers at which something changes.
    pub fn number(&mut self, bits: u32) -> i128 {
        let position = match self.random.bool() {
            true => self.random.u32(..bits.min(127)),
            false => self.choose(&[7, 8, 15, 16, 31, 32, bits.min(127) - 1]),
        };
        match self.random.u8(..7) {
            0 | 1 => self.random.i128(-2..4),
            2 => self.random.i128(-130..130),
            3 => (1 << position) - 1,
            4 => self.choose(&[1, -1]) << position,
            5 => (1 << position) + self.random.i128(-2..3),
            _ => self.random.i128(..) >> self.random.u32(..128),
        }
    }

    pub fn constant(&mut self, ty: Type) -> Value {
        let lane = |this: &mut Self| match ty.is_float {
            true => format!("0x{:016X}", (f64::from(this.number(16) as i16) / 4.0).to_bits()),
            false => uniform(ty.lane(), this.number(ty.bits)).name,
        };
        let name = match ty.lanes {
            1 => lane(self),
            _ if self.random.bool() => format!("splat ({} {})", ty.lane(), lane(self)),
            lanes => {
                let lanes: Vec<_> = (0..lanes).map(|_| format!("{} {}", ty.lane(), lane(self))).collect();
                format!("<{}>", lanes.join(", "))
            }
        };
        Value { ty, name }
    }

    /// A place with 256 bytes after it, in one of the three areas.
    pub fn address(&mut self) -> String {
        let mut address = self.choose(&["%memory", "%memory", "@global", "%buffer"]).to_string();
        let offset = self.random.u32(..12) << self.choose(&[0, 2, 3]);
        if self.random.bool() {
            let index = match self.counters.is_empty() || self.one_in(3) {
                true => {
                    let ty = Type::integer(self.choose(&[8, 32, 64]));
                    let index = self.expression(ty, 1);
                    self.binary("and", &index, &uniform(ty, 63))
                }
                false => self.choose(&self.counters.clone()),
            };
            let mut index = self.resize(&index, WORD);
            if self.one_in(3) {
                let (op, by) = self.choose(&[("add", 1), ("add", 5), ("shl", 1), ("or", 1), ("xor", 63)]);
                index = self.binary(op, &index, &uniform(WORD, by));
            }
            let stride = self.choose(&[1, 1, 2, 4, 4, 8, 8, 12, 16, 24]);
            address = self.named(format_args!("getelementptr inbounds [{stride} x i8], ptr {address}, {index}"));
        }
        self.offset(&address, offset)
    }

    pub fn offset(&mut self, address: &str, bytes: u32) -> String {
        if bytes == 0 {
            address.into()
        } else {
            self.named(format_args!("getelementptr i8, ptr {address}, i64 {bytes}"))
        }
    }

    pub fn load(&mut self, ty: Type, address: &str) -> Value {
        let volatile = if self.one_in(30) { "volatile " } else { "" };
        let loaded = self.define(ty.stored(), format_args!("load {volatile}{}, ptr {address}, align 1", ty.stored()));
        self.cast("trunc", &loaded, ty)
    }

    pub fn store(&mut self, value: &Value, address: &str) {
        let value = if value.ty.is_float { self.without_nans(value) } else { self.resize(value, value.ty.stored()) };
        self.line(format_args!("store {value}, ptr {address}, align 1"));
    }

    fn without_nans(&mut self, value: &Value) -> Value {
        let (is_number, other) = (self.compare("ord", value, value), self.constant(value.ty));
        self.select(&is_number, value, &other)
    }

    pub fn variable(&mut self, number: usize) -> Value {
        let ty = self.variables[number];
        self.define(ty, format_args!("load {ty}, ptr %x{number}"))
    }

    fn leaf(&mut self, ty: Type) -> Value {
        let known: Vec<_> = self.available.iter().rev().filter(|value| value.ty == ty).take(5).cloned().collect();
        let variables: Vec<_> = (0..self.variables.len()).filter(|&number| self.variables[number] == ty).collect();
        match self.random.u8(..8) {
            0..3 if !known.is_empty() => self.choose(&known),
            0..6 if !variables.is_empty() => {
                let number = self.choose(&variables);
                self.variable(number)
            }
            _ => {
                let address = self.address();
                self.load(ty, &address)
            }
        }
    }

    /// As `expression`, and often a constant.
    pub fn operand(&mut self, ty: Type, depth: u32) -> Value {
        if self.random.u8(..5) < 2 { self.constant(ty) } else { self.expression(ty, depth) }
    }

    pub fn expression(&mut self, ty: Type, depth: u32) -> Value {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.one_in(6)) else { return self.leaf(ty) };
        match self.random.u8(..10) {
            0 => {
                let shape = if self.one_in(4) { TRUTH } else { ty.with_bits(1) };
                let (condition, then) = (self.expression(shape, depth + 1), self.operand(ty, depth));
                let otherwise = self.operand(ty, depth);
                self.select(&condition, &then, &otherwise)
            }
            1 | 2 if ty.lanes > 1 => self.rearranged(ty, depth),
            _ if ty.is_float => self.float(ty, depth),
            1..8 if ty.bits == 1 => self.test(ty, depth),
            1..4 => self.converted(ty, depth),
            _ => self.integer(ty, depth),
        }
    }

    fn test(&mut self, ty: Type, depth: u32) -> Value {
        let compared = Type { lanes: ty.lanes, ..self.any_type() };
        let (left, right) = (self.expression(compared, depth), self.operand(compared, depth));
        let test = self.choose(if compared.is_float { &FLOAT_TESTS[..] } else { &INTEGER_TESTS });
        if self.one_in(8) { self.compare(test, &right, &left) } else { self.compare(test, &left, &right) }
    }

    fn converted(&mut self, ty: Type, depth: u32) -> Value {
        let from = if self.one_in(5) { TRUTH } else { self.any_type() };
        let value = self.expression(Type { lanes: if ty.lanes == 1 { from.lanes } else { ty.lanes }, ..from }, depth);
        let value = match from.is_float {
            true if self.one_in(3) => {
                let number = self.without_nans(&value);
                self.cast("bitcast", &number, value.ty.with_bits(from.bits))
            }
            true => {
                let whole = value.ty.with_bits(self.choose(&[16, 32, 64]));
                let name = format!("{}.sat.{}", self.choose(&["fptosi", "fptoui"]), whole.suffix());
                self.apply(whole, &name, &[&value])
            }
            false => value,
        };
        let value = if value.ty.lanes == ty.lanes { value } else { self.scalar_from(&value) };
        self.resize(&value, ty)
    }

    fn scalar_from(&mut self, vector: &Value) -> Value {
        let ty = vector.ty;
        match self.random.u8(..4) {
            0 => self.cast("bitcast", vector, Type::integer(ty.bits * ty.lanes)),
            1 => {
                let name = self.choose(&["add", "xor", "or", "and", "smax", "umin"]);
                self.apply(ty.lane(), &format!("vector.reduce.{name}"), &[vector])
            }
            _ => {
                let lane = self.lane_number(ty);
                self.define(ty.lane(), format_args!("extractelement {vector}, {lane}"))
            }
        }
    }

    fn lane_number(&mut self, ty: Type) -> Value {
        if self.one_in(5) { self.below(WORD, ty.lanes, 0) } else { uniform(WORD, self.random.u32(..ty.lanes).into()) }
    }

    /// A value from 0 to `limit - 1`.
    fn below(&mut self, ty: Type, limit: u32, depth: u32) -> Value {
        let value = self.expression(ty, depth);
        match limit.is_power_of_two() {
            true => self.binary("and", &value, &uniform(ty, (limit - 1).into())),
            false => self.binary("urem", &value, &uniform(ty, limit.into())),
        }
    }

    fn rearranged(&mut self, ty: Type, depth: u32) -> Value {
        if self.one_in(3) {
            let (vector, scalar, lane) =
                (self.operand(ty, depth), self.operand(ty.lane(), depth), self.lane_number(ty));
            return self.define(ty, format_args!("insertelement {vector}, {scalar}, {lane}"));
        }
        let from = Type { lanes: self.choose(&[ty.lanes, ty.lanes, 2, 4]), ..ty };
        let (left, right) = (self.expression(from, depth), self.operand(from, depth));
        let (start, step) = (self.random.u32(..from.lanes), self.random.u32(..4));
        let lane = |lane| {
            format!("i32 {}", if step == 3 { self.random.u32(..) } else { start + lane * step } % (2 * from.lanes))
        };
        let mask: Vec<_> = (0..ty.lanes).map(lane).collect();
        self.define(ty, format_args!("shufflevector {left}, {right}, <{} x i32> <{}>", ty.lanes, mask.join(", ")))
    }

    fn float(&mut self, ty: Type, depth: u32) -> Value {
        match self.random.u8(..8) {
            0 | 1 => {
                let from = ty.with_bits(self.choose(&[1, 8, 16, 32, 64]));
                let (op, whole) = (self.choose(&["sitofp", "uitofp"]), self.expression(from, depth));
                self.cast(op, &whole, ty)
            }
            2 => {
                let other = self.expression(Type { bits: 96 - ty.bits, ..ty }, depth);
                self.cast(if ty.bits == 32 { "fptrunc" } else { "fpext" }, &other, ty)
            }
            3 => match (self.expression(ty, depth), self.choose(&["fneg", "fabs", "sqrt"])) {
                (value, "fneg") => self.define(ty, format_args!("fneg {value}")),
                (value, name) => self.apply(ty, name, &[&value]),
            },
            _ => {
                let (left, right) = (self.expression(ty, depth), self.operand(ty, depth));
                let op = self.choose(&["fadd", "fsub", "fmul", "fdiv"]);
                self.binary(op, &left, &right)
            }
        }
    }

    fn integer(&mut self, ty: Type, depth: u32) -> Value {
        let left = if self.one_in(10) { self.constant(ty) } else { self.expression(ty, depth) };
        match self.random.u8(..20) {
            0..4 if ty.bits > 1 => {
                let count = match self.one_in(3) {
                    true => self.below(ty, ty.bits, depth),
                    false => uniform(ty, self.random.u32(..ty.bits).into()),
                };
                let op = self.choose(&["shl", "lshr", "ashr"]);
                self.binary(op, &left, &count)
            }
            4 if (3..=128).contains(&ty.bits) => self.division(&left, depth),
            5 => {
                let name = self.choose(&["abs", "ctlz", "cttz", "ctpop", "bitreverse", "bswap"]);
                match name {
                    "abs" | "ctlz" | "cttz" => self.apply(ty, name, &[&left, &uniform(TRUTH, 0)]),
                    "bswap" if !ty.bits.is_multiple_of(16) => self.define(ty, format_args!("freeze {left}")),
                    _ => self.apply(ty, name, &[&left]),
                }
            }
            // llc cannot take the count of a wider one modulo its width.
            6 if ty.bits <= 128 => {
                let low = if self.random.bool() { left.clone() } else { self.operand(ty, depth) };
                let (name, count) = (self.choose(&["fshl", "fshr"]), self.operand(ty, depth));
                self.apply(ty, name, &[&left, &low, &count])
            }
            7 | 8 => {
                let names = ["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"];
                let (name, right) = (self.choose(&names), self.operand(ty, depth));
                self.apply(ty, name, &[&left, &right])
            }
            9 if ty.lanes == 1 && ty.bits <= 64 => self.checked(&left, depth),
            _ => {
                let op = self.choose(&["add", "add", "sub", "mul", "and", "and", "or", "xor"]);
                let right = self.operand(ty, depth);
                self.binary(op, &left, &right)
            }
        }
    }

    fn division(&mut self, dividend: &Value, depth: u32) -> Value {
        let (ty, op) = (dividend.ty, self.choose(&["udiv", "urem", "sdiv", "srem"]));
        let drawn = uniform(ty, self.number(ty.bits));
        let divisor = if [0, -1].iter().any(|&barred| uniform(ty, barred).name == drawn.name) || self.one_in(3) {
            let any = self.expression(ty, depth);
            let next = self.binary("add", &any, &uniform(ty, 1));
            let is_safe = self.compare("ugt", &next, &uniform(ty, 1));
            self.select(&is_safe, &any, &uniform(ty, 3))
        } else {
            drawn
        };
        if self.one_in(3) {
            self.binary(&format!("{}div", &op[..1]), dividend, &divisor);
        }
        self.binary(op, dividend, &divisor)
    }

    /// The result of an operation whose overflow flag becomes available too.
    fn checked(&mut self, left: &Value, depth: u32) -> Value {
        let (ty, right) = (left.ty, self.operand(left.ty, depth));
        let name = format!("{}.with.overflow", self.choose(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]));
        let call = self.intrinsic(format_args!("{{ {ty}, i1 }}"), &name, &[left, &right]);
        let pair = self.named(call);
        let overflows = self.define(TRUTH, format_args!("extractvalue {{ {ty}, i1 }} {pair}, 1"));
        let result = self.define(ty, format_args!("extractvalue {{ {ty}, i1 }} {pair}, 0"));
        if self.random.bool() { result } else { self.select(&overflows, &right, &result) }
    }
}
