//! Statepoints and stack maps.
//!
//! What a statepoint records depends on the `gc.relocate`s that name its token, and those may come anywhere in the input,
//! even before it. So each is only noted when it is read, and [`super::stack_map`] writes the rows once the body is whole.

use skelp_ir::{Block, CallFlags, CallSite, Callee, Convention, Error, Instruction, Op, Result, Span, Type, Value};

use super::{Argument, Builder, Call, Operand, Reference, Use};
use crate::program::attributes::text;
use crate::program::{AttributeList, Constant, SourceType, SymbolKind};

/// The arguments of a statepoint before and after those of its call.
const LEADING: usize = 5;
const TRAILING: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SafepointCall {
    Statepoint,
    Relocate,
    Result,
    StackMap,
}

/// An operand bundle of a statepoint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bundle {
    Live,
    Deoptimization,
    /// Its operands are for code round the call, of which no strategy has any.
    Transition,
}

/// A safepoint that has been read.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub id: u64,
    pub patch_bytes: u16,
    pub call: Value,
    pub block: Block,
    /// The calling convention and the flags, if it is a statepoint.
    pub header: Option<[u32; 2]>,
    pub result: Operand,
    /// Both are in `State::operands`.
    pub live: Span,
    pub described: Span,
}

/// What a value of type `token` stands for.
#[derive(Clone, Copy)]
pub(super) enum Token {
    Point(usize),
    Pad(Block),
}

#[derive(Clone, Copy)]
pub(super) struct Relocation {
    pub token: u32,
    /// A row that is in no block yet.
    pub result: Operand,
    /// Positions in the `gc-live` bundle.
    pub base: u64,
    pub derived: u64,
}

#[derive(Default)]
pub struct State {
    /// The operands of the bundles of the call being read.
    bundled: Vec<(Bundle, Operand)>,
    pub(super) operands: Vec<Operand>,
    pub(super) points: Vec<Point>,
    tokens: Vec<Token>,
    pub(super) relocations: Vec<Relocation>,
    /// Each `gc.result` that came before its token, with the stand-in for it.
    pub(super) early_results: Vec<(u32, Operand)>,
}

impl State {
    #[inline]
    pub fn clear(&mut self) {
        self.bundled.clear();
        self.operands.clear();
        self.points.clear();
        self.tokens.clear();
        self.relocations.clear();
        self.early_results.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.points.is_empty() && self.relocations.is_empty() && self.early_results.is_empty()
    }

    pub(super) fn token(&mut self, token: Token) -> Operand {
        self.tokens.push(token);
        Operand { ty: SourceType::TOKEN, value: Value::new(self.tokens.len() - 1) }
    }
}

impl Builder<'_> {
    /// The kind of a bundle on a call of `callee`, or `None` if its operands do not matter.
    pub fn bundle(&self, callee: Reference, tag: impl FnOnce() -> Vec<u8>) -> Result<Option<Bundle>> {
        let intrinsic = self.intrinsic(callee).map(|(_, intrinsic)| *intrinsic);
        if intrinsic.is_some_and(|intrinsic| intrinsic.is_hint()) {
            return Ok(None);
        }
        match (&tag()[..], intrinsic.is_some_and(|intrinsic| intrinsic.is_statepoint())) {
            (b"gc-live", true) => Ok(Some(Bundle::Live)),
            (b"deopt", true) => Ok(Some(Bundle::Deoptimization)),
            (b"gc-transition", true) => Ok(Some(Bundle::Transition)),
            (tag, _) => Err(Error::unsupported(format_args!("the operand bundle \"{}\"", text(tag)))),
        }
    }

    pub fn bundle_operand(&mut self, bundle: Bundle, operand: Operand) {
        self.state.safepoints.bundled.push((bundle, operand));
    }

    /// Returns `None` if the types do not fit the intrinsic.
    #[inline(never)]
    pub(super) fn safepoint_call(&mut self, which: SafepointCall, call: &Call<'_>) -> Result<Option<Operand>> {
        refuse!(self.out.pointer != Type::I64, "a stack map on a target whose pointers have 32 bits");
        match (which, &self.state.arguments[..]) {
            (SafepointCall::Statepoint, &[id, bytes, target, count, flags, _, _, ..])
                if call.result == SourceType::TOKEN =>
            {
                self.statepoint(call, target, [id, bytes, count, flags]).map(Some)
            }
            (SafepointCall::StackMap, &[id, bytes, ..]) if call.result == SourceType::VOID => {
                self.stack_map(id, bytes).map(Some)
            }
            (SafepointCall::Relocate, &[token, base, derived]) if call.result.has_pointers() => {
                let (base, derived) = (self.literal(base)?, self.literal(derived)?);
                let token = self.token_slot(token)?;
                let result = self.projection(token, call.result)?;
                self.state.safepoints.relocations.extend(token.map(|token| Relocation {
                    token,
                    result,
                    base,
                    derived,
                }));
                Ok(Some(result))
            }
            (SafepointCall::Result, &[token]) if call.result != SourceType::VOID => {
                self.result(token, call.result).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn statepoint(&mut self, call: &Call<'_>, target: Argument, numbers: [Argument; 4]) -> Result<Operand> {
        let [id, bytes, count, flags] = numbers;
        let (count, flags, end) = (self.literal(count)?, self.literal(flags)?, self.state.arguments.len() - TRAILING);
        let mut is_counted = count == (end - LEADING) as u64;
        for position in end..end + TRAILING {
            is_counted = is_counted && self.literal(self.state.arguments[position])? == 0;
        }
        require!(is_counted, "a statepoint must have as many arguments as it states, and then two zeros");
        require!(flags < 4, "a statepoint cannot have the flags {flags}");
        self.state.arguments.truncate(end);
        self.state.arguments.drain(..LEADING);

        let ty = self.scope.function_type(self.target_type(call, target)?)?;
        let given = self.state.arguments.iter().map(|argument| argument.ty);
        let fixed = ty.variadic.then_some(ty.parameters.len());
        let fits = given.take(fixed.unwrap_or(usize::MAX)).eq(ty.parameters.iter().copied());
        require!(fits, "the arguments of a statepoint do not fit the type of its target");
        let mut attributes = AttributeList { result_extension: None, ..call.attributes.clone() };
        attributes.parameters.retain(|(position, _)| (LEADING..end).contains(&(*position as usize)));
        attributes.parameters.iter_mut().for_each(|(position, _)| *position -= LEADING as u32);
        let (callee, flags, block) = (target.reference, [call.convention, flags as u32], self.block());
        let inner =
            Call { callee, result: ty.result, fixed, flags: CallFlags::empty(), attributes: &attributes, ..*call };
        let result = self.real_call(&inner, None)?;

        let point = Point { header: Some(flags), result, ..self.point(block, id, bytes)? };
        let site = self.out.call_site(point.call);
        refuse!(site.callee != Callee::Operand, "a statepoint whose target is inline assembly");
        // The frame's size during such a call is not the one in the map.
        refuse!(site.convention == Convention::Tail, "a statepoint whose target is a tailcc function");
        if point.patch_bytes != 0 {
            let nowhere = self.out.undefined(self.out.pointer);
            self.out.operands_mut(point.call).last_mut().into_iter().for_each(|callee| *callee = nowhere);
        }
        let state = &mut self.state.safepoints;
        state.points.push(point);
        Ok(state.token(Token::Point(state.points.len() - 1)))
    }

    /// Before LLVM 15, only the type of the pointer gave it.
    fn target_type(&self, call: &Call<'_>, target: Argument) -> Result<SourceType> {
        let declared = || match self.scope.constant(self.as_constant(target.reference)?) {
            Ok((_, Constant::Global(global))) => self.program.symbols.get(global),
            _ => None,
        };
        let declared = declared().filter(|symbol| symbol.kind == SymbolKind::Function).map(|symbol| symbol.ty);
        let ty = call.attributes.target_type.or(declared);
        ty.ok_or_else(|| Error::unsupported("an indirect statepoint whose target has no elementtype"))
    }

    fn stack_map(&mut self, id: Argument, bytes: Argument) -> Result<Operand> {
        for position in 2..self.state.arguments.len() {
            let Argument { reference, ty } = self.state.arguments[position];
            let operand = self.resolve(reference, ty)?;
            self.bundle_operand(Bundle::Deoptimization, operand);
        }
        let site = CallSite { callee: Callee::StackMap, flags: CallFlags::NO_UNWIND, ..CallSite::default() };
        let call = self.call_row(Op::Call, Span::EMPTY, site);
        self.out.append(call);
        let point = self.point(self.block(), id, bytes)?;
        self.state.safepoints.points.push(point);
        Ok(Operand::VOID)
    }

    /// Makes a safepoint of the call that was placed last.
    fn point(&mut self, block: Block, id: Argument, bytes: Argument) -> Result<Point> {
        let call = self.last_instruction().ok_or_else(|| Error::internal("a safepoint has no call"))?;
        let site = self.out[call].index() as usize;
        self.out.calls[site].flags |= CallFlags::SAFEPOINT | CallFlags::NO_MERGE | CallFlags::NO_BUILTIN;
        let (id, patch_bytes) = (self.literal(id)?, self.literal(bytes)?.try_into());
        let patch_bytes = patch_bytes.map_err(|_| Error::unsupported("more than 65535 bytes to be patched"))?;
        let State { bundled, operands, .. } = &mut self.state.safepoints;
        let [live, described] = [Bundle::Live, Bundle::Deoptimization].map(|wanted| {
            Span::append(operands, bundled.iter().filter(|(bundle, _)| *bundle == wanted).map(|&(_, operand)| operand))
        });
        bundled.clear();
        Ok(Point { id, patch_bytes, call, block, header: None, result: Operand::VOID, live, described })
    }

    fn literal(&mut self, Argument { reference, ty }: Argument) -> Result<u64> {
        let operand = self.resolve(reference, ty)?;
        let number = ty.is_integer().then(|| self.out.as_constant(operand.value)).flatten();
        number.ok_or_else(|| Error::malformed("the numbers of a statepoint or stack map must be constants"))
    }

    /// `None` for a constant, which an optimiser leaves in code that cannot be reached.
    fn token_slot(&mut self, Argument { reference, ty }: Argument) -> Result<Option<u32>> {
        match reference {
            _ if ty != SourceType::TOKEN => Err(ty.unexpected("a token")),
            Reference::Slot(slot) if self.as_constant(reference).is_none() => {
                if self.near(slot).is_none() {
                    self.state.dominance.doubtful.push(Use { slot, block: self.block() });
                }
                Ok(Some(slot))
            }
            _ => Ok(None),
        }
    }

    pub(super) fn token_in(&self, slot: u32) -> Result<Token> {
        let token = self.defined(slot).filter(|operand| operand.ty == SourceType::TOKEN);
        let token = token.and_then(|token| self.state.safepoints.tokens.get(token.value.index()));
        token.copied().ok_or_else(|| Error::malformed("expected the token of a statepoint"))
    }

    fn result(&mut self, token: Argument, ty: SourceType) -> Result<Operand> {
        let token = self.token_slot(token)?;
        if let Some(slot) = token.filter(|&slot| self.is_defined(slot)) {
            return self.result_of(slot, ty);
        }
        let stand_in = self.projection(token, ty)?;
        self.state.safepoints.early_results.extend(token.map(|slot| (slot, stand_in)));
        Ok(stand_in)
    }

    /// A value that is filled in later. Until then it is a parameter, because nothing is folded through one.
    fn projection(&mut self, token: Option<u32>, ty: SourceType) -> Result<Operand> {
        let op = if token.is_some() { Op::Parameter } else { Op::Undefined };
        self.build(ty, |this, _, ty, _| this.out.add(Instruction::new(op, ty, [])))
    }

    pub(super) fn result_of(&self, token: u32, ty: SourceType) -> Result<Operand> {
        let Token::Point(number) = self.token_in(token)? else { malformed!("a landingpad has no gc.result") };
        let result = self.state.safepoints.points[number].result;
        require!(result.ty == ty, "a gc.result of {ty} is taken from a call that gives {}", result.ty);
        Ok(result)
    }
}
