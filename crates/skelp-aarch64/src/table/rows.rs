//! The rows: a name, a mnemonic, the fixed bits and a shape, then any traits and the feature that it needs.

use skelp_codegen::machine::Traits;

use super::Description;
use super::shape::View::*;
use super::shape::shapes::*;
use super::shape::{B, D, Detail, H, Q, S, Shape, Sizing};
use crate::Features;

macro_rules! rows {
    ($($(#[$note:meta])* $name:ident $mnemonic:literal $bits:literal $shape:expr $(, $traits:ident)* $(=> $feature:ident)?;)*) => {
        skelp_codegen::define_rows! { Description; $($(#[$note])* $name = Description {
            mnemonic: $mnemonic,
            bits: $bits,
            shape: $shape,
            traits: Traits::empty()$(.union(Traits::$traits))*,
            features: Features::empty()$(.union(Features::$feature))?,
        },)* }
    };
}

rows! {
    // Arithmetic, in three groups of four with the same order.
    Add "add" 0x0b000000 SHIFTED;
    Sub "sub" 0x4b000000 SHIFTED;
    Adds "adds" 0x2b000000 SHIFTED, WRITES_FLAGS;
    Subs "subs" 0x6b000000 SHIFTED, WRITES_FLAGS;
    AddImmediate "add" 0x11000000 IMMEDIATE;
    SubImmediate "sub" 0x51000000 IMMEDIATE;
    AddsImmediate "adds" 0x31000000 IMMEDIATE_TEST, WRITES_FLAGS;
    SubsImmediate "subs" 0x71000000 IMMEDIATE_TEST, WRITES_FLAGS;
    AddExtended "add" 0x0b200000 EXTENDED;
    SubExtended "sub" 0x4b200000 EXTENDED;
    AddsExtended "adds" 0x2b200000 EXTENDED_TEST, WRITES_FLAGS;
    SubsExtended "subs" 0x6b200000 EXTENDED_TEST, WRITES_FLAGS;
    Adc "adc" 0x1a000000 BINARY, READS_FLAGS;
    Sbc "sbc" 0x5a000000 BINARY, READS_FLAGS;
    Madd "madd" 0x1b000000 TERNARY;
    Msub "msub" 0x1b008000 TERNARY;
    Smaddl "smaddl" 0x9b200000 LONG_PRODUCT;
    Smsubl "smsubl" 0x9b208000 LONG_PRODUCT;
    Umaddl "umaddl" 0x9ba00000 LONG_PRODUCT;
    Umsubl "umsubl" 0x9ba08000 LONG_PRODUCT;
    Smulh "smulh" 0x9b407c00 HIGH_PRODUCT;
    Umulh "umulh" 0x9bc07c00 HIGH_PRODUCT;
    Sdiv "sdiv" 0x1ac00c00 BINARY;
    Udiv "udiv" 0x1ac00800 BINARY;

    // Logic, likewise.
    And "and" 0x0a000000 LOGICAL;
    Orr "orr" 0x2a000000 LOGICAL;
    Eor "eor" 0x4a000000 LOGICAL;
    Ands "ands" 0x6a000000 LOGICAL, WRITES_FLAGS;
    AndImmediate "and" 0x12000000 MASK;
    OrrImmediate "orr" 0x32000000 MASK;
    EorImmediate "eor" 0x52000000 MASK;
    AndsImmediate "ands" 0x72000000 UNARY.then(Detail::Logical), WRITES_FLAGS;
    Bic "bic" 0x0a200000 LOGICAL;
    Orn "orn" 0x2a200000 LOGICAL;
    Eon "eon" 0x4a200000 LOGICAL;
    Bics "bics" 0x6a200000 LOGICAL, WRITES_FLAGS;

    // Shifts, in the order of `Shift`, and bits.
    Lsl "lsl" 0x1ac02000 BINARY;
    Lsr "lsr" 0x1ac02400 BINARY;
    Asr "asr" 0x1ac02800 BINARY;
    Ror "ror" 0x1ac02c00 BINARY;
    Sbfm "sbfm" 0x13000000 BIT_FIELD;
    Ubfm "ubfm" 0x53000000 BIT_FIELD;
    Bfm "bfm" 0x33000000 BIT_FIELD.tied();
    Extr "extr" 0x13800000 BINARY.sized(Sizing::BitField).then(Detail::BitNumber);
    Rbit "rbit" 0x5ac00000 UNARY;
    Rev16 "rev16" 0x5ac00400 UNARY;
    Rev "rev" 0x5ac00800 UNARY.sized(Sizing::Reverse);
    Clz "clz" 0x5ac01000 UNARY;
    Cls "cls" 0x5ac01400 UNARY;
    Crc32 "crc32" 0x1ac04000 CHECKSUM => CRC;
    Crc32c "crc32c" 0x1ac05000 CHECKSUM => CRC;

    // Constants and choices.
    Movz "movz" 0x52800000 HALFWORD;
    Movn "movn" 0x12800000 HALFWORD;
    Movk "movk" 0x72800000 HALFWORD.tied();
    Adrp "adrp" 0x90000000 fixed(&[(0, X)]).then(Detail::Page);
    Csel "csel" 0x1a800000 CHOICE, READS_FLAGS;
    Csinc "csinc" 0x1a800400 CHOICE, READS_FLAGS;
    Csinv "csinv" 0x5a800000 CHOICE, READS_FLAGS;
    Csneg "csneg" 0x5a800400 CHOICE, READS_FLAGS;
    Ccmp "ccmp" 0x7a400000 CHAINED, READS_FLAGS, WRITES_FLAGS;
    CcmpImmediate "ccmp" 0x7a400800 CHAINED_IMMEDIATE, READS_FLAGS, WRITES_FLAGS;
    CcmnImmediate "ccmn" 0x3a400800 CHAINED_IMMEDIATE, READS_FLAGS, WRITES_FLAGS;

    // Control.
    B "b" 0x14000000 NOTHING.then(Detail::Jump), EFFECT;
    /// The immediate of a call is the bytes that its callee pops.
    Bl "bl" 0x94000000 NOTHING.then(Detail::Jump), EFFECT, CALL, WRITES_FLAGS;
    Br "br" 0xd61f0000 TARGET, EFFECT;
    Blr "blr" 0xd63f0000 TARGET, EFFECT, CALL, WRITES_FLAGS;
    Ret "ret" 0xd65f03c0 NOTHING, EFFECT;
    BranchIf "b." 0x54000000 NOTHING.then(Detail::BranchIf), READS_FLAGS;
    Cbz "cbz" 0x34000000 TESTED.then(Detail::Branch);
    Cbnz "cbnz" 0x35000000 TESTED.then(Detail::Branch);
    Tbz "tbz" 0x36000000 TESTED.sized(Sizing::Fixed).then(Detail::BitBranch);
    Tbnz "tbnz" 0x37000000 TESTED.sized(Sizing::Fixed).then(Detail::BitBranch);

    // The system.
    Nop "nop" 0xd503201f NOTHING, EFFECT;
    /// Also `bti`, `paciasp` and the others that do nothing on a processor that lacks them.
    Hint "hint" 0xd503201f NOTHING.then(Detail::Number(5, 7)), EFFECT;
    Brk "brk" 0xd4200000 NOTHING.then(Detail::Number(5, 16)), EFFECT;
    Dmb "dmb" 0xd50330bf NOTHING.then(Detail::Number(8, 4)), EFFECT;
    Dsb "dsb" 0xd503309f NOTHING.then(Detail::Number(8, 4)), EFFECT;
    Isb "isb" 0xd50330df NOTHING.then(Detail::Number(8, 4)), EFFECT;
    Clrex "clrex" 0xd5033f5f NOTHING, EFFECT;
    Mrs "mrs" 0xd5300000 fixed(&[(0, X)]).then(Detail::ReadSystem);
    Msr "msr" 0xd5100000 fixed(&[(0, X)]).results(0).then(Detail::WriteSystem), EFFECT;

    // Memory. The width is that of the access, and each row of a pair is four after that of one register.
    Ldr "ldr" 0x38400000 LOAD.then(Detail::Memory);
    LdrVector "ldr" 0x3c400000 VECTOR_LOAD;
    Str "str" 0x38000000 LOAD.results(0).then(Detail::Memory), EFFECT;
    StrVector "str" 0x3c000000 VECTOR_LOAD.results(0), EFFECT;
    Ldp "ldp" 0x28400000 PAIR;
    LdpVector "ldp" 0x2c400000 VECTOR_PAIR;
    Stp "stp" 0x28000000 PAIR.results(0), EFFECT;
    StpVector "stp" 0x2c000000 VECTOR_PAIR.results(0), EFFECT;
    LdrsToWord "ldrs" 0x38c00000 access(&[(0, W)]).widths(B | H).then(Detail::Memory);
    LdrsToLong "ldrs" 0x38800000 access(&[(0, X)]).sized(Sizing::SignedAccess).widths(B | H | S).then(Detail::Memory);
    Prfm "prfm" 0xf8800000 NOTHING.then(Detail::Prefetch), EFFECT;

    // Atomic accesses.
    Ldar "ldar" 0x08dffc00 LOAD, EFFECT;
    Stlr "stlr" 0x089ffc00 LOAD.results(0), EFFECT;
    Ldxr "ldxr" 0x085f7c00 LOAD, EFFECT;
    Ldaxr "ldaxr" 0x085ffc00 LOAD, EFFECT;
    Stxr "stxr" 0x08007c00 EXCLUSIVE_STORE, EFFECT;
    Stlxr "stlxr" 0x0800fc00 EXCLUSIVE_STORE, EFFECT;
    Ldxp "ldxp" 0xc87f0000 EXCLUSIVE_PAIR, EFFECT;
    Ldaxp "ldaxp" 0xc87f8000 EXCLUSIVE_PAIR, EFFECT;
    Stxp "stxp" 0xc8200000 EXCLUSIVE_PAIR_STORE, EFFECT;
    Stlxp "stlxp" 0xc8208000 EXCLUSIVE_PAIR_STORE, EFFECT;
    Cas "cas" 0x08a07c00 ATOMIC.tied().then(Detail::Ordered(22, 15)), EFFECT => LSE;
    Casp "casp" 0x48207c02 NOTHING.then(Detail::Ordered(22, 15)), EFFECT => LSE;
    Swp "swp" 0x38208000 ATOMIC, EFFECT => LSE;
    Ldadd "ldadd" 0x38200000 ATOMIC, EFFECT => LSE;
    Ldclr "ldclr" 0x38201000 ATOMIC, EFFECT => LSE;
    Ldeor "ldeor" 0x38202000 ATOMIC, EFFECT => LSE;
    Ldset "ldset" 0x38203000 ATOMIC, EFFECT => LSE;
    Ldsmax "ldsmax" 0x38204000 ATOMIC, EFFECT => LSE;
    Ldsmin "ldsmin" 0x38205000 ATOMIC, EFFECT => LSE;
    Ldumax "ldumax" 0x38206000 ATOMIC, EFFECT => LSE;
    Ldumin "ldumin" 0x38207000 ATOMIC, EFFECT => LSE;

    // Floating point.
    Fmov "fmov" 0x1e204000 FLOAT_UNARY;
    FmovImmediate "fmov" 0x1e201000 float(&[(0, Scalar)]).then(Detail::FloatImmediate);
    FmovToGeneral "fmov" 0x1e260000 Shape { sizes: SAME_SIZE, ..TO_GENERAL };
    FmovFromGeneral "fmov" 0x1e270000 Shape { sizes: SAME_SIZE, ..FROM_GENERAL };
    Fabs "fabs" 0x1e20c000 FLOAT_UNARY;
    Fneg "fneg" 0x1e214000 FLOAT_UNARY;
    Fsqrt "fsqrt" 0x1e21c000 FLOAT_UNARY;
    Frintn "frintn" 0x1e244000 FLOAT_UNARY;
    Frintp "frintp" 0x1e24c000 FLOAT_UNARY;
    Frintm "frintm" 0x1e254000 FLOAT_UNARY;
    Frintz "frintz" 0x1e25c000 FLOAT_UNARY;
    Frinta "frinta" 0x1e264000 FLOAT_UNARY;
    Frintx "frintx" 0x1e274000 FLOAT_UNARY;
    Frinti "frinti" 0x1e27c000 FLOAT_UNARY;
    Fmul "fmul" 0x1e200800 FLOAT_BINARY;
    Fdiv "fdiv" 0x1e201800 FLOAT_BINARY;
    Fadd "fadd" 0x1e202800 FLOAT_BINARY;
    Fsub "fsub" 0x1e203800 FLOAT_BINARY;
    Fmax "fmax" 0x1e204800 FLOAT_BINARY;
    Fmin "fmin" 0x1e205800 FLOAT_BINARY;
    Fmaxnm "fmaxnm" 0x1e206800 FLOAT_BINARY;
    Fminnm "fminnm" 0x1e207800 FLOAT_BINARY;
    Fnmul "fnmul" 0x1e208800 FLOAT_BINARY;
    Fmadd "fmadd" 0x1f000000 FLOAT_TERNARY;
    Fmsub "fmsub" 0x1f008000 FLOAT_TERNARY;
    Fnmadd "fnmadd" 0x1f200000 FLOAT_TERNARY;
    Fnmsub "fnmsub" 0x1f208000 FLOAT_TERNARY;
    Fcmp "fcmp" 0x1e202000 FLOAT_COMPARE, WRITES_FLAGS;
    Fcmpe "fcmpe" 0x1e202010 FLOAT_COMPARE, WRITES_FLAGS;
    FcmpZero "fcmp" 0x1e202008 FLOAT_COMPARE_ZERO, WRITES_FLAGS;
    Fccmp "fccmp" 0x1e200400 FLOAT_COMPARE.then(Detail::Flags), READS_FLAGS, WRITES_FLAGS;
    Fcsel "fcsel" 0x1e200c00 FLOAT_BINARY.then(Detail::Condition), READS_FLAGS;
    Fcvt "fcvt" 0x1e224000 FLOAT_TO_FLOAT;
    Scvtf "scvtf" 0x1e220000 FROM_GENERAL;
    Ucvtf "ucvtf" 0x1e230000 FROM_GENERAL;
    Fcvtns "fcvtns" 0x1e200000 TO_GENERAL;
    Fcvtnu "fcvtnu" 0x1e210000 TO_GENERAL;
    Fcvtps "fcvtps" 0x1e280000 TO_GENERAL;
    Fcvtpu "fcvtpu" 0x1e290000 TO_GENERAL;
    Fcvtms "fcvtms" 0x1e300000 TO_GENERAL;
    Fcvtmu "fcvtmu" 0x1e310000 TO_GENERAL;
    Fcvtzs "fcvtzs" 0x1e380000 TO_GENERAL;
    Fcvtzu "fcvtzu" 0x1e390000 TO_GENERAL;
    Fcvtas "fcvtas" 0x1e240000 TO_GENERAL;
    Fcvtau "fcvtau" 0x1e250000 TO_GENERAL;

    // Vectors: constants, lanes and permutations. An intrinsic finds its row from here on, by the mnemonic.
    Movi "movi" 0x0f000400 LANE_IMMEDIATE.lanes(B | H | S);
    Mvni "mvni" 0x2f000400 LANE_IMMEDIATE.lanes(H | S);
    MoviMask "movi" 0x6f00e400 cipher(&[(0, LONGS2)]).then(Detail::ByteMask);
    FmovVector "fmov" 0x0f00f400 LANE_IMMEDIATE.lanes(S | D).then(Detail::LaneFloatImmediate);
    DupGeneral "dup" 0x0e000c00 vector(&[(0, Vector), (5, GeneralLane)]).sized(Sizing::Whole).then(Detail::LaneNumber);
    DupElement "dup" 0x0e000400 vector(&[(0, Vector), (5, Element)]).sized(Sizing::Whole).then(Detail::LaneNumber);
    DupScalar "dup" 0x5e000400 fixed(&[(0, ScalarLane), (5, Element)]).only(B | H | S | D, Q).then(Detail::LaneNumber);
    InsGeneral "ins" 0x4e001c00 fixed(&[(0, Element), (5, GeneralLane)]).only(B | H | S | D, Q).tied().then(Detail::LaneNumber);
    InsElement "ins" 0x6e000400 fixed(&[(0, FirstElement), (5, Element)]).only(B | H | S | D, Q).tied().then(Detail::LaneNumbers);
    Umov "umov" 0x0e003c00 fixed(&[(0, W), (5, Element)]).only(B | H | S, S).then(Detail::LaneNumber);
    UmovLong "umov" 0x4e003c00 fixed(&[(0, X), (5, Element)]).only(D, D).then(Detail::LaneNumber);
    Smov "smov" 0x0e002c00 general(&[(0, General), (5, Element)]).sized(Sizing::FromLane).only(B | H, S | D).then(Detail::LaneNumber);
    Ext "ext" 0x2e000000 BITWISE.then(Detail::ByteNumber);
    Uzp1 "uzp1" 0x0e001800 SAME;
    Uzp2 "uzp2" 0x0e005800 SAME;
    Trn1 "trn1" 0x0e002800 SAME;
    Trn2 "trn2" 0x0e006800 SAME;
    Zip1 "zip1" 0x0e003800 SAME;
    Zip2 "zip2" 0x0e007800 SAME;
    Rev16Vector "rev16" 0x0e201800 ONE.lanes(B);
    Rev32Vector "rev32" 0x2e200800 ONE.lanes(B | H);
    Rev64Vector "rev64" 0x0e200800 ONE.lanes(B | H | S);
    Tbl1 "tbl" 0x0e000000 lookup(&[(0, Vector), (5, Table(1)), (16, Vector)]);
    Tbl2 "tbl" 0x0e002000 lookup(&[(0, Vector), (5, Table(2)), (16, Vector)]);
    Tbl3 "tbl" 0x0e004000 lookup(&[(0, Vector), (5, Table(3)), (16, Vector)]);
    Tbl4 "tbl" 0x0e006000 lookup(&[(0, Vector), (5, Table(4)), (16, Vector)]);
    Tbx1 "tbx" 0x0e001000 lookup(&[(0, Vector), (5, Table(1)), (16, Vector)]).tied();
    Tbx2 "tbx" 0x0e003000 lookup(&[(0, Vector), (5, Table(2)), (16, Vector)]).tied();
    Tbx3 "tbx" 0x0e005000 lookup(&[(0, Vector), (5, Table(3)), (16, Vector)]).tied();
    Tbx4 "tbx" 0x0e007000 lookup(&[(0, Vector), (5, Table(4)), (16, Vector)]).tied();

    // Vectors in memory, each kind by the number of registers.
    Ld1x2 "ld1" 0x0c40a000 structures(&[(0, List(2))]);
    Ld1x3 "ld1" 0x0c406000 structures(&[(0, List(3))]);
    Ld1x4 "ld1" 0x0c402000 structures(&[(0, List(4))]);
    St1x2 "st1" 0x0c00a000 structures(&[(0, List(2))]).results(0), EFFECT;
    St1x3 "st1" 0x0c006000 structures(&[(0, List(3))]).results(0), EFFECT;
    St1x4 "st1" 0x0c002000 structures(&[(0, List(4))]).results(0), EFFECT;
    Ld2 "ld2" 0x0c408000 structures(&[(0, List(2))]);
    Ld3 "ld3" 0x0c404000 structures(&[(0, List(3))]);
    Ld4 "ld4" 0x0c400000 structures(&[(0, List(4))]);
    St2 "st2" 0x0c008000 structures(&[(0, List(2))]).results(0), EFFECT;
    St3 "st3" 0x0c004000 structures(&[(0, List(3))]).results(0), EFFECT;
    St4 "st4" 0x0c000000 structures(&[(0, List(4))]).results(0), EFFECT;
    Ld1r "ld1r" 0x0d40c000 structures(&[(0, List(1))]);
    Ld2r "ld2r" 0x0d60c000 structures(&[(0, List(2))]);
    Ld3r "ld3r" 0x0d40e000 structures(&[(0, List(3))]);
    Ld4r "ld4r" 0x0d60e000 structures(&[(0, List(4))]);
    Ld1Lane "ld1" 0x0d400000 element_access(&[(0, ElementList(1))]).tied();
    Ld2Lane "ld2" 0x0d600000 element_access(&[(0, ElementList(2))]).tied();
    Ld3Lane "ld3" 0x0d402000 element_access(&[(0, ElementList(3))]).tied();
    Ld4Lane "ld4" 0x0d602000 element_access(&[(0, ElementList(4))]).tied();
    St1Lane "st1" 0x0d000000 element_access(&[(0, ElementList(1))]).results(0), EFFECT;
    St2Lane "st2" 0x0d200000 element_access(&[(0, ElementList(2))]).results(0), EFFECT;
    St3Lane "st3" 0x0d002000 element_access(&[(0, ElementList(3))]).results(0), EFFECT;
    St4Lane "st4" 0x0d202000 element_access(&[(0, ElementList(4))]).results(0), EFFECT;

    // Vectors of integers: lanes of one width.
    AndVector "and" 0x0e201c00 BITWISE;
    BicVector "bic" 0x0e601c00 BITWISE;
    OrrVector "orr" 0x0ea01c00 BITWISE;
    OrnVector "orn" 0x0ee01c00 BITWISE;
    EorVector "eor" 0x2e201c00 BITWISE;
    Bsl "bsl" 0x2e601c00 BITWISE.tied();
    Bit "bit" 0x2ea01c00 BITWISE.tied();
    Bif "bif" 0x2ee01c00 BITWISE.tied();
    Not "not" 0x2e205800 ONE_BYTES;
    RbitVector "rbit" 0x2e605800 ONE_BYTES;
    Cnt "cnt" 0x0e205800 ONE_BYTES;
    ClsVector "cls" 0x0e204800 ONE.lanes(B | H | S);
    ClzVector "clz" 0x2e204800 ONE.lanes(B | H | S);
    Abs "abs" 0x0e20b800 ONE;
    Neg "neg" 0x2e20b800 ONE;
    Sqabs "sqabs" 0x0e207800 ONE;
    Sqneg "sqneg" 0x2e207800 ONE;
    Suqadd "suqadd" 0x0e203800 ONE.tied();
    Usqadd "usqadd" 0x2e203800 ONE.tied();
    Urecpe "urecpe" 0x0e21c800 ONE.lanes(S);
    Ursqrte "ursqrte" 0x2e21c800 ONE.lanes(S);
    AddVector "add" 0x0e208400 SAME;
    SubVector "sub" 0x2e208400 SAME;
    Mul "mul" 0x0e209c00 SAME_SHORT;
    Pmul "pmul" 0x2e209c00 SAME.lanes(B);
    Mla "mla" 0x0e209400 SAME_SHORT.tied();
    Mls "mls" 0x2e209400 SAME_SHORT.tied();
    Addp "addp" 0x0e20bc00 SAME;
    Shadd "shadd" 0x0e200400 SAME_SHORT;
    Uhadd "uhadd" 0x2e200400 SAME_SHORT;
    Srhadd "srhadd" 0x0e201400 SAME_SHORT;
    Urhadd "urhadd" 0x2e201400 SAME_SHORT;
    Shsub "shsub" 0x0e202400 SAME_SHORT;
    Uhsub "uhsub" 0x2e202400 SAME_SHORT;
    Sqadd "sqadd" 0x0e200c00 SAME;
    Uqadd "uqadd" 0x2e200c00 SAME;
    Sqsub "sqsub" 0x0e202c00 SAME;
    Uqsub "uqsub" 0x2e202c00 SAME;
    Smax "smax" 0x0e206400 SAME_SHORT;
    Umax "umax" 0x2e206400 SAME_SHORT;
    Smin "smin" 0x0e206c00 SAME_SHORT;
    Umin "umin" 0x2e206c00 SAME_SHORT;
    Smaxp "smaxp" 0x0e20a400 SAME_SHORT;
    Umaxp "umaxp" 0x2e20a400 SAME_SHORT;
    Sminp "sminp" 0x0e20ac00 SAME_SHORT;
    Uminp "uminp" 0x2e20ac00 SAME_SHORT;
    Sabd "sabd" 0x0e207400 SAME_SHORT;
    Uabd "uabd" 0x2e207400 SAME_SHORT;
    Sqdmulh "sqdmulh" 0x0e20b400 SAME.lanes(H | S);
    Sqrdmulh "sqrdmulh" 0x2e20b400 SAME.lanes(H | S);
    Sqrdmlah "sqrdmlah" 0x2e008400 SAME.lanes(H | S).tied() => RDM;
    Sqrdmlsh "sqrdmlsh" 0x2e008c00 SAME.lanes(H | S).tied() => RDM;
    Sdot "sdot" 0x0e009400 DOT => DOTPROD;
    Udot "udot" 0x2e009400 DOT => DOTPROD;
    Usdot "usdot" 0x0e009c00 DOT => I8MM;
    Smmla "smmla" 0x4e80a400 MATRIX => I8MM;
    Ummla "ummla" 0x6e80a400 MATRIX => I8MM;
    Usmmla "usmmla" 0x4e80ac00 MATRIX => I8MM;
    Cmeq "cmeq" 0x2e208c00 SAME;
    Cmtst "cmtst" 0x0e208c00 SAME;
    Cmgt "cmgt" 0x0e203400 SAME;
    Cmge "cmge" 0x0e203c00 SAME;
    Cmhi "cmhi" 0x2e203400 SAME;
    Cmhs "cmhs" 0x2e203c00 SAME;
    CmeqZero "cmeq" 0x0e209800 WITH_ZERO;
    CmgtZero "cmgt" 0x0e208800 WITH_ZERO;
    CmgeZero "cmge" 0x2e208800 WITH_ZERO;
    CmltZero "cmlt" 0x0e20a800 WITH_ZERO;
    CmleZero "cmle" 0x2e209800 WITH_ZERO;

    // Shifts.
    Sshl "sshl" 0x0e204400 SAME;
    Ushl "ushl" 0x2e204400 SAME;
    Srshl "srshl" 0x0e205400 SAME;
    Urshl "urshl" 0x2e205400 SAME;
    Sqshl "sqshl" 0x0e204c00 SAME;
    Uqshl "uqshl" 0x2e204c00 SAME;
    Sqrshl "sqrshl" 0x0e205c00 SAME;
    Uqrshl "uqrshl" 0x2e205c00 SAME;
    Shl "shl" 0x0f005400 LEFT;
    Sli "sli" 0x2f005400 LEFT.tied();
    Sqshlu "sqshlu" 0x2f006400 LEFT;
    Sshr "sshr" 0x0f000400 RIGHT;
    Ushr "ushr" 0x2f000400 RIGHT;
    Srshr "srshr" 0x0f002400 RIGHT;
    Urshr "urshr" 0x2f002400 RIGHT;
    Ssra "ssra" 0x0f001400 RIGHT.tied();
    Usra "usra" 0x2f001400 RIGHT.tied();
    Sri "sri" 0x2f004400 RIGHT.tied();

    // Lanes of two widths. The instruction's lane is the narrow one.
    Sshll "sshll" 0x0f00a400 WIDEN.sized(Sizing::Whole).then(Detail::LaneShiftLeft);
    Ushll "ushll" 0x2f00a400 WIDEN.sized(Sizing::Whole).then(Detail::LaneShiftLeft);
    Saddl "saddl" 0x0e200000 LONG;
    Uaddl "uaddl" 0x2e200000 LONG;
    Saddw "saddw" 0x0e201000 WIDE;
    Uaddw "uaddw" 0x2e201000 WIDE;
    Ssubl "ssubl" 0x0e202000 LONG;
    Usubl "usubl" 0x2e202000 LONG;
    Ssubw "ssubw" 0x0e203000 WIDE;
    Usubw "usubw" 0x2e203000 WIDE;
    Smull "smull" 0x0e20c000 LONG;
    Umull "umull" 0x2e20c000 LONG;
    Smlal "smlal" 0x0e208000 LONG.tied();
    Umlal "umlal" 0x2e208000 LONG.tied();
    Smlsl "smlsl" 0x0e20a000 LONG.tied();
    Umlsl "umlsl" 0x2e20a000 LONG.tied();
    Sqdmull "sqdmull" 0x0e20d000 LONG.lanes(H | S);
    Pmull "pmull" 0x0e20e000 LONG.lanes(B);
    Saddlp "saddlp" 0x0e202800 PAIRWISE_LONG;
    Uaddlp "uaddlp" 0x2e202800 PAIRWISE_LONG;
    Xtn "xtn" 0x0e212800 NARROW;
    Sqxtn "sqxtn" 0x0e214800 NARROW;
    Uqxtn "uqxtn" 0x2e214800 NARROW;
    Sqxtun "sqxtun" 0x2e212800 NARROW;
    Addhn "addhn" 0x0e204000 HIGH_NARROW;
    Raddhn "raddhn" 0x2e204000 HIGH_NARROW;
    Subhn "subhn" 0x0e206000 HIGH_NARROW;
    Rsubhn "rsubhn" 0x2e206000 HIGH_NARROW;
    Shrn "shrn" 0x0f008400 NARROW_RIGHT;
    Rshrn "rshrn" 0x0f008c00 NARROW_RIGHT;
    Sqshrn "sqshrn" 0x0f009400 NARROW_RIGHT;
    Uqshrn "uqshrn" 0x2f009400 NARROW_RIGHT;
    Sqrshrn "sqrshrn" 0x0f009c00 NARROW_RIGHT;
    Uqrshrn "uqrshrn" 0x2f009c00 NARROW_RIGHT;
    Sqshrun "sqshrun" 0x2f008400 NARROW_RIGHT;
    Sqrshrun "sqrshrun" 0x2f008c00 NARROW_RIGHT;

    // Across the lanes.
    Addv "addv" 0x0e31b800 ACROSS;
    Smaxv "smaxv" 0x0e30a800 ACROSS;
    Umaxv "umaxv" 0x2e30a800 ACROSS;
    Sminv "sminv" 0x0e31a800 ACROSS;
    Uminv "uminv" 0x2e31a800 ACROSS;
    Saddlv "saddlv" 0x0e303800 ACROSS_LONG;
    Uaddlv "uaddlv" 0x2e303800 ACROSS_LONG;
    Fmaxv "fmaxv" 0x2e30f800 FLOAT_ACROSS;
    Fminv "fminv" 0x2eb0f800 FLOAT_ACROSS;
    Fmaxnmv "fmaxnmv" 0x2e30c800 FLOAT_ACROSS;
    Fminnmv "fminnmv" 0x2eb0c800 FLOAT_ACROSS;

    // Vectors of floats.
    FaddVector "fadd" 0x0e20d400 FLOAT_SAME;
    FsubVector "fsub" 0x0ea0d400 FLOAT_SAME;
    FmulVector "fmul" 0x2e20dc00 FLOAT_SAME;
    FdivVector "fdiv" 0x2e20fc00 FLOAT_SAME;
    Fmla "fmla" 0x0e20cc00 FLOAT_SAME.tied();
    Fmls "fmls" 0x0ea0cc00 FLOAT_SAME.tied();
    FmulElement "fmul" 0x0f809000 BY_ELEMENT;
    FmlaElement "fmla" 0x0f801000 BY_ELEMENT.tied();
    FmlsElement "fmls" 0x0f805000 BY_ELEMENT.tied();
    Fmulx "fmulx" 0x0e20dc00 FLOAT_SAME;
    Fabd "fabd" 0x2ea0d400 FLOAT_SAME;
    FmaxVector "fmax" 0x0e20f400 FLOAT_SAME;
    FminVector "fmin" 0x0ea0f400 FLOAT_SAME;
    FmaxnmVector "fmaxnm" 0x0e20c400 FLOAT_SAME;
    FminnmVector "fminnm" 0x0ea0c400 FLOAT_SAME;
    Faddp "faddp" 0x2e20d400 FLOAT_SAME;
    Fmaxp "fmaxp" 0x2e20f400 FLOAT_SAME;
    Fminp "fminp" 0x2ea0f400 FLOAT_SAME;
    Fmaxnmp "fmaxnmp" 0x2e20c400 FLOAT_SAME;
    Fminnmp "fminnmp" 0x2ea0c400 FLOAT_SAME;
    Frecps "frecps" 0x0e20fc00 FLOAT_SAME;
    Frsqrts "frsqrts" 0x0ea0fc00 FLOAT_SAME;
    Fcmeq "fcmeq" 0x0e20e400 FLOAT_SAME;
    Fcmge "fcmge" 0x2e20e400 FLOAT_SAME;
    Fcmgt "fcmgt" 0x2ea0e400 FLOAT_SAME;
    Facge "facge" 0x2e20ec00 FLOAT_SAME;
    Facgt "facgt" 0x2ea0ec00 FLOAT_SAME;
    FabsVector "fabs" 0x0ea0f800 FLOAT_ONE;
    FnegVector "fneg" 0x2ea0f800 FLOAT_ONE;
    FsqrtVector "fsqrt" 0x2ea1f800 FLOAT_ONE;
    Frecpe "frecpe" 0x0ea1d800 FLOAT_ONE;
    Frecpx "frecpx" 0x5ea1f800 FLOAT_UNARY.widths(S | D);
    Frsqrte "frsqrte" 0x2ea1d800 FLOAT_ONE;
    FrintnVector "frintn" 0x0e218800 FLOAT_ONE;
    FrintpVector "frintp" 0x0ea18800 FLOAT_ONE;
    FrintmVector "frintm" 0x0e219800 FLOAT_ONE;
    FrintzVector "frintz" 0x0ea19800 FLOAT_ONE;
    FrintaVector "frinta" 0x2e218800 FLOAT_ONE;
    FrintxVector "frintx" 0x2e219800 FLOAT_ONE;
    FrintiVector "frinti" 0x2ea19800 FLOAT_ONE;
    Frint32z "frint32z" 0x0e21e800 FLOAT_ONE.lanes(S | D) => FPTOINT;
    Frint32x "frint32x" 0x2e21e800 FLOAT_ONE.lanes(S | D) => FPTOINT;
    Frint64z "frint64z" 0x0e21f800 FLOAT_ONE.lanes(S | D) => FPTOINT;
    Frint64x "frint64x" 0x2e21f800 FLOAT_ONE.lanes(S | D) => FPTOINT;
    ScvtfVector "scvtf" 0x0e21d800 FLOAT_ONE;
    UcvtfVector "ucvtf" 0x2e21d800 FLOAT_ONE;
    FcvtnsVector "fcvtns" 0x0e21a800 FLOAT_ONE;
    FcvtnuVector "fcvtnu" 0x2e21a800 FLOAT_ONE;
    FcvtpsVector "fcvtps" 0x0ea1a800 FLOAT_ONE;
    FcvtpuVector "fcvtpu" 0x2ea1a800 FLOAT_ONE;
    FcvtmsVector "fcvtms" 0x0e21b800 FLOAT_ONE;
    FcvtmuVector "fcvtmu" 0x2e21b800 FLOAT_ONE;
    FcvtzsVector "fcvtzs" 0x0ea1b800 FLOAT_ONE;
    FcvtzuVector "fcvtzu" 0x2ea1b800 FLOAT_ONE;
    FcvtasVector "fcvtas" 0x0e21c800 FLOAT_ONE;
    FcvtauVector "fcvtau" 0x2e21c800 FLOAT_ONE;
    ScvtfFixed "scvtf" 0x0f00e400 FIXED_POINT;
    UcvtfFixed "ucvtf" 0x2f00e400 FIXED_POINT;
    FcvtzsFixed "fcvtzs" 0x0f00fc00 FIXED_POINT;
    FcvtzuFixed "fcvtzu" 0x2f00fc00 FIXED_POINT;
    Fcvtl "fcvtl" 0x0e217800 WIDEN.sized(Sizing::NarrowFloatLanes).lanes(H | S);
    Fcvtn "fcvtn" 0x0e216800 NARROW.sized(Sizing::NarrowFloatLanes).lanes(H | S);
    Fcvtxn "fcvtxn" 0x2e216800 NARROW.sized(Sizing::NarrowFloatLanes).lanes(S);

    // Complex numbers, by the rotation of the last operand.
    Fcadd90 "fcadd" 0x2e00e400 COMPLEX.then(Detail::Text("#90")) => COMPLXNUM;
    Fcadd270 "fcadd" 0x2e00f400 COMPLEX.then(Detail::Text("#270")) => COMPLXNUM;
    Fcmla0 "fcmla" 0x2e00c400 COMPLEX.tied().then(Detail::Text("#0")) => COMPLXNUM;
    Fcmla90 "fcmla" 0x2e00cc00 COMPLEX.tied().then(Detail::Text("#90")) => COMPLXNUM;
    Fcmla180 "fcmla" 0x2e00d400 COMPLEX.tied().then(Detail::Text("#180")) => COMPLXNUM;
    Fcmla270 "fcmla" 0x2e00dc00 COMPLEX.tied().then(Detail::Text("#270")) => COMPLXNUM;

    // Cryptography.
    Aese "aese" 0x4e284800 cipher(&[(0, BYTES16), (5, BYTES16)]).tied() => AES;
    Aesd "aesd" 0x4e285800 cipher(&[(0, BYTES16), (5, BYTES16)]).tied() => AES;
    Aesmc "aesmc" 0x4e286800 cipher(&[(0, BYTES16), (5, BYTES16)]) => AES;
    Aesimc "aesimc" 0x4e287800 cipher(&[(0, BYTES16), (5, BYTES16)]) => AES;
    Pmull64 "pmull" 0x0ee0e000 cipher(&[(0, Spelled(b'v', ".1q")), (5, Spelled(b'v', ".1d")), (16, Spelled(b'v', ".1d"))]) => AES;
    Sha1c "sha1c" 0x5e000000 cipher(&[(0, QUAD), (5, SINGLE), (16, WORDS4)]).tied() => SHA2;
    Sha1p "sha1p" 0x5e001000 cipher(&[(0, QUAD), (5, SINGLE), (16, WORDS4)]).tied() => SHA2;
    Sha1m "sha1m" 0x5e002000 cipher(&[(0, QUAD), (5, SINGLE), (16, WORDS4)]).tied() => SHA2;
    Sha1h "sha1h" 0x5e280800 cipher(&[(0, SINGLE), (5, SINGLE)]) => SHA2;
    Sha1su0 "sha1su0" 0x5e003000 cipher(&[(0, WORDS4), (5, WORDS4), (16, WORDS4)]).tied() => SHA2;
    Sha1su1 "sha1su1" 0x5e281800 cipher(&[(0, WORDS4), (5, WORDS4)]).tied() => SHA2;
    Sha256h "sha256h" 0x5e004000 cipher(&[(0, QUAD), (5, QUAD), (16, WORDS4)]).tied() => SHA2;
    Sha256h2 "sha256h2" 0x5e005000 cipher(&[(0, QUAD), (5, QUAD), (16, WORDS4)]).tied() => SHA2;
    Sha256su0 "sha256su0" 0x5e282800 cipher(&[(0, WORDS4), (5, WORDS4)]).tied() => SHA2;
    Sha256su1 "sha256su1" 0x5e006000 cipher(&[(0, WORDS4), (5, WORDS4), (16, WORDS4)]).tied() => SHA2;
    Sha512h "sha512h" 0xce608000 cipher(&[(0, QUAD), (5, QUAD), (16, LONGS2)]).tied() => SHA3;
    Sha512h2 "sha512h2" 0xce608400 cipher(&[(0, QUAD), (5, QUAD), (16, LONGS2)]).tied() => SHA3;
    Sha512su0 "sha512su0" 0xcec08000 cipher(&[(0, LONGS2), (5, LONGS2)]).tied() => SHA3;
    Sha512su1 "sha512su1" 0xce608800 cipher(&[(0, LONGS2), (5, LONGS2), (16, LONGS2)]).tied() => SHA3;
    Eor3 "eor3" 0xce000000 cipher(&[(0, BYTES16), (5, BYTES16), (16, BYTES16), (10, BYTES16)]) => SHA3;
    Bcax "bcax" 0xce200000 cipher(&[(0, BYTES16), (5, BYTES16), (16, BYTES16), (10, BYTES16)]) => SHA3;
    Rax1 "rax1" 0xce608c00 cipher(&[(0, LONGS2), (5, LONGS2), (16, LONGS2)]) => SHA3;
    Xar "xar" 0xce800000 cipher(&[(0, LONGS2), (5, LONGS2), (16, LONGS2)]).then(Detail::Number(10, 6)) => SHA3;

    // Sequences, which emission expands.
    /// Any constant, in the wide immediate.
    Constant "constant" 0 PSEUDO_VALUE;
    /// The address of a slot, a symbol, or a register and an offset; or what the symbol's table entry holds.
    Address "address" 0 PSEUDO_VALUE;
    StackGuard "stack.guard" 0 PSEUDO_VALUE, EFFECT;
    /// Leaves a variable's offset from the thread pointer in `x0`.
    ThreadOffset "thread.offset" 0 PSEUDO, CALL, WRITES_FLAGS;
    /// The ways out of a function, which first pop the immediate's bytes. An indirect jump goes through `x16`.
    Return "return" 0 PSEUDO, EFFECT;
    TailCall "tail.call" 0 PSEUDO, EFFECT;
    /// Lowers the stack pointer to its operand in steps of the immediate, and touches each.
    ProbeLoop "probe.loop" 0 TESTED.then(Detail::Pseudo), EFFECT, WRITES_FLAGS;
    /// (to, from, count, byte): copies at least one byte, and overwrites all four.
    CopyLoop "copy.loop" 0 TERNARY.then(Detail::Pseudo), EFFECT;
    /// (old, new, status, operand, address): the row in the immediate, by exclusive accesses.
    AtomicLoop "atomic.loop" 0 PSEUDO, EFFECT, WRITES_FLAGS;
    /// (old, status, expected, new, address).
    ExchangeLoop "exchange.loop" 0 PSEUDO, EFFECT, WRITES_FLAGS;
    /// `Casp` by exclusive accesses, which also writes `x5` to `x7`.
    ExchangePairLoop "exchange.pair.loop" 0 PSEUDO, EFFECT, WRITES_FLAGS;
    /// Calls the helper that stands for the row in the immediate.
    AtomicCall "atomic.call" 0 PSEUDO, EFFECT, CALL, WRITES_FLAGS;
    ClearCache "clear.cache" 0 PSEUDO, EFFECT, CALL, WRITES_FLAGS;
    InlineAssembly "inline.assembly" 0 PSEUDO, WRITES_FLAGS;
}
