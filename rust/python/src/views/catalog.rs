//! What the catalog declares, for making classes.

use pyo3::prelude::*;
use ttflat::schema::{self, revisions_with};

/// A type of the catalog.
#[pyclass(frozen, get_all, module = "ttflat._core")]
pub struct Declared {
    /// Its qualified name.
    name: &'static str,
    /// "table", "struct", "enum", "flags" or "union".
    keyword: &'static str,
    /// Its fields or members in all revisions; for a struct, in the last.
    members: Vec<&'static str>,
}

/// The catalog's declarations in one namespace. A name that changed kind has its newer kind last.
#[pyfunction]
pub fn declared_types(namespace: &str) -> Vec<Declared> {
    let mut found = Vec::new();
    for declared in schema::declared_types() {
        if declared.name.rsplit_once('.').is_some_and(|(own, _)| own == namespace) {
            let members = match declared.keyword {
                "struct" => declared.last_members().collect(),
                _ => declared.members().collect(),
            };
            found.push(Declared { name: declared.name, keyword: declared.keyword, members });
        }
    }
    found
}

/// The fields that any revision gives a table, union tags included, each once.
#[pyfunction]
pub fn field_names(table: &str) -> Vec<String> {
    let declarations = schema::declared_types().iter();
    let mut names = Vec::new();
    for declared in
        declarations.filter(|declared| declared.name == table && declared.keyword == "table")
    {
        for name in declared.members().flat_map(|name| [format!("{name}_type"), name.to_owned()]) {
            if !names.contains(&name) && revisions_with(table, Some(&name)).is_some() {
                names.push(name);
            }
        }
    }
    names
}
