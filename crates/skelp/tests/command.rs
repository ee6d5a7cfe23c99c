//! The command as a user meets it: its flags, its files and its messages.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use tempfile::TempDir;

const TWICE: &str = "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n";
const ELF: &[u8] = b"\x7fELF";

/// A folder that holds `twice.ll`, in which shell commands can call `skelp`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("twice.ll", TWICE);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn shell(&self, line: &str) -> Output {
        let script = format!("skelp() {{ \"$0\" \"$@\"; }}; {line}");
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_skelp")]).current_dir(&self.0).output().unwrap()
    }

    /// What `line` prints.
    fn succeeds(&self, line: &str) -> Vec<u8> {
        let outcome = self.shell(line);
        assert!(outcome.status.success(), "{line}: {}", String::from_utf8_lossy(&outcome.stderr));
        outcome.stdout
    }

    fn text(&self, line: &str) -> String {
        String::from_utf8(self.succeeds(line)).unwrap()
    }

    fn fails(&self, line: &str, message: &str) {
        let outcome = self.shell(line);
        let said = String::from_utf8_lossy(&outcome.stderr);
        assert!(outcome.status.code() == Some(1) && said.contains(message), "{line}: {}: {said}", outcome.status);
    }
}

/// Enough functions of different sizes for several threads, with constants, strings and comdats. Those whose numbers
/// are in `faulty` are not valid.
fn large_module(faulty: &[usize]) -> String {
    let mut text = String::from("declare void @use(ptr, double)\n");
    for number in 0..400 {
        let ty = if faulty.contains(&number) { "i64" } else { "double" };
        let comdat = if number % 3 == 0 { "comdat" } else { "" };
        text += &format!("$f{number} = comdat any\n@s{number} = private unnamed_addr constant [2 x i8] c\"a\\00\"\n");
        text += &format!("define void @f{number}({ty} %v0) {comdat} {{\n");
        for (step, next) in (0..1 + number * 7 % 40).zip(1..) {
            text += &format!("  %v{next} = frem double %v{step}, {}.5\n", (number + step) % 50);
            text += &format!("  call void @use(ptr @s{number}, double %v{next})\n");
        }
        text += "  ret void\n}\n";
    }
    text
}

#[test]
fn the_example_runs() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/primes.ll");
    let line = format!("skelp -filetype=obj -relocation-model=pic '{example}' -o primes.o && cc primes.o && ./a.out");
    assert_eq!(Folder::new().text(&line), "78498 primes are below a million\n");
}

#[test]
fn names_the_output_after_the_input() {
    let folder = Folder::new();
    folder.succeeds("skelp twice.ll && skelp -filetype=obj twice.ll && cp twice.ll other.ir && skelp other.ir");
    assert!(String::from_utf8(folder.read("twice.s")).unwrap().contains("\ntwice:\n"));
    assert!(folder.read("twice.o").starts_with(ELF));
    folder.succeeds("cp twice.ll third.ll && skelp -filetype=null third.ll");
    assert_eq!(folder.text("ls -A | xargs"), "other.ir other.ir.s third.ll twice.ll twice.o twice.s\n");
}

#[test]
fn flags_have_each_of_the_spellings_of_llc() {
    let folder = Folder::new();
    let expected = folder.succeeds("skelp -O0 -filetype=obj -function-sections twice.ll -o -");
    assert!(expected.windows(11).any(|name| name == b".text.twice"));
    for line in [
        "skelp twice.ll --O0 --filetype obj --function-sections=true --o=-",
        "skelp -O=0 -filetype obj -function-sections=1 -data-sections=false -o - -- twice.ll",
    ] {
        assert_eq!(folder.succeeds(line), expected, "{line}");
    }
}

#[test]
fn explains_a_wrong_command_line() {
    let folder = Folder::new();
    folder.fails("skelp -frobnicate twice.ll", "unsupported flag -frobnicate");
    folder.fails("skelp -O7 twice.ll", "'7' is not one of 0, 1, 2, 3");
    folder.fails("skelp twice.ll -o", "-o: it needs a value");
    folder.fails("skelp --threads=0 twice.ll", "-threads: '0'");
    folder.fails("skelp --disable=speed twice.ll", "'speed' is not one of");
    folder.fails("skelp -march=vax twice.ll", "the architecture vax");
    folder.fails("skelp twice.ll twice.ll", "more than one input");
    folder.fails("skelp absent.ll", "cannot read absent.ll");
    folder.fails("skelp twice.ll -o absent/twice.s", "cannot write absent/twice.s");
    assert_eq!(folder.text("ls -A"), "twice.ll\n");
}

#[test]
fn works_in_a_pipeline_and_with_special_files() {
    let folder = Folder::new();
    let expected = folder.succeeds("skelp < twice.ll");
    for line in [
        "cat twice.ll | skelp - -o -",
        "skelp -o /dev/stdout < twice.ll | cat",
        "skelp -o /dev/stdout < twice.ll > redirected && cat redirected",
        "mkfifo pipe && (skelp -o pipe < twice.ll & cat pipe) && test -p pipe",
        "echo old > real && ln -s real link && skelp -o link < twice.ll && test -L link && cat real",
        "ln -s future early && skelp -o early < twice.ll && test -L early && cat future",
    ] {
        assert_eq!(folder.succeeds(line), expected, "{line}");
    }
    folder.succeeds("skelp twice.ll -o /dev/null && test -c /dev/null");
}

#[test]
fn a_new_output_follows_the_umask() {
    let folder = Folder::new();
    folder.succeeds("umask 027 && skelp twice.ll");
    assert_eq!(fs::metadata(folder.0.path().join("twice.s")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_failure_leaves_the_old_output() {
    let folder = Folder::new();
    folder.write("bad.ll", "define i32 @f() {\n  ret i32 %missing\n}\n");
    folder.write("big.ll", "@big = constant <{ [4000000 x i8], i8 }> <{ [4000000 x i8] zeroinitializer, i8 1 }>");
    folder.write("out", "old");
    folder.fails("skelp bad.ll -o out", "bad.ll:2:");
    // A limit on the size of files first stands in for a full disk, and then kills the process while it writes.
    folder.fails("trap '' XFSZ; ulimit -f 100; skelp -filetype=obj big.ll -o out", "cannot write out");
    assert_eq!(folder.text("ls -A | xargs"), "bad.ll big.ll out twice.ll\n");
    assert!(!folder.shell("ulimit -c 0; ulimit -f 100; skelp -filetype=obj big.ll -o out").status.success());
    assert!(!folder.shell("ulimit -c 0; ulimit -f 100; skelp -filetype=obj big.ll -o new").status.success());
    assert_eq!(folder.read("out"), b"old");
    assert_eq!(folder.text("ls -A | xargs"), "bad.ll big.ll out twice.ll\n");

    folder.fails("skelp twice.ll -o /dev/full", "cannot write /dev/full");
    folder.fails("(skelp -filetype=obj big.ll -o -; echo $? > status) | true; exit $(cat status)", "Broken pipe");
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_while_writing_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.write("big.ll", "@big = constant <{ [1000000000 x i8], i8 }> <{ [1000000000 x i8] zeroinitializer, i8 1 }>");
    folder.write("out", "old");
    for signal in ["KILL", "TERM"] {
        let wait = "until grep -q '^wchar: [1-9]' /proc/$!/io; do :; done";
        let line = format!("\"$0\" -filetype=obj big.ll -o out & {wait}; kill -{signal} $!; wait $!; kill -l $?");
        assert_eq!(folder.text(&line).trim(), signal);
        assert_eq!(folder.text("ls -A | xargs; cat out"), "big.ll out twice.ll\nold");
    }
}

#[test]
fn a_module_without_a_source_name_takes_that_of_its_file() {
    let folder = Folder::new();
    folder.write("named.ll", "source_filename = \"named.c\"");
    for (input, name) in [("./twice.ll", "twice.ll"), ("< twice.ll", "<stdin>"), ("named.ll", "named.c")] {
        assert!(folder.text(&format!("skelp -o - {input}")).starts_with(&format!("\t.file\t\"{name}\"\n")));
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let folder = Folder::new();
    folder.write("large.ll", &large_module(&[]));
    for flags in ["-O0 -filetype=obj", "-O1 -filetype=asm", "-O2 -filetype=obj -function-sections"] {
        let output = |threads| folder.succeeds(&format!("skelp large.ll {flags} --threads={threads} -stats -o - 2>&1"));
        assert!(output(1) == output(4), "{flags}");
    }
    folder.write("faulty.ll", &large_module(&[120, 121, 397]));
    for threads in [1, 4] {
        folder.fails(&format!("skelp -O0 faulty.ll --threads={threads}"), "in @f120:");
    }
}

#[test]
fn reports_on_its_work() {
    let folder = Folder::new();
    let report = |flags| folder.text(&format!("skelp -filetype=null twice.ll {flags} 2>&1"));
    let dumps = report("-print-after=read,select");
    assert!(dumps.contains("*** @twice after read ***") && dumps.contains("*** @twice after select ***"), "{dumps}");
    assert_eq!(dumps.matches("***").count(), 4);
    assert_eq!(report("-print-after-all -filter-print-funcs=other"), "");
    assert!(report("-stats").contains(" 1 functions "));
    assert!(report("-time-passes").contains("%  select\n"));
    assert!(report("--help").contains("-relocation-model"));
    assert!(report("--version").contains("LLVM version 22"));
}

#[test]
fn names_the_function_whose_assembly_is_rejected() {
    let folder = Folder::new();
    folder.write("asm.ll", "define void @f() {\n  call void asm sideeffect \"frobnicate\", \"\"()\n  ret void\n}\n");
    folder.fails("skelp -filetype=obj asm.ll", "in @f, `frobnicate`");
    folder.fails("skelp -filetype=obj asm.ll --assembler=./absent", "cannot run ./absent");
}

#[test]
fn explores_a_function_and_keeps_its_name_as_text() {
    let folder = Folder::new();
    folder.write("odd.ll", &TWICE.replace("@twice", "@\"<i>&\""));
    folder.succeeds("skelp --explore=page.html --function='<i>&' odd.ll");
    let page = String::from_utf8(folder.read("page.html")).unwrap();
    assert!(page.contains("<h1>@&lt;i&gt;&amp;</h1>") && page.contains(" stands for v0") && !page.contains("<i>"));
    folder.fails("skelp --explore=page.html --function=thrice twice.ll", "defines no function @thrice");
    folder.fails("skelp --explore=page.html twice.ll", "go together");
}
