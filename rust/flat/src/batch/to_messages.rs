//! Writes the rows of a batch out as messages.

use std::ops::Range;

use bytes::Bytes;
use ttflat_support::{Result, allocate, cancel, error, parallel};

use super::memory::{Output, Pages};
use super::messages::Batch;
use super::part::Part;
use super::reframe::reframe;
use super::runs::{Entry, Run, Source};
use super::write::Prepared;
use crate::framing::Framing;
use crate::read::{Envelope, ValueCounter, first_message, prefetch};
use crate::schema::MessageType;
use crate::write::with_message;

/// The most bytes that are copied between two checks for Ctrl-C.
const COPIED_PER_CHECK: usize = 64 << 20;

/// Ctrl-C is checked for before each message of this size is copied.
const LARGE_MESSAGE: usize = 64 << 10;

/// The number of scattered rows in one job, the unit of work for a thread.
const JOB_ROWS: usize = 32 << 10;

/// Copying one scattered row takes about as long as copying this many bytes. This estimate is used
/// to choose the number of threads.
const BYTES_PER_ROW: usize = 128;

/// The message that is this many rows ahead is prefetched. Without prefetching, writing a million
/// shuffled rows of 88 bytes took 2.9 times as long.
const ROWS_AHEAD: usize = 16;

/// At most this many bytes of a message are prefetched. The CPU itself fetches the rest.
const MAX_PREFETCHED: usize = 256;

/// [`Staging`] holds at most this many rows, and messages of about this many bytes.
const STAGED_ROWS: usize = 128 << 10;
const STAGED_BYTES: usize = 16 << 20;

impl Batch {
    /// Appends the rows to `out` as messages in `framing`. The tables of a message are copied byte
    /// for byte. Tables selected from a file are copied with everything that they refer to. Each
    /// row then gets its own copy of any shared object, and the call fails if that would make the
    /// result too large.
    pub fn write(&self, framing: Framing, out: &mut Output<'_>) -> Result<()> {
        framing.require_length()?;
        out.expect(self.len());
        let mut counter = ValueCounter::new(self.budget("take a smaller slice"));
        self.windows().try_for_each(|window| window?.write_loaded(framing, &mut counter, out))
    }

    fn write_loaded(
        &self,
        framing: Framing,
        counter: &mut ValueCounter,
        out: &mut Output<'_>,
    ) -> Result<()> {
        // Selected tables are all measured first, so that too large a result is refused at once.
        for run in self.runs.iter().filter(|run| run.has_tables()) {
            for (index, (source, row)) in (run.first..).zip(run.rows(0..run.len())) {
                if source.part().framing().is_none() {
                    let counted =
                        source.part().locate(row).and_then(|it| counter.count(&it.table()?));
                    counted.map_err(|error| self.locate_error(error, index))?;
                }
            }
        }
        for run in self.runs.iter() {
            let has_framing = |source: &Source| source.part().framing() == Some(framing);
            if let Some((bytes, span)) = run.span(framing) {
                let pieces = out.room(span.len(), run.len())?.chunks_mut(COPIED_PER_CHECK);
                for (piece, source) in pieces.zip(bytes[span.clone()].chunks(COPIED_PER_CHECK)) {
                    cancel::check()?;
                    piece.copy_from_slice(source);
                }
                out.advance(span.len(), run.len());
            } else if !self.ty.def.is_file()
                && run.consecutive().is_none()
                && run.sources().iter().all(has_framing)
            {
                self.gather_messages(run, framing, out)?;
            } else {
                for (index, (source, row)) in (run.first..).zip(run.rows(0..run.len())) {
                    cancel::tick()?;
                    let written = write_row(source.part(), row, framing, out);
                    written.map_err(|error| self.locate_error(error, index))?;
                }
            }
        }
        Ok(())
    }

    /// Copies the scattered messages of `run` as they are. A first pass looks up their positions
    /// and sizes, so that each thread can then copy straight into its own part of `out`.
    fn gather_messages(&self, run: &Run, framing: Framing, out: &mut Output<'_>) -> Result<()> {
        let threads = parallel::threads_for(self.threads, run.len() * BYTES_PER_ROW)?;
        let parts: Vec<_> = run.sources().iter().map(Source::part).collect();
        let mut memory = Pages::new(run.len() * size_of::<usize>())?;
        let starts = &mut bytemuck::cast_slice_mut(memory.as_mut())[..run.len()];
        let firsts = (0..run.len()).step_by(JOB_ROWS);

        let jobs = firsts.clone().zip(starts.chunks_mut(JOB_ROWS));
        let sizes = parallel::map(threads, jobs, |_: &mut (), (first, starts)| {
            Ok(look_up(&parts, run.entries(first..first + starts.len()), starts))
        })?;
        let size = sizes.iter().copied().fold(0, usize::saturating_add);
        let mut room = out.room(size, run.len())?;
        let places = sizes.iter().flat_map(|&size| room.split_off_mut(..size));
        let jobs = firsts.zip(starts.chunks(JOB_ROWS)).zip(places);
        parallel::map(threads, jobs, |_: &mut (), ((first, starts), place)| {
            copy(&parts, run.entries(first..first + starts.len()), starts, framing, place)
        })?;
        out.advance(size, run.len());
        Ok(())
    }

    /// The rows as stretches of messages in the memory that they lie in, if they are such stretches
    /// in `framing`. The rows of a batch file are loaded first.
    pub fn as_messages(&self, framing: Framing) -> Result<Option<Vec<Bytes>>> {
        if self.runs.iter().any(|run| run.consecutive().is_none()) {
            return Ok(None);
        }
        let loaded = self.load()?;
        let mut spans: Vec<(&Bytes, Range<usize>)> = Vec::new();
        for run in loaded.runs.iter() {
            let Some((bytes, span)) = run.span(framing) else { return Ok(None) };
            match spans.last_mut() {
                Some((last, own))
                    if std::ptr::eq(&last[..], &bytes[..]) && own.end == span.start =>
                {
                    own.end = span.end;
                }
                _ => spans.push((bytes, span)),
            }
        }
        Ok(Some(spans.into_iter().map(|(bytes, span)| bytes.slice(span)).collect()))
    }

    /// The rows as size-prefixed messages, one after another.
    pub fn to_vec(&self) -> Result<Vec<u8>> {
        allocate::copy(Prepared::by(|out| self.write(Framing::SizePrefixed, out))?.bytes())
    }
}

impl Run {
    /// The buffer and the range of it that hold exactly the run's messages in `framing`, if any do.
    fn span(&self, framing: Framing) -> Option<(&Bytes, Range<usize>)> {
        let (Source::Memory(part), rows) = self.consecutive()? else { return None };
        Some((&part.bytes, part.span(rows).filter(|_| part.framing() == Some(framing))?))
    }
}

/// Fills `starts` with the position of the message of each of `entries`, and returns the total size
/// of those messages.
fn look_up(parts: &[&Part], entries: &[Entry], starts: &mut [usize]) -> usize {
    let mut size = 0;
    for (index, (entry, start)) in entries.iter().zip(starts).enumerate() {
        if let Some(later) = entries.get(index + 2 * ROWS_AHEAD) {
            parts[later.source()].prefetch_position(later.row());
        }
        let part = parts[entry.source()];
        *start = part.start(entry.row());
        size += part.message_size(entry.row()).unwrap_or(0);
    }
    size
}

/// Copies the messages at `starts` to `out`, which has exactly their size.
fn copy(
    parts: &[&Part],
    entries: &[Entry],
    starts: &[usize],
    framing: Framing,
    mut out: &mut [u8],
) -> Result<()> {
    let fetched = (out.len() / entries.len()).min(MAX_PREFETCHED);
    for (index, (entry, &start)) in entries.iter().zip(starts).enumerate() {
        if let (Some(later), Some(&start)) =
            (entries.get(index + ROWS_AHEAD), starts.get(index + ROWS_AHEAD))
        {
            let bytes = &parts[later.source()].bytes;
            (0..fetched.div_ceil(64)).for_each(|line| prefetch(bytes, start + 64 * line));
            prefetch(bytes, start + fetched - 1);
        }
        let message = first_message(&parts[entry.source()].bytes[start..], framing)?;
        if message.len() >= LARGE_MESSAGE {
            cancel::check()?;
        }
        let changed = || error!(Changed, "a message changed after it was loaded");
        out.split_off_mut(..message.len()).ok_or_else(changed)?.copy_from_slice(message);
    }
    Ok(())
}

/// Appends a row that is a message in any framing, or a selected table.
fn write_row(part: &Part, row: usize, framing: Framing, out: &mut Output<'_>) -> Result<()> {
    if let Some(message) = part.message(row).filter(|_| part.framing() == Some(framing)) {
        return out.push(message);
    }
    let location = part.locate(row)?;
    if let Some(own) = part.framing() {
        let envelope = Envelope { buffer: &part.bytes[location.message], root: location.position };
        return reframe(envelope, part.def, [own, framing], out);
    }
    let ty = MessageType::of(part.def, part.schema).framed(framing);
    with_message(ty, &location.table()?, |message| out.push_message(message))?
}

/// Memory in which the rows of a batch are written out, a few at a time.
#[derive(Default)]
pub(super) struct Staging(Pages);

impl Staging {
    /// Passes the rows of `batch` to `take` as size-prefixed messages, in pieces of bounded size.
    pub fn each_piece(
        &mut self,
        batch: &Batch,
        mut take: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut counter = ValueCounter::new(batch.budget("take a smaller slice"));
        for window in batch.windows() {
            let window = window?;
            for rows in window.chunks(STAGED_ROWS, STAGED_BYTES) {
                let piece =
                    Batch { first_row: window.first_row + rows.start, ..window.slice(rows) };
                let mut out = Output::new(&mut self.0);
                piece.write_loaded(Framing::SizePrefixed, &mut counter, &mut out)?;
                let size = out.size();
                take(&self.0.as_ref()[..size])?;
            }
        }
        Ok(())
    }
}
