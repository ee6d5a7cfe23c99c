//! A C++ compiler: clang, with skelp for its back end. Cargo cannot name a program `skelp-c++`.

fn main() -> std::process::ExitCode {
    skelp_tools::cc::main_for_cxx()
}
