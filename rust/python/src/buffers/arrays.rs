//! Borrows the memory of Python's buffers and arrays, and lends ours to NumPy.
//!
//! Memory is borrowed only while a reference to its owner is held, which stops it being freed or
//! resized. The owner may still write to it; as every read is bounds-checked, that gives wrong
//! values at worst.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr;

use bytes::Bytes;
use numpy::npyffi::{self, NpyTypes, npy_intp};
use numpy::{
    PY_ARRAY_API, PyArrayDescr, PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyCapsule, PyMemoryView};
use ttflat::error;
use ttflat::kernels::{Array, Element};

use crate::errors::Result;

/// NumPy is imported on first use, so that reading a program does not wait for it.
fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

/// `object` as an ndarray, without importing NumPy to find that it is none.
pub fn as_ndarray<'a, 'py>(
    object: &'a Bound<'py, PyAny>,
) -> Option<&'a Bound<'py, PyUntypedArray>> {
    let may_be =
        object.get_type().hasattr(intern!(object.py(), "__array_finalize__")).unwrap_or(false);
    if may_be { object.cast().ok() } else { None }
}

pub fn descr(py: Python<'_>, element: Element) -> PyResult<Bound<'_, PyArrayDescr>> {
    numpy(py)?;
    if element != Element::Bf16 {
        return PyArrayDescr::new(py, element.name());
    }
    PyArrayDescr::new(py, py.import("ml_dtypes")?.getattr("bfloat16")?)
}

pub fn element_of(dtype: &Bound<'_, PyArrayDescr>) -> Result<Element> {
    use Element::*;
    let candidates: &[Element] = match dtype.kind() {
        b'b' => &[Bool],
        b'u' => &[U8, U16, U32, U64],
        b'i' => &[I8, I16, I32, I64],
        b'f' if b"efd".contains(&dtype.char()) => &[F16, F32, F64],
        _ if dtype.typeobj().name()? == "bfloat16" => &[Bf16],
        _ => &[],
    };
    let found = candidates.iter().find(|element| element.size() == dtype.itemsize());
    Ok(*found.ok_or_else(|| {
        error!(Type, "expected an array of floats or integers, found one of {dtype}")
    })?)
}

/// A range of memory, and the Python object that keeps it there.
pub struct Held {
    _owner: Py<PyAny>,
    start: *mut u8,
    len: usize,
}

// SAFETY: the pointer is to plain bytes, which stay valid on any thread while the owner is held.
unsafe impl Send for Held {}
// SAFETY: as above.
unsafe impl Sync for Held {}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        if self.len == 0 {
            &[]
        } else {
            // SAFETY: `start` and `len` are the extent that the owner reported, and it is still held.
            unsafe { std::slice::from_raw_parts(self.start, self.len) }
        }
    }
}

impl Held {
    fn contiguous(array: &Bound<'_, PyUntypedArray>) -> Self {
        let len = array.len() * array.dtype().itemsize();
        Self { _owner: array.clone().into_any().unbind(), start: fields(array).data.cast(), len }
    }
}

fn fields<'a>(array: &'a Bound<'_, PyUntypedArray>) -> &'a npyffi::PyArrayObject_fields {
    // SAFETY: `array` is a live ndarray.
    unsafe { &(*array.as_array_ptr()).fields }
}

/// Any contiguous buffer as an array of bytes. The stable ABI of Python 3.10 has no buffer API.
fn byte_array<'py>(object: &Bound<'py, PyAny>) -> Result<Bound<'py, PyUntypedArray>> {
    let Ok(view) = PyMemoryView::from(object) else {
        return Err(error!(
            Type,
            "expected bytes or another buffer, found {}",
            object.get_type().name()?
        )
        .into());
    };
    let py = object.py();
    if !view.getattr(intern!(py, "c_contiguous"))?.is_truthy()? {
        return Err(error!(Value, "expected a contiguous buffer").into());
    }
    let array = numpy(py)?.call_method1(intern!(py, "frombuffer"), (view, intern!(py, "uint8")))?;
    Ok(array.cast_into().map_err(PyErr::from)?)
}

/// The bytes of any contiguous buffer, not copied.
pub fn buffer(object: &Bound<'_, PyAny>) -> Result<Bytes> {
    Ok(match object.cast::<PyBytes>() {
        Ok(bytes) => Bytes::from_owner(PyBackedBytes::from(bytes.clone())),
        Err(_) => Bytes::from_owner(Held::contiguous(&byte_array(object)?)),
    })
}

/// Memory that a kernel may fill.
pub struct Writable(Held);

impl Writable {
    fn new(array: &Bound<'_, PyUntypedArray>, input: &[u8]) -> Result<Self> {
        if fields(array).flags & npyffi::NPY_ARRAY_WRITEABLE == 0 || !array.is_c_contiguous() {
            return Err(error!(Value, "out must be writable and C-contiguous").into());
        }
        let held = Held::contiguous(array);
        let (own, other) = (held.as_ref().as_ptr_range(), input.as_ptr_range());
        if own.start < other.end && other.start < own.end {
            return Err(error!(Value, "out must not overlap the input").into());
        }
        Ok(Self(held))
    }

    /// The bytes of any writable buffer that does not overlap `input`.
    pub fn buffer(object: &Bound<'_, PyAny>, input: &[u8]) -> Result<Self> {
        Self::new(&byte_array(object)?, input)
    }

    /// A new array, or `out` if it is one of this shape and type that does not overlap `input`.
    pub fn array<'py>(
        py: Python<'py>,
        (shape, element): (&[usize], Element),
        out: Option<&Bound<'py, PyAny>>,
        input: &[u8],
    ) -> Result<(Bound<'py, PyAny>, Self)> {
        let dtype = descr(py, element)?;
        let object = match out {
            Some(out) => out.clone(),
            None => numpy(py)?.call_method1(intern!(py, "empty"), (shape, &dtype))?,
        };
        let array = object
            .cast::<PyUntypedArray>()
            .map_err(|_| error!(Type, "out must be a NumPy array"))?;
        if array.shape() != shape || !array.dtype().is_equiv_to(&dtype) {
            let (found_shape, found) = (array.shape(), array.dtype());
            return Err(error!(
                Value,
                "expected out to be {dtype} {shape:?}, found {found} {found_shape:?}"
            )
            .into());
        }
        Ok((object.clone(), Self::new(array, input)?))
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        if self.0.len == 0 {
            &mut []
        } else {
            // SAFETY: the array is held, writable and contiguous, and `new` showed that the only
            // other memory that this call reads lies elsewhere.
            unsafe { std::slice::from_raw_parts_mut(self.0.start, self.0.len) }
        }
    }

    pub fn freeze(self) -> Bytes {
        Bytes::from_owner(self.0)
    }
}

/// Somebody's array: NumPy's, or any on the CPU that speaks DLPack, as torch's and JAX's do.
pub struct Input {
    held: Held,
    pub element: Element,
    pub shape: Vec<usize>,
    strides: Vec<isize>,
    big_endian: bool,
}

/// DLPack's `DLTensor`, which a `dltensor` capsule points at.
#[repr(C)]
struct DlTensor {
    data: *mut c_void,
    device: [i32; 2],
    rank: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

/// DLPack's devices whose memory the CPU can read: its own, and pinned memory.
const HOST_DEVICES: [i32; 2] = [1, 3];

impl Input {
    pub fn new(object: &Bound<'_, PyAny>) -> Result<Self> {
        let py = object.py();
        let numpy = numpy(py)?;
        if let Ok(array) = object.cast::<PyUntypedArray>() {
            let dtype = array.dtype();
            let (shape, strides) = (array.shape().to_vec(), array.strides().to_vec());
            let input =
                Self::at(object, fields(array).data.cast(), element_of(&dtype)?, shape, strides)?;
            return Ok(Self { big_endian: dtype.byteorder() == b'>', ..input });
        }
        if object.hasattr("__dlpack__")? {
            // torch exports neither a tensor that needs a gradient, nor a pending negation.
            let mut plain = object.clone();
            for method in ["detach", "resolve_neg"] {
                plain = if plain.hasattr(method)? { plain.call_method0(method)? } else { plain };
            }
            if let Ok(capsule) = plain.call_method0("__dlpack__") {
                return Self::from_capsule(&capsule);
            }
        }
        Self::new(&numpy.call_method1("asarray", (object,))?)
    }

    /// The capsule is held rather than consumed, so its own destructor frees the tensor.
    fn from_capsule(capsule: &Bound<'_, PyAny>) -> Result<Self> {
        use Element::*;
        let pointer =
            capsule.cast::<PyCapsule>().map_err(PyErr::from)?.pointer_checked(Some(c"dltensor"))?;
        // SAFETY: DLPack says that a capsule of this name points at a `DLTensor`, whose `shape`
        // has `rank` entries, as has `strides` unless it is null.
        let (tensor, shape, strides) = unsafe {
            let tensor = pointer.cast::<DlTensor>().as_ref();
            let rank = usize::try_from(tensor.rank).unwrap_or(0);
            let list =
                |start: *const i64| (0..rank).map(|axis| *start.add(axis)).collect::<Vec<_>>();
            (tensor, list(tensor.shape), (!tensor.strides.is_null()).then(|| list(tensor.strides)))
        };
        if !HOST_DEVICES.contains(&tensor.device[0]) {
            return Err(error!(
                Value,
                "this tensor is on another device; move it to the CPU first"
            )
            .into());
        }
        let candidates: &[Element] = match tensor.code {
            0 => &[I8, I16, I32, I64],
            1 => &[U8, U16, U32, U64],
            2 => &[F16, F32, F64],
            4 => &[Bf16],
            6 => &[Bool],
            _ => &[],
        };
        let matches = |element: &&Element| {
            8 * element.size() == usize::from(tensor.bits) && tensor.lanes == 1
        };
        let element = *candidates.iter().find(matches).ok_or_else(|| {
            error!(
                Type,
                "expected a tensor of floats or integers, found DLPack's type {}", tensor.code
            )
        })?;
        let dense = || (0..shape.len()).map(|axis| shape[axis + 1..].iter().product()).collect();
        let strides = strides
            .unwrap_or_else(dense)
            .iter()
            .map(|&s| s as isize * element.size() as isize)
            .collect();
        let origin = tensor.data.cast::<u8>().wrapping_add(tensor.byte_offset as usize);
        Self::at(
            capsule,
            origin,
            element,
            shape.iter().map(|&length| length as usize).collect(),
            strides,
        )
    }

    fn at(
        owner: &Bound<'_, PyAny>,
        origin: *mut u8,
        element: Element,
        shape: Vec<usize>,
        strides: Vec<isize>,
    ) -> Result<Self> {
        let (before, len) = Array::extent(&shape, &strides, element)
            .filter(|&(_, len)| len == 0 || !origin.is_null())
            .ok_or_else(|| {
                error!(Value, "this array has no memory that its strides could describe")
            })?;
        let held = Held { _owner: owner.clone().unbind(), start: origin.wrapping_sub(before), len };
        Ok(Self { held, element, shape, strides, big_endian: false })
    }

    /// Every byte from its lowest address to its highest.
    pub fn bytes(&self) -> &[u8] {
        self.held.as_ref()
    }

    pub fn array(&self) -> Result<Array<'_>> {
        Ok(Array::strided(self.bytes(), self.element, &self.shape, &self.strides)?
            .big_endian(self.big_endian))
    }
}

/// Keeps exported bytes alive, as the base of an array.
#[pyclass(frozen, module = "ttflat._core")]
struct Exported(#[allow(dead_code)] Bytes);

/// A read-only array over `bytes`. Without `strides`, it is contiguous.
pub fn export<'py>(
    py: Python<'py>,
    bytes: Bytes,
    element: Element,
    shape: &[usize],
    strides: Option<&[usize]>,
) -> Result<Bound<'py, PyAny>> {
    let mut strides: Option<Vec<npy_intp>> =
        strides.map(|strides| strides.iter().map(|&s| s as isize).collect());
    match &strides {
        Some(strides) => Array::strided(&bytes, element, shape, strides)?,
        None => Array::contiguous(&bytes, element, shape)?,
    };
    let mut lengths: Vec<npy_intp> = shape.iter().map(|&length| length as npy_intp).collect();
    let (dtype, start) = (descr(py, element)?, bytes.as_ptr());
    let base = Bound::new(py, Exported(bytes))?;
    // SAFETY: the array was just shown to lie within `bytes`, which its base keeps alive, and no
    // flag makes it writable. NumPy takes over the references to `dtype` and `base`.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            npyffi::get_type_object(py, NpyTypes::PyArray_Type),
            dtype.into_dtype_ptr(),
            lengths.len() as i32,
            lengths.as_mut_ptr(),
            strides.as_mut().map_or(ptr::null_mut(), |strides| strides.as_mut_ptr()),
            start.cast_mut().cast(),
            0,
            ptr::null_mut(),
        );
        let array = Bound::from_owned_ptr_or_err(py, array)?;
        if PY_ARRAY_API.PyArray_SetBaseObject(py, array.as_ptr().cast(), base.into_ptr()) != 0 {
            return Err(PyErr::fetch(py).into());
        }
        Ok(array)
    }
}
