//! The metadata of a batch file: what its messages are, and the index of its record batches.

use std::collections::BTreeMap;
use std::fmt;

use ttflat_support::sniff::BATCH_VERSION_KEY;
use ttflat_support::{Error, Result, error, quoted};
use xxhash_rust::xxh3::Xxh3;

use crate::batch::to_arrow::TABLE_KEY;
use crate::schema::MessageType;

const VERSION: &str = "1";
const LAYOUT_KEY: &str = "ttflat.layout";

/// The key of the [`Index`] in the metadata of the file's footer. Other programs keep the metadata
/// of the schema when they rewrite a file, but drop this.
pub(super) const INDEX_KEY: &str = "ttflat.index";

/// The error for a batch file whose structure is broken.
#[cold]
pub(super) fn damaged(cause: impl fmt::Display) -> Error {
    // Arrow's verifier puts each step of its path on a line of its own.
    let cause = cause.to_string();
    error!(Format, "this batch file is damaged: {}", cause.lines().next().unwrap_or_default())
}

/// What a batch file says about its messages. These are ttflat's keys in the metadata of its Arrow
/// schema.
#[derive(Debug)]
pub struct FileMetadata(pub(super) BTreeMap<String, String>);

impl FileMetadata {
    pub(super) fn of(ty: MessageType) -> Self {
        let mut entries =
            vec![(BATCH_VERSION_KEY, VERSION.into()), (TABLE_KEY, ty.def.name.into())];
        if let Some(schema) = ty.schema() {
            let layout = schema.layout_text();
            entries.extend(schema.arrow_metadata(ty.def).filter(|(_, name)| *name != layout));
            entries.push((LAYOUT_KEY, layout));
        }
        Self(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// Fails unless `entries` are those of a batch file that this release can read.
    pub(super) fn parse<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let own = entries.filter(|(key, _)| key.starts_with("ttflat."));
        let this = Self(own.map(|(key, value)| (key.to_owned(), value.to_owned())).collect());
        match this.get(BATCH_VERSION_KEY) {
            Some(VERSION) if this.get(TABLE_KEY).is_some() => Ok(this),
            Some(VERSION) => Err(damaged("it names no table")),
            Some(other) => Err(error!(
                Format,
                "this batch file is in format {}; upgrade ttflat to read it",
                quoted(other)
            )),
            None => Err(error!(
                Format,
                "expected a batch file, found an Arrow table without the metadata of one; \
                 dumps_many takes a table of fields, and loads_many a column of messages"
            )),
        }
    }

    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// The qualified name of the messages' table.
    pub fn table(&self) -> &str {
        self.get(TABLE_KEY).unwrap_or_default()
    }

    /// The schema, as [`SchemaSource::layout_text`](crate::schema::SchemaSource::layout_text) gave
    /// it. There is none if each message is a file that names its own schema.
    pub fn layout(&self) -> Option<&str> {
        self.get(LAYOUT_KEY)
    }

    pub(super) fn checksum(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for text in self.0.iter().flat_map(|(key, value)| [key, value]) {
            hasher.update(text.as_bytes());
            hasher.update(&[0]);
        }
        hasher.digest()
    }
}

/// What the index says about one record batch.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub rows: usize,
    /// The total size of the messages.
    pub size: usize,
    /// The XXH3 hash of the messages.
    pub checksum: u64,
}

/// The index lets a file open without a look at any record batch, and lets damage be noticed that
/// leaves the messages valid.
pub(super) struct Index {
    pub metadata_checksum: u64,
    pub entries: Vec<Entry>,
}

impl Index {
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        let metadata_checksum = u64::from_str_radix(lines.next()?, 16).ok()?;
        let entry = |line: &str| {
            let mut words = line.splitn(3, ' ');
            let (rows, size) = (words.next()?.parse().ok()?, words.next()?.parse().ok()?);
            Some(Entry { rows, size, checksum: u64::from_str_radix(words.next()?, 16).ok()? })
        };
        Some(Self { metadata_checksum, entries: lines.map(entry).collect::<Option<_>>()? })
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:016x}", self.metadata_checksum)?;
        let mut entries = self.entries.iter();
        entries.try_for_each(|entry| {
            writeln!(f, "{} {} {:016x}", entry.rows, entry.size, entry.checksum)
        })
    }
}
