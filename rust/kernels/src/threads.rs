//! Spreads work over threads that live only for one call, so a forked child works too.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::thread;

use ttflat_support::cancel;

use crate::error::{Error, ErrorKind, Result};
use crate::simd::Level;

/// Starting a thread takes about as long as converting this many bytes.
const BYTES_PER_THREAD: usize = 1 << 20;

/// More threads than this get no more bandwidth from memory. Their buffers stay under 16 MB.
const MAX_THREADS: usize = 16;

/// The elements in one job.
pub(crate) const JOB_ELEMENTS: usize = 256 << 10;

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
    let setting = std::env::var("TTFLAT_THREADS").unwrap_or_default();
    let text = setting.trim();
    if text.is_empty() {
        return Ok(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    }
    text.parse().map_err(|_| {
        Error::new(
            ErrorKind::Parameter,
            format_args!("expected a number above 0 in TTFLAT_THREADS, found {text:?}"),
        )
    })
}

impl Execution {
    /// How many threads to use for work on so many bytes.
    pub(crate) fn threads_for(self, bytes: usize) -> Result<usize> {
        let worthwhile = (bytes / BYTES_PER_THREAD).min(MAX_THREADS);
        if worthwhile <= 1 {
            return Ok(1);
        }
        let allowed = match self.threads {
            Some(threads) => threads,
            None => default_threads()?,
        };
        Ok(allowed.get().min(worthwhile))
    }
}

/// Splits `range` into ranges of `step`. The last may be shorter.
pub(crate) fn split_range(
    range: Range<usize>,
    step: usize,
) -> impl Iterator<Item = Range<usize>> + Clone {
    range.clone().step_by(step).map(move |start| start..range.end.min(start + step))
}

/// Runs `work` on every job, giving each thread its own state. Cancelling stops it between jobs.
pub(crate) fn run_jobs<J: Send, S: Default>(
    threads: usize,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(&mut S, J) -> Result<()> + Sync,
) -> Result<()> {
    if threads == 1 {
        return run_in_order(jobs, &work);
    }
    let jobs: Vec<_> = jobs.collect();
    let threads = threads.min(jobs.len()).max(1);
    let queue = Mutex::new(jobs.into_iter());
    // Two threads that touch one new huge page both zero it, so each takes many adjacent jobs at
    // once. The batches shrink, so that all threads finish together.
    let next_batch = || {
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let count = queue.len().div_ceil(2 * threads);
        (count > 0).then(|| queue.by_ref().take(count).collect::<Vec<_>>())
    };
    let worker = || run_in_order(std::iter::from_fn(next_batch).flatten(), &work);
    let token = cancel::Token::current();
    let helper = || token.run(worker).map_err(Error::interrupted)?;
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            helpers.extend(thread::Builder::new().spawn_scoped(scope, helper).ok());
        }
        let mut result = worker();
        for helper in helpers {
            let theirs = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            result = result.and(theirs);
        }
        result
    })
}

fn run_in_order<J, S: Default>(
    jobs: impl Iterator<Item = J>,
    work: &impl Fn(&mut S, J) -> Result<()>,
) -> Result<()> {
    let mut state = S::default();
    for job in jobs {
        cancel::check().map_err(Error::interrupted)?;
        work(&mut state, job)?;
    }
    Ok(())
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
        run_jobs(1, 0..100, work).unwrap();
    }

    #[test]
    fn cancelling_stops_every_thread_after_its_job() {
        use std::sync::atomic::{AtomicUsize, Ordering};

        for threads in [1, 3] {
            let token = cancel::Token::new();
            let started = AtomicUsize::new(0);
            let work = |_: &mut (), _| {
                token.cancel();
                started.fetch_add(1, Ordering::Relaxed);
                Ok(())
            };
            let mut result = Ok(());
            token.run(|| result = run_jobs(threads, 0..1000, work)).unwrap_err();
            assert_eq!(result.unwrap_err().kind(), ErrorKind::Interrupted);
            assert!(started.into_inner() <= threads);
        }
    }
}
