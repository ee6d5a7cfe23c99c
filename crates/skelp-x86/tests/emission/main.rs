//! Emission, checked against an independent decoder and against the system assembler.

mod functions;
mod rewriting;
mod rows;
mod symbols;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use skelp_codegen::emit::{Emitter, Output};
use skelp_codegen::machine::{Function, Instruction};
use skelp_codegen::{Context, Level, Options, Target};
use skelp_ir::{FunctionAttributes, Global, GlobalId, Module, Result};
use skelp_object::Fragment;
use skelp_x86::{Features, X86};

/// The function under test, and a symbol named `other`.
const OWN: GlobalId = GlobalId::from_raw_unchecked(0);
const OTHER: GlobalId = GlobalId::from_raw_unchecked(1);

struct Bench {
    x86: X86,
    module: Module,
    function: Function,
}

impl Bench {
    fn new(features: Features) -> Self {
        let (mut module, mut function) = (Module::default(), Function::default());
        for name in ["own", "other"] {
            let name = module.intern(name.as_bytes());
            module.globals.push(Global { name, ..Global::default() });
        }
        function.reset(OWN);
        Self { x86: X86 { features }, module, function }
    }

    fn with_context(
        &self,
        assembly: bool,
        body: impl FnOnce(&Context, &mut Fragment) -> Result<()>,
    ) -> Result<Fragment> {
        let context = Context {
            module: &self.module,
            options: &Options { assembly, verify: true, ..Options::default() },
            target: &self.x86,
            attributes: &FunctionAttributes::default(),
            level: Level::Full,
            statistics: &Default::default(),
        };
        let mut fragment = Fragment { global: OWN, is_text: assembly, ..Fragment::default() };
        body(&context, &mut fragment).map(|()| fragment)
    }

    fn write(&self, assembly: bool, instructions: &[Instruction]) -> Result<Fragment> {
        self.with_context(assembly, |context, fragment| {
            let mut output = Output::new(context, &self.function, fragment);
            self.x86.emitting().write(&mut output, instructions, instructions.len())
        })
    }

    /// The text of `instructions` on one line.
    fn text(&self, instructions: &[Instruction]) -> String {
        one_line(&self.write(true, instructions).unwrap())
    }

    fn emit(&self, assembly: bool) -> Fragment {
        let run = |context: &Context, fragment: &mut _| {
            Emitter::default().run(context, &self.function, &Default::default(), fragment)
        };
        self.with_context(assembly, run).unwrap()
    }
}

fn one_line(fragment: &Fragment) -> String {
    let lines: Vec<_> =
        str::from_utf8(&fragment.code).unwrap().lines().map(|line| line.trim().replace('\t', " ")).collect();
    lines.join("; ")
}

fn run(command: &mut Command) -> String {
    let output = command.output().expect("binutils is installed");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Assembles `text`, and returns the code and the object file.
fn assemble(name: &str, text: &[u8]) -> (Vec<u8>, PathBuf) {
    let path = |extension| PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension(extension);
    fs::write(path("s"), text).unwrap();
    run(Command::new("as").arg(path("s")).arg("-o").arg(path("o")));
    run(Command::new("objcopy").args(["-O", "binary", "-j", ".text"]).args([path("o"), path("bin")]));
    (fs::read(path("bin")).unwrap(), path("o"))
}
