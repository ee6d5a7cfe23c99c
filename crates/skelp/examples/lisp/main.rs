//! A small Lisp whose collector moves every object at every allocation.
//!
//! ```sh
//! cargo run --example lisp                    # runs tour.lisp
//! cargo run --example lisp -- program.lisp 4  # runs a program, with up to four roots of each call in registers
//! ```

mod front_end;

use std::error::Error;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let source = arguments.next().map_or(Ok(include_str!("tour.lisp").into()), fs::read_to_string)?;
    let root_registers = arguments.next().map_or(Ok(0), |count| count.parse())?;

    let module = front_end::translate(&source, true)?;
    let options = skelp::Options { position_independent: true, root_registers, ..Default::default() };
    let object = skelp::compile(module.as_bytes(), &options)?;

    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("program.o"), object.to_vec())?;
    fs::write(folder.path().join("runtime.c"), include_str!("runtime.c"))?;
    for words in [&["cc", "-O2", "program.o", "runtime.c", "-o", "program"][..], &["./program"]] {
        if !Command::new(words[0]).args(&words[1..]).current_dir(&folder).status()?.success() {
            return Err(format!("{} failed", words[0]).into());
        }
    }
    Ok(())
}
