//! Rows that read, save or change the state of the processor, which only intrinsics ask for.

use skelp_codegen::machine::Width::Bits32;

use super::Shape::*;
use super::notation::*;

const fn at_address(mnemonic: &'static str, code: &str) -> Description {
    plain(mnemonic, Single, code).memory_only().effect()
}

const fn segment_base(mnemonic: &'static str, code: &str) -> Description {
    integer(mnemonic, Single, code).at_least(Bits32).register_only().effect().with(Properties::NO_SUFFIX)
}

super::rows! {
    super::special::END;
    Clflushopt = at_address("clflushopt", "66 0F AE /7"),
    Clwb = at_address("clwb", "66 0F AE /6"),
    Cldemote = at_address("cldemote", "0F 1C /0"),
    Fxsave = at_address("fxsave", "0F AE /0"),
    Fxsave64 = at_address("fxsave64", "0F AE /0 W1"),
    Fxrstor = at_address("fxrstor", "0F AE /1"),
    Fxrstor64 = at_address("fxrstor64", "0F AE /1 W1"),
    Xsave = at_address("xsave", "0F AE /4"),
    Xsave64 = at_address("xsave64", "0F AE /4 W1"),
    Xsaveopt = at_address("xsaveopt", "0F AE /6"),
    Xsaveopt64 = at_address("xsaveopt64", "0F AE /6 W1"),
    Xsavec = at_address("xsavec", "0F C7 /4"),
    Xsavec64 = at_address("xsavec64", "0F C7 /4 W1"),
    Xsaves = at_address("xsaves", "0F C7 /5"),
    Xsaves64 = at_address("xsaves64", "0F C7 /5 W1"),
    Xrstor = at_address("xrstor", "0F AE /5"),
    Xrstor64 = at_address("xrstor64", "0F AE /5 W1"),
    Xrstors = at_address("xrstors", "0F C7 /3"),
    Xrstors64 = at_address("xrstors64", "0F C7 /3 W1"),

    Rdfsbase = segment_base("rdfsbase", "F3 0F AE /0"),
    Rdgsbase = segment_base("rdgsbase", "F3 0F AE /1"),
    Wrfsbase = segment_base("wrfsbase", "F3 0F AE /2"),
    Wrgsbase = segment_base("wrgsbase", "F3 0F AE /3"),
    Rdpid = plain("rdpid", Single, "F3 0F C7 /7").register_only().effect(),

    // The caller adds the registers of these.
    Rdpmc = bare("rdpmc", "0F 33"),
    Xsetbv = bare("xsetbv", "0F 01 D1"),
    Rdpkru = bare("rdpkru", "0F 01 EE"),
    Wrpkru = bare("wrpkru", "0F 01 EF"),
    Monitor = bare("monitor", "0F 01 C8"),
    Mwait = bare("mwait", "0F 01 C9"),
    Monitorx = bare("monitorx", "0F 01 FA"),
    Mwaitx = bare("mwaitx", "0F 01 FB"),
    Clzero = bare("clzero", "0F 01 FC"),

    Emms = bare("emms", "0F 77"),
    Serialize = bare("serialize", "0F 01 E8"),
    Wbinvd = bare("wbinvd", "0F 09"),
    Int = bare("int", "CD").takes_byte(),
    Xabort = bare("xabort", "C6 F8").takes_byte(),
    Xend = bare("xend", "0F 01 D5"),
    Xtest = bare("xtest", "0F 01 D6").flags(),
}
