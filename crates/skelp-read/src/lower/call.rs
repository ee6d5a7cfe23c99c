//! Calls of functions and of inline assembly.

use skelp_ir::{
    Assembly, CallFlags, CallSite, Callee, Error, Flags, GlobalId, Instruction, Op, Passing, PassingFlags, Result,
    Span, Type, Value,
};

use super::{Builder, Intrinsic, Label, Operand, Reference, expect_pointer};
use crate::program::attributes::{convention, text};
use crate::program::{AttributeList, Constant, Ty};

#[derive(Clone, Copy)]
pub struct Argument {
    pub reference: Reference,
    pub ty: Ty,
}

/// Where control goes after a call.
#[derive(Clone, Copy)]
pub enum Exit<'a> {
    Next,
    Invoke {
        normal: Label,
        unwind: Label,
    },
    /// `callbr`.
    Labels {
        default: Label,
        labels: &'a [Label],
    },
}

/// A call, apart from the arguments, which [`Builder::argument`] has been given.
pub struct Call<'a> {
    pub callee: Reference,
    pub result: Ty,
    /// The number of fixed parameters, if the callee is variadic.
    pub fixed: Option<usize>,
    pub convention: u32,
    /// `TAIL` and `MUST_TAIL`.
    pub flags: CallFlags,
    pub float_flags: Flags,
    pub attributes: &'a AttributeList,
    pub exit: Exit<'a>,
    /// The string in the first metadata argument, if [`Builder::wants_metadata`].
    pub metadata: &'a [u8],
}

impl Builder<'_> {
    #[inline]
    pub fn argument(&mut self, argument: Argument) {
        self.state.arguments.push(argument);
    }

    pub fn check_bundle(&self, callee: Reference, tag: impl FnOnce() -> Vec<u8>) -> Result<()> {
        let is_hint = self.intrinsic(callee).is_some_and(|(_, intrinsic)| intrinsic.is_hint());
        refuse!(!is_hint, "the operand bundle \"{}\"", text(&tag()));
        Ok(())
    }

    pub fn wants_metadata(&self, callee: Reference) -> bool {
        self.intrinsic(callee).is_some_and(|(_, intrinsic)| intrinsic.wants_metadata())
    }

    #[inline]
    fn intrinsic(&self, callee: Reference) -> Option<(GlobalId, Intrinsic)> {
        let Reference::Constant(id) = callee else { return None };
        let global = GlobalId::from_raw(id);
        Some((global, self.program.symbols.get(global)?.intrinsic?))
    }

    pub fn call(&mut self, call: &Call<'_>) -> Result<Operand> {
        let result = match self.intrinsic(call.callee) {
            Some((global, intrinsic)) if intrinsic.is_of_target() => self.real_call(call, Some(global)),
            Some((global, intrinsic)) => self.call_intrinsic(global, intrinsic, call),
            None => self.real_call(call, None),
        };
        self.state.arguments.clear();
        result
    }

    /// Puts the leaves of the arguments in `State::values`.
    pub(super) fn resolve_arguments(&mut self, skip_metadata: bool) -> Result<()> {
        self.state.values.clear();
        self.state.positions.clear();
        for index in 0..self.state.arguments.len() {
            let Argument { reference, ty } = self.state.arguments[index];
            self.state.positions.push(self.state.values.len() as u32);
            if !(skip_metadata && reference == Reference::Metadata) {
                let operand = self.resolve(reference, ty)?;
                self.push_leaves(operand)?;
            }
        }
        Ok(())
    }

    pub(super) fn plain_passing(&mut self, count: usize) -> Span {
        Span::append(&mut self.out.passing, std::iter::repeat_n(Passing::default(), count))
    }

    /// Adds what `list` says to `passing`. The leaves of the parameters start at `State::positions`.
    #[inline]
    pub(super) fn apply_passing(
        &mut self,
        passing: Span,
        list: &AttributeList,
        type_of: impl Fn(usize) -> Option<Ty>,
    ) -> Result<()> {
        if let Some(refusal) = &list.refusal {
            return Err(refusal.clone());
        }
        for &(position, stated) in &list.parameters {
            let Some(ty) = type_of(position as usize) else { malformed!("a parameter that is missing has attributes") };
            let is_indirect = stated.flags.intersects(PassingFlags::BY_VALUE | PassingFlags::STRUCT_RETURN);
            if is_indirect && !ty.is_pointer() || stated.extension().is_some() && !ty.has_integers() {
                malformed!("a parameter of {ty} has an attribute that is not for that type");
            }
            let first = self.state.positions[position as usize] as usize;
            let leaves = self.leaf_count(ty);
            for leaf in &mut passing.of_mut(&mut self.out.passing)[first..][..leaves] {
                let sized = if stated.size != 0 || leaf.size == 0 { stated } else { *leaf };
                *leaf = Passing { flags: leaf.flags | stated.flags, ..sized };
            }
        }
        Ok(())
    }

    fn real_call(&mut self, call: &Call<'_>, intrinsic: Option<GlobalId>) -> Result<Operand> {
        self.resolve_arguments(false)?;
        let mut site = CallSite {
            callee: intrinsic.map_or(Callee::Operand, Callee::Intrinsic),
            convention: convention(call.convention)?,
            flags: call.flags | call.attributes.call,
            passing: self.plain_passing(self.state.values.len()),
            results: Span::EMPTY,
            result_extension: call.attributes.result_extension,
        };
        let direct = if intrinsic.is_some() { intrinsic } else { self.resolve_callee(call, &mut site)? };
        let arguments = std::mem::take(&mut self.state.arguments);
        if let Some(callee) = direct {
            self.merge_callee(callee, call, &arguments, &mut site)?;
        }
        self.apply_passing(site.passing, call.attributes, |position| Some(arguments.get(position)?.ty))?;
        self.state.arguments = arguments;
        if let Some(fixed) = call.fixed {
            site.flags |= CallFlags::VARIADIC;
            let first = self.state.positions.get(fixed).map_or(site.passing.len(), |&first| first as usize);
            for leaf in &mut site.passing.of_mut(&mut self.out.passing)[first..] {
                leaf.flags |= PassingFlags::VARIADIC;
            }
        }
        site.result_extension = site.result_extension.filter(|_| call.result.is_integer());

        let operands = self.out.list(&self.state.values);
        let first_result = self.out.lists.len();
        let result = match call.result {
            Ty::VOID => Operand::VOID,
            ty => self.build(ty, |this, _, ty, _| this.result_row(ty))?,
        };
        let position = matches!(call.exit, Exit::Labels { .. }).then(|| self.result_row(Type::I32));
        site.results = Span::new(first_result, self.out.lists.len());
        if let Exit::Invoke { normal, unwind } = call.exit {
            let invoke = self.call_row(Op::Invoke, operands, site);
            self.add_edge(normal);
            self.add_edge(unwind);
            self.terminate(invoke)?;
            return Ok(result);
        }
        let row = self.call_row(Op::Call, operands, site);
        self.out.append(row);
        if let (Exit::Labels { default, labels }, Some(position)) = (call.exit, position) {
            refuse!(!matches!(site.callee, Callee::Assembly(_)), "callbr of something other than inline assembly");
            self.switch_on_position(position, default, labels.iter().copied())?;
        }
        Ok(result)
    }

    /// Adds the callee to the operands, or its template to the function. Returns the global that is called directly.
    #[inline]
    fn resolve_callee(&mut self, call: &Call<'_>, site: &mut CallSite) -> Result<Option<GlobalId>> {
        let mut ty = self.scope.pointer(0)?;
        if let Reference::Constant(id) = call.callee {
            let constant;
            (ty, constant) = self.scope.constant(id)?;
            if let Constant::Assembly(index) = constant {
                site.callee = self.add_assembly(self.scope.assembly(index).clone(), call.exit)?;
                return Ok(None);
            }
        }
        let callee = expect_pointer(self.resolve(call.callee, ty)?)?;
        self.state.values.push(callee);
        let row = &self.out[callee];
        Ok((row.op == Op::Global && row.immediate() == 0).then(|| GlobalId::from_raw(row.index())))
    }

    fn add_assembly(&mut self, mut assembly: Assembly, exit: Exit<'_>) -> Result<Callee> {
        self.spend((assembly.template.len() + assembly.constraints.len()) as u64 / 8)?;
        if let Exit::Labels { labels, .. } = exit {
            let constraints = assembly.constraints.split(|&byte| byte == b',');
            let stated = constraints.filter(|constraint| constraint.starts_with(b"!")).count();
            refuse!(stated != labels.len(), "a callbr without one `!i` constraint per label, as before LLVM 15");
            assembly.labels = Some(labels.len() as u32);
        }
        self.out.assemblies.push(assembly);
        Ok(Callee::Assembly(self.out.assemblies.len() as u32 - 1))
    }

    /// The callee's attributes hold for the call, if the two agree on its type.
    #[inline]
    fn merge_callee(
        &mut self,
        callee: GlobalId,
        call: &Call<'_>,
        arguments: &[Argument],
        site: &mut CallSite,
    ) -> Result<()> {
        let program = self.program;
        let symbol = &program.symbols[callee];
        let list = &program.lists[symbol.attributes as usize];
        if let Some(message) = &program.sets[list.set as usize].forbidden {
            let name = text(program.module.name_of(callee));
            return Err(Error::malformed(format_args!(
                "call of @{name}, which is marked \"dontcall-error\": {message}"
            )));
        }
        site.flags |= list.call;
        if list.parameters.is_empty() && list.result_extension.is_none() && list.refusal.is_none() {
            return Ok(());
        }
        let Ok(ty) = program.pool.function_type(symbol.ty) else { return Ok(()) };
        let fixed = arguments.iter().take(call.fixed.unwrap_or(usize::MAX)).map(|argument| argument.ty);
        if ty.result == call.result && fixed.eq(ty.parameters.iter().copied()) {
            site.result_extension = site.result_extension.or(list.result_extension);
            self.apply_passing(site.passing, list, |position| ty.parameters.get(position).copied())?;
        }
        Ok(())
    }

    fn result_row(&mut self, ty: Type) -> Value {
        let value = self.out.add(Instruction::new(Op::Result, ty, []));
        self.out.lists.push(value);
        value
    }

    pub(super) fn call_row(&mut self, op: Op, operands: Span, site: CallSite) -> Instruction {
        self.out.calls.push(site);
        Instruction::listed(op, Type::VOID, operands).with_index(self.out.calls.len() as u32 - 1)
    }
}
