//! Running the system assembler, which is how inline assembly becomes machine code.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Command;

use skelp_ir::{Error, ErrorKind, Result};

/// The most lines of the assembler's complaints to pass on.
const MESSAGE_LINES: usize = 10;

/// Whether the object keeps the symbols whose names start with `.L`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Temporaries {
    Kept,
    Dropped,
}

pub(crate) fn assemble(program: &Path, text: &[u8], temporaries: Temporaries) -> Result<Vec<u8>> {
    let run = || -> io::Result<_> {
        let (mut source, object) = (tempfile::tempfile()?, tempfile::NamedTempFile::new()?.into_temp_path());
        source.write_all(text)?;
        source.rewind()?;
        let mut command = Command::new(program);
        command.args((temporaries == Temporaries::Kept).then_some("-L")).arg("-o").arg(&object);
        let outcome = command.stdin(source).output()?;
        Ok(if outcome.status.success() { Ok(std::fs::read(&object)?) } else { Err(outcome) })
    };
    let fail = |message: String| Error::new(ErrorKind::Assembler, message);
    match run() {
        Ok(Ok(object)) => Ok(object),
        Ok(Err(outcome)) => Err(fail(explain(text, &String::from_utf8_lossy(&outcome.stderr)))),
        Err(error) => Err(fail(format!("cannot run {} for inline assembly: {error}", program.display()))),
    }
}

/// The assembler's `complaints`, each with the line of `text` that it means and the function that holds it.
fn explain(text: &[u8], complaints: &str) -> String {
    let text = String::from_utf8_lossy(text);
    let lines: Vec<&str> = text.lines().collect();
    let mut message = String::from("the assembler rejected inline assembly");
    for complaint in complaints.lines().filter(|line| !line.ends_with("Assembler messages:")).take(MESSAGE_LINES) {
        // A complaint reads `FILE:LINE: WHAT`.
        let located = complaint.split_once(':').and_then(|(_, rest)| rest.split_once(": ")).and_then(|(line, what)| {
            let (line, before) = lines.get(..line.parse().ok()?)?.split_last()?;
            let function =
                before.iter().rev().find_map(|line| line.strip_prefix("\t.type\t")?.strip_suffix(",@function"));
            let place = function.map_or("at module level".to_owned(), |function| format!("in @{function}"));
            Some(format!("{place}, `{}`: {what}", line.trim()))
        });
        message += "\n  ";
        message += located.as_deref().unwrap_or(complaint);
    }
    message
}
