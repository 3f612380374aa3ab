//! `ttflat.Table`: the base of every table's class.

use std::cell::Cell;
use std::io::{self, Write};

use pyo3::exceptions::{PyAttributeError, PyKeyError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyTuple, PyType};
use ttflat::json::{self, JsonOptions};
use ttflat::read::{self, DEFAULT_MAX_EXPANSION, Value};
use ttflat::schema::{Field, revisions_with};

use crate::errors::Result;
use crate::messages::single;
use crate::messages::single::Messages;
use crate::revision;
use crate::views::classes::TableClass;
use crate::views::source::{Source, lazy};
use crate::views::tree;

/// A view of one table in a file. Its fields are its attributes, and are read on demand.
#[pyclass(frozen, subclass, module = "ttflat")]
pub struct Table {
    pub source: Py<Source>,
    class: &'static TableClass,
    position: usize,
}

/// The qualified name of the table that a class, or a builder's class, stands for.
#[inline]
pub fn table_name<'py>(class: &Bound<'py, PyType>) -> PyResult<Bound<'py, PyString>> {
    let name = class.getattr(intern!(class.py(), "_name"));
    Ok(name
        .map_err(|_| {
            PyTypeError::new_err("use the class of a table, such as ttflat.ttnn.MemoryDesc")
        })?
        .cast_into()?)
}

thread_local! {
    /// What `__new__` is about to return. Arguments would cost a tuple and an integer a view.
    static NEXT_INSTANCE: Cell<Option<Table>> = const { Cell::new(None) };
}

impl Table {
    /// Calls the class, which is the one way to make an instance of a Python subclass.
    #[inline]
    pub fn instance<'py>(
        source: Bound<'py, Source>,
        class: &'static TableClass,
        position: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = source.py();
        NEXT_INSTANCE.set(Some(Self { source: source.unbind(), class, position }));
        class.class.bind(py).call0().inspect_err(|_| NEXT_INSTANCE.set(None))
    }

    #[inline]
    pub fn table(&self) -> ttflat::Result<read::Table<'_>> {
        read::Table::at(&self.source.get().bytes, self.position, self.class.def)
    }

    #[inline]
    fn read<'py>(&self, py: Python<'py>, field: &'static Field) -> Result<Bound<'py, PyAny>> {
        let read = || lazy(self.source.bind_borrowed(py), field, &self.table()?.get(field)?);
        let place = |error: ttflat::Error| error.in_table(self.class.def.short_name());
        read().map_err(|failure| self.source.get().in_file(failure.map(place)))
    }

    fn field(&self, name: &str) -> Option<&'static Field> {
        let def = self.class.def;
        let renamed =
            || self.class.attributes.iter().position(|a| Python::attach(|py| a.bind(py) == name));
        def.field(name).or_else(|| Some(&def.fields()[renamed()?]))
    }

    fn missing(&self, name: &str) -> String {
        let (def, plain) = (self.class.def, name.strip_suffix('_').unwrap_or(name));
        match revisions_with(def.name, Some(plain)) {
            Some(_) if def.field(plain).is_none() => {
                self.source.get().revision.lacks(def.name, Some(plain)).to_string()
            }
            _ => format!("{} has no field {name:?}", def.short_name()),
        }
    }

    fn identity(&self) -> (usize, usize) {
        (
            self.source.get().bytes.as_ptr().addr() + self.position,
            std::ptr::from_ref(self.class).addr(),
        )
    }
}

#[pymethods]
impl Table {
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "(*args, **kwargs)")]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        NEXT_INSTANCE.take().ok_or_else(|| {
            PyTypeError::new_err("a table's class cannot be called; use its create, dumps or loads")
        })
    }

    fn __getattribute__<'py>(
        slf: &Bound<'py, Self>,
        name: &Bound<'py, PyString>,
    ) -> Result<Bound<'py, PyAny>> {
        let (py, this) = (slf.py(), slf.get());
        let (attributes, fields) = (&this.class.attributes, this.class.def.fields());
        // A name in source code is interned, so its address tells it.
        if let Some(index) = attributes.iter().position(|attribute| attribute.is(name)) {
            return this.read(py, &fields[index]);
        }
        if name.is(intern!(py, "name")) && read::is_operation(this.class.def) {
            return Ok(this._operation_name()?.into_pyobject(py).map_err(PyErr::from)?);
        }
        Ok(py.get_type::<PyAny>().call_method1(intern!(py, "__getattribute__"), (slf, name))?)
    }

    fn __getattr__<'py>(&self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyAny>> {
        self.read(
            py,
            self.field(name).ok_or_else(|| PyAttributeError::new_err(self.missing(name)))?,
        )
    }

    fn __getitem__<'py>(&self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyAny>> {
        self.read(py, self.field(name).ok_or_else(|| PyKeyError::new_err(self.missing(name)))?)
    }

    fn __contains__(&self, name: &Bound<'_, PyAny>) -> bool {
        name.extract().is_ok_and(|name: &str| self.field(name).is_some())
    }

    /// The schema's names of its fields, as a dict gives its keys.
    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        PyTuple::new(py, self.class.def.fields().iter().map(|field| field.name))?.try_iter()
    }

    fn __dir__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, pyo3::types::PyList>> {
        let names = slf.get_type().dir()?;
        slf.get().class.attributes.iter().try_for_each(|attribute| names.append(attribute))?;
        Ok(names)
    }

    fn __eq__(&self, other: &Bound<'_, Self>) -> bool {
        self.identity() == other.get().identity()
    }

    fn __hash__(&self) -> usize {
        self.identity().0
    }

    fn __repr__(&self) -> String {
        let show = |field: &Field| {
            let text = match self.table().and_then(|table| table.get(field)) {
                Ok(Value::Absent) => return None,
                Ok(Value::Table(table)) => format!("<{}>", table.def().short_name()),
                Ok(Value::Vector(vector)) if vector.len() > 8 || vector.element().is_offset() => {
                    format!("<{} items>", vector.len())
                }
                Ok(Value::Text(text)) => ttflat::quoted(text),
                Ok(value) => json::summary(&value, field.ty),
                Err(_) => "<unreadable>".to_owned(),
            };
            Some(format!("{}={text}", field.name))
        };
        let fields: Vec<_> = self.class.def.fields().iter().filter_map(show).collect();
        format!("{}({})", self.class.def.short_name(), fields.join(", "))
    }

    fn _operation_name(&self) -> Result<Option<&str>> {
        let name = self.table().and_then(|table| read::operation_name(&table));
        name.map_err(|error| self.source.get().in_file(error))
    }

    /// This table and all below it as dicts and lists, in the shape of flatc's JSON.
    ///
    /// Defaults are filled in, byte vectors are `bytes`, and no dict or list is aliased.
    #[pyo3(signature = (*, max_expansion = DEFAULT_MAX_EXPANSION))]
    fn to_dict<'py>(&self, py: Python<'py>, max_expansion: usize) -> Result<Bound<'py, PyAny>> {
        let source = self.source.get();
        (|| tree::to_dict(py, source.classes, self.table()?, max_expansion))()
            .map_err(|e| source.in_file(e))
    }

    /// This table and all below it as JSON in flatc's shape. `indent=None` gives one line.
    ///
    /// Floats keep their exact value. Infinity and NaN are the strings "inf", "-inf" and "nan".
    #[pyo3(signature = (*, indent = Some(2), max_expansion = DEFAULT_MAX_EXPANSION))]
    fn to_json<'py>(
        &self,
        py: Python<'py>,
        indent: Option<i64>,
        max_expansion: usize,
    ) -> Result<Bound<'py, PyString>> {
        let refuse = |_| ttflat::error!(Value, "expected an indent from 0 to 255, or None");
        let indent = indent.map(u8::try_from).transpose().map_err(refuse)?;
        let options = JsonOptions { indent: indent.map(usize::from), max_expansion };
        let text = py.detach(|| json::to_vec(self.table()?, options));
        Ok(PyString::from_bytes(py, &text.map_err(|error| self.source.get().in_file(error))?)?)
    }

    /// Streams `to_json` and a line end to a path, whole or not at all, or else to `write`.
    fn _write_json(
        &self,
        py: Python<'_>,
        to: Py<PyAny>,
        indent: Option<u8>,
        max_expansion: usize,
    ) -> Result<()> {
        let options = JsonOptions { indent: indent.map(usize::from), max_expansion };
        let write = |sink: &mut dyn Write| {
            let written = self.table().and_then(|table| json::write(table, options, sink));
            written.map_err(|error| self.source.get().blame(error))?;
            Ok(sink.write_all(b"\n")?)
        };
        Ok(match to.extract::<std::path::PathBuf>(py) {
            Ok(path) => py.detach(|| ttflat::files::save(&path, write)),
            Err(_) => write(&mut Callback(to.bind(py))),
        }?)
    }

    /// One table of this class, from a dict or a view, as a size-prefixed message.
    ///
    /// Its size is a multiple of 8, so messages can be concatenated.
    #[classmethod]
    #[pyo3(signature = (tree, *, revision = None))]
    fn dumps<'py>(
        class: &Bound<'py, PyType>,
        tree: Bound<'py, PyAny>,
        revision: Option<&Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyBytes>> {
        single::dumps(table_name(class)?.to_str()?, tree, revision::optional(revision)?)
    }

    /// A view of the one message in `buffer`, which is not copied.
    ///
    /// A bare table has no hash, so `revision` is needed for all but the root of a file.
    #[classmethod]
    #[pyo3(signature = (buffer, *, revision = None, verify = true))]
    fn loads<'py>(
        class: &Bound<'py, PyType>,
        buffer: &Bound<'py, PyAny>,
        revision: Option<&Bound<'py, PyAny>>,
        verify: bool,
    ) -> Result<Bound<'py, PyAny>> {
        let reader = single::Reader::new(
            table_name(class)?.to_str()?,
            revision::optional(revision)?,
            verify,
        )?;
        reader.read(class.py(), crate::buffers::arrays::buffer(buffer)?)
    }

    /// Views of the concatenated messages in a buffer, or in a binary stream that has `read`.
    #[classmethod]
    #[pyo3(signature = (source, *, revision = None, verify = true))]
    fn iter_loads(
        class: &Bound<'_, PyType>,
        source: &Bound<'_, PyAny>,
        revision: Option<&Bound<'_, PyAny>>,
        verify: bool,
    ) -> Result<Messages> {
        let reader = single::Reader::new(
            table_name(class)?.to_str()?,
            revision::optional(revision)?,
            verify,
        )?;
        Messages::new(reader, source)
    }
}

/// Hands bytes to a Python function, and lets Ctrl-C through.
struct Callback<'a, 'py>(&'a Bound<'py, PyAny>);

impl Write for Callback<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let py = self.0.py();
        self.0
            .call1((PyBytes::new(py, bytes),))
            .and_then(|_| py.check_signals())
            .map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
