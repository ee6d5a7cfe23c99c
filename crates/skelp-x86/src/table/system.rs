//! Control flow, the stack, atomics, and sequences that stand as one instruction.

use skelp_codegen::machine::Traits;

use super::Shape::*;
use super::notation::*;
use crate::Features;

const fn calling(row: Description) -> Description {
    row.effect().flags().with_traits(Traits::CALL)
}

const fn hint(mnemonic: &'static str, code: &str) -> Description {
    plain(mnemonic, Single, code).source(BYTE).memory_only().effect()
}

super::rows! {
    super::general::END;
    /// The terminator of `Exit::Branch`.
    Branch = pseudo("j", Bare).conditional().effect(),
    /// Through a register or memory: the terminator of `Exit::Table` and `Exit::Indirect`.
    JumpIndirect = plain("jmp", Single, "FF /4").effect(),
    /// To a symbol, or through a register or memory.
    Call = calling(plain("call", Single, "FF /2")),
    /// Likewise, for a callee that pops `Instruction::immediate` bytes. The stack pointer is then put back.
    PoppingCall = calling(plain("call", Single, "FF /2")).with(Properties::PSEUDO),
    /// Likewise. The epilogue comes before it, so its operands must outlast that. `Instruction::immediate` is a number of
    /// bytes to pop first.
    TailJump = plain("jmp", Single, "FF /4").effect().with(Properties::NO_FOLDING.union(Properties::ADJUSTED)),
    /// An immediate is the number of bytes to pop.
    Ret = bare("ret", "C3").or_immediate("C2", Immediate::Word),
    Push = plain("pushq", Single, "FF /6").or_immediate("68", Immediate::FullOrByte).effect().short_register(),
    Pop = plain("popq", Single, "8F /0").effect().short_register(),
    Leave = bare("leave", "C9"),

    /// `.to(old).from(new).from(memory)`. `Xchg` needs no lock.
    Xchg = integer("xchg", Exchange, "87").bytes().effect().with(Properties::NO_FOLDING),
    Xadd = integer("xadd", Exchange, "0F C1").bytes().effect().flags().with(Properties::NO_FOLDING),
    /// `.to(memory).from(new)`; the caller adds `rax`.
    Cmpxchg = integer("cmpxchg", Probe, "0F B1").bytes().effect().flags().memory_only(),
    /// `.to(memory)`; the caller adds the four registers.
    Cmpxchg16b = plain("cmpxchg16b", Single, "0F C7 /1 W1").effect().flags().memory_only().needs(Features::CX16),
    Mfence = bare("mfence", "0F AE F0"),
    Lfence = bare("lfence", "0F AE E8"),
    Sfence = bare("sfence", "0F AE F8"),
    Pause = bare("pause", "F3 90"),
    Prefetchnta = hint("prefetchnta", "0F 18 /0"),
    Prefetcht0 = hint("prefetcht0", "0F 18 /1"),
    Prefetcht1 = hint("prefetcht1", "0F 18 /2"),
    Prefetcht2 = hint("prefetcht2", "0F 18 /3"),
    Prefetchw = hint("prefetchw", "0F 0D /1").needs(Features::PRFCHW),
    Clflush = hint("clflush", "0F AE /7"),

    Nop = bare("nop", "90"),
    Ud2 = bare("ud2", "0F 0B"),
    /// `.from(memory)`, whose displacement is the reason: `ud1 reason(%eax), %eax`.
    Ud1 = pseudo("ud1", Single).effect().memory_only(),
    Ud1Load = integer("ud1", Unary, "0F B9").effect().memory_only(),
    Int3 = bare("int3", "CC"),
    Rdtsc = bare("rdtsc", "0F 31"),
    Rdtscp = bare("rdtscp", "0F 01 F9"),
    Xgetbv = bare("xgetbv", "0F 01 D0"),
    Endbr64 = bare("endbr64", "F3 0F 1E FA"),
    RepMovsb = bare("rep movsb", "F3 A4"),
    Vzeroupper = bare("vzeroupper", "0F 77").vex_only(Features::AVX),
    Ldmxcsr = scalar("ldmxcsr", Single, "0F AE /2", LONG).memory_only().effect(),
    Stmxcsr = scalar("stmxcsr", Single, "0F AE /3", LONG).memory_only().effect(),

    /// `Cmov` for vector registers, by a branch round a move.
    CmovVector = pseudo("cmov_vector", Exchange).conditional().register_only().with(Properties::VEX.union(Properties::VECTOR)),
    /// `.from(Source::Symbol(variable))`: a call, which leaves the variable's address in `rax`.
    GeneralDynamic = calling(pseudo("general_dynamic", Bare)),
    /// Likewise, the address from which `Reach::ModuleOffset` counts.
    LocalDynamic = calling(pseudo("local_dynamic", Bare)),
    /// `.to(d)`: the address of the global offset table, for the medium code model.
    GotAddress = pseudo("got_address", Single).register_only(),
    /// `.to(d).to(scratch)`: the same at any distance, for the large code model.
    FarGotAddress = pseudo("far_got_address", Unary).flags().register_only(),
    /// `.from(limit).from(interval)`: lowers `rsp` by `interval` and touches the stack there, until it is at or below
    /// `limit`. It always takes one step.
    ProbeLoop = pseudo("probe_loop", Single).takes(Immediate::Full).effect().flags().register_only(),
    /// `Function::templates[immediate]`. Its operands and further traits are the caller's.
    InlineAssembly = pseudo("inline_assembly", Bare).flags(),
}
