//! The pass explorer: one page that shows a function after each pass.
//!
//! The page holds the same text as `-print-after-all`. Its script reads that text to draw the graph and the chart, and
//! to follow a value, so there is no second description of the IR to keep up.

use std::fmt::Write;

use crate::driver::Product;
use crate::{Error, Format, Options, Output, Pass, Report, Result};

/// Nothing on the page may be fetched.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Compiles a module, and returns a self-contained HTML page about its function `name`. If the function fails to
/// compile, the page shows the error and the passes before it.
pub fn explore(input: &[u8], options: &Options, name: &str) -> Result<Output> {
    let (print_after, print_functions) = (Pass::ALL.to_vec(), vec![name.to_owned()]);
    let options = Options { format: Format::Assembly, print_after, print_functions, ..options.clone() };
    let mut report = Report::default();
    let failure = crate::compile_with_report(input, &options, &mut report).err();
    if report.dumps.is_empty() {
        let missing = || Error::malformed(format_args!("the module defines no function @{}", name.escape_debug()));
        return Err(failure.unwrap_or_else(missing));
    }

    let name = escape(&name.escape_debug().to_string());
    let failure = failure.map(|error| escape(&error.to_string())).unwrap_or_default();
    let mut passes = String::new();
    for dump in &report.dumps {
        let (pass, purpose, text) = (dump.pass.name(), escape(dump.pass.description()), escape(dump.text.trim_end()));
        _ = writeln!(
            passes,
            "<section data-pass=\"{pass}\"><h2 title=\"{purpose}\">{pass}</h2><pre>{text}</pre></section>"
        );
    }
    let (style, script) = (include_str!("page.css"), include_str!("page.js"));
    let page = format!(
        include_str!("page.html"),
        POLICY = POLICY,
        name = name,
        failure = failure,
        passes = passes,
        style = style,
        script = script
    );
    Ok(Output(Product::Bytes(page.into_bytes())))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
