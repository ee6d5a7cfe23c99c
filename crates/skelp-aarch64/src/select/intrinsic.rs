//! `llvm.aarch64.*`. Most are named for their instruction, and its row's shape says what to do with their operands.

use skelp_codegen::machine::{Class, Instruction, Memory, Operand, Role, Virtual, Width};
use skelp_codegen::select::{AssemblyRules, Operands};
use skelp_ir::{Error, GlobalId, Op, Reduction, Sign, Type, Value};
use smallvec::SmallVec;

use super::vector::{exists, reduction_rows, sized};
use super::{AArch64Rules, width_of};
use crate::registers::{ZR, v};
use crate::table::{Concrete, Detail, Details, FPCR, FPSR, Row, View};

/// The first of the registers for a list. The allocator knows no groups, and calls preserve none of these.
const LIST: u8 = 16;

/// A call of an intrinsic.
#[derive(Clone, Copy)]
struct Call<'a> {
    value: Value,
    arguments: &'a [Value],
    results: &'a [Value],
}

/// The row of a vector instruction, by the name of its intrinsic.
fn vector_row(name: &str) -> Option<Row> {
    let name = match name {
        "pmull64" => return Some(Row::Pmull64),
        "vcvtfxs2fp" => return Some(Row::ScvtfFixed),
        "vcvtfxu2fp" => return Some(Row::UcvtfFixed),
        "vcvtfp2fxs" => return Some(Row::FcvtzsFixed),
        "vcvtfp2fxu" => return Some(Row::FcvtzuFixed),
        "sqdmulls" => "sqdmull",
        "eor3u" | "eor3s" => "eor3",
        "bcaxu" | "bcaxs" => "bcax",
        "vsli" => "sli",
        "vsri" => "sri",
        "vcvtfp2hf" => "fcvtn",
        "vcvthf2fp" => "fcvtl",
        _ => name,
    };
    let mut rows = Row::ALL[Row::AndVector as usize..Row::Constant as usize].iter().copied();
    rows.find(|row| row.description().mnemonic == name)
}

/// The row of an instruction on a list of registers, and their number.
fn list_row(name: &str) -> Option<(Row, usize)> {
    let digit = name.rfind(|letter: char| letter.is_ascii_digit())?;
    let count = usize::from(name.as_bytes()[digit] - b'0');
    let (first, least) = match (&name[..digit], &name[digit + 1..]) {
        ("tbl", "") => (Row::Tbl1, 1),
        ("tbx", "") => (Row::Tbx1, 1),
        ("ld1x", "") => (Row::Ld1x2, 2),
        ("st1x", "") => (Row::St1x2, 2),
        ("ld", "") => (Row::Ld2, 2),
        ("st", "") => (Row::St2, 2),
        ("ld", "r") => (Row::Ld1r, 1),
        ("ld", "lane") => (Row::Ld1Lane, 1),
        ("st", "lane") => (Row::St1Lane, 1),
        _ => return None,
    };
    (least..=4).contains(&count).then(|| (first.plus(count - least), count))
}

/// Whether the row has this size and takes this immediate.
fn is_valid(instruction: Instruction) -> bool {
    let encode = |row| Concrete { row, instruction, registers: [ZR; 4], base: ZR, index: ZR }.encode();
    Row::of(&instruction).and_then(encode).is_some()
}

impl<'a> AArch64Rules<'a> {
    pub(super) fn intrinsic(&mut self, value: Value, name: GlobalId) {
        let function = self.function;
        let results = function.call_site(value).results.of(&function.lists);
        let call = Call { value, arguments: function.operands(value), results };
        let whole = String::from_utf8_lossy(self.context.module.name_of(name));
        let mut words = whole.strip_prefix("llvm.aarch64.").unwrap_or_default().split('.');
        let selected = match (words.next().unwrap_or_default(), words.next().unwrap_or_default()) {
            ("neon", "scalar") => words.next().and_then(|name| self.vector_intrinsic(call, name)),
            ("neon" | "crypto" | "sisd", name) => self.vector_intrinsic(call, name),
            ("sve" | "sme", _) => return self.refuse(Error::unsupported(format_args!("SVE and SME, as in {whole}"))),
            (name, second) => self.general_intrinsic(call, name, second),
        };
        if selected.is_none() {
            self.refuse(Error::unsupported(format_args!("the intrinsic {whole}")));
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
        let address = memory.map(|_| Memory::based(ZR, 0).address).unwrap_or_default();
        self.emit(instruction.with_address(address), &operands);
        Some(())
    }

    fn vector_intrinsic(&mut self, call: Call, name: &str) -> Option<()> {
        if let Some((row, count)) = list_row(name) {
            return self.list_intrinsic(call, row, count);
        }
        let (&[result], &first) = (call.results, call.arguments.first()?) else { return None };
        let (ty, source) = (self.type_of(result), self.type_of(first));
        let sign = if name.starts_with('s') { Sign::Signed } else { Sign::Unsigned };
        if let Some(rows) = across_rows(name).filter(|&[_, pairs]| source.lanes() > 1 && exists(&sized(pairs, source)))
        {
            (!ty.is_vector() && ty.kind() == source.kind()).then_some(())?;
            let (into, vector) = (self.result(result), self.register(first));
            let reduced = self.reduce(rows, vector, source);
            self.take_lane(into, reduced, source.lane(), 0, sign);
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

        let mut row = vector_row(name)?;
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
            Detail::None => 0,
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

    fn list_intrinsic(&mut self, call: Call, row: Row, count: usize) -> Option<()> {
        let (shape, mut arguments) = (&row.description().shape, call.arguments);
        if !shape.reaches_memory() {
            return self.table_intrinsic(call, row, count);
        }
        let address = arguments.split_off_last().filter(|&&address| self.type_of(address) == Type::I64)?;
        let lane = if shape.detail == Detail::LaneAccess {
            self.function.as_constant(*arguments.split_off_last()?)?
        } else {
            0
        };
        let (reads, writes) = (shape.is_tied || shape.results == 0, shape.results != 0);
        let ty = self.type_of(*call.results.first().or(arguments.first())?);
        let fits = arguments.len() == count * usize::from(reads) && call.results.len() == count * usize::from(writes);
        (fits && ty.is_vector() && call.results.iter().chain(arguments).all(|&value| self.type_of(value) == ty))
            .then_some(())?;
        let instruction = match (shape.detail, ty.lanes()) {
            (Detail::LaneAccess, _) => row.on(width_of(ty.lane()), Width::Bits128).with(lane.try_into().ok()?),
            (_, 2..) => sized(row, ty),
            // Vectors of one lane are not interleaved, so their bytes will do.
            _ if row.description().mnemonic.ends_with('r') => sized(row, ty),
            _ => if writes { Row::Ld1x2 } else { Row::St1x2 }.plus(count - 2).at(Width::Bits64),
        };
        is_valid(instruction).then_some(())?;
        let mut operands = SmallVec::<[Operand; 9]>::new();
        operands.extend(
            call.results
                .iter()
                .zip(LIST..)
                .map(|(&result, number)| Operand::fixed_definition(self.result(result), v(number))),
        );
        operands.extend(
            arguments
                .iter()
                .zip(LIST..)
                .map(|(&argument, number)| Operand::fixed_use(self.source(argument), v(number))),
        );
        let memory = Memory::based(self.register(*address), 0);
        operands.push(memory.base);
        self.emit(instruction.with_address(memory.address).volatile(), &operands);
        Some(())
    }

    /// `tbl` and `tbx`: (any old value, tables..., indices).
    fn table_intrinsic(&mut self, call: Call, row: Row, count: usize) -> Option<()> {
        let (&[result], (&indices, mut tables)) = (call.results, call.arguments.split_last()?) else { return None };
        let old = if row.description().shape.is_tied { Some(*tables.split_off_first()?) } else { None };
        let (instruction, are_vectors) =
            (sized(row, self.type_of(result)), call.arguments.iter().all(|&value| self.type_of(value).is_vector()));
        (tables.len() == count && are_vectors && self.type_of(result).is_vector() && exists(&instruction))
            .then_some(())?;
        let (into, mut operands) = (self.result(result), SmallVec::<[Operand; 8]>::new());
        match old {
            Some(old) => operands
                .extend([Operand::new(Role::TiedDefinition, into), Operand::new(Role::TiedUse, self.source(old))]),
            None => operands.push(Operand::defined(into)),
        }
        for (&table, number) in tables.iter().zip(LIST..) {
            operands.push(if count == 1 {
                self.register(table).into()
            } else {
                Operand::fixed_use(self.source(table), v(number))
            });
            if number == LIST {
                operands.push(self.register(indices).into());
            }
        }
        self.emit(instruction, &operands);
        Some(())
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
