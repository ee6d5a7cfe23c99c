//! A readable dump of a function. Constants and addresses are written where they are used.
//!
//! ```text
//! function @twice -> (i32) {
//! b0(v0: i32):
//!     v2: i32 = ShiftLeft v0, 1
//!     Return v2
//! }
//! ```

use std::fmt::{self, Display, Formatter, from_fn};

use crate::{
    Block, Callee, Convention, Flags, Function, GlobalId, Module, Op, Ordering, PadId, Type, UNDEFINED_LANE, Value,
};

/// The text of `function`, which is a body in `module`.
pub fn print<'a>(module: &'a Module, function: &'a Function) -> impl Display + 'a {
    Printer { module, function }
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Display for Printer<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        writeln!(out, "function {} -> ({}) {{", self.global(function.global), commas(&function.signature.results))?;
        for (index, local) in function.locals.iter().enumerate() {
            let (size, alignment) = (local.size, local.alignment.bytes());
            writeln!(out, "    local{index}: {size} bytes, align {alignment}, {:?}", local.contents)?;
        }
        for block in function.blocks.indices() {
            self.block(out, block)?;
        }
        writeln!(out, "}}")
    }
}

impl Printer<'_> {
    fn block(&self, out: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let function = self.function;
        if function.instructions(block).is_empty() {
            return Ok(());
        }
        write!(out, "{block}")?;
        if !function.parameters(block).is_empty() {
            write!(out, "({})", self.definitions(function.parameters(block)))?;
        }
        match function.blocks[block].pad {
            PadId::NONE => writeln!(out, ":")?,
            pad => writeln!(out, ": {pad}")?,
        }
        for &value in function.instructions(block) {
            self.instruction(out, value)?;
            if function[value].op.is_terminator() {
                self.edges(out, block, value)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn instruction(&self, out: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let function = self.function;
        let instruction = &function[value];
        let results = match instruction.op {
            Op::Call | Op::Invoke => function.call_site(value).results.of(&function.lists),
            _ if instruction.ty == Type::VOID => &[],
            _ => std::slice::from_ref(&value),
        };
        write!(out, "    ")?;
        if !results.is_empty() {
            write!(out, "{} = ", self.definitions(results))?;
        }
        write!(out, "{:?}", instruction.op)?;
        if !function.operands(value).is_empty() {
            write!(out, " {}", self.uses(function.operands(value)))?;
        }
        self.details(out, value)?;
        if instruction.flags != Flags::empty() {
            write!(out, " [{}]", commas(instruction.flag_names()))?;
        }
        Ok(())
    }

    /// What an instruction keeps beside its operands.
    fn details(&self, out: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let function = self.function;
        let instruction = &function[value];
        match instruction.op {
            Op::Offset => write!(out, " {:+}", instruction.immediate() as i64),
            Op::Index => write!(out, " * {}", instruction.index()),
            Op::FloatClass | Op::FrameAddress | Op::ReturnAddress | Op::Record | Op::Relocated => {
                write!(out, " #{}", instruction.index())
            }
            Op::LifetimeStart | Op::LifetimeEnd => write!(out, " local{}", instruction.index()),
            Op::ThreadLocal => write!(out, " {}", self.global(GlobalId::from_raw(instruction.index()))),
            Op::Shuffle => {
                let lane = |&lane: &u64| if lane == UNDEFINED_LANE { "_".into() } else { lane.to_string() };
                write!(out, " <{}>", commas(function.shuffle_mask(value).iter().map(lane)))
            }
            Op::Load | Op::Store | Op::Atomic(_) => {
                let access = instruction.access();
                write!(out, " align {}", access.alignment.bytes())?;
                if access.ordering != Ordering::None {
                    write!(out, " {:?}", access.ordering)?;
                }
                if access.address_space != 0 {
                    write!(out, " space {}", access.address_space)?;
                }
                Ok(())
            }
            Op::Call | Op::Invoke => self.call_site(out, value),
            _ => Ok(()),
        }
    }

    fn call_site(&self, out: &mut Formatter<'_>, call: Value) -> fmt::Result {
        let site = self.function.call_site(call);
        match site.callee {
            Callee::Operand => {}
            Callee::Interleaved => out.write_str(" interleaved")?,
            Callee::StackMap => out.write_str(" stack-map")?,
            Callee::CompareExchangePair => out.write_str(" compare-exchange-pair")?,
            Callee::Intrinsic(global) => write!(out, " intrinsic {}", self.global(global))?,
            Callee::Assembly(index) => {
                let assembly = &self.function.assemblies[index as usize];
                write!(
                    out,
                    " asm \"{}\" \"{}\"",
                    assembly.template.escape_ascii(),
                    assembly.constraints.escape_ascii()
                )?;
            }
        }
        if site.convention != Convention::C {
            write!(out, " {:?}", site.convention)?;
        }
        if !site.flags.is_empty() {
            write!(out, " [{}]", commas(site.flags.iter_names().map(|(name, _)| name)))?;
        }
        Ok(())
    }

    fn edges(&self, out: &mut Formatter<'_>, block: Block, terminator: Value) -> fmt::Result {
        let function = self.function;
        for (position, edge) in function.edges_of(block).iter().enumerate() {
            write!(out, "{}{}", if position == 0 { " -> " } else { ", " }, edge.target)?;
            if !edge.arguments.is_empty() {
                write!(out, "({})", self.uses(function.arguments(edge)))?;
            }
            if edge.weight != 0 {
                write!(out, " weight {}", edge.weight)?;
            }
        }
        if matches!(function[terminator].op, Op::Switch | Op::JumpTable | Op::IndirectJump) {
            let cases = function.cases_of(terminator).iter();
            write!(out, " {{{}}}", commas(cases.map(|case| format!("{}: edge {}", case.value, case.edge))))?;
        }
        Ok(())
    }

    fn definitions(&self, values: &[Value]) -> String {
        commas(values.iter().map(|&value| format!("{value}: {}", self.function.type_of(value))))
    }

    fn uses(&self, values: &[Value]) -> String {
        commas(values.iter().map(move |&value| from_fn(move |out| self.operand(out, value))))
    }

    fn operand(&self, out: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let function = self.function;
        let Some(instruction) = function.values.get(value) else { return write!(out, "<missing {value}>") };
        let (ty, bits, index) = (instruction.ty, instruction.immediate(), instruction.index());
        match instruction.op {
            Op::Constant if ty == Type::I1 => write!(out, "{}", bits != 0),
            Op::Constant if ty.is_integer() => write!(out, "{}", ty.signed(bits)),
            Op::Constant => write!(out, "{ty} {bits:#x}"),
            Op::Words => write!(out, "{ty} {:x?}", function.words_of(value)),
            Op::Undefined => write!(out, "undefined"),
            Op::Global if bits == 0 => write!(out, "{}", self.global(GlobalId::from_raw(index))),
            Op::Global => write!(out, "{}{:+}", self.global(GlobalId::from_raw(index)), bits as i64),
            Op::External => write!(out, "@{}", function.externals[index as usize]),
            Op::Label => write!(out, "label {bits} of {}", self.global(GlobalId::from_raw(index))),
            Op::Local => write!(out, "local{index}"),
            Op::Exception(part) => write!(out, "exception{part}"),
            _ => write!(out, "{value}"),
        }
    }

    fn global(&self, global: GlobalId) -> impl Display {
        from_fn(move |out| match self.module.globals.get(global).map(|entry| self.module.string(entry.name)) {
            Some([]) | None => write!(out, "@{global}"),
            Some(name) => write!(out, "@{}", name.escape_ascii()),
        })
    }
}

fn commas(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
