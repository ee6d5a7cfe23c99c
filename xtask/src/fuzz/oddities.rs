//! Seeds for the fuzzer: one instruction of `xtask/fuzz/oddities.txt`, with types and a convention that no front end
//! would give it. Many are not valid, and mutation would take long to find those that are.

use fastrand::Rng;

const INSTRUCTIONS: &str = include_str!("../../fuzz/oddities.txt");
const SCALARS: &str = "i1,i3,i8,i24,i64,i65,i128,i200,half,bfloat,float,double,x86_fp80,fp128,ptr,ptr addrspace(256)";
const AGGREGATES: &str = "{};[0 x i8];{i1,x86_fp80,<3 x half>};[3 x fp128];[9 x i128]";
const CONVENTIONS: &str = ",,fastcc,tailcc,ghccc,win64cc,preserve_allcc,preserve_nonecc";

/// An instruction has the types `$T` and `$U`, the mask `$M`, the alignment `$A`, the constant `$K` and the convention
/// `$C`.
pub fn module(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut any =
        |list: &'static str, separator| random.choice(Vec::from_iter(list.split(separator))).unwrap_or_default();
    let (instruction, shape) = (any(INSTRUCTIONS.trim(), '\n'), any("_,_,<1 x _>,<3 x _>,<8 x _>", ','));
    let [mut first, second, mask] = [any(SCALARS, ','), any(SCALARS, ','), "i1"].map(|lane| shape.replace('_', lane));
    if seed.is_multiple_of(12) {
        first = any(AGGREGATES, ';').into();
    }

    let mut text = String::new();
    if let Some((head, arguments)) =
        instruction.split_once("call ").filter(|call| call.1.contains("@llvm")).and_then(|call| call.1.split_once('('))
    {
        let types = arguments.split(", ").filter_map(|argument| argument.split(' ').next());
        text = format!("declare {head}({})\n", Vec::from_iter(types).join(", "));
    }
    let result = if instruction.starts_with("%r") { "%r" } else { "%b" };
    text += "define $C $T @f($T %a, $T %b, $U %u, ptr %p, i1 %c) {\n%m = load $M, ptr %p\n";
    text += &format!("{instruction}\nret $T {result}\n}}\n");
    let [alignment, constant, convention] =
        ["1,4,16,64,4096", "undef,poison,zeroinitializer", CONVENTIONS].map(|list| any(list, ','));
    let fillings =
        [("$T", &*first), ("$U", &second), ("$M", &mask), ("$A", alignment), ("$K", constant), ("$C", convention)];
    fillings.iter().fold(text, |text, (blank, filling)| text.replace(blank, filling))
}
