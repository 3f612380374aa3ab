//! The rules for tensors. They check that a descriptor is valid, that the runtime supports it, that
//! an operation accepts it as an operand, and that its shards are on cores or banks that exist.

use ttflat_flat::read::Table;
use ttflat_support::Result;
use ttflat_tensor::model::DataType::{
    self, BFloat4B, BFloat8B, BFloat16, Float32, Int32, UInt8, UInt16, UInt32,
};
use ttflat_tensor::model::{BufferType, Layout, Memory, MemoryConfig, MemoryLayout, TensorDesc};
use ttflat_tensor::{MAX_RANK, TensorSpec};

use super::violation::{Checked, violation};
use crate::model::ops::{Domain, OperandConstraints, RUNTIME_TYPES};
use crate::model::y_x;

/// Checks that a tensor with this descriptor can exist at all.
pub(crate) fn well_formed(desc: &TensorDesc) -> Checked {
    if desc.dtype.is_block_float() && desc.layout == Layout::RowMajor {
        return Err(violation!(Layout, "{} needs the tile layout", desc.dtype));
    }
    let is_length = |length: &i64| (0..=i32::MAX.into()).contains(length);
    if desc.shape.len() > MAX_RANK || !desc.shape.iter().all(is_length) {
        return Err(violation!(
            Shape,
            "expected a shape of at most {MAX_RANK} lengths from 0 to 2^31 - 1, found {:?}",
            desc.shape
        ));
    }
    let Some(config) = desc.memory.config() else { return Ok(()) };
    if *config == MemoryConfig::interleaved(config.buffer_type) {
        return Ok(());
    }
    // Whether the shards fit the tensor does not depend on the data type. Substitute bfloat16,
    // because `TensorSpec` cannot describe the types that ttnn lacks.
    match TensorSpec::from_desc(&desc.with_dtype(DataType::BFloat16)) {
        Ok(_) => Ok(()),
        Err(error) => Err(violation!(ShardSpec, "{}", error.message())),
    }
}

/// Checks that the TTNN runtime supports the data type `dtype`.
pub(crate) fn supported_type(dtype: DataType) -> Checked {
    // Accept a type that exists only in a schema from outside the catalog, because ttflat knows
    // nothing about it.
    if RUNTIME_TYPES.contains(&dtype) || dtype.format().is_none() {
        return Ok(());
    }
    Err(violation!(Type, "the runtime has no tensors of {dtype}"))
}

/// Checks that the TTNN runtime takes this memory config.
pub(crate) fn supported_config(config: &MemoryConfig) -> Checked {
    if !matches!(config.buffer_type, BufferType::Dram | BufferType::L1) {
        let found = config.buffer_type;
        return Err(violation!(MemoryConfig, "the runtime needs dram or l1, found {found}"));
    }
    let has_spec = config.shard_spec.is_some() || config.nd_shard_spec.is_some();
    match (config.memory_layout, has_spec) {
        (MemoryLayout::NdSharded, _) => {
            Err(violation!(MemoryConfig, "the runtime refuses nd_sharded tensors"))
        }
        (layout, false) if config.is_sharded() => {
            Err(violation!(MemoryConfig, "a {layout} memory config needs a shard spec"))
        }
        (layout, true) if !config.is_sharded() => {
            Err(violation!(MemoryConfig, "an {layout} memory config takes no shard spec"))
        }
        _ => Ok(()),
    }
}

/// Checks that the TTNN runtime can make a tensor with this descriptor.
pub(crate) fn supported(desc: &TensorDesc) -> Checked {
    supported_type(desc.dtype)?;
    if let Layout::Tile { height, width } = desc.layout
        && desc.layout != Layout::TILE
    {
        return Err(violation!(Layout, "the runtime needs 32x32 tiles, found {height}x{width}"));
    }
    match &desc.memory {
        Memory::Device(config) => supported_config(config),
        _ => Ok(()),
    }
}

impl OperandConstraints {
    /// Checks that the operation `name` is defined for the type of `operand`, and that `operand` is
    /// on the device. No cast can mend either fault.
    pub fn check_domain(&self, name: &str, operand: &TensorDesc) -> Checked {
        let name = name.strip_prefix("ttnn.").unwrap_or(name);
        match self.domain {
            Domain::Floats if operand.dtype.is_integer() => {
                Err(violation!(Type, "{name} needs floats, found {operand}"))
            }
            Domain::Integers if operand.dtype.is_float() => {
                Err(violation!(Type, "{name} needs integers, found {operand}"))
            }
            _ if operand.memory == Memory::Host => {
                Err(violation!(Placement, "{name} needs tensors on the device, found {operand}"))
            }
            _ => Ok(()),
        }
    }

    /// Checks that the device can run the operation `name` on these operands as they are.
    pub fn check_operands(&self, name: &str, operands: &[&TensorDesc]) -> Checked {
        for operand in operands {
            self.check_domain(name, operand)?;
            // A type that the runtime lacks altogether is skipped here, because [`supported`]
            // reports it once for the tensor.
            if !self.types.contains(&operand.dtype) && RUNTIME_TYPES.contains(&operand.dtype) {
                let types: Vec<_> = self.types.iter().map(|dtype| dtype.name()).collect();
                let types = types.join(", ");
                let text = format!("{name} takes only {types}, found {operand}");
                return Err(violation!(Type, "{text}, so it needs a typecast"));
            }
            if self.needs_tiles && operand.layout == Layout::RowMajor {
                return Err(violation!(Layout, "{name} needs tiles, found {operand}"));
            }
            let first = operands[0].dtype;
            if !self.can_mix(first, operand.dtype) {
                let other = operand.dtype;
                return Err(violation!(Type, "{name} cannot mix {first} and {other}"));
            }
        }
        Ok(())
    }

    pub fn can_mix(&self, a: DataType, b: DataType) -> bool {
        let is_unknown = a.format().is_none() || b.format().is_none();
        a == b || is_unknown || (self.mixes_floats && a.is_float() && b.is_float())
    }

    /// The data type in which the operation should compute on values of `dtype`. This is `dtype`
    /// itself if the device accepts it, and otherwise a wider type that holds all the same values.
    /// If the device accepts neither, this returns `dtype`, and [`Self::check_operands`] then
    /// fails.
    pub fn working_type(&self, dtype: DataType) -> DataType {
        if self.types.contains(&dtype) {
            return dtype;
        }
        let wider = match dtype {
            BFloat8B | BFloat4B => BFloat16,
            UInt8 | UInt16 => Int32,
            _ => dtype,
        };
        if self.types.contains(&wider) { wider } else { dtype }
    }
}

/// The narrowest type that holds the values of both `a` and `b`. Returns `None` for a float with an
/// integer, and for int32 with uint32.
pub(crate) fn common_type(a: DataType, b: DataType) -> Option<DataType> {
    if a.is_float() != b.is_float() || matches!((a, b), (Int32, UInt32) | (UInt32, Int32)) {
        return None;
    }
    if !RUNTIME_TYPES.contains(&a) || !RUNTIME_TYPES.contains(&b) {
        return Some(a);
    }
    let widest_first = [Float32, BFloat16, BFloat8B, Int32, UInt32, UInt16];
    widest_first.into_iter().find(|&dtype| dtype == a || dtype == b).or(Some(a))
}

/// The (height, width) of the grid of cores and of the grid of DRAM banks. Each is the maximum over
/// all chips of the machine, or `None` if the system descriptor does not give it.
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
    /// Reads the grids from the system descriptor in a file's `root`.
    pub fn of(root: &Table<'_>) -> Result<Self> {
        let mut grids = Self::default();
        let Some(system) = root.child(&["system_desc"])? else { return Ok(grids) };
        for chip in system.tables("chip_descs")? {
            grow(&mut grids.cores, y_x(chip.field("grid_size")?));
            grow(&mut grids.banks, y_x(chip.field("dram_grid_size")?));
        }
        Ok(grids)
    }

    /// Checks that every shard of `config` is on a core or DRAM bank that the machine has.
    pub fn check_fits(&self, config: &MemoryConfig) -> Checked {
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
                        ShardGrid,
                        "a shard is at y={y}, x={x}, but the chip has {height}x{width} {what}"
                    ));
                }
            }
        }
        Ok(())
    }
}
