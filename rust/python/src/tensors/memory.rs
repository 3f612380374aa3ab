//! Converts between the dataclasses of `ttflat._tensors.memory` and the library's memory configs.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ttflat::tensor::{CoreRange, MemoryConfig, NdShardSpec, ShardSpec};

use crate::errors::Result;

pub fn field<'py, T: FromPyObjectOwned<'py>>(object: &Bound<'py, PyAny>, name: &str) -> Result<T> {
    let value = object.getattr(name)?;
    Ok(value.extract().map_err(|_| ttflat::error!(Value, "{name} cannot be {value}"))?)
}

fn named<T: std::str::FromStr<Err = ttflat::Error>>(
    object: &Bound<'_, PyAny>,
    name: &str,
) -> Result<T> {
    Ok(field::<String>(object, name)?.parse()?)
}

pub fn from_python(config: &Bound<'_, PyAny>) -> Result<MemoryConfig> {
    let spec = |name| field::<Option<Bound<PyAny>>>(config, name);
    let read_2d = |spec: Bound<PyAny>| -> Result<_> {
        let (grid, shape) = (field(&spec, "grid")?, field(&spec, "shape")?);
        Ok(ShardSpec { grid, shape, orientation: named(&spec, "orientation")? })
    };
    let read_nd = |spec: Bound<PyAny>| -> Result<_> {
        let (grid, shape) = (field(&spec, "grid")?, field(&spec, "shard_shape")?);
        Ok(NdShardSpec {
            grid,
            shape,
            orientation: named(&spec, "orientation")?,
            strategy: named(&spec, "strategy")?,
        })
    };
    Ok(MemoryConfig {
        memory_layout: named(config, "memory_layout")?,
        buffer_type: named(config, "buffer_type")?,
        shard_spec: spec("shard_spec")?.map(read_2d).transpose()?,
        nd_shard_spec: spec("nd_shard_spec")?.map(read_nd).transpose()?,
        created_with_nd_shard_spec: field(config, "created_with_nd_shard_spec")?,
        per_core_allocation: field(config, "per_core_allocation")?,
        range_lockstep_allocation: field(config, "range_lockstep_allocation")?,
    })
}

pub fn to_python<'py>(py: Python<'py>, config: &MemoryConfig) -> PyResult<Bound<'py, PyAny>> {
    let classes = py.import("ttflat._tensors.memory")?;
    let grid = |grid: &[CoreRange]| PyTuple::new(py, grid.iter().map(|&[a, b, c, d]| (a, b, c, d)));
    let write_2d = |spec: &ShardSpec| {
        classes.call_method1("ShardSpec", (grid(&spec.grid)?, spec.shape, spec.orientation.name()))
    };
    let write_nd = |spec: &NdShardSpec| {
        let fields =
            (grid(&spec.grid)?, &spec.shape, spec.orientation.name(), spec.strategy.name());
        classes.call_method1("NdShardSpec", fields)
    };
    let fields = (
        config.memory_layout.name(),
        config.buffer_type.name(),
        config.shard_spec.as_ref().map(write_2d).transpose()?,
        config.nd_shard_spec.as_ref().map(write_nd).transpose()?,
        config.created_with_nd_shard_spec,
        config.per_core_allocation,
        config.range_lockstep_allocation,
    );
    classes.call_method1("MemoryConfig", fields)
}
