//! Makes a test of each `.ll` file under `tests/`. `docs/testing.md` describes the directives in their comments.

mod checks;
mod directives;

use std::path::Path;

use checks::Session;
use directives::Test;
use libtest_mimic::{Arguments, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").canonicalize().expect("the tests are missing");
    let machine = std::env::var("SKELP_TEST_TARGET").unwrap_or_else(|_| std::env::consts::ARCH.to_owned());
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.expect("the tests cannot be listed").into_path();
        if path.extension().is_none_or(|extension| extension != "ll") {
            continue;
        }
        let relative = path.strip_prefix(&root).unwrap_or(&path).with_extension("");
        let name = relative.display().to_string();
        let own = skelp::architectures().find(|&known| relative.iter().any(|folder| folder == known));
        let architecture = own.unwrap_or(&machine).to_owned();
        trials.push(match Test::read(path, architecture) {
            Ok(test) if own.is_none() && !test.is_hosted() => {
                Trial::test(name, move || Ok(Session::new(&test, false)?.check_compiles()?)).with_kind("compiled only")
            }
            Ok(test) => {
                // What this machine cannot run is still compiled and checked, and its label says so.
                let can_run = test.architecture == machine && test.needs.iter().all(|feature| has_feature(feature));
                let label = if test.runs && !can_run { "not run" } else { "" };
                Trial::test(name, move || Ok(Session::new(&test, can_run)?.check()?)).with_kind(label)
            }
            Err(problem) => Trial::test(name, || Err(problem.into())),
        });
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Whether Linux lists `feature` for this processor.
fn has_feature(feature: &str) -> bool {
    std::fs::read_to_string("/proc/cpuinfo").is_ok_and(|text| text.split_whitespace().any(|word| word == feature))
}
