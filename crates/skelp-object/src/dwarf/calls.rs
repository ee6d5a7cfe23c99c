//! The entries of calls, which tell a debugger what a callee's parameters were on entry.

use gimli::constants::*;

use super::scribe::Scribe;
use super::store::{Link, To};
use super::{Call, Description};

/// DWARF 5 renumbered what GNU had added to version 4.
pub(super) struct Names {
    pub all_tail_calls: DwAt,
    call: DwTag,
    end: DwAt,
    is_tail_call: DwAt,
    declaration: DwAt,
    target: DwAt,
    argument: DwTag,
    value: DwAt,
}

const STANDARD: Names = Names {
    all_tail_calls: DW_AT_call_all_tail_calls,
    call: DW_TAG_call_site,
    end: DW_AT_call_return_pc,
    is_tail_call: DW_AT_call_tail_call,
    declaration: DW_AT_call_origin,
    target: DW_AT_call_target,
    argument: DW_TAG_call_site_parameter,
    value: DW_AT_call_value,
};

const GNU: Names = Names {
    all_tail_calls: DW_AT_GNU_all_tail_call_sites,
    call: DW_TAG_GNU_call_site,
    end: DW_AT_low_pc,
    is_tail_call: DW_AT_GNU_tail_call,
    declaration: DW_AT_abstract_origin,
    target: DW_AT_GNU_call_site_target,
    argument: DW_TAG_GNU_call_site_parameter,
    value: DW_AT_GNU_call_site_value,
};

impl Scribe<'_> {
    pub(super) fn call_names(&self) -> &'static Names {
        if self.dwarf.version >= 5 { &STANDARD } else { &GNU }
    }

    pub(super) fn call(&mut self, call: &Call, description: &Description) {
        let (dwarf, names) = (self.dwarf, self.call_names());
        // An address from elsewhere could fail a link that drops this function, so such a callee goes by its name.
        let declaration = match call.callee.filter(|&callee| !dwarf.writer.module.globals[callee].is_defined()) {
            Some(callee) => match dwarf.declarations.binary_search_by_key(&callee, |&(global, _)| global) {
                Ok(index) => Some(dwarf.declarations[index].1),
                Err(_) => return,
            },
            None => None,
        };
        self.begin(names.call);
        self.linked(names.end, DW_FORM_addr, To::Code(call.end));
        match (declaration, call.callee) {
            (Some(declaration), _) => self.reference(names.declaration, declaration),
            (None, Some(callee)) => {
                let bytes = [DW_OP_addr.0, 0, 0, 0, 0, 0, 0, 0, 0];
                let offset = self.expression_bytes(names.target, &bytes[..=dwarf.address_size()]) + 1;
                self.store.information.links.push(Link { offset, to: To::Global(callee) });
            }
            (None, None) => self.flag(names.is_tail_call, true),
        }
        let parent = self.end();
        for argument in call.arguments.of(&description.arguments) {
            self.begin(names.argument);
            self.expression(DW_AT_location, |out| {
                out.in_register(argument.register);
                Some(())
            });
            self.expression_bytes(names.value, argument.value.of(&description.expressions));
            self.end();
        }
        self.close(parent);
    }
}
