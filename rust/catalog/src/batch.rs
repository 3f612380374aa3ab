//! Chooses the revision of a batch, and makes a batch from the tables of a file.

use ttflat_flat::MessageType;
use ttflat_flat::batch::{self, Batch, Output, in_row};
use ttflat_flat::json::Target;
use ttflat_flat::write::{Input, dumps_message};
use ttflat_support::{Result, cancel, error};

use crate::binary::Binary;
use crate::build::FileTarget;
use crate::kind::Kind;
use crate::revision::Revision;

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
    for (index, row) in rows.enumerate() {
        cancel::tick()?;
        let row = row?;
        let file = target.message_type(&row).and_then(|ty| dumps_message(ty, &row));
        file.and_then(|file| out.push(&file)).map_err(|error| in_row(error, index))?;
    }
    Ok(())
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
