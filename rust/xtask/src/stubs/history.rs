//! What each table, struct and union has been, over all revisions.

use std::collections::{BTreeMap, BTreeSet};

use ttflat_flat::Revision;
use ttflat_flat::schema::Type;

/// A field of a table or struct, with every type that it has had.
pub struct FieldHistory {
    pub name: &'static str,
    pub types: Vec<Type>,
}

#[derive(Default)]
pub struct History {
    /// The fields of each table and struct, those of newer revisions first.
    fields: BTreeMap<&'static str, Vec<FieldHistory>>,
    /// The tables that each union has held.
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
            Some(field) if field.types.iter().any(|known| is_same(*known, ty)) => {}
            Some(field) => field.types.push(ty),
            None => fields.push(FieldHistory { name, types: vec![ty] }),
        }
        match ty.element() {
            Type::Struct(def) => {
                def.fields.iter().for_each(|field| self.record(def.name, field.name, field.ty));
            }
            Type::Union(def) => {
                let members = self.unions.entry(def.tags.name).or_default();
                members.extend(def.tables.iter().map(|table| table.name));
            }
            _ => {}
        }
    }

    pub fn fields_of(&self, owner: &str) -> &[FieldHistory] {
        self.fields.get(owner).map_or(&[], Vec::as_slice)
    }
}

/// Whether two types, of any two revisions, have the same annotation.
fn is_same(a: Type, b: Type) -> bool {
    match (a, b) {
        (Type::Scalar(a), Type::Scalar(b)) => a == b,
        (Type::String, Type::String) => true,
        (Type::Enum(a), Type::Enum(b)) => a.name == b.name && a.is_flags == b.is_flags,
        (Type::Struct(a), Type::Struct(b)) => a.name == b.name,
        (Type::Table(a), Type::Table(b)) => a.name == b.name,
        (Type::Tag(a), Type::Tag(b)) | (Type::Union(a), Type::Union(b)) => {
            a.tags.name == b.tags.name
        }
        (Type::Vector(a), Type::Vector(b)) => is_same(*a, *b),
        _ => false,
    }
}
