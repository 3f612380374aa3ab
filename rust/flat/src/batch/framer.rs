//! The one framer: it finds and verifies the messages of a buffer, or of a stream's bytes so far.

use std::ops::Range;
use std::path::Path;

use bytes::Bytes;
use ttflat_support::{Error, Kind, Result, cancel, files, parallel};

use super::index::{Part, Row};
use super::message_type::{LoadOptions, MessageType};
use super::messages::Batch;
use crate::binary::{Binary, OpenOptions};
use crate::read::{MaskedVerifier, first_message, message_size, prefetch_after, read_message};
use crate::schema::TableDef;

/// From this size on, stepping from message to message costs little beside verifying them.
const LARGE_MESSAGE: usize = 4096;

/// How often, in rows, a scan checks for Ctrl-C and grows its index.
const ROWS_PER_CHECK: usize = 4096;

/// The first check comes after this many rows, whose mean size predicts the size of the index.
const FIRST_CHECK: usize = 64;

/// A few small messages at the start of a huge file must not reserve a huge index.
const MAX_RESERVED_ROWS: usize = 4 << 20;

/// How far a guess looks for the start of a message.
const GUESS_REACH: usize = 64 << 10;

/// Finds the messages of one buffer or stream, in order.
pub struct Framer {
    ty: MessageType,
    options: LoadOptions,
    /// How many messages and bytes of the stream have been handed out, for errors.
    count: usize,
    position: usize,
    verifier: MaskedVerifier,
}

/// The messages that start in one piece of a buffer, up to the first bad one.
struct Scan {
    piece: Range<usize>,
    parts: Vec<Part>,
    /// Where the last good message ends.
    end: usize,
    /// The first warning of a message that is a file, and its index.
    warning: Option<(usize, String)>,
    error: Option<Error>,
}

impl Batch {
    /// The size-prefixed messages that `bytes` hold, one after another.
    pub fn from_bytes(
        bytes: impl Into<Bytes>,
        ty: MessageType,
        options: LoadOptions,
    ) -> Result<Self> {
        let (batch, fault) = Framer::new(ty, options).frame(&bytes.into(), usize::MAX, true)?;
        fault.map_or(Ok(batch), Err)
    }

    /// [`Self::from_bytes`] for a file, which is mapped.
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
        Self { ty, options, count: 0, position: 0, verifier: MaskedVerifier::default() }
    }

    /// How many messages it has handed out.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many bytes those have.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Undoes the [`Self::frame`] that gave `batch`.
    pub(super) fn take_back(&mut self, batch: &Batch) {
        self.count -= batch.len();
        self.position -= batch.buffer().len();
    }

    /// The table of its messages.
    pub fn message_type(&self) -> MessageType {
        self.ty
    }

    /// The good messages that start in the first `limit` of `bytes`, which follow those that it has
    /// handed out. With them comes the error of the next message, if that is bad.
    ///
    /// A message that `bytes` end in is bad if they are all that will come, and else is left for the
    /// next call. A failure that is no message's fault hands out nothing.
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

    /// Only a message tells where the next one starts. So each of `pieces` is scanned from a guess,
    /// and one whose guess proves wrong is scanned again.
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

        let warning =
            all.warning.map(|(row, text)| format!("messages[{}]: {text}", self.count + row));
        let batch = Batch::of_messages(bytes.slice(..all.end), ty, options, all.parts, warning);
        self.count += batch.len();
        self.position += all.end;
        let locate =
            |error: Error| error.shifted(self.position).in_item(self.count).in_table("messages");
        Ok((batch, all.error.map(locate)))
    }

    fn scan(&mut self, bytes: &Bytes, piece: Range<usize>, is_end: bool) -> Scan {
        let mut scan =
            Scan { end: piece.start, piece, parts: Vec::new(), warning: None, error: None };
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

    /// Messages that are whole files, each of which may be of another revision.
    fn scan_files(&self, bytes: &Bytes, kind: Kind, is_end: bool, scan: &mut Scan) -> Result<()> {
        let options = OpenOptions { revision: self.ty.revision(), verify: self.options.verify };
        let mut count = 0;
        while scan.end < scan.piece.end {
            cancel::check()?;
            let Some(message) = next_message(&bytes[scan.end..], is_end)? else { break };
            Binary::check_kind(message, kind)?;
            let binary = Binary::without_warning(bytes.slice_ref(message), None, options)?;
            let (def, revision) = (binary.root()?.def(), binary.revision());
            // A file in a container starts further on.
            let row = Row::new(binary.bytes().as_ptr().addr() - bytes.as_ptr().addr(), false);
            match scan.parts.last_mut() {
                Some(part) if std::ptr::eq(part.def, def) && part.revision == revision => {
                    part.rows.push(row)
                }
                _ => scan.parts.push(Part { def, revision, rows: vec![row] }),
            }
            if scan.warning.is_none() && !binary.is_exact() {
                scan.warning = Some((count, crate::binary::OUTLINE_WARNING.to_owned()));
            }
            count += 1;
            scan.end += message.len();
        }
        Ok(())
    }
}

/// How many more bytes the message that `start` begins needs, as far as they tell. That is 0 for
/// a whole message, and for a size prefix that no further bytes can make right.
#[inline(always)]
pub(super) fn missing_bytes(start: &[u8]) -> usize {
    match start.len() {
        ..4 => 4 - start.len(),
        len => message_size(start).map_or(0, |size| size.saturating_sub(len)),
    }
}

/// The message that `rest` starts with; `None` if more of it may still come.
#[inline(always)]
fn next_message(rest: &[u8], is_end: bool) -> Result<Option<&[u8]>> {
    if !is_end && missing_bytes(rest) > 0 { Ok(None) } else { first_message(rest).map(Some) }
}

/// Reserves rows for the rest of the piece, going by the size of the messages so far.
fn make_room(rows: &mut Vec<Row>, scan: &Scan) -> Result<()> {
    let mean_size = (scan.end - scan.piece.start) / rows.len();
    let expected = (scan.piece.end - scan.end) / mean_size;
    if rows.capacity() - rows.len() < expected.min(ROWS_PER_CHECK) {
        rows.try_reserve((expected + expected / 4).min(MAX_RESERVED_ROWS))?;
    }
    Ok(())
}

/// About `count` pieces of equal size that cover the first `limit` bytes. Each probably starts with
/// a message.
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

/// The first message at or after `target`, going from the one at `position`.
fn step_to(bytes: &[u8], mut position: usize, target: usize) -> Option<usize> {
    while position < target {
        position += message_size(bytes.get(position..)?).ok()?;
    }
    Some(position)
}

/// The first position from `target` on at which several envelopes follow one another.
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::batch::dumps_rows;
    use crate::schema::Revision;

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
