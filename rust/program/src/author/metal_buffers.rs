//! The descriptors and addresses of TTMetal buffers.

use std::collections::BTreeMap;

use flatbuffers::WIPOffset;
use ttflat_generated::common::{self, Dim2d, Dim2dRange};
use ttflat_generated::metal;
use ttflat_kernels::{Format, Tile};
use ttflat_support::{Result, error};
use ttflat_tensor::BufferType;

use super::{Fbb, Form};

/// The addresses that are free on every preset machine.
const L1: (u64, u64) = (111_488, 1_499_136);
const DRAM: (u64, u64) = (5_848_704, 1_073_107_840);
const FEWEST_DRAM_BANKS: u64 = 8;
const ALIGNMENT: u64 = 64;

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

/// What is known of a buffer beside its form.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub bytes: u64,
    pub grid: [i32; 2],
    /// On the device: whether it is in L1, its address, and its size in each core or bank.
    pub range: Option<(bool, u64, u64)>,
}

/// The ranges in use, in DRAM and in L1, by their address.
#[derive(Default)]
pub(super) struct Allocator([BTreeMap<u64, u64>; 2]);

impl Allocator {
    fn lowest_free(&self, in_l1: bool, size: u64) -> Result<u64> {
        let (mut address, end) = if in_l1 { L1 } else { DRAM };
        for (&start, &length) in &self.0[usize::from(in_l1)] {
            if address.saturating_add(size) > start {
                address =
                    address.max(start.saturating_add(length).min(end).next_multiple_of(ALIGNMENT));
            }
        }
        if address.saturating_add(size) <= end {
            return Ok(address);
        }
        let place = if in_l1 { "each core's L1" } else { "each DRAM bank" };
        Err(error!(
            Value,
            "there is no room for {size} more bytes in {place}; deallocate, or give an address"
        ))
    }

    pub fn take(&mut self, extent: &Extent) {
        if let Some((in_l1, address, size)) = extent.range {
            self.0[usize::from(in_l1)].insert(address, size);
        }
    }

    pub fn release(&mut self, extent: &Extent) {
        if let Some((in_l1, address, _)) = extent.range {
            self.0[usize::from(in_l1)].remove(&address);
        }
    }
}

fn too_large(form: &Form) -> ttflat_support::Error {
    error!(Value, "{form} has more elements than a buffer can describe")
}

/// The row-major strides of a shape, and its volume.
fn strides(form: &Form, shape: &[i32]) -> Result<(Vec<i32>, u64)> {
    let product = |lengths: &[i32]| {
        lengths.iter().try_fold(1_i32, |product, &length| product.checked_mul(length))
    };
    let strides: Option<_> = (0..shape.len()).map(|axis| product(&shape[axis + 1..])).collect();
    strides.zip(product(shape).map(|volume| volume as u64)).ok_or_else(|| too_large(form))
}

pub(super) fn whole_grid([y, x]: [i32; 2]) -> Dim2dRange {
    Dim2dRange::new(&Dim2d::new(0, 0), &Dim2d::new(y, x))
}

type Described = (WIPOffset<metal::BufferDesc<'static>>, Extent);

fn describe(
    fbb: &mut Fbb,
    form: &Form,
    shape: &[i32],
    detail: (metal::BufferDetail, WIPOffset<flatbuffers::UnionWIPOffset>),
) -> Result<WIPOffset<metal::BufferDesc<'static>>> {
    let ((host_strides, host_volume), element_shape) =
        (strides(form, &form.checked_shape()?)?, form.tile_shape());
    let desc = metal::BufferDescArgs {
        shape: Some(fbb.create_vector(shape)),
        host_strides: Some(fbb.create_vector(&host_strides)),
        host_volume,
        data_type: form.dtype,
        element_shape: Some(&element_shape),
        buffer_detail_type: detail.0,
        buffer_detail: Some(detail.1),
        mesh: None,
    };
    Ok(metal::BufferDesc::create(fbb, &desc))
}

pub(super) fn host_buffer(fbb: &mut Fbb, form: &Form) -> Result<Described> {
    let shape = form.checked_shape()?;
    let (stride, volume) = strides(form, &shape)?;
    let stride = Some(fbb.create_vector(&stride));
    let detail = metal::SystemBuffer::create(fbb, &metal::SystemBufferArgs { stride });
    let bytes = volume * form.element().map_or(0, |element| element.size() as u64);
    let desc =
        describe(fbb, form, &shape, (metal::BufferDetail::SystemBuffer, detail.as_union_value()))?;
    Ok((desc, Extent { bytes, grid: [1, 1], range: None }))
}

/// A device buffer's shape is its grid, then that of one shard, in tiles if it has them.
pub(super) fn device_buffer(
    fbb: &mut Fbb,
    form: &Form,
    placement: Placement,
    allocator: &Allocator,
) -> Result<Described> {
    let in_l1 = match form
        .config()
        .filter(|config| !config.is_sharded())
        .map(|config| config.buffer_type)
    {
        Some(BufferType::L1) => true,
        Some(BufferType::Dram) if placement.grid == [1, 1] => false,
        Some(BufferType::Dram) => {
            return Err(error!(Value, "a buffer in DRAM is interleaved, so it takes no grid"));
        }
        _ => {
            return Err(error!(
                Value,
                "expected the memory \"l1\" or \"dram\", found {}",
                form.memory_name()
            ));
        }
    };
    let shape = form.checked_shape()?;
    let (volume, unit) = (strides(form, &shape)?.1 as i32, if form.tiled { 32 } else { 1 });
    let width = shape.last().copied().unwrap_or(1);
    let matrix = [volume.checked_div(width).unwrap_or(0), width];
    let fits = |axis: usize| {
        let cores = placement.grid[axis];
        (1..=MAX_GRID).contains(&cores)
            && matrix[axis] > 0
            && i64::from(matrix[axis]) % (cores * i64::from(unit)) == 0
    };
    if !fits(0) || !fits(1) {
        let what = if form.tiled { "whole 32x32 tiles" } else { "whole elements" };
        return Err(error!(
            Value,
            "the matrix {matrix:?} does not split into {what} over the grid {:?}", placement.grid
        ));
    }
    let grid = placement.grid.map(|cores| cores as i32);
    let shard = [0, 1].map(|axis| matrix[axis] / grid[axis] / unit);
    // A page is a tile, or one row of a shard.
    let (page, page_size) = match form.format()? {
        Format::Plain(element) if !form.tiled => {
            ([1, shard[1]], shard[1] as u64 * element.size() as u64)
        }
        format => ([32, 32], Tile::default().bytes(format) as u64),
    };
    let shard_pages = [0, 1].map(|axis| (shard[axis] * unit / page[axis]) as u32);
    let pages = [0, 1].map(|axis| shard_pages[axis] * grid[axis] as u32);
    let count = |[y, x]: [u32; 2]| u64::from(y) * u64::from(x);
    let (size, shard_size) = (count(pages) * page_size, count(shard_pages) * page_size);

    let mut buffer = metal::MetalBufferArgs::default();
    if in_l1 {
        let dims = |[y, x]: [i32; 2]| Dim2d::new(y, x);
        let core_range_set = Some(fbb.create_vector(&[whole_grid(grid)]));
        let shard_shape = dims(shard.map(|length| length * unit));
        let spec = metal::ShardSpecBufferArgs {
            shard_spec: Some(metal::ShardSpec::create(
                fbb,
                &metal::ShardSpecArgs { core_range_set, shard_shape: Some(&shard_shape) },
            )),
            page_shape: Some(&dims(page)),
            tensor_shape_in_pages: Some(&dims(pages.map(|count| count as i32))),
        };
        let cores: Vec<_> =
            (0..grid[0]).flat_map(|y| (0..grid[1]).map(move |x| Dim2d::new(y, x))).collect();
        let distribution = metal::BufferDistributionSpecArgs {
            tensor_shape_in_pages: Some(fbb.create_vector(&pages)),
            shard_shape_in_pages: Some(fbb.create_vector(&shard_pages)),
            cores: Some(fbb.create_vector(&cores)),
        };
        let config = metal::ShardedBufferConfigArgs {
            size,
            page_size,
            shard_spec_buffer: Some(metal::ShardSpecBuffer::create(fbb, &spec)),
            buffer_distribution_spec: Some(metal::BufferDistributionSpec::create(
                fbb,
                &distribution,
            )),
        };
        let circular = metal::CircularBufferConfigArgs {
            core_range_set,
            total_size: shard_size,
            page_size,
            num_buffers: 1,
        };
        buffer.buffer_type = common::BufferType::L1;
        buffer.buffer_config_type = metal::BufferConfig::ShardedBufferConfig;
        buffer.buffer_config =
            Some(metal::ShardedBufferConfig::create(fbb, &config).as_union_value());
        buffer.circular_buffer_config = Some(metal::CircularBufferConfig::create(fbb, &circular));
    } else {
        let config = metal::InterleavedBufferConfig::create(
            fbb,
            &metal::InterleavedBufferConfigArgs { size, page_size },
        );
        buffer.buffer_config_type = metal::BufferConfig::InterleavedBufferConfig;
        buffer.buffer_config = Some(config.as_union_value());
    }
    let share = if in_l1 {
        shard_size
    } else {
        count(pages).div_ceil(FEWEST_DRAM_BANKS) * page_size.next_multiple_of(ALIGNMENT)
    };
    let address = placement.address.map_or_else(|| allocator.lowest_free(in_l1, share), Ok)?;
    let detail = (
        metal::BufferDetail::MetalBuffer,
        metal::MetalBuffer::create(fbb, &buffer).as_union_value(),
    );
    let desc = describe(fbb, form, &[grid, shard].concat(), detail)?;
    Ok((desc, Extent { bytes: size, grid, range: Some((in_l1, address, share)) }))
}
