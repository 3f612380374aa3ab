//! Takes an input array from any library, without copying it.

use dlpark::ffi::DLDeviceType;
use dlpark::python::ImportedDlpack;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::{PyBufferError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyMemoryView, PySequence, PyTuple};
use ttflat::error;
use ttflat::kernels::{Array, Element};

use super::borrow::{Borrowed, Owner, fields};
use super::dlpack;
use super::dtypes::{as_ndarray, descr, element_of, numpy};
use crate::errors::Result;
use crate::once::{NUMPY_MA, intern};

/// The DLPack devices whose memory the CPU can read: the CPU itself, and a GPU's pinned host
/// memory.
const HOST_DEVICES: [DLDeviceType; 3] =
    [DLDeviceType::CPU, DLDeviceType::CUDAHOST, DLDeviceType::ROCMHOST];

/// A borrowed input array: a NumPy array, or any array on the CPU that offers DLPack, as torch's
/// and JAX's do.
pub struct InputArray {
    memory: Borrowed,
    pub element: Element,
    pub shape: Vec<usize>,
    strides: Vec<isize>,
    big_endian: bool,
}

impl InputArray {
    pub fn new(object: &Bound<'_, PyAny>) -> Result<Self> {
        let py = object.py();
        let numpy = numpy(py)?;
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            return Self::from_ndarray(array);
        }
        // A `ttflat.Tensor` is read through `to_numpy()`, not through DLPack, which may give
        // another type.
        if object.hasattr(intern!(py, "__dlpack__"))? && object.get_type().module()? != "ttflat" {
            match dlpack::import(object) {
                Ok(tensor) => return Self::from_dlpack(tensor),
                // Fall back on `__array__`. For example, a JAX array on several devices has no
                // DLPack form.
                Err(cause) if is_export_refused(py, &cause) && object.hasattr("__array__")? => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        let array = numpy.call_method1(intern!(py, "asanyarray"), (object,))?;
        let array = array.cast::<PyUntypedArray>().map_err(PyErr::from)?;
        refuse_masked_items(object, array.ndim())?;
        Self::from_ndarray(array)
    }

    /// Like [`Self::new`], but for an array of quantized integers. Python's integers have no fixed
    /// width, so an `int`, or a list or tuple of `int`s, is converted to int32.
    pub fn of_quantized(object: &Bound<'_, PyAny>) -> Result<Self> {
        let py = object.py();
        let has_no_width = object.is_instance_of::<PyList>()
            || object.is_instance_of::<PyTuple>()
            || (!object.hasattr(intern!(py, "dtype"))? && object.hasattr("__index__")?);
        if !has_no_width {
            return Self::new(object);
        }
        let numpy = numpy(py)?;
        let mut array: Bound<'_, PyUntypedArray> =
            numpy.call_method1("asarray", (object,))?.cast_into().map_err(PyErr::from)?;
        refuse_masked_items(object, array.ndim())?;
        if array.dtype().kind() == b'O' {
            // The items are integers too large for int64, or other objects that have `__index__`.
            let index = py.import("operator")?.getattr("index")?;
            let integers = numpy.call_method1("frompyfunc", (index, 1, 1))?.call1((array,))?;
            array =
                numpy.call_method1("asarray", (integers, "O"))?.cast_into().map_err(PyErr::from)?;
        } else if !array.is_empty() && !array.dtype().is_equiv_to(&descr(py, Element::I64)?) {
            return Self::from_ndarray(&array);
        }
        if !array.is_empty()
            && (array.call_method0("min")?.lt(i32::MIN)?
                || array.call_method0("max")?.gt(i32::MAX)?)
        {
            return Err(error!(Value, "expected quantized integers that fit int32").into());
        }
        Self::new(&array.call_method1("astype", ("int32",))?)
    }

    fn from_ndarray(array: &Bound<'_, PyUntypedArray>) -> Result<Self> {
        // This check runs Python code, which could resize the array. So run the check before
        // reading the array's address.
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

    /// Borrows a strided array from `owner`. `origin` is the address of the element whose indices
    /// are all zero.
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

    /// All bytes from the array's lowest address to its highest.
    pub fn bytes(&self) -> &[u8] {
        self.memory.as_ref()
    }

    /// Describes this array as an `Array`, the input type of the kernels.
    pub fn array(&self) -> Result<Array<'_>> {
        let array = Array::strided(self.bytes(), self.element, &self.shape, &self.strides)?;
        Ok(array.big_endian(self.big_endian))
    }
}

/// Whether `error` is a library's way of saying that it cannot export an array through DLPack. The
/// standard asks for `BufferError`, but older libraries raise `RuntimeError`, `TypeError` or
/// `ValueError`.
fn is_export_refused(py: Python<'_>, error: &PyErr) -> bool {
    error.is_instance_of::<PyBufferError>(py)
        || error.is_instance_of::<PyRuntimeError>(py)
        || error.is_instance_of::<PyTypeError>(py)
        || error.is_instance_of::<PyValueError>(py)
}

/// Fails if `object` is a masked array in which any value is masked.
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

/// A numeric argument that is refused if it is masked. NumPy would convert a masked number to NaN.
pub struct Unmasked<T>(pub T);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Unmasked<T> {
    type Error = PyErr;

    fn extract(object: pyo3::Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        refuse_masked(&object)?;
        object.extract().map(Self).map_err(Into::into)
    }
}

/// Applies [`refuse_masked`] to the items of nested sequences, down to `depth` levels. NumPy drops
/// the items' masks when it converts a sequence to an array.
fn refuse_masked_items(object: &Bound<'_, PyAny>, depth: usize) -> Result<()> {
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
