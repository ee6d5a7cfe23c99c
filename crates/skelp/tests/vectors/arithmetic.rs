//! The operations that work lane by lane, and what each must give.

use crate::case::{Bits, Case, Lane, Value};

type Integers = fn(Lane, u64, u64) -> u64;

fn clamp(lane: Lane, number: i128) -> u64 {
    let most = i128::from(lane.mask() >> 1);
    number.clamp(!most, most) as u64
}

fn wide(lane: Lane, bits: u64) -> i128 {
    lane.signed(bits).into()
}

/// A name that starts with a dot is an intrinsic's.
const BINARY: &[(&str, Integers)] = &[
    ("add", |_, a, b| a.wrapping_add(b)),
    ("sub", |_, a, b| a.wrapping_sub(b)),
    ("mul", |_, a, b| a.wrapping_mul(b)),
    ("and", |_, a, b| a & b),
    ("or", |_, a, b| a | b),
    ("xor", |_, a, b| a ^ b),
    ("shl", |_, a, b| a << b),
    ("lshr", |_, a, b| a >> b),
    ("ashr", |lane, a, b| (lane.signed(a) >> b) as u64),
    ("udiv", |_, a, b| a / b),
    ("urem", |_, a, b| a % b),
    ("sdiv", |lane, a, b| (wide(lane, a) / wide(lane, b)) as u64),
    ("srem", |lane, a, b| (wide(lane, a) % wide(lane, b)) as u64),
    (".umin", |_, a, b| a.min(b)),
    (".umax", |_, a, b| a.max(b)),
    (".smin", |lane, a, b| lane.signed(a).min(lane.signed(b)) as u64),
    (".smax", |lane, a, b| lane.signed(a).max(lane.signed(b)) as u64),
    (".uadd.sat", |lane, a, b| a.saturating_add(b).min(lane.mask())),
    (".usub.sat", |_, a, b| a.saturating_sub(b)),
    (".sadd.sat", |lane, a, b| clamp(lane, wide(lane, a) + wide(lane, b))),
    (".ssub.sat", |lane, a, b| clamp(lane, wide(lane, a) - wide(lane, b))),
];

const UNARY: &[(&str, Integers)] = &[
    ("abs", |lane, a, _| lane.signed(a).unsigned_abs()),
    ("ctlz", |lane, a, _| (a.leading_zeros() + lane.bits() - 64).into()),
    ("cttz", |lane, a, _| a.trailing_zeros().min(lane.bits()).into()),
    ("ctpop", |_, a, _| a.count_ones().into()),
    ("bitreverse", |lane, a, _| a.reverse_bits() >> (64 - lane.bits())),
    ("bswap", |lane, a, _| a.swap_bytes() >> (64 - lane.bits())),
];

type Floats = fn(f64, f64) -> Option<f64>;

/// `double` is precise enough to round these right for `float` too.
const FLOAT_BINARY: &[(&str, Floats)] = &[
    ("fadd", |a, b| Some(a + b)),
    ("fsub", |a, b| Some(a - b)),
    ("fmul", |a, b| Some(a * b)),
    ("fdiv", |a, b| Some(a / b)),
    (".copysign", |a, b| (!b.is_nan()).then(|| a.copysign(b))),
    (".minnum", |a, b| (a != 0.0 || b != 0.0).then(|| a.min(b))),
    (".maxnum", |a, b| (a != 0.0 || b != 0.0).then(|| a.max(b))),
    (".minimum", |a, b| Some(if a.is_nan() || !b.is_nan() && a.total_cmp(&b).is_lt() { a } else { b })),
    (".maximum", |a, b| Some(if a.is_nan() || !b.is_nan() && a.total_cmp(&b).is_gt() { a } else { b })),
];

const FLOAT_UNARY: &[(&str, Floats)] = &[
    ("fabs", |a, _| Some(a.abs())),
    ("sqrt", |a, _| Some(a.sqrt())),
    ("floor", |a, _| Some(a.floor())),
    ("ceil", |a, _| Some(a.ceil())),
    ("trunc", |a, _| Some(a.trunc())),
    ("rint", |a, _| Some(a.round_ties_even())),
    ("round", |a, _| Some(a.round())),
];

/// Each with the outcomes for which it holds: equal 1, greater 2, less 4 and unordered 8.
const INTEGER_TESTS: [(&str, u8); 10] = [
    ("eq", 1),
    ("ne", 6),
    ("ugt", 2),
    ("uge", 3),
    ("ult", 4),
    ("ule", 5),
    ("sgt", 2),
    ("sge", 3),
    ("slt", 4),
    ("sle", 5),
];
const FLOAT_TESTS: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];

/// The names that `Case::apply` takes for lanes of this kind.
pub fn names(lane: Lane) -> Vec<&'static str> {
    let mut names: Vec<_> = match lane {
        Lane::Float(_) => {
            let own = FLOAT_BINARY.iter().chain(FLOAT_UNARY).map(|entry| entry.0);
            own.chain(FLOAT_TESTS)
                .chain(["fneg", "fma", "fptosi", "fptoui", "fptosi.sat", "fptoui.sat", "fpcast"])
                .collect()
        }
        Lane::TRUTH => {
            vec!["and", "or", "xor", "add", ".umin", ".smax", "eq", "ult", "zext", "sext", "sitofp", "uitofp"]
        }
        Lane::Integer(_) => {
            let own = BINARY.iter().chain(UNARY).map(|entry| entry.0).chain(INTEGER_TESTS.map(|entry| entry.0));
            own.chain(["fshl", "fshr", "zext", "sext", "narrow", "sitofp", "uitofp"]).collect()
        }
    };
    names.retain(|&name| !matches!((name, lane.bits()), ("bswap", 8 | 24) | ("zext" | "sext", 64)));
    names
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

impl Case {
    /// The operation `name` on `value`, with any further operands and types drawn at random.
    pub fn apply(&mut self, name: &str, value: &Value) -> Value {
        let lane = value.lane;
        let right = |this: &mut Self| match name {
            "shl" | "lshr" | "ashr" => this.operand_from(value, lane, &|random| random.u64(..u64::from(lane.bits()))),
            "udiv" | "urem" | "sdiv" | "srem" => this.operand_from(value, lane, &|random| {
                Some(lane.draw(random)).filter(|&bits| bits != 0 && bits != lane.mask()).unwrap_or(7)
            }),
            _ => this.operand(value),
        };
        let is_test = if lane.is_float() { FLOAT_TESTS.contains(&name) } else { find(&INTEGER_TESTS, name).is_some() };
        if is_test {
            let right = right(self);
            if self.random.bool() { self.compare(name, value, &right) } else { self.compare(name, &right, value) }
        } else if find(BINARY, name).is_some() || find(FLOAT_BINARY, name).is_some() {
            let right = right(self);
            self.binary(name, value, &right)
        } else if find(UNARY, name).is_some() || find(FLOAT_UNARY, name).is_some() || name == "fneg" {
            self.unary(name, value)
        } else if ["fshl", "fshr", "fma"].contains(&name) {
            self.ternary(name, value)
        } else {
            let widths: Vec<_> = match name {
                "zext" | "sext" => [8, 16, 32, 64].into_iter().filter(|&bits| bits > lane.bits()).collect(),
                "narrow" => [1, 8, 16, 32].into_iter().filter(|&bits| bits < lane.bits()).collect(),
                "sitofp" | "uitofp" => vec![32, 64],
                "fpcast" => vec![96 - lane.bits()],
                _ => vec![8, 16, 32, 32, 64],
            };
            let bits = self.choose(&widths);
            self.convert(name, value, bits)
        }
    }

    fn spell(&mut self, name: &str, operands: &[&Value], flag: Option<&str>) -> String {
        let first = operands[0];
        let Some(name) = name.strip_prefix('.') else { return format!("{name} {first}, {}", operands[1].name) };
        let arguments: Vec<_> = operands.iter().map(ToString::to_string).chain(flag.map(String::from)).collect();
        self.call(&first.ty(), &format!("{name}.{}", first.suffix_with(first.lane)), &arguments)
    }

    pub fn binary(&mut self, name: &str, left: &Value, right: &Value) -> Value {
        let (lane, instruction) = (left.lane, self.spell(name, &[left, right], None));
        self.lanewise(instruction, lane, [left, right], |[a, b]| combine(name, lane, a, b))
    }

    pub fn unary(&mut self, name: &str, value: &Value) -> Value {
        let (lane, flag) = (value.lane, ["abs", "ctlz", "cttz"].contains(&name).then_some("i1 false"));
        if name == "fneg" {
            return self.lanewise(format!("fneg {value}"), lane, [value], |[a]| Some(lane.rounded(-lane.number(a))));
        }
        let instruction = self.spell(&format!(".{name}"), &[value], flag);
        self.lanewise(instruction, lane, [value], |[a]| match find(UNARY, name) {
            Some(compute) => Some(compute(lane, a, 0)),
            None => Some(lane.rounded(find(FLOAT_UNARY, name)?(lane.number(a), 0.0)?)),
        })
    }

    fn ternary(&mut self, name: &str, first: &Value) -> Value {
        let second = if self.random.bool() { first.clone() } else { self.operand(first) };
        let (lane, mut third) = (first.lane, self.operand(first));
        if name == "fma" && self.random.bool() {
            third = self.unary("fneg", &third);
        }
        let instruction = self.spell(&format!(".{name}"), &[first, &second, &third], None);
        self.lanewise(instruction, lane, [first, &second, &third], |[a, b, c]| {
            let (joined, amount) = (u128::from(a) << lane.bits() | u128::from(b), c as u32 % lane.bits());
            let [x, y, z] = [a, b, c].map(|bits| lane.number(bits));
            Some(match (name, lane.bits()) {
                ("fshl", bits) => (joined << amount >> bits) as u64,
                ("fshr", _) => (joined >> amount) as u64,
                (_, 32) => (x as f32).mul_add(y as f32, z as f32).to_bits().into(),
                _ => x.mul_add(y, z).to_bits(),
            })
        })
    }

    pub fn compare(&mut self, name: &str, left: &Value, right: &Value) -> Value {
        let lane = left.lane;
        let (kind, holds) = match lane {
            Lane::Float(_) => ("fcmp", FLOAT_TESTS.iter().position(|&test| test == name).unwrap() as u8),
            Lane::Integer(_) => ("icmp", find(&INTEGER_TESTS, name).unwrap()),
        };
        self.lanewise(format!("{kind} {name} {left}, {}", right.name), Lane::TRUTH, [left, right], |[a, b]| {
            let order = match lane {
                Lane::Float(_) => lane.number(a).partial_cmp(&lane.number(b)),
                _ if name.starts_with('s') => Some(lane.signed(a).cmp(&lane.signed(b))),
                _ => Some(a.cmp(&b)),
            };
            Some((holds & order.map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]) != 0).into())
        })
    }

    pub fn convert(&mut self, name: &str, value: &Value, bits: u32) -> Value {
        let from = value.lane;
        let to = if name.ends_with("tofp") || name == "fpcast" { Lane::Float(bits) } else { Lane::Integer(bits) };
        let spelled = match name {
            "narrow" => "trunc",
            "fpcast" => ["fptrunc", "fpext"][usize::from(bits == 64)],
            _ => name,
        };
        let instruction = if name.ends_with(".sat") {
            let name = format!("{name}.{}.{}", value.suffix_with(to), value.suffix_with(from));
            self.call(&value.type_with(to), &name, &[value.to_string()])
        } else {
            format!("{spelled} {value} to {}", value.type_with(to))
        };
        self.lanewise(instruction, to, [value], |[a]| {
            let whole = if name.starts_with('s') { wide(from, a) } else { a.into() };
            match name {
                "zext" | "sext" | "narrow" => Some(whole as u64),
                "sitofp" | "uitofp" => {
                    Some(if bits == 32 { (whole as f32).to_bits().into() } else { (whole as f64).to_bits() })
                }
                "fpcast" => Some(to.rounded(from.number(a))),
                _ => {
                    let whole = from.number(a) as i128;
                    let nearest = if name.starts_with("fptosi") {
                        wide(to, clamp(to, whole))
                    } else {
                        whole.clamp(0, to.mask().into())
                    };
                    (name.ends_with(".sat") || nearest == whole && !from.is_nan(a)).then_some(nearest as u64)
                }
            }
        })
    }
}

/// The binary operation `name` on two lanes.
pub fn combine(name: &str, lane: Lane, left: u64, right: u64) -> Bits {
    Some(match find(BINARY, name) {
        Some(compute) => compute(lane, left, right) & lane.mask(),
        None => lane.rounded(find(FLOAT_BINARY, name)?(lane.number(left), lane.number(right))?),
    })
}
