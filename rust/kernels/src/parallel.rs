//! Stands in for `ttflat_support::parallel` until its `map` has a loop for one thread.

pub(crate) use ttflat_support::parallel::threads_for;
use ttflat_support::{Result, cancel};

/// `ttflat_support::parallel::map`. On one thread it takes no lock and does not collect the jobs.
pub(crate) fn map<J: Send, S: Default, T: Send>(
    threads: usize,
    jobs: impl IntoIterator<Item = J>,
    work: impl Fn(&mut S, J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if threads > 1 {
        return ttflat_support::parallel::map(threads, jobs.into_iter().collect(), work);
    }
    let mut state = S::default();
    let mut results = Vec::new();
    for job in jobs {
        cancel::check()?;
        results.push(work(&mut state, job)?);
    }
    Ok(results)
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    use ttflat_support::ErrorKind;

    use super::*;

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
                started.fetch_add(1, Ordering::Relaxed);
                Ok(())
            };
            let mut result = Ok(Vec::new());
            token.run(|| result = map(threads, 0..1000, work)).unwrap_err();
            assert!(matches!(result.unwrap_err().kind(), ErrorKind::Interrupted));
            assert!(started.into_inner() <= threads);
        }
    }
}
