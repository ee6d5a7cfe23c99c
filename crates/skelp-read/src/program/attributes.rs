//! Attributes, by the names that they have in text. Most are hints or a front end's own, and are ignored.

use std::borrow::Cow;

use skelp_ir::{
    Alignment, CallFlags, Convention, Error, FramePointer, FunctionAttributes, FunctionFlags, Passing, PassingFlags,
    Processor, Result, Sign, StackProtector,
};
use smallvec::SmallVec;

use super::layout::alignment_of_bytes;
use super::{Scope, SourceType};
use crate::limits;

/// What follows the keyword of an attribute.
#[derive(Clone, Copy)]
pub enum Payload {
    None,
    Number(u64),
    Type(SourceType),
}

/// The attributes of one parameter, argument or result.
#[derive(Clone, Copy, Default)]
pub struct ValueAttributes {
    flags: PassingFlags,
    alignment: Option<Alignment>,
    stack_alignment: Option<Alignment>,
    pointee: Option<SourceType>,
    is_unaliased: bool,
    refused: Option<&'static str>,
}

impl ValueAttributes {
    #[inline]
    pub fn add(&mut self, keyword: &[u8], payload: Payload) -> Result<()> {
        match (keyword, payload) {
            (b"zeroext", _) => self.flags |= PassingFlags::ZERO_EXTEND,
            (b"signext", _) => self.flags |= PassingFlags::SIGN_EXTEND,
            (b"sret", _) => self.flags |= PassingFlags::STRUCT_RETURN,
            (b"nest", _) => self.flags |= PassingFlags::NEST,
            (b"noalias", _) => self.is_unaliased = true,
            (b"byval", Payload::Type(ty)) => {
                (self.flags, self.pointee) = (self.flags | PassingFlags::BY_VALUE, Some(ty))
            }
            (b"byval", _) => self.refused = Some("byval without a type"),
            (b"elementtype", Payload::Type(ty)) => self.pointee = Some(ty),
            (b"align", Payload::Number(bytes)) => self.alignment = Some(alignment_of_bytes(bytes)?),
            (b"alignstack", Payload::Number(bytes)) => self.stack_alignment = Some(alignment_of_bytes(bytes)?),
            (b"inalloca", _) => self.refused = Some("inalloca"),
            (b"preallocated", _) => self.refused = Some("preallocated"),
            (b"swiftself", _) => self.refused = Some("swiftself"),
            (b"swifterror", _) => self.refused = Some("swifterror"),
            (b"swiftasync", _) => self.refused = Some("swiftasync"),
            _ => {}
        }
        Ok(())
    }

    fn passing(&self, scope: &Scope<'_>) -> Result<Passing> {
        if let Some(name) = self.refused {
            return Err(Error::unsupported(format_args!("the attribute {name}")));
        }
        let mut passing = Passing { flags: self.flags, alignment: self.stack_alignment.unwrap_or_default(), size: 0 };
        match self.pointee.map(|ty| scope.measure(ty)) {
            Some(measure) if self.flags.contains(PassingFlags::BY_VALUE) => {
                let measure = measure?;
                passing.size = measure.size.try_into().unwrap_or(u32::MAX);
                passing.alignment = self.stack_alignment.or(self.alignment).unwrap_or(measure.alignments.required);
            }
            Some(Ok(measure)) => passing.size = measure.size.try_into().unwrap_or(u32::MAX),
            _ => {}
        }
        Ok(passing)
    }
}

/// The attributes of a function, a variable or a call as a whole.
#[derive(Clone, Default)]
pub struct AttributeSet {
    pub function: FunctionAttributes,
    pub call: CallFlags,
    pub processor: Processor,
    pub bind_now: bool,
    pub alignment: Option<Alignment>,
    pub buffer_size: Option<u64>,
    pub probes: bool,
    pub probe_interval: Option<u32>,
    /// The message of `dontcall-error`.
    pub forbidden: Option<String>,
    /// An attribute that no definition may have.
    pub refused: Option<String>,
}

impl AttributeSet {
    pub fn add(&mut self, keyword: &[u8], payload: Payload) -> Result<()> {
        self.call |= call_flag(keyword);
        let function = &mut self.function;
        function.flags |= match keyword {
            b"nounwind" => FunctionFlags::NO_UNWIND,
            b"uwtable" => FunctionFlags::UNWIND_TABLE,
            b"noreturn" => FunctionFlags::NO_RETURN,
            b"cold" => FunctionFlags::COLD,
            b"hot" => FunctionFlags::HOT,
            b"optnone" => FunctionFlags::OPTIMIZE_NONE,
            b"optsize" => FunctionFlags::OPTIMIZE_SIZE,
            b"minsize" => FunctionFlags::MINIMIZE_SIZE | FunctionFlags::OPTIMIZE_SIZE,
            b"naked" => FunctionFlags::NAKED,
            b"noredzone" => FunctionFlags::NO_RED_ZONE,
            b"noimplicitfloat" => FunctionFlags::NO_IMPLICIT_FLOAT,
            b"nocf_check" => FunctionFlags::NO_CONTROL_FLOW_CHECK,
            b"strictfp" => FunctionFlags::STRICT_FLOAT,
            _ => FunctionFlags::empty(),
        };
        match (keyword, payload) {
            (b"nonlazybind", _) => self.bind_now = true,
            (b"ssp", _) => function.stack_protector = StackProtector::Basic,
            (b"sspstrong", _) => function.stack_protector = StackProtector::Strong,
            (b"sspreq", _) => function.stack_protector = StackProtector::Required,
            (b"align", Payload::Number(bytes)) => self.alignment = Some(alignment_of_bytes(bytes)?),
            (b"alignstack", Payload::Number(bytes)) => function.stack_alignment = Some(alignment_of_bytes(bytes)?),
            (b"safestack" | b"shadowcallstack" | b"speculative_load_hardening" | b"fn_ret_thunk_extern", _)
            | (b"presplitcoroutine" | b"sanitize_memtag", _) => self.refused = Some(text(keyword).into_owned()),
            _ => {}
        }
        Ok(())
    }

    pub fn add_string(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.call |= call_string_flag(key);
        let number = || {
            let number = text(value).parse::<u32>();
            number.map_err(|_| Error::malformed(format_args!("the attribute \"{}\" needs a number", text(key))))
        };
        let function = &mut self.function;
        match (key, value) {
            (b"target-cpu", _) => self.processor.cpu = text(value).into_owned(),
            (b"target-features", _) => self.processor.features = text(value).into_owned(),
            (b"frame-pointer", b"none") => function.frame_pointer = FramePointer::None,
            (b"frame-pointer", b"reserved") => function.frame_pointer = FramePointer::Reserved,
            (b"frame-pointer", b"non-leaf" | b"non-leaf-no-reserve") => function.frame_pointer = FramePointer::NonLeaf,
            (b"frame-pointer", b"all") => function.frame_pointer = FramePointer::All,
            (b"frame-pointer", _) => malformed!("\"{}\" is not a value of \"frame-pointer\"", text(value)),
            // Inline probes give the same protection as a named probing function.
            (b"probe-stack", _) => self.probes = true,
            (b"stack-probe-size", _) => self.probe_interval = Some(number()?),
            (b"stack-protector-buffer-size", _) => self.buffer_size = Some(number()?.into()),
            (b"no-jump-tables", b"true") => function.flags |= FunctionFlags::NO_JUMP_TABLES,
            (b"disable-tail-calls", b"true") => function.flags |= FunctionFlags::NO_TAIL_CALLS,
            (b"stackrealign", _) => function.flags |= FunctionFlags::REALIGN_STACK,
            (b"branch-target-enforcement", b"" | b"true") => function.flags |= FunctionFlags::PROTECT_BRANCHES,
            (b"sign-return-address", b"non-leaf") => function.flags |= FunctionFlags::SIGN_RETURNS,
            (b"sign-return-address", b"all") => {
                function.flags |= FunctionFlags::SIGN_RETURNS | FunctionFlags::SIGN_LEAF_RETURNS;
            }
            (b"sign-return-address-key", b"a_key") => {}
            (b"dontcall-error", _) => self.forbidden = Some(text(value).into_owned()),
            (_, b"false" | b"0" | b"none" | b"skip" | b"xray-never") => {}
            _ if REFUSED.iter().any(|prefix| key.starts_with(prefix.as_bytes())) => {
                self.refused = Some(format!("\"{}\"", text(key)));
            }
            _ => {}
        }
        Ok(())
    }
}

/// How the keys start of the string attributes that ask the back end for something that it does not do.
const REFUSED: &[&str] = &[
    "patchable-function",
    "zero-call-used-regs",
    "instrument-function-",
    "fentry-call",
    "function-instrument",
    "xray-instruction-threshold",
    "split-stack",
    "no_caller_saved_registers",
    "no_callee_saved_registers",
    "interrupt",
    "use-soft-float",
    "sign-return-address",
    "branch-protection-pauth-lr",
    "ptrauth-",
    "aarch64_pstate_",
    "aarch64_new_",
    "bss-section",
    "data-section",
    "rodata-section",
    "relro-section",
    "implicit-section-name",
];

pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

pub fn call_flag(keyword: &[u8]) -> CallFlags {
    match keyword {
        b"noreturn" => CallFlags::NO_RETURN,
        b"nounwind" => CallFlags::NO_UNWIND,
        b"returns_twice" => CallFlags::RETURNS_TWICE,
        b"cold" => CallFlags::COLD,
        b"nobuiltin" => CallFlags::NO_BUILTIN,
        b"nocf_check" => CallFlags::NO_CONTROL_FLOW_CHECK,
        b"nomerge" => CallFlags::NO_MERGE,
        _ => CallFlags::empty(),
    }
}

/// The string attributes that change a call in a way that skelp does not implement. Each has one
/// of the top bits of `CallFlags`, which never leave the reader.
const REFUSED_IN_CALLS: [&str; 3] = ["trap-func-name", "no_callee_saved_registers", "aarch64_pstate_sm_enabled"];
pub const TRAP_FUNCTION: CallFlags = CallFlags::from_bits_retain(1 << 15);

pub fn call_string_flag(key: &[u8]) -> CallFlags {
    let position = REFUSED_IN_CALLS.iter().position(|refused| key == refused.as_bytes());
    position.map_or(CallFlags::empty(), |position| CallFlags::from_bits_retain(1 << (15 - position)))
}

/// Refuses a call that has one of the flags of [`call_string_flag`].
#[inline]
pub fn check_call_flags(flags: CallFlags) -> Result<()> {
    match REFUSED_IN_CALLS.get(flags.bits().leading_zeros() as usize) {
        Some(key) => Err(Error::unsupported(format_args!("a call with the attribute \"{key}\""))),
        None => Ok(()),
    }
}

/// All the attributes of a function or of a call.
#[derive(Clone, Default)]
pub struct AttributeList {
    /// A position in the program's sets; the first set is empty.
    pub set: u32,
    pub call: CallFlags,
    /// Its set has a reason why such a function cannot be called.
    pub forbids_calls: bool,
    pub result_extension: Option<Sign>,
    /// Only the parameters that are passed in some special way, by position.
    pub parameters: SmallVec<[(u32, Passing); 2]>,
    /// What the first two parameters point to is aligned so; memory intrinsics need to know.
    pub alignments: [Alignment; 2],
    /// A bit for each of the first 32 parameters that is `noalias`.
    pub unaliased: u32,
    /// The `elementtype` of the third parameter, which is the target of a statepoint.
    pub target_type: Option<SourceType>,
    /// The most that `parameters` add to the stack, with their padding.
    pub stack_bytes: u64,
    /// Reported when the function is defined or the call is read.
    pub refusal: Option<Error>,
}

impl AttributeList {
    pub fn set_result(&mut self, attributes: &ValueAttributes) {
        self.result_extension = Passing { flags: attributes.flags, ..Passing::default() }.extension();
    }

    #[inline]
    pub fn set_parameter(&mut self, scope: &Scope<'_>, position: u32, attributes: &ValueAttributes) {
        if let Some(alignment) = self.alignments.get_mut(position as usize) {
            *alignment = attributes.alignment.unwrap_or_default();
        }
        self.unaliased |= u32::from(attributes.is_unaliased).unbounded_shl(position);
        let is_placed = attributes.pointee.is_some() || attributes.stack_alignment.is_some();
        if !attributes.flags.is_empty() || is_placed || attributes.refused.is_some() {
            if position == 2 {
                self.target_type = attributes.pointee;
            }
            match attributes.passing(scope).and_then(|passing| self.make_room(passing)) {
                Ok(passing) => self.parameters.push((position, passing)),
                Err(refusal) => self.refusal = Some(refusal),
            }
        }
    }

    fn make_room(&mut self, passing: Passing) -> Result<Passing> {
        let copied = if passing.flags.contains(PassingFlags::BY_VALUE) { passing.size } else { 0 };
        self.stack_bytes += u64::from(copied) + passing.alignment.bytes();
        refuse!(self.stack_bytes > limits::ARGUMENT_BYTES, "arguments of more than {} bytes", limits::ARGUMENT_BYTES);
        Ok(passing)
    }
}

/// The keywords and numbers of calling conventions, and what skelp makes of them.
pub const CONVENTIONS: &[(&str, u32, Option<Convention>)] = &[
    ("ccc", 0, Some(Convention::C)),
    ("fastcc", 8, Some(Convention::Fast)),
    ("coldcc", 9, Some(Convention::Cold)),
    ("ghccc", 10, Some(Convention::Ghc)),
    ("anyregcc", 13, None),
    ("preserve_mostcc", 14, Some(Convention::PreserveMost)),
    ("preserve_allcc", 15, Some(Convention::PreserveAll)),
    ("swiftcc", 16, None),
    ("cxx_fast_tlscc", 17, None),
    ("tailcc", 18, Some(Convention::Tail)),
    ("swifttailcc", 20, None),
    ("preserve_nonecc", 21, Some(Convention::PreserveNone)),
    ("x86_stdcallcc", 64, None),
    ("x86_fastcallcc", 65, None),
    ("x86_thiscallcc", 70, None),
    ("intel_ocl_bicc", 77, None),
    ("x86_64_sysvcc", 78, Some(Convention::C)),
    ("win64cc", 79, Some(Convention::Win64)),
    ("x86_vectorcallcc", 80, None),
    ("x86_intrcc", 83, None),
    ("x86_regcallcc", 92, None),
    ("aarch64_vector_pcs", 97, None),
    ("aarch64_sve_vector_pcs", 98, None),
];

#[inline(always)]
pub fn convention(number: u32) -> Result<Convention> {
    if number == 0 { Ok(Convention::C) } else { other_convention(number) }
}

fn other_convention(number: u32) -> Result<Convention> {
    match CONVENTIONS.iter().find(|row| row.1 == number) {
        Some(&(_, _, Some(convention))) => Ok(convention),
        Some((name, ..)) => Err(Error::unsupported(format_args!("the calling convention {name}"))),
        None => Err(Error::unsupported(format_args!("the calling convention cc{number}"))),
    }
}
