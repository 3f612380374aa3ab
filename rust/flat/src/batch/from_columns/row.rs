//! Writes one row through the ordinary writer, and notes where the values of its leaves went.

use smallvec::SmallVec;
use ttflat_support::{Error, Result, cancel, error};

use super::plan::{Entry, Member, Node, Plan, TableNode};
use super::wire::{Leaf, is_valid};
use crate::schema::{Field, Type};
use crate::write::{Encoder, Input, Packed, Positions, Value, Writer, union_pair, word};

/// Where the value of a leaf lies in a message.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    pub leaf: usize,
    pub position: usize,
    pub size: usize,
}

/// The message of one row. Its patches are added to `patches`.
///
/// What a leaf gives is stored even if it is a default, and is never shared. So other values of
/// the same sizes would lie in the same places.
pub(super) fn write<'w>(
    plan: &Plan,
    row: usize,
    writer: &'w mut Writer,
    patches: &mut Vec<Patch>,
) -> Result<&'w [u8]> {
    writer.clear();
    let first = patches.len();
    let def = plan.root.def;
    let mut row_writer = RowWriter { leaves: &plan.leaves, encoder: Encoder::new(writer), patches };
    let position =
        row_writer.table(&plan.root, row).map_err(|error| error.in_table(def.short_name()))?;
    let message = writer.finish(position, def);
    // Until now, positions counted back from the end.
    for patch in &mut patches[first..] {
        patch.position = message.len() - patch.position;
    }
    Ok(message)
}

struct RowWriter<'a, 'w> {
    leaves: &'a [Leaf],
    encoder: Encoder<'w>,
    patches: &'a mut Vec<Patch>,
}

impl RowWriter<'_, '_> {
    fn unshared<T>(&mut self, write: impl FnOnce(&mut Writer) -> T) -> T {
        self.encoder.writer.sharing = false;
        let result = write(self.encoder.writer);
        self.encoder.writer.sharing = true;
        result
    }

    fn table(&mut self, node: &TableNode, row: usize) -> Result<u32> {
        let first = self.encoder.writer.cells.len();
        let mut stored_in_place: SmallVec<[(&Field, usize); 8]> = SmallVec::new();
        self.encoder.depth += 1;
        for entry in &node.entries {
            let field = entry.field;
            let is_given = is_valid(entry.nulls.as_ref(), row);
            match &entry.node {
                _ if field.is_union_part() => {
                    self.union_field(union_pair(node.def, field), entry, is_given, row)?
                }
                _ if !is_given => {}
                Node::Any(source) => self.encoder.field(field, &source.value(row)?)?,
                &Node::Leaf(leaf) if !field.ty.is_offset() => {
                    let bytes = self.leaves[leaf].get(row);
                    match field.ty {
                        Type::Struct(_) => self.encoder.writer.put_struct(field, bytes),
                        _ => self.encoder.writer.put_stored_scalar(field, word(bytes)),
                    }
                    stored_in_place.push((field, leaf));
                }
                other => {
                    let position = self
                        .object(field, field.ty, other, row)
                        .map_err(|error| error.in_field(field.name))?;
                    self.encoder.writer.put_offset(field, position);
                }
            }
        }
        self.encoder.depth -= 1;
        if stored_in_place.is_empty() {
            return self.encoder.writer.end_table(node.def, first);
        }
        let position = self.unshared(|writer| writer.end_table(node.def, first))?;
        for (field, leaf) in stored_in_place {
            let position = self.encoder.writer.position_of_field(position, field)?;
            self.patches.push(Patch { leaf, position, size: field.ty.size() });
        }
        Ok(position)
    }

    /// A string, table or vector of the type `ty`, for `field`.
    fn object(&mut self, field: &'static Field, ty: Type, node: &Node, row: usize) -> Result<u32> {
        match node {
            Node::Table(table) => self.table(table, row),
            Node::Any(source) => {
                let value = source.value(row)?;
                self.encoder.object(field, ty, &value, &value.item()?)
            }
            &Node::Leaf(leaf) => {
                let bytes = self.leaves[leaf].get(row);
                let position = self.unshared(|writer| match ty {
                    Type::String => {
                        let text =
                            str::from_utf8(bytes).map_err(|cause| error!(Value, "{cause}"))?;
                        writer.string(text, Some(field))
                    }
                    _ => writer.inline_vector(bytes, field),
                })?;
                self.patches.push(Patch {
                    leaf,
                    position: position as usize - 4,
                    size: bytes.len(),
                });
                Ok(position)
            }
            _ => {
                let mut positions = Positions::new();
                each_element(node, row, |element, row| {
                    positions.push(self.object(field, ty.element(), element, row)?);
                    Ok(())
                })?;
                self.encoder.writer.offset_vector(&positions, field)
            }
        }
    }

    /// A union or a vector of unions. `pair` is the field of the tag, then that of the value.
    fn union_field(
        &mut self,
        pair: &'static [Field],
        entry: &Entry,
        is_given: bool,
        row: usize,
    ) -> Result<()> {
        let stated = entry.tag.as_ref().map(|tag| tag.value(row)).transpose()?;
        let node = match &entry.node {
            _ if !is_given => return self.encoder.union(pair, stated.as_ref(), None::<&Value>),
            Node::Any(source) => {
                return self.encoder.union(pair, stated.as_ref(), Some(&source.value(row)?));
            }
            node => node,
        };
        let stated = stated.filter(|tag| !matches!(tag, Value::Null));
        let stated = stated.map(|tag| self.encoder.tags(&pair[0], &tag)).transpose()?;
        self.union_by_member(pair, stated.as_deref(), node, row)
            .map_err(|error| error.in_field(pair[1].name))
    }

    /// `stated` is what the column of tags says, if there is one.
    fn union_by_member(
        &mut self,
        pair: &'static [Field],
        stated: Option<&[u8]>,
        node: &Node,
        row: usize,
    ) -> Result<()> {
        let mut tags = Packed::new();
        let mut positions = Positions::new();
        let is_vector = matches!(pair[1].ty, Type::Vector(_));
        let mut write = |node: &Node, row| {
            let stated = stated.and_then(|stated| stated.get(tags.len()).copied());
            match self.member(pair, stated, node, row)? {
                Some((tag, position)) => {
                    tags.push(tag);
                    positions.push(position);
                    Ok(())
                }
                None if is_vector => Err(null_element()),
                None => Ok(()),
            }
        };
        if is_vector {
            each_element(node, row, write)?
        } else {
            write(node, row)?
        }
        let is_nothing = |stated: &[u8]| stated == [0] && tags.is_empty();
        if stated.is_some_and(|stated| stated != &tags[..] && !is_nothing(stated)) {
            return Err(error!(Value, "{} names another member than this row has", pair[0].name));
        }
        if is_vector {
            return self.encoder.put_union_vector(pair, &tags, &positions);
        }
        if let Some(&position) = positions.first() {
            self.encoder.writer.put_scalar(&pair[0], tags[0].into());
            self.encoder.writer.put_offset(&pair[1], position);
        }
        Ok(())
    }

    /// Writes the one member that a row has, and returns its tag and position.
    fn member(
        &mut self,
        pair: &'static [Field],
        stated: Option<u8>,
        node: &Node,
        row: usize,
    ) -> Result<Option<(u8, u32)>> {
        let Type::Union(def) = pair[1].ty.element() else { return Ok(None) };
        let members = match node {
            Node::Union(members) => members,
            Node::Any(source) => {
                return self.encoder.member(def, &pair[0], stated, &source.value(row)?).map(Some);
            }
            _ => return Ok(None),
        };
        let name = |member: &Member| def.tags.members[member.index].0;
        let mut present = members.iter().filter(|member| member.is_in(row));
        let Some(member) = present.next() else { return Ok(None) };
        if let Some(other) = present.next() {
            return Err(error!(
                Value,
                "a union holds one member, but this row has both {} and {}",
                name(member),
                name(other)
            ));
        }
        let position =
            self.object(&pair[1], Type::Table(def.tables[member.index]), &member.node, row);
        Ok(Some((
            def.tags.members[member.index].1 as u8,
            position.map_err(|error| error.in_field(name(member)))?,
        )))
    }
}

/// Visits the node and row of each element that a vector has in `row`.
fn each_element(
    vector: &Node,
    row: usize,
    mut visit: impl FnMut(&Node, usize) -> Result<()>,
) -> Result<()> {
    let mut visit = |index, element: &Member, row| {
        cancel::tick()?;
        let visited =
            if element.is_in(row) { visit(&element.node, row) } else { Err(null_element()) };
        visited.map_err(|error| error.in_item(index))
    };
    match vector {
        Node::Elements(elements) => {
            // Nulls at the end make a shorter vector.
            let len =
                elements.iter().rposition(|element| element.is_in(row)).map_or(0, |last| last + 1);
            elements[..len].iter().try_for_each(|element| visit(element.index, element, row))
        }
        Node::List { offsets, element } => (offsets[row]..offsets[row + 1])
            .enumerate()
            .try_for_each(|(index, row)| visit(index, element, row)),
        _ => Ok(()),
    }
}

fn null_element() -> Error {
    error!(Value, "a vector cannot hold a null")
}
