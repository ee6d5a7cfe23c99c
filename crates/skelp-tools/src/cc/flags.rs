//! What must be known of clang's flags. Any that is not here only concerns the front end, the linker or the bitcode.

/// Their value is the next word.
#[rustfmt::skip]
pub const WITH_VALUE: &[&str] = &[
    "-A", "-B", "-D", "-F", "-G", "-I", "-L", "-T", "-U", "-e", "-l", "-u", "-z", "-MF", "-MJ", "-MQ", "-MT",
    "-Xanalyzer", "-Xassembler", "-Xclang", "-Xlinker", "-Xpreprocessor", "-arch", "-cxx-isystem", "-dependency-file",
    "-dumpdir", "-fdebug-compilation-dir", "-idirafter", "-iframework", "-imacros", "-imultilib", "-include",
    "-include-pch", "-iprefix", "-iquote", "-isysroot", "-isystem", "-isystem-after", "-ivfsoverlay", "-iwithprefix",
    "-iwithprefixbefore", "-iwithsysroot", "-mllvm", "-mthread-model", "-resource-dir", "-rpath",
    "-serialize-diagnostics", "-stdlib++-isystem", "-target", "-working-directory", "--config", "--define-macro",
    "--include", "--include-directory", "--library-directory", "--param", "--serialize-diagnostics", "--std",
    "--stdlib", "--sysroot", "--undefine-macro",
];

/// With one of these, clang makes no machine code.
#[rustfmt::skip]
pub const WITHOUT_CODE: &[&str] = &[
    "-###", "-E", "-M", "-MM", "-emit-ast", "-emit-llvm", "-fsyntax-only", "--analyze", "--dependencies", "--help",
    "--precompile", "--preprocess", "--user-dependencies", "--version", "-dumpmachine", "-dumpversion", "-print-*",
    "--print-*",
];

/// The languages, as `-x` names them, and the extensions of the files that go through skelp.
#[rustfmt::skip]
pub const LANGUAGES: &[&str] = &[
    "c", "c++", "cpp-output", "c++-cpp-output", "c++-module", "objective-c", "objective-c++", "objective-c-cpp-output",
    "objective-c++-cpp-output", "ir",
];
#[rustfmt::skip]
pub const EXTENSIONS: &[&str] = &[
    "c", "i", "C", "cc", "CC", "cp", "cpp", "CPP", "cxx", "CXX", "c++", "C++", "ii", "cppm", "ccm", "cxxm", "c++m",
    "iim", "pcm", "m", "mi", "mm", "M", "mii", "ll", "bc",
];

/// A choice that clang makes in its back end, so that bitcode does not record it. The last flag for it counts.
pub struct Choice {
    pub on: &'static [&'static str],
    pub off: &'static [&'static str],
    /// The flag for skelp if it is on, or `None` if that is refused.
    pub forwarded: Option<&'static str>,
}

const fn forward(on: &'static [&'static str], off: &'static [&'static str], flag: &'static str) -> Choice {
    Choice { on, off, forwarded: Some(flag) }
}

const fn refuse(on: &'static [&'static str], off: &'static [&'static str]) -> Choice {
    Choice { on, off, forwarded: None }
}

/// They follow `-O0 -relocation-model=pic`, and override those.
#[rustfmt::skip]
pub const CHOICES: &[Choice] = &[
    forward(&["-O*", "--optimize*"], &["-O0"], "-O2"),
    forward(&["-O", "-O1", "-Og"], &["-O0", "-O2", "-O3", "-O4", "-Os", "-Oz", "-Ofast"], "-O1"),
    forward(&["-fno-pic", "-fno-PIC", "-fno-pie", "-fno-PIE"], &["-fpic", "-fPIC", "-fpie", "-fPIE"], "-relocation-model=static"),
    forward(&["-ffunction-sections"], &["-fno-function-sections"], "-function-sections"),
    forward(&["-fdata-sections"], &["-fno-data-sections"], "-data-sections"),
    forward(&["-fno-unique-section-names"], &["-funique-section-names"], "-unique-section-names=false"),
    forward(&["-gdwarf-aranges"], &[], "-generate-arange-section"),
    refuse(&["-flto", "-flto=*"], &["-fno-lto"]),
    refuse(&["-fembed-bitcode*"], &["-fembed-bitcode=off"]),
    refuse(&["-fbasic-block-sections=*"], &["-fbasic-block-sections=none"]),
    refuse(&["-fbasic-block-address-map"], &["-fno-basic-block-address-map"]),
    refuse(&["-fsplit-machine-functions"], &["-fno-split-machine-functions"]),
    refuse(&["-fseparate-named-sections"], &["-fno-separate-named-sections"]),
    refuse(&["-femulated-tls"], &["-fno-emulated-tls"]),
    refuse(&["-mtls-dialect=*"], &["-mtls-dialect=gnu", "-mtls-dialect=desc"]),
    refuse(&["-mtls-size=*"], &[]),
    refuse(&["-falign-loops=*"], &["-falign-loops=0"]),
    refuse(&["-malign-branch*", "-mbranches-within-32B-boundaries", "-mpad-max-prefix-size=*"], &[]),
    refuse(&["-fno-use-init-array"], &["-fuse-init-array"]),
    refuse(&["-fno-zero-initialized-in-bss"], &["-fzero-initialized-in-bss"]),
    refuse(&["-fstack-size-section"], &["-fno-stack-size-section"]),
    refuse(&["-fstack-usage"], &[]),
    refuse(&["-fforce-dwarf-frame"], &["-fno-force-dwarf-frame"]),
    refuse(&["-fdebug-types-section"], &["-fno-debug-types-section"]),
    refuse(&["-gsplit-dwarf*"], &["-gno-split-dwarf"]),
    refuse(&["-gz", "-gz=*"], &["-gz=none"]),
    refuse(&["-masm=*"], &["-masm=att"]),
    refuse(&["-moutline"], &["-mno-outline"]),
    refuse(&["-mllvm"], &[]),
    refuse(&["-save-temps*", "--save-temps*"], &[]),
    refuse(&["-working-directory*"], &[]),
    // They name their files after the object, which clang no longer writes.
    refuse(&["-ftime-trace"], &["-ftime-trace=*"]),
    refuse(&["-fsave-optimization-record*"], &["-fno-save-optimization-record"]),
    refuse(&["-fmodule-output"], &[]),
];

/// What `-Wa,` may pass, since skelp's objects are so already.
pub const ASSEMBLER_DEFAULTS: &[&str] = &["--noexecstack", "--fatal-warnings", "-mrelax-relocations=yes", "--64"];

/// How well the best of `patterns` fits `flag`, if any does. A whole word fits better than one that ends with `*`.
pub fn fit(patterns: &[&str], flag: &[u8]) -> Option<usize> {
    let fits = patterns.iter().filter_map(|pattern| match pattern.strip_suffix('*') {
        Some(start) => flag.starts_with(start.as_bytes()).then_some(start.len()),
        None => (flag == pattern.as_bytes()).then_some(usize::MAX),
    });
    fits.max()
}
