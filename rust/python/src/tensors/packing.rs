//! Makes packed tensors from arrays or from bytes that are already packed, and reorders plain
//! arrays into tiles and back.

use pyo3::prelude::*;
use ttflat::error;
use ttflat::kernels::{self, Destination, Format, Geometry, PackOptions};
use ttflat::tensor::{self, PackingPlan, element_count};

use super::execution::{execution, run_kernel};
use super::tensor::Tensor;
use super::{arguments, memory};
use crate::buffers::shape::{self, lengths};
use crate::buffers::{self, InputArray, Unmasked, Writable};
use crate::errors::Result;

type Any<'py> = Bound<'py, PyAny>;

/// The options of `ttflat.pack`, which documents them.
#[pyclass(frozen, module = "ttflat._core")]
pub struct Packing(tensor::Packing);

/// How many bytes packing `input` by `plan` reads or writes, whichever is more.
fn work_of(plan: &PackingPlan, input: &InputArray) -> usize {
    plan.size().max(element_count(&input.shape).saturating_mul(input.element.size()))
}

#[pymethods]
impl Packing {
    #[new]
    #[allow(clippy::too_many_arguments)]
    fn new(
        dtype: &Any<'_>,
        layout: &Any<'_>,
        tile: &Any<'_>,
        transpose_tile: bool,
        pad_value: Unmasked<f64>,
        alignment: &Any<'_>,
        memory_config: Option<&Any<'_>>,
        mesh: Option<&Any<'_>>,
        shard_dims: Option<&Any<'_>>,
        distribution: Option<&Any<'_>>,
        via_bfloat16: bool,
        threads: Option<i64>,
    ) -> Result<Self> {
        Ok(Self(tensor::Packing {
            dtype: arguments::packed_type(dtype)?,
            tile: arguments::layout(layout)?.with_tile(shape::tile(tile, transpose_tile)?)?,
            alignment: lengths("alignment", alignment)?,
            memory_config: memory_config
                .map(memory::memory_config)
                .transpose()?
                .unwrap_or_default(),
            distribution: arguments::distribution(mesh, shard_dims, distribution)?,
            options: PackOptions {
                pad_value: pad_value.0,
                via_bfloat16,
                execution: execution(threads)?,
            },
        }))
    }

    fn pack(&self, array: &Any<'_>, out: Option<&Any<'_>>) -> Result<Tensor> {
        let py = array.py();
        let input = InputArray::new(array)?;
        let array = input.array()?;
        let plan = self.0.plan(&input.shape)?;
        let (size, work) = (plan.size(), work_of(&plan, &input));
        let Some(out) = out else {
            return Ok(Tensor(run_kernel(py, work, || plan.pack(&array))?));
        };

        let mut out = Writable::buffer(out, &[input.bytes()])?;
        let found = out.bytes().len();
        let Some(packed) = out.bytes().get_mut(..size) else {
            let error = error!(Value, "expected out to have at least {size} bytes, found {found}");
            return Err(error.into());
        };
        run_kernel(py, work, || plan.fill(&array, packed))?;
        Ok(Tensor(plan.into_tensor(out.freeze().slice(..size))?))
    }

    /// Packs `array` into a `.tensorbin` in memory, and returns a descriptor for the caller to
    /// close.
    #[cfg(target_os = "linux")]
    fn pack_to_file(&self, array: &Any<'_>) -> Result<i32> {
        let py = array.py();
        let input = InputArray::new(array)?;
        let array = input.array()?;
        let plan = self.0.plan(&input.shape)?;
        let file = run_kernel(py, work_of(&plan, &input), || plan.pack_to_memory_file(&array))?;
        Ok(std::os::fd::IntoRawFd::into_raw_fd(file))
    }
}

/// Wraps bytes that are already packed as a tensor, without a copy. This implements
/// `ttflat.Tensor.from_packed`, which documents the arguments.
#[pyfunction]
pub fn wrap_packed(
    data: &Any<'_>,
    shape: &Any<'_>,
    dtype: &Any<'_>,
    layout: &Any<'_>,
    tile: &Any<'_>,
    transpose_tile: bool,
) -> Result<Tensor> {
    let mut packing = tensor::Packing::new(arguments::packed_type(dtype)?);
    packing.tile = arguments::layout(layout)?.with_tile(shape::tile(tile, transpose_tile)?)?;
    let plan = packing.plan(&lengths("shape", shape)?)?;
    buffers::refuse_masked(data)?;
    Ok(Tensor(plan.into_tensor(buffers::borrow_numbers(data)?)?))
}

/// Reorders an array into a flat array of tiles. This implements `ttflat.tilize`, which documents
/// the arguments.
#[pyfunction]
pub fn tilize<'py>(
    array: &Any<'py>,
    tile: &Any<'py>,
    transpose_tile: bool,
    pad_value: Unmasked<f64>,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
) -> Result<Any<'py>> {
    let py = array.py();
    let tile = shape::tile(tile, transpose_tile)?;
    let options =
        PackOptions { pad_value: pad_value.0, via_bfloat16: false, execution: execution(threads)? };
    let input = InputArray::new(array)?;
    let array = input.array()?;
    let geometry = Geometry::new(&input.shape, &[], Some(tile), Format::Plain(input.element))?;
    let flat = [geometry.bytes() / input.element.size()];
    let (result, mut out) = Writable::array(py, &flat, input.element, out, input.bytes())?;
    let out = out.bytes();
    run_kernel(py, geometry.bytes(), || kernels::pack(&array, &geometry, options, out))?;
    Ok(result)
}

/// Reorders tiles back into a row-major array of `shape`. This implements `ttflat.untilize`, which
/// documents the arguments.
#[pyfunction]
pub fn untilize<'py>(
    tiles: &Any<'py>,
    shape: &Any<'py>,
    tile: &Any<'py>,
    transpose_tile: bool,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
) -> Result<Any<'py>> {
    let py = tiles.py();
    let shape = lengths("shape", shape)?;
    let tile = shape::tile(tile, transpose_tile)?;
    let execution = execution(threads)?;
    let input = InputArray::new(tiles)?;
    let tiles = input.array()?;
    let element = input.element;
    let geometry = Geometry::new(&shape, &[], Some(tile), Format::Plain(element))?;
    let expected = geometry.bytes() / element.size();
    let found = element_count(&input.shape);
    if expected != found {
        let error = error!(
            Value,
            "the tiles of the shape {shape:?} have {expected} elements, found {found}"
        );
        return Err(error.into());
    }
    let (result, mut out) = Writable::array(py, &shape, element, out, input.bytes())?;
    let start = vec![0; shape.len()];
    let to = Destination { bytes: out.bytes(), element, shape: &shape, start: &start };
    run_kernel(py, geometry.bytes(), || {
        kernels::unpack(&tiles.to_contiguous()?, &geometry, to, execution)
    })?;
    Ok(result)
}
