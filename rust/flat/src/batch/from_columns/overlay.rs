//! Lays the columns of one job over `like`, whose other fields become constant columns.
//!
//! A name or a value of a column that does not fit the table is passed on unchanged, so that the
//! writer reports it with its row, as it does without `like`.

use arrow_buffer::{BooleanBuffer, NullBuffer};
use ttflat_support::{Error, Result, cancel};

use super::leaves::{Scalars, bits_of, is_valid};
use super::like::{self, Entries};
use super::source::{ColumnSlice, Group, Overlay, Parts};
use crate::batch::arrow_types::nulls_where;
use crate::batch::path::member_index;
use crate::read::{MAX_DEPTH, too_deep};
use crate::schema::{Field, Schema, TableDef, Type, UnionDef};
use crate::write::{Input, Value, choose_member, union_pair, unless_null};

/// Lays columns of `len` rows over the parts of `like`.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub len: usize,
    pub schema: Schema,
    /// The number of tables around the current value.
    pub depth: usize,
}

/// A union's columns, and the member that `like` holds.
#[derive(Clone, Copy)]
struct UnionParts<'a, 'l> {
    def: &'static UnionDef,
    tag_field: &'static Field,
    /// The column of the tag, if one was given.
    tags: Option<ColumnSlice<'a>>,
    index: usize,
    like: &'l Value,
}

pub(super) fn in_like(error: Error) -> Error {
    error.explained("in like")
}

impl Layer {
    /// Lays `given` over `like`. Both stand for a value of the type `ty`, which is not a union.
    pub fn value<'a>(self, ty: Type, given: ColumnSlice<'a>, like: &Value) -> Result<Overlay<'a>> {
        if let ColumnSlice::Unset = given {
            return Ok(Overlay::Constant(like.clone()));
        }
        if matches!(like, Value::Null) {
            return Ok(Overlay::Given(given));
        }
        let entries = match ty {
            Type::Table(def) | Type::Nested(def) => like::table(ty, def, like, self.schema),
            Type::Struct(def) => like::structure(def, like, self.schema),
            _ => return self.vector(ty, None, given, like),
        };
        let entries = entries.map_err(in_like)?;
        let ColumnSlice::Values(values) = given else { return self.record(ty, given, &entries) };
        let row = |value| {
            let one = Self { len: 1, ..self };
            one.record(ty, ColumnSlice::Constant(value), &entries)?.slice().value(0)
        };
        values[..self.len].iter().map(row).collect::<Result<_>>().map(Overlay::Values)
    }

    /// The rows in which a value that `like` has is absent. Those are the rows where its own column
    /// is null. If only its parts have columns, there are none.
    fn own_nulls(self, given: ColumnSlice<'_>) -> Result<Option<NullBuffer>> {
        match given {
            ColumnSlice::Fields(..) | ColumnSlice::Elements(..) | ColumnSlice::Unset => Ok(None),
            _ => given.nulls(self.len, None),
        }
    }

    /// Lays `given` over the fields of a table or struct.
    fn record<'a>(self, ty: Type, given: ColumnSlice<'a>, like: &Entries) -> Result<Overlay<'a>> {
        cancel::tick()?;
        let Some(columns) = given.fields() else { return Ok(Overlay::Given(given)) };
        if self.depth > MAX_DEPTH && !matches!(ty, Type::Struct(_)) {
            return Err(too_deep());
        }
        let mut fields: Vec<_> =
            columns.iter().map(|&(name, column)| (name, Overlay::Given(column))).collect();
        for (name, like) in like.iter().filter(|(_, like)| !matches!(like, Value::Null)) {
            let position = columns.iter().position(|(key, _)| is_key_of(ty, key, name));
            let column = position.map_or(ColumnSlice::Unset, |position| columns[position].1);
            let overlay = match ty {
                Type::Table(def) | Type::Nested(def) => {
                    Self { depth: self.depth + 1, ..self }.field(def, name, column, &columns, like)
                }
                Type::Struct(def) => {
                    let field = def.fields.iter().find(|field| field.name == *name);
                    field.map_or(Ok(Overlay::Given(column)), |f| self.value(f.ty, column, like))
                }
                _ => Ok(Overlay::Given(column)),
            };
            let overlay = overlay.map_err(|error| error.in_field(*name))?;
            match position {
                Some(position) => fields[position].1 = overlay,
                None => fields.push((name, overlay)),
            }
        }
        Ok(Overlay::Group(Group { parts: Parts::Fields(fields), nulls: self.own_nulls(given)? }))
    }

    /// Lays `given` over one field of a table. `columns` are all of the table's columns, among
    /// which a union may have its tag.
    fn field<'a>(
        self,
        def: &'static TableDef,
        name: &str,
        given: ColumnSlice<'a>,
        columns: &[(&str, ColumnSlice<'a>)],
        like: &Value,
    ) -> Result<Overlay<'a>> {
        let Some(field) = def.field(name) else { return Ok(Overlay::Given(given)) };
        if !field.is_union_part() {
            return self.value(field.ty, given, like);
        }
        let tag_field = &union_pair(def, field)[0];
        let Type::Union(union) = field.ty else {
            return self.vector(field.ty, Some(tag_field), given, like);
        };
        let tags = columns.iter().find(|(key, _)| is_key_of(Type::Table(def), key, tag_field.name));
        self.union(union, tag_field, tags.map(|&(_, tags)| tags), given, like)
    }

    /// Lays columns for single elements over a vector or a fixed array. Any other column replaces
    /// the value. A vector of unions has a `tag_field`.
    fn vector<'a>(
        self,
        ty: Type,
        tag_field: Option<&'static Field>,
        given: ColumnSlice<'a>,
        like: &Value,
    ) -> Result<Overlay<'a>> {
        let (Some(&element), Some(columns)) = (ty.list_element(), given.elements()) else {
            return Ok(match given {
                ColumnSlice::Unset => Overlay::Constant(like.clone()),
                _ => Overlay::Given(given),
            });
        };
        let likes = like::elements(element, like).map_err(in_like)?;
        let overlay = |index| {
            let column = columns.get(index).copied().unwrap_or(ColumnSlice::Unset);
            let like = likes.get(index).unwrap_or(&Value::Null);
            let overlay = match (element, tag_field) {
                (Type::Union(def), Some(tag_field)) => {
                    self.union(def, tag_field, None, column, like)
                }
                _ => self.value(element, column, like),
            };
            overlay.map_err(|error| error.in_item(index))
        };
        let elements = (0..columns.len().max(likes.len())).map(overlay).collect::<Result<_>>()?;
        Ok(Overlay::Group(Group { parts: Parts::Elements(elements), nulls: None }))
    }

    fn union<'a>(
        self,
        def: &'static UnionDef,
        tag_field: &'static Field,
        tags: Option<ColumnSlice<'a>>,
        given: ColumnSlice<'a>,
        like: &Value,
    ) -> Result<Overlay<'a>> {
        let Some((index, like)) = like::member(def, like) else { return Ok(Overlay::Given(given)) };
        let union = UnionParts { def, tag_field, tags, index, like };
        let is_member = |(name, _): &(&str, _)| member_index(def, name).is_some();
        let has_one_tag = matches!(tags, None | Some(ColumnSlice::Constant(_)));
        match (given, given.fields()) {
            (ColumnSlice::Unset | ColumnSlice::Constant(_), _) if has_one_tag => {
                Ok(Overlay::Constant(self.union_in_row(union, given, 0)?))
            }
            (ColumnSlice::Fields(..) | ColumnSlice::Array(_), Some(columns))
                if columns.iter().all(is_member) =>
            {
                self.members(union, given, columns)
            }
            (ColumnSlice::Unset, _) => self.members(union, given, Vec::new()),
            (ColumnSlice::Fields(..) | ColumnSlice::Array(_), Some(_)) => {
                // The columns are the fields of whichever member the row's tag names.
                let own = self.value(def.types[index], given, like)?;
                let row = |row| match (self.tag(union, row)?, own.slice().value(row)?) {
                    (None, Value::Null) => Ok(Value::Null),
                    (None, value) => Ok(like::only_member(def, index, value)),
                    (Some(tag), value) if tag == def.tags.members[index].1 => Ok(value),
                    _ => given.value(row),
                };
                (0..self.len).map(row).collect::<Result<_>>().map(Overlay::Values)
            }
            (ColumnSlice::Array(_) | ColumnSlice::Elements(..), _) => Ok(Overlay::Given(given)),
            _ => {
                let rows = (0..self.len).map(|row| self.union_in_row(union, given, row));
                rows.collect::<Result<_>>().map(Overlay::Values)
            }
        }
    }

    /// The tag in `row`, if there is one. A value that is no tag counts as `NONE`.
    fn tag(self, union: UnionParts<'_, '_>, row: usize) -> Result<Option<u64>> {
        let tag = union.tags.map(|tags| tags.value(row)).transpose()?;
        let bits = |tag| bits_of(Type::Tag(union.def), tag, self.schema).unwrap_or(0);
        Ok(unless_null(tag.as_ref())?.map(bits))
    }

    /// The union's value in one row, for a column that holds `Value`s or is missing.
    fn union_in_row(
        self,
        union: UnionParts<'_, '_>,
        given: ColumnSlice<'_>,
        row: usize,
    ) -> Result<Value> {
        cancel::tick()?;
        let UnionParts { def, tag_field, tags, index, like } = union;
        let (tag, own_tag) = (self.tag(union, row)?, def.tags.members[index].1);
        let value = given.value(row)?;
        let member = if let ColumnSlice::Unset = given {
            if tags.is_some() && tag != Some(own_tag) {
                return Ok(Value::Null);
            }
            like.clone()
        } else {
            // A map that does not say which member it is goes with the member of `like`.
            let chosen = choose_member(def, tag_field, tag, &value).or_else(|error| {
                let is_untagged = tag.is_none() && value.is_plain_map();
                if is_untagged {
                    choose_member(def, tag_field, Some(own_tag), &value)
                } else {
                    Err(error)
                }
            });
            let Some(chosen) = chosen.ok().flatten().filter(|chosen| chosen.index == index) else {
                return Ok(value);
            };
            let given = ColumnSlice::Constant(chosen.inner.as_ref().unwrap_or(&value));
            Self { len: 1, ..self }.value(def.types[index], given, like)?.slice().value(0)?
        };
        Ok(if tag.is_some() { member } else { like::only_member(def, index, member) })
    }

    /// Lays a column for each of some members over the union. The member of `like` stays in the
    /// rows that choose no other, by a tag or by a value.
    fn members<'a>(
        self,
        union: UnionParts<'a, '_>,
        given: ColumnSlice<'a>,
        mut columns: Vec<(&'a str, ColumnSlice<'a>)>,
    ) -> Result<Overlay<'a>> {
        let UnionParts { def, tags, index, like, .. } = union;
        let (ty, (name, own_tag)) = (def.types[index], def.tags.members[index]);
        let own = columns.iter().position(|(key, _)| *key == name);
        let own = own.map_or(ColumnSlice::Unset, |position| columns.remove(position).1);
        let valid = |column: ColumnSlice<'_>| {
            let nulls = column.nulls(self.len, None)?;
            Ok::<_, Error>(
                nulls.map_or_else(|| BooleanBuffer::new_set(self.len), NullBuffer::into_inner),
            )
        };
        let mut member = match own {
            ColumnSlice::Unset if !matches!(ty, Type::String) => {
                self.value(ty, ColumnSlice::Fields(&[], 0), like)
            }
            _ => self.value(ty, own, like),
        }
        .map_err(|error| error.in_field(name))?;
        if let ColumnSlice::Unset | ColumnSlice::Fields(..) = own {
            let mut stays = BooleanBuffer::new_set(self.len);
            for (_, other) in columns.iter().filter(|(_, other)| !other.is_all_null()) {
                stays = &stays & &!&valid(*other)?;
            }
            if let Some(tags) = tags {
                let reader = Scalars::new(Type::Tag(def), tags, self.schema);
                let nulls = tags.nulls(self.len, None)?;
                let is_own = |row| {
                    let tags = reader.as_ref().filter(|_| is_valid(nulls.as_ref(), row));
                    tags.and_then(|tags| tags.get(row)) == Some(own_tag)
                };
                stays = &stays & &BooleanBuffer::collect_bool(self.len, is_own);
            }
            let present = &stays | &valid(own)?;
            match &mut member {
                Overlay::Group(group) => {
                    group.nulls = nulls_where(self.len, |row| present.value(row))
                }
                Overlay::Constant(value) => {
                    let rows = present.iter().map(|is_in| is_in.then(|| value.clone()).into());
                    member = Overlay::Values(rows.collect());
                }
                _ => {}
            }
        }
        let others = columns.into_iter().map(|(name, column)| (name, Overlay::Given(column)));
        let parts = Parts::Fields(others.chain([(name, member)]).collect());
        Ok(Overlay::Group(Group { parts, nulls: self.own_nulls(given)? }))
    }
}

/// Whether `key` names the field `name` of a `ty`. The key of a table's field may have a trailing
/// underscore, unless it then is another field's name.
fn is_key_of(ty: Type, key: &str, name: &str) -> bool {
    key == name
        || matches!(ty, Type::Table(def) | Type::Nested(def)
            if key.strip_suffix('_') == Some(name) && def.field(key).is_none())
}
