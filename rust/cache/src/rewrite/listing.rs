//! Keeps the manifests of a conversion's outputs true.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ttflat_support::Result;

use crate::checkpoint::steps::Input;
use crate::folder::scan::enclosing;
use crate::{Manifest, ManifestWriter, Record};

/// The place of a file in a manifest.
pub(super) struct Listing {
    pub folder: PathBuf,
    pub name: String,
}

/// The place of `file` in the nearest manifest above it, if that lists it.
pub(super) fn existing_listing(file: &Path) -> Option<Listing> {
    let (folder, name) = enclosing(file)?;
    let manifest = Manifest::load_shared(&folder).ok()??;
    manifest.files.contains_key(&name).then_some(Listing { folder, name })
}

/// A folder that this run has locked.
pub(super) struct Locked {
    pub writer: ManifestWriter,
    /// Whether its cache is complete once this run has ended.
    pub ends_complete: bool,
}

/// The folders that a run has locked. A file with no listing changes none of their manifests.
pub(super) struct Folders(pub BTreeMap<PathBuf, Locked>);

impl Folders {
    fn writer_of<'l>(
        &mut self,
        listing: Option<&'l Listing>,
    ) -> Option<(&mut ManifestWriter, &'l String)> {
        let Listing { folder, name } = listing?;
        Some((&mut self.0.get_mut(folder)?.writer, name))
    }

    /// Journals the record of a file that is written but has no name yet.
    pub fn expect(&mut self, listing: Option<&Listing>, record: Option<&Record>) -> Result<()> {
        let listed = self.writer_of(listing).zip(record);
        listed.map_or(Ok(()), |((writer, name), record)| writer.expect(name, record))
    }

    /// Waits until the journals are on the disk.
    pub fn flush(&self) -> Result<()> {
        self.0.values().try_for_each(|locked| locked.writer.flush())
    }

    /// Lists a file that has got its name.
    pub fn list(
        &mut self,
        listing: Option<&Listing>,
        record: Option<Record>,
        steps: Option<Input>,
    ) {
        let Some((writer, name)) = self.writer_of(listing) else { return };
        writer.forget(name);
        writer.manifest.files.extend(record.map(|record| (name.clone(), record)));
        writer.manifest.steps.remove(name);
        writer.manifest.steps.extend(steps.map(|steps| (name.clone(), steps)));
    }

    /// Saves the manifests, and ends the run.
    pub fn close(self) -> Result<()> {
        self.0.into_values().try_for_each(|locked| locked.writer.close(locked.ends_complete))
    }
}
