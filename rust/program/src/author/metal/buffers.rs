//! TTMetal buffers: their descriptors, and the allocator that finds addresses for them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use flatbuffers::{UnionWIPOffset, WIPOffset};
use ttflat_generated::common::{self, Dim2d, Dim2dRange};
use ttflat_generated::metal;
use ttflat_support::{Result, error};
use ttflat_tensor::model::{BufferType, TensorDesc};

use crate::author::state::Fbb;
use crate::rules::tensors;
use crate::system::BLACKHOLE;

/// The smallest number of DRAM banks among the preset machines.
const FEWEST_DRAM_BANKS: u64 = BLACKHOLE.dram_banks;

/// The limit on the cores along one axis of a grid. Every real chip has fewer.
const MAX_GRID: i64 = 64;

/// The cores and the address at which a device buffer is placed.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// For a buffer in L1, the number of cores along y and x. Each core holds an equal block of the
    /// buffer.
    pub grid: [i64; 2],
    /// The buffer's address. `None` takes the lowest address that is free.
    pub address: Option<u64>,
}

impl Default for Placement {
    fn default() -> Self {
        Self { grid: [1, 1], address: None }
    }
}

/// How many bytes a buffer takes, and the grid of cores that it is spread over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub bytes: u64,
    /// The bytes on each core or DRAM bank. This is 0 for a buffer on the host.
    pub bytes_per_bank: u64,
    pub grid: [i32; 2],
}

/// A `BufferDesc` table that has been written, and the size of a buffer with that descriptor.
#[derive(Clone)]
pub(super) struct WrittenBufferDesc {
    pub desc: Arc<TensorDesc>,
    pub offset: WIPOffset<metal::BufferDesc<'static>>,
    pub extent: Extent,
}

/// A buffer's shape, row-major strides and number of elements, as the 32-bit numbers that a
/// `BufferDesc` stores.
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

pub(super) fn host_buffer(fbb: &mut Fbb, desc: &TensorDesc) -> Result<WrittenBufferDesc> {
    let dimensions = Dimensions::of(desc)?;
    let stride = Some(fbb.create_vector(&dimensions.strides));
    let detail = metal::SystemBuffer::create(fbb, &metal::SystemBufferArgs { stride });
    let detail = (metal::BufferDetail::SystemBuffer, detail.as_union_value());
    let extent =
        Extent { bytes: desc.padded_bytes().unwrap_or(0), bytes_per_bank: 0, grid: [1, 1] };
    let offset = dimensions.write(fbb, desc, &dimensions.shape, detail)?;
    Ok(WrittenBufferDesc { desc: Arc::new(desc.clone()), offset, extent })
}

/// How a device buffer is divided. The buffer is viewed as a matrix whose width is its last axis.
/// The matrix is cut into one shard for each core, and each shard is cut into pages. Each
/// `[i32; 2]` is a height and a width.
struct Sharding {
    grid: [i32; 2],
    /// The size of a shard in elements.
    shard: [i32; 2],
    /// The size of a page in elements. A page is a tile, or one row of a shard.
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

pub(super) fn device_buffer(
    fbb: &mut Fbb,
    desc: &TensorDesc,
    grid: [i64; 2],
) -> Result<WrittenBufferDesc> {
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

    // A device buffer's `shape` is its grid followed by the shape of one shard. For a tiled buffer,
    // the shard's shape is measured in tiles.
    let tile = desc.layout.tile_shape();
    let Sharding { grid, shard, .. } = sharding;
    let shape = [grid[0], grid[1], shard[0] / tile.y(), shard[1] / tile.x()];
    let offset = dimensions.write(fbb, desc, &shape, (metal::BufferDetail::MetalBuffer, detail))?;
    let extent = Extent { bytes: sharding.bytes(), bytes_per_bank, grid };
    Ok(WrittenBufferDesc { desc: Arc::new(desc.clone()), offset, extent })
}

/// Every buffer starts at a multiple of this, which is the strictest alignment of any preset.
const ALIGNMENT: u64 = BLACKHOLE.dram_alignment;

/// Finds the lowest free address in one core's L1 or in one DRAM bank. Buffers may overlap if the
/// user chose their addresses, so the allocator counts how many buffers cover each address.
pub(super) struct Allocator {
    space: Range<u64>,
    /// The address space, divided into runs of addresses that are covered by the same number of
    /// buffers. Maps the start of each run to that number. Neighbouring runs have different
    /// numbers.
    runs: BTreeMap<u64, u32>,
    /// The free runs. Maps a length to the start addresses of the free runs with that length.
    gaps: BTreeMap<u64, BTreeSet<u64>>,
}

impl Allocator {
    pub fn new(space: Range<u64>) -> Self {
        let runs = BTreeMap::from([(space.start, 0)]);
        let gaps = BTreeMap::from([(space.end - space.start, BTreeSet::from([space.start]))]);
        Self { space, runs, gaps }
    }

    /// The lowest address with `size` free bytes. The time is proportional to the number of
    /// distinct gap lengths.
    pub fn lowest_free(&self, size: u64) -> Option<u64> {
        self.gaps.range(size..).filter_map(|(_, starts)| starts.first().copied()).min()
    }

    pub fn take(&mut self, address: u64, size: u64) {
        self.change(address, size, 1);
    }

    pub fn release(&mut self, address: u64, size: u64) {
        self.change(address, size, -1);
    }

    fn run_at(&self, address: u64) -> (u64, u32) {
        let found = self.runs.range(..=address).next_back();
        found.map_or((self.space.start, 0), |(&start, &count)| (start, count))
    }

    /// The length and start of each gap that starts within `starts`.
    fn gaps_from(&self, starts: &Range<u64>) -> Vec<(u64, u64)> {
        let mut gaps = Vec::new();
        for (&start, _) in self.runs.range(starts.clone()).filter(|run| *run.1 == 0) {
            let end = self.runs.range(start + 1..).next().map_or(self.space.end, |next| *next.0);
            gaps.push((end - start, start));
        }
        gaps
    }

    fn change(&mut self, address: u64, size: u64, delta: i32) {
        let start = (address - address % ALIGNMENT).max(self.space.start);
        let end = address.saturating_add(size).min(self.space.end).next_multiple_of(ALIGNMENT);
        if start >= end {
            return;
        }
        // The runs on either side may be split or merged too.
        let affected = self.run_at(start.saturating_sub(1)).0..end + 1;
        for (length, start) in self.gaps_from(&affected) {
            let starts = self.gaps.entry(length).or_default();
            starts.remove(&start);
            if starts.is_empty() {
                self.gaps.remove(&length);
            }
        }
        for edge in [start, end].into_iter().filter(|&edge| edge < self.space.end) {
            self.runs.insert(edge, self.run_at(edge).1);
        }
        for (_, count) in self.runs.range_mut(start..end) {
            *count = count.saturating_add_signed(delta);
        }
        for edge in [start, end] {
            if edge > self.space.start && self.runs.get(&edge) == Some(&self.run_at(edge - 1).1) {
                self.runs.remove(&edge);
            }
        }
        for (length, start) in self.gaps_from(&affected) {
            self.gaps.entry(length).or_default().insert(start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_search_of_every_address() {
        let space = 640..64 * 200;
        let mut rng = fastrand::Rng::with_seed(3);
        let mut allocator = Allocator::new(space.clone());
        let mut buffers: Vec<(u64, u64)> = Vec::new();
        for _ in 0..3000 {
            let size = rng.u64(1..700);
            let is_free = |&address: &u64| {
                let is_apart = |&(start, length): &(u64, u64)| {
                    address + size <= start - start % ALIGNMENT || start + length <= address
                };
                address + size <= space.end && buffers.iter().all(is_apart)
            };
            let lowest = space.clone().step_by(ALIGNMENT as usize).find(is_free);
            assert_eq!(allocator.lowest_free(size), lowest);
            let address = if rng.u8(..5) == 0 { Some(rng.u64(..14_000)) } else { lowest };
            match address.filter(|_| buffers.is_empty() || rng.u8(..100) < 52) {
                Some(address) => {
                    allocator.take(address, size);
                    buffers.push((address, size));
                }
                None => {
                    let (address, size) = buffers.swap_remove(rng.usize(..buffers.len()));
                    allocator.release(address, size);
                }
            }
        }
    }
}
