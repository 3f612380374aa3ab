//! Turns the library's findings into `ttflat.Finding`.

use pyo3::prelude::*;
use ttflat::Finding;

/// Converts each finding in `found` to a `ttflat.Finding`.
pub fn findings(py: Python<'_>, found: Vec<Finding>) -> PyResult<Vec<Bound<'_, PyAny>>> {
    let class = py.import("ttflat._finding")?.getattr("Finding")?;
    let convert = |finding: Finding| {
        class.call1((
            finding.severity.name(),
            finding.rule,
            finding.message,
            finding.file.map(std::path::PathBuf::into_os_string),
            finding.program,
            finding.operation,
            finding.name,
            finding.location,
        ))
    };
    found.into_iter().map(convert).collect()
}
