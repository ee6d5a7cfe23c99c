//! A C compiler: clang, with skelp for its back end.

use skelp_tools::cc;

fn main() -> std::process::ExitCode {
    cc::main(cc::Language::C)
}
