//! The native class for a schema that `ttflat.load_schema` read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyIterator, PyList};
use ttflat::schema::{self, LoadedSchema, Type};
use ttflat::{AppendMap, error, quoted};

use crate::buffers;
use crate::errors::{Result, interruptible};
use crate::revision::Revision;
use crate::streams;

type Any<'py> = Bound<'py, PyAny>;

/// A FlatBuffers schema from `load_schema`. It maps the name of each type to that type's class.
#[pyclass(frozen, mapping, module = "ttflat")]
pub struct Schema(pub ttflat::Schema);

impl Schema {
    /// The one Python object for `schema`, or `None` if `schema` is a revision.
    pub fn object(py: Python<'_>, schema: ttflat::Schema) -> PyResult<Option<&Bound<'_, Self>>> {
        static ALL: AppendMap<usize, Py<Schema>, 256> = AppendMap::new();
        if schema.source::<LoadedSchema>().is_none() {
            return Ok(None);
        }
        Ok(Some(ALL.get_or_try_insert(schema.key(), || Py::new(py, Self(schema)))?.bind(py)))
    }

    fn loaded(&self) -> &'static LoadedSchema {
        self.0.source().expect("`object` wraps only loaded schemas")
    }

    /// Finds a type, or else the builder of a table. Returns the name of the function that makes
    /// its class, and its qualified name.
    fn find(&self, name: &str) -> Result<Option<(&'static str, String)>> {
        let layout = self.0.layout();
        let maker = |ty| match ty {
            Type::Table(_) => "table_class",
            Type::Struct(_) => "loaded_struct_class",
            _ => "loaded_enum_class",
        };
        if let Some(ty) = layout.find(name)? {
            return Ok(Some((maker(ty), ty.to_string())));
        }
        let table = name.strip_suffix("Builder").map(|table| layout.find(table)).transpose()?;
        let Some(Some(Type::Table(def))) = table else { return Ok(None) };
        Ok(Some(("builder_class", def.name.to_owned())))
    }
}

/// The `Revision` or `Schema` that a pickle stores for `schema`.
pub fn schema_object(py: Python<'_>, schema: Option<ttflat::Schema>) -> PyResult<Option<Any<'_>>> {
    let Some(schema) = schema else { return Ok(None) };
    Ok(match ttflat::Revision::of_schema(schema) {
        Some(revision) => Some(Bound::new(py, Revision(revision))?.into_any()),
        None => Schema::object(py, schema)?.map(|object| object.clone().into_any()),
    })
}

#[pyfunction]
fn load_schema<'py>(
    source: &Any<'py>,
    include: Vec<PathBuf>,
) -> Result<Option<Bound<'py, Schema>>> {
    let py = source.py();
    let schema = if let Some(path) = streams::as_path(source)? {
        interruptible(py, || schema::load(&path, &include))?
    } else {
        let bytes = buffers::borrow_or_copy(source)?;
        interruptible(py, || schema::load_bytes(&bytes, &include))?
    };
    Ok(Schema::object(py, schema)?.cloned())
}

/// The files that the schema at `path` includes, directly or not.
#[pyfunction]
fn included_files(py: Python<'_>, path: PathBuf, include: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    interruptible(py, || schema::included_files(&path, &include))
}

/// Unpickles a schema. Stored pickles name this function, so it must stay here.
#[pyfunction]
fn restore_schema<'py>(py: Python<'py>, text: &str) -> Result<Option<Bound<'py, Schema>>> {
    Ok(Schema::object(py, LoadedSchema::from_text(text)?)?.cloned())
}

#[pymethods]
impl Schema {
    fn __getitem__<'py>(slf: &Bound<'py, Self>, name: &str) -> Result<Any<'py>> {
        let found = slf.get().find(name).map_err(|failure| {
            PyKeyError::new_err(PyErr::from(failure).value(slf.py()).to_string())
        });
        let Some((maker, qualified)) = found? else {
            return Err(
                PyKeyError::new_err(slf.get().loaded().no_such_type(name).to_string()).into()
            );
        };
        Ok(slf.py().import("ttflat._tables.classes")?.call_method1(maker, (qualified, slf))?)
    }

    fn __contains__(&self, name: &Any<'_>) -> bool {
        name.extract().is_ok_and(|name| matches!(self.find(name), Ok(Some(_))))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.0.layout().names())?.try_iter()
    }

    fn __len__(&self) -> usize {
        self.0.layout().len()
    }

    /// The class of the table that the schema declares as its `root_type`, or `None`.
    #[getter]
    fn root<'py>(slf: &Bound<'py, Self>) -> Result<Option<Any<'py>>> {
        slf.get().0.root().map(|root| Self::__getitem__(slf, root.name)).transpose()
    }

    /// The `file_identifier` of the root table, or `None`.
    #[getter]
    fn identifier<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyBytes>> {
        Some(PyBytes::new(py, &self.0.root()?.identifier?))
    }

    /// Returns each type's definition by its qualified name, as `Revision.types` does.
    fn types(&self) -> BTreeMap<&'static str, &'static [&'static str]> {
        self.0.layout().blocks()
    }

    /// The names of the fields of a table or struct, including union tags.
    fn _members(&self, name: &str) -> Result<Vec<&'static str>> {
        Ok(match self.0.layout().find(name)? {
            Some(Type::Table(def)) => def.fields().iter().map(|field| field.name).collect(),
            Some(Type::Struct(def)) => def.fields.iter().map(|field| field.name).collect(),
            _ => return Err(error!(Value, "this schema has no type {}", quoted(name)).into()),
        })
    }

    /// The number of each member of an enum or union, by its name.
    fn _numbers<'py>(&self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyDict>> {
        let Some(Type::Enum(def) | Type::Union(schema::UnionDef { tags: def, .. })) =
            self.0.layout().find(name)?
        else {
            return Err(error!(Value, "this schema has no enum {}", quoted(name)).into());
        };
        let numbers = def.members.iter().map(|&(name, bits)| (name, def.base.decode_int(bits)));
        Ok(numbers.into_py_dict(py)?)
    }

    /// A hash that identifies the schema in every process.
    fn _digest(&self) -> u128 {
        self.loaded().digest()
    }

    fn __repr__(&self) -> String {
        let root = self.0.root().map(|root| format!(", with the root {}", root.name));
        format!("<ttflat.Schema of {} types{}>", self.__len__(), root.unwrap_or_default())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, (&'static str,))> {
        Ok((py.import("ttflat._core")?.getattr("restore_schema")?, (self.loaded().text(),)))
    }
}

/// Adds this module's classes and functions to `ttflat._core`.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Schema>()?;
    module.add_function(wrap_pyfunction!(included_files, module)?)?;
    module.add_function(wrap_pyfunction!(load_schema, module)?)?;
    module.add_function(wrap_pyfunction!(restore_schema, module)?)
}
