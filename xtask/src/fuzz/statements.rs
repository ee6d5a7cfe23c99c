//! Random functions with no undefined behaviour.
//!
//! A function keeps its state in local variables, so any statement may be left out and any jump is legal. It is a few
//! regions that jump to each other at will, each of which burns fuel, so that every run ends. Each statement draws from
//! a seed of its own, which names it when a failing function is reduced.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::writer::{TRUTH, Type, Value, WORD, Writer, uniform};

/// The size of each area of memory, as in `functions.cpp`.
const AREA: u32 = 4096;
const FUEL: i32 = 25;
const COMMON: &str = "@global = external global [4096 x i8]
declare i64 @mix(i64) nounwind
declare i64 @mix_or_throw(i64)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
";

/// The module with a function for each of `seeds`, less the `omitted` statements; and the statements that it has.
pub fn module(seeds: impl Iterator<Item = u64>, omitted: &BTreeSet<u64>) -> (String, Vec<u64>) {
    let (mut text, mut declarations, mut written, mut table) = (String::from(COMMON), BTreeSet::new(), vec![], vec![]);
    for seed in seeds {
        let out = Writer::new(seed, text, &mut declarations);
        text = Function { out, seed, regions: 0, omitted, written: &mut written }.write();
        table.push(format!("ptr @f{seed}, "));
    }
    text += &format!("@functions = constant [{} x ptr] [{}ptr null]\n", table.len() + 1, table.concat());
    (text + &String::from_iter(declarations), written)
}

struct Function<'a> {
    out: Writer<'a>,
    seed: u64,
    regions: u32,
    omitted: &'a BTreeSet<u64>,
    written: &'a mut Vec<u64>,
}

impl Function<'_> {
    fn write(mut self) -> String {
        self.choose_types();
        let (out, seed) = (&mut self.out, self.seed);
        self.regions = out.random.u32(1..6);
        out.text += &format!("define void @f{seed}(ptr %memory) personality ptr @__gxx_personality_v0 {{\n");
        out.line(format_args!("%buffer = alloca [{AREA} x i8], align 16\n  %fuel = alloca i32"));
        out.line("%knot0 = alloca i64\n  %knot1 = alloca i64");
        for (number, ty) in out.variables.clone().into_iter().enumerate() {
            out.line(format_args!("%x{number} = alloca {ty}"));
        }
        out.line(format_args!("call void @llvm.memmove.p0.p0.i64(ptr %buffer, ptr @global, i64 {AREA}, i1 false)"));
        out.line(format_args!("store i32 {FUEL}, ptr %fuel"));
        for (number, ty) in out.variables.clone().into_iter().enumerate() {
            let place = out.offset("%memory", 12 * number as u32);
            let value = if out.one_in(5) { out.constant(ty) } else { out.load(ty, &place) };
            out.line(format_args!("store {value}, ptr %x{number}"));
        }
        out.line("br label %region0");
        (0..self.regions).for_each(|region| self.region(region));

        let out = &mut self.out;
        out.label("exit");
        out.line("call void @llvm.memmove.p0.p0.i64(ptr @global, ptr %buffer, i64 256, i1 false)");
        for number in 0..out.variables.len() {
            let (value, place) = (out.variable(number), out.offset("%memory", 1024 + 64 * number as u32));
            out.store(&value, &place);
        }
        self.out.text + "  ret void\n}\n"
    }

    fn choose_types(&mut self) {
        let out = &mut self.out;
        out.types = (0..4).map(|_| Type::integer(out.choose(&[1, 8, 8, 16, 32, 32, 32, 64, 64, 64]))).collect();
        for _ in 0..out.random.u8(..3) {
            let float = Type { bits: out.choose(&[32, 64]), is_float: true, lanes: 1 };
            let ty = match out.random.u8(..4) {
                0 => Type::integer(out.choose(&[3, 7, 12, 24, 33, 48, 56, 65, 100, 128, 128, 200])),
                1 => float,
                2 => Type { lanes: out.choose(&[2, 3, 4, 8]), ..out.choose(&[float, WORD, Type::integer(32)]) },
                _ => Type { lanes: out.choose(&[4, 8, 16]), ..Type::integer(out.choose(&[8, 16])) },
            };
            out.types.push(ty);
        }
        // A lane of an odd width has no place of its own in memory.
        if out.types.iter().any(|ty| ty.lanes > 1) {
            out.types.retain(|ty| ty.bits.is_power_of_two() && ty.bits <= 64);
        }
        out.variables = (0..out.choose(&[3, 6, 12, 30])).map(|_| out.any_type()).collect();
    }

    fn region(&mut self, region: u32) {
        let out = &mut self.out;
        out.label(&format!("region{region}"));
        out.available.clear();
        let fuel = out.define(Type::integer(32), "load i32, ptr %fuel");
        let left = out.binary("add", &fuel, &uniform(fuel.ty, -1));
        out.line(format_args!("store {left}, ptr %fuel"));
        let (is_spent, body) = (out.compare("slt", &left, &uniform(fuel.ty, 0)), out.new_name());
        out.line(format_args!("br {is_spent}, label %exit, label %{body}"));
        out.label(&body);
        let count = out.random.u32(1..9);
        self.statements(count, 2);
        self.jump();
    }

    fn target(&mut self) -> String {
        format!("region{}", self.out.random.u32(..self.regions))
    }

    fn jump(&mut self) {
        let (first, second) = (self.target(), self.target());
        match self.out.random.u8(..8) {
            0 | 1 => self.out.line(format_args!("br label %{first}")),
            2 | 3 => {
                let ty = Type::integer(self.out.choose(&[8, 32, 64]));
                let (start, step) = (self.out.number(8) & 63, self.out.choose(&[1, 1, 1, 3]));
                let value = self.out.expression(ty, 1);
                let value = self.out.binary("and", &value, &uniform(ty, if start < 8 { 15 } else { 127 }));
                let cases = (0..self.out.random.i128(1..14))
                    .map(|case| format!("{}, label %{} ", uniform(ty, start + case * step), self.target()));
                let cases: String = cases.collect();
                self.out.line(format_args!("switch {value}, label %{first} [ {cases}]"));
            }
            4 if self.seed.is_multiple_of(4) => {
                let condition = self.out.expression(TRUTH, 2);
                let [one, other] =
                    [&first, &second].map(|label| format!("ptr blockaddress(@f{}, %{label})", self.seed));
                let chosen = self.out.named(format_args!("select {condition}, {one}, {other}"));
                self.out.line(format_args!("indirectbr ptr {chosen}, [label %{first}, label %{second}]"));
            }
            _ => {
                let condition = self.out.expression(TRUTH, 3);
                self.out.line(format_args!("br {condition}, label %{first}, label %{second}"));
            }
        }
    }

    fn statements(&mut self, count: u32, depth: u32) {
        for _ in 0..count {
            let seed = self.out.random.u64(..);
            if !self.omitted.contains(&seed) {
                self.written.push(seed);
                let outer = std::mem::replace(&mut self.out.random, Rng::with_seed(seed));
                self.statement(depth);
                self.out.random = outer;
            }
        }
    }

    /// Statements whose values are not available after them.
    fn nested(&mut self, label: &str, depth: u32) {
        let (known, count) = (self.out.available.len(), self.out.random.u32(..4));
        self.out.label(label);
        self.statements(count, depth - 1);
        self.out.available.truncate(known);
    }

    fn statement(&mut self, depth: u32) {
        match self.out.random.u8(..20) {
            0..3 if depth > 0 => {
                let condition = self.out.expression(TRUTH, 3);
                self.choice(&condition, depth);
            }
            3 | 4 if depth > 0 => self.repetition(depth),
            5 | 6 => self.update(depth),
            7 => self.neighbors(),
            8 => self.call(depth),
            9 => {
                let (to, length) = (self.out.address(), self.out.random.u32(..70));
                let call = match self.out.random.bool() {
                    true => format!("memmove.p0.p0.i64(ptr {to}, ptr {}", self.out.address()),
                    false => format!("memset.p0.i64(ptr {to}, {}", self.out.operand(Type::integer(8), 1)),
                };
                self.out.line(format_args!("call void @llvm.{call}, i64 {length}, i1 false)"));
            }
            10..13 => {
                let ty = self.out.any_type();
                let (value, address) = (self.out.operand(ty, 3), self.out.address());
                self.out.store(&value, &address);
            }
            13 => self.out.tangle(),
            _ => {
                let (number, depth) = (self.out.random.usize(..self.out.variables.len()), self.out.random.u32(..4));
                let value = self.out.expression(self.out.variables[number], depth);
                self.out.line(format_args!("store {value}, ptr %x{number}"));
            }
        }
    }

    fn choice(&mut self, condition: &Value, depth: u32) {
        let [then, otherwise, join] = [(); 3].map(|()| self.out.new_name());
        self.out.line(format_args!("br {condition}, label %{then}, label %{otherwise}"));
        self.nested(&then, depth);
        let next = if self.out.one_in(6) { self.target() } else { join.clone() };
        self.out.line(format_args!("br label %{next}"));
        self.nested(&otherwise, depth);
        self.out.line(format_args!("br label %{join}"));
        self.out.label(&join);
    }

    /// A loop whose counter goes up from, or down to, a small number.
    fn repetition(&mut self, depth: u32) {
        let out = &mut self.out;
        let (ty, step) = (Type::integer(out.choose(&[8, 32, 32, 64, 64])), out.choose(&[1, 1, 1, 2, 4, -1, -2]));
        let [before, header, body, latch, after, next] = [(); 6].map(|()| out.new_name());
        let (trips, low) = (out.operand(ty, 1), uniform(ty, out.choose(&[4, 4, 7])));
        let trips = out.binary("and", &trips, &uniform(ty, 7));
        let span = out.binary("mul", &trips, &uniform(ty, i128::abs(step)));
        let high = out.binary("add", &span, &low);
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };
        let end = out.binary("add", &last, &uniform(ty, step));
        out.line(format_args!("br label %{before}\n{before}:\n  br label %{header}\n{header}:"));
        let counter = out.define(ty, format_args!("phi {ty} [ {}, %{before} ], [ %{next}, %{latch} ]", first.name));
        out.line(format_args!("br label %{body}"));
        out.counters.push(counter.clone());
        self.nested(&body, depth);

        let out = &mut self.out;
        out.counters.pop();
        let flags = out.choose(&["", "nsw", if step > 0 { "nuw nsw" } else { "nsw" }]);
        out.line(format_args!("br label %{latch}\n{latch}:\n  %{next} = add {flags} {counter}, {step}"));
        let next = Value { ty, name: format!("%{next}") };
        let tests = if step > 0 { ["ne", "slt", "ult"] } else { ["ne", "sgt", "ugt"] };
        let (test, (tested, bound)) = (out.choose(&tests), out.choose(&[(&next, &end), (&counter, &last)]));
        let again = out.compare(test, tested, bound);
        out.line(format_args!("br {again}, label %{header}, label %{after}\n{after}:"));
        out.available.push(next);
    }

    /// Changes a number in memory, and may then branch on its old or new value.
    fn update(&mut self, depth: u32) {
        let out = &mut self.out;
        let (ty, address) = (out.any_integer(), out.address());
        let by = if out.random.bool() { uniform(ty, out.choose(&[1, -1])) } else { out.operand(ty, 1) };
        let (known, old) = (out.available.len(), out.load(ty, &address));
        let op = out.choose(&["add", "add", "add", "sub", "and", "or", "xor"]);
        let new = out.binary(op, &old, &by);
        out.store(&new, &address);
        out.available.truncate(known);
        if depth > 0 && out.random.bool() {
            let (test, tested) = (out.choose(&["eq", "ne", "slt", "sgt", "sle", "ult"]), out.choose(&[old, new]));
            let bound = uniform(ty, out.random.i128(-2..3));
            let condition = out.compare(test, &tested, &bound);
            self.choice(&condition, depth);
        }
    }

    /// Stores or loads the pieces of a number one by one, in either byte order.
    fn neighbors(&mut self) {
        let out = &mut self.out;
        let (piece, count) = (Type::integer(out.choose(&[8, 8, 16])), out.choose(&[2, 3, 4]));
        let (to, from, is_reversed, way) = (out.address(), out.address(), out.random.bool(), out.random.u8(..4));
        let mut whole = if way == 0 { uniform(WORD, 0) } else { out.expression(WORD, 1) };
        for number in 0..count {
            let shift = uniform(WORD, (piece.bits * if is_reversed { count - 1 - number } else { number }).into());
            let [to, from] = [&to, &from].map(|address| out.offset(address, number * piece.bits / 8));
            let value = match way {
                0 | 1 => out.load(piece, &from),
                2 => out.constant(piece),
                _ => {
                    let shifted = out.binary("lshr", &whole, &shift);
                    out.resize(&shifted, piece)
                }
            };
            if way == 0 {
                let wide = out.cast("zext", &value, WORD);
                let shifted = out.binary("shl", &wide, &shift);
                whole = out.binary("or", &whole, &shifted);
            }
            if way != 0 || out.one_in(8) {
                out.store(&value, &to);
            }
        }
        out.store(&whole, "@global");
    }

    fn call(&mut self, depth: u32) {
        if self.out.random.bool() {
            return self.call_with_many_arguments();
        }
        let out = &mut self.out;
        let argument = out.operand(WORD, 1);
        if depth == 0 || out.random.bool() {
            out.define(WORD, format_args!("call i64 @mix({argument})"));
            return;
        }
        let [normal, pad, handler, join] = [(); 4].map(|()| out.new_name());
        let known = out.available.len();
        out.define(WORD, format_args!("invoke i64 @mix_or_throw({argument}) to label %{normal} unwind label %{pad}"));
        self.nested(&normal, depth);
        let out = &mut self.out;
        out.available.truncate(known);
        out.line(format_args!("br label %{join}\n{pad}:"));
        let caught = out.named("landingpad { ptr, i32 } catch ptr null");
        let exception = out.named(format_args!("extractvalue {{ ptr, i32 }} {caught}, 0"));
        out.named(format_args!("call ptr @__cxa_begin_catch(ptr {exception})"));
        out.line(format_args!("call void @__cxa_end_catch()\n  br label %{handler}"));
        self.nested(&handler, depth);
        self.out.line(format_args!("br label %{join}\n{join}:"));
    }

    /// Calls a new function that returns one of its arguments.
    fn call_with_many_arguments(&mut self) {
        let out = &mut self.out;
        let types: Vec<_> = (0..out.random.usize(1..14)).map(|_| out.any_type()).collect();
        let arguments: Vec<_> = types.iter().map(|&ty| out.operand(ty, 0).to_string()).collect();
        let parameters: Vec<_> = types.iter().enumerate().map(|(number, ty)| format!("{ty} %p{number}")).collect();
        let (name, returned) = (format!("@f{}.{}", self.seed, out.new_name()), out.random.usize(..types.len()));
        let (ty, parameters) = (types[returned], parameters.join(", "));
        out.declarations.insert(format!("define {ty} {name}({parameters}) {{\n  ret {ty} %p{returned}\n}}\n"));
        out.define(ty, format_args!("call {ty} {name}({})", arguments.join(", ")));
    }
}
