//! The kernels that go from one plain array to another.

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};
use ttflat::error;
use ttflat::kernels::quantize::{self as kernels, Mode, Options, Parameters};
use ttflat::kernels::{Array, Destination, Element, Format, Geometry, PackOptions};

use crate::buffers::arrays::{Input, Writable};
use crate::buffers::shape::{lengths, tile};
use crate::errors::Result;
use crate::tensors::tensor::{detached, execution, plain_type};

type Any<'py> = Bound<'py, PyAny>;

/// Scales, then zero points: each a number or a 1-D array.
type Given<'py> = (Any<'py>, Any<'py>);

/// `axis`, `mode`, `threads` and `out`.
type Common<'py> = (Option<i64>, String, Option<i64>, Option<Any<'py>>);

struct Steps {
    scale: Vec<f64>,
    zero_point: Vec<i64>,
}

fn numbers(name: &str, given: &Any<'_>) -> Result<Vec<f64>> {
    if given.is_instance_of::<PyFloat>() || given.is_instance_of::<PyInt>() {
        let too_large = |_| error!(Value, "this {name} is too large for any type");
        return Ok(vec![given.extract().map_err(too_large)?]);
    }
    let input = Input::new(given).ok().filter(|input| input.shape.len() <= 1);
    let input = input.ok_or_else(|| error!(Type, "expected a number or a 1-D array as {name}"))?;
    Ok(ttflat::kernels::to_float64(&input.array()?)?)
}

impl Steps {
    fn new((scale, zero_point): &Given<'_>) -> Result<Self> {
        let points = numbers("zero_point", zero_point)?;
        if let Some(point) = points.iter().find(|&&point| f64::from(point as i32) != point) {
            let error =
                error!(Value, "expected an integer zero point within its type, found {point}");
            return Err(error.into());
        }
        let zero_point = points.into_iter().map(|point| point as i64).collect();
        Ok(Self { scale: numbers("scale", scale)?, zero_point })
    }

    fn parameters(&self) -> Parameters<'_> {
        Parameters { scale: &self.scale, zero_point: &self.zero_point }
    }
}

fn resolve_axis(axis: Option<i64>, input: &Input) -> Result<Option<usize>> {
    Ok(axis.map(|axis| ttflat::tensor::resolve_axis(axis, input.shape.len())).transpose()?)
}

fn elementwise<'py>(
    array: &Any<'py>,
    target: Element,
    (axis, mode, threads, out): Common<'py>,
    run: impl FnOnce(&Array, Options, &mut [u8]) -> ttflat::kernels::Result<()> + Send,
) -> Result<Any<'py>> {
    let (py, input) = (array.py(), Input::new(array)?);
    let (array, axis) = (input.array()?, resolve_axis(axis, &input)?);
    let mode = match mode.trim().to_ascii_lowercase().as_str() {
        "pytorch" | "torch" => Mode::PyTorch,
        "ttnn" => Mode::Ttnn,
        _ => {
            return Err(
                error!(Value, "expected the mode \"pytorch\" or \"ttnn\", found {mode:?}").into()
            );
        }
    };
    let options = Options { axis, target, mode, execution: execution(threads)? };
    let (result, mut out) =
        Writable::array(py, (&input.shape, target), out.as_ref(), input.bytes())?;
    detached(py, out.bytes().len(), || run(&array, options, out.bytes()))?;
    Ok(result)
}

#[pyfunction]
pub fn quantize<'py>(
    array: &Any<'py>,
    to: Given<'py>,
    dtype: &Any<'py>,
    common: Common<'py>,
) -> Result<Any<'py>> {
    let to = Steps::new(&to)?;
    elementwise(array, plain_type(dtype)?, common, |array, options, out| {
        kernels::quantize(array, to.parameters(), options, out)
    })
}

#[pyfunction]
pub fn dequantize<'py>(
    array: &Any<'py>,
    before: Given<'py>,
    dtype: Option<&Any<'py>>,
    common: Common<'py>,
) -> Result<Any<'py>> {
    let (before, is_default) = (Steps::new(&before)?, dtype.is_none());
    elementwise(
        array,
        dtype.map_or(Ok(Element::F32), plain_type)?,
        common,
        |array, options, out| {
            kernels::dequantize(
                array,
                before.parameters(),
                options,
                is_default && options.mode == Mode::Ttnn,
                out,
            )
        },
    )
}

#[pyfunction]
pub fn requantize<'py>(
    array: &Any<'py>,
    before: Given<'py>,
    to: Given<'py>,
    dtype: &Any<'py>,
    common: Common<'py>,
) -> Result<Any<'py>> {
    let (before, to) = (Steps::new(&before)?, Steps::new(&to)?);
    elementwise(array, plain_type(dtype)?, common, |array, options, out| {
        kernels::requantize(array, before.parameters(), to.parameters(), options, out)
    })
}

#[pyfunction]
pub fn fit_ranges(
    array: &Any<'_>,
    axis: Option<i64>,
    dtype: &Any<'_>,
    symmetric: bool,
) -> Result<Vec<(f32, i64)>> {
    let (input, target) = (Input::new(array)?, plain_type(dtype)?);
    let (py, array, axis) = (array.py(), input.array()?, resolve_axis(axis, &input)?);
    Ok(py.detach(|| kernels::fit(&array, axis, target, symmetric))?)
}

/// The tile's shape, whether it is transposed, `threads` and `out`.
type Tiling<'py> = (Any<'py>, bool, Option<i64>, Option<Any<'py>>);

#[pyfunction]
pub fn tilize<'py>(array: &Any<'py>, pad_value: f64, tiling: Tiling<'py>) -> Result<Any<'py>> {
    let (shape, transposed, threads, out) = tiling;
    let (py, input) = (array.py(), Input::new(array)?);
    let geometry = Geometry::new(
        &input.shape,
        &[],
        Some(tile(&shape, transposed)?),
        Format::Plain(input.element),
    )?;
    let options = PackOptions { pad_value, via_bfloat16: false, execution: execution(threads)? };
    let flat = (&[geometry.bytes() / input.element.size()][..], input.element);
    let ((result, mut out), array) =
        (Writable::array(py, flat, out.as_ref(), input.bytes())?, input.array()?);
    detached(py, geometry.bytes(), || {
        ttflat::kernels::pack(&array, &geometry, options, out.bytes())
    })?;
    Ok(result)
}

#[pyfunction]
pub fn untilize<'py>(tiles: &Any<'py>, shape: Any<'py>, tiling: Tiling<'py>) -> Result<Any<'py>> {
    let (tile_shape, transposed, threads, out) = tiling;
    let (py, input, shape) = (tiles.py(), Input::new(tiles)?, lengths("shape", &shape)?);
    let (element, execution, tiles) = (input.element, execution(threads)?, input.array()?);
    let geometry =
        Geometry::new(&shape, &[], Some(tile(&tile_shape, transposed)?), Format::Plain(element))?;
    let (expected, found) =
        (geometry.bytes() / element.size(), input.shape.iter().product::<usize>());
    if expected != found {
        return Err(error!(
            Value,
            "the tiles of the shape {shape:?} have {expected} elements, found {found}"
        )
        .into());
    }
    let (result, mut out) = Writable::array(py, (&shape, element), out.as_ref(), input.bytes())?;
    let to =
        Destination { bytes: out.bytes(), element, shape: &shape, start: &vec![0; shape.len()] };
    detached(py, geometry.bytes(), || {
        ttflat::kernels::unpack(&tiles.to_contiguous()?, &geometry, to, execution)
    })?;
    Ok(result)
}
