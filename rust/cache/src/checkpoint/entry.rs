//! Describes one tensor of a checkpoint, and reads its stored bytes.
//!
//! Files are read rather than mapped. Mapped pages would count as resident memory until the end,
//! and a file that shrinks while it is mapped ends the process.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use ttflat_kernels::Element;
use ttflat_support::files::{FileVersion, SourceFile};
use ttflat_support::{Error, Result, error, quoted};

use super::codes::{Codes, Fp8};
use super::numpy::Member;
use crate::array::ArrayHeader;

/// One tensor of a checkpoint: its header, and where its bytes are in a file or in memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// The tensor's type and shape. FP8 and decoded weights are read as float32, so they have that
    /// type here.
    pub header: ArrayHeader,
    /// The file that holds the tensor. The path is empty for a tensor in memory.
    #[serde(with = "any_path")]
    pub path: PathBuf,
    /// Identifies the state of the file when its header was read. Reading the tensor fails if the
    /// file has changed since.
    pub(crate) version: FileVersion,
    /// The byte offset of the first element in the file or, for a `.npz` archive, in `member`.
    pub(crate) offset: u64,
    pub(crate) member: Option<Member>,
    /// The elements, if the tensor is in memory. They are not serialized, so such a tensor cannot
    /// be sent to another process.
    #[serde(skip)]
    pub(crate) memory: Option<Bytes>,
    pub(crate) fp8: Option<Fp8>,
    /// The tensors that this weight is decoded from, if it has scales.
    pub(crate) scaling: Option<Box<Scaling>>,
    /// Whether the tensor holds the quantized values (codes) or scales of a format that ttflat does
    /// not decode. Such a tensor must not be rounded.
    pub(crate) is_undecoded: bool,
}

/// A tensor as the checkpoint stores it, and its name there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct NamedEntry {
    pub name: String,
    pub entry: Entry,
}

/// The scales or the zero points of a weight.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Factor {
    pub tensor: NamedEntry,
    /// The type that the tensor's bytes are read as, if it is FP8. The file may call it uint8.
    pub fp8: Option<Fp8>,
    /// For each axis of the weight, how many indices share one factor.
    pub block: Vec<usize>,
}

/// How a quantized weight is decoded: `(code - zero point) * scale`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scaling {
    /// The tensor of codes.
    pub stored: NamedEntry,
    pub codes: Codes,
    /// Whether the codes and scales are stored with their last two axes swapped. Both must then be
    /// bytes, and the codes [`Codes::Fp4ByRows`].
    pub is_transposed: bool,
    pub scale: Factor,
    pub zero_point: Option<Factor>,
    /// One more factor for each matrix, which multiplies or divides its scales.
    pub global_scale: Option<Factor>,
    pub global_scale_divides: bool,
    /// Whether the format's library decodes to bfloat16, whatever the model's type.
    pub casts_through_bfloat16: bool,
    /// The name of a tensor that only states the weight's shape.
    pub shape_name: Option<String>,
}

impl Scaling {
    /// The tensors that decoding reads.
    pub fn tensors(&self) -> impl Iterator<Item = &NamedEntry> {
        let factors = [&self.scale].into_iter().chain(&self.zero_point).chain(&self.global_scale);
        [&self.stored].into_iter().chain(factors.map(|factor| &factor.tensor))
    }

    /// The names of all the tensors that the decoded weight replaces.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tensors().map(|tensor| &*tensor.name).chain(self.shape_name.as_deref())
    }
}

impl Entry {
    /// Makes an in-memory tensor from `bytes`, which are little-endian and in row-major order.
    pub fn in_memory(element: Element, shape: &[usize], bytes: Bytes) -> Result<Self> {
        let header = ArrayHeader::new(element, shape);
        if header.size() != bytes.len() as u64 {
            return Err(error!(Value, "expected {} bytes, found {}", header.size(), bytes.len()));
        }
        Ok(Self { header, memory: Some(bytes), ..Self::default() })
    }

    /// Like [`Self::in_memory`], for 8-bit floats. `dtype` is PyTorch's name for the type, such as
    /// `float8_e4m3fn`.
    pub fn fp8_in_memory(dtype: &str, shape: &[usize], bytes: Bytes) -> Result<Self> {
        let fp8 = match dtype {
            "float8_e4m3fn" => Fp8::E4m3fn,
            "float8_e5m2" => Fp8::E5m2,
            "float8_e4m3fnuz" => Fp8::E4m3fnuz,
            "float8_e5m2fnuz" => Fp8::E5m2fnuz,
            "float8_e8m0fnu" => Fp8::E8m0fnu,
            _ => return Err(error!(Value, "ttflat cannot convert the type {}", quoted(dtype))),
        };
        let codes = Self::in_memory(Element::U8, shape, bytes)?;
        Ok(Self { header: ArrayHeader::new(Element::F32, shape), fp8: Some(fp8), ..codes })
    }

    /// Whether the tensor is in this process's memory rather than in a file.
    pub fn is_in_memory(&self) -> bool {
        self.memory.is_some()
    }
}

/// Serializes a path as an `OsString`, since serde refuses a `Path` that is not UTF-8.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(deserializer).map(PathBuf::from)
    }
}

/// A source of one array's bytes. No read starts or ends in the middle of an element.
pub(crate) trait ByteSource: Send {
    /// Fills `out` with the bytes that start at `offset`.
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()>;

    /// Fails if an underlying file has changed, in which case the bytes read so far may be a mix of
    /// two versions.
    fn verify(&self) -> Result<()>;
}

impl ByteSource for Bytes {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let part = self.get(offset as usize..).and_then(|rest| rest.get(..out.len()));
        out.copy_from_slice(part.ok_or_else(|| error!(Value, "the array is too short"))?);
        Ok(())
    }

    fn verify(&self) -> Result<()> {
        Ok(())
    }
}

/// Reads a tensor's stored bytes from a checkpoint's file.
pub(super) struct FileBytes {
    source: SourceFile,
    original: File,
    /// The file to read from. This is `original`, or a temporary file that holds the decompressed
    /// member of a `.npz` archive.
    data: File,
    start: u64,
}

impl FileBytes {
    pub fn open(entry: &Entry) -> Result<Self> {
        let source = SourceFile::with_version(entry.path.clone(), entry.version);
        let original = source.open()?;
        let (data, start) = match &entry.member {
            // An archive that is overwritten while it is read also looks damaged, so a change is
            // reported first.
            Some(member) => {
                let opened = member.open(&original);
                source.verify(&original)?;
                opened?
            }
            None => (original.try_clone()?, 0),
        };
        Ok(Self { source, original, data, start: start + entry.offset })
    }
}

impl ByteSource for FileBytes {
    fn read_at(&mut self, offset: u64, out: &mut [u8]) -> Result<()> {
        let position = SeekFrom::Start(self.start + offset);
        self.data.seek(position).and_then(|_| self.data.read_exact(out)).or_else(|cause| {
            self.verify()?;
            Err(Error::from(cause).in_file(self.source.path()))
        })
    }

    fn verify(&self) -> Result<()> {
        self.source.verify(&self.original)
    }
}
