//! The bundled history of tt-mlir's schemas, from `rust/catalog/data`.
//!
//! Everything is parsed on first use. No lock is taken, because a forked child could inherit a lock
//! that is held.

use std::ops::Range;

use foldhash::HashMap;
use once_cell::race::OnceBox;
use ttflat_flat::Framing;
use ttflat_flat::schema::{Conventions, Layout, Root, Schema};
use ttflat_support::Result;

use crate::kind::{EARLY_METAL_IDENTIFIER, Kind};

const REVISIONS: &str = include_str!("../data/revisions.txt");
const COMMITS: &str = include_str!("../data/commits.txt");
const TYPES: &str = include_str!("../data/types.txt");

/// A revision's id is this many leading digits of its commit.
pub(crate) const ID_DIGITS: usize = 10;

/// The number of the first revision whose TTMetal binaries are `.ttm` files, not `.ttb` files.
const FIRST_TTM: usize = 13;

/// The number of every schema that the user added, which makes such a schema count as the newest.
pub(crate) const ADDED: usize = usize::MAX;

/// The slot of the schema hash or commit, in the root table of every revision.
pub(crate) const SCHEMA_ID_SLOT: u16 = 1;

/// The error message for reading the tag or the body of an operation in an outline.
const UNREADABLE_IN_OUTLINE: &str = "this file is of no known revision, so the tags and bodies of \
    its operations cannot be read; add its schema with `ttflat schema add`, or name one with \
    revision=";

/// The file identifier that the revision with this `number` uses for files of `kind`.
pub(crate) fn identifier(number: usize, kind: Kind) -> &'static [u8; 4] {
    if kind == Kind::Ttm && number < FIRST_TTM { EARLY_METAL_IDENTIFIER } else { kind.identifier() }
}

/// Links the listing of the revision with this `number`. Enums are closed, because revisions
/// renumber their members: an unknown number is a sign of the wrong revision.
pub(crate) fn link(lines: Vec<&'static str>, number: usize) -> Result<Layout> {
    let roots = Kind::ALL.map(|kind| Root {
        name: kind.root(),
        identifier: Some(*identifier(number, kind)),
        schema_id_slot: Some(SCHEMA_ID_SLOT),
    });
    let conventions = Conventions {
        roots: &roots,
        framing: Framing::SizePrefixed,
        merges_equal_objects: true,
        has_open_enums: false,
        unknown: &UNREADABLE_IN_OUTLINE,
    };
    Layout::parse(lines, conventions)
}

/// One revision of the catalog, or one schema that the user added.
pub(crate) struct RevisionEntry {
    /// The index in the catalog, or [`ADDED`].
    pub number: usize,
    pub commit: &'static str,
    pub date: &'static str,
    pub patch: u32,
    /// The schema hash for each kind of file. An added schema may have a commit instead of a hash.
    pub hashes: [Option<&'static str>; 3],
    /// For an added schema, the path or revision that it was made from.
    pub source: Option<&'static str>,
    layout: OnceBox<&'static Layout>,
    outline: OnceBox<Layout>,
    /// The handle that `flat` uses for this revision.
    pub schema: OnceBox<Schema>,
}

impl RevisionEntry {
    /// Creates the entry for a schema from outside the catalog.
    pub fn added(
        name: &'static str,
        schema_ids: [Option<&'static str>; 3],
        source: &'static str,
        layout: &'static Layout,
    ) -> Self {
        Self {
            number: ADDED,
            commit: name,
            date: "",
            patch: 0,
            hashes: schema_ids,
            source: Some(source),
            layout: OnceBox::with_value(Box::new(layout)),
            outline: OnceBox::new(),
            schema: OnceBox::new(),
        }
    }

    pub fn id(&self) -> &'static str {
        &self.commit[..ID_DIGITS]
    }

    #[inline]
    pub fn layout(&self) -> &'static Layout {
        self.layout.get_or_init(|| {
            let own = type_lines().iter().filter(|line| line.revisions.contains(&self.number));
            let layout = link(own.map(|line| line.text).collect(), self.number);
            Box::new(Box::leak(Box::new(layout.expect("the catalog is tested"))))
        })
    }

    /// A copy of the layout in which the tags and bodies of operations and commands are unknown.
    pub fn outline(&self) -> &Layout {
        let without_body = |&line| match line {
            "  type tt.target.ttnn.OpType" | "  type tt.target.metal.CommandType" => "  type ?",
            other => other,
        };
        self.outline.get_or_init(|| {
            let lines = self.layout().lines().iter().map(without_body).collect();
            Box::new(link(lines, self.number).expect("the catalog is tested"))
        })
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
pub(crate) fn entries() -> &'static [RevisionEntry] {
    static ENTRIES: OnceBox<Vec<RevisionEntry>> = OnceBox::new();
    ENTRIES.get_or_init(|| Box::new(parse_entries()))
}

fn parse_entries() -> Vec<RevisionEntry> {
    let mut entries = Vec::new();
    let mut hashes = [None; 3];
    for row in rows(REVISIONS) {
        let mut words = row.split(' ');
        entries.push(RevisionEntry {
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
            schema: OnceBox::new(),
        });
    }
    entries
}

/// The revisions that write one schema hash.
pub(crate) struct HashUsers {
    pub kind: Kind,
    /// The revisions that write the hash, oldest first.
    pub entries: Vec<&'static RevisionEntry>,
    /// The handle that `flat` uses for the revision that is found by this hash.
    pub schema: OnceBox<Schema>,
}

pub(crate) fn by_hash() -> &'static HashMap<&'static str, HashUsers> {
    static BY_HASH: OnceBox<HashMap<&str, HashUsers>> = OnceBox::new();
    BY_HASH.get_or_init(|| {
        let mut by_hash = Box::<HashMap<_, _>>::default();
        for entry in entries() {
            for (kind, hash) in Kind::ALL.into_iter().zip(entry.hashes) {
                if let Some(hash) = hash {
                    by_hash
                        .entry(hash)
                        .or_insert(HashUsers { kind, entries: Vec::new(), schema: OnceBox::new() })
                        .entries
                        .push(entry);
                }
            }
        }
        by_hash
    })
}

/// Maps the first digits of a commit to the commit's revision. The map has the commit that
/// introduced each revision. It also has every commit from before schema hashes existed, because
/// files of that time are identified by commit.
pub(crate) fn by_commit() -> &'static HashMap<&'static str, &'static RevisionEntry> {
    static BY_COMMIT: OnceBox<HashMap<&str, &RevisionEntry>> = OnceBox::new();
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

/// A line of a listing, with the range of revision numbers that have this line.
#[derive(Debug)]
pub(crate) struct Line {
    pub revisions: Range<usize>,
    pub text: &'static str,
}

pub(crate) fn type_lines() -> &'static [Line] {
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

/// One type of the catalog, with its fields or members in all revisions.
#[derive(Debug)]
pub struct Declared {
    /// The qualified name.
    pub name: &'static str,
    /// `table`, `struct`, `enum`, `flags` or `union`.
    pub keyword: &'static str,
    revisions: Range<usize>,
    rows: Vec<Line>,
}

fn row_name(row: &Line) -> &'static str {
    row.text.split(' ').next().unwrap_or_default()
}

impl Declared {
    /// The names of the type's fields or members in all revisions. A name may occur more than once.
    pub fn members(&self) -> impl Iterator<Item = &'static str> {
        self.rows.iter().map(row_name)
    }

    /// The names of the type's fields or members in the last revision that has the type.
    pub fn last_members(&self) -> impl Iterator<Item = &'static str> {
        let last = self.revisions.end - 1;
        self.rows.iter().filter(move |row| row.revisions.contains(&last)).map(row_name)
    }
}

/// Every type of the catalog, including types that were removed. A name occurs twice if the type's
/// keyword changed, for example from `enum` to `union`.
pub fn declared_types() -> &'static [Declared] {
    static DECLARED: OnceBox<Vec<Declared>> = OnceBox::new();
    DECLARED.get_or_init(|| Box::new(parse_declarations()))
}

fn parse_declarations() -> Vec<Declared> {
    let mut types: Vec<Declared> = Vec::new();
    for line in type_lines() {
        let Some(text) = line.text.strip_prefix("  ") else {
            let mut words = line.text.split(' ');
            let keyword = words.next().unwrap_or_default();
            let name = words.next().unwrap_or_default();
            types.push(Declared {
                name,
                keyword,
                revisions: line.revisions.clone(),
                rows: Vec::new(),
            });
            continue;
        };
        // A type can be declared several times, for different ranges of revisions. Add this field
        // or member to each declaration whose range overlaps its own.
        let name = types.last().map(|declared| declared.name);
        for owner in types.iter_mut().rev().take_while(|other| Some(other.name) == name) {
            let since = line.revisions.start.max(owner.revisions.start);
            let until = line.revisions.end.min(owner.revisions.end);
            if since < until {
                owner.rows.push(Line { revisions: since..until, text });
            }
        }
    }
    types
}

/// Whether the field that `row` declares is a union or a vector of unions.
fn is_union(row: &Line) -> bool {
    let ty = row.text.split(' ').nth(1).unwrap_or_default().trim_matches(['[', ']']);
    declared_types().iter().any(|other| {
        other.name == ty
            && other.keyword == "union"
            && other.revisions.contains(&row.revisions.start)
    })
}

/// Describes which revisions have the type `type_name`, for use in an error message. If `member` is
/// given, describes which revisions have that field or member of the type. Returns `None` if there
/// are no such revisions.
pub fn revisions_with(type_name: &str, member: Option<&str>) -> Option<String> {
    let mut ranges = Vec::new();
    for declared in declared_types().iter().filter(|declared| declared.name == type_name) {
        let Some(member) = member else {
            ranges.push(declared.revisions.clone());
            continue;
        };
        for row in &declared.rows {
            let is_its_tag = member.strip_suffix("_type") == Some(row_name(row)) && is_union(row);
            if row_name(row) == member || is_its_tag {
                ranges.push(row.revisions.clone());
            }
        }
    }
    let name = |number: usize| format!("{} ({})", entries()[number].id(), entries()[number].date);
    let span = |range: Range<usize>| format!("{} to {}", name(range.start), name(range.end - 1));
    let spans: Vec<_> = merge(ranges).into_iter().map(span).collect();
    (!spans.is_empty()).then(|| format!("revisions {}", spans.join(" and ")))
}

/// The names of all fields that `table` has in any revision, including union tags.
pub fn field_names(table: &str) -> Vec<String> {
    let is_table = |declared: &&Declared| declared.name == table && declared.keyword == "table";
    let members = declared_types().iter().filter(is_table).flat_map(Declared::members);
    let mut names = Vec::new();
    for name in members.flat_map(|name| [format!("{name}_type"), name.to_owned()]) {
        if !names.contains(&name) && revisions_with(table, Some(&name)).is_some() {
            names.push(name);
        }
    }
    names
}

/// Joins the ranges that touch or overlap.
fn merge(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_revision_has_a_layout_with_all_three_roots() {
        for (index, entry) in entries().iter().enumerate() {
            assert_eq!(entry.number, index);
            let unknown = entry.outline().lines().iter().filter(|line| line.ends_with('?'));
            assert_eq!(unknown.count(), 2);
            assert!(Kind::ALL.iter().all(|kind| entry.layout().table(kind.root()).is_some()));
        }
    }

    #[test]
    fn revisions_that_share_a_hash_share_a_layout() {
        for HashUsers { kind, entries, .. } in by_hash().values() {
            let root = |entry: &RevisionEntry| entry.layout().table(kind.root()).unwrap();
            assert!(entries.iter().all(|entry| root(entry).same_layout(root(entries[0]))));
        }
    }

    #[test]
    fn a_retired_field_is_traced_to_its_revisions() {
        let text = revisions_with("tt.target.ttnn.MemoryDesc", Some("size")).unwrap();
        assert!(text.starts_with("revisions 4b6791a342 (2025-02-21) to "), "{text}");
        assert!(revisions_with("tt.target.ttnn.MemoryDesc", Some("size_type")).is_none());
        assert!(revisions_with("tt.target.ttnn.Operation", Some("type_type")).is_some());
    }
}
