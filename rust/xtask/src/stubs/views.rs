//! The types that reading a field gives.

use ttflat_flat::schema::{Scalar, Type};

use super::names::{ENUMS, Scope, either};

/// A larger union is just a `Table`, which `isinstance` narrows.
const MAX_LISTED_MEMBERS: usize = 8;

fn alternatives(scope: Scope<'_>, ty: Type) -> Vec<String> {
    vec![match ty {
        Type::Scalar(Scalar::Bool) => "bool".to_owned(),
        Type::Scalar(Scalar::F32 | Scalar::F64) => "float".to_owned(),
        Type::Scalar(_) => "int".to_owned(),
        Type::String => "str".to_owned(),
        Type::Enum(def) if def.is_flags => format!("frozenset[{}]", scope.class(def.name, ENUMS)),
        Type::Enum(def) => scope.class(def.name, ENUMS),
        Type::Tag(def) => scope.class(def.tags.name, ENUMS),
        Type::Struct(def) => scope.class(def.name, &["struct"]),
        Type::Table(def) => scope.class(def.name, &["table"]),
        Type::Union(def) => match &scope.history.unions[def.tags.name] {
            tables if (1..=MAX_LISTED_MEMBERS).contains(&tables.len()) => {
                return tables.iter().map(|table| scope.class(table, &["table"])).collect();
            }
            _ => "_core.Table".to_owned(),
        },
        Type::Unknown => "_core.Table".to_owned(),
        Type::Vector(Type::Scalar(Scalar::U8)) => "_types.Array".to_owned(),
        Type::Vector(element) => format!("_core.Vector[{}]", either(alternatives(scope, *element))),
    }]
}

/// The annotation of a struct's field that has had each of `types`.
pub fn member(scope: Scope<'_>, types: &[Type]) -> String {
    either(types.iter().flat_map(|ty| alternatives(scope, *ty)))
}

/// The annotation of a table's field that has had each of `types`.
pub fn field(scope: Scope<'_>, types: &[Type]) -> String {
    let may_be_absent = types.iter().any(|ty| !matches!(ty, Type::Scalar(_) | Type::Enum(_)));
    let present = types.iter().flat_map(|ty| alternatives(scope, *ty));
    either(present.chain(may_be_absent.then(|| "Any".to_owned())))
}
