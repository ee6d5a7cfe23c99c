//! Calls of target-independent intrinsics, as their rows in the table direct.

use skelp_ir::{CallFlags, Error, Flags, GlobalId, Instruction, MaskedAccess, Op, Result, Sign, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::arithmetic::FLOAT_FLAGS;
use super::intrinsic_table::{Lowering, Transfer};
use super::rewrite::{self, Invocation, Leaves};
use super::{Argument, Builder, Call, Exit, Intrinsic, Operand, Reference};
use crate::program::attributes::text;
use crate::program::{Constant, Ty};

impl Builder<'_> {
    pub(super) fn call_intrinsic(
        &mut self,
        global: GlobalId,
        intrinsic: Intrinsic,
        call: &Call<'_>,
    ) -> Result<Operand> {
        let program = self.program;
        let name = || text(program.module.name_of(global));
        match call.exit {
            Exit::Next => {}
            Exit::Invoke { normal, .. } if intrinsic.is_hint() && call.result == Ty::VOID => return self.jump(normal),
            _ => return Err(Error::unsupported(format_args!("an invoke of the intrinsic {}", name()))),
        }
        let first = self.state.arguments.first().copied();
        let result = match (intrinsic.lowering, first) {
            (Lowering::Unknown, _) => return Err(Error::unsupported(format_args!("the intrinsic {}", name()))),
            (Lowering::Lifetime(_), _) if !program.options.optimize && call.result == Ty::VOID => Some(Operand::VOID),
            (Lowering::Hint, _) if call.result == Ty::VOID => Some(Operand::VOID),
            (Lowering::Hint, _) => Some(self.build(call.result, |this, _, ty, _| this.out.undefined(ty))?),
            (Lowering::Identity, Some(first)) => Some(self.resolve(first.reference, call.result)?),
            (Lowering::Number(number), _) => self.number(call.result, number),
            (Lowering::IsConstant, Some(first)) => self.number(call.result, self.is_manifest(first.reference).into()),
            (Lowering::ThreadLocal, Some(first)) => Some(self.thread_local(first, call.result)?),
            _ => self.lower_checked(intrinsic, call)?,
        };
        result.ok_or_else(|| Error::malformed(format_args!("{} is called with the wrong types", name())))
    }

    fn number(&mut self, ty: Ty, number: i64) -> Option<Operand> {
        (ty.is_integer() && ty.ir.bits() <= 64).then(|| Operand { ty, value: self.out.constant(ty.ir, number as u64) })
    }

    fn is_manifest(&self, reference: Reference) -> bool {
        use Constant::*;
        let Reference::Constant(id) = reference else { return false };
        matches!(self.scope.constant(id), Ok((_, Zero | Undefined | Number(_) | Wide { .. } | Elements(_))))
    }

    /// Computes the address here, rather than in the entry block as a direct use of the global would.
    fn thread_local(&mut self, argument: Argument, ty: Ty) -> Result<Operand> {
        if let Reference::Constant(id) = argument.reference
            && let (stated, Constant::Global(global)) = self.scope.constant(id)?
            && stated == ty
        {
            return Ok(Operand { ty, value: self.global(global)? });
        }
        self.resolve(argument.reference, ty)
    }

    /// Returns `None` if the types do not fit the intrinsic's signature.
    fn lower_checked(&mut self, intrinsic: Intrinsic, call: &Call<'_>) -> Result<Option<Operand>> {
        for &Argument { ty, .. } in &self.state.arguments {
            // Spaces from 256 on are x86's segments; the operations that intrinsics become cannot name them.
            refuse!(ty.has_pointers() && ty.address_space() >= 256, "an intrinsic applied to {ty}");
        }
        self.resolve_arguments(true)?;
        let arguments = SmallVec::<[Value; 4]>::from_slice(&self.state.values);
        let types: SmallVec<[Type; 4]> = arguments.iter().map(|&value| self.out.type_of(value)).collect();
        let mut results = SmallVec::<[Type; 2]>::new();
        if call.result != Ty::VOID {
            self.flatten(call.result)?;
            results.extend(self.state.flattened.iter().map(|leaf| leaf.0));
        }
        if !intrinsic.accepts(&results, &types, self.out.pointer) {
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
            Lowering::Indexed(op) => {
                let last = arguments.len() - 1;
                let index = invocation.immediate(self, last)? as u32;
                smallvec![self.out.append(row(op, ty, &arguments[..last]).with_index(index))]
            }
            Lowering::Masked(access) => smallvec![self.masked(access, &invocation)],
            Lowering::Memory(transfer) => smallvec![self.transfer(transfer, &invocation, call)?],
            Lowering::Lifetime(op) => self.lifetime(op, arguments[arguments.len() - 1]),
            Lowering::FixedPoint(op, sign, saturates) => rewrite::fixed_point(self, &invocation, op, sign, saturates)?,
            Lowering::Custom(rewrite) | Lowering::Described(rewrite) => {
                self.spend(results.iter().chain(&types).map(|ty| u64::from(ty.lanes() + ty.bits() / 64)).sum())?;
                rewrite(self, &invocation)?
            }
            _ => return Ok(None),
        };
        Ok(Some(match call.result {
            Ty::VOID => Operand::VOID,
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

    fn transfer(&mut self, transfer: Transfer, invocation: &Invocation<'_>, call: &Call<'_>) -> Result<Value> {
        let [destination, source] = call.attributes.alignments;
        let (op, inline) = match transfer {
            Transfer::Copy { inline } => (Op::MemoryCopy(destination.min(source)), inline),
            Transfer::Move => (Op::MemoryMove(destination.min(source)), false),
            Transfer::Set { inline } => (Op::MemorySet(destination), inline),
        };
        let mut flags = Flags::empty();
        flags.set(Flags::INLINE, inline);
        flags.set(Flags::TAIL, call.flags.contains(CallFlags::TAIL));
        flags.set(Flags::PINNED, invocation.immediate(self, 3)? != 0);
        let arguments = invocation.arguments;
        let operands = [arguments[0], arguments[1], self.resize(arguments[2], Sign::Unsigned, self.out.pointer)];
        Ok(self.out.append(Instruction::new(op, Type::VOID, operands).with_flags(flags)))
    }

    fn lifetime(&mut self, op: Op, pointer: Value) -> Leaves {
        let pointer = self.out[pointer];
        match pointer.op {
            Op::Local => _ = self.out.append(Instruction::new(op, Type::VOID, []).with_index(pointer.index())),
            Op::Undefined | Op::Allocate(_) => {}
            _ => self.lifetimes_are_unclear = true,
        }
        Leaves::new()
    }
}
