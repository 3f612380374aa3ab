//! The two schedulers: [`map`] for the chunks of one computation, and [`run_jobs`] for long jobs.
//!
//! Both start their threads for each call. A pool that outlived the call would hang in a forked
//! child.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::{Error, Result, cancel, error};

/// The fewest bytes of work that justify another thread. Starting a thread takes about as long as
/// processing this many bytes.
const BYTES_PER_THREAD: usize = 1 << 20;

/// The most threads to use. More would get no extra bandwidth from memory or from a disk. The limit
/// also keeps the packing kernels' buffers under 16 MB.
const MAX_THREADS: usize = 16;

/// The most results that [`run_jobs`] passes to one call of `progress`, and also the capacity of
/// its queue of results. The limit is needed because each result may hold an open file.
pub const MAX_GROUP: usize = 64;

/// The stack size of each worker thread in [`run_jobs`]. A job may call the user's Python code,
/// which expects the 8 MB that Python's own threads have. Rust's default is 2 MB.
const WORKER_STACK: usize = 8 << 20;

/// The default number of threads: `TTFLAT_THREADS` if it is set, or else the number of CPUs that
/// this process may run on.
pub fn default_threads() -> Result<NonZeroUsize> {
    let setting = std::env::var("TTFLAT_THREADS").unwrap_or_default();
    let text = setting.trim();
    if text.is_empty() {
        return Ok(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    }
    text.parse()
        .map_err(|_| error!(Value, "expected a number above 0 in TTFLAT_THREADS, found {text:?}"))
}

/// How many of the `allowed` threads are worth starting to process `bytes` bytes.
pub fn threads_for(allowed: Option<NonZeroUsize>, bytes: usize) -> Result<usize> {
    let worthwhile = (bytes / BYTES_PER_THREAD).min(MAX_THREADS);
    if worthwhile <= 1 {
        return Ok(1);
    }
    Ok(allowed.map_or_else(default_threads, Ok)?.get().min(worthwhile))
}

/// Returns the result of `work` for each job, or the error of the earliest job that fails. The
/// outcome does not depend on the number of threads. Each thread gives `work` a state `S` of its
/// own, such as a buffer. Cancellation is noticed between jobs.
///
/// On one thread this takes no lock, and allocates nothing if `T` is `()`. That keeps tiny calls
/// fast, such as packing a single tile.
pub fn map<J: Send, S: Default, T: Send>(
    threads: usize,
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(&mut S, J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if threads <= 1 {
        let mut state = S::default();
        let mut results = Vec::new();
        for job in jobs {
            cancel::check()?;
            results.push(work(&mut state, job)?);
        }
        return Ok(results);
    }
    let jobs: Vec<J> = jobs.into_iter().collect();
    let threads = threads.min(jobs.len().max(1));
    let queue = Mutex::new(jobs.into_iter().enumerate());
    // If two threads first touch the same huge page at once, the kernel zeroes it for both. So each
    // thread takes many adjacent jobs at a time. A thread takes fewer jobs as the queue empties, so
    // that all threads finish together.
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
            let result = cancel::check().and_then(|()| work(&mut state, job));
            if result.is_err() {
                first_failure.fetch_min(index, Relaxed);
            }
            results.push((index, result));
        }
        results
    };
    let mut results = run_on_threads(threads, &worker)?;
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs `worker` on this thread and on `threads - 1` others, and joins the lists that they return.
fn run_on_threads<T: Send>(threads: usize, worker: &(dyn Fn() -> Vec<T> + Sync)) -> Result<Vec<T>> {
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

/// How many jobs [`run_jobs`] runs at once.
pub fn default_workers() -> Result<usize> {
    Ok(default_threads()?.get().min(MAX_THREADS))
}

/// Runs long jobs, such as one for each file, on worker threads. The jobs start in order.
///
/// The calling thread does no job, so that it notices Ctrl-C at once. It calls `progress` at least
/// ten times a second, with the results that have arrived since the last call, if any.
///
/// If a job or `progress` fails, or the caller cancels, the running jobs are cancelled and the
/// first error is returned. The results of jobs that still finish go to `progress` too, so that no
/// work is lost.
///
/// `progress` also gets the workers' token, which is cancelled once the run has failed. If
/// `progress` has slow work to do before returning an error, it can cancel that token first to stop
/// the workers sooner.
pub fn run_jobs<'j, J: Sync, T: Send>(
    jobs: &'j [J],
    work: impl Fn(&'j J) -> Result<T> + Sync,
    mut progress: impl FnMut(Vec<T>, &cancel::Token) -> Result<()>,
) -> Result<()> {
    let workers = default_workers()?.min(jobs.len());
    let next = AtomicUsize::new(0);
    // The workers get a token of their own, so that a failure does not cancel the caller's token.
    let token = cancel::Token::new();
    cancel::check()?;
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(MAX_GROUP);
        for started in 0..workers {
            let (sender, token, next, work) = (sender.clone(), &token, &next, &work);
            let worker = move || {
                while !token.is_cancelled()
                    && let Some(job) = jobs.get(next.fetch_add(1, Relaxed))
                {
                    if sender.send(work(job)).is_err() {
                        break;
                    }
                }
            };
            let builder = thread::Builder::new().stack_size(WORKER_STACK);
            // If the system refuses a further thread, the workers that did start do its share.
            if let Err(cause) = builder.spawn_scoped(scope, move || token.run(worker))
                && started == 0
            {
                return Err(cause.into());
            }
        }
        drop(sender);
        let mut failure = None;
        let fail = |failure: &mut Option<Error>, error| {
            failure.get_or_insert(error);
            token.cancel();
        };
        loop {
            let first = match results.recv_timeout(cancel::POLL_INTERVAL) {
                Err(RecvTimeoutError::Disconnected) => return failure.map_or(Ok(()), Err),
                received => received.ok(),
            };
            let mut group = Vec::new();
            for result in first.into_iter().chain(results.try_iter()).take(MAX_GROUP) {
                match result {
                    Ok(value) => group.push(value),
                    Err(error) => fail(&mut failure, error),
                }
            }
            if let Err(error) = cancel::check() {
                fail(&mut failure, error);
            }
            if let Err(error) = progress(group, &token) {
                fail(&mut failure, error);
            }
        }
    })
}

/// Like [`run_jobs`], but without progress reports. Returns the results in the order of the jobs,
/// or the error of the earliest job that fails, whatever the number of threads.
pub fn map_jobs<J: Sync, T: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // A cancelled job may swallow the error and return `Ok`. So check for cancellation after each
    // job, and discard the result if the work was cancelled.
    let checked = |job| {
        let result = work(job);
        cancel::check().map(|()| result)
    };
    if default_workers()?.min(jobs.len()) <= 1 {
        return jobs.iter().map(|job| checked(job)?).collect();
    }
    let numbered: Vec<_> = jobs.iter().enumerate().collect();
    let mut results = Vec::with_capacity(jobs.len());
    run_jobs(
        &numbered,
        |&(index, job)| Ok((index, checked(job)?)),
        |group, _| {
            results.extend(group);
            Ok(())
        },
    )?;
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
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

    fn spin_until_cancelled() -> Result<()> {
        loop {
            cancel::check()?;
            thread::yield_now();
        }
    }

    #[test]
    fn the_pool_gives_results_and_errors_in_the_order_of_the_jobs() {
        let jobs: Vec<usize> = (0..500).collect();
        assert_eq!(map_jobs(&jobs, |&job| Ok(job)).unwrap(), jobs);
        let fail_late = |&job: &usize| if job < 77 { Ok(job) } else { Err(error!(Value, "{job}")) };
        assert_eq!(map_jobs(&jobs, fail_late).unwrap_err().message(), "77");
    }

    #[test]
    fn a_failed_job_stops_the_others_but_not_the_callers_token() {
        let token = cancel::Token::new();
        let work =
            |&job: &u8| if job == 0 { Err(error!(Value, "bad")) } else { spin_until_cancelled() };
        let result = token.run(|| run_jobs(&[0, 1, 2], work, |_, _| Ok(()))).unwrap();
        assert_eq!(result.unwrap_err().message(), "bad");
    }

    #[test]
    fn a_job_that_finishes_after_a_failure_is_still_handed_over() {
        let started = AtomicUsize::new(0);
        let work = |&job: &u8| {
            started.fetch_add(1, Relaxed);
            spin_until_cancelled().unwrap_err();
            Ok(job)
        };
        let mut late = Vec::new();
        let result = run_jobs(&[7], work, |group, token| {
            late.extend(group.into_iter().map(|job| (job, token.is_cancelled())));
            if started.load(Relaxed) == 0 { Ok(()) } else { Err(error!(Value, "stop")) }
        });
        assert_eq!(result.unwrap_err().message(), "stop");
        assert_eq!(late, [(7, true)]);
    }

    #[test]
    fn progress_can_stop_the_workers_before_it_returns() {
        let (started, stopped) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |_: &u8| {
            started.fetch_add(1, Relaxed);
            spin_until_cancelled().inspect_err(|_| stopped.store(1, Relaxed))
        };
        let result = run_jobs(&[0], work, |_, token| {
            if started.load(Relaxed) == 0 {
                return Ok(());
            }
            token.cancel();
            while stopped.load(Relaxed) == 0 {
                thread::yield_now();
            }
            Err(error!(Value, "stop"))
        });
        assert_eq!(result.unwrap_err().message(), "stop");
    }

    #[test]
    fn a_poll_on_the_calling_thread_stops_the_workers() {
        let work = || map_jobs(&[0, 1, 2], |_| spin_until_cancelled());
        let error = cancel::polling(|| Err(error!(Value, "stop")), work).unwrap_err();
        assert_eq!(error.message(), "stop");
    }

    #[test]
    fn small_work_stays_on_the_calling_thread() {
        let allowed = NonZeroUsize::new(8);
        let counts =
            [32 * 32 * 8, 3 << 20, 1 << 30].map(|bytes| threads_for(allowed, bytes).unwrap());
        assert_eq!(counts, [1, 3, 8]);
        let threads = map(1, 0..100, |_: &mut (), _| Ok(thread::current().id())).unwrap();
        assert_eq!(threads, [thread::current().id(); 100]);
    }

    #[test]
    fn cancelling_stops_every_thread_after_its_job() {
        for threads in [1, 3] {
            let token = cancel::Token::new();
            let started = AtomicUsize::new(0);
            let work = |_: &mut (), _| {
                token.cancel();
                started.fetch_add(1, Relaxed);
                Ok(())
            };
            let mut result = Ok(Vec::new());
            token.run(|| result = map(threads, 0..1000, work)).unwrap_err();
            assert!(matches!(result.unwrap_err().kind(), crate::ErrorKind::Interrupted));
            assert!(started.into_inner() <= threads);
        }
    }
}
