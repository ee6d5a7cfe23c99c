//! Chooses one place for each value wherever it has several, so that it moves as seldom as possible.

use skelp_ir::Span;
use skelp_ir::index_vec::IndexVec;

use crate::machine::Register;
use crate::whereabouts::{Name, Place, Whereabouts};

/// Where a debugger can get a value.
#[derive(Clone, Copy)]
pub enum Holder {
    Place(Place),
    /// It is what this register held when the function was entered, which the caller may know.
    Caller(Register),
}

#[derive(Clone, Copy)]
pub struct Leg {
    pub range: Span,
    pub holder: Holder,
}

#[derive(Default)]
pub struct Routes {
    routes: IndexVec<Name, Span>,
    legs: Vec<Leg>,
}

impl Routes {
    /// `asks_caller` says which parameters may be left to the caller where they have no place.
    pub fn find(&mut self, whereabouts: &Whereabouts, end: u32, asks_caller: impl Fn(Register) -> bool) {
        self.routes.clear();
        self.legs.clear();
        for name in whereabouts.names() {
            let fallback = whereabouts.arrival_of(name).filter(|&register| asks_caller(register)).map(Holder::Caller);
            let gap =
                |start, end| fallback.filter(|_| start < end).map(|holder| Leg { range: Span { start, end }, holder });
            let (first, mut rest, mut reached) = (self.legs.len(), whereabouts.stays_of(name), 0);
            while let Some(next) = rest.first() {
                let start = next.range.start.max(reached);
                let begun = rest.split_off(..rest.iter().take_while(|stay| stay.range.start <= start).count());
                let longest = begun.into_iter().flatten().max_by_key(|stay| stay.range.end);
                if let Some(stay) = longest.filter(|stay| stay.range.end > start) {
                    self.legs.extend(gap(reached, start));
                    self.legs.push(Leg { range: Span { start, ..stay.range }, holder: Holder::Place(stay.place) });
                    reached = stay.range.end;
                }
            }
            self.legs.extend(gap(reached, end));
            self.routes.push(Span::new(first, self.legs.len()));
        }
    }

    /// In order, and without overlap.
    #[inline]
    pub fn of(&self, name: Name) -> &[Leg] {
        self.routes[name].of(&self.legs)
    }

    pub fn at(&self, name: Name, offset: u32) -> Option<Holder> {
        let legs = self.of(name);
        let leg = legs.get(legs.partition_point(|leg| leg.range.end <= offset))?;
        (leg.range.start <= offset).then_some(leg.holder)
    }
}
