//! Converts a batch to Arrow record batches, with metadata that names the table and the revision.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{Schema, SchemaRef};
use ttflat_support::{Result, error, parallel, quoted};

use super::arrow_types::from_arrow;
use super::gather::Selection;
use super::messages::Batch;
use crate::schema::{Revision, TableDef};

/// The most rows in one record batch. The limit is high so that there are few record batches:
/// exporting each array takes microseconds, and one record batch can have thousands of arrays.
const CHUNK_ROWS: usize = 64 << 10;

/// Converting one row takes about as long as copying this many bytes. This estimate is used to
/// choose the number of threads.
const BYTES_PER_ROW: usize = 1024;

const FORMAT_KEY: &str = "ttflat.format";
const TABLE_KEY: &str = "ttflat.table";
const REVISION_KEY: &str = "ttflat.revision";

/// The version of the Arrow representation. Version 1 had no metadata, and had columns only for the
/// union members that occurred.
const FORMAT: &str = "2";

/// The Arrow schema that [`Batch::to_arrow_paths`] produces for these `paths`, when the rows are
/// tables of the type `def`.
pub fn arrow_schema(
    def: &'static TableDef,
    revision: Revision,
    paths: &[&str],
) -> Result<SchemaRef> {
    Ok(schema_of(&*Selection::nested(def, revision, paths)?, def, revision))
}

fn schema_of(selection: &Selection, def: &'static TableDef, revision: Revision) -> SchemaRef {
    let mut metadata = vec![(FORMAT_KEY, FORMAT.to_owned()), (TABLE_KEY, def.name.to_owned())];
    // For an outline, leave the revision out of the metadata. An outline is read with the nearest
    // known revision, which is not the revision that wrote it.
    if revision.table(def.name).is_ok_and(|own| std::ptr::eq(own, def)) {
        metadata.push((REVISION_KEY, revision.to_text()));
    }
    let metadata: HashMap<_, _> =
        metadata.into_iter().map(|(key, text)| (key.to_owned(), text)).collect();
    Arc::new(Schema::new_with_metadata(selection.fields(), metadata))
}

/// Chooses the revision in which to write Arrow data as messages of `table`: `wanted`, or else the
/// revision in the data's metadata, or else the newest. `metadata` returns the value of a metadata
/// key.
///
/// Fails if `wanted` and the metadata's revision have different layouts for `table`.
pub fn revision_for_arrow<'m>(
    table: &str,
    wanted: Option<Revision>,
    metadata: impl Fn(&str) -> Option<&'m str>,
) -> Result<Revision> {
    if let Some(format) = metadata(FORMAT_KEY).filter(|&format| format != FORMAT) {
        let format = quoted(format);
        return Err(error!(
            Format,
            "this Arrow data is in format {format}; upgrade ttflat to read it"
        ));
    }
    let named = metadata(REVISION_KEY).map(Revision::from_text).transpose();
    let named = named.map_err(|error| error.explained("in the metadata of this Arrow data"))?;
    if let (Some(wanted), Some(named)) = (wanted, named)
        && !wanted.table(table)?.same_layout(named.table(table)?)
    {
        return Err(error!(
            Revision,
            "this Arrow data is of revision {named}, where {table} has another layout than in \
             {wanted}; leave revision= out"
        ));
    }
    Ok(wanted.or(named).unwrap_or_else(Revision::newest))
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

    /// Like [`Self::to_arrow`], but with only the fields at `paths`, such as `type.MatmulOp`. The
    /// fields keep their nesting.
    pub fn to_arrow_paths(&self, paths: &[&str]) -> Result<Vec<RecordBatch>> {
        let (def, revision) = self.layout()?;
        let selection = Selection::nested(def, revision, paths)?;
        let schema = schema_of(&selection, def, revision);
        let budget = self.shared_budget();
        let threads = parallel::threads_for(self.threads, self.len() * BYTES_PER_ROW)?;
        parallel::map(threads, self.chunks(CHUNK_ROWS), |_: &mut (), rows| {
            let options = RecordBatchOptions::new().with_row_count(Some(rows.len()));
            let arrays = self.gather(&selection, rows, &budget)?;
            RecordBatch::try_new_with_options(Arc::clone(&schema), arrays, &options)
                .map_err(from_arrow)
        })
    }
}
