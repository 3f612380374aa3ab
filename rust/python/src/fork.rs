//! Keeps a forked child from inheriting a lock of PyO3's, or of an import that ttflat began.
//!
//! PyO3 and the `numpy` crate make some values on first use, under a lock. A hook uses each of those
//! values just before a fork. The hook thereby waits for any thread that is making one, and once a
//! value is made, its lock is never taken again.
//!
//! The values are private to those crates. The list was checked against PyO3 0.30.1 and
//! `numpy` 0.30.0. Without an entry, a child can hang in `tests/safety/test_forking.py`, unless the
//! entry's comment says that no test reaches it.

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
    // No test reaches these two locks, which are in PyO3's `is_30bit_layout`, on free-threaded
    // Python, and in its `argument_extraction_error`.
    i128::MAX.into_pyobject(py)?;
    let _refused = py.import("ttflat._core")?.call_method1("printable", (0,));

    // While this waits for one of the three modules, another thread may begin to import the next.
    for _ in 0..3 {
        finish_imports(py)?;
    }
    Ok(())
}

fn finish_imports(py: Python<'_>) -> PyResult<()> {
    // A module that cannot be imported holds no lock.
    let _missing = ML_DTYPES.get_if_used(py);
    // No test reaches this import while it is under way.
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
