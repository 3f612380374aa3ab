//! The schema id: the string in a root table that says which schema wrote the file.

use std::fmt;

use ttflat_flat::schema::TableDef;
use ttflat_support::{Error, Result, error};

use crate::history::{ID_DIGITS, SCHEMA_ID_SLOT, by_commit, by_hash};
use crate::kind::Kind;
use crate::revision::Revision;
use crate::store;

/// A schema hash or, in files from before hashes existed, the compiler's commit.
#[derive(Clone, Copy, Debug)]
pub enum SchemaId<'a> {
    /// A schema hash, as 64 hex digits.
    Hash(&'a str),
    /// The compiler's git commit, as 40 hex digits.
    Commit(&'a str),
}

impl<'a> SchemaId<'a> {
    /// The slot of the schema id in the root table of every revision.
    pub const SLOT: u16 = SCHEMA_ID_SLOT;
    /// The name of the schema id field in revisions that store a hash there.
    pub const HASH_FIELD: &'static str = "schema_hash";
    /// The name of the schema id field in revisions that store a commit there.
    pub const COMMIT_FIELD: &'static str = "ttmlir_git_hash";

    /// Parses `text`, or returns `None` if it is not 40 or 64 hex digits.
    pub fn parse(text: &'a str) -> Option<Self> {
        store::is_schema_id(text).then_some(if text.len() == 64 {
            Self::Hash(text)
        } else {
            Self::Commit(text)
        })
    }

    /// The kind of file that this hash belongs to. Returns `None` for a commit, or for a hash that
    /// is not in the catalog.
    pub fn kind(self) -> Option<Kind> {
        let Self::Hash(hash) = self else { return None };
        by_hash().get(hash).map(|users| users.kind)
    }

    /// The revision, bundled or added by the user, that writes this id into files of `kind`.
    pub fn revision(self, kind: Kind) -> Result<Option<Revision>> {
        match (self, self.catalog_revision(kind)) {
            (Self::Hash(_), Some(known)) => Ok(Some(known)),
            // A compiler may have been built with uncommitted schema changes, so a schema that the
            // user added for a commit overrides the catalog.
            (Self::Hash(text) | Self::Commit(text), known) => {
                Ok(store::find(kind, text)?.or(known))
            }
        }
    }

    /// Like [`Self::revision`], for text that may not be a schema id.
    pub fn revision_of(text: &str, kind: Kind) -> Result<Option<Revision>> {
        SchemaId::parse(text).map_or(Ok(None), |schema_id| schema_id.revision(kind))
    }

    /// The bundled revision that writes this id into files of `kind`.
    pub fn catalog_revision(self, kind: Kind) -> Option<Revision> {
        match self {
            Self::Hash(hash) => Revision::by_hash(hash).filter(|_| self.kind() == Some(kind)),
            Self::Commit(commit) => {
                let revision = Revision::of(by_commit().get(commit.get(..ID_DIGITS)?)?);
                // If the commit's revision has schema hashes, its compiler writes a hash and never
                // a commit. A file with this commit is then not of that revision.
                revision.schema_hash(kind).is_none().then_some(revision)
            }
        }
    }
}

impl fmt::Display for SchemaId<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hash(hash) => write!(f, "schema hash {hash}"),
            Self::Commit(commit) => write!(f, "compiler commit {commit}"),
        }
    }
}

/// The error for writing a file with a schema that has no hash.
pub fn no_hash(revision: Revision, kind: Kind) -> Error {
    error!(
        Revision,
        "the schema {revision} has no hash to write into .{kind} files; give it one with \
         `ttflat schema add PATH --like FILE`"
    )
}

/// Fails if the root table of `kind` has a different layout in `own` than in `target`.
pub(crate) fn check_layout(own: Revision, target: Revision, kind: Kind) -> Result<()> {
    if own.table(kind.root())?.same_layout(target.table(kind.root())?) {
        return Ok(());
    }
    Err(error!(
        Revision,
        "this tree is of revision {own}, whose layout differs from that of {target}; \
         use convert to change revisions"
    ))
}

/// Chooses the schema id for a new root table, so that the file reopens as `revision`. `given` is
/// the id in the caller's input, if any. A result of `None` means that nothing needs to change.
pub(crate) fn schema_id_to_write(
    revision: Revision,
    root: &TableDef,
    given: Option<&str>,
) -> Result<Option<&'static str>> {
    let Some(kind) = Kind::of_root(root) else { return Ok(None) };
    let wanted = revision.schema_id(kind)?;
    if let Some(given) = given {
        if Some(given) == wanted {
            return Ok(None);
        }
        let own = SchemaId::revision_of(given, kind)?;
        if let Some(own) = own {
            check_layout(own, revision, kind)?;
        }
        // A schema that was loaded from a path has no hash of its own, so keep the input's hash.
        if own == Some(revision) || wanted.is_none() {
            return Ok(None);
        }
    }
    wanted.ok_or_else(|| no_hash(revision, kind)).map(Some)
}
