//! Collects the history of the catalog's types over all revisions, and spells type names for the
//! stubs.

use std::collections::{BTreeMap, BTreeSet};

use ttflat_catalog::{Revision, declared_types};
use ttflat_flat::schema::{Type, short_name};

/// Each namespace, and the Python module that has its classes.
pub const MODULES: [(&str, &str); 3] =
    [("tt.target", "common"), ("tt.target.ttnn", "ttnn"), ("tt.target.metal", "metal")];

/// Types that are declared with these catalog keywords become enums in Python.
pub const ENUMS: &[&str] = &["enum", "flags", "union"];

/// The names that get a trailing underscore as attributes: Python's keywords, and a view's methods.
/// The list must match `attribute_name` in `rust/python/src/views/names.rs`.
const RESERVED: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield \
    arrow_schema create dumps dumps_many from_json iter_loads loads loads_many to_dict to_json \
    write_json";

pub fn namespace_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(namespace, _)| namespace)
}

/// The name of a field or member as a Python attribute.
pub fn attribute(name: &str) -> String {
    if RESERVED.split(' ').any(|word| word == name) { format!("{name}_") } else { name.to_owned() }
}

/// The names that a builder or a dict accepts for `field`: the name in the schema and, if
/// different, the attribute name, such as `in` and `in_`.
pub fn spellings(field: &str) -> Vec<String> {
    let mut names = vec![field.to_owned(), attribute(field)];
    names.dedup();
    names
}

/// Joins annotations into a union such as `A | B`, without duplicates.
pub fn either(alternatives: impl IntoIterator<Item = String>) -> String {
    let mut distinct = Vec::new();
    for alternative in alternatives {
        if !distinct.contains(&alternative) {
            distinct.push(alternative);
        }
    }
    distinct.join(" | ")
}

/// Whether the newest declaration of the type `name` uses one of `keywords`, such as `table`. Only
/// the newest counts, because the type's Python class is made from that declaration.
pub fn is_declared_as(name: &str, keywords: &[&str]) -> bool {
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
    /// Returns the module prefix, such as `_common.`, that this stub must put before the type
    /// `name`. The prefix is empty for a type in the stub's own module.
    fn prefix(self, name: &str) -> String {
        let module = MODULES.iter().find(|(namespace, _)| *namespace == namespace_of(name));
        match module.expect("each namespace of the catalog has a module") {
            (namespace, _) if *namespace == self.namespace => String::new(),
            (_, module) => format!("_{module}."),
        }
    }

    /// Returns the Python class name for the type `name`, with any module prefix. Returns `Any` if
    /// the type's newest declaration uses none of `keywords`.
    pub fn class(self, name: &str, keywords: &[&str]) -> String {
        if !is_declared_as(name, keywords) {
            return "Any".to_owned();
        }
        format!("{}{}", self.prefix(name), short_name(name))
    }

    /// Makes the name of a private helper for the type `name`. For example, `TensorRef` with the
    /// suffix `Input` gives `_TensorRefInput`.
    pub fn private(self, name: &str, suffix: &str) -> String {
        format!("{}_{}{suffix}", self.prefix(name), short_name(name))
    }
}

/// A field of a table or struct, with every type that it has had in any revision.
pub struct FieldHistory {
    pub name: &'static str,
    pub types: Vec<Type>,
}

/// The fields of each table and struct, and the members of each union, over all revisions.
#[derive(Default)]
pub struct History {
    /// The fields of each table and struct. Fields of newer revisions come first.
    fields: BTreeMap<&'static str, Vec<FieldHistory>>,
    /// For each union, the tables that have been its members in any revision.
    pub unions: BTreeMap<&'static str, BTreeSet<&'static str>>,
}

impl History {
    pub fn of_catalog() -> Self {
        let mut history = Self::default();
        for table in Revision::all().rev().flat_map(|revision| revision.layout().tables()) {
            for field in table.fields() {
                history.record(table.name, field.name, field.ty);
            }
        }
        history
    }

    fn record(&mut self, owner: &'static str, name: &'static str, ty: Type) {
        let fields = self.fields.entry(owner).or_default();
        match fields.iter_mut().find(|field| field.name == name) {
            Some(field) if field.types.iter().any(|known| has_same_annotation(*known, ty)) => {}
            Some(field) => field.types.push(ty),
            None => fields.push(FieldHistory { name, types: vec![ty] }),
        }
        match ty.element() {
            Type::Struct(def) => {
                def.fields.iter().for_each(|field| self.record(def.name, field.name, field.ty));
            }
            Type::Union(def) => {
                let members = self.unions.entry(def.tags.name).or_default();
                members.extend(def.tables().map(|(_, table)| table.name));
            }
            _ => {}
        }
    }

    pub fn fields_of(&self, owner: &str) -> &[FieldHistory] {
        self.fields.get(owner).map_or(&[], Vec::as_slice)
    }
}

/// Whether two types, of any two revisions, have the same annotation.
fn has_same_annotation(a: Type, b: Type) -> bool {
    match (a, b) {
        (Type::Scalar(a), Type::Scalar(b)) => a == b,
        (Type::String, Type::String) => true,
        (Type::Enum(a), Type::Enum(b)) => a.name == b.name && a.is_flags == b.is_flags,
        (Type::Struct(a), Type::Struct(b)) => a.name == b.name,
        (Type::Table(a), Type::Table(b)) => a.name == b.name,
        (Type::Tag(a), Type::Tag(b)) | (Type::Union(a), Type::Union(b)) => {
            a.tags.name == b.tags.name
        }
        (Type::Vector(a), Type::Vector(b)) => has_same_annotation(*a, *b),
        _ => false,
    }
}
