//! Debug information from real front ends, in both formats, and with damage.
#![cfg(feature = "x86")]

mod locations;

use std::fmt::Write;
use std::process::Command;

use skelp::{ErrorKind, Format, Level, Options};

/// LLVM 14 calls `llvm.dbg.*`, and 22 has records.
const MODULES: [(&[u8], &str); 2] = [
    (include_bytes!("tour-14.bc"), include_str!("tour-14.ll")),
    (include_bytes!("tour-22.bc"), include_str!("tour-22.ll")),
];

fn object(module: &[u8], options: &Options) -> Vec<u8> {
    skelp::compile(module, options).unwrap().to_vec()
}

/// What binutils makes of the entries, lines and lists of `object`.
fn dump(object: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, object).unwrap();
    let dump = Command::new("readelf").arg("--debug-dump=info,decodedline,loc").arg(file.path()).output().unwrap();
    // It cannot apply the relocation of a thread-local variable.
    let complaints = String::from_utf8(dump.stderr).unwrap();
    assert!(complaints.lines().all(|line| line.contains("reloc type 17")), "{complaints}");
    String::from_utf8(dump.stdout).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn both_formats_describe_the_program() {
    for (bitcode, text) in MODULES {
        for dump in [bitcode, text.as_bytes()].map(|module| dump(&object(module, &Options::default()))) {
            for wanted in [
                "DW_AT_name : shapes",
                "Polygon<long, 9>",
                "DW_AT_const_value : -3",
                "DW_AT_data_bit_offset: 576",
                "DW_AT_count : 9",
                "(DW_TAG_inlined_subroutine)",
                "(DW_TAG_label)",
                "(DW_TAG_call_site_parameter)",
                "DW_OP_form_tls_address",
                "(DW_OP_reg4 (rsi); DW_OP_piece: 8; DW_OP_reg1 (rdx); DW_OP_piece: 8)",
                "tour.cpp 31",
            ] {
                assert!(dump.contains(wanted), "no {wanted} in {dump}");
            }
        }
    }
}

/// One of its calls has, where others have their callee, the number that would name `llvm.dbg.value`.
#[test]
fn a_call_with_floating_point_flags_is_no_record() {
    let dump = dump(&object(include_bytes!("fast-14.bc"), &Options::default()));
    assert_eq!(dump.matches("(DW_TAG_formal_parameter)").count(), 1, "{dump}");
}

#[test]
fn nodes_nested_too_deeply_are_refused() {
    let nested = |depth: usize| {
        let [open, close] = ["!DIDerivedType(tag: DW_TAG_const_type, baseType: ", ")"].map(|text| text.repeat(depth));
        skelp::compile(format!("!0 = {open}null{close}").as_bytes(), &Options::default()).map(drop)
    };
    nested(200).unwrap();
    assert!(nested(201).unwrap_err().to_string().contains("metadata nested more than 200 deep"));
}

#[test]
fn the_code_does_not_change() {
    for level in [Level::None, Level::Less, Level::Full] {
        for (_, text) in MODULES {
            let instructions = |text: &str| {
                let listing =
                    object(text.as_bytes(), &Options { level, format: Format::Assembly, ..Options::default() });
                let listing = String::from_utf8(listing).unwrap();
                let code = listing.lines().filter(|line| line.starts_with('\t') && !line.starts_with("\t."));
                code.collect::<Vec<_>>().join("\n")
            };
            assert_eq!(instructions(text), instructions(&text.replace("Debug Info Version", "Ignored")));
        }
    }
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let mut text = String::from(
        "!llvm.dbg.cu = !{!1}\n!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n\
         !1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !2, emissionKind: FullDebug)\n\
         !2 = !DIFile(filename: \"all.rs\", directory: \"/\")\n",
    );
    // Each type refers to one far from it, so that workers race for them.
    const COUNT: usize = 2000;
    for number in 0..COUNT {
        let (function, ty, other) = (10 + number, 10 + COUNT + number, 10 + COUNT + number * 7 % COUNT);
        _ = writeln!(
            text,
            "define i64 @f{number}(i64 %x) !dbg !{function} {{\n\
             #dbg_value(i64 %x, !DILocalVariable(name: \"x\", arg: 1, scope: !{function}, type: !{ty}), \
             !DIExpression(), !DILocation(line: 1, scope: !{function}))\n\
             ret i64 %x, !dbg !DILocation(line: {number}, scope: !{function})\n}}\n\
             !{function} = distinct !DISubprogram(name: \"function{number}\", file: !DIFile(filename: \"{}.rs\"), unit: !1)\n\
             !{ty} = !DIDerivedType(tag: DW_TAG_pointer_type, name: \"pointer{number}\", baseType: !{other})",
            number % 11
        );
    }
    for format in [Format::Object, Format::Assembly] {
        let [alone, shared] = [1, 4].map(|threads| {
            object(text.as_bytes(), &Options { format, threads: threads.try_into().ok(), ..Options::default() })
        });
        assert!(alone == shared);
    }
}

/// Compiles damaged modules, some of which must pass, and none of which may cause a panic.
fn survive(damage: impl Fn(&mut fastrand::Rng, (&[u8], &str)) -> Vec<u8>) {
    let rounds = std::env::var("SKELP_MUTATIONS").map_or(200, |rounds| rounds.parse().unwrap());
    let accepted = (0..rounds).filter(|&seed| {
        let module = damage(&mut fastrand::Rng::with_seed(seed), MODULES[seed as usize % 2]);
        let format = if seed % 8 < 2 { Format::Assembly } else { Format::Object };
        let outcome = skelp::compile(&module, &Options { format, ..Options::default() });
        outcome.inspect_err(|error| assert_ne!(error.kind(), ErrorKind::Internal, "seed {seed}: {error}")).is_ok()
    });
    assert!((1..rounds).contains(&(accepted.count() as u64)));
}

#[test]
fn damaged_bitcode() {
    survive(|random, (bitcode, _)| {
        let mut bytes = bitcode.to_vec();
        bytes[random.usize(bitcode.len() / 3..bitcode.len())] ^= 1 << random.u8(..8);
        bytes
    });
}

#[test]
fn nodes_that_refer_to_the_wrong_nodes() {
    survive(|random, (_, text)| {
        let mut pieces: Vec<String> = text.split('!').map(String::from).collect();
        let digits = |piece: &str| piece.bytes().take_while(u8::is_ascii_digit).count();
        let is_use = |piece: &str| digits(piece) > 0 && !piece[digits(piece)..].starts_with(" =");
        let uses: Vec<_> = (0..pieces.len()).filter(|&index| is_use(&pieces[index])).collect();
        for _ in 0..random.u8(1..3) {
            let [to, from] = [(); 2].map(|()| uses[random.usize(..uses.len())]);
            let (number, length) = (pieces[from][..digits(&pieces[from])].to_owned(), digits(&pieces[to]));
            pieces[to].replace_range(..length, &number);
        }
        pieces.join("!").into_bytes()
    });
}
