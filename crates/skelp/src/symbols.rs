//! The properties of symbols that follow from the options. They are settled once, for selection and the writer alike.

use skelp_ir::{CodeModel, Global, GlobalFlags, GlobalKind, Linkage, Module, Visibility};

use crate::{FramePointer, Options};

/// In the medium code model, the most bytes in a variable that stays near the code, unless the module says otherwise.
const MEDIUM_DATA_THRESHOLD: u64 = 1 << 16;

pub(crate) fn settle(module: &mut Module, options: &Options, code_model: CodeModel) {
    let threshold = options.large_data_threshold.or(module.flags.large_data_threshold);
    let threshold = match code_model {
        CodeModel::Small | CodeModel::Kernel => None,
        CodeModel::Medium => threshold.or(Some(MEDIUM_DATA_THRESHOLD)),
        CodeModel::Large => threshold.or(Some(0)),
    };
    let is_library = options.position_independent && !module.flags.executable;
    for global in &mut module.globals {
        if is_library && needs_local_alias(global) {
            global.flags |= GlobalFlags::LOCAL_ALIAS;
        }
        if is_large(global, &module.strings, threshold) {
            global.flags |= GlobalFlags::LARGE;
        }
        if let GlobalKind::Function(attributes) = &mut global.kind
            && attributes.frame_pointer == FramePointer::None
        {
            attributes.frame_pointer = options.frame_pointer;
        }
    }
    if threshold.is_some() {
        for id in module.globals.indices() {
            if let GlobalKind::Alias { target, .. } = module.globals[id].kind {
                let large = module.globals[target].flags & GlobalFlags::LARGE;
                module.globals[id].flags |= large;
            }
        }
    }
}

/// Code reaches a `dso_local` symbol directly, which a linker refuses if a shared library also exports that symbol.
fn needs_local_alias(global: &Global) -> bool {
    global.flags.contains(GlobalFlags::DEFINED | GlobalFlags::DSO_LOCAL)
        && (global.linkage, global.visibility) == (Linkage::External, Visibility::Default)
        && global.comdat.is_none()
        && global.thread_local.is_none()
        && !matches!(global.kind, GlobalKind::IndirectFunction { .. })
}

/// Whether `global` is a variable that may lie beyond the reach of 32-bit offsets.
fn is_large(global: &Global, strings: &[u8], threshold: Option<u64>) -> bool {
    let GlobalKind::Variable { size } = global.kind else { return false };
    if global.thread_local.is_some() || global.flags.contains(GlobalFlags::SMALL) {
        return false;
    }
    let starts_with =
        |text: &[u8], prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix.as_bytes()));
    if !global.section.is_empty() {
        let family = global.section.of(strings).split(|&byte| byte == b'.').take(2);
        return matches!(family.collect::<Vec<_>>()[..], [b"", b"lbss" | b"ldata" | b"lrodata"]);
    }
    // The linker's own symbols can be anywhere, and a declaration with no size can be of any.
    let from_linker =
        || !global.is_defined() && starts_with(global.name.of(strings), &["__start_", "__stop_", "__ehdr_start"]);
    threshold.is_some_and(|threshold| size == 0 || size > threshold || from_linker())
}
