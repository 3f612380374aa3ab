//! The buffer of a message under construction, which grows from its end towards its start.
//!
//! A *position* counts bytes back from the end, so it stays valid as the message grows.

use bytes::Bytes;
use flatbuffers::FlatBufferBuilder;
use ttflat_support::{Error, Result, allocate, error};

use crate::read::MAX_SIZE;
use crate::schema::{Field, short_name};

/// The most bytes that a buffer can hold. This number is a multiple of the usual alignments.
const MAX_CAPACITY: usize = MAX_SIZE - 63;

/// Before each object is written, this many bytes are zeroed with one store. That covers the
/// object's padding for any alignment up to 8.
const ZEROED: usize = 8;

pub(super) struct Buffer {
    bytes: Vec<u8>,
    /// Where the written part of `bytes` starts.
    head: usize,
    /// The builder for code that flatc generated. It is created on first use, and from then on the
    /// message is stored there and not in `bytes`.
    generated: Option<Box<FlatBufferBuilder<'static>>>,
    /// The size and the field of the largest string or vector so far. The error for a message over
    /// 2 GiB names them.
    largest: (usize, Option<&'static Field>),
}

/// The position for a new object of `size` bytes, when `written` bytes are in the buffer. The
/// object's contents, which follow its 4-byte length or vtable offset, are aligned to `align`.
#[inline(always)]
fn position_after(written: usize, size: usize, align: usize) -> usize {
    ((written + size - 4 + align - 1) & !(align - 1)) + 4
}

impl Buffer {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), head: 0, generated: None, largest: (0, None) }
    }

    /// A buffer that flatc's generated code will write into, with room for about `size` bytes.
    pub fn for_generated(size: usize) -> Result<Self> {
        let bytes = allocate::zeroed(size.next_multiple_of(8).min(MAX_SIZE / 2))?;
        Ok(Self { generated: Some(Box::new(FlatBufferBuilder::from_vec(bytes))), ..Self::new() })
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

    pub fn capacity(&self) -> usize {
        self.bytes.len()
    }

    /// The written bytes from `position` on.
    #[inline(always)]
    pub fn at(&self, position: u32) -> &[u8] {
        let written = self.written();
        &written[written.len() - position as usize..]
    }

    #[inline]
    pub fn clear(&mut self) {
        self.generated = None;
        self.head = self.bytes.len();
        self.largest = (0, None);
    }

    /// Records the size of a string or vector that is about to be written, so that the error for a
    /// message over 2 GiB can name the largest string or vector.
    #[inline(always)]
    pub fn note_payload(&mut self, size: usize, field: Option<&'static Field>) {
        if size > self.largest.0 {
            self.largest = (size, field);
        }
    }

    /// Allocates an object of `size` bytes, and returns its position and its bytes. `size` must be
    /// at least 4, and the caller must write every byte. The object's contents, which follow its
    /// 4-byte length or vtable offset, are aligned to `align`.
    #[inline(always)]
    pub fn allocate(&mut self, size: usize, align: usize) -> Result<(u32, &mut [u8])> {
        // While flatc's builder holds the message, `bytes` is empty, so this always takes the slow
        // path.
        let position = position_after(self.bytes.len() - self.head, size, align);
        if position + ZEROED > self.bytes.len() || align > ZEROED {
            return self.allocate_slowly(size, align);
        }
        self.bytes[self.head - ZEROED..self.head].fill(0);
        self.head = self.bytes.len() - position;
        Ok((position as u32, &mut self.bytes[self.head..self.head + size]))
    }

    #[inline(never)]
    fn allocate_slowly(&mut self, size: usize, align: usize) -> Result<(u32, &mut [u8])> {
        let position = position_after(self.len(), size, align);
        let (object, padding) = self.extend(position - self.len())?.split_at_mut(size);
        padding.fill(0);
        Ok((position as u32, object))
    }

    /// Prepends `size` bytes with unspecified contents, and returns them.
    pub fn extend(&mut self, size: usize) -> Result<&mut [u8]> {
        self.check_room(size)?;
        if self.generated.is_some() {
            let builder = self.builder_with_room(size)?;
            push_filler(builder, size);
            let (bytes, head) = builder.mut_finished_buffer();
            return Ok(&mut bytes[head..][..size]);
        }
        if size + ZEROED > self.head {
            self.reserve(size + self.len().max(1024))?;
        }
        self.head -= size;
        Ok(&mut self.bytes[self.head..][..size])
    }

    /// Fails if `size` more bytes would exceed the 2 GiB limit of a FlatBuffer.
    #[inline]
    pub fn check_room(&self, size: usize) -> Result<()> {
        if self.len().saturating_add(size) > MAX_CAPACITY - ZEROED {
            return Err(self.too_large());
        }
        Ok(())
    }

    #[cold]
    fn too_large(&self) -> Error {
        let (size, field) = self.largest;
        let name = match field {
            Some(field) => format!("{}.{}", short_name(field.table), field.name),
            None => "a string".to_owned(),
        };
        error!(
            Limit,
            "this would pass the 2 GiB that a FlatBuffer can hold; \
             the largest payload is {name}, with {size} bytes"
        )
    }

    /// Makes room for `size` more bytes. Pages cost no memory until they are written.
    pub fn reserve(&mut self, size: usize) -> Result<()> {
        let size = size.min(MAX_CAPACITY - self.len());
        if size > self.head && self.generated.is_none() {
            let mut larger = allocate::zeroed(size + self.len())?;
            larger[size..].copy_from_slice(self.written());
            self.bytes = larger;
            self.head = size;
        }
        Ok(())
    }

    /// Returns [`Self::builder`] after checking that there is memory for `size` more bytes. flatc's
    /// builder aborts the process if it cannot grow its buffer, so this first tries an allocation
    /// as large as the grown buffer would be.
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

    /// Returns the builder that flatc's generated code writes into. The first call creates the
    /// builder and moves the message so far into it.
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

    /// The written bytes, without a copy.
    pub fn into_bytes(self) -> Bytes {
        let (bytes, head) = match self.generated {
            Some(builder) => builder.collapse(),
            None => (self.bytes, self.head),
        };
        Bytes::from(bytes).slice(head..)
    }
}

/// Advances flatc's builder by exactly `size` bytes. The builder has no method for that, so this
/// pushes zeros.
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
