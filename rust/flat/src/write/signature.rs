//! A table's name and some names of its fields, looked up once for each revision.

use std::sync::OnceLock;

use ttflat_support::Result;

use crate::Revision;
use crate::schema::{Field, TableDef};

/// What [`Builder::create`](super::Builder::create) writes, in any revision.
pub struct Signature {
    table: String,
    pub(super) names: Vec<String>,
    first: OnceLock<Box<Resolved>>,
}

/// A list that only grows, so it is read without a lock. A process uses few revisions.
pub(super) struct Resolved {
    revision: Revision,
    pub def: &'static TableDef,
    /// The field of each name, where the revision has it.
    pub fields: Vec<Option<&'static Field>>,
    next: OnceLock<Box<Resolved>>,
}

impl Signature {
    /// `table` is a qualified name.
    pub fn new(table: String, names: Vec<String>) -> Self {
        Self { table, names, first: OnceLock::new() }
    }

    #[inline]
    pub(super) fn resolve(&self, revision: Revision) -> Result<&Resolved> {
        let mut link = &self.first;
        loop {
            match link.get() {
                Some(resolved) if resolved.revision.is_identical(revision) => return Ok(resolved),
                Some(resolved) => link = &resolved.next,
                None => self.append(link, revision)?,
            }
        }
    }

    #[cold]
    fn append(&self, link: &OnceLock<Box<Resolved>>, revision: Revision) -> Result<()> {
        let def = revision.table(&self.table)?;
        let fields = self.names.iter().map(|name| def.field(name)).collect();
        link.get_or_init(|| Box::new(Resolved { revision, def, fields, next: OnceLock::new() }));
        Ok(())
    }
}
