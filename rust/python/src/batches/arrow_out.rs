//! Exports a batch's rows, and their type, to any library that reads Arrow.

use ::arrow_schema::SchemaRef;
use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule, PyString};
use ttflat::read::needs_revision;
use ttflat::{Schema, batch, error};

use super::arrow_in::schema_in;
use crate::cpython::to_bytes;
use crate::errors::Result;
use crate::views::table::TableType;

/// The Arrow type of a table. Pass it to `pyarrow.schema` or `polars.Schema`.
#[pyclass(frozen, eq, module = "ttflat")]
#[derive(PartialEq)]
pub struct ArrowSchema(SchemaRef);

#[pymethods]
impl ArrowSchema {
    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(&*self.0);
        let schema = schema.map_err(|cause| error!(Value, "{cause}"))?;
        Ok(PyCapsule::new_with_value(py, schema, c"arrow_schema")?)
    }

    fn __repr__(&self) -> String {
        format!("<ttflat.ArrowSchema with {}>", column_names(&self.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        reduce(py, &[RecordBatch::new_empty(self.0.clone())], false)
    }
}

type Reduced<'py> = (Bound<'py, PyAny>, (Bound<'py, PyBytes>, bool));

/// Pickles one or more record batches as an Arrow IPC stream. `has_rows` tells an `ArrowTable` from
/// an `ArrowSchema`.
fn reduce<'py>(py: Python<'py>, records: &[RecordBatch], has_rows: bool) -> Result<Reduced<'py>> {
    let stream = py.detach(|| {
        let mut writer = StreamWriter::try_new(Vec::new(), records[0].schema_ref())?;
        records.iter().try_for_each(|records| writer.write(records))?;
        writer.into_inner()
    });
    let stream = to_bytes(py, &stream.map_err(|cause| error!(Value, "{cause}"))?)?;
    Ok((py.import("ttflat._core")?.getattr("restore_arrow")?, (stream, has_rows)))
}

/// Unpickles Arrow data. Stored pickles name this function, so it must stay here.
#[pyfunction]
pub fn restore_arrow(py: Python<'_>, stream: &[u8], has_rows: bool) -> Result<Py<PyAny>> {
    let records = StreamReader::try_new(stream, None)
        .and_then(Iterator::collect::<std::result::Result<Vec<_>, _>>);
    let records = records.map_err(|cause| error!(Format, "{cause}"))?;
    let schema = records.first().ok_or_else(|| error!(Format, "expected a record batch"))?.schema();
    Ok(match has_rows {
        true => Py::new(py, ArrowTable(records))?.into_any(),
        false => Py::new(py, ArrowSchema(schema))?.into_any(),
    })
}

fn column_names(schema: &SchemaRef) -> String {
    let names: Vec<_> = schema.fields().iter().map(|field| &field.name()[..]).collect();
    names.join(", ")
}

/// Implements `Table.arrow_schema`. `first` is the revision, or the first path if the table is of a
/// loaded schema.
pub fn arrow_schema(
    table: &TableType,
    mut first: Option<&Bound<'_, PyAny>>,
    mut paths: Vec<String>,
) -> Result<ArrowSchema> {
    if let Some(path) =
        first.take_if(|first| table.loaded.is_some() && first.is_instance_of::<PyString>())
    {
        paths.insert(0, path.extract()?);
    }
    let schema = table.revision(first)?.map(Schema::from).or(table.loaded);
    let schema = schema.ok_or_else(|| needs_revision(&table.name))?;
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    Ok(ArrowSchema(batch::arrow_schema(schema.table(&table.name)?, schema, &paths)?))
}

/// The result of `Batch.to_arrow` or `ttflat.ops`. `pyarrow.table` and `polars.DataFrame` import it
/// without a copy.
#[pyclass(frozen, module = "ttflat")]
pub struct ArrowTable(
    /// The record batches. There is always at least one.
    pub Vec<RecordBatch>,
);

#[pymethods]
impl ArrowTable {
    /// Exports the data as an Arrow stream. The data is not cast to `requested_schema`, so a
    /// consumer that wants another type must do the cast.
    #[pyo3(signature = (requested_schema = None))]
    pub fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<&Bound<'py, PyCapsule>>,
    ) -> Result<Bound<'py, PyCapsule>> {
        let schema = self.0[0].schema();
        let requested = requested_schema.map(schema_in).transpose()?;
        let count = requested.map(|requested| requested.children().count());
        if let Some(count) = count.filter(|&count| count != schema.fields().len()) {
            return Err(error!(
                Value,
                "the requested schema has {count} fields, but the columns are {}; \
                 choose some with to_arrow, or after the import",
                column_names(&schema)
            )
            .into());
        }
        let reader = RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), schema);
        let stream = FFI_ArrowArrayStream::new(Box::new(reader));
        Ok(PyCapsule::new_with_value(py, stream, c"arrow_array_stream")?)
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyCapsule>> {
        self.schema().__arrow_c_schema__(py)
    }

    /// The Arrow type of the data.
    #[getter]
    fn schema(&self) -> ArrowSchema {
        ArrowSchema(self.0[0].schema())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Reduced<'py>> {
        reduce(py, &self.0, true)
    }

    fn __sizeof__(&self) -> usize {
        let columns = self.0.iter().flat_map(RecordBatch::columns);
        let sizes = columns.flat_map(|column| column.to_data().get_slice_memory_size());
        size_of::<Self>() + sizes.sum::<usize>()
    }

    fn __len__(&self) -> usize {
        self.0.iter().map(RecordBatch::num_rows).sum()
    }

    fn __repr__(&self) -> String {
        let names = column_names(self.0[0].schema_ref());
        format!("<ttflat.ArrowTable of {} rows, with {names}>", self.__len__())
    }
}
