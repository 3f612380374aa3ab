//! What changed between revisions: renames, and the values that older revisions assume for new
//! fields. The rules are in `rust/catalog/data/changes.txt`.

use foldhash::HashMap;
use once_cell::race::OnceBox;

use ttflat_flat::schema::short_name;

const CHANGES: &str = include_str!("../data/changes.txt");

/// The parsed lines of `changes.txt`, grouped by their first two words: a keyword and a type name.
/// Each line is stored as a list of its remaining words.
type Rules = HashMap<[&'static str; 2], Vec<Vec<&'static str>>>;

fn all_rules() -> &'static Rules {
    static RULES: OnceBox<Rules> = OnceBox::new();
    RULES.get_or_init(|| {
        let mut rules = Box::<Rules>::default();
        for line in CHANGES.lines().filter(|line| !line.starts_with('#')) {
            if let [keyword, subject, rest @ ..] = &line.split(' ').collect::<Vec<_>>()[..] {
                rules.entry([*keyword, *subject]).or_default().push(rest.to_vec());
            }
        }
        rules
    })
}

fn rules(
    keyword: &'static str,
    type_name: &'static str,
) -> impl Iterator<Item = &'static [&'static str]> {
    all_rules().get(&[keyword, canonical_type(type_name)]).into_iter().flatten().map(Vec::as_slice)
}

/// The name that identifies a type in all revisions, even if the type was renamed.
pub fn canonical_type(name: &'static str) -> &'static str {
    all_rules().get(&["type", short_name(name)]).map_or(short_name(name), |rows| rows[0][0])
}

/// The newest name of a field or member.
pub fn canonical_member(type_name: &'static str, name: &'static str) -> &'static str {
    rules("rename", type_name).find(|pair| pair[0] == name).map_or(name, |pair| pair[1])
}

/// Finds the field or member `name` in `names`, and returns its index. An earlier or later name of
/// the same field or member also matches.
pub fn counterpart(
    type_name: &'static str,
    name: &'static str,
    names: impl Iterator<Item = &'static str> + Clone,
) -> Option<usize> {
    let canonical = |name| canonical_member(type_name, name);
    let same_name = names.clone().position(|other| other == name);
    same_name.or_else(|| names.into_iter().position(|other| canonical(other) == canonical(name)))
}

/// In revisions where `table` lacks `field`, another field may hold the same information. Returns
/// the dotted path from `table` to that other field.
pub fn stand_in(table: &'static str, field: &str) -> Option<&'static str> {
    rules("same", table).find(|row| row[0] == field).map(|row| row[1])
}

/// Whether the value of `field` can be computed from other fields.
pub fn is_derived(table: &'static str, field: &str) -> bool {
    rules("derived", table).any(|row| row.contains(&field))
}

/// Revisions that lack `field` may behave as if it had a fixed value. Returns that value, in the
/// format that [`ttflat_flat::json::summary`] prints.
pub fn plain_value(table: &'static str, field: &str) -> Option<&'static str> {
    rules("plain", table).find(|row| row[0] == field).map(|row| row[1])
}

/// Whether revisions that lack `field` behave as if the field had its default value.
pub fn is_harmless(table: &'static str, field: &str) -> bool {
    rules("harmless", table).any(|row| row.contains(&field))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::declared_types;

    #[test]
    fn every_name_is_in_the_catalog() {
        for ([keyword, subject], rows) in all_rules().iter() {
            let named = |name: &'static str| {
                declared_types().iter().filter(move |d| short_name(d.name) == name)
            };
            for row in rows {
                for name in if matches!(*keyword, "same" | "plain") { &row[..1] } else { row } {
                    let found = match *keyword {
                        "type" => named(subject).count() > 0 && named(name).count() > 0,
                        _ => named(subject).any(|d| d.members().any(|member| member == *name)),
                    };
                    assert!(found, "{keyword} {subject} {name}");
                }
            }
        }
    }
}
