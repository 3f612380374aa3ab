//! Converts contiguous elements between plain types, meaning types other than block floats.

use std::fmt;

use half::slice::HalfFloatSliceExt;
use ttflat_support::{Error, error};

use crate::array::{Element, round_to_bf16, widen_bf16};
use crate::simd::Level;

/// A conversion that takes two steps goes through a stack buffer of this many elements.
pub(crate) const CHUNK: usize = 256;

/// Fills `to` by applying `convert` to each element of `from`. An input element has `IN` bytes, and
/// an output element has `OUT` bytes.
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

/// Expands to a `match` that converts elements of any type to the type `$float`.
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
    // `convert_to_f32_slice` uses the CPU's conversion instruction, but needs aligned memory.
    if element == Element::F16
        && let Ok(halves) = bytemuck::try_cast_slice::<_, half::f16>(from)
        && let Ok(floats) = bytemuck::try_cast_slice_mut(to)
    {
        return halves.convert_to_f32_slice(&mut floats[..halves.len()]);
    }
    to_float!(f32, element, from, to);
}

#[inline(always)]
pub(crate) fn to_f64(element: Element, from: &[u8], to: &mut [f64]) {
    to_float!(f64, element, from, bytemuck::cast_slice_mut(to));
}

/// An element that an integer type cannot hold. This is the `source()` of the error that
/// [`pack`](crate::pack) gives for such an element.
#[derive(Debug)]
pub struct OutOfRange {
    /// The element's index in the slice that was being converted.
    pub(crate) position: usize,
    value: f64,
}

impl OutOfRange {
    /// Builds the error for the user. `what` names the element, and starts the message.
    pub(crate) fn into_error(self, what: &str, target: Element) -> Error {
        let (least, most) = target.range().map_or((0, 0), |range| range.into_inner());
        let value = self.value;
        let target = target.name();
        error!(Value, "{what} is {value}, which {target} cannot hold ({least} to {most})")
            .with_source(self)
    }
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is out of range", self.value)
    }
}

impl std::error::Error for OutOfRange {}

/// Truncates each value toward zero, as ttnn does, and fails if a result is out of range.
#[inline(always)]
fn to_integer(target: Element, values: &[f64], to: &mut [u8]) -> Result<(), OutOfRange> {
    let (least, most) = target.range().map_or((1, 0), |range| range.into_inner());
    let fits = |value: &f64| *value > (least - 1) as f64 && *value < (most + 1) as f64;
    // `fold` vectorises. `all` does not, because it can stop early.
    let all_fit = values.iter().fold(true, |all, value| all & fits(value));
    if !all_fit {
        let position = values.iter().position(|value| !fits(value)).unwrap_or(0);
        return Err(OutOfRange { position, value: values[position] });
    }
    let from = bytemuck::cast_slice(values);
    let truncate = |bytes| f64::from_le_bytes(bytes) as i64;
    match target.size() {
        1 => map(from, to, |bytes| [truncate(bytes) as u8]),
        2 => map(from, to, |bytes| (truncate(bytes) as u16).to_le_bytes()),
        _ => map(from, to, |bytes| (truncate(bytes) as u32).to_le_bytes()),
    }
    Ok(())
}

/// Converts `from`, whose type is `element`, to the type `target`. The target must be float32,
/// bfloat16, an integer type of up to 32 bits, or `element` itself, in which case the bytes are
/// copied.
pub(crate) fn convert(
    level: Level,
    element: Element,
    from: &[u8],
    target: Element,
    to: &mut [u8],
) -> Result<(), OutOfRange> {
    if element == target {
        to.copy_from_slice(from);
        return Ok(());
    }
    let round = |bytes| round_to_bf16(u32::from_le_bytes(bytes)).to_le_bytes();
    level.vectorized(
        #[inline(always)]
        || {
            let inputs = from.chunks(CHUNK * element.size());
            let outputs = to.chunks_mut(CHUNK * target.size());
            for (index, (from, to)) in inputs.zip(outputs).enumerate() {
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
                        // Any value that fits the target is exact in a float64.
                        let values = &mut [0_f64; CHUNK][..count];
                        to_f64(element, from, values);
                        if let Err(mut element) = to_integer(target, values, to) {
                            element.position += index * CHUNK;
                            return Err(element);
                        }
                    }
                }
            }
            Ok(())
        },
    )
}
