//! Calls of target-independent intrinsics, as their rows in the table direct.

use skelp_ir::{CallFlags, Error, Flags, GlobalId, Instruction, MaskedAccess, Op, Result, Sign, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::arithmetic::FLOAT_FLAGS;
use super::intrinsic_table::{Lowering, Transfer};
use super::rewrite::{self, Invocation, Leaves};
use super::{Argument, Builder, Call, Exit, Intrinsic, Operand, Reference};
use crate::program::attributes::{check_call_flags, text};
use crate::program::{Constant, SourceType};

impl Builder<'_> {
    #[inline(never)]
    pub(super) fn call_intrinsic(
        &mut self,
        global: GlobalId,
        intrinsic: &Intrinsic,
        call: &Call<'_>,
    ) -> Result<Operand> {
        let program = self.program;
        let name = || text(program.module.name_of(global));
        match call.exit {
            Exit::Next => {}
            Exit::Invoke { normal, .. } if intrinsic.is_hint() && call.result == SourceType::VOID => {
                self.state.edges.has_lost_edges = true;
                return self.jump(normal);
            }
            Exit::Invoke { .. } if intrinsic.is_statepoint() => {}
            _ => return Err(Error::unsupported(format_args!("an invoke of the intrinsic {}", name()))),
        }
        let first = self.state.arguments.first().copied();
        let result = match (intrinsic.lowering, first) {
            (Lowering::Unknown, _) => return Err(Error::unsupported(format_args!("the intrinsic {}", name()))),
            _ if intrinsic.is_ignored(program.options.optimize) && call.result == SourceType::VOID => {
                Some(Operand::VOID)
            }
            (Lowering::Lifetime(op), _) if call.result == SourceType::VOID => self.lifetime(op)?,
            (Lowering::Memory(transfer), _) if call.result == SourceType::VOID => self.transfer(transfer, call)?,
            (Lowering::Hint, _) => Some(self.build(call.result, |this, _, ty, _| this.out.undefined(ty))?),
            (Lowering::Identity, Some(first)) => Some(self.resolve(first.reference, call.result)?),
            (Lowering::Number(number), _) => self.number(call.result, number),
            (Lowering::IsConstant, Some(first)) => self.number(call.result, self.is_manifest(first.reference).into()),
            (Lowering::ThreadLocal, Some(first)) => Some(self.thread_local(first, call.result)?),
            (Lowering::Safepoint(which), _) => self.safepoint_call(which, call)?,
            (Lowering::Root, Some(local))
                if let (&[_, metadata], SourceType::VOID) = (&self.state.arguments[..], call.result) =>
            {
                Some(self.root(local, metadata)?)
            }
            _ => self.lower_checked(intrinsic, call)?,
        };
        result.ok_or_else(|| Error::malformed(format_args!("{} is called with the wrong types", name())))
    }

    fn number(&mut self, ty: SourceType, number: i64) -> Option<Operand> {
        (ty.is_integer() && ty.ir.bits() <= 64).then(|| Operand { ty, value: self.out.constant(ty.ir, number as u64) })
    }

    fn is_manifest(&self, reference: Reference) -> bool {
        use Constant::*;
        let Some(id) = self.as_constant(reference) else { return false };
        matches!(self.scope.constant(id), Ok((_, Zero | Undefined | Number(_) | Wide { .. } | Elements(_))))
    }

    /// Computes the address here, rather than in the entry block as a direct use of the global would.
    fn thread_local(&mut self, argument: Argument, ty: SourceType) -> Result<Operand> {
        if let Some(id) = self.as_constant(argument.reference)
            && let (stated, Constant::Global(global)) = self.scope.constant(id)?
            && stated == ty
        {
            return Ok(Operand { ty, value: self.global(global)? });
        }
        self.resolve(argument.reference, ty)
    }

    /// Returns `None` if the types do not fit the intrinsic's signature.
    #[inline(never)]
    fn lower_checked(&mut self, intrinsic: &Intrinsic, call: &Call<'_>) -> Result<Option<Operand>> {
        let (mut arguments, mut types) = (SmallVec::<[Value; 4]>::new(), SmallVec::<[Type; 4]>::new());
        for index in 0..self.state.arguments.len() {
            let argument = self.state.arguments[index];
            if argument.reference != Reference::Metadata {
                arguments.push(self.intrinsic_argument(argument)?);
                types.push(argument.ty.ir);
            }
        }
        let mut results = SmallVec::<[Type; 2]>::new();
        if call.result != SourceType::VOID {
            self.flatten(call.result)?;
            results.extend(self.state.flattened.iter().map(|leaf| leaf.0));
        }
        if types.contains(&Type::VOID) || !intrinsic.accepts(&results, &types, self.out.pointer) {
            return Ok(None);
        }
        let mut flags = if intrinsic.is_constrained { Flags::PINNED } else { Flags::empty() };
        if call.result.has_floats() {
            flags |= call.float_flags & FLOAT_FLAGS;
        }
        let ty = results.first().copied().unwrap_or(Type::VOID);
        let invocation = Invocation { arguments: &arguments, ty, flags, metadata: call.metadata };
        let row = |op, ty, operands| Instruction::from_slice(op, ty, operands).with_flags(flags);
        let leaves: Leaves = match intrinsic.lowering {
            Lowering::One(op) => smallvec![self.out.append(row(op, ty, &arguments))],
            Lowering::Two(first, second) => {
                [row(first, ty, &arguments), row(second, results[1], &arguments)].map(|row| self.out.append(row)).into()
            }
            Lowering::Trap(system) => {
                check_call_flags(call.attributes.call)?;
                (0..arguments.len()).try_for_each(|position| invocation.immediate(self, position).map(drop))?;
                smallvec![self.out.append(row(Op::System(system), ty, &arguments))]
            }
            Lowering::Indexed(op) => {
                let last = arguments.len() - 1;
                let index = invocation.immediate(self, last)? as u32;
                smallvec![self.out.append(row(op, ty, &arguments[..last]).with_index(index))]
            }
            Lowering::Masked(access) => smallvec![self.masked(access, &invocation)],
            Lowering::FixedPoint(op, sign, saturates) => rewrite::fixed_point(self, &invocation, op, sign, saturates)?,
            Lowering::Custom(rewrite) | Lowering::Described(rewrite) => {
                self.spend(results.iter().chain(&types).map(|ty| u64::from(ty.lanes() + ty.bits() / 64)).sum())?;
                rewrite(self, &invocation)?
            }
            _ => return Ok(None),
        };
        Ok(Some(match call.result {
            SourceType::VOID => Operand::VOID,
            ty => self.build(ty, |_, index, _, _| leaves[index])?,
        }))
    }

    fn masked(&mut self, access: MaskedAccess, invocation: &Invocation<'_>) -> Value {
        let mut operands = SmallVec::<[Value; 4]>::from_slice(invocation.arguments);
        if operands.len() == 4 {
            operands.remove(if access.writes() { 2 } else { 1 });
        }
        self.out.append(Instruction::from_slice(Op::Masked(access), invocation.ty, &operands))
    }

    #[inline(always)]
    fn intrinsic_argument(&mut self, Argument { reference, ty }: Argument) -> Result<Value> {
        // Spaces from 256 on are x86's segments; the operations that intrinsics become cannot name them.
        refuse!(ty.has_pointers() && ty.address_space() >= 256, "an intrinsic applied to {}", { ty });
        Ok(self.resolve(reference, ty)?.value)
    }

    fn transfer(&mut self, transfer: Transfer, call: &Call<'_>) -> Result<Option<Operand>> {
        let &[destination, source, length, volatile] = &self.state.arguments[..] else { return Ok(None) };
        let [to, from] = call.attributes.alignments;
        let (op, inline, source_fits) = match transfer {
            Transfer::Copy { inline } => (Op::MemoryCopy(to.min(from)), inline, source.ty.is_pointer()),
            Transfer::Move => (Op::MemoryMove(to.min(from)), false, source.ty.is_pointer()),
            Transfer::Set { inline } => (Op::MemorySet(to), inline, source.ty == SourceType::I8),
        };
        if !(destination.ty.is_pointer() && source_fits && length.ty.is_integer()) {
            return Ok(None);
        }
        let volatile = self.resolve(volatile.reference, SourceType::I1)?.value;
        let mut flags = Flags::empty();
        flags.set(Flags::INLINE, inline);
        flags.set(Flags::TAIL, call.flags.contains(CallFlags::TAIL));
        flags.set(Flags::PINNED, self.out.as_constant(volatile) != Some(0));
        let (destination, source) = (self.intrinsic_argument(destination)?, self.intrinsic_argument(source)?);
        let length = self.resolve(length.reference, length.ty)?.value;
        let operands = [destination, source, self.resize(length, Sign::Unsigned, self.out.pointer)];
        self.out.append(Instruction::new(op, Type::VOID, operands).with_flags(flags));
        Ok(Some(Operand::VOID))
    }

    /// Before LLVM 22, a size came before the pointer.
    fn lifetime(&mut self, op: Op) -> Result<Option<Operand>> {
        let Some(&pointer) = self.state.arguments.last().filter(|last| last.ty.is_pointer()) else { return Ok(None) };
        let pointer = self.intrinsic_argument(pointer)?;
        let pointer = self.out[pointer];
        match pointer.op {
            Op::Local => _ = self.out.append(Instruction::new(op, Type::VOID, []).with_index(pointer.index())),
            Op::Undefined | Op::Allocate(_) => {}
            _ => self.lifetimes_are_unclear = true,
        }
        Ok(Some(Operand::VOID))
    }
}
