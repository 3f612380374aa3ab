//! Makes a batch from messages that come one by one, in a list or in an Arrow binary column.

use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, GenericBinaryArray, OffsetSizeTrait, make_array};
use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_schema::DataType;
use bytes::Bytes;
use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Error, Result, cancel, error};

use super::framer::Framer;
use super::memory::Pages;
use super::messages::{Batch, LoadOptions};
use crate::framing::Framing;
use crate::read::{message_size, read_framed};
use crate::schema::MessageType;

impl Batch {
    /// Copies `messages` into one buffer, and loads them. Each item must be exactly one message, so
    /// any framing will do, even [`Framing::Plain`].
    pub fn from_messages<'a>(
        messages: impl Iterator<Item = &'a [u8]> + Clone,
        ty: MessageType,
        options: LoadOptions,
    ) -> Result<Self> {
        Loader { ty, options, path: None, number: &|index| index }.copy(messages.map(Some))
    }

    /// Loads the messages in the chunks of an Arrow column of any binary type, one in each row. The
    /// arrays of the types `Binary` and `LargeBinary` are not copied, unless their buffers are
    /// plain.
    pub fn from_arrow(
        chunks: impl IntoIterator<Item = Result<ArrayData>>,
        ty: MessageType,
        options: LoadOptions,
    ) -> Result<Self> {
        let (mut batches, mut first) = (Vec::new(), 0);
        for chunk in chunks {
            let chunk = match chunk? {
                chunk if is_binary(chunk.data_type()) => make_array(chunk),
                other => return Err(not_binary(other.data_type())),
            };
            let loader = Loader { ty, options, path: None, number: &|index| first + index };
            batches.push(loader.array(&chunk)?);
            first += chunk.len();
        }
        Ok(Self::of_parts(ty, [], options.threads).joined(&batches))
    }
}

/// Whether `data_type` is one of the Arrow types that can hold a message in each row.
pub(super) fn is_binary(data_type: &DataType) -> bool {
    use DataType::*;
    matches!(data_type, Binary | LargeBinary | BinaryView | FixedSizeBinary(_))
}

fn not_binary(found: &DataType) -> Error {
    match found {
        DataType::Struct(_) => {
            error!(Type, "expected one Arrow column of messages, found a whole table")
        }
        _ => error!(Type, "expected a binary Arrow column, found one of {found}"),
    }
}

/// The value of a row of an array whose type [`is_binary`].
#[inline]
pub(super) fn binary_value(array: &dyn Array, row: usize) -> Option<&[u8]> {
    array.is_valid(row).then(|| match array.data_type() {
        DataType::Binary => array.as_binary::<i32>().value(row),
        DataType::LargeBinary => array.as_binary::<i64>().value(row),
        DataType::BinaryView => array.as_binary_view().value(row),
        _ => array.as_fixed_size_binary().value(row),
    })
}

/// Lets an Arrow buffer own the memory of a `Bytes`.
struct Owner(Buffer);

impl AsRef<[u8]> for Owner {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Loads separate messages.
pub(super) struct Loader<'a> {
    pub ty: MessageType,
    pub options: LoadOptions,
    pub path: Option<Arc<Path>>,
    /// Turns the index of a message into the number that errors give it.
    pub number: &'a dyn Fn(usize) -> usize,
}

impl Loader<'_> {
    /// Loads an array whose type [`is_binary`].
    pub fn array(&self, array: &dyn Array) -> Result<Batch> {
        let has_length = self.ty.framing != Framing::Plain;
        match array.data_type() {
            DataType::Binary if has_length => self.share(array.as_binary::<i32>()),
            DataType::LargeBinary if has_length => self.share(array.as_binary::<i64>()),
            _ => self.copy((0..array.len()).map(|row| binary_value(array, row))),
        }
    }

    /// Loads messages in place. In such an array they already lie one after another.
    fn share<O: OffsetSizeTrait>(&self, array: &GenericBinaryArray<O>) -> Result<Batch> {
        let size = self.total_size(array.iter())?;
        let values = array.values().slice_with_length(array.value_offsets()[0].as_usize(), size);
        self.frame(&Bytes::from_owner(Owner(values)), self.ty, array.iter())
    }

    /// Joins the messages, and gives each plain buffer a length.
    pub fn copy<'a>(
        &self,
        messages: impl Iterator<Item = Option<&'a [u8]>> + Clone,
    ) -> Result<Batch> {
        let is_plain = self.ty.framing == Framing::Plain;
        let size = self.total_size(messages.clone())?;
        let mut memory = Pages::snug(size)?;
        let mut rest = memory.as_mut();
        let mut put = |bytes: &[u8]| {
            rest.split_off_mut(..bytes.len())
                .into_iter()
                .for_each(|out| out.copy_from_slice(bytes));
        };
        for message in messages.clone().flatten() {
            cancel::tick()?;
            if is_plain {
                put(&Framing::U32Le.encode_length(4 + message.len()));
            }
            put(message);
        }
        let ty = if is_plain { self.ty.framed(Framing::U32Le) } else { self.ty };
        self.frame(&Bytes::from_owner(memory).slice(..size), ty, messages)
    }

    /// The size of the messages with their lengths. Fails unless each item is exactly one message.
    fn total_size<'a>(&self, messages: impl Iterator<Item = Option<&'a [u8]>>) -> Result<usize> {
        let MessageType { def, framing, .. } = self.ty;
        let size_of = |message: Option<&[u8]>| match message {
            None => Err(error!(Value, "expected a message, found a null")),
            Some(message) if framing != Framing::Plain => match message_size(message, framing) {
                Ok(size) if size == message.len() => Ok(size),
                _ => read_framed(message, def, framing, false).map(|_| message.len()),
            },
            Some(message) if message.len() > MAX_SIZE - 4 => {
                Err(error!(Limit, "this passes the 2 GiB that a message can hold"))
            }
            Some(message) => read_framed(message, def, framing, false).map(|_| 4 + message.len()),
        };
        let sizes = messages.enumerate().map(|(index, message)| {
            size_of(message).map_err(|error| self.in_message(error, index))
        });
        sizes.sum()
    }

    /// Verifies `joined`, which holds `messages` as messages of the type `ty`.
    fn frame<'a>(
        &self,
        joined: &Bytes,
        ty: MessageType,
        mut messages: impl Iterator<Item = Option<&'a [u8]>>,
    ) -> Result<Batch> {
        let mut framer = Framer::new(ty, self.options).in_file(self.path.clone());
        let (batch, fault) = framer.frame_without_place(joined, usize::MAX, true)?;
        let Some(fault) = fault else { return Ok(batch) };
        // The bad message is read again by itself, so that the error has a position within it.
        let message = messages.nth(batch.len()).flatten().filter(|_| !ty.def.is_file());
        let own = message.and_then(|it| read_framed(it, ty.def, self.ty.framing, true).err());
        Err(self.in_message(own.unwrap_or(fault), batch.len()))
    }

    #[cold]
    fn in_message(&self, error: Error, index: usize) -> Error {
        error.in_item((self.number)(index)).in_table("messages").in_file(self.path.as_deref())
    }
}
