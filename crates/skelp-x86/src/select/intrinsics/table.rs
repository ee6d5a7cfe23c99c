//! Which instruction each `llvm.x86.*` intrinsic is.
//!
//! The width of a vector intrinsic comes from its types, so `sse2.pavg.b` and `avx2.pavg.b` share an entry. The table is
//! a `match`, which unlike an array of strings needs no relocations when the program starts.

use skelp_codegen::machine::Register;
use skelp_ir::FloatCondition;

use crate::registers::{RAX, RBX, RCX, RDX};
use crate::table::{Condition, Row};

/// How an intrinsic's operands and results map to those of its row.
#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// They are the row's own, in order.
    Plain(Row),
    /// (data, indices), which the row takes the other way round.
    Permute(Row),
    /// (vector, count), with the rows for a constant count and for any other.
    Shift(Row, Row),
    /// (vector, ...): the row gives the low lane from the last vector, and the second row merges it into the first.
    LowLane(Row, Row),
    /// (vector, vector) to whether their low lanes are so related.
    Compare(Row, FloatCondition),
    /// (vector, vector) to a flag.
    Test(Row, Condition),
    /// (text, text, mode), or with a length after each text, to the row's result or else to a flag.
    Strings(Row, Option<Condition>),
    /// (vector, ..., length, position), for a row that takes those two in a vector.
    BitField(Row),
    /// (address) to a vector.
    Load(Row),
    /// (address, mask), and (address, mask, data).
    MaskedLoad(Row),
    MaskedStore(Row),
    /// (data, mask, address).
    StoreBytes,
    /// (other lanes, base, indices, mask, scale).
    Gather(Row),
    /// (carry, left, right) to (carry, result), with the rows for no carry and for any.
    Carry(Row, Row),
    /// Nothing to an integer, and for `Random` to whether it is good.
    Read(Row),
    Random(Row),
    /// (integer), or (constant) if the row takes one.
    Write(Row),
    /// (address, an integer for each register).
    AtAddress(Row, &'static [Register]),
    /// An integer for each register.
    Effect(Row, &'static [Register]),
    /// Likewise, to the 64 bits in `edx:eax`, and for `rdtscp` to `ecx` too.
    Counter(Row, &'static [Register]),
    /// The value in `eax`, with zeros in `ecx` and `edx`.
    ProtectionKeys(Row),
    InTransaction,
    /// A sequence that must stay whole, and reads or writes `rax`.
    TextReading(&'static str),
    TextWriting(&'static str),
}

/// `name` comes without `llvm.x86.`.
pub fn rule_for(name: &str) -> Option<Rule> {
    let name = [".128", ".256", ".512"].iter().find_map(|width| name.strip_suffix(width)).unwrap_or(name);
    match name.split_once('.') {
        Some(("sse" | "sse2" | "sse3" | "ssse3" | "sse41" | "sse42" | "avx" | "avx2", stem)) => of_extension(stem),
        _ => other(name),
    }
}

fn of_extension(stem: &str) -> Option<Rule> {
    use Rule::*;
    Some(match stem {
        "min.ps" => Plain(Row::Minps),
        "min.pd" => Plain(Row::Minpd),
        "min.ss" => Plain(Row::Minss),
        "min.sd" => Plain(Row::Minsd),
        "max.ps" => Plain(Row::Maxps),
        "max.pd" => Plain(Row::Maxpd),
        "max.ss" => Plain(Row::Maxss),
        "max.sd" => Plain(Row::Maxsd),
        "cmp.ps" => Plain(Row::Cmpps),
        "cmp.pd" => Plain(Row::Cmppd),
        "cmp.ss" => Plain(Row::Cmpss),
        "cmp.sd" => Plain(Row::Cmpsd),
        "rcp.ps" => Plain(Row::Rcpps),
        "rcp.ss" => LowLane(Row::Rcpss, Row::MovssMerge),
        "rsqrt.ps" => Plain(Row::Rsqrtps),
        "rsqrt.ss" => LowLane(Row::Rsqrtss, Row::MovssMerge),
        "round.ps" => Plain(Row::Roundps),
        "round.pd" => Plain(Row::Roundpd),
        "round.ss" => LowLane(Row::Roundss, Row::MovssMerge),
        "round.sd" => LowLane(Row::Roundsd, Row::MovsdMerge),
        "addsub.ps" => Plain(Row::Addsubps),
        "addsub.pd" => Plain(Row::Addsubpd),
        "hadd.ps" => Plain(Row::Haddps),
        "hadd.pd" => Plain(Row::Haddpd),
        "hsub.ps" => Plain(Row::Hsubps),
        "hsub.pd" => Plain(Row::Hsubpd),
        "dpps" | "dp.ps" => Plain(Row::Dpps),
        "dppd" => Plain(Row::Dppd),

        "cvtss2si" | "cvtss2si64" => Plain(Row::Cvtss2si),
        "cvtsd2si" | "cvtsd2si64" => Plain(Row::Cvtsd2si),
        "cvttss2si" | "cvttss2si64" => Plain(Row::Cvttss2si),
        "cvttsd2si" | "cvttsd2si64" => Plain(Row::Cvttsd2si),
        "cvtsd2ss" => LowLane(Row::Cvtsd2ss, Row::MovssMerge),
        "cvtpd2ps" | "cvt.pd2.ps" => Plain(Row::Cvtpd2ps),
        "cvtps2dq" | "cvt.ps2dq" => Plain(Row::Cvtps2dq),
        "cvtpd2dq" | "cvt.pd2dq" => Plain(Row::Cvtpd2dq),
        "cvttps2dq" | "cvtt.ps2dq" => Plain(Row::Cvttps2dq),
        "cvttpd2dq" | "cvtt.pd2dq" => Plain(Row::Cvttpd2dq),

        "packsswb" => Plain(Row::Packsswb),
        "packssdw" => Plain(Row::Packssdw),
        "packuswb" => Plain(Row::Packuswb),
        "packusdw" => Plain(Row::Packusdw),
        "pavg.b" => Plain(Row::Pavgb),
        "pavg.w" => Plain(Row::Pavgw),
        "pmulh.w" => Plain(Row::Pmulhw),
        "pmulhu.w" => Plain(Row::Pmulhuw),
        "pmul.hr.sw" => Plain(Row::Pmulhrsw),
        "pmadd.wd" => Plain(Row::Pmaddwd),
        "pmadd.ub.sw" => Plain(Row::Pmaddubsw),
        "psad.bw" => Plain(Row::Psadbw),
        "mpsadbw" => Plain(Row::Mpsadbw),
        "phadd.w" => Plain(Row::Phaddw),
        "phadd.d" => Plain(Row::Phaddd),
        "phadd.sw" => Plain(Row::Phaddsw),
        "phsub.w" => Plain(Row::Phsubw),
        "phsub.d" => Plain(Row::Phsubd),
        "phsub.sw" => Plain(Row::Phsubsw),
        "phminposuw" => Plain(Row::Phminposuw),
        "psign.b" => Plain(Row::Psignb),
        "psign.w" => Plain(Row::Psignw),
        "psign.d" => Plain(Row::Psignd),

        "psll.w" => Plain(Row::Psllw),
        "psll.d" => Plain(Row::Pslld),
        "psll.q" => Plain(Row::Psllq),
        "psrl.w" => Plain(Row::Psrlw),
        "psrl.d" => Plain(Row::Psrld),
        "psrl.q" => Plain(Row::Psrlq),
        "psra.w" => Plain(Row::Psraw),
        "psra.d" => Plain(Row::Psrad),
        "pslli.w" => Shift(Row::PsllwImmediate, Row::Psllw),
        "pslli.d" => Shift(Row::PslldImmediate, Row::Pslld),
        "pslli.q" => Shift(Row::PsllqImmediate, Row::Psllq),
        "psrli.w" => Shift(Row::PsrlwImmediate, Row::Psrlw),
        "psrli.d" => Shift(Row::PsrldImmediate, Row::Psrld),
        "psrli.q" => Shift(Row::PsrlqImmediate, Row::Psrlq),
        "psrai.w" => Shift(Row::PsrawImmediate, Row::Psraw),
        "psrai.d" => Shift(Row::PsradImmediate, Row::Psrad),
        "psllv.d" => Plain(Row::Psllvd),
        "psllv.q" => Plain(Row::Psllvq),
        "psrlv.d" => Plain(Row::Psrlvd),
        "psrlv.q" => Plain(Row::Psrlvq),
        "psrav.d" => Plain(Row::Psravd),

        "pshuf.b" => Plain(Row::Pshufb),
        "insertps" => Plain(Row::Insertps),
        "vpermilvar.ps" => Plain(Row::Permilps),
        "vpermilvar.pd" => Plain(Row::Permilpd),
        "permd" => Permute(Row::Permd),
        "permps" => Permute(Row::Permps),
        "pblendvb" => Plain(Row::Pblendvb),
        "blendvps" | "blendv.ps" => Plain(Row::Blendvps),
        "blendvpd" | "blendv.pd" => Plain(Row::Blendvpd),
        "pmovmskb" => Plain(Row::Pmovmskb),
        "movmsk.ps" => Plain(Row::Movmskps),
        "movmsk.pd" => Plain(Row::Movmskpd),

        "ldu.dq" => Load(Row::Lddqu),
        "maskload.ps" => MaskedLoad(Row::Maskmovps),
        "maskload.pd" => MaskedLoad(Row::Maskmovpd),
        "maskload.d" => MaskedLoad(Row::Pmaskmovd),
        "maskload.q" => MaskedLoad(Row::Pmaskmovq),
        "maskstore.ps" => MaskedStore(Row::MaskmovpsStore),
        "maskstore.pd" => MaskedStore(Row::MaskmovpdStore),
        "maskstore.d" => MaskedStore(Row::PmaskmovdStore),
        "maskstore.q" => MaskedStore(Row::PmaskmovqStore),
        "maskmov.dqu" => StoreBytes,
        "gather.d.ps" => Gather(Row::Gatherdps),
        "gather.d.pd" => Gather(Row::Gatherdpd),
        "gather.q.ps" => Gather(Row::Gatherqps),
        "gather.q.pd" => Gather(Row::Gatherqpd),
        "gather.d.d" => Gather(Row::Pgatherdd),
        "gather.d.q" => Gather(Row::Pgatherdq),
        "gather.q.d" => Gather(Row::Pgatherqd),
        "gather.q.q" => Gather(Row::Pgatherqq),

        "crc32.32.8" => Plain(Row::Crc32Byte),
        "crc32.32.16" => Plain(Row::Crc32Word),
        "crc32.32.32" | "crc32.64.64" => Plain(Row::Crc32),

        "pause" => Effect(Row::Pause, &[]),
        "lfence" => Effect(Row::Lfence, &[]),
        "sfence" => Effect(Row::Sfence, &[]),
        "mfence" => Effect(Row::Mfence, &[]),
        "vzeroupper" => Effect(Row::Vzeroupper, &[]),
        "vzeroall" => Effect(Row::Vzeroall, &[]),
        "monitor" => Effect(Row::Monitor, &[RAX, RCX, RDX]),
        "mwait" => Effect(Row::Mwait, &[RCX, RAX]),
        "clflush" => AtAddress(Row::Clflush, &[]),
        "ldmxcsr" => AtAddress(Row::Ldmxcsr, &[]),
        "stmxcsr" => AtAddress(Row::Stmxcsr, &[]),
        _ => return comparison(stem).or_else(|| test(stem)).or_else(|| strings(stem)),
    })
}

/// Such as `comieq.ss` and `ucomilt.sd`.
fn comparison(stem: &str) -> Option<Rule> {
    let (kind, rest) = stem.split_once("comi")?;
    let (relation, lane) = rest.split_once('.')?;
    let row = match (kind, lane) {
        ("", "ss") => Row::Comiss,
        ("", "sd") => Row::Comisd,
        ("u", "ss") => Row::Ucomiss,
        ("u", "sd") => Row::Ucomisd,
        _ => return None,
    };
    let condition = match relation {
        "eq" => FloatCondition::EQUAL,
        "neq" => !FloatCondition::EQUAL,
        "lt" => FloatCondition::LESS,
        "le" => FloatCondition::LESS | FloatCondition::EQUAL,
        "gt" => FloatCondition::GREATER,
        "ge" => FloatCondition::GREATER | FloatCondition::EQUAL,
        _ => return None,
    };
    Some(Rule::Compare(row, condition))
}

/// Such as `ptestz` and `vtestnzc.pd`.
fn test(stem: &str) -> Option<Rule> {
    let (row, flag) = match stem.split_once('.') {
        None => (Row::Ptest, stem.strip_prefix("ptest")?),
        Some((name, "ps")) => (Row::Testps, name.strip_prefix("vtest")?),
        Some((name, "pd")) => (Row::Testpd, name.strip_prefix("vtest")?),
        _ => return None,
    };
    Some(Rule::Test(row, condition_named(flag)?))
}

/// Such as `pcmpistri128` and `pcmpestriz128`.
fn strings(stem: &str) -> Option<Rule> {
    let (name, flag) = stem.strip_suffix("128")?.split_at_checked("pcmpistri".len())?;
    let row = match name {
        "pcmpistri" => Row::Pcmpistri,
        "pcmpistrm" => Row::Pcmpistrm,
        "pcmpestri" => Row::Pcmpestri,
        "pcmpestrm" => Row::Pcmpestrm,
        _ => return None,
    };
    Some(Rule::Strings(row, if flag.is_empty() { None } else { Some(condition_named(flag)?) }))
}

fn condition_named(flag: &str) -> Option<Condition> {
    Some(match flag {
        "z" => Condition::Equal,
        "c" => Condition::Below,
        "a" | "nzc" => Condition::Above,
        "o" => Condition::Overflow,
        "s" => Condition::Sign,
        _ => return None,
    })
}

fn other(name: &str) -> Option<Rule> {
    use Rule::*;
    // The halves of the mask that says which state to save or restore.
    const COMPONENTS: &[Register] = &[RDX, RAX];
    Some(match name {
        "fma.vfmaddsub.ps" => Plain(Row::Fmaddsub213ps),
        "fma.vfmaddsub.pd" => Plain(Row::Fmaddsub213pd),
        "sse4a.extrq" => Plain(Row::Extrq),
        "sse4a.insertq" => Plain(Row::Insertq),
        "sse4a.extrqi" => BitField(Row::Extrq),
        "sse4a.insertqi" => BitField(Row::Insertq),
        "vcvtps2ph" => Plain(Row::Cvtps2ph),
        "avx512.vpdpbusd" => Plain(Row::Pdpbusd),
        "avx512.vpdpbusds" => Plain(Row::Pdpbusds),
        "avx512.vpdpwssd" => Plain(Row::Pdpwssd),
        "avx512.vpdpwssds" => Plain(Row::Pdpwssds),

        "aesni.aesenc" => Plain(Row::Aesenc),
        "aesni.aesenclast" => Plain(Row::Aesenclast),
        "aesni.aesdec" => Plain(Row::Aesdec),
        "aesni.aesdeclast" => Plain(Row::Aesdeclast),
        "aesni.aesimc" => Plain(Row::Aesimc),
        "aesni.aeskeygenassist" => Plain(Row::Aeskeygenassist),
        "pclmulqdq" => Plain(Row::Pclmulqdq),
        "vgf2p8mulb" => Plain(Row::Gf2p8mulb),
        "vgf2p8affineqb" => Plain(Row::Gf2p8affineqb),
        "vgf2p8affineinvqb" => Plain(Row::Gf2p8affineinvqb),
        "sha1rnds4" => Plain(Row::Sha1rnds4),
        "sha1nexte" => Plain(Row::Sha1nexte),
        "sha1msg1" => Plain(Row::Sha1msg1),
        "sha1msg2" => Plain(Row::Sha1msg2),
        "sha256rnds2" => Plain(Row::Sha256rnds2),
        "sha256msg1" => Plain(Row::Sha256msg1),
        "sha256msg2" => Plain(Row::Sha256msg2),

        "bmi.bextr.32" | "bmi.bextr.64" => Plain(Row::Bextr),
        "bmi.bzhi.32" | "bmi.bzhi.64" => Plain(Row::Bzhi),
        "bmi.pdep.32" | "bmi.pdep.64" => Plain(Row::Pdep),
        "bmi.pext.32" | "bmi.pext.64" => Plain(Row::Pext),
        "addcarry.32" | "addcarry.64" => Carry(Row::Add, Row::Adc),
        "subborrow.32" | "subborrow.64" => Carry(Row::Sub, Row::Sbb),
        "rdrand.16" | "rdrand.32" | "rdrand.64" => Random(Row::Rdrand),
        "rdseed.16" | "rdseed.32" | "rdseed.64" => Random(Row::Rdseed),

        "rdtsc" => Counter(Row::Rdtsc, &[]),
        "rdtscp" => Counter(Row::Rdtscp, &[]),
        "rdpmc" => Counter(Row::Rdpmc, &[RCX]),
        "xgetbv" => Counter(Row::Xgetbv, &[RCX]),
        "xsetbv" => Effect(Row::Xsetbv, &[RCX, RDX, RAX]),
        "rdpid" => Read(Row::Rdpid),
        "rdfsbase.32" | "rdfsbase.64" => Read(Row::Rdfsbase),
        "rdgsbase.32" | "rdgsbase.64" => Read(Row::Rdgsbase),
        "wrfsbase.32" | "wrfsbase.64" => Write(Row::Wrfsbase),
        "wrgsbase.32" | "wrgsbase.64" => Write(Row::Wrgsbase),
        "rdpkru" => ProtectionKeys(Row::Rdpkru),
        "wrpkru" => ProtectionKeys(Row::Wrpkru),
        // These step over the red zone.
        "flags.read.u64" => TextWriting("leaq -128(%rsp), %rsp\n\tpushfq\n\tpopq %rax\n\tleaq 128(%rsp), %rsp"),
        "flags.write.u64" => TextReading("leaq -128(%rsp), %rsp\n\tpushq %rax\n\tpopfq\n\tleaq 128(%rsp), %rsp"),

        "fxsave" => AtAddress(Row::Fxsave, &[]),
        "fxsave64" => AtAddress(Row::Fxsave64, &[]),
        "fxrstor" => AtAddress(Row::Fxrstor, &[]),
        "fxrstor64" => AtAddress(Row::Fxrstor64, &[]),
        "xsave" => AtAddress(Row::Xsave, COMPONENTS),
        "xsave64" => AtAddress(Row::Xsave64, COMPONENTS),
        "xsaveopt" => AtAddress(Row::Xsaveopt, COMPONENTS),
        "xsaveopt64" => AtAddress(Row::Xsaveopt64, COMPONENTS),
        "xsavec" => AtAddress(Row::Xsavec, COMPONENTS),
        "xsavec64" => AtAddress(Row::Xsavec64, COMPONENTS),
        "xsaves" => AtAddress(Row::Xsaves, COMPONENTS),
        "xsaves64" => AtAddress(Row::Xsaves64, COMPONENTS),
        "xrstor" => AtAddress(Row::Xrstor, COMPONENTS),
        "xrstor64" => AtAddress(Row::Xrstor64, COMPONENTS),
        "xrstors" => AtAddress(Row::Xrstors, COMPONENTS),
        "xrstors64" => AtAddress(Row::Xrstors64, COMPONENTS),

        "clflushopt" => AtAddress(Row::Clflushopt, &[]),
        "clwb" => AtAddress(Row::Clwb, &[]),
        "cldemote" => AtAddress(Row::Cldemote, &[]),
        "clzero" => Effect(Row::Clzero, &[RAX]),
        "wbinvd" => Effect(Row::Wbinvd, &[]),
        "monitorx" => Effect(Row::Monitorx, &[RAX, RCX, RDX]),
        "mwaitx" => Effect(Row::Mwaitx, &[RCX, RAX, RBX]),
        "serialize" => Effect(Row::Serialize, &[]),
        "mmx.emms" => Effect(Row::Emms, &[]),
        "int" => Write(Row::Int),

        "xbegin" => TextWriting("movl $-1, %eax\n\txbegin 1f\n1:"),
        "xend" => Effect(Row::Xend, &[]),
        "xabort" => Write(Row::Xabort),
        "xtest" => InTransaction,
        _ => return None,
    })
}
