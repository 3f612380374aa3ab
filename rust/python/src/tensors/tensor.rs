//! Packed tensors. `ttflat.Tensor` is a thin class around this one.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use numpy::PyArrayDescr;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};
use ttflat::kernels::{Element, Execution, Format, Level, PackOptions};
use ttflat::tensor::{self, DataType, Distribution, Placement};
use ttflat::{error, quoted};

use crate::buffers::arrays;
use crate::buffers::arrays::{Input, Writable};
use crate::buffers::shape::{lengths, tile};
use crate::errors::{Result, warn};
use crate::tensors::memory;

/// Smaller work is done before another thread could have taken the GIL.
const DETACH_FROM: usize = 64 << 10;

/// Runs `work` on so many bytes, without the GIL if that is worth it.
pub fn detached<T: Send>(py: Python<'_>, bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    if bytes < DETACH_FROM { work() } else { py.detach(work) }
}

pub fn execution(threads: Option<i64>) -> Result<Execution> {
    let positive = |count: i64| {
        let count = usize::try_from(count).ok().and_then(NonZeroUsize::new);
        count.ok_or_else(|| error!(Value, "threads must be at least 1, or None"))
    };
    Ok(Execution { threads: threads.map(positive).transpose()?, level: Level::best() })
}

/// The name of the vector code that this CPU gets.
#[pyfunction]
pub fn instruction_set() -> &'static str {
    Level::best().name()
}

/// How many threads a kernel may use without `threads=`.
#[pyfunction]
pub fn default_threads() -> Result<usize> {
    Ok(ttflat::kernels::default_threads()?.get())
}

/// The name that was given, or that of NumPy's type.
pub fn dtype_text<'a>(dtype: &'a Bound<'_, PyAny>) -> Result<&'a str> {
    Ok(match dtype.cast::<PyString>() {
        Ok(name) => name.to_str()?,
        Err(_) if dtype.is_none() => {
            return Err(error!(Type, "expected a tensor type, found None").into());
        }
        Err(_) => arrays::element_of(&PyArrayDescr::new(dtype.py(), dtype)?)?.name(),
    })
}

pub fn data_type(dtype: &Bound<'_, PyAny>) -> Result<DataType> {
    Ok(dtype_text(dtype)?.parse()?)
}

/// A type that an array can have.
pub fn plain_type(dtype: &Bound<'_, PyAny>) -> Result<Element> {
    let name = dtype_text(dtype)?;
    let Ok(Format::Plain(element)) = name.parse().map(DataType::format) else {
        let (plain, name) =
            ("float32, bfloat16, int32, uint32, uint16, int8 or uint8", quoted(name));
        return Err(error!(Value, "expected an array of {plain}, found the type {name}").into());
    };
    Ok(element)
}

/// The mesh, the dimension that each axis shards, and the shape of the devices used.
type Spread<'py> = (Bound<'py, PyAny>, Vec<Option<i32>>, Option<Bound<'py, PyAny>>);

fn distribution((mesh, dims, shape): Spread) -> Result<Distribution> {
    Ok(Distribution {
        mesh: lengths("mesh", &mesh)?,
        placements: dims
            .into_iter()
            .map(|dim| dim.map_or(Placement::Replicate, Placement::Shard))
            .collect(),
        shape: shape.map(|shape| lengths("distribution", &shape)).transpose()?,
    })
}

/// Everything that decides a packed tensor, apart from its values.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Packing(pub tensor::Packing);

#[pymethods]
impl Packing {
    #[new]
    fn new(
        dtype: &Bound<'_, PyAny>,
        layout: (String, Bound<'_, PyAny>, bool, Bound<'_, PyAny>),
        memory_config: Option<&Bound<'_, PyAny>>,
        spread: Option<Spread>,
        options: (f64, bool, Option<i64>),
    ) -> Result<Self> {
        let (layout, tile_shape, transposed, alignment) = layout;
        let (pad_value, via_bfloat16, threads) = options;
        Ok(Self(tensor::Packing {
            dtype: data_type(dtype)?,
            tile: tensor::layout_tile(&layout, tile(&tile_shape, transposed)?)?,
            alignment: lengths("alignment", &alignment)?,
            memory_config: memory_config.map(memory::from_python).transpose()?.unwrap_or_default(),
            distribution: spread.map(distribution).transpose()?.unwrap_or_default(),
            options: PackOptions { pad_value, via_bfloat16, execution: execution(threads)? },
        }))
    }

    fn pack(&self, array: &Bound<'_, PyAny>, out: Option<&Bound<'_, PyAny>>) -> Result<Tensor> {
        let (py, input) = (array.py(), Input::new(array)?);
        let (array, plan) = (input.array()?, self.0.plan(&input.shape)?);
        let work = plan.size().max(input.bytes().len());
        let Some(out) = out else {
            return Ok(Tensor(detached(py, work, || plan.pack(&array))?));
        };
        let (mut out, size) = (Writable::buffer(out, input.bytes())?, plan.size());
        let found = out.bytes().len();
        let part = out.bytes().get_mut(..size);
        let part = part.ok_or_else(|| {
            error!(Value, "expected out to have at least {size} bytes, found {found}")
        })?;
        detached(py, work, || plan.fill(&array, part))?;
        Ok(Tensor(plan.into_tensor(out.freeze().slice(..size))?))
    }

    fn wrap(&self, data: &Bound<'_, PyAny>, shape: Bound<'_, PyAny>) -> Result<Tensor> {
        Ok(Tensor(self.0.plan(&lengths("shape", &shape)?)?.into_tensor(arrays::buffer(data)?)?))
    }
}

/// What a `ttflat.Tensor` holds.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Tensor(pub tensor::Tensor);

type Tuple<'py> = PyResult<Bound<'py, PyTuple>>;

#[pymethods]
impl Tensor {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| tensor::Tensor::load(&path))?))
    }

    #[staticmethod]
    fn loads(buffer: &Bound<'_, PyAny>, state_of: Option<&str>) -> Result<Self> {
        Ok(Self(match state_of {
            Some(dtype) => tensor::Tensor::from_state(arrays::buffer(buffer)?, dtype.parse()?)?,
            None => tensor::Tensor::from_bytes(arrays::buffer(buffer)?, None)?,
        }))
    }

    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> Tuple<'py> {
        PyTuple::new(py, self.0.shape())
    }

    #[getter]
    fn shard_shape(&self) -> &[usize] {
        self.0.spec().shape()
    }

    #[getter]
    fn dtype(&self) -> &'static str {
        self.0.spec().dtype().name()
    }

    #[getter]
    fn tile(&self) -> Option<(usize, usize, bool)> {
        self.0.spec().tile().map(|tile| (tile.height(), tile.width(), tile.transposed()))
    }

    #[getter]
    fn alignment<'py>(&self, py: Python<'py>) -> Tuple<'py> {
        PyTuple::new(py, self.0.spec().alignment())
    }

    #[getter]
    fn memory_config<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        memory::to_python(py, self.0.spec().memory_config())
    }

    #[getter]
    fn mesh<'py>(&self, py: Python<'py>) -> Tuple<'py> {
        PyTuple::new(py, self.0.mesh())
    }

    /// The shape of the distribution, and the dimension that each of its axes shards.
    #[getter]
    fn topology(&self) -> Option<(Vec<usize>, Vec<Option<i32>>)> {
        let dim = |placement: &Placement| {
            if let Placement::Shard(dim) = placement { Some(*dim) } else { None }
        };
        self.0
            .topology()
            .map(|topology| (topology.shape.clone(), topology.placements.iter().map(dim).collect()))
    }

    #[getter]
    fn mesh_coords(&self) -> Vec<&[usize]> {
        self.0.shards().iter().map(|shard| &shard.coordinate[..]).collect()
    }

    #[getter]
    fn nbytes(&self) -> usize {
        self.0.data().len()
    }

    /// The size and alignment of its file, and whether that has an identifier.
    #[getter]
    fn file(&self) -> Option<(usize, usize, bool)> {
        self.0.file().map(|file| (file.size, file.alignment, file.has_identifier))
    }

    fn data<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyAny>> {
        arrays::export(py, self.0.data().clone(), Element::U8, &[self.nbytes()], None)
    }

    fn shards(&self) -> Vec<Self> {
        self.0.shards().iter().map(|shard| Self(self.0.shard(shard))).collect()
    }

    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<&Bound<'py, PyAny>>,
        out: Option<&Bound<'py, PyAny>>,
        threads: Option<i64>,
        max_expansion: usize,
    ) -> Result<Bound<'py, PyAny>> {
        let (tensor, execution) = (&self.0, execution(threads)?);
        let element = dtype.map_or(Ok(tensor.spec().dtype().unpacked()), plain_type)?;
        let size = tensor.unpacked_size(element, max_expansion)?;
        if let Some((bytes, strides)) = tensor.as_array(element).filter(|_| out.is_none()) {
            return arrays::export(
                py,
                tensor.data().slice_ref(bytes),
                element,
                tensor.shape(),
                Some(&strides),
            );
        }
        let (array, mut out) = Writable::array(py, (tensor.shape(), element), out, tensor.data())?;
        detached(py, size, || tensor.unpack_into(element, out.bytes(), execution))?;
        Ok(array)
    }

    fn to_mesh(
        &self,
        py: Python<'_>,
        spread: Option<Spread>,
        threads: Option<i64>,
    ) -> Result<Self> {
        let (to, execution) =
            (spread.map(distribution).transpose()?.unwrap_or_default(), execution(threads)?);
        let (moved, warning) = py.detach(|| self.0.redistribute(to, execution))?;
        warning.map_or(Ok(()), |warning| warn(py, &warning))?;
        Ok(Self(moved))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(&path))?)
    }

    fn to_bytes<'py>(&self, py: Python<'py>, as_state: bool) -> Result<Bound<'py, PyBytes>> {
        let write = if as_state { tensor::Tensor::write_state } else { tensor::Tensor::write };
        Ok(PyBytes::new_with_writer(py, self.nbytes() + 1024, |sink| {
            write(&self.0, sink).map_err(|error| crate::errors::Failure::from(error).into())
        })?)
    }
}
