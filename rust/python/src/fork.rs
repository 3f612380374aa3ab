//! Keeps a forked child from inheriting a held lock, either inside PyO3 or for an import that
//! ttflat began.
//!
//! PyO3 and the `numpy` crate initialise some values on first use, under a lock. Just before a
//! fork, a hook uses each of those values, and so waits for any thread that is still initialising a
//! value. Once a value is initialised, its lock is never taken again.
//!
//! The values are private to those crates, so the hook makes ordinary calls that use them. The
//! calls were checked against PyO3 0.30.1 and `numpy` 0.30.0. Removing any call can hang a child in
//! `tests/safety/test_forking.py`, unless a comment says that no test covers that call.

use std::path::Path;

use numpy::{PyArrayDescr, PyArrayDescrMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDate, PyMapping, PySequence};

use crate::buffers::forget_other_threads;
use crate::once::{ML_DTYPES, NUMPY, NUMPY_MA};

#[pyfunction]
fn finish_first_uses(py: Python<'_>) -> PyResult<()> {
    let none = py.None().into_bound(py);
    let _ = none.is_instance_of::<PySequence>();
    let _ = none.is_instance_of::<PyMapping>();
    let _ = none.is_instance_of::<PyDate>();
    none.get_type().name()?;
    none.get_type().module()?;
    Path::new(".").into_pyobject(py)?;
    // No test covers the next two calls. The first takes the lock in PyO3's `is_30bit_layout`, on
    // free-threaded Python. The second takes the lock in PyO3's `argument_extraction_error`.
    i128::MAX.into_pyobject(py)?;
    let _refused = py.import("ttflat._core")?.call_method1("printable", (0,));

    // Make one pass for each of the three lazily imported modules. While a pass waits for one
    // import, another thread may begin a different import.
    for _ in 0..3 {
        finish_imports(py)?;
    }
    Ok(())
}

fn finish_imports(py: Python<'_>) -> PyResult<()> {
    // Ignore a failed import, because it leaves no lock held.
    let _missing = ML_DTYPES.get_if_used(py);
    // No test covers a fork during the import of `numpy.ma`.
    let _missing = NUMPY_MA.get_if_used(py);
    if let Ok(Some(module)) = NUMPY.get_if_used(py) {
        let _ = PyArrayDescr::new(py, "uint8")?.itemsize();
        module.getattr("True_")?.extract::<bool>()?;
    }
    Ok(())
}

/// Has Python call our hooks around each fork, on systems that can fork.
pub fn register(py: Python<'_>) -> PyResult<()> {
    if let Some(register) = py.import("os")?.getattr_opt("register_at_fork")? {
        let hooks = [
            ("before", wrap_pyfunction!(finish_first_uses, py)?),
            ("after_in_child", wrap_pyfunction!(forget_other_threads, py)?),
        ];
        register.call((), Some(&hooks.into_py_dict(py)?))?;
    }
    Ok(())
}
