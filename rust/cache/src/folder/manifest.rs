//! What a cache's files were made from, and how.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ttflat_support::files::{self, SourceFile, load_regular};
use ttflat_support::{Error, Result, error};

use crate::array::ArrayHeader;
use crate::checkpoint::steps::Input;
use crate::digest::checksum;
use crate::loss::Loss;
use crate::names::{self, MANIFEST};
use crate::recipe::settings::Settings;
use crate::report::from_json;

/// Records that a run has made since it last wrote the manifest. Each line is a JSON pair of a
/// file and its record, or an [`Announcement`].
pub(crate) const JOURNAL: &str = ".ttflat-journal";

const VERSION: u64 = 1;

/// Room for some 400,000 tensors.
const MAX_SIZE: usize = 512 << 20;

/// The array that a file was packed from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// Its name in the checkpoint.
    pub name: String,
    /// Its type and shape.
    #[serde(flatten)]
    pub header: ArrayHeader,
    /// The XXH3 of its bytes.
    pub digest: String,
    /// Whether the array is what a callback or a recipe's steps made of the checkpoint's.
    pub transformed: bool,
}

/// What is known about one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// What it was made from.
    pub source: Origin,
    /// How it was made.
    pub settings: Settings,
    /// Its size in bytes.
    pub size: u64,
    /// The XXH3 of the whole file.
    pub checksum: String,
    /// Its error; unknown once a conversion has regrouped its block floats.
    pub error: Option<Loss>,
    /// Whether the last run into this folder did not ask for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leftover: bool,
    /// If a transform made its values, the XXH3 of the checkpoint's tensor that went in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_digest: Option<String>,
}

/// A file that is about to be replaced. The record is true if the file turns out to have its checksum.
#[derive(Serialize, Deserialize)]
pub(super) struct Announcement {
    pub expected: (String, Record),
}

/// The lines of a journal that are a `T`. A kill or a full disk can tear the last one.
fn journal_lines<T: DeserializeOwned>(journal: &[u8]) -> impl Iterator<Item = T> {
    journal.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

/// Whether the last run that changed a folder came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StateFlags", into = "StateFlags")]
pub enum FolderState {
    /// No run is under way, and the last one finished.
    Complete,
    /// A run has begun to change the folder, and has not finished. Files may be missing.
    Unfinished,
    /// A conversion in place has not finished. Every file is sound, for either the old mesh or the
    /// new one, so the conversion can resume from the folder itself.
    Converting,
}

/// How a manifest spells a [`FolderState`].
#[derive(Serialize, Deserialize)]
struct StateFlags {
    complete: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    converting: bool,
}

impl From<StateFlags> for FolderState {
    fn from(flags: StateFlags) -> Self {
        match flags {
            StateFlags { converting: true, .. } => Self::Converting,
            StateFlags { complete: true, .. } => Self::Complete,
            _ => Self::Unfinished,
        }
    }
}

impl From<FolderState> for StateFlags {
    fn from(state: FolderState) -> Self {
        Self {
            complete: state == FolderState::Complete,
            converting: state == FolderState::Converting,
        }
    }
}

impl FolderState {
    /// The whole journal of a conversion in place, in a folder with no manifest.
    const CONVERTING: &[u8] = b"{\"version\": 1, \"converting\": true}\n";

    /// The state of a folder that has no manifest, where only a journal can mark a run.
    pub(crate) fn from_journal(folder: &Path) -> Self {
        match load_regular(&folder.join(JOURNAL)) {
            Ok(journal) if journal == Self::CONVERTING => Self::Converting,
            Ok(_) => Self::Unfinished,
            Err(_) => Self::Complete,
        }
    }

    /// The journal that marks an unfinished run in a folder that has no manifest.
    pub(crate) fn to_journal(self) -> &'static [u8] {
        if self == Self::Converting { Self::CONVERTING } else { b"" }
    }
}

/// The contents of [`MANIFEST`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    /// Whether the last run that changed the cache came to its end.
    #[serde(flatten)]
    pub state: FolderState,
    /// Each file, by its path from the manifest's folder.
    pub files: BTreeMap<String, Record>,
    /// For each file that a recipe's steps made, its tensors and those steps.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) steps: BTreeMap<String, Input>,
    /// The `description` of the last recipe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            version: VERSION,
            state: FolderState::Complete,
            files: BTreeMap::new(),
            steps: BTreeMap::new(),
            description: None,
        }
    }
}

impl Manifest {
    /// Reads a manifest, and the journal of a run that did not finish it.
    ///
    /// Damage is an error of the kind `Format`, and a later version one of the kind `Value`.
    pub fn parse(text: &[u8], journal: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        if text.len().max(journal.len()) > MAX_SIZE {
            return Err(error!(Limit, "a manifest may have at most {MAX_SIZE} bytes"));
        }
        let Versioned { version } = from_json(text, "a manifest")?;
        if version != VERSION {
            return Err(error!(
                Value,
                "expected a manifest of version {VERSION}, found {version}; upgrade ttflat"
            ));
        }
        let mut manifest: Self = from_json(text, "a manifest")?;
        if manifest.state != FolderState::Complete {
            manifest.files.extend(journal_lines::<(_, _)>(journal));
        }
        for name in manifest.files.keys() {
            names::check_inside(name).map_err(Error::into_format_error)?;
        }
        Ok(manifest)
    }

    /// The manifest in `folder`, if it has one.
    pub fn load(folder: impl AsRef<Path>) -> Result<Option<Self>> {
        let folder = folder.as_ref();
        let path = &*folder.join(MANIFEST);
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let journal = load_regular(&folder.join(JOURNAL)).unwrap_or_default();
        let mut manifest =
            Self::parse(&load_regular(path)?, &journal).map_err(|error| error.in_file(path))?;
        for Announcement { expected: (name, record) } in journal_lines(&journal) {
            names::check_inside(&name).map_err(|error| error.into_format_error().in_file(path))?;
            match checksum(&folder.join(&name)) {
                Ok(found) if found == record.checksum => drop(manifest.files.insert(name, record)),
                Err(error) if error.is_fatal() => return Err(error),
                _ => {}
            }
        }
        Ok(Some(manifest))
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let path = &*folder.join(MANIFEST);
        let write = |file: &mut std::fs::File| {
            let mut file = std::io::BufWriter::new(file);
            serde_json::to_writer_pretty(&mut file, self).map_err(std::io::Error::from)?;
            Ok(file.write_all(b"\n").and_then(|()| file.flush())?)
        };
        files::replace(path, write).map_err(|error| error.in_file(path))
    }
}

/// The versions of a manifest and of its journal.
type ManifestVersion = (SourceFile, Option<SourceFile>);

/// Keeps the manifest that was read last, for work that looks up many files one by one.
///
/// Without it, each of a cache's n files would parse a manifest of n records. `benches/growth.py`
/// checks that the time to check or convert such files grows linearly.
#[derive(Debug, Default)]
pub struct ManifestCache(Mutex<Option<(ManifestVersion, Arc<Manifest>)>>);

impl ManifestCache {
    /// [`Manifest::load`], unless the manifest is the last one read and has not changed since.
    pub(crate) fn load(&self, folder: &Path) -> Result<Option<Arc<Manifest>>> {
        let Ok(source) = SourceFile::new(&folder.join(MANIFEST)) else {
            return Ok(Manifest::load(folder)?.map(Arc::new));
        };
        let version = (source, SourceFile::new(&folder.join(JOURNAL)).ok());
        // Nothing waits for the lock, so a forked child cannot hang on it.
        if let Ok(last) = self.0.try_lock()
            && let Some((known, manifest)) = &*last
            && *known == version
        {
            return Ok(Some(Arc::clone(manifest)));
        }
        let manifest = Manifest::load(folder)?.map(Arc::new);
        if let Ok(mut last) = self.0.try_lock() {
            *last = manifest.clone().map(|manifest| (version, manifest));
        }
        Ok(manifest)
    }
}
