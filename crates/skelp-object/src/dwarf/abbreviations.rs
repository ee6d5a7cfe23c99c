//! Gives each shape of entry a code when it is first used, and describes it in `.debug_abbrev`.

use gimli::constants::*;
use skelp_ir::{Error, Result};

use super::store::Store;
use crate::leb128;

/// The codes are those that take two bytes. A smaller one may be padded, but LLVM then misreads it.
const FIRST_CODE: u16 = 1 << 7;
const MOST_CODES: u16 = (1 << 14) - FIRST_CODE;

pub(super) struct Abbreviations<'a> {
    shapes: Vec<&'a [u32]>,
    /// For each shape, its codes or zeros: without and with children, and again with references to other units.
    codes: Vec<[u16; 4]>,
    count: u16,
    bytes: Vec<u8>,
}

impl<'a> Abbreviations<'a> {
    pub fn new(store: &'a Store) -> Self {
        let mut shapes = vec![&[][..]; store.shapes.len()];
        store.shapes.iter().for_each(|(shape, &number)| shapes[number as usize] = shape);
        Self { codes: vec![[0; 4]; shapes.len()], shapes, count: 0, bytes: Vec::new() }
    }

    /// The two bytes that start an entry. One that `is_far` refers to another unit.
    #[inline]
    pub fn code(&mut self, shape: u32, has_children: bool, is_far: bool) -> Result<[u8; 2]> {
        let variant = usize::from(has_children) + 2 * usize::from(is_far);
        let mut code = self.codes[shape as usize][variant];
        if code == 0 {
            code = self.add(self.shapes[shape as usize], has_children, is_far)?;
            self.codes[shape as usize][variant] = code;
        }
        Ok([code as u8 | 0x80, (code >> 7) as u8])
    }

    fn add(&mut self, shape: &[u32], has_children: bool, is_far: bool) -> Result<u16> {
        let [tag @ (1..), ref attributes @ ..] = *shape else {
            return Err(Error::malformed("a type or an import in the debug information has no tag"));
        };
        if self.count == MOST_CODES {
            return Err(Error::unsupported(format_args!("more than {MOST_CODES} forms of debugging entry")));
        }
        let (code, out) = (FIRST_CODE + self.count, &mut self.bytes);
        self.count += 1;
        leb128::unsigned(out, code.into());
        leb128::unsigned(out, tag.into());
        out.push(has_children.into());
        for &attribute in attributes {
            let form = if is_far && attribute as u16 == DW_FORM_ref4.0 { DW_FORM_ref_addr.0 } else { attribute as u16 };
            leb128::unsigned(out, (attribute >> 16).into());
            leb128::unsigned(out, form.into());
        }
        out.extend([0, 0]);
        Ok(code)
    }

    /// The section, unless no entry was written.
    pub fn finish(&mut self) -> Option<Vec<u8>> {
        self.bytes.push(0);
        (self.count > 0).then(|| std::mem::take(&mut self.bytes))
    }
}
