//! `skelp run`.

use std::fs;
use std::process::Command;

/// Prints its arguments, and ends with a status that comes from a library.
const ECHO: &str = r#"
@goodbye = private constant [8 x i8] c"goodbye\00"
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @last, ptr null }]
@status = external thread_local global i32
declare i32 @puts(ptr)

define internal void @last() {
  call i32 @puts(ptr @goodbye)
  ret void
}

define i32 @main(i32 %count, ptr %words) {
entry:
  br label %test
test:
  %at = phi ptr [ %words, %entry ], [ %next, %print ]
  %word = load ptr, ptr %at
  %ended = icmp eq ptr %word, null
  br i1 %ended, label %done, label %print
print:
  call i32 @puts(ptr %word)
  %next = getelementptr ptr, ptr %at, i64 1
  br label %test
done:
  %status = load i32, ptr @status
  %sum = add i32 %status, %count
  ret i32 %sum
}"#;

/// The status, output and errors of a shell command that can use `$0` for skelp, `echo.ll` and `library.so`.
fn shell(line: &str) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("echo.ll"), ECHO).unwrap();
    let script = format!("echo '__thread int status = 40;' | cc -shared -fPIC -xc - -o library.so; {line}");
    let outcome = Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_skelp")]).current_dir(&folder).output();
    let outcome = outcome.unwrap();
    let [output, errors] = [outcome.stdout, outcome.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (outcome.status.code(), output, errors)
}

#[test]
fn gives_the_program_all_that_follows_the_input() {
    let (status, output, _) = shell("\"$0\" run -O0 -load ./library.so echo.ll -O9 'two words' --");
    assert_eq!((status, &*output), (Some(44), "echo.ll\n-O9\ntwo words\n--\ngoodbye\n"));
}

#[test]
fn names_what_is_missing() {
    for (words, message) in [
        ("run echo.ll", "echo.ll: undefined symbol @status"),
        ("run -load=./none.so echo.ll", "./none.so: cannot open"),
        ("run -load=./library.so -entry-function=start echo.ll", "has no @start"),
        ("-load=./library.so echo.ll", "only for `skelp run`"),
    ] {
        let (status, _, errors) = shell(&format!("\"$0\" {words}"));
        assert!(status == Some(1) && errors.contains(message), "{words}: {errors}");
    }
}

#[test]
fn lists_functions_for_perf() {
    let run = "\"$0\" run -perf-map -load=./library.so echo.ll >/dev/null & wait";
    let (_, map, _) = shell(&format!("{run}; cut -d' ' -f3 /tmp/perf-$!.map; rm /tmp/perf-$!.map"));
    assert_eq!(map, "last\nmain\n");
}
