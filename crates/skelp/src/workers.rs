//! Compiling a module's functions and variables on several threads.
//!
//! The workers share two counters and nothing else that changes. One hands out batches, the largest functions first so
//! that no thread is left with a long one at the end. The other holds the first global known to fail: those before it
//! are still compiled, so the error reported is always that of the first in the module.

use std::cmp::Reverse;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use skelp_codegen::pipeline::Pipeline;
use skelp_codegen::statistics::Statistics;
use skelp_codegen::{Context, Target};
use skelp_ir::{Data, Error, FunctionAttributes, FunctionFlags, GlobalId, GlobalKind, Result};
use skelp_object::dwarf::Dwarf;
use skelp_object::{EntryData, Shard, Writer};
use skelp_read::{DataKind, Scratch, Source};

use crate::{Dump, Level, Options, Report, Workspace};

/// The bytes of input that repay starting a thread and warming its buffers.
const WORK_PER_THREAD: usize = 32 << 10;

/// The bytes of input that a worker takes at a time, unless one function has more.
const WORK_PER_BATCH: usize = 2 << 10;

/// What any function or variable costs, in the same measure.
const WORK_PER_GLOBAL: usize = 16;

/// What the workers read.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub source: &'a Source<'a>,
    /// One for each of the module's processors.
    pub targets: &'a [Result<Box<dyn Target>>],
    pub options: &'a Options,
    pub codegen: &'a skelp_codegen::Options,
    pub writer: Writer<'a>,
    /// `None` if the module has no debug information.
    pub dwarf: Option<&'a Dwarf<'a>>,
}

/// A global to compile, and an estimate of the work.
type Job = (GlobalId, usize);

struct Queue<'a> {
    batches: Vec<&'a [Job]>,
    next: AtomicUsize,
    first_failure: AtomicU32,
}

#[derive(Default)]
struct Worker {
    scratch: Scratch,
    data: Data,
    entry: EntryData,
    shard: Shard,
    statistics: Statistics,
    dumps: Vec<(GlobalId, Dump)>,
    failure: Option<(GlobalId, Error)>,
    busy: Option<Duration>,
}

impl Task<'_> {
    pub fn run(self, report: &mut Report) -> Result<Vec<Shard>> {
        let mut jobs = self.jobs();
        let threads = match jobs.iter().map(|&(_, work)| work).sum::<usize>() / WORK_PER_THREAD {
            0 | 1 => 1,
            worth => self
                .options
                .threads
                .or_else(|| thread::available_parallelism().ok())
                .map_or(1, |most| worth.min(most.get())),
        };
        if threads > 1 {
            jobs.sort_by_key(|&(_, work)| Reverse(work.ilog2()));
        }
        let queue =
            Queue { batches: batches(&jobs), next: AtomicUsize::new(0), first_failure: AtomicU32::new(u32::MAX) };

        let workers = thread::scope(|scope| {
            // If a thread cannot be started, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, || self.work(&queue)).ok();
            let others: Vec<_> = (1..threads).filter_map(spawn).collect();
            let mut workers = vec![self.work(&queue)];
            workers.extend(
                others.into_iter().map(|other| other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))),
            );
            workers
        });

        let (mut shards, mut dumps, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        for (worker, pipeline) in workers {
            report.add(&worker.statistics, &pipeline.observer, worker.busy);
            shards.push(worker.shard);
            dumps.extend(worker.dumps);
            failures.extend(worker.failure);
            if let Some(workspace) = &self.options.workspace {
                workspace.put_back(pipeline);
            }
        }
        let failure = failures.into_iter().min_by_key(|&(global, _)| global);
        dumps.retain(|&(global, _)| failure.as_ref().is_none_or(|&(last, _)| global <= last));
        dumps.sort_by_key(|&(global, _)| global);
        report.dumps.extend(dumps.into_iter().map(|(_, dump)| dump));
        failure.map_or(Ok(shards), |(_, error)| Err(error))
    }

    fn jobs(self) -> Vec<Job> {
        let defined = self.writer.module.globals.iter_enumerated().filter(|(_, global)| global.is_defined());
        let jobs = defined.filter_map(|(id, global)| match global.kind {
            GlobalKind::Function(_) => Some((id, WORK_PER_GLOBAL + self.source.body_size(id))),
            GlobalKind::Variable { .. } => Some((id, WORK_PER_GLOBAL)),
            _ => None,
        });
        jobs.collect()
    }

    fn work(self, queue: &Queue) -> (Box<Worker>, Box<Pipeline>) {
        let mut worker = Box::<Worker>::default();
        let mut pipeline = self.options.workspace.as_ref().and_then(Workspace::take).unwrap_or_default();
        let start = self.options.time_passes.then(Instant::now);
        while let Some(batch) = queue.batches.get(queue.next.fetch_add(1, Relaxed)) {
            for &(global, _) in batch.iter().filter(|(global, _)| global.raw() < queue.first_failure.load(Relaxed)) {
                let outcome =
                    panic::catch_unwind(AssertUnwindSafe(|| self.compile(&mut worker, &mut pipeline, global)));
                let name = || self.writer.module.name_of(global);
                for dump in pipeline.observer.dumps.drain(..) {
                    let function = String::from_utf8_lossy(name()).into_owned();
                    worker.dumps.push((global, Dump { function, pass: dump.pass, text: dump.text }));
                }
                if let Err(error) = outcome.unwrap_or_else(|_| Err(Error::internal("a pass panicked"))) {
                    queue.first_failure.fetch_min(global.raw(), Relaxed);
                    worker.failure = Some((global, error.in_symbol(name())));
                    // A pass that stops half way need not leave its buffers fit for reuse.
                    (worker.scratch, pipeline, worker.shard) = Default::default();
                }
            }
        }
        worker.busy = start.map(|start| start.elapsed());
        (worker, pipeline)
    }

    fn compile(self, worker: &mut Worker, pipeline: &mut Pipeline, global: GlobalId) -> Result<()> {
        if let GlobalKind::Function(attributes) = &self.writer.module.globals[global].kind {
            return self.compile_function(worker, pipeline, global, attributes);
        }
        self.source.read_data(global, DataKind::Initializer, &mut worker.scratch, &mut worker.data)?;
        self.writer.add_variable(&mut worker.shard, global, &worker.data)
    }

    fn compile_function(
        self,
        worker: &mut Worker,
        pipeline: &mut Pipeline,
        function: GlobalId,
        attributes: &FunctionAttributes,
    ) -> Result<()> {
        let Worker { scratch, entry, shard, statistics, .. } = worker;
        let module = self.writer.module;
        let wanted = &self.options.print_functions;
        let unprinted = !wanted.is_empty() && !wanted.iter().any(|name| name.as_bytes() == module.name_of(function));
        let quiet = unprinted.then(|| skelp_codegen::Options { print_after: Vec::new(), ..self.codegen.clone() });
        let context = Context {
            module,
            options: quiet.as_ref().unwrap_or(self.codegen),
            target: self.targets[attributes.processor as usize].as_deref().map_err(Error::clone)?,
            attributes,
            level: if attributes.flags.contains(FunctionFlags::OPTIMIZE_NONE) {
                Level::None
            } else {
                self.codegen.level
            },
            statistics,
        };
        let fragment = pipeline.compile(&context, |body| self.source.read_body(function, scratch, body))?;

        let prefix = (FunctionFlags::PREFIX_DATA, DataKind::Prefix, &mut entry.prefix);
        for (flag, kind, data) in [prefix, (FunctionFlags::PROLOGUE_DATA, DataKind::Prologue, &mut entry.prologue)] {
            if attributes.flags.contains(flag) {
                self.source.read_data(function, kind, scratch, data)?;
            } else if data.size > 0 {
                *data = Data::default();
            }
        }
        if let Some(dwarf) = self.dwarf {
            self.source.with_nodes(scratch, |nodes| dwarf.add_function(shard, fragment, entry, nodes))?;
        }
        self.writer.add_function(shard, fragment, entry)
    }
}

/// Cuts `jobs` into runs that are each worth a trip to the shared counter.
fn batches(jobs: &[Job]) -> Vec<&[Job]> {
    let mut total = 0;
    let batches = jobs.split_inclusive(|&(_, work)| {
        total += work;
        total >= WORK_PER_BATCH && std::mem::take(&mut total) > 0
    });
    batches.collect()
}
