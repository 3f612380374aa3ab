//! A fast path that writes rows of the same shape by copying a template and patching it, a column
//! at a time.
//!
//! Rows have the same *shape* if they have the same nulls and the same union members. A *template*
//! is the message of one such row, without its strings and vectors of numbers. The strings and
//! vectors are appended to each copy of the template, so they can have any length.
//!
//! Writing row by row took 1.6 times as long for mixed operations, 2.5 times for operations of one
//! kind, and 6.1 times for a small message.

use std::ops::Range;

use ttflat_support::Result;

use super::compile::{BoundColumn, NO_MEMBER, Reader, TableReader, UnionReader};
use super::leaves::{InlineReader, Scalars};
use super::row::RowWriter;
use crate::batch::memory::Output;
use crate::framing::Framing;
use crate::read::{Table, read_without_advice, wire};
use crate::schema::Step;
use crate::write::{SMALL_MESSAGE, copy_short};

/// A message of this size or more is written row by row, because templates do not check the limits
/// on a message's size.
const MAX_MESSAGE: usize = 1 << 20;

/// A job may make `FIRST_TEMPLATES` templates, plus one for every `ROWS_PER_TEMPLATE` rows.
const FIRST_TEMPLATES: usize = 16;
const ROWS_PER_TEMPLATE: usize = 16;

/// A job gives up on templates beyond this many shapes, because each shape then has too few rows.
const MAX_SHAPES: usize = 1 << 16;

/// A column of fixed-size values, and the position in the template that each row's value
/// overwrites.
enum Patch<'n, 'a> {
    Scalar {
        position: usize,
        size: usize,
        values: &'n Scalars<'a>,
    },
    Struct {
        position: usize,
        record: &'n InlineReader<'a>,
    },
    /// The tag of a union. Nothing is written, but each row's tag must equal the template's.
    Tag {
        bits: u64,
        values: &'n Scalars<'a>,
    },
}

/// A column of strings or vectors. Each row's value is appended to its message. `position` is where
/// the template stores the offset to that value.
struct VariableField<'n, 'a> {
    position: usize,
    reader: &'n Reader<'a>,
    element_size: usize,
    align: usize,
    /// Where the message's buffer starts, from which alignment is counted.
    origin: usize,
    /// The number of zero bytes after the elements: 1 for a string, and 0 for a vector.
    terminator: usize,
}

struct Template<'n, 'a> {
    message: Box<[u8]>,
    framing: Framing,
    patches: Vec<Patch<'n, 'a>>,
    variable_fields: Vec<VariableField<'n, 'a>>,
    /// The rows of the current block that use this template.
    rows: Vec<PlacedRow>,
}

/// A row, the start of its message in the block's output, and the length of that message so far.
#[derive(Clone, Copy)]
struct PlacedRow {
    row: usize,
    start: usize,
    len: usize,
}

/// The templates of one job.
pub(super) struct Templates<'n, 'a> {
    root: &'n TableReader<'a>,
    framing: Framing,
    shapes: Shapes,
    /// For each shape: `None` if no template has been tried, `Some(None)` if the shape cannot have
    /// one, and otherwise the index into `templates`.
    by_shape: Vec<Option<Option<u32>>>,
    templates: Vec<Template<'n, 'a>>,
}

impl<'n, 'a> Templates<'n, 'a> {
    pub fn new(root: &'n TableReader<'a>, framing: Framing) -> Self {
        Self { root, framing, shapes: Shapes::new(), by_shape: Vec::new(), templates: Vec::new() }
    }

    /// Appends the messages of a block of rows. Returns false, and appends nothing, if some value
    /// needs the encoder to convert or reject it.
    pub fn write(
        &mut self,
        block: Range<usize>,
        writer: &mut RowWriter<'_>,
        out: &mut Output<'_>,
    ) -> Result<bool> {
        let Some((irregular, others)) = self.sort(block.clone(), writer) else { return Ok(false) };
        // First store each row's size at the next row's index. A running sum then turns the sizes
        // into start positions.
        let mut starts = vec![0; block.len() + 1];
        irregular.iter().for_each(|placed| starts[placed.row - block.start + 1] = placed.len);
        for template in self.templates.iter_mut().filter(|template| !template.rows.is_empty()) {
            if template.measure().is_none() {
                return Ok(false);
            }
            for placed in &template.rows {
                starts[placed.row - block.start + 1] = padded(placed.len, self.framing);
            }
        }
        let size = starts.iter_mut().fold(0, |start, size| {
            *size += start;
            *size
        });

        let room = out.room(size, block.len())?;
        for PlacedRow { row, start, len } in irregular {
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

    /// Assigns each row of the block to its template. A row with no template is written at once,
    /// into a separate buffer. Returns those rows and that buffer, or `None` if the block must be
    /// written without templates.
    fn sort(
        &mut self,
        block: Range<usize>,
        writer: &mut RowWriter<'_>,
    ) -> Option<(Vec<PlacedRow>, Vec<u8>)> {
        let rows: Vec<_> = block.collect();
        let shapes = self.shapes.of(self.root, &rows).to_vec();
        self.by_shape.resize(Some(self.shapes.limit()).filter(|&n| n <= MAX_SHAPES)?, None);
        self.by_shape[IRREGULAR as usize] = Some(None);
        let (mut irregular, mut others) = (Vec::new(), Vec::new());
        for (row, shape) in rows.into_iter().zip(shapes) {
            let index = &mut self.by_shape[shape as usize];
            if index.is_none() && self.templates.len() < FIRST_TEMPLATES + row / ROWS_PER_TEMPLATE {
                let template = Template::new(
                    self.root,
                    row,
                    writer.template(self.root, row).ok()?,
                    self.framing,
                );
                *index = Some(template.is_some().then_some(self.templates.len() as u32));
                self.templates.extend(template);
            }
            if let Some(Some(index)) = *index {
                let template = &mut self.templates[index as usize];
                template.rows.push(PlacedRow { row, start: 0, len: template.message.len() });
                continue;
            }
            let message = writer.message(self.root, row).ok().filter(|m| m.len() <= MAX_MESSAGE)?;
            irregular.push(PlacedRow { row, start: others.len(), len: message.len() });
            others.try_reserve(message.len()).ok()?;
            others.extend_from_slice(message);
        }
        Some((irregular, others))
    }
}

/// The size of a message of `len` bytes, once its buffer is padded to a multiple of 8.
#[inline(always)]
fn padded(len: usize, framing: Framing) -> usize {
    framing.buffer_start() + (len - framing.buffer_start()).next_multiple_of(8)
}

impl VariableField<'_, '_> {
    /// Where the first element goes when this string or vector is appended to a message of `len`
    /// bytes. The position leaves room for the 4-byte length, and is aligned.
    #[inline(always)]
    fn start(&self, len: usize) -> usize {
        self.origin + ((len - self.origin + 4 + self.align - 1) & !(self.align - 1))
    }
}

impl<'n, 'a> Template<'n, 'a> {
    /// Makes a template from `message`, which [`RowWriter::template`] wrote for `row`.
    fn new(
        root: &'n TableReader<'a>,
        row: usize,
        message: &[u8],
        framing: Framing,
    ) -> Option<Self> {
        // Two kinds of message cannot be patched: the root of a file, to which the writer adds a
        // schema id, and a large message, in which the writer merges equal tables.
        if root.def.is_file() || message.len() >= SMALL_MESSAGE {
            return None;
        }
        let (patches, variable_fields, rows) = Default::default();
        let mut template =
            Self { message: message.into(), framing, patches, variable_fields, rows };
        template.add_table(
            root,
            row,
            &read_without_advice(message, root.def, framing, false).ok()?,
        )?;
        Some(template)
    }

    /// Records a patch for each column of `reader` that has a value in `row`. `table` is the
    /// matching table in the template.
    fn add_table(
        &mut self,
        reader: &'n TableReader<'a>,
        row: usize,
        table: &Table<'_>,
    ) -> Option<()> {
        let varies = |column: &BoundColumn<'_>| column.is_in(row) && !column.is_constant();
        for entry in &reader.entries {
            if let Some(tag) = entry.tag.as_deref().filter(|tag| varies(tag)) {
                let Reader::Scalar(values) = &tag.reader else { return None };
                self.patches.push(Patch::Tag { bits: values.get(row)?, values });
            }
            match &entry.column.reader {
                _ if !varies(&entry.column) => {}
                Reader::Union(union) if union.choices[row] == NO_MEMBER => {}
                Reader::Union(union) => {
                    let (_, member) = union.members.get(usize::from(union.choices[row]))?;
                    if member.is_constant() {
                        continue;
                    }
                    // A union's string or struct is written whole, so it has no placeholder.
                    if member.reader.is_leaf() {
                        return None;
                    }
                    self.add_value(&member.reader, entry.step, row, table)?;
                }
                reader => self.add_value(reader, entry.step, row, table)?,
            }
        }
        Some(())
    }

    fn add_value(
        &mut self,
        reader: &'n Reader<'a>,
        step: &Step,
        row: usize,
        table: &Table<'_>,
    ) -> Option<()> {
        let (buf, in_buffer) = (table.buffer(), table.locate(step.slot)?);
        let origin = self.framing.buffer_start();
        let position = origin + in_buffer;
        let variable = |element_size, align, terminator| VariableField {
            position,
            reader,
            element_size,
            align,
            origin,
            terminator,
        };
        match reader {
            Reader::Scalar(values) => {
                self.patches.push(Patch::Scalar { position, size: step.size.into(), values });
            }
            Reader::Struct(record) => self.patches.push(Patch::Struct { position, record }),
            Reader::Text(_) => self.variable_fields.push(variable(1, 4, 1)),
            // Only the writer sorts.
            Reader::Vector(_) if step.field.is_sorted => return None,
            Reader::Vector(_) => {
                self.variable_fields.push(variable(
                    step.element_size.into(),
                    step.field.vector_align,
                    0,
                ));
            }
            Reader::Table(child) => {
                let table = Table::at(buf, wire::follow(buf, in_buffer).ok()?, child.def).ok()?;
                self.add_table(child, row, &table)?;
            }
            Reader::Elements(elements) if !step.field.is_sorted => {
                let tables = table.value(step.field).ok()?.vector()?;
                for (index, element) in elements.iter().enumerate() {
                    match &element.reader {
                        _ if element.is_constant() || !element.is_in(row) => {}
                        Reader::Table(child) => {
                            self.add_table(child, row, &tables.get(index).ok()?.table()?)?;
                        }
                        _ => return None,
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Adds the sizes of each row's strings and vectors to the length of the row's message. Returns
    /// `None` if a value cannot be read or a message is too large.
    fn measure(&mut self) -> Option<()> {
        for variable in &self.variable_fields {
            for PlacedRow { row, len, .. } in &mut self.rows {
                let count = match variable.reader {
                    Reader::Text(texts) => texts.get(*row)?.len(),
                    Reader::Vector(vectors) => vectors.count(*row)?,
                    _ => return None,
                };
                *len = variable.start(*len)
                    + count.min(MAX_MESSAGE) * variable.element_size
                    + variable.terminator;
            }
        }
        self.rows.iter().all(|placed| placed.len < MAX_MESSAGE).then_some(())
    }

    /// Writes the message of each assigned row into `out`, and clears the list of rows.
    fn write(&mut self, out: &mut [u8]) -> Option<()> {
        for PlacedRow { start, len, .. } in &mut self.rows {
            let size = padded(std::mem::replace(len, self.message.len()), self.framing);
            let (message, variable_fields) = out[*start..][..size].split_at_mut(self.message.len());
            message.copy_from_slice(&self.message);
            message[..4].copy_from_slice(&self.framing.encode_length(size));
            variable_fields.fill(0);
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
        for variable in &self.variable_fields {
            for PlacedRow { row, start, len } in &mut self.rows {
                let (count, bytes) = match variable.reader {
                    Reader::Text(texts) => texts
                        .get(*row)
                        .filter(|text| wire::is_text(text))
                        .map(|text| (text.len(), text))?,
                    Reader::Vector(vectors) => vectors.get(*row, &mut scratch)?,
                    _ => return None,
                };
                let (message, first) = (&mut out[*start..], variable.start(*len));
                let offset = (first - 4 - variable.position) as u32;
                message[variable.position..][..4].copy_from_slice(&offset.to_le_bytes());
                let (length, elements) =
                    message.get_mut(first - 4..first + bytes.len())?.split_at_mut(4);
                length.copy_from_slice(&(count as u32).to_le_bytes());
                copy_short(bytes, elements);
                *len = first + bytes.len() + variable.terminator;
            }
        }
        self.rows.clear();
        Some(())
    }
}

/// Patches one scalar into the message of each of `rows`. `out` starts at the scalar's position
/// within a message.
fn put<const SIZE: usize>(values: &Scalars<'_>, rows: &[PlacedRow], out: &mut [u8]) -> Option<()> {
    let mut put = |placed: &PlacedRow, bits: Option<u64>| {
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

/// The shape number for rows that no template can write, such as rows with an Arrow list of tables.
const IRREGULAR: u32 = 0;

const FIRST: u32 = 1;
const UNSEEN: u32 = u32::MAX;

/// Assigns a number to each shape of row.
///
/// The shapes form a binary trie. A row descends one level for each nullable column, according to
/// whether the row is null there. For a union, the row descends one level for each bit of its
/// member's index. The index of the node where the row ends is its shape number.
struct Shapes {
    nodes: Vec<[u32; 2]>,
    /// The first row of the current block. `of_rows` holds the node that each row of the block has
    /// reached.
    first: usize,
    of_rows: Vec<u32>,
}

impl Shapes {
    pub fn new() -> Self {
        Self { nodes: vec![[IRREGULAR; 2], [UNSEEN; 2]], first: 0, of_rows: Vec::new() }
    }

    /// An exclusive upper bound on the shape numbers so far.
    pub fn limit(&self) -> usize {
        self.nodes.len()
    }

    /// Returns the shape of each of `rows`, which must be consecutive.
    pub fn of(&mut self, root: &TableReader<'_>, rows: &[usize]) -> &[u32] {
        self.first = rows[0];
        self.of_rows.clear();
        self.of_rows.resize(rows.len(), FIRST);
        self.table(root, rows);
        &self.of_rows
    }

    #[inline(always)]
    fn branch(&mut self, row: usize, bit: bool) {
        let node = &mut self.of_rows[row - self.first];
        let mut next = self.nodes[*node as usize][usize::from(bit)];
        if next == UNSEEN {
            next = self.nodes.len() as u32;
            self.nodes[*node as usize][usize::from(bit)] = next;
            self.nodes.push([UNSEEN; 2]);
        }
        *node = next;
    }

    fn table(&mut self, table: &TableReader<'_>, rows: &[usize]) {
        for entry in &table.entries {
            for column in entry.tag.as_deref().into_iter().chain([&entry.column]) {
                self.column(column, rows);
            }
        }
    }

    #[inline]
    fn column(&mut self, column: &BoundColumn<'_>, rows: &[usize]) {
        let Some(nulls) = &column.nulls else { return self.value(column, rows) };
        rows.iter().for_each(|&row| self.branch(row, nulls.is_valid(row)));
        if !column.reader.is_leaf() {
            let mut present = rows.to_vec();
            present.retain(|&row| nulls.is_valid(row));
            self.value(column, &present);
        }
    }

    /// Moves `rows` down the trie according to the fields or union members nested in `column`. The
    /// column must not be null in any of `rows`.
    #[inline]
    fn value(&mut self, column: &BoundColumn<'_>, rows: &[usize]) {
        match &column.reader {
            reader if reader.is_leaf() || column.is_constant() || rows.is_empty() => {}
            Reader::Table(table) => self.table(table, rows),
            Reader::Union(union) => self.union(union, rows),
            Reader::Elements(elements) => elements.iter().for_each(|each| self.column(each, rows)),
            _ => self.mark_irregular(rows),
        }
    }

    fn mark_irregular(&mut self, rows: &[usize]) {
        rows.iter().for_each(|row| self.of_rows[row - self.first] = IRREGULAR);
    }

    fn union(&mut self, union: &UnionReader<'_>, rows: &[usize]) {
        let bits = usize::BITS - union.members.len().leading_zeros();
        let mut rows = rows.to_vec();
        rows.sort_by_key(|&row| union.choices[row]);
        for alike in rows.chunk_by(|&a, &b| union.choices[a] == union.choices[b]) {
            let choice = union.choices[alike[0]];
            for &row in alike {
                (0..bits).for_each(|bit| self.branch(row, choice >> bit & 1 != 0));
            }
            match union.members.get(usize::from(choice)) {
                Some((_, member)) => self.value(member, alike),
                None if choice == NO_MEMBER => {}
                None => self.mark_irregular(alike),
            }
        }
    }
}
