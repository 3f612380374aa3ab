//! Takes an array from any library, where it lies.

use dlpark::ffi::DLDeviceType;
use dlpark::python::ImportedDlpack;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyBufferError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyMemoryView, PySequence};
use ttflat::error;
use ttflat::kernels::{Array, Element};

use super::borrow::{Borrowed, Owner, fields};
use super::dlpack;
use super::dtypes::{as_ndarray, element_of, numpy};
use crate::errors::Result;
use crate::once::{NUMPY_MA, intern};

/// The devices whose memory the CPU can read: its own, and pinned memory.
const HOST_DEVICES: [DLDeviceType; 3] =
    [DLDeviceType::CPU, DLDeviceType::CUDAHOST, DLDeviceType::ROCMHOST];

/// Somebody's array: NumPy's, or any on the CPU that speaks DLPack, as torch's and JAX's do.
pub struct Input {
    memory: Borrowed,
    pub element: Element,
    pub shape: Vec<usize>,
    strides: Vec<isize>,
    big_endian: bool,
}

impl Input {
    pub fn new(object: &Bound<'_, PyAny>) -> Result<Self> {
        let py = object.py();
        let numpy = numpy(py)?;
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            return Self::from_ndarray(array);
        }
        // A `ttflat.Tensor` counts as its `to_numpy()`, whose type may differ from its DLPack's.
        if object.hasattr(intern!(py, "__dlpack__"))? && object.get_type().module()? != "ttflat" {
            match dlpack::import(object) {
                Ok(tensor) => return Self::from_dlpack(tensor),
                // For example, a JAX array on several devices can only be copied together.
                Err(cause) if is_refusal(py, &cause) && object.hasattr("__array__")? => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        let array = numpy.call_method1(intern!(py, "asanyarray"), (object,))?;
        let array = array.cast::<PyUntypedArray>().map_err(PyErr::from)?;
        refuse_masked_items(object, array.ndim())?;
        Self::from_ndarray(array)
    }

    fn from_ndarray(array: &Bound<'_, PyUntypedArray>) -> Result<Self> {
        // This runs Python code, so it comes before the array's memory is looked at.
        refuse_masked(array)?;
        let dtype = array.dtype();
        let element = element_of(&dtype)?;
        let owner = Owner::Array(array.clone().unbind());
        let origin = fields(array).data.cast();
        let input = Self::at(owner, origin, element, array.shape().into(), array.strides().into())?;
        Ok(Self { big_endian: dtype.byteorder() == b'>', ..input })
    }

    fn from_dlpack(imported: ImportedDlpack) -> Result<Self> {
        let malformed = |cause| error!(Value, "this DLPack tensor is malformed: {cause}");
        let tensor = imported.validate().map_err(malformed)?;
        if !HOST_DEVICES.contains(&tensor.device().device_type) {
            let error = error!(Value, "this tensor is on another device; move it to the CPU first");
            return Err(error.into());
        }
        let element = dlpack::element_of(tensor.dtype())?;
        let shape = tensor.shape().iter().map(|&length| length as usize).collect();
        let mut strides = Vec::new();
        for &stride in tensor.strides_or_compact().map_err(malformed)?.iter() {
            strides.push((stride as isize).saturating_mul(element.size() as isize));
        }
        let data = tensor.data_ptr().cast::<u8>().cast_mut();
        let origin = data.wrapping_add(tensor.byte_offset() as usize);
        Self::at(Owner::Dlpack(imported), origin, element, shape, strides)
    }

    /// `origin` is the address of the element whose indices are all zero.
    fn at(
        owner: Owner,
        origin: *mut u8,
        element: Element,
        shape: Vec<usize>,
        strides: Vec<isize>,
    ) -> Result<Self> {
        match Array::extent(&shape, &strides, element) {
            Some((before, len))
                if len == 0 || (!origin.is_null() && len <= isize::MAX as usize) =>
            {
                let memory = Borrowed { _owner: owner, start: origin.wrapping_sub(before), len };
                Ok(Self { memory, element, shape, strides, big_endian: false })
            }
            _ => {
                Err(error!(Value, "this array has no memory that its strides could describe")
                    .into())
            }
        }
    }

    /// Every byte from its lowest address to its highest.
    pub fn bytes(&self) -> &[u8] {
        self.memory.as_ref()
    }

    /// The array as the kernels take it.
    pub fn array(&self) -> Result<Array<'_>> {
        let array = Array::strided(self.bytes(), self.element, &self.shape, &self.strides)?;
        Ok(array.big_endian(self.big_endian))
    }
}

/// Whether this is how a library says that DLPack cannot hold one of its arrays. The standard asks
/// for `BufferError`, but older libraries raise the others.
fn is_refusal(py: Python<'_>, error: &PyErr) -> bool {
    error.is_instance_of::<PyBufferError>(py)
        || error.is_instance_of::<PyRuntimeError>(py)
        || error.is_instance_of::<PyTypeError>(py)
        || error.is_instance_of::<PyValueError>(py)
}

/// Fails if `object` is a masked array that hides a value.
pub fn refuse_masked(object: &Bound<'_, PyAny>) -> Result<()> {
    let is_subclass = as_ndarray(object).is_some()
        && !object.is_exact_instance_of::<PyUntypedArray>()
        && object.hasattr("mask")?;
    if is_subclass
        && NUMPY_MA.get(object.py())?.call_method1("is_masked", (object,))?.is_truthy()?
    {
        let text = "this array has masked values; give them one with array.filled(value)";
        return Err(error!(Value, "{text}").into());
    }
    Ok(())
}

/// A number among a call's arguments. NumPy would give NaN for one that is masked.
pub struct Unmasked<T>(pub T);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Unmasked<T> {
    type Error = PyErr;

    fn extract(object: pyo3::Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        refuse_masked(&object)?;
        object.extract().map(Self).map_err(Into::into)
    }
}

/// [`refuse_masked`] for the items of sequences, `depth` levels down. NumPy drops their masks.
#[pyfunction]
pub fn refuse_masked_items(object: &Bound<'_, PyAny>, depth: usize) -> Result<()> {
    if depth == 0
        || !object.is_instance_of::<PySequence>()
        || object.is_instance_of::<PyMemoryView>()
    {
        return Ok(());
    }
    for item in object.try_iter()? {
        let item = item?;
        refuse_masked(&item)?;
        refuse_masked_items(&item, depth - 1)?;
    }
    Ok(())
}
