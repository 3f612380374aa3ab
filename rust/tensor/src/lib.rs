//! ttnn's tensors: packing them, spreading them over a mesh, and `.tensorbin` files.

mod buffer;
mod file;
mod header;
mod mesh;
pub mod model;
mod packed_type;
mod packing;
mod sharding;
mod spec;
mod tensor;

pub use buffer::Buffer;
pub use file::{FileFacts, is_meant_as_tensor};
pub use mesh::{Distribution, Piece, Placement, Topology, count, resolve_axis};
pub use model::{
    BufferType, CoreRange, MemoryConfig, MemoryLayout, NdShardSpec, Orientation, ShardSpec,
    Strategy,
};
pub use packed_type::{PackedType, PackedType as DataType};
pub use packing::{Packing, Plan, layout_tile, pack};
pub use spec::{MAX_RANK, Spec};
pub use tensor::{Shard, Tensor};
