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
use crate::loss::Loss;
use crate::names::{self, MANIFEST};
use crate::recipe::settings::Settings;
use crate::report::from_json;

/// The name of the journal, which holds the records that a run has made since it last saved the
/// manifest. Each line is JSON: a pair of a file and its record, or an [`Announcement`].
pub(crate) const JOURNAL: &str = ".ttflat-journal";

const VERSION: u64 = 1;

/// The most bytes in a manifest, which is enough for about 400,000 tensors.
const MAX_SIZE: usize = 512 << 20;

/// The array that a file was packed from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The tensor's name in the checkpoint.
    pub name: String,
    /// The array's type and shape.
    #[serde(flatten)]
    pub header: ArrayHeader,
    /// The XXH3 of the array's bytes.
    pub digest: String,
    /// Whether a transform or a recipe's steps made the array. If so, the header and the digest
    /// describe their result, and not the checkpoint's tensor.
    pub transformed: bool,
}

/// What is known about one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The array that the file was packed from.
    pub source: Origin,
    /// The settings that the file was packed with.
    pub settings: Settings,
    /// The file's size in bytes.
    pub size: u64,
    /// The XXH3 of the whole file.
    pub checksum: String,
    /// How far the stored values are from the source. It is `None` in a dry run, and after a
    /// conversion that may have rounded block floats a second time.
    pub error: Option<Loss>,
    /// Whether the file is left from an earlier run, and the last run did not ask for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub leftover: bool,
    /// If a transform made the values, the XXH3 of the checkpoint's tensor that the transform got.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_digest: Option<String>,
}

/// A journal line that is written before a file is replaced. The run may be killed before or after
/// the rename, so the record counts only if the file turns out to have its checksum.
#[derive(Serialize, Deserialize)]
pub(super) struct Announcement {
    pub expected: (String, Record),
}

/// The lines of a journal that parse as a `T`. Other lines are skipped, since a kill or a full disk
/// can cut the last one short.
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
    /// The record of each file, by the file's path from the manifest's folder.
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
    /// Parses a manifest, and adds the records in the `journal` of a run that did not finish.
    ///
    /// A damaged manifest is an error of the kind `Format`. One of a later version is an error of
    /// the kind `Value`, so that it is never replaced as if it were damaged.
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
    /// An empty cache.
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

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
