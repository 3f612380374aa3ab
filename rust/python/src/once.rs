//! Values that are made on first use, with no lock that a forked child could inherit.
//!
//! `pyo3::intern!` and `PyOnceLock` wait for the GIL while they hold a lock. If the thread that has
//! the GIL forks at that moment, its child inherits the lock with nobody to release it.

use std::sync::atomic::{AtomicBool, Ordering};

use once_cell::race::OnceBox;
use pyo3::prelude::*;

/// Returns an interned Python string, which is made on first use. Unlike `pyo3::intern!`, this
/// takes no lock.
macro_rules! intern {
    ($py:expr, $text:literal) => {{
        use pyo3::types::PyString;
        static STRING: once_cell::race::OnceBox<pyo3::Py<PyString>> =
            once_cell::race::OnceBox::new();
        let py = $py;
        STRING.get_or_init(|| Box::new(PyString::intern(py, $text).unbind())).bind(py)
    }};
}
pub(crate) use intern;

/// NumPy is imported lazily, because reading a program does not need it. Call `NUMPY.get` before any
/// use of the `numpy` crate, which would otherwise import NumPy under a lock of its own.
pub static NUMPY: LazyModule = LazyModule::new("numpy");
pub static NUMPY_MA: LazyModule = LazyModule::new("numpy.ma");
pub static ML_DTYPES: LazyModule = LazyModule::new("ml_dtypes");

/// A module that is imported on first use.
pub struct LazyModule {
    name: &'static str,
    is_wanted: AtomicBool,
    module: OnceBox<Py<PyModule>>,
}

impl LazyModule {
    const fn new(name: &'static str) -> Self {
        Self { name, is_wanted: AtomicBool::new(false), module: OnceBox::new() }
    }

    pub fn get<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyModule>> {
        let module = self.module.get_or_try_init(|| {
            self.is_wanted.store(true, Ordering::Relaxed);
            py.import(self.name).map(|module| Box::new(module.unbind()))
        })?;
        Ok(module.bind(py))
    }

    /// If any thread has begun to import the module, waits for that import to finish and returns
    /// the module. Otherwise returns `None`.
    pub fn get_if_used<'py>(&self, py: Python<'py>) -> PyResult<Option<&Bound<'py, PyModule>>> {
        let is_loaded = py.import("sys")?.getattr("modules")?.contains(self.name)?;
        if is_loaded || self.is_wanted.load(Ordering::Relaxed) {
            return self.get(py).map(Some);
        }
        Ok(None)
    }
}
