//! Watching and stopping long work from another thread.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use ttflat_support::{Result, cancel, parallel};

/// Each worker has buffers of its own, and more than this many would only wait for the disk.
const MAX_WORKERS: usize = 16;

/// How many tensors to work on at once. With two or more, one is packed while another is read.
pub fn default_workers() -> Result<usize> {
    let threads = ttflat_kernels::default_threads()?.get();
    Ok(threads.min(MAX_WORKERS))
}

/// Shared between the work and whoever waits for it.
#[derive(Debug, Default)]
pub struct Control {
    stopped: AtomicBool,
    done: AtomicU64,
}

impl Control {
    /// Makes the work fail within a few megabytes, leaving no partial file.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// How many bytes of the checkpoint have been dealt with.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    pub(crate) fn advance(&self, bytes: u64) {
        self.done.fetch_add(bytes, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.stopped.load(Relaxed) {
            true => Err(io::Error::from(io::ErrorKind::Interrupted).into()),
            false => cancel::check(),
        }
    }

    /// The results of `work` on each of `items`, in order, from several threads.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let workers = default_workers()?.min(items.len());
        let take = || {
            let index = next.fetch_add(1, Relaxed);
            Some((index, work(items.get(index).filter(|_| self.check().is_ok())?)))
        };
        let worker = || std::iter::from_fn(take).collect::<Vec<_>>();
        let team = || parallel::run_on_threads(workers, &worker);
        // A thread that waits for the others could not notice Ctrl-C.
        let mut results = if workers > 1 { cancel::in_background(team)?? } else { worker() };
        self.check()?;
        results.sort_by_key(|result| result.0);
        Ok(results.into_iter().map(|result| result.1).collect())
    }
}
