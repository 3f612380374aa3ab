//! The one description of a tensor: its type, shape, layout and memory.
//!
//! Tensor files, programs and caches all use these types. Each converts directly to and from
//! flatc's enums (`From`, `TryFrom`) and the member names of the schema (`schema_name`,
//! `from_schema_name`). `FromStr` is for what people type, and accepts several spellings.

mod data_type;
mod desc;
mod memory;

pub use data_type::DataType;
pub use desc::{Layout, Pages, Shape, TensorDesc};
pub use memory::{
    BufferType, CoreRange, Memory, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec,
    Strategy, core_count,
};
