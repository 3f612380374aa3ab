//! Messages that are written and measured, before the memory for all of them is found.

use std::fmt;
use std::num::NonZeroUsize;

use ttflat_support::{Result, allocate, error, parallel};

use super::arena::Arena;
use super::from_columns::{Columns, Template};
use super::message_type::MessageType;
use super::messages::Batch;
use super::rows::write_rows;
use crate::schema::{Revision, TableDef};
use crate::write::Input;

/// The cost of a row in bytes copied, used to choose the thread count.
const BYTES_PER_ROW: usize = 64;

/// A stream's columns are held until they have so many rows or chunks, which threads then share.
const HELD_ROWS: usize = 256 << 10;
const HELD_CHUNKS: usize = 64;

/// Some consecutive messages.
pub(super) enum Piece {
    Written(Arena),
    Template(Template),
}

impl Piece {
    fn size(&self) -> usize {
        match self {
            Self::Written(arena) => arena.contents().map(<[u8]>::len).sum(),
            Self::Template(template) => template.size(),
        }
    }

    fn write(&self, mut out: &mut [u8]) {
        match self {
            Self::Written(arena) => arena.contents().for_each(|messages| {
                out.split_off_mut(..messages.len()).unwrap_or_default().copy_from_slice(messages);
            }),
            Self::Template(template) => template.write(out),
        }
    }
}

/// Rows that have been checked and measured, and only need memory to be written to. They hold
/// nothing of their source. An error names the earliest row at fault.
pub struct Prepared {
    pieces: Vec<Piece>,
    threads: Option<NonZeroUsize>,
}

impl Prepared {
    /// The rows of all `groups`, which follow one another. `threads` is at most how many to use,
    /// and does not change the result.
    pub fn new(
        def: &'static TableDef,
        revision: Revision,
        groups: &[Columns],
        threads: Option<NonZeroUsize>,
    ) -> Result<Self> {
        let mut prepared = Self { pieces: Vec::new(), threads };
        prepared.extend(MessageType::of(def, revision), groups, 0).map(|()| prepared)
    }

    /// [`Self::new`] for groups that arrive one by one, and are dropped soon after.
    pub fn of_stream(
        def: &'static TableDef,
        revision: Revision,
        groups: impl Iterator<Item = Result<Columns>>,
        threads: Option<NonZeroUsize>,
    ) -> Result<Self> {
        let ty = MessageType::of(def, revision);
        let mut prepared = Self { pieces: Vec::new(), threads };
        let (mut held, mut first, mut end) = (Vec::new(), 0, 0);
        for group in groups {
            let group = group?;
            end += group.rows()?;
            held.push(group);
            if end - first >= HELD_ROWS || held.len() == HELD_CHUNKS {
                prepared.extend(ty, &std::mem::take(&mut held), first)?;
                first = end;
            }
        }
        prepared.extend(ty, &held, first).map(|()| prepared)
    }

    /// A message for each tree or view.
    pub fn of_rows<I: Input>(
        ty: MessageType,
        rows: impl IntoIterator<Item = Result<I>>,
    ) -> Result<Self> {
        let mut arena = Arena::default();
        write_rows(ty, rows, |message| arena.push(message))?;
        Ok(Self::of_arena(arena))
    }

    /// The messages of a batch, as they are.
    pub fn of_batch(batch: &Batch) -> Result<Self> {
        let mut arena = Arena::default();
        batch.each_message(|message| arena.push(message))?;
        Ok(Self::of_arena(arena))
    }

    fn of_arena(arena: Arena) -> Self {
        Self { pieces: vec![Piece::Written(arena)], threads: Some(NonZeroUsize::MIN) }
    }

    /// Adds `groups`, whose first row has the number `first`.
    fn extend(&mut self, ty: MessageType, groups: &[Columns], first: usize) -> Result<()> {
        let mut jobs = Vec::new();
        let mut end = first;
        for group in groups {
            jobs.extend(group.jobs()?.into_iter().map(|rows| (group, end + rows.start, rows)));
            end += group.rows()?;
        }
        let cost = (end - first).saturating_mul(BYTES_PER_ROW);
        let threads = parallel::threads_for(self.threads, cost)?;
        self.pieces.extend(parallel::map(threads, jobs, |_: &mut (), (group, first, rows)| {
            group.piece(ty, rows, first, true)
        })?);
        Ok(())
    }

    /// The bytes of all messages.
    pub fn size(&self) -> usize {
        self.pieces.iter().map(Piece::size).sum()
    }

    /// Writes the messages to the first [`Self::size`] bytes of `out`, and never reads those.
    pub fn write(&self, mut out: &mut [u8]) -> Result<()> {
        let size = self.size();
        if out.len() < size {
            let room = out.len();
            return Err(error!(Value, "the messages take {size} bytes, but out has only {room}"));
        }
        let mut jobs = Vec::new();
        for piece in &self.pieces {
            jobs.push((piece, out.split_off_mut(..piece.size()).unwrap_or_default()));
        }
        let threads = parallel::threads_for(self.threads, size)?;
        parallel::map(threads, jobs, |_: &mut (), (piece, out)| {
            piece.write(out);
            Ok(())
        })?;
        Ok(())
    }

    fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = allocate::zeroed(self.size())?;
        self.write(&mut bytes).map(|()| bytes)
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prepared").field("size", &self.size()).finish_non_exhaustive()
    }
}

/// One message for each row of `columns`, one after another.
pub fn dumps_columns(
    def: &'static TableDef,
    revision: Revision,
    columns: &Columns,
) -> Result<Vec<u8>> {
    Prepared::new(def, revision, std::slice::from_ref(columns), None)?.to_vec()
}

/// One message for each row, one after another. Each is what `dumps_table` gives.
pub fn dumps_rows<I: Input>(
    def: &'static TableDef,
    revision: Revision,
    rows: impl IntoIterator<Item = I>,
) -> Result<Vec<u8>> {
    Prepared::of_rows(MessageType::of(def, revision), rows.into_iter().map(Ok))?.to_vec()
}

impl Batch {
    /// Its rows as size-prefixed messages, one after another.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        Prepared::of_batch(self)?.to_vec()
    }
}
