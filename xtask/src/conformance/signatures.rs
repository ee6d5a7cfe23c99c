//! Calls between skelp's code and GCC's, or on Hexagon llc's, over signatures made from a seed.
//!
//! A seed gives two C files: one defines functions that check each part of each argument, and the other calls them and
//! checks each part of the result. Each file is compiled by one compiler and then by the other.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use super::{Fault, SHORT, Setting, Test, kind};
use crate::hexagon;
use crate::process::Run;
use crate::toolchain::BackEnd;

const FUNCTIONS: usize = 25;
const RECORDS: usize = 12;
const MOST_ARGUMENTS: usize = 16;
const MOST_LEAVES: usize = 24;

const PRELUDE: &str = "#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#define CHECK(part, value) if ((part) != (value)) fprintf(stderr, \"%s:%d: %s\\n\", __FILE__, __LINE__, #part), exit(1)
typedef float floats2 __attribute__((vector_size(8)));
typedef float floats4 __attribute__((vector_size(16)));
typedef short shorts8 __attribute__((vector_size(16)));
typedef double doubles2 __attribute__((vector_size(16)));
";

/// Those that may be variable arguments as they are, and those that would be promoted.
const WIDE: [&str; 7] = ["int", "unsigned", "long", "void *", "double", "long double", "__int128"];
const NARROW: [&str; 7] = ["_Bool", "signed char", "unsigned char", "short", "unsigned short", "float", "_Float16"];
const VECTORS: [(&str, &str, usize); 4] =
    [("floats2", "float", 2), ("floats4", "float", 4), ("shorts8", "short", 8), ("doubles2", "double", 2)];

#[derive(Clone)]
struct Type {
    name: String,
    /// For each scalar in it, an expression with `@` for the whole, and the scalar's type.
    leaves: Vec<(String, &'static str)>,
}

struct Generator {
    random: Rng,
    /// Whether to keep to the types of standard C.
    is_standard: bool,
    records: Vec<Type>,
    header: String,
    callee: String,
    caller: String,
}

pub fn tests(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let tests = (1..=setting.seeds).map(|seed| {
        Test::new(seed.to_string(), move |folder| {
            let [callee, caller] = generate(seed, setting.flavor.is_hexagon());
            fs::write(folder.join("callee.c"), callee)?;
            fs::write(folder.join("caller.c"), caller)?;
            let mut verdict = Ok(());
            for (ours, theirs) in [("callee", "caller"), ("caller", "callee")] {
                let Err(error) = check(setting, &setting.tool, ours, theirs, folder) else { continue };
                // Clang decides how records are passed, and does not always agree with GCC. That excuses only a wrong
                // answer, and only in this direction.
                if kind(&error) != Fault::Wrong || check(setting, &BackEnd::llc(), ours, theirs, folder).is_ok() {
                    return Err(error.context(format!("as the {ours}")));
                }
                verdict = Err(error.context(Fault::Unusable));
            }
            verdict
        })
    });
    Ok(tests.collect())
}

fn check(setting: &Setting, tool: &BackEnd, ours: &str, theirs: &str, folder: &Path) -> Result<()> {
    let [ours, theirs] = [ours, theirs].map(|name| folder.join(name).with_extension("c"));
    let (module, program) = (ours.with_extension("bc"), folder.join("program"));
    let code = if *tool == BackEnd::llc() { folder.join("llc.o") } else { setting.flavor.output(&ours) };
    setting.flavor.front_end(&ours, &[], &module)?;
    setting.compile(tool, &module, &code)?;
    if setting.flavor.is_hexagon() {
        let (module, object) = (theirs.with_extension("bc"), folder.join("other.o"));
        setting.flavor.front_end(&theirs, &[], &module)?;
        setting.compile(&BackEnd::llc(), &module, &object)?;
        hexagon::link(&[&code, &object], &program)?;
    } else {
        let mut gcc = setting.flavor.gnu("gcc");
        gcc.args(["-O1", "-w", "-Wno-psabi"]).args([&theirs, &code]).arg("-o").arg(&program).run()?;
    }
    setting.execute(&program, SHORT).map(drop)
}

/// The callee's file and the caller's.
fn generate(seed: u32, is_standard: bool) -> [String; 2] {
    let mut generator = Generator {
        random: Rng::with_seed(seed.into()),
        is_standard,
        records: Vec::new(),
        header: PRELUDE.into(),
        callee: String::new(),
        caller: String::new(),
    };
    (0..RECORDS).for_each(|number| generator.record(number));
    (0..FUNCTIONS).for_each(|number| generator.function(number));
    let Generator { header, callee, caller, .. } = generator;
    let calls: String = (0..FUNCTIONS).map(|number| format!("  call{number}();\n")).collect();
    [format!("{header}{callee}"), format!("{header}{caller}int main(void) {{\n{calls}}}\n")]
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn ty(&mut self, may_be_narrow: bool) -> Type {
        let is_standard = self.is_standard;
        let scalar = |name: &'static str| {
            let name = if is_standard && name.starts_with('_') && name != "_Bool" { "long long" } else { name };
            Type { name: name.into(), leaves: vec![("@".into(), name)] }
        };
        match self.random.u8(..16) {
            0..5 if !self.records.is_empty() => self.records[self.random.usize(..self.records.len())].clone(),
            5 if !is_standard => {
                let (name, lane, count) = self.pick(&VECTORS);
                Type { name: name.into(), leaves: (0..count).map(|index| (format!("@[{index}]"), lane)).collect() }
            }
            6 => {
                let part = self.pick(&["float", "double", "long double"]);
                let leaves = vec![("__real__ @".into(), part), ("__imag__ @".into(), part)];
                Type { name: format!("_Complex {part}"), leaves }
            }
            7..12 if may_be_narrow => scalar(self.pick(&NARROW)),
            _ => scalar(self.pick(&WIDE)),
        }
    }

    fn record(&mut self, number: usize) {
        let is_union = self.random.u8(..8) == 0;
        let name = format!("{} record{number}", if is_union { "union" } else { "struct" });
        let (mut fields, mut leaves) = (String::new(), Vec::new());
        for index in 0..self.pick(&[1, 1, 2, 2, 2, 3, 4, 6]) {
            let (ty, length) = (self.ty(true), self.pick(&[1, 1, 1, 1, 2, 3]));
            if index > 0 && leaves.len() + length * ty.leaves.len() > MOST_LEAVES {
                break;
            }
            fields += &format!(" {} field{index}[{length}];", ty.name);
            for element in (0..length).filter(|_| index == 0 || !is_union) {
                let path = format!("@.field{index}[{element}]");
                leaves.extend(ty.leaves.iter().map(|(part, scalar)| (part.replace('@', &path), *scalar)));
            }
        }
        let attribute = self.pick(&["", "", "", "", "", "", "packed", "aligned(32)"]);
        self.header += &format!("{name} {{{fields} }} __attribute__(({attribute}));\n");
        self.records.push(Type { name, leaves });
    }

    /// The lines that declare `name` and give it a value, and the lines that check that value.
    fn variable(&mut self, ty: &Type, name: &str) -> (String, String) {
        let (mut set, mut check) = (format!("  {} {name};\n", ty.name), String::new());
        for (part, scalar) in &ty.leaves {
            let (part, bits) = (part.replace('@', name), self.random.u64(..));
            let value = match *scalar {
                "_Bool" => (bits & 1).to_string(),
                "_Float16" | "float" => format!("({scalar}){}.5", bits as i8),
                "double" | "long double" => format!("({scalar}){}L", bits as i64),
                "__int128" => format!("((__int128){}L << 63 ^ {bits}UL)", self.random.u64(..) >> 1),
                _ => format!("({scalar}){bits}UL"),
            };
            set += &format!("  {part} = {value};\n");
            check += &format!("  CHECK({part}, {value});\n");
        }
        (set, check)
    }

    fn function(&mut self, number: usize) {
        let count = self.random.usize(1..=MOST_ARGUMENTS);
        let fixed = if self.random.u8(..4) == 0 { self.random.usize(1..=count) } else { usize::MAX };
        let (mut parameters, mut arguments, mut callee, mut caller) = (vec![], vec![], String::new(), String::new());
        for index in 0..count {
            let (ty, name) = (self.ty(index + 1 < fixed), format!("argument{index}"));
            if index < fixed {
                parameters.push(format!("{} {name}", ty.name));
            } else {
                callee += &format!("  {0} {name} = va_arg(rest, {0});\n", ty.name);
            }
            if index + 1 == fixed {
                parameters.push("...".into());
                callee += &format!("  va_list rest;\n  va_start(rest, {name});\n");
            }
            let (set, check) = self.variable(&ty, &name);
            caller += &set;
            callee += &check;
            arguments.push(name);
        }
        let ty = self.ty(true);
        let (set, check) = self.variable(&ty, "result");
        let signature = format!("{} function{number}({})", ty.name, parameters.join(", "));
        self.header += &format!("{signature};\n");
        self.callee += &format!("{signature} {{\n{callee}{set}  return result;\n}}\n");
        let call = format!("  {} result = function{number}({});\n", ty.name, arguments.join(", "));
        self.caller += &format!("void call{number}(void) {{\n{caller}{call}{check}}}\n");
    }
}
