//! Reads the primitives of the FlatBuffers encoding. Each read is checked against the end of the
//! buffer.
//!
//! Errors are made in cold functions, so that the code that is inlined into hot loops stays short.

use ttflat_support::{Error, Result, error};

#[cold]
fn out_of_bounds(buf: &[u8], pos: usize, size: usize) -> Error {
    let left = buf.len().saturating_sub(pos);
    error!(Format, "expected {size} bytes, found {left} before the end").at(pos)
}

#[inline(always)]
pub fn slice_at(buf: &[u8], pos: usize, size: usize) -> Result<&[u8]> {
    buf.get(pos..pos.wrapping_add(size)).ok_or_else(|| out_of_bounds(buf, pos, size))
}

#[inline(always)]
pub fn array_at<const N: usize>(buf: &[u8], pos: usize) -> Result<[u8; N]> {
    let array = buf.get(pos..pos.wrapping_add(N)).and_then(|bytes| bytes.first_chunk().copied());
    array.ok_or_else(|| out_of_bounds(buf, pos, N))
}

#[inline(always)]
pub fn u32_at(buf: &[u8], pos: usize) -> Result<usize> {
    Ok(u32::from_le_bytes(array_at(buf, pos)?) as usize)
}

/// Reads a scalar of `size` bytes, zero-extended to 64 bits.
#[inline(always)]
pub fn bits_at(buf: &[u8], pos: usize, size: usize) -> Result<u64> {
    // Reading a whole word and masking it needs no branch on the size.
    match buf.get(pos..pos.wrapping_add(8)).and_then(<[u8]>::first_chunk) {
        Some(&word) => Ok(u64::from_le_bytes(word) & (u64::MAX >> (64 - 8 * size))),
        None => slice_at(buf, pos, size).map(word),
    }
}

/// Decodes up to 8 little-endian bytes, zero-extended to 64 bits.
#[inline]
pub fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
fn bad_offset(buf: &[u8], pos: usize, offset: usize) -> Error {
    let most = buf.len() - pos - 4;
    error!(Format, "expected an offset of 4 to {most}, found {offset}").at(pos)
}

/// Returns the position that the offset at `pos` points to. The target always lies after `pos`, so
/// no walk can loop.
#[inline(always)]
pub fn follow(buf: &[u8], pos: usize) -> Result<usize> {
    let offset = u32_at(buf, pos)?;
    if offset < 4 || offset > buf.len() - pos - 4 {
        return Err(bad_offset(buf, pos, offset));
    }
    Ok(pos + offset)
}

/// Like [`follow`], for the struct of `size` bytes that a union refers to. Such a struct may be
/// smaller than any other object.
pub fn follow_to_struct(buf: &[u8], pos: usize, size: usize) -> Result<usize> {
    let offset = u32_at(buf, pos)?;
    if offset < 4 {
        return Err(bad_offset(buf, pos, offset));
    }
    slice_at(buf, pos + offset, size).map(|_| pos + offset)
}

/// Returns the position of the root table in the nested buffer that the offset at `pos` points to.
/// Offsets are relative, so that table can be read as a part of `buf`.
pub fn follow_to_nested(buf: &[u8], pos: usize) -> Result<usize> {
    let (start, len) = vector_at(buf, follow(buf, pos)?, 1)?;
    follow(&buf[..start + len], start)
}

#[cold]
fn bad_length(buf: &[u8], pos: usize, size: usize, len: usize) -> Error {
    let most = (buf.len() - pos - 4) / size;
    error!(Format, "expected a length of at most {most}, found {len}").at(pos)
}

/// The start and length of the vector at `pos`, whose elements have `size` bytes.
#[inline(always)]
pub fn vector_at(buf: &[u8], pos: usize, size: usize) -> Result<(usize, usize)> {
    let len = u32_at(buf, pos)?;
    if len as u64 * size as u64 > (buf.len() - pos - 4) as u64 {
        return Err(bad_length(buf, pos, size, len));
    }
    Ok((pos + 4, len))
}

/// The elements, of `size` bytes each, of the string or vector at `pos`.
#[inline(always)]
pub fn elements_at(buf: &[u8], pos: usize, size: usize) -> Result<&[u8]> {
    let (start, len) = vector_at(buf, pos, size)?;
    slice_at(buf, start, len * size)
}

#[cold]
fn bad_text(bytes: &[u8], start: usize) -> Error {
    let valid = str::from_utf8(bytes).err().map_or(0, |error| error.valid_up_to());
    let found = bytes.get(valid).copied().unwrap_or_default();
    error!(Format, "expected UTF-8 text, found the byte {found:#04x}").at(start + valid)
}

/// The string at `pos`, checked to be UTF-8.
#[inline]
pub fn string_at(buf: &[u8], pos: usize) -> Result<&str> {
    let bytes = elements_at(buf, pos, 1)?;
    simdutf8::basic::from_utf8(bytes).map_err(|_| bad_text(bytes, pos + 4))
}

/// Like `[u8]::is_ascii`, but does not stop at the first non-ASCII byte. That saves a branch for
/// each block of bytes.
#[inline(always)]
pub fn is_ascii(bytes: &[u8]) -> bool {
    fn all_bits<const N: usize>(bytes: &[u8], mut bits: [u8; N]) -> u8 {
        for block in bytes.as_chunks::<N>().0 {
            bits = std::array::from_fn(|lane| bits[lane] | block[lane]);
        }
        bits.into_iter().fold(0, |all, lane| all | lane & 0x80)
    }
    match (bytes.last_chunk::<64>(), bytes.last_chunk::<8>()) {
        (Some(&last), _) => all_bits(bytes, last) == 0,
        (_, Some(&last)) => {
            let words = bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
            words.fold(u64::from_le_bytes(last), |all, word| all | word) & 0x8080_8080_8080_8080
                == 0
        }
        _ => bytes.is_ascii(),
    }
}

/// Whether `bytes` are valid UTF-8. Nearly all text is ASCII, so the faster ASCII check is tried
/// first.
#[inline(always)]
pub fn is_text(bytes: &[u8]) -> bool {
    is_ascii(bytes) || simdutf8::basic::from_utf8(bytes).is_ok()
}

/// Like [`string_at`], but returns the validated text as bytes.
#[inline(always)]
pub fn text_at(buf: &[u8], pos: usize) -> Result<&[u8]> {
    let bytes = elements_at(buf, pos, 1)?;
    if is_text(bytes) { Ok(bytes) } else { Err(bad_text(bytes, pos + 4)) }
}

#[cold]
fn no_vtable(pos: usize, start: usize) -> Error {
    let start = start as isize;
    error!(Format, "expected a table, but there is no vtable at {start}").at(pos)
}

/// The position and the bytes of the vtable of the table at `pos`.
#[inline(always)]
pub fn vtable_at(buf: &[u8], pos: usize) -> Result<(usize, &[u8])> {
    let back = i32::from_le_bytes(array_at(buf, pos)?);
    let start = pos.wrapping_sub(back as usize);
    let vtable = buf.get(start..).and_then(|rest| {
        let size = u16::from_le_bytes(*rest.first_chunk()?);
        rest.get(..size.into()).filter(|_| size >= 4 && size % 2 == 0)
    });
    vtable.map(|vtable| (start, vtable)).ok_or_else(|| no_vtable(pos, start))
}

/// Where a slot's value lies inside its table; 0 if it is absent.
#[inline(always)]
pub fn slot_offset(vtable: &[u8], slot: u16) -> usize {
    let entry = vtable.as_chunks().0.get(2 + usize::from(slot));
    entry.map_or(0, |bytes| u16::from_le_bytes(*bytes).into())
}

/// Finds the value in `slot` of the table at `pos`, and returns its position in the buffer, or
/// `None` if it is absent. This needs no layout, so it works before the schema is known.
pub fn slot_position(buf: &[u8], pos: usize, slot: u16) -> Result<Option<usize>> {
    let offset = slot_offset(vtable_at(buf, pos)?.1, slot);
    Ok((offset != 0).then_some(pos + offset))
}

/// How many bytes ahead of the current message to prefetch.
const PREFETCH_DISTANCE: usize = 2048;

/// Prefetches the memory that starts [`PREFETCH_DISTANCE`] bytes after the start of `message`,
/// where later messages usually lie. The prefetch is harmless if they do not. It covers as many
/// bytes as `message` has, up to twice that distance.
///
/// The CPU's own prefetcher stops at each page boundary. Without explicit prefetching, verifying 60
/// MB of operations took 1.6 times as long.
#[inline(always)]
pub fn prefetch_after(message: &[u8]) {
    for line in 0..message.len().min(2 * PREFETCH_DISTANCE).div_ceil(64) {
        prefetch(message, PREFETCH_DISTANCE + 64 * line);
    }
}

/// Prefetches the byte at `position`. A position past the end is harmless.
#[allow(unsafe_code)]
#[inline(always)]
pub fn prefetch(bytes: &[u8], position: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch of any address reads nothing and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(position).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, position);
}
