//! Shapes and tiles as arguments.

use pyo3::prelude::*;
use ttflat::error;
use ttflat::kernels::Tile;

use crate::errors::Result;

/// `what` names the argument.
pub fn integers(what: &str, given: &Bound<'_, PyAny>) -> Result<Vec<i64>> {
    let refuse =
        |_| error!(Type, "expected {what} as 64-bit integers, such as (1, 32), found {given:?}");
    Ok(given.extract().map_err(refuse)?)
}

pub fn lengths(what: &str, given: &Bound<'_, PyAny>) -> Result<Vec<usize>> {
    let values = integers(what, given)?;
    let lengths: Option<_> = values.iter().map(|&value| usize::try_from(value).ok()).collect();
    Ok(lengths.ok_or_else(|| error!(Value, "{what} cannot have a negative length: {values:?}"))?)
}

pub fn tile(shape: &Bound<'_, PyAny>, transposed: bool) -> Result<Tile> {
    match lengths("tile", shape)?[..] {
        [height, width] => Ok(Tile::new(height, width, transposed)?),
        _ => Err(error!(Value, "expected a tile as (height, width), found {shape:?}").into()),
    }
}
