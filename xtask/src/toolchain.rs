//! The steps from source to a running program: the front end, a back end, the linker and the emulator.

use std::env::consts::ARCH as HOST;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{Outcome, Run};
use crate::{cache, hexagon, outside};

/// The version of the reference back end, and of LLVM's other tools.
pub const LLVM: u8 = 22;

/// How the front end is run, and so what a back end is given and asked for.
#[derive(Clone, Debug, clap::Args)]
pub struct Flavor {
    /// The level, for the front end and the back end alike
    #[arg(short = 'O', default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    pub level: u8,
    /// Modules with debug information
    #[arg(short = 'g')]
    pub debug: bool,
    /// Unoptimised IR without optnone, whatever the back end's level
    #[arg(long)]
    pub plain: bool,
    /// Hand over text, not bitcode
    #[arg(long)]
    pub text: bool,
    /// Ask for assembly text, not an object
    #[arg(long)]
    pub asm: bool,
    /// The architecture; programs for another than this machine's run under qemu-user
    #[arg(long, default_value = HOST)]
    pub target: String,
    /// The version of clang that makes the modules
    #[arg(long, default_value_t = LLVM)]
    pub clang: u8,
}

/// The name of the folder for its modules.
impl fmt::Display for Flavor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [debug, plain] = [(self.debug, "g"), (self.plain, "-plain")].map(|(on, name)| if on { name } else { "" });
        write!(out, "{}-O{}{debug}{plain}-clang{}", self.target, self.level, self.clang)
    }
}

impl Flavor {
    pub fn is_native(&self) -> bool {
        self.target == HOST
    }

    /// Whether programs have only the project's own small runtime, and no GNU tools.
    pub fn is_hexagon(&self) -> bool {
        self.target == hexagon::TARGET
    }

    pub fn triple(&self) -> String {
        if self.is_hexagon() { self.target.clone() } else { format!("{}-unknown-linux-gnu", self.target) }
    }

    pub fn install(&self) -> Result<()> {
        let mut packages =
            vec![format!("clang-{}", self.clang), format!("llvm-{}", self.clang), format!("llvm-{LLVM}")];
        packages.push("g++".into());
        if self.is_hexagon() {
            packages.extend([format!("clang-{LLVM}"), format!("lld-{LLVM}"), "qemu-user".into()]);
        } else if !self.is_native() {
            packages.extend([format!("g++-{}-linux-gnu", self.target.replace('_', "-")), "qemu-user".into()]);
        }
        outside::install(&packages)
    }

    /// Makes bitcode from C, C++ or textual IR.
    pub fn front_end(&self, source: &Path, flags: &[String], module: &Path) -> Result<()> {
        if source.extension().is_some_and(|extension| extension == "ll") {
            return llvm("llvm-as").arg(source).arg("-o").arg(module).run().map(drop);
        }
        let mut clang = command!(format!("clang-{}", self.clang), format!("--target={}", self.triple()));
        if self.is_hexagon() {
            hexagon::add_front_end_flags(&mut clang);
        }
        match self.plain {
            true => clang.args(["-O0", "-Xclang", "-disable-O0-optnone"]),
            false => clang.arg(format!("-O{}", self.level)),
        };
        clang.args(self.debug.then_some("-g")).arg("-Wno-everything").args(flags);
        clang.args(["-emit-llvm", "-c"]).arg(source).arg("-o").arg(module).run().map(drop)
    }

    /// `module` in the form that a back end is to be given.
    pub fn input(&self, module: &Path) -> Result<PathBuf> {
        if !self.text {
            return Ok(module.into());
        }
        cache::keep(module.with_extension("ll"), &[module], |text| {
            // A module that clang did not make is too new for an older clang's tools.
            let disassemble = |version| command!(format!("llvm-dis-{version}"), module, "-o", text).run();
            disassemble(self.clang).or_else(|_| disassemble(LLVM)).map(drop)
        })
    }

    /// `path` with the extension of a back end's output.
    pub fn output(&self, path: &Path) -> PathBuf {
        path.with_extension(if self.asm { "s" } else { "o" })
    }

    /// One of GCC's drivers for the target.
    pub fn gnu(&self, program: &str) -> Command {
        command!(format!("{}-linux-gnu-{program}", self.target))
    }

    pub fn link(&self, code: &Path) -> Result<PathBuf> {
        let program = code.with_extension("exe");
        if self.is_hexagon() {
            hexagon::link(&[code], &program)?;
        } else {
            self.gnu("g++").arg(code).arg("-o").arg(&program).args(["-Wl,--as-needed", "-lm", "-latomic"]).run()?;
        }
        Ok(program)
    }

    /// The command that runs `program`.
    pub fn launcher(&self, program: &Path) -> Command {
        match self.is_native() {
            true => command!(program),
            false => {
                command!(format!("qemu-{}", self.target), "-L", format!("/usr/{}-linux-gnu", self.target), program)
            }
        }
    }

    /// Runs `program` in its own folder, for at most `seconds` of processor time.
    pub fn execute(&self, program: &Path, seconds: u32) -> Result<Outcome> {
        self.launcher(program).limited(seconds).current_dir(program.with_file_name("")).finish()
    }
}

/// One of the plugins in `xtask/emulator`, to be named in `QEMU_PLUGIN`.
pub fn emulator_plugin(name: &str) -> Result<PathBuf> {
    let source = cache::own(format!("emulator/{name}.c"));
    cache::keep(cache::path(format!("emulator/{name}.so")), &[&source], |plugin| {
        command!("cc", "-O2", "-shared", "-fPIC", &source, "-o", plugin).run().map(drop)
    })
}

pub fn llvm(tool: &str) -> Command {
    command!(format!("{tool}-{LLVM}"))
}

/// A command that turns a module into code. It is given llc's flags, unless it spells out `{in}` and `{out}`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BackEnd {
    pub words: Vec<String>,
}

impl BackEnd {
    pub fn new(line: &str) -> Result<Self> {
        let mut words: Vec<_> = line.split_whitespace().map(String::from).collect();
        ensure!(!words.is_empty(), "an empty command");
        if words[0].contains('/') {
            words[0] = std::path::absolute(&words[0])?.to_string_lossy().into_owned();
        }
        Ok(Self { words })
    }

    pub fn llc() -> Self {
        Self { words: vec![format!("llc-{LLVM}")] }
    }

    /// The command `line`, or else a fresh release build of skelp.
    pub fn chosen(line: Option<&str>) -> Result<Self> {
        if let Some(line) = line {
            return Self::new(line);
        }
        let mut cargo = command!("cargo", "build", "--release", "--package=skelp", "--message-format=json");
        let messages = cargo.current_dir(cache::own("..")).run()?.text();
        let messages = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        let built = messages.filter_map(|message| message["executable"].as_str().map(String::from));
        let words: Vec<_> = built.filter(|path| path.ends_with("/skelp")).collect();
        ensure!(words.len() == 1, "cargo did not build the command");
        Ok(Self { words })
    }

    pub fn with(&self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { words: self.words.iter().cloned().chain(flags.into_iter().map(Into::into)).collect() }
    }

    /// The names that skelp's `--disable` takes.
    pub fn mechanisms(&self) -> Result<Vec<String>> {
        let help = command!(&self.words[0], "--help").run()?.text();
        let listed = help.lines().skip_while(|line| *line != "Mechanisms:").skip(1);
        let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next().map(String::from)).collect();
        ensure!(!names.is_empty(), "{self} lists no mechanisms");
        Ok(names)
    }

    /// The command that makes `output`, which is assembly text if it ends in `.s`. Its own flags win over the usual.
    pub fn command(&self, flavor: &Flavor, input: &Path, output: &Path) -> Command {
        let (mut command, own) = (command!(&self.words[0]), &self.words[1..]);
        if own.iter().any(|word| word.contains("{in}")) {
            let [input, output] = [input, output].map(Path::to_string_lossy);
            command.args(own.iter().map(|word| word.replace("{in}", &input).replace("{out}", &output)));
            return command;
        }
        let kind = if output.extension().is_some_and(|extension| extension == "s") { "asm" } else { "obj" };
        let (level, triple) = (flavor.level.to_string(), flavor.triple());
        let rest = if flavor.is_hexagon() { &hexagon::BACK_END_FLAGS[..] } else { &[("-relocation-model=", "pic")] };
        for (flag, value) in [("-O", &*level), ("-mtriple=", &triple), ("-filetype=", kind)].iter().chain(rest) {
            if !own.iter().any(|word| word.starts_with(flag)) {
                command.arg(format!("{flag}{value}"));
            }
        }
        command.args(own).arg(input).arg("-o").arg(output);
        command
    }
}

impl fmt::Display for BackEnd {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.words[0].rsplit('/').next().unwrap_or_default())?;
        let mut flags = self.words[1..].iter().filter(|word| !word.contains('{') && *word != "-o");
        flags.try_for_each(|flag| write!(out, " {flag}"))
    }
}
