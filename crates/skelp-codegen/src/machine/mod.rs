//! The machine IR: one instruction type for every target.
//!
//! Selection leaves it in SSA form over virtual registers, with block parameters for phis. Allocation does not edit it
//! until its last step, which fills in each operand's physical register, removes parameters and arguments, and adds
//! `COPY`, `SPILL` and `RELOAD` instructions and the edge blocks that hold them. Every edge can be split.

mod copies;
mod frame;
mod function;
mod instruction;
mod print;
mod register;
mod rows;
mod safepoint;
mod verify;

pub use copies::Copies;
pub use frame::*;
pub use function::*;
pub use instruction::*;
pub use print::*;
pub use register::*;
pub use safepoint::*;
pub use verify::*;
