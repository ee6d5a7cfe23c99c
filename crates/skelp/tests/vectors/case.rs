//! One function under test. Each value in it is written as IR and computed in Rust side by side, for several inputs.

use std::fmt::{self, Write};

use fastrand::Rng;

// These agree with `driver.c`.
pub const INPUT_BYTES: usize = 4096;
pub const OUTPUT_BYTES: usize = 1024;
pub const ROUNDS: usize = 4;
const UNTOUCHED: u8 = 0xa5;

/// The type of a lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Integer(u32),
    Float(u32),
}

impl Lane {
    pub const TRUTH: Self = Self::Integer(1);

    pub fn bits(self) -> u32 {
        let (Self::Integer(bits) | Self::Float(bits)) = self;
        bits
    }

    pub fn bytes(self) -> usize {
        self.bits() as usize / 8
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub fn signed(self, bits: u64) -> i64 {
        (bits as i64) << (64 - self.bits()) >> (64 - self.bits())
    }

    pub fn number(self, bits: u64) -> f64 {
        if self.bits() == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    pub fn rounded(self, number: f64) -> u64 {
        if self.bits() == 32 { (number as f32).to_bits().into() } else { number.to_bits() }
    }

    pub fn is_nan(self, bits: u64) -> bool {
        self.is_float() && self.number(bits).is_nan()
    }

    /// Mostly values at which something changes.
    pub fn draw(self, random: &mut Rng) -> u64 {
        if self.is_float() {
            let edges = [0.0, 0.5, 1.0, 2.5, 2147483648.0, 4294967040.0, 1e19, 1e-40, f64::INFINITY, f64::NAN];
            let magnitude = if random.bool() { random.f64() * 300.0 } else { edges[random.usize(..edges.len())] };
            return self.rounded(if random.bool() { magnitude } else { -magnitude });
        }
        let bits = match random.u8(..4) {
            0 => random.i64(-2..3) as u64,
            1 => (1u64 << ([8, 16, 32, self.bits()][random.usize(..4)] - 1)).wrapping_add_signed(random.i64(-1..2)),
            2 => (random.i64(..) >> random.u32(..64)) as u64,
            _ => random.u64(..),
        };
        bits & self.mask()
    }

    fn spell(self, bits: u64) -> String {
        if self.is_float() { format!("0x{:016X}", self.number(bits).to_bits()) } else { self.signed(bits).to_string() }
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(bits) => write!(out, "i{bits}"),
            Self::Float(32) => out.write_str("float"),
            Self::Float(_) => out.write_str("double"),
        }
    }
}

/// The bits of a lane, or `None` where the language leaves them open.
pub type Bits = Option<u64>;

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub lane: Lane,
    /// `None` for a scalar.
    pub count: Option<usize>,
    /// The lanes in each round.
    pub rounds: [Vec<Bits>; ROUNDS],
}

impl Value {
    pub fn lanes(&self) -> usize {
        self.count.unwrap_or(1)
    }

    /// This shape with other lanes.
    pub fn type_with(&self, lane: Lane) -> String {
        self.count.map_or(lane.to_string(), |count| format!("<{count} x {lane}>"))
    }

    pub fn ty(&self) -> String {
        self.type_with(self.lane)
    }

    /// As in the name of an intrinsic.
    pub fn suffix_with(&self, lane: Lane) -> String {
        let lane = format!("{}{}", if lane.is_float() { 'f' } else { 'i' }, lane.bits());
        self.count.map_or(lane.clone(), |count| format!("v{count}{lane}"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.ty(), self.name)
    }
}

pub struct Case {
    pub random: Rng,
    pub body: String,
    pub declarations: Vec<String>,
    pub inputs: [Vec<u8>; ROUNDS],
    /// What is stored, and where.
    outputs: Vec<(usize, Value)>,
    stored: usize,
    names: usize,
}

impl Case {
    pub fn new(seed: u64) -> Self {
        let (random, body, declarations) = (Rng::with_seed(seed), String::new(), Vec::new());
        Self { random, body, declarations, inputs: Default::default(), outputs: Vec::new(), stored: 0, names: 0 }
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Adds an instruction, and returns its name.
    pub fn write(&mut self, instruction: impl fmt::Display) -> String {
        self.names += 1;
        writeln!(self.body, "  %v{} = {instruction}", self.names).unwrap();
        format!("%v{}", self.names)
    }

    /// Adds an instruction whose value in a round and a lane is `compute`.
    pub fn define(
        &mut self,
        instruction: impl fmt::Display,
        (lane, count): (Lane, Option<usize>),
        compute: impl Fn(usize, usize) -> Bits,
    ) -> Value {
        let lanes = |round| (0..count.unwrap_or(1)).map(|own| Some(compute(round, own)? & lane.mask())).collect();
        Value { name: self.write(instruction), lane, count, rounds: std::array::from_fn(lanes) }
    }

    /// As `define`, where each lane depends on the same lane of the operands.
    pub fn lanewise<const N: usize>(
        &mut self,
        instruction: impl fmt::Display,
        lane: Lane,
        operands: [&Value; N],
        compute: impl Fn([u64; N]) -> Bits,
    ) -> Value {
        self.define(instruction, (lane, operands[0].count), |round, own| {
            let lanes = operands.map(|operand| operand.rounds[round][own]);
            lanes.iter().all(Option::is_some).then(|| compute(lanes.map(Option::unwrap)))?
        })
    }

    /// Declares `llvm.{name}`, and returns a call of it.
    pub fn call(&mut self, result: &str, name: &str, arguments: &[String]) -> String {
        let types: Vec<_> = arguments.iter().map(|typed| typed.split_inclusive('>').next().unwrap()).collect();
        let types = types.iter().map(|ty| if ty.starts_with('<') { ty } else { ty.split(' ').next().unwrap() });
        self.declarations.push(format!("declare {result} @llvm.{name}({})\n", types.collect::<Vec<_>>().join(", ")));
        format!("call {result} @llvm.{name}({})", arguments.join(", "))
    }

    pub fn constant(&self, like: &Value, lane: Lane, lanes: Vec<u64>) -> Value {
        let spelled: Vec<_> = lanes.iter().map(|&bits| format!("{lane} {}", lane.spell(bits))).collect();
        let name = if like.count.is_some() { format!("<{}>", spelled.join(", ")) } else { lane.spell(lanes[0]) };
        let lanes: Vec<_> = lanes.into_iter().map(|bits| Some(bits & lane.mask())).collect();
        Value { name, lane, count: like.count, rounds: std::array::from_fn(|_| lanes.clone()) }
    }

    pub fn uniform(&self, like: &Value, bits: i64) -> Value {
        self.constant(like, like.lane, vec![bits as u64; like.lanes()])
    }

    /// Puts lanes in the input. Returns their address, its alignment, and the lanes.
    pub fn place(
        &mut self,
        lane: Lane,
        count: usize,
        draw: &dyn Fn(&mut Rng) -> u64,
    ) -> (String, usize, [Vec<Bits>; ROUNDS]) {
        let alignment = self.choose(&[1, 32]);
        let offset = self.inputs[0].len().next_multiple_of(32) + usize::from(alignment == 1);
        let rounds = std::array::from_fn(|round| {
            let lanes: Vec<_> = (0..count).map(|_| draw(&mut self.random) & lane.mask()).collect();
            self.inputs[round].resize(offset, 0);
            self.inputs[round].extend(lanes.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(lane.bytes())));
            lanes.into_iter().map(Some).collect()
        });
        (self.write(format!("getelementptr i8, ptr %in, i64 {offset}")), alignment, rounds)
    }

    pub fn load(&mut self, lane: Lane, count: Option<usize>, draw: &dyn Fn(&mut Rng) -> u64) -> Value {
        if lane == Lane::TRUTH {
            let wide = Lane::Integer(self.choose(&[8, 16, 32, 64]).min(if count > Some(16) { 16 } else { 64 }));
            let source = self.load(wide, count, &|random| wide.draw(random));
            let test = format!("icmp slt {source}, zeroinitializer");
            return self.lanewise(test, lane, [&source], |[bits]| Some((wide.signed(bits) < 0).into()));
        }
        let (address, alignment, rounds) = self.place(lane, count.unwrap_or(1), draw);
        let value = Value { name: String::new(), lane, count, rounds };
        Value { name: self.write(format!("load {}, ptr {address}, align {alignment}", value.ty())), ..value }
    }

    /// A vector shaped as `like` whose lanes come from `draw`: loaded, constant, or the same in every lane.
    pub fn operand_from(&mut self, like: &Value, lane: Lane, draw: &dyn Fn(&mut Rng) -> u64) -> Value {
        let (count, ty) = (like.lanes(), like.type_with(lane));
        match self.random.u8(..6) {
            0 => {
                let lanes = (0..count).map(|_| draw(&mut self.random)).collect();
                self.constant(like, lane, lanes)
            }
            1 => {
                let lanes = vec![draw(&mut self.random); count];
                self.constant(like, lane, lanes)
            }
            2 if like.count.is_some() => {
                let scalar = self.load(lane, None, draw);
                let first = self.write(format!("insertelement {ty} poison, {scalar}, i64 0"));
                let splat = format!("shufflevector {ty} {first}, {ty} poison, <{count} x i32> zeroinitializer");
                self.define(splat, (lane, like.count), |round, _| scalar.rounds[round][0])
            }
            _ => self.load(lane, like.count, draw),
        }
    }

    pub fn operand(&mut self, like: &Value) -> Value {
        self.operand_from(like, like.lane, &|random| like.lane.draw(random))
    }

    /// Sets aside room in the output, which must then hold `value`. Returns its address.
    pub fn expect(&mut self, value: Value) -> String {
        let offset = self.stored;
        self.stored = (offset + value.lanes() * value.lane.bytes() + 1).next_multiple_of(32);
        self.outputs.push((offset, value));
        self.write(format!("getelementptr i8, ptr %out, i64 {offset}"))
    }

    /// What a lane of the output holds if nothing writes it.
    pub fn untouched(lane: Lane) -> u64 {
        u64::from_le_bytes([UNTOUCHED; 8]) & lane.mask()
    }

    pub fn store(&mut self, value: &Value) {
        let (address, alignment) = (self.expect(value.clone()), self.choose(&[1, 32]));
        writeln!(self.body, "  store {value}, ptr {address}, align {alignment}").unwrap();
    }

    pub fn fits(&self) -> bool {
        self.inputs[0].len() <= INPUT_BYTES && self.stored <= OUTPUT_BYTES
    }

    /// What is wrong with the `output` of a round, if anything.
    pub fn fault(&self, round: usize, output: &[u8]) -> Option<String> {
        let mut rest = output.to_vec();
        for (offset, value) in &self.outputs {
            for (number, &expected) in value.rounds[round].iter().enumerate() {
                let bytes = &mut rest[offset + number * value.lane.bytes()..][..value.lane.bytes()];
                let found = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                bytes.fill(UNTOUCHED);
                let differs = |&bits: &u64| bits != found && !(value.lane.is_nan(bits) && value.lane.is_nan(found));
                if let Some(expected) = expected.filter(differs) {
                    return Some(format!("lane {number} of {} is {found:#x}, not {expected:#x}", value.name));
                }
            }
        }
        rest.iter().position(|&byte| byte != UNTOUCHED).map(|offset| format!("byte {offset} of the output was written"))
    }
}
