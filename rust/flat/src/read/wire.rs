//! The primitives of the FlatBuffers encoding, each checked against the end of the buffer.

use ttflat_support::{Error, Result, error};

#[cold]
fn out_of_bounds(buf: &[u8], pos: usize, size: usize) -> Error {
    let left = buf.len().saturating_sub(pos);
    error!(Format, "expected {size} bytes, found {left} before the end").at(pos)
}

#[inline]
pub fn slice_at(buf: &[u8], pos: usize, size: usize) -> Result<&[u8]> {
    buf.get(pos..).and_then(|rest| rest.get(..size)).ok_or_else(|| out_of_bounds(buf, pos, size))
}

#[inline]
fn array_at<const N: usize>(buf: &[u8], pos: usize) -> Result<[u8; N]> {
    let array = buf.get(pos..).and_then(|rest| rest.first_chunk().copied());
    array.ok_or_else(|| out_of_bounds(buf, pos, N))
}

#[inline]
pub fn u32_at(buf: &[u8], pos: usize) -> Result<usize> {
    Ok(u32::from_le_bytes(array_at(buf, pos)?) as usize)
}

/// A scalar of `size` bytes, zero-extended.
#[inline(always)]
pub fn bits_at(buf: &[u8], pos: usize, size: usize) -> Result<u64> {
    Ok(match size {
        1 => u8::from_le_bytes(array_at(buf, pos)?).into(),
        2 => u16::from_le_bytes(array_at(buf, pos)?).into(),
        4 => u32::from_le_bytes(array_at(buf, pos)?).into(),
        _ => u64::from_le_bytes(array_at(buf, pos)?),
    })
}

/// Where the offset at `pos` leads. That is always further on, so no walk can loop.
#[inline]
pub fn follow(buf: &[u8], pos: usize) -> Result<usize> {
    let offset = u32_at(buf, pos)?;
    let most = buf.len() - pos - 4;
    if offset < 4 || offset > most {
        return Err(error!(Format, "expected an offset of 4 to {most}, found {offset}").at(pos));
    }
    Ok(pos + offset)
}

/// The start and length of the vector at `pos`, whose elements have `size` bytes.
#[inline]
pub fn vector_at(buf: &[u8], pos: usize, size: usize) -> Result<(usize, usize)> {
    let len = u32_at(buf, pos)?;
    let left = buf.len() - pos - 4;
    if len.saturating_mul(size) > left {
        let most = left / size;
        return Err(error!(Format, "expected a length of at most {most}, found {len}").at(pos));
    }
    Ok((pos + 4, len))
}

/// The string at `pos`, checked to be UTF-8.
#[inline]
pub fn string_at(buf: &[u8], pos: usize) -> Result<&str> {
    let (start, len) = vector_at(buf, pos, 1)?;
    let bytes = slice_at(buf, start, len)?;
    simdutf8::basic::from_utf8(bytes).map_err(|_| {
        let valid = str::from_utf8(bytes).err().map_or(0, |error| error.valid_up_to());
        let found = bytes.get(valid).copied().unwrap_or_default();
        error!(Format, "expected UTF-8 text, found the byte {found:#04x}").at(start + valid)
    })
}

/// A copy of the start of `text`, enough for a message. The text may lie in a buffer that another
/// thread changes, so only a copy can be relied on to be UTF-8.
pub fn copy_start(text: &str) -> String {
    let start = text.as_bytes()[..text.len().min(400)].to_vec();
    String::from_utf8(start).unwrap_or_else(|cut| String::from_utf8_lossy(cut.as_bytes()).into())
}

/// The position and the bytes of the vtable of the table at `pos`.
#[inline]
pub fn vtable_at(buf: &[u8], pos: usize) -> Result<(usize, &[u8])> {
    let back = i32::from_le_bytes(array_at(buf, pos)?);
    let start = pos.wrapping_sub(back as usize);
    let vtable = buf.get(start..).and_then(|rest| {
        let size = u16::from_le_bytes(*rest.first_chunk()?);
        rest.get(..size.into()).filter(|_| size >= 4 && size % 2 == 0)
    });
    vtable.map(|vtable| (start, vtable)).ok_or_else(|| {
        let start = start as isize;
        error!(Format, "expected a table, but there is no vtable at {start}").at(pos)
    })
}

/// Where a slot's value lies inside its table; 0 if it is absent.
#[inline]
pub fn slot_offset(vtable: &[u8], slot: u16) -> usize {
    let entry = vtable.get(4 + 2 * usize::from(slot)..).and_then(<[u8]>::first_chunk);
    entry.map_or(0, |bytes| u16::from_le_bytes(*bytes).into())
}

/// Where a slot of the table at `pos` lies in the buffer, for use before its layout is known.
pub fn slot_position(buf: &[u8], pos: usize, slot: u16) -> Result<Option<usize>> {
    let offset = slot_offset(vtable_at(buf, pos)?.1, slot);
    Ok((offset != 0).then_some(pos + offset))
}
