//! `cargo skelp` on a small workspace.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, thread};

use tempfile::TempDir;

const FILES: &[(&str, &str)] = &[
    (
        "Cargo.toml",
        "package = { name = 'program', edition = '2024' }\n\
         dependencies = { library.path = 'library', macros.path = 'macros' }\n\
         profile.joined = { inherits = 'release', lto = 'thin' }\n[workspace]",
    ),
    ("build.rs", "fn main() { println!(\"cargo::rustc-env=BUILT={}\", 6 * 7); }"),
    (
        "src/main.rs",
        "fn main() { println!(\"{} {} {}\", env!(\"BUILT\"), macros::count!(a b c), library::answer()); }\n\
         #[test] #[should_panic] fn unwinds() { library::fail(vec![1]) }",
    ),
    ("library/Cargo.toml", "package = { name = 'library', edition = '2024' }"),
    (
        "library/src/lib.rs",
        "#[inline(never)] pub fn answer() -> u32 { 1 }\npub fn fail(list: Vec<u8>) { panic!(\"{list:?}\") }",
    ),
    ("macros/Cargo.toml", "package = { name = 'macros', edition = '2024' }\nlib.proc-macro = true"),
    (
        "macros/src/lib.rs",
        "use proc_macro::TokenStream;\n#[proc_macro]\n\
         pub fn count(words: TokenStream) -> TokenStream { words.into_iter().count().to_string().parse().unwrap() }",
    ),
];

struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(tempfile::Builder::new().prefix("with space").tempdir().unwrap());
        FILES.iter().for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-skelp"));
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("CARGO_")) {
            command.env_remove(name);
        }
        command.arg("skelp").args(words.split(' ')).current_dir(&self.0);
        command
    }

    fn attempt(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    fn cargo(&self, words: &str) -> String {
        let outcome = self.attempt(words);
        assert!(outcome.status.success(), "{words}: {}", String::from_utf8_lossy(&outcome.stderr));
        String::from_utf8(outcome.stdout).unwrap()
    }

    /// The names in the library's cache.
    fn cached(&self) -> Vec<PathBuf> {
        let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut caches = list(&self.path("target/skelp/debug/incremental"));
        list(&caches.find(|path| path.to_string_lossy().contains("skelp-library-")).unwrap()).collect()
    }

    fn is_from_skelp(&self, name: &str) -> bool {
        let mark = concat!("skelp ", env!("CARGO_PKG_VERSION")).as_bytes();
        fs::read(self.path(name)).unwrap().windows(mark.len()).any(|window| window == mark)
    }
}

#[test]
fn builds_tests_and_rebuilds_only_what_changed() {
    let workspace = Workspace::new();
    assert_eq!(workspace.cargo("run"), "42 3 1\n");
    assert!(workspace.is_from_skelp("target/skelp/debug/program"));
    assert!(workspace.cargo("test").contains("1 passed"));

    let before = workspace.cached();
    workspace.write("library/src/lib.rs", &FILES[4].1.replace("{ 1 }", "{ 2 }"));
    assert_eq!(workspace.cargo("run"), "42 3 2\n");
    let after = workspace.cached();
    let kept = after.iter().filter(|object| before.contains(object)).count();
    assert_eq!((after.len(), kept), (before.len(), before.len() - 1));
    assert!(!String::from_utf8_lossy(&workspace.attempt("build").stderr).contains("Compiling"));

    let refusal = workspace.attempt("rustc -- -Cllvm-args=-x86-asm-syntax=intel");
    assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("flag -C llvm-args"));
}

#[test]
fn optimises_with_and_without_lto() {
    let workspace = Workspace::new();
    for profile in ["release", "joined"] {
        assert_eq!(workspace.cargo(&format!("run --target-dir=out --profile {profile}")), "42 3 1\n");
        assert!(workspace.is_from_skelp(&format!("out/skelp/{profile}/program")));
    }
}

#[test]
fn survives_being_killed_and_concurrent_builds() {
    let workspace = Workspace::new();
    // Each build is killed, with all that it started, just after its third object.
    let killer = "#!/bin/sh\n\"$REAL\" \"$@\" || exit\n[ -z \"$TALLY\" ] && exit\necho >>\"$TALLY\"\n\
                  [ $(wc -l <\"$TALLY\") -lt 3 ] || kill -KILL 0\n";
    workspace.write("killer", killer);
    fs::set_permissions(workspace.path("killer"), fs::Permissions::from_mode(0o755)).unwrap();
    let command = |words: &str| {
        let mut command = workspace.command(words);
        command.env("SKELP", workspace.path("killer")).env("REAL", env!("CARGO_BIN_EXE_skelp"));
        command.env("TMPDIR", workspace.path("")).process_group(0);
        command
    };
    for round in 0..4 {
        let outcome = command("build").env("TALLY", workspace.path(&format!("tally{round}"))).output().unwrap();
        assert_eq!(outcome.status.signal(), Some(9), "{}", String::from_utf8_lossy(&outcome.stderr));
    }

    let [first, second, tests] = thread::scope(|scope| {
        let builds = ["run", "run", "test"].map(|words| scope.spawn(move || command(words).output().unwrap()));
        builds.map(|build| String::from_utf8(build.join().unwrap().stdout).unwrap())
    });
    assert_eq!([first, second], ["42 3 1\n"; 2]);
    assert!(tests.contains("1 passed"));
    assert!(workspace.cached().iter().all(|file| file.extension().is_some_and(|extension| extension == "o")));
}
