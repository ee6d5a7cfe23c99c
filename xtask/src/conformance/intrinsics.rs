//! Calls every function and macro of clang's `arm_neon.h`, and compares the results with those under llc.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;

use super::programs::check_beside_llc;
use super::{Setting, Test};
use crate::cache;
use crate::process::Run;

const PER_PROGRAM: usize = 600;
/// Parts of the names of the header's own helpers, and of the extensions that skelp refuses.
const LEFT_OUT: [&str; 13] =
    ["__noswap", "splat", "bf", "mf8", "luti", "vamin", "vamax", "vscale", "vsm", "vfmlal", "vfmlsl", "ldap1", "stl1"];

/// A result's type, and those of the parameters. A macro's pointers and constants have none.
type Signature<'a> = (Option<&'a str>, Vec<Option<&'a str>>);

pub fn tests(setting: &Setting) -> Result<Vec<Test<'_>>> {
    if setting.flavor.target != "aarch64" {
        return Ok(Vec::new());
    }
    let resources = command!(format!("clang-{}", setting.flavor.clang), "-print-resource-dir").run()?.text();
    let header = fs::read_to_string(format!("{}/include/arm_neon.h", resources.trim()))?;
    let lines: Vec<_> = header.lines().collect();
    let declared = (0..lines.len()).filter_map(|at| function(lines[at]).or_else(|| macro_at(&lines[at..])));
    let wanted: BTreeMap<_, _> =
        declared.filter(|(name, _)| !LEFT_OUT.iter().any(|part| name.contains(part))).collect();
    let test = |chunk: &[(&str, Signature)]| {
        let wrappers: String = chunk.iter().map(|(name, signature)| wrapper(name, signature)).collect();
        let table: String = chunk.iter().map(|(name, _)| format!("{{\"{name}\", call_{name}}},\n")).collect();
        let driver = cache::own("emulator/intrinsics.h");
        let text = format!(
            "#include {driver:?}\n{wrappers}struct function all[] = {{{table}{{0}}}};\nint main() {{ return run(all); }}\n"
        );
        let path = cache::path(format!("{}/intrinsics/{}.bc", setting.flavor, chunk[0].0));
        Test::new(chunk[0].0, move |folder| {
            let source = folder.join("calls.c");
            fs::write(&source, &text)?;
            let flags = ["-march=armv8.6-a+crypto+sha3+fp16", "-fno-strict-aliasing", "-std=gnu17"].map(String::from);
            // The text holds the path of the driver, which is no reason to compile again.
            cache::follow(&path, (&wrappers, &flags, fs::read(&driver)?))?;
            let module = cache::keep(path.clone(), &[], |module| setting.flavor.front_end(&source, &flags, module))?;
            check_beside_llc(setting, &module, folder)
        })
    };
    Ok(Vec::from_iter(wanted).chunks(PER_PROGRAM).map(test).collect())
}

/// Reads `__ai __attribute__((...)) int8x8_t vneg_s8(int8x8_t __p0) {`.
fn function(line: &str) -> Option<(&str, Signature<'_>)> {
    let (start, parameters) = line.strip_prefix("__ai ")?.strip_suffix(") {")?.rsplit_once('(')?;
    let mut words = start.rsplit(' ');
    let (name, result) = (words.next()?, words.next());
    Some((name, (result, parameters.split(", ").map(|parameter| parameter.split(' ').next()).collect())))
}

/// Reads a macro, whose body declares `__ret`, and `__s1` for a parameter `__p1` that is a value.
fn macro_at<'a>(lines: &[&'a str]) -> Option<(&'a str, Signature<'a>)> {
    let (name, parameters) = lines[0].strip_prefix("#define ")?.split_once(") __extension__")?.0.split_once('(')?;
    let type_of = |variable: &str| {
        let mut body =
            lines[1..].iter().take_while(|line| line.ends_with('\\')).filter_map(|line| line.trim().split_once(' '));
        body.find(|(_, rest)| rest.starts_with(variable)).map(|(ty, _)| ty)
    };
    let types = (0..parameters.split(',').count()).map(|position| type_of(&format!("__s{position}")));
    Some((name, (type_of("__ret"), types.collect())))
}

fn wrapper(name: &str, (result, parameters): &Signature) -> String {
    let argument = |(position, ty): (usize, &Option<&str>)| match ty {
        Some(ty) => format!("AT({ty}, {position})"),
        None if position == 0 => "(void *)memory".into(),
        None => {
            let has_one_lane = parameters[position - 1].is_some_and(|ty| ty.contains("64x1")) || name.contains("cmla");
            if has_one_lane && !name.contains("_n_") { "0" } else { "1" }.into()
        }
    };
    let arguments: Vec<_> = parameters.iter().enumerate().map(argument).collect();
    let store = result.map(|ty| format!("AT({ty}, RESULT) = ")).unwrap_or_default();
    format!("static void call_{name}(void) {{ {store}{name}({}); }}\n", arguments.join(", "))
}
