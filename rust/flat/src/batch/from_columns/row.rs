//! Feeds the writer with one row of some columns.
//!
//! A value from a column is stored even if it is a default. So rows that have the same nulls have
//! their values in the same places.

use ttflat_support::{Error, Result, cancel, error};

use super::array::unreadable;
use super::compile::{Entry, Feed, NO_MEMBER, Node, TableNode, UnionNode};
use super::leaves::is_valid;
use crate::read::wire;
use crate::schema::{Field, TableDef, Type};
use crate::write::{Encoder, Fields, Input, Packed, Positions, Value, Writer, union_pair};

/// Writes rows, one message after another.
pub(super) struct RowWriter<'w> {
    encoder: Encoder<'w>,
    /// The elements of a vector that had to be converted.
    scratch: Vec<u8>,
    /// Whether strings and vectors that vary are left out, and their offsets lead nowhere.
    is_template: bool,
}

impl<'w> RowWriter<'w> {
    pub fn new(writer: &'w mut Writer) -> Self {
        Self { encoder: Encoder::new(writer), scratch: Vec::new(), is_template: false }
    }

    /// The message of a row, without the strings and vectors of numbers that vary.
    pub fn template(&mut self, root: &TableNode<'_>, row: usize) -> Result<&[u8]> {
        self.write(root, row, true)
    }

    #[inline]
    pub fn message(&mut self, root: &TableNode<'_>, row: usize) -> Result<&[u8]> {
        self.write(root, row, false)
    }

    fn write(&mut self, root: &TableNode<'_>, row: usize, is_template: bool) -> Result<&[u8]> {
        self.is_template = is_template;
        self.encoder.restart();
        let position =
            self.table(root, row).map_err(|error| error.in_table(root.def.short_name()))?;
        self.encoder.writer.finish(position, root.def)
    }

    fn table(&mut self, node: &TableNode<'_>, row: usize) -> Result<u32> {
        let mut fields = Fields::new(node.def);
        self.encoder.depth += 1;
        for entry in &node.entries {
            let Entry { step, feed, tag } = entry;
            if let Some(tag) = tag {
                self.union_field(&mut fields, entry, tag, row)?;
                continue;
            }
            if !is_valid(feed.nulls.as_ref(), row) {
                continue;
            }
            let bits = match &feed.node {
                Node::Scalar(scalars) => scalars.get(row),
                Node::Table(table) => Some(
                    self.table(table, row).map_err(|error| error.in_field(step.field.name))?.into(),
                ),
                Node::Struct(record) => {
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

    /// Gives the encoder a value that no reader has converted.
    #[inline(never)]
    fn any(&mut self, fields: &mut Fields, entry: &Entry<'_>, row: usize) -> Result<()> {
        self.encoder.step(fields, entry.step, &value(&entry.feed, entry.step.field, row)?)
    }

    /// The position of a string or vector; `None` if it needs the encoder.
    #[inline(never)]
    fn other(&mut self, Entry { step, feed, .. }: &Entry<'_>, row: usize) -> Result<Option<u32>> {
        let field = step.field;
        match &feed.node {
            node if self.is_template && node.is_leaf() && !feed.is_constant() => Ok(Some(0)),
            Node::Vector(vectors) => {
                let Some((count, bytes)) = vectors.get(row, &mut self.scratch) else {
                    return Ok(None);
                };
                self.encoder.writer.vector(bytes, count, step.element_align.into(), field).map(Some)
            }
            Node::Elements(_) | Node::List(..) => {
                let mut positions = Positions::new();
                each_element(&feed.node, row, |element, row| {
                    positions.push(self.object(field, field.ty.element(), element, row)?);
                    Ok(())
                })?;
                self.encoder.writer.offset_vector(&positions, field).map(Some)
            }
            node => self.text(field, node, row),
        }
    }

    #[inline(always)]
    fn text(&mut self, field: &'static Field, node: &Node<'_>, row: usize) -> Result<Option<u32>> {
        let Node::Text(texts) = node else { return Ok(None) };
        let text = texts.get(row).filter(|text| wire::is_text(text));
        text.map(|text| self.encoder.writer.text(text, Some(field))).transpose()
    }

    /// An element or a member, which is a string or a table of the type `ty`, for `field`.
    #[inline]
    fn object(
        &mut self,
        field: &'static Field,
        ty: Type,
        feed: &Feed<'_>,
        row: usize,
    ) -> Result<u32> {
        if let Node::Table(table) = &feed.node {
            return self.table(table, row);
        }
        if let Some(position) = self.text(field, &feed.node, row)? {
            return Ok(position);
        }
        let value = feed.source.value(row)?;
        self.encoder.object(field, ty, &value, &value.item()?)
    }

    /// A union or a vector of unions. `tag` is the column of its tag.
    #[inline(never)]
    fn union_field(
        &mut self,
        fields: &mut Fields,
        entry: &Entry<'_>,
        tag: &Feed<'_>,
        row: usize,
    ) -> Result<()> {
        let pair = union_pair(fields.def(), entry.step.field);
        let is_stated = tag.is_in(row);
        let quick = match &tag.node {
            Node::Scalar(tags) if is_stated => tags.get(row).map(|bits| [bits as u8]),
            _ => None,
        };
        let general = match quick {
            None if is_stated => self.encoder.tags(&pair[0], &value(tag, &pair[0], row)?)?,
            _ => None,
        };
        let stated = quick.as_ref().map(|tag| &tag[..]).or(general.as_deref());
        let written = match &entry.feed.node {
            _ if !entry.feed.is_in(row) => {
                return self.encoder.union(fields, pair, stated, None::<&Value>);
            }
            Node::Union(union) => self.single_union(fields, pair, stated, union, row),
            node @ (Node::Elements(_) | Node::List(..)) => {
                self.union_vector(fields, pair, stated, node, row)
            }
            _ => {
                return self.encoder.union(
                    fields,
                    pair,
                    stated,
                    Some(&value(&entry.feed, &pair[1], row)?),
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
        stated: Option<&[u8]>,
        union: &UnionNode<'_>,
        row: usize,
    ) -> Result<()> {
        let (tag, position) = self.member(&pair[1], union, row)?.unwrap_or_default();
        if let Some(&[stated, ..]) = stated.filter(|stated| stated[0] != tag) {
            let member = union.def.member(stated).filter(|_| tag == 0);
            return Err(
                member.map_or_else(|| other_member(&pair[0]), |def| no_value(&pair[0], def))
            );
        }
        if tag != 0 {
            fields.put_scalar(&pair[0], tag.into());
            fields.put_offset(&pair[1], position);
        }
        Ok(())
    }

    fn union_vector(
        &mut self,
        fields: &mut Fields,
        pair: &'static [Field],
        stated: Option<&[u8]>,
        vector: &Node<'_>,
        row: usize,
    ) -> Result<()> {
        let mut tags = Packed::new();
        let mut positions = Positions::new();
        each_element(vector, row, |element, row| {
            let (tag, position) = match (&element.node, pair[1].ty.element()) {
                (Node::Union(union), _) => {
                    self.member(&pair[1], union, row)?.ok_or_else(null_element)?
                }
                (_, Type::Union(def)) => {
                    let stated = stated.and_then(|stated| stated.get(tags.len()).copied());
                    self.encoder.member(def, &pair[0], stated, &element.source.value(row)?)?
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

    /// Writes the one member that a row has, and returns its tag and position.
    #[inline(always)]
    fn member(
        &mut self,
        field: &'static Field,
        union: &UnionNode<'_>,
        row: usize,
    ) -> Result<Option<(u8, u32)>> {
        let choice = union.choices[row];
        let Some((index, feed)) = union.members.get(usize::from(choice)) else {
            return if choice == NO_MEMBER { Ok(None) } else { Err(several_members(union, row)) };
        };
        let (name, tag) = union.def.tags.members[*index];
        let position = self.object(field, Type::Table(union.def.tables[*index]), feed, row);
        Ok(Some((tag as u8, position.map_err(|error| error.in_field(name))?)))
    }
}

fn value(feed: &Feed<'_>, field: &Field, row: usize) -> Result<Value> {
    feed.source.value(row).map_err(|error| error.in_field(field.name))
}

/// Visits the column and the row of each element that a vector has in `row`.
fn each_element(
    vector: &Node<'_>,
    row: usize,
    mut visit: impl FnMut(&Feed<'_>, usize) -> Result<()>,
) -> Result<()> {
    let mut visit = |index, element: &Feed<'_>, row| {
        cancel::tick()?;
        let visited = if element.is_in(row) { visit(element, row) } else { Err(null_element()) };
        visited.map_err(|error| error.in_item(index))
    };
    match vector {
        Node::Elements(elements) => {
            // Nulls at the end make a shorter vector.
            let len =
                elements.iter().rposition(|element| element.is_in(row)).map_or(0, |last| last + 1);
            elements[..len]
                .iter()
                .enumerate()
                .try_for_each(|(index, element)| visit(index, element, row))
        }
        Node::List(ranges, element, first, len) => {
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
fn no_value(tag: &Field, member: &TableDef) -> Error {
    error!(Value, "{} names a {}, but no column has one in this row", tag.name, member.short_name())
}

#[cold]
fn several_members(union: &UnionNode<'_>, row: usize) -> Error {
    let present = union.members.iter().filter(|(_, feed)| feed.is_in(row));
    let names: Vec<_> =
        present.take(2).map(|(index, _)| union.def.tags.members[*index].0).collect();
    error!(Value, "a union holds one member, but this row has both {}", names.join(" and "))
}
