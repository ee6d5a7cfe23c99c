//! The suites in which a test is one module with `main`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::{Fault, LONG, SHORT, Setting, Test, words_after};
use crate::bench::shapes::SHAPES;
use crate::process::Run;
use crate::toolchain::BackEnd;
use crate::{cache, outside};

/// A test that takes llc's code longer than this is left out.
const REFERENCE_SECONDS: u32 = 3;

/// The project's own programs, which print nothing. llc is not asked, as it gets some of them wrong.
pub fn cases(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let test = |source: PathBuf| {
        Test::new(cache::stem(&source), move |folder| {
            let path = cache::path(format!("{}/cases/{}.bc", setting.flavor, cache::stem(&source)));
            let module = cache::keep(path, &[&source], |module| setting.flavor.front_end(&source, &[], module))?;
            check(setting, &module, b"", SHORT, folder)
        })
    };
    Ok(cache::matching(&cache::own(".."), &["xtask/cases/*", "tests/cases/*.ll"])?.into_iter().map(test).collect())
}

/// The functions of awkward shapes, at their usual sizes.
pub fn shapes(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let tests = SHAPES.iter().map(|shape| {
        Test::new(shape.name, move |folder| check(setting, &shape.module(shape.size, folder)?, b"", SHORT, folder))
    });
    Ok(tests.collect())
}

pub fn whole(setting: &Setting) -> Result<Vec<Test<'_>>> {
    let tests = setting.corpus.select(&[], &setting.flavor)?.into_iter().map(|(name, program)| {
        Test::new(name, move |folder| check_beside_llc(setting, &program.module(name, &setting.flavor)?, folder))
    });
    Ok(tests.collect())
}

pub fn csmith(setting: &Setting) -> Result<Vec<Test<'_>>> {
    outside::install(&["csmith", "libcsmith-dev"])?;
    let tests = (1..=setting.seeds).map(|seed| {
        Test::new(seed.to_string(), move |folder| {
            let (source, flags) = (outside::csmith_program(seed)?, vec!["-I/usr/include/csmith".into()]);
            check_foreign(setting, &format!("csmith/{seed}"), &source, flags, folder)
        })
    });
    Ok(tests.collect())
}

pub fn from_gcc<'a>(setting: &'a Setting, name: &'a str) -> Result<Vec<Test<'a>>> {
    let suite = &setting.corpus.suites[name];
    let mut tests = Vec::new();
    if suite.target.as_ref().is_some_and(|target| *target != setting.flavor.target) {
        return Ok(tests);
    }
    let root = outside::gcc_tests()?;
    for source in cache::matching(&root, &suite.patterns)? {
        if String::from_utf8_lossy(&fs::read(&source)?).contains(&suite.containing) {
            let path = source.strip_prefix(&root)?.display().to_string();
            tests.push(Test::new(path.clone(), move |folder| {
                let mut flags = words_after("dg-options", &source)?;
                let starts = |flag: &str, starts: [&str; 2]| starts.iter().any(|start| flag.starts_with(start));
                let is_known = |flag: &str| starts(flag, ["-m", "-D"]) && !starts(flag, ["-mfpmath", "-mno-prefer"]);
                flags.retain(|flag| suite.machine_flags && is_known(flag));
                check_foreign(setting, &path, &source, flags, folder)
            }));
        }
    }
    Ok(tests)
}

/// Checks a program that was written for another compiler, unless clang or llc fails it.
fn check_foreign(setting: &Setting, name: &str, source: &Path, mut flags: Vec<String>, folder: &Path) -> Result<()> {
    let path = cache::path(format!("{}/{name}.bc", setting.flavor));
    let verdict = path.with_extension("verdict");
    cache::follow(&path, &flags)?;
    cache::follow(&verdict, &flags)?;
    let verdict = cache::keep(verdict, &[], |verdict| {
        let is_c = source.extension().is_some_and(|extension| extension == "c");
        flags.push(if is_c { "-std=gnu17" } else { "-std=gnu++14" }.into());
        let module = cache::keep(path.clone(), &[], |module| setting.flavor.front_end(source, &flags, module));
        let problem = module.and_then(|module| reference(setting, &module, REFERENCE_SECONDS)).err();
        Ok(fs::write(verdict, problem.map(|problem| format!("{problem:#}")).unwrap_or_default())?)
    })?;
    let problem = fs::read_to_string(verdict)?;
    if !problem.is_empty() {
        return Err(anyhow!(problem).context(Fault::Unusable));
    }
    check(setting, &path, &reference(setting, &path, REFERENCE_SECONDS)?, SHORT, folder)
}

pub fn check_beside_llc(setting: &Setting, module: &Path, folder: &Path) -> Result<()> {
    check(setting, module, &reference(setting, module, LONG)?, LONG, folder)
}

/// What the program prints when llc compiles it.
fn reference(setting: &Setting, module: &Path, seconds: u32) -> Result<Vec<u8>> {
    let printed = cache::keep(module.with_extension("expected"), &[module], |printed| {
        let object = printed.with_extension("o");
        BackEnd::llc().command(&setting.flavor, module, &object).run()?;
        let program = setting.flavor.link(&object)?;
        let output = setting.execute(&program, seconds)?.output;
        // A longer name moves the stack, which an emulator otherwise puts in the same place each time.
        let renamed = program.with_extension("under-a-longer-name.exe");
        fs::rename(program, &renamed)?;
        ensure!(setting.execute(&renamed, seconds)?.output == output, "it prints something else each time");
        Ok(fs::write(printed, output)?)
    });
    Ok(fs::read(printed?)?)
}

fn check(setting: &Setting, module: &Path, expected: &[u8], seconds: u32, folder: &Path) -> Result<()> {
    let code = setting.flavor.output(&folder.join("test"));
    setting.compile(&setting.tool, module, &code)?;
    let run = || {
        let output = setting.execute(&setting.flavor.link(&code)?, seconds)?.output;
        let lines = |text| <[u8]>::split(text, |&byte| byte == b'\n');
        let wrong = lines(&output).zip(lines(expected)).find(|(line, right)| line != right).unwrap_or_default().0;
        ensure!(output == expected, "wrong output: {}", wrong.escape_ascii());
        Ok(())
    };
    run().with_context(|| module.display().to_string())
}
