//! Reads a block of rows one field at a time.
//!
//! Each loop then does one thing to many tables. Its branches are predictable, its loads do not
//! wait for one another, and what it costs to look at the selection is paid once for the block.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::ArrayRef;
use ttflat_support::{Result, cancel};

use super::arrays::into_arrays;
use super::node::{Extent, Node, set_bits};
use super::selection::{Kind, Selection};
use crate::batch::arena::Arena;
use crate::batch::messages::{Batch, Rows};
use crate::batch::path::Link;
use crate::read::{
    BYTES_PER_VALUE, Budget, Vector, Visitor, member_at, prefetch, prefetch_after, undeclared, wire,
};
use crate::schema::{EnumDef, Type, UnionDef};

/// So many rows stay in the cache while one field after another is read from them.
const BLOCK_ROWS: usize = 128;

/// With so many leaves, most of each message is read, and it pays to ask for all of it early.
const MANY_LEAVES: usize = 8;

/// The same holds for a message of so few bytes.
const SHORT_MESSAGE: usize = 320;

/// Otherwise, memory is asked for so many rows before it is read.
const ROWS_AHEAD: usize = 32;

/// A guess at a size is never more than this above what is known to be needed.
const MAX_SURPLUS: usize = 64 << 20;

/// The vtable of an element of a vector, as if that were the only field of a table 4 bytes before.
const ELEMENT_VTABLE: &[u8] = &[6, 0, 8, 0, 4, 0];

/// A table that holds a value of one row of an array.
#[derive(Clone, Copy)]
struct Holder<'a> {
    buf: &'a [u8],
    vtable: &'a [u8],
    position: usize,
    row: u32,
    /// For an element of a vector of unions, where its tag lies.
    tag: u32,
}

impl<'a> Holder<'a> {
    #[inline(always)]
    fn table(buf: &'a [u8], position: usize, row: u32) -> Result<Self> {
        Ok(Self { buf, vtable: wire::vtable_at(buf, position)?.1, position, row, tag: 0 })
    }

    #[inline(always)]
    fn element(buf: &'a [u8], vector: &Vector<'_>, index: usize, row: u32) -> Self {
        let position = vector.start() + index * vector.element().size() - 4;
        Self { buf, vtable: ELEMENT_VTABLE, position, row, tag: vector.tag_position(index) as u32 }
    }

    #[inline(always)]
    fn locate(&self, slot: u16) -> Option<usize> {
        let offset = wire::slot_offset(self.vtable, slot);
        (offset != 0).then_some(self.position + offset)
    }

    /// Where the tag of the union in `slot` lies. A union is never the first field of a table.
    #[inline(always)]
    fn locate_tag(&self, slot: u16) -> Option<usize> {
        if slot == 0 { Some(self.tag as usize) } else { self.locate(slot - 1) }
    }
}

/// One field of some tables, in the ascending order of their rows.
#[derive(Clone, Copy)]
struct Source<'s, 'a> {
    holders: &'s [Holder<'a>],
    slot: u16,
    /// How far into the field the value lies, if that is a struct.
    skip: usize,
    default: Option<u64>,
    /// Each holder stands for so many consecutive rows, whose values lie `stride` bytes apart. More
    /// than one row comes only from messages that fit one mask, and then there is one holder.
    repeat: usize,
    stride: usize,
    extent: Extent,
}

impl<'s, 'a> Source<'s, 'a> {
    /// The first slot of each of `holders`.
    fn with<'t>(self, holders: &'t [Holder<'a>]) -> Source<'t, 'a> {
        Source { holders, slot: 0, skip: 0, default: None, ..self }
    }

    /// Calls `visit` with the row and the position of each value that `holder` stands for.
    #[inline(always)]
    fn each_row(
        &self,
        holder: &Holder<'_>,
        position: usize,
        mut visit: impl FnMut(u32, usize) -> Result<()>,
    ) -> Result<()> {
        if self.repeat == 1 {
            return visit(holder.row, position);
        }
        for n in 0..self.repeat {
            prefetch(holder.buf, position + (n + BLOCK_ROWS) * self.stride);
            visit(holder.row + n as u32, position + n * self.stride)?;
        }
        Ok(())
    }
}

/// What the rows of one call may expand to, over all of its threads.
pub(in crate::batch) struct SharedBudget {
    pub limit: Budget,
    pub spent: AtomicUsize,
}

/// Gathers the rows of one record batch. Its `Vec`s are scratch space that is reused.
pub(super) struct Gatherer<'a> {
    arena: Arena,
    budget: Budget,
    shared: &'a SharedBudget,
    /// How much of `budget` has been added to `shared`.
    reported: usize,
    /// The share of the rows that have been gathered by the end of this block.
    progress: f64,
    missed: Vec<u32>,
    values: Vec<(u32, u64)>,
    spans: Vec<(u32, &'a [u8])>,
    spare: Vec<Vec<Holder<'a>>>,
}

impl Visitor<'_> for Gatherer<'_> {
    #[inline(always)]
    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn checkpoint(&mut self) -> Result<()> {
        let more = self.budget.spent() - std::mem::replace(&mut self.reported, self.budget.spent());
        self.shared.limit.check(self.shared.spent.fetch_add(more, Relaxed) + more)
    }
}

impl<'a> Gatherer<'a> {
    /// An array for each part of `selection`, with all rows of `batch`.
    pub fn run(
        batch: &'a Batch,
        selection: &Selection,
        shared: &'a SharedBudget,
    ) -> Result<Vec<ArrayRef>> {
        let mut this = Self {
            arena: Arena::default(),
            budget: Budget::unlimited(),
            shared,
            reported: 0,
            progress: 0.0,
            missed: Vec::new(),
            values: Vec::new(),
            spans: Vec::new(),
            spare: Vec::new(),
        };
        let mut root = Node::default();
        let mut holders = Vec::new();
        let extent = Extent { len: batch.len(), expected: batch.len() };
        // The tables of a file are taken all at once, so that a huge value which they share is
        // refused before it is copied.
        let block_rows = if batch.rows == Rows::Messages { BLOCK_ROWS } else { batch.len().max(1) };
        let reads_much = batch.rows == Rows::Messages && selection.leaves >= MANY_LEAVES;
        for run in &batch.runs {
            for (first, rows) in
                (run.first..).step_by(block_rows).zip(run.rows().chunks(block_rows))
            {
                cancel::tick()?;
                holders.clear();
                let (mut repeat, mut stride) = (1, 0);
                if rows.len() > 1 && rows[1..].iter().all(|row| row.is_repeat()) {
                    (repeat, stride) = (rows.len(), rows[1].start() - rows[0].start());
                    let buf = &batch.bytes[rows[0].start()..][..repeat * stride];
                    holders.push(Holder::table(buf, batch.place(rows[0])?.1, first as u32)?);
                } else {
                    for (index, &row) in (first as u32..).zip(rows) {
                        let (message, position) = batch.place(row)?;
                        let message = &batch.bytes[message];
                        if reads_much || message.len() <= SHORT_MESSAGE {
                            prefetch_after(message);
                        } else if let Some(later) =
                            run.rows().get(index as usize - run.first + ROWS_AHEAD)
                        {
                            prefetch(&batch.bytes, later.start());
                        }
                        holders.push(Holder::table(message, position, index)?);
                    }
                }
                this.progress = (first + rows.len()) as f64 / batch.len() as f64;
                let holders = &holders[..];
                let source =
                    Source { holders, slot: 0, skip: 0, default: None, repeat, stride, extent };
                this.parts(selection, &mut root, source)?;
            }
        }
        this.checkpoint()?;
        into_arrays(this.arena, selection, root, batch.len())
    }

    /// What `size` so far will probably have grown to by the last row.
    fn expected(&self, size: usize) -> usize {
        if self.progress == 1.0 {
            return size;
        }
        ((1.125 * size as f64 / self.progress) as usize).min(size + MAX_SURPLUS)
    }

    /// Calls `visit` with each holder and where its value lies, if it is stored. `visit` says
    /// whether there is a value, and `node` learns which rows have none.
    #[inline(always)]
    fn each_holder(
        &mut self,
        node: &mut Node,
        source: Source<'_, 'a>,
        mut visit: impl FnMut(&Holder<'a>, Option<usize>) -> Result<bool>,
    ) -> Result<()> {
        self.spend(source.holders.len() * source.repeat)?;
        self.missed.clear();
        for holder in source.holders {
            if !visit(holder, holder.locate(source.slot).map(|at| at + source.skip))? {
                self.missed.push(holder.row);
            }
        }
        if node.first.is_none() || !self.missed.is_empty() {
            self.note_missed(node, source)?;
        }
        Ok(())
    }

    fn note_missed(&mut self, node: &mut Node, source: Source<'_, 'a>) -> Result<()> {
        let mut missed = &self.missed[..];
        if node.first.is_none() {
            let leading =
                source.holders.iter().zip(missed).take_while(|(a, b)| a.row == **b).count();
            node.first = source.holders.get(leading).map(|holder| holder.row as usize);
            missed = &missed[leading..];
        }
        if missed.is_empty() {
            return Ok(());
        }
        let rows = missed.iter().flat_map(|&row| row as usize..row as usize + source.repeat);
        set_bits(&mut self.arena, &mut node.missing, source.extent, rows)
    }

    fn gather(
        &mut self,
        selection: &Selection,
        node: &mut Node,
        source: Source<'_, 'a>,
    ) -> Result<()> {
        match (&selection.kind, selection.ty) {
            (Kind::Number(scalar), _) => {
                let size = scalar.size();
                self.scalars(node, source, size, size, |bits, _| Ok(Some(bits)))
            }
            (&Kind::Member { def, is_tag, .. }, _) => self.scalars(
                node,
                source,
                def.base.size(),
                2,
                #[inline(always)]
                |bits, at| match def.position(bits) {
                    Some(key) => Ok(Some(key as u64)),
                    None if is_tag && bits == 0 => Ok(None),
                    None => Err(undeclared(def, bits).at(at)),
                },
            ),
            (Kind::Flags(def), _) => self.flags(def, node, source),
            (Kind::Text, _) => self.spans(1, node, source),
            (Kind::List(Type::Scalar(scalar), _), _) => self.spans(scalar.size(), node, source),
            (Kind::List(element, selection), _) => self.list(element, selection, node, source),
            (&Kind::Element(element, index, ref selection), _) => {
                self.descend(selection, node, source, Self::only_child, |holder, position| {
                    let tags = holder.locate_tag(source.slot);
                    let vector = vector_at(holder.buf, position, element, tags)?;
                    let start = if index < 0 { vector.len() } else { 0 };
                    let index = start.checked_add_signed(index).filter(|&at| at < vector.len());
                    Ok(index.map(|index| Holder::element(holder.buf, &vector, index, holder.row)))
                })
            }
            (Kind::Parts(members), Type::Union(def)) => self.union(def, members, node, source),
            (Kind::Parts(_), Type::Struct(_)) => {
                self.each_holder(node, source, |_, position| Ok(position.is_some()))?;
                self.parts(selection, node, source)
            }
            (Kind::Parts(_), _) => {
                self.descend(selection, node, source, Self::parts, |holder, position| {
                    Holder::table(holder.buf, wire::follow(holder.buf, position)?, holder.row)
                        .map(Some)
                })
            }
        }
    }

    /// Goes on by `next` from the holders that `enter` finds at the stored values.
    #[inline(always)]
    fn descend(
        &mut self,
        selection: &Selection,
        node: &mut Node,
        source: Source<'_, 'a>,
        next: impl FnOnce(&mut Self, &Selection, &mut Node, Source<'_, 'a>) -> Result<()>,
        enter: impl Fn(&Holder<'a>, usize) -> Result<Option<Holder<'a>>>,
    ) -> Result<()> {
        let mut inner = self.spare.pop().unwrap_or_default();
        self.each_holder(node, source, |holder, position| {
            let found = position.map_or(Ok(None), |position| enter(holder, position))?;
            Ok(found.map(|found| inner.push(found)).is_some())
        })?;
        if !inner.is_empty() {
            next(self, selection, node, source.with(&inner))?;
        }
        inner.clear();
        self.spare.push(inner);
        Ok(())
    }

    fn only_child(
        &mut self,
        selection: &Selection,
        node: &mut Node,
        source: Source<'_, 'a>,
    ) -> Result<()> {
        node.children.resize_with(1, Node::default);
        self.gather(selection, &mut node.children[0], source)
    }

    /// The selected fields of the tables that are the holders, or of the structs that they hold.
    fn parts(
        &mut self,
        selection: &Selection,
        node: &mut Node,
        source: Source<'_, 'a>,
    ) -> Result<()> {
        let Kind::Parts(parts) = &selection.kind else { return Ok(()) };
        node.children.resize_with(parts.len(), Node::default);
        for ((link, part), child) in parts.iter().zip(&mut node.children) {
            let source = match link {
                Link::Field(field) => Source { slot: field.slot, default: field.default, ..source },
                Link::StructField(field) => Source { skip: source.skip + field.offset, ..source },
                Link::Member(..) | Link::Element(..) => source,
            };
            self.gather(part, child, source).map_err(|error| error.in_field(link.name()))?;
        }
        Ok(())
    }

    /// Values of `size` bytes. `convert` gives the `width` bytes to store for the bits at a position.
    #[inline(always)]
    fn scalars(
        &mut self,
        node: &mut Node,
        source: Source<'_, 'a>,
        size: usize,
        width: usize,
        convert: impl Fn(u64, usize) -> Result<Option<u64>>,
    ) -> Result<()> {
        let mut values = std::mem::take(&mut self.values);
        values.resize(values.len().max(source.holders.len() * source.repeat), (0, 0));
        let default = source.default.map_or(Ok(None), |bits| convert(bits, 0))?;
        let mut count = 0;
        // A 0 is overwritten by the next value, which needs no branch.
        let mut keep = |row, value| {
            values[count] = (row, value);
            count += usize::from(value != 0);
        };
        self.each_holder(node, source, |holder, position| {
            let Some(position) = position else {
                if let Some(value @ 1..) = default {
                    (0..source.repeat as u32).for_each(|n| keep(holder.row + n, value));
                }
                return Ok(default.is_some());
            };
            // Only a tag can be stored and still be no value, and a mask covers the tags.
            let mut is_value = true;
            source.each_row(
                holder,
                position,
                #[inline(always)]
                |row, position| {
                    match convert(wire::bits_at(holder.buf, position, size)?, position)? {
                        Some(value) => keep(row, value),
                        None => is_value = false,
                    }
                    Ok(())
                },
            )?;
            Ok(is_value)
        })?;
        node.store(&mut self.arena, source.extent, width, &values[..count])?;
        self.values = values;
        Ok(())
    }

    /// Bit flags, as their names with spaces between.
    fn flags(
        &mut self,
        def: &'static EnumDef,
        node: &mut Node,
        source: Source<'_, 'a>,
    ) -> Result<()> {
        let mut texts = Vec::new();
        self.each_holder(node, source, |holder, position| {
            if position.is_none() && source.default.is_none() {
                return Ok(false);
            }
            source.each_row(holder, position.unwrap_or(0), |row, at| {
                let stored = position.map(|_| wire::bits_at(holder.buf, at, def.base.size()));
                let bits = stored.transpose()?.or(source.default).unwrap_or(0);
                if !def.declares(bits) {
                    return Err(undeclared(def, bits).at(at));
                }
                texts.push((row, def.flags(bits).collect::<Vec<_>>().join(" ")));
                Ok(())
            })?;
            Ok(true)
        })?;
        let spans: Vec<_> = texts.iter().map(|(row, text)| (*row, text.as_bytes())).collect();
        self.add_spans(1, node, source.extent, &spans)
    }

    /// Strings, or vectors of numbers of `size` bytes. Arrow checks the copy of text for UTF-8.
    fn spans(&mut self, size: usize, node: &mut Node, source: Source<'_, 'a>) -> Result<()> {
        let mut spans = std::mem::take(&mut self.spans);
        spans.clear();
        self.each_holder(node, source, |holder, position| {
            let Some(position) = position else { return Ok(false) };
            let (start, len) =
                wire::vector_at(holder.buf, wire::follow(holder.buf, position)?, size)?;
            source.each_row(holder, start, |row, start| {
                spans.push((row, wire::slice_at(holder.buf, start, len * size)?));
                Ok(())
            })?;
            Ok(true)
        })?;
        self.add_spans(size, node, source.extent, &spans)?;
        self.spans = spans;
        Ok(())
    }

    fn add_spans(
        &mut self,
        size: usize,
        node: &mut Node,
        extent: Extent,
        spans: &[(u32, &[u8])],
    ) -> Result<()> {
        let total: usize = spans.iter().map(|(_, span)| span.len()).sum();
        self.spend(total / BYTES_PER_VALUE)?;
        let expected = self.expected(node.end * size + total);
        node.add_spans(&mut self.arena, extent, size, (total, expected), spans)
    }

    /// Vectors of anything but numbers. Their elements are the rows of another array.
    fn list(
        &mut self,
        element: &'static Type,
        selection: &Selection,
        node: &mut Node,
        source: Source<'_, 'a>,
    ) -> Result<()> {
        let mut vectors = Vec::new();
        self.each_holder(node, source, |holder, position| {
            let Some(position) = position else { return Ok(false) };
            let tags = holder.locate_tag(source.slot);
            source.each_row(holder, 0, |row, moved| {
                let tags = tags.map(|tags| tags + moved);
                vectors.push((
                    row,
                    holder.buf,
                    vector_at(holder.buf, position + moved, element, tags)?,
                ));
                Ok(())
            })?;
            Ok(true)
        })?;
        let total = vectors.iter().map(|(_, _, vector)| vector.len()).sum();
        self.spend(total)?;
        let first = node.end as u32;
        let lengths = vectors.iter().map(|(row, _, vector)| (*row, vector.len()));
        node.add_lengths(&mut self.arena, source.extent, total, lengths)?;

        let extent = Extent { len: node.end, expected: self.expected(node.end) };
        let elements = vectors.iter().flat_map(|(_, buf, vector)| {
            (0..vector.len()).map(move |index| Holder::element(buf, vector, index, 0))
        });
        let mut elements =
            elements.zip(first..).map(|(holder, row)| Holder { row, ..holder }).peekable();
        let mut inner = self.spare.pop().unwrap_or_default();
        while elements.peek().is_some() {
            cancel::tick()?;
            inner.extend(elements.by_ref().take(4 * BLOCK_ROWS));
            self.only_child(selection, node, Source { repeat: 1, extent, ..source.with(&inner) })?;
            inner.clear();
        }
        self.spare.push(inner);
        Ok(())
    }

    /// Sorts the holders by their member, so that each member reads only its own rows.
    fn union(
        &mut self,
        def: &'static UnionDef,
        members: &[(Link, Arc<Selection>)],
        node: &mut Node,
        source: Source<'_, 'a>,
    ) -> Result<()> {
        let mut by_tag: [Option<u8>; 256] = [None; _];
        for (part, (link, _)) in members.iter().enumerate() {
            if let &Link::Member(_, index) = link {
                by_tag[def.tags.members[index].1 as usize] = Some(part as u8);
            }
        }
        let mut groups: Vec<Option<Vec<Holder<'a>>>> = vec![None; members.len()];
        let mut spare = std::mem::take(&mut self.spare);
        self.each_holder(node, source, |holder, position| {
            let (Some(position), Some(tag)) = (position, holder.locate_tag(source.slot)) else {
                return Ok(false);
            };
            if member_at(holder.buf, tag, def)?.is_none() {
                return Ok(false);
            }
            if let Some(part) = by_tag[usize::from(holder.buf[tag])] {
                let table =
                    Holder::table(holder.buf, wire::follow(holder.buf, position)?, holder.row)?;
                groups[usize::from(part)]
                    .get_or_insert_with(|| spare.pop().unwrap_or_default())
                    .push(table);
            }
            Ok(true)
        })?;
        self.spare = spare;

        for (part, group) in groups.into_iter().enumerate() {
            let Some(mut tables) = group else { continue };
            node.children.resize_with(members.len(), Node::default);
            let ((link, selection), child) = (&members[part], &mut node.children[part]);
            child.first = Some(0);
            let rows = tables.iter().flat_map(|table| (table.row as usize..).take(source.repeat));
            set_bits(&mut self.arena, &mut child.chosen, source.extent, rows)?;
            self.parts(selection, child, source.with(&tables))
                .map_err(|error| error.in_field(link.name()))?;
            tables.clear();
            self.spare.push(tables);
        }
        Ok(())
    }
}

/// The vector that the offset at `position` leads to. `tags` counts only for a vector of unions.
#[inline(always)]
fn vector_at<'a>(
    buf: &'a [u8],
    position: usize,
    element: &'static Type,
    tags: Option<usize>,
) -> Result<Vector<'a>> {
    Vector::at(buf, position, element, tags.filter(|_| matches!(element, Type::Union(_))))
}
