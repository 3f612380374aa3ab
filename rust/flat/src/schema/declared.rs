//! What the catalog says of each name, over all revisions.

use std::ops::Range;

use once_cell::race::OnceBox;
use ttflat_support::{Error, error, quoted};

use super::catalog::{Line, entries, type_lines};
use super::layout::TableDef;

/// What the whole catalog says of one name.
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
    /// Every field or member that any revision gives it. A name may come more than once.
    pub fn members(&self) -> impl Iterator<Item = &'static str> {
        self.rows.iter().map(row_name)
    }

    /// The fields or members of the last revision that has it.
    pub fn last_members(&self) -> impl Iterator<Item = &'static str> {
        let last = self.revisions.end - 1;
        self.rows.iter().filter(move |row| row.revisions.contains(&last)).map(row_name)
    }
}

/// Every declaration of the catalog, retired ones too. A name that changed kind comes twice.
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
        // The row belongs to each heading of the current name that it overlaps.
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

/// Whether the field that `row` declares is a union, or a vector of them.
fn is_union(row: &Line) -> bool {
    let ty = row.text.split(' ').nth(1).unwrap_or_default().trim_matches(['[', ']']);
    declared_types().iter().any(|other| {
        other.name == ty
            && other.keyword == "union"
            && other.revisions.contains(&row.revisions.start)
    })
}

/// In words, which revisions have a type, or a field or member of it. `None` if none does.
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

/// The error for a field that `def` lacks. It says which revisions have one, if any do.
#[cold]
pub(crate) fn no_such_field(def: &TableDef, name: &str) -> Error {
    let table = def.short_name();
    if let Some(revisions) = revisions_with(def.name, Some(name)) {
        return error!(Revision, "this revision has no {table}.{name}; {revisions} have it");
    }
    let fields: Vec<_> = def.fields().iter().map(|field| field.name).collect();
    error!(Type, "{table} has no field {}; its fields are: {}", quoted(name), fields.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retired_field_is_traced_to_its_revisions() {
        let text = revisions_with("tt.target.ttnn.MemoryDesc", Some("size")).unwrap();
        assert!(text.starts_with("revisions 4b6791a342 (2025-02-21) to "), "{text}");
        assert!(revisions_with("tt.target.ttnn.MemoryDesc", Some("size_type")).is_none());
        assert!(revisions_with("tt.target.ttnn.Operation", Some("type_type")).is_some());
    }
}
