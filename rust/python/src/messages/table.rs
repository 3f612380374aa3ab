//! `ttflat.Table`: the methods of every view, and of every table's class.

use std::io::{self, Write};
use std::path::PathBuf;

use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyList, PyString, PyTuple};
use ttflat::files;
use ttflat::json::{self, JsonOptions};
use ttflat::read::{self, DEFAULT_MAX_EXPANSION, Value, read_message};
use ttflat::schema::Field;
use ttflat::{build, error, quoted};

use crate::builders::input::Object;
use crate::cpython::to_bytes;
use crate::cpython::{Advice, Slots, State, state_of};
use crate::errors::{Result, interruptible, interruptible_attached};
use crate::revision::Revision;
use crate::views::names::classes;
use crate::views::table::GetAttribute;
use crate::views::tree;
use crate::views::view::TableView;

type Any<'py> = Bound<'py, PyAny>;

/// A view of one table in a file. Its fields are its attributes, and are read on demand.
#[pyclass(frozen, subclass, module = "ttflat._core")]
struct TableMethods;

impl Advice for TableMethods {
    const TEXT: &str = "a table's class cannot be called; use its create, dumps or loads";
}

#[inline(always)]
fn view<'a>(object: &'a Bound<'_, TableMethods>) -> PyResult<&'a TableView> {
    state_of(object.as_any()).ok_or_else(|| PyTypeError::new_err("expected a view of a table"))
}

/// What is equal for two views of the same table of the same buffer.
fn identity(view: &TableView) -> [usize; 2] {
    [view.message.bytes().as_ptr().addr() + view.position, std::ptr::from_ref(view.names).addr()]
}

/// A field for `repr`; `None` if it is absent.
fn show(view: &TableView, field: &Field) -> Option<String> {
    let text = match view.table().and_then(|table| table.get(field)) {
        Ok(Value::Absent) => return None,
        Ok(Value::Table(table)) => format!("<{}>", table.def().short_name()),
        Ok(Value::Vector(vector)) if vector.len() > 8 || vector.element().is_offset() => {
            format!("<{} items>", vector.len())
        }
        Ok(Value::Text(text)) => quoted(text),
        Ok(value) => json::summary(&value, field.ty),
        Err(_) => "<unreadable>".to_owned(),
    };
    Some(format!("{}={text}", field.name))
}

#[pymethods]
impl TableMethods {
    fn __getitem__<'py>(slf: &Bound<'py, Self>, name: &str) -> Result<Any<'py>> {
        let view = view(slf)?;
        let field =
            view.field(slf.py(), name).ok_or_else(|| PyKeyError::new_err(view.missing(name)))?;
        view.read(slf.py(), field)
    }

    fn __contains__(slf: &Bound<'_, Self>, name: &Any<'_>) -> PyResult<bool> {
        let view = view(slf)?;
        Ok(name.extract().is_ok_and(|name| view.field(slf.py(), name).is_some()))
    }

    /// The schema's names of its fields, as a dict gives its keys.
    fn __iter__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        PyTuple::new(slf.py(), view(slf)?.names.fields.iter().map(|names| &names.key))?.try_iter()
    }

    fn __dir__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyList>> {
        let all = slf.get_type().dir()?;
        for names in &view(slf)?.names.fields {
            all.append(&names.attribute)?;
        }
        Ok(all)
    }

    fn __eq__(slf: &Bound<'_, Self>, other: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(identity(view(slf)?) == identity(view(other)?))
    }

    fn __hash__(slf: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(identity(view(slf)?)[0])
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let view = view(slf)?;
        let def = view.names.def;
        let fields: Vec<_> = def.fields().iter().filter_map(|field| show(view, field)).collect();
        Ok(format!("{}({})", def.short_name(), fields.join(", ")))
    }

    /// A view is pickled as a message and its revision.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Result<(Any<'py>, Bound<'py, PyTuple>)> {
        let py = slf.py();
        let view = view(slf)?;
        let def = view.names.def;
        let revision = view.message.source.get().revision;
        let bytes = view.message.bytes();
        let is_whole =
            read_message(bytes, def, false).is_ok_and(|root| root.position() == view.position);
        let message = if is_whole {
            to_bytes(py, bytes)?
        } else {
            // An operation of an outline cannot be copied, and says so when it is read.
            for field in def.fields() {
                view.table()?.get(field)?;
            }
            let tree = Object(slf.clone().into_any());
            to_bytes(py, &interruptible_attached(|| build::dumps_table(def, &tree, revision))?)?
        };
        // The root of an outline must open as an outline again.
        let is_outline = def.root_of.is_some()
            && !revision.layout().table(def.name).is_some_and(|own| std::ptr::eq(own, def));
        let arguments = (def.name, message, (!is_outline).then_some(Revision(revision)));
        Ok((classes(py)?.getattr("restore_view")?, arguments.into_pyobject(py)?))
    }

    fn _operation_name<'py>(slf: &Bound<'py, Self>) -> Result<Option<Bound<'py, PyString>>> {
        let view = view(slf)?;
        let name = view.table().and_then(|table| read::operation_name(&table));
        let name = name.map_err(|error| view.message.source.get().in_file(error))?;
        Ok(name.map(|name| PyString::from_bytes(slf.py(), name.as_bytes())).transpose()?)
    }

    /// This table and all below it as dicts and lists, in the shape of flatc's JSON.
    ///
    /// Defaults are filled in, byte vectors are `bytes`, and no dict or list is aliased.
    #[pyo3(signature = (*, max_expansion = DEFAULT_MAX_EXPANSION))]
    fn to_dict<'py>(slf: &Bound<'py, Self>, max_expansion: usize) -> Result<Any<'py>> {
        let view = view(slf)?;
        let source = view.message.source.get();
        let table = view.table().map_err(|error| source.in_file(error))?;
        tree::to_dict(slf.py(), table, max_expansion).map_err(|failure| source.in_file(failure))
    }

    /// This table and all below it as JSON in flatc's shape. `indent=None` gives one line.
    ///
    /// Floats keep their exact value. Infinity and NaN are the strings "inf", "-inf" and "nan".
    #[pyo3(signature = (*, indent = Some(2), max_expansion = DEFAULT_MAX_EXPANSION))]
    fn to_json<'py>(
        slf: &Bound<'py, Self>,
        indent: Option<i64>,
        max_expansion: usize,
    ) -> Result<Bound<'py, PyString>> {
        let view = view(slf)?;
        let refuse = |_| error!(Value, "expected an indent from 0 to 255, or None");
        let indent = indent.map(u8::try_from).transpose().map_err(refuse)?;
        let options = JsonOptions { indent: indent.map(usize::from), max_expansion };
        let text = interruptible(slf.py(), || json::to_vec(view.table()?, options));
        Ok(PyString::from_bytes(
            slf.py(),
            &text.map_err(|failure| view.message.source.get().in_file(failure))?,
        )?)
    }

    /// Streams `to_json` and a line end to a path, whole or not at all, or else to `write`.
    fn _write_json(
        slf: &Bound<'_, Self>,
        to: &Any<'_>,
        indent: Option<u8>,
        max_expansion: usize,
    ) -> Result<()> {
        let view = view(slf)?;
        let options = JsonOptions { indent: indent.map(usize::from), max_expansion };
        let write = |sink: &mut dyn Write| {
            let written = view.table().and_then(|table| json::write(table, options, sink));
            written.map_err(|error| view.message.source.get().with_file(error))?;
            Ok(sink.write_all(b"\n")?)
        };
        match to.extract::<PathBuf>() {
            Ok(path) => interruptible(slf.py(), || files::save(&path, write)),
            Err(_) => interruptible_attached(|| write(&mut Callback(to))),
        }
    }
}

/// Hands bytes to a Python function, and lets Ctrl-C through.
struct Callback<'a, 'py>(&'a Any<'py>);

impl Write for Callback<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let py = self.0.py();
        self.0.call1((PyBytes::new(py, bytes),)).map_err(io::Error::other)?;
        py.check_signals().map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let slots = Slots::new().getattr::<GetAttribute>().advise_callers::<TableMethods>();
    module.add(
        "Table",
        TableView::family().create_root::<TableMethods>(module.py(), "ttflat.Table", slots)?,
    )
}
