//! Converts runs of elements from one plain type to another.

use half::slice::HalfFloatSliceExt;

use crate::element::{round_to_bf16, widen_bf16};
use crate::panels::read_in_order;
use crate::{Array, Element, Error, Level, Result};

/// Conversions in two steps go through a buffer of this many elements.
pub(crate) const CHUNK: usize = 256;

#[inline(always)]
pub(crate) fn map<const IN: usize, const OUT: usize>(
    from: &[u8],
    to: &mut [u8],
    convert: impl Fn([u8; IN]) -> [u8; OUT],
) {
    for (from, to) in from.as_chunks().0.iter().zip(to.as_chunks_mut().0) {
        *to = convert(*from);
    }
}

/// Expands to a conversion of every element type to one float type.
macro_rules! to_float {
    ($float:ty, $element:expr, $from:expr, $to:expr) => {{
        macro_rules! cast {
            ($source:ty) => {
                map($from, $to, |bytes| (<$source>::from_le_bytes(bytes) as $float).to_le_bytes())
            };
        }
        match $element {
            Element::Bool => {
                map($from, $to, |[byte]| (u8::from(byte != 0) as $float).to_le_bytes())
            }
            Element::U8 => cast!(u8),
            Element::I8 => cast!(i8),
            Element::U16 => cast!(u16),
            Element::I16 => cast!(i16),
            Element::U32 => cast!(u32),
            Element::I32 => cast!(i32),
            Element::U64 => cast!(u64),
            Element::I64 => cast!(i64),
            Element::F32 => cast!(f32),
            Element::F64 => cast!(f64),
            Element::Bf16 => {
                map($from, $to, |bytes| (f32::from_bits(widen_bf16(bytes)) as $float).to_le_bytes())
            }
            Element::F16 => {
                map($from, $to, |b| (half::f16::from_le_bytes(b).to_f32() as $float).to_le_bytes())
            }
        }
    }};
}

#[inline(always)]
fn to_f32(element: Element, from: &[u8], to: &mut [u8]) {
    // The slice form uses the CPU's own conversion, but needs aligned memory.
    if element == Element::F16
        && let Ok(halves) = bytemuck::try_cast_slice::<_, half::f16>(from)
        && let Ok(floats) = bytemuck::try_cast_slice_mut(to)
    {
        return halves.convert_to_f32_slice(&mut floats[..halves.len()]);
    }
    to_float!(f32, element, from, to);
}

/// The position in its run, and the value, of an element that an integer type cannot hold.
pub(crate) struct Misfit(usize, f64);

impl Misfit {
    pub fn error(&self, what: &str, target: Element) -> Error {
        let (least, most) = target.range().map_or((0, 0), |range| range.into_inner());
        Error(format!(
            "{what} is {}, which {} cannot hold ({least} to {most})",
            self.1,
            target.name()
        ))
    }
}

/// Floats are truncated toward zero, as ttnn does. Whatever is then out of range is refused.
#[inline(always)]
fn to_integer(target: Element, values: &[f64], to: &mut [u8]) -> std::result::Result<(), Misfit> {
    let (least, most) = target.range().map_or((1, 0), |range| range.into_inner());
    let fits = |value: &f64| *value > (least - 1) as f64 && *value < (most + 1) as f64;
    if !values.iter().fold(true, |all, value| all & fits(value)) {
        let index = values.iter().position(|value| !fits(value)).unwrap_or(0);
        return Err(Misfit(index, values[index]));
    }
    let (from, whole) = (bytemuck::cast_slice(values), |bytes| f64::from_le_bytes(bytes) as i64);
    match target.size() {
        1 => map(from, to, |bytes| [whole(bytes) as u8]),
        2 => map(from, to, |bytes| (whole(bytes) as u16).to_le_bytes()),
        _ => map(from, to, |bytes| (whole(bytes) as u32).to_le_bytes()),
    }
    Ok(())
}

/// Converts to float32, bfloat16 or an integer type of up to 32 bits, or copies.
pub(crate) fn convert(
    level: Level,
    (element, from): (Element, &[u8]),
    (target, to): (Element, &mut [u8]),
) -> std::result::Result<(), Misfit> {
    if element == target {
        to.copy_from_slice(from);
        return Ok(());
    }
    let round = |bytes| round_to_bf16(u32::from_le_bytes(bytes)).to_le_bytes();
    level.vectorized(
        #[inline(always)]
        || {
            let chunks =
                from.chunks(CHUNK * element.size()).zip(to.chunks_mut(CHUNK * target.size()));
            for (index, (from, to)) in chunks.enumerate() {
                let count = from.len() / element.size();
                match (element, target) {
                    (_, Element::F32) => to_f32(element, from, to),
                    (Element::F32, Element::Bf16) => map(from, to, round),
                    (_, Element::Bf16) => {
                        let floats = &mut [0_f32; CHUNK][..count];
                        to_f32(element, from, bytemuck::cast_slice_mut(floats));
                        map(bytemuck::cast_slice(floats), to, round);
                    }
                    _ => {
                        // float64 holds every value that fits the target exactly.
                        let values = &mut [0_f64; CHUNK][..count];
                        to_float!(f64, element, from, bytemuck::cast_slice_mut(values));
                        to_integer(target, values, to)
                            .map_err(|m| Misfit(index * CHUNK + m.0, m.1))?;
                    }
                }
            }
            Ok(())
        },
    )
}

/// Every element of `array`, in order.
pub fn to_float64(array: &Array) -> Result<Vec<f64>> {
    let bytes = array.to_contiguous()?;
    let mut values = vec![0.0; bytes.len() / array.element.size()];
    to_float!(f64, array.element, &bytes, bytemuck::cast_slice_mut(&mut values));
    Ok(values)
}

/// Names, by its index, the first element of `array` that the integer type `target` cannot hold.
///
/// [`pack`](crate::pack) refuses such an element too, but does not know where it lies.
pub fn check_fit(array: &Array, target: Element) -> Result<()> {
    read_in_order(array, array.element, &mut |run, first| {
        let mut converted = vec![0; run.len() / array.element.size() * target.size()];
        convert(Level::best(), (array.element, run), (target, &mut converted)).map_err(|misfit| {
            let mut rest = first + misfit.0;
            let mut index = array.shape.clone();
            for position in index.iter_mut().rev() {
                (*position, rest) = (rest % *position, rest / *position);
            }
            misfit.error(&format!("the element at {index:?}"), target)
        })
    })
}
