//! What the readers need of the builder to take notes of debug information. None of it adds a row.

use skelp_ir::debug::{Kind, Operand, constant};

use super::{Builder, Reference};
use crate::debug::{Form, Notes, constant_node};

impl Builder<'_> {
    #[inline]
    pub fn has_debug_information(&self) -> bool {
        self.program.module.debug.is_present()
    }

    #[inline]
    pub fn notes(&mut self) -> &mut Notes {
        &mut self.state.notes
    }

    /// To be called before each instruction.
    #[inline]
    pub fn begin_noted_instruction(&mut self) {
        self.state.notes.begin_instruction(self.out);
    }

    /// Which debug intrinsic `callee` is, if any.
    pub fn debug_intrinsic(&self, callee: Reference) -> Option<Form> {
        let global = skelp_ir::GlobalId::from_raw(self.as_constant(callee).filter(|_| self.ignores(callee))?);
        Form::named(self.program.module.name_of(global).strip_prefix(b"llvm.dbg.")?)
    }

    /// To be called after the last instruction, when every value is defined.
    pub fn end_notes(&mut self) {
        self.begin_noted_instruction();
        for index in 0..self.state.notes.references.len() {
            let operand = self.debug_operand(self.state.notes.references[index]);
            self.state.notes.operands.push(operand.unwrap_or(Operand::Unknown));
        }
    }

    fn debug_operand(&self, reference: Reference) -> Option<Operand> {
        if let Some(node) = self.as_constant(reference).map(|id| constant_node(&self.scope, id))
            && node.kind == Kind::Constant
        {
            return (node.get(constant::BITS) <= 64).then(|| Operand::Number(node.get(constant::LOW)));
        }
        let Reference::Slot(slot) = reference else { return None };
        self.defined(slot).filter(|operand| operand.ty.is_leaf()).map(|operand| Operand::Value(operand.value))
    }
}
