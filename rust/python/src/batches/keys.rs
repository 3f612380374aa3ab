//! Converts the key of `batch[key]`: an integer, a slice, a mask or indices.

use std::ops::Range;

use bytes::Bytes;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PySlice, PyString, PyTuple};
use ttflat::batch::Batch;
use ttflat::error;

use crate::buffers;
use crate::errors::{Failure, Result};
use crate::once::{NUMPY, NUMPY_MA};

type Any<'py> = Bound<'py, PyAny>;

pub enum Key {
    Row(usize),
    Range(Range<usize>),
    Indices(Indices),
}

/// The memory of an array of 64-bit indices. A negative index counts from the end.
pub struct Indices(Bytes);

fn out_of_range(index: impl std::fmt::Display, len: usize) -> Failure {
    PyIndexError::new_err(format!("this batch has {len} rows, so none at {index}")).into()
}

#[inline]
fn from_start(index: i64, len: usize) -> usize {
    (index as usize).wrapping_add(if index < 0 { len } else { 0 })
}

impl Indices {
    fn iter(&self) -> impl ExactSizeIterator<Item = i64> {
        self.0.as_chunks().0.iter().map(|&index| i64::from_ne_bytes(index))
    }

    pub fn take_from(&self, batch: &Batch) -> Result<Batch> {
        let len = batch.len();
        batch.take(self.iter().map(|index| from_start(index, len))).map_err(|error| {
            let bad = self.iter().find(|&index| from_start(index, len) >= len);
            bad.map_or(error.into(), |index| out_of_range(index, len))
        })
    }
}

impl Key {
    /// Converts `key` for a batch of `len` rows.
    #[inline]
    pub fn of(key: &Any<'_>, len: usize) -> Result<Self> {
        if key.is_instance_of::<PyInt>() { Self::row(key, len) } else { Self::other(key, len) }
    }

    #[inline]
    fn row(key: &Any<'_>, len: usize) -> Result<Self> {
        let index = key.extract().ok().map(|index| from_start(index, len));
        index.filter(|&index| index < len).map(Self::Row).ok_or_else(|| out_of_range(key, len))
    }

    fn other(key: &Any<'_>, len: usize) -> Result<Self> {
        let py = key.py();
        if let Ok(slice) = key.cast_exact::<PySlice>() {
            let slice = slice.indices(len as isize)?;
            if slice.step == 1 {
                return Ok(Self::Range(
                    slice.start as usize..slice.start as usize + slice.slicelength,
                ));
            }
            let steps =
                NUMPY.get(py)?.call_method1("arange", (slice.start, slice.stop, slice.step))?;
            return Self::array(&steps, len);
        }
        // An array of one element may have `__index__` too, but stands for a batch of one row.
        if key.len().is_err() && key.hasattr("__index__")? && !is_numpy_bool(key)? {
            return Self::row(&key.call_method0("__index__")?, len);
        }
        if key.is_instance_of::<PyString>() {
            let advice = "batch.columns(path) reads a field of all rows";
            return Err(
                error!(Type, "a batch is indexed by rows, and not by names; {advice}").into()
            );
        }
        if key.is_instance_of::<PyTuple>() || key.is_instance_of::<PyBytes>() || key.len().is_err()
        {
            return Err(unsuitable(key.get_type().name()?));
        }
        Self::array(key, len)
    }

    fn array(key: &Any<'_>, len: usize) -> Result<Self> {
        let (py, numpy) = (key.py(), NUMPY.get(key.py())?);
        if key.hasattr("mask")?
            && NUMPY_MA.get(py)?.call_method1("is_masked", (key,))?.is_truthy()?
        {
            let advice = "fill them first, as with .filled(False)";
            return Err(
                error!(Value, "a mask or indices cannot have masked values; {advice}").into()
            );
        }
        let array = numpy.call_method1("asarray", (key,))?;
        let array = array.cast::<PyUntypedArray>().map_err(PyErr::from)?;
        let indices = match (array.shape(), array.dtype().kind()) {
            (&[count], b'b') if count != len => {
                let text = format!("this batch has {len} rows, but the mask has {count} values");
                return Err(PyIndexError::new_err(text).into());
            }
            ([_], b'b') => numpy.call_method1("flatnonzero", (array,))?,
            // A huge unsigned index would turn into a negative one.
            (&[count], b'u')
                if count > 0 && array.call_method0("max")?.call_method0("item")?.ge(len)? =>
            {
                return Err(out_of_range(array.call_method0("max")?, len));
            }
            ([_], b'i' | b'u') | ([0], _) => array.clone().into_any(),
            ([_], _) => {
                return Err(unsuitable(format_args!("values of {}, or nulls", array.dtype())));
            }
            (shape, _) => return Err(unsuitable(format_args!("{} dimensions", shape.len()))),
        };
        let indices = numpy.call_method1("ascontiguousarray", (indices, "int64"))?;
        Ok(Self::Indices(Indices(buffers::borrow_numbers(&indices)?)))
    }
}

fn is_numpy_bool(key: &Any<'_>) -> PyResult<bool> {
    key.is_instance(&NUMPY.get(key.py())?.getattr("bool_")?)
}

fn unsuitable(found: impl std::fmt::Display) -> Failure {
    error!(Type, "expected an integer, a slice, or an array of booleans or integers, found {found}")
        .into()
}
