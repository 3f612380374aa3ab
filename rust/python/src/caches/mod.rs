//! Python bindings for reading checkpoints, and for packing and managing weight caches.

pub mod checkpoint;
mod folders;
mod recipe;
mod run;
mod tables;

use pyo3::prelude::*;

/// Adds the classes and functions for checkpoints and caches to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<checkpoint::Checkpoint>()?;
    module.add_class::<checkpoint::ModelConfig>()?;
    module.add_class::<recipe::Preset>()?;
    module.add_class::<recipe::Recipe>()?;
    module.add_class::<run::Token>()?;
    module.add_class::<run::PackJob>()?;
    module.add_class::<run::PackOutcome>()?;
    module.add_class::<run::PackRun>()?;
    module.add_function(wrap_pyfunction!(checkpoint::shard_files, module)?)?;

    module.add_function(wrap_pyfunction!(folders::convert_cache, module)?)?;
    module.add_function(wrap_pyfunction!(folders::diff_caches, module)?)?;
    module.add_function(wrap_pyfunction!(folders::summarize_cache, module)?)?;
    module.add_function(wrap_pyfunction!(folders::unpack_cache, module)?)?;

    Ok(())
}
