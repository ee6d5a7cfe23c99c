//! The command line, in llc's spelling: one dash or two, and a value after `=` or as the next word.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::str::FromStr;

use skelp::{CodeModel, Format, FramePointer, Level, Mechanism, Options, Pass};

/// Tools such as GHC take the first number on the second line for the version of LLVM.
pub const VERSION: &str = concat!("skelp ", env!("CARGO_PKG_VERSION"), "\n  LLVM version 22.1 and earlier IR\n");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Compile,
    /// Compile, and write nothing.
    Check,
    Run,
    Help,
    Version,
}

#[derive(Debug, Default)]
pub struct Request {
    pub action: Action,
    pub options: Options,
    /// `None` for standard input.
    pub input: Option<PathBuf>,
    output: Option<PathBuf>,
    pub statistics: bool,
    /// As in llc, roots stay in registers only if this is set too.
    allows_root_registers: bool,
    /// The function that the output is a page about.
    pub explored: Option<String>,
    page: Option<PathBuf>,
    pub run: Run,
}

/// What only `skelp run` takes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub arguments: Vec<OsString>,
    pub libraries: Vec<PathBuf>,
    pub entry: Option<String>,
    pub perf: bool,
}

impl Request {
    pub fn input_name(&self) -> Cow<'_, str> {
        self.input.as_ref().map_or("<stdin>".into(), |path| path.to_string_lossy())
    }

    /// `None` for standard output.
    pub fn output_path(&self) -> Option<PathBuf> {
        if let Some(output) = self.page.as_ref().or(self.output.as_ref()) {
            return (output != "-").then(|| output.clone());
        }
        let input = self.input.as_ref()?;
        let extension = if self.options.format == Format::Object { "o" } else { "s" };
        let is_known = input.extension().is_some_and(|own| own == "ll" || own == "bc");
        Some(if is_known { input.with_extension(extension) } else { input.with_added_extension(extension) })
    }
}

/// The error says what the value should be.
type Outcome<T = ()> = Result<T, String>;

enum Effect {
    /// It stands alone, or with `=true` or `=false`.
    Switch(fn(&mut Request, bool)),
    /// With the value's name in the help.
    Value(&'static str, fn(&mut Request, &str) -> Outcome),
    Path(fn(&mut Request) -> &mut Option<PathBuf>),
}

use Effect::{Path, Switch, Value};

/// Each flag's name, help and effect. One with no help is accepted for llc's sake, and changes nothing that runs.
#[rustfmt::skip]
const FLAGS: &[(&str, &str, Effect)] = &[
    ("o", "The output, or - for standard output; by default, the input with .s or .o", Path(|request| &mut request.output)),
    ("O", "The level of optimisation; 2 by default, and 3 is the same", Value("0|1|2|3", |request, value| {
        let levels = [("0", Level::None), ("1", Level::Less), ("2", Level::Full), ("3", Level::Full)];
        choose(value, &levels).map(|level| request.options.level = level)
    })),
    ("filetype", "Assembly text (the default), an ELF object, or nothing", Value("asm|obj|null", set_file_type)),
    ("mtriple", "Replace the module's target triple", Value("TRIPLE", |request, value| {
        parsed(value).map(|triple| request.options.triple = Some(triple))
    })),
    ("march", "Replace the triple's architecture", Value("ARCHITECTURE", |request, value| {
        parsed(value).map(|architecture| request.options.architecture = Some(architecture))
    })),
    ("mcpu", "The processor for functions that name none, or native", Value("CPU", |request, value| {
        parsed(value).map(|cpu| request.options.cpu = cpu)
    })),
    ("mattr", "Features to add or remove, such as +avx2,-bmi", Value("LIST", |request, value| {
        parsed(value).map(|list: String| request.options.features.extend([",", &list]))
    })),
    ("relocation-model", "Code for a fixed address (the default) or for any", Value("static|pic", |request, value| {
        let models = [("static", false), ("pic", true), ("dynamic-no-pic", true)];
        choose(value, &models).map(|independent| request.options.position_independent = independent)
    })),
    ("code-model", "Replace the module's code model", Value("small|kernel|medium|large", |request, value| {
        use CodeModel::{Kernel, Large, Medium, Small};
        let models = [("small", Small), ("kernel", Kernel), ("medium", Medium), ("large", Large)];
        choose(value, &models).map(|model| request.options.code_model = Some(model))
    })),
    ("large-data-threshold", "The size above which data may be far from code", Value("BYTES", |request, value| {
        parsed(value).map(|bytes| request.options.large_data_threshold = Some(bytes))
    })),
    ("frame-pointer", "Which functions keep a frame pointer", Value("none|reserved|non-leaf|all", |request, value| {
        use FramePointer::{All, NonLeaf, None, Reserved};
        let kinds = [("none", None), ("reserved", Reserved), ("non-leaf", NonLeaf), ("all", All)];
        choose(value, &kinds).map(|kind| request.options.frame_pointer = kind)
    })),
    ("function-sections", "Give each function its own section", Switch(|request, on| request.options.function_sections = on)),
    ("data-sections", "Give each variable its own section", Switch(|request, on| request.options.data_sections = on)),
    ("unique-section-names", "Name those sections after their symbols; on by default", Switch(|request, on| {
        request.options.plain_section_names = !on;
    })),
    ("trap-unreachable", "Trap where the IR says unreachable", Switch(|request, on| request.options.trap_unreachable = on)),
    ("no-trap-after-noreturn", "But not after a call that does not return", Switch(|request, on| {
        request.options.no_trap_after_no_return = on;
    })),
    ("max-registers-for-gc-values", "The most roots of a statepoint to keep in registers", Value("N", |request, value| {
        parsed(value).map(|count| request.options.root_registers = count)
    })),
    ("fixup-allow-gcptr-in-csr", "Report those in callee-saved registers; without it, all are in slots", Switch(|request, on| {
        request.allows_root_registers = on;
    })),
    ("threads", "The most threads to use; by default, one for each core", Value("N", |request, value| {
        parsed(value).map(|threads| request.options.threads = Some(threads))
    })),
    ("assembler", "The program for inline assembly; by default, as", Path(|request| &mut request.options.assembler)),
    ("stats", "Print how often each optimisation applied", Switch(|request, on| request.statistics = on)),
    ("time-passes", "Print the time that each pass took", Switch(|request, on| request.options.time_passes = on)),
    ("print-after", "Print each function after these passes", Value("PASS,...", |request, list| {
        let passes: Vec<_> = Pass::ALL.iter().map(|&pass| (pass.name(), pass)).collect();
        list.split(',').try_for_each(|name| choose(name, &passes).map(|pass| request.options.print_after.push(pass)))
    })),
    ("print-after-all", "Print each function after every pass", Switch(|request, on| {
        request.options.print_after.extend(Pass::ALL.iter().filter(|_| on));
    })),
    ("filter-print-funcs", "Print only these functions", Value("NAME,...", |request, list| {
        list.split(',').try_for_each(|name| parsed(name).map(|name| request.options.print_functions.push(name)))
    })),
    ("explore", "Write a page that shows one function after each pass, in place of code", Path(|request| &mut request.page)),
    ("function", "The function to explore", Value("NAME", |request, name| {
        parsed(name).map(|name| request.explored = Some(name))
    })),
    ("verify-machineinstrs", "Check each function after every pass", Switch(|request, on| request.options.verify = on)),
    ("disable", "Leave out these optimisations", Value("MECHANISM,...", |request, list| {
        let known: Vec<_> = Mechanism::ALL.iter().map(|&mechanism| (mechanism.name(), mechanism)).collect();
        list.split(',').try_for_each(|name| choose(name, &known).map(|which| request.options.disabled.insert(which)))
    })),
    ("few-registers", "Allocate from very few registers, to test spilling", Switch(|request, on| {
        request.options.few_registers = on;
    })),
    ("load", "For run: a shared library to take symbols from", Value("LIBRARY", |request, value| {
        parsed(value).map(|library| request.run.libraries.push(library))
    })),
    ("entry-function", "For run: the function to call in place of main", Value("NAME", |request, value| {
        parsed(value).map(|name| request.run.entry = Some(name))
    })),
    ("perf-map", "For run: tell perf the functions' names", Switch(|request, on| request.run.perf = on)),
    ("help", "Print this text", Switch(|request, _| request.action = Action::Help)),
    ("version", "Print the version", Switch(|request, _| request.action = Action::Version)),
    ("addrsig", "", Switch(|_, _| {})),
    ("asm-verbose", "", Switch(|_, _| {})),
    ("disable-verify", "", Switch(|_, _| {})),
    ("enable-tbaa", "", Switch(|_, _| {})),
    ("generate-arange-section", "", Switch(|_, _| {})),
    ("hexagon-small-data-threshold", "", Value("0", |_, value| choose(value, &[("0", ())]))),
    ("x86-asm-syntax", "", Value("att", |_, value| choose(value, &[("att", ())]))),
];

fn set_file_type(request: &mut Request, value: &str) -> Outcome {
    request.options.format =
        choose(value, &[("asm", Format::Assembly), ("obj", Format::Object), ("null", Format::Object)])?;
    if matches!(request.action, Action::Compile | Action::Check) {
        request.action = if value == "null" { Action::Check } else { Action::Compile };
    }
    Ok(())
}

fn choose<T: Copy>(value: &str, choices: &[(&str, T)]) -> Outcome<T> {
    choices.iter().find(|(name, _)| *name == value).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        format!("'{value}' is not one of {}", names.join(", "))
    })
}

fn parsed<T: FromStr<Err: std::fmt::Display>>(value: &str) -> Outcome<T> {
    value.parse().map_err(|error| format!("'{value}': {error}"))
}

pub fn parse(words: impl Iterator<Item = OsString>) -> Outcome<Request> {
    let mut request = Request::default();
    request.options.format = Format::Assembly;
    let mut words = words.peekable();
    let runs = words.next_if(|word| word == "run").is_some();
    if runs {
        request.action = Action::Run;
    }
    let mut inputs = Vec::new();
    // What follows the input of `run` is the program's.
    while let Some(word) = words.next_if(|_| !runs || inputs.is_empty()) {
        let flag = match word.as_bytes() {
            b"--" => break,
            b"-h" => b"help",
            [b'-', b'-', flag @ ..] | [b'-', flag @ ..] if !flag.is_empty() => flag,
            _ => {
                inputs.push(word);
                continue;
            }
        };
        let (name, attached) = match flag.iter().position(|&byte| byte == b'=') {
            Some(equals) => (&flag[..equals], Some(&flag[equals + 1..])),
            None if flag.len() == 2 && flag[0] == b'O' => (&flag[..1], Some(&flag[1..])),
            None => (flag, None),
        };
        let Some((name, _, effect)) = FLAGS.iter().find(|(known, ..)| known.as_bytes() == name) else {
            return Err(format!("unsupported flag {}; --help lists the flags", word.display()));
        };
        let attached = attached.map(|value| OsStr::from_bytes(value).to_owned());
        apply(&mut request, effect, attached, &mut words).map_err(|problem| format!("-{name}: {problem}"))?;
    }
    inputs.extend(words);
    if !request.allows_root_registers {
        request.options.root_registers = 0;
    }
    if runs {
        request.run.arguments = inputs.split_off(inputs.len().min(1));
    } else if request.run != Run::default() {
        return Err("-load, -entry-function and -perf-map are only for `skelp run`".into());
    }
    if request.page.is_some() != request.explored.is_some() {
        return Err("-explore=FILE and -function=NAME go together".into());
    }
    if let [first, second, ..] = &inputs[..] {
        return Err(format!("more than one input: {} and {}", first.display(), second.display()));
    }
    request.input = inputs.pop().filter(|input| input != "-").map(PathBuf::from);
    request.options.source_name = request.input_name().rsplit('/').next().unwrap_or_default().into();
    Ok(request)
}

fn apply(
    request: &mut Request,
    effect: &Effect,
    attached: Option<OsString>,
    rest: &mut impl Iterator<Item = OsString>,
) -> Outcome {
    let value = |attached: Option<_>, rest: &mut dyn Iterator<Item = OsString>| {
        attached.or_else(|| rest.next()).ok_or("it needs a value")
    };
    match effect {
        Switch(set) => {
            let value = attached.map_or("true".to_owned(), |value| value.to_string_lossy().to_lowercase());
            set(request, choose(&value, &[("true", true), ("false", false), ("1", true), ("0", false)])?);
        }
        Value(_, set) => set(request, &value(attached, rest)?.to_string_lossy())?,
        Path(field) => *field(request) = Some(value(attached, rest)?.into()),
    }
    Ok(())
}

pub fn help() -> String {
    let mut text = String::from(
        "Compiles LLVM bitcode or text.\n\nUsage: skelp [FLAGS] [INPUT]\n       skelp run [FLAGS] INPUT [ARGUMENTS]\n\nFlags:\n",
    );
    for (name, help, effect) in FLAGS.iter().filter(|(_, help, _)| !help.is_empty()) {
        let usage = match effect {
            Switch(_) => format!("-{name}"),
            Value(value, _) => format!("-{name}={value}"),
            Path(_) => format!("-{name}=FILE"),
        };
        _ = writeln!(text, "  {usage:42} {help}");
    }
    _ = writeln!(text, "\nArchitectures: {}", skelp::architectures().collect::<Vec<_>>().join(", "));
    text += "\nPasses:\n";
    Pass::ALL.iter().for_each(|pass| _ = writeln!(text, "  {:24} {}", pass.name(), pass.description()));
    text += "\nMechanisms:\n";
    Mechanism::ALL.iter().for_each(|which| _ = writeln!(text, "  {:24} {}", which.name(), which.description()));
    text
}
