//! Makes the type stubs of `ttflat.common`, `ttflat.ttnn` and `ttflat.metal` from the catalog.
//!
//! A class stands for a name in every revision, so it has every field that any revision gives it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ttflat::Revision;
use ttflat::schema::{Declared, Scalar, Type, declared_types, short_name};

use crate::root;

const MODULES: [(&str, &str); 3] =
    [("tt.target", "common"), ("tt.target.ttnn", "ttnn"), ("tt.target.metal", "metal")];

/// As in `ttflat._classes.attribute_name`: Python's keywords, and the methods of a view.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    create dumps iter_loads loads to_dict to_json";

/// A larger union is just a `Table`, which `isinstance` narrows.
const MAX_LISTED_MEMBERS: usize = 8;

const HEADER: &str = "# Written by `cargo xtask generate` from rust/flat/catalog. Do not edit.
# mypy: disable-error-code=\"override\"
# `| Any` marks what may be None, without forcing a test at each step of `op.type.out.desc`.
from typing import Any, ClassVar, Final, NamedTuple

from ttflat import _core, _types
from ttflat._tables import classes as _classes
";

/// For each table or struct, its fields in the order first met, each with every type that it had.
type Fields = BTreeMap<&'static str, Vec<(&'static str, Vec<Type>)>>;

fn namespace(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |parts| parts.0)
}

fn attribute(name: &str) -> String {
    if RESERVED.split(' ').any(|word| word == name) { format!("{name}_") } else { name.to_owned() }
}

fn note(fields: &mut Fields, owner: &'static str, name: &'static str, ty: Type) {
    let own = fields.entry(owner).or_default();
    match own.iter_mut().find(|field| field.0 == name) {
        Some(field) => field.1.push(ty),
        None => own.push((name, vec![ty])),
    }
    if let Type::Struct(def) = ty.element() {
        def.fields.iter().for_each(|field| note(fields, def.name, field.name, field.ty));
    }
}

fn all_fields() -> Fields {
    let mut fields = Fields::new();
    for table in Revision::all().rev().flat_map(|revision| revision.layout().tables()) {
        table.fields().iter().for_each(|field| note(&mut fields, table.name, field.name, field.ty));
    }
    fields
}

struct Module<'a> {
    namespace: &'a str,
    fields: &'a Fields,
}

impl Module<'_> {
    /// The class of a name, if it still is of one of these kinds.
    fn class(&self, name: &str, keywords: &[&str]) -> String {
        let last = declared_types().iter().rfind(|declared| declared.name == name);
        match MODULES.iter().find(|module| module.0 == namespace(name)) {
            _ if !last.is_some_and(|last| keywords.contains(&last.keyword)) => "Any".to_owned(),
            Some((own, _)) if *own == self.namespace => short_name(name).to_owned(),
            Some((_, module)) => format!("_{module}.{}", short_name(name)),
            None => "Any".to_owned(),
        }
    }

    fn alternatives(&self, ty: Type) -> Vec<String> {
        let enums = ["enum", "flags", "union"];
        vec![match ty {
            Type::Scalar(Scalar::Bool) => "bool".to_owned(),
            Type::Scalar(Scalar::F32 | Scalar::F64) => "float".to_owned(),
            Type::Scalar(_) => "int".to_owned(),
            Type::String => "str".to_owned(),
            Type::Enum(def) if def.is_flags => {
                format!("frozenset[{}]", self.class(def.name, &enums))
            }
            Type::Enum(def) => self.class(def.name, &enums),
            Type::Tag(def) => self.class(def.tags.name, &enums),
            Type::Struct(def) => self.class(def.name, &["struct"]),
            Type::Table(def) => self.class(def.name, &["table"]),
            Type::Union(def) if (1..=MAX_LISTED_MEMBERS).contains(&def.tables.len()) => {
                return def.tables.iter().map(|table| self.class(table.name, &["table"])).collect();
            }
            Type::Union(_) | Type::Unknown => "_core.Table".to_owned(),
            Type::Vector(Type::Scalar(Scalar::U8)) => "_types.Array".to_owned(),
            Type::Vector(element) => {
                format!("_core.Vector[{}]", self.alternatives(*element).join(" | "))
            }
        }]
    }

    fn annotation(&self, types: &[Type], in_table: bool) -> String {
        let mut names = Vec::new();
        let may_be_absent =
            in_table && types.iter().any(|ty| !matches!(ty, Type::Scalar(_) | Type::Enum(_)));
        let all = types
            .iter()
            .flat_map(|ty| self.alternatives(*ty))
            .chain(may_be_absent.then(|| "Any".to_owned()));
        for name in all {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.join(" | ")
    }

    fn fields_of(&self, name: &str) -> &[(&'static str, Vec<Type>)] {
        self.fields.get(name).map_or(&[], Vec::as_slice)
    }

    fn table(&self, name: &str) -> String {
        let (class, fields) = (short_name(name), self.fields_of(name));
        let mut text = format!("\nclass {class}(_core.Table):\n    __slots__ = ()\n");
        if matches!(class, "Operation" | "Command") {
            text += "    @property\n    def name(self) -> str | None: ...\n";
        }
        for (field, types) in fields {
            text += &format!("    {}: Final[{}]\n", attribute(field), self.annotation(types, true));
        }
        let keywords: String =
            fields.iter().map(|field| format!(", {}: Any = ...", attribute(field.0))).collect();
        let star = if fields.is_empty() { "" } else { ", *" };
        text += &format!(
            "    @staticmethod\n    def create(fbb: _core.Builder, /{star}{keywords}, **others: Any) -> _core.Offset: ...\n"
        );
        text += &format!(
            "\nclass {class}Builder(_core.TableBuilder):\n    __slots__ = ()\n    Table: ClassVar[type[{class}]]\n"
        );
        for (field, _) in fields {
            let mut names = vec![field.to_string(), attribute(field)];
            names.dedup();
            names.iter().for_each(|name| {
                text += &format!("    def add_{name}(self, value: Any) -> None: ...\n")
            });
        }
        text
    }

    fn structure(&self, declared: &Declared) -> String {
        let annotation = |name| {
            self.fields_of(declared.name)
                .iter()
                .find(|field| field.0 == name)
                .map(|field| self.annotation(&field.1, false))
        };
        let fields: String = declared
            .last_members()
            .map(|name| format!("    {name}: {}\n", annotation(name).unwrap_or_default()))
            .collect();
        format!("\nclass {}(NamedTuple):\n{fields}", short_name(declared.name))
    }

    fn enumeration(&self, name: &str) -> String {
        let all = declared_types().iter().filter(|declared| {
            declared.name == name && !matches!(declared.keyword, "table" | "struct")
        });
        let mut members: Vec<_> = all.flat_map(Declared::members).collect();
        members.sort_unstable();
        members.dedup();
        let body: String = members
            .iter()
            .map(|member| format!("    {} = \"{member}\"\n", attribute(member)))
            .collect();
        format!(
            "\nclass {}(_classes.Member):\n{}",
            short_name(name),
            if body.is_empty() { "    ...\n" } else { &body }
        )
    }

    fn text(&self) -> String {
        let inside =
            declared_types().iter().filter(|declared| namespace(declared.name) == self.namespace);
        let last: BTreeMap<_, _> = inside.map(|declared| (declared.name, declared)).collect();
        let (mut body, mut names) = (String::new(), String::new());
        for (name, declared) in last {
            names += &format!("    \"{}\",\n", short_name(name));
            body += &match declared.keyword {
                "table" => {
                    names += &format!("    \"{}Builder\",\n", short_name(name));
                    self.table(name)
                }
                "struct" => self.structure(declared),
                _ => self.enumeration(name),
            };
        }
        let used = MODULES.iter().filter(|module| body.contains(&format!("_{}.", module.1)));
        let imports: String =
            used.map(|(_, module)| format!("from ttflat import {module} as _{module}\n")).collect();
        format!("{HEADER}{imports}\n__all__ = [\n{names}]\n{body}")
    }
}

pub fn outputs() -> Vec<(PathBuf, Vec<u8>)> {
    let fields = &all_fields();
    let output = |(namespace, module)| {
        (
            root().join(format!("python/ttflat/{module}.pyi")),
            Module { namespace, fields }.text().into_bytes(),
        )
    };
    MODULES.map(output).into()
}
