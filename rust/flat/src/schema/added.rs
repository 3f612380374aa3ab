//! Schemas from outside the catalog, and the user's folder of remembered ones.
//!
//! Each is a text: the line `ttflat-schema 1`, `KEY VALUE` lines, an empty line, then a listing.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use ttflat_support::{Kind, Result, error, files, printable, quoted};
use xxhash_rust::xxh3::xxh3_64;

use super::catalog::Entry;
use super::{Layout, Revision, Stamp, Type, flatc};
use crate::{Binary, OpenOptions};

pub(super) const MAGIC: &str = "ttflat-schema ";
const VERSION: &str = "1";
const SUFFIX: &str = "schema";

fn compose(source: &str, stamp: Option<(Kind, &str)>, listing: &str) -> String {
    let stamp = stamp.map(|(kind, stamp)| format!("{kind} {stamp}\n")).unwrap_or_default();
    format!("{MAGIC}{VERSION}\nsource {}\n{stamp}\n{listing}", printable(source))
}

/// The revision that a text describes. Equal texts give the same one.
pub(super) fn parse(text: &str) -> Result<Revision> {
    static PARSED: Mutex<Option<HashMap<&str, &Entry>>> = Mutex::new(None);
    let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(entry) = parsed.get_or_insert_default().get(text) {
        return Ok(Revision::of(entry));
    }
    let text: &'static str = text.to_owned().leak();
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    match lines.next().and_then(|line| line.strip_prefix(MAGIC)) {
        Some(VERSION) => {}
        Some(other) => {
            return Err(error!(
                Format,
                "this schema is in format {}; upgrade ttflat to read it",
                quoted(other)
            ));
        }
        None => return Err(error!(Format, "expected the line \"{MAGIC}{VERSION}\"")),
    }
    let header: HashMap<_, _> = lines.by_ref().map_while(|line| line.split_once(' ')).collect();
    let stamps = Kind::ALL
        .map(|kind| header.get(kind.name()).copied().filter(|s| Stamp::parse(s).is_some()));
    let layout = Layout::parse(lines.filter(|line| !line.is_empty()).collect())?;

    let roots: Vec<_> = Kind::ALL.iter().filter_map(|kind| layout.table(kind.root())).collect();
    if roots.is_empty() {
        let names = Kind::ALL.map(Kind::root).join(", ");
        return Err(error!(Format, "expected a schema with one of the root tables {names}"));
    }
    for root in roots {
        let second = root.fields().get(1).filter(|field| field.slot == Stamp::SLOT);
        if !second.is_some_and(|field| matches!(field.ty, Type::String)) {
            return Err(error!(
                Format,
                "expected the second field of {} to be its hash, a string", root.name
            ));
        }
    }
    let digest = || &*format!("{:016x}", xxh3_64(layout.listing().as_bytes())).leak();
    let name = stamps.into_iter().flatten().next().unwrap_or_else(digest);
    let entry = Box::leak(Box::new(Entry::added(
        name,
        stamps,
        header.get("source").unwrap_or(&""),
        text,
        layout,
    )));
    parsed.get_or_insert_default().insert(text, entry);
    Ok(Revision::of(entry))
}

/// Where remembered schemas are kept.
pub fn folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("ttflat").join("schemas"))
}

fn stored_path(kind: Kind, stamp: &str) -> Option<PathBuf> {
    Some(folder()?.join(format!("{stamp}.{kind}.{SUFFIX}")))
}

fn load(path: &Path) -> Result<Revision> {
    parse(&String::from_utf8_lossy(&files::load(path)?)).map_err(|error| error.in_file(path))
}

/// The schema that the user added for this stamp, if any.
pub(super) fn remembered(kind: Kind, stamp: Stamp) -> Result<Option<Revision>> {
    let (Stamp::Hash(text) | Stamp::Commit(text)) = stamp;
    stored_path(kind, text).filter(|path| path.is_file()).map(|path| load(&path)).transpose()
}

fn stored_paths(prefix: &str) -> Vec<PathBuf> {
    let entries =
        folder().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    let mut paths: Vec<_> = wanted.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|suffix| suffix == SUFFIX));
    paths.sort();
    paths
}

/// Every schema that the user added whose hash or commit starts with `prefix`.
pub fn all_remembered(prefix: &str) -> Result<Vec<Revision>> {
    stored_paths(prefix).iter().map(|path| load(path)).collect()
}

/// From now on, files with the hash of `like` open with `schema`. It must verify `like`.
pub fn remember(schema: Revision, like: &Path) -> Result<Revision> {
    let binary = Binary::open(like, OpenOptions { revision: Some(schema), verify: true })?;
    let (kind, text) = (binary.kind(), binary.stamp()?);
    let Some(stamp) = Stamp::parse(text) else {
        return Err(error!(Value, "it has no hash to remember a schema by, only {}", quoted(text))
            .in_file(like));
    };
    if let Some(known) = stamp.catalog_revision(kind).filter(|_| matches!(stamp, Stamp::Hash(_))) {
        return Err(error!(Value, "its hash is already known, as revision {known}").in_file(like));
    }
    let stored = schema.with_stamp(kind, text)?;
    let path = stored_path(kind, text)
        .ok_or_else(|| error!(Value, "there is no home folder to keep schemas in"))?;
    let parent = path.parent().unwrap_or(&path);
    std::fs::create_dir_all(parent)
        .map_err(|cause| ttflat_support::Error::from(cause).in_file(parent))?;
    files::save_bytes(&path, stored.designation().as_bytes())?;
    Ok(stored)
}

/// Forgets the one added schema whose hash or commit starts with `prefix`, even a damaged one.
pub fn forget(prefix: &str) -> Result<()> {
    match &stored_paths(&prefix.trim().to_ascii_lowercase())[..] {
        [path] if !prefix.trim().is_empty() => std::fs::remove_file(path)
            .map_err(|cause| ttflat_support::Error::from(cause).in_file(&**path)),
        found => Err(error!(
            Revision,
            "expected the id of one added schema, but {} matches {}",
            quoted(prefix),
            found.len()
        )),
    }
}

impl Revision {
    /// The schema in a `.bfbs`, a root `.fbs` or a tt-mlir checkout. The last two need flatc.
    pub fn from_path(path: &Path) -> Result<Self> {
        if path.extension().is_some_and(|suffix| suffix == SUFFIX) {
            return load(path);
        }
        (flatc::listing(path)
            .and_then(|listing| parse(&compose(&path.to_string_lossy(), None, &listing))))
        .map_err(|error| error.in_file(path))
    }

    /// The same layout, for files of `kind` with another schema hash or commit.
    pub fn with_stamp(self, kind: Kind, stamp: &str) -> Result<Self> {
        let stamp = stamp.trim().to_ascii_lowercase();
        let root = self.table(kind.root())?;
        let (digits, what) = if root.field(Stamp::HASH_FIELD).is_some() {
            (64, "schema hash")
        } else {
            (40, "commit")
        };
        let Some(parsed) = Stamp::parse(&stamp).filter(|_| stamp.len() == digits) else {
            return Err(error!(
                Value,
                "revision {self} takes a {what} of {digits} hex digits, found {}",
                quoted(&stamp)
            ));
        };
        if let Some(other) = parsed.kind().filter(|&other| other != kind) {
            return Err(error!(Value, "that is the hash of .{other} files, not of .{kind} files"));
        }
        match parsed.catalog_revision(kind) {
            Some(known) if known.table(kind.root())?.same_layout(root) => Ok(known),
            Some(known) if digits == 64 => Err(error!(
                Revision,
                "that is the hash of revision {known}, whose layout differs from that of {self}"
            )),
            _ => parse(&compose(
                self.source().unwrap_or(self.id()),
                Some((kind, &stamp)),
                &self.layout().listing(),
            )),
        }
    }

    /// The revision that writes this schema hash or, if none is known, the newest layout with it.
    pub fn for_hash(kind: Kind, hash: &str) -> Result<Self> {
        let hash = hash.trim().to_ascii_lowercase();
        let known = Stamp::parse(&hash).map_or(Ok(None), |stamp| stamp.revision(kind))?;
        known.map_or_else(|| Self::newest().with_stamp(kind, &hash), Ok)
    }
}
