//! Whether the shards of a tensor lie on a machine's chips.

use ttflat_flat::read::Table;
use ttflat_support::Result;
use ttflat_tensor::model::{BufferType, MemoryConfig};

use super::violation::{Checked, violation};

/// The most cores and DRAM banks that any chip has along y and x, where the descriptor says.
#[derive(Debug, Default)]
pub(crate) struct Grids {
    cores: Option<(i64, i64)>,
    banks: Option<(i64, i64)>,
}

fn grow(largest: &mut Option<(i64, i64)>, size: Option<(i64, i64)>) {
    if let Some((y, x)) = size.filter(|&(y, x)| y > 0 && x > 0) {
        let (height, width) = largest.unwrap_or_default();
        *largest = Some((height.max(y), width.max(x)));
    }
}

impl Grids {
    /// `root` is that of any file with a system descriptor.
    pub fn of(root: &Table<'_>) -> Result<Self> {
        let mut grids = Self::default();
        let Some(system) = root.child(&["system_desc"])? else { return Ok(grids) };
        for chip in system.tables("chip_descs")? {
            grow(&mut grids.cores, chip.field("grid_size")?.y_x());
            grow(&mut grids.banks, chip.field("dram_grid_size")?.y_x());
        }
        Ok(grids)
    }

    pub fn hold(&self, config: &MemoryConfig) -> Checked {
        let (grid, what) = match config.buffer_type {
            BufferType::Dram => (self.banks, "DRAM banks"),
            _ => (self.cores, "cores"),
        };
        let Some((height, width)) = grid else { return Ok(()) };
        let flat = config.shard_spec.iter().flat_map(|spec| &spec.grid);
        let nested = config.nd_shard_spec.iter().flat_map(|spec| &spec.grid);
        for &[x0, y0, x1, y1] in flat.chain(nested) {
            for (y, x) in [(y0 as i64, x0 as i64), (y1 as i64, x1 as i64)] {
                if !(0..height).contains(&y) || !(0..width).contains(&x) {
                    return Err(violation!(
                        "shard-grid",
                        "a shard is at y={y}, x={x}, but the chip has {height}x{width} {what}"
                    ));
                }
            }
        }
        Ok(())
    }
}
