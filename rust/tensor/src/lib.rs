//! ttnn's tensors: packing them, spreading them over a mesh, and `.tensorbin` files.

mod buffer;
mod dtype;
mod file;
mod header;
mod memory;
mod mesh;
mod packing;
mod spec;
mod tensor;

pub use buffer::Buffer;
pub use dtype::DataType;
pub use file::{FileFacts, is_meant_as_tensor};
pub use memory::{
    BufferType, CoreRange, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec,
    Strategy,
};
pub use mesh::{Distribution, Piece, Placement, Topology, count, resolve_axis};
pub use packing::{Packing, Plan, layout_tile, pack};
pub use spec::{MAX_RANK, Spec};
pub use tensor::{Shard, Tensor};
