//! Finds the revision that a user names: by id, hash, date or the path of a schema.

use std::path::Path;
use std::str::FromStr;

use ttflat_support::{Error, Result, error, quoted};

use crate::history::{ID_DIGITS, by_commit, by_hash, entries};
use crate::kind::Kind;
use crate::revision::Revision;
use crate::schema_id::SchemaId;
use crate::{sources, store};

/// The fewest hex digits that are accepted as the prefix of a commit or hash.
const MIN_PREFIX: usize = 7;

impl Revision {
    /// Loads a schema from a `.bfbs`, a shared library that embeds one, a package folder with such
    /// a library, a root `.fbs`, or a tt-mlir checkout.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.extension().is_some_and(|suffix| suffix == store::SUFFIX) {
            return store::load(path);
        }
        let listing = sources::listing(path).map_err(|error| error.in_file(path))?;
        let layout = store::layout_of(&listing.lines().collect::<Vec<_>>());
        let layout = layout.map_err(|error| error.in_file(path))?;
        Ok(store::revision(&path.to_string_lossy(), [None; 3], layout))
    }

    /// Parses the result of [`Self::to_text`]. The text comes from data that may be untrusted,
    /// so it is never treated as a path.
    pub(crate) fn from_text(text: &str) -> Result<Self> {
        if text.starts_with(store::MAGIC) {
            return store::parse(text);
        }
        let known =
            by_commit().get(text).map(|entry| Self::of(entry)).or_else(|| Self::by_hash(text));
        known.ok_or_else(|| error!(Revision, "unknown revision {}; upgrade ttflat", quoted(text)))
    }

    /// Returns a revision that has this revision's layout, but writes `schema_id` as the schema
    /// hash or commit in files of `kind`.
    pub fn with_schema_id(self, kind: Kind, schema_id: &str) -> Result<Self> {
        let schema_id = schema_id.trim().to_ascii_lowercase();
        let root = self.table(kind.root())?;
        let has_hash = root.field(SchemaId::HASH_FIELD).is_some();
        let (digits, what) = if has_hash { (64, "schema hash") } else { (40, "commit") };
        let Some(parsed) = SchemaId::parse(&schema_id).filter(|_| schema_id.len() == digits) else {
            let found = quoted(&schema_id);
            return Err(error!(
                Value,
                "revision {self} takes a {what} of {digits} hex digits, found {found}"
            ));
        };
        if let Some(other) = parsed.kind().filter(|&other| other != kind) {
            return Err(error!(Value, "that is the hash of .{other} files, not of .{kind} files"));
        }
        match parsed.catalog_revision(kind) {
            Some(known) if known.table(kind.root())?.same_layout(root) => Ok(known),
            Some(known) if has_hash => Err(error!(
                Revision,
                "that is the hash of revision {known}, whose layout differs from that of {self}"
            )),
            _ => {
                let schema_ids = Kind::ALL.map(|other| (other == kind).then_some(&schema_id[..]));
                Ok(store::revision(self.source().unwrap_or(self.id()), schema_ids, self.layout()))
            }
        }
    }

    /// Returns the revision that writes `hash` into files of `kind`. If the hash is unknown,
    /// creates a revision with that hash and the newest layout.
    pub fn for_hash(kind: Kind, hash: &str) -> Result<Self> {
        match SchemaId::revision_of(&hash.trim().to_ascii_lowercase(), kind)? {
            Some(known) => Ok(known),
            None => Self::newest().with_schema_id(kind, hash),
        }
    }

    /// Guesses the revision of a file whose schema id is unknown. `patch` is the `version.patch` of
    /// the compiler that wrote the file, and the guess is the last revision that is not newer.
    ///
    /// `schema_id` narrows the choice: a hash selects the revisions that write hashes, and a commit
    /// selects the revisions that do not.
    pub fn nearest(patch: u32, schema_id: Option<SchemaId>) -> Self {
        let fits_schema_id = |revision: &Self| {
            let has_hash = revision.schema_hash(Kind::Ttnn).is_some();
            schema_id.is_none_or(|schema_id| matches!(schema_id, SchemaId::Hash(_)) == has_hash)
        };
        let older = Self::all()
            .filter(fits_schema_id)
            .rfind(|revision| patch == 0 || revision.patch() <= patch);
        older.or_else(|| Self::all().find(fits_schema_id)).unwrap_or_else(Self::newest)
    }
}

fn by_date(date: &str) -> Result<Revision> {
    let last = Revision::newest().date();
    if date > last {
        return Err(error!(
            Revision,
            "the catalog ends on {last}, so the revision of {date} is unknown; add that compiler's \
             schema with `ttflat schema add`, or name \"newest\" for the catalog's last"
        ));
    }
    Revision::all().rfind(|revision| revision.date() <= date).ok_or_else(|| {
        error!(Revision, "{date} is before the first revision, of {}", entries()[0].date)
    })
}

/// Finds the revision whose commit or hash starts with `prefix`, if there is exactly one. Schemas
/// that the user added are searched only if the catalog has no unique match.
fn by_prefix(prefix: &str) -> Result<Option<Revision>> {
    let id = &prefix[..prefix.len().min(ID_DIGITS)];
    let mut found = Vec::new();
    for (commit, entry) in by_commit() {
        if commit.starts_with(id) && prefix.len() != 64 {
            found.push(Revision::of(entry));
        }
    }
    found.extend(
        by_hash()
            .keys()
            .filter(|hash| hash.starts_with(prefix))
            .filter_map(|hash| Revision::by_hash(hash)),
    );
    if found.len() != 1 {
        found = store::list(prefix)?;
    }
    Ok(if let [only] = found[..] { Some(only) } else { None })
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

    /// Accepts a revision id or commit, a schema hash, `newest`, the path of a schema, or a date. A
    /// date gives the revision in force at the end of that day.
    fn from_str(text: &str) -> Result<Self> {
        if text == "newest" {
            return Ok(Self::newest());
        }
        if let Some(known) =
            by_commit().get(text).map(|entry| Self::of(entry)).or_else(|| Self::by_hash(text))
        {
            return Ok(known);
        }
        if text.starts_with(store::MAGIC) {
            return store::parse(text);
        }
        let name = text.trim().to_ascii_lowercase();
        if matches!(&name[..], "newest" | "latest") {
            return Ok(Self::newest());
        }
        if is_date(&name) {
            return by_date(&name);
        }
        let is_prefix =
            name.len() >= MIN_PREFIX && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_prefix && let Some(found) = by_prefix(&name)? {
            return Ok(found);
        }
        let is_schema =
            [".fbs", ".bfbs", ".so", ".dylib"].iter().any(|suffix| name.ends_with(suffix));
        if is_schema || Path::new(text).exists() {
            return Self::from_path(text);
        }
        Err(error!(
            Revision,
            "unknown revision {}: expected an id such as {}, a known schema hash, \
             a date as YYYY-MM-DD or the path of a schema",
            quoted(text),
            Self::newest()
        ))
    }
}
