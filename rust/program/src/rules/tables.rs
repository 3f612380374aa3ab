//! The rules that need only a single table. They include the check for the required fields that are
//! listed in `required_fields.txt`.

use foldhash::HashMap;
use once_cell::race::OnceBox;
use ttflat_flat::read::{Budget, Table, Value, Visitor};
use ttflat_flat::schema::{Field, TableDef, Type};
use ttflat_support::Result;

use super::tensors;
use super::violation::{Rule, Violation};
use crate::model::{is_reference, read_memory_config};
use crate::payloads::{Payload, element_of};

/// Returns a violation if the byte length of a constant or golden disagrees with its shape and data
/// type.
pub(crate) fn wrong_length(payload: &Payload<'_>) -> Option<Violation> {
    element_of(payload.dtype)?;
    Some(Violation::new(Rule::PayloadLength, payload.as_array().err()?.message()))
}

/// Checks `table` for a contradiction that no version of the runtime could accept. This does not
/// walk the child tables.
pub(crate) fn inconsistency(table: &Table<'_>) -> Result<Option<Violation>> {
    Ok(match table.def().short_name() {
        "ConstantOp" | "HostAllocCommand" => Payload::of(table)?.as_ref().and_then(wrong_length),
        "EmptyOp" if table.def().field("memcfg").is_some() => {
            let lacks_it =
                table.child(&["device"])?.is_some() && table.child(&["memcfg"])?.is_none();
            lacks_it.then(|| {
                Violation::new(Rule::MissingMemoryConfig, "it has a device, but no memcfg")
            })
        }
        _ => None,
    })
}

/// Checks `table` for a missing field or a memory config that the current runtime refuses. This
/// does not walk the child tables.
pub(crate) fn runtime_violation(
    table: &Table<'_>,
    required: &RequiredFields,
) -> Result<Option<Violation>> {
    if let Some(missing) = required.missing(table)? {
        return Ok(Some(missing));
    }
    if table.def().name == "tt.target.ttnn.MemoryConfig"
        && let Some(config) = read_memory_config(table)?
    {
        return Ok(tensors::supported_config(&config).err());
    }
    Ok(None)
}

/// The first violation in an operation's table or the tables below it. Tensor references are
/// skipped, because authoring checks each tensor when it is declared.
pub(crate) fn body_violation(table: &Table<'_>) -> Result<Option<Violation>> {
    let mut found = None;
    find_violation(&mut Budget::unlimited(), table, &mut found).map(|()| found)
}

fn find_violation(
    walk: &mut Budget,
    table: &Table<'_>,
    found: &mut Option<Violation>,
) -> Result<()> {
    *found = inconsistency(table)?.or(runtime_violation(table, &RequiredFields::of(table.def()))?);
    walk.children(table, |walk, child| match found.is_none() && !is_reference(child.def()) {
        true => find_violation(walk, child, found),
        false => Ok(()),
    })
}

/// What `required_fields.txt` requires of one field.
#[derive(Debug)]
struct Requirement {
    field: &'static str,
    /// If set, the field is required only when the table's `type` enum has this value.
    member: Option<&'static str>,
    /// The lengths that a vector may have. If this is empty, any length is allowed.
    lengths: Vec<usize>,
    /// For a union field, the name of the table type that it must hold.
    holds: Option<&'static str>,
}

/// The requirements of each table, by its qualified name.
fn requirements() -> &'static HashMap<String, Vec<Requirement>> {
    static REQUIREMENTS: OnceBox<HashMap<String, Vec<Requirement>>> = OnceBox::new();
    REQUIREMENTS.get_or_init(|| Box::new(parse(include_str!("required_fields.txt"))))
}

fn split_off(word: &'static str, separator: char) -> (&'static str, Option<&'static str>) {
    match word.split_once(separator) {
        Some((before, after)) => (before, Some(after)),
        None => (word, None),
    }
}

fn parse(text: &'static str) -> HashMap<String, Vec<Requirement>> {
    let mut tables = HashMap::<String, Vec<Requirement>>::default();
    let mut namespace = "";
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let mut words = line.split_whitespace();
        let Some(subject) = words.next() else { continue };
        if subject.starts_with('[') {
            namespace = subject.trim_matches(['[', ']']);
            continue;
        }
        let (table, member) = split_off(subject, '.');
        let requirements = tables.entry(format!("{namespace}.{table}")).or_default();
        for word in words {
            let (word, holds) = split_off(word, '=');
            let (field, lengths) = split_off(word, ':');
            let lengths = lengths.unwrap_or("").split(',').flat_map(str::parse).collect();
            requirements.push(Requirement { field, member, lengths, holds });
        }
    }
    tables
}

fn requirements_of(table: &str) -> &'static [Requirement] {
    requirements().get(table).map_or(&[], Vec::as_slice)
}

/// Whether `field` is always required, rather than only for some values of its table's `type` enum.
pub(crate) fn is_required(field: &Field) -> bool {
    let requires_it = |wanted: &Requirement| wanted.field == field.name && wanted.member.is_none();
    requirements_of(field.table).iter().any(requires_it)
}

/// The requirements of one type of table. A field that the table's revision lacks is not required.
pub(crate) struct RequiredFields(Vec<(&'static Field, &'static Requirement)>);

impl RequiredFields {
    pub fn of(def: &'static TableDef) -> Self {
        let with_field = |wanted: &'static Requirement| Some((def.field(wanted.field)?, wanted));
        Self(requirements_of(def.name).iter().filter_map(with_field).collect())
    }

    /// Returns a violation that lists the required fields missing from `table`, or `None` if none
    /// is missing.
    pub fn missing(&self, table: &Table<'_>) -> Result<Option<Violation>> {
        let mut lacking = Vec::new();
        for &(field, wanted) in &self.0 {
            // A field that holds a table only has to be present, so skip reading the child table.
            if matches!(field.ty, Type::Table(_)) && table.locate(field.slot).is_some() {
                continue;
            }
            if wanted.member.is_none() || table.text("type")? == wanted.member {
                lacking.extend(wanted.lacking(table.get(field)?));
            }
        }
        if lacking.is_empty() {
            return Ok(None);
        }
        let message = format!("{} needs {}", table.def().short_name(), lacking.join(", "));
        Ok(Some(Violation::new(Rule::MissingField, message)))
    }
}

impl Requirement {
    /// Describes what the field needs, if `value` does not meet the requirement.
    fn lacking(&self, value: Value<'_>) -> Option<String> {
        let name = self.field;
        match (value, self.holds) {
            (Value::Table(found), Some(holds)) if found.def().short_name() == holds => None,
            (_, Some(holds)) => Some(format!("{holds} as its {name}")),
            (Value::Absent, None) => Some(name.to_owned()),
            (Value::Vector(vector), None)
                if !self.lengths.is_empty() && !self.lengths.contains(&vector.len()) =>
            {
                let lengths: Vec<_> = self.lengths.iter().map(usize::to_string).collect();
                Some(format!("{name} of {} elements", lengths.join(" or ")))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ttflat_catalog::Revision;

    #[test]
    fn every_name_is_in_the_newest_revision() {
        for (table, requirements) in requirements() {
            let def = Revision::newest().table(table).unwrap();
            for wanted in requirements {
                let field = def.field(wanted.field).unwrap_or_else(|| panic!("{table} {wanted:?}"));
                assert!(field.default.is_none(), "{table} {wanted:?} is never absent");
                if let Some(member) = wanted.member {
                    let Type::Enum(members) = def.field("type").unwrap().ty else { panic!() };
                    assert!(members.value(member).is_some(), "{table} {wanted:?}");
                }
                if let Some(holds) = wanted.holds {
                    let Type::Union(union) = field.ty else { panic!("{table} {wanted:?}") };
                    assert!(union.tables().any(|(_, def)| def.short_name() == holds));
                }
            }
        }
    }

    #[test]
    fn every_operation_and_command_has_a_line() {
        for holder in ["tt.target.ttnn.Operation", "tt.target.metal.Command"] {
            let def = Revision::newest().table(holder).unwrap();
            let Type::Union(bodies) = def.field("type").unwrap().ty else { panic!() };
            for (_, body) in bodies.tables() {
                assert!(requirements().contains_key(body.name), "{}", body.name);
            }
        }
    }
}
