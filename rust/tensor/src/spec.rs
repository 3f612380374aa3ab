//! What all shards of a tensor have in common.

use ttflat_kernels::{Format, Geometry, Tile};
use ttflat_support::{Result, error};

use crate::model::{Memory, MemoryConfig, TensorDesc};
use crate::packed_type::PackedType;
use crate::shape::MAX_RANK;
use crate::sharding::Extents;

/// One device's shard as ttnn's `TensorSpec` has it: a checked [`TensorDesc`], with the alignment
/// and the geometry that packing needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    shape: Vec<usize>,
    dtype: PackedType,
    tile: Option<Tile>,
    alignment: Vec<usize>,
    memory_config: MemoryConfig,
    geometry: Geometry,
}

impl Spec {
    /// No `tile` means row-major. As in ttnn, `alignment` is rounded up to what the layout needs.
    pub fn new(
        shape: &[usize],
        dtype: PackedType,
        tile: Option<Tile>,
        alignment: &[usize],
        mut memory_config: MemoryConfig,
    ) -> Result<Self> {
        if shape.len().max(alignment.len()) > MAX_RANK {
            return Err(error!(Limit, "a tensor may have at most {MAX_RANK} axes"));
        }
        if tile.is_none() && matches!(dtype.format(), Format::Block(_)) {
            return Err(error!(Value, "{dtype} needs the tile layout"));
        }
        let tile_shape = tile.map_or((1, 1), |tile| (tile.height(), tile.width()));
        let alignment = match tile {
            Some(tile) => round_up(alignment, &[tile.height(), tile.width()]),
            None => round_up(alignment, &[memory_config.shard_width().unwrap_or(1)]),
        };
        for &length in shape.iter().chain(&alignment) {
            if length > u32::MAX as usize {
                return Err(error!(
                    Limit,
                    "an axis may have at most {} elements, found {length}",
                    u32::MAX
                ));
            }
        }

        let geometry = Geometry::new(shape, &alignment, tile, dtype.format())?;
        if memory_config.shard_width().is_some() || memory_config.is_sharded() {
            memory_config = memory_config.fit_to(&Extents {
                padded_shape: &padded_shape(shape, &alignment),
                matrix: geometry.matrix(),
                tile: tile_shape,
            })?;
        }
        Ok(Self { shape: shape.to_vec(), dtype, tile, alignment, memory_config, geometry })
    }

    /// Checks a descriptor as ttnn does when it makes such a tensor.
    pub fn from_desc(desc: &TensorDesc) -> Result<Self> {
        let Some(shape) = desc.lengths() else {
            return Err(error!(Value, "expected no negative length, found {:?}", desc.shape));
        };
        let config = desc.memory.config().cloned().unwrap_or_default();
        config.check_has_spec()?;
        Self::new(&shape, desc.dtype.try_into()?, desc.layout.tile()?, &[], config)
    }

    /// The descriptor that one shard has once it is on a device.
    pub fn desc(&self) -> TensorDesc {
        let mut desc = TensorDesc::of_array(&self.shape, self.dtype.into());
        desc.layout = self.tile.into();
        desc.memory = Memory::Device(self.memory_config.clone());
        desc
    }

    /// The logical shape of one shard.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The element type.
    pub fn dtype(&self) -> PackedType {
        self.dtype
    }

    /// The tile, or `None` for row-major.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// The multiples that it is padded to. The last is for the columns. Each earlier one is for the
    /// number of rows in that axis and all those inside it.
    pub fn alignment(&self) -> &[usize] {
        &self.alignment
    }

    /// Where its pages go on a chip.
    pub fn memory_config(&self) -> &MemoryConfig {
        &self.memory_config
    }

    /// Where its elements go in the packed bytes.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }
}

/// Rounds the last entries of `alignment` up to multiples of `least`, adding entries if needed.
fn round_up(alignment: &[usize], least: &[usize]) -> Vec<usize> {
    // Anything larger is refused later. Capping it here keeps the rounding from overflowing.
    const TOO_LARGE: usize = 1 << 32;
    let mut rounded = vec![1; least.len().saturating_sub(alignment.len())];
    rounded.extend(alignment.iter().map(|&entry| entry.min(TOO_LARGE)));
    for (entry, &least) in rounded.iter_mut().rev().zip(least.iter().rev()) {
        *entry = entry.next_multiple_of(least.min(TOO_LARGE));
    }
    rounded
}

/// The shape with its padding, which has at least as many axes as the alignment.
fn padded_shape(shape: &[usize], alignment: &[usize]) -> Vec<usize> {
    let mut padded = vec![1; alignment.len().saturating_sub(shape.len())];
    padded.extend(shape);
    let mut inner_rows = 1_usize;
    for (back, (length, &multiple)) in
        padded.iter_mut().rev().zip(alignment.iter().rev()).enumerate()
    {
        // Past the last two axes, an alignment counts rows rather than indices.
        *length = length.next_multiple_of((multiple / inner_rows.max(1)).max(1));
        inner_rows = if back == 0 { 1 } else { inner_rows.saturating_mul(*length) };
    }
    padded
}
