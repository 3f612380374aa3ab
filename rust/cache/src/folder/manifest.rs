//! A cache's manifest, which records what each file was made from and how.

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
use crate::names::{self, MANIFEST};
use crate::recipe::settings::Settings;
use crate::report::from_json;
use ttflat_tensor::Loss;

/// The file name of the journal, which holds the records that a run has made since the manifest was
/// last saved. Each line is JSON: either a `[file name, record]` pair or an [`Announcement`].
pub(crate) const JOURNAL: &str = ".ttflat-journal";

const VERSION: u64 = 1;

/// The maximum size of a manifest in bytes. This is enough for about 400,000 tensors.
const MAX_SIZE: usize = 512 << 20;

/// The array that a file was packed from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The tensor's name in the checkpoint.
    pub name: String,
    /// The array's type and shape.
    #[serde(flatten)]
    pub header: ArrayHeader,
    /// The XXH3 hash of the array's bytes.
    pub digest: String,
    /// Whether a transform or a recipe's steps made the array. If so, `header` and `digest`
    /// describe the resulting array, and not the checkpoint's tensor.
    pub transformed: bool,
}

/// What a manifest records about one tensor file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The array that the file was packed from.
    pub source: Origin,
    /// The settings that the file was packed with.
    pub settings: Settings,
    /// The file's size in bytes.
    pub size: u64,
    /// The XXH3 hash of the whole file.
    pub checksum: String,
    /// How far the stored values are from the source. It is `None` in a dry run, and after a
    /// conversion that may have rounded block floats a second time.
    pub error: Option<Loss>,
    /// Whether the file is left from an earlier run, and the last run did not ask for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leftover: bool,
    /// The XXH3 hash of the transform's input, or `None` if no transform made the values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_digest: Option<String>,
}

/// A journal line with the record that a file will have once it is replaced. The run may be killed
/// before or after the rename, so the record is used only if its checksum matches the file.
#[derive(Serialize, Deserialize)]
pub(super) struct Announcement {
    pub expected: (String, Record),
}

/// Yields the journal's lines that parse as a `T`. Other lines are skipped, since a killed run or a
/// full disk can leave the last line incomplete.
fn journal_lines<T: DeserializeOwned>(journal: &[u8]) -> impl Iterator<Item = T> {
    journal.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

/// Whether the last run that changed a folder finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StateFlags", into = "StateFlags")]
pub enum FolderState {
    /// No run is under way, and the last one finished.
    Complete,
    /// A run has begun to change the folder, and has not finished. Files may be missing.
    Unfinished,
    /// An in-place conversion has not finished. Every file is valid for either the old mesh or the
    /// new mesh, so running the conversion again on this folder completes it.
    Converting,
}

/// The serialized form of a [`FolderState`] in a manifest.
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
    /// The journal contents that mark an in-place conversion in a folder with no manifest.
    const CONVERTING: &[u8] = b"{\"version\": 1, \"converting\": true}\n";

    /// Reads the state of a folder that has no manifest. In such a folder, only the journal shows
    /// that a run is unfinished.
    pub(crate) fn from_journal(folder: &Path) -> Self {
        match load_regular(&folder.join(JOURNAL)) {
            Ok(journal) if journal == Self::CONVERTING => Self::Converting,
            Ok(_) => Self::Unfinished,
            Err(_) => Self::Complete,
        }
    }

    /// The journal contents that record this unfinished state in a folder with no manifest.
    pub(crate) fn to_journal(self) -> &'static [u8] {
        if self == Self::Converting { Self::CONVERTING } else { b"" }
    }
}

/// The contents of [`MANIFEST`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    /// Whether the last run that changed the cache finished.
    #[serde(flatten)]
    pub state: FolderState,
    /// The record of each file, keyed by the file's path relative to the manifest's folder.
    pub files: BTreeMap<String, Record>,
    /// For each file that was made with steps, the names of the source tensors and the steps.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) steps: BTreeMap<String, Input>,
    /// The `description` of the recipe that the cache was last packed with.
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
    /// Parses a manifest, and adds the records in the `journal` of a run that did not finish.
    ///
    /// A damaged manifest gives a `Format` error. A manifest of a later version gives a `Value`
    /// error, so that callers do not mistake it for a damaged manifest and replace it.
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

    /// Loads the manifest in `folder` and applies the journal. Returns `None` if there is no
    /// manifest.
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

/// Identifies the on-disk state of a manifest and its journal, to detect a change to either file.
type ManifestVersion = (SourceFile, Option<SourceFile>);

/// Keeps the manifest that was read last, for work that looks up many files one by one.
///
/// Otherwise, looking up n files would parse a manifest of n records n times. `benches/growth.py`
/// checks that the time to check or convert files one by one grows linearly.
#[derive(Debug, Default)]
pub struct ManifestCache(Mutex<Option<(ManifestVersion, Arc<Manifest>)>>);

impl ManifestCache {
    /// Makes a `ManifestCache` that holds no manifest yet.
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// Returns the cached manifest if it belongs to `folder` and has not changed on disk. Otherwise
    /// calls [`Manifest::load`], and caches the result.
    pub(crate) fn load(&self, folder: &Path) -> Result<Option<Arc<Manifest>>> {
        let Ok(source) = SourceFile::new(&folder.join(MANIFEST)) else {
            return Ok(Manifest::load(folder)?.map(Arc::new));
        };
        let version = (source, SourceFile::new(&folder.join(JOURNAL)).ok());
        // Only `try_lock` is used, so a child that was forked while the mutex was held cannot hang.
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
