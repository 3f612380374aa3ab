//! Converts a batch to Arrow record batches, with metadata that names the table.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::SchemaRef;
use ttflat_support::{Result, error, parallel, quoted};

use super::arrow_types::from_arrow;
use super::gather::Selection;
use super::messages::Batch;
use crate::schema::{Schema, TableDef};

/// The most rows in one record batch. The limit is high so that there are few record batches:
/// exporting each array takes microseconds, and one record batch can have thousands of arrays.
const CHUNK_ROWS: usize = 64 << 10;

/// Converting one row takes about as long as copying this many bytes. This estimate is used to
/// choose the number of threads.
const BYTES_PER_ROW: usize = 1024;

const FORMAT_KEY: &str = "ttflat.format";
pub(super) const TABLE_KEY: &str = "ttflat.table";

/// The version of the Arrow representation. Version 1 had no metadata, and had columns only for the
/// union members that occurred.
const FORMAT: &str = "2";

/// The Arrow schema that [`Batch::to_arrow_paths`] produces for these `paths`, when the rows are
/// tables of the type `def`.
pub fn arrow_schema(
    def: &'static TableDef,
    schema: impl Into<Schema>,
    paths: &[&str],
) -> Result<SchemaRef> {
    let schema = schema.into();
    Ok(arrow_schema_of(&*Selection::nested(def, schema, paths)?, def, schema))
}

fn arrow_schema_of(selection: &Selection, def: &'static TableDef, schema: Schema) -> SchemaRef {
    let metadata = [(FORMAT_KEY, FORMAT.to_owned()), (TABLE_KEY, def.name.to_owned())];
    let metadata = metadata.into_iter().chain(schema.arrow_metadata(def));
    let metadata: HashMap<_, _> = metadata.map(|(key, text)| (key.to_owned(), text)).collect();
    Arc::new(arrow_schema::Schema::new_with_metadata(selection.fields(), metadata))
}

/// Fails if Arrow data is from a later release, which represents tables in another way. `metadata`
/// returns the value of a metadata key.
pub fn check_arrow_format<'m>(metadata: impl Fn(&str) -> Option<&'m str>) -> Result<()> {
    let Some(format) = metadata(FORMAT_KEY).filter(|&format| format != FORMAT) else {
        return Ok(());
    };
    Err(error!(
        Format,
        "this Arrow data is in format {}; upgrade ttflat to read it",
        quoted(format)
    ))
}

impl Batch {
    /// Converts all fields of all rows to one or more record batches of the same schema.
    ///
    /// A table becomes a struct, a vector a list, an enum a dictionary of names, and an absent
    /// value a null. A union becomes a column for its tag and a struct with a field for every
    /// member. The schema does not depend on the rows.
    pub fn to_arrow(&self) -> Result<Vec<RecordBatch>> {
        self.to_arrow_paths(&[])
    }

    /// Like [`Self::to_arrow`], but with only the fields at `paths`, such as `out.shape`. The
    /// fields keep their nesting.
    pub fn to_arrow_paths(&self, paths: &[&str]) -> Result<Vec<RecordBatch>> {
        let (def, schema) = self.layout()?;
        let selection = Selection::nested(def, schema, paths)?;
        let arrow_schema = arrow_schema_of(&selection, def, schema);
        let budget = self.shared_budget();
        let mut records = Vec::new();
        for window in self.windows() {
            let window = window?;
            let threads = parallel::threads_for(self.threads, window.len() * BYTES_PER_ROW)?;
            records.extend(parallel::map(threads, window.jobs(CHUNK_ROWS), |_: &mut (), rows| {
                let options = RecordBatchOptions::new().with_row_count(Some(rows.len()));
                let arrays = window.gather(&selection, rows, &budget)?;
                RecordBatch::try_new_with_options(Arc::clone(&arrow_schema), arrays, &options)
                    .map_err(from_arrow)
            })?);
        }
        Ok(records)
    }
}
