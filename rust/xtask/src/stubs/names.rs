//! How a stub spells the types of the catalog.

use ttflat_flat::schema::{declared_types, short_name};

use super::history::History;

/// Each namespace, and the Python module that has its classes.
pub const MODULES: [(&str, &str); 3] =
    [("tt.target", "common"), ("tt.target.ttnn", "ttnn"), ("tt.target.metal", "metal")];

/// The keywords whose types become enums in Python.
pub const ENUMS: &[&str] = &["enum", "flags", "union"];

/// As in `attribute_name` of `ttflat._tables.classes`: Python's keywords, and a view's methods.
const RESERVED: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield \
    arrow_schema create dumps dumps_many iter_loads loads loads_many to_dict to_json";

pub fn namespace_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(namespace, _)| namespace)
}

/// The name of a field or member as a Python attribute.
pub fn attribute(name: &str) -> String {
    if RESERVED.split(' ').any(|word| word == name) { format!("{name}_") } else { name.to_owned() }
}

/// The names by which a builder or a dict takes a field.
pub fn spellings(field: &str) -> Vec<String> {
    let mut names = vec![field.to_owned(), attribute(field)];
    names.dedup();
    names
}

/// `A | B`, with each alternative once.
pub fn either(alternatives: impl IntoIterator<Item = String>) -> String {
    let mut distinct = Vec::new();
    for alternative in alternatives {
        if !distinct.contains(&alternative) {
            distinct.push(alternative);
        }
    }
    distinct.join(" | ")
}

/// Whether the last declaration of `name`, which its class stands for, has one of `keywords`.
pub fn is_still(name: &str, keywords: &[&str]) -> bool {
    let last = declared_types().iter().rfind(|declared| declared.name == name);
    last.is_some_and(|last| keywords.contains(&last.keyword))
}

/// The module whose stub is being written.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub namespace: &'a str,
    pub history: &'a History,
}

impl Scope<'_> {
    /// What is put before a name that is declared in the module of the type `name`.
    fn prefix(self, name: &str) -> String {
        let module = MODULES.iter().find(|(namespace, _)| *namespace == namespace_of(name));
        match module.expect("each namespace of the catalog has a module") {
            (namespace, _) if *namespace == self.namespace => String::new(),
            (_, module) => format!("_{module}."),
        }
    }

    /// The class of `name`, or `Any` if that has since become a type of another kind.
    pub fn class(self, name: &str, keywords: &[&str]) -> String {
        if !is_still(name, keywords) {
            return "Any".to_owned();
        }
        format!("{}{}", self.prefix(name), short_name(name))
    }

    /// A private name that goes with the type `name`, such as `_TensorRefInput`.
    pub fn private(self, name: &str, suffix: &str) -> String {
        format!("{}_{}{suffix}", self.prefix(name), short_name(name))
    }
}
