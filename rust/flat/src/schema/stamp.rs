//! The stamp: the string in a root table that says which schema wrote the file.

use std::fmt;

use ttflat_support::{Kind, Result};

use super::catalog::{ID_DIGITS, by_commit, by_hash};
use super::revision::Revision;
use super::store;

/// A schema hash or, before there were any, the compiler's commit.
#[derive(Clone, Copy, Debug)]
pub enum SchemaId<'a> {
    /// 64 hex digits.
    Hash(&'a str),
    /// 40 hex digits.
    Commit(&'a str),
}

impl<'a> SchemaId<'a> {
    /// Its slot in the root table of every revision.
    pub const SLOT: u16 = super::added::STAMP_SLOT;
    /// The name of that field where it holds a hash.
    pub const HASH_FIELD: &'static str = "schema_hash";
    /// Its name where it holds a commit.
    pub const COMMIT_FIELD: &'static str = "ttmlir_git_hash";

    /// The stamp that `text` is, if it is one.
    pub fn parse(text: &'a str) -> Option<Self> {
        super::added::is_stamp(text).then_some(if text.len() == 64 {
            Self::Hash(text)
        } else {
            Self::Commit(text)
        })
    }

    /// The kind of file that has this hash.
    pub fn kind(self) -> Option<Kind> {
        let Self::Hash(hash) = self else { return None };
        by_hash().get(hash).map(|users| users.kind)
    }

    /// The revision, bundled or added by the user, that writes this stamp into files of `kind`.
    pub fn revision(self, kind: Kind) -> Result<Option<Revision>> {
        match (self, self.catalog_revision(kind)) {
            (Self::Hash(_), Some(known)) => Ok(Some(known)),
            // A commit does not show changes that were never committed, so the user's word wins.
            (Self::Hash(text) | Self::Commit(text), known) => {
                Ok(store::remembered(kind, text)?.or(known))
            }
        }
    }

    /// [`Self::revision`] for any text.
    pub fn revision_of(text: &str, kind: Kind) -> Result<Option<Revision>> {
        SchemaId::parse(text).map_or(Ok(None), |stamp| stamp.revision(kind))
    }

    /// The bundled revision that writes this stamp into files of `kind`.
    pub fn catalog_revision(self, kind: Kind) -> Option<Revision> {
        match self {
            Self::Hash(hash) => Revision::by_hash(hash).filter(|_| self.kind() == Some(kind)),
            Self::Commit(commit) => {
                let revision = Revision::of(by_commit().get(commit.get(..ID_DIGITS)?)?);
                // Once there are hashes, a commit in their place is not the compiler's work.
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
