//! `ttflat.Vector`: a lazy, read-only sequence over a vector in a file.

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PySlice, PyTuple};
use ttflat::kernels::Element;
use ttflat::read::{self, VectorPlace};
use ttflat::schema::{Field, Scalar, Type, short_name};

use crate::buffers::arrays;
use crate::errors::Result;
use crate::views::source::{Source, lazy};

/// A vector in a file. It compares equal to a list, and `np.asarray` copies no numbers.
#[pyclass(frozen, sequence, generic, module = "ttflat")]
pub struct Vector {
    pub source: Py<Source>,
    pub place: VectorPlace,
    pub field: &'static Field,
}

pub fn element_of(scalar: Scalar) -> Element {
    use Element::*;
    [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64][scalar as usize]
}

impl Vector {
    #[inline]
    pub fn vector(&self) -> read::Vector<'_> {
        self.place.within(&self.source.get().bytes)
    }

    #[inline]
    fn get<'py>(&self, py: Python<'py>, index: usize) -> Result<Bound<'py, PyAny>> {
        let read = || lazy(self.source.bind_borrowed(py), self.field, &self.vector().get(index)?);
        let place = |error: ttflat::Error| {
            error.in_field(self.field.name).in_table(short_name(self.field.table))
        };
        read().map_err(|failure| self.source.get().in_file(failure.map(place)))
    }

    fn list<'py>(
        &self,
        py: Python<'py>,
        indices: impl Iterator<Item = usize>,
    ) -> Result<Bound<'py, PyList>> {
        Ok(PyList::new(py, indices.map(|index| self.get(py, index)).collect::<Result<Vec<_>>>()?)?)
    }

    fn whole<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        self.list(py, 0..self.__len__())
    }
}

#[pymethods]
impl Vector {
    fn __len__(&self) -> usize {
        self.vector().len()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let (py, len) = (index.py(), self.__len__() as isize);
        if let Ok(slice) = index.cast_exact::<PySlice>() {
            let slice = slice.indices(len)?;
            let indices = (0..slice.slicelength as isize)
                .map(|step| (slice.start + step * slice.step) as usize);
            return Ok(self.list(py, indices)?.into_any());
        }
        let index: isize = index.extract()?;
        if !(-len..len).contains(&index) {
            let name = self.field.name;
            return Err(PyIndexError::new_err(format!(
                "{name} has {len} items, so none at {index}"
            ))
            .into());
        }
        self.get(py, if index < 0 { index + len } else { index } as usize)
    }

    fn __iter__(slf: Py<Self>) -> Elements {
        Elements { vector: slf, next: 0 }
    }

    fn __eq__<'py>(&self, other: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
        let py = other.py();
        if !(other.is_instance_of::<PyList>()
            || other.is_instance_of::<PyTuple>()
            || other.is_instance_of::<Self>())
        {
            return Ok(py.NotImplemented().into_bound(py));
        }
        let equal = other.len()? == self.__len__()
            && self.whole(py)?.eq(py.get_type::<PyList>().call1((other,))?)?;
        Ok(pyo3::types::PyBool::new(py, equal).to_owned().into_any())
    }

    fn __repr__(&self, py: Python<'_>) -> Result<String> {
        let shown = if self.vector().element().is_offset() { 3 } else { 32 };
        let text = self.list(py, 0..self.__len__().min(shown))?.repr()?.to_string();
        Ok(match self.__len__().saturating_sub(shown) {
            0 => text,
            more => format!("{}, ... and {more} more]", &text[..text.len() - 1]),
        })
    }

    /// The position of the first element that equals `value`.
    #[pyo3(signature = (value, start = 0, stop = isize::MAX))]
    fn index<'py>(
        &self,
        value: &Bound<'py, PyAny>,
        start: isize,
        stop: isize,
    ) -> Result<Bound<'py, PyAny>> {
        Ok(self.whole(value.py())?.call_method1("index", (value, start, stop))?)
    }

    /// How many elements equal `value`.
    fn count(&self, value: &Bound<'_, PyAny>) -> Result<usize> {
        Ok(self.whole(value.py())?.as_sequence().count(value)?)
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        let (numpy, vector) = (py.import("numpy")?, self.vector());
        let values = match vector.element() {
            Type::Scalar(scalar) => {
                let bytes = self.source.get().bytes.slice_ref(vector.bytes());
                arrays::export(py, bytes, element_of(scalar), &[vector.len()], None)?
            }
            _ => self.whole(py)?.into_any(),
        };
        let array = numpy
            .call_method1(if copy == Some(true) { "array" } else { "asarray" }, (&values, dtype))?;
        if copy == Some(false) && !array.is(&values) {
            return Err(PyValueError::new_err(
                "this vector cannot be such an array without a copy",
            )
            .into());
        }
        Ok(array)
    }
}

#[pyclass(module = "ttflat._core")]
struct Elements {
    vector: Py<Vector>,
    next: usize,
}

#[pymethods]
impl Elements {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> Result<Option<Bound<'py, PyAny>>> {
        let vector = self.vector.get();
        if self.next == vector.__len__() {
            return Ok(None);
        }
        self.next += 1;
        vector.get(py, self.next - 1).map(Some)
    }
}
