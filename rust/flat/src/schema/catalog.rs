//! The bundled history of tt-mlir's schemas, from `rust/flat/catalog`.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use ttflat_support::Kind;

use super::Layout;

const REVISIONS: &str = include_str!("../../catalog/revisions.txt");
const COMMITS: &str = include_str!("../../catalog/commits.txt");
const TYPES: &str = include_str!("../../catalog/types.txt");

/// How many digits of a commit make an id.
pub(super) const ID_DIGITS: usize = 10;

/// One revision.
#[derive(Debug)]
pub(super) struct Entry {
    /// Its place in the catalog. An added schema comes after all of them.
    pub number: usize,
    pub commit: &'static str,
    pub date: &'static str,
    pub patch: u32,
    /// For an added schema, whatever its files are stamped with: a hash or a commit.
    pub hashes: [Option<&'static str>; 3],
    /// For an added schema: where it came from, and its whole text.
    pub added: Option<(&'static str, &'static str)>,
    layout: OnceLock<Layout>,
    outline: OnceLock<Layout>,
}

impl Entry {
    fn new(number: usize, commit: &'static str, hashes: [Option<&'static str>; 3]) -> Self {
        let (layout, outline) = (OnceLock::new(), OnceLock::new());
        Self { number, commit, date: "", patch: 0, hashes, added: None, layout, outline }
    }

    pub fn added(
        name: &'static str,
        stamps: [Option<&'static str>; 3],
        source: &'static str,
        text: &'static str,
        layout: Layout,
    ) -> Self {
        Self {
            added: Some((source, text)),
            layout: layout.into(),
            ..Self::new(usize::MAX, name, stamps)
        }
    }

    pub fn outline(&self) -> &Layout {
        self.outline.get_or_init(|| self.layout().outline().expect("the catalog is tested"))
    }

    pub fn id(&self) -> &'static str {
        &self.commit[..ID_DIGITS]
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let live = TYPE_LINES.iter().filter(|(holds, _)| holds.contains(&self.number));
            Layout::parse(live.map(|line| line.1).collect()).expect("the catalog is tested")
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
pub(super) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut hashes = [None; 3];
    let parse = |row: &'static str| {
        let mut words = row.split(' ');
        let index = number(words.next());
        let [commit, date] = [(); 2].map(|()| words.next().unwrap_or_default());
        let patch = number(words.next());
        hashes = hashes.map(|above| words.next().filter(|&word| word != "\"").or(above));
        Entry { date, patch, ..Entry::new(index, commit, hashes) }
    };
    rows(REVISIONS).map(parse).collect()
});

/// Each schema hash, with its kind and the revisions that share it.
pub(super) static BY_HASH: LazyLock<HashMap<&str, (Kind, Vec<&Entry>)>> = LazyLock::new(|| {
    let mut by_hash = HashMap::default();
    for entry in ENTRIES.iter() {
        for (kind, hash) in Kind::ALL.into_iter().zip(entry.hashes) {
            if let Some(hash) = hash {
                by_hash.entry(hash).or_insert((kind, Vec::new())).1.push(entry);
            }
        }
    }
    by_hash
});

/// Each revision's id, and the id of each commit from before schema hashes.
pub(super) static BY_COMMIT: LazyLock<HashMap<&str, &Entry>> = LazyLock::new(|| {
    let early = rows(COMMITS).flat_map(|row| {
        let mut words = row.split(' ');
        let entry = &ENTRIES[number::<usize>(words.next())];
        words.map(move |commit| (commit, entry))
    });
    early.chain(ENTRIES.iter().map(|entry| (entry.id(), entry))).collect()
});

/// Each line of a listing, with the revisions that it holds for.
static TYPE_LINES: LazyLock<Vec<(Range<usize>, &str)>> = LazyLock::new(|| {
    let parse = |row: &'static str| {
        let (range, line) = row.split_at("000..000 ".len());
        let mut ends = range.trim_end().split("..");
        let since = number(ends.next());
        let until = ends.next().filter(|end| !end.is_empty());
        (since..until.map_or(ENTRIES.len(), |end| number(Some(end))), line)
    };
    rows(TYPES).map(parse).collect()
});

/// What the whole catalog says of one name.
#[derive(Debug)]
pub struct Declared {
    /// The qualified name.
    pub name: &'static str,
    /// `table`, `struct`, `enum`, `flags` or `union`.
    pub keyword: &'static str,
    holds: Range<usize>,
    rows: Vec<(Range<usize>, &'static str)>,
}

impl Declared {
    fn row_names(&self) -> impl Iterator<Item = (&Range<usize>, &'static str)> {
        let name = |row: &'static str| row.split(' ').next().unwrap_or(row);
        self.rows.iter().map(move |(holds, row)| (holds, name(row)))
    }

    /// Every field or member that any revision gives it. A name may come more than once.
    pub fn members(&self) -> impl Iterator<Item = &'static str> {
        self.row_names().map(|row| row.1)
    }

    /// The fields or members of the last revision that has it.
    pub fn last_members(&self) -> impl Iterator<Item = &'static str> {
        self.row_names().filter(|row| row.0.contains(&(self.holds.end - 1))).map(|row| row.1)
    }
}

/// Every declaration of the catalog, retired ones too. A name that changed kind comes twice.
pub fn declared_types() -> &'static [Declared] {
    static DECLARED: LazyLock<Vec<Declared>> = LazyLock::new(|| {
        let mut types: Vec<Declared> = Vec::new();
        for (holds, line) in TYPE_LINES.iter() {
            if let Some(row) = line.strip_prefix("  ") {
                // The row belongs to each heading of the current name that it overlaps.
                let name = types.last().map(|declared| declared.name);
                for owner in types.iter_mut().rev().take_while(|other| Some(other.name) == name) {
                    let both = holds.start.max(owner.holds.start)..holds.end.min(owner.holds.end);
                    owner.rows.extend((!both.is_empty()).then_some((both, row)));
                }
            } else {
                let mut words = line.split(' ');
                let [keyword, name] = [(); 2].map(|()| words.next().unwrap_or_default());
                types.push(Declared { name, keyword, holds: holds.clone(), rows: Vec::new() });
            }
        }
        types
    });
    &DECLARED
}

/// In words, which revisions have a type, or a field or member of it. `None` if none does.
pub fn revisions_with(type_name: &str, member: Option<&str>) -> Option<String> {
    let is_union = |row: &str, since: usize| {
        let ty = row.split(' ').nth(1).unwrap_or_default().trim_matches(['[', ']']);
        declared_types().iter().any(|other| {
            other.name == ty && other.keyword == "union" && other.holds.contains(&since)
        })
    };
    let mut ranges = Vec::new();
    for declared in declared_types().iter().filter(|declared| declared.name == type_name) {
        let Some(member) = member else {
            ranges.push(declared.holds.clone());
            continue;
        };
        for ((holds, name), (_, row)) in declared.row_names().zip(&declared.rows) {
            if name == member
                || (member.strip_suffix("_type") == Some(name) && is_union(row, holds.start))
            {
                ranges.push(holds.clone());
            }
        }
    }
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    let name = |number: usize| format!("{} ({})", ENTRIES[number].id(), ENTRIES[number].date);
    let spans: Vec<_> = ranges
        .iter()
        .map(|range| format!("{} to {}", name(range.start), name(range.end - 1)))
        .collect();
    (!spans.is_empty()).then(|| format!("revisions {}", spans.join(" and ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_revision_has_a_layout_with_all_three_roots() {
        for (index, entry) in ENTRIES.iter().enumerate() {
            assert_eq!(entry.number, index);
            let unknown = entry.outline().lines.iter().filter(|line| line.ends_with('?'));
            assert_eq!(unknown.count(), 2);
            assert!(Kind::ALL.iter().all(|kind| entry.layout().table(kind.root()).is_some()));
        }
    }

    #[test]
    fn revisions_that_share_a_hash_share_a_layout() {
        for (kind, entries) in BY_HASH.values() {
            let root = |entry: &Entry| entry.layout().table(kind.root()).unwrap();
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
