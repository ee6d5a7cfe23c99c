//! What the caller asks for.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::{CodeModel, FramePointer, Level, Mechanisms, Pass, Workspace};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A relocatable ELF object.
    #[default]
    Object,
    /// Text for GNU as.
    Assembly,
}

/// The defaults are those of `llc -filetype=obj`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub level: Level,
    pub format: Format,
    /// The name of the source file, for a module that gives none.
    pub source_name: String,

    /// Replaces the module's target triple. With neither, the target is Linux on this processor.
    pub triple: Option<String>,
    /// Replaces the first part of the triple.
    pub architecture: Option<String>,
    /// The processor for functions that name none, such as `x86-64-v3` or `native`.
    pub cpu: String,
    /// Changes to each function's features, such as `+avx2,-bmi`.
    pub features: String,

    /// Whether the code must run at any address, as in a shared library or a position-independent executable.
    pub position_independent: bool,
    /// Replaces the module's code model.
    pub code_model: Option<CodeModel>,
    /// In the medium and large code models, a variable of more bytes than this may lie far from the code.
    pub large_data_threshold: Option<u64>,
    /// For functions that do not ask for a frame pointer.
    pub frame_pointer: FramePointer,
    /// Whether `unreachable` traps, and whether it is spared that after a call that does not return.
    pub trap_unreachable: bool,
    pub no_trap_after_no_return: bool,
    /// The most roots of one statepoint that may stay in callee-saved registers rather than in stack slots.
    pub root_registers: u32,

    /// Whether each function, or each variable, has a section of its own that the linker can drop.
    pub function_sections: bool,
    pub data_sections: bool,
    /// Whether those sections are all called `.text`, `.data` and so on, without their symbols' names.
    pub plain_section_names: bool,

    /// The most threads to use, the caller's among them; by default, one for each core. The output is the same.
    pub threads: Option<NonZeroUsize>,
    /// For a caller that compiles many small modules.
    pub workspace: Option<Workspace>,
    /// The program that assembles inline assembly; by default `as`, or `aarch64-linux-gnu-as` and the like for
    /// another architecture than this.
    pub assembler: Option<PathBuf>,

    /// Whether to check the function after each pass.
    pub verify: bool,
    /// Whether to allocate from very few registers, so that small tests spill.
    pub few_registers: bool,
    /// The optimisations to leave out.
    pub disabled: Mechanisms,
    /// Whether the report has the time of each pass.
    pub time_passes: bool,
    /// The passes after which the report has a dump of the function.
    pub print_after: Vec<Pass>,
    /// The functions to dump; all of them if it is empty.
    pub print_functions: Vec<String>,
}
