//! The attributes of an operation, such as an axis or a program config.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};
use ttflat_flat::read::{Budget, Table, Value, Visitor};
use ttflat_flat::schema::Type;
use ttflat_support::Result;

use super::operands::is_reference;

/// An operation's attributes, as an ordered list of names and values.
pub type Attributes<'a> = Vec<(&'a str, Attribute<'a>)>;

/// The value of an attribute, from a field of a table or from MLIR text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attribute<'a> {
    /// A `bool`.
    Bool(bool),
    /// An integer of any width.
    Int(i128),
    /// A float of any width.
    Float(f64),
    /// A string, the name of an enum value, or MLIR text whose syntax is not recognized.
    Text(Cow<'a, str>),
    /// A vector, an array or a shape.
    List(Vec<Attribute<'a>>),
    /// A table, a struct or a dictionary.
    Map(Attributes<'a>),
}

impl<'a> Attribute<'a> {
    /// The value, if it is an integer or a `bool`.
    pub fn int(&self) -> Option<i64> {
        match *self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => value.try_into().ok(),
            _ => None,
        }
    }

    /// The values, if this is a list of integers.
    pub fn ints(&self) -> Option<Vec<i64>> {
        let Self::List(items) = self else { return None };
        items.iter().map(Self::int).collect()
    }

    /// The entry `name`, if this is a map that has it.
    pub fn entry(&self, name: &str) -> Option<&Attribute<'a>> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// The text, if this is a string or the name of an enum value.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) if f64::from(*value as f32) == *value => {
                write!(f, "{:?}", *value as f32)
            }
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Self::Map(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(name, value)| format!("{name}={value}")).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
        }
    }
}

impl Serialize for Attribute<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => match i64::try_from(*value) {
                Ok(small) => serializer.serialize_i64(small),
                Err(_) => serializer.serialize_i128(*value),
            },
            Self::Float(value) => serializer.serialize_f64(*value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(k, v)| (k, v))),
        }
    }
}

/// A string longer than this, such as a kernel's source, is replaced by its length.
const MAX_STRING: usize = 4096;

/// Converts the fields of `table` to attributes. Absent fields, tensors and devices are left out.
pub(super) fn attributes_of_table<'a>(table: &Table<'a>) -> Result<Attributes<'a>> {
    table_attributes(&mut Budget::unlimited(), table)
}

/// Converts one field's value to an attribute. The walk needs no work limit, because `programs` has
/// already refused any file whose shared tables would make a walk too long.
pub(crate) fn attribute_of_value(value: Value<'_>) -> Result<Option<Attribute<'_>>> {
    attribute(&mut Budget::unlimited(), value)
}

fn table_attributes<'a>(walk: &mut Budget, table: &Table<'a>) -> Result<Attributes<'a>> {
    let mut attributes = Vec::new();
    let fields =
        table.def().fields().iter().filter(|field| !matches!(field.ty.element(), Type::Tag(_)));
    walk.each_field(table, fields, |walk, field| {
        attributes.extend(attribute(walk, table.value(field)?)?.map(|value| (field.name, value)));
        Ok(())
    })?;
    Ok(attributes)
}

fn attribute<'a>(walk: &mut Budget, value: Value<'a>) -> Result<Option<Attribute<'a>>> {
    let by_length = |length: usize| Attribute::Text(format!("{length} bytes").into());
    Ok(Some(match value {
        Value::Absent => return Ok(None),
        Value::Bool(value) => Attribute::Bool(value),
        Value::Int(value) => Attribute::Int(value.into()),
        Value::UInt(value) => Attribute::Int(value.into()),
        Value::Float(value) => Attribute::Float(value),
        Value::Enum(def, index) => Attribute::Text(def.members[index].0.into()),
        Value::Flags(def, bits) => {
            Attribute::List(def.flags(bits).map(|flag| Attribute::Text(flag.into())).collect())
        }
        Value::Text(text) if text.len() > MAX_STRING => by_length(text.len()),
        Value::Text(text) => Attribute::Text(text.into()),
        Value::Struct(value) => {
            let mut entries = Vec::new();
            for field in &value.def().fields {
                entries.extend(attribute(walk, value.get(field)?)?.map(|v| (field.name, v)));
            }
            Attribute::Map(entries)
        }
        Value::Table(table) if is_reference(table.def()) => return Ok(None),
        Value::Table(table) if table.def().short_name() == "DeviceRef" => return Ok(None),
        Value::Table(table) => Attribute::Map(table_attributes(walk, &table)?),
        Value::Vector(vector) if vector.is_bytes() => by_length(vector.len()),
        Value::Vector(vector) => {
            if matches!(vector.element(), Type::Table(def) if is_reference(def)) {
                return Ok(None);
            }
            let mut items = Vec::new();
            walk.elements(&vector, |walk, _, element| {
                items.extend(attribute(walk, element)?);
                Ok(())
            })?;
            Attribute::List(items)
        }
    }))
}
