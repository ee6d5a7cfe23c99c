//! Vector operations on every kind and number of lanes, for each level of features, against answers computed in Rust.
//!
//! By default each test draws a slice of its cases, the same every time. `SKELP_VECTOR_CASES` sets how many it draws for
//! each level, and `SKELP_VECTOR_SEED` where it starts. `SKELP_TEST_TARGET=aarch64` tests that target under qemu-user.

mod arithmetic;
mod case;
mod movement;

use std::collections::BTreeSet;
use std::env::{self, consts::ARCH as HOST};
use std::fs::{self, File};
use std::process::Command;

use case::{Case, INPUT_BYTES, Lane, OUTPUT_BYTES, ROUNDS, Value};
use skelp::{Level, Options};

const LANES: [Lane; 8] = [
    Lane::Integer(8),
    Lane::Integer(16),
    Lane::Integer(32),
    Lane::Integer(64),
    Lane::Float(32),
    Lane::Float(64),
    Lane::TRUTH,
    Lane::Integer(24),
];
const COUNTS: [usize; 14] = [1, 2, 2, 3, 4, 4, 4, 7, 8, 8, 12, 16, 16, 32];
const CASES_PER_MODULE: usize = 300;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

/// Each level's features, and the one that a processor needs to run it as `/proc/cpuinfo` spells it.
fn levels(architecture: &str) -> &'static [(&'static str, &'static str)] {
    match architecture {
        "x86_64" => &[
            ("", ""),
            ("+ssse3", "ssse3"),
            ("+sse4.2", "sse4_2"),
            ("+avx", "avx"),
            ("+avx2,+fma", "avx2"),
            ("+avx512bw,+avx512dq,+avx512vl", "avx512vl"),
        ],
        _ => &[("", "")],
    }
}

/// Makes cases for each level, compiles them, and runs those that this processor can.
fn sweep(default_count: u64, make: impl Fn(u64, &mut Case)) {
    let architecture = env::var("SKELP_TEST_TARGET").unwrap_or(HOST.into());
    let (count, mut seed) = (setting("SKELP_VECTOR_CASES", default_count), setting("SKELP_VECTOR_SEED", 0) << 32);
    let processor = fs::read_to_string("/proc/cpuinfo").unwrap();
    for &(features, needed) in levels(&architecture) {
        let runs = needed.is_empty() || architecture != HOST || processor.split_whitespace().any(|flag| flag == needed);
        if !runs {
            println!("{features}: compiled with the checkers on, but not run");
        }
        let mut numbers = seed..seed + count;
        seed += count;
        for module in 0..count.div_ceil(CASES_PER_MODULE as u64) {
            let cases = numbers.by_ref().take(CASES_PER_MODULE).map(|number| {
                let mut case = Case::new(number);
                make(number, &mut case);
                case
            });
            let options = Options {
                level: if module % 4 == 2 { Level::None } else { Level::default() },
                few_registers: module % 4 == 1,
                triple: Some(format!("{architecture}-unknown-linux-gnu")),
                features: features.into(),
                position_independent: true,
                verify: true,
                ..Options::default()
            };
            check(&cases.filter(Case::fits).collect::<Vec<_>>(), &options, runs.then_some(&architecture));
        }
    }
}

fn function(number: usize, case: &Case) -> String {
    format!("define void @f{number}(ptr %in, ptr %out) {{\n{}  ret void\n}}\n", case.body)
}

fn check(cases: &[Case], options: &Options, run_on: Option<&String>) {
    let entries: String = (0..cases.len()).map(|number| format!("ptr @f{number}, ")).collect();
    let mut text = format!("@functions = constant [{} x ptr] [{entries}ptr null]\n", cases.len() + 1);
    text.extend(cases.iter().enumerate().map(|(number, case)| function(number, case)));
    text.extend(cases.iter().flat_map(|case| &case.declarations).cloned().collect::<BTreeSet<_>>());
    let context = format!("'{}' at {:?}, few registers {}", options.features, options.level, options.few_registers);
    let object = skelp::compile(text.as_bytes(), options).unwrap_or_else(|error| {
        let path = format!("{}/vectors.ll", env!("CARGO_TARGET_TMPDIR"));
        fs::write(&path, &text).unwrap();
        panic!("{context}: {error}, in {path}")
    });
    let Some(architecture) = run_on else { return };

    let padded = |input: &Vec<u8>| [input, &[0; INPUT_BYTES][input.len()..]].concat();
    let input: Vec<_> = cases.iter().flat_map(|case| &case.inputs).map(padded).collect();
    let output = run(architecture, &object.to_vec(), &input.concat());
    let mut outputs = output.chunks(OUTPUT_BYTES);
    let faults = cases.iter().enumerate().filter_map(|(number, case)| {
        let own: Vec<_> = outputs.by_ref().take(ROUNDS).collect();
        assert!(own.len() == ROUNDS, "{context}: the program ended in\n{}", function(number, case));
        let fault = own.iter().enumerate().find_map(|(round, output)| case.fault(round, output))?;
        Some(format!("{fault} in\n{}", function(number, case)))
    });
    let mut faults: Vec<_> = faults.collect();
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{context}: {} wrong, such as\n{}",
        faults.len(),
        faults[..faults.len().min(3)].concat()
    );
}

fn run(architecture: &str, object: &[u8], input: &[u8]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("cases.o"), object).unwrap();
    fs::write(path("input"), input).unwrap();
    let (mut compiler, mut program) = (Command::new("cc"), Command::new(path("program")));
    if architecture != HOST {
        (compiler, program) =
            (Command::new(format!("{architecture}-linux-gnu-gcc")), Command::new(format!("qemu-{architecture}")));
        compiler.arg("-static");
        program.arg(path("program"));
    }
    compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/driver.c")).arg(path("cases.o"));
    assert!(compiler.args(["-lm", "-o"]).arg(path("program")).status().unwrap().success());
    program.stdin(File::open(path("input")).unwrap()).output().unwrap().stdout
}

impl Case {
    fn start(&mut self, lane: Lane, count: usize) -> Value {
        self.load(lane, Some(count), &|random| lane.draw(random))
    }

    fn step(&mut self, name: &str, value: &Value) -> Value {
        if movement::names(value.lane).contains(&name) { self.rearrange(name, value) } else { self.apply(name, value) }
    }

    /// Stores `value`, by way of one of the things that can be done with truths if it holds those.
    fn finish(&mut self, value: &Value) {
        if value.lane != Lane::TRUTH {
            return self.store(value);
        }
        let (way, lanes, bits) = (self.random.u8(..4), value.lanes() as u32, self.choose(&[8, 16, 32, 64]));
        let result = match way {
            0 | 1 if (2..64).contains(&lanes) => {
                let mut bits = self.bitcast(value, Lane::Integer(lanes), None);
                if way == 1 {
                    let (test, expected) = (self.choose(&["eq", "ne"]), self.choose(&[0, -1]));
                    bits = self.compare(test, &bits, &self.uniform(&bits, expected));
                }
                self.convert("zext", &bits, 64)
            }
            _ => self.convert(if way == 2 { "zext" } else { "sext" }, value, bits),
        };
        self.store(&result);
    }
}

fn names(lane: Lane) -> Vec<&'static str> {
    [arithmetic::names(lane), movement::names(lane)].concat()
}

/// The operations and kinds of lane come round in turn, each time with another number of lanes.
#[test]
fn each_operation() {
    let pairs: Vec<_> =
        LANES.into_iter().flat_map(|lane| names(lane).into_iter().map(move |name| (lane, name))).collect();
    sweep(pairs.len() as u64, |number, case| {
        let (lane, name) = pairs[number as usize % pairs.len()];
        let count = case.choose(&COUNTS);
        let value = case.start(lane, count);
        let result = case.step(name, &value);
        case.finish(&result);
    });
}

/// Selection looks through several operations, both to fold them and for what it knows of their bits.
#[test]
fn chains_of_operations() {
    sweep(100, |_, case| {
        let (lane, count) = (case.choose(&LANES), case.choose(&COUNTS));
        let mut value = case.start(lane, count);
        for _ in 0..case.random.u8(2..7) {
            let mut names = names(value.lane);
            if let Lane::Integer(8..) = value.lane
                && case.random.bool()
            {
                names.retain(|name| {
                    ["zext", "sext", "narrow", "mul", "and", "add", "sub", "ashr", "lshr", "shl"].contains(name)
                });
            }
            let name = case.choose(&names);
            value = case.step(name, &value);
            if value.count.is_none() {
                break;
            } else if case.random.u8(..8) == 0 {
                case.finish(&value);
            }
        }
        case.finish(&value);
    });
}

#[test]
fn shuffles_of_whole_registers() {
    sweep(300, |_, case| {
        let (lane, bits) = (case.choose(&LANES[..6]), case.choose(&[128, 128, 256]));
        let value = case.start(lane, bits / lane.bits() as usize);
        let result = case.step("shuffle", &value);
        case.store(&result);
    });
}

/// Each lane comes from one of eight or is left open, so 6561 cases are all of them. A prime step spreads a slice out.
#[test]
fn shuffles_of_four_lanes() {
    sweep(100, |number, case| {
        let lane = case.choose(&LANES[2..6]);
        let [left, right] = [(); 2].map(|()| case.start(lane, 4));
        let mask = [1, 9, 81, 729].map(|place| Some((number * 1009 / place % 9) as usize).filter(|&lane| lane < 8));
        let result = case.shuffle(&left, &right, &mask);
        case.store(&result);
    });
}
