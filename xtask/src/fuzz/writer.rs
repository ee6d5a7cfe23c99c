//! The types and values of a generated function, and the text written so far.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    /// Of a lane.
    pub bits: u32,
    pub is_float: bool,
    /// 1 for a scalar.
    pub lanes: u32,
}

pub const TRUTH: Type = Type::integer(1);
pub const WORD: Type = Type::integer(64);

impl Type {
    pub const fn integer(bits: u32) -> Self {
        Self { bits, is_float: false, lanes: 1 }
    }

    /// This shape with integer lanes of `bits`.
    pub fn with_bits(self, bits: u32) -> Self {
        Self { bits, is_float: false, ..self }
    }

    pub fn lane(self) -> Self {
        Self { lanes: 1, ..self }
    }

    /// The type that holds it in memory with no undefined padding.
    pub fn stored(self) -> Self {
        Self { bits: self.bits.next_multiple_of(8), ..self }
    }

    /// As in the name of an intrinsic.
    pub fn suffix(self) -> String {
        let lane = format!("{}{}", if self.is_float { 'f' } else { 'i' }, self.bits);
        if self.lanes == 1 { lane } else { format!("v{}{lane}", self.lanes) }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.lanes, self.is_float) {
            (1, true) => out.write_str(if self.bits == 32 { "float" } else { "double" }),
            (1, false) => write!(out, "i{}", self.bits),
            (lanes, _) => write!(out, "<{lanes} x {}>", self.lane()),
        }
    }
}

#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub name: String,
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.name)
    }
}

/// `number` in every lane.
pub fn uniform(ty: Type, number: i128) -> Value {
    let unused = 128u32.saturating_sub(ty.bits);
    let number = number << unused >> unused;
    Value { ty, name: if ty.lanes == 1 { number.to_string() } else { format!("splat ({} {number})", ty.lane()) } }
}

/// One function as it is being written.
pub struct Writer<'a> {
    pub random: Rng,
    pub text: String,
    pub declarations: &'a mut BTreeSet<String>,
    /// The types that this function works with.
    pub types: Vec<Type>,
    /// Variable `n` is the local `%x{n}`.
    pub variables: Vec<Type>,
    /// The values whose definitions dominate this point.
    pub available: Vec<Value>,
    /// The counters of the loops round this point, each from 0 to 63.
    pub counters: Vec<Value>,
    pub names: u32,
}

impl<'a> Writer<'a> {
    /// Starts a function after `text`.
    pub fn new(seed: u64, text: String, declarations: &'a mut BTreeSet<String>) -> Self {
        let ([available, counters], [types, variables]) = Default::default();
        Self { random: Rng::with_seed(seed), text, declarations, types, variables, available, counters, names: 0 }
    }

    pub fn choose<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    pub fn any_type(&mut self) -> Type {
        self.types[self.random.usize(..self.types.len())]
    }

    pub fn any_integer(&mut self) -> Type {
        Type::integer(self.any_type().bits)
    }

    pub fn line(&mut self, line: impl Display) {
        _ = writeln!(self.text, "  {line}");
    }

    pub fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn label(&mut self, name: &str) {
        _ = writeln!(self.text, "{name}:");
    }

    /// Adds an instruction, and returns its name.
    pub fn named(&mut self, instruction: impl Display) -> String {
        let name = format!("%{}", self.new_name());
        self.line(format_args!("{name} = {instruction}"));
        name
    }

    /// Adds an instruction whose value later ones may use.
    pub fn define(&mut self, ty: Type, instruction: impl Display) -> Value {
        let value = Value { ty, name: self.named(instruction) };
        self.available.push(value.clone());
        value
    }

    pub fn binary(&mut self, op: &str, left: &Value, right: &Value) -> Value {
        self.define(left.ty, format_args!("{op} {left}, {}", right.name))
    }

    pub fn compare(&mut self, test: &str, left: &Value, right: &Value) -> Value {
        let kind = if left.ty.is_float { "fcmp" } else { "icmp" };
        self.define(left.ty.with_bits(1), format_args!("{kind} {test} {left}, {}", right.name))
    }

    pub fn select(&mut self, condition: &Value, then: &Value, otherwise: &Value) -> Value {
        self.define(then.ty, format_args!("select {condition}, {then}, {otherwise}"))
    }

    pub fn cast(&mut self, op: &str, value: &Value, ty: Type) -> Value {
        if value.ty == ty { value.clone() } else { self.define(ty, format_args!("{op} {value} to {ty}")) }
    }

    pub fn resize(&mut self, value: &Value, ty: Type) -> Value {
        let op = if value.ty.bits > ty.bits { "trunc" } else { self.choose(&["zext", "sext"]) };
        self.cast(op, value, ty)
    }

    /// The text of a call of the intrinsic `name`, overloaded on the type of its first argument.
    pub fn intrinsic(&mut self, result: impl Display, name: &str, arguments: &[&Value]) -> String {
        let name = format!("@llvm.{name}.{}", arguments[0].ty.suffix());
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
        self.declarations.insert(format!("declare {result} {name}({})\n", types.join(", ")));
        let arguments: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        format!("call {result} {name}({})", arguments.join(", "))
    }

    pub fn apply(&mut self, ty: Type, name: &str, arguments: &[&Value]) -> Value {
        let call = self.intrinsic(ty, name, arguments);
        self.define(ty, call)
    }
}
