//! The types that describe a tensor: its element type, shape, layout and memory.
//!
//! Tensor files, programs and caches all use these types. The enums convert to and from flatc's
//! generated enums with `From` and `TryFrom`, and to and from the schema's member names with
//! `schema_name` and `from_schema_name`. `FromStr` parses user input, and accepts several
//! spellings.

mod data_type;
mod desc;
mod memory;

pub use data_type::{DataType, PackedType};
pub use desc::{Layout, MAX_RANK, Pages, Shape, TensorDesc, element_count, resolve_axis};
pub use memory::{
    BufferType, CoreRange, Memory, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec,
    Strategy, core_count,
};
