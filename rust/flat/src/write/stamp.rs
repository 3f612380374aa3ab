//! Which schema hash or commit the root of a new file gets, so that it reopens as its revision.

use ttflat_support::{Error, Kind, Result, error};

use crate::schema::{Revision, SchemaId, TableDef};

/// The error for a schema that has no hash to stamp a file with.
pub fn no_hash(revision: Revision, kind: Kind) -> Error {
    error!(
        Revision,
        "the schema {revision} has no hash to write into .{kind} files; give it one with \
         `ttflat schema add PATH --like FILE`"
    )
}

/// Fails if a tree of the revision `own` would mean something else in `target`.
pub(super) fn check_layout(own: Revision, target: Revision, kind: Kind) -> Result<()> {
    if own.table(kind.root())?.same_layout(target.table(kind.root())?) {
        return Ok(());
    }
    Err(error!(
        Revision,
        "this tree is of revision {own}, whose layout differs from that of {target}; \
         use convert to change revisions"
    ))
}

/// The stamp to write into `root` in place of the one that it was `given`, or `None` to keep that.
pub(super) fn replacement(
    revision: Revision,
    root: &TableDef,
    given: Option<&str>,
) -> Result<Option<&'static str>> {
    let Some(kind) = root.root_of else { return Ok(None) };
    let wanted = revision.schema_id(kind)?;
    if let Some(given) = given {
        if Some(given) == wanted {
            return Ok(None);
        }
        let own = SchemaId::revision_of(given, kind)?;
        if let Some(own) = own {
            check_layout(own, revision, kind)?;
        }
        // A schema from a path has no hash of its own, so the tree's is the best there is.
        if own == Some(revision) || wanted.is_none() {
            return Ok(None);
        }
    }
    wanted.ok_or_else(|| no_hash(revision, kind)).map(Some)
}
