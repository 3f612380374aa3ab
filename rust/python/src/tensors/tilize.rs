//! Reorders plain arrays into tiles and back.

use pyo3::prelude::*;
use ttflat::error;
use ttflat::kernels::{self, Destination, Format, Geometry, PackOptions};
use ttflat::tensor::count;

use super::execution::{execution, run_kernel};
use crate::buffers::arrays::{Input, Unmasked, Writable};
use crate::buffers::shape::{self, lengths};
use crate::errors::Result;

type Any<'py> = Bound<'py, PyAny>;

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
    let input = Input::new(array)?;
    let array = input.array()?;
    let geometry = Geometry::new(&input.shape, &[], Some(tile), Format::Plain(input.element))?;
    let flat = [geometry.bytes() / input.element.size()];
    let (result, mut out) = Writable::array(py, (&flat, input.element), out, input.bytes())?;
    let out = out.bytes();
    run_kernel(py, geometry.bytes(), || kernels::pack(&array, &geometry, options, out))?;
    Ok(result)
}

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
    let input = Input::new(tiles)?;
    let tiles = input.array()?;
    let element = input.element;
    let geometry = Geometry::new(&shape, &[], Some(tile), Format::Plain(element))?;
    let expected = geometry.bytes() / element.size();
    let found = count(&input.shape);
    if expected != found {
        let error = error!(
            Value,
            "the tiles of the shape {shape:?} have {expected} elements, found {found}"
        );
        return Err(error.into());
    }
    let (result, mut out) = Writable::array(py, (&shape, element), out, input.bytes())?;
    let start = vec![0; shape.len()];
    let to = Destination { bytes: out.bytes(), element, shape: &shape, start: &start };
    run_kernel(py, geometry.bytes(), || {
        kernels::unpack(&tiles.to_contiguous()?, &geometry, to, execution)
    })?;
    Ok(result)
}
