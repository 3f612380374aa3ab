//! Whatever makes a new binary from an old one or from a preset.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use ttflat::{Kind, OpenOptions, build, error, system};

use crate::builders::input::Object;
use crate::errors::{Failure, Result};
use crate::programs::inspect::reports::{examine, to_json};
use crate::revision;
use crate::revision::Revision;
use crate::views::binary::Binary;
use crate::views::table::Table;

/// `like` is a file whose hash, and whose layout unless `layout` is given, are wanted.
#[pyfunction]
pub fn target_revision(
    kind: &str,
    layout: Option<&Bound<'_, PyAny>>,
    hash: Option<&str>,
    like: Option<&Bound<'_, PyAny>>,
) -> Result<Revision> {
    let (kind, layout): (Kind, _) = (kind.parse()?, revision::optional(layout)?);
    let Some(like) = like else { return Ok(Revision(build::target(kind, layout, hash)?)) };
    let like = match like.cast::<Binary>() {
        Ok(binary) => binary.get().inner.clone(),
        Err(_) => ttflat::Binary::open(
            &like.extract::<PathBuf>()?,
            OpenOptions { revision: layout, verify: true },
        )?,
    };
    let target = match like.kind() {
        _ if hash.is_some() => {
            Err(error!(Value, "give a schema hash or a file to take it from, not both"))
        }
        own if like.is_exact() && layout.is_none() && own != kind => Ok(like.revision()),
        own if own != kind => {
            Err(error!(Value, "a .{own} file does not tell the hash of .{kind} files"))
        }
        _ => build::target(kind, layout.or(Some(like.revision())), Some(like.stamp()?)),
    };
    Ok(Revision(target.map_err(|error| error.in_file(like.path()))?))
}

/// The result and its changes as JSON. `allowed` is `None` to allow every change.
#[pyfunction]
pub fn convert(
    binary: &Bound<'_, Binary>,
    to: &Revision,
    allowed: Option<Vec<String>>,
) -> Result<(Binary, String)> {
    let conversion = examine(binary, |binary| build::convert(binary, to.0))?;
    accept(binary.py(), conversion, allowed, binary.get().inner.path())
}

pub fn accept(
    py: Python<'_>,
    conversion: build::Conversion,
    allowed: Option<Vec<String>>,
    source: Option<&Path>,
) -> Result<(Binary, String)> {
    let changes = to_json(&conversion.changes)?;
    let result = match allowed {
        Some(allowed) => conversion.accept(&allowed),
        None => Ok(conversion.binary),
    };
    match result {
        Ok(converted) => Ok((Binary::wrap(py, converted)?, changes)),
        Err(refusal) => {
            let refusal = PyErr::from(Failure::from(refusal.in_file(source)));
            refusal.value(py).setattr("_changes", changes)?;
            Err(refusal.into())
        }
    }
}

#[pyfunction]
pub fn system_desc(py: Python<'_>, name: &str, revision: &Revision) -> Result<Binary> {
    Binary::wrap(py, system::system_desc(name, revision.0)?)
}

#[pyfunction]
pub fn strip(binary: &Bound<'_, Binary>) -> Result<Binary> {
    Binary::wrap(binary.py(), examine(binary, build::strip)?)
}

#[pyfunction]
pub fn replace(
    binary: &Binary,
    py: Python<'_>,
    edits: Vec<(Bound<'_, PyAny>, Bound<'_, PyAny>)>,
) -> Result<Binary> {
    let mut tables = Vec::with_capacity(edits.len());
    for (key, fields) in &edits {
        let view = key
            .cast::<Table>()
            .map_err(|_| error!(Type, "expected a view of a table as the key"))?
            .get();
        if !view.source.is(&binary.source) {
            let table = view.table()?.def().short_name();
            return Err(error!(Value, "this {table} is a view of another Binary").into());
        }
        tables.push((view.table()?, Object(fields.clone())));
    }
    let edited = build::replace(&binary.inner, binary.source.get().id, &tables);
    Binary::wrap(py, edited.map_err(|error| error.in_file(binary.inner.path()))?)
}

/// Adds this subject's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(convert, module)?)?;
    module.add_function(wrap_pyfunction!(replace, module)?)?;
    module.add_function(wrap_pyfunction!(strip, module)?)?;
    module.add_function(wrap_pyfunction!(system_desc, module)?)?;
    module.add_function(wrap_pyfunction!(target_revision, module)?)?;
    Ok(())
}
