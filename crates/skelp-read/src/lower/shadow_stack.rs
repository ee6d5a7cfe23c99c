//! `llvm.gcroot`, and the constant that tells a collector about a function's roots.

use skelp_ir::{Block, Data, DataReference, Op, Result, ShadowStack, Value};

use super::{Argument, Builder, Operand, State};
use crate::program::data::Sum;

/// A local, and its metadata unless that is null.
pub type Root = (Value, Option<Sum>);

impl Builder<'_> {
    pub(super) fn root(&mut self, local: Argument, metadata: Argument) -> Result<Operand> {
        let has_map = self.program.collectors.map_of(self.out.global).is_some();
        refuse!(!has_map, "llvm.gcroot in a function whose strategy is not \"shadow-stack\"");
        require!(self.block() == Block::ENTRY, "llvm.gcroot must be in the entry block");
        let local = self.resolve(local.reference, local.ty)?;
        let is_local = local.ty.is_pointer() && self.out[local.value].op == Op::Local;
        require!(is_local, "the first argument of llvm.gcroot must be an alloca of fixed size");
        let Some(metadata) = self.as_constant(metadata.reference) else {
            malformed!("the second argument of llvm.gcroot must be a constant")
        };
        let metadata = self.scope.evaluate(self.scope.constant(metadata)?)?;
        refuse!(metadata.base.is_some(), "a difference of addresses as the metadata of a root");
        metadata.target.map_or(Ok(()), |target| self.program.check_place(target))?;
        let is_null = metadata.target.is_none() && metadata.addend == 0;
        self.state.roots.push((local.value, (!is_null).then_some(metadata)));
        Ok(Operand::VOID)
    }

    /// The roots that have metadata come first, so that the map need not list the others.
    #[cold]
    pub(super) fn finish_roots(&mut self) -> Result<()> {
        self.state.roots.sort_by_key(|(_, metadata)| metadata.is_none());
        let roots: Vec<_> = self.state.roots.iter().map(|&(local, _)| local).collect();
        let distinct: rustc_hash::FxHashSet<_> = roots.iter().collect();
        require!(distinct.len() == roots.len(), "an alloca is given to llvm.gcroot twice");
        let collectors = &self.program.collectors;
        let frame = |map| Box::new(ShadowStack { chain: collectors.chain, map, roots });
        self.out.safepoints.shadow_stack = collectors.map_of(self.out.global).map(frame);
        Ok(())
    }
}

impl State {
    /// Replaces `out` by the map of the body that was read last: two counts, and then the roots' metadata.
    pub fn write_frame_map(&self, pointer_size: u8, out: &mut Data) {
        let described = self.roots.iter().filter_map(|&(_, metadata)| metadata);
        let counts = [self.roots.len(), described.clone().count()];
        *out = Data { bytes: counts.map(|count| (count as u32).to_le_bytes()).concat(), ..Data::default() };
        for Sum { target, addend, .. } in described {
            let offset = out.bytes.len() as u64;
            let reference = |target| DataReference { offset, size: pointer_size, target, base: None, addend };
            out.references.extend(target.map(reference));
            out.bytes.extend(&if target.is_some() { 0 } else { addend }.to_le_bytes()[..pointer_size.into()]);
        }
        out.size = out.bytes.len() as u64;
    }
}
