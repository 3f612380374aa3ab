//! The Arrow schema of a batch, which follows from its table and from the members that occur.

use std::collections::BTreeMap;

use arrow_schema::{DataType, Field as ArrowField, Fields};
use ttflat_support::Result;

use crate::batch::arrow_types::{member_type, number_type};
use crate::batch::path::stored_member;
use crate::read::{self, Table, Value};
use crate::schema::{Field, TableDef, Type};

/// The tables that occur below the tables at one path.
#[derive(Default)]
pub(super) struct Usage {
    /// By the index of the field and, in a union, of the member.
    children: BTreeMap<(usize, usize), Usage>,
}

impl Usage {
    /// Records what one table holds. The caller has checked its depth and size.
    pub fn record(&mut self, table: &Table<'_>) -> Result<()> {
        for field in table.def().fields() {
            if matches!(field.ty.element(), Type::Table(_) | Type::Union(_)) {
                let value = table.get(field)?;
                self.record_value(field, value, table.locate_tag(field))
                    .map_err(|error| error.in_field(field.name))?;
            }
        }
        Ok(())
    }

    /// `tag` is where the tag of a union lies.
    fn record_value(&mut self, field: &Field, value: Value<'_>, tag: Option<usize>) -> Result<()> {
        match value {
            Value::Table(table) => {
                let member = match field.ty.element() {
                    Type::Union(def) => stored_member(table.buffer(), tag, def)?,
                    _ => None,
                };
                self.children.entry((field.index, member.unwrap_or(0))).or_default().record(&table)
            }
            Value::Vector(vector) => {
                for (index, element) in vector.iter().enumerate() {
                    let tag = Some(vector.tag_position(index));
                    self.record_value(field, element?, tag)
                        .map_err(|error| error.in_item(index))?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The Arrow fields of a table. The tag of a union gets none, since the member's name says it.
    pub fn fields(&self, def: &'static TableDef) -> Result<Fields> {
        self.fields_within(def, &mut Vec::new())
    }

    /// `outer` has the ids of the tables that this one lies in.
    fn fields_within(&self, def: &'static TableDef, outer: &mut Vec<usize>) -> Result<Fields> {
        outer.push(def.id);
        let mut fields = Vec::new();
        for field in def.fields().iter().filter(|field| !matches!(field.ty.element(), Type::Tag(_)))
        {
            fields.push(ArrowField::new(
                field.name,
                self.data_type(field.index, field.ty, outer)?,
                true,
            ));
        }
        outer.pop();
        Ok(fields.into())
    }

    fn data_type(&self, field: usize, ty: Type, outer: &mut Vec<usize>) -> Result<DataType> {
        Ok(match ty {
            Type::Scalar(scalar) => number_type(scalar),
            Type::Enum(def) if def.is_flags => DataType::Utf8,
            Type::Enum(_) | Type::Tag(_) => member_type(),
            Type::String => DataType::Utf8,
            Type::Vector(element) => {
                DataType::new_list(self.data_type(field, *element, outer)?, true)
            }
            Type::Struct(def) => {
                let mut members = Vec::new();
                for member in &def.fields {
                    members.push(ArrowField::new(
                        member.name,
                        self.data_type(field, member.ty, outer)?,
                        true,
                    ));
                }
                DataType::Struct(members.into())
            }
            Type::Table(def) => match self.children.get(&(field, 0)) {
                Some(usage) => DataType::Struct(usage.fields_within(def, outer)?),
                // A table that can hold itself has a type only as deep as it occurs.
                None if outer.contains(&def.id) => DataType::Null,
                None => DataType::Struct(Self::default().fields_within(def, outer)?),
            },
            Type::Union(def) => {
                let mut members = Vec::new();
                for (&(_, index), usage) in self.children.range((field, 0)..(field + 1, 0)) {
                    let fields = usage.fields_within(def.tables[index], outer)?;
                    members.push(ArrowField::new_struct(def.tags.members[index].0, fields, true));
                }
                // Parquet cannot store a struct with no fields.
                if members.is_empty() { DataType::Null } else { DataType::Struct(members.into()) }
            }
            Type::Unknown => return Err(read::never_guessed()),
        })
    }
}
