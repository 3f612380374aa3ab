//! Finds and verifies the messages in a buffer.
//!
//! Only a message tells where the next one starts. So each thread guesses where the first message
//! of its piece starts, and a piece whose guess proves wrong is scanned again.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use ttflat_support::{Error, Kind, Result, cancel, parallel};

use super::index::{Part, Row};
use super::prefetch::prefetch;
use crate::binary::{Binary, OpenOptions};
use crate::read::{ShapeCache, first_message, message_size, needs_revision, read_message};
use crate::schema::{Revision, TableDef};

/// A piece learns one shape for so many bytes, since learning costs several verifications.
const BYTES_PER_SHAPE: usize = 2048;
const MAX_SHAPES: usize = 2048;

/// From this size on, stepping from message to message costs little beside verifying them.
const LARGE_MESSAGE: usize = 4096;

/// How often, in rows, the scan checks for Ctrl-C and grows its index.
const ROWS_PER_CHECK: usize = 4096;

/// The first check comes after this many rows, whose mean size predicts the size of the index.
const FIRST_CHECK: usize = 64;

/// A few small messages at the start of a huge file must not reserve a huge index.
const MAX_RESERVED_ROWS: usize = 4 << 20;

/// How far ahead of a message memory is asked for.
const PREFETCH_DISTANCE: usize = 2048;

/// How far a guess looks for the start of a message.
const GUESS_REACH: usize = 64 << 10;

/// How to load a [`Batch`](super::Batch).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Check the whole structure of each message first. Without it, bad bytes fail when read.
    pub verify: bool,
    /// At most this many threads; `None` for `TTFLAT_THREADS` or else all CPUs.
    pub threads: Option<NonZeroUsize>,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { verify: true, threads: None }
    }
}

/// The table that messages hold, and their revision.
#[derive(Clone, Copy, Debug)]
pub struct MessageType {
    pub(super) def: &'static TableDef,
    pub(super) revision: Revision,
    /// Whether each message is a file that names its own revision.
    has_own_revisions: bool,
}

impl MessageType {
    /// A table by its qualified name. Only the root of a file needs no revision.
    pub fn new(table: &str, revision: Option<Revision>) -> Result<Self> {
        let is_root = Kind::ALL.iter().any(|kind| kind.root() == table);
        let chosen =
            revision.or(is_root.then(Revision::newest)).ok_or_else(|| needs_revision(table))?;
        Ok(Self {
            def: chosen.table(table)?,
            revision: chosen,
            has_own_revisions: revision.is_none(),
        })
    }

    /// The table.
    pub fn def(self) -> &'static TableDef {
        self.def
    }

    /// The revision that was given.
    pub fn revision(self) -> Option<Revision> {
        (!self.has_own_revisions).then_some(self.revision)
    }
}

/// Where in a stream a buffer starts, for errors.
#[derive(Clone, Copy, Default, Debug)]
pub(super) struct Origin {
    pub row: usize,
    pub byte: usize,
}

impl Origin {
    #[cold]
    pub fn locate_error(self, error: Error, row: usize, byte: usize) -> Error {
        if error.is_fatal() {
            return error;
        }
        error.shifted(self.byte + byte).in_item(self.row + row).in_table("messages")
    }
}

/// All messages of a buffer.
pub(super) struct Found {
    pub parts: Vec<Part>,
    /// The first warning of any message that is a file.
    pub warning: Option<String>,
}

pub(super) fn scan(
    bytes: &Bytes,
    ty: MessageType,
    options: LoadOptions,
    origin: Origin,
) -> Result<Found> {
    if let Some(kind) = ty.def.root_of {
        return scan_files(
            bytes,
            kind,
            OpenOptions { revision: ty.revision(), verify: options.verify },
            origin,
        );
    }
    let threads = parallel::threads_for(options.threads, bytes.len())?;
    let pieces = split(bytes, ty.def, if threads == 1 { 1 } else { 4 * threads });
    Ok(Found {
        parts: scan_pieces(bytes, ty, options.verify, threads, pieces, origin)?,
        warning: None,
    })
}

/// `pieces` cover the buffer. Each but the first only probably starts with a message.
fn scan_pieces(
    bytes: &[u8],
    ty: MessageType,
    verify: bool,
    threads: usize,
    pieces: Vec<Range<usize>>,
    origin: Origin,
) -> Result<Vec<Part>> {
    let scans = parallel::map(threads, pieces, |_: &mut (), piece| {
        Ok(Scan::run(bytes, ty, verify, piece))
    })?;
    let mut parts = Vec::new();
    let mut count = 0;
    let mut position = 0;
    for mut scan in scans {
        if scan.piece.start != position {
            scan = Scan::run(bytes, ty, verify, position..scan.piece.end);
        }
        count += scan.rows.len();
        position = scan.end;
        if let Some(error) = scan.error {
            return Err(origin.locate_error(error, count, position));
        }
        parts.push(Part {
            def: ty.def,
            revision: ty.revision,
            rows: scan.rows,
            shapes: scan.shapes.into_shapes().into(),
        });
    }
    Ok(parts)
}

/// The messages that start in one piece, up to the first bad one.
struct Scan {
    piece: Range<usize>,
    rows: Vec<Row>,
    shapes: ShapeCache,
    /// Where the last good message ends.
    end: usize,
    error: Option<Error>,
}

impl Scan {
    fn run(bytes: &[u8], ty: MessageType, verify: bool, piece: Range<usize>) -> Self {
        let shapes =
            ShapeCache::new(ty.def, (piece.len() / BYTES_PER_SHAPE).min(MAX_SHAPES) as u16);
        let mut scan = Self { end: piece.start, piece, rows: Vec::new(), shapes, error: None };
        scan.error = scan.messages(bytes, verify).err();
        scan
    }

    fn messages(&mut self, bytes: &[u8], verify: bool) -> Result<()> {
        while self.end < self.piece.end {
            if self.rows.len() % ROWS_PER_CHECK == FIRST_CHECK {
                cancel::check()?;
                self.make_room()?;
            }
            for line in 0..4 {
                prefetch(bytes, self.end + PREFETCH_DISTANCE + 64 * line);
            }
            let rest = &bytes[self.end..];
            let (size, shape) = match self.shapes.find(rest) {
                Some(shape) => {
                    (self.shapes.shapes()[usize::from(shape)].message().len(), Some(shape))
                }
                None => self.new_shape(rest, verify)?,
            };
            self.rows.push(Row::new(self.end, shape));
            self.end += size;
        }
        Ok(())
    }

    /// Reserves rows for the rest of the piece, going by the size of the messages so far.
    fn make_room(&mut self) -> Result<()> {
        let mean_size = (self.end - self.piece.start) / self.rows.len();
        let expected = (self.piece.end - self.end) / mean_size;
        if self.rows.capacity() - self.rows.len() < expected.min(ROWS_PER_CHECK) {
            self.rows.try_reserve((expected + expected / 4).min(MAX_RESERVED_ROWS))?;
        }
        Ok(())
    }

    /// The size and shape of the message that `rest` starts with, whose shape is not known yet.
    #[inline(never)]
    fn new_shape(&mut self, rest: &[u8], verify: bool) -> Result<(usize, Option<u16>)> {
        let message = first_message(rest)?;
        if message.len() >= LARGE_MESSAGE {
            cancel::check()?;
        }
        if verify {
            return Ok((message.len(), self.shapes.verify_new(message)?));
        }
        read_message(message, self.shapes.def(), false)?;
        // A shape also speeds up reading columns, so one is learnt even now.
        let is_worth_learning = self.shapes.has_room() && message.len() < LARGE_MESSAGE;
        let shape =
            if is_worth_learning { self.shapes.verify_new(message).unwrap_or(None) } else { None };
        Ok((message.len(), shape))
    }
}

/// About `count` pieces of equal size, each of which probably starts with a message.
fn split(bytes: &[u8], def: &'static TableDef, count: usize) -> Vec<Range<usize>> {
    let has_large_messages = message_size(bytes).is_ok_and(|size| size >= LARGE_MESSAGE);
    let mut pieces = Vec::new();
    let mut start = 0;
    for index in 1..count {
        let target = (bytes.len() / count * index).next_multiple_of(4);
        let found = if has_large_messages {
            step_to(bytes, start, target)
        } else {
            guess_start(bytes, def, target)
        };
        if let Some(end) = found.filter(|&end| start < end && end < bytes.len()) {
            pieces.push(start..end);
            start = end;
        }
    }
    pieces.push(start..bytes.len());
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

/// Messages that are whole files, each of which may be of another revision.
fn scan_files(bytes: &Bytes, kind: Kind, options: OpenOptions, origin: Origin) -> Result<Found> {
    let mut found = Found { parts: Vec::new(), warning: None };
    let mut count = 0;
    let mut position = 0;
    while position < bytes.len() {
        cancel::check()?;
        let (binary, size) = open_file(bytes.slice(position..), kind, options)
            .map_err(|error| origin.locate_error(error, count, position))?;
        let def = binary.root()?.def();
        let revision = binary.revision();
        // A file in a container starts further on.
        let row = Row::new(binary.bytes().as_ptr().addr() - bytes.as_ptr().addr(), None);
        match found.parts.last_mut() {
            Some(part) if std::ptr::eq(part.def, def) && part.revision == revision => {
                part.rows.push(row)
            }
            _ => found.parts.push(Part { def, revision, rows: vec![row], shapes: Arc::default() }),
        }
        if let (None, Some(warning)) = (&found.warning, binary.warning()) {
            found.warning = Some(format!("messages[{}]: {warning}", origin.row + count));
        }
        count += 1;
        position += size;
    }
    Ok(found)
}

/// The file that `rest` starts with, and the size of its message.
fn open_file(rest: Bytes, kind: Kind, options: OpenOptions) -> Result<(Binary, usize)> {
    let bytes = rest.slice_ref(first_message(&rest)?);
    Binary::check_kind(&bytes, kind)?;
    let size = bytes.len();
    Ok((Binary::from_bytes(bytes, options)?, size))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::batch::dumps_rows;

    #[test]
    fn wrong_guesses_change_nothing() {
        let ty = MessageType::new("tt.target.ttnn.TensorDesc", Some(Revision::newest())).unwrap();
        let rows: Vec<_> = (0..300).map(|row| json!({"shape": vec![row; row % 7]})).collect();
        let bytes = dumps_rows(ty.def, ty.revision, &rows).unwrap();
        let starts = |pieces| {
            let parts = scan_pieces(&bytes, ty, true, 3, pieces, Origin::default()).unwrap();
            parts
                .iter()
                .flat_map(|part| part.rows.iter().map(|row| row.start()))
                .collect::<Vec<_>>()
        };
        let expected = starts(split(&bytes, ty.def, 1));
        assert_eq!(expected.len(), rows.len());
        assert!(split(&bytes, ty.def, 9).iter().all(|piece| expected.contains(&piece.start)));
        for step in [3, 8, 100, 1001] {
            let pieces =
                (0..bytes.len()).step_by(step).map(|start| start..bytes.len().min(start + step));
            assert_eq!(starts(pieces.collect()), expected);
        }
    }
}
