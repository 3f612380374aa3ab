//! What the messages of a batch hold, and how they are loaded.

use std::num::NonZeroUsize;

use ttflat_support::{Kind, Result};

use crate::read::needs_revision;
use crate::schema::{Revision, TableDef};

/// How to load a [`Batch`](super::Batch).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Check the whole structure of each message first. Without it, bad bytes fail when read.
    pub verify: bool,
    /// At most this many threads; `None` for `TTFLAT_THREADS` or else all CPUs.
    pub threads: Option<NonZeroUsize>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { verify: true, threads: None }
    }
}

/// The table that messages hold, and their revision.
#[derive(Clone, Copy, Debug)]
pub struct MessageType {
    pub(super) def: &'static TableDef,
    pub(super) revision: Revision,
    /// Whether each message is a file that names its own revision.
    has_own_revisions: bool,
}

fn is_root(table: &str) -> bool {
    Kind::ALL.iter().any(|kind| kind.root() == table)
}

impl MessageType {
    /// A table by its qualified name. Only the root of a file needs no revision.
    pub fn new(table: &str, revision: Option<Revision>) -> Result<Self> {
        let chosen = revision
            .or(is_root(table).then(Revision::newest))
            .ok_or_else(|| needs_revision(table))?;
        Ok(Self {
            def: chosen.table(table)?,
            revision: chosen,
            has_own_revisions: revision.is_none(),
        })
    }

    /// What rows are written as, given the revision that is `wanted` and that of the `first` row.
    /// Bare messages do not name their revision, so all get the same, and each file keeps its own.
    #[doc(hidden)]
    pub fn for_rows(
        table: &str,
        wanted: Option<Revision>,
        first: Option<Revision>,
    ) -> Result<Self> {
        let default = (!is_root(table)).then(|| first.unwrap_or_else(Revision::newest));
        Self::new(table, wanted.or(default))
    }

    /// A table that the caller has looked up in `revision`.
    pub fn of(def: &'static TableDef, revision: Revision) -> Self {
        Self { def, revision, has_own_revisions: false }
    }

    /// The table.
    pub fn def(self) -> &'static TableDef {
        self.def
    }

    /// The revision that was given.
    pub fn revision(self) -> Option<Revision> {
        (!self.has_own_revisions).then_some(self.revision)
    }
}
