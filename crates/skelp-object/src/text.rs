//! How symbols, labels and directives are spelled in assembly text for GNU as.

use skelp_ir::{GlobalFlags, GlobalId, Linkage, Module, Place};

use crate::{Fragment, Position, Referent, UnwindStep};

/// Appends `number` in decimal.
#[inline]
pub fn number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Puts the name that `write` appends in quotes, unless it is an identifier.
fn quoted<T>(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
    let start = out.len();
    let result = write(out);
    let name = &out[start..];
    // No early exit, so that the test is vectorised.
    let plain = name
        .iter()
        .fold(true, |plain, byte| plain & (byte.is_ascii_alphanumeric() | matches!(byte, b'_' | b'.' | b'$')));
    if !plain || matches!(name, [] | [b'.'] | [b'0'..=b'9' | b'$', ..] | [b'.', b'0'..=b'9', ..]) {
        out.insert(start, b'"');
        out.push(b'"');
    }
    result
}

/// The kinds of numbered name that belong to a function.
#[derive(Clone, Copy)]
pub(crate) enum Local {
    Start,
    Code,
    Constant,
    Table,
    Label,
    Exceptions,
    Debug,
}

fn write_local(out: &mut Vec<u8>, kind: Local, function: GlobalId, index: u32) {
    out.extend_from_slice(match kind {
        Local::Start => b".Lfunc_begin",
        Local::Code => b".LBB",
        Local::Constant => b".LCPI",
        Local::Table => b".LJTI",
        Local::Label => b".Laddress_taken",
        Local::Debug => b".Ltmp",
        Local::Exceptions => b".Lexception_table",
    });
    number(out, function.raw());
    out.push(b'_');
    number(out, index);
}

/// A name in the output. Those that start with `.L` are left out of the symbol table.
#[derive(Clone, Copy)]
pub(crate) enum Name {
    Global(GlobalId),
    /// The name by which the module's own code reaches a global.
    Reference(GlobalId),
    /// The slot that holds a global's address for the unwinder. Other compilers give theirs the same name.
    Slot(GlobalId),
    Local(Local, GlobalId, u32),
}

impl From<Place> for Name {
    fn from(place: Place) -> Self {
        match place {
            Place::Global(global) => Self::Global(global),
            Place::Label(function, label) => Self::Local(Local::Label, function, label),
        }
    }
}

impl Name {
    /// A local name for a function's entry.
    pub fn start_of(function: GlobalId) -> Self {
        Self::Local(Local::Start, function, 0)
    }

    /// Appends the name as a symbol table holds it.
    pub fn write_raw(self, out: &mut Vec<u8>, module: &Module) {
        let globals = &module.globals;
        let (prefix, global, suffix) = match self {
            Self::Local(kind, function, index) => return write_local(out, kind, function, index),
            Self::Slot(global) if globals[global].linkage.is_local() => (".LDW.ref.", global, ""),
            Self::Slot(global) => ("DW.ref.", global, ""),
            Self::Reference(global) if globals[global].flags.contains(GlobalFlags::LOCAL_ALIAS) => {
                (".L", global, "$local")
            }
            Self::Global(global) | Self::Reference(global) => {
                (if globals[global].linkage == Linkage::Private { ".L" } else { "" }, global, "")
            }
        };
        out.extend_from_slice(prefix.as_bytes());
        match module.name_of(global) {
            [] => {
                out.extend_from_slice(b"__unnamed_");
                number(out, global.raw());
            }
            own => out.extend_from_slice(own),
        }
        out.extend_from_slice(suffix.as_bytes());
    }

    fn write(self, out: &mut Vec<u8>, module: &Module) {
        quoted(out, |out| self.write_raw(out, module));
    }
}

/// Appends lines of directives, a word at a time.
pub(crate) struct Lines<'a> {
    out: &'a mut Vec<u8>,
    module: &'a Module,
}

impl<'a> Lines<'a> {
    pub fn new(out: &'a mut Vec<u8>, module: &'a Module) -> Self {
        Self { out, module }
    }

    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.out.extend_from_slice(text.as_ref());
        self
    }

    /// Of all the text so far.
    pub fn length(&self) -> usize {
        self.out.len()
    }

    pub fn directive(&mut self, name: &str) -> &mut Self {
        self.text("\t.").text(name).text("\t")
    }

    pub fn end(&mut self) {
        self.out.push(b'\n');
    }

    pub fn name(&mut self, name: Name) -> &mut Self {
        name.write(self.out, self.module);
        self
    }

    /// A name that `write` spells.
    pub fn quoted<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        quoted(self.out, write)
    }

    pub fn number(&mut self, value: impl itoa::Integer) -> &mut Self {
        number(self.out, value);
        self
    }

    /// A number with its sign, unless it is zero.
    pub fn addend(&mut self, value: i64) -> &mut Self {
        match value {
            0 => self,
            1.. => self.text("+").number(value),
            _ => self.number(value),
        }
    }

    pub fn list(&mut self, numbers: impl IntoIterator<Item = impl itoa::Integer>) -> &mut Self {
        for (index, value) in numbers.into_iter().enumerate() {
            self.text(if index > 0 { "," } else { "" }).number(value);
        }
        self
    }

    pub fn string(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.push(b'"');
        for &byte in bytes {
            match byte {
                b'"' | b'\\' => self.out.extend_from_slice(&[b'\\', byte]),
                b'\n' => self.out.extend_from_slice(b"\\n"),
                b' '..=b'~' => self.out.push(byte),
                _ => {
                    self.out.extend_from_slice(&[b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)])
                }
            }
        }
        self.text("\"")
    }

    /// The line that defines `name` here.
    pub fn label(&mut self, name: Name) {
        self.name(name).text(":").end();
    }

    /// The lines that hold `bytes`.
    pub fn bytes(&mut self, bytes: &[u8]) {
        bytes.chunks(16).for_each(|line| self.directive("byte").list(line.iter().copied()).end());
    }
}

/// What a target's printer calls. Each appends to `code`.
impl Fragment {
    /// Writes the line that defines the label `position`.
    pub fn write_label(&mut self, position: Position) {
        write_local(&mut self.code, Local::Code, self.global, position);
        self.code.extend_from_slice(b":\n");
    }

    /// Writes machine code that is already encoded, whether or not the fragment is text.
    pub fn write_code(&mut self, module: &Module, code: &[u8]) {
        if self.is_text { Lines::new(&mut self.code, module).bytes(code) } else { self.code.extend_from_slice(code) }
    }

    /// Writes the name of `referent`, and notes it in `mentions`.
    pub fn write_referent(&mut self, module: &Module, referent: Referent) {
        let out = &mut self.code;
        match referent {
            Referent::Global(global) => Name::Reference(global).write(out, module),
            Referent::External(index) => {
                quoted(out, |out| out.extend_from_slice(self.externals[index as usize].as_bytes()));
            }
            Referent::Constant(index) => write_local(out, Local::Constant, self.global, index),
            Referent::Table(index) => write_local(out, Local::Table, self.global, index),
            Referent::Code(position) => write_local(out, Local::Code, self.global, position),
            Referent::Label(function, label) => write_local(out, Local::Label, function, label),
        }
        if matches!(referent, Referent::Global(_) | Referent::Label(..)) {
            self.mentions.push(referent);
        }
    }

    /// Writes the `.cfi` line for `step`, if the function has an unwind entry.
    pub fn write_unwind_step(&mut self, step: UnwindStep) {
        if !self.has_unwind_entry {
            return;
        }
        let (directive, register, offset) = match step {
            UnwindStep::Frame { register, offset } => ("def_cfa ", Some(register), Some(offset)),
            UnwindStep::FrameRegister(register) => ("def_cfa_register ", Some(register), None),
            UnwindStep::FrameOffset(offset) => ("def_cfa_offset ", None, Some(offset)),
            UnwindStep::Saved { register, offset } => ("offset ", Some(register), Some(offset)),
            UnwindStep::Restored(register) => ("restore ", Some(register), None),
            UnwindStep::RememberState => ("remember_state", None, None),
            UnwindStep::RestoreState => ("restore_state", None, None),
            UnwindStep::ToggleSignature => ("negate_ra_state", None, None),
        };
        let out = &mut self.code;
        out.extend_from_slice(b"\t.cfi_");
        out.extend_from_slice(directive.as_bytes());
        if let Some(register) = register {
            number(out, register);
            out.extend_from_slice(if offset.is_some() { b", " } else { b"" });
        }
        if let Some(offset) = offset {
            number(out, offset);
        }
        out.push(b'\n');
    }
}
