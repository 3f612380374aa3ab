//! A batch as Arrow record batches, and the metadata that says what those hold.

use std::collections::HashMap;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_schema::{Schema, SchemaRef};
use ttflat_support::{Result, error, parallel, quoted};

use super::arrow_types::from_arrow;
use super::gather::Selection;
use super::messages::Batch;
use crate::schema::{Revision, TableDef};

/// The rows of a record batch. Each of its arrays takes microseconds to hand over, and a type can
/// have thousands.
const CHUNK_ROWS: usize = 64 << 10;

/// The cost of a row in bytes copied, used to choose the thread count.
const BYTES_PER_ROW: usize = 1024;

const FORMAT_KEY: &str = "ttflat.format";
const TABLE_KEY: &str = "ttflat.table";
const REVISION_KEY: &str = "ttflat.revision";

/// Format 1 had no metadata, and only those members of a union that occurred.
const FORMAT: &str = "2";

/// The schema of [`Batch::to_arrow_paths`] for rows of this table.
pub fn arrow_schema(
    def: &'static TableDef,
    revision: Revision,
    paths: &[&str],
) -> Result<SchemaRef> {
    Ok(schema_of(&*Selection::nested(def, revision, paths)?, def, revision))
}

fn schema_of(selection: &Selection, def: &'static TableDef, revision: Revision) -> SchemaRef {
    let mut metadata = vec![(FORMAT_KEY, FORMAT.to_owned()), (TABLE_KEY, def.name.to_owned())];
    // An outline is read with the nearest revision, which did not write it.
    if revision.table(def.name).is_ok_and(|own| std::ptr::eq(own, def)) {
        metadata.push((REVISION_KEY, revision.designation()));
    }
    let metadata: HashMap<_, _> =
        metadata.into_iter().map(|(key, text)| (key.to_owned(), text)).collect();
    Arc::new(Schema::new_with_metadata(selection.fields(), metadata))
}

/// The revision in which to write Arrow data as messages of `table`: the one that is `wanted`, or
/// else the one that the data's metadata names, or else the newest. `metadata` looks a key up.
///
/// It is an error if the table has another layout in the wanted revision than in the named one.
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
    let named = metadata(REVISION_KEY).map(Revision::from_designation).transpose();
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
    /// All fields of all rows, in one or more record batches of the same schema.
    ///
    /// A table is a struct, a vector a list, an enum a dictionary of names, and anything absent a
    /// null. A union is its tag, and a struct with a field for every member. The schema does not
    /// depend on the rows.
    pub fn to_arrow(&self) -> Result<Vec<RecordBatch>> {
        self.to_arrow_paths(&[])
    }

    /// [`Self::to_arrow`] with only these paths, such as `type.MatmulOp`, still nested.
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
