//! Schemas from outside the catalog, and their text form.
//!
//! That is the line `ttflat-schema 1`, `KEY VALUE` lines, an empty line, then a listing.

use std::convert::Infallible;

use foldhash::HashMap;
use ttflat_support::{Kind, Result, error, printable, quoted};
use xxhash_rust::xxh3::xxh3_64;

use super::catalog::{Entry, by_hash};
use super::layout::{Layout, Type};
use super::listing::digest;
use super::revision::Revision;
use crate::append_map::AppendMap;

pub(super) const MAGIC: &str = "ttflat-schema ";
const VERSION: &str = "1";

/// The slot of the schema hash or commit, in the root table of every revision.
pub(super) const STAMP_SLOT: u16 = 1;

/// Whether `text` has the form of a schema hash or a commit.
pub(super) fn is_stamp(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The layout of a listing. Each is kept once, however many stamps it has.
pub(super) fn layout_of(listing: &[&str]) -> Result<&'static Layout> {
    static LAYOUTS: AppendMap<u128, Layout, 16> = AppendMap::new();
    LAYOUTS.get_or_try_insert(digest(listing), || {
        let layout = Layout::parse(listing.join("\n").leak().lines().collect())?;
        check_roots(&layout)?;
        Ok(layout)
    })
}

fn check_roots(layout: &Layout) -> Result<()> {
    let roots: Vec<_> = Kind::ALL.iter().filter_map(|kind| layout.table(kind.root())).collect();
    if roots.is_empty() {
        let names = Kind::ALL.map(Kind::root).join(", ");
        return Err(error!(Format, "expected a schema with one of the root tables {names}"));
    }
    for root in roots {
        let second = root.fields().get(1).filter(|field| field.slot == STAMP_SLOT);
        if !second.is_some_and(|field| matches!(field.ty, Type::String)) {
            return Err(error!(
                Format,
                "expected the second field of {} to be its hash, a string", root.name
            ));
        }
    }
    Ok(())
}

/// The revision that writes `layout` with these stamps. Equal arguments give the same one.
pub(super) fn revision(
    source: &str,
    stamps: [Option<&str>; 3],
    layout: &'static Layout,
) -> Revision {
    static ENTRIES: AppendMap<(String, [Option<String>; 3], u128), Entry, 1024> = AppendMap::new();
    let source = printable(source.trim_end());
    let key = (source.clone(), stamps.map(|stamp| stamp.map(str::to_owned)), layout.digest);
    let Ok(entry) = ENTRIES.get_or_try_insert(key, || {
        let stamps = stamps.map(|stamp| Some(&*stamp?.to_owned().leak()));
        let name = match stamps.into_iter().flatten().next() {
            Some(stamp) => stamp,
            None => format!("{:016x}", xxh3_64(layout.listing().as_bytes())).leak(),
        };
        Ok::<_, Infallible>(Entry::added(name, stamps, source.leak(), layout))
    });
    Revision::of(entry)
}

/// The revision that a text describes.
pub(super) fn parse(text: &str) -> Result<Revision> {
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
    let stamps =
        Kind::ALL.map(|kind| header.get(kind.name()).copied().filter(|text| is_stamp(text)));
    let listing: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    Ok(revision(header.get("source").unwrap_or(&""), stamps, layout_of(&listing)?))
}

impl Revision {
    /// A text that parses back to this revision, with the same candidates.
    pub fn designation(self) -> String {
        let Some(source) = self.source() else {
            let mut hashes = self.entry.hashes.into_iter().flatten();
            let found_by =
                hashes.find(|hash| std::ptr::eq(&by_hash()[hash].entries[..], self.peers));
            return found_by.unwrap_or(self.id()).to_owned();
        };
        let mut text = format!("{MAGIC}{VERSION}\nsource {source}\n");
        for (kind, stamp) in Kind::ALL.into_iter().zip(self.entry.hashes) {
            if let Some(stamp) = stamp {
                text += &format!("{kind} {stamp}\n");
            }
        }
        text + "\n" + &self.layout().listing()
    }
}
