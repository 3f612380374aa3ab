//! A table's name and some names of its fields, looked up once for each revision.

use std::fmt;

use ttflat_support::Result;

use crate::append_map::AppendMap;
use crate::schema::{Field, Revision, TableDef};

/// A table and the names of its fields, in any revision.
pub struct Signature {
    table: String,
    names: Vec<String>,
    /// A process uses few revisions, so one list will do.
    resolved: AppendMap<[usize; 2], Resolved, 1>,
}

/// A [`Signature`] in one revision.
pub struct Resolved {
    /// Its table.
    pub def: &'static TableDef,
    /// The field of each name, where the revision has it.
    pub fields: Vec<Option<&'static Field>>,
}

impl Signature {
    /// `table` is a qualified name.
    pub fn new(table: String, names: Vec<String>) -> Self {
        Self { table, names, resolved: AppendMap::new() }
    }

    /// The qualified name of its table.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The names of its fields.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Its table and fields in `revision`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn resolve(&self, revision: Revision) -> Result<&Resolved> {
        self.resolved.get_or_try_insert(revision.layout_key(), || {
            let def = revision.table(&self.table)?;
            Ok(Resolved { def, fields: self.names.iter().map(|name| def.field(name)).collect() })
        })
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.table, self.names.join(", "))
    }
}
