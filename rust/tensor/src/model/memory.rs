//! Memory configs, which say where a tensor's pages (its tiles or rows) go on one chip. A config
//! never changes the order of the bytes in a file.

use std::fmt;
use std::str::FromStr;

use ttflat_generated::{common, ttnn};
use ttflat_support::{Error, Result, error, quoted};

/// Converts a name to lower case and drops its underscores, so that `HeightSharded` matches
/// `HEIGHT_SHARDED`.
fn normalized(name: &str) -> String {
    name.trim().replace('_', "").to_ascii_lowercase()
}

/// Declares an enum whose members have a number in tensor files, a name in ttnn and MLIR, and a
/// name in tt-mlir's schema.
macro_rules! named_enum {
    (
        $(#[$doc:meta])*
        $name:ident, $what:literal {
            $($(#[$default:meta])? $member:ident = $code:literal, $text:literal, $schema:literal;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`.")] $(#[$default])? $member = $code,)*
        }

        impl $name {
            /// Every member.
            pub const ALL: &[Self] = &[$(Self::$member),*];

            /// The name in lower case, as MLIR prints it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$member => $text,)*
                }
            }

            /// The name in tt-mlir's schema.
            pub fn schema_name(self) -> &'static str {
                match self {
                    $(Self::$member => $schema,)*
                }
            }

            /// The member that has this name in tt-mlir's schema.
            pub fn from_schema_name(name: &str) -> Option<Self> {
                match name {
                    $($schema => Some(Self::$member),)*
                    _ => None,
                }
            }

            /// The member that has this number in a `.tensorbin`.
            pub(crate) fn from_code(code: u16) -> Result<Self> {
                match code {
                    $($code => Ok(Self::$member),)*
                    _ => Err(error!(Format, "expected a known {}, found the number {code}", $what)),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }

        impl FromStr for $name {
            type Err = Error;

            /// Letter case and underscores do not matter, so tt-mlir's spellings work too.
            fn from_str(text: &str) -> Result<Self> {
                let wanted = normalized(text);
                for &member in Self::ALL {
                    if normalized(member.name()) == wanted {
                        return Ok(member);
                    }
                }
                let names = [$($text),*].join(", ");
                Err(error!(Value, "expected a {} ({names}), found {}", $what, quoted(text)))
            }
        }
    };
}

/// Implements conversions between an enum of this module and the matching enum that flatc generated
/// from the newest schema. A member that the schema lacks converts to an error.
macro_rules! schema_conversions {
    ($name:ident, $generated:ty, $what:literal { $($member:ident = $constant:ident),* }) => {
        impl TryFrom<$name> for $generated {
            type Error = Error;

            fn try_from(value: $name) -> Result<Self> {
                #[allow(unreachable_patterns)]
                match value {
                    $($name::$member => Ok(Self::$constant),)*
                    _ => Err(error!(Value, "programs have no {} {value}", $what)),
                }
            }
        }

        impl TryFrom<$generated> for $name {
            type Error = Error;

            fn try_from(value: $generated) -> Result<Self> {
                match value {
                    $(<$generated>::$constant => Ok(Self::$member),)*
                    _ => Err(error!(Format, "expected a known {}, found the number {}", $what, value.0)),
                }
            }
        }
    };
}

named_enum! {
    /// How pages are spread over banks or cores.
    MemoryLayout, "memory layout" {
        #[default]
        Interleaved = 0, "interleaved", "Interleaved";
        SingleBank = 1, "single_bank", "SingleBank";
        HeightSharded = 2, "height_sharded", "HeightSharded";
        WidthSharded = 3, "width_sharded", "WidthSharded";
        BlockSharded = 4, "block_sharded", "BlockSharded";
        NdSharded = 5, "nd_sharded", "NDSharded";
    }
}

named_enum! {
    /// Which memory holds the pages.
    BufferType, "buffer type" {
        #[default]
        Dram = 0, "dram", "DRAM";
        L1 = 1, "l1", "L1";
        SystemMemory = 2, "system_memory", "SystemMemory";
        L1Small = 3, "l1_small", "L1Small";
        Trace = 4, "trace", "Trace";
    }
}

named_enum! {
    /// The order in which shards go to the cores of a grid.
    Orientation, "shard orientation" {
        #[default]
        RowMajor = 0, "row_major", "RowMajor";
        ColMajor = 1, "col_major", "ColMajor";
    }
}

named_enum! {
    /// How N-D shards are assigned to cores.
    Strategy, "shard strategy" {
        #[default]
        RoundRobin1D = 0, "round_robin_1d", "RoundRobin1D";
        Grid2D = 1, "grid_2d", "Grid2D";
        Contiguous1D = 2, "contiguous_1d", "Contiguous1D";
    }
}

schema_conversions!(MemoryLayout, ttnn::TensorMemoryLayout, "memory layout" {
    Interleaved = Interleaved,
    HeightSharded = HeightSharded,
    WidthSharded = WidthSharded,
    BlockSharded = BlockSharded,
    NdSharded = NDSharded
});
schema_conversions!(BufferType, common::BufferType, "buffer type" {
    Dram = DRAM, L1 = L1, SystemMemory = SystemMemory, L1Small = L1Small, Trace = Trace
});
schema_conversions!(Orientation, ttnn::ShardOrientation, "shard orientation" {
    RowMajor = RowMajor, ColMajor = ColMajor
});
schema_conversions!(Strategy, ttnn::ShardDistributionStrategy, "shard strategy" {
    RoundRobin1D = RoundRobin1D, Grid2D = Grid2D
});

/// A rectangle of cores as `[x0, y0, x1, y1]`, both corners included.
pub type CoreRange = [usize; 4];

/// The number of cores in `grid`. A range that ends before it starts has none.
pub fn core_count(grid: &[CoreRange]) -> usize {
    let mut count = 0_usize;
    for &[x0, y0, x1, y1] in grid {
        let across = x1.saturating_add(1).saturating_sub(x0);
        let down = y1.saturating_add(1).saturating_sub(y0);
        count = count.saturating_add(across.saturating_mul(down));
    }
    count
}

/// A 2-D sharding. The tensor is flattened to one padded matrix, which is cut into rectangles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShardSpec {
    /// The cores that hold the shards.
    pub grid: Vec<CoreRange>,
    /// A shard's height and width.
    pub shape: [usize; 2],
    /// The order in which shards go to the cores.
    pub orientation: Orientation,
}

/// An N-D sharding, which can cut the tensor along any of its axes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NdShardSpec {
    /// The cores that hold the shards.
    pub grid: Vec<CoreRange>,
    /// A shard's shape. If it has fewer axes than the tensor, it applies to the tensor's last axes.
    pub shape: Vec<usize>,
    /// The order in which shards go to the cores.
    pub orientation: Orientation,
    /// How shards are assigned to cores.
    pub strategy: Strategy,
}

/// ttnn's `MemoryConfig`. The default is interleaved in DRAM.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemoryConfig {
    /// How pages are spread over banks or cores.
    pub memory_layout: MemoryLayout,
    /// Which memory holds the pages.
    pub buffer_type: BufferType,
    /// The sharding in two dimensions, if there is one.
    pub shard_spec: Option<ShardSpec>,
    /// The sharding along any axes, if there is one.
    pub nd_shard_spec: Option<NdShardSpec>,
    /// Whether the config was created from `nd_shard_spec`, so that any `shard_spec` is derived.
    pub created_with_nd_shard_spec: bool,
    /// A flag for ttnn's allocator. ttflat stores it, and does not interpret it.
    pub per_core_allocation: bool,
    /// A flag for ttnn's allocator. ttflat stores it, and does not interpret it.
    pub range_lockstep_allocation: bool,
}

impl MemoryConfig {
    /// Converts the config to the form in which a program stores it. That has either a 2-D or an
    /// N-D shard spec, never both. With an N-D spec, its memory layout is `NdSharded`.
    pub fn in_program_form(mut self) -> Self {
        if self.shard_spec.is_some() {
            self.nd_shard_spec = None;
        } else if self.nd_shard_spec.is_some() {
            self.memory_layout = MemoryLayout::NdSharded;
        }
        self
    }

    /// A config that interleaves pages in `buffer_type`.
    pub fn interleaved(buffer_type: BufferType) -> Self {
        Self { buffer_type, ..Self::default() }
    }

    /// Whether the layout is one of the sharded ones.
    pub fn is_sharded(&self) -> bool {
        !matches!(self.memory_layout, MemoryLayout::Interleaved | MemoryLayout::SingleBank)
    }

    /// The width of a shard, if there is a shard spec. A row-major tensor's rows are padded to a
    /// multiple of this width.
    pub(crate) fn shard_width(&self) -> Option<usize> {
        let width = match (&self.shard_spec, &self.nd_shard_spec) {
            (Some(spec), _) => spec.shape[1],
            (None, Some(spec)) => *spec.shape.last()?,
            (None, None) => return None,
        };
        (width > 0).then_some(width)
    }
}

/// Where a tensor lives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memory {
    /// In the host's memory.
    Host,
    /// On the device.
    Device(MemoryConfig),
    /// On the device, but the file gives no memory config.
    DeviceWithoutConfig,
    /// The file does not record where the tensor is.
    #[default]
    Unknown,
}

impl Memory {
    /// Interleaved in the device's DRAM.
    pub fn dram() -> Self {
        Self::Device(MemoryConfig::default())
    }

    /// The memory config of a tensor on the device.
    pub fn config(&self) -> Option<&MemoryConfig> {
        match self {
            Self::Device(config) => Some(config),
            _ => None,
        }
    }

    /// Whether the tensor is known to be on the device.
    pub fn is_device(&self) -> bool {
        matches!(self, Self::Device(_) | Self::DeviceWithoutConfig)
    }

    /// The location's name: `host`, or the kind of device memory, such as `dram`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Device(config) => config.buffer_type.name(),
            Self::DeviceWithoutConfig => "device",
            Self::Unknown => "?",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schemas_members_convert_both_ways_under_the_same_name() {
        macro_rules! check {
            ($ours:ty, $theirs:ty) => {
                for &member in <$theirs>::ENUM_VALUES {
                    let ours = <$ours>::try_from(member).unwrap();
                    assert_eq!(Some(ours.schema_name()), member.variant_name());
                    assert_eq!(<$ours>::from_schema_name(ours.schema_name()), Some(ours));
                    assert_eq!(<$theirs>::try_from(ours).unwrap(), member);
                }
            };
        }
        check!(MemoryLayout, ttnn::TensorMemoryLayout);
        check!(BufferType, common::BufferType);
        check!(Orientation, ttnn::ShardOrientation);
        check!(Strategy, ttnn::ShardDistributionStrategy);
        assert!(ttnn::TensorMemoryLayout::try_from(MemoryLayout::SingleBank).is_err());
    }
}
