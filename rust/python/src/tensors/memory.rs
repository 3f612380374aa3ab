//! Converts memory configs from Python arguments, and back to the dataclasses of
//! `ttflat._tensors.memory`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString, PyTuple};
use ttflat::error;
use ttflat::tensor::model::{CoreRange, Memory, MemoryConfig, NdShardSpec, ShardSpec};

use super::arguments::{enum_member, is_defined_in};
use crate::buffers::shape::{is_mismatch, lengths};
use crate::errors::Result;

const CLASSES: &str = "ttflat._tensors.memory";

/// Converts `"host"`, or anything that [`memory_config`] takes.
pub fn memory(given: &Bound<'_, PyAny>) -> Result<Memory> {
    if let Ok(name) = given.cast::<PyString>()
        && name.to_str()?.trim().eq_ignore_ascii_case("host")
    {
        return Ok(Memory::Host);
    }
    Ok(Memory::Device(memory_config(given)?))
}

/// Converts a memory config argument. It may be just a buffer type such as `"dram"`, a
/// `ttflat.MemoryConfig`, a dict of that class's fields, or a `ttnn.MemoryConfig`.
pub fn memory_config(given: &Bound<'_, PyAny>) -> Result<MemoryConfig> {
    let is_ttnn = !given.is_instance_of::<PyString>() && is_defined_in("ttnn", given)?;
    if given.is_instance_of::<PyString>() || (is_ttnn && given.hasattr("name")?) {
        return Ok(MemoryConfig::interleaved(enum_member("buffer_type", given)?));
    }
    if is_ttnn {
        return from_ttnn(given);
    }
    let classes = given.py().import(CLASSES)?;
    if given.is_instance(&classes.getattr("MemoryConfig")?)? {
        return from_python(given);
    }
    if given.cast::<PyMapping>().is_ok() {
        return from_python(&classes.call_method1("from_dict", (given,))?);
    }
    Err(error!(Type, "expected a MemoryConfig, a dict or a buffer type, found {given:?}").into())
}

/// Extracts the attribute `name` of a dataclass. A value of the wrong type raises a `ValueError`
/// that names the attribute.
pub fn field<'py, T: FromPyObjectOwned<'py>>(object: &Bound<'py, PyAny>, name: &str) -> Result<T> {
    let value = object.getattr(name)?;
    let cause: PyErr = match value.extract() {
        Ok(value) => return Ok(value),
        Err(cause) => cause.into(),
    };
    // PyO3 reports a sequence of the wrong length as a `ValueError`.
    let py = object.py();
    let is_wrong_length = cause.is_instance_of::<PyValueError>(py) && cause.traceback(py).is_none();
    if is_mismatch(py, &cause) || is_wrong_length {
        return Err(error!(Value, "{name} cannot be {value}").into());
    }
    Err(cause.into())
}

fn enum_field<T: std::str::FromStr<Err = ttflat::Error>>(
    object: &Bound<'_, PyAny>,
    name: &str,
) -> Result<T> {
    enum_member(name, &object.getattr(name)?)
}

/// Converts the Python dataclass `ttflat.MemoryConfig` to the library's `MemoryConfig`.
pub fn from_python(given: &Bound<'_, PyAny>) -> Result<MemoryConfig> {
    let mut config = MemoryConfig {
        memory_layout: enum_field(given, "memory_layout")?,
        buffer_type: enum_field(given, "buffer_type")?,
        shard_spec: None,
        nd_shard_spec: None,
        created_with_nd_shard_spec: field(given, "created_with_nd_shard_spec")?,
        per_core_allocation: field(given, "per_core_allocation")?,
        range_lockstep_allocation: field(given, "range_lockstep_allocation")?,
    };
    if let Some(spec) = field::<Option<Bound<PyAny>>>(given, "shard_spec")? {
        config.shard_spec = Some(ShardSpec {
            grid: field(&spec, "grid")?,
            shape: field(&spec, "shape")?,
            orientation: enum_field(&spec, "orientation")?,
        });
    }
    if let Some(spec) = field::<Option<Bound<PyAny>>>(given, "nd_shard_spec")? {
        config.nd_shard_spec = Some(NdShardSpec {
            grid: field(&spec, "grid")?,
            shape: lengths("shard_shape", &spec.getattr("shard_shape")?)?,
            orientation: enum_field(&spec, "orientation")?,
            strategy: enum_field(&spec, "strategy")?,
        });
    }
    Ok(config)
}

/// Reads a `ttnn.MemoryConfig`. If it has both a 2-D and an N-D shard spec, only the 2-D spec is
/// read, since packing derives the other.
fn from_ttnn(given: &Bound<'_, PyAny>) -> Result<MemoryConfig> {
    let mut config = MemoryConfig::interleaved(enum_field(given, "buffer_type")?);
    config.memory_layout = enum_field(given, "memory_layout")?;
    if let Some(spec) = field::<Option<Bound<PyAny>>>(given, "shard_spec")? {
        config.shard_spec = Some(ShardSpec {
            grid: grid_from_ttnn(&spec)?,
            shape: field(&spec, "shape")?,
            orientation: enum_field(&spec, "orientation")?,
        });
    } else if let Some(spec) = field::<Option<Bound<PyAny>>>(given, "nd_shard_spec")? {
        config.nd_shard_spec = Some(NdShardSpec {
            grid: grid_from_ttnn(&spec)?,
            shape: lengths("shard_shape", &spec.getattr("shard_shape")?)?,
            orientation: enum_field(&spec, "orientation")?,
            strategy: enum_field(&spec, "shard_distribution_strategy")?,
        });
    }
    Ok(config)
}

fn grid_from_ttnn(spec: &Bound<'_, PyAny>) -> Result<Vec<CoreRange>> {
    let mut grid = Vec::new();
    for range in spec.getattr("grid")?.call_method0("ranges")?.try_iter()? {
        let range = range?;
        let start = range.getattr("start")?;
        let end = range.getattr("end")?;
        grid.push([field(&start, "x")?, field(&start, "y")?, field(&end, "x")?, field(&end, "y")?]);
    }
    Ok(grid)
}

/// Converts `config` to the Python dataclass `ttflat.MemoryConfig`.
pub fn to_python<'py>(py: Python<'py>, config: &MemoryConfig) -> PyResult<Bound<'py, PyAny>> {
    let classes = py.import(CLASSES)?;
    let fields = PyDict::new(py);
    fields.set_item("memory_layout", config.memory_layout.name())?;
    fields.set_item("buffer_type", config.buffer_type.name())?;
    if let Some(spec) = &config.shard_spec {
        let arguments = (&spec.grid, spec.shape, spec.orientation.name());
        fields.set_item("shard_spec", classes.call_method1("ShardSpec", arguments)?)?;
    }
    if let Some(spec) = &config.nd_shard_spec {
        let arguments = (&spec.grid, &spec.shape, spec.orientation.name(), spec.strategy.name());
        fields.set_item("nd_shard_spec", classes.call_method1("NdShardSpec", arguments)?)?;
    }
    fields.set_item("created_with_nd_shard_spec", config.created_with_nd_shard_spec)?;
    fields.set_item("per_core_allocation", config.per_core_allocation)?;
    fields.set_item("range_lockstep_allocation", config.range_lockstep_allocation)?;
    classes.call_method("MemoryConfig", PyTuple::empty(py), Some(&fields))
}
