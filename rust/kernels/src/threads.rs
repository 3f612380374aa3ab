//! Spreads work over threads that live only for one call, so a forked child works too.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::{Level, Result};

/// Starting a thread takes about as long as converting this many bytes.
const BYTES_PER_THREAD: usize = 1 << 20;

/// Memory gives little more to more threads, and the buffers of this many stay under 16 MB.
const MAX_THREADS: usize = 16;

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
    /// How many threads to use for work on so many bytes.
    pub(crate) fn threads_for(self, bytes: usize) -> Result<usize> {
        Ok(match (bytes / BYTES_PER_THREAD).min(MAX_THREADS) {
            0 | 1 => 1,
            worthwhile => self.threads.map_or_else(default_threads, Ok)?.get().min(worthwhile),
        })
    }
}

/// Runs `work` on every job, giving each thread its own state.
pub(crate) fn share<J: Send, S: Default>(
    threads: usize,
    mut jobs: impl Iterator<Item = J>,
    work: impl Fn(&mut S, J) -> Result<()> + Sync,
) -> Result<()> {
    if threads == 1 {
        let mut state = S::default();
        return jobs.try_for_each(|job| work(&mut state, job));
    }
    let jobs: Vec<_> = jobs.collect();
    let threads = threads.min(jobs.len());
    let queue = Mutex::new(jobs.into_iter());
    // Two threads that touch one new huge page both zero it, so each takes a long stretch of jobs.
    // The stretches shrink, so that all finish together.
    let next = || {
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let count = queue.len().div_ceil(2 * threads.max(1));
        (count > 0).then(|| queue.by_ref().take(count).collect::<Vec<_>>())
    };
    let worker = || {
        let mut state = S::default();
        std::iter::from_fn(next).flatten().try_for_each(|job| work(&mut state, job))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_work_stays_on_the_calling_thread() {
        let execution = Execution { threads: NonZeroUsize::new(8), ..Execution::default() };
        let counts = [32 * 32 * 8, 3 << 20, 1 << 30].map(|bytes| execution.threads_for(bytes));
        assert_eq!(counts, [Ok(1), Ok(3), Ok(8)]);
        let caller = thread::current().id();
        let work = |_: &mut (), _| {
            assert_eq!(thread::current().id(), caller);
            Ok(())
        };
        share(1, 0..100, work).unwrap();
    }
}
