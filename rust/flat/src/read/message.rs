//! The envelope of a message: a size prefix, then the offset of its table.

use ttflat_support::limits::MAX_SIZE;
use ttflat_support::{Error, Result, error};

use super::verify::verify;
use super::view::Table;
use super::wire;
use crate::schema::{TableDef, short_name};

const PREFIX_SIZE: usize = 4;

/// The prefix, the root offset, and an empty table with its vtable.
const MIN_SIZE: usize = 16;

/// The size of the message that `start` begins, its prefix included.
#[inline(always)]
pub fn message_size(start: &[u8]) -> Result<usize> {
    let size = start.first_chunk().map(|&prefix| PREFIX_SIZE + u32::from_le_bytes(prefix) as usize);
    size.filter(|size| (MIN_SIZE..=MAX_SIZE).contains(size)).ok_or_else(|| bad_prefix(start))
}

#[cold]
fn bad_prefix(start: &[u8]) -> Error {
    let (least, most) = (MIN_SIZE - PREFIX_SIZE, MAX_SIZE - PREFIX_SIZE);
    let error = match wire::u32_at(start, 0) {
        Ok(found) => error!(Format, "expected a size prefix of {least} to {most}, found {found}"),
        Err(_) => error!(Format, "expected a 4-byte size prefix, found {} bytes", start.len()),
    };
    error.at(0)
}

/// The message that `rest` starts with, or as much of it as is there.
#[inline(always)]
pub fn first_message(rest: &[u8]) -> Result<&[u8]> {
    Ok(&rest[..message_size(rest)?.min(rest.len())])
}

/// Checks that `buf` is exactly one message.
#[inline(always)]
pub fn check_prefix(buf: &[u8]) -> Result<()> {
    let expected = message_size(buf)?;
    if expected == buf.len() { Ok(()) } else { Err(wrong_size(expected, buf.len())) }
}

#[cold]
fn wrong_size(expected: usize, found: usize) -> Error {
    let cause = if found < expected { "truncated" } else { "too long" };
    let error =
        error!(Format, "{cause}: expected {expected} bytes from the size prefix, found {found}");
    error.at(expected.min(found))
}

/// Where the table of a message starts.
#[inline]
pub fn root_position(buf: &[u8]) -> Result<usize> {
    wire::follow(buf, PREFIX_SIZE)
}

/// The table of a buffer that holds one size-prefixed message of type `def`.
#[inline(always)]
pub fn read_message<'a>(
    buf: &'a [u8],
    def: &'static TableDef,
    verified: bool,
) -> Result<Table<'a>> {
    check_prefix(buf)?;
    let pos = root_position(buf)?;
    if verified {
        verify(buf, pos, def)?;
    }
    Table::at(buf, pos, def).map_err(|error| error.in_table(def.short_name()))
}

/// The error for reading a table that is not a file's root, without a revision.
pub fn needs_revision(table: &str) -> Error {
    error!(Type, "a bare {} has no schema hash, so revision= is needed", short_name(table))
}
