//! Turns the chunks of a byte stream into batches.

use std::fmt;

use bytes::Bytes;
use ttflat_support::{Result, allocate, error};

use super::framer::{Framer, missing_bytes};
use super::message_type::{LoadOptions, MessageType};
use super::messages::Batch;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// The pending bytes start with a bad message, and nobody knows where the next one starts.
    Damaged,
    Closed,
}

/// Takes a stream in chunks of any size, as a socket gives them. It does no input of its own.
pub struct Decoder {
    framer: Framer,
    /// What has come and is in no batch yet. It grows only as bytes arrive, whatever they claim.
    pending: Vec<u8>,
    state: State,
}

impl Decoder {
    /// A decoder at the start of a stream.
    pub fn new(ty: MessageType, options: LoadOptions) -> Self {
        Self { framer: Framer::new(ty, options), pending: Vec::new(), state: State::Open }
    }

    /// The good messages that `chunk` completes. They are copied, so the caller may reuse its memory.
    ///
    /// A bad message is an error once all good ones before it have been returned. That is in this
    /// call or the next, and in every later one. A call that is cancelled has taken its chunk, and
    /// the next returns those messages too.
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

    /// Ends the stream. It is an error if that cuts a message short, or if a message was bad.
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

    /// How many bytes have come that are in no batch yet.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// How many more bytes must come before [`Self::feed`] can give a message or an error. Reading
    /// no more than that never waits for a message that has not been sent.
    pub fn missing(&self) -> usize {
        if self.state == State::Open { missing_bytes(&self.pending) } else { 0 }
    }

    /// How many messages it has returned.
    pub fn count(&self) -> usize {
        self.framer.count()
    }

    /// The good messages that are pending. After an error, the pending bytes are as they were.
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
