//! Programs of several files, built in each way that decides what symbols, sections and relocations must be.
//!
//! Each folder in `xtask/linking` is one program, which exits with 0 if all is well. Its files whose names start with
//! `library` may become a shared library, and those whose names end in `_gcc` are compiled by GCC. A comment
//! `flags: ...` gives a file's flags for the front end. With sections, the linker must drop every symbol whose name
//! starts with `unused_`, and keep every one that a comment `keeps: ...` names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{SHORT, Setting, Test, words_after};
use crate::process::Run;
use crate::toolchain::{LLVM, llvm};
use crate::{cache, outside};

#[derive(Clone, Copy)]
struct Build {
    name: &'static str,
    position_independent: bool,
    shared_library: bool,
    /// Whether each symbol has a section, and the linker drops those that are unused.
    sections: bool,
    code_model: &'static str,
}

const USUAL: Build =
    Build { name: "pie", position_independent: true, shared_library: false, sections: false, code_model: "small" };

const BUILDS: [Build; 10] = [
    USUAL,
    Build { name: "pie-sections", sections: true, ..USUAL },
    Build { name: "pie-library", shared_library: true, ..USUAL },
    Build { name: "pie-library-sections", shared_library: true, sections: true, ..USUAL },
    Build { name: "fixed", position_independent: false, ..USUAL },
    Build { name: "fixed-library", position_independent: false, shared_library: true, ..USUAL },
    Build { name: "medium-library", code_model: "medium", shared_library: true, ..USUAL },
    Build { name: "medium-fixed", code_model: "medium", position_independent: false, ..USUAL },
    Build { name: "large-library", code_model: "large", shared_library: true, ..USUAL },
    Build { name: "large-fixed", code_model: "large", position_independent: false, sections: true, ..USUAL },
];

pub fn tests(setting: &Setting) -> Result<Vec<Test<'_>>> {
    outside::install(&[format!("lld-{LLVM}")])?;
    let is_x86 = setting.flavor.target == "x86_64";
    let mut tests = vec![Test::new("many-sections", |folder| {
        let source = folder.join("main.ll");
        fs::write(&source, many_sections())?;
        check(setting, &[source], Build { sections: true, ..USUAL }, folder)
    })];
    for program in cache::matching(&cache::own("linking"), &["*/"])? {
        let name = cache::stem(&program);
        let applies = |build: &Build| match is_x86 {
            // GNU ld cannot give an ifunc a 64-bit offset in the GOT, which is how llc too reaches it.
            true => build.code_model != "large" || name != "indirect_functions",
            false => build.code_model == "small" && !name.ends_with("_x86"),
        };
        for build in BUILDS.into_iter().filter(applies) {
            let sources = cache::matching(&program, &["*.c", "*.cpp", "*.ll"])?;
            tests.push(Test::new(format!("{name}/{}", build.name), move |folder| {
                check(setting, &sources, build, folder)
            }));
        }
    }
    Ok(tests)
}

fn check(setting: &Setting, sources: &[PathBuf], build: Build, folder: &Path) -> Result<()> {
    let (mut library, mut own, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    for source in sources {
        let in_library = build.shared_library && cache::stem(source).starts_with("library");
        let code = compile(setting, source, build, in_library, folder)?;
        if in_library { &mut library } else { &mut own }.push(code);
        kept.extend(words_after("keeps:", source)?);
    }
    for linker in ["bfd", "lld"] {
        let link = |inputs: &[PathBuf], output: &Path, kind| {
            let mut link = setting.flavor.gnu("g++");
            link.args((linker == "lld").then(|| format!("-B/usr/lib/llvm-{LLVM}/bin")))
                .arg(format!("-fuse-ld={linker}"));
            link.args([kind, "-Wa,--fatal-warnings", "-Wl,--fatal-warnings,-z,text,-rpath,$ORIGIN"]);
            link.args(build.sections.then_some("-Wl,--gc-sections")).args(inputs).arg("-o").arg(output).run()
        };
        let mut inputs = own.clone();
        if !library.is_empty() {
            inputs.push(folder.join(format!("library-{linker}.so")));
            link(&library, &inputs[own.len()], "-shared")?;
        }
        let program = folder.join(linker);
        link(&inputs, &program, if build.position_independent { "-pie" } else { "-no-pie" })?;
        setting.execute(&program, SHORT).map_err(|error| error.context(linker))?;

        let description = llvm("llvm-readelf").args(["--program-headers", "--symbols"]).arg(&program).run()?.text();
        ensure!(!description.contains(" RWE "), "{linker} made memory that is writable and executable");
        ensure!(!build.sections || !description.contains(" unused_"), "{linker} kept an unused symbol");
        for name in &kept {
            ensure!(description.contains(&format!(" {name}\n")), "{linker} dropped {name}");
        }
    }
    Ok(())
}

fn compile(setting: &Setting, source: &Path, build: Build, in_library: bool, folder: &Path) -> Result<PathBuf> {
    let name = cache::stem(source);
    let (flag, model) = match (in_library, build.position_independent) {
        (true, _) => ("-fPIC", "pic"),
        (false, true) => ("-fPIE", "pic"),
        (false, false) => ("-fno-pic", "static"),
    };
    let mut flags = words_after("flags:", source)?;
    flags.push(flag.into());
    if name.ends_with("_gcc") {
        let object = folder.join(name + ".o");
        setting.flavor.gnu("gcc").args(flags).args(["-O1", "-c"]).arg(source).arg("-o").arg(&object).run()?;
        return Ok(object);
    }
    flags.push(format!("-mcmodel={}", build.code_model));
    let module = folder.join(name + ".bc");
    setting.flavor.front_end(source, &flags, &module)?;
    let tool = setting.tool.with([format!("-relocation-model={model}"), format!("-code-model={}", build.code_model)]);
    let tool = tool.with(["-function-sections", "-data-sections"].into_iter().filter(|_| build.sections));
    let code = setting.flavor.output(&module);
    setting.compile(&tool, &module, &code).map(|()| code)
}

/// More sections than ELF's 16-bit fields can number, some of them in groups.
fn many_sections() -> String {
    const COUNT: u64 = 24_000;
    let mut text = String::from("define i32 @main() {\n  %sum = call i64 @f0(i64 0)\n");
    let sum = COUNT * (COUNT + 1) / 2;
    text += &format!("  %wrong = icmp ne i64 %sum, {sum}\n  %status = zext i1 %wrong to i32\n  ret i32 %status\n}}\n");
    for (index, next) in (0..COUNT).zip(1..) {
        text += &format!(
            "$f{index} = comdat any
             @v{index} = internal global i64 {next}, comdat($f{index})
             define linkonce_odr i64 @f{index}(i64 %sum) comdat {{
               %own = load volatile i64, ptr @v{index}
               %more = add i64 %sum, %own
               %all = call i64 @f{next}(i64 %more)
               ret i64 %all
             }}\n"
        );
    }
    text + &format!("define i64 @f{COUNT}(i64 %sum) {{\n  ret i64 %sum\n}}\n")
}
