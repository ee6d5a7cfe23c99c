//! Calls between skelp's code and llc's, over signatures that C cannot spell: structures and arrays as values, odd
//! integers and vectors, and every convention.
//!
//! A seed gives two modules, as in `signatures`: a callee that checks its arguments, and a caller that checks the result.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;

use super::{Fault, SHORT, Setting, Test};
use crate::hexagon;
use crate::process::Run;
use crate::toolchain::{BackEnd, Flavor};

const MOST_ARGUMENTS: usize = 12;
const MOST_DEPTH: u32 = 2;

const SCALARS: [&str; 15] = [
    "i1", "i8", "i16", "i24", "i32", "i64", "i64", "i70", "i128", "i200", "half", "float", "double", "double", "fp128",
];
const LANES: [&str; 10] = ["i1", "i4", "i8", "i16", "i24", "i32", "i64", "half", "float", "double"];
const LENGTHS: [u32; 11] = [1, 2, 2, 3, 4, 4, 5, 8, 12, 16, 32];
const CONVENTIONS: [&str; 8] =
    ["ccc", "ccc", "fastcc", "coldcc", "tailcc", "preserve_mostcc", "preserve_allcc", "preserve_nonecc"];

#[derive(Clone)]
enum Type {
    Scalar(&'static str),
    Vector(u32, &'static str),
    Array(usize, Box<Type>),
    Structure { is_packed: bool, members: Vec<Type> },
}

impl Type {
    fn name(&self) -> String {
        match self {
            Self::Scalar(name) => name.to_string(),
            Self::Vector(length, lane) => format!("<{length} x {lane}>"),
            Self::Array(length, element) => format!("[{length} x {}]", element.name()),
            Self::Structure { members, .. } => self.enclose(members.iter().map(Self::name).collect()),
        }
    }

    fn members(&self) -> Vec<Self> {
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::Vector(length, lane) => vec![Self::Scalar(lane); *length as usize],
            Self::Array(length, element) => vec![(**element).clone(); *length],
            Self::Structure { members, .. } => members.clone(),
        }
    }

    fn enclose(&self, members: Vec<String>) -> String {
        let (open, close) = match self {
            Self::Array(..) => ("[", "]"),
            Self::Structure { is_packed: false, .. } => ("{", "}"),
            Self::Structure { is_packed: true, .. } => ("<{", "}>"),
            _ => ("<", ">"),
        };
        format!("{open}{}{close}", members.join(", "))
    }
}

struct Generator<'a> {
    random: Rng,
    flavor: &'a Flavor,
    /// Instructions that go to `%wrong` unless values are as they should be.
    checks: String,
    names: usize,
}

pub fn tests(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let tests = (1..=setting.seeds).map(|seed| {
        Test::new(seed.to_string(), move |folder| {
            let flavor = &setting.flavor;
            let texts =
                Generator { random: Rng::with_seed(seed.into()), flavor, checks: String::new(), names: 0 }.modules();
            let compile = |tool: &BackEnd, side: usize, output: PathBuf| {
                let source = folder.join(["callee.ll", "caller.ll"][side]);
                let module = source.with_extension("bc");
                fs::write(&source, &texts[side])?;
                flavor.front_end(&source, &[], &module)?;
                setting.compile(tool, &module, &output).map(|()| output)
            };
            let theirs = [0, 1].map(|side| compile(&BackEnd::llc(), side, folder.join(format!("llc{side}.o"))));
            let [callee, caller] = theirs.map(|object| object.context(Fault::Unusable));
            let (callee, caller) = (callee?, caller?);
            run(setting, [&callee, &caller]).context(Fault::Unusable)?;
            for (side, other, role) in [(0, caller, "as the callee"), (1, callee, "as the caller")] {
                let ours = compile(&setting.tool, side, flavor.output(&folder.join("ours")))?;
                run(setting, [&ours, &other]).context(role)?;
            }
            Ok(())
        })
    });
    Ok(tests.collect())
}

fn run(setting: &Setting, parts: [&Path; 2]) -> Result<()> {
    let program = parts[0].with_extension("exe");
    if setting.flavor.is_hexagon() {
        hexagon::link(&parts, &program)?;
    } else {
        setting.flavor.gnu("gcc").args(parts).arg("-o").arg(&program).run()?;
    }
    setting.execute(&program, SHORT).map(drop)
}

impl Generator<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn ty(&mut self, depth: u32) -> Type {
        match self.random.u8(..10) {
            0 if depth < MOST_DEPTH => Type::Array(self.random.usize(1..5), Box::new(self.ty(depth + 1))),
            1 | 2 if depth < MOST_DEPTH => self.structure(depth),
            3..6 => match (self.pick(&LENGTHS), self.pick(&LANES)) {
                // llc stores these as a predicate's eight bits, and loads them as one bit for each lane.
                (2..8, "i1") if self.flavor.is_hexagon() => Type::Vector(8, "i1"),
                (length, lane) => Type::Vector(length, lane),
            },
            _ => Type::Scalar(self.pick(&SCALARS)),
        }
    }

    fn structure(&mut self, depth: u32) -> Type {
        let members = (0..self.random.usize(1..7)).map(|_| self.ty(depth + 1)).collect();
        Type::Structure { is_packed: self.random.u8(..5) == 0, members }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// A constant with its type. The checks then require `value` to equal it.
    fn constant(&mut self, ty: &Type, value: &str) -> String {
        let name = ty.name();
        let Type::Scalar(scalar) = *ty else {
            let members = ty.members().into_iter().enumerate().map(|(index, member)| {
                let part = self.name();
                self.checks += &match ty {
                    Type::Vector(..) => format!("  %{part} = extractelement {name} %{value}, i32 {index}\n"),
                    _ => format!("  %{part} = extractvalue {name} %{value}, {index}\n"),
                };
                self.constant(&member, &part)
            });
            return format!("{name} {}", ty.enclose(members.collect()));
        };
        let (number, random) = (format!("{}.5", self.random.u8(..)), self.random.u128(..));
        let (bits, literal) = match scalar {
            "half" => (16, number),
            "float" => (32, number),
            "double" => (64, number),
            "fp128" => (128, format!("0xL{:016X}4000{:012X}", random as u64, random >> 80)),
            _ => {
                let bits: u32 = scalar[1..].parse().unwrap_or(1);
                (bits, (random >> 128u32.saturating_sub(bits)).to_string())
            }
        };
        let [held, differs, next] = [(); 3].map(|()| self.name());
        self.checks += &format!(
            "  %{held} = bitcast {name} %{value} to i{bits}
  %{differs} = icmp ne i{bits} %{held}, bitcast ({name} {literal} to i{bits})
  br i1 %{differs}, label %wrong, label %{next}
{next}:\n"
        );
        format!("{name} {literal}")
    }

    /// The callee's module and the caller's.
    fn modules(mut self) -> [String; 2] {
        let convention = self.pick(if self.flavor.is_hexagon() { &CONVENTIONS[..4] } else { &CONVENTIONS });
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for _ in 0..self.random.usize(1..=MOST_ARGUMENTS) {
            let (ty, name) = (self.ty(0), self.name());
            arguments.push(self.constant(&ty, &name));
            parameters.push(format!("{} %{name}", ty.name()));
        }
        let argument_checks = std::mem::take(&mut self.checks);
        let ty = if self.random.bool() { self.structure(0) } else { self.ty(0) };
        let result = self.constant(&ty, "result");
        let start = format!("{convention} {} @callee", ty.name());
        let (signature, arguments) = (format!("{start}({}) nounwind", parameters.join(", ")), arguments.join(", "));
        let end = "wrong:\n  call void @abort()\n  unreachable\n}\ndeclare void @abort()\n";
        let call = format!("  %result = call {start}({arguments})\n{}  ret i32 0\n", self.checks);
        [
            format!("define {signature} {{\n{argument_checks}  ret {result}\n{end}"),
            format!("declare {signature}\ndefine i32 @main() nounwind {{\n{call}{end}"),
        ]
    }
}
