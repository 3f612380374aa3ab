//! The settings that one file is packed with, as its manifest records them.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ttflat_kernels::Tile;
use ttflat_support::Result;
use ttflat_tensor::model::Layout;
use ttflat_tensor::{
    BufferType, CoreRange, Distribution, MemoryConfig, MemoryLayout, Orientation, PackedType,
    Packing, PackingPlan, Placement, ShardSpec,
};

/// The settings that, together with a tensor's values, determine the contents of its file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The element type in the file.
    #[serde(with = "by_name")]
    pub dtype: PackedType,
    /// The order of the elements in the file: row-major, or in tiles of 32x32.
    #[serde(with = "by_name")]
    pub layout: Layout,
    /// The shape of the whole tensor as stored, after any transposition and added axes.
    pub shape: Vec<usize>,
    /// Whether the last two axes of the source were swapped.
    pub transpose: bool,
    /// Whether values were rounded to bfloat16 first.
    pub via_bfloat16: bool,
    /// The shape of the device mesh.
    pub mesh: Vec<usize>,
    /// For each mesh axis, the tensor dimension to split along that axis, or `None` to replicate. A
    /// list of length 1 treats all the devices as a single axis.
    pub shard_dims: Vec<Option<i32>>,
    /// Where the tensor goes on a device. `None` means interleaved in DRAM.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "MemoryTable::write", deserialize_with = "MemoryTable::read")]
    pub memory_config: Option<MemoryConfig>,
}

pub(crate) fn distribution_of(mesh: &[usize], shard_dims: &[Option<i32>]) -> Distribution {
    let placements = shard_dims.iter().copied().map(Placement::from).collect();
    Distribution { mesh: mesh.to_vec(), placements, shape: None }
}

impl Settings {
    pub(crate) fn plan(&self) -> Result<PackingPlan> {
        let packing = Packing {
            tile: self.layout.is_tiled().then(Tile::default),
            memory_config: self.memory_config.clone().unwrap_or_default(),
            distribution: distribution_of(&self.mesh, &self.shard_dims),
            ..Packing::new(self.dtype)
        };
        packing.plan(&self.shape)
    }
}

/// Serializes the enums of the tensor crate by their names, for `#[serde(with)]`.
mod by_name {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
        from: D,
    ) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

/// The serialized form of a [`MemoryConfig`] in recipes and manifests.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct MemoryTable {
    #[serde(with = "by_name")]
    memory_layout: MemoryLayout,
    #[serde(with = "by_name")]
    buffer_type: BufferType,
    grid: Vec<CoreRange>,
    shard_shape: Option<[usize; 2]>,
    #[serde(with = "by_name")]
    orientation: Orientation,
}

impl MemoryTable {
    pub fn write<S: Serializer>(config: &Option<MemoryConfig>, to: S) -> Result<S::Ok, S::Error> {
        let table = config.as_ref().map(|config| {
            let shards = config.shard_spec.as_ref();
            Self {
                memory_layout: config.memory_layout,
                buffer_type: config.buffer_type,
                grid: shards.map(|shards| shards.grid.clone()).unwrap_or_default(),
                shard_shape: shards.map(|shards| shards.shape),
                orientation: shards.map(|shards| shards.orientation).unwrap_or_default(),
            }
        });
        table.serialize(to)
    }

    pub fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Option<MemoryConfig>, D::Error> {
        let Some(table) = Option::<Self>::deserialize(from)? else { return Ok(None) };
        let Self { memory_layout, buffer_type, grid, shard_shape, orientation } = table;
        if grid.is_empty() != shard_shape.is_none() {
            return Err(de::Error::custom("expected both grid and shard_shape, or neither"));
        }
        let shard_spec = shard_shape.map(|shape| ShardSpec { grid, shape, orientation });
        Ok(Some(MemoryConfig { memory_layout, buffer_type, shard_spec, ..MemoryConfig::default() }))
    }
}
