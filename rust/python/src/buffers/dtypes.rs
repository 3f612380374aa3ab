//! Access to the NumPy module, and conversions between its dtypes and [`Element`].

use numpy::{PyArrayDescr, PyArrayDescrMethods, PyUntypedArray};
use once_cell::race::OnceBox;
use pyo3::prelude::*;
use ttflat::error;
use ttflat::kernels::Element;

use crate::errors::Result;
use crate::once::{ML_DTYPES, NUMPY, intern};

/// Returns the NumPy module. The import happens on first use, so that code that only reads programs
/// does not pay for it.
pub(super) fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    NUMPY.get(py)
}

/// Casts `object` to an ndarray, or returns `None`. An object that is not an array is rejected
/// without importing NumPy.
pub fn as_ndarray<'a, 'py>(
    object: &'a Bound<'py, PyAny>,
) -> Option<&'a Bound<'py, PyUntypedArray>> {
    let may_be =
        object.get_type().hasattr(intern!(object.py(), "__array_finalize__")).unwrap_or(false);
    if may_be { object.cast().ok() } else { None }
}

/// NumPy's type for `element`.
pub fn descr(py: Python<'_>, element: Element) -> PyResult<Bound<'_, PyArrayDescr>> {
    static KNOWN: [OnceBox<Py<PyArrayDescr>>; Element::ALL.len()] =
        [const { OnceBox::new() }; Element::ALL.len()];
    let known = KNOWN[element as usize].get_or_try_init(|| -> PyResult<_> {
        numpy(py)?;
        let dtype = match element {
            Element::Bf16 => PyArrayDescr::new(py, ML_DTYPES.get(py)?.getattr("bfloat16")?)?,
            _ => PyArrayDescr::new(py, element.name())?,
        };
        Ok(Box::new(dtype.unbind()))
    })?;
    Ok(known.bind(py).clone())
}

/// Converts a NumPy dtype to an `Element`, ignoring the dtype's byte order.
pub fn element_of(dtype: &Bound<'_, PyArrayDescr>) -> Result<Element> {
    use Element::*;
    let candidates: &[Element] = match dtype.kind() {
        b'b' => &[Bool],
        b'u' => &[U8, U16, U32, U64],
        b'i' => &[I8, I16, I32, I64],
        b'f' if b"efd".contains(&dtype.char()) => &[F16, F32, F64],
        _ if dtype.typeobj().name()? == "bfloat16" => &[Bf16],
        _ => &[],
    };
    match candidates.iter().find(|element| element.size() == dtype.itemsize()) {
        Some(&element) => Ok(element),
        None => {
            Err(error!(Type, "expected an array of floats or integers, found one of {dtype}")
                .into())
        }
    }
}
