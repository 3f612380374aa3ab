//! Converts arrays, buffers and vectors of numbers to the value of a field.
//!
//! Such an object is written exactly like a list of the same numbers.

use bytes::Bytes;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView};
use ttflat::error;
use ttflat::read::MAX_SIZE;
use ttflat::schema::{Scalar, Type};

use crate::buffers::{self, as_ndarray};
use crate::cpython::{state_of, while_attached};
use crate::errors::{Result, carry};
use crate::once::{NUMPY, intern};
use crate::views::vector::element_of;
use crate::views::view::VectorView;

type Any<'py> = Bound<'py, PyAny>;

/// Bytes that are borrowed from a Python object, and are already in the form that a file stores.
pub struct BorrowedBytes<'py>(Python<'py>, Bytes);

impl AsRef<[u8]> for BorrowedBytes<'_> {
    fn as_ref(&self) -> &[u8] {
        &self.1
    }
}

impl From<BorrowedBytes<'_>> for Bytes {
    fn from(mut borrowed: BorrowedBytes<'_>) -> Self {
        std::mem::take(&mut borrowed.1)
    }
}

impl Drop for BorrowedBytes<'_> {
    fn drop(&mut self) {
        // Release the Python object that owns the bytes now. Inside `create` and `add_*`, the
        // release would otherwise be deferred until the next call that goes through PyO3.
        while_attached(self.0, || self.1 = Bytes::new());
    }
}

/// Returns an ndarray unchanged, and wraps a `memoryview` or `bytearray` in an ndarray. Returns
/// `None` for any other object.
pub fn as_array<'py>(object: &Any<'py>) -> PyResult<Option<Bound<'py, PyUntypedArray>>> {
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
    // NumPy turns a memoryview with the format "c" into strings, so view those as bytes.
    if array.dtype().kind() == b'S' {
        return Ok(Some(array.call_method1("view", ("uint8",))?.cast_into()?));
    }
    Ok(Some(array))
}

/// Fails, before anything is copied, if the array is too large for a file at `size` bytes per
/// value.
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

/// Converts an array or buffer to a list of Python numbers. Any other object is returned unchanged.
pub fn to_list<'py>(object: &Any<'py>) -> ttflat::Result<Any<'py>> {
    let Some(array) = as_array(object).map_err(carry)? else { return Ok(object.clone()) };
    check_length(&array, 1)?;
    buffers::refuse_masked(&array)?;
    array.call_method0("tolist").map_err(carry)
}

/// The FlatBuffers scalar type that matches the array's dtype. Returns `None` if no type matches,
/// or if the array is big-endian.
pub fn scalar_of(array: &Bound<'_, PyUntypedArray>) -> Option<Scalar> {
    let element =
        buffers::element_of(&array.dtype()).ok().filter(|_| array.dtype().byteorder() != b'>')?;
    Scalar::ALL.into_iter().find(|&scalar| element_of(scalar) == element)
}

/// The bits of precision of a scalar, array or tensor whose floats are narrower than Python's.
pub fn narrow_float_digits(object: &Any<'_>) -> Option<u32> {
    let dtype = object.getattr_opt(intern!(object.py(), "dtype")).ok()??;
    match dtype.getattr(intern!(object.py(), "itemsize")).ok()?.extract().ok()? {
        4_usize => Some(f32::MANTISSA_DIGITS),
        2 if dtype.to_string().ends_with("bfloat16") => Some(8),
        2 => Some(11),
        // The floats of one byte have 1 to 5 bits, so take the least.
        1 => Some(1),
        _ => None,
    }
}

/// Returns the scalar type of `object`'s elements, and whether `object` is one-dimensional.
/// [`packed`] can return bytes only for that type.
pub fn packed_as(object: &Any<'_>) -> Option<(Scalar, bool)> {
    if let Some(view) = state_of::<VectorView>(object) {
        let Type::Scalar(scalar) = view.vector().element() else { return None };
        return Some((scalar, true));
    }
    let array = as_array(object).ok()??;
    Some((scalar_of(&array)?, array.ndim() == 1))
}

/// Returns the raw bytes of `object` if its elements already have the type `scalar`, so that they
/// can be written without conversion. Fails for an array of any dtype that would be too large for a
/// file once converted to `scalar`.
pub fn packed<'py>(object: &Any<'py>, scalar: Scalar) -> Result<Option<BorrowedBytes<'py>>> {
    let py = object.py();
    let hold = |bytes| Some(BorrowedBytes(py, bytes));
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
    // Check the size only of an array that has to be copied. The writer checks the size of any
    // other array, and its error names the largest payload.
    if !(is_wire_form && array.is_c_contiguous()) {
        check_length(&array, scalar.size())?;
    }
    if !is_wire_form {
        return Ok(None);
    }
    buffers::refuse_masked(&array)?;
    buffers::borrow_numbers(&array.call_method0(intern!(py, "ravel"))?).map(hold)
}
