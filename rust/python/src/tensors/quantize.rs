//! Integer quantization. The arguments are those of the functions in `ttflat._tensors.quantize`.

use numpy::IntoPyArray;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyInt, PyList, PyTuple};
use ttflat::kernels::quantize::{self as reference, Mode, Parameters, device};
use ttflat::kernels::{self, Array, Element};
use ttflat::tensor::{count, resolve_axis};
use ttflat::{ErrorKind, error, quoted};

use super::arguments::plain_type;
use super::execution::{execution, run_kernel};
use crate::buffers::arrays::{Input, Writable, as_ndarray};
use crate::errors::{Failure, Result};

type Any<'py> = Bound<'py, PyAny>;

/// `value` as a number, if it is a float or has `__index__`.
fn scalar(name: &str, value: &Any<'_>) -> Result<Option<f64>> {
    let is_builtin = value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>();
    if !is_builtin {
        // An array has `__index__` too, but it works only for a single integer.
        let is_integer = as_ndarray(value).is_none()
            && value.hasattr("__index__")?
            && !value.hasattr("__len__")?;
        if !is_integer {
            return Ok(None);
        }
    }
    match value.extract::<f64>() {
        Ok(number) => Ok(Some(number)),
        Err(cause) if cause.is_instance_of::<PyOverflowError>(value.py()) => {
            Err(error!(Value, "this {name} is too large for any type").into())
        }
        Err(cause) => Err(cause.into()),
    }
}

/// The values of the argument `name`: a number, or a list or 1-D array of them.
fn numbers(name: &str, given: &Any<'_>, max_count: usize) -> Result<Vec<f64>> {
    if let Some(number) = scalar(name, given)? {
        return Ok(vec![number]);
    }
    let refusal = || error!(Type, "expected a number or a 1-D array as {name}").into();
    if given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>() {
        let mut values = Vec::new();
        for item in given.try_iter()? {
            let item = item?;
            match scalar(name, &item)? {
                Some(number) => values.push(number),
                None if item
                    .getattr_opt("ndim")?
                    .is_some_and(|rank| rank.eq(0).unwrap_or(false)) =>
                {
                    values.extend(numbers(name, &item, 1)?);
                }
                None => return Err(refusal()),
            }
        }
        return Ok(values);
    }
    let input = match Input::new(given) {
        Ok(input) if input.shape.len() <= 1 => input,
        Ok(_) => return Err(refusal()),
        Err(Failure::Library(error)) if matches!(error.kind(), ErrorKind::Type) => {
            return Err(refusal());
        }
        Err(failure) => return Err(failure),
    };
    // A broadcast array can be huge at no cost to the caller, so it is measured before it is copied.
    let found = count(&input.shape);
    if found > max_count {
        let error =
            error!(Value, "{name} has {found} values, more than the array has along any axis");
        return Err(error.into());
    }
    Ok(kernels::to_float64(&input.array()?)?)
}

/// Scales and zero points, copied from their arguments.
struct QuantParams {
    scale: Vec<f64>,
    zero_point: Vec<i64>,
}

impl QuantParams {
    fn new(scale: &Any<'_>, zero_point: &Any<'_>, input: &Input) -> Result<Self> {
        // Smaller mistakes are left to the kernel, whose message says what was expected.
        let max_count = input.shape.iter().copied().fold(1 << 20, usize::max);
        let mut integers = Vec::new();
        for point in numbers("zero_point", zero_point, max_count)? {
            if f64::from(point as i32) != point {
                let error =
                    error!(Value, "expected an integer zero point within its type, found {point}");
                return Err(error.into());
            }
            integers.push(point as i64);
        }
        Ok(Self { scale: numbers("scale", scale, max_count)?, zero_point: integers })
    }

    fn parameters(&self) -> Parameters<'_> {
        Parameters { scale: &self.scale, zero_point: &self.zero_point }
    }
}

/// The options for the kernels that the argument `mode` chooses.
#[derive(Clone, Copy)]
enum Options {
    Reference(reference::Options),
    Device(device::Options),
}

impl Options {
    fn new(
        input: &Input,
        target: Element,
        axis: Option<i64>,
        mode: &str,
        threads: Option<i64>,
    ) -> Result<Self> {
        let axis = axis.map(|axis| resolve_axis(axis, input.shape.len())).transpose()?;
        let execution = execution(threads)?;
        let mode = match mode.trim().to_ascii_lowercase().as_str() {
            "pytorch" | "torch" => Mode::PyTorch,
            "ttnn" => Mode::Ttnn,
            "device" => {
                let mut options = device::Options::new(target, axis);
                options.execution = execution;
                return Ok(Self::Device(options));
            }
            _ => {
                let expected = r#""pytorch", "ttnn" or "device""#;
                let error = error!(Value, "expected the mode {expected}, found {}", quoted(mode));
                return Err(error.into());
            }
        };
        Ok(Self::Reference(reference::Options { axis, target, mode, execution }))
    }
}

/// Runs `kernel` from `input` into `out`, or into a new array of the same shape.
fn run<'py>(
    py: Python<'py>,
    input: &Input,
    target: Element,
    out: Option<&Any<'py>>,
    kernel: impl FnOnce(&Array, &mut [u8]) -> kernels::Result<()> + Send,
) -> Result<Any<'py>> {
    let array = input.array()?;
    let (result, mut out) = Writable::array(py, (&input.shape, target), out, input.bytes())?;
    let out = out.bytes();
    run_kernel(py, out.len(), || kernel(&array, out))?;
    Ok(result)
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn quantize<'py>(
    x: &Any<'py>,
    scale: &Any<'py>,
    zero_point: &Any<'py>,
    axis: Option<i64>,
    dtype: &Any<'py>,
    mode: &str,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
) -> Result<Any<'py>> {
    let input = Input::new(x)?;
    let to = QuantParams::new(scale, zero_point, &input)?;
    let target = plain_type(dtype)?;
    let options = Options::new(&input, target, axis, mode, threads)?;
    run(x.py(), &input, target, out, |array, out| match options {
        Options::Reference(options) => reference::quantize(array, to.parameters(), options, out),
        Options::Device(options) => device::quantize(array, to.parameters(), options, out),
    })
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn dequantize<'py>(
    q: &Any<'py>,
    scale: &Any<'py>,
    zero_point: &Any<'py>,
    axis: Option<i64>,
    dtype: Option<&Any<'py>>,
    mode: &str,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
) -> Result<Any<'py>> {
    let input = Input::new(q)?;
    let from = QuantParams::new(scale, zero_point, &input)?;
    let target = dtype.map_or(Ok(Element::F32), plain_type)?;
    let has_dtype = dtype.is_some();
    let options = Options::new(&input, target, axis, mode, threads)?;
    run(q.py(), &input, target, out, |array, out| match options {
        Options::Reference(options) => {
            let via_bfloat16 = options.mode == Mode::Ttnn && !has_dtype;
            reference::dequantize(array, from.parameters(), options, via_bfloat16, out)
        }
        Options::Device(options) => device::dequantize(array, from.parameters(), options, out),
    })
}

#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn requantize<'py>(
    q: &Any<'py>,
    in_scale: &Any<'py>,
    in_zero_point: &Any<'py>,
    out_scale: &Any<'py>,
    out_zero_point: &Any<'py>,
    axis: Option<i64>,
    dtype: &Any<'py>,
    mode: &str,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
) -> Result<Any<'py>> {
    let input = Input::new(q)?;
    let from = QuantParams::new(in_scale, in_zero_point, &input)?;
    let to = QuantParams::new(out_scale, out_zero_point, &input)?;
    let (from, to) = (from.parameters(), to.parameters());
    let target = plain_type(dtype)?;
    let options = Options::new(&input, target, axis, mode, threads)?;
    run(q.py(), &input, target, out, |array, out| match options {
        Options::Reference(options) => reference::requantize(array, from, to, options, out),
        Options::Device(options) => device::requantize(array, from, to, options, out),
    })
}

/// A dict of two arrays, `scale` and `zero_point`, with one value each if there is no axis.
#[pyfunction]
pub fn quantization_params<'py>(
    x: &Any<'py>,
    axis: Option<i64>,
    dtype: &Any<'py>,
    symmetric: bool,
) -> Result<Bound<'py, PyDict>> {
    let py = x.py();
    let target = plain_type(dtype)?;
    let input = Input::new(x)?;
    let array = input.array()?;
    let axis = axis.map(|axis| resolve_axis(axis, input.shape.len())).transpose()?;
    let work = count(&input.shape).saturating_mul(input.element.size());
    let pairs = run_kernel(py, work, || reference::fit(&array, axis, target, symmetric))?;

    let mut scales = ttflat::allocate::with_capacity(pairs.len())?;
    let mut zero_points = ttflat::allocate::with_capacity(pairs.len())?;
    for (scale, zero_point) in pairs {
        scales.push(scale);
        zero_points.push(zero_point as i32);
    }
    let result = PyDict::new(py);
    result.set_item("scale", scales.into_pyarray(py))?;
    result.set_item("zero_point", zero_points.into_pyarray(py))?;
    Ok(result)
}
