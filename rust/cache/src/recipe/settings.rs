//! How one tensor is packed.

use serde::{Deserialize, Serialize};
use ttflat_kernels::{Element, Format, Tile};
use ttflat_support::{Result, error};
use ttflat_tensor::{
    CoreRange, Distribution, MemoryConfig, PackedType, Packing, Placement, Plan, ShardSpec,
    layout_tile,
};

use crate::ArrayHeader;
use crate::array::grid::with_rank;

/// Where a tensor's pages go on a chip, in the names of ttnn's enums.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
#[allow(missing_docs)]
pub struct Memory {
    pub memory_layout: String,
    pub buffer_type: String,
    pub grid: Vec<CoreRange>,
    pub shard_shape: Option<[usize; 2]>,
    pub orientation: String,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            memory_layout: "interleaved".into(),
            buffer_type: "dram".into(),
            grid: Vec::new(),
            shard_shape: None,
            orientation: "row_major".into(),
        }
    }
}

impl Memory {
    pub(crate) fn config(&self) -> Result<MemoryConfig> {
        if self.grid.is_empty() != self.shard_shape.is_none() {
            return Err(error!(Value, "expected both grid and shard_shape, or neither"));
        }
        let orientation = self.orientation.parse()?;
        let spec = |shape| ShardSpec { grid: self.grid.clone(), shape, orientation };
        Ok(MemoryConfig {
            memory_layout: self.memory_layout.parse()?,
            buffer_type: self.buffer_type.parse()?,
            shard_spec: self.shard_shape.map(spec),
            ..MemoryConfig::default()
        })
    }
}

/// Everything that decides a tensor's file, apart from its values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The type, as ttnn names it.
    pub dtype: String,
    /// `tile` or `row_major`.
    pub layout: String,
    /// The shape of the whole tensor as stored, after any transposition and added axes.
    pub shape: Vec<usize>,
    /// Whether the last two axes of the source were swapped.
    pub transpose: bool,
    /// Whether values were rounded to bfloat16 first.
    pub via_bfloat16: bool,
    /// The shape of the device mesh.
    pub mesh: Vec<usize>,
    /// The dimension that each axis of the mesh splits, or one for all devices in a line.
    pub shard_dims: Vec<Option<i32>>,
    /// Where its pages go, unless they are interleaved in DRAM.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_config: Option<Memory>,
}

pub(crate) fn distribution(mesh: &[usize], shard_dims: &[Option<i32>]) -> Distribution {
    let placement = |dim: &Option<i32>| dim.map_or(Placement::Replicate, Placement::Shard);
    let placements = shard_dims.iter().map(placement).collect();
    Distribution { mesh: mesh.to_vec(), placements, shape: None }
}

impl Settings {
    pub(crate) fn plan(&self) -> Result<Plan> {
        let memory = self.memory_config.as_ref().map(Memory::config).transpose()?;
        let packing = Packing {
            tile: layout_tile(&self.layout, Tile::default())?,
            memory_config: memory.unwrap_or_default(),
            distribution: distribution(&self.mesh, &self.shard_dims),
            ..Packing::new(self.dtype.parse()?)
        };
        packing.plan(&self.shape)
    }
}

/// What the top of a recipe, or one of its rules, asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RuleSettings {
    pub dtype: Option<String>,
    pub layout: Option<String>,
    pub transpose: Option<bool>,
    pub via_bfloat16: Option<bool>,
    pub rank: Option<u8>,
    pub mesh: Option<Vec<usize>>,
    pub shard_dims: Option<Vec<Option<i32>>>,
    pub memory_config: Option<Memory>,
    /// In place of `memory_config`: each device's part is sharded by width over this many banks.
    pub dram_banks: Option<usize>,
    /// The version of the recipe, which decides what a setting that is left out means.
    pub version: Version,
}

/// The versions of a recipe. Each has the defaults of the one before, but for what it says here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
pub(crate) enum Version {
    V1,
    /// `via_bfloat16` is chosen as ttnn would choose it.
    V2,
    /// A top-level `dtype` of float32 is for vectors too.
    #[default]
    V3,
}

/// Shards each device's part by width, in whole tiles, over a row of DRAM banks.
fn over_dram_banks(settings: &Settings, banks: usize) -> Result<Memory> {
    let (height, width) = settings.plan()?.spec().geometry().matrix();
    let shard_width = width.next_multiple_of(Tile::default().width() * banks) / banks;
    Ok(Memory {
        memory_layout: "width_sharded".into(),
        grid: vec![[0, 0, banks - 1, 0]],
        shard_shape: Some([height, shard_width]),
        ..Memory::default()
    })
}

fn is_integer(dtype: PackedType) -> bool {
    matches!(dtype.format(), Format::Plain(element) if !element.is_float())
}

impl RuleSettings {
    /// The settings of a tensor that this rule matched, in a recipe that begins with `top`.
    pub fn resolve(&self, top: &Self, form: &ArrayHeader, is_undecoded: bool) -> Result<Settings> {
        use Element::*;
        let element = form.element()?;
        // Biases, norms and indices would be ruined by what suits the matrices.
        let is_matrix = element.is_float() && form.shape.len() >= 2;
        let for_matrices = if is_matrix { top } else { &Self::default() };
        let all_are_float32 = top.version >= Version::V3 && top.dtype.as_deref() == Some("float32");
        let default = match element {
            _ if is_matrix => "bfloat8_b",
            F16 | Bf16 | F32 | F64 if all_are_float32 => "float32",
            F16 | Bf16 | F32 | F64 => "bfloat16",
            Bool => "uint8",
            I16 | I64 => "int32",
            U64 => "uint32",
            U8 | I8 | U16 | U32 | I32 => element.name(),
        };
        let mut dtype: PackedType =
            self.dtype.as_deref().or(for_matrices.dtype.as_deref()).unwrap_or(default).parse()?;
        let stays_exact = is_undecoded && element.is_float();
        if stays_exact && (self.dtype.is_none() || matches!(dtype.format(), Format::Block(_))) {
            dtype = if element == Bf16 { PackedType::BFloat16 } else { PackedType::Float32 };
        }
        if element.is_float() && is_integer(dtype) {
            return Err(error!(
                Value,
                "{dtype} would cut off the fractions of {} values; quantize them in a transform",
                element.name()
            ));
        }
        let mut shape = form.shape.clone();
        let transpose = self.transpose.or(for_matrices.transpose).unwrap_or(false);
        match &mut shape[..] {
            _ if !transpose => {}
            [.., rows, columns] => std::mem::swap(rows, columns),
            _ => return Err(error!(Value, "the shape {shape:?} has no two axes to transpose")),
        }
        let mesh = self.mesh.as_ref().or(top.mesh.as_ref());
        // A rule's own mesh would not fit the dimensions that were meant for another.
        let inherited = for_matrices.shard_dims.as_ref().filter(|_| self.mesh.is_none());
        let has_own_memory = self.memory_config.is_some() || self.dram_banks.is_some();
        let memory = if has_own_memory { self } else { for_matrices };
        let is_sharded = memory.dram_banks.is_some()
            || memory.memory_config.as_ref().is_some_and(|config| config.shard_shape.is_some());
        let ttnn_rounds_twice = matches!(dtype.format(), Format::Block(_))
            && (matches!(element, F16 | F64) || (element == F32 && is_sharded));
        let via_bfloat16 = self
            .via_bfloat16
            .or(top.via_bfloat16)
            .unwrap_or(top.version >= Version::V2 && ttnn_rounds_twice);
        let mut settings = Settings {
            dtype: dtype.name().into(),
            layout: self.layout.as_deref().or(top.layout.as_deref()).unwrap_or("tile").into(),
            shape: with_rank(&shape, self.rank.or(top.rank).unwrap_or(0).into(), 1),
            transpose,
            via_bfloat16: via_bfloat16 && !is_integer(dtype) && !stays_exact,
            mesh: mesh.cloned().unwrap_or_else(|| vec![1, 1]),
            shard_dims: self.shard_dims.as_ref().or(inherited).cloned().unwrap_or(vec![None]),
            memory_config: memory.memory_config.clone(),
        };
        if let Some(banks) = memory.dram_banks {
            settings.memory_config = None;
            settings.memory_config = Some(over_dram_banks(&settings, banks)?);
        }
        Ok(settings)
    }
}
