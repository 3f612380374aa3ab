//! NumPy's `.npy` and `.npz`.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use flate2::read::DeflateDecoder;
use serde::{Deserialize, Serialize};
use ttflat_kernels::Element;
use ttflat_support::{Error, Result, error, quoted};
use zip::{CompressionMethod, ZipArchive};

use crate::{Control, Form, about};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

pub(crate) const PICKLE: &str = "a pickle, such as PyTorch saves; convert it to safetensors";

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
        _ => &[],
    };
    candidates.iter().copied().find(|element| descr[2..].parse() == Ok(element.size()))
}

/// The form of a `.npy` of `size` bytes that begins with `start`, and where its elements are.
pub(crate) fn header(start: &[u8], size: u64) -> Result<(Form, u64)> {
    #[derive(Deserialize)]
    struct Header {
        descr: serde_json::Value,
        fortran_order: bool,
        shape: Vec<usize>,
    }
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
    // The header is a Python literal, which differs from JSON only in these spellings.
    let spellings = [
        (" ", ""),
        ("'", "\""),
        ("(", "["),
        (")", "]"),
        (",]", "]"),
        (",}", "}"),
        (":True", ":true"),
        (":False", ":false"),
    ];
    let text = String::from_utf8_lossy(text).into_owned();
    let json = spellings.iter().fold(text, |text, (from, to)| text.replace(from, to));
    let Header { descr, fortran_order, shape } = serde_json::from_str(&json)
        .map_err(|cause| error!(Format, "its .npy header is damaged: {cause}"))?;
    let descr = descr.as_str().unwrap_or("structured");
    let dtype =
        element(descr).map_or_else(|| format!("NumPy {descr}"), |known| known.name().into());
    let form = Form { dtype, shape, fortran_order, big_endian: descr.starts_with('>') };
    match form.size().saturating_add(offset) {
        end if end > size => Err(truncated(end)),
        _ => Ok((form, offset)),
    }
}

/// Where a `.npy` lies in a `.npz`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Member {
    start: u64,
    stored_size: u64,
    size: u64,
    is_deflated: bool,
    crc: u32,
}

/// Damage in an archive shows as an I/O error that did not come from the system.
fn damaged(cause: impl Into<io::Error>) -> Error {
    match cause.into() {
        cause if cause.raw_os_error().is_some() => cause.into(),
        cause => error!(Format, "this .npz archive is damaged: {cause}"),
    }
}

fn in_temporary(cause: io::Error) -> Error {
    Error::from(cause).in_file(&*std::env::temp_dir())
}

/// For each array of a `.npz`: its name, its form, where its elements start, and its place.
pub(crate) fn members(bytes: &[u8]) -> Result<Vec<(String, Form, u64, Member)>> {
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

impl Member {
    /// Checks its CRC, and gives a file and the position where it lies uncompressed.
    pub fn open(&self, mut archive: File, control: &Control) -> Result<(File, u64)> {
        archive.seek(SeekFrom::Start(self.start))?;
        let stored = (&archive).take(self.stored_size);
        if !self.is_deflated {
            self.copy(stored, io::sink(), control)?;
            return Ok((archive, self.start));
        }
        // On disk, so that it can be read in any order without being held in memory.
        let inflated = tempfile::tempfile().map_err(in_temporary)?;
        self.copy(DeflateDecoder::new(stored), &inflated, control)?;
        Ok((inflated, 0))
    }

    fn copy(&self, from: impl Read, mut to: impl Write, control: &Control) -> Result<()> {
        let mut from = flate2::CrcReader::new(from.take(self.size));
        let mut block = vec![0; 256 << 10];
        while let read @ 1.. = from.read(&mut block).map_err(damaged)? {
            control.check()?;
            to.write_all(&block[..read]).map_err(in_temporary)?;
        }
        match from.crc().sum() == self.crc && from.get_ref().limit() == 0 {
            true => Ok(()),
            false => Err(damaged(io::Error::other("a member's checksum does not match"))),
        }
    }
}
