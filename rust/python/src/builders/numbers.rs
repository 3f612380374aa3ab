//! Arrays, buffers and vectors of numbers as the value of a field.
//!
//! All of them mean their elements, as a list of the same numbers does.

use bytes::Bytes;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView};
use ttflat::error;
use ttflat::read::MAX_SIZE;
use ttflat::schema::{Scalar, Type};

use crate::buffers::{self, as_ndarray};
use crate::cpython::{declared, state_of};
use crate::errors::{Result, carry};
use crate::once::{NUMPY, intern};
use crate::views::vector::element_of;
use crate::views::view::VectorView;

type Object<'py> = Bound<'py, PyAny>;

/// Wire bytes that a Python object owns.
pub struct Packed<'py>(Python<'py>, Bytes);

impl AsRef<[u8]> for Packed<'_> {
    fn as_ref(&self) -> &[u8] {
        &self.1
    }
}

impl Drop for Packed<'_> {
    fn drop(&mut self) {
        // In `create` and `add_*`, PyO3 would otherwise keep the owner until its next call.
        declared(self.0, || self.1 = Bytes::new());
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
    let array = NUMPY
        .get(object.py())?
        .call_method1("asarray", (object,))?
        .cast_into::<PyUntypedArray>()?;
    // The format "c" is bytes, which NumPy takes for strings.
    if array.dtype().kind() == b'S' {
        return Ok(Some(array.call_method1("view", ("uint8",))?.cast_into()?));
    }
    Ok(Some(array))
}

/// Refuses an array that no file could hold at `size` bytes a value, before anything is copied.
fn check_length(array: &Bound<'_, PyUntypedArray>, size: usize) -> ttflat::Result<()> {
    let count = array.len();
    if count.saturating_mul(size) > MAX_SIZE {
        let bytes = count as u128 * size as u128;
        return Err(error!(
            Limit,
            "a file can have at most 2 GiB, and the {count} values of this array take {bytes} bytes"
        ));
    }
    Ok(())
}

/// The elements of an array or buffer, as a list of Python's own numbers. Anything else as it is.
pub fn to_list<'py>(object: &Object<'py>) -> ttflat::Result<Object<'py>> {
    let Some(array) = as_array(object).map_err(carry)? else { return Ok(object.clone()) };
    check_length(&array, 1)?;
    buffers::refuse_masked(&array)?;
    array.call_method0("tolist").map_err(carry)
}

/// The scalar that the elements of an array are, in the byte order of the wire.
pub fn scalar_of(array: &Bound<'_, PyUntypedArray>) -> Option<Scalar> {
    let element =
        buffers::element_of(&array.dtype()).ok().filter(|_| array.dtype().byteorder() != b'>')?;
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

/// The wire bytes of `object`, if it already holds exactly `scalar`s. An array whose copy would be
/// too large as `scalar`s is an error, whatever its own type.
pub fn packed<'py>(object: &Object<'py>, scalar: Scalar) -> Result<Option<Packed<'py>>> {
    let py = object.py();
    let hold = |bytes| Some(Packed(py, bytes));
    if let Some(view) = state_of::<VectorView>(object) {
        let is_same = matches!(view.vector().element(), Type::Scalar(own) if own == scalar);
        let bytes =
            is_same.then(|| view.message.source.get().bytes.slice_ref(view.vector().bytes()));
        return Ok(bytes.and_then(hold));
    }
    if object.is_instance_of::<PyBytes>() && scalar == Scalar::U8 {
        return buffers::borrow_numbers(object).map(hold);
    }
    let Some(array) = as_array(object)? else { return Ok(None) };
    let is_wire_form =
        scalar_of(&array) == Some(scalar) && (array.ndim() == 1 || scalar == Scalar::U8);
    if scalar == Scalar::U8
        && object.is_instance_of::<PyMemoryView>()
        && array.dtype().kind() == b'f'
    {
        let advice = "for its raw bytes, pass view.cast(\"B\")";
        return Err(error!(Type, "expected bytes, found a memoryview of floats; {advice}").into());
    }
    // What needs no copy is left to the writer, whose error names the largest payload.
    if !(is_wire_form && array.is_c_contiguous()) {
        check_length(&array, scalar.size())?;
    }
    if !is_wire_form {
        return Ok(None);
    }
    buffers::refuse_masked(&array)?;
    buffers::borrow_numbers(&array.call_method0(intern!(py, "ravel"))?).map(hold)
}
