//! A tensor as its shards, and putting them back together.

use std::path::PathBuf;

use bytes::Bytes;
use ttflat_kernels::{self as kernels, Destination, Element, Execution, Format};
use ttflat_support::{Error, Result, error};

use crate::join::{Joined, join};
use crate::mesh::{Piece, Placement, Shard, Topology};
use crate::shape::count;
use crate::spec::Spec;

/// When its expansion is limited, a smaller tensor counts as having this many bytes.
const MIN_DATA_SIZE: usize = 1 << 20;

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

/// A packed tensor on one device or many. Cloning shares its bytes.
#[derive(Clone)]
pub struct Tensor {
    pub(crate) spec: Spec,
    pub(crate) mesh: Vec<usize>,
    pub(crate) topology: Option<Topology>,
    pub(crate) shards: Vec<Shard>,
    pub(crate) data: Bytes,
    pub(crate) file: Option<FileFacts>,
    pub(crate) trailing_bytes: usize,
    /// How the labels join the shards, or why they do not.
    pub(crate) joined: Result<Joined, String>,
}

impl std::fmt::Debug for Tensor {
    /// Leaves out the data, which may be gigabytes.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tensor")
            .field("spec", &self.spec)
            .field("mesh", &self.mesh)
            .field("topology", &self.topology)
            .field("shards", &self.shards)
            .field("file", &self.file)
            .finish_non_exhaustive()
    }
}

impl Tensor {
    /// Every shard must lie within `data`.
    pub(crate) fn assemble(
        spec: Spec,
        mesh: Vec<usize>,
        topology: Option<Topology>,
        shards: Vec<Shard>,
        data: Bytes,
    ) -> Self {
        let joined = join(spec.shape(), topology.as_ref(), &shards);
        let joined = joined.map_err(|cause| cause.message().to_owned());
        Self { spec, mesh, topology, shards, data, file: None, trailing_bytes: 0, joined }
    }

    /// What its shards have in common.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The logical shape of the whole, or an error that says why the shards do not make up one
    /// tensor. If replicas are stored separately, this compares them.
    pub fn shape(&self) -> Result<&[usize]> {
        self.joined().map(|joined| &joined.shape[..])
    }

    /// The shape of the device mesh.
    pub fn mesh(&self) -> &[usize] {
        &self.mesh
    }

    /// How the shards make up the whole. Early files do not say.
    pub fn topology(&self) -> Option<&Topology> {
        self.topology.as_ref()
    }

    /// A record for each device.
    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    /// The packed bytes, from the start of the first shard to the end of the last.
    pub fn data(&self) -> &Bytes {
        &self.data
    }

    /// How the file that it came from was framed.
    pub fn file(&self) -> Option<&FileFacts> {
        self.file.as_ref()
    }

    /// How many bytes its file has after the last shard, not counting zeros that pad it to its
    /// alignment. ttnn ignores such bytes, but they are a sign of damage.
    pub fn trailing_bytes(&self) -> usize {
        self.trailing_bytes
    }

    pub(crate) fn bytes_of(&self, shard: &Shard) -> &[u8] {
        &self.data[shard.offset..][..self.spec.geometry().bytes()]
    }

    /// One of [`Self::shards`] as a tensor on a single device.
    pub fn shard(&self, shard: &Shard) -> Self {
        let origin = vec![0, 0];
        let data = self.data.slice_ref(self.bytes_of(shard));
        let topology = Topology::line(Placement::Replicate, vec![origin.clone()]);
        let shards = vec![Shard { coordinate: origin, offset: 0 }];
        Self::assemble(self.spec.clone(), vec![1, 1], Some(topology), shards, data)
    }

    /// The distinct parts, if the topology is usable and what it calls replicas really are equal.
    #[doc(hidden)]
    pub fn pieces(&self) -> Result<&[Piece]> {
        self.joined().map(|joined| &joined.pieces[..])
    }

    fn joined(&self) -> Result<&Joined> {
        let joined = self.joined.as_ref().map_err(|cause| self.cannot_join(cause))?;
        if !joined.pieces.iter().all(|piece| self.has_equal_replicas(piece)) {
            return Err(self.cannot_join(match self.topology {
                Some(_) => "they are labelled as replicas, but differ",
                None => "they differ, and the file has no topology",
            }));
        }
        Ok(joined)
    }

    fn cannot_join(&self, cause: &str) -> Error {
        let path = self.file.as_ref().and_then(|file| file.path.as_deref());
        error!(Format, "these shards do not make up one tensor: {cause}; read each from shards")
            .in_file(path)
    }

    fn has_equal_replicas(&self, piece: &Piece) -> bool {
        let mut copies: Vec<_> = piece.holders.iter().map(|&holder| &self.shards[holder]).collect();
        copies.sort_by_key(|shard| shard.offset);
        copies.dedup_by_key(|shard| shard.offset);
        copies[1..].iter().all(|copy| self.bytes_of(copy) == self.bytes_of(copies[0]))
    }

    fn bytes_of_piece(&self, piece: &Piece) -> &[u8] {
        self.bytes_of(&self.shards[piece.holders[0]])
    }

    /// The bytes that [`Self::unpack_into`] fills with `element`s.
    ///
    /// Many records can point at one payload, so the pieces may add up to at most `max_expansion`
    /// times the bytes that are really there.
    pub fn unpacked_size(&self, element: Element, max_expansion: usize) -> Result<usize> {
        let Joined { shape, pieces } = self.joined()?;
        let packed = pieces.len().saturating_mul(self.spec.geometry().bytes());
        let lengths = shape.iter().map(|&length| length.max(1));
        let addressed = lengths.fold(element.size(), usize::saturating_mul);
        if addressed > isize::MAX as usize {
            return Err(error!(Limit, "the shape {shape:?} is too large to address"));
        }
        if packed > self.data.len().max(MIN_DATA_SIZE).saturating_mul(max_expansion) {
            return Err(error!(
                Limit,
                "{} stored bytes stand for a tensor of the shape {shape:?}; raise max_expansion if that is intended",
                self.data.len()
            ));
        }
        Ok(count(shape) * element.size())
    }

    /// The bytes and strides of the whole tensor, if it is already stored as an array of `element`.
    pub fn as_array(&self, element: Element) -> Option<(&[u8], Vec<usize>)> {
        let strides = self.spec.geometry().strides()?;
        if self.spec.dtype().format() != Format::Plain(element) {
            return None;
        }
        let [piece] = self.pieces().ok()? else { return None };
        Some((self.bytes_of_piece(piece), strides))
    }

    /// Fills the contiguous array `out` with the whole logical tensor.
    pub fn unpack_into(
        &self,
        element: Element,
        out: &mut [u8],
        execution: Execution,
    ) -> Result<()> {
        let Joined { shape, pieces } = self.joined()?;
        for piece in pieces {
            let to = Destination { bytes: out, element, shape, start: &piece.start };
            kernels::unpack(self.bytes_of_piece(piece), self.spec.geometry(), to, execution)?;
        }
        Ok(())
    }
}
