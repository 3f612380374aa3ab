//! Writes the rows of one shape by copying a template, and patching it a column at a time.
//!
//! A template is a message that the writer made of such a row, without its strings and vectors of
//! numbers. Those follow it in each message, so they can have any length.
//!
//! Writing row by row took 1.6 times as long for mixed operations, 2.5 times for those of one kind,
//! and 6.1 times for a small message.

use std::ops::Range;

use ttflat_support::Result;

use super::compile::{Feed, NO_MEMBER, Node, TableNode};
use super::leaves::{Record, Scalars};
use super::row::RowWriter;
use super::shapes::{IRREGULAR, Shapes};
use crate::batch::output::Output;
use crate::read::{Table, read_message, wire};
use crate::schema::Step;
use crate::write::{SMALL_MESSAGE, copy_short};

/// A larger message is left to the writer, which knows the limits.
const MAX_MESSAGE: usize = 1 << 20;

/// A job gets so many templates, and one more for every so many rows.
const FIRST_TEMPLATES: usize = 16;
const ROWS_PER_TEMPLATE: usize = 16;

/// A job whose rows have more shapes than this has too few of each.
const MAX_SHAPES: usize = 1 << 16;

/// A column, and where its value goes in a template.
enum Patch<'n, 'a> {
    Scalar {
        position: usize,
        size: usize,
        values: &'n Scalars<'a>,
    },
    Struct {
        position: usize,
        record: &'n Record<'a>,
    },
    /// The tag of a union, which must be the template's.
    Tag {
        bits: u64,
        values: &'n Scalars<'a>,
    },
}

/// A column of strings or vectors, and where their offset goes in a template.
struct Tail<'n, 'a> {
    position: usize,
    node: &'n Node<'a>,
    element_size: usize,
    align: usize,
    /// 1 for the zero byte after a string.
    terminator: usize,
}

#[derive(Default)]
struct Template<'n, 'a> {
    message: Box<[u8]>,
    patches: Vec<Patch<'n, 'a>>,
    tails: Vec<Tail<'n, 'a>>,
    /// Its rows in the current block.
    rows: Vec<Placed>,
}

/// A row, where its message starts in the block, and how many bytes of that are accounted for.
#[derive(Clone, Copy)]
struct Placed {
    row: usize,
    start: usize,
    len: usize,
}

/// The templates of one job.
pub(super) struct Templates<'n, 'a> {
    root: &'n TableNode<'a>,
    shapes: Shapes,
    /// For each shape, `None` until a template was tried, and then its index if there is one.
    by_shape: Vec<Option<Option<u32>>>,
    templates: Vec<Template<'n, 'a>>,
}

impl<'n, 'a> Templates<'n, 'a> {
    pub fn new(root: &'n TableNode<'a>) -> Self {
        Self { root, shapes: Shapes::new(), by_shape: Vec::new(), templates: Vec::new() }
    }

    /// Adds the messages of a block of rows. Returns false, having added none, if a value has to
    /// be converted or refused by the encoder.
    pub fn write(
        &mut self,
        block: Range<usize>,
        writer: &mut RowWriter<'_>,
        out: &mut Output<'_>,
    ) -> Result<bool> {
        let Some((irregular, others)) = self.sort(block.clone(), writer) else { return Ok(false) };
        // This holds each row's size at the next row's index, until a running sum makes starts of them.
        let mut starts = vec![0; block.len() + 1];
        irregular.iter().for_each(|placed| starts[placed.row - block.start + 1] = placed.len);
        for template in self.templates.iter_mut().filter(|template| !template.rows.is_empty()) {
            if template.measure().is_none() {
                return Ok(false);
            }
            for placed in &template.rows {
                starts[placed.row - block.start + 1] = placed.len.next_multiple_of(8);
            }
        }
        let size = starts.iter_mut().fold(0, |start, size| {
            *size += start;
            *size
        });

        let room = out.room(size, block.len())?;
        for Placed { row, start, len } in irregular {
            room[starts[row - block.start]..][..len].copy_from_slice(&others[start..][..len]);
        }
        for template in self.templates.iter_mut().filter(|template| !template.rows.is_empty()) {
            template
                .rows
                .iter_mut()
                .for_each(|placed| placed.start = starts[placed.row - block.start]);
            if template.write(room).is_none() {
                return Ok(false);
            }
        }
        out.advance(size, block.len());
        Ok(true)
    }

    /// Gives each template its rows. Returns the other rows, and the messages that they point into.
    fn sort(
        &mut self,
        block: Range<usize>,
        writer: &mut RowWriter<'_>,
    ) -> Option<(Vec<Placed>, Vec<u8>)> {
        let rows: Vec<_> = block.collect();
        let shapes = self.shapes.of(self.root, &rows).to_vec();
        self.by_shape.resize(Some(self.shapes.limit()).filter(|&n| n <= MAX_SHAPES)?, None);
        self.by_shape[IRREGULAR as usize] = Some(None);
        let (mut irregular, mut others) = (Vec::new(), Vec::new());
        for (row, shape) in rows.into_iter().zip(shapes) {
            let index = &mut self.by_shape[shape as usize];
            if index.is_none() && self.templates.len() < FIRST_TEMPLATES + row / ROWS_PER_TEMPLATE {
                let template = Template::new(self.root, row, writer.template(self.root, row).ok()?);
                *index = Some(template.is_some().then_some(self.templates.len() as u32));
                self.templates.extend(template);
            }
            if let Some(Some(index)) = *index {
                let template = &mut self.templates[index as usize];
                template.rows.push(Placed { row, start: 0, len: template.message.len() });
                continue;
            }
            let message = writer.message(self.root, row).ok().filter(|m| m.len() <= MAX_MESSAGE)?;
            irregular.push(Placed { row, start: others.len(), len: message.len() });
            others.try_reserve(message.len()).ok()?;
            others.extend_from_slice(message);
        }
        Some((irregular, others))
    }
}

impl Tail<'_, '_> {
    /// Where its elements start in a message of `len` bytes so far.
    #[inline(always)]
    fn start(&self, len: usize) -> usize {
        (len + 4 + self.align - 1) & !(self.align - 1)
    }
}

impl<'n, 'a> Template<'n, 'a> {
    /// `message` is what the writer made of `row`.
    fn new(root: &'n TableNode<'a>, row: usize, message: &[u8]) -> Option<Self> {
        // The writer stamps the root of a file, and shares equal tables in a large message.
        if root.def.root_of.is_some() || message.len() >= SMALL_MESSAGE {
            return None;
        }
        let mut template = Self { message: message.into(), ..Self::default() };
        template.add_table(root, row, &read_message(message, root.def, false).ok()?)?;
        Some(template)
    }

    /// Adds each column of `node` that has a value in `row`, whose table is `table`.
    fn add_table(&mut self, node: &'n TableNode<'a>, row: usize, table: &Table<'_>) -> Option<()> {
        let varies = |feed: &Feed<'_>| feed.is_in(row) && !feed.is_constant();
        for entry in &node.entries {
            if let Some(tag) = entry.tag.as_deref().filter(|tag| varies(tag)) {
                let Node::Scalar(values) = &tag.node else { return None };
                self.patches.push(Patch::Tag { bits: values.get(row)?, values });
            }
            match &entry.feed.node {
                _ if !varies(&entry.feed) => {}
                Node::Union(union) if union.choices[row] == NO_MEMBER => {}
                Node::Union(union) => {
                    let (_, member) = union.members.get(usize::from(union.choices[row]))?;
                    self.add_value(&member.node, entry.step, row, table)?;
                }
                node => self.add_value(node, entry.step, row, table)?,
            }
        }
        Some(())
    }

    fn add_value(
        &mut self,
        node: &'n Node<'a>,
        step: &Step,
        row: usize,
        table: &Table<'_>,
    ) -> Option<()> {
        let (buf, position) = (table.buffer(), table.locate(step.slot)?);
        let tail = |element_size, align, terminator| Tail {
            position,
            node,
            element_size,
            align,
            terminator,
        };
        match node {
            Node::Scalar(values) => {
                self.patches.push(Patch::Scalar { position, size: step.size.into(), values });
            }
            Node::Struct(record) => self.patches.push(Patch::Struct { position, record }),
            Node::Text(_) => self.tails.push(tail(1, 4, 1)),
            Node::Vector(_) => {
                self.tails.push(tail(step.element_size.into(), step.element_align.into(), 0));
            }
            Node::Table(child) => {
                let table = Table::at(buf, wire::follow(buf, position).ok()?, child.def).ok()?;
                self.add_table(child, row, &table)?;
            }
            Node::Union(_) | Node::Elements(_) | Node::List(..) | Node::Any => return None,
        }
        Some(())
    }

    /// Adds the tails to the length of each row.
    fn measure(&mut self) -> Option<()> {
        for tail in &self.tails {
            for Placed { row, len, .. } in &mut self.rows {
                let count = match tail.node {
                    Node::Text(texts) => texts.get(*row)?.len(),
                    Node::Vector(vectors) => vectors.count(*row)?,
                    _ => return None,
                };
                *len =
                    tail.start(*len) + count.min(MAX_MESSAGE) * tail.element_size + tail.terminator;
            }
        }
        self.rows.iter().all(|placed| placed.len < MAX_MESSAGE).then_some(())
    }

    /// Writes the message of each of its rows into `out`, and forgets the rows.
    fn write(&mut self, out: &mut [u8]) -> Option<()> {
        for Placed { start, len, .. } in &mut self.rows {
            let size = std::mem::replace(len, self.message.len()).next_multiple_of(8);
            let (message, tails) = out[*start..][..size].split_at_mut(self.message.len());
            message.copy_from_slice(&self.message);
            message[..4].copy_from_slice(&(size as u32 - 4).to_le_bytes());
            tails.fill(0);
        }
        let rows = &self.rows[..];
        for patch in &self.patches {
            match *patch {
                Patch::Scalar { position, size: 1, values } => {
                    put::<1>(values, rows, &mut out[position..])
                }
                Patch::Scalar { position, size: 2, values } => {
                    put::<2>(values, rows, &mut out[position..])
                }
                Patch::Scalar { position, size: 4, values } => {
                    put::<4>(values, rows, &mut out[position..])
                }
                Patch::Scalar { position, values, .. } => {
                    put::<8>(values, rows, &mut out[position..])
                }
                Patch::Struct { position, record } => rows.iter().try_for_each(|placed| {
                    record.write(placed.row, &mut out[placed.start + position..][..record.size])
                }),
                Patch::Tag { bits, values } => {
                    rows.iter().all(|placed| values.get(placed.row) == Some(bits)).then_some(())
                }
            }?;
        }
        let mut scratch = Vec::new();
        for tail in &self.tails {
            for Placed { row, start, len } in &mut self.rows {
                let (count, bytes) = match tail.node {
                    Node::Text(texts) => texts
                        .get(*row)
                        .filter(|text| wire::is_text(text))
                        .map(|text| (text.len(), text))?,
                    Node::Vector(vectors) => vectors.get(*row, &mut scratch)?,
                    _ => return None,
                };
                let (message, first) = (&mut out[*start..], tail.start(*len));
                let offset = (first - 4 - tail.position) as u32;
                message[tail.position..][..4].copy_from_slice(&offset.to_le_bytes());
                let (length, elements) =
                    message.get_mut(first - 4..first + bytes.len())?.split_at_mut(4);
                length.copy_from_slice(&(count as u32).to_le_bytes());
                copy_short(bytes, elements);
                *len = first + bytes.len() + tail.terminator;
            }
        }
        self.rows.clear();
        Some(())
    }
}

/// Writes a scalar for each of `rows`, at the start of its message in `out`.
fn put<const SIZE: usize>(values: &Scalars<'_>, rows: &[Placed], out: &mut [u8]) -> Option<()> {
    let mut put = |placed: &Placed, bits: Option<u64>| {
        out.get_mut(placed.start..placed.start + SIZE)?
            .copy_from_slice(&bits?.to_le_bytes()[..SIZE]);
        Some(())
    };
    match values {
        Scalars::Same(numbers) => {
            let numbers = numbers.bytes.as_chunks::<SIZE>().0;
            rows.iter()
                .try_for_each(|placed| put(placed, numbers.get(placed.row).map(|n| wire::word(n))))
        }
        _ => rows.iter().try_for_each(|placed| put(placed, values.get(placed.row))),
    }
}
