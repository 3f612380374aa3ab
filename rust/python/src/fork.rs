//! Keeps a forked child from inheriting a lock of PyO3's, or of an import that ttflat began.
//!
//! PyO3 and the `numpy` crate set some things up on first use, under a lock. Using each of them just
//! before a fork waits for any thread that is at it, and then the lock is never taken again.

use std::path::Path;

use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDate, PyList, PyMapping, PySequence};

use crate::buffers::claims::forget_other_threads;
use crate::once::{ML_DTYPES, NUMPY, NUMPY_MA};

#[pyfunction]
fn finish_first_uses(py: Python<'_>) -> PyResult<()> {
    let none = py.None().into_bound(py);
    let _ = none.is_instance_of::<PySequence>();
    let _ = none.is_instance_of::<PyMapping>();
    let _ = none.is_instance_of::<PyDate>();
    none.get_type().name()?;
    none.get_type().qualname()?;
    none.get_type().module()?;
    let _ = PyList::empty(py).try_iter()?.size_hint();
    i128::MAX.into_pyobject(py)?.extract::<i128>()?;
    Path::new(".").into_pyobject(py)?;
    // PyO3 adds a note to the error of a wrong argument.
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
    let _missing = NUMPY_MA.get_if_used(py);
    if let Ok(Some(module)) = NUMPY.get_if_used(py) {
        let _ = numpy::npyffi::is_numpy_2(py);
        let _ = module.is_instance_of::<PyUntypedArray>();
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
