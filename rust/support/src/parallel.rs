//! Spreads jobs over threads that live only for one call, so a forked child works too.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::{Error, Result, cancel, error};

/// Starting a thread takes about as long as going through this many bytes.
const BYTES_PER_THREAD: usize = 1 << 20;

/// More threads than this get no more bandwidth from memory. The kernels' buffers for them stay
/// under 16 MB.
const MAX_THREADS: usize = 16;

/// `TTFLAT_THREADS` if it is set, or else the CPUs that this process may run on.
pub fn default_threads() -> Result<NonZeroUsize> {
    let setting = std::env::var("TTFLAT_THREADS").unwrap_or_default();
    let text = setting.trim();
    if text.is_empty() {
        return Ok(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    }
    text.parse()
        .map_err(|_| error!(Value, "expected a number above 0 in TTFLAT_THREADS, found {text:?}"))
}

/// How many of the `allowed` threads are worth starting for work on so many bytes.
pub fn threads_for(allowed: Option<NonZeroUsize>, bytes: usize) -> Result<usize> {
    let worthwhile = (bytes / BYTES_PER_THREAD).min(MAX_THREADS);
    if worthwhile <= 1 {
        return Ok(1);
    }
    Ok(allowed.map_or_else(default_threads, Ok)?.get().min(worthwhile))
}

/// The result of `work` for each job, or the error of the earliest job that fails. Neither depends
/// on the number of threads. Each thread has a state of its own. Cancelling stops it between jobs.
pub fn map<J: Send, S: Default, T: Send>(
    threads: usize,
    jobs: Vec<J>,
    work: impl Fn(&mut S, J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    map_with_error(threads, jobs, work, |cancelled| cancelled)
}

/// [`map`] for work that has an error type of its own. `cancelled` converts the error of a
/// cancellation to that type.
pub fn map_with_error<J: Send, S: Default, T: Send, E: Send>(
    threads: usize,
    jobs: Vec<J>,
    work: impl Fn(&mut S, J) -> Result<T, E> + Sync,
    cancelled: fn(Error) -> E,
) -> Result<Vec<T>, E> {
    let threads = threads.clamp(1, jobs.len().max(1));
    let queue = Mutex::new(jobs.into_iter().enumerate());
    // Two threads that touch one new huge page both zero it, so each takes many adjacent jobs at
    // once. The shares shrink, so that all threads finish together.
    let next_share = || {
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let count = queue.len().div_ceil(2 * threads);
        (count > 0).then(|| queue.by_ref().take(count).collect::<Vec<_>>())
    };
    let first_failure = AtomicUsize::new(usize::MAX);
    let worker = || {
        let mut state = S::default();
        let mut results = Vec::new();
        for (index, job) in std::iter::from_fn(next_share).flatten() {
            if index > first_failure.load(Relaxed) {
                break;
            }
            let result = cancel::check().map_err(cancelled).and_then(|()| work(&mut state, job));
            if result.is_err() {
                first_failure.fetch_min(index, Relaxed);
            }
            results.push((index, result));
        }
        results
    };
    let mut results = run_on_threads(threads, &worker).map_err(cancelled)?;
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// All that `worker` returns, on this thread and on `threads - 1` others.
pub fn run_on_threads<T: Send>(
    threads: usize,
    worker: &(dyn Fn() -> Vec<T> + Sync),
) -> Result<Vec<T>> {
    if threads == 1 {
        return Ok(worker());
    }
    let token = cancel::Token::current();
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            helpers.extend(thread::Builder::new().spawn_scoped(scope, || token.run(worker)).ok());
        }
        let mut all = worker();
        for helper in helpers {
            all.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(all)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_errors_come_in_the_order_of_the_jobs() {
        let jobs: Vec<usize> = (0..500).collect();
        let fail_late =
            |_: &mut (), job| if job < 77 { Ok(job) } else { Err(error!(Value, "{job}")) };
        for threads in [1, 2, 7] {
            assert_eq!(map(threads, jobs.clone(), |_: &mut (), job| Ok(job)).unwrap(), jobs);
            assert_eq!(map(threads, jobs.clone(), fail_late).unwrap_err().message(), "77");
        }
    }
}
