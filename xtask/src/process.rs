//! Running other programs.

use std::io::{Read, Seek};
use std::process::{Command, ExitStatus};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// The most characters of a failed program's complaint to repeat.
const COMPLAINT_LENGTH: usize = 600;

pub struct Outcome {
    pub status: ExitStatus,
    pub output: Vec<u8>,
    pub errors: String,
    /// On the wall clock.
    pub seconds: f64,
    /// In user and system mode, with the programs that it waited for.
    pub processor_seconds: f64,
    pub peak_mebibytes: f64,
}

impl Outcome {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.output).into_owned()
    }

    pub fn success(self) -> Result<Self> {
        let complaint: String = self.errors.trim().chars().take(COMPLAINT_LENGTH).collect();
        ensure!(self.status.success(), "{} {}", self.status, complaint.replace('\n', "\n      "));
        Ok(self)
    }
}

pub trait Run {
    /// Runs it to its end, whatever that is.
    fn finish(&mut self) -> Result<Outcome>;

    /// Runs it, and fails unless it exits with 0.
    fn run(&mut self) -> Result<Outcome>;

    /// The same program and arguments, ended after `seconds` of processor time or a long wait.
    fn limited(&self, seconds: u32) -> Command;
}

impl Run for Command {
    fn finish(&mut self) -> Result<Outcome> {
        let mut files = [tempfile::tempfile()?, tempfile::tempfile()?];
        self.stdout(files[0].try_clone()?).stderr(files[1].try_clone()?);
        let start = Instant::now();
        let usage = self.spawn().with_context(|| format!("cannot run {}", self.get_program().display()))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        let [mut output, mut errors] = [Vec::new(), Vec::new()];
        for (file, bytes) in files.iter_mut().zip([&mut output, &mut errors]) {
            file.rewind()?;
            file.read_to_end(bytes)?;
        }
        let errors = String::from_utf8_lossy(&errors).into_owned();
        let peak_mebibytes = usage.rusage.maxrss as f64 / f64::from(1 << 20);
        let processor_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Ok(Outcome { status: usage.status, output, errors, seconds, processor_seconds, peak_mebibytes })
    }

    fn run(&mut self) -> Result<Outcome> {
        self.finish()?.success().with_context(|| self.get_program().display().to_string())
    }

    fn limited(&self, seconds: u32) -> Command {
        let mut limited = command!("timeout", "--foreground", (20 * seconds).to_string());
        limited
            .args(["prlimit", "--core=0", &format!("--cpu={seconds}")])
            .arg(self.get_program())
            .args(self.get_args());
        limited
    }
}

/// Keeps this thread, and the programs that it starts from now on, to `count` cores.
pub fn keep_to_cores(count: usize) -> Result<()> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    let allowed = sched_getaffinity(None)?;
    ensure!(count <= allowed.count() as usize, "there are only {} cores", allowed.count());
    let mut chosen = CpuSet::new();
    (0..CpuSet::MAX_CPU).rev().filter(|&core| allowed.is_set(core)).take(count).for_each(|core| chosen.set(core));
    Ok(sched_setaffinity(None, &chosen)?)
}

/// The processor time so far of this process, and of the programs that it has waited for.
pub fn processor_seconds() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/stat")?;
    let ticks = status.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(4);
    Ok(ticks.map(str::parse::<f64>).sum::<Result<f64, _>>()? / rustix::param::clock_ticks_per_second() as f64)
}
