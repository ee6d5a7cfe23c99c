//! `call`, `invoke` and `callbr`.

use std::borrow::Cow;

use skelp_ir::{CallFlags, Result};

use super::Host;
use super::body::BodyParser;
use super::metadata::Item;
use crate::lower::{Argument, Call, Exit, Operand, Reference};
use crate::program::{AttributeList, SourceType};

#[derive(Clone, Copy)]
pub enum CallKind {
    Plain,
    Tail,
    MustTail,
    Invoke,
    Branch,
}

impl<'a> BodyParser<'a> {
    /// A call after `tail` or the like.
    pub(super) fn marked_call(&mut self, kind: CallKind) -> Result<Operand> {
        self.text.expect_word(b"call")?;
        self.call(kind)
    }

    pub(super) fn call(&mut self, kind: CallKind) -> Result<Operand> {
        let (float_flags, convention) = (self.text.float_flags(), self.text.convention()?);
        let mut attributes = AttributeList::default();
        attributes.set_result(&self.value_attributes()?);
        let address_space = if self.text.is_at(b"addrspace") { self.address_space()? } else { 0 };
        // Either the type of the function, or only that of its result.
        let ty = self.ty()?;
        let stated = self.host.scope().composite(ty).and_then(|composite| composite.as_function());
        let (result, fixed) = stated.map_or((ty, None), |ty| (ty.result, ty.variadic.then_some(ty.parameters.len())));
        let stated = stated.map(|_| ty);
        let callee = match self.text.peek() {
            b'@' => Reference::Constant(self.global()?.raw()),
            _ => self.host.scope().pointer(address_space).and_then(|pointer| self.reference(pointer))?,
        };
        if self.host.builder.has_debug_information() {
            self.debug_call(callee)?;
        }
        let metadata = match self.arguments(stated, &mut attributes)? {
            Some(item) if self.host.builder.wants_metadata(callee) => self.text_of(item)?,
            _ => Cow::default(),
        };
        attributes.call = self.call_attributes()?;
        if self.text.eat(b'[') {
            self.list(b']', |this| this.bundle(callee))?;
        }
        let labels;
        let (flags, exit) = match kind {
            CallKind::Plain => (CallFlags::empty(), Exit::Next),
            CallKind::Tail => (CallFlags::TAIL, Exit::Next),
            CallKind::MustTail => (CallFlags::TAIL | CallFlags::MUST_TAIL, Exit::Next),
            CallKind::Invoke => {
                self.text.expect_word(b"to")?;
                let normal = self.label()?;
                self.text.expect_word(b"unwind")?;
                self.host.is_choice = true;
                (CallFlags::empty(), Exit::Invoke { normal, unwind: self.label()? })
            }
            CallKind::Branch => {
                self.text.expect_word(b"to")?;
                let default = self.label()?;
                labels = self.labels()?;
                (CallFlags::empty(), Exit::Labels { default, labels: &labels })
            }
        };
        let (attributes, metadata) = (&attributes, &metadata);
        self.host.builder.call(&Call {
            callee,
            result,
            fixed,
            convention,
            flags,
            float_flags,
            attributes,
            exit,
            metadata,
        })
    }

    /// Gives the builder the arguments, which must fit the `stated` function type. Returns the first that is metadata.
    #[inline]
    fn arguments(&mut self, stated: Option<SourceType>, list: &mut AttributeList) -> Result<Option<Item<'a>>> {
        let (mut count, mut first_metadata) = (0, None);
        self.text.expect(b'(')?;
        self.list(b')', |this| {
            if this.eat_ellipsis()? {
                return Ok(());
            }
            let (start, ty) = (this.text.position(), this.ty()?);
            if let Some(stated) = stated
                && let Some(&wanted) = this.host.scope().function_type(stated)?.parameters.get(count)
                && wanted != ty
            {
                return Err(this.text.locate(ty.unexpected(wanted), start));
            }
            let reference = if ty == SourceType::METADATA {
                first_metadata.get_or_insert(this.metadata()?);
                Reference::Metadata
            } else {
                let attributes = this.value_attributes()?;
                list.set_parameter(this.host.scope(), count as u32, &attributes);
                this.reference(ty)?
            };
            this.host.builder.argument(Argument { reference, ty });
            count += 1;
            Ok(())
        })?;
        if let Some(stated) = stated {
            let ty = self.host.scope().function_type(stated)?;
            let wanted = ty.parameters.len();
            require!(count == wanted || count > wanted && ty.variadic, "expected {wanted} arguments, found {count}");
        }
        Ok(first_metadata)
    }

    fn bundle(&mut self, callee: Reference) -> Result<()> {
        let tag = self.text.string()?;
        let Some(bundle) = self.host.builder.bundle(callee, || tag.into_owned())? else {
            return self.text.skip_group();
        };
        self.text.expect(b'(')?;
        self.list(b')', |this| {
            let ty = this.ty()?;
            let reference = this.reference(ty)?;
            let operand = this.host.builder.resolve(reference, ty)?;
            this.host.builder.bundle_operand(bundle, operand);
            Ok(())
        })
    }
}
