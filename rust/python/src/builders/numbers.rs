//! Arrays, buffers and vectors of numbers as the value of a field.
//!
//! All of them mean their elements, as a list of the same numbers does.

use bytes::Bytes;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView};
use ttflat::schema::{Scalar, Type};

use crate::buffers::arrays::{self, as_ndarray};
use crate::cpython::state_of;
use crate::errors::warn;
use crate::views::vector::element_of;
use crate::views::view::VectorView;

type Object<'py> = Bound<'py, PyAny>;

/// Wire bytes that a Python object owns.
pub struct Packed(Bytes);

impl AsRef<[u8]> for Packed {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Packed {
    fn drop(&mut self) {
        // In a call that PyO3 does not know of, it would otherwise keep the owner until later.
        Python::attach(|_| self.0 = Bytes::new());
    }
}

/// `object` as an ndarray, if it is one or is a `memoryview` or `bytearray`.
pub fn as_array<'py>(object: &Object<'py>) -> PyResult<Option<Bound<'py, PyUntypedArray>>> {
    if let Some(array) = as_ndarray(object) {
        return Ok(Some(array.clone()));
    }
    if !(object.is_instance_of::<PyMemoryView>() || object.is_instance_of::<PyByteArray>()) {
        return Ok(None);
    }
    let array = object
        .py()
        .import("numpy")?
        .call_method1("asarray", (object,))?
        .cast_into::<PyUntypedArray>()?;
    // The format "c" is bytes, which NumPy takes for strings.
    if array.dtype().kind() == b'S' {
        return Ok(Some(array.call_method1("view", ("uint8",))?.cast_into()?));
    }
    Ok(Some(array))
}

/// The scalar that the elements of an array are, in the byte order of the wire.
pub fn scalar_of(array: &Bound<'_, PyUntypedArray>) -> Option<Scalar> {
    let element =
        arrays::element_of(&array.dtype()).ok().filter(|_| array.dtype().byteorder() != b'>')?;
    Scalar::ALL.into_iter().find(|&scalar| element_of(scalar) == element)
}

/// The scalar that [`packed`] gives bytes for, and whether those have one dimension.
pub fn packed_as(object: &Object<'_>) -> Option<(Scalar, bool)> {
    if let Some(view) = state_of::<VectorView>(object) {
        let Type::Scalar(scalar) = view.vector().element() else { return None };
        return Some((scalar, true));
    }
    let array = as_array(object).ok()??;
    Some((scalar_of(&array)?, array.ndim() == 1))
}

/// The wire bytes of `object`, if it already holds exactly `scalar`s.
pub fn packed(object: &Object<'_>, scalar: Scalar) -> Option<Packed> {
    let py = object.py();
    if let Some(view) = state_of::<VectorView>(object) {
        let is_same = matches!(view.vector().element(), Type::Scalar(own) if own == scalar);
        return is_same
            .then(|| Packed(view.message.source.get().bytes.slice_ref(view.vector().bytes())));
    }
    if object.is_instance_of::<PyBytes>() && scalar == Scalar::U8 {
        return arrays::buffer(object).ok().map(Packed);
    }
    let mut array = as_array(object).ok()??;
    let is_float_memory = object.is_instance_of::<PyMemoryView>() && array.dtype().kind() == b'f';
    if is_float_memory && scalar == Scalar::U8 {
        warn(py, "a memoryview of floats is taken as its raw bytes; say so with .cast(\"B\")")
            .ok()?;
    } else if scalar_of(&array) != Some(scalar) || (array.ndim() != 1 && scalar != Scalar::U8) {
        return None;
    }
    if array.hasattr(intern!(py, "mask")).ok()? {
        warn(py, "the mask of this array is ignored, and the values under it are written").ok()?;
        array = array.getattr("data").ok()?.cast_into().ok()?;
    }
    arrays::buffer(&array.call_method0(intern!(py, "ravel")).ok()?).ok().map(Packed)
}
