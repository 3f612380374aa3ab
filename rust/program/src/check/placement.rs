//! Whether a tensor can go where its descriptor says.

use ttflat_flat::read::{Table, Value};
use ttflat_support::Result;

use super::Problems;

/// The most cores and DRAM banks that any chip has along y and x, where the file says.
pub(super) struct Grids {
    cores: Option<(i64, i64)>,
    banks: Option<(i64, i64)>,
}

impl Grids {
    pub fn of(root: &Table<'_>) -> Result<Self> {
        let chips = root
            .child(&["system_desc"])?
            .map_or(Ok(Vec::new()), |system| system.tables("chip_descs"))?;
        let largest = |field| {
            let sizes = chips
                .iter()
                .map(|chip| Ok(chip.field(field)?.y_x()))
                .collect::<Result<Vec<_>>>()?;
            let sizes = sizes.into_iter().flatten().filter(|&(y, x)| y > 0 && x > 0);
            Result::<_>::Ok(sizes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))))
        };
        Ok(Self { cores: largest("grid_size")?, banks: largest("dram_grid_size")? })
    }
}

fn lacks(table: &Table<'_>, field: &str) -> Result<bool> {
    Ok(table.def().field(field).is_some() && table.child(&[field])?.is_none())
}

/// `name` is the short name of `table`.
pub(super) fn check(
    table: &Table<'_>,
    name: &str,
    grids: &Grids,
    problems: &mut Problems,
) -> Result<()> {
    let specs = match name {
        "TensorRef" => {
            if let Some(memory) = table.child(&["desc", "layout", "memory_desc"])?
                && memory.text("storage_type")? == Some("Device")
                && lacks(&memory, "memory_config")?
            {
                let id = table.int("global_id")?.unwrap_or(0);
                problems.push((
                    "missing-memory-config",
                    format!("tensor %{id} is on the device, but has no memory_config"),
                ));
            }
            return Ok(());
        }
        "EmptyOp" if table.child(&["device"])?.is_some() && lacks(table, "memcfg")? => {
            problems.push(("missing-memory-config", "it has a device, but no memcfg".to_owned()));
            return Ok(());
        }
        "MemoryConfig" => [table.child(&["shard_spec"])?, table.child(&["nd_shard_spec"])?],
        "MetalBuffer" => {
            [table.child(&["buffer_config", "shard_spec_buffer", "shard_spec"])?, None]
        }
        _ => return Ok(()),
    };
    let (grid, what) = if table.text("buffer_type")? == Some("DRAM") {
        (grids.banks, "DRAM banks")
    } else {
        (grids.cores, "cores")
    };
    let Some((height, width)) = grid else { return Ok(()) };
    for spec in specs.iter().flatten() {
        let is_outside =
            |&(y, x): &(i64, i64)| !(0..height).contains(&y) || !(0..width).contains(&x);
        if let Some((y, x)) = corners(spec)?.into_iter().find(is_outside) {
            let message =
                format!("a shard is at y={y}, x={x}, but the chip has {height}x{width} {what}");
            problems.push(("shard-grid", message));
        }
    }
    Ok(())
}

/// The first and last core of each range of a shard spec, as (y, x).
fn corners(spec: &Table<'_>) -> Result<Vec<(i64, i64)>> {
    let of_range =
        |range: Value<'_>| match range.member("loc").y_x().zip(range.member("size").y_x()) {
            Some(((y, x), (height, width))) => {
                (height > 0 && width > 0).then_some([(y, x), (y + height - 1, x + width - 1)])
            }
            None => Some([range.member("start_coord").y_x()?, range.member("end_coord").y_x()?]),
        };
    let ranges = match spec.child(&["core_range_set"])? {
        Some(set) => set.elements("core_ranges", of_range)?,
        None => {
            [spec.elements("core_range_set", of_range)?, spec.elements("grid", of_range)?].concat()
        }
    };
    Ok(ranges.concat())
}
