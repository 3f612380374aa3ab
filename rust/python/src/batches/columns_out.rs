//! Converts the columns of a batch to NumPy arrays.

use arrow_array::cast::AsArray;
use arrow_array::types::Int16Type;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::{BooleanBuffer, Buffer};
use numpy::{PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};
use ttflat::batch::{Fill, number_type};
use ttflat::schema::Scalar;

use crate::buffers::{self, as_ndarray};
use crate::errors::Result;
use crate::once::{NUMPY, NUMPY_MA};
use crate::views::vector::element_of;

type Any<'py> = Bound<'py, PyAny>;

/// Converts `column` to a writable NumPy array, reusing the column's memory where possible. Nulls
/// are replaced by `fill`. If there are nulls, the array gets a dtype that holds both `fill` and
/// the other values exactly. If `fill` is `numpy.ma.masked`, the result is always a masked array.
pub fn to_numpy<'py>(column: ArrayRef, fill: &Any<'py>) -> Result<Any<'py>> {
    let py = fill.py();
    let numpy = NUMPY.get(py)?;
    let has_absent_rows = column.null_count() > 0;
    let mut shape = vec![column.len()];
    let mut values = column;
    if let Some(lists) = values.as_fixed_size_list_opt() {
        shape.push(lists.value_length() as usize);
        // The elements of a null list are null too, so the lists' own nulls are not needed.
        values = lists.values().clone();
    }
    let scalar = scalar_type(&values);
    let mask = values.nulls().map(|nulls| booleans(py, &!nulls.inner()));
    let mut array = flat(py, values)?;
    if is_masked(fill)? {
        return masked(array, mask, shape, has_absent_rows);
    }
    if let Some(mask) = mask {
        let common = scalar.zip(as_number(fill)?).and_then(|(own, fill)| fill.common_type(own));
        if common != scalar {
            let dtype = match common {
                Some(Scalar::I64) => "int64",
                Some(Scalar::F64) => "float64",
                _ => "object",
            };
            array = array.call_method1("astype", (dtype,))?;
        }
        // NumPy would spread the elements of a list over the absent values, so `fill` is boxed.
        let boxed = numpy.call_method1("empty", ((), "object"))?;
        boxed.set_item((), fill)?;
        array.set_item(mask, if common.is_some() { fill } else { &boxed })?;
    }
    Ok(array.call_method1("reshape", (&shape,))?)
}

/// Whether `fill` is `numpy.ma.masked`, or another masked scalar.
fn is_masked(fill: &Any<'_>) -> PyResult<bool> {
    Ok(as_ndarray(fill).is_some_and(|array| array.ndim() == 0)
        && NUMPY_MA.get(fill.py())?.call_method1("is_masked", (fill,))?.is_truthy()?)
}

/// Makes a masked array of `shape` from flat values, and their `mask` if some are absent.
fn masked<'py>(
    values: Any<'py>,
    mask: Option<Any<'py>>,
    shape: Vec<usize>,
    has_absent_rows: bool,
) -> Result<Any<'py>> {
    let (py, dtype) = (values.py(), values.getattr("dtype")?);
    let (numpy, ma) = (NUMPY.get(py)?, NUMPY_MA.get(py)?);
    // With no element to mask, an absent vector would pass for an empty one.
    if let ([rows, 0], true) = (&shape[..], has_absent_rows) {
        let zeros = numpy.call_method1("zeros", ((rows, 1), dtype))?;
        return Ok(ma.call_method1("MaskedArray", (zeros, true))?);
    }
    let mask = mask.map_or_else(|| numpy.call_method1("zeros", (values.len()?, "bool")), Ok)?;
    // Some operations drop the mask, and must not then show a name that the row does not have.
    if dtype.eq("object")? {
        values.set_item(&mask, py.None())?;
    }
    Ok(ma.call_method1("MaskedArray", (values, mask))?.call_method1("reshape", (shape,))?)
}

/// The value of a Python or NumPy number. Returns `None` for any other object, and for a number
/// that [`Fill`] cannot hold exactly.
fn as_number(object: &Any<'_>) -> PyResult<Option<Fill>> {
    let numpy = NUMPY.get(object.py())?;
    let is_numpy = |class| object.is_instance(&numpy.getattr(class)?);
    Ok(if object.is_instance_of::<PyBool>() || is_numpy("bool_")? {
        Some(Fill::Bool(object.is_truthy()?))
    } else if object.is_instance_of::<PyInt>() || is_numpy("integer")? {
        // PyO3 shifts the object to extract 128 bits, and NumPy 1 cannot shift a `uint64` by an
        // `int`. So the object is made a Python `int` first.
        let integer = object.call_method0("__index__");
        integer.and_then(|integer| integer.extract()).ok().map(Fill::Int)
    } else if object.is_instance_of::<PyFloat>() || is_numpy("floating")? {
        let value: f64 = object.extract()?;
        (value.is_nan() || object.eq(value)?).then_some(Fill::Float(value))
    } else {
        None
    })
}

/// The type of the values, if they are numbers or booleans.
fn scalar_type(values: &ArrayRef) -> Option<Scalar> {
    Scalar::ALL.into_iter().find(|&scalar| &number_type(scalar) == values.data_type())
}

fn booleans<'py>(py: Python<'py>, bits: &BooleanBuffer) -> Any<'py> {
    PyArray1::from_vec(py, bits.iter().collect()).into_any()
}

fn objects<'a, 'py>(py: Python<'py>, texts: impl Iterator<Item = Option<&'a str>>) -> Any<'py> {
    let strings =
        texts.map(|text| PyString::intern(py, text.unwrap_or_default()).into_any().unbind());
    PyArray1::from_vec(py, strings.collect()).into_any()
}

fn flat(py: Python<'_>, values: ArrayRef) -> Result<Any<'_>> {
    if let Some(members) = values.as_dictionary_opt::<Int16Type>() {
        // Append a placeholder name. A union may have no members, but NumPy's `take` still needs a
        // name to pick for the null rows.
        let names = objects(py, members.values().as_string::<i32>().iter().chain([None]));
        return Ok(
            names.call_method1("take", (PyArray1::from_slice(py, members.keys().values()),))?
        );
    }
    if let Some(texts) = values.as_string_opt::<i64>() {
        let strings = texts
            .iter()
            .map(|text| PyString::new(py, text.unwrap_or_default()).into_any().unbind());
        return Ok(PyArray1::from_vec(py, strings.collect()).into_any());
    }
    if let Some(flags) = values.as_boolean_opt() {
        return Ok(booleans(py, flags.values()));
    }
    let element = element_of(scalar_type(&values).expect("any other column holds numbers"));
    let len = values.len();
    let buffer: Buffer = values.to_data().buffers()[0].clone();
    drop(values);
    buffers::array_from_arrow(py, buffer, element, len)
}
