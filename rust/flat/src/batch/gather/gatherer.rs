//! Reads a block of rows one field at a time.
//!
//! Each loop therefore does the same thing to many tables, which is fast: the branches are
//! predictable, the loads do not depend on one another, and the selection is interpreted once per
//! block instead of once per row.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use arrow_array::ArrayRef;
use ttflat_support::{Result, cancel};

use super::arrays::{ArrayState, Extent, into_arrays, set_bits};
use super::selection::{Selection, SelectionKind};
use crate::batch::memory::Arena;
use crate::batch::messages::Batch;
use crate::batch::part::{Part, Rows};
use crate::batch::path::ResolvedSegment;
use crate::batch::runs::Run;
use crate::read::{
    BYTES_PER_VALUE, Budget, Vector, Visitor, prefetch, prefetch_after, undeclared, wire,
};
use crate::schema::{EnumDef, Type, UnionDef};

/// The number of rows in a block. This many rows stay in the CPU cache while one field after
/// another is read from them.
const BLOCK_ROWS: usize = 128;

/// A selection with at least this many leaf fields reads most of each message, so whole messages
/// are prefetched.
const MANY_LEAVES: usize = 8;

/// A message of at most this many bytes is prefetched whole, however few fields are selected.
const SHORT_MESSAGE: usize = 320;

/// When messages are not prefetched whole, the gatherer prefetches the start of the message that is
/// this many rows ahead.
const ROWS_AHEAD: usize = 32;

/// An estimate of an array's final size may exceed its current size by at most this much, so that a
/// wrong estimate cannot cause a huge allocation.
const MAX_SURPLUS: usize = 64 << 20;

/// A made-up vtable with one field, at offset 4. With it, a vector element can be read like a
/// table's field, by pretending that a table starts 4 bytes before the element.
const ELEMENT_VTABLE: &[u8] = &[6, 0, 8, 0, 4, 0];

/// A table that holds the field being read. `row` is where the field's value goes in the output
/// array.
#[derive(Clone, Copy)]
struct Holder<'a> {
    buf: &'a [u8],
    vtable: &'a [u8],
    position: usize,
    row: u32,
    /// If this holder stands for an element in a vector of unions, the position of the element's
    /// tag.
    tag: u32,
}

impl<'a> Holder<'a> {
    #[inline(always)]
    fn table(buf: &'a [u8], position: usize, row: u32) -> Result<Self> {
        Ok(Self { buf, vtable: wire::vtable_at(buf, position)?.1, position, row, tag: 0 })
    }

    /// A holder whose only field is the value at `position`.
    #[inline(always)]
    fn value(buf: &'a [u8], position: usize, row: u32) -> Self {
        Self { buf, vtable: ELEMENT_VTABLE, position: position - 4, row, tag: 0 }
    }

    #[inline(always)]
    fn element(buf: &'a [u8], vector: &Vector<'_>, index: usize, row: u32) -> Self {
        let position = vector.start() + index * vector.element().size();
        Self { tag: vector.tag_position(index) as u32, ..Self::value(buf, position, row) }
    }

    #[inline(always)]
    fn locate(&self, slot: u16) -> Option<usize> {
        let offset = wire::slot_offset(self.vtable, slot);
        (offset != 0).then_some(self.position + offset)
    }

    /// The position of the tag for the union in `slot`. A union is never in slot 0 of a real table,
    /// so slot 0 means a vector element.
    #[inline(always)]
    fn locate_tag(&self, slot: u16) -> Option<usize> {
        if slot == 0 { Some(self.tag as usize) } else { self.locate(slot - 1) }
    }
}

/// One field to read from several tables. The tables are in ascending order of their rows.
#[derive(Clone, Copy)]
struct FieldSource<'s, 'a> {
    holders: &'s [Holder<'a>],
    slot: u16,
    /// The offset of the value within the field, if the field is a struct.
    skip: usize,
    default: Option<u64>,
    /// The number of consecutive rows that each holder stands for. The values of those rows lie
    /// `stride` bytes apart. `repeat` exceeds 1 only if all messages of a block fit one mask. A
    /// single holder then stands for the whole block.
    repeat: usize,
    stride: usize,
    extent: Extent,
}

impl<'s, 'a> FieldSource<'s, 'a> {
    /// A source that reads slot 0 of each of `holders`.
    fn with<'t>(self, holders: &'t [Holder<'a>]) -> FieldSource<'t, 'a> {
        FieldSource { holders, slot: 0, skip: 0, default: None, ..self }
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

/// Limits how many values one call may read, and counts the values read so far. All of the call's
/// threads share the count.
pub(in crate::batch) struct SharedBudget {
    pub limit: Budget,
    pub used: AtomicUsize,
}

/// Gathers the rows of one record batch. Its `Vec`s are scratch space that is reused.
pub(super) struct Gatherer<'a> {
    arena: Arena,
    budget: Budget,
    shared: &'a SharedBudget,
    /// How much of `budget` has been added to `shared`.
    reported: usize,
    /// The fraction of all rows that will have been gathered by the end of the current block.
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
        let more = self.budget.used() - std::mem::replace(&mut self.reported, self.budget.used());
        self.shared.limit.check(self.shared.used.fetch_add(more, Relaxed) + more)
    }
}

impl<'a> Gatherer<'a> {
    /// Gathers all rows of `batch` into one array for each part of `selection`.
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
        let mut root = ArrayState::default();
        let mut holders = Vec::new();
        let extent = Extent { len: batch.len(), expected: batch.len() };
        for run in batch.runs.iter() {
            // Selected tables form a single block. If they share a huge value, the budget then runs
            // out before any copy of that value is made.
            let block_rows = if run.has_tables() { run.len() } else { BLOCK_ROWS };
            for start in (0..run.len()).step_by(block_rows) {
                cancel::tick()?;
                holders.clear();
                let block = start..run.len().min(start + block_rows);
                let (repeat, stride) = row_holders(run, block.clone(), selection, &mut holders)?;
                this.progress = (run.first + block.end) as f64 / batch.len() as f64;
                let holders = &holders[..];
                let source = FieldSource {
                    holders,
                    slot: 0,
                    skip: 0,
                    default: None,
                    repeat,
                    stride,
                    extent,
                };
                this.parts(selection, &mut root, source)?;
            }
        }
        this.checkpoint()?;
        into_arrays(this.arena, selection, root, batch.len())
    }

    /// Extrapolates `size`, which covers the rows so far, to all rows.
    fn expected(&self, size: usize) -> usize {
        if self.progress == 1.0 {
            return size;
        }
        ((1.125 * size as f64 / self.progress) as usize).min(size + MAX_SURPLUS)
    }

    /// Calls `visit` with each holder and the position of its value, or `None` if no value is
    /// stored. `visit` returns whether the row has a value. The rows without a value are recorded
    /// in `state`.
    #[inline(always)]
    fn each_holder(
        &mut self,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
        mut visit: impl FnMut(&Holder<'a>, Option<usize>) -> Result<bool>,
    ) -> Result<()> {
        self.charge(source.holders.len() * source.repeat)?;
        self.missed.clear();
        for holder in source.holders {
            if !visit(holder, holder.locate(source.slot).map(|at| at + source.skip))? {
                self.missed.push(holder.row);
            }
        }
        if state.first.is_none() || !self.missed.is_empty() {
            self.note_missed(state, source)?;
        }
        Ok(())
    }

    fn note_missed(&mut self, state: &mut ArrayState, source: FieldSource<'_, 'a>) -> Result<()> {
        let mut missed = &self.missed[..];
        if state.first.is_none() {
            let leading =
                source.holders.iter().zip(missed).take_while(|(a, b)| a.row == **b).count();
            state.first = source.holders.get(leading).map(|holder| holder.row as usize);
            missed = &missed[leading..];
        }
        if missed.is_empty() {
            return Ok(());
        }
        let rows = missed.iter().flat_map(|&row| row as usize..row as usize + source.repeat);
        set_bits(&mut self.arena, &mut state.missing, source.extent, rows)
    }

    fn gather(
        &mut self,
        selection: &Selection,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
    ) -> Result<()> {
        match (&selection.kind, selection.ty) {
            (SelectionKind::Number(scalar), _) => {
                let size = scalar.size();
                self.scalars(state, source, size, size, |bits, _| Ok(Some(bits)))
            }
            (&SelectionKind::Member { def, is_tag, .. }, _) => self.scalars(
                state,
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
            (SelectionKind::Flags(def), _) => self.flags(def, state, source),
            (SelectionKind::Text, _) => self.spans(Type::String, 1, state, source),
            (SelectionKind::List(Type::Scalar(scalar), _), _) => {
                self.spans(selection.ty, scalar.size(), state, source)
            }
            (SelectionKind::List(_, selection), ty) => self.list(ty, selection, state, source),
            (&SelectionKind::Element(index, ref selection), ty) => {
                self.descend(selection, state, source, Self::only_child, |holder, position| {
                    let tags = holder.locate_tag(source.slot);
                    let vector = list_at(holder.buf, position, ty, tags)?;
                    let start = if index < 0 { vector.len() } else { 0 };
                    let index = start.checked_add_signed(index).filter(|&at| at < vector.len());
                    Ok(index.map(|index| Holder::element(holder.buf, &vector, index, holder.row)))
                })
            }
            (SelectionKind::Parts(members), Type::Union(def)) => {
                self.union(def, members, state, source)
            }
            (SelectionKind::Parts(_), Type::Struct(_)) => {
                self.each_holder(state, source, |_, position| Ok(position.is_some()))?;
                self.parts(selection, state, source)
            }
            (SelectionKind::Parts(_), Type::Nested(_)) => {
                self.descend(selection, state, source, Self::parts, |holder, position| {
                    let root = wire::follow_to_nested(holder.buf, position)?;
                    Holder::table(holder.buf, root, holder.row).map(Some)
                })
            }
            (SelectionKind::Parts(_), _) => {
                self.descend(selection, state, source, Self::parts, |holder, position| {
                    Holder::table(holder.buf, wire::follow(holder.buf, position)?, holder.row)
                        .map(Some)
                })
            }
        }
    }

    /// Steps into the field `source`. For each table that has the field, `enter` gets the field's
    /// position and returns a `Holder` for its contents, or `None`. `next` then reads from all the
    /// new holders at once.
    #[inline(always)]
    fn descend(
        &mut self,
        selection: &Selection,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
        next: impl FnOnce(&mut Self, &Selection, &mut ArrayState, FieldSource<'_, 'a>) -> Result<()>,
        enter: impl Fn(&Holder<'a>, usize) -> Result<Option<Holder<'a>>>,
    ) -> Result<()> {
        let mut inner = self.spare.pop().unwrap_or_default();
        self.each_holder(state, source, |holder, position| {
            let found = position.map_or(Ok(None), |position| enter(holder, position))?;
            Ok(found.map(|found| inner.push(found)).is_some())
        })?;
        if !inner.is_empty() {
            next(self, selection, state, source.with(&inner))?;
        }
        inner.clear();
        self.spare.push(inner);
        Ok(())
    }

    fn only_child(
        &mut self,
        selection: &Selection,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
    ) -> Result<()> {
        state.children.resize_with(1, ArrayState::default);
        self.gather(selection, &mut state.children[0], source)
    }

    /// Gathers each selected field of the holders, or of the structs that the holders contain.
    fn parts(
        &mut self,
        selection: &Selection,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
    ) -> Result<()> {
        let SelectionKind::Parts(parts) = &selection.kind else { return Ok(()) };
        state.children.resize_with(parts.len(), ArrayState::default);
        for ((segment, part), child) in parts.iter().zip(&mut state.children) {
            let source = match segment {
                ResolvedSegment::Field(field) => {
                    FieldSource { slot: field.slot, default: field.default, ..source }
                }
                ResolvedSegment::StructField(field) => {
                    FieldSource { skip: source.skip + field.offset, ..source }
                }
                ResolvedSegment::Member(..) | ResolvedSegment::Element(..) => source,
            };
            self.gather(part, child, source).map_err(|error| error.in_field(segment.name()))?;
        }
        Ok(())
    }

    /// Gathers scalars of `size` bytes. `convert` takes a wire value and its position, and returns
    /// the value to store in `width` bytes.
    #[inline(always)]
    fn scalars(
        &mut self,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
        size: usize,
        width: usize,
        convert: impl Fn(u64, usize) -> Result<Option<u64>>,
    ) -> Result<()> {
        let mut values = std::mem::take(&mut self.values);
        values.resize(values.len().max(source.holders.len() * source.repeat), (0, 0));
        let default = source.default.map_or(Ok(None), |bits| convert(bits, 0))?;
        let mut count = 0;
        // The output starts as zeros, so a zero need not be stored. Leaving `count` unchanged drops
        // a zero without a branch.
        let mut keep = |row, value| {
            values[count] = (row, value);
            count += usize::from(value != 0);
        };
        self.each_holder(state, source, |holder, position| {
            let Some(position) = position else {
                if let Some(value @ 1..) = default {
                    (0..source.repeat as u32).for_each(|n| keep(holder.row + n, value));
                }
                return Ok(default.is_some());
            };
            // A union tag of `NONE` is the only stored value that counts as absent. Rows that fit
            // one mask have equal tags, so one `is_value` serves all rows of the holder.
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
        state.store(&mut self.arena, source.extent, width, &values[..count])?;
        self.values = values;
        Ok(())
    }

    /// Gathers bit flags as strings of names separated by spaces.
    fn flags(
        &mut self,
        def: &'static EnumDef,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
    ) -> Result<()> {
        let mut texts = Vec::new();
        self.each_holder(state, source, |holder, position| {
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
        self.add_spans(1, state, source.extent, &spans)
    }

    /// Gathers values of the type `ty`: strings, or lists of numbers of `size` bytes. Text is
    /// checked for UTF-8 later, when the array is made.
    fn spans(
        &mut self,
        ty: Type,
        size: usize,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
    ) -> Result<()> {
        let mut spans = std::mem::take(&mut self.spans);
        spans.clear();
        self.each_holder(state, source, |holder, position| {
            let Some(position) = position else { return Ok(false) };
            let (start, len) = match ty {
                Type::Array(def) => (position, def.len),
                _ => wire::vector_at(holder.buf, wire::follow(holder.buf, position)?, size)?,
            };
            source.each_row(holder, start, |row, start| {
                spans.push((row, wire::slice_at(holder.buf, start, len * size)?));
                Ok(())
            })?;
            Ok(true)
        })?;
        self.add_spans(size, state, source.extent, &spans)?;
        self.spans = spans;
        Ok(())
    }

    fn add_spans(
        &mut self,
        size: usize,
        state: &mut ArrayState,
        extent: Extent,
        spans: &[(u32, &[u8])],
    ) -> Result<()> {
        let total: usize = spans.iter().map(|(_, span)| span.len()).sum();
        self.charge(total / BYTES_PER_VALUE)?;
        let expected = self.expected(state.end * size + total);
        state.add_spans(&mut self.arena, extent, size, total, expected, spans)
    }

    /// Gathers lists of the type `ty`, which hold anything but numbers. The elements become the
    /// rows of a child array.
    fn list(
        &mut self,
        ty: Type,
        selection: &Selection,
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
    ) -> Result<()> {
        let mut vectors = Vec::new();
        self.each_holder(state, source, |holder, position| {
            let Some(position) = position else { return Ok(false) };
            let tags = holder.locate_tag(source.slot);
            source.each_row(holder, 0, |row, moved| {
                let tags = tags.map(|tags| tags + moved);
                vectors.push((row, holder.buf, list_at(holder.buf, position + moved, ty, tags)?));
                Ok(())
            })?;
            Ok(true)
        })?;
        let total = vectors.iter().map(|(_, _, vector)| vector.len()).sum();
        self.charge(total)?;
        let first = state.end as u32;
        let lengths = vectors.iter().map(|(row, _, vector)| (*row, vector.len()));
        state.add_lengths(&mut self.arena, source.extent, total, lengths)?;

        let extent = Extent { len: state.end, expected: self.expected(state.end) };
        let elements = vectors.iter().flat_map(|(_, buf, vector)| {
            (0..vector.len()).map(move |index| Holder::element(buf, vector, index, 0))
        });
        let mut elements =
            elements.zip(first..).map(|(holder, row)| Holder { row, ..holder }).peekable();
        let mut inner = self.spare.pop().unwrap_or_default();
        while elements.peek().is_some() {
            cancel::tick()?;
            inner.extend(elements.by_ref().take(4 * BLOCK_ROWS));
            self.only_child(
                selection,
                state,
                FieldSource { repeat: 1, extent, ..source.with(&inner) },
            )?;
            inner.clear();
        }
        self.spare.push(inner);
        Ok(())
    }

    /// Gathers a union. The holders are grouped by member, so that each member reads only its own
    /// rows.
    fn union(
        &mut self,
        def: &'static UnionDef,
        members: &[(ResolvedSegment, Arc<Selection>)],
        state: &mut ArrayState,
        source: FieldSource<'_, 'a>,
    ) -> Result<()> {
        let mut parts: Vec<Option<u16>> = vec![None; def.types.len()];
        for (part, (segment, _)) in members.iter().enumerate() {
            if let &ResolvedSegment::Member(_, index) = segment {
                parts[index] = Some(part as u16);
            }
        }
        let mut groups: Vec<Option<Vec<Holder<'a>>>> = vec![None; members.len()];
        let mut spare = std::mem::take(&mut self.spare);
        self.each_holder(state, source, |holder, position| {
            let (Some(position), Some(tag)) = (position, holder.locate_tag(source.slot)) else {
                return Ok(false);
            };
            let bits = wire::bits_at(holder.buf, tag, def.tags.base.size())?;
            let Some(index) = def.tags.position(bits) else {
                return if bits == 0 {
                    Ok(false)
                } else {
                    Err(undeclared(&def.tags, bits).at(tag))
                };
            };
            if let Some(part) = parts[index] {
                let Holder { buf, row, .. } = *holder;
                let table = match def.types[index] {
                    Type::Table(_) => Holder::table(buf, wire::follow(buf, position)?, row)?,
                    Type::Struct(def) => {
                        Holder::value(buf, wire::follow_to_struct(buf, position, def.size)?, row)
                    }
                    _ => Holder::value(buf, position, row),
                };
                groups[usize::from(part)]
                    .get_or_insert_with(|| spare.pop().unwrap_or_default())
                    .push(table);
            }
            Ok(true)
        })?;
        self.spare = spare;

        for (part, group) in groups.into_iter().enumerate() {
            let Some(mut tables) = group else { continue };
            state.children.resize_with(members.len(), ArrayState::default);
            let ((segment, selection), child) = (&members[part], &mut state.children[part]);
            child.first = Some(0);
            let rows = tables.iter().flat_map(|table| (table.row as usize..).take(source.repeat));
            set_bits(&mut self.arena, &mut child.chosen, source.extent, rows)?;
            let gathered = match selection.kind {
                SelectionKind::Parts(_) => self.parts(selection, child, source.with(&tables)),
                _ => self.gather(selection, child, source.with(&tables)),
            };
            gathered.map_err(|error| error.in_field(segment.name()))?;
            tables.clear();
            self.spare.push(tables);
        }
        Ok(())
    }
}

/// Appends a holder for each of the run's rows in `block`, or one holder that stands for all of
/// them. Returns [`FieldSource::repeat`] and [`FieldSource::stride`].
#[inline(always)]
fn row_holders<'a>(
    run: &'a Run,
    block: Range<usize>,
    selection: &Selection,
    holders: &mut Vec<Holder<'a>>,
) -> Result<(usize, usize)> {
    let first = (run.first + block.start) as u32;
    let consecutive =
        run.consecutive().map(|(source, rows)| (source.part(), rows.start + block.start));
    let Some((part @ Part { rows: Rows::Messages(all, _), .. }, start)) = consecutive else {
        for (index, (source, row)) in (first..).zip(run.rows(block)) {
            let part = source.part();
            let (buffer, position) = part.buffer_and_position(row)?;
            holders.push(Holder::table(&part.bytes[buffer], position, index)?);
        }
        return Ok((1, 0));
    };
    let rows = &all[start..start + block.len()];
    if rows.len() > 1 && rows[1..].iter().all(|row| row.is_repeat()) {
        let (repeat, stride) = (rows.len(), rows[1].start() - rows[0].start());
        let (buffer, position) = part.buffer_and_position(start)?;
        let buf = &part.bytes[buffer.start..rows[0].start() + repeat * stride];
        holders.push(Holder::table(buf, position, first)?);
        return Ok((repeat, stride));
    }
    for (index, row) in (first..).zip(start..start + rows.len()) {
        let (message, position) = part.buffer_and_position(row)?;
        let message = &part.bytes[message];
        if selection.leaves >= MANY_LEAVES || message.len() <= SHORT_MESSAGE {
            prefetch_after(message);
        } else if let Some(later) = all.get(row + ROWS_AHEAD) {
            prefetch(&part.bytes, later.start());
        }
        holders.push(Holder::table(message, position, index)?);
    }
    Ok((1, 0))
}

/// The fixed array at `position`, or the vector that the offset there points to. `tags` is ignored
/// unless the elements are unions.
#[inline(always)]
fn list_at(buf: &[u8], position: usize, ty: Type, tags: Option<usize>) -> Result<Vector<'_>> {
    match ty {
        Type::Vector(element) => Vector::at(buf, position, element, tags),
        Type::Array(def) => Vector::of_array(buf, position, def),
        _ => unreachable!("only vectors and arrays have elements to select"),
    }
}
