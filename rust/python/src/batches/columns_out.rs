//! The columns of a batch as NumPy arrays.

use arrow_array::cast::AsArray;
use arrow_array::types::Int16Type;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::{BooleanBuffer, Buffer};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyString;
use ttflat::batch::number_type;
use ttflat::schema::Scalar;

use crate::buffers;
use crate::errors::Result;
use crate::once::{NUMPY, NUMPY_MA};
use crate::views::vector::element_of;

type Any<'py> = Bound<'py, PyAny>;

/// A writable array that takes over the memory of `column`. If that has nulls, it is masked.
pub fn to_numpy(py: Python<'_>, column: ArrayRef) -> Result<Any<'_>> {
    NUMPY.get(py)?;
    let mut shape = vec![column.len()];
    let mut values = column;
    if let Some(lists) = values.as_fixed_size_list_opt() {
        shape.push(lists.value_length() as usize);
        // The elements of a list that is null are null too.
        values = lists.values().clone();
    }
    let mask = values.nulls().map(|nulls| booleans(py, &!nulls.inner()));
    let array = flat(py, values)?.call_method1("reshape", (&shape,))?;
    let Some(mask) = mask else { return Ok(array) };
    Ok(NUMPY_MA
        .get(py)?
        .call_method1("MaskedArray", (array, mask.call_method1("reshape", (&shape,))?))?)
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
        // A union may have no members, and its rows, all null, still need a name to take.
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
    let scalar = Scalar::ALL.into_iter().find(|&scalar| &number_type(scalar) == values.data_type());
    let element = element_of(scalar.expect("any other column holds numbers"));
    let len = values.len();
    let buffer: Buffer = values.to_data().buffers()[0].clone();
    drop(values);
    buffers::array_from_arrow(py, buffer, element, len)
}
