//! The bitcode reader, on one module as three versions of LLVM wrote it, and on damaged copies of those.

mod damage;
mod writer;

use std::fmt::Write;

use skelp_ir::{Data, ErrorKind, Function, FunctionFlags, GlobalKind, Result};
use skelp_read::{DataKind, ReadOptions, Scratch};

use crate::writer::{Record, Writer};

const TEXT: &[u8] = include_bytes!("tour.ll");
const TOURS: [&[u8]; 3] = [include_bytes!("tour-14.bc"), include_bytes!("tour-19.bc"), include_bytes!("tour-22.bc")];

/// Reads all of a module, checks each function, and gives `describe` the name and the contents of each global.
fn read_all(input: &[u8], scratch: &mut Scratch, mut describe: impl FnMut(&[u8], &dyn Fn() -> String)) -> Result<()> {
    let source = skelp_read::read(input, ReadOptions { optimize: true, ..ReadOptions::default() })?;
    let (module, mut function, mut data) = (source.module(), Function::default(), Data::default());
    describe(b"", &|| format!("{:?} {:?} {:?} {:?}", module.flags, module.triple, module.assembly, module.processors));
    for (id, global) in module.globals.iter_enumerated().filter(|(_, global)| global.is_defined()) {
        let name = module.name_of(id);
        describe(name, &|| {
            format!("{:?} {:?} {:?} {:?}", global.linkage, global.visibility, global.flags, global.alignment)
        });
        let kind = match &global.kind {
            GlobalKind::Variable { .. } => Some(DataKind::Initializer),
            GlobalKind::Function(attributes) => {
                source.read_body(id, scratch, &mut function)?;
                skelp_ir::verify(&function)?;
                describe(name, &|| skelp_ir::print(module, &function).to_string());
                attributes.flags.contains(FunctionFlags::PREFIX_DATA).then_some(DataKind::Prefix)
            }
            _ => None,
        };
        if let Some(kind) = kind {
            source.read_data(id, kind, scratch, &mut data)?;
            describe(name, &|| format!("{} {:x?} {}", data.size, data.bytes, data.references.len()));
        }
    }
    Ok(())
}

/// One entry for each fact about a global, in an order that no writer has a say in.
fn description(input: &[u8]) -> Result<Vec<String>> {
    let mut entries = Vec::new();
    read_all(input, &mut Scratch::default(), |name, contents| {
        entries.push(format!("{}: {}", name.escape_ascii(), contents()))
    })?;
    entries.sort();
    Ok(entries)
}

#[test]
fn every_version_reads_as_the_text_does() {
    let expected = description(TEXT).unwrap();
    for tour in TOURS {
        let found = description(tour).unwrap();
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(&expected) {
            assert!(found == expected, "{found}\nshould be\n{expected}");
        }
    }
}

#[test]
fn initialisers_have_the_bytes_that_the_layout_asks_for() {
    let found = description(TOURS[2]).unwrap();
    for expected in [
        "binary: 9 [ff, fe, 1, 2, 3, 4, 5, 6, 80] 0",
        "tight: 5 [1, 2, 1, 0, 0] 0",
        "lanes: 16 [d1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 80, 3f] 0",
        "ring: 24 [0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 1, 0, 2, 0, 3, 0, 0, 0, 0, 0, 0, 0, f8, 3f] 1",
        "wide: 48 [ff, ff, ff, ff, ff, ff, ff, ff, fe, ff, ff, ff, ff, ff, ff, ff, 1, 0, 0, 0, 0, 0, 0, 80, ff, 3f, 0, 0, \
         0, 0, 0, 0, 0, 3c] 0",
        "shared: 4 [7b, 0, 0, 0] 0",
    ] {
        assert!(found.iter().any(|entry| entry == expected), "{expected} is not in {found:#?}");
    }
}

#[test]
fn a_wrapper_header_and_padding_change_nothing() {
    let header = [0x0b17_c0de, 0, 24, TOURS[2].len() as u32, 7, 0].map(u32::to_le_bytes);
    let wrapped = [header.as_flattened(), TOURS[2], &[0; 12]].concat();
    assert_eq!(description(&wrapped).unwrap(), description(TOURS[2]).unwrap());
}

#[test]
fn scratch_buffers_carry_nothing_from_one_module_to_the_next() {
    let mut scratch = Scratch::default();
    let mut describe = |input: &[u8]| {
        let mut all = String::new();
        read_all(input, &mut scratch, |_, contents| writeln!(all, "{}", contents()).unwrap()).map(|()| all)
    };
    let first = describe(TOURS[2]).unwrap();
    describe(TOURS[0]).unwrap();
    describe(TEXT).unwrap();
    describe(&Writer::module("LLVM22.1.0", &[(2, &[1, 1, 0])])).unwrap_err();
    assert_eq!(describe(TOURS[2]).unwrap(), first);
}

#[test]
fn a_newer_producer_is_read_as_far_as_its_records_are_known() {
    description(&Writer::module("LLVM31.0.0git", &[(10, &[])])).unwrap();
    let error = description(&Writer::module("LLVM31.0.0git", &[(99, &[])])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_eq!(
        error.to_string(),
        "in @f: unsupported: the bitcode instruction record 99 (the file is from LLVM31.0.0git; skelp reads LLVM 14 to 22)"
    );
}

#[test]
fn faulty_bodies_are_named() {
    // The only value is @f, and the types are void, i32 and that of @f.
    let cases: [(&[Record<'_>], &str); _] = [
        (&[(10, &[1])], "expected void, found ptr"),
        (&[(2, &[1, 1, 0]), (10, &[])], "expected numbers, found ptr"),
        (&[(20, &[1, 9, 1, 0]), (10, &[])], "a type that does not exist is used"),
        (&[(11, &[1])], "a block that does not exist is used"),
        (&[(11, &[0])], "the entry block cannot be the target of a branch"),
        (&[(44, &[1, u32::MAX as u64, 1, 1, 0]), (10, &[])], "a value is used and never defined"),
        (
            &[(20, &[1, 1, 1, 0]), (2, &[0, 1, 0, 0]), (10, &[])],
            "the definition of %2 does not dominate its use in the block %0",
        ),
        (&[(20, &[1, 1, 1, 0]), (10, &[]), (3, &[1, 1, 11])], "the body does not have the blocks that it declares"),
        (&[(20, &[1, 1, 1, 0])], "the body does not have the blocks that it declares"),
    ];
    for (records, message) in cases {
        let error = description(&Writer::module("LLVM22.1.0", records)).unwrap_err();
        assert_eq!((error.kind(), error.symbol(), error.message()), (ErrorKind::Malformed, Some("f"), message));
    }
}
