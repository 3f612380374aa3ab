//! Checks that a sharding fits a tensor.

use ttflat_support::{Result, error};

use crate::mesh::count as volume;
use crate::model::{
    CoreRange, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec, Strategy,
    core_count,
};

const MAX_RANGES: usize = 4096;

/// The sizes of a tensor that its sharding must fit.
pub(crate) struct Extents<'a> {
    pub padded_shape: &'a [usize],
    pub matrix: (usize, usize),
    /// The height and width of a tile; 1 and 1 for row-major.
    pub unit: (usize, usize),
}

fn grid_size(&[x0, y0, x1, y1]: &CoreRange) -> (usize, usize) {
    (x1 - x0 + 1, y1 - y0 + 1)
}

fn check_shards(grid: &[CoreRange], shape: &[usize], unit: (usize, usize)) -> Result<()> {
    if !(1..=MAX_RANGES).contains(&grid.len()) {
        return Err(error!(Value, "expected 1 to {MAX_RANGES} core ranges, found {}", grid.len()));
    }
    for (index, a) in grid.iter().enumerate() {
        if a[0] > a[2] || a[1] > a[3] || a[2].max(a[3]) > i32::MAX as usize {
            return Err(error!(
                Value,
                "expected a core range (x0, y0, x1, y1) that ends after it starts, found {a:?}"
            ));
        }
        let overlaps =
            |b: &&CoreRange| a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
        if let Some(b) = grid[..index].iter().find(overlaps) {
            return Err(error!(Value, "the core ranges {b:?} and {a:?} overlap"));
        }
    }
    if shape.is_empty() || shape.iter().any(|&length| length == 0 || length > u32::MAX as usize) {
        return Err(error!(
            Value,
            "expected a shard shape of positive 32-bit lengths, found {shape:?}"
        ));
    }
    let (height, width) = (shape.iter().nth_back(1).map_or(1, |&n| n), shape[shape.len() - 1]);
    if height % unit.0 != 0 || width % unit.1 != 0 {
        return Err(error!(
            Value,
            "the shard shape {shape:?} is not made of whole {}x{} tiles", unit.0, unit.1
        ));
    }
    Ok(())
}

impl MemoryConfig {
    /// Checks that there is a shard spec if, and only if, the layout is sharded.
    pub(crate) fn check_has_spec(&self) -> Result<()> {
        let layout = self.memory_layout.name();
        match (self.is_sharded(), &self.shard_spec, &self.nd_shard_spec) {
            (true, None, None) => {
                return Err(error!(Value, "the memory layout {layout} needs a shard spec"));
            }
            (false, Some(_), _) => {
                return Err(error!(Value, "the memory layout {layout} takes no shard spec"));
            }
            (true, Some(_), _) if self.memory_layout == MemoryLayout::NdSharded => {
                return Err(error!(
                    Value,
                    "the memory layout {layout} takes only an N-D shard spec"
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks the sharding as ttnn does, and derives whichever form of it is missing.
    pub(crate) fn fitted(mut self, tensor: &Extents) -> Result<Self> {
        if let Some(spec) = &self.nd_shard_spec
            && (self.created_with_nd_shard_spec || self.shard_spec.is_none())
        {
            check_shards(&spec.grid, &spec.shape, tensor.unit)?;
            if self.shard_spec.is_none() {
                let flat = spec.flattened(tensor);
                self.memory_layout = flat.as_ref().map_or(MemoryLayout::NdSharded, |flat| flat.0);
                (self.shard_spec, self.created_with_nd_shard_spec) =
                    (flat.map(|flat| flat.1), true);
            }
        } else if let Some(spec) = self.shard_spec.as_ref().filter(|_| self.is_sharded()) {
            check_shards(&spec.grid, &spec.shape, tensor.unit)?;
            spec.check_fit(self.memory_layout, tensor.matrix)?;
            let is_vector = tensor.padded_shape.len() == 1;
            if is_vector && spec.shape[0] != 1 {
                return Err(error!(
                    Value,
                    "a shard of a 1-D tensor must be 1 high, not {}", spec.shape[0]
                ));
            }
            let is_block = self.memory_layout == MemoryLayout::BlockSharded;
            self.nd_shard_spec = Some(NdShardSpec {
                grid: spec.grid.clone(),
                shape: spec.shape[usize::from(is_vector)..].to_vec(),
                orientation: spec.orientation,
                strategy: if is_block { Strategy::Grid2D } else { Strategy::RoundRobin1D },
            });
        }
        Ok(self)
    }
}

impl ShardSpec {
    /// How many shards there are along the grid's x, then its y.
    fn counts(&self, (height, width): (usize, usize)) -> (usize, usize) {
        let (down, across) = (height.div_ceil(self.shape[0]), width.div_ceil(self.shape[1]));
        if self.orientation == Orientation::RowMajor { (across, down) } else { (down, across) }
    }

    fn check_fit(&self, layout: MemoryLayout, (height, width): (usize, usize)) -> Result<()> {
        let ((x, y), cores) = (self.counts((height, width)), core_count(&self.grid));
        let problem = match (layout, &self.grid[..]) {
            (MemoryLayout::HeightSharded, _) if self.shape[1] != width => {
                format!("height sharding needs shards as wide as the padded tensor, {width}")
            }
            (MemoryLayout::WidthSharded, _) if self.shape[0] != height => {
                format!("width sharding needs shards as high as the padded tensor, {height}")
            }
            (MemoryLayout::BlockSharded, [range])
                if x > grid_size(range).0 || y > grid_size(range).1 =>
            {
                let (grid_x, grid_y) = grid_size(range);
                format!(
                    "this needs {x} cores along x and {y} along y, and the grid has {grid_x} and {grid_y}"
                )
            }
            (MemoryLayout::BlockSharded, [_, _, ..]) => {
                "block sharding needs one core range".to_owned()
            }
            _ if x * y > cores => format!("{} shards outnumber the {cores} cores", x * y),
            _ => return Ok(()),
        };
        Err(error!(Value, "shards of {}x{} do not fit: {problem}", self.shape[0], self.shape[1]))
    }
}

impl NdShardSpec {
    /// The 2-D sharding that puts the same pages on the same cores, if there is one.
    fn flattened(&self, tensor: &Extents) -> Option<(MemoryLayout, ShardSpec)> {
        let (&width, shard_rows) = self.shape.split_last()?;
        let missing = vec![1; self.shape.len().saturating_sub(tensor.padded_shape.len())];
        let padded_shape = [&missing, tensor.padded_shape].concat();
        let (&tensor_width, tensor_rows) = padded_shape.split_last()?;
        // From the inside out, a shard takes whole axes, then part of one, then nothing more.
        let pairs = || shard_rows.iter().rev().zip(tensor_rows.iter().rev());
        if let Some(cut) = pairs().position(|(shard, whole)| shard != whole) {
            let (shard, whole) = pairs().nth(cut)?;
            let (outer_shard, outer_tensor) = (
                &shard_rows[..shard_rows.len() - 1 - cut],
                &tensor_rows[..tensor_rows.len() - 1 - cut],
            );
            let tiles_evenly =
                outer_shard.is_empty() || whole % shard == 0 || volume(outer_tensor) == 1;
            if volume(outer_shard) != 1 || !tiles_evenly {
                return None;
            }
        }
        let shape = [volume(shard_rows), width];
        let spec = ShardSpec { grid: self.grid.clone(), shape, orientation: self.orientation };
        let (x, y) = spec.counts(tensor.matrix);
        let layout = match (self.strategy, &self.grid[..]) {
            _ if x * y > core_count(&self.grid) || shape[0] > u32::MAX as usize => return None,
            (Strategy::RoundRobin1D, _) if shape[0] == volume(tensor_rows) => {
                MemoryLayout::WidthSharded
            }
            (Strategy::RoundRobin1D, _) if width == tensor_width => MemoryLayout::HeightSharded,
            (Strategy::RoundRobin1D, [range])
                if x == grid_size(range).0 && y <= grid_size(range).1 =>
            {
                MemoryLayout::BlockSharded
            }
            (Strategy::Grid2D, [range]) if x <= grid_size(range).0 && y <= grid_size(range).1 => {
                MemoryLayout::BlockSharded
            }
            _ => return None,
        };
        Some((layout, spec))
    }
}
