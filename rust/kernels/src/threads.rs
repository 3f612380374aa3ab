//! Spreads work over threads that live only for one call, so a forked child works too.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::{Level, Result};

/// Starting a thread takes about as long as converting this many bytes.
const BYTES_PER_THREAD: usize = 1 << 20;

/// What a kernel may use. The result never depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Execution {
    /// At most this many threads; `None` for [`default_threads`].
    pub threads: Option<NonZeroUsize>,
    /// The instruction set.
    pub level: Level,
}

impl Default for Execution {
    fn default() -> Self {
        Self { threads: None, level: Level::best() }
    }
}

/// `TTFLAT_THREADS` if it is set, or else the CPUs that this process may run on.
pub fn default_threads() -> Result<NonZeroUsize> {
    match std::env::var("TTFLAT_THREADS").as_deref().map(str::trim) {
        Ok("") | Err(_) => Ok(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)),
        Ok(text) => text.parse().map_err(|_| {
            crate::Error(format!("expected a number above 0 in TTFLAT_THREADS, found {text:?}"))
        }),
    }
}

impl Execution {
    /// Runs `work` on every job, giving each thread its own state from `start`.
    pub(crate) fn each<J: Send, S>(
        self,
        bytes: usize,
        mut jobs: impl Iterator<Item = J> + Send,
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, J) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = match bytes / BYTES_PER_THREAD {
            0 | 1 => 1,
            worthwhile => self.threads.map_or_else(default_threads, Ok)?.get().min(worthwhile),
        };
        if threads == 1 {
            let mut state = start();
            return jobs.try_for_each(|job| work(&mut state, job));
        }
        let queue = Mutex::new(jobs);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let worker = || {
            let mut state = start();
            std::iter::from_fn(next).try_for_each(|job| work(&mut state, job))
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
            let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
            let own = worker();
            let joined = helpers.into_iter().map(|helper| helper.join());
            joined.fold(own, |all, one| {
                all.and(one.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }
}
