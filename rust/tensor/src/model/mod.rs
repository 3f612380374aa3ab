//! The types that describe a tensor: its element type, shape, layout and memory.
//!
//! Tensor files, programs and caches all use these types. Each converts directly to and from
//! flatc's enums (`From`, `TryFrom`) and the member names of the schema (`schema_name`,
//! `from_schema_name`). `FromStr` is for what people type, and accepts several spellings.

mod data_type;
mod desc;
mod memory;

pub use data_type::{DataType, PackedType};
pub use desc::{Layout, MAX_RANK, Pages, Shape, TensorDesc, element_count, resolve_axis};
pub use memory::{
    BufferType, CoreRange, Memory, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec,
    Strategy, core_count,
};
