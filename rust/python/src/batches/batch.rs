//! `ttflat.Batch`, which is a sequence of views, and its iterators.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyMapping, PyTuple};
use ttflat::batch::{self, ColumnRequest, Location};
use ttflat::kernels::Element;
use ttflat::{Framing, Schema, error};

use super::arrow_out::ArrowTable;
use super::columns_out::to_numpy;
use super::keys::Key;
use crate::buffers;
use crate::cpython::new_bytes;
use crate::errors::{Result, interruptible};
use crate::revision::Revision;
use crate::schema::{self, schema_object};
use crate::views::names::classes;
use crate::views::source::{Message, Source};
use crate::views::table::{TableType, stream_framing};
use crate::views::view::ViewClass;

type Any<'py> = Bound<'py, PyAny>;

/// A pickle holds rows in place only if they lie in stretches of this mean size, or in one stretch.
const MIN_PICKLED_STRETCH: usize = 64 << 10;

/// Identifies a buffer, and the schema that it is read with.
#[inline(always)]
fn source_key(bytes: &[u8], schema: Schema) -> [usize; 3] {
    [bytes.as_ptr().addr(), bytes.len(), schema.key()]
}

#[inline(always)]
fn key_of(source: &Py<Source>) -> [usize; 3] {
    source_key(&source.get().bytes, source.get().schema)
}

fn new_source(py: Python<'_>, row: &Location<'_>) -> PyResult<Py<Source>> {
    Py::new(py, Source::new(row.bytes.clone(), row.schema).named(row.path))
}

/// A sequence of views of one table class.
///
/// Get a batch from `loads_many`, `open_batch`, `Decoder.feed` or `Binary.select`.
/// `pyarrow.table(batch)` and `polars.DataFrame(batch)` import all fields of the rows.
#[pyclass(frozen, sequence, generic, weakref, module = "ttflat")]
pub struct Batch {
    pub inner: batch::Batch,
    is_loaded: bool,
    /// Sources that views share, sorted by [`key_of`]. A row in any other buffer gets its own.
    sources: Arc<[Py<Source>]>,
    changes: Option<Py<PyTuple>>,
}

impl Batch {
    fn with_sources(inner: batch::Batch, sources: Arc<[Py<Source>]>) -> Self {
        Self { is_loaded: inner.is_loaded(), inner, sources, changes: None }
    }

    /// Wraps a batch whose rows no other Python object has.
    pub fn new(py: Python<'_>, inner: batch::Batch) -> Result<Self> {
        let first = (inner.is_loaded() && !inner.is_empty()).then(|| inner.locate(0).ok());
        let source = first.flatten().map(|row| new_source(py, &row)).transpose()?;
        Ok(Self::with_sources(inner, source.into_iter().collect()))
    }

    /// Wraps a batch of tables that were selected from the file `source`.
    pub fn of_file(inner: batch::Batch, source: Py<Source>) -> Self {
        Self::with_sources(inner, Arc::new([source]))
    }

    /// Marks this batch as the result of a conversion with these changes.
    pub fn changed(self, changes: Py<PyTuple>) -> Self {
        Self { changes: Some(changes), ..self }
    }

    /// Wraps a batch whose rows lie in this batch's buffers.
    fn derived(&self, inner: batch::Batch) -> Self {
        Self::with_sources(inner, Arc::clone(&self.sources))
    }

    #[inline]
    pub fn view<'py>(&self, py: Python<'py>, index: usize) -> Result<Any<'py>> {
        if !self.is_loaded {
            return self.load_view(py, index);
        }
        let row = self.inner.locate(index)?;
        let source = match self.source_of(&row) {
            Some(source) => source.clone_ref(py),
            None => new_source(py, &row)?,
        };
        let message = Message { source, start: row.message.start, end: row.message.end };
        ViewClass::of(py, row.def, row.schema)?.view(py, message, row.position)
    }

    #[inline(always)]
    fn source_of(&self, row: &Location<'_>) -> Option<&Py<Source>> {
        let key = source_key(row.bytes, row.schema);
        let last = self.sources.len().checked_sub(1)?;
        let source = &self.sources[self.sources[..last].partition_point(|own| key_of(own) < key)];
        (key_of(source) == key).then_some(source)
    }

    #[inline(never)]
    fn load_view<'py>(&self, py: Python<'py>, index: usize) -> Result<Any<'py>> {
        self.derived(interruptible(py, || self.inner.load_row(index))?).view(py, 0)
    }

    /// The rows as buffers of size-prefixed messages, for a pickle of protocol 5. Rows that are
    /// such messages already are not copied.
    fn pickle_buffers<'py>(&self, py: Python<'py>) -> Result<Vec<Any<'py>>> {
        let stretches = interruptible(py, || self.inner.as_messages(Framing::SizePrefixed))?;
        let is_worthwhile = |stretches: &Vec<bytes::Bytes>| {
            let size: usize = stretches.iter().map(|stretch| stretch.len()).sum();
            (1..=1.max(size / MIN_PICKLED_STRETCH)).contains(&stretches.len())
        };
        let as_array = |stretch: bytes::Bytes| {
            let size = stretch.len();
            buffers::read_only_array(py, stretch, Element::U8, &[size], None)
        };
        let buffers = match stretches.filter(is_worthwhile) {
            Some(stretches) => stretches.into_iter().map(as_array).collect::<Result<_>>()?,
            None => vec![self.to_bytes(py, None)?],
        };
        let class = py.import("pickle")?.getattr("PickleBuffer")?;
        Ok(buffers.into_iter().map(|buffer| class.call1((buffer,))).collect::<PyResult<_>>()?)
    }
}

/// Returns `collections.abc.Sequence`, whose methods `Batch` reuses to search for a view. `Batch`
/// is not registered as a `Sequence`, because polars would then treat a batch as a list of objects
/// instead of as Arrow data.
fn sequence_class<'py>(batch: &Bound<'py, Batch>) -> PyResult<Any<'py>> {
    if !batch.get().is_loaded {
        return Err(PyTypeError::new_err(
            "views are equal only if they read the same memory, so a batch file cannot be searched \
             for one; compare its columns, or the rows' to_dict()",
        ));
    }
    batch.py().import("collections.abc")?.getattr("Sequence")
}

#[pymethods]
impl Batch {
    fn __len__(&self) -> usize {
        self.inner.len()
    }

    fn __getitem__<'py>(&self, key: &Any<'py>) -> Result<Any<'py>> {
        let py = key.py();
        let rows = match Key::of(key, self.inner.len())? {
            Key::Row(index) => return self.view(py, index),
            Key::Range(range) => self.inner.slice(range),
            Key::Indices(indices) => interruptible(py, || indices.take_from(&self.inner))?,
        };
        Ok(Bound::new(py, self.derived(rows))?.into_any())
    }

    fn __iter__(slf: Py<Self>) -> BatchIterator {
        BatchIterator { batch: slf, next: AtomicUsize::new(0), window: Mutex::new(None) }
    }

    fn __contains__(slf: &Bound<'_, Self>, value: &Any<'_>) -> PyResult<bool> {
        sequence_class(slf)?.call_method1("__contains__", (slf, value))?.is_truthy()
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.{:?}>", self.inner)
    }

    fn _repr_html_<'py>(slf: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        slf.py().import("ttflat._notebook")?.call_method1("batch_html", (slf,))
    }

    /// Refuses NumPy, and with it the constructor of a pandas data frame, which would make a column
    /// of views.
    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__(&self, dtype: Option<Any<'_>>, copy: Option<Any<'_>>) -> PyResult<()> {
        let _unused = (dtype, copy);
        Err(PyTypeError::new_err(
            "a Batch is no array; use batch.columns(...) for NumPy, and \
             pandas.DataFrame(batch.columns(...)) or pyarrow.table(batch).to_pandas() for pandas",
        ))
    }

    /// The class of the rows.
    #[getter]
    fn table<'py>(&self, py: Python<'py>) -> Result<Any<'py>> {
        let name = self.inner.message_type().def().name;
        Ok(classes(py)?.call_method1("table_class", (name, self.schema(py)?))?)
    }

    /// The revision of the rows. It is `None` if each row is a file that names its own revision,
    /// and for the tables of a loaded schema.
    #[getter]
    fn revision(&self) -> Option<Revision> {
        self.inner.message_type().schema().and_then(ttflat::Revision::of_schema).map(Revision)
    }

    /// The schema of the rows, if that is a loaded schema.
    #[getter]
    fn schema<'py>(&self, py: Python<'py>) -> Result<Option<Bound<'py, schema::Schema>>> {
        let own = self.inner.message_type().schema();
        Ok(own.map(|own| schema::Schema::object(py, own)).transpose()?.flatten().cloned())
    }

    /// The compression of the batch file that the rows lie in, if any.
    #[getter]
    fn compression(&self) -> Option<&'static str> {
        self.inner.compression().map(batch::Compression::name)
    }

    /// The names of the columns that another program added to the batch file.
    #[getter]
    fn other_columns(&self) -> Vec<&str> {
        self.inner.other_columns().into_iter().collect()
    }

    /// For a result of `convert`, the values that did not carry over. Otherwise empty.
    #[getter]
    fn changes(&self, py: Python<'_>) -> Py<PyTuple> {
        self.changes.as_ref().map_or_else(|| PyTuple::empty(py).unbind(), |own| own.clone_ref(py))
    }

    /// The size of the rows as messages, which is the length of `to_bytes()`.
    #[getter]
    fn nbytes(&self, py: Python<'_>) -> Result<usize> {
        interruptible(py, || self.inner.size())
    }

    fn __sizeof__(&self) -> usize {
        (size_of::<Self>() + self.inner.estimated_size()).min(isize::MAX as usize / 2)
    }

    /// Joins batches of one table and layout. No message is copied.
    #[staticmethod]
    fn concat(batches: &Any<'_>) -> Result<Self> {
        let as_batch = |item: Any<'_>| match item.cast_into::<Self>() {
            Ok(batch) => Ok(batch.unbind()),
            Err(error) => {
                let found = error.into_inner().get_type().name()?;
                Err(error!(Type, "expected batches to join, found a {found} among them").into())
            }
        };
        let all = batches.try_iter()?.map(|item| as_batch(item?)).collect::<Result<Vec<_>>>()?;
        let inner = batch::Batch::concat(all.iter().map(|batch| &batch.get().inner))?;
        // The slices of one batch all have the same list of sources.
        let mut lists: Vec<_> = all.iter().map(|batch| &batch.get().sources[..]).collect();
        lists.sort_unstable_by_key(|list| list.as_ptr());
        lists.dedup_by_key(|list| list.as_ptr());
        let mut sources: Vec<_> = lists.into_iter().flatten().collect();
        sources.sort_by_key(|source| key_of(source));
        sources.dedup_by_key(|source| key_of(source));
        let sources = sources.into_iter().map(|source| source.clone_ref(batches.py()));
        Ok(Self::with_sources(inner, sources.collect()))
    }

    /// Iterates over the rows as batches that are loaded and verified.
    fn windows(slf: Py<Self>) -> WindowIterator {
        WindowIterator { batch: slf, next: 0 }
    }

    /// Returns a batch of every table of the class `table` within the rows, in order.
    fn select(&self, py: Python<'_>, table: &Any<'_>) -> Result<Self> {
        let TableType { name, loaded } = TableType::of(table)?;
        if loaded != self.schema(py)?.map(|own| own.get().0) {
            return Err(error!(Type, "this class of {name} is not of the batch's schema").into());
        }
        Ok(self.derived(interruptible(py, || self.inner.select(&name))?))
    }

    /// Returns the rows as messages, one after another. `framing` defaults to "size_prefixed".
    #[pyo3(signature = (*, framing = None))]
    fn to_bytes<'py>(&self, py: Python<'py>, framing: Option<&str>) -> Result<Any<'py>> {
        let framing = stream_framing(framing)?;
        new_bytes(py, |out| interruptible(py, || self.inner.write(framing, out)))
    }

    /// Writes the rows as a batch file, to a path or a binary file object.
    #[pyo3(signature = (destination, *, compression = None))]
    fn save(&self, destination: &Any<'_>, compression: Option<&str>) -> Result<()> {
        super::saving::save(&self.inner, destination, compression)
    }

    /// Pickles the batch as the bytes of its rows, plus their table name and schema.
    fn __reduce_ex__<'py>(
        &self,
        py: Python<'py>,
        protocol: i32,
    ) -> Result<(Any<'py>, Bound<'py, PyTuple>)> {
        let ty = self.inner.message_type();
        let mut buffers =
            if protocol >= 5 { self.pickle_buffers(py)? } else { vec![self.to_bytes(py, None)?] };
        let mut arguments = vec![
            ty.def().name.into_pyobject(py).map_err(PyErr::from)?.into_any(),
            buffers.remove(0),
            schema_object(py, ty.schema())?.into_pyobject(py).map_err(PyErr::from)?,
        ];
        arguments.append(&mut buffers);
        let restore = py.import("ttflat._tables.batches")?.getattr("restore_batch")?;
        Ok((restore, PyTuple::new(py, arguments)?))
    }

    /// Returns a dict that maps each field path, such as "out.desc.shape[0]", to a NumPy array.
    ///
    /// An enum field becomes an array of member names, and a vector of numbers becomes a 2-D array.
    /// An absent value is an error unless `fill` gives a replacement. `fill` is either one value
    /// for all columns, or a dict from path to value. It also pads shorter vectors.
    #[pyo3(signature = (*paths, fill = None))]
    fn columns<'py>(
        &self,
        py: Python<'py>,
        paths: Vec<String>,
        fill: Option<Any<'py>>,
    ) -> Result<Bound<'py, PyDict>> {
        let mut fills = Vec::new();
        for path in &paths {
            fills.push(match fill.as_ref().map(|fill| fill.cast::<PyMapping>()) {
                Some(Ok(by_path)) if by_path.contains(path)? => Some(by_path.get_item(path)?),
                Some(Ok(_)) => None,
                _ => fill.clone(),
            });
        }
        let requests = paths.iter().zip(&fills).map(|(path, fill)| match fill {
            Some(_) => ColumnRequest::nullable(path),
            None => ColumnRequest::from(&path[..]),
        });
        let requests: Vec<_> = requests.collect();
        let columns = interruptible(py, || self.inner.columns(requests))?;
        let arrays = PyDict::new(py);
        for ((path, fill), column) in paths.iter().zip(fills).zip(columns) {
            let fill = fill.unwrap_or_else(|| py.None().into_bound(py));
            arrays.set_item(path, to_numpy(column, &fill)?)?;
        }
        Ok(arrays)
    }

    /// Returns the position of the first row that equals the view `value`, as `list.index` does.
    #[pyo3(signature = (value, start = 0, stop = None))]
    fn index<'py>(
        slf: &Bound<'py, Self>,
        value: &Any<'py>,
        start: isize,
        stop: Option<isize>,
    ) -> PyResult<Any<'py>> {
        sequence_class(slf)?.call_method1("index", (slf, value, start, stop))
    }

    /// Returns the number of rows that equal the view `value`.
    fn count<'py>(slf: &Bound<'py, Self>, value: &Any<'py>) -> PyResult<Any<'py>> {
        sequence_class(slf)?.call_method1("count", (slf, value))
    }

    /// Returns the fields at `paths`, such as "type.MatmulOp", as nested Arrow data.
    ///
    /// With no paths, the result has all fields. The Arrow type does not depend on the rows.
    #[pyo3(signature = (*paths))]
    fn to_arrow(&self, py: Python<'_>, paths: Vec<String>) -> Result<ArrowTable> {
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();
        interruptible(py, || self.inner.to_arrow_paths(&paths)).map(ArrowTable)
    }

    /// Exports all fields of all rows to any library that reads Arrow.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<&Bound<'py, PyCapsule>>,
    ) -> Result<Bound<'py, PyCapsule>> {
        self.to_arrow(py, Vec::new())?.__arrow_c_stream__(py, requested_schema)
    }
}

#[pyclass(frozen, module = "ttflat._core")]
struct BatchIterator {
    batch: Py<Batch>,
    next: AtomicUsize,
    /// For a batch that is not loaded, the rows that were loaded last, and the index of the first.
    window: Mutex<Option<(usize, Arc<Batch>)>>,
}

impl BatchIterator {
    /// Returns the row `index` of a batch that is not loaded. If loading fails, the next call tries
    /// the same row again, so that no row is skipped in silence.
    fn load_view<'py>(&self, py: Python<'py>, index: usize) -> Result<Any<'py>> {
        let last = self.window.try_lock().ok().and_then(|window| window.clone());
        let (first, window) = match last {
            Some((first, window)) if (first..first + window.inner.len()).contains(&index) => {
                (first, window)
            }
            _ => {
                let rows = &self.batch.get().inner;
                let loaded = interruptible(py, || rows.window(index, 1))
                    .inspect_err(|_| self.next.store(index, Relaxed))?;
                let window = Arc::new(Batch::new(py, loaded)?);
                let old = self
                    .window
                    .try_lock()
                    .map(|mut last| last.replace((index, Arc::clone(&window))));
                drop(old);
                (index, window)
            }
        };
        window.view(py, index - first)
    }
}

#[pymethods]
impl BatchIterator {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&self, py: Python<'py>) -> Result<Option<Any<'py>>> {
        let batch = self.batch.get();
        let index = self.next.fetch_add(1, Relaxed);
        let view =
            || if batch.is_loaded { batch.view(py, index) } else { self.load_view(py, index) };
        (index < batch.inner.len()).then(view).transpose()
    }
}

#[pyclass(module = "ttflat._core")]
struct WindowIterator {
    batch: Py<Batch>,
    next: usize,
}

#[pymethods]
impl WindowIterator {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> Result<Option<Batch>> {
        let (batch, start) = (self.batch.get(), self.next);
        if start >= batch.inner.len() {
            return Ok(None);
        }
        let window = interruptible(py, || batch.inner.window(start, batch::WINDOW))?;
        self.next += window.len();
        Ok(Some(if batch.is_loaded { batch.derived(window) } else { Batch::new(py, window)? }))
    }
}
