//! The user's folder of added schemas, each remembered for one schema hash or commit.

use std::io::Write;
use std::path::{Path, PathBuf};

use ttflat_support::{Error, Kind, Result, error, files, quoted};

use super::added;
use super::revision::Revision;

pub(super) const SUFFIX: &str = "schema";

/// Where remembered schemas are kept.
pub fn folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("ttflat").join("schemas"))
}

fn stored_path(kind: Kind, stamp: &str) -> Option<PathBuf> {
    Some(folder()?.join(format!("{stamp}.{kind}.{SUFFIX}")))
}

pub(super) fn load(path: &Path) -> Result<Revision> {
    let bytes = files::load(path)?.to_vec();
    added::parse(&String::from_utf8_lossy(&bytes)).map_err(|error| error.in_file(path))
}

/// The schema that the user added for this stamp, if any.
pub(super) fn remembered(kind: Kind, stamp: &str) -> Result<Option<Revision>> {
    match stored_path(kind, stamp) {
        Some(path) if path.is_file() => load(&path).map(Some),
        _ => Ok(None),
    }
}

/// Keeps `schema` for the files of `kind` that have this stamp.
pub(crate) fn save(schema: Revision, kind: Kind, stamp: &str) -> Result<()> {
    let Some((folder, path)) = folder().zip(stored_path(kind, stamp)) else {
        return Err(error!(Value, "there is no home folder to keep schemas in"));
    };
    std::fs::create_dir_all(&folder).map_err(|cause| Error::from(cause).in_file(&*folder))?;
    let write = |file: &mut std::fs::File| Ok(file.write_all(schema.designation().as_bytes())?);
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

/// Every schema that the user added whose hash or commit starts with `prefix`.
pub fn list(prefix: &str) -> Result<Vec<Revision>> {
    stored_paths(prefix).iter().map(|path| load(path)).collect()
}

/// Forgets the one added schema whose hash or commit starts with `prefix`, even a damaged one.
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
