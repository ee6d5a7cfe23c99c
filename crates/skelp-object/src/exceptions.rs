//! A function's exception table (its LSDA), from which the personality routine learns where an exception lands.
//!
//! ```text
//! header    the encodings, and the distance to the base
//! sites     start, length, landing pad and first action of each run of calls; a call in no run ends the program
//! actions   chains of (selector, link): a positive selector catches, a negative one filters, zero cleans up
//! types     the type for selector n is the nth entry back from the base
//! base:
//! filters   lists of selectors, each ended by zero; selector -n is the list n - 1 bytes past the base
//! ```

use rustc_hash::FxHashMap;
use skelp_ir::{Alignment, Clause, Error, GlobalId, GlobalKind, LandingPad, Module, Result};

use crate::encode::Body;
use crate::section::Contents;
use crate::shard::{Piece, Role, Shard, Target};
use crate::text::{Lines, Local, Name};
use crate::unwind::THROUGH_SLOT;
use crate::{Fragment, Position, Writer, leb128};

/// Pointer encodings: a field that is left out, and one in unsigned LEB128.
const OMITTED: u8 = 0xff;
const LEB128: u8 = 0x01;

const TYPE_SIZE: usize = 4;

#[derive(Clone, Copy, Debug)]
struct Site {
    start: Position,
    end: Position,
    landing: Option<Position>,
    /// One more than an offset into `actions`, or 0 if there is only cleaning up to do.
    action: u32,
}

/// The parts of the table that are the same in machine code and in text.
#[derive(Debug, Default)]
pub(crate) struct ExceptionTable {
    sites: Vec<Site>,
    actions: Vec<u8>,
    filters: Vec<u8>,
    /// Each pad's action, once a site has needed it.
    pad_actions: Vec<Option<u32>>,
    selectors: FxHashMap<Option<GlobalId>, u64>,
}

impl ExceptionTable {
    /// Builds `fragment`'s table and returns its personality, unless no exception can land in it.
    pub fn build(&mut self, module: &Module, fragment: &Fragment) -> Result<Option<GlobalId>> {
        if fragment.throwing_calls.iter().all(|call| call.landing.is_none()) {
            return Ok(None);
        }
        self.sites.clear();
        self.actions.clear();
        self.filters.clear();
        self.pad_actions.clear();
        self.pad_actions.resize(fragment.pads.len(), None);
        self.selectors.clear();
        self.selectors.extend(fragment.selectors.iter().copied().zip(1..));
        for call in &fragment.throwing_calls {
            let mut site = Site { start: call.start, end: call.end, landing: None, action: 0 };
            if let Some((position, pad)) = call.landing {
                site.landing = Some(position);
                site.action = match self.pad_actions[pad.index()] {
                    Some(action) => action,
                    None => self.add_actions(&fragment.pads[pad])?,
                };
                self.pad_actions[pad.index()] = Some(site.action);
            }
            match self.sites.last_mut() {
                Some(last) if (last.landing, last.action) == (site.landing, site.action) => last.end = site.end,
                _ => self.sites.push(site),
            }
        }
        match &module.globals[fragment.global].kind {
            GlobalKind::Function(attributes) if attributes.personality.is_some() => Ok(attributes.personality),
            _ => Err(Error::malformed("a function with a landing pad needs a personality")),
        }
    }

    fn add_actions(&mut self, pad: &LandingPad) -> Result<u32> {
        if pad.clauses.is_empty() {
            return Ok(0);
        }
        let selector_of = |ty: &Option<GlobalId>| match self.selectors.get(ty) {
            Some(&selector) => Ok(selector),
            None => Err(Error::internal("a landing pad names a type that has no selector")),
        };
        let first = self.actions.len() as u32 + 1;
        for (index, clause) in pad.clauses.iter().enumerate() {
            let selector = match clause {
                Clause::Catch(ty) => selector_of(ty)? as i64,
                Clause::Filter(types) => {
                    let selector = -1 - self.filters.len() as i64;
                    for ty in types {
                        leb128::unsigned(&mut self.filters, selector_of(ty)?);
                    }
                    self.filters.push(0);
                    selector
                }
            };
            leb128::signed(&mut self.actions, selector);
            // The link is the distance from itself to the next record.
            self.actions.push((pad.cleanup || index + 1 < pad.clauses.len()).into());
        }
        if pad.cleanup {
            self.actions.extend_from_slice(&[0, 0]);
        }
        Ok(first)
    }

    /// Whether any action looks at the types or the filters.
    fn has_base(&self) -> bool {
        !self.actions.is_empty()
    }
}

impl Writer<'_> {
    pub(crate) fn encode_exceptions(&self, shard: &mut Shard, fragment: &Fragment, body: Body) {
        let table = std::mem::take(&mut shard.exceptions);
        let fields = table.sites.iter().flat_map(|site| {
            let landing = site.landing.map_or(0, |landing| body.prologue + landing);
            [body.prologue + site.start, site.end - site.start, landing, site.action].map(u64::from)
        });
        let sites_size: usize = fields.clone().map(leb128::unsigned_size).sum();

        let section = self.section_beside(fragment.global, Contents::Exceptions);
        shard.open(Piece::new(fragment.global, Role::Anonymous, section, Alignment::BYTE));
        shard.bytes.extend_from_slice(&[OMITTED, if table.has_base() { THROUGH_SLOT } else { OMITTED }]);
        if table.has_base() {
            let before_types = 1 + leb128::unsigned_size(sites_size as u64) + sites_size + table.actions.len();
            leb128::unsigned(&mut shard.bytes, (before_types + fragment.selectors.len() * TYPE_SIZE) as u64);
        }
        shard.bytes.push(LEB128);
        leb128::unsigned(&mut shard.bytes, sites_size as u64);
        fields.for_each(|field| leb128::unsigned(&mut shard.bytes, field));
        shard.bytes.extend_from_slice(&table.actions);
        for ty in fragment.selectors.iter().rev() {
            match *ty {
                Some(ty) => shard.push_field(self.architecture.relative[2], Target::Slot(ty), 0),
                None => shard.bytes.extend_from_slice(&[0; TYPE_SIZE]),
            }
        }
        shard.bytes.extend_from_slice(&table.filters);
        shard.close();
        shard.exceptions = table;
    }
}

impl ExceptionTable {
    pub fn print(&self, out: &mut Lines, fragment: &Fragment) {
        let function = fragment.global;
        let code = |position| Name::Local(Local::Code, function, position);
        let [table, header_end, sites, actions, base] =
            [0, 1, 2, 3, 4].map(|part| Name::Local(Local::Exceptions, function, part));
        let distance = |out: &mut Lines, to, from| out.directive("uleb128").name(to).text("-").name(from).end();

        out.label(table);
        out.bytes(&[OMITTED, if self.has_base() { THROUGH_SLOT } else { OMITTED }]);
        if self.has_base() {
            distance(out, base, header_end);
            out.label(header_end);
        }
        out.bytes(&[LEB128]);
        distance(out, actions, sites);
        out.label(sites);
        for site in &self.sites {
            distance(out, code(site.start), Name::start_of(function));
            distance(out, code(site.end), code(site.start));
            match site.landing {
                Some(landing) => distance(out, code(landing), Name::start_of(function)),
                None => out.bytes(&[0]),
            }
            out.directive("uleb128").number(site.action).end();
        }
        out.label(actions);
        out.bytes(&self.actions);
        for ty in fragment.selectors.iter().rev() {
            match *ty {
                Some(ty) => out.directive("long").name(Name::Slot(ty)).text("-.").end(),
                None => out.directive("long").text("0").end(),
            }
        }
        out.label(base);
        out.bytes(&self.filters);
    }
}
