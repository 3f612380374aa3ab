//! Takes the value of `like` apart, one level at a time.
//!
//! Only the parts that lie on a column's path are taken apart. A table of a view that no column
//! enters stays a view, and so is copied exactly. A union becomes a map of one member, with no tag,
//! so that a column can replace the member without a stale tag being left behind.

use std::sync::Arc;

use bytes::Bytes;
use ttflat_support::{Result, cancel, error};

use crate::batch::path::{member_index, no_such_struct_field};
use crate::framing::Framing;
use crate::read::{self, Table, read_framed, wire};
use crate::schema::{Field, Schema, StructDef, StructField, TableDef, Type, UnionDef};
use crate::write::{
    Copied, Input, Item, Packed, Value, choose_member, find_field, inline, mismatch, union_pair,
    unless_null,
};

/// The name and the value of each field that a table or struct has.
pub(super) type Entries = Vec<(&'static str, Value)>;

/// The fields of `like`, which stands for a table or a nested buffer of the type `ty`.
pub(super) fn table(
    ty: Type,
    def: &'static TableDef,
    like: &Value,
    schema: Schema,
) -> Result<Entries> {
    match (like, like.copied(), ty) {
        (Value::Map(entries), ..) => {
            let mut given = vec![None; def.fields().len()];
            for (name, value) in entries.iter() {
                let field = find_field::<Value>(def, name, schema)?;
                if given[field.index].replace(value).is_some() {
                    return Err(error!(Value, "{} is given twice", field.name));
                }
            }
            let fields = def.fields().iter().filter(|field| !is_tag(field));
            let entry = |field: &'static Field| {
                let value = given[field.index].cloned().unwrap_or_default();
                let value = match field.ty.element() {
                    Type::Union(union) => {
                        let pair = union_pair(def, field);
                        without_tags(union, pair, given[pair[0].index], &value, schema)
                    }
                    _ => Ok(value),
                };
                Ok((field.name, value.map_err(|error| error.in_field(field.name))?))
            };
            fields.map(entry).collect()
        }
        (_, Some(Copied::Table { def: own, buffer, position }), _) if own.name == def.name => {
            if !own.same_layout(def) {
                return Err(schema.other_layout(def));
            }
            fields_of_view(buffer, &Table::at(buffer, *position, def)?)
        }
        (Value::Bytes(bytes), _, Type::Nested(_))
        | (_, Some(Copied::Numbers { bytes, .. }), Type::Nested(_)) => {
            fields_of_view(bytes, &read_framed(bytes, def, Framing::Plain, true)?)
        }
        _ => Err(mismatch(format_args!("the table {}", def.name), like)),
    }
}

/// The fields of `like`, which stands for a struct. A map may leave fields to the columns.
pub(super) fn structure(def: &'static StructDef, like: &Value, schema: Schema) -> Result<Entries> {
    if let Value::Map(entries) = like {
        let entry = |(name, value): &(Arc<str>, Value)| {
            let field = def.fields.iter().find(|field| field.name == &name[..]);
            let field = field.ok_or_else(|| no_such_struct_field(def, name))?;
            Ok((field.name, value.clone()))
        };
        return entries.iter().map(entry).collect();
    }
    let mut bytes: Packed = inline::zeroed(def.size);
    inline::write_struct(def, like, &mut bytes, schema)?;
    fields_of_struct(def, &bytes)
}

/// The elements of `like`, which stands for a vector or a fixed array of `element`.
pub(super) fn elements(element: Type, like: &Value) -> Result<Vec<Value>> {
    if let (Type::Scalar(own), Some(Copied::Numbers { scalar, bytes, .. })) =
        (element, like.copied())
        && own == *scalar
    {
        return inline_values(element, bytes);
    }
    if !matches!(like.item()?, Item::List | Item::Bytes(_)) {
        return Err(mismatch("a vector", like));
    }
    let mut elements = Vec::new();
    like.elements(|element| {
        elements.try_reserve(1)?;
        elements.push(element.clone());
        Ok(())
    })?;
    Ok(elements)
}

/// The index and the value of the member in `like`, a union that [`table`] returned.
pub(super) fn member<'v>(def: &UnionDef, like: &'v Value) -> Option<(usize, &'v Value)> {
    let Value::Map(entries) = like else { return None };
    let (name, value) = entries.first()?;
    Some((member_index(def, name)?, value))
}

/// A map of members that has only the member at `index`.
pub(super) fn only_member(def: &UnionDef, index: usize, value: Value) -> Value {
    Value::map([(def.tags.members[index].0, value)])
}

fn is_tag(field: &Field) -> bool {
    matches!(field.ty.element(), Type::Tag(_))
}

/// Joins a union, or a vector of unions, with its tags. `pair` has the two fields.
fn without_tags(
    def: &'static UnionDef,
    pair: &[Field],
    tags: Option<&Value>,
    value: &Value,
    schema: Schema,
) -> Result<Value> {
    let join = |tag: Option<&Value>, value: &Value| {
        let tag =
            tag.map(|tag| inline::bits(Type::Tag(def), tag, tag.item()?, schema)).transpose()?;
        // A tag alone names a member whose fields all come from the columns.
        let empty = Value::map([]);
        let value = match unless_null(Some(value))? {
            None if tag.unwrap_or(0) == 0 => return Ok(Value::Null),
            value => value.unwrap_or(&empty),
        };
        Ok(choose_member(def, &pair[0], tag, value)?.map_or(Value::Null, |chosen| {
            only_member(def, chosen.index, chosen.inner.unwrap_or_else(|| value.clone()))
        }))
    };
    let tags = unless_null(tags)?;
    if !matches!(pair[1].ty, Type::Vector(_)) {
        return join(tags, value);
    }
    let tags = tags.map(|tags| elements(Type::Tag(def), tags)).transpose()?;
    let values = unless_null(Some(value))?.map(|list| elements(Type::Union(def), list));
    let values = values.transpose()?;
    let count = values.as_ref().map_or(0, Vec::len);
    if let Some(tags) = tags.as_ref().filter(|tags| tags.len() != count) {
        let name = pair[0].name;
        return Err(error!(Value, "{name} has {} tags, but this has {count} values", tags.len()));
    }
    let Some(values) = values else { return Ok(Value::Null) };
    let element = |(index, value)| {
        let joined: Result<Value> = join(tags.as_ref().map(|tags| &tags[index]), value);
        joined.map_err(|error| error.in_item(index))
    };
    values.iter().enumerate().map(element).collect()
}

/// The stored fields of `table`, whose buffer lies within `owner`.
fn fields_of_view(owner: &Bytes, table: &Table<'_>) -> Result<Entries> {
    let buffer = owner.slice_ref(table.buffer());
    let mut entries = Vec::new();
    for field in table.def().fields().iter().filter(|field| !is_tag(field)) {
        let Some(position) = table.locate(field.slot) else { continue };
        let value = stored(&buffer, position, field.ty, table.locate_tag(field));
        entries.push((field.name, value.map_err(|error| error.in_field(field.name))?));
    }
    Ok(entries)
}

/// The value of the type `ty` at `position`. For a union or a vector of unions, `tag` is the
/// position of the tag field.
fn stored(buffer: &Bytes, position: usize, ty: Type, tag: Option<usize>) -> Result<Value> {
    cancel::tick()?;
    if let Type::Nested(_) = ty {
        let bytes = wire::elements_at(buffer, wire::follow(buffer, position)?, 1)?;
        return Ok(buffer.slice_ref(bytes).into());
    }
    let value = match read::Value::read(buffer, position, ty, tag)? {
        read::Value::Absent => return Ok(Value::Null),
        read::Value::Text(text) => text.into(),
        read::Value::Table(table) => {
            let (def, position) = (table.def(), table.position());
            Copied::Table { def, buffer: buffer.clone(), position }.into()
        }
        read::Value::Struct(value) => inline_value(Type::Struct(value.def()), value.bytes())?,
        read::Value::Vector(vector) => match vector.element() {
            Type::Scalar(scalar) => {
                let bytes = buffer.slice_ref(vector.bytes());
                Copied::Numbers { scalar, bytes, is_flat: true, column: None }.into()
            }
            element if element.is_offset() => (0..vector.len())
                .map(|index| {
                    let tag = Some(vector.tag_position(index));
                    stored(buffer, vector.start() + index * element.size(), element, tag)
                })
                .collect::<Result<_>>()?,
            element => inline_values(element, vector.bytes())?.into(),
        },
        _ => inline_value(ty, wire::slice_at(buffer, position, ty.size())?)?,
    };
    let (Type::Union(def), Some(tag)) = (ty, tag) else { return Ok(value) };
    let index = def.tags.position(wire::bits_at(buffer, tag, def.tags.base.size())?);
    Ok(index.map_or(Value::Null, |index| only_member(def, index, value)))
}

/// The scalar, enum, struct or fixed array whose wire bytes are `bytes`. Scalars stay wire values,
/// so that a NaN keeps its payload and an open enum keeps a number that it does not declare.
fn inline_value(ty: Type, bytes: &[u8]) -> Result<Value> {
    Ok(match ty {
        Type::Struct(def) => Value::map(fields_of_struct(def, bytes)?),
        Type::Array(def) => inline_values(def.element, bytes)?.into(),
        _ => Copied::Bits(wire::word(bytes)).into(),
    })
}

fn inline_values(element: Type, bytes: &[u8]) -> Result<Vec<Value>> {
    let value = |bytes| cancel::tick().and_then(|()| inline_value(element, bytes));
    bytes.chunks_exact(element.size()).map(value).collect()
}

fn fields_of_struct(def: &'static StructDef, bytes: &[u8]) -> Result<Entries> {
    let entry = |field: &StructField| {
        Ok((field.name, inline_value(field.ty, &bytes[field.offset..][..field.ty.size()])?))
    };
    def.fields.iter().map(entry).collect()
}
