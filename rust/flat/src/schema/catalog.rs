//! The bundled history of tt-mlir's schemas, from `rust/flat/catalog`.
//!
//! Everything is parsed on first use and without a lock, which a forked child might inherit held.

use std::ops::Range;

use foldhash::HashMap;
use once_cell::race::OnceBox;
use ttflat_support::Kind;

use super::layout::Layout;

const REVISIONS: &str = include_str!("../../catalog/revisions.txt");
const COMMITS: &str = include_str!("../../catalog/commits.txt");
const TYPES: &str = include_str!("../../catalog/types.txt");

/// How many digits of a commit make an id.
pub(super) const ID_DIGITS: usize = 10;

/// One revision.
pub(super) struct Entry {
    /// Its place in the catalog. An added schema comes after all of them.
    pub number: usize,
    pub commit: &'static str,
    pub date: &'static str,
    pub patch: u32,
    /// The schema hash of each kind of file. An added schema may have a commit in place of one.
    pub hashes: [Option<&'static str>; 3],
    /// For an added schema, where it came from.
    pub source: Option<&'static str>,
    layout: OnceBox<&'static Layout>,
    outline: OnceBox<Layout>,
}

impl Entry {
    /// A schema from outside the catalog.
    pub fn added(
        name: &'static str,
        stamps: [Option<&'static str>; 3],
        source: &'static str,
        layout: &'static Layout,
    ) -> Self {
        Self {
            number: usize::MAX,
            commit: name,
            date: "",
            patch: 0,
            hashes: stamps,
            source: Some(source),
            layout: OnceBox::with_value(Box::new(layout)),
            outline: OnceBox::new(),
        }
    }

    pub fn id(&self) -> &'static str {
        &self.commit[..ID_DIGITS]
    }

    #[inline]
    pub fn layout(&self) -> &'static Layout {
        self.layout.get_or_init(|| {
            let own = type_lines().iter().filter(|line| line.revisions.contains(&self.number));
            let layout = Layout::parse(own.map(|line| line.text).collect());
            Box::new(Box::leak(Box::new(layout.expect("the catalog is tested"))))
        })
    }

    pub fn outline(&self) -> &Layout {
        self.outline
            .get_or_init(|| Box::new(self.layout().outline().expect("the catalog is tested")))
    }
}

fn rows(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

fn number<T: std::str::FromStr>(word: Option<&str>) -> T {
    word.and_then(|word| word.parse().ok()).expect("the catalog is tested")
}

/// Every revision, oldest first.
#[inline]
pub(super) fn entries() -> &'static [Entry] {
    static ENTRIES: OnceBox<Vec<Entry>> = OnceBox::new();
    ENTRIES.get_or_init(|| Box::new(parse_entries()))
}

fn parse_entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut hashes = [None; 3];
    for row in rows(REVISIONS) {
        let mut words = row.split(' ');
        entries.push(Entry {
            number: number(words.next()),
            commit: words.next().unwrap_or_default(),
            date: words.next().unwrap_or_default(),
            patch: number(words.next()),
            hashes: {
                // A ditto mark repeats the hash of the row above.
                hashes = hashes.map(|above| words.next().filter(|&word| word != "\"").or(above));
                hashes
            },
            source: None,
            layout: OnceBox::new(),
            outline: OnceBox::new(),
        });
    }
    entries
}

/// The revisions that write one schema hash.
pub(super) struct HashUsers {
    pub kind: Kind,
    /// Oldest first.
    pub entries: Vec<&'static Entry>,
}

pub(super) fn by_hash() -> &'static HashMap<&'static str, HashUsers> {
    static BY_HASH: OnceBox<HashMap<&str, HashUsers>> = OnceBox::new();
    BY_HASH.get_or_init(|| {
        let mut by_hash = Box::<HashMap<_, _>>::default();
        for entry in entries() {
            for (kind, hash) in Kind::ALL.into_iter().zip(entry.hashes) {
                if let Some(hash) = hash {
                    by_hash
                        .entry(hash)
                        .or_insert(HashUsers { kind, entries: Vec::new() })
                        .entries
                        .push(entry);
                }
            }
        }
        by_hash
    })
}

/// Each revision's id, and the id of each commit from before schema hashes.
pub(super) fn by_commit() -> &'static HashMap<&'static str, &'static Entry> {
    static BY_COMMIT: OnceBox<HashMap<&str, &Entry>> = OnceBox::new();
    BY_COMMIT.get_or_init(|| {
        let mut by_commit = Box::<HashMap<_, _>>::default();
        for row in rows(COMMITS) {
            let mut words = row.split(' ');
            let entry = &entries()[number::<usize>(words.next())];
            by_commit.extend(words.map(|commit| (commit, entry)));
        }
        by_commit.extend(entries().iter().map(|entry| (entry.id(), entry)));
        by_commit
    })
}

/// A line of a listing, with the numbers of the revisions that it holds for.
#[derive(Debug)]
pub(super) struct Line {
    pub revisions: Range<usize>,
    pub text: &'static str,
}

pub(super) fn type_lines() -> &'static [Line] {
    static LINES: OnceBox<Vec<Line>> = OnceBox::new();
    let parse = |row: &'static str| {
        let (range, text) = row.split_at("000..000 ".len());
        let mut ends = range.trim_end().split("..");
        let since = number(ends.next());
        let until = match ends.next() {
            None | Some("") => entries().len(),
            end => number(end),
        };
        Line { revisions: since..until, text }
    };
    LINES.get_or_init(|| Box::new(rows(TYPES).map(parse).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_revision_has_a_layout_with_all_three_roots() {
        for (index, entry) in entries().iter().enumerate() {
            assert_eq!(entry.number, index);
            let unknown = entry.outline().lines.iter().filter(|line| line.ends_with('?'));
            assert_eq!(unknown.count(), 2);
            assert!(Kind::ALL.iter().all(|kind| entry.layout().table(kind.root()).is_some()));
        }
    }

    #[test]
    fn revisions_that_share_a_hash_share_a_layout() {
        for HashUsers { kind, entries } in by_hash().values() {
            let root = |entry: &Entry| entry.layout().table(kind.root()).unwrap();
            assert!(entries.iter().all(|entry| root(entry).same_layout(root(entries[0]))));
        }
    }
}
