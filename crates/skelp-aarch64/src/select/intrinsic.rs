//! `llvm.aarch64.*`. Most are named for their instruction, and its row's shape says what to do with their operands.

use skelp_codegen::machine::{Class, Instruction, Operand, Role, Virtual, Width};
use skelp_codegen::select::{AssemblyRules, Operands};
use skelp_ir::{Error, GlobalId, Op, Reduction, Sign, Type, Value};
use smallvec::SmallVec;

use super::lists::list_row;
use super::vector::{exists, reduction_rows, sized};
use super::{AArch64Rules, width_of};
use crate::Features;
use crate::registers::ZR;
use crate::table::{Concrete, Detail, Details, FPCR, FPSR, Row, View, from_base};

/// A call of an intrinsic.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    value: Value,
    pub arguments: &'a [Value],
    pub results: &'a [Value],
}

/// The row of a vector instruction, by the words of its intrinsic's name.
fn vector_row(name: &str, second: &str) -> Option<Row> {
    let name = match name {
        "pmull64" => return Some(Row::Pmull64),
        "vcvtfxs2fp" => return Some(Row::ScvtfFixed),
        "vcvtfxu2fp" => return Some(Row::UcvtfFixed),
        "vcvtfp2fxs" => return Some(Row::FcvtzsFixed),
        "vcvtfp2fxu" => return Some(Row::FcvtzuFixed),
        "sqdmulls" => "sqdmull",
        "eor3u" | "eor3s" => "eor3",
        "bcaxu" | "bcaxs" => "bcax",
        "vcadd" | "vcmla" => {
            let first = if name == "vcadd" { Row::Fcadd90 } else { Row::Fcmla0 };
            let rotations =
                if name == "vcadd" { &["rot90", "rot270"][..] } else { &["rot0", "rot90", "rot180", "rot270"] };
            return rotations.iter().position(|&known| known == second).map(|position| first.plus(position));
        }
        "vsli" => "sli",
        "vsri" => "sri",
        "vcvtfp2hf" => "fcvtn",
        "vcvthf2fp" => "fcvtl",
        _ => name,
    };
    let mut rows = Row::ALL[Row::AndVector as usize..Row::Constant as usize].iter().copied();
    rows.find(|row| row.description().mnemonic == name)
}

/// Whether the row has this size and takes this immediate.
pub(super) fn is_valid(instruction: Instruction) -> bool {
    let encode = |row| Concrete { row, instruction, registers: [ZR; 4], base: ZR, index: ZR }.encode();
    Row::of(&instruction).and_then(encode).is_some()
}

impl<'a> AArch64Rules<'a> {
    pub(super) fn call_of(&self, value: Value) -> Call<'a> {
        let function = self.function;
        Call {
            value,
            arguments: function.operands(value),
            results: function.call_site(value).results.of(&function.lists),
        }
    }

    pub(super) fn intrinsic(&mut self, value: Value, name: GlobalId) {
        let (call, start) = (self.call_of(value), self.machine.instructions.len());
        let whole = String::from_utf8_lossy(self.context.module.name_of(name));
        let mut words = whole.strip_prefix("llvm.aarch64.").unwrap_or_default().split('.');
        let selected = match (words.next().unwrap_or_default(), words.next().unwrap_or_default()) {
            ("neon", "scalar") => words.next().and_then(|name| self.vector_intrinsic(call, name, "")),
            ("neon" | "crypto" | "sisd", name) => self.vector_intrinsic(call, name, words.next().unwrap_or_default()),
            ("sve" | "sme", _) => return self.refuse(Error::unsupported(format_args!("SVE and SME, as in {whole}"))),
            (name, second) => self.general_intrinsic(call, name, second),
        };
        if selected.is_none() {
            self.refuse(Error::unsupported(format_args!("the intrinsic {whole}")));
        }
        let uses_halves =
            |made: &Instruction| Row::of(made).is_some_and(|row| row.computes_with_halves(made.lane(), made.width));
        if !self.has(Features::FP16) && self.machine.instructions[start..].iter().any(uses_halves) {
            self.refuse(Error::unsupported(format_args!("the intrinsic {whole} without the feature fullfp16")));
        }
    }

    fn general_intrinsic(&mut self, call: Call, name: &str, second: &str) -> Option<()> {
        let long = |row: Row| row.at(Width::Bits64);
        let passing = self.function.call_site(call.value).passing.of(&self.function.passing);
        let pointee = || passing.last().map(|address| Width::holding(8 * address.size.clamp(1, 16)));
        let row_named = |rows: &[Row]| rows.iter().copied().find(|row| row.description().mnemonic == name);
        let system_register =
            || [("fpcr", FPCR), ("fpsr", FPSR)].into_iter().find(|named| named.0 == second).map(|named| named.1);
        let (mut arguments, mut memory) = (call.arguments, None);
        let instruction = match name {
            "hint" | "dmb" | "dsb" | "isb" | "break" => {
                let number = self.function.as_constant(*arguments.split_off_last()?)?;
                long(row_named(&[Row::Hint, Row::Dmb, Row::Dsb, Row::Isb]).unwrap_or(Row::Brk))
                    .with(number.try_into().ok()?)
            }
            "clrex" => long(Row::Clrex),
            "get" => long(Row::Mrs).with(system_register()?).volatile(),
            "set" => long(Row::Msr).with(system_register()?),
            "cls" | "cls64" => Row::Cls.at(width_of(self.type_of(*arguments.first()?))),
            "ldxr" | "ldaxr" | "stxr" | "stlxr" | "ldxp" | "ldaxp" | "stxp" | "stlxp" => {
                memory = Some(*arguments.split_off_last()?);
                let row = row_named(&Row::ALL[Row::Ldxr as usize..=Row::Stlxp as usize])?;
                row.at(if name.ends_with('p') { Width::Bits64 } else { pointee()? })
            }
            _ => {
                let (row, size) = name
                    .strip_prefix("crc32c")
                    .map(|size| (Row::Crc32c, size))
                    .or(name.strip_prefix("crc32").map(|size| (Row::Crc32, size)))?;
                row.at(Width::holding(8 << ["b", "h", "w", "x"].iter().position(|&known| known == size)?))
            }
        };
        let shape = &Row::of(&instruction)?.description().shape;
        let fits = call.results.len() == usize::from(shape.results)
            && call.results.len() + arguments.len() == shape.fields.len();
        let are_integers = call.results.iter().chain(call.arguments).all(|&value| self.type_of(value).is_integer());
        (fits && are_integers && is_valid(instruction)).then_some(())?;
        // The status of an exclusive store must not share a register with what it stores.
        let role = if memory.is_some() { Role::EarlyDefinition } else { Role::Definition };
        let mut operands: SmallVec<[_; 4]> =
            call.results.iter().map(|&result| Operand::new(role, self.result(result))).collect();
        operands.extend(arguments.iter().chain(&memory).map(|&argument| self.register(argument).into()));
        let address = memory.map(|_| from_base(0)).unwrap_or_default();
        self.emit(instruction.with_address(address), &operands);
        Some(())
    }

    /// Vectors of `half` come as vectors of `i16`.
    fn vector_intrinsic(&mut self, call: Call, name: &str, second: &str) -> Option<()> {
        if let Some((row, count)) = list_row(name) {
            return self.list_intrinsic(call, row, count);
        }
        let (&[result], &first) = (call.results, call.arguments.first()?) else { return None };
        let (ty, source) = (self.type_of(result), self.type_of(first));
        let sign = if name.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
        if let Some(rows) = across_rows(name).filter(|&[_, pairs]| source.lanes() > 1 && exists(&sized(pairs, source)))
        {
            let lane = if ty.is_float() { ty } else { source.lane().as_integer() };
            (!ty.is_vector() && lane.bits() == source.lane_bits()).then_some(())?;
            let (into, vector) = (self.result(result), self.register(first));
            let reduced = self.reduce(rows, vector, source);
            self.take_lane(into, reduced, lane, 0, sign);
            return Some(());
        }
        if let (true, true, &[_]) = (source.is_float(), ty.is_integer(), call.arguments) {
            let row = Row::ALL[Row::Fcvtns as usize..=Row::Fcvtau as usize]
                .iter()
                .find(|row| row.description().mnemonic == name)?;
            let conversion = Some(row.on(width_of(source), width_of(ty))).filter(exists)?;
            let (into, source) = (self.result(result), self.register(first));
            self.put(conversion, &[into, source]);
            return Some(());
        }

        let mut row = vector_row(name, second)?;
        if matches!(row, Row::Saddlv | Row::Uaddlv) && source.lanes() == 2 {
            row = if sign == Sign::Signed { Row::Saddlp } else { Row::Uaddlp };
        }
        if let (Row::Sqdmulh | Row::Sqrdmulh, &[left, right, lane]) = (row, call.arguments) {
            let repeat = sized(Row::DupElement, ty).with(self.function.as_constant(lane)?.try_into().ok()?);
            (ty.is_vector()
                && source == ty
                && self.type_of(right).is_vector()
                && is_valid(repeat)
                && exists(&sized(row, ty)))
            .then_some(())?;
            let (into, left, right) = (self.result(result), self.register(left), self.register(right));
            let right = self.compute_vector(repeat, &[right]);
            self.put(sized(row, ty), &[into, left, right]);
            return Some(());
        }
        let (shape, mut arguments) = (&row.description().shape, call.arguments);
        let immediate = match shape.detail {
            Detail::None | Detail::Text(_) => 0,
            _ => arguments.split_off_last().and_then(|&last| self.first_lane(last))?,
        };
        let is_tied = usize::from(shape.is_tied);
        (arguments.len() + 1 == shape.fields.len() + is_tied).then_some(())?;
        // The size is that of the first field that shows it.
        let is_same_size = ty.lane_bits() == source.lane_bits();
        let instruction = match shape.fields.iter().position(|field| field.1 == View::Vector) {
            _ if (Row::ScvtfFixed as u16..=Row::FcvtzuFixed as u16).contains(&(row as u16)) && !is_same_size => {
                return None;
            }
            Some(0) => sized(row, ty),
            Some(field) => sized(row, self.type_of(arguments[field - 1 + is_tied])),
            None if shape.fields[0].1 == View::Scalar => row.at(width_of(ty)),
            None => row.at(Width::Bits128),
        };
        let instruction =
            Some(instruction.with(immediate.try_into().ok()?)).filter(|&instruction| is_valid(instruction))?;
        let sources: SmallVec<[_; 4]> = arguments.iter().map(|&argument| self.in_vector_register(argument)).collect();
        let into = self.result(result);
        if !ty.is_integer() {
            self.define(into, instruction, &sources);
            return Some(());
        }
        let vector = self.compute_vector(instruction, &sources);
        let lane = if shape.fields[0].1 == View::ScalarWide { Type::integer(2 * source.lane_bits()) } else { ty };
        self.take_lane(into, vector, lane, 0, sign);
        Some(())
    }

    /// An amount may come as a vector, whose other lanes repeat the first or are undefined.
    fn first_lane(&self, constant: Value) -> Option<u64> {
        match self.definition(constant).op {
            Op::Words => self.function.words_of(constant).first().copied(),
            _ => self.function.as_constant(constant),
        }
    }

    /// A scalar integer goes in the first lane, among zeros.
    fn in_vector_register(&mut self, value: Value) -> Virtual {
        let (ty, register) = (self.type_of(value), self.register(value));
        if !ty.is_integer() {
            return register;
        }
        let vector = self.machine.new_virtual(Class::Vector, Width::Bits128);
        self.cross_banks(vector, register, ty.vector(1));
        vector
    }
}

/// The rows of an intrinsic that reduces a vector to a scalar of its lanes' type.
fn across_rows(name: &str) -> Option<[Row; 2]> {
    use Reduction::*;
    let reductions = [
        SignedMinimum,
        SignedMaximum,
        UnsignedMinimum,
        UnsignedMaximum,
        FloatMinNum,
        FloatMaxNum,
        FloatMinimum,
        FloatMaximum,
    ];
    match name {
        "saddv" | "uaddv" => reduction_rows(Add),
        "faddv" => Some([Row::Faddp; 2]),
        _ => {
            reductions.into_iter().filter_map(reduction_rows).find(|[across, _]| across.description().mnemonic == name)
        }
    }
}
