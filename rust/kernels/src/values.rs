//! Reads all the elements of an array in order, on one thread.

use ttflat_support::{allocate, cancel};

use crate::array::Array;
use crate::convert::{convert, to_f64};
use crate::element::Element;
use crate::error::{Error, Result};
use crate::geometry::{Format, Geometry};
use crate::load::{RowLoader, Source};
use crate::simd::Level;
use crate::threads::split_range;

/// Calls `visit` with each run of elements, converted to `element`, and the position of its first.
pub(crate) fn read_in_order(
    array: &Array,
    element: Element,
    visit: &mut dyn FnMut(&[u8], usize) -> Result<()>,
) -> Result<()> {
    if array.shape.contains(&0) {
        return Ok(());
    }
    let array = &array.coalesced();
    let source = &Source { array, element, pad: [0; 8] };
    let geometry = Geometry::new(&array.shape, &[], None, Format::Plain(element))?;
    let (height, width) = geometry.matrix();
    let level = Level::best();
    let mut loader = RowLoader::default();
    let mut offsets = Vec::new();
    for row in 0..height {
        geometry.locate_rows(row..row + 1, &array.strides, &mut offsets);
        for columns in split_range(0..width, source.elements_per_load()) {
            if row % 1024 == 0 || columns.len() > 1024 {
                cancel::check().map_err(Error::interrupted)?;
            }
            let position = row * width + columns.start;
            let rows = loader.load(level, source, &offsets, columns)?;
            visit(rows.row(0), position)?;
        }
    }
    Ok(())
}

/// Every element of `array`, in order.
pub fn to_float64(array: &Array) -> Result<Vec<f64>> {
    let count = array.shape.iter().fold(1_usize, |count, &length| count.saturating_mul(length));
    let mut values = allocate::zeroed(count).map_err(Error::out_of_memory)?;
    read_in_order(array, array.element, &mut |run, position| {
        to_f64(array.element, run, &mut values[position..]);
        Ok(())
    })?;
    Ok(values)
}

/// Names, by its index, the first element of `array` that the integer type `target` cannot hold.
///
/// [`pack`](crate::pack) refuses such an element too, but does not know where it lies.
pub fn check_fit(array: &Array, target: Element) -> Result<()> {
    let mut converted = Vec::new();
    read_in_order(array, array.element, &mut |run, first| {
        converted.resize(run.len() / array.element.size() * target.size(), 0);
        let Err(element) = convert(Level::best(), array.element, run, target, &mut converted)
        else {
            return Ok(());
        };
        let mut position = first + element.position;
        let mut index = vec![0; array.shape.len()];
        for (index, length) in index.iter_mut().zip(&array.shape).rev() {
            *index = position % length;
            position /= length;
        }
        Err(element.error(&format!("the element at {index:?}"), target))
    })
}
