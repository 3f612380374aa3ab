//! Compares the values of two constants.

use ttflat_kernels::{Array, Element, unravel};
use ttflat_support::{ErrorKind, Result, cancel};
use ttflat_tensor::LossSums;
use ttflat_tensor::model::element_count;

use super::fields::{FieldDifference, ValueDifference};
use crate::model::mlir::Elements;
use crate::payloads::payload_bytes;

/// How many bytes are compared between two checks for cancellation.
const BLOCK: usize = 1 << 20;

impl Elements {
    /// The elements as an array, or `None` if their number does not fit the shape.
    pub(super) fn array(&self) -> Option<Array<'_>> {
        if self.is_splat() {
            return Array::strided(
                &self.bytes,
                self.element,
                &self.shape,
                &vec![0; self.shape.len()],
            )
            .ok();
        }
        Array::contiguous(&self.bytes, self.element, &self.shape).ok()
    }
}

/// The type in which two arrays are compared, which is one of a device's.
fn common_element(a: Element, b: Element) -> Element {
    let is_unsigned = |own| matches!(own, Element::U8 | Element::U16 | Element::U32 | Element::U64);
    if a.is_float() || b.is_float() {
        Element::F32
    } else if is_unsigned(a) && is_unsigned(b) {
        Element::U32
    } else {
        Element::I32
    }
}

fn number(element: Element, word: [u8; 4]) -> f64 {
    match element {
        Element::U32 => u32::from_le_bytes(word).into(),
        Element::I32 => i32::from_le_bytes(word).into(),
        _ => f32::from_le_bytes(word).into(),
    }
}

/// Compares two arrays. The difference has no path yet, and its `a` and `b` give the first changed
/// element. Returns `None` if the shapes differ, if no element does, or if an integer does not fit
/// the [`common_element`].
pub(super) fn compare_values(a: &Array<'_>, b: &Array<'_>) -> Result<Option<FieldDifference>> {
    if a.shape() != b.shape() {
        return Ok(None);
    }
    let element = common_element(a.element(), b.element());
    let [old, new] = [a, b].map(|array| payload_bytes(array, element, "a constant"));
    let (old, new) = match old.and_then(|old| Ok((old, new?))) {
        Err(error) if matches!(error.kind(), ErrorKind::Value) => return Ok(None),
        converted => converted?,
    };
    let mut sums = LossSums::default();
    let (mut changed, mut not_finite, mut first) = (0, 0, None);
    for (block, (old, new)) in old.chunks(BLOCK).zip(new.chunks(BLOCK)).enumerate() {
        cancel::check()?;
        sums.add(element, old, new);
        let pairs = old.as_chunks::<4>().0.iter().zip(new.as_chunks::<4>().0).enumerate();
        for (index, (old, new)) in pairs.filter(|(_, (old, new))| old != new) {
            let values = [*old, *new].map(|word| number(element, word));
            changed += 1;
            not_finite += usize::from(!values.iter().all(|value| value.is_finite()));
            first.get_or_insert((block * BLOCK / 4 + index, values));
        }
    }
    let Some((index, values)) = first else { return Ok(None) };
    let position = unravel(index, a.shape());
    let [a_text, b_text] = values.map(|value| match element {
        Element::F32 => format!("{:?} at {position:?}", value as f32),
        _ => format!("{value} at {position:?}"),
    });
    // Figures for the finite elements alone would pass a constant that became NaN.
    let loss = (not_finite == 0).then(|| sums.loss());
    let values = ValueDifference {
        changed,
        count: element_count(a.shape()),
        largest_error: loss.map(|loss| loss.largest),
        correlation: loss.and_then(|loss| loss.correlation),
        not_finite,
    };
    let (a, b) = (Some(a_text), Some(b_text));
    Ok(Some(FieldDifference { path: String::new(), a, b, values: Some(values) }))
}
