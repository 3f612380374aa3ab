//! ttnn's tensors: packing them, spreading them over a mesh, and `.tensorbin` files.

pub use ttflat_tensor::{
    Buffer, BufferType, CoreRange, DataType, Distribution, FileFacts, MemoryConfig, MemoryLayout,
    NdShardSpec, Orientation, Packing, Placement, Plan, Shard, ShardSpec, Spec, Strategy, Tensor,
    Topology, is_meant_as_tensor, layout_tile, pack, resolve_axis,
};
