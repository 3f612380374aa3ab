//! The `.tensorbin` container: the length of the header, the header, and then the shards.

use std::io::Write;
use std::path::Path;

use bytes::Bytes;
use foldhash::HashMap;
use ttflat_support::{Error, Result, allocate, cancel, error, files, sniff};

use crate::header::{self, Header};
use crate::mesh::{Placement, Shard, Topology};
use crate::model::PackedType;
use crate::tensor::{FileInfo, Tensor};

/// The alignment of the data region, and of every shard, in the files that ttflat writes.
pub(crate) const ALIGNMENT: usize = 64;

const LENGTH_SIZE: usize = 8;
const IDENTIFIER: &[u8] = b"TTNB";

/// The size limit in bytes for reading a header. Even a tensor on 65,536 devices has a header of
/// under 10 MB.
const MAX_HEADER: usize = 64 << 20;

/// How many bytes are written between two checks for cancellation.
const WRITE_CHUNK: usize = 32 << 20;

/// Builds the bytes before a file's data region: the header's length, the header and padding.
/// `code` is the number that stands for the tensor's data type in a file.
pub(crate) fn file_head(header: &Header, code: u8) -> Vec<u8> {
    let header = header.write(code);
    let data_start = (LENGTH_SIZE + header.len()).next_multiple_of(ALIGNMENT);
    let mut head = [&((data_start - LENGTH_SIZE) as u64).to_le_bytes(), &header[..]].concat();
    head.resize(data_start, 0);
    head
}

/// Whether a file of unknown kind should be opened as a tensor rather than as a binary. This is
/// true even for a damaged file with the suffix `.tensorbin`, so that the user gets an error about
/// tensors.
pub fn is_meant_as_tensor(bytes: &[u8], path: &Path) -> bool {
    let has_suffix =
        path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("tensorbin"));
    sniff::by_identifier(bytes).is_none() && (has_suffix || sniff::is_tensor_file(bytes))
}

/// Whether `header` was written by ttnn's `dump_overlapped_tensors`. In such a header the root
/// table's first field is a whole `Tensor` table. In an ordinary header that field is a
/// `TensorSpec`.
fn is_overlapped(header: &[u8]) -> bool {
    first_child(header).is_some_and(|inner| {
        let rerooted = [&inner.to_le_bytes(), &header[4..]].concat();
        header::verified(&rerooted).is_ok()
    })
}

/// Follows the root table's first field, and returns the position of the table that it points to.
fn first_child(header: &[u8]) -> Option<u32> {
    let word = |at: u32| header.get(at as usize..)?.first_chunk().copied().map(u32::from_le_bytes);
    let root = word(0)?;
    let vtable = root.wrapping_sub(word(root)?);
    let field = root.checked_add(word(vtable.checked_add(4)?)? & 0xFFFF)?;
    field.checked_add(word(field)?)
}

fn not_a_tensor(bytes: &[u8]) -> Error {
    let found = match (sniff::describe_foreign(bytes), sniff::by_identifier(bytes)) {
        _ if sniff::is_early_tensor_file(bytes) => {
            "ttnn's earlier .bin format; delete it, and let ttnn or ttflat make the cache again"
                .to_owned()
        }
        (Some(found), _) => found.to_owned(),
        (_, Some(content)) => format!("{content}; use open"),
        _ => "no header length in its first 8 bytes".to_owned(),
    };
    error!(Format, "expected a .tensorbin file, found {found}").at(0)
}

/// Copies the header out of a file. Without a copy, another process could change the mapped header
/// after verification, and flatc's readers could then read out of bounds.
fn copy_header(bytes: &[u8]) -> Result<Vec<u8>> {
    let length = match sniff::tensor_header_length(bytes) {
        Some(length) if sniff::describe_foreign(bytes).is_none() => length,
        _ => return Err(not_a_tensor(bytes)),
    };
    let end = LENGTH_SIZE + length;
    let Some(header) = bytes.get(LENGTH_SIZE..end) else {
        let error = error!(Format, "truncated: expected a header up to byte {end}, found the end");
        return Err(error.at(bytes.len()));
    };
    if length > MAX_HEADER {
        let error = error!(Limit, "a header may have at most {MAX_HEADER} bytes, found {length}");
        return Err(error.at(0));
    }
    allocate::copy(header)
}

/// The error to give for a header that could not be read.
fn header_error(cause: Error, header: &[u8]) -> Error {
    if is_overlapped(header) {
        return error!(
            Format,
            "expected one tensor, found an overlapped-tensor file (dump_overlapped_tensors)"
        );
    }
    cause.into_format_error().in_table("Tensor")
}

/// Counts the bytes after `end`. Returns 0 if those bytes are only zeros that pad the file to a
/// multiple of 8 or 64 bytes.
fn count_trailing(bytes: &[u8], end: usize) -> usize {
    let trailing = &bytes[end..];
    let is_aligned = [8, ALIGNMENT].iter().any(|&unit| end.next_multiple_of(unit) == bytes.len());
    if is_aligned && trailing.iter().all(|&byte| byte == 0) { 0 } else { trailing.len() }
}

/// A writer that only counts what it is given.
#[cfg(target_os = "linux")]
struct ByteCount(usize);

#[cfg(target_os = "linux")]
impl Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Tensor {
    /// Opens a `.tensorbin` file by mapping it into memory. Only the header is read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(files::load(path)?, Some(path))
    }

    /// Opens the contents of a `.tensorbin` file without copying them. `path` says where the bytes
    /// came from, and appears in errors.
    pub fn from_bytes(bytes: Bytes, path: Option<&Path>) -> Result<Self> {
        Self::parse(&bytes, path, None).map_err(|error| error.in_file(path))
    }

    /// Restores a tensor from its [`Self::state_head`], followed by its [`Self::data`].
    pub fn from_state(bytes: Bytes, dtype: PackedType) -> Result<Self> {
        let mut tensor = Self::parse(&bytes, None, Some(dtype))?;
        tensor.file = None;
        Ok(tensor)
    }

    /// Like [`Self::from_state`], for data that is apart from the head. `data` is not copied, and
    /// may be at any address.
    pub fn from_state_parts(head: &[u8], data: Bytes, dtype: PackedType) -> Result<Self> {
        let Header { spec, mesh, topology, shards } =
            Header::read(&copy_header(head)?, data.len(), Some(dtype))?;
        let last = shards.iter().map(|shard| shard.offset).max().unwrap_or(0);
        let (expected, found) = (last + spec.geometry().bytes(), data.len());
        if found != expected {
            return Err(error!(Format, "expected {expected} bytes of shards, found {found}"));
        }
        Ok(Self::assemble(spec, mesh, topology, shards, data))
    }

    fn parse(bytes: &Bytes, path: Option<&Path>, dtype: Option<PackedType>) -> Result<Self> {
        let header = copy_header(bytes)?;
        let data_start = LENGTH_SIZE + header.len();
        let Header { spec, mesh, topology, mut shards } =
            Header::read(&header, bytes.len() - data_start, dtype)
                .map_err(|cause| header_error(cause, &header).at(LENGTH_SIZE))?;

        let mut first = usize::MAX;
        let mut last = 0;
        let mut position_bits = ALIGNMENT;
        for shard in &shards {
            first = first.min(shard.offset);
            last = last.max(shard.offset);
            position_bits |= data_start + shard.offset;
        }
        for shard in &mut shards {
            shard.offset -= first;
        }
        let end = data_start + last + spec.geometry().bytes();
        let data = bytes.slice(data_start + first..end);

        let mut tensor = Self::assemble(spec, mesh, topology, shards, data);
        tensor.trailing_bytes = count_trailing(bytes, end);
        tensor.file = Some(FileInfo {
            path: path.map(Path::to_owned),
            size: bytes.len(),
            alignment: 1 << position_bits.trailing_zeros(),
            has_identifier: header.get(4..8) == Some(IDENTIFIER),
        });
        Ok(tensor)
    }

    /// Writes a `.tensorbin` file atomically, so that a failure leaves no partial file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.spec.dtype().code()?;
        files::check_kind(path.as_ref(), sniff::Content::Tensor)?;
        files::save(path.as_ref(), |file| self.write(file))
    }

    /// Writes a `.tensorbin` that exists only in memory. A library that wants a path can map the
    /// file as `/proc/self/fd/N`.
    #[cfg(target_os = "linux")]
    pub fn to_memory_file(&self) -> Result<std::fs::File> {
        let mut size = ByteCount(0);
        self.write(&mut size)?;
        files::in_memory(size.0, |mut bytes| self.write(&mut bytes))
    }

    /// Writes the contents of a `.tensorbin` file, as ttnn 0.81 would.
    pub fn write(&self, sink: &mut dyn Write) -> Result<()> {
        let code = self.spec.dtype().code()?;
        let mut shards = self.shards.clone();
        let mut topology = self.topology.clone();
        // If the shards do not make up one tensor, skip this step, and write the topology and the
        // shards unchanged.
        if let Ok(pieces) = self.pieces() {
            // Give all replicas of a piece the same offset, so that their bytes are written once.
            for piece in pieces {
                for &holder in &piece.holders {
                    shards[holder].offset = self.shards[piece.holders[0]].offset;
                }
            }
            topology.get_or_insert_with(|| {
                let devices = self.shards.iter().map(|shard| shard.coordinate.clone()).collect();
                Topology::line(Placement::Replicate, devices)
            });
        }
        self.write_with(sink, code, topology, shards)
    }

    /// Describes [`Self::data`] as it lies in memory, for pickling. Unlike [`Self::write`], this
    /// also accepts data types that a `.tensorbin` cannot hold. The type is not stored, so the
    /// caller must pass it to [`Self::from_state_parts`].
    pub fn state_head(&self) -> Vec<u8> {
        let Self { spec, mesh, topology, shards, .. } = self.clone();
        file_head(&Header { spec, mesh, topology, shards }, 0)
    }

    /// Writes the header and the shards. `code` is the number that stands for the data type in the
    /// header.
    fn write_with(
        &self,
        sink: &mut dyn Write,
        code: u8,
        topology: Option<Topology>,
        mut shards: Vec<Shard>,
    ) -> Result<()> {
        let stride = self.spec.geometry().bytes().next_multiple_of(ALIGNMENT);
        let mut payloads = Vec::new();
        let mut new_offsets = HashMap::default();
        for shard in &mut shards {
            shard.offset = *new_offsets.entry(shard.offset).or_insert_with(|| {
                payloads.push(self.bytes_of(shard));
                (payloads.len() - 1) * stride
            });
        }
        let header = Header { spec: self.spec.clone(), mesh: self.mesh.clone(), topology, shards };
        sink.write_all(&file_head(&header, code))?;
        for (index, payload) in payloads.iter().enumerate() {
            if index > 0 {
                sink.write_all(&[0; ALIGNMENT][..stride - payload.len()])?;
            }
            for chunk in payload.chunks(WRITE_CHUNK) {
                cancel::check()?;
                sink.write_all(chunk)?;
            }
        }
        Ok(())
    }
}
