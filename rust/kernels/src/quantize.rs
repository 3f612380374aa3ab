//! Integer quantization, per tensor and per axis.
//!
//! Results saturate, and NaN becomes the zero point, on every CPU.

use crate::convert::{convert, map};
use crate::dense::{Dense, Run};
use crate::element::round_to_bf16;
pub use crate::fit::fit;
use crate::steps::Steps;
use crate::{Array, Element, Execution, Result, ensure};

/// Whose arithmetic to follow. The two differ at ties, and by the odd rounding of a product.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// `even(x * (1 / scale)) + zero_point`, as PyTorch and tt-mlir's reference compute it.
    #[default]
    PyTorch,
    /// `even(x / scale + zero_point)`, as ttnn's reference computes it.
    Ttnn,
}

/// Scales and zero points: one of each, or one for each index along an axis.
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a> {
    /// The real value of one integer step.
    pub scale: &'a [f64],
    /// The integer that stands for 0.
    pub zero_point: &'a [i64],
}

/// What all three operations take.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The axis that parameters run along, if they do.
    pub axis: Option<usize>,
    /// The type of the result.
    pub target: Element,
    /// Whose arithmetic to follow.
    pub mode: Mode,
    /// Threads and instruction set.
    pub execution: Execution,
}

/// Quantizes `array` to int8, uint8 or int32, into the contiguous `out`.
pub fn quantize(array: &Array, to: Parameters, options: Options, out: &mut [u8]) -> Result<()> {
    let (dense, target) = (Dense::new(array, options.target), options.target);
    let to = Steps::new(array, &dense, to, target, options.axis)?.for_quantizing(options.mode)?;
    dense.encode(Element::F32, options.execution, out, &|run| to.quantize(options, run))
}

/// Computes `(q - zero_point) * scale` as float32 or bfloat16, into the contiguous `out`.
///
/// `via_bfloat16` rounds a float32 result to the nearest bfloat16.
pub fn dequantize(
    array: &Array,
    from: Parameters,
    options: Options,
    via_bfloat16: bool,
    out: &mut [u8],
) -> Result<()> {
    let (level, target) = (options.execution.level, options.target);
    ensure!(
        matches!(target, Element::F32 | Element::Bf16),
        "cannot dequantize to {}",
        target.name()
    );
    let dense = Dense::new(array, target);
    let from = Steps::new(array, &dense, from, array.element, options.axis)?;
    dense.encode(array.element, options.execution, out, &|run| {
        if target == Element::F32 && !via_bfloat16 {
            return from.dequantize(level, run);
        }
        from.through_floats(level, run, target, |Run { from: floats, to: out, .. }| {
            if target == Element::Bf16 {
                let _cannot_fail = convert(level, (Element::F32, floats), (target, out));
                return;
            }
            let round =
                |bytes| (u32::from(round_to_bf16(u32::from_le_bytes(bytes))) << 16).to_le_bytes();
            level.vectorized(
                #[inline(always)]
                || map(floats, out, round),
            );
        });
    })
}

/// Changes the parameters, and perhaps the type, of quantized integers.
pub fn requantize(
    array: &Array,
    from: Parameters,
    to: Parameters,
    options: Options,
    out: &mut [u8],
) -> Result<()> {
    let dense = Dense::new(array, options.target);
    let steps = |parameters, element| Steps::new(array, &dense, parameters, element, options.axis);
    let (mut first, mut second) = (steps(from, array.element)?, steps(to, options.target)?);
    if options.mode == Mode::Ttnn {
        // ttnn multiplies once, by the ratio of the scales.
        let (inputs, outputs) = (from.scale.iter().cycle(), to.scale.iter().cycle());
        let count = from.scale.len().max(to.scale.len());
        let ratios: Vec<_> = inputs.zip(outputs).take(count).map(|(from, to)| from / to).collect();
        first = steps(Parameters { scale: &ratios, ..from }, array.element)?;
        second = steps(Parameters { scale: &[1.0], ..to }, options.target)?;
    }
    let second = second.for_quantizing(options.mode)?;
    dense.encode(array.element, options.execution, out, &|run| {
        let finish = |run: Run| second.quantize(options, run);
        first.through_floats(options.execution.level, run, options.target, finish);
    })
}

pub(crate) fn integer_range(element: Element) -> Result<(i64, i64)> {
    let is_quantized = matches!(element, Element::I8 | Element::U8 | Element::I32);
    let range = element.range().filter(|_| is_quantized).map(|range| range.into_inner());
    range.ok_or_else(|| {
        crate::Error(format!("expected int8, uint8 or int32, found {}", element.name()))
    })
}
