//! Packs an array into a [`Tensor`], and packs a tensor again for another mesh.

use std::error::Error as _;

use bytes::Bytes;
use ttflat_kernels::{
    self as kernels, Array, Element, Execution, Format, OutOfRange, PackOptions, Tile,
};
use ttflat_support::limits::DEFAULT_MAX_EXPANSION;
use ttflat_support::{Result, error};

use crate::buffer::Buffer;
use crate::file::{ALIGNMENT, file_head};
use crate::header::Header;
use crate::mesh::{Distribution, Piece, Shard, Topology};
use crate::model::{MemoryConfig, PackedType};
use crate::spec::TensorSpec;
use crate::tensor::Tensor;

/// The options of packing: everything that determines a packed tensor apart from its values.
#[derive(Clone, Debug)]
pub struct Packing {
    /// The type to convert to.
    pub dtype: PackedType,
    /// The tile's shape, or `None` for the row-major layout.
    pub tile: Option<Tile>,
    /// Padding beyond what the layout needs; see [`TensorSpec::alignment`].
    pub alignment: Vec<usize>,
    /// Which of a chip's memories will hold the tensor, and how the tensor is spread over banks or
    /// cores.
    pub memory_config: MemoryConfig,
    /// How the tensor is split or replicated over the devices of a mesh.
    pub distribution: Distribution,
    /// The options that do not affect the layout: the pad value, the rounding and the threads.
    pub options: PackOptions,
}

/// A [`Packing`] that has been checked against one shape, and knows the size and place of each
/// shard.
#[derive(Clone, Debug)]
pub struct PackingPlan {
    spec: TensorSpec,
    whole: Vec<usize>,
    mesh: Vec<usize>,
    topology: Topology,
    pieces: Vec<Piece>,
    options: PackOptions,
}

/// Converts, pads, tiles and distributes `array`.
pub fn pack(array: &Array, packing: &Packing) -> Result<Tensor> {
    packing.plan(array.shape())?.pack(array)
}

impl Packing {
    /// The default packing to `dtype`: 32x32 tiles, interleaved in DRAM, on one device.
    pub fn new(dtype: PackedType) -> Self {
        Self {
            dtype,
            tile: Some(Tile::default()),
            alignment: Vec::new(),
            memory_config: MemoryConfig::default(),
            distribution: Distribution::default(),
            options: PackOptions::default(),
        }
    }

    /// Plans how to pack a tensor whose full shape is `whole`. Fails if the options are invalid for
    /// that shape.
    pub fn plan(&self, whole: &[usize]) -> Result<PackingPlan> {
        self.memory_config.check_has_spec()?;
        let memory = self.memory_config.clone();
        let (topology, shard) = self.distribution.apply(whole)?;
        let spec = TensorSpec::new(&shard, self.dtype, self.tile, &self.alignment, memory)?;
        let (whole, pieces) = topology.pieces(&shard)?;
        Ok(PackingPlan {
            spec,
            whole,
            mesh: self.distribution.mesh.clone(),
            topology,
            pieces,
            options: self.options,
        })
    }
}

impl PackingPlan {
    /// The distance in bytes between the starts of consecutive shards.
    fn shard_stride(&self) -> usize {
        self.spec.geometry().bytes().next_multiple_of(ALIGNMENT)
    }

    /// The size of the packed data in bytes. Each distinct shard is stored once, with the same
    /// alignment as in a file.
    pub fn size(&self) -> usize {
        self.shard_stride()
            .saturating_mul(self.pieces.len() - 1)
            .saturating_add(self.spec.geometry().bytes())
    }

    fn check_size(&self, found: usize) -> Result<()> {
        if found == self.size() {
            return Ok(());
        }
        Err(error!(Value, "expected {} bytes for this tensor, found {found}", self.size()))
    }

    /// Packs `array` into `out`, which has [`Self::size`] bytes.
    pub fn fill(&self, array: &Array, out: &mut [u8]) -> Result<()> {
        self.check_size(out.len())?;
        if array.shape() != self.whole {
            return Err(error!(
                Value,
                "expected the shape {:?}, found {:?}",
                self.whole,
                array.shape()
            ));
        }
        let geometry = self.spec.geometry();
        for (number, piece) in self.pieces.iter().enumerate() {
            let end = out.len().min((number + 1) * self.shard_stride());
            let (packed, gap) =
                out[number * self.shard_stride()..end].split_at_mut(geometry.bytes());
            gap.fill(0);
            let part = array.part(&piece.start, self.spec.shape())?;
            if let Err(error) = kernels::pack(&part, geometry, self.options, packed) {
                // A second, slower pass finds the index of the element that did not fit.
                if error.source().is_some_and(|cause| cause.is::<OutOfRange>())
                    && let Format::Plain(target) = self.spec.dtype().format()
                {
                    kernels::check_fit(array, target)?;
                }
                return Err(error);
            }
        }
        Ok(())
    }

    /// Packs `array` into new memory.
    pub fn pack(self, array: &Array) -> Result<Tensor> {
        let mut buffer = Buffer::recycled(self.size())?;
        self.fill(array, &mut buffer)?;
        self.into_tensor(buffer.into())
    }

    /// Packs `array` straight into a `.tensorbin` that exists only in memory. A library that wants
    /// a path can map the file as `/proc/self/fd/N`.
    #[cfg(target_os = "linux")]
    pub fn pack_to_memory_file(&self, array: &Array) -> Result<std::fs::File> {
        let head = self.file_head()?;
        ttflat_support::files::in_memory(head.len().saturating_add(self.size()), |bytes| {
            let (start, data) = bytes.split_at_mut(head.len());
            start.copy_from_slice(&head);
            self.fill(array, data)
        })
    }

    /// Makes a tensor from `data`, which must already have been packed according to this plan.
    pub fn into_tensor(self, data: Bytes) -> Result<Tensor> {
        self.check_size(data.len())?;
        let shards = self.shards();
        Ok(Tensor::assemble(self.spec, self.mesh, Some(self.topology), shards, data))
    }

    /// The shape, type and layout of each shard.
    pub fn spec(&self) -> &TensorSpec {
        &self.spec
    }

    /// Yields two positions for each distinct shard: the indices at which the shard starts in the
    /// whole tensor, and the shard's offset in the packed bytes.
    pub fn piece_offsets(&self) -> impl Iterator<Item = (&[usize], usize)> {
        self.pieces.iter().enumerate().map(|(i, piece)| (&piece.start[..], i * self.shard_stride()))
    }

    /// The bytes that come before the packed bytes in a `.tensorbin` file.
    pub fn file_head(&self) -> Result<Vec<u8>> {
        let header = Header {
            spec: self.spec.clone(),
            mesh: self.mesh.clone(),
            topology: Some(self.topology.clone()),
            shards: self.shards(),
        };
        Ok(file_head(&header, self.spec.dtype().code()?))
    }

    fn shards(&self) -> Vec<Shard> {
        let mut shards = Vec::with_capacity(self.topology.coordinates.len());
        for (number, piece) in self.pieces.iter().enumerate() {
            for &holder in &piece.holders {
                let coordinate = self.topology.coordinates[holder].clone();
                shards.push(Shard { coordinate, offset: number * self.shard_stride() });
            }
        }
        shards.sort_by(|a, b| a.coordinate.cmp(&b.coordinate));
        shards
    }
}

/// Counts the positions at which two bfloat16 arrays differ. +0 and -0 count as equal.
fn count_changed(old: &[u8], new: &[u8]) -> usize {
    let bits =
        |value: &[u8]| Some(u16::from_le_bytes([value[0], value[1]])).filter(|b| b << 1 != 0);
    let pairs = old.chunks_exact(2).zip(new.chunks_exact(2));
    pairs.filter(|(old, new)| bits(old) != bits(new)).count()
}

impl Tensor {
    /// Returns a tensor with the same values on another mesh. Fails if any value would change. That
    /// can happen to a block float, if the new shard boundaries change which 16 elements share an
    /// exponent.
    pub fn redistribute(&self, distribution: Distribution, execution: Execution) -> Result<Self> {
        match self.redistribute_rounding(distribution, execution)? {
            (moved, 0) => Ok(moved),
            (_, changed) => Err(error!(
                Value,
                "these shards cut the {} groups of 16 elsewhere, so {changed} values would be \
                 rounded a second time; pack from the original values, or allow rounding",
                self.spec.dtype()
            )),
        }
    }

    /// Like [`Self::redistribute`], but rounds values that the new shards cannot hold exactly,
    /// instead of failing. Also returns how many values changed.
    pub fn redistribute_rounding(
        &self,
        distribution: Distribution,
        execution: Execution,
    ) -> Result<(Self, usize)> {
        let dtype = self.spec.dtype();
        let packing = Packing {
            tile: self.spec.tile(),
            memory_config: self.spec.memory_config().clone(),
            distribution,
            options: PackOptions { execution, ..PackOptions::default() },
            ..Packing::new(dtype)
        };
        // Block floats are unpacked to bfloat16, which holds all their values exactly.
        let element = dtype.element_or(Element::Bf16);
        let size = self.unpacked_size(element, DEFAULT_MAX_EXPANSION)?;
        let shape = self.shape()?;
        let plan = packing.plan(shape)?;
        let mut whole = Buffer::recycled(size)?;
        self.unpack_into(element, &mut whole, execution)?;
        let moved = plan.pack(&Array::contiguous(&whole, element, shape)?)?;
        if !dtype.data_type().is_block_float() {
            return Ok((moved, 0));
        }
        let mut after = Buffer::recycled(size)?;
        moved.unpack_into(element, &mut after, execution)?;
        Ok((moved, count_changed(&whole, &after)))
    }
}
