//! Writes one row of a set of columns as a message.
//!
//! A value from a column is stored even if it equals the default. Rows that have the same nulls
//! therefore have their values at the same positions, which templates rely on.

use ttflat_support::{Error, Result, cancel, error};

use super::array::unreadable;
use super::compile::{BoundColumn, BoundField, NO_MEMBER, Reader, TableReader, UnionReader};
use super::leaves::is_valid;
use crate::framing::Framing;
use crate::read::wire;
use crate::schema::{Field, Type, short_name};
use crate::write::{Encoder, Fields, Input, Positions, Tags, Value, Writer, union_pair};

/// Writes rows, one message after another.
pub(super) struct RowWriter<'w> {
    encoder: Encoder<'w>,
    framing: Framing,
    /// A reusable buffer for a vector whose elements need converting.
    scratch: Vec<u8>,
    /// Whether a template is being written. A template omits the strings and vectors that differ
    /// between rows, and has placeholders where the offsets to them belong.
    is_template: bool,
}

impl<'w> RowWriter<'w> {
    pub fn new(writer: &'w mut Writer, framing: Framing) -> Self {
        Self { encoder: Encoder::new(writer), framing, scratch: Vec::new(), is_template: false }
    }

    /// Writes the template for a row: its message without the strings and inline vectors that
    /// differ between rows.
    pub fn template(&mut self, root: &TableReader<'_>, row: usize) -> Result<&[u8]> {
        self.write(root, row, true)
    }

    #[inline]
    pub fn message(&mut self, root: &TableReader<'_>, row: usize) -> Result<&[u8]> {
        self.write(root, row, false)
    }

    fn write(&mut self, root: &TableReader<'_>, row: usize, is_template: bool) -> Result<&[u8]> {
        self.is_template = is_template;
        self.encoder.restart();
        let position =
            self.table(root, row).map_err(|error| error.in_table(root.def.short_name()))?;
        self.encoder.writer.finish(position, root.def, self.framing)
    }

    fn table(&mut self, reader: &TableReader<'_>, row: usize) -> Result<u32> {
        let mut fields = Fields::new(reader.def);
        self.encoder.depth += 1;
        for entry in &reader.entries {
            let BoundField { step, column, tag } = entry;
            if let Some(tag) = tag {
                self.union_field(&mut fields, entry, tag, row)?;
                continue;
            }
            if !is_valid(column.nulls.as_ref(), row) {
                continue;
            }
            let bits = match &column.reader {
                Reader::Scalar(scalars) => scalars.get(row),
                Reader::Table(table) => Some(
                    self.table(table, row).map_err(|error| error.in_field(step.field.name))?.into(),
                ),
                Reader::Struct(record) => {
                    if record.write(row, fields.store_struct(step)).is_some() {
                        continue;
                    }
                    fields.remove(step.field);
                    None
                }
                _ => self
                    .other(entry, row)
                    .map_err(|error| error.in_field(step.field.name))?
                    .map(u64::from),
            };
            match bits {
                Some(bits) => fields.store(step, bits),
                None => self.any(&mut fields, entry, row)?,
            }
        }
        self.encoder.depth -= 1;
        self.encoder.writer.table(&mut fields)
    }

    /// Sets a field through the encoder. This is the slow path for a value that no reader could
    /// convert.
    #[inline(never)]
    fn any(&mut self, fields: &mut Fields, entry: &BoundField<'_>, row: usize) -> Result<()> {
        self.encoder.step(fields, entry.step, &value(&entry.column, entry.step.field, row)?)
    }

    /// Writes a string, vector or nested buffer and returns its position, or returns `None` if the
    /// value needs the encoder.
    #[inline(never)]
    fn other(
        &mut self,
        BoundField { step, column, .. }: &BoundField<'_>,
        row: usize,
    ) -> Result<Option<u32>> {
        let field = step.field;
        match &column.reader {
            reader if self.is_template && reader.is_leaf() && !column.is_constant() => Ok(Some(0)),
            Reader::Vector(vectors) => {
                let Some((count, bytes)) = vectors.get(row, &mut self.scratch) else {
                    return Ok(None);
                };
                self.encoder.writer.vector(bytes, count, field).map(Some)
            }
            Reader::Elements(_) | Reader::List(..) => {
                let mut positions = Positions::new();
                each_element(&column.reader, row, |element, row| {
                    positions.push(self.object(field, field.ty.element(), element, row)?);
                    Ok(())
                })?;
                self.encoder.writer.offset_vector(&positions, field).map(Some)
            }
            Reader::Nested(root) => {
                let depth = self.encoder.depth;
                let position = self.encoder.writer.nested_with(root.def, field, |writer| {
                    let mut nested = RowWriter::new(writer, Framing::Plain);
                    nested.encoder.depth = depth;
                    nested.table(root, row)
                });
                position.map(Some)
            }
            reader => self.text(field, reader, row),
        }
    }

    #[inline(always)]
    fn text(
        &mut self,
        field: &'static Field,
        reader: &Reader<'_>,
        row: usize,
    ) -> Result<Option<u32>> {
        let Reader::Text(texts) = reader else { return Ok(None) };
        let text = texts.get(row).filter(|text| wire::is_text(text));
        text.map(|text| self.encoder.writer.text(text, Some(field))).transpose()
    }

    /// Writes one element of the vector `field`, or the member of the union `field`. The value is a
    /// string, table or struct of the type `ty`.
    #[inline]
    fn object(
        &mut self,
        field: &'static Field,
        ty: Type,
        column: &BoundColumn<'_>,
        row: usize,
    ) -> Result<u32> {
        if let Reader::Table(table) = &column.reader {
            return self.table(table, row);
        }
        if let Some(position) = self.text(field, &column.reader, row)? {
            return Ok(position);
        }
        let value = column.source.value(row)?;
        self.encoder.member_value(field, ty, &value, &value.item()?)
    }

    /// Writes a union or a vector of unions. `tag` is the column of the tag field.
    #[inline(never)]
    fn union_field(
        &mut self,
        fields: &mut Fields,
        entry: &BoundField<'_>,
        tag: &BoundColumn<'_>,
        row: usize,
    ) -> Result<()> {
        let pair = union_pair(fields.def(), entry.step.field);
        let is_stated = tag.is_in(row);
        let quick = match &tag.reader {
            Reader::Scalar(tags) if is_stated => tags.get(row).map(|bits| [bits]),
            _ => None,
        };
        let general = match quick {
            None if is_stated => self.encoder.tags(&pair[0], &value(tag, &pair[0], row)?)?,
            _ => None,
        };
        let stated = quick.as_ref().map(|tag| &tag[..]).or(general.as_deref());
        let written = match &entry.column.reader {
            _ if !entry.column.is_in(row) => {
                return self.encoder.union(fields, pair, stated, None::<&Value>);
            }
            Reader::Union(union) => self.single_union(fields, pair, stated, union, row),
            reader @ (Reader::Elements(_) | Reader::List(..)) => {
                self.union_vector(fields, pair, stated, reader, row)
            }
            _ => {
                return self.encoder.union(
                    fields,
                    pair,
                    stated,
                    Some(&value(&entry.column, &pair[1], row)?),
                );
            }
        };
        written.map_err(|error| error.in_field(pair[1].name))
    }

    #[inline(always)]
    fn single_union(
        &mut self,
        fields: &mut Fields,
        pair: &'static [Field],
        stated: Option<&[u64]>,
        union: &UnionReader<'_>,
        row: usize,
    ) -> Result<()> {
        let (tag, position) = self.member(&pair[1], union, row)?.unwrap_or_default();
        if let Some(&[stated, ..]) = stated.filter(|stated| stated[0] != tag) {
            let member = union.def.member(stated).filter(|_| tag == 0);
            return Err(member.map_or_else(|| other_member(&pair[0]), |ty| no_value(&pair[0], ty)));
        }
        if tag != 0 {
            fields.put_scalar(&pair[0], tag);
            fields.put_offset(&pair[1], position);
        }
        Ok(())
    }

    fn union_vector(
        &mut self,
        fields: &mut Fields,
        pair: &'static [Field],
        stated: Option<&[u64]>,
        vector: &Reader<'_>,
        row: usize,
    ) -> Result<()> {
        let mut tags = Tags::new();
        let mut positions = Positions::new();
        each_element(vector, row, |element, row| {
            let (tag, position) = match (&element.reader, pair[1].ty.element()) {
                (Reader::Union(union), _) => {
                    self.member(&pair[1], union, row)?.ok_or_else(null_element)?
                }
                (_, Type::Union(def)) => {
                    let stated = stated.and_then(|stated| stated.get(tags.len()).copied());
                    let value = element.source.value(row)?;
                    self.encoder.member(def, pair, stated, &value)?.ok_or_else(null_element)?
                }
                _ => return Err(null_element()),
            };
            tags.push(tag);
            positions.push(position);
            Ok(())
        })?;
        if stated.is_some_and(|stated| stated != &tags[..]) {
            return Err(other_member(&pair[0]));
        }
        self.encoder.put_union_vector(fields, pair, &tags, &positions)
    }

    /// Writes the union member that `row` holds, and returns the member's tag and position. Returns
    /// `None` if the row holds no member, and fails if it holds several.
    #[inline(always)]
    fn member(
        &mut self,
        field: &'static Field,
        union: &UnionReader<'_>,
        row: usize,
    ) -> Result<Option<(u64, u32)>> {
        let choice = union.choices[row];
        let Some((index, column)) = union.members.get(usize::from(choice)) else {
            return if choice == NO_MEMBER { Ok(None) } else { Err(several_members(union, row)) };
        };
        let (name, tag) = union.def.tags.members[*index];
        let position = self.object(field, union.def.types[*index], column, row);
        Ok(Some((tag, position.map_err(|error| error.in_field(name))?)))
    }
}

fn value(column: &BoundColumn<'_>, field: &Field, row: usize) -> Result<Value> {
    column.source.value(row).map_err(|error| error.in_field(field.name))
}

/// Calls `visit` for each element of the vector in `row`. `visit` gets the column that holds the
/// element, and the element's index in that column.
fn each_element(
    vector: &Reader<'_>,
    row: usize,
    mut visit: impl FnMut(&BoundColumn<'_>, usize) -> Result<()>,
) -> Result<()> {
    let mut visit = |index, element: &BoundColumn<'_>, row| {
        cancel::tick()?;
        let visited = if element.is_in(row) { visit(element, row) } else { Err(null_element()) };
        visited.map_err(|error| error.in_item(index))
    };
    match vector {
        Reader::Elements(elements) => {
            // Trailing null elements are dropped, which gives a shorter vector.
            let len =
                elements.iter().rposition(|element| element.is_in(row)).map_or(0, |last| last + 1);
            elements[..len]
                .iter()
                .enumerate()
                .try_for_each(|(index, element)| visit(index, element, row))
        }
        Reader::List(ranges, element, first, len) => {
            let range = ranges
                .get(row)
                .and_then(|(start, count)| Some((start.checked_sub(*first)?, count)));
            let (start, count) = range
                .filter(|(start, count)| start + count <= *len)
                .ok_or_else(|| unreadable("the offsets of its lists do not ascend"))?;
            (0..count).try_for_each(|index| visit(index, element, start + index))
        }
        _ => Ok(()),
    }
}

#[cold]
fn null_element() -> Error {
    error!(Value, "a vector cannot hold a null")
}

#[cold]
fn other_member(tag: &Field) -> Error {
    error!(Value, "{} names another member than this row has", tag.name)
}

#[cold]
fn no_value(tag: &Field, member: Type) -> Error {
    let member = member.to_string();
    error!(Value, "{} names a {}, but no column has one in this row", tag.name, short_name(&member))
}

#[cold]
fn several_members(union: &UnionReader<'_>, row: usize) -> Error {
    let present = union.members.iter().filter(|(_, column)| column.is_in(row));
    let names: Vec<_> =
        present.take(2).map(|(index, _)| union.def.tags.members[*index].0).collect();
    error!(Value, "a union holds one member, but this row has both {}", names.join(" and "))
}
