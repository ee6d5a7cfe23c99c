//! The `llvm.x86.*` intrinsics. `table` gives each a rule, and a call is checked against that rule before it is selected.

mod scalar;
mod table;
mod vector;

use skelp_codegen::machine::Width;
use skelp_ir::{Error, GlobalId, Op, Type, Value};
use smallvec::SmallVec;

use super::{X86Rules, width_of};
use crate::table::{Immediate, Properties, Row};
use table::{Rule, rule_for};

#[derive(Clone, Copy)]
struct Call<'a> {
    operands: &'a [Value],
    results: &'a [Value],
    /// That of its row.
    width: Width,
}

/// A letter for each result and then, after a colon, for each operand: `v` for a vector, `g` for an integer of up to 32
/// or 64 bits, `p` for an address and `c` for a constant.
type Signature = SmallVec<[u8; 8]>;

impl Rule {
    fn row(self) -> Option<Row> {
        use Rule::*;
        match self {
            Plain(row) | Permute(row) | Shift(row, _) | LowLane(row, _) | Compare(row, _) | Test(row, _) => Some(row),
            Strings(row, _) | Load(row) | MaskedLoad(row) | MaskedStore(row) | Gather(row) | Carry(row, _) => Some(row),
            Read(row) | Random(row) | Write(row) | AtAddress(row, _) | Effect(row, _) | Counter(row, _) => Some(row),
            BitField(row) => Some(row),
            StoreBytes => Some(Row::Maskmovdqu),
            ProtectionKeys(_) | InTransaction | TextReading(_) | TextWriting(_) => None,
        }
    }

    fn signature(self) -> Signature {
        use Rule::*;
        let takes_constant = self.row().is_some_and(|row| row.description().immediate == Immediate::Byte);
        let (start, integers) = match self {
            Plain(row) => {
                let description = row.description();
                let fields = description.shape.fields().iter();
                let mut letters: Signature =
                    fields.map(|&field| if description.is_vector(field) { b'v' } else { b'g' }).collect();
                letters.insert(1, b':');
                letters.extend(takes_constant.then_some(b'c'));
                return letters;
            }
            Permute(_) | LowLane(Row::Cvtsd2ss, _) => ("v:vv", 0),
            Shift(..) => ("v:vg", 0),
            LowLane(..) => (if takes_constant { "v:vvc" } else { "v:v" }, 0),
            Compare(..) | Test(..) => ("g:vv", 0),
            Strings(Row::Pcmpistrm, None) => ("v:vvc", 0),
            Strings(Row::Pcmpestrm, None) => ("v:vgvgc", 0),
            Strings(Row::Pcmpistri | Row::Pcmpistrm, _) => ("g:vvc", 0),
            Strings(..) => ("g:vgvgc", 0),
            BitField(Row::Extrq) => ("v:vcc", 0),
            BitField(_) => ("v:vvcc", 0),
            Load(_) => ("v:p", 0),
            MaskedLoad(_) => ("v:pv", 0),
            MaskedStore(_) => (":pvv", 0),
            StoreBytes => (":vvp", 0),
            Gather(_) => ("v:vpvvc", 0),
            Carry(..) => ("gg:ggg", 0),
            Random(_) | Counter(Row::Rdtscp, _) => ("gg:", 0),
            Read(_) | ProtectionKeys(Row::Rdpkru) | InTransaction | TextWriting(_) => ("g:", 0),
            Write(_) if takes_constant => (":c", 0),
            Write(_) | ProtectionKeys(_) | TextReading(_) => (":g", 0),
            AtAddress(_, registers) => (":p", registers.len()),
            Effect(_, registers) => (":", registers.len()),
            Counter(_, registers) => ("g:", registers.len()),
        };
        start.bytes().chain(std::iter::repeat_n(b'g', integers)).collect()
    }

    /// Whether the call may be left out if nothing wants its results.
    fn is_pure(self) -> bool {
        use Rule::*;
        matches!(self, Plain(_) | Permute(_) | Shift(..) | LowLane(..) | Test(..) | Strings(..) | Carry(..))
    }
}

impl<'a> X86Rules<'a> {
    #[inline(never)]
    pub(super) fn intrinsic(&mut self, call: Value, name: GlobalId) {
        let name = String::from_utf8_lossy(self.context.module.name_of(name));
        let Some(rule) = name.strip_prefix("llvm.x86.").and_then(rule_for) else {
            return self.refuse(Error::unsupported(format_args!("the intrinsic {name}")));
        };
        let Some(call) = self.check_call(call, rule) else {
            return self.refuse(Error::unsupported(format_args!("the intrinsic {name} with these types and features")));
        };
        let missing = rule.row().map(|row| row.description().features_at(call.width) - self.features);
        if let Some((feature, _)) = missing.and_then(|missing| missing.iter_names().next()) {
            let feature = feature.to_lowercase();
            return self.refuse(Error::unsupported(format_args!("the intrinsic {name} without the feature {feature}")));
        }
        if !rule.is_pure() || call.results.iter().any(|&result| self.is_wanted(result)) {
            self.select_intrinsic(call, rule);
        }
    }

    /// `None` unless the operands and results are of the kinds that `rule` takes, and of a width that its row has.
    fn check_call(&self, call: Value, rule: Rule) -> Option<Call<'a>> {
        let function = self.function;
        let (operands, results) = (function.operands(call), function.call_site(call).results.of(&function.lists));
        let (signature, all) = (rule.signature(), || results.iter().chain(operands));
        let letters = || signature.iter().filter(|&&letter| letter != b':');
        let fits = |(&value, letter): (&Value, &u8)| match (letter, self.type_of(value)) {
            (b'v', ty) => ty.is_vector(),
            (b'p', ty) => ty == Type::I64,
            (b'c', _) => self.definition(value).op == Op::Constant,
            (_, ty) => ty.is_integer() && ty != Type::I1,
        };
        let is_counted = signature.len() == all().count() + 1 && signature[results.len()] == b':';
        if function[call].op != Op::Call || !is_counted || !all().zip(letters()).all(fits) {
            return None;
        }
        let Some(description) = rule.row().map(Row::description) else {
            return Some(Call { operands, results, width: Width::Bits64 });
        };
        let widths = |wanted| {
            all()
                .zip(letters())
                .filter(move |(_, letter)| **letter == wanted)
                .map(|(&value, _)| width_of(self.type_of(value)))
        };
        let width = match rule {
            Rule::Random(_) => widths(b'g').next(),
            _ if description.properties.contains(Properties::SIZED) => widths(b'g').last(),
            _ if description.properties.contains(Properties::PACKED) => {
                widths(b'v').max().or(Some(description.narrowest))
            }
            _ => Some(widths(b'v').min().map_or(Width::Bits64, |_| Width::Bits128)),
        };
        let width = width.filter(|width| (description.narrowest..=description.widest).contains(width))?;
        Some(Call { operands, results, width })
    }

    fn select_intrinsic(&mut self, call: Call, rule: Rule) {
        match rule {
            Rule::Plain(row) => self.plain(call, row, call.operands),
            Rule::Permute(row) => self.plain(call, row, &[call.operands[1], call.operands[0]]),
            Rule::Shift(by_constant, by_register) => self.shift_lanes(call, by_constant, by_register),
            Rule::LowLane(row, merge) => self.in_low_lane(call, row, merge),
            Rule::Compare(row, condition) => self.compare_low_lanes(call, row, condition),
            Rule::Test(row, condition) => self.test_lanes(call, row, call.operands[0], call.operands[1], condition),
            Rule::Strings(row, flag) => self.compare_strings(call, row, flag),
            Rule::Load(row) | Rule::MaskedLoad(row) | Rule::MaskedStore(row) => self.access_lanes(call, row),
            Rule::BitField(row) => self.bit_field(call, row),
            Rule::StoreBytes => self.store_bytes(call),
            Rule::Gather(row) => self.gather_lanes(call, row),
            Rule::Carry(without, with) => self.carry(call, without, with),
            Rule::Read(row) | Rule::Random(row) => self.read_state(call, row),
            Rule::Write(row) => self.write_state(call, row),
            Rule::AtAddress(row, registers) | Rule::Effect(row, registers) => self.effect(call, row, registers),
            Rule::Counter(row, registers) => self.read_counter(call, row, registers),
            Rule::ProtectionKeys(row) => self.protection_keys(call, row),
            Rule::InTransaction => self.in_transaction(call),
            Rule::TextReading(text) | Rule::TextWriting(text) => self.whole_sequence(call, text),
        }
    }

    /// The low byte of a constant operand.
    fn byte_of(&self, constant: Value) -> i32 {
        i32::from(self.function.as_constant(constant).unwrap_or(0) as u8)
    }
}
