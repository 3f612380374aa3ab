//! Packs one tensor a band at a time, and measures what it loses while the band is in cache.

use ttflat_kernels::{self as kernels, Array, PackOptions};
use ttflat_support::Result;
use ttflat_tensor::count;

use crate::array::grid::{Grid, grow_to};
use crate::checkpoint::reader::{ArrayReader, one_thread};
use crate::tiles::file::{Tiling, decode};
use crate::tiles::loss::LossSums;

/// Reads `values`, which lie as `grid` says, and gives each run of packed bytes to `write` with
/// its position. `step` hears of the bytes that were read, and may stop the work.
pub(crate) fn encode(
    (values, grid): (&mut ArrayReader, &Grid),
    tiling: &Tiling,
    via_bfloat16: bool,
    mut step: impl FnMut(u64) -> Result<()>,
    mut write: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<LossSums> {
    let element = tiling.common_element(values.element);
    let options = PackOptions { via_bfloat16, execution: one_thread(), ..PackOptions::default() };
    let (mut sums, [mut staged, mut packed, mut decoded]) =
        (LossSums::default(), <[_; 3]>::default());
    for region in tiling.chunking.slabs(&grid.order) {
        step((count(&region.shape) * grid.cell) as u64)?;
        let slab = values.read(grid, &region)?;
        for (band, (origin, position)) in tiling.bands(&region) {
            let (source, geometry) =
                (slab.band(&band, element, &mut staged)?, tiling.geometry(&band)?);
            let tiles = grow_to(&mut packed, geometry.bytes());
            let array = Array::contiguous(&source, element, &band.shape)?;
            kernels::pack(&array, &geometry, options, tiles)?;
            let stored = decode(tiles, &geometry, (&band.shape, element), &mut decoded)?;
            sums.add(element, &source, stored);
            let cells = tiling.chunking.cells(&band, origin);
            for (offset, run) in tiling.grid.runs(&cells) {
                write(position + offset, &tiles[run])?;
            }
        }
    }
    Ok(sums)
}
