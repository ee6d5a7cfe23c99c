//! The module's data layout: how wide pointers are and how each kind of type is aligned.

use skelp_ir::{Alignment, Kind, Result, Type};

use super::attributes::text;
use crate::ReadOptions;

#[derive(Clone, Copy, Debug, Default)]
pub struct Alignments {
    pub required: Alignment,
    pub preferred: Alignment,
}

impl Alignments {
    fn natural(bytes: u64) -> Self {
        let alignment = Alignment::at_least(bytes);
        Self { required: alignment, preferred: alignment }
    }
}

/// One entry of the layout string, such as `i64:32:64`.
#[derive(Clone, Copy)]
struct Rule {
    letter: u8,
    bits: u32,
    alignments: Alignments,
}

pub struct Layout {
    pub pointer: Type,
    pub pointer_alignments: Alignments,
    pub aggregate: Alignments,
    /// Address spaces whose pointers have another width than `pointer`.
    odd_spaces: Vec<u32>,
    /// In order of width.
    rules: Vec<Rule>,
    /// Of the integers of 1, 2, 4... 128 bits, which are asked for most.
    integers: [Alignments; 8],
}

/// What LangRef says holds unless the layout string says otherwise.
const IMPLIED: &str = "i8:8-i16:16-i32:32-i64:32:64-a:0:64";

/// The layout of a module that states none, for an architecture or a triple that starts with it.
pub fn usual_layout(architecture: &str) -> &'static str {
    if architecture.starts_with("hexagon") {
        "p:32:32-a:0-i64:64-v32:32-v64:64"
    } else if architecture.starts_with("aarch64") || architecture.starts_with("arm64") {
        "p270:32:32-p271:32:32-i8:8:32-i16:16:32-i64:64-i128:128"
    } else {
        "p270:32:32-p271:32:32-i64:64-i128:128-f80:128"
    }
}

impl Layout {
    /// From the layout and the triple that a module states, either of which may be empty.
    pub fn parse(stated: &[u8], triple: &[u8], options: ReadOptions) -> Result<Self> {
        let usual = || options.default_layout.unwrap_or_else(|| usual_layout(&text(triple))).into();
        let text = if stated.is_empty() { usual() } else { text(stated) };
        let mut layout = Self {
            pointer: Type::I64,
            pointer_alignments: Alignments::natural(8),
            aggregate: Alignments::default(),
            odd_spaces: Vec::new(),
            rules: Vec::new(),
            integers: Default::default(),
        };
        let mut widths = Vec::new();
        for (count, entry) in IMPLIED.split('-').chain(text.split('-')).enumerate() {
            refuse!(entry == "E", "a big-endian data layout");
            refuse!(count > crate::limits::NESTING as usize, "a data layout with so many entries");
            require!(layout.apply(entry, &mut widths).is_some(), "the data layout has a bad entry `{entry}`");
        }
        let bits = layout.pointer.bits();
        refuse!(bits != 32 && bits != 64, "pointers of {bits} bits");
        layout.odd_spaces.extend(widths.iter().filter(|(_, width)| *width != bits).map(|(space, _)| *space));
        layout.rules.sort_by_key(|rule| rule.bits);
        layout.integers = std::array::from_fn(|exponent| layout.search(Type::integer(1 << exponent)));
        Ok(layout)
    }

    fn apply(&mut self, entry: &str, widths: &mut Vec<(u32, u32)>) -> Option<()> {
        let Some(letter @ (b'p' | b'i' | b'f' | b'v' | b'a')) = entry.bytes().next() else { return Some(()) };
        let mut numbers = entry[1..].split(':').map(|part| if part.is_empty() { Some(0) } else { part.parse().ok() });
        let first: u32 = numbers.next()??;
        let bits = if letter == b'p' { numbers.next()?? } else { first };
        let required = numbers.next()??;
        let preferred = numbers.next().unwrap_or(Some(required))?;
        if [required, preferred].iter().any(|&bits| bits != 0 && (bits < 8 || !bits.is_power_of_two())) {
            return None;
        }
        let [required, preferred] = [required, preferred].map(|bits| Alignment::at_least(u64::from(bits / 8)));
        let alignments = Alignments { required, preferred };
        match letter {
            _ if bits > Type::MAX_INTEGER_BITS => return None,
            b'p' if first == 0 => (self.pointer, self.pointer_alignments) = (Type::integer(bits), alignments),
            b'p' => widths.push((first, bits)),
            b'a' => self.aggregate = alignments,
            _ => {
                self.rules.retain(|rule| (rule.letter, rule.bits) != (letter, bits));
                self.rules.push(Rule { letter, bits, alignments });
            }
        }
        Some(())
    }

    pub fn has_ordinary_pointers(&self, address_space: u32) -> bool {
        !self.odd_spaces.contains(&address_space)
    }

    /// For a scalar that is not a pointer, or a vector.
    #[inline]
    pub fn alignments(&self, ty: Type) -> Alignments {
        let exponent = ty.bits().trailing_zeros();
        match self.integers.get(exponent as usize) {
            Some(&alignments) if ty == Type::integer(1 << exponent) => alignments,
            _ => self.search(ty),
        }
    }

    fn search(&self, ty: Type) -> Alignments {
        let letter = match ty.kind() {
            _ if ty.is_vector() => b'v',
            Kind::Integer => b'i',
            _ => b'f',
        };
        let mut rules = self.rules.iter().filter(|rule| rule.letter == letter);
        let rule = if letter == b'i' {
            rules.clone().find(|rule| rule.bits >= ty.bits()).or_else(|| rules.next_back())
        } else {
            rules.find(|rule| rule.bits == ty.bits())
        };
        rule.map_or(Alignments::natural(ty.bytes().into()), |rule| rule.alignments)
    }
}

/// An alignment that the input states in bytes.
pub fn alignment_of_bytes(bytes: u64) -> Result<Alignment> {
    require!(bytes.is_power_of_two() && bytes <= 1 << 32, "the alignment {bytes} is not a power of two up to 2^32");
    Ok(Alignment::at_least(bytes))
}
