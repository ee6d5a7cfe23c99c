//! Tests of the reader of textual IR.

mod errors;
mod literals;
mod mutation;
mod spellings;

use skelp_ir::{Data, Function, GlobalKind, Result, Span};
use skelp_read::{DataKind, ReadOptions, Scratch};

const CURRENT: &str = include_str!("current.ll");
const TYPED: &str = include_str!("typed.ll");

/// Reads all of a module, and describes what the back end would be given.
fn describe(input: impl AsRef<[u8]>) -> Result<String> {
    let source = skelp_read::read(input.as_ref(), ReadOptions { optimize: true, ..ReadOptions::default() })?;
    let module = source.module();
    let string = |name| String::from_utf8_lossy(module.string(name));
    let comdats: Vec<_> = module.comdats.iter().map(|comdat| (string(comdat.name), comdat.deduplicate)).collect();
    let producers: Vec<_> = module.producers.iter().map(|&name| string(name)).collect();
    let top = (&module.triple, string(module.source_name), &module.assembly, &module.flags, &module.constructors);
    let mut lines = vec![format!("{top:?} {comdats:?} {producers:?}")];
    let (mut scratch, mut function, mut data) = (Scratch::default(), Function::default(), Data::default());
    for (id, global) in module.globals.iter_enumerated() {
        let nameless = skelp_ir::Global { name: Span::EMPTY, section: Span::EMPTY, ..global.clone() };
        lines.push(format!("{:?} {:?} {nameless:?}", string(global.name), string(global.section)));
        match global.kind {
            GlobalKind::Function(_) if global.is_defined() => {
                source.read_body(id, &mut scratch, &mut function)?;
                skelp_ir::verify(&function)?;
                lines.push(skelp_ir::print(module, &function).to_string());
            }
            GlobalKind::Variable { .. } if global.is_defined() => {
                source.read_data(id, DataKind::Initializer, &mut scratch, &mut data)?;
                lines.push(format!("{data:?}"));
            }
            _ => {}
        }
    }
    Ok(lines.join("\n"))
}

#[track_caller]
fn assert_same(left: impl AsRef<[u8]>, right: impl AsRef<[u8]>) {
    let (left, right) = (describe(left).unwrap(), describe(right).unwrap());
    for (left, right) in left.lines().zip(right.lines()) {
        assert_eq!(left, right);
    }
    assert_eq!(left.len(), right.len());
}

#[test]
fn text_and_bitcode_agree() {
    assert_same(CURRENT, include_bytes!("current.bc"));
}

#[test]
fn text_and_bitcode_agree_with_typed_pointers() {
    assert_same(TYPED, include_bytes!("typed.bc"));
}
