//! Prints declarations as a listing, the text form of a layout.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use super::model::{Body, Count, Declaration, Declarations, DefaultValue, Element, Field};
use crate::schema::Scalar;

impl Declarations {
    /// The listing of each type, by the type's qualified name. Each line ends in a newline.
    pub fn blocks(&self) -> BTreeMap<String, String> {
        let block = |declaration| Block { all: self, declaration }.to_string();
        self.types.values().map(|found| (found.name.clone(), block(found))).collect()
    }

    /// The listing of all types, in the order of their names.
    pub fn listing(&self) -> String {
        self.blocks().into_values().collect()
    }
}

/// The lines that declare one type.
struct Block<'a> {
    all: &'a Declarations,
    declaration: &'a Declaration,
}

impl fmt::Display for Block<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Declaration { name, body, .. } = self.declaration;
        match body {
            Body::Table { .. } => writeln!(f, "table {name}"),
            Body::Struct { align: None, .. } => writeln!(f, "struct {name}"),
            Body::Struct { align: Some(align), .. } => writeln!(f, "struct {name} align:{align}"),
            Body::Enum { base, is_flags: false, .. } => writeln!(f, "enum {name} {}", base.name()),
            Body::Enum { base, is_flags: true, .. } => writeln!(f, "flags {name} {}", base.name()),
            Body::Union { base: Scalar::U8, .. } => writeln!(f, "union {name}"),
            Body::Union { base, .. } => writeln!(f, "union {name} {}", base.name()),
        }?;

        let mut next_slot = 0;
        for field in body.live_fields() {
            let first_slot = field.slot - usize::from(self.all.is_union(field.element));
            (next_slot..first_slot).try_for_each(|_| writeln!(f, "  -"))?;
            next_slot = field.slot + 1;
            self.field(f, field)?;
        }

        let mut next_value = i128::from(matches!(body, Body::Union { .. }));
        for member in body.members() {
            write!(f, "  {}", member.name)?;
            if let Some(element) = member.element {
                write!(f, " {}", self.type_name(element))?;
            }
            if member.value != next_value || matches!(body, Body::Enum { is_flags: true, .. }) {
                write!(f, " = {}", member.value)?;
            }
            writeln!(f)?;
            next_value = member.value + 1;
        }
        Ok(())
    }
}

impl Block<'_> {
    /// The name of a type in a row. A leading dot tells a declared type from a built-in type of the
    /// same name.
    fn type_name(&self, element: Element) -> String {
        match element {
            Element::Scalar(scalar) => scalar.name().to_owned(),
            Element::String => "string".to_owned(),
            Element::Declared(id) => match &*self.all.types[&id].name {
                name if name == "string" || Scalar::named(name).is_some() => format!(".{name}"),
                name => name.to_owned(),
            },
        }
    }

    fn field(&self, f: &mut Formatter<'_>, field: &Field) -> fmt::Result {
        let element = self.type_name(field.element);
        match field.count {
            Count::One => write!(f, "  {} {element}", field.name),
            Count::Vector => write!(f, "  {} [{element}]", field.name),
            Count::Array(length) => write!(f, "  {} [{element}:{length}]", field.name),
        }?;
        if field.is_required {
            write!(f, " required")?;
        }
        if field.is_key {
            write!(f, " key")?;
        }
        if let Some(align) = field.align {
            write!(f, " align:{align}")?;
        }
        if let Some(id) = field.nested {
            write!(f, " nested:{}", self.type_name(Element::Declared(id)))?;
        }
        if let Some(hash) = field.hash {
            write!(f, " hash:{hash}")?;
        }
        match &field.default {
            DefaultValue::Implied => writeln!(f),
            DefaultValue::Null => writeln!(f, " = null"),
            DefaultValue::Int(value) => writeln!(f, " = {value}"),
            DefaultValue::Float(value) => writeln!(f, " = {value:?}"),
            DefaultValue::Text(text) => writeln!(f, " = {}", serde_json::Value::from(&**text)),
            DefaultValue::EmptyVector => writeln!(f, " = []"),
        }
    }
}
