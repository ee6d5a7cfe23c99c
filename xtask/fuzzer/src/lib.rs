//! Takes any bytes through the whole pipeline, with the checkers on. They must compile, or be refused as the input's
//! fault. libFuzzer catches panics, hangs and runaway allocation.

mod bitcode;
mod text;

use std::hash::BuildHasher;
use std::{io, panic};

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use skelp::{ErrorKind, Format, Level, Options};
use skelp_ir::GlobalKind;

/// A few bytes of input may ask for gigabytes of zeros.
const MOST_WRITTEN: u64 = 1 << 24;

const TRIES: u32 = 12;

fuzz_target!(|input: &[u8]| {
    let (options, flags) = options_for(input);
    if std::env::var_os("SKELP_SHOW_FLAGS").is_some() {
        eprintln!("flags: {flags}");
    }
    match skelp::compile(input, &options) {
        Ok(output) if output.size() <= MOST_WRITTEN => output.write_to(&mut io::sink()).unwrap(),
        Err(error) if error.kind() == ErrorKind::Internal => panic!("{error}"),
        _ => {}
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let (mut random, old) = (Rng::with_seed(seed.into()), &buffer[..size]);
    if size < 16 || random.u8(..8) == 0 {
        return fuzzer_mutate(buffer, size, most);
    }
    let mut new = Vec::new();
    // Most changes stop at the reader, so mostly look for one that gets past it.
    for _ in 0..if random.u8(..4) > 0 && is_readable(old) { TRIES } else { 1 } {
        new = old.to_vec();
        if old.starts_with(b"BC") {
            bitcode::mutate(&mut new, &mut random)
        } else {
            text::mutate(&mut new, &mut random)
        }
        new.truncate(most);
        if new != old && is_readable(&new) {
            break;
        }
    }
    buffer[..new.len()].copy_from_slice(&new);
    new.len()
});

/// A panic counts as yes, so that the input goes on to the target and is saved.
fn is_readable(input: &[u8]) -> bool {
    let read = || {
        let Ok(source) = skelp_read::read(input, Default::default()) else { return false };
        let (mut scratch, mut body) = Default::default();
        let mut defined = source.module().globals.iter_enumerated().filter(|(_, global)| global.is_defined());
        defined.all(|(id, global)| {
            !matches!(global.kind, GlobalKind::Function(_)) || source.read_body(id, &mut scratch, &mut body).is_ok()
        })
    };
    let aborting = panic::take_hook();
    let is_readable = panic::catch_unwind(read).unwrap_or(true);
    panic::set_hook(aborting);
    is_readable
}

/// The input's hash picks the options, so that a saved input fails again. Also gives them as the command's flags.
fn options_for(input: &[u8]) -> (Options, String) {
    let mut random = Rng::with_seed(rustc_hash::FxBuildHasher.hash_one(input));
    let (level, number) = [(Level::None, 0), (Level::Less, 1), (Level::Full, 2), (Level::Full, 2)][random.usize(..4)];
    let (format, file_type) = if random.u8(..4) == 0 { (Format::Assembly, "asm") } else { (Format::Object, "obj") };
    let names_target = input.windows(6).any(|word| word == b"-linux");
    let architecture = random.choice(Vec::from_iter(skelp::architectures())).filter(|_| !names_target);
    let cpu = if architecture == Some("x86_64") && random.bool() { "x86-64-v3" } else { "" };
    let (position_independent, few_registers) = (random.bool(), random.u8(..4) == 0);
    let flags = format!(
        "-verify-machineinstrs -O{number} -filetype={file_type} -mcpu={cpu} -relocation-model={} --few-registers={few_registers}{}",
        if position_independent { "pic" } else { "static" },
        architecture.map(|name| format!(" -march={name}")).unwrap_or_default(),
    );
    let options = Options {
        level,
        format,
        architecture: architecture.map(String::from),
        cpu: cpu.into(),
        position_independent,
        few_registers,
        verify: true,
        threads: Some(std::num::NonZeroUsize::MIN),
        // Inline assembly can read files and loop, so no real assembler gets any.
        assembler: Some("/dev/null".into()),
        ..Options::default()
    };
    (options, flags)
}
