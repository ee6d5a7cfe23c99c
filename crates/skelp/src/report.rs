//! What a compilation did: its counts, times and dumps.

use std::time::{Duration, Instant};

use skelp_codegen::observer::Observer;
use skelp_codegen::statistics::Statistics;

use crate::{Counter, Mechanism, Pass};

/// Work that is done once for a module, beside the passes that run on each function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Reading everything but the bodies and initialisers.
    Module,
    /// Reading initialisers, and turning them and the functions into pieces of the output.
    Pieces,
    /// Running the system assembler.
    Assemble,
    /// Placing the pieces and resolving their references.
    Join,
}

impl Stage {
    pub const ALL: &[Self] = &[Self::Module, Self::Pieces, Self::Assemble, Self::Join];

    pub fn name(self) -> &'static str {
        ["module", "pieces", "assemble", "join"][self as usize]
    }
}

/// A function as it stood after one pass.
#[derive(Clone, Debug)]
pub struct Dump {
    pub function: String,
    pub pass: Pass,
    pub text: String,
}

/// Sums over all threads.
#[derive(Debug, Default)]
pub struct Report {
    /// In the module's order.
    pub dumps: Vec<Dump>,
    statistics: Statistics,
    passes: Observer,
    stages: [Duration; Stage::ALL.len()],
}

impl Report {
    /// How often `mechanism` applied.
    pub fn applications(&self, mechanism: Mechanism) -> u64 {
        self.statistics.mechanisms[mechanism as usize].get()
    }

    pub fn count(&self, counter: Counter) -> u64 {
        self.statistics.counters[counter as usize].get()
    }

    /// Zero unless [`crate::Options::time_passes`] is set.
    pub fn pass_time(&self, pass: Pass) -> Duration {
        self.passes.times[pass as usize]
    }

    /// Complete only if [`crate::Options::time_passes`] is set.
    pub fn stage_time(&self, stage: Stage) -> Duration {
        self.stages[stage as usize]
    }

    pub(crate) fn time<T>(&mut self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.stages[stage as usize] += start.elapsed();
        result
    }

    /// Adds what a worker counted in the time `busy`.
    pub(crate) fn add(&mut self, statistics: &Statistics, observer: &Observer, busy: Option<Duration>) {
        let totals = self.statistics.mechanisms.iter().chain(&self.statistics.counters);
        for (total, count) in totals.zip(statistics.mechanisms.iter().chain(&statistics.counters)) {
            total.set(total.get() + count.get());
        }
        self.passes.times.iter_mut().zip(observer.times).for_each(|(total, time)| *total += time);
        self.stages[Stage::Pieces as usize] += busy.unwrap_or_default().saturating_sub(observer.times.iter().sum());
    }
}
