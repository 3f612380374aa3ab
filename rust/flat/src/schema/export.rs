//! A layout as text for people and for flatc.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use imara_diff::{Algorithm, Diff, InternedInput};
use ttflat_support::{Kind, Result};

use super::{EnumDef, Field, Layout, Revision, Scalar, Type, short_name};
use crate::json;
use crate::read::Value;

impl Layout {
    /// The lines of [`Self::listing`] for each type, by name.
    pub fn blocks(&self) -> BTreeMap<&'static str, &[&'static str]> {
        let blocks = self.lines.chunk_by(|_, next| next.starts_with(' '));
        blocks.map(|block| (block[0].split(' ').nth(1).unwrap_or_default(), block)).collect()
    }

    /// The types that differ in `other`: their lines, marked `-`, `+` or not at all.
    pub fn diff(&self, other: &Self) -> Vec<String> {
        let (before, after, mut lines) = (self.blocks(), other.blocks(), Vec::new());
        for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let [old, new] =
                [&before, &after].map(|blocks| blocks.get(name).copied().unwrap_or_default());
            let mut input = InternedInput::default();
            input.update_before(old.iter().copied());
            input.update_after(new.iter().copied());
            for (index, hunk) in Diff::compute(Algorithm::Myers, &input).hunks().enumerate() {
                lines.extend(
                    old.first()
                        .filter(|&head| index == 0 && Some(head) == new.first())
                        .map(|head| format!(" {head}")),
                );
                lines.extend(hunk.before.map(|line| format!("-{}", old[line as usize])));
                lines.extend(hunk.after.map(|line| format!("+{}", new[line as usize])));
            }
        }
        lines
    }
}

impl Revision {
    /// One `.fbs` file with the root of `kind` and every type that it reaches.
    pub fn to_fbs(self, kind: Kind) -> Result<String> {
        let mut exporter = Exporter {
            text: format!("// Revision {self}, for .{kind} files.\n"),
            ..Exporter::default()
        };
        exporter.declare(Type::Table(self.table(kind.root())?));
        let (root, identifier) = (short_name(kind.root()), self.identifier(kind).escape_ascii());
        Ok(format!("{}\nroot_type {root};\nfile_identifier \"{identifier}\";\n", exporter.text))
    }
}

#[derive(Default)]
struct Exporter {
    text: String,
    namespace: String,
    declared: BTreeSet<String>,
}

fn scalar_name(scalar: Scalar) -> &'static str {
    const NAMES: [&str; 11] = [
        "bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64",
        "float32", "float64",
    ];
    NAMES[scalar as usize]
}

fn spell(ty: Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar_name(scalar).to_owned(),
        Type::Vector(element) => format!("[{}]", spell(*element)),
        named => named.to_string(),
    }
}

fn literal(ty: Type, bits: u64) -> String {
    if matches!(ty, Type::Scalar(Scalar::F32)) {
        return format!("{:?}", f32::from_bits(bits as u32)).to_lowercase();
    }
    Value::from_bits(ty, bits).map(|value| json::summary(&value, ty)).unwrap_or_default()
}

fn enum_rows(def: &EnumDef) -> Vec<String> {
    let number = |bits: u64| {
        if def.is_flags {
            bits.trailing_zeros().to_string()
        } else {
            literal(Type::Scalar(def.base), bits)
        }
    };
    def.members.iter().map(|(name, bits)| format!("{name} = {},", number(*bits))).collect()
}

fn table_rows(fields: &[Field]) -> Vec<String> {
    let (mut rows, mut next_slot) = (Vec::new(), 0);
    for field in fields {
        rows.extend(
            (next_slot..field.slot).map(|slot| format!("unused_{slot}: uint8 (deprecated);")),
        );
        next_slot = field.slot + 1;
        let default = match (field.ty, field.default) {
            (Type::Scalar(_) | Type::Enum(_), None) => " = null".to_owned(),
            (ty, Some(bits @ 1..)) => format!(" = {}", literal(ty, bits)),
            _ => String::new(),
        };
        if !matches!(field.ty.element(), Type::Tag(_)) {
            rows.push(format!("{}: {}{default};", field.name, spell(field.ty)));
        }
    }
    rows
}

impl Exporter {
    /// Declares a type after those it uses, as flatc needs.
    fn declare(&mut self, ty: Type) {
        let (name, mut suffix) = (ty.to_string(), String::new());
        if matches!(ty, Type::Tag(_)) || !self.declared.insert(name.clone()) {
            return;
        }
        let (keyword, rows) = match ty {
            Type::Vector(element) => return self.declare(*element),
            Type::Enum(def) => {
                suffix = format!(
                    " : {}{}",
                    scalar_name(def.base),
                    if def.is_flags { " (bit_flags)" } else { "" }
                );
                ("enum", enum_rows(def))
            }
            Type::Struct(def) => {
                def.fields.iter().for_each(|field| self.declare(field.ty));
                (
                    "struct",
                    def.fields
                        .iter()
                        .map(|field| format!("{}: {};", field.name, spell(field.ty)))
                        .collect(),
                )
            }
            Type::Union(def) => {
                def.tables.iter().for_each(|table| self.declare(Type::Table(table)));
                let members = def.tags.members.iter().zip(&def.tables);
                (
                    "union",
                    members
                        .map(|((name, tag), table)| format!("{name}: {} = {tag},", table.name))
                        .collect(),
                )
            }
            Type::Table(def) => {
                def.fields().iter().for_each(|field| self.declare(field.ty.element()));
                ("table", table_rows(def.fields()))
            }
            _ => return,
        };
        let (namespace, name) = name.rsplit_once('.').unwrap_or(("", &name));
        if self.namespace != namespace {
            self.namespace = namespace.to_owned();
            let _infallible = writeln!(self.text, "\nnamespace {namespace};");
        }
        let rows: String = rows.iter().flat_map(|row| ["  ", row, "\n"]).collect();
        let _infallible = writeln!(self.text, "\n{keyword} {name}{suffix} {{\n{rows}}}");
    }
}
