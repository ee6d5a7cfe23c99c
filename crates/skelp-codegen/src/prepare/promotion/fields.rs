//! Decides which locals can be promoted, and cuts each into fields.
//!
//! Every write covers whole fields, so none has to read the old contents. A read may take part of a field, or several.

use skelp_ir::{Function, Span, Type};

use crate::prepare::locals::{self, Place, Usage};

/// A bit for each byte of a local.
type Bytes = u64;

const LARGEST_LOCAL: u64 = Bytes::BITS as u64;
/// A longer copy is cheaper done in bulk.
const LONGEST_COPY: u64 = 32;
const WORD: u64 = 8;
const WORD_STARTS: Bytes = 0x0101_0101_0101_0101;

#[derive(Clone, Copy)]
pub struct Field {
    pub start: u64,
    pub end: u64,
    /// It has as many bits as the field.
    pub ty: Type,
}

#[derive(Clone, Copy, Default)]
struct Accesses {
    stays: bool,
    has_scalar: bool,
    /// Whether a scalar is wider than a word.
    has_wide: bool,
    written: Bytes,
    /// Where a write starts or ends, where a read starts, and where one ends.
    write_bounds: Bytes,
    read_starts: Bytes,
    read_ends: Bytes,
    /// The bytes of each scalar but its first.
    interior: Bytes,
}

#[derive(Default)]
pub struct Fields {
    accesses: Vec<Accesses>,
    /// The scalars that are not integers.
    typed: Vec<(Place, Type)>,
    /// By local: its part of `fields`, if it is promoted. Bytes that nothing writes are in no field.
    spans: Vec<Option<Span>>,
    pub fields: Vec<Field>,
}

impl Fields {
    /// Returns whether there is anything worth promoting.
    pub fn find(&mut self, function: &Function) -> bool {
        self.accesses.clear();
        self.typed.clear();
        let accesses =
            function.locals.iter().map(|local| Accesses { stays: local.size > LARGEST_LOCAL, ..Accesses::default() });
        self.accesses.extend(accesses);
        let mut candidates = self.accesses.iter().filter(|local| !local.stays).count();
        if candidates == 0 {
            return false;
        }
        locals::survey(function, |place, usage| {
            let local = &mut self.accesses[place.local];
            if !local.stays {
                local.note(place.offset, usage);
                candidates -= usize::from(local.stays);
                if let Usage::Load(ty) | Usage::Store(ty) = usage
                    && !ty.is_integer()
                {
                    self.typed.push((place, ty));
                }
            }
            candidates != 0
        });
        let is_worthwhile = self.accesses.iter().any(|local| local.is_promotable() && local.has_scalar);
        if is_worthwhile {
            self.cut();
        }
        is_worthwhile
    }

    fn cut(&mut self) {
        self.fields.clear();
        self.spans.clear();
        for local in &self.accesses {
            self.spans.push(local.is_promotable().then(|| Span::append(&mut self.fields, local.fields())));
        }
        for &(place, ty) in &self.typed {
            let fields = self.spans[place.local].unwrap_or_default().of_mut(&mut self.fields);
            if let Some(field) =
                fields.iter_mut().find(|field| field.start == place.offset && field.ty.bits() == ty.bits())
            {
                field.ty = ty;
            }
        }
    }

    /// The numbers of the fields of `local`, if it is promoted.
    #[inline]
    pub fn of(&self, local: usize) -> Option<Span> {
        self.spans[local]
    }

    /// The fields that have any of the `size` bytes at `place`, with their numbers.
    #[inline]
    pub fn overlapping(&self, place: Place, size: u64) -> impl Iterator<Item = (usize, Field)> {
        let fields = self.of(place.local).unwrap_or_default().range().map(|number| (number, self.fields[number]));
        fields.filter(move |(_, field)| field.start < place.offset + size && place.offset < field.end)
    }
}

impl Accesses {
    #[inline]
    fn note(&mut self, offset: u64, usage: Usage) {
        let (size, writes, is_scalar) = match usage {
            Usage::Load(ty) => (ty.bytes().into(), false, true),
            Usage::Store(ty) => (ty.bytes().into(), true, true),
            Usage::Source(size @ 1..=LONGEST_COPY) => (size, false, false),
            Usage::Destination(size @ 1..=LONGEST_COPY) => (size, true, false),
            _ => return self.stays = true,
        };
        let bytes = Bytes::MAX >> (LARGEST_LOCAL - size) << offset;
        let (start, end) = (1 << offset, bytes << 1 & !bytes);
        if writes {
            self.written |= bytes;
            self.write_bounds |= start | end;
        } else {
            self.read_starts |= start;
            self.read_ends |= end;
        }
        if is_scalar {
            self.interior |= bytes & !start;
            self.has_scalar = true;
            self.has_wide |= size > WORD;
        }
    }

    /// Parts of a vector or a wide number are reached more cheaply through memory.
    fn is_promotable(&self) -> bool {
        let overlaps = (self.write_bounds | self.read_starts | self.read_ends) & self.interior != 0;
        !(self.stays || self.has_wide && overlaps)
    }

    fn fields(&self) -> impl Iterator<Item = Field> {
        let mut bounds = self.write_bounds | (self.read_starts | WORD_STARTS) & !self.interior;
        let mut starts = bounds & self.written;
        std::iter::from_fn(move || {
            let start = (starts != 0).then(|| starts.trailing_zeros())?;
            starts &= starts - 1;
            bounds &= Bytes::MAX << start << 1;
            let end = bounds.trailing_zeros();
            Some(Field { start: start.into(), end: end.into(), ty: Type::integer(8 * (end - start)) })
        })
    }
}
