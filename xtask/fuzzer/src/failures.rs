//! Starting libFuzzer again takes long, so a panic does not end the run. The smallest input that fails in each way is
//! kept in the folder that `SKELP_FAILURES` names. Without that folder, a failure is printed and aborts.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Mutex;
use std::{env, fs, panic, process};

use skelp::ErrorKind;

pub struct Failure {
    /// The same for failures that are likely to have one cause.
    kind: String,
    report: String,
}

/// The pipeline catches its own panics, so only the hook sees where they were.
static PANIC: Mutex<Option<Failure>> = Mutex::new(None);

/// Returns whether `work` succeeds. Refusing the input is no failure.
pub fn catch(work: impl FnOnce() -> skelp::Result<()>) -> Result<bool, Failure> {
    let aborting = panic::take_hook();
    panic::set_hook(Box::new(|panic| {
        let kind = panic.location().map(ToString::to_string).unwrap_or_default();
        *PANIC.lock().unwrap() = Some(Failure { kind, report: panic.to_string().replace('\n', " ") });
    }));
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(work));
    panic::set_hook(aborting);
    match (PANIC.lock().unwrap().take(), outcome) {
        (Some(failure), _) => Err(failure),
        (_, Ok(Err(error))) if error.kind() == ErrorKind::Internal => {
            let words = error.message().split(' ').filter(|word| word.chars().all(char::is_alphabetic));
            Err(Failure { kind: words.collect(), report: error.to_string() })
        }
        (_, outcome) => Ok(matches!(outcome, Ok(Ok(())))),
    }
}

impl Failure {
    pub fn keep(&self, input: &[u8]) {
        let Some(folder) = env::var_os("SKELP_FAILURES") else {
            eprintln!("ERROR: {}", self.report);
            process::abort()
        };
        let path = Path::new(&folder).join(format!("{:016x}", rustc_hash::FxBuildHasher.hash_one(&self.kind)));
        if !path.metadata().is_ok_and(|kept| kept.len() <= input.len() as u64) {
            fs::write(path, input).unwrap();
        }
    }
}
