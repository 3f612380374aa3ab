//! Checkpoints and weight caches.

pub mod checkpoint;

use pyo3::prelude::*;

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<checkpoint::Checkpoint>()?;
    module.add_class::<checkpoint::Control>()?;
    module.add_class::<checkpoint::PackJob>()?;
    module.add_class::<checkpoint::PackRun>()?;
    module.add_class::<checkpoint::Recipe>()?;
    module.add_function(wrap_pyfunction!(checkpoint::audit_cache, module)?)?;
    module.add_function(wrap_pyfunction!(checkpoint::convert_cache, module)?)?;
    module.add_function(wrap_pyfunction!(checkpoint::default_workers, module)?)?;
    module.add_function(wrap_pyfunction!(checkpoint::type_name, module)?)?;
    module.add_function(wrap_pyfunction!(checkpoint::unpack_cache, module)?)?;
    Ok(())
}
