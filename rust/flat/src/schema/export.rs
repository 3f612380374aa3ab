//! Prints a layout as a diff against another layout, or as an `.fbs` file.

use std::collections::BTreeSet;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::{EnumDef, Field, Layout, Scalar, StringHash, TableDef, Type};

impl Layout {
    /// Returns a diff from this layout's listing to the listing of `other`. Removed lines start
    /// with `-`, and added lines with `+`. If a type changed but its first line (such as
    /// `table NAME`) did not, that line is included with a leading space.
    pub fn diff(&self, other: &Self) -> Vec<String> {
        let before = self.blocks();
        let after = other.blocks();
        let mut lines = Vec::new();
        for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let old = before.get(name).copied().unwrap_or_default();
            let new = after.get(name).copied().unwrap_or_default();
            // Show the type's first line as context, so that the reader sees which type changed.
            if old != new && old.first() == new.first() {
                lines.push(format!(" {}", old[0]));
            }
            let mut input = InternedInput::default();
            input.update_before(old.iter().copied());
            input.update_after(new.iter().copied());
            for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
                lines.extend(hunk.before.map(|line| format!("-{}", old[line as usize])));
                lines.extend(hunk.after.map(|line| format!("+{}", new[line as usize])));
            }
        }
        lines
    }
}

impl TableDef {
    /// Returns the text of a self-contained `.fbs` schema whose root is this table. The schema
    /// declares every type that is reachable from the table.
    pub fn to_fbs(&'static self) -> String {
        let mut exporter = Exporter::default();
        exporter.declare(Type::Table(self));
        let mut text = format!("{}\nroot_type {};\n", exporter.text, self.short_name());
        if let Some(identifier) = self.identifier {
            text += &format!("file_identifier \"{}\";\n", identifier.escape_ascii());
        }
        text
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
        Type::Array(def) => format!("[{}:{}]", spell(def.element), def.len),
        Type::Nested(_) => "[uint8]".to_owned(),
        named => named.to_string(),
    }
}

/// Formats a field's attributes, with a space in front. Returns an empty text if there are none.
fn attributes(is_key: bool, hash: Option<StringHash>, mut others: Vec<String>) -> String {
    others.extend(is_key.then(|| "key".to_owned()));
    others.extend(hash.map(|hash| format!("hash: \"{hash}\"")));
    if others.is_empty() { String::new() } else { format!(" ({})", others.join(", ")) }
}

fn table_attributes(field: &Field) -> String {
    let mut others = Vec::from_iter(field.is_required.then(|| "required".to_owned()));
    if field.vector_align > field.ty.element().align().max(4) {
        others.push(format!("force_align: {}", field.vector_align));
    }
    if let Type::Nested(root) = field.ty {
        others.push(format!("nested_flatbuffer: \"{}\"", root.name));
    }
    attributes(field.is_key, field.hash, others)
}

/// Formats the wire value `bits` as a default value in `.fbs` syntax.
fn literal(ty: Type, bits: u64) -> String {
    match ty {
        Type::Scalar(Scalar::Bool) => (bits != 0).to_string(),
        Type::Scalar(Scalar::F32) => format!("{:?}", f32::from_bits(bits as u32)).to_lowercase(),
        Type::Scalar(Scalar::F64) => format!("{:?}", f64::from_bits(bits)).to_lowercase(),
        Type::Scalar(scalar) => scalar.decode_int(bits).to_string(),
        Type::Enum(def) => match def.position(bits) {
            Some(index) => format!("\"{}\"", def.members[index].0),
            None => def.base.decode_int(bits).to_string(),
        },
        _ => String::new(),
    }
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
    let mut rows = Vec::new();
    let mut next_slot = 0;
    for field in fields {
        rows.extend(
            (next_slot..field.slot).map(|slot| format!("unused_{slot}: uint8 (deprecated);")),
        );
        next_slot = field.slot + 1;
        let default = match (field.ty, field.default) {
            (Type::Scalar(_) | Type::Enum(_), None) => " = null".to_owned(),
            (ty, Some(bits @ 1..)) => format!(" = {}", literal(ty, bits)),
            (ty, _) => match field.default_text {
                Some(text) if matches!(ty, Type::String) => {
                    format!(" = {}", serde_json::Value::from(text))
                }
                Some(_) => " = []".to_owned(),
                None => String::new(),
            },
        };
        if !matches!(field.ty.element(), Type::Tag(_)) {
            let attributes = table_attributes(field);
            rows.push(format!("{}: {}{default}{attributes};", field.name, spell(field.ty)));
        }
    }
    rows
}

impl Exporter {
    /// Writes the declaration of `ty`. The types that `ty` uses are declared first, because flatc
    /// needs that order.
    fn declare(&mut self, ty: Type) {
        if matches!(ty, Type::Tag(_)) || !self.declared.insert(ty.to_string()) {
            return;
        }
        let mut rows = Vec::new();
        match ty {
            Type::Enum(def) => {
                let flags = if def.is_flags { " (bit_flags)" } else { "" };
                let base = format!(" : {}{flags}", scalar_name(def.base));
                self.write("enum", def.name, &base, &enum_rows(def));
            }
            Type::Struct(def) => {
                for field in &def.fields {
                    self.declare(field.ty.list_element().copied().unwrap_or(field.ty));
                    let attributes = attributes(field.is_key, field.hash, Vec::new());
                    rows.push(format!("{}: {}{attributes};", field.name, spell(field.ty)));
                }
                let is_forced = def.fields.iter().all(|field| field.ty.align() < def.align);
                let forced = is_forced.then(|| format!(" (force_align: {})", def.align));
                self.write("struct", def.name, &forced.unwrap_or_default(), &rows);
            }
            Type::Union(def) => {
                let base = def.tags.base;
                for (&(name, tag), &member) in def.tags.members.iter().zip(&def.types) {
                    self.declare(member);
                    rows.push(format!("{name}: {member} = {},", base.decode_int(tag)));
                }
                let base = (base != Scalar::U8).then(|| format!(" : {}", scalar_name(base)));
                self.write("union", def.tags.name, &base.unwrap_or_default(), &rows);
            }
            Type::Table(def) | Type::Nested(def) => {
                for field in def.fields() {
                    self.declare(field.ty.element());
                }
                self.write("table", def.name, "", &table_rows(def.fields()));
            }
            _ => {}
        }
    }

    fn write(&mut self, keyword: &str, qualified_name: &str, suffix: &str, rows: &[String]) {
        let (namespace, name) = qualified_name.rsplit_once('.').unwrap_or(("", qualified_name));
        if self.namespace != namespace {
            self.namespace = namespace.to_owned();
            self.text += &format!("\nnamespace {namespace};\n");
        }
        let rows: String = rows.iter().flat_map(|row| ["  ", row, "\n"]).collect();
        self.text += &format!("\n{keyword} {name}{suffix} {{\n{rows}}}\n");
    }
}
