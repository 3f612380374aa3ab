//! [`Revision`], a handle to one version of tt-mlir's schemas.

use std::fmt;

use ttflat_flat::schema::{Layout, TableDef};
use ttflat_support::{Error, Result, error};

use crate::history::{HashUsers, RevisionEntry, by_hash, entries, identifier, revisions_with};
use crate::kind::Kind;

/// One version of tt-mlir's schemas.
///
/// Several revisions can share a schema hash. A lookup by hash returns the newest of them, and
/// remembers all of them as [candidates](Self::candidates). Looking up a table whose layout differs
/// between the candidates is then an error.
#[derive(Clone, Copy)]
pub struct Revision {
    pub(crate) entry: &'static RevisionEntry,
    /// If this revision was found by a schema hash, all revisions that have that hash.
    pub(crate) found_by: Option<&'static HashUsers>,
}

impl Revision {
    pub(crate) fn of(entry: &'static RevisionEntry) -> Self {
        Self { entry, found_by: None }
    }

    pub(crate) fn by_hash(hash: &str) -> Option<Self> {
        let users = by_hash().get(hash)?;
        Some(Self { entry: users.entries.last()?, found_by: Some(users) })
    }

    /// The revisions of [`Self::found_by`], if any.
    #[inline]
    pub(crate) fn peers(self) -> &'static [&'static RevisionEntry] {
        self.found_by.map_or(&[], |users| &users.entries)
    }

    /// Iterates over all revisions of the catalog, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        entries().iter().map(Self::of)
    }

    /// The last revision of the catalog.
    #[inline]
    pub fn newest() -> Self {
        Self::of(&entries()[entries().len() - 1])
    }

    /// For a schema from outside the catalog, the path or revision that it was made from.
    pub fn source(self) -> Option<&'static str> {
        self.entry.source
    }

    /// The revision's layout, without the tags and bodies of operations.
    pub(crate) fn outline(self) -> &'static Layout {
        self.entry.outline()
    }

    /// The revision's index in the catalog, from 0.
    pub fn number(self) -> usize {
        self.entry.number
    }

    /// The first ten digits of the revision's commit.
    pub fn id(self) -> &'static str {
        self.entry.id()
    }

    /// The tt-mlir commit that introduced the revision. It is empty for a schema from outside the
    /// catalog.
    pub fn commit(self) -> &'static str {
        if self.source().is_some() { "" } else { self.entry.commit }
    }

    /// The date of the revision's commit, as `YYYY-MM-DD`.
    pub fn date(self) -> &'static str {
        self.entry.date
    }

    /// The `version.patch` that a compiler built from the revision's commit writes.
    pub fn patch(self) -> u32 {
        self.entry.patch
    }

    /// The schema hash of one kind of file. Revisions before 2025-06-09 have none.
    pub fn schema_hash(self, kind: Kind) -> Option<&'static str> {
        self.entry.hashes[kind as usize].filter(|schema_id| schema_id.len() == 64)
    }

    /// The definitions of all the revision's types.
    #[inline]
    pub fn layout(self) -> &'static Layout {
        self.entry.layout()
    }

    /// If this revision was found by a schema hash, returns all revisions that have that hash,
    /// oldest first. Otherwise returns only this revision. In both cases, this revision comes last.
    pub fn candidates(self) -> Vec<Self> {
        let peers = self.peers().iter().map(|entry| Self::of(entry));
        if self.peers().is_empty() { vec![self] } else { peers.collect() }
    }

    /// Looks a table up by its qualified name. Fails if the revision lacks the table, or if the
    /// [candidates](Self::candidates) disagree on its layout.
    #[inline]
    pub fn table(self, name: &str) -> Result<&'static TableDef> {
        let def = self.layout().table(name).ok_or_else(|| self.lacks(name, None))?;
        let agrees =
            |peer: &&RevisionEntry| peer.layout().table(name).is_some_and(|t| t.same_layout(def));
        // If this is a root table and all candidates have the same hash for its kind of file, they
        // agree on the table. That check saves parsing each candidate's layout.
        let same_hash = Kind::of_root(def).is_some_and(|kind| self.agrees_on(kind));
        if same_hash || self.peers().iter().all(agrees) {
            Ok(def)
        } else {
            Err(self.ambiguous(name))
        }
    }

    /// The error for a type, field or member that this revision does not have.
    #[cold]
    pub fn lacks(self, type_name: &str, member: Option<&str>) -> Error {
        let what = member.map_or(type_name.to_owned(), |member| format!("{type_name}.{member}"));
        let elsewhere = revisions_with(type_name, member);
        let hint = elsewhere.map(|revisions| format!("; {revisions} have it")).unwrap_or_default();
        error!(Revision, "revision {self} has no {what}{hint}")
    }

    fn agrees_on(self, kind: Kind) -> bool {
        self.peers().iter().all(|peer| peer.hashes[kind as usize] == self.schema_hash(kind))
    }

    fn ambiguous(self, what: &str) -> Error {
        let count = self.peers().len();
        let first = self.peers()[0].id();
        error!(
            Revision,
            "this revision came from a hash that {count} revisions share ({first} to {self}), \
             and they disagree on {what}; name one of them by its id"
        )
    }

    /// The 4-byte file identifier that this revision uses for files of `kind`.
    #[inline]
    pub fn identifier(self, kind: Kind) -> &'static [u8; 4] {
        identifier(self.number(), kind)
    }

    /// Returns the text of a self-contained `.fbs` schema for files of `kind`. It declares the root
    /// table and every type that is reachable from the root.
    pub fn to_fbs(self, kind: Kind) -> Result<String> {
        Ok(format!("// Revision {self}, for .{kind} files.\n{}", self.table(kind.root())?.to_fbs()))
    }

    /// The schema hash or commit to write into a new file of `kind`, so that the file reopens as
    /// this revision. Returns `None` for an added schema that has no hash or commit for `kind`.
    pub fn schema_id(self, kind: Kind) -> Result<Option<&'static str>> {
        if !self.agrees_on(kind) {
            return Err(self.ambiguous(&format!("the schema hash of .{kind} files")));
        }
        let commit = self.source().is_none().then_some(self.entry.commit);
        Ok(self.entry.hashes[kind as usize].or(commit))
    }
}

impl PartialEq for Revision {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry, other.entry)
    }
}

impl Eq for Revision {}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl fmt::Debug for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Revision({self}, {})", self.date())
    }
}
