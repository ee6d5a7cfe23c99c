//! The one error type of every stage.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not valid LLVM IR, or asks for its own rejection.
    Malformed,
    /// The input is valid, but uses something that skelp does not implement or passes one of its limits.
    Unsupported,
    /// The system assembler could not be run, or rejected inline assembly.
    Assembler,
    /// The JIT found no definition for a symbol, or could not put the module in memory.
    Link,
    /// A checker found a fault in skelp itself.
    Internal,
}

/// A place in textual IR, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextPosition {
    pub line: usize,
    pub column: usize,
}

/// Why a module could not be compiled. One pointer wide, so that results travel in registers.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    symbol: Option<String>,
    position: Option<TextPosition>,
}

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, message: message.to_string(), symbol: None, position: None }))
    }

    #[cold]
    pub fn malformed(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    /// `what` is a noun phrase, such as "the calling convention swiftcc".
    #[cold]
    pub fn unsupported(what: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, format_args!("unsupported: {what}"))
    }

    #[cold]
    pub fn internal(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Internal, format_args!("internal error: {message}"))
    }

    /// Names the function or variable at fault, unless one is named already.
    #[cold]
    pub fn in_symbol(mut self, name: &[u8]) -> Self {
        self.0.symbol.get_or_insert_with(|| String::from_utf8_lossy(name).into_owned());
        self
    }

    /// Gives the place in the text, unless one is given already.
    #[cold]
    pub fn at(mut self, position: TextPosition) -> Self {
        self.0.position.get_or_insert(position);
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn symbol(&self) -> Option<&str> {
        self.0.symbol.as_deref()
    }

    pub fn position(&self) -> Option<TextPosition> {
        self.0.position
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(TextPosition { line, column }) = self.position() {
            write!(out, "{line}:{column}: ")?;
        }
        if let Some(symbol) = self.symbol() {
            write!(out, "in @{}: ", symbol.escape_debug())?;
        }
        out.write_str(self.message())
    }
}

impl std::error::Error for Error {}
