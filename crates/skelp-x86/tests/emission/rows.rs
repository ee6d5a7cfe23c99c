//! Every row, in every width and form, with operands drawn at random.

use fastrand::Rng;
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, OpKind};
use skelp_codegen::machine::{Address, Instruction, Register, Traits, Width};
use skelp_x86::Features;
use skelp_x86::registers::{RAX, RCX, RSP, xmm};
use skelp_x86::table::{Condition, Field, Form, Immediate, Memory, Properties, Row, Segment, Shape};

use crate::{Bench, assemble};

const DRAWS: usize = 24;

/// The room that each instruction gets in the assembler's output.
const STRIDE: usize = 32;

struct Case {
    row: Row,
    instruction: Instruction,
    /// The numbers of the registers that a decoder should list.
    registers: Vec<u8>,
    memory: Option<Memory>,
}

fn draw_memory(random: &mut Rng, row: Row) -> Memory {
    let has_vector_index = row.description().shape == Shape::Gather;
    let displacement =
        random.choice([0, 0, 1, -128, 127, 128, -129, 64, 8128, 8192, -8192, i32::MAX, i32::MIN]).unwrap();
    let mut memory = Memory::at(Address { displacement, ..Address::default() });
    if random.u8(..8) != 0 {
        memory = memory.with_base(Register(random.u8(..16)));
    }
    let index = if has_vector_index { xmm(random.u8(..16)) } else { Register(random.u8(..16)) };
    if has_vector_index || random.bool() && index != RSP {
        // An index that is alone and scaled by less becomes a base.
        memory = memory.with_index(index, 1 << random.u8(if memory.address.has_base { 0..4 } else { 2..4 }));
    }
    if random.u8(..8) == 0 && row != Row::Lea {
        memory.address = random.choice([Segment::Fs, Segment::Gs]).unwrap().apply(memory.address);
    }
    memory
}

fn draw(bench: &mut Bench, random: &mut Rng, row: Row, width: Width, form: Form) -> Option<Case> {
    let description = row.description();
    let (shape, fields) = (description.shape, description.fields(form));
    let mut draft = bench.x86.draft(row, width);
    let vex = Form::of(&draft.instruction).contains(Form::VEX);
    let memory = form.contains(Form::MEMORY).then(|| draw_memory(random, row));
    let (mut registers, mut previous) = (Vec::new(), RAX);
    for (position, &field) in fields.iter().enumerate() {
        let reads_only = matches!(shape, Shape::Single | Shape::Compare | Shape::Probe);
        let defines = position == 0 && !reads_only || position == 2 && shape == Shape::Gather;
        if let (Field::Memory, Some(memory)) = (field, memory) {
            draft = if defines { draft.to(memory) } else { draft.from(memory) };
            continue;
        }
        let is_tied = field == Field::Tied || position == 1 && shape.ties(vex) && !form.contains(Form::MEMORY_FIRST);
        let number = random.u8(..16);
        previous = match field {
            _ if is_tied => previous,
            Field::Extra if !vex && shape == Shape::Blend => xmm(0),
            Field::Extra if !vex => RCX,
            _ if description.is_vector(field) => xmm(number),
            _ => Register(number),
        };
        // A gather's registers must differ, and the assembler has a special form for exchanging with `rax`.
        let is_taken =
            registers.contains(&(previous.0 & 15)) || memory.is_some_and(|memory| memory.index.register == previous);
        if shape == Shape::Gather && !is_tied && is_taken || row == Row::Xchg && previous == RAX {
            return None;
        }
        // The decoder does not list the `xmm0` that these imply.
        if !(is_tied || field == Field::Extra && !vex && shape == Shape::Blend) {
            registers.push(previous.0 & 15);
        }
        draft = if defines { draft.to(previous) } else { draft.from(previous) };
    }
    if form.contains(Form::IMMEDIATE) {
        let values = [1, 2, 127, -128, -1, 128, 255, -129, 32767, -32768, i32::MAX, i32::MIN];
        let count = match (description.immediate, width) {
            (Immediate::Byte, _) | (_, Width::Bits8) => 7,
            (Immediate::Word, _) | (_, Width::Bits16) => 10,
            _ => values.len(),
        };
        draft = draft.from(values[random.usize(..count)]);
    }
    if description.properties.contains(Properties::CONDITIONAL) {
        draft = draft.when(Condition::ALL[random.usize(..16)]);
    }
    if [Row::Add, Row::Xadd, Row::Cmpxchg].contains(&row) && form.contains(Form::MEMORY_FIRST) && random.bool() {
        draft = draft.locked();
    }
    Some(Case { row, instruction: draft.finish(&mut bench.function), registers, memory })
}

fn forms(row: Row) -> Vec<Form> {
    let description = row.description();
    let mut forms = Vec::new();
    for immediate in [Form::empty(), Form::IMMEDIATE] {
        let takes = description.immediate != Immediate::None;
        if if immediate.is_empty() { takes && description.immediate_code.is_none() } else { !takes } {
            continue;
        }
        if !description.properties.contains(Properties::MEMORY_ONLY) {
            forms.push(immediate);
        }
        let fields = description.fields(immediate);
        let Some(position) = fields.iter().position(|&field| field == Field::Memory) else { continue };
        if !description.properties.contains(Properties::REGISTER_ONLY) {
            let comes_first =
                position == 0 || fields[0] == Field::Vex && !description.properties.contains(Properties::VEX_ONLY);
            if !comes_first {
                forms.push(immediate | Form::MEMORY);
            }
            if comes_first || description.store_code.is_some() {
                forms.push(immediate | Form::MEMORY | Form::MEMORY_FIRST);
            }
        }
    }
    forms
}

fn cases(bench: &mut Bench) -> Vec<Case> {
    let (mut cases, mut random) = (Vec::new(), Rng::with_seed(1));
    for row in Row::all().filter(|row| !row.description().properties.contains(Properties::PSEUDO)) {
        let description = row.description();
        let has_widths = description.properties.intersects(Properties::SIZED | Properties::PACKED);
        for width in (0..7).map(|logarithm| Width::holding(8 << logarithm)) {
            let is_distinct =
                if has_widths { description.effective_width(width) == width } else { width == Width::Bits64 };
            if is_distinct && description.is_available(bench.x86.features, width) {
                for form in forms(row) {
                    cases.extend((0..DRAWS).filter_map(|_| draw(bench, &mut random, row, width, form)));
                }
            }
        }
    }
    cases
}

fn feature(feature: CpuidFeature) -> Features {
    let name = match feature {
        CpuidFeature::PCLMULQDQ => "PCLMUL".into(),
        CpuidFeature::BMI1 => "BMI".into(),
        CpuidFeature::RDRAND => "RDRND".into(),
        CpuidFeature::CMPXCHG16B => "CX16".into(),
        _ => format!("{feature:?}").replace('_', ""),
    };
    Features::from_name(&name).unwrap_or_default()
}

/// What the decoder disagrees with, if anything.
fn decode(case: &Case, code: &[u8]) -> Result<(), &'static str> {
    let require = |holds: bool, what| if holds { Ok(()) } else { Err(what) };
    let (row, description, width) = (case.row, case.row.description(), case.instruction.width);
    // A conversion may follow an instruction that clears its destination.
    let all: Vec<_> = Decoder::new(64, code, DecoderOptions::NONE).into_iter().collect();
    let decoded = all[all.len() - 1];
    require(!decoded.is_invalid() && (all.len() == 1 || description.shape == Shape::Convert), "length")?;

    let operands = 0..decoded.op_count();
    let named = operands
        .filter(|&operand| decoded.op_kind(operand) == OpKind::Register)
        .map(|operand| decoded.op_register(operand));
    let mut registers: Vec<_> =
        named.filter(|register| !register.is_st()).map(|register| register.full_register().number() as u8).collect();
    match description.shape {
        Shape::Bare => registers.clear(),
        Shape::Idiom => registers.dedup(),
        Shape::Convert if Form::of(&case.instruction).contains(Form::VEX) => _ = registers.remove(1),
        Shape::Exchange => registers.reverse(),
        Shape::Compare if row == Row::Test => registers.truncate(2),
        _ => {}
    }
    require(registers == case.registers, "registers")?;

    if let Some(Memory { address, base, index }) = case.memory {
        let number =
            |register: iced_x86::Register| (register != iced_x86::Register::None).then(|| register.number() as u8);
        require(number(decoded.memory_base()) == address.has_base.then_some(base.register.0), "base")?;
        require(number(decoded.memory_index()) == (address.scale != 0).then_some(index.register.0 & 15), "index")?;
        require(decoded.memory_index_scale() == address.scale.max(1).into(), "scale")?;
        require(decoded.memory_displacement32() as i32 == address.displacement, "displacement")?;
        if !description.properties.contains(Properties::MEMORY_ONLY) {
            require(decoded.memory_size().size() == description.access.at(width).bytes() as usize, "size of access")?;
        }
    }

    let traits = case.instruction.traits;
    // A shift by zero leaves the flags alone.
    let may_keep = traits.contains(Traits::CALL) || matches!(description.shape, Shape::Shift | Shape::DoubleShift);
    let status = |flags: u32| flags & 0x3f != 0;
    require(status(decoded.rflags_modified()) == traits.contains(Traits::WRITES_FLAGS) || may_keep, "written flags")?;
    require(status(decoded.rflags_read()) == traits.contains(Traits::READS_FLAGS), "read flags")?;

    let names = description.features_at(width).iter_names().map(|(name, _)| format!("+{},", name.to_lowercase()));
    let mut implied = Features::parse("", &names.collect::<String>().replace("sse4", "sse4.")).unwrap();
    implied.set(Features::AVX, Form::of(&case.instruction).contains(Form::VEX));
    implied.set(Features::SSE42, implied.intersects(Features::SSE42 | Features::CRC32));
    let needed: Features = decoded.cpuid_features().iter().copied().map(feature).collect();
    let is_documented = [Row::RepBsf, Row::Broadcastss, Row::Broadcastsd].contains(&row);
    require(implied.contains(needed) || is_documented, "features")
}

fn check(name: &str, features: Features) {
    let mut bench = Bench::new(features);
    let cases = cases(&mut bench);
    let mut text = Vec::new();
    for case in &cases {
        text.extend(bench.write(true, &[case.instruction]).unwrap().code);
        text.extend(format!("\t.balign {STRIDE}, 0xcc\n").bytes());
    }
    let (assembled, _) = assemble(name, &text);
    assert_eq!(assembled.len(), cases.len() * STRIDE);

    let mut faults = Vec::new();
    for (case, expected) in cases.iter().zip(assembled.chunks(STRIDE)) {
        let code = bench.write(false, &[case.instruction]).unwrap().code;
        let is_same = expected.starts_with(&code) && expected[code.len()..].iter().all(|&byte| byte == 0xcc);
        // A popping call is two instructions, whose own rows meet the decoder.
        let decoded = || if case.row == Row::PoppingCall { Ok(()) } else { decode(case, &code) };
        if let Err(what) = if is_same { decoded() } else { Err("bytes") } {
            let text = bench.text(&[case.instruction]);
            faults.push((case.row, format!("{what}: {text}: {code:02x?}, assembled as {:02x?}", &expected[..12])));
        }
    }
    faults.dedup_by_key(|fault| fault.0);
    assert!(faults.is_empty(), "{}", faults.into_iter().map(|fault| fault.1 + "\n").collect::<String>());
}

#[test]
fn legacy_encodings_match_the_decoder_and_the_assembler() {
    check("legacy", Features::parse("znver4", "-avx").unwrap());
}

#[test]
fn vex_encodings_match_the_decoder_and_the_assembler() {
    check("vex", Features::all());
}

#[test]
fn each_row_for_double_follows_its_row_for_float() {
    for row in Row::all() {
        let name = row.description().mnemonic;
        let double = name.replace("ss", "sd").replace("ps", "pd");
        let has_twin = double != name && Row::all().any(|other| other.description().mnemonic == double);
        if has_twin
            && !name.contains("2p")
            && !name.contains("ps2")
            && !name.contains("gather")
            && !name.contains("maskmov")
        {
            assert_eq!(row.scalar(Width::Bits64).description().mnemonic, double);
        }
    }
}

#[test]
fn fields_out_of_range_are_errors() {
    let mut bench = Bench::new(Features::parse("", "").unwrap());
    let x86 = bench.x86.clone();
    let faults = [
        (x86.draft(Row::Add, Width::Bits8).to(RAX).from(RAX).from(256), "immediate out of range"),
        (x86.draft(Row::Imul, Width::Bits8).to(RAX).from(RAX).from(RCX), "width"),
        (x86.draft(Row::Mov, Width::Bits32).to(RAX).from(Register::NONE), "no register"),
        (x86.draft(Row::Mov, Width::Bits32).to(RAX).from(xmm(0)), "wrong class"),
        (x86.draft(Row::Lea, Width::Bits64).to(RAX).from(Memory::based(RAX, 0).with_index(RSP, 2)), "index"),
        (x86.draft(Row::Imul, Width::Bits32).to(Memory::based(RAX, 0)).from(RCX), "form"),
        (x86.draft(Row::Addps, Width::Bits256).to(xmm(0)).from(xmm(0)).from(xmm(1)), "feature avx"),
    ];
    for (draft, cause) in faults {
        let instruction = draft.finish(&mut bench.function);
        for assembly in [false, true] {
            let message = bench.write(assembly, &[instruction]).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
