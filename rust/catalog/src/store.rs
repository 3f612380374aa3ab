//! Saves and loads schemas from outside the catalog. Each is a text file in the user's data folder,
//! named after its schema hash or commit.
//!
//! The text has the line `ttflat-schema 2`, then `KEY VALUE` lines, an empty line, and a listing.

use std::convert::Infallible;
use std::io::Write;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use ttflat_flat::AppendMap;
use ttflat_flat::schema::{Layout, Type};
use ttflat_support::{Error, Result, error, files, printable, quoted};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::history::{ADDED, RevisionEntry, SCHEMA_ID_SLOT, by_hash, link};
use crate::kind::Kind;
use crate::revision::Revision;

pub(crate) const MAGIC: &str = "ttflat-schema ";

/// The version of the format. Version 2 added attributes, fixed arrays and more kinds of union to
/// the listing, so every text of version 1 is also valid in version 2.
const VERSION: &str = "2";

/// Whether `text` has the form of a schema hash or a commit.
pub(crate) fn is_schema_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Parses a listing into a layout. Layouts are never freed, so they are cached: parsing the same
/// listing again uses no more memory, even if the listing is refused.
pub(crate) fn layout_of(listing: &[&str]) -> Result<&'static Layout> {
    static LAYOUTS: AppendMap<u128, Result<Layout>, 16> = AppendMap::new();
    let text = listing.join("\n");
    let linked = LAYOUTS.get_or_try_insert(xxh3_128(text.as_bytes()), || {
        Ok::<_, Error>(link(text.leak().lines().collect(), ADDED))
    })?;
    let layout = linked.as_ref().map_err(Error::repeated)?;
    check_roots(layout)?;
    Ok(layout)
}

fn check_roots(layout: &Layout) -> Result<()> {
    let roots: Vec<_> = Kind::ALL.iter().filter_map(|kind| layout.table(kind.root())).collect();
    if roots.is_empty() {
        let names = Kind::ALL.map(Kind::root).join(", ");
        return Err(error!(Format, "expected a schema with one of the root tables {names}"));
    }
    for root in roots {
        let second = root.fields().get(1).filter(|field| field.slot == SCHEMA_ID_SLOT);
        if !second.is_some_and(|field| matches!(field.ty, Type::String)) {
            return Err(error!(
                Format,
                "expected the second field of {} to be its hash, a string", root.name
            ));
        }
    }
    Ok(())
}

/// Returns an added revision that has `layout` and these schema ids. Revisions are cached, so equal
/// arguments give the same revision.
pub(crate) fn revision(
    source: &str,
    schema_ids: [Option<&str>; 3],
    layout: &'static Layout,
) -> Revision {
    static ENTRIES: AppendMap<(String, [Option<String>; 3], u128), RevisionEntry, 1024> =
        AppendMap::new();
    let source = printable(source.trim_end());
    let key = (
        source.clone(),
        schema_ids.map(|schema_id| schema_id.map(str::to_owned)),
        xxh3_128(layout.listing().as_bytes()),
    );
    let Ok(entry) = ENTRIES.get_or_try_insert(key, || {
        let schema_ids = schema_ids.map(|schema_id| Some(&*schema_id?.to_owned().leak()));
        let name = match schema_ids.into_iter().flatten().next() {
            Some(schema_id) => schema_id,
            None => format!("{:016x}", xxh3_64(layout.listing().as_bytes())).leak(),
        };
        Ok::<_, Infallible>(RevisionEntry::added(name, schema_ids, source.leak(), layout))
    });
    Revision::of(entry)
}

/// Parses the text format of an added schema.
pub(crate) fn parse(text: &str) -> Result<Revision> {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    match lines.next().and_then(|line| line.strip_prefix(MAGIC)) {
        Some("1" | VERSION) => {}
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
    let schema_ids =
        Kind::ALL.map(|kind| header.get(kind.name()).copied().filter(|text| is_schema_id(text)));
    let listing: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    Ok(revision(header.get("source").unwrap_or(&""), schema_ids, layout_of(&listing)?))
}

impl Revision {
    /// Serialises the revision as an id, a schema hash, or the whole text of an added schema.
    /// Parsing the result gives the same revision, with the same candidates.
    pub fn to_text(self) -> String {
        if self.source().is_some() {
            return self.to_full_text();
        }
        let mut hashes = self.entry.hashes.into_iter().flatten();
        let found_by = hashes.find(|hash| std::ptr::eq(&by_hash()[hash].entries[..], self.peers()));
        found_by.unwrap_or(self.id()).to_owned()
    }

    /// Serialises any revision in the format of an added schema, which needs no catalog.
    pub(crate) fn to_full_text(self) -> String {
        let source = self.source().unwrap_or(self.id());
        let mut text = format!("{MAGIC}{VERSION}\nsource {source}\n");
        for (kind, schema_id) in Kind::ALL.into_iter().zip(self.entry.hashes) {
            if let Some(schema_id) = schema_id {
                text += &format!("{kind} {schema_id}\n");
            }
        }
        text + "\n" + &self.layout().listing()
    }
}

pub(crate) const SUFFIX: &str = "schema";

/// The folder that stores the schemas that the user has added.
pub fn folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("ttflat").join("schemas"))
}

fn stored_path(kind: Kind, schema_id: &str) -> Option<PathBuf> {
    Some(folder()?.join(format!("{schema_id}.{kind}.{SUFFIX}")))
}

pub(crate) fn load(path: &Path) -> Result<Revision> {
    let bytes = files::load(path)?.to_vec();
    parse(&String::from_utf8_lossy(&bytes)).map_err(|error| error.in_file(path))
}

/// The schema that the user added for this schema id, if any.
pub(crate) fn find(kind: Kind, schema_id: &str) -> Result<Option<Revision>> {
    match stored_path(kind, schema_id) {
        Some(path) if path.is_file() => load(&path).map(Some),
        _ => Ok(None),
    }
}

/// Saves `schema` in the user's folder, so that files of `kind` with this schema id open with it.
pub(crate) fn save(schema: Revision, kind: Kind, schema_id: &str) -> Result<()> {
    let Some((folder, path)) = folder().zip(stored_path(kind, schema_id)) else {
        return Err(error!(Value, "there is no home folder to keep schemas in"));
    };
    std::fs::create_dir_all(&folder).map_err(|cause| Error::from(cause).in_file(&*folder))?;
    let write = |file: &mut std::fs::File| Ok(file.write_all(schema.to_text().as_bytes())?);
    files::replace(&path, write).map_err(|error| error.in_file(&*path))
}

fn stored_paths(prefix: &str) -> Vec<PathBuf> {
    let Some(Ok(entries)) = folder().map(std::fs::read_dir) else { return Vec::new() };
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        let path = entry.path();
        let is_schema = path.extension().is_some_and(|suffix| suffix == SUFFIX);
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_schema && name.starts_with(prefix) && !name.starts_with("._") {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

/// Loads each added schema whose hash or commit starts with `prefix`.
pub fn list(prefix: &str) -> Result<Vec<Revision>> {
    stored_paths(prefix).iter().map(|path| load(path)).collect()
}

/// Deletes the added schema whose hash or commit starts with `prefix`. Fails unless exactly one
/// schema matches. This works even if the schema's file is damaged.
pub fn remove(prefix: &str) -> Result<()> {
    match &stored_paths(&prefix.trim().to_ascii_lowercase())[..] {
        [path] if !prefix.trim().is_empty() => {
            std::fs::remove_file(path).map_err(|cause| Error::from(cause).in_file(&**path))
        }
        found => Err(error!(
            Revision,
            "expected the id of one added schema, but {} matches {}",
            quoted(prefix),
            found.len()
        )),
    }
}
