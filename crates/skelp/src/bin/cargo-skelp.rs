//! `cargo skelp`: cargo, with skelp for rustc's back end.

fn main() -> std::process::ExitCode {
    skelp_tools::cargo::main()
}
