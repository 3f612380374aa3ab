//! Writes a batch's messages from rows or from columns.

use std::fmt;
use std::num::NonZeroUsize;

use ttflat_support::{Result, allocate, cancel, error, parallel};

use super::from_columns::Columns;
use super::memory::{Output, Pages};
use super::messages::in_row;
use crate::schema::{MessageType, Schema, TableDef};
use crate::write::{Input, with_writer, write_message};

/// Writing one row takes about as long as copying this many bytes. This estimate is used to choose
/// the number of threads.
const BYTES_PER_ROW: usize = 64;

/// `write_columns` collects groups of columns until it has this many rows or `HELD_CHUNKS` groups,
/// and then writes them in parallel.
const HELD_ROWS: usize = 1 << 20;
const HELD_CHUNKS: usize = 64;

/// Threads write into temporary memory, which is copied to the output after each turn. A turn has
/// this many jobs for each thread.
const JOBS_PER_TURN: usize = 2;

/// Appends a message to `out` for each row, which is a tree of values or a view. An error names
/// a row by its index in `out`.
pub fn write_rows<I: Input>(
    ty: MessageType,
    rows: impl IntoIterator<Item = Result<I>>,
    out: &mut Output<'_>,
) -> Result<()> {
    ty.framing.require_length()?;
    let rows = rows.into_iter();
    out.expect(rows.size_hint().0);
    with_writer(ty, |writer| {
        for (index, row) in (out.rows()..).zip(rows) {
            cancel::tick()?;
            let row = row?;
            let written =
                write_message(writer, ty, &row).and_then(|message| out.push_message(message));
            // The source of the rows may resize or free this row's vectors to make the next row.
            writer.return_vectors();
            written.map_err(|error| in_row(error, index))?;
        }
        Ok(())
    })
}

/// Appends a message for each row of `groups`, in order. Each group is dropped soon after it is
/// written.
///
/// An error names the earliest bad row. `threads` is the most threads to use, and does not change
/// the result.
pub fn write_columns(
    ty: MessageType,
    groups: impl IntoIterator<Item = Result<Columns>>,
    threads: Option<NonZeroUsize>,
    out: &mut Output<'_>,
) -> Result<()> {
    let (mut held, mut first, mut end) = (Vec::new(), 0, 0);
    for group in groups {
        let group = group?;
        end += group.rows()?;
        held.push(group);
        if end - first >= HELD_ROWS || held.len() == HELD_CHUNKS {
            write_held(ty, &std::mem::take(&mut held), first, threads, out)?;
            first = end;
        }
    }
    write_held(ty, &held, first, threads, out)
}

/// Writes the collected `groups`. `first` is the index of their first row in the whole input.
fn write_held(
    ty: MessageType,
    groups: &[Columns],
    first: usize,
    threads: Option<NonZeroUsize>,
    out: &mut Output<'_>,
) -> Result<()> {
    ty.framing.require_length()?;
    let mut jobs = Vec::new();
    let mut end = first;
    for group in groups {
        jobs.extend(group.jobs()?.into_iter().map(|rows| (group, end + rows.start, rows)));
        end += group.rows()?;
    }
    out.expect(end - first);
    let threads = parallel::threads_for(threads, (end - first).saturating_mul(BYTES_PER_ROW))?;
    if threads == 1 {
        let write =
            |(group, first, rows): (&Columns, _, _)| group.write(ty, rows, first, true, out);
        return jobs.into_iter().try_for_each(write);
    }
    let mut memories: Vec<_> = (0..JOBS_PER_TURN * threads).map(|_| Pages::default()).collect();
    for turn in jobs.chunks(memories.len()) {
        let work: Vec<_> = turn.iter().zip(&mut memories).collect();
        let sizes = parallel::map(threads, work, |_: &mut (), ((group, first, rows), memory)| {
            let mut own = Output::new(memory);
            own.expect(rows.len());
            group.write(ty, rows.clone(), *first, true, &mut own).map(|()| own.size())
        })?;
        let (size, rows) = (sizes.iter().sum(), turn.iter().map(|(_, _, rows)| rows.len()).sum());
        let mut room = out.room(size, rows)?;
        let places = sizes.iter().flat_map(|&size| room.split_off_mut(..size));
        parallel::map(threads, places.zip(&memories), |_: &mut (), (place, memory)| {
            place.copy_from_slice(&memory.as_ref()[..place.len()]);
            Ok(())
        })?;
        out.advance(size, rows);
    }
    Ok(())
}

/// Writes one size-prefixed message for each row, one after another.
pub fn dumps_rows<I: Input>(
    def: &'static TableDef,
    schema: impl Into<Schema>,
    rows: impl IntoIterator<Item = I>,
) -> Result<Vec<u8>> {
    let ty = MessageType::of(def, schema);
    allocate::copy(Prepared::by(|out| write_rows(ty, rows.into_iter().map(Ok), out))?.bytes())
}

/// Writes one size-prefixed message for each row of `columns`, one after another.
pub fn dumps_columns(
    def: &'static TableDef,
    schema: impl Into<Schema>,
    columns: &Columns,
) -> Result<Vec<u8>> {
    allocate::copy(Prepared::new(def, schema, std::slice::from_ref(columns), None)?.bytes())
}

/// Messages that are staged in memory before they are copied to the caller's buffer, so that a bad
/// row leaves that buffer untouched.
pub struct Prepared {
    memory: Pages,
    size: usize,
}

impl Prepared {
    /// Stages the rows of all `groups`, in order. An error names the earliest bad row. `threads` is
    /// the most threads to use, and does not change the result.
    pub fn new(
        def: &'static TableDef,
        schema: impl Into<Schema>,
        groups: &[Columns],
        threads: Option<NonZeroUsize>,
    ) -> Result<Self> {
        Self::by(|out| write_held(MessageType::of(def, schema), groups, 0, threads, out))
    }

    /// Stages the messages that `write` appends to its output.
    pub fn by<E>(write: impl FnOnce(&mut Output<'_>) -> Result<(), E>) -> Result<Self, E> {
        let mut memory = Pages::default();
        let mut out = Output::new(&mut memory);
        let size = write(&mut out).map(|()| out.size())?;
        Ok(Self { memory, size })
    }

    /// The total size of the messages in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.memory.as_ref()[..self.size]
    }

    /// Copies the messages to the first [`Self::size`] bytes of `out`. Nothing is read from `out`.
    pub fn write(&self, out: &mut [u8]) -> Result<()> {
        let (size, room) = (self.size, out.len());
        let refusal = || error!(Value, "the messages take {size} bytes, but out has only {room}");
        out.get_mut(..size).ok_or_else(refusal)?.copy_from_slice(self.bytes());
        Ok(())
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("size", &self.size).finish_non_exhaustive()
    }
}
