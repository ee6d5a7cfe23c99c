//! Takes any bytes through the whole pipeline, as users run it and then with the checkers on. They must compile, or be
//! refused as the input's fault. libFuzzer catches crashes, hangs and runaway allocation.

mod bitcode;
mod failures;
mod oddities;
mod text;

use std::hash::BuildHasher;
use std::time::{Duration, Instant};
use std::{env, io};

use fastrand::Rng;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use skelp::{CodeModel, Format, Level, Options};
use skelp_ir::GlobalKind;

/// A few bytes of input may ask for gigabytes of zeros.
const MOST_WRITTEN: u64 = 1 << 24;

/// The allocation checker's work is the product of a function's blocks and values, so it gets no larger output.
const MOST_CHECKED: u64 = 1 << 16;

/// An input that takes longer stays out of the corpus, where its offspring would use up the time.
const SLOW: Duration = Duration::from_millis(60);

const MAGIC: &[u8] = b"BC\xc0\xde";

const TRIES: u32 = 12;

fuzz_target!(|input: &[u8]| -> Corpus {
    let ((options, flags), start) = (options_for(input), Instant::now());
    if env::var_os("SKELP_FAILURES").is_none() {
        eprintln!("flags: {flags}");
    }
    let outcome = failures::catch(|| {
        let output = skelp::compile(input, &options)?;
        if output.size() <= MOST_WRITTEN {
            output.write_to(&mut io::sink()).unwrap();
        }
        if output.size() <= MOST_CHECKED {
            skelp::compile(input, &Options { verify: true, ..options.clone() })?;
        }
        Ok(())
    });
    match outcome.map_err(|failure| failure.keep(input)) {
        Ok(_) if start.elapsed() < SLOW => Corpus::Keep,
        _ => Corpus::Reject,
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let (mut random, old) = (Rng::with_seed(seed.into()), &buffer[..size]);
    let (is_bitcode, is_fresh) = (old.starts_with(MAGIC), random.u8(..3) == 0);
    if size < 16 || random.u8(..16) == 0 {
        // Without its magic number, bitcode would go to the other reader.
        let kept = if is_bitcode && size > MAGIC.len() { MAGIC.len() } else { 0 };
        return kept + fuzzer_mutate(&mut buffer[kept..], size - kept, most - kept);
    }
    let mut new = Vec::new();
    // Most changes stop at the reader, so mostly look for one that gets past it.
    for _ in 0..if is_fresh || random.u8(..4) > 0 && is_readable(old) { TRIES } else { 1 } {
        new = old.to_vec();
        match (is_bitcode, is_fresh) {
            (true, _) => bitcode::mutate(&mut new, &mut random),
            (false, true) => new = oddities::module(&mut random).into(),
            (false, false) => text::mutate(&mut new, &mut random),
        }
        new.truncate(most);
        if new != old && is_readable(&new) {
            break;
        }
    }
    buffer[..new.len()].copy_from_slice(&new);
    new.len()
});

/// A failure counts as yes, so that the input goes on to the target and is kept.
fn is_readable(input: &[u8]) -> bool {
    let read = || {
        let source = skelp_read::read(input, Default::default())?;
        let (mut scratch, mut body) = Default::default();
        let globals = source.module().globals.iter_enumerated();
        globals
            .filter(|(_, global)| global.is_defined() && matches!(global.kind, GlobalKind::Function(_)))
            .try_for_each(|(id, _)| source.read_body(id, &mut scratch, &mut body))
    };
    failures::catch(read).unwrap_or(true)
}

/// The input's hash picks the options, so that a saved input fails again. Also gives them as the command's flags.
fn options_for(input: &[u8]) -> (Options, String) {
    let mut random = Rng::with_seed(rustc_hash::FxBuildHasher.hash_one(input));
    let (level, number) = [(Level::None, 0), (Level::Less, 1), (Level::Full, 2), (Level::Full, 2)][random.usize(..4)];
    let (format, file_type) = if random.u8(..4) == 0 { (Format::Assembly, "asm") } else { (Format::Object, "obj") };
    let text = String::from_utf8_lossy(input);
    // A module that names a target, or one of its intrinsics, is meant for it.
    let named =
        skelp::architectures().find(|name| text.contains(name) || text.contains(&format!("llvm.{}", &name[..3])));
    let architecture = named.or(random.choice(Vec::from_iter(skelp::architectures()))).unwrap_or_default();
    let cpu = match architecture {
        "x86_64" => ["", "", "x86-64-v2", "x86-64-v3", "znver3"][random.usize(..5)],
        "aarch64" => ["", "neoverse-v2"][random.usize(..2)],
        _ => "",
    };
    let (code_model, model) = match random.u8(..16) {
        0 => (Some(CodeModel::Medium), " -code-model=medium"),
        1 => (Some(CodeModel::Large), " -code-model=large"),
        _ => (None, ""),
    };
    let (position_independent, few_registers) = (random.bool(), random.u8(..4) == 0);
    let flags = format!(
        "-verify-machineinstrs -O{number} -filetype={file_type} -march={architecture} -mcpu={cpu}{model} \
         -relocation-model={} --few-registers={few_registers}",
        if position_independent { "pic" } else { "static" },
    );
    let options = Options {
        level,
        format,
        architecture: Some(architecture.into()),
        code_model,
        cpu: cpu.into(),
        position_independent,
        few_registers,
        threads: Some(std::num::NonZeroUsize::MIN),
        // Inline assembly can read files and loop, so no real assembler gets any.
        assembler: Some("/dev/null".into()),
        ..Options::default()
    };
    (options, flags)
}
