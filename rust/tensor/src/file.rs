//! The `.tensorbin` container: a header's length, the header, then the shards.

use std::io::Write;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use foldhash::HashMap;
use ttflat_support::{Error, Result, error, files, sniff};

use crate::header::{self, Header};
use crate::{PackedType, Placement, Shard, Tensor, Topology};

/// What the data region and every shard are aligned to in the files that we write.
pub(crate) const ALIGNMENT: usize = 64;

const LENGTH_SIZE: usize = 8;
const IDENTIFIER: &[u8] = b"TTNB";

/// How a tensor's file was framed.
#[derive(Clone, Debug)]
pub struct FileFacts {
    /// Where it is, unless it came from memory.
    pub path: Option<PathBuf>,
    /// Its size in bytes.
    pub size: usize,
    /// The largest power of two, up to 64, that every shard's position is a multiple of.
    pub alignment: usize,
    /// Whether it has the identifier `TTNB`.
    pub has_identifier: bool,
}

/// Everything that comes before the data region.
pub(crate) fn head(header: &Header, code: u8) -> Vec<u8> {
    let header = header.write(code);
    let data_start = (LENGTH_SIZE + header.len()).next_multiple_of(ALIGNMENT);
    let mut head = [&((data_start - LENGTH_SIZE) as u64).to_le_bytes(), &header[..]].concat();
    head.resize(data_start, 0);
    head
}

/// Whether a file of unknown kind should be opened, or refused, as a tensor rather than a binary.
pub fn is_meant_as_tensor(bytes: &[u8], path: &Path) -> bool {
    let has_suffix =
        path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("tensorbin"));
    sniff::binary_kind(bytes).is_none() && (has_suffix || sniff::is_tensor_file(bytes))
}

/// Such a file's root holds a whole `Tensor` where ours holds a spec.
fn is_overlapped(header: &[u8]) -> bool {
    first_child(header).is_some_and(|inner| {
        let rerooted = [&inner.to_le_bytes(), &header[4..]].concat();
        header::verified(&rerooted).is_ok()
    })
}

/// The position of the table that the first field of the root table refers to.
fn first_child(header: &[u8]) -> Option<u32> {
    let word = |at: u32| header.get(at as usize..)?.first_chunk().copied().map(u32::from_le_bytes);
    let root = word(0)?;
    let vtable = root.wrapping_sub(word(root)?);
    let field = root.checked_add(word(vtable.checked_add(4)?)? & 0xFFFF)?;
    field.checked_add(word(field)?)
}

fn not_a_tensor(bytes: &[u8]) -> Error {
    let found = match (sniff::describe_foreign(bytes), sniff::binary_kind(bytes)) {
        _ if sniff::is_early_tensor_file(bytes) => {
            "ttnn's earlier .bin format; delete it, and let ttnn or ttflat make the cache again"
                .to_owned()
        }
        (Some(found), _) => found.to_owned(),
        (_, Some(kind)) => format!("a .{kind} file; use open"),
        _ => "no header length in its first 8 bytes".to_owned(),
    };
    error!(Format, "expected a .tensorbin file, found {found}").at(0)
}

impl Tensor {
    /// Maps a `.tensorbin` file. Only its header is read.
    pub fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(files::load(path)?, Some(path))
    }

    /// Opens the contents of a `.tensorbin` file without copying them. Errors name `path`.
    pub fn from_bytes(bytes: Bytes, path: Option<&Path>) -> Result<Self> {
        Self::parse(&bytes, path, None).map_err(|error| error.in_file(path))
    }

    /// The reverse of [`Self::write_state`].
    pub fn from_state(bytes: Bytes, dtype: PackedType) -> Result<Self> {
        let mut tensor = Self::parse(&bytes, None, Some(dtype))?;
        tensor.file = None;
        Ok(tensor)
    }

    fn parse(bytes: &Bytes, path: Option<&Path>, dtype: Option<PackedType>) -> Result<Self> {
        let length =
            sniff::tensor_header_length(bytes).filter(|_| sniff::describe_foreign(bytes).is_none());
        let data_start = LENGTH_SIZE + length.ok_or_else(|| not_a_tensor(bytes))?;
        let Some(header) = bytes.get(LENGTH_SIZE..data_start) else {
            let error = error!(
                Format,
                "truncated: expected a header up to byte {data_start}, found the end"
            );
            return Err(error.at(bytes.len()));
        };
        let read = Header::read(header, bytes.len() - data_start, dtype).map_err(|error| {
            match is_overlapped(header) {
                true => error!(
                    Format,
                    "expected one tensor, found an overlapped-tensor file (dump_overlapped_tensors)"
                ),
                false => error.blame_input().in_table("Tensor"),
            }
        });
        let Header { spec, mesh, topology, mut shards } =
            read.map_err(|error| error.at(LENGTH_SIZE))?;

        let positions = || shards.iter().map(|shard| data_start + shard.offset);
        let alignment =
            1 << positions().fold(ALIGNMENT, |all, position| all | position).trailing_zeros();
        let (start, last) = (positions().min().unwrap_or(0), positions().max().unwrap_or(0));
        shards.iter_mut().for_each(|shard| shard.offset -= start - data_start);
        let data = bytes.slice(start..last + spec.geometry().bytes());
        let mut tensor = Self::assemble(spec, mesh, topology, shards, data);
        let (path, has_identifier) = (path.map(Path::to_owned), &header[4..8] == IDENTIFIER);
        tensor.file = Some(FileFacts { path, size: bytes.len(), alignment, has_identifier });
        Ok(tensor)
    }

    /// Writes a `.tensorbin` file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.spec.dtype().code()?;
        files::save(path, |file| self.write(file))
    }

    /// Writes the contents of a `.tensorbin` file, as ttnn 0.81 would.
    pub fn write(&self, sink: &mut dyn Write) -> Result<()> {
        let code = self.spec.dtype().code()?;
        let mut shards = self.shards.clone();
        let line = |placement| {
            Topology::line(placement, self.shards.iter().map(|s| s.coordinate.clone()).collect())
        };
        let topology = match (self.pieces(), self.topology.clone()) {
            (Ok(pieces), topology) => {
                for piece in pieces {
                    let offset = self.shards[piece.holders[0]].offset;
                    piece.holders.iter().for_each(|&holder| shards[holder].offset = offset);
                }
                topology.unwrap_or_else(|| line(Placement::Replicate))
            }
            // Shards are missing or mislabelled, but none would be merged away.
            (Err(_), Some(topology)) if !topology.has_replicas() || self.shape_is_unknown() => {
                topology
            }
            // ttnn merges replicas by their label alone. It gives loose shards this one instead.
            (Err(_), _) => line(Placement::Shard(0)),
        };
        self.write_with(sink, code, Some(topology), shards)
    }

    /// Writes it exactly as it is, whatever its type, for another process to take over.
    pub fn write_state(&self, sink: &mut dyn Write) -> Result<()> {
        self.write_with(sink, 0, self.topology.clone(), self.shards.clone())
    }

    fn write_with(
        &self,
        sink: &mut dyn Write,
        code: u8,
        topology: Option<Topology>,
        mut shards: Vec<Shard>,
    ) -> Result<()> {
        let stride = self.spec.geometry().bytes().next_multiple_of(ALIGNMENT);
        let (mut payloads, mut moved) = (Vec::new(), HashMap::default());
        for shard in &mut shards {
            shard.offset = *moved.entry(shard.offset).or_insert_with(|| {
                payloads.push(self.bytes_of(shard));
                (payloads.len() - 1) * stride
            });
        }
        let header = Header { spec: self.spec.clone(), mesh: self.mesh.clone(), topology, shards };
        sink.write_all(&head(&header, code))?;
        for (index, payload) in payloads.iter().enumerate() {
            sink.write_all(&[0; ALIGNMENT][..if index == 0 { 0 } else { stride - payload.len() }])?;
            sink.write_all(payload)?;
        }
        Ok(())
    }
}
