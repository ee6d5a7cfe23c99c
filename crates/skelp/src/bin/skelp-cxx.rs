//! A C++ compiler: clang, with skelp for its back end. Cargo cannot name a program `skelp-c++`.

use skelp_tools::cc;

fn main() -> std::process::ExitCode {
    cc::main(cc::Language::Cxx)
}
