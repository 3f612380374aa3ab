//! Collects the chunks of a stream, and passes them to a [`Framer`].

use std::fmt;

use bytes::Bytes;
use ttflat_support::{Result, allocate, error};

use super::framer::{Framer, missing_bytes};
use super::messages::{Batch, LoadOptions};
use crate::framing::Framing;
use crate::read::{extent, fits, message_size, read_without_advice};
use crate::schema::MessageType;

/// A first length below this is believed, even if it may be in the other byte order.
const DOUBTED_FROM: usize = 16 << 20;

/// The most padding that can follow the last object of a message.
const MAX_PADDING: usize = 32;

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
    /// so a false length cannot cause a large allocation.
    pending: Vec<u8>,
    state: State,
    /// Whether the first length may have been written in the other byte order. Such a length is
    /// usually huge, so the decoder would wait for bytes that never come.
    doubts_byte_order: bool,
}

impl Decoder {
    /// A decoder at the start of a stream. If the framing of `ty` has no length, every call fails.
    pub fn new(ty: MessageType, options: LoadOptions) -> Self {
        let framer = Framer::new(ty, options);
        Self { framer, pending: Vec::new(), state: State::Open, doubts_byte_order: true }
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
        if self.has_other_byte_order()? {
            self.state = State::Damaged;
        }
        self.take(self.state == State::Damaged)
    }

    /// The framings whose length has the other byte order than the decoder expects.
    fn other_byte_order(&self) -> &'static [Framing] {
        match self.framer.message_type().framing {
            Framing::U32Be => &[Framing::SizePrefixed, Framing::U32Le],
            _ => &[Framing::U32Be],
        }
    }

    /// The size that the first message has in the other byte order, while that order is in doubt.
    fn size_in_other_order(&self) -> Option<usize> {
        if !self.doubts_byte_order || self.count() > 0 {
            return None;
        }
        let own = message_size(&self.pending, self.framer.message_type().framing).ok()?;
        message_size(&self.pending, self.other_byte_order()[0]).ok().filter(|_| own >= DOUBTED_FROM)
    }

    /// Whether the stream's first message is incomplete, but is complete and valid in the other
    /// byte order. Its objects must also fill that other length, because the start of a long
    /// message can be valid by itself if the schema lacks the rest. The bytes are examined only
    /// once.
    fn has_other_byte_order(&mut self) -> Result<bool> {
        let ty = self.framer.message_type();
        let Some(first) = self.size_in_other_order().and_then(|size| self.pending.get(..size))
        else {
            return Ok(false);
        };
        let is_incomplete = missing_bytes(&self.pending, ty.framing) > 0;
        let first = Bytes::from(allocate::copy(if is_incomplete { first } else { &[] })?);
        self.doubts_byte_order = false;
        let is_filled = |other| {
            let end = read_without_advice(&first, ty.def, other, false).and_then(extent);
            end.is_ok_and(|end| first.len() - end <= 4 + MAX_PADDING)
        };
        let is_whole = |&other: &Framing| {
            fits(&first, ty.framed(other)) && (ty.def.is_file() || is_filled(other))
        };
        Ok(self.other_byte_order().iter().any(is_whole))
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

    /// The number of bytes that must at least arrive before [`Self::feed`] can return a message or
    /// an error. A caller that reads no more than this never blocks on a message that has not been
    /// sent.
    pub fn missing(&self) -> usize {
        if self.state != State::Open {
            return 0;
        }
        let missing = missing_bytes(&self.pending, self.framer.message_type().framing);
        let other =
            self.size_in_other_order().and_then(|size| size.checked_sub(self.pending.len()));
        other.filter(|&other| other > 0).map_or(missing, |other| other.min(missing))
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
        let before = self.framer.position();
        let (batch, fault) = match self.framer.frame(&all, all.len(), is_end) {
            Ok(framed) => framed,
            Err(error) => {
                self.pending = all.into();
                return Err(error);
            }
        };
        let size = self.framer.position() - before;
        let is_damaged = fault.is_some();
        let rest = match fault.filter(|_| batch.is_empty()) {
            Some(error) => {
                self.state = State::Damaged;
                Err(error)
            }
            None => allocate::copy(&all[size..]),
        };
        match rest {
            Ok(rest) => self.pending = rest,
            Err(error) => {
                self.framer.take_back(&batch, size);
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
