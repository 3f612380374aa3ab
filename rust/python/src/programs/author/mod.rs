//! Programs that are being written. `ttflat.TTNNProgram` and `ttflat.MetalProgram` wrap these.

mod arguments;
mod metal;
mod save;
mod ttnn;

use pyo3::prelude::*;
use ttflat::author::{DEFAULT_EPSILON, DEFAULT_LEAKY_SLOPE};
use ttflat::inspect::{Role, programs};

use crate::errors::{Result, interruptible};
use crate::views::binary::Binary;

/// For each operation of each program, the names of the fields that hold its results.
#[pyfunction]
fn result_fields(py: Python<'_>, binary: &Binary) -> Result<Vec<Vec<Vec<&'static str>>>> {
    let binary = &binary.inner;
    interruptible(py, || -> ttflat::Result<_> {
        let mut by_program = Vec::new();
        for program in programs(binary)? {
            let mut by_operation = Vec::new();
            for step in program.steps()? {
                let results =
                    step.operands()?.into_iter().filter(|used| used.role == Role::Defines);
                by_operation.push(results.map(|used| used.field).collect());
            }
            by_program.push(by_operation);
        }
        Ok(by_program)
    })
}

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<metal::MetalProgram>()?;
    module.add_class::<ttnn::TTNNProgram>()?;
    module.add_function(wrap_pyfunction!(save::assemble, module)?)?;
    module.add_function(wrap_pyfunction!(result_fields, module)?)?;
    for (name, value) in
        [("DEFAULT_EPSILON", DEFAULT_EPSILON), ("DEFAULT_LEAKY_SLOPE", DEFAULT_LEAKY_SLOPE)]
    {
        // A cast would make signatures show 0.009999999776482582, so the decimal digits are kept.
        module.add(name, value.to_string().parse::<f64>()?)?;
    }
    Ok(())
}
