//! Turns the chunks of a byte stream into batches.

use std::fmt;

use bytes::Bytes;
use ttflat_support::{Result, allocate, error};

use super::from_rows::append;
use super::messages::Batch;
use super::scan::{LoadOptions, MessageType, Origin};
use crate::read::message_size;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// The pending bytes are bad, and nobody knows where the next message starts.
    Damaged,
    Closed,
}

/// Takes a stream in chunks of any size, as a socket gives them. It does no input of its own.
pub struct Decoder {
    ty: MessageType,
    options: LoadOptions,
    /// What has come and is in no batch yet. It grows only as bytes arrive, whatever they claim.
    pending: Vec<u8>,
    origin: Origin,
    state: State,
}

impl Decoder {
    /// A decoder at the start of a stream.
    pub fn new(ty: MessageType, options: LoadOptions) -> Self {
        Self { ty, options, pending: Vec::new(), origin: Origin::default(), state: State::Open }
    }

    /// The messages that `chunk` completes. They are copied, so the caller may reuse its memory.
    ///
    /// A bad message is an error, which every later call gives again.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Batch> {
        match self.state {
            State::Open => append(&mut self.pending, chunk)?,
            State::Damaged => return self.take(self.pending.len()),
            State::Closed => return Err(error!(Value, "this Decoder is closed")),
        }
        self.take(complete_size(&self.pending))
    }

    /// Ends the stream. It is an error if that cuts a message short.
    pub fn close(&mut self) -> Result<()> {
        let undelivered = self.take(self.pending.len())?.len();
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

    /// The first `size` pending bytes as a batch. After an error, they are still pending.
    fn take(&mut self, size: usize) -> Result<Batch> {
        if size == 0 {
            return Batch::load(Bytes::new(), self.ty, self.options, self.origin);
        }
        let rest = allocate::copy(&self.pending[size..])?;
        let all = Bytes::from(std::mem::replace(&mut self.pending, rest));
        match Batch::load(all.slice(..size), self.ty, self.options, self.origin) {
            Ok(batch) => {
                self.origin.row += batch.len();
                self.origin.byte += size;
                Ok(batch)
            }
            Err(error) => {
                self.pending = all.into();
                if !error.is_fatal() {
                    self.state = State::Damaged;
                }
                Err(error)
            }
        }
    }
}

/// The size of the whole messages that `bytes` start with. A bad size prefix counts with them, so
/// that the scan reports it at once.
fn complete_size(bytes: &[u8]) -> usize {
    let mut end = 0;
    while bytes.len() - end >= 4 {
        match message_size(&bytes[end..]) {
            Ok(size) if size <= bytes.len() - end => end += size,
            Ok(_) => break,
            Err(_) => return bytes.len(),
        }
    }
    end
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decoder of {}, after {} messages", self.ty.def.short_name(), self.origin.row)
    }
}
