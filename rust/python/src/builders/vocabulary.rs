//! Lets builders take the objects that the rest of ttflat takes for a type or a memory config.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyType};
use ttflat::tensor::model::{CoreRange, MemoryConfig};

use crate::errors::Result;
use crate::tensors::arguments::{data_type, is_defined_in};
use crate::tensors::memory::memory_config;

/// The name of the tensor type that `object` is, if it is a type of NumPy, JAX, torch or ttnn.
pub fn type_name(object: &Bound<'_, PyAny>) -> Option<&'static str> {
    let class = object.get_type();
    let is_type = match object.cast::<PyType>() {
        // NumPy would take Python's own classes too, such as `float`.
        Ok(own) => own.module().is_ok_and(|module| module != "builtins"),
        Err(_) => class.name().is_ok_and(|name| {
            name.to_str()
                .is_ok_and(|name| matches!(name, "dtype" | "DataType") || name.ends_with("DType"))
        }),
    };
    is_type.then(|| data_type(object).ok())?.map(|dtype| dtype.name())
}

/// Whether `object` is a `MemoryConfig` of ttflat or of ttnn.
pub fn is_memory_config(object: &Bound<'_, PyAny>) -> bool {
    object.get_type().name().is_ok_and(|name| name == "MemoryConfig")
        && ["ttflat", "ttnn"].iter().any(|package| is_defined_in(package, object).unwrap_or(false))
}

/// The fields of the schema's `MemoryConfig` table for an object that [`is_memory_config`].
pub fn memory_config_fields<'py>(object: &Bound<'py, PyAny>) -> Result<Bound<'py, PyDict>> {
    let py = object.py();
    let config: MemoryConfig = memory_config(object)?.in_program_form();
    let spec = |grid: &[CoreRange], shape: &[usize], orientation: &str| -> PyResult<_> {
        let ranges = grid.iter().map(|&[x0, y0, x1, y1]| ((x0, y0), (x1, y1)));
        let (cores, spec) = (PyDict::new(py), PyDict::new(py));
        cores.set_item("core_ranges", PyList::new(py, ranges)?)?;
        spec.set_item("core_range_set", cores)?;
        spec.set_item("shape", shape)?;
        spec.set_item("orientation", orientation)?;
        Ok(spec)
    };
    let fields = PyDict::new(py);
    fields.set_item("tensor_memory_layout", config.memory_layout.name())?;
    fields.set_item("buffer_type", config.buffer_type.name())?;
    if let Some(own) = &config.shard_spec {
        fields.set_item("shard_spec", spec(&own.grid, &own.shape, own.orientation.name())?)?;
    }
    if let Some(own) = &config.nd_shard_spec {
        let spec = spec(&own.grid, &own.shape, own.orientation.name())?;
        spec.set_item("distribution_strategy", own.strategy.name())?;
        fields.set_item("nd_shard_spec", spec)?;
    }
    Ok(fields)
}
