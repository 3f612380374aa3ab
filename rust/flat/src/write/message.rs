//! Writes a whole message from a tree of values.

use std::cell::Cell;

use bytes::Bytes;
use ttflat_support::Result;

use super::encoder::Encoder;
use super::input::Input;
use super::payloads::Message;
use super::writer::{Sharing, Writer};
use crate::schema::{MessageType, Schema, TableDef};

/// Writes any table of `schema` as a message, in the table's default framing.
///
/// If the table is the root of a file that names its schema, equal objects are stored once. Other
/// tables follow [`TableDef::merges_equal_objects`].
pub fn dumps_table(
    def: &'static TableDef,
    tree: &impl Input,
    schema: impl Into<Schema>,
) -> Result<Bytes> {
    dumps_message(MessageType::of(def, schema).framed(def.framing), tree)
}

/// Like [`dumps_table`], for any framing.
pub fn dumps_message(ty: MessageType, tree: &impl Input) -> Result<Bytes> {
    dumps_with_room(ty, tree, 0)
}

/// Like [`dumps_message`], but reserves `room` bytes for the result first.
pub(crate) fn dumps_with_room(ty: MessageType, tree: &impl Input, room: usize) -> Result<Bytes> {
    let mut writer = Writer::new(ty.schema, Sharing::of(ty.def));
    writer.reserve(room)?;
    let message = write_message(&mut writer, ty, tree)?;
    if message.as_slice().is_none() {
        return message.to_vec().map(Bytes::from);
    }
    Ok(writer.into_bytes())
}

/// Like [`dumps_message`], but passes the message to `keep` and returns its result. This is faster
/// for many small messages, because the next call reuses the buffer.
#[inline]
pub fn with_message<T>(
    ty: MessageType,
    tree: &impl Input,
    keep: impl FnOnce(Message<'_>) -> T,
) -> Result<T> {
    with_writer(ty, |writer| write_message(writer, ty, tree).map(keep))
}

/// Runs `work` with this thread's writer, set up for messages of `ty`. The writer keeps its buffer
/// and its caches from one call to the next.
#[inline(always)]
pub(crate) fn with_writer<T>(ty: MessageType, work: impl FnOnce(&mut Writer) -> T) -> T {
    /// A buffer that has grown past this size is freed instead of reused. With a limit of 64 KiB,
    /// writing a small model again and again took a tenth longer.
    const MAX_REUSED: usize = 1 << 20;
    thread_local!(static SPARE: Cell<Option<Box<Writer>>> = const { Cell::new(None) });

    let sharing = Sharing::of(ty.def);
    let mut writer = SPARE.take().unwrap_or_else(|| Box::new(Writer::new(ty.schema, sharing)));
    (writer.schema, writer.sharing) = (ty.schema, sharing);
    let result = work(&mut writer);
    writer.release(MAX_REUSED);
    SPARE.set(Some(writer));
    result
}

/// Writes `tree` as the next message of `writer`.
#[inline(always)]
pub(crate) fn write_message<'w>(
    writer: &'w mut Writer,
    ty: MessageType,
    tree: &impl Input,
) -> Result<Message<'w>> {
    writer.clear();
    // A file is returned in the writer's own memory, so deferring would save it no copy.
    writer.defers_payloads = !ty.def.is_file();
    let position = Encoder::new(writer).root(ty.def, tree)?;
    writer.finish(position, ty.def, ty.framing)?;
    Ok(writer.message())
}
