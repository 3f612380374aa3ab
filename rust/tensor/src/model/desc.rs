//! `TensorDesc`, which describes a tensor and computes its size in memory, and helpers for shapes.

use std::fmt;
use std::str::FromStr;

use smallvec::SmallVec;
use ttflat_generated::common as fb;
use ttflat_kernels::{Format, Tile};
use ttflat_support::{Error, Result, error, quoted};

use super::data_type::DataType;
use super::memory::{Memory, MemoryLayout, NdShardSpec, core_count};

/// The lengths of a tensor's axes. They are signed because a program file may hold any number.
pub type Shape = SmallVec<[i64; 4]>;

/// The order in which a tensor's elements are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Row after row.
    RowMajor,
    /// In tiles.
    Tile {
        /// Rows in a tile.
        height: u32,
        /// Columns in a tile.
        width: u32,
    },
    /// The file does not record the layout.
    #[default]
    Unknown,
}

impl Layout {
    /// The usual tiles, of 32x32 elements.
    pub const TILE: Self = Self::Tile { height: 32, width: 32 };

    /// Converts the `tile_shape` field of a program file to a layout. 1x1 or less means row-major.
    pub fn from_tile_shape(height: i64, width: i64) -> Self {
        if height <= 1 && width <= 1 {
            return Self::RowMajor;
        }
        let clamp = |length: i64| length.clamp(0, u32::MAX.into()) as u32;
        Self::Tile { height: clamp(height), width: clamp(width) }
    }

    /// The `tile_shape` field to store in a program file for this layout. Row-major is 1x1.
    pub fn tile_shape(self) -> fb::Dim2d {
        match self {
            Self::Tile { height, width } => fb::Dim2d::new(height as i32, width as i32),
            Self::RowMajor | Self::Unknown => fb::Dim2d::new(1, 1),
        }
    }

    /// Whether the elements are stored in tiles.
    pub fn is_tiled(self) -> bool {
        matches!(self, Self::Tile { .. })
    }

    /// The layout's name as MLIR prints it: `tile` or `row_major`. An unknown layout gives `?`.
    pub fn name(self) -> &'static str {
        match self {
            Self::RowMajor => "row_major",
            Self::Tile { .. } => "tile",
            Self::Unknown => "?",
        }
    }

    /// Looks up a layout by its name in the schema's `TensorLayout` enum.
    pub fn from_schema_name(name: &str) -> Self {
        match name {
            "RowMajor" => Self::RowMajor,
            "Tile" => Self::TILE,
            _ => Self::Unknown,
        }
    }

    /// Combines this layout with the packing option `tile`. Returns `Some(tile)` for a tiled
    /// layout, and `None` for row-major. Row-major with a non-default tile is an error.
    pub fn with_tile(self, tile: Tile) -> Result<Option<Tile>> {
        if self.is_tiled() {
            Ok(Some(tile))
        } else if tile == Tile::default() {
            Ok(None)
        } else {
            Err(error!(Value, "a row-major tensor cannot have a custom tile"))
        }
    }

    /// Converts the layout to the kernels' `Tile` type, or to `None` for row-major. Fails if the
    /// layout is unknown or the tile's shape is unsupported.
    pub fn tile(self) -> Result<Option<Tile>> {
        match self {
            Self::RowMajor => Ok(None),
            Self::Tile { height, width } => {
                Tile::new(height as usize, width as usize, false).map(Some)
            }
            Self::Unknown => Err(error!(Value, "the tensor's layout is not known")),
        }
    }
}

impl From<Option<Tile>> for Layout {
    fn from(tile: Option<Tile>) -> Self {
        match tile {
            Some(tile) => Self::Tile { height: tile.height() as u32, width: tile.width() as u32 },
            None => Self::RowMajor,
        }
    }
}

impl From<Layout> for fb::TensorLayout {
    fn from(layout: Layout) -> Self {
        match layout {
            Layout::RowMajor => Self::RowMajor,
            Layout::Tile { .. } => Self::Tile,
            Layout::Unknown => Self::Invalid,
        }
    }
}

impl From<fb::TensorLayout> for Layout {
    fn from(layout: fb::TensorLayout) -> Self {
        match layout {
            fb::TensorLayout::RowMajor => Self::RowMajor,
            fb::TensorLayout::Tile => Self::TILE,
            _ => Self::Unknown,
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Layout {
    type Err = Error;

    /// Accepts `tile` and `row_major`, in any letter case.
    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "tile" => Ok(Self::TILE),
            "row_major" | "rowmajor" => Ok(Self::RowMajor),
            _ => Err(error!(
                Value,
                "expected the layout \"tile\" or \"row_major\", found {}",
                quoted(text)
            )),
        }
    }
}

/// The shape, type, layout and memory of a tensor on one device.
///
/// A descriptor is not validated, so it can also hold invalid values from a faulty file.
/// [`TensorSpec::from_desc`](crate::TensorSpec::from_desc) checks a descriptor as ttnn does.
/// Cloning allocates only if the tensor is sharded or has more than four axes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TensorDesc {
    /// The logical shape, without padding.
    pub shape: Shape,
    /// The type of the elements.
    pub dtype: DataType,
    /// Whether the elements are stored in tiles or row-major.
    pub layout: Layout,
    /// Where the tensor is stored: on the host, or in one of the device's memories.
    pub memory: Memory,
}

/// The number and size of a tensor's pages. A page is one tile, or one row of a row-major tensor,
/// and is the unit in which the tensor is spread over memory banks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pages {
    /// The number of pages.
    pub count: u64,
    /// The size of each page in bytes.
    pub bytes: u64,
}

impl TensorDesc {
    /// Creates a descriptor without validating the arguments.
    pub fn new(shape: &[i64], dtype: DataType, layout: Layout, memory: Memory) -> Self {
        Self { shape: Shape::from_slice(shape), dtype, layout, memory }
    }

    /// Describes a row-major array in the host's memory.
    pub fn of_array(shape: &[usize], dtype: DataType) -> Self {
        let shape = shape.iter().map(|&length| length as i64).collect();
        Self { shape, dtype, layout: Layout::RowMajor, memory: Memory::Host }
    }

    /// A copy with another shape.
    pub fn with_shape(&self, shape: &[i64]) -> Self {
        Self::new(shape, self.dtype, self.layout, self.memory.clone())
    }

    /// A copy with another type.
    pub fn with_dtype(&self, dtype: DataType) -> Self {
        Self { dtype, ..self.clone() }
    }

    /// A copy with another layout.
    pub fn with_layout(&self, layout: Layout) -> Self {
        Self { layout, ..self.clone() }
    }

    /// A copy with another memory location.
    pub fn with_memory(&self, memory: Memory) -> Self {
        Self::new(&self.shape, self.dtype, self.layout, memory)
    }

    /// The shape as `usize` lengths, or `None` if a length is negative.
    pub fn lengths(&self) -> Option<SmallVec<[usize; 4]>> {
        self.shape.iter().map(|&length| usize::try_from(length).ok()).collect()
    }

    /// The number of elements, or `None` if a length is negative or the product overflows.
    pub fn volume(&self) -> Option<u64> {
        product(&self.lengths()?)
    }

    /// The tensor's pages: its tiles or rows. `None` if the shape, type or layout is unknown or
    /// invalid, or if a size overflows.
    pub fn pages(&self) -> Option<Pages> {
        self.pages_of(&self.lengths()?)
    }

    /// The size in bytes, padded to whole tiles. `None` in the same cases as [`Self::pages`].
    pub fn padded_bytes(&self) -> Option<u64> {
        self.bytes_of(&self.lengths()?)
    }

    /// The largest number of bytes that the tensor occupies on any one core or DRAM bank.
    ///
    /// An interleaved tensor's pages are spread round-robin over `banks` banks. A sharded tensor
    /// ignores `banks` and uses the cores in its shard spec, each of which reserves whole shards.
    /// Padding for the allocator's alignment is not counted.
    pub fn bytes_on_fullest_core(&self, banks: u64) -> Option<u64> {
        let config = self.memory.config()?;
        match (config.memory_layout, &config.shard_spec, &config.nd_shard_spec) {
            (MemoryLayout::SingleBank, ..) => self.padded_bytes(),
            (MemoryLayout::Interleaved, _, None) => {
                let pages = self.pages()?;
                div_ceil(pages.count, banks)?.checked_mul(pages.bytes)
            }
            (_, Some(spec), _) => self.bytes_of(&spec.shape),
            (_, None, Some(spec)) => {
                let shards = div_ceil(self.shard_count(spec)?, core_count(&spec.grid) as u64)?;
                shards.checked_mul(self.bytes_of(&spec.shape)?)
            }
            (_, None, None) => None,
        }
    }

    fn shard_count(&self, spec: &NdShardSpec) -> Option<u64> {
        let mut shard_lengths = spec.shape.iter().rev();
        let mut count = 1_u64;
        for &length in self.lengths()?.iter().rev() {
            let shard_length = shard_lengths.next().copied().unwrap_or(1);
            count = count.checked_mul(div_ceil(length as u64, shard_length as u64)?)?;
        }
        Some(count)
    }

    /// The padded size in bytes that this tensor would have if its shape were `shape`.
    fn bytes_of(&self, shape: &[usize]) -> Option<u64> {
        let pages = self.pages_of(shape)?;
        pages.count.checked_mul(pages.bytes)
    }

    fn pages_of(&self, shape: &[usize]) -> Option<Pages> {
        let (batch, rows, columns) = match *shape {
            [] => (1, 1, 1),
            [columns] => (1, 1, columns as u64),
            [ref batch @ .., rows, columns] => (product(batch)?, rows as u64, columns as u64),
        };
        let format = self.dtype.format()?;
        match (self.layout.tile().ok()?, format) {
            (Some(tile), _) => {
                let down = rows.div_ceil(tile.height() as u64);
                let across = columns.div_ceil(tile.width() as u64);
                let count = batch.checked_mul(down)?.checked_mul(across)?;
                Some(Pages { count, bytes: tile.bytes(format) as u64 })
            }
            (None, Format::Plain(element)) => {
                let bytes = columns.checked_mul(element.size() as u64)?;
                Some(Pages { count: batch.checked_mul(rows)?, bytes })
            }
            (None, Format::Block(_)) => None,
        }
    }
}

fn product(lengths: &[usize]) -> Option<u64> {
    lengths.iter().try_fold(1_u64, |product, &length| product.checked_mul(length as u64))
}

fn div_ceil(dividend: u64, divisor: u64) -> Option<u64> {
    (divisor > 0).then(|| dividend.div_ceil(divisor))
}

impl fmt::Display for TensorDesc {
    /// Formats the type, shape, layout and memory, as in `bfloat16[4, 8] tile dram`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?} {} {}", self.dtype, self.shape, self.layout, self.memory.name())
    }
}

/// The most axes that a tensor or a mesh may have, as in NumPy 1.
pub const MAX_RANK: usize = 32;

/// How many elements a shape has, or `usize::MAX` if that overflows.
pub fn element_count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &length| count.saturating_mul(length))
}

/// Converts `axis` to an index below `rank`, or fails if it is out of range. A negative axis counts
/// from the end.
pub fn resolve_axis(axis: i64, rank: usize) -> Result<usize> {
    let from_start = if axis < 0 { axis + rank as i64 } else { axis };
    match usize::try_from(from_start) {
        Ok(resolved) if resolved < rank => Ok(resolved),
        _ => Err(error!(Value, "a tensor of rank {rank} has no axis or dimension {axis}")),
    }
}

#[cfg(test)]
mod tests {
    use super::super::memory::{BufferType, MemoryConfig, Orientation, ShardSpec, Strategy};
    use super::*;

    fn in_l1(shape: &[i64], config: MemoryConfig) -> TensorDesc {
        let config = MemoryConfig { buffer_type: BufferType::L1, ..config };
        TensorDesc::new(shape, DataType::BFloat16, Layout::TILE, Memory::Device(config))
    }

    #[test]
    fn tiles_pad_the_last_two_axes() {
        let desc = TensorDesc::new(&[3, 33, 5], DataType::BFloat8B, Layout::TILE, Memory::Host);
        assert_eq!(desc.to_string(), "bfloat8_b[3, 33, 5] tile host");
        assert_eq!(desc.padded_bytes(), Some(3 * 2 * 1088));
        assert_eq!(desc.with_shape(&[]).padded_bytes(), Some(1088));
        assert_eq!(desc.with_shape(&[-1, 32]).padded_bytes(), None);
        assert_eq!(desc.with_shape(&[i64::MAX; 3]).padded_bytes(), None);
        assert_eq!(TensorDesc::of_array(&[3, 5], DataType::Int16).padded_bytes(), Some(30));
    }

    #[test]
    fn the_fullest_core_holds_whole_pages_or_whole_shards() {
        let interleaved = in_l1(&[32, 320], MemoryConfig::default());
        assert_eq!(interleaved.bytes_on_fullest_core(4), Some(3 * 2048));

        let grid = vec![[0, 0, 1, 0]];
        let orientation = Orientation::RowMajor;
        let flat = MemoryConfig {
            memory_layout: MemoryLayout::HeightSharded,
            shard_spec: Some(ShardSpec { grid: grid.clone(), shape: [64, 32], orientation }),
            ..MemoryConfig::default()
        };
        assert_eq!(in_l1(&[96, 32], flat).bytes_on_fullest_core(64), Some(2 * 2048));

        let strategy = Strategy::RoundRobin1D;
        let nd = MemoryConfig {
            memory_layout: MemoryLayout::NdSharded,
            nd_shard_spec: Some(NdShardSpec { grid, shape: vec![32, 32], orientation, strategy }),
            ..MemoryConfig::default()
        };
        assert_eq!(in_l1(&[5, 32, 32], nd).bytes_on_fullest_core(64), Some(3 * 2048));
    }
}
