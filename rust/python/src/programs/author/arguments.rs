//! Converts the Python arguments of `TTNNProgram` and `MetalProgram` methods to Rust values.

use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyTuple};
use ttflat::author::math_fidelity;
use ttflat::author::{
    ComputeConfig, Kernel, KernelArg, Operand, Processor, QuantParams, ResultOptions,
};
use ttflat::tensor::model::{Memory, TensorDesc};
use ttflat::{error, quoted};

use crate::buffers::Unmasked;
use crate::buffers::shape::{integers, is_mismatch};
use crate::builders::handle::Handle;
use crate::errors::Result;
use crate::tensors::quantize::ScaleAndZeroPoint;
use crate::tensors::{arguments, memory};

pub type Any<'py> = Bound<'py, PyAny>;

/// Converts a `memory` argument. `None` means the host, as `"host"` does.
pub fn memory_of(memory: &Any<'_>) -> Result<Memory> {
    if memory.is_none() { Ok(Memory::Host) } else { memory::memory(memory) }
}

/// Converts the tuple of the arguments `dtype`, `memory` and `name` of an operation.
pub fn result_options(given: &Bound<'_, PyTuple>) -> Result<ResultOptions> {
    let mut options = ResultOptions::default();
    let [dtype, memory, name] =
        [0, 1, 2].map(|at| given.get_borrowed_item(at).ok().filter(|own| !own.is_none()));
    options.dtype = dtype.as_deref().map(arguments::data_type).transpose()?;
    options.memory = memory.as_deref().map(memory::memory).transpose()?;
    if let Some(name) = name {
        let text = name
            .extract()
            .map_err(|_| error!(Type, "expected a string as the name, found {:?}", &*name));
        options.name = Some(text?);
    }
    Ok(options)
}

pub fn tensor_desc(
    shape: &Any<'_>,
    dtype: &Any<'_>,
    layout: &Any<'_>,
    memory: &Any<'_>,
) -> Result<TensorDesc> {
    Ok(TensorDesc::new(
        &integers("shape", shape)?,
        arguments::data_type(dtype)?,
        arguments::layout(layout)?,
        memory_of(memory)?,
    ))
}

pub fn operand<'a>(object: &'a Any<'_>) -> Result<Operand<'a>> {
    if let Ok(handle) = object.cast_exact::<Handle>() {
        return Ok(Operand::Tensor(&handle.get().0));
    }
    match object.extract() {
        Ok(Unmasked(number)) => Ok(Operand::Number(number)),
        Err(cause) if !is_mismatch(object.py(), &cause) => Err(cause.into()),
        Err(_) => {
            let found = object.get_type().name()?;
            Err(error!(Type, "expected a Handle or a number, found {found}").into())
        }
    }
}

/// Converts the arguments `scale` and `zero_point` of an operation on `tensor`.
pub fn quant_params(tensor: &Handle, scale: &Any<'_>, zero_point: &Any<'_>) -> Result<QuantParams> {
    // This limit only prevents copying a huge array. The program rejects any other wrong number of
    // values, with an error that gives the expected number.
    let max_count = tensor.0.desc().shape.iter().copied().fold(1 << 20, i64::max);
    let given = ScaleAndZeroPoint::new(scale, zero_point, max_count as usize)?;
    let scales: Vec<_> = given.scale.iter().map(|&scale| scale as f32).collect();
    Ok(QuantParams::new(scales, given.zero_point))
}

fn checked<'py, T: FromPyObjectOwned<'py>>(name: &str, value: &Any<'py>) -> Result<T> {
    value.extract().map_err(|cause: T::Error| {
        let cause: PyErr = cause.into();
        // An exception with a traceback came from the caller's own code, such as an `__index__`, so
        // it is passed on. PyO3's own conversion errors have no traceback yet, and get a clearer
        // message.
        match cause.traceback(value.py()) {
            Some(_) => cause.into(),
            None => error!(Value, "{name} cannot be {value}").into(),
        }
    })
}

/// Converts a `compute_config` argument, which is a dict or a view of a
/// `DeviceComputeKernelConfig`.
pub fn compute_config(object: Option<&Any<'_>>) -> Result<Option<ComputeConfig>> {
    let Some(object) = object else { return Ok(None) };
    let fields = match object.hasattr("to_dict")? {
        true => object.call_method0("to_dict")?,
        false => object.clone(),
    };
    let Ok(fields) = fields.cast::<PyMapping>() else {
        return Err(error!(Type, "expected a dict as the compute_config, found {object:?}").into());
    };
    let mut config = ComputeConfig::default();
    for item in fields.items()? {
        let (name, value): (String, Any<'_>) = item.extract()?;
        match name.as_str() {
            "math_fidelity" => {
                let text: Option<String> = checked(&name, &value)?;
                config.math_fidelity = text.as_deref().map(math_fidelity).transpose()?;
            }
            "math_approx_mode" => config.math_approx_mode = checked(&name, &value)?,
            "fp32_dest_acc_en" => config.fp32_dest_acc_en = checked(&name, &value)?,
            "packer_l1_acc" => config.packer_l1_acc = checked(&name, &value)?,
            "dst_full_sync_en" => config.dst_full_sync_en = checked(&name, &value)?,
            _ => {
                return Err(error!(
                    Type,
                    "a compute_config has no field {}; its fields are: math_fidelity, \
                     math_approx_mode, fp32_dest_acc_en, packer_l1_acc, dst_full_sync_en",
                    quoted(&name)
                )
                .into());
            }
        }
    }
    Ok(Some(config))
}

fn attribute<'py, T: FromPyObjectOwned<'py>>(object: &Any<'py>, name: &str) -> Result<T> {
    checked(name, &object.getattr(name)?)
}

fn kernel_arguments(kernel: &Any<'_>, list: &str) -> Result<Vec<KernelArg>> {
    let mut arguments = Vec::new();
    for (name, value) in attribute::<Vec<(String, Any<'_>)>>(kernel, list)? {
        if let Ok(buffer) = value.cast::<Handle>() {
            arguments.push(KernelArg::Buffer(name.parse()?, buffer.get().0.clone()));
            continue;
        }
        match value.extract() {
            Ok(Unmasked(number)) => arguments.push(KernelArg::Named(name, number)),
            Err(cause) if !is_mismatch(value.py(), &cause) => return Err(cause.into()),
            Err(_) => {
                let expected = "expected a Handle or a 32-bit unsigned number";
                return Err(error!(Value, "{expected} as {name}, found {value}").into());
            }
        }
    }
    Ok(arguments)
}

/// Converts a Python `ttflat.Kernel` to the library's `Kernel`.
pub fn kernel(object: &Any<'_>) -> Result<Kernel> {
    let processor = attribute::<String>(object, "processor")?.parse()?;
    let mut kernel = Kernel::new(attribute::<String>(object, "source")?, processor);
    kernel.name = attribute(object, "name")?;
    kernel.cores = attribute(object, "cores")?;
    kernel.ct_args = kernel_arguments(object, "ct_args")?;
    kernel.rt_args = kernel_arguments(object, "rt_args")?;
    if processor == Processor::Compute {
        kernel.math_fidelity = math_fidelity(&attribute::<String>(object, "math_fidelity")?)?;
    }
    kernel.fp32_dest_acc = attribute(object, "fp32_dest_acc")?;
    Ok(kernel)
}
