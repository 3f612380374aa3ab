//! Packed tensors. `ttflat.Tensor` is a thin Python class around the native class here.

use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};
use ttflat::kernels::{Element, Tile};
use ttflat::read::DEFAULT_MAX_EXPANSION;
use ttflat::tensor::model::Layout;
use ttflat::tensor::{self as tensor, Buffer};

use super::arguments::plain_type;
use super::execution::{execution, run_kernel};
use super::{arguments, memory};
use crate::buffers::dlpack::DlpackExport;
use crate::buffers::{self, Writable};
use crate::cpython::to_bytes;
use crate::errors::{Failure, Result, interruptible};
use crate::streams::{self, InputFile};

type Any<'py> = Bound<'py, PyAny>;
type Tuple<'py> = Bound<'py, PyTuple>;

/// The native object inside a `ttflat.Tensor`. The Python class `ttflat.Tensor` documents the
/// methods and properties.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Tensor(pub tensor::Tensor);

impl Tensor {
    /// The default element type for a DLPack export: float32 for a block float, and otherwise the
    /// tensor's own type.
    fn dlpack_element(&self) -> Element {
        self.0.spec().dtype().element_or(Element::F32)
    }

    /// Calls [`tensor::Tensor::unpacked_size`]. That may compare the bytes of replicas, so the GIL
    /// is released for a large tensor with several shards.
    fn unpacked_size(
        &self,
        py: Python<'_>,
        element: Element,
        max_expansion: usize,
    ) -> Result<usize> {
        run_kernel(py, self.comparison_work(), || self.0.unpacked_size(element, max_expansion))
    }

    /// An upper bound on the bytes that are read to compare the tensor's replicas.
    fn comparison_work(&self) -> usize {
        if self.0.shards().len() > 1 { self.0.data().len() } else { 0 }
    }
}

#[pymethods]
impl Tensor {
    #[staticmethod]
    fn load(source: &Any<'_>) -> Result<Self> {
        let InputFile { contents, name, .. } = streams::load(source)?;
        let bytes = contents.bytes().clone();
        Ok(Self(interruptible(source.py(), || tensor::Tensor::from_bytes(bytes, name.as_deref()))?))
    }

    #[staticmethod]
    fn from_bytes(buffer: &Any<'_>) -> Result<Self> {
        // Borrowing a writable buffer is safe here: the header is copied before it is parsed.
        Ok(Self(tensor::Tensor::from_bytes(buffers::borrow_numbers(buffer)?, None)?))
    }

    #[staticmethod]
    fn from_state(state: &Any<'_>, dtype: &Any<'_>) -> Result<Self> {
        let dtype = arguments::packed_type(dtype)?;
        Ok(Self(tensor::Tensor::from_state(buffers::borrow_numbers(state)?, dtype)?))
    }

    #[staticmethod]
    fn from_state_parts(head: &[u8], data: &Any<'_>, dtype: &Any<'_>) -> Result<Self> {
        let dtype = arguments::packed_type(dtype)?;
        Ok(Self(tensor::Tensor::from_state_parts(head, buffers::borrow_numbers(data)?, dtype)?))
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> Result<Tuple<'py>> {
        let shape = run_kernel(py, self.comparison_work(), || self.0.shape())?;
        Ok(PyTuple::new(py, shape)?)
    }

    #[getter]
    fn shard_shape<'py>(&self, py: Python<'py>) -> PyResult<Tuple<'py>> {
        PyTuple::new(py, self.0.spec().shape())
    }

    /// Converts the tensor's [`tensor::TensorInfo`] to the dict that `ttflat.Tensor.info` returns.
    fn info<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let info = run_kernel(py, self.comparison_work(), || Ok(self.0.info()))?;
        let tuple = |lengths: &[usize]| PyTuple::new(py, lengths);
        let config = memory::to_python(py, info.memory_config)?;
        let dict = PyDict::new(py);
        dict.set_item("kind", "tensorbin")?;
        dict.set_item("size", info.file.map(|file| file.size))?;
        dict.set_item("shape", info.shape.as_deref().ok().map(tuple).transpose()?)?;
        dict.set_item("dtype", info.dtype.name())?;
        dict.set_item("layout", info.layout.name())?;
        dict.set_item("tile", info.tile.map(|tile| (tile.height(), tile.width())))?;
        dict.set_item("transpose_tile", info.tile.is_some_and(Tile::transposed))?;
        dict.set_item("alignment", tuple(info.alignment)?)?;
        dict.set_item("nbytes", info.bytes)?;
        dict.set_item("mesh", tuple(info.mesh)?)?;
        dict.set_item("distribution", self.distribution(py)?)?;
        dict.set_item("shard_dims", self.shard_dims(py)?)?;
        dict.set_item("shards", info.shards)?;
        dict.set_item("shard_shape", tuple(info.shard_shape)?)?;
        dict.set_item(
            "memory_config",
            py.import("dataclasses")?.call_method1("asdict", (config,))?,
        )?;
        dict.set_item("file_alignment", info.file.map(|file| file.alignment))?;
        dict.set_item("has_identifier", info.file.map(|file| file.has_identifier))?;
        dict.set_item("trailing_bytes", info.trailing_bytes)?;
        dict.set_item("join_problem", info.shape.err())?;
        Ok(dict)
    }

    #[getter]
    fn layout(&self) -> &'static str {
        Layout::from(self.0.spec().tile()).name()
    }

    #[getter]
    fn dtype(&self) -> &'static str {
        self.0.spec().dtype().name()
    }

    #[getter]
    fn tile(&self) -> Option<(usize, usize)> {
        self.0.spec().tile().map(|tile| (tile.height(), tile.width()))
    }

    #[getter]
    fn transpose_tile(&self) -> bool {
        self.0.spec().tile().is_some_and(|tile| tile.transposed())
    }

    #[getter]
    fn alignment<'py>(&self, py: Python<'py>) -> PyResult<Tuple<'py>> {
        PyTuple::new(py, self.0.spec().alignment())
    }

    #[getter]
    fn memory_config<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        memory::to_python(py, self.0.spec().memory_config())
    }

    #[getter]
    fn mesh<'py>(&self, py: Python<'py>) -> PyResult<Tuple<'py>> {
        PyTuple::new(py, self.0.mesh())
    }

    #[getter]
    fn distribution<'py>(&self, py: Python<'py>) -> PyResult<Option<Tuple<'py>>> {
        self.0.topology().map(|topology| PyTuple::new(py, &topology.shape)).transpose()
    }

    #[getter]
    fn shard_dims<'py>(&self, py: Python<'py>) -> PyResult<Option<Tuple<'py>>> {
        let Some(topology) = self.0.topology() else { return Ok(None) };
        let dimensions = topology.placements.iter().map(|placement| placement.dimension());
        PyTuple::new(py, dimensions).map(Some)
    }

    #[getter]
    fn mesh_coords(&self) -> Vec<&[usize]> {
        self.0.shards().iter().map(|shard| &shard.coordinate[..]).collect()
    }

    #[getter]
    fn nbytes(&self) -> usize {
        self.0.data().len()
    }

    /// Whether `to_numpy` can return a view of the stored bytes instead of a copy.
    #[getter]
    fn is_stored_as_array(&self) -> bool {
        self.0.as_array(self.0.spec().dtype().unpacked()).is_some()
    }

    fn data<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        buffers::read_only_array(py, self.0.data().clone(), Element::U8, &[self.nbytes()], None)
    }

    fn shards(&self) -> Vec<Self> {
        self.0.shard_tensors().map(Self).collect()
    }

    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Any<'py>>,
        out: Option<&Any<'py>>,
        threads: Option<i64>,
        max_expansion: usize,
    ) -> Result<Any<'py>> {
        let tensor = &self.0;
        let execution = execution(threads)?;
        let element = dtype.map_or(Ok(tensor.spec().dtype().unpacked()), plain_type)?;
        let size = self.unpacked_size(py, element, max_expansion)?;
        if out.is_none()
            && let Some((bytes, strides)) = tensor.as_array(element)
        {
            let bytes = tensor.data().slice_ref(bytes);
            return buffers::read_only_array(py, bytes, element, tensor.shape()?, Some(&strides));
        }
        let (array, mut out) = Writable::array(py, tensor.shape()?, element, out, tensor.data())?;
        let out = out.bytes();
        run_kernel(py, size, || tensor.unpack_into(element, out, execution))?;
        Ok(array)
    }

    /// Unpacks the whole tensor into new memory, and exports that copy as a DLPack capsule.
    #[pyo3(signature = (versioned, dtype = None, threads = None, max_expansion = DEFAULT_MAX_EXPANSION))]
    fn copy_to_dlpack<'py>(
        &self,
        py: Python<'py>,
        versioned: bool,
        dtype: Option<&Any<'py>>,
        threads: Option<i64>,
        max_expansion: usize,
    ) -> Result<Any<'py>> {
        let execution = execution(threads)?;
        let element = dtype.map_or(Ok(self.dlpack_element()), plain_type)?;
        let size = self.unpacked_size(py, element, max_expansion)?;
        // Allocate at least one element. Consumers may read even an empty tensor's address, so that
        // address has to be aligned.
        let mut buffer = Buffer::recycled(size.max(element.size()))?;
        run_kernel(py, size, || self.0.unpack_into(element, &mut buffer[..size], execution))?;
        Ok(DlpackExport::owned(buffer, element, self.0.shape()?)?.into_capsule(py, versioned)?)
    }

    /// Exports the stored bytes as a read-only DLPack capsule, without a copy.
    fn view_as_dlpack<'py>(&self, py: Python<'py>, versioned: bool) -> Result<Any<'py>> {
        let element = self.dlpack_element();
        let Some((bytes, strides)) = self.0.as_array(element) else {
            let message = "only a row-major tensor in one piece can be exported without a copy";
            return Err(PyBufferError::new_err(message).into());
        };
        // Consumers of DLPack read whole elements with no check of their address.
        if !bytes.is_empty() && !bytes.as_ptr().addr().is_multiple_of(element.size()) {
            let message =
                "this tensor's memory is not aligned, so it cannot be exported without a copy";
            return Err(PyBufferError::new_err(message).into());
        }
        let bytes = self.0.data().slice_ref(bytes);
        Ok(DlpackExport::read_only(bytes, element, self.0.shape()?, &strides)?
            .into_capsule(py, versioned)?)
    }

    fn to_mesh(
        &self,
        py: Python<'_>,
        mesh: Option<&Any<'_>>,
        shard_dims: Option<&Any<'_>>,
        distribution: Option<&Any<'_>>,
        threads: Option<i64>,
        allow_rounding: bool,
    ) -> Result<Self> {
        let distribution = arguments::distribution(mesh, shard_dims, distribution)?;
        let execution = execution(threads)?;
        let moved = interruptible(py, || match allow_rounding {
            true => self.0.redistribute_rounding(distribution, execution).map(|(moved, _)| moved),
            false => self.0.redistribute(distribution, execution),
        })?;
        Ok(Self(moved))
    }

    fn save(&self, destination: &Any<'_>) -> Result<()> {
        streams::save(destination, |path| self.0.save(path), |sink| self.0.write(sink))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        PyBytes::new_with_writer(py, self.nbytes() + 1024, |sink| {
            self.0.write(sink).map_err(|error| Failure::from(error).into())
        })
    }

    /// Writes a `.tensorbin` in memory, and returns a descriptor for the caller to close.
    #[cfg(target_os = "linux")]
    fn to_file(&self, py: Python<'_>) -> Result<i32> {
        let file = run_kernel(py, self.nbytes(), || self.0.to_memory_file())?;
        Ok(std::os::fd::IntoRawFd::into_raw_fd(file))
    }

    fn state_head<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        to_bytes(py, &self.0.state_head())
    }
}
