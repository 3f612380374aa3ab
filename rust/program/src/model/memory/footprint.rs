//! The room in a chip's memories, and how much of that room one tensor takes.

use ttflat_catalog::Binary;
use ttflat_flat::read::Table;
use ttflat_support::Result;
use ttflat_tensor::model::{BufferType, Memory, MemoryLayout, TensorDesc};

use crate::model::y_x;

/// One of the two memories of a chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceMemory {
    /// The DRAM, with a bank for each channel.
    Dram,
    /// The L1, with a bank for each core.
    L1,
}

impl DeviceMemory {
    /// `DRAM` or `L1`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dram => "DRAM",
            Self::L1 => "L1",
        }
    }

    /// The memory that holds a tensor, if it is known to be on the device.
    pub fn of(desc: &TensorDesc) -> Option<Self> {
        match desc.memory.config()?.buffer_type {
            BufferType::Dram | BufferType::Trace => Some(Self::Dram),
            BufferType::L1 | BufferType::L1Small => Some(Self::L1),
            BufferType::SystemMemory => None,
        }
    }
}

/// The room for tensors in one memory of one chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// The number of banks: DRAM has one for each channel, and L1 has one for each core.
    pub banks: u64,
    /// The number of L1 banks in one extra column of cores, not counted in `banks`. A runtime can
    /// put tensors there if it does not need that column for dispatch. This is 0 for DRAM.
    pub spare_banks: u64,
    /// The bytes of each bank that the runtime does not keep for itself.
    pub bytes_per_bank: u64,
    /// Each page is padded to a multiple of this many bytes.
    pub alignment: u64,
}

impl Capacity {
    /// The capacity of `memory` on the first chip in the system descriptor of `binary`. This is
    /// `None` if the file does not describe that memory.
    pub fn of(binary: &Binary, memory: DeviceMemory) -> Result<Option<Self>> {
        let Some(system) = binary.root()?.child(&["system_desc"])? else { return Ok(None) };
        let Some(chip) = system.tables("chip_descs")?.first().copied() else { return Ok(None) };
        let capacity = match memory {
            DeviceMemory::Dram => Self::of_dram(&chip)?,
            DeviceMemory::L1 => Self::of_l1(&chip)?,
        };
        Ok((capacity.bytes() > 0).then_some(capacity))
    }

    fn of_dram(chip: &Table<'_>) -> Result<Self> {
        let mut end = unsigned(chip.int("dram_unreserved_end")?);
        if end == 0 {
            end = unsigned(chip.int("dram_channel_size")?);
        }
        Ok(Self {
            banks: unsigned(chip.int("num_dram_channels")?),
            spare_banks: 0,
            bytes_per_bank: end.saturating_sub(unsigned(chip.int("dram_unreserved_base")?)),
            alignment: unsigned(chip.int("noc_dram_address_align_bytes")?).max(1),
        })
    }

    fn of_l1(chip: &Table<'_>) -> Result<Self> {
        let size = unsigned(chip.int("l1_size")?);
        let (rows, columns) = y_x(chip.field("grid_size")?).unzip();
        Ok(Self {
            banks: unsigned(rows) * unsigned(columns),
            spare_banks: unsigned(rows),
            bytes_per_bank: size.saturating_sub(unsigned(chip.int("l1_unreserved_base")?)),
            alignment: unsigned(chip.int("noc_l1_address_align_bytes")?).max(1),
        })
    }

    /// The total room in all banks, in bytes.
    pub fn bytes(&self) -> u64 {
        self.banks.saturating_mul(self.bytes_per_bank)
    }
}

/// Formats a number of bytes for display, such as `1.4 MiB`.
pub fn byte_size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    if power == 0 {
        return format!("{bytes} bytes");
    }
    let unit = ["KiB", "MiB", "GiB", "TiB"][power as usize - 1];
    format!("{:.1} {unit}", bytes as f64 / (1_u64 << (10 * power)) as f64)
}

fn unsigned(number: Option<i64>) -> u64 {
    number.unwrap_or(0).max(0) as u64
}

/// The memory that one or more tensors take. Sums saturate rather than wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footprint {
    /// The bytes in all banks together, padded to whole tiles and whole shards.
    pub bytes: u64,
    /// The bytes in the fullest bank, or 0 if the machine is not known.
    ///
    /// The runtime reserves a tensor's address range in every bank, even in banks that hold none of
    /// the tensor. So the `per_bank` values of several tensors can be summed, even if the tensors
    /// are sharded over different cores.
    pub per_bank: u64,
}

impl Footprint {
    /// The footprint of one tensor, or `None` if its descriptor is incomplete or its size
    /// overflows.
    pub fn of(desc: &TensorDesc, capacity: Option<Capacity>) -> Option<Self> {
        let shard = shard_of(desc);
        let bytes = match &shard {
            Some(shard) => shard_count(desc, shard)?.checked_mul(shard.padded_bytes()?)?,
            None => desc.padded_bytes()?,
        };
        let Some(capacity) = capacity else { return Some(Self { bytes, per_bank: 0 }) };
        let page = shard.as_ref().unwrap_or(desc).pages()?.bytes;
        let pages = desc.bytes_on_fullest_core(capacity.banks)?.checked_div(page).unwrap_or(0);
        let per_bank = pages.checked_mul(page.checked_next_multiple_of(capacity.alignment)?)?;
        Some(Self { bytes, per_bank })
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_add(other.bytes),
            per_bank: self.per_bank.saturating_add(other.per_bank),
        }
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_sub(other.bytes),
            per_bank: self.per_bank.saturating_sub(other.per_bank),
        }
    }

    /// The larger `bytes` and the larger `per_bank` of the two footprints.
    pub(super) fn larger(self, other: Self) -> Self {
        Self { bytes: self.bytes.max(other.bytes), per_bank: self.per_bank.max(other.per_bank) }
    }
}

/// The descriptor of one shard of a sharded tensor.
fn shard_of(desc: &TensorDesc) -> Option<TensorDesc> {
    let Memory::Device(config) = &desc.memory else { return None };
    let shape = match (&config.shard_spec, &config.nd_shard_spec) {
        (Some(spec), _) if config.memory_layout != MemoryLayout::Interleaved => &spec.shape[..],
        (_, Some(spec)) => &spec.shape[..],
        _ => return None,
    };
    let shape: Vec<_> = shape.iter().map(|&length| length as i64).collect();
    Some(TensorDesc::new(&shape, desc.dtype, desc.layout, Memory::Unknown))
}

fn shard_count(desc: &TensorDesc, shard: &TensorDesc) -> Option<u64> {
    let mut lengths = desc.lengths()?;
    if desc.memory.config()?.shard_spec.is_some() {
        // A two-dimensional shard spec treats the tensor as one matrix, with all its padded rows
        // stacked.
        let width = lengths.pop().unwrap_or(1);
        let tile_height = usize::try_from(desc.layout.tile_shape().y()).ok()?;
        let mut height = lengths.pop().unwrap_or(1).checked_next_multiple_of(tile_height)?;
        for &length in &lengths {
            height = height.checked_mul(length)?;
        }
        lengths = [height, width].into_iter().collect();
    }
    let mut shard_lengths = shard.lengths()?;
    let mut count = 1_u64;
    for length in lengths.into_iter().rev() {
        let shard_length = shard_lengths.pop().unwrap_or(1);
        count =
            count.checked_mul((shard_length > 0).then(|| length.div_ceil(shard_length))? as u64)?;
    }
    Some(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ttflat_tensor::model::{DataType, Layout, MemoryConfig, Orientation, ShardSpec};

    const L1: Capacity =
        Capacity { banks: 64, spare_banks: 8, bytes_per_bank: 1 << 20, alignment: 16 };

    fn footprint(shape: &[i64], layout: Layout, config: MemoryConfig) -> (u64, u64) {
        let desc = TensorDesc::new(shape, DataType::BFloat16, layout, Memory::Device(config));
        let footprint = Footprint::of(&desc, Some(L1)).unwrap();
        (footprint.bytes, footprint.per_bank)
    }

    #[test]
    fn pages_are_padded_aligned_and_dealt_out() {
        let l1 = MemoryConfig::interleaved(BufferType::L1);
        assert_eq!(footprint(&[65, 1, 1], Layout::TILE, l1.clone()), (65 * 2048, 2 * 2048));
        assert_eq!(footprint(&[65, 3], Layout::RowMajor, l1), (65 * 6, 2 * 16));
    }

    #[test]
    fn a_last_shard_counts_whole() {
        let grid = vec![[0, 0, 7, 0]];
        let spec = ShardSpec { grid, shape: [64, 32], orientation: Orientation::RowMajor };
        let config = MemoryConfig {
            memory_layout: MemoryLayout::HeightSharded,
            shard_spec: Some(spec),
            ..MemoryConfig::interleaved(BufferType::L1)
        };
        assert_eq!(footprint(&[3, 5, 32], Layout::TILE, config), (2 * 4096, 4096));
    }
}
