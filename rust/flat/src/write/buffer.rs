//! The bytes of a message, which grow from its end towards its start.
//!
//! A *position* counts bytes back from the end, so it stays true as the message grows.

use bytes::Bytes;
use flatbuffers::FlatBufferBuilder;
use ttflat_support::{Result, allocate};

/// Room that every object leaves, so that finishing a message cannot fail.
const ENVELOPE: usize = 24;

pub(super) struct Buffer {
    bytes: Vec<u8>,
    /// Where the written part of `bytes` starts.
    head: usize,
    /// Holds the message instead of `bytes`, once generated code has asked for a builder.
    generated: Option<Box<FlatBufferBuilder<'static>>>,
}

impl Buffer {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), head: 0, generated: None }
    }

    #[inline(always)]
    pub fn written(&self) -> &[u8] {
        match &self.generated {
            None => &self.bytes[self.head..],
            Some(builder) => builder.unfinished_data(),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        match &self.generated {
            None => self.bytes.len() - self.head,
            Some(builder) => builder.unfinished_data().len(),
        }
    }

    /// The written bytes from `position` on.
    #[inline(always)]
    pub fn at(&self, position: u32) -> &[u8] {
        let written = self.written();
        &written[written.len() - position as usize..]
    }

    pub fn clear(&mut self) {
        self.generated = None;
        self.head = self.bytes.len();
    }

    /// Makes room for an object of `size` bytes, and returns its position and its bytes, all of
    /// which the caller must write. It is aligned to 4 or, if `is_wide`, its second word to 8.
    #[inline(always)]
    pub fn claim(&mut self, size: usize, is_wide: bool) -> Result<(u32, &mut [u8])> {
        let before = self.len();
        let position = (before + size).next_multiple_of(4) | if is_wide { 4 } else { 0 };
        let claimed = self.extend_before(position - before, ENVELOPE)?;
        // The padding has at most 7 bytes, and may hold those of an earlier message.
        match claimed.last_chunk_mut::<8>() {
            Some(tail) => *tail = [0; 8],
            None => claimed.fill(0),
        }
        Ok((position as u32, &mut claimed[..size]))
    }

    /// Puts `size` bytes of any value in front of what is written.
    #[inline(always)]
    pub fn extend(&mut self, size: usize) -> Result<&mut [u8]> {
        self.extend_before(size, 0)
    }

    /// [`Self::extend`], leaving room for `spare` more bytes.
    #[inline(always)]
    fn extend_before(&mut self, size: usize, spare: usize) -> Result<&mut [u8]> {
        if size + spare > self.head {
            return self.grow_and_extend(size);
        }
        self.head -= size;
        Ok(&mut self.bytes[self.head..][..size])
    }

    #[inline(never)]
    fn grow_and_extend(&mut self, size: usize) -> Result<&mut [u8]> {
        if self.generated.is_some() {
            let builder = self.builder_with_room(size)?;
            push_filler(builder, size);
            let (bytes, head) = builder.mut_finished_buffer();
            return Ok(&mut bytes[head..][..size]);
        }
        self.reserve(size + self.len().max(512))?;
        self.extend(size)
    }

    /// Makes room for `size` more bytes. Pages cost no memory until they are written.
    pub fn reserve(&mut self, size: usize) -> Result<()> {
        if size > self.head && self.generated.is_none() {
            let mut larger = allocate::zeroed(size + self.len())?;
            larger[size..].copy_from_slice(self.written());
            self.bytes = larger;
            self.head = size;
        }
        Ok(())
    }

    /// [`Self::builder`], if there is memory for `size` more bytes. That builder doubles its
    /// vector, and would end the process if it could not, so the allocation is tried here first.
    #[inline]
    pub fn builder_with_room(&mut self, size: usize) -> Result<&mut FlatBufferBuilder<'static>> {
        let builder = self.builder();
        let (bytes, free) = builder.mut_finished_buffer();
        if size > free {
            let factor = (bytes.len() - free + size).div_ceil(bytes.len()).next_power_of_two();
            std::hint::black_box(allocate::with_capacity::<u8>(factor * bytes.len())?);
        }
        Ok(builder)
    }

    /// The builder that generated code writes through. It takes over what is written so far.
    fn builder(&mut self) -> &mut FlatBufferBuilder<'static> {
        self.generated.get_or_insert_with(|| {
            let bytes = std::mem::take(&mut self.bytes);
            let written = &bytes[std::mem::take(&mut self.head)..];
            let mut builder = FlatBufferBuilder::with_capacity(written.len() + 512);
            push_filler(&mut builder, written.len());
            let (bytes, head) = builder.mut_finished_buffer();
            bytes[head..].copy_from_slice(written);
            Box::new(builder)
        })
    }

    /// What is written, without a copy.
    pub fn into_bytes(self) -> Bytes {
        let (bytes, head) = match self.generated {
            Some(builder) => builder.collapse(),
            None => (self.bytes, self.head),
        };
        Bytes::from(bytes).slice(head..)
    }
}

/// Advances a builder by exactly `size` bytes, for which it has no call of its own.
fn push_filler(builder: &mut FlatBufferBuilder<'static>, size: usize) {
    const BLOCK: [u8; 4092] = [0; _];
    let end = builder.unfinished_data().len() + size;
    loop {
        let len = builder.unfinished_data().len();
        match end - len {
            0 => return,
            left if left < 4 || !len.is_multiple_of(4) => _ = builder.push(0_u8),
            left => _ = builder.create_vector(&BLOCK[..BLOCK.len().min(left / 4 * 4 - 4)]),
        }
    }
}
