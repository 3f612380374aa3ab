//! Splits a buffer or a stream into size-prefixed messages, and verifies them.
//!
//! [`Framer`] works on bytes that are in memory. [`Decoder`] collects the chunks of a stream and
//! passes them to a framer.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use bytes::Bytes;
use ttflat_support::{Error, Kind, Result, allocate, cancel, error, files, parallel, warnings};

use super::messages::{Batch, LoadOptions, MessageType, Part, Row};
use crate::binary::{Binary, OUTLINE_WARNING, OpenOptions};
use crate::read::{MaskedVerifier, first_message, message_size, prefetch_after, read_message};
use crate::schema::TableDef;

/// To split a buffer among threads, `split` normally guesses where messages start. For messages of
/// this size or more it follows the size prefixes instead, which then costs little compared with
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
    /// Messages before this index never cause a warning about outlines, because any warning for
    /// them has already been given.
    warned_until: usize,
    verifier: MaskedVerifier,
}

/// The result of scanning one piece of a buffer: the messages that start in the piece, up to the
/// first bad message.
struct Scan {
    piece: Range<usize>,
    parts: Vec<Part>,
    /// Where the last good message ends.
    end: usize,
    /// The index in the stream of the first message that is an outline and still needs a warning.
    first_outline: Option<usize>,
    error: Option<Error>,
}

impl Batch {
    /// Loads the size-prefixed messages that lie one after another in `bytes`.
    pub fn from_bytes(
        bytes: impl Into<Bytes>,
        ty: MessageType,
        options: LoadOptions,
    ) -> Result<Self> {
        let (batch, fault) = Framer::new(ty, options).frame(&bytes.into(), usize::MAX, true)?;
        fault.map_or(Ok(batch), Err)
    }

    /// Maps a file and loads it as [`Self::from_bytes`] does.
    pub fn open(path: impl AsRef<Path>, ty: MessageType, options: LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let batch = Self::from_bytes(files::load(path)?, ty, options)
            .map_err(|error| error.in_file(path))?;
        Ok(Self { path: Some(path.to_owned()), ..batch })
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
        }
    }

    /// The number of messages returned so far.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The total size in bytes of the messages returned so far.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Undoes the call of [`Self::frame`] that returned `batch`.
    pub(super) fn take_back(&mut self, batch: &Batch) {
        self.count -= batch.len();
        self.position -= batch.buffer().len();
    }

    /// The table and revision of the messages.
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
    /// A batch that contains outlines gives one warning, on the calling thread.
    pub fn frame(
        &mut self,
        bytes: &Bytes,
        limit: usize,
        is_end: bool,
    ) -> Result<(Batch, Option<Error>)> {
        let limit = limit.min(bytes.len());
        let is_splittable = self.ty.def.root_of.is_none();
        let threads =
            if is_splittable { parallel::threads_for(self.options.threads, limit)? } else { 1 };
        let pieces = match threads {
            1 => Vec::new(),
            _ => split(bytes, limit, self.ty.def, 4 * threads),
        };
        self.frame_pieces(bytes, limit, is_end, threads, pieces)
    }

    /// Scans `pieces` in parallel and joins the results. Only a message's size prefix tells where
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

        let batch = Batch::of_messages(bytes.slice(..all.end), ty, options, all.parts);
        if let Some(index) = all.first_outline {
            // If the warning handler fails, the next call frames these messages again. That call
            // must not warn again, or a caller that treats warnings as errors would never get the
            // messages.
            self.warned_until = self.count + batch.len();
            warnings::warn(format_args!("messages[{index}]: {OUTLINE_WARNING}"))?;
        }
        self.count += batch.len();
        self.position += all.end;
        let locate =
            |error: Error| error.shifted(self.position).in_item(self.count).in_table("messages");
        Ok((batch, all.error.map(locate)))
    }

    fn scan(&mut self, bytes: &Bytes, piece: Range<usize>, is_end: bool) -> Scan {
        let mut scan =
            Scan { end: piece.start, piece, parts: Vec::new(), first_outline: None, error: None };
        let scanned = match self.ty.def.root_of {
            Some(kind) => self.scan_files(bytes, kind, is_end, &mut scan),
            None => {
                let mut rows = Vec::new();
                let scanned = self.scan_tables(bytes, is_end, &mut rows, &mut scan);
                scan.parts.push(Part { def: self.ty.def, revision: self.ty.revision, rows });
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
        let mut next_check = FIRST_CHECK;
        while scan.end < scan.piece.end {
            if rows.len() >= next_check {
                next_check += ROWS_PER_CHECK;
                cancel::check()?;
                make_room(rows, scan)?;
            }
            let rest = &bytes[scan.end..];
            let Some(message) = next_message(rest, is_end)? else { break };
            let size = message.len();
            prefetch_after(message);
            if size >= LARGE_MESSAGE {
                cancel::check()?;
            }
            let is_repeat = self.verifier.check(message, self.ty.def, self.options.verify)?;
            rows.push(Row::new(scan.end, is_repeat));
            scan.end += size;
            let Some(fits) = self.verifier.repeats() else { continue };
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

    /// Scans messages that are whole files. Each file may be of a different revision.
    fn scan_files(&self, bytes: &Bytes, kind: Kind, is_end: bool, scan: &mut Scan) -> Result<()> {
        let options = OpenOptions { revision: self.ty.revision(), verify: self.options.verify };
        let mut index = self.count;
        while scan.end < scan.piece.end {
            cancel::check()?;
            let Some(message) = next_message(&bytes[scan.end..], is_end)? else { break };
            Binary::check_kind(message, kind)?;
            let binary = Binary::without_warning(bytes.slice_ref(message), None, options)?;
            let (def, revision) = (binary.root()?.def(), binary.revision());
            // If the message is a tt-xla container, the file starts some way into the message.
            let row = Row::new(binary.bytes().as_ptr().addr() - bytes.as_ptr().addr(), false);
            match scan.parts.last_mut() {
                Some(part) if std::ptr::eq(part.def, def) && part.revision == revision => {
                    part.rows.push(row)
                }
                _ => scan.parts.push(Part { def, revision, rows: vec![row] }),
            }
            if index >= self.warned_until && !binary.is_exact() {
                scan.first_outline.get_or_insert(index);
            }
            index += 1;
            scan.end += message.len();
        }
        Ok(())
    }
}

/// How many more bytes must follow `start` to complete its first message, or to complete the size
/// prefix if that is cut off. Returns 0 if the message is complete or the prefix is invalid.
#[inline(always)]
pub(super) fn missing_bytes(start: &[u8]) -> usize {
    match start.len() {
        ..4 => 4 - start.len(),
        len => message_size(start).map_or(0, |size| size.saturating_sub(len)),
    }
}

/// Returns the first message of `rest`, or `None` if the message is incomplete and more bytes may
/// still come.
#[inline(always)]
fn next_message(rest: &[u8], is_end: bool) -> Result<Option<&[u8]>> {
    if !is_end && missing_bytes(rest) > 0 { Ok(None) } else { first_message(rest).map(Some) }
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
fn split(bytes: &[u8], limit: usize, def: &'static TableDef, count: usize) -> Vec<Range<usize>> {
    let has_large_messages = message_size(bytes).is_ok_and(|size| size >= LARGE_MESSAGE);
    let mut pieces = Vec::new();
    let mut start = 0;
    for index in 1..count {
        let target = (limit / count * index).next_multiple_of(4);
        let found = if has_large_messages {
            step_to(bytes, start, target)
        } else {
            guess_start(bytes, def, target)
        };
        if let Some(end) = found.filter(|&end| start < end && end < limit) {
            pieces.push(start..end);
            start = end;
        }
    }
    pieces.push(start..limit);
    pieces
}

/// Follows size prefixes from the message at `position`, and returns the start of the first message
/// at or after `target`.
fn step_to(bytes: &[u8], mut position: usize, target: usize) -> Option<usize> {
    while position < target {
        position += message_size(bytes.get(position..)?).ok()?;
    }
    Some(position)
}

/// Returns the first position at or after `target` where four plausible messages follow one
/// another.
fn guess_start(bytes: &[u8], def: &'static TableDef, target: usize) -> Option<usize> {
    let next = |position: usize| {
        let rest = bytes.get(position..)?;
        let message = rest.get(..message_size(rest).ok()?)?;
        read_message(message, def, false).ok().map(|_| position + message.len())
    };
    (target..target + GUESS_REACH)
        .step_by(4)
        .find(|&start| (0..4).try_fold(start, |position, _| next(position)).is_some())
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// The pending bytes start with a bad message, so the start of the next message is unknown.
    Damaged,
    Closed,
}

/// Turns a stream, given in chunks of any size, into batches. The caller does the I/O.
pub struct Decoder {
    framer: Framer,
    /// Bytes that have arrived but are not in a batch yet. The buffer grows only as bytes arrive,
    /// so a false size prefix cannot cause a large allocation.
    pending: Vec<u8>,
    state: State,
}

impl Decoder {
    /// A decoder at the start of a stream.
    pub fn new(ty: MessageType, options: LoadOptions) -> Self {
        Self { framer: Framer::new(ty, options), pending: Vec::new(), state: State::Open }
    }

    /// Returns the valid messages that `chunk` completes. They are copied, so the caller may reuse
    /// the memory of `chunk`.
    ///
    /// A bad message is reported only after all valid messages before it have been returned. The
    /// error then comes from this call or the next, and from every later call.
    ///
    /// If the call is cancelled, or the warning handler fails, the decoder keeps `chunk`. The next
    /// call returns the messages that this call would have returned, even if its chunk is empty.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Batch> {
        match self.state {
            State::Open => {
                self.pending.try_reserve(chunk.len())?;
                self.pending.extend_from_slice(chunk);
            }
            State::Damaged => {}
            State::Closed => return Err(error!(Value, "this Decoder is closed")),
        }
        self.take(self.state == State::Damaged)
    }

    /// Ends the stream. Fails if the last message is incomplete, if a message was bad, or if
    /// messages from a failed [`Self::feed`] were never collected.
    pub fn close(&mut self) -> Result<()> {
        let undelivered = self.take(true)?.len();
        self.state = State::Closed;
        if undelivered > 0 {
            return Err(error!(
                Value,
                "an interrupted feed left {undelivered} messages undelivered"
            ));
        }
        Ok(())
    }

    /// The number of bytes that have arrived but are not in a batch yet.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// The number of bytes that must still arrive before [`Self::feed`] can return a message or an
    /// error. A caller that reads no more than this never blocks on a message that has not been
    /// sent.
    pub fn missing(&self) -> usize {
        if self.state == State::Open { missing_bytes(&self.pending) } else { 0 }
    }

    /// The number of messages returned so far.
    pub fn count(&self) -> usize {
        self.framer.count()
    }

    /// Removes the complete, valid messages from the pending bytes and returns them. On an error,
    /// the pending bytes are unchanged.
    fn take(&mut self, is_end: bool) -> Result<Batch> {
        if !is_end && self.missing() > 0 {
            return Ok(self.framer.frame(&Bytes::new(), 0, false)?.0);
        }
        let all = Bytes::from(std::mem::take(&mut self.pending));
        let (batch, fault) = match self.framer.frame(&all, all.len(), is_end) {
            Ok(framed) => framed,
            Err(error) => {
                self.pending = all.into();
                return Err(error);
            }
        };
        let is_damaged = fault.is_some();
        let rest = match fault.filter(|_| batch.is_empty()) {
            Some(error) => {
                self.state = State::Damaged;
                Err(error)
            }
            None => allocate::copy(&all[batch.buffer().len()..]),
        };
        match rest {
            Ok(rest) => self.pending = rest,
            Err(error) => {
                self.framer.take_back(&batch);
                self.pending = all.into();
                return Err(error);
            }
        }
        if is_damaged {
            self.state = State::Damaged;
        }
        Ok(batch)
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = self.framer.message_type().def().short_name();
        write!(f, "Decoder of {table}, after {} messages", self.count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::batch::dumps_rows;
    use crate::schema::Revision;
    use serde_json::json;

    fn tensor_descs() -> MessageType {
        MessageType::new("tt.target.ttnn.TensorDesc", Some(Revision::newest())).unwrap()
    }

    fn rows_of(batch: &Batch) -> Vec<Row> {
        batch.runs.iter().flat_map(|run| run.rows().iter().copied()).collect()
    }

    #[test]
    fn wrong_guesses_change_nothing() {
        let ty = tensor_descs();
        let rows: Vec<_> = (0..300).map(|row| json!({"shape": vec![row; row % 7]})).collect();
        let bytes = Bytes::from(dumps_rows(ty.def, ty.revision, &rows).unwrap());
        let len = bytes.len();
        let starts = |pieces| {
            let mut framer = Framer::new(ty, LoadOptions::default());
            let (batch, error) = framer.frame_pieces(&bytes, len, true, 3, pieces).unwrap();
            assert!(error.is_none());
            rows_of(&batch).into_iter().map(Row::start).collect::<Vec<_>>()
        };
        let expected = starts(Vec::new());
        assert_eq!(expected.len(), rows.len());
        assert!(split(&bytes, len, ty.def, 9).iter().all(|piece| expected.contains(&piece.start)));
        for step in [3, 8, 100, 1001] {
            let pieces = (0..len).step_by(step).map(|start| start..len.min(start + step));
            assert_eq!(starts(pieces.collect()), expected);
        }
    }

    #[test]
    fn rows_of_one_shape_are_marked_as_repeats() {
        let ty = tensor_descs();
        let rank = |row| if row == 150 { 3 } else { 2 };
        let rows: Vec<_> = (0..300).map(|row| json!({"shape": vec![row; rank(row)]})).collect();
        let bytes = dumps_rows(ty.def, ty.revision, &rows).unwrap();
        let batch = Batch::from_bytes(bytes, ty, LoadOptions::default()).unwrap();
        let rows = rows_of(&batch);
        let others: Vec<_> = (100..300).filter(|&row| !rows[row].is_repeat()).collect();
        assert_eq!(others, [150, 151]);
    }
}
