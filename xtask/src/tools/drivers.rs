//! `skelp-cc` beside clang, and under compiler caches.

use anyhow::{Result, ensure};

use super::Place;
use crate::outside;

const FILES: &[(&str, &str)] = &[
    (
        "src/main.c",
        "#include <stdio.h>\n#include \"a b.h\"\nint main(void) { printf(\"%d %s\\n\", other() + datum, WORD); }\n",
    ),
    ("src/a b.h", "int other(void);\nextern int datum;\n#ifndef WORD\n#define WORD \"plain\"\n#endif\n"),
    ("src/other.c", "int other(void) { return 40; }\n"),
    ("src/datum.S", "#define N 2\n.data\n.globl datum\ndatum: .long N\n.section .note.GNU-stack,\"\",%progbits\n"),
    ("src/wrong.c", "int wrong = ;\n"),
    (
        "src/throws.cpp",
        "#include <cstdio>\nint main() { try { throw 7; } catch (int n) { std::printf(\"%d\\n\", n); } }\n",
    ),
    ("src/refused.c", "__attribute__((swiftasynccall)) void refused(void) {}\n"),
    ("words", "-O2 '-DWORD=\"two words\"'\r\nsrc/main.c @more"),
    ("more", "src/other.c src/datum.S"),
];

/// Each must leave the same files and print the same with either compiler.
const LINES: &[&str] = &[
    "$CC src/main.c src/other.c src/datum.S && ./a.out",
    "$CC -Werror -O2 -c src/main.c src/other.c src/datum.S && $CC -Werror *.o -o program && ./program",
    "$CC -Werror @words -lm -L. -Isrc -o program && ./program",
    "$CC -MD -c src/main.c && cat main.d",
    "$CC -MMD -MP -c src/main.c -o 'src/x $.o' && cat src/x*.d",
    "$CC -MMD -MT target -MF rules -c src/main.c && cat rules",
    "$CC -Wp,-MMD,rules -c src/main.c -osrc/x.o && cat rules",
    "$CC -MMD src/other.c src/datum.S src/main.c -o program && cat program.d",
    "$CC -MM src/main.c && $CC -E -P src/other.c && $CC -fsyntax-only src/main.c",
    "$CC -S src/other.c && $CC other.s src/main.c src/datum.S && ./a.out",
    "$CC -xc - -xnone src/main.c src/datum.S <src/other.c && ./a.out",
    "$CC -c src/wrong.c src/other.c",
    "$CC src/wrong.c src/main.c",
    "$CC -c src/main.c src/other.c -o both.o 2>/dev/null",
    "$CC -fPIC -shared src/other.c src/datum.S -o libx.so && $CC src/main.c -L. -lx -Wl,-rpath,. && ./a.out",
    "$CC -fno-pie -no-pie -ffunction-sections -Wl,--gc-sections @words && ./a.out",
    "$CC -xc-header 'src/a b.h' -o h.pch && $CC -include-pch h.pch -c src/main.c",
    "$CC --coverage -c src/main.c -o src/m.o && $CC --coverage src/m.o src/other.c src/datum.S -o p && ./p",
    "$CXX -O1 src/throws.cpp && ./a.out",
];

fn write_files(place: &Place, folder: &str) -> Result<()> {
    FILES.iter().try_for_each(|(name, text)| place.write(&format!("{folder}/{name}"), text))
}

pub fn like_clang(place: &Place) -> Result<()> {
    outside::install(&[format!("libclang-rt-{}-dev", crate::toolchain::LLVM)])?;
    for line in LINES {
        let mut reports = Vec::new();
        for compilers in ["CC=$SKELP_CLANG CXX=\"$SKELP_CLANG --driver-mode=g++\"", "CC=skelp-cc CXX=skelp-cxx"] {
            write_files(place, "work")?;
            let script = format!("{compilers}; (cd work; ({line}) 2>&1; echo status $?; find . | sort); rm -r work");
            reports.push(place.run(&script)?.text());
        }
        ensure!(reports[0] == reports[1], "{line}\nwith clang:\n{}\nwith skelp:\n{}", reports[0], reports[1]);
    }

    write_files(place, ".")?;
    place.expect("skelp-cc -c src/other.c && readelf -p .comment other.o", &["skelp "])?;
    place.expect("ln -s \"$BUILT/skelp-cc\" skelp-c++ && ./skelp-c++ src/throws.cpp && ./a.out", &["7"])?;
    for (words, cause) in [("src/refused.c", "src/refused.c: in @refused"), ("-gz src/other.c", "unsupported flag -gz")]
    {
        place.expect(&format!("echo old >x.o; ! skelp-cc -c {words} -o x.o 2>&1 && cat x.o"), &[cause, "old"])?;
        let fallback = format!("SKELP_FALLBACK=1 skelp-cc -c {words} -o x.o 2>&1 && nm x.o");
        place.expect(&fallback, &["using clang's back end", cause, " T "])?;
    }
    Ok(())
}

/// The second compilation is a hit, and gives skelp's object and the dependency file.
pub fn caches(place: &Place) -> Result<()> {
    outside::install(&["ccache", "sccache"])?;
    write_files(place, ".")?;
    let twice = |cache| {
        let compile = format!("{cache} \"$BUILT/skelp-cc\" -O2 -MD -MF main.d -c src/main.c -o main.o");
        format!("{compile} && rm main.o main.d && {compile} && readelf -p .comment main.o && cat main.d")
    };
    let setting = "export CCACHE_DIR=$PWD/ccache CCACHE_COMPILERCHECK='%compiler% --version'";
    let line = format!("{setting}; {} && ccache --print-stats | grep 'cache_hit.1'", twice("ccache"));
    place.expect(&line, &["skelp ", "main.o: src/main.c"])?;

    // A server of its own, so that none of the user's is disturbed.
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let setting = format!("export SCCACHE_DIR=$PWD/sccache SCCACHE_CONF=$PWD/none SCCACHE_SERVER_PORT={port}");
    let line =
        format!("{setting}; sccache --start-server && {{ {}; sccache --stop-server | tr -s ' '; }}", twice("sccache"));
    place.expect(&line, &["skelp ", "main.o: src/main.c", "Cache hits 1"])
}
