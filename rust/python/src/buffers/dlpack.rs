//! Imports and exports tensors through DLPack, the exchange protocol of torch, JAX and others.
#![allow(unsafe_code)]

use bytes::Bytes;
use dlpark::ffi::{
    DLDataType, DLDataTypeCode, DLDevice, DLManagedTensor, DLManagedTensorVersioned,
    DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION,
};
use dlpark::metadata::Dynamic;
use dlpark::python::{ImportedDlpack, from_dlpack};
use dlpark::{DlpackFlags, Managed, ManagedTensorBase};
use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use ttflat::error;
use ttflat::kernels::{Array, Element};
use ttflat::tensor::Buffer;

use crate::errors::Result;

fn type_of(element: Element) -> DLDataType {
    use Element::*;
    let code = match element {
        Bool => DLDataTypeCode::BOOL,
        U8 | U16 | U32 | U64 => DLDataTypeCode::UINT,
        I8 | I16 | I32 | I64 => DLDataTypeCode::INT,
        F16 | F32 | F64 => DLDataTypeCode::FLOAT,
        Bf16 => DLDataTypeCode::BFLOAT,
    };
    DLDataType::scalar(code, 8 * element.size() as u8)
}

pub(super) fn element_of(dtype: DLDataType) -> Result<Element> {
    match Element::ALL.into_iter().find(|&element| type_of(element).matches(dtype)) {
        Some(element) => Ok(element),
        None => {
            let code = dtype.code.0;
            let error =
                error!(Type, "expected a tensor of floats or integers, found DLPack's type {code}");
            Err(error.into())
        }
    }
}

/// Imports a tensor by calling `producer.__dlpack__`.
pub(super) fn import(producer: &Bound<'_, PyAny>) -> PyResult<ImportedDlpack> {
    let py = producer.py();
    // torch exports neither a tensor that needs a gradient, nor one with a pending negation.
    let mut producer = producer.clone();
    for method in ["detach", "resolve_neg"] {
        if producer.hasattr(method)? {
            producer = producer.call_method0(method)?;
        }
    }
    // Call `__dlpack__` here instead of leaving it to the `dlpark` crate. Older producers refuse
    // `max_version`, and `dlpark` does not retry without that argument.
    let version = [("max_version", (DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION))];
    let capsule = match producer.call_method("__dlpack__", (), Some(&version.into_py_dict(py)?)) {
        Err(cause) if cause.is_instance_of::<PyTypeError>(py) => {
            producer.call_method0("__dlpack__")?
        }
        result => result?,
    };
    from_dlpack(capsule.as_borrowed(), None, None)
}

/// An array that is about to be exported through DLPack.
pub struct DlpackExport {
    owner: Bytes,
    start: *mut u8,
    element: Element,
    shape: Vec<i64>,
    /// The strides in elements, as DLPack counts them.
    strides: Vec<i64>,
    flags: DlpackFlags,
}

impl DlpackExport {
    /// Prepares to export `buffer` as a contiguous array that the consumer will own and may write
    /// to.
    pub fn owned(mut buffer: Buffer, element: Element, shape: &[usize]) -> Result<Self> {
        let mut strides = vec![element.size(); shape.len()];
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis].saturating_mul(shape[axis].max(1));
        }
        let start = buffer.as_mut_ptr();
        let export = Self::read_only(buffer.into(), element, shape, &strides)?;
        Ok(Self { start, flags: DlpackFlags::IS_COPIED, ..export })
    }

    /// Prepares to export `bytes` as a read-only view, with `strides` in bytes. The view needs a
    /// versioned capsule, since an unversioned capsule has no read-only flag.
    pub fn read_only(
        bytes: Bytes,
        element: Element,
        shape: &[usize],
        strides: &[usize],
    ) -> Result<Self> {
        let strides: Vec<isize> = strides.iter().map(|&stride| stride as isize).collect();
        Array::strided(&bytes, element, shape, &strides)?;
        Ok(Self {
            start: bytes.as_ptr().cast_mut(),
            owner: bytes,
            element,
            shape: shape.iter().map(|&length| length as i64).collect(),
            strides: strides.iter().map(|&stride| stride as i64 / element.size() as i64).collect(),
            flags: DlpackFlags::READ_ONLY,
        })
    }

    /// Wraps the array in a capsule, for `__dlpack__` to return.
    pub fn into_capsule(self, py: Python<'_>, versioned: bool) -> PyResult<Bound<'_, PyAny>> {
        if versioned {
            return self.into_managed::<DLManagedTensorVersioned>()?.into_pyobject(py);
        }
        if self.flags.contains(DlpackFlags::READ_ONLY) {
            return Err(PyBufferError::new_err("a read-only view needs DLPack 1.0 or later"));
        }
        self.into_managed::<DLManagedTensor>()?.into_pyobject(py)
    }

    fn into_managed<M: ManagedTensorBase>(self) -> PyResult<Managed<M>> {
        let mut tensor = Dynamic::new(self.shape, self.strides)
            .initialize_as::<M>(Box::new(self.owner))
            .map_err(|cause| PyBufferError::new_err(cause.to_string()))?;
        tensor.set_data(self.start.cast());
        tensor.set_device(DLDevice::CPU);
        tensor.set_dtype(type_of(self.element));
        // SAFETY: `read_only` checked that the array lies within the bytes that the tensor now
        // owns. `IS_COPIED` is set only if those bytes came from a `Buffer`, which nothing else
        // refers to.
        unsafe {
            tensor.set_flags_unchecked(self.flags);
            Ok(tensor.finish())
        }
    }
}
