//! Takes any bytes through the whole pipeline, with the checkers on. They must compile, or be refused as the input's
//! fault. libFuzzer catches panics, hangs and runaway allocation.

mod bitcode;
mod text;

use std::hash::BuildHasher;
use std::io;

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use skelp::{ErrorKind, Format, Level, Options};

/// A few bytes of input may ask for gigabytes of zeros.
const MOST_WRITTEN: u64 = 1 << 24;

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
    let (mut random, mut input) = (Rng::with_seed(seed.into()), buffer[..size].to_vec());
    if size < 16 || random.u8(..8) == 0 {
        return fuzzer_mutate(buffer, size, most);
    }
    if input.starts_with(b"BC") {
        bitcode::mutate(&mut input, &mut random)
    } else {
        text::mutate(&mut input, &mut random)
    }
    input.truncate(most);
    buffer[..input.len()].copy_from_slice(&input);
    input.len()
});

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
