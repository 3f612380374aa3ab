//! The descriptors of TTMetal buffers.

use std::sync::Arc;

use flatbuffers::{UnionWIPOffset, WIPOffset};
use ttflat_generated::common::{self, Dim2d, Dim2dRange};
use ttflat_generated::metal;
use ttflat_support::{Result, error};
use ttflat_tensor::model::{BufferType, TensorDesc};

use super::allocator::ALIGNMENT;
use crate::author::state::Fbb;
use crate::rules::tensors;

/// The fewest DRAM banks that a preset machine has.
const FEWEST_DRAM_BANKS: u64 = 8;

/// Above the grid of any chip.
const MAX_GRID: i64 = 64;

/// Where a device buffer goes.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// In L1, the cores along y and x that each hold an equal block of it.
    pub grid: [i64; 2],
    /// By default, the lowest that is free.
    pub address: Option<u64>,
}

impl Default for Placement {
    fn default() -> Self {
        Self { grid: [1, 1], address: None }
    }
}

/// The sizes of a buffer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub bytes: u64,
    /// The bytes on each core or DRAM bank. A buffer of the host has none.
    pub bytes_per_bank: u64,
    pub grid: [i32; 2],
}

/// A descriptor that is in the program's buffer, and the sizes that follow from it.
#[derive(Clone)]
pub(super) struct Described {
    pub desc: Arc<TensorDesc>,
    pub offset: WIPOffset<metal::BufferDesc<'static>>,
    pub extent: Extent,
}

/// A descriptor's shape, row-major strides and volume, in the 32 bits that buffers have for them.
struct Dimensions {
    shape: Vec<i32>,
    strides: Vec<i32>,
    volume: i32,
}

impl Dimensions {
    fn of(desc: &TensorDesc) -> Result<Self> {
        tensors::well_formed(desc)?;
        let shape: Vec<_> = desc.shape.iter().map(|&length| length as i32).collect();
        let mut strides = vec![0; shape.len()];
        let mut volume = 1_i32;
        for (stride, &length) in strides.iter_mut().zip(&shape).rev() {
            *stride = volume;
            volume = volume.checked_mul(length).ok_or_else(|| {
                error!(Value, "{desc} has more elements than a buffer can describe")
            })?;
        }
        Ok(Self { shape, strides, volume })
    }

    fn write(
        &self,
        fbb: &mut Fbb,
        desc: &TensorDesc,
        shape: &[i32],
        detail: (metal::BufferDetail, WIPOffset<UnionWIPOffset>),
    ) -> Result<WIPOffset<metal::BufferDesc<'static>>> {
        let args = metal::BufferDescArgs {
            shape: Some(fbb.create_vector(shape)),
            host_strides: Some(fbb.create_vector(&self.strides)),
            host_volume: self.volume as u64,
            data_type: desc.dtype.try_into()?,
            element_shape: Some(&desc.layout.tile_shape()),
            buffer_detail_type: detail.0,
            buffer_detail: Some(detail.1),
            mesh: None,
        };
        Ok(metal::BufferDesc::create(fbb, &args))
    }
}

pub(super) fn whole_grid([y, x]: [i32; 2]) -> Dim2dRange {
    Dim2dRange::new(&Dim2d::new(0, 0), &Dim2d::new(y, x))
}

pub(super) fn host_buffer(fbb: &mut Fbb, desc: &TensorDesc) -> Result<Described> {
    let dimensions = Dimensions::of(desc)?;
    let stride = Some(fbb.create_vector(&dimensions.strides));
    let detail = metal::SystemBuffer::create(fbb, &metal::SystemBufferArgs { stride });
    let detail = (metal::BufferDetail::SystemBuffer, detail.as_union_value());
    let extent =
        Extent { bytes: desc.padded_bytes().unwrap_or(0), bytes_per_bank: 0, grid: [1, 1] };
    let offset = dimensions.write(fbb, desc, &dimensions.shape, detail)?;
    Ok(Described { desc: Arc::new(desc.clone()), offset, extent })
}

/// How the matrix of a device buffer is cut into one shard for each core, and shards into pages.
/// Each pair is a height and a width.
struct Sharding {
    grid: [i32; 2],
    /// In elements.
    shard: [i32; 2],
    /// In elements: a tile, or one row of a shard.
    page: [i32; 2],
    page_size: u64,
}

fn area([height, width]: [u32; 2]) -> u64 {
    u64::from(height) * u64::from(width)
}

impl Sharding {
    fn of(desc: &TensorDesc, dimensions: &Dimensions, grid: [i64; 2]) -> Result<Self> {
        let tile = desc.layout.tile_shape();
        let unit = [tile.y(), tile.x()];
        let width = dimensions.shape.last().copied().unwrap_or(1);
        let matrix = [dimensions.volume.checked_div(width).unwrap_or(0), width];
        for axis in 0..2 {
            let splits = (1..=MAX_GRID).contains(&grid[axis])
                && matrix[axis] > 0
                && i64::from(matrix[axis]).checked_rem(grid[axis] * i64::from(unit[axis]))
                    == Some(0);
            if !splits {
                let what = if desc.layout.is_tiled() { "32x32 tiles" } else { "elements" };
                return Err(error!(
                    Value,
                    "the matrix {matrix:?} does not split into whole {what} over the grid {grid:?}"
                ));
            }
        }
        let grid = grid.map(|cores| cores as i32);
        let shard = [0, 1].map(|axis| matrix[axis] / grid[axis]);
        let Some(pages) = desc.with_shape(&shard.map(i64::from)).pages() else {
            return Err(error!(Value, "the size of {desc} is not known"));
        };
        let page = if desc.layout.is_tiled() { unit } else { [1, shard[1]] };
        Ok(Self { grid, shard, page, page_size: pages.bytes })
    }

    fn shard_in_pages(&self) -> [u32; 2] {
        [0, 1].map(|axis| (self.shard[axis] / self.page[axis]) as u32)
    }

    fn matrix_in_pages(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.shard_in_pages()[axis] * self.grid[axis] as u32)
    }

    fn bytes(&self) -> u64 {
        area(self.matrix_in_pages()) * self.page_size
    }

    fn shard_bytes(&self) -> u64 {
        area(self.shard_in_pages()) * self.page_size
    }

    fn in_l1(&self, fbb: &mut Fbb) -> metal::MetalBufferArgs<'static> {
        let dims = |[y, x]: [i32; 2]| Dim2d::new(y, x);
        let core_range_set = Some(fbb.create_vector(&[whole_grid(self.grid)]));
        let spec = metal::ShardSpecArgs { core_range_set, shard_shape: Some(&dims(self.shard)) };
        let spec = metal::ShardSpecBufferArgs {
            shard_spec: Some(metal::ShardSpec::create(fbb, &spec)),
            page_shape: Some(&dims(self.page)),
            tensor_shape_in_pages: Some(&dims(self.matrix_in_pages().map(|count| count as i32))),
        };
        let mut cores = Vec::new();
        for y in 0..self.grid[0] {
            cores.extend((0..self.grid[1]).map(|x| Dim2d::new(y, x)));
        }
        let distribution = metal::BufferDistributionSpecArgs {
            tensor_shape_in_pages: Some(fbb.create_vector(&self.matrix_in_pages())),
            shard_shape_in_pages: Some(fbb.create_vector(&self.shard_in_pages())),
            cores: Some(fbb.create_vector(&cores)),
        };
        let config = metal::ShardedBufferConfigArgs {
            size: self.bytes(),
            page_size: self.page_size,
            shard_spec_buffer: Some(metal::ShardSpecBuffer::create(fbb, &spec)),
            buffer_distribution_spec: Some(metal::BufferDistributionSpec::create(
                fbb,
                &distribution,
            )),
        };
        let circular = metal::CircularBufferConfigArgs {
            core_range_set,
            total_size: self.shard_bytes(),
            page_size: self.page_size,
            num_buffers: 1,
        };
        metal::MetalBufferArgs {
            buffer_type: common::BufferType::L1,
            buffer_config_type: metal::BufferConfig::ShardedBufferConfig,
            buffer_config: Some(metal::ShardedBufferConfig::create(fbb, &config).as_union_value()),
            circular_buffer_config: Some(metal::CircularBufferConfig::create(fbb, &circular)),
        }
    }

    fn in_dram(&self, fbb: &mut Fbb) -> metal::MetalBufferArgs<'static> {
        let config =
            metal::InterleavedBufferConfigArgs { size: self.bytes(), page_size: self.page_size };
        metal::MetalBufferArgs {
            buffer_type: common::BufferType::DRAM,
            buffer_config_type: metal::BufferConfig::InterleavedBufferConfig,
            buffer_config: Some(
                metal::InterleavedBufferConfig::create(fbb, &config).as_union_value(),
            ),
            circular_buffer_config: None,
        }
    }
}

pub(super) fn is_in_l1(desc: &TensorDesc) -> bool {
    desc.memory.config().is_some_and(|config| config.buffer_type == BufferType::L1)
}

pub(super) fn device_buffer(fbb: &mut Fbb, desc: &TensorDesc, grid: [i64; 2]) -> Result<Described> {
    let config = desc.memory.config().filter(|config| !config.is_sharded());
    match config.map(|config| config.buffer_type) {
        Some(BufferType::Dram) if grid != [1, 1] => {
            return Err(error!(Value, "a buffer in DRAM is interleaved, so it takes no grid"));
        }
        Some(BufferType::Dram | BufferType::L1) => {}
        _ => {
            let found = desc.memory.name();
            return Err(error!(Value, "expected the memory \"l1\" or \"dram\", found {found}"));
        }
    }
    let dimensions = Dimensions::of(desc)?;
    let sharding = Sharding::of(desc, &dimensions, grid)?;
    let (buffer, bytes_per_bank) = if is_in_l1(desc) {
        (sharding.in_l1(fbb), sharding.shard_bytes())
    } else {
        let pages = area(sharding.matrix_in_pages()).div_ceil(FEWEST_DRAM_BANKS);
        (sharding.in_dram(fbb), pages * sharding.page_size.next_multiple_of(ALIGNMENT))
    };
    let detail = metal::MetalBuffer::create(fbb, &buffer).as_union_value();

    // The shape of a device buffer is its grid, then that of one shard, in tiles if it has them.
    let tile = desc.layout.tile_shape();
    let Sharding { grid, shard, .. } = sharding;
    let shape = [grid[0], grid[1], shard[0] / tile.y(), shard[1] / tile.x()];
    let offset = dimensions.write(fbb, desc, &shape, (metal::BufferDetail::MetalBuffer, detail))?;
    let extent = Extent { bytes: sharding.bytes(), bytes_per_bank, grid };
    Ok(Described { desc: Arc::new(desc.clone()), offset, extent })
}
