//! Reads NumPy's `.npy` files, and the `.npz` archives that hold them.
//!
//! A header is a Python literal, which the crate py_literal parses. The crate npyz is not used,
//! because it multiplies the lengths of a shape without checking for overflow.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use flate2::read::DeflateDecoder;
use py_literal::Value;
use serde::{Deserialize, Serialize};
use ttflat_kernels::Element;
use ttflat_support::{Error, Result, cancel, error, quoted};
use zip::{CompressionMethod, ZipArchive};

use super::model_folder::PICKLE;
use crate::array::{ArrayHeader, ElementType};
use crate::report::in_tensor;

/// The maximum depth of brackets in a header. A limit is needed because the parser's time doubles
/// with each level. The header of an array of numbers has two levels.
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

/// The maximum size of a header in bytes. NumPy has the same limit.
const MAX_HEADER: usize = 10_000;

/// Converts a NumPy type string, such as `<f4`, to an element type.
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

/// Parses the header of a `.npy` file. `start` holds the file's first bytes, and `size` is the
/// file's full size. Returns the header and the offset of the first element.
pub(crate) fn parse_header(start: &[u8], size: u64) -> Result<(ArrayHeader, u64)> {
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
    let dtype = element(descr)
        .map_or_else(|| ElementType::Unsupported(format!("NumPy {descr}")), ElementType::Supported);
    let header = ArrayHeader { dtype, shape, fortran_order, big_endian: descr.starts_with('>') };
    match header.size().saturating_add(offset) {
        end if end > size => Err(truncated(end)),
        _ => Ok((header, offset)),
    }
}

/// Lists the arrays in a `.npz` archive. Each tuple has the array's name, its header, the offset of
/// its first element within the `.npy` member, and the member's location.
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
        let (header, offset) = parse_header(&start, file.size()).map_err(in_tensor(name))?;
        let member = Member {
            start: file.data_start().unwrap_or(u64::MAX),
            stored_size: file.compressed_size(),
            size: file.size(),
            is_deflated: file.compression() != CompressionMethod::Stored,
            crc: file.crc32(),
        };
        Ok((name.to_owned(), header, offset, member))
    };
    (0..count).map(read).collect()
}

/// The location, size and CRC of one `.npy` file inside a `.npz` archive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    pub start: u64,
    pub stored_size: u64,
    pub size: u64,
    pub is_deflated: bool,
    pub crc: u32,
}

/// Converts an error from reading an archive. An error that did not come from the operating system
/// means that the archive is damaged.
fn damaged(cause: impl Into<io::Error>) -> Error {
    match cause.into() {
        cause if cause.raw_os_error().is_some() => cause.into(),
        cause => error!(Format, "this .npz archive is damaged: {cause}"),
    }
}

fn in_temporary(cause: io::Error) -> Error {
    Error::from(cause).in_file(&*std::env::temp_dir())
}

impl Member {
    /// Checks the member's CRC. Returns a file that holds the member's uncompressed bytes, and the
    /// offset at which those bytes start.
    pub fn open(&self, mut archive: &File) -> Result<(File, u64)> {
        archive.seek(SeekFrom::Start(self.start))?;
        let stored = archive.take(self.stored_size);
        if !self.is_deflated {
            self.copy(stored, io::sink())?;
            return Ok((archive.try_clone()?, self.start));
        }
        // The member is inflated to a temporary file, so that it can be read in any order without
        // being held in memory.
        let inflated = tempfile::tempfile().map_err(in_temporary)?;
        self.copy(DeflateDecoder::new(stored), &inflated)?;
        Ok((inflated, 0))
    }

    fn copy(&self, from: impl Read, mut to: impl Write) -> Result<()> {
        let mut from = flate2::CrcReader::new(from.take(self.size));
        let mut block = vec![0; 256 << 10];
        while let read @ 1.. = from.read(&mut block).map_err(damaged)? {
            cancel::check()?;
            to.write_all(&block[..read]).map_err(in_temporary)?;
        }
        match from.crc().sum() == self.crc && from.get_ref().limit() == 0 {
            true => Ok(()),
            false => Err(damaged(io::Error::other("a member's checksum does not match"))),
        }
    }
}
