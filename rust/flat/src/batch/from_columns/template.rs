//! Writes rows that all have one shape by copying the first one's message, and patching the values.
//!
//! Rows have one shape if they have the same nulls, lengths and members. The result is bit for bit
//! what writing each row gives.

use ttflat_support::Result;

use super::array::Ranges;
use super::compile::{Feed, Node, TableNode};
use super::leaves::{Record, Scalars, Vectors};
use super::source::Source;
use crate::batch::arena::{Arena, Region};
use crate::read::{Table, read_message, wire};
use crate::write::{SMALL_MESSAGE, copy_short};

/// So many messages stay in the cache while one patch after another is applied to them.
const BLOCK_ROWS: usize = 64;

/// The bytes at one place of the message, for each row.
struct Patch {
    position: usize,
    size: usize,
    values: Region,
}

/// The messages of some rows of one shape.
pub(in crate::batch) struct Template {
    message: Box<[u8]>,
    rows: usize,
    patches: Vec<Patch>,
    arena: Arena,
}

/// A column, and where the value of its first row lies in that row's message.
enum Place<'n, 'a> {
    /// So many scalars of this size for each row, one after another.
    Scalars { position: usize, count: usize, size: usize, values: &'n Scalars<'a> },
    /// The same, but the scalars have their wire form already.
    Bytes { position: usize, size: usize, bytes: &'a [u8] },
    /// A string or vector of this size, which is read for each row.
    Span { position: usize, size: usize, node: &'n Node<'a> },
}

impl Template {
    /// `message` is that of the first row. `None` unless all `rows` have its shape and convert.
    pub(super) fn new(root: &TableNode<'_>, message: &[u8], rows: usize) -> Result<Option<Self>> {
        // The writer stamps the root of a file, and shares equal objects in a large message.
        if rows < 4 || root.def.root_of.is_some() || message.len() >= SMALL_MESSAGE {
            return Ok(None);
        }
        let mut places = Vec::new();
        if find_places(root, &read_message(message, root.def, false)?, rows, &mut places).is_none()
        {
            return Ok(None);
        }
        let arena = Arena::expecting(rows * places.iter().map(Place::size).sum::<usize>());
        let mut template = Self { message: message.into(), rows, patches: Vec::new(), arena };
        let mut spare = Region::default();
        for place in places.iter().filter(|place| place.size() > 0) {
            let size = place.size();
            if spare.len != rows * size {
                spare = template.arena.allocate(rows * size)?;
            }
            let values = template.arena.get_mut(spare);
            if place.convert(values).is_none() {
                return Ok(None);
            }
            // A value that all rows have is in the message already.
            if values[size..] != values[..values.len() - size] {
                let values = std::mem::take(&mut spare);
                template.patches.push(Patch { position: place.position(), size, values });
            }
        }
        Ok(Some(template))
    }

    /// The bytes of all messages.
    pub fn size(&self) -> usize {
        self.rows * self.message.len()
    }

    /// Fills `out`, which has [`Self::size`] bytes.
    pub fn write(&self, out: &mut [u8]) {
        let len = self.message.len();
        for (index, block) in out.chunks_mut(BLOCK_ROWS * len).enumerate() {
            block.chunks_exact_mut(len).for_each(|message| message.copy_from_slice(&self.message));
            for &Patch { position, size, values } in &self.patches {
                let values = self.arena.get(values)[index * BLOCK_ROWS * size..].chunks_exact(size);
                for (message, value) in block.chunks_exact_mut(len).zip(values) {
                    copy_short(value, &mut message[position..position + size]);
                }
            }
        }
    }
}

impl Place<'_, '_> {
    fn position(&self) -> usize {
        let (Self::Scalars { position, .. }
        | Self::Bytes { position, .. }
        | Self::Span { position, .. }) = self;
        *position
    }

    /// The bytes of one row.
    fn size(&self) -> usize {
        match self {
            Self::Scalars { count, size, .. } => count * size,
            Self::Bytes { size, .. } | Self::Span { size, .. } => *size,
        }
    }

    /// Fills `out` with the wire bytes of all rows.
    fn convert(&self, out: &mut [u8]) -> Option<()> {
        match *self {
            Self::Scalars { size: 1, values, .. } => convert_scalars::<1>(values, out),
            Self::Scalars { size: 2, values, .. } => convert_scalars::<2>(values, out),
            Self::Scalars { size: 4, values, .. } => convert_scalars::<4>(values, out),
            Self::Scalars { values, .. } => convert_scalars::<8>(values, out),
            Self::Bytes { bytes, .. } => {
                bytes.get(..out.len()).map(|bytes| out.copy_from_slice(bytes))
            }
            Self::Span { size, node, .. } => {
                let mut scratch = Vec::new();
                out.chunks_exact_mut(size).enumerate().try_for_each(|(row, out)| {
                    let bytes =
                        span(node, row, &mut scratch).filter(|bytes| bytes.len() == size)?;
                    copy_short(bytes, out);
                    Some(())
                })
            }
        }
    }
}

fn convert_scalars<const SIZE: usize>(values: &Scalars<'_>, out: &mut [u8]) -> Option<()> {
    out.as_chunks_mut::<SIZE>().0.iter_mut().enumerate().try_for_each(|(index, out)| {
        out.copy_from_slice(&values.get(index)?.to_le_bytes()[..SIZE]);
        Some(())
    })
}

/// The bytes of a row's string or vector.
#[inline(always)]
fn span<'s>(node: &'s Node<'_>, row: usize, scratch: &'s mut Vec<u8>) -> Option<&'s [u8]> {
    match node {
        Node::Text(texts) => texts.get(row).filter(|text| wire::is_text(text)),
        Node::Vector(vectors) => Some(vectors.get(row, scratch)?.1),
        _ => None,
    }
}

/// The first element of `rows` lists, if each has `count` elements and follows the one before.
fn have_length(ranges: &Ranges<'_>, rows: usize, count: usize) -> Option<usize> {
    let (first, _) = ranges.get(0)?;
    (0..rows).all(|row| ranges.get(row) == Some((first + row * count, count))).then_some(first)
}

/// Adds the place of each column of `node`, whose first row is `table`.
fn find_places<'n, 'a>(
    node: &'n TableNode<'a>,
    table: &Table<'_>,
    rows: usize,
    places: &mut Vec<Place<'n, 'a>>,
) -> Option<()> {
    let buf = table.buffer();
    for entry in &node.entries {
        let Feed { node, nulls: None, source } = &entry.feed else { return None };
        let is_constant =
            |source: &Source<'_>| matches!(source, Source::Constant(_) | Source::Unset);
        if let Some(tag) = entry.tag.as_ref().filter(|tag| !is_constant(&tag.source)) {
            let Feed { node: Node::Scalar(tags), nulls: None, .. } = &**tag else { return None };
            let first = tags.get(0)?;
            (1..rows).all(|row| tags.get(row) == Some(first)).then_some(())?;
        }
        if is_constant(source) {
            continue;
        }
        let position = table.locate(entry.step.slot)?;
        let object = || wire::follow(buf, position).ok();
        match node {
            Node::Scalar(values) => {
                places.push(scalars(position, 1, entry.step.size.into(), values))
            }
            Node::Struct(record) => add_record(position, record, places)?,
            Node::Table(child) => {
                find_places(child, &Table::at(buf, object()?, child.def).ok()?, rows, places)?
            }
            Node::Union(union) => {
                let [(_, Feed { node: Node::Table(member), nulls: None, .. })] = &union.members[..]
                else {
                    return None;
                };
                find_places(member, &Table::at(buf, object()?, member.def).ok()?, rows, places)?;
            }
            Node::Text(_) | Node::Vector(_) => {
                let element_size =
                    if let Node::Text(_) = node { 1 } else { entry.step.element_size.into() };
                let (position, count) = wire::vector_at(buf, object()?, element_size).ok()?;
                add_span(position, (count, element_size), node, rows, places)?;
            }
            Node::Elements(_) | Node::List(..) | Node::Any => return None,
        }
    }
    Some(())
}

fn scalars<'n, 'a>(
    position: usize,
    count: usize,
    size: usize,
    values: &'n Scalars<'a>,
) -> Place<'n, 'a> {
    match values {
        Scalars::Same(numbers) => {
            Place::Bytes { position, size: count * size, bytes: numbers.bytes }
        }
        _ => Place::Scalars { position, count, size, values },
    }
}

fn add_record<'n, 'a>(
    position: usize,
    record: &'n Record<'a>,
    places: &mut Vec<Place<'n, 'a>>,
) -> Option<()> {
    record.members.iter().try_for_each(|member| {
        places.push(scalars(position + member.offset, 1, member.size, &member.values));
        member.nulls.is_none().then_some(())
    })
}

/// A string or vector, whose first row has `count` elements of `size` bytes.
fn add_span<'n, 'a>(
    position: usize,
    (count, size): (usize, usize),
    node: &'n Node<'a>,
    rows: usize,
    places: &mut Vec<Place<'n, 'a>>,
) -> Option<()> {
    match node {
        Node::Vector(Vectors::Fixed(_, record)) => return add_record(position, record, places),
        Node::Vector(Vectors::Same(ranges, bytes, _)) => {
            let bytes = bytes.get(have_length(ranges, rows, count)? * size..)?;
            places.push(Place::Bytes { position, size: count * size, bytes });
        }
        Node::Vector(Vectors::Lists(ranges, Record { members, .. }, ..))
            if members.len() == 1 && members[0].size == size && members[0].nulls.is_none() =>
        {
            have_length(ranges, rows, count)?;
            places.push(scalars(position, count, size, &members[0].values));
        }
        _ => {
            let mut scratch = Vec::new();
            let mut has_size = |row| {
                span(node, row, &mut scratch).is_some_and(|bytes| bytes.len() == count * size)
            };
            (1..rows).all(&mut has_size).then_some(())?;
            places.push(Place::Span { position, size: count * size, node });
        }
    }
    Some(())
}
