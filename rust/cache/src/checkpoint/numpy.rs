//! NumPy's `.npy` and `.npz`.
//!
//! A header is a Python literal, which py_literal parses. npyz builds on that crate too, but
//! multiplies the lengths of a shape unchecked.

use std::io::{Cursor, Read};

use py_literal::Value;
use ttflat_kernels::Element;
use ttflat_support::{Result, error, quoted};
use zip::{CompressionMethod, ZipArchive};

use super::model_folder::PICKLE;
use super::zip_member::{Member, damaged};
use crate::{ArrayHeader, about};

/// The parser's time doubles with each level of brackets. An array of numbers has two levels.
const MAX_NESTING: usize = 8;

fn check_nesting(text: &str) -> Result<()> {
    let mut depth = 0_usize;
    let mut quote = None;
    for byte in text.bytes() {
        match byte {
            b'\\' => return Err(error!(Format, "its .npy header has a backslash")),
            b'\'' | b'"' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if quote.is_none() => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(error!(Limit, "a .npy header may have {MAX_NESTING} levels of brackets"));
        }
    }
    Ok(())
}

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit.
const MAX_HEADER: usize = 10_000;

/// The type that NumPy describes as, say, `<f4`.
fn element(descr: &str) -> Option<Element> {
    use Element::*;
    let candidates: &[Element] = match descr.get(..2)?.strip_prefix(['<', '>', '|', '='])? {
        "b" => &[Bool],
        "u" => &[U8, U16, U32, U64],
        "i" => &[I8, I16, I32, I64],
        "f" => &[F16, F32, F64],
        // NumPy saves bfloat16 as two raw bytes, and JAX reads those as bfloat16.
        "V" => &[Bf16],
        _ => &[],
    };
    candidates.iter().copied().find(|element| descr[2..].parse() == Ok(element.size()))
}

/// The form of a `.npy` of `size` bytes that begins with `start`, and where its elements are.
pub(crate) fn header(start: &[u8], size: u64) -> Result<(ArrayHeader, u64)> {
    let (first, length) = match start.strip_prefix(MAGIC) {
        Some(&[1, _, a, b, ..]) => (10, usize::from(u16::from_le_bytes([a, b]))),
        Some(&[2 | 3, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return Err(error!(Format, "expected a .npy header of version 1, 2 or 3")),
    };
    if length > MAX_HEADER {
        return Err(error!(Limit, "a .npy header may have at most {MAX_HEADER} bytes"));
    }
    let truncated = |end| error!(Format, "truncated: expected {end} bytes, found {size}");
    let offset = (first + length) as u64;
    let text = start.get(first..first + length).ok_or_else(|| truncated(offset))?;
    let text = String::from_utf8_lossy(text);
    check_nesting(&text)?;
    let wrong = |what: &str| error!(Format, "its .npy header is damaged: expected {what}");
    let Ok(Value::Dict(items)) = text.trim().parse() else { return Err(wrong("a Python dict")) };
    let get = |key: &str| {
        let item = items.iter().find(|(name, _)| name.as_string().is_some_and(|name| name == key));
        item.map(|(_, value)| value).ok_or_else(|| wrong(key))
    };
    let descr = get("descr")?.as_string().map_or("structured", String::as_str);
    let fortran_order = get("fortran_order")?.as_boolean().ok_or_else(|| wrong("True or False"))?;
    let mut shape = Vec::new();
    for length in get("shape")?.as_tuple().ok_or_else(|| wrong("a tuple as shape"))? {
        let length = length.as_integer().and_then(|length| usize::try_from(length).ok());
        shape.push(length.ok_or_else(|| wrong("lengths in shape"))?);
    }
    let dtype =
        element(descr).map_or_else(|| format!("NumPy {descr}"), |known| known.name().into());
    let form = ArrayHeader { dtype, shape, fortran_order, big_endian: descr.starts_with('>') };
    match form.size().saturating_add(offset) {
        end if end > size => Err(truncated(end)),
        _ => Ok((form, offset)),
    }
}

/// For each array of a `.npz`: its name, its form, where its elements start, and its place.
pub(crate) fn members(bytes: &[u8]) -> Result<Vec<(String, ArrayHeader, u64, Member)>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let count = archive.len();
    let read = |index| {
        let mut file = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        let Some(name) = name.strip_suffix(".npy") else {
            let found = if name.ends_with(".pkl") { PICKLE.into() } else { quoted(&name) };
            return Err(error!(Format, "expected only .npy files in this archive, found {found}"));
        };
        let mut start = Vec::new();
        file.by_ref().take(12 + MAX_HEADER as u64).read_to_end(&mut start).map_err(damaged)?;
        let (form, offset) = header(&start, file.size()).map_err(about(name))?;
        let member = Member {
            start: file.data_start().unwrap_or(u64::MAX),
            stored_size: file.compressed_size(),
            size: file.size(),
            is_deflated: file.compression() != CompressionMethod::Stored,
            crc: file.crc32(),
        };
        Ok((name.to_owned(), form, offset, member))
    };
    (0..count).map(read).collect()
}
