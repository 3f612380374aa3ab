//! `ttflat.Vector`: a lazy, read-only sequence over a vector in a file.

use std::sync::atomic::Ordering::Relaxed;

use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList, PySlice, PyTuple};
use ttflat::kernels::Element;
use ttflat::schema::{Scalar, Type};

use super::view::{VectorIterator, VectorView};
use crate::buffers;
use crate::cpython::{BinarySlot, Classified, NextSlot, Slots, State, classify, state_of};
use crate::errors::Result;
use crate::once::NUMPY;

type Any<'py> = Bound<'py, PyAny>;

/// Converts a FlatBuffers scalar type to the matching array element type.
pub fn element_of(scalar: Scalar) -> Element {
    use Element::*;
    [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64][scalar as usize]
}

impl VectorView {
    fn list<'py>(
        &self,
        py: Python<'py>,
        indices: impl Iterator<Item = usize>,
    ) -> Result<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for index in indices {
            list.append(self.read(py, index)?)?;
        }
        Ok(list)
    }

    /// The elements, as indexing gives them.
    pub fn to_list<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        self.list(py, 0..self.vector().len())
    }

    /// The slow path of `vector[key]`, for any index or slice.
    #[inline(never)]
    fn select<'py>(&self, key: &Any<'py>) -> Result<Any<'py>> {
        let len = self.vector().len() as isize;
        if let Ok(slice) = key.cast_exact::<PySlice>() {
            let slice = slice.indices(len)?;
            let indices = (0..slice.slicelength as isize)
                .map(|step| (slice.start + step * slice.step) as usize);
            return Ok(self.list(key.py(), indices)?.into_any());
        }
        let index: isize = key.extract()?;
        if !(-len..len).contains(&index) {
            let message = format!("{} has {len} items, so none at {index}", self.field.name);
            return Err(PyIndexError::new_err(message).into());
        }
        self.read(key.py(), index.rem_euclid(len) as usize)
    }
}

/// The type slot that implements `vector[key]`.
struct GetItem;

impl BinarySlot<VectorView> for GetItem {
    #[inline(always)]
    fn call<'py>(view: &VectorView, _: &Any<'py>, key: &Any<'py>) -> Result<Any<'py>> {
        match classify(key) {
            Classified::Int(index) if (index as u64) < view.vector().len() as u64 => {
                view.read(key.py(), index as usize)
            }
            _ => view.select(key),
        }
    }
}

impl NextSlot for VectorIterator {
    #[inline(always)]
    fn next<'py>(&self, py: Python<'py>) -> Result<Option<Any<'py>>> {
        let index = self.next.fetch_add(1, Relaxed);
        if index >= self.vector.vector().len() {
            return Ok(None);
        }
        self.vector.read(py, index).map(Some)
    }
}

/// An iterator over a `Vector`.
#[pyclass(frozen, subclass, module = "ttflat._core")]
struct VectorIteratorBase;

/// A read-only sequence over a vector in a file or message. It compares equal to a list with the
/// same elements. For a vector of numbers, `np.asarray` makes no copy.
#[pyclass(frozen, subclass, sequence, generic, module = "ttflat._core")]
struct VectorMethods;

fn view<'a>(object: &'a Bound<'_, VectorMethods>) -> PyResult<&'a VectorView> {
    state_of(object.as_any()).ok_or_else(|| PyTypeError::new_err("expected a ttflat.Vector"))
}

#[pymethods]
impl VectorMethods {
    fn __len__(slf: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(view(slf)?.vector().len())
    }

    fn __getitem__<'py>(slf: &Bound<'py, Self>, key: &Any<'py>) -> Result<Any<'py>> {
        view(slf)?.select(key)
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        let view = view(slf)?;
        let vector = VectorView { message: view.message.clone_ref(slf.py()), ..*view };
        VectorIterator::hierarchy()
            .root()
            .instantiate(slf.py(), VectorIterator { vector, next: 0.into() })
    }

    fn __eq__<'py>(slf: &Bound<'py, Self>, other: &Any<'py>) -> Result<Any<'py>> {
        let py = slf.py();
        if !(other.is_instance_of::<PyList>()
            || other.is_instance_of::<PyTuple>()
            || other.is_instance_of::<Self>())
        {
            return Ok(py.NotImplemented().into_bound(py));
        }
        let view = view(slf)?;
        let is_equal = other.len()? == view.vector().len()
            && view.to_list(py)?.eq(py.get_type::<PyList>().call1((other,))?)?;
        Ok(PyBool::new(py, is_equal).to_owned().into_any())
    }

    fn __repr__(slf: &Bound<'_, Self>) -> Result<String> {
        let view = view(slf)?;
        let len = view.vector().len();
        let shown = if view.vector().element().is_offset() { 3 } else { 32 };
        let text = view.list(slf.py(), 0..len.min(shown))?.repr()?.to_string();
        Ok(match len.saturating_sub(shown) {
            0 => text,
            more => format!("{}, ... and {more} more]", &text[..text.len() - 1]),
        })
    }

    /// Returns a list of the same elements. A table among them is still a view of the same buffer.
    fn __copy__<'py>(slf: &Bound<'py, Self>) -> Result<Bound<'py, PyList>> {
        view(slf)?.to_list(slf.py())
    }

    /// Returns the position of the first element that equals `value`.
    #[pyo3(signature = (value, start = 0, stop = isize::MAX))]
    fn index<'py>(
        slf: &Bound<'py, Self>,
        value: &Any<'py>,
        start: isize,
        stop: isize,
    ) -> Result<Any<'py>> {
        Ok(view(slf)?.to_list(slf.py())?.call_method1("index", (value, start, stop))?)
    }

    /// Returns the number of elements that equal `value`.
    fn count(slf: &Bound<'_, Self>, value: &Any<'_>) -> Result<usize> {
        Ok(view(slf)?.to_list(slf.py())?.as_sequence().count(value)?)
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        slf: &Bound<'py, Self>,
        dtype: Option<&Any<'py>>,
        copy: Option<bool>,
    ) -> Result<Any<'py>> {
        let py = slf.py();
        let view = view(slf)?;
        let vector = view.vector();
        let values = match vector.element() {
            Type::Scalar(scalar) => {
                let bytes = view.message.source.get().bytes.slice_ref(vector.bytes());
                buffers::read_only_array(py, bytes, element_of(scalar), &[vector.len()], None)?
            }
            _ => view.to_list(py)?.into_any(),
        };
        let function = if copy == Some(true) { "array" } else { "asarray" };
        let array = NUMPY.get(py)?.call_method1(function, (&values, dtype))?;
        if copy == Some(false) && !array.is(&values) {
            return Err(PyValueError::new_err(
                "this vector cannot be such an array without a copy",
            )
            .into());
        }
        Ok(array)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    let slots = Slots::new().iterator();
    VectorIterator::hierarchy().create_root::<VectorIteratorBase>(
        py,
        "ttflat._core.VectorIterator",
        slots,
    )?;
    let slots = Slots::new().getitem::<GetItem>();
    module.add(
        "Vector",
        VectorView::hierarchy().create_root::<VectorMethods>(py, "ttflat.Vector", slots)?,
    )
}
