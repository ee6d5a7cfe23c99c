//! A C compiler: clang, with skelp for its back end.
//!
//! It holds the whole `skelp` command, since starting that for a small file would cost a fifth of what skelp saves.

mod command;

fn main() -> std::process::ExitCode {
    skelp_tools::cc::main(|words, bitcode| {
        command::execute(words.into_iter(), Some(bitcode)).map_err(|failure| failure.0)
    })
}
