//! The wrapper round every pass, which times it, dumps what it made and checks it.

use std::fmt::Write;
use std::time::{Duration, Instant};

use skelp_ir::{Error, Result};
use skelp_object::Fragment;

use crate::pipeline::Pass;
use crate::{Context, machine};

/// What a pass makes or changes.
pub trait Subject {
    /// Appends the text that `-print-after` shows.
    fn dump(&self, context: &Context, out: &mut String);

    /// Checks what must hold after `pass`.
    fn verify(&self, _context: &Context, _pass: Pass) -> Result<()> {
        Ok(())
    }
}

/// The function as it stood after one pass.
#[derive(Clone, Debug)]
pub struct Dump {
    pub pass: Pass,
    pub text: String,
}

#[derive(Debug)]
pub struct Observer {
    /// By pass, if `Options::time_passes` is set.
    pub times: [Duration; Pass::ALL.len()],
    /// In the order made. The caller takes them.
    pub dumps: Vec<Dump>,
}

impl Default for Observer {
    fn default() -> Self {
        Self { times: [Duration::ZERO; Pass::ALL.len()], dumps: Vec::new() }
    }
}

impl Observer {
    /// Runs `body`, which is `pass`, on `subject`.
    #[inline(always)]
    pub fn run<S: Subject, T>(
        &mut self,
        context: &Context,
        pass: Pass,
        subject: &mut S,
        body: impl FnOnce(&mut S) -> Result<T>,
    ) -> Result<T> {
        let options = context.options;
        let start = options.time_passes.then(Instant::now);
        let result = body(subject)?;
        if start.is_some() || options.verify || !options.print_after.is_empty() {
            self.observe(context, pass, subject, start)?;
        }
        Ok(result)
    }

    /// As `run`, for a pass that cannot fail.
    #[inline(always)]
    pub fn step<S: Subject>(
        &mut self,
        context: &Context,
        pass: Pass,
        subject: &mut S,
        body: impl FnOnce(&mut S),
    ) -> Result<()> {
        self.run(context, pass, subject, |subject| {
            body(subject);
            Ok(())
        })
    }

    /// Adds to the dump of `pass`, which has just run, if there is one.
    #[inline]
    pub fn annotate(&mut self, pass: Pass, write: impl FnOnce(&mut String)) {
        if let Some(dump) = self.dumps.last_mut().filter(|dump| dump.pass == pass) {
            write(&mut dump.text);
        }
    }

    #[cold]
    fn observe(&mut self, context: &Context, pass: Pass, subject: &dyn Subject, start: Option<Instant>) -> Result<()> {
        if let Some(start) = start {
            self.times[pass as usize] += start.elapsed();
        }
        if context.options.print_after.contains(&pass) {
            let mut text = String::new();
            subject.dump(context, &mut text);
            self.dumps.push(Dump { pass, text });
        }
        if context.options.verify {
            let placed =
                |error: Error| Error::new(error.kind(), format_args!("{} (after {})", error.message(), pass.name()));
            subject.verify(context, pass).map_err(placed)?;
        }
        Ok(())
    }
}

impl Subject for skelp_ir::Function {
    fn dump(&self, context: &Context, out: &mut String) {
        _ = writeln!(out, "{}", skelp_ir::print(context.module, self));
    }

    fn verify(&self, _context: &Context, _pass: Pass) -> Result<()> {
        skelp_ir::verify(self)
    }
}

impl Subject for machine::Function {
    fn dump(&self, context: &Context, out: &mut String) {
        if self.schedule.blocks.is_empty() {
            _ = writeln!(out, "{}", machine::print(context, self));
        } else {
            self.schedule.dump(context, self, out);
        }
    }

    fn verify(&self, context: &Context, pass: Pass) -> Result<()> {
        if pass == Pass::Schedule {
            // Scheduling checks each region while it still has the sequence.
            return Ok(());
        }
        let is_allocated = pass as usize >= Pass::Rewrite as usize;
        machine::verify(context, self, if is_allocated { machine::Stage::Allocated } else { machine::Stage::Selected })
    }
}

impl Subject for Fragment {
    fn dump(&self, _context: &Context, out: &mut String) {
        if self.is_text {
            out.push_str(&String::from_utf8_lossy(&self.code));
        } else {
            for (row, bytes) in self.code.chunks(16).enumerate() {
                _ = writeln!(out, "{:6x}: {bytes:02x?}", row * 16);
            }
        }
    }
}
