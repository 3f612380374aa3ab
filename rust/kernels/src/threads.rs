//! What a kernel may use, and how its jobs are spread over threads.

use std::num::NonZeroUsize;
use std::ops::Range;

use ttflat_support::{cancel, parallel};

use crate::error::{Error, ErrorKind, Result};
use crate::simd::Level;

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
    parallel::default_threads().map_err(|cause| Error::new(ErrorKind::Parameter, cause))
}

impl Execution {
    /// How many threads to use for work on so many bytes.
    pub(crate) fn threads_for(self, bytes: usize) -> Result<usize> {
        parallel::threads_for(self.threads, bytes)
            .map_err(|cause| Error::new(ErrorKind::Parameter, cause))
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
    parallel::map_with_error(threads, jobs.collect(), work, Error::interrupted).map(drop)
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
    use std::thread;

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
