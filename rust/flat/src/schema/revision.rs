//! Choosing a revision, and the stamp that ties a file to one.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use ttflat_support::{EARLY_METAL_IDENTIFIER, Error, Kind, Result, error, quoted};

use super::catalog::{BY_COMMIT, BY_HASH, ENTRIES, Entry, ID_DIGITS};
use super::{Layout, TableDef, added, revisions_with};

/// The number of the revision that turned `.ttb` into `.ttm`.
const FIRST_TTM: usize = 13;

/// One state of tt-mlir's schemas.
///
/// A schema hash can cover several revisions. One found by its hash is the last of them, and
/// remembers the others, so that it is never used for something they disagree on.
#[derive(Clone, Copy)]
pub struct Revision {
    entry: &'static Entry,
    peers: &'static [&'static Entry],
}

/// The string in a root table that says which schema wrote it.
#[derive(Clone, Copy, Debug)]
pub enum Stamp<'a> {
    Hash(&'a str),
    Commit(&'a str),
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl<'a> Stamp<'a> {
    pub const SLOT: u16 = 1;
    pub const HASH_FIELD: &'static str = "schema_hash";
    pub const COMMIT_FIELD: &'static str = "ttmlir_git_hash";

    pub fn parse(text: &'a str) -> Option<Self> {
        match text.len() {
            64 if is_hex(text) => Some(Self::Hash(text)),
            40 if is_hex(text) => Some(Self::Commit(text)),
            _ => None,
        }
    }

    /// The kind of file that has this hash.
    pub fn kind(self) -> Option<Kind> {
        let Self::Hash(hash) = self else { return None };
        BY_HASH.get(hash).map(|found| found.0)
    }

    /// The revision, bundled or added by the user, that writes this stamp into files of `kind`.
    pub fn revision(self, kind: Kind) -> Result<Option<Revision>> {
        match (self, self.catalog_revision(kind)) {
            (Self::Hash(_), Some(known)) => Ok(Some(known)),
            // A commit does not show changes that were never committed, so the user's word wins.
            (_, known) => Ok(added::remembered(kind, self)?.or(known)),
        }
    }

    pub fn catalog_revision(self, kind: Kind) -> Option<Revision> {
        match self {
            Self::Hash(hash) => Revision::by_hash(hash).filter(|_| self.kind() == Some(kind)),
            // Once there are hashes, a commit in their place is not the compiler's work.
            Self::Commit(commit) => (BY_COMMIT.get(&commit[..ID_DIGITS]))
                .map(|entry| Revision::of(entry))
                .filter(|revision| revision.schema_hash(kind).is_none()),
        }
    }
}

impl fmt::Display for Stamp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hash(hash) => write!(f, "schema hash {hash}"),
            Self::Commit(commit) => write!(f, "compiler commit {commit}"),
        }
    }
}

impl Revision {
    pub(super) fn of(entry: &'static Entry) -> Self {
        Self { entry, peers: &[] }
    }

    fn by_hash(hash: &str) -> Option<Self> {
        let peers = &BY_HASH.get(hash)?.1;
        Some(Self { entry: peers.last()?, peers })
    }

    /// The catalog, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        ENTRIES.iter().map(Self::of)
    }

    /// The last revision of the catalog.
    pub fn newest() -> Self {
        Self::of(&ENTRIES[ENTRIES.len() - 1])
    }

    /// The last revision that is not newer than a compiler of this `version.patch`.
    ///
    /// A stamp says whether that compiler had schema hashes, which narrows the choice.
    #[doc(hidden)]
    pub fn nearest(patch: u32, stamp: Option<Stamp>) -> Self {
        let has_hash = stamp.map(|stamp| matches!(stamp, Stamp::Hash(_)));
        let era = || {
            Self::all().filter(|r| has_hash.is_none_or(|has| has == r.entry.hashes[0].is_some()))
        };
        let older = era().rfind(|revision| patch == 0 || revision.patch() <= patch);
        older.or_else(|| era().next()).unwrap_or_else(Self::newest)
    }

    /// For a schema from outside the catalog, the path or revision that it was made from.
    pub fn source(self) -> Option<&'static str> {
        self.entry.added.map(|added| added.0)
    }

    /// Its types, but for the tags and bodies of operations.
    #[doc(hidden)]
    pub fn outline(self) -> &'static Layout {
        self.entry.outline()
    }

    /// Its place in the catalog, from 0.
    pub fn number(self) -> usize {
        self.entry.number
    }

    /// The first ten digits of its commit.
    pub fn id(self) -> &'static str {
        self.entry.id()
    }

    /// The tt-mlir commit that made it. Empty for a schema from outside the catalog.
    pub fn commit(self) -> &'static str {
        if self.entry.added.is_some() { "" } else { self.entry.commit }
    }

    /// The day of that commit, as `YYYY-MM-DD`.
    pub fn date(self) -> &'static str {
        self.entry.date
    }

    /// The `version.patch` that a build of that commit writes.
    pub fn patch(self) -> u32 {
        self.entry.patch
    }

    /// The schema hash of one kind of file. Revisions before 2025-06-09 have none.
    pub fn schema_hash(self, kind: Kind) -> Option<&'static str> {
        self.entry.hashes[kind as usize].filter(|stamp| stamp.len() == 64)
    }

    /// Its types.
    pub fn layout(self) -> &'static Layout {
        self.entry.layout()
    }

    /// Whether both are equal, and have the same candidates.
    #[inline]
    #[doc(hidden)]
    pub fn is_identical(self, other: Self) -> bool {
        self == other
            && self.peers.len() == other.peers.len()
            && (self.peers.is_empty() || std::ptr::eq(self.peers, other.peers))
    }

    /// Every revision that this may stand for, oldest first. It is the last.
    pub fn candidates(self) -> Vec<Self> {
        let peers = self.peers.iter().map(|entry| Self::of(entry));
        if self.peers.is_empty() { vec![self] } else { peers.collect() }
    }

    /// A text that parses back to this revision, with the same candidates.
    pub fn designation(self) -> String {
        if let Some((_, text)) = self.entry.added {
            return text.to_owned();
        }
        let hashes = self.entry.hashes.into_iter().flatten();
        let mut found_by = hashes
            .filter(|hash| BY_HASH.get(hash).is_some_and(|f| std::ptr::eq(&f.1[..], self.peers)));
        found_by.next().unwrap_or(self.id()).to_owned()
    }

    /// A table by qualified name, provided that all candidates agree on its layout.
    #[inline]
    pub fn table(self, name: &str) -> Result<&'static TableDef> {
        let def = self.layout().table(name).ok_or_else(|| self.lacks(name, None))?;
        let agrees = |peer: &&Entry| peer.layout().table(name).is_some_and(|t| t.same_layout(def));
        // Roots are compared by hash when they are written, which needs no other layout.
        let same_hash = def.root_of.is_some_and(|kind| self.agrees_on(kind));
        if same_hash || self.peers.iter().all(agrees) { Ok(def) } else { Err(self.ambiguous(name)) }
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
        self.peers.iter().all(|peer| peer.hashes[kind as usize] == self.schema_hash(kind))
    }

    fn ambiguous(self, what: &str) -> Error {
        let (count, first) = (self.peers.len(), self.peers[0].id());
        error!(
            Revision,
            "this revision came from a hash that {count} revisions share ({first} to {self}), \
             and they disagree on {what}; name one of them by its id"
        )
    }

    #[doc(hidden)]
    pub fn identifier(self, kind: Kind) -> &'static [u8; 4] {
        let early = kind == Kind::Ttm && self.number() < FIRST_TTM;
        if early { EARLY_METAL_IDENTIFIER } else { kind.identifier() }
    }

    /// What a new file of `kind` must say to reopen as this revision, if that is known.
    #[doc(hidden)]
    pub fn stamp(self, kind: Kind) -> Result<Option<&'static str>> {
        if !self.agrees_on(kind) {
            return Err(self.ambiguous(&format!("the schema hash of .{kind} files")));
        }
        Ok(self.entry.hashes[kind as usize].or(self
            .entry
            .added
            .is_none()
            .then_some(self.entry.commit)))
    }

    fn by_date(date: &str) -> Result<Self> {
        Self::all().rfind(|revision| revision.date() <= date).ok_or_else(|| {
            error!(Revision, "{date} is before the first revision, of {}", ENTRIES[0].date)
        })
    }

    /// A commit or hash by its start, as people paste it from a log.
    fn by_prefix(prefix: &str) -> Option<Self> {
        let id = &prefix[..prefix.len().min(ID_DIGITS)];
        let commits = BY_COMMIT.iter().filter(|(commit, _)| commit.starts_with(id));
        let hashes = BY_HASH.keys().filter(|hash| hash.starts_with(prefix));
        let mut found = (commits.map(|(_, entry)| Self::of(entry)))
            .chain(hashes.filter_map(|hash| Self::by_hash(hash)));
        found.next().filter(|_| found.next().is_none())
    }
}

fn is_date(text: &str) -> bool {
    let part = |range: std::ops::Range<usize>| text.get(range)?.parse::<u16>().ok();
    let days = match (part(0..4), part(5..7)) {
        (Some(year), Some(2)) => 28 + u16::from(year % 4 == 0),
        (Some(_), Some(4 | 6 | 9 | 11)) => 30,
        (Some(_), Some(1..=12)) => 31,
        _ => 0,
    };
    matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _])
        && part(8..10).is_some_and(|day| (1..=days).contains(&day))
}

impl FromStr for Revision {
    type Err = Error;

    /// Takes an id or commit, a schema hash, a date (the revision in force at its end), `newest`,
    /// or the path of a schema.
    fn from_str(text: &str) -> Result<Self> {
        if let Some(entry) = BY_COMMIT.get(text) {
            return Ok(Self::of(entry));
        }
        if text.starts_with(added::MAGIC) {
            return added::parse(text);
        }
        let name = text.trim().to_ascii_lowercase();
        let found = match name.as_str() {
            "newest" | "latest" => Some(Self::newest()),
            date if is_date(date) => return Self::by_date(date),
            hash if hash.len() == 64 => Self::by_hash(hash),
            prefix if prefix.len() >= 7 && is_hex(prefix) => Self::by_prefix(prefix),
            _ => None,
        };
        let remembered = match found.is_none() && name.len() >= 7 && is_hex(&name) {
            true => added::all_remembered(&name)?,
            false => Vec::new(),
        };
        let found = found.or(remembered.first().copied().filter(|_| remembered.len() == 1));
        let path = Path::new(text);
        let is_schema = [".fbs", ".bfbs"].iter().any(|suffix| name.ends_with(suffix));
        if found.is_none() && (is_schema || path.exists()) {
            return Self::from_path(path);
        }
        found.ok_or_else(|| {
            error!(
                Revision,
                "unknown revision {}: expected an id such as {}, a schema hash, \
                 a date as YYYY-MM-DD or the path of a schema",
                quoted(text),
                Self::newest()
            )
        })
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
