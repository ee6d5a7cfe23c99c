//! How symbols, labels and unwind steps are spelled in assembly text for GNU as.

use skelp_ir::{GlobalFlags, GlobalId, Linkage, Module};

use crate::{Fragment, Position, Referent, UnwindStep};

/// Appends `number` in decimal.
#[inline]
pub fn number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Appends the concatenation of `parts` as one name, in quotes unless it is an identifier.
pub(crate) fn name(out: &mut Vec<u8>, parts: &[&[u8]]) {
    let start = out.len();
    parts.iter().for_each(|part| out.extend_from_slice(part));
    let written = &out[start..];
    // No early exit, so that the test is vectorised.
    let plain = written.iter().fold(true, |plain, byte| plain & (byte.is_ascii_alphanumeric() | b"_.$".contains(byte)));
    if plain && !matches!(written, [] | [b'.'] | [b'0'..=b'9' | b'$', ..] | [b'.', b'0'..=b'9', ..]) {
        return;
    }
    out.truncate(start);
    out.push(b'"');
    for &byte in parts.iter().copied().flatten() {
        if matches!(byte, b'"' | b'\\') {
            out.push(b'\\');
        }
        out.push(byte);
    }
    out.push(b'"');
}

/// Calls `with` on the parts of `global`'s name in the output.
#[inline]
pub(crate) fn with_name<T>(module: &Module, global: GlobalId, with: impl FnOnce([&[u8]; 3]) -> T) -> T {
    let prefix: &[u8] = if module.globals[global].linkage == Linkage::Private { b".L" } else { b"" };
    match module.name_of(global) {
        [] => with([prefix, b"__unnamed_", itoa::Buffer::new().format(global.raw()).as_bytes()]),
        own => with([prefix, own, b""]),
    }
}

/// Appends the name of `global`'s symbol.
pub(crate) fn symbol(out: &mut Vec<u8>, module: &Module, global: GlobalId) {
    with_name(module, global, |parts| name(out, &parts));
}

/// Appends the name by which the module's own code reaches `global`.
pub(crate) fn reference(out: &mut Vec<u8>, module: &Module, global: GlobalId) {
    if module.globals[global].flags.contains(GlobalFlags::LOCAL_ALIAS) {
        with_name(module, global, |[_, own, number]| name(out, &[b".L", own, number, b"$local"]));
    } else {
        symbol(out, module, global);
    }
}

/// The kinds of numbered name that belong to a function.
#[derive(Clone, Copy)]
pub(crate) enum Local {
    Code,
    Constant,
    Table,
    Label,
}

pub(crate) fn local(out: &mut Vec<u8>, kind: Local, function: GlobalId, index: u32) {
    out.extend_from_slice(match kind {
        Local::Code => b".LBB",
        Local::Constant => b".LCPI",
        Local::Table => b".LJTI",
        Local::Label => b".Llabel",
    });
    number(out, function.raw());
    out.push(b'_');
    number(out, index);
}

/// What a target's printer calls. Each appends to `code`.
impl Fragment {
    /// Writes the line that defines the label `position`.
    pub fn write_label(&mut self, position: Position) {
        local(&mut self.code, Local::Code, self.global, position);
        self.code.extend_from_slice(b":\n");
    }

    /// Writes the name of `referent`, and notes it in `mentions`.
    pub fn write_referent(&mut self, module: &Module, referent: Referent) {
        let out = &mut self.code;
        match referent {
            Referent::Global(global) => reference(out, module, global),
            Referent::External(index) => name(out, &[self.externals[index as usize].as_bytes()]),
            Referent::Constant(index) => local(out, Local::Constant, self.global, index),
            Referent::Table(index) => local(out, Local::Table, self.global, index),
            Referent::Code(position) => local(out, Local::Code, self.global, position),
            Referent::Label(function, label) => local(out, Local::Label, function, label),
        }
        if matches!(referent, Referent::Global(_) | Referent::External(_) | Referent::Label(..)) {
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
