//! Runs programs under the moving collector of the `lisp` example, with their roots in slots and in registers.

#[path = "../examples/lisp/front_end.rs"]
mod front_end;

use std::env::consts::ARCH as HOST;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use skelp::{Level, Options};

const RUNTIME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lisp/runtime.c");

#[test]
fn the_tour_of_the_language() {
    let source = include_str!("../examples/lisp/tour.lisp");
    run_every_way(&front_end::translate(source, true).unwrap(), &lines_after("; => ", source));
}

#[test]
fn awkward_shapes() {
    let module = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/roots/moves.ll")).unwrap();
    run_every_way(&module, &lines_after("; PRINTS: ", &module));
}

fn lines_after(mark: &str, text: &str) -> String {
    text.lines().filter_map(|line| line.split_once(mark)).flat_map(|(_, rest)| [rest, "\n"]).collect()
}

fn run_every_way(module: &str, expected: &str) {
    let target = std::env::var("SKELP_TEST_TARGET").unwrap_or_else(|_| HOST.to_owned());
    let (compiler, program) = match target == HOST {
        true => ("cc".to_owned(), "./program".to_owned()),
        false => (format!("{target}-linux-gnu-gcc"), format!("qemu-{target} -L /usr/{target}-linux-gnu ./program")),
    };
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &[&str]| -> Output {
        Command::new(words[0]).args(&words[1..]).current_dir(&folder).output().expect(words[0])
    };
    assert!(run(&[&compiler, "-O1", "-c", RUNTIME]).status.success());
    for level in [Level::None, Level::Less, Level::Full] {
        for (root_registers, few_registers) in [(0, false), (0, true), (2, false), (u32::MAX, false), (u32::MAX, true)]
        {
            let (architecture, position_independent, verify) = (Some(target.clone()), true, true);
            let plain = Options { architecture, position_independent, verify, ..Options::default() };
            let options = Options { level, root_registers, few_registers, ..plain };
            let way = format!("{level:?}, {root_registers} registers for roots, few registers: {few_registers}");
            let object = skelp::compile(module.as_bytes(), &options).unwrap_or_else(|error| panic!("{way}: {error}"));
            fs::write(folder.path().join("program.o"), object.to_vec()).unwrap();
            assert!(run(&[&compiler, "program.o", "runtime.o", "-o", "program"]).status.success(), "{way}");

            let outcome = run(&program.split(' ').collect::<Vec<_>>());
            let said = String::from_utf8_lossy(&outcome.stderr);
            assert!(outcome.status.success(), "{way}: {}: {said}", outcome.status);
            assert_eq!(String::from_utf8_lossy(&outcome.stdout), expected, "{way}");
            assert_eq!(said.contains("roots moved in registers: 0\n"), root_registers == 0, "{way}: {said}");
            assert!(!said.contains("derived roots moved: 0\n"), "{way}: {said}");
        }
    }
}
