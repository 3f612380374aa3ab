//! The class `ttflat.Revision`, and the code that resolves a `revision=` argument to a revision.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyDate, PyDict, PyString};
use ttflat::schema::added;
use ttflat::{Kind, error};

use crate::errors::{Result, interruptible};

/// One version of tt-mlir's schemas. Get one from `ttflat.revision` or `Binary.revision`.
#[pyclass(frozen, eq, module = "ttflat")]
#[derive(PartialEq)]
pub struct Revision(pub ttflat::Revision);

pub fn resolve(object: &Bound<'_, PyAny>) -> Result<ttflat::Revision> {
    if let Ok(revision) = object.cast_exact::<Revision>() {
        return Ok(revision.get().0);
    }
    if let Ok(text) = object.cast::<PyString>() {
        let text = text.to_string_lossy();
        if text == "newest" || text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-') {
            return Ok(text.parse()?);
        }
        // The text may be a path. Reading a pipe or searching a folder can take long, so Ctrl-C
        // must work.
        return interruptible(object.py(), || text.parse::<ttflat::Revision>());
    }
    if object.is_instance_of::<PyDate>() {
        return Ok(object.call_method1("strftime", ("%Y-%m-%d",))?.to_string().parse()?);
    }
    if object.hasattr("__fspath__")? {
        let path: PathBuf = object.extract()?;
        return interruptible(object.py(), || ttflat::Revision::from_path(&path));
    }
    let found = object.get_type().name()?;
    Err(error!(
        Type,
        "expected a revision (a Revision, id, schema hash, date or path), found {found}"
    )
    .into())
}

pub fn optional(object: Option<&Bound<'_, PyAny>>) -> Result<Option<ttflat::Revision>> {
    object.map(resolve).transpose()
}

#[pyfunction]
fn resolve_revision(which: &Bound<'_, PyAny>) -> Result<Revision> {
    resolve(which).map(Revision)
}

#[pyfunction]
fn revisions() -> Vec<Revision> {
    ttflat::Revision::all().map(Revision).collect()
}

#[pyfunction]
fn add_schema(schema: &Bound<'_, PyAny>, like: PathBuf) -> Result<Revision> {
    let revision = resolve(schema)?;
    Ok(Revision(interruptible(schema.py(), || added::add(revision, &like))?))
}

#[pyfunction]
fn added_schemas() -> Result<Vec<Revision>> {
    Ok(added::list("")?.into_iter().map(Revision).collect())
}

#[pyfunction]
fn remove_schema(id: &str) -> Result<()> {
    Ok(added::remove(id)?)
}

#[pymethods]
impl Revision {
    /// The revision's short name. For a revision in the catalog, this is the first ten digits of
    /// the commit hash.
    #[getter]
    fn id(&self) -> &'static str {
        self.0.id()
    }

    /// The tt-mlir commit that introduced this revision. Empty for a schema from outside the
    /// catalog.
    #[getter]
    fn commit(&self) -> &'static str {
        self.0.commit()
    }

    /// The date of the commit, as YYYY-MM-DD. Empty for a schema from outside the catalog.
    #[getter]
    fn date(&self) -> &'static str {
        self.0.date()
    }

    /// The value of `version.patch` in files from a compiler that was built at this revision's
    /// commit.
    #[getter]
    fn patch(&self) -> u32 {
        self.0.patch()
    }

    /// The schema hash for each kind of file. Empty for revisions before 2025-06-09.
    #[getter]
    fn schema_hash<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let hashes =
            Kind::ALL.into_iter().filter_map(|kind| Some((kind.name(), self.0.schema_hash(kind)?)));
        pyo3::types::IntoPyDict::into_py_dict(hashes, py)
    }

    /// For a schema from outside the catalog, the path or revision that it was made from.
    #[getter]
    fn source(&self) -> Option<&'static str> {
        self.0.source()
    }

    /// Return the text of a single `.fbs` schema that defines every type used by files of `kind`.
    ///
    /// `kind` is "ttnn", "ttm" or "ttsys". flatc compiles the result with no include path.
    #[pyo3(signature = (kind = "ttnn"))]
    fn to_fbs(&self, kind: &str) -> Result<String> {
        Ok(self.0.to_fbs(kind.parse()?)?)
    }

    /// Return each type's definition by its qualified name, as `ttflat schema show` prints it.
    ///
    /// A definition is a list of lines. The first line declares the type, and the remaining lines
    /// list its fields in slot order.
    fn types(&self) -> BTreeMap<&'static str, &'static [&'static str]> {
        self.0.layout().blocks()
    }

    /// Return the lines that `ttflat schema diff` prints for this revision and `other`.
    ///
    /// `other` is anything that `ttflat.revision` takes. The list is empty if both revisions have
    /// the same types.
    fn diff(&self, other: &Bound<'_, PyAny>) -> Result<Vec<String>> {
        Ok(self.0.layout().diff(resolve(other)?.layout()))
    }

    fn _candidates(&self) -> Vec<Self> {
        self.0.candidates().into_iter().map(Self).collect()
    }

    fn _listing(&self) -> String {
        self.0.layout().listing()
    }

    fn __hash__(&self) -> usize {
        self.0.number()
    }

    fn __str__(&self) -> &'static str {
        self.0.id()
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.Revision {} of {}>", self.0, self.0.source().unwrap_or(self.0.date()))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.import("ttflat")?.getattr("revision")?, (self.0.to_text(),)))
    }
}

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Revision>()?;
    module.add_function(wrap_pyfunction!(add_schema, module)?)?;
    module.add_function(wrap_pyfunction!(added_schemas, module)?)?;
    module.add_function(wrap_pyfunction!(remove_schema, module)?)?;
    module.add_function(wrap_pyfunction!(resolve_revision, module)?)?;
    module.add_function(wrap_pyfunction!(revisions, module)?)?;
    Ok(())
}
