//! Reads the descriptor of a tensor or buffer from its tables, in any revision.

use std::fmt;

use serde::Serialize;
use ttflat_flat::read::{Table, Value};
use ttflat_support::Result;
use ttflat_tensor::model::{
    BufferType, CoreRange, DataType, Layout, Memory, MemoryConfig, MemoryLayout, NdShardSpec,
    Orientation, ShardSpec, Strategy, TensorDesc,
};

/// Reads the fields `y` and `x` of a `Dim2d` or `CoreCoord` struct.
pub(crate) fn y_x(value: Value<'_>) -> Option<(i64, i64)> {
    value.member("y").int().zip(value.member("x").int())
}

/// The name of the enum member in `field`. The name is `'static` because it is stored in the
/// schema, not in the file.
pub(crate) fn member_name(table: &Table<'_>, field: &str) -> Result<Option<&'static str>> {
    Ok(match table.field(field)? {
        Value::Enum(def, index) => Some(def.members[index].0),
        _ => None,
    })
}

/// Reads the descriptor of the tensor or buffer that a `TensorRef` or `BufferRef` refers to.
pub fn read_descriptor(reference: &Table<'_>) -> Result<TensorDesc> {
    let Some(desc) = reference.child(&["desc"])? else { return Ok(TensorDesc::default()) };
    // A tensor's descriptor keeps its type and memory in a nested `MemoryDesc`. A buffer's
    // descriptor has those fields itself.
    let storage = desc.child(&["layout", "memory_desc"])?.unwrap_or(desc);
    let dtype = member_name(&storage, "data_type")?.map(DataType::from_schema_name);
    let tile = y_x(storage.field("tile_shape")?).or(y_x(storage.field("element_shape")?));
    let layout = tile.map(|(height, width)| Layout::from_tile_shape(height, width));
    let layout = layout.unwrap_or_default();
    let memory = read_memory(&desc, &storage, layout)?;
    let mut shape = desc.ints("shape")?;
    if memory.is_device() && desc.def().short_name() == "BufferDesc" {
        shape = shape_in_elements(shape, layout);
    }
    Ok(TensorDesc::new(&shape, dtype.unwrap_or_default(), layout, memory))
}

/// Converts the shape of a TTMetal device buffer, which is its grid followed by the shape of one
/// shard, in tiles.
fn shape_in_elements(mut shape: Vec<i64>, layout: Layout) -> Vec<i64> {
    if shape.len() >= 4 && shape.len().is_multiple_of(2) {
        let shard = shape.split_off(shape.len() / 2);
        shape.iter_mut().zip(shard).for_each(|(cores, own)| *cores = cores.saturating_mul(own));
    }
    let tile = layout.tile_shape();
    for (length, unit) in shape.iter_mut().rev().zip([tile.x(), tile.y()]) {
        *length = length.saturating_mul(unit.into());
    }
    shape
}

fn read_memory(desc: &Table<'_>, storage: &Table<'_>, layout: Layout) -> Result<Memory> {
    let place = storage.text("storage_type")?;
    let place = place.or(storage.text("memory_space")?).or(storage.text("buffer_detail_type")?);
    let config = match place {
        None => return Ok(Memory::Unknown),
        Some("Device" | "MultiDevice") => match storage.child(&["memory_config"])? {
            Some(config) => read_memory_config(&config)?,
            None => None,
        },
        Some("MetalBuffer") => match storage.child(&["buffer_detail"])? {
            Some(buffer) => metal_config(&buffer, buffer_type_of(&buffer)?)?,
            None => None,
        },
        Some("DeviceDRAM") => early_config(desc, storage, layout, BufferType::Dram)?,
        Some("DeviceL1") => early_config(desc, storage, layout, BufferType::L1)?,
        Some(_) => return Ok(Memory::Host),
    };
    Ok(config.map_or(Memory::DeviceWithoutConfig, Memory::Device))
}

fn buffer_type_of(table: &Table<'_>) -> Result<Option<BufferType>> {
    Ok(table.text("buffer_type")?.and_then(BufferType::from_schema_name))
}

/// Reads a `MemoryConfig` table. Returns `None` if ttflat does not know the config's buffer type.
pub fn read_memory_config(table: &Table<'_>) -> Result<Option<MemoryConfig>> {
    let Some(buffer_type) = buffer_type_of(table)? else { return Ok(None) };
    let mut config = MemoryConfig::interleaved(buffer_type);
    let memory_layout = table.text("tensor_memory_layout")?;
    config.memory_layout =
        memory_layout.and_then(MemoryLayout::from_schema_name).unwrap_or_default();
    if let Some(spec) = table.child(&["shard_spec"])? {
        let shape = lengths([spec.ints("shape")?, spec.ints("shard_shape")?].concat());
        // A shard shape without exactly two lengths becomes `[0, 0]`, so that `check` can still
        // examine the shard's cores.
        let shape = shape.try_into().unwrap_or([0, 0]);
        let orientation = orientation_of(&spec)?;
        config.shard_spec = Some(ShardSpec { grid: cores_of(&spec)?, shape, orientation });
    }
    if let Some(spec) = table.child(&["nd_shard_spec"])? {
        let strategy = spec.text("distribution_strategy")?.and_then(Strategy::from_schema_name);
        config.nd_shard_spec = Some(NdShardSpec {
            grid: cores_of(&spec)?,
            shape: lengths(spec.ints("shape")?),
            orientation: orientation_of(&spec)?,
            strategy: strategy.unwrap_or_default(),
        });
    }
    Ok(Some(config))
}

/// Reads the memory config of a file from before February 2025. The `MemoryDesc` then held the
/// shape of one shard in tiles, and the `LayoutDesc` held the cores.
fn early_config(
    desc: &Table<'_>,
    storage: &Table<'_>,
    layout: Layout,
    buffer_type: BufferType,
) -> Result<Option<MemoryConfig>> {
    let Some(layout_desc) = desc.child(&["layout"])? else {
        return metal_config(storage, Some(buffer_type));
    };
    let mut config = MemoryConfig::interleaved(buffer_type);
    let memory_layout = storage.text("memory_layout")?;
    config.memory_layout =
        memory_layout.and_then(MemoryLayout::from_schema_name).unwrap_or_default();
    if config.is_sharded()
        && let [height, width] = storage.ints("shape")?[..]
    {
        let tile = layout.tile_shape();
        let shape = [length(height * i64::from(tile.y())), length(width * i64::from(tile.x()))];
        let grid = cores_of(&layout_desc)?;
        config.shard_spec = Some(ShardSpec { grid, shape, orientation: Orientation::RowMajor });
    }
    Ok(Some(config))
}

/// Reads the memory config of a TTMetal buffer, which is either interleaved or block-sharded.
fn metal_config(
    buffer: &Table<'_>,
    buffer_type: Option<BufferType>,
) -> Result<Option<MemoryConfig>> {
    let Some(buffer_type) = buffer_type else { return Ok(None) };
    let mut config = MemoryConfig::interleaved(buffer_type);
    let sharded = buffer.child(&["buffer_config"])?.or(buffer.child(&["sharded_buffer_config"])?);
    if let Some(sharded) = sharded
        && let Some(spec) = sharded.child(&["shard_spec_buffer", "shard_spec"])?
        && let Some((height, width)) = y_x(spec.field("shard_shape")?)
    {
        let shape = [length(height), length(width)];
        let grid = cores_of(&spec)?;
        config.memory_layout = MemoryLayout::BlockSharded;
        config.shard_spec = Some(ShardSpec { grid, shape, orientation: Orientation::RowMajor });
    }
    Ok(Some(config))
}

fn orientation_of(spec: &Table<'_>) -> Result<Orientation> {
    Ok(spec.text("orientation")?.and_then(Orientation::from_schema_name).unwrap_or_default())
}

/// Converts a length from a file. A negative length becomes 0.
fn length(number: i64) -> usize {
    usize::try_from(number).unwrap_or(0)
}

fn lengths(numbers: Vec<i64>) -> Vec<usize> {
    numbers.into_iter().map(length).collect()
}

fn cores_of(spec: &Table<'_>) -> Result<Vec<CoreRange>> {
    if let Some(set) = spec.child(&["core_range_set"])? {
        return set.elements("core_ranges", core_range);
    }
    Ok([spec.elements("core_range_set", core_range)?, spec.elements("grid", core_range)?].concat())
}

/// Reads a `CoreRange` or a `Dim2dRange`. A negative coordinate wraps around to a huge one, which
/// `check` then reports as outside the chip.
fn core_range(range: Value<'_>) -> Option<CoreRange> {
    let ((y0, x0), (y1, x1)) = match y_x(range.member("size")) {
        Some((height, width)) if height <= 0 || width <= 0 => return None,
        Some((height, width)) => {
            let (y, x) = y_x(range.member("loc"))?;
            ((y, x), (y + height - 1, x + width - 1))
        }
        None => (y_x(range.member("start_coord"))?, y_x(range.member("end_coord"))?),
    };
    Some([x0, y0, x1, y1].map(|coordinate| coordinate as usize))
}

/// A tensor's descriptor as reports show it, with the names that the schema uses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct TensorType {
    /// The logical shape.
    pub shape: Vec<i64>,
    /// The data type, as the schema names it.
    pub dtype: Option<&'static str>,
    /// `tile` or `row_major`.
    pub layout: Option<&'static str>,
    /// `host`, or the kind of device memory as the schema names it.
    pub memory: Option<&'static str>,
}

impl TensorType {
    /// Formats only the data type and shape, such as `Float32[4x8]`.
    pub fn brief(&self) -> String {
        let lengths: Vec<_> = self.shape.iter().map(i64::to_string).collect();
        format!("{}[{}]", self.dtype.unwrap_or("?"), lengths.join("x"))
    }

    /// Reads the type of the tensor or buffer that a `TensorRef` or `BufferRef` describes.
    pub fn of(reference: &Table<'_>) -> Result<Self> {
        Ok(Self::from(&read_descriptor(reference)?))
    }
}

impl From<&TensorDesc> for TensorType {
    fn from(desc: &TensorDesc) -> Self {
        Self {
            shape: desc.shape.to_vec(),
            dtype: (desc.dtype != DataType::Unknown).then(|| desc.dtype.schema_name()),
            layout: (desc.layout != Layout::Unknown).then(|| desc.layout.name()),
            memory: match &desc.memory {
                Memory::Device(config) => Some(config.buffer_type.schema_name()),
                Memory::Unknown => None,
                other => Some(other.name()),
            },
        }
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.brief())?;
        for word in [self.layout, self.memory].into_iter().flatten() {
            write!(f, " {word}")?;
        }
        Ok(())
    }
}
