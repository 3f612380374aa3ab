//! Chooses the revision of a batch, opens batch files, and makes a batch from the tables of a file.

use std::path::Path;

use ttflat_flat::batch::{self, Batch, FileMetadata, LoadOptions, Output, in_row};
use ttflat_flat::json::Target;
use ttflat_flat::load::LoadedSchema;
use ttflat_flat::write::{Input, dumps_message};
use ttflat_flat::{MessageType, Schema};
use ttflat_support::files::Contents;
use ttflat_support::{Error, Result, cancel, error, quoted};

use crate::binary::Binary;
use crate::build::FileTarget;
use crate::kind::Kind;
use crate::revision::Revision;
use crate::store;

/// The key of the revision in the metadata of Arrow data.
pub(crate) const REVISION_KEY: &str = "ttflat.revision";

/// Finds every table in a file whose type has the qualified name `table`, in program order.
///
/// A table that is stored once and used twice appears twice, so the result does not depend on what
/// the file's writer chose to share.
pub fn select(binary: &Binary, table: &str) -> Result<Batch> {
    let root = binary.exact_root()?;
    let ty = MessageType::new(table, Some(binary.revision()))?;
    batch::select(binary.bytes(), root, ty, binary.path())
}

/// Opens a batch file, which says what table and schema it holds. Only the file's footer is read,
/// and rows are verified as they are used.
pub fn open_batch(path: impl AsRef<Path>, options: LoadOptions) -> Result<Batch> {
    let path = path.as_ref();
    load_batch(Contents::load(path)?, Some(path), options)
}

/// Like [`open_batch`], for a file's contents. `path` is the file that errors name.
pub fn load_batch(
    contents: impl Into<Contents>,
    path: Option<&Path>,
    options: LoadOptions,
) -> Result<Batch> {
    Batch::of_file(contents.into(), path, options, stored_type)
}

/// The type of the messages in a batch file. The layout in the file decides. The revision that the
/// file names is used only if the catalog has it, and gives the table that same layout.
fn stored_type(metadata: &FileMetadata) -> Result<MessageType> {
    let table = metadata.table();
    let Some(text) = metadata.layout() else {
        let refusal = |_| error!(Format, "this batch file lacks the layout of its messages");
        return MessageType::new(table, None::<Revision>).map_err(refusal);
    };
    let in_layout = |error: Error| error.explained("in the layout of this batch file");
    let stored_in = |schema: Schema| match schema.layout().table(table) {
        Some(def) => Ok(MessageType::of(def, schema)),
        None => Err(error!(Format, "the layout of this batch file has no table {}", quoted(table))),
    };
    if !text.starts_with(store::MAGIC) {
        return stored_in(LoadedSchema::from_text(text).map_err(in_layout)?);
    }
    let stored = stored_in(store::parse(text).map_err(in_layout)?.into())?;
    let named = metadata.get(REVISION_KEY).and_then(|name| Revision::from_text(name).ok());
    let named = named.and_then(|named| MessageType::new(table, Some(named)).ok());
    Ok(named.filter(|named| named.def().same_rules(stored.def())).unwrap_or(stored))
}

/// Chooses the message type for writing rows of `table`. The revision is `wanted`, or else `first`
/// (the first row's revision), or else the newest. As an exception, if `table` is the root of a
/// file and `wanted` is `None`, each row keeps its own revision.
pub fn type_for_rows(
    table: &str,
    wanted: Option<Revision>,
    first: Option<Revision>,
) -> Result<MessageType> {
    let default = Kind::with_root(table).is_none().then(|| first.unwrap_or_else(Revision::newest));
    MessageType::new(table, wanted.or(default))
}

/// Appends a message to `out` for each row, which is a tree of values or a view. If `ty` has no
/// schema, each row is a whole file, and is written in the revision that the row itself names.
pub fn write_rows<I: Input>(
    ty: MessageType,
    rows: impl IntoIterator<Item = Result<I>>,
    out: &mut Output<'_>,
) -> Result<()> {
    if ty.schema().is_some() {
        return batch::write_rows(ty, rows, out);
    }
    ty.framing().require_length()?;
    let target =
        FileTarget { kind: Kind::of_root(ty.def()), revision: None, framing: ty.framing() };
    let rows = rows.into_iter();
    out.expect(rows.size_hint().0);
    for (index, row) in (out.rows()..).zip(rows) {
        cancel::tick()?;
        let row = row?;
        let file = target.message_type(&row).and_then(|ty| dumps_message(ty, &row));
        file.and_then(|file| out.push(&file)).map_err(|error| in_row(error, index))?;
    }
    Ok(())
}

/// Appends a message to `out` for each row of `batch`, as [`write_rows`] does for views.
pub fn write_batch(ty: MessageType, batch: &Batch, out: &mut Output<'_>) -> Result<()> {
    out.expect(batch.len());
    batch.windows().try_for_each(|window| write_rows(ty, window?.iter(), out))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_of_the_catalog_has_an_arrow_type() {
        for revision in Revision::all().step_by(70).chain([Revision::newest()]) {
            for def in revision.layout().tables() {
                let schema = batch::arrow_schema(def, revision, &[]).unwrap();
                assert!(!schema.fields().is_empty(), "{def:?}");
            }
        }
    }
}
