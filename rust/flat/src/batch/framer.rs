//! Splits bytes that are in memory into messages, and verifies the messages.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use ttflat_support::sniff::Content;
use ttflat_support::{Error, Result, cancel, error, files, parallel, warnings};

use super::messages::{Batch, LoadOptions};
use super::part::{Part, Row, Rows};
use crate::framing::Framing;
use crate::read::{
    MaskedVerifier, advise_on_stream, first_message, message_size, prefetch_after,
    read_without_advice,
};
use crate::schema::{MessageType, OpenedFile, Schema, TableDef};

/// To split a buffer among threads, `split` normally guesses where messages start. For messages of
/// this size or more it follows the lengths instead, which then costs little compared with
/// verifying.
const LARGE_MESSAGE: usize = 4096;

/// How often, in rows, a scan checks for Ctrl-C and grows its index.
const ROWS_PER_CHECK: usize = 4096;

/// The number of rows before a scan first checks for Ctrl-C and grows its index. The mean size of
/// these rows predicts how large the index will be.
const FIRST_CHECK: usize = 64;

/// The most rows to reserve at once, so that a few small messages at the start of a huge file do
/// not cause a huge allocation.
const MAX_RESERVED_ROWS: usize = 4 << 20;

/// The number of bytes that [`guess_start`] searches for the start of a message.
const GUESS_REACH: usize = 64 << 10;

/// Finds the messages of one buffer or stream, in order.
pub struct Framer {
    ty: MessageType,
    options: LoadOptions,
    /// The number of messages, and of bytes, returned so far. Errors use them to give a position in
    /// the whole stream.
    count: usize,
    position: usize,
    /// Messages before this index never cause a warning, because any warning for them has already
    /// been given.
    warned_until: usize,
    verifier: MaskedVerifier,
    /// The file that the messages come from, if any.
    path: Option<Arc<Path>>,
}

/// Consecutive messages that are read with the same schema.
struct Found {
    def: &'static TableDef,
    schema: Schema,
    rows: Vec<Row>,
}

/// The result of scanning one piece of a buffer: the messages that start in the piece, up to the
/// first bad message.
struct Scan {
    piece: Range<usize>,
    parts: Vec<Found>,
    /// Where the last good message ends.
    end: usize,
    /// The first warning that has not been given yet, and the index in the stream of its message.
    warning: Option<(usize, &'static str)>,
    error: Option<Error>,
}

impl Batch {
    /// Loads the messages that lie one after another in `bytes`.
    pub fn from_bytes(
        bytes: impl Into<Bytes>,
        ty: MessageType,
        options: LoadOptions,
    ) -> Result<Self> {
        Framer::new(ty, options).frame_all(&bytes.into())
    }

    /// Maps a file and loads it as [`Self::from_bytes`] does.
    pub fn open(path: impl AsRef<Path>, ty: MessageType, options: LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let mut framer = Framer::new(ty, options).in_file(Some(path.into()));
        framer.frame_all(&files::load(path)?).map_err(|error| error.in_file(path))
    }
}

impl Framer {
    /// A framer at the start of a buffer or stream.
    pub fn new(ty: MessageType, options: LoadOptions) -> Self {
        Self {
            ty,
            options,
            count: 0,
            position: 0,
            warned_until: 0,
            verifier: MaskedVerifier::default(),
            path: None,
        }
    }

    /// Makes errors, and the rows of the batches, name the file `path`.
    pub fn in_file(self, path: Option<Arc<Path>>) -> Self {
        Self { path, ..self }
    }

    /// The number of messages returned so far.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The total size in bytes of the messages returned so far.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Undoes the call of [`Self::frame`] that returned `batch`, which had `size` bytes.
    pub(super) fn take_back(&mut self, batch: &Batch, size: usize) {
        self.count -= batch.len();
        self.position -= size;
    }

    /// The table, schema and framing of the messages.
    pub fn message_type(&self) -> MessageType {
        self.ty
    }

    /// Returns the valid messages that start within the first `limit` bytes of `bytes`. If a bad
    /// message follows them, its error is returned too. `bytes` must start where the previous batch
    /// ended.
    ///
    /// If the last message is incomplete, it counts as bad when `is_end` is true, and is left for
    /// the next call otherwise. If the call itself fails, for example because it is cancelled or a
    /// warning handler fails, no message is consumed.
    ///
    /// A batch of files that can be read only in part gives one warning, on the calling thread.
    pub fn frame(
        &mut self,
        bytes: &Bytes,
        limit: usize,
        is_end: bool,
    ) -> Result<(Batch, Option<Error>)> {
        let before = self.position;
        let (batch, fault) = self.frame_without_place(bytes, limit, is_end)?;
        Ok((
            batch,
            fault.map(|error| self.in_stream(error, &bytes.slice(self.position - before..))),
        ))
    }

    /// Returns all messages of `bytes`, or the error of the first bad one.
    pub fn frame_all(&mut self, bytes: &Bytes) -> Result<Batch> {
        let (batch, fault) = self.frame(bytes, usize::MAX, true)?;
        fault.map_or(Ok(batch), Err)
    }

    /// Adds the place in the stream, and advice, to the `error` for the message that starts `rest`.
    #[cold]
    fn in_stream(&self, error: Error, rest: &Bytes) -> Error {
        if self.count == 0 && Content::of(rest) == Content::Batch {
            let error =
                error!(Format, "expected bare messages, found a batch file; use open_batch");
            return error.in_file(self.path.as_deref());
        }
        let mut error = advise_on_stream(error, rest, self.ty, self.count == 0);
        if self.count > 0 {
            let (rows, size) = (self.count, self.position);
            let noun = if rows == 1 { "row" } else { "rows" };
            error =
                error.advised(format_args!("the first {size} bytes, with {rows} {noun}, are good"));
        }
        let error = error.shifted(self.position).in_item(self.count).in_table("messages");
        error.in_file(self.path.as_deref())
    }

    /// Like [`Self::frame`], but the error for a bad message does not say where that message is.
    pub(super) fn frame_without_place(
        &mut self,
        bytes: &Bytes,
        limit: usize,
        is_end: bool,
    ) -> Result<(Batch, Option<Error>)> {
        self.ty.framing.require_length()?;
        let limit = limit.min(bytes.len());
        let is_splittable = !self.ty.def.is_file();
        let threads =
            if is_splittable { parallel::threads_for(self.options.threads, limit)? } else { 1 };
        let pieces = match threads {
            1 => Vec::new(),
            _ => split(bytes, limit, self.ty, 4 * threads),
        };
        self.frame_pieces(bytes, limit, is_end, threads, pieces)
    }

    /// Scans `pieces` in parallel and joins the results. Only a message's length tells where
    /// the next message starts, so the start of each piece is a guess. A piece whose guess proves
    /// wrong is scanned again from the right position.
    fn frame_pieces(
        &mut self,
        bytes: &Bytes,
        limit: usize,
        is_end: bool,
        threads: usize,
        pieces: Vec<Range<usize>>,
    ) -> Result<(Batch, Option<Error>)> {
        let (ty, options) = (self.ty, self.options);
        let mut guessed = match pieces.is_empty() {
            true => Vec::new(),
            false => parallel::map(threads, pieces, |_: &mut (), piece| {
                Ok(Self::new(ty, options).scan(bytes, piece, is_end))
            })?,
        }
        .into_iter();
        let first = guessed.next();
        let mut all = first.unwrap_or_else(|| self.scan(bytes, 0..limit, is_end));
        while let Some(mut scan) = guessed.next().filter(|_| all.error.is_none()) {
            if scan.piece.start != all.end {
                scan = self.scan(bytes, all.end..scan.piece.end, is_end);
            }
            all.parts.append(&mut scan.parts);
            (all.end, all.error) = (scan.end, scan.error);
        }
        if let Some(error) = all.error.take_if(|error| error.is_fatal()) {
            return Err(error);
        }

        let parts = all.parts.into_iter().map(|Found { def, schema, rows }| Part {
            bytes: bytes.slice(..all.end),
            def,
            schema,
            rows: Rows::Messages(rows, ty.framing),
            path: self.path.clone(),
        });
        let batch = Batch::of_parts(ty, parts, options.threads);
        if let Some((index, warning)) = all.warning {
            // If the warning handler fails, the next call frames these messages again. That call
            // must not warn again, or a caller that treats warnings as errors would never get the
            // messages.
            self.warned_until = self.count + batch.len();
            warnings::warn(format_args!("messages[{index}]: {warning}"))?;
        }
        self.count += batch.len();
        self.position += all.end;
        Ok((batch, all.error))
    }

    fn scan(&mut self, bytes: &Bytes, piece: Range<usize>, is_end: bool) -> Scan {
        let mut scan =
            Scan { end: piece.start, piece, parts: Vec::new(), warning: None, error: None };
        let scanned = match self.ty.def.is_file() {
            true => self.scan_files(bytes, is_end, &mut scan),
            false => {
                let mut rows = Vec::new();
                let scanned = self.scan_tables(bytes, is_end, &mut rows, &mut scan);
                scan.parts.push(Found { def: self.ty.def, schema: self.ty.schema, rows });
                scanned
            }
        };
        Scan { error: scanned.err(), ..scan }
    }

    fn scan_tables(
        &mut self,
        bytes: &[u8],
        is_end: bool,
        rows: &mut Vec<Row>,
        scan: &mut Scan,
    ) -> Result<()> {
        let MessageType { def, framing, .. } = self.ty;
        let mut next_check = FIRST_CHECK;
        while scan.end < scan.piece.end {
            if rows.len() >= next_check {
                next_check += ROWS_PER_CHECK;
                cancel::check()?;
                make_room(rows, scan)?;
            }
            let rest = &bytes[scan.end..];
            let Some(message) = next_message(rest, framing, is_end)? else { break };
            let size = message.len();
            prefetch_after(message);
            if size >= LARGE_MESSAGE {
                cancel::check()?;
            }
            let is_repeat = self.verifier.check(message, def, framing, self.options.verify)?;
            rows.push(Row::new(scan.end, is_repeat));
            scan.end += size;
            let Some(fits) = self.verifier.repeats() else { continue };
            let fits = |next: &[u8]| {
                next.first_chunk::<4>() == message.first_chunk()
                    && fits(&next[framing.buffer_start()..])
            };
            while scan.end < scan.piece.end && rows.len() < next_check {
                let Some(next) = bytes[scan.end..].get(..size).filter(|next| fits(next)) else {
                    break;
                };
                prefetch_after(next);
                rows.push(Row::new(scan.end, true));
                scan.end += size;
            }
        }
        Ok(())
    }

    /// Scans messages that are whole files. Each file may be of another version of the schema.
    fn scan_files(&self, bytes: &Bytes, is_end: bool, scan: &mut Scan) -> Result<()> {
        let mut index = self.count;
        while scan.end < scan.piece.end {
            cancel::check()?;
            let Some(message) = next_message(&bytes[scan.end..], self.ty.framing, is_end)? else {
                break;
            };
            let OpenedFile { message: file, def, schema, warning } =
                self.ty.schema.open_file(bytes.slice_ref(message), self.ty, self.options.verify)?;
            // If the message is a container, the file starts some way into the message.
            let row = Row::new(file.as_ptr().addr() - bytes.as_ptr().addr(), false);
            match scan.parts.last_mut() {
                Some(part) if std::ptr::eq(part.def, def) && part.schema == schema => {
                    part.rows.push(row)
                }
                _ => scan.parts.push(Found { def, schema, rows: vec![row] }),
            }
            if index >= self.warned_until {
                scan.warning = scan.warning.or(warning.map(|warning| (index, warning)));
            }
            index += 1;
            scan.end += message.len();
        }
        Ok(())
    }
}

/// How many more bytes must follow `start` to complete its first message, or to complete that
/// message's length if the length is cut off. Returns 0 if the message is complete or the length is
/// invalid.
#[inline(always)]
pub(super) fn missing_bytes(start: &[u8], framing: Framing) -> usize {
    match start.len() {
        ..4 => 4 - start.len(),
        len => message_size(start, framing).map_or(0, |size| size.saturating_sub(len)),
    }
}

/// Returns the first message of `rest`, or `None` if the message is incomplete and more bytes may
/// still come.
#[inline(always)]
fn next_message(rest: &[u8], framing: Framing, is_end: bool) -> Result<Option<&[u8]>> {
    if !is_end && missing_bytes(rest, framing) > 0 {
        Ok(None)
    } else {
        first_message(rest, framing).map(Some)
    }
}

/// Reserves index entries for the rest of the piece, estimated from the mean size of the messages
/// so far.
fn make_room(rows: &mut Vec<Row>, scan: &Scan) -> Result<()> {
    let mean_size = (scan.end - scan.piece.start) / rows.len();
    let expected = (scan.piece.end - scan.end) / mean_size;
    if rows.capacity() - rows.len() < expected.min(ROWS_PER_CHECK) {
        rows.try_reserve((expected + expected / 4).min(MAX_RESERVED_ROWS))?;
    }
    Ok(())
}

/// Splits the first `limit` bytes into about `count` pieces of similar size. Each piece probably
/// starts at a message.
fn split(bytes: &[u8], limit: usize, ty: MessageType, count: usize) -> Vec<Range<usize>> {
    let has_large_messages =
        message_size(bytes, ty.framing).is_ok_and(|size| size >= LARGE_MESSAGE);
    let mut pieces = Vec::new();
    let mut start = 0;
    for index in 1..count {
        let target = (limit / count * index).next_multiple_of(4);
        let found = if has_large_messages {
            step_to(bytes, ty.framing, start, target)
        } else {
            guess_start(bytes, ty, target)
        };
        if let Some(end) = found.filter(|&end| start < end && end < limit) {
            pieces.push(start..end);
            start = end;
        }
    }
    pieces.push(start..limit);
    pieces
}

/// Follows lengths from the message at `position`, and returns the start of the first message
/// at or after `target`.
fn step_to(bytes: &[u8], framing: Framing, mut position: usize, target: usize) -> Option<usize> {
    while position < target {
        position += message_size(bytes.get(position..)?, framing).ok()?;
    }
    Some(position)
}

/// Returns the first position at or after `target` where four plausible messages follow one
/// another.
fn guess_start(bytes: &[u8], ty: MessageType, target: usize) -> Option<usize> {
    let next = |position: usize| {
        let rest = bytes.get(position..)?;
        let message = rest.get(..message_size(rest, ty.framing).ok()?)?;
        read_without_advice(message, ty.def, ty.framing, false)
            .ok()
            .map(|_| position + message.len())
    };
    (target..target + GUESS_REACH)
        .step_by(4)
        .find(|&start| (0..4).try_fold(start, |position, _| next(position)).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::dumps_rows;
    use crate::test_schema;
    use serde_json::json;

    fn descriptors() -> MessageType {
        test_schema::messages("Descriptor")
    }

    fn rows_of(batch: &Batch) -> Vec<Row> {
        let row = |(part, row): (&Part, usize)| match &part.rows {
            Rows::Messages(rows, _) => rows[row],
            Rows::Tables(_) => unreachable!("the framer finds messages"),
        };
        batch.parts().map(row).collect()
    }

    #[test]
    fn wrong_guesses_change_nothing() {
        let ty = descriptors();
        let rows: Vec<_> = (0..300).map(|row| json!({"shape": vec![row; row % 7]})).collect();
        let bytes = Bytes::from(dumps_rows(ty.def, ty.schema, &rows).unwrap());
        let len = bytes.len();
        let starts = |pieces| {
            let mut framer = Framer::new(ty, LoadOptions::default());
            let (batch, error) = framer.frame_pieces(&bytes, len, true, 3, pieces).unwrap();
            assert!(error.is_none());
            rows_of(&batch).into_iter().map(Row::start).collect::<Vec<_>>()
        };
        let expected = starts(Vec::new());
        assert_eq!(expected.len(), rows.len());
        assert!(split(&bytes, len, ty, 9).iter().all(|piece| expected.contains(&piece.start)));
        for step in [3, 8, 100, 1001] {
            let pieces = (0..len).step_by(step).map(|start| start..len.min(start + step));
            assert_eq!(starts(pieces.collect()), expected);
        }
    }

    #[test]
    fn rows_of_one_shape_are_marked_as_repeats() {
        let ty = descriptors();
        let rank = |row| if row == 150 { 3 } else { 2 };
        let rows: Vec<_> = (0..300).map(|row| json!({"shape": vec![row; rank(row)]})).collect();
        let bytes = dumps_rows(ty.def, ty.schema, &rows).unwrap();
        let batch = Batch::from_bytes(bytes, ty, LoadOptions::default()).unwrap();
        let rows = rows_of(&batch);
        let others: Vec<_> = (100..300).filter(|&row| !rows[row].is_repeat()).collect();
        assert_eq!(others, [150, 151]);
    }
}
