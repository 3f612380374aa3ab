//! The iterators over a batch's rows, and over its windows.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use ttflat::batch;

use super::batch::Batch;
use crate::errors::{Result, interruptible};

type Any<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, module = "ttflat._core")]
pub struct BatchIterator {
    batch: Py<Batch>,
    next: AtomicUsize,
    /// For a batch that is not loaded, the rows that were loaded last, and the index of the first.
    window: Mutex<Option<(usize, Arc<Batch>)>>,
}

impl BatchIterator {
    pub fn new(batch: Py<Batch>) -> Self {
        Self { batch, next: AtomicUsize::new(0), window: Mutex::new(None) }
    }

    /// Returns the row `index` of a batch that is not loaded. If loading fails, the next call tries
    /// the same row again, so that no row is skipped in silence.
    fn load_view<'py>(&self, py: Python<'py>, index: usize) -> Result<Any<'py>> {
        let last = self.window.try_lock().ok().and_then(|window| window.clone());
        let (first, window) = match last {
            Some((first, window)) if (first..first + window.inner.len()).contains(&index) => {
                (first, window)
            }
            _ => {
                let rows = &self.batch.get().inner;
                let loaded = interruptible(py, || rows.window(index, 1))
                    .inspect_err(|_| self.next.store(index, Relaxed))?;
                let window = Arc::new(Batch::new(py, loaded)?);
                let old = self
                    .window
                    .try_lock()
                    .map(|mut last| last.replace((index, Arc::clone(&window))));
                drop(old);
                (index, window)
            }
        };
        window.view(py, index - first)
    }
}

#[pymethods]
impl BatchIterator {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> Result<Option<Any<'py>>> {
        let batch = self.batch.get();
        let index = self.next.fetch_add(1, Relaxed);
        let view =
            || if batch.is_loaded { batch.view(py, index) } else { self.load_view(py, index) };
        (index < batch.inner.len()).then(view).transpose()
    }
}

#[pyclass(module = "ttflat._core")]
pub struct WindowIterator {
    batch: Py<Batch>,
    next: usize,
}

impl WindowIterator {
    pub fn new(batch: Py<Batch>) -> Self {
        Self { batch, next: 0 }
    }
}

#[pymethods]
impl WindowIterator {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> Result<Option<Batch>> {
        let (batch, start) = (self.batch.get(), self.next);
        if start >= batch.inner.len() {
            return Ok(None);
        }
        let window = interruptible(py, || batch.inner.window(start, batch::WINDOW))?;
        self.next += window.len();
        Ok(Some(if batch.is_loaded { batch.derived(window) } else { Batch::new(py, window)? }))
    }
}
