//! Changes to text, by words and by lines, which often leave it valid and so reach the back end.

use std::ops::Range;

use fastrand::Rng;

/// A word is mostly replaced by another of its family.
const FAMILIES: &[&str] = &[
    "i1 i2 i7 i8 i16 i24 i32 i33 i64 i65 i128 i129 i256 i1000 ptr half bfloat float double x86_fp80 fp128",
    "0 1 2 3 4 7 8 15 16 17 31 32 33 63 64 65 127 128 255 256 4095 4096 65535 65536 2147483647 2147483648 4294967295 \
     4294967296 9223372036854775807 9223372036854775808 18446744073709551615 undef poison zeroinitializer null true false",
    "add sub mul udiv sdiv urem srem and or xor shl lshr ashr xchg nand max umin uinc_wrap usub_sat",
    "fadd fsub fmul fdiv frem fmax fminimum",
    "eq ne ugt uge ult ule sgt sge slt sle oeq one ogt ole ord uno ueq une",
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast",
    "unordered monotonic acquire release acq_rel seq_cst",
    "private internal external weak weak_odr linkonce_odr common extern_weak available_externally appending hidden \
     protected dso_local thread_local unnamed_addr global constant",
    "fastcc coldcc tailcc ghccc preserve_mostcc preserve_allcc preserve_nonecc win64cc x86_64_sysvcc",
    "tail musttail notail",
    "nsw nuw exact disjoint nneg inbounds volatile atomic fast nnan",
    "zeroext signext inreg nest returned noundef byval(i8) byval({i64,fp128,i8}) sret(i64)",
    "nounwind noreturn naked optnone optsize minsize cold ssp sspreq sspstrong uwtable returns_twice noredzone strictfp",
];

/// Types to put in place of a scalar one.
const SHAPES: [&str; 8] = ["<1 x T>", "<2 x T>", "<3 x T>", "<8 x T>", "<33 x T>", "{ T, T }", "[3 x T]", "{}"];

pub fn mutate(text: &mut Vec<u8>, random: &mut Rng) {
    let (words, lines) = (runs(text, is_in_word), runs(text, |byte| byte != b'\n'));
    let (Some(word), Some(line), Some(other)) = (random.choice(&words), random.choice(&lines), random.choice(&lines))
    else {
        return;
    };
    match random.u8(..12) {
        0..5 => drop(text.splice(word.clone(), replacement(text, word, &words, random))),
        5..8 => {
            // A new type or number is more often valid if it stands for the old one everywhere, or in the whole line.
            let (old, new) = (text[word.clone()].to_vec(), replacement(text, word, &words, random));
            let scope = lines.iter().find(|line| line.contains(&word.start)).filter(|_| random.u8(..4) == 0);
            for word in words.iter().rev().filter(|word| scope.is_none_or(|line| line.contains(&word.start))) {
                if text[word.clone()] == old {
                    text.splice(word.clone(), new.iter().copied());
                }
            }
        }
        8 => drop(text.drain(if random.bool() { line.clone() } else { word.clone() })),
        9 => drop(text.splice(
            word.start..word.start,
            [any_of(FAMILIES[random.usize(6..FAMILIES.len())], random), b" "].concat(),
        )),
        way => {
            // A line is moved, or copied with a new name for its result.
            let mut copy = [&text[line.clone()], b"\n"].concat();
            if way == 10 {
                text[line.clone()].fill(b' ');
            } else if let Some(sign) =
                copy.iter().position(|byte| b"%@".contains(byte)).filter(|_| copy.contains(&b'='))
            {
                copy.insert(sign + 1, random.lowercase() as u8);
            }
            text.splice(other.start..other.start, copy);
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"%@!#$._-".contains(&byte)
}

/// The longest stretches whose bytes all pass `test`.
fn runs(text: &[u8], test: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let all = text.chunk_by(|&one, &next| test(one) == test(next)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    all.filter(|run| test(text[run.start])).collect()
}

fn any_of(family: &'static str, random: &mut Rng) -> &'static [u8] {
    random.choice(Vec::from_iter(family.split(' '))).unwrap_or_default().as_bytes()
}

fn replacement(text: &[u8], word: &Range<usize>, words: &[Range<usize>], random: &mut Rng) -> Vec<u8> {
    let old = &text[word.clone()];
    let is_number = old[0].is_ascii_digit() || old[0] == b'-';
    let family = FAMILIES.iter().position(|family| family.split(' ').any(|known| known.as_bytes() == old));
    match family.or((is_number || old[0] == b'%' && random.u8(..4) == 0).then_some(1)) {
        Some(0) if random.u8(..3) == 0 => {
            SHAPES[random.usize(..SHAPES.len())].replace('T', &old.escape_ascii().to_string()).into()
        }
        Some(1) if random.u8(..5) == 0 => [b"-", any_of(FAMILIES[1], random)].concat(),
        Some(family) => any_of(FAMILIES[family], random).into(),
        None => {
            let alike = words.iter().filter(|other| text[other.start] == old[0] || old[0].is_ascii_alphabetic());
            text[random.choice(Vec::from_iter(alike)).unwrap_or(word).clone()].into()
        }
    }
}
