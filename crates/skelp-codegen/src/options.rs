//! What the user asks of code generation.

use skelp_ir::CodeModel;

use crate::pipeline::Pass;
use crate::statistics::Mechanisms;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// `-O0`: the quickest compilation.
    None,
    /// `-O1`: optimised selection and layout, with linear-scan allocation.
    Less,
    /// `-O2` and `-O3`.
    #[default]
    Full,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub level: Level,
    /// Whether the code must run at any address.
    pub position_independent: bool,
    pub code_model: CodeModel,
    /// Whether to write assembly text rather than machine code.
    pub assembly: bool,
    pub trap_unreachable: bool,
    pub no_trap_after_no_return: bool,
    /// The most roots of one statepoint that may stay in callee-saved registers.
    pub root_registers: u32,
    /// Whether to run the IR verifier, the machine verifier and the allocation checker.
    pub verify: bool,
    /// Whether to allocate from very few registers, so that small tests spill.
    pub few_registers: bool,
    pub disabled: Mechanisms,
    pub time_passes: bool,
    /// The passes after which the function is dumped.
    pub print_after: Vec<Pass>,
}
