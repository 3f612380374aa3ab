//! Adds a schema for the files of one compiler.

use std::path::Path;

use ttflat_support::{Result, error, quoted};

use crate::binary::{Binary, OpenOptions};
use crate::schema::{Revision, SchemaId, store};

/// From now on, files with the hash of `like` open with `schema`. It must verify `like`.
pub fn add_schema(schema: Revision, like: impl AsRef<Path>) -> Result<Revision> {
    let like = like.as_ref();
    let binary = Binary::open(like, OpenOptions { revision: Some(schema), verify: true })?;
    let kind = binary.kind();
    let text = binary.schema_id()?;
    let Some(stamp) = SchemaId::parse(text) else {
        let error = error!(Value, "it has no hash to remember a schema by, only {}", quoted(text));
        return Err(error.in_file(like));
    };
    if let (SchemaId::Hash(_), Some(known)) = (stamp, stamp.catalog_revision(kind)) {
        return Err(error!(Value, "its hash is already known, as revision {known}").in_file(like));
    }
    let stored = schema.with_schema_id(kind, text)?;
    store::save(stored, kind, text)?;
    Ok(stored)
}
