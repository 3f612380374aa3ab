//! A packed tensor: its shards, and how to unpack them into one array.

use std::path::PathBuf;

use bytes::Bytes;
use ttflat_kernels::{self as kernels, Destination, Element, Execution, Format, Tile};
use ttflat_support::{Error, Result, error};

use crate::mesh::{Piece, Placement, Shard, Topology, WholeTensor, join};
use crate::model::{Layout, MemoryConfig, PackedType, element_count};
use crate::spec::TensorSpec;

/// The `max_expansion` limit treats every tensor as having at least this many stored bytes, so that
/// small tensors are not refused.
const MIN_DATA_SIZE: usize = 1 << 20;

/// Facts about the file that a tensor was read from.
#[derive(Clone, Debug)]
pub struct FileInfo {
    /// The file's path, or `None` if the tensor was read from a buffer.
    pub path: Option<PathBuf>,
    /// The file's size in bytes.
    pub size: usize,
    /// The alignment of the shards in the file: the largest power of two, up to 64, that divides
    /// every shard's byte offset.
    pub alignment: usize,
    /// Whether the header has the identifier `TTNB`.
    pub has_identifier: bool,
}

/// A description of a [`Tensor`], as `ttflat info` shows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TensorInfo<'a> {
    /// The logical shape of the whole tensor, or why the shards do not make up one tensor.
    pub shape: Result<&'a [usize], String>,
    /// The logical shape of what each device holds.
    pub shard_shape: &'a [usize],
    /// The element type.
    pub dtype: PackedType,
    /// Whether the elements are stored in tiles or row-major.
    pub layout: Layout,
    /// The tile's shape, or `None` for the row-major layout.
    pub tile: Option<Tile>,
    /// The multiples that each shard is padded to; see [`TensorSpec::alignment`].
    pub alignment: &'a [usize],
    /// Which of a chip's memories holds a shard, and how the shard is spread over banks or cores.
    pub memory_config: &'a MemoryConfig,
    /// The size of the packed bytes.
    pub bytes: usize,
    /// The shape of the device mesh.
    pub mesh: &'a [usize],
    /// How the shards make up the whole tensor, if that is recorded.
    pub topology: Option<&'a Topology>,
    /// How many devices hold a shard.
    pub shards: usize,
    /// The file that the tensor was read from, or `None` if it was packed in memory.
    pub file: Option<&'a FileInfo>,
    /// The number of unexpected bytes after the last shard; see [`Tensor::trailing_bytes`].
    pub trailing_bytes: usize,
}

/// A packed tensor on one device or many. Cloning shares its bytes.
#[derive(Clone)]
pub struct Tensor {
    pub(crate) spec: TensorSpec,
    pub(crate) mesh: Vec<usize>,
    pub(crate) topology: Option<Topology>,
    pub(crate) shards: Vec<Shard>,
    pub(crate) data: Bytes,
    pub(crate) file: Option<FileInfo>,
    pub(crate) trailing_bytes: usize,
    /// The result of joining the shards as the topology describes, or the reason that joining
    /// failed.
    pub(crate) joined: Result<WholeTensor, String>,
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
    /// Makes a tensor from its parts. Every shard must lie within `data`.
    pub(crate) fn assemble(
        spec: TensorSpec,
        mesh: Vec<usize>,
        topology: Option<Topology>,
        shards: Vec<Shard>,
        data: Bytes,
    ) -> Self {
        let joined = join(spec.shape(), topology.as_ref(), &shards);
        let joined = joined.map_err(|cause| cause.message().to_owned());
        Self { spec, mesh, topology, shards, data, file: None, trailing_bytes: 0, joined }
    }

    /// The shape, type and layout of each shard.
    pub fn spec(&self) -> &TensorSpec {
        &self.spec
    }

    /// The logical shape of the whole tensor, or an error that says why the shards do not make up
    /// one tensor. If replicas are stored separately, this compares their bytes to check that they
    /// are equal.
    pub fn shape(&self) -> Result<&[usize]> {
        self.joined().map(|joined| &joined.shape[..])
    }

    /// The shape of the device mesh.
    pub fn mesh(&self) -> &[usize] {
        &self.mesh
    }

    /// How the shards make up the whole tensor. Files from early versions of ttnn have no topology.
    pub fn topology(&self) -> Option<&Topology> {
        self.topology.as_ref()
    }

    /// The shard of each device.
    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    /// The packed bytes, from the start of the first shard to the end of the last.
    pub fn data(&self) -> &Bytes {
        &self.data
    }

    /// Facts about the file that the tensor was read from, or `None` if it was packed in memory.
    pub fn file(&self) -> Option<&FileInfo> {
        self.file.as_ref()
    }

    /// How many bytes the tensor's file has after the last shard, not counting zeros that pad the
    /// file to its alignment. ttnn ignores such bytes, but they are a sign of damage.
    pub fn trailing_bytes(&self) -> usize {
        self.trailing_bytes
    }

    /// Describes the tensor. Like [`Self::shape`], this may compare the bytes of replicas, which
    /// takes time for a large tensor.
    pub fn info(&self) -> TensorInfo<'_> {
        TensorInfo {
            shape: self.shape().map_err(|error| error.message().to_owned()),
            shard_shape: self.spec.shape(),
            dtype: self.spec.dtype(),
            layout: self.spec.tile().into(),
            tile: self.spec.tile(),
            alignment: self.spec.alignment(),
            memory_config: self.spec.memory_config(),
            bytes: self.data.len(),
            mesh: &self.mesh,
            topology: self.topology(),
            shards: self.shards.len(),
            file: self.file(),
            trailing_bytes: self.trailing_bytes,
        }
    }

    pub(crate) fn bytes_of(&self, shard: &Shard) -> &[u8] {
        &self.data[shard.offset..][..self.spec.geometry().bytes()]
    }

    /// Yields a single-device tensor for each shard, in the order of [`Self::shards`]. No data is
    /// copied.
    pub fn shard_tensors(&self) -> impl ExactSizeIterator<Item = Self> {
        self.shards.iter().map(|shard| {
            let origin = vec![0, 0];
            let data = self.data.slice_ref(self.bytes_of(shard));
            let topology = Topology::line(Placement::Replicate, vec![origin.clone()]);
            let shards = vec![Shard { coordinate: origin, offset: 0 }];
            Self::assemble(self.spec.clone(), vec![1, 1], Some(topology), shards, data)
        })
    }

    /// The distinct parts of the tensor, with replicas counted once. Returns an error if the
    /// topology is unusable, or if shards that should be replicas have different bytes.
    pub fn pieces(&self) -> Result<&[Piece]> {
        self.joined().map(|joined| &joined.pieces[..])
    }

    fn joined(&self) -> Result<&WholeTensor> {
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

    /// The size in bytes of the output that [`Self::unpack_into`] needs for the type `element`.
    ///
    /// Many shards can share the same bytes, so a small file can describe a huge tensor. This fails
    /// if the pieces add up to more than `max_expansion` times the stored bytes.
    pub fn unpacked_size(&self, element: Element, max_expansion: usize) -> Result<usize> {
        let WholeTensor { shape, pieces } = self.joined()?;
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
        Ok(element_count(shape) * element.size())
    }

    /// Returns the bytes and strides of the whole tensor if no unpacking is needed: the tensor must
    /// be row-major, in one piece, and of the type `element`.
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
        let WholeTensor { shape, pieces } = self.joined()?;
        for piece in pieces {
            let to = Destination { bytes: out, element, shape, start: &piece.start };
            kernels::unpack(self.bytes_of_piece(piece), self.spec.geometry(), to, execution)?;
        }
        Ok(())
    }
}
