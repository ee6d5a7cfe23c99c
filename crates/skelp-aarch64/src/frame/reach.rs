//! The accesses that need a scratch register: to slots beyond their offsets' reach, and to pooled constants.

use skelp_codegen::Context;
use skelp_codegen::frame::{Detour, Reaching};
use skelp_codegen::machine::{Address, Anchor, Function, Instruction, Register, Width};
use skelp_ir::CodeModel;

use crate::AArch64;
use crate::table::{Detail, Details, Mode, Row, from_base, immediate};

impl Reaching for AArch64 {
    fn detour(&self, context: &Context, function: &Function, access: &Instruction) -> Option<Detour> {
        let (address, width) = (access.address, access.width);
        let detail = Row::of(access).map_or(Detail::Memory, |row| row.description().shape.detail);
        if !matches!(detail, Detail::Memory | Detail::Prefetch | Detail::Pair) || address.has_base {
            return None;
        }
        let computing = |address| Row::Address.at(Width::Bits64).with_address(address);
        if address.anchor == Anchor::Constant {
            let (base, address) = match context.options.code_model {
                CodeModel::Large => (computing(Mode::Far.apply(address)), from_base(0)),
                _ => (Row::Adrp.at(Width::Bits64).with_address(address), Address { has_base: true, ..address }),
            };
            return Some(Detour { base, from: Register::NONE, address });
        }
        let slot = &function.frame.slots[address.slot()?];
        let offset = slot.offset.wrapping_add(address.displacement);
        let fits = |offset| match detail {
            Detail::Pair => immediate::is_pair_offset(offset, width),
            _ => immediate::is_offset(offset, width),
        };
        if fits(offset) {
            return None;
        }
        // A rounder base serves more of the accesses that follow.
        let rest = [0xfff, 0xff].into_iter().map(|mask| offset & mask).find(|&rest| fits(rest)).unwrap_or(0);
        Some(Detour { base: computing(from_base(offset - rest)), from: slot.base, address: from_base(rest) })
    }
}
