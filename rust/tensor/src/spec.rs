//! `TensorSpec`, which describes every shard of a tensor, and ttnn's rules for validating the
//! sharding in a memory config.

use ttflat_kernels::{Format, Geometry, Tile};
use ttflat_support::{Result, error};

use crate::model::{
    CoreRange, MAX_RANK, Memory, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, PackedType,
    ShardSpec, Strategy, TensorDesc, core_count, element_count,
};

/// The description of one device's shard, like ttnn's `TensorSpec`. It is a [`TensorDesc`] that has
/// been checked, plus the alignment and the geometry that packing needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorSpec {
    shape: Vec<usize>,
    dtype: PackedType,
    tile: Option<Tile>,
    alignment: Vec<usize>,
    memory_config: MemoryConfig,
    geometry: Geometry,
}

impl TensorSpec {
    /// Creates a spec, and checks that the arguments are consistent. If `tile` is `None`, the
    /// layout is row-major. As in ttnn, `alignment` is rounded up to what the layout needs.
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
            memory_config = memory_config.fit_to(&TensorSizes {
                padded_shape: &padded_shape(shape, &alignment),
                matrix: geometry.matrix(),
                tile: tile_shape,
            })?;
        }
        Ok(Self { shape: shape.to_vec(), dtype, tile, alignment, memory_config, geometry })
    }

    /// Creates a spec from a descriptor, with the checks that ttnn makes when it creates a tensor.
    pub fn from_desc(desc: &TensorDesc) -> Result<Self> {
        let Some(shape) = desc.lengths() else {
            return Err(error!(Value, "expected no negative length, found {:?}", desc.shape));
        };
        let config = desc.memory.config().cloned().unwrap_or_default();
        config.check_has_spec()?;
        Self::new(&shape, desc.dtype.try_into()?, desc.layout.tile()?, &[], config)
    }

    /// Describes one shard as a tensor in device memory.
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

    /// The tile's shape, or `None` for the row-major layout.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// The multiples that a shard is padded to, matched to its last axes. The last number pads the
    /// columns. Each earlier number pads a count of rows: the rows spanned by that number's axis
    /// together with all later axes.
    pub fn alignment(&self) -> &[usize] {
        &self.alignment
    }

    /// Which of a chip's memories holds a shard, and how the shard is spread over banks or cores.
    pub fn memory_config(&self) -> &MemoryConfig {
        &self.memory_config
    }

    /// Where a shard's elements go in its packed bytes.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }
}

/// Rounds the last values of `alignment` up to multiples of the matching values in `multiples`. If
/// `alignment` is the shorter list, it is first extended with leading 1s.
fn round_up(alignment: &[usize], multiples: &[usize]) -> Vec<usize> {
    // Capping each value here keeps the rounding from overflowing. [`TensorSpec::new`] still
    // refuses a capped value as too large.
    const TOO_LARGE: usize = 1 << 32;
    let mut rounded = vec![1; multiples.len().saturating_sub(alignment.len())];
    rounded.extend(alignment.iter().map(|&entry| entry.min(TOO_LARGE)));
    for (entry, &multiple) in rounded.iter_mut().rev().zip(multiples.iter().rev()) {
        *entry = entry.next_multiple_of(multiple.min(TOO_LARGE));
    }
    rounded
}

/// The shape including padding. If `alignment` has more axes than `shape`, leading axes of length 1
/// are added first.
fn padded_shape(shape: &[usize], alignment: &[usize]) -> Vec<usize> {
    let mut padded = vec![1; alignment.len().saturating_sub(shape.len())];
    padded.extend(shape);
    let mut inner_rows = 1_usize;
    for (back, (length, &multiple)) in
        padded.iter_mut().rev().zip(alignment.iter().rev()).enumerate()
    {
        // For a batch axis, the alignment is a number of rows. Divide by the rows in one step along
        // the axis to get the multiple for the axis's length.
        *length = length.next_multiple_of((multiple / inner_rows.max(1)).max(1));
        inner_rows = if back == 0 { 1 } else { inner_rows.saturating_mul(*length) };
    }
    padded
}

/// The maximum number of core ranges in a grid. The limit is far above any chip's core count, and
/// keeps the quadratic search for overlaps short.
const MAX_RANGES: usize = 4096;

/// The sizes of a tensor that a memory config's sharding is checked against.
struct TensorSizes<'a> {
    padded_shape: &'a [usize],
    /// The height and width of the padded matrix.
    matrix: (usize, usize),
    /// The height and width of a tile; 1 and 1 for row-major.
    tile: (usize, usize),
}

/// How many cores a range has along x and along y.
fn grid_size(&[x0, y0, x1, y1]: &CoreRange) -> (usize, usize) {
    (x1 - x0 + 1, y1 - y0 + 1)
}

fn check_grid(grid: &[CoreRange]) -> Result<()> {
    if !(1..=MAX_RANGES).contains(&grid.len()) {
        return Err(error!(Value, "expected 1 to {MAX_RANGES} core ranges, found {}", grid.len()));
    }
    for (index, range) in grid.iter().enumerate() {
        let [x0, y0, x1, y1] = *range;
        if x0 > x1 || y0 > y1 || x1.max(y1) > i32::MAX as usize {
            return Err(error!(
                Value,
                "expected a core range (x0, y0, x1, y1) that ends after it starts, found {range:?}"
            ));
        }
        for earlier in &grid[..index] {
            let [left, top, right, bottom] = *earlier;
            if x0 <= right && left <= x1 && y0 <= bottom && top <= y1 {
                return Err(error!(Value, "the core ranges {earlier:?} and {range:?} overlap"));
            }
        }
    }
    Ok(())
}

fn check_shard_shape(shape: &[usize], (tile_height, tile_width): (usize, usize)) -> Result<()> {
    if shape.is_empty() || shape.iter().any(|&length| length == 0 || length > u32::MAX as usize) {
        return Err(error!(
            Value,
            "expected a shard shape of positive 32-bit lengths, found {shape:?}"
        ));
    }
    let height = shape.iter().nth_back(1).copied().unwrap_or(1);
    let width = shape[shape.len() - 1];
    if !height.is_multiple_of(tile_height) || !width.is_multiple_of(tile_width) {
        return Err(error!(
            Value,
            "the shard shape {shape:?} is not made of whole {tile_height}x{tile_width} tiles"
        ));
    }
    Ok(())
}

impl MemoryConfig {
    /// Checks that the config has the kind of shard spec that its memory layout takes.
    pub(crate) fn check_has_spec(&self) -> Result<()> {
        let layout = self.memory_layout;
        let problem = match (self.is_sharded(), &self.shard_spec, &self.nd_shard_spec) {
            (true, None, None) => "needs a shard spec",
            (false, Some(_), _) => "takes no shard spec",
            (true, Some(_), _) if layout == MemoryLayout::NdSharded => {
                "takes only an N-D shard spec"
            }
            _ => return Ok(()),
        };
        Err(error!(Value, "the memory layout {layout} {problem}"))
    }

    /// Checks the sharding against a tensor as ttnn does, and derives the 2-D spec from the N-D
    /// spec or the other way round.
    fn fit_to(mut self, tensor: &TensorSizes) -> Result<Self> {
        if let Some(spec) = &self.nd_shard_spec
            && (self.created_with_nd_shard_spec || self.shard_spec.is_none())
        {
            check_grid(&spec.grid)?;
            check_shard_shape(&spec.shape, tensor.tile)?;
            if self.shard_spec.is_none() {
                self.created_with_nd_shard_spec = true;
                self.memory_layout = MemoryLayout::NdSharded;
                if let Some((layout, flat)) = spec.to_2d(tensor) {
                    self.memory_layout = layout;
                    self.shard_spec = Some(flat);
                }
            }
        } else if let Some(spec) = &self.shard_spec
            && self.is_sharded()
        {
            check_grid(&spec.grid)?;
            check_shard_shape(&spec.shape, tensor.tile)?;
            spec.check_fit(self.memory_layout, tensor.matrix)?;
            self.nd_shard_spec = Some(spec.to_nd(self.memory_layout, tensor)?);
        }
        Ok(self)
    }
}

impl ShardSpec {
    /// Counts the shards that cover a matrix of this size. Returns the counts along the core grid's
    /// x axis and y axis.
    fn counts(&self, (height, width): (usize, usize)) -> (usize, usize) {
        let down = height.div_ceil(self.shape[0]);
        let across = width.div_ceil(self.shape[1]);
        if self.orientation == Orientation::RowMajor { (across, down) } else { (down, across) }
    }

    fn check_fit(&self, layout: MemoryLayout, (height, width): (usize, usize)) -> Result<()> {
        let [shard_height, shard_width] = self.shape;
        let (x, y) = self.counts((height, width));
        let cores = core_count(&self.grid);
        let (grid_x, grid_y) = grid_size(&self.grid[0]);
        let problem = match layout {
            MemoryLayout::HeightSharded if shard_width != width => {
                format!("height sharding needs shards as wide as the padded tensor, {width}")
            }
            MemoryLayout::WidthSharded if shard_height != height => {
                format!("width sharding needs shards as high as the padded tensor, {height}")
            }
            MemoryLayout::BlockSharded if self.grid.len() > 1 => {
                "block sharding needs one core range".to_owned()
            }
            MemoryLayout::BlockSharded if x > grid_x || y > grid_y => format!(
                "this needs {x} cores along x and {y} along y, and the grid has {grid_x} and {grid_y}"
            ),
            _ if x * y > cores => format!("{} shards outnumber the {cores} cores", x * y),
            _ => return Ok(()),
        };
        Err(error!(Value, "shards of {shard_height}x{shard_width} do not fit: {problem}"))
    }

    /// The N-D sharding that puts the same pages on the same cores.
    fn to_nd(&self, layout: MemoryLayout, tensor: &TensorSizes) -> Result<NdShardSpec> {
        let shape = match self.shape {
            _ if tensor.padded_shape.len() != 1 => self.shape.to_vec(),
            [1, width] => vec![width],
            [height, _] => {
                return Err(error!(Value, "a shard of a 1-D tensor must be 1 high, not {height}"));
            }
        };
        let strategy = match layout {
            MemoryLayout::BlockSharded => Strategy::Grid2D,
            _ => Strategy::RoundRobin1D,
        };
        Ok(NdShardSpec { grid: self.grid.clone(), shape, orientation: self.orientation, strategy })
    }
}

/// Whether each shard is a run of consecutive rows, and all runs have the same length. `shard` and
/// `tensor` are the two shapes, each without its last axis. `tensor` has at least as many axes as
/// `shard`.
///
/// Going from the innermost axis outward, such a shard covers whole axes, then a part of one axis,
/// and has length 1 along the rest.
fn has_adjacent_rows(shard: &[usize], tensor: &[usize]) -> bool {
    let (Some((&shard_length, outer_shard)), Some((&length, outer_tensor))) =
        (shard.split_last(), tensor.split_last())
    else {
        return true;
    };
    if shard_length == length {
        return has_adjacent_rows(outer_shard, outer_tensor);
    }
    let divides_evenly = outer_shard.is_empty()
        || length.is_multiple_of(shard_length)
        || element_count(outer_tensor) == 1;
    element_count(outer_shard) == 1 && divides_evenly
}

impl NdShardSpec {
    /// The 2-D sharding that puts the same pages on the same cores, if there is one.
    fn to_2d(&self, tensor: &TensorSizes) -> Option<(MemoryLayout, ShardSpec)> {
        let (&shard_width, shard_rows) = self.shape.split_last()?;
        let mut padded_shape = vec![1; self.shape.len().saturating_sub(tensor.padded_shape.len())];
        padded_shape.extend(tensor.padded_shape);
        let (&tensor_width, tensor_rows) = padded_shape.split_last()?;
        if !has_adjacent_rows(shard_rows, tensor_rows) {
            return None;
        }
        let shard_height = element_count(shard_rows);
        let spec = ShardSpec {
            grid: self.grid.clone(),
            shape: [shard_height, shard_width],
            orientation: self.orientation,
        };
        let (x, y) = spec.counts(tensor.matrix);
        if x * y > core_count(&self.grid) || shard_height > u32::MAX as usize {
            return None;
        }
        let (grid_x, grid_y) = grid_size(&self.grid[0]);
        let fits_one_range = self.grid.len() == 1 && x <= grid_x && y <= grid_y;
        let layout = match self.strategy {
            Strategy::RoundRobin1D if shard_height == element_count(tensor_rows) => {
                MemoryLayout::WidthSharded
            }
            Strategy::RoundRobin1D if shard_width == tensor_width => MemoryLayout::HeightSharded,
            Strategy::RoundRobin1D if fits_one_range && x == grid_x => MemoryLayout::BlockSharded,
            Strategy::Grid2D if fits_one_range => MemoryLayout::BlockSharded,
            _ => return None,
        };
        Some((layout, spec))
    }
}
