//! Implements integer quantization for the Python functions in `ttflat._tensors.quantize`, which
//! document the arguments.

use numpy::IntoPyArray;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyTuple};
use ttflat::kernels::quantize::{Options, Parameters, fit, integer_zero_points};
use ttflat::kernels::{self, Array};
use ttflat::tensor::{element_count, resolve_axis};
use ttflat::{ErrorKind, error};

use super::arguments::plain_type;
use super::execution::run_kernel;
use crate::buffers::{InputArray, Writable, as_ndarray};
use crate::errors::{Failure, Result};
use crate::threads::threads_argument;

type Any<'py> = Bound<'py, PyAny>;

/// Converts a single float or integer to `f64`. Returns `None` for any other object.
fn scalar(name: &str, value: &Any<'_>) -> Result<Option<f64>> {
    let is_builtin = value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>();
    if !is_builtin {
        // Exclude arrays. Every array has `__index__`, but the method fails unless the array is a
        // single integer.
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

/// Converts `given`, which is a number or a list or 1-D array of numbers. `name` is the argument's
/// name, for error messages.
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
    let input = match InputArray::new(given) {
        Ok(input) if input.shape.len() <= 1 => input,
        Ok(_) => return Err(refusal()),
        Err(Failure::Library(error)) if matches!(error.kind(), ErrorKind::Type) => {
            return Err(refusal());
        }
        Err(failure) => return Err(failure),
    };
    // A broadcast array can be huge while it takes no memory, so check its size before copying it.
    let found = element_count(&input.shape);
    if found > max_count {
        let error =
            error!(Value, "{name} has {found} values, more than the array has along any axis");
        return Err(error.into());
    }
    Ok(kernels::to_float64(&input.array()?)?)
}

/// The arguments `scale` and `zero_point`, copied into lists.
pub struct ScaleAndZeroPoint {
    pub scale: Vec<f64>,
    pub zero_point: Vec<i64>,
}

impl ScaleAndZeroPoint {
    /// Converts both arguments. An array of more than `max_count` values is refused before it is
    /// copied.
    pub fn new(scale: &Any<'_>, zero_point: &Any<'_>, max_count: usize) -> Result<Self> {
        let zero_point = integer_zero_points(&numbers("zero_point", zero_point, max_count)?)?;
        Ok(Self { scale: numbers("scale", scale, max_count)?, zero_point })
    }

    fn for_input(scale: &Any<'_>, zero_point: &Any<'_>, input: &InputArray) -> Result<Self> {
        // This limit only prevents copying a huge array. The kernel rejects any other wrong number
        // of values, with an error that gives the expected number.
        Self::new(scale, zero_point, input.shape.iter().copied().fold(1 << 20, usize::max))
    }

    fn parameters(&self) -> Parameters<'_> {
        Parameters { scale: &self.scale, zero_point: &self.zero_point }
    }
}

fn axis_of(input: &InputArray, axis: Option<i64>) -> Result<Option<usize>> {
    Ok(axis.map(|axis| resolve_axis(axis, input.shape.len())).transpose()?)
}

/// Runs `kernel` on `input`, and writes the result to `out` or to a new array of the same shape.
/// `axis` and `threads` are added to the `options` that the kernel gets.
fn run<'py>(
    py: Python<'py>,
    input: &InputArray,
    mut options: Options,
    axis: Option<i64>,
    threads: Option<i64>,
    out: Option<&Any<'py>>,
    kernel: impl FnOnce(&Array, Options, &mut [u8]) -> ttflat::Result<()> + Send,
) -> Result<Any<'py>> {
    options.axis = axis_of(input, axis)?;
    options.execution.threads = threads_argument(threads)?;
    let array = input.array()?;
    let (result, mut out) = Writable::array(py, &input.shape, options.target, out, input.bytes())?;
    let out = out.bytes();
    run_kernel(py, out.len(), || kernel(&array, options, out))?;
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
    let input = InputArray::new(x)?;
    let to = ScaleAndZeroPoint::for_input(scale, zero_point, &input)?;
    let options = Options::new(plain_type(dtype)?, mode.parse()?);
    run(x.py(), &input, options, axis, threads, out, |array, options, out| {
        kernels::quantize::quantize(array, to.parameters(), options, out)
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
    let input = InputArray::of_quantized(q)?;
    let from = ScaleAndZeroPoint::for_input(scale, zero_point, &input)?;
    let options = Options::for_dequantize(dtype.map(plain_type).transpose()?, mode.parse()?);
    run(q.py(), &input, options, axis, threads, out, |array, options, out| {
        kernels::quantize::dequantize(array, from.parameters(), options, out)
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
    let input = InputArray::of_quantized(q)?;
    let from = ScaleAndZeroPoint::for_input(in_scale, in_zero_point, &input)?;
    let to = ScaleAndZeroPoint::for_input(out_scale, out_zero_point, &input)?;
    let options = Options::new(plain_type(dtype)?, mode.parse()?);
    run(q.py(), &input, options, axis, threads, out, |array, options, out| {
        kernels::quantize::requantize(array, from.parameters(), to.parameters(), options, out)
    })
}

/// Computes `(scale, zero_point)` for quantizing `x`. Without `axis`, both are single numbers. With
/// `axis`, they are a float32 array and an int32 array.
#[pyfunction]
pub fn quantization_params<'py>(
    x: &Any<'py>,
    axis: Option<i64>,
    dtype: &Any<'py>,
    symmetric: bool,
) -> Result<Bound<'py, PyTuple>> {
    let py = x.py();
    let target = plain_type(dtype)?;
    let input = InputArray::new(x)?;
    let array = input.array()?;
    let axis = axis_of(&input, axis)?;
    let work = element_count(&input.shape).saturating_mul(input.element.size());
    let pairs = run_kernel(py, work, || fit(&array, axis, target, symmetric))?;
    if let (None, [pair]) = (axis, &pairs[..]) {
        return Ok(pair.into_pyobject(py)?);
    }

    let mut scales = ttflat::allocate::with_capacity(pairs.len())?;
    let mut zero_points = ttflat::allocate::with_capacity(pairs.len())?;
    for (scale, zero_point) in pairs {
        scales.push(scale);
        zero_points.push(zero_point as i32);
    }
    // Copy the arrays so that they own their data, as ordinary NumPy arrays do. An array that wraps
    // a `Vec` does not.
    let scales = scales.into_pyarray(py).call_method0("copy")?;
    let zero_points = zero_points.into_pyarray(py).call_method0("copy")?;
    Ok((scales, zero_points).into_pyobject(py)?)
}
