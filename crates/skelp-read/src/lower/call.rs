//! Calls of functions and of inline assembly.

use skelp_ir::{
    CallFlags, CallSite, Callee, Convention, Error, Flags, GlobalId, Instruction, Op, Passing, PassingFlags, Result,
    ResultLayout, Span, Type, Value,
};
use smallvec::SmallVec;

use super::{Builder, Intrinsic, Label, Operand, Reference, expect_pointer};
use crate::program::attributes::{TRAP_FUNCTION, check_call_flags, convention, text};
use crate::program::{AttributeList, Constant, SourceType};

/// These ask for a register of their own.
const UNIQUE: PassingFlags = PassingFlags::STRUCT_RETURN.union(PassingFlags::NEST);

#[derive(Clone, Copy)]
pub struct Argument {
    pub reference: Reference,
    pub ty: SourceType,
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
    pub result: SourceType,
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

impl<'a> Builder<'a> {
    #[inline]
    pub fn argument(&mut self, argument: Argument) {
        self.state.arguments.push(argument);
    }

    pub fn wants_metadata(&self, callee: Reference) -> bool {
        self.intrinsic(callee).is_some_and(|(_, intrinsic)| intrinsic.wants_metadata())
    }

    /// Whether a call of `callee` that has no result makes no code.
    #[inline(always)]
    pub fn ignores(&self, callee: Reference) -> bool {
        self.intrinsic(callee).is_some_and(|(_, intrinsic)| intrinsic.is_ignored(self.program.options.optimize))
    }

    #[inline(always)]
    pub(super) fn intrinsic(&self, callee: Reference) -> Option<(GlobalId, &'a Intrinsic)> {
        let global = GlobalId::from_raw(self.as_constant(callee)?);
        Some((global, self.program.symbols.get(global)?.intrinsic.as_deref()?))
    }

    #[inline(always)]
    pub fn call(&mut self, call: &Call<'_>) -> Result<Operand> {
        let result = match self.intrinsic(call.callee) {
            Some((global, intrinsic)) if !intrinsic.is_of_target() => self.call_intrinsic(global, intrinsic, call),
            intrinsic => self.real_call(call, intrinsic.map(|(global, _)| global)),
        };
        self.state.arguments.clear();
        result
    }

    /// Fills `State::positions` for parameters of these types.
    #[inline]
    pub(super) fn find_positions(&mut self, types: impl Iterator<Item = SourceType> + Clone) {
        self.state.positions.clear();
        if !types.clone().all(SourceType::is_leaf) {
            let mut position = 0;
            for ty in types {
                self.state.positions.push(position);
                position += self.leaf_count(ty) as u32;
            }
            self.state.positions.push(position);
        }
    }

    #[inline]
    fn first_leaf_of(&self, parameter: usize) -> usize {
        self.state.positions.get(parameter).map_or(parameter, |&first| first as usize)
    }

    #[inline]
    pub(super) fn plain_passing(&mut self, count: usize) -> Span {
        let start = self.out.passing.len();
        self.out.passing.extend(std::iter::repeat_n(Passing::default(), count));
        Span::new(start, start + count)
    }

    /// Adds what `list` says to `passing`, once the positions of the parameters have been found.
    #[inline(always)]
    pub(super) fn apply_passing(
        &mut self,
        passing: Span,
        list: &AttributeList,
        result: SourceType,
        type_of: impl Fn(&Self, usize) -> Option<SourceType>,
    ) -> Result<()> {
        if let Some(refusal) = &list.refusal {
            return Err(refusal.clone());
        }
        if !self.state.positions.is_empty() {
            self.mark_members(passing, &type_of)?;
        }
        for &(position, stated) in &list.parameters {
            let Some(ty) = type_of(self, position as usize) else {
                malformed!("a parameter that is missing has attributes")
            };
            let is_address = stated.flags.intersects(PassingFlags::BY_VALUE | UNIQUE);
            if is_address && !ty.is_pointer() || stated.extension().is_some() && !ty.has_integers() {
                return Err(ty.unexpected("a parameter whose type suits its attributes"));
            }
            let first = self.first_leaf_of(position as usize);
            let leaves = self.leaf_count(ty);
            for leaf in &mut passing.of_mut(&mut self.out.passing)[first..][..leaves] {
                let sized = if stated.size != 0 || leaf.size == 0 { stated } else { *leaf };
                *leaf = Passing { flags: leaf.flags | stated.flags, ..sized };
            }
            if stated.flags.intersects(UNIQUE) {
                let mut others = passing.of(&self.out.passing).iter().enumerate().filter(|&(leaf, _)| leaf != first);
                let is_shared = others.any(|(_, other)| other.flags.intersects(stated.flags & UNIQUE));
                require!(!is_shared, "only one parameter can be sret, and only one nest");
                let has_both = stated.flags.contains(PassingFlags::STRUCT_RETURN) && result != SourceType::VOID;
                require!(!has_both, "a function with an sret parameter cannot have a result");
            }
        }
        Ok(())
    }

    /// Some conventions treat members unlike whole arguments, or keep an array together if its leaves have one type.
    #[inline(never)]
    fn mark_members(&mut self, passing: Span, type_of: &dyn Fn(&Self, usize) -> Option<SourceType>) -> Result<()> {
        for position in 0..self.state.positions.len() - 1 {
            let Some(ty) = type_of(self, position).filter(|ty| !ty.is_leaf()) else { continue };
            let [mut first, mut later] = [PassingFlags::MEMBER; 2];
            if self.scope.composite(ty).is_some_and(|ty| ty.second_element().is_some()) {
                self.flatten(ty)?;
                let is_uniform = self.state.flattened.windows(2).all(|pair| pair[0].0 == pair[1].0);
                first.set(PassingFlags::FIRST_ELEMENT, is_uniform);
                later.set(PassingFlags::LATER_ELEMENT, is_uniform);
            }
            let leaves = self.first_leaf_of(position)..self.first_leaf_of(position + 1);
            for (index, leaf) in passing.of_mut(&mut self.out.passing)[leaves].iter_mut().enumerate() {
                leaf.flags |= if index == 0 { first } else { later };
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn real_call(&mut self, call: &Call<'_>, intrinsic: Option<GlobalId>) -> Result<Operand> {
        if let Exit::Labels { labels, .. } = call.exit {
            self.drop_label_arguments(call.callee, labels.len());
        }
        let (first_operand, mut has_aggregates) = (self.out.lists.len(), false);
        let mut index = 0;
        while let Some(&Argument { reference, ty }) = self.state.arguments.get(index) {
            let operand = self.resolve(reference, ty)?;
            self.list_leaves(operand)?;
            has_aggregates |= !ty.is_leaf();
            index += 1;
        }
        self.state.positions.clear();
        if has_aggregates {
            let types: SmallVec<[SourceType; 8]> = self.state.arguments.iter().map(|argument| argument.ty).collect();
            self.find_positions(types.iter().copied());
        }
        let mut site = CallSite {
            callee: intrinsic.map_or(Callee::Operand, Callee::Intrinsic),
            convention: convention(call.convention)?,
            flags: call.flags | call.attributes.call,
            passing: self.plain_passing(self.out.lists.len() - first_operand),
            results: Span::EMPTY,
            result_layout: ResultLayout::default(),
            result_extension: call.attributes.result_extension,
        };
        let direct = if intrinsic.is_some() { intrinsic } else { self.resolve_callee(call, &mut site)? };
        if let Some(callee) = direct {
            self.merge_callee(callee, call, &mut site)?;
        }
        self.apply_passing(site.passing, call.attributes, call.result, Self::argument_type)?;
        // Clang names the trap function on every call, though it bears only on traps.
        site.flags.remove(TRAP_FUNCTION);
        check_call_flags(site.flags)?;
        if let Some(fixed) = call.fixed {
            if call.flags.contains(CallFlags::MUST_TAIL) {
                self.check_forwarding(site.convention)?;
            }
            site.flags |= CallFlags::VARIADIC;
            let first = self.first_leaf_of(fixed).min(site.passing.len());
            for leaf in &mut site.passing.of_mut(&mut self.out.passing)[first..] {
                leaf.flags |= PassingFlags::VARIADIC;
            }
        }
        site.result_extension = site.result_extension.filter(|_| call.result.is_integer());

        let first_result = self.out.lists.len();
        let operands = Span::new(first_operand, first_result);
        let result = match call.result {
            SourceType::VOID => Operand::VOID,
            ty => self.build(ty, |this, _, ty, _| this.result_row(ty))?,
        };
        site.result_layout = self.result_layout(call.result)?;
        let position = matches!(call.exit, Exit::Labels { .. }).then(|| self.result_row(Type::I32));
        site.results = Span::new(first_result, self.out.lists.len());
        if let Exit::Invoke { normal, unwind } = call.exit {
            let invoke = self.call_row(Op::Invoke, operands, site);
            self.state.edges.invokes.push(self.block());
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

    /// For a structure or array, `State::flattened` must have the leaves of `ty`.
    #[inline]
    pub(super) fn result_layout(&mut self, ty: SourceType) -> Result<ResultLayout> {
        if ty == SourceType::VOID || ty.is_leaf() && ty.ir.bits() <= 64 && !ty.ir.is_vector() {
            return Ok(ResultLayout::default());
        }
        let offsets = self.state.flattened.iter().map(|&(_, offset)| offset);
        let offsets = if ty.is_leaf() { Span::EMPTY } else { Span::append(&mut self.out.words, offsets) };
        Ok(ResultLayout { offsets, alignment: self.scope.measure(ty)?.alignments.preferred })
    }

    /// A variadic `musttail` call passes on the registers that the caller's named parameters leave.
    #[cold]
    fn check_forwarding(&self, convention: Convention) -> Result<()> {
        let own = &self.out.signature;
        require!(own.variadic && own.convention == convention, "a variadic musttail call must match its caller");
        let has_own_registers = matches!(convention, Convention::Ghc | Convention::PreserveNone);
        refuse!(has_own_registers, "a variadic musttail call with ghccc or preserve_nonecc");
        Ok(())
    }

    /// Adds the callee to the operands, or its template to the function. Returns the global that is called directly.
    #[inline(always)]
    fn resolve_callee(&mut self, call: &Call<'_>, site: &mut CallSite) -> Result<Option<GlobalId>> {
        let known = if let Reference::Slot(slot) = call.callee { self.near(slot) } else { None };
        let callee = match (known, self.as_constant(call.callee)) {
            (Some(callee), _) => callee,
            (None, Some(id)) => match self.scope.constant(id)? {
                (_, Constant::Assembly(index)) => {
                    site.callee = self.add_assembly(index, call.exit)?;
                    return Ok(None);
                }
                (ty, _) => self.resolve(call.callee, ty)?,
            },
            (None, None) => {
                let earlier = if let Reference::Slot(slot) = call.callee { self.defined(slot) } else { None };
                self.resolve(call.callee, earlier.map_or(self.scope.pointer(0)?, |callee| callee.ty))?
            }
        };
        let callee = expect_pointer(callee)?;
        self.out.lists.push(callee);
        let row = &self.out[callee];
        Ok((row.op == Op::Global && row.immediate() == 0).then(|| GlobalId::from_raw(row.index())))
    }

    /// Before LLVM 15, the labels of a `callbr` were also its last arguments, with ordinary constraints.
    #[cold]
    fn drop_label_arguments(&mut self, callee: Reference, labels: usize) {
        if let Some(Ok((_, Constant::Assembly(index)))) = self.as_constant(callee).map(|id| self.scope.constant(id))
            && !self.scope.assembly(index).constraints.contains(&b'!')
        {
            self.state.arguments.truncate(self.state.arguments.len().saturating_sub(labels));
        }
    }

    #[cold]
    fn add_assembly(&mut self, index: u32, exit: Exit<'_>) -> Result<Callee> {
        let mut assembly = self.scope.assembly(index).clone();
        self.spend((assembly.template.len() + assembly.constraints.len()) as u64 / 8)?;
        if let Exit::Labels { labels, .. } = exit {
            if !assembly.constraints.contains(&b'!') {
                assembly.constraints = mark_labels(&assembly.constraints, labels.len());
            }
            let stated = assembly.constraints.iter().filter(|&&byte| byte == b'!').count();
            require!(stated == labels.len(), "a callbr needs one `!i` constraint for each label");
            assembly.labels = Some(labels.len() as u32);
        }
        self.out.assemblies.push(assembly);
        Ok(Callee::Assembly(self.out.assemblies.len() as u32 - 1))
    }

    fn argument_type(&self, position: usize) -> Option<SourceType> {
        Some(self.state.arguments.get(position)?.ty)
    }

    /// The callee's attributes hold for the call, if the two agree on its type.
    #[inline(always)]
    fn merge_callee(&mut self, callee: GlobalId, call: &Call<'_>, site: &mut CallSite) -> Result<()> {
        let program = self.program;
        let symbol = &program.symbols[callee];
        let (list, own) = (&program.lists[symbol.attributes as usize], call.attributes);
        if list.forbids_calls {
            return Err(self.forbidden(callee, list));
        }
        site.flags |= list.call;
        let adds_nothing = list.result_extension == own.result_extension && list.parameters == own.parameters;
        if adds_nothing && list.refusal.is_none() {
            return Ok(());
        }
        let Ok(ty) = program.pool.function_type(symbol.ty) else { return Ok(()) };
        let fixed = self.state.arguments.iter().take(call.fixed.unwrap_or(usize::MAX)).map(|argument| argument.ty);
        if ty.result == call.result && fixed.eq(ty.parameters.iter().copied()) {
            site.result_extension = site.result_extension.or(list.result_extension);
            self.apply_passing(site.passing, list, call.result, Self::argument_type)?;
        }
        Ok(())
    }

    #[cold]
    fn forbidden(&self, callee: GlobalId, list: &AttributeList) -> Error {
        let name = text(self.program.module.name_of(callee));
        let message = self.program.sets[list.set as usize].forbidden.as_deref().unwrap_or_default();
        Error::malformed(format_args!("call of @{name}, which is marked \"dontcall-error\": {message}"))
    }

    #[inline(always)]
    fn result_row(&mut self, ty: Type) -> Value {
        let value = self.out.add(Instruction::new(Op::Result, ty, []));
        self.out.lists.push(value);
        value
    }

    #[inline(always)]
    pub(super) fn call_row(&mut self, op: Op, operands: Span, site: CallSite) -> Instruction {
        self.out.calls.push(site);
        Instruction::listed(op, Type::VOID, operands).with_index(self.out.calls.len() as u32 - 1)
    }
}

/// Makes labels of the last `count` constraints that are not clobbers.
fn mark_labels(constraints: &[u8], count: usize) -> Vec<u8> {
    let mut constraints: Vec<&[u8]> = constraints.split(|&byte| byte == b',').collect();
    for constraint in constraints.iter_mut().rev().filter(|constraint| !constraint.starts_with(b"~")).take(count) {
        *constraint = b"!i";
    }
    constraints.join(&b',')
}
