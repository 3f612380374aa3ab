//! Defines `ttflat.Table`, the base class that gives every table class and view its methods.

use std::io::Write;

use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyList, PyString, PyTuple, PyType};
use ttflat::batch::MessageType;
use ttflat::json::{self, JsonOptions};
use ttflat::read::{self, DEFAULT_MAX_EXPANSION, Value, read_framed};
use ttflat::schema::Field;
use ttflat::{Framing, build, error, files, quoted};

use super::codec::Codec;
use super::stream::Messages;
use crate::batches::{self, ArrowSchema, Batch};
use crate::builders::input::Object;
use crate::cpython::{CallError, Slots, State, state_of, to_bytes};
use crate::errors::{Result, interruptible, interruptible_attached};
use crate::schema::schema_object;
use crate::streams;
use crate::views::names::classes;
use crate::views::table::{GetAttribute, TableType, framing_argument};
use crate::views::tree;
use crate::views::view::TableView;

type Any<'py> = Bound<'py, PyAny>;

/// A view of one table in a file or message. The fields are attributes, and are read on demand.
#[pyclass(frozen, subclass, module = "ttflat._core")]
struct TableMethods;

impl CallError for TableMethods {
    const TEXT: &str = "a table's class cannot be called; use its create, dumps or loads";
}

#[inline(always)]
fn view<'a>(object: &'a Bound<'_, TableMethods>) -> PyResult<&'a TableView> {
    state_of(object.as_any()).ok_or_else(|| PyTypeError::new_err("expected a view of a table"))
}

/// Identifies a view by its table's address and type. Two views are equal if both parts match.
fn identity(view: &TableView) -> [usize; 2] {
    [view.message.bytes().as_ptr().addr() + view.position, std::ptr::from_ref(view.names).addr()]
}

/// Formats a field for `repr`, or returns `None` if the field is absent.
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
    /// Writes one table of this class, from a dict or a view, as a message.
    #[classmethod]
    #[pyo3(signature = (tree, *, revision = None, framing = None))]
    fn dumps<'py>(
        class: &Bound<'py, PyType>,
        tree: &Any<'py>,
        revision: Option<&Any<'py>>,
        framing: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        Codec::new(TableType::of(class)?).dumps(tree, revision, framing)
    }

    /// Writes one table of this class, from JSON, as a message.
    #[classmethod]
    #[pyo3(signature = (source, *, revision = None, framing = None))]
    fn from_json<'py>(
        class: &Bound<'py, PyType>,
        source: &Any<'py>,
        revision: Option<&Any<'py>>,
        framing: Option<&str>,
    ) -> Result<Bound<'py, PyBytes>> {
        Codec::new(TableType::of(class)?).dumps_json(source, revision, framing)
    }

    /// Returns a view of the one message in `buffer`.
    #[classmethod]
    #[pyo3(signature = (buffer, *, revision = None, verify = true, framing = None))]
    fn loads<'py>(
        class: &Bound<'py, PyType>,
        buffer: &Any<'py>,
        revision: Option<&Any<'py>>,
        verify: bool,
        framing: Option<&str>,
    ) -> Result<Any<'py>> {
        Codec::new(TableType::of(class)?).loads(buffer, revision, verify, framing)
    }

    /// Returns an iterator of views of the messages in a buffer, a binary stream or a file.
    ///
    /// If the stream raises an exception, such as a timeout, the next call continues at the same
    /// byte. After a bad message, every call raises.
    #[classmethod]
    #[pyo3(signature = (source, *, revision = None, verify = true, framing = None))]
    fn iter_loads(
        class: &Bound<'_, PyType>,
        source: &Any<'_>,
        revision: Option<&Any<'_>>,
        verify: bool,
        framing: Option<&str>,
    ) -> Result<Messages> {
        Messages::new(TableType::of(class)?.stream(revision, framing)?, verify, source)
    }

    /// Writes one message for each row, one after another.
    ///
    /// `rows` is an iterable of dicts or views, a dict of columns by their paths, or Arrow data.
    /// A column has one value for each row, or is one value for all rows. `like` is a view or dict
    /// that supplies every other field. With `out`, the messages go to the start of that buffer,
    /// and the result is a memoryview of them.
    #[classmethod]
    #[pyo3(signature = (
        rows, *, like = None, revision = None, threads = None, out = None, framing = None
    ))]
    fn dumps_many<'py>(
        class: &Bound<'py, PyType>,
        rows: &Any<'py>,
        like: Option<&Any<'py>>,
        revision: Option<&Any<'py>>,
        threads: Option<i64>,
        out: Option<&Any<'py>>,
        framing: Option<&str>,
    ) -> Result<Any<'py>> {
        batches::dumps_many(&TableType::of(class)?, rows, like, revision, threads, out, framing)
    }

    /// Returns the messages in a buffer, a file, a list or an Arrow binary column as a `Batch`.
    ///
    /// A path is mapped, and a buffer is copied only if it is writable.
    #[classmethod]
    #[pyo3(signature = (data, *, revision = None, verify = true, threads = None, framing = None))]
    fn loads_many(
        class: &Bound<'_, PyType>,
        data: &Any<'_>,
        revision: Option<&Any<'_>>,
        verify: bool,
        threads: Option<i64>,
        framing: Option<&str>,
    ) -> Result<Batch> {
        let framing = framing_argument(framing)?.unwrap_or(Framing::SizePrefixed);
        let ty = TableType::of(class)?.stream(revision, None)?.framed(framing);
        batches::loads_many(ty, data, verify, threads)
    }

    /// Returns the Arrow type that `Batch.to_arrow(*paths)` gives for rows of this table. A table
    /// of a loaded schema has no revision, so it takes only the paths.
    #[classmethod]
    #[pyo3(signature = (revision = None, *paths))]
    fn arrow_schema(
        class: &Bound<'_, PyType>,
        revision: Option<&Any<'_>>,
        paths: Vec<String>,
    ) -> Result<ArrowSchema> {
        batches::arrow_schema(&TableType::of(class)?, revision, paths)
    }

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

    /// Iterates over the field names as the schema spells them, as a dict iterates over its keys.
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

    /// Pickles the view as the bytes of a message, plus the table's name and schema.
    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Result<(Any<'py>, Bound<'py, PyTuple>)> {
        let py = slf.py();
        let view = view(slf)?;
        let def = view.names.def;
        let schema = view.message.schema();
        let bytes = view.message.bytes();
        // A view does not record its framing, but only one framing makes it the buffer's root.
        let is_root = |&framing: &Framing| {
            let root = read_framed(bytes, def, framing, false);
            root.is_ok_and(|root| root.position() == view.position)
        };
        let whole = [Framing::SizePrefixed, Framing::Plain].into_iter().find(is_root);
        let message = if whole.is_some() {
            to_bytes(py, bytes)?
        } else {
            // In an outline, an operation's table cannot be copied. Read each field first, because
            // the error from a failed read explains the reason.
            for field in def.fields() {
                view.table()?.get(field)?;
            }
            let tree = Object(slf.clone().into_any());
            to_bytes(
                py,
                &interruptible_attached(|| {
                    build::dumps_message(MessageType::of(def, schema), &tree)
                })?,
            )?
        };
        // The root of an outline is pickled without a revision, so that it opens as an outline
        // again.
        let is_outline = def.is_file()
            && !schema.layout().table(def.name).is_some_and(|own| std::ptr::eq(own, def));
        let origin = schema_object(py, (!is_outline).then_some(schema))?;
        let framing = whole.unwrap_or(Framing::SizePrefixed).to_string();
        let arguments = (def.name, message, origin, framing);
        Ok((classes(py)?.getattr("restore_view")?, arguments.into_pyobject(py)?))
    }

    fn _operation_name<'py>(slf: &Bound<'py, Self>) -> Result<Option<Bound<'py, PyString>>> {
        let view = view(slf)?;
        let name = view.table().and_then(|table| read::operation_name(&table));
        let name = name.map_err(|error| view.message.source.get().in_file(error))?;
        Ok(name.map(|name| PyString::from_bytes(slf.py(), name.as_bytes())).transpose()?)
    }

    /// Returns this table and everything below it as dicts and lists, in the shape of flatc's JSON.
    ///
    /// Defaults are filled in, byte vectors are `bytes`, and no dict or list is shared.
    #[pyo3(signature = (*, max_expansion = DEFAULT_MAX_EXPANSION))]
    fn to_dict<'py>(slf: &Bound<'py, Self>, max_expansion: usize) -> Result<Any<'py>> {
        let view = view(slf)?;
        let source = view.message.source.get();
        let table = view.table().map_err(|error| source.in_file(error))?;
        tree::to_dict(slf.py(), table, max_expansion).map_err(|failure| source.in_file(failure))
    }

    /// Returns this table and everything below it as JSON in flatc's shape. `indent=None` gives one
    /// line.
    ///
    /// Floats keep their exact value. Infinity and NaN are the strings "inf", "-inf" and "nan".
    #[pyo3(signature = (*, indent = Some(2), max_expansion = DEFAULT_MAX_EXPANSION))]
    fn to_json<'py>(
        slf: &Bound<'py, Self>,
        indent: Option<i64>,
        max_expansion: usize,
    ) -> Result<Bound<'py, PyString>> {
        let view = view(slf)?;
        let options = json_options(indent, max_expansion)?;
        let text = interruptible(slf.py(), || json::to_vec(view.table()?, options));
        Ok(PyString::from_bytes(
            slf.py(),
            &text.map_err(|failure| view.message.source.get().in_file(failure))?,
        )?)
    }

    /// Writes the same JSON as `to_json`, piece by piece, followed by a newline. `destination` is a
    /// path, which is written atomically, or a binary stream.
    #[pyo3(signature = (destination, *, indent = Some(2), max_expansion = DEFAULT_MAX_EXPANSION))]
    fn write_json(
        slf: &Bound<'_, Self>,
        destination: &Any<'_>,
        indent: Option<i64>,
        max_expansion: usize,
    ) -> Result<()> {
        let view = view(slf)?;
        let options = json_options(indent, max_expansion)?;
        let write = |sink: &mut dyn Write| {
            let written = view.table().and_then(|table| json::write(table, options, sink));
            written.map_err(|error| view.message.source.get().with_file(error))?;
            Ok(sink.write_all(b"\n")?)
        };
        streams::save(destination, |path| files::save(path, write), write)
    }
}

fn json_options(indent: Option<i64>, max_expansion: usize) -> Result<JsonOptions> {
    let refuse = |_| error!(Value, "expected an indent from 0 to 255, or None");
    let indent = indent.map(u8::try_from).transpose().map_err(refuse)?;
    Ok(JsonOptions { indent: indent.map(usize::from), max_expansion })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let slots = Slots::new().getattr::<GetAttribute>().refuse_calls::<TableMethods>();
    module.add(
        "Table",
        TableView::hierarchy().create_root::<TableMethods>(module.py(), "ttflat.Table", slots)?,
    )
}
